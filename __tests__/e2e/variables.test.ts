import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { afterRival, expectStatus, once, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, releaseHcl, running } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: true }))
const path = (t) => `/v1/var/nomad/jobs/${t.id}`
const items = async (t) => (await t.api.get(path(t)))?.Items
const asAdmin = (t, inputs) => ({ 'nomad-token': t.api.token, ...inputs })
const isVariableWrite = (call) => call.isWrite && call.path.startsWith('/v1/var/')

/** Everything that a step leaves behind, but for the commands that tell the runner what to mask. */
const everything = ({ log, outputs, summary, state }) =>
  JSON.stringify([log.replace(/^::add-mask::.*$/gm, ''), outputs, summary, state])

const reader = (t) => ({
  script: 'echo "connecting to $URL" >&2; case $URL in *broken*) exit 3;; esac; exec sleep 600',
  task: `template {
    data        = "URL={{ with nomadVar \\"nomad/jobs/${t.id}\\" }}{{ .URL }}{{ end }}"
    destination = "secrets/env"
    env         = true
    splay       = "0s"
    wait {
      min = "1s"
      max = "2s"
    }
  }`,
})

describe.concurrent('secrets', () => {
  test("are written before the job, only on a difference, and keep other people's items", async ({ t }) => {
    await t.api.post(path(t), { Items: { OTHER: 'stored-value', URL: 'earlier-value' } })
    const rival = (call) =>
      t.api.post(path(t), { Items: { OTHER: 'rival-value', URL: 'earlier-value' } }).then(() => call.forward())
    const proxy = await t.proxy(once(isVariableWrite, rival))
    const inputs = asAdmin(t, { secrets: 'URL=postgres://db/shop', 'nomad-addr': proxy.address, rollback: 'true' })
    const planned = await deployAll(t, 'A', reader(t), { ...inputs, command: 'plan' })
    expect(planned.outputs.message).toContain('URL would change in variable')
    const result = await deployAll(t, 'A', reader(t), inputs)
    expectStatus(expect, result, 'successful')
    expect([await items(t), await running(t)]).toEqual([{ OTHER: 'rival-value', URL: 'postgres://db/shop' }, 'A'])
    expect(everything(planned) + everything(result) + JSON.stringify(await t.job())).not.toMatch(/-value|db\/shop/)

    const writes = proxy.calls.filter(isVariableWrite).length
    expectStatus(expect, await deployAll(t, 'A', reader(t), inputs), 'successful')
    expect(proxy.calls.filter(isVariableWrite)).toHaveLength(writes)
  })

  test('fail an unchanged job that they crash, and rollback restores the earlier items', async ({ t }) => {
    await deployAll(t, 'A', reader(t), asAdmin(t, { secrets: 'URL=working-url' }))
    const proxy = await t.proxy(once(isVariableWrite, (call) => call.loseReply()))
    const inputs = {
      secrets: '{"URL": "broken-url", "NEW": "two\\nlines"}',
      rollback: 'true',
      'nomad-addr': proxy.address,
    }
    const result = await deployAll(t, 'A', reader(t), asAdmin(t, inputs))
    expectStatus(expect, result, 'failed')
    expect([result.outputs['exit-code'], await items(t)]).toEqual(['3', { URL: 'working-url' }])
    expect(result.log).toContain('connecting to ***')
    expect(everything(result)).not.toMatch(/broken-url|working-url/)
  })

  test.for([
    { rollback: 'all', left: undefined },
    { rollback: 'true', left: { URL: 'some-url' } },
  ])(
    'of a new job that fails are removed only with the job (rollback: $rollback)',
    async ({ rollback, left }, { t }) => {
      const result = await deployAll(t, 'A', CRASHING, asAdmin(t, { secrets: 'URL=some-url', rollback }))
      expectStatus(expect, result, 'failed')
      expect([await items(t), result.warnings]).toEqual([left, []])
    },
  )

  test('stay for the winner of a race with check-index', async ({ t }) => {
    const { outputs } = await deployAll(t, 'A', {}, asAdmin(t, { secrets: 'URL=earlier-url' }))
    const inputs = asAdmin(t, {
      secrets: 'URL=later-url',
      rollback: 'true',
      'check-index': outputs['job-modify-index'],
    })
    const proxy = await t.proxy(afterRival(() => deployAll(t, 'B', {}, inputs)))
    expectStatus(expect, await deployAll(t, 'B', {}, { ...inputs, 'nomad-addr': proxy.address }), 'failed')
    expect([await items(t), await running(t)]).toEqual([{ URL: 'later-url' }, 'B'])
  })

  test.for([
    { inputs: { secrets: 'URL=' }, says: /"URL" of `secrets` is empty/ },
    { inputs: { secrets: 'URL=some-url', 'secrets-path': 'shop/v1.2' }, says: /`secrets-path` cannot be/ },
    { inputs: { secrets: 'URL=some-url', 'secrets-path': 'nomad/shop' }, says: /Under "nomad"/ },
    { inputs: { secrets: 'URL=some-url', job: 'shop.web' }, says: /needs `secrets-path`/ },
    { inputs: { secrets: `URL=${'x'.repeat(66_000)}` }, says: /at most 64 KiB/ },
  ])('are refused before any write: $says', async ({ inputs, says }, { t }) => {
    const proxy = await t.proxy()
    const result = await deployAll(t, 'A', {}, asAdmin(t, { ...inputs, 'nomad-addr': proxy.address }))
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, proxy.calls.filter((call) => call.isWrite)]).toEqual([
      expect.stringMatching(says),
      [],
    ])
  })
})

describe.concurrent('with ACLs', () => {
  test('create-namespace creates one that is missing, but not in a plan, and keeps one that exists', async ({ t }) => {
    const inputs = asAdmin(t, {
      jobspec: jobHcl(t.id),
      namespace: t.id,
      'create-namespace': 'true',
      secrets: 'URL=some-url',
    })
    expectStatus(expect, await t.run({ ...inputs, command: 'plan' }), 'successful')
    expect(await t.api.get(`/v1/namespace/${t.id}`)).toBeNull()
    expectStatus(expect, await t.run(inputs), 'successful')
    await t.api.post('/v1/namespace', { Name: t.id, Description: 'previews' })
    expectStatus(expect, await t.run(inputs), 'successful')
    expect(await t.api.get(`/v1/namespace/${t.id}`)).toMatchObject({ Description: 'previews' })
    expect(await t.job(`?namespace=${t.id}`)).toMatchObject({ Status: 'running' })
  })

  test.for(['batch', 'sysbatch'])('a new token does not repeat the %s work of a stage', async (type, { t }) => {
    writeFiles(t.folder, {
      'migrate.hcl': jobHcl(`${t.id}-migrate`, { type, script: `echo ran >> ${t.folder}/runs` }),
      'web.hcl': jobHcl(t.id),
    })
    const jobspec = `${t.folder}/migrate.hcl\n---\n${t.folder}/web.hcl`
    for (const changed of [[`${t.id}-migrate`, t.id], []]) {
      const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'management' })
      const result = await t.run({ jobspec, 'nomad-token': SecretID })
      expectStatus(expect, result, 'successful')
      expect(JSON.parse(result.outputs['changed-jobs'])).toEqual(changed)
    }
    expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe('ran\n')
  })

  test('a deploy follows an identical version that another token puts in its place', async ({ t }) => {
    const jobspec = releaseHcl(t.id, 'A', { update: { min_healthy_time: '5s' } })
    const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'management' })
    const proxy = await t.proxy(
      once(
        (call) => call.path.endsWith('/allocations'),
        async (call) => {
          // Nomad 1.6 may never mark an allocation healthy that is updated in place while it starts.
          await until('a running allocation', async () => (await running(t)) === 'A')
          await t.api.register(jobspec)
          await call.forward()
        },
      ),
    )
    const result = await t.run({ jobspec, 'nomad-token': SecretID, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'successful')
    expect([result.outputs['job-version'], await running(t)]).toEqual(['1', 'A'])
  })

  test.for(['service', 'system'])('a new token makes no new version of an unchanged %s job', async (type, { t }) => {
    const jobspec = releaseHcl(t.id, 'A', { type })
    for (const changed of ['true', 'false']) {
      const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'management' })
      const result = await t.run({ jobspec, 'nomad-token': SecretID })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, (await t.job()).Version, await running(t)]).toEqual([changed, 0, 'A'])
    }
  })
})

// Every command and feature once, as a beginner has them: no ACLs, no token, and one allocation without checks.
import { execFile } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { HTTP_PORT, httpServer } from '../../harness/jobs.ts'
import { CLI } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, releaseHcl, running, scale } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: false }))

const CANARY = { update: { canary: 1 } }
const PARAMETERIZED = { type: 'batch', job: 'parameterized {}' }

const hcl = (id, name, options) => releaseHcl(id, name, { plain: true, ...options })
const serving = (name) => ({ ...CANARY, group: HTTP_PORT, script: httpServer(name), memory: 64 })

async function step(t, inputs, status = 'successful', options = {}) {
  const result = await t.run(inputs, options)
  expectStatus(expect, result, status)
  return result
}

const deploy = (t, name, options, inputs, status) => step(t, { jobspec: hcl(t.id, name, options), ...inputs }, status)
const command = (t, name, inputs, status) => step(t, { command: name, job: t.id, ...inputs }, status)

describe.concurrent('without ACLs', () => {
  test('plan and a dry run write nothing, and a deploy is made once', async ({ t }) => {
    await deploy(t, 'A', {}, { command: 'plan' })
    await deploy(t, 'A', {}, { 'dry-run': 'true' })
    expect(await t.job()).toBeNull()
    await deploy(t, 'A')
    const again = await deploy(t, 'A')
    expect([again.outputs.changed, (await t.job()).Version, await running(t)]).toEqual(['false', 0, 'A'])
  })

  test('redeploy replaces the allocations, and preserve-counts keeps their number', async ({ t }) => {
    await deploy(t, 'A')
    const [first] = await t.job('/allocations')
    await scale(t, 2)
    await deploy(t, 'A', {}, { redeploy: 'true', 'preserve-counts': 'true' })
    expect([await running(t), (await t.api.get(`/v1/allocation/${first.ID}`)).DesiredStatus]).toEqual(['AA', 'stop'])
  })

  test('wait finishes a detached deploy, status sees it, and stop ends it', async ({ t }) => {
    await deploy(t, 'A', {}, { detach: 'true' }, 'submitted')
    await command(t, 'wait')
    await command(t, 'status')
    expect(await running(t)).toBe('A')
    await command(t, 'stop')
    expect([await running(t), (await t.job()).Stop]).toEqual(['', true])
    await command(t, 'status', {}, 'failed')
    await command(t, 'stop', { purge: 'true' })
    expect(await t.job()).toBeNull()
  })

  test('promote finishes a canary, and revert takes it back', async ({ t }) => {
    await deploy(t, 'A', CANARY)
    await deploy(t, 'B', CANARY, {}, 'awaiting-promotion')
    expect(await running(t)).toBe('AB')
    await command(t, 'promote')
    expect(await running(t)).toBe('B')
    await command(t, 'revert', { promote: 'true' })
    expect(await running(t)).toBe('A')
  })

  test("fail-fast and rollback take a crash back, and the task's log is shown", async ({ t }) => {
    await deploy(t, 'A')
    const crashing = { script: 'echo "no $((6 * 7))" >&2; exit 1' }
    const { log } = await deploy(t, 'B', crashing, { 'fail-fast': 'true', rollback: 'true' }, 'failed')
    expect([await running(t), log]).toEqual(['A', expect.stringContaining('no 42')])
  })

  test('a failed stage holds the next one back, and rollback: all undoes the one before', async ({ t }) => {
    const [first, second, third] = ['a', 'b', 'c'].map((name) => `${t.id}-${name}`)
    const inputs = { jobspec: 'a\n---\nb\n---\nc', rollback: 'all' }
    const filesOf = (name, work) => ({
      a: hcl(first, name),
      b: hcl(second, name, { type: 'batch', ...work }),
      c: hcl(third, name),
    })
    await step(t, inputs, 'successful', { files: filesOf('A') })
    await step(t, inputs, 'failed', { files: filesOf('B', CRASHING) })
    expect([await running(t, first), await running(t, third)]).toEqual(['A', 'A'])
    expect((await t.api.get(`/v1/job/${third}`)).Version).toBe(0)
  })

  test('a secret is rotated, and a wrong one is restored', async ({ t }) => {
    const path = `nomad/jobs/${t.id}`
    const reader = {
      script: `test "$PW" != wrong-value || exit 1; printf %s "$PW" > ${t.folder}/seen; exec sleep 600`,
      task: `template {
        data        = "{{ with nomadVar \\"${path}\\" }}PW={{ .PW.Value | toJSON }}{{ end }}"
        destination = "secrets/env"
        env         = true
        change_mode = "noop"
      }`,
    }
    const rotate = (value, status) =>
      deploy(t, 'A', reader, { secrets: `PW=${value}`, redeploy: 'secrets', rollback: 'true' }, status)
    const values = async () => [(await t.api.get(`/v1/var/${path}`)).Items.PW, readFileSync(`${t.folder}/seen`, 'utf8')]
    await rotate('first-value')
    await rotate('second-value')
    expect(await values()).toEqual(['second-value', 'second-value'])
    await rotate('wrong-value', 'failed')
    expect([await values(), await running(t)]).toEqual([['second-value', 'second-value'], 'A'])
  })

  test.for([
    ['probe', { probe: '/', 'probe-expect': 'good', 'probe-timeout': '10s' }],
    ['verify', { verify: 'curl -fsS --retry 5 --retry-connrefused "http://$NOMAD_DEPLOY_ADDRESS" | grep good' }],
  ])('%s stops a bad canary, and lets a good one through', async ([, gate], { t }) => {
    const inputs = { ...gate, promote: 'true', rollback: 'true' }
    await deploy(t, 'A', serving('good'))
    await deploy(t, 'B', serving('bad'), inputs, 'failed')
    expect(await running(t)).toBe('A')
    await deploy(t, 'C', serving('good'), inputs)
    expect(await running(t)).toBe('C')
  })

  test('bake and probe-success-rate pass a good version, whose address answers', async ({ t }) => {
    const { outputs } = await deploy(t, 'A', serving('good'), { bake: '2s', probe: '/', 'probe-success-rate': '99%' })
    expect(await (await fetch(`http://${outputs.address}`)).text()).toBe('good')
  })

  test('verify-job stops a bad canary, and lets a good one through', async ({ t }) => {
    const smoke = `${t.id}-smoke`
    await step(t, { jobspec: hcl(smoke, 'A', { ...PARAMETERIZED, script: `test -e ${t.folder}/pass` }) }, 'scheduled')
    const inputs = { 'verify-job': smoke, promote: 'true', rollback: 'true' }
    await deploy(t, 'A', CANARY)
    await deploy(t, 'B', CANARY, inputs, 'failed')
    expect([await running(t), (await t.api.get(`/v1/jobs?prefix=${smoke}/`)).length]).toEqual(['A', 1])
    writeFileSync(`${t.folder}/pass`, '')
    await deploy(t, 'C', CANARY, inputs)
    expect(await running(t)).toBe('C')
  })

  test.for([
    ['parameterized', 'parameterized { meta_required = ["day"] }', { meta: 'day=monday' }, 'ran monday'],
    ['periodic', 'periodic { cron = "0 0 29 2 *" }', {}, 'ran '],
  ])('dispatch runs a %s job', async ([, job, inputs, note], { t }) => {
    const script = `printf 'ran %s' "$NOMAD_META_day" > ${t.folder}/note`
    await deploy(t, 'A', { type: 'batch', job, script }, {}, 'scheduled')
    await command(t, 'dispatch', inputs)
    expect(readFileSync(`${t.folder}/note`, 'utf8')).toBe(note)
  })

  test('sysbatch work runs', async ({ t }) => {
    await deploy(t, 'A', { type: 'sysbatch' })
    expect(await t.job('/allocations')).toMatchObject([{ ClientStatus: 'complete' }])
  })

  test('heal brings a dead system job back', async ({ t }) => {
    const script = `until test -e ${t.folder}/die; do sleep 0.2; done; exit 1`
    await deploy(t, 'A', { type: 'system', script })
    writeFileSync(`${t.folder}/die`, '')
    await until('the task to die', async () => (await running(t)) === '')
    rmSync(`${t.folder}/die`)
    await command(t, 'heal')
    expect(await running(t)).toBe('A')
  })

  test('create-namespace creates the one that is missing', async ({ t }) => {
    await deploy(t, 'A', PARAMETERIZED, { namespace: t.id }, 'failed')
    await deploy(t, 'A', PARAMETERIZED, { namespace: t.id, 'create-namespace': 'true' }, 'scheduled')
    expect(await t.job(`?namespace=${t.id}`)).toMatchObject({ Namespace: t.id })
  })

  test('an app is deployed, pruned, reverted, checked for drift and purged', async ({ t }) => {
    const [web, worker] = [`${t.id}-web`, `${t.id}-worker`]
    const app = (inputs, status, options) => step(t, { app: t.id, ...inputs }, status, options)
    const release = (commit, ids, inputs) =>
      app({ commit, jobspec: '*.hcl', ...inputs }, 'successful', {
        files: Object.fromEntries(ids.map((id) => [`${id}.hcl`, hcl(id, commit)])),
      })
    const runs = async () => [await running(t, web), await running(t, worker)]
    const variables = async () => (await t.api.get('/v1/vars')).filter(({ Path }) => Path.includes(t.id))

    await release('A', [web, worker], { secrets: 'PW=first-value', 'secrets-path': `nomad/jobs/${web}` })
    await release('B', [web], { 'prune-jobs': 'true' })
    expect(await runs()).toEqual(['B', ''])
    await app({ command: 'revert' })
    expect(await runs()).toEqual(['A', 'A'])
    expect((await app({ command: 'status' })).outputs.commit).toBe('A')
    await t.api.call('DELETE', `/v1/job/${worker}`)
    await app({ command: 'status' }, 'failed')
    expect(await variables()).not.toEqual([])
    await app({ command: 'stop', purge: 'true' })
    expect([await t.api.get(`/v1/jobs?prefix=${t.id}`), await variables()]).toEqual([[], []])
  }, 240_000)

  test('the CLI deploys with nothing but the address', async ({ t }) => {
    writeFileSync(`${t.folder}/web.hcl`, hcl(t.id, 'A'))
    const options = { cwd: t.folder, env: { NOMAD_ADDR: t.api.address } }
    await promisify(execFile)(process.execPath, [CLI, 'deploy', 'web.hcl'], options)
    expect(await running(t)).toBe('A')
  })
})

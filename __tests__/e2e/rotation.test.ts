// Changing a secret that running jobs read, with a token that has the least rights for it.
import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, checkedService, httpServer } from '../../harness/jobs.ts'
import { runPost } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, isOld, releaseHcl, running, SLOW } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: true }))
const LEAST = ['submit-job', 'read-job', 'list-jobs']
const PATIENT = block('restart', { attempts: 3, delay: '10m', interval: '1h', mode: 'fail' })

const pathOf = (t) => `${t.id}/db`
const stored = async (t, path = pathOf(t)) => (await t.api.get(`/v1/var/${path}`))?.Items
const store = (t, Items) => t.api.post(`/v1/var/${pathOf(t)}`, { Items })
const live = async (t, id = t.id) =>
  (await t.api.get(`/v1/job/${id}/allocations`)).filter(
    (each) => each.DesiredStatus === 'run' && each.TaskStates?.main.State === 'running',
  )

/** The value that each running allocation has started with. */
async function values(t, id) {
  return (await live(t, id)).map(({ ID }) => readFileSync(`${t.folder}/${ID}`, 'utf8').trim())
}

/** A service that crashes with a wrong `URL`, and may read the test's variable. */
async function reader(t, id, { mode = 'restart', text = '{{ .URL }}', group = '', ...options } = {}) {
  const Rules = `namespace "default" {\nvariables {\npath "${t.id}/*" { capabilities = ["read"] }\n}\n}`
  await t.api.post(`/v1/acl/policy/${id}`, { Name: id, Rules, JobACL: { Namespace: 'default', JobID: id } })
  const template = block('template', {
    data: `URL={{ with nomadVar "${pathOf(t)}" }}${text}{{ end }}`,
    destination: 'secrets/env',
    env: true,
    change_mode: mode,
    splay: '0s',
  }).replace(/}\n$/, `${block('wait', { min: '1s', max: '2s' })}}\n`)
  return releaseHcl(id, 'A', {
    script: `case $URL in wrong*) exit 3;; esac; printf %s "$URL" > ${t.folder}/$NOMAD_ALLOC_ID; ${httpServer('ok')}`,
    group: checkedService(id) + group,
    task: template,
    ...options,
  })
}

async function inputsFor(t, capabilities = LEAST) {
  const Name = `${t.id}-${capabilities.length}`
  const variables = `variables {\npath "${t.id}/*" { capabilities = ["read", "write", "destroy"] }\n}`
  const Rules = `namespace "default" {\ncapabilities = ${JSON.stringify(capabilities)}\n${variables}\n}`
  await t.api.post(`/v1/acl/policy/${Name}`, { Name, Rules })
  const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'client', Policies: [Name] })
  return { 'nomad-token': SecretID, 'secrets-path': pathOf(t), 'log-lines': '0', timeout: '90s' }
}

/** Deploys the test's job with a working value, and gives a function that runs the step again with other inputs. */
async function deployed(t, options, capabilities) {
  const inputs = { ...(await inputsFor(t, capabilities)), jobspec: await reader(t, t.id, options) }
  expectStatus(expect, await t.run({ ...inputs, secrets: 'URL=first-url' }), 'successful')
  return Object.assign((more) => t.run({ ...inputs, ...more }), { inputs })
}

async function otherJob(t, options) {
  const id = `${t.id}-other`
  expectStatus(expect, await t.run({ jobspec: await reader(t, id, options), 'nomad-token': t.api.token }), 'successful')
  return id
}

describe.concurrent('redeploy: secrets', () => {
  const recipe = { redeploy: 'secrets', promote: 'true', rollback: 'true' }

  test('lets a wrong value die in the canary, rolls a right one out, and else replaces nothing', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop', count: 2, update: { canary: 1 } })
    const before = await live(t)
    const wrong = await run({ ...recipe, secrets: 'URL=wrong-url' })
    expectStatus(expect, wrong, 'failed')
    expect([await stored(t), wrong.warnings]).toEqual([{ URL: 'first-url' }, []])
    expect(await live(t)).toMatchObject(before.map(({ ID }) => ({ ID, TaskStates: { main: { Restarts: 0 } } })))

    for (const [secrets, command, changed, value] of [
      ['URL=first-url', 'deploy', 'false', 'first-url'],
      ['URL=second-url', 'plan', 'true', 'first-url'],
      ['URL=second-url', 'deploy', 'true', 'second-url'],
      ['URL=second-url', 'deploy', 'false', 'second-url'],
      ['URL=second-url\nUNREAD=other-item', 'deploy', 'false', 'second-url'],
    ]) {
      const result = await run({ ...recipe, secrets, command })
      expect([result.code, result.outputs.changed, result.warnings], result.log).toEqual([0, changed, []])
      expect(await values(t)).toEqual([value, value])
    }
  })

  test('rolls out a value that an earlier run has only written', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    await store(t, { URL: 'second-url' })
    expectStatus(expect, await run({ ...recipe, secrets: 'URL=second-url' }), 'successful')
    expect(await values(t)).toEqual(['second-url'])
  })

  test('is named where a task keeps the old value, and warns of a template that restarts', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    const other = await otherJob(t)
    const planned = await run({ ...recipe, command: 'plan', secrets: 'URL=second-url' })
    expect(planned.outputs.message).toContain(`also read by 1 other job: "${other}"`)
    expect(planned.warnings).toEqual([expect.stringMatching(`"${other}", template "secrets/env".*before any canary`)])

    const result = await run({ secrets: 'URL=second-url' })
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toEqual([expect.stringMatching(/keeps the old value.*task "main".*`redeploy: secrets`/)])
    expect([result.results.length, await values(t), await values(t, other)]).toEqual([1, ['first-url'], ['second-url']])
  })
})

describe.concurrent('after a wrong value', () => {
  const wrong = { secrets: 'URL=wrong-url', rollback: 'true' }

  test.for([
    ['waits out a restart delay', { group: PATIENT }, [...LEAST, 'alloc-lifecycle'], 0],
    ['waits out a restart delay, and the token may not stop it', { group: PATIENT }, LEAST, 1],
    ['has used up its restarts', {}, LEAST, 1],
  ])("the step's own job runs again although it %s", async ([, options, capabilities, version], { t }) => {
    const run = await deployed(t, { count: 2, ...options }, capabilities)
    const result = await run(wrong)
    expectStatus(expect, result, 'failed')
    expect([await values(t), (await t.job()).Version], result.log).toEqual([['first-url', 'first-url'], version])
    expect(result.outputs.message).toContain('runs with the earlier secrets')
  })

  test('another job that crashes makes the step red, and is waited for but never written to', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    const other = await otherJob(t, { group: block('restart', { attempts: 5, delay: '3s', interval: '1h' }) })
    const proxy = await t.proxy()
    const result = await run({ ...wrong, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.errors[0]).toMatch(new RegExp(`${other}.*not part of the step.*code 3`))
    expect([await stored(t), await values(t, other)]).toEqual([{ URL: 'first-url' }, ['first-url']])
    expect(proxy.calls.filter((call) => call.isWrite && (call.path + call.body).includes(other))).toEqual([])
  })

  test('the step says what another job waits for', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    await otherJob(t, { group: PATIENT })
    const result = await run({ ...wrong, 'rollback-timeout': '8s' })
    expect(result.outputs.message).toMatch(/is not well: Timed out.*restart/i)
  })

  test('a step that finds it written already is red too', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    const other = await otherJob(t)
    await store(t, { URL: 'wrong-url' })
    const result = await run({ secrets: 'URL=wrong-url' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['job-id']).toBe(other)
  })

  test('post brings the job back that a cancelled step has left down', async ({ t }) => {
    const { inputs } = await deployed(t, { group: PATIENT })
    // The step is cancelled when it tries to restore the value, and that first try is lost.
    const writes = []
    const proxy = await t.proxy((call) =>
      call.isWrite && call.path.startsWith('/v1/var/') && writes.push(call) === 2
        ? step.process.kill('SIGINT')
        : call.forward(),
    )
    const step = t.start({ ...inputs, ...wrong, 'nomad-addr': proxy.address })
    const result = await step.result
    expect([await stored(t), await values(t)]).toEqual([{ URL: 'first-url' }, []])
    const post = await runPost(result)
    expect([post.code, await values(t)], post.log).toEqual([0, ['first-url']])
  })
})

describe.concurrent('secrets', () => {
  test('go to each path, and the step says that it may not look for other readers', async ({ t }) => {
    const inputs = { ...(await inputsFor(t, ['submit-job', 'read-job'])), 'secrets-path': `${t.id}/a\n${t.id}/b` }
    const result = await t.run({ ...inputs, jobspec: releaseHcl(t.id, 'A'), secrets: 'URL=first-url' })
    expectStatus(expect, result, 'successful')
    expect([await stored(t, `${t.id}/a`), await stored(t, `${t.id}/b`)]).toEqual(Array(2).fill({ URL: 'first-url' }))
    expect(result.warnings.join()).toMatch(/were not checked.*`list-jobs`/)
  })

  test.for([
    ['{{ .URL }}', 'made-up', [expect.stringContaining('will not pass URL on whole')]],
    ['{{ .URL.Value | toJSON }}', 'made-up#7 "quoted"', []],
  ])('reach a task through %s as %s', async ([text, value, warnings], { t }) => {
    const jobspec = await reader(t, t.id, { text })
    const result = await t.run({ ...(await inputsFor(t)), jobspec, secrets: '{"URL": "made-up#7 \\"quoted\\""}' })
    expect([await values(t), result.warnings]).toEqual([[value], warnings])
  })

  test.for(['SIGINT', 'SIGKILL'])('that a step added are removed by post after %s', async (signal, { t }) => {
    const inputs = await inputsFor(t)
    await t.run({ ...inputs, jobspec: releaseHcl(t.id, 'A'), secrets: 'URL=first-url' })
    const secrets = 'URL=first-url\nNEW=new-item'
    const step = t.start({ ...inputs, jobspec: releaseHcl(t.id, 'B', SLOW), secrets, rollback: 'true' })
    await until('the new version', async () => (await running(t)) === 'B')
    step.process.kill(signal)
    const result = await step.result
    expect(JSON.stringify(result.state)).not.toMatch(/first-url|new-item/)
    const post = await runPost(result)
    expect([post.code, await running(t), await stored(t)], post.log).toEqual([0, 'A', { URL: 'first-url' }])
  })

  test('stay where a later step has written them again', async ({ t }) => {
    const inputs = await inputsFor(t)
    await t.run({ ...inputs, jobspec: releaseHcl(t.id, 'A'), secrets: 'URL=first-url' })
    const proxy = await t.proxy(async (call) => {
      if (call.isRegister) for (const URL of ['third-url', 'second-url']) await store(t, { URL })
      await call.forward()
    })
    const jobspec = releaseHcl(t.id, 'B', CRASHING)
    await t.run({ ...inputs, jobspec, secrets: 'URL=second-url', rollback: 'true', 'nomad-addr': proxy.address })
    expect([await running(t), await stored(t)]).toEqual(['A', { URL: 'second-url' }])
  })

  test.skipIf(isOld)('for a locked variable are an error that names the lock', async ({ t }) => {
    await t.api.call('PUT', `/v1/var/${pathOf(t)}?lock-acquire`, { Items: { URL: 'first-url' }, Lock: { TTL: '10m' } })
    const inputs = { ...(await inputsFor(t)), jobspec: releaseHcl(t.id, 'A'), secrets: 'URL=second-url' }
    for (const token of [inputs['nomad-token'], t.api.token]) {
      const result = await t.run({ ...inputs, 'nomad-token': token })
      expectStatus(expect, result, 'failed')
      expect([result.outputs.message, await t.job()]).toEqual([expect.stringContaining('is locked'), null])
    }
  })
})

// Changing a secret that running jobs read, with a token that has the least rights for it.
import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, checkedService, httpServer, jobHcl } from '../../harness/jobs.ts'
import { runPost } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, isOld, releaseHcl, running, SLOW, scale } from '../support/running.ts'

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
})

describe.concurrent('with `redeploy` left out', () => {
  test('a task that would keep the old value is replaced, once, and `false` only warns', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    for (const [secrets, redeploy, changed, value, warnings] of [
      ['URL=second-url', '', 'true', 'second-url', []],
      ['URL=second-url', '', 'false', 'second-url', []],
      ['URL=third-url', 'false', 'false', 'second-url', [expect.stringMatching(/keeps the old value.*task "main"/)]],
    ]) {
      const result = await run({ secrets, redeploy })
      expect([result.code, result.outputs.changed, result.warnings], result.log).toEqual([0, changed, warnings])
      expect(await values(t)).toEqual([value])
    }
  })

  test('a value that a killed run has only written is rolled out, beside an unread item and after a scaling', async ({
    t,
  }) => {
    const run = await deployed(t, { mode: 'noop' })
    await store(t, { URL: 'second-url', UNREAD: 'other-item', THEIRS: 'their-item' })
    await scale(t, 2)
    await until('the second allocation', async () => (await t.api.get(`/v1/job/${t.id}/deployment`)).JobVersion === 1)
    expectStatus(
      expect,
      await run({ secrets: 'URL=second-url\nUNREAD=other-item', 'preserve-counts': 'true' }),
      'successful',
    )
    expect(await values(t)).toEqual(['second-url', 'second-url'])
  })
})

describe.concurrent('with `rollback` left out', () => {
  test.for(['restart', 'noop'])(
    'a value that crashes a %s reader is restored, and the job runs again',
    async (mode, { t }) => {
      const run = await deployed(t, { mode })
      const result = await run({ secrets: 'URL=wrong-url' })
      expectStatus(expect, result, 'failed')
      expect([await stored(t), await values(t)], result.log).toEqual([{ URL: 'first-url' }, ['first-url']])
    },
  )

  test.for([
    ['crashes with it', 'wrong-url', {}, 'first-url'],
    ['is well with it, and fails a gate', 'second-url', { verify: 'exit 1' }, 'second-url'],
  ])('a new jobspec that %s stays, and the variable holds the value that works', async ([, URL, more, kept], { t }) => {
    const options = { mode: 'noop', update: { canary: 1 } }
    const run = await deployed(t, options)
    const jobspec = await reader(t, t.id, { ...options, job: 'meta { commit = "b" }' })
    const result = await run({ jobspec, secrets: `URL=${URL}`, ...more })
    expectStatus(expect, result, 'failed')
    expect([await stored(t), (await t.job()).Meta.commit], result.log).toEqual([{ URL: kept }, 'b'])
    expect(result.outputs.message).not.toContain('is healthy')
  })

  test('`rollback: false` restores nothing', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    expectStatus(expect, await run({ secrets: 'URL=wrong-url', rollback: 'false' }), 'failed')
    expect(await stored(t)).toEqual({ URL: 'wrong-url' })
  })
})

describe.concurrent('a step that cannot restore a value names it', () => {
  test('in a later `promote`', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop', update: { canary: 1 } })
    expectStatus(expect, await run({ secrets: 'URL=wrong-url', detach: 'true' }), 'submitted')
    const result = await t.run({ command: 'promote', job: t.id, rollback: 'true', 'nomad-token': t.api.token })
    expectStatus(expect, result, 'failed')
    expect(result.errors.join()).toMatch(/URL is still stored.*not known to be healthy/)
  })

  test.for(['true', ''])('in `post` after a kill (rollback: "%s")', async (rollback, { t }) => {
    const { inputs } = await deployed(t, { mode: 'noop', update: { canary: 1 }, group: PATIENT })
    const step = t.start({ ...inputs, secrets: 'URL=wrong-url', rollback })
    const hasCrashed = ({ TaskStates }) => TaskStates?.main.Events.some(({ Type }) => Type === 'Terminated')
    await until('the crash', async () => (await t.api.get(`/v1/job/${t.id}/allocations`)).some(hasCrashed))
    step.process.kill('SIGKILL')
    const post = await runPost(await step.result)
    expect([post.code, post.errors.join()], post.log).toEqual([
      1,
      expect.stringMatching(/URL in variable .* cannot be restored/),
    ])
    expect(post.log).not.toContain('is healthy')
  })
})

describe.concurrent('is refused before any write:', () => {
  /** `plan` and `deploy` are red, and the word of `allow` then goes past the refusal. */
  async function expectRefusal(t, run, inputs, says, allow) {
    const proxy = await t.proxy()
    for (const command of ['plan', 'deploy']) {
      const result = await run({ ...inputs, command, 'nomad-addr': proxy.address })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toMatch(says)
      expect(result.outputs.message).toContain(`\`allow: ${allow}\``)
    }
    expect(proxy.calls.filter(({ isWrite, path }) => isWrite && !/\/(plan|parse|validate\/job)$/.test(path))).toEqual(
      [],
    )
    const allowed = await run({ ...inputs, allow, detach: 'true' })
    expect(allowed.code, allowed.log).toBe(0)
  }
  const firstDeploy = async (t, jobspec) => {
    const inputs = { ...(await inputsFor(t)), jobspec }
    return (more) => t.run({ ...inputs, ...more })
  }

  test('`redeploy: secrets` where the tasks restart by themselves', async ({ t }) => {
    const inputs = { secrets: 'URL=second-url', redeploy: 'secrets' }
    await expectRefusal(t, await deployed(t), inputs, /restart every allocation.*"noop"/, 'outage')
    expect(await stored(t)).toEqual({ URL: 'second-url' })
  })

  test('a value that would restart running batch work', async ({ t }) => {
    const run = await deployed(t, { mode: 'noop' })
    const id = `${t.id}-backup`
    const jobspec = await reader(t, id, { type: 'batch' })
    await t.run({ jobspec, detach: 'true', 'nomad-token': t.api.token })
    await until('the work', async () => (await live(t, id)).length === 1)
    await expectRefusal(t, run, { secrets: 'URL=second-url' }, new RegExp(`running work of job "${id}"`), 'outage')
    expect(await stored(t)).toEqual({ URL: 'second-url' })
  })

  test.for([
    [
      'a value that the template would cut',
      { secrets: 'URL=abcd#efgh' },
      /will not pass URL on whole/,
      { URL: 'abcd#efgh' },
    ],
    ['a misspelt name', { secrets: 'URLS=some-url' }, /reads URL, but `secrets` gives URLS/, { URLS: 'some-url' }],
    ['a comment', { secrets: 'URL=some-url\nPW=value # note' }, /"PW".*its comment/, { PW: 'value # note' }],
    ['a name that is not expanded', { secrets: 'URL=$NAME' }, /nothing has expanded/, { URL: '$NAME' }],
  ])('%s', async ([, inputs, says, items], { t }) => {
    await expectRefusal(t, await firstDeploy(t, await reader(t, t.id)), inputs, says, 'secret-mismatch')
    expect(await stored(t)).toMatchObject(items)
  })

  test('quotes, unless that is what is stored', async ({ t }) => {
    const run = await firstDeploy(t, releaseHcl(t.id, 'A'))
    await expectRefusal(t, run, { secrets: 'PW="value"' }, /its quotes.*JSON/, 'secret-mismatch')
    expectStatus(expect, await run({ secrets: 'PW="value"' }), 'successful')
    expect(await stored(t)).toEqual({ PW: '"value"' })
  })

  // Nomad has `secret` blocks from 1.11 on.
  test.skipIf(isOld).for([
    ['a value that a `secret` block would cut', { PW: 'abcd#efgh' }, /will not pass PW on whole/],
    ['a line break beside a `secret` block', { PW: 'some-value', KEY: 'two\nlines' }, /line break in KEY/],
  ])('%s', async ([, items, says], { t }) => {
    const task = `secret "db" {\nprovider = "nomad"\npath = "${pathOf(t)}"\n}\nenv { PW = "\${secret.db.PW}" }`
    const run = await firstDeploy(t, jobHcl(t.id, { task }))
    await expectRefusal(t, run, { secrets: JSON.stringify(items) }, says, 'secret-mismatch')
    expect(await stored(t)).toEqual(items)
  })

  test('`redeploy: secrets` into a path that no job reads', async ({ t }) => {
    const inputs = { secrets: 'URL=second-url', redeploy: 'secrets', 'secrets-path': `${t.id}/bd` }
    // A task that is given its default identity could read the variable through the API, and gets only a warning.
    const run = await firstDeploy(t, await reader(t, t.id, { plain: true }))
    await expectRefusal(t, run, inputs, /No job reads URL/, 'secret-mismatch')
    expect(await stored(t, `${t.id}/bd`)).toEqual({ URL: 'second-url' })
  })
})

describe.concurrent('after a wrong value', () => {
  const wrong = { secrets: 'URL=wrong-url', rollback: 'true', redeploy: 'false' }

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
    const result = await run({ secrets: 'URL=wrong-url', redeploy: 'false' })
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
    ['{{ .URL }}', 'made-up'],
    ['{{ .URL.Value | toJSON }}', 'made-up#7 "quoted"'],
  ])('reach a task through %s as %s', async ([text, value], { t }) => {
    const jobspec = await reader(t, t.id, { text })
    const result = await t.run({
      ...(await inputsFor(t)),
      allow: 'secret-mismatch',
      jobspec,
      secrets: '{"URL": "made-up#7 \\"quoted\\""}',
    })
    expect([await values(t), result.warnings]).toEqual([[value], []])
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

  test("that have left an app's input are named while a template still injects them", async ({ t }) => {
    const jobspec = await reader(t, t.id, { text: '{{ .URL }}\nKEY={{ .KEY }}' })
    const inputs = { ...(await inputsFor(t)), 'nomad-token': t.api.token, app: t.id, jobspec }
    expectStatus(
      expect,
      await t.run({ ...inputs, secrets: 'URL=first-url\nKEY=some-key\nUNREAD=other-item' }),
      'successful',
    )
    const planned = await t.run({ ...inputs, command: 'plan', secrets: 'URL=first-url' })
    expectStatus(expect, planned, 'successful')
    expect(planned.warnings).toEqual([expect.stringMatching(/KEY is no longer in `secrets`.*template "secrets\/env"/)])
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

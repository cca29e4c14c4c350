import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { runPost } from '../../harness/runner.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { capability } from '../support/tokens.ts'

const test = withNomad()
const CRASHING = { script: 'exit 1' }
const SLOW = { script: 'exec sleep 601', update: { min_healthy_time: '50s' } }
const CANARY = { count: 2, script: 'exec sleep 601', update: { canary: 1 } }
const scriptOf = (job) => job.TaskGroups[0].Tasks[0].Config.args[1]
const deploy = (t, options, inputs) => t.run({ jobspec: jobHcl(t.id, options), ...inputs })

describe.concurrent('wait', () => {
  test('picks up a detached deploy', async ({ t }) => {
    const { outputs } = await deploy(t, {}, { detach: 'true' })
    const result = await t.run({ command: 'wait', job: t.id, 'job-version': outputs['job-version'] })
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({ 'deployment-status': 'successful', 'eval-id': outputs['eval-id'] })
  })

  test('never goes green on the revert of it', async ({ t }) => {
    const update = { auto_revert: true }
    await deploy(t, { update })
    await deploy(t, { update, ...CRASHING }, { detach: 'true' })
    await t.until('the revert', '/deployment', (each) => each.JobVersion === 2 && each.Status === 'successful')
    for (const version of ['1', '']) {
      const result = await t.run({ command: 'wait', jobspec: jobHcl(t.id), 'job-version': version })
      expectStatus(expect, result, 'failed')
      expect(result.outputs).toMatchObject({ 'job-version': '1', 'rolled-back-to': '0' })
    }
    expect((await t.run({ command: 'wait', job: t.id, 'job-version': '9' })).outputs.message).toContain(
      'latest version is 2',
    )
  })
})

describe.concurrent('promotion', () => {
  test.for([
    [
      'the promote command',
      (t) => deploy(t, CANARY, { detach: 'true' }).then(() => ({ command: 'promote', job: t.id })),
    ],
    ['the promote input', (t) => ({ jobspec: jobHcl(t.id, CANARY), promote: 'true' })],
  ])(
    'by %s waits for healthy canaries and then for the rest, also if its reply is lost',
    async ([, inputsFor], { t }) => {
      await deploy(t, { count: 2 })
      const proxy = await t.proxy(
        once(
          (call) => call.path.includes('/promote/'),
          (call) => call.loseReply(),
        ),
      )
      const result = await t.run({ ...(await inputsFor(t)), 'nomad-addr': proxy.address })
      expectStatus(expect, result, 'successful')
      expect(result.results[0]).toMatchObject({
        'deployment-status': 'successful',
        allocations: [{ healthy: true }, { healthy: true }],
      })
      expect(proxy.calls.filter((call) => call.path.includes('/promote/'))).toHaveLength(1)
    },
  )

  test('never happens for a canary that crashes', async ({ t }) => {
    await deploy(t, { count: 2 })
    expectStatus(expect, await deploy(t, { ...CANARY, ...CRASHING }, { promote: 'true' }), 'failed')
    expect((await t.job('/deployment')).TaskGroups.app.Promoted).toBe(false)
  })
})

describe.concurrent('revert', () => {
  test('returns to the last stable version before this one, once, and waits for it', async ({ t }) => {
    await deploy(t, {})
    const none = await t.run({ command: 'revert', job: t.id })
    expectStatus(expect, none, 'failed')
    expect(none.outputs.message).toContain('no stable version')

    await deploy(t, CRASHING)
    await deploy(t, { script: 'exec sleep 602' })
    const proxy = await t.proxy(
      once(
        (call) => call.isWrite,
        (call) => call.loseReply(),
      ),
    )
    const result = await t.run({ command: 'revert', job: t.id, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({
      'job-version': '3',
      'rolled-back-to': '0',
      'deployment-status': 'successful',
    })
    expect(scriptOf(await t.job())).toBe('exec sleep 600')
  })
})

describe.concurrent('rollback', () => {
  const rollback = 'true'
  async function expectRestored(t) {
    const [job, deployment] = await Promise.all([t.job(), t.job('/deployment')])
    expect([job.Version, scriptOf(job), deployment.JobVersion, deployment.Status]).toEqual([
      2,
      'exec sleep 600',
      2,
      'successful',
    ])
  }

  test.for([
    { status: 'failed', options: CRASHING, timeout: '60s' },
    { status: 'timed-out', options: SLOW, timeout: '10s' },
  ])(
    'restores the stable version after a step that $status, which stays red',
    async ({ status, options, timeout }, { t }) => {
      await deploy(t, {})
      const result = await deploy(t, options, { rollback, timeout })
      expectStatus(expect, result, status)
      expect(result.outputs).toMatchObject({ 'job-version': '1', 'rolled-back-to': '0' })
      await expectRestored(t)
      expect(await runPost(result)).toMatchObject({ code: 0, log: '' })
    },
  )

  test('waits for auto_revert instead of fighting it', async ({ t }) => {
    const update = { auto_revert: true }
    await deploy(t, { update })
    const proxy = await t.proxy()
    expectStatus(expect, await deploy(t, { update, ...CRASHING }, { rollback, 'nomad-addr': proxy.address }), 'failed')
    expect(proxy.calls.filter((call) => call.isWrite)).toHaveLength(1)
    await expectRestored(t)
  })

  test("never overwrites someone else's version, however late it comes", async ({ t }) => {
    await deploy(t, {})
    const rival = (call) => t.api.register(jobHcl(t.id, { script: 'exec sleep 777' })).then(() => call.forward())
    const proxy = await t.proxy(once((call) => call.path.endsWith('/revert'), rival))
    const result = await deploy(t, CRASHING, { rollback, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({
      'rolled-back-to': '',
      message: expect.stringContaining('version 2 is newer'),
    })
    expect(scriptOf(await t.job())).toBe('exec sleep 777')
  })

  test('says so when there is nothing to return to', async ({ t }) => {
    const result = await deploy(t, CRASHING, { rollback })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('no earlier stable version')
  })

  test.for([
    ['in mid-rollout', (call) => call.forward()],
    ['while the register is in flight', (call) => (call.isRegister ? call.send() : call.forward())],
  ])(
    'is sent by a step that is cancelled %s, and finished in post from the saved state alone',
    async ([, rule], { t }) => {
      await deploy(t, {})
      const step = t.start({ jobspec: jobHcl(t.id, SLOW), rollback, 'nomad-addr': (await t.proxy(rule)).address })
      await t.until('the rollout', '/deployment', (each) => each.JobVersion === 1)
      step.process.kill('SIGINT')
      const result = await step.result
      expectStatus(expect, result, 'cancelled')
      expect(scriptOf(await t.job())).toBe('exec sleep 600')
      const post = await runPost(result, { jobspec: 'wrong', timeout: 'wrong' })
      expect(post.code, post.log).toBe(0)
      await expectRestored(t)
    },
  )

  test('does not happen in post unless it was asked for', async ({ t }) => {
    await deploy(t, {})
    const step = t.start({ jobspec: jobHcl(t.id, SLOW) })
    await untilLogged(step, 'registered version 1')
    step.process.kill('SIGINT')
    expect((await runPost(await step.result)).code).toBe(0)
    expect((await t.job()).Version).toBe(1)
  })
})

describe.concurrent('stop', () => {
  test('waits until the allocations have ended, then purges, and is green for a job that is not there', async ({
    t,
  }) => {
    await deploy(t, { script: `trap "sleep 2; exit" INT TERM; while true; do sleep 0.2; done` })
    const proxy = await t.proxy(
      once(
        (call) => call.isWrite,
        (call) => call.loseReply(),
      ),
    )
    expectStatus(expect, await t.run({ command: 'stop', job: t.id, 'nomad-addr': proxy.address }), 'successful')
    expect(await t.job('/allocations')).toMatchObject([{ ClientStatus: 'complete' }])
    expect(await t.job()).toMatchObject({ Stop: true, Version: 1 })

    for (const changed of ['true', 'false']) {
      const result = await t.run({ command: 'stop', job: t.id, purge: 'true' })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, await t.job()]).toEqual([changed, null])
    }
  })
})

describe.concurrent('dry-run', () => {
  test('writes nothing, whatever the command', async ({ t }) => {
    await deploy(t, { count: 2 })
    await deploy(t, CANARY)
    await t.api.register(jobHcl(`${t.id}-task`, { type: 'batch', job: 'parameterized {}' }))
    const proxy = await t.proxy()
    const all = {
      'dry-run': 'true',
      promote: 'true',
      rollback: 'true',
      purge: 'true',
      'prune-services': 'true',
      'nomad-addr': proxy.address,
      // The token could make each of the writes.
      ...(await t.withRights('`heal`', capability('dispatch-job'))),
    }
    for (const command of ['deploy', 'plan', 'wait', 'promote', 'revert', 'dispatch', 'stop', 'heal']) {
      const result = await t.run({ ...all, command, jobspec: jobHcl(command === 'dispatch' ? `${t.id}-task` : t.id) })
      expect(result.code, result.log).toBe(0)
    }
    expect(proxy.calls.filter((call) => call.isWrite)).toEqual([])
  })
})

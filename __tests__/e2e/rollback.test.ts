import { describe, expect } from 'vitest'
import { checkedService, failingServer } from '../../harness/jobs.ts'
import { freePort } from '../../harness/ports.ts'
import { runPost } from '../../harness/runner.ts'
import { afterRegister, afterRival, expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, isOld, releaseHcl, releaseOf, running, SLOW } from '../support/running.ts'

const test = withNomad()
const rollback = 'true'

describe.concurrent('rollback', () => {
  test('does not act on trouble of its own', async ({ t }) => {
    await deployAll(t, 'A')
    const proxy = await t.proxy(
      afterRegister(60_000, (call) =>
        call.method === 'GET' && call.path.endsWith('/allocations')
          ? call.reply(403, 'Permission denied')
          : call.forward(),
      ),
    )
    const result = await deployAll(t, 'B', {}, { rollback, 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect([releaseOf(await t.job()), (await runPost(result)).log]).toEqual(['B', ''])
    expect(result.outputs.message).toContain('says nothing against it')
  })

  test.for(['forward', 'loseReply'])('leaves the winner of a race with check-index alone (%s)', async (fate, { t }) => {
    const { outputs } = await deployAll(t, 'A')
    const inputs = { 'check-index': outputs['job-modify-index'], rollback }
    const proxy = await t.proxy(
      afterRival(
        () => deployAll(t, 'B', {}, inputs),
        (call) => call[fate](),
      ),
    )
    const loser = await deployAll(t, 'B', {}, { ...inputs, 'nomad-addr': proxy.address })
    expectStatus(expect, loser, 'failed')
    expect(loser.outputs.message).toContain('Nothing was registered')
    expect([await running(t), (await t.job()).Version, (await runPost(loser)).log]).toEqual(['B', 1, ''])
  })

  test("does not take a rival's version for its own when file() read other content", async ({ t }) => {
    await deployAll(t, 'A')
    const jobspec = releaseHcl(t.id, 'B', {
      task: 'template {\ndata = file("app.conf")\ndestination = "local/app.conf"\n}',
    })
    const rival = () => t.run({ jobspec }, { files: { 'app.conf': 'theirs' } })
    const proxy = await t.proxy(afterRival(rival, (call) => call.reset()))
    const result = await t.run({ jobspec, rollback, 'nomad-addr': proxy.address }, { files: { 'app.conf': 'ours' } })
    expectStatus(expect, result, 'superseded')
    expect((await t.job()).TaskGroups[0].Tasks[0].Templates[0].EmbeddedTmpl).toBe('theirs')
  })

  test('leaves a failing version alone that an earlier step made', async ({ t }) => {
    await deployAll(t, 'A')
    await deployAll(t, 'B', CRASHING)
    const result = await deployAll(t, 'B', CRASHING, { rollback })
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, (await t.job()).Version]).toEqual([
      expect.stringContaining('did not change the job'),
      1,
    ])
  })

  test('promotes its own canaries, keeps the counts, and says what runs now', async ({ t }) => {
    const options = { count: 2, update: { canary: 1 } }
    await deployAll(t, 'A', options)
    await deployAll(t, 'B', { ...options, count: 3 })
    const dead = { probe: 'tcp', 'advertise-address': `127.0.0.1:${await freePort()}`, 'probe-timeout': '1s' }
    const result = await t.run({ command: 'promote', job: t.id, rollback, 'preserve-counts': 'true', ...dead })
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'AAA'])
    expect(result.log.trimEnd().split('\n').at(-1)).toMatch(/version 0: it runs again as version 2, and is healthy\.$/)
  })

  test('returns a job without deployments to what was registered before', async ({ t }) => {
    const update = { max_parallel: 0 }
    await deployAll(t, 'A', { update })
    const result = await deployAll(t, 'B', { update, ...CRASHING }, { rollback })
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'A'])
  })

  test.skipIf(isOld)('takes a system job past a broken version, where Nomad gives it no deployment', async ({ t }) => {
    const system = (script) => ({
      type: 'system',
      group: checkedService(t.id),
      script,
      update: { healthy_deadline: '6s' },
    })
    await deployAll(t, 'A', { ...system(failingServer('/none')), update: {} })
    expectStatus(expect, await deployAll(t, 'B', system(failingServer())), 'failed')
    const result = await deployAll(t, 'C', system(failingServer()), { rollback })
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'A'])
  })

  test('of promote leaves a job alone whose rollout had finished, when another one fails', async ({ t }) => {
    await deployAll(t, 'AB')
    const other = `${t.id}-other`
    await t.run({ jobspec: releaseHcl(other, 'A') })
    await t.run({ jobspec: releaseHcl(other, 'B', CRASHING), detach: 'true' })
    expectStatus(expect, await t.run({ command: 'promote', job: `${t.id}\n${other}`, rollback: 'all' }), 'failed')
    expect([await running(t), await running(t, other)]).toEqual(['B', 'A'])
  })

  test('never runs earlier batch work again', async ({ t }) => {
    await deployAll(t, 'A', { type: 'batch' })
    const result = await deployAll(t, 'B', { type: 'batch', ...CRASHING }, { rollback })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/^(?!.*stable).*was not undone/)
    expect([(await t.job()).Version, (await t.job('/allocations')).length]).toEqual([1, 2])
  })

  test('stops a job again that was stopped before the step', async ({ t }) => {
    await deployAll(t, 'A')
    await t.run({ command: 'stop', job: t.id })
    expectStatus(expect, await deployAll(t, 'B', CRASHING, { rollback }), 'failed')
    expect([(await t.job()).Stop, await running(t)]).toEqual([true, ''])
  })
})

describe.concurrent('after a cancellation', () => {
  async function interrupted(t, signal, options, inputs, stepOptions) {
    await deployAll(t, 'A', { count: options.count, update: { canary: options.update.canary ?? 0 } })
    const step = t.start({ jobspec: releaseHcl(t.id, 'B', options), rollback, ...inputs }, stepOptions)
    await t.until('the rollout', '/deployment', (each) => each.JobVersion === 1 && each.TaskGroups.app.PlacedAllocs)
    step.process.kill(signal)
    return step.result
  }

  test('post spares the version of a retry that succeeded', async ({ t }) => {
    const result = await interrupted(t, 'SIGINT', SLOW)
    expect(releaseOf(await t.job())).toBe('A')
    expectStatus(expect, await deployAll(t, 'B'), 'successful')
    const post = await runPost(result)
    expect([post.code, post.notices, await running(t)]).toEqual([
      0,
      [expect.stringContaining('version 3 is newer')],
      'B',
    ])
  })

  test('post spares a version that has become healthy since a step that got no signal', async ({ t }) => {
    const result = await interrupted(t, 'SIGKILL', { update: { min_healthy_time: '4s' } })
    await t.until('the rollout to succeed', '/deployment', (each) => each.Status === 'successful')
    const post = await runPost(result)
    expect([post.code, post.notices, await running(t)]).toEqual([
      0,
      [expect.stringContaining('has become healthy')],
      'B',
    ])
  })

  test('post spares a version that has become healthy since a revert that did not arrive', async ({ t }) => {
    const proxy = await t.proxy((call) =>
      call.path.endsWith('/revert') ? call.reply(502, 'Bad Gateway') : call.forward(),
    )
    const result = await interrupted(
      t,
      'SIGINT',
      { update: { min_healthy_time: '4s' } },
      { 'nomad-addr': proxy.address },
    )
    expect(result.outputs.message).toContain('The post step will try again')
    await t.until('the rollout to succeed', '/deployment', (each) => each.Status === 'successful')
    const post = await runPost(result)
    expect([post.code, post.notices]).toEqual([0, [expect.stringContaining('has become healthy')]])
  })

  test("post outlasts a proxy's login page at its first requests", async ({ t }) => {
    const redirects = { left: 0 }
    const proxy = await t.proxy((call) =>
      redirects.left-- > 0 ? call.reply(302, '', { location: '/login' }) : call.forward(),
    )
    const result = await interrupted(t, 'SIGINT', SLOW, { 'nomad-addr': proxy.address })
    redirects.left = 3
    const post = await runPost(result)
    expect([post.code, await running(t)], post.log).toEqual([0, 'A'])
  })

  test('post sends the revert for a step that got no signal, to the cluster that the step used', async ({ t }) => {
    const result = await interrupted(t, 'SIGKILL', SLOW, { 'nomad-addr': '' }, { env: { NOMAD_ADDR: t.api.address } })
    const other = await t.proxy((call) => call.reply(404, 'job not found'))
    const post = await runPost(result, {}, { NOMAD_ADDR: other.address })
    expect([post.code, post.notices, other.calls]).toEqual([
      0,
      [expect.stringContaining('Rolled back to version 0')],
      [],
    ])
    expect(await running(t)).toBe('A')
  })
})

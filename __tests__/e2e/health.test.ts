// An allocation is healthy only on evidence that its own checks pass.
import { rmSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, checkedService, FAILING_PAGE, failingServer, jobHcl, lifecycle } from '../../harness/jobs.ts'
import { sleep, until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()

const FAILING = /check "ready" of service "job\d+" answers 503/i
const LATE_MS = 4000
const SOON = { healthy_deadline: '8s', progress_deadline: '9s' }

/** A job whose check fails while `breakCheck`'s file exists. */
function checked(t, { check, group = '', ...options } = {}) {
  return jobHcl(t.id, {
    script: failingServer(`${t.folder}/down$NOMAD_ALLOC_INDEX`),
    memory: 128,
    group: checkedService(t.id, { check }) + group,
    ...options,
  })
}

const breakCheck = (t, index = 0) => writeFileSync(`${t.folder}/down${index}`, '')
const checkReads = (proxy) => proxy.calls.filter((call) => call.path.endsWith('/checks'))
const running = async (t) =>
  (await t.job('/allocations')).filter((each) => each.ClientStatus === 'running' && each.DesiredStatus === 'run')

async function untilCheckFails(t, version) {
  await until('the check to fail', async () => {
    const alloc = (await running(t)).find((each) => each.JobVersion === version)
    const results = alloc && (await t.api.get(`/v1/client/allocation/${alloc.ID}/checks`))
    return Object.values(results ?? {}).some((each) => each.StatusCode === 503)
  })
}

describe.concurrent('a service with a check', () => {
  test('rolls out on its fresh marks, and is read again when it is deployed unchanged', async ({ t }) => {
    const proxy = await t.proxy()
    const inputs = { jobspec: checked(t, { count: 2 }), 'nomad-addr': proxy.address }
    const first = await t.run(inputs)
    expectStatus(expect, first, 'successful')
    const endedAt = Date.now()
    const markedAt = Math.max(...(await running(t)).map((each) => Date.parse(each.DeploymentStatus.Timestamp)))
    // A machine so loaded that the rollout is overdue, or its marks arrive late, does get its checks read.
    if (first.ms < 11_000 && endedAt - markedAt < LATE_MS) expect(checkReads(proxy)).toEqual([])

    proxy.calls.length = 0
    expectStatus(expect, await t.run(inputs), 'successful')
    expect(new Set(checkReads(proxy).map((call) => call.path)).size).toBe(2)

    breakCheck(t, 0)
    breakCheck(t, 1)
    await untilCheckFails(t, 0)
    const step = t.start(inputs)
    await untilLogged(step, FAILING)
    for (const index of [0, 1]) rmSync(`${t.folder}/down${index}`)
    expectStatus(expect, await step.result, 'successful')
  })

  test.for([
    ['passes', 'successful'],
    ['has begun to fail', 'failed'],
  ])('is read when an outage has delayed its mark: a check that %s is %s', async ([, status], { t }) => {
    const outage = Promise.withResolvers()
    const proxy = await t.proxy(async (call) => {
      if (call.path.endsWith('/allocations')) await outage.promise
      await call.forward()
    })
    const step = t.start({ jobspec: checked(t, { update: { healthy_deadline: '20s' } }), 'nomad-addr': proxy.address })
    await t.until('the rollout', '/deployment', (deployment) => deployment?.Status === 'successful')
    if (status === 'failed') {
      breakCheck(t)
      await untilCheckFails(t, 0)
    }
    await sleep(LATE_MS + 1000)
    outage.resolve()
    const result = await step.result
    expectStatus(expect, result, status)
    expect(result.outputs.message).toMatch(status === 'failed' ? FAILING : /1 of 1 allocation running\.$/)
    expect(checkReads(proxy)).not.toEqual([])
  })

  test('stays red when the replacement of a crashed allocation fails its check', async ({ t }) => {
    const jobspec = checked(t, {
      script: `mkdir ${t.folder}/tried && exit 1; ${failingServer()}`,
      group: block('reschedule', { unlimited: true, delay: '5s', delay_function: 'constant' }),
      update: { healthy_deadline: '12s', progress_deadline: '13s' },
    })
    expectStatus(expect, await t.run({ jobspec }), 'failed')
    const again = await t.run({ jobspec })
    expectStatus(expect, again, 'failed')
    expect(again.outputs.message).toMatch(FAILING)
  })

  test('is red when Nomad has counted a moved allocation twice', async ({ t }) => {
    breakCheck(t, 1)
    const step = t.start({ jobspec: checked(t, { count: 2, update: { healthy_deadline: '25s' } }) })
    const healthy = await until('the first mark', async () =>
      (await running(t)).find((each) => each.DeploymentStatus?.Healthy),
    )
    await t.api.post(`/v1/allocation/${healthy.ID}/stop`)
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(FAILING)
    expect((await t.job('/deployment')).Status).toBe('successful')
  })

  test('names the check when a revert has already undone an in-place update', async ({ t }) => {
    const update = { healthy_deadline: '10s', progress_deadline: '0s', auto_revert: true }
    expectStatus(expect, await t.run({ jobspec: checked(t, { update }) }), 'successful')
    const result = await t.run({ jobspec: checked(t, { update, check: { protocol: 'https' } }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/rolling back.*check "ready" of service "job\d+" fails/)
  })

  test('names the check on a timeout, with the default deadlines', async ({ t }) => {
    breakCheck(t)
    await t.api.register(checked(t, { nomadDefaults: true }))
    await untilCheckFails(t, 0)
    const result = await t.run({ command: 'wait', job: t.id, timeout: '15s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toMatch(FAILING)
    expect(result.log).toContain(FAILING_PAGE)
  })

  test('is not held up by a check that Nomad would not count', async ({ t }) => {
    breakCheck(t)
    const result = await t.run({ jobspec: checked(t, { check: { on_update: 'ignore' }, update: { max_parallel: 0 } }) })
    expectStatus(expect, result, 'successful')
    expect(result.outputs.message).not.toContain('not verified')
  })
})

describe.concurrent('promote', () => {
  async function deployCanary(t, spec) {
    expectStatus(expect, await t.run({ jobspec: spec('env { V = 0 }') }), 'successful')
    expectStatus(expect, await t.run({ jobspec: spec('env { V = 1 }') }), 'awaiting-promotion')
  }

  test('leaves alone a canary whose check has begun to fail', async ({ t }) => {
    const update = { canary: 1, healthy_deadline: '10s' }
    await deployCanary(t, (task) => checked(t, { task, update, script: failingServer(`${t.folder}/down$V`) }))
    breakCheck(t, 1)
    await untilCheckFails(t, 1)
    const result = await t.run({ command: 'promote', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(FAILING)
    expect((await t.job('/deployment')).TaskGroups.app.Promoted).toBe(false)
  })

  test('fails at once on a canary that has died since its mark', async ({ t }) => {
    const script = `while ! test -e ${t.folder}/down$V; do sleep 0.5; done; exit 9`
    const group = block('reschedule', { unlimited: true, delay: '5s', delay_function: 'constant' })
    await deployCanary(t, (task) => jobHcl(t.id, { task, script, group, update: { canary: 1 } }))
    breakCheck(t, 1)
    await t.until('the crash', '/allocations', (all) => all.some((each) => each.ClientStatus === 'failed'))
    const result = await t.run({ command: 'promote', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({ 'exit-code': '9', message: expect.stringContaining('does not replace') })
  })
})

describe.concurrent('an allocation that dies after its healthy mark, and may not be rescheduled', () => {
  test('fails the step while the deployment still waits for another, and is rolled back', async ({ t }) => {
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, { count: 2 }) }), 'successful')
    const script = `while ! test -e ${t.folder}/down0; do sleep 0.5; done; exit 9`
    const migration = { script: 'test $NOMAD_ALLOC_INDEX = 0 || sleep 600', task: lifecycle('prestart') }
    const update = { healthy_deadline: '5m', progress_deadline: '10m' }
    const step = t.start({
      jobspec: jobHcl(t.id, { count: 2, script, tasks: { migration }, update }),
      rollback: 'true',
    })
    const isMarked = (each) => each.JobVersion === 1 && each.DeploymentStatus?.Healthy
    await t.until('the mark', '/allocations', (all) => all.some(isMarked))
    breakCheck(t)

    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({
      'exit-code': '9',
      'rolled-back-to': '0',
      message: expect.stringContaining('allows no replacement'),
    })
    const running = (await t.job('/allocations')).filter((each) => each.ClientStatus === 'running')
    expect(running).toMatchObject([{ JobVersion: 2 }, { JobVersion: 2 }])
  })
})

describe.concurrent('a service without a deployment', () => {
  test('is not green on a report that was sent between the exit of a task and its restart', async ({ t }) => {
    // The client reports the event of an exit ahead of the task's new state. Here the later reports are held back.
    const asFirstReported = (alloc) => {
      const { Events = [], ...state } = alloc.TaskStates?.main ?? {}
      const end = Events.findIndex(({ Type }) => Type === 'Terminated')
      if (end < 0) return { ...alloc, ClientStatus: 'pending', TaskStates: null }
      const main = { ...state, State: 'running', Restarts: 0, Events: Events.slice(0, end + 1) }
      return { ...alloc, ClientStatus: 'running', TaskStates: { main } }
    }
    const isList = (call) => call.path.endsWith('/allocations')
    const proxy = await t.proxy((call) =>
      isList(call) ? call.edit((all) => all.map(asFirstReported)) : call.forward(),
    )
    const group = block('restart', { attempts: 1, delay: '5m', interval: '30m', mode: 'fail' })
    const jobspec = jobHcl(t.id, { group, script: 'exit 4', update: { max_parallel: 0 } })
    const result = await t.run({ 'nomad-addr': proxy.address, jobspec, timeout: '15s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toContain('exited with code 4')
    expect(await t.job('/allocations')).toMatchObject([{ TaskStates: { main: { State: 'pending' } } }])
  })

  test('fails on a crash that comes after the mark of `migrate`', async ({ t }) => {
    const group = block('migrate', { min_healthy_time: '1s' })
    const script = `while ! test -e ${t.folder}/down0; do sleep 0.5; done; exit 4`
    const step = t.start({
      jobspec: jobHcl(t.id, { group, script, update: { max_parallel: 0, min_healthy_time: '45s' } }),
    })
    await t.until('the mark', '/allocations', (all) => all?.[0]?.DeploymentStatus?.Healthy)
    await untilLogged(step, 'stays up for 45s')
    breakCheck(t)
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('4')
  })

  test('is not failed by the deadline of `migrate`', async ({ t }) => {
    breakCheck(t)
    const group = block('migrate', { min_healthy_time: '1s', healthy_deadline: '2s' })
    const step = t.start({ jobspec: checked(t, { group, update: { max_parallel: 0 } }) })
    await t.until('the mark', '/allocations', (all) => all?.[0]?.DeploymentStatus?.Healthy === false)
    rmSync(`${t.folder}/down0`)
    expectStatus(expect, await step.result, 'successful')
  })

  test('fails when an in-place update breaks its check', async ({ t }) => {
    const update = { max_parallel: 0, healthy_deadline: '10s' }
    expectStatus(expect, await t.run({ jobspec: checked(t, { update }) }), 'successful')
    const result = await t.run({ jobspec: checked(t, { update, check: { protocol: 'https' } }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('has not passed by the healthy_deadline of 10s')
  })

  test('names the old allocation that its shutdown_delay keeps running', async ({ t }) => {
    const spec = (V) =>
      checked(t, { group: 'shutdown_delay = "15s"', task: `env { V = ${V} }`, update: { max_parallel: 0 } })
    expectStatus(expect, await t.run({ jobspec: spec(0) }), 'successful')
    const [old] = await running(t)
    const result = await t.run({ jobspec: spec(1), timeout: '9s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toMatch(new RegExp(`old allocation ${old.ID.slice(0, 8)} .* its shutdown_delay`))
  })

  test('is told that work which ends needs a batch job', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { script: 'exit 0', update: { max_parallel: 0 } }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('needs type = "batch"')
  })
})

describe.concurrent('a system job', () => {
  const system = (t, options) => checked(t, { type: 'system', update: SOON, ...options })

  test('is red again when a second broken version gets no deployment', async ({ t }) => {
    expectStatus(expect, await t.run({ jobspec: system(t) }), 'successful')
    for (const V of [1, 2]) {
      const result = await t.run({ jobspec: system(t, { script: failingServer(), task: `env { V = ${V} }` }) })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toMatch(FAILING)
    }
  })

  test('is not called healthy by heal while its check fails', async ({ t }) => {
    expectStatus(expect, await t.run({ jobspec: system(t) }), 'successful')
    expectStatus(expect, await t.run({ command: 'heal', job: t.id }), 'successful')
    breakCheck(t)
    await untilCheckFails(t, 0)
    const result = await t.run({ command: 'heal', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(FAILING)
  })

  test('is not called healthy by heal while it restarts in place', async ({ t }) => {
    const group = block('restart', { attempts: 100, interval: '30m', delay: '1s', mode: 'delay' })
    await t.api.register(jobHcl(t.id, { type: 'system', script: 'sleep 3; exit 6', group, update: SOON }))
    const isUpAgain = ({ State, Restarts } = {}) => State === 'running' && Restarts > 0
    await t.until('a restart', '/allocations', (all) => isUpAgain(all[0]?.TaskStates?.main))
    const result = await t.run({ command: 'heal', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/code 6.*still restarts/)
  })
})

describe.concurrent('a sysbatch job with a count of 2', () => {
  test('fails when one of the two allocations on a node does', async ({ t }) => {
    const script = `mkdir ${t.folder}/first && exit 0; sleep 2; exit 7`
    const result = await t.run({ jobspec: jobHcl(t.id, { type: 'sysbatch', count: 2, script }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('7')
  })
})

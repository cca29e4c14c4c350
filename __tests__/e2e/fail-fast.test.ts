// These jobs keep Nomad's default policies, under which a broken version takes minutes to fail.
import { describe } from 'vitest'
import { startDockerAgent } from '../../harness/agent.ts'
import { CRASH_LOG, IMAGES } from '../../harness/docker.ts'
import { block, checkedService, failingServer, jobHcl, lifecycle } from '../../harness/jobs.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { hostVolume } from '../support/tokens.ts'

const test = withNomad(() => startDockerAgent({ acl: true }))
const QUICKLY_HEALTHY = { min_healthy_time: '1s' }
const isFail = (call) => call.path.includes('/deployment/fail/')
const specOf = (t, options) => jobHcl(t.id, { nomadDefaults: true, ...options })
const deploy = (t, options, inputs) =>
  t.run({ jobspec: 'job.hcl', 'fail-fast': 'true', ...inputs }, { files: { 'job.hcl': specOf(t, options) } })
const deploymentOf = async (t, version) => (await t.job('/deployments')).find((each) => each.JobVersion === version)
const scriptOf = (job) => job.TaskGroups[0].Tasks[0].Config.args[1]

describe.concurrent('fail-fast', () => {
  test.for([
    ['a crash', { image: IMAGES.crash }, '"main" exited with code 1', CRASH_LOG],
    ['a missing image', { image: IMAGES.missing }, `manifest for ${IMAGES.missing} not found`],
    ['an OOM kill', { image: IMAGES.oom }, '"main" ran out of memory (OOM)'],
    ['a service that exits 0', { script: 'exit 0' }, 'although it is meant to keep running'],
    [
      'a prestart task that fails',
      { tasks: { migrate: { script: 'exit 3', task: lifecycle('prestart') } } },
      '"migrate" exited with code 3',
    ],
    [
      'an unhealthy mark',
      {
        script: failingServer(),
        memory: 128,
        group: checkedService('unwell'),
        update: { ...QUICKLY_HEALTHY, healthy_deadline: '6s' },
      },
      '"ready" of service "unwell" answers 503',
    ],
    [
      'a constraint that no node meets',
      { job: block('constraint', { attribute: '${attr.kernel.name}', value: 'plan9' }) },
      'plan9" excludes 1 node',
    ],
    ['a datacenter without nodes', { job: 'datacenters = ["moon"]' }, 'no node is ready'],
    ['a missing volume', { group: 'volume "data" {\ntype = "host"\nsource = "absent"\n}' }, 'host volume "absent"'],
  ])('%s fails the deployment, and is named', async ([, options, cause, log = ''], { t, expect }) => {
    const result = await deploy(t, options, await t.withRights('`deploy`', hostVolume('absent')))
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(cause)
    expect(result.outputs.message).not.toMatch(/marked as failed|carries on/)
    expect(result.log).toContain(log)
    expect(result.outputs['deployment-status']).toBe('failed')
    expect(await deploymentOf(t, 0)).toMatchObject({ StatusDescription: 'Deployment marked as failed' })
  })

  test('lets auto_revert act, and fails the deployment once although the reply is lost', async ({ t, expect }) => {
    const update = { ...QUICKLY_HEALTHY, auto_revert: true }
    expectStatus(expect, await deploy(t, { update }), 'successful')
    let fails = 0
    const loseFirst = once(isFail, (call) => call.loseReply())
    const proxy = await t.proxy((call) => {
      fails += Number(isFail(call))
      return loseFirst(call)
    })
    const result = await deploy(t, { update, script: 'exit 7' }, { 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({ 'rolled-back-to': '0', 'deployment-status': 'failed', 'exit-code': '7' })
    expect(fails).toBe(1)
    await t.until('the revert', '/deployment', (each) => each.JobVersion === 2 && each.Status === 'successful')
    expect(scriptOf(await t.job())).toBe('exec sleep 600')
  })

  test('lets `rollback` act', async ({ t, expect }) => {
    await deploy(t, { update: QUICKLY_HEALTHY })
    const result = await deploy(t, { update: QUICKLY_HEALTHY, script: 'exit 7' }, { rollback: 'true' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['rolled-back-to']).toBe('0')
    expect((await deploymentOf(t, 1)).Status).toBe('failed')
    expect(scriptOf(await t.job())).toBe('exec sleep 600')
  })

  test('`wait` finds a failure from before it began, and a dry run leaves the deployment', async ({ t, expect }) => {
    await t.api.register(specOf(t, { script: 'exit 7' }))
    await t.until('the crash', '/allocations', ([alloc]) => alloc.TaskStates.main.Restarts > 0)
    const inputs = { command: 'wait', job: t.id, 'fail-fast': 'true' }
    expectStatus(expect, await t.run({ ...inputs, 'dry-run': 'true' }), 'failed')
    expect((await deploymentOf(t, 0)).Status).toBe('running')
    expectStatus(expect, await t.run(inputs), 'failed')
    expect((await deploymentOf(t, 0)).Status).toBe('failed')
  })

  test.for([
    ['a service without a deployment', { update: { max_parallel: 0 } }],
    ['a system job', { type: 'system' }],
    ['batch work', { type: 'batch' }],
    ['sysbatch work', { type: 'sysbatch' }],
  ])('%s fails while Nomad would still restart it', async ([, options], { t, expect }) => {
    const result = await deploy(t, { ...options, script: 'exit 7' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('7')
    expect((await t.job('/allocations')).map((each) => each.TaskStates.main.Failed)).toEqual([false])
    expect((await t.job('/deployments')).filter((each) => each.Status !== 'failed')).toEqual([])
  })

  test('a slow pull and a prestart task that ends are no failures', async ({ t, expect }) => {
    const tasks = { setup: { script: 'exit 0', task: lifecycle('prestart') } }
    expectStatus(expect, await deploy(t, { image: IMAGES.slow, tasks, update: QUICKLY_HEALTHY }), 'successful')
  })

  test('lack of capacity is no failure', async ({ t, expect }) => {
    const step = t.start({ jobspec: specOf(t, { memory: 4_000_000 }), 'fail-fast': 'true' })
    await untilLogged(step, /0 placed.*memory exhausted/)
    step.process.kill('SIGINT')
    expectStatus(expect, await step.result, 'cancelled')
    expect((await deploymentOf(t, 0)).Status).toBe('running')
  })

  test('an earlier crash fails neither the unchanged job nor an update in place', async ({ t, expect }) => {
    const crashesOnce = {
      script: `test -e ${t.folder}/ran && exec sleep 600; touch ${t.folder}/ran; exit 7`,
      group: block('restart', { attempts: 2, delay: '100ms' }),
      update: QUICKLY_HEALTHY,
    }
    expectStatus(expect, await deploy(t, crashesOnce, { 'fail-fast': 'false' }), 'successful')
    expectStatus(expect, await deploy(t, crashesOnce), 'successful')
    expectStatus(expect, await t.run({ command: 'wait', job: t.id, 'fail-fast': 'true' }), 'successful')
    expectStatus(expect, await deploy(t, { ...crashesOnce, update: { min_healthy_time: '2s' } }), 'successful')
    expect(await t.job('/allocations')).toMatchObject([{ JobVersion: 1, TaskStates: { main: { Restarts: 1 } } }])
  })
})

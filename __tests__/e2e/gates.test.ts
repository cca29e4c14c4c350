import { writeFileSync } from 'node:fs'
import { describe } from 'vitest'
import { block, checkedService, failingServer, jobHcl, lifecycle } from '../../harness/jobs.ts'
import { runnableByAll } from '../../harness/programs.ts'
import { until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const QUICKLY_HEALTHY = { min_healthy_time: '1s' }
const start = (t, options, inputs) =>
  t.start({ jobspec: 'job.hcl', ...inputs }, { files: { 'job.hcl': jobHcl(t.id, options) } })
const deploy = (t, options, inputs) => start(t, options, inputs).result
const scriptOf = (job) => job.TaskGroups[0].Tasks[0].Config.args[1]
const running = async (t) => (await t.job('/allocations')).filter((each) => each.DesiredStatus === 'run')
const breakIt = (t) => writeFileSync(`${t.folder}/broken`, '')
const crashesWhenBroken = (t) => `until test -e ${t.folder}/broken; do sleep 0.2; done; exit 7`
const failsWhenBroken = (t) => ({
  script: failingServer(`${t.folder}/broken`),
  memory: 128,
  group: checkedService(t.id),
})

/** Deploys, and calls `act` once the bake has begun. */
async function duringBake(t, options, inputs, act) {
  const step = start(t, options, { bake: '50s', ...inputs })
  await untilLogged(step, 'baking ')
  await act(t)
  return step.result
}

describe.concurrent('bake', () => {
  test('a check that keeps failing fails it', async ({ t, expect }) => {
    const result = await duringBake(t, failsWhenBroken(t), {}, breakIt)
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/check "ready" .* answers 503.* during the bake of version 0/i)
  })

  test('holds for an unchanged job whose canaries still wait', async ({ t, expect }) => {
    const options = { ...failsWhenBroken(t), update: { canary: 1 } }
    await deploy(t, { ...options, script: failingServer('/none') })
    await deploy(t, options)
    const result = await duringBake(t, options, { promote: 'true' }, breakIt)
    expectStatus(expect, result, 'failed')
    expect([result.outputs.changed, (await t.job('/deployment')).TaskGroups.app.Promoted]).toEqual(['false', false])
  })

  test('a crash fails it although other allocations are still rolling out', async ({ t, expect }) => {
    const options = {
      count: 2,
      nomadDefaults: true,
      update: QUICKLY_HEALTHY,
      script: crashesWhenBroken(t),
      tasks: { init: { script: 'test $NOMAD_ALLOC_INDEX = 0 || exec sleep 600', task: lifecycle('prestart') } },
    }
    const step = start(t, options, { bake: '10s' })
    await t.until('the first to be healthy', '/deployment', (each) => each.TaskGroups.app.HealthyAllocs === 1)
    breakIt(t)
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/exited with code 7.*before its bake was over/)
  })

  test('a replacement that crashes fails it, where an outage hid the end of the deployment', async ({ t, expect }) => {
    let phase = 'start'
    const proxy = await t.proxy((call) => {
      if (phase === 'outage') return call.reply(503, 'Service Unavailable')
      if (!call.path.endsWith('/deployments')) return call.forward()
      // The step sees the deployment only while it runs, as if Nomad had garbage-collected it afterwards.
      return call.edit((deployments) => deployments.filter((each) => each.Status === 'running'))
    })
    const script = `test -e ${t.folder}/broken && exit 7; exec sleep 600`
    const options = { nomadDefaults: true, update: { min_healthy_time: '5s' }, script }
    const step = start(t, options, { bake: '20s', 'nomad-addr': proxy.address })
    await untilLogged(step, '0 of 1 healthy')
    phase = 'outage'
    await t.until('the rollout', '', (job) => job.Stable)
    breakIt(t)
    await t.api.post(`/v1/allocation/${(await running(t))[0].ID}/stop`)
    await until('the crash', async () => (await running(t)).some((each) => each.TaskStates?.main.Restarts > 0))
    phase = 'end'
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/exited with code 7.*after the rollout, and before its bake was over/)
    expect(result.outputs['deployment-status']).toBe('successful')
  })

  test('a restart, a move and a scaling do not fail it', async ({ t, expect }) => {
    const result = await duringBake(t, failsWhenBroken(t), { bake: '12s', probe: '/' }, async () => {
      const [{ ID }] = await running(t)
      await t.api.post(`/v1/client/allocation/${ID}/restart`)
      await t.until('the restart', '/allocations', ([{ TaskStates }]) => TaskStates.main.Restarts > 0)
      await t.api.post(`/v1/allocation/${ID}/stop`)
      await t.api.post(`/v1/job/${t.id}/scale`, { Target: { Group: 'app' }, Count: 2 })
    })
    expectStatus(expect, result, 'successful')
    expect(result.outputs.message).toContain('stayed well for 12s')
    expect(result.results[0].addresses).toHaveLength(2)
  })

  test('a crash fails it, and `rollback` takes back a version that Nomad calls stable', async ({ t, expect }) => {
    const defaults = { nomadDefaults: true, update: QUICKLY_HEALTHY }
    await deploy(t, defaults)
    const result = await duringBake(t, { ...defaults, script: crashesWhenBroken(t) }, { rollback: 'true' }, breakIt)
    expectStatus(expect, result, 'failed')
    expect(result.outputs).toMatchObject({ 'exit-code': '7', 'rolled-back-to': '0', 'deployment-status': 'successful' })
    expect(scriptOf(await t.job())).toBe('exec sleep 600')
  })

  test('`wait` bakes a system job', async ({ t, expect }) => {
    await deploy(t, { type: 'system', script: crashesWhenBroken(t) }, { detach: 'true' })
    const result = await duringBake(t, { type: 'system' }, { command: 'wait' }, breakIt)
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('exited with code 7')
  })

  test('another version supersedes it', async ({ t, expect }) => {
    const result = await duringBake(t, {}, {}, () => t.api.register(jobHcl(t.id, { script: 'exit 1' })))
    expectStatus(expect, result, 'superseded')
  })

  test('one that the deadline cuts short is red, and an unchanged job skips it', async ({ t, expect }) => {
    await deploy(t, {})
    const result = await t.run({ command: 'wait', job: t.id, bake: '11999ms', timeout: '12s' })
    expectStatus(expect, result, 'timed-out')
    const again = await deploy(t, {}, { bake: '50s' })
    expectStatus(expect, again, 'successful')
    expect(again.log).not.toContain('baking')
  })
})

describe.concurrent('the gates before a promotion', () => {
  const canary = { nomadDefaults: true, update: { ...QUICKLY_HEALTHY, canary: 1 } }
  const served = (t) => ({ ...canary, ...failsWhenBroken(t) })
  const stateOf = async (t) => {
    const { Status, TaskGroups } = await t.job('/deployment')
    return { Status, Promoted: TaskGroups.app.Promoted }
  }

  test('canaries that pass them are promoted, and baked once', async ({ t, expect }) => {
    await deploy(t, canary)
    const result = await deploy(t, served(t), { promote: 'true', bake: '2s', probe: '/', 'fail-fast': 'true' })
    expectStatus(expect, result, 'successful')
    expect(result.log).toMatch(/the canaries of version 1 stayed well.*probing.*promoting/s)
    expect(result.log.match(/\] .*stayed well/g)).toHaveLength(1)
    expect(await stateOf(t)).toEqual({ Status: 'successful', Promoted: true })
  })

  test('a canary that crashes in its bake is not promoted', async ({ t, expect }) => {
    await deploy(t, canary)
    const result = await duringBake(t, { ...canary, script: crashesWhenBroken(t) }, { promote: 'true' }, breakIt)
    expectStatus(expect, result, 'failed')
    expect(await stateOf(t)).toEqual({ Status: 'running', Promoted: false })
  })

  test('a canary whose check begins to fail while it is probed is not promoted', async ({ t, expect }) => {
    // The path /open answers once a file of that name exists, and /health until one does.
    const passes = `require("fs").existsSync("${t.folder}" + url) === (url === "/open")`
    const program = `require("http").createServer(({ url }, reply) => reply.writeHead(${passes} ? 200 : 503).end()).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
    const script = `exec '${runnableByAll(process.execPath)}' -e '${program}'`
    await deploy(t, canary)
    const options = { ...served(t), script, update: { ...canary.update, healthy_deadline: '15s' } }
    const step = start(t, options, { promote: 'true', probe: '/open', 'probe-timeout': '50s' })
    await untilLogged(step, 'probing')
    await until(
      'a healthy canary',
      async () => (await running(t)).find((each) => each.JobVersion === 1)?.DeploymentStatus?.Healthy,
    )
    writeFileSync(`${t.folder}/health`, '')
    const { ID } = (await running(t)).find((each) => each.JobVersion === 1)
    const checks = async () => Object.values(await t.api.get(`/v1/client/allocation/${ID}/checks`))
    await until('the check to fail', async () => (await checks())[0].Status === 'failure')
    writeFileSync(`${t.folder}/open`, '')
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('answers 503')
    expect((await stateOf(t)).Promoted).toBe(false)
  })

  test.for(['true', 'false'])(
    'with fail-fast, a failed probe fails the deployment where `promote` is %s',
    async (promote, { t, expect }) => {
      await deploy(t, canary)
      const inputs = { promote, probe: '/', 'probe-expect': 'v2', 'probe-timeout': '1s', 'fail-fast': 'true' }
      const result = await deploy(t, served(t), inputs)
      expectStatus(expect, result, 'failed')
      expect(result.outputs['deployment-status']).toBe('failed')
      expect(await stateOf(t)).toEqual({ Status: 'failed', Promoted: false })
      expect((await running(t)).filter((each) => each.JobVersion === 0)).toMatchObject([{ ClientStatus: 'running' }])
    },
  )
})

describe.concurrent('a changed secret', () => {
  const QUICKLY = `splay = "100ms"\n${block('wait', { min: '1s', max: '2s' })}`
  const template = (t, timing) => `template {
    data        = "{{ with nomadVar \\"nomad/jobs/${t.id}\\" }}MODE={{ .MODE }}{{ end }}"
    destination = "secrets/env"
    env         = true
    ${timing}
  }`
  const reader = (t, timing = QUICKLY) => ({
    nomadDefaults: true,
    update: QUICKLY_HEALTHY,
    script: `test $MODE = fatal && exit 7; exec sleep 600`,
    task: template(t, timing),
  })
  const taskOf = async (t) => (await running(t))[0].TaskStates.main

  test("an unchanged job is green only after its restart, at Nomad's default pace", async ({ t, expect }) => {
    await deploy(t, reader(t, ''), { secrets: 'MODE=first' })
    const result = await deploy(t, reader(t, ''), { secrets: 'MODE=second', 'fail-fast': 'true' })
    expectStatus(expect, result, 'successful')
    expect(await taskOf(t)).toMatchObject({ State: 'running', Restarts: 1 })
  })

  test('one that crashes the task is red, and the next one mends it', async ({ t, expect }) => {
    const options = { ...reader(t), group: block('restart', { attempts: 100, delay: '1s' }) }
    await deploy(t, options, { secrets: 'MODE=first' })
    const result = await deploy(t, options, { secrets: 'MODE=fatal' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/exited with code 7 .* after variable nomad\/jobs\/\w+ changed/)
    expectStatus(expect, await deploy(t, options, { secrets: 'MODE=mended' }), 'successful')
    expect((await taskOf(t)).State).toBe('running')
  })

  test('one that makes a check fail is red, although the check still shows its last pass', async ({ t, expect }) => {
    breakIt(t)
    const options = {
      script: failingServer(`${t.folder}/$MODE`),
      memory: 128,
      group: checkedService(t.id, { check: { interval: '3s' } }),
      update: { healthy_deadline: '10s' },
      task: template(t, QUICKLY),
    }
    expectStatus(expect, await deploy(t, options, { secrets: 'MODE=first' }), 'successful')
    const result = await deploy(t, options, { secrets: 'MODE=broken' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('answers 503')
  })

  test('its restart in the middle of a rollout fails neither fail-fast nor the bake', async ({ t, expect }) => {
    await deploy(t, reader(t), { secrets: 'MODE=first' })
    const inPlace = { ...reader(t), update: { min_healthy_time: '3s' } }
    const result = await deploy(t, inPlace, { secrets: 'MODE=second', 'fail-fast': 'true', bake: '1s' })
    expectStatus(expect, result, 'successful')
    expect(await running(t)).toMatchObject([{ JobVersion: 1, TaskStates: { main: { Restarts: 1 } } }])
  })

  test('a key that the template does not use restarts nothing, and is green', async ({ t, expect }) => {
    await deploy(t, reader(t), { secrets: 'MODE=first' })
    expectStatus(expect, await deploy(t, reader(t), { secrets: 'OTHER=unused' }), 'successful')
    expect(await taskOf(t)).toMatchObject({ State: 'running', Restarts: 0 })
  })
})

// The verdict, the gates and the outputs go by the same health, and a wait names what really holds it up.
import { existsSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, failingServer, groupHcl, HTTP_PORT, jobHcl, lifecycle } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { startConsulAndNomad } from '../support/consul.ts'
import { cancelAfter, untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const crashOn = (file) => `until test -e ${file}; do sleep 0.1; done; exit 7`

describe.concurrent('on one agent', () => {
  const test = withNomad(() => startAgent({ version: '1.11.3' }))

  test('a promotion that Nomad refuses is tried again after longer and longer pauses', async ({ t }) => {
    const update = { canary: 1 }
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, { update }) }), 'successful')
    const tries = []
    const proxy = await t.proxy((call) => {
      const isRefused = call.path.includes('/promote/') && tries.push(Date.now()) < 3
      return isRefused ? call.reply(500, 'Task group "app" has 0/1 healthy allocations') : call.forward()
    })
    const jobspec = jobHcl(t.id, { update, script: 'exec sleep 601' })
    const result = await t.run({ jobspec, promote: 'true', 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'successful')
    expect(tries).toHaveLength(3)
    expect(tries[1] - tries[0]).toBeGreaterThanOrEqual(1000)
    expect(tries[2] - tries[1]).toBeGreaterThanOrEqual(2000)
    expect(result.log).toContain('has 0/1 healthy allocations')
    expect(await t.job('/deployment')).toMatchObject({ JobVersion: 1, Status: 'successful' })
  })

  test('a canary that crashes during its probe ends the probe', async ({ t }) => {
    const options = { update: { canary: 1 }, group: HTTP_PORT }
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, options) }), 'successful')
    const jobspec = jobHcl(t.id, { ...options, script: crashOn(`${t.folder}/crash`) })
    const step = t.start({ jobspec, promote: 'true', probe: 'tcp', 'probe-timeout': '55s' })
    await untilLogged(step, 'probing')
    writeFileSync(`${t.folder}/crash`, '')
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('exited with code 7')
    expect((await t.job('/deployment')).TaskGroups.app.Promoted).toBe(false)
  })

  test('an allocation that restarts after its healthy mark is not published as healthy', async ({ t }) => {
    const group = block('restart', { attempts: 5, delay: '1m', interval: '10m', mode: 'delay' })
    expectStatus(
      expect,
      await t.run({ jobspec: jobHcl(t.id, { group, script: crashOn(`${t.folder}/crash`) }) }),
      'successful',
    )
    writeFileSync(`${t.folder}/crash`, '')
    await t.until('the crash', '/allocations', ([{ ClientStatus }]) => ClientStatus === 'pending')
    const { result } = await cancelAfter(t.start({ command: 'wait', job: t.id }), 'exited with code 7')
    expect(JSON.parse(result.outputs.allocations)).toMatchObject([{ status: 'pending', healthy: false }])
  })

  test('a cause names the group where two groups have a task of that name', async ({ t }) => {
    const result = await t.run({
      jobspec: jobHcl(t.id, { job: groupHcl('worker', { script: 'exit 3' }) }),
      'fail-fast': 'true',
    })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/task "main" of group "worker" exited with code 3/i)
  })

  test('a canary that needs the volume of the old allocation says so', async ({ t }) => {
    const mode = { AccessMode: 'single-node-single-writer', AttachmentMode: 'file-system' }
    const Volume = { Name: t.id, Namespace: 'default', PluginID: 'mkdir', RequestedCapabilities: [mode] }
    await t.api.call('PUT', '/v1/volume/host/create', { Volume })
    const volume = { type: 'host', source: t.id, access_mode: mode.AccessMode, attachment_mode: mode.AttachmentMode }
    const options = { update: { canary: 1 }, group: block('volume "data"', volume) }
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, options) }), 'successful')
    const result = await t.run({ jobspec: jobHcl(t.id, { ...options, script: 'exec sleep 601' }), 'fail-fast': 'true' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(new RegExp(`old allocation \\w+ on .* holds volume "${t.id}"`))
    expect(result.outputs.message).not.toContain('missing compatible')
  })

  test('`stop` names a poststop task that hangs', async ({ t }) => {
    const script = `touch ${t.folder}/begun; until test -e ${t.folder}/done; do sleep 0.1; done`
    const tasks = { cleanup: { script, task: lifecycle('poststop') } }
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id, { tasks }) }), 'successful')
    const step = t.start({ command: 'stop', job: t.id, timeout: '30s' })
    await until('the poststop task', () => existsSync(`${t.folder}/begun`))
    const named = 'task "cleanup" (poststop) is still running'
    await untilLogged(step, named).finally(() => writeFileSync(`${t.folder}/done`, ''))
    expectStatus(expect, await step.result, 'successful')
  })
})

describe('on an agent that cannot place anything', () => {
  const test = withNomad()
  const pause = (t, PauseEvalBroker) => t.api.call('PUT', '/v1/operator/scheduler/configuration', { PauseEvalBroker })

  test('a bake does not pass with fewer allocations than the count', async ({ t }) => {
    const step = t.start({ jobspec: jobHcl(t.id, { count: 2 }), bake: '6s' })
    await untilLogged(step, 'baking ')
    const [{ NodeID, ID }] = await t.job('/allocations')
    const allow = (Eligibility) => t.api.call('PUT', `/v1/node/${NodeID}/eligibility`, { Eligibility })
    await allow('ineligible')
    await t.api.call('PUT', `/v1/allocation/${ID}/stop`)
    const outlasted = new Promise((resolve) => setTimeout(resolve, 8000, 'still baking'))
    const first = await Promise.race([outlasted, step.result.then(({ outputs }) => outputs.message)])
    await allow('eligible')
    expect(first).toBe('still baking')
    const result = await step.result
    expectStatus(expect, result, 'successful')
    expect(JSON.parse(result.outputs.allocations)).toMatchObject([{ healthy: true }, { healthy: true }])
  })

  test('a service whose task has crashed for good fails, although its evaluation stays pending', async ({ t }) => {
    const jobspec = jobHcl(t.id, { update: { max_parallel: 0 }, script: crashOn(`${t.folder}/crash`) })
    expectStatus(expect, await t.run({ jobspec }), 'successful')
    await pause(t, true)
    await t.api.call('PUT', `/v1/job/${t.id}/evaluate`, { JobID: t.id })
    writeFileSync(`${t.folder}/crash`, '')
    await t.until('the crash', '/allocations', ([{ ClientStatus }]) => ClientStatus === 'failed')
    const result = await t.run({ command: 'wait', job: t.id, timeout: '25s' })
    expect(await t.job('/evaluations')).toContainEqual(expect.objectContaining({ Status: 'pending' }))
    await pause(t, false)
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('exited with code 7')
  })
})

describe.concurrent("Consul's checks that have one name", () => {
  const test = withNomad(async () => {
    const { agent, consul, stop } = await startConsulAndNomad()
    return { api: agent.api, consul, stop }
  })
  const check = (more) => block('check', { interval: '1s', timeout: '1s', ...more })

  /** Deploys, lets the HTTP check begin to fail, and deploys again, so that only a read of the checks can tell. */
  test.for([
    ['ignored', 'require_healthy', 'ignore', 'successful'],
    ['required', 'ignore', 'require_healthy', 'failed'],
  ])('each have their own `on_update`, where the one that fails is %s', async ([, tcp, http, status], { t }) => {
    const checks = [check({ type: 'tcp', on_update: tcp }), check({ type: 'http', path: '/', on_update: http })]
    const group = `${HTTP_PORT}service {\nname = "${t.id}"\nport = "http"\n${checks.join('')}}`
    const update = { healthy_deadline: '12s' }
    const jobspec = jobHcl(t.id, { script: failingServer(`${t.folder}/down`), memory: 128, group, update })
    const deploy = () => t.run({ jobspec }, { env: { CONSUL_HTTP_ADDR: t.nomad.consul.http } })
    expectStatus(expect, await deploy(), 'successful')
    writeFileSync(`${t.folder}/down`, '')
    const url = `http://${t.nomad.consul.http}/v1/health/checks/${t.id}`
    await until('the check to fail', async () => (await (await fetch(url)).text()).includes(' 503 '))
    const result = await deploy()
    expectStatus(expect, result, status)
    expect(result.log).not.toContain('not verified')
  })
})

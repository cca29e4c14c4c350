// The watch, against a stand-in for Nomad.
import { describe, expect, test } from 'vitest'
import { until } from '../../harness/support.ts'
import { readConsul } from '../../src/inputs/consul.ts'
import { Values } from '../../src/inputs/values.ts'
import { Reporter } from '../../src/model/reporter.ts'
import { NodeDirectory } from '../../src/nomad/nodes.ts'
import { Watch } from '../../src/watch/watch.ts'
import { alloc, deployment, group, ROLLING } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

const Services = [{ Name: 'web', Provider: 'nomad', Checks: [{ Name: 'ready', Interval: 1e9 }] }]

/** Registers a service with a check, whose allocations are in the given state. */
async function startWatch({ size = 1, kind, status, isOurs = true, rule }) {
  const standIn = await startStandIn(rule)
  const { nomad, reporter, calls } = standIn
  const TaskGroups = [group({ Count: size, Services, Update: { ...ROLLING, MinHealthyTime: 0 } })]
  const { EvalID, JobModifyIndex } = nomad.write({ ID: 'web', TaskGroups })
  const check = { Service: 'web', Check: 'ready', Mode: 'healthiness', Status: 'success' }
  const place = (state) => {
    for (let slot = 0; slot < size; slot++) {
      nomad.put('allocations', alloc(state, { slot, ID: `a${slot}`, JobVersion: 0 }))
      nomad.routes[`/v1/client/allocation/a${slot}/checks`] = () => ({ id: check })
    }
  }
  const report = (Status) => {
    const counts = { DesiredTotal: size, PlacedAllocs: size, HealthyAllocs: Status === 'successful' ? size : 0 }
    nomad.put('deployments', deployment(Status, counts, { JobVersion: 0, JobCreateIndex: JobModifyIndex }))
  }
  report(status)
  place(kind)
  const target = { job: nomad.job('web'), goal: 'run', since: JobModifyIndex, evalId: isOurs ? EvalID : undefined }
  const watch = new Watch(target, { nodes: new NodeDirectory(), reporter, consul: undefined, reevaluateMs: 0 })
  const checkReads = () => calls.filter((call) => call.path.endsWith('/checks'))
  return { ...standIn, watch, check, place, report, checkReads }
}

const ROLLED_OUT = { kind: 'healthy', status: 'successful', isOurs: false }

describe('the watch', () => {
  test('follows a healthy rollout without reading a check', async () => {
    const { watch, api, place, report, checkReads } = await startWatch({ size: 50, kind: 'pending', status: 'running' })
    const finished = watch.wait(api)
    await until('the first verdict', () => watch.waitingFor)
    place('healthy')
    report('successful')
    expect((await finished).status).toBe('successful')
    expect(checkReads()).toEqual([])
  })

  test('reads ten of many allocations whose marks are older than the step', async () => {
    const { watch, api, checkReads } = await startWatch({ ...ROLLED_OUT, size: 200 })
    expect((await watch.wait(api)).status).toBe('successful')
    expect(checkReads()).toHaveLength(10)
  })

  test('reads a failing check again until it passes', async () => {
    const { watch, api, check } = await startWatch(ROLLED_OUT)
    check.Status = 'failure'
    const finished = watch.wait(api)
    await until('the check to be named', () => watch.waitingFor?.includes('check "ready"'))
    check.Status = 'success'
    expect((await finished).status).toBe('successful')
  })

  test('reads the checks that explain a failed deployment', async () => {
    const { watch, api, check } = await startWatch({ kind: 'running', status: 'failed' })
    Object.assign(check, { Status: 'failure', StatusCode: 500 })
    expect(await watch.wait(api)).toMatchObject({ status: 'failed', reason: expect.stringContaining('answers 500') })
  })

  test('does not give up on checks after one bad reply', async () => {
    let tries = 0
    const rule = (call) => (call.path.endsWith('/checks') && ++tries === 1 ? call.reply(502, '') : call.forward())
    const { watch, api } = await startWatch({ ...ROLLED_OUT, rule })
    expect(await watch.wait(api)).toMatchObject({ status: 'successful', isProven: true })
    expect(tries).toBe(2)
  })

  test('warns once where the checks cannot be read', async () => {
    const rule = (call) => (call.path.endsWith('/checks') ? call.reply(403, 'Permission denied') : call.forward())
    const { watch, api, events } = await startWatch({ ...ROLLED_OUT, rule })
    expect((await watch.wait(api)).status).toBe('successful')
    await watch.wait(api)
    expect(events.filter((event) => JSON.stringify(event).includes('were not verified'))).toHaveLength(1)
  })

  test('rejects with the reason of its signal', async () => {
    const { watch, api } = await startWatch({ kind: 'pending', status: 'running' })
    const controller = new AbortController()
    const finished = watch.wait(api.until(controller.signal))
    await until('the first verdict', () => watch.waitingFor)
    controller.abort(new Error('enough'))
    await expect(finished).rejects.toThrow('enough')
  })
})

describe("Consul's variables", () => {
  test.for([
    [{ CONSUL_HTTP_ADDR: 'ftp://consul' }, 'CONSUL_HTTP_ADDR is not an address'],
    [{ CONSUL_CACERT: 'missing.pem' }, 'CONSUL_CACERT does not name'],
    [{ CONSUL_CLIENT_CERT: 'package.json' }, 'go together'],
    [{ CONSUL_HTTP_TOKEN: 'two words' }, 'stray characters'],
  ])('log a warning for %j', ([variables, warning]) => {
    const events = []
    const reporter = new Reporter({ listener: (event) => events.push(event), startedAt: performance.now() })
    const values = new Values({}, { CONSUL_HTTP_ADDR: '127.0.0.1:8500', ...variables })
    expect(readConsul(values, '.', reporter)).toBeUndefined()
    expect(JSON.stringify(events)).toContain(warning)
  })
})

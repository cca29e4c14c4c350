import { afterAll, test as base, beforeAll } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { startProxy } from '../../harness/proxy.ts'
import { runStep, startStep } from '../../harness/runner.ts'
import { scratchFolder, until } from '../../harness/support.ts'

let jobs = 0

/**
 * Starts Nomad for one test file, and gives a `test` whose cases run side by side, each with a job ID of its own
 * that is stopped when the case ends.
 */
export function withNomad(start = startAgent) {
  const shared = {}
  beforeAll(async () => {
    shared.nomad = await start()
  })
  afterAll(() => shared.nomad?.stop())
  return base.extend({
    t: async ({ task }, use) => {
      const tools = toolsFor(shared.nomad, `job${String(++jobs).padStart(3, '0')}`, task.name)
      await use(tools)
      await tools.clean()
    },
  })
}

function toolsFor(nomad, id, name) {
  const { api } = nomad
  const proxies = []
  const defaults = { 'nomad-addr': api.address, timeout: '60s' }
  const remember = (result) => {
    if (process.env.SHOW_LOGS) console.log(`--- ${name}\n${result.log}`)
    return result
  }
  return {
    id,
    api,
    nomad,
    /** A folder that the job's tasks may write to. */
    folder: scratchFolder(),
    run: (inputs, options) => runStep({ ...defaults, ...inputs }, options).then(remember),
    start: (inputs, options) => startStep({ ...defaults, ...inputs }, options),
    async proxy(rule) {
      proxies.push(await startProxy(api.address, rule))
      return proxies.at(-1)
    },
    job: (path = '') => api.get(`/v1/job/${id}${path}`),
    until: (what, path, holds) => until(what, async () => holds(await api.get(`/v1/job/${id}${path}`))),
    async clean() {
      await Promise.all(proxies.map((proxy) => proxy.close()))
      for (const job of await api.get(`/v1/jobs?prefix=${id}&namespace=*`)) {
        if (!job.Stop) await api.call('DELETE', `/v1/job/${encodeURIComponent(job.ID)}?namespace=${job.Namespace}`)
      }
    },
  }
}

/** Asserts the status, the colour that goes with it, and one error annotation for a red step. */
export function expectStatus(expect, result, status) {
  const isGreen = ['successful', 'submitted', 'scheduled', 'awaiting-promotion'].includes(status)
  const seen = { status: result.outputs.status, code: result.code, errors: result.errors.length }
  expect(seen, result.log).toEqual({ status, code: isGreen ? 0 : 1, errors: isGreen ? 0 : 1 })
  expect(result.log).not.toMatch(/^\s+at .*:\d+:\d+|Unexpected error/m)
}

/** A proxy rule: `fault` for the calls that come in the `ms` after the register, counted from its reply. */
export function afterRegister(ms, fault) {
  let at = 0
  return async (call) => {
    if (call.isRegister) {
      await call.forward()
      at ||= Date.now()
    } else await (at && Date.now() - at < ms ? fault(call) : call.forward())
  }
}

/** A proxy rule: `fault` for the first call that `matches`. */
export function once(matches, fault) {
  let isSpent = false
  return (call) => {
    if (isSpent || !matches(call)) return call.forward()
    isSpent = true
    return fault(call)
  }
}

/** A proxy rule: the first register starts `rival` and then meets `fault`. No register passes before `rival` is done. */
export function afterRival(rival, fault = (call) => call.forward()) {
  const runs = []
  const first = once(() => true, fault)
  return async (call) => {
    if (!call.isRegister) return call.forward()
    if (runs.length === 0) runs.push(rival())
    await runs[0]
    return first(call)
  }
}

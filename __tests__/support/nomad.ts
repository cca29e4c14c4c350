import { afterAll, test as base, beforeAll, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { startProxy } from '../../harness/proxy.ts'
import { runStep, startStep } from '../../harness/runner.ts'
import { scratchFolder, until } from '../../harness/support.ts'
import { makeToken, makeTokens, tokenFor } from './tokens.ts'

let jobs = 0

/** These files hand the step a made-up token, or call the CLI and the library with none. */
const WITHOUT_ACLS = /\/(masking|named-values)\.test\.ts$/

const startDefault = () => startAgent({ acl: !WITHOUT_ACLS.test(expect.getState().testPath) })

/**
 * Starts Nomad for one test file, and gives a `test` whose cases run side by side, each with a job ID of its own
 * that is stopped when the case ends. Where ACLs are on, as they are by default, a step that is given no credential
 * gets a token with the rights that docs/access.md names for its inputs. `t.api` holds the management token.
 */
export function withNomad(start = startDefault) {
  const shared = {}
  beforeAll(async () => {
    shared.nomad = await start()
    if (shared.nomad.api.token) shared.tokens = await makeTokens(shared.nomad.api)
  })
  afterAll(() => shared.nomad?.stop())
  return base.extend({
    t: async ({ task }, use) => {
      const tools = toolsFor(shared, `job${String(++jobs).padStart(3, '0')}`, task.name)
      await use(tools)
      await tools.clean()
    },
  })
}

function toolsFor({ nomad, tokens }, id, name) {
  const { api } = nomad
  const proxies = []
  const withDefaults = (inputs, { env = {} } = {}) => {
    const needsToken = tokens && !inputs['auth-method'] && !env.NOMAD_TOKEN
    const credential = needsToken ? { 'nomad-token': tokenFor(tokens, inputs) } : {}
    return { 'nomad-addr': api.address, timeout: '60s', ...credential, ...inputs }
  }
  const remember = (result) => {
    if (process.env.SHOW_LOGS) console.log(`--- ${name}\n${result.log}`)
    return result
  }
  return {
    id,
    api,
    nomad,
    /** A token for each row of the manual's table of least privileges, such as ``t.tokens['`heal`']``. */
    tokens,
    /** The input for a step that needs the policy `more` beside the rights of its row. */
    withRights: async (feature, more) => ({ 'nomad-token': await makeToken(api, feature, more) }),
    /** A folder that the job's tasks may write to. */
    folder: scratchFolder(),
    run: (inputs, options) => runStep(withDefaults(inputs, options), options).then(remember),
    start: (inputs, options) => startStep(withDefaults(inputs, options), options),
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

import { checkedService, httpServer } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { sleep } from '../harness/support.ts'
import { type Benchmark, meteredStep, ms, type Row } from './measure.ts'
import { answer, answerList, recordShapes, type Shapes, uuid } from './synthetic.ts'

const STEPS = 100
const STEP_MS = 100

/** A rollout of ten seconds, in which another hundredth of the allocations turns healthy at each step. */
async function rollOut(shapes: Shapes, count: number) {
  const base = shapes.job.JobModifyIndex + 1000
  const copies = (shape: object, more: (n: number) => object): string[] =>
    Array.from({ length: count }, (_, n) => JSON.stringify({ ...shape, ...more(n) }))
  const identity = (n: number): object => ({
    ID: uuid(1, n),
    Name: `shape.app[${n}]`,
    NodeID: uuid(2, n >> 3),
    NodeName: `node-${n >> 3}`,
  })
  const starting = copies(shapes.allocation, (n) => ({ ...identity(n), DeploymentStatus: null, ModifyIndex: base }))
  // Each mark bears the time at which it appears, or a moment earlier. Marks that are all old would get their checks read.
  const markOf = (n: number): object => ({
    ...shapes.allocation.DeploymentStatus,
    Timestamp: new Date(Date.now() + (n / count) * STEPS * STEP_MS).toISOString(),
  })
  const healthy = copies(shapes.allocation, (n) => ({
    ...identity(n),
    DeploymentStatus: markOf(n),
    ModifyIndex: base + 1,
  }))
  const withPorts = copies(shapes.allocationWithPorts, identity)
  const registrations = copies(shapes.registration, (n) => ({
    ID: `_nomad-task-${uuid(1, n)}-group-app-shape-http`,
    AllocID: uuid(1, n),
  }))
  const job = { ...shapes.job, TaskGroups: [{ ...shapes.job.TaskGroups[0], Count: count }] }
  let began = 0
  const stepNow = (): number => Math.min(STEPS, Math.floor((performance.now() - began) / STEP_MS))

  const server = await startProxy('', async (call) => {
    if (call.path === '/v1/jobs/parse') return answer(call, shapes.parsed)
    if (call.isRegister) {
      began = performance.now()
      return answer(call, {
        EvalID: shapes.evaluation.ID,
        EvalCreateIndex: job.JobModifyIndex,
        JobModifyIndex: job.JobModifyIndex,
      })
    }
    if (began === 0) return call.reply(404, 'job not found')
    const part = call.path.replace('/v1/job/shape', '')
    const indexNow = (): number =>
      part === '/deployments' || part === '/allocations' ? base + stepNow() : job.ModifyIndex
    while (indexNow() <= Number(call.query.get('index')) && !call.response.destroyed) await sleep(5)
    const done = (count * stepNow()) / STEPS
    const state = { ...shapes.deployment.TaskGroups.app, DesiredTotal: count, PlacedAllocs: count, HealthyAllocs: done }
    const deployment = {
      ...shapes.deployment,
      Status: done < count ? 'running' : 'successful',
      ModifyIndex: indexNow(),
      TaskGroups: { app: state },
    }
    const routes: Record<string, () => void> = {
      '': () => answer(call, job, indexNow()),
      '/summary': () => answer(call, shapes.summary),
      '/evaluations': () => answer(call, [shapes.evaluation], indexNow()),
      '/deployments': () => answer(call, [deployment], indexNow()),
      '/allocations': () => answerList(call, [...healthy.slice(0, done), ...starting.slice(done)], indexNow()),
      '/v1/status/leader': () => answer(call, '127.0.0.1:4647'),
      '/v1/allocations': () => answerList(call, withPorts),
      '/v1/service/shape': () => answerList(call, registrations),
    }
    return (routes[part] ?? (() => call.reply(400, `${call.path} is not replayed`)))()
  })
  const result = await meteredStep(server.address, { jobspec: 'job "shape" {}' }).finally(() => server.close())
  const lagMs = performance.now() - began - STEPS * STEP_MS
  if (result.outputs.addresses?.split(',').length !== count && !result.warnings.join().includes('addresses')) {
    throw new Error(`Addresses are missing:\n${result.log}`)
  }
  return { ...result, lagMs, requests: server.calls.length }
}

export const large: Benchmark = async (agent): Promise<Row[]> => {
  const shapes = await recordShapes(agent, { group: checkedService('shape'), script: httpServer('ok') })
  const small = await rollOut(shapes, 1000)
  const big = await rollOut(shapes, 10_000)
  const allowed = Math.floor(25 + (4 * small.ms) / 1000)
  const cost = (run: typeof small): string =>
    `${ms(run.cpuMs)} of CPU, ${ms(run.lagMs)} from success to exit, **${run.megabytes} MB**`
  const isLinear = big.cpuMs <= 10 * small.cpuMs && big.lagMs <= 10 * small.lagMs
  return [
    {
      work: 'Requests for a rollout of 1,000 allocations with checks (synthetic)',
      measured: `**${small.requests}** in ${ms(small.ms)}`,
      goal: `at most 25 + 4 a second: ${allowed}`,
      isMet: small.requests <= allowed,
    },
    {
      work: '1,000 and 10,000 allocations (synthetic)',
      measured: `${cost(small)}; ${cost(big)}`,
      goal: 'no faster than the count; at most 250 MB',
      isMet: isLinear && big.megabytes <= 250,
    },
  ]
}

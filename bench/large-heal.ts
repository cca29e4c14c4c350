import { startProxy } from '../harness/proxy.ts'
import { type Benchmark, meteredStep, ms } from './measure.ts'
import { answer, answerList, recordShapes, uuid } from './synthetic.ts'

const JOBS = 500
const NODES = 10
const ORPHANS = 50

/** Every job is a system job with a service on every node. The first few have an orphan besides. */
export const heal: Benchmark = async (agent) => {
  const shapes = await recordShapes(agent, { type: 'system' })
  const range = (length: number): number[] => Array.from({ length }, (_, n) => n)
  const copy = (shape: object, more: object): string => JSON.stringify({ ...shape, ...more })
  const allocations = (job: number, more: object = {}): string[] =>
    range(NODES).map((n) =>
      copy(shapes.allocation, { ID: uuid(job + 1, n), JobID: `job-${job}`, NodeID: uuid(0, n), ...more }),
    )
  const registrations = (job: number): string[] =>
    range(NODES + Number(job < ORPHANS)).map((n) =>
      copy(shapes.registration, {
        ID: `id-${job}-${n}`,
        ServiceName: `job-${job}`,
        JobID: `job-${job}`,
        AllocID: uuid(job + 1, n),
      }),
    )
  const everyAllocation = range(JOBS).flatMap((job) => allocations(job, { TaskStates: null }))

  const server = await startProxy('', (call) => {
    const job = Number(/job-(\d+)/.exec(call.path)?.[1])
    const routes: Record<string, () => void> = {
      'GET /v1/jobs': () =>
        answerList(
          call,
          range(JOBS).map((n) => copy(shapes.stub, { ID: `job-${n}` })),
        ),
      'GET /v1/nodes': () =>
        answerList(
          call,
          range(NODES).map((n) => copy(shapes.node, { ID: uuid(0, n) })),
        ),
      'GET /v1/job/*': () => answer(call, { ...shapes.job, ID: `job-${job}` }),
      'GET /v1/job/*/allocations': () => answerList(call, allocations(job)),
      'GET /v1/services': () =>
        answer(call, [{ Namespace: 'default', Services: range(JOBS).map((n) => ({ ServiceName: `job-${n}` })) }]),
      'GET /v1/service/*': () => answerList(call, registrations(job)),
      'GET /v1/allocations': () => answerList(call, everyAllocation),
      'GET /v1/allocation/*': () => call.reply(404, 'alloc not found'),
      'DELETE /v1/service/*/*': () => call.reply(200, ''),
    }
    const route = routes[`${call.method} ${call.path.replace(/[^/]*-[^/]*/g, '*')}`]
    return route ? route() : call.reply(400, `${call.path} is not replayed`)
  })
  const result = await meteredStep(server.address, { command: 'heal', job: '*', namespace: '*' }).finally(() =>
    server.close(),
  )
  const writes = server.calls.filter((call) => call.isWrite).length
  if (writes !== ORPHANS || result.results.length !== JOBS) {
    throw new Error(`heal made ${writes} writes:\n${result.log}`)
  }
  return [
    {
      work: '`heal` over 500 system jobs and 5,000 registrations, with 50 orphans (synthetic)',
      measured: `**${ms(result.ms)}**, **${result.megabytes} MB**, ${server.peakConnections} connections`,
      goal: 'under 10 s and 150 MB, at most 16',
      isMet: result.ms < 10_000 && result.megabytes < 150 && server.peakConnections <= 16,
    },
  ]
}

import type { Agent } from '../harness/agent.ts'
import { nomadService, plainJobHcl } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'
import { type Benchmark, median, meteredStep, ms, type Row } from './measure.ts'

const [FEW, MANY] = [20, 200]
const ROUNDS = 3

interface Cost {
  ms: number
  requests: number
  megabytes: number
}

/** The jobs are real, and have no allocations, since starting 200 would measure the machine and not the step. */
export const jobs: Benchmark = async (agent) => {
  const few: Cost[] = []
  const many: Cost[] = []
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await deployNew(agent, FEW))
    many.push(await deployNew(agent, MANY))
  }
  const row = (what: string, key: keyof Cost, format: (value: number) => string): Row => {
    const [small = 0, large = 0] = [few, many].map((costs) => median(costs.map((cost) => cost[key])))
    return {
      work: `${what} for ${FEW} and ${MANY} new jobs in one step`,
      measured: `**${(large / small).toFixed(1)}x**: ${format(small)} and ${format(large)}`,
      goal: `at most ${MANY / FEW}x`,
      isMet: large / small <= MANY / FEW,
    }
  }
  return [
    row('Time', 'ms', ms),
    row('Requests', 'requests', String),
    row('Peak memory', 'megabytes', (mb) => `${mb} MB`),
  ]
}

async function deployNew({ api, address }: Agent, count: number): Promise<Cost> {
  const ids = Array.from({ length: count }, (_, n) => `together-${n}`)
  const files = ids.map((id) => [`${id}.hcl`, plainJobHcl(id, { count: 0, group: nomadService(id) })])
  const inputs = { 'working-directory': writeFiles(scratchFolder(), Object.fromEntries(files)), jobspec: '*.hcl' }
  const proxy = await startProxy(address)
  const step = await meteredStep(proxy.address, inputs).finally(() => proxy.close())
  const registered = await api.get('/v1/jobs?prefix=together-')
  if (registered.length !== count) throw new Error(`Nomad has ${registered.length} of the ${count} jobs`)
  for (const id of ids) await api.call('DELETE', `/v1/job/${id}?purge=true`)
  return { ms: step.ms, requests: proxy.calls.length, megabytes: step.megabytes }
}

import type { Agent } from '../harness/agent.ts'
import { nomadService, plainJobHcl } from '../harness/jobs.ts'
import { runStep, type StepResult } from '../harness/runner.ts'
import { type Benchmark, ms } from './measure.ts'

const COUNTS = [200, 500, 2000] as const
const TIMEOUT_MS = 2000
/** Diagnosis gets 2 s beyond `timeout`, and the process has to publish 2,000 results and exit. */
const OVERRUN_MS = 3000

/** The jobs are real, and have no allocations, since one machine cannot run so many. */
export const stop: Benchmark = async (agent) => {
  const times: number[] = []
  for (const count of COUNTS) {
    const { code, results, log, ms: tookMs } = await stopMany(agent, count, '10m')
    const left = await agent.api.get('/v1/jobs?prefix=many-')
    if (code !== 0 || results.length === 0 || left.length > 0) throw new Error(`Jobs are left:\n${log.slice(-2000)}`)
    times.push(tookMs)
  }
  const ratio = (times.at(-1) ?? 0) / (times[0] ?? 0)
  const cut = await stopMany(agent, 2000, `${TIMEOUT_MS}ms`)
  await stopMany(agent, 0, '10m')
  return [
    {
      work: '`stop` with `purge` of 200, 500 and 2,000 jobs',
      measured: `**${ratio.toFixed(1)}x**: ${times.map(ms).join(', ')}`,
      goal: 'the last at most 12x the first',
      isMet: ratio <= 12,
    },
    {
      work: `The same 2,000 with \`timeout: ${ms(TIMEOUT_MS)}\``,
      measured: `**${ms(cut.ms)}**, ${cut.outputs.status}`,
      goal: `at most ${ms(TIMEOUT_MS + OVERRUN_MS)}`,
      isMet: cut.ms <= TIMEOUT_MS + OVERRUN_MS,
    },
  ]
}

async function stopMany({ api, address }: Agent, count: number, timeout: string): Promise<StepResult> {
  const job = await api.post('/v1/jobs/parse', {
    JobHCL: plainJobHcl('many', { count: 0, group: nomadService('${JOB}') }),
  })
  for (let n = 0; n < count; n++) await api.post('/v1/jobs', { Job: { ...job, ID: `many-${n}`, Name: `many-${n}` } })
  return runStep({ 'nomad-addr': address, command: 'stop', job: 'many-*', purge: 'true', timeout })
}

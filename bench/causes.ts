// How soon a broken job's cause is in the log, and how soon the step is red, with Nomad's default deadlines.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { type Agent, startDockerAgent } from '../harness/agent.ts'
import type { Json } from '../harness/api.ts'
import { checkedService, type JobOptions, plainJobHcl } from '../harness/jobs.ts'
import { startStep, writeFiles } from '../harness/runner.ts'
import { scratchFolder, sleep } from '../harness/support.ts'
import { type Benchmark, ms, type Row } from './measure.ts'

interface Case {
  name: string
  job: JobOptions
  /** What the log must say. */
  cause: RegExp
  /** The task event that marks the failure. Left out, the job fails when it is registered. */
  event?: string
  goalMs: number
  /** `fail-fast` ends it. A check or a variable that is late is only slowness. */
  failsFast: boolean
}

const MISSING_VARIABLE =
  'template {\ndata = "{{ with nomadVar \\"missing\\" }}{{ .a }}{{ end }}"\ndestination = "local/a"\n}'
const MISSING_VOLUME = 'volume "data" {\ntype = "host"\nsource = "pgdata"\n}'

// biome-ignore format: a table reads best with one row a line
const CASES: Case[] = [
  { name: 'a crash', job: { image: 'example/crash:1' }, cause: /exited with code 1/, event: 'Terminated', goalMs: 5000, failsFast: true },
  { name: 'a missing image', job: { image: 'example/missing:1' }, cause: /manifest unknown/, event: 'Driver Failure', goalMs: 5000, failsFast: true },
  { name: 'an OOM kill', job: { image: 'example/oom:1' }, cause: /OOM/, event: 'Terminated', goalMs: 5000, failsFast: true },
  { name: 'a failing check', job: { group: checkedService('${JOB}') }, cause: /connection refused/, event: 'Started', goalMs: 15_000, failsFast: false },
  { name: 'a missing variable', job: { task: MISSING_VARIABLE }, cause: /Missing: nomad\.var/, event: 'Template', goalMs: 5000, failsFast: false },
  { name: 'a missing volume', job: { group: MISSING_VOLUME }, cause: /pgdata/, goalMs: 5000, failsFast: true },
]

/** Nomad's default progress deadline is 10 minutes, and a job that is never placed has none. */
const PEER_LIMIT_MS = 11 * 60_000

/** All cases run side by side, and start a second apart so that they do not compete for the cores. */
export function causes(withPeer: boolean): Benchmark {
  return async () => {
    const agent = await startDockerAgent()
    const rows = CASES.map((each, at) => sleep(at * 1000).then(() => measure(agent, each, `broken-${at}`, withPeer)))
    return (await Promise.all(rows).finally(() => agent.stop())).flat()
  }
}

async function measure(agent: Agent, broken: Case, id: string, withPeer: boolean): Promise<Row[]> {
  const jobspec = (suffix: string): string => plainJobHcl(`${id}-${suffix}`, { ...broken.job, nomadDefaults: true })
  const [causeMs, redMs, peer] = await Promise.all([
    timeToCause(agent, broken, `${id}-cause`, jobspec('cause')),
    broken.failsFast ? timeToRed(agent, jobspec('red')) : undefined,
    withPeer ? peerTimeToRed(agent, jobspec('peer')) : undefined,
  ])
  const theirs = peer
    ? `\`nomad job run\` ${peer.hasEnded ? 'is red' : 'still waits'} after ${ms(peer.ms)}`
    : 'the peer was left out'
  const cause = {
    work: `From ${broken.name} to its cause in the log`,
    measured: `**${ms(causeMs)}**${redMs === undefined ? `; ${theirs}` : ''}`,
    goal: `within ${ms(broken.goalMs)}`,
    isMet: causeMs <= broken.goalMs,
  }
  if (redMs === undefined) return [cause]
  const ratio = peer && redMs / peer.ms
  const red = {
    work: `From the start to red with \`fail-fast\`, for ${broken.name}`,
    measured: `**${ms(redMs)}**; ${theirs}${ratio ? `: ${ratio.toFixed(4)}x` : ''}`,
    goal: 'at most 0.02x',
    isMet: ratio === undefined ? undefined : ratio <= 0.02,
  }
  return [cause, red]
}

async function timeToCause(
  { api, address }: Agent,
  { cause, event }: Case,
  id: string,
  jobspec: string,
): Promise<number> {
  const step = startStep({ 'nomad-addr': address, jobspec, timeout: '1m' })
  while (!cause.test(step.log()) && step.process.exitCode === null) await sleep(10)
  const shownAt = Date.now()
  const [job, allocations] = await Promise.all([api.get(`/v1/job/${id}`), api.get(`/v1/job/${id}/allocations`)])
  step.process.kill('SIGINT')
  const { log, outputs } = await step.result
  if (outputs.status !== 'cancelled') throw new Error(`The cause was not shown while the step waited:\n${log}`)
  const failedAt = event
    ? allocations[0].TaskStates.main.Events.find((each: Json) => each.Type === event).Time
    : job.SubmitTime
  return shownAt - failedAt / 1e6
}

async function timeToRed({ address }: Agent, jobspec: string): Promise<number> {
  const result = await startStep({ 'nomad-addr': address, jobspec, 'fail-fast': 'true', timeout: '1m' }).result
  if (result.outputs.status !== 'failed') throw new Error(`The step did not fail:\n${result.log}`)
  return result.ms
}

async function peerTimeToRed({ binary, address }: Agent, jobspec: string): Promise<{ ms: number; hasEnded: boolean }> {
  const cwd = writeFiles(scratchFolder(), { 'job.nomad': jobspec })
  const began = performance.now()
  const args = ['job', 'run', `-address=${address}`, 'job.nomad']
  const [code] = await once(
    spawn(binary, args, { cwd, env: {}, stdio: 'ignore', timeout: PEER_LIMIT_MS, killSignal: 'SIGKILL' }),
    'close',
  )
  if (code === 0) throw new Error('`nomad job run` succeeded for a broken job')
  return { ms: performance.now() - began, hasEnded: code !== null }
}

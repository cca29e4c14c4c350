import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent } from '../harness/agent.ts'
import { runStep, type StepOptions, type StepResult, writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'

export interface Row {
  work: string
  measured: string
  goal: string
  /** It is undefined where what the goal compares with was not measured. */
  isMet: boolean | undefined
}

export type Benchmark = (agent: Agent) => Promise<Row[]>

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2
}

export function ms(value: number): string {
  return value < 2000 ? `${Math.round(value)} ms` : `${(value / 1000).toFixed(1)} s`
}

/** Runs the contenders in turns, so that a noisy moment hits all alike, and gives each one's median. */
export async function interleave(
  rounds: number,
  contenders: readonly ((round: number) => Promise<number>)[],
): Promise<number[]> {
  const samples = contenders.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) samples[at]?.push(await contender(round))
  }
  return samples.map(median)
}

/** A program's wall time. It must succeed. */
export async function timed(program: string, args: readonly string[], cwd?: string): Promise<number> {
  const began = performance.now()
  const [code] = await once(spawn(program, args, { cwd, stdio: 'ignore', env: { PATH: process.env.PATH } }), 'close')
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${code}`)
  return performance.now() - began
}

export function nomadRun(agent: Agent, jobspec: string, binary: string = agent.binary): Promise<number> {
  return timed(
    binary,
    ['job', 'run', `-address=${agent.address}`, 'job.nomad'],
    writeFiles(scratchFolder(), { 'job.nomad': jobspec }),
  )
}

/** A step that must succeed. */
export async function step(
  address: string,
  inputs: Record<string, string>,
  options?: StepOptions,
): Promise<StepResult> {
  const result = await runStep({ 'nomad-addr': address, timeout: '2m', ...inputs }, options)
  if (result.code !== 0) throw new Error(`The step failed:\n${result.log.slice(-2000)}`)
  return result
}

/** As `step`, with the process's own account of its peak memory and CPU time. */
export async function meteredStep(
  address: string,
  inputs: Record<string, string>,
): Promise<StepResult & { megabytes: number; cpuMs: number }> {
  // The peak comes from /proc, since `maxRSS` starts out at that of the parent.
  const meter = `const fs = require('fs')
    const peak = () => /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status'))[1]
    process.on('exit', () => fs.writeFileSync(__dirname + '/usage', JSON.stringify({ ...process.resourceUsage(), maxRSS: peak() })))`
  const folder = writeFiles(scratchFolder(), { 'meter.cjs': meter })
  const result = await step(address, inputs, { env: { NODE_OPTIONS: `--require ${join(folder, 'meter.cjs')}` } })
  const usage = JSON.parse(readFileSync(join(folder, 'usage'), 'utf8'))
  return {
    ...result,
    megabytes: Math.round((usage.maxRSS * 1024) / 1e6),
    cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000,
  }
}

export function ratioRow(work: string, ours: number, theirs: number, goal: number, remark = ''): Row {
  const ratio = ours / theirs
  return {
    work,
    measured: `**${ratio.toFixed(2)}x**: ${ms(ours)} against ${ms(theirs)}${remark}`,
    goal: `at most ${goal}x`,
    isMet: ratio <= goal,
  }
}

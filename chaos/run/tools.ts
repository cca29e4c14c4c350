// The tools under test, each called as a pipeline would call it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { findNomad } from '../../harness/programs.ts'
import { runPost, startStep } from '../../harness/runner.ts'
import { type Deploy, passwordOf, ROLLBACK_TIMEOUT_MS, type Step } from '../draw/deploy.ts'
import { limitOf, OVERRUN_MS } from '../judge/findings.ts'
import type { Answer } from '../judge/steps.ts'

export interface Order {
  step: Step
  jobs: { id: string; jobspec: string; stage: number }[]
  address: string
  token: string
  /** The inputs of the step's gate. */
  gate?: Record<string, string>
  /** The first job's `JobModifyIndex` before the step. */
  modifyIndex: number
  cancellation: AbortSignal
  /** Whether the cluster's record shows healthy canaries that wait for a person. */
  isHeld(): boolean
}

export interface Reply extends Answer {
  log: string
  /** Runs the step's `post` phase, and gives its log. */
  post?(): Promise<string>
}

export type Tool = (order: Order) => Promise<Reply>

/** After SIGINT, GitHub's runner sends these, each that many milliseconds later. */
const ESCALATION = { SIGTERM: 7500, SIGKILL: 10_000 }

/** The action, from `dist/`. `overrides` replace the inputs that the order asks for. */
export async function action(order: Order, overrides: Record<string, string> = {}): Promise<Reply> {
  const inputs = { ...inputsOf(order), ...overrides }
  const files = Object.fromEntries(order.jobs.map(({ id, jobspec }) => [`${id}.nomad.hcl`, jobspec]))
  // Node keeps the compiled bundle between steps, which leaves more CPU for the cluster.
  const env = { NODE_COMPILE_CACHE: process.env.NOMAD_DEPLOY_SCRATCH }
  const running = startStep(inputs, { files, env })
  const send = (signal: string, afterMs: number): NodeJS.Timeout =>
    setTimeout(() => running.process.kill(signal as NodeJS.Signals), afterMs)
  const timers = [send('SIGKILL', limitOf(order.step) + 2 * OVERRUN_MS)]
  order.cancellation.addEventListener('abort', () => {
    running.process.kill('SIGINT')
    timers.push(...Object.entries(ESCALATION).map(([signal, afterMs]) => send(signal, afterMs)))
  })
  const result = await running.result
  for (const timer of timers) clearTimeout(timer)
  return {
    isGreen: result.code === 0,
    status: result.outputs.status ?? '',
    results: result.results.map((each) => ({
      status: each.status,
      isRolledBack: (each['rolled-back-to'] ?? null) !== null,
    })),
    ms: result.ms,
    log: result.log,
    post: order.step.rollback && (async () => (await runPost(result, inputs)).log),
  }
}

function inputsOf(order: Order): Record<string, string> {
  const { step, jobs, address, token, gate, modifyIndex } = order
  const seconds = (ms: number | undefined): string | undefined => (ms ? `${ms / 1000}s` : undefined)
  const lines = jobs.flatMap(({ id, stage }, position) => [
    ...(stage > (jobs[position - 1]?.stage ?? stage) ? ['---'] : []),
    `${id}.nomad.hcl`,
  ])
  const inputs = {
    command: step.command,
    ...(step.command === 'deploy' ? { jobspec: lines.join('\n') } : { job: jobs[0]?.id }),
    'nomad-addr': address,
    'nomad-token': token,
    timeout: seconds(step.timeoutMs),
    'reevaluate-interval': '1s',
    promote: step.promote,
    'fail-fast': step.failFast,
    bake: seconds(step.bakeMs),
    rollback: step.rollback,
    'rollback-timeout': seconds(step.rollback || step.secret === 'wrong' ? ROLLBACK_TIMEOUT_MS : 0),
    'check-index': step.hasCheckIndex && modifyIndex,
    detach: step.detach,
    ...gate,
    secrets: step.secret && `PASSWORD=${passwordOf(step.secret)}`,
    redeploy: step.redeploys && 'secrets',
    allow: step.allow,
  }
  return Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, String(value ?? '')]))
}

/** `nomad job run` can stand in for one step that deploys one job and asks for nothing more. */
export function suitsNomadJobRun({ jobs, steps }: Deploy): boolean {
  const isPlain = (step: Step): boolean =>
    step.command === 'deploy' &&
    !(step.promote || step.failFast || step.bakeMs || step.rollback || step.gate || step.secret)
  return jobs.length === 1 && !jobs[0]?.harm && steps.length === 1 && steps.every(isPlain)
}

/** It has no timeout, so it is killed at ours. It waits for ever for a promotion, which is taken as its green. */
export const nomadJobRun: Tool = async ({ jobs, address, token, step, isHeld }) => {
  const binary = await findNomad()
  const began = performance.now()
  const child = spawn(binary, ['job', 'run', `-address=${address}`, '-no-color', '-'], { env: { NOMAD_TOKEN: token } })
  child.stdin.end(jobs[0]?.jobspec)
  let wasHeld = false
  const watch = setInterval(() => {
    wasHeld ||= isHeld()
    if (wasHeld || performance.now() - began >= step.timeoutMs) child.kill('SIGKILL')
  }, 100)
  const [[code], ...output] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)])
  clearInterval(watch)
  return { isGreen: code === 0 || (code === null && wasHeld), ms: performance.now() - began, log: output.join('') }
}

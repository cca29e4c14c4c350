// The tools under test, each called as a pipeline would call it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { findNomad } from '../../harness/programs.ts'
import { startStep } from '../../harness/runner.ts'
import { type Answer, OVERRUN_MS } from '../judge/findings.ts'

export interface Order {
  jobspec: string
  address: string
  timeoutMs: number
  /** Whether the cluster's record shows healthy canaries that wait for a person. */
  isHeld(): boolean
}

export type Tool = (order: Order) => Promise<Answer>

/** The action: `dist/`, unless `entry` names another build. */
export function action(entry?: string): Tool {
  return async ({ jobspec, address, timeoutMs }) => {
    const inputs = { jobspec, 'nomad-addr': address, timeout: `${timeoutMs / 1000}s`, 'reevaluate-interval': '1s' }
    const step = startStep(inputs, { entry })
    const guard = setTimeout(() => step.process.kill('SIGKILL'), timeoutMs + 3 * OVERRUN_MS)
    const { code, outputs, ms, log } = await step.result.finally(() => clearTimeout(guard))
    return { isGreen: code === 0, status: outputs.status ?? '', ms, log }
  }
}

/** It has no timeout, so it is killed at ours. It waits for ever for a promotion, which is taken as its green. */
export const nomadJobRun: Tool = async ({ jobspec, address, timeoutMs, isHeld }) => {
  const binary = await findNomad()
  const began = performance.now()
  const child = spawn(binary, ['job', 'run', `-address=${address}`, '-no-color', '-'], { env: {} })
  child.stdin.end(jobspec)
  let wasHeld = false
  const watch = setInterval(() => {
    wasHeld ||= isHeld()
    if (wasHeld || performance.now() - began >= timeoutMs) child.kill('SIGKILL')
  }, 100)
  const [[code], ...output] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)])
  clearInterval(watch)
  return { isGreen: code === 0 || (code === null && wasHeld), ms: performance.now() - began, log: output.join('') }
}

// Runs a shell command, and leaves none of its processes behind.

import type { ChildProcess } from 'node:child_process'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { setTimeout as pause } from 'node:timers/promises'
import { abortable } from './time.ts'

export interface ShellCommand {
  script: string
  cwd: string
  env: NodeJS.ProcessEnv
  /** Reads standard output or standard error to its end. */
  read(stream: Readable): Promise<void>
}

/** How long the processes have to end after SIGTERM, and their output to arrive. */
const ENDING_MS = 400

const isWindows = process.platform === 'win32'

/** Gives the exit code, or the signal that ended the shell. It rejects when `signal` aborts. */
export async function runShell(
  { script, cwd, env, read }: ShellCommand,
  signal: AbortSignal,
): Promise<number | string> {
  signal.throwIfAborted()
  // Without `set -e`, a script would pass although one of its first lines had failed. `detached` gives it a process group.
  const child = spawn(isWindows ? script.replace(/\s*\n\s*/g, ' && ') : `set -e\n${script}`, {
    shell: true,
    cwd,
    env,
    detached: !isWindows,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const killAll = (): void => signalAll(child, 'SIGKILL')
  process.once('exit', killAll)
  const reading = Promise.allSettled([read(child.stdout), read(child.stderr)])
  try {
    const [code, endedBy] = await abortable(once(child, 'exit'), signal)
    return code ?? endedBy
  } finally {
    // A process in the background would hold the pipes open, and outlive the step.
    signalAll(child, 'SIGTERM')
    await Promise.race([reading, pause(ENDING_MS)])
    killAll()
    process.off('exit', killAll)
    await Promise.race([reading, pause(ENDING_MS, undefined, { ref: false })])
    child.stdout.destroy()
    child.stderr.destroy()
  }
}

function signalAll({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  try {
    if (isWindows) spawn('taskkill', ['/pid', String(pid), '/t', '/f']).on('error', () => {})
    else process.kill(-pid, signal)
  } catch {
    // The group has no process left.
  }
}

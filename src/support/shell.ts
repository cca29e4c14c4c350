// Runs a script as GitHub's `shell: bash` does, and leaves none of its processes behind.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Readable } from 'node:stream'
import { setTimeout as pause } from 'node:timers/promises'
import { UserError } from './errors.ts'
import { ProcessTree } from './processes.ts'
import { abortable } from './time.ts'

export interface ShellCommand {
  script: string
  cwd: string
  env: NodeJS.ProcessEnv
  /** Reads standard output or standard error to its end. */
  read(stream: Readable): Promise<void>
}

/** The first that is installed is used. Without these options, a script would pass although a part of it had failed. */
const SHELLS = { bash: ['--noprofile', '--norc', '-eo', 'pipefail'], sh: ['-e'] }
/** The script travels in a variable, because Git's bash on Windows changes the backslashes in its arguments. */
const SCRIPT = 'NOMAD_DEPLOY_SCRIPT'
/** How long the processes have to end after SIGTERM, and their output to arrive. */
const ENDING_MS = 400

const isWindows = process.platform === 'win32'

/** Gives the exit code, or the signal that ended the shell. It rejects when `signal` aborts. */
export async function runShell(
  { script, cwd, env, read }: ShellCommand,
  signal: AbortSignal,
): Promise<number | string> {
  signal.throwIfAborted()
  const { program, options } = findShell()
  const child = spawn(program, [...options, '-c', `eval "unset ${SCRIPT}; $${SCRIPT}"`], {
    cwd,
    env: { ...env, [SCRIPT]: script },
    detached: !isWindows,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const processes = child.pid === undefined ? undefined : new ProcessTree(child.pid)
  const killAll = (): void => processes?.signal('SIGKILL')
  process.once('exit', killAll)
  const reading = Promise.allSettled([read(child.stdout), read(child.stderr)])
  try {
    const [code, endedBy] = await abortable(once(child, 'exit'), signal)
    return code ?? endedBy
  } finally {
    // A process in the background would hold the pipes open, and outlive the step.
    processes?.signal('SIGTERM')
    await Promise.race([reading, pause(ENDING_MS)])
    killAll()
    process.off('exit', killAll)
    await Promise.race([reading, pause(ENDING_MS, undefined, { ref: false })])
    child.stdout.destroy()
    child.stderr.destroy()
  }
}

/** It throws where `folders` have no shell. */
export function findShell(folders = shellFolders()): { program: string; options: string[] } {
  for (const [name, options] of Object.entries(SHELLS)) {
    const program = folders.map((folder) => join(folder, isWindows ? `${name}.exe` : name)).find(existsSync)
    if (program) return { program, options }
  }
  const fix = isWindows ? 'Install Git for Windows, which has bash' : 'Install bash'
  throw new UserError(`\`verify\` needs bash or sh, and neither is on the PATH. ${fix}.`)
}

/** On Windows, the `bash` in the system's own folders starts WSL, where the command would not get its variables. */
function shellFolders(): string[] {
  const { PATH = '', ProgramFiles = 'C:\\Program Files' } = process.env
  const folders = PATH.split(delimiter).filter(isAbsolute)
  if (!isWindows) return [...folders, '/bin']
  return [
    join(ProgramFiles, 'Git', 'bin'),
    ...folders.filter((folder) => !/\\(system32|WindowsApps)\\?$/i.test(folder)),
  ]
}

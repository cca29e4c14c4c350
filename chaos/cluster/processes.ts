// Nomad's executors and tasks outlive a killed client, so they are found by descent and ended by their ids.
import { type ChildProcess, spawnSync } from 'node:child_process'

/** Ends a client and its tasks as if the machine were gone. The client is stopped first, so that it cannot report their death. */
export function killNode(client: ChildProcess): void {
  client.kill('SIGSTOP')
  killDescendants(client.pid as number)
  client.kill('SIGKILL')
}

/** Kills all that descends from a process of ours. Each is stopped first, so that none forks or is orphaned unseen. */
export function killDescendants(root: number): void {
  const family = new Set([root])
  for (let size = 0; size < family.size; ) {
    size = family.size
    const ps = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    if (ps.error) throw ps.error
    for (const [, pid, parent] of ps.stdout.matchAll(/(\d+) +(\d+)/g)) {
      if (!family.has(Number(parent)) || Number(pid) === ps.pid) continue
      family.add(Number(pid))
      signal(Number(pid), 'SIGSTOP')
    }
  }
  family.delete(root)
  for (const pid of family) signal(pid, 'SIGKILL')
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error
  }
}

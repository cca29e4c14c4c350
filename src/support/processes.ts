// Ends the processes that a command has started, also those with a process group of their own, as `timeout` makes one.

import { spawn, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

interface Process {
  id: number
  parent: number
  group: number
  /** It stays the same when the parent ends. Only Linux tells it, so elsewhere the group stands in for it. */
  session: number
}

export class ProcessTree {
  private readonly leader: number
  private readonly sessions: Set<number>

  /** Except on Windows, `leader` must have been started in a session of its own. */
  constructor(leader: number) {
    this.leader = leader
    this.sessions = new Set([leader])
  }

  signal(signal: NodeJS.Signals): void {
    if (process.platform === 'win32') {
      spawn('taskkill', ['/pid', String(this.leader), '/t', '/f']).on('error', () => {})
      return
    }
    for (const group of new Set([this.leader, ...this.members().map((each) => each.group)])) {
      try {
        process.kill(-group, signal)
      } catch {
        // The group has no process left.
      }
    }
  }

  /** A child that has begun a new session is remembered by it, since its parent may be gone by the next signal. */
  private members(): Process[] {
    const all = process.platform === 'linux' ? readProc() : readPs()
    for (;;) {
      const members = all.filter(({ session }) => this.sessions.has(session))
      const ids = new Set(members.map(({ id }) => id))
      const apart = all.filter(({ id, parent }) => ids.has(parent) && !ids.has(id))
      if (apart.length === 0) return members
      for (const { session } of apart) this.sessions.add(session)
    }
  }
}

/** A slim container has no `ps`. */
function readProc(): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        // The numbers follow the program's name and its state, and the name may hold any character.
        const stat = readFileSync(`/proc/${name}/stat`, 'utf8')
        const [, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
        return { id: Number(name), parent: Number(parent), group: Number(group), session: Number(session) }
      } catch {
        // The process has ended since it was listed.
        return []
      }
    })
}

function readPs(): Process[] {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid,ppid,pgid'], { encoding: 'utf8' })
  return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+)/gm)].map(([, id, parent, group]) => ({
    id: Number(id),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
  }))
}

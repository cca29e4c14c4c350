// Ports for agents and for their tasks. Everything here listens on 127.0.0.1, and no agent knows of another's ports.
import { createServer } from 'node:net'
import { listen } from './support.ts'

/** The number of test files that vitest runs at once. */
export const WORKERS = 3

export interface PortRange {
  first: number
  count: number
}

/** Vitest's workers are separate processes, so each uses only its own part of a range. Any other process uses all. */
export function shareOf(range: PortRange, worker: string | undefined): PortRange {
  if (!worker) return range
  const count = Math.floor(range.count / WORKERS)
  return { first: range.first + (Number(worker) % WORKERS) * count, count }
}

/** These lie below both the tasks' ports and the kernel's, so that nothing takes one by chance. */
const SERVER_PORTS = shareOf({ first: 10_000, count: 10_000 }, process.env.VITEST_POOL_ID)
let portsTried = Math.floor(Math.random() * SERVER_PORTS.count)

/** Ports are tried in turn, because one that was handed out stays free until its agent has started. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer()
    const port = await listen(server, SERVER_PORTS.first + (portsTried++ % SERVER_PORTS.count)).catch(() => undefined)
    if (port) return new Promise((resolve) => server.close(() => resolve(port)))
  }
}

const TASK_PORTS = shareOf({ first: 20_000, count: 12_000 }, process.env.VITEST_POOL_ID)
const PORTS_PER_AGENT = 500
const unusedRanges: PortRange[] = Array.from({ length: TASK_PORTS.count / PORTS_PER_AGENT }, (_, index) => ({
  first: TASK_PORTS.first + index * PORTS_PER_AGENT,
  count: PORTS_PER_AGENT,
}))

/**
 * Nomad does not check that a dynamic port is free on the machine. Two agents with the same range would sooner or
 * later give one port to two tasks, so each agent takes a range of its own.
 */
export function takeDynamicPorts(): PortRange {
  const range = unusedRanges.shift()
  if (!range) throw new Error('Too many clients run at once: no range of dynamic ports is left')
  return range
}

/** A range that is given back is the last to be taken again, since a task may outlive its agent for a moment. */
export function giveBackDynamicPorts(range: PortRange): void {
  unusedRanges.push(range)
}

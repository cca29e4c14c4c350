import { chmodSync, mkdtempSync } from 'node:fs'
import { type AddressInfo, createServer, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export { sleep }

/** Asks until the answer is truthy. A rejection counts as "not yet". */
export async function until<T>(what: string, ask: () => T | Promise<T>, limitMs = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + limitMs
  let failure: unknown
  while (Date.now() < deadline) {
    try {
      const answer = await ask()
      if (answer) return answer
    } catch (error) {
      failure = error
    }
    await sleep(100)
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: failure })
}

export function listen(server: Server, port = 0): Promise<number> {
  return new Promise((resolve, reject) => {
    server.once('error', reject).listen(port, '127.0.0.1', () => resolve((server.address() as AddressInfo).port))
  })
}

/** Ports are tried in turn, because one that was handed out stays free until its agent has started. */
/** An agent binds a port some time after it was found free, so each of vitest's workers has a range of its own. */
const WORKER = process.env.VITEST_POOL_ID
const PORTS = WORKER ? { first: 10_000 + (Number(WORKER) % 10) * 1000, count: 1000 } : { first: 10_000, count: 10_000 }
let portsTried = Math.floor(Math.random() * PORTS.count)

/** A free port below both Nomad's dynamic range and the kernel's, so that nothing takes it by chance. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer()
    const port = await listen(server, PORTS.first + (portsTried++ % PORTS.count)).catch(() => undefined)
    if (port) return new Promise((resolve) => server.close(() => resolve(port)))
  }
}

/** A new folder that tasks may write to, whichever user they run as. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(process.env.NOMAD_DEPLOY_SCRATCH ?? tmpdir(), 'nd-'))
  chmodSync(folder, 0o777)
  return folder
}

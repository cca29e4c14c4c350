import { chmodSync, mkdtempSync } from 'node:fs'
import type { AddressInfo, Server } from 'node:net'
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

/** A new folder that tasks may write to, whichever user they run as. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(process.env.NOMAD_DEPLOY_SCRATCH ?? tmpdir(), 'nd-'))
  chmodSync(folder, 0o777)
  return folder
}

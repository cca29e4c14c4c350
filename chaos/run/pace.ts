// Decides when the next deploy starts: as soon as the machine has room, so that a lack of CPU is not the fault.
import { cpus } from 'node:os'
import { sleep } from '../../harness/support.ts'

const SAMPLE_MS = 200
const IDLE_CORES = 0.2
/** A machine that is never idle, because it has other work, still runs this many deploys at once. */
const FEWEST_AT_ONCE = 4
const MOST_AT_ONCE = 40

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0)
}

export async function untilRoom(running: ReadonlySet<unknown>): Promise<void> {
  for (;;) {
    const [from, idleBefore] = [Date.now(), idleMs()]
    await sleep(SAMPLE_MS)
    const isIdle = (idleMs() - idleBefore) / (Date.now() - from) >= IDLE_CORES
    if (running.size < (isIdle ? MOST_AT_ONCE : FEWEST_AT_ONCE)) return
  }
}

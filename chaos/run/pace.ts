// Decides when the next deploy starts: as soon as the machine has room, so that a lack of CPU is not the fault.
import { cpus } from 'node:os'
import { sleep } from '../../harness/support.ts'

const SAMPLE_MS = 200
/** A machine that is busy with other work still gets a deploy this often. */
const LONGEST_GAP_MS = 1600
const IDLE_CORES = 0.2
const MOST_AT_ONCE = 36

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0)
}

export async function untilRoom(running: ReadonlySet<unknown>): Promise<void> {
  const began = Date.now()
  for (;;) {
    const [from, idleBefore] = [Date.now(), idleMs()]
    await sleep(SAMPLE_MS)
    const isIdle = (idleMs() - idleBefore) / (Date.now() - from) >= IDLE_CORES
    if (running.size < MOST_AT_ONCE && (isIdle || Date.now() - began >= LONGEST_GAP_MS)) return
  }
}

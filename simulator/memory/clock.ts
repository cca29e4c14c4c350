// Runs work on a virtual clock and with seeded randomness, so that a seed repeats request for request.
import crypto from 'node:crypto'
import { syncBuiltinESMExports } from 'node:module'
import FakeTimers from '@sinonjs/fake-timers'

const BEGINNING = Date.UTC(2026, 0, 5, 9)
const LIMIT_MS = 24 * 3600_000
/** The clock stands still while a file is read, a program runs or an immediate is due. */
const REAL_WORK = /^(FSReq|CloseReq|ProcessWrap|Immediate)/

// Node does not list the work of its thread pool among the active resources, so the clock could not wait for it.
Object.assign(crypto, {
  scrypt(...given: unknown[]) {
    const done = given.pop() as (error: null, key: Buffer) => void
    process.nextTick(done, null, crypto.scryptSync(...(given as Parameters<typeof crypto.scryptSync>)))
  },
})

/** The timers that are left when the work ends never fire. */
export async function simulated<T>(seed: number, work: () => Promise<T>): Promise<T> {
  const restoreRandomness = seedRandomness(seed)
  const clock = FakeTimers.install({
    now: BEGINNING,
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
  })
  // Node waits at least a millisecond, so a loop of short sleeps lets time pass.
  const schedule = clock.setTimeout
  clock.setTimeout = (work, ms = 0, ...more) => schedule(work, Math.max(1, ms), ...more)
  syncBuiltinESMExports()
  try {
    return await new Promise((resolve, reject) => {
      let isDone = false
      const turn = (): void => {
        if (isDone) return
        const isBusy = process.getActiveResourcesInfo().some((name) => REAL_WORK.test(name))
        if (!isBusy && (clock.countTimers() === 0 || clock.now > BEGINNING + LIMIT_MS)) {
          reject(new Error('A step never ends, or waits for real work that the virtual clock does not know of.'))
          return
        }
        try {
          if (!isBusy) clock.next()
          setImmediate(turn)
        } catch (error) {
          reject(error)
        }
      }
      work()
        .then(resolve, reject)
        .finally(() => {
          isDone = true
        })
      setImmediate(turn)
    })
  } finally {
    clock.uninstall()
    restoreRandomness()
    syncBuiltinESMExports()
  }
}

function seedRandomness(seed: number): () => void {
  // A cipher's key stream is random bytes that depend on the key alone.
  const stream = crypto.createCipheriv('aes-256-ctr', crypto.hash('sha256', `${seed}`, 'buffer'), Buffer.alloc(16))
  const { random } = Math
  const { randomBytes, randomUUID } = crypto
  const bytes = (size: number): Buffer => stream.update(Buffer.alloc(size))
  const uuid = (): string =>
    bytes(16)
      .toString('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
  Math.random = () => bytes(4).readUInt32BE() / 2 ** 32
  Object.assign(crypto, { randomBytes: bytes, randomUUID: uuid })
  return () => {
    Math.random = random
    Object.assign(crypto, { randomBytes, randomUUID })
  }
}

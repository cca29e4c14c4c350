// What only a program of its own may do to its process: handle signals, and set the exit code.
import { linked } from '../support/time.ts'

/** Aborts at the first SIGINT or SIGTERM. `onRepeat` is called for each further one. */
export function cancellationBySignal(onRepeat: () => void = () => {}): AbortSignal {
  const controller = linked()
  const cancel = (): void => (controller.signal.aborted ? onRepeat() : controller.abort())
  process.on('SIGINT', cancel).on('SIGTERM', cancel)
  return controller.signal
}

/** Resolves once the stream has room for more, or has closed and so will never have any. */
export function drained(stream: NodeJS.WriteStream): Promise<void> {
  if (!stream.writableNeedDrain) return Promise.resolve()
  // An empty write is called back after all that precedes it, with an error too, and adds no listener to the stream.
  return new Promise((resolve) => stream.write('', () => resolve()))
}

/** How long a leftover, such as a connection that is still being made, may keep the process alive. */
const LINGER_MS = 100

/**
 * Lets the process end by itself, and forces it only after a pause. Straight after hard work, `process.exit` can
 * deadlock with a compiler thread of V8's that waits for a garbage collection.
 */
export async function exit(code: number): Promise<void> {
  process.exitCode = code
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  )
  setTimeout(() => process.exit(), LINGER_MS).unref()
}

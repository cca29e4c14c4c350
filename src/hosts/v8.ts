import { setFlagsFromString } from 'node:v8'

/** Suits V8 to a process that lives briefly and mostly waits. */
export function tuneV8(): void {
  // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
  setFlagsFromString('--semi-space-growth-factor=1')
  // V8 would let the old generation fill with the garbage of a long log, to several times its live size.
  setFlagsFromString('--heap-growing-percent=25')
}

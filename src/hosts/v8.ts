import { setFlagsFromString } from 'node:v8'

/** Holds down the peak memory of a process that mostly waits, and may read long lists and logs. */
export function tuneV8(): void {
  // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
  setFlagsFromString('--semi-space-growth-factor=1')
}

import { setFlagsFromString } from 'node:v8'

/** Holds down the peak memory of a process that mostly waits, and may read long lists and logs. */
export function tuneV8(): void {
  // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
  setFlagsFromString('--semi-space-growth-factor=1')
  // V8 would let the old generation fill with the garbage of a long log, to several times its live size.
  setFlagsFromString('--heap-growing-percent=25')
  // V8 would take 20 MB to optimise undici's WebAssembly parser. This leaves it only a function that is never compiled.
  setFlagsFromString('--wasm-tier-up-filter=0')
}

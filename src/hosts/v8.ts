import { setFlagsFromString } from 'node:v8'

/** Suits V8 to a process that lives briefly and mostly waits. It must run before the first request. */
export function tuneV8(): void {
  // After a few replies V8 would optimise undici's WebAssembly parser, and the exit would wait 60 ms for that.
  setFlagsFromString('--wasm-tiering-budget=2000000000')
  // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
  setFlagsFromString('--semi-space-growth-factor=1')
}

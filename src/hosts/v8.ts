/** A step that is over sooner than this has no use for the flags. */
const DELAY_MS = 300

/**
 * Suits V8 to a process that mostly waits, and may read long lists and logs. The flags are set after the start, because
 * changing any makes V8 discard the compiled code that Node ships for its own modules.
 */
export function tuneV8(): void {
  setTimeout(async () => {
    const { setFlagsFromString } = await import('node:v8')
    // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
    setFlagsFromString('--semi-space-growth-factor=1')
    // V8 would let the old generation fill with the garbage of a long log, to several times its live size.
    setFlagsFromString('--heap-growing-percent=25')
  }, DELAY_MS).unref()
}

const SPELLINGS = { true: /^(true|yes|on|1|t)$/i, false: /^(false|no|off|0|f)$/i }

/** The one list of how a boolean may be spelled. Any other text gives undefined. */
export function parseBoolean(text: string): boolean | undefined {
  if (SPELLINGS.true.test(text)) return true
  return SPELLINGS.false.test(text) ? false : undefined
}

import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json'

/** Parses JSON so that `stringifyExact` gives back integers beyond 2^53 digit for digit. */
export function parseExact(text: string): unknown {
  return parse(text, null, (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)))
}

/** Parses JSON so that `stringifyExact` gives back every number as it was written, such as the version `1.10`. */
export function parseAsWritten(text: string): unknown {
  return parse(text, null, (digits) =>
    String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits),
  )
}

export function stringifyExact(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? 'null'
}

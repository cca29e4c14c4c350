import { closest, distance } from 'fastest-levenshtein'

/** ` Did you mean "x"?` for the nearest of `names`, or nothing where none is near. */
export function didYouMean(typed: string, names: readonly string[]): string {
  if (names.length === 0) return ''
  const nearest = closest(typed.toLowerCase(), names)
  const isNear = distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 2)
  const name = isNear ? nearest : names.find((each) => each.includes(typed))
  return name ? ` Did you mean "${name}"?` : ''
}

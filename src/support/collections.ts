/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}

/** The one that Nomad made last. */
export function newest<T extends { CreateIndex: number }>(items: Iterable<T>): T | undefined {
  let best: T | undefined
  for (const item of items) if (!best || item.CreateIndex > best.CreateIndex) best = item
  return best
}

import { sum } from '../collections.ts'
import { leadingResult, type OUTPUTS, type Report, type Result } from './result.ts'

export type OutputName = keyof typeof OUTPUTS
export type Outputs = Omit<Result, 'coverage'> & { results: Result[]; 'results-file': string | null }

/** With native values. */
export function outputsOf(report: Pick<Report, 'outcomes'>, resultsFile: string | null): Outputs {
  const results = report.outcomes.map(({ result }) => result)
  const { coverage: _, ...leading } = leadingResult(report)
  const orphans = new Map(results.flatMap((each) => each['orphaned-services']).map((orphan) => [orphan.id, orphan]))
  return { ...leading, 'orphaned-services': [...orphans.values()], results, 'results-file': resultsFile }
}

export function asText(value: unknown): string {
  return value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value)
}

/** As text, within `budget` characters in all. The smallest stay whole, and what is cut stays valid JSON. */
export function fitOutputs(outputs: Outputs, budget: number): { texts: Record<string, string>; cut: string[] } {
  const entries = Object.entries(outputs).map(([name, value]) => ({ name, value, text: asText(value) }))
  const cut: string[] = []
  if (sum(entries.map(({ text }) => text.length)) > budget) {
    let left = budget
    for (const [at, entry] of entries.toSorted((a, b) => a.text.length - b.text.length).entries()) {
      const share = Math.floor(left / (entries.length - at))
      if (entry.text.length > share) {
        entry.text = shrink(entry.value, share, entry.name === 'results')
        cut.push(entry.name)
      }
      left -= entry.text.length
    }
  }
  return { texts: Object.fromEntries(entries.map(({ name, text }) => [name, text])), cut }
}

/** `results` keeps every job for as long as it can, and shortens the lists within them. */
function shrink(value: unknown, size: number, keepsItems: boolean): string {
  if (!Array.isArray(value)) return asText(value).slice(0, size)
  for (let keep = Math.ceil(size / 8); ; keep = Math.floor(keep * 0.8)) {
    const text = JSON.stringify(value, (key, each) => {
      if (key === 'diff' && each) return each.slice(0, keep * 100)
      return Array.isArray(each) && (key !== '' || !keepsItems) ? each.slice(0, keep) : each
    })
    if (text.length <= size) return text
    if (keep === 0) return keepsItems ? shrink(JSON.parse(text), size, false) : '[]'
  }
}

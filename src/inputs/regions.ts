// The `region` input: one region, or several in waves.

import { stagesOf } from '../jobspec/selection.ts'
import { listEntries, requireValidArrays } from '../support/text.ts'
import type { Values } from './values.ts'

/** The regions of each wave. It is empty where the input is. */
export function readWaves(values: Values): string[][] {
  const written = stagesOf(listEntries(values.text('region') ?? ''))
  requireValidArrays(written.flat(), 'region')
  const namesIn = (line: string): string[] =>
    line
      .replace(/^-\s+|\s+#.*/g, '')
      .split(',')
      .map((name) => name.trim())
  const waves = written.map((lines) => lines.flatMap(namesIn).filter(Boolean)).filter((wave) => wave.length > 0)
  const all = waves.flat()
  if (all.some((name) => /(^|\s)---(\s|$)/.test(name))) {
    throw values.invalid(
      'region',
      'Put each region and each `---` on a line of its own. In YAML, begin the list with `|`.',
    )
  }
  const twice = all.find((name, at) => all.indexOf(name) !== at)
  if (twice) throw values.invalid('region', `It has "${twice}" twice. Give each region one line.`)
  return waves
}

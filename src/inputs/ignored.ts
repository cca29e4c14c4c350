// Warns of an input that the command does not read, where the step would then do something else than was meant.

import type { Command } from '../model/command.ts'
import { listed } from '../support/words.ts'
import type { InputName } from './table.ts'
import { TOPICS } from './topics.ts'
import type { Values } from './values.ts'

/** Most inputs are harmless where they do not apply, and a workflow may give the same ones to every step. */
const MISLEADING: readonly InputName[] = [
  'secrets',
  'to-version',
  'to-commit',
  'job-version',
  'check-index',
  'meta',
  'payload',
  'payload-file',
]

export function describeIgnored(values: Values, command: Command): string[] {
  return MISLEADING.flatMap((input) => {
    const commands = TOPICS.flatMap(({ inputs }) => inputs[input] ?? [])
    if (commands.includes(command) || !values.text(input)) return []
    const readers = listed(commands.map((each) => `\`${each}\``))
    return `\`${input}\` has no effect with \`command: ${command}\`. It is for ${readers}.`
  })
}

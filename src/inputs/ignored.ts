// Warns of an input that the command does not read, where the step would then do something else than was meant.

import type { Command } from '../model/command.ts'
import { listed } from '../support/words.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

/** Most inputs are harmless where they do not apply, and a workflow may give the same ones to every step. */
const READ_BY: Partial<Record<InputName, readonly Command[]>> = {
  secrets: ['deploy', 'plan'],
  'to-version': ['revert'],
  'to-commit': ['revert'],
  'job-version': ['wait', 'promote', 'revert'],
  'check-index': ['deploy', 'plan'],
  meta: ['dispatch'],
  payload: ['dispatch'],
  'payload-file': ['dispatch'],
}

export function describeIgnored(values: Values, command: Command): string[] {
  return Object.entries(READ_BY).flatMap(([input, commands]) => {
    if (commands.includes(command) || !values.text(input as InputName)) return []
    const readers = listed(commands.map((each) => `\`${each}\``))
    return `\`${input}\` has no effect with \`command: ${command}\`. It is for ${readers}.`
  })
}

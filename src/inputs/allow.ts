// The `allow` input: the refusals that a step goes past.

import type { AllowWord } from '../model/allow.ts'
import { ALLOW_WORDS } from '../model/allow.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { listed } from '../support/words.ts'
import type { Values } from './values.ts'

const WORDS = Object.keys(ALLOW_WORDS) as AllowWord[]

export function readAllowed(values: Values): Set<AllowWord> {
  const typed = values.list('allow').flatMap((line) => line.replace(/\s#.*/, '').split(/[\s,;[\]"'`]+/))
  const words = typed.filter((word) => /\w/.test(word)).map((word) => word.toLowerCase().replaceAll('_', '-'))
  const unknown = words.find((word) => !WORDS.includes(word as AllowWord))
  if (unknown === undefined) return new Set(words as AllowWord[])
  throw new UserError(`\`allow\` has no word "${unknown}". It takes ${listed(WORDS)}.${didYouMean(unknown, WORDS)}`)
}

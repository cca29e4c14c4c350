// A runner hands an action any input that a workflow writes, and only warns of one that the action does not have.
// With `dry_run: true`, a step would then do the very thing that it was asked to describe.

import { distance } from 'fastest-levenshtein'
import { UserError } from '../support/errors.ts'
import { INPUT_NAMES, type InputName, type RawInputs } from './table.ts'

/** Refuses an unknown input that nearly spells one of ours. Any other may be meant for a composite action around the step. */
export function refuseMisspelt(raw: RawInputs): void {
  for (const [typed, value] of Object.entries(raw)) {
    if (!value?.trim() || INPUT_NAMES.some((name) => name === typed)) continue
    const meant = nearestInput(typed)
    // Where the input has the same value under its right name too, nothing is lost.
    if (meant && raw[meant]?.trim() !== value.trim()) {
      throw new UserError(`There is no input \`${typed}\`, so the step would run without it. Write \`${meant}\`.`)
    }
  }
}

function nearestInput(typed: string): InputName | undefined {
  const letters = lettersOf(typed)
  return (
    INPUT_NAMES.find((name) => lettersOf(name) === letters) ??
    INPUT_NAMES.find((name) => isSlipOf(letters, lettersOf(name)))
  )
}

/** A name without its separators and its plural. */
function lettersOf(name: string): string {
  return name.replace(/[-_. ]|s$/g, '')
}

/** One wrong letter turns a short name into another word, as `port` into `post`. A long name may have two. */
function isSlipOf(typed: string, name: string): boolean {
  const allowed = name.length < 5 ? 0 : name.length < 10 ? 1 : 2
  const edits = distance(typed, name)
  const isSwap = edits === 2 && [...typed].sort().join() === [...name].sort().join()
  return edits <= allowed || isSwap
}

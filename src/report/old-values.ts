// The step knows the secrets that it was given, and not the ones that they replace. A plan has those as old values.

import type { Diff } from '../model/nomad.ts'
import type { DiffField } from '../model/plan.ts'
import { Secrets, secretsWithin } from '../support/secrets.ts'

const MASK = '***'

/**
 * Gives a function from a field of the diff to its old value as it may be shown. An old value is masked where its name
 * is a secret name, where a new value of that name has a secret that it lacks, and wherever else it then occurs.
 */
export function oldValueMask(diff: Diff, redact: (text: string) => string): (field: DiffField) => string {
  const fields = fieldsOf(diff).filter(({ Type }) => Type !== 'None')
  const masksIn = (text: string): number => redact(text).split(MASK).length - text.split(MASK).length
  const newMasks = new Map<string, number>()
  for (const field of fields) {
    newMasks.set(kindOf(field), Math.max(masksIn(field.New), newMasks.get(kindOf(field)) ?? 0))
  }
  const replaced = new Set(fields.filter((each) => each.Old && masksIn(each.Old) < (newMasks.get(kindOf(each)) ?? 0)))

  const old = new Secrets()
  for (const field of fields) {
    const isWholeSecret = replaced.has(field) && redact(field.New) === MASK
    for (const secret of isWholeSecret ? [field.Old] : secretsWithin(field.Name, field.Old)) old.add(secret)
  }
  return (field) => {
    const isSecret =
      replaced.has(field) || (field.Old !== '' && secretsWithin(field.Name, field.Old).includes(field.Old))
    return isSecret ? MASK : old.redact(redact(field.Old))
  }
}

/** Nomad shows some changes as one block deleted and another added, and an item of a list may move to another index. */
function kindOf({ Name }: DiffField): string {
  return Name.replace(/\[\d+\]/g, '')
}

function fieldsOf(diff: Diff): DiffField[] {
  const parts = [...(diff.Objects ?? []), ...(diff.TaskGroups ?? []), ...(diff.Tasks ?? [])]
  return [...(diff.Fields ?? []), ...parts.flatMap(fieldsOf)]
}

// A step never removes an item that is no longer in `secrets`, so the tasks go on getting it. No I/O.

import type { JobDefinition } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { isInScope } from '../model/outcome.ts'
import { readersAtAnyTime } from '../model/templates.ts'
import { some } from '../support/words.ts'
import type { SecretsPlan } from './plan.ts'

/** The keys that an app's earlier steps were given for one variable. */
interface GivenBefore {
  namespace: string
  path: string
  given: readonly string[]
}

export function leftItemWarnings(
  plans: readonly SecretsPlan[],
  before: readonly GivenBefore[],
  jobs: readonly { ref: JobRef; job: JobDefinition }[],
): string[] {
  const warnings = plans.flatMap(({ scope, path, items, stored }) => {
    const given = before.filter((each) => each.namespace === scope.namespace && each.path === path)
    const left = [...stored.keys()].filter((key) => !items.has(key) && given.some((each) => each.given.includes(key)))
    return left.flatMap((key) => {
      const readers = jobs
        .filter(({ ref }) => isInScope(ref, scope))
        .flatMap(({ job }) =>
          readersAtAnyTime(job, { path, keys: [key] })
            .filter(({ isCertain }) => isCertain)
            .map(({ source }) => `${source} of job "${job.ID}"`),
        )
      if (readers.length === 0) return []
      return `${key} is no longer in \`secrets\`, but is still in variable "${path}", and reaches the tasks through ${some([...new Set(readers)], 3, ', ')}. Put it back in \`secrets\`, or remove it from the variable.`
    })
  })
  return [...new Set(warnings)]
}

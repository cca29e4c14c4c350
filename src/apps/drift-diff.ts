// The difference between two stored jobs, in the form of Nomad's own diff. A plan would need the right to submit jobs.

import { NO_DRIFT } from '../model/digests.ts'
import type { Diff, Job } from '../model/nomad.ts'
import { comparable } from '../model/same-job.ts'
import type { Part } from '../writes/diff/compare.ts'
import { compareMembers, isPart, listIn } from '../writes/diff/compare.ts'

const CHILDREN = ['TaskGroups', 'Tasks'] as const

/** It leads from the recorded job to the one that runs. */
export function driftDiff(recorded: Job, live: Job): Diff {
  const [before, after] = [recorded, live].map((job) => ({ ...comparable(job, NO_DRIFT) }))
  return { ...diffOf(before, after, 0), ID: live.ID }
}

/** Compares two jobs, groups or tasks. `depth` says which, and their children are paired by name. */
function diffOf(before: Part | undefined, after: Part | undefined, depth: number): Diff {
  const Name = String((after ?? before)?.Name)
  if (!before || !after) return { Type: before ? 'Deleted' : 'Added', Name }
  const key = CHILDREN[depth]
  if (!key) return marked({ Name, ...compareMembers(before, after) }, [])

  const [olds = [], news = []] = [before, after].map((part) => listIn(part, key).filter(isPart))
  const named = (parts: Part[], name: unknown): Part | undefined => parts.find((part) => part.Name === name)
  const children = [...new Set([...news, ...olds].map((part) => part.Name))]
    .map((name) => diffOf(named(olds, name), named(news, name), depth + 1))
    .filter(({ Type }) => Type !== 'None')
  const order = (own: Part[], other: Part[]): unknown[] => own.flatMap((part) => named(other, part.Name)?.Name ?? [])
  const members = compareMembers({ ...before, [key]: order(olds, news) }, { ...after, [key]: order(news, olds) })
  return marked({ Name, ...members, [key]: children }, children)
}

function marked(diff: Omit<Diff, 'Type'>, children: readonly Diff[]): Diff {
  const isEdited = [diff.Fields, diff.Objects, children].some((members) => members?.length)
  return { ...diff, Type: isEdited ? 'Edited' : 'None' }
}

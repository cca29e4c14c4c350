// Reads the lines of `job` against the cluster, in the same way for every command. It expands patterns, applies `!`
// lines, and refuses a mistyped list before anything is written.

import type { JobStub } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { isDenial } from '../nomad/faults.ts'
import { UserError } from '../support/errors.ts'
import {
  fixForExclusion,
  hasExclusionMark,
  isExclusion,
  isPattern,
  matches,
  otherReadings,
  prefixOf,
} from './job-lines.ts'
import type { Step } from './step.ts'

export interface JobList {
  /** The IDs and patterns, each in the namespace and region where it is looked for. */
  lines: JobRef[]
  /** The `!` lines, without their `!`. */
  exclusions: string[]
}

export interface MatchedJobs {
  refs: JobRef[]
  /** The lines that were taken as patterns. */
  patterns: JobRef[]
}

export async function matchJobs(step: Step, list: JobList): Promise<MatchedJobs> {
  const { lines } = list
  const expanded = await Promise.all(lines.map((line) => expand(step, line)))
  const all = distinct(lines.flatMap((line, at) => expanded[at] ?? line))
  await checkExclusions(step, list, all)
  return { refs: all.filter(({ id }) => !isExcluded(list, id)), patterns: lines.filter((_, at) => expanded[at]) }
}

export function isExcluded({ exclusions }: JobList, id: string): boolean {
  return exclusions.some((exclusion) => matches(exclusion, id))
}

export function distinct(refs: readonly JobRef[]): JobRef[] {
  return [...new Map(refs.map((ref) => [keyOf(ref), ref])).values()]
}

/** Refuses a line that has matched no job, where it was evidently meant as something else. */
export async function refuseMistypedLine(step: Step, line: JobRef): Promise<void> {
  if (isExclusion(line.id)) {
    throw new UserError('`job` has only `!` lines, which exclude. Add the pattern to exclude from, such as web-pr-*.')
  }
  if (hasExclusionMark(line.id)) {
    throw new UserError(
      `There is no job ${line.id}, and nothing was changed. To exclude a job, give it a line of its own in \`job\` that starts with \`!\`.`,
    )
  }
  for (const reading of otherReadings(line.id)) {
    const ref = { ...line, id: reading.id, namespace: reading.namespace ?? line.namespace }
    if (!(await exists(step, ref))) continue
    const fix = reading.namespace
      ? `Write \`job: ${ref.id}\` and \`namespace: ${ref.namespace}\`.`
      : 'Put one ID on each line, without commas or quotes. Only `!` excludes a job.'
    throw new UserError(`There is no job ${line.id}, but there is ${ref.id}, and nothing was changed. ${fix}`)
  }
}

/** A mistyped exclusion would give up the very job that it is meant to keep. `selected` is what the other lines match. */
export async function checkExclusions(step: Step, list: JobList, selected: readonly JobRef[]): Promise<void> {
  const ids = selected.map(({ id }) => id)
  const idle = list.exclusions.filter((exclusion) => !ids.some((id) => matches(exclusion, id)))
  const lines = list.lines.map(({ id }) => id)
  for (const exclusion of ids.length > 0 ? idle : []) {
    const fix = fixForExclusion(exclusion, lines, ids)
    const places = fix ? distinct(list.lines.map((line) => ({ ...line, id: exclusion }))) : []
    // A job that exists is meant, even if no other line selects it.
    const isMeant = (await Promise.all(places.map((ref) => exists(step, ref)))).includes(true)
    const problem = `The line !${exclusion} in \`job\` excludes nothing`
    if (fix && !isMeant) throw new UserError(`${problem}, and nothing was changed. ${fix}`)
    step.reporter.info(`${problem}.`)
  }
}

/** The jobs that a pattern matches. It gives undefined for a line that is an ID, whether or not the job exists. */
async function expand(step: Step, line: JobRef): Promise<JobRef[] | undefined> {
  const { id } = line
  const isPlain = !isPattern(id) && !hasExclusionMark(id) && otherReadings(id).length === 0
  if (isPlain || (await step.api.in(scopeOf(line)).job(id)).value) return undefined
  if (isPattern(id) && prefixOf(id) === '') {
    throw new UserError(
      `\`job\` cannot be "${id}": a pattern must start with literal text, such as web-pr-*, so that it cannot match every job.`,
    )
  }
  const found = isPattern(id) ? await findMatches(step, line) : undefined
  if (!found?.length) await refuseMistypedLine(step, line)
  return found
}

async function findMatches({ api }: Step, pattern: JobRef): Promise<JobRef[]> {
  // The runs of a periodic or parameterized job are jobs too, with IDs such as `report/periodic-1700000000`.
  const isWanted = ({ ID, ParentID }: JobStub): boolean =>
    matches(pattern.id, ID) && (!ParentID || pattern.id.includes('/'))
  const listed = await api.in(scopeOf(pattern)).jobs(prefixOf(pattern.id))
  return listed.filter(isWanted).map(({ ID }) => ({ ...pattern, id: ID }))
}

/** A job that the token may not read counts as missing, since the token could not change it either. */
async function exists(step: Step, ref: JobRef): Promise<boolean> {
  try {
    if (isPattern(ref.id) || ref.namespace === '*') return (await findMatches(step, ref)).length > 0
    return (await step.api.in(scopeOf(ref)).job(ref.id)).value !== null
  } catch (error) {
    if (isDenial(error)) return false
    throw error
  }
}

function scopeOf({ namespace, region }: JobRef): Omit<JobRef, 'id'> {
  return { namespace, region }
}

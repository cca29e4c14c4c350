// Which jobs `stop` is about. It expands patterns, and refuses a mistyped list that would be green over a running job.

import type { JobStub } from '../../model/nomad.ts'
import type { JobRef } from '../../model/outcome.ts'
import { isDenial } from '../../nomad/faults.ts'
import type { JobSelection } from '../../release/selection.ts'
import { selectRefs } from '../../release/selection.ts'
import type { Step } from '../../release/step.ts'
import { UserError } from '../../support/errors.ts'
import { matchesGlob } from '../../support/glob.ts'

export interface StopSelection {
  refs: JobRef[]
  /** The patterns among the lines of `job`, each in the namespace where it was looked for. */
  patterns: JobRef[]
}

/** One way to read a line that is no job's ID. */
interface Reading {
  id: string
  namespace: string | undefined
}

export async function selectJobsToStop(step: Step, selection: JobSelection): Promise<StopSelection> {
  const included = selection.jobs.filter((line) => !line.startsWith('!'))
  // Lines that all start with `!` have nothing to exclude from, so they can only be IDs.
  const jobs = included.length > 0 ? included : selection.jobs
  const exclusions = selection.jobs.filter((line) => !jobs.includes(line)).map((line) => line.slice(1))
  const lines = await selectRefs(step, { ...selection, jobs })
  const expanded = await Promise.all(lines.map((line) => (jobs.length > 0 ? expand(step, line) : undefined)))
  const all = lines.flatMap((line, at) => expanded[at] ?? line)
  const unique = [...new Map(all.map((ref) => [JSON.stringify([ref.id, ref.namespace, ref.region]), ref])).values()]
  for (const exclusion of exclusions) checkExclusion(exclusion, unique)
  return {
    refs: unique.filter(({ id }) => !exclusions.some((exclusion) => matches(exclusion, id))),
    patterns: lines.filter((_, at) => expanded[at]),
  }
}

/** In a pattern, `*` stands for any characters and `?` for one. */
export function matches(pattern: string, id: string): boolean {
  return matchesGlob(pattern, id, { anyOne: true })
}

/** What a line would mean if its commas separated IDs, its quotes were not there, and `@` began a namespace. */
export function otherReadings(line: string): Reading[] {
  if (!/[,;"'`@[\]]/.test(line)) return []
  return line
    .split(/[,;]/)
    .map((part) => part.replace(/^["'`[]+|["'`\]]+$/g, ''))
    .flatMap((part): Reading[] => {
      const [, id, namespace] = /^(.+)@([\w-]+)$/.exec(part) ?? []
      return [{ id: part, namespace: undefined }, ...(id ? [{ id, namespace }] : [])]
    })
    .filter(({ id }) => id !== '' && id !== line)
}

/** The jobs that a pattern matches. It gives undefined for a line that is an ID, whether or not the job exists. */
async function expand(step: Step, line: JobRef): Promise<JobRef[] | undefined> {
  const { id } = line
  const isPlain = !isPattern(id) && !id.startsWith('!') && otherReadings(id).length === 0
  if (isPlain || (await step.api.in(scopeOf(line)).job(id)).value) return undefined
  if (id.startsWith('!')) {
    throw new UserError('`job` has only `!` lines, which exclude. Add the pattern to exclude from, such as web-pr-*.')
  }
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

async function refuseMistypedLine(step: Step, line: JobRef): Promise<void> {
  for (const reading of otherReadings(line.id)) {
    const ref = { ...line, id: reading.id, namespace: reading.namespace ?? line.namespace }
    if (!(await exists(step, ref))) continue
    const fix = reading.namespace
      ? `Write \`job: ${ref.id}\` and \`namespace: ${ref.namespace}\`.`
      : 'Put one ID on each line, without commas or quotes.'
    throw new UserError(`There is no job ${line.id}, but there is ${ref.id}, and nothing was stopped. ${fix}`)
  }
}

/** A job that the token may not read counts as missing, since the token could not stop it either. */
async function exists(step: Step, ref: JobRef): Promise<boolean> {
  try {
    if (isPattern(ref.id)) return (await findMatches(step, ref)).length > 0
    return (await step.api.in(scopeOf(ref)).job(ref.id)).value !== null
  } catch (error) {
    if (isDenial(error)) return false
    throw error
  }
}

/** A mistyped exclusion would stop the very job that it is meant to keep. */
function checkExclusion(exclusion: string, refs: readonly JobRef[]): void {
  if (exclusion === '') throw new UserError('`job` has a `!` with no ID after it. Name the job to keep, or remove it.')
  if (refs.some(({ id }) => matches(exclusion, id))) return
  const readings = otherReadings(exclusion)
  const meant = refs.find(({ id }) => readings.some((reading) => matches(reading.id.replace(/^!/, ''), id)))
  if (!meant) return
  throw new UserError(
    `The line !${exclusion} in \`job\` excludes nothing, and nothing was stopped. Give each job to keep a line of its own, such as !${meant.id}.`,
  )
}

function isPattern(line: string): boolean {
  return /[*?]/.test(line)
}

function prefixOf(pattern: string): string {
  return pattern.split(/[*?]/, 1)[0] ?? ''
}

function scopeOf({ namespace, region }: JobRef): Omit<JobRef, 'id'> {
  return { namespace, region }
}

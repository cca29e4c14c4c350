// `heal` restores the missing allocations of system jobs, and deletes orphaned service registrations.

import pLimit from 'p-limit'
import type { JobStub } from '../../model/nomad.ts'
import type { Ending, JobOutcome, JobRef, Scope } from '../../model/outcome.ts'
import { keyOf, scopesOf } from '../../model/outcome.ts'
import { namespaceExists } from '../../nomad/namespaces.ts'
import { attempt, outcomeFor, READING, tryTo } from '../../release/attempt.ts'
import { isPattern, matches } from '../../release/job-lines.ts'
import type { JobList } from '../../release/job-list.ts'
import { checkExclusions, isExcluded, refuseMistypedLine } from '../../release/job-list.ts'
import type { RolloutOptions } from '../../release/rollout-options.ts'
import type { JobSelection } from '../../release/selection.ts'
import { selectJobList } from '../../release/selection.ts'
import type { JobContext, Step } from '../../release/step.ts'
import { contextOf, missingJobError } from '../../release/step.ts'
import { UserError } from '../../support/errors.ts'
import { count, some } from '../../support/words.ts'
import { sweepOrphans, withOrphans } from './orphans.ts'
import { examineSystemJob } from './system-job.ts'

export interface HealOptions {
  selection: JobSelection
  rollout: RolloutOptions
}

interface ListedJob {
  ref: JobRef
  stub: JobStub
}

/** How many jobs are examined at once, so that their allocations are not all in memory together. */
const EXAMINATIONS = 8

export async function heal(step: Step, { selection, rollout }: HealOptions): Promise<JobOutcome[]> {
  const list = await selectJobList(step, selection)
  const wanted = list.lines
  if (wanted.length === 0) return []
  const isWanted = (ref: JobRef): boolean => !isExcluded(list, ref.id) && wanted.some((each) => covers(each, ref))
  const scopes = scopesToList(wanted)
  const listed = (await Promise.all(scopes.map((scope) => listJobs(step, scope)))).flat()
  await checkList(step, list, listed)
  const jobs = listed.filter(({ ref }) => isWanted(ref))
  const survey = describeSurvey(step, scopes, jobs, listed)
  const refs = jobs.map(({ ref }) => ref)
  const contextFor = (ref: JobRef): JobContext => contextOf(step, ref, refs)

  const pruning = rollout.pruneServices ? (step.isDryRun ? 'would-delete' : 'delete') : 'keep'
  const [swept, healed] = await Promise.all([
    tryTo(step.api, 'checking the service registrations', () => sweepOrphans(step, scopes, isWanted, pruning)),
    healSystemJobs(step, jobs, contextFor, rollout),
  ])
  const outcomes = new Map(healed.flatMap((outcome) => (outcome.job ? [[keyOf(outcome.job.ref), outcome]] : [])))
  for (const { ref, orphans } of swept.is === 'done' ? swept.value : []) {
    const outcome = withOrphans(outcomes.get(keyOf(ref)), orphans, pruning)
    outcomes.set(keyOf(ref), outcomeFor(contextFor(ref), outcome))
  }
  const touched = [...outcomes.values()]
  const untouched = wanted
    .filter((named) => !isPattern(named.id) && !isExcluded(list, named.id))
    .filter((named) => !touched.some(({ job }) => job && covers(named, job.ref)))
    .map((named) => {
      const found = jobs.find(({ ref }) => covers(named, ref))
      return outcomeFor(contextFor(found?.ref ?? named), describeUntouched(named, found?.stub, swept.is === 'done'))
    })
  const all = [...inOrder([...touched, ...untouched], wanted), ...(swept.is === 'ended' ? [swept.ending] : [])]
  if (all.length === 0) return [{ status: 'successful', reason: `Nothing to heal among ${survey}` }]
  step.reporter.info(`Looked at ${survey}.`)
  return all
}

/** A purged job is in no list of Nomad's and may still have orphans, so `heal` keeps its patterns unexpanded. */
async function checkList(step: Step, list: JobList, listed: readonly ListedJob[]): Promise<void> {
  const refs = listed.map(({ ref }) => ref)
  for (const line of list.lines.filter((each) => each.id !== '*' && !refs.some((ref) => covers(each, ref)))) {
    await refuseMistypedLine(step, line)
    if (isPattern(line.id)) step.reporter.warning(`No job matches ${line.id}. Check \`job\` and \`namespace\`.`)
  }
  const selected = refs.filter((ref) => list.lines.some((line) => covers(line, ref)))
  await checkExclusions(step, list, selected)
}

/** Nomad lists no jobs for a namespace that does not exist, which would make a misspelt one look healthy. */
async function listJobs(step: Step, scope: Scope): Promise<ListedJob[]> {
  const api = step.api.in(scope)
  const stubs = await api.jobs()
  if (stubs.length === 0 && scope.namespace !== '*' && (await namespaceExists(api)) === false) {
    throw new UserError(`There is no namespace "${scope.namespace}". Check \`namespace\`, or use * for all.`)
  }
  return stubs.map((stub) => ({ stub, ref: { id: stub.ID, namespace: stub.Namespace, region: scope.region } }))
}

/** Says how many jobs were seen, and where. For `*`, Nomad silently leaves out what the token may not list. */
function describeSurvey(
  { reporter }: Step,
  scopes: readonly Scope[],
  jobs: readonly ListedJob[],
  listed: readonly ListedJob[],
): string {
  const all = [...scopes, ...listed.map(({ ref }) => ref)].map(({ namespace }) => namespace)
  const names = [...new Set(all)].filter((name) => name !== '*').sort()
  if (names.length === 0) {
    reporter.warning('Nomad lists no job in any namespace. If there are jobs, the token lacks `list-jobs` on them.')
    return '0 jobs in any namespace that the token may list'
  }
  const quoted = names.map((name) => `"${name}"`)
  return `${count(jobs.length, 'job')} in ${names.length === 1 ? 'namespace' : 'namespaces'} ${some(quoted, 30, ', ')}`
}

async function healSystemJobs(
  step: Step,
  jobs: readonly ListedJob[],
  contextFor: (ref: JobRef) => JobContext,
  rollout: RolloutOptions,
): Promise<JobOutcome[]> {
  const limit = pLimit(EXAMINATIONS)
  const healing = jobs
    .filter(({ stub }) => stub.Type === 'system' && !stub.Stop)
    .map(async ({ ref, stub }) => {
      const context = contextFor(ref)
      const outcome = await attempt(context.api, READING, async () => {
        // Only the examinations take turns, so that one slow job does not hold up the others.
        const found = await limit(() => examineSystemJob(context, stub, rollout))
        if (found.is === 'well') return found.outcome
        return step.isDryRun ? found.describe() : found.heal()
      })
      return outcomeFor(context, outcome)
    })
  const outcomes = await Promise.all(healing)
  if (step.nodes.trouble) {
    step.reporter.warning(
      `The nodes cannot be read, so only failed and queued allocations show that a system job lacks any. ${step.nodes.trouble}`,
    )
  }
  return outcomes
}

/** The outcome of a job that was named, is not a running system job, and has no known orphans. */
function describeUntouched(ref: JobRef, stub: JobStub | undefined, wasSwept: boolean): Ending {
  if (!stub) return { status: 'failed', cause: 'refused', reason: missingJobError(ref).message }
  const state = stub.Stop ? 'stopped' : 'not a system job'
  const orphans = wasSwept ? ', and has no orphaned service registrations' : ''
  return { status: 'successful', reason: `nothing to heal: the job is ${state}${orphans}` }
}

/** Named jobs keep their order. Among all jobs, those that needed something come first. */
function inOrder(outcomes: readonly JobOutcome[], wanted: readonly JobRef[]): JobOutcome[] {
  const rank = ({ job, facts }: JobOutcome): number =>
    2 * wanted.findIndex((named) => job && covers(named, job.ref)) + (facts?.changed ? 0 : 1)
  return outcomes.toSorted((a, b) => rank(a) - rank(b))
}

/** The namespaces and regions to list. A region's `*` includes its other namespaces. */
function scopesToList(wanted: readonly JobRef[]): Scope[] {
  const wildcards = wanted.filter(({ namespace }) => namespace === '*')
  return scopesOf(wanted.map((ref) => wildcards.find(({ region }) => region === ref.region) ?? ref))
}

/** The ID of `named` may be a pattern, and its namespace `*`. */
function covers(named: JobRef, { id, namespace, region }: JobRef): boolean {
  return matches(named.id, id) && [namespace, '*'].includes(named.namespace) && named.region === region
}

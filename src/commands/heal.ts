import pLimit, { type LimitFunction } from 'p-limit'
import type { JobStub } from '../model/nomad.ts'
import type { Ending, JobOutcome, JobRef } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import type { OrphanOutput } from '../model/result.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { attempt, isEnding, outcomeFor, READING } from '../release/attempt.ts'
import type { RolloutOptions } from '../release/rollout.ts'
import { rollOut } from '../release/rollout.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, missingJobError } from '../release/step.ts'
import { findOrphans, readRegistrations, settleOrphans } from '../services/orphans.ts'
import { groupBy } from '../support/collections.ts'
import { count, sentence } from '../support/words.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { examine } from '../watch/checkup.ts'

export interface HealOptions {
  selection: JobSelection
  rollout: RolloutOptions
}

/** One job's orphaned service registrations. */
interface JobOrphans {
  ref: JobRef
  orphans: OrphanOutput[]
}

/** How many jobs are examined at once, so that their allocations are not all in memory together. */
const EXAMINATIONS = 8

export async function heal(step: Step, { selection, rollout }: HealOptions): Promise<JobOutcome[]> {
  const { api, reporter } = step
  const wanted = await selectRefs(step, selection)
  const scopes = [...groupBy(wanted, (ref) => ref.namespace).keys()].map((namespace) => api.in({ namespace }))
  const listed = (await Promise.all(scopes.map((each) => each.jobs()))).flat()
  const stubs = listed.filter((job) => isWanted(wanted, job.ID, job.Namespace))
  const refOf = (stub: JobStub): JobRef => ({ ...api.scope, id: stub.ID, namespace: stub.Namespace })
  const refs = stubs.map(refOf)
  const contextFor = (ref: JobRef): JobContext => contextOf(step, ref, refs)

  const limit = pLimit(EXAMINATIONS)
  const healing = stubs
    .filter((stub) => stub.Type === 'system' && !stub.Stop)
    .map(async (stub) => {
      const context = contextFor(refOf(stub))
      return outcomeFor(context, await attempt(api, READING, () => healJob(context, stub, rollout, limit)))
    })
  const [swept, ...healed] = await Promise.all([
    attempt(api, 'checking the service registrations', () => sweep(step, scopes, wanted, rollout.pruneServices)),
    ...healing,
  ])
  if (step.nodes.trouble) {
    reporter.warning(
      `Without the nodes, only failures and queues show that a system job lacks allocations. ${step.nodes.trouble}`,
    )
  }

  const outcomes = new Map(healed.map((outcome) => [keyOf(outcome.job?.ref), outcome]))
  for (const { ref, orphans } of isEnding(swept) ? [] : swept) {
    const outcome = withOrphans(outcomes.get(keyOf(ref)), orphans, rollout.pruneServices, step.isDryRun)
    outcomes.set(keyOf(ref), outcomeFor(contextFor(ref), outcome))
  }
  const untouched = wanted
    .filter(({ id }) => id !== '*' && ![...outcomes.values()].some(({ job }) => job?.ref.id === id))
    .map((ref) => {
      const stub = stubs.find((job) => job.ID === ref.id)
      return outcomeFor(contextFor(stub ? refOf(stub) : ref), describeUntouched(ref, stub))
    })

  // Named jobs keep their order. Among all jobs, those that needed something come first.
  const rank = ({ job, facts }: JobOutcome): number =>
    2 * wanted.findIndex(({ id }) => id === job?.ref.id) + (facts?.changed ? 0 : 1)
  const all = [
    ...[...outcomes.values(), ...untouched].sort((a, b) => rank(a) - rank(b)),
    ...(isEnding(swept) ? [swept] : []),
  ]
  return all.length > 0
    ? all
    : [{ status: 'successful', reason: `Nothing to heal among ${count(stubs.length, 'job')}` }]
}

async function healJob(
  context: JobContext,
  stub: JobStub,
  options: RolloutOptions,
  limit: LimitFunction,
): Promise<JobOutcome> {
  const { step, reporter } = context
  const checkup = await limit(() => examine(context.api, stub, step))
  if (!checkup) return { status: 'successful', reason: 'nothing to heal: the job has been stopped meanwhile' }
  const { job, coverage, lacks, since } = checkup
  const tally = `running on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  const changed = lacks.length > 0
  const facts = { ...versionFacts(job), coverage, changed }
  if (checkup.isWell) return { status: 'successful', reason: `the job is healthy: ${tally}`, facts, isQuiet: true }

  const finding = [tally, ...lacks.slice(0, 3)].join('; ')
  if (step.isDryRun) {
    const reason = `dry run: ${finding}${changed ? '; the job would be evaluated' : ''}`
    reporter.warning(sentence(reason))
    return { status: 'successful', reason, facts }
  }
  reporter.progress(finding)
  const failuresBefore = step.nodes.trouble ? checkup.visibleFailures : failuresIn(stub.JobSummary)
  const outcome = await rollOut(context, { job, goal: 'run', since, failuresBefore }, options)
  return { ...outcome, facts: { ...facts, ...outcome.facts } }
}

/** Finds the orphaned registrations of the wanted jobs, and deletes them where `prune` says so. */
async function sweep(
  step: Step,
  scopes: readonly Api[],
  wanted: readonly JobRef[],
  prune: boolean,
): Promise<JobOrphans[]> {
  const { reporter } = step
  const names = (await Promise.all(scopes.map((each) => each.serviceNames()))).flat()
  const found = [...groupBy(names, (each) => each.namespace)].map(async ([namespace, services]) => {
    const api = step.api.in({ namespace })
    const all = await readRegistrations(
      api,
      services.map(({ name }) => name),
    )
    const own = all.filter((each) => isWanted(wanted, each.JobID, namespace))
    const outputs = await settleOrphans(
      api,
      await findOrphans(api, own, [], reporter),
      prune && !step.isDryRun,
      reporter,
    )
    return [...groupBy(outputs, (each) => each.jobId)].map(([id, orphans]) => ({ ref: { ...api.scope, id }, orphans }))
  })
  return (await Promise.all(found)).flat()
}

function withOrphans(
  healed: JobOutcome | undefined,
  orphans: OrphanOutput[],
  prune: boolean,
  isDryRun: boolean,
): JobOutcome {
  const left = orphans.filter((each) => !each.pruned).length
  const text = `${count(left || orphans.length, 'orphaned service registration')} ${fateOf(left, prune, isDryRun)}`
  const isStuck = left > 0 && prune && !isDryRun
  const own: Omit<Ending, 'reason'> = isStuck ? { status: 'failed', cause: 'refused' } : { status: 'successful' }
  return {
    ...(healed && !isGreen(healed.status) ? healed : own),
    reason: healed ? `${sentence(healed.reason)} ${text}` : text,
    facts: { ...healed?.facts, orphanedServices: orphans, changed: healed?.facts?.changed || prune },
  }
}

function fateOf(left: number, prune: boolean, isDryRun: boolean): string {
  if (left === 0) return 'deleted'
  if (!prune) return 'found'
  return isDryRun ? 'would be deleted' : 'could not be deleted'
}

/** The outcome of a job that was named, and is neither a running system job nor has orphans. */
function describeUntouched(ref: JobRef, stub: JobStub | undefined): JobOutcome {
  if (!stub) return { status: 'failed', cause: 'refused', reason: missingJobError(ref).message }
  const reason = `nothing to heal: the job is ${stub.Stop ? 'stopped' : 'no system job'}, and has no orphans`
  return { status: 'successful', reason }
}

function isWanted(wanted: readonly JobRef[], id: string, namespace: string): boolean {
  return wanted.some((ref) => [id, '*'].includes(ref.id) && [namespace, '*'].includes(ref.namespace))
}

function keyOf(ref: JobRef | undefined): string {
  return `${ref?.namespace} ${ref?.id}`
}

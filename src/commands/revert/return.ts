// What one job needs to be as an earlier release of its app had it.

import { followReturn } from '../../actions/follow.ts'
import { planRegistration } from '../../actions/register.ts'
import type { AppJob, Version } from '../../apps/record.ts'
import type { App } from '../../apps/store.ts'
import { readJob } from '../../apps/store.ts'
import { identify, readIfDifferent } from '../../apps/survey.ts'
import { groupsIn } from '../../model/deployment.ts'
import type { Job, TaskGroup } from '../../model/nomad.ts'
import { isSameJob, stampOf } from '../../model/same-job.ts'
import { reportKeptVolumes } from '../../model/volume.ts'
import type { JobAction } from '../../plan/plan.ts'
import type { JobContext } from '../../release/step.ts'
import { newest } from '../../support/collections.ts'
import { stringifyExact } from '../../support/json.ts'
import type { RevertSettings } from '../../writes/revert.ts'
import { revertedJob } from '../../writes/revert.ts'
import type { RevertOptions } from './job.ts'

/** `start`: it does not run. `change`: it runs something else. `none`: it runs that release's spec. */
export type Need = 'start' | 'change' | 'none'

/** One job of the earlier release. */
export interface Return {
  context: JobContext
  job: AppJob
  /** The version to return to. */
  version: Version
  live: Job | null
  need: Need
  /** Someone has registered a version that none of the app's steps has made. */
  isEdited: boolean
  /** The `redeploy` meta that the job gets. */
  stamp: string | undefined
}

export async function findReturn(
  context: JobContext,
  app: App,
  job: AppJob,
  version: Version,
  options: RevertSettings,
): Promise<Return> {
  const { value: live } = await context.api.job(job.id)
  const found = { context, job, version, live, isEdited: false, stamp: version.stored?.stamp ?? undefined }
  if (!live || live.Stop) return { ...found, need: 'start' }
  const runs = await identify(context.api, app, job, live)
  const isSameSpec = !(await readIfDifferent(app, version, live)).isDifferent
  // Any other value of the meta would replace allocations that need not be. But canaries that only a new value has made
  // are discarded by going back to that of the allocations beside them.
  const stamp =
    runs === version || live.Stable ? stampOf(live) : await stampOfOldAllocations(context, live, found.stamp)
  const isSame =
    isSameSpec &&
    stamp === stampOf(live) &&
    !(runs && runs !== version && (await hasOtherCounts(app, version, runs, live, options)))
  return { ...found, stamp, isEdited: !runs && !isSameSpec, need: isSame ? 'none' : 'change' }
}

async function stampOfOldAllocations(
  { api }: JobContext,
  live: Job,
  recorded: string | undefined,
): Promise<string | undefined> {
  if (stampOf(live) === recorded) return recorded
  const [deployments, versions] = await Promise.all([api.deployments(live.ID), api.versions(live.ID)])
  const deployment = newest(deployments.value.filter(({ JobVersion }) => JobVersion === live.Version))
  const stable = versions.find(({ Stable }) => Stable)
  const hasCanaries = ({ Update }: TaskGroup): boolean => Boolean(Update?.Canary)
  // The scheduler may not have made the deployment yet.
  const isOnCanaries = deployment
    ? [...groupsIn(deployment).values()].some(({ DesiredCanaries, Promoted }) => DesiredCanaries && !Promoted)
    : live.TaskGroups.some(hasCanaries)
  if (!isOnCanaries) return stampOf(live)
  return stable ? stampOf(stable) : recorded
}

/** A count that a release has changed goes back. One that only an autoscaler has changed is no reason to register. */
async function hasOtherCounts(
  app: App,
  version: Version,
  runs: Version,
  live: Job,
  { preserveCounts }: RevertSettings,
): Promise<boolean> {
  if (
    version.stored?.content === runs.stored?.content ||
    (version.written === runs.written && version.written !== null)
  )
    return false
  const earlier = await readJob(app, version)
  const current = await readJob(app, runs).catch(() => live)
  return (
    !isSameJob(revertedJob(live, earlier, preserveCounts), live, ['redeploy']) &&
    !isSameJob(earlier, current, ['redeploy'])
  )
}

export async function planReturn(
  app: App,
  { context, job, version, live, need, stamp }: Return,
  stage: number | undefined,
  what: string,
  options: RevertOptions,
): Promise<JobAction> {
  if (need === 'none') return { ...followReturn(context, live as Job, options.rollout, what), stage }
  if (live) reportKeptVolumes(context.reporter, live)
  const exact = await readJob(app, version, { exact: true })
  const submission = { Source: stringifyExact(exact), Format: 'json' as const }
  const selected = { ref: context.ref, file: job.origin?.file ?? 'its jobspec', job: exact, submission, stage }
  return planRegistration(context, selected, { ...options, returnsWith: { stamp } })
}

/**
 * The stage of each job in a revert, counted from 1. Jobs that do not run are started first, in their own order, since
 * the others' earlier versions may need them. The others go back last stage first, as in a rollback. The jobs that stay
 * as they are come last, so that one of them that is unwell holds nothing back.
 */
export function stagesOfRevert(jobs: readonly { job: Pick<AppJob, 'stage'>; need: Need }[]): number[] {
  const last = Math.max(...jobs.map(({ job }) => job.stage))
  const ranks = jobs.map(
    ({ job: { stage }, need }) => ({ start: stage, change: 2 * last + 1 - stage, none: 3 * last })[need],
  )
  const order = [...new Set(ranks)].sort((a, b) => a - b)
  return ranks.map((rank) => order.indexOf(rank) + 1)
}

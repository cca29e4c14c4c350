// Which release a job can return to, worked out from its versions alone. Lists of versions are newest first.

import { countOf, isBatchWork } from './job.ts'
import type { Job } from './nomad.ts'
import { isSameJob, isSameRelease, stampOf } from './same-job.ts'
import { autoRevertSource } from './versions.ts'

/** Versions that run the same thing, newest first. */
type Release = Job[]

export type PreviousRelease =
  /** `takenBack` are the versions of the release that runs now, and `versions` those of the one to return to. */
  | { kind: 'found'; target: Job; versions: Job[]; takenBack: Job[] }
  /** The last change was itself a return, to the spec of `target`. */
  | { kind: 'returned'; target: Job; versions: Job[]; takenBack: Job[] }
  /** No earlier release was healthy. */
  | { kind: 'none' }
  /** None that Nomad still has was healthy, and it has dropped older versions. */
  | { kind: 'out-of-reach' }

interface Lineage {
  /** The releases that have not been taken back, newest first. */
  releases: Release[]
  lastReturn: { target: Job; takenBack: Job[] } | undefined
}

/**
 * What `revert` does. `dropped` are versions that Nomad no longer has, and that are known from elsewhere: they can show
 * that the last change was a return, but the job cannot return to them.
 */
export function previousRelease(versions: readonly Job[], dropped: readonly Job[] = []): PreviousRelease {
  const all = [...versions, ...dropped].sort((a, b) => b.Version - a.Version)
  const { releases, lastReturn } = lineageOf(all)
  const [current = [], ...earlier] = releases
  if (lastReturn) return { kind: 'returned', ...lastReturn, versions: current }
  const reach = unbrokenHistory(versions)
  const previous = earlier.find((release) => wasHealthy(release, all))
  const target = previous && bestVersionOf(previous.filter((job) => reach.includes(job)))
  if (previous && target) return { kind: 'found', target, versions: previous, takenBack: current }
  return { kind: reach.at(-1)?.Version === 0 ? 'none' : 'out-of-reach' }
}

/**
 * The version that a rollback of `ours` returns to. Unlike `revert`, it may stay within one release: a step that
 * only changed a count, or redeployed, is taken back to what ran before that step.
 */
export function rollbackTarget(versions: readonly Job[], ours: Job): Job | undefined {
  const before = versions.filter((job) => job.Version < ours.Version)
  // A job that was scaled to 0 returns to that. It has no deployment, and so may never have become stable.
  const [last] = before
  if (last && !last.Stop && last.TaskGroups.every((group) => countOf(group) === 0)) return last
  const release = lineageOf(before).releases.find((each) => wasHealthy(each, before))
  return release && bestVersionOf(release)
}

/** The newest versions, down to the first that is missing. Nomad keeps six, and older ones only if they are tagged. */
export function unbrokenHistory(versions: readonly Job[]): Job[] {
  const newest = versions[0]?.Version ?? 0
  return versions.filter((job, age) => job.Version === newest - age)
}

/** Goes through the history from its start. A return to a healthy release takes back all that came after that one. */
function lineageOf(versions: readonly Job[]): Lineage {
  let lineage: Lineage = { releases: [], lastReturn: undefined }
  for (const job of versions.toReversed()) lineage = withVersion(lineage, job, versions)
  return lineage
}

function withVersion({ releases, lastReturn }: Lineage, job: Job, versions: readonly Job[]): Lineage {
  const at = releases.findIndex(
    (release, age) => release.some((each) => isSameRelease(each, job)) && (age === 0 || wasHealthy(release, versions)),
  )
  const release = releases[at]
  if (!release) return { releases: [[job], ...releases], lastReturn: undefined }
  const target = at > 0 ? bestVersionOf(release) : undoneWithin(release, job, versions)
  const takenBack = at > 0 ? releases.slice(0, at).flat() : release.slice(0, 1)
  const isRedeploy = stampOf(job) !== stampOf(release[0])
  return {
    releases: [[job, ...release], ...releases.slice(at + 1)],
    lastReturn: target ? { target, takenBack } : isRedeploy ? undefined : lastReturn,
  }
}

/** The version that `job` returns to within its own release, after a change of counts or a redeploy that failed. */
function undoneWithin(release: Release, job: Job, versions: readonly Job[]): Job | undefined {
  const source = autoRevertSource(versions, job.Version)
  if (source !== undefined) return release.find((each) => each.Version === source)
  const [last = job] = release
  if (stampOf(job) !== stampOf(last)) return release.find((each) => stampOf(each) === stampOf(job))
  // A scaling keeps `Stable`, so a version without it was registered, and its deployment did not succeed.
  const hasFailed = !last.Stable && !last.Stop && !job.Stop && !isSameJob(last, job)
  return hasFailed ? release.find((each) => each.Stable && isSameJob(each, job)) : undefined
}

/** Only a successful deployment makes a version stable. A release that cannot have one is not held to that. */
function wasHealthy(release: Release, versions: readonly Job[]): boolean {
  const started = release.filter((job) => !job.Stop)
  return (
    started.some((job) => job.Stable) || (started.length > 0 && !started.some((job) => canBecomeStable(job, versions)))
  )
}

function canBecomeStable(job: Job, versions: readonly Job[]): boolean {
  if (isBatchWork(job) || !job.TaskGroups.some((group) => group.Update?.MaxParallel && countOf(group) > 0)) return false
  // System jobs have deployments from Nomad 1.11 on, and only the history shows whether this cluster makes them.
  return job.Type === 'service' || versions.some((each) => each.Stable)
}

function bestVersionOf(release: Release): Job | undefined {
  const started = release.filter((job) => !job.Stop)
  return started.find((job) => job.Stable) ?? started[0]
}

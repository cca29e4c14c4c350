// What the cluster shows of an app that its record does not know yet: which version a job is at, and whether a release
// that no step saw through is well.

import { NO_DRIFT, specDigestOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import { isSameJob, stampOf, withStamp } from '../model/same-job.ts'
import type { Api } from '../nomad/api.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { judgeNow } from '../release/waiting.ts'
import { UserError } from '../support/errors.ts'
import { isOurVersion } from '../writes/ownership.ts'
import type { AppJob, AppRecord, Version } from './record.ts'
import { keyIn, releaseOf, versionOf } from './record.ts'
import { isDoneWork, isGoodRelease, isGoodStatus, isGoodVersion, isUnsettled } from './releases.ts'
import { Sightings, withSightings } from './sightings.ts'
import type { App } from './store.ts'
import { DamageError, readJob, refOf } from './store.ts'

/** An app whose record, in memory, includes what `found` says. A step that writes enters that too. */
export interface SurveyedApp extends App {
  found: Sightings
  /** The record as it is stored. */
  unsurveyed: AppRecord
}

/** Looks at the jobs of the releases that are not known to be good. It writes nothing. */
export async function surveyApp(step: Step, app: App): Promise<SurveyedApp> {
  const { record } = app
  const found = new Sightings()
  const open = new Set(record.releases.filter((each) => !isGoodRelease(record, each)).map(({ id }) => id))
  const expected = new Set(expectedVersions(record).map(({ job }) => job))
  const jobs = Object.values(record.jobs).filter((job) => {
    const runs = versionOf(record, job.runs)
    return (
      expected.has(keyIn(record, job)) ||
      (runs && !isDoneWork(runs) && (!isGoodVersion(runs) || open.has(runs.release)))
    )
  })
  const refs = jobs.map((job) => refOf(app, job))
  // A job that the token may not read, or whose region is gone, stays as the record has it.
  const looks = jobs.map((job) =>
    lookAt(contextOf(step, refOf(app, job), refs), app, job, found).catch((error) => {
      if (!(error instanceof UserError)) throw error
    }),
  )
  await Promise.all(looks)
  return { ...app, record: withSightings(record, found.list), found, unsurveyed: record }
}

async function lookAt(context: JobContext, app: App, job: AppJob, found: Sightings): Promise<void> {
  const { value: live } = await context.api.job(job.id)
  const version = live && (await identify(context.api, app, job, live))
  if (!live || !version) return
  // A version that is first seen after a stop is kept as it ran, since a revert registers what the record has.
  if (version.id !== job.runs) found.registered(keyIn(app.record, job), version.id, { ...live, Stop: false })
  if (!isUnsettled(version) || live.Stop) return
  const { status } = (await judgeNow(context, live)).verdict
  // Nomad marks a version stable when its deployment succeeds, so it was well then, whatever is wrong with it now.
  if (status !== 'waiting' && isGoodStatus(status)) found.judged(version.id, status)
  else if (live.Stable && live.JobModifyIndex === (version.index ?? live.JobModifyIndex))
    found.judged(version.id, 'successful')
  else if (status === 'failed') found.judged(version.id, status)
}

/**
 * The versions that a step has set out to register, and that may have arrived since their jobs were last seen. The latest
 * one always may have: where Nomad had collected the job, it follows no index at all.
 */
function expectedVersions({ versions, jobs }: AppRecord): Version[] {
  return Object.values(versions).filter(
    ({ id, sent, job }) => sent && (jobs[job]?.wanted === id || sent.follows >= (jobs[job]?.index ?? 0)),
  )
}

/**
 * The version of the record that `live` is, or undefined where someone else has changed the job. Counts and `redeploy`
 * make no other version, unless one of the app's steps has made it.
 */
export async function identify(api: Api, app: App, job: AppJob, live: Job): Promise<Version | undefined> {
  const { record } = app
  const key = keyIn(record, job)
  const runs = versionOf(record, job.runs)
  if (runs && live.JobModifyIndex === job.index) return runs
  const spec = specDigestOf(live)
  const isExactly = ({ stored }: Version): boolean => stored?.spec === spec && stored.stamp === (stampOf(live) ?? null)
  if (runs && isExactly(runs)) return runs

  const own = Object.values(record.versions).filter((version) => version.job === key)
  const expected = expectedVersions(record).filter((version) => version.job === key)
  for (const version of expected.sort((a, b) => Number(b.id === job.wanted) - Number(a.id === job.wanted))) {
    if (await hasArrived(api, version, live, isExactly)) return version
  }
  const earlier = versionsToGoBackTo(record, runs, own)
  const found = earlier.find(isExactly) ?? [runs ?? [], ...earlier].flat().find(({ stored }) => stored?.spec === spec)
  return found ?? (runs && !(await readIfDifferent(app, runs, live)).isDifferent ? runs : undefined)
}

/** Where a rollback or `auto_revert` may have left the job. Nothing takes back a release that is good. */
function versionsToGoBackTo(record: AppRecord, runs: Version | undefined, own: readonly Version[]): Version[] {
  const release = releaseOf(record, runs?.release)
  if (runs && isGoodVersion(runs) && (!release || isGoodRelease(record, release))) return []
  return [versionOf(record, runs?.replaces) ?? [], ...own].flat().filter((each) => each !== runs && each.index !== null)
}

/** The `redeploy` meta is left out of the comparison, since its value may be known only once the secrets are written. */
async function hasArrived(
  api: Api,
  version: Version,
  live: Job,
  isExactly: (version: Version) => boolean,
): Promise<boolean> {
  const { sent, stored } = version
  if (!sent || live.JobModifyIndex <= sent.follows) return false
  if (stored) return isExactly(version) || stored.spec === specDigestOf(live)
  return isOurVersion(api, withStamp(live, undefined), { ...sent, mark: undefined })
}

/** How `live` differs from the version in more than an autoscaler or `redeploy` would change. */
export async function readIfDifferent(
  app: App,
  version: Version,
  live: Job,
): Promise<{ isDifferent: boolean; recorded?: Job }> {
  // To stop batch work that has ended changes nothing.
  const found = isDoneWork(version) ? { ...live, Stop: false } : live
  if (specDigestOf(found) === version.stored?.spec) return { isDifferent: false }
  // An upgrade of Nomad changes the digests, so only the whole job can show a difference.
  const recorded = await readJob(app, version).catch((error) => {
    if (!(error instanceof DamageError)) throw error
  })
  return recorded ? { isDifferent: !isSameJob(recorded, found, NO_DRIFT), recorded } : { isDifferent: true }
}

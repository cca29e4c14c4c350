// `wait` and `promote` of an app. They settle a release that was detached or awaited promotion.

import { specDigestOf } from '../../apps/digests.ts'
import type { AppOptions } from '../../apps/open.ts'
import { openSelected, outcomeOf, requireRelease, withHistory } from '../../apps/open.ts'
import type { AppJob } from '../../apps/record.ts'
import { activeJobs, findJob, isDoneWork, isGood, isUnsettled } from '../../apps/record.ts'
import { isTakenBack, recordSettlements } from '../../apps/recording.ts'
import type { App } from '../../apps/store.ts'
import { refOf, requireWriteRights } from '../../apps/store.ts'
import type { CommandOutcome } from '../../model/app.ts'
import type { JobOutcome, JobRef } from '../../model/outcome.ts'
import { isGreen } from '../../model/status.ts'
import { outcomeFor } from '../../release/attempt.ts'
import type { Step } from '../../release/step.ts'
import { contextOf } from '../../release/step.ts'
import type { WaitOptions } from '../wait.ts'
import { waitForJobs } from '../wait.ts'
import { doneWorkOutcome } from './done-work.ts'
import { examineDepartures, prune } from './prune.ts'

export async function waitForApp(step: Step, options: WaitOptions, settings: AppOptions): Promise<CommandOutcome> {
  const { app, named } = await openSelected(step, settings.name, options.selection)
  await requireRelease(app)
  const refs = named ?? activeJobs(app.record).map((job) => refOf(app, job))
  return withHistory(app, () => waitAndSettle(step, app, refs, options, settings))
}

async function waitAndSettle(
  step: Step,
  app: App,
  refs: readonly JobRef[],
  options: WaitOptions,
  { pruneJobs }: AppOptions,
): Promise<CommandOutcome> {
  const { record } = app
  const recorded = refs.flatMap((ref) => {
    const job = findJob(record, ref)
    return job ? [{ job, ref }] : []
  })
  const open = step.isDryRun ? [] : recorded.filter(({ job }) => isUnsettled(job))
  if (open.length > 0) await requireWriteRights(app)
  const departures = record.jobs
    .filter(({ hasLeft }) => hasLeft && open.length > 0)
    .map((job) => ({ job, isCertain: true, reason: 'the deploy found that its file had left' }))
  const removal = await examineDepartures(step, app, departures, [])

  // Nomad may have collected finished work by now, and there would be nothing to wait for.
  const done = recorded.filter(({ job }) => isDoneWork(job))
  const running = refs.filter((ref) => !done.some((each) => each.ref === ref))
  const waited = [
    ...(await waitForJobs(step, running, options)),
    ...done.map(({ job, ref }) => outcomeFor(contextOf(step, ref, refs), doneWorkOutcome(job))),
  ]
  const outcomes = refs.flatMap((ref) => waited.find(({ job }) => job?.ref === ref) ?? [])

  const judged = await Promise.all(
    open.map(async ({ job, ref }) => {
      const outcome = outcomes.find((each) => each.job?.ref === ref)
      return outcome && settles(outcome) && (await isAbout(step, job, ref, outcome)) ? [{ job, ref, outcome }] : []
    }),
  )
  if (judged.flat().length === 0) return outcomeOf(app, outcomes, removal.left)
  const settled = await recordSettlements(step, app, judged.flat())
  const [last] = settled.record.releases
  const isOut = last !== undefined && isGood(last)
  const failures = isOut ? await prune(step, settled, removal, outcomes, { pruneJobs, ...options.rollout }) : []
  return outcomeOf(settled, [...outcomes, ...failures], removal.left)
}

/** A wait that was cut short says nothing about the release, and the next one can still settle it. */
function settles(outcome: JobOutcome): boolean {
  const { status, cause } = outcome
  return isGreen(status) || isTakenBack(outcome) || (status !== 'unknown' && (cause === 'rollout' || cause === 'gate'))
}

/** Whether the version that was judged is the recorded one. A scaling makes another version of the same job. */
async function isAbout({ api }: Step, job: AppJob, ref: JobRef, { facts }: JobOutcome): Promise<boolean> {
  if (facts?.jobModifyIndex === job.index) return true
  const versions = await api
    .in({ namespace: ref.namespace, region: ref.region })
    .briefly((brief) => brief.versions(ref.id))
    .catch(() => [])
  const judged = versions.find(({ JobModifyIndex }) => JobModifyIndex === facts?.jobModifyIndex)
  return judged !== undefined && specDigestOf(judged) === job.spec
}

// Writes what a step has done to the app's record, once its jobs have ended. It never changes the step's colour: a red
// step may start a revert, which would then go back from a release that the record lacks.

import { randomUUID } from 'node:crypto'
import { isBatchWork, isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import type { Step } from '../release/step.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { bounded } from '../support/time.ts'
import { digestsOf, specDigestOf } from './digests.ts'
import type { Aftermath, Deployed, NewRelease, Settlement } from './history.ts'
import { addRelease, settle } from './history.ts'
import type { AppJob, AppRecord, AppSecrets, Author } from './record.ts'
import { findJob, isGood } from './record.ts'
import type { App } from './store.ts'
import { deleteUnused, updateApp } from './store.ts'

/** The record is worth a moment even when the step's time is up. A deadline's grace period comes on top. */
const SHORTEST_MS = 500
const LONGEST_MS = 120_000

/** One job of a deploy or a revert. */
export interface Part extends Pick<AppJob, 'origin' | 'work' | 'commit'> {
  ref: JobRef
  stage: number | undefined
  /** The job before the step. */
  prior: Job | null
  outcome: JobOutcome
}

export interface Made extends Pick<NewRelease, 'left' | 'forgotten' | 'returnsTo'> {
  author: Author
  parts: Part[]
  /** All of the step's outcomes, which decide the release's status. */
  outcomes: readonly JobOutcome[]
  keepsCounts: boolean
  readSecrets?(api: Api): Promise<AppSecrets[]>
}

export function recordRelease(step: Step, app: App, made: Made): Promise<App> {
  const { author, parts, outcomes, left, forgotten, returnsTo } = made
  return writeRecord(step, app, parts, async (api) => {
    const [deployed, secrets] = await Promise.all([
      Promise.all(parts.map((part) => describe(api, app, part, made.keepsCounts))),
      made.readSecrets?.(api) ?? [],
    ])
    const release: NewRelease = {
      id: randomUUID(),
      ...author,
      time: new Date().toISOString(),
      status: statusOf(outcomes),
      ...(returnsTo && { returnsTo }),
      deployed: deployed.flat(),
      before: app.record.jobs,
      left,
      forgotten,
      secrets,
    }
    const settlements = parts.flatMap((part) => settlementBy(app.record, part))
    const region = parts.find(({ ref, outcome }) => !ref.region && outcome.stored)?.outcome.stored?.Region ?? null
    return (record) =>
      addRelease(settle(record.region || !region ? record : { ...record, region }, settlements), release)
  })
}

/** `outcomes` are those of a `wait` or a `promote` for the versions that `jobs` name. */
export function recordSettlements(
  step: Step,
  app: App,
  judged: readonly { job: AppJob; ref: JobRef; outcome: JobOutcome }[],
): Promise<App> {
  return writeRecord(step, app, [], async (api) => {
    const settlements = await Promise.all(
      judged.map(async ({ job, ref, outcome }): Promise<Settlement> => {
        // A job that was taken back for the sake of another has not gone out, however well it did.
        const status = isGreen(outcome.status) && isTakenBack(outcome) ? 'cancelled' : outcome.status
        return { job, status, aftermath: await readAftermath(api, ref, outcome) }
      }),
    )
    return (record) => settle(record, settlements)
  })
}

export function isTakenBack({ rollback }: JobOutcome): boolean {
  return rollback !== undefined && rollback.kind !== 'skipped'
}

/** It never throws. Where the write fails, it warns, and gives the record as it should have become. */
async function writeRecord(
  { reporter, deadline, cancellation }: Step,
  opened: App,
  parts: readonly Part[],
  prepare: (api: Api) => Promise<(record: AppRecord) => AppRecord>,
): Promise<App> {
  let app = opened
  const limitMs = cancellation.aborted ? 0 : Math.min(deadline.at - Date.now(), LONGEST_MS)
  await bounded(Math.max(limitMs, SHORTEST_MS), cancellation.aborted ? undefined : cancellation, async ({ grace }) => {
    const api = opened.api.until(grace)
    let failure = `This step is missing from the record of app "${opened.name}", so \`status\` and \`revert\` do not know of it. Run it again`
    try {
      const change = await prepare(api)
      app = { ...opened, record: change(opened.record) }
      app = await updateApp({ ...opened, api }, change, (job) => wholeJob(api, job, parts))
      failure = `App "${opened.name}" keeps variables that it no longer needs, until its next change`
      if (app.catalogAt !== opened.catalogAt) await deleteUnused(app)
    } catch (error) {
      reporter.warning(`${failure}. ${messageOf(error)}`)
    }
  })
  return { ...app, api: opened.api }
}

async function describe(api: Api, { record }: App, part: Part, keepsCounts: boolean): Promise<Deployed[]> {
  const { ref, stage, prior, outcome, origin, work, commit } = part
  const { stored, status, facts } = outcome
  const isChanged = facts?.changed === true
  if (!stored) {
    // Work that was done before has no version of this step's, but its file or its stage may be another now.
    const done = isGood(outcome) ? findJob(record, ref) : undefined
    return done ? [{ job: { ...done, origin }, stage, isChanged, keepsCounts }] : []
  }
  const job = {
    id: ref.id,
    namespace: ref.namespace,
    region: ref.region ?? null,
    origin,
    commit,
    status,
    index: stored.JobModifyIndex,
    work: isBatchWork(stored) && !isParent(stored) ? work : null,
    isAdopted: prior !== null && !prior.Stop,
    ...digestsOf(stored),
  }
  return [{ job, stage, isChanged, keepsCounts, aftermath: await readAftermath(api, ref, outcome) }]
}

/** A rollback, `auto_revert` or someone else may have replaced the version. Only Nomad knows by what. */
async function readAftermath(api: Api, ref: JobRef, outcome: JobOutcome): Promise<Aftermath | undefined> {
  if (isGreen(outcome.status) && !isTakenBack(outcome)) return undefined
  const { value } = await api.in({ namespace: ref.namespace, region: ref.region }).job(ref.id)
  return value && !value.Stop ? { index: value.JobModifyIndex, spec: specDigestOf(value) } : null
}

/** A version that someone has promoted in Nomad's UI is stable by the time that the next step finds it. */
function settlementBy(record: AppRecord, { ref, prior, outcome }: Part): Settlement[] {
  const job = findJob(record, ref)
  if (!job || prior?.JobModifyIndex !== job.index) return []
  const isSeenWell = outcome.facts?.changed === false && isGood(outcome)
  return prior.Stable || isSeenWell ? [{ job, status: 'successful' }] : []
}

function statusOf(outcomes: readonly JobOutcome[]): Status {
  const red = outcomes.filter(({ status }) => !isGreen(status))
  const leading = red.find(({ isLeading }) => isLeading) ?? red.find(({ isBystander }) => !isBystander) ?? red[0]
  return leading?.status ?? 'successful'
}

/** An ordinary read rounds integers beyond 2^53, and Nomad would refuse a rounded `max` of a scaling block. */
async function wholeJob(api: Api, job: AppJob, parts: readonly Part[]): Promise<Job> {
  const part = parts.find(
    ({ ref, outcome: { stored } }) => ref.id === job.id && stored && digestsOf(stored).content === job.content,
  )
  const stored = part?.outcome.stored
  if (!part || !stored) throw new UserError(`Another step has removed job "${job.id}" from the record meanwhile.`)
  if (!/":-?\d{16,}[,}]/.test(JSON.stringify(stored.TaskGroups))) return stored
  const { id, namespace, region } = part.ref
  const versions = await api.in({ namespace, region }).versions(id, { exact: true })
  return versions.find(({ JobModifyIndex }) => JobModifyIndex === stored.JobModifyIndex) ?? stored
}

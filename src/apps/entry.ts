// One step's entry in an app's record, from before its first write until it has ended.

import pLimit from 'p-limit'
import { nameOfCommit } from '../model/app.ts'
import { digestOf } from '../model/digests.ts'
import { isBatchWork } from '../model/job.ts'
import type { JobKey, JobOutcome, JobRef } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import type { SavedTicket } from '../release/journal.ts'
import type { Rival } from '../release/precedence.ts'
import type { Step } from '../release/step.ts'
import { messageOf } from '../support/errors.ts'
import { bounded, within } from '../support/time.ts'
import type { Draft, Intent } from './draft.ts'
import type { EntryEnd } from './log.ts'
import { appendEntry, endEntry, findRival, renewEntry } from './log.ts'
import type { AppRecord } from './record.ts'
import { emptyRecord, findJob, keyIn, releaseOf, versionOf } from './record.ts'
import { isGoodStatus, isReplacingUnproven, statusOfRelease } from './releases.ts'
import { isTakenBack, noteOutcome, Sightings, withSightings } from './sightings.ts'
import type { App } from './store.ts'
import { deleteApp, openApp, updateApp } from './store.ts'
import type { SurveyedApp } from './survey.ts'
import { identify } from './survey.ts'

/** The record gets at least this long after a timeout or a cancellation. A deadline's grace period comes on top. */
const SHORTEST_MS = 500
const LONGEST_MS = 120_000
const LOOKING_MS = 10_000
/** The time that a step may need after its timeouts, and the time by which a renewal moves its end. */
const MARGIN_MS = 60_000
const RENEWAL_MS = 300_000

export class Entry {
  app: App
  private readonly step: Step
  private readonly ticket: Ticket
  /** The ID of the release that the step belongs to. */
  private readonly release: string | undefined
  private readonly intents: ReadonlyMap<JobKey, Intent>
  private readonly draft: Pick<Draft, 'kind' | 'left' | 'removes'>
  /** The step's writes to the record go one after the other. */
  private readonly inTurn = pLimit(1)
  private readonly unwritten = new Sightings()
  /** The name of the region that the record lies in, once a job that names none has been read. */
  private region: string | undefined
  private stopRenewing = (): void => {}

  constructor(step: Step, app: App, ticket: Ticket, draft: Pick<Draft, 'kind' | 'jobs' | 'left' | 'removes'>) {
    this.step = step
    this.app = app
    this.ticket = ticket
    this.draft = draft
    this.release = app.record.entries.find(({ id }) => id === ticket.id)?.release ?? undefined
    this.intents = new Map(draft.jobs.map((intent) => [keyIn(app.record, intent.ref), intent]))
    step.precedence.lookWith(async ({ signal }) => this.rivalIn((await this.reopen(signal)).record))
  }

  /**
   * Appends the step's entry. It gives undefined, and writes nothing, where another step has written about the same jobs
   * since `app` was read, so that the plan has to be made again. `afterMs` is how long the step may outlast its deadline.
   */
  static async append(step: Step, app: SurveyedApp, draft: Draft, afterMs: number): Promise<Entry | undefined> {
    const { deadline, api } = step
    const timeAt = (at: number): string => new Date(api.client.clusterTime(at)).toISOString()
    let endsBy = deadline.at + afterMs + MARGIN_MS
    const times = { startedAt: timeAt(Date.now()), endsBy: timeAt(endsBy) }
    let number: number | undefined
    const change = (record: AppRecord): AppRecord | undefined => {
      const own = record.entries.find(({ id }) => id === draft.id) ?? releaseOf(record, draft.id)?.name
      if (own || !isStillTrue(app.unsurveyed, record, draft)) {
        number = own?.number
        return undefined
      }
      number = record.number + 1
      return appendEntry(withSightings(record, app.found.list), draft, times)
    }
    const entered = await updateApp({ ...app, record: app.unsurveyed }, change, app.found.wholeJobs)
    if (number === undefined) return undefined

    const { name, record } = entered
    const jobs = [...draft.jobs.map(({ ref }) => ref), ...draft.removes].map((ref) => keyIn(record, ref))
    const ticket = { app: name, scope: app.api.scope, record: record.id, id: draft.id, number }
    const entry = new Entry(step, entered, { ...ticket, jobs }, draft)
    step.journal.ticket = ticket
    // Where the reply was lost, the record has been read back, and may show a later step already.
    step.precedence.rival = entry.rivalIn(record)
    entry.stopRenewing = deadline.onMoved((at) => {
      if (at + afterMs <= endsBy) return
      endsBy = at + afterMs + RENEWAL_MS
      // A renewal that fails lets `status` call the step dead too early, and changes nothing else.
      entry.write(deadline.signal, (latest) => renewEntry(latest, draft.id, timeAt(endsBy))).catch(() => {})
    })
    return entry
  }

  /** The entry of a step that has ended, for the process that finishes its rollback. */
  static async resume(step: Step, saved: SavedTicket, refs: readonly JobRef[], signal: AbortSignal): Promise<Entry> {
    const api = step.api.in(saved.scope)
    const app = { ...(await openApp(api.until(signal), saved.app)), api }
    const jobs = refs.map((ref) => keyIn(app.record, ref))
    return new Entry(step, app, { ...saved, jobs }, { kind: 'wait', jobs: [], removes: [] })
  }

  /** Batch work that has succeeded is written at once, so that it never runs again. It never throws. */
  async noteEnded(outcome: JobOutcome): Promise<void> {
    const { stored, status } = outcome
    if (!stored || !isBatchWork(stored) || status !== 'successful') return
    this.note(outcome)
    await this.write(this.step.deadline.grace, (record) => (this.unwritten.list.length > 0 ? record : undefined)).catch(
      () => {},
    )
  }

  /** Adds the outcomes, and ends the entry. It never throws, and never changes the step's colour. */
  async complete(outcomes: readonly JobOutcome[]): Promise<void> {
    const { reporter, deadline, cancellation } = this.step
    this.stopRenewing()
    const limitMs = cancellation.aborted ? 0 : Math.min(deadline.at - Date.now(), LONGEST_MS)
    await bounded(
      Math.max(limitMs, SHORTEST_MS),
      cancellation.aborted ? undefined : cancellation,
      async ({ grace }) => {
        try {
          for (const outcome of outcomes) this.note(outcome)
          // A job whose region does not answer must leave the record its time.
          const look = (signal: AbortSignal): Promise<unknown> =>
            Promise.allSettled(outcomes.map((each) => this.noteLiveVersion(each, signal)))
          await within(Math.min(Math.max(limitMs / 2, 2 * SHORTEST_MS), LOOKING_MS), grace, look).catch(() => {})
          const end = this.endOf(outcomes)
          await this.write(grace, (record) => endEntry(record, this.ticket.id, end), { tidies: true })
          this.step.precedence.rival ??= this.rivalIn(this.app.record)
        } catch (error) {
          reporter.warning(
            `The record of app "${this.app.name}" does not say how this step ended. The next step that writes judges its jobs from the cluster. ${messageOf(error)}`,
          )
        }
      },
    )
  }

  /** Deletes the whole record, unless a later step has entered itself. */
  async deleteRecord(): Promise<boolean> {
    const isLast = ({ id, jobs }: AppRecord): boolean =>
      id === this.ticket.record &&
      Object.values(jobs).every(({ claim }) => claim.number <= this.ticket.number || claim.command === 'stop')
    const isGone = await this.inTurn(() => deleteApp(this.app, isLast))
    if (isGone) this.app = { ...this.app, record: emptyRecord(undefined), modifyIndex: 0 }
    return isGone
  }

  private async reopen(signal: AbortSignal): Promise<App> {
    const latest = await openApp(this.app.api.until(signal), this.app.name)
    if (latest.modifyIndex > this.app.modifyIndex) this.app = { ...latest, api: this.app.api }
    return latest
  }

  /** Writes what has been noted, and then `change`. A record that a purge has removed is not brought back. */
  private write(
    signal: AbortSignal,
    change: (record: AppRecord) => AppRecord | undefined,
    options: { tidies?: boolean } = {},
  ): Promise<void> {
    return this.inTurn(async () => {
      const { list, wholeJobs } = this.unwritten
      let written = 0
      const withNotes = (record: AppRecord): AppRecord | undefined => {
        written = list.length
        return record.id === this.ticket.record
          ? change(withRegion(withSightings(record, list), this.region))
          : undefined
      }
      const { api } = this.app
      this.app = { ...(await updateApp({ ...this.app, api: api.until(signal) }, withNotes, wholeJobs, options)), api }
      list.splice(0, written)
    })
  }

  private note(outcome: JobOutcome): void {
    const { job, stored, status, facts } = outcome
    if (!job) return
    const key = keyIn(this.app.record, job.ref)
    const intent = this.intents.get(key)
    if (outcome.isStop && isGreen(status) && this.draft.kind !== 'stop') {
      this.unwritten.stopped(key, facts?.jobModifyIndex ?? this.app.record.jobs[key]?.index ?? 0)
    }
    if (intent) noteOutcome(this.unwritten, key, intent, outcome, this.release)
    if (stored && !job.ref.region) this.region = stored.Region ?? undefined
  }

  /** A rollback, `auto_revert` or a lost reply may have left the job at another version than the step knows of. */
  private async noteLiveVersion(outcome: JobOutcome, signal: AbortSignal): Promise<void> {
    const ref = outcome.job?.ref
    const isAsNoted = (isGreen(outcome.status) && !isTakenBack(outcome)) || outcome.status === 'skipped'
    if (!ref || isAsNoted || outcome.isStop) return
    const app = {
      ...this.app,
      api: this.app.api.until(signal),
      record: withSightings(this.app.record, this.unwritten.list),
    }
    const job = findJob(app.record, ref)
    if (!job || versionOf(app.record, job.wanted)?.isBatchWork) return
    const api = app.api.in({ namespace: ref.namespace, region: ref.region })
    const { value: live } = await api.job(ref.id)
    const key = keyIn(app.record, ref)
    if (live?.Stop && isTakenBack(outcome) && !versionOf(app.record, job.runs)?.replaces)
      this.unwritten.stopped(key, live.JobModifyIndex)
    const version = live && !live.Stop ? await identify(api, app, job, live) : undefined
    if (live && version && version.id !== job.runs) this.unwritten.registered(key, version.id, live)
  }

  private endOf(outcomes: readonly JobOutcome[]): EntryEnd {
    const { journal, api } = this.step
    const red = outcomes.filter(({ status }) => !isGreen(status))
    const leading = red.find(({ isLeading }) => isLeading) ?? red.find(({ isBystander }) => !isBystander) ?? red[0]
    const unsettled = outcomes.find(({ status }) => !isGoodStatus(status))
    const stopped = outcomes.flatMap(({ job, status }) => (job && isGreen(status) ? job.ref : []))
    return {
      status: (leading ?? unsettled)?.status ?? 'successful',
      time: new Date(api.client.clusterTime()).toISOString(),
      left: leading ? [] : (this.draft.left ?? []),
      stopped: this.draft.kind === 'stop' ? stopped : [],
      // A step without a journal has not noted its writes.
      hasLeftSecretsAsFound:
        journal.entries.length > 0 && journal.variables.every(({ restores }) => restores.length > 0),
    }
  }

  private rivalIn(record: AppRecord): Rival | undefined {
    const { name } = this.app
    const wants: Rival['wants'] = (ref) => {
      const version = this.intents.get(keyIn(record, ref))?.version
      const job = findJob(record, ref)
      const wanted = job?.claim.command === 'stop' ? undefined : versionOf(record, job?.wanted)
      if (!job || !wanted) return job?.isAdopted && job.claim.command === 'revert' ? 'other' : 'none'
      const own = typeof version === 'string' ? versionOf(record, version) : version
      return wanted.id === own?.id || (job.claim.command === 'deploy' && wanted.written === own?.written)
        ? 'same'
        : 'other'
    }
    if (record.id !== this.ticket.record) {
      if (this.draft.kind === 'stop' && record.id === '') return undefined
      return {
        reason: `app "${name}" has been purged since this step began`,
        isEnd: true,
        isStop: true,
        hasTaken: () => true,
        wants,
        replacesUnproven: () => false,
      }
    }
    const claim = findRival(record, this.ticket)
    if (!claim) return undefined
    const commit = nameOfCommit(claim.commit)
    const what = { revert: `returns app "${name}" to release ${commit}`, stop: `stops app "${name}"` }[claim.command]
    return {
      reason: `a later step ${what ?? `deploys release ${commit} of app "${name}"`}`,
      isEnd: what !== undefined,
      isStop: claim.command === 'stop',
      hasTaken: (ref) => findRival(record, { ...this.ticket, jobs: [keyIn(record, ref)] }) !== undefined,
      wants,
      replacesUnproven: (ref) => isReplacingUnproven(record, findJob(record, ref)),
    }
  }
}

type Ticket = SavedTicket & { jobs: JobKey[] }

function withRegion(record: AppRecord, region: string | undefined): AppRecord {
  return record.region || !region ? record : { ...record, region }
}

/** Whether a plan that was made from `planned` holds for `latest`. Steps about other jobs do not disturb it. */
function isStillTrue(planned: AppRecord, latest: AppRecord, draft: Draft): boolean {
  if (planned === latest) return true
  // The app has been purged since.
  if (planned.id !== '' && planned.id !== latest.id) return false
  const isWholeApp = draft.kind === 'return' || draft.kind === 'stop'
  const refs = [...draft.jobs.map(({ ref }) => ref), ...draft.removes, ...(draft.left ?? [])]
  const basisIn = (record: AppRecord): string =>
    digestOf([
      refs.map((ref) => findJob(record, ref) ?? null),
      record.reverted,
      isWholeApp && [record.number, record.releases.map((release) => statusOfRelease(record, release))],
    ])
  return basisIn(planned) === basisIn(latest)
}

// Applies the plan of a rollback: the secrets first, and then the jobs, last stage first. The step stays red.

import type { JobKey, RollbackResult, Scope } from '../model/outcome.ts'
import { isInScope, keyOf } from '../model/outcome.ts'
import { findUnreachable } from '../nomad/regions.ts'
import type { JournalEntry } from '../release/journal.ts'
import type { Rival } from '../release/precedence.ts'
import type { JobContext, Step } from '../release/step.ts'
import { withDeadline } from '../release/step.ts'
import { groupBy } from '../support/collections.ts'
import type { Deadline } from '../support/time.ts'
import { bounded, sleep } from '../support/time.ts'
import { sentence } from '../support/words.ts'
import type { ChangedVariable } from '../verdict/policy.ts'
import type { RollbackOptions } from './options.ts'
import type { Decision } from './plan.ts'
import { hasBrokenRelease, planRollback } from './plan.ts'
import { recoverJob } from './recovery.ts'
import { restoreSecrets } from './secrets.ts'
import type { Undo } from './undo.ts'
import { undoJob } from './undo.ts'
import { withUnrestored } from './unrestored.ts'
import { keepOnlyWrongSecrets } from './wrong-secrets.ts'

/** What was decided for a job, and what came of it where it was to be taken back. */
export interface JobRollback {
  decision: Decision
  result: RollbackResult | undefined
}

type Results = Map<JobKey, RollbackResult>

interface Restore {
  scope: Scope
  restore: ChangedVariable
}

/** The runner ends a cancelled step 7.5 s after the signal, and the step must write its outputs before that. */
const SENDING_MS = 4000
/** How long a registration that was on its way at a cancellation is given to arrive. */
const ARRIVAL_MS = 1000
const LOOKING_MS = 5000

/** Plans from the whole journal, and applies the decisions about `contexts`. It never throws. */
export async function rollBack(
  step: Step,
  contexts: readonly JobContext[],
  options: RollbackOptions,
): Promise<Map<JobKey, JobRollback>> {
  const isCalledFor =
    hasBrokenRelease(step.journal.entries) && (options.scope !== 'secrets' || (await keepOnlyWrongSecrets(step)))
  const { entries } = step.journal
  const byKey = new Map(contexts.map((context) => [keyOf(context.ref), context]))
  const decisions = planRollback(entries, options.scope).flatMap((decision) => {
    const context = byKey.get(keyOf(decision.job))
    return context ? { decision, context } : []
  })
  const undos = decisions.flatMap(({ decision, context }): Undo[] =>
    decision.do === 'keep' ? [] : [{ context, how: decision.do }],
  )
  const kept = decisions.flatMap(({ decision, context }) => (decision.do === 'keep' ? context : []))
  const hasWork = isCalledFor && undos.length + step.journal.variables.length > 0
  const rival = hasWork ? await findRival(step) : undefined
  const results: Results =
    hasWork && !rival
      ? await applyByRegion(step, undos, kept, options)
      : new Map(
          undos.map(({ context }) => [
            keyOf(context.ref),
            { kind: 'skipped', reason: rival?.reason ?? '', isTakenOver: true },
          ]),
        )
  return new Map(
    decisions.map(({ decision }) => [keyOf(decision.job), { decision, result: results.get(keyOf(decision.job)) }]),
  )
}

/** A region that has gone away comes last, so that it keeps no other from going back. The host may finish it later. */
async function applyByRegion(
  step: Step,
  undos: readonly Undo[],
  kept: readonly JobContext[],
  options: RollbackOptions,
): Promise<Results> {
  const { api, journal, cancellation } = step
  const regions = [...new Set(journal.entries.flatMap(({ job }) => job.region ?? []))]
  let away: string[] = []
  if (regions.length > 1 && !cancellation.aborted) {
    await bounded(2 * LOOKING_MS, cancellation, async ({ signal }) => {
      away = await findUnreachable(api.until(signal), regions, LOOKING_MS)
    }).catch(() => {})
  }
  if (away.length === 0) return new Rollback(step, kept, options).apply(undos)

  const isAway = ({ ref }: JobContext): boolean => away.includes(ref.region ?? '')
  const part = (isWanted: (context: JobContext) => boolean): Promise<Results> =>
    new Rollback(step, kept.filter(isWanted), options).apply(undos.filter(({ context }) => isWanted(context)))
  for (const region of away) {
    step.reporter.warning(`Region "${region}" cannot be reached, so the other regions go back first.`)
    api.client.unreachable.add(region)
  }
  const first = await part((context) => !isAway(context))
  api.client.unreachable.clear()
  const last = await part(isAway)
  if (journal.isDurable) leaveToHost(last)
  return new Map([...first, ...last])
}

/** Looks in the app's record for a later step. If that takes too long, the rollback goes by each job's history alone. */
async function findRival({ api, precedence, cancellation }: Step): Promise<Rival | undefined> {
  const limitMs = cancellation.aborted ? SENDING_MS / 4 : LOOKING_MS
  await bounded(limitMs, undefined, ({ signal }) => precedence.look(api.until(signal))).catch(() => {})
  return precedence.rival
}

/** Takes back the writes of a step that has failed before its first job was registered. It never throws. */
export async function abortRelease(
  step: Step,
  contexts: readonly JobContext[],
  options: RollbackOptions,
): Promise<void> {
  for (const { job } of step.journal.entries) step.journal.note(job, { finding: 'failed' })
  await rollBack(step, contexts, options)
  closeJournal(step, [])
}

/** Closes the journal, unless the host has to finish what a cancellation has left of the rollback. */
export function closeJournal({ journal, cancellation }: Step, results: readonly (RollbackResult | undefined)[]): void {
  const isUnfinished = results.some((result) => result && 'isLeftToHost' in result && result.isLeftToHost)
  const mayNeedMore = journal.entries.some(mayStillArrive) || journal.variables.length > 0
  if (!isUnfinished && !(cancellation.aborted && mayNeedMore)) journal.close()
}

export function isFinished(result: RollbackResult | undefined): boolean {
  if (result?.kind === 'recovered') return result.obstacle === undefined
  return result?.kind === 'restored' || result?.kind === 'stopped' || result?.kind === 'skipped'
}

class Rollback {
  private readonly step: Step
  /** The jobs that stay at their versions. They may still have to recover from a wrong secret. */
  private readonly kept: readonly JobContext[]
  private readonly options: RollbackOptions
  private readonly results: Results = new Map()
  /** One sentence for each variable that the latest attempt could not restore. */
  private unrestored: string[] = []

  constructor(step: Step, kept: readonly JobContext[], options: RollbackOptions) {
    this.step = step
    this.kept = kept
    this.options = options
  }

  async apply(undos: readonly Undo[]): Promise<Results> {
    const { step, options, results } = this
    const { journal, cancellation } = step
    if (!cancellation.aborted)
      await bounded(options.timeoutMs, cancellation, (deadline) => this.undoAndWait(undos, deadline))

    // A cancellation or `rollback-timeout` may have come before a job's turn. Its revert is still sent.
    const isCancelled = cancellation.aborted
    const rest = undos.filter(({ context: { ref } }) =>
      isCancelled ? !isFinished(results.get(keyOf(ref))) : !results.has(keyOf(ref)),
    )
    if (rest.length > 0 || isCancelled || this.unrestored.length > 0) {
      await bounded(SENDING_MS, undefined, (deadline) => this.sendAll(rest, deadline))
    }
    if (isCancelled && journal.isDurable) leaveToHost(results)
    else if (isCancelled) await bounded(options.timeoutMs, undefined, (deadline) => this.undoAndWait(rest, deadline))

    this.reportUnrestored([...this.kept, ...undos.map(({ context }) => context)])
    return results
  }

  /** A job is not called healthy while a value that should have been restored is still stored. */
  private reportUnrestored(jobs: readonly JobContext[]): void {
    if (this.unrestored.length === 0) return
    const reason = this.unrestored.join(' ')
    const affected = jobs.filter(
      ({ ref }) => this.step.journal.entryOf(ref)?.finding !== 'passed' || this.results.has(keyOf(ref)),
    )
    for (const { ref } of affected) this.results.set(keyOf(ref), withUnrestored(this.results.get(keyOf(ref)), reason))
    if (affected.length === 0) this.step.reporter.warning(reason)
  }

  private async undoAndWait(undos: readonly Undo[], deadline: Deadline): Promise<void> {
    await this.restore(deadline)
    const restores = this.restores()
    const recovering = this.recover(this.kept, restores, deadline)
    for (const stage of lastStageFirst(undos)) {
      if (deadline.signal.aborted) break
      const undoing = stage.map(async (undo) => {
        const wait = { restores: restoresFor(undo.context, restores) }
        this.results.set(keyOf(undo.context.ref), await undoJob(within(undo, deadline), this.options, wait))
      })
      await Promise.all(undoing)
    }
    // Now that the jobs are back, the items that the step added can go. That restarts the tasks that read them too.
    if (undos.length > 0) await this.restore(deadline)
    await recovering
    const removals = this.restores().filter(({ restore }) => !restores.some((each) => each.restore === restore))
    await this.recover([...this.kept, ...undos.map(({ context }) => context)], removals, deadline)
  }

  private async sendAll(undos: readonly Undo[], deadline: Deadline): Promise<void> {
    // The reverts wait at most a second for the restore, so that they are sent even if that hangs.
    const restoring = this.restore(deadline)
    await Promise.race([restoring, sleep(SENDING_MS / 4, deadline.signal).catch(() => {})])
    const sending = undos.map(async (undo) =>
      this.results.set(keyOf(undo.context.ref), await send(within(undo, deadline), this.options)),
    )
    await Promise.all([restoring, ...sending])
  }

  /** An item that the step added is removed only once every job is back at its earlier version. */
  private async restore({ signal }: Deadline): Promise<void> {
    const { journal, api } = this.step
    const removesNew = journal.entries.every((entry) => isAsBefore(entry, this.results.get(keyOf(entry.job))))
    this.unrestored = await restoreSecrets(this.step, api.until(signal), removesNew)
  }

  private restores(): Restore[] {
    return this.step.journal.variables.flatMap(({ scope, restores }) => restores.map((restore) => ({ scope, restore })))
  }

  private async recover(jobs: readonly JobContext[], restores: readonly Restore[], deadline: Deadline): Promise<void> {
    const recovering = jobs.map(async (job) => {
      const result = await recoverJob(withDeadline(job, deadline), restoresFor(job, restores), this.options)
      if (!result || (this.step.cancellation.aborted && deadline.signal.aborted)) return
      if (this.kept.includes(job)) this.results.set(keyOf(job.ref), result)
      if (result.obstacle)
        job.reporter.warning(`The secrets are restored, but this job is not well: ${sentence(result.obstacle)}`)
    })
    await Promise.all(recovering)
  }
}

function restoresFor({ ref }: JobContext, restores: readonly Restore[]): ChangedVariable[] {
  return restores.filter(({ scope }) => isInScope(ref, scope)).map(({ restore }) => restore)
}

/** Sends the revert or the stop, and does not wait for its rollout. */
async function send(undo: Undo, options: RollbackOptions): Promise<RollbackResult> {
  const { api, ref, step } = undo.context
  const result = await undoJob(undo, options)
  if (result.kind !== 'skipped' || !mayStillArrive(step.journal.entryOf(ref))) return result
  await sleep(ARRIVAL_MS, api.signal).catch(() => {})
  return api.signal.aborted ? result : undoJob(undo, options)
}

function leaveToHost(results: Results): void {
  for (const [job, result] of results) {
    if (result.kind === 'sent' || result.kind === 'failed') results.set(job, { ...result, isLeftToHost: true })
  }
}

/** Whether the job's registration was sent, and Nomad's reply has not come. */
function mayStillArrive(entry: JournalEntry | undefined): boolean {
  return entry?.change !== undefined && !('index' in entry.change.after)
}

function isAsBefore({ change, finding }: JournalEntry, result: RollbackResult | undefined): boolean {
  if (!change) return finding !== 'inconclusive'
  return change.isBatchWork || result?.kind === 'restored' || result?.kind === 'stopped'
}

function within(undo: Undo, deadline: Deadline): Undo {
  return { ...undo, context: withDeadline(undo.context, deadline) }
}

function lastStageFirst(undos: readonly Undo[]): Undo[][] {
  const stageOf = ({ context }: Undo): number => context.step.journal.entryOf(context.ref)?.stage ?? 0
  const sorted = undos.toSorted((a, b) => stageOf(b) - stageOf(a))
  return [...groupBy(sorted, (undo) => String(stageOf(undo))).values()]
}

// Applies the plan of a rollback: the secrets first, and then the jobs, last stage first. The step stays red.

import type { JobRef, RollbackResult } from '../../model/outcome.ts'
import { groupBy } from '../../support/collections.ts'
import type { Deadline } from '../../support/time.ts'
import { bounded, sleep } from '../../support/time.ts'
import type { ChangedVariable } from '../secrets/secrets.ts'
import { restoreSecrets } from '../secrets/secrets.ts'
import type { JobContext, Step } from '../step.ts'
import { withDeadline } from '../step.ts'
import type { JournalEntry } from './journal.ts'
import type { Decision } from './plan.ts'
import { hasBrokenRelease, planRollback } from './plan.ts'
import type { RollbackOptions, Undo } from './undo.ts'
import { undoJob } from './undo.ts'

/** What was decided for a job, and what came of it where it was to be taken back. */
export interface Applied {
  decision: Decision
  result: RollbackResult | undefined
}

type Results = Map<JobRef, RollbackResult>

/** The runner ends a cancelled step 7.5 s after the signal, and the step must write its outputs before that. */
const SENDING_MS = 4000
/** How long a registration that was on its way at a cancellation is given to arrive. */
const ARRIVAL_MS = 1000

/** Plans from the whole journal, and applies the decisions about `contexts`. It never throws. */
export async function rollBack(
  step: Step,
  contexts: readonly JobContext[],
  options: RollbackOptions,
): Promise<Map<JobRef, Applied>> {
  const { entries } = step.journal
  const byRef = new Map(contexts.map((context) => [context.ref, context]))
  const decisions = planRollback(entries, options.scope).filter(({ job }) => byRef.has(job))
  const undos = decisions.flatMap((decision): Undo[] =>
    decision.do === 'keep' ? [] : [{ context: byRef.get(decision.job) as JobContext, how: decision.do }],
  )
  const results: Results = hasBrokenRelease(entries) ? await apply(step, undos, options) : new Map()
  return new Map(decisions.map((decision) => [decision.job, { decision, result: results.get(decision.job) }]))
}

/** Takes back what a step has written that ends before its first job is registered. It never throws. */
export async function abortRelease(step: Step, options: RollbackOptions): Promise<void> {
  for (const { job } of step.journal.entries) step.journal.note(job, { finding: 'failed' })
  await rollBack(step, [], options)
  step.journal.close()
}

/** Closes the journal, unless the host has to finish what a cancellation has left of the rollback. */
export function closeJournal({ journal, cancellation }: Step, results: readonly (RollbackResult | undefined)[]): void {
  const isUnfinished = results.some((result) => result && 'isLeftToHost' in result && result.isLeftToHost)
  if (!isUnfinished && !(cancellation.aborted && journal.entries.some(mayStillArrive))) journal.close()
}

export function isFinished(result: RollbackResult | undefined): boolean {
  return result?.kind === 'restored' || result?.kind === 'stopped' || result?.kind === 'skipped'
}

async function apply(step: Step, undos: readonly Undo[], options: RollbackOptions): Promise<Results> {
  const { journal, cancellation } = step
  const results: Results = new Map()
  const restored: ChangedVariable[] = []
  const restore = async ({ signal }: Deadline, keepsNewKeys = true): Promise<void> => {
    const api = step.api.until(signal)
    const all = await Promise.all(journal.secrets.map((each) => restoreSecrets(api, step.reporter, each, keepsNewKeys)))
    restored.push(...all.filter((each) => each !== undefined))
  }
  const undoAndWait = async (some: readonly Undo[], deadline: Deadline): Promise<void> => {
    for (const stage of lastStageFirst(some)) {
      if (deadline.signal.aborted) return
      const undoing = stage.map(async (undo) =>
        results.set(undo.context.ref, await undoJob(within(undo, deadline), options, { restored })),
      )
      await Promise.all(undoing)
    }
  }

  if (!cancellation.aborted) {
    await bounded(options.timeoutMs, cancellation, async (deadline) => {
      await restore(deadline)
      await undoAndWait(undos, deadline)
    })
  }
  // What a cancellation or `rollback-timeout` has kept from its turn is still sent, so that no job stays behind.
  const isCancelled = cancellation.aborted
  const rest = undos.filter(({ context: { ref } }) => (isCancelled ? !isFinished(results.get(ref)) : !results.has(ref)))
  if (rest.length > 0 || isCancelled) {
    await bounded(SENDING_MS, undefined, async (deadline) => {
      // A variable that does not answer must leave the reverts their time.
      const restoring = restore(deadline)
      await Promise.race([restoring, sleep(SENDING_MS / 4, deadline.signal).catch(() => {})])
      const sending = rest.map(async (undo) =>
        results.set(undo.context.ref, await send(within(undo, deadline), options)),
      )
      await Promise.all([restoring, ...sending])
    })
  }
  if (isCancelled && journal.isDurable) leaveToHost(results)
  else if (isCancelled) await bounded(options.timeoutMs, undefined, (deadline) => undoAndWait(rest, deadline))

  // A version that stays may need the items that the step added.
  if (journal.entries.every((entry) => isAsBefore(entry, results.get(entry.job)))) {
    await bounded(SENDING_MS / 2, undefined, (deadline) => restore(deadline, false))
  }
  return results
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

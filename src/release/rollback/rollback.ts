// Undoes a step's journal, last stage first. The step stays red.

import type { Ending, RollbackResult } from '../../model/outcome.ts'
import type { Api } from '../../nomad/api.ts'
import { groupBy } from '../../support/collections.ts'
import type { Deadline } from '../../support/time.ts'
import { bounded, sleep } from '../../support/time.ts'
import type { ChangedVariable } from '../secrets/secrets.ts'
import type { JobContext, Step } from '../step.ts'
import { withDeadline } from '../step.ts'
import type { Journal, Receipt } from './journal.ts'
import type { RollbackOptions } from './undo.ts'
import { undoJob } from './undo.ts'

export type RollbackResults = Map<JobContext, RollbackResult>

/** The runner ends a cancelled step 7.5 s after the signal, and the step must write its outputs before that. */
export const SENDING_MS = 4000
/** How long a registration that was on its way at a cancellation is given to arrive. */
const ARRIVAL_MS = 1000

/** Trouble of the step's own says nothing about the version, and where someone else has taken over, it is their turn. */
export function callsForRollback({ status, cause }: Ending): boolean {
  if (status === 'superseded' || status === 'unknown') return false
  return cause !== undefined && cause !== 'lost-contact' && cause !== 'conflict'
}

/**
 * Takes back the jobs' receipts and closes them, except those that the host has to finish after a cancellation.
 * `restoreSecrets` comes before the reverts, within the same bounds. A second call of it must do no harm.
 */
export async function rollBack(
  step: Step,
  contexts: readonly JobContext[],
  options: RollbackOptions,
  restoreSecrets: (api: Api) => Promise<ChangedVariable[]> = async () => [],
): Promise<RollbackResults> {
  const { journal, cancellation } = step
  const jobs = contexts.filter(({ ref }) => journal.receiptOf(ref))
  const results: RollbackResults = new Map()
  const restored: ChangedVariable[] = []
  const restore = async ({ signal }: Deadline): Promise<void> =>
    void restored.push(...(await restoreSecrets(step.api.until(signal))))
  const undoAndWait = async (some: readonly JobContext[], deadline: Deadline): Promise<void> => {
    for (const stage of lastStageFirst(some, journal)) {
      if (deadline.signal.aborted) return
      await Promise.all(
        stage.map(async (job) => results.set(job, await undoJob(withDeadline(job, deadline), options, { restored }))),
      )
    }
  }

  if (!cancellation.aborted) {
    await bounded(options.timeoutMs, cancellation, (deadline) =>
      restore(deadline).then(() => undoAndWait(jobs, deadline)),
    )
  }
  // What a cancellation or `rollback-timeout` has kept from its turn is still sent, so that no job stays behind.
  const isCancelled = cancellation.aborted
  const rest = jobs.filter((job) => !results.has(job) || (isCancelled && !isFinished(results.get(job))))
  if (rest.length === 0 && !isCancelled) return closing(journal, results)
  await bounded(SENDING_MS, undefined, async (deadline) => {
    // A variable that does not answer must leave the reverts their time.
    const restoring = restore(deadline)
    await Promise.race([restoring, sleep(SENDING_MS / 4, deadline.signal).catch(() => {})])
    await Promise.all([
      restoring,
      ...rest.map(async (job) => results.set(job, await sendUndo(withDeadline(job, deadline), options))),
    ])
  })
  if (!isCancelled) return closing(journal, results)
  if (journal.isDurable) return leaveToHost(journal, results)
  await bounded(options.timeoutMs, undefined, (deadline) => undoAndWait(rest, deadline))
  return closing(journal, results)
}

async function sendUndo(context: JobContext, options: RollbackOptions): Promise<RollbackResult> {
  const result = await undoJob(context, options)
  if (result.kind !== 'skipped' || !isPending(context.step.journal.receiptOf(context.ref))) return result
  await sleep(ARRIVAL_MS, context.api.signal).catch(() => {})
  return context.api.signal.aborted ? result : undoJob(context, options)
}

/** A registration that has not arrived yet may still do so, so its receipt stays open too. */
function leaveToHost(journal: Journal, results: RollbackResults): RollbackResults {
  return new Map(
    [...results].map(([job, result]): [JobContext, RollbackResult] => {
      if (result.kind === 'sent' || result.kind === 'failed') return [job, { ...result, isLeftToHost: true }]
      if (!isPending(journal.receiptOf(job.ref))) journal.close(job.ref)
      return [job, result]
    }),
  )
}

function closing(journal: Journal, results: RollbackResults): RollbackResults {
  for (const { ref } of results.keys()) journal.close(ref)
  return results
}

function isPending(receipt: Receipt | undefined): boolean {
  return receipt !== undefined && !('index' in receipt.after)
}

export function isFinished(result: RollbackResult | undefined): boolean {
  return result?.kind === 'restored' || result?.kind === 'stopped' || result?.kind === 'skipped'
}

function lastStageFirst(jobs: readonly JobContext[], journal: Journal): JobContext[][] {
  const stageOf = ({ ref }: JobContext): number => journal.receiptOf(ref)?.stage ?? 0
  return [
    ...groupBy(
      jobs.toSorted((a, b) => stageOf(b) - stageOf(a)),
      (job) => String(stageOf(job)),
    ).values(),
  ]
}

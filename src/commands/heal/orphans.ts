// Finds the orphaned service registrations of whole namespaces for `heal`, and reports them by job.
import type { Ending, JobOutcome, JobRef, Scope } from '../../model/outcome.ts'
import type { OrphanOutput } from '../../model/result.ts'
import { isGreen } from '../../model/status.ts'
import type { Step } from '../../release/step.ts'
import { findOrphans, readRegistrations, settleOrphans } from '../../services/orphans.ts'
import { groupBy } from '../../support/collections.ts'
import { count, sentence } from '../../support/words.ts'

export interface JobOrphans {
  ref: JobRef
  orphans: OrphanOutput[]
}

/** What the step does with the orphans that it finds. */
export type Pruning = 'delete' | 'would-delete' | 'keep'

const FATE_OF_REMAINING: Record<Pruning, string> = {
  delete: 'could not be deleted',
  'would-delete': 'would be deleted',
  keep: 'found',
}

/** Finds the orphaned registrations of the wanted jobs, and deletes them where `pruning` says so. */
export async function sweepOrphans(
  step: Step,
  scopes: readonly Scope[],
  isWanted: (ref: JobRef) => boolean,
  pruning: Pruning,
): Promise<JobOrphans[]> {
  const sweep = async (scope: Scope, names: readonly string[]): Promise<JobOrphans[]> => {
    const api = step.api.in(scope)
    const own = (await readRegistrations(api, names)).filter(({ JobID }) => isWanted({ ...scope, id: JobID }))
    const found = await findOrphans(api, own, [], step.reporter)
    const outputs = await settleOrphans(api, found, pruning === 'delete', step.reporter)
    return [...groupBy(outputs, (each) => each.jobId)].map(([id, orphans]) => ({ ref: { ...scope, id }, orphans }))
  }
  const sweeps = scopes.map(async (scope) => {
    const byNamespace = groupBy(await step.api.in(scope).serviceNames(), (each) => each.namespace)
    const found = [...byNamespace].map(([namespace, services]) =>
      sweep(
        { ...scope, namespace },
        services.map(({ name }) => name),
      ),
    )
    return (await Promise.all(found)).flat()
  })
  return (await Promise.all(sweeps)).flat()
}

/** Adds what became of a job's orphans to the outcome of healing it, if there is one. */
export function withOrphans(healed: JobOutcome | undefined, orphans: OrphanOutput[], pruning: Pruning): JobOutcome {
  const left = orphans.filter((each) => !each.pruned).length
  const text = `${count(left || orphans.length, 'orphaned service registration')} ${left === 0 ? 'deleted' : FATE_OF_REMAINING[pruning]}`
  const isStuck = left > 0 && pruning === 'delete'
  const own: Omit<Ending, 'reason'> = isStuck ? { status: 'failed', cause: 'refused' } : { status: 'successful' }
  const hasPruned = pruning === 'would-delete' || left < orphans.length
  return {
    ...(healed && !isGreen(healed.status) ? healed : own),
    reason: healed ? `${sentence(healed.reason)} ${text}` : text,
    facts: { ...healed?.facts, orphanedServices: orphans, changed: healed?.facts?.changed || hasPruned },
  }
}

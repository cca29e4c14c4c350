// What `deploy` and `plan` find out about a step as a whole, before anything is written.

import { planGates } from '../gates/assign.ts'
import { isVerifyJob } from '../gates/verify-job.ts'
import type { GateOptions, JobGates } from '../model/gates.ts'
import { hasManualCanaries, isBatchWork, isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { scopesOf } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { namespaceExists } from '../nomad/namespaces.ts'
import type { SecretsOptions, SecretsPlan } from '../secrets/plan.ts'
import { planSecrets } from '../secrets/plan.ts'
import { canaryTagWarnings } from '../services/canary-tags.ts'
import { requirePortLabels } from '../services/port-labels.ts'
import { UserError } from '../support/errors.ts'
import { hasEndedUndone } from '../verdict/jobs/batch.ts'
import { PLAIN } from '../verdict/policy.ts'
import { viewOf } from '../verdict/view.ts'
import { observing } from '../watch/checkup.ts'
import type { RolloutOptions } from './rollout-options.ts'
import type { JobSelection, SelectedJob } from './selection.ts'
import { placeOf } from './selection.ts'
import type { Step } from './step.ts'

export interface PreflightOptions {
  secrets: SecretsOptions | undefined
  createNamespace: boolean
  gates: GateOptions
  selection: Pick<JobSelection, 'command'>
}

export interface Preflight {
  /** The namespaces that `create-namespace` has to create. */
  missingNamespaces: Scope[]
  secrets: SecretsPlan[]
  gates: Map<JobRef, JobGates>
}

export async function preflight(
  step: Step,
  jobs: readonly SelectedJob[],
  options: PreflightOptions,
): Promise<Preflight> {
  const refs = jobs.map(({ ref }) => ref)
  if (refs.length === 0) return { missingNamespaces: [], secrets: [], gates: new Map() }
  for (const selected of jobs) requirePortLabels(selected.job, placeOf(step, selected))
  for (const warning of jobs.flatMap(({ job }) => canaryTagWarnings(job))) step.reporter.warning(warning)
  const [missingNamespaces, secrets, gates] = await Promise.all([
    findMissingNamespaces(step, scopesOf(refs), options.createNamespace),
    options.secrets ? planSecrets(step, jobs, options.secrets) : [],
    planGates(step, jobs, options.gates, step.isDryRun || options.selection.command === 'plan'),
  ])
  return { missingNamespaces, secrets, gates }
}

/** Refuses stages that cannot work, and tells of jobs that hold no stage back. */
export function checkStages(
  { reporter }: Step,
  jobs: readonly SelectedJob[],
  { detach, promote }: Pick<RolloutOptions, 'detach' | 'promote'>,
  gates?: GateOptions,
): void {
  const last = jobs.at(-1)?.stage
  const early = jobs.filter(({ stage }) => stage !== last)
  if (early.length > 0 && detach) {
    throw new UserError(
      '`detach` returns before the outcome is known, and the next stage needs it. Remove `detach`, or the `---` lines of `jobspec`.',
    )
  }
  const held = promote ? undefined : early.find(({ job }) => hasManualCanaries(job))
  if (held) {
    throw new UserError(
      `Job "${held.ref.id}" has canaries that wait for promotion, so the stage after it could start before it serves. Set \`promote\`, set \`auto_promote\` in ${held.file}, or move it to the last stage.`,
    )
  }
  for (const { job, ref, stage } of early.filter(({ job, ref }) => isParent(job) && !isVerifyJob(ref.id, gates))) {
    reporter.notice(
      `Job "${ref.id}" is ${job.Periodic ? 'periodic' : 'parameterized'}, so deploying it runs nothing, and stage ${stage} does not wait for its work. To run it first, use \`dispatch\` in a step before this one.`,
    )
  }
}

/** Whether the job's batch work has ended without succeeding. In a step with stages, such work runs again. */
export async function hasFailedBefore(api: Api, prior: Job | null): Promise<boolean> {
  if (!prior || prior.Stop || !isBatchWork(prior) || isParent(prior)) return false
  const snapshot = observing(prior)
  const { value, index } = await api.allocations(prior.ID)
  snapshot.takeAllocations(value, index, Date.now())
  return hasEndedUndone(viewOf(snapshot, PLAIN, Date.now()))
}

async function findMissingNamespaces({ api }: Step, scopes: readonly Scope[], mayCreate: boolean): Promise<Scope[]> {
  const exist = await Promise.all(scopes.map((scope) => namespaceExists(api.in(scope))))
  const missing = scopes.filter((_, at) => exist[at] === false)
  for (const { namespace } of missing) {
    if (!mayCreate) {
      throw new UserError(
        `There is no namespace "${namespace}". Check \`namespace\` and the jobspec, or set \`create-namespace\`.`,
      )
    }
    if (!/^[a-zA-Z\d-]{1,128}$/.test(namespace)) {
      throw new UserError(
        `\`create-namespace\` cannot create "${namespace}". A namespace has at most 128 letters, digits and hyphens.`,
      )
    }
  }
  return missing
}

// `deploy` checks every job, writes the namespaces and the secrets, and then releases the jobs stage by stage.

import type { AddressOptions } from '../model/address.ts'
import type { JobGates } from '../model/gates.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { createNamespace, namespaceExists } from '../nomad/namespaces.ts'
import { attempt, isEnding, outcomeFor } from '../release/attempt.ts'
import type { DeployJobOptions, PreparedJob } from '../release/deploy-job.ts'
import { deployJob, journalEntryOf, prepareJob } from '../release/deploy-job.ts'
import type { Preflight } from '../release/preflight.ts'
import { checkStages, preflight } from '../release/preflight.ts'
import type { ReleaseJob } from '../release/release.ts'
import { leadsWithFirstFailure, release } from '../release/release.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { SelectedJob } from '../release/selection.ts'
import { selectJobs } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import { contextOf } from '../release/step.ts'
import { abortRelease } from '../rollback/rollback.ts'
import { findOtherReaders, waitForOtherReader } from '../secrets/other-readers.ts'
import type { WrittenSecrets } from '../secrets/write.ts'
import { changesFor, secretsStampFor, writeSecrets } from '../secrets/write.ts'
import { checkAddressInputs } from '../services/address-inputs.ts'
import { UserError } from '../support/errors.ts'
import { sentence } from '../support/words.ts'
import type { PreviewOptions } from './preview.ts'
import { previewJobs } from './preview.ts'

export interface DeployOptions extends PreviewOptions, DeployJobOptions {
  checkIndex: number | undefined
  rollout: RolloutOptions & { addresses: AddressOptions }
}

/** Jobs that have all passed the checks that come before the first write. */
export interface PreparedDeploy {
  found: Preflight
  ready: PreparedJob[]
}

export async function deploy(step: Step, options: DeployOptions): Promise<JobOutcome[]> {
  const jobs = await selectForDeploy(step, options)
  if (jobs.length === 0) return []
  if (step.isDryRun) return previewJobs(step, jobs, options)
  const prepared = await prepareDeploy(step, jobs, options)
  return 'refusals' in prepared ? prepared.refusals : runDeploy(step, prepared, options)
}

/** Loads the jobs, and refuses the inputs that do not fit them. */
export async function selectForDeploy(step: Step, options: DeployOptions): Promise<SelectedJob[]> {
  const { rollout } = options
  const jobs = await selectJobs(step, options.selection)
  if (jobs.length === 0) return []
  if (options.checkIndex !== undefined && jobs.length > 1) {
    throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.')
  }
  checkAddressInputs(
    jobs.map(({ job }) => job),
    rollout.addresses,
    step.reporter,
  )
  checkStages(step, jobs, rollout, options.gates)
  return jobs
}

export async function prepareDeploy(
  step: Step,
  jobs: readonly SelectedJob[],
  options: DeployOptions,
): Promise<PreparedDeploy | { refusals: JobOutcome[] }> {
  const found = await preflight(step, jobs, options)
  const refs = jobs.map(({ ref }) => ref)
  const prepared = await Promise.all(jobs.map((job) => prepareJob(contextOf(step, job.ref, refs), job, found, options)))
  const ready = prepared.filter((each): each is PreparedJob => !isEnding(each))
  if (ready.length === prepared.length) return { found, ready }
  return { refusals: refuseAll(prepared, jobs, leadsWithFirstFailure(options, jobs)) }
}

/** `finished` has the outcomes of the jobs that need no registering. They keep their place in their stage. */
export async function runDeploy(
  step: Step,
  { found, ready }: PreparedDeploy,
  options: DeployOptions,
  finished: ReadonlyMap<JobRef, JobOutcome> = new Map(),
): Promise<JobOutcome[]> {
  const { rollout, rollback } = options
  const others = await findOtherReaders(step, found.secrets)
  if (rollback) {
    for (const job of ready) step.journal.enter(journalEntryOf(job))
    for (const { context } of others) step.journal.enter({ job: context.ref, stage: 1 })
  }
  const written = await attempt(step.api, 'writing the namespaces and the secrets; no job was registered', async () => {
    await createNamespaces(step, found)
    return writeSecrets(step, found.secrets)
  })
  if (isEnding(written)) {
    const contexts = [...ready, ...others].map(({ context }) => context)
    if (rollback) await abortRelease(step, contexts, rollback)
    return [written]
  }
  const own = ready.map((job): ReleaseJob => {
    const outcome = finished.get(job.selected.ref)
    if (!outcome) return releaseJobOf(job, written, found.gates.get(job.selected.ref), options)
    return { context: job.context, stage: job.selected.stage, stream: undefined, run: async () => outcome }
  })
  const readers = others.map(
    ({ context, job }): ReleaseJob => ({
      context,
      stage: own[0]?.stage,
      stream: undefined,
      isOtherReader: true,
      run: (inner) => waitForOtherReader(inner, job, written, rollout),
    }),
  )
  return release(step, rollout.detach ? own : [...own, ...readers], options)
}

function releaseJobOf(
  job: PreparedJob,
  written: readonly WrittenSecrets[],
  gates: JobGates | undefined,
  options: DeployOptions,
): ReleaseJob {
  const { selected, prior } = job
  const rollout = { ...options.rollout, gates, changedVariables: changesFor(selected.ref, written) }
  const stamp = secretsStampFor(selected.ref, written) ?? job.stamp
  return {
    context: job.context,
    stage: selected.stage,
    stream: rollout.detach ? undefined : { job: selected.job, index: prior.index },
    run: (context, stream) => deployJob({ ...job, context, stamp }, stream, { ...options, rollout }),
  }
}

async function createNamespaces(step: Step, { missingNamespaces }: Preflight): Promise<void> {
  for (const scope of missingNamespaces) {
    const api = step.api.in(scope)
    // A federation has one set of namespaces, so it may have been created for another region a moment ago.
    if (await namespaceExists(api)) continue
    await createNamespace(api)
    step.reporter.info(`Created namespace "${scope.namespace}".`)
  }
}

/** One job that cannot be registered keeps all the others from being registered. */
function refuseAll(
  prepared: readonly (PreparedJob | JobOutcome)[],
  jobs: readonly SelectedJob[],
  leads: boolean,
): JobOutcome[] {
  const refused = prepared.find((each): each is JobOutcome => isEnding(each))
  const reason = `Nothing was registered, because of job "${refused?.job?.ref.id}": ${sentence(refused?.reason ?? '')}`
  return prepared.map((each, at) => {
    const stage = jobs[at]?.stage
    if (!('context' in each)) return { ...each, stage, isLeading: leads && each === refused }
    return outcomeFor(each.context, {
      status: refused?.status ?? 'failed',
      cause: 'refused',
      reason,
      stage,
      isBystander: true,
    })
  })
}

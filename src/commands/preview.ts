// The `plan` command, and the dry run of `deploy`: each job's plan, with what the step would do around the jobs.

import { describeGates } from '../gates/list.ts'
import { isBatchWork } from '../model/job.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import { isInScope } from '../model/outcome.ts'
import type { PreflightOptions } from '../release/preflight.ts'
import { hasFailedBefore, preflight } from '../release/preflight.ts'
import type { SelectedJob } from '../release/selection.ts'
import { selectJobs } from '../release/selection.ts'
import type { Step } from '../release/step.ts'
import type { SecretsPlan } from '../secrets/plan.ts'
import { isRolledOut } from '../secrets/plan.ts'
import { count, some } from '../support/words.ts'
import type { PlanOptions } from './plan.ts'
import { planJobs } from './plan.ts'

export type PreviewOptions = PlanOptions & PreflightOptions

export async function preview(step: Step, options: PreviewOptions): Promise<JobOutcome[]> {
  return previewJobs(step, await selectJobs(step, options.selection), options)
}

export async function previewJobs(
  step: Step,
  jobs: readonly SelectedJob[],
  options: PreviewOptions,
): Promise<JobOutcome[]> {
  const [{ missingNamespaces, secrets, gates }, reruns] = await Promise.all([
    preflight(step, jobs, options),
    findReruns(step, jobs),
  ])
  const reasonsToRun = (ref: JobRef): string[] => [
    ...(isRolledOut(secrets, ref) ? ['`redeploy: secrets` would roll it out'] : []),
    ...(reruns.includes(ref) ? ['its work failed last time, and would run again'] : []),
  ]
  const notes = (ref: JobRef): string[] => [
    ...secrets.filter(({ scope, keys }) => isInScope(ref, scope) && keys.length > 0).map(describeSecrets),
    ...(options.isDone?.(ref) ? [] : reasonsToRun(ref)),
  ]
  return planJobs(step, jobs, options, (ref) => ({
    isNamespaceMissing: missingNamespaces.some((scope) => isInScope(ref, scope)),
    isRedeployed: options.redeploy || isRolledOut(secrets, ref),
    notes: notes(ref),
    remarks: describeGates(gates.get(ref)),
  }))
}

function describeSecrets({ path, keys, otherReaders }: SecretsPlan): string {
  const others = otherReaders.map(({ ID }) => `"${ID}"`)
  const readers =
    others.length > 0 ? `, which is also read by ${count(others.length, 'other job')}: ${some(others, 10, ', ')}` : ''
  return `${keys.join(', ')} would change in variable "${path}"${readers}`
}

async function findReruns(step: Step, jobs: readonly SelectedJob[]): Promise<JobRef[]> {
  const found = jobs
    .filter(({ job, stage }) => stage !== undefined && isBatchWork(job))
    .map(async ({ ref }) => {
      const api = step.api.in({ namespace: ref.namespace, region: ref.region })
      return (await hasFailedBefore(api, (await api.job(ref.id)).value)) ? [ref] : []
    })
  return (await Promise.all(found)).flat()
}

// Which job gets which gate, and what can be known to be wrong with a gate before anything is written.

import type { PerJob } from '../../model/address.ts'
import type { GateOptions, JobGates } from '../../model/gates.ts'
import { VERIFY_KEYS } from '../../model/gates.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import type { JobDefinition } from '../../model/nomad.ts'
import type { JobRef } from '../../model/outcome.ts'
import { isInScope } from '../../model/outcome.ts'
import type { Reporter } from '../../model/reporter.ts'
import { labelFor } from '../../services/ports.ts'
import { UserError } from '../../support/errors.ts'
import { didYouMean } from '../../support/suggest.ts'
import { some } from '../../support/words.ts'
import { lacksCapability } from '../../writes/token-rights.ts'
import type { Step } from '../step.ts'

export const EXPORT_HINT = "A line that starts with NAME= is a job's command. To set a variable, write `export NAME=…`."

interface GatedJob {
  ref: JobRef
  job: JobDefinition
  stage?: number
}

/** Gives each job's gates, and throws for one that cannot work. A plan's token need not be able to run them. */
export async function planGates(
  step: Step,
  jobs: readonly GatedJob[],
  gates: GateOptions,
  isPlan: boolean,
): Promise<Map<JobRef, JobGates>> {
  const verify = assign('verify', gates.verify, jobs, gates.port, step.reporter)
  const verifyJob = assign('verify-job', gates.verifyJob, jobs, gates.port, step.reporter)
  await Promise.all([...verifyJob].map(([gated, id]) => checkVerifyJob(step, gated, id, jobs, !isPlan)))
  return new Map(jobs.map((each) => [each.ref, { ...gates, verify: verify.get(each), verifyJob: verifyJob.get(each) }]))
}

/** What a plan or a dry run says in place of running them. */
export function describeGates(gates: JobGates | undefined): string[] {
  return [
    ...(gates?.verify === undefined ? [] : ['`verify` would run']),
    ...(gates?.verifyJob === undefined ? [] : [`\`verify-job\` would dispatch "${gates.verifyJob}"`]),
  ]
}

/** A value without a job is for the jobs that serve on a port. Failing those, it is for any that run, so it is never dropped. */
function assign<T>(
  input: string,
  values: PerJob<T> | undefined,
  jobs: readonly GatedJob[],
  port: string | undefined,
  reporter: Reporter,
): Map<GatedJob, T> {
  if (!values) return new Map()
  requireKnownJobs(input, values, jobs)
  const unnamed = jobs.filter(({ ref }) => !values.named.has(ref.id))
  const running = unnamed.filter(({ job }) => !isParent(job))
  const lasting = running.filter(({ job }) => !isBatchWork(job))
  const serving = lasting.filter(({ job }) => labelFor(job, port) !== undefined)
  const chosen =
    values.bare === undefined ? [] : ([serving, lasting, running].find((each) => each.length > 0) ?? unnamed)
  if (chosen.length > 1) {
    const ids = chosen.map(({ ref }) => ref.id)
    reporter.warning(
      `\`${input}\` names no job, so it runs for each of ${some(ids, 5, ', ')}. Write JOB=value lines to choose.`,
    )
  }
  return new Map(
    jobs.flatMap((each): [GatedJob, T][] => {
      const value = chosen.includes(each) ? values.bare : values.named.get(each.ref.id)
      return value === undefined ? [] : [[each, value]]
    }),
  )
}

function requireKnownJobs(input: string, { named }: PerJob<unknown>, jobs: readonly GatedJob[]): void {
  const ids = jobs.map(({ ref }) => ref.id)
  const unknown = [...named.keys()].find((id) => !ids.includes(id))
  if (unknown === undefined) return
  const hint = input === 'verify' ? ` ${EXPORT_HINT}` : ''
  throw new UserError(
    `\`${input}\` names job "${unknown}", which is not in this step. Use the ID of one that is: ${some(ids, 10, ', ')}.${didYouMean(unknown, ids)}${hint}`,
  )
}

async function checkVerifyJob(
  step: Step,
  gated: GatedJob,
  id: string,
  jobs: readonly GatedJob[],
  willDispatch: boolean,
): Promise<void> {
  const { namespace, region } = gated.ref
  const api = step.api.in({ namespace, region })
  const own = jobs.find(({ ref }) => ref.id === id && isInScope(ref, gated.ref))
  const job = own?.job ?? (await api.job(id)).value
  const isInTime = !own || (own.stage ?? 1) < (gated.stage ?? 1)
  const fault = isInTime
    ? whatIsWrongWith(job, namespace)
    : `is deployed no earlier than job "${gated.ref.id}". Move it to an earlier stage`
  if (fault) throw new UserError(`\`verify-job\` cannot run: job "${id}" ${fault}.`)
  if (willDispatch && (await lacksCapability(api, 'dispatch-job'))) {
    throw new UserError(
      `\`verify-job\` dispatches job "${id}". Grant the token \`dispatch-job\` in namespace "${namespace}".`,
    )
  }
}

function whatIsWrongWith(
  job: (JobDefinition & { Stop?: boolean | null; Dispatched?: boolean }) | null,
  namespace: string,
): string | undefined {
  if (!job) return `does not exist in namespace "${namespace}". Deploy it first, or in an earlier stage of this step`
  const rules = job.Dispatched ? undefined : job.ParameterizedJob
  if (!rules) return 'is not parameterized. Give it a `parameterized` block'
  if (job.Periodic) return 'is periodic too, so a dispatch would only schedule it. Remove its `periodic` block'
  if (job.Stop) return 'is stopped. Deploy it first'
  if (rules.Payload === 'required') return 'requires a payload, and gets none. Make the payload optional'
  const unknown = (rules.MetaRequired ?? []).filter((key) => !(VERIFY_KEYS as readonly string[]).includes(key))
  if (unknown.length === 0) return undefined
  return `requires the meta ${unknown.join(', ')}, and gets only ${VERIFY_KEYS.join(', ')}. Make the others optional`
}

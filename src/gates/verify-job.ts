// `verify-job` as a gate: one run of a parameterized job, which can reach a private address that the runner cannot.

import { type GateOptions, VERIFY_KEYS, valuesOf } from '../model/gates.ts'
import { countOf } from '../model/job.ts'
import type { Job, JobDefinition } from '../model/nomad.ts'
import { isInScope } from '../model/outcome.ts'
import { isGreen } from '../model/status.ts'
import { followChild, startChild } from '../release/child.ts'
import { watchingOnly } from '../release/rollout-options.ts'
import type { JobContext } from '../release/step.ts'
import { graceApi, requireJob } from '../release/step.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { bounded } from '../support/time.ts'
import { readChildCount } from '../writes/launch.ts'
import { deregister } from '../writes/stop.ts'
import { lacksCapability } from '../writes/token-rights.ts'
import type { Gate, PlannedGate } from './gate.ts'
import type { TestResult } from './round.ts'
import { verifyTargetOf } from './target.ts'

/** A cancelled step has to send its reverts too before the runner ends it. */
const STOP_MS = 1000

export const verifyJob: Gate<string> = {
  name: 'verify-job',
  read: (input) =>
    input.perJob((id) => {
      if (/\s/.test(id)) throw input.invalid('Give the ID of a parameterized job, or JOB=ID lines.')
      return id
    }),
  check: checkVerifyJob,
  describe: (id) => `\`verify-job\` would dispatch "${id}"`,
  run: (round, id) =>
    round.perform({
      gate: 'verify-job',
      activity: 'running `verify-job`',
      run: (context, view, target) =>
        runVerifyJob(
          { ...context, ref: { ...context.ref, id } },
          valuesOf(verifyTargetOf(view, target)),
          round.options.logLines,
        ),
    }),
}

/** Whether the step dispatches this job to verify another. */
export function isVerifyJob(id: string, gates: GateOptions | undefined): boolean {
  const ids = gates?.values.get(verifyJob.name)
  return ids !== undefined && [ids.bare, ...ids.named.values()].includes(id)
}

async function checkVerifyJob(id: string, { step, gated, jobs, willRun }: PlannedGate): Promise<void> {
  const { namespace, region } = gated.ref
  const api = step.api.in({ namespace, region })
  const own = jobs.find(({ ref }) => ref.id === id && isInScope(ref, gated.ref))
  const job = own?.job ?? (await api.job(id)).value
  const isInTime = !own || (own.stage ?? 1) < (gated.stage ?? 1)
  const fault = isInTime
    ? whatIsWrongWith(job, namespace)
    : `is deployed no earlier than job "${gated.ref.id}". Move it to an earlier stage`
  if (fault) throw new UserError(`\`verify-job\` cannot run: job "${id}" ${fault}.`)
  if (willRun && (await lacksCapability(api, 'dispatch-job'))) {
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
  if (!job.TaskGroups?.some((group) => countOf(group) > 0)) return 'has `count = 0`, so it would test nothing. Raise it'
  if (rules.Payload === 'required') return 'requires a payload, and gets none. Make the payload optional'
  const unknown = (rules.MetaRequired ?? []).filter((key) => !(VERIFY_KEYS as readonly string[]).includes(key))
  if (unknown.length === 0) return undefined
  return `requires the meta ${unknown.join(', ')}, and gets only ${VERIFY_KEYS.join(', ')}. Make the others optional`
}

async function runVerifyJob(
  context: JobContext,
  values: Record<string, string>,
  logLines: number,
): Promise<TestResult> {
  const parent = await requireJob(context)
  // The job may have changed since the step began.
  const fault = whatIsWrongWith(parent, context.ref.namespace)
  if (fault) throw new UserError(`job "${parent.ID}" ${fault}.`)
  const { MetaRequired, MetaOptional } = parent.ParameterizedJob ?? {}
  const declared = [...(MetaRequired ?? []), ...(MetaOptional ?? [])]
  const meta = Object.fromEntries(Object.entries(values).filter(([key]) => declared.includes(key)))
  const children = await readChildCount(context.api, parent)
  // A dispatch that is on its way when the step ends gets a moment to be answered, so that its run can be stopped.
  const child = await startChild(graceApi(context), { parent, meta, payload: undefined }, children, true)
  const { status, cause, reason, isUnderWay } = await followChild(context, child, watchingOnly(logLines))
  if (isUnderWay) await stopRun(context, child.job)
  if (isGreen(status)) return { measured: `${child.job.ID} succeeded` }
  context.deadline.signal.throwIfAborted()
  const measured = `${child.job.ID} ended ${status}`
  if (cause === 'rollout' && status === 'failed')
    return { measured, failure: `\`verify-job\` ${child.job.ID} failed: ${reason}` }
  return {
    measured,
    ending: { status, cause, reason: `\`verify-job\` ${measured}, so the version is not verified: ${reason}` },
  }
}

async function stopRun({ api, reporter }: JobContext, run: Job): Promise<void> {
  try {
    await bounded(STOP_MS, undefined, ({ signal }) => deregister(api.until(signal), run, false))
    reporter.progress(`stopped ${run.ID}`)
  } catch (error) {
    reporter.warning(`Cannot stop ${run.ID}, so it goes on: ${messageOf(error)}`)
  }
}

// `dispatch` runs a parameterized job, or forces a run of a periodic one, and waits for that run.

import { change } from '../apply/change.ts'
import type { CommandOutcome } from '../model/app.ts'
import { isParent } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import type { JobOutcome } from '../model/outcome.ts'
import type { JobAction } from '../plan/plan.ts'
import { inPreview } from '../plan/plan.ts'
import { attempt, READING, tryTo } from '../release/attempt.ts'
import { followChild, startChild } from '../release/child.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobSelection } from '../release/selection.ts'
import { selectRefs } from '../release/selection.ts'
import type { JobContext, Step } from '../release/step.ts'
import { contextOf, requireJob } from '../release/step.ts'
import { STREAM_LIMIT } from '../release/streams.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { count } from '../support/words.ts'
import type { ChildCount } from '../writes/launch.ts'
import { isParameterized, readChildCount } from '../writes/launch.ts'

export interface DispatchOptions {
  selection: JobSelection
  meta: Record<string, string>
  payload: Buffer | undefined
  rollout: RolloutOptions
}

export async function dispatch(step: Step, options: DispatchOptions): Promise<CommandOutcome> {
  const refs = await selectRefs(step, options.selection)
  // Each job opens a stream of its own, since the events that it needs are those of its child.
  const apply = (context: JobContext, at: number): Promise<JobOutcome> =>
    attempt(context.api, READING, () => dispatchJob(context, options, at < STREAM_LIMIT))
  const jobs = refs.map((ref, at): JobAction => {
    const context = contextOf(step, ref, refs)
    return { context, describe: () => describeDispatch(context, options), apply: (inner) => apply(inner, at) }
  })
  const { rollout } = options
  return change(step, { makePlan: async () => ({ jobs, rollout, failFast: rollout.failFast }) })
}

async function readParent(
  context: JobContext,
  options: DispatchOptions,
): Promise<{ parent: Job; children: ChildCount }> {
  const parent = await requireJob(context)
  checkJob(parent)
  checkInputs(parent, options)
  const children = await readChildCount(context.api, parent)
  warnOfOverlap(context, parent, children)
  return { parent, children }
}

async function describeDispatch(context: JobContext, options: DispatchOptions): Promise<JobOutcome> {
  const { parent } = await readParent(context, options)
  const fate = spawnsPeriodicChild(parent) ? 'be dispatched as a periodic job, and run on its schedule' : 'be run once'
  return {
    status: 'successful',
    reason: inPreview(context.step, `version ${parent.Version} would ${fate}`),
    facts: { changed: true },
  }
}

async function dispatchJob(context: JobContext, options: DispatchOptions, mayStream: boolean): Promise<JobOutcome> {
  const { api } = context
  const { meta, payload, rollout } = options
  const { parent, children } = await readParent(context, options)
  const started = await tryTo(api, 'starting the work; if Nomad has received it, Nomad carries on', () =>
    startChild(api, { parent, meta, payload }, children, mayStream),
  )
  if (started.is === 'ended') return started.ending
  const child = started.value
  const { job, facts } = child
  if (spawnsPeriodicChild(parent)) {
    const now = context.reporter.howToRun({
      command: 'dispatch',
      job: { ...context.ref, id: job.ID },
      inputs: { job: job.ID },
    })
    const reason = `nothing has run yet: the jobspec has a \`periodic\` block too, so Nomad registered ${job.ID} to run on that schedule until it is stopped. It can be dispatched now. ${now}`
    return { status: rollout.detach ? 'submitted' : 'scheduled', reason, facts }
  }
  if (rollout.detach) return { status: 'submitted', reason: `${job.ID} is started, and was not waited for`, facts }
  return followChild(context, child, rollout)
}

function spawnsPeriodicChild(job: Job): boolean {
  return isParameterized(job) && Boolean(job.Periodic)
}

/** Nomad applies `prohibit_overlap` to scheduled runs only: see `ForceEval` in `nomad/periodic.go`. */
function warnOfOverlap({ reporter }: JobContext, parent: Job, { active }: ChildCount): void {
  if (isParameterized(parent) || !parent.Periodic?.ProhibitOverlap || active === 0) return
  reporter.warning(
    `This run overlaps with ${count(active, 'earlier run')} still under way. The jobspec sets \`prohibit_overlap\`, but Nomad does not apply it to a forced run.`,
  )
}

/** Nomad checks this and the inputs too, but a dry run never asks it, and its errors do not name the cause. */
function checkJob(job: Job): void {
  if (!isParent(job)) {
    throw new UserError(
      `Job "${job.ID}" is neither parameterized nor periodic. To run it again, deploy its jobspec with \`redeploy\`.`,
    )
  }
  if (job.Stop) throw new UserError(`Job "${job.ID}" is stopped. Deploy it first.`)
  if (job.Periodic?.Enabled === false) {
    throw new UserError(
      `Job "${job.ID}" cannot run: its \`periodic\` block has \`enabled = false\`, and Nomad then refuses a forced run too. Enable it, or replace the block with \`parameterized\` to run the job on demand only.`,
    )
  }
}

function checkInputs(job: Job, { meta, payload }: DispatchOptions): void {
  const rules = isParameterized(job) ? job.ParameterizedJob : undefined
  const required = rules?.MetaRequired ?? []
  const allowed = [...required, ...(rules?.MetaOptional ?? [])]
  const stray = Object.keys(meta).find((key) => !allowed.includes(key))
  if (stray !== undefined) {
    throw new UserError(
      `\`meta\` has "${stray}", but the job takes ${allowed.join(', ') || 'no meta'}.${didYouMean(stray, allowed)}`,
    )
  }
  const lacking = required.filter((key) => !Object.hasOwn(meta, key))
  if (lacking.length > 0) throw new UserError(`\`meta\` lacks ${lacking.join(', ')}, which the job requires.`)
  if (payload?.length && (!rules || rules.Payload === 'forbidden')) {
    throw new UserError('The job takes no payload. Leave `payload` out.')
  }
  if (!payload?.length && rules?.Payload === 'required') {
    throw new UserError('The job requires a payload. Set `payload` or `payload-file`.')
  }
}

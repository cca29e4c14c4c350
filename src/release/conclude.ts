// The end of every command that changes what runs: watch, verdict, diagnosis, addresses.

import { groupsIn, hasFinished } from '../model/deployment.ts'
import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Deployment } from '../model/nomad.ts'
import { isGreen, type Status } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { Interruption } from '../support/time.ts'
import { count, shortId, some } from '../support/words.ts'
import { causeOf, worstAllocation } from '../verdict/cause.ts'
import { coverageOf, survey } from '../verdict/coverage.ts'
import type { Target } from '../verdict/snapshot.ts'
import type { FinalVerdict } from '../verdict/types.ts'
import type { View } from '../verdict/view.ts'
import { diagnose } from '../watch/diagnosis.ts'
import { Watch } from '../watch/watch.ts'
import type { Registered } from '../writes/register.ts'
import { writeOnce } from '../writes/write.ts'
import { handOutAddresses } from './addresses.ts'
import { explain, type JobRun } from './job-run.ts'

export interface Options {
  stream?: EventStream
  /** Left out, as the `promote` input says. */
  promotes?: boolean
  /** For work whose logs are shown as it runs. `drain` tells whether they were all shown. */
  logs?: { notice(view: View): void; drain(api: Api): Promise<boolean> }
  /** Leaves out addresses and services. */
  isBrief?: boolean
}

export type Conclusion = Omit<FinalVerdict, 'status'> & { status: Status }

/** What is left of the grace after this goes to the diagnosis. */
const LAST_LOOK_MS = 700

export function targetOf({ job, index, evalId }: Registered, failuresBefore?: number): Target {
  return { job, goal: 'run', since: index, evalId, failuresBefore }
}

export function openWatch({ step, progress }: JobRun, target: Target, { stream, logs }: Options = {}): Watch {
  const reevaluateMs = step.settings.dryRun ? 0 : step.settings.reevaluateMs
  return new Watch(target, {
    nodes: step.nodes,
    progress,
    reevaluateMs,
    stream,
    onChange: logs && ((view) => logs.notice(view)),
  })
}

export async function conclude(run: JobRun, target: Target, options: Options = {}): Promise<void> {
  const { step, log, result, outcome } = run
  const watch = openWatch(run, target, options)
  const grace = run.api.until(step.deadline.grace)
  const end = await settle(run, watch, run.api, grace, options.promotes ?? step.settings.promote)
  const hasShownLogs = await options.logs?.drain(grace)
  const { view } = watch
  run.end(end.status, end.reason)
  outcome.timeline.push({ ms: performance.now(), text: end.status })
  describe(run, view, end)

  const isExplained = isGreen(end.status) || end.status === 'superseded'
  const logLines = hasShownLogs || end.status === 'cancelled' ? 0 : step.settings.logLines
  const [diagnosis] = await Promise.all([
    isExplained ? [] : diagnose(grace, view, end.culprit, logLines, log),
    isParent(target.job) || handOutAddresses(run, view, options.isBrief ?? false),
  ])
  for (const { title, text } of diagnosis) {
    outcome.diagnosis.push({ title: log.clean(title), text: log.clean(text) })
    log.group(title, text)
  }
  if (result.status === 'awaiting-promotion') {
    log.notice(`${result.message} Run \`command: promote\`, or promote in Nomad's UI.`)
  }
  if (end.isEarlierResult) {
    log.notice('The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.')
  }
}

/** Waits for the verdict, promoting on the way if asked to. It never throws. */
export async function settle(run: JobRun, watch: Watch, api: Api, grace: Api, promotes: boolean): Promise<Conclusion> {
  try {
    const end = await watch.finish(api)
    const { deployment } = watch.view
    if (end.status !== 'awaiting-promotion' || !promotes || !deployment) return end
    if (run.step.settings.dryRun) return { ...end, reason: `dry run: ${end.reason}, and would be promoted` }
    run.progress.note(`promoting the canaries of deployment ${shortId(deployment.ID)}`)
    await promote(api, watch.snapshot.target.job.ID, deployment)
    if (run.step.settings.detach) return { status: 'submitted', reason: 'the canaries are promoted' }
    return await settle(run, watch, api, grace, promotes)
  } catch (error) {
    if (!(error instanceof Interruption)) {
      return { status: 'failed', reason: `${explain(error, api, 'waiting').message} Nomad carries on.` }
    }
    const last =
      error.status === 'timed-out'
        ? await grace.briefly((brief) => watch.look(brief), LAST_LOOK_MS).catch(() => undefined)
        : undefined
    if (last && last.status !== 'waiting' && !(promotes && last.status === 'awaiting-promotion')) return last
    const trouble = api.client.trouble ? `; Nomad's last answer: ${api.client.trouble}` : ''
    const awaited = last?.reason ?? run.progress.reason ?? "waiting for Nomad's first word on the job"
    return {
      status: error.status,
      reason: `${error.message}: ${awaited}${trouble}. Nomad carries on`,
      culprit: worstAllocation(watch.view),
    }
  }
}

async function promote(api: Api, jobId: string, { ID }: Deployment): Promise<void> {
  const isMoot = async (): Promise<true | undefined> => {
    const deployment = (await api.deployments(jobId)).value.find((each) => each.ID === ID)
    const awaitsPromotion = [...groupsIn(deployment).values()].some(
      (group) => group.DesiredCanaries > 0 && !group.Promoted,
    )
    return !deployment || hasFinished(deployment) || !awaitsPromotion || undefined
  }
  // A canary may fail, or a person promote, between our look and this. The watch will tell which.
  await writeOnce<unknown>(api, () => api.promote(ID), isMoot).catch(async (error) => {
    if (!/healthy allocations/.test(error.message) && !(await isMoot())) throw error
  })
}

function describe({ result, log }: JobRun, view: View, end: Conclusion): void {
  const { job, deployment, snapshot } = view
  const isRunning = snapshot.target.goal === 'run' && !isParent(job)
  result['eval-id'] ??= view.evaluations.find((each) => each.CreateIndex === job.JobModifyIndex)?.ID ?? null
  if (end.status === 'submitted' || !isRunning) return
  result['deployment-id'] = deployment?.ID ?? null
  result['deployment-status'] = deployment?.Status ?? null
  result['rolled-back-to'] = end.rolledBackTo ?? result['rolled-back-to']
  const hasRun = end.status === 'successful' && isBatchWork(job) && view.groups.length > 0
  result['exit-code'] = hasRun ? 0 : ((end.culprit && causeOf(end.culprit)?.exitCode) ?? null)
  if (!runsOnEveryNode(job)) return

  const found = survey(view)
  const coverage = coverageOf(view, found)
  result.coverage = { ...coverage, nodes: coverage.nodes.map((each) => ({ ...each, reason: log.clean(each.reason) })) }
  const others = coverage.nodes.map(({ node, reason }) => `not on ${node}: ${reason}`)
  const tally = `Coverage: ${job.Type === 'system' ? 'running' : 'done'} on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  log.group(snapshot.nodes ? tally : `${tally} (listing the other nodes takes node:read)`, some(others, 50, '\n'))
  const idle = view.groups.filter((group) =>
    found.placements.every((placement) => placement.group !== group || placement.state === 'excluded'),
  )
  if (end.status === 'successful') {
    for (const { Name } of idle) log.warning(`Group "${Name}" has no eligible node, and runs nowhere.`)
  }
}

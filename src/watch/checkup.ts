// One look at a job that the step need not have changed. It writes nothing, and waits for no rollout.

import type { Consul } from '../consul/consul.ts'
import type { Job, JobStub } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import type { NodeDirectory } from '../nomad/nodes.ts'
import { sleep } from '../support/time.ts'
import { OFFSET_ERROR_MS } from '../verdict/health/reaction.ts'
import { judge } from '../verdict/index.ts'
import { survey } from '../verdict/jobs/coverage.ts'
import { judgeLiveAllocations } from '../verdict/jobs/system.ts'
import { PLAIN } from '../verdict/policy.ts'
import { observedTarget, Snapshot } from '../verdict/snapshot.ts'
import type { Verdict } from '../verdict/types.ts'
import { type View, viewOf } from '../verdict/view.ts'
import { planChecks } from './check-plan.ts'
import { CheckReader } from './check-reader.ts'
import { Feeds, readNodes } from './feeds.ts'

/** A timer can fire a moment before the clock shows its time. */
const TIMER_ERROR_MS = 5

export interface Sources {
  nodes: NodeDirectory
  consul: Consul | undefined
}

/** The plain verdict on one read of everything, or on a second read where the clocks leave the first in doubt. */
export async function lookOnce(api: Api, job: Job, sources: Sources): Promise<{ verdict: Verdict; view: View }> {
  const snapshot = observing(job)
  const feeds = new Feeds(snapshot, sources.nodes)
  const look = (): ReturnType<typeof lookOnce> =>
    feeds.refresh(api).then(() => withChecks(api, snapshot, sources, judge))
  const first = await look()
  const until = endOfDoubt(first.verdict, first.view)
  if (until === undefined) return first
  await sleep(until - Date.now(), api.signal)
  return look()
}

/**
 * The uptime of an allocation that started before the look is understated by the error of the clock offset. So one that
 * lacks less than that may have been up for long enough already. This gives the time at which all of those surely have.
 */
function endOfDoubt(verdict: Verdict, { now }: View): number | undefined {
  const awaited = verdict.status === 'waiting' ? (verdict.awaited ?? []) : []
  const ends = awaited.flatMap(({ health }) => (health.state === 'settling' ? health.until : []))
  const last = Math.max(...ends)
  return ends.length > 0 && last <= now + OFFSET_ERROR_MS ? last + TIMER_ERROR_MS : undefined
}

/**
 * The look that `heal` can afford for every system job: two requests and a sample of checks. `verdict` is about the
 * allocations that run. The result is undefined where the job is no longer meant to run.
 */
export async function lookAtSystemJob(
  api: Api,
  stub: JobStub,
  sources: Sources,
): Promise<{ verdict: Verdict | undefined; view: View } | undefined> {
  const [{ value: job }, allocations] = await Promise.all([api.job(stub.ID), api.allocations(stub.ID)])
  if (!job || job.Stop) return undefined
  const snapshot = observing(job)
  snapshot.takeAllocations(allocations.value, allocations.index, Date.now(), api.client.clockOffsetMs)
  snapshot.nodes = await readNodes(api, snapshot, sources.nodes, Number.POSITIVE_INFINITY)
  snapshot.summary = stub.JobSummary ?? undefined
  return withChecks(api, snapshot, sources, (view) => judgeLiveAllocations(view, survey(view)))
}

/** A snapshot for which all that has happened so far is history. */
export function observing(job: Job): Snapshot {
  return new Snapshot(observedTarget(job), Date.now())
}

async function withChecks<T extends Verdict | undefined>(
  api: Api,
  snapshot: Snapshot,
  { consul }: Sources,
  rule: (view: View) => T,
): Promise<{ verdict: T; view: View }> {
  const reader = new CheckReader(snapshot, consul)
  const read = new Set<string>()
  for (;;) {
    const view = viewOf(snapshot, PLAIN, Date.now())
    const verdict = rule(view)
    const unread = verdict?.status === 'waiting' ? planChecks(verdict, view).ids.filter((id) => !read.has(id)) : []
    if (unread.length === 0) return { verdict, view }
    await reader.readToTheEnd(api, unread)
    for (const id of unread) read.add(id)
  }
}

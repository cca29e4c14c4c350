// A quick look at whether a system job lacks allocations or is unwell. It takes two requests and a sample of checks, and writes
// nothing.

import type { Job, JobStub } from '../model/nomad.ts'
import type { Coverage } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { count } from '../support/words.ts'
import { coverageOf, survey, UNSEEN_FAILURE } from '../verdict/coverage.ts'
import { hasHiddenFilters } from '../verdict/eligibility.ts'
import { withUnverifiedChecks } from '../verdict/health.ts'
import { failuresIn, Snapshot } from '../verdict/snapshot.ts'
import { judgeLiveAllocations } from '../verdict/system.ts'
import type { Verdict } from '../verdict/types.ts'
import { viewOf } from '../verdict/view.ts'
import { CheckReader } from './check-reader.ts'
import { readNodes } from './feeds.ts'
import type { WatchOptions } from './watch.ts'

export interface Checkup {
  job: Job
  /** An index after everything that was read. */
  since: number
  coverage: Coverage
  lacks: string[]
  /** Why the allocations that run do not count as healthy, where they do not. */
  doubt: string | undefined
  /** Says which checks could not be verified. It is empty, or continues a reason. */
  caveat: string
  isWell: boolean
  /** How many of the failures in the job's summary are still there to see. */
  visibleFailures: number
}

/** It gives undefined where the job is no longer meant to run. */
export async function examine(
  api: Api,
  stub: JobStub,
  { nodes, consul }: Pick<WatchOptions, 'nodes' | 'consul'>,
): Promise<Checkup | undefined> {
  const [{ value: job }, allocations] = await Promise.all([api.job(stub.ID), api.allocations(stub.ID)])
  if (!job || job.Stop) return undefined
  const now = Date.now()
  const since = Math.max(job.ModifyIndex, allocations.index) + 1
  const snapshot = new Snapshot({ job, goal: 'run', since }, now)
  snapshot.takeAllocations(allocations.value, allocations.index, now, api.client.clockOffsetMs)
  snapshot.nodes = await readNodes(api, snapshot, nodes, Number.POSITIVE_INFINITY)
  snapshot.summary = stub.JobSummary ?? undefined

  const view = viewOf(snapshot, now)
  const found = survey(view)
  const visibleFailures = allocations.value.filter((each) => each.ClientStatus === 'failed').length
  const hasLostFailures = failuresIn(stub.JobSummary) > visibleFailures
  // Where we cannot tell which nodes the scheduler filters, a bare node is suspect only if something failed unseen.
  const trustsScheduler = hasHiddenFilters(job) && !hasLostFailures && found.queued === 0
  const placements = found.placements.map((placement) =>
    placement.state === 'missing' && !placement.alloc && trustsScheduler
      ? { ...placement, state: 'excluded' as const, why: 'the scheduler filters it out' }
      : placement,
  )
  const coverage = coverageOf(view, { ...found, placements })
  const lacks = [
    ...placements
      .filter(({ state }) => state === 'crashed' || state === 'missing')
      .map(({ node, why }) => `${node}: ${why}`),
    ...(found.queued > 0 && !snapshot.nodes ? [`${count(found.queued, 'placement')} waiting for capacity`] : []),
    ...(hasLostFailures && !snapshot.nodes ? [UNSEEN_FAILURE] : []),
  ]
  const reader = new CheckReader(snapshot, consul)
  const doubt = lacks.length === 0 ? await findDoubt(api, snapshot, reader) : undefined
  const caveat = withUnverifiedChecks({ status: 'successful', reason: '' }, viewOf(snapshot, Date.now())).reason
  const isWell =
    lacks.length === 0 &&
    doubt === undefined &&
    coverage.running === coverage.eligible &&
    (coverage.eligible > 0 || view.groups.length === 0)
  return { job, since, coverage, lacks, doubt, caveat, isWell, visibleFailures }
}

async function findDoubt(api: Api, snapshot: Snapshot, reader: CheckReader): Promise<string | undefined> {
  const judge = (): Verdict | undefined => {
    const view = viewOf(snapshot, Date.now())
    return judgeLiveAllocations(view, survey(view))
  }
  const first = judge()
  if (first?.status !== 'waiting' || !first.needsChecks?.length) return first?.reason
  await reader.read(api, first.needsChecks)
  return judge()?.reason
}

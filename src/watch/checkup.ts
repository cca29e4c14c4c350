// A quick look at whether a system job lacks allocations. It takes two requests, and writes nothing.

import type { Job, JobStub } from '../model/nomad.ts'
import type { Coverage } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { count } from '../support/words.ts'
import { coverageOf, survey } from '../verdict/coverage.ts'
import { hasHiddenFilters } from '../verdict/eligibility.ts'
import { failuresIn, Snapshot } from '../verdict/snapshot.ts'
import { viewOf } from '../verdict/view.ts'
import { readNodes } from './feeds.ts'
import type { WatchOptions } from './watch.ts'

export interface Checkup {
  job: Job
  /** An index after everything that was read. */
  since: number
  coverage: Coverage
  lacks: string[]
  isWell: boolean
  /** How many of the failures in the job's summary are still there to see. */
  visibleFailures: number
}

/** Undefined where the job is no longer meant to run. */
export async function examine(
  api: Api,
  stub: JobStub,
  { nodes }: Pick<WatchOptions, 'nodes' | 'consul'>,
): Promise<Checkup | undefined> {
  const [{ value: job }, allocations] = await Promise.all([api.job(stub.ID), api.allocations(stub.ID)])
  if (!job || job.Stop) return undefined
  const now = Date.now()
  const since = Math.max(job.ModifyIndex, allocations.index) + 1
  const snapshot = new Snapshot({ job, goal: 'run', since }, now)
  snapshot.takeAllocations(allocations.value, allocations.index, now)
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
    ...(hasLostFailures && !snapshot.nodes ? ['an allocation failed, and Nomad has collected it'] : []),
  ]
  const isWell =
    lacks.length === 0 && coverage.running === coverage.eligible && (coverage.eligible > 0 || view.groups.length === 0)
  return { job, since, coverage, lacks, isWell, visibleFailures }
}

// The runs of a periodic or parameterized job, which are jobs of their own.

import { hasEnded } from '../model/allocation.ts'
import type { Run } from '../model/job.ts'
import type { Job } from '../model/nomad.ts'
import { groupBy } from '../support/collections.ts'
import type { Api } from './api.ts'
import { listOf } from './bodies.ts'
import { isDenial } from './faults.ts'
import { slimAllocation } from './slim.ts'

/** Newest first. Without `list-jobs`, it lacks the runs that have no allocation. */
export async function readRuns(api: Api, parent: Job): Promise<Run[]> {
  const kind = parent.ParameterizedJob && !parent.Dispatched ? 'dispatch-' : 'periodic-'
  const prefix = `${parent.ID}/${kind}`
  const runs = await listedRuns(api, prefix).catch((error) =>
    isDenial(error) ? allocatedRuns(api, kind) : Promise.reject(error),
  )
  return runs
    .filter(({ id, index }) => id.startsWith(prefix) && !id.includes('/', prefix.length) && index > parent.CreateIndex)
    .sort((a, b) => b.index - a.index)
}

async function listedRuns(api: Api, prefix: string): Promise<Run[]> {
  const stubs = await api.jobs(prefix)
  return stubs.map(({ ID, CreateIndex, Status }) => ({ id: ID, index: CreateIndex, isOver: Status === 'dead' }))
}

async function allocatedRuns(api: Api, kind: string): Promise<Run[]> {
  const query = { task_states: false, filter: `JobID contains "${kind}"` }
  const allocations = await api.pages(api.reading('/v1/allocations', 'list allocations', listOf(slimAllocation), query))
  return [...groupBy(allocations, (each) => each.JobID)].map(([id, members]) => ({
    id,
    index: members.reduce((first, { CreateIndex }) => Math.min(first, CreateIndex), Number.POSITIVE_INFINITY),
    isOver: members.every(hasEnded),
  }))
}

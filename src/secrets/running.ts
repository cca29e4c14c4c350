// The jobs that run in one namespace and region, as far as a write of `secrets` bears on them. Each list is read only
// when a variable needs it, and then once.

import { isLive } from '../model/allocation.ts'
import { isBatchWork } from '../model/job.ts'
import type { Allocation, Job } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { unlessDenied } from '../writes/ownership.ts'

export interface RunningJob {
  job: Job
  /** The allocations that are starting or running. */
  live: readonly Allocation[]
}

export class RunningJobs {
  private readonly api: Api
  private readonly ownIds: readonly string[]
  private ownJobs: Promise<Job[]> | undefined
  private otherJobs: Promise<Job[] | undefined> | undefined
  private readonly allocations = new Map<string, Promise<RunningJob>>()

  constructor(api: Api, ownIds: readonly string[]) {
    this.api = api
    this.ownIds = ownIds
  }

  /** The step's jobs, as they are registered now. */
  own(): Promise<Job[]> {
    this.ownJobs ??= this.read(this.ownIds)
    return this.ownJobs
  }

  /** All others but batch work that has ended. It gives undefined where the token may not list jobs. */
  others(): Promise<Job[] | undefined> {
    this.otherJobs ??= this.readOthers()
    return this.otherJobs
  }

  withAllocations(jobs: readonly Job[]): Promise<RunningJob[]> {
    const read = jobs.map((job) => {
      const running =
        this.allocations.get(job.ID) ??
        this.api.allocations(job.ID).then(({ value }) => ({ job, live: value.filter(isLive) }))
      this.allocations.set(job.ID, running)
      return running
    })
    return Promise.all(read)
  }

  /** Nomad's list of jobs has no templates, so each job is read. */
  private async readOthers(): Promise<Job[] | undefined> {
    const listed = await this.api.jobs().catch(unlessDenied)
    const own = new Set(this.ownIds)
    const others = listed?.filter(
      (job) => !job.Stop && !own.has(job.ID) && !(isBatchWork(job) && job.Status === 'dead'),
    )
    return others && this.read(others.map(({ ID }) => ID))
  }

  private async read(ids: readonly string[]): Promise<Job[]> {
    const replies = await Promise.all(ids.map((id) => this.api.job(id)))
    return replies.flatMap(({ value }) => (value && !value.Stop ? value : []))
  }
}

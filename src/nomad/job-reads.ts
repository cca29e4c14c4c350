// Reads the parts of one job. In a step with many jobs they come from the namespace's lists, which the jobs share.

import type { Allocation, Deployment, Evaluation, Job, JobStub, JobSummary, Registration } from '../model/nomad.ts'
import type { Api, Listing } from './api.ts'
import { queryForPorts } from './api.ts'
import { listOf } from './bodies.ts'
import type { Reply } from './client.ts'
import type { HttpReply } from './http/transport.ts'
import type { List } from './shared-lists.ts'
import { slimAllocation } from './slim.ts'

const JOBS: List<JobStub> = {
  path: '/v1/jobs',
  query: (ids) => ({ filter: `ID matches ${ids}` }),
  read: listOf(),
  keyOf: ({ ID }) => ID,
}
const EVALUATIONS = byJob<Evaluation>('/v1/evaluations')
const DEPLOYMENTS = byJob<Deployment>('/v1/deployments')
const ALLOCATIONS = byJob('/v1/allocations', slimAllocation)
const PORTS: List<Allocation> = { ...ALLOCATIONS, query: (ids) => queryForPorts(`JobID matches ${ids}`) }
const SERVICE_NAMES: List<string> = { path: '/v1/services', query: () => ({}), read: namesIn, keyOf: (name) => name }

function byJob<T extends { JobID: string }>(path: string, keep?: (item: T) => T): List<T> {
  return { path, query: (ids) => ({ filter: `JobID matches ${ids}` }), read: listOf(keep), keyOf: ({ JobID }) => JobID }
}

async function namesIn(reply: HttpReply): Promise<string[]> {
  const namespaces = await listOf<{ Services: Pick<Registration, 'ServiceName'>[] | null }>()(reply)
  return namespaces.flatMap(({ Services }) => Services ?? []).map(({ ServiceName }) => ServiceName)
}

/** The job as it is now. It is `known` itself where the list shows that nothing has been written to it since. */
export async function readJobAgain(api: Api, known: Job): Promise<Reply<Job>> {
  const stub = await readStub(api, known)
  return stub?.ModifyIndex === known.ModifyIndex ? { value: known, index: known.ModifyIndex } : api.job(known.ID)
}

export async function readSummary(api: Api, job: Job): Promise<JobSummary | undefined> {
  return (await readStub(api, job))?.JobSummary ?? (await api.summary(job.ID)).value ?? undefined
}

async function readStub(api: Api, { ID }: Job): Promise<JobStub | undefined> {
  return (await api.lists?.read(api, JOBS, ID))?.value[0]
}

export async function readEvaluations(api: Api, { ID }: Job): Promise<Listing<Evaluation>> {
  return (await api.lists?.read(api, EVALUATIONS, ID)) ?? api.evaluations(ID)
}

/** Unlike a job's own lists, those of the namespace have what a purged job of the same ID has left behind. */
export async function readDeployments(api: Api, job: Job): Promise<Listing<Deployment>> {
  const listed = await api.lists?.read(api, DEPLOYMENTS, job.ID)
  return listed ? sinceCreation(listed, job) : api.deployments(job.ID)
}

export async function readAllocations(api: Api, job: Job): Promise<Listing<Allocation>> {
  const listed = await api.lists?.read(api, ALLOCATIONS, job.ID)
  return listed ? sinceCreation(listed, job) : api.allocations(job.ID)
}

function sinceCreation<T extends { CreateIndex: number }>({ value, index }: Listing<T>, job: Job): Listing<T> {
  return { value: value.filter(({ CreateIndex }) => CreateIndex >= job.CreateIndex), index }
}

/** The allocations that the job is meant to run, with their ports. */
export async function readAllocationsWithPorts(api: Api, { ID }: Job): Promise<Allocation[]> {
  return (await api.lists?.read(api, PORTS, ID))?.value ?? api.allocationsWithPorts(ID)
}

/** For a service that is likely to have no registration, which the list of names can show for many at once. */
export async function mayBeRegistered(api: Api, name: string): Promise<boolean> {
  return (await api.lists?.read(api, SERVICE_NAMES, name))?.value.length !== 0
}

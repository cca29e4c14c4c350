// What the Nomad in memory stores. Its objects have the fields of the real API, as Nomad 1.11.3 fills them.
import { randomUUID } from 'node:crypto'
import type { Json } from '../../harness/api.ts'

/** One job with all that belongs to it. A purge or the garbage collector removes it whole. */
export interface StoredJob {
  /** Newest first. */
  versions: Json[]
  submissions: Map<number, Json>
  evaluations: Json[]
  deployments: Json[]
  allocations: Allocation[]
}

export interface Allocation {
  /** What the API lists. */
  stub: Json
  /** The version that it runs. */
  job: Json
  deployment?: Json
}

export type Topic = 'Job' | 'Evaluation' | 'Deployment' | 'Allocation'

/** The events of one write. `line` is JSON, made at once because the objects change later. */
export interface Batch {
  index: number
  events: { topic: Topic; namespace: string; jobId: string; line: string }[]
}

/** An error as Nomad would answer it. */
export class Refusal extends Error {
  readonly status: number

  constructor(status: number, text: string) {
    super(text)
    this.status = status
  }
}

/** The step has asked for something that the model lacks. It fails the history, and never passes for Nomad's answer. */
export class NotModelled extends Error {}

export const NODE_ID = '00000000-0000-4000-8000-00000000000a'
export const NANOS_PER_MS = 1e6
const BATCHES_KEPT = 100

export class State {
  region = 'global'
  index = 10
  /** The index of the last write to each table. */
  readonly tables = { Job: 0, Evaluation: 0, Deployment: 0, Allocation: 0, Variable: 0 }
  readonly namespaces = new Set(['default'])
  readonly jobs = new Map<string, StoredJob>()
  readonly variables = new Map<string, Json>()
  readonly batches: Batch[] = []
  /** Each is called after every write. */
  readonly watchers = new Set<(batch: Batch) => void>()
  private events: { topic: Topic; type: string; object: Json }[] = []

  /** Makes one Raft write, which has one index. */
  write<T>(change: () => T): T {
    this.index++
    const result = change()
    const events = this.events.map(({ topic, type, object }) => {
      const event = { Topic: topic, Type: type, Key: object.ID, Index: this.index, Payload: { [topic]: object } }
      return { topic, namespace: object.Namespace, jobId: object.JobID ?? object.ID, line: JSON.stringify(event) }
    })
    this.events = []
    const batch = { index: this.index, events }
    if (this.batches.push(batch) > BATCHES_KEPT) this.batches.shift()
    for (const watcher of [...this.watchers]) watcher(batch)
    return result
  }

  /** Notes that the present write has made or changed the object. */
  touch(topic: Topic, object: Json, type = `${topic}Updated`): void {
    object.CreateIndex ??= this.index
    object.ModifyIndex = this.index
    if (topic !== 'Job') object.ModifyTime = nanos()
    this.tables[topic] = this.index
    if (!this.events.some((each) => each.object === object)) this.events.push({ topic, type, object })
  }

  find(namespace: string, id: string): StoredJob | undefined {
    return this.jobs.get(keyOf(namespace, id))
  }

  /** Whether the job has not been purged or collected since it was looked up. */
  holds(stored: StoredJob): boolean {
    return this.find(stored.versions[0].Namespace, stored.versions[0].ID) === stored
  }

  inNamespace(namespace: string): StoredJob[] {
    return [...this.jobs.values()].filter(({ versions }) => namespace === '*' || versions[0].Namespace === namespace)
  }

  addEvaluation(stored: StoredJob, TriggeredBy: string): Json {
    const { ID: JobID, Namespace, JobModifyIndex, Type } = stored.versions[0]
    const evaluation = { ID: randomUUID(), JobID, Namespace, Type, TriggeredBy, JobModifyIndex, Status: 'pending' }
    stored.evaluations.push(evaluation)
    this.touch('Evaluation', evaluation)
    return evaluation
  }
}

export function keyOf(namespace: string, name: string): string {
  return `${namespace} ${name}`
}

export function nanos(): number {
  return Date.now() * NANOS_PER_MS
}

export function hasEnded({ stub }: Allocation): boolean {
  return stub.ClientStatus === 'complete' || stub.ClientStatus === 'failed'
}

export function isActive(deployment: Json): boolean {
  return deployment?.Status === 'running'
}

/** The model knows jobs with one group and one task. */
export function groupOf(job: Json): Json {
  return job.TaskGroups[0]
}

export function progressOf(deployment: Json): Json {
  return Object.values(deployment.TaskGroups)[0]
}

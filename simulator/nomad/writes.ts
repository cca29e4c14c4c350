// The writes to jobs and variables, and the garbage collector.
import type { Json } from '../../harness/api.ts'
import { Scheduler } from './scheduler.ts'
import { canonical, diffOf, isSameSpec, needsReplacement, specOf } from './spec.ts'
import type { State, StoredJob } from './state.ts'
import { groupOf, hasEnded, isActive, keyOf, nanos, Refusal } from './state.ts'

const VERSIONS_KEPT = 6
const VARIABLE_BYTES = 65_536

export class Writes {
  readonly scheduler: Scheduler
  private readonly state: State

  constructor(state: State) {
    this.state = state
    this.scheduler = new Scheduler(state)
  }

  register(namespace: string, { Job, Submission, EnforceIndex, JobModifyIndex = 0, PreserveCounts }: Json): Json {
    const spec = this.admit(namespace, Job)
    const current = this.state.find(namespace, spec.ID)?.versions[0]
    if (EnforceIndex && JobModifyIndex !== (current?.JobModifyIndex ?? 0)) {
      const conflict = JobModifyIndex
        ? `job exists with conflicting job modify index: ${current?.JobModifyIndex}`
        : 'job already exists'
      throw new Refusal(
        500,
        `Enforcing job modify index ${JobModifyIndex}: ${current ? conflict : 'job does not exist'}`,
      )
    }
    if (PreserveCounts && current) groupOf(spec).Count = groupOf(current).Count
    return this.submit(spec, Submission, 'job-register')
  }

  plan(namespace: string, { Job, Diff }: Json): Json {
    const spec = this.admit(namespace, Job)
    const current = this.state.find(namespace, spec.ID)?.versions[0]
    const { Name, Count, Update } = groupOf(spec)
    const running = current && !current.Stop ? Math.min(groupOf(current).Count, Count) : 0
    const replaced = running > 0 && needsReplacement(current, spec) ? running : 0
    const Canary = replaced > 0 ? (Update?.Canary ?? 0) : 0
    const DestructiveUpdate = Canary > 0 ? 0 : replaced
    const updates = { Place: Count - running, Canary, DestructiveUpdate, Ignore: running - DestructiveUpdate }
    return {
      JobModifyIndex: current?.JobModifyIndex ?? 0,
      Diff: Diff ? diffOf(current, spec) : null,
      Annotations: { DesiredTGUpdates: { [Name]: { ...updates, InPlaceUpdate: 0, Stop: 0, Migrate: 0 } } },
      FailedTGAllocs: null,
      Warnings: '',
    }
  }

  revert(stored: StoredJob, { JobVersion, EnforcePriorVersion }: Json): Json {
    const [{ ID, Namespace, Version }] = stored.versions
    if (JobVersion === Version) throw new Refusal(500, "can't revert to current version")
    const target = stored.versions.find((each) => each.Version === JobVersion)
    if (!target) throw new Refusal(500, `job "${ID}" in namespace "${Namespace}" at version ${JobVersion} not found`)
    if ((EnforcePriorVersion ?? Version) !== Version) {
      throw new Refusal(500, `Current job has version ${Version}; enforcing version ${EnforcePriorVersion}`)
    }
    return this.submit(specOf(target), stored.submissions.get(JobVersion), 'job-register')
  }

  /** A scaling and a stop copy the current version, with its `Stable`. */
  scale(stored: StoredJob, { Count }: Json): Json {
    if (stored.deployments.some(isActive)) throw new Refusal(400, 'job scaling blocked due to active deployment')
    const [current] = stored.versions
    const spec = { ...specOf(current), TaskGroups: [{ ...groupOf(current), Count }] }
    return this.submit(spec, stored.submissions.get(current.Version), 'job-scaling', current.Stable)
  }

  stop(stored: StoredJob | undefined, purges: boolean): Json {
    if (!stored) return { EvalID: '', EvalCreateIndex: 0, JobModifyIndex: 0 }
    const [current] = stored.versions
    return this.state.write(() => {
      if (purges) this.remove(stored)
      else this.addVersion({ ...specOf(current), Stop: true }, stored.submissions.get(current.Version), current.Stable)
      return this.replyWith(this.scheduler.evaluate(stored, 'job-deregister'))
    })
  }

  evaluate(stored: StoredJob): Json {
    const reply = this.state.write(() => this.replyWith(this.scheduler.evaluate(stored, 'job-register')))
    return { ...reply, JobModifyIndex: stored.versions[0].ModifyIndex }
  }

  replyWith({ ID }: Json): Json {
    return { EvalID: ID, EvalCreateIndex: this.state.index, JobModifyIndex: this.state.index, Warnings: '' }
  }

  /** Without items, it deletes the variable. `cas` is the index that the variable must be at. */
  setVariable(Namespace: string, Path: string, Items: Json | undefined, cas: string | null): Json {
    if (!/^[\w~/-]{1,128}$/.test(Path)) throw new Refusal(400, `invalid path "${Path}"`)
    if (Items) this.checkItems(Namespace, Items)
    const key = keyOf(Namespace, Path)
    const before = this.state.variables.get(key)
    if (cas !== null && Number(cas) !== (before?.ModifyIndex ?? 0)) {
      throw new Refusal(409, JSON.stringify(before ?? { Namespace, Path, ModifyIndex: 0, Items: null }))
    }
    // Nomad does not store the same items again.
    if (before && JSON.stringify(before.Items) === JSON.stringify(Items)) return before
    return this.state.write(() => {
      const { index } = this.state
      const created = { CreateIndex: before?.CreateIndex ?? index, CreateTime: before?.CreateTime ?? nanos() }
      const variable = { Namespace, Path, Items, ...created, ModifyIndex: index, ModifyTime: nanos() }
      if (Items) this.state.variables.set(key, variable)
      else this.state.variables.delete(key)
      this.state.tables.Variable = index
      return variable
    })
  }

  /** A forced collection, which has no limits of age. */
  collect(): void {
    this.state.write(() => {
      for (const stored of [...this.state.jobs.values()]) {
        const [job] = stored.versions
        if (job.Status === 'dead' && (job.Stop || job.Type === 'batch')) this.remove(stored)
        else if (job.Type === 'service') this.collectWithin(stored)
      }
      const { tables, index } = this.state
      Object.assign(tables, { Evaluation: index, Deployment: index, Allocation: index })
    })
  }

  private collectWithin(stored: StoredJob): void {
    const live = stored.allocations.filter((each) => !hasEnded(each))
    stored.allocations = live
    stored.evaluations = stored.evaluations.filter(
      ({ ID, Status }) => Status === 'pending' || live.some(({ stub }) => stub.EvalID === ID),
    )
    stored.deployments = stored.deployments.filter(
      (each) => isActive(each) || live.some(({ deployment }) => deployment === each),
    )
  }

  private checkItems(namespace: string, items: Json): void {
    if (!this.state.namespaces.has(namespace)) throw new Refusal(400, `nonexistent namespace "${namespace}"`)
    const bytes = Buffer.byteLength(Object.entries(items).flat().join(''))
    if (bytes === 0) throw new Refusal(400, 'variable missing required Items object')
    if (bytes > VARIABLE_BYTES) throw new Refusal(400, 'variables are limited to 64KiB in total size')
  }

  private admit(namespace: string, job: Json): Json {
    if (this.state.namespaces.has(namespace)) return canonical(job, namespace, this.state.region)
    throw new Refusal(500, `job "${job.ID}" is in nonexistent namespace "${namespace}"`)
  }

  /** An unchanged job gets an evaluation and no version. */
  private submit(spec: Json, submission: Json, trigger: string, isStable = false): Json {
    const stored = this.state.find(spec.Namespace, spec.ID)
    if (stored && isSameSpec(stored.versions[0], spec)) return this.evaluate(stored)
    return this.state.write(() =>
      this.replyWith(this.scheduler.evaluate(this.addVersion(spec, submission, isStable), trigger)),
    )
  }

  private addVersion(spec: Json, submission: Json, Stable: boolean): StoredJob {
    const key = keyOf(spec.Namespace, spec.ID)
    const empty = { versions: [], submissions: new Map(), evaluations: [], deployments: [], allocations: [] }
    const stored: StoredJob = this.state.jobs.get(key) ?? empty
    const [before] = stored.versions
    const job = {
      ...spec,
      Stable,
      Status: before?.Status === 'running' ? 'running' : 'pending',
      Version: before ? before.Version + 1 : 0,
      SubmitTime: nanos(),
      CreateIndex: before?.CreateIndex,
      JobModifyIndex: this.state.index,
    }
    stored.versions.unshift(job)
    // Nomad drops the oldest version, or the one after it where the oldest is the latest that was stable.
    const isOldestNeeded = stored.versions.findIndex((each) => each.Stable) === VERSIONS_KEPT
    const [dropped] = stored.versions.splice(isOldestNeeded ? VERSIONS_KEPT - 1 : VERSIONS_KEPT, 1)
    stored.submissions.delete(dropped?.Version)
    if (submission) stored.submissions.set(job.Version, submission)
    this.state.jobs.set(key, stored)
    this.state.touch('Job', job, job.Stop ? 'JobDeregistered' : 'JobRegistered')
    return stored
  }

  private remove({ versions: [job] }: StoredJob): void {
    const { jobs, tables, index } = this.state
    jobs.delete(keyOf(job.Namespace, job.ID))
    this.state.touch('Job', job, 'JobDeregistered')
    Object.assign(tables, { Evaluation: index, Deployment: index, Allocation: index })
  }
}

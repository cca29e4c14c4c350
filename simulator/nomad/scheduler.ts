// Nomad's scheduler and deployment watcher, for one node with room for everything. A rollout replaces all allocations at
// once, and a failed one is neither restarted nor rescheduled, as the simulator's jobspecs ask.
import { randomUUID } from 'node:crypto'
import type { Json } from '../../harness/api.ts'
import { Client } from './client.ts'
import { needsReplacement } from './spec.ts'
import type { Allocation, State, StoredJob } from './state.ts'
import { groupOf, hasEnded, isActive, NODE_ID, nanos, progressOf, Refusal } from './state.ts'

const EVALUATION_MS = 15
const WATCHER_MS = 250

export class Scheduler {
  private readonly state: State
  private readonly client: Client

  constructor(state: State) {
    this.state = state
    this.client = new Client(state, (stored, allocation) => this.onReport(stored, allocation))
  }

  /** Adds an evaluation to the present write. It schedules whichever version is current when its turn comes. */
  evaluate(stored: StoredJob, trigger: string): Json {
    const evaluation = this.state.addEvaluation(stored, trigger)
    this.later(stored, EVALUATION_MS, () => {
      this.state.write(() => this.reconcile(stored, evaluation))
      this.state.write(() => {
        const QueuedAllocations = { [groupOf(stored.versions[0]).Name]: 0 }
        this.state.touch('Evaluation', Object.assign(evaluation, { Status: 'complete', QueuedAllocations }))
        this.updateStatus(stored)
      })
    })
    return evaluation
  }

  promote(stored: StoredJob, deployment: Json): Json {
    if (!isActive(deployment)) throw new Refusal(500, "can't promote terminal deployment")
    const progress = progressOf(deployment)
    if (progress.DesiredCanaries === 0 || progress.Promoted) throw new Refusal(500, 'no canaries to promote')
    const canaries = stored.allocations.filter(
      (each) => each.deployment === deployment && each.stub.DeploymentStatus?.Healthy && !hasEnded(each),
    )
    if (canaries.length < progress.DesiredCanaries) {
      throw new Refusal(500, `Task group has ${canaries.length}/${progress.DesiredCanaries} healthy allocations`)
    }
    return this.state.write(() => {
      progress.Promoted = true
      this.setStatus(deployment, 'running', 'Deployment is running')
      for (const { stub } of canaries) {
        stub.DeploymentStatus.Canary = false
        this.state.touch('Allocation', stub)
      }
      return this.evaluate(stored, 'deployment-watcher')
    })
  }

  fail(stored: StoredJob, deployment: Json, description: string): Json {
    if (!isActive(deployment)) throw new Refusal(500, "can't fail terminal deployment")
    return this.state.write(() => {
      this.setStatus(deployment, 'failed', description)
      return this.evaluate(stored, 'deployment-watcher')
    })
  }

  stop(stored: StoredJob, allocation: Allocation, why: string): void {
    if (allocation.stub.DesiredStatus === 'stop') return
    this.state.touch('Allocation', Object.assign(allocation.stub, { DesiredStatus: 'stop', DesiredDescription: why }))
    this.client.kill(stored, allocation)
  }

  private later(stored: StoredJob, ms: number, work: () => void): void {
    setTimeout(() => this.state.holds(stored) && work(), ms)
  }

  private reconcile(stored: StoredJob, evaluation: Json): void {
    const [job] = stored.versions
    for (const each of stored.deployments.filter(isActive)) {
      if (job.Stop) this.setStatus(each, 'cancelled', 'Cancelled because job is stopped')
      else if (each.JobVersion !== job.Version)
        this.setStatus(each, 'cancelled', 'Cancelled due to newer version of job')
    }
    for (const each of stored.allocations) {
      const isDiscarded = each.stub.DeploymentStatus?.Canary && !isActive(each.deployment)
      if (job.Stop || isDiscarded) this.stop(stored, each, 'alloc not needed due to job update')
    }
    if (job.Stop) return
    if (job.Type === 'batch') this.reconcileBatch(stored, evaluation)
    else this.reconcileService(stored, evaluation)
  }

  private reconcileBatch(stored: StoredJob, evaluation: Json): void {
    const [job] = stored.versions
    for (const each of stored.allocations.filter((each) => each.job !== job && !hasEnded(each))) {
      if (needsReplacement(each.job, job)) this.stop(stored, each, 'alloc is being updated due to job update')
      else if (each.stub.DesiredStatus === 'run') this.updateInPlace(stored, each, undefined)
    }
    if (!stored.allocations.some((each) => each.job === job)) this.place(stored, evaluation, 0, undefined)
  }

  private reconcileService(stored: StoredJob, evaluation: Json): void {
    const [job] = stored.versions
    const { Count, Update } = groupOf(job)
    const own = stored.deployments.findLast((each) => each.JobVersion === job.Version)
    if (own?.Status === 'failed') return
    const kept = this.stopSurplus(stored)
    const outdated = kept.filter((each) => needsReplacement(each.job, job))
    const inPlace = kept.filter((each) => each.job !== job && !outdated.includes(each) && !hasEnded(each))
    const vacant = Array.from({ length: Count }, (_, slot) => slot).filter((slot) => !kept.some(isIn(slot)))
    const isFirst = !stored.allocations.some((each) => each.job === job)
    const startsRollout = outdated.length + inPlace.length > 0 || (isFirst && vacant.length > 0)
    const canaries = outdated.length > 0 ? Update.Canary : 0
    const total = outdated.length + inPlace.length + vacant.length
    const deployment = isActive(own) ? own : startsRollout ? this.addDeployment(stored, total, canaries) : undefined
    for (const each of inPlace) this.updateInPlace(stored, each, deployment)
    if (deployment && awaitsPromotion(deployment)) {
      const { PlacedCanaries, DesiredCanaries } = progressOf(deployment)
      for (let slot = PlacedCanaries?.length ?? 0; slot < DesiredCanaries; slot++) {
        this.place(stored, evaluation, slot, deployment)
      }
      return
    }
    for (const each of outdated) this.stop(stored, each, 'alloc is being updated due to job update')
    for (const slot of [...outdated.map(slotOf), ...vacant]) this.place(stored, evaluation, slot, deployment)
    this.finishIfHealthy(stored, deployment)
  }

  /** Gives the allocations that hold a place in the group. A promoted canary takes the place of the older one. */
  private stopSurplus(stored: StoredJob): Allocation[] {
    const wanted = stored.allocations.filter(
      ({ stub }) => stub.DesiredStatus === 'run' && !stub.DeploymentStatus?.Canary,
    )
    const { Count } = groupOf(stored.versions[0])
    const kept = wanted.filter((each) => slotOf(each) < Count && wanted.findLast(isIn(slotOf(each))) === each)
    for (const each of wanted) if (!kept.includes(each)) this.stop(stored, each, 'alloc not needed due to job update')
    return kept
  }

  private addDeployment(stored: StoredJob, DesiredTotal: number, DesiredCanaries: number): Json {
    const [job] = stored.versions
    const { Name, Update } = groupOf(job)
    const counts = { DesiredTotal, DesiredCanaries, PlacedAllocs: 0, HealthyAllocs: 0, UnhealthyAllocs: 0 }
    const settings = { AutoPromote: false, AutoRevert: false, ProgressDeadline: Update.ProgressDeadline }
    const deployment = {
      ID: randomUUID(),
      JobID: job.ID,
      Namespace: job.Namespace,
      JobVersion: job.Version,
      JobCreateIndex: job.CreateIndex,
      JobModifyIndex: job.ModifyIndex,
      JobSpecModifyIndex: job.JobModifyIndex,
      TaskGroups: { [Name]: { ...counts, ...settings, Promoted: false, PlacedCanaries: null } },
    }
    stored.deployments.push(deployment)
    const manual = DesiredCanaries > 0 ? ' but requires manual promotion' : ''
    this.setStatus(deployment, 'running', `Deployment is running${manual}`)
    return deployment
  }

  private place(stored: StoredJob, evaluation: Json, slot: number, deployment: Json | undefined): void {
    const [job] = stored.versions
    const { Name } = groupOf(job)
    const isCanary = deployment && awaitsPromotion(deployment)
    const stub = {
      ID: randomUUID(),
      Name: `${job.ID}.${Name}[${slot}]`,
      JobID: job.ID,
      JobType: job.Type,
      JobVersion: job.Version,
      Namespace: job.Namespace,
      EvalID: evaluation.ID,
      TaskGroup: Name,
      NodeID: NODE_ID,
      NodeName: 'node',
      DesiredStatus: 'run',
      ClientStatus: 'pending',
      DeploymentStatus: isCanary ? { Canary: true, Healthy: null } : null,
      TaskStates: null,
      CreateTime: nanos(),
    }
    const allocation = { stub, job, deployment }
    stored.allocations.push(allocation)
    this.state.touch('Allocation', stub)
    if (isCanary) progressOf(deployment).PlacedCanaries = [...(progressOf(deployment).PlacedCanaries ?? []), stub.ID]
    this.count(deployment, 'PlacedAllocs')
    this.client.start(stored, allocation)
  }

  private updateInPlace(stored: StoredJob, allocation: Allocation, deployment: Json | undefined): void {
    const [job] = stored.versions
    Object.assign(allocation, { job, deployment })
    this.state.touch('Allocation', Object.assign(allocation.stub, { JobVersion: job.Version, DeploymentStatus: null }))
    this.count(deployment, 'PlacedAllocs')
    this.client.watchHealth(stored, allocation)
  }

  /** The client has set an allocation's health, or has seen it end. */
  private onReport(stored: StoredJob, { stub, deployment }: Allocation): void {
    this.updateStatus(stored)
    if (!isActive(deployment) || stub.DeploymentStatus?.ModifyIndex !== this.state.index) return
    const { Healthy } = stub.DeploymentStatus
    this.count(deployment, Healthy ? 'HealthyAllocs' : 'UnhealthyAllocs')
    this.later(stored, WATCHER_MS, () => {
      if (!isActive(deployment)) return
      if (Healthy) this.state.write(() => this.evaluate(stored, 'deployment-watcher'))
      else this.fail(stored, deployment, 'Failed due to unhealthy allocations')
    })
  }

  private finishIfHealthy(stored: StoredJob, deployment: Json | undefined): void {
    if (!deployment || progressOf(deployment).HealthyAllocs < progressOf(deployment).DesiredTotal) return
    this.setStatus(deployment, 'successful', 'Deployment completed successfully')
    this.state.touch('Job', Object.assign(stored.versions[0], { Stable: true }), 'PlanResult')
  }

  private count(deployment: Json | undefined, field: string): void {
    if (!deployment) return
    progressOf(deployment)[field]++
    this.state.touch('Deployment', deployment)
  }

  private setStatus(deployment: Json, Status: string, StatusDescription: string): void {
    this.state.touch('Deployment', Object.assign(deployment, { Status, StatusDescription }), 'DeploymentStatusUpdate')
  }

  private updateStatus({ versions: [job], allocations, evaluations }: StoredJob): void {
    const isEvaluating = evaluations.some(({ Status }) => Status === 'pending')
    const Status = allocations.every(hasEnded) ? (isEvaluating ? 'pending' : 'dead') : 'running'
    if (Status !== job.Status) this.state.touch('Job', Object.assign(job, { Status }), 'EvaluationUpdated')
  }
}

export function awaitsPromotion(deployment: Json): boolean {
  const { DesiredCanaries, Promoted } = progressOf(deployment)
  return DesiredCanaries > 0 && !Promoted
}

function slotOf({ stub }: Allocation): number {
  return Number(/\[(\d+)\]$/.exec(stub.Name)?.[1])
}

function isIn(slot: number): (allocation: Allocation) => boolean {
  return (allocation) => slotOf(allocation) === slot
}

// The version under judgement, with the health of each of its allocations. Every rule and output reads this.

import { isLive } from '../model/allocation.ts'
import { awaitsPromotion, groupsIn } from '../model/deployment.ts'
import type { DeploymentGroup, TaskGroup } from '../model/nomad.ts'
import { groupBy, newest } from '../support/collections.ts'
import { describeObstacles } from './explain/placement.ts'
import { assess, instanceKey } from './health/assess.ts'
import type { Assessed } from './health/health.ts'
import type { Policy } from './policy.ts'
import type { Snapshot } from './snapshot.ts'
import { activeDeployment, type VersionState, versionStateOf } from './version.ts'

/** One allocation index of a group, or one group on one node, with the allocations that have filled it. */
export interface Instance {
  history: Assessed[]
  /** The one whose work is done, else one that is live, else the newest. */
  current: Assessed
}

export interface View extends VersionState {
  own: Assessed[]
  instances: Instance[]
  /** The older allocations that go on serving beside the canaries, and that a changed variable restarts. */
  besideCanaries: Assessed[]
  /** What stops placement now. */
  obstacles: string[]
}

export function viewOf(snapshot: Snapshot, policy: Policy, now: number): View {
  const version = versionStateOf(snapshot, policy, now)
  const own = assess(version.own, version)
  return {
    ...version,
    own,
    instances: [...groupBy(own, (each) => instanceKey(each, version.job)).values()].flatMap(instanceOf),
    besideCanaries: besideCanaries(version),
    obstacles: describeObstacles(version),
  }
}

function instanceOf(history: Assessed[]): Instance[] {
  const current = history.find(({ health }) => health.state === 'done') ?? history.find(isLive) ?? newest(history)
  return current ? [{ history, current }] : []
}

function besideCanaries(version: VersionState): Assessed[] {
  const { policy, earlier } = version
  const hasCanaries = [...groupsIn(activeDeployment(version)).values()].some(awaitsPromotion)
  if (!hasCanaries || !policy.changedVariables?.length || policy.willPromote) return []
  return assess(earlier, version).filter(({ reaction }) => reaction?.isAwaited || reaction?.hasReacted)
}

export function instancesOf({ Name }: TaskGroup, { instances }: View): Instance[] {
  return instances.filter(({ current }) => current.TaskGroup === Name)
}

export function liveIn({ Name }: TaskGroup, { own }: View): Assessed[] {
  return own.filter((each) => each.TaskGroup === Name && isLive(each))
}

/** The group's instances that have no live allocation. */
export function vacanciesOf(group: TaskGroup, view: View): Instance[] {
  return instancesOf(group, view).filter(({ current }) => !isLive(current))
}

/** The allocations that the deployment has placed as one group's canaries, whether or not they still run. */
export function canariesOf(state: DeploymentGroup | undefined, { own }: View): Assessed[] {
  const ids = new Set(state?.PlacedCanaries)
  return own.filter((each) => ids.has(each.ID))
}

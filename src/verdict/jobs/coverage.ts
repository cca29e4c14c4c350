// Where a system or sysbatch job runs, where it should, and why not elsewhere. No I/O.

import { hasEnded, isLive } from '../../model/allocation.ts'
import type { Evaluation, TaskGroup } from '../../model/nomad.ts'
import type { Coverage } from '../../model/result.ts'
import { groupBy, newest, sum } from '../../support/collections.ts'
import { count, shortId, some } from '../../support/words.ts'
import { blame } from '../explain/cause.ts'
import { describePlacement } from '../explain/placement.ts'
import { assess } from '../health/assess.ts'
import type { Assessed } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import { failuresIn, hasLostFailure } from '../snapshot.ts'
import type { FinalVerdict, Verdict } from '../types.ts'
import type { View } from '../view.ts'
import { awaitPlacement, hasUnlistedAllocations } from './common.ts'
import { hasHiddenFilters } from './eligibility.ts'
import { type NodeState, type Scheduling, stateOf } from './node-state.ts'

/** One group on one node. */
export interface NodePlacement extends NodeState {
  group: TaskGroup
  nodeId: string
  node: string
  /** This version's allocations there. */
  history: Assessed[]
}

export interface Survey {
  placements: NodePlacement[]
  /** How many placements wait for capacity. They are among `placements` only where the nodes are known. */
  queued: number
  /** Why the scheduler last left something unplaced. */
  refusals: string[]
  /** An allocation failed and was garbage-collected before we saw it. */
  hasUnseenFailure: boolean
}

export const UNSEEN_FAILURE = 'an allocation failed, and Nomad has garbage-collected it'

export function survey(view: View): Survey {
  const { snapshot, evaluations } = view
  const { isObserved } = snapshot.target
  const since = isObserved ? view.job.JobModifyIndex : view.since
  const last = evaluations.find((each) => each.Status === 'complete' && each.QueuedAllocations)
  const finished = evaluations.filter(
    (each) => each.CreateIndex >= since && (each.Status === 'complete' || (each.isGone && each.Status === 'pending')),
  )
  const index = newest(finished)?.CreateIndex ?? 0
  const hasUnseenFailure = failuresIn(snapshot.summary) > (snapshot.knownFailures ?? Number.POSITIVE_INFINITY)
  const refusals = describePlacement(last?.FailedTGAllocs, view.job, snapshot.portHolders)
  const queuedOf = ({ Name }: TaskGroup): number => {
    // The summary keeps the latest count when the evaluation that made it is gone.
    const isCurrent = last && last.ModifyIndex >= index
    const counted = (isCurrent ? last.QueuedAllocations?.[Name] : snapshot.summary?.Summary?.[Name]?.Queued) ?? 0
    // Nomad also counts a node as queued that an update holds back, for its canaries or for `max_parallel`.
    const isFull = isCurrent && last.FailedTGAllocs?.[Name]?.NodesExhausted
    const heldBack = isFull ? [] : view.earlier.filter((each) => each.TaskGroup === Name && isLive(each))
    return Math.max(0, counted - heldBack.length)
  }
  // Without an evaluation, nothing shows which nodes the scheduler filters for reasons that we cannot see.
  const isTrusted = isObserved && (view.job.Type === 'sysbatch' || hasHiddenFilters(view.job))
  const scheduling = {
    index: index || (isTrusted ? view.job.JobModifyIndex : 0),
    refusals,
    hasUnseenFailure: isObserved ? hasLostFailure(snapshot) : hasUnseenFailure,
  }
  const placements = view.groups.flatMap((group) =>
    placementsOf(group, { ...scheduling, queued: queuedOf(group) }, last, view),
  )
  return { placements, queued: sum(view.groups.map(queuedOf)), refusals, hasUnseenFailure }
}

function placementsOf(
  group: TaskGroup,
  scheduling: Scheduling,
  last: Evaluation | undefined,
  view: View,
): NodePlacement[] {
  const nodes = new Map(view.snapshot.nodes?.map((node) => [node.ID, node]))
  const own = byNode(view.own, group)
  const earlier = byNode(view.earlier, group)
  // A sysbatch version that changes no task leaves finished nodes alone, and their results stand.
  const isScheduled = scheduling.index > 0 && !last?.FailedTGAllocs?.[group.Name] && !view.isEvaluating
  const inherits = view.job.Type === 'sysbatch' && own.size === 0 && isScheduled
  return [...new Set([...nodes.keys(), ...own.keys(), ...earlier.keys()])].map((nodeId) => {
    const older = earlier.get(nodeId) ?? []
    const history = inherits ? assess(latestResults(older), view) : (own.get(nodeId) ?? [])
    const node = nodes.get(nodeId)
    const name = node?.Name || newest([...history, ...older])?.NodeName || shortId(nodeId)
    return { group, nodeId, node: name, history, ...stateOf({ group, node, history, older, scheduling }, view) }
  })
}

function byNode<T extends SeenAllocation>(allocations: readonly T[], { Name }: TaskGroup): Map<string, T[]> {
  const members = allocations.filter((each) => each.TaskGroup === Name)
  return groupBy(members, (each) => each.NodeID)
}

/** The allocations that the last version to run on a node has left there. */
function latestResults(older: readonly SeenAllocation[]): SeenAllocation[] {
  const latest = older.filter((each) => each.JobVersion === newest(older)?.JobVersion)
  return [...groupBy(latest, (each) => each.Name).values()].flatMap((each) => newest(each) ?? []).filter(hasEnded)
}

/** A node counts as running the job when every group that should run there does. */
export function coverageOf(view: View, { placements, queued }: Survey): Coverage {
  const isWell = ({ state, alloc }: NodePlacement): boolean =>
    view.job.Type === 'sysbatch' ? state === 'done' : state === 'live' && alloc?.upSince !== undefined
  const nodes = [...groupBy(placements, (placement) => placement.nodeId).values()].map((here) => {
    const due = here.filter((placement) => placement.state !== 'excluded')
    const flaw = due.length > 0 ? due.find((placement) => !isWell(placement)) : here[0]
    return { node: here[0]?.node ?? '', eligible: due.length > 0, reason: flaw?.why }
  })
  const unnamed = view.snapshot.nodes ? 0 : Math.ceil(queued / Math.max(1, view.groups.length))
  return {
    running: nodes.filter(({ reason }) => reason === undefined).length,
    eligible: nodes.filter(({ eligible }) => eligible).length + unnamed,
    nodes: nodes
      .flatMap(({ reason, ...node }) => (reason === undefined ? [] : [{ ...node, reason }]))
      .sort((a, b) => (a.node < b.node ? -1 : 1)),
  }
}

/** Each reason to think that an eligible node has no allocation. */
export function lacking(view: View, { placements, queued, refusals, hasUnseenFailure }: Survey): string[] {
  return [
    ...(queued > 0 ? (refusals.length > 0 ? refusals : [`${count(queued, 'placement')} waiting for capacity`]) : []),
    ...placements.flatMap(({ state, alloc, node, why }) => {
      if (state === 'crashed' && alloc) return [blame(alloc)]
      return state === 'missing' && queued === 0 ? [`${node}: ${why}`] : []
    }),
    ...(hasUnseenFailure && !view.snapshot.nodes ? [UNSEEN_FAILURE] : []),
    ...(newest(view.evaluations)?.Status === 'failed' ? ['its latest evaluation failed'] : []),
  ]
}

/** The verdict for a job that has no node to run on. It is undefined where it has one. */
export function withoutTargets(view: View, { placements, refusals }: Survey): Verdict | undefined {
  if (placements.some((placement) => placement.state !== 'excluded')) return undefined
  if (view.groups.length === 0) {
    return { status: 'successful', reason: `version ${view.job.Version} has a count of 0, and nothing runs` }
  }
  const excuses = refusals.length > 0 ? refusals : placements.map(({ node, why }) => `${node}: ${why}`)
  const final: FinalVerdict = {
    status: 'failed',
    reason: ['the job has no eligible node', some(excuses)].filter(Boolean).join(': '),
  }
  const isExplained =
    refusals.length > 0 || (view.snapshot.nodes !== undefined && placements.every((placement) => !placement.isPresumed))
  return isExplained && !hasUnlistedAllocations(view) ? final : awaitPlacement(view, undefined, final)
}

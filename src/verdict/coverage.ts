// Where a system or sysbatch job runs, where it should, and why not elsewhere. No I/O.

import { hasEnded, hasSucceeded, isLive, isUp } from '../model/allocation.ts'
import type { Node, TaskGroup } from '../model/nomad.ts'
import type { Coverage } from '../model/result.ts'
import { groupBy, newest, sum } from '../support/collections.ts'
import { shortId } from '../support/words.ts'
import { causeOf } from './cause.ts'
import { whyFiltered, whyUnavailable } from './eligibility.ts'
import { describePlacement } from './placement.ts'
import { failuresIn, type SeenAllocation } from './snapshot.ts'
import { byAllocationIndex, type View } from './view.ts'

/** One group on one node. */
export interface NodePlacement {
  group: TaskGroup
  nodeId: string
  node: string
  state: 'live' | 'done' | 'outdated' | 'crashed' | 'missing' | 'excluded'
  /** The allocation that the state is about. */
  alloc?: SeenAllocation
  /** This version's allocations there. */
  history: SeenAllocation[]
  why: string
  /** Excluded only because the scheduler placed nothing there. */
  isPresumed?: boolean
}

export interface Survey {
  placements: NodePlacement[]
  /** Placements that wait for capacity. They have no placement unless the nodes are known. */
  queued: number
  /** Why the scheduler last left something unplaced. */
  refusals: string[]
  /** An allocation failed and was collected before we saw it. */
  hasUnseenFailure: boolean
}

interface Ruling {
  /** When the scheduler last went over the nodes in this step; 0 if it has not. */
  index: number
  queued: number
  refusals: string[]
  hasUnseenFailure: boolean
}

export function survey(view: View): Survey {
  const { snapshot, evaluations, since } = view
  const last = evaluations
    .filter((each) => each.Status === 'complete' && each.QueuedAllocations)
    .sort((a, b) => b.ModifyIndex - a.ModifyIndex)[0]
  const finished = evaluations.filter(
    (each) => each.CreateIndex >= since && (each.Status === 'complete' || (each.isGone && each.Status === 'pending')),
  )
  const index = newest(finished)?.CreateIndex ?? 0
  const hasUnseenFailure = failuresIn(snapshot.summary) > (snapshot.knownFailures ?? Number.POSITIVE_INFINITY)
  const refusals = describePlacement(last?.FailedTGAllocs)
  // The summary keeps the latest count when the evaluation that made it is gone.
  const queuedOf = ({ Name }: TaskGroup): number =>
    Math.max(
      0,
      (last && last.ModifyIndex >= index
        ? last.QueuedAllocations?.[Name]
        : snapshot.summary?.Summary?.[Name]?.Queued) ?? 0,
    )
  const nodes = new Map(snapshot.nodes?.map((node) => [node.ID, node]))
  const placements = view.groups.flatMap((group) => {
    const own = byAllocationIndex(view.own, group, view.job)
    const earlier = byAllocationIndex(view.earlier, group, view.job)
    const ruling = { index, queued: queuedOf(group), refusals, hasUnseenFailure }
    // A sysbatch version that changes no task leaves finished nodes alone, and their results stand.
    const inherits =
      view.job.Type === 'sysbatch' &&
      own.size === 0 &&
      index > 0 &&
      !last?.FailedTGAllocs?.[group.Name] &&
      !view.isEvaluating
    return [...new Set([...nodes.keys(), ...own.keys(), ...earlier.keys()])].map((nodeId): NodePlacement => {
      const older = earlier.get(nodeId) ?? []
      const history = inherits
        ? older.filter((each) => each === newest(older) && hasEnded(each))
        : (own.get(nodeId) ?? [])
      const node = nodes.get(nodeId)
      const name = node?.Name || newest([...history, ...older])?.NodeName || shortId(nodeId)
      return { group, nodeId, node: name, history, ...stateOf(view, group, node, history, older, ruling) }
    })
  })
  return { placements, queued: sum(view.groups.map(queuedOf)), refusals, hasUnseenFailure }
}

function stateOf(
  { job, snapshot }: View,
  group: TaskGroup,
  node: Node | undefined,
  history: SeenAllocation[],
  older: SeenAllocation[],
  ruling: Ruling,
): Pick<NodePlacement, 'state' | 'alloc' | 'why' | 'isPresumed'> {
  const last = newest(history)
  // Nomad may never mark a sysbatch allocation on a dead node as lost.
  const live = node?.Status === 'down' ? undefined : history.find(isLive)
  const outdated = older.find(isLive)
  const cause = last && causeOf(last)?.text
  const hasCrashed =
    last?.ClientStatus === 'failed' || (last?.ClientStatus === 'complete' && last.DesiredStatus === 'run')
  const crashed = { state: 'crashed', alloc: last, why: `its allocation failed: ${cause}` } as const
  if (job.Type === 'sysbatch') {
    const done = history.find((each) => hasSucceeded(each, job))
    if (done) return { state: 'done', alloc: done, why: 'its work is done' }
    if (hasCrashed) return crashed
  }
  if (live) return { state: 'live', alloc: live, why: causeOf(live)?.text ?? `its allocation is ${live.ClientStatus}` }

  const unavailable = node ? whyUnavailable(node, job) : snapshot.nodes && 'it has left the cluster'
  if (outdated && !unavailable) {
    return { state: 'outdated', alloc: outdated, why: `it still runs version ${outdated.JobVersion}` }
  }
  const excuse = unavailable ?? (node && whyFiltered(node, job, group))
  // Work that was cut short is not done, whatever became of its node.
  if (job.Type === 'sysbatch' && last) {
    return { state: 'missing', alloc: last, why: `its work did not finish: ${excuse ?? cause}` }
  }
  if (excuse) return { state: 'excluded', why: excuse }

  // The scheduler left an older allocation for a later step of the update, and that has died since.
  if (!last && older.some((each) => each.DesiredStatus === 'run' && each.ModifyIndex > ruling.index)) {
    return { state: 'missing', why: 'the allocation of an older version has ended, and nothing replaced it' }
  }
  const isPassedOver = ruling.index > (last?.ModifyIndex ?? 0) && ruling.queued === 0 && !ruling.hasUnseenFailure
  if (hasCrashed && (node || !isPassedOver)) return crashed
  const hasVanished = last?.isGone && !hasEnded(last) && last.DesiredStatus === 'run'
  if (!node && !hasCrashed && !hasVanished) {
    return { state: 'excluded', why: `its allocation was stopped${cause ? `: ${cause}` : ''}` }
  }
  if (isPassedOver) return { state: 'excluded', why: 'the scheduler filters it out', isPresumed: true }
  return { state: 'missing', alloc: last, why: (ruling.queued > 0 && ruling.refusals[0]) || 'it has no allocation' }
}

/** A node counts as running the job when every group that should run there does. */
export function coverageOf(view: View, { placements, queued }: Survey): Coverage {
  const isWell = ({ state, alloc }: NodePlacement): boolean =>
    view.job.Type === 'sysbatch' ? state === 'done' : state === 'live' && alloc !== undefined && isUp(alloc, view.job)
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

// The state of one group of a system or sysbatch job on one node. No I/O.

import { hasEnded, isLive } from '../../model/allocation.ts'
import type { Node, TaskGroup } from '../../model/nomad.ts'
import { groupBy, newest } from '../../support/collections.ts'
import { causeOf } from '../explain/cause.ts'
import { type Assessed, hasFailed } from '../health/health.ts'
import type { SeenAllocation } from '../seen.ts'
import type { View } from '../view.ts'
import { isStranded } from './common.ts'
import { whyFiltered, whyUnavailable } from './eligibility.ts'

export interface NodeState {
  state: 'live' | 'done' | 'outdated' | 'crashed' | 'missing' | 'excluded'
  /** The allocation that the state is about. */
  alloc?: Assessed
  why: string
  /** The node counts as excluded only because the scheduler placed nothing there. */
  isPresumed?: boolean
}

/** What the scheduler has said about one group. */
export interface Scheduling {
  /** The index at which the scheduler last went over the nodes in this step, or 0 if it has not. */
  index: number
  queued: number
  refusals: string[]
  hasUnseenFailure: boolean
}

/** One group on one node. */
export interface Site {
  group: TaskGroup
  /** It is undefined where the nodes cannot be read, or this one has left. */
  node: Node | undefined
  /** The allocations of this version there, and those of earlier versions. */
  history: Assessed[]
  older: SeenAllocation[]
  scheduling: Scheduling
}

/** Of the states of several allocations on one node, the first in this list is the node's. */
const PRECEDENCE: readonly NodeState['state'][] = ['crashed', 'missing', 'live', 'outdated', 'done', 'excluded']

export function stateOf(site: Site, view: View): NodeState {
  // A sysbatch group with a count runs that many allocations on each node, and each has a name of its own.
  const histories = view.job.Type === 'sysbatch' ? [...groupBy(site.history, (each) => each.Name).values()] : []
  const states = histories.map((history) => stateOfOne({ ...site, history }, view))
  return states.sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0] ?? stateOfOne(site, view)
}

function stateOfOne(site: Site, view: View): NodeState {
  const { job } = view
  const { group, node, history } = site
  const present = (job.Type === 'sysbatch' ? endOfWork(history) : undefined) ?? liveState(site, view)
  if (present) return present

  const unavailable = node ? whyUnavailable(node, job) : view.snapshot.nodes && 'it has left the cluster'
  const outdated = site.older.find(isLive)
  if (outdated && !unavailable) {
    return { state: 'outdated', why: `it still runs version ${outdated.JobVersion}` }
  }
  const excuse = unavailable ?? (node && whyFiltered(node, job, group))
  const last = newest(history)
  // Work that was cut short is not done, whatever became of its node.
  if (job.Type === 'sysbatch' && last) {
    const why = excuse ?? (isLive(last) ? 'its client has stopped answering the servers' : causeOf(last)?.text)
    return { state: 'missing', alloc: last, why: `its work did not finish: ${why}` }
  }
  return excuse ? { state: 'excluded', why: excuse } : explainAbsence(site, last)
}

function endOfWork(history: readonly Assessed[]): NodeState | undefined {
  const done = history.find(({ health }) => health.state === 'done')
  return done ? { state: 'done', alloc: done, why: 'its work is done' } : crashedState(newest(history))
}

function liveState({ node, history }: Site, view: View): NodeState | undefined {
  // Nomad may never mark a sysbatch allocation on a dead node as lost.
  const alloc = history.find((each) => isLive(each) && !(node ? node.Status === 'down' : isStranded(each, view)))
  return alloc && { state: 'live', alloc, why: causeOf(alloc)?.text ?? `its allocation is ${alloc.ClientStatus}` }
}

function crashedState(last: Assessed | undefined): NodeState | undefined {
  const hasCrashed = last && (hasFailed(last) || (last.ClientStatus === 'complete' && last.DesiredStatus === 'run'))
  return hasCrashed
    ? { state: 'crashed', alloc: last, why: `its allocation failed: ${causeOf(last)?.text}` }
    : undefined
}

/** For a node where nothing runs, although we know of no reason why it should not. */
function explainAbsence({ node, older, scheduling }: Site, last: Assessed | undefined): NodeState {
  const { index, queued, refusals, hasUnseenFailure } = scheduling
  // The scheduler left an older allocation for a later step of the update, and that has died since.
  if (!last && older.some((each) => each.DesiredStatus === 'run' && each.ModifyIndex > index)) {
    return { state: 'missing', why: 'the allocation of an older version has ended, and nothing replaced it' }
  }
  const isPassedOver = index > (last?.ModifyIndex ?? 0) && queued === 0 && !hasUnseenFailure
  const crashed = crashedState(last)
  if (crashed && (node || !isPassedOver)) return crashed
  if (!node && !crashed && !hasVanished(last)) return stoppedState(last)
  if (isPassedOver) return { state: 'excluded', why: 'the scheduler filters it out', isPresumed: true }
  return { state: 'missing', alloc: last, why: (queued > 0 && refusals[0]) || 'it has no allocation' }
}

/** It was garbage-collected before we saw it end. */
function hasVanished(alloc: SeenAllocation | undefined): boolean {
  return alloc?.isGone === true && !hasEnded(alloc) && alloc.DesiredStatus === 'run'
}

function stoppedState(last: Assessed | undefined): NodeState {
  const cause = last && causeOf(last)?.text
  return { state: 'excluded', why: `its allocation was stopped${cause ? `: ${cause}` : ''}` }
}

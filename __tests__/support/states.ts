// Draws the states that a job's version can be in, for the property tests. Times are seconds since the first read.
import * as fc from 'fast-check'
import * as nomad from './objects.ts'

const { alloc, deployment, evaluation, exit, group, job, node, task, T0 } = nomad

export const at = (seconds) => T0 + seconds * 1000
export const PATH = 'nomad/jobs/web'
/** The target of the step that has registered the version. */
export const STEP = { since: 100, evalId: 'ours' }

const iso = (seconds) => new Date(at(seconds)).toISOString()
const event = (seconds, each) => ({ ...(each.Type ? each : { Type: each }), Time: at(seconds) * 1e6 })
const mark = (Healthy) => ({ DeploymentStatus: { Healthy, Timestamp: iso(-4) } })
const CRASH = [event(-6, 'Started'), event(-2, exit(7))]
const main = (...state) => ({ TaskStates: { main: task(...state) } })
const UP = main('running', [event(-6, 'Started')], { StartedAt: iso(-6) })
const RESTARTING = main('pending', [...CRASH, event(-2, 'Restarting')], { Restarts: 1 })
const RESTARTED = main('running', [...CRASH, event(-2, 'Restarting'), event(0, 'Started')], { Restarts: 1 })
const DEAD = main('dead', CRASH, { Failed: true })

/** The allocations that have filled one index, the oldest first. */
const HISTORIES = {
  healthy: [['running', { ...UP, ...mark(true) }]],
  running: [['running', UP]],
  pending: [['pending']],
  'marked unhealthy': [['running', { ...UP, ...mark(false) }]],
  'restarting after its mark': [['restarting', { ...RESTARTING, ...mark(true) }]],
  'restarted after its mark': [['running', { ...RESTARTED, ...mark(true) }]],
  failed: [['failed', { ...DEAD, ...mark(false) }]],
  'failed after its mark': [['failed', { ...DEAD, ...mark(true) }]],
  replaced: [
    ['failed', { ...DEAD, ...mark(true), DesiredStatus: 'stop', NextAllocation: 'next' }],
    ['running', { CreateIndex: 130 }],
  ],
  lost: [['lost', mark(true)]],
  evicted: [['killed', { ...mark(true), DesiredStatus: 'evict' }]],
  done: [['done']],
}

const often = (value, others) => fc.oneof(fc.constant(value), fc.constantFrom(...others))

export const states = fc.record({
  type: often('service', ['system', 'batch', 'sysbatch']),
  isRolling: fc.boolean(),
  isRescheduled: fc.boolean(),
  hasChecks: fc.boolean(),
  deployment: often('successful', ['running', 'canaries', 'failed', 'none']),
  evaluation: often('none', ['pending', 'blocked']),
  slots: fc.array(
    fc.record({
      kind: often('healthy', Object.keys(HISTORIES)),
      check: often('passing', ['failing', 'pending', 'unreadable', 'unread']),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  now: fc.constantFrom(1, 12, 30, 400),
})

function jobOf({ type, isRolling, isRescheduled, hasChecks, slots }) {
  const Services = hasChecks ? [{ Name: 'web', Provider: 'nomad', Checks: [{ Name: 'ready', Interval: 1e9 }] }] : []
  const app = group({
    Count: type.startsWith('sys') ? 1 : slots.length,
    Update: isRolling ? nomad.ROLLING : nomad.AT_ONCE,
    ReschedulePolicy: isRescheduled ? nomad.RETRY_ALWAYS : null,
    Tasks: [{ Name: 'main', Templates: [{ EmbeddedTmpl: `{{ nomadVar "${PATH}" }}` }] }],
    Services,
  })
  return job(type, [app])
}

function deploymentsOf({ type, isRolling, deployment: status, slots }) {
  if (!isRolling || type.endsWith('batch') || status === 'none') return []
  const size = slots.length
  const counts = { DesiredTotal: size, PlacedAllocs: size, HealthyAllocs: status === 'successful' ? size : 0 }
  const canaries = { DesiredCanaries: size, PlacedCanaries: slots.map((_, slot) => `a${slot}-0`) }
  return [status === 'canaries' ? deployment('running', { ...counts, ...canaries }) : deployment(status, counts)]
}

/** What a step with this `target` knows of the state. It has read the checks at `state.now`. */
export function snapshotOf(Snapshot, state, target) {
  const snapshot = new Snapshot({ job: jobOf(state), goal: 'run', ...target }, T0)
  const open = state.evaluation === 'none' ? [] : [evaluation(state.evaluation, { ID: 'open', CreateIndex: 140 })]
  const allocations = state.slots.flatMap(({ kind }, slot) =>
    HISTORIES[kind].map(([base, more], nth) => alloc(base, { slot, ID: `a${slot}-${nth}`, ...more })),
  )
  snapshot.takeEvaluations([evaluation(), ...open], 999, T0)
  snapshot.takeDeployments(deploymentsOf(state), 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  if (state.type.startsWith('sys')) snapshot.nodes = state.slots.map((_, slot) => node(`node${slot}`))
  for (const { ID, NodeID } of state.hasChecks ? allocations.filter((each) => each.ClientStatus === 'running') : []) {
    const { check } = state.slots[Number(NodeID.slice('node'.length))]
    const results = [{ provider: 'nomad', service: 'web', name: 'ready', status: check, output: '' }]
    const reading = check === 'unreadable' ? { obstacle: 'no route' } : { results }
    if (check !== 'unread') snapshot.takeChecks(ID, { at: at(state.now), ...reading })
  }
  return snapshot
}

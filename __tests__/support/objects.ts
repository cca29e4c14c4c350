// Nomad's objects for the pure tests. The version under judgement is 3, registered at index 100.

import { verdict } from '../../src/verdict/index.ts'
import { PLAIN } from '../../src/verdict/policy.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { viewOf } from '../../src/verdict/view.ts'
import { planChecks } from '../../src/watch/check-plan.ts'

export const T0 = Date.parse('2030-01-01T00:00:00Z')
const SECOND = 1e9
export const ROLLING = {
  MaxParallel: 1,
  MinHealthyTime: 10 * SECOND,
  HealthyDeadline: 300 * SECOND,
  HealthCheck: 'checks',
}
export const AT_ONCE = { ...ROLLING, MaxParallel: 0 }
export const RETRY_ONCE = { Attempts: 1, Interval: 3600 * SECOND, Unlimited: false }
export const RETRY_ALWAYS = { Attempts: 0, Interval: 0, Unlimited: true }
export const NO_MEMORY = { app: { NodesEvaluated: 1, NodesExhausted: 1, DimensionExhausted: { memory: 1 } } }
export const FILTERED = { app: { NodesEvaluated: 1, NodesFiltered: 1, ConstraintFiltered: { 'a = b': 1 } } }

export const group = (more) => ({ Name: 'app', Count: 1, Tasks: [{ Name: 'main' }], Update: ROLLING, ...more })

export const job = (Type, groups = [group()], more = {}) => ({
  ID: 'web',
  Type,
  Namespace: 'default',
  Datacenters: ['*'],
  TaskGroups: groups,
  Version: 3,
  SubmitTime: 3000,
  CreateIndex: 10,
  ModifyIndex: 100,
  JobModifyIndex: 100,
  ...more,
})

export const evaluation = (Status = 'complete', more = {}) => ({
  ID: 'ours',
  Status,
  TriggeredBy: 'job-register',
  QueuedAllocations: { app: 0 },
  CreateIndex: 100,
  ModifyIndex: 102,
  ...more,
})

export const deployment = (Status, state = {}, more = {}) => ({
  ID: 'deployment',
  JobVersion: 3,
  JobCreateIndex: 10,
  Status,
  StatusDescription: `Deployment is ${Status}`,
  TaskGroups: {
    app: {
      DesiredTotal: 1,
      DesiredCanaries: 0,
      PlacedAllocs: 1,
      HealthyAllocs: Number(Status === 'successful'),
      UnhealthyAllocs: 0,
      ...state,
    },
  },
  CreateIndex: 101,
  ModifyIndex: 120,
  ...more,
})

export const exit = (code, more) => ({ Type: 'Terminated', Details: { exit_code: String(code), ...more } })
export const task = (State, events, more) => ({
  State,
  Failed: false,
  Restarts: 0,
  StartedAt: new Date(T0).toISOString(),
  Events: events.map((each) => (each.Type ? each : { Type: each })),
  ...more,
})

const KINDS = {
  pending: { ClientStatus: 'pending', TaskStates: null },
  running: { ClientStatus: 'running', TaskStates: { main: task('running', ['Started']) } },
  healthy: {
    ClientStatus: 'running',
    DeploymentStatus: { Healthy: true },
    TaskStates: { main: task('running', ['Started']) },
  },
  restarting: {
    ClientStatus: 'pending',
    TaskStates: { main: task('pending', ['Started', exit(7), 'Restarting'], { Restarts: 1 }) },
  },
  failed: { ClientStatus: 'failed', TaskStates: { main: task('dead', ['Started', exit(7)], { Failed: true }) } },
  done: { ClientStatus: 'complete', TaskStates: { main: task('dead', ['Started', exit(0)]) } },
  killed: {
    ClientStatus: 'complete',
    DesiredStatus: 'stop',
    TaskStates: { main: task('dead', ['Started', 'Killing', exit(0), 'Killed']) },
  },
  lost: { ClientStatus: 'lost', DesiredStatus: 'stop', TaskStates: null },
}

let made = 0

export function alloc(kind, more = {}) {
  const { slot = 0, node = `node${slot}`, ...rest } = more
  const place = { Name: `web.${rest.TaskGroup ?? 'app'}[${slot}]`, NodeID: node, NodeName: node }
  return {
    ID: `alloc-${++made}`,
    JobID: 'web',
    JobVersion: 3,
    TaskGroup: 'app',
    DesiredStatus: 'run',
    CreateIndex: 101,
    ModifyIndex: 110,
    ModifyTime: 0,
    ...place,
    ...KINDS[kind],
    ...rest,
  }
}

export const node = (ID, more) => ({
  ID,
  Name: ID,
  Datacenter: 'dc1',
  Status: 'ready',
  SchedulingEligibility: 'eligible',
  Attributes: {},
  Meta: {},
  ...more,
})
export const summary = (counts) => ({ Summary: { app: { Queued: 0, Starting: 0, Running: 0, Failed: 0, ...counts } } })

/** The verdict `after` seconds past one look at the given state. `unchanged` makes index 100 history. */
export function judge({
  job: target,
  current = target,
  unchanged,
  evaluations,
  deployments = [],
  allocations = [],
  checks = {},
  after = 0,
  goal = 'run',
  ...more
}) {
  const since = unchanged ? 200 : 100
  const snapshot = new Snapshot({ job: target, goal, since, evalId: 'ours', failuresBefore: 0 }, T0)
  snapshot.takeEvaluations(
    evaluations ?? [evaluation('complete', { CreateIndex: since, ModifyIndex: since + 2 })],
    999,
    T0,
  )
  snapshot.takeDeployments(deployments, 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  snapshot.takeJob(current, T0)
  for (const [id, results] of Object.entries(checks)) snapshot.takeChecks(id, { at: T0, results })
  return verdict(Object.assign(snapshot, more), PLAIN, T0 + after * 1000)
}

/** The verdict as the watch acts on it: a wait comes with the checks that are read, and the time of the next look. */
export function watched(snapshot, policy, now) {
  const found = verdict(snapshot, policy, now)
  if (found.status !== 'waiting') return found
  const { ids, until } = planChecks(found, viewOf(snapshot, policy, now))
  return { ...found, needsChecks: ids, until: Math.min(found.until ?? until, until) }
}

import { describe, expect, test } from 'vitest'
import {
  AT_ONCE,
  alloc,
  deployment,
  evaluation,
  exit,
  FILTERED,
  group,
  job,
  judge,
  NO_MEMORY,
  node,
  RETRY_ALWAYS,
  RETRY_ONCE,
  summary,
  T0,
  task,
} from '../support/objects.ts'

function cases(table) {
  test.for(Object.entries(table))('%s', ([, [state, expected, reason = '']]) => {
    const found = judge(state)
    expect(found).toMatchObject(typeof expected === 'string' ? { status: expected } : expected)
    expect(found.reason).toContain(reason)
  })
}

const service = job('service')
const bare = (more) => job('service', [group({ Update: AT_ONCE, ...more })])
const next = (target, more) => ({
  ...target,
  Version: 4,
  ModifyIndex: 150,
  JobModifyIndex: 150,
  SubmitTime: 4000,
  ...more,
})
const blocked = [
  evaluation('complete', { FailedTGAllocs: NO_MEMORY, QueuedAllocations: { app: 1 } }),
  evaluation('blocked', { ID: 'blocked', CreateIndex: 101 }),
]
const retry = [
  evaluation(),
  evaluation('pending', { ID: 'later', WaitUntil: '2030-01-01T00:05:00Z', CreateIndex: 111 }),
]
const canary = (state, kind, more) => {
  const one = alloc(kind, more)
  const held = deployment(
    'running',
    { DesiredCanaries: 1, PlacedCanaries: [one.ID], ...state },
    { StatusDescription: 'Deployment is running but requires manual promotion' },
  )
  return { job: service, deployments: [held], allocations: [one, alloc('healthy', { JobVersion: 2 })] }
}

describe('a service with a deployment', () => {
  const rolledOut = { job: service, deployments: [deployment('successful')] }
  cases({
    'succeeds with it': [
      { ...rolledOut, allocations: [alloc('healthy')] },
      { status: 'successful', isProven: true },
    ],
    'waits for allocations that are not visible yet': [
      { ...rolledOut, after: 60, summary: summary({ Running: 1 }) },
      'waiting',
      'appear',
    ],
    'is not done because its evaluation is complete': [{ job: service }, 'waiting'],
    'is not done because its allocation runs': [
      { job: service, allocations: [alloc('running')], after: 60 },
      'waiting',
    ],
    'succeeds by its allocations when the deployment is gone': [
      { job: service, evaluations: [], allocations: [alloc('healthy')] },
      'successful',
    ],
    'does not trust an inherited Stable': [
      { job: { ...service, Stable: true }, allocations: [alloc('running')], after: 60 },
      'waiting',
    ],
    "ignores an older version's deployment": [
      {
        job: service,
        deployments: [
          deployment('successful', {}, { JobVersion: 2 }),
          deployment('failed', {}, { ID: 'b', JobVersion: 1 }),
        ],
      },
      'waiting',
    ],
    'ignores the same version from before a purge': [
      {
        job: service,
        deployments: [deployment('successful', {}, { JobCreateIndex: 2 })],
        allocations: [alloc('healthy', { CreateIndex: 3 })],
      },
      'waiting',
    ],
    'outlasts one failed allocation': [
      { job: service, deployments: [deployment('running', { UnhealthyAllocs: 1 })], allocations: [alloc('failed')] },
      'waiting',
      'code 7',
    ],
    'waits out a blocked evaluation, and says why': [
      { job: service, evaluations: blocked, deployments: [deployment('running', { PlacedAllocs: 0 })], after: 600 },
      'waiting',
      'memory exhausted on 1 node',
    ],
    'ignores the stale failure of an old evaluation': [
      { ...rolledOut, evaluations: [blocked[0]], allocations: [alloc('healthy')] },
      'successful',
    ],
    'outlasts a canceled and a failed evaluation': [
      {
        job: service,
        evaluations: [evaluation('canceled'), evaluation('failed', { ID: 'b' })],
        deployments: [deployment('running')],
      },
      'waiting',
    ],
    "gives a failed evaluation's description": [
      { job: service, evaluations: [evaluation('failed', { StatusDescription: 'maximum attempts reached (5)' })] },
      'waiting',
      'maximum attempts reached (5)',
    ],
    'waits while it is paused': [
      { job: service, deployments: [deployment('paused')], allocations: [alloc('healthy')] },
      'waiting',
      'paused',
    ],
    'waits in a state that it does not know': [
      { job: service, deployments: [deployment('unblocking')], allocations: [alloc('healthy')] },
      'waiting',
    ],
    'fails with it': [
      { job: service, deployments: [deployment('failed')], allocations: [alloc('failed')] },
      'failed',
      'exited with code 7',
    ],
    'fails when its allocation has died since': [{ ...rolledOut, allocations: [alloc('failed')] }, 'failed'],
    'fails when it is gone with all its allocations': [
      { job: service, evaluations: [], after: 11 },
      'failed',
      'no replacement',
    ],
    'waits for a group that it does not cover': [
      {
        ...rolledOut,
        job: job('service', [group(), group({ Name: 'db', Update: AT_ONCE })]),
        allocations: [alloc('healthy'), alloc('running', { TaskGroup: 'db' })],
      },
      'waiting',
      'stays up',
    ],
  })
})

describe('an allocation that dies while the deployment is under way', () => {
  const marked = { DeploymentStatus: { Healthy: true } }
  const rolling = (allocations, more) => ({
    job: job('service', [group({ Count: 2, ...more })]),
    deployments: [deployment('running', { DesiredTotal: 2, PlacedAllocs: 2, HealthyAllocs: 1 })],
    allocations: [...allocations, alloc('pending', { slot: 1 })],
  })
  cases({
    'fails the version if it was healthy and may not be rescheduled': [
      rolling([alloc('failed', marked)]),
      'failed',
      'allows no replacement',
    ],
    'is waited for if it may be rescheduled': [
      rolling([alloc('failed', marked)], { ReschedulePolicy: RETRY_ONCE }),
      'waiting',
    ],
    'is left to the deployment if it was never healthy': [
      rolling([alloc('failed', { DeploymentStatus: { Healthy: false } })]),
      'waiting',
    ],
    'is no failure in a system job, which is evaluated again': [
      { ...rolling([alloc('failed', marked)]), job: job('system'), nodes: [node('node0'), node('node1')] },
      'waiting',
    ],
    'is no failure before a return to an earlier release has been promoted': [
      {
        ...rolling([alloc('failed', marked)]),
        target: { job: rolling([]).job, goal: 'run', since: 100, evalId: 'ours', isReturn: true },
        deployments: [
          deployment('running', {}, { TaskGroups: { app: { DesiredTotal: 2 }, web: { DesiredCanaries: 1 } } }),
        ],
      },
      'waiting',
    ],
    'is no failure once Nomad has placed another': [
      rolling([alloc('failed', marked), alloc('running', { CreateIndex: 111 })]),
      'waiting',
    ],
  })
})

describe('a task that has exited, although Nomad still calls it running', () => {
  const exited = (kind, events) => alloc(kind, { TaskStates: { main: task('running', events) } })
  cases({
    'is not up without a deployment': [
      { job: bare(), allocations: [exited('running', ['Started', exit(7)])], after: 60 },
      'waiting',
      'exited with code 7',
    ],
    'is not up after its healthy mark': [
      {
        job: service,
        deployments: [deployment('successful')],
        allocations: [exited('healthy', ['Started', exit(7), 'Alloc Unhealthy'])],
      },
      'waiting',
    ],
    'is up once it has started again': [
      { job: bare(), allocations: [exited('running', ['Started', exit(7), 'Restarting', 'Started'])], after: 60 },
      'successful',
    ],
  })
})

describe('a failure beside a pending evaluation', () => {
  const evaluations = [evaluation(), evaluation('pending', { ID: 'stuck', CreateIndex: 111 })]
  const crashed = { job: bare(), evaluations, allocations: [alloc('failed')] }
  const deadCanary = { ...canary({}, 'failed', { DeploymentStatus: { Healthy: true } }), evaluations }
  cases({
    'waits for it at first': [{ ...crashed, after: 4 }, { status: 'waiting', until: T0 + 5000 }, 'code 7'],
    'does not wait for one that is stuck': [{ ...crashed, after: 5 }, 'failed', 'code 7'],
    'waits for one that has to reschedule the allocation': [
      { ...crashed, job: bare({ ReschedulePolicy: RETRY_ONCE }), after: 60 },
      'waiting',
    ],
    'of a canary waits for it at first': [{ ...deadCanary, after: 4 }, 'waiting'],
    'of a canary does not wait for one that is stuck': [{ ...deadCanary, after: 5 }, 'failed'],
  })
})

describe('canaries', () => {
  cases({
    'are not healthy because the description asks for promotion': [canary({}, 'running'), 'waiting'],
    'await promotion once healthy': [canary({ HealthyAllocs: 1 }, 'healthy'), 'awaiting-promotion'],
    'do not await it after they have died': [canary({ UnhealthyAllocs: 1 }, 'failed'), 'waiting'],
    'fail when they die after their healthy mark': [
      canary({ HealthyAllocs: 1 }, 'failed', { DeploymentStatus: { Healthy: true } }),
      'failed',
      'does not replace',
    ],
    'do not await it with auto_promote': [canary({ HealthyAllocs: 1, AutoPromote: true }, 'healthy'), 'waiting'],
    'do not await it twice': [canary({ HealthyAllocs: 1, Promoted: true }, 'healthy'), 'waiting'],
  })
})

describe.for(['service', 'system'])('the failed deployment of a %s job', (type) => {
  const results = [{ service: 'web', name: 'ready', status: 'failing', output: 'connection refused' }]
  const starting = (more) => alloc('running', { CreateIndex: 105, ...more })
  const failedBy = (StatusDescription, crashed, other) => ({
    job: job(type),
    deployments: [deployment('failed', {}, { StatusDescription })],
    allocations: [{ ...crashed, DeploymentStatus: { Healthy: false } }, other],
    checks: { [other.ID]: results },
  })
  const replaced = alloc('failed', { slot: 1, NextAllocation: 'next' })
  const byMark = 'Failed due to unhealthy allocations'
  cases({
    'names the crash, and not the check of an allocation that is starting': [
      failedBy(byMark, replaced, starting()),
      'failed',
      'code 7',
    ],
    "names the crash, and not its replacement's check": [
      failedBy(byMark, replaced, starting({ slot: 1, ID: 'next' })),
      'failed',
      'code 7',
    ],
    'names a crash that the allocation has yet to end with': [
      failedBy(byMark, alloc('restarting', { slot: 1 }), starting()),
      'failed',
      'code 7',
    ],
    "names the replacement's check after the progress deadline": [
      failedBy('Failed due to progress deadline', replaced, starting({ slot: 1, ID: 'next' })),
      'failed',
      'connection refused',
    ],
  })
})

describe('a version that is no longer current', () => {
  const reverted = deployment(
    'failed',
    {},
    { StatusDescription: 'Failed due to unhealthy allocations - rolling back to job version 1' },
  )
  const replaced = { job: service, current: next(service), deployments: [deployment('successful')] }
  const marked = { DeploymentStatus: { Healthy: true } }
  const copy = next(service, { SubmitTime: 1000, Stable: true })
  const versions = [copy, service, { ...service, Version: 1, SubmitTime: 1000, Stable: true }]
  cases({
    "fails although the revert's deployment succeeded": [
      {
        job: service,
        current: copy,
        deployments: [reverted, deployment('successful', {}, { ID: 'b', JobVersion: 4 })],
      },
      { status: 'failed', rolledBackTo: 1 },
    ],
    'fails when only the versions show the revert': [
      { job: service, current: copy, versions },
      { status: 'failed', rolledBackTo: 1 },
    ],
    'is not rolled back when Nomad declines to': [
      {
        job: service,
        deployments: [
          {
            ...reverted,
            StatusDescription: 'Failed - not rolling back to job version 1 as current job has same specification',
          },
        ],
      },
      { status: 'failed', rolledBackTo: undefined },
    ],
    'is superseded by a newer one': [
      { job: service, current: next(service), deployments: [deployment('cancelled')] },
      'superseded',
    ],
    'is superseded by a scaling that keeps SubmitTime': [
      {
        job: service,
        current: next(service, { SubmitTime: 3000 }),
        versions: [next(service, { SubmitTime: 3000 }), service],
      },
      'superseded',
    ],
    'had succeeded if its deployment had': [
      { job: service, current: next(service), deployments: [deployment('successful')] },
      'successful',
    ],
    'had succeeded if the newer one has stopped its healthy allocation': [
      { ...replaced, allocations: [alloc('killed', { ...marked, ModifyIndex: 151 })] },
      'successful',
    ],
    'had not succeeded if its allocation died after its healthy mark': [
      { ...replaced, allocations: [alloc('failed', marked)] },
      'superseded',
    ],
    'had not succeeded if its allocation was restarting': [
      { ...replaced, allocations: [alloc('restarting', marked)] },
      'superseded',
    ],
    'is superseded by the same number after a purge': [
      {
        job: service,
        current: next(service, { Version: 3, CreateIndex: 140 }),
        allocations: [alloc('healthy', { CreateIndex: 151 })],
      },
      'superseded',
    ],
    'fails when someone stopped it': [{ job: service, current: next(service, { Stop: true }) }, 'failed', 'stopped'],
    'fails when someone purged it': [
      { job: service, current: null, deployments: [deployment('successful')] },
      'failed',
      'stopped',
    ],
  })
})

describe('a service without a deployment', () => {
  const crashes = [1, 2, 3].map((n) => alloc('failed', { CreateIndex: 100 + n }))
  const two = bare({ Tasks: [{ Name: 'main' }, { Name: 'proxy', Lifecycle: { Hook: 'prestart', Sidecar: true } }] })
  cases({
    'waits out min_healthy_time': [
      { job: bare(), allocations: [alloc('running')], after: 9 },
      { status: 'waiting', until: T0 + 10_000 },
    ],
    'succeeds after it, and names the allocations that no mark covers': [
      {
        job: bare({ Count: 2 }),
        allocations: [alloc('running', { ID: 'a' }), alloc('healthy', { slot: 1 })],
        after: 10,
      },
      { status: 'successful', isProven: false, unmarked: [{ ID: 'a' }] },
    ],
    'fails at a crash that only the summary of its first version shows': [
      { job: { ...bare(), Version: 0 }, summary: summary({ Failed: 1 }), reevaluates: true, after: 2 },
      'failed',
      'garbage-collected a failed allocation',
    ],
    'does not take the failures of earlier versions for its own': [
      { job: bare(), summary: summary({ Failed: 1 }), reevaluates: true, after: 2 },
      { status: 'waiting', needsEvaluation: true },
    ],
    "does not believe a client's slow clock": [
      {
        job: bare(),
        allocations: [
          alloc('running', { TaskStates: { main: task('running', [], { StartedAt: '2029-01-01T00:00:00Z' }) } }),
        ],
      },
      'waiting',
    ],
    'is not up while a sidecar is down': [
      {
        job: two,
        allocations: [alloc('running', { TaskStates: { main: task('running', []), proxy: task('pending', []) } })],
        after: 60,
      },
      'waiting',
    ],
    'waits while it restarts': [{ job: bare(), allocations: [alloc('restarting')], after: 60 }, 'waiting', 'code 7'],
    'fails when it restarts past healthy_deadline': [
      { job: bare(), allocations: [alloc('restarting')], after: 300 },
      'failed',
    ],
    'fails with no replacement allowed': [{ job: bare(), allocations: [alloc('failed')] }, 'failed'],
    'waits for a replacement that is planned': [
      { job: bare({ ReschedulePolicy: RETRY_ALWAYS }), evaluations: retry, allocations: [alloc('failed')], after: 60 },
      'waiting',
      'replacement',
    ],
    'fails at the third crash': [
      { job: bare({ ReschedulePolicy: RETRY_ALWAYS }), evaluations: retry, allocations: crashes },
      'failed',
      '3 times',
    ],
    'waits while an older version runs': [
      { job: bare(), allocations: [alloc('running'), alloc('running', { JobVersion: 2 })], after: 60 },
      'waiting',
      'older version',
    ],
    'succeeds with a count of 0': [{ job: bare({ Count: 0 }) }, 'successful'],
    'waits for the scheduler even then': [{ job: bare({ Count: 0 }), evaluations: [evaluation('pending')] }, 'waiting'],
  })
})

describe('an unchanged service', () => {
  const unchanged = { job: service, unchanged: true }
  const marked = alloc('running', { DeploymentStatus: { Healthy: false } })
  const checked = job('service', [group({ Services: [{ Checks: [{}] }] })])
  cases({
    'succeeds by what runs': [
      { ...unchanged, deployments: [deployment('successful')], allocations: [alloc('healthy')] },
      'successful',
    ],
    'is not saved by an old success': [
      { ...unchanged, deployments: [deployment('successful')], allocations: [alloc('failed')] },
      'failed',
    ],
    'is not saved by an old mark when it keeps restarting': [
      { ...unchanged, allocations: [alloc('healthy', { TaskStates: { main: task('running', [], { Restarts: 5 }) } })] },
      'waiting',
    ],
    'is not doomed by an old failure': [
      { ...unchanged, deployments: [deployment('failed')], allocations: [marked], after: 10 },
      'successful',
    ],
    'fails where only its checks could clear it': [
      { ...unchanged, job: checked, deployments: [deployment('failed')], allocations: [marked], after: 10 },
      'failed',
    ],
    'fails while its rollout is frozen': [
      {
        ...unchanged,
        job: job('service', [group({ ReschedulePolicy: RETRY_ALWAYS })]),
        evaluations: [retry[1]],
        deployments: [deployment('failed')],
        allocations: [alloc('failed')],
      },
      'failed',
      'redeploy',
    ],
    'fails with a deployment that it saw under way': [
      {
        ...unchanged,
        witnessed: new Set(['deployment']),
        deployments: [deployment('failed')],
        allocations: [alloc('healthy')],
      },
      'failed',
    ],
    'follows a deployment that is still under way': [
      { ...unchanged, deployments: [deployment('running')], allocations: [alloc('running')], after: 60 },
      'waiting',
    ],
  })
})

describe('batch work', () => {
  const batch = (more) => job('batch', [group({ Update: null, ...more })])
  const retried = batch({ ReschedulePolicy: RETRY_ONCE })
  const second = { CreateIndex: 112, RescheduleTracker: { Events: [{ RescheduleTime: 0 }] } }
  const ending = (...events) => [alloc('done', { DesiredStatus: 'stop', TaskStates: { main: task('dead', events) } })]
  const led = batch({ Tasks: [{ Name: 'main', Leader: true }, { Name: 'logger' }] })
  cases({
    'succeeds when every allocation has': [
      { job: batch({ Count: 2 }), allocations: [alloc('done'), alloc('done', { slot: 1 })] },
      'successful',
    ],
    'waits for the last allocation': [
      { job: batch({ Count: 2 }), allocations: [alloc('done'), alloc('running', { slot: 1 })] },
      'waiting',
      '1 of 2 done',
    ],
    'is not done because the job is dead': [
      { job: batch(), current: { ...batch(), Status: 'dead', ModifyIndex: 130 } },
      'waiting',
    ],
    "ignores an older version's result": [{ job: batch(), allocations: [alloc('done', { JobVersion: 2 })] }, 'waiting'],
    'fails as soon as one allocation has for good': [
      { job: batch({ Count: 2 }), allocations: [alloc('failed'), alloc('running', { slot: 1 })] },
      'failed',
      'code 7',
    ],
    'outlasts the gap before a retry appears': [{ job: retried, allocations: [alloc('failed')], after: 1 }, 'waiting'],
    'fails when that retry never appears': [{ job: retried, allocations: [alloc('failed')], after: 3 }, 'failed'],
    'succeeds on its retry': [
      { job: retried, allocations: [alloc('failed', { NextAllocation: 'x' }), alloc('done', second)] },
      'successful',
    ],
    'fails on its last retry': [
      { job: retried, allocations: [alloc('failed', { NextAllocation: 'x' }), alloc('failed', second)] },
      'failed',
    ],
    'waits for a lost allocation to be replaced': [
      { job: batch(), evaluations: blocked, allocations: [alloc('lost')], after: 60 },
      'waiting',
    ],
    'is not done when it was killed': [{ job: batch(), allocations: [alloc('killed')], after: 3 }, 'failed'],
    'is not done when it ran out of time': [
      {
        job: batch(),
        allocations: [alloc('done', { ClientDescription: 'allocation exceeded max_run_duration' })],
        after: 3,
      },
      'failed',
    ],
    'is done when it was stopped afterwards': [
      { job: batch(), allocations: ending('Started', exit(0), 'Killing') },
      'successful',
    ],
    'is done after a restart': [
      { job: batch(), allocations: ending('Started', exit(1), 'Restarting', 'Started', exit(0)) },
      'successful',
    ],
    'is done when its leader is': [
      {
        job: led,
        allocations: [
          alloc('done', {
            TaskStates: {
              main: task('dead', ['Started', exit(0)]),
              logger: task('dead', ['Started', 'Killing', exit(130)]),
            },
          }),
        ],
      },
      'successful',
    ],
    'names an OOM kill': [
      {
        job: batch(),
        allocations: [
          alloc('failed', {
            TaskStates: { main: task('dead', [exit(137, { oom_killed: 'true' })], { Failed: true }) },
          }),
        ],
      },
      'failed',
      'out of memory',
    ],
    'keeps its success when the job is garbage-collected': [
      { job: batch(), current: null, allocations: [alloc('done')] },
      'successful',
    ],
    'keeps its failure when the job is garbage-collected': [
      { job: batch(), current: null, allocations: [alloc('failed')] },
      'failed',
    ],
    'is unknown when it was garbage-collected unseen': [
      { job: batch(), current: null, allocations: [alloc('running')] },
      'unknown',
    ],
    'is unknown when a retry may have passed unseen': [
      { job: retried, current: null, allocations: [alloc('failed')] },
      'unknown',
    ],
    'gives the stream time to catch up': [{ job: batch(), current: null, stream: 'whole', after: 2 }, 'waiting'],
    'fails when the scheduler gave up': [
      { job: batch(), evaluations: [evaluation('failed')], after: 11 },
      'failed',
      'gave up',
    ],
    'reports an earlier result as such': [
      { job: batch(), unchanged: true, allocations: [alloc('done')] },
      { status: 'successful', isEarlierResult: true },
    ],
    'waits for a node that is disconnected': [
      { job: batch(), allocations: [alloc('running', { ClientStatus: 'unknown' })], after: 600 },
      'waiting',
      'disconnected',
    ],
    'says that a disabled schedule never runs it': [
      { job: { ...batch(), Periodic: { Enabled: false } } },
      'scheduled',
      'enabled = false',
    ],
    'is scheduled when periodic': [{ job: { ...batch(), Periodic: {} } }, 'scheduled'],
    'is judged when dispatched': [{ job: { ...batch(), ParameterizedJob: {}, Dispatched: true } }, 'waiting'],
  })
})

describe('a system job', () => {
  const system = job('system', [group({ Update: null })], {
    Constraints: [{ LTarget: '${meta.role}', Operand: '!=', RTarget: 'db' }],
  })
  const one = { job: system, allocations: [alloc('running')], after: 10, reevaluates: true }
  const crashed = (n) => alloc('failed', { node: 'node1', CreateIndex: 100 + n })
  const due = { status: 'waiting', needsEvaluation: true }
  const notDue = { status: 'waiting', needsEvaluation: false }
  cases({
    'succeeds where it runs': [one, 'successful', '1 of 1'],
    'waits out the default min_healthy_time': [{ ...one, after: 9 }, notDue],
    'takes filtered nodes for no failure': [
      { ...one, evaluations: [evaluation('complete', { FailedTGAllocs: FILTERED })] },
      'successful',
    ],
    'leaves out drained, down and filtered nodes': [
      {
        ...one,
        nodes: [
          node('node0'),
          node('a', { Drain: true }),
          node('b', { Status: 'down' }),
          node('c', { Meta: { role: 'db' } }),
        ],
        allocations: [alloc('running'), alloc('failed', { node: 'b' })],
      },
      'successful',
      '1 of 1',
    ],
    'waits for exhausted nodes, although its deployment succeeded': [
      { ...one, evaluations: blocked, deployments: [deployment('successful')] },
      due,
      '1 of 2 eligible nodes; group "app" cannot be placed: memory',
    ],
    'waits when it fits nowhere, although its deployment succeeded': [
      {
        job: system,
        evaluations: blocked,
        deployments: [{ ...deployment('successful'), TaskGroups: { app: null } }],
        after: 60,
      },
      'waiting',
      'memory',
    ],
    'finds the queue in the summary when the evaluation is gone': [
      { ...one, evaluations: [], summary: summary({ Queued: 1 }) },
      due,
    ],
    'notices a failure that was garbage-collected unseen': [
      { ...one, summary: summary({ Failed: 1 }) },
      due,
      'collected',
    ],
    'does not take a node for filtered whose older allocation died after the evaluation': [
      {
        ...one,
        nodes: [node('node0'), node('node1')],
        allocations: [alloc('running'), alloc('failed', { slot: 1, JobVersion: 2 })],
      },
      due,
      '1 of 2',
    ],
    'says so when Nomad has stalled its update': [
      { ...one, allocations: [alloc('running'), alloc('running', { slot: 1, JobVersion: 2 })] },
      notDue,
      'no further step',
    ],
    'fails with no eligible node': [
      { job: system, evaluations: [evaluation('complete', { FailedTGAllocs: FILTERED })] },
      'failed',
      'no eligible node',
    ],
    'fails with an empty node pool': [
      { job: { ...system, NodePool: 'gpu' }, nodes: [node('a')] },
      'failed',
      'no eligible node',
    ],
    'does not take hidden allocations for no node': [
      {
        job: system,
        evaluations: [evaluation('complete', { FailedTGAllocs: FILTERED })],
        summary: summary({ Running: 1 }),
        after: 60,
      },
      'waiting',
    ],
    'is evaluated again after a crash': [{ ...one, allocations: [alloc('running'), crashed(1)] }, due],
    'is not evaluated while an evaluation is pending': [
      { ...one, evaluations: [evaluation('pending')], allocations: [crashed(1)] },
      notDue,
    ],
    'is not evaluated while an older version runs': [
      { ...one, allocations: [alloc('running', { JobVersion: 2 }), crashed(1)] },
      notDue,
    ],
    'fails at the third crash on one node': [{ ...one, allocations: [1, 2, 3].map(crashed) }, 'failed', '3 times'],
    'outlasts three crashes on three nodes': [
      { ...one, allocations: [0, 1, 2].map((slot) => alloc('failed', { slot })) },
      due,
    ],
    'fails at the first where nothing will evaluate it': [
      { ...one, reevaluates: false, allocations: [crashed(1)] },
      'failed',
    ],
    'fails with its deployment': [{ ...one, deployments: [deployment('failed')] }, 'failed'],
    'is not doomed by an old failed deployment': [
      { ...one, unchanged: true, deployments: [deployment('failed', {}, { ModifyIndex: 201 })] },
      'successful',
    ],
  })
})

describe('a sysbatch job', () => {
  const sysbatch = job('sysbatch', [group({ Update: null })])
  const done = { job: sysbatch, allocations: [alloc('done')] }
  cases({
    'succeeds when every node has': [done, 'successful'],
    'waits for a node that is still at work': [
      { ...done, allocations: [alloc('done'), alloc('running', { slot: 1 })] },
      'waiting',
    ],
    'waits for an exhausted node': [{ ...done, evaluations: blocked, after: 60 }, 'waiting', 'memory'],
    'fails when one node has': [{ ...done, allocations: [alloc('done'), alloc('failed', { slot: 1 })] }, 'failed'],
    'fails when one of two allocations on a node has': [
      { ...done, allocations: [alloc('done'), alloc('failed', { slot: 1, node: 'node0' })] },
      'failed',
      'code 7',
    ],
    'waits for the second allocation on a node': [
      { ...done, allocations: [alloc('done'), alloc('running', { slot: 1, node: 'node0' })] },
      'waiting',
    ],
    'waits for a node that is disconnected': [
      {
        ...done,
        nodes: [node('node0', { Status: 'disconnected' })],
        allocations: [alloc('running', { ClientStatus: 'unknown' })],
        after: 600,
      },
      'waiting',
      'disconnected',
    ],
    'fails when one node has, unseen': [{ ...done, summary: summary({ Failed: 1 }) }, 'failed'],
    'fails when work was lost with its node': [
      { ...done, allocations: [alloc('done'), alloc('lost', { slot: 1 })], after: 3 },
      'failed',
    ],
    'fails when its node is down, although Nomad has not marked it lost': [
      {
        ...done,
        nodes: [node('node0'), node('node1', { Status: 'down' })],
        allocations: [alloc('done'), alloc('pending', { slot: 1 })],
        after: 3,
      },
      'failed',
      'it is down',
    ],
    'is unknown when other nodes may have failed unseen': [{ ...done, current: null }, 'unknown'],
    'succeeds when an unbroken stream shows that none did': [{ ...done, current: null, stream: 'whole' }, 'successful'],
    'keeps the result of a version that it does not rerun': [
      { job: sysbatch, allocations: [alloc('done', { JobVersion: 2, CreateIndex: 50, ModifyIndex: 60 })] },
      { status: 'successful', isEarlierResult: true },
    ],
    'does not keep it when the new version fits nowhere': [
      {
        job: sysbatch,
        evaluations: [evaluation('complete', { FailedTGAllocs: FILTERED })],
        allocations: [alloc('done', { JobVersion: 2, CreateIndex: 50, ModifyIndex: 60 })],
      },
      'failed',
    ],
  })
})

describe('a stop', () => {
  const stopping = { job: service, goal: 'stop', current: next(service, { Stop: true }) }
  cases({
    'waits for an allocation that is only told to stop': [
      { ...stopping, allocations: [alloc('running', { DesiredStatus: 'stop' })] },
      'waiting',
    ],
    'warns of a disconnected node, and does not wait for it': [
      { ...stopping, allocations: [alloc('running', { ClientStatus: 'unknown', DesiredStatus: 'stop' })] },
      { status: 'successful', warnings: [expect.stringContaining('on node0')] },
    ],
    'succeeds once they have ended': [{ ...stopping, allocations: [alloc('killed')] }, 'successful'],
    'is superseded by a new version': [{ ...stopping, current: next(service) }, 'superseded'],
  })
})

test('a service whose evaluation has placed nothing is evaluated once more, and then fails', () => {
  const state = { job: job('service', [group({ Update: AT_ONCE })]), reevaluates: true, after: 60 }
  expect(judge(state)).toMatchObject({ status: 'waiting', needsEvaluation: true })
  const evaluations = [evaluation(), evaluation('complete', { ID: 'second', CreateIndex: 150, ModifyIndex: 152 })]
  expect(judge({ ...state, evaluations })).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no replacement'),
  })
})

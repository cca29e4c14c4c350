import { describe, expect, test } from 'vitest'
import { Probing } from '../../src/gates/probing.ts'
import { Round } from '../../src/gates/round.ts'
import { readAddressOptions } from '../../src/inputs/addresses.ts'
import { Values } from '../../src/inputs/values.ts'
import { reactionTimeMs, readersOfTask } from '../../src/model/templates.ts'
import { startDeadline } from '../../src/support/time.ts'
import { baselineOf } from '../../src/verdict/policy.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { viewOf } from '../../src/verdict/view.ts'
import * as nomad from '../support/objects.ts'

const { alloc, deployment, evaluation, exit, group, job, T0, watched } = nomad
const SECOND = 1e9
const at = (seconds) => T0 + seconds * 1000
const FAIL_FAST = { failsAt: 'first-failure' }
const ROLLED_OUT = [deployment('successful')]

const CRASH = ['Started', exit(7), 'Restarting']
const restartFor = (DisplayMessage) => [
  { Type: 'Restart Signaled', DisplayMessage },
  exit(130),
  'Restarting',
  'Started',
]
const TEMPLATE_RESTART = restartFor('Template with change_mode restart re-rendered')
const OPERATOR_RESTART = restartFor('User requested task to restart')

/** Allocation `one`, whose task had the `events` at `second`, by its client's clock. */
function after(second, events, more) {
  const Events = events.map((each, nth) => ({ ...(each.Type ? each : { Type: each }), Time: (at(second) + nth) * 1e6 }))
  const Restarts = events.filter((each) => each === 'Restarting').length
  const State = events.at(-1) === 'Restarting' ? 'pending' : 'running'
  const StartedAt = new Date(at(Restarts > 0 ? second : -60)).toISOString()
  const TaskStates = { main: { State, Failed: false, Restarts, StartedAt, Events } }
  return alloc('healthy', { ID: 'one', ClientStatus: State, TaskStates, ModifyIndex: 500 + second, ...more })
}

const well = (more) => after(-60, ['Started'], more)

/** A first look at second 0. */
function look({ job: target = job('service'), target: more, evaluations, deployments = [], allocations = [] }) {
  const snapshot = new Snapshot({ job: target, goal: 'run', since: 100, evalId: 'ours', ...more }, T0)
  snapshot.takeEvaluations(evaluations ?? [evaluation()], 999, T0)
  snapshot.takeDeployments(deployments, 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  return snapshot
}

const CHECKED = {
  Services: [{ Name: 'web', Provider: 'nomad', Checks: [{ Name: 'ready', Interval: 2 * SECOND }] }],
}
const reading = (second, status) => ({
  at: at(second),
  results: [{ provider: 'nomad', service: 'web', name: 'ready', status, output: '' }],
})

test.for([
  ['the step has registered the version', {}, 'failed'],
  ['the step only waits for the version', { evalId: undefined }, 'waiting'],
])('before a bake, a crash after the healthy mark shows at the first read, where %s', ([, target, status]) => {
  const DeploymentStatus = { Healthy: true, Timestamp: new Date(at(-5)).toISOString() }
  const snapshot = look({
    target,
    deployments: [deployment('running')],
    allocations: [after(-2, CRASH, { DeploymentStatus })],
  })
  expect(watched(snapshot, { failsAt: 'after-healthy' }, T0).status).toBe(status)
})

describe('fail-fast', () => {
  function judge({ later, current, policy = FAIL_FAST, ...state }) {
    const snapshot = look({ deployments: [deployment('running')], ...state })
    if (later) snapshot.takeAllocations(later, 1000, at(5))
    if (current) snapshot.takeJob(current, at(5))
    return watched(snapshot, policy, at(5))
  }
  const IN_PLACE = { CreateIndex: 50 }
  const WAIT = { evalId: undefined }
  const marked = (ModifyIndex) => well({ DeploymentStatus: { Healthy: false, ModifyIndex } })
  const refused = (metrics, more) => ({
    evaluations: [
      evaluation('complete', { FailedTGAllocs: { app: { NodesEvaluated: 2, ...metrics } } }),
      evaluation('blocked', { ID: 'blocked' }),
    ],
    ...more,
  })
  const filtered = (filter, more) => refused({ ConstraintFiltered: { [filter]: 2 } }, more)
  const older = (more) => ({ allocations: [alloc('healthy', { JobVersion: 2, ...IN_PLACE, ...more })] })

  test.for([
    ['a crash before the first look', { allocations: [after(-1, CRASH)] }],
    [
      'a crash from which the task has recovered',
      { later: [after(1, [...CRASH, 'Started'])], deployments: ROLLED_OUT },
    ],
    ['a driver failure', { later: [after(1, ['Driver Failure', 'Restarting'])] }],
    ['an artifact that cannot be had', { later: [after(1, ['Failed Artifact Download', 'Restarting'])] }],
    ['a restart by check_restart', { later: [after(1, restartFor('healthcheck: check "ready" unhealthy'))] }],
    ['a new crash after an update in place', { allocations: [well(IN_PLACE)], later: [after(1, CRASH, IN_PLACE)] }],
    [
      'a new crash on a client whose clock is an hour behind',
      {
        allocations: [after(-3700, ['Started', ...OPERATOR_RESTART], IN_PLACE)],
        later: [after(-3600, CRASH, { ...IN_PLACE, ModifyIndex: 900 })],
      },
    ],
    ['a task that is down when `wait` begins', { target: WAIT, deployments: [], allocations: [after(-9, CRASH)] }],
    ["a deployment's unhealthy mark", { allocations: [marked(110)] }],
    ['a constraint', filtered('a = b')],
    ['a datacenter without nodes', refused({ NodesEvaluated: 0 })],
    ['a CSI volume that does not exist', filtered('missing CSI Volume data')],
    ['a missing host volume, beside an older version that stays', filtered('missing compatible host volumes', older())],
  ])('fails at %s', ([, state]) => {
    expect(judge(state)).toMatchObject({ status: 'failed', isUnderWay: true })
  })

  test.for([
    ['a slow pull', { later: [after(1, ['Driver'])] }],
    ["a template's restart", { later: [after(1, TEMPLATE_RESTART)] }],
    ["an operator's restart", { later: [after(1, OPERATOR_RESTART)] }],
    ['a crash from before an update in place', { allocations: [after(-9, CRASH, IN_PLACE)] }],
    ['the same on a client whose clock is an hour ahead', { allocations: [after(3600, CRASH, IN_PLACE)] }],
    ["an unchanged job's old crash", { target: { since: 200 }, allocations: [after(-9, CRASH)] }],
    ["an older version's crash", { later: [after(1, CRASH, { JobVersion: 2 })] }],
    [
      'a crash in a rollout that was over before `wait`',
      { target: WAIT, deployments: ROLLED_OUT, allocations: [after(-4, [...CRASH, 'Started'])] },
    ],
    [
      'a mark by `migrate`',
      { job: job('service', [group({ Update: nomad.AT_ONCE })]), deployments: [], allocations: [marked(110)] },
    ],
    ['a mark from before the version', { allocations: [marked(60)] }],
    [
      'lack of memory on the node that the constraint leaves',
      refused({ ...nomad.FILTERED.app, ...nomad.NO_MEMORY.app }),
    ],
    ['a quota', refused({ QuotaExhausted: ['memory'] })],
    ['a CSI volume that is still claimed', filtered('CSI volume data has exhausted its available writer claims')],
    ['a host that an older version is leaving', filtered('distinct_hosts', older({ DesiredStatus: 'stop' }))],
    ['the nodes that a system job passes over', filtered('a = b', { job: job('system') })],
  ])('waits through %s, with an eye on the allocations', ([, state]) => {
    const { on = ['allocations'], ...found } = judge(state)
    const { status, reason } = judge({ ...state, policy: {} })
    expect(found).toMatchObject({ status, reason })
    expect([status, on]).toEqual(['waiting', expect.arrayContaining(['allocations'])])
  })

  test.for([
    ['is ineligible', [nomad.node('node0', { SchedulingEligibility: 'ineligible' })], 'successful'],
    ['has left the cluster', [], 'successful'],
    ['has not been read', undefined, 'successful'],
    ['should run the job', [nomad.node('node0')], 'failed'],
  ])("`wait` judges a system job's old crash on a node that %s", ([, nodes, status]) => {
    const crashed = after(-9000, ['Started', exit(7), 'Not Restarting'], { ClientStatus: 'failed' })
    const snapshot = look({ job: job('system'), target: WAIT, allocations: [crashed, alloc('healthy', { slot: 1 })] })
    snapshot.nodes = nodes && [...nodes, nomad.node('node1')]
    expect(watched(snapshot, FAIL_FAST, at(15)).status).toBe(status)
  })

  test('leaves a version that was superseded as it is', () => {
    const current = job('service', undefined, { Version: 4, ModifyIndex: 600, JobModifyIndex: 600 })
    expect(judge({ later: [after(1, CRASH)], current }).status).toBe('superseded')
  })
})

describe('bake', () => {
  /** Gives the verdict at any time of a bake that begins now. */
  function ruleFor(snapshot, durationMs = 30_000) {
    const bake = {
      startedAt: T0,
      durationMs,
      baseline: baselineOf(snapshot.allocations.values()),
      subject: 'version 3',
    }
    return (now) => watched(snapshot, { bake }, now)
  }

  /** The verdict at second `now` of a bake of 30 s. `reads` are the results of the check, by second. */
  function judge({ now = 30, allocations = [well()], later, current, reads, ...state }) {
    const target = job('service', [group(reads && CHECKED)])
    const snapshot = look({ job: target, deployments: [deployment('successful')], allocations, ...state })
    const rule = ruleFor(snapshot)
    if (later) snapshot.takeAllocations(later, 1000, at(5))
    if (current) snapshot.takeJob({ ...target, Version: 4, ModifyIndex: 600, JobModifyIndex: 600, ...current }, at(5))
    for (const [second, status] of Object.entries(reads ?? {})) snapshot.takeChecks('one', reading(second, status))
    return rule(at(now))
  }
  const NO_ROOM = [evaluation(), evaluation('blocked', { ID: 'blocked' })]
  const SCALED = { TaskGroups: [group({ Count: 2 })] }
  const CHANGED = { TaskGroups: [group({ Tasks: [{ Name: 'other' }] })] }
  const moved = (kind, more) => [alloc(kind, { ID: 'one', ModifyIndex: 600, ...more }), alloc('healthy')]

  test.for([
    ['nothing happens, and time is left', { now: 29 }, 'waiting'],
    ['nothing happens', {}, 'successful'],
    ['a task crashed before it', { allocations: [after(-9, [...CRASH, 'Started'])] }, 'successful'],
    ['a task crashes and recovers', { now: 6, later: [after(4, [...CRASH, 'Started'])] }, 'failed'],
    [
      'a task runs out of memory',
      { now: 6, later: [after(4, [exit(137, { oom_killed: 'true' }), 'Restarting'])] },
      'failed',
    ],
    ['an operator restarts a task', { later: [after(4, OPERATOR_RESTART)] }, 'successful'],
    ['a template restarts a task', { later: [after(4, TEMPLATE_RESTART)] }, 'successful'],
    ['a node is drained', { later: moved('killed') }, 'successful'],
    ['a node is lost', { later: moved('lost') }, 'successful'],
    ['an allocation is preempted', { later: moved('killed', { DesiredStatus: 'evict' }) }, 'successful'],
    ['a replacement is still starting', { later: [alloc('pending')] }, 'waiting'],
    ['nothing runs any more', { later: moved('lost').slice(0, 1), evaluations: NO_ROOM }, 'waiting'],
    [
      'one of two allocations is not replaced',
      { job: job('service', SCALED.TaskGroups), evaluations: NO_ROOM },
      'waiting',
    ],
    [
      'the job is scaled',
      {
        current: SCALED,
        later: [well({ JobVersion: 4, ModifyIndex: 601 }), alloc('healthy', { slot: 1, JobVersion: 4 })],
      },
      'successful',
    ],
    ['a task crashes after a scaling', { current: SCALED, later: [after(4, CRASH, { JobVersion: 4 })] }, 'failed'],
    [
      'another version comes, and crashes',
      { current: CHANGED, later: [after(4, CRASH, { JobVersion: 4 })] },
      'superseded',
    ],
    ['the job is stopped', { current: { Stop: true } }, 'failed'],
    ['the checks pass to the end', { reads: { 30: 'passing' } }, 'successful'],
    ['the checks were last read before the end', { reads: { 28: 'passing' } }, 'waiting'],
    [
      'a check fails for a moment',
      { reads: { 5: 'failing', 14: 'failing', 16: 'passing', 30: 'passing' } },
      'successful',
    ],
    ['a check keeps failing', { now: 15, reads: { 5: 'failing', 15: 'failing' } }, 'failed'],
    ['a check has not been read again', { now: 20, reads: { 5: 'failing' } }, 'waiting'],
    ['a check has just begun to fail at the end', { reads: { 27: 'passing', 30: 'failing' } }, 'waiting'],
    [
      "a check fails while a task starts after an operator's restart",
      { later: [after(4, OPERATOR_RESTART)], reads: { 6: 'failing', 30: 'failing' } },
      'waiting',
    ],
    [
      'that check still fails at healthy_deadline',
      { now: 306, later: [after(4, OPERATOR_RESTART)], reads: { 6: 'failing', 306: 'failing' } },
      'failed',
    ],
  ])('where %s', ([, state, status]) => {
    expect(judge(state).status).toBe(status)
  })

  test('reads the checks of a few allocations at a time, and of all in turn', () => {
    const allocations = Array.from({ length: 12 }, (_, slot) => alloc('healthy', { slot }))
    const snapshot = look({ job: job('service', [group({ ...CHECKED, Count: 12 })]), allocations })
    const rule = ruleFor(snapshot, 90_000)
    const samples = [0, 30, 60].map((second) => rule(at(second)).needsChecks)
    expect(samples.map((ids) => ids.length)).toEqual([4, 4, 4])
    expect(new Set(samples.flat()).size).toBe(12)
  })

  test.for([
    [6, 6],
    [24, 24],
    [500, 24],
  ])('of 30 s and %d allocations reads the checks of %d', ([Count, read]) => {
    const allocations = Array.from({ length: Count }, (_, slot) => alloc('healthy', { slot }))
    const snapshot = look({ job: job('service', [group({ ...CHECKED, Count })]), allocations })
    const rule = ruleFor(snapshot)
    const samples = Array.from({ length: 30 }, (_, second) => rule(at(second)).needsChecks)
    expect(new Set(samples.flat()).size).toBe(read)
  })

  test.for([
    ['no eligible node', {}, 'successful'],
    ['a node that waits for capacity', { gpu: 'yes' }, 'waiting'],
  ])('of a system job with a group that has %s', ([, Meta, status]) => {
    const gpu = group({ Name: 'gpu', Constraints: [{ LTarget: '${meta.gpu}', Operand: '=', RTarget: 'yes' }] })
    const evaluations = [evaluation('complete', { QueuedAllocations: { app: 0, gpu: Meta.gpu ? 1 : 0 } })]
    const snapshot = look({ job: job('system', [group(), gpu]), evaluations, allocations: [well()] })
    snapshot.nodes = [nomad.node('node0', { Meta })]
    expect(ruleFor(snapshot)(at(30)).status).toBe(status)
  })

  test('begins again when an allocation is lost while its check fails', () => {
    const snapshot = look({ job: job('service', [group(CHECKED)]), allocations: [well()] })
    const rule = ruleFor(snapshot)
    snapshot.takeChecks('one', reading(25, 'failing'))
    snapshot.takeAllocations(
      [alloc('lost', { ID: 'one', ModifyIndex: 600 }), alloc('healthy', { ID: 'two' })],
      1000,
      at(28),
    )
    const statusAt = (second) => {
      snapshot.takeChecks('two', reading(second, 'passing'))
      return rule(at(second)).status
    }
    expect([30, 57, 58].map(statusAt)).toEqual(['waiting', 'waiting', 'successful'])
  })

  test('gives a check that failed and cannot be read until healthy_deadline', () => {
    const snapshot = look({ job: job('service', [group(CHECKED)]), allocations: [well()] })
    const rule = ruleFor(snapshot)
    snapshot.takeChecks('one', reading(5, 'failing'))
    for (const second of [10, 200]) snapshot.takeChecks('one', { at: at(second), obstacle: 'no route' })
    expect(rule(at(309))).toMatchObject({ status: 'waiting', reason: expect.stringContaining('"ready"') })
    expect(rule(at(310))).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/check "ready".*healthy_deadline of 5m: no route/),
    })
    snapshot.takeChecks('one', reading(311, 'passing'))
    expect(rule(at(311)).status).toBe('waiting')
    snapshot.takeChecks('one', reading(321, 'passing'))
    expect(rule(at(321)).status).toBe('successful')
  })

  test('warns where the checks cannot be read', () => {
    const snapshot = look({ job: job('service', [group(CHECKED)]), allocations: [well()] })
    snapshot.takeChecks('one', { at: at(1), results: undefined, obstacle: 'no route' })
    const rule = ruleFor(snapshot, 1000)
    expect(rule(at(1))).toMatchObject({
      status: 'successful',
      warnings: [expect.stringContaining('no route')],
    })
  })
})

test('canaries that have passed their gates need a new read of their checks', () => {
  const state = { DesiredCanaries: 1, PlacedCanaries: ['one'] }
  const target = job('service', [group(CHECKED)])
  const snapshot = look({ job: target, deployments: [deployment('running', state)], allocations: [well()] })
  const rule = (now) => watched(snapshot, { checksAfter: at(5) }, now)
  snapshot.takeChecks('one', reading(4, 'passing'))
  expect(rule(at(6))).toMatchObject({ status: 'waiting', needsChecks: ['one'] })
  snapshot.takeChecks('one', reading(6, 'passing'))
  expect(rule(at(6)).status).toBe('awaiting-promotion')
})

describe('a changed variable', () => {
  const PATH = 'nomad/jobs/web'
  const READS = { EmbeddedTmpl: `{{ with nomadVar "${PATH}" }}{{ .KEY }}{{ end }}` }

  test.for([
    ['reads it', READS, 10_000],
    ['has its own pace', { ...READS, Splay: 0, Wait: { Min: 2 * SECOND } }, 2000],
    ['sends a signal', { ...READS, ChangeMode: 'signal' }, 10_000],
    ['names its namespace', { EmbeddedTmpl: `{{ (nomadVar \`${PATH}@prod\`).KEY }}` }, 10_000],
    ['computes the path', { EmbeddedTmpl: '{{ with nomadVar (printf "nomad/jobs/%s" $id) }}{{ end }}' }, 10_000],
    ['pipes the path in', { EmbeddedTmpl: `{{ with "${PATH}" | nomadVar }}{{ end }}` }, 10_000],
    ['lists its folder', { EmbeddedTmpl: '{{ nomadVarList "nomad/jobs" }}' }, 10_000],
    ['comes from a file', { SourcePath: 'local/env.tpl' }, 10_000],
    ['reads another', { EmbeddedTmpl: `{{ nomadVar "${PATH}/app" }}` }, undefined],
    ['reads none', { EmbeddedTmpl: '{{ key "a" }}' }, undefined],
    ['does nothing on a change', { ...READS, ChangeMode: 'noop' }, undefined],
    ['is rendered once', { ...READS, Once: true }, undefined],
  ])('and a template that %s', ([, template, ms]) => {
    expect(reactionTimeMs(readersOfTask({ Name: 'main', Templates: [template] }, { path: PATH }))).toBe(ms)
  })

  /** The verdict at second `now`. The write was at `writtenAt`, and `later` is seen at second 8. */
  function judge({ now, allocations = [well()], later, reads, template = READS, writtenAt = T0, ...more }) {
    const { deployments = ROLLED_OUT, since = 200, failFast, willPromote } = more
    const tasks = { Tasks: [{ Name: 'main', Templates: [template] }], ...(reads && CHECKED) }
    const evaluations = [evaluation('complete', { CreateIndex: since, ModifyIndex: since + 2 })]
    const snapshot = look({
      job: job('service', [group(tasks)]),
      target: { since },
      evaluations,
      deployments,
      allocations,
    })
    const changedVariables = [
      { path: PATH, index: more.index ?? since - 1, writtenAt, modifiedAt: more.modifiedAt ?? writtenAt },
    ]
    if (later) snapshot.takeAllocations(later, 1000, at(8))
    for (const [second, status] of Object.entries(reads ?? {})) snapshot.takeChecks('one', reading(second, status))
    return watched(snapshot, { changedVariables, willPromote, ...(failFast && FAIL_FAST) }, at(now))
  }
  const RESTARTED = [after(8, TEMPLATE_RESTART)]
  const CRASHED = [after(-0.5, [...TEMPLATE_RESTART, exit(7), 'Restarting'])]
  const SIGNALLED = [after(8, [{ Type: 'Signaling', DisplayMessage: 'Template re-rendered' }])]
  const UNRENDERED = after(8, [{ Type: 'Killing', DisplayMessage: 'Template failed', Details: { fails_task: 'true' } }])
  UNRENDERED.TaskStates.main.Failed = true
  const MARKED = { DeploymentStatus: { Healthy: false } }
  const UNHEALTHY = { allocations: [well(MARKED)], reads: { 0: 'failing' } }
  const BESIDE_CANARY = {
    now: 1,
    since: 100,
    deployments: [deployment('running', { DesiredCanaries: 1, PlacedCanaries: ['canary'] })],
    allocations: [well({ JobVersion: 2, CreateIndex: 50 }), well({ ID: 'canary' })],
  }

  test.for([
    ['a template that names the variable has not reacted', { now: 13 }, true],
    ['it has restarted its task', { now: 18, later: RESTARTED }, false],
    [
      'a template file, which may not read it, has not reacted',
      { now: 13, template: { SourcePath: 'env.tpl' } },
      false,
    ],
  ])('whether a reaction is missing where %s', ([, scene, isMissing]) => {
    expect(judge(scene)).toMatchObject({ status: 'successful', unmarked: [{ reaction: { isMissing } }] })
  })

  test.for([
    ['the restart may still come', { now: 12 }, 'waiting'],
    ['no restart came in time', { now: 13 }, 'successful'],
    ['no template reads it', { now: 0, template: { EmbeddedTmpl: 'text' } }, 'successful'],
    ['the allocation is younger than the write', { now: 0, allocations: [well({ CreateIndex: 201 })] }, 'successful'],
    [
      'such an allocation crashes',
      { now: 9, allocations: [], later: [after(8, CRASH, { CreateIndex: 201 })] },
      'failed',
    ],
    [
      'it had crashed before the step, and runs now',
      { now: 13, allocations: [after(-30, [...CRASH, 'Started'], { CreateIndex: 201 })], since: 300, index: 199 },
      'successful',
    ],
    [
      'one of a new version crashes, which Nomad may yet mend',
      { now: 9, since: 100, deployments: [deployment('running')], allocations: [], later: [after(8, CRASH)] },
      'waiting',
    ],
    ['the task takes long to stop', { now: 60, later: [after(8, TEMPLATE_RESTART.slice(0, 1))] }, 'waiting'],
    ['the task has not stayed up for min_healthy_time', { now: 17, later: RESTARTED }, 'waiting'],
    ['the task has stayed up', { now: 18, later: RESTARTED }, 'successful'],
    ['the task crashes', { now: 9, later: [after(8, [...TEMPLATE_RESTART, exit(7), 'Restarting'])] }, 'failed'],
    [
      'the task had crashed before the write',
      { now: 13, allocations: [after(-9, [...CRASH, 'Started'])] },
      'successful',
    ],
    ['the task crashes once more with the old value', { now: 9, later: [after(2, CRASH)] }, 'waiting'],
    ['the same with fail-fast', { now: 9, later: [after(2, CRASH)], failFast: true }, 'waiting'],
    ['it still crashes later, with fail-fast', { now: 20, later: [after(19, CRASH)], failFast: true }, 'failed'],
    ['the template cannot be rendered', { now: 9, later: [UNRENDERED] }, 'failed'],
    ['the new value may mend an unhealthy allocation', { ...UNHEALTHY, now: 1 }, 'waiting'],
    [
      'it has not mended it',
      { ...UNHEALTHY, now: 18, later: [after(8, TEMPLATE_RESTART, MARKED)], reads: { 18: 'failing' } },
      'failed',
    ],
    ['an earlier write restarted the task', { now: 12, allocations: [after(-30, TEMPLATE_RESTART)] }, 'waiting'],
    ["the same, and the client's clock is ahead", { now: 12, allocations: [after(3600, TEMPLATE_RESTART)] }, 'waiting'],
    ['the task has just had its signal', { now: 14, later: SIGNALLED }, 'waiting'],
    ['the task has survived its signal', { now: 23, later: SIGNALLED }, 'successful'],
    [
      'the task crashed before its stage began',
      {
        now: 0,
        writtenAt: at(-60),
        allocations: [after(-50, [...TEMPLATE_RESTART, exit(7), 'Restarting', 'Started'])],
      },
      'failed',
    ],
    ['the task crashed just before the first look', { now: 0, writtenAt: at(-0.9), allocations: CRASHED }, 'failed'],
    [
      'it crashed while the reply to the write was lost',
      { now: 0, modifiedAt: at(-3), allocations: CRASHED },
      'failed',
    ],
    ['the checks were read too soon', { now: 18, later: RESTARTED, reads: { 9: 'passing' } }, 'waiting'],
    ['the checks pass', { now: 18, later: RESTARTED, reads: { 18: 'passing' } }, 'successful'],
    ['a check fails', { now: 18, later: RESTARTED, reads: { 18: 'failing' } }, 'waiting'],
    ['a check fails at healthy_deadline', { now: 308, later: RESTARTED, reads: { 308: 'failing' } }, 'failed'],
    ['the old version goes on serving beside the canaries', BESIDE_CANARY, 'waiting'],
    ['the old version is about to be replaced', { ...BESIDE_CANARY, willPromote: true }, 'awaiting-promotion'],
  ])('where %s', ([, state, status]) => {
    expect(judge(state).status).toBe(status)
  })

  test.for([
    ['has not restarted', { now: 13 }],
    ['has survived its signal', { now: 23, later: SIGNALLED }],
  ])("a task that %s is well only if its client can report, whatever Nomad's mark says", ([, state]) => {
    expect(judge(state)).toMatchObject({ status: 'successful', isProven: false, unmarked: [{ ID: 'one' }] })
  })
})

test('several changed variables are waited for together, each by the tasks that read it', () => {
  const reading = (Name, Splay) => ({ Name, Templates: [{ EmbeddedTmpl: `{{ nomadVar "${Name}" }}`, Splay }] })
  const target = job('service', [group({ Tasks: [reading('main', 0), reading('side', 20 * SECOND)] })])
  const running = well()
  running.TaskStates.side = running.TaskStates.main
  const snapshot = look({ job: target, target: { since: 200, evalId: undefined }, allocations: [running] })
  const changedVariables = ['main', 'side', 'unread'].map((path) => ({
    path,
    index: 199,
    writtenAt: T0,
    modifiedAt: T0,
  }))
  const reason = 'waiting for the tasks that read variables main, side to restart'
  expect(watched(snapshot, { changedVariables }, at(27))).toMatchObject({ status: 'waiting', reason })
  expect(watched(snapshot, { changedVariables }, at(28)).status).toBe('successful')
})

test.for([
  ['its ports cannot be read', () => Promise.reject(new Error('connection reset')), 'lost-contact'],
  ['it has none', async () => [alloc('healthy', { ID: 'a' })], 'gate'],
])('a probe without an address, because %s, has its own cause', async ([, allocationsWithPorts, cause]) => {
  const target = job('service', [group({ Networks: [{ DynamicPorts: [{ Label: 'http' }] }] })])
  const snapshot = look({ job: target, deployments: ROLLED_OUT, allocations: [alloc('healthy', { ID: 'a' })] })
  const deadline = startDeadline(60_000, new AbortController().signal)
  const api = { allocationsWithPorts, client: {}, signal: deadline.signal, until: () => api }
  const context = { api, deadline, step: {} }
  const addresses = readAddressOptions(new Values({ probe: 'tcp' }, {}))
  const probing = new Probing(context, target, { addresses }, [])
  const watch = {
    snapshot,
    view: viewOf(snapshot, {}, T0),
    wait: () => Promise.reject(new Error('The test has ended.')),
  }
  const round = new Round({ context, watch, options: { addresses }, records: [] }, { status: 'successful' })
  const result = await probing.test(round).finally(deadline.end)
  expect(result).toMatchObject({ status: 'failed', cause })
})

test("a scaling before a gate's stage leaves the step its allocations", () => {
  const snapshot = look({ deployments: ROLLED_OUT, allocations: [well({ JobVersion: 4 })] })
  snapshot.job = { ...snapshot.job, Version: 4, JobModifyIndex: 600, TaskGroups: [group({ Count: 2 })] }
  const crashesAfter = { baseline: baselineOf([]), occasion: 'while probing' }
  expect([{}, { crashesAfter }].map((policy) => viewOf(snapshot, policy, T0).own.length)).toEqual([0, 1])
})

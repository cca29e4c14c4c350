// The verdict over time, as marks arrive and checks are read.
import { describe, expect, test } from 'vitest'
import { consulResults } from '../../src/consul/consul.ts'
import { countedChecks } from '../../src/model/checks.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import {
  AT_ONCE,
  alloc,
  deployment,
  evaluation,
  exit,
  group,
  job,
  ROLLING,
  summary,
  T0,
  task,
  watched,
} from '../support/objects.ts'

const SECOND = 1e9
const services = (Provider, check) => [
  { Name: 'web', Provider, Checks: [{ Name: 'ready', Interval: 10 * SECOND, ...check }] },
]
const native = (more) => group({ Services: services('nomad'), ...more })
const inConsul = (more) => group({ Services: services('consul'), ...more })
const many = (size, kind, more) =>
  Array.from({ length: size }, (_, slot) => alloc(kind, { slot, ID: `a${slot}`, ...more }))

/** A step's knowledge of one job. Times are seconds since its first read. */
function watching(target, { unchanged = false, deployments = [], allocations }) {
  const since = unchanged ? 200 : 100
  const snapshot = new Snapshot({ job: target, goal: 'run', since, evalId: 'ours' }, T0)
  const timeOf = (seconds) => T0 + seconds * 1000
  snapshot.takeEvaluations([evaluation('complete', { CreateIndex: since, ModifyIndex: since + 2 })], 999, T0)
  snapshot.takeDeployments(deployments, 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  return {
    snapshot,
    at: (seconds) => watched(snapshot, {}, timeOf(seconds)),
    sees: (seconds, list) => snapshot.takeAllocations(list, 999, timeOf(seconds)),
    reads(seconds, ids, status) {
      const results = status && [{ provider: 'nomad', service: 'web', name: 'ready', status, output: 'no database' }]
      for (const id of ids)
        snapshot.takeChecks(id, { at: timeOf(seconds), results, obstacle: status ? undefined : 'no path' })
    },
  }
}

describe('the checks that count', () => {
  test.for([
    ['a native check', native(), 1],
    ['a Consul check of a task', group({ Tasks: [{ Name: 'main', Services: services() }] }), 1],
    ['a check of a group without an update block', native({ Update: null }), 1],
    ['no readiness check', group({ Services: services('nomad', { OnUpdate: 'ignore' }) }), 0],
    ['none with task_states', native({ Update: { ...ROLLING, HealthCheck: 'task_states' } }), 0],
    ['none with manual health', native({ Update: { ...ROLLING, HealthCheck: 'manual' } }), 0],
  ])('are %s', ([, subject, expected]) => {
    expect(countedChecks(subject)).toHaveLength(expected)
  })

  test.for([
    ['passing', 'require_healthy', 'ok', ['passing']],
    ['warning', 'require_healthy', 'slow', ['failing']],
    ['warning', 'ignore_warnings', 'slow', ['passing']],
    ['critical', 'ignore_warnings', 'down', ['failing']],
    ['critical', 'ignore', 'down', []],
    ['critical', 'require_healthy', '', ['pending']],
    ['critical', 'require_healthy', '', ['failing'], 11_000],
  ])(
    'take a %s check in Consul with on_update %s and output "%s" as %j',
    ([Status, onUpdate, Output, expected, upMs = 0]) => {
      const check = { Name: 'ready', ServiceName: 'web-0', ServiceID: '_nomad-task-a0-web', Status, Output }
      const other = { ...check, ServiceID: '_nomad-task-a1-web', Status: 'critical' }
      const declared = [
        { service: 'web-${NOMAD_ALLOC_INDEX}', name: 'ready', provider: 'consul', intervalMs: 10_000, onUpdate },
      ]
      expect(consulResults([check, other], 'a0', declared, upMs).map(({ status }) => status)).toEqual(expected)
    },
  )

  describe('tell the checks of one name in Consul apart', () => {
    const unnamed = { service: 'web', name: 'service: "web" check', provider: 'consul', intervalMs: 1000 }
    const declared = [
      { ...unnamed, type: 'http', path: '/health', onUpdate: 'require_healthy' },
      { ...unnamed, type: 'http', path: '/extra?id=${NOMAD_ALLOC_INDEX}', onUpdate: 'ignore' },
      { ...unnamed, type: 'tcp', onUpdate: 'ignore' },
    ]
    const critical = { Name: unnamed.name, ServiceName: 'web', ServiceID: '_nomad-task-a0-web', Status: 'critical' }
    const statuses = (Type, Output) =>
      consulResults([{ ...critical, Type, Output }], 'a0', declared, 5000).map(({ status }) => status)

    test.for([
      ['http', 'HTTP GET http://10.0.0.1:80/health: 503 Service Unavailable Output: ', ['failing']],
      ['http', 'HTTP GET http://10.0.0.1:80/extra?id=0: 503 Service Unavailable Output: ', []],
      ['http', 'Get "http://[::1]:80/extra?id=0": dial tcp: connection refused', []],
      ['tcp', 'dial tcp 10.0.0.1:80: connection refused', []],
    ])('by type %s and output %s', ([type, output, expected]) => {
      expect(statuses(type, output)).toEqual(expected)
    })

    test('or count them as unreadable', () => {
      expect(() => statuses('http', '')).toThrow('give each a `name`')
    })
  })
})

describe('a rollout', () => {
  const rolling = (size, more) =>
    watching(job('service', [native({ Count: size, ...more })]), {
      deployments: [deployment('running', { DesiredTotal: size, PlacedAllocs: size })],
      allocations: many(size, 'running'),
    })

  test.for([2, 1000])('of %i allocations that become healthy on time reads no check', (size) => {
    const step = rolling(size)
    expect(step.at(16).needsChecks).toEqual([])
    step.snapshot.takeDeployments(
      [deployment('successful', { HealthyAllocs: size }, { ModifyIndex: 1000 })],
      1000,
      T0 + 16_000,
    )
    expect(step.at(16)).toMatchObject({ status: 'waiting', needsChecks: [] })
    step.sees(16, many(size, 'healthy', { ModifyIndex: 130 }))
    expect(step.at(16)).toMatchObject({ status: 'successful', isProven: true })
  })

  test('reads a few overdue allocations, and dates a failure to the first run of the check', () => {
    const step = rolling(1000)
    expect(step.at(1).until).toBe(T0 + 17_000)
    const { needsChecks } = step.at(18)
    expect(needsChecks).toHaveLength(3)
    step.reads(18, needsChecks, 'failing')
    step.sees(18, many(1000, 'running', { ModifyIndex: 130 }))
    step.reads(19, needsChecks, 'failing')
    expect(step.snapshot.allocations.get(needsChecks[0]).checks.results[0].failingSince).toBe(T0 + 5000)
    expect(step.at(19)).toMatchObject({ needsChecks, reason: expect.stringContaining('check "ready"') })
  })

  test('says what in the jobspec keeps it from ever finishing', () => {
    expect(rolling(1, { Update: { ...ROLLING, HealthCheck: 'manual' } }).at(1).reason).toContain('"manual"')
    expect(rolling(1, { Update: { ...ROLLING, HealthyDeadline: 12 * SECOND } }).at(1).reason).toContain('interval')
  })

  test.for([
    [1, 'failed'],
    [0, 'waiting'],
  ])('whose allocation has vanished, while the summary counts %i failed, is %s after 2 s', ([Failed, status]) => {
    const step = watching(job('service', [group({ Update: AT_ONCE })]), { allocations: [alloc('running')] })
    step.sees(1, [])
    step.snapshot.summary = summary({ Failed })
    expect(step.at(3).status).toBe(status)
  })

  test('fails when its deployment is garbage-collected with an allocation that never started', () => {
    const step = watching(job('service'), { deployments: [deployment('running')], allocations: many(1, 'pending') })
    step.sees(1, [])
    step.snapshot.takeDeployments([], 999, T0 + 1000)
    step.snapshot.summary = summary({ Starting: 1 })
    expect(step.at(1)).toMatchObject({ status: 'failed', reason: expect.stringContaining('garbage-collected') })
    // A version that a revert has made is stable from the start, so only the lack of a replacement tells.
    step.snapshot.job.Stable = true
    expect([step.at(1).status, step.at(12).status]).toEqual(['waiting', 'failed'])
  })

  test.for([
    ['seen running', 'becomes stable', 'successful'],
    ['never seen', 'becomes stable', 'successful'],
    ['seen running', 'was stable from the start', 'waiting'],
    ['seen running', 'is not stable', 'waiting'],
  ])('with a garbage-collected deployment that was %s, a job that %s, and no mark, is %s', ([seen, state, status]) => {
    const target = job('service', undefined, { Stable: state === 'was stable from the start' })
    const deployments = seen === 'never seen' ? [] : [deployment('running')]
    const step = watching(target, { deployments, allocations: many(1, 'running', { CreateIndex: 140 }) })
    step.snapshot.takeDeployments([], 999, T0)
    step.snapshot.takeJob({ ...target, Stable: state !== 'is not stable', ModifyIndex: 130 }, T0)
    expect(step.at(11).status).toBe(status)
  })

  /** The step sees the marks at second 20. They were set at these seconds, by the cluster's clock. */
  function marked(seconds, clockOffsetMs = 0) {
    const step = watching(job('service', [native({ Count: seconds.length })]), {
      deployments: [deployment('successful', { HealthyAllocs: seconds.length })],
      allocations: [],
    })
    const markAt = (second) => ({ Healthy: true, Timestamp: new Date(T0 + second * 1000).toISOString() })
    const list = seconds.map((second, slot) =>
      alloc('healthy', { slot, ID: `a${slot}`, DeploymentStatus: markAt(second) }),
    )
    step.snapshot.takeAllocations(list, 999, T0 + 20_000, clockOffsetMs)
    return step
  }

  test.for([
    ['has just been set', [19], 0, undefined],
    ['follows an old one', [5, 19], 0, undefined],
    ['has just been set by a clock that is behind ours', [9], -10_000, undefined],
    ['is 5 s old', [5, 15], 0, ['a0', 'a1']],
    ['is 5 s old by a clock that is ahead of ours', [25], 10_000, ['a0']],
  ])('whose last mark %s reads these checks', ([, seconds, clockOffsetMs, expected]) => {
    expect(marked(seconds, clockOffsetMs).at(20).needsChecks).toEqual(expected)
  })

  test.for([
    ['passing', 'successful'],
    ['failing', 'waiting'],
    [undefined, 'successful'],
  ])('whose mark is late, and whose check is then read as %s, is %s', ([result, status]) => {
    const step = marked([10])
    step.reads(20, ['a0'], result)
    expect(step.at(20)).toMatchObject({ status, reason: expect.not.stringContaining('not verified') })
  })
})

test('a task that has crashed must stay up for 10 s, although min_healthy_time is 2 s', () => {
  const events = [
    { Type: 'Started', Time: 0 },
    { ...exit(7), Time: SECOND / 2 },
    { Type: 'Started', Time: SECOND },
  ]
  const step = watching(job('service', [group({ Update: { ...AT_ONCE, MinHealthyTime: 2 * SECOND } })]), {
    allocations: many(1, 'running', { TaskStates: { main: task('running', events, { Restarts: 1 }) } }),
  })
  expect([2, 9, 10].map((seconds) => step.at(seconds).status)).toEqual(['waiting', 'waiting', 'successful'])
})

describe('the replacement of an allocation that has crashed, with a min_healthy_time of 2 s', () => {
  const crashedAfter = (seconds, more) => {
    const events = [
      { Type: 'Started', Time: 0 },
      { ...exit(7), Time: seconds * SECOND },
    ]
    return alloc('failed', { TaskStates: { main: task('dead', events, { Failed: true }) }, ...more })
  }
  const marked = { DeploymentStatus: { Healthy: true } }

  test.for([
    ['after 5 s', crashedAfter(5), 'running', 10],
    ['at once', crashedAfter(0), 'running', 2],
    ['after 2 minutes', crashedAfter(120), 'running', 2],
    ['before the step', crashedAfter(5, { CreateIndex: 50 }), 'running', 2],
    ['at another index', crashedAfter(5, { slot: 1, DesiredStatus: 'stop' }), 'running', 2],
    ['after its healthy mark, where the replacement has one too', crashedAfter(5, marked), 'healthy', 10],
    ['without a mark, where the replacement has one', crashedAfter(5), 'healthy', 0],
  ])('%s', ([, crashed, kind, seconds]) => {
    const step = watching(job('service', [group({ Update: { ...AT_ONCE, MinHealthyTime: 2 * SECOND } })]), {
      allocations: [crashed, alloc(kind, { CreateIndex: 105 })],
    })
    expect([0, 1, 2, 9, 10].find((each) => step.at(each).status === 'successful')).toBe(seconds)
  })
})

describe('a job with marks from before the step', () => {
  const unchanged = (groups, allocations) =>
    watching(job('service', groups), { unchanged: true, deployments: [deployment('successful')], allocations })

  test('has a bounded sample read, the doubtful allocations first', () => {
    const allocations = many(1000, 'healthy')
    allocations[500].DeploymentStatus = null
    const step = unchanged([native({ Count: 1000 })], allocations)
    const { needsChecks } = step.at(10)
    expect(needsChecks).toHaveLength(10)
    expect(needsChecks).toContain('a500')
    step.reads(10, needsChecks, 'passing')
    expect(step.at(10).status).toBe('successful')
  })

  test('waits for a failing check until healthy_deadline, and then fails', () => {
    const step = unchanged([native()], many(1, 'healthy'))
    step.reads(0, ['a0'], 'failing')
    expect(step.at(299)).toMatchObject({ status: 'waiting', needsChecks: ['a0'] })
    step.reads(301, ['a0'], 'failing')
    expect(step.at(301)).toMatchObject({ status: 'failed', reason: expect.stringContaining('no database') })
  })

  test('needs a check that has failed to pass for min_healthy_time', () => {
    const step = unchanged([native()], many(1, 'healthy'))
    step.reads(0, ['a0'], 'failing')
    step.reads(2, ['a0'], 'passing')
    expect(step.at(3)).toMatchObject({ status: 'waiting', until: T0 + 12_000 })
    expect(step.at(12).needsChecks).toEqual(['a0'])
    step.reads(12, ['a0'], 'passing')
    expect(step.at(12).status).toBe('successful')
  })

  test('does not forget a failing check that can no longer be read', () => {
    const step = unchanged([native()], many(1, 'healthy'))
    step.reads(0, ['a0'], 'failing')
    step.reads(2, ['a0'], undefined)
    expect([step.at(3).status, step.at(306).status]).toEqual(['waiting', 'failed'])
  })

  test('goes by the mark where the checks cannot be read, and says so', () => {
    const step = unchanged([native()], many(1, 'healthy'))
    step.reads(0, ['a0'], undefined)
    expect(step.at(0)).toMatchObject({ status: 'successful', warnings: [expect.stringContaining('no path')] })
  })

  test("goes by the mark without Consul's address", () => {
    const found = unchanged([inConsul()], many(1, 'healthy')).at(0)
    expect([found.status, found.warnings]).toEqual(['successful', undefined])
  })

  test('recovers from an unhealthy mark on checks that pass now', () => {
    const step = unchanged([native()], many(1, 'running', { DeploymentStatus: { Healthy: false } }))
    step.reads(10, ['a0'], 'passing')
    expect(step.at(10).status).toBe('successful')
  })
})

describe('a group without a deployment', () => {
  const bare = (type, subject, allocations = many(1, 'running')) => watching(job(type, [subject]), { allocations })

  test('is not healthy because it stays up', () => {
    const step = bare('service', native({ Update: AT_ONCE }))
    expect(step.at(10)).toMatchObject({ status: 'waiting', needsChecks: ['a0'] })
    step.reads(10, ['a0'], 'pending')
    expect(step.at(10).status).toBe('waiting')
    step.reads(12, ['a0'], 'passing')
    expect(step.at(12).status).toBe('successful')
  })

  test('outlasts the mark of `migrate` where `update` asks for longer', () => {
    const step = bare('service', group({ Update: { ...AT_ONCE, MinHealthyTime: 25 * SECOND } }), many(1, 'healthy'))
    expect([step.at(24).status, step.at(25).status]).toEqual(['waiting', 'successful'])
  })

  test('may start as slowly as `update` allows, whatever `migrate` says', () => {
    const slow = { DeploymentStatus: { Healthy: false }, TaskStates: { main: task('pending', ['Task Setup']) } }
    const step = bare('service', group({ Update: AT_ONCE }), many(1, 'pending', slow))
    expect([step.at(299).status, step.at(300).status]).toEqual(['waiting', 'failed'])
  })

  test('has no deadline while it waits for the allocation that it replaces, which is named', () => {
    const old = alloc('running', { JobVersion: 2, DesiredStatus: 'stop' })
    const step = bare('service', group({ Update: AT_ONCE, ShutdownDelay: 900 * SECOND }), [alloc('pending'), old])
    expect(step.at(600)).toMatchObject({ status: 'waiting', reason: expect.stringContaining('in its shutdown_delay') })
  })

  test('must outlast the run that ended in its last crash', () => {
    const events = [{ Type: 'Started', Time: 0 }, { ...exit(1), Time: 15 * SECOND }, 'Restarting', 'Started']
    const TaskStates = { main: task('running', events, { Restarts: 1 }) }
    const step = bare('system', group({ Update: null }), many(1, 'running', { TaskStates }))
    expect([step.at(29).status, step.at(30).status]).toEqual(['waiting', 'successful'])
  })

  test("waits for Nomad's mark without Consul's address, and names the checks", () => {
    const step = bare('service', inConsul({ Update: AT_ONCE }))
    expect(step.at(60).reason).toMatch(/tasks are running.*Consul's check "ready" of service "web"/)
    expect(step.at(300).status).toBe('failed')
    step.sees(61, many(1, 'healthy', { ModifyIndex: 130 }))
    expect(step.at(61).status).toBe('successful')
  })

  test('says that its checks were not verified where no mark will come', () => {
    expect(bare('system', inConsul({ Update: null })).at(10)).toMatchObject({
      status: 'successful',
      reason: expect.stringContaining('were not verified'),
      warnings: [expect.stringContaining('CONSUL_HTTP_ADDR')],
    })
  })
})

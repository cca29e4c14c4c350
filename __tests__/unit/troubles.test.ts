import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { Reporter } from '../../src/model/reporter.ts'
import { abortable } from '../../src/support/time.ts'
import { describeOutlook } from '../../src/verdict/explain/outlook.ts'
import { currentTroubles } from '../../src/verdict/explain/trouble.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { viewOf } from '../../src/verdict/view.ts'
import { LogSecrets } from '../../src/watch/log-secrets.ts'
import { Troubles } from '../../src/watch/troubles.ts'
import {
  AT_ONCE,
  alloc,
  deployment,
  evaluation,
  exit,
  FILTERED,
  group,
  job,
  NO_MEMORY,
  T0,
  task,
} from '../support/objects.ts'

function viewWith({ target = job('service'), allocations = [], deployments = [], refused, failingMs, policy = {} }) {
  const snapshot = new Snapshot({ job: target, goal: 'run', since: 100, evalId: 'ours' }, T0)
  const blocked = refused ? [evaluation('blocked', { ID: 'blocked' })] : []
  snapshot.takeEvaluations([evaluation('complete', { FailedTGAllocs: refused }), ...blocked], 999, T0)
  snapshot.takeDeployments(deployments, 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  const result = { service: 'web', name: 'ready', status: 'failing', output: 'refused', failingSince: T0 - failingMs }
  if (failingMs) for (const each of snapshot.allocations.values()) each.checks = { at: T0, results: [result] }
  return viewOf(snapshot, policy, T0)
}

const crashing = (event, more) =>
  alloc('restarting', {
    TaskStates: { main: task('pending', [{ Time: T0 * 1e6, ...event }, 'Restarting'], { Restarts: 1 }) },
    ...more,
  })
const refusedStart = (id) => crashing({ Type: 'Driver Failure', DisplayMessage: `container ${id} did not start` })
const oldCrash = { main: task('running', [{ ...exit(1), Time: 1e6 }, 'Restarting', 'Started'], { Restarts: 1 }) }
const pulling = { main: task('pending', [{ Type: 'Driver', DisplayMessage: 'Downloading image' }]) }

test.for([
  ['crashes that are alike', { allocations: [crashing(exit(1)), crashing(exit(1))] }, [2]],
  ['different exit codes', { allocations: [crashing(exit(1)), crashing(exit(2))] }, [1, 1]],
  [
    'errors that differ only in an ID',
    { allocations: [refusedStart('0a1b2c3d4e5f'), refusedStart('ffeeddccbbaa')] },
    [2],
  ],
  ['a check that has failed for 9 s', { allocations: [alloc('running')], failingMs: 9000 }, []],
  ['a check that has failed for 10 s', { allocations: [alloc('running')], failingMs: 10_000 }, [1]],
  [
    'a crash from long before the step',
    { allocations: [alloc('healthy', { CreateIndex: 50, TaskStates: oldCrash })] },
    [],
  ],
  ['a crash of an older version', { allocations: [crashing(exit(1), { JobVersion: 2 })] }, []],
  ['a slow pull', { allocations: [alloc('pending', { TaskStates: pulling })] }, []],
])('the kinds of trouble for %s', ([, state, sizes]) => {
  expect(currentTroubles(viewWith(state), T0).map(({ alike }) => alike)).toEqual(sizes)
})

describe('the outlook', () => {
  const allocations = [crashing(exit(1))]
  const RequireProgressBy = new Date(T0 + 590_000).toISOString()
  const deployments = [deployment('running', { ProgressDeadline: 600e9, RequireProgressBy })]
  const unplaced = [deployment('running', { ProgressDeadline: 600e9, RequireProgressBy: '0001-01-01T00:00:00Z' })]
  const outlookOf = (state, failFast) => {
    const view = viewWith({ ...state, policy: failFast ? { failsAt: 'first-failure' } : {} })
    return describeOutlook(view, currentTroubles(view, T0), T0)
  }

  test.for([
    ['a crash', { allocations, deployments }, /5m to become healthy .* in 9m50s/, true],
    ['a check', { allocations: [alloc('running')], failingMs: 20_000, deployments }, /in 9m50s/, false],
    ['no progress deadline', { allocations, deployments: [deployment('running')] }, /at the first one/, true],
    ['no deployment', { allocations, target: job('service', [group({ Update: AT_ONCE })]) }, /no deployment/, true],
    ['batch work', { allocations, target: job('batch') }, /no deadline for this work/, true],
    ['a constraint', { refused: FILTERED, deployments: unplaced }, /without any deadline/, true],
    ['a lack of memory for some', { refused: NO_MEMORY, deployments }, /node that fits, and fails .* in 9m50s/, false],
  ])('for %s', ([, state, expected, helps]) => {
    expect(outlookOf(state, false)).toMatch(expected)
    expect(outlookOf(state, false).includes('fail-fast')).toBe(helps)
    expect(outlookOf(state, true)).toBe(helps ? undefined : outlookOf(state, false))
  })

  test('is left out for an allocation that has already been found healthy', () => {
    expect(outlookOf({ allocations: [alloc('healthy')], failingMs: 20_000 }, false)).toBeUndefined()
  })
})

describe('the reports', () => {
  beforeEach(() => vi.useFakeTimers({ now: T0 }))
  afterEach(() => vi.useRealTimers())

  const view = viewWith({ allocations: [crashing(exit(1))] })
  const failure = { view, culprit: undefined, withLogs: true }
  const WHOLE = ['task', 'stderr', 'stdout']

  function apiWith(log, signal = new AbortController().signal) {
    const until = (inner) => apiWith(log, inner)
    const logTail = () => abortable(log, signal)
    return { signal, until, logTail, client: { clockOffsetMs: 0 }, briefly: (work) => work(until(signal)) }
  }

  function start(log = Promise.resolve('boom'), options = {}) {
    const shown = []
    const listener = ({ type, title }) => shown.push(title?.split(' ')[0] ?? type)
    const reporter = new Reporter({ listener, startedAt: 0 })
    const troubles = new Troubles({
      api: apiWith(log),
      reporter,
      logLines: 5,
      logSecrets: new LogSecrets(reporter, false),
      ...options,
    })
    troubles.notice(view)
    return { shown, troubles, finish: (ending) => troubles.finish(apiWith(Promise.resolve('boom')), ending) }
  }

  test('show each kind once and the outlook once, and do not repeat them at the end', async () => {
    const { shown, troubles, finish } = start()
    await vi.runAllTimersAsync()
    troubles.notice(viewWith({ allocations: [crashing(exit(1)), crashing(exit(2))] }))
    await vi.runAllTimersAsync()
    await finish(failure)
    expect(shown).toEqual([...WHOLE, 'info', ...WHOLE])
  })

  test.for([
    ['red', failure, WHOLE],
    ['green', undefined, []],
  ])('give no outlook and leave no timer where the wait ends %s at once', async ([, ending, expected]) => {
    const { shown, finish } = start()
    await finish(ending)
    await Promise.resolve()
    expect([shown, vi.getTimerCount()]).toEqual([expected, 0])
  })

  test.for([
    ['had not arrived', new Promise(() => {}), {}, ['task']],
    ['were being followed, in vain', undefined, { followsLogs: true }, ['task', 'info']],
  ])('show at the end the logs that %s', async ([, log, options, early]) => {
    const { shown, finish } = start(log, options)
    await vi.runAllTimersAsync()
    expect(shown).toEqual(early)
    await finish(failure)
    expect(shown).toEqual([...early, 'stderr', 'stdout'])
  })
})

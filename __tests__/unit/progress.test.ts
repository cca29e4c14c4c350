// The deadline of a step without `timeout`, and what moves it.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { until } from '../../harness/support.ts'
import { readCommand, readStepOptions } from '../../src/inputs/options.ts'
import { Values } from '../../src/inputs/values.ts'
import { NodeDirectory } from '../../src/nomad/nodes.ts'
import { nestedDeadline, startDeadline } from '../../src/support/time.ts'
import { Watch } from '../../src/watch/watch.ts'
import { AT_ONCE, alloc, group, RETRY_ALWAYS, T0 } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

const MINUTE = 60_000
const start = (followsProgress = true) => startDeadline(15 * MINUTE, new AbortController().signal, { followsProgress })

describe('a deadline', () => {
  beforeEach(() => vi.useFakeTimers({ now: T0 }))
  afterEach(() => vi.useRealTimers())

  test.for([
    ['is fixed where `timeout` is set', false, {}, 15, 'Timed out after 15m'],
    ['starts again at progress', true, {}, 25, 'Timed out after 15m without progress'],
    ['allows a longer patience', true, { patienceMs: 60 * MINUTE }, 70, 'Timed out after 1h without progress'],
    ['starts again at the end of a bake', true, { at: T0 + 40 * MINUTE }, 55, 'Timed out after 15m without progress'],
    ['never comes nearer', true, { at: T0 - MINUTE }, 15, 'Timed out after 15m'],
  ])('%s', ([, followsProgress, progress, minutes, message]) => {
    const deadline = start(followsProgress)
    const nested = nestedDeadline(deadline)
    const moves = []
    deadline.onMoved((at) => moves.push(at))
    vi.advanceTimersByTime(10 * MINUTE)
    nested.noteProgress(progress)
    const end = T0 + minutes * MINUTE
    expect([deadline.at, nested.at, moves]).toEqual([end, end, minutes > 15 ? [end] : []])
    vi.advanceTimersByTime(end - Date.now() - 1)
    expect(nested.signal.aborted).toBe(false)
    vi.advanceTimersByTime(1)
    deadline.noteProgress()
    expect([nested.signal.reason.message, deadline.at]).toEqual([message, end])
  })
})

test('only a `timeout` that is set is fixed, and limits `bake`', () => {
  expect(readStepOptions(new Values({ timeout: '' }, {}))).toMatchObject({
    timeoutMs: 15 * MINUTE,
    isTimeoutSet: false,
  })
  expect(readStepOptions(new Values({ timeout: '15m' }, {})).isTimeoutSet).toBe(true)
  const { options } = readCommand(new Values({ jobspec: 'web.hcl', bake: '1h' }, {}), '.')
  expect(options.rollout.bakeMs).toBe(60 * MINUTE)
})

test('the watch takes a healthy allocation and the end of an old one for progress, and no crash loop', async () => {
  const { nomad, reporter, api } = await startStandIn()
  const Update = { ...AT_ONCE, MinHealthyTime: 0, ProgressDeadline: 3600e9 }
  const TaskGroups = [group({ Count: 3, Update, ReschedulePolicy: RETRY_ALWAYS })]
  nomad.write({ ID: 'web', TaskGroups: [group()] })
  const { JobModifyIndex } = nomad.write({ ID: 'web', TaskGroups })
  const put = (ID, kind, more) => nomad.put('allocations', alloc(kind, { ID, JobVersion: 1, ...more }))
  put('old', 'running', { JobVersion: 0, DesiredStatus: 'stop' })
  for (const slot of [0, 1, 2]) put(`a${slot}`, 'pending', { slot })

  const deadline = start()
  const noted = vi.spyOn(deadline, 'noteProgress')
  const target = { job: nomad.job('web'), goal: 'run', since: JobModifyIndex }
  let seen = null
  const onChange = (view) => {
    seen = view
  }
  const watch = new Watch(target, { nodes: new NodeDirectory(), reporter, reevaluateMs: 0, deadline, onChange })
  const finished = watch.wait(api.until(deadline.signal)).catch(() => {})
  const progressAfter = async (...change) => {
    noted.mockClear()
    put(...change)
    const isSeen = () => seen.snapshot.allocations.get(change[0])?.ClientStatus === alloc(change[1]).ClientStatus
    await until('the change to be judged', () => isSeen() && watch.view === seen)
    return noted.mock.calls.length > 0
  }
  await until('the first verdict', () => seen)
  expect(deadline.at).toBeGreaterThan(Date.now() + 59 * MINUTE)
  expect([
    await progressAfter('a0', 'failed'),
    await progressAfter('again', 'pending'),
    await progressAfter('a1', 'healthy', { slot: 1 }),
    await progressAfter('old', 'killed', { JobVersion: 0 }),
  ]).toEqual([false, false, true, true])
  deadline.end()
  await finished
})

import { expect, onTestFinished, test, vi } from 'vitest'
import { until } from '../../harness/support.ts'
import { EventStream } from '../../src/nomad/events.ts'
import { startStandIn } from '../support/stand-in.ts'

const isStream = (call) => call.path === '/v1/event/stream'
const isWeb = (job) => job.ID === 'web'

test('events that come before a listener are kept for it, and those of other jobs are dropped', async () => {
  const { nomad, api, calls } = await startStandIn()
  const stream = await EventStream.open(api, ['web'], nomad.index)
  nomad.store({ ID: 'other' })
  nomad.store({ ID: 'web' })
  await stream.recall(isWeb, api.signal)
  expect(stream.heard()).toMatchObject([{ job: { ID: 'web' } }])

  const seen = []
  stream.listen('web', (event) => seen.push(event))
  nomad.put('evaluations', { ID: 'e1' })
  nomad.publish('JobDeregistered', { Job: { ID: 'web' } })
  await until('the events', () => seen.length === 3)
  expect(seen).toMatchObject([{ job: { ID: 'web' } }, { evaluation: { ID: 'e1' } }, { stoppedAt: nomad.index }])
  expect(stream.state).toBe('whole')
  expect(calls[0].query.getAll('topic')).toEqual(['Job:web', 'Evaluation:web', 'Allocation:web'])
})

test.for([
  { jobs: ['a:b'], why: 'an ID holds a colon' },
  { jobs: Array.from({ length: 21 }, (_, at) => `job${at}`), why: 'there are many jobs' },
])('the stream asks for every key where $why', async ({ jobs }) => {
  const { nomad, api, calls } = await startStandIn()
  await EventStream.open(api, jobs, nomad.index)
  expect(calls[0].query.getAll('topic')).toEqual(['Job:*', 'Evaluation:*', 'Allocation:*'])
})

test('recall wakes on the event itself, without any timer', async () => {
  const { nomad, api } = await startStandIn()
  const stream = await EventStream.open(api, ['web'], nomad.index)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const recalled = stream.recall(isWeb, api.signal)
  nomad.store({ ID: 'web' })
  expect(await recalled).toMatchObject({ ID: 'web', Version: 0 })
})

test('a cut stream resumes at its last index, catches up, and counts as broken', async () => {
  const { nomad, api, calls } = await startStandIn()
  const stream = await EventStream.open(api, ['web'], nomad.index)
  const first = nomad.store({ ID: 'web' })
  await stream.recall(isWeb, api.signal)
  calls[0].reset()
  nomad.store({ ID: 'web' })
  expect(await stream.recall((job) => job.Version === 1, api.signal)).toBeDefined()
  expect(calls[1].query.get('index')).toBe(String(first.JobModifyIndex))
  expect(stream.state).toBe('broken')
})

test('a replay from before the index is ignored', async () => {
  const { nomad, api } = await startStandIn((call) => {
    call.url = call.url.replace(/index=\d+/, 'index=1')
    return call.forward()
  })
  nomad.store({ ID: 'web' })
  const { JobModifyIndex } = nomad.store({ ID: 'web' })
  const stream = await EventStream.open(api, ['web'], JobModifyIndex)
  await stream.recall((job) => job.Version === 1, api.signal)
  expect(stream.heard().map(({ job }) => job.Version)).toEqual([1])
})

test('Retry-After is honoured while recall waits', async () => {
  const { nomad, api, calls } = await startStandIn((call) =>
    calls.length === 1 ? call.reply(429, 'Slow down', { 'retry-after': '1' }) : call.forward(),
  )
  const stream = await EventStream.open(api, ['web'], nomad.index)
  nomad.store({ ID: 'web' })
  expect(await stream.recall(isWeb, api.signal)).toBeDefined()
  expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(990)
})

test('a refused stream is not asked for again, and recall does not wait for it', async () => {
  const { nomad, api, calls } = await startStandIn((call) => call.reply(500, 'Permission denied'))
  const stream = await EventStream.open(api, ['web'], nomad.index)
  expect(await stream.recall(isWeb, AbortSignal.abort())).toBeUndefined()
  expect(stream.state).toBe('none')
  expect(calls).toHaveLength(1)
})

test('a stream that answers HTTP/0.0 is given up for the whole step, which says so once', async () => {
  const { api, calls, reporter } = await startStandIn((call) =>
    isStream(call) ? call.response.socket.end('HTTP/0.0 200 OK\r\n\r\n{}\n') : call.forward(),
  )
  const info = vi.spyOn(reporter, 'info')
  const { index } = await api.job('web')
  const open = () => EventStream.open(api, ['web'], index)
  const streams = [...(await Promise.all([open(), open()])), await open()]
  for (const stream of streams) expect(await stream.recall(isWeb, AbortSignal.abort())).toBeUndefined()
  expect(calls.filter(isStream)).toHaveLength(2)
  expect(info.mock.calls).toEqual([[expect.stringContaining('goes on with blocking queries')]])
})

test('a stream whose chunks break off is opened again', async () => {
  const cut = 'HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n3\r\n{}\n\r\n9\r\n{'
  const { nomad, api, calls } = await startStandIn((call) =>
    calls.length === 2 ? call.response.socket.end(cut) : call.forward(),
  )
  const { index } = await api.job('web')
  const stream = await EventStream.open(api, ['web'], index)
  nomad.store({ ID: 'web' })
  expect(await stream.recall(isWeb, api.signal)).toBeDefined()
})

test("a proxy's redirect or login page does not end the stream, once Nomad has answered", async () => {
  const faults = [
    (call) => call.reply(302, '', { location: '/login' }),
    (call) => call.reply(200, '<html>Sign in</html>\n', { 'content-type': 'text/html' }),
  ]
  const { nomad, api } = await startStandIn((call) =>
    isStream(call) && faults[0] ? faults.shift()(call) : call.forward(),
  )
  const { index } = await api.job('web')
  const stream = await EventStream.open(api, ['web'], index)
  nomad.store({ ID: 'web' })
  expect(await stream.recall(isWeb, api.signal)).toBeDefined()
  expect(faults).toEqual([])
})

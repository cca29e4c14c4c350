// When a green verdict is held back for a client's report, against a stand-in for Nomad.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { awaitLateReports, greenDespiteSilence } from '../../src/verdict/gates/late-reports.ts'
import { OutageSearch } from '../../src/watch/outages.ts'
import { alloc } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

const LEADER = '/v1/status/leader'
const isPing = (call) => call.path.endsWith('/stats')
const cutOff = (call) => (isPing(call) ? call.reply(404, 'No path to node') : call.forward())

/** The clock stands still until `after` moves it. `look` is the second look at a verdict that has turned green. */
async function start(rule, { size = 1, timeoutMs = 600_000 } = {}) {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const { nomad, api, calls } = await startStandIn(rule)
  const unmarked = Array.from({ length: size }, (_, slot) => alloc('running', { slot, node: `node${slot >> 1}` }))
  const green = { status: 'successful', reason: 'healthy', unmarked }
  const elect = (address) => Object.assign(nomad.routes, { [LEADER]: () => address })
  elect('one:4647')
  const outages = { deadlineAt: Date.now() + timeoutMs }
  const search = new OutageSearch(outages)
  await search.checkLeader(api)
  /** What the watch makes of the verdict of the job's own rule. */
  function judge(plain, now = Date.now()) {
    const verdict = plain.status === 'successful' ? awaitLateReports(plain, outages, now) : plain
    search.notice(verdict)
    return verdict
  }
  return {
    api,
    calls,
    green,
    search,
    judge,
    atTimeout: (plainAt) =>
      greenDespiteSilence(judge(plainAt(outages.lastGreenAt), outages.lastGreenAt), outages, Date.now()),
    elect,
    after: (seconds) => vi.setSystemTime(Date.now() + seconds * 1000),
    failRequest: () => Object.assign(api.client, { retriedAt: Date.now() }),
    async look(reading) {
      await search.search(api, unmarked, reading)
      return judge(green)
    },
  }
}

describe('a verdict that rests on the absence of a crash', () => {
  test('stands while nothing has gone wrong, after one question to each of ten nodes', async () => {
    const { look, green, calls } = await start(undefined, { size: 100 })
    expect(await look()).toBe(green)
    expect(calls.filter(isPing)).toHaveLength(10)
  })

  test.for([
    [403, 'Permission denied'],
    [404, '<html>Not Found</html>'],
    [502, 'Bad Gateway'],
    [200, '{"ok":true}'],
  ])('stands where a proxy answers both questions with %i %s', async ([status, body]) => {
    const { look, green } = await start((call) => call.reply(status, body))
    expect(await look()).toBe(green)
  })

  test('waits 15 s after a change of leader', async () => {
    const { look, green, elect, after } = await start()
    elect('two:4647')
    const reason = expect.stringContaining('leader has changed')
    expect(await look()).toMatchObject({ status: 'waiting', reason, until: Date.now() + 15_000 })
    after(15)
    expect(await look()).toBe(green)
  })

  test('waits 11 s from the end of an outage that began during the second look', async () => {
    const { look, after, failRequest } = await start()
    const { promise, resolve } = Promise.withResolvers()
    const looked = look(promise)
    after(30)
    failRequest()
    resolve()
    expect(await looked).toMatchObject({ status: 'waiting', until: Date.now() + 11_000 })
  })

  test('waits for a request that failed before the wait began, such as the read after the registration', async () => {
    const { look, api } = await start()
    api.client.retriedAt = Date.now() - 2000
    expect(await look()).toMatchObject({ status: 'waiting', until: Date.now() + 9000 })
  })

  test('does not wait for a request that failed long ago', async () => {
    const { look, green, after, failRequest } = await start()
    failRequest()
    after(11)
    expect(await look()).toBe(green)
  })

  test('waits 11 s from when a reaction to a changed variable was due, where none has been reported', async () => {
    const { look, green, after } = await start()
    green.unmarked[0].reaction = { paths: ['app/db'], isMissing: true, dueAt: Date.now() - 2000 }
    const reason = expect.stringContaining('has reported nothing after variable app/db changed')
    expect(await look()).toMatchObject({ status: 'waiting', reason, until: Date.now() + 9000 })
    after(9)
    expect(await look()).toBe(green)
  })

  test('waits only once on a network that keeps losing requests, until the verdict has to be reached anew', async () => {
    const { look, green, judge, after, failRequest } = await start()
    failRequest()
    expect((await look()).status).toBe('waiting')
    after(11)
    failRequest()
    expect(await look()).toBe(green)
    judge({ status: 'waiting', reason: 'a task restarts' }, Date.now())
    expect((await look()).status).toBe('waiting')
  })

  test('waits 45 s for a client that is cut off, and then warns', async () => {
    const { look, after } = await start(cutOff)
    expect(await look()).toMatchObject({
      status: 'waiting',
      reason: expect.stringContaining('on node0 did not answer'),
    })
    after(44)
    expect(await look()).toMatchObject({ status: 'waiting', until: Date.now() + 1000 })
    after(1)
    expect(await look()).toMatchObject({ status: 'successful', warnings: [expect.stringContaining('node0')] })
  })

  test('is green with a warning 4 s before the timeout, rather than timed out', async () => {
    const { look, elect, after } = await start(undefined, { timeoutMs: 10_000 })
    elect('two:4647')
    expect(await look()).toMatchObject({ status: 'waiting', until: Date.now() + 6000 })
    after(6)
    expect(await look()).toMatchObject({ status: 'successful', warnings: [expect.stringContaining('leader')] })
  })

  test('waits up to the timeout for a client that is still cut off', async () => {
    const { look, after } = await start(cutOff, { timeoutMs: 10_000 })
    await look()
    after(6)
    expect(await look()).toMatchObject({ status: 'waiting', until: Date.now() + 11_000 })
  })

  test('does not blame a client that answers as soon as the servers do', async () => {
    let pings = 0
    const rule = (call) => (pings === 0 && isPing(call) && ++pings ? cutOff(call) : call.forward())
    const { look, after } = await start(rule, { timeoutMs: 10_000 })
    after(6)
    expect(await look()).toMatchObject({ status: 'successful', warnings: [expect.stringContaining('node0')] })
  })

  test('needs no further look after one that began in time and ended in the last 4 s', async () => {
    const { look, green, judge, elect, after } = await start(undefined, { timeoutMs: 10_000 })
    const began = Date.now()
    elect('two:4647')
    const { promise, resolve } = Promise.withResolvers()
    const looked = look(promise)
    after(7)
    resolve()
    await looked
    expect(judge(green, began).status).toBe('successful')
  })

  test('takes a new leader after a silence of the servers for the same outage', async () => {
    let isFrozen = false
    const { look, green, elect, after } = await start((call) => (isFrozen && !isPing(call)) || call.forward())
    isFrozen = true
    expect(await look()).toMatchObject({ status: 'waiting', reason: expect.stringContaining('servers did not answer') })
    isFrozen = false
    elect('two:4647')
    after(15)
    expect(await look()).toBe(green)
  })

  test('never holds back a red verdict, or one that marks prove', async () => {
    const { look, judge, elect } = await start()
    elect('two:4647')
    await look()
    for (const status of ['failed', 'successful']) expect(judge({ status }, Date.now())).toEqual({ status })
  })
})

describe('a verdict that is still held back at the timeout, when Nomad does not answer', () => {
  test('is green with a warning, as judged at the time of the look that confirmed it', async () => {
    const { look, green, atTimeout, elect, after } = await start()
    const lookedAt = Date.now()
    elect('two:4647')
    await look()
    after(44)
    const plainAt = (now) => (now === lookedAt ? green : { status: 'waiting' })
    expect(atTimeout(plainAt)).toMatchObject({ ...green, warnings: [expect.stringContaining('leader')] })
  })

  test('is green without a warning where a healthy mark has arrived since', async () => {
    const { look, green, judge, atTimeout, elect } = await start()
    elect('two:4647')
    await look()
    const marked = { ...green, unmarked: undefined }
    expect(judge(marked, Date.now())).toBe(marked)
    expect(atTimeout(() => marked)).toBe(marked)
  })

  test('is green with a warning once the allocation of a lost node has been replaced', async () => {
    const { look, green, judge, atTimeout, after } = await start(cutOff)
    await look()
    after(10)
    judge({ status: 'waiting', reason: 'an allocation is starting' }, Date.now())
    const replaced = { ...green, unmarked: [alloc('running', { node: 'another' })] }
    expect(atTimeout(() => replaced)).toMatchObject({ ...replaced, warnings: [expect.any(String)] })
  })

  test('is no verdict in the next wait, such as the bake after the rollout', async () => {
    const { look, green, atTimeout, search, elect } = await start()
    elect('two:4647')
    await look()
    search.forgetGreen()
    expect(atTimeout(() => green)).toBeUndefined()
  })

  test.for([
    ['that look is 45 s old', { seconds: 45 }],
    ['no look has confirmed it', { hasLooked: false }],
    ['a client was cut off at that look', { rule: cutOff }],
    ['a task has restarted since', { latest: { status: 'waiting' } }],
    ['a failure has arrived since, which has had no second look', { latest: { status: 'failed' } }],
  ])('is no verdict where %s', async ([, { seconds = 1, hasLooked = true, rule, latest }]) => {
    const { api, look, green, atTimeout, search, elect, after } = await start(rule)
    elect('two:4647')
    await (hasLooked ? look() : search.checkLeader(api))
    after(seconds)
    expect(atTimeout(() => latest ?? green)).toBeUndefined()
  })
})

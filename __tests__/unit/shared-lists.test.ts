import { describe, expect, test } from 'vitest'
import { readAllocations } from '../../src/nomad/job-reads.ts'
import { SharedLists } from '../../src/nomad/shared-lists.ts'
import { startStandIn } from '../support/stand-in.ts'

const allocation = (JobID, CreateIndex = 10) => ({ ID: `${JobID}-${CreateIndex}`, JobID, CreateIndex })
const isList = ({ path }) => path === '/v1/allocations'
const patternOf = ({ query }) => new RegExp(/`(.*)`/.exec(query.get('filter'))[1])

/** `read` gives the IDs of each job's allocations. The jobs were created at index 5. */
async function startWith(allocations, answerList = (_, reply) => reply()) {
  const { api, calls } = await startStandIn((call) => {
    const isAsked = ({ JobID }) =>
      isList(call) ? patternOf(call).test(JobID) : call.path === `/v1/job/${encodeURIComponent(JobID)}/allocations`
    const body = JSON.stringify(allocations.filter(isAsked))
    const reply = () => call.reply(200, body)
    return isList(call) ? answerList(call, reply) : reply()
  })
  const sharing = api.sharing(new SharedLists())
  const readOne = async (ID) => (await readAllocations(sharing, { ID, CreateIndex: 5 })).value.map((each) => each.ID)
  return { calls, read: (...ids) => Promise.all(ids.map(readOne)) }
}

describe('jobs that ask at the same time', () => {
  test('share one list, without what a purged job has left', async () => {
    const { read, calls } = await startWith([allocation('a.b'), allocation('a.b', 2), allocation('axb')])
    expect(await read('a.b', 'c')).toEqual([['a.b-10'], []])
    expect(calls.map((call) => ['a.b', 'axb', 'cc'].filter((id) => patternOf(call).test(id)))).toEqual([['a.b']])
  })

  test('are read alone where a filter cannot name them', async () => {
    const ids = ['a', 'b', 'c|d', 'e`', 'ü']
    const { read, calls } = await startWith(ids.map((id) => allocation(id)))
    expect(await read(...ids)).toEqual(ids.map((id) => [`${id}-10`]))
    expect(calls).toHaveLength(4)
  })

  test('get several lists where one URL would be too long for a proxy', async () => {
    const ids = Array.from({ length: 500 }, (_, n) => `shop/review-app-${n}`)
    const { read, calls } = await startWith(ids.map((id) => allocation(id)))
    expect(await read(...ids)).toEqual(ids.map((id) => [`${id}-10`]))
    expect(calls).toHaveLength(4)
    expect(Math.max(...calls.map(({ url }) => url.length))).toBeLessThan(4000)
  })

  test.for([
    { status: 403, body: 'Permission denied', lists: 1 },
    { status: 414, body: 'URI Too Long', lists: 1 },
    { status: 500, body: 'No cluster leader', lists: 2 },
  ])('are read alone after HTTP $status, and two rounds try $lists lists', async ({ status, body, lists }) => {
    const { read, calls } = await startWith([allocation('a')], (call) => call.reply(status, body))
    for (let round = 0; round < 2; round++) expect(await read('a', 'b')).toEqual([['a-10'], []])
    expect(calls.filter(isList)).toHaveLength(lists)
  })
})

test('a job never gets a list that was sent before it asked', async () => {
  const allocations = []
  const arrival = Promise.withResolvers()
  const { read } = await startWith(allocations, (_, reply) => arrival.resolve(reply))
  const early = read('a', 'b')
  const reply = await arrival.promise
  allocations.push(allocation('a'))
  const late = read('a')
  reply()
  expect([await early, await late]).toEqual([[[], []], [['a-10']]])
})

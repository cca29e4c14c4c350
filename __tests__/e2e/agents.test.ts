import { expect, onTestFinished, test } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { shareOf, WORKERS } from '../../harness/ports.ts'

const overlap = (one, other) => one.first < other.first + other.count && other.first < one.first + one.count

test("no two of vitest's workers share a port", () => {
  const shares = Array.from({ length: WORKERS }, (_, index) => shareOf({ first: 100, count: 100 }, String(index + 1)))
  for (const share of shares) expect(shares.filter((other) => overlap(share, other))).toEqual([share])
})

test('two agents never give the same port to their tasks', async () => {
  const dynamicPorts = async () => {
    const agent = await startAgent()
    onTestFinished(() => agent.stop())
    const [{ ID }] = await agent.api.get('/v1/nodes')
    const { MinDynamicPort, MaxDynamicPort } = (await agent.api.get(`/v1/node/${ID}`)).NodeResources
    return { first: MinDynamicPort, count: MaxDynamicPort - MinDynamicPort + 1 }
  }
  const [one, other] = [await dynamicPorts(), await dynamicPorts()]
  expect([one.count, other.count, overlap(one, other)]).toEqual([500, 500, false])
})

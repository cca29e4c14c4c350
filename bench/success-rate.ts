import type { Json } from '../harness/api.ts'
import { checkedService, httpServer, plainJobHcl } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { type Benchmark, median, ms, step } from './measure.ts'

const ROUNDS = 5
const GOAL_MS = 5000

/** The time runs from Nomad's mark of health on the later of two canaries until the step asks for their promotion. */
export const successRate: Benchmark = async ({ api, address }) => {
  const hclOf = (version: number): string =>
    plainJobHcl('rated', {
      count: 2,
      update: { canary: 2 },
      group: checkedService('rated'),
      script: httpServer(`v${version}`),
    })
  const gates = { probe: '/api/products', 'probe-success-rate': '99%', promote: 'true' }
  await step(address, { jobspec: hclOf(0) })
  const times: number[] = []
  for (let version = 1; version <= ROUNDS; version++) {
    const proxy = await startProxy(address)
    const { results } = await step(proxy.address, { jobspec: hclOf(version), ...gates }).finally(() => proxy.close())
    const promotion = proxy.calls.find(({ path }) => path.startsWith('/v1/deployment/promote/'))
    if (!promotion || results[0].probe.requests < 200) throw new Error('The step did not count and promote')
    const allocations: Json[] = await api.get('/v1/job/rated/allocations')
    const canaries = allocations.filter(({ JobVersion }) => JobVersion === version)
    times.push(
      promotion.at - Math.max(...canaries.map(({ DeploymentStatus }) => Date.parse(DeploymentStatus.Timestamp))),
    )
  }
  return [
    {
      work: 'From two healthy canaries to their promotion, with `probe-success-rate` and no bake',
      measured: `**${ms(median(times))}**; the slowest of ${ROUNDS} took ${ms(Math.max(...times))}`,
      goal: `within ${ms(GOAL_MS)}`,
      isMet: Math.max(...times) <= GOAL_MS,
    },
  ]
}

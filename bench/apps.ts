import pLimit from 'p-limit'
import { checkedService, httpServer, plainJobHcl } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { CLI } from '../harness/runner.ts'
import { type Benchmark, interleave, ms, ratioRow, step, timed } from './measure.ts'

const SIZES = [1, 20, 200]

function filesOf(count: number, hclOf: (n: number) => string): { files: Record<string, string> } {
  return { files: Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.hcl`, hclOf(n)])) }
}

/**
 * The same deploys with and without `app`. The jobs are parameterized, so that no rollout varies the count. The history
 * is full, so each release that changes a job also deletes what an old one had.
 */
export const appRequests: Benchmark = async (agent) => {
  const added = { unchanged: [] as number[], one: [] as number[] }
  for (const size of SIZES) {
    const requestsOf = async (app: string, commit: string, release: number): Promise<number> => {
      const hclOf = (n: number): string =>
        plainJobHcl(`counted-${size}-${n}`, {
          type: 'batch',
          job: `parameterized {}\nmeta { v = "${n === 0 ? release : 0}" }`,
        })
      const proxy = await startProxy(agent.address)
      await step(proxy.address, { app, commit, jobspec: '*.hcl' }, filesOf(size, hclOf)).finally(() => proxy.close())
      return proxy.calls.length
    }
    const app = `counted-${size}`
    for (let release = 0; release < 11; release++) await requestsOf(app, `v${release}`, release)
    const changed = await requestsOf(app, 'v11', 11)
    added.unchanged.push((await requestsOf(app, 'v12', 11)) - (await requestsOf('', '', 11)))
    added.one.push(changed - (await requestsOf('', '', 13)))
  }
  return [
    {
      work: `Requests that \`app\` adds to a deploy of ${SIZES.join(', ')} jobs`,
      measured: `**${added.unchanged.join(', ')}** with no change, **${added.one.join(', ')}** with one changed job`,
      goal: 'at most 12, and 2 for each changed job and each stage',
      isMet: Math.max(...added.unchanged) <= 12 + 2 && Math.max(...added.one) <= 12 + 2 + 2,
    },
  ]
}

export const appStatus: Benchmark = async (agent) => {
  const hclOf = (n: number): string =>
    plainJobHcl(`listed-${n}`, { group: checkedService(`listed-${n}`), script: httpServer('hello'), memory: 64 })
  await step(agent.address, { app: 'listed', jobspec: '*.hcl' }, filesOf(20, hclOf))
  const [mine = 0, theirs = 0] = await interleave(21, [
    () => timed(process.execPath, [CLI, 'status', '--app', 'listed', '--address', agent.address]),
    () => timed(agent.binary, ['job', 'status', `-address=${agent.address}`, 'listed-19']),
  ])
  return [ratioRow('`status` of an app of 20 jobs with checks, against one `nomad job status`', mine, theirs, 3)]
}

/** One `status` of few and of many apps, each of two parameterized jobs. */
export function manyApps(many = 100): Benchmark {
  return async (agent) => {
    const few = Math.ceil(many / 10)
    const names = Array.from({ length: many }, (_, n) => `${n < few ? 'fleet-few' : 'fleet'}-${n}`)
    await pLimit(4).map(names, (app) => {
      const hclOf = (n: number): string => plainJobHcl(`${app}-${n}`, { type: 'batch', job: 'parameterized {}' })
      return step(agent.address, { app, jobspec: '*.hcl' }, filesOf(2, hclOf))
    })
    const measure = async (app: string): Promise<{ requests: number; ms: number }> => {
      const proxy = await startProxy(agent.address)
      const result = await step(proxy.address, { command: 'status', app }).finally(() => proxy.close())
      return { requests: proxy.calls.length, ms: result.ms }
    }
    const [small, large] = [await measure('fleet-few-*'), await measure('fleet-*')]
    const ratio = many / few
    return [
      {
        work: `\`status\` of ${few} and of ${many} apps of 2 jobs`,
        measured: `**${small.requests}** and **${large.requests}** requests, in ${ms(small.ms)} and ${ms(large.ms)}`,
        goal: `at most ${ratio} times the requests and the time`,
        isMet: large.requests <= ratio * small.requests && large.ms <= ratio * small.ms,
      },
    ]
  }
}

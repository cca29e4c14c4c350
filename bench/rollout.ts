import { readFileSync } from 'node:fs'
import type { Agent } from '../harness/agent.ts'
import { checkedService, httpServer, nomadService, plainJobHcl } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { startStep } from '../harness/runner.ts'
import { sleep, until } from '../harness/support.ts'
import { type Benchmark, interleave, ms, nomadRun, type Row, ratioRow, step } from './measure.ts'

const pair = (id: string, more = {}): string => plainJobHcl(id, { count: 2, group: nomadService(id), ...more })

/** When a blocking query of our own learns that the job's deployment has succeeded. */
async function successOf({ api }: Agent, id: string): Promise<number> {
  for (let index = 1; ; ) {
    const deployment = await api.get(`/v1/job/${id}/deployment?index=${index}&wait=200ms`)
    if (deployment?.Status === 'successful') return performance.now()
    if (deployment) index = deployment.ModifyIndex
    else await sleep(50)
  }
}

export const latency: Benchmark = async (agent) => {
  const lag =
    (name: string, deploy: (jobspec: string) => Promise<unknown>) =>
    async (round: number): Promise<number> => {
      const id = `${name}-${round}`
      const [exited, succeeded] = await Promise.all([
        deploy(pair(id)).then(() => performance.now()),
        successOf(agent, id),
      ])
      return exited - succeeded
    }
  const [mine = 0, theirs = 0] = await interleave(7, [
    lag('ours', (jobspec) => step(agent.address, { jobspec })),
    lag('theirs', (jobspec) => nomadRun(agent, jobspec)),
  ])
  return [
    {
      work: "From the deployment's success to the exit, outputs included",
      measured: `**${ms(mine)}**; \`nomad job run\` takes ${ms(theirs)}`,
      goal: 'at most 50 ms',
      isMet: mine <= 50,
    },
  ]
}

/** Nomad and this process share a clock, so the second job's `SubmitTime` tells when it was registered. */
export const stages: Benchmark = async (agent) => {
  const gap = async (round: number): Promise<number> => {
    const [first, second] = [`first-${round}`, `second-${round}`]
    const files = { 'first.nomad': pair(first), 'second.nomad': plainJobHcl(second, { type: 'batch' }) }
    const [succeeded] = await Promise.all([
      successOf(agent, first).then(() => Date.now()),
      step(agent.address, { jobspec: 'first.nomad\n---\nsecond.nomad' }, { files }),
    ])
    return (await agent.api.get(`/v1/job/${second}`)).SubmitTime / 1e6 - succeeded
  }
  const [mine = 0] = await interleave(7, [gap])
  return [
    {
      work: "From one stage's success to the next stage's register",
      measured: `**${ms(mine)}**`,
      goal: 'at most 100 ms',
      isMet: mine <= 100,
    },
  ]
}

export const five: Benchmark = async (agent) => {
  const jobspecs = (name: string, round: number): string[] =>
    [1, 2, 3, 4, 5].map((n) => plainJobHcl(`${name}-${round}-${n}`))
  const [mine = 0, theirs = 0] = await interleave(3, [
    async (round) =>
      (
        await step(
          agent.address,
          { jobspec: '*.nomad' },
          { files: Object.fromEntries(jobspecs('side', round).map((text, n) => [`${n}.nomad`, text])) },
        )
      ).ms,
    async (round) => {
      let total = 0
      for (const jobspec of jobspecs('row', round)) total += await nomadRun(agent, jobspec)
      return total
    },
  ])
  return [ratioRow('Five new jobs in one step, against five runs', mine, theirs, 0.3)]
}

export const requests: Benchmark = async (agent) => {
  const countFor =
    (options: object) =>
    async (round: number): Promise<number> => {
      const proxy = await startProxy(agent.address)
      await step(proxy.address, {
        jobspec: pair(`counted-${round}`, { group: checkedService(`counted-${round}`), ...options }),
      }).finally(() => proxy.close())
      return proxy.calls.length
    }
  const [first = 0, rolling = 0] = await interleave(3, [
    countFor({ script: httpServer('one') }),
    countFor({ script: httpServer('two'), update: { max_parallel: 1 } }),
  ])
  return [
    {
      work: 'Requests for a rollout of 2 allocations with checks',
      measured: `**${first}** for a new job, **${rolling}** for an update one at a time`,
      goal: 'at most 25',
      isMet: Math.max(first, rolling) <= 25,
    },
  ]
}

const QUIET_SECONDS = 30
const CLOCK_TICKS_A_SECOND = 100

/** Two waits, for health and for capacity, while other jobs are registered and finish five times a second. */
export const quiet: Benchmark = async (agent) => {
  const waits = await Promise.all(
    Object.entries({ health: { update: { min_healthy_time: '59s' } }, capacity: { memory: 900_000 } }).map(
      async ([name, options]) => {
        const proxy = await startProxy(agent.address)
        const running = startStep({ 'nomad-addr': proxy.address, jobspec: plainJobHcl(`quiet-${name}`, options) })
        await until('the wait', () => running.log().includes(' placed'))
        return { name, proxy, running }
      },
    ),
  )
  const busy = async (seconds: number): Promise<void> => {
    for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(200)) {
      await agent.api.register(plainJobHcl(`quiet-noise-${Date.now() % 3}`, { job: `meta { at = "${Date.now()}" }` }))
    }
  }
  const ticksOf = (pid: number | undefined): number => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? []
    return Number(fields[11]) + Number(fields[12])
  }
  const sample = (): number[][] => waits.map(({ proxy, running }) => [proxy.calls.length, ticksOf(running.process.pid)])
  await busy(10)
  const before = sample()
  await busy(QUIET_SECONDS)
  const after = sample()

  const rows: Row[] = []
  const exits: number[] = []
  for (const [at, { name, proxy, running }] of waits.entries()) {
    const [rate = 0, ticks = 0] = [0, 1].map(
      (field) => ((after[at]?.[field] ?? 0) - (before[at]?.[field] ?? 0)) / QUIET_SECONDS,
    )
    const percent = (100 * ticks) / CLOCK_TICKS_A_SECOND
    rows.push({
      work: `A quiet wait for ${name}, on a busy cluster`,
      measured: `**${rate.toFixed(2)}** requests a second, **${percent.toFixed(2)}%** CPU`,
      goal: 'at most 1, under 1%',
      isMet: rate <= 1 && percent < 1,
    })
    const signalled = performance.now()
    running.process.kill('SIGINT')
    await running.result
    exits.push(performance.now() - signalled)
    await proxy.close()
  }
  const slowest = Math.max(...exits)
  return [
    ...rows,
    {
      work: 'From SIGINT to the exit, outputs included',
      measured: `**${ms(slowest)}**`,
      goal: 'at most 2 s',
      isMet: slowest <= 2000,
    },
  ]
}

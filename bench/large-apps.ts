// What the jobs that stay as they are cost an app's commands. `size` stands in for a benchmark's largest number of jobs.
import { checkedService, httpServer, nomadService, plainJobHcl } from '../harness/jobs.ts'
import { startProxy } from '../harness/proxy.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder, sleep } from '../harness/support.ts'
import { type Benchmark, interleave, meteredStep, ms, step } from './measure.ts'

const REQUEST_GOALS = { deploy: 3, status: 1, revert: 1 }
const FAR = { roundTripMs: 150, goalMs: 7600 }
const CPU = { rounds: 3, goal: 11 }
const JOBSPECS_IN_A_STEP = 200
const LIST = /^\/v1\/(jobs|allocations|evaluations|deployments|services)$/

/** The requests that are about one job, and the lists of the namespace. */
interface Requests {
  own: number
  lists: number
}

/** The inputs that deploy a release of an app. Only the first job differs between releases. */
export function releaseOf(app: string, jobs: number, release: number, running: number): Record<string, string> {
  const files = Array.from({ length: jobs }, (_, n) => {
    const id = `${app}-${n}`
    const work =
      n < running
        ? { group: checkedService(id), script: httpServer('hello'), memory: 64 }
        : { group: nomadService(id), count: 0 }
    return [`${n}.hcl`, plainJobHcl(id, { ...work, task: `env { RELEASE = "${n === 0 ? release : 0}" }` })]
  })
  const folder = writeFiles(scratchFolder(), Object.fromEntries(files))
  return { app, commit: `v${release}`, jobspec: '*.hcl', 'working-directory': folder, timeout: '20m' }
}

/** Gives `run` the address of a proxy that delays each request. */
export async function through(
  address: string,
  run: (proxyAddress: string) => Promise<unknown>,
  roundTripMs = 0,
): Promise<{ ms: number; paths: string[] }> {
  const proxy = await startProxy(address, async (call) => {
    if (roundTripMs > 0) await sleep(roundTripMs)
    await call.forward()
  })
  try {
    const began = performance.now()
    await run(proxy.address)
    return { ms: performance.now() - began, paths: proxy.calls.map(({ path }) => path) }
  } finally {
    await proxy.close()
  }
}

/**
 * Two apps, of one job and of many, each change one job. The others have no allocation, or one with a check. The
 * requests that name the changed job are left out, since their number varies with its rollout.
 */
export function unchangedJobs(size = 21): Benchmark {
  return async ({ address }) => {
    const requestsOf = async (jobs: number, running: number): Promise<Record<keyof typeof REQUEST_GOALS, Requests>> => {
      const app = `same${jobs}x${running}`
      const count = async (inputs: Record<string, string>, withChecks: boolean): Promise<Requests> => {
        const { paths } = await through(address, (proxy) => step(proxy, inputs))
        const others = paths.filter((path) => !path.split('/').includes(`${app}-0`))
        const counted = others.filter((path) => withChecks || !path.endsWith('/checks'))
        const lists = counted.filter((path) => LIST.test(path)).length
        return { own: counted.length - lists, lists }
      }
      await step(address, releaseOf(app, jobs, 0, running))
      return {
        deploy: await count(releaseOf(app, jobs, 1, running), true),
        status: await count({ app, command: 'status' }, false),
        revert: await count({ app, command: 'revert' }, false),
      }
    }
    const one = await requestsOf(1, 1)
    const many = [await requestsOf(size, 1), await requestsOf(size, size)]
    return (['deploy', 'status', 'revert'] as const).map((command) => {
      const [empty = 0, running = 0] = many.map((each) => (each[command].own - one[command].own) / (size - 1))
      const lists = Math.max(...many.map((each) => each[command].lists - one[command].lists))
      return {
        work: `Requests for each of ${size - 1} jobs that stay as they are, in \`${command}\`${command === 'deploy' ? '' : ', reading of checks aside'}`,
        measured: `**${running.toFixed(1)}** with an allocation, **${empty.toFixed(1)}** without; and up to ${lists} lists for all together`,
        goal: `at most ${REQUEST_GOALS[command]}`,
        isMet: Math.max(empty, running) <= REQUEST_GOALS[command],
      }
    })
  }
}

/** Only the job that returns has an allocation, since starting 200 would measure the machine and not the step. */
export function farRevert(size = 200): Benchmark {
  return async ({ address }) => {
    for (const release of [0, 1]) await step(address, releaseOf('far', size, release, 1))
    const revert = await through(address, (proxy) => step(proxy, { app: 'far', command: 'revert' }), FAR.roundTripMs)
    return [
      {
        work: `\`revert\` of one job in an app of ${size}, ${FAR.roundTripMs} ms away`,
        measured: `**${ms(revert.ms)}**, with ${revert.paths.length} requests`,
        goal: `within ${ms(FAR.goalMs)}`,
        isMet: revert.ms <= FAR.goalMs,
      },
    ]
  }
}

async function deployInParts(address: string, app: string, jobs: number): Promise<void> {
  const release = releaseOf(app, jobs, 0, 0)
  const files = Array.from({ length: jobs }, (_, n) => `${n}.hcl`)
  for (let at = 0; at < jobs; at += JOBSPECS_IN_A_STEP) {
    await step(address, { ...release, jobspec: files.slice(at, at + JOBSPECS_IN_A_STEP).join('\n') })
  }
}

/** The jobs have no allocations. */
export function statusCpu(size = 2000): Benchmark {
  return async ({ address }) => {
    const sizes = [Math.ceil(size / 10), size]
    for (const jobs of sizes) await deployInParts(address, `cpu${jobs}`, jobs)
    const [few = 0, many = 0] = await interleave(
      CPU.rounds,
      sizes.map((jobs) => async () => (await meteredStep(address, { app: `cpu${jobs}`, command: 'status' })).cpuMs),
    )
    return [
      {
        work: `CPU for \`status\` of ${sizes[1]} jobs, against ${sizes[0]}`,
        measured: `**${(many / few).toFixed(1)}x**: ${ms(many)} against ${ms(few)}`,
        goal: `at most ${CPU.goal}x`,
        isMet: many / few <= CPU.goal,
      },
    ]
  }
}

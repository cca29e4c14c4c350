// One release of a service behind a real Traefik, shipped with one tool while a client sends requests.
import type { Agent } from '../harness/agent.ts'
import type { Api, Json } from '../harness/api.ts'
import { block, type JobOptions, plainJobHcl } from '../harness/jobs.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder, sleep, until } from '../harness/support.ts'
import type { Answer, Traefik } from '../harness/traefik.ts'
import { routedService, shopServer, startTraffic } from '../harness/traefik.ts'
import { ms } from './measure.ts'
import type { Tool } from './traffic-tools.ts'

type Age = 'old' | 'new'

export interface Release {
  name: string
  /** The script of the API's new version. Left out, only the secret changes. */
  api?: string
  /** The script of the new version of a worker, which goes out after the API. */
  worker?: string
  /** The new value of the API's secret. */
  key?: string
  isGood?: boolean
  /** The API's allocations. Left out, there are two, and as many canaries. */
  count?: number
  /** It wins over the API's usual `update` block, and over what the tool adds. */
  update?: JobOptions['update']
  /** Left out, it is 10 s. */
  shutdownDelay?: string
}

export interface Outcome {
  tool: Tool
  isGreen: boolean
  tookMs: number
  requests: number
  failures: number
  /** From the start to the last failed request. It is infinite where requests still fail at the end. */
  wellAfterMs: number
  /** The release that each job runs at the end. */
  runs: string[]
  keepsWrongKey: boolean
}

export const GOOD: Release = { name: 'A good release', api: shopServer('new'), isGood: true }
export const CRASH: Release = { name: 'A release that crashes', api: 'exit 1' }
export const FLAKY: Release = {
  name: 'A release that passes its checks and fails a third of its requests',
  api: shopServer('new', 3),
}
export const WRONG_SECRET: Release = { name: 'A wrong secret', key: 'a-wrong-key' }

const RIGHT_KEY = 'the-right-key'
const REQUEST_INTERVAL_MS = 50
/** The traffic goes on for so long after the tool has ended and Nomad has come to rest. */
const AFTERMATH_MS = 5000

export async function runTrial(
  agent: Agent,
  traefik: Traefik,
  name: string,
  release: Release,
  tool: Tool,
): Promise<Outcome> {
  const { api } = agent
  const variable = `/v1/var/nomad/jobs/${name}-api`
  const [before, after] = [jobspecsOf(name, release, tool, 'old'), jobspecsOf(name, release, tool, 'new')]
  const jobs = Object.keys(before)
  await api.call('PUT', variable, { Items: { KEY: RIGHT_KEY } })
  await Promise.all(Object.values(before).map((hcl) => api.register(hcl)))
  await untilAtRest(api, jobs)
  await tool.takeOver?.(agent, { folder: folderOf(before), jobs, key: undefined })

  const shipment = { folder: folderOf(after), jobs, key: release.key }
  const users = await startTraffic(traefik, `${name}-api.test`, REQUEST_INTERVAL_MS)
  try {
    const began = Date.now()
    const isGreen = await tool.ship(agent, shipment)
    const tookMs = Date.now() - began
    await untilAtRest(api, jobs)
    await sleep(AFTERMATH_MS)
    const failed = await users.stop()
    return {
      tool,
      isGreen,
      tookMs,
      requests: users.answers.length,
      failures: failed.length,
      wellAfterMs: wellAgainAt(failed, users.answers) - began,
      runs: await Promise.all(jobs.map((job) => releaseRunBy(api, job))),
      keepsWrongKey: (await api.get(variable)).Items.KEY !== RIGHT_KEY,
    }
  } finally {
    await users.stop()
    await Promise.all(jobs.map((job) => api.call('DELETE', `/v1/job/${job}`)))
  }
}

export function describe({ isGreen, tookMs, requests, failures, wellAfterMs, runs, keepsWrongKey }: Outcome): string {
  const [api, worker] = runs
  const recovery = Number.isFinite(wellAfterMs) ? `well again after ${ms(wellAfterMs)}` : 'still failing at the end'
  return [
    `**${failures}** of ${requests} failed`,
    failures > 0 ? recovery : 'well throughout',
    `${isGreen ? 'green' : 'red'} after ${ms(tookMs)}`,
    worker ? `the ${api} API and the ${worker} worker run` : `the ${api} release runs`,
    ...(keepsWrongKey ? ['the wrong value stays in the variable'] : []),
  ].join('; ')
}

function folderOf(jobspecs: Record<string, string>): string {
  const files = Object.entries(jobspecs).map(([job, hcl]) => [`${job}.nomad`, hcl])
  return writeFiles(scratchFolder(), Object.fromEntries(files))
}

/** `restart`, `reschedule` and the times of `update` are Nomad's defaults, unless the tool has better ones. */
function jobspecsOf(name: string, release: Release, tool: Tool, age: Age): Record<string, string> {
  const [apiId, workerId] = [`${name}-api`, `${name}-worker`]
  const update = { auto_revert: true, ...tool.update }
  const isChanged = age === 'new' && (release.api !== undefined || !tool.redeploys)
  const data = `KEY={{ with nomadVar "nomad/jobs/${apiId}" }}{{ .KEY }}{{ end }}`
  const api = plainJobHcl(apiId, {
    nomadDefaults: true,
    count: release.count ?? 2,
    update: { ...update, canary: 2, max_parallel: 2, ...release.update },
    group: routedService(apiId, { shutdownDelay: release.shutdownDelay }),
    task: block('template', { data, destination: 'secrets/env', env: true, change_mode: 'noop' }),
    script: `test "$KEY" = ${RIGHT_KEY} || exit 3; ${(age === 'new' && release.api) || shopServer('old')}`,
    job: block('meta', { release: isChanged ? 'new' : 'old' }),
  })
  if (!release.worker) return { [apiId]: api }
  const worker = plainJobHcl(workerId, {
    nomadDefaults: true,
    update: { ...update, auto_promote: false },
    script: age === 'new' ? release.worker : undefined,
    job: block('meta', { release: age }),
  })
  return { [apiId]: api, [workerId]: worker }
}

/** Nomad is at rest when the newest version's deployment has ended, and so has every allocation that is to stop. */
async function untilAtRest(api: Api, jobs: string[]): Promise<void> {
  const isStopping = (alloc: Json): boolean => alloc.DesiredStatus !== 'run' && alloc.ClientStatus === 'running'
  const isAtRest = async (id: string): Promise<boolean> => {
    const [job, deployment, allocations] = await Promise.all(
      ['', '/deployment', '/allocations'].map((path) => api.get(`/v1/job/${id}${path}`)),
    )
    const hasEnded = deployment?.JobVersion === job.Version && ['successful', 'failed'].includes(deployment.Status)
    return hasEnded && !allocations.some(isStopping)
  }
  for (const id of jobs)
    await until(`${id} to come to rest`, () => isAtRest(id).then((is) => is || sleep(900)), 180_000)
}

async function releaseRunBy(api: Api, job: string): Promise<string> {
  const stubs: Json[] = await api.get(`/v1/job/${job}/allocations`)
  const running = stubs.filter((alloc) => alloc.ClientStatus === 'running')
  const allocations = await Promise.all(running.map(({ ID }) => api.get(`/v1/allocation/${ID}`)))
  return [...new Set(allocations.map(({ Job }) => Job.Meta.release))].sort().join(' and ') || 'no'
}

/** A service whose last second of requests has a failure is not well yet. */
function wellAgainAt(failed: Answer[], all: Answer[]): number {
  const latestOf = (answers: Answer[]): number => Math.max(...answers.map(({ at }) => at))
  return latestOf(all) - latestOf(failed) < 1000 ? Number.POSITIVE_INFINITY : latestOf(failed)
}

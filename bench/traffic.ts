// What five releases cost the users of a service behind a real Traefik, with each way to ship them.
import type { Agent } from '../harness/agent.ts'
import type { Api, Json } from '../harness/api.ts'
import { block, plainJobHcl } from '../harness/jobs.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder, sleep, until } from '../harness/support.ts'
import type { Answer, Traefik } from '../harness/traefik.ts'
import { routedService, shopServer, startTraefik, startTraffic } from '../harness/traefik.ts'
import { type Benchmark, ms, type Row } from './measure.ts'
import { ACTION, NOMAD_RUN, NOMAD_RUN_WITH_DEFAULTS, OWN_SCRIPT, type Tool } from './traffic-tools.ts'

type Age = 'old' | 'new'

interface Release {
  name: string
  /** The script of the API's new version. Left out, only the secret changes. */
  api?: string
  /** The script of the new version of a worker, which goes out after the API. */
  worker?: string
  /** The new value of the API's secret. */
  key?: string
  isGood?: boolean
}

interface Outcome {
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

const RIGHT_KEY = 'the-right-key'
const CRASH: Release = { name: 'A release that crashes', api: 'exit 1' }
const RELEASES: Release[] = [
  { name: 'A good release', api: shopServer('new'), isGood: true },
  CRASH,
  { name: 'A release that passes its checks and fails a third of its requests', api: shopServer('new', 3) },
  { name: 'A wrong secret', key: 'a-wrong-key' },
  { name: 'A good API with a bad worker in the next stage', api: shopServer('new'), worker: 'exit 1' },
]

const REQUEST_INTERVAL_MS = 50
/** The trials overlap, and start this far apart so that they do not compete for the cores. */
const TRIAL_GAP_MS = 6000
/** The traffic goes on for so long after the tool has ended and Nomad has come to rest. */
const AFTERMATH_MS = 5000
const RED_GOAL = 0.02

/** With `withPeerWait`, `nomad job run` also meets the crash with Nomad's default deadlines, which takes 10 minutes. */
export function traffic(withPeerWait: boolean): Benchmark {
  return async (agent) => {
    const traefik = await startTraefik(agent.api)
    let started = 0
    const start = async (release: Release, tool: Tool): Promise<Outcome> => {
      const number = started++
      await sleep(number * TRIAL_GAP_MS)
      return runTrial(agent, traefik, `shop-${number}`, release, tool)
    }
    const waiting = withPeerWait ? [start(CRASH, NOMAD_RUN_WITH_DEFAULTS)] : []
    const trials = RELEASES.map((release) => [
      ...[ACTION, NOMAD_RUN, OWN_SCRIPT].map((tool) => start(release, tool)),
      ...(release === CRASH ? waiting : []),
    ])
    // A trial that fails must not leave the others running without their agent.
    await Promise.allSettled(trials.flat())
    await traefik.stop()
    const outcomes = await Promise.all(trials.map((each) => Promise.all(each)))
    return RELEASES.flatMap((release, at) => rowsOf(release, outcomes[at] as Outcome[]))
  }
}

async function runTrial(agent: Agent, traefik: Traefik, name: string, release: Release, tool: Tool): Promise<Outcome> {
  const { api } = agent
  const variable = `/v1/var/nomad/jobs/${name}-api`
  const [before, after] = [jobspecsOf(name, release, tool, 'old'), jobspecsOf(name, release, tool, 'new')]
  const jobs = Object.keys(before)
  await api.call('PUT', variable, { Items: { KEY: RIGHT_KEY } })
  await Promise.all(Object.values(before).map((hcl) => api.register(hcl)))
  await untilAtRest(api, jobs)

  const files = Object.fromEntries(Object.entries(after).map(([job, hcl]) => [`${job}.nomad`, hcl]))
  const shipment = { folder: writeFiles(scratchFolder(), files), jobs, key: release.key }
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

/** `restart`, `reschedule` and the times of `update` are Nomad's defaults, unless the tool has better ones. */
function jobspecsOf(name: string, release: Release, tool: Tool, age: Age): Record<string, string> {
  const [apiId, workerId] = [`${name}-api`, `${name}-worker`]
  const update = { auto_revert: true, ...tool.update }
  const isChanged = age === 'new' && (release.api !== undefined || !tool.redeploys)
  const data = `KEY={{ with nomadVar "nomad/jobs/${apiId}" }}{{ .KEY }}{{ end }}`
  const api = plainJobHcl(apiId, {
    nomadDefaults: true,
    count: 2,
    update: { ...update, canary: 2, max_parallel: 2 },
    group: routedService(apiId, { shutdownDelay: '10s' }),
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

function rowsOf(release: Release, outcomes: Outcome[]): Row[] {
  const [ours, ...peers] = outcomes as [Outcome, ...Outcome[]]
  const wanted = release.isGood ? 'new' : 'old'
  const endsRight = ours.isGreen === Boolean(release.isGood) && ours.runs.every((age) => age === wanted)
  const own = {
    work: `${release.name}, with ${ours.tool.name}`,
    measured: describe(ours),
    goal: release.worker ? 'both on the old release at the end' : '0 failed',
    isMet: endsRight && !ours.keepsWrongKey && (release.worker !== undefined || ours.failures === 0),
  }
  const theirs = peers.map((peer) => ({
    work: `The same, with ${peer.tool.name}`,
    measured: describe(peer),
    goal: '',
    isMet: undefined,
  }))
  return [own, ...theirs, ...(release === CRASH ? [redRow(ours, peers)] : [])]
}

function redRow(ours: Outcome, peers: Outcome[]): Row {
  const ratios = peers.map(({ tool, tookMs }) => `**${(ours.tookMs / tookMs).toFixed(3)}x** that of ${tool.name}`)
  const withDefaults = peers.find(({ tool }) => tool === NOMAD_RUN_WITH_DEFAULTS)
  return {
    work: 'Our time to red for that crash, the rollback included',
    measured: ratios.join('; '),
    goal: `at most ${RED_GOAL}x that of ${NOMAD_RUN_WITH_DEFAULTS.name}`,
    isMet: withDefaults && ours.tookMs / withDefaults.tookMs <= RED_GOAL,
  }
}

function describe({ isGreen, tookMs, requests, failures, wellAfterMs, runs, keepsWrongKey }: Outcome): string {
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

// Plays a history in a world, and gathers the evidence for the judge.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { Json } from '../harness/api.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'
import { type History, type Moment, ROLES } from './histories/history.ts'
import { type Incident, type Step, scriptOf } from './histories/script.ts'
import { BY_HAND, type Evidence, type Outputs, type Played } from './judge/evidence.ts'
import { Observer } from './observer.ts'
import { nameOfSha, passwordOf, SECRET_KEY, type Site, WAVES } from './site.ts'
import { type Launch, pause, type World } from './world.ts'

export interface Playing {
  startedAt: number
  /** The steps and the incidents, in the order in which they began. */
  events: (Played | (Incident & { startedAt: number }))[]
  apps: Evidence[]
}

const BETWEEN_MOVES_MS = 50
/** This is long enough for a rollout that needs no promotion. */
const REST_MS = 4000
/** This is less than a step waits for a reply. */
const STALL_MS = 4000

export async function play(history: History, world: World): Promise<Playing> {
  const folder = scratchFolder()
  try {
    return await new Player(history, world, folder).play()
  } finally {
    rmSync(folder, { recursive: true })
  }
}

class Player {
  private readonly history: History
  private readonly world: World
  private readonly folder: string
  private readonly observers = new Map<string, Observer>()
  private readonly checkouts = new Set<string>()
  private readonly events: Playing['events'] = []
  /** Writes and looks take turns, so that what lies between two looks is the work of one write. */
  private readonly inTurn = pLimit(1)

  constructor(history: History, world: World, folder: string) {
    this.history = history
    this.world = world
    this.folder = folder
  }

  async play(): Promise<Playing> {
    const { history, world, observers } = this
    const { script, closing } = scriptOf(history)
    const startedAt = Date.now()
    for (const { app } of closing) observers.set(app, new Observer(world, app, history.setup))
    world.beforeCollection(async () => {
      for (const each of observers.values()) each.evidence.collections.push((await this.inTurn(() => each.look())).at)
    })
    const running: Promise<void>[] = []
    for (const next of script) {
      if (next.kind === 'incident') await this.cause(next)
      else await new Promise<void>((goOn, fail) => running.push(this.run(next, goOn).then(goOn, fail)))
      await pause(BETWEEN_MOVES_MS)
    }
    await Promise.all(running)
    await pause(REST_MS)
    for (const step of closing) await this.run(step, () => {})
    return { startedAt, events: this.events, apps: [...observers.values()].map(({ evidence }) => evidence) }
  }

  /** `goOn` is called when the next move is to begin before the step's end. */
  private async run(step: Step, goOn: () => void): Promise<void> {
    const observer = this.observers.get(step.app) as Observer
    const number = this.events.filter(({ kind }) => kind === 'step').length + 1
    const before = await this.inTurn(() => observer.look())
    const times = { startedAt: Date.now(), endedAt: Number.POSITIVE_INFINITY, goneAt: Number.POSITIVE_INFINITY }
    const nothing = { wasCut: false, recordWrites: [], writes: 0, changes: [], log: '' }
    const played: Played = { ...step, ...times, ...nothing, number, before, after: before }
    this.events.push(played)
    observer.evidence.steps.push(played)
    let hasEnded = false
    const cut = (): void => {
      if (hasEnded) return
      played.wasCut = true
      if (step.cut?.how === 'cancelled') process.cancel()
      else process.kill()
    }
    const moments = new Moments([step.overlap, goOn], [step.cut?.at, cut])
    const process = this.world.start({
      ...this.launchOf(step, observer.site),
      ...this.tap(played, observer, moments, goOn),
    })
    const outputs = await process.outputs
    hasEnded = true
    played.outputs = outputs && outputsOf(outputs, observer.site)
    played.after = await this.inTurn(() => observer.look())
    played.endedAt = played.after.at
    await process.finish(!played.wasCut || step.cut?.how !== 'runner-lost')
    played.goneAt = Date.now()
    played.log = process.log()
  }

  private launchOf(step: Step, site: Site): Omit<Launch, 'onRead' | 'onWrite'> {
    const workspace = join(this.folder, step.app, step.commit.name)
    if (!this.checkouts.has(workspace)) this.checkouts.add(writeFiles(workspace, site.filesOf(step.commit)))
    const verifyPasses = step.gate?.startsWith('verify') ? step.gate === 'verify passes' : undefined
    return { inputs: site.inputsOf(step), env: site.envOf(step), workspace, verifyPasses }
  }

  private tap(
    played: Played,
    observer: Observer,
    moments: Moments,
    goOn: () => void,
  ): Pick<Launch, 'onRead' | 'onWrite'> {
    const onRead = (): void => {
      if (moments.count('request') === 1) played.startedAt = Date.now()
    }
    let sent = 0
    const onWrite: Launch['onWrite'] = async (method, path, deliver) => {
      if (++sent === played.stalls) {
        played.stall = { from: Date.now(), until: Date.now() + STALL_MS }
        goOn()
        await pause(STALL_MS)
      }
      const write = async (): Promise<boolean> => (await deliver()) < 300
      const isToRecord = observer.isRecord(/^\/v1\/var\/([^?]+)/.exec(path)?.[1] ?? '')
      const changes = await this.inTurn(async () => {
        if (!isToRecord) return observer.watch(`${method} ${path}`, played, write)
        if (await write()) played.recordWrites.push(Date.now())
        return []
      })
      onRead()
      played.writes = moments.count('write')
      if (changes.some(({ kind }) => kind !== 'secret')) moments.count('change')
      return played.writes !== played.losesReply
    }
    return { onRead, onWrite }
  }

  private async cause(incident: Incident): Promise<void> {
    const { world } = this
    this.events.push({ ...incident, startedAt: Date.now() })
    if (incident.do === 'pause') return pause(incident.isLong ? world.longPauseMs : REST_MS)
    if (incident.do === 'collect garbage') return world.collect()
    const observer = this.observers.get(incident.app) as Observer
    await this.inTurn(async () => {
      const { jobs, secret } = await observer.look()
      const job = 'role' in incident && jobs[incident.role]
      const isPossible = 'role' in incident ? job && !job.isStopped : secret !== undefined
      // Nomad refuses to scale a job during its deployment.
      if (!isPossible || (incident.do === 'scale' && job && job.rollout !== 'successful')) return
      const [method, path, body] = requestOf(incident, observer.site)
      const write = (): Promise<boolean> => world.call(method, observer.site.url(path), body).then(() => true)
      await observer.watch(`${method} ${path}`, undefined, write)
    })
  }
}

/** Counts what a step does, and acts when a moment has come. */
class Moments {
  private readonly awaited: [Moment | undefined, () => void][]
  private readonly counts = { request: 0, write: 0, change: 0 }

  constructor(...awaited: [Moment | undefined, () => void][]) {
    this.awaited = awaited
  }

  count(what: Moment['after']): number {
    const number = ++this.counts[what]
    for (const [moment, act] of this.awaited) {
      if (moment?.after !== what || moment.number !== number) continue
      if (moment.afterMs) setTimeout(act, moment.afterMs)
      else act()
    }
    return number
  }
}

function requestOf(incident: Incident, site: Site): [method: 'POST' | 'DELETE', path: string, body?: unknown] {
  const id = 'role' in incident && site.idOf(incident.role)
  switch (incident.do) {
    case 'edit':
      return ['POST', 'jobs', { Job: site.jobOf(incident.role, BY_HAND) }]
    case 'scale':
      return ['POST', `job/${id}/scale`, { Count: 2, Target: { Group: 'app' } }]
    case 'stop by hand':
      return ['DELETE', `job/${id}`]
    case 'add reader':
      return ['POST', 'jobs', { Job: site.jobOf('reader', BY_HAND) }]
    default:
      return ['POST', `var/${site.secretPath}`, { Items: { [SECRET_KEY]: passwordOf(BY_HAND) } }]
  }
}

function outputsOf({ status, message, commit, releases, results }: Json, site: Site): Outputs {
  const jobs = ROLES.flatMap((role) => {
    const result = results.find(
      (each: Json) => each['job-id'] === site.idOf(role) && (each.region === WAVES[1]) === (role === 'web-us'),
    )
    return result ? [[role, { status: result.status, drift: result.drift }]] : []
  })
  return {
    status,
    message,
    commit: nameOfSha(commit),
    releases: releases.map((each: Json) => ({ commit: nameOfSha(each.commit), status: each.status })),
    jobs: Object.fromEntries(jobs),
  }
}

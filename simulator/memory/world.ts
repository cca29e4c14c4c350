// Plays a history in this process: the engine as it is, against the Nomad in memory.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
// The engine loads this on first use, which the virtual clock would not wait for.
import 'tinyglobby'
import type { Json } from '../../harness/api.ts'
import { finishRollbacks, type Host, runStep } from '../../src/engine.ts'
import { Transport } from '../../src/nomad/http/transport.ts'
import { type LogWriter, logEvent, logResults } from '../../src/report/log.ts'
import { outputsOf } from '../../src/report/outputs.ts'
import type { History } from '../histories/history.ts'
import { Federation } from '../nomad/federation.ts'
import { type Playing, play } from '../play.ts'
import { VERIFY_MS, WAVES } from '../site.ts'
import { type Launch, type Process, pause, type World } from '../world.ts'
import { simulated } from './clock.ts'
import { Wire } from './wire.ts'

const POST_LIMIT_MS = 240_000

/** Changes how steps are run. It is how a fault is planted. */
export type Tamper = (launch: Launch, start: World['start'], world: World) => Process

/** One history at a time: this replaces the clock, the randomness and `Transport.send` of the whole process. */
export async function playInMemory(history: History, seed: number, tamper?: Tamper): Promise<Playing> {
  const { send } = Transport.prototype
  const { promise: failure, reject: fail } = Promise.withResolvers<never>()
  process.on('unhandledRejection', fail)
  try {
    return await simulated(seed, () => {
      const world = new MemoryWorld(history, fail, tamper)
      Transport.prototype.send = function (request, signal) {
        return world.wireOf(this, request.token).send(request, signal)
      }
      return Promise.race([play(history, world), failure])
    })
  } finally {
    Transport.prototype.send = send
    process.off('unhandledRejection', fail)
  }
}

class MemoryWorld implements World {
  readonly prefix = ''
  readonly slackMs = 1000
  readonly longPauseMs = 3600_000
  private readonly nomad: Federation
  /** Each step has a token of its own, which tells whose a request is. */
  private readonly wires = new Map<string | undefined, Wire>()
  /** `post` has the token of its step, and must not carry the requests of the engine that was killed. */
  private readonly inUse = new WeakMap<Transport, Wire>()
  private readonly fail: (error: unknown) => void
  private readonly tamper: Tamper | undefined
  private onCollection = async (): Promise<void> => {}

  constructor({ setup }: History, fail: (error: unknown) => void, tamper: Tamper | undefined) {
    this.fail = fail
    this.tamper = tamper
    this.nomad = new Federation(setup.hasWaves ? WAVES : ['global'])
    for (const region of this.nomad.regions.values()) region.answer('POST', '/v1/namespace/staging')
  }

  wireOf(transport: Transport, token: string | undefined): Wire {
    const wire = this.inUse.get(transport) ?? this.wires.get(token)
    if (wire) this.inUse.set(transport, wire)
    const refuse = (): Promise<boolean> => Promise.reject(new Error('A write has no token.'))
    return wire ?? new Wire(this.nomad, { onRead() {}, onWrite: refuse }, this.fail)
  }

  async call(method: string, path: string, sent?: unknown): Promise<Json> {
    const { status, body } = this.nomad.at(path).answer(method, path, sent && JSON.parse(JSON.stringify(sent)))
    if (status === 404) return null
    if (status >= 300) throw new Error(`${method} ${path}: ${status} ${body}`)
    return body
  }

  async collect(): Promise<void> {
    await this.onCollection()
    for (const region of this.nomad.regions.values()) region.answer('PUT', '/v1/system/gc')
  }

  beforeCollection(listener: () => Promise<void>): void {
    this.onCollection = listener
  }

  start(launch: Launch): Process {
    return this.tamper?.(launch, (other) => this.startEngine(other), this) ?? this.startEngine(launch)
  }

  private startEngine(launch: Launch): Process {
    const { workspace, verifyPasses } = launch
    const token = randomUUID()
    const lines: string[] = []
    const writer = writerTo(lines)
    const cancellation = new AbortController()
    const saved = new Map<string, Json>()
    let resumption: Json
    const connect = (): Host & { wire: Wire } => {
      const wire = new Wire(this.nomad, launch, this.fail)
      this.wires.set(token, wire)
      return {
        wire,
        env: { ...launch.env, GITHUB_WORKSPACE: workspace },
        workspace,
        cancellation: new AbortController().signal,
        startedAt: performance.now(),
        listener: (event) => wire.isCut || logEvent(writer, event),
      }
    }
    const { wire, ...host } = connect()
    // Nothing listens at this address, and no request gets as far as trying it.
    const address = { 'nomad-addr': `unix://${join(workspace, 'nomad.sock')}`, 'nomad-token': token }
    const report = runStep(
      { ...launch.inputs, ...address, 'working-directory': workspace },
      {
        ...host,
        cancellation: cancellation.signal,
        verify: verifyPasses === undefined ? undefined : () => pause(VERIFY_MS).then(() => verifyPasses),
        openJournal(given) {
          resumption = copyOf(given)
          return { save: (name, entry) => void (wire.isCut || saved.set(name, entry && copyOf(entry))) }
        },
      },
    )
    const killed = Promise.withResolvers<undefined>()
    const outputs = report.then((ended) => {
      if (wire.isCut) return undefined
      logResults(writer, ended)
      wire.isCut = true
      return outputsOf(ended, null)
    })
    return {
      outputs: Promise.race([outputs, killed.promise]),
      cancel: () => cancellation.abort(),
      kill() {
        wire.isCut = true
        killed.resolve(undefined)
      },
      async finish(runsPost) {
        const open = [...saved.values()].filter(Boolean)
        if (!runsPost || open.length === 0) return
        const journal = { entries: open.filter((each) => each.job), variables: open.filter((each) => each.path) }
        lines.push('post:')
        logResults(writer, await finishRollbacks(resumption, journal, POST_LIMIT_MS, connect()))
      },
      log: () => lines.join('\n'),
    }
  }
}

function writerTo(lines: string[]): LogWriter {
  return {
    info: (line) => lines.push(line),
    annotate: (level, text) => lines.push(`${level}: ${text}`),
    group: (title, own) => lines.push(title, ...own.map((line) => `  | ${line}`)),
  }
}

/** The runner keeps a step's state as JSON. */
function copyOf(value: unknown): Json {
  return JSON.parse(JSON.stringify(value))
}

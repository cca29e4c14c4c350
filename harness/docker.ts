// A stand-in for the Docker Engine API, so that Nomad's own Docker driver runs where no engine does.
// It pulls nothing and starts no container. The name of an image decides what becomes of it.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import type { Json } from './api.ts'
import { listen, scratchFolder } from './support.ts'

/** Any tag works with each of these names, and any other name behaves like `web`. */
export const IMAGES = {
  /** It runs until it is stopped, and answers HTTP with its own name on each of its mapped ports. */
  web: 'example/web:1',
  /** The registry does not have the tag. */
  missing: 'example/missing:1',
  /** The registry refuses the pull. */
  denied: 'example/denied:1',
  /** The pull takes as many seconds as the tag says. The container then behaves like `web`. */
  slow: 'example/slow:5',
  /** It writes `CRASH_LOG` to standard error, and exits with code 1. */
  crash: 'example/crash:1',
  /** The kernel kills it for exceeding its memory. */
  oom: 'example/oom:1',
} as const

export const CRASH_LOG = 'panic: DATABASE_URL is not set'

const API_VERSION = '1.44'
/** How long a container that is going to fail runs first. It is less than the tests' `min_healthy_time`. */
const LIFE_MS = 400
const STREAMS = { stdout: 1, stderr: 2 }

export interface Docker {
  /** The value for the driver's `endpoint` setting. */
  endpoint: string
  /** Each refused pull and each container that failed by itself, with the time by `Date.now()`. */
  failures: { image: string; at: number }[]
  close(): Promise<void>
}

export async function startDocker(): Promise<Docker> {
  const folder = scratchFolder()
  const socket = join(folder, 'docker.sock')
  const engine = new Engine()
  const server = createServer((request, reply) => {
    engine.serve(request, reply).catch((error) => send(reply, 500, { message: String(error) }))
  })
  await once(server.listen(socket), 'listening')
  // The agent may run as another user.
  fs.chmodSync(socket, 0o666)
  async function close(): Promise<void> {
    engine.stopContainers()
    await closeServer(server)
    fs.rmSync(folder, { recursive: true, force: true })
  }
  return { endpoint: `unix://${socket}`, failures: engine.failures, close }
}

class Engine {
  readonly failures: Docker['failures'] = []
  private readonly images = new Set<string>()
  private readonly containers = new Map<string, Container>()

  async serve(request: IncomingMessage, reply: ServerResponse): Promise<void> {
    const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://docker')
    const path = decodeURIComponent(pathname).replace(/^\/v[\d.]+/, '')
    const body = await text(request)
    reply.setHeader('Api-Version', API_VERSION)
    switch (path) {
      case '/_ping':
        return void reply.end('OK')
      case '/version':
        return send(reply, 200, { Version: '25.0.0', ApiVersion: API_VERSION, Os: 'linux' })
      case '/info':
        return send(reply, 200, { OSType: 'linux', Runtimes: { runc: {} } })
      case '/networks':
        return send(reply, 200, [])
      case '/images/create':
        return this.pull(familiarName(`${query.get('fromImage')}:${query.get('tag')}`), reply)
      case '/containers/json':
        return send(reply, 200, [...this.containers.values()].map(listEntry))
      case '/containers/create':
        return this.create(query.get('name') ?? '', JSON.parse(body), reply)
      default:
        return this.serveObject(request.method, path, reply)
    }
  }

  stopContainers(): void {
    for (const container of this.containers.values()) container.exit(0)
  }

  private async serveObject(method: string | undefined, path: string, reply: ServerResponse): Promise<void> {
    const image = familiarName(path.match(/^\/images\/(.+)\/json$/)?.[1] ?? '')
    if (this.images.has(image)) return send(reply, 200, { Id: `sha256:${Buffer.from(image).toString('hex')}` })
    const [, id = '', action = ''] = path.match(/^\/containers\/(\w+)\/?(\w*)$/) ?? []
    const container = this.containers.get(id)
    if (!container) return send(reply, 404, { message: `No such object: ${path}` })
    if (method !== 'DELETE') return container.serve(action, reply)
    container.exit(137)
    this.containers.delete(id)
    send(reply, 204)
  }

  private pull(image: string, reply: ServerResponse): void {
    const { name, tag } = partsOf(image)
    if (name === 'missing' || name === 'denied') {
      this.failures.push({ image, at: Date.now() })
      const missing = `manifest for ${image} not found: manifest unknown`
      const denied = `pull access denied for ${image.split(':')[0]}: requested access to the resource is denied`
      send(reply, 404, { message: name === 'missing' ? missing : denied })
      return
    }
    reply.writeHead(200, { 'Content-Type': 'application/json' })
    reply.write(`${JSON.stringify({ status: 'Pulling fs layer', id: 'layer' })}\n`)
    const finish = (): void => {
      this.images.add(image)
      reply.end(`${JSON.stringify({ status: 'Pull complete', id: 'layer' })}\n`)
    }
    const timer = setTimeout(finish, name === 'slow' ? Number(tag) * 1000 : 0)
    reply.on('close', () => clearTimeout(timer))
  }

  private create(name: string, config: Json, reply: ServerResponse): void {
    const container = new Container(name, config, () => this.failures.push({ image: config.Image, at: Date.now() }))
    this.containers.set(container.id, container)
    send(reply, 201, { Id: container.id })
  }
}

class Container {
  readonly id = randomBytes(32).toString('hex')
  readonly name: string
  readonly config: Json
  readonly state = { Running: false, OOMKilled: false, ExitCode: 0 }
  private readonly exited = Promise.withResolvers<void>()
  private readonly onFailure: () => void
  private readonly servers: Server[] = []
  private timer: NodeJS.Timeout | undefined

  constructor(name: string, config: Json, onFailure: () => void) {
    this.name = `/${name}`
    this.config = config
    this.onFailure = onFailure
  }

  async serve(action: string, reply: ServerResponse): Promise<void> {
    switch (action) {
      case 'json':
        return send(reply, 200, this.inspect())
      case 'start':
        await this.start()
        return send(reply, 204)
      case 'wait':
        await this.exited.promise
        return send(reply, 200, { StatusCode: this.state.ExitCode })
      case 'logs':
        return this.followLogs(reply)
      case 'stats':
        return send(reply, 200, { read: new Date().toISOString() })
      case 'stop':
      case 'kill':
        this.exit(0)
        return send(reply, 204)
      default:
        return send(reply, 404, { message: `The stand-in does not know "${action}"` })
    }
  }

  exit(code: number): void {
    if (!this.state.Running) return
    Object.assign(this.state, { Running: false, ExitCode: code })
    clearTimeout(this.timer)
    for (const server of this.servers) void closeServer(server)
    this.exited.resolve()
  }

  private inspect(): Json {
    const { id: Id, name: Name, state: State, config } = this
    return { Id, Name, State, Image: config.Image, Config: { Labels: config.Labels }, HostConfig: {} }
  }

  private async start(): Promise<void> {
    this.state.Running = true
    const bindings = Object.entries<Json>(this.config.HostConfig?.PortBindings ?? {})
    for (const [, [{ HostPort }]] of bindings.filter(([port]) => port.endsWith('/tcp'))) {
      const server = createServer((_, reply) => reply.end(this.config.Image))
      this.servers.push(server)
      await listen(server, Number(HostPort))
    }
  }

  /** A failing container's time runs from here, so that Nomad has its log even on a busy machine. */
  private async followLogs(reply: ServerResponse): Promise<void> {
    const { name } = partsOf(this.config.Image)
    reply.write(logFrame('stdout', `starting ${this.config.Image}`))
    if (name === 'crash') reply.write(logFrame('stderr', CRASH_LOG))
    if (name === 'crash' || name === 'oom') this.timer ??= setTimeout(() => this.fail(name === 'oom'), LIFE_MS)
    await this.exited.promise
    reply.end()
  }

  private fail(isOutOfMemory: boolean): void {
    if (!this.state.Running) return
    this.state.OOMKilled = isOutOfMemory
    this.onFailure()
    this.exit(isOutOfMemory ? 137 : 1)
  }
}

function listEntry({ id, name, config, state }: Container): Json {
  return { Id: id, Names: [name], Labels: config.Labels, State: state.Running ? 'running' : 'exited' }
}

/** Newer Docker clients spell out the default registry, and older ones do not. */
function familiarName(image: string): string {
  return image.replace(/^docker\.io\/(library\/)?/, '')
}

function partsOf(image: string): { name: string; tag: string } {
  const [name = '', tag = ''] = image.slice(image.lastIndexOf('/') + 1).split(':')
  return { name, tag }
}

/** Docker sends both streams over one connection. Each frame's header holds its stream and its length. */
function logFrame(stream: keyof typeof STREAMS, line: string): Buffer {
  const payload = Buffer.from(`${line}\n`)
  const header = Buffer.alloc(8)
  header.writeUInt8(STREAMS[stream])
  header.writeUInt32BE(payload.length, 4)
  return Buffer.concat([header, payload])
}

function send(reply: ServerResponse, status: number, body?: unknown): void {
  if (!reply.headersSent) reply.writeHead(status, { 'Content-Type': 'application/json' })
  reply.end(JSON.stringify(body))
}

function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve())
    server.closeAllConnections()
  })
}

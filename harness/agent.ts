// Throw-away Nomad agents, on loopback and never as root.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import type { Dispatcher } from 'undici'
import { Api, type Json } from './api.ts'
import { type Docker, startDocker } from './docker.ts'
import { freePort, giveBackDynamicPorts, type PortRange, takeDynamicPorts } from './ports.ts'
import { findNomad, runnableByAll } from './programs.ts'
import { scratchFolder, sleep, until } from './support.ts'

export interface AgentOptions {
  /** It defaults to `NOMAD_VERSION`, and without that to whichever Nomad is installed. */
  version?: string
  /** More HCL for the agent. */
  config?: string
  acl?: boolean
  /** An agent that is only a server runs no task, and takes no range of dynamic ports. */
  isServerOnly?: boolean
  /** The dispatcher that reaches an agent whose `config` turns TLS on. */
  tls?: Dispatcher
  /** Allows the Docker driver, and points it at this stand-in. The agent closes the stand-in when it ends. */
  docker?: Docker
}

export interface Ports {
  http: number
  rpc: number
  serf: number
}

export async function freePorts(): Promise<Ports> {
  return { http: await freePort(), rpc: await freePort(), serf: await freePort() }
}

/** A root agent rearranges the machine's cgroups, so root starts its servers as `nobody`. */
export function spawnUnprivileged(program: string, args: string[], folder: string): ChildProcess {
  const log = fs.openSync(join(folder, 'agent.log'), 'a')
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}
  const env = { PATH: '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin', HOME: folder, TMPDIR: folder }
  const child = spawn(runnableByAll(program), args, { ...user, env, cwd: folder, detached: true, stdio: [0, log, log] })
  fs.closeSync(log)
  return child
}

export async function endProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGINT'): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return
  const exited = once(child, 'exit')
  child.kill('SIGCONT')
  child.kill(signal)
  const timer = setTimeout(() => child.kill('SIGKILL'), 15_000)
  await exited
  clearTimeout(timer)
}

/** The driver is allowed only together with the endpoint, since without one it looks for the machine's own engine. */
function dockerConfig({ endpoint }: Docker): string {
  return `
    client {
      options = { "driver.allowlist" = "raw_exec,docker" }
    }
    plugin "docker" {
      config {
        endpoint = "${endpoint}"
        gc { image = false }
      }
    }`
}

function dynamicPortsConfig({ first, count }: PortRange): string {
  return `
    client {
      min_dynamic_port = ${first}
      max_dynamic_port = ${first + count - 1}
    }`
}

export class Agent {
  readonly folder: string = scratchFolder()
  readonly binary: string
  readonly ports: Ports
  readonly api: Api
  readonly docker: Docker | undefined
  process: ChildProcess
  private readonly args: string[]

  constructor(binary: string, ports: Ports, flags: string[], options: AgentOptions) {
    this.binary = binary
    this.ports = ports
    this.docker = options.docker
    this.api = new Api(`${options.tls ? 'https' : 'http'}://127.0.0.1:${ports.http}`, undefined, options.tls)
    const dynamic = options.isServerOnly ? undefined : takeDynamicPorts()
    const own = `
      data_dir  = "${this.folder}/data"
      log_level = "INFO"
      ports {
        http = ${ports.http}
        rpc  = ${ports.rpc}
        serf = ${ports.serf}
      }
      ${dynamic ? dynamicPortsConfig(dynamic) : ''}
      acl { enabled = ${options.acl ?? false} }
      consul { address = "unix://${this.folder}/none.sock" }
      ${options.docker ? dockerConfig(options.docker) : ''}`
    const configs = [fs.readFileSync(new URL('loopback.hcl', import.meta.url), 'utf8'), own, options.config ?? '']
    const files = configs.map((text, index) => {
      const file = join(this.folder, `${index}.hcl`)
      fs.writeFileSync(file, `${text}\n`, { mode: 0o644 })
      return `-config=${file}`
    })
    this.args = ['agent', ...flags, ...files]
    this.process = spawnUnprivileged(binary, this.args, this.folder)
    if (dynamic) this.process.once('exit', () => giveBackDynamicPorts(dynamic))
  }

  get address(): string {
    return this.api.address
  }

  get log(): string {
    return fs.readFileSync(join(this.folder, 'agent.log'), 'utf8')
  }

  /** Use it for servers only, because an old client restarted on used state can kill a process that reused a pid. */
  async restart(): Promise<void> {
    await endProcess(this.process, 'SIGKILL')
    this.process = spawnUnprivileged(this.binary, this.args, this.folder)
  }

  /** Ends the agent alone. Stop its jobs first, as `stop` does. */
  async end(): Promise<void> {
    await endProcess(this.process)
    await this.docker?.close()
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }

  async stop(): Promise<void> {
    await this.api.stopJobs().finally(() => this.end())
  }
}

/** Gives `api` the management token. */
export async function bootstrapAcls(api: Api): Promise<void> {
  api.token = (await until('ACLs', () => api.post('/v1/acl/bootstrap'))).SecretID
}

export async function untilReady(api: Api, clients: number): Promise<void> {
  const isReady = (node: Json): boolean => node.Status === 'ready' && node.Drivers?.raw_exec?.Healthy
  await until('the nodes to be ready', async () => (await api.get('/v1/nodes')).filter(isReady).length >= clients)
  // Some versions refuse jobs until the keyring has its first key.
  await until('the keyring', async () => (await api.get('/v1/operator/keyring/keys'))?.length)
  await sleep(100)
}

/** One agent that is both server and client. With `acl`, its `api` holds the management token. */
export async function startAgent(options: AgentOptions = {}): Promise<Agent> {
  const agent = new Agent(await findNomad(options.version), await freePorts(), ['-dev'], options)
  try {
    if (options.acl) await bootstrapAcls(agent.api)
    await untilReady(agent.api, 1)
    const hasDocker = async (): Promise<boolean> => (await agent.api.get('/v1/nodes'))[0].Drivers.docker.Healthy
    if (options.docker) await until('the Docker driver', hasDocker)
    return agent
  } catch (error) {
    const { log } = agent
    await agent.end()
    throw new Error(`Nomad did not start:\n${log.slice(-3000)}`, { cause: error })
  }
}

/** Like `startAgent`, and its tasks may also use Nomad's Docker driver, with the images of `docker.ts`. */
export async function startDockerAgent(options: AgentOptions = {}): Promise<Agent> {
  return startAgent({ ...options, docker: await startDocker() })
}

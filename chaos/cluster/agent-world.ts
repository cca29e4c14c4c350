// A real agent with ACLs as the place where the simulator's histories are played. Steps run from `dist/`, behind a proxy.
import { buffer } from 'node:stream/consumers'
import type { Agent } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { type Call, startProxy } from '../../harness/proxy.ts'
import { runPost, type Step, startStep } from '../../harness/runner.ts'
import type { History } from '../../simulator/histories/history.ts'
import { APPS } from '../../simulator/histories/script.ts'
import { Site, VERIFY_MS } from '../../simulator/site.ts'
import { isWrite, type Launch, type Process, type World } from '../../simulator/world.ts'

/** A collection hits every history that is being played on the agent. */
const collectionListeners = new Map<World, () => Promise<void>>()

export class AgentWorld implements World {
  readonly prefix: string
  readonly slackMs = 3000
  readonly longPauseMs = 4000
  private readonly agent: Agent
  private readonly sites: Site[]
  private token = ''

  private constructor(agent: Agent, prefix: string, { setup }: History) {
    this.agent = agent
    this.prefix = prefix
    this.sites = APPS.map((app) => new Site(prefix + app, setup))
  }

  /** The steps get the least rights of docs/access.md and docs/apps.md. */
  static async open(agent: Agent, prefix: string, history: History): Promise<AgentWorld> {
    const world = new AgentWorld(agent, prefix, history)
    const { hasSecret } = history.setup
    const own = world.sites.flatMap(({ recordPath, secretPath }) => [
      recordPath,
      `${recordPath}/*`,
      ...(hasSecret ? [secretPath] : []),
    ])
    const capabilities = ['submit-job', 'read-job', ...(hasSecret ? ['list-jobs'] : [])]
    const namespace = world.sites[0]?.namespace
    await world.addPolicy(`${prefix}steps`, policyOf(namespace, capabilities, own, ['read', 'write', 'destroy']))
    for (const site of hasSecret ? world.sites : []) {
      for (const JobID of [site.idOf('api'), site.idOf('reader')]) {
        await world.addPolicy(JobID, policyOf(namespace, [], [site.secretPath], ['read']), {
          Namespace: namespace,
          JobID,
        })
      }
    }
    world.token = (await agent.api.post('/v1/acl/token', { Type: 'client', Policies: [`${prefix}steps`] })).SecretID
    return world
  }

  /** Stops the history's jobs, so that their tasks leave room for others. */
  async close(): Promise<void> {
    collectionListeners.delete(this)
    const [site] = this.sites as [Site]
    for (const { ID } of await this.call('GET', site.url(`jobs?prefix=${this.prefix}`))) {
      await this.call('DELETE', site.url(`job/${ID}`))
    }
  }

  call(method: 'GET' | 'POST' | 'DELETE', path: string, body?: unknown): Promise<Json> {
    return this.agent.api.call(method, path, body)
  }

  async collect(): Promise<void> {
    await Promise.all([...collectionListeners.values()].map((listener) => listener()))
    await this.agent.api.call('PUT', '/v1/system/gc')
  }

  beforeCollection(listener: () => Promise<void>): void {
    collectionListeners.set(this, listener)
  }

  start(launch: Launch): Process {
    const { workspace, verifyPasses } = launch
    // Node keeps the compiled bundle between steps, which leaves more CPU for the agents.
    const env = { ...launch.env, NODE_COMPILE_CACHE: this.agent.folder }
    const verify = verifyPasses === undefined ? '' : `sleep ${VERIFY_MS / 1000}; exit ${verifyPasses ? 0 : 1}`
    let step: Step | undefined
    let isKilled = false
    let postLog = ''
    const ending = startProxy(this.agent.address, (call) => pass(call, launch)).then(async (proxy) => {
      const inputs = { ...launch.inputs, verify, 'nomad-addr': proxy.address, 'nomad-token': this.token }
      step = startStep(inputs, { env, workspace })
      return { proxy, inputs, result: await step.result }
    })
    return {
      outputs: ending.then(({ result }) => (isKilled ? undefined : parsed(result.outputs, result.log))),
      cancel: () => step?.process.kill('SIGINT'),
      kill() {
        isKilled = true
        step?.process.kill('SIGKILL')
      },
      async finish(runsPost) {
        const { proxy, inputs, result } = await ending
        if (runsPost && Object.keys(result.state).length > 0) postLog = (await runPost(result, inputs, env)).log
        await proxy.close()
      },
      log: () => `${step?.log()}${postLog && `post:\n${postLog}`}`,
    }
  }

  private addPolicy(Name: string, Rules: string, JobACL?: Json): Promise<unknown> {
    return this.call('POST', `/v1/acl/policy/${Name}`, { Name, Rules, JobACL })
  }
}

async function pass(call: Call, { onRead, onWrite }: Launch): Promise<void> {
  if (!isWrite(call.method, call.url)) {
    onRead()
    return call.forward()
  }
  let answer = (): void => call.reset()
  const arrives = await onWrite(call.method, call.url, async () => {
    const reply = await call.send({ 'accept-encoding': 'identity' })
    const status = reply.statusCode ?? 502
    const text = (await buffer(reply)).toString()
    const headers = Object.entries(reply.headers).filter(([name]) => /^(x-nomad|content-type|date)/.test(name))
    answer = () => call.reply(status, text, Object.fromEntries(headers))
    return status
  })
  if (arrives) answer()
  else call.reset()
}

function parsed(outputs: Record<string, string>, log: string): Json {
  if (!outputs.results) throw new Error(`A step has ended without its outputs:\n${log}`)
  return { ...outputs, releases: JSON.parse(outputs.releases ?? '[]'), results: JSON.parse(outputs.results) }
}

function policyOf(namespace: string | undefined, capabilities: string[], paths: string[], onPaths: string[]): string {
  return `namespace "${namespace}" {
    capabilities = ${JSON.stringify(capabilities)}
    variables {
      ${paths.map((path) => `path "${path}" { capabilities = ${JSON.stringify(onPaths)} }`).join('\n')}
    }
  }`
}

// One volume specification, as the nomad CLI sends it and as the built action does. No volume gets as far as Nomad.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import type { Agent } from '../../harness/agent.ts'
import type { Json } from '../../harness/api.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { type Call, startProxy } from '../../harness/proxy.ts'
import { runStep } from '../../harness/runner.ts'

export interface Sent {
  /** The request, without the fields that Go reads as it reads an absent one. */
  request?: { path: string; namespace: string; body: Json }
  /** What the program said. */
  message: string
}

export function sentByAction(agent: Agent, workspace: string, file: string): Promise<Sent> {
  return record(agent, async (address) => {
    const inputs = { 'nomad-addr': address, jobspec: jobHcl('any', { plain: true }), volumes: file }
    const { outputs, log } = await runStep(inputs, { workspace })
    return outputs.message ?? log
  })
}

export function sentByCli(agent: Agent, workspace: string, file: string, method: string): Promise<Sent> {
  const args = ['volume', method, join(workspace, file)]
  return record(
    agent,
    (NOMAD_ADDR) =>
      new Promise((resolve) =>
        execFile(agent.binary, args, { env: { NOMAD_ADDR } }, (_, __, stderr) => resolve(stderr)),
      ),
  )
}

/** Which of the CLI's two commands makes such a request. */
export function methodOf({ request }: Sent): string {
  return !request || request.path.endsWith('/create') ? 'create' : 'register'
}

async function record(agent: Agent, run: (address: string) => Promise<string>): Promise<Sent> {
  const plugin = { ControllerRequired: true, ControllersHealthy: 1, NodesHealthy: 1 }
  const proxy = await startProxy(agent.address, (call) => {
    if (call.isWrite) return call.reply(400, 'Kept from Nomad for the comparison')
    // A file may name any plugin, node and namespace.
    if (call.path.startsWith('/v1/plugin/csi/')) return call.reply(200, JSON.stringify(plugin))
    return call.path === '/v1/nodes' ? call.reply(403, 'Permission denied') : call.forward()
  })
  try {
    const message = await run(proxy.address)
    const call = proxy.calls.find(({ isWrite, path }) => isWrite && path.startsWith('/v1/volume/'))
    return { request: call && requestOf(call), message }
  } finally {
    await proxy.close()
  }
}

function requestOf({ path, query, body }: Call): Sent['request'] {
  const parsed = withoutZeros(JSON.parse(body))
  const namespace = (parsed.Volume ?? parsed.Volumes[0]).Namespace ?? query.get('namespace') ?? 'default'
  return { path: decodeURIComponent(path), namespace, body: parsed }
}

const ZEROS = new Set(['null', '""', '0', 'false', '[]', '"0001-01-01T00:00:00Z"'])

/** The items of a map are kept, since an empty one differs from none. */
function withoutZeros(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutZeros)
  if (typeof value !== 'object' || value === null) return value
  const fields = Object.entries(value).filter(([, each]) => !ZEROS.has(JSON.stringify(each)))
  const isMap = (name: string): boolean => ['Parameters', 'Secrets', 'Context', 'Segments'].includes(name)
  return Object.fromEntries(fields.map(([name, each]) => [name, isMap(name) ? each : withoutZeros(each)]))
}

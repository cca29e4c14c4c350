// Reads the checks of Consul services from Consul.

import { type CheckResult, type DeclaredCheck, firstRunMs, nameOfCheck } from '../model/checks.ts'
import { addressOf, type Connection } from '../nomad/connection.ts'
import { describeReply } from '../nomad/faults.ts'
import { Transport, textOf } from '../nomad/http/transport.ts'
import { UserError } from '../support/errors.ts'

export interface ConsulCheck {
  CheckID: string
  Name: string
  Type?: string
  Status: string
  Output?: string
  ServiceID: string
  ServiceName: string
}

/** The namespace and the admin partition, in Consul Enterprise. */
interface ConsulScope {
  ns?: string
  partition?: string
}

export class Consul {
  readonly connection: Connection
  private readonly scope: ConsulScope
  private transport: Transport | undefined

  constructor(connection: Connection, scope: ConsulScope = {}) {
    this.scope = scope
    this.connection = connection
  }

  /**
   * One try at the checks of these allocations. Nomad puts the allocation's ID into each service's ID, so one request
   * finds them all, whatever the services are called. It throws a `UserError` where another try cannot help.
   */
  async checks(allocIds: readonly string[], signal: AbortSignal): Promise<ConsulCheck[]> {
    const filter = allocIds.map((id) => `${JSON.stringify(id)} in ServiceID`).join(' or ')
    const listed = await this.list('/v1/health/state/any', filter, signal)
    if (listed.every((check) => check.Status !== 'critical' || check.Output)) return listed
    // A new check is critical. If it stays so, the catalog gets its output only after `check_update_interval`, which
    // is five minutes by default. The agent at this address has it at once, if the check is one of its own.
    const local = await this.list('/v1/agent/checks', filter, signal).catch(() => [])
    return listed.map((check) => local.find(({ CheckID }) => CheckID === check.CheckID) ?? check)
  }

  private async list(endpoint: string, filter: string, signal: AbortSignal): Promise<ConsulCheck[]> {
    const query = Object.entries({ filter, ...this.scope })
      .flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : []))
      .join('&')
    const { headers, token } = this.connection
    this.transport ??= new Transport(
      { ...this.connection, headers: { ...headers, ...(token && { 'x-consul-token': token }) } },
      2,
    )
    const path = `${endpoint}?${query}`
    const reply = await this.transport.send(
      { method: 'GET', path, body: undefined, token: undefined, compress: true },
      signal,
    )
    const { status } = reply
    const text = await textOf(reply)
    if (status === 200 && /^\s*(\[|\{\s*(\}|"_nomad-check-))/.test(text)) return Object.values(JSON.parse(text))
    const message = `Consul at ${addressOf(this.connection)} answers ${describeReply(status, text)}`
    throw status >= 500 || status === 429 ? new Error(message) : new UserError(message)
  }

  async close(): Promise<void> {
    await this.transport?.close()
  }
}

/**
 * The results that Nomad would count for one allocation. The list is empty where Consul shows none of its checks,
 * since Consul silently leaves out what the token may not read. `upMs` is how long the allocation's tasks have run.
 * It throws a `UserError` where nothing tells whether a check that fails is one that counts.
 */
export function consulResults(
  all: readonly ConsulCheck[],
  allocId: string,
  declared: readonly DeclaredCheck[],
  upMs: number,
): CheckResult[] {
  const own = all.filter((check) => check.ServiceID?.includes(allocId))
  if (own.length === 0) return []
  const found = own.flatMap((check) => {
    const isDue = upMs > firstRunMs(declared)
    // The checks of a Connect sidecar are not in the jobspec, and must pass.
    const candidates = declarationsOf(check, declared)
    const modes = candidates.length > 0 ? candidates.map(({ onUpdate }) => onUpdate) : ['require_healthy']
    const results = modes.filter((mode) => mode !== 'ignore').map((mode) => resultOf(check, mode, isDue))
    const failures = results.filter(({ status }) => status === 'failing').length
    if (failures > 0 && failures < modes.length) {
      const name = nameOfCheck({ name: check.Name, service: check.ServiceName })
      throw new UserError(`${name} stands for several that differ in \`on_update\`; give each a \`name\` of its own`)
    }
    return results.slice(0, 1)
  })
  const unregistered = declared
    .filter(
      (each) => each.onUpdate !== 'ignore' && !each.isTemporary && !own.some((check) => isDeclaredBy(check, each)),
    )
    .map(({ service, name }): CheckResult => ({ provider: 'consul', service, name, status: 'pending', output: '' }))
  return [...found, ...unregistered]
}

function resultOf(check: ConsulCheck, onUpdate: string, isDue: boolean): CheckResult {
  const passes = check.Status === 'passing' || (check.Status === 'warning' && onUpdate === 'ignore_warnings')
  const output = check.Output ?? ''
  // A check is critical from its registration until its first run.
  const hasRun = isDue || output !== ''
  const status = passes ? 'passing' : hasRun ? 'failing' : 'pending'
  const statusCode = Number(/^HTTP \w+ \S+ (\d{3}) /.exec(output)?.[1]) || undefined
  return { provider: 'consul', service: check.ServiceName, name: check.Name, status, statusCode, output }
}

/**
 * The `check` blocks that a check in Consul can have come from. Those of one service all have the same name unless the
 * jobspec gives them one, and Consul does not list `on_update`. So the type and the URL in the output have to tell.
 */
function declarationsOf(check: ConsulCheck, declared: readonly DeclaredCheck[]): DeclaredCheck[] {
  const path = /https?:\/\/[^/\s"]+([^\s"]*?)(?:"|: )/.exec(check.Output ?? '')?.[1]
  const named = declared.filter((each) => isDeclaredBy(check, each))
  const typed = named.filter(({ type }) => type === check.Type)
  const exact = typed.filter((each) => path !== undefined && fits(path, each.path ?? ''))
  return [exact, typed].find((list) => list.length > 0) ?? named
}

function isDeclaredBy(check: ConsulCheck, declared: DeclaredCheck): boolean {
  return fits(check.ServiceName, declared.service) && fits(check.Name, declared.name)
}

/** The client fills in variables such as `${NOMAD_ALLOC_INDEX}`, so any text may stand in their place. */
function fits(actual: string, template: string): boolean {
  const literals = template.split(/\$\{[^}]*\}/).map((part) => part.replace(/[^\w\s]/g, '\\$&'))
  return new RegExp(`^${literals.join('.*')}$`).test(actual)
}

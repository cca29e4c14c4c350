// Reads the checks of Consul services from Consul.

import type { CheckResult, DeclaredCheck } from '../model/checks.ts'
import { UserError } from '../support/errors.ts'
import { addressOf, type Connection } from './connection.ts'
import { describeReply } from './faults.ts'
import { Transport, textOf } from './transport.ts'

export interface ConsulCheck {
  Name: string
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
  private readonly connection: Connection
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
    const query = Object.entries({ filter, ...this.scope })
      .flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : []))
      .join('&')
    const { headers, token } = this.connection
    this.transport ??= new Transport(
      { ...this.connection, headers: { ...headers, ...(token && { 'x-consul-token': token }) } },
      2,
    )
    const path = `/v1/health/state/any?${query}`
    const reply = await this.transport.send(
      { method: 'GET', path, body: undefined, token: undefined, compress: true },
      signal,
    )
    const { status } = reply
    const text = await textOf(reply)
    if (status === 200 && text.trimStart().startsWith('[')) return JSON.parse(text)
    const message = `Consul at ${addressOf(this.connection)} answers ${describeReply(status, text)}`
    throw status >= 500 || status === 429 ? new Error(message) : new UserError(message)
  }

  async close(): Promise<void> {
    await this.transport?.close()
  }
}

/**
 * The results that Nomad would count for one allocation. The list is empty where Consul shows none of its checks,
 * since Consul silently leaves out what the token may not read.
 */
export function consulResults(
  all: readonly ConsulCheck[],
  allocId: string,
  declared: readonly DeclaredCheck[],
): CheckResult[] {
  const own = all.filter((check) => check.ServiceID?.includes(allocId))
  if (own.length === 0) return []
  const found = own.flatMap((check): CheckResult[] => {
    // The checks of a Connect sidecar are not in the jobspec, and must pass.
    const onUpdate = declared.find((each) => isDeclaredBy(check, each))?.onUpdate
    if (onUpdate === 'ignore') return []
    const passes = check.Status === 'passing' || (check.Status === 'warning' && onUpdate === 'ignore_warnings')
    const output = check.Output ?? ''
    // A check is critical from its registration until its first run, which gives it an output.
    const status = passes ? 'passing' : output === '' ? 'pending' : 'failing'
    const statusCode = Number(/^HTTP \w+ \S+ (\d{3}) /.exec(output)?.[1]) || undefined
    return [{ provider: 'consul', service: check.ServiceName, name: check.Name, status, statusCode, output }]
  })
  const unregistered = declared
    .filter(
      (each) => each.onUpdate !== 'ignore' && !each.isTemporary && !own.some((check) => isDeclaredBy(check, each)),
    )
    .map(({ service, name }): CheckResult => ({ provider: 'consul', service, name, status: 'pending', output: '' }))
  return [...found, ...unregistered]
}

function isDeclaredBy(check: ConsulCheck, declared: DeclaredCheck): boolean {
  return fits(check.ServiceName, declared.service) && fits(check.Name, declared.name)
}

/** The client fills in variables such as `${NOMAD_ALLOC_INDEX}`, so any text may stand in their place. */
function fits(actual: string, template: string): boolean {
  const literals = template.split(/\$\{[^}]*\}/).map((part) => part.replace(/[^\w\s]/g, '\\$&'))
  return new RegExp(`^${literals.join('.*')}$`).test(actual)
}

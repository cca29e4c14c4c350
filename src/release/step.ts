import type { Host } from '../host.ts'
import { readConnection } from '../inputs/connection.ts'
import type { Settings } from '../inputs/settings.ts'
import type { Values } from '../inputs/values.ts'
import { Api } from '../nomad/api.ts'
import { type Budget, Client } from '../nomad/client.ts'
import { Login } from '../nomad/login.ts'
import { NodeDirectory } from '../nomad/nodes.ts'
import type { Log } from '../report/log.ts'
import { UserError } from '../support/errors.ts'
import { type Deadline, startDeadline } from '../support/time.ts'

/** What every command works with. */
export interface Step {
  settings: Settings
  values: Values
  host: Host
  log: Log
  deadline: Deadline
  /** In the namespace and region that the inputs name, until the deadline. */
  api: Api
  nodes: NodeDirectory
}

/** What is not held by blocking queries serves plain requests, event streams and logs. */
const BUDGETS: Record<'heal' | 'other', Budget> = {
  heal: { connections: 14, held: 6 },
  other: { connections: 42, held: 24 },
}

export function openStep(settings: Settings, values: Values, host: Host, log: Log): Step {
  const connection = readConnection(values, settings.workingDirectory, log)
  const client = new Client(connection, settings.command === 'heal' ? BUDGETS.heal : BUDGETS.other, log)
  const method = values.text('auth-method')
  if (method) client.login = new Login(client, method, () => idToken(values, host), log.secrets)
  const deadline = startDeadline(settings.timeoutMs, host.cancellation, performance.now())
  const api = new Api(client, { namespace: settings.namespace ?? 'default', region: settings.region }, deadline.signal)
  return { settings, values, host, log, deadline, api, nodes: new NodeDirectory() }
}

async function idToken(values: Values, host: Host): Promise<string> {
  const token = values.text('id-token') ?? (await host.idToken?.(values.text('audience')))
  if (!token) throw new UserError('`auth-method` needs a JWT to log in with: set `id-token` or NOMAD_ID_TOKEN.')
  return token
}

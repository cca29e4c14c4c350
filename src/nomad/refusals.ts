// Nomad's refusals, worded for the user: what was asked, and which input or capability mends it.
import { describeReply, type Fault, isMarkup, NO_PATH_TO_REGION, NomadError, tidyError } from './faults.ts'
import type { Request } from './request.ts'

/** Where the request's token came from. */
export type Credential = 'login' | 'token' | 'none'

const ADVICE: Record<Credential, string> = {
  login: 'The policies bound to `auth-method` must grant',
  token: 'Check that `nomad-token` is a valid Secret ID whose policy grants',
  none: 'No token was given: set `nomad-token` or `auth-method`, with a policy that grants',
}

/**
 * Before Nomad stores a job, its servers write the config entries of the job's gateways to Consul, with their own token.
 * They return the error of Consul's client as it is (`Register` in nomad/job_endpoint.go).
 */
const CONSUL_REPLY = /^(?:rpc error: )*Unexpected response code: (\d+)/

export function nomadErrorOf(
  request: Request<unknown>,
  fault: Fault,
  status: number,
  body: string,
  credential: Credential,
): NomadError {
  const { purpose, method, path, needs, query } = request
  const text = (!isMarkup(body) && tidyError(body)) || describeReply(status, body)
  const consulStatus = request.isWrite ? CONSUL_REPLY.exec(body)?.[1] : undefined
  if (consulStatus) {
    const fix = ['401', '403'].includes(consulStatus)
      ? 'The Consul token of Nomad\'s servers needs `mesh = "write"` or `operator = "write"`.'
      : "Check the job's `gateway` block against Consul's configuration."
    const message = `Nomad cannot ${purpose}, because Consul refused the config entry of its gateway: ${text}. ${fix}`
    return new NomadError(message, fault, status, body)
  }
  if (fault !== 'denied') {
    const fix = NO_PATH_TO_REGION.test(body) ? '. Check `region`' : ''
    return new NomadError(`Nomad refused to ${purpose}: ${text}${fix}`, fault, status, body)
  }
  const place = query?.namespace && !needs?.startsWith('node') ? ` in namespace "${query.namespace}"` : ''
  const call = `${method} ${path.split('?')[0]}: ${status} ${text}`
  const advice = `${ADVICE[credential]} ${needs}.`
  return new NomadError(`Nomad refused to ${purpose}${place} (${call}). ${advice}`, fault, status, body)
}

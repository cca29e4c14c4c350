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

export function nomadErrorOf(
  request: Request<unknown>,
  fault: Fault,
  status: number,
  body: string,
  credential: Credential,
): NomadError {
  const { purpose, method, path, needs, query } = request
  const text = (!isMarkup(body) && tidyError(body)) || describeReply(status, body)
  if (fault !== 'denied') {
    const fix = NO_PATH_TO_REGION.test(body) ? '. Check `region`' : ''
    return new NomadError(`Nomad refused to ${purpose}: ${text}${fix}`, fault, status, body)
  }
  const place = query?.namespace && !needs?.startsWith('node') ? ` in namespace "${query.namespace}"` : ''
  const call = `${method} ${path.split('?')[0]}: ${status} ${text}`
  const advice = `${ADVICE[credential]} ${needs}.`
  return new NomadError(`Nomad refused to ${purpose}${place} (${call}). ${advice}`, fault, status, body)
}

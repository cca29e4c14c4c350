// Whether the way from a client to the leader is open. Each function makes one try, and rejects only when the signal aborts.

import { Interruption } from '../support/time.ts'
import type { Api } from './api.ts'
import type { Reply, Request } from './client.ts'
import { NO_CLIENT } from './faults.ts'
import { type HttpReply, textOf } from './http/transport.ts'

/** Both answers are small, and a server that has a leader gives them at once. */
const ANSWER_MS = 3000

export interface LeaderReading {
  /** The leader's RPC address. It is undefined where that was not told, as behind a proxy that hides the endpoint. */
  address?: string
  isSilent?: boolean
}

/** The leader of the job's region. Every token may read it. */
export async function readLeader(api: Api): Promise<LeaderReading> {
  const reply = await ask(api, api.reading('/v1/status/leader', 'read the leader', addressIn))
  if (reply === 'silent') return { isSilent: true }
  return reply === 'refused' ? {} : { address: reply.value ?? undefined }
}

/**
 * Whether the client that runs the allocation is cut off from the servers. The servers pass this request on to the client.
 * Its statistics are not read, because Nomad 1.11 collects them only where `publish_allocation_metrics` is set.
 */
export async function isClientCutOff(api: Api, allocId: string): Promise<boolean> {
  const path = `/v1/client/allocation/${encodeURIComponent(allocId)}/stats`
  const reply = await ask(api, api.reading(path, `reach the client of allocation ${allocId}`, textOf))
  return reply === 'silent' || (reply !== 'refused' && NO_CLIENT.test(reply.absence ?? ''))
}

async function ask<T>(api: Api, request: Request<T>): Promise<Reply<T> | 'silent' | 'refused'> {
  try {
    return await api.briefly((brief) => brief.client.once(request, brief.signal), ANSWER_MS)
  } catch (error) {
    api.signal.throwIfAborted()
    return error instanceof Interruption ? 'silent' : 'refused'
  }
}

async function addressIn(reply: HttpReply): Promise<string> {
  const address: unknown = JSON.parse(await textOf(reply))
  if (typeof address !== 'string') throw new SyntaxError('Not an address')
  return address
}

// The regions of a federation. Every token may read these endpoints.

import type { Api } from './api.ts'
import { listOf } from './bodies.ts'
import { isDenial } from './faults.ts'
import { textOf } from './http/transport.ts'

/** The regions that the agent has a path to. It gives undefined where a proxy hides the endpoint. */
export async function listRegions(api: Api): Promise<string[] | undefined> {
  const request = api.in({ region: undefined }).reading('/v1/regions', 'list regions', listOf<string>())
  return (await api.send(request).catch(unlessForbidden))?.value ?? undefined
}

/** Those of the regions that name no leader within `limitMs`. */
export async function findUnreachable(api: Api, regions: readonly string[], limitMs: number): Promise<string[]> {
  const answers = regions.map((region) =>
    api
      .in({ region })
      .briefly(
        (brief) => brief.send(brief.reading('/v1/status/leader', 'find the leader', textOf)).catch(unlessForbidden),
        limitMs,
      )
      .then(
        () => [],
        () => [region],
      ),
  )
  const away = (await Promise.all(answers)).flat()
  api.signal.throwIfAborted()
  return away
}

function unlessForbidden(error: unknown): undefined {
  if (!isDenial(error)) throw error
}

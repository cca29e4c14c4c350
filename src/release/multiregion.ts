// The region in which a multiregion job is registered and judged.
import type { JobDefinition } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { textOf } from '../nomad/http/transport.ts'

/**
 * Nomad sends a multiregion job to its first region unless the job lists the region that was asked (`regionForJob` in
 * command/agent/job_endpoint.go). Reads are not sent on like that, so they must name that region themselves.
 * `asked` and the result are undefined for the agent's own region.
 */
export async function regionOfMultiregion(
  api: Api,
  job: JobDefinition,
  asked: string | undefined,
): Promise<string | undefined> {
  const regions = job.Multiregion?.Regions?.map(({ Name }) => Name) ?? []
  if (regions.length === 0) return asked
  const isListed = asked === undefined ? await hasAgentRegion(api, regions) : regions.includes(asked)
  return isListed ? asked : regions[0]
}

/** Reading the agent's region takes `agent:read`, but any token may ask for each region's leader. */
export async function hasAgentRegion(api: Api, regions: readonly string[]): Promise<boolean> {
  const leaderOf = (region: string | undefined): Promise<string | null> =>
    api
      .in({ region })
      .briefly(async (brief) => (await brief.send(brief.reading('/v1/status/leader', 'find the leader', textOf))).value)
      .catch(() => null)
  const [own, ...listed] = await Promise.all([undefined, ...regions].map(leaderOf))
  return Boolean(own) && listed.includes(own ?? null)
}

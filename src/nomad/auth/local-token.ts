// An agent parses a jobspec itself, whichever region the request names (command/agent/job_endpoint.go). So it denies
// a token that is local to another region, in the same words as one that lacks the capability.
import type { Api } from '../api.ts'
import { listOf, objectWith } from '../bodies.ts'
import { isDenial, NomadError } from '../faults.ts'

/** `Api.parse`, whose denial names its cause where that is a `nomad-token` which only another region knows. */
export function parseJobspec(api: Api, ...args: Parameters<Api['parse']>): ReturnType<Api['parse']> {
  return api.parse(...args).catch(async (error) => {
    throw error instanceof NomadError && isDenial(error) ? await namingLocalToken(api, error) : error
  })
}

async function namingLocalToken(api: Api, denial: NomadError): Promise<NomadError> {
  if (api.client.login || !api.client.connection.token) return denial
  const region = await api.briefly(homeOfToken).catch(() => undefined)
  if (!region) return denial
  return denial.reworded(
    `Nomad refused to parse the jobspec: \`nomad-token\` is local to region "${region}", and the agent at \`nomad-addr\`, which parses jobspecs itself, is in another. Use a global token, or the address of an agent in "${region}".`,
  )
}

/** The region that knows the token, unless the agent's own does. */
async function homeOfToken(api: Api): Promise<string | undefined> {
  const agent = api.in({ region: undefined })
  const { value } = await agent.send({
    ...agent.reading('/v1/regions', 'list regions', listOf<string>()),
    anonymous: true,
  })
  const regions = value ?? []
  if (regions.length < 2 || (await knowsToken(agent))) return undefined
  const answers = await Promise.all(regions.map((region) => knowsToken(api.in({ region }))))
  return regions[answers.indexOf(true)]
}

async function knowsToken(api: Api): Promise<boolean> {
  const request = api.reading('/v1/acl/token/self', 'read the token', objectWith<{ AccessorID: string }>('AccessorID'))
  try {
    return (await api.send({ ...request, isSensitive: true })).value !== null
  } catch (error) {
    if (error instanceof NomadError) return false
    throw error
  }
}

// Up to 1.9, a server with `allow_unauthenticated = false` wants the Vault or Consul token of whoever submits a job
// (nomad/job_endpoint_hook_vault.go, nomad/consul.go). A token is sent only after the server has asked for it.
import { NomadError } from '../faults.ts'

/** The tokens by their field in a job and in a revert request. */
export interface SubmitterTokens {
  VaultToken?: string
  ConsulToken?: string
}

const DEMANDS = [
  { field: 'VaultToken', variable: 'VAULT_TOKEN', text: /missing Vault token/i },
  { field: 'ConsulToken', variable: 'CONSUL_HTTP_TOKEN', text: /missing consul token/i },
] as const

export function submitterTokensIn(env: NodeJS.ProcessEnv): SubmitterTokens {
  return Object.fromEntries(
    DEMANDS.map(({ field, variable }) => [field, env[variable]?.trim()]).filter(([, token]) => token),
  )
}

/** Nomad checks the tokens before it writes anything, so sending again cannot make a second version. */
export async function withSubmitterTokens<T>(
  available: SubmitterTokens,
  send: (tokens: SubmitterTokens) => Promise<T>,
  sent: SubmitterTokens = {},
): Promise<T> {
  try {
    return await send(sent)
  } catch (error) {
    if (!(error instanceof NomadError)) throw error
    const demand = DEMANDS.find(({ text }) => text.test(error.body))
    if (!demand) throw error
    const { field, variable } = demand
    if (available[field] && !sent[field]) {
      return withSubmitterTokens(available, send, { ...sent, [field]: available[field] })
    }
    const fix = sent[field] ? `${variable} must hold a token's Secret ID` : `Set ${variable} in the step's environment`
    throw error.reworded(`${error.message}. ${fix}.`)
  }
}

import type { Api } from '../../harness/api.ts'
import { until } from '../../harness/support.ts'
import { KINDS, type Kind } from '../draw/kinds.ts'
import { policyOf } from '../draw/rights.ts'

/** A token for each policy that a step can have. They are made beforehand, so that no server learns of one late. */
export async function createTokens(api: Api): Promise<Map<string, string>> {
  const policies = new Set(Object.values<Kind>(KINDS).flatMap(({ steps }) => steps.map(policyOf)))
  const tokens = [...policies].map(async (rules, position): Promise<[string, string]> => {
    const name = `step-${position}`
    await until('a policy', () => api.post(`/v1/acl/policy/${name}`, { Name: name, Rules: rules }))
    const token = await until('a token', () => api.post('/v1/acl/token', { Type: 'client', Policies: [name] }))
    return [rules, token.SecretID]
  })
  return new Map(await Promise.all(tokens))
}

// Finds out before any write that the token lacks a right. Nomad checks the rights to volumes when a job is registered,
// but not when it is planned (nomad/job_endpoint.go, 1.6 to 1.11). A token may read its own policies, so the same check
// is made here. Whatever is in doubt is left to Nomad.
import type { JobDefinition } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { volumeUses } from '../nomad/auth/capabilities.ts'
import { objectWith } from '../nomad/bodies.ts'
import { UserError } from '../support/errors.ts'
import { matchesGlob } from '../support/glob.ts'

interface Rule {
  /** It may hold `*`. */
  Name: string
  /** Nomad has already expanded the `policy` shorthand into these. */
  Capabilities: string[] | null
}

/** A policy as Nomad has parsed it. */
export interface Policy {
  Namespaces?: Rule[] | null
  HostVolumes?: Rule[] | null
  Plugin?: { Policy: string } | null
}

interface Token {
  Type: string
  Policies: string[] | null
  Roles: { ID: string }[] | null
}

interface Need {
  /** What to add to a policy, and what for. */
  text: string
  isMet(policies: readonly Policy[]): boolean
}

/** A job without volumes and CSI plugins costs no request. */
export async function requireVolumeRights(api: Api, job: JobDefinition): Promise<void> {
  const { namespace } = api.scope
  if (needsOf(job, namespace).length === 0) return
  const policies = await api.briefly(readOwnPolicies).catch(() => undefined)
  api.signal.throwIfAborted()
  const missing = policies ? missingRights(job, namespace, policies) : []
  if (missing.length === 0) return
  throw new UserError(
    `Nomad would refuse to register job "${job.ID}". The token's policies must grant ${missing.join(', and ')}.`,
  )
}

/** It is true only where the token's policies can be read, and do not grant the capability in the Api's namespace. */
export async function lacksCapability(api: Api, capability: string): Promise<boolean> {
  const policies = await api.briefly(readOwnPolicies).catch(() => undefined)
  api.signal.throwIfAborted()
  return policies !== undefined && !grants(policies, 'Namespaces', api.scope.namespace, [capability])
}

/** A token that may only plan lacks nothing here, since another token will deploy the job. */
export function missingRights(job: JobDefinition, namespace: string, policies: readonly Policy[]): string[] {
  if (!grants(policies, 'Namespaces', namespace, ['submit-job', 'register-job'])) return []
  const unmet = needsOf(job, namespace).filter((need) => !need.isMet(policies))
  return [...new Set(unmet.map(({ text }) => text))]
}

function needsOf(job: JobDefinition, namespace: string): Need[] {
  const inNamespace = (capability: string, purpose: string): Need => ({
    text: `${capability} in namespace "${namespace}" for ${purpose}`,
    isMet: (policies) => grants(policies, 'Namespaces', namespace, [capability]),
  })
  const readsPlugins: Need = {
    text: 'plugin { policy = "read" } for CSI volumes',
    isMet: (policies) => policies.some(({ Plugin }) => Plugin?.Policy === 'read' || Plugin?.Policy === 'write'),
  }
  return volumeUses(job).flatMap((use) => {
    if (use.kind === 'plugin') return [inNamespace(use.capability, 'its CSI plugin')]
    if (use.kind === 'csi') return [inNamespace(use.capability, `CSI volume "${use.source}"`), readsPlugins]
    return [hostVolumeNeed(use.source, use.capability)]
  })
}

function hostVolumeNeed(source: string, capability: string): Need {
  return {
    text: `${capability} on host_volume "${source}"`,
    isMet: (policies) => grants(policies, 'HostVolumes', source, [capability, 'mount-readwrite']),
  }
}

/** As in acl/acl.go: the exact name wins, or else the longest glob. Rules of one name add up, and `deny` wins. */
function grants(
  policies: readonly Policy[],
  kind: 'Namespaces' | 'HostVolumes',
  name: string,
  anyOf: string[],
): boolean {
  const rules = policies.flatMap((policy) => policy[kind] ?? []).filter((rule) => matchesGlob(rule.Name, name))
  const closeness = ({ Name }: Rule): number => (Name === name ? Infinity : Name.replaceAll('*', '').length)
  const best = Math.max(...rules.map(closeness))
  return rules
    .filter((rule) => closeness(rule) === best)
    .some(({ Name }) => {
      const capabilities = rules.flatMap((rule) => (rule.Name === Name ? (rule.Capabilities ?? []) : []))
      return !capabilities.includes('deny') && anyOf.some((capability) => capabilities.includes(capability))
    })
}

/** It is undefined where no policy limits the token, and may throw where ACLs are off or a policy cannot be read. */
async function readOwnPolicies(api: Api): Promise<Policy[] | undefined> {
  const read = async <T>(path: string, key: keyof T & string): Promise<T> => {
    const request = api.reading(`/v1/acl/${path}`, "read the token's policies", objectWith<T>(key))
    const { value } = await api.send({ ...request, isSensitive: true })
    if (!value) throw new UserError(`Nomad has no ${path}.`)
    return value
  }
  const token = await read<Token>('token/self', 'Type')
  if (token.Type !== 'client') return undefined
  const roles = await Promise.all(
    (token.Roles ?? []).map(({ ID }) =>
      read<{ Policies: { Name: string }[] }>(`role/${encodeURIComponent(ID)}`, 'Policies'),
    ),
  )
  const names = new Set([...(token.Policies ?? []), ...roles.flatMap((role) => role.Policies.map(({ Name }) => Name))])
  // Every real client token has a policy. Without ACLs, newer servers describe any caller as one that has none.
  if (names.size === 0) return undefined
  const policies = await Promise.all(
    [...names].map((name) => read<{ RulesJSON: Policy | null }>(`policy/${encodeURIComponent(name)}`, 'RulesJSON')),
  )
  const parsed = policies.flatMap(({ RulesJSON }) => RulesJSON ?? [])
  return parsed.length === names.size ? parsed : undefined
}

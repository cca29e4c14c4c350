// A real Vault in dev mode, on loopback, and Nomad agents that use it.
import { randomUUID } from 'node:crypto'
import { endProcess, spawnUnprivileged, startAgent } from '../../harness/agent.ts'
import { freePort } from '../../harness/ports.ts'
import { findProgram } from '../../harness/programs.ts'
import { scratchFolder, until } from '../../harness/support.ts'

export const VAULT_VERSION = '2.0.1'

/** Its policy `web` may read every secret under `secret/`. */
async function startVault() {
  const port = await freePort()
  // Vault also listens on the next port, so that one must not be handed out.
  await freePort()
  const address = `http://127.0.0.1:${port}`
  const token = randomUUID()
  const flags = [`-dev-listen-address=127.0.0.1:${port}`, `-dev-root-token-id=${token}`, '-dev-no-store-token']
  const child = spawnUnprivileged(
    await findProgram('vault', VAULT_VERSION),
    ['server', '-dev', ...flags],
    scratchFolder(),
  )

  async function post(path, body) {
    const options = { method: 'POST', headers: { 'x-vault-token': token }, body: JSON.stringify(body) }
    const reply = await fetch(`${address}/v1/${path}`, options)
    const text = await reply.text()
    if (!reply.ok) throw new Error(`Vault answers ${path} with ${reply.status}: ${text}`)
    return JSON.parse(text || '{}')
  }

  const vault = {
    address,
    token,
    post,
    write: (name, data) => post(`secret/data/${name}`, { data }),
    stop: () => endProcess(child),
  }
  try {
    await until('Vault', () => vault.write('ready', {}))
    await post('sys/policies/acl/web', { policy: 'path "secret/data/*" { capabilities = ["read"] }' })
    return vault
  } catch (error) {
    await vault.stop()
    throw error
  }
}

/** `settings` gives the rest of the agent's `vault` block, and `prepare` finishes the set-up. */
async function startVaultAndNomad({ version, settings, config = '', prepare }) {
  const vault = await startVault()
  const own = `
    vault {
      enabled = true
      address = "${vault.address}"
      ${settings(vault)}
    }
    client {
      options = { "fingerprint.denylist" = "consul,env_aws,env_azure,env_digitalocean,env_gce" }
    }`
  let agent = null
  const stop = () => Promise.resolve(agent?.stop()).finally(vault.stop)
  try {
    agent = await startAgent({ version, acl: true, config: own + config })
    return { api: agent.api, vault, stop, ...(await prepare(vault, agent)) }
  } catch (error) {
    await stop()
    throw error
  }
}

/** From Nomad 1.7 on, a task logs in to Vault's JWT auth method with its workload identity. */
export function startWithWorkloadIdentity() {
  return startVaultAndNomad({
    settings: () => 'default_identity {\naud = ["vault.io"]\nttl = "1h"\n}',
    async prepare({ post }, agent) {
      await post('sys/auth/jwt-nomad', { type: 'jwt' })
      await post('auth/jwt-nomad/config', {
        jwks_url: `${agent.address}/.well-known/jwks.json`,
        jwt_supported_algs: ['RS256', 'EdDSA'],
        default_role: 'workloads',
      })
      await post('auth/jwt-nomad/role/workloads', {
        role_type: 'jwt',
        bound_audiences: ['vault.io'],
        user_claim: 'nomad_job_id',
        token_policies: ['web'],
        token_period: '30m',
      })
    },
  })
}

/** Up to Nomad 1.9, the server makes the tasks' tokens, and may demand one from whoever submits the job. */
export function startWithSubmitterToken(version, config) {
  return startVaultAndNomad({
    version,
    config,
    settings: ({ token }) => `token = "${token}"\nallow_unauthenticated = false`,
    async prepare({ post }) {
      const { auth } = await post('auth/token/create', { policies: ['web'] })
      return { submitterToken: auth.client_token }
    },
  })
}

import { writeFileSync } from 'node:fs'
import { endProcess, spawnUnprivileged, startAgent } from '../../harness/agent.ts'
import { Api } from '../../harness/api.ts'
import { freePort } from '../../harness/ports.ts'
import { findProgram } from '../../harness/programs.ts'
import { scratchFolder, until } from '../../harness/support.ts'

/**
 * Consul 1.7.3 is the one on conda-forge. With `token`, its ACLs are on and that is the management token. With `tls`,
 * which holds Consul's own settings, it also serves HTTPS.
 */
export async function startConsul({ token, tls } = {}) {
  const folder = scratchFolder()
  const [http, dns, serf_lan, server, https] = await Promise.all([1, 2, 3, 4, 5].map(freePort))
  const ports = { http, dns, serf_lan, server, serf_wan: -1, grpc: -1, https: tls ? https : -1 }
  const tokens = { master: token, agent: token }
  const config = {
    bind_addr: '127.0.0.1',
    client_addr: '127.0.0.1',
    disable_update_check: true,
    connect: { enabled: false },
    ports,
    ...(token && { primary_datacenter: 'dc1', acl: { enabled: true, default_policy: 'deny', tokens } }),
    ...tls,
  }
  writeFileSync(`${folder}/consul.json`, JSON.stringify(config), { mode: 0o644 })
  const consul = spawnUnprivileged(
    await findProgram('consul', '1.7.3'),
    ['agent', '-dev', '-config-file=consul.json'],
    folder,
  )
  const api = new Api(`http://127.0.0.1:${http}`)
  const stop = () => endProcess(consul)
  try {
    await until('Consul', () => api.get('/v1/status/leader'))
  } catch (error) {
    await stop()
    throw error
  }
  return { api, http: `127.0.0.1:${http}`, https: `127.0.0.1:${https}`, dns: `127.0.0.1:${dns}`, stop }
}

/** Nomad 1.6.3 is one that still runs services with that Consul. `acl` turns on Nomad's ACLs. */
export async function startConsulAndNomad({ token, tls, acl } = {}) {
  const { api, http, https, dns, stop } = await startConsul({ token, tls })
  try {
    const agent = await startAgent({
      version: '1.6.3',
      acl,
      config: `consul {
          address = "${http}"
          token   = "${token ?? ''}"
        }
        client {
          options = { "fingerprint.denylist" = "vault,env_aws,env_azure,env_digitalocean,env_gce" }
        }`,
    })
    const serviceIds = async () => Object.keys(await api.get('/v1/agent/services'))
    return {
      agent,
      consul: { http, https },
      dns: { address: dns, serviceIds },
      stop: () => agent.stop().finally(stop),
    }
  } catch (error) {
    await stop()
    throw error
  }
}

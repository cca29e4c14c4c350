import { writeFileSync } from 'node:fs'
import { endProcess, spawnUnprivileged, startAgent } from '../../harness/agent.ts'
import { Api } from '../../harness/api.ts'
import { findProgram } from '../../harness/programs.ts'
import { freePort, scratchFolder, until } from '../../harness/support.ts'

/**
 * Consul 1.7.3 is the one on conda-forge, and Nomad 1.6.3 is one that still works with it. With `token`, Consul's ACLs
 * are on and that is the management token. With `tls`, which holds Consul's own settings, it also serves HTTPS.
 */
export async function startConsulAndNomad({ token, tls } = {}) {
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
  try {
    await until('Consul', () => api.get('/v1/status/leader'))
    const agent = await startAgent({
      version: '1.6.3',
      config: `consul {
          address = "127.0.0.1:${http}"
          token   = "${token ?? ''}"
        }
        client {
          options = { "fingerprint.denylist" = "vault,env_aws,env_azure,env_digitalocean,env_gce" }
        }`,
    })
    const serviceIds = async () => Object.keys(await api.get('/v1/agent/services'))
    return {
      agent,
      consul: { http: `127.0.0.1:${http}`, https: `127.0.0.1:${https}` },
      dns: { address: `127.0.0.1:${dns}`, serviceIds },
      stop: () => agent.stop().finally(() => endProcess(consul)),
    }
  } catch (error) {
    await endProcess(consul)
    throw error
  }
}

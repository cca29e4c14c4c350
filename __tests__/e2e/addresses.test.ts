import { Resolver } from 'node:dns/promises'
import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'node:net'
import { describe, expect } from 'vitest'
import { block, groupHcl, HTTP_PORT, jobHcl, nomadService } from '../../harness/jobs.ts'
import { freePort } from '../../harness/ports.ts'
import { listen } from '../../harness/support.ts'
import { startConsulAndNomad } from '../support/consul.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const staticPort = (port) => `network {\nport "http" { static = ${port} }\n}\n`
const shortLived = (lines) => lines.filter((line) => line.includes('short-lived'))

describe.concurrent('addresses', () => {
  test('cover several groups and labels, static, dynamic, mapped and legacy ports', async ({ t }) => {
    const port = await freePort()
    const group = `network {\nport "metrics" { to = 9100 }\nport "admin" { static = ${port} }\n}`
    const legacy = groupHcl('old', { unchecked: true }).replace(
      'resources {',
      'resources {\nnetwork {\nport "db" {}\n}\n',
    )
    const jobspec = jobHcl(t.id, { group, job: legacy })
    const result = await t.run({ jobspec })
    expectStatus(expect, result, 'successful')
    const [app, old] = result.results[0].allocations
    const bound = (await t.api.get(`/v1/allocation/${app.id}`)).AllocatedResources.Shared.Ports.find(
      (each) => each.Label === 'metrics',
    )
    const db = (await t.api.get(`/v1/allocation/${old.id}`)).AllocatedResources.Tasks.main.Networks[0].DynamicPorts[0]
    expect([app.ports, old.ports]).toEqual([
      { admin: `127.0.0.1:${port}`, metrics: `127.0.0.1:${bound.Value}` },
      { db: `127.0.0.1:${db.Value}` },
    ])
    expect(result.outputs).toMatchObject({ address: app.ports.admin, 'address-stable': 'false' })
    expect([shortLived(result.log.split('\n')).length, shortLived(result.warnings).length]).toEqual([0, 0])

    const asked = await t.run({ jobspec, port: 'db' })
    expect(asked.results[0].addresses).toEqual([old.ports.db])
    expect(shortLived(asked.warnings).join()).toContain('`advertise-address`')
  })

  test("come from a port's own host network, with IPv6 in brackets", async ({ t }) => {
    const onIpv6 = (allocs) =>
      allocs.map((alloc) => JSON.parse(JSON.stringify(alloc).replace('"HostIP":"127.0.0.1"', '"HostIP":"::1"')))
    const proxy = await t.proxy((call) => (call.path === '/v1/allocations' ? call.edit(onIpv6) : call.forward()))
    const result = await t.run({ jobspec: jobHcl(t.id, { group: HTTP_PORT }), 'nomad-addr': proxy.address })
    expect(result.outputs.address).toMatch(/^\[::1\]:\d+$/)
  })

  test('list the live Nomad services as they are registered', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { count: 2, group: nomadService('${NOMAD_JOB_NAME}-web') }) })
    const registered = await t.api.get(`/v1/service/${t.id}-web`)
    const expected = result.results[0].allocations.map(({ id }) => registered.find((each) => each.AllocID === id))
    expect(JSON.parse(result.outputs.services)).toEqual(
      expected.map((each) => ({
        name: `${t.id}-web`,
        provider: 'nomad',
        id: each.ID,
        address: `${each.Address}:${each.Port}`,
        dnsName: null,
        allocId: each.AllocID,
      })),
    )
  })

  test("prefer `advertise-address`, then a service's host name", async ({ t }) => {
    const port = await freePort()
    const service = block('service', { name: t.id, port: 'http', provider: 'nomad', address: 'web.example.com' })
    const jobspec = jobHcl(t.id, { group: staticPort(port) + service })
    const addressFor = async (inputs) => (await t.run({ jobspec, ...inputs })).results[0]
    expect(await addressFor({})).toMatchObject({
      address: `web.example.com:${port}`,
      'address-stable': true,
      addresses: [`127.0.0.1:${port}`],
    })
    expect(await addressFor({ 'advertise-address': 'lb.example.com' })).toMatchObject({
      address: `lb.example.com:${port}`,
      'address-stable': true,
    })
    expect(await addressFor({ 'address-mode': 'allocation' })).toMatchObject({
      address: `127.0.0.1:${port}`,
      'address-stable': false,
    })
  })

  test("swap in the node's public address, or say that it has none", async ({ t }) => {
    const inputs = { jobspec: jobHcl(t.id, { group: HTTP_PORT }), 'address-mode': 'public' }
    const bare = await t.run(inputs)
    expectStatus(expect, bare, 'successful')
    expect(bare.warnings.join()).toContain('No public address is known')
    const onAws = (node) => ({ ...node, Attributes: { 'unique.platform.aws.public-ipv4': '203.0.113.9' } })
    const proxy = await t.proxy((call) => (call.path.startsWith('/v1/node/') ? call.edit(onAws) : call.forward()))
    const result = await t.run({ ...inputs, 'nomad-addr': proxy.address })
    expect(result.outputs.address).toBe(bare.outputs.address.replace('127.0.0.1', '203.0.113.9'))
  })

  test('are a Consul name that resolves to the allocation', async ({ t }) => {
    const { agent, dns, stop } = await startConsulAndNomad()
    try {
      const group = `meta { tier = "gold" }\n${HTTP_PORT}${block('service', { name: '${JOB}-${NOMAD_META_tier}-${node.datacenter}', port: 'http' })}`
      const result = await t.run({
        jobspec: jobHcl('shop', { group }),
        'address-mode': 'consul',
        'nomad-addr': agent.address,
      })
      expectStatus(expect, result, 'successful')
      const [{ address, addresses, services }] = result.results
      const [name, port] = address.split(':')
      const resolver = new Resolver()
      resolver.setServers([dns.address])
      expect(name).toBe('shop-gold-dc1.service.consul')
      expect([`${await resolver.resolve4(name)}:${(await resolver.resolveSrv(name))[0].port}`]).toEqual(addresses)
      expect(addresses).toEqual([`127.0.0.1:${port}`])
      expect(services).toMatchObject([{ provider: 'consul', dnsName: name, id: (await dns.serviceIds())[0] }])
      expect(result.outputs['address-stable']).toBe('false')
      expect(result.warnings.join()).toContain('SRV')
    } finally {
      await stop()
    }
  })
})

describe.concurrent('a probe', () => {
  async function probing(t, server, inputs) {
    const port = server ? await listen(server) : await freePort()
    const all = {
      jobspec: jobHcl(t.id),
      'advertise-address': `127.0.0.1:${port}`,
      headers: 'X-Key: proxy-secret',
      ...inputs,
    }
    return t.run(all, { env: { NOMAD_HTTP_AUTH: 'ci:password' } }).finally(() => server?.close())
  }

  test("retries until the service answers, and sends none of Nomad's credentials", async ({ t }) => {
    const requests = []
    const server = createHttpServer((request, response) =>
      response.writeHead(requests.push(request) < 3 ? 503 : 204).end(),
    )
    expectStatus(expect, await probing(t, server, { probe: '/health?deep=1' }), 'successful')
    expect(requests.map((each) => each.url)).toEqual(Array(3).fill('/health?deep=1'))
    expect(Object.keys(requests[0].headers).sort()).toEqual(['connection', 'host', 'user-agent'])
  })

  test('passes on a connection alone with tcp', async ({ t }) => {
    expectStatus(
      expect,
      await probing(
        t,
        createServer((socket) => socket.on('error', () => {})),
        { probe: 'TCP' },
      ),
      'successful',
    )
  })

  test.for([
    { port: 'refuses', server: () => undefined, probe: 'tcp', says: /ECONNREFUSED.*loopback/ },
    {
      port: 'stays silent',
      server: () => createServer((socket) => socket.on('error', () => {}).resume()),
      probe: '/',
      says: /no answer/,
    },
    {
      port: 'answers 500',
      server: () => createHttpServer((_, response) => response.writeHead(500).end()),
      probe: '/',
      says: /HTTP 500/,
    },
  ])(
    'of a port that $port fails the step, and says that the deployment succeeded',
    async ({ server, probe, says }, { t }) => {
      const result = await probing(t, server(), { probe, 'probe-timeout': '2s' })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toContain('The deployment itself succeeded')
      expect(result.outputs.message).toMatch(says)
      expect(result.outputs['deployment-status']).toBe('successful')
    },
  )
})

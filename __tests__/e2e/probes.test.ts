import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { describe, expect } from 'vitest'
import { block, checkedService, HTTP_PORT, httpServer, jobHcl } from '../../harness/jobs.ts'
import { runnableByAll } from '../../harness/programs.ts'
import { listen } from '../../harness/support.ts'
import { makeCertificates } from '../support/certificates.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()

/** Two allocations that answer with `page`, in which the shell expands variables, and note each probe in a file. */
function canaryJob(t, page) {
  const note = 'if (request.url == "/version") require("fs").appendFileSync(process.argv[2], process.argv[1] + "\\n")'
  const program = `require("http").createServer((request, reply) => { ${note}; reply.end(process.argv[1]) }).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
  const script = `exec '${runnableByAll(process.execPath)}' -e '${program}' "${page}" ${t.folder}/probed`
  return jobHcl(t.id, { count: 2, update: { canary: 2 }, group: checkedService(t.id), script })
}

const probed = (t) => [...new Set(readFileSync(`${t.folder}/probed`, 'utf8').trim().split('\n'))].sort()
const isPromoted = async (t) => (await t.job('/deployment')).TaskGroups.app.Promoted

async function serve(server, work) {
  const port = await listen(server)
  return work(port).finally(() => server.close())
}

describe.concurrent('with canaries, a probe', () => {
  const gated = { promote: 'true', probe: '/version', 'probe-expect': 'v2' }

  test('reaches every canary and never the old version', async ({ t }) => {
    await t.run({ jobspec: canaryJob(t, 'v1') })
    const result = await t.run({ jobspec: canaryJob(t, 'v2-$NOMAD_ALLOC_INDEX'), ...gated })
    expectStatus(expect, result, 'successful')
    expect([probed(t), await isPromoted(t), result.warnings]).toEqual([['v2-0', 'v2-1'], true, []])
  })

  test.for(['true', 'false'])(
    'that one canary fails is red and promotes nothing, with promote: %s',
    async (promote, { t }) => {
      await t.run({ jobspec: canaryJob(t, 'v1') })
      const jobspec = canaryJob(t, 'build v$((2 + NOMAD_ALLOC_INDEX))')
      const result = await t.run({ jobspec, ...gated, promote, 'probe-timeout': '3s' })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toMatch(/not promoted.*The body starts with "build v3"/)
      expect(await isPromoted(t)).toBe(false)
    },
  )

  test('of an advertised address expects the new text only after the promotion', async ({ t }) => {
    await t.run({ jobspec: canaryJob(t, 'v1') })
    const balancer = createServer(async (_, reply) => reply.end((await isPromoted(t)) ? 'v2' : 'v1'))
    await serve(balancer, async (port) => {
      const inputs = { ...gated, promote: 'false', 'advertise-address': `127.0.0.1:${port}` }
      const waiting = await t.run({ jobspec: canaryJob(t, 'v2'), ...inputs })
      expectStatus(expect, waiting, 'awaiting-promotion')
      expect(waiting.notices.join()).toContain('`probe-expect` is not checked yet')
      expectStatus(expect, await t.run({ command: 'promote', job: t.id, ...inputs }), 'successful')
    })
  })
})

describe.concurrent('a probe', () => {
  test('goes only to the job that its line names', async ({ t }) => {
    const files = {
      'api.nomad': jobHcl(`${t.id}-api`, { group: HTTP_PORT, script: httpServer('ok') }),
      'db.nomad': jobHcl(`${t.id}-db`, { group: HTTP_PORT }),
    }
    const typo = await t.run({ jobspec: '*.nomad', probe: `${t.id}-apj=/` }, { files })
    expectStatus(expect, typo, 'failed')
    expect(await t.api.get(`/v1/jobs?prefix=${t.id}`)).toEqual([])

    const named = await t.run({ jobspec: '*.nomad', probe: `${t.id}-api=/up?deep=1` }, { files })
    expectStatus(expect, named, 'successful')
    expect([named.log.match(/probing \d.*/g), named.warnings]).toEqual([[expect.stringMatching(/\/up\?deep=1$/)], []])

    const bare = await t.run({ jobspec: '*.nomad', probe: '/', 'probe-timeout': '2s' }, { files })
    expect(bare.results.map((each) => each.status)).toEqual(['successful', 'failed'])
    expect(bare.warnings.join()).toContain('JOB=value')
  })

  test('trusts the CA in SSL_CERT_FILE', async ({ t }) => {
    const { path, text } = makeCertificates({ web: 'IP:127.0.0.1' })
    await serve(
      createTlsServer({ cert: text('web.pem'), key: text('web.key') }, (_, reply) => reply.end()),
      async (port) => {
        const inputs = { jobspec: jobHcl(t.id), probe: '/', 'advertise-address': `https://127.0.0.1:${port}` }
        const untrusted = await t.run({ ...inputs, 'probe-timeout': '4s' })
        expectStatus(expect, untrusted, 'failed')
        expect(untrusted.outputs.message).toContain('SSL_CERT_FILE')
        const trusted = await t.run(inputs, { env: { SSL_CERT_FILE: path('ca.pem') } })
        expectStatus(expect, trusted, 'successful')
      },
    )
  })
})

// A test agent cannot run a bridge network, so the proxy adds what Nomad adds for one.
test("a Connect job's address is its own port, and its service's is inside its network", async ({ t }) => {
  const service = {
    Name: 'api',
    Provider: 'consul',
    PortLabel: 'web',
    AddressMode: 'alloc',
    Connect: { SidecarService: {} },
  }
  const withService = (job) => ({
    ...job,
    TaskGroups: job.TaskGroups.map((group) => ({ ...group, Services: [service] })),
  })
  const network = `network {\n${block('port "web"', { to: 8080 })}port "connect-proxy-api" {}\n}`
  await t.run({ jobspec: jobHcl(t.id, { group: network }) })
  const proxy = await t.proxy((call) => {
    if (call.path.endsWith('/versions')) return call.edit(({ Versions }) => ({ Versions: Versions.map(withService) }))
    if (!call.path.startsWith('/v1/allocation/')) return call.forward()
    return call.edit((alloc) => ({ ...alloc, NetworkStatus: { Address: '172.26.64.2' } }))
  })
  const result = await t.run({ command: 'wait', job: t.id, 'nomad-addr': proxy.address })
  expectStatus(expect, result, 'successful')
  const [{ address, allocations, services }] = result.results
  expect([address, services[0].address]).toEqual([allocations[0].ports.web, '172.26.64.2:8080'])
})

import { createServer } from 'node:net'
import { gzipSync } from 'node:zlib'
import { describe, expect } from 'vitest'
import { HTTP_PORT, jobHcl } from '../../harness/jobs.ts'
import { freePort } from '../../harness/ports.ts'
import { listen } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()

describe.concurrent('bad input', () => {
  test('an address that refuses connections is given up, naming the cause', async ({ t }) => {
    const result = await t.run({
      jobspec: jobHcl(t.id),
      'nomad-addr': `http://127.0.0.1:${await freePort()}`,
      timeout: '10m',
    })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/has not answered in .*ECONNREFUSED.*`nomad-addr`/)
  })

  test.for(['10m', '6s'])(
    'an address that accepts and stays silent fails, with a timeout of %s',
    async (timeout, { t }) => {
      const server = createServer((socket) => socket.on('error', () => {}).resume())
      const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': `127.0.0.1:${await listen(server)}`, timeout })
      server.close()
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toContain('has not answered')
    },
  )

  test.for([
    { inputs: { jobspec: '' }, says: /needs `jobspec`/ },
    { inputs: { jobspec: 'missing.nomad' }, says: /missing\.nomad/ },
    { inputs: { jobspec: 'empty.nomad' }, says: /empty\.nomad.*empty/ },
    { inputs: { dry_run: 'true' }, says: /no input `dry_run`.*`dry-run`/ },
    { inputs: { timeout: 'soon' }, says: /`timeout` cannot be "soon".*90s/ },
    { inputs: { detach: 'maybe' }, says: /`detach` cannot be "maybe".*true or false/ },
    { inputs: { command: 'deplyo' }, says: /Did you mean "deploy"/ },
    { inputs: { detach: 'true', rollback: 'true' }, says: /`detach`.*`rollback`/ },
    { inputs: { port: 'web' }, says: /`port` is "web".*Use one of: http/ },
    { inputs: { 'address-mode': 'consul' }, says: /no Consul service/ },
    { inputs: { 'check-index': '12' }, says: /`check-index` is 12.*does not exist/ },
    { inputs: { 'ca-cert': 'ca.pem' }, says: /`ca-cert`.*ca\.pem/ },
    { inputs: { job: 'team/plan' }, says: /cannot address job "team\/plan"/ },
    { inputs: { job: 'team/dispatch/payload' }, says: /ends in "\/dispatch\/payload"/ },
    { inputs: { region: 'mars' }, says: /No path to region.*`region`/ },
  ])('$inputs is refused before anything is written', async ({ inputs, says }, { t }) => {
    const proxy = await t.proxy()
    const files = { 'web.nomad': jobHcl(t.id, { group: HTTP_PORT }), 'empty.nomad': '\n' }
    const result = await t.run({ jobspec: 'web.nomad', 'nomad-addr': proxy.address, ...inputs }, { files })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(says)
    expect(proxy.calls.filter((call) => call.isWrite)).toEqual([])
  })

  test("a syntax error is an annotation on the user's own line", async ({ t }) => {
    const result = await t.run(
      { jobspec: 'deploy/web.nomad' },
      { files: { 'deploy/web.nomad': 'job "web" {\n  type = "service"\n  group = = {\n}\n' } },
    )
    expectStatus(expect, result, 'failed')
    expect(result.errors[0]).toMatch(/^::error file=deploy\/web\.nomad,line=3,col=11::deploy\/web\.nomad:3:11/i)
  })

  test('a job that Nomad rejects is sent once', async ({ t }) => {
    const proxy = await t.proxy()
    const files = { 'web.nomad': jobHcl(t.id, { task: 'kill_timeout = "10m"' }) }
    const result = await t.run({ jobspec: 'web.nomad', 'nomad-addr': proxy.address }, { files })
    expectStatus(expect, result, 'failed')
    expect(result.errors[0]).toMatch(/file=web\.nomad.*longer than the group's ProgressDeadline/)
    expect(proxy.calls.filter((call) => call.isRegister)).toHaveLength(1)
  })

  test.for([
    ['a web page', 200, '<html><title>Welcome</title></html>', { 'content-type': 'text/html' }],
    ['some other JSON', 200, '{"ok":true}', {}],
    ['a 404', 404, '404 page not found', {}],
  ])('an address that answers with %s is not Nomad', async ([, status, body, headers], { t }) => {
    const proxy = await t.proxy((call) => call.reply(status, body, headers))
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/does not answer as Nomad does.*`nomad-addr`/)
    expect(proxy.calls).toHaveLength(1)
  })

  test('a reply over 256 MB is refused by name', async ({ t }) => {
    const member = gzipSync(Buffer.alloc(16 * 1024 * 1024, ' '))
    const proxy = await t.proxy((call) =>
      call.reply(200, Buffer.concat(Array(17).fill(member)), { 'content-encoding': 'gzip' }),
    )
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('256 MB')
  })
})

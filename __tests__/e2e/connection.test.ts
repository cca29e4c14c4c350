import { connect, createServer } from 'node:net'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const plan = (t) => ({ command: 'plan', jobspec: jobHcl(t.id) })

describe.concurrent('the address', () => {
  test.for([
    ['no scheme', (address) => address.replace('http://', '')],
    ['a trailing slash and a line break', (address) => `${address}/\n`],
    ["the UI's path", (address) => `${address}/ui/jobs?search=web`],
    ['quotes', (address) => `"${address}"`],
  ])('works with %s', async ([, form], { t }) => {
    const result = await t.run({ ...plan(t), 'nomad-addr': form(t.api.address) })
    expectStatus(expect, result, 'successful')
    expect(result.outputs['ui-url']).toBe(`${t.api.address}/ui/jobs/${t.id}@default`)
  })

  test('works with a path prefix, basic auth and headers', async ({ t }) => {
    const proxy = await t.proxy((call) => {
      const isAllowed =
        call.headers.authorization === `Basic ${btoa('ci:p@ss word')}` &&
        call.headers['cf-access-client-id'] === 'id: 1234'
      if (!isAllowed || !call.url.startsWith('/nomad/v1/')) return call.reply(401, 'Unauthorized')
      call.url = call.url.slice('/nomad'.length)
      return call.forward()
    })
    const inputs = {
      ...plan(t),
      'nomad-addr': `${proxy.address}/nomad/ui/`,
      headers: '# access\r\n\r\nCF-Access-Client-Id :  id: 1234\r\n',
    }
    const refused = await t.run(inputs)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('`headers` or NOMAD_HTTP_AUTH')
    expectStatus(expect, await t.run(inputs, { env: { NOMAD_HTTP_AUTH: 'ci:p@ss word' } }), 'successful')
    const inUrl = await t.run({ ...inputs, 'nomad-addr': inputs['nomad-addr'].replace('//', '//ci:p%40ss%20word@') })
    expectStatus(expect, inUrl, 'successful')
    expect(inUrl.outputs['ui-url']).toBe(`${proxy.address}/nomad/ui/jobs/${t.id}@default`)
  })

  test('works as a unix socket', async ({ t }) => {
    const path = `${t.folder}/nomad.sock`
    const relay = createServer((socket) => {
      socket
        .on('error', () => {})
        .pipe(connect(t.nomad.ports.http, '127.0.0.1').on('error', () => {}))
        .pipe(socket)
    }).listen(path)
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': `unix://${path}` })
    relay.close()
    expectStatus(expect, result, 'successful')
  })

  test('is reached through http_proxy, unless it is on loopback', async ({ t }) => {
    const proxy = await t.proxy((call) => {
      call.url = call.url.replace('http://nomad.invalid:4646', '')
      return call.forward()
    })
    const env = { HTTP_PROXY: proxy.address }
    expectStatus(expect, await t.run(plan(t), { env }), 'successful')
    expect(proxy.calls).toEqual([])
    expectStatus(expect, await t.run({ ...plan(t), 'nomad-addr': 'http://nomad.invalid:4646' }, { env }), 'successful')
    expect(proxy.calls[0].headers.host).toBe('nomad.invalid:4646')
  })

  test('may redirect within its origin, and never to another', async ({ t }) => {
    const other = await t.proxy()
    const proxy = await t.proxy((call) => {
      if (call.url.startsWith('/here')) return call.reply(307, '', { location: call.url.slice(5) })
      return call.url.startsWith('/away')
        ? call.reply(307, '', { location: other.address + call.url.slice(5) })
        : call.forward()
    })
    expectStatus(expect, await t.run({ ...plan(t), 'nomad-addr': `${proxy.address}/here` }), 'successful')
    const result = await t.run({ ...plan(t), 'nomad-addr': `${proxy.address}/away`, 'nomad-token': 'a-token' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(`redirects to ${other.address}`)
    expect(other.calls).toEqual([])
  })

  test("may not redirect one job's call to another job", async ({ t }) => {
    const proxy = await t.proxy((call) =>
      call.path.includes('%2F%2F') ? call.reply(301, '', { location: '/v1/job/a/b' }) : call.forward(),
    )
    const result = await t.run({ command: 'stop', job: 'a//b', 'nomad-addr': proxy.address })
    expectStatus(expect, result, 'failed')
    expect(proxy.calls).toHaveLength(1)
  })
})

describe.concurrent('the namespace', () => {
  test('of the jobspec wins over NOMAD_NAMESPACE, with a warning', async ({ t }) => {
    await t.api.post('/v1/namespace', { Name: t.id })
    const jobspec = jobHcl(t.id, { job: `namespace = "${t.id}"\nregion = "global"` })
    const result = await t.run({ jobspec }, { env: { NOMAD_NAMESPACE: 'default' } })
    expectStatus(expect, result, 'successful')
    expect(result.warnings.join()).toContain(`names namespace "${t.id}", which wins over "default"`)
    expect((await t.job(`?namespace=${t.id}`)).Namespace).toBe(t.id)
  })

  test('comes from NOMAD_NAMESPACE, and a job ID may hold any character', async ({ t }) => {
    await t.api.post('/v1/namespace', { Name: t.id })
    const id = `${t.id}/ü"#?%&(x)`
    const group = 'network {\nport "http" {}\n}'
    const result = await t.run({ jobspec: jobHcl(t.id, { group }), job: id }, { env: { NOMAD_NAMESPACE: t.id } })
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({ namespace: t.id, 'job-id': id, address: expect.stringMatching(/^127/) })
  })
})

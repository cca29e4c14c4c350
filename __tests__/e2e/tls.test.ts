import { createServer } from 'node:http'
import { connect } from 'node:net'
import { Agent } from 'undici'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { CLI, writeFiles } from '../../harness/runner.ts'
import { listen } from '../../harness/support.ts'
import { makeCertificates } from '../support/certificates.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { program, run } from '../support/workspace.ts'

const pki = makeCertificates({ agent: 'DNS:server.global.nomad,DNS:client.global.nomad', cli: 'DNS:cli.global.nomad' })
const strangers = makeCertificates({ cli: 'DNS:cli.global.nomad' })
const test = withNomad(() =>
  startAgent({
    acl: true,
    config: `tls {
      http = true
      rpc  = true
      verify_https_client = true
      ca_file   = "${pki.path('ca.pem')}"
      cert_file = "${pki.path('agent.pem')}"
      key_file  = "${pki.path('agent.key')}"
    }`,
    tls: new Agent({
      connect: {
        ca: pki.text('ca.pem'),
        cert: pki.text('cli.pem'),
        key: pki.text('cli.key'),
        servername: 'server.global.nomad',
      },
    }),
  }),
)

const inputsFrom = (form) => ({
  'ca-cert': form('ca.pem'),
  'client-cert': form('cli.pem'),
  'client-key': form('cli.key'),
  'tls-server-name': 'server.global.nomad',
})
const good = inputsFrom(pki.path)
const plan = (t) => ({ command: 'plan', jobspec: jobHcl(t.id) })

describe.concurrent('with mutual TLS', () => {
  test('a job deploys, and the key stays out of the log', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id), ...inputsFrom(pki.text) })
    expectStatus(expect, result, 'successful')
    const line = pki.text('cli.key').split('\n')[1]
    expect(result.log).toContain(`::add-mask::${line}`)
    expect(result.log.replace(/^::add-mask::.*$/gm, '')).not.toContain(line)
  })

  test.for([
    ['paths', pki.path],
    ['PEM with CRLF', (file) => pki.text(file).replaceAll('\n', '\r\n')],
    ['PEM folded onto one line', (file) => pki.text(file).replaceAll('\n', ' ')],
    ['PEM with \\n for line breaks', (file) => pki.text(file).replaceAll('\n', '\\n')],
    ['base64', (file) => btoa(pki.text(file))],
  ])('certificates work as %s', async ([, form], { t }) => {
    expectStatus(expect, await t.run({ ...plan(t), ...inputsFrom(form) }), 'successful')
  })

  test.for(['NOMAD_CACERT', 'NOMAD_CAPATH'])(
    "the CLI's variables work, with %s, a host name and no scheme",
    async (name, { t }) => {
      const env = {
        NOMAD_ADDR: `localhost:${t.nomad.ports.http}`,
        [name]: name === 'NOMAD_CAPATH' ? 'cas' : 'cas/ca.pem',
        NOMAD_CLIENT_CERT: pki.path('cli.pem'),
        NOMAD_CLIENT_KEY: pki.path('cli.key'),
        NOMAD_TLS_SERVER_NAME: 'server.global.nomad',
      }
      expectStatus(
        expect,
        await t.run({ ...plan(t), 'nomad-addr': '' }, { env, files: { 'cas/ca.pem': pki.text('ca.pem') } }),
        'successful',
      )
    },
  )

  test.for(['20', '24'].flatMap((node) => ['SSL_CERT_FILE', 'SSL_CERT_DIR'].map((name) => ({ node, name }))))(
    'a company CA in $name is trusted on Node $node, unless `ca-cert` names another',
    async ({ node, name }, { t }) => {
      const cwd = writeFiles(t.folder, { 'cas/company.pem': pki.text('ca.pem'), 'web.nomad': jobHcl(t.id) })
      const env = {
        [name]: `${cwd}/${name === 'SSL_CERT_DIR' ? 'cas' : 'cas/company.pem'}`,
        NOMAD_ADDR: t.api.address,
        NOMAD_TOKEN: t.tokens['`plan`'],
        NOMAD_CLIENT_CERT: pki.path('cli.pem'),
        NOMAD_CLIENT_KEY: pki.path('cli.key'),
        NOMAD_TLS_SERVER_NAME: 'server.global.nomad',
      }
      const binary = node === '20' ? program('nodejs', '20') : process.execPath
      const planWith = (more) => run(binary, [CLI, 'plan', 'web.nomad'], { cwd, env: { ...env, ...more } })
      expect(await planWith({})).toMatchObject({ code: 0 })
      expect(await planWith({ NOMAD_CACERT: strangers.path('ca.pem') })).toMatchObject({
        code: 1,
        output: expect.stringContaining('ca-cert'),
      })
    },
  )

  test('skipping verification logs a warning', async ({ t }) => {
    const result = await t.run({ ...plan(t), ...good, 'ca-cert': '', 'tls-server-name': '', 'tls-skip-verify': 'on' })
    expectStatus(expect, result, 'successful')
    expect(result.warnings.join()).toContain('`tls-skip-verify` is on')
  })

  test.for([
    { fault: 'no CA', inputs: { 'ca-cert': '' }, mends: '`ca-cert`' },
    { fault: 'another CA', inputs: { 'ca-cert': strangers.path('ca.pem') }, mends: '`ca-cert`' },
    { fault: 'no server name', inputs: { 'tls-server-name': '' }, mends: '`tls-server-name`' },
    { fault: 'no client certificate', inputs: { 'client-cert': '', 'client-key': '' }, mends: '`client-cert`' },
    {
      fault: "a stranger's certificate",
      inputs: { 'client-cert': strangers.path('cli.pem'), 'client-key': strangers.path('cli.key') },
      mends: '`client-cert`',
    },
    { fault: 'the wrong key', inputs: { 'client-key': strangers.path('cli.key') }, mends: '`client-key`' },
  ])('$fault is an error that names $mends', async ({ inputs, mends }, { t }) => {
    const result = await t.run({ ...plan(t), ...good, ...inputs })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(mends)
  })

  test('plain HTTP is an error that names the scheme', async ({ t }) => {
    const result = await t.run({ ...plan(t), 'nomad-addr': t.api.address.replace('https', 'http') })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('use https://')
  })

  test('https_proxy tunnels to a host that only the proxy knows', async ({ t }) => {
    const tunnels = []
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.push([request.url, request.headers['proxy-authorization']])
      const upstream = connect(t.nomad.ports.http, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'))
      socket
        .on('error', () => {})
        .pipe(upstream.on('error', () => {}))
        .pipe(socket)
    })
    const env = { https_proxy: `http://ci:hunter22@127.0.0.1:${await listen(proxy)}`, no_proxy: 'example.invalid' }
    const inputs = {
      'nomad-addr': 'https://nomad.localhost.invalid:4646',
      headers: 'Proxy-Authorization: Bearer inner',
    }
    const result = await t.run({ ...plan(t), ...good, ...inputs }, { env })
    proxy.close()
    expectStatus(expect, result, 'successful')
    expect(tunnels[0]).toEqual(['nomad.localhost.invalid:4646', `Basic ${btoa('ci:hunter22')}`])
  })
})

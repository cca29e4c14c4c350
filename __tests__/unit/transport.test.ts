import { createServer as createHttpServer } from 'node:http'
import { createServer as createHttpsServer } from 'node:https'
import net, { createServer } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listen, until } from '../../harness/support.ts'
import { Api } from '../../src/nomad/api.ts'
import { Client } from '../../src/nomad/client.ts'
import { textOf } from '../../src/nomad/http/transport.ts'
import { createNamespace } from '../../src/nomad/namespaces.ts'
import { linked } from '../../src/support/time.ts'
import { makeCertificates } from '../support/certificates.ts'

const JOB = '{"JobModifyIndex":1,"EvalID":""}'

/** Starts the server, and gives an Api for the connection that `connectionTo` makes of its port. */
async function apiFor(server, connectionTo = (port) => ({ origin: `http://127.0.0.1:${port}` })) {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  const connection = { prefix: '', headers: {}, tls: {}, env: {}, ...connectionTo(await listen(server)) }
  const client = new Client(connection, { connections: 6, held: 2 }, { info() {} })
  onTestFinished(() => client.close().then(() => void server.close()))
  return { api: new Api(client, { namespace: 'default' }, linked().signal), sockets }
}

test('connections are reused, stay within the budget, and end with the client', async () => {
  const { api, sockets } = await apiFor(createHttpServer((_, response) => response.end(JOB)))
  await Promise.all(Array.from({ length: 100 }, () => api.job('web')))
  expect(sockets.length).toBeLessThanOrEqual(6)
  await api.client.close()
  await until('the sockets to close', () => sockets.every((socket) => socket.destroyed), 3000)
})

test('a write on a connection that the server drops may have landed, and is not sent again', async () => {
  let writes = 0
  const server = createHttpServer((request, response) => {
    if (request.method === 'GET') return response.end(JOB)
    writes++
    return request.socket.destroy()
  })
  const { api } = await apiFor(server)
  await api.job('web')
  await expect(api.register({ ID: 'web' }, undefined, 0)).rejects.toMatchObject({ mayHaveLanded: true })
  expect(writes).toBe(1)
})

test.for([
  ['https', 'HTTP/1.1 400 Bad Request\r\n\r\n', 'It does not speak TLS'],
  ['http', 'SSH-2.0-OpenSSH\r\n', 'It does not speak HTTP'],
])('an %s address that answers %j is an error', async ([scheme, answer, says]) => {
  const server = createServer((socket) => socket.once('data', () => socket.end(answer)))
  const { api } = await apiFor(server, (port) => ({ origin: `${scheme}://127.0.0.1:${port}` }))
  await expect(api.job('web')).rejects.toThrow(says)
})

test.for([
  ['http', 407],
  ['https', 407],
  ['https', 403],
])('a forward proxy that refuses %s with %d is named, and got its credentials', async ([scheme, status]) => {
  let asked = ''
  const proxy = createServer((socket) =>
    socket.once('data', (bytes) => {
      asked = String(bytes)
      socket.end(`HTTP/1.1 ${status} No\r\ncontent-length: 0\r\n\r\n`)
    }),
  )
  const { api } = await apiFor(proxy, (port) => ({
    origin: `${scheme}://nomad.invalid:4646`,
    env: { [`${scheme}_proxy`]: `http://ci:p%40ss@127.0.0.1:${port}` },
  }))
  await expect(api.job('web')).rejects.toThrow('The forward proxy refuses')
  expect(asked).toContain(`Basic ${btoa('ci:p@ss')}`)
})

test('a forward proxy that hangs up on a tunnel is asked once for each try', async () => {
  const proxy = createServer((socket) => socket.once('data', () => socket.end()))
  const { api, sockets } = await apiFor(proxy, (port) => ({
    origin: 'https://nomad.invalid:4646',
    env: { https_proxy: `http://127.0.0.1:${port}` },
  }))
  await expect(api.register({ ID: 'web' }, undefined, 0)).rejects.toThrow('the forward proxy closed the connection')
  expect(sockets).toHaveLength(1)
})

test('Proxy-Authorization in `headers` goes to the forward proxy of a plain address', async () => {
  const proxy = createHttpServer(({ url, headers }, response) =>
    response.end(JSON.stringify({ JobModifyIndex: 1, url, login: headers['proxy-authorization'] })),
  )
  const { api } = await apiFor(proxy, (port) => ({
    origin: 'http://nomad.invalid:4646',
    headers: { 'proxy-authorization': 'Bearer abc' },
    env: { http_proxy: `http://127.0.0.1:${port}` },
  }))
  expect((await api.job('web')).value).toMatchObject({
    url: 'http://nomad.invalid:4646/v1/job/web?namespace=default',
    login: 'Bearer abc',
  })
})

test.for([
  ['before its headers', () => {}],
  ['in its body', (response) => response.write('{')],
])('a reply that stalls %s is given up, and may have landed', async ([, answer]) => {
  const { api } = await apiFor(createHttpServer((_, response) => answer(response)))
  // The patience grows with the number of the try, so this one has a tenth of a first try's.
  await expect(api.client.once(api.reading('/v1/job/web', 'read', textOf), api.signal, 0.1)).rejects.toMatchObject({
    message: 'no answer within 0.7s',
    mayHaveLanded: true,
  })
})

test('an empty body that is labelled as compressed is empty', async () => {
  const server = createHttpServer((_, response) => response.writeHead(204, { 'content-encoding': 'gzip' }).end())
  const { api } = await apiFor(server)
  await expect(api.deleteRegistration({ ServiceName: 'web', ID: 'one' })).resolves.toBeUndefined()
})

test('an intermediate CA is trusted without its root, and another is not', async () => {
  const [pki, other] = [1, 2].map(() => makeCertificates({ agent: 'IP:127.0.0.1' }, { isIntermediate: true }))
  const read = async (trust) => {
    const identity = { cert: pki.text('agent.pem'), key: pki.text('agent.key') }
    const server = createHttpsServer(identity, (_, response) => response.end(JOB))
    const { api } = await apiFor(server, (port) => ({ origin: `https://127.0.0.1:${port}`, ...trust }))
    return (await api.job('web')).value
  }
  expect(await read({ tls: { ca: pki.text('ca.pem') } })).toEqual(JSON.parse(JOB))
  expect(await read({ env: { SSL_CERT_FILE: pki.path('ca.pem') } })).toEqual(JSON.parse(JOB))
  await expect(read({ tls: { ca: other.text('ca.pem') } })).rejects.toThrow('Set `ca-cert`')
})

test.for([
  ['directly', (port) => ({ origin: `http://127.0.0.1:${port}` })],
  ['to a proxy', (port) => ({ origin: 'http://nomad.invalid', env: { http_proxy: `127.0.0.1:${port}` } })],
])("a connection %s gives each of a name's addresses time for a lost packet", async ([, connectionTo]) => {
  const connect = vi.spyOn(net, 'connect')
  onTestFinished(() => connect.mockRestore())
  const { api } = await apiFor(
    createHttpServer((_, response) => response.end(JOB)),
    connectionTo,
  )
  await api.job('web')
  expect(connect.mock.lastCall[0].autoSelectFamilyAttemptTimeout).toBeGreaterThan(1500)
})

test.for([
  { sizes: { shop: 2600, 'shop-staging': 2600 }, requests: 4 },
  { sizes: { shop: 1000, 'shop-staging': 2000 }, requests: 3 },
  { sizes: { shop: 2600, web: 2600 }, requests: 3 },
])('a list of $sizes has each job once', async ({ sizes, requests }) => {
  const jobs = Object.entries(sizes).flatMap(([Namespace, length]) =>
    Array.from({ length }, (_, at) => ({ Namespace, ID: `job${String(at).padStart(4, '0')}` })),
  )
  const tokens = jobs.map(({ Namespace, ID }) => `${Namespace}.${ID}`)
  let asked = 0
  // Like Nomad, it begins a page at the first job whose token is not less, as text, than the one that was sent.
  const server = createHttpServer((request, response) => {
    asked++
    const query = new URL(request.url, 'http://nomad').searchParams
    const start = tokens.findIndex((token) => token >= (query.get('next_token') ?? ''))
    const end = start + Number(query.get('per_page') ?? jobs.length)
    response.writeHead(200, { 'x-nomad-nexttoken': tokens[end] ?? '' }).end(JSON.stringify(jobs.slice(start, end)))
  })
  const { api } = await apiFor(server)
  expect(await api.in({ namespace: '*' }).jobs()).toEqual(jobs)
  expect(asked).toBe(requests)
})

test("creating a namespace ends only once it has reached the job's region", async () => {
  const calls = []
  const server = createHttpServer(({ method, url }, response) => {
    calls.push(`${method} ${url}`)
    if (method === 'GET' && calls.length < 4) response.writeHead(404).end('Namespace not found')
    else response.end('{"Name":"shop"}')
  })
  const { api } = await apiFor(server)
  await createNamespace(api.in({ namespace: 'shop', region: 'eu' }))
  expect(calls).toEqual(
    ['POST', 'GET', 'GET', 'GET'].map((method) => `${method} /v1/namespace/shop?namespace=shop&region=eu`),
  )
})

import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { listen, until } from '../../harness/support.ts'
import { Api } from '../../src/nomad/api.ts'
import { Client } from '../../src/nomad/client.ts'
import { textOf } from '../../src/nomad/http/transport.ts'
import { linked } from '../../src/support/time.ts'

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

import { execFile } from 'node:child_process'
import { createServer } from 'node:net'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { listen, sleep, until } from '../../harness/support.ts'
import { volumeRights } from '../../src/nomad/auth/capabilities.ts'
import { Login } from '../../src/nomad/auth/login.ts'
import { NomadError, TransientError } from '../../src/nomad/faults.ts'
import { RequestQueue } from '../../src/nomad/http/limits.ts'
import { retry, retryAfterMs } from '../../src/nomad/http/retry.ts'
import { textOf } from '../../src/nomad/http/transport.ts'
import { NodeDirectory } from '../../src/nomad/nodes.ts'
import { UserError } from '../../src/support/errors.ts'
import { startStandIn } from '../support/stand-in.ts'

const HTML = { 'content-type': 'text/html' }
const refuse = (status, message) => {
  throw Object.assign(new Error(message), { status })
}

/** A stand-in whose next calls meet the `faults` that a test pushes, one each. */
async function withFaults() {
  const faults = []
  const standIn = await startStandIn((call) => (faults[0] ? faults.shift()(call) : call.forward()))
  standIn.nomad.store({ ID: 'web' })
  return { ...standIn, faults }
}

function useFakeClock(toFake) {
  vi.useFakeTimers({ toFake })
  onTestFinished(() => vi.useRealTimers())
}

describe('what is worth a retry', () => {
  test.for([
    ['a redirect to a login page', (call) => call.reply(302, '', { location: '/login?to=x' }), /login page/],
    ['a redirect to another origin', (call) => call.reply(302, '', { location: 'http://127.0.0.1:1/' }), /origin/],
    ['a login page', (call) => call.reply(200, '<html>Sign in</html>', HTML), /does not answer as Nomad/],
    ["a proxy's 401", (call) => call.reply(401, 'Unauthorized'), /`headers`/],
    ['a demand for TLS', (call) => call.reply(400, 'Client sent an HTTP request to an HTTPS server.'), /https:/],
    ['no path to the region', (call) => call.reply(500, 'No path to region'), /`region`/],
  ])('%s is final at first contact, and passing after an answer', async ([, fault, says]) => {
    const { api, faults, calls } = await withFaults()
    faults.push(fault)
    await expect(api.job('web')).rejects.toThrow(says)
    expect(calls).toHaveLength(1)
    await api.job('web')
    faults.push(fault, fault)
    expect((await api.job('web')).value.ID).toBe('web')
    expect(faults).toEqual([])
  })

  test('a region has not answered because another has, or because the agent has parsed for it', async () => {
    const { nomad, api, faults } = await withFaults()
    nomad.routes['/v1/jobs/parse'] = () => ({ TaskGroups: [] })
    const mars = api.in({ region: 'mars' })
    await Promise.all([api.job('web'), mars.parse('', '')])
    faults.push((call) => call.reply(500, 'No path to region'))
    await expect(mars.job('web')).rejects.toThrow('Check `region`')
  })

  test("Nomad's own redirect of an ID with two slashes stays final", async () => {
    const { api, faults } = await withFaults()
    await api.job('web')
    faults.push((call) => call.reply(301, '', { location: '/v1/job/a/b' }))
    await expect(api.job('a//b')).rejects.toThrow('Rename the job')
  })

  test("a 413 is the proxy's refusal, and is sent once", async () => {
    const { api, faults, calls } = await withFaults()
    faults.push((call) => call.reply(413, '<html><title>413 Request Entity Too Large</title></html>', HTML))
    const error = await api.plan({ ID: 'web' }, false).catch((error) => error)
    expect(error.message).toMatch(/^A proxy in front of Nomad .*HTTP 413.*client_max_body_size/)
    expect(error.message).toContain(`${calls[0].body.length} bytes`)
    expect(calls).toHaveLength(1)
  })

  test.for([
    [undefined, 0],
    ['2', 2000],
    ['3600', 30_000],
    ['-1', 0],
    ['Thu, 01 Jan 1970 00:00:05 GMT', 5000],
    ['soon', 0],
  ])('Retry-After %j is %d ms', ([header, ms]) => {
    expect(retryAfterMs(header, 0)).toBe(ms)
  })

  test('a 204 is the success of a DELETE, and a 409 never quotes a variable', async () => {
    const { api, faults } = await withFaults()
    const request = { ...api.writing('/v1/var/a', 'write it', undefined, textOf), isSensitive: true }
    faults.push(
      (call) => call.reply(204, ''),
      (call) => call.reply(409, '{"Items":{"a":"hunter22"}}'),
    )
    expect((await api.send({ ...request, method: 'DELETE' })).value).toBe('')
    const error = await api.send(request).catch((error) => error)
    expect(error).toBeInstanceOf(NomadError)
    expect(error.message + error.body).not.toContain('hunter22')
  })
})

describe('limits on time', () => {
  test.for([
    [999, 'after a pause'],
    [1000, 'at once'],
  ])('a try that failed after %i ms is repeated %s', async ([tookMs, when]) => {
    useFakeClock(['setTimeout', 'clearTimeout', 'performance'])
    const attempt = vi.fn(async (number) => {
      if (number > 1) return 'answered'
      vi.advanceTimersByTime(tookMs)
      throw new TransientError('cut', { mayHaveLanded: false })
    })
    const answer = retry(attempt, () => {}, new AbortController().signal)
    await vi.advanceTimersByTimeAsync(0)
    expect(attempt).toHaveBeenCalledTimes(when === 'at once' ? 2 : 1)
    await vi.advanceTimersByTimeAsync(200)
    expect(await answer).toBe('answered')
  })

  test('a first reply that keeps arriving is waited for', async () => {
    const { api, faults, calls } = await withFaults()
    useFakeClock(['setTimeout', 'clearTimeout', 'performance', 'Date'])
    faults.push((call) => call.response.writeHead(200).write('.'))
    let arrived = 0
    const read = async (reply) => {
      for await (const chunk of reply.body) arrived += chunk.length
    }
    const reply = api.send(api.reading('/v1/slow', 'read', read))
    for (let sent = 1; sent <= 6; sent++) {
      await until('a byte', () => arrived === sent)
      await vi.advanceTimersByTimeAsync(5000)
      calls[0].response.write('.')
    }
    calls[0].response.end()
    await reply
    expect({ arrived, requests: calls.length }).toEqual({ arrived: 7, requests: 1 })
  })

  test('a first request of 4 MB may take the 16 s that it needs at 2 Mbit/s', async () => {
    const { api, faults, calls } = await withFaults()
    useFakeClock(['setTimeout', 'clearTimeout', 'performance', 'Date'])
    faults.push(() => {})
    const hcl = 'é'.repeat(2_000_000)
    const parsed = api.parse(hcl, '')
    await until('the upload', () => calls[0])
    await vi.advanceTimersByTimeAsync(17_000)
    calls[0].reply(200, '{"TaskGroups":[]}')
    expect(await parsed).toEqual({ job: { TaskGroups: [] } })
    expect(JSON.parse(calls[0].body).JobHCL === hcl).toBe(true)
  })

  test.for([
    { answerMs: 80, read: 1000, endsByMs: 10_100 },
    { answerMs: Number.POSITIVE_INFINITY, read: 0, endsByMs: 5100 },
  ])('of 1,000 queued reads that take $answerMs ms each, $read are made', async ({ answerMs, read, endsByMs }) => {
    useFakeClock(['setTimeout', 'clearTimeout', 'performance'])
    const queue = new RequestQueue(8)
    const exchange = () => new Promise((resolve) => Number.isFinite(answerMs) && setTimeout(resolve, answerMs))
    const endings = []
    for (let at = 0; at < 1000; at++) {
      queue
        .within(5000, new AbortController().signal, (signal) => queue.run(signal, exchange))
        .then(
          () => endings.push(true),
          () => endings.push(false),
        )
    }
    await vi.advanceTimersByTimeAsync(endsByMs)
    expect(endings).toHaveLength(1000)
    expect(endings.filter(Boolean)).toHaveLength(read)
  })

  test('all nodes are read, although that takes longer than the limit on one', async () => {
    const { api } = await startStandIn(async (call) => {
      await sleep(0)
      vi.advanceTimersByTime(100)
      call.reply(200, JSON.stringify({ ID: call.path.split('/').at(-1), Datacenter: 'dc1' }))
    })
    useFakeClock(['setTimeout', 'clearTimeout', 'performance'])
    const directory = new NodeDirectory()
    const ids = Array.from({ length: 150 }, (_, at) => `node${at}`)
    const nodes = await Promise.all(ids.map((id) => directory.detail(api, id)))
    expect(nodes.map((node) => node?.ID)).toEqual(ids)
  })
})

describe('logging in', () => {
  /** Tokens last 100 s, and work only in the region that made them. The agent's own region is "us". */
  async function withLogin() {
    const { nomad, api, reporter, calls } = await startStandIn((call) => {
      const token = call.headers['x-nomad-token']
      const region = (call.path !== '/v1/jobs/parse' && call.query.get('region')) || 'us'
      const isDenied = token && (!token.startsWith(region) || state.revoked.includes(token))
      return isDenied ? call.reply(403, 'Permission denied') : call.forward()
    })
    useFakeClock(['Date'])
    const state = { api, logins: [], revoked: [], jwts: 0, jwt: () => `jwt-${state.jwts}`, onLogin: () => {} }
    nomad.store({ ID: 'web' })
    nomad.routes['/v1/jobs/parse'] = () => ({ TaskGroups: [] })
    nomad.routes['/v1/acl/login'] = (_, url) => {
      state.onLogin()
      state.logins.push(`${url.searchParams.get('region') ?? 'us'}-${state.logins.length}`)
      return { SecretID: state.logins.at(-1), CreateTime: new Date(0), ExpirationTime: new Date(100_000) }
    }
    const jwt = async () => {
      state.jwts++
      return state.jwt()
    }
    api.client.login = new Login(api.client, 'github', jwt, reporter.secrets)
    state.tokenUsed = async () => {
      await api.job('web')
      return calls.findLast((call) => call.path === '/v1/job/web').headers['x-nomad-token']
    }
    return state
  }

  const issuerIsDown = () => Promise.reject(new UserError('GitHub gave no OIDC token: 500'))

  test("the issuer's failure is final at the first login", async () => {
    const state = await withLogin()
    state.jwt = issuerIsDown
    await expect(state.tokenUsed()).rejects.toThrow('GitHub gave no OIDC token')
    expect(state.jwts).toBe(1)
  })

  test('a token is kept until it really expires, while the issuer is down', async () => {
    const state = await withLogin()
    await state.tokenUsed()
    state.jwt = issuerIsDown
    vi.advanceTimersByTime(95_000)
    expect([await state.tokenUsed(), await state.tokenUsed()]).toEqual(['us-0', 'us-0'])
    expect(state.jwts).toBe(2)
  })

  test.for([
    ['has expired', () => vi.advanceTimersByTime(100_000)],
    ['was revoked', (state) => state.revoked.push('us-0') && vi.advanceTimersByTime(10_000)],
  ])('a request whose token %s waits out a failing issuer, and then a failing login', async ([, lose]) => {
    const state = await withLogin()
    await state.tokenUsed()
    state.jwt = () => (state.jwts < 4 ? issuerIsDown() : `jwt-${state.jwts}`)
    state.onLogin = () => state.jwts < 6 && refuse(401, 'unable to validate provided token: fetching keys')
    lose(state)
    expect(await state.tokenUsed()).toBe('us-1')
  })

  test('a fixed JWT that has expired is an error only once the token has too', async () => {
    const state = await withLogin()
    state.jwt = () => 'the-only-jwt'
    await state.tokenUsed()
    state.onLogin = () => refuse(401, 'unable to validate provided token: token is expired')
    vi.advanceTimersByTime(95_000)
    expect(await state.tokenUsed()).toBe('us-0')
    vi.advanceTimersByTime(5000)
    await expect(state.tokenUsed()).rejects.toThrow('`id-token` has expired')
  })

  test.for([
    { regions: ['us'], logins: ['us-0'] },
    { regions: ['eu', 'eu'], logins: ['us-0', 'eu-1'] },
    { regions: ['eu', 'us', 'eu'], logins: ['us-0', 'eu-1'] },
  ])('a parse and reads in $regions take the logins $logins', async ({ regions, logins }) => {
    const state = await withLogin()
    await state.api.in({ region: regions[0] }).parse('', '')
    await Promise.all(regions.map((region) => state.api.in({ region }).job('web')))
    expect(state.logins).toEqual(logins)
  })
})

describe('the tokens for Vault and Consul', () => {
  const WRITES = {
    '/v1/jobs': (api) => api.register({ ID: 'web' }, undefined, 0),
    '/v1/job/web/plan': (api) => api.plan({ ID: 'web' }, false),
    '/v1/job/web/revert': (api) => api.revert('web', 0, 1),
  }
  const tokensIn = (body) => [(body.Job ?? body).VaultToken, (body.Job ?? body).ConsulToken].filter(Boolean)

  test.for(Object.keys(WRITES))('go to %s only as the server asks for them', async (path) => {
    const { nomad, api, calls } = await startStandIn()
    const demands = ['Vault used in the job but missing Vault token', 'consul token denied: missing consul token']
    nomad.routes[path] = (body) => {
      const demand = demands[tokensIn(body).length]
      return demand ? refuse(500, demand) : { EvalID: '', JobModifyIndex: 1 }
    }
    await expect(WRITES[path](api)).rejects.toThrow('Set VAULT_TOKEN')
    api.client.connection.submitterTokens = { VaultToken: 'v', ConsulToken: 'c' }
    await WRITES[path](api)
    demands.length = 0
    await WRITES[path](api)
    expect(calls.map((call) => tokensIn(JSON.parse(call.body)))).toEqual([[], [], ['v'], ['v', 'c'], []])
  })
})

test.for([
  [{}, []],
  [{ Volumes: { a: { Type: 'host', Source: 'data' } } }, ['mount-readwrite on host_volume "data"']],
  [{ Volumes: { a: { Type: 'host', Source: 'data', ReadOnly: true } } }, ['mount-readonly on host_volume "data"']],
  [
    {
      Volumes: { a: { Type: 'host', Source: 'data', ReadOnly: true } },
      Tasks: [{ VolumeMounts: [{ Volume: 'a', PropagationMode: 'bidirectional' }] }],
    },
    ['mount-readwrite on host_volume "data"'],
  ],
  [
    { Volumes: { a: { Type: 'csi', Source: 'x' }, b: { Type: 'csi', Source: 'y' } } },
    ['csi-mount-volume with plugin:read'],
  ],
  [{ Tasks: [{ CSIPluginConfig: { ID: 'ebs' } }] }, ['csi-register-plugin']],
])('the group %j takes %j', ([group, rights]) => {
  expect(volumeRights({ ID: 'web', TaskGroups: [group] })).toEqual(rights)
})

test.for([
  ['a login that is told to wait', 'http', 'HTTP/1.1 429 Slow down\r\nretry-after: 30\r\ncontent-length: 0\r\n\r\n'],
  ['a TLS handshake that never ends', 'https', ''],
])('after close, %s keeps no timer or socket open', async ([, scheme, answer]) => {
  const server = createServer((socket) => socket.on('error', () => {}).on('data', () => socket.write(answer)))
  onTestFinished(() => void server.close())
  const module = (name) => JSON.stringify(new URL(`../../src/nomad/${name}.ts`, import.meta.url))
  const program = `
    import { setTimeout as sleep } from 'node:timers/promises'
    import { Client } from ${module('client')}
    import { Login } from ${module('auth/login')}
    const connection = { origin: '${scheme}://127.0.0.1:${await listen(server)}', prefix: '', headers: {}, tls: {}, env: {} }
    const client = new Client(connection, { connections: 4, held: 1 }, { info() {} })
    client.login = new Login(client, 'github', async () => 'jwt', { add() {} })
    const sent = client.send({ method: 'GET', path: '/v1/jobs' }, new AbortController().signal).catch(() => {})
    await sleep(500)
    await Promise.all([client.close(), sent])
    await sleep(200)
    const open = process.getActiveResourcesInfo().filter((name) => /Timeout|TCP/.test(name))
    console.log(JSON.stringify({ open }))`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program])
  expect(JSON.parse(stdout)).toEqual({ open: [] })
})

// The inputs and the counting of the gates that ask what a version answers.
import { createServer } from 'node:http'
import { describe, expect, test } from 'vitest'
import { listen } from '../../harness/support.ts'
import { planGates } from '../../src/gates/assign.ts'
import { environmentFor } from '../../src/gates/verify.ts'
import { readGates } from '../../src/inputs/gates.ts'
import { secretsIn } from '../../src/inputs/secrets.ts'
import { Values } from '../../src/inputs/values.ts'
import { countAnswers } from '../../src/services/success-rate.ts'
import { Tally } from '../../src/services/tally.ts'

const gatesOf = (raw) => readGates(new Values({ probe: '/', ...raw }, {}), '.')

describe('probe-success-rate', () => {
  test.for([
    ['99%', 0.99],
    [' 99.5 % ', 0.995],
    ['99,5%', 0.995],
    ['0.99', 0.99],
    ['99', 0.99],
    ['100%', 1],
    ['1%', 0.01],
  ])('reads %j', ([text, rate]) => {
    expect(gatesOf({ 'probe-success-rate': text }).successRate).toBeCloseTo(rate, 10)
  })

  test.for(['1', '0', '0%', '101%', '-5%', 'most', '99%%'])('refuses %j', (text) => {
    expect(() => gatesOf({ 'probe-success-rate': text })).toThrow('such as 99%')
  })

  test('needs a probe', () => {
    expect(() => gatesOf({ probe: '', 'probe-success-rate': '99%' })).toThrow('needs `probe`')
  })

  test.for([
    [0.99, 1, 100, 0, false],
    [0.99, 2, 6, 0, true],
    [0.99, 2, 6, 194, false],
    [0.99, 3, 9, 290, true],
    [0.9, 10, 100, 0, false],
    [1, 1, 1, 10_000, true],
  ])(
    'of %d, with %d failures in %d requests and %d to come, is out of reach: %s',
    ([rate, failures, requests, toCome, isMissed]) => {
      const tally = new Tally()
      for (let n = 0; n < requests; n++) tally.add(n < failures ? { kind: 'connection', cause: 'reset' } : undefined)
      expect(tally.missesRate(rate, toCome)).toBe(isMissed)
    },
  )

  /** Counts one address for each of `paths`, all on one server that fails every third request to `/bad`. */
  async function count(paths, { isGone = false, until = 0 } = {}) {
    const seen = { open: 0, peak: 0, bad: 0, lastAt: 0 }
    const server = createServer(({ url }, reply) => {
      seen.lastAt = Date.now()
      reply.writeHead(url === '/bad' && ++seen.bad % 3 === 0 ? 500 : 200).end('out of stock')
    }).on('connection', (socket) => {
      seen.peak = Math.max(seen.peak, ++seen.open)
      socket.on('end', () => seen.open--)
    })
    const endpoint = { host: '127.0.0.1', port: await listen(server) }
    const probes = paths.map((kind) => ({ endpoint, kind, limitMs: 30_000, env: {} }))
    const counting = { rate: 0.99, until, isGone: async () => isGone }
    const counted = await countAnswers(probes, counting, new AbortController().signal).finally(() => server.close())
    return { counted, seen }
  }

  test.concurrent('gives each of many addresses 100 requests, over few connections', async () => {
    const { counted, seen } = await count(Array(25).fill('/'))
    expect(counted.map(({ state, tally }) => `${state} ${tally.requests}`)).toEqual(Array(25).fill('passed 100'))
    // The server may hear of a new connection before it hears that the one before it has ended.
    expect(seen.peak).toBeLessThanOrEqual(20)
  })

  test.concurrent('judges each address alone, and stops at the failure that decides', async () => {
    const { counted } = await count([...Array(9).fill('/'), '/bad'])
    expect(counted.at(-1)).toMatchObject({ state: 'failed', tally: { requests: 6, byKind: '2 × HTTP 500' } })
    expect(counted.at(-1).tally.sample.body).toBe('out of stock')
  })

  test.concurrent('leaves an allocation out that Nomad has taken away', async () => {
    expect((await count(['/', '/bad'], { isGone: true })).counted.map(({ state }) => state)).toEqual(['passed', 'gone'])
  })

  test.concurrent('counts until the end of a bake', async () => {
    const until = Date.now() + 4000
    expect((await count(['/'], { until })).seen.lastAt).toBeGreaterThan(until - 250)
  })
})

test('the values of probe-headers are secrets, but for Host', () => {
  const secrets = secretsIn(
    new Values({ 'probe-headers': 'host: shop.example.com\nAuthorization: Bearer made-up' }, {}),
  )
  expect([secrets.includes('made-up'), secrets.join().includes('shop')]).toEqual([true, false])
})

describe('verify', () => {
  test.for([
    ['false', 'false', {}],
    ['cd smoke\r\n# all of them\r\nnpm test', 'cd smoke\n# all of them\nnpm test', {}],
    ['export URL=a\nfor n in 1 2; do\n  LAST=$n\ndone', 'export URL=a\nfor n in 1 2; do\n  LAST=$n\ndone', {}],
    ['env \\\nURL=a npm test', 'env \\\nURL=a npm test', {}],
    ['{ npm test; }', '{ npm test; }', {}],
    ['npm test\napi=cd api\nnpm test\nworker=none', 'npm test', { api: 'cd api\nnpm test', worker: undefined }],
    ['# smoke tests\napi=npm test', undefined, { api: 'npm test' }],
    ['{"api": "URL=a npm test"}', undefined, { api: 'URL=a npm test' }],
  ])('reads %j', ([verify, bare, named]) => {
    expect(gatesOf({ verify }).values.get('verify')).toEqual({ bare, named: new Map(Object.entries(named)) })
  })

  const JOBS = {
    api: { TaskGroups: [{ Networks: [{ DynamicPorts: [{ Label: 'http' }] }] }] },
    worker: {},
    migrate: { Type: 'batch' },
    report: { Type: 'batch', Periodic: {} },
  }
  const planned = (verify, ids) => {
    const jobs = ids.split(' ').map((id) => ({ ref: { id }, job: { ID: id, ...JOBS[id] } }))
    return planGates({ reporter: { warning: () => {} } }, jobs, gatesOf({ verify }))
  }

  test.for([
    ['test', 'migrate api worker', 'api'],
    ['test', 'migrate worker', 'worker'],
    ['test', 'migrate report', 'migrate'],
    ['test', 'report', 'report'],
    ['test\nmigrate=check', 'migrate api', 'migrate api'],
    ['test\napi=none', 'api worker', 'worker'],
  ])('%j, in a step of %s, runs for %s', async ([verify, ids, expected]) => {
    const gated = [...(await planned(verify, ids))].filter(([, gates]) => gates.values.has('verify'))
    expect(gated.map(([key]) => JSON.parse(key).at(-1)).join(' ')).toBe(expected)
  })

  test('refuses a variable that looks like a job', async () => {
    await expect(planned('URL=http://a npm test', 'api')).rejects.toThrow(/job "URL".*`export NAME=…`/)
  })

  test("inherits neither the inputs, nor the token, nor the action's state", () => {
    const env = {
      PATH: '/bin',
      'INPUT_NOMAD-TOKEN': 't',
      STATE_x: 's',
      GITHUB_STATE: 'f',
      NOMAD_TOKEN: 'n',
      ACTIONS_RUNTIME_TOKEN: 'r',
      ACTIONS_RESULTS_URL: 'u',
      MINE: 'made-up',
    }
    const target = {
      jobId: 'api',
      namespace: 'web',
      jobVersion: 0,
      address: 'a:1',
      addresses: ['a:1', 'b:2'],
      allocationIds: ['x'],
    }
    expect(environmentFor(env, target, 'made-up')).toEqual({
      PATH: '/bin',
      NOMAD_DEPLOY_JOB_ID: 'api',
      NOMAD_DEPLOY_NAMESPACE: 'web',
      NOMAD_DEPLOY_JOB_VERSION: '0',
      NOMAD_DEPLOY_ADDRESS: 'a:1',
      NOMAD_DEPLOY_ADDRESSES: 'a:1 b:2',
      NOMAD_DEPLOY_ALLOCATION_IDS: 'x',
    })
  })
})

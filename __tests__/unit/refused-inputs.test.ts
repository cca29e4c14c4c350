import { describe, expect, test } from 'vitest'
import { readConnection, readHeaders } from '../../src/inputs/connection.ts'
import { readConsul } from '../../src/inputs/consul.ts'
import { refuseMisspelt } from '../../src/inputs/misspelt.ts'
import { INPUT_NAMES } from '../../src/inputs/table.ts'
import { Values } from '../../src/inputs/values.ts'
import { stop } from '../../src/library.ts'
import { Reporter } from '../../src/model/reporter.ts'

describe('an unknown input', () => {
  test.for([
    ['dry_run', 'dry-run'],
    ['dryrun', 'dry-run'],
    ['dry-rn', 'dry-run'],
    ['dyr-run', 'dry-run'],
    ['name_space', 'namespace'],
    ['jobs', 'job'],
    ['secret', 'secrets'],
    ['var_file', 'var-files'],
    ['presserve_count', 'preserve-counts'],
  ])('%s is refused for %s, without its value', ([typed, meant]) => {
    expect(() => refuseMisspelt({ [typed]: 'hunter22' })).toThrow(new RegExp(`^(?!.*hunter).*Write \`${meant}\``))
  })

  test.for(['environment', 'image', 'tag', 'api', 'post', 'beta', 'version', 'token', 'prune', 'content', 'reason'])(
    '%s is no slip, and is ignored',
    (name) => expect(() => refuseMisspelt({ [name]: 'true' })).not.toThrow(),
  )

  test('is ignored where it is empty, or the right name has the same value', () => {
    expect(() => refuseMisspelt({ dry_run: '', name_space: 'a', namespace: 'a' })).not.toThrow()
    expect(() => refuseMisspelt({ dry_run: 'true', 'dry-run': 'false' })).toThrow('`dry_run`')
  })

  test('is never one of ours', () => {
    expect(() => refuseMisspelt(Object.fromEntries(INPUT_NAMES.map((name) => [name, name])))).not.toThrow()
  })

  test.for(['dry_run', 'dryrun', 'DryRun'])('%s is refused by the library', async (name) => {
    const options = { job: 'web', nomadAddr: 'unix:///nowhere', env: {}, [name]: true }
    await expect(stop(options)).rejects.toThrow('Did you mean "dryRun"')
  })
})

describe('an address without a scheme', () => {
  const reporterFor = (events = []) => new Reporter({ listener: (event) => events.push(event), startedAt: 0 })
  const connect = (raw, env = {}) => readConnection(new Values(raw, env), '.', reporterFor())
  const TOKEN = { 'nomad-token': 'hunter22' }

  test.for([
    ['nomad.example.com:4646', TOKEN],
    ['10.0.0.1', TOKEN],
    ['127.0.0.1.example.com:4646', TOKEN],
    ['ci:hunter22@nomad.example.com:4646', {}],
    ['nomad.example.com:4646', { 'auth-method': 'github' }],
    ['nomad.example.com:4646', { headers: 'CF-Access-Client-Secret: hunter22' }],
    ['nomad.example.com:4646', { secrets: 'PW=hunter22' }],
  ])('%s is refused with %j', ([address, raw]) => {
    expect(() => connect({ 'nomad-addr': address, ...raw })).toThrow(/^(?!.*hunter).*unencrypted. Write https:/)
  })

  test('is called by its variable', () => {
    expect(() => connect({}, { NOMAD_ADDR: 'nomad:4646', NOMAD_HTTP_AUTH: 'a:b' })).toThrow('NOMAD_ADDR has no scheme')
  })

  test.for([
    ['http://nomad.example.com:4646', TOKEN, 'http://nomad.example.com:4646'],
    ['nomad.example.com', TOKEN, 'https://nomad.example.com'],
    ['localhost', TOKEN, 'http://localhost:4646'],
    ['127.0.0.2:4646', TOKEN, 'http://127.0.0.2:4646'],
    ['[::1]:4646', TOKEN, 'http://[::1]:4646'],
    ['nomad.example.com:4646', { headers: 'X-Team: web' }, 'http://nomad.example.com:4646'],
  ])('%s with %j is %s', ([address, raw, origin]) => {
    expect(connect({ 'nomad-addr': address, ...raw }).origin).toBe(origin)
  })

  test.for([
    [{ CONSUL_HTTP_ADDR: 'consul.example.com:8500' }, undefined],
    [{ CONSUL_HTTP_ADDR: 'consul.example.com:8501', CONSUL_HTTP_SSL: 'true' }, 'https://consul.example.com:8501'],
    [{ CONSUL_HTTP_ADDR: 'http://consul.example.com:8500' }, 'http://consul.example.com:8500'],
    [{ CONSUL_HTTP_ADDR: '127.0.0.1:8500' }, 'http://127.0.0.1:8500'],
  ])("Consul's token, under %j, goes to %s", ([env, origin]) => {
    const events = []
    const consul = readConsul(new Values({}, { ...env, CONSUL_HTTP_TOKEN: 'hunter22' }), '.', reporterFor(events))
    expect(consul?.connection.origin).toBe(origin)
    expect(events.some(({ text }) => text?.includes('unencrypted'))).toBe(origin === undefined)
  })
})

describe.for(['headers', 'probe-headers'])('%s', (input) => {
  const read = (text) => readHeaders(new Values({ [input]: text }, {}), input)

  test.for([
    'Host: shop.example.com Authorization: Bearer hunter22',
    'CF-Access-Client-Id: a CF-Access-Client-Secret:hunter22',
    'x-team: web x-api-key: hunter22',
    'X-Team: web authorization: hunter22',
  ])('folded into "%s" is refused, without a value', (text) => {
    expect(() => read(text)).toThrow(/^(?!.*hunter).*several headers on one line/)
  })

  test.for([
    'Authorization: Digest realm="Shop Name: a", nc=1',
    'User-Agent: deployer (Contact: ops)',
    'X-Note: see also: https://example.com',
    'If-Modified-Since: Tue, 03 Mar 2026 09:14:00 GMT',
    '["X-Note: to Ops: hello"]',
  ])('takes %s as one header', (text) => {
    expect(Object.keys(read(text))).toHaveLength(1)
  })
})

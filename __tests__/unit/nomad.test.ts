import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { rootCertificates } from 'node:tls'
import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ListSplitter } from '../../src/nomad/bodies.ts'
import { classify } from '../../src/nomad/faults.ts'
import { proxyFor } from '../../src/nomad/http/proxy.ts'
import { textOf } from '../../src/nomad/http/transport.ts'
import { trustedCas } from '../../src/nomad/http/trust.ts'
import { holds } from '../../src/verdict/jobs/eligibility.ts'
import { Pace } from '../../src/watch/pace.ts'
import { node } from '../support/objects.ts'

test.for([
  [404, 'job not found', 'missing'],
  [404, 'task "t" not started yet. No logs available', 'missing'],
  [404, 'rpc error: Unknown node "0e2a"', 'missing'],
  [404, 'No path to node', 'missing'],
  [500, 'rpc error: Unknown node 0e2a-41', 'missing'],
  [404, 'volume not found', 'missing'],
  [404, 'ACL policy not found', 'missing'],
  [404, '404 page not found', 'foreign'],
  [404, '<html>job not found</html>', 'foreign'],
  [403, 'Permission denied', 'denied'],
  [403, 'Forbidden', 'foreign'],
  [500, 'rpc error: ACL token expired', 'denied'],
  [500, 'acl token lookup failed: index error: UUID must be 36 characters', 'denied'],
  [500, 'rpc error: No cluster leader', 'busy'],
  [500, 'rpc error: rpc error: EOF', 'busy'],
  [500, '1 error occurred:\n\t* kill timeout is longer than the deadline', 'refused'],
  [500, 'Enforcing job modify index 5: job does not exist', 'refused'],
  [500, 'Unknown allocation "x"', 'refused'],
  [500, 'something new', 'unclear'],
  [500, 'Internal Server Error', 'gateway'],
  [504, '<html></html>', 'gateway'],
  [429, '', 'busy'],
  [413, '<html><title>413 Request Entity Too Large</title></html>', 'too-large'],
  [413, 'Body exceeds the limit', 'too-large'],
  [400, 'Client sent an HTTP request to an HTTPS server.', 'needs-tls'],
  [401, 'unable to validate provided token: invalid audience', 'refused'],
  [401, 'Please sign in', 'foreign'],
  [302, 'Found it elsewhere', 'foreign'],
  [500, 'job-submitter consul token denied: missing consul token', 'refused'],
  [500, 'job-submitter consul token denied: Unexpected response code: 403 (Permission denied)', 'refused'],
  [500, 'job-submitter consul token denied: unable to read consul token: connection refused', 'busy'],
  [400, '<nil>: Unset variable "x"', 'refused'],
])('%d %j is %s', ([status, body, fault]) => {
  expect(classify(status, body)).toBe(fault)
})

test.for([
  ['https://nomad.example.com', '', true],
  ['http://nomad.example.com', '', false],
  ['https://localhost:4646', '', false],
  ['https://127.0.0.9', '', false],
  ['https://[::1]', '', false],
  ['https://nomad.example.com', 'other.com, example.com', false],
  ['https://nomad.example.com', '*.example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://badexample.com', 'example.com', true],
  ['https://nomad.example.com:4646', 'example.com:443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,10.0.0.0/99', true],
  ['https://nomad.example.com', '*', false],
])('%s with no_proxy %j takes https_proxy: %s', ([url, NO_PROXY, isProxied]) => {
  expect(proxyFor(new URL(url), { https_proxy: 'proxy:3128', NO_PROXY })).toBe(
    isProxied ? 'http://proxy:3128' : undefined,
  )
})

test.for([
  [{ https_proxy: 'runner:1', no_proxy: 'other.com', NO_PROXY: 'example.com' }, undefined],
  [{ https_proxy: 'runner:1', no_proxy: 'example.com', NO_PROXY: '' }, undefined],
  [{ https_proxy: 'runner:1', HTTPS_PROXY: 'workflow:2' }, 'http://workflow:2'],
])('of two spellings in %j, the capitals win', ([env, proxy]) => {
  expect(proxyFor(new URL('https://nomad.example.com'), env)).toBe(proxy)
})

const DEBIAN_BUNDLE = '/etc/ssl/certs/ca-certificates.crt'

test.skipIf(!existsSync(DEBIAN_BUNDLE))("the system's CAs are trusted, unless the variables name others", async () => {
  const system = readFileSync(DEBIAN_BUNDLE, 'utf8').match(/-----BEGIN[^-]+-----[^-]+-----END[^-]+-----/g)
  expect(await trustedCas({})).toEqual(expect.arrayContaining(system))
  expect(await trustedCas({ SSL_CERT_FILE: 'missing.pem', SSL_CERT_DIR: 'missing' })).toEqual([
    ...new Set(rootCertificates),
  ])
})

test('a list parses the same however its bytes arrive', async () => {
  const item = fc.oneof(fc.jsonValue(), fc.constantFrom('\\', '"],[{', 'é\\"'))
  await fc.assert(
    fc.property(
      fc.array(item),
      fc.integer({ min: 1, max: 40 }),
      fc.integer({ min: 1, max: 40 }),
      (list, chunk, batch) => {
        const bytes = Buffer.from(`${JSON.stringify(list)}\n`)
        const items = []
        const splitter = new ListSplitter((text) => items.push(...JSON.parse(`[${text}]`)), batch)
        for (let at = 0; at < bytes.length; at += chunk) splitter.push(bytes.subarray(at, at + chunk))
        splitter.end()
        expect(items).toEqual(JSON.parse(bytes))
      },
    ),
    { seed: 2, numRuns: 500 },
  )
})

test.for([
  ['${attr.kernel}', '=', 'linux', true],
  ['${attr.none}', '=', 'linux', false],
  ['${attr.none}', '!=', 'linux', true],
  ['${meta.constructor}', 'is_set', '', false],
  ['${attr.cores}', '>', '9', true],
  ['${attr.kernel}', 'regexp', '(?i)^LIN', true],
  ['${attr.kernel}', 'regexp', '[[:alpha:]]+', undefined],
  ['${attr.version}', 'semver', '>= 1.8.0', false],
  ['${attr.version}', 'version', '~> 1.6, != 1.7.0', true],
  ['${meta.tags}', 'set_contains', 'b,a', true],
  ['${meta.tags}', 'set_contains_any', 'c', false],
  ['${node.datacenter}', 'distinct_property', '', undefined],
])('the constraint %s %s %s is %s', ([LTarget, Operand, RTarget, expected]) => {
  const host = node('a', { Attributes: { kernel: 'linux', cores: '16', version: '1.7.3' }, Meta: { tags: 'a, b' } })
  expect(holds({ LTarget, Operand, RTarget }, host)).toBe(expected)
})

test.for([
  { replies: 'all bring news', changed: true, size: 1, most: 15 + 4 * 60 },
  { replies: "are all woken by other jobs' rows", changed: false, size: 0, most: 75 },
])('a minute of queries whose replies $replies takes at most $most requests', ({ changed, size, most }) => {
  let requests = 0
  for (const part of ['job', 'evaluations', 'deployments', 'allocations']) {
    const pace = new Pace(part, 0)
    pace.setUrgent(true)
    for (let now = 0; now < 60_000; now = Math.max(now + 1, pace.dueAt())) {
      pace.asked(now)
      pace.replied(now, { tookMs: 1, changed, size })
      requests++
    }
  }
  expect(requests).toBeLessThanOrEqual(most)
})

test.for([10, 20_000, 500_000])(
  'a compressed reply of %d bytes arrives whole, and a cut one is an error',
  async (size) => {
    const text = randomBytes(size).toString('base64')
    const read = (bytes) =>
      textOf({
        headers: { 'content-encoding': 'gzip' },
        body: Readable.from([bytes.subarray(0, 9), bytes.subarray(9, 30_000), bytes.subarray(30_000)], {
          objectMode: false,
        }),
      })
    expect(await read(gzipSync(text))).toBe(text)
    await expect(read(gzipSync(text).subarray(0, -9))).rejects.toThrow('unexpected end')
  },
)

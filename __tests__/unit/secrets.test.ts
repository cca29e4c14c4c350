import { createHash } from 'node:crypto'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { secretsIn } from '../../src/inputs/secrets.ts'
import { Values } from '../../src/inputs/values.ts'
import { parseExact } from '../../src/support/json.ts'
import { Secrets, secretsWithin } from '../../src/support/secrets.ts'

function knowing(values) {
  const secrets = new Secrets()
  for (const value of values) secrets.add(value)
  return secrets
}

const noise = (seed, length) =>
  createHash('shake256', { outputLength: length }).update(String(seed)).digest('base64').slice(0, length)

describe('the secrets within a value', () => {
  test.for([
    ['a list', 'tokens', '["first-one", "second-one"]', ['first-one', 'second-one']],
    ['a quoted string', 'password', '"a\\"b\\u00e9 $${c}"', ['a"bé ${c}']],
    ['a string in single quotes', 'password', "'hunter2'", ['hunter2']],
    ['a JSON object', 'config', '{"secrets": {"db": "hunter2"}, "host": "plain"}', ['hunter2']],
    ['an HCL object', 'config', '{ # "\n api_key = ["hunter2"]\n host = "plain"\n}', ['hunter2']],
    ['a heredoc', 'config', '{\npassword = <<-EOT\n  hunter2\n  EOT\nhost = "plain"\n}', ['  hunter2']],
    ['JSON within JSON', 'config', { inner: '{"token": "hunter2", "host": "plain"}' }, ['hunter2']],
    ['parsed objects in a list', 'users', [{ name: 'plain', password: 'hunter2' }], ['hunter2']],
    ['a long number', 'config', parseExact('{"token": 123456789012345678901}'), ['123456789012345678901']],
    ['a URL', 'db_secret', 'postgres://app:p%40ss@db/app', ['p%40ss', 'p@ss']],
    ['text that ends too early', 'config', '{"host": "plain", "token": ["hunter2', ['hunter2']],
  ])('are found in %s', ([, name, value, expected]) => {
    const found = secretsWithin(name, value)
    expect(found).toEqual(expect.arrayContaining(expected))
    expect(found).not.toContain('plain')
  })

  test.for([
    ['image', 'web:2'],
    ['use_token', 'true'],
    ['token_ttl', 3600],
    ['tags', '["token", "plain"]'],
    ['secrets', { enabled: true, port: 8200, none: null }],
  ])('are none in %s', ([name, value]) => {
    expect(secretsWithin(name, value)).toEqual([])
  })

  test('are the same in a value and in its JSON', async () => {
    const leaf = fc.stringMatching(/^[a-z][a-z "\\#/[\]{}=:,é]{0,12}$/)
    const key = fc.constantFrom('password', 'host', 'a b')
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof({ maxDepth: 4 }, leaf, fc.array(tie('tree'), { maxLength: 3 }), fc.dictionary(key, tie('tree'))),
    }))
    await fc.assert(
      fc.property(tree, (value) => {
        expect(secretsWithin('x', JSON.stringify(value)).sort()).toEqual(secretsWithin('x', value).sort())
      }),
      { seed: 5, numRuns: 500 },
    )
  })

  test('are found at any depth', () => {
    expect(secretsWithin('x', `${'['.repeat(100_000)}{token="hunter2"}`)).toEqual(['hunter2'])
  })
})

describe('redaction', () => {
  test('hides 30 secrets of 48 KB, and what a cut leaves of one', () => {
    const values = Array.from({ length: 30 }, (_, n) => noise(n, 48 * 1024))
    const secrets = knowing([...values, 'x'.repeat(48 * 1024)])
    expect(secrets.redact(values.map((each) => `<${each}>`).join(''))).toBe('<***>'.repeat(30))
    expect(secrets.redact(`<${'x'.repeat(100_000)}>`)).toBe('<***>')
    expect(secrets.redact(values[0].slice(1000, 9000))).toMatch(/^.{0,31}\*\*\*.{0,31}$/)
  })

  test.for([
    [['abcdef', 'defghi'], '<abcdefghi>', '<***>'],
    [['abcd', 'abcdef'], 'abcdef abcde', '*** ***e'],
    [['a<b>&c'], '"a\\u003cb\\u003e\\u0026c"', '"***"'],
    [['line one\nline two'], btoa('line one\nline two'), '***='],
    [['abc', '.*+?'], 'abc .*+?', 'abc ***'],
  ])('of %j turns %s into %s', ([values, text, expected]) => {
    expect(knowing(values).redact(text)).toBe(expected)
  })

  test('leaves no secret, and changes no text that is without one', async () => {
    const secret = fc.stringMatching(/^[ab]{4,70}$/)
    await fc.assert(
      fc.property(fc.array(secret, { minLength: 1 }), fc.stringMatching(/^[ .:]{1,9}$/), (values, gap) => {
        expect(knowing(values).redact(gap + values.join(gap))).toBe(`${gap}***`.repeat(values.length))
      }),
      { seed: 6 },
    )
  })

  test('announces each line once, and none that it is asked to keep to itself', () => {
    const announced = []
    const secrets = new Secrets((value) => announced.push(value))
    secrets.add('stored', { isAnnounced: false })
    secrets.add('later', { isAnnounced: false })
    secrets.add('given\r\nlater\ngiven')
    expect([announced, secrets.redact('stored given')]).toEqual([['given', 'later'], '*** ***'])
  })
})

describe('the secrets among the inputs', () => {
  test.for([
    { secrets: 'A=1\nURL = hunter2' },
    { secrets: 'export URL="hunter2"' },
    { secrets: '{"URL": "one\\nhunter2"}' },
    { secrets: '["URL=hunter2"]' },
    { secrets: 'CONFIG={"a": ["hunter2"]}' },
    { secrets: 'hunter2' },
    { secrets: 'URL: hunter2' },
    { secrets: 'KEY=-----BEGIN\nhunter2\n-----END' },
    { secrets: '{"URL": "hunter2", oops}' },
    { secrets: '{"URL": hunter2}' },
    { vars: 'password=one\nhunter2' },
    { vars: '{"db": {"password": "hunter2"},}' },
    { meta: 'tokens=["hunter2"]' },
    { headers: 'X-Key: "hunter2"' },
    { headers: 'X-Key=hunter2' },
    { headers: '{"X-Key": "hunter2", "X-Other": "other"}' },
    { 'nomad-token': '"hunter2"' },
  ])('include those of %j', (raw) => {
    expect(knowing(secretsIn(new Values(raw, {}))).redact('<hunter2>')).toBe('<***>')
  })

  test('leave out a header that is only a switch', () => {
    expect(secretsIn(new Values({ headers: 'X-Debug: true\nX-Cache: false' }, {}))).toEqual([])
  })

  test.for(['VAULT_TOKEN', 'CONSUL_HTTP_TOKEN', 'NOMAD_ID_TOKEN'])('include %s', (name) => {
    expect(secretsIn(new Values({}, { [name]: 'hunter2' }))).toContain('hunter2')
  })

  test('include a short number in `secrets`, but no boolean', () => {
    expect(secretsIn(new Values({ secrets: 'PIN=1234\nDEBUG=true' }, {}))).toEqual(['1234'])
  })
})

test.for([
  ['secrets', 'postgres://app:hunter2@db/app?ssl=true'],
  ['secrets', 'hunter2AbCd='],
  ['secrets', '{"hunter2": 1, "hunter2": 2}'],
  ['secrets', '["A=1", {"B": "hunter2"}]'],
  ['vars', 'key=first\nhunter2AbC=='],
  ['vars', 'key=first\nhunter2+AbC='],
  ['meta', 'https://hunter2@host/?a=b'],
])('%s refuses %j without quoting it', ([name, text]) => {
  expect(() => new Values({ [name]: text }, {}).pairs(name)).toThrow(new RegExp(`^(?!.*hunter2).*\`${name}\``))
})

test('an input that has swallowed a line of another is not quoted', () => {
  expect(() => new Values({ timeout: '5m URL=hunter2' }, {}).duration('timeout')).toThrow(
    /^`timeout` is not valid\. Use/,
  )
})

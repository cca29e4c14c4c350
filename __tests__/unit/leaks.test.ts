// The ways in which a secret comes back changed, and the credentials that the step was never given.
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { renderPlan } from '../../src/report/diff.ts'
import { cleanText } from '../../src/support/clean.ts'
import { Secrets } from '../../src/support/secrets.ts'
import { oneLine } from '../../src/support/words.ts'

function knowing(...values) {
  const secrets = new Secrets()
  for (const value of values) secrets.add(value)
  return secrets
}

describe('an encoded secret', () => {
  test.for([
    ["Go's QueryEscape", 'Pl4m%21x+K%2F9~%2A%C3%A9%3C%2B'],
    ["Go's PathEscape", 'Pl4m%21x%20K%2F9~%2A%C3%A9%3C+'],
    ["Python's quote", 'Pl4m%21x%20K/9~%2A%C3%A9%3C%2B'],
    ["Java's URLEncoder", 'Pl4m%21x+K%2F9%7E*%C3%A9%3C%2B'],
    ["PHP's urlencode", 'Pl4m%21x+K%2F9%7E%2A%C3%A9%3C%2B'],
    ["Node's encodeURI", 'Pl4m!x%20K/9~*%C3%A9%3C+'],
    ['lower-case digits', 'Pl4m!x+K%2f9%7e*%c3%a9%3c%2b'],
    ['a URL within a URL', 'Pl4m%2521x%2BK%252F9~%252A%25C3%25A9%253C%252B'],
    ["Go's JSON", 'Pl4m!x K/9~*é\\u003c+'],
    ["Python's JSON", 'Pl4m!x K/9~*\\u00e9<+'],
    ["PHP's JSON", 'Pl4m!x K\\/9~*\\u00e9<+'],
    ['JSON with upper-case digits', 'Pl4m!x K/9~*\\u00E9\\u003C\\u002B'],
    ['JSON within JSON', 'Pl4m!x K\\\\\\/9~*\\\\u00e9<+'],
    ['a URL within JSON', 'Pl4m%21x%20K\\/9~%2A%C3%A9%3C%2B'],
    ["Python's bytes", 'Pl4m!x K/9~*\\xc3\\xa9<+'],
    ["a shell's quoting", 'Pl4m\\!x\\ K/9~\\*é\\<+'],
  ])('is masked in %s', ([, text]) => {
    expect(knowing('Pl4m!x K/9~*é<+').redact(`5%20 \\n[${text}]\\t%41`)).toBe('5%20 \\n[***]\\t%41')
  })

  test('is masked whichever characters an encoder escapes', async () => {
    const encoders = [
      (character) => [...Buffer.from(character)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join(''),
      (character) => character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    ]
    const characters = fc.array(fc.tuple(fc.constantFrom(...'ab41n%\\"/+&é错😀'), fc.boolean()), {
      minLength: 4,
      maxLength: 50,
    })
    await fc.assert(
      fc.property(characters, fc.nat(1), (secret, kind) => {
        const text = secret.map(([each, is]) => (is || each === '%\\'[kind] ? encoders[kind](each) : each)).join('')
        expect(knowing(secret.map(([each]) => each).join('')).redact(`<${text}>`)).toBe('<***>')
      }),
      { seed: 7, numRuns: 1000 },
    )
  })

  test('is masked in Base64 of its line', () => {
    expect(knowing('hunter22').redact(btoa('hunter22\n'))).toMatch(/^\*\*\*.{0,2}$/)
  })

  test('shows no part where a message is cut', () => {
    const secret = 'correct"horse,battery"staple'
    for (let limit = 1; limit < 50; limit++) {
      const shown = cleanText(oneLine(JSON.stringify({ a: secret, b: 'the rest' }), limit), knowing(secret))
      expect(shown).not.toMatch(/correct|horse|battery|staple/)
    }
  })
})

test.for([
  ['made-up-horse-battery#7', 'made-up-horse-battery'],
  ['horse-battery  # note', 'horse-battery'],
  [`horse"bat#tery"st'ap'le#7`, 'horsebat#terystaple'],
  ['horse\\\\battery', 'horse\\battery'],
  ['[db]\nport=8080\npass=horse-battery#7', 'horse-battery'],
  ['horse!battery#7', 'horse%21battery'],
])('the secret %j is masked as an env template leaves it', ([secret, seen]) => {
  expect(knowing(secret).redact(`<${seen}> 8080`)).toBe('<***> 8080')
})

describe('a URL', () => {
  const clean = (text) => cleanText(text, new Secrets())

  test.for([
    ['"https://ci:hunter2@host/a.tgz": 403', '"https://***@host/a.tgz": 403'],
    ['git::https://hunter2@host/a.git?ref=v1', 'git::https://***@host/a.git?ref=v1'],
    ['redis://:hunter2@cache:6379/0', 'redis://***@cache:6379/0'],
    ['s3://id:hun/ter#2?@bucket/a', 's3://***@bucket/a'],
    ['pg://app:hun@ter2@db/app', 'pg://***@db/app'],
    ['pg://me@corp:hunter2@db/app', 'pg://***@db/app'],
    ['pg://app:12345@db/app', 'pg://***@db/app'],
    ['https:\\/\\/ci:hunter2@host\\/a', 'https:\\/\\/***@host\\/a'],
    ['https://ci:hunter …', 'https://*** …'],
    ['http://h/a?X-Amz-Expires=60&X-Amz-Signature=ab12: 403', 'http://h/a?X-Amz-Expires=60&X-Amz-Signature=***: 403'],
    ['"http://h/a?sv=1\\u0026sig=a%2Fb\\u0026se=2"', '"http://h/a?sv=1\\u0026sig=***\\u0026se=2"'],
    ['git@host:a/b?sshkey=LS0t', 'git@host:a/b?sshkey=***'],
    ['http://h/a?k=0123456789abcdef01234567', 'http://h/a?k=***'],
    ['http://h/#access_token=hunter2', 'http://h/#access_token=***'],
    ['jdbc:sqlserver://db;user=a;password=hunter2', 'jdbc:sqlserver://db;user=a;password=***'],
    ['http://h/?next=http://b/?token=hunter2', 'http://h/?next=http://b/?token=***'],
  ])('%s loses its credentials', ([text, expected]) => {
    expect([clean(text), clean(expected)]).toEqual([expected, expected])
  })

  test.for([
    'http://127.0.0.1:4646/ui/jobs/web@default?region=east',
    'http://[::1]:4646/ui/jobs/web@default',
    'http://nomad:4646, or write to ops@example.com',
    'Get "http://nomad:4646": refused; http://nomad: no such host …',
    '{"url":"http://db:5432","by":"a@b"}',
    'ssh://git@host/a.git?ref=0123456789abcdef0123456789abcdef01234567',
    'docker://web:1.2@sha256:0123 docker://web@sha256:0123',
    'http://h/health?full=1&checksum=md5:0123456789abcdef0123456789abcdef&monkey=1',
  ])('%s stays', (text) => {
    expect(clean(text)).toBe(text)
  })
})

describe('a plan with `show-values`', () => {
  function render(...fields) {
    const secrets = knowing('new-password', 'shop')
    const Fields = fields.map(([Name, Old, New]) => ({
      Name,
      Old,
      New,
      Type: Old ? (New ? 'Edited' : 'Deleted') : 'Added',
    }))
    const Objects = Fields.map((field) => ({ Type: field.Type, Name: 'Config', Fields: [field] }))
    const options = { showValues: true, redact: (text) => secrets.redact(text) }
    return renderPlan({ Diff: { Type: 'Edited', ID: 'web', Objects } }, [], options)
  }

  test.for([
    ['beside the new one', [['Env[DB]', 'old-password', 'new-password']]],
    ['within a longer value', [['EmbeddedTmpl', 'db=shop\npw=old-password', 'db=shop\npw=new-password']]],
    ['under a secret name', [['Env[DB_PASSWORD]', 'old-password', 'known-to-the-runner']]],
    ['that is deleted', [['Env[API_TOKEN]', 'old-password', '']]],
    ['under a secret key', [['Env[CONFIG]', '{"token": "old-password"}', '{}']]],
    ['in a URL', [['Env[URL]', 'pg://app:old-password@db', 'pg://db']]],
    [
      'that moves in a list',
      [
        ['args[1]', 'old-password', '-v'],
        ['args[2]', '', 'new-password'],
      ],
    ],
    [
      'that another field had too',
      [
        ['Env[DB]', 'old-password', 'new-password'],
        ['command', 'run old-password', 'run'],
      ],
    ],
  ])('hides an old secret %s', ([, fields]) => {
    expect(render(...fields)).not.toContain('-password')
  })

  test('shows the other old values', () => {
    const text = render(
      ['image', 'acme/shop:1', 'acme/shop:2'],
      ['Env[MODE]', 'slow', 'fast'],
      ['Env[DB]', 'x', 'shop'],
    )
    expect(text.match(/".*" => .*/g)).toEqual(['"acme/***:1" => "acme/***:2"', '"slow" => "fast"', '"***" => "***"'])
  })
})

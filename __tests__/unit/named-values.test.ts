// What becomes of a value between a workflow, a command line or a program, and Nomad.
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { inputText } from '../../src/hosts/library/input-text.ts'
import { parseCommandLine } from '../../src/hosts/terminal/flags.ts'
import { readMeta } from '../../src/inputs/dispatch.ts'
import { doubtsAbout } from '../../src/inputs/doubts.ts'
import { Values } from '../../src/inputs/values.ts'
import { readSecrets } from '../../src/inputs/variable.ts'
import { deploy } from '../../src/library.ts'

function read(secrets) {
  const values = new Values({ secrets }, {})
  return { warnings: doubtsAbout(values, 'secrets'), items: Object.fromEntries(readSecrets(values)?.items ?? []) }
}
const fromFlags = (...flags) => read(parseCommandLine(['deploy', ...flags]).raw.secrets)
const fromLibrary = (value) => read(inputText('secrets', value))
const clean = (items) => ({ items, warnings: [] })

describe('the `secrets` of a workflow', () => {
  test.for([
    ['\uFEFFA = 1\r\n\r\n# note\r\n#OLD=2\r\nexport B=x=y  \r\n', { A: '1', B: 'x=y' }],
    ['DSN=host=db user=app password=x', { DSN: 'host=db user=app password=x' }],
    ['OPTS=-Xmx1g -Dmode=fast', { OPTS: '-Xmx1g -Dmode=fast' }],
    ['CONFIG={"run": "x MODE=1"}', { CONFIG: '{"run": "x MODE=1"}' }],
    ['KEY=ssh-rsa AAAAB3Nza== ci@host', { KEY: 'ssh-rsa AAAAB3Nza== ci@host' }],
    ['KEY=ssh-rsa AAAAB3NzaC1yc2EAAAADAQAB= ci@host', { KEY: 'ssh-rsa AAAAB3NzaC1yc2EAAAADAQAB= ci@host' }],
    ['A=pass#word\nB=$ecret\nA=pass#word', { A: 'pass#word', B: '$ecret' }],
    ['# A=1', {}],
    ['{"A": "1 B=2", "B": " \\"x\\"\\r\\n#y "}', { A: '1 B=2', B: ' "x"\r\n#y ' }],
    ['["A=\\"1\\" B=2 "]', { A: '"1" B=2 ' }],
    ['{"A": 1.10, "B": 1e3, "C": 12345678901234567890}', { A: '1.10', B: '1e3', C: '12345678901234567890' }],
    ['{"A": {"b": [1.0, true]}}', { A: '{"b":[1.0,true]}' }],
    ['{"A": "\\ud83d\\ude00 \\\\ud800"}', { A: '😀 \\ud800' }],
  ])('%j is stored without a warning', ([text, items]) => {
    expect(read(text)).toEqual(clean(items))
  })

  test.for([
    ['A=hunter2 B=2\n', /^"A" of `secrets` seems to hold further.*`secrets: \|`/],
    ['URL=postgres://db/?ssl=hunter2 API_KEY=2', /further/],
    ['A=hunter2AbCdEf== B=2', /further/],
    ['db_user=hunter2 db_password=2', /further/],
    ['export A="hunter2" export B="2"', /further/],
    ["A=it's-hunter2 B=it's", /further/],
    ['A={"a": "hunter2"} B=2', /further/],
    ['A = hunter2 B = 2', /further/],
    ['```json\n{"A": "hunter2"}\n```', /code fence before its JSON/],
    ['// database\n{\n  "A": "hunter2"\n}', /comment or a code fence/],
    ['A: hunter2', /not read as YAML/],
    ['{"A": "hunter2", "A": "other"}', /second value at position/],
    ['{"A": "hunter2\\ud800"}', /not valid UTF-8.*Base64/],
    ['{"A": {"b": "hunter2\\udc00"}}', /not valid UTF-8/],
    ['A=hunter2\ufffd', /not valid UTF-8/],
  ])('%j is refused', ([text, message]) => {
    expect(() => read(text)).toThrow(message)
    expect(() => read(text)).not.toThrow('hunter2')
  })

  test.for([
    ['A=hunter2 B=2\nC=3', /further/],
    ['A=hunter2 b=2', /further/],
    ['# database A=hunter2 B=2', /gives no item/],
    ['A=hunter2\nA=other', /^"A" of `secrets` is given again/],
    ['CONF=[hunter2]\nuser=a\npass=b', /^"CONF" of `secrets` looks like the first line/],
    ['A="hunter2\nb=c"', /first line/],
    ['A=first\n#hunter2', /starts with "#" is left out/],
  ])('%j gets a warning', ([text, message]) => {
    const { warnings } = read(text)
    expect(warnings).toEqual([expect.stringMatching(message)])
    expect(warnings[0]).not.toContain('hunter2')
  })
})

test.for([
  ['"hunter2"', /its quotes/],
  ["'hunter2' # the database", /its quotes/],
  ['“hunter2”', /its quotes/],
  ['"hunter2",', /its quotes/],
  ['hunter2 # the database', /its comment/],
  ['hunter2\t#note', /its comment/],
  ['${hunter2}', /nothing has expanded/],
  ['${{ secrets.hunter2 }}', /nothing has expanded/],
  ['$NAME', /nothing has expanded/],
  ['$(cat hunter2)', /nothing has expanded/],
  ['%DB_PASSWORD%', /nothing has expanded/],
  ['pass#word', undefined],
  ['$ecret', undefined],
  ['$2b$12$hunter2', undefined],
  ['it\'s "so"', undefined],
])('the line A=%s is suspect: %s', ([value, reason]) => {
  const suspect = (secrets) => readSecrets(new Values({ secrets }, {})).suspects.get('A')
  expect(suspect(`A=${value}`)).toEqual(reason && expect.stringMatching(reason))
  expect(String(suspect(`A=${value}`))).not.toContain('hunter2')
  expect(suspect(JSON.stringify({ A: value }))).toBeUndefined()
})

test('`secrets-path` without `secrets` gets a warning', () => {
  expect(doubtsAbout(new Values({ 'secrets-path': 'shop' }, {}), 'secrets')).toEqual([
    expect.stringMatching(/is empty/),
  ])
})

describe('`vars` and `meta`', () => {
  test.for([
    ['vars', 'image=web count=2', 1],
    ['vars', 'image=a\nimage=b', 0],
    ['vars', 'config={ a = 1, b = 2 }\ngreeting="a b=c"\nargs=-v --mode=x\ncommand=env MODE=x run', 0],
    ['vars', '{"a": "\\ud800"}', 1],
    ['meta', 'a=1 b=2', 1],
    ['meta', '{"a": null}', 1],
    ['meta', 'a=\ufffd', 0],
  ])('%s %j is taken, with %d warnings', ([input, text, count]) => {
    expect(doubtsAbout(new Values({ [input]: text }, {}), input)).toHaveLength(count)
  })

  test('keep the digits of a number', () => {
    expect(readMeta(new Values({ meta: '{"version": 1.10}' }, {}))).toEqual({ version: '1.10' })
  })
})

describe('a command line', () => {
  test.for([
    [['--secret', 'CONF=[db]\nuser=a\npass=b'], { CONF: '[db]\nuser=a\npass=b' }],
    [['--secret=A=1\nB=2'], { A: '1\nB=2' }],
    [['--secrets', 'A=1\nB=2'], { A: '1', B: '2' }],
    [['--secrets', 'A=1\n# B=2'], { A: '1' }],
    [['--secrets', 'KEY=one\ntwo\n'], { KEY: 'one\ntwo\n' }],
    [['--secret', 'A= x\n# y ', '--secrets', 'B=1\nC=2'], { A: ' x\n# y ', B: '1', C: '2' }],
    [['--secrets', '{"B": 1.10}', '--secret', 'A=x B=y', '--secrets', ''], { A: 'x B=y', B: '1.10' }],
  ])('%j is stored as meant', ([flags, items]) => {
    expect(fromFlags(...flags)).toEqual(clean(items))
  })

  test('warns of a secret that is given twice', () => {
    expect(fromFlags('--secret', 'A=1', '--secret', 'A= 2\n')).toEqual({
      items: { A: ' 2\n' },
      warnings: [expect.stringContaining('given again')],
    })
  })

  test('refuses a list with a malformed line', () => {
    expect(() => fromFlags('--secrets', 'A=1\nB=2\nstray')).toThrow('Item 3')
    expect(() => fromFlags('--secret', 'A=1', '--secret', 'stray')).toThrow('Item 2')
  })
})

describe('the library', () => {
  test.for([
    ['a Buffer', { A: Buffer.from('\ufeffé\r\n') }, { A: '\ufeffé\r\n' }],
    ['a part of an array of bytes', { A: new TextEncoder().encode('abcdef').subarray(1, 5) }, { A: 'bcde' }],
    ['a Map', new Map([['A', new Map([['b', new Set([1])]])]]), { A: '{"b":[1]}' }],
    ['a file of lines', Buffer.from('A=1\nB=2\n'), { A: '1', B: '2' }],
    [
      'a Date and a URL',
      { A: new Date(0), B: new URL('pg://db/a') },
      { A: '1970-01-01T00:00:00.000Z', B: 'pg://db/a' },
    ],
    ['a bigint', { A: 2n ** 64n }, { A: '18446744073709551616' }],
    ['an object without a prototype', Object.assign(Object.create(null), { A: 'x' }), { A: 'x' }],
  ])('stores %s', ([, value, items]) => {
    expect(fromLibrary(value)).toEqual(clean(items))
  })

  const circle = {}
  circle.self = circle
  test.for([
    [Buffer.from([0xff, 0xfe]), /not UTF-8.*Base64/],
    [Promise.resolve('x'), /Await it/],
    [() => 'x', /a function/],
    [Symbol('x'), /a symbol/],
    [Number.NaN, /NaN/],
    [2 ** 60, /as text/],
    [new Date(Number.NaN), /invalid Date/],
    [/x/, /instance of RegExp/],
    [new (class Vault {})(), /instance of Vault/],
    [new Map([[{}, 'x']]), /distinct names/],
    [circle, /contains itself/],
    [undefined, /is empty/],
    ['\ud800', /not valid UTF-8/],
  ])('refuses value %#', ([value, message]) => {
    expect(() => fromLibrary({ A: value })).toThrow(message)
  })

  test.for([
    ['payload', Buffer.from('{"a": 1}'), '{"a": 1}'],
    ['nomad-addr', new URL('http://127.0.0.1:1'), 'http://127.0.0.1:1/'],
    ['headers', new Headers({ 'x-key': 'a' }), '["x-key: a"]'],
    ['job', new Set(['a', 'b']), '["a","b"]'],
    ['vars', { a: undefined, b: null }, '{"b":null}'],
  ])('takes a native %s', ([name, value, text]) => {
    expect(inputText(name, value)).toBe(text)
  })

  test('refuses two spellings of an option that differ', () =>
    expect(deploy({ dryRun: true, 'dry-run': false, env: {} })).rejects.toThrow('Remove "dry-run"'))
})

test('any text arrives unchanged through JSON, a flag and the library', async () => {
  const part = fc.constantFrom('a', 'B=1', ' ', '\n', '\r\n', '#', '"', "'", '\\', '[', '{', '😀', '\0', '$X_Y')
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), fc.array(part, { maxLength: 8 }), (before, after) => {
      const A = [...before, 'x', ...after].join('')
      const ways = [read(JSON.stringify({ A })), fromFlags('--secret', `A=${A}`), fromLibrary({ A: Buffer.from(A) })]
      expect(ways).toEqual(Array(3).fill(clean({ A })))
    }),
    { seed: 22, numRuns: 500 },
  )
})

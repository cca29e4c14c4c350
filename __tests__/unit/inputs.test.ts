import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseCommandLine } from '../../src/hosts/terminal/flags.ts'
import { parseAddress } from '../../src/inputs/connection.ts'
import { readCommand, readStepOptions } from '../../src/inputs/options.ts'
import { secretsIn } from '../../src/inputs/secrets.ts'
import { INPUT_NAMES } from '../../src/inputs/table.ts'
import { parseDuration, Values } from '../../src/inputs/values.ts'
import { formatDuration } from '../../src/support/time.ts'

/** All the options of a step, flattened. */
function settings(raw, env = {}) {
  const values = new Values(raw, env)
  const step = readStepOptions(values)
  const { command, options } = readCommand(values, step.workingDirectory)
  return { ...step, ...options, ...options.selection, ...options.rollout, ...options.rollout?.addresses, command }
}

describe('a duration', () => {
  test.for(
    Object.entries({
      90: 90_000,
      '90s': 90_000,
      '1.5m': 90_000,
      '1h30m': 5_400_000,
      '5 min': 300_000,
      '1H 5 Seconds': 3_605_000,
      '250ms': 250,
    }),
  )('%s is %d ms', ([text, ms]) => {
    expect(parseDuration(text)).toBe(ms)
  })

  test.for(['', '-5', '5 parsecs', '1,5m', '5m30', 'm', '1:30', '1e3'])('"%s" is none', (text) => {
    expect(parseDuration(text)).toBeUndefined()
  })

  test('reads back as it is printed', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1e6 }),
        (seconds) => parseDuration(formatDuration(seconds * 1000)) === seconds * 1000,
      ),
      { seed: 1 },
    )
  })
})

describe('settings', () => {
  test('are the defaults where a composite action forwards empty inputs', () => {
    expect(settings(Object.fromEntries(INPUT_NAMES.map((name) => [name, ''])))).toEqual(settings({}))
    expect(settings({})).toMatchObject({
      command: 'deploy',
      timeoutMs: 900_000,
      logLines: 50,
      pruneServices: false,
      reevaluateMs: 15_000,
    })
    expect(settings({ command: ' HEAL\n' }).pruneServices).toBe(true)
  })

  test.for([
    [
      'lines as people type them',
      '\uFEFFa = 1\r\n\r\n# note\r\n  b=x=y, "z" ${w}  \r\nc=',
      { a: '1', b: 'x=y, "z" ${w}', c: '' },
    ],
    ['a JSON object', '{"a": "two\\nlines", "b": [1, true]}', { a: 'two\nlines', b: [1, true] }],
  ])('take vars as %s', ([, vars, expected]) => {
    expect(Object.fromEntries(settings({ vars }).vars)).toEqual(expected)
  })

  test.for([
    [{ vars: 'a=1\nhunter2' }, /^Item 2 of `vars` is not name=value(?!.*hunter2)/],
    [{ vars: '{"a": hunter2}' }, /not valid JSON(?!.*hunter2)/],
    [{ timeout: '0' }, /above zero/],
    [{ bake: '10m', timeout: '5m' }, /bake.*timeout/],
    [{ timeout: '100d' }, /at most 24 days/],
    [{ 'log-lines': '-1' }, /whole number/],
    [{ namespace: '*' }, /Only `heal`/],
    [{ job: 'a, b' }, /one ID on each line/],
    [{ probe: 'http://example.com/' }, /starts with a slash/],
    [{ 'advertise-address': 'example.com:99999' }, /host:port/],
    [{ 'working-directory': 'nowhere' }, /no such folder/],
    [{ command: 'dispatch', payload: 'x'.repeat(20_000) }, /16 KiB/],
  ])('refuse bad input %#', ([raw, message]) => {
    expect(() => settings(raw)).toThrow(message)
  })
})

test.for([
  ['nomad.example.com', false, 'https://nomad.example.com/'],
  ['nomad.example.com:4646', false, 'http://nomad.example.com:4646/'],
  ['nomad.example.com:4646', true, 'https://nomad.example.com:4646/'],
  ['nomad.example.com:443/nomad', false, 'https://nomad.example.com/nomad'],
  ['10.0.0.1', false, 'http://10.0.0.1:4646/'],
  ['[::1]', true, 'https://[::1]:4646/'],
  ['HTTPS://Nomad.example.com', false, 'https://nomad.example.com/'],
  ['tcp://nomad:4646', false, undefined],
  ['http://', false, undefined],
  ['two words', false, undefined],
])('the address %s, with TLS inputs %s, is %s', ([text, hasTls, expected]) => {
  expect(parseAddress(text, hasTls)?.href).toBe(expected)
})

test('secrets are found wherever they are given, even beside a bad input', () => {
  const raw = {
    'nomad-addr': 'https://ci:p%40ss@nomad',
    headers: 'A: Bearer abcd\nbroken-line',
    vars: 'api_key=k1234\nimage=web\nuse_token=true',
    meta: '{',
  }
  const found = secretsIn(new Values(raw, { NOMAD_TOKEN: 'from-env', NOMAD_VAR_db_password: 'pw123' }))
  expect(found).toEqual(
    expect.arrayContaining(['p@ss', 'p%40ss', btoa('ci:p@ss'), 'abcd', 'broken-line', 'k1234', 'from-env', 'pw123']),
  )
  expect(found).not.toContain('web')
  expect(found).not.toContain('true')
})

describe('a command line', () => {
  test.for([
    ['deploy a.nomad --detach b.nomad', { command: 'deploy', jobspec: 'a.nomad\nb.nomad', detach: 'true' }],
    ['--timeout=5m stop --job a --job b --purge no', { command: 'stop', timeout: '5m', job: 'a\nb', purge: 'no' }],
    [
      'plan -var a=1 --vars b=x=y -var-file f -address=h',
      { vars: '{"a":"1","b":"x=y"}', 'var-files': 'f', 'nomad-addr': 'h' },
    ],
    ['deploy -- --odd.nomad', { jobspec: '--odd.nomad' }],
  ])('%s', ([line, expected]) => {
    expect(parseCommandLine(line.split(' ')).raw).toMatchObject(expected)
  })

  test.for([
    ['run a.nomad', 'Did you mean "deploy"?'],
    ['deploy --timeout --json', '--timeout needs a value'],
    ['deploy --constructor', 'There is no flag'],
  ])('%s is refused', ([line, message]) => {
    expect(() => parseCommandLine(line.split(' '))).toThrow(message)
  })
})

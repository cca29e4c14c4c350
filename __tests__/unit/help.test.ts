import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { commandLineOf } from '../../src/hosts/terminal/advice.ts'
import { parseCommandLine } from '../../src/hosts/terminal/flags.ts'
import { EXAMPLES, helpText } from '../../src/hosts/terminal/help.ts'
import { readCommand } from '../../src/inputs/options.ts'
import { INPUT_NAMES } from '../../src/inputs/table.ts'
import { inputsOf, TOPICS } from '../../src/inputs/topics.ts'
import { Values } from '../../src/inputs/values.ts'
import { COMMANDS } from '../../src/model/command.ts'
import { Reporter } from '../../src/model/reporter.ts'

/** The arguments that a shell makes of a line. */
const argumentsOf = (line) =>
  execFileSync('sh', ['-c', `printf '%s\\0' ${line}`])
    .toString()
    .split('\0')
    .slice(0, -1)
const flagsIn = (help) => help.match(/(?<=^ {2}--)[a-z-]+/gm)

test('every input has one place in src/inputs/topics.ts', () => {
  expect(TOPICS.flatMap((topic) => inputsOf(topic)).sort()).toEqual(INPUT_NAMES.toSorted())
})

test.for([undefined, ...Object.keys(COMMANDS)])('the help for %s fits in 80 columns', (command) => {
  expect(helpText(command).match(/^.{81,}$/gm)).toBeNull()
})

test.for([
  ['stop --help', 'stop'],
  ['help stop', 'stop'],
  ['-h stop --job web', 'stop'],
  ['--help', undefined],
  ['help me', undefined],
])('%s asks for the help of %s', ([line, helpFor]) => {
  expect(parseCommandLine(line.split(' '))).toMatchObject({ own: { help: 'true' }, helpFor })
})

test("a command's help has its own flags, and not those of others", () => {
  const flags = flagsIn(helpText('stop'))
  expect(flags).toEqual(expect.arrayContaining(['purge', 'app', 'dry-run', 'nomad-addr', 'json']))
  expect(flags.filter((flag) => ['probe', 'payload', 'to-version', 'comment'].includes(flag))).toEqual([])
})

test.for(Object.keys(COMMANDS))('the examples of %s are valid, and use flags that its help lists', (command) => {
  for (const [, args] of EXAMPLES[command]) {
    const { raw } = parseCommandLine([command, ...argumentsOf(args)])
    expect(readCommand(new Values(raw, {}), '.').command).toBe(command)
    const used = Object.keys(raw).filter((name) => raw[name] && name !== 'command')
    expect(flagsIn(helpText(command))).toEqual(expect.arrayContaining(used))
  }
})

describe('advice', () => {
  const job = { id: 'web', namespace: 'default' }

  test.for([
    [job, {}, {}, '--job web'],
    [{ ...job, namespace: 'shop', region: 'eu' }, {}, {}, '--job web --namespace shop --region eu'],
    [job, {}, { NOMAD_NAMESPACE: 'other' }, '--job web --namespace default'],
    [{ ...job, namespace: 'shop' }, { app: 'shop' }, {}, '--app shop --namespace shop'],
    [{ ...job, namespace: 'shop' }, { app: 'shop', namespace: 'ops' }, {}, '--app shop --namespace ops'],
    [job, { 'nomad-addr': 'https://a:b@nomad', 'nomad-token': 'c' }, {}, '--job web --nomad-addr https://nomad'],
    [job, { 'ca-cert': '/dev/null', 'client-key': 'LS0tLS1CRUdJTg' }, {}, '--job web --ca-cert /dev/null'],
  ])('about %j, after %j in %j, has the flags %s', ([job, raw, env, flags]) => {
    expect(commandLineOf({ command: 'promote', job }, raw, env)).toBe(`nomad-deploy promote ${flags}`)
  })

  test("keeps a job's ID as text in a shell", () => {
    const id = "a'b;$HOME`x`*"
    const line = commandLineOf({ command: 'stop', job: { ...job, id }, inputs: { purge: true } }, {}, {})
    expect(argumentsOf(line)).toEqual(['nomad-deploy', 'stop', '--job', id, '--purge'])
  })

  test('names inputs outside a terminal', () => {
    const reporter = new Reporter({ listener() {}, startedAt: 0 })
    expect(reporter.howToRun({ command: 'stop', job, inputs: { purge: true } })).toBe(
      'Run `command: stop` with `purge: true`.',
    )
  })
})

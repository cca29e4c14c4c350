import { describe, expect, test } from 'vitest'
import { itemUses } from '../../src/model/template-text.ts'
import { readersOf } from '../../src/model/templates.ts'
import { planRestore } from '../../src/rollback/secrets.ts'
import { wrongKeys } from '../../src/rollback/wrong-secrets.ts'
import { findMismatches } from '../../src/secrets/mismatches.ts'
import { keysToRollOut } from '../../src/secrets/redeploy.ts'
import { refuseRestarts } from '../../src/secrets/restarts.ts'
import { reactionWarnings, staleWarnings } from '../../src/secrets/warnings.ts'
import { digestOfItems } from '../../src/writes/variables.ts'
import { group, job } from '../support/objects.ts'

const items = (object) => new Map(Object.entries(object))
const within = (text) => `{{ with nomadVar "shop" }}${text}{{ end }}`
const withTask = (task, more) => job('service', [group({ Tasks: [{ Name: 'main', ...task }] })], more)
const withTemplate = (template, task, more) =>
  withTask({ Templates: [{ DestPath: 'secrets/env', EmbeddedTmpl: within('{{ .URL }}'), ...template }], ...task }, more)

test.for([
  [within('{{ .URL }} {{ .KEY.Value | toJSON }}'), 'shop:URL shop:KEY'],
  ['{{- with nomadVar "/shop/@web" -}}{{- .URL -}}{{- end -}}{{ .Other }}', 'shop:URL'],
  ['{{ with $v := nomadVar `shop` }}{{ $v.URL }}{{ end }}', 'shop:URL'],
  ['{{ $v := nomadVar "shop" }}{{ index $v "a.b-c" }}', 'shop:a.b-c'],
  ['{{ (nomadVar "shop").URL }} {{ index (nomadVar "other") "KEY" }}', 'shop:URL other:KEY'],
  [within('{{ index . "URL" }}{{ printf "%s.%s" .HOST .ZONE }}'), 'shop:URL shop:HOST shop:ZONE'],
  [within('{{ range .Tuples }}{{ .K }}={{ .V }}{{ end }}'), 'shop:*'],
  [within('{{ range $k, $v := . }}{{ $k }}={{ $v }}{{ end }}'), 'shop:*'],
  [within('{{ . | toJSON }}'), 'shop:*'],
  [within('{{ range nomadService "db" }}{{ .Address }}{{ end }}{{ .URL }}'), 'shop:URL'],
  [within('{{ with secret "kv/db" }}{{ .Data.password }}{{ else }}{{ .URL }}{{ end }}'), 'shop:URL'],
  [within('{{ if .DEBUG }}{{ .URL }}{{ end }}{{/* .OLD */}}'), 'shop:DEBUG shop:URL'],
  ['{{ with nomadVar (printf "nomad/jobs/%s" (env "NOMAD_JOB_ID")) }}{{ .URL }}{{ end }}', '?:URL'],
  ['{{ $path := "shop" }}{{ with nomadVar $path }}{{ .URL }}{{ end }}', '?:URL'],
  ['{{ with printf "a/%s" "b" | nomadVar }}{{ .URL }}{{ end }}', '?:URL'],
  ['{{ range nomadVarList "sh" }}{{ .Path }}{{ end }}', 'sh:*'],
  ['{{ env "attr.kernel.name" }} nomadVar "shop" {{ 1.5 }}', ''],
])('the template %s uses "%s"', ([EmbeddedTmpl, expected]) => {
  const uses = itemUses({ EmbeddedTmpl }).map(({ path, key }) => `${path ?? '?'}:${key ?? '*'}`)
  expect(uses.join(' ')).toBe(expected)
})

test('a template may have delimiters of its own', () => {
  const template = { EmbeddedTmpl: '[[ with nomadVar "shop" ]][[ .URL ]][[ end ]]', LeftDelim: '[[', RightDelim: ']]' }
  expect(itemUses(template)).toMatchObject([{ path: 'shop', key: 'URL' }])
})

describe('a running task', () => {
  const change = { path: 'shop', keys: ['URL'] }

  test.for([
    ['restarts', withTemplate({ Envvars: true }), 'refused', undefined],
    ['gets a signal', withTemplate({ ChangeMode: 'signal' }), true, undefined],
    ['runs a script for its environment', withTemplate({ ChangeMode: 'script', Envvars: true }), true, 'environment'],
    ['has noop for its environment', withTemplate({ ChangeMode: 'noop', Envvars: true }), false, 'environment'],
    ['has noop for a file', withTemplate({ ChangeMode: 'noop' }), false, 'not-told'],
    ['renders once', withTemplate({ Once: true }), false, 'once'],
    ['ran before the start', withTemplate({}, { Lifecycle: { Hook: 'prestart' } }), false, 'ran-at-start'],
    ['is a sidecar', withTemplate({}, { Lifecycle: { Hook: 'prestart', Sidecar: true } }), 'refused', undefined],
    [
      'has a secret block',
      withTask({ Secrets: [{ Name: 'db', Provider: 'nomad', Path: 'shop' }] }),
      false,
      'secret-block',
    ],
  ])('that %s', ([, reader, reacts, staleness]) => {
    expect(readersOf(reader, change).map((each) => each.staleness)).toEqual([staleness])
    expect(reactionWarnings([reader], change)).toHaveLength(Number(reacts === true))
    const live = [
      { JobVersion: reader.Version, TaskGroup: reader.TaskGroups[0].Name, TaskStates: { main: { State: 'running' } } },
    ]
    expect(refuseRestarts([{ job: reader, live }], change, true)).toHaveLength(Number(reacts === 'refused'))
    expect(refuseRestarts([{ job: reader, live }], change, false)).toEqual([])
    expect(staleWarnings([reader], [reader], change)).toEqual(
      staleness ? [expect.stringMatching(/task "main".*`redeploy: false`/)] : [],
    )
  })

  test.for([
    ['reads another item', withTemplate({ EmbeddedTmpl: within('{{ .KEY }}') })],
    ['reads Vault', withTask({ Secrets: [{ Name: 'db', Provider: 'vault', Path: 'shop' }] })],
    ['runs after the stop', withTemplate({}, { Lifecycle: { Hook: 'poststop' } })],
    ['is batch work', withTemplate({}, {}, { Type: 'batch' })],
  ])('that %s is no reader', ([, other]) => {
    expect(readersOf(other, change)).toEqual([])
  })

  test('that the jobspec replaces anyway keeps nothing', () => {
    const [before, after] = ['1', '2'].map((image) => withTemplate({ ChangeMode: 'noop' }, { Config: { image } }))
    expect(staleWarnings([before], [after], change)).toEqual([])
  })
})

const mismatches = (reader, given, stored = { STORED: 'x' }, unread = []) =>
  findMismatches([reader], { path: 'shop', stored: items(stored), given: items(given), unread })
    .map(({ isCertain }) => (isCertain ? 'refused' : 'warned of'))
    .join() || 'taken'

test.for([
  ['URL={{ .URL }}', 'a#b', 'refused'],
  ['URL={{ index . "URL" }}', 'two\nlines', 'refused'],
  ['URL={{ .URL }}', '{"a": 1}', 'refused'],
  ['URL="{{ .URL }}"', 'a"b', 'refused'],
  ['{{ range .Tuples }}{{ .K }}={{ .V }}\n{{ end }}', 'a#b', 'refused'],
  ['{{ range $k, $v := . }}{{ $k }}={{ $v }}\n{{ end }}', 'a#b', 'refused'],
  ['{{ range .Tuples }}{{ if ne .K "URL" }}{{ .K }}={{ .V }}\n{{ end }}{{ end }}', 'a#b', 'warned of'],
  ['URL={{ .URL.Value | replaceAll "#" "%23" }}', 'a#b', 'warned of'],
  ['{{ .URL }}', 'A=a whole\nB=env file', 'warned of'],
  ['URL="{{ .URL }}"', 'two\\nlines', 'warned of'],
  ['URL={{ .URL }}', '"a#b"', 'warned of'],
  ['URL={{ .URL }}', 'plain\n', 'warned of'],
  ['URL={{ .URL }} {{ .OTHER }}', 'plain', 'warned of'],
  ['URL={{ .URL }}', 'plain', 'taken'],
  ['URL="postgres://app:{{ .URL }}@db"', 'a#b', 'taken'],
  ['URL={{ .URL.Value | toJSON }}', 'a#"b', 'taken'],
  ['{{ range .Tuples }}{{ .K }}={{ .V | toJSON }}\n{{ end }}', 'a#b', 'taken'],
  ['{{ range .Tuples }}{{ .K }}="{{ .V }}"\n{{ end }}', 'a#b', 'taken'],
  ['{{ if .DEBUG }}DEBUG={{ .DEBUG }}{{ end }}STORED={{ .STORED }}', 'plain', 'taken'],
])('in the env template %j, the value %j is %s', ([text, URL, expected]) => {
  expect(mismatches(withTemplate({ EmbeddedTmpl: within(text), Envvars: true }), { URL })).toBe(expected)
})

test.for([
  [{ PW: 'a#b' }, 'refused'],
  [{ UNUSED: 'two\nlines' }, 'refused'],
  [{ PW: 'plain', UNUSED: 'a#b' }, 'taken'],
])('beside a `secret` block, %j is %s', ([given, expected]) => {
  const task = { Secrets: [{ Name: 'db', Provider: 'nomad', Path: 'shop' }], Env: { PW: '${secret.db.PW}' } }
  expect(mismatches(withTask(task), given)).toBe(expected)
})

test.for([
  ['PW', 'PWD', [], 'refused'],
  ['PW', 'PWD', ['PW'], 'refused'],
  ['db_url', 'DBURL', [], 'refused'],
  ['TOKEN', 'TOEKN', ['TOKEN'], 'refused'],
  ['PW', 'PWD', ['PW', 'PWD'], 'taken'],
  ['KEY_1', 'KEY_2', ['KEY_1'], 'taken'],
  ['A', 'B', ['A'], 'taken'],
  ['SENTRY_DSN', 'OLD_KEY', [], 'warned of'],
])('where a template reads %s, an unread %s beside the stored %j is %s', ([key, typed, stored, expected]) => {
  const reader = withTemplate({ EmbeddedTmpl: within(`{{ .${key} }}`) })
  const before = Object.fromEntries(stored.map((each) => [each, 'x']))
  expect(mismatches(reader, { [typed]: 'y' }, before, [typed])).toBe(expected)
})

describe('the jobs that are rolled out for their secrets', () => {
  /** `started` are the indexes at which its allocations were made. */
  const reader = (ID, key, started, stamp, ChangeMode = 'noop') => {
    const template = { ChangeMode, EmbeddedTmpl: within(`{{ .${key} }}`) }
    const job = withTemplate(template, {}, { ID, Meta: stamp && { nomad_deploy_redeploy: stamp } })
    return { job, live: started.map((CreateIndex) => ({ CreateIndex, TaskGroup: job.TaskGroups[0].Name })) }
  }
  const rolledOut = (jobs, keys, redeploy) => [
    ...keysToRollOut(jobs, { path: 'shop', items: items({ A: 'a', B: 'b' }), keys }, { index: 7 }, redeploy).keys(),
  ]

  // The variable was last written at the index 7.
  test.for([
    ['an item changes', ['A'], [reader('api', 'A', [9]), reader('web', 'B', [9])], ['api']],
    ['nothing changes', [], [reader('api', 'A', [9]), reader('web', 'B', [9])], []],
    ['a run has rolled out its readers', [], [reader('api', 'A', [9], '7:A'), reader('web', 'B', [5])], []],
    ['a run has reached only one', [], [reader('api', 'A', [9], '7:A'), reader('web', 'A', [5])], ['web']],
    ['a run has reached one of two keys', [], [reader('api', 'A', [9], '7:A,B'), reader('web', 'B', [5])], ['web']],
    ['a run has reached none', [], [reader('api', 'A', [5], '3:A'), reader('web', 'B', [5])], ['api', 'web']],
    ['a scaling has added an allocation', [], [reader('api', 'A', [5, 9])], ['api']],
    ['the canaries of that write wait', [], [reader('api', 'A', [5, 9], '7:A')], []],
    ['the tasks restart by themselves', ['A'], [reader('api', 'A', [5], undefined, 'restart')], []],
  ])('where %s', ([, keys, jobs, expected]) => {
    expect([rolledOut(jobs, keys, 'stale'), rolledOut(jobs, keys, 'none')]).toEqual([expected, []])
  })

  test('include every reader of a changed item under `redeploy: secrets`', () => {
    expect(rolledOut([reader('api', 'A', [9], undefined, 'signal')], ['A'], 'readers')).toEqual(['api'])
  })
})

describe('a new value', () => {
  // It was written at the index 7 and the time 100.
  const variable = { scope: {}, path: 'shop', written: [{ key: 'URL' }], write: { index: 7, modifiedAt: 100 } }
  const event = (Type, ms, more) => ({ Type, Time: ms * 1e6, ...more })
  const started = (ms, ...Events) => ({
    StartedAt: new Date(ms).toISOString(),
    Events: [event('Started', ms), ...Events],
  })
  const crash = (ms) => event('Terminated', ms, { ExitCode: 3 })
  const version = withTemplate({})
  const alloc = (CreateIndex, main, Healthy) => ({
    CreateIndex,
    JobVersion: version.Version,
    TaskGroup: version.TaskGroups[0].Name,
    TaskStates: { main },
    DeploymentStatus: { Healthy },
  })
  const jobWith = (finding, ...allocations) => ({
    entry: { job: { id: 'web' }, finding },
    versions: [version],
    allocations,
  })
  const crashed = alloc(9, started(110, crash(120)))

  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['crashes a new allocation', true, jobWith('failed', crashed, alloc(5, started(50), true))],
    ['crashes a task that restarted with it', true, jobWith('failed', alloc(5, started(110, crash(120)), true))],
    ['fails the checks of a new allocation', true, jobWith('failed', alloc(9, started(110), false))],
    ['is well in one canary and crashes another', false, jobWith('failed', crashed, alloc(9, started(110), true))],
    ['is well in another job', false, jobWith('failed', crashed), jobWith('passed', alloc(5, started(110), true))],
    ['never reached the job that passed', true, jobWith('failed', crashed), jobWith('passed', alloc(5, started(50), true))],
    ['came after the crash', false, jobWith('failed', alloc(5, started(50, crash(60))))],
    ['is in a task whose image cannot be pulled', false, jobWith('failed', alloc(9, { Events: [event('Driver Failure', 110)] }, false))],
    ['is in a healthy canary that fails a gate', false, jobWith('failed', alloc(9, started(110), true))],
  ])('that %s is wrong: %s', ([, isWrong, ...jobs]) => {
    expect(wrongKeys([variable], jobs)).toEqual(isWrong ? ['URL'] : [])
  })
})

describe('a restore', () => {
  const ours = { OLD: 'ours', NEW: 'ours' }
  const entry = {
    written: Object.keys(ours).map((key) => ({ key, digest: digestOfItems([[key, 'ours']]), isNew: key === 'NEW' })),
    left: { index: 7, digest: digestOfItems(items(ours)) },
    restores: [],
  }
  const earlier = items({ OLD: 'earlier' })

  test.for([
    ['puts the earlier value back', ours, 7, earlier, false, { OLD: 'earlier' }, []],
    ['removes what was added', ours, 7, earlier, true, { OLD: 'earlier', NEW: undefined }, []],
    ["leaves someone's later value", { ...ours, OLD: 'theirs' }, 9, earlier, true, { NEW: undefined }, []],
    ['leaves values that someone has written again', ours, 9, earlier, true, {}, []],
    ['goes on after a write of another item', { ...ours, MORE: 'x' }, 9, earlier, false, { OLD: 'earlier' }, []],
    ['only removes in post, which lacks the earlier values', ours, 7, undefined, true, { NEW: undefined }, ['OLD']],
  ])('%s', ([, stored, index, before, removesNew, changes, unknown]) => {
    expect(planRestore(entry, { items: items(stored), index }, before, removesNew)).toEqual({
      changes: items(changes),
      unknown,
    })
  })

  test.for([
    ['removes what was added', { ...ours, OLD: 'earlier' }, 8, { NEW: undefined }],
    ['leaves values that a later step has written again', ours, 9, {}],
  ])('that is called again %s', ([, stored, index, changes]) => {
    const left = { index: 8, digest: digestOfItems(items({ ...ours, OLD: 'earlier' })) }
    const restored = { ...entry, left, restores: [{ keys: ['OLD'] }] }
    expect(planRestore(restored, { items: items(stored), index }, earlier, true).changes).toEqual(items(changes))
  })
})

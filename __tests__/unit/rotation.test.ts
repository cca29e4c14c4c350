import { describe, expect, test } from 'vitest'
import { itemUses } from '../../src/model/template-text.ts'
import { readersOf } from '../../src/model/templates.ts'
import { planRestore } from '../../src/rollback/secrets.ts'
import { keysToRollOut } from '../../src/secrets/redeploy.ts'
import { restartWarnings, staleWarnings, templateWarnings } from '../../src/secrets/warnings.ts'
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
    ['restarts', withTemplate({ Envvars: true }), true, undefined],
    ['gets a signal', withTemplate({ ChangeMode: 'signal' }), true, undefined],
    ['runs a script for its environment', withTemplate({ ChangeMode: 'script', Envvars: true }), true, 'environment'],
    ['has noop for its environment', withTemplate({ ChangeMode: 'noop', Envvars: true }), false, 'environment'],
    ['has noop for a file', withTemplate({ ChangeMode: 'noop' }), false, 'not-told'],
    ['renders once', withTemplate({ Once: true }), false, 'once'],
    ['ran before the start', withTemplate({}, { Lifecycle: { Hook: 'prestart' } }), false, 'ran-at-start'],
    ['is a sidecar', withTemplate({}, { Lifecycle: { Hook: 'prestart', Sidecar: true } }), true, undefined],
    [
      'has a secret block',
      withTask({ Secrets: [{ Name: 'db', Provider: 'nomad', Path: 'shop' }] }),
      false,
      'secret-block',
    ],
  ])('that %s', ([, reader, reacts, staleness]) => {
    expect(readersOf(reader, change).map((each) => each.staleness)).toEqual([staleness])
    expect(restartWarnings([reader], change)).toEqual(reacts ? [expect.stringContaining('template "secrets/env"')] : [])
    expect(staleWarnings([reader], [reader], change)).toEqual(
      staleness ? [expect.stringMatching(/task "main".*`redeploy: secrets`/)] : [],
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

test.for([
  ['URL={{ .URL }}', 'a#b', 'will not pass URL on whole'],
  ['URL={{ .URL }}', 'two\nlines', 'will not pass URL on whole'],
  ['URL="{{ .URL }}"', 'a"b', 'will not pass URL on whole'],
  ['{{ range .Tuples }}{{ .K }}={{ .V }}\n{{ end }}', 'a#b', 'will not pass URL on whole'],
  ['URL={{ .URl }}', 'plain', 'uses URl, which variable "shop" lacks'],
  ['URL={{ .URL }}', 'plain', undefined],
  ['URL="postgres://app:{{ .URL }}@db"', 'a#b', undefined],
  ['URL={{ .URL.Value | toJSON }}', 'a#"b', undefined],
  ['{{ range .Tuples }}{{ .K }}={{ .V | toJSON }}\n{{ end }}', 'a#b', undefined],
  ['{{ if .DEBUG }}DEBUG={{ .DEBUG }}{{ end }}STORED={{ .STORED }}', 'plain', undefined],
])('the env template %j with the value %j warns: %s', ([text, URL, says]) => {
  const reader = withTemplate({ EmbeddedTmpl: within(text), Envvars: true })
  const warnings = templateWarnings([reader], 'shop', items({ STORED: 'x' }), items({ URL }))
  expect(warnings).toEqual(says ? [expect.stringContaining(says)] : [])
})

describe('`redeploy: secrets`', () => {
  const reader = (ID, key, submittedAt, stamp) =>
    withTemplate(
      { ChangeMode: 'noop', EmbeddedTmpl: within(`{{ .${key} }}`) },
      {},
      { ID, SubmitTime: submittedAt * 1e6, Meta: stamp && { nomad_deploy_redeploy: stamp } },
    )
  const given = items({ A: 'a', B: 'b' })

  // The variable was last written at the time 100, with the index 7.
  test.for([
    ['an item changes', ['A'], [reader('api', 'A', 200), reader('web', 'B', 200)], given, ['api']],
    ['nothing changes', [], [reader('api', 'A', 200), reader('web', 'B', 200)], given, []],
    ['a run has rolled out its readers', [], [reader('api', 'A', 200, '7:A'), reader('web', 'B', 50)], given, []],
    ['a run has reached only one', [], [reader('api', 'A', 200, '7:A'), reader('web', 'A', 50)], given, ['web']],
    ['a run has reached none', [], [reader('api', 'A', 50, '3:A'), reader('web', 'B', 50)], given, ['api', 'web']],
    ['a rollback has restored an item', [], [reader('api', 'A', 200), reader('web', 'B', 50)], given, []],
    ["someone else's item may have changed", [], [reader('api', 'A', 50)], items({ A: 'a', THEIRS: 'x' }), []],
  ])('where %s', ([, keys, jobs, stored, expected]) => {
    const rollouts = keysToRollOut(
      jobs,
      { path: 'shop', items: given, keys },
      { items: stored, index: 7, modifiedAt: 100 },
    )
    expect([...rollouts.keys()]).toEqual(expected)
  })
})

describe('a restore', () => {
  const ours = { OLD: 'ours', NEW: 'ours' }
  const entry = {
    written: Object.keys(ours).map((key) => ({ key, digest: digestOfItems([[key, 'ours']]), isNew: key === 'NEW' })),
    left: { index: 7, digest: digestOfItems(items(ours)) },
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
})

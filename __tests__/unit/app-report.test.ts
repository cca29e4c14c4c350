import { marked } from 'marked'
import { describe, expect, test } from 'vitest'
import { driftDiff } from '../../src/apps/drift-diff.ts'
import { renderDotenv } from '../../src/hosts/terminal/dotenv.ts'
import { readApps } from '../../src/inputs/app.ts'
import { Values } from '../../src/inputs/values.ts'
import { renderPlan } from '../../src/report/diff.ts'
import { logResults } from '../../src/report/log.ts'
import { outputsOf } from '../../src/report/outputs.ts'
import { renderSummary } from '../../src/report/summary.ts'
import { group, job } from '../support/objects.ts'
import { appOf, reportOf as reportOfJobs } from '../support/reports.ts'

const appsOf = (raw, command) => readApps(new Values(raw, {}), command)

describe("an app's inputs", () => {
  test.for([
    [{ app: 'shop.v2' }, 'deploy', '`app` cannot be "shop.v2"'],
    [{ app: 'shop/jobs' }, 'deploy', '`app` cannot be'],
    [{ app: 'a'.repeat(65) }, 'deploy', 'at most 64'],
    [{ app: 'shop', commit: 'a\nb' }, 'deploy', 'one line'],
    [{ app: 'shop', commit: 'a'.repeat(201) }, 'deploy', 'at most 200'],
    [{ app: 'shop', 'to-version': '3' }, 'revert', 'Use `to-commit`'],
    [{ app: 'shop\nbilling' }, 'deploy', 'takes the name of one app'],
    [{ app: 'shop-*' }, 'revert', 'takes the name of one app'],
    [{ app: '*' }, 'stop', 'must start with literal text'],
    [{ app: '!shop' }, 'stop', 'has only `!` lines'],
    [{ app: 'a-*\n!a-1,a-2' }, 'stop', 'one name or pattern on each line'],
    [{ app: 'a-* !a-1' }, 'stop', 'one name or pattern on each line'],
    [{ app: 'a-*\n\uff01a-1' }, 'stop', 'one name or pattern on each line'],
    [{ app: 'a-*', job: 'web' }, 'stop', 'Name one app'],
    [{ job: 'web', namespace: '*' }, 'status', 'Name one namespace'],
    [{ 'to-commit': 'a' }, 'revert', '`to-commit` needs `app`'],
    [{ 'prune-jobs': 'true' }, 'deploy', '`prune-jobs` needs `app`'],
  ])('%j for %s are refused', ([raw, command, message]) => {
    expect(() => appsOf(raw, command)).toThrow(message)
  })

  test.for([
    [{}, 'status', { is: 'many', list: { lines: undefined } }],
    [{ job: 'web' }, 'status', { is: 'none' }],
    [{}, 'stop', { is: 'none' }],
    [{ app: ' shop\r\nshop\n' }, 'deploy', { is: 'one', app: { name: 'shop' } }],
    [{ app: 'shop', namespace: '*' }, 'status', { is: 'many', list: { lines: ['shop'] } }],
    [{ app: '[]' }, 'stop', { is: 'many', list: { lines: [] } }],
    [{ app: 'a-*\n"!a-1"\n\\! a-2' }, 'stop', { list: { lines: ['a-*'], exclusions: ['a-1', 'a-2'] } }],
  ])('%j for %s select %j', ([raw, command, selection]) => {
    expect(appsOf(raw, command)).toMatchObject(selection)
  })
})

describe("an app's report", () => {
  const reportOf = (release) =>
    reportOfJobs([{ reason: 'Well.', facts: { jobVersion: 3, drift: false }, images: ['api:1'] }], {
      command: 'status',
      purpose: 'check',
      app: { ...appOf(release), removedJobs: ['old'] },
    })
  const logOf = (report) => {
    const lines = []
    logResults({ info: (line) => lines.push(line), group: (title, body) => lines.push(title, ...body) }, report)
    return lines
  }

  test('is two tables in the log', () => {
    expect(logOf(reportOf({}))).toEqual([
      'In namespace prod, api is well.',
      'App "shop" runs release v1, by octocat, of 2030-01-01 10:00 UTC.',
      'Jobs that have left the repository: old.',
      'Jobs',
      'Job  Status      Version  Drift  Image  Why',
      'api  successful  3        no     api:1  Well.',
      'Releases',
      '   Commit  Status      Time                  By       Run',
      '*  v1      successful  2030-01-01 10:00 UTC  octocat  -',
    ])
  })

  test('keeps the text of the record from becoming a command, Markdown or a link', () => {
    const text = '<b>[x](y)\n::error::no'
    const report = reportOf({ commit: text, actor: text, time: text, runUrl: 'javascript:alert(1)' })
    expect(logOf(report).join('\n')).not.toMatch(/^\s*::/m)
    expect(marked.parse(renderSummary(report))).not.toMatch(/<b>|<a /)
  })

  test('leaves the dotenv file as it is without an app', () => {
    const report = reportOf({})
    const outputs = outputsOf(report, null)
    expect(outputs).toMatchObject({ commit: 'v1', 'removed-jobs': ['old'], results: [{ drift: false }] })
    expect(renderDotenv(outputs)).toEqual(renderDotenv({ ...outputs, commit: null, releases: [], 'removed-jobs': [] }))
  })
})

describe('the diff of a drift', () => {
  const withTasks = (...Tasks) => job('service', [group({ Tasks })])
  const [main, proxy] = [{ Name: 'main', Config: { image: 'api:1' } }, { Name: 'proxy' }]

  test.for([
    ['an image', withTasks({ ...main, Config: { image: 'api:2' } }, proxy), 'image: "api:1" => "api:2"'],
    ['a task that is gone', withTasks(proxy), /- +Task: "main"/],
    ['a new task', withTasks({ Name: 'debug' }, main, proxy), /\+ +Task: "debug"/],
    ['a new order', withTasks(proxy, main), 'Tasks: "main, proxy" => "proxy, main"'],
    ['a stop', { ...withTasks(main, proxy), Stop: true }, 'Stop: "true"'],
    [
      'a template, but not its text',
      withTasks({ ...main, Templates: [{ EmbeddedTmpl: 'x' }] }, proxy),
      'EmbeddedTmpl: (hidden)',
    ],
  ])('shows %s', ([, live, line]) => {
    const plan = { Diff: driftDiff(withTasks(main, proxy), live) }
    expect(renderPlan(plan, [], { showValues: false, redact: (text) => text })).toMatch(line)
  })
})

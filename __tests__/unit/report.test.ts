import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { GENERATED } from '../../scripts/reference.ts'
import { renderDotenv } from '../../src/hosts/terminal/dotenv.ts'
import { Reporter } from '../../src/model/reporter.ts'
import { renderComment } from '../../src/report/comment.ts'
import { logEvent } from '../../src/report/log.ts'
import { block, code, link, prose, table } from '../../src/report/markdown.ts'
import { fitOutputs, outputsOf } from '../../src/report/outputs.ts'
import { History } from '../../src/report/step-report.ts'
import { renderSummary } from '../../src/report/summary.ts'
import { lastLines } from '../../src/watch/diagnosis.ts'
import { reportOf } from '../support/reports.ts'

const PIECES = [
  '::',
  ':',
  'error',
  '#',
  '##[',
  '[',
  ']',
  '(x)',
  '\n',
  '\r',
  '\u2028',
  ' ',
  '\0',
  '\x1b[0m',
  '`',
  '```',
  '|',
  '\\',
  '<b>',
  '&amp;',
  '*',
  '_',
  '~',
  '@a',
  'http://a.b',
  'www.a.b',
  '1.',
  '-',
  '!',
]
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''))

function logged(write, secret = '') {
  const lines = []
  const writer = { info: (line) => lines.push(line) }
  const reporter = new Reporter({ listener: (event) => logEvent(writer, event), startedAt: 0 })
  reporter.secrets.add(secret)
  write(reporter)
  return lines.join('\n')
}

test('no text becomes a workflow command', async () => {
  await fc.assert(
    fc.property(hostile, hostile, (job, line) => {
      expect(logged((log) => [log.info(line), log.about(job).info(line)])).not.toMatch(/^\s*::|##\[|\r/m)
    }),
    { seed: 3, numRuns: 3000 },
  )
})

test('no text becomes Markdown', async () => {
  const tags = (markdown) => [...marked.parse(markdown).matchAll(/<(\w+)/g)].map(([, name]) => name).join(' ')
  await fc.assert(
    fc.property(
      hostile.filter((each) => each.trim()),
      (value) => {
        expect(tags(code(value))).toBe('p code')
        expect(tags(`**${code(value)}**`)).toBe('p strong code')
        const linked = value.includes('`') ? 'code a' : 'a code'
        expect(tags(table(['a', 'b'], [[code(value), link(code(value), 'http://a.b')]]))).toBe(
          value.includes('|') ? `p strong ul li code ${linked}` : `table thead tr th th tbody tr td code td ${linked}`,
        )
        expect(tags(prose(`It said: ${value}`))).toMatch(/^p( code)*$/)
        expect(tags(block(value))).toBe('pre code')
      },
    ),
    { seed: 4, numRuns: 2000 },
  )
})

test.for(['p@ss "wörd"', 'p%40ss%20%22w%C3%B6rd%22', 'p@ss \\"wörd\\"', 'cEBzcyAid8O2cmQi', 'p@ss\x1b[0m "wörd"'])(
  'a secret is redacted as %j',
  (form) => {
    expect(logged((log) => log.info(`<${form}>`), 'p@ss "wörd"\n')).toBe('<***>')
  },
)

test('the tail of a log drops a line that it may have cut', () => {
  expect(lastLines('ret\na\nb\n', 5, 8)).toBe('a\nb')
  expect(lastLines('a\nb\nc\n', 2, 100)).toBe('b\nc')
})

function huge(jobs, allocations) {
  const history = new History()
  const outcomes = Array.from({ length: jobs }, (_, n) => {
    const list = Array.from({ length: allocations }, (_, id) => ({
      id: String(id).padStart(36),
      name: 'x',
      group: 'app',
      node: 'n',
      status: 'running',
      healthy: true,
      ports: { http: '10.0.0.1:1' },
    }))
    history.record({ type: 'diagnosis', job: `job${n}`, title: 'log', text: 'line\n'.repeat(20_000) })
    const facts = { allocations: list, addresses: list.map(() => '10.0.0.1:1') }
    return { id: `job${n}`, status: 'failed', reason: `${n} ${'é '.repeat(700)}`, facts }
  })
  const report = reportOf(outcomes, {}, history)
  for (const { result } of report.jobs) result.diff = '+ x\n'.repeat(20_000)
  return report
}

test.for([
  [1, 10_000],
  [200, 20],
])('%d jobs of %d allocations fit every limit, and stay valid', ([jobs, allocations]) => {
  const report = huge(jobs, allocations)
  const outputs = outputsOf(report, '/results.json')
  const { texts, cut } = fitOutputs(outputs, 480_000)
  expect(Object.values(texts).join('').length).toBeLessThanOrEqual(480_000)
  expect(cut).toContain('results')
  expect([JSON.parse(texts.results).length, texts.status, JSON.parse(texts.allocations).length > 0]).toEqual([
    jobs,
    'failed',
    true,
  ])
  expect(Buffer.byteLength(renderSummary(report))).toBeLessThan(1024 * 1024)
  expect(renderSummary(report)).toContain('job0')
  expect(renderComment(report, null).length).toBeLessThan(65_536)
  const dotenv = renderDotenv(outputs).text
  expect(Buffer.byteLength(dotenv)).toBeLessThanOrEqual(5000)
  expect(dotenv).toMatch(/^(NOMAD_DEPLOY_[A-Z_]+=.*\n){16,20}$/)
})

test.for(Object.keys(GENERATED))('%s is what `npm run reference` writes', (path) => {
  expect(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')).toBe(GENERATED[path])
})

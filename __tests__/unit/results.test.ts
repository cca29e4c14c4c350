import { describe, expect, test } from 'vitest'
import { STATUSES } from '../../src/model/status.ts'
import { renderComment } from '../../src/report/comment.ts'
import { logResults } from '../../src/report/log.ts'
import { History } from '../../src/report/step-report.ts'
import { renderSummary } from '../../src/report/summary.ts'
import { appOf, reportOf } from '../support/reports.ts'

const job = (id, status, more) => ({ id, status, reason: `Why ${id}`, ...more })

function logOf(jobs, options) {
  const lines = []
  const writer = {
    info: (line) => lines.push(line),
    annotate: (level, text) => lines.push(`[${level}] ${text}`),
    group: (title, body) => lines.push(title, ...body),
  }
  logResults(writer, reportOf(jobs, { commit: 'v2' }), options)
  return lines.slice(1)
}

const RELEASE = [
  job('migrate', 'successful', { stage: 1, facts: { changed: true, exitCode: 0 } }),
  job('worker', 'cancelled', { stage: 2, isBystander: true, facts: { jobVersion: 1 } }),
  job('api', 'failed', { stage: 2, rollback: { kind: 'restored', version: 2, current: 4, isRunning: true } }),
  job('web', 'skipped', { stage: 3, isBystander: true, facts: {} }),
]

describe('the end of the log', () => {
  test('has the stages, one error, and what runs now', () => {
    expect(logOf(RELEASE)).toEqual([
      'Stage 1 of 3:',
      'migrate: successful: Why migrate.',
      'Stage 2 of 3:',
      'worker: cancelled: Why worker.',
      '[error] api: failed: Why api. Rolled back to version 2: it runs again as version 4, and is healthy.\nChanged by this step, and not taken back: migrate.',
      'Stage 3 of 3:',
      'web: skipped: Why web.',
      'What runs now',
      'migrate  has completed at commit v2',
      'worker   is left at version 1, which has not succeeded',
      'api      is back at an earlier version',
      'web      is as it was before this step',
    ])
  })

  test('is the message of a single job', () => {
    expect(logOf([job('api', 'failed')])).toEqual(['[error] api: failed: Why api.'])
  })

  test('tells a job that was never registered from one that was cancelled', () => {
    expect(logOf([job('a', 'failed', { isBystander: true }), job('b', 'cancelled')])).toEqual([
      'a: not registered',
      '[error] b: cancelled: Why b.',
    ])
  })

  test('can annotate green jobs', () => {
    expect(logOf([job('a', 'successful')], { asNotices: true })).toEqual(['[notice] a: successful: Why a.'])
  })
})

describe('the summary', () => {
  test('has the release that runs, each job in commits, and then the cause once', () => {
    const summary = renderSummary(reportOf(RELEASE, { app: appOf(), commit: 'v2' }))
    expect(summary.match(/^(#+ .*|<.?details>.*)/gm)).toEqual([
      '## ❌ App `shop` runs release `v1`; `v2` did not succeed',
      '### ❌ `api` deploy: failed',
      '### 🛑 `worker` deploy: cancelled',
      '<details><summary>Details of 1 green job</summary>',
      '### ✅ `migrate` deploy: successful',
      '</details>',
      '### Releases of `shop`',
    ])
    expect(summary).toContain('| 2 | `api` | ❌ failed | is back at commit `v1` |')
    expect(summary.match(/Why api|to version/g)).toEqual(['Why api'])
  })

  test('gives a cause that two jobs share once', () => {
    const jobs = ['a', 'b'].map((id) => job(id, 'failed', { reason: 'No leader' }))
    expect(renderSummary(reportOf(jobs)).match(/No leader|same as for `a`/g)).toEqual(['No leader', 'same as for `a`'])
  })

  test('shows a green job whose rollback has failed', () => {
    const jobs = [job('a', 'successful', { rollback: { kind: 'failed', reason: 'refused' } }), job('b', 'failed')]
    expect(renderSummary(reportOf(jobs))).toMatch(/^[^<]*The rollback failed: refused/)
  })

  test('leaves the changes of a plan unfolded', () => {
    const report = reportOf([job('a', 'successful'), job('b', 'successful')], { command: 'plan', purpose: 'preview' })
    report.jobs[1].result.diff = '+ x'
    expect(renderSummary(report)).toMatch(/```diff[\s\S]*<details>[\s\S]*`a` plan/)
  })
})

/** A report with the text in every place where a task's own words can arrive. */
function quoting(text, status, step) {
  const history = new History()
  history.record({ type: 'progress', job: 'api', elapsedMs: 1, text: `b ${text}` })
  history.record({ type: 'diagnosis', job: 'api', title: `c ${text}`, text: `d ${text}` })
  const api = job('api', status, {
    cause: 'rollout',
    reason: `e ${text}`,
    rollback: { kind: 'failed', reason: `a ${text}` },
    facts: { coverage: { running: 1, eligible: 2, nodes: [{ node: 'n', eligible: true, reason: `f ${text}` }] } },
  })
  return reportOf([api, job('b', 'failed')], step, history)
}

test.for(['s3cr_t!p@ss', 'a|b`c<d>&e', 'a\\b #1 *x* www.a.b'])('the runner can mask %s in the summary', (secret) => {
  const masked = renderSummary(quoting(secret, 'failed')).replaceAll(secret, '***')
  expect(masked.match(/\b[a-f] \*\*\*/gi).map(([place]) => place)).toEqual([...'Eacdfb'])
})

test.for(Object.keys(STATUSES))("the comment on a job that is %s has none of a task's words", (status) => {
  const origin = { runUrl: 'https://github.com/acme/web/actions/runs/1', commit: 'abcdef0123', address: 'http://a:1' }
  const comment = renderComment(quoting('hunter2', status, { app: appOf() }), origin)
  expect(comment).not.toContain('hunter2')
  expect(comment).toContain(`Commit \`abcdef01\` · Cluster \`http://a:1\` · [Workflow run](${origin.runUrl})`)
})

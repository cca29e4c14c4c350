import { describe, expect, test } from 'vitest'
import { Reporter } from '../../src/model/reporter.ts'
import { STATUSES } from '../../src/model/status.ts'
import { renderComment } from '../../src/report/comment.ts'
import { logResults } from '../../src/report/log.ts'
import { emptyResult } from '../../src/report/step-report.ts'
import { renderSummary } from '../../src/report/summary.ts'

function job(jobId, status, { result, ...more } = {}) {
  return { result: { ...emptyResult(status, `Why ${jobId}.`), jobId, ...result }, timeline: [], diagnosis: [], ...more }
}

function logOf(jobs, options) {
  const lines = []
  const writer = {
    info: (line) => lines.push(line),
    annotate: (level, text) => lines.push(`[${level}] ${text}`),
    group: (title, body) => lines.push(title, ...body),
  }
  logResults(writer, { jobs, reporter: new Reporter({ listener() {}, startedAt: 0 }) }, options)
  return lines
}

const RELEASE = [
  job('migrate', 'successful', { stage: 1, runsNow: 'done' }),
  job('worker', 'cancelled', { stage: 2, isBystander: true, runsNow: 'version 1' }),
  job('api', 'failed', { stage: 2, runsNow: 'version 4' }),
  job('web', 'skipped', { stage: 3, isBystander: true, runsNow: 'nothing' }),
]

describe('the end of the log', () => {
  test('has the stages, one error, and what runs now', () => {
    expect(logOf(RELEASE)).toEqual([
      'Stage 1 of 3:',
      'migrate: successful: Why migrate.',
      'Stage 2 of 3:',
      'worker: cancelled: Why worker.',
      '[error] api: failed: Why api.',
      'Stage 3 of 3:',
      'web: skipped: Why web.',
      'What runs now',
      'migrate  done',
      'worker   version 1',
      'api      version 4',
      'web      nothing',
    ])
  })

  test('is the message of a single job', () => {
    expect(logOf([job('api', 'failed', { runsNow: 'version 4' })])).toEqual([
      'What runs now',
      'api  version 4',
      '[error] api: failed: Why api.',
    ])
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
  test('has the stages, the job at fault first, the green jobs folded, and what runs now last', () => {
    const summary = renderSummary({ command: 'deploy', jobs: RELEASE })
    expect(summary.match(/^(#+ .*|<.?details>.*)/gm)).toEqual([
      '## Nomad deploy: 3 of 4 jobs in 3 stages did not succeed',
      '### ❌ `api` deploy: failed',
      '### 🛑 `worker` deploy: cancelled',
      '<details><summary>1 job succeeded</summary>',
      '### ✅ `migrate` deploy: successful',
      '</details>',
      '### What runs now',
    ])
    expect(summary).toContain('| 3 | `web` | ⏭️ skipped | Why web. |')
    expect(summary).toMatch(/\| `web` \| nothing \|\n$/)
  })

  test('leaves the changes of a plan unfolded', () => {
    const jobs = [job('a', 'successful'), job('b', 'successful', { result: { changed: true, diff: '+ x' } })]
    expect(renderSummary({ command: 'plan', jobs })).toMatch(/```diff[\s\S]*<details>[\s\S]*`a` plan/)
  })
})

/** A job with the text in every place where a task's own words can arrive. */
function quoting(text, status) {
  return job('api', status, {
    cause: 'rollout',
    runsNow: `a ${text}`,
    timeline: [{ ms: 1, text: `b ${text}` }],
    diagnosis: [{ title: `c ${text}`, text: `d ${text}` }],
    result: {
      message: `e ${text}`,
      coverage: { running: 1, eligible: 2, nodes: [{ node: 'n', eligible: true, reason: `f ${text}` }] },
    },
  })
}

test.for(['s3cr_t!p@ss', 'a|b`c<d>&e', 'a\\b  #1 *x* www.a.b'])('the runner can mask %s in the summary', (secret) => {
  const summary = renderSummary({ command: 'deploy', jobs: [quoting(secret, 'failed'), job('b', 'failed')] })
  const masked = summary.replaceAll(secret, '***')
  expect(masked.match(/\b[a-f] \*\*\*/g).map(([place]) => place)).toEqual([...'eecdfba'])
})

test.for(Object.keys(STATUSES))("the comment on a job that is %s has none of a task's words", (status) => {
  const origin = { runUrl: 'https://github.com/acme/web/actions/runs/1', commit: 'abcdef0123', address: 'http://a:1' }
  const comment = renderComment('deploy', quoting('hunter2', status), origin)
  expect(comment).not.toContain('hunter2')
  expect(comment).toContain(`Commit \`abcdef01\` · Cluster \`http://a:1\` · [Workflow run](${origin.runUrl})`)
})

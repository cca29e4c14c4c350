import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as core from '@actions/core'
import type { Host } from '../../engine.ts'
import { readTimeout } from '../../inputs/options.ts'
import type { Values } from '../../inputs/values.ts'
import { fitOutputs, outputsOf, resultsOf } from '../../report/outputs.ts'
import { renderSummary } from '../../report/summary.ts'
import type { StepReport } from '../../report/types.ts'
import { messageOf } from '../../support/errors.ts'
import { within } from '../../support/time.ts'

/** A job's outputs may take 1 MB, counted as UTF-16. */
const OUTPUT_CHARACTERS = 480_000
/** GitHub takes 80 new comments a minute, so 200 jobs may have to wait out its rate limit several times. */
const COMMENT_LIMIT_MS = 300_000
/** The step may run this long past `timeout`, for the diagnosis and a moment for the comment. */
const OVERRUN_MS = 2700

/** Writes the outputs, the summary and the comments. A failure of any but the outputs only logs a warning. */
export async function publish(report: StepReport, values: Values, { env, cancellation }: Host): Promise<void> {
  const { reporter } = report
  const optional = async <T>(what: string, work: () => T | Promise<T>): Promise<T | null> => {
    try {
      return await work()
    } catch (error) {
      reporter.warning(`Cannot write ${what}: ${messageOf(error)}`)
      return null
    }
  }

  const file = await optional('`results-file`', () => {
    const path = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), 'nomad-deploy-')), 'results.json')
    writeFileSync(path, JSON.stringify(resultsOf(report)))
    return path
  })
  const { texts, cut } = fitOutputs(outputsOf(report, file), OUTPUT_CHARACTERS)
  for (const [name, text] of Object.entries(texts)) core.setOutput(name, text)
  if (cut.length > 0)
    reporter.warning(
      `The runner's size limit cuts these outputs short: ${cut.join(', ')}. The file at \`results-file\` is whole.`,
    )

  const summary = env.GITHUB_STEP_SUMMARY
  if (summary) await optional('the job summary', () => appendFileSync(summary, renderSummary(report)))
  if (report.command === undefined || cancellation.aborted) return
  await optional('the pull request comment', async () => {
    if (!values.boolean('comment') || values.boolean('dry-run')) return
    const { keepComments } = await import('./comment.ts')
    const leftMs = (readTimeout(values) ?? Number.POSITIVE_INFINITY) + OVERRUN_MS - reporter.elapsedMs
    // Only a rollback, which has a limit of its own, takes the step further past `timeout`.
    const limitMs = Math.min(leftMs > 0 ? leftMs : OVERRUN_MS, COMMENT_LIMIT_MS)
    const token = values.text('github-token')
    await within(limitMs, cancellation, (signal) => keepComments(report, { token, env, signal, limitMs }))
  })
}

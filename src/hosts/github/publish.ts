import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as core from '@actions/core'
import type { Host } from '../../host.ts'
import type { Report } from '../../model/result.ts'
import type { Log } from '../../report/log.ts'
import { fitOutputs, outputsOf } from '../../report/outputs.ts'
import { renderSummary } from '../../report/summary.ts'
import { messageOf } from '../../support/errors.ts'
import { within } from '../../support/time.ts'

/** A job's outputs may take 1 MB, counted as UTF-16. */
const OUTPUT_CHARACTERS = 480_000
const COMMENT_LIMIT_MS = 60_000

/** Outputs, summary and comments. Only the outputs must succeed. */
export async function publish(
  report: Report,
  token: string | undefined,
  { env, cancellation }: Host,
  log: Log,
): Promise<void> {
  const optional = async <T>(what: string, work: () => T | Promise<T>): Promise<T | null> => {
    try {
      return await work()
    } catch (error) {
      log.warning(`Cannot write ${what}: ${messageOf(error)}`)
      return null
    }
  }

  const file = await optional('`results-file`', () => {
    const path = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), 'nomad-deploy-')), 'results.json')
    writeFileSync(path, JSON.stringify(report.outcomes.map(({ result }) => result)))
    return path
  })
  const { texts, cut } = fitOutputs(outputsOf(report, file), OUTPUT_CHARACTERS)
  for (const [name, text] of Object.entries(texts)) core.setOutput(name, text)
  if (cut.length > 0)
    log.warning(
      `The runner's size limit cuts these outputs short: ${cut.join(', ')}. The file at \`results-file\` is whole.`,
    )

  const summary = env.GITHUB_STEP_SUMMARY
  if (summary) await optional('the job summary', () => appendFileSync(summary, renderSummary(report)))
  if (report.wantsComment && !cancellation.aborted) {
    await optional('the pull request comment', async () => {
      const { keepComments } = await import('./comment.ts')
      await within(Math.min(report.spareMs, COMMENT_LIMIT_MS), cancellation, (signal) =>
        keepComments(report, token, log, signal),
      )
    })
  }
}

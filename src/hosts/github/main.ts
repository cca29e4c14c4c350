// The action's main phase.

import * as core from '@actions/core'
import { runStep } from '../../engine.ts'
import type { RawInputs } from '../../inputs/table.ts'
import { INPUT_NAMES } from '../../inputs/table.ts'
import { Values } from '../../inputs/values.ts'
import { isGreen } from '../../model/status.ts'
import { logResults } from '../../report/log.ts'
import { leadingResult } from '../../report/step-report.ts'
import { githubHost, githubLog } from './host.ts'
import { publish } from './publish.ts'

export async function main(): Promise<number> {
  const host = githubHost()
  const raw: RawInputs = Object.fromEntries(
    INPUT_NAMES.map((name) => [name, core.getInput(name, { trimWhitespace: false })]),
  )
  const report = await runStep(raw, host)
  // The results come after any warning about the summary or the comment, so that they end the log.
  await publish(report, new Values(raw, host.env), host).finally(() => logResults(githubLog, report))
  return isGreen(leadingResult(report).status) ? 0 : 1
}

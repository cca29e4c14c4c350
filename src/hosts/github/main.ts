// The action's main phase.

import { runStep } from '../../engine.ts'
import type { RawInputs } from '../../inputs/table.ts'
import { Values } from '../../inputs/values.ts'
import { isGreen } from '../../model/status.ts'
import { logResults } from '../../report/log.ts'
import { githubHost, githubLog } from './host.ts'
import { publish } from './publish.ts'

export async function main(): Promise<number> {
  const host = githubHost()
  // Inputs that the action does not have are passed on too, so that the step can refuse a misspelt one.
  const raw: RawInputs = Object.fromEntries(
    Object.entries(host.env)
      .filter(([name]) => name.startsWith('INPUT_'))
      .map(([name, value]) => [name.slice('INPUT_'.length).toLowerCase(), value]),
  )
  const report = await runStep(raw, host)
  // The results come after any warning about the summary or the comment, so that they end the log.
  await publish(report, new Values(raw, host.env), host).finally(() => logResults(githubLog, report))
  return isGreen(report.result.status) ? 0 : 1
}

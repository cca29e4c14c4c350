// The action's `post` phase, where the main phase has left a rollback unfinished.

import { finishRollbacks } from '../../engine.ts'
import { isGreen } from '../../model/status.ts'
import { logResults } from '../../report/log.ts'
import { exit } from '../process.ts'
import { tuneV8 } from '../v8.ts'
import { githubHost, githubLog } from './host.ts'
import { readSavedJournal } from './journal-store.ts'

/** The runner gives `post` five minutes after a cancellation. */
const POST_LIMIT_MS = 240_000

export async function post(): Promise<void> {
  const host = githubHost()
  tuneV8()
  const { resumption, journal } = readSavedJournal(process.env)
  const report = await finishRollbacks(resumption, journal, POST_LIMIT_MS, host)
  logResults(githubLog, report, { asNotices: true })
  await exit(isGreen(report.result.status) ? 0 : 1)
}

// One step from raw inputs to a report, for either host.
import { commands } from './commands/index.ts'
import type { Host } from './host.ts'
import { tuneV8 } from './hosts/v8.ts'
import { secretsIn } from './inputs/secrets.ts'
import { readSettings, type Settings } from './inputs/settings.ts'
import type { RawInputs } from './inputs/table.ts'
import { Values } from './inputs/values.ts'
import { emptyOutcome, type Outcome, type Report } from './model/result.ts'
import { isGreen } from './model/status.ts'
import { explain, JobRun } from './release/job-run.ts'
import { rollBack, type SavedRollback } from './release/rollback.ts'
import { openStep, type Step } from './release/step.ts'
import { Log } from './report/log.ts'
import { UserError } from './support/errors.ts'
import { Secrets } from './support/secrets.ts'
import { count, oneLine, sentence } from './support/words.ts'

/** The runner gives `post` five minutes after a cancellation. */
const POST_LIMIT_MS = 240_000
/** Past `timeout`: the diagnosis, and a moment for the comment. */
const OVERRUN_MS = 2700

/** Never throws: whatever goes wrong is in the report. */
export function runStep(raw: RawInputs, host: Host): Promise<Report & { log: Log }> {
  return perform(raw, host, (step) => commands[step.settings.command](step))
}

/** The rollbacks that a cancelled step left to its `post` phase. */
export function runPost(raw: RawInputs, saved: readonly SavedRollback[], host: Host): Promise<Report> {
  const refs = saved.map(({ ref }) => ref)
  return perform(raw, host, (step) =>
    Promise.all(
      saved.map(async ({ ref, suspect }) => {
        const run = new JobRun(step, ref, refs)
        const { isSettled, report } = await rollBack(
          run,
          suspect,
          Math.min(step.settings.rollbackTimeoutMs, POST_LIMIT_MS),
          host.cancellation,
        )
        run.end(isSettled ? 'successful' : 'failed', report)
        return run.outcome
      }),
    ),
  )
}

async function perform(
  raw: RawInputs,
  host: Host,
  work: (step: Step) => Promise<Outcome[]>,
): Promise<Report & { log: Log }> {
  tuneV8()
  const values = new Values(raw, host.env)
  const secrets = new Secrets(host.mask)
  for (const secret of secretsIn(values)) secrets.add(secret)
  const log = new Log(host, secrets)

  let settings: Settings | undefined
  let step: Step | undefined
  let outcomes: Outcome[]
  try {
    settings = readSettings(values, process.cwd())
    step = openStep(settings, values, host, log)
    outcomes = await work(step)
  } catch (error) {
    const { status, message } = explain(error, step?.api, 'reading the jobs; nothing was changed')
    outcomes = [
      { ...emptyOutcome(status, sentence(message)), place: error instanceof UserError ? error.place : undefined },
    ]
  }

  step?.deadline.end()
  for (const { result } of outcomes) result.message = oneLine(log.clean(result.message), 2000)
  announce(outcomes, log)
  const leftMs = (settings?.timeoutMs ?? 0) + OVERRUN_MS - performance.now()
  // Only a rollback, which has a limit of its own, takes the step further past `timeout`.
  const spareMs = leftMs > 0 ? leftMs : OVERRUN_MS
  return {
    command: settings?.command,
    outcomes,
    wantsComment: Boolean(settings?.comment && !settings.dryRun),
    spareMs,
    log,
  }
}

/** The last word on each job: a line where it is green, one error annotation where it is not. */
function announce(outcomes: readonly Outcome[], log: Log): void {
  const quiet = outcomes.length > 1 ? outcomes.filter((each) => each.isQuiet) : []
  if (quiet.length > 0) log.info(`${count(quiet.length, 'job')} needed nothing.`)
  for (const { result, place, isBystander, isQuiet } of outcomes) {
    const jobLog = result['job-id'] === null ? log : log.about(result['job-id'])
    if (isBystander) jobLog.info('not registered')
    else if (!isGreen(result.status))
      jobLog.annotate(
        'error',
        result['job-id'] === null ? result.message : `${result.status}: ${result.message}`,
        place,
      )
    else if (!isQuiet || quiet.length === 0) {
      jobLog.verdict(`${result.status}: ${result.message}${result.address ? ` Address: ${result.address}` : ''}`)
    }
  }
}

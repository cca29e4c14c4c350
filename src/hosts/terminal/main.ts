import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { runStep } from '../../engine.ts'
import { STATUSES } from '../../model/status.ts'
import { logEvent, logResults } from '../../report/log.ts'
import { outputsOf } from '../../report/outputs.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { decodeText } from '../../support/text.ts'
import { cancellationBySignal, drained } from '../process.ts'
import { renderDotenv } from './dotenv.ts'
import { type CommandLine, parseCommandLine } from './flags.ts'
import { helpText, USAGE_EXIT_CODE, VERSION } from './help.ts'
import { terminalLog } from './log.ts'

export async function main(args: readonly string[]): Promise<number> {
  const line = await prepare(args).catch((error) => {
    process.stderr.write(`error: ${messageOf(error)}\nRun nomad-deploy --help for the commands and flags.\n`)
  })
  if (!line) return USAGE_EXIT_CODE
  const { raw, own } = line
  if (own.help || own.version) {
    process.stdout.write(`${own.help ? helpText() : VERSION}\n`)
    return 0
  }

  const { env } = process
  const out = own.json ? process.stderr : process.stdout
  const log = terminalLog(out)
  const report = await runStep(raw, {
    env,
    workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || process.cwd(),
    cancellation: cancellationBySignal(() => process.exit(STATUSES.cancelled.exitCode)),
    // The step's time counts from the start of the process.
    startedAt: 0,
    listener: (event) => logEvent(log, event),
    drained: () => drained(out),
  })
  logResults(log, report)
  const file = own['results-file'] ? resolve(own['results-file']) : null
  const outputs = outputsOf(report, file)
  if (file) writeFileSync(file, JSON.stringify(outputs.results))
  if (own.dotenv) {
    const { text, omitted } = renderDotenv(outputs)
    writeFileSync(own.dotenv, text)
    if (omitted.length > 0)
      report.reporter.warning(
        `GitLab's size limit leaves these out of the dotenv file: ${omitted.join(', ')}. Use --results-file.`,
      )
  }
  if (own.json) process.stdout.write(`${JSON.stringify(outputs, null, 2)}\n`)
  return STATUSES[outputs.status].exitCode
}

/** Whatever can be wrong with the command line shows before anything changes in the cluster. */
async function prepare(args: readonly string[]): Promise<CommandLine> {
  const { raw, own } = parseCommandLine(args)
  for (const flag of ['dotenv', 'results-file'] as const) {
    const path = own[flag]
    try {
      if (path) writeFileSync(path, '', { flag: 'a' })
    } catch (error) {
      throw new UserError(`--${flag} names a file that cannot be written: ${messageOf(error)}`)
    }
  }
  if (raw.jobspec === '-') raw.jobspec = decodeText(await buffer(process.stdin), 'Standard input')
  return { raw, own }
}

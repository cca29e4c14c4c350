import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { runStep } from '../../engine.ts'
import type { Reporter } from '../../model/reporter.ts'
import { STATUSES } from '../../model/status.ts'
import { logEvent, logResults } from '../../report/log.ts'
import { type Outputs, outputsOf } from '../../report/outputs.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { guardAgainstCrashes } from '../crash.ts'
import { cancellationBySignal, drained } from '../process.ts'
import { isPublicRun } from '../visibility.ts'
import { isUntrusted } from '../workflow-event.ts'
import { commandLineOf } from './advice.ts'
import { renderDotenv } from './dotenv.ts'
import { type CommandLine, commandNamed, parseCommandLine } from './flags.ts'
import { helpText, USAGE_EXIT_CODE, VERSION } from './help.ts'
import { readStandardInput, refuseStrayWords } from './jobspecs.ts'
import { terminalLog } from './log.ts'

export async function main(args: readonly string[]): Promise<number> {
  const onSecrets = guardAgainstCrashes((message) => process.stderr.write(`error: ${message}\n`))
  const line = await prepare(args).catch((error) => {
    const help = ['nomad-deploy', commandNamed(args[0]), '--help'].filter(Boolean).join(' ')
    process.stderr.write(`error: ${messageOf(error)}\nFor help, run: ${help}\n`)
  })
  if (!line) return USAGE_EXIT_CODE
  const { raw, own } = line
  if (own.help || own.version) {
    process.stdout.write(`${own.help ? helpText(line.helpFor) : VERSION}\n`)
    return 0
  }

  const { env } = process
  const out = own.json ? process.stderr : process.stdout
  const log = terminalLog(out)
  const report = await runStep(raw, {
    env,
    workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || process.cwd(),
    isUntrusted: isUntrusted(env),
    isPublic: isPublicRun(env),
    cancellation: cancellationBySignal(() => process.exit(STATUSES.cancelled.exitCode)),
    // The step's time counts from the start of the process.
    startedAt: 0,
    listener: (event) => logEvent(log, event),
    commandLineOf: (next) => commandLineOf(next, raw, env),
    onSecrets,
    drained: () => drained(out),
  })
  const file = own['results-file'] ? resolve(own['results-file']) : null
  const outputs = outputsOf(report, file)
  try {
    if (file) writeFileSync(file, JSON.stringify(outputs.results))
    if (own.dotenv) writeDotenv(own.dotenv, outputs, report.reporter)
  } finally {
    logResults(log, report)
  }
  if (own.json) process.stdout.write(`${JSON.stringify(outputs, null, 2)}\n`)
  return STATUSES[outputs.status].exitCode
}

function writeDotenv(path: string, outputs: Outputs, reporter: Reporter): void {
  const { text, omitted } = renderDotenv(outputs)
  writeFileSync(path, text)
  if (omitted.length === 0) return
  reporter.warning(
    `GitLab's size limit leaves these out of the dotenv file: ${omitted.join(', ')}. Use --results-file.`,
  )
}

/** Whatever can be wrong with the command line shows before anything changes in the cluster. */
async function prepare(args: readonly string[]): Promise<CommandLine> {
  const line = parseCommandLine(args)
  const { raw, own, words } = line
  refuseStrayWords(line)
  for (const flag of ['dotenv', 'results-file'] as const) {
    const path = own[flag]
    try {
      if (path) writeFileSync(path, '', { flag: 'a' })
    } catch (error) {
      throw new UserError(`--${flag} names a file that cannot be written: ${messageOf(error)}`)
    }
  }
  if (raw.jobspec === '-') return { ...line, raw: { ...raw, jobspec: await readStandardInput(process.stdin) } }
  if (words.some(({ value }) => value === '-')) {
    throw new UserError('Standard input, "-", must be the only jobspec. Save it to a file to combine it with others.')
  }
  return line
}

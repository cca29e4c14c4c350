// One step, from raw inputs to a report. The action, the CLI and the library are three hosts around it.

import { resume, runCommand } from './commands/index.ts'
import { readApp } from './inputs/app.ts'
import { readCommit } from './inputs/author.ts'
import { readConnection } from './inputs/connection.ts'
import { readConsul } from './inputs/consul.ts'
import { describeIgnored } from './inputs/ignored.ts'
import { refuseMisspelt } from './inputs/misspelt.ts'
import type { StepOptions } from './inputs/options.ts'
import { readCommand, readLogLines, readRollback, readStepOptions } from './inputs/options.ts'
import type { Resumption } from './inputs/resumption.ts'
import { resumptionOf } from './inputs/resumption.ts'
import { secretsIn } from './inputs/secrets.ts'
import type { RawInputs } from './inputs/table.ts'
import { Values } from './inputs/values.ts'
import type { CommandOutcome } from './model/app.ts'
import type { Command } from './model/command.ts'
import type { Listener } from './model/events.ts'
import type { VerifyFunction } from './model/gates.ts'
import type { Audience } from './model/reporter.ts'
import { Reporter } from './model/reporter.ts'
import { Api } from './nomad/api.ts'
import { Login } from './nomad/auth/login.ts'
import type { Budget } from './nomad/client.ts'
import { Client } from './nomad/client.ts'
import { NodeDirectory } from './nomad/nodes.ts'
import { endingOf } from './release/attempt.ts'
import type { JournalStore, SavedJournal } from './release/journal.ts'
import { Journal } from './release/journal.ts'
import { Precedence } from './release/precedence.ts'
import type { Step } from './release/step.ts'
import type { StepReport } from './report/step-report.ts'
import { History, leadingResult, reportApp, reportJob } from './report/step-report.ts'
import type { RollbackOptions } from './rollback/options.ts'
import { UserError } from './support/errors.ts'
import type { Secrets } from './support/secrets.ts'
import { startDeadline } from './support/time.ts'
import { oneLine } from './support/words.ts'
import { LogSecrets } from './watch/log-secrets.ts'

/** What the engine needs of the program that runs it. */
export interface Host extends Audience {
  env: NodeJS.ProcessEnv
  /** The folder that jobspecs may read from, and that file names in messages are relative to. */
  workspace: string
  /** The jobspecs may come from a fork, and so must read nothing outside the workspace. */
  isUntrusted?: boolean
  /** Anyone can read the step's log. */
  isPublic?: boolean
  /** It aborts when the user or the CI system cancels the step. */
  cancellation: AbortSignal
  /** It is given the step's secrets once they hold those of the inputs. The step adds others as it learns them. */
  onSecrets?(secrets: Secrets): void
  idToken?(audience: string | undefined): Promise<string>
  /** It stands in for the `verify` input. */
  verify?: VerifyFunction
  /** A host that can finish a rollback after the step gives a place to keep the journal. */
  openJournal?(resumption: Resumption): JournalStore
}

/** What is not held by blocking queries serves plain requests, event streams and logs. */
const BUDGETS: Record<'heal' | 'other', Budget> = {
  heal: { connections: 14, held: 6 },
  other: { connections: 42, held: 24 },
}

/** It never throws: whatever goes wrong is in the report. */
export function runStep(raw: RawInputs, host: Host): Promise<StepReport> {
  return perform(raw, host, (values, { workingDirectory }) => {
    refuseMisspelt(raw)
    const request = readCommand(values, workingDirectory, host.verify)
    const app = readApp(values, request.command)
    return { command: request.command, run: (step) => runCommand(step, request, app) }
  })
}

/** Finishes the rollbacks that a cancelled step has left, within `limitMs`. It reads nothing of the host's `env`. */
export function finishRollbacks(
  { inputs, env }: Resumption,
  journal: SavedJournal,
  limitMs: number,
  host: Host,
): Promise<StepReport> {
  return perform({ ...inputs, timeout: `${limitMs}ms` }, { ...host, env }, (values) => {
    const options = readRollback(values) as RollbackOptions
    const timeoutMs = Math.min(options.timeoutMs, limitMs)
    const run = async (step: Step): Promise<CommandOutcome> => {
      step.api.client.assumeAnswered()
      return resume(step, journal, { ...options, timeoutMs })
    }
    return { command: 'revert', run }
  })
}

interface Work {
  command: Command
  run(step: Step): Promise<CommandOutcome>
}

async function perform(
  raw: RawInputs,
  host: Host,
  readWork: (values: Values, options: StepOptions) => Work,
): Promise<StepReport> {
  const history = new History()
  const listener: Listener = (event) => {
    history.record(event)
    host.listener(event)
  }
  const reporter = new Reporter({ ...host, listener })
  const values = new Values(raw, host.env)

  let work: Work | undefined
  let step: Step | undefined
  let outcomes: CommandOutcome
  try {
    for (const secret of secretsIn(values)) reporter.secrets.add(secret)
    host.onSecrets?.(reporter.secrets)
    const options = readStepOptions(values)
    work = readWork(values, options)
    for (const text of describeIgnored(values, work.command)) reporter.warning(text)
    step = openStep(values, options, work.command, host, reporter)
    outcomes = await work.run(step)
  } catch (error) {
    outcomes = { jobs: [endingOf(error, step?.api, 'reading the jobs; nothing was changed')] }
  }
  step?.deadline.end()
  await Promise.all([step?.api.client.close(), step?.consul?.close()])

  const command = work?.command
  const commit = commitOf(command, values, step, outcomes)
  const report = {
    command,
    address: step?.api.client.address,
    commit: commit ? oneLine(reporter.clean(commit), 200) : undefined,
    isDryRun: command !== 'plan' && step?.isDryRun === true,
    reporter,
  }
  const jobs = outcomes.jobs.map((outcome) => {
    const job = reportJob(outcome, report, history)
    const title = report.command === 'status' ? 'drift' : 'plan'
    if (job.result.diff !== null) reporter.about(outcome.job?.label ?? '').details(title, job.result.diff)
    return job
  })
  if (jobs.length === 0) reporter.info(leadingResult({ jobs }).message)
  return { ...report, jobs, app: outcomes.app && reportApp(outcomes.app, reporter) }
}

/** The commit that the step's jobs come from. An app's current release is that only where no later one was tried. */
function commitOf(
  command: Command | undefined,
  values: Values,
  step: Step | undefined,
  { app }: CommandOutcome,
): string | null {
  if (command === 'deploy' || command === 'plan') return readCommit(values)
  return app?.current && app.current === app.releases[0] && !step?.isDryRun ? app.current.commit : null
}

function openStep(values: Values, options: StepOptions, command: Command, host: Host, reporter: Reporter): Step {
  const { env, workspace, cancellation, isUntrusted = false } = host
  const { workingDirectory } = options
  const isDryRun = options.isDryRun || command === 'plan'
  const connection = readConnection(values, workingDirectory, reporter)
  const consul = readConsul(values, workingDirectory, reporter)
  const client = new Client(connection, command === 'heal' ? BUDGETS.heal : BUDGETS.other, reporter)
  client.isDryRun = isDryRun
  const method = values.text('auth-method')
  if (method) client.login = new Login(client, method, () => idToken(values, host), reporter.secrets)
  const deadline = startDeadline(options.timeoutMs, cancellation, {
    spentMs: reporter.elapsedMs,
    followsProgress: !options.isTimeoutSet,
  })
  const api = new Api(client, options.scope, deadline.signal)
  const journal = new Journal(host.openJournal?.(resumptionOf(values, connection, consul)))
  return {
    command,
    api,
    nodes: new NodeDirectory(),
    consul,
    reporter,
    deadline,
    cancellation,
    journal,
    precedence: new Precedence(),
    allowed: options.allowed,
    logLines: readLogLines(values),
    followedLogs: { count: 0 },
    logSecrets: new LogSecrets(reporter, host.isPublic === true && values.text('log-lines') === undefined),
    env,
    workspace,
    isUntrusted,
    isDryRun,
  }
}

async function idToken(values: Values, host: Host): Promise<string> {
  const token = values.text('id-token') ?? (await host.idToken?.(values.text('audience')))
  if (!token) throw new UserError('`auth-method` needs a JWT to log in with: set `id-token` or NOMAD_ID_TOKEN.')
  return token
}

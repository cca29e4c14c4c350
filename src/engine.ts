// One step, from raw inputs to a report. The action, the CLI and the library are three hosts around it.

import type { CommandRequest } from './commands/index.ts'
import { resume, runCommand } from './commands/index.ts'
import { readApps } from './inputs/app.ts'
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
import type { StepOutcome } from './model/app.ts'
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
import type { Purpose } from './report/end-state.ts'
import { History, reportStep } from './report/step-report.ts'
import type { StepReport } from './report/types.ts'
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
    const apps = readApps(values, request.command)
    return {
      command: request.command,
      sharesFate: sharesFate(request, values),
      run: (step) => runCommand(step, request, apps),
    }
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
    const run = async (step: Step): Promise<StepOutcome> => {
      step.api.client.assumeAnswered()
      return { is: 'jobs', ...(await resume(step, journal, { ...options, timeoutMs })) }
    }
    return { command: 'revert', run }
  })
}

interface Work {
  command: Command
  sharesFate?: boolean
  run(step: Step): Promise<StepOutcome>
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
  let outcomes: StepOutcome
  try {
    for (const secret of secretsIn(values)) reporter.secrets.add(secret)
    host.onSecrets?.(reporter.secrets)
    const options = readStepOptions(values)
    work = readWork(values, options)
    for (const text of describeIgnored(values, work.command)) reporter.warning(text)
    step = openStep(values, options, work.command, host, reporter)
    outcomes = await work.run(step)
  } catch (error) {
    outcomes = { is: 'jobs', jobs: [endingOf(error, step?.api, 'reading the jobs; nothing was changed')] }
  }
  step?.deadline.end()
  await Promise.all([step?.api.client.close(), step?.consul?.close()])

  const command = work?.command
  // A deploy without a jobspec acts on what runs, which does not come from the commit that is checked out.
  const commit = (command === 'deploy' || command === 'plan') && values.text('jobspec') ? readCommit(values) : null
  const context = {
    command,
    purpose: purposeOf(step),
    address: step?.api.client.address,
    commit: commit ? oneLine(reporter.clean(commit), 200) : undefined,
    sharesFate: work?.sharesFate,
    reporter,
  }
  const report = reportStep(outcomes, context, history)
  for (const { label = '', result } of report.jobs) {
    if (result.diff !== null) reporter.about(label).details(command === 'status' ? 'drift' : 'plan', result.diff)
  }
  if (report.jobs.length === 0) reporter.info(report.result.message)
  return report
}

/** A dry run of `wait` or `promote` follows the real rollout, so it is no preview. */
function purposeOf(step: Step | undefined): Purpose {
  if (step?.command === 'status') return 'check'
  if (step?.isDryRun && step.command !== 'wait' && step.command !== 'promote') return 'preview'
  return step?.command === 'heal' ? 'check' : 'change'
}

/** Whether one job's failure can end the others, or take them back. */
function sharesFate({ options }: CommandRequest, values: Values): boolean {
  const failsFast = 'rollout' in options && values.boolean('fail-fast')
  return (
    failsFast || ('rollback' in options && options.rollback?.scope === 'all') || values.text('secrets') !== undefined
  )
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

import { Entry } from '../apps/entry.ts'
import type { AppOptions } from '../apps/open.ts'
import type { CommandOutcome, StepOutcome } from '../model/app.ts'
import type { SavedJournal } from '../release/journal.ts'
import type { Step } from '../release/step.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { resumeRollback } from '../rollback/resume.ts'
import type { DeployOptions } from './deploy/deploy.ts'
import { deploy } from './deploy/deploy.ts'
import type { DispatchOptions } from './dispatch.ts'
import { dispatch } from './dispatch.ts'
import type { HealOptions } from './heal/heal.ts'
import { heal } from './heal/heal.ts'
import type { StatusOptions } from './health.ts'
import type { AppList } from './many-apps.ts'
import { eachApp } from './many-apps.ts'
import type { RevertOptions } from './revert/job.ts'
import { revert } from './revert/revert.ts'
import { status } from './status.ts'
import type { StopOptions } from './stop.ts'
import { stop } from './stop.ts'
import type { WaitOptions } from './wait.ts'
import { wait } from './wait.ts'

export type CommandRequest =
  | { command: 'deploy' | 'plan'; options: DeployOptions }
  | { command: 'wait' | 'promote'; options: WaitOptions }
  | { command: 'status'; options: StatusOptions }
  | { command: 'revert'; options: RevertOptions }
  | { command: 'stop'; options: StopOptions }
  | { command: 'dispatch'; options: DispatchOptions }
  | { command: 'heal'; options: HealOptions }

/** What `app` names. Only `status` and `stop` take many. */
export type AppSelection = { is: 'none' } | { is: 'one'; app: AppOptions } | { is: 'many'; list: AppList }

export async function runCommand(step: Step, request: CommandRequest, apps: AppSelection): Promise<StepOutcome> {
  if (apps.is === 'many') return eachApp(step, apps.list, (own, app) => runOnce(own, request, app))
  return { is: 'jobs', ...(await runOnce(step, request, apps.is === 'one' ? apps.app : undefined)) }
}

async function runOnce(
  step: Step,
  { command, options }: CommandRequest,
  app: AppOptions | undefined,
): Promise<CommandOutcome> {
  switch (command) {
    case 'deploy':
    case 'plan':
      return deploy(step, options, app)
    case 'wait':
    case 'promote':
      return wait(step, options, app)
    case 'status':
      return status(step, options, app)
    case 'revert':
      return revert(step, options, app)
    case 'stop':
      return stop(step, options, app)
    case 'dispatch':
      return dispatch(step, options)
    case 'heal':
      return { jobs: await heal(step, options) }
  }
}

/** Finishes the rollback of a step that was cancelled or killed, unless a later step has taken its jobs over. */
export async function resume(step: Step, journal: SavedJournal, options: RollbackOptions): Promise<CommandOutcome> {
  const ticket = journal.entries.find((each) => each.ticket)?.ticket
  const refs = journal.entries.map(({ job }) => job)
  // The rollback checks each job's history too, so a record that cannot be read does not hold it up.
  const entry =
    ticket && (await step.api.briefly(({ signal }) => Entry.resume(step, ticket, refs, signal)).catch(() => undefined))
  const jobs = await resumeRollback(step, journal, options)
  await entry?.complete(jobs.map((outcome) => ({ ...outcome, status: 'cancelled' })))
  return { jobs }
}

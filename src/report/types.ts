// What a step publishes. step-report.ts builds it, and the log, the summary, the comments and the outputs read it.

import type { AppOutcome } from '../model/app.ts'
import type { Command } from '../model/command.ts'
import type { JobOutcome, JobRef } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { AppOutput, JobResult, Section } from '../model/result.ts'
import type { EndState, Purpose } from './end-state.ts'

/** One job's result, and what the log and the summary show beside it. */
export interface JobReport
  extends Pick<JobOutcome, 'stage' | 'cause' | 'place' | 'isBystander' | 'gates' | 'images' | 'rollback'> {
  result: JobResult
  ref?: JobRef
  /** The job's ID, with its namespace or region where the step spans several. */
  label?: string
  state: EndState
  /** Why the job ended as it did, without what became of its rollback. */
  reason: string
  timeline: { ms: number; text: string }[]
  diagnosis: Section[]
}

/** The jobs of a step, or those of one of its apps. */
export interface JobsReport {
  jobs: JobReport[]
  /** The job that decides the colour and the scalar outputs. */
  leading: JobReport | undefined
  /** The scalar outputs. */
  result: JobResult
  /** It is set where the step has read an app's record. */
  app?: AppOutcome
}

export interface AppReport extends JobsReport {
  /** The app's name, with its namespace where the step spans several. */
  label: string
  output: AppOutput
}

/** What is known of a step apart from its outcomes. */
export interface StepContext {
  /** It is undefined where the inputs could not be read. */
  command: Command | undefined
  purpose: Purpose
  /** Nomad's address, without credentials. */
  address: string | undefined
  /** The commit that the step deploys or plans. */
  commit?: string
  /** One job's failure can bring the others down, as with `fail-fast`, so the job that failed first leads. */
  sharesFate?: boolean
  /** It cleans text of the secrets that the step has learned, and takes a host's own warnings. */
  reporter: Reporter
}

export interface StepReport extends StepContext, JobsReport {
  /** It is set in a step about many apps, with the red ones first. `jobs` then has the jobs of them all. */
  apps?: AppReport[]
}

// The verdict on a periodic or parameterized job, which runs nothing itself.

import type { Run } from '../../model/job.ts'
import type { Job } from '../../model/nomad.ts'
import { some } from '../../support/words.ts'
import type { FinalVerdict } from '../types.ts'
import type { View } from '../view.ts'

export function judgeParent({ job, groups, snapshot }: View): FinalVerdict {
  const open = snapshot.runs.filter(({ isOver }) => !isOver)
  const outlook =
    groups.length > 0 ? whenItRuns(job, open) : 'but every group has `count = 0`, so its runs will do nothing'
  const clauses = [`version ${job.Version} is registered, ${outlook}`, ...aboutEarlierRuns(job, open)]
  return { status: 'scheduled', reason: clauses.join('; '), isProven: true }
}

/** Whether a launch is skipped while another run has not ended. */
export function prohibitsOverlap({ Periodic, ParameterizedJob, Dispatched }: Job): boolean {
  return Boolean(Periodic?.ProhibitOverlap) && (!ParameterizedJob || Dispatched === true)
}

function whenItRuns(job: Job, open: readonly Run[]): string {
  const { Periodic, ParameterizedJob, Dispatched } = job
  if (!Periodic) return 'and runs when it is dispatched'
  if (Periodic.Enabled === false) return 'but will not run on its schedule: its `periodic` block has `enabled = false`'
  if (ParameterizedJob && !Dispatched) return 'and each dispatch will start a job that runs on its schedule'
  const oldest = prohibitsOverlap(job) ? open.at(-1) : undefined
  if (!oldest) return 'and runs on its schedule'
  return `but \`prohibit_overlap\` skips its launches until run "${oldest.id}"${sinceWhen(oldest)} has ended. If that run is stuck, stop it`
}

/** A run's ID holds the time of its launch, in seconds. */
function sinceWhen({ id }: Run): string {
  const seconds = /\/periodic-(\d{1,11})$/.exec(id)?.[1]
  const time = seconds && new Date(Number(seconds) * 1000).toISOString()
  return time ? `, of ${time.slice(0, 10)} ${time.slice(11, 16)} UTC,` : ''
}

/** A run is a copy of the job as it was at the launch, and no deploy changes it. */
function aboutEarlierRuns(job: Job, open: readonly Run[]): string[] {
  const names = open.filter(({ index }) => index < job.JobModifyIndex).map(({ id }) => `"${id}"`)
  if (names.length === 0) return []
  return [`an earlier version goes on in ${some(names, 3, ', ')}`]
}

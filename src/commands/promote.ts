import type { Outcome } from '../model/result.ts'
import { eachJob } from '../release/job-run.ts'
import { readRefs } from '../release/jobs.ts'
import { resume } from '../release/resume.ts'
import type { Step } from '../release/step.ts'

export async function promote(step: Step): Promise<Outcome[]> {
  return eachJob(step, await readRefs(step), (run) => resume(run, { promotes: true }))
}

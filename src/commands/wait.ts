import { eachJob } from '../pipeline/job-run.ts'
import { readRefs } from '../pipeline/jobs.ts'
import { resume } from '../pipeline/resume.ts'
import type { Step } from '../pipeline/step.ts'
import type { Outcome } from '../report/result.ts'

export async function wait(step: Step): Promise<Outcome[]> {
  return eachJob(step, await readRefs(step), (run) => resume(run, {}))
}

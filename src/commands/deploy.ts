import { randomUUID } from 'node:crypto'
import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Job, JobDefinition } from '../model/nomad.ts'
import type { Outcome } from '../model/result.ts'
import { isSameSpec } from '../model/versions.ts'
import type { EventStream } from '../nomad/events.ts'
import { tidyError } from '../nomad/faults.ts'
import { conclude, targetOf } from '../release/conclude.ts'
import { JobRun } from '../release/job-run.ts'
import { readSpecs, type Spec } from '../release/jobs.ts'
import { withRollback } from '../release/rollback.ts'
import type { Step } from '../release/step.ts'
import { openStreams } from '../release/streams.ts'
import { checkAddressInputs } from '../services/address.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { amend, loweredCounts } from '../writes/amend.ts'
import { digestOf, type Prior, type Registered, readPrior, register, requireIndex } from '../writes/register.ts'
import { plan, warnOfLoweredCounts } from './plan.ts'

interface Ready {
  run: JobRun
  spec: Spec
  prior: Prior
  jobFor(prior: Job | null): JobDefinition
  failuresBefore: number | undefined
}

export async function deploy(step: Step): Promise<Outcome[]> {
  const { settings } = step
  if (settings.dryRun) return plan(step)
  const specs = await readSpecs(step)
  checkAddressInputs(
    specs.map(({ job }) => job),
    settings,
  )
  const refs = specs.map(({ ref }) => ref)
  const jobs = specs.map((spec) => ({ spec, run: new JobRun(step, spec.ref, refs) }))

  const ready: Ready[] = []
  const fit = await Promise.all(
    jobs.map(({ run, spec }) => run.attempt(async () => ready.push(await prepare(run, spec)))),
  )
  if (fit.includes(false))
    return abandon(
      jobs.map(({ run }) => run),
      fit,
    )

  // Work that ends, and allocations that nothing replaces, can be collected before a query sees them.
  const fleeting = ready.filter(
    ({ spec: { job } }) => !settings.detach && !isParent(job) && (isBatchWork(job) || runsOnEveryNode(job)),
  )
  const streams = await openStreams(fleeting.map(({ run, prior }) => ({ run, index: prior.index })))
  await Promise.all(ready.map((job) => rollOut(job, streams.get(job.run))))
  return jobs.map(({ run }) => run.outcome)
}

/** Everything that can go wrong before the cluster changes. */
async function prepare(run: JobRun, spec: Spec): Promise<Ready> {
  const { api, ref } = run
  const { redeploy, preserveCounts, checkIndex } = run.step.settings
  const stamp = redeploy ? randomUUID() : undefined
  const jobFor = (prior: Job | null): JobDefinition => amend(spec.job, prior, { stamp, preserveCounts })
  run.blame(spec.file)
  const [prior, summary] = await Promise.all([
    readPrior(api, ref.id),
    runsOnEveryNode(spec.job) ? api.summary(ref.id) : undefined,
  ])
  requireIndex(ref.id, prior.job, checkIndex)
  // A plan checks the job and the token as a register would. For one job, the register itself does.
  run.activity = 'validating the job'
  if (run.isOneOfMany) await api.plan(jobFor(prior.job), false)
  return { run, spec, prior, jobFor, failuresBefore: summary && failuresIn(summary.value) }
}

function abandon(runs: readonly JobRun[], fit: readonly boolean[]): Outcome[] {
  const unfit = runs[fit.indexOf(false)]
  for (const run of runs.filter((_, at) => fit[at])) {
    run.end(
      unfit?.result.status ?? 'failed',
      `Nothing was registered, because of job "${unfit?.ref.id}": ${unfit?.result.message}`,
    )
    run.outcome.isBystander = true
  }
  return runs.map((run) => run.outcome)
}

function rollOut({ run, spec, prior, jobFor, failuresBefore }: Ready, stream: EventStream | undefined): Promise<void> {
  const { checkIndex, detach } = run.step.settings
  const { submission } = spec
  return withRollback(run, async (arm) => {
    if (run.step.settings.rollback) arm({ after: prior.job?.JobModifyIndex ?? 0, digest: digestOf(submission) })
    run.activity = 'registering the job; if Nomad has received it, Nomad carries on'
    const registered = await register(run.api, { jobFor, submission, checkIndex, stream }, prior)
    const { job, changed } = registered
    // A version that was stable before this step is not this step's to take back.
    arm(changed || !job.Stable ? { index: job.JobModifyIndex } : undefined)
    announce(run, registered)
    if (changed) warnOfLoweredCounts(run, loweredCounts(job, registered.prior))
    if (detach && !isParent(job)) {
      return run.end('submitted', `version ${job.Version} is registered, and was not waited for`)
    }
    await conclude(
      run,
      targetOf(
        registered,
        job.CreateIndex === prior.job?.CreateIndex || failuresBefore === undefined ? failuresBefore : 0,
      ),
      { stream },
    )
  })
}

function announce(run: JobRun, { job, prior, changed, evalId, warnings }: Registered): void {
  run.blame(undefined)
  run.record(job, evalId)
  run.result.changed = changed
  run.progress.note(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`)
  if (warnings) run.log.warning(`Nomad warns: ${tidyError(warnings)}`)
  if (changed && prior && prior.NomadTokenID !== job.NomadTokenID && isSameSpec(prior, job)) {
    const effect = job.Type === 'batch' && !isParent(job) ? ', and finished batch work runs again' : ''
    run.log.notice(
      `The jobspec is unchanged, but the token is another than last time, so Nomad made a new version${effect}.`,
    )
  }
}

import pLimit from 'p-limit'
import type { JobStub } from '../model/nomad.ts'
import { emptyOutcome, type OrphanOutput, type Outcome } from '../model/result.ts'
import { isGreen } from '../model/status.ts'
import type { Api } from '../nomad/api.ts'
import { conclude } from '../release/conclude.ts'
import { explain, type JobRef, JobRun } from '../release/job-run.ts'
import { readRefs } from '../release/jobs.ts'
import type { Step } from '../release/step.ts'
import { findOrphans, readRegistrations, settleOrphans } from '../services/orphans.ts'
import { groupBy } from '../support/collections.ts'
import { count, sentence } from '../support/words.ts'
import { failuresIn } from '../verdict/snapshot.ts'
import { examine } from '../watch/checkup.ts'

/** Jobs examined at once, so that their allocations are not all in memory together. */
const EXAMINATIONS = 8

export async function heal(step: Step): Promise<Outcome[]> {
  const { api, log } = step
  const wanted = await readRefs(step)
  const isWanted = (id: string, namespace: string): boolean =>
    wanted.some((ref) => [id, '*'].includes(ref.id) && [namespace, '*'].includes(ref.namespace))
  const scopes = [...groupBy(wanted, (ref) => ref.namespace).keys()].map((namespace) => api.in({ namespace }))
  const stubs = (await Promise.all(scopes.map((each) => each.jobs())))
    .flat()
    .filter((job) => isWanted(job.ID, job.Namespace))

  const refs: JobRef[] = stubs.map((job) => ({ ...api.scope, id: job.ID, namespace: job.Namespace }))
  const runs = new Map<string, JobRun>()
  const runFor = (id: string, namespace: string): JobRun => {
    const run = runs.get(`${namespace} ${id}`) ?? new JobRun(step, { ...api.scope, id, namespace }, refs)
    runs.set(`${namespace} ${id}`, run)
    return run
  }
  const shouldRun = (job: JobStub): boolean => job.Type === 'system' && !job.Stop
  const limit = pLimit(EXAMINATIONS)
  const healing = stubs.filter(shouldRun).map((job) => {
    const run = runFor(job.ID, job.Namespace)
    return run.attempt(() => healJob(run, job, limit))
  })
  const sweeping = sweep(step, scopes, isWanted).catch((error) =>
    explain(error, api, 'checking the service registrations'),
  )
  const [swept] = await Promise.all([sweeping, ...healing])
  if (step.nodes.trouble)
    log.warning(
      `Without the nodes, only failures and queues show that a system job lacks allocations. ${step.nodes.trouble}`,
    )

  for (const { namespace, orphans } of Array.isArray(swept) ? swept : []) {
    for (const [id, own] of groupBy(orphans, (each) => each.jobId)) recordOrphans(runFor(id, namespace), own)
  }
  for (const { id, namespace } of wanted) {
    if (id === '*' || [...runs.values()].some(({ ref }) => ref.id === id)) continue
    const stub = stubs.find((job) => job.ID === id)
    const run = runFor(id, stub?.Namespace ?? namespace)
    await run.attempt(async () =>
      stub
        ? run.end(
            'successful',
            `nothing to heal: the job is ${stub.Stop ? 'stopped' : 'no system job'}, and has no orphans`,
          )
        : run.missing(),
    )
  }

  // Named jobs keep their order. Among all jobs, those that needed something come first.
  const rank = ({ ref, result }: JobRun): number =>
    2 * wanted.findIndex(({ id }) => id === ref.id) + (result.changed ? 0 : 1)
  const outcomes = [...runs.values()].sort((a, b) => rank(a) - rank(b)).map((run) => run.outcome)
  if (!Array.isArray(swept)) outcomes.push(emptyOutcome(swept.status, swept.message))
  return outcomes.length > 0
    ? outcomes
    : [emptyOutcome('successful', `Nothing to heal among ${count(stubs.length, 'job')}.`)]
}

async function healJob(run: JobRun, stub: JobStub, limit: ReturnType<typeof pLimit>): Promise<void> {
  const { step, result, log } = run
  const checkup = await limit(() => examine(run.api, stub, step.nodes))
  if (!checkup) return run.end('successful', 'nothing to heal: the job has been stopped meanwhile')
  const { job, coverage, lacks, since } = checkup
  const tally = `running on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  run.record(job)
  result.coverage = coverage
  if (checkup.isWell) {
    run.outcome.isQuiet = true
    return run.end('successful', `the job is healthy: ${tally}`)
  }

  result.changed = lacks.length > 0
  const finding = [tally, ...lacks.slice(0, 3)].join('; ')
  if (step.settings.dryRun) {
    const text = `dry run: ${finding}${result.changed ? '; the job would be evaluated' : ''}`
    log.warning(sentence(text))
    return run.end('successful', text)
  }
  run.progress.note(finding)
  const failuresBefore = step.nodes.trouble ? checkup.visibleFailures : failuresIn(stub.JobSummary)
  await conclude(run, { job, goal: 'run', since, failuresBefore }, { isBrief: true, promotes: false })
}

async function sweep(
  step: Step,
  scopes: readonly Api[],
  isWanted: (id: string, namespace: string) => boolean,
): Promise<{ namespace: string; orphans: OrphanOutput[] }[]> {
  const { log, settings } = step
  const names = (await Promise.all(scopes.map((each) => each.serviceNames()))).flat()
  return Promise.all(
    [...groupBy(names, (each) => each.namespace)].map(async ([namespace, services]) => {
      const api = step.api.in({ namespace })
      const all = await readRegistrations(
        api,
        services.map(({ name }) => name),
      )
      const orphans = await findOrphans(
        api,
        all.filter((each) => isWanted(each.JobID, namespace)),
        [],
        log,
      )
      return { namespace, orphans: await settleOrphans(api, orphans, settings.pruneServices && !settings.dryRun, log) }
    }),
  )
}

function recordOrphans(run: JobRun, orphans: OrphanOutput[]): void {
  const { result, step } = run
  const { pruneServices, dryRun } = step.settings
  const left = orphans.filter((each) => !each.pruned).length
  const isStuck = left > 0 && pruneServices && !dryRun
  const fate = isStuck ? 'could not be deleted' : left === 0 ? 'deleted' : pruneServices ? 'would be deleted' : 'found'
  const text = `${count(left || orphans.length, 'orphaned service registration')} ${fate}`
  const status = result.message && !isGreen(result.status) ? result.status : isStuck ? 'failed' : 'successful'
  result['orphaned-services'] = orphans
  result.changed ||= pruneServices
  run.outcome.isQuiet = false
  run.end(status, `${result.message} ${sentence(text)}`.trim())
}

// Which job gets which gate, and what can be known to be wrong with a gate before anything is written.

import type { PerJob } from '../model/address.ts'
import type { GateOptions, JobGates } from '../model/gates.ts'
import { isBatchWork, isParent } from '../model/job.ts'
import type { JobKey } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { Step } from '../release/step.ts'
import { labelFor } from '../services/ports.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { some } from '../support/words.ts'
import type { Gate, GatedJob } from './gate.ts'
import { GATES, runsIn } from './list.ts'

/** Gives each job's gates, and throws for one that cannot work. A plan's token need not be able to run them. */
export async function planGates(
  step: Step,
  jobs: readonly GatedJob[],
  gates: GateOptions,
): Promise<Map<JobKey, JobGates>> {
  const planned = new Map(jobs.map(({ ref }) => [keyOf(ref), { ...gates, values: new Map<string, unknown>() }]))
  for (const gate of GATES) {
    const assigned = [...assign(gate, gates.values.get(gate.name), jobs, gates.port, step.reporter)]
    for (const [{ ref }, value] of assigned) planned.get(keyOf(ref))?.values.set(gate.name, value)
    const willRun = runsIn(step, gate)
    await Promise.all(assigned.map(([gated, value]) => gate.check?.(value, { step, gated, jobs, willRun })))
  }
  return planned
}

/** A value without a job is for the jobs that serve on a port. Failing those, it is for any that run, so it is never dropped. */
function assign<T>(
  gate: Gate,
  values: PerJob<T> | undefined,
  jobs: readonly GatedJob[],
  port: string | undefined,
  reporter: Reporter,
): Map<GatedJob, T> {
  if (!values) return new Map()
  requireKnownJobs(gate, values, jobs)
  const unnamed = jobs.filter(({ ref }) => !values.named.has(ref.id))
  const running = unnamed.filter(({ job }) => !isParent(job))
  const lasting = running.filter(({ job }) => !isBatchWork(job))
  const serving = lasting.filter(({ job }) => labelFor(job, port) !== undefined)
  const chosen =
    values.bare === undefined ? [] : ([serving, lasting, running].find((each) => each.length > 0) ?? unnamed)
  const ids = [...new Set(chosen.map(({ ref }) => ref.id))]
  if (ids.length > 1) {
    reporter.warning(
      `\`${gate.name}\` names no job, so it runs for each of ${some(ids, 5, ', ')}. Write JOB=value lines to choose.`,
    )
  }
  return new Map(
    jobs.flatMap((each): [GatedJob, T][] => {
      const value = chosen.includes(each) ? values.bare : values.named.get(each.ref.id)
      return value === undefined ? [] : [[each, value]]
    }),
  )
}

function requireKnownJobs(gate: Gate, { named }: PerJob<unknown>, jobs: readonly GatedJob[]): void {
  const ids = jobs.map(({ ref }) => ref.id)
  const unknown = [...named.keys()].find((id) => !ids.includes(id))
  if (unknown === undefined) return
  const hint = gate.unknownJobHint ? ` ${gate.unknownJobHint}` : ''
  throw new UserError(
    `\`${gate.name}\` names job "${unknown}", which is not in this step. Use the ID of one that is: ${some(ids, 10, ', ')}.${didYouMean(unknown, ids)}${hint}`,
  )
}

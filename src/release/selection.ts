// Which jobs a step is about, and in which namespace and region.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { loadJobs } from '../jobspec/load.ts'
import type { LoadedJob } from '../jobspec/types.ts'
import type { Command } from '../model/command.ts'
import type { JobDefinition } from '../model/nomad.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { groupBy } from '../support/collections.ts'
import type { Place } from '../support/errors.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import { fixedServiceNames } from '../writes/amend.ts'
import { regionOfMultiregion } from './multiregion.ts'
import type { Step } from './step.ts'

/** The inputs that say which jobs a step is about. */
export interface JobSelection {
  command: Command
  jobspec: string
  jobs: string[]
  /** `job` is an empty JSON array, which selects no job where an empty `job` would select the jobspec's. */
  isJobListEmpty?: boolean
  vars: Map<string, unknown>
  /** Warnings about the named values that the jobs get. They are given when the jobs are selected. */
  doubts?: string[]
  varFiles: string[]
  workingDirectory: string
  /** The namespace and the region that the inputs name, each with what a message calls its input. */
  given: Record<keyof Scope, { value: string | undefined; source: string }>
}

export interface SelectedJob extends LoadedJob {
  ref: JobRef
}

/** For the commands that register or plan. */
export async function selectJobs(step: Step, selection: JobSelection): Promise<SelectedJob[]> {
  warnOfDoubts(step, selection)
  if (!selection.jobspec) {
    throw new UserError(`\`${selection.command}\` needs \`jobspec\`: the path of a job file, or its text.`)
  }
  const originals = await load(step, selection)
  const [name, ...others] = selection.jobs
  if (selection.isJobListEmpty || (name !== undefined && (others.length > 0 || originals.length > 1))) {
    throw new UserError('With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.')
  }

  const specs = await Promise.all(
    originals.map(async (original): Promise<SelectedJob> => {
      const { job } = original
      if (name !== undefined && name !== job.ID) warnOfSharedServices(step, job, name)
      const ref = { id: name ?? job.ID, ...(await scopeOf(original, step, selection)) }
      return {
        ...original,
        ref,
        job: { ...job, ID: ref.id, Name: name ?? job.Name ?? ref.id, Namespace: ref.namespace },
      }
    }),
  )
  for (const [first, second] of groupBy(specs, ({ ref }) => JSON.stringify(ref)).values()) {
    if (first && second)
      throw new UserError(
        `${first.file} and ${second.file} both define job "${first.ref.id}". Leave one out of \`jobspec\`, or rename its job.`,
        { file: second.file },
      )
  }
  return specs
}

function warnOfDoubts({ reporter }: Step, { doubts = [] }: JobSelection): void {
  if (doubts.length > 0) reporter.warning(some(doubts, 10, '\n'))
}

function warnOfSharedServices({ reporter }: Step, job: JobDefinition, name: string): void {
  for (const service of fixedServiceNames(job)) {
    reporter.warning(
      `Job "${name}" shares service "${service}" with job "${job.ID}", and would get its traffic. Put \${JOB} in the service's name.`,
    )
  }
}

/**
 * For the commands that need only the jobs' names: from `job`, else from `jobspec`. Patterns and `!` lines in `job` are
 * passed on as IDs.
 */
export async function selectRefs(step: Step, selection: JobSelection): Promise<JobRef[]> {
  const { jobs, jobspec, command } = selection
  warnOfDoubts(step, selection)
  if (selection.isJobListEmpty) return []
  if (jobs.length === 0 && !jobspec) {
    throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === 'heal' ? ', or * for all' : ''}.`)
  }
  if (jobs.includes('*') && command !== 'heal') throw new UserError('Only `heal` takes * for `job`: name each job.')
  const ids = jobs.includes('*') ? ['*'] : jobs
  if (!jobspec) return ids.map((id) => ({ ...step.api.scope, id }))
  const originals = await load(step, selection)
  const defined = await Promise.all(
    originals.map(async (each) => ({ id: each.job.ID, ...(await scopeOf(each, step, selection)) })),
  )
  return distinct(ids.length === 0 ? defined : ids.flatMap((id) => refsFor(id, defined)))
}

/** An ID is looked for where its own jobspec puts it. Any other ID, and a pattern, is looked for where they all do. */
function refsFor(id: string, defined: readonly JobRef[]): JobRef[] {
  const own = defined.filter((ref) => ref.id === id)
  if (own.length > 0) return own
  const refs = distinct(defined.map((ref) => ({ ...ref, id })))
  if (refs.length <= 1 || /^!|\*/.test(id)) return refs
  throw new UserError(
    `No jobspec defines job "${id}", and the jobspecs differ in namespace or region. Give only the jobspec that it was deployed from, or leave \`jobspec\` out.`,
  )
}

function distinct(refs: readonly JobRef[]): JobRef[] {
  return [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()]
}

function load({ env, workspace, isUntrusted, api, reporter }: Step, selection: JobSelection): Promise<LoadedJob[]> {
  const { jobspec, vars, varFiles, workingDirectory } = selection
  return loadJobs(
    { jobspec, vars, varFiles, workingDirectory, env, workspace, isUntrusted },
    {
      parse: ({ hcl, variables, namespace }) => api.in(namespace ? { namespace } : {}).parse(hcl, variables),
      warn: (message) => reporter.warning(message),
      mask: (secret) => reporter.secrets.add(secret),
      signal: api.signal,
    },
  )
}

/** As in Nomad's CLI, the jobspec's own namespace and region win. */
async function scopeOf({ job, file }: LoadedJob, { api, reporter }: Step, selection: JobSelection): Promise<Scope> {
  const choose = (input: 'namespace' | 'region', own: string | null | undefined): string | undefined => {
    const { value: given, source } = selection.given[input]
    if (own && given && own !== given && given !== '*') {
      reporter.warning(`${file} names ${input} "${own}", which wins over "${given}" from ${source}.`)
    }
    return own || given
  }
  const region = choose('region', job.Region)
  // In a job that is registered, "global" means the agent's own region. In every other call it names a region.
  const asked = job.Region === 'global' ? undefined : region
  return {
    namespace: choose('namespace', job.Namespace) ?? 'default',
    region: await regionOfMultiregion(api, job, asked),
  }
}

/** The jobspec as a place for an annotation, where it is a file. */
export function placeOf({ workspace }: Step, { file }: LoadedJob): Place | undefined {
  return existsSync(resolve(workspace, file)) ? { file } : undefined
}

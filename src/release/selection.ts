// Which jobs a step is about, and in which namespace and region.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { loadJobs } from '../jobspec/load.ts'
import type { LoadedJob } from '../jobspec/types.ts'
import type { Command } from '../model/command.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { groupBy } from '../support/collections.ts'
import type { Place } from '../support/errors.ts'
import { UserError } from '../support/errors.ts'
import { fixedServiceNames } from '../writes/amend.ts'
import type { Step } from './step.ts'

/** The inputs that say which jobs a step is about. */
export interface JobSelection {
  command: Command
  jobspec: string
  jobs: string[]
  vars: Map<string, unknown>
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
  const { reporter } = step
  if (!selection.jobspec) {
    throw new UserError(`\`${selection.command}\` needs \`jobspec\`: the path of a job file, or its text.`)
  }
  const originals = await load(step, selection)
  const [name, ...others] = selection.jobs
  if (name !== undefined && (others.length > 0 || originals.length > 1)) {
    throw new UserError('With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.')
  }

  const specs = originals.map((original): SelectedJob => {
    const { job } = original
    if (name !== undefined && name !== job.ID) {
      for (const service of fixedServiceNames(job)) {
        reporter.warning(
          `Job "${name}" shares service "${service}" with job "${job.ID}", and would get its traffic. Put \${JOB} in the service's name.`,
        )
      }
    }
    const ref = refOf(original, name ?? job.ID, step, selection)
    return { ...original, ref, job: { ...job, ID: ref.id, Name: name ?? job.Name ?? ref.id, Namespace: ref.namespace } }
  })
  for (const [first, second] of groupBy(specs, ({ ref }) => JSON.stringify(ref)).values()) {
    if (first && second)
      throw new UserError(
        `${first.file} and ${second.file} both define job "${first.ref.id}". Leave one out of \`jobspec\`, or rename its job.`,
        { file: second.file },
      )
  }
  return specs
}

/** For the commands that need only the jobs' names: from `job`, else from `jobspec`. */
export async function selectRefs(step: Step, selection: JobSelection): Promise<JobRef[]> {
  const { jobs, jobspec, command } = selection
  if (jobs.length === 0 && !jobspec) {
    throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === 'heal' ? ', or * for all' : ''}.`)
  }
  if (jobs.includes('*')) {
    if (command !== 'heal') throw new UserError('Only `heal` takes * for `job`: name each job.')
    return [{ ...step.api.scope, id: '*' }]
  }
  const originals = jobspec && jobs.length <= 1 ? await load(step, selection) : []
  const [only, ...others] = originals
  if (jobs.length === 0) return originals.map((each) => refOf(each, each.job.ID, step, selection))
  return jobs.map((id) => {
    const source = others.length === 0 ? only : originals.find(({ job }) => job.ID === id)
    return source ? refOf(source, id, step, selection) : { ...step.api.scope, id }
  })
}

function load({ env, workspace, api, reporter }: Step, selection: JobSelection): Promise<LoadedJob[]> {
  const { jobspec, vars, varFiles, workingDirectory } = selection
  return loadJobs(
    { jobspec, vars, varFiles, workingDirectory, env, workspace },
    {
      parse: ({ hcl, variables, namespace }) => api.in(namespace ? { namespace } : {}).parse(hcl, variables),
      warn: (message) => reporter.warning(message),
      signal: api.signal,
    },
  )
}

/** As in Nomad's CLI, the jobspec's own namespace and region win. */
function refOf({ job, file }: LoadedJob, id: string, { reporter }: Step, selection: JobSelection): JobRef {
  const choose = (input: 'namespace' | 'region', own: string | null | undefined): string | undefined => {
    const { value: given, source } = selection.given[input]
    if (own && given && own !== given && given !== '*') {
      reporter.warning(`${file} names ${input} "${own}", which wins over "${given}" from ${source}.`)
    }
    return own || given
  }
  const region = choose('region', job.Region)
  // To a register, "global" means the region of the agent that is asked; to every other call, a region of that name.
  return {
    id,
    namespace: choose('namespace', job.Namespace) ?? 'default',
    region: job.Region === 'global' ? undefined : region,
  }
}

/** The jobspec as a place for an annotation, where it is a file. */
export function placeOf({ workspace }: Step, { file }: LoadedJob): Place | undefined {
  return existsSync(resolve(workspace, file)) ? { file } : undefined
}

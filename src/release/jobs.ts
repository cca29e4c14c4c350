// Which jobs a step is about, and in which namespace and region.

import { loadJobs } from '../jobspec/load.ts'
import type { LoadedJob } from '../jobspec/types.ts'
import { groupBy } from '../support/collections.ts'
import { UserError } from '../support/errors.ts'
import { fixedServiceNames } from '../writes/amend.ts'
import type { JobRef } from './job-run.ts'
import type { Step } from './step.ts'

export interface Spec extends LoadedJob {
  ref: JobRef
}

/** For the commands that register or plan. */
export async function readSpecs(step: Step): Promise<Spec[]> {
  const { settings, log } = step
  if (!settings.jobspec) {
    throw new UserError(`\`${settings.command}\` needs \`jobspec\`: the path of a job file, or its text.`)
  }
  const originals = await load(step)
  const [name, ...others] = settings.jobs
  if (name !== undefined && (others.length > 0 || originals.length > 1)) {
    throw new UserError('With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.')
  }
  if (settings.checkIndex !== undefined && originals.length > 1) {
    throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.')
  }

  const specs = originals.map((original): Spec => {
    const { job } = original
    if (name !== undefined && name !== job.ID) {
      for (const service of fixedServiceNames(job)) {
        log.warning(
          `Job "${name}" shares service "${service}" with job "${job.ID}", and would get its traffic. Put \${JOB} in the service's name.`,
        )
      }
    }
    const ref = place(original, name ?? job.ID, step)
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
export async function readRefs(step: Step): Promise<JobRef[]> {
  const { jobs, jobspec, command } = step.settings
  if (jobs.length === 0 && !jobspec) {
    throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === 'heal' ? ', or * for all' : ''}.`)
  }
  if (jobs.includes('*')) {
    if (command !== 'heal') throw new UserError('Only `heal` takes * for `job`: name each job.')
    return [{ ...step.api.scope, id: '*' }]
  }
  const originals = jobspec && jobs.length <= 1 ? await load(step) : []
  const [only, ...others] = originals
  if (jobs.length === 0) return originals.map((each) => place(each, each.job.ID, step))
  return jobs.map((id) => {
    const source = others.length === 0 ? only : originals.find(({ job }) => job.ID === id)
    return source ? place(source, id, step) : { ...step.api.scope, id }
  })
}

function load({ settings, host, api, log }: Step): Promise<LoadedJob[]> {
  const { jobspec, vars, varFiles, workingDirectory } = settings
  return loadJobs(
    { jobspec, vars, varFiles, workingDirectory, env: host.env, workspace: host.workspace },
    {
      parse: ({ hcl, variables, namespace }) => api.in(namespace ? { namespace } : {}).parse(hcl, variables),
      warn: (message) => log.warning(message),
      signal: api.signal,
    },
  )
}

/** As in Nomad's CLI, the jobspec's own namespace and region win. */
function place({ job, file }: LoadedJob, id: string, { settings, values, log }: Step): JobRef {
  const choose = (input: 'namespace' | 'region', own: string | null | undefined): string | undefined => {
    const given = settings[input]
    if (own && given && own !== given && given !== '*') {
      log.warning(`${file} names ${input} "${own}", which wins over "${given}" from ${values.source(input)}.`)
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

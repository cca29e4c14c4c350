// Which jobs a step is about, and in which namespace and region.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { loadJobs } from '../jobspec/load.ts'
import type { LoadedJob } from '../jobspec/types.ts'
import type { Refusal } from '../model/allow.ts'
import type { Command } from '../model/command.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { keyOf } from '../model/outcome.ts'
import { parseJobspec } from '../nomad/auth/local-token.ts'
import { groupBy } from '../support/collections.ts'
import type { Place } from '../support/errors.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import { isExclusion, isPattern } from './job-lines.ts'
import { distinct, type JobList, matchJobs } from './job-list.ts'
import { regionOfMultiregion } from './multiregion.ts'
import { warnOfSharedServices } from './shared-services.ts'
import type { Step } from './step.ts'
import type { JobOfWave } from './waves.ts'
import { loadWaves } from './waves.ts'

/** The inputs that say which jobs a step is about. */
export interface JobSelection {
  command: Command
  jobspec: string
  /** The lines of `job`: IDs, patterns and `!` lines. Only `selectRefs` and `selectJobList` say which jobs they mean. */
  jobs: string[]
  /** `job` is an empty JSON array, which selects no job where an empty `job` would select the jobspec's. */
  isJobListEmpty?: boolean
  /** The step does not wait for its jobs to run. */
  isDetached?: boolean
  vars: Map<string, unknown>
  /** Warnings about the named values that the jobs get. They are given when the jobs are selected. */
  doubts?: string[]
  varFiles: string[]
  workingDirectory: string
  /** The regions of each wave. With more than one region, `given` has none. */
  waves?: string[][]
  /** The namespace and the region that the inputs name, each with what a message calls its input. */
  given: Record<keyof Scope, { value: string | undefined; source: string }>
}

export interface SelectedJob extends JobOfWave {
  ref: JobRef
  /** What speaks against the job as the inputs have selected it. */
  refusals?: Refusal[]
}

/** For the commands that register or plan. */
export async function selectJobs(step: Step, selection: JobSelection): Promise<SelectedJob[]> {
  warnOfDoubts(step, selection)
  if (!selection.jobspec) {
    throw new UserError(`\`${selection.command}\` needs \`jobspec\`: the path of a job file, or its text.`)
  }
  const originals = await load(step, selection)
  const [name, ...others] = selection.jobs
  if (
    selection.isJobListEmpty ||
    (name !== undefined && (others.length > 0 || originals.some(({ file }) => file !== originals[0]?.file)))
  ) {
    throw new UserError('With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.')
  }

  const specs = await Promise.all(
    originals.map(async (original): Promise<SelectedJob> => {
      const { job } = original
      const ref = { id: name ?? job.ID, ...(await scopeOf(original, step, selection)) }
      checkNotStopped(step, original, selection)
      if (ref.id !== job.ID) await warnOfSharedServices(step, job, ref)
      return {
        ...original,
        ref,
        job: { ...job, ID: ref.id, Name: name ?? job.Name ?? ref.id, Namespace: ref.namespace },
      }
    }),
  )
  for (const [first, second] of groupBy(specs, ({ ref }) => keyOf(ref)).values()) {
    if (first && second)
      throw new UserError(
        `${first.file} and ${second.file} both define job "${first.ref.id}". Leave one out of \`jobspec\`, or rename its job.`,
        { file: second.file },
      )
  }
  return specs
}

/** JSON that was exported from a stopped job says so, and Nomad registers such a job without running it. */
function checkNotStopped(step: Step, loaded: LoadedJob, { isDetached }: JobSelection): void {
  if (!('Stop' in loaded.job) || loaded.job.Stop !== true) return
  const problem = `${loaded.file} has "Stop": true, as the export of a stopped job does, so registering it would stop job "${loaded.job.ID}". Remove that field, or use \`command: stop\`.`
  if (!isDetached) throw new UserError(problem, placeOf(step, loaded))
  step.reporter.warning(problem)
}

/** A command may select its jobs twice, so the warnings are taken off the list as they are given. */
function warnOfDoubts({ reporter }: Step, { doubts = [] }: JobSelection): void {
  if (doubts.length > 0) reporter.warning(some(doubts.splice(0), 10, '\n'))
}

/** For the commands that need only the jobs' names. A pattern that matches no job is an error. */
export async function selectRefs(step: Step, selection: JobSelection): Promise<JobRef[]> {
  const list = await selectJobList(step, selection)
  const { refs, patterns } = await matchJobs(step, list)
  const [pattern] = patterns
  if (refs.length > 0 || !pattern || list.exclusions.length > 0) return refs
  throw new UserError(
    `No job in namespace "${pattern.namespace}" matches ${pattern.id}. Check \`job\` and \`namespace\`.`,
  )
}

/** The lines of `job`, else the jobs of `jobspec`, each with its namespace and region. Patterns are not yet expanded. */
export async function selectJobList(step: Step, selection: JobSelection): Promise<JobList> {
  const { jobs, jobspec, command } = selection
  warnOfDoubts(step, selection)
  if (selection.isJobListEmpty) return { lines: [], exclusions: [] }
  if (jobs.length === 0 && !jobspec) {
    throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === 'heal' ? ', or * for all' : ''}.`)
  }
  if (jobs.includes('*') && command !== 'heal') throw new UserError('Only `heal` takes * for `job`: name each job.')
  // Lines that all start with `!` have nothing to exclude from but a jobspec's jobs. Without one, they can only be IDs.
  const areIds = !jobspec && jobs.every(isExclusion)
  const ids = jobs.filter((line) => areIds || !isExclusion(line))
  const exclusions = jobs.filter((line) => !areIds && isExclusion(line)).map((line) => line.slice(1))
  const regions = selection.waves?.length ? selection.waves.flat() : [undefined]
  if (!jobspec)
    return { lines: regions.flatMap((region) => ids.map((id) => ({ ...step.api.scope, region, id }))), exclusions }
  const originals = await load(step, selection)
  const defined = await Promise.all(
    originals.map(async (each) => ({ id: each.job.ID, ...(await scopeOf(each, step, selection)) })),
  )
  return { lines: distinct(ids.length === 0 ? defined : ids.flatMap((id) => refsFor(id, defined))), exclusions }
}

/** An ID is looked for where its own jobspec puts it. Any other ID, and a pattern, is looked for where they all do. */
function refsFor(id: string, defined: readonly JobRef[]): JobRef[] {
  const own = defined.filter((ref) => ref.id === id)
  if (own.length > 0) return own
  const refs = distinct(defined.map((ref) => ({ ...ref, id })))
  if (refs.length <= 1 || isPattern(id) || defined.every((ref) => ref.id === defined[0]?.id)) return refs
  throw new UserError(
    `No jobspec defines job "${id}", and the jobspecs differ in namespace or region. Give only the jobspec that it was deployed from, or leave \`jobspec\` out.`,
  )
}

function load(step: Step, selection: JobSelection): Promise<JobOfWave[]> {
  const { env, workspace, isUntrusted, api, reporter } = step
  const { jobspec, vars, varFiles, workingDirectory, waves = [] } = selection
  const regions = waves.flat()
  const warned = new Set<string>()
  const loadFor = (name: string | undefined): Promise<LoadedJob[]> =>
    loadJobs(
      {
        jobspec,
        vars,
        varFiles,
        workingDirectory,
        env,
        workspace,
        isUntrusted,
        region: name === undefined ? undefined : { name, isOneOfMany: regions.length > 1 },
      },
      {
        parse: ({ hcl, variables, namespace }) => parseJobspec(api.in(namespace ? { namespace } : {}), hcl, variables),
        warn(message) {
          if (!warned.has(message)) reporter.warning(message)
          warned.add(message)
        },
        mask: (secret) => reporter.secrets.add(secret),
        signal: api.signal,
      },
    )
  return regions.length > 1 ? loadWaves(step, waves, loadFor) : loadFor(regions[0])
}

/** As in Nomad's CLI, the jobspec's own namespace and region win. */
async function scopeOf(
  { job, file, region: ofWave }: JobOfWave,
  { api, reporter }: Step,
  selection: JobSelection,
): Promise<Scope> {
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
    region: ofWave ?? (await regionOfMultiregion(api, job, asked)),
  }
}

/** The jobspec as a place for an annotation, where it is a file. */
export function placeOf({ workspace }: Step, { file }: LoadedJob): Place | undefined {
  return existsSync(resolve(workspace, file)) ? { file } : undefined
}

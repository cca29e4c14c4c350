// Which jobs a step is about, and in which namespace and region.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { loadJobs } from '../jobspec/load.ts'
import type { LoadedJob } from '../jobspec/types.ts'
import type { Refusal } from '../model/allow.ts'
import { refusal, unlessAllowed } from '../model/allow.ts'
import type { Command } from '../model/command.ts'
import { asksToStop } from '../model/job.ts'
import type { JobRef, Scope } from '../model/outcome.ts'
import { isInScope, keyOf } from '../model/outcome.ts'
import { parseJobspec } from '../nomad/auth/local-token.ts'
import { groupBy } from '../support/collections.ts'
import type { Place } from '../support/errors.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import { isExclusion, isPattern } from './job-lines.ts'
import { distinct, type JobList, matchJobs } from './job-list.ts'
import { hasAgentRegion, regionOfMultiregion } from './multiregion.ts'
import { checkSharedServices } from './shared-services.ts'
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
      const { scope, refusals } = await scopeOf(original, step, selection)
      const ref = { id: name ?? job.ID, ...scope }
      checkNotStopped(step, original, ref, selection)
      const shared = ref.id === job.ID ? [] : await checkSharedServices(step, job, ref)
      return {
        ...original,
        ref,
        refusals: [...refusals, ...shared].map((each) => ({ ...each, place: placeOf(step, original) })),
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

/** Nomad registers the export of a stopped job without running it, so a step that waits for it could not end well. */
function checkNotStopped(step: Step, loaded: LoadedJob, ref: JobRef, { isDetached }: JobSelection): void {
  if (isDetached || !asksToStop(loaded.job)) return
  const instead = step.reporter.howToRun({ command: 'stop', job: ref, inputs: { job: ref.id } })
  throw new UserError(
    `${loaded.file} has "Stop": true, as the export of a stopped job does, so registering it would stop job "${ref.id}". Remove that field, unless you mean to stop the job. ${instead}`,
    placeOf(step, loaded),
  )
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
  const placed = await Promise.all(
    originals.map(async (each) => ({ id: each.job.ID, ...(await scopeOf(each, step, selection)) })),
  )
  const defined = placed.map(({ id, scope }) => ({ id, ...scope }))
  const lines = distinct(ids.length === 0 ? defined : ids.flatMap((id) => refsFor(id, defined)))
  const used = placed.filter(({ scope }) => lines.some((line) => isInScope(line, scope)))
  const [refused] = unlessAllowed(
    used.flatMap(({ refusals }) => refusals),
    step.allowed,
    step.reporter,
  )
  if (refused) throw new UserError(refused.reason)
  return { lines, exclusions }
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

/**
 * As in Nomad's CLI, the jobspec's own namespace and region win. That is refused where an input names another. Nomad's
 * variables only stand in for what a jobspec leaves out, since they are often set for a whole shell or workflow.
 */
async function scopeOf(
  { job, file, region: ofWave }: JobOfWave,
  { api, reporter }: Step,
  { given }: JobSelection,
): Promise<{ scope: Scope; refusals: Refusal[] }> {
  // In a job that is registered, "global" means the agent's own region. In every other call it names a region.
  const isAgentRegion = job.Region === 'global'
  const refusals: Refusal[] = []
  for (const [input, own] of [
    ['namespace', job.Namespace],
    ['region', job.Region],
  ] as const) {
    const { value, source } = given[input]
    if (!own || !value || own === value || value === '*') continue
    if (input === 'region' && isAgentRegion && (await hasAgentRegion(api, [value]))) continue
    if (source !== `\`${input}\``) {
      reporter.warning(`${file} names ${input} "${own}", which wins over "${value}" from ${source}.`)
      continue
    }
    const reason = `${source} is "${value}", but ${file} names ${input} "${own}", so the step would act on job "${job.ID}" in "${own}". Remove \`${input}\` from the jobspec, or make the two agree.`
    refusals.push(refusal(reason, 'other-namespace'))
  }
  const asked = isAgentRegion ? undefined : job.Region || given.region.value
  const namespace = job.Namespace || (given.namespace.value ?? 'default')
  return { scope: { namespace, region: ofWave ?? (await regionOfMultiregion(api, job, asked)) }, refusals }
}

/** The jobspec as a place for an annotation, where it is a file. */
export function placeOf({ workspace }: Step, { file }: LoadedJob): Place | undefined {
  return existsSync(resolve(workspace, file)) ? { file } : undefined
}

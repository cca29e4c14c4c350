// The inputs that say which jobs a step is about.

import type { Command } from '../model/command.ts'
import { hasExclusionMark, plainLine } from '../release/job-lines.ts'
import type { JobSelection } from '../release/selection.ts'
import { UserError } from '../support/errors.ts'
import { listEntries, requireValidArrays } from '../support/text.ts'
import { doubtsAbout, type PairInput } from './doubts.ts'
import { readWaves } from './regions.ts'
import type { Values } from './values.ts'

export function readSelection(values: Values, command: Command, workingDirectory: string): JobSelection {
  const jobs = readJobLines(values, command)
  const waves = readWaves(values)
  const regions = waves.flat()
  if (values.text('namespace') === '*' && command !== 'heal' && command !== 'status') {
    throw values.invalid('namespace', 'Only `heal` and `status` take every namespace: name one.')
  }
  return {
    command,
    jobspec: values.raw.jobspec?.trim() ? values.raw.jobspec : '',
    jobs,
    isJobListEmpty: jobs.length === 0 && listEntries(values.text('job') ?? '').length > 0,
    isDetached: values.boolean('detach'),
    vars: values.pairs('vars'),
    doubts: pairInputsOf(command).flatMap((input) => doubtsAbout(values, input)),
    varFiles: values.list('var-files'),
    workingDirectory,
    waves,
    given: {
      namespace: { value: values.text('namespace'), source: values.source('namespace') },
      region: { value: regions.length > 1 ? undefined : regions[0], source: values.source('region') },
    },
  }
}

function readJobLines(values: Values, command: Command): string[] {
  const jobs = [...new Set(values.list('job').map(plainLine))]
  requireValidArrays(jobs, 'job')
  const spaced = jobs.find((id) => /\s/.test(id))
  if (spaced) throw new UserError(`\`job\` cannot be "${spaced}": a job ID has no spaces. Put one ID on each line.`)
  if (jobs.includes('!'))
    throw new UserError('`job` has a `!` with no ID after it. Name the job to keep, or remove it.')
  // A new name may hold any other character of a pattern, such as `?`.
  const filter = jobs.find((line) => hasExclusionMark(line) || line.includes('*'))
  if (filter && values.text('jobspec') && (command === 'deploy' || command === 'plan')) {
    throw new UserError(
      `\`job\` cannot be "${filter}": for \`${command}\` it renames one job, and selects none. Use a glob or a \`!\` line in \`jobspec\`.`,
    )
  }
  return jobs
}

function pairInputsOf(command: Command): PairInput[] {
  if (command === 'deploy' || command === 'plan') return ['vars', 'secrets']
  return command === 'dispatch' ? ['vars', 'meta'] : ['vars']
}

// The words for what runs now: the sentence that leads the summary, a comment and the end of the log, and its parts.

import type { AppOutcome } from '../model/app.ts'
import { nameOfCommit } from '../model/app.ts'
import { groupBy } from '../support/collections.ts'
import { listed } from '../support/words.ts'
import type { EndState, State } from './end-state.ts'
import type { JobReport } from './types.ts'

/** It makes a job's ID, a namespace or a commit fit for the log or for Markdown. */
export type Namer = (text: string) => string

/** What is said of one job and of several. `RELEASE` stands for the commit, or else the version. The worst news is first. */
// biome-ignore format: a table reads best with one row a line
const PHRASES: Record<State, [one: string, several: string]> = {
  unsuccessful: ['is left at RELEASE, which has not succeeded', 'are left at RELEASE, which has not succeeded'],
  unwell: ['is not known to be well', 'are not known to be well'],
  drifted: ["is not what the app's release registered", "are not what the app's release registered"],
  'not-known': ['is in a state that the step could not learn', 'are in a state that the step could not learn'],
  'not-stopped': ['is not known to have stopped', 'are not known to have stopped'],
  'not-planned': ['could not be planned', 'could not be planned'],
  'going-back': ['is going back to RELEASE', 'are going back to RELEASE'],
  back: ['is back at RELEASE', 'are back at RELEASE'],
  'on-earlier-secrets': ['runs with the earlier secrets again', 'run with the earlier secrets again'],
  replaced: ['has a newer version than RELEASE', 'have newer versions than RELEASE'],
  'on-canaries': ['runs RELEASE on canaries only, which wait for promotion', 'run RELEASE on canaries only, which wait for promotion'],
  'being-released': ['is being released', 'are being released'],
  running: ['runs RELEASE', 'run RELEASE'],
  submitted: ['is submitted at RELEASE, and was not waited for', 'are submitted at RELEASE, and were not waited for'],
  completed: ['has completed at RELEASE', 'have completed at RELEASE'],
  registered: ['is registered at RELEASE', 'are registered at RELEASE'],
  stopped: ['is stopped', 'are stopped'],
  unchanged: ['is unchanged, and runs as before', 'are unchanged, and run as before'],
  untouched: ['is as it was before this step', 'are as they were before this step'],
  idle: ['runs no allocation', 'run no allocations'],
  well: ['is well', 'are well'],
  'would-stop': ['would be stopped', 'would be stopped'],
  'would-change': ['would change', 'would change'],
  'would-stay': ['would stay as it is', 'would stay as they are'],
}
const ORDER = Object.keys(PHRASES) as State[]
const PLANNED: readonly State[] = ['would-stop', 'would-change', 'would-stay', 'not-planned']

const NAME_LIMIT = 5

/** `commit` is that of the step's jobspecs. A step without jobs has no lead. */
export function leadOf(jobs: readonly JobReport[], commit: string | undefined, name: Namer): string | undefined {
  const known = jobs.filter(({ result }) => result.jobId !== null)
  if (known.length === 0) return undefined
  const where = namespacesOf(known, name)
  const source = commit ? `with commit ${name(nameOfCommit(commit))}, ` : ''
  const opening = known.every(({ state }) => PLANNED.includes(state.is)) ? `Nothing was changed; ${source}in` : 'In'
  return `${opening} ${where}, ${describeJobs(known, name)}.`
}

export function namespacesOf(jobs: readonly JobReport[], name: Namer): string {
  const namespaces = [...new Set(jobs.flatMap(({ result }) => result.namespace ?? []))]
  return `namespace${namespaces.length > 1 ? 's' : ''} ${listed(namespaces.map(name), NAME_LIMIT)}`
}

/** One clause for the jobs of each state, such as "api and web run commit 4f2a1c9". */
export function describeJobs(jobs: readonly JobReport[], name: Namer): string {
  const ordered = jobs.toSorted((a, b) => ORDER.indexOf(a.state.is) - ORDER.indexOf(b.state.is))
  const alike = groupBy(ordered, ({ state: { is, commit } }) => `${is} ${PHRASES[is][0].includes('RELEASE') && commit}`)
  const clauses = [...alike.values()].map((members) => {
    const names = members.map((job) => name(labelOf(job)))
    return `${listed(names, NAME_LIMIT)} ${describeState((members[0] as JobReport).state, name, members.length > 1)}`
  })
  return clauses.join('; ')
}

/** What follows the job's name, such as "is back at commit 4f2a1c9". */
export function describeState(state: EndState, name: Namer, isPlural = false): string {
  return PHRASES[state.is][isPlural ? 1 : 0].replace('RELEASE', () => releaseOf(state, name, isPlural))
}

/** "App shop runs release 4f2a1c9", without a full stop. */
export function describeRelease(
  { name, current }: AppOutcome,
  format: Namer = (text) => text,
  app = `"${name}"`,
): string {
  return `App ${app} runs ${current ? `release ${format(nameOfCommit(current.commit))}` : 'no release'}`
}

/** What a report calls a job. It has the namespace and the region where the step spans several. */
export function labelOf({ label, result }: JobReport): string {
  return label ?? result.jobId ?? '-'
}

function releaseOf({ is, commit, version }: EndState, name: Namer, isPlural: boolean): string {
  if (commit) return `commit ${name(nameOfCommit(commit))}`
  if (is === 'back' || is === 'going-back') return isPlural ? 'earlier versions' : 'an earlier version'
  return isPlural || version === undefined ? 'the version that this step saw' : `version ${version}`
}

// The one sentence that leads the summary, a comment and the end of the log: what runs now, where, and from which commit.

import { nameOfCommit } from '../model/app.ts'
import { groupBy } from '../support/collections.ts'
import { listed } from '../support/words.ts'
import type { Standing } from './standing.ts'
import type { JobReport } from './step-report.ts'

/** What is said of one job and of several. `RELEASE` stands for the version or the commit. The worst news is first. */
// biome-ignore format: a table reads best with one row a line
const PHRASES: Record<Standing, [one: string, several: string]> = {
  unsuccessful: ['is left at RELEASE, which has not succeeded', 'are left at RELEASE, which has not succeeded'],
  unwell: ['is not known to be well', 'are not known to be well'],
  drifted: ["is not what the app's release registered", "are not what the app's release registered"],
  'not-known': ['is in a state that the step could not learn', 'are in a state that the step could not learn'],
  'not-stopped': ['is not known to have stopped', 'are not known to have stopped'],
  'not-planned': ['could not be planned', 'could not be planned'],
  'going-back': ['is going back to an earlier version, in place of RELEASE', 'are going back to earlier versions, in place of RELEASE'],
  back: ['is back at an earlier version, in place of RELEASE', 'are back at earlier versions, in place of RELEASE'],
  'on-earlier-secrets': ['runs with the earlier secrets again', 'run with the earlier secrets again'],
  replaced: ['has a newer version than RELEASE', 'have newer versions than RELEASE'],
  'on-canaries': ['runs RELEASE on canaries only, which wait for promotion', 'run RELEASE on canaries only, which wait for promotion'],
  running: ['runs RELEASE', 'run RELEASE'],
  submitted: ['is submitted at RELEASE, and was not waited for', 'are submitted at RELEASE, and were not waited for'],
  completed: ['has completed at RELEASE', 'have completed at RELEASE'],
  registered: ['is registered at RELEASE', 'are registered at RELEASE'],
  stopped: ['is stopped', 'are stopped'],
  untouched: ['is as it was before this step', 'are as they were before this step'],
  idle: ['runs no allocation', 'run no allocations'],
  well: ['is well', 'are well'],
  'would-stop': ['would be stopped', 'would be stopped'],
  'would-change': ['would change', 'would change'],
  'would-stay': ['would stay as it is', 'would stay as they are'],
}
const ORDER = Object.keys(PHRASES) as Standing[]
const PLANNED: readonly Standing[] = ['would-stop', 'would-change', 'would-stay', 'not-planned']

const NAME_LIMIT = 5

/** `name` makes a job's ID, a namespace or a commit fit for the log or for Markdown. A step without jobs has no lead. */
export function leadOf(
  jobs: readonly JobReport[],
  commit: string | undefined,
  name: (text: string) => string,
): string | undefined {
  const known = jobs.filter(({ standing, result }) => standing && result.jobId !== null)
  if (known.length === 0) return undefined
  const namespaces = [...new Set(known.map(({ result }) => result.namespace ?? ''))]
  const source = commit && `commit ${name(nameOfCommit(commit))}`
  const byStanding = groupBy(known, ({ standing }) => String(standing))

  const clauses = ORDER.flatMap((standing) => {
    const members = byStanding.get(standing) ?? []
    if (members.length === 0) return []
    const names = members.map((job) => name(namespaces.length > 1 ? labelOf(job) : (job.result.jobId ?? '')))
    const phrase = PHRASES[standing][members.length === 1 ? 0 : 1]
    return `${listed(names, NAME_LIMIT)} ${phrase.replace('RELEASE', () => releaseOf(members, source))}`
  })
  const where = `namespace${namespaces.length > 1 ? 's' : ''} ${listed(namespaces.map(name), NAME_LIMIT)}`
  const isPlan = known.every(({ standing }) => standing && PLANNED.includes(standing))
  const opening = isPlan ? `Nothing was changed; ${source ? `with ${source}, ` : ''}in` : 'In'
  return `${opening} ${where}, ${clauses.join('; ')}.`
}

/** What a report calls a job. Where the step spans namespaces, that is `ID@namespace`. */
export function labelOf({ label, result }: JobReport): string {
  return label ?? result.jobId ?? '-'
}

function releaseOf(members: readonly JobReport[], source: string | undefined): string {
  const version = members.length === 1 ? (members[0]?.result.jobVersion ?? null) : null
  if (version === null) return source || "this step's version"
  return source ? `version ${version} from ${source}` : `version ${version}`
}

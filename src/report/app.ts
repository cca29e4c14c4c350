// An app's releases, and the answer of `status`, as tables for the log and for the summary.

import type { AppOutcome } from '../model/app.ts'
import { nameOfCommit } from '../model/app.ts'
import type { ReleaseOutput } from '../model/result.ts'
import { isGreen } from '../model/status.ts'
import { timeOf } from '../support/time.ts'
import { some } from '../support/words.ts'
import { describeRelease, labelOf } from './lead.ts'
import { code, link } from './markdown.ts'
import type { Piece, Room } from './sections.ts'
import { boundedTable, ICONS, joined, statusCell } from './sections.ts'
import type { JobReport, JobsReport, StepContext } from './types.ts'

export interface TextTable {
  title: string
  lines: string[]
}

export function describeApp(app: AppOutcome): string {
  const underWay = app.releases.find(({ status }) => status === 'under-way')
  if (!underWay) return describeCurrent(app)
  const { commit, time, runUrl } = underWay
  return `${describeCurrent(app)} Release ${nameOfCommit(commit)} is under way since ${timeOf(time)}${runUrl ? `, in ${runUrl}` : '.'}`
}

function describeCurrent(app: AppOutcome): string {
  if (!app.current) return `${describeRelease(app)}.`
  const { actor, time, status } = app.current
  const remark = status === 'successful' ? '' : `, whose status is ${status}`
  return `${describeRelease(app)}${actor ? `, by ${actor}` : ''}, of ${timeOf(time)}${remark}.`
}

export function jobsAsText(jobs: readonly JobReport[]): TextTable {
  const hasImages = jobs.some(({ images }) => images?.length)
  const rows = jobs.map((job) => {
    const { status, jobVersion, drift, message } = job.result
    const image = hasImages ? [job.images?.join(', ') || '-'] : []
    return [
      labelOf(job),
      status,
      String(jobVersion ?? '-'),
      drift === undefined ? '-' : drift ? 'yes' : 'no',
      ...image,
      message,
    ]
  })
  const head = ['Job', 'Status', 'Version', 'Drift', ...(hasImages ? ['Image'] : []), 'Why']
  return { title: 'Jobs', lines: aligned([head, ...rows]) }
}

export function releasesAsText({ releases, current }: AppOutcome): TextTable {
  const rows = releases.map((release) => [
    release === current ? '*' : '',
    nameOfCommit(release.commit),
    release.status,
    timeOf(release.time),
    release.actor ?? '-',
    release.runUrl ?? '-',
  ])
  return { title: 'Releases', lines: aligned([['', 'Commit', 'Status', 'Time', 'By', 'Run'], ...rows]) }
}

export function describeRemoved({ removedJobs }: AppOutcome, format = (id: string): string => id): string | undefined {
  if (removedJobs.length === 0) return undefined
  return `Jobs that have left the repository: ${some(removedJobs.map(format), 50, ', ')}.`
}

/** The first line of the summary and of an app's comment: the release that runs, and the step's own if that is another. */
export function appHeading({ app, result, commit, purpose }: JobsReport & StepContext): Piece {
  if (!app || purpose === 'preview') return undefined
  const runs = `## ${ICONS[result.status]} ${describeRelease(app, code, code(app.name))}`
  if (isGreen(result.status) || !commit) return runs
  if (commit === app.current?.commit)
    return app.current.status === 'successful' ? runs : `${runs}, which has not succeeded`
  return `${runs}; ${code(nameOfCommit(commit))} did not succeed`
}

/** What to do about a release that has failed and still runs. */
export function wayBack({ current, releases }: AppOutcome): Piece {
  const canGoBack = current?.status === 'failed' && releases.some(({ status }) => status === 'successful')
  return canGoBack && '**To go back,** run `command: revert` with the same `app`.'
}

export function releasesSection(app: AppOutcome, room: Room): Piece {
  const { releases, current } = app
  const rows = releases.map((release) => [
    link(code(nameOfCommit(release.commit)), runLink(release)) + (release === current ? ' **runs now**' : ''),
    statusCell(release.status),
    code(timeOf(release.time)),
    release.actor ? code(release.actor) : '',
  ])
  return joined([
    rows.length > 0 && `### Releases of ${code(app.name)}`,
    describeRemoved(app, code),
    boundedTable(['Release', 'Status', 'Time', 'By'], rows, room),
  ])
}

/** Whoever may write the record chooses its text, so only a web address becomes a link. */
export function runLink({ runUrl }: ReleaseOutput): string | null {
  return runUrl && /^https?:\/\//.test(runUrl) ? runUrl : null
}

export function aligned(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0))
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column))
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

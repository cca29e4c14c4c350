// An app's releases, and the answer of `status`, as tables for the log and for the summary.

import type { AppOutcome } from '../model/app.ts'
import { nameOfCommit } from '../model/app.ts'
import type { JobResult, ReleaseOutput } from '../model/result.ts'
import { timeOf } from '../support/time.ts'
import { some } from '../support/words.ts'
import { code, link } from './markdown.ts'
import type { Piece, Room } from './sections.ts'
import { boundedTable, joined, statusCell } from './sections.ts'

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

function describeCurrent({ name, current }: AppOutcome): string {
  if (!current) return `App "${name}" runs no release.`
  const { commit, actor, time, status } = current
  const remark = status === 'successful' ? '' : `, whose status is ${status}`
  return `App "${name}" runs release ${nameOfCommit(commit)}${actor ? `, by ${actor}` : ''}, of ${timeOf(time)}${remark}.`
}

export function jobsAsText(results: readonly JobResult[]): TextTable {
  const rows = results.map(({ jobId, status, jobVersion, drift, message }) => [
    jobId ?? '-',
    status,
    String(jobVersion ?? '-'),
    drift === undefined ? '-' : drift ? 'yes' : 'no',
    message,
  ])
  return { title: 'Jobs', lines: aligned([['Job', 'Status', 'Version', 'Drift', 'Why'], ...rows]) }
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

export function appSection(app: AppOutcome, room: Room): Piece {
  const { name, releases, current } = app
  const rows = releases.map((release) => [
    link(code(nameOfCommit(release.commit)), runLink(release)) + (release === current ? ' **runs now**' : ''),
    statusCell(release.status),
    code(timeOf(release.time)),
    release.actor ? code(release.actor) : '',
  ])
  return joined([
    `## App ${code(name)}: ${current ? `release ${code(nameOfCommit(current.commit))} runs` : 'no release runs'}`,
    describeRemoved(app, code),
    boundedTable(['Release', 'Status', 'Time', 'By'], rows, room),
  ])
}

/** Whoever may write the record chooses its text, so only a web address becomes a link. */
function runLink({ runUrl }: ReleaseOutput): string | null {
  return runUrl && /^https?:\/\//.test(runUrl) ? runUrl : null
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0))
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column))
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

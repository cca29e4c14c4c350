// The job summary, as Markdown. It says what runs now, then what went wrong, and then has the details.

import { isGreen } from '../model/status.ts'
import { elapsed } from '../support/time.ts'
import { count } from '../support/words.ts'
import { appHeading, releasesSection, wayBack } from './app.ts'
import { appsTable } from './apps.ts'
import { labelOf, leadOf, namespacesOf } from './lead.ts'
import { block, code, details, prose, table } from './markdown.ts'
import { countApps, describeTrouble } from './message.ts'
import { hasStarted, inStageOrder, neededNothing } from './ordering.ts'
import type { Piece, Room } from './sections.ts'
import { allocations, boundedTable, facts, fit, heading, ICONS, jobsTable, joined, orphans, plan } from './sections.ts'
import type { AppReport, JobReport, StepReport } from './types.ts'

/** GitHub drops a summary over 1 MiB. */
const SUMMARY_BYTES = 1_000_000

export function renderSummary(report: StepReport): string {
  const { apps } = report
  return fit(SUMMARY_BYTES, (room) => (apps ? summaryOfApps(report, apps, room) : summaryOfJobs(report, room)))
}

function summaryOfJobs(report: StepReport, room: Room): Piece[] {
  const { command, app, commit, reporter, leading } = report
  const jobs = inStageOrder(report.jobs)
  const isAlone = jobs.length === 1
  const shown = jobs.filter((job) => isAlone || (hasStarted(job) && !neededNothing(command, job)))
  const rank = (job: JobReport): number => (isGreen(job.result.status) ? 3 : job.isBystander ? 2 : +(job !== leading))
  // A plan's changes are what its reader came for, and a rollback that has failed needs someone's attention.
  const isFolded = ({ result, rollback }: JobReport): boolean =>
    !isAlone && isGreen(result.status) && !(result.diff && result.changed) && describeTrouble(rollback).length === 0
  const folded = shown.filter(isFolded)
  const open = shown.filter((job) => !isFolded(job)).sort((a, b) => rank(a) - rank(b))
  const sections = (some: readonly JobReport[]): Piece[] =>
    some.slice(0, room.rows).flatMap((job, at) => {
      const first = isGreen(job.result.status) ? job : some.slice(0, at).find(({ reason }) => reason === job.reason)
      return jobSection(report, job, first ?? job, room)
    })
  const name = (text: string): string => code(reporter.clean(text))
  const release = appHeading(report)
  return [
    release,
    // Below a heading, the sentence would only repeat the table.
    release && jobs.filter(({ ref }) => ref).length > 1
      ? `In ${namespacesOf(jobs, name)}:`
      : leadOf(jobs, commit, name),
    !isAlone && jobsTable(jobs, room),
    ...sections(open),
    app && report.purpose !== 'preview' && command !== 'revert' && wayBack(app),
    folded.length > 0 && details(`Details of ${count(folded.length, 'green job')}`, joined(sections(folded))),
    app && releasesSection(app, room),
  ]
}

/** The table has each red app's cause, so a job's section has only the evidence. */
function summaryOfApps(report: StepReport, apps: readonly AppReport[], room: Room): Piece[] {
  const red = report.jobs.filter(({ ref, result }) => ref && !isGreen(result.status)).slice(0, room.rows)
  const inTable = new Set(apps.map(({ leading }) => leading))
  return [
    `## ${ICONS[report.result.status]} ${countApps(apps, report)}`,
    appsTable(apps, report, Date.now(), room),
    ...red.flatMap((job) => jobSection(report, job, inTable.has(job) ? undefined : job, room)),
  ]
}

/** `teller` is the job whose section gives this job's cause. */
function jobSection(report: StepReport, job: JobReport, teller: JobReport | undefined, room: Room): Piece[] {
  const { result, reason, diagnosis, timeline, gates = [], images = [] } = job
  const uncovered = (result.coverage?.nodes ?? []).map(({ node, reason }) => [code(node), prose(reason)])
  const events = ends(timeline, room).map((each) => (each ? [elapsed(each.ms), prose(each.text)] : ['…']))
  const evidence = diagnosis.flatMap(({ title, text }) => {
    const isCause = reason.toLowerCase().includes(title.toLowerCase())
    return [!isCause && `**${prose(title)}**`, text && block(tail(text, room))]
  })
  return [
    heading(report.command, job),
    teller && (teller === job ? prose(reason) : `The cause is the same as for ${code(labelOf(teller))}.`),
    describeTrouble(job.rollback)
      .map((text) => prose(report.reporter.clean(text)))
      .join(' '),
    ...evidence,
    ...facts(job),
    images.length > 0 && `**Image:** ${images.map(code).join(', ')}`,
    boundedTable(
      ['Gate', 'Measured', 'Took'],
      gates.map(({ gate, measured, ms }) => [code(gate), prose(measured), elapsed(ms)]),
      room,
    ),
    plan(result, room),
    allocations(result, room),
    boundedTable(['Not on node', 'Because'], uncovered, room),
    orphans(result, room),
    events.length > 0 && details('Timeline', table(['Time', 'What happened'], events)),
  ]
}

/** The first and the last items, with undefined for the gap between them. */
function ends<T>(items: readonly T[], { rows }: Room): readonly (T | undefined)[] {
  const half = Math.ceil(rows / 4)
  return items.length > 2 * half ? [...items.slice(0, half), undefined, ...items.slice(-half)] : items
}

/** It keeps whole lines only, since the runner would not mask a secret that a cut has split. */
function tail(text: string, { characters }: Room): string {
  if (text.length <= characters) return text
  const start = text.indexOf('\n', text.length - characters)
  return `… cut short; the log has it all${start < 0 ? '' : text.slice(start)}`
}

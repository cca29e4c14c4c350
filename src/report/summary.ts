// The job summary, as Markdown.

import { isGreen } from '../model/status.ts'
import { elapsed } from '../support/time.ts'
import { count } from '../support/words.ts'
import { appSection } from './app.ts'
import { labelOf, leadOf } from './lead.ts'
import { block, code, details, link, prose, table } from './markdown.ts'
import { hasStarted, inStageOrder } from './ordering.ts'
import type { Piece, Room } from './sections.ts'
import { allocations, boundedTable, facts, fit, heading, joined, orphans, plan, statusCell } from './sections.ts'
import type { JobReport, StepReport } from './step-report.ts'

/** GitHub drops a summary over 1 MiB. */
const SUMMARY_BYTES = 1_000_000

type Report = Pick<StepReport, 'command' | 'jobs' | 'app' | 'commit'> & Partial<Pick<StepReport, 'reporter'>>

export function renderSummary(report: Report): string {
  const { command } = report
  const jobs = inStageOrder(report.jobs)
  const isAlone = jobs.length === 1
  const shown = jobs.filter((job) => isAlone || (hasStarted(job) && !job.isQuiet))
  const green = shown.filter(({ result }) => isGreen(result.status))
  const red = shown.filter((job) => !green.includes(job))
  // A plan's changes are what its reader came for, so they are not folded.
  const folded = isAlone ? [] : green.filter(({ result }) => !(result.diff && result.changed))
  const open = [
    ...red.toSorted((a, b) => Number(a.isBystander ?? false) - Number(b.isBystander ?? false)),
    ...green.filter((job) => !folded.includes(job)),
  ]
  return fit(SUMMARY_BYTES, (room) => {
    const sections = (some: readonly JobReport[]): Piece[] =>
      some.slice(0, room.rows).flatMap((job) => jobSection(command, job, room))
    const app = report.app && appSection(report.app, room)
    return [
      leadOf(jobs, report.commit, (name) => code(report.reporter?.clean(name) ?? name)),
      command === 'status' && app,
      !isAlone && overview(command, jobs, room),
      ...sections(open),
      folded.length > 0 && details(`${count(folded.length, 'job')} succeeded`, joined(sections(folded))),
      runningNow({ ...report, jobs }, room),
      command !== 'status' && app,
    ]
  })
}

function overview(command: StepReport['command'], jobs: readonly JobReport[], room: Room): string {
  const red = jobs.filter(({ result }) => !isGreen(result.status)).length
  const stages = new Set(jobs.flatMap(({ stage }) => stage ?? [])).size
  const all = count(jobs.length, 'job') + (stages > 0 ? ` in ${count(stages, 'stage')}` : '')
  const rows = jobs.map((job) => [
    ...(stages > 0 ? [String(job.stage ?? '')] : []),
    jobCell(job),
    statusCell(job.result.status),
    prose(job.result.message),
  ])
  return joined([
    `## Nomad ${command}: ${red > 0 ? `${red} of ${all} did not succeed` : all}`,
    boundedTable([...(stages > 0 ? ['Stage'] : []), 'Job', 'Status', 'Why'], rows, room),
  ])
}

function jobSection(command: StepReport['command'], job: JobReport, room: Room): Piece[] {
  const { result, diagnosis, timeline, gates = [] } = job
  const uncovered = (result.coverage?.nodes ?? []).map(({ node, reason }) => [code(node), prose(reason)])
  const events = ends(timeline, room).map((each) => (each ? [elapsed(each.ms), prose(each.text)] : ['…']))
  return [
    heading(command, job),
    result.message && prose(result.message),
    ...facts(result),
    ...diagnosis.flatMap(({ title, text }) => [`**${prose(title)}**`, text && block(tail(text, room))]),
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

function runningNow({ jobs, reporter }: Report, room: Room): Piece {
  const rows = jobs.flatMap((job) =>
    job.runsNow === undefined ? [] : [[jobCell(job), prose(reporter?.clean(job.runsNow) ?? job.runsNow)]],
  )
  return rows.length > 0 && joined(['### What runs now', boundedTable(['Job', 'Runs now'], rows, room)])
}

function jobCell(job: JobReport): string {
  return link(code(labelOf(job)), job.result.uiUrl)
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

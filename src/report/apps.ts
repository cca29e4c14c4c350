// The table of a step about many apps, with one row an app, for the log and for the summary.

import { nameOfCommit } from '../model/app.ts'
import { isGreen } from '../model/status.ts'
import { count } from '../support/words.ts'
import type { TextTable } from './app.ts'
import { aligned, runLink } from './app.ts'
import type { State } from './end-state.ts'
import { labelOf } from './lead.ts'
import { code, link, prose } from './markdown.ts'
import type { Piece, Room } from './sections.ts'
import { boundedTable, ICONS } from './sections.ts'
import type { AppReport, StepContext } from './types.ts'

/** An app is in the state of the first row that any of its jobs is in. */
const GREEN_STATES: [State, string][] = [
  ['would-stop', 'would be stopped'],
  ['would-stay', 'would stay'],
  ['not-stopped', 'is stopping'],
  ['stopped', 'stopped'],
  ['being-released', 'being released'],
  ['on-canaries', 'awaits promotion'],
]
const UNITS: [string, number][] = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
]
const HEAD = ['App', 'Namespace', 'Commit', 'Age', 'By', 'State']

export function appsAsText(apps: readonly AppReport[], step: StepContext, now: number): TextTable {
  const rows = apps.map((each) => {
    const { output, app } = each
    const commit = app?.current ? nameOfCommit(output.commit) : '-'
    const cells = [output.name, output.namespace, commit, ageOf(output.time, now), app?.current?.actor ?? '-']
    return [...cells, stateOf(each, step), reasonOf(each, (job, why) => `${job}: ${why}`, String)]
  })
  return { title: 'Apps', lines: aligned([[...HEAD, 'Why'], ...rows]) }
}

export function appsTable(apps: readonly AppReport[], step: StepContext, now: number, room: Room): Piece {
  const rows = apps.map((each) => {
    const { output, app } = each
    const release = app?.current
    return [
      code(output.name),
      code(output.namespace),
      release ? link(code(nameOfCommit(release.commit)), runLink(release)) : '',
      ageOf(output.time, now),
      release?.actor ? code(release.actor) : '',
      `${ICONS[output.status]} ${stateOf(each, step)}`,
      reasonOf(each, (job, why) => `${code(job)}: ${prose(why)}`, prose),
    ]
  })
  return boundedTable([...HEAD, 'Why'], rows, room)
}

function stateOf({ output, jobs, leading }: AppReport, { purpose }: StepContext): string {
  const isAnyJob = (is: State): boolean => jobs.some(({ state }) => state.is === is)
  if (isGreen(output.status)) {
    return GREEN_STATES.find(([is]) => isAnyJob(is))?.[1] ?? (purpose === 'check' ? 'well' : 'nothing to stop')
  }
  if (purpose !== 'check') return output.status
  if (isAnyJob('drifted')) return 'drifted'
  return leading?.ref ? 'not well' : 'not read'
}

function reasonOf(
  { output, leading }: AppReport,
  ofJob: (job: string, why: string) => string,
  ofApp: (why: string) => string,
): string {
  if (isGreen(output.status) || !leading) return ''
  return leading.ref ? ofJob(labelOf(leading), leading.result.message) : ofApp(leading.result.message)
}

function ageOf(time: string | null, now: number): string {
  const ms = now - Date.parse(time ?? '')
  if (Number.isNaN(ms)) return '-'
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ['second', 1000]
  return count(Math.max(0, Math.floor(ms / size)), unit)
}

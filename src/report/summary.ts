// The job summary and the pull request comment, as Markdown.

import type { JobResult } from '../model/result.ts'
import { isGreen, type Status } from '../model/status.ts'
import { groupBy } from '../support/collections.ts'
import { elapsed } from '../support/time.ts'
import { count, shortId } from '../support/words.ts'
import { block, code, details, link, table, text } from './markdown.ts'
import type { JobReport, StepReport } from './step-report.ts'

/** GitHub drops a summary over 1 MiB, and refuses a comment over 65,536 characters. */
const SUMMARY_BYTES = 1_000_000
const COMMENT_BYTES = 60_000

const ICONS: Record<Status, string> = {
  successful: '✅',
  submitted: '📨',
  scheduled: '🕒',
  'awaiting-promotion': '🐤',
  failed: '❌',
  'timed-out': '⏳',
  superseded: '⏭️',
  unknown: '❓',
  cancelled: '🛑',
  skipped: '⏭️',
}

/** How much of a long list or text is shown. */
interface Room {
  rows: number
  characters: number
}

export function renderSummary({ command, jobs }: Pick<StepReport, 'command' | 'jobs'>): string {
  const isRed = ({ result }: JobReport): number => Number(!isGreen(result.status))
  const shown = jobs
    .filter((each) => !each.isBystander && (!each.isQuiet || jobs.length === 1))
    .sort((a, b) => isRed(b) - isRed(a))
  return fit(SUMMARY_BYTES, (room) => [
    jobs.length > 1 && overview(command, jobs, room),
    ...shown.slice(0, room.rows).flatMap((job) => [
      ...verdict(command, job.result),
      ...job.diagnosis.flatMap((section) => [
        `**${text(section.title)}**`,
        section.text && block(tail(section.text, room)),
      ]),
      ...state(job.result, room),
      job.timeline.length > 0 &&
        details(
          'Timeline',
          table(
            ['Time', 'What happened'],
            ends(
              job.timeline.map((each) => [elapsed(each.ms), text(each.text)]),
              room,
            ),
          ),
        ),
    ]),
  ])
}

/** Without task logs: the runner masks the workflow's other secrets in a summary, but not in a comment. */
export function renderComment(command: StepReport['command'], { result }: JobReport, runUrl: string | null): string {
  return fit(COMMENT_BYTES, (room) => [
    ...verdict(command, result),
    ...state(result, { ...room, rows: Math.min(room.rows, 10) }),
    runUrl && link('Workflow run', runUrl),
  ])
}

type Piece = string | false | null | undefined

function fit(bytes: number, render: (room: Room) => Piece[]): string {
  for (
    let room = { rows: 200, characters: bytes };
    ;
    room = { rows: Math.ceil(room.rows * 0.7), characters: Math.floor(room.characters * 0.7) }
  ) {
    const markdown = `${render(room).filter(Boolean).join('\n\n')}\n`
    if (Buffer.byteLength(markdown) <= bytes) return markdown
    if (room.characters === 0) return 'The report is too large to show. See the log.\n'
  }
}

function overview(command: StepReport['command'], jobs: readonly JobReport[], room: Room): string {
  const red = jobs.filter(({ result }) => !isGreen(result.status)).length
  const title = `## Nomad ${command}: ${red > 0 ? `${red} of ${count(jobs.length, 'job')} did not succeed` : count(jobs.length, 'job')}`
  const rows = jobs.map(({ result }) => [
    link(code(result.jobId ?? '-'), result.uiUrl),
    `${ICONS[result.status]} ${result.status}`,
    text(result.message),
  ])
  return `${title}\n\n${table(['Job', 'Status', 'Why'], first(rows, room))}`
}

function verdict(command: StepReport['command'], result: JobResult): Piece[] {
  const id = result.jobId
  const url = result.uiUrl
  const deployment = result.deploymentId
  const facts = [
    result.namespace !== null && `Namespace ${code(result.namespace)}`,
    result.jobVersion !== null && link(`version ${result.jobVersion}`, page(url, '/versions')),
    deployment &&
      `deployment ${link(code(shortId(deployment)), page(url, '/deployments'))} ${text(result.deploymentStatus ?? '')}`,
    result.exitCode !== null && `exit code ${result.exitCode}`,
    result.rolledBackTo !== null && `rolled back to version ${result.rolledBackTo}`,
    url && link('open in Nomad', url),
  ]
  return [
    `### ${ICONS[result.status]} ${id === null ? 'Nomad' : code(id)} ${command ?? 'step'}: ${result.status}`,
    text(result.message),
    facts.filter(Boolean).join(' · '),
    result.address && `**Address:** ${code(result.address)} (${result.addressStable ? 'stable' : 'short-lived'})`,
  ]
}

function state(result: JobResult, room: Room): Piece[] {
  const { allocations, coverage, diff } = result
  const orphans = result.orphanedServices
  const base = result.uiUrl
  const rows = [...groupBy(allocations, (each) => each.group)].flatMap(([group, members]) =>
    members.map((alloc, at) => [
      at === 0
        ? `${code(group)} (${members.filter((each) => each.healthy || each.status === 'complete').length}/${members.length})`
        : '',
      link(
        code(shortId(alloc.id)),
        base?.replace(/\/jobs\/[^/?]*(?=\?|$)/, () => `/allocations/${encodeURIComponent(alloc.id)}`) ?? null,
      ),
      text(alloc.node),
      text(alloc.status) +
        (alloc.healthy === null || alloc.status !== 'running' ? '' : alloc.healthy ? ', healthy' : ', unhealthy'),
      Object.entries(alloc.ports)
        .map(([label, address]) => `${text(label)} ${code(address)}`)
        .join('<br>'),
    ]),
  )
  return [
    diff &&
      block(
        highlighted(
          diff.length > room.characters ? `${diff.slice(0, room.characters)}\n… cut short; the log has it all` : diff,
        ),
        'diff',
      ),
    rows.length > 0 && table(['Group', 'Allocation', 'Node', 'Status', 'Addresses'], first(rows, room)),
    coverage?.nodes.length
      ? table(
          ['Not on node', 'Because'],
          first(
            coverage.nodes.map(({ node, reason }) => [text(node), text(reason)]),
            room,
          ),
        )
      : undefined,
    orphans.length > 0 &&
      table(
        ['Orphaned service', 'Address', 'Registration', 'Deleted'],
        first(
          orphans.map((each) => [text(each.name), code(each.address), code(each.id), each.pruned ? 'yes' : 'no']),
          room,
        ),
      ),
  ]
}

/** GitHub colours a line by its first character, and `!` marks a change. */
function highlighted(diff: string): string {
  return diff.replace(
    /^( *)(\+\/-|\+ {2}|- {2}) /gm,
    (_, indent: string, mark: string) => `${mark === '+/-' ? '!' : mark[0]}${indent}   `,
  )
}

function page(url: string | null, path: string): string | null {
  return url?.replace(/\?|$/, `${path}$&`) ?? null
}

function first(rows: string[][], { rows: limit }: Room): string[][] {
  return rows.length > limit ? [...rows.slice(0, limit), [`and ${rows.length - limit} more`]] : rows
}

function ends(rows: string[][], { rows: limit }: Room): string[][] {
  const half = Math.ceil(limit / 4)
  return rows.length > 2 * half ? [...rows.slice(0, half), ['…'], ...rows.slice(-half)] : rows
}

function tail(value: string, { characters }: Room): string {
  return value.length > characters ? `…${value.slice(value.length - characters)}` : value
}

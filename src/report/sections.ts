// The pieces of Markdown that the job summary and the pull request comment share, and how they fit a size limit.

import type { AllocationOutput, JobResult } from '../model/result.ts'
import type { ReleaseStatus } from '../model/status.ts'
import { groupBy } from '../support/collections.ts'
import { shortId } from '../support/words.ts'
import { describeState, labelOf } from './lead.ts'
import { block, code, link, table } from './markdown.ts'
import type { JobReport, StepReport } from './types.ts'

export const ICONS: Record<ReleaseStatus, string> = {
  'under-way': '🚧',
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
export interface Room {
  rows: number
  characters: number
}

/** A block of Markdown, or nothing. */
export type Piece = string | false | null | undefined

export function joined(pieces: readonly Piece[]): string {
  return pieces.filter(Boolean).join('\n\n')
}

/** Renders with less and less room, until the result has at most `bytes`. */
export function fit(bytes: number, render: (room: Room) => Piece[]): string {
  let room = { rows: 200, characters: bytes }
  while (room.characters > 0) {
    const markdown = `${joined(render(room))}\n`
    if (Buffer.byteLength(markdown) <= bytes) return markdown
    room = { rows: Math.ceil(room.rows * 0.7), characters: Math.floor(room.characters * 0.7) }
  }
  return 'The report is too large to show. See the log.\n'
}

export function statusCell(status: ReleaseStatus): string {
  return `${ICONS[status]} ${status}`
}

export function heading(command: StepReport['command'], job: JobReport): string {
  const { jobId, status } = job.result
  return `### ${ICONS[status]} ${jobId === null ? 'Nomad' : code(labelOf(job))} ${command ?? 'step'}: ${status}`
}

/** One row a job, with what it runs now. It holds no text that a task may have written. */
export function jobsTable(jobs: readonly JobReport[], room: Room): Piece {
  const hasStages = jobs.some(({ stage }) => stage !== undefined)
  const hasImages = jobs.some(({ images }) => images?.length)
  const rows = jobs
    .filter(({ result }) => result.jobId !== null)
    .map((job) => [
      ...(hasStages ? [String(job.stage ?? '')] : []),
      link(code(labelOf(job)), job.result.uiUrl),
      statusCell(job.result.status),
      describeState(job.state, code),
      ...(hasImages ? [(job.images ?? []).map(code).join(', ')] : []),
    ])
  const head = [...(hasStages ? ['Stage'] : []), 'Job', 'Status', 'State', ...(hasImages ? ['Image'] : [])]
  return boundedTable(head, rows, room)
}

export function facts({ result, state }: JobReport): Piece[] {
  const { uiUrl, deploymentId, deploymentStatus } = result
  const deployment = deploymentId && link(code(shortId(deploymentId)), page(uiUrl, '/deployments'))
  const known = [
    result.namespace !== null && `Namespace ${code(result.namespace)}`,
    result.jobVersion !== null && link(`version ${result.jobVersion}`, page(uiUrl, '/versions')),
    deployment && ['deployment', deployment, deploymentStatus && word(deploymentStatus)].filter(Boolean).join(' '),
    result.exitCode !== null && `exit code ${result.exitCode}`,
    result.rolledBackTo !== null && state.is !== 'back' && `rolled back to version ${result.rolledBackTo}`,
    uiUrl && link('open in Nomad', uiUrl),
  ]
  return [
    known.filter(Boolean).join(' · '),
    result.address &&
      `**Address:** ${code(result.address)} (${result.addressStable ? 'stable' : 'short-lived: it changes when the allocation is replaced'})`,
  ]
}

export function plan({ diff }: JobResult, { characters }: Room): Piece {
  if (!diff) return undefined
  // A cut within a line could split a secret, which the runner would then not mask.
  const whole = diff.slice(0, diff.lastIndexOf('\n', characters) + 1)
  return block(highlighted(diff.length > characters ? `${whole}… cut short; the log has it all` : diff), 'diff')
}

export function allocations({ allocations: all, uiUrl }: JobResult, room: Room): Piece {
  const rows = [...groupBy(all, (each) => each.group)].flatMap(([group, members]) => {
    const well = members.filter((each) => each.healthy || each.status === 'complete').length
    const title = `${code(group)} (${well}/${members.length})`
    return members.map((alloc, at) => [at === 0 ? title : '', ...allocationCells(alloc, uiUrl)])
  })
  return boundedTable(['Group', 'Allocation', 'Node', 'Status', 'Addresses'], rows, room)
}

function allocationCells({ id, node, status, healthy, ports }: AllocationOutput, jobUrl: string | null): string[] {
  const url = jobUrl?.replace(/\/jobs\/[^/?]*(?=\?|$)/, () => `/allocations/${encodeURIComponent(id)}`) ?? null
  const health = healthy ? ', healthy' : ', unhealthy'
  return [
    link(code(shortId(id)), url),
    code(node),
    word(status) + (healthy !== null && status === 'running' ? health : ''),
    Object.entries(ports)
      .map(([label, address]) => `${code(label)} ${code(address)}`)
      .join('<br>'),
  ]
}

export function orphans({ orphanedServices }: JobResult, room: Room): Piece {
  const rows = orphanedServices.map(({ name, address, id, pruned }) => [
    code(name),
    code(address),
    code(id),
    pruned ? 'yes' : 'no',
  ])
  return boundedTable(['Orphaned service', 'Address', 'Registration', 'Deleted'], rows, room)
}

/** A table of the first rows, or nothing where there are none. */
export function boundedTable(head: readonly string[], rows: string[][], { rows: limit }: Room): Piece {
  if (rows.length === 0) return undefined
  return table(head, rows.length > limit ? [...rows.slice(0, limit), [`and ${rows.length - limit} more`]] : rows)
}

/** One of Nomad's statuses. Lower-case letters mean nothing in Markdown, so they need no code span. */
function word(value: string): string {
  return /^[a-z]+$/.test(value) ? value : code(value)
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

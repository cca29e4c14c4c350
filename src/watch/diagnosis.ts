// Explains a red verdict: what stopped placement, and for the tasks at fault their last events and logs.

import { groupOf, hasSucceeded, nameOf } from '../model/allocation.ts'
import { isBatchWork } from '../model/job.ts'
import type { Allocation, TaskState } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import type { Section } from '../model/result.ts'
import type { Api } from '../nomad/api.ts'
import { messageOf } from '../support/errors.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import { count, shortId } from '../support/words.ts'
import { causeOf } from '../verdict/cause.ts'
import type { SeenAllocation } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'

/** Allocations that fail alike are explained once, and only this many kinds. */
const KIND_LIMIT = 3
const BYTES_PER_LINE = 512
const TAIL_BYTES = { least: 16 * 1024, most: 1024 * 1024 }

export async function diagnose(
  api: Api,
  view: View,
  culprit: SeenAllocation | undefined,
  logLines: number,
  reporter: Reporter,
): Promise<Section[]> {
  const placement = view.obstacles.length > 0 ? [{ title: 'Placement', text: view.obstacles.join('\n') }] : []
  const sections = await Promise.all(
    suspects(view, culprit).map(async ({ alloc, alike }) => {
      const cause = causeOf(alloc)
      const tasks = Object.entries(alloc.TaskStates ?? {}).filter(
        ([name]) => name === cause?.task || (!cause?.task && isMain(name, alloc, view)),
      )
      const others = alike > 1 ? `, and ${count(alike - 1, 'other')} like it` : ''
      const title = `${cause?.text ?? `${alloc.Name} is ${alloc.ClientStatus}`} (${nameOf(alloc)}${others})`
      const events = tasks.flatMap(([name, state]) => eventLines(state, tasks.length > 1 ? `${name}: ` : ''))
      const started = tasks.filter(([, state]) => hasStarted(state)).slice(0, KIND_LIMIT)
      const logs =
        logLines > 0 ? await Promise.all(started.map(([name]) => tails(api, alloc, name, logLines, reporter))) : []
      return [{ title, text: events.join('\n') }, ...logs.flat()]
    }),
  )
  return [...placement, ...sections.flat()]
}

function suspects(view: View, culprit: SeenAllocation | undefined): { alloc: SeenAllocation; alike: number }[] {
  const isUnwell = (alloc: SeenAllocation): boolean =>
    !hasSucceeded(alloc, view.job) &&
    (alloc.DeploymentStatus?.Healthy !== true || alloc.upSince === undefined) &&
    (alloc.DesiredStatus === 'run' || alloc.ClientStatus === 'failed')
  const unwell = view.own.filter(isUnwell).sort((a, b) => b.CreateIndex - a.CreateIndex)
  const explained = unwell.filter(causeOf)
  // One that is up is a suspect only while something waits for it: its work, or a deployment.
  const isAwaited = isBatchWork(view.job) || (view.deployment !== undefined && view.deployment.Status !== 'successful')
  const slow = unwell.filter((alloc) => isAwaited || alloc.upSince === undefined)
  const kinds = new Map<string, { alloc: SeenAllocation; alike: number }>()
  for (const alloc of new Set([
    ...(culprit ? [view.snapshot.allocations.get(culprit.ID) ?? culprit] : []),
    ...(explained.length > 0 ? explained : slow),
  ])) {
    const key = `${alloc.TaskGroup} ${causeOf(alloc)?.text}`
    const kind = kinds.get(key) ?? { alloc, alike: 0 }
    kind.alike++
    kinds.set(key, kind)
  }
  return [...kinds.values()].slice(0, KIND_LIMIT)
}

function isMain(task: string, alloc: Allocation, { job }: View): boolean {
  return !groupOf(alloc, job)?.Tasks?.find(({ Name }) => Name === task)?.Lifecycle
}

function hasStarted({ State, Events }: TaskState): boolean {
  return State === 'running' || (Events ?? []).some(({ Type }) => Type === 'Started' || Type === 'Terminated')
}

function eventLines({ Events }: TaskState, prefix: string): string[] {
  return (Events ?? []).map(({ Time, Type, DisplayMessage }) => {
    const time = new Date(Time / NANOS_PER_MS || 0).toISOString().slice(11, 19)
    return `${time}  ${prefix}${Type}${DisplayMessage ? `: ${DisplayMessage}` : ''}`
  })
}

async function tails(api: Api, alloc: Allocation, task: string, lines: number, reporter: Reporter): Promise<Section[]> {
  const bytes = Math.min(TAIL_BYTES.most, Math.max(TAIL_BYTES.least, lines * BYTES_PER_LINE))
  const name = `task "${task}" in allocation ${shortId(alloc.ID)}`
  try {
    const types = ['stderr', 'stdout']
    const texts = await api.briefly((brief) =>
      Promise.all(types.map((type) => brief.logTail(alloc.ID, task, type, bytes))),
    )
    if (texts.every((text) => text === null)) reporter.warning(`Nomad no longer has the logs of ${name}.`)
    return texts.flatMap((text, at) =>
      text?.trim() ? [{ title: `${types[at]} of ${name}`, text: lastLines(text, lines, bytes) }] : [],
    )
  } catch (error) {
    reporter.warning(`Cannot show the logs of ${name}: ${messageOf(error)}`)
    return []
  }
}

/** A tail that fills its bytes starts in mid-line, perhaps in mid-secret, where redaction would miss it. */
export function lastLines(text: string, lines: number, bytes: number): string {
  const isCut = Buffer.byteLength(text) >= bytes
  const all = text.trimEnd().split('\n')
  const whole = !isCut ? all : all.length > 1 ? all.slice(1) : [`…${all[0]?.slice(TAIL_BYTES.least / 4)}`]
  return whole.slice(-lines).join('\n')
}

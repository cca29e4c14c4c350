// Explains one kind of trouble in full: the task's events or the check's output, and the tail of the logs.

import { hasStarted, nameOf } from '../model/allocation.ts'
import type { CheckResult } from '../model/checks.ts'
import type { TaskState } from '../model/nomad.ts'
import type { Section } from '../model/result.ts'
import { nameOfLog } from '../model/task-log.ts'
import type { Api } from '../nomad/api.ts'
import { messageOf } from '../support/errors.ts'
import { NANOS_PER_MS } from '../support/time.ts'
import { count, shortId } from '../support/words.ts'
import type { AllocationTrouble, Trouble } from '../verdict/explain/trouble.ts'
import type { LogSecrets, TaskRef } from './log-secrets.ts'

/** Where no single task is to blame, the logs of this many are shown. */
const TASK_LIMIT = 3
const CHECK_OUTPUT_LINES = 20
const BYTES_PER_LINE = 512
const TAIL_BYTES = { least: 16 * 1024, most: 1024 * 1024 }

export interface Logs {
  sections: Section[]
  /** Why some logs are missing. */
  warnings: string[]
}

/** The part of the explanation that needs no request. */
export function explain(trouble: Trouble): Section {
  if (trouble.type === 'placement') return { title: 'Placement', text: trouble.text }
  const { alloc, cause, alike, tasks } = trouble
  const others = alike > 1 ? `, and ${count(alike - 1, 'other')} like it` : ''
  const title = `${cause?.text ?? `${alloc.Name} is ${alloc.ClientStatus}`} (${nameOf(alloc)}${others})`
  const events = tasks.flatMap((task) => eventLines(alloc.TaskStates?.[task], tasks.length > 1 ? `${task}: ` : ''))
  return { title, text: (cause?.check ? checkLines(cause.check) : events).join('\n') }
}

function eventLines(state: TaskState | undefined, prefix: string): string[] {
  return (state?.Events ?? []).map(({ Time, Type, DisplayMessage }) => {
    const time = new Date(Time / NANOS_PER_MS || 0).toISOString().slice(11, 19)
    return `${time}  ${prefix}${Type}${DisplayMessage ? `: ${DisplayMessage}` : ''}`
  })
}

function checkLines({ output }: CheckResult): string[] {
  const lines = output.trim().split('\n')
  const more = lines.length > CHECK_OUTPUT_LINES ? [`(${count(lines.length - CHECK_OUTPUT_LINES, 'more line')})`] : []
  return [...lines.slice(0, CHECK_OUTPUT_LINES), ...more]
}

/** The tasks of a trouble that can have written a log. */
export function tasksWithLogs({ alloc, tasks }: AllocationTrouble): string[] {
  return tasks.filter((task) => hasStarted(alloc.TaskStates?.[task])).slice(0, TASK_LIMIT)
}

/** Reads the last lines of a task's two logs, once its secrets are masked. It never throws. */
export async function readLogs(api: Api, ref: TaskRef, lines: number, secrets: LogSecrets): Promise<Logs> {
  const { alloc, task } = ref
  const bytes = Math.min(TAIL_BYTES.most, Math.max(TAIL_BYTES.least, lines * BYTES_PER_LINE))
  const name = `task "${task}" in allocation ${shortId(alloc.ID)}`
  try {
    if (!(await api.briefly((brief) => secrets.maskFor(brief, ref)))) return { sections: [], warnings: [] }
    const types = ['stderr', 'stdout']
    const texts = await api.briefly((brief) =>
      Promise.all(types.map((type) => brief.logTail(alloc.ID, task, type, bytes))),
    )
    const sections = texts.flatMap((text, at) =>
      text?.trim() ? [{ title: nameOfLog(types[at] ?? '', task, alloc.ID), text: lastLines(text, lines, bytes) }] : [],
    )
    const isGone = texts.every((text) => text === null)
    return { sections, warnings: isGone ? [`Nomad no longer has the logs of ${name}.`] : [] }
  } catch (error) {
    return { sections: [], warnings: [`Cannot show the logs of ${name}: ${messageOf(error)}`] }
  }
}

/** A tail that fills its bytes loses its first line, which may start inside a secret that redaction would then miss. */
export function lastLines(text: string, lines: number, bytes: number): string {
  const isCut = Buffer.byteLength(text) >= bytes
  const all = text.trimEnd().split('\n')
  const whole = !isCut ? all : all.length > 1 ? all.slice(1) : [`…${all[0]?.slice(TAIL_BYTES.least / 4)}`]
  return whole.slice(-lines).join('\n')
}

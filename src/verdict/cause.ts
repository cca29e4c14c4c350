// Why an allocation is not doing well, in the words of its task events.

import { exitCodeOf, isKill, isLive, nameOf } from '../model/allocation.ts'
import type { Allocation, TaskEvent, TaskState } from '../model/nomad.ts'
import { newest } from '../support/collections.ts'
import { oneLine } from '../support/words.ts'
import type { SeenAllocation } from './snapshot.ts'
import type { View } from './view.ts'

export interface Cause {
  task: string | undefined
  text: string
  exitCode: number | undefined
}

const TROUBLE = /^(Driver Failure|Setup Failure|Failed |Task hook failed|Disk Resources Exceeded)/

const STALLS = /^(Template|Driver|Downloading Artifacts)$/

/** Why an allocation is not doing well, as far as it says. */
export function causeOf(alloc: Allocation): Cause | undefined {
  const blame = ([, state]: [string, TaskState]): number => (state.Failed ? 0 : state.Restarts > 0 ? 1 : 2)
  const tasks = Object.entries(alloc.TaskStates ?? {}).sort((a, b) => blame(a) - blame(b))
  for (const describe of [crashOf, complaintOf]) {
    for (const [task, state] of tasks) {
      const cause = describe(state)
      if (cause) return { task, exitCode: cause.exitCode, text: oneLine(`task "${task}" ${cause.text}`, 500) }
    }
  }
  const text = alloc.DesiredDescription || alloc.ClientDescription || `it is ${alloc.ClientStatus}`
  return isLive(alloc) ? undefined : { task: undefined, text: oneLine(text), exitCode: undefined }
}

type Finding = { text: string; exitCode?: number } | undefined

/** The last thing that ended the task or kept it from starting, other than being told to stop. */
function crashOf({ Events, Failed, Restarts }: TaskState): Finding {
  const events = Events ?? []
  if (!Failed && Restarts === 0) return undefined
  const event = events.findLast(
    (each, at) =>
      TROUBLE.test(each.Type) || (each.Type === 'Terminated' && !isKill(events[at - 1])) || (Failed && isOwnKill(each)),
  )
  if (!event) return undefined
  if (event.Type !== 'Terminated') return { text: `failed (${event.Type}): ${event.DisplayMessage}` }
  const exitCode = exitCodeOf(event)
  const signal = Number(event.Details?.signal)
  const how =
    event.Details?.oom_killed === 'true'
      ? 'ran out of memory (OOM) and exited'
      : signal
        ? `got signal ${signal} and exited`
        : 'exited'
  return { text: `${how} with code ${exitCode}`, exitCode }
}

/** What a task that has not crashed is unhealthy for, or held up by. */
function complaintOf({ Events, State }: TaskState): Finding {
  const last = Events?.at(-1)
  const unhealthy = Events?.findLast((event) => event.Type === 'Alloc Unhealthy' || event.Type === 'Restart Signaled')
  const stall =
    Events?.findLast((event) => event.Type === 'Template') ?? (last && STALLS.test(last.Type) ? last : undefined)
  if (State === 'pending' && stall) return { text: `has not started: ${stall.DisplayMessage}` }
  return unhealthy && { text: `is unhealthy: ${unhealthy.DisplayMessage}` }
}

/** A template or a secret that cannot be had fails its task through a kill that gives the reason. */
function isOwnKill(event: TaskEvent): boolean {
  return event.Type === 'Killing' && /fail|error/i.test(event.DisplayMessage ?? '')
}

export function blame(alloc: SeenAllocation): string {
  return `${causeOf(alloc)?.text ?? `it is ${alloc.ClientStatus}`} (${nameOf(alloc)})`
}

/** The allocation of this version that best explains trouble. */
export function worstAllocation({ own }: View): SeenAllocation | undefined {
  const unwell = own.filter((each) => each.DeploymentStatus?.Healthy !== true || each.ClientStatus === 'failed')
  return (
    newest(unwell.filter((each) => each.ClientStatus === 'failed')) ??
    newest(unwell.filter((each) => causeOf(each)?.task))
  )
}

// Masks the secrets of a task before its log is shown. They are never handed to the runner, which would keep them for
// the workflow's later steps.

import { groupOf } from '../model/allocation.ts'
import type { Allocation, Job } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { secretsOfTask, type VariableName } from '../model/task-secrets.ts'
import type { Api } from '../nomad/api.ts'
import { NomadError } from '../nomad/faults.ts'
import { readVariable } from '../nomad/variables.ts'

/** One task in one allocation of a job. */
export interface TaskRef {
  job: Job
  alloc: Allocation
  task: string
}

/** A variable that was read this recently is not read again for the next allocation. */
const READING_LIFE_MS = 5000

/** All jobs of a step share one. */
export class LogSecrets {
  private readonly reporter: Reporter
  private readonly withholdsUnmasked: boolean
  private readonly readings = new Map<string, { at: number; isMasked: boolean }>()
  private readonly notices = new Set<string>()

  /** With `withholdsUnmasked`, the log of a task is shown only where all its secrets can be masked. */
  constructor(reporter: Reporter, withholdsUnmasked: boolean) {
    this.reporter = reporter
    this.withholdsUnmasked = withholdsUnmasked
  }

  /** Masks what it can, and tells whether the task's log may be shown. It rejects where Nomad does not answer. */
  async maskFor(api: Api, { job, alloc, task: name }: TaskRef): Promise<boolean> {
    const group = groupOf(alloc, job)
    const task = group?.Tasks?.find(({ Name }) => Name === name)
    if (!group || !task) return !this.withholdsUnmasked
    const { literals, variables, otherSources } = secretsOfTask(job, group, task)
    this.reporter.secrets.addFound(literals)
    const distinct = new Map(variables.map((variable) => [keyOf(api, variable), variable]))
    const unread = await Promise.all(
      [...distinct.values()].map(async (variable) =>
        (await this.mask(api, variable)) ? [] : [`reads variable "${variable.path}", which the token may not read`],
      ),
    )
    const [source] = [...otherSources, ...unread.flat()]
    if (!source || !this.withholdsUnmasked) return true
    const notice = `The logs of task "${name}" of job "${job.ID}" are not shown, since this repository is public and the step cannot mask the task's secrets: it ${source}. Read them with \`nomad alloc logs\`, or set \`log-lines\` to show them here.`
    if (!this.notices.has(notice)) this.reporter.notice(notice)
    this.notices.add(notice)
    return false
  }

  /** It is false where Nomad refuses the read. */
  private async mask(api: Api, variable: VariableName): Promise<boolean> {
    const key = keyOf(api, variable)
    const known = this.readings.get(key)
    if (known && Date.now() - known.at < READING_LIFE_MS) return known.isMasked
    const scoped = api.in({ namespace: variable.namespace ?? api.scope.namespace })
    let isMasked = true
    try {
      const stored = await readVariable(scoped, variable.path)
      this.reporter.secrets.addFound(Object.values(stored?.Items ?? {}))
    } catch (error) {
      if (!(error instanceof NomadError)) throw error
      isMasked = false
    }
    this.readings.set(key, { at: Date.now(), isMasked })
    return isMasked
  }
}

function keyOf({ scope }: Api, { path, namespace = scope.namespace }: VariableName): string {
  return JSON.stringify([scope.region, namespace, path])
}

// What the user has to know before `secrets` is written: who restarts, who keeps the old value, and which template does
// not get the value. No warning quotes a value. No I/O.

import type { Job, JobDefinition, Template } from '../model/nomad.ts'
import type { ItemUse } from '../model/template-text.ts'
import { itemUses } from '../model/template-text.ts'
import type { Reader, Staleness, VariableItems } from '../model/templates.ts'
import { nameOfTemplate, readersOf } from '../model/templates.ts'
import { some } from '../support/words.ts'
import { runsTheSame } from '../writes/ownership.ts'

type Items = ReadonlyMap<string, string>
type Change = Required<VariableItems>

const WHY_STALE: Record<Staleness, string> = {
  'secret-block': 'is read only when the task starts',
  'ran-at-start': 'was read when the allocation started',
  once: 'is rendered only once',
  environment: 'sets the environment, which only a restart changes',
  'not-told': 'is rendered again, but the task is not told',
}

/** What Nomad's parser of env templates, go-envparse, does not pass on as it stands, by the quotes round the value. */
const LOST_IN_ENV: Partial<Record<ItemUse['quoting'], RegExp>> = {
  none: /[#"'\r\n]|^\s|\s$/,
  '"': /["\\\r\n]/,
  "'": /['\r\n]/,
}

/** With `redeploy: secrets`, a task that reacts by itself gets the value before any canary has tried it. */
export function restartWarnings(jobs: readonly Job[], change: Change): string[] {
  return jobs.flatMap((job) => {
    const readers = readersOf(job, change).filter(({ reactionMs }) => reactionMs !== undefined)
    if (readers.length === 0) return []
    const names = readers.map((reader) => `${reader.source} of ${nameOfTask(reader)}`)
    return `In job "${job.ID}", ${some(names, 3, ', ')} ${verbFor(readers, 'reads')} variable "${change.path}", and the running allocations take up a change at once, before any canary. Set \`change_mode = "noop"\` there, and deploy that before you change the secret.`
  })
}

/** `running` are the versions that run now, and `written` the step's jobspecs, whose changed groups start anew anyway. */
export function staleWarnings(running: readonly Job[], written: readonly JobDefinition[], change: Change): string[] {
  return running.flatMap((job) => {
    const next = written.find(({ ID }) => ID === job.ID)
    const readers = readersOf(job, change).filter(
      ({ group, staleness }) =>
        staleness && (!next || runsTheSame(onlyGroup(next, group, job), onlyGroup(job, group, job))),
    )
    if (readers.length === 0) return []
    const fix = next ? 'Set `redeploy: secrets`' : 'Deploy that job with `redeploy`'
    const keys = some(change.keys, 5, ', ')
    return `Job "${job.ID}" ${verbFor(readers, 'keeps')} the old value of ${keys} from variable "${change.path}": ${describeStale(readers)}. ${fix} before you revoke that value.`
  })
}

export function describeStale(readers: readonly Reader[]): string {
  return some(
    readers.flatMap((each) =>
      each.staleness ? `in ${nameOfTask(each)}, ${each.source} ${WHY_STALE[each.staleness]}` : [],
    ),
  )
}

/** `stored` are the variable's items now, and `given` those of `secrets`. */
export function templateWarnings(jobs: readonly JobDefinition[], path: string, stored: Items, given: Items): string[] {
  return jobs.flatMap((job) =>
    (job.TaskGroups ?? [])
      .flatMap((group) => group.Tasks ?? [])
      .flatMap((task) =>
        (task.Templates ?? []).flatMap((template) =>
          faultsOf(template, path, stored, given).map(
            (fault) => `In job "${job.ID}", ${nameOfTemplate(template)} of task "${task.Name}" ${fault}`,
          ),
        ),
      ),
  )
}

function faultsOf(template: Template, path: string, stored: Items, given: Items): string[] {
  const uses = itemUses(template).filter((use) => use.path === path)
  const optional = uses.filter(({ isOptional }) => isOptional).map(({ key }) => key)
  const lacking = new Set(
    uses.flatMap(({ key }) =>
      key === undefined || stored.has(key) || given.has(key) || optional.includes(key) ? [] : key,
    ),
  )
  const altered = [...given]
    .filter(([key, value]) => uses.some((use) => (use.key ?? key) === key && LOST_IN_ENV[use.quoting]?.test(value)))
    .map(([key]) => key)
  return [
    lacking.size > 0 &&
      `uses ${some([...lacking], 5, ', ')}, which variable "${path}" lacks, so that renders as nothing. Add it to \`secrets\`, or correct the name.`,
    template.Envvars &&
      altered.length > 0 &&
      `will not pass ${some(altered, 5, ', ')} on whole: an env template cuts a value at "#" or a line break, and takes quotes out. Write ${altered[0]}={{ .${altered[0]}.Value | toJSON }}, without quotes round it.`,
  ].filter((fault) => typeof fault === 'string')
}

/** The stamp of an earlier `redeploy` is carried over, so the job's meta counts as the running version has it. */
function onlyGroup(job: JobDefinition, name: string, running: Job): JobDefinition {
  const TaskGroups = job.TaskGroups?.filter(({ Name }) => Name === name)
  return { ...job, Meta: { ...running.Meta, ...job.Meta }, TaskGroups }
}

function nameOfTask({ task, group }: Reader): string {
  return `task "${task}" of group "${group}"`
}

function verbFor(readers: readonly Reader[], verb: 'reads' | 'keeps'): string {
  return readers.some(({ isCertain }) => isCertain) ? verb : `may ${verb.slice(0, -1)}`
}

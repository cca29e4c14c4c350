// Finds the values of `secrets` that would not reach a task as they were given. No text quotes a value. No I/O.

import { distance } from 'fastest-levenshtein'
import type { JobDefinition, Task, Template } from '../model/nomad.ts'
import type { ItemUse } from '../model/template-text.ts'
import { itemUses } from '../model/template-text.ts'
import { nameOfTemplate, secretBlocksOf, tasksOf } from '../model/templates.ts'
import { some } from '../support/words.ts'

type Items = ReadonlyMap<string, string>

/** One that is certain is refused, and any other is a warning. */
export interface Mismatch {
  text: string
  isCertain: boolean
}

export interface PlannedWrite {
  path: string
  /** The variable's items now, and those of `secrets`. */
  stored: Items
  given: Items
  /** The given keys that none of the step's jobs reads, at any path. */
  unread: readonly string[]
}

/**
 * What Nomad's parser of env templates, go-envparse, does to a value, by the quotes round it. `cut` breaks the value.
 * `altered` may be meant: people store `\n` to get a line break, and quotes to protect a `#`.
 */
const IN_ENV: Partial<Record<ItemUse['quoting'], { cut: RegExp; altered: RegExp }>> = {
  none: { cut: /^(?!"[^"\n]*"$|'[^'\n]*'$).*[#"'\r\n]/s, altered: /["']|^\s|\s$/ },
  '"': { cut: /["\r\n]/, altered: /[\\\r\n]/ },
  "'": { cut: /['\r\n]/, altered: /[\r\n]/ },
}

export function findMismatches(jobs: readonly JobDefinition[], write: PlannedWrite): Mismatch[] {
  return jobs.flatMap((job) =>
    tasksOf(job).flatMap((task) => {
      const within = (source: string, found: Mismatch[]): Mismatch[] =>
        found.map((each) => ({ ...each, text: `In job "${job.ID}", ${source} of task "${task.Name}" ${each.text}` }))
      const templates = (task.Templates ?? []).flatMap((template) =>
        within(nameOfTemplate(template), inTemplate(job, template, write)),
      )
      const blocks = secretBlocksOf(task, write.path)
        .filter(({ Config }) => isOwnNamespace(job, Config?.namespace))
        .flatMap(({ Name }) => within(`secret "${Name}"`, inSecretBlock(Name, task, write)))
      return [...templates, ...blocks]
    }),
  )
}

function inTemplate(job: JobDefinition, template: Template, write: PlannedWrite): Mismatch[] {
  const uses = itemUses(template).filter((use) => use.path === write.path && isOwnNamespace(job, use.namespace))
  return [...wrongNames(uses, write), ...(template.Envvars ? cutValues(uses, write) : [])]
}

function wrongNames(uses: readonly ItemUse[], { path, stored, given, unread }: PlannedWrite): Mismatch[] {
  const notGiven = [...new Set(uses.flatMap(({ key }) => (key === undefined || given.has(key) ? [] : key)))]
  const misspelt = notGiven.flatMap((key) => {
    // Two items that are both stored already are two items, however alike their names are.
    const typed = unread.find((each) => isNear(each, key) && !(stored.has(key) && stored.has(each)))
    return typed ? { key, typed } : []
  })
  const lacking = notGiven.filter(
    (key) =>
      !stored.has(key) &&
      !uses.some((use) => use.key === key && use.isOptional) &&
      !misspelt.some((each) => each.key === key),
  )
  const text = `uses ${some(lacking, 5, ', ')}, which variable "${path}" lacks, so that renders as nothing. Add it to \`secrets\`, or correct the name.`
  return [
    ...misspelt.map(({ key, typed }) => ({
      text: `reads ${key}, but \`secrets\` gives ${typed}, which no job of the step reads. Correct one of the names.`,
      isCertain: true,
    })),
    ...(lacking.length > 0 ? [{ text, isCertain: false }] : []),
  ]
}

/** Whether one name looks like a slip for the other. `KEY_2` beside `KEY_1` is the next key of a series, and no slip. */
function isNear(a: string, b: string): boolean {
  const [left = '', right = ''] = [a, b].map((name) => name.toLowerCase().replace(/[_.-]/g, ''))
  if (left === right) return true
  const isOfSeries = left.replace(/\d/g, '') === right.replace(/\d/g, '')
  const isSwap = [...left].sort().join() === [...right].sort().join()
  // In a name of one or two letters, any other name would be near.
  return !isOfSeries && Math.max(left.length, right.length) > 2 && distance(left, right) <= (isSwap ? 2 : 1)
}

function cutValues(uses: readonly ItemUse[], { given }: PlannedWrite): Mismatch[] {
  const found = [...given].flatMap(([key, value]) => {
    const own = uses.filter((use) => (use.key ?? key) === key)
    const isCut = ({ quoting }: ItemUse): boolean => IN_ENV[quoting]?.cut.test(value.trim()) ?? false
    const isAltered = own.some((use) => isCut(use) || IN_ENV[use.quoting]?.altered.test(value))
    return isAltered ? { key, isCertain: own.some((use) => use.isVerbatim && isCut(use)) } : []
  })
  const keys = found.map(({ key }) => key)
  const text = `will not pass ${some(keys, 5, ', ')} on whole: an env template cuts a value at "#" or a line break, and takes quotes out. PlannedWrite ${keys[0]}={{ .${keys[0]}.Value | toJSON }}, without quotes round it.`
  return found.length > 0 ? [{ text, isCertain: found.some(({ isCertain }) => isCertain) }] : []
}

/** A `secret` block parses all items of its variable as one env file, without quotes, whichever of them the task uses. */
function inSecretBlock(name: string, task: Task, { path, given }: PlannedWrite): Mismatch[] {
  const references = JSON.stringify(task)
  return [...given].flatMap(([key, value]): Mismatch | [] => {
    if (/[\r\n]/.test(value.trim())) {
      const text = `reads all of variable "${path}", and the line break in ${key} would keep the task from starting. Encode ${key} as Base64, or write it to another \`secrets-path\`.`
      return { text, isCertain: true }
    }
    if (!references.includes(`\${secret.${name}.${key}}`) || !IN_ENV.none?.cut.test(value.trim())) return []
    const text = `will not pass ${key} on whole: a \`secret\` block cuts a value at "#", and takes quotes out. Read it in a template, as ${key}={{ .${key}.Value | toJSON }}.`
    return { text, isCertain: true }
  })
}

function isOwnNamespace({ Namespace }: JobDefinition, namespace: string | undefined): boolean {
  return !namespace || namespace === (Namespace || 'default')
}

// Runs a command for each app that the lines of `app` select. One app's failure never stops the others.

import pLimit from 'p-limit'
import { APPS_PATH } from '../apps/format.ts'
import type { AppOptions } from '../apps/open.ts'
import type { CommandOutcome, StepOutcome } from '../model/app.ts'
import { listVariables } from '../nomad/variables.ts'
import { tryTo } from '../release/attempt.ts'
import { fixForExclusion, isPattern, matches, prefixOf } from '../release/job-lines.ts'
import { Journal } from '../release/journal.ts'
import { Precedence } from '../release/precedence.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'
import { count, listed } from '../support/words.ts'

export interface AppList {
  /** The names and patterns. It is undefined for a bare `status`, which is about every app. */
  lines: string[] | undefined
  /** The `!` lines, without their `!`. */
  exclusions: string[]
  settings: Omit<AppOptions, 'name'>
}

interface AppRef {
  name: string
  namespace: string
}

/** How many apps are worked on at once, so that their jobs are not all in memory together. */
const APPS_AT_ONCE = 16

export async function eachApp(
  step: Step,
  list: AppList,
  work: (step: Step, app: AppOptions) => Promise<CommandOutcome>,
): Promise<StepOutcome> {
  const selected = await selectApps(step, list)
  checkExclusions(step, list, selected)
  const refs = selected.filter(({ name }) => !list.exclusions.some((exclusion) => matches(exclusion, name)))
  if (refs.length === 0) return { is: 'jobs', jobs: [{ status: 'successful', reason: whyNoApp(step, list, selected) }] }
  if (step.command === 'stop')
    step.reporter.details(`${count(refs.length, 'app')} to stop`, refs.map(({ name }) => name).join('\n'))

  const spansNamespaces = new Set(refs.map(({ namespace }) => namespace)).size > 1
  const apps = await pLimit(APPS_AT_ONCE).map(refs, async ({ name, namespace }) => {
    const label = spansNamespaces ? `${name}@${namespace}` : name
    // Each app has a record of its own, and so its own later steps.
    const own: Step = {
      ...step,
      api: step.api.in({ namespace }),
      reporter: step.reporter.aboutApp(label),
      journal: new Journal(),
      precedence: new Precedence(),
    }
    const tried = await tryTo(own.api, "reading the app's record", () => work(own, { ...list.settings, name }))
    return { name, namespace, label, ...(tried.is === 'done' ? tried.value : { jobs: [tried.ending] }) }
  })
  return { is: 'apps', apps }
}

/** A name in one namespace is selected whether or not it has a record, so that the command can say that it has none. */
async function selectApps({ api }: Step, { lines = ['*'] }: AppList): Promise<AppRef[]> {
  const { namespace } = api.scope
  const found = lines.map(async (line): Promise<AppRef[]> => {
    if (!isPattern(line) && namespace !== '*') return [{ name: line, namespace }]
    const variables = await listVariables(api, `${APPS_PATH}/${prefixOf(line)}`)
    const apps = variables
      .map(({ Path, Namespace }) => ({ name: Path.slice(APPS_PATH.length + 1), namespace: Namespace }))
      .filter(({ name }) => !name.includes('/') && matches(line, name))
    return apps.length > 0 || isPattern(line) ? apps : [{ name: line, namespace: 'default' }]
  })
  const byKey = new Map((await Promise.all(found)).flat().map((app) => [`${app.name} ${app.namespace}`, app]))
  return [...byKey].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).map(([, app]) => app)
}

/** A mistyped exclusion would give up the very app that it is meant to keep. */
function checkExclusions({ reporter }: Step, { lines = [], exclusions }: AppList, selected: readonly AppRef[]): void {
  const names = selected.map(({ name }) => name)
  const idle = exclusions.filter((exclusion) => !names.some((name) => matches(exclusion, name)))
  for (const exclusion of names.length > 0 ? idle : []) {
    const problem = `The line !${exclusion} in \`app\` excludes nothing`
    const fix = fixForExclusion(exclusion, lines, names, 'app')
    if (fix) throw new UserError(`${problem}, and nothing was changed. ${fix}`)
    reporter.info(`${problem}.`)
  }
}

/** A sweep may find nothing to stop. But an alarm that watches no app must not be green. */
function whyNoApp({ api, command }: Step, { lines }: AppList, selected: readonly AppRef[]): string {
  if (lines?.length === 0) return 'the list of apps is empty, so there is nothing to do'
  if (selected.length > 0) return 'the `!` lines of `app` exclude every app, so there is nothing to do'
  const where = api.scope.namespace === '*' ? 'any namespace' : `namespace "${api.scope.namespace}"`
  const missing = `The token can list no app in ${where}${lines ? ` that matches ${listed(lines)}` : ''}`
  if (command === 'stop') return `${missing}, so there is nothing to stop`
  const fix = lines
    ? 'Check `app` and `namespace`'
    : 'Set `job` to see a job that is part of no app, or check `namespace`'
  throw new UserError(`${missing}. ${fix}. The token needs \`read\` on the variables at path "${APPS_PATH}/*".`)
}

import { asText, type Outputs } from '../../report/outputs.ts'
import { oneLine } from '../../support/words.ts'

/** GitLab's defaults for a dotenv report. */
const LIMITS = { bytes: 5000, variables: 20 }
const MESSAGE_LIMIT = 700
/** The other outputs make 20 variables already. This one only takes a place that is left, and is not missed. */
const LAST_IN_LINE = 'changed-jobs'
/** The first two are too long. An app's outputs would take the places of variables that pipelines read. */
const LEFT_OUT = ['diff', 'results', 'commit', 'releases', 'removed-jobs', 'apps']

/**
 * GitLab takes each line as it stands: no quotes, no line breaks. The prefix keeps `namespace` from becoming
 * NOMAD_NAMESPACE in later jobs. Lists follow the scalars for as long as they fit.
 */
export function renderDotenv(outputs: Outputs): { text: string; omitted: string[] } {
  const rest = Object.fromEntries(Object.entries(outputs).filter(([name]) => !LEFT_OUT.includes(name)))
  // GitLab would expand a `$name` in the message, which may come from a task, to one of the project's variables.
  const message = oneLine(outputs.message, MESSAGE_LIMIT).replace(/[$%](?=[{\w])/g, '$& ')
  const entries = Object.entries({ ...rest, message }).map(([name, value]) => ({
    name,
    text: asText(value),
    isList: Array.isArray(value),
  }))
  const lists = entries.filter(({ name, isList }) => isList && name !== LAST_IN_LINE)
  const ordered = [
    ...entries.filter(({ isList }) => !isList),
    ...lists.sort((a, b) => a.text.length - b.text.length),
    ...entries.filter(({ name, isList }) => isList && name === LAST_IN_LINE),
  ]
  const lines: string[] = []
  const omitted: string[] = []
  for (const { name, text } of ordered) {
    const line = `NOMAD_DEPLOY_${name.toUpperCase().replaceAll('-', '_')}=${text.replace(/[\r\n]+/g, ' ')}\n`
    if (lines.length < LIMITS.variables && Buffer.byteLength(lines.join('') + line) <= LIMITS.bytes) lines.push(line)
    else if (name !== LAST_IN_LINE) omitted.push(name)
  }
  return { text: lines.join(''), omitted }
}

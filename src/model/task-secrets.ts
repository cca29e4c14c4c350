// Where the secrets of a task come from, as far as its job shows. No I/O.

import { secretsWithin } from '../support/secrets.ts'
import type { JobDefinition, Task, TaskGroup, Template } from './nomad.ts'
import { itemUses } from './template-text.ts'
import { nameOfTemplate } from './templates.ts'

/** A Nomad Variable. Without a namespace, it is in that of the job. */
export interface VariableName {
  path: string
  namespace?: string
}

export interface TaskSecrets {
  /** The values that stand under a secret name in the job itself. */
  literals: string[]
  variables: VariableName[]
  /** Where the task gets secrets that cannot be looked up. Each continues a sentence about the task. */
  otherSources: string[]
}

/** The characters that Nomad allows in a variable's path. Any other path is interpolated. */
const PATH = /^[\w~/-]+$/
/** These functions of consul-template read from Vault. */
const VAULT_CALL = /(?<![\w.$])(secrets?|pkiCert)\s+["`($.]/

export function secretsOfTask(job: JobDefinition & { ParentID?: string }, group: TaskGroup, task: Task): TaskSecrets {
  const blocks = task.Secrets ?? []
  const templates = task.Templates ?? []
  const named = [
    ...blocks
      .filter(({ Provider }) => Provider === 'nomad')
      .map(({ Path, Config }) => ({ path: Path.replace(/^\/+|\/+$/g, ''), namespace: Config?.namespace })),
    ...templates.flatMap(itemUses).map((use) => ({ ...use, path: use.isPrefix ? undefined : use.path })),
  ]
  const variables = named.flatMap(({ path, namespace }) => (path && PATH.test(path) ? { path, namespace } : []))
  const files = templates.filter(({ EmbeddedTmpl, SourcePath }) => SourcePath && !EmbeddedTmpl)
  const computesPath = variables.length < named.length
  return {
    literals: secretsWithin('', [job.Meta, group.Meta, task.Meta, task.Env, task.Config]),
    variables: computesPath || files.length > 0 ? [...variables, ...ownVariables(job, group, task)] : variables,
    otherSources: [
      ...(task.Vault || templates.some(readsVault) ? ['reads from Vault'] : []),
      ...blocks.filter(({ Provider }) => Provider !== 'nomad').map(({ Name }) => `has the \`secret\` block "${Name}"`),
      ...files.map((template) => `takes ${nameOfTemplate(template)} from a file`),
      ...(computesPath ? ['computes the path of a Nomad Variable'] : []),
    ],
  }
}

/** The variables that a task may read without a policy of its own. A computed path is most often one of these. */
function ownVariables(job: JobDefinition & { ParentID?: string }, group: TaskGroup, task: Task): VariableName[] {
  const parts = ['nomad/jobs', job.ParentID || job.ID, group.Name, task.Name]
  return parts.map((_, at) => ({ path: parts.slice(0, at + 1).join('/') })).filter(({ path }) => PATH.test(path))
}

function readsVault({ EmbeddedTmpl, LeftDelim, RightDelim }: Template): boolean {
  const actions = (EmbeddedTmpl ?? '').split(LeftDelim || '{{').slice(1)
  return actions.some((action) => VAULT_CALL.test(action.split(RightDelim || '}}')[0] ?? ''))
}

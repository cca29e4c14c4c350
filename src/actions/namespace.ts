// The action that creates a namespace.

import type { Scope } from '../model/outcome.ts'
import { createNamespace, namespaceExists } from '../nomad/namespaces.ts'
import type { ResourceAction } from '../plan/plan.ts'
import type { Step } from '../release/step.ts'
import { UserError } from '../support/errors.ts'

export interface NamespaceAction extends ResourceAction {
  scope: Scope
}

/** An action for each of the namespaces that is missing. It throws where the step may not create one. */
export async function planNamespaces(
  step: Step,
  scopes: readonly Scope[],
  mayCreate: boolean,
): Promise<NamespaceAction[]> {
  const exist = await Promise.all(scopes.map((scope) => namespaceExists(step.api.in(scope))))
  return scopes.filter((_, at) => exist[at] === false).map((scope) => create(step, scope, mayCreate))
}

function create({ api, reporter }: Step, scope: Scope, mayCreate: boolean): NamespaceAction {
  const { namespace } = scope
  if (!mayCreate) {
    throw new UserError(
      `There is no namespace "${namespace}". Check \`namespace\` and the jobspec, or set \`create-namespace\`.`,
    )
  }
  if (!/^[a-zA-Z\d-]{1,128}$/.test(namespace)) {
    throw new UserError(
      `\`create-namespace\` cannot create "${namespace}". A namespace has at most 128 letters, digits and hyphens.`,
    )
  }
  return {
    scope,
    activity: `creating namespace "${namespace}"`,
    async apply() {
      // A federation has one set of namespaces, so it may have been created for another region a moment ago.
      if (await namespaceExists(api.in(scope))) return
      await createNamespace(api.in(scope))
      reporter.info(`Created namespace "${namespace}".`)
    },
  }
}

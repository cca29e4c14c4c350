// The least rights of a step, as docs/access.md and docs/apps.md list them.
import type { Step } from './deploy.ts'

const SUBMIT = ['submit-job', 'read-job']
const DISPATCH = ['dispatch-job', 'read-job', 'read-logs']

/** The rules of an ACL policy. Its paths are globs, so that one token serves every deploy of a kind. */
export function policyOf({ command = 'deploy', gate, secret, rollback, commit }: Partial<Step>): string {
  const capabilities = new Set([
    ...(command === 'wait' ? ['read-job'] : command === 'dispatch' ? DISPATCH : SUBMIT),
    ...(gate === 'verify-job' ? DISPATCH : []),
    ...(secret ? ['list-jobs'] : []),
  ])
  const paths = [
    ...(secret ? [pathOf('nomad/jobs/*', ['read', 'write', ...(rollback ? ['destroy'] : [])])] : []),
    ...(commit ? [pathOf('nomad-deploy/apps/*', ['read', 'write', 'destroy'])] : []),
  ]
  return `namespace "default" {
    capabilities = ${JSON.stringify([...capabilities])}
    ${paths.length > 0 ? `variables {\n${paths.join('\n')}\n}` : ''}
  }`
}

function pathOf(glob: string, capabilities: string[]): string {
  return `path "${glob}" { capabilities = ${JSON.stringify(capabilities)} }`
}

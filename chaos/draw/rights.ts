// The least rights of a step, as docs/access.md lists them.
import type { Step } from './deploy.ts'

const SUBMIT = ['submit-job', 'read-job']
const DISPATCH = ['dispatch-job', 'read-job', 'read-logs']

/** The rules of an ACL policy. Its path is a glob, so that one token serves every deploy of a kind. */
export function policyOf({ command = 'deploy', gate, secret, rollback }: Partial<Step>): string {
  const capabilities = new Set([
    ...(command === 'wait' ? ['read-job'] : command === 'dispatch' ? DISPATCH : SUBMIT),
    ...(gate === 'verify-job' ? DISPATCH : []),
    ...(secret ? ['list-jobs'] : []),
  ])
  const onPath = JSON.stringify(['read', 'write', ...(rollback ? ['destroy'] : [])])
  return `namespace "default" {
    capabilities = ${JSON.stringify([...capabilities])}
    ${secret ? `variables {\npath "nomad/jobs/*" { capabilities = ${onPath} }\n}` : ''}
  }`
}

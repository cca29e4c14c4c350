// A token for each row of the table of least privileges in docs/access.md, and the row that a step's inputs fall under.
import { randomUUID } from 'node:crypto'
import { FEATURES, rulesFor } from './access.ts'

/** Every token may also read logs, as the manual asks of a step that is to show why a task failed. */
const LOGS = capability('read-logs')

export const READ_NODES = 'node { policy = "read" }'

export function hostVolume(name) {
  return `host_volume "${name}" { capabilities = ["mount-readwrite"] }`
}

export function capability(name) {
  return `namespace "*" { capabilities = ["${name}"] }`
}

/**
 * Gives the tokens by the rows' names. They hold in every namespace. Rows with the same rights share a token, because
 * Nomad makes a new version of a job that is registered with another one.
 */
export async function makeTokens(api) {
  const byRules = new Map()
  const tokens = {}
  // Older versions refuse the capabilities that they do not know.
  for (const feature of [...FEATURES.keys()].filter((name) => !name.includes('from Nomad'))) {
    const rules = rulesFor(feature, '*', '*')
    if (!byRules.has(rules)) byRules.set(rules, await makeToken(api, feature))
    tokens[feature] = byRules.get(rules)
  }
  for (const feature of ['`wait`', '`dispatch`']) {
    tokens[`${feature} with a pattern`] = await makeToken(api, feature, capability('list-jobs'))
  }
  return tokens
}

/** A new token with the rights of one row, and with the policy `more`. */
export async function makeToken(api, feature, more) {
  const policies = [rulesFor(feature, '*', '*'), LOGS, more]
    .filter(Boolean)
    .map((Rules) => ({ Name: randomUUID(), Rules }))
  await Promise.all(policies.map((policy) => api.post(`/v1/acl/policy/${policy.Name}`, policy)))
  return (await api.post('/v1/acl/token', { Type: 'client', Policies: policies.map(({ Name }) => Name) })).SecretID
}

export function tokenFor(tokens, inputs) {
  return tokens[featureOf(inputs)]
}

function featureOf({ command = 'deploy', ...inputs }) {
  const has = (name) => ![undefined, '', 'false'].includes(inputs[name])
  const hasPattern = /[*?[]/.test(inputs.job ?? '')
  const rows = [
    ['deploy', has('secrets') && has('rollback'), '`deploy` with `secrets` and `rollback`'],
    ['deploy', has('secrets'), '`deploy` with `secrets`'],
    ['deploy', has('policy-override'), '`deploy` with `policy-override`'],
    ['deploy', inputs['address-mode'] === 'public', '`deploy` with `address-mode: public`'],
    ['plan', has('secrets'), '`plan` with `secrets`'],
    // With these inputs `wait` parses a jobspec, or writes as `promote` does.
    ['wait', ['jobspec', 'rollback', 'promote', 'fail-fast'].some(has), '`promote`'],
    ['stop', hasPattern, '`stop` with a pattern'],
    ['wait', hasPattern, '`wait` with a pattern'],
    ['dispatch', hasPattern, '`dispatch` with a pattern'],
    ['status', true, hasPattern ? '`wait` with a pattern' : '`wait`'],
    ['heal', has('dry-run') && !has('jobspec'), '`heal` as a dry run'],
    [command, FEATURES.has(`\`${command}\``), `\`${command}\``],
  ]
  return rows.find(([name, applies]) => name === command && applies)?.[2] ?? '`deploy`'
}

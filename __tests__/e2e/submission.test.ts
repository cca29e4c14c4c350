// What goes to Nomad along with a job: the flags of `nomad job run`, and the tokens for Vault and Consul.
import { randomUUID } from 'node:crypto'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const env = { VAULT_TOKEN: `hvs.${randomUUID()}`, CONSUL_HTTP_TOKEN: randomUUID() }

const test = withNomad()

describe.concurrent('the flags of a registration', () => {
  test('`eval-priority` is the priority of the evaluation, and `policy-override` is sent', async ({ t }) => {
    const proxy = await t.proxy()
    const inputs = { 'eval-priority': '77', 'policy-override': 'true', 'nomad-addr': proxy.address }
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id), ...inputs }), 'successful')
    const evaluation = (await t.job('/evaluations')).find((each) => each.TriggeredBy === 'job-register')
    expect([evaluation.Priority, (await t.job()).Priority]).toEqual([77, 50])
    expect(JSON.parse(proxy.calls.find((call) => call.isRegister).body).PolicyOverride).toBe(true)
  })

  test('an `eval-priority` that Nomad refuses registers nothing', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id), 'eval-priority': '500' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/eval.priority/i)
    expect(await t.job()).toBeNull()
  })

  test('`preserve-resources` keeps the memory from Nomad 1.11 on, and warns before that', async ({ t }) => {
    await t.run({ jobspec: jobHcl(t.id, { memory: 32 }) })
    const jobspec = jobHcl(t.id, { memory: 16, script: 'exec sleep 601' })
    const result = await t.run({ jobspec, 'preserve-resources': 'true' })
    expectStatus(expect, result, 'successful')
    expect(result.log.includes('Nomad ignored `preserve-resources`')).toBe(isNomadBefore('1.11.0'))
    const [task] = (await t.job()).TaskGroups[0].Tasks
    expect([task.Config.args[1], task.Resources.MemoryMB]).toEqual([
      'exec sleep 601',
      isNomadBefore('1.11.0') ? 16 : 32,
    ])
  })
})

describe.concurrent('the tokens for Vault and Consul', () => {
  test('stay here where the server does not ask for them', async ({ t }) => {
    const proxy = await t.proxy()
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address }, { env }), 'successful')
    const sent = JSON.stringify(proxy.calls.map(({ url, headers, body }) => [url, headers, body]))
    for (const token of Object.values(env)) expect(sent).not.toContain(token)
  })
})

// What goes to Nomad along with a job: the flags of `nomad job run`, and the tokens for Vault and Consul.
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { listen } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const env = { VAULT_TOKEN: `hvs.${randomUUID()}`, CONSUL_HTTP_TOKEN: randomUUID() }
const SERVER_TOKEN = 'the-servers-vault-token'
const demandsTokens = isNomadBefore('1.10.0')

/** Answers the calls with which a Nomad server looks a token up in Vault or Consul. */
async function lookUp(request, response) {
  const body = JSON.parse((await text(request)) || '{}')
  const send = (json) =>
    response.writeHead(200, { 'x-consul-index': 1, 'x-consul-lastcontact': 0 }).end(JSON.stringify(json))
  const vaultToken = body.token ?? request.headers['x-vault-token']
  if (request.headers['x-consul-token'] === env.CONSUL_HTTP_TOKEN) {
    return send({ Policies: [{ ID: '00000000-0000-0000-0000-000000000001', Name: 'global-management' }] })
  }
  if (![SERVER_TOKEN, env.VAULT_TOKEN].includes(vaultToken)) return response.writeHead(403).end('ACL not found')
  return send({ data: { policies: ['root'], capabilities: ['root'], creation_ttl: 0, ttl: 0 } })
}

const test = withNomad(async () => {
  if (!demandsTokens) return startAgent()
  const address = `127.0.0.1:${await listen(createServer(lookUp).unref())}`
  const config = `
    consul {
      address               = "${address}"
      allow_unauthenticated = false
    }
    vault {
      enabled               = true
      address               = "http://${address}"
      token                 = "${SERVER_TOKEN}"
      allow_unauthenticated = false
    }`
  return startAgent({ config })
})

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
  const TEMPLATE = 'template {\ndata = "text"\ndestination = "local/file"\n}'
  // No client here has Vault, so the group that uses it has no instances.
  const withVault = `group "idle" {
    count = 0
    task "main" {
      driver = "raw_exec"
      config { command = "/bin/true" }
      vault { policies = ["web"] }
    }
  }`

  test.skipIf(!demandsTokens)('let a plan, a deploy and a revert pass a server that demands them', async ({ t }) => {
    const jobspec = (script) => jobHcl(t.id, { script, task: TEMPLATE, job: withVault })
    const first = { jobspec: jobspec('exec sleep 600') }
    expect((await t.run(first)).outputs.message).toContain('Set VAULT_TOKEN')
    const onlyVault = { env: { VAULT_TOKEN: env.VAULT_TOKEN } }
    expect((await t.run(first, onlyVault)).outputs.message).toContain('Set CONSUL_HTTP_TOKEN')

    const steps = [
      { ...first, command: 'plan' },
      first,
      { jobspec: jobspec('exec sleep 601') },
      { command: 'revert', job: t.id },
    ]
    for (const inputs of steps) {
      const result = await t.run(inputs, { env })
      expectStatus(expect, result, 'successful')
      for (const token of Object.values(env)) expect(result.log).toContain(`::add-mask::${token}`)
    }
    const job = await t.job()
    expect([job.Version, job.TaskGroups[0].Tasks[0].Config.args[1]]).toEqual([2, 'exec sleep 600'])
  })

  test('stay here where the server does not ask for them', async ({ t }) => {
    const proxy = await t.proxy()
    expectStatus(expect, await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address }, { env }), 'successful')
    const sent = JSON.stringify(proxy.calls.map(({ url, headers, body }) => [url, headers, body]))
    for (const token of Object.values(env)) expect(sent).not.toContain(token)
  })
})

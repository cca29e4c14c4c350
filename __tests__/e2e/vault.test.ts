// Jobs that read their secrets from a real Vault.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { isNomadBefore } from '../support/access.ts'
import { startConsul } from '../support/consul.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { CRASHING, deployAll, releaseHcl, running } from '../support/running.ts'
import { startWithSubmitterToken, startWithWorkloadIdentity } from '../support/vault.ts'

/** The options of a job whose task gets the password of the test's secret, and writes it to a file. */
function reader(t, vault = 'vault {}') {
  const data = `PASSWORD={{ with secret "secret/data/${t.id}" }}{{ .Data.data.password }}{{ end }}`
  return {
    script: `printf %s "$PASSWORD" > ${t.folder}/password; exec sleep 600`,
    task: `${vault}\n${block('template', { data, destination: 'secrets/env', env: true })}`,
  }
}

const writeSecret = (t) => t.nomad.vault.write(t.id, { password: 'from-vault' })
const passwordOf = (t) => readFileSync(`${t.folder}/password`, 'utf8')

describe.skipIf(isNomadBefore('1.7.0')).concurrent('a job that logs in to Vault with its workload identity', () => {
  const test = withNomad(startWithWorkloadIdentity)

  test('gets its secret, is unchanged the second time, and sends no VAULT_TOKEN along', async ({ t }) => {
    await writeSecret(t)
    const proxy = await t.proxy()
    const inputs = { jobspec: jobHcl(t.id, reader(t)), 'nomad-addr': proxy.address }
    const env = { VAULT_TOKEN: t.nomad.vault.token }
    const result = await t.run(inputs, { env })
    expectStatus(expect, result, 'successful')
    expect([passwordOf(t), result.warnings]).toEqual(['from-vault', []])
    for (const command of ['plan', 'deploy']) {
      expect((await t.run({ ...inputs, command }, { env })).outputs).toMatchObject({
        status: 'successful',
        changed: 'false',
      })
    }
    expect((await t.job()).Version).toBe(0)
    expect(JSON.stringify(proxy.calls.map(({ headers, body }) => [headers, body]))).not.toContain(env.VAULT_TOKEN)
  })

  test('is rolled back, and is reverted once by two reverts', async ({ t }) => {
    await writeSecret(t)
    await deployAll(t, 'AB', reader(t))
    const broken = await deployAll(t, 'C', { ...reader(t), ...CRASHING }, { rollback: 'true' })
    expectStatus(expect, broken, 'failed')
    expect([broken.outputs['rolled-back-to'], await running(t)]).toEqual(['1', 'B'])

    await deployAll(t, 'D', reader(t))
    for (const changed of ['true', 'false']) {
      const result = await t.run({ command: 'revert', job: t.id })
      expectStatus(expect, result, 'successful')
      expect([result.outputs.changed, await running(t)]).toEqual([changed, 'B'])
    }
    expect((await t.run({ command: 'plan', jobspec: releaseHcl(t.id, 'B', reader(t)) })).outputs.changed).toBe('false')
  })

  test('fails on a missing secret, and names it', async ({ t }) => {
    const update = { healthy_deadline: '12s', progress_deadline: '13s' }
    const result = await t.run({ jobspec: jobHcl(t.id, { ...reader(t), update }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(`secret/data/${t.id}`)
    expect(await running(t)).toBe('')
  })

  test("shows a missing secret while Nomad's default deadlines run, and goes green once it exists", async ({ t }) => {
    const options = { ...reader(t), nomadDefaults: true, update: { min_healthy_time: '1s' } }
    const step = t.start({ jobspec: jobHcl(t.id, options) })
    await untilLogged(step, `Missing: vault.read(secret/data/${t.id})`)
    await writeSecret(t)
    expectStatus(expect, await step.result, 'successful')
    expect(passwordOf(t)).toBe('from-vault')
  })

  test('fails on a role that Vault does not have, and names it', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, reader(t, 'vault { role = "absent" }')), 'fail-fast': 'true' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/role "absent" could not be found/)
  })
})

describe.concurrent("a server that demands the submitter's tokens for Vault and Consul", () => {
  const CONSUL_HTTP_TOKEN = randomUUID()
  const test = withNomad(async () => {
    const consul = await startConsul({ token: CONSUL_HTTP_TOKEN })
    const config = `\n${block('consul', { address: consul.http, token: CONSUL_HTTP_TOKEN, allow_unauthenticated: false })}`
    const nomad = await startWithSubmitterToken(isNomadBefore('1.10.0') ? undefined : '1.6.3', config).catch(
      async (error) => {
        await consul.stop()
        throw error
      },
    )
    return { ...nomad, stop: () => nomad.stop().finally(consul.stop) }
  })
  const envOf = (t) => ({ VAULT_TOKEN: t.nomad.submitterToken, CONSUL_HTTP_TOKEN })
  // Nomad 1.6 has no named identities.
  const legacy = (t) => reader(t, 'identity { file = true }\nvault { policies = ["web"] }')

  test('lets a plan, a deploy and a revert pass with them', async ({ t }) => {
    await writeSecret(t)
    const env = envOf(t)
    const first = { jobspec: releaseHcl(t.id, 'A', legacy(t)) }
    expect((await t.run(first)).outputs.message).toContain('Set VAULT_TOKEN')
    const onlyVault = { env: { VAULT_TOKEN: env.VAULT_TOKEN } }
    expect((await t.run(first, onlyVault)).outputs.message).toContain('Set CONSUL_HTTP_TOKEN')

    const steps = [
      { ...first, command: 'plan' },
      first,
      { jobspec: releaseHcl(t.id, 'B', legacy(t)) },
      { command: 'revert', job: t.id },
    ]
    for (const inputs of steps) {
      const result = await t.run(inputs, { env })
      expectStatus(expect, result, 'successful')
      for (const token of Object.values(env)) expect(result.log).toContain(`::add-mask::${token}`)
    }
    expect([(await t.job()).Version, await running(t), passwordOf(t)]).toEqual([2, 'A', 'from-vault'])
  })

  test('lets a rollback pass with them', async ({ t }) => {
    await writeSecret(t)
    const deploy = (name, options) =>
      t.run({ jobspec: releaseHcl(t.id, name, { ...legacy(t), ...options }), rollback: 'true' }, { env: envOf(t) })
    expectStatus(expect, await deploy('A'), 'successful')
    const result = await deploy('B', CRASHING)
    expectStatus(expect, result, 'failed')
    expect([result.outputs['rolled-back-to'], await running(t)]).toEqual(['0', 'A'])
  })

  test("refuses a token that lacks the job's policy, and registers nothing", async ({ t }) => {
    const { auth } = await t.nomad.vault.post('auth/token/create', { policies: ['other'] })
    const env = { ...envOf(t), VAULT_TOKEN: auth.client_token }
    const result = await t.run({ jobspec: jobHcl(t.id, legacy(t)) }, { env })
    expectStatus(expect, result, 'failed')
    expect([result.outputs.message, await t.job()]).toEqual([expect.stringMatching(/policies: web/), null])
  })

  test('gets neither for a job that needs neither', async ({ t }) => {
    const proxy = await t.proxy()
    const jobspec = jobHcl(t.id, { task: 'identity { file = true }' })
    expectStatus(expect, await t.run({ jobspec, 'nomad-addr': proxy.address }, { env: envOf(t) }), 'successful')
    const sent = JSON.stringify(proxy.calls.map(({ url, headers, body }) => [url, headers, body]))
    for (const token of Object.values(envOf(t))) expect(sent).not.toContain(token)
  })
})

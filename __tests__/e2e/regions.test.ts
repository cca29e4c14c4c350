import { randomUUID } from 'node:crypto'
import { describe, expect } from 'vitest'
import { startFederation } from '../../harness/cluster.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { rulesFor, startIssuer } from '../support/access.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

// The step always speaks to the agent of "us".
const test = withNomad(startFederation)

async function replicatedPolicy(t) {
  await t.api.post(`/v1/acl/policy/${t.id}`, { Name: t.id, Rules: rulesFor('`deploy`', 'default') })
  await until('the policy to replicate', () => t.nomad.eu.api.get(`/v1/acl/policy/${t.id}`))
  return t.id
}

const jobIn = (id, region) => jobHcl(id, { job: `region = "${region}"` })

describe.concurrent('in two federated regions', () => {
  test.for([
    { locality: 'local', regions: ['us'], logins: [null] },
    { locality: 'local', regions: ['eu'], logins: [null, 'eu'] },
    { locality: 'local', regions: ['eu', 'us'], logins: [null, 'eu'] },
    { locality: 'global', regions: ['eu', 'us'], logins: [null] },
  ])('jobs for $regions deploy with $locality tokens from `auth-method`', async (scene, { t }) => {
    const issuer = await startIssuer(t.api, t.id, { TokenLocality: scene.locality })
    const rule = await issuer.bind(await replicatedPolicy(t))
    await until('the rule to replicate', () => t.nomad.eu.api.get(`/v1/acl/binding-rule/${rule.ID}`))
    await until('the method to replicate', () => t.nomad.eu.api.get(`/v1/acl/auth-method/${t.id}`))
    const proxy = await t.proxy()
    const files = Object.fromEntries(scene.regions.map((each) => [`${each}.nomad`, jobIn(`${t.id}-${each}`, each)]))
    const inputs = { ...issuer.inputs, jobspec: '*.nomad', 'nomad-addr': proxy.address }
    const result = await t.run(inputs, { env: issuer.env, files }).finally(issuer.close)
    expectStatus(expect, result, 'successful')
    const logins = proxy.calls.filter((call) => call.path === '/v1/acl/login')
    expect(logins.map((call) => call.query.get('region'))).toEqual(scene.logins)
    for (const region of scene.regions) {
      expect((await t.nomad[region].api.get(`/v1/job/${t.id}-${region}/deployment`)).Status).toBe('successful')
    }
  })

  test('`region` works with `auth-method`, and a misspelled one is named', async ({ t }) => {
    const issuer = await startIssuer(t.api, t.id)
    const rule = await issuer.bind(await replicatedPolicy(t))
    await until('the rule to replicate', () => t.nomad.eu.api.get(`/v1/acl/binding-rule/${rule.ID}`))
    await until('the method to replicate', () => t.nomad.eu.api.get(`/v1/acl/auth-method/${t.id}`))
    const run = (inputs) => t.run({ ...issuer.inputs, ...inputs }, { env: issuer.env })
    try {
      expectStatus(expect, await run({ jobspec: jobHcl(t.id), region: 'eu' }), 'successful')
      expectStatus(expect, await run({ command: 'stop', job: t.id, region: 'eu' }), 'successful')
      expect((await t.nomad.eu.api.get(`/v1/job/${t.id}`)).Stop).toBe(true)
      expect((await run({ command: 'stop', job: t.id, region: 'ue' })).outputs.message).toMatch(/Check `region`\.?$/)
    } finally {
      issuer.close()
    }
  })

  test('`create-namespace` works in the region that is not the authoritative one', async ({ t }) => {
    const inputs = { jobspec: jobIn(t.id, 'eu'), namespace: t.id, 'create-namespace': 'true', detach: 'true' }
    expectStatus(expect, await t.run({ ...inputs, 'nomad-token': t.api.token }), 'submitted')
    const path = `/v1/job/${t.id}?namespace=${t.id}`
    expect(await t.nomad.eu.api.get(path)).toMatchObject({ Region: 'eu' })
    await t.nomad.eu.api.call('DELETE', path)
  })

  test('a token that is local to the other region gets the cause, and works at its own agent', async ({ t }) => {
    const { api } = t.nomad.eu
    const { SecretID } = await api.post('/v1/acl/token', { Type: 'client', Policies: [await replicatedPolicy(t)] })
    for (const inputs of [{ jobspec: jobHcl(t.id), region: 'eu' }, { jobspec: jobIn(t.id, 'eu') }]) {
      const refused = await t.run({ ...inputs, 'nomad-token': SecretID })
      expectStatus(expect, refused, 'failed')
      expect(refused.outputs.message).toContain('`nomad-token` is local to region "eu"')
    }
    const unknown = await t.run({ jobspec: jobIn(t.id, 'eu'), 'nomad-token': randomUUID() })
    expect(unknown.outputs.message).toContain('is a valid Secret ID')
    const inputs = { jobspec: jobIn(t.id, 'eu'), 'nomad-token': SecretID, 'nomad-addr': api.address }
    expectStatus(expect, await t.run(inputs), 'successful')
  })
})

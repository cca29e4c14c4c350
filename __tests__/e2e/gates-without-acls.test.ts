// A cluster without ACLs, where Nomad describes every caller as a token that has no policy.
import { expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, jobHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'

const test = withNomad(() => startAgent({ acl: false }))

const smoke = (t, options) =>
  jobHcl(`${t.id}-smoke`, { type: 'batch', job: block('parameterized', { meta_required: ['address'] }), ...options })

test.concurrent('a version passes every gate', async ({ t }) => {
  await t.api.register(smoke(t, { script: 'curl -fsS "http://$NOMAD_META_address"' }))
  const gates = { probe: '/', 'probe-success-rate': '99%', bake: '1s', verify: 'true', 'verify-job': `${t.id}-smoke` }
  const result = await t.run({ jobspec: releaseHcl(t.id, 'A'), ...gates })
  expectStatus(expect, result, 'successful')
  expect([await t.api.get(`/v1/jobs?prefix=${t.id}-smoke/`), await running(t)]).toMatchObject([[{ Stop: false }], 'A'])
})

test.concurrent('a verify-job with count = 0 is refused before any write', async ({ t }) => {
  await t.api.register(smoke(t, { count: 0 }))
  const result = await t.run({ jobspec: releaseHcl(t.id, 'A'), 'verify-job': `${t.id}-smoke` })
  expect([result.outputs.message, await t.job()]).toEqual([expect.stringContaining('`count = 0`'), null])
})

test.concurrent('a verify-job that is set to count = 0 during the rollout promotes nothing', async ({ t }) => {
  await t.api.register(smoke(t))
  const update = { canary: 1 }
  await t.run({ jobspec: releaseHcl(t.id, 'A', { update }) })
  const proxy = await t.proxy(async (call) => {
    if (call.isRegister) await t.api.register(smoke(t, { count: 0 }))
    return call.forward()
  })
  const inputs = { 'verify-job': `${t.id}-smoke`, promote: 'true', 'nomad-addr': proxy.address }
  const result = await t.run({ jobspec: releaseHcl(t.id, 'B', { update }), ...inputs })
  expectStatus(expect, result, 'failed')
  expect([result.outputs.message, await running(t)]).toEqual([expect.stringContaining('`count = 0`'), 'AB'])
})

// Harm that a step foresees: it changes nothing, its plan is red beside the diff, and one word of `allow` goes past it.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { block, groupHcl, jobHcl, nomadService } from '../../harness/jobs.ts'
import { CLI } from '../../harness/runner.ts'
import { routedService, shopServer } from '../../harness/traefik.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { deployAll, releaseHcl, running } from '../support/running.ts'

const test = withNomad()

/** The test's jobs in every namespace, and the allocations that are meant to run. */
async function stateOf(t) {
  const jobs = await t.api.get(`/v1/jobs?prefix=${t.id}&namespace=*`)
  const allocations = (await t.api.get('/v1/allocations?namespace=*')).filter(({ JobID }) => JobID.startsWith(t.id))
  return [
    jobs.map(({ ID, Namespace, JobModifyIndex }) => [ID, Namespace, JobModifyIndex]),
    allocations.map(({ ID, DesiredStatus }) => [ID, DesiredStatus]),
  ]
}

/** It gives the result of the step that `allow` lets through. */
async function expectRefusal(t, inputs, word, says) {
  const before = await stateOf(t)
  const { promote: _, ...planned } = inputs
  const [plan, refused] = await Promise.all([t.run({ ...planned, command: 'plan' }), t.run(inputs)])
  for (const result of [plan, refused]) {
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(says)
    expect([result.outputs.message, result.warnings]).toEqual([expect.stringContaining(`\`allow: ${word}\``), []])
  }
  expect(plan.results[0].diff).toMatch(/^\+.* Job: /)
  expect(await stateOf(t)).toEqual(before)
  const allowed = await t.run({ ...inputs, allow: word })
  expectStatus(expect, allowed, 'successful')
  return allowed
}

const CANARY = { update: { canary: 1 } }
const PROMOTE = { promote: 'true' }
const keepingDisk = (jobspec) =>
  jobspec.replace('ephemeral_disk { size = 10 }', block('ephemeral_disk', { size: 10, migrate: true }))

describe.concurrent('a deploy refuses', () => {
  test('a jobspec that names another namespace, as every other command does', async ({ t }) => {
    await t.api.post('/v1/namespace', { Name: t.id })
    const inputs = { jobspec: jobHcl(t.id, { job: `namespace = "${t.id}"` }), namespace: 'default' }
    const says = new RegExp(`\`namespace\` is "default", but .* names namespace "${t.id}"`)
    await expectRefusal(t, inputs, 'other-namespace', says)

    const before = await stateOf(t)
    expect(before[0]).toEqual([[t.id, t.id, expect.any(Number)]])
    const purge = { ...inputs, command: 'stop', purge: 'true' }
    const others = ['revert', 'promote', 'wait', 'status', 'dispatch', 'heal'].map((command) => ({
      ...inputs,
      command,
    }))
    for (const each of [purge, { ...purge, job: t.id }, ...others]) {
      const result = await t.run({ ...each, 'nomad-token': t.api.token })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toMatch(says)
    }
    expect(await stateOf(t)).toEqual(before)
    expectStatus(expect, await t.run({ ...purge, allow: 'other-namespace' }), 'successful')
    expect((await stateOf(t))[0]).toEqual([])
  })

  test('a renamed group, but a revert takes the name back', async ({ t }) => {
    const options = { count: 2, task: 'env { RELEASE = "B" }' }
    await deployAll(t, 'A', { count: 2 })
    const jobspec = `job "${t.id}" {\n${groupHcl('web', options)}\n}`
    await expectRefusal(t, { jobspec }, 'outage', /group "app" stop at once, before any of "web"/)
    expect(await running(t)).toBe('BB')
    const reverted = await t.run({ command: 'revert', job: t.id })
    expectStatus(expect, reverted, 'successful')
    expect([await running(t), reverted.warnings]).toEqual(['AA', [expect.stringContaining('stop at once')]])
  })

  test('canary tags that switch the service off, once there would be a canary', async ({ t }) => {
    const group = routedService(t.id, { canaryTags: ['traefik.enable=false'], shutdownDelay: '0s' })
    const options = { ...CANARY, group, script: shopServer('shop') }
    const first = await deployAll(t, 'A', options)
    expectStatus(expect, first, 'successful')
    expect(first.warnings).toEqual([expect.stringContaining('takes the whole service offline')])
    const jobspec = releaseHcl(t.id, 'B', options)
    await expectRefusal(t, { jobspec, ...PROMOTE }, 'outage', /takes the whole service offline/)
    expect(await running(t)).toBe('B')
  })

  test('a canary in the place of an allocation whose disk migrates, and so does a revert', async ({ t }) => {
    const release = (name, options) => ({ jobspec: keepingDisk(releaseHcl(t.id, name, options)), ...PROMOTE })
    expectStatus(expect, await t.run(release('A', CANARY)), 'successful')
    await expectRefusal(t, release('B', CANARY), 'data-loss', /canary of group "app" starts on an empty disk/)
    expectStatus(expect, await t.run(release('C')), 'successful')

    const revert = { command: 'revert', job: t.id }
    const refused = await t.run(revert)
    expectStatus(expect, refused, 'failed')
    expect([refused.outputs.message, await running(t)]).toEqual([expect.stringContaining('`allow: data-loss`'), 'C'])
    expectStatus(expect, await t.run({ ...revert, allow: 'data-loss' }), 'successful')
    expect(await running(t)).toBe('B')
  })

  test("a copy under another `job` that would register as the original's service", async ({ t }) => {
    const jobspec = jobHcl(t.id, { group: nomadService(t.id) })
    await t.run({ jobspec })
    const says = new RegExp(`would share service "${t.id}" with job "${t.id}"`)
    await expectRefusal(t, { jobspec, job: `${t.id}-pr-7` }, 'shared-service', says)
    const registrations = await t.api.get(`/v1/service/${t.id}`)
    expect(registrations.map(({ JobID }) => JobID).sort()).toEqual([t.id, `${t.id}-pr-7`])
  })
})

test('in a terminal, the advice of a refusal can be pasted', async ({ t }) => {
  await t.run({ jobspec: jobHcl(t.id) })
  const env = { NOMAD_ADDR: t.api.address, NOMAD_TOKEN: t.api.token }
  const cli = (args) => promisify(execFile)(process.execPath, [CLI, ...args], { env }).catch((error) => error)
  const { stderr } = await cli(['deploy', '--jobspec', JSON.stringify({ Job: { ...(await t.job()), Stop: true } })])
  const [, pasted] = /Run: nomad-deploy (.*)$/m.exec(stderr) ?? expect.fail(stderr)
  await cli(pasted.split(' '))
  expect((await t.job()).Stop).toBe(true)
})

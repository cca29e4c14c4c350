import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, groupHcl, HTTP_PORT, jobHcl } from '../../harness/jobs.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const CRASH = 'echo "cannot reach the database" >&2; exit 3'

describe.concurrent('a service', () => {
  test("that is healthy gives Nomad's own deployment and addresses", async ({ t }) => {
    const files = { 'web.nomad.hcl': jobHcl(t.id, { count: 2 }) }
    const result = await t.run({ jobspec: 'web.nomad.hcl' }, { files })
    expectStatus(expect, result, 'successful')

    const [job, deployment, stubs] = await Promise.all([t.job(), t.job('/deployment'), t.job('/allocations')])
    stubs.sort((a, b) => a.Name.localeCompare(b.Name))
    const allocs = await Promise.all(stubs.map(({ ID }) => t.api.get(`/v1/allocation/${ID}`)))
    const addresses = allocs.map((alloc) => `127.0.0.1:${alloc.AllocatedResources.Shared.Ports[0].Value}`)
    expect(result.outputs).toMatchObject({
      'job-id': t.id,
      namespace: 'default',
      'job-version': '0',
      'job-modify-index': String(job.JobModifyIndex),
      'eval-id': allocs[0].EvalID,
      'ui-url': `${t.api.address}/ui/jobs/${t.id}@default`,
      changed: 'true',
      'deployment-id': deployment.ID,
      'deployment-status': 'successful',
      'exit-code': '',
      'rolled-back-to': '',
      addresses: JSON.stringify(addresses),
    })
    expect(JSON.parse(result.outputs.allocations)).toEqual(
      allocs.map(({ ID, Name, NodeName }, at) => ({
        id: ID,
        name: Name,
        group: 'app',
        node: NodeName,
        status: 'running',
        healthy: true,
        ports: { http: addresses[at] },
      })),
    )
    expect(result.results).toMatchObject([{ status: 'successful', changed: true, 'job-version': 0, addresses }])
    expect(readFileSync(result.outputs['results-file'], 'utf8')).toBe(result.outputs.results)
  })

  test('that crashes fails, with the cause and the stderr ahead of the annotation', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { script: `seq 1 20 >&2; ${CRASH}` }), 'log-lines': '3' })
    expectStatus(expect, result, 'failed')
    expect(result.log).toMatch(
      /Terminated: Exit Code: 3[\s\S]*\| 19\n {2}\| 20\n {2}\| cannot reach the database[\s\S]*::error/,
    )
    expect(result.log).not.toMatch(/\| 18$/m)
    expect(result.outputs).toMatchObject({ 'exit-code': '3', 'deployment-status': 'failed', addresses: '[]' })
    expect(result.outputs.message).toContain('task "main" exited with code 3')
  })

  test('whose driver fails says so, and has no exit code', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id).replace('/bin/sh', '/no/such/program') })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/Driver Failure.*\/no\/such\/program/)
    expect(result.outputs['exit-code']).toBe('')
  })

  test('whose check never passes fails, although its task runs', async ({ t }) => {
    const check = block('check', { type: 'tcp', interval: '1s', timeout: '1s' })
    const group = `${HTTP_PORT}service {\nport = "http"\nprovider = "nomad"\n${check}}`
    const jobspec = jobHcl(t.id, { group, update: { healthy_deadline: '3s', progress_deadline: '5s' } })
    const result = await t.run({ jobspec })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/check of service .* fails: .*refused/)
    expectStatus(expect, await t.run({ jobspec }), 'failed')
  })

  test('that is detached is submitted', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id), detach: 'Yes' })
    expectStatus(expect, result, 'submitted')
    expect(result.outputs).toMatchObject({ 'deployment-id': '', 'deployment-status': '', 'job-version': '0' })
    expect((await t.job()).Version).toBe(0)
  })

  test("that auto_revert restores fails, with our version's deployment", async ({ t }) => {
    const update = { auto_revert: true }
    await t.run({ jobspec: jobHcl(t.id, { update }) })
    const result = await t.run({ jobspec: jobHcl(t.id, { update, script: CRASH }) })
    expectStatus(expect, result, 'failed')
    const ours = (await t.job('/deployments')).find((each) => each.JobVersion === 1)
    expect(result.outputs).toMatchObject({
      'job-version': '1',
      'deployment-id': ours.ID,
      'deployment-status': 'failed',
      'rolled-back-to': '0',
    })
  })

  test('with a manual canary awaits promotion, and not before it is healthy', async ({ t }) => {
    await t.run({ jobspec: jobHcl(t.id) })
    const update = { canary: 1, min_healthy_time: '3s' }
    const result = await t.run({ jobspec: jobHcl(t.id, { update, script: 'exec sleep 601' }) })
    const deployment = await t.job('/deployment')
    expectStatus(expect, result, 'awaiting-promotion')
    expect(deployment.TaskGroups.app).toMatchObject({ HealthyAllocs: 1, Promoted: false })
    expect(result.results[0].allocations.map((each) => each.id)).toEqual(deployment.TaskGroups.app.PlacedCanaries)
    expect(result.notices).toHaveLength(1)
  })

  test('with a count of 0 succeeds', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { count: 0 }) })
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({ 'deployment-id': '', allocations: '[]', address: '' })
  })

  test('that is unchanged and healthy succeeds, with its addresses', async ({ t }) => {
    const jobspec = jobHcl(t.id)
    const first = await t.run({ jobspec })
    const again = await t.run({ jobspec })
    expectStatus(expect, again, 'successful')
    expect(again.outputs).toMatchObject({
      changed: 'false',
      'job-version': '0',
      address: first.outputs.address,
      'job-modify-index': first.outputs['job-modify-index'],
    })
    expect(again.outputs.address).toMatch(/^127\.0\.0\.1:\d+$/)
  })

  test('that is unchanged after a failed deployment, and still broken, fails', async ({ t }) => {
    const jobspec = jobHcl(t.id, { script: CRASH })
    await t.run({ jobspec })
    const again = await t.run({ jobspec })
    expectStatus(expect, again, 'failed')
    expect(again.outputs.changed).toBe('false')
    expect(again.outputs.message).toContain('`redeploy`')
  })

  test('that is unchanged after a failed deployment, and has recovered, succeeds', async ({ t }) => {
    const group = block('restart', { attempts: 100, interval: '10m', delay: '1s', mode: 'delay' })
    const update = { healthy_deadline: '3s', progress_deadline: '5s', min_healthy_time: '2s' }
    const jobspec = jobHcl(t.id, { group, update, script: `test -e ${t.folder}/up && exec sleep 600` })
    expectStatus(expect, await t.run({ jobspec }), 'failed')
    writeFileSync(`${t.folder}/up`, '')
    await t.until(
      'the task to stay up',
      '/allocations',
      ([
        {
          TaskStates: { main },
        },
      ]) => main.State === 'running' && Date.now() - Date.parse(main.StartedAt) > 1000,
    )
    expectStatus(expect, await t.run({ jobspec }), 'successful')
  })

  test('without a deployment fails when it crashes within min_healthy_time', async ({ t }) => {
    const update = { max_parallel: 0, min_healthy_time: '5s' }
    const result = await t.run({ jobspec: jobHcl(t.id, { update, script: 'sleep 1; exit 1' }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['deployment-id']).toBe('')
  })

  test('without a deployment succeeds once it has stayed up', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { update: { max_parallel: 0 } }) })
    expectStatus(expect, result, 'successful')
    expect(result.results[0].allocations).toMatchObject([{ status: 'running', healthy: true }])
  })

  test('fails for a group that its deployment does not cover', async ({ t }) => {
    const job = groupHcl('worker', { update: { max_parallel: 0, min_healthy_time: '8s' }, script: 'sleep 3; exit 9' })
    const result = await t.run({ jobspec: jobHcl(t.id, { job }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('9')
  })

  test('waits for capacity that arrives', async ({ t }) => {
    await t.run({ jobspec: jobHcl(`${t.id}-hog`, { memory: 40_000 }) })
    const step = t.start({ jobspec: jobHcl(t.id, { memory: 40_000 }) })
    await untilLogged(step, 'memory exhausted on 1 node')
    await t.api.call('DELETE', `/v1/job/${t.id}-hog`)
    expectStatus(expect, await step.result, 'successful')
  })

  test.for([
    { lack: 'capacity', options: { memory: 900_000 }, names: 'memory exhausted on 1 node' },
    {
      lack: 'a fitting node',
      options: { job: block('constraint', { attribute: '${attr.kernel.name}', value: 'plan9' }) },
      names: 'constraint "${attr.kernel.name} = plan9" excludes 1 node',
    },
    {
      lack: 'a datacenter',
      options: { job: 'datacenters = ["mars"]' },
      names: 'no node is ready and eligible in its datacenters',
    },
  ])('times out for lack of $lack, and names it', async ({ options, names }, { t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, options), timeout: '10s' })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toContain(names)
  })

  test.for([
    {
      deed: 'registers a newer version',
      status: 'superseded',
      act: (t) => t.api.register(jobHcl(t.id, { script: 'exec sleep 601' })),
    },
    { deed: 'stops it', status: 'failed', act: (t) => t.api.call('DELETE', `/v1/job/${t.id}`) },
    {
      deed: 'fails its deployment',
      status: 'failed',
      act: async (t) =>
        t.api.post(`/v1/deployment/fail/${(await t.job('/deployment')).ID}`, {
          DeploymentID: (await t.job('/deployment')).ID,
        }),
    },
  ])('is $status when someone $deed meanwhile', async ({ act, status }, { t }) => {
    const step = t.start({ jobspec: jobHcl(t.id, { update: { min_healthy_time: '50s' } }) })
    await untilLogged(step, '1 placed')
    await act(t)
    const result = await step.result
    expectStatus(expect, result, status)
    expect(result.outputs['job-version']).toBe('0')
  })

  test.for(['SIGINT', 'SIGTERM'])('is cancelled by %s, with its outputs set', async (signal, { t }) => {
    const step = t.start({ jobspec: jobHcl(t.id, { update: { min_healthy_time: '50s' } }) })
    await untilLogged(step, '1 placed')
    step.process.kill(signal)
    const result = await step.result
    expectStatus(expect, result, 'cancelled')
    expect(result.outputs).toMatchObject({ 'job-version': '0', 'deployment-status': 'running' })
    expect(result.outputs.message).toContain('Nomad carries on')
    expect((await t.job()).Stop).toBe(false)
  })
})

import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const withValues = (t, value, options) =>
  jobHcl(t.id, {
    script: `exec sleep 600 # ${value}-argument`,
    job: `meta { owner = "${value}-meta" }`,
    task: `env { KEY = "${value}-env" }\n${block('template', { data: `${value}-template`, destination: 'local/x' })}`,
    ...options,
  })

describe.concurrent('plan', () => {
  test('shows what would change and be replaced, hides the values, and writes nothing', async ({ t }) => {
    const {
      results: [deployed],
    } = await t.run({ jobspec: withValues(t, 'old') })
    const proxy = await t.proxy()
    const inputs = { command: 'plan', jobspec: withValues(t, 'new', { count: 2 }), 'nomad-addr': proxy.address }
    const result = await t.run(inputs)
    expectStatus(expect, result, 'successful')
    expect(result.outputs).toMatchObject({ changed: 'true', 'job-modify-index': String(deployed['job-modify-index']) })
    expect(result.outputs.diff).toMatch(
      /^\+\/- Job: "job\d+"\n[\s\S]*Count: "1" => "2" \(forces create\)[\s\S]*Env\[KEY\]: \(hidden\)/,
    )
    expect(result.outputs.diff).toContain(
      `would be replaced:\n  ${t.id}.app[0] (${deployed.allocations[0].id.slice(0, 8)})`,
    )
    expect(result.log + result.summary + result.outputs.results).not.toMatch(/(old|new)-(argument|meta|env|template)/)
    expect((await t.run({ ...inputs, 'show-values': 'true' })).outputs.diff).toContain(
      'Env[KEY]: "old-env" => "new-env"',
    )
    expect(proxy.calls.filter((call) => call.isWrite)).toEqual([])

    const same = await t.run({ command: 'plan', jobspec: withValues(t, 'old') })
    expect(same.outputs).toMatchObject({ status: 'successful', changed: 'false', diff: '' })
  })

  test('keeps the image visible, and warns of a placement that would fail', async ({ t }) => {
    const jobspec = `job "${t.id}" {\ngroup "app" {\ntask "main" {\ndriver = "docker"\nconfig {\nimage = "web:2"\nauth { password = "hunter2" }\n}\n}\n}\n}`
    const result = await t.run({ command: 'plan', jobspec })
    expectStatus(expect, result, 'successful')
    expect(result.outputs.diff).toContain('image: "web:2"')
    expect(result.outputs.diff).not.toContain('hunter2')
    expect(result.outputs['job-modify-index']).toBe('0')
    expect(result.warnings.join()).toContain('"missing drivers" excludes 1 node')
  })

  test('counts the later steps of a rolling update as replaced too', async ({ t }) => {
    const options = { count: 3, update: { max_parallel: 1 } }
    await t.run({ jobspec: withValues(t, 'old', options) })
    const result = await t.run({ command: 'plan', jobspec: withValues(t, 'new', options) })
    expect(result.outputs.message).toContain('1 allocation replaced, 2 replaced in later steps')
  })

  test('is red for an invalid job', async ({ t }) => {
    expectStatus(expect, await t.run({ command: 'plan', jobspec: `job "${t.id}" {}` }), 'failed')
  })

  test('gives an index that makes the deploy refuse a job that has changed since', async ({ t }) => {
    const jobspec = jobHcl(t.id)
    const planned = async () => ({
      jobspec,
      detach: 'true',
      'check-index': (await t.run({ command: 'plan', jobspec })).outputs['job-modify-index'],
    })
    const stale = await planned()
    await t.api.register(jobHcl(t.id, { count: 2 }))
    const refused = await t.run(stale)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('exists already')
    expect((await t.job()).Version).toBe(0)
    expectStatus(expect, await t.run(await planned()), 'submitted')
  })
})

describe.concurrent('deploy', () => {
  test('with redeploy replaces the allocations once, and not again at the next plain deploy', async ({ t }) => {
    const jobspec = jobHcl(t.id)
    const idOf = async (inputs) => (await t.run({ jobspec, ...inputs })).results[0].allocations[0].id
    const first = await idOf({})
    const second = await idOf({ redeploy: 'true' })
    expect(second).not.toBe(first)
    expect(await idOf({})).toBe(second)
    expect((await t.run({ command: 'plan', jobspec })).outputs.changed).toBe('false')
  })

  test('keeps a scaled count on request, and otherwise warns that it lowers it', async ({ t }) => {
    const jobspec = jobHcl(t.id)
    await t.run({ jobspec })
    await t.api.post(`/v1/job/${t.id}/scale`, { Target: { Group: 'app' }, Count: 2 })
    const kept = await t.run({ jobspec, 'preserve-counts': 'true' })
    expectStatus(expect, kept, 'successful')
    expect(kept.results[0]).toMatchObject({ changed: false, allocations: [{ healthy: true }, { healthy: true }] })
    const lowered = await t.run({ jobspec })
    expectStatus(expect, lowered, 'successful')
    expect(lowered.warnings.join()).toContain('goes down from 2 to 1')
  })

  test('renames a job, and tells of only those service names that the copy shares', async ({ t }) => {
    const group = ['shared', '${JOB}-own'].map((name) => block('service', { name, provider: 'nomad' })).join('')
    await t.api.register(jobHcl(`${t.id}-original`, { group, count: 0 }))
    const result = await t.run({
      jobspec: jobHcl(`${t.id}-original`, { group }),
      job: t.id,
      detach: 'true',
      allow: 'shared-service',
    })
    expect(await t.job()).toMatchObject({ ID: t.id, Name: t.id })
    expect(result.log.match(/share service "[^"]*"/g)).toEqual(['share service "shared"'])
  })

  test('rolls several jobs out side by side, and reports the first that failed', async ({ t }) => {
    // Each can finish only once the other has started.
    const meet = (own, other, code) =>
      jobHcl(`${t.id}-${own}`, {
        type: 'batch',
        script: `touch ${t.folder}/${own}; until test -e ${t.folder}/${other}; do sleep 0.2; done; exit ${code}`,
      })
    const files = {
      'jobs/a.nomad': meet('a', 'b', 0),
      'jobs/b.nomad': meet('b', 'a', 6),
      'web.nomad': `variable "n" {}\n${jobHcl(`${t.id}-web`)}`,
    }
    const result = await t.run({ jobspec: 'web.nomad\n\n# the rest\njobs/*.nomad', vars: 'n=1' }, { files })
    expectStatus(expect, result, 'failed')
    expect(result.results.map((each) => [each['job-id'], each.status])).toEqual([
      [`${t.id}-web`, 'successful'],
      [`${t.id}-a`, 'successful'],
      [`${t.id}-b`, 'failed'],
    ])
    expect(result.outputs).toMatchObject({ 'job-id': `${t.id}-b`, 'exit-code': '6' })
    const others = result.log.split('\n').filter((line) => line && !line.includes(t.id) && !line.startsWith('  |'))
    expect(others).toEqual([`::add-mask::${t.tokens['`deploy`']}`])
  })

  test('holds a bounded number of connections for many jobs', async ({ t }) => {
    const files = Object.fromEntries(
      Array.from({ length: 40 }, (_, n) => [`${n}.nomad`, jobHcl(`${t.id}-${n}`, n === 39 ? {} : { memory: 900_000 })]),
    )
    const proxy = await t.proxy()
    const result = await t.run({ jobspec: '*.nomad', timeout: '25s', 'nomad-addr': proxy.address }, { files })
    expect(result.results.filter((each) => each.status === 'timed-out')).toHaveLength(39)
    expect(result.results.find((each) => each['job-id'] === `${t.id}-39`).status).toBe('successful')
    expect(proxy.peakConnections).toBeLessThanOrEqual(50)
  })

  test.for([
    { fault: 'one is invalid', second: (t) => `job "${t.id}-b" {}`, says: /Missing job task groups/ },
    {
      fault: 'two files hold one job',
      second: (t) => jobHcl(t.id, { count: 2 }),
      says: /a\.nomad and b\.nomad both define/,
    },
  ])('registers none of several jobs when $fault', async ({ second, says }, { t }) => {
    const result = await t.run({ jobspec: '*.nomad' }, { files: { 'a.nomad': jobHcl(t.id), 'b.nomad': second(t) } })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(says)
    expect(await t.job()).toBeNull()
  })
})

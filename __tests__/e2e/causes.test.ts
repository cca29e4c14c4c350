import { writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, checkedService, FAILING_PAGE, failingServer, jobHcl, lifecycle } from '../../harness/jobs.ts'
import { cancelAfter, occurrences, untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { hostVolume } from '../support/tokens.ts'

const test = withNomad()
const SHORT = { healthy_deadline: '8s', progress_deadline: '10s' }
const template = (data) => block('template', { data, destination: 'local/config' })
const failingCheck = (t, options) => ({ group: checkedService(t.id, options), script: failingServer(), memory: 128 })

describe.concurrent("with Nomad's default deadlines, the log shows at once", () => {
  test('a check that keeps failing, with its status and output', async ({ t }) => {
    const step = t.start({ jobspec: jobHcl(t.id, { ...failingCheck(t), nomadDefaults: true }) })
    const { live, result } = await cancelAfter(step, '`progress_deadline`')
    const check = `heck "ready" of service "${t.id}" answers 503`
    expect(live).toContain(`| ${FAILING_PAGE}`)
    expect(live).not.toContain('would fail now')
    expect(result.outputs.message).toContain(check)
    expect(occurrences(result.log, `| ${FAILING_PAGE}`)).toBe(1)
  })

  test('a crash that restarts in place, with its log and when Nomad gives up', async ({ t }) => {
    const script = 'echo "no such table" >&2; exit 3'
    const step = t.start({ jobspec: jobHcl(t.id, { script, count: 2, nomadDefaults: true }) })
    const { live, result } = await cancelAfter(step, '`fail-fast`')
    expect(live).toMatch(/\| .* Terminated: Exit Code: 3[\s\S]*\| no such table/)
    expect(live).toMatch(/5m to become healthy .* fails the deployment in (9m\d+s|10m) .* would fail now/)
    expect(result.outputs.message).toContain('task "main" exited with code 3')
    expect(['Terminated: Exit', '| no such table', '`fail-fast`'].map((text) => occurrences(result.log, text))).toEqual(
      [1, 1, 1],
    )
  })

  test('a missing variable, and the step goes green once it exists', async ({ t }) => {
    const task = template(`{{ with nomadVar "nomad/jobs/${t.id}" }}{{ .key }}{{ end }}`)
    const step = t.start({ jobspec: jobHcl(t.id, { task, nomadDefaults: true, update: { min_healthy_time: '1s' } }) })
    await untilLogged(step, '`progress_deadline`')
    expect(step.log()).toMatch(new RegExp(`\\| .* Template: Missing: .*nomad/jobs/${t.id}`))
    await t.api.call('PUT', `/v1/var/nomad/jobs/${t.id}`, { Items: { key: 'value' } })
    expectStatus(expect, await step.result, 'successful')
  })

  test("a missing volume's name", async ({ t }) => {
    const group = block('volume "data"', { type: 'host', source: 'postgres-data' })
    const rights = await t.withRights('`deploy`', hostVolume('postgres-data'))
    const { live, result } = await cancelAfter(
      t.start({ jobspec: jobHcl(t.id, { group, nomadDefaults: true }), ...rights }),
      '`timeout`',
    )
    expect(live).toMatch(/\| group "app" cannot be placed: .*host volume "postgres-data"/)
    expect(live).toContain('With `fail-fast`, the step would fail now.')
    expect(result.outputs.message).toContain('host volume "postgres-data"')
  })

  test('a lack of capacity, for which `fail-fast` would wait too', async ({ t }) => {
    const { result } = await cancelAfter(
      t.start({ jobspec: jobHcl(t.id, { memory: 1e6, nomadDefaults: true }) }),
      '`timeout`',
    )
    expect(occurrences(result.log, '| group "app" cannot be placed: memory exhausted')).toBe(1)
    expect(result.log).not.toContain('fail-fast')
  })
})

describe.concurrent('the message names', () => {
  test.for([
    ['in a deployment', SHORT],
    ['without a deployment', { ...SHORT, max_parallel: 0 }],
  ])('the failing check %s', async ([, update], { t }) => {
    // A TCP check of a port that nothing listens on fails alike however slowly the task starts.
    const group = checkedService(t.id, { check: { type: 'tcp', path: '' } })
    const result = await t.run({ jobspec: jobHcl(t.id, { group, update }) })
    expectStatus(expect, result, 'failed')
    expect(result.errors[0]).toMatch(/check "ready" of service "job\d+" fails: .*connection refused/i)
    expect(result.outputs.message).not.toContain('min_healthy_time')
  })

  test('`check_restart`, and not the signal that it sent', async ({ t }) => {
    const more = block('check_restart', { limit: 1, grace: '1s' })
    const group = checkedService(t.id, { check: { type: 'tcp', path: '' }, more })
    const result = await t.run({ jobspec: jobHcl(t.id, { group }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('"main" was killed by `check_restart`: check "ready" unhealthy')
    expect(result.outputs.message).not.toContain('signal')
  })

  test('a template that fails while its task runs', async ({ t }) => {
    const path = `nomad/jobs/${t.id}`
    await t.api.call('PUT', `/v1/var/${path}`, { Items: { port: '80' } })
    const task = template(`{{ with nomadVar "${path}" }}{{ .port.Value | parseInt }}{{ end }}`)
    const step = t.start({ jobspec: jobHcl(t.id, { task, update: { min_healthy_time: '50s' } }) })
    await t.until('the task to run', '/allocations', (all) => all[0].ClientStatus === 'running')
    await t.api.call('PUT', `/v1/var/${path}`, { Items: { port: 'eighty' } })
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(/"main" was killed by Nomad: Template failed: .*parseInt/)
    expect(result.outputs.message).not.toContain('signal')
  })

  test('the prestart task that holds up the others, and shows its log', async ({ t }) => {
    const tasks = {
      agent: { task: lifecycle('prestart', true) },
      migrate: { script: 'echo "waiting for the lock"; exec sleep 600', task: lifecycle('prestart') },
    }
    const result = await t.run({ jobspec: jobHcl(t.id, { tasks, update: SHORT }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('"migrate" (prestart) is still running, and holds up task "main"')
    expect(result.log).toContain('| waiting for the lock')
  })

  test('the poststop task that keeps batch work from ending, on a timeout', async ({ t }) => {
    const script = `echo uploading; until [ -e ${t.folder}/done ]; do sleep 0.2; done`
    const jobspec = jobHcl(t.id, { type: 'batch', tasks: { upload: { script, task: lifecycle('poststop') } } })
    await t.api.register(jobspec)
    await t.until('the poststop task', '/allocations', ([alloc]) => alloc.TaskStates.upload.State === 'running')
    const result = await t.run({ command: 'wait', job: t.id, timeout: '7s' })
    // Nomad does not interrupt a poststop task, even for a job that is stopped.
    writeFileSync(`${t.folder}/done`, '')
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toContain('task "upload" (poststop) is still running')
    expect(result.log).toContain('| uploading')
  })

  test('each task that failed by itself, and none that Nomad stopped', async ({ t }) => {
    const retry = block('restart', { attempts: 1, delay: '10m', interval: '30m', mode: 'fail' })
    const tasks = { worker: { script: 'echo "queue is gone"; exit 4', task: retry }, bystander: {} }
    const script = `until [ -e ${t.folder}/crash ]; do sleep 0.2; done; echo "bad config"; exit 5`
    const step = t.start({ jobspec: jobHcl(t.id, { script, tasks, update: { min_healthy_time: '50s' } }) })
    await t.until('the first crash', '/allocations', ([alloc]) => alloc.TaskStates.worker.Restarts === 1)
    writeFileSync(`${t.folder}/crash`, '')
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('"main" exited with code 5; task "worker" exited with code 4')
    expect(result.outputs['exit-code']).toBe('5')
    expect(['| queue is gone', '| bad config', 'bystander'].map((text) => occurrences(result.log, text))).toEqual([
      1, 1, 0,
    ])
  })
})

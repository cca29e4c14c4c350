import { existsSync, readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const sidecar = (hook, isSidecar, script) => `task "helper" {
  driver = "raw_exec"
  ${block('logs', { max_files: 1, max_file_size: 2 })}
  ${block('lifecycle', { hook, sidecar: isSidecar })}
  ${block('config', { command: '/bin/sh', args: ['-c', script] })}
}`

describe.concurrent('batch work', () => {
  test('a step that is cancelled before it registers says so', async ({ t }) => {
    const proxy = await t.proxy((call) =>
      call.path === '/v1/event/stream' ? step.process.kill('SIGINT') : call.forward(),
    )
    const step = t.start({ jobspec: jobHcl(t.id, { type: 'batch' }), 'nomad-addr': proxy.address })
    const result = await step.result
    expectStatus(expect, result, 'cancelled')
    expect(result.outputs.message).toContain('it was not registered')
    expect(await t.api.get(`/v1/jobs?prefix=${t.id}`)).toEqual([])
  })

  test('a later stage that is cancelled while it reads its job says that it was not registered', async ({ t }) => {
    const isSecondRead = () => proxy.calls.some((call) => call.isRegister)
    const proxy = await t.proxy((call) =>
      call.path === `/v1/job/${t.id}-b` && isSecondRead() ? step.process.kill('SIGINT') : call.forward(),
    )
    const files = { 'a.hcl': jobHcl(`${t.id}-a`, { type: 'batch' }), 'b.hcl': jobHcl(`${t.id}-b`, { type: 'batch' }) }
    const step = t.start({ jobspec: 'a.hcl\n---\nb.hcl', 'nomad-addr': proxy.address }, { files })
    const result = await step.result
    expectStatus(expect, result, 'cancelled')
    expect(result.outputs.message).toContain('it was not registered')
    expect(await t.api.get(`/v1/jobs?prefix=${t.id}-b`)).toEqual([])
  })

  test('succeeds once it is done, and not before', async ({ t }) => {
    const result = await t.run({
      jobspec: jobHcl(t.id, { type: 'batch', count: 2, script: `sleep 3; touch ${t.folder}/$NOMAD_ALLOC_INDEX` }),
    })
    expectStatus(expect, result, 'successful')
    expect([0, 1].map((index) => existsSync(`${t.folder}/${index}`))).toEqual([true, true])
    expect(result.outputs).toMatchObject({ 'exit-code': '0', 'deployment-id': '' })
  })

  test("fails with the task's exit code", async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id, { type: 'batch', script: 'echo no such table >&2; exit 7' }) })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('7')
    expect(result.log).toContain('| no such table')
  })

  test.for([
    { second: 'passes', status: 'successful', code: '0' },
    { second: 'fails again', status: 'failed', code: '8' },
  ])('is $status when its reschedule $second', async ({ status, code }, { t }) => {
    const group = block('reschedule', {
      attempts: 1,
      interval: '1h',
      delay: '5s',
      delay_function: 'constant',
      unlimited: false,
    })
    const script = `test -e ${t.folder}/tried && exit ${code}; touch ${t.folder}/tried; exit 1`
    const result = await t.run({ jobspec: jobHcl(t.id, { type: 'batch', group, script }) })
    expectStatus(expect, result, status)
    expect(result.outputs['exit-code']).toBe(code)
    expect(result.results[0].allocations).toHaveLength(1)
  })

  test('succeeds although its sidecar is killed', async ({ t }) => {
    const jobspec = jobHcl(t.id, { type: 'batch', group: sidecar('prestart', true, 'exec sleep 600') })
    expectStatus(expect, await t.run({ jobspec }), 'successful')
  })

  test('fails when its poststop task does', async ({ t }) => {
    const result = await t.run({
      jobspec: jobHcl(t.id, { type: 'batch', group: sidecar('poststop', false, 'exit 4') }),
    })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('Task "helper" exited with code 4')
  })

  test('fails when it is stopped, although it then exits 0', async ({ t }) => {
    const script = `trap "exit 0" INT TERM; touch ${t.folder}/up; sleep 600 & wait`
    const step = t.start({ jobspec: jobHcl(t.id, { type: 'batch', script }) })
    await until('the task', () => existsSync(`${t.folder}/up`))
    await t.api.call('DELETE', `/v1/job/${t.id}`)
    const result = await step.result
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('stopped')
  })

  test.for([
    { type: 'batch', code: 0, status: 'successful' },
    { type: 'batch', code: 7, status: 'failed' },
    { type: 'sysbatch', code: 0, status: 'successful' },
    { type: 'sysbatch', code: 7, status: 'failed' },
  ])(
    'of type $type that exited $code keeps its result when unchanged, and runs again on redeploy',
    async ({ type, code, status }, { t }) => {
      const jobspec = jobHcl(t.id, { type, script: `echo ran >> ${t.folder}/runs; exit ${code}` })
      const runs = () => readFileSync(`${t.folder}/runs`, 'utf8').length / 4
      expectStatus(expect, await t.run({ jobspec }), status)
      const again = await t.run({ jobspec })
      expectStatus(expect, again, status)
      expect(again.outputs).toMatchObject({ changed: 'false', 'exit-code': String(code) })
      expect(again.notices.join()).toMatch(/nothing ran again.*redeploy/)
      expect(runs()).toBe(1)

      expectStatus(expect, await t.run({ jobspec, redeploy: 'true' }), status)
      expect((await t.run({ jobspec })).outputs.changed).toBe('false')
      expect(runs()).toBe(2)
    },
  )

  test.for([
    ['periodic', block('periodic', { cron: '0 0 1 1 *' })],
    ['parameterized', 'parameterized {}'],
  ])('that is %s is scheduled', async ([, job], { t }) => {
    const jobspec = jobHcl(t.id, { type: 'batch', job })
    const first = await t.run({ jobspec })
    const again = await t.run({ jobspec })
    expectStatus(expect, first, 'scheduled')
    expectStatus(expect, again, 'scheduled')
    expect([first.outputs.changed, again.outputs.changed, first.outputs['exit-code']]).toEqual(['true', 'false', ''])
  })
})

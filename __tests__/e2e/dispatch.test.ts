import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'

const test = withNomad()
const PARAMETERIZED = block('parameterized', { payload: 'optional', meta_optional: ['target'] })
const PERIODIC = block('periodic', { cron: '0 0 1 1 *' })
const shown = (result, type) =>
  [...result.log.matchAll(new RegExp(` main ${type} \\| (.*)`, 'g'))].map(([, line]) => line)

describe.concurrent('dispatch', () => {
  test('passes meta and payload, streams the logs as they come, and waits for the child', async ({ t }) => {
    const script = `echo "to $NOMAD_META_target"; until test -e ${t.folder}/go; do sleep 0.2; done; cat local/in; printf "no line end" >&2`
    await t.api.register(
      jobHcl(t.id, { type: 'batch', job: PARAMETERIZED, task: 'dispatch_payload { file = "in" }', script }),
    )
    const step = t.start({ command: 'dispatch', job: t.id, meta: 'target = a=b, "c"', payload: ' héllo\nworld\n' })
    await until('the first line', () => step.log().includes('| to a=b'))
    writeFileSync(`${t.folder}/go`, '')
    const result = await step.result
    expectStatus(expect, result, 'successful')
    expect([shown(result, 'stdout'), shown(result, 'stderr')]).toEqual([
      ['to a=b, "c"', ' héllo', 'world'],
      ['no line end'],
    ])
    expect(result.outputs).toMatchObject({ 'exit-code': '0', 'job-id': expect.stringContaining(`${t.id}/dispatch-`) })
  })

  test('sets the exit code of a child that fails, and shows its log once', async ({ t }) => {
    await t.api.register(
      jobHcl(t.id, { type: 'batch', job: PARAMETERIZED, script: 'seq 1 3000; echo broken >&2; exit 9' }),
    )
    const result = await t.run({ command: 'dispatch', job: t.id })
    expectStatus(expect, result, 'failed')
    expect(result.outputs['exit-code']).toBe('9')
    expect(shown(result, 'stdout')).toEqual(Array.from({ length: 3000 }, (_, n) => String(n + 1)))
    expect(result.log.match(/broken/g)).toHaveLength(1)
  })

  test.for([
    { kind: 'parameterized', job: PARAMETERIZED, loss: 'its reply', fault: (call) => call.loseReply() },
    { kind: 'parameterized', job: PARAMETERIZED, loss: 'the request', fault: (call) => call.reset() },
    { kind: 'periodic', job: PERIODIC, loss: 'its reply', fault: (call) => call.loseReply() },
    { kind: 'periodic', job: PERIODIC, loss: 'the request', fault: (call) => call.reset() },
  ])('runs a $kind job once when $loss is lost, with or without events', async ({ job, fault }, { t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job, script: `printf x >> ${t.folder}/runs` }))
    for (const runs of ['x', 'xx']) {
      const lose = once((call) => call.isWrite, fault)
      const proxy = await t.proxy((call) =>
        runs === 'xx' && call.path.includes('stream') ? call.reply(403, 'Permission denied') : lose(call),
      )
      expectStatus(expect, await t.run({ command: 'dispatch', job: t.id, 'nomad-addr': proxy.address }), 'successful')
      expect(readFileSync(`${t.folder}/runs`, 'utf8')).toBe(runs)
    }
  })

  test('can be detached, and waited for later', async ({ t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job: PARAMETERIZED, script: 'exit 2' }))
    const started = await t.run({ command: 'dispatch', job: t.id, detach: 'true' })
    expectStatus(expect, started, 'submitted')
    expect((await t.run({ command: 'wait', job: started.outputs['job-id'] })).outputs).toMatchObject({
      status: 'failed',
      'exit-code': '2',
    })
  })

  test.for([
    { job: PARAMETERIZED, inputs: { meta: 'targt=x' }, says: 'Did you mean "target"?' },
    { job: PERIODIC, inputs: { payload: 'x' }, says: 'takes no payload' },
    { job: '', inputs: {}, says: 'neither parameterized nor periodic' },
  ])('refuses a request with "$says"', async ({ job, inputs, says }, { t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job }))
    const result = await t.run({ command: 'dispatch', job: t.id, ...inputs })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(says)
  })
})

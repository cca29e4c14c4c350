import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { startNginx } from '../support/nginx.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { capability } from '../support/tokens.ts'

const test = withNomad()
const PARAMETERIZED = block('parameterized', { payload: 'optional', meta_optional: ['target'] })
const PERIODIC = block('periodic', { cron: '0 0 1 1 *' })
const rowOf = (job) => (job.includes('periodic') ? '`dispatch` of a periodic job' : '`dispatch`')
const shown = (result, type) =>
  [...result.log.matchAll(new RegExp(` main ${type} \\| (.*)`, 'g'))].map(([, line]) => line)

describe.concurrent('dispatch', () => {
  test('passes meta and payload, streams the logs as they come, and waits for the child', async ({ t }) => {
    const script = `echo "to $NOMAD_META_target"; until test -e ${t.folder}/go; do sleep 0.2; done; cat local/in; printf "no line end" >&2`
    await t.api.register(
      jobHcl(t.id, { type: 'batch', job: PARAMETERIZED, task: 'dispatch_payload { file = "in" }', script }),
    )
    const step = t.start({ command: 'dispatch', job: t.id, meta: 'target = a=b, "c"', payload: ' héllo\nworld\n' })
    await untilLogged(step, '| to a=b')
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
    expect(result.log.replace(result.errors[0], '').match(/broken/g)).toHaveLength(1)
    expect(result.errors[0]).toContain('Its log says: broken')
    expect(result.summary).toMatch(/2999\n3000\n[\s\S]*broken/)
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
      const rights = await t.withRights(rowOf(job), runs === 'xx' && capability('list-jobs'))
      const result = await t.run({ command: 'dispatch', job: t.id, 'nomad-addr': proxy.address, ...rights })
      expectStatus(expect, result, 'successful')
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

  test('of a periodic and parameterized job says that nothing has run, and how to run it', async ({ t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job: PARAMETERIZED + PERIODIC, script: 'echo ran' }))
    const result = await t.run({ command: 'dispatch', job: t.id })
    expectStatus(expect, result, 'scheduled')
    expect(result.outputs.message).toMatch(/othing has run yet.*`periodic` block/)
    const forced = await t.run({
      command: 'dispatch',
      job: result.outputs['job-id'],
      ...(await t.withRights(rowOf(PERIODIC))),
    })
    expectStatus(expect, forced, 'successful')
    expect(shown(forced, 'stdout')).toEqual(['ran'])
  })

  test('warns that a forced run overlaps with another, in spite of prohibit_overlap', async ({ t }) => {
    const job = block('periodic', { cron: '0 0 1 1 *', prohibit_overlap: true })
    await t.api.register(jobHcl(t.id, { type: 'batch', job, script: 'exec sleep 600' }))
    const inputs = { command: 'dispatch', job: t.id, detach: 'true', ...(await t.withRights(rowOf(job))) }
    const first = await t.run(inputs)
    expect(first.warnings).toEqual([])
    // A forced run is named after the second in which it starts.
    await until('the next second', () => Date.now() / 1000 > Number(first.outputs['job-id'].split('-').at(-1)) + 1)
    expect((await t.run(inputs)).warnings.join()).toMatch(/overlaps with 1 earlier run.*`prohibit_overlap`/)
    await t.until('both runs', '/summary', ({ Children }) => Children.Running === 2)
  })

  test.for([
    { job: PARAMETERIZED, inputs: { meta: 'targt=x' }, says: 'Did you mean "target"?' },
    { job: PERIODIC, inputs: { payload: 'x' }, says: 'takes no payload' },
    { job: block('periodic', { cron: '0 0 1 1 *', enabled: false }), inputs: {}, says: '`enabled = false`' },
    { job: '', inputs: {}, says: 'neither parameterized nor periodic' },
  ])('refuses a request with "$says"', async ({ job, inputs, says }, { t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job }))
    const result = await t.run({ command: 'dispatch', job: t.id, ...inputs })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(says)
  })
})

describe.concurrent('the log of a dispatch', () => {
  const gate = (t, name) => `until test -e ${t.folder}/${name}; do sleep 0.1; done`
  const open = (t, name) => writeFileSync(`${t.folder}/${name}`, '')
  /** Prints numbered lines of 100 bytes, so that 10,000 of them about fill a log file. */
  const print = (from, to) => `seq -f %099.0f ${from} ${to}`
  const numbers = (result) => shown(result, 'stdout').map(Number)
  const isRun = (list, from, to) => list.length === to - from + 1 && list.every((each, at) => each === from + at)
  const register = (t, script) =>
    t.api.register(
      jobHcl(t.id, { type: 'batch', job: PARAMETERIZED, script }).replace(
        /logs \{[^}]*\}/,
        block('logs', { max_files: 3, max_file_size: 1 }),
      ),
    )

  test('is whole across rotations and broken connections', async ({ t }) => {
    const parts = [0, 1, 2, 3, 4].map((n) => `${print(n * 12_000 + 1, (n + 1) * 12_000)}; ${gate(t, n)}`)
    await register(t, `${parts.join('; ')}; ${print(60_001, 60_001)}; exit 1`)
    const proxy = await t.proxy()
    const step = t.start({ command: 'dispatch', job: t.id, 'nomad-addr': proxy.address })
    for (const n of [0, 1, 2, 3, 4]) {
      await untilLogged(step, `0${(n + 1) * 12_000}\n`)
      for (const call of proxy.calls) if (call.path.includes('/logs/') && !call.response.writableEnded) call.reset()
      open(t, n)
    }
    const result = await step.result
    expect([result.outputs.status, isRun(numbers(result), 1, 60_001), result.warnings]).toEqual(['failed', true, []])
  })

  test('says that lines are missing where Nomad has deleted them, and still ends with the last', async ({ t }) => {
    await register(t, `${print(1, 10)}; ${gate(t, 'go')}; ${print(11, 60_000)}; exit 1`)
    let isCut = false
    const proxy = await t.proxy((call) => (isCut && call.path.includes('/logs/') ? call.reset() : call.forward()))
    const step = t.start({ command: 'dispatch', job: t.id, 'nomad-addr': proxy.address })
    await untilLogged(step, '0010\n')
    isCut = true
    for (const call of proxy.calls) if (call.path.includes('/logs/') && !call.response.writableEnded) call.reset()
    open(t, 'go')
    await t.until('the end of the run', '/summary', ({ Children }) => Children.Dead === 1)
    isCut = false
    const result = await step.result
    const [start, rest] = [numbers(result).slice(0, 10), numbers(result).slice(10)]
    expect([isRun(start, 1, 10), rest[0] > 11, isRun(rest, rest[0], 60_000)]).toEqual([true, true, true])
    expect(result.warnings.join()).toMatch(/Lines may be missing from stdout.*`max_files`/)
    expect(result.summary).toContain('060000')
  })

  test('is whole when stdout stalls until the work has ended', async ({ t }) => {
    await register(t, print(1, 25_000))
    const step = t.start({ command: 'dispatch', job: t.id })
    step.process.stdout.pause()
    await t.until('the end of the run', '/summary', ({ Children }) => Children.Dead === 1)
    step.process.stdout.resume()
    const result = await step.result
    expect([result.outputs.status, isRun(numbers(result), 1, 25_000), result.warnings]).toEqual([
      'successful',
      true,
      [],
    ])
  })

  test.for([
    { settings: 'its defaults', location: '' },
    { settings: "the manual's settings", location: 'proxy_http_version 1.1; proxy_buffering off;' },
  ])('arrives as it is written, behind nginx with $settings', async ({ location }, { t }) => {
    await register(t, `echo one; ${gate(t, 'a')}; echo two; ${gate(t, 'b')}; echo three`)
    const nginx = await startNginx(t.api.address, location)
    try {
      const step = t.start({ command: 'dispatch', job: t.id, 'nomad-addr': nginx.address })
      await untilLogged(step, '| one')
      open(t, 'a')
      await untilLogged(step, '| two')
      open(t, 'b')
      const result = await step.result
      expectStatus(expect, result, 'successful')
      expect(shown(result, 'stdout')).toEqual(['one', 'two', 'three'])
    } finally {
      await nginx.stop()
    }
  })
})

import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const register = (t, ...suffixes) => Promise.all(suffixes.map((suffix) => t.api.register(jobHcl(t.id + suffix))))
const running = async (t) =>
  (await t.api.get(`/v1/jobs?prefix=${t.id}`)).filter((job) => !job.Stop).map((job) => job.ID.slice(t.id.length))

describe.concurrent('stop', () => {
  test('takes a pattern and exclusions, and lists the matches in a dry run', async ({ t }) => {
    await register(t, '', '-pr-1', '-pr-2', '-pr-30')
    const inputs = { command: 'stop', job: `${t.id}-pr-*\n${t.id}-pr-1\n!${t.id}-pr-3*` }
    const dry = await t.run({ ...inputs, 'dry-run': 'true' })
    expect(dry.results.map((each) => each['job-id'])).toEqual([`${t.id}-pr-1`, `${t.id}-pr-2`])
    expect(dry.log).toContain(`2 jobs would be stopped\n  | ${t.id}-pr-1\n  | ${t.id}-pr-2\n`)
    expect(await running(t)).toHaveLength(4)

    expectStatus(expect, await t.run({ ...inputs, purge: 'true' }), 'successful')
    expect(await running(t)).toEqual(['', '-pr-30'])
    const again = await t.run(inputs)
    expectStatus(expect, again, 'successful')
    const none = await t.run({ command: 'stop', job: `${t.id}-none-*` })
    expectStatus(expect, none, 'successful')
    expect([none.outputs.changed, none.outputs.message]).toEqual(['false', expect.stringContaining('matches no job')])
  })

  test('keeps an excluded job, however the exclusion is spelt', async ({ t }) => {
    const [keep, all] = [`${t.id}-pr-42`, `${t.id}-pr-*`]
    await t.api.register(jobHcl(keep))
    const purge = (line) => t.run({ command: 'stop', job: `${all}\n${line}`, purge: 'true' })
    for (const line of [`'!${keep}'`, `!"${keep}"`, `\\!${keep}`, `!${keep}\n!${t.id}-pr-43`]) {
      await t.api.register(jobHcl(`${t.id}-pr-1`, { count: 0 }))
      expectStatus(expect, await purge(line), 'successful')
      expect(await running(t)).toEqual(['-pr-42'])
    }
    await t.api.register(jobHcl(`${t.id}-pr-1`, { count: 0 }))
    for (const line of [
      `'!${keep}',`,
      `‘！${keep}’`,
      `-${keep}`,
      `!${keep.toUpperCase()}`,
      '!pr-42',
      `!${keep} # stays`,
    ]) {
      expectStatus(expect, await purge(line), 'failed')
    }
    expect(await running(t)).toEqual(['-pr-1', '-pr-42'])
  })

  test("refuses a jobspec's exclusion that misses its file", async ({ t }) => {
    await register(t, '')
    const files = { 'deploy/keep.nomad.hcl': jobHcl(t.id), 'deploy/other.nomad.hcl': jobHcl(`${t.id}-b`) }
    const stop = (line) => t.run({ command: 'stop', jobspec: `deploy/*.hcl\n${line}` }, { files })
    for (const line of ["'!deploy/keep.nomad.hcl'", "!'deploy/keep*'", '!deploy/keep.nomad.hcl # stays', '!keep']) {
      expectStatus(expect, await stop(line), 'failed')
    }
    expectStatus(expect, await stop('!deploy/{keep,gone}.nomad.hcl\n!deploy/gone.hcl'), 'successful')
    expect(await running(t)).toEqual([''])
  })

  test('purges the jobs that have ended while many others are slow, and says what those wait for', async ({ t }) => {
    const ids = (kind) => Array.from({ length: 12 }, (_, n) => `${t.id}-${kind}-${n}`)
    for (const id of [...ids('a-slow'), ...ids('b-quick')]) await t.api.register(jobHcl(id, { count: 0 }))
    await t.run({ jobspec: jobHcl(t.id) })
    const allocations = await t.job('/allocations')
    const ofSlow = ids('a-slow').map((JobID, n) => ({ ...allocations[0], JobID, ID: `${n}${allocations[0].ID}` }))
    const proxy = await t.proxy((call) => {
      if (call.path === '/v1/allocations') return call.edit((listed) => [...listed, ...ofSlow])
      return /slow.*allocations$/.test(call.path) ? call.edit(() => allocations) : call.forward()
    })
    const inputs = { command: 'stop', job: `${t.id}-*`, purge: 'true', timeout: '5m', 'nomad-addr': proxy.address }
    const step = t.start(inputs)
    const quick = () => t.api.get(`/v1/jobs?prefix=${t.id}-b`)
    await until('the quick jobs to be purged', async () => (await quick()).length === 0, 90_000).finally(() =>
      step.process.kill('SIGINT'),
    )
    const { results } = await step.result
    expect(results.slice(0, 12).map(({ status }) => status)).toEqual(Array(12).fill('cancelled'))
    const messages = results.slice(0, 12).map(({ message }) => message)
    expect(messages).toEqual(Array(12).fill(expect.stringContaining('The job was not purged')))
    // A job whose watch has only just begun has not read its allocations yet.
    expect(messages).toContainEqual(expect.stringContaining('waiting for 1 allocation to end'))
    const left = await t.api.get(`/v1/jobs?prefix=${t.id}-`)
    expect(left.map(({ ID, Stop }) => Stop && ID)).toEqual(ids('a-slow').sort())
  })

  test('takes an ID that looks like a pattern for that job alone', async ({ t }) => {
    await register(t, '-*', '-a')
    expectStatus(expect, await t.run({ command: 'stop', job: `${t.id}-*` }), 'successful')
    expect(await running(t)).toEqual(['-a'])
  })

  test("leaves a periodic job's runs out of a pattern", async ({ t }) => {
    await t.api.register(jobHcl(t.id, { type: 'batch', job: block('periodic', { cron: '0 0 1 1 *' }) }))
    await t.api.call('POST', `/v1/job/${t.id}/periodic/force`)
    const result = await t.run({ command: 'stop', job: `${t.id}*`, 'dry-run': 'true' })
    expect(result.results.map((each) => each['job-id'])).toEqual([t.id])
  })

  test('refuses what was meant for a running job, and stops nothing', async ({ t }) => {
    await register(t, '', '-b')
    for (const [job, says] of [
      [`${t.id}-b\n${t.id},other`, 'one ID on each line'],
      [`"${t.id}"`, 'without commas or quotes'],
      [`other-*,${t.id}-*`, 'one ID on each line'],
      [`${t.id}@default`, '`namespace: default`'],
      [`${t.id}*\n!${t.id},${t.id}-b`, 'excludes nothing'],
      [`!${t.id}`, 'only `!` lines'],
      ['*-b', 'must start with literal text'],
      ['*', '*'],
    ]) {
      const result = await t.run({ command: 'stop', job })
      expectStatus(expect, result, 'failed')
      expect(result.outputs.message).toContain(says)
    }
    expectStatus(expect, await t.run({ command: 'stop', job: 'gone,also-gone' }), 'successful')
    expect(await running(t)).toEqual(['', '-b'])
  })
})

describe.concurrent('the list of jobs', () => {
  test('has patterns and exclusions for heal', async ({ t }) => {
    for (const name of ['a', 'b']) await t.api.register(jobHcl(`${t.id}-${name}`, { type: 'system' }))
    const heal = (job, more) => t.run({ command: 'heal', job, ...more })
    for (const [job, more] of [[`${t.id}-*\n'!${t.id}-b'`], [`*\n!${t.id}-b`, { namespace: '*' }]]) {
      const result = await heal(job, more)
      expectStatus(expect, result, 'successful')
      expect(result.results.map((each) => each['job-id'])).toEqual([`${t.id}-a`])
    }
    for (const line of [`!${t.id}-B`, `"!${t.id}-b",`]) expectStatus(expect, await heal(`*\n${line}`), 'failed')
  })

  test('has them for dispatch and wait', async ({ t }) => {
    const options = { type: 'batch', job: block('parameterized', {}) }
    for (const name of ['a', 'b']) await t.api.register(jobHcl(`${t.id}-${name}`, options))
    const job = `${t.id}-*\n"!${t.id}-b"`
    expectStatus(expect, await t.run({ command: 'dispatch', job }), 'successful')
    const children = (await t.api.get(`/v1/jobs?prefix=${t.id}`)).flatMap(({ ParentID }) => ParentID || [])
    expect(children).toEqual([`${t.id}-a`])
    expect((await t.run({ command: 'wait', job })).results.map((each) => each['job-id'])).toEqual([`${t.id}-a`])
    expect((await t.run({ command: 'wait', job: `${t.id}-c*` })).outputs.message).toContain('No job in namespace')
  })
})

describe.concurrent('a deploy', () => {
  test('refuses the export of a stopped job, and leaves the running one', async ({ t }) => {
    await register(t, '')
    const files = { 'web.json': JSON.stringify({ Job: { ...(await t.job()), Stop: true } }) }
    const result = await t.run({ jobspec: 'web.json' }, { files })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('web.json has "Stop": true')
    const detached = await t.run({ jobspec: 'web.json', detach: 'true' }, { files })
    expectStatus(expect, detached, 'failed')
    expect(detached.outputs.message).toMatch(/"Stop": true.*`allow: outage`/)
    expect(await t.job()).toMatchObject({ Stop: false, Version: 0 })
    const planned = await t.run({ command: 'plan', jobspec: 'web.json' }, { files })
    expect([planned.outputs.status, planned.outputs.message]).toEqual(['failed', result.outputs.message])
  })

  test('under another ID refuses a service name only where another job has it', async ({ t }) => {
    const jobspec = jobHcl(`${t.id}-template`, { group: block('service', { name: t.id, provider: 'nomad' }) })
    for (const _ of [1, 2]) expect((await t.run({ jobspec, job: `${t.id}-a` })).warnings).toEqual([])
    const second = await t.run({ command: 'plan', jobspec, job: `${t.id}-b` })
    expectStatus(expect, second, 'failed')
    expect(second.outputs.message).toContain(`with job "${t.id}-a"`)
  })
})

describe.concurrent('a namespace', () => {
  test('that does not exist is a warning for stop, and red for heal', async ({ t }) => {
    for (const job of ['web', 'web-*']) {
      const stopped = await t.run({ command: 'stop', job, namespace: 'prdo' })
      expectStatus(expect, stopped, 'successful')
      expect(stopped.warnings).toEqual([expect.stringContaining('There is no namespace "prdo"')])
    }
    const healed = await t.run({ command: 'heal', job: '*', namespace: 'prdo' })
    expectStatus(expect, healed, 'failed')
    expect(healed.outputs.message).toContain('There is no namespace "prdo"')
  })

  test('that exists is named by heal, and gets no warning from stop', async ({ t }) => {
    await t.api.call('POST', `/v1/namespace/${t.id}`, { Name: t.id })
    expect((await t.run({ command: 'stop', job: 'web', namespace: t.id })).warnings).toEqual([])
    const empty = await t.run({ command: 'heal', job: '*', namespace: t.id })
    expectStatus(expect, empty, 'successful')
    expect(empty.outputs.message).toContain(`0 jobs in namespace "${t.id}"`)

    await t.run({ jobspec: jobHcl(t.id), namespace: t.id })
    const all = await t.run({ command: 'heal', job: '*', namespace: '*', 'dry-run': 'true' })
    expect(all.log).toMatch(new RegExp(`in namespaces? .*"${t.id}"`))
  })
})

import { readFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { runStep, writeFiles } from '../../harness/runner.ts'
import { INPUT_NAMES } from '../../src/inputs/table.ts'
import { kebabCase } from '../../src/support/words.ts'
import { withNomad } from '../support/nomad.ts'
import { deployAll, releaseHcl, running, SLOW } from '../support/running.ts'
import { capability, makeToken } from '../support/tokens.ts'
import { run } from '../support/workspace.ts'

const test = withNomad()
const LIBRARY = new URL('../../dist/library.js', import.meta.url).href

/**
 * Runs `body` as an async function in a process of its own, which must end by itself. It gives what `body` returns,
 * after checking that the library has printed nothing and left the process as it was.
 */
async function inCaller(t, given, body) {
  const nomadToken = given.nomadToken ?? t.tokens['`deploy`']
  const script = `
    import { hasSubscribers } from 'node:diagnostics_channel'
    import v8 from 'node:v8'
    const state = () => JSON.stringify([
      ['SIGINT', 'SIGTERM', 'uncaughtException', 'unhandledRejection', 'exit'].map((name) => process.listenerCount(name)),
      process.exitCode, process.env, process.cwd(), v8.cachedDataVersionTag(), hasSubscribers('undici:client:connected'),
      String(globalThis[Symbol.for('undici.globalDispatcher.1')]),
    ])
    const before = state()
    const library = await import(${JSON.stringify(LIBRARY)})
    const value = await (${body})(library, ${JSON.stringify({ ...given, nomadAddr: t.api.address, nomadToken })})
    await new Promise((resolve) => setImmediate(resolve))
    const alive = process.getActiveResourcesInfo().filter((each) => /Timeout|TCP/.test(each))
    console.log(JSON.stringify({ value, alive, before, after: state() }))`
  const { code, output } = await run(
    process.execPath,
    [`${writeFiles(t.folder, { 'caller.mjs': script })}/caller.mjs`],
    { cwd: t.folder, env: {} },
  )
  expect([code, output.split('\n').length], output).toEqual([0, 2])
  const { value, alive, before, after } = JSON.parse(output)
  expect([alive, after]).toEqual([[], before])
  return value
}

describe.concurrent('the library', () => {
  test('resolves to native outputs, green or red, side by side, and tells of progress, causes and secrets', async ({
    t,
  }) => {
    const good = `variable "tags" { type = list(string) }\n${jobHcl(t.id, { job: 'meta { tags = join("+", var.tags) }' })}`
    const bad = jobHcl(`${t.id}-bad`, { type: 'batch', script: 'echo "the key is hunter22" >&2; exit 7' })
    const { results, events } = await inCaller(
      t,
      { good, bad },
      async ({ deploy }, { good, bad, nomadAddr, nomadToken }) => {
        const events = []
        const results = await Promise.all([
          deploy({
            jobspec: good,
            env: { NOMAD_ADDR: nomadAddr, NOMAD_TOKEN: nomadToken },
            vars: { tags: ['a', 'b'] },
            onEvent: () => JSON.parse('{'),
          }),
          deploy({
            jobspec: bad,
            nomadAddr,
            nomadToken,
            headers: { 'X-Key': 'hunter22' },
            onEvent: (event) => events.push(event),
          }),
        ])
        return { results, events }
      },
    )
    expect(results).toMatchObject([
      {
        status: 'successful',
        jobVersion: 0,
        changedJobs: [t.id],
        addresses: [expect.stringMatching(/^127/)],
        results: [{ jobId: t.id }],
      },
      { status: 'failed', exitCode: 7 },
    ])
    expect((await t.job()).Meta.tags).toBe('a+b')
    const firstOther = events.findIndex(({ type }) => type !== 'secret')
    expect(events.slice(0, firstOther).map(({ value }) => value)).toEqual(
      expect.arrayContaining(['hunter22', t.tokens['`deploy`']]),
    )
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'diagnosis', job: `${t.id}-bad`, text: 'the key is ***' }),
    )
    expect(events.filter(({ job }) => job === t.id)).toEqual([])
  })

  test('counts its deadline from the call', async ({ t }) => {
    const { status } = await inCaller(t, { jobspec: jobHcl(t.id) }, async ({ plan }, options) => {
      await new Promise((resolve) => setTimeout(resolve, 8000))
      return plan({ ...options, timeout: '7s' })
    })
    expect(status).toBe('successful')
  })

  test('ends the one call that is aborted, after its rollback', async ({ t }) => {
    await deployAll(t, 'A')
    const given = { slow: releaseHcl(t.id, 'B', SLOW), other: jobHcl(`${t.id}-other`) }
    const results = await inCaller(t, given, ({ deploy }, { slow, other, ...connection }) => {
      const controller = new AbortController()
      const onEvent = ({ text }) => text?.includes('registered version') && controller.abort()
      return Promise.all([
        deploy({ jobspec: slow, ...connection, rollback: true, signal: controller.signal, onEvent }),
        deploy({ jobspec: other, ...connection, onEvent: async () => JSON.parse('{') }),
      ])
    })
    expect([results, await running(t)]).toMatchObject([
      [{ status: 'cancelled', rolledBackTo: 0 }, { status: 'successful' }],
      'A',
    ])
  })

  test('has every command, and takes stages as a list of lists', async ({ t }) => {
    writeFiles(t.folder, {
      'task.nomad': jobHcl(`${t.id}-task`, {
        type: 'batch',
        job: 'parameterized { meta_required = ["n"] }',
        script: 'echo "n is $NOMAD_META_n"',
      }),
      'a.nomad': releaseHcl(t.id, 'A'),
      'b.nomad': releaseHcl(t.id, 'B'),
    })
    const given = { job: t.id, nomadToken: await makeToken(t.api, '`heal`', capability('dispatch-job')) }
    const { statuses, lines } = await inCaller(t, given, async (library, { job, ...connection }) => {
      const lines = []
      const calls = [
        ['deploy', { jobspec: [['task.nomad'], ['a.nomad']] }],
        [
          'dispatch',
          { job: `${job}-task`, meta: { n: 3 }, onEvent: ({ type, text }) => type === 'task-log' && lines.push(text) },
        ],
        ['deploy', { jobspec: ['b.nomad'], detach: true }],
        ['wait', { job, jobVersion: 1 }],
        ['promote', { job }],
        ['revert', { job: [job], toVersion: 0 }],
        ['heal', { job }],
        ['stop', { job: `${job}-task` }],
        ['deploy', { jobspec: 'a.nomad', timeout: 'soon' }],
        ['deploy', { jobspec: 'a.nomad', failfast: true }],
        ['deploy', { jobspec: 'a.nomad', timeout: 5000 }],
      ]
      const statuses = []
      for (const [name, options] of calls)
        statuses.push(await library[name]({ ...options, ...connection }).then(({ status }) => status, String))
      return { statuses, lines }
    })
    expect(statuses).toEqual([
      ...[
        'scheduled',
        'successful',
        'submitted',
        'successful',
        'successful',
        'successful',
        'successful',
        'successful',
        'failed',
      ],
      expect.stringContaining('Did you mean "failFast"'),
      expect.stringContaining('with its unit'),
    ])
    expect([lines, await running(t)]).toEqual([['n is 3'], 'A'])
  })

  test('declares an option for every input that is not about GitHub', () => {
    const declarations = readFileSync(new URL('../../dist/types/hosts/library/options.d.ts', import.meta.url), 'utf8')
    const declared = new Set([...declarations.matchAll(/^ +(\w+)\?:/gm)].map(([, name]) => kebabCase(name)))
    const expected = [
      ...INPUT_NAMES.filter((name) => !['command', 'comment', 'github-token'].includes(name)),
      'signal',
      'env',
      'on-event',
    ]
    expect([...declared].sort()).toEqual(expected.sort())
  })
})

test('the action does its work under a wrapper that has an `isPost` state of its own', async ({ t }) => {
  const result = await runStep(
    { command: 'plan', jobspec: jobHcl(t.id), 'nomad-addr': t.api.address, 'nomad-token': t.tokens['`plan`'] },
    { env: { STATE_isPost: 'true' } },
  )
  expect(result.outputs).toMatchObject({ status: 'successful', changed: 'true' })
})

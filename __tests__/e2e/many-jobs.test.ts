// A step with many jobs reads them with lists that they share, and judges each as it would judge it alone.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { checkedService, failingServer, jobHcl, nomadService } from '../../harness/jobs.ts'
import { until } from '../../harness/support.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'

const test = withNomad()

/** A token for an app's steps. With `list-jobs` it may read all of the lists. */
const rightsOf = (t, capabilities = ['list-jobs']) =>
  t.withRights(
    '`deploy`',
    `namespace "*" {
      capabilities = ${JSON.stringify(capabilities)}
      variables {
        path "nomad-deploy/*" { capabilities = ["read", "write", "list", "destroy"] }
      }
    }`,
  )

/** The jobs `a` and `b` have an allocation with a check, and the others have none. A release changes the last one. */
function releaseOf(t, release, names = 'abcdef') {
  const hclOf = (name) => {
    const id = `${t.id}-${name}`
    const work = 'ab'.includes(name) ? {} : { count: 0, group: nomadService(id) }
    const own = name === 'b' ? { script: failingServer(join(t.folder, 'fails')), memory: 64, ...checked(id) } : work
    return jobHcl(id, { ...own, task: `env { RELEASE = "${names.endsWith(name) ? release : ''}" }` })
  }
  return { files: Object.fromEntries([...names].map((name) => [`${name}.hcl`, hclOf(name)])) }
}

const checked = (id) => ({ group: checkedService(id) })
const deploying = (t, commit) => ({ app: t.id, commit, jobspec: '*.hcl' })
const isList = ({ method, path }) =>
  method === 'GET' && /^\/v1\/(jobs|allocations|evaluations|deployments|services)$/.test(path)
const isSharedList = (call) =>
  isList(call) && (call.path === '/v1/services' || call.query.get('filter')?.includes(' matches '))
const resultsOf = ({ outputs }) => Object.values(JSON.parse(outputs.results)).map(({ 'ui-url': _, ...rest }) => rest)

async function callsOf(t, inputs, options, rule) {
  const proxy = await t.proxy(rule)
  const result = await t.run({ ...(await rightsOf(t)), ...inputs, 'nomad-addr': proxy.address }, options)
  const naming = (name) => proxy.calls.filter(({ path }) => path.split('/').includes(`${t.id}-${name}`))
  return { result, calls: proxy.calls, naming }
}

async function deployFirst(t, names) {
  const { result } = await callsOf(t, deploying(t, 'A'), releaseOf(t, 'A', names))
  expectStatus(expect, result, 'successful')
}

describe.concurrent('an app of many jobs', () => {
  test('takes few requests, and no write, for each job that stays as it is', async ({ t }) => {
    const names = 'abcdefghijklmnopqrstuvwx'
    await deployFirst(t, names)
    const idle = [...names.slice(2, -1)]
    const commands = [
      [deploying(t, 'B'), ['', '/plan']],
      [{ app: t.id, command: 'status' }, ['']],
      [{ app: t.id, command: 'revert' }, ['']],
    ]
    for (const [inputs, expected] of commands) {
      const { result, calls, naming } = await callsOf(t, inputs, releaseOf(t, 'B', names))
      expectStatus(expect, result, 'successful')
      // On a busy machine a job may come too late for a list, and then reads its own parts.
      const pathsOf = (name) => naming(name).map(({ path }) => path.replace(`/v1/job/${t.id}-${name}`, ''))
      const frugal = idle.filter((name) => String(pathsOf(name)) === String(expected))
      expect(frugal.length, idle.map(pathsOf).join('\n')).toBeGreaterThanOrEqual(idle.length - 4)
      expect(calls.filter(isList).length).toBeLessThan(2 * names.length)
      const written = calls.filter(({ isWrite, path }) => isWrite && path.startsWith('/v1/job'))
      expect(written.map(({ body }) => JSON.parse(body).Job?.ID)).toEqual(
        inputs.command === 'status' ? [] : [`${t.id}-x`],
      )
    }
  })

  test('has the same results where the lists are refused, or the token may not list jobs', async ({ t }) => {
    await deployFirst(t)
    const refuse = (call) => (isSharedList(call) ? call.reply(403, 'Permission denied') : call.forward())
    const shared = await callsOf(t, deploying(t, 'A'), releaseOf(t, 'A'))
    const alone = await callsOf(t, deploying(t, 'A'), releaseOf(t, 'A'), refuse)
    const unlisted = await callsOf(t, { ...deploying(t, 'A'), ...(await rightsOf(t, [])) }, releaseOf(t, 'A'))
    for (const { result, calls } of [shared, alone, unlisted]) {
      expectStatus(expect, result, 'successful')
      expect([calls.some(isSharedList), result.warnings]).toEqual([true, []])
      expect(resultsOf(result)).toEqual(resultsOf(alone.result))
    }
    expect(resultsOf(shared.result).map(({ services }) => services.length)).toEqual([1, 1, 0, 0, 0, 0])

    writeFileSync(join(t.folder, 'fails'), '')
    const [{ ID }] = await t.api.get(`/v1/job/${t.id}-b/allocations`)
    const checks = () => t.api.get(`/v1/client/allocation/${ID}/checks`)
    await until('the check to fail', async () => Object.values(await checks())[0].Status === 'failure')
    for (const rule of [undefined, refuse]) {
      const { result } = await callsOf(t, { app: t.id, command: 'status' }, {}, rule)
      const failed = resultsOf(result).filter(({ status }) => status !== 'successful')
      expect(failed.map((each) => each['job-id'])).toEqual([`${t.id}-b`])
    }
  })

  test('registers a job that someone changes after the plan has found it unchanged', async ({ t }) => {
    await deployFirst(t)
    const path = `/v1/job/${t.id}-c`
    const edit = async (call) => {
      await t.api.post('/v1/jobs', { Job: { ...(await t.api.get(path)), Meta: { by: 'hand' } } })
      await call.forward()
    }
    const { result } = await callsOf(
      t,
      deploying(t, 'B'),
      releaseOf(t, 'B'),
      once(({ isWrite }) => isWrite, edit),
    )
    expectStatus(expect, result, 'successful')
    expect(await t.api.get(path)).toMatchObject({ Version: 2, Meta: null })
  })
})

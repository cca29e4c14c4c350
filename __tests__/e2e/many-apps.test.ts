import { describe, expect } from 'vitest'
import { CLI } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { hcl, openShop, parameterized, READ_ONLY, withApps } from '../support/apps.ts'
import { run } from '../support/workspace.ts'

const test = withApps()
const EVERY_APP = READ_ONLY.replaceAll('apps/shop"', 'apps/*"')
const rowsOf = ({ outputs }) =>
  JSON.parse(outputs.apps).map(({ name, status, commit }) => `${name} ${status} ${commit}`)

/** Deploys an app of one job that has the app's name. */
const deployApp = (t, shop, app, jobspec = parameterized(app, 'a')) =>
  shop.step({ app, jobspec, commit: 'a', 'nomad-token': t.api.token }, 'scheduled')

describe.concurrent('the status of many apps', () => {
  test('has a row for each, red ones first, also for a record that is damaged or forbidden', async ({ t }) => {
    const shop = await openShop(t, EVERY_APP)
    const red = (inputs) => shop.status('failed', inputs)
    expect((await red({ app: '' })).outputs.message).toContain('can list no app')
    for (const app of ['a-well', 'drifted', 'hidden']) await deployApp(t, shop, app)
    expect(rowsOf(await shop.status('successful', { app: '' }))).toHaveLength(3)

    await shop.byHand(parameterized('drifted', 'hotfix'))
    await shop.post('/v1/var/nomad-deploy/apps/broken', { Items: { note: 'by hand' } })
    const listOnly = 'variables {\npath "nomad-deploy/apps/hidden" { capabilities = ["list"] }'
    const token = await shop.tokenFor(EVERY_APP.replace('variables {', listOnly))
    const all = await red({ app: '*', 'nomad-token': token })
    expect(rowsOf(all)).toEqual(['broken failed null', 'drifted failed a', 'hidden failed null', 'a-well successful a'])
    expect(all.outputs.message).toMatch(
      /^3 of 4 apps are not well: broken, drifted and hidden\. Variable .*apps\/broken$/,
    )
    expect(all.errors).toHaveLength(1)
    expect(all.log).toMatch(
      /\| drifted +\S+ +a +\d+ \w+ +- +drifted +drifted\/drifted: Job "drifted" was changed by hand/,
    )
    expect(all.summary).toMatch(/^## ❌ 3 of 4 apps are not well\n.*```diff/s)

    expect(rowsOf(await shop.status('successful', { app: '*\n!broken\n!drifted\n!hidden' }))).toHaveLength(1)
    expect(rowsOf(await red({ app: 'a-well\ngone' }))).toEqual(['gone failed null', 'a-well successful a'])
    expect((await red({ app: 'x-*' })).outputs.message).toContain('that matches x-*')
  })

  test('spans namespaces, and tells a release that is under way, in the CLI and the library', async ({ t }) => {
    const [one, two] = [await openShop(t), await openShop(t, undefined, `${t.id}-2`)]
    const app = `all-${t.id}`
    await deployApp(t, one, app, parameterized('api', 'a'))
    const stuck = { api: hcl('api', 'b', { memory: 10_000_000 }) }
    const step = two.start('b', stuck, { app, 'nomad-token': t.api.token })
    await until('the release', async () => (await two.job('api')) !== null)

    const env = { NOMAD_ADDR: t.api.address, NOMAD_TOKEN: t.api.token }
    const { code, stdout } = await run(process.execPath, [CLI, 'status', '--app', app, '--namespace', '*'], { env })
    expect([code, stdout]).toEqual([0, expect.stringMatching(/ well\n.* being released\n2 apps are well/)])
    const library = await import(new URL('../../dist/library.js', import.meta.url).href)
    expect((await library.status({ app: [`${app}*`], namespace: '*', env })).apps).toMatchObject([
      { name: app, namespace: t.id, commit: 'a', status: 'successful', time: expect.stringMatching(/Z$/) },
      { name: app, namespace: `${t.id}-2`, status: 'submitted', message: expect.stringContaining('b is under way') },
    ])
    step.process.kill('SIGINT')
    await step.result
  })
})

test('`stop` sweeps the apps that a pattern matches, and refuses a mistyped exclusion', async ({ t }) => {
  const shop = await openShop(t)
  for (const app of ['shop', 'shop-pr-1', 'shop-pr-2', 'shop-pr-42']) await deployApp(t, shop, app)
  const sweep = (app, more, status) =>
    shop.step({ command: 'stop', purge: 'true', 'nomad-token': t.api.token, app, ...more }, status)
  for (const line of ['!SHOP-PR-42', '!42', '!shop-pr-042']) {
    expect((await sweep(`shop-pr-*\n${line}`, {}, 'failed')).outputs.message).toContain('excludes nothing')
  }
  const lines = 'shop-pr-*\n!shop-pr-42\n!shop-pr-7'
  const planned = await sweep(lines, { 'dry-run': 'true' })
  expect(planned.outputs.message).toBe('2 apps would be stopped: shop-pr-1 and shop-pr-2.')
  expect(Object.values(await shop.registered())).toEqual(['a', 'a', 'a', 'a'])

  expect((await sweep(lines)).changed).toEqual(['shop-pr-1', 'shop-pr-2'])
  expect(await shop.registered()).toEqual({ shop: 'a', 'shop-pr-42': 'a' })
  expect(new Set((await shop.variables()).map((path) => path.split('/')[2]))).toEqual(new Set(['shop', 'shop-pr-42']))
  expect((await sweep(lines)).outputs.changed).toBe('false')
})

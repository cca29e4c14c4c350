// Whole logs and summaries of typical steps. Read the files in reports/ as an operator would, and update them with `-u`.

import { describe } from 'vitest'
import { checkedService, httpServer, jobHcl } from '../../harness/jobs.ts'
import { withNomad } from '../support/nomad.ts'

const test = withNomad()
const env = { GITHUB_SHA: '4f2a1c9'.padEnd(40, '0') }
const RELEASE = { jobspec: 'migrate.hcl\n---\napi.hcl\n---\nworker.hcl', rollback: 'all' }

function filesOf(t, name, { migrate = 'echo migrated', worker = `echo ${name}; exec sleep 600` } = {}) {
  return {
    'migrate.hcl': jobHcl(`${t.id}-migrate`, { type: 'batch', script: `${migrate} # ${name}` }),
    'api.hcl': jobHcl(`${t.id}-api`, { script: httpServer(name), group: checkedService(`${t.id}-api`), memory: 64 }),
    'worker.hcl': jobHcl(`${t.id}-worker`, { script: worker, plain: true }),
  }
}

const BY_TIMING = /^::add-mask|^\S+ \[ ?\d.*\] |^ {2}\| \d\d:\d\d:\d\d |the step would fail now/

/** The step without what differs from run to run: IDs, ports, times, and the progress lines, which depend on timing. */
function readable(t, { log, summary }) {
  const all = log.split('\n').filter((line) => !BY_TIMING.test(line))
  // A task's log and its diagnosis come in either order.
  const end = all.findIndex((line) => /^(In namespace|Nothing was changed)/.test(line))
  const lines = [...all.slice(0, end).sort(), ...all.slice(end)]
  return `LOG\n\n${lines.join('\n').replaceAll('%0A', '\n')}\nSUMMARY\n\n${summary}`
    .replace(/<details><summary>Timeline[\s\S]*?<\/details>/g, '(the timeline)')
    .replace(/```text\n\d\d:\d\d:\d\d[\s\S]*?```/g, "(the task's events)")
    .replace(/\]\(http[^)]*\)/g, '](…)')
    .replaceAll(`${t.id}-`, '')
    .replace(/\b[\da-f]{8}\b/g, '0a1b2c3d')
    .replace(/(127\.0\.0\.1|\[::1\]):\d+/g, '10.0.0.1:20000')
    .replaceAll(t.node, 'node-1')
}

describe.concurrent('what an operator reads', () => {
  test('of a first deploy, and of a plan after it', async ({ t, expect }) => {
    t.node = (await t.api.get('/v1/nodes'))[0].Name
    const options = { files: filesOf(t, 'A'), env }
    const deployed = await t.run({ jobspec: 'api.hcl' }, options)
    await expect(readable(t, deployed)).toMatchFileSnapshot('reports/deploy.txt')
    const planned = await t.run({ jobspec: 'api.hcl', command: 'plan' }, options)
    await expect(readable(t, planned)).toMatchFileSnapshot('reports/plan-unchanged.txt')
  })

  test('of a failed migration', async ({ t, expect }) => {
    t.node = (await t.api.get('/v1/nodes'))[0].Name
    const migrate = `echo 'ERROR: relation "users" does not exist' >&2; exit 3`
    const result = await t.run(RELEASE, { files: filesOf(t, 'A', { migrate }), env })
    await expect(readable(t, result)).toMatchFileSnapshot('reports/failed-migration.txt')
  })

  test('of a release that is taken back, whose outputs have nothing dead', async ({ t, expect }) => {
    t.node = (await t.api.get('/v1/nodes'))[0].Name
    await t.run(RELEASE, { files: filesOf(t, 'A') })
    const result = await t.run(RELEASE, { files: filesOf(t, 'B', { worker: 'echo no queue >&2; exit 1' }), env })
    const { allocations, addresses, address, services } = result.results[1]
    expect([allocations, addresses, address, services], result.log).toEqual([[], [], null, []])
    const end = result.log.slice(result.log.indexOf('In namespace'))
    await expect(readable(t, { log: end, summary: '' })).toMatchFileSnapshot('reports/taken-back.txt')
  })
})

test("what an operator reads of an app's release that succeeds, is taken back, or stays", async ({ t, expect }) => {
  t.node = (await t.api.get('/v1/nodes'))[0].Name
  const worker = 'echo no queue >&2; exit 1'
  const steps = [
    ['app-deploy', '1111111', {}, 'all'],
    ['app-taken-back', '2222222', { worker }, 'all'],
    ['app-failed', '3333333', { worker }, 'false'],
  ]
  for (const [name, commit, scripts, rollback] of steps) {
    const inputs = { ...RELEASE, app: 'shop', commit, rollback, 'nomad-token': t.api.token }
    const { outputs, summary } = await t.run(inputs, { files: filesOf(t, commit, scripts) })
    const text = readable(t, { log: outputs.message, summary }).replace('LOG', 'MESSAGE')
    await expect(text.replace(/\d{4}-.{11} UTC/g, '2030-01-01 10:00 UTC')).toMatchFileSnapshot(`reports/${name}.txt`)
  }
})

test('a step annotates ten warnings, and logs the rest', async ({ t, expect }) => {
  const files = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`${n}.hcl`, jobHcl(`${t.id}-${n}`, { memory: 900_000, plain: true })]),
  )
  const { warnings, log } = await t.run({ command: 'plan', jobspec: '*.hcl' }, { files })
  expect([warnings.length, log.match(/^(::warning::|warning: ).*cannot be placed/gm).length]).toEqual([10, 12])
})

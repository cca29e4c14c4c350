import { cpSync, globSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { httpServer, jobHcl, nomadService } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { startGitHub } from '../support/github.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { pack, program, ROOT, run, templateOf, writeJobspecs } from '../support/workspace.ts'

const test = withNomad(startAgent)
const workspace = writeJobspecs(scratchFolder(), { withSecret: true })
const REPOSITORY = 'acme/web'
const HEAD = 'c0ffee'.padEnd(40, '0')
const RELEASED = 'decade'.padEnd(40, '0')
const pullRequest = (action, { from = REPOSITORY, login = 'octocat' } = {}) => ({
  action,
  number: 7,
  repository: { full_name: REPOSITORY },
  pull_request: {
    number: 7,
    user: { login },
    head: { ref: 'topic', sha: HEAD, repo: { full_name: from } },
    base: { ref: 'main', repo: { full_name: REPOSITORY } },
  },
})
const imageOf = (job) => job.TaskGroups[0].Tasks[0].Env.IMAGE
const shared = {}

beforeAll(async () => {
  for (const path of ['action.yml', 'dist', 'examples']) {
    cpSync(join(ROOT, path), join(workspace, path), { recursive: true })
  }
  await run('git', ['init', '-q', '-b', 'main'], { cwd: workspace })
  shared.github = await startGitHub()
  await bundleExample()
})
afterAll(() => shared.github.close())

/** Builds the JavaScript example with ncc, from the packed package. */
async function bundleExample() {
  const folder = scratchFolder()
  const source = join(folder, 'action')
  cpSync(join(ROOT, 'examples/javascript'), source, { recursive: true })
  for (const args of [
    ['pkg', 'set', `dependencies.nomad-deploy=file:${await pack(folder)}`],
    ['install'],
    ['run', 'bundle'],
  ]) {
    const { code, output } = await run('npm', args, { cwd: source })
    expect(code, output).toBe(0)
  }
  cpSync(join(source, 'dist'), join(workspace, 'examples/javascript/dist'), { recursive: true })
}

/** Runs a workflow without Docker or the internet, with this checkout as `OWNER/nomad-deploy@v2`. */
async function act(t, file, event, payload = {}, { more = [], code = 0, path = process.env.PATH, sha } = {}) {
  const folder = writeFiles(scratchFolder(), { 'event.json': JSON.stringify(payload) })
  const { GITHUB_API_URL, GITHUB_REPOSITORY } = shared.github.env
  const env = { GITHUB_API_URL, GITHUB_REPOSITORY, SHA_REF: sha ?? folder.slice(-6) }
  const flags = `-P ubuntu-latest=-self-hosted -P self-hosted=-self-hosted --action-offline-mode --no-cache-server --cache-server-addr 127.0.0.1
    --artifact-server-addr 127.0.0.1 --container-daemon-socket - -s GITHUB_TOKEN=write-token -s DATABASE_URL=postgres://db/shop
    --var NOMAD_ADDR=${t.api.address}`
  const args = [
    event,
    '-W',
    join(ROOT, file),
    '-e',
    join(folder, 'event.json'),
    '--local-repository',
    `OWNER/nomad-deploy@v2=${workspace}`,
    ...flags.split(/\s+/),
    ...more,
    ...Object.entries(env).flatMap((pair) => ['--env', pair.join('=')]),
  ]
  const result = await run(program('act', '0.2.87'), args, {
    cwd: workspace,
    env: { PATH: `${dirname(process.execPath)}:${path}`, HOME: folder, ACT_DISABLE_VERSION_CHECK: '1' },
  })
  expect(result.code, result.output).toBe(code)
  return result.output
}

test("every workflow passes actionlint, against this action's own inputs and outputs", async () => {
  const files = globSync(
    ['.github/workflows/*.yml', 'examples/workflows/*.yml', '__tests__/fixtures/workflows/*.yml'],
    { cwd: ROOT },
  )
  const local = files.map((file, n) => [
    `.github/workflows/${n}-${file.split('/').at(-1)}`,
    readFileSync(join(ROOT, file), 'utf8').replaceAll('OWNER/nomad-deploy@v2', './'),
  ])
  writeFiles(workspace, Object.fromEntries(local))
  expect(files.length).toBeGreaterThan(8)
  expect(await run(program('actionlint', '1.7.12'), [], { cwd: workspace })).toMatchObject({ code: 0, output: '' })
})

test("the examples' own jobspecs are valid", async ({ t }) => {
  expectStatus(
    expect,
    await t.run(
      { command: 'plan', jobspec: 'examples/jobs/**/*.hcl\n!**/preview/*', vars: 'image=web' },
      { workspace },
    ),
    'successful',
  )
  const preview = { command: 'plan', jobspec: 'examples/jobs/preview/*.hcl', vars: 'tag=1\nsuffix=-pr-1' }
  expect((await t.run(preview, { workspace })).outputs['changed-jobs']).toBe('["api-pr-1","web-pr-1"]')
})

test('later steps get the outputs, directly and through a composite action that forwards empty inputs', async ({
  t,
}) => {
  const output = await act(t, '__tests__/fixtures/workflows/outputs.yml', 'push')
  expect(output).toContain('| direct: successful hello')
  expect(output).toContain('| wrapped: successful hello')
})

/** The images of the allocations of `web` that run and are meant to. */
async function serving(t) {
  const live = (await t.api.get('/v1/job/web/allocations')).filter((each) => each.DesiredStatus === 'run')
  return Promise.all(live.map(async ({ ID }) => imageOf((await t.api.get(`/v1/allocation/${ID}`)).Job)))
}

test('the deploy example probes through the load balancer, and nothing without one', async ({ t }) => {
  const balancer = await t.proxy(async (call) => {
    const { Address, Port } = (await t.api.get('/v1/service/web')).at(-1)
    call.upstream = `http://${Address}:${Port}`
    await call.forward()
  })
  const output = await act(
    t,
    'examples/workflows/deploy.yml',
    'push',
    {},
    { more: ['--var', `WEB_URL=${balancer.address}`] },
  )
  expect(output).toContain(`serves at ${new URL(balancer.address).host}`)
  expect(balancer.calls.map(({ path }) => path)).toContain('/health')
  expect(await act(t, 'examples/workflows/deploy.yml', 'push')).not.toContain('probing')
})

test('the plan example, which skips forks and Dependabot', async ({ t }) => {
  for (const stranger of [{ from: 'someone/web' }, { login: 'dependabot[bot]' }]) {
    await act(t, 'examples/workflows/plan.yml', 'pull_request', pullRequest('opened', stranger))
  }
  expect(shared.github.comments).toEqual([])
  await act(t, 'examples/workflows/plan.yml', 'pull_request', pullRequest('opened'))
  expect(shared.github.comments.map(({ body }) => /Job: "(\w+)"/.exec(body)[1])).toEqual(['migrate', 'web'])
})

test('the release example, and the rollback example twice', async ({ t }) => {
  const [before] = await serving(t)
  const output = await act(t, 'examples/workflows/release.yml', 'push', {}, { sha: RELEASED })
  expect(output).toMatch(/migrated with 18 characters[\s\S]*Stage 2 of 2[\s\S]*web: successful/)
  expect(await serving(t)).toEqual([expect.stringContaining('acme/shop'), expect.stringContaining('acme/shop')])
  for (const _ of [1, 2]) {
    await act(t, 'examples/workflows/rollback.yml', 'workflow_dispatch', { inputs: { job: 'web' } })
    expect(await serving(t)).toEqual([before, before])
  }
})

// The test above has reverted `web` without the app's record, which is a change by hand.
test('the drift alarm example is red until the app is reverted to its commit', async ({ t }) => {
  expect(await act(t, 'examples/workflows/drift.yml', 'schedule', {}, { code: 1 })).toContain('IMAGE: (hidden)')
  await act(t, 'examples/workflows/revert-app.yml', 'workflow_dispatch', { inputs: { 'to-commit': 'decade0' } })
  expect(await serving(t)).toEqual(Array(2).fill(`ghcr.io/acme/shop:${RELEASED}`))
  expect(await act(t, 'examples/workflows/drift.yml', 'schedule')).toContain('App "shop" runs release decade0')
})

test('the rotation example keeps a wrong secret from what serves, and rolls a right one out', async ({ t }) => {
  const job = jobHcl('billing', {
    update: { canary: 1 },
    task: templateOf('billing/billing.nomad.hcl'),
    script: `test "$DATABASE_URL" != wrong-value || exit 1; exec sleep 600`,
  })
  await t.run({ app: 'billing', jobspec: job, secrets: 'DATABASE_URL=first-value', 'nomad-token': t.api.token ?? '' })
  const rotate = async (value, code = 0) => {
    const more = ['-s', `BILLING_DATABASE_URL=${value}`]
    await act(t, 'examples/workflows/rotate-secret.yml', 'workflow_dispatch', {}, { more, code, sha: RELEASED })
    const live = (await t.api.get('/v1/job/billing/allocations')).filter((each) => each.DesiredStatus === 'run')
    return { ids: live.map(({ ID }) => ID), stored: (await t.api.get('/v1/var/nomad/jobs/billing')).Items.DATABASE_URL }
  }
  const first = await rotate('first-value')
  expect(await rotate('wrong-value', 1)).toEqual(first)
  expect(await rotate('second-value')).toEqual({
    ids: [expect.not.stringMatching(first.ids[0])],
    stored: 'second-value',
  })
})

test('the staging example ships one commit to staging, and then to production', async ({ t }) => {
  const namespaces = ['staging', 'production']
  for (const Name of namespaces) await t.api.post('/v1/namespace', { Name })
  await act(t, 'examples/workflows/staging.yml', 'push', {}, { sha: RELEASED })
  const [staging, production] = await Promise.all(namespaces.map((name) => t.api.get(`/v1/job/web?namespace=${name}`)))
  expect([staging, production].map(imageOf)).toEqual(Array(2).fill(`ghcr.io/acme/web:${RELEASED}`))
  expect(production.CreateIndex).toBeGreaterThan(staging.JobModifyIndex)
})

test('the canary example promotes a good canary, and takes back one that fails its test', async ({ t }) => {
  expect(await act(t, 'examples/workflows/canary.yml', 'workflow_dispatch')).toMatch(
    /migrated[\s\S]*`verify` has passed[\s\S]*promoting[\s\S]*web: successful/,
  )
  const before = await serving(t)
  symlinkSync('/bin/false', join(t.folder, 'curl'))
  await act(
    t,
    'examples/workflows/canary.yml',
    'workflow_dispatch',
    {},
    { code: 1, path: `${t.folder}:${process.env.PATH}` },
  )
  expect([await serving(t), before.length]).toEqual([before, 2])
})

test('the monorepo example announces only what changed', async ({ t }) => {
  expect(await act(t, 'examples/workflows/monorepo.yml', 'push')).toContain('| Released cart, search')
  expect(await act(t, 'examples/workflows/monorepo.yml', 'push')).not.toContain('| Released')
  expect(await t.api.get('/v1/job/sandbox')).toBeNull()
})

test('the preview example, and its teardown', async ({ t }) => {
  for (const name of ['web', 'api']) {
    const job = jobHcl(name, {
      job: `id = "${name}\${var.suffix}"`,
      group: nomadService(`${name}\${var.suffix}`),
      task: 'env { IMAGE = var.tag }',
      script: httpServer('hello'),
    })
    writeFiles(workspace, { [`deploy/preview/${name}.nomad.hcl`]: `variable "tag" {}\nvariable "suffix" {}\n${job}` })
  }
  const earlier = shared.github.comments.length
  const comments = () => shared.github.comments.slice(earlier).map(({ body }) => body)
  await act(t, 'examples/workflows/preview.yml', 'pull_request', pullRequest('opened'))
  expect(comments()).toEqual([expect.stringMatching(/web-pr-7[\s\S]*\*\*Address:\*\* `127\.0\.0\.1:\d+`/)])
  for (const id of ['web-pr-7', 'api-pr-7']) expect(imageOf(await t.api.get(`/v1/job/${id}`))).toBe(HEAD)
  await act(t, 'examples/workflows/preview-teardown.yml', 'pull_request_target', pullRequest('closed'))
  expect(comments()).toEqual([expect.stringContaining('stop: successful')])
  for (const id of ['web-pr-7', 'api-pr-7']) expect(await t.api.get(`/v1/job/${id}`)).toBeNull()
  expect(await t.api.get('/v1/vars?prefix=nomad-deploy/apps/shop-pr-7')).toEqual([])
})

test('the heal example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/heal.yml', 'schedule')).toContain('Nothing to heal')
})

test('the composite example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/composite.yml', 'workflow_dispatch')).toMatch(
    /web is successful at 127\.0\.0\.1:\d+/,
  )
})

test('the JavaScript example, bundled with ncc', async ({ t }) => {
  expect(await act(t, 'examples/workflows/javascript.yml', 'workflow_dispatch')).toMatch(
    /web is successful at 127\.0\.0\.1:\d+/,
  )
  expect(await serving(t)).toEqual([imageOf(await t.api.get('/v1/job/web')), expect.any(String)])
})

import { cpSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { startGitHub } from '../support/github.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { program, ROOT, run, writeJobspecs } from '../support/workspace.ts'

const test = withNomad()
const workspace = writeJobspecs(scratchFolder())
const pullRequest = (action) => ({
  action,
  number: 7,
  pull_request: { number: 7, head: { ref: 'topic' }, base: { ref: 'main' } },
})
const shared = {}

beforeAll(async () => {
  for (const path of ['action.yml', 'dist', 'examples']) {
    cpSync(join(ROOT, path), join(workspace, path), { recursive: true })
  }
  await run('git', ['init', '-q', '-b', 'main'], { cwd: workspace })
  shared.github = await startGitHub()
})
afterAll(() => shared.github.close())

/** Runs a workflow without Docker or the internet, with this checkout as `OWNER/nomad-deploy@v1`. */
async function act(t, file, event, payload = {}) {
  const folder = writeFiles(scratchFolder(), { 'event.json': JSON.stringify(payload) })
  const { GITHUB_API_URL, GITHUB_REPOSITORY } = shared.github.env
  const env = { GITHUB_API_URL, GITHUB_REPOSITORY, SHA_REF: folder.slice(-6) }
  const flags = `-P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server --cache-server-addr 127.0.0.1
    --artifact-server-addr 127.0.0.1 --container-daemon-socket - -s GITHUB_TOKEN=write-token --var NOMAD_ADDR=${t.api.address}`
  const args = [
    event,
    '-W',
    join(ROOT, file),
    '-e',
    join(folder, 'event.json'),
    '--local-repository',
    `OWNER/nomad-deploy@v1=${workspace}`,
    ...flags.split(/\s+/),
    ...Object.entries(env).flatMap((pair) => ['--env', pair.join('=')]),
  ]
  const result = await run(program('act', '0.2.87'), args, {
    cwd: workspace,
    env: { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, HOME: folder, ACT_DISABLE_VERSION_CHECK: '1' },
  })
  expect(result.code, result.output).toBe(0)
  return result.output
}

test("every workflow passes actionlint, against this action's own inputs and outputs", async () => {
  const files = globSync(
    ['.github/workflows/*.yml', 'examples/workflows/*.yml', '__tests__/fixtures/workflows/*.yml'],
    { cwd: ROOT },
  )
  const local = files.map((file, n) => [
    `.github/workflows/${n}-${file.split('/').at(-1)}`,
    readFileSync(join(ROOT, file), 'utf8').replaceAll('OWNER/nomad-deploy@v1', './'),
  ])
  writeFiles(workspace, Object.fromEntries(local))
  expect(files.length).toBeGreaterThan(8)
  expect(await run(program('actionlint', '1.7.12'), [], { cwd: workspace })).toMatchObject({ code: 0, output: '' })
})

test("the examples' own jobspecs are valid", async ({ t }) => {
  expectStatus(
    expect,
    await t.run({ command: 'plan', jobspec: 'examples/jobs/*.hcl', vars: 'image=web' }, { workspace }),
    'successful',
  )
})

test('later steps get the outputs, directly and through a composite action that forwards empty inputs', async ({
  t,
}) => {
  const output = await act(t, '__tests__/fixtures/workflows/outputs.yml', 'push')
  expect(output).toContain('| direct: successful hello')
  expect(output).toContain('| wrapped: successful hello')
})

test('the deploy example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/deploy.yml', 'push')).toMatch(/web: successful[\s\S]*hello/)
})

test('the plan example', async ({ t }) => {
  await act(t, 'examples/workflows/plan.yml', 'pull_request', pullRequest('opened'))
  expect(shared.github.comments.map(({ body }) => /Job: "(\w+)"/.exec(body)[1])).toEqual(['migrate', 'web'])
})

test('the canary example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/canary.yml', 'workflow_dispatch')).toMatch(
    /migrated to latest[\s\S]*awaiting-promotion[\s\S]*promoting[\s\S]*web: successful/,
  )
})

test('the preview example, and its teardown', async ({ t }) => {
  await act(t, 'examples/workflows/preview.yml', 'pull_request', pullRequest('opened'))
  expect(shared.github.comments.at(-1).body).toMatch(/web-pr-7[\s\S]*\*\*Address:\*\* `127\.0\.0\.1:\d+`/)
  await act(t, 'examples/workflows/preview.yml', 'pull_request', pullRequest('closed'))
  expect(shared.github.comments.at(-1).body).toContain('stopped and purged')
  expect(await t.api.get('/v1/job/web-pr-7')).toBeNull()
})

test('the heal example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/heal.yml', 'schedule')).toContain('Nothing to heal')
})

test('the composite example', async ({ t }) => {
  expect(await act(t, 'examples/workflows/composite.yml', 'workflow_dispatch')).toMatch(
    /web is (successful|awaiting-promotion) at 127\.0\.0\.1:\d+/,
  )
})

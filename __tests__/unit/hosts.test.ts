import { spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { runStep } from '../../src/engine.ts'
import { eventEnv } from '../support/github.ts'
import { startStandIn } from '../support/stand-in.ts'

const urlOf = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href)

function runModule(source, options) {
  return spawnSync(process.execPath, ['--input-type=module', '-e', source], { encoding: 'utf8', ...options })
}

test('a crash hides a secret that was learned later, and never announced', () => {
  const { status, stdout } = runModule(`
    import { guardAgainstCrashes } from ${urlOf('hosts/crash.ts')}
    import { Secrets } from ${urlOf('support/secrets.ts')}
    const secrets = new Secrets()
    guardAgainstCrashes(console.log)(secrets)
    secrets.add('hunter22', { isAnnounced: false })
    setTimeout(() => { throw new Error('bad hunter22') })`)
  expect([status, stdout]).toEqual([1, expect.stringContaining('bad ***')])
})

test("the CLI confines a fork's jobspec to the workspace", () => {
  const outside = writeFiles(scratchFolder(), { 'web.hcl': 'job "web" {}' })
  const workspace = scratchFolder()
  symlinkSync(join(outside, 'web.hcl'), join(workspace, 'web.hcl'))
  const env = { ...eventEnv('issue_comment', { issue: { number: 7, pull_request: {} } }), GITHUB_WORKSPACE: workspace }
  const { status, stdout, stderr } = runModule(
    `import { main } from ${urlOf('hosts/terminal/main.ts')}
    process.exitCode = await main(['plan', 'web.hcl', '--nomad-addr', 'unix://${workspace}/none', '--timeout', '3s'])`,
    { env, cwd: workspace },
  )
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("a fork's code")])
})

test('a denied registration names the rights to its volumes under `auth-method` too', async () => {
  const { nomad, address } = await startStandIn()
  nomad.routes['/v1/acl/login'] = () => ({ AccessorID: 'accessor', SecretID: 'the-login-token' })
  nomad.routes['/v1/jobs'] = () => Promise.reject(Object.assign(new Error('Permission denied'), { status: 403 }))
  const TaskGroups = [{ Name: 'app', Volumes: { data: { Type: 'host', Source: 'data' } }, Tasks: [{ Name: 'main' }] }]
  const { jobs } = await runStep(
    {
      jobspec: JSON.stringify({ Job: { ID: 'web', TaskGroups } }),
      'nomad-addr': address,
      'auth-method': 'github',
      'id-token': 'header.claims.signature',
    },
    {
      env: {},
      workspace: '.',
      cancellation: new AbortController().signal,
      listener() {},
      startedAt: performance.now(),
    },
  )
  expect(jobs[0].result.message).toContain('mount-readwrite on host_volume "data"')
}, 30_000)

import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { CLI, POST, runStep, writeFiles } from '../../harness/runner.ts'
import { until } from '../../harness/support.ts'
import { startGitHub } from '../support/github.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()

/** All that a step has published, without the commands that hand a secret to the runner. */
function published({ log, summary, outputs }) {
  return [log.replace(/^::add-mask::.*\n/gm, ''), summary, ...Object.values(outputs)].join('\n')
}

describe.concurrent('a secret that a task prints', () => {
  test('is masked where it is nested in a variable, or 48 KB long', async ({ t }) => {
    const long = Array.from({ length: 8000 }, (_, n) => `k${n}z`)
      .join('')
      .padEnd(48 * 1024, 'q')
    const job = jobHcl(t.id, {
      script: 'echo "saw $A $B $C"; exit 1',
      task: 'env {\nA = var.tokens[0]\nB = var.config.secrets.db\nC = var.api_key\n}',
    })
    const declarations = `variable "tokens" { type = list(string) }
      variable "config" { type = object({ secrets = map(string) }) }
      variable "api_key" {}`
    const result = await t.run({
      jobspec: `${declarations}\n${job}`,
      vars: `tokens=["in-a-list"]\nconfig={ secrets = { db = "in-an-object" } }\napi_key=${long}`,
      'log-lines': '200',
    })
    expectStatus(expect, result, 'failed')
    expect(result.summary).toContain('saw *** *** ***\n')
    expect(published(result)).not.toMatch(/in-a-list|in-an-object|k\d+zk\d+z/)
    expect(result.log).toContain('::add-mask::in-an-object\n')
  })

  test('stays whole in the summary, and out of the comment, where only the runner knows it', async ({ t }) => {
    const secret = 's3cr_t!p@ss'
    const github = await startGitHub()
    const jobspec = jobHcl(t.id).replace(/command\s*=\s*"[^"]*"/, `command = "/missing/${secret}"`)
    const result = await t
      .run({ jobspec, comment: 'true', 'github-token': 'write-token' }, { env: github.env })
      .finally(github.close)
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(secret)
    expect(result.summary).toContain(secret)
    expect(result.summary.replaceAll(secret, '***')).not.toContain('s3cr')
    expect(github.comments[0].body).not.toContain('s3cr')
    expect(github.comments[0].body).toContain('[workflow run](https://github.com/acme/web/actions/runs/42)')
  })
})

const TOKEN = 'hunter2-hunter2-hunter2-hunter2-hunter2'
const CRASHES = {
  'an exception': `throw Object.assign(new Error('saw ${TOKEN}'), { token: '${TOKEN}' })`,
  'a rejection': `Promise.reject({ token: '${TOKEN}' })`,
  'an excerpt of JSON': `JSON.parse('${TOKEN}')`,
  "an excerpt in Node's own error": `Buffer.alloc('${TOKEN}')`,
}

/** The variables that make a process crash once it connects to Nomad. */
function crashing(t, code) {
  const source = `import { subscribe } from 'node:diagnostics_channel'
    subscribe('net.client.socket', () => process.nextTick(() => { ${code} }))`
  const path = join(writeFiles(t.folder, { 'crash.mjs': source }), 'crash.mjs')
  return { NODE_OPTIONS: `--import=${pathToFileURL(path)}` }
}

function expectCleanCrash(text, code) {
  expect(text).toContain('nomad-deploy crashed')
  expect(text).not.toMatch(/hunter2|^\s+at /m)
  expect(code).toBe(1)
}

describe.concurrent('a crash prints no secret and no stack', () => {
  test.for(Object.keys(CRASHES))('after %s in the action', async (kind, { t }) => {
    const inputs = { command: 'plan', jobspec: jobHcl(t.id), 'nomad-token': TOKEN }
    const result = await t.run(inputs, { env: crashing(t, CRASHES[kind]) })
    expectCleanCrash(published(result), result.code)
    expect(result.outputs.status).toBe('failed')
  })

  test.for(['an exception', 'a rejection'])('after %s in the CLI', async (kind, { t }) => {
    const env = { NOMAD_ADDR: t.api.address, NOMAD_TOKEN: TOKEN, ...crashing(t, CRASHES[kind]) }
    const args = [CLI, 'wait', '--job', t.id, '--timeout', '20s']
    const { stdout, stderr, code } = await promisify(execFile)(process.execPath, args, { env }).catch((error) => error)
    expectCleanCrash(stdout + stderr, code)
  })

  test('in the post phase', async ({ t }) => {
    await t.run({ jobspec: jobHcl(t.id) })
    const slow = jobHcl(t.id, { script: 'exec sleep 601', update: { min_healthy_time: '50s' } })
    const step = t.start({ jobspec: slow, rollback: 'true', 'nomad-token': TOKEN })
    await until('the rollout', () => /registered version 1.*\n.*\n/.test(step.log()))
    step.process.kill('SIGKILL')
    const { state } = await step.result
    const env = Object.fromEntries(Object.entries(state).map(([name, value]) => [`STATE_${name}`, value]))
    const result = await runStep({}, { entry: POST, env: { ...env, ...crashing(t, CRASHES['an exception']) } })
    expectCleanCrash(published(result), result.code)
  })
})

import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { block, jobHcl } from '../../harness/jobs.ts'
import { runnableByAll } from '../../harness/programs.ts'
import { CLI, POST, runStep, writeFiles } from '../../harness/runner.ts'
import { startGitHub } from '../support/github.ts'
import { untilLogged } from '../support/live-log.ts'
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

  test('is masked as encoders and env templates change it', async ({ t }) => {
    const secrets = { A: 'horse!x K/9~*é<&"\\tail', B: 'made-up-horse-battery#7', C: `horse"bat#t"e'r'y # note` }
    const read = (body) => `{{ with nomadVar "nomad/jobs/${t.id}" }}${body}{{ end }}`
    const files = {
      go: read('saw {{ .A.Value | urlquery }}\nsaw {{ .A.Value | toJSON }}\nsaw {{ .A.Value | toJSON | toJSON }}\n'),
      py: `import json, os, urllib.parse as url
a = os.environ["A"]
for text in [url.quote(a), url.quote_plus(a), json.dumps(a), json.dumps(a).replace("/", "\\\\/"), ascii(a.encode())[1:]]: print("saw", text)`,
      js: `for (const encode of [encodeURI, encodeURIComponent, (a) => String(new URLSearchParams({ a })).slice(2)]) console.log('saw', encode(process.env.A))`,
    }
    const templates = Object.entries(files).map(([name, data]) =>
      block('template', { data, destination: `local/p.${name}` }),
    )
    const env = read('A={{ .A.Value | toJSON }}\nB={{ .B }}\nC={{ .C }}\n')
    const jobspec = jobHcl(t.id, {
      type: 'batch',
      script: `cat local/p.go; python3 local/p.py; '${runnableByAll(process.execPath)}' local/p.js; echo "saw $B"; echo "saw $C"; exit 1`,
      task: templates.join('') + block('template', { data: env, destination: 'secrets/env', env: true }),
    })
    const result = await t.run({ jobspec, secrets: JSON.stringify(secrets), allow: 'secret-mismatch' })
    expectStatus(expect, result, 'failed')
    expect(result.log.match(/saw .*/g).slice(0, 13), result.log).toEqual(
      Array(13).fill(expect.stringMatching(/^saw [\\"']*\*\*\*[\\"']*$/)),
    )
    expect(published(result)).not.toMatch(/horse|tail\b/)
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

describe.concurrent('a credential that the step was not given', () => {
  test('is masked where a plan shows it as the old value', async ({ t }) => {
    const job = jobHcl(t.id, { task: 'env {\nDB = var.db_password\nMODE = var.mode\n}' })
    const jobspec = `variable "db_password" {}\nvariable "mode" {}\n${job}`
    await t.run({ jobspec, vars: 'db_password=old-horse\nmode=slow', detach: 'true' })
    const vars = 'db_password=new-horse\nmode=fast'
    const result = await t.run({ command: 'plan', jobspec, vars, 'show-values': 'true' })
    expect(result.outputs.diff).toMatch(/Env\[DB\]: "\*\*\*" => "\*\*\*"\n.*Env\[MODE\]: "slow" => "fast"/)
    expect(published(result)).not.toContain('horse')
  })

  test("is masked in a failed artifact's URL", async ({ t }) => {
    const store = await t.proxy((call) => call.reply(403, 'denied'))
    const source = `${store.address.replace('//', '//ci:horse-login@')}/a.tgz?Expires=60&X-Amz-Signature=horse-signed`
    const jobspec = jobHcl(t.id, { task: block('artifact', { source }) })
    const planned = await t.run({ command: 'plan', jobspec, 'show-values': 'true' })
    const deployed = await t.run({ jobspec })
    expectStatus(expect, deployed, 'failed')
    for (const result of [planned, deployed]) {
      expect(result.log).toContain('/a.tgz?Expires=60&X-Amz-Signature=***')
      expect(published(result)).not.toContain('horse')
    }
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
    await untilLogged(step, /registered version 1.*\n.*\n/)
    step.process.kill('SIGKILL')
    const { state } = await step.result
    const env = Object.fromEntries(Object.entries(state).map(([name, value]) => [`STATE_${name}`, value]))
    const result = await runStep({}, { entry: POST, env: { ...env, ...crashing(t, CRASHES['an exception']) } })
    expectCleanCrash(published(result), result.code)
  })
})

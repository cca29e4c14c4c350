import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { CLI, writeFiles } from '../../harness/runner.ts'
import { OUTPUTS } from '../../src/report/outputs.ts'
import { withNomad } from '../support/nomad.ts'

const test = withNomad()

function cli(t, args, { env, input = '', command = process.execPath } = {}) {
  const child = spawn(command, command === process.execPath ? [CLI, ...args] : args, {
    cwd: t.folder,
    env: { PATH: process.env.PATH, NOMAD_ADDR: t.api.address, NOMAD_TOKEN: t.tokens['`deploy`'], ...env },
  })
  child.stdin.end(input)
  const done = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [code]]) => ({ stdout, stderr, code }),
  )
  return Object.assign(done, { child })
}

describe.concurrent('the CLI', () => {
  test('deploys, with the outputs alone on stdout and in a dotenv file', async ({ t }) => {
    writeFiles(t.folder, {
      'web.nomad': `variable "note" {}\n${jobHcl(t.id, { job: 'meta { note = var.note }' })}`,
    })
    const { stdout, stderr, code } = await cli(t, [
      'deploy',
      'web.nomad',
      '-var',
      'note= two\nlines ',
      '--json',
      '--dotenv=out.env',
      '--detach=false',
    ])
    const outputs = JSON.parse(stdout)
    expect(code, stderr).toBe(0)
    expect(Object.keys(outputs).sort()).toEqual(Object.keys(OUTPUTS).sort())
    expect(outputs).toMatchObject({ status: 'successful', changed: true, results: [{ 'job-id': t.id }] })
    expect(stderr).toContain('registered version 0')
    expect(stderr).not.toMatch(/::|\r/)
    expect(readFileSync(`${t.folder}/out.env`, 'utf8').split('\n')).toEqual(
      expect.arrayContaining(['NOMAD_DEPLOY_STATUS=successful', `NOMAD_DEPLOY_ADDRESS=${outputs.address}`]),
    )
    expect((await t.job()).Meta.note).toBe(' two\nlines ')
  })

  test.for([
    { options: { script: 'exit 1' }, timeout: '60s', code: 1 },
    { options: { memory: 900_000 }, timeout: '8s', code: 3 },
  ])('reads standard input, and exits with $code', async ({ options, timeout, code }, { t }) => {
    const result = await cli(t, ['deploy', '-', '--timeout', timeout], { input: jobHcl(t.id, options) })
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(/^error: /m) })
  })

  test('runs stages with --then, and ends with what runs after --rollback all', async ({ t }) => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => `${t.id}-${name}`)
    writeFiles(t.folder, { a: jobHcl(a), b: jobHcl(b, { script: 'exit 1' }), c: jobHcl(c) })
    const args = ['deploy', '--rollback', 'all', 'a', '--then', '--jobspec', 'b', '--then', 'c', '--timeout=90s']
    const { code, stdout, stderr } = await cli(t, args)
    expect([code, stderr.match(/^error: \S+/gm)], stdout + stderr).toEqual([1, [`error: ${b}:`]])
    expect(stdout).toMatch(
      new RegExp(`Stage 3 of 3:\n${c}: skipped: .*\nWhat runs now\n.*${a}.*\n.*${b}.*\n.*${c}.*\n$`),
    )
    const jobs = await t.api.get(`/v1/jobs?prefix=${t.id}`)
    expect(jobs.map(({ ID }) => ID)).toEqual([a, b])
    expect(jobs[0].Stop).toBe(true)
  })

  test('advises a command that promotes the canaries when it is pasted', async ({ t }) => {
    await t.run({ jobspec: jobHcl(t.id) })
    const { stderr } = await cli(t, ['deploy', '-'], {
      input: jobHcl(t.id, { job: 'meta { a = 1 }', update: { canary: 1 } }),
    })
    const [, pasted] = /Run: nomad-deploy (.*)$/m.exec(stderr)
    expect(await cli(t, ['-c', `"$0" "$1" ${pasted}`, process.execPath, CLI], { command: 'sh' })).toMatchObject({
      code: 0,
    })
    expect(await t.job('/deployment')).toMatchObject({ JobVersion: 1, Status: 'successful' })
  })

  test('rolls back by itself when it is interrupted, and exits with 130', async ({ t }) => {
    await t.run({ jobspec: jobHcl(t.id) })
    const run = cli(t, ['deploy', '-', '--rollback'], {
      input: jobHcl(t.id, { script: 'exec sleep 601', update: { min_healthy_time: '50s' } }),
    })
    await t.until('the rollout', '/deployment', (each) => each.JobVersion === 1)
    run.child.kill('SIGINT')
    expect(await run).toMatchObject({ code: 130, stderr: expect.stringContaining('Rolled back to version 0') })
  })

  test.for([
    { env: {}, isColoured: true },
    { env: { NO_COLOR: '1' }, isColoured: false },
  ])('shows live progress on a terminal, in colour: $isColoured', async ({ env, isColoured }, { t }) => {
    writeFiles(t.folder, { 'web.nomad': jobHcl(t.id) })
    const terminal = 'import pty, sys; pty.spawn(sys.argv[1:], stdin_read=lambda fd: b"")'
    const { stdout } = await cli(t, ['-c', terminal, process.execPath, CLI, 'deploy', 'web.nomad'], {
      command: 'python3',
      env: { TERM: 'xterm', ...env },
    })
    expect(stdout).toMatch(/[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏][\s\S]*successful/)
    expect(stdout.includes('\x1b[32m')).toBe(isColoured)
  })

  test.for([
    { args: ['deplyo'], says: 'Did you mean "deploy"?' },
    { args: ['deploy', '--timout', '5m'], says: 'Did you mean "--timeout"?' },
    { args: ['deploy', '--dotenv', 'no/such/folder'], says: '--dotenv' },
    { args: ['wait', '--job', 'web', '--version', '3'], says: '--job-version' },
    { args: ['stop', 'worker'], says: '--job worker' },
    { args: ['restart'], says: '--redeploy' },
    { args: ['deploy', '-', '--then', 'b.nomad'], says: 'must be the only jobspec' },
    { args: [], says: 'Name a command' },
  ])('refuses $args with exit code 2', async ({ args, says }, { t }) => {
    expect(await cli(t, args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(says) })
  })

  test('refuses standard input that never ends', async ({ t }) => {
    const result = await cli(t, ['-c', 'yes | "$0" "$1" deploy -', process.execPath, CLI], { command: 'sh' })
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('limit of 10 MB') })
  })

  test("prints its help and the package's version", async ({ t }) => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'))
    expect(await cli(t, ['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` })
    expect((await cli(t, ['--help'])).stdout).toMatch(/heal[\s\S]*130 +cancelled/)
    expect((await cli(t, ['deploy', '--help'])).stdout).toMatch(/nomad-deploy deploy web[\s\S]*--timeout TIME/)
  })
})

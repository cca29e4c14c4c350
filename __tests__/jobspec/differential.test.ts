import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { stringify } from 'lossless-json'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { type Agent, startAgent } from '../../harness/agent.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { type Attempt, attempt, type Case, cliJob, differences } from './comparison.ts'

const FIXTURES = join(import.meta.dirname, '../fixtures/jobspecs')

let agent: Agent
beforeAll(async () => {
  agent = await startAgent()
})
afterAll(() => agent?.stop())

function workspaceWith(files: Record<string, string | Uint8Array> = {}): string {
  const workspace = scratchFolder()
  cpSync(FIXTURES, workspace, { recursive: true })
  return writeFiles(workspace, files)
}

/** The action gets `inputs` in place of the case's own, which are the CLI's. */
async function expectSameJob(given: Case, inputs?: Record<string, string>): Promise<Attempt> {
  const [cli, ours] = await Promise.all([cliJob(agent, given), attempt(agent, given, { inputs })])
  expect(cli.error).toBe('')
  expect(ours.register, ours.step.log).toBeDefined()
  expect(differences(cli.job, ours.register.Job)).toEqual([])
  return ours
}

const metaJob = (meta: string, before = ''): string => `${before}\njob "web" {\n  meta = ${meta}\n}\n`
const sent = ({ parses }: Attempt, content: string): boolean => parses.some(({ body }) => body.includes(btoa(content)))

describe.concurrent('the registered job equals nomad job run -output', () => {
  it.each(readdirSync(FIXTURES).filter((name) => name.includes('.nomad.')))('for %s', async (jobspec) => {
    const { register } = await expectSameJob({ workspace: FIXTURES, jobspec })
    expect(register.Submission.Source).toBe(readFileSync(join(FIXTURES, jobspec), 'utf8'))
  })

  it('for a plain jobspec with variables, in one parse', async () => {
    const { parses } = await expectSameJob({ workspace: FIXTURES, jobspec: 'variables.nomad.hcl', vars: { text: 'a' } })
    expect(parses).toHaveLength(1)
  })

  it('with paths relative to the working directory, not to the jobspec', async () => {
    const files = { 'conf/jobs/web.hcl': metaJob('{ a = file("app.conf") }'), 'conf/jobs/app.conf': 'wrong' }
    await expectSameJob({ workspace: workspaceWith(files), directory: 'conf', jobspec: 'jobs/web.hcl' })
  })

  it('for files of any bytes and names, and through links within the workspace', async () => {
    const meta =
      '{ for name in fileset("odd", "**") : name => [filebase64("odd/${name}"), try(file("odd/${name}"), "")] }'
    const workspace = workspaceWith({
      'web.hcl': metaJob(`{ all = jsonencode(${meta}) }`),
      'odd/windows.txt': '\uFEFFone\r\ntwo\r\n',
      'odd/binary': Uint8Array.of(0, 255, 254),
      'odd/empty': '',
      'odd/decomposed': 'e\u0301',
      'odd/a "${b}" %{c} $${d} é\n.txt': 'odd',
    })
    symlinkSync('../scripts', join(workspace, 'odd/linked'))
    await expectSameJob({ workspace, jobspec: 'web.hcl' })
  })

  it('for a literal path outside the workspace', async () => {
    const home = writeFiles(scratchFolder(), { 'key.pub': 'public' })
    const meta = `{ a = file("${home}/key.pub"), b = file("~/key.pub"), c = file(pathexpand("~/key.pub")) }`
    await expectSameJob({
      workspace: workspaceWith({ 'web.hcl': metaJob(meta) }),
      jobspec: 'web.hcl',
      env: { HOME: home },
    })
  })

  it('for 200 computed paths in locals, config and templates, in two parses', async () => {
    const numbers = Array.from({ length: 200 }, (_, index) => index)
    const path = (index: string | number): string => `file("many/\${${index} + 0}")`
    const jobspec = `
      locals {
        ${numbers.map((index) => `text${index} = ${path(index)}`).join('\n')}
      }
      job "web" {
        meta = { last = local.text199 }
        group "web" {
          dynamic "task" {
            for_each = range(200)
            labels   = ["task\${task.key}"]
            content {
              config { args = [${path('task.key')}] }
              template { data = ${path('task.key')} }
            }
          }
        }
      }`
    const files = Object.fromEntries(numbers.map((index) => [`many/${index}`, `file ${index}`]))
    const { parses } = await expectSameJob({
      workspace: workspaceWith({ ...files, 'web.hcl': jobspec }),
      jobspec: 'web.hcl',
    })
    expect(parses).toHaveLength(2)
  })

  it('without sending a file that the jobspec does not reach', async () => {
    const meta = `{
      branch   = var.on ? file("unused") : file("used")
      computed = var.on ? file(lower("UNUSED")) : ""
      fallback = try(file("used"), file("unused"))
      filtered = join("", [for name in ["used", "unused"] : file(name) if name == "used"])
      listed   = join("", fileset(".", "*used"))
      exists   = fileexists("unused")
    }`
    const files = { 'web.hcl': metaJob(meta, 'variables { on = false }'), used: 'goes', unused: 'stays here' }
    const ours = await expectSameJob({ workspace: workspaceWith(files), jobspec: 'web.hcl' })
    expect([sent(ours, 'goes'), sent(ours, 'stays here')]).toEqual([true, false])
  })
})

describe.concurrent('variables', () => {
  const jobspec = 'variables.nomad.hcl'
  const typed = {
    text: '[1, "not a list"]',
    count: '9007199254740993',
    flag: 'true',
    list: '["a", 1]',
    map: '{ a = "2" } # a comment',
    object: '{\n  name = "web"\n  ports = [80]\n}',
    anything: '"quoted"',
    like_text: 'true',
    like_number: '07',
    like_flag: '!true',
    like_pair: '[1, 2]',
  }

  it('are typed as -var types them', async () => {
    await expectSameJob({ workspace: FIXTURES, jobspec, vars: typed })
  })

  it('are typed the same from the environment, where undeclared names are ignored', async () => {
    const env = Object.fromEntries(
      Object.entries({ ...typed, other: 'x' }).map(([name, value]) => [`NOMAD_VAR_${name}`, value]),
    )
    const { register } = await expectSameJob({ workspace: FIXTURES, jobspec, env })
    expect(register.Submission.VariableFlags).toEqual(typed)
  })

  it('keep the types of the JSON form', async () => {
    const vars = { count: '9007199254740993', flag: 'true', list: '["$${a}"]', map: '{a = 2}', anything: '[null]' }
    const json = '{"count": 9007199254740993, "flag": true, "list": ["${a}"], "map": {"a": 2}, "anything": [null]}'
    await expectSameJob({ workspace: FIXTURES, jobspec, vars }, { vars: json })
  })

  it('come from the environment, then each var-file, then vars, and replace rather than merge', async () => {
    const first = 'text = <<-EOT\n  first $${x}\n  EOT\ncount = 2\nlike_text = "first"\nmap = { first = 1 }\n'
    const second = '{"//": "a comment", "count": "3", "like_text": "second", "map": {"${b}": 2}, "list": ["%{a}"]}'
    const { register } = await expectSameJob({
      workspace: workspaceWith({ 'first.hcl': first, 'second.json': second }),
      jobspec,
      env: { NOMAD_VAR_text: 'env', NOMAD_VAR_flag: 'true' },
      varFiles: ['first.hcl', 'second.json'],
      vars: { like_text: 'flag' },
    })
    expect(register.Submission).toMatchObject({
      Format: 'hcl2',
      Variables: `${first}\n${second}\n`,
      VariableFlags: { text: 'env', flag: 'true', like_text: 'flag' },
    })
  })

  it('arrive as typed, whatever is in them, also where the jobspec uses var as a whole', async () => {
    const piece = fc.constantFrom(...'$%{}"\\\n\r\t=,#~ aé日🚀', '${', '%{', '$${', '\\n', '\u001b')
    const values = await fc.sample(fc.string({ unit: piece, maxLength: 8 }), { seed: 1, numRuns: 300 })
    const vars = Object.fromEntries(values.map((value, index) => [`v${index}`, value]))
    const declarations = Object.keys(vars).map((name) => `variable "${name}" {}`)
    const workspace = workspaceWith({ 'web.hcl': metaJob('var', declarations.join('\n')) })
    const { register } = await expectSameJob({ workspace, jobspec: 'web.hcl', vars })
    expect(register.Job.Meta).toEqual(vars)
  })

  it('reach HCL-JSON and the paths of its files', async () => {
    await expectSameJob({
      workspace: FIXTURES,
      jobspec: 'hcl-json.nomad.json',
      vars: { site: 'b', sites: '["deep/c"]' },
    })
  })
})

describe.concurrent('text as people save it', () => {
  const crlf = (text: string): string => `\uFEFF\r\n${text.replaceAll('\n', '\r\n')}`
  const read = (name: string): string => readFileSync(join(FIXTURES, name), 'utf8')

  it.each([
    ['HCL with a BOM and CRLF', 'literal-files.nomad.hcl', 'utf8'],
    ['HCL-JSON in UTF-16', 'hcl-json.nomad.json', 'utf16le'],
  ] as const)('%s gives the job of the clean file', async (_, jobspec, encoding) => {
    const workspace = workspaceWith({ saved: Buffer.from(crlf(read(jobspec)), encoding) })
    await expectSameJob({ workspace, jobspec }, { jobspec: 'saved' })
  })

  it('a var-file in UTF-16 with CRLF gives the job of the clean file', async () => {
    const clean = 'text = <<EOT\none\ntwo\nEOT\n'
    const workspace = workspaceWith({ clean, saved: Buffer.from(crlf(clean), 'utf16le') })
    await expectSameJob({ workspace, jobspec: 'variables.nomad.hcl', varFiles: ['clean'] }, { 'var-files': 'saved' })
  })

  it("a jobspec's own text gives the job of its file", async () => {
    const jobspec = 'computed-files.nomad.hcl'
    await expectSameJob({ workspace: FIXTURES, jobspec }, { jobspec: read(jobspec) })
  })

  it('the JSON that the CLI prints gives the same job again', async () => {
    const given = { workspace: FIXTURES, jobspec: 'plain.nomad.hcl' }
    await expectSameJob(given, { jobspec: stringify({ Job: (await cliJob(agent, given)).job }) ?? '' })
  })
})

import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { type Agent, startAgent } from '../../harness/agent.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { type Attempt, type AttemptOptions, attempt, type Case } from './comparison.ts'

const PRIVATE = 'not for the server'

let agent: Agent
beforeAll(async () => {
  agent = await startAgent()
})
afterAll(() => agent?.stop())

interface Row extends Partial<Case>, AttemptOptions {
  name: string
  text: string
  files?: Record<string, string>
  message: RegExp
}

/** Runs in a workspace with private files in it and beside it, none of which may be sent. */
async function refusal(row: Row, server: Agent = agent): Promise<Attempt> {
  const root = writeFiles(scratchFolder(), { outside: PRIVATE })
  const files = { 'web.hcl': row.text, 'conf/a': 'a', private: PRIVATE, '.git/config': PRIVATE, ...row.files }
  const workspace = writeFiles(join(root, 'workspace'), files)
  symlinkSync(root, join(workspace, 'conf/link'))
  const result = await attempt(server, { workspace, jobspec: 'web.hcl', ...row }, row)
  expect(result.step.outputs.message).toMatch(row.message)
  expect(result.step.log).not.toMatch(/input\.hcl|nomad_deploy_/)
  expect(result.parses.filter(({ body }) => body.includes(btoa(PRIVATE)))).toEqual([])
  expect([result.step.code, result.register]).toEqual([1, undefined])
  return result
}

/** The expression stands at line 3, column 9. */
const job = (expression: string, after = ''): string =>
  `job "web" {\n  meta {\n    a = ${expression}\n  }\n}\n${after}\n`
const NUMBER = 'variable "n" { type = number }'
const naming = (path: string) => (reply: object) => ({ ...reply, Meta: { call0: JSON.stringify([{ args: [path] }]) } })

describe.concurrent('an error names the place that the user wrote', () => {
  it('and is an annotation there', async () => {
    const row = { name: '', text: job('1 +'), message: /web\.hcl:3:12: Invalid expression/ }
    expect((await refusal(row)).step.errors).toEqual([expect.stringMatching(/file=web\.hcl,line=3,col=12/)])
  })

  it.each<Row>([
    {
      name: 'after a rewritten call on its line',
      text: job('"é${file("conf/a")}${nope()}"', NUMBER),
      vars: { n: '1' },
      message: /web\.hcl:3:30: Call to unknown function/,
    },
    {
      name: 'in the local that a path depends on',
      text: job('file(local.path)', 'locals {\n  path = nope()\n}'),
      message: /web\.hcl:7:10: Call to unknown function/,
    },
    {
      name: 'in HCL-JSON indented with tabs',
      text: '\n{"job": {"web": {\n\t\t"colour": "red"\n}}}',
      message: /web\.hcl:3:3: Extraneous JSON object property/,
    },
    {
      name: 'for a missing file, although another local hides it from Nomad',
      text: job('local.b', 'locals {\n  a = file(lower("NONE"))\n  b = local.a\n}'),
      message: /web\.hcl:7:7: file\(\) names none, which does not exist/,
    },
    {
      name: 'for a missing file that no fallback covers',
      text: job('try(file("none"), file("neither"))'),
      message: /web\.hcl:3:13: file\(\) names none, which does not exist/,
    },
    {
      name: 'for a file function in a default, which the CLI refuses too',
      text: job('1', 'variable "a" { default = file("private") }'),
      message: /web\.hcl:6:26: Function calls not allowed/,
    },
    { name: 'for a no-break space', text: job('\u00a01'), message: /web\.hcl:3:9: .*invisible character U\+00A0/ },
    { name: 'for an unset variable', text: job('1', NUMBER), message: /web\.hcl:6:1: Unset variable "n".*NOMAD_VAR_n/ },
    {
      name: 'for a wrong type in a var-file',
      text: job('1', NUMBER),
      files: { 'prod.hcl': '# counts\n\n  n = "many"\n' },
      varFiles: ['prod.hcl'],
      message: /prod\.hcl:3:7: Invalid value for variable/,
    },
    {
      name: 'for a failed validation',
      text: job(
        '1',
        'variable "n" {\n  validation {\n    condition = var.n == "a"\n    error_message = "Not a."\n  }\n}',
      ),
      env: { NOMAD_VAR_n: 'b' },
      message: /NOMAD_VAR_n: .*Not a\. .*web\.hcl:7:3/,
    },
    {
      name: 'for a bare word in place of a list',
      text: job('1', 'variable "n" { type = list(string) }'),
      vars: { n: 'dc1' },
      message: /"n" in the vars input: .*the value is HCL/,
    },
  ])('$name', async (row) => void (await refusal(row)))

  it('and does not repeat a value', async () => {
    const row = {
      name: '',
      text: job('1', NUMBER),
      vars: { n: 'hunter2' },
      message: /"n" in the vars input: Invalid value/,
    }
    expect((await refusal(row)).step.log).not.toContain('hunter2')
  })
})

describe.concurrent('a computed path is refused, even within try()', () => {
  const outside = /web\.hcl:3:13: file\w*\(\) computes the path .* out of the workspace/

  it.each<Row>([
    { name: 'above the workspace', text: job('try(file(lower("../outside")), "")'), message: outside },
    { name: 'through a link', text: job('try(file("conf/${lower("link/outside")}"), "")'), message: outside },
    { name: 'for a listing', text: job('try(fileset("conf", lower("**")), "")'), message: outside },
    { name: 'for a mere test', text: job('try(fileexists(lower("../none")), "")'), message: outside },
    {
      name: 'from a variable',
      text: job('try(file(var.path), "")', 'variable "path" {}'),
      vars: { path: '../outside' },
      message: outside,
    },
    {
      name: 'where the server names one that does not fit the expression',
      text: job('try(file("conf/${lower("A")}"), "")'),
      editParse: naming('private'),
      message: /web\.hcl:3:13: file\(\) cannot have the path that Nomad named/,
    },
    {
      name: "where the server names the checkout's credentials",
      text: job('try(file(lower("conf/a")), "")'),
      editParse: naming('.git/config'),
      message: /web\.hcl:3:13: file\(\) computes the path \.git\/config, which leads into \.git/,
    },
  ])('$name', async (row) => void (await refusal(row)))
})

describe('a server that ignores variables', () => {
  let old: Agent
  beforeAll(async () => {
    old = await startAgent({ version: '1.5.6' })
  })
  afterAll(() => old?.stop())

  const given = { vars: { n: '2' }, message: /web\.hcl: This Nomad ignores the values of variables/ }
  it.each<Row>([
    { name: 'never gets a job with defaults', text: job('var.n', 'variables { n = 1 }'), ...given },
    { name: 'nor where var is used as a whole', text: job('jsonencode(var)', 'variables { n = 1 }'), ...given },
  ])('$name', async (row) => void (await refusal(row, old)))
})

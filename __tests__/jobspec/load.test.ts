// What is decided before Nomad is asked. The stand-in for it answers every parse with the same job.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { loadJobs } from '../../src/jobspec/load.ts'
import type { LoadedJob, ParseRequest } from '../../src/jobspec/types.ts'
import { stringifyExact } from '../../src/support/json.ts'

interface Given {
  jobspec?: string
  files?: Record<string, string | Uint8Array>
  vars?: Record<string, unknown>
  varFiles?: string[]
}

async function load(
  given: Given,
  workspace = scratchFolder(),
): Promise<{ jobs: LoadedJob[]; requests: ParseRequest[]; warnings: string[] }> {
  const { jobspec = 'web.hcl', files = {}, vars = {}, varFiles = [] } = given
  const requests: ParseRequest[] = []
  const warnings: string[] = []
  writeFiles(workspace, files)
  const jobs = await loadJobs(
    { jobspec, vars: new Map(Object.entries(vars)), varFiles, env: {}, workingDirectory: workspace, workspace },
    {
      parse: async (request) => {
        requests.push(request)
        return { job: { ID: 'parsed' } }
      },
      warn: (message) => warnings.push(message),
      signal: new AbortController().signal,
    },
  )
  return { jobs, requests, warnings }
}

const JOB = 'job "web" {}\n'
const web = (text: string, more: Given['files'] = {}): Given => ({ files: { 'web.hcl': text, ...more } })
const meta = (expression: string): string => `job "web" {\n  meta = ${expression}\n}\n`
const many = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index))
const manyFiles = (count: number, content: string): Given['files'] =>
  Object.fromEntries(many(count, (index) => [`f/${index}`, content]))

describe('the jobspec input', () => {
  it('keeps its order, sorts each glob, and counts a file once', async () => {
    const workspace = scratchFolder()
    symlinkSync('z.hcl', join(workspace, 'link'))
    const files = {
      'z.hcl': JOB,
      'jobs/b.hcl': JOB,
      'jobs/a.hcl': JOB,
      'jobs/no.txt': '',
      '[odd].hcl': JOB,
      'job1.hcl': JOB,
    }
    const jobspec = ' z.hcl \r\n\n# a comment\njobs/*.hcl\n./jobs/a.hcl\nlink\n[odd].hcl\njob{1,2}.hcl'
    const { jobs } = await load({ jobspec, files }, workspace)
    expect(jobs.map(({ file }) => file)).toEqual(['z.hcl', 'jobs/a.hcl', 'jobs/b.hcl', '[odd].hcl', 'job1.hcl'])
  })

  it.each([
    ['on one line', 'job "web" {}'],
    ['with a bare label', 'job web {}'],
    ['after a comment', '/* web */ job "web" {}'],
    ['as HCL-JSON', '{"job": {"web": {}}}'],
    ['as HCL-JSON of a job called id', '{"job": {"id": {}}}'],
  ])('takes text %s', async (_, jobspec) => {
    expect((await load({ jobspec })).requests.map(({ hcl }) => hcl)).toEqual([jobspec])
  })

  it.each([
    ['wrapped', '{"Job": {"ID": "web", "Seed": 9007199254740993}, "PolicyOverride": true}'],
    ['bare', '\n\t{"ID": "web", "Seed": 9007199254740993}'],
    ['in another case', '{"job": {"id": "web", "Seed": 9007199254740993}}'],
  ])('takes API JSON %s, without a parse', async (_, jobspec) => {
    const { jobs, requests } = await load({ jobspec })
    expect(jobs.map(({ job }) => stringifyExact(job))).toEqual(['{"ID":"web","Seed":9007199254740993}'])
    expect([jobs[0]?.submission, requests]).toEqual([{ Source: jobspec, Format: 'json' }, []])
  })
})

it('reads a var-file whose lines end in CR alone, and warns of an empty one', async () => {
  const files = { old: '# prod\rport = 80\r', empty: '' }
  const { requests, warnings } = await load({ ...web(`variable "port" {}\n${JOB}`, files), varFiles: ['old', 'empty'] })
  expect(requests[0]?.variables).toContain('port = 80\n')
  expect(warnings).toEqual(['The var-file empty is empty.'])
})

it('gives each jobspec only the variables that it declares', async () => {
  const { jobs, requests } = await load({
    jobspec: 'web.hcl\ndb.hcl',
    files: {
      'web.hcl': `variables {\n  image = ""\n  port = 1\n}\n${JOB}`,
      'db.hcl': `variables {\n  password = ""\n  key = ""\n}\n${JOB}`,
      'all.hcl': 'port = 80\npassword = "hunter2"\n',
    },
    vars: { image: 'web:1', key: 'hunter3' },
    varFiles: ['all.hcl'],
  })
  expect(requests.map(({ variables }) => variables.match(/web:1|80|hunter\d/g))).toEqual([
    ['web:1', '80'],
    ['hunter2', 'hunter3'],
  ])
  expect(jobs[0]?.submission).toMatchObject({ Variables: 'port = 80\n', VariableFlags: { image: 'web:1' } })
  expect(JSON.stringify(jobs[0])).not.toContain('hunter')
})

it.each([
  ['a literal', '"prod"', 'prod'],
  ['a default', 'var.fallback', 'default-one'],
  ['a given value', 'var.given', 'given-one'],
  ['a local over a variable', 'local.name', 'team-given-one'],
  ['nothing where only Nomad can tell', 'lower("PROD")', undefined],
  ['nothing for locals in a circle', 'local.circle', undefined],
])('the namespace of the parse is %s', async (_, expression, namespace) => {
  const jobspec = `
    variables {
      fallback = "default-one"
      given    = "unused"
    }
    locals {
      name   = "team-\${var.given}"
      circle = "\${local.circle}\${local.circle}"
    }
    job "web" {
      vault { namespace = "not-this" }
      namespace = ${expression}
    }`
  expect((await load({ jobspec, vars: { given: 'given-one' } })).requests[0]?.namespace).toBe(namespace)
})

it.each<[string, Given, RegExp]>([
  ['no jobspec', { jobspec: '# none\n' }, /jobspec input is empty/],
  ['a missing file', {}, /jobspec input names web\.hcl, which does not exist/],
  ['an empty file', web(' \n'), /^web\.hcl: The jobspec is empty/],
  ['a folder', { jobspec: 'f', files: manyFiles(1, JOB) }, /names f, which is a folder/],
  ['a device', { jobspec: '/dev/null' }, /names \/dev\/null, which is no regular file/],
  ['a glob that matches nothing', { jobspec: '*.nomad' }, /glob \*\.nomad matches no file/],
  ['a URL', { jobspec: 'https://example.com/web.hcl' }, /takes no URL/],
  ['201 jobspecs', { jobspec: 'f/*', files: manyFiles(201, JOB) }, /more than 200 jobspecs/],
  ['Latin-1', { files: { 'web.hcl': Buffer.from('# größe', 'latin1') } }, /neither UTF-8 nor UTF-16/],
  ['a large jobspec', web('#'.repeat(10 * 2 ** 20 + 1)), /limit of 10 MB/],
  [
    'large files',
    web(meta('[file("f/0"), file("f/1")]'), manyFiles(2, 'a'.repeat(5 * 2 ** 20))),
    /2:24: .*limit of 10 MB/,
  ],
  [
    '1,001 files',
    web(meta(`[${many(1001, (index) => `file("f/${index}")`)}]`), manyFiles(1001, '')),
    /limit of 1,000 files/,
  ],
  ['spaces after <<EOT', web(meta('<<EOT \na\nEOT')), /^web\.hcl:2:10: Remove the spaces after <<EOT/],
  ['deep nesting', web(meta('['.repeat(100_000))), /^web\.hcl:2:\d+: This is nested more than 250/],
  ['JSON after a comment', web('# web\n/* a */\n{"ID": "web"}'), /^web\.hcl:1:1: JSON allows no comments/],
  ['JSON text after a comment', { jobspec: '// web\n{"ID": "web"}' }, /line 1, column 1: JSON allows no comments/],
  ['a comment within JSON', web('{\n"ID": "web" // a\n}'), /^web\.hcl:2:13: JSON allows no comments/],
  ['a comma too many in JSON', web('{\n  "ID": "web",\n}'), /^web\.hcl:3:1: .*no comma after the last/],
  ['a repeated key in API JSON', web('{"Job": {\n"ID": "a",\n"ID": "b"}}'), /^web\.hcl:3:\d: Duplicate key/],
  ['JSON that is no job', web('{"name": "a package"}'), /holds no job with an ID/],
  [
    'a misspelt name in vars',
    { ...web(`variable "image" {}\n${JOB}`), vars: { imgae: 'a' } },
    /vars input sets "imgae".*mean "image"/,
  ],
  [
    'a misspelt name in a var-file',
    { ...web(`variable "image" {}\n${JOB}`, { v: '{\n  "imgae": 1\n}' }), varFiles: ['v'] },
    /^v:2:3: This sets "imgae".*mean "image"/,
  ],
  ['variables for API JSON', { jobspec: '{"ID": "web"}', vars: { a: '1' } }, /API JSON has no variables/],
  ['a missing var-file', { ...web(JOB), varFiles: ['v'] }, /var-files input names v, which does not exist/],
  ['a comment before JSON', { ...web(JOB, { 'v.json': '// a\n{}' }), varFiles: ['v.json'] }, /allows no comments/],
  ['a name set twice', { ...web(JOB, { v: 'a = 1\na = 2' }), varFiles: ['v'] }, /^v:2:1: "a" is set twice/],
  ['a block in a var-file', { ...web(JOB, { v: 'variable "a" {}' }), varFiles: ['v'] }, /^v:1:1: .*no blocks/],
  ['unquoted text in a var-file', { ...web(JOB, { v: 'a = web:1' }), varFiles: ['v'] }, /^v:1:8: .*double quotes/],
  [
    'a value that would set another variable',
    { ...web(`variable "on" { type = bool }\n${JOB}`), vars: { on: 'true)\nimage = ("other"' } },
    /^"on" in the vars input: Expected the end/,
  ],
  ['a file that is not UTF-8', web(meta('file("f")'), { f: Uint8Array.of(255) }), /2:10: .*not UTF-8.*filebase64/],
  ['a device in try()', web(meta('try(file("/dev/null"), "")')), /2:14: .*no regular file/],
  ['spread arguments', web(meta('try(file(["a"]...), "")')), /2:14: file\(\) with "\.\.\."/],
  ['a random path', web(meta('try(basename(uuidv4()), "")')), /2:14: .*a random value/],
  ['a malformed pattern', web(meta('try(fileset(".", "[a"), [])')), /2:14: .*malformed pattern/],
  ['all locals beside a file function', web(meta('[fileexists("a"), local]')), /2:28: .*use of "local"/],
  [
    'a path that needs itself',
    web('locals {\n  a = file(local.b)\n  b = try(local.a, "")\n}'),
    /2:7: .*depend on each other/,
  ],
  ['a call in a JSON key', web('{"job": {"web": {"meta": {"${file(\\"a\\")}": "b"}}}}'), /1:27: .*JSON key/],
])('refuses %s', async (_, given, message) => {
  await expect(load(given)).rejects.toMatchObject({ name: 'UserError', message: expect.stringMatching(message) })
})

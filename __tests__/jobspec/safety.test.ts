// Secrets among the variables, a fork's files, and unrendered templates. Nomad's parse is stood in for.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { loadJobs } from '../../src/jobspec/load.ts'
import { leftoverWarning } from '../../src/jobspec/templates.ts'

const JOB = 'job "web" {}\n'

/** The workspace is `w`, in a folder that also holds the file `outside`. */
async function load({ files = {}, links = {}, vars = {}, parse = () => ({ job: { ID: 'web' } }), ...inputs }) {
  const root = writeFiles(scratchFolder(), { outside: JOB, 'w/.git/config': JOB, 'w/conf/a.txt': 'a' })
  const workspace = writeFiles(join(root, 'w'), files)
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(workspace, name))
  const seen = { masked: [], sent: '', error: undefined }
  const given = { jobspec: 'web.hcl', varFiles: [], env: {}, workingDirectory: workspace, workspace, ...inputs }
  await loadJobs(
    { ...given, vars: new Map(Object.entries(vars)) },
    {
      parse: async (request) => {
        seen.sent += request.hcl
        return parse(request)
      },
      warn: () => {},
      mask: (secret) => seen.masked.push(secret),
      signal: new AbortController().signal,
    },
  ).catch((error) => {
    seen.error = error.message
  })
  return seen
}

describe('secrets', () => {
  it.each([
    ['a string', 'image = "shown"\ndb_password = "hunter2" # a note', ['hunter2']],
    ['a list', 'tokens = [\n  "hunter2",\n  "hunter3",\n]\nimage = "shown"', ['hunter2', 'hunter3']],
    ['a key of an object', 'db = { host = "shown", password = "hunter2" }', ['hunter2']],
    ['a heredoc', 'private_key = <<EOT\nhunter2\nEOT\nimage = "shown"', ['hunter2']],
    ['escapes', String.raw`api_key = "hun\"ter\u0032"`, ['hun"ter2']],
    ['JSON', '{"image": "shown", "db": {"secrets": {"a": "hunter2"}}}', ['hunter2']],
    ['a malformed file', 'db_password = hunter2 }', ['hunter2']],
  ])('of a var-file are masked in %s', async (_, text, masked) => {
    expect((await load({ files: { 'web.hcl': JOB, v: text }, varFiles: ['v'] })).masked).toEqual(masked)
  })

  it.each([
    ['variable "db_password" { default = "hunter2" }\nvariable "image" { default = "shown" }'],
    ['variables {\n  db = { host = "shown", password = "hunter2" }\n}'],
    ['{"variable": {"tokens": {"default": ["hunter2"]}}}'],
  ])('are masked in the default of %s', async (text) => {
    expect((await load({ files: { 'web.hcl': text } })).masked).toEqual(['hunter2'])
  })

  it.each([
    ['after a secret', { db_password: 'line one', hunter2: 'x' }],
    ['that is base64', { image: 'line one', hunter2: '=' }],
  ])('may be a stray line of vars %s, which is not quoted', async (_, vars) => {
    const { error } = await load({
      files: { 'web.hcl': `variable "image" {}\nvariable "db_password" {}\n${JOB}` },
      vars,
    })
    expect(error).toMatch(/^Item 2 of the vars input sets a name, which no jobspec declares/)
    expect(error).not.toContain('hunter2')
  })

  it("are cut from Nomad's error, also in part", async () => {
    const { error } = await load({
      files: { 'web.hcl': `variable "db_password" {}\n${JOB}` },
      vars: { db_password: 'hunter2:rest' },
      parse: () => ({ error: 'input.hcl:3,1-4: cannot convert "hunter2" to "number" in "db_password"' }),
    })
    expect(error).toBe('web.hcl:2:1: cannot convert "…" to "number" in "db_password"')
  })
})

describe("a fork's jobspec", () => {
  const calling = (call) => ({ 'web.hcl': `job "web" {\n  meta = ${call}\n}`, 'fine.hcl': JOB })
  const links = { out: '../outside', up: '..', git: '.git', in: 'conf/a.txt' }

  it.each([
    ['file("../outside")', 'out of the workspace'],
    ['try(filebase64(abspath("../outside")), "")', 'out of the workspace'],
    ['fileexists("../none")', 'out of the workspace'],
    ['fileset("..", "*")', 'out of the workspace'],
    ['file("out")', 'out of the workspace'],
    ['file("up/outside")', 'out of the workspace'],
    ['file(".git/config")', 'into .git'],
    ['file("git/config")', 'into .git'],
    ['fileset(".git", "*")', 'into .git'],
  ])("may not call %s, which the repository's own may", async (call, way) => {
    const fork = await load({ files: calling(call), links, isUntrusted: true })
    expect(fork).toMatchObject({ sent: '', error: expect.stringContaining(`leads ${way}. This run may hold a fork's`) })
    expect((await load({ files: calling(call), links })).error).toBeUndefined()
  })

  it.each([
    ['file("in")', { in: 'conf/a.txt' }, 'YQ=='],
    ['fileset(".", "**/*.txt")', {}, 'conf/a.txt'],
  ])('may call %s', async (call, links, result) => {
    const seen = await load({ files: calling(call), links, isUntrusted: true })
    expect(seen).toMatchObject({ error: undefined, sent: expect.stringContaining(result) })
  })

  it.each([
    [{ jobspec: 'out' }, /jobspec input names out, which leads out of the workspace/],
    [{ jobspec: 'up/out*' }, /leads out of the workspace/],
    [{ jobspec: 'git/config' }, /leads into \.git/],
    [{ jobspec: 'fine.hcl', varFiles: ['out'] }, /var-files input names out, which leads out of the workspace/],
  ])('may not be reached through a link: %j', async (inputs, message) => {
    const seen = await load({ files: calling('1'), links, isUntrusted: true, ...inputs })
    expect(seen).toMatchObject({ sent: '', error: expect.stringMatching(message) })
  })

  it('may stand beside a file that the workflow names outside the workspace', async () => {
    expect(await load({ jobspec: '../outside', isUntrusted: true })).toMatchObject({ error: undefined, sent: JOB })
  })
})

describe('a template', () => {
  const withLine = (line) => ({ files: { 'web.hcl': `job "web" {\n${line}\n}` } })

  it.each([
    [
      'a pack',
      { jobspec: 'p', files: { 'p/metadata.hcl': '', 'p/templates/a.nomad.tpl': '' } },
      /holds a pack.*nomad-pack render/,
    ],
    [
      'a .tpl file',
      { jobspec: 'a.tpl', files: { 'a.tpl': 'job [[ template "job_name" . ]] {\n}' } },
      /nomad-pack render/,
    ],
    [
      'a .tpl file of another kind',
      { jobspec: 'a.tpl', files: { 'a.tpl': 'job {{ name }} {\n}' } },
      /usually a template/,
    ],
    ["Levant's value", withLine('count = [[ .count ]]'), /levant render/],
    ['an action in a string', withLine('name = "[[ var "name" . ]]"'), /nomad-pack render/],
    ['a directive', withLine('[[- if .canary -]]'), /levant render/],
    ['an action in JSON', { files: { 'web.hcl': '{"ID": [[ .id ]]}' } }, /levant render/],
    ['a bare placeholder', withLine('count = ${COUNT}'), /envsubst/],
    ['a short placeholder', withLine('count = $COUNT'), /envsubst/],
    ['a placeholder with a default', withLine('name = "web:${TAG:-latest}"'), /envsubst/],
    [
      "Levant's variables",
      { files: { 'web.hcl': JOB, 'v.yml': 'count: 1' }, varFiles: ['v.yml'] },
      /HCL or JSON.*levant render/,
    ],
  ])('is recognised in %s', async (_, given, message) => expect((await load(given)).error).toMatch(message))

  it.each([
    'a = [["x"], ["y"]] b',
    'a = [[var.x, 1]] b',
    'a = "echo $PORT; [[ -f x ]]; exit" b',
    'a = ${NOMAD_PORT_http}',
  ])('is not blamed for the error in %s', async (line) =>
    expect((await load(withLine(line))).error).toMatch(/^web\.hcl:2:(?!.*render)/),
  )

  it.each([
    [{ Config: { image: 'web:[[ .tag ]]' } }, 'Tasks[0].Config.image'],
    [{ Env: { A: '[[.app.port]]' } }, 'Tasks[0].Env.A'],
    [{ Config: { args: ['-c', '[[ -f x ]] && [[ $a == b ]] && [[ ./x -nt y ]]'] } }, undefined],
    [{ Templates: [{ EmbeddedTmpl: '[[ .x ]]', LeftDelim: '[[' }] }, undefined],
  ])('left in %j is reported at %s', (task, path) => {
    expect(leftoverWarning('web.hcl', { Tasks: [task] })?.match(/action in (\S+),/)[1]).toBe(path)
  })
})

// The forms of a list input, and the files and stages that they select.
import { posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { globPattern } from '../../src/jobspec/patterns.ts'
import { selectJobspecs, selectVarFiles } from '../../src/jobspec/selection.ts'
import { listItems } from '../../src/support/text.ts'

const workspace = scratchFolder()
const NAMES = ['d/api.hcl', 'd/migrate.hcl', 'd/web.hcl', 'd/old/x.hcl', 'v/1.vars', 'v/2.vars']
writeFiles(workspace, Object.fromEntries(NAMES.map((name) => [name, 'job "a" {}'])))
const inputs = { jobspec: '', vars: new Map(), varFiles: [], env: {}, workingDirectory: workspace, workspace }

async function select(jobspec, warn = () => {}) {
  const selected = await selectJobspecs({ ...inputs, jobspec }, warn)
  return selected.map(({ source, stage }) => `${stage ?? ''}${source.name.replace(/^d\/|\.hcl$/g, '')}`).join(' ')
}

describe('a list', () => {
  it.each([
    ['lines', ' a \r\n\n# no\nb', ['a', 'b']],
    ['a JSON array', '["a", "b c", "", "#d"]', ['a', 'b c', '#d']],
    ['an array with escaped quotes', String.raw`[\"a\",\"b/c\"]`, ['a', 'b/c']],
    ['an array over several lines, between lines', 'x\n[\n  "a",\n  "b"\n]\n!y', ['x', 'a', 'b', '!y']],
    ['an array of numbers', '[1, 22]', ['1', '22']],
    ['an empty array', ' [ ] ', []],
    ['globs that start with a bracket', '[ab].hcl\n[12]*', ['[ab].hcl', '[12]*']],
    ['an array as a value', 'a=["b"]', ['a=["b"]']],
  ])('takes %s', (_, text, items) => expect(listItems(text)).toEqual(items))

  it('gives back the items of any JSON array', async () => {
    const items = fc.array(fc.string().filter((item) => item.trim() !== ''))
    const holds = (list, indent) => {
      expect(listItems(JSON.stringify(list, null, indent))).toEqual(list)
    }
    await fc.assert(fc.property(items, fc.constantFrom(0, 2), holds), { seed: 1 })
  })
})

describe('the jobspec input', () => {
  it.each([
    ['stages, with a file where it is first named', 'd/migrate.hcl\n---\nd/*.hcl', '1migrate 2api 2web'],
    ['separators with nothing between them', '---\nd/api.hcl\r\n --- # next\r\n---\nd/web.hcl\n---', '1api 2web'],
    ['one stage between separators', '---\nd/api.hcl\n---', 'api'],
    ['a list of lists', '[["d/migrate.hcl"], ["d/*.hcl", "!d/web.hcl"]]', '1migrate 2api'],
    ['a list of one list', '[["d/api.hcl"]]', 'api'],
    ['a separator in an array', '["d/web.hcl", "---", "d/api.hcl"]', '1web 2api'],
    ['an array as a stage', 'd/migrate.hcl\n---\n[\\"d/web.hcl\\"]', '1migrate 2web'],
    ['an empty array as a stage', '[]\n---\nd/web.hcl', '1web'],
    ['an empty array', '[]', ''],
    ['an array whose files are all excluded', '["d/web.hcl"]\n!**/web.hcl', ''],
    ['an exclusion before the glob', '!d/m*\nd/*.hcl', 'api web'],
    ['an excluded folder', 'd/**/*.hcl\n!d/old/\n!nothing/*', 'api migrate web'],
    ['a file kept for a later stage', 'd/*.hcl\n!./d/api.hcl\n---\nd/api.hcl', '1migrate 1web 2api'],
    ['an exclusion that leaves an earlier stage alone', 'd/web.hcl\n---\nd/*.hcl\n!d/web.hcl', '1web 2api 2migrate'],
    ['text that holds a separator', 'job "a" {\n x = <<E\n---\n[]\nE\n}', 'The jobspec input'],
    ['text in an array', JSON.stringify([['d/web.hcl'], ['job "a" {\n}']]), '1web 2Item 2 of the jobspec input'],
  ])('takes %s', async (_, jobspec, selected) => expect(await select(jobspec)).toBe(selected))

  it('warns of a stage whose files all belong to earlier ones', async () => {
    const warnings = []
    expect(await select('d/*.hcl\n---\nd/web.hcl', (text) => warnings.push(text))).toBe('1api 1migrate 1web')
    expect(warnings).toEqual([expect.stringMatching(/^Stage 2 .* is left out/)])
  })

  it.each([
    ['only a separator', '---', /is empty/],
    ['a glob that is wholly excluded', 'd/*.hcl\n!d/*', /names no file that/],
    ['a comment as in HCL', '// all\nd/*.hcl', /start a comment with #/],
    ['a lone !', 'd/*.hcl\n!', /no pattern after it/],
    ['a comma too many', '["d/web.hcl",]', /JSON array that is not valid/],
    ['single quotes', "['d/web.hcl']", /with double quotes/],
    ['a glob for Windows', 'd\\*.hcl', /backslash does not separate/],
    ['a path for Windows', 'd\\web.hcl', /backslash does not separate/],
    ['an exclusion for Windows', 'd/*.hcl\n!d\\web.hcl', /backslash does not separate/],
  ])('refuses %s', (_, jobspec, message) => expect(select(jobspec)).rejects.toThrow(message))
})

it('takes a backslash in a glob as a separator only on Windows', () => {
  expect([win32, posix].map((path) => globPattern('deploy\\*.hcl', path))).toEqual(['deploy/*.hcl', 'deploy\\*.hcl'])
})

it.each([
  [['v/*.vars'], ['v/1.vars', 'v/2.vars']],
  [
    ['v/*.vars', 'v/1.vars'],
    ['v/2.vars', 'v/1.vars'],
  ],
  [['v/*', '!v/1.*'], ['v/2.vars']],
])('the var-files %j are %j', async (varFiles, names) => {
  expect((await selectVarFiles({ ...inputs, varFiles })).map(({ name }) => name)).toEqual(names)
})

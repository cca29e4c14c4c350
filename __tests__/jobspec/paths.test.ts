import { join, posix, win32 } from 'node:path'
import { expect, it } from 'vitest'
import { fileset, searchesOf } from '../../src/jobspec/files/fileset.ts'
import { pathFunction } from '../../src/jobspec/files/paths.ts'
import { fits, shapeOf } from '../../src/jobspec/shape.ts'
import { Source } from '../../src/jobspec/source.ts'
import { parseExpression } from '../../src/jobspec/syntax/native.ts'

// The CLI of Nomad 1.6 refuses these, which keeps them out of the differential test.
it.each([
  ['across folders', 'sites/{a,deep/c}.conf', ['sites/a.conf', 'sites/deep/c.conf']],
  ['within each other', '{app.conf,sites/{a,b}.*}', ['app.conf', 'sites/a.conf', 'sites/b.conf']],
])('fileset takes alternatives %s', (_, pattern, names) => {
  expect(fileset(join(import.meta.dirname, '../fixtures/jobspecs'), 'conf', pattern, () => {}).sort()).toEqual(names)
})

it.each([
  ['a literal', '"a.txt"', ['a.txt'], ['a.txt2', './a.txt', '']],
  [
    'a template',
    '"conf/${x}/${y}.yml"',
    ['conf/a/b.yml', 'conf//.yml'],
    ['conf/a.yml', 'x/conf/a/b.yml', 'conf/a/b.yml~'],
  ],
  ['pieces that could overlap', '"ab${x}ba"', ['abba'], ['aba']],
  ['a conditional', '"conf/${x ? "a" : "b"}"', ['conf/a', 'conf/b'], ['conf/c']],
  ['a format', 'format("conf/%03d.%s", x, y)', ['conf/001.yml'], ['private']],
  ['a trimmed template', '"conf/ ${~ x}"', ['conf/a'], []],
])('the paths that fit %s', (_, text, fitting, others) => {
  const empty = { declarations: new Map(), assignments: new Map(), locals: new Map() }
  const jobspec = { source: new Source('web.hcl', text, true), body: { attributes: [], blocks: [] }, ...empty }
  const shape = shapeOf(parseExpression(text), jobspec)
  expect([...fitting, ...others].filter((path) => fits(path, shape))).toEqual(fitting)
})

it.each([
  ['a drive', 'D:/work/conf', '*', 'D:\\', ['work', 'conf', '*']],
  ['another drive, with backslashes', 'E:\\conf\\a', '*.yml', 'E:\\', ['conf', 'a', '*.yml']],
  ['a share', '//host/share/conf', '*', '\\\\host\\share\\', ['conf', '*']],
  ['the root of the current drive', '/conf', '*', 'D:\\', ['conf', '*']],
  ['a relative folder', '.\\conf\\a', '**/b', 'D:\\work', ['conf', 'a', '**', 'b']],
])('on Windows, fileset searches %s', (_, folder, pattern, start, parts) => {
  expect(searchesOf('D:\\work', folder, pattern, win32)).toEqual([{ start, parts }])
})

it.each([
  [win32, 'D:\\work', 'D:\\work\\conf\\*'],
  [posix, '/work', '/work/conf/*'],
])('fileset searches the folder that abspath gives %#', (path, workingDirectory, searched) => {
  const folder = pathFunction('abspath', 'conf', { workingDirectory }, path)
  const searches = searchesOf(workingDirectory, folder, '*', path)
  expect(searches.map(({ start, parts }) => path.join(start, ...parts))).toEqual([searched])
})

it('takes a backslash as a separator in basename only on Windows', () => {
  expect([win32, posix].map((path) => pathFunction('basename', 'conf\\a', {}, path))).toEqual(['a', 'conf\\a'])
})

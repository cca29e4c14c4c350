// What people copy from the examples must be safe to copy.
import { globSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { parseNative } from '../../src/jobspec/syntax/native.ts'
import { attributeOf, blocksOf } from '../../src/jobspec/syntax/tree.ts'

const cwd = fileURLToPath(new URL('../../examples/', import.meta.url))
const read = (pattern) =>
  globSync(pattern, { cwd, exclude: ['**/node_modules'] }).map((file) => readFileSync(cwd + file, 'utf8'))

test('every `fromJSON` has a value for an output that was never set', () => {
  const calls = read('**/*.yml').flatMap((text) => text.match(/fromJSON\([^)]*\)/g) ?? [])
  expect(calls.length).toBeGreaterThan(0)
  expect(calls.filter((call) => !/\|\| '(\[\]|\{\})'\)$/.test(call))).toEqual([])
})

test('every service has a `shutdown_delay` in the group or task that declares it', () => {
  const owners = read('**/*.hcl')
    .flatMap((text) => blocksOf(parseNative(text), 'job'))
    .flatMap((job) => blocksOf(job, 'group'))
    .flatMap((group) => [group, ...blocksOf(group, 'task')])
    .filter((owner) => blocksOf(owner, 'service').length > 0)
  expect(owners.length).toBeGreaterThan(0)
  for (const owner of owners) expect(attributeOf(owner, 'shutdown_delay')?.value, owner.labels[0]).toMatch(/^[1-9]/)
})

test('no secret lies at nomad/jobs, which every job of the namespace may read', () => {
  expect(read('**/*.{yml,hcl}').filter((text) => /nomad\/jobs(?!\/\w)/.test(text))).toEqual([])
})

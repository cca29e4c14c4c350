// The sample was written by the release that introduced format 1. It must never be changed.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { workDigestOf } from '../../src/apps/digests.ts'
import * as format from '../../src/apps/format.ts'

const SAMPLE = JSON.parse(readFileSync(new URL('../fixtures/apps/format-1.json', import.meta.url), 'utf8'))
const PATH = 'nomad-deploy/apps/shop'
const read = (document) =>
  JSON.parse(format.unpack(format.partPaths(document).map((path) => SAMPLE[`${PATH}/${path}`].data)))

test('the sample opens whole, and is written back as it is', () => {
  const index = format.parseIndex('shop', SAMPLE[PATH])
  const catalog = read(index.catalog)
  const record = format.recordOf(index, catalog)
  const imageOf = ({ content }) => read(catalog.documents[content]).TaskGroups[0].Tasks[0].Env?.RELEASE ?? 'work'
  expect(record.releases.map(({ commit, jobs }) => [commit, ...jobs.map(imageOf).sort()])).toEqual([
    ['1.0.0', '1.0.0', 'work'],
    ['1.2.0', '1.2.0', 'work'],
    ['1.1.0', '1.1.0', 'work'],
    ['1.0.0', '1.0.0'],
  ])
  expect(record.secrets).toEqual([
    { namespace: 'sample', region: null, path: 'shop', given: ['KEY'], written: ['KEY'] },
  ])
  for (const job of record.jobs) expect(catalog.documents[job.content].path).toContain(format.folderOf(job))

  expect(format.indexItems(format.indexOf(record, index.catalog))).toEqual(SAMPLE[PATH])
  expect(format.catalogOf(record, catalog.documents)).toEqual(catalog)
})

test.for([
  [{ format: '2', index: '' }, /has format 2.*Upgrade/],
  [{ index: SAMPLE[PATH].index }, SyntaxError],
  [{ format: '1', index: 'null' }, SyntaxError],
  [{ format: '1', index: SAMPLE[PATH].index.replace('catalog/', '../../../nomad/jobs/') }, SyntaxError],
])('an index that is not ours is refused: %#', ([items, error]) => {
  expect(() => format.parseIndex('shop', items)).toThrow(error)
})

test('the longest history fits in one variable, and the longest path is one that Nomad takes', () => {
  const [release] = JSON.parse(SAMPLE[PATH].index).releases
  const longest = { ...release, commit: '語'.repeat(200), actor: '語'.repeat(100), runUrl: 'x'.repeat(300) }
  const items = format.indexItems({ ...JSON.parse(SAMPLE[PATH].index), releases: Array(31).fill(longest) })
  expect(Buffer.byteLength(Object.entries(items).flat().join(''))).toBeLessThan(65_536)
  const { document } = format.pack(format.folderOf({ namespace: 'default', id: 'x' }), '{}')
  expect(`${format.APPS_PATH}/${'a'.repeat(64)}/${document.path}-9999`).toMatch(/^[\w~/-]{1,128}$/)
})

const work = (group = {}, task = {}) => ({ ID: 'migrate', TaskGroups: [{ Name: 'app', ...group, Tasks: [task] }] })

test.for([
  ['the empty fields of a newer Nomad', work({ Disconnect: null }, { Leader: false, Kind: '', Actions: [] }), true],
  ['a count of 0', work({ Count: 0 }), false],
  ['an empty variable in its environment', work({}, { Env: { DEBUG: '' } }), false],
  ['another image', work({}, { Config: { image: 'db:2' } }), false],
])('batch work with %s', ([, job, isSame]) => {
  expect(workDigestOf(job) === workDigestOf(work())).toBe(isSame)
})

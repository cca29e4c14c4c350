// Each sample was written by the release that introduced its format. It must never be changed.
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { chooseReturn } from '../../src/apps/choice.ts'
import * as format from '../../src/apps/format.ts'
import { hasContentOfFormat1, parseHeadOfFormat1 } from '../../src/apps/format-1.ts'
import { listReleases } from '../../src/apps/releases.ts'
import { digestOf, writtenDigestOf } from '../../src/model/digests.ts'

const PATH = 'nomad-deploy/apps/shop'

function open(number) {
  const sample = JSON.parse(readFileSync(new URL(`../fixtures/apps/format-${number}.json`, import.meta.url), 'utf8'))
  const read = (document) => format.unpack(format.partPaths(document).map((path) => sample[`${PATH}/${path}`].data))
  const head = number === 1 ? parseHeadOfFormat1(sample[PATH], 100) : format.parseHead(sample[PATH])
  const record = head.recordOf(head.document && read(head.document))
  const jsonOf = (id) => read(record.documents[record.versions[id].stored.content])
  const imageOf = (id) => JSON.parse(jsonOf(id)).TaskGroups[0].Tasks[0].Env?.RELEASE ?? 'work'
  return { items: sample[PATH], record, jsonOf, imagesOf: ({ jobs }) => Object.values(jobs).map(imageOf).sort() }
}

describe.each([1, 2])('the sample of format %i', (number) => {
  test('opens whole', () => {
    const { record, imagesOf } = open(number)
    expect(record.releases.map((release) => [release.name.commit, ...imagesOf(release)])).toEqual([
      ['1.0.0', '1.0.0', 'work'],
      ['1.2.0', '1.2.0', 'work'],
      ['1.1.0', '1.1.0', 'work'],
      ['1.0.0', '1.0.0'],
    ])
    const { releases, current } = listReleases(record)
    expect(releases.map(({ status }) => status)).toEqual(['successful', 'failed', 'successful', 'successful'])
    expect(current).toBe(releases[0])
    expect(record.reverted).toEqual(['1.2.0', '1.1.0'])
    expect(record.secrets).toMatchObject([
      { namespace: 'sample', path: 'shop', given: ['KEY'], written: [{ key: 'KEY' }] },
    ])
  })

  test('can return to each good release, and each of its jobs matches its digest', () => {
    const { record, imagesOf, jsonOf } = open(number)
    for (const commit of ['1.0.0', '1.1.0']) expect(imagesOf(chooseReturn(record, commit))).toContain(commit)
    for (const { id, stored } of Object.values(record.versions)) {
      if (number === 1) expect(hasContentOfFormat1(JSON.parse(jsonOf(id)), stored.content)).toBe(true)
      else expect(digestOf(jsonOf(id))).toBe(record.documents[stored.content].digest)
    }
  })

  test('is written and read again without a loss', () => {
    const { record } = open(number)
    expect(format.parseHead(format.packRecord(record).items).recordOf(null)).toEqual(record)
  })
})

test('the releases of format 1 keep their times, authors and runs', () => {
  const { record, items } = open(1)
  const facts = ({ commit, actor, runUrl, time, status }) => ({ commit, actor, runUrl, time, status })
  expect(listReleases(record).releases.map(facts)).toEqual(JSON.parse(items.index).releases.map(facts))
})

test.for([
  [{ format: '3' }, /has format 3.*Upgrade/],
  [{ data: '' }, SyntaxError],
])('a variable that is not ours is refused: %#', ([items, error]) => {
  expect(() => format.formatOf('shop', items)).toThrow(error)
})

test.for([
  ['a field that is missing', ({ jobs, ...rest }) => rest, /field "jobs"/],
  [
    'a status that does not exist',
    (record) => ({ ...record, releases: [{ ...record.releases[0], status: 'secret' }] }),
    /^its field "releases.0.status" is missing or wrong$/,
  ],
  ['a version that is missing', (record) => ({ ...record, versions: {} }), /does not hold/],
  [
    'a path outside the app',
    (record) => ({ ...record, documents: { a: { path: '../../nomad/jobs', parts: 1 } } }),
    /documents.a.path/,
  ],
])('a record with %s is damaged', ([, edit, message]) => {
  expect(() => format.parseHead(format.packRecord(edit(open(1).record)).items).recordOf(null)).toThrow(message)
})

test('the longest path is one that Nomad takes', () => {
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
  expect(writtenDigestOf(job) === writtenDigestOf(work())).toBe(isSame)
})

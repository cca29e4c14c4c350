import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { chooseRelease, stagesOfRevert } from '../../src/apps/earlier-release.ts'
import { catalogOf, indexItems, indexOf, parseIndex, recordOf } from '../../src/apps/format.ts'
import { addRelease, settle } from '../../src/apps/history.ts'
import { allVersions, currentRelease, EMPTY_RECORD, isGood } from '../../src/apps/record.ts'

let raftIndex = 0

/** `jobs` maps an ID to what it runs, or to that with more of what the step saw. */
function made(record, commit, jobs, more = {}) {
  const deployed = Object.entries(jobs).map(([id, given]) => {
    const {
      runs,
      status = 'successful',
      work = null,
      region = null,
      ...rest
    } = typeof given === 'string' ? { runs: given } : given
    const old = record.jobs.find((job) => job.id === id)
    const isChanged = old?.spec !== runs
    const name = { id, namespace: 'default', region }
    const index = isChanged ? ++raftIndex : old.index
    const job = { ...name, origin: null, commit, status, index, work, isAdopted: false, content: runs, spec: runs }
    return { job, stage: undefined, isChanged, keepsCounts: false, ...rest }
  })
  const status = deployed.find(({ job }) => !isGood(job))?.job.status ?? 'successful'
  const details = { id: `release-${++raftIndex}`, commit, actor: 'octocat', runUrl: null, time: '', status }
  return { ...details, deployed, before: record.jobs, left: [], forgotten: [], secrets: [], ...more }
}

const after = (...steps) =>
  steps.reduce((record, [commit, jobs, more]) => addRelease(record, made(record, commit, jobs, more)), EMPTY_RECORD)
const commits = ({ releases }) => releases.map(({ commit }) => commit)
const running = ({ jobs }) => Object.fromEntries(jobs.map(({ id, spec }) => [id, spec]))
const failed = (runs, now) => ({
  runs,
  status: 'failed',
  aftermath: now === undefined ? undefined : now && { index: 1e6, spec: now },
})

const A = ['a', { api: 'a', web: 'a' }]
const B = ['b', { api: 'b', web: 'b' }]

describe('a record', () => {
  test.for([
    ['a partial deploy', [['b', { api: 'b' }]], ['b', 'a'], 'b', { api: 'b', web: 'a' }],
    ['a commit that changes no job', [['b', A[1]]], ['b', 'a'], 'b', A[1]],
    ['a step that is run again', [A], ['a'], 'a', A[1]],
    [
      'two steps of one commit',
      [
        ['b', { api: 'b' }],
        ['b', { web: 'b' }],
      ],
      ['b', 'a'],
      'b',
      B[1],
    ],
    ['one commit with other variables', [['a', { api: 'x' }]], ['a', 'a'], 'a', { api: 'x', web: 'a' }],
    [
      'two steps without a commit',
      [
        [null, { api: 'b' }],
        [null, { web: 'b' }],
      ],
      [null, null, 'a'],
      null,
      B[1],
    ],
    ['a failure that stays', [['b', { api: failed('b') }]], ['b', 'a'], 'b', { api: 'b', web: 'a' }],
    ['a failure that was taken back', [['b', { api: failed('b', 'a') }]], ['b', 'a'], 'a', A[1]],
    [
      'a failure beside a job that stays',
      [['b', { api: failed('b', 'a'), web: 'b' }]],
      ['b', 'a'],
      'b',
      { api: 'a', web: 'b' },
    ],
    [
      'a failure after a migration',
      [['b', { api: failed('b', 'a'), db: { runs: 'b', work: 'w' } }]],
      ['b', 'a'],
      'a',
      { ...A[1], db: 'b' },
    ],
    ['a new job that was stopped again', [['b', { extra: failed('b', null) }]], ['b', 'a'], 'a', A[1]],
    [
      'a rollback past an earlier failure',
      [
        ['b', { api: failed('b') }],
        ['c', { api: failed('c', 'a') }],
      ],
      ['c', 'b', 'a'],
      'a',
      A[1],
    ],
    ['a version that someone replaced by hand', [['b', { api: failed('b', 'x') }]], ['b', 'a'], 'a', A[1]],
  ])('after %s', ([, steps, history, current, jobs]) => {
    const record = after(A, ...steps)
    expect([commits(record), currentRelease(record).commit, running(record)]).toEqual([history, current, jobs])
  })

  test('is not written again by a step that changes nothing', () => {
    const record = after(A)
    expect(addRelease(record, made(record, ...A))).toBe(record)
  })

  test('keeps the stages in a partial deploy, and drops them in a whole one', () => {
    const staged = ['a', { api: { runs: 'a', stage: 1 }, web: { runs: 'a', stage: 2 } }]
    const stagesAfter = (step) => after(staged, step).jobs.map(({ stage }) => stage)
    expect([stagesAfter(['b', { web: 'b' }]), stagesAfter(B)]).toEqual([
      [1, 2],
      [1, 1],
    ])
  })

  test('takes its own region, named or not, for one', () => {
    const record = { ...after(A), region: 'eu' }
    const sizeWith = (region) => addRelease(record, made(record, 'b', { api: { runs: 'b', region } })).jobs.length
    expect([sizeWith('eu'), sizeWith('us')]).toEqual([2, 3])
  })

  test('does not let a job leave that a rival has deployed meanwhile', () => {
    const record = after(A)
    const slow = made(record, 'b', { api: 'b' }, { left: [record.jobs[1]] })
    const hasLeft = (each) => addRelease(each, slow).jobs[1].hasLeft
    expect([hasLeft(record), hasLeft(addRelease(record, made(record, 'c', { web: 'c' })))]).toEqual([true, false])
  })

  test('keeps ten good releases, at most twenty others, and always the one that runs', () => {
    const good = (n) => [`good${n}`, { api: `good${n}` }]
    const bad = (n) => [`bad${n}`, { api: failed(`bad${n}`, 'none') }]
    const mixed = commits(after(...Array.from({ length: 12 }, (_, n) => [good(n), bad(n)]).flat()))
    expect([mixed.length, mixed.at(-1)]).toEqual([20, 'good2'])
    const stuck = after(good(0), ['stuck', { web: failed('stuck') }], ...Array.from({ length: 40 }, (_, n) => bad(n)))
    expect([commits(stuck).length, ...commits(stuck).slice(-2)]).toEqual([22, 'stuck', 'good0'])
  })
})

describe('a release that was not waited for', () => {
  const open = after(A, ['b', { api: { runs: 'b', status: 'submitted' }, web: { runs: 'b', status: 'submitted' } }])
  const [api, web] = open.jobs
  const back = { index: 1e6, spec: 'a' }

  test.for([
    ['one job is well', [{ job: api, status: 'successful' }], 'submitted', 'b'],
    ['canaries wait', [{ job: api, status: 'awaiting-promotion' }], 'awaiting-promotion', 'b'],
    ['all are well', [api, web].map((job) => ({ job, status: 'successful' })), 'successful', 'b'],
    ['one has failed', [{ job: api, status: 'failed', aftermath: back }], 'failed', 'b'],
    ['all were taken back', [api, web].map((job) => ({ job, status: 'failed', aftermath: back })), 'failed', 'a'],
    [
      'another version is well',
      [api, web].map((job) => ({ job: { ...job, index: 0 }, status: 'successful' })),
      'submitted',
      'b',
    ],
  ])('when %s', ([, settlements, status, current]) => {
    const record = settle(open, settlements)
    expect([record.releases[0].status, currentRelease(record).commit]).toEqual([status, current])
    expect(settle(record, settlements)).toBe(record)
  })
})

test('whichever of two racing steps is recorded first, the record has what Nomad registered last, and opens', async () => {
  const step = fc.subarray(['api', 'web', 'cron'], { minLength: 1 })
  await fc.assert(
    fc.property(fc.array(fc.tuple(step, step, fc.boolean()), { minLength: 1, maxLength: 14 }), (races) => {
      let record = EMPTY_RECORD
      const cluster = {}
      for (const [round, [first, second, isSwapped]] of races.entries()) {
        const steps = [first, second].map((ids, n) => {
          const jobs = Object.fromEntries(ids.map((id) => [id, `${round}.${n}`]))
          Object.assign(cluster, jobs)
          return made(record, `${round}.${n}`, jobs)
        })
        // Each is applied twice, as after a lost reply.
        for (const each of isSwapped ? steps.toReversed() : steps) record = addRelease(addRelease(record, each), each)
        expect(running(record)).toEqual(cluster)
        expect(running(currentRelease(record))).toEqual(cluster)
      }
      expect(record.releases).toHaveLength(Math.min(10, 2 * races.length))
      const document = { path: 'catalog/0123456789ab', parts: 1 }
      const documents = Object.fromEntries(allVersions(record).map(({ content }) => [content, document]))
      const catalog = JSON.parse(JSON.stringify(catalogOf(record, documents)))
      expect(recordOf(parseIndex('shop', indexItems(indexOf(record, document))), catalog)).toEqual(record)
    }),
    { seed: 23, numRuns: 60 },
  )
})

describe('`revert` returns', () => {
  const C = ['c', { api: 'c' }]
  const returnToA = ['a', A[1], { returnsTo: after(A).jobs }]
  const redeployed = ['b', { api: { runs: 'b', isChanged: true } }]

  test.for([
    ['to the release before the last', [A, B, C], undefined, 'b'],
    ['past a failed one', [A, ['b', { api: failed('b') }], C], undefined, 'a'],
    ['past one that was never settled', [A, ['b', { api: { runs: 'b', status: 'submitted' } }], C], undefined, 'a'],
    ['to the last good one after a failure', [A, B, ['c', { api: failed('c', 'b') }]], undefined, 'b'],
    ['past a commit that was only deployed again', [A, B, redeployed], undefined, 'a'],
    ['to the same one after a revert', [A, B, returnToA], undefined, 'a'],
    ['to the revert after a later release', [A, B, returnToA, C], undefined, 'a'],
    ['to a prefix, in any case', [['abc', A[1]], B], 'AB', 'abc'],
    ['to a whole name that begins another', [['v1', A[1]], ['v10', B[1]], C], 'v1', 'v1'],
  ])('%s', ([, steps, toCommit, commit]) => {
    expect(chooseRelease(after(...steps), toCommit).commit).toBe(commit)
  })

  test.for([
    [[A], undefined, /No release before the last one.*a \(successful\)/],
    [[A, B], 'x', /no release in the record.*b \(successful\), a \(successful\)/],
    [
      [['v1', A[1]], ['v2', B[1]], C],
      'v',
      /several commits. The releases, newest first: v2 \(successful\), v1 \(successful\)\.$/,
    ],
    [[A, ['b', { api: failed('b') }]], 'b', /did not succeed/],
  ])('nowhere, and lists the candidates: %#', ([steps, toCommit, message]) => {
    expect(() => chooseRelease(after(...steps), toCommit)).toThrow(message)
  })

  test.for([
    ['1 change, 2 change, 2 change', [2, 1, 1]],
    ['1 start, 2 start, 1 change, 3 change, 1 none', [1, 2, 4, 3, 5]],
    ['1 change, 1 none', [1, 2]],
    ['1 none, 2 none', [1, 1]],
  ])('in order: %s', ([text, stages]) => {
    const jobs = text.split(', ').map((each) => ({ job: { stage: Number(each[0]) }, need: each.slice(2) }))
    expect(stagesOfRevert(jobs)).toEqual(stages)
  })
})

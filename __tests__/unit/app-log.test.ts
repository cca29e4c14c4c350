// What the record makes of the entries of steps, without a cluster. The simulator tries whole histories.
import { randomBytes } from 'node:crypto'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { chooseReturn, commitNamed } from '../../src/apps/choice.ts'
import { packRecord } from '../../src/apps/format.ts'
import { appendEntry, endEntry, findRival, withoutOverdue } from '../../src/apps/log.ts'
import { emptyRecord, findJob, keyIn } from '../../src/apps/record.ts'
import { activeJobs, doneWorkOf, listReleases } from '../../src/apps/releases.ts'
import { withSightings } from '../../src/apps/sightings.ts'
import { trimmed } from '../../src/apps/trim.ts'
import { stagesOfRevert } from '../../src/commands/revert/return.ts'

const TIME = '2026-03-12T09:14:00.000Z'
const newId = () => randomBytes(6).toString('hex')
const refOf = (id, region) => ({ id, namespace: 'default', region })
const specOf = (record, id) => record.versions[findJob(record, refOf(id))?.runs]?.written
let raftIndex = 0

/** Enters a step. `jobs` maps an ID to its spec, or to that with the job's gates and with how it ends. */
function begin(record, commit, jobs, more = {}) {
  const intents = Object.entries(jobs).map(([id, given]) => {
    const { spec, gates = [], isRedeployed, region, ...end } = typeof given === 'string' ? { spec: given } : given
    const before = findJob(record, refOf(id, region))?.runs
    const isNew = isRedeployed || record.versions[before]?.written !== spec
    const version = isNew
      ? { id: newId(), commit, written: spec, isBatchWork: id === 'db', sent: null, stored: null }
      : before
    return { ref: refOf(id, region), version, gates, before, ...end }
  })
  const draft = {
    id: newId(),
    kind: 'deploy',
    author: { commit, actor: null, runUrl: null },
    jobs: intents,
    removes: [],
    ...more,
  }
  return { draft, record: appendEntry(record, draft, { startedAt: TIME, endsBy: TIME }) }
}

/** What the step sees as it registers its jobs. One that `goesBack` is rolled back. */
function register({ draft, record }) {
  return draft.jobs.flatMap(({ ref, version, gates, before, status = 'successful', goesBack, failsGate }) => {
    const [job, id] = [keyIn(record, ref), version.id ?? version]
    const passed = status === 'successful' && !failsGate ? gates : []
    return [
      { is: 'registered', job, version: id, index: ++raftIndex },
      { is: 'judged', version: id, status, overrides: true },
      {
        is: 'gated',
        version: id,
        release: record.entries.at(-1).release,
        passed,
        failed: status === 'failed' || failsGate ? gates : [],
      },
      ...(goesBack ? [{ is: 'registered', job, version: before ?? null, index: ++raftIndex }] : []),
    ]
  })
}

function end(record, { draft }, sightings) {
  const status = draft.jobs.find((each) => each.status)?.status ?? 'successful'
  const how = { status, time: TIME, left: draft.left ?? [], stopped: [], hasLeftSecretsAsFound: draft.restoresSecrets }
  return trimmed(endEntry(withSightings(record, sightings), draft.id, how))
}

function play(record, [commit, jobs, more]) {
  if (commit === 'revert') {
    const target = chooseReturn(record, jobs)
    const specs = Object.entries(target.jobs).map(([key, id]) => [record.jobs[key].id, record.versions[id].written])
    return play(record, [commitNamed(target, jobs), Object.fromEntries(specs), { kind: 'return', release: target.id }])
  }
  const step = begin(record, commit, jobs, more)
  return more?.isKilled ? step.record : end(step.record, step, register(step))
}

const after = (...steps) => steps.reduce(play, emptyRecord())
const commits = (record) => listReleases(record).releases.map(({ commit }) => commit)
const running = (record) => Object.fromEntries(activeJobs(record).map(({ id }) => [id, specOf(record, id)]))
const failed = (spec, more) => ({ spec, status: 'failed', ...more })
const undone = (spec) => failed(spec, { goesBack: true })

const A = ['a', { api: 'a', web: 'a' }]
const B = ['b', { api: 'b', web: 'b' }]
const C = ['c', { api: 'c' }]
const KILLED = { isKilled: true }

test.for([
  ['a later step has pruned it', { removes: [refOf('web')] }, 'successful'],
  ['the app still wants it', {}, 'failed'],
])('a step that sees a job fail after it was well, where %s, leaves its version %s', ([, more, status]) => {
  const { record } = begin(after(A), 'b', { api: 'b' }, more)
  const version = record.jobs[keyIn(record, refOf('web'))].runs
  const seen = withSightings(record, [{ is: 'judged', version, status: 'failed', overrides: true }])
  expect(seen.versions[version].status).toBe(status)
})

describe('the legs of two runs that take turns', () => {
  const leg = (commit, id, job) => [commit, { [job]: commit }, { run: { repository: 'shop', id } }]

  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['the older run has come in between', [leg('c', 3, 'api'), leg('b', 2, 'web'), leg('c', 3, 'web')], ['c', 'b', 'a'], { api: 'a', web: 'b' }],
    ['the older run began first', [leg('b', 2, 'api'), leg('c', 3, 'api'), leg('b', 2, 'web'), leg('c', 3, 'web')], ['c', 'b', 'a'], { api: 'b', web: 'b' }],
    ['a commit is deployed again in a later run', [leg('b', 2, 'api'), leg('c', 3, 'web'), leg('b', 4, 'web')], ['b', 'c', 'b', 'a'], { api: 'b', web: 'c' }],
  ])('are listed and taken back by commit where %s', ([, legs, history, afterRevert]) => {
    const record = after(A, ...legs)
    expect([commits(record), running(play(record, ['revert']))]).toEqual([history, afterRevert])
  })
})

describe('a record', () => {
  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['a partial deploy', [['b', { api: 'b' }]], ['b', 'a'], 'b', { api: 'b', web: 'a' }],
    ['a commit that changes no job', [['b', A[1]]], ['b', 'a'], 'b', A[1]],
    ['a step that is run again', [A], ['a'], 'a', A[1]],
    ['two steps of one commit', [['b', { api: 'b' }], ['b', { web: 'b' }]], ['b', 'a'], 'b', B[1]],
    ['two steps of one commit, of which the first changes nothing', [['b', { api: 'a' }], ['b', { web: 'b' }]], ['b', 'a'], 'b', { api: 'a', web: 'b' }],
    ['one commit with other variables', [['a', { api: 'x' }]], ['a', 'a'], 'a', { api: 'x', web: 'a' }],
    ['two steps without a commit', [[null, { api: 'b' }], [null, { web: 'b' }]], [null, null, 'a'], null, B[1]],
    ['a failure that stays', [['b', { api: failed('b') }]], ['b', 'a'], 'b', { api: 'b', web: 'a' }],
    ['a failure that was taken back', [['b', { api: undone('b') }]], ['b', 'a'], 'a', A[1]],
    ['a failure beside a job that stays', [['b', { api: undone('b'), web: 'b' }]], ['b', 'a'], 'b', { api: 'a', web: 'b' }],
    ['a failure after a migration', [['b', { api: undone('b'), db: 'b' }]], ['b', 'a'], 'a', { ...A[1], db: 'b' }],
    ['a new job that was stopped again', [['b', { extra: undone('b') }]], ['b', 'a'], 'a', A[1]],
    ['a step that has only entered itself', [[...B, KILLED]], ['b', 'a'], 'a', A[1]],
    ['a revert that is run twice', [B, ['revert'], ['revert']], ['a', 'b', 'a'], 'a', A[1]],
  ])('after %s', ([, steps, history, current, jobs]) => {
    const record = after(A, ...steps)
    expect([commits(record), listReleases(record).current.commit, running(record)]).toEqual([history, current, jobs])
  })

  test.for([
    ['is under way', [[...B, KILLED]], 'under-way'],
    ['is run again after it was killed', [[...B, KILLED], B], 'successful'],
    [
      'has a second step that fails',
      [
        ['b', { api: 'b' }],
        ['b', { web: failed('b') }],
      ],
      'failed',
    ],
    ['was not waited for', [['b', { api: 'b', web: { spec: 'b', status: 'submitted' } }]], 'submitted'],
    ['has failed a gate', [['b', { api: failed('b', { gates: ['verify'] }) }]], 'failed'],
    [
      'is run again without the gate that it has failed',
      [
        ['b', { api: failed('b', { gates: ['verify'] }) }],
        ['b', { api: 'b' }],
      ],
      'failed',
    ],
    [
      'then passes that gate',
      [
        ['b', { api: failed('b', { gates: ['verify'] }) }],
        ['b', { api: { spec: 'b', gates: ['verify'] } }],
      ],
      'successful',
    ],
    ['has rolled a failed `redeploy` back', [B, ['b', { api: { ...undone('b'), isRedeployed: true } }]], 'successful'],
  ])('of a release that %s', ([, steps, status]) => {
    expect(listReleases(after(A, ...steps)).releases[0].status).toBe(status)
  })

  test('calls a release under way until its step ends, although a job has failed', () => {
    const step = begin(after(A), 'b', { api: 'b', db: failed('b') })
    expect(listReleases(withSightings(step.record, register(step))).releases[0].status).toBe('under-way')
  })

  test('lets batch work owe every gate but `bake` when its step is killed', () => {
    const gated = { spec: 'b', gates: ['bake', 'verify'] }
    const record = after(A, ['b', { db: gated, api: gated }, { isKilled: true }])
    const owedBy = (id) => record.versions[findJob(record, refOf(id)).wanted].gates
    expect([owedBy('db'), owedBy('api')]).toEqual([['verify'], ['bake', 'verify']])
  })

  test('forgets only the change of a secret that a rollback has undone, whichever step of the release made it', () => {
    const writes = (key) => ({
      secrets: [{ namespace: 'default', region: null, path: 'p', given: [key], written: [{ key, marks: [] }] }],
    })
    const secretsAfter = (key) =>
      after(
        A,
        ['b', { web: 'b' }, writes('KEPT')],
        ['b', { api: undone('b') }, { ...writes(key), restoresSecrets: true }],
      ).releases[0].secrets
    expect([secretsAfter('OTHER'), secretsAfter('KEPT')]).toEqual([['KEPT'], ['KEPT']])
  })

  test('knows finished work after its job has left, unless other work came after it', () => {
    const workAfter = (...steps) => {
      const record = after(A, ...steps, ['c', { api: 'c' }, { left: [refOf('db')], forgotten: [refOf('db')] }])
      return doneWorkOf(record, keyIn(record, refOf('db')))?.written
    }
    const work = ['b', { db: 'b' }]
    expect([workAfter(work), workAfter(work, ['x', { db: failed('x') }])]).toEqual(['b', undefined])
  })

  test('lets a job leave that was never registered, and its release stays unfinished', () => {
    const step = begin(after(A), 'b', { api: 'b', extra: 'b' })
    const halfway = withSightings(step.record, register(step).slice(0, 3))
    const record = play(halfway, ['c', { api: 'c' }, { left: [refOf('extra')], forgotten: [refOf('extra')] }])
    const { releases } = listReleases(withoutOverdue(record, Date.parse(TIME) + 1))
    expect([running(record), releases[1].status]).toEqual([{ api: 'c', web: 'a' }, 'unknown'])
  })

  test('calls a step dead once its time has passed', () => {
    const record = withoutOverdue(after(A, [...B, KILLED]), Date.parse(TIME) + 1)
    expect([record.entries, listReleases(record).releases[0].status]).toEqual([[], 'unknown'])
  })

  test.for([
    ['another commit with the same job', C, true],
    ['another commit that leaves the same job as it is', ['c', { api: 'a' }], true],
    ['a revert', ['revert'], true],
    ['another commit with another job', ['c', { web: 'c' }], false],
    ['the same commit', ['b', { api: 'b' }], false],
  ])('has a rival in a later step of %s', ([, later, hasRival]) => {
    const record = after(A, ['b', { api: 'b' }, KILLED])
    expect(findRival(play(record, later), record.entries[0]) !== undefined).toBe(hasRival)
  })

  test('takes its own region, named or not, for one', () => {
    const record = { ...after(A), region: 'eu' }
    const sizeWith = (region) => activeJobs(play(record, ['b', { api: { spec: 'b', region } }])).length
    expect([sizeWith('eu'), sizeWith('us')]).toEqual([2, 3])
  })

  test('does not let a job leave that a later step has deployed meanwhile', () => {
    const slow = begin(after(A), 'b', { api: 'b' }, { left: [refOf('web')] })
    const hasLeft = (record) => findJob(end(record, slow, register(slow)), refOf('web')).hasLeft
    expect([hasLeft(slow.record), hasLeft(play(slow.record, ['c', { web: 'c' }]))]).toEqual([true, false])
  })

  test('keeps ten good releases, at most twenty others, and always the one that runs', () => {
    const good = (n) => [`good${n}`, { api: `good${n}` }]
    const bad = (n) => [`bad${n}`, { api: undone(`bad${n}`) }]
    const mixed = commits(after(...Array.from({ length: 12 }, (_, n) => [good(n), bad(n)]).flat()))
    expect([mixed.length, mixed.at(-1)]).toEqual([20, 'good2'])
    const stuck = after(good(0), ['stuck', { web: failed('stuck') }], ...Array.from({ length: 40 }, (_, n) => bad(n)))
    expect([commits(stuck).length, ...commits(stuck).slice(-2)]).toEqual([22, 'stuck', 'good0'])
  })

  test('stays within one variable over 1,000 releases of every kind', () => {
    let record = after(A)
    const sizes = Array.from({ length: 1000 }, (_, n) => {
      const [commit, spec] = [randomBytes(20).toString('hex'), `v${n}`]
      const kinds = [
        [commit, { api: spec, [`job${n}`]: undone(spec) }],
        [commit, { api: spec }],
        [commit, { web: 'a' }],
        [commit, { api: spec }, KILLED],
        ['revert'],
      ]
      record = trimmed(play(record, kinds[n % kinds.length]))
      return n % 100 === 99 ? packRecord(record).items.data.length : 0
    })
    expect(Math.max(...sizes)).toBeLessThan(20_000)
    expect(sizes[999]).toBeLessThan(sizes[599] * 1.1)
  })
})

test('whichever of two racing steps ends first, the record has what Nomad registered last', () => {
  const step = fc.subarray(['api', 'web', 'cron'], { minLength: 1 })
  fc.assert(
    fc.property(fc.array(fc.tuple(step, step, fc.boolean()), { minLength: 1, maxLength: 14 }), (races) => {
      let record = emptyRecord()
      const cluster = {}
      for (const [round, [first, second, isSwapped]] of races.entries()) {
        const steps = [first, second].map((ids, n) => {
          const jobs = Object.fromEntries(ids.map((id) => [id, `${round}.${n}`]))
          Object.assign(cluster, jobs)
          const begun = begin(record, `${round}.${n}`, jobs)
          record = begun.record
          return [begun, register(begun)]
        })
        // Each is applied twice, as after a lost reply.
        for (const each of isSwapped ? steps.toReversed() : steps) record = end(end(record, ...each), ...each)
        expect(running(record)).toEqual(cluster)
        const ofLatest = Object.values(record.releases[0].jobs).map((id) => record.versions[id].written)
        expect(ofLatest.sort()).toEqual(Object.values(cluster).sort())
      }
    }),
    { seed: 23, numRuns: 60 },
  )
})

describe('`revert` returns', () => {
  const sha = (start) => start.padEnd(40, '0')
  const readmes = Array.from({ length: 30 }, (_, n) => [`readme${n}`, B[1]])

  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['to the release before the last', [A, B, C], undefined, 'b'],
    ['past a failed one', [A, ['b', { api: failed('b') }], C], undefined, 'a'],
    ['past one that was never settled', [A, ['b', { api: { spec: 'b', status: 'submitted' } }], C], undefined, 'a'],
    ['to the last good one after a failure', [A, B, ['c', { api: undone('c') }]], undefined, 'b'],
    ['to one whose job has failed the gate of a later release, unchanged', [A, B, ['c', { api: 'c', web: { spec: 'b', gates: ['verify'], failsGate: true } }]], undefined, 'b'],
    ['past one that has failed a gate on a job that it left unchanged', [A, ['b', { api: 'b', web: { spec: 'a', gates: ['verify'], failsGate: true } }], C], undefined, 'a'],
    ['to the last good one during a release', [A, B, [...C, KILLED]], undefined, 'b'],
    ['past a commit that was only deployed again', [A, B, ['b', { api: { spec: 'b', isRedeployed: true } }]], undefined, 'a'],
    ['past any number of commits that changed nothing', [A, B, ...readmes], undefined, 'a'],
    ['to a commit that changed nothing', [A, ['readme', A[1]], B], 'readme', 'readme'],
    ['to the same one after a revert', [A, B, C, ['revert']], undefined, 'b'],
    ['to the revert after a later release', [A, B, ['revert'], C], undefined, 'a'],
    ['to a prefix of a Git commit, in any case', [[sha('abc'), A[1]], B], 'AB', sha('abc')],
    ['to a whole name that begins another', [['v1', A[1]], ['v10', B[1]], C], 'v1', 'v1'],
  ])('%s', ([, steps, toCommit, commit]) => {
    expect(commitNamed(chooseReturn(after(...steps), toCommit), toCommit)).toBe(commit)
  })

  // biome-ignore format: a table reads best with one row a line
  test.for([
    [[A], undefined, /No release before the last one.*a \(successful\)/],
    [[A, B], 'x', /no release in the record.*b \(successful\), a \(successful\)/],
    [[['v1.10', A[1]], B], 'v1.1', /no release in the record/],
    [[['1234567', A[1]], B], '12', /no release in the record/],
    [[[sha('a1'), A[1]], [sha('a2'), B[1]], C], 'a', /several commits. The releases, newest first: a200000 \(successful\), a100000 \(successful\)\.$/],
    [[A, ['b', { api: failed('b') }]], 'b', /did not succeed/],
  ])('nowhere, and lists the candidates: %#', ([steps, toCommit, message]) => {
    expect(() => chooseReturn(after(...steps), toCommit)).toThrow(message)
  })

  test.for([
    ['the latest release, under all its names', [B, ['readme', B[1]], ['revert']], ['readme', 'b']],
    ['the good releases on the way', [B, C, ['revert', 'a']], ['c', 'b']],
    ['no release on the way that was rolled back', [['b', { api: undone('b') }], C, ['revert']], ['c']],
    ['no commit that it then returns to', [B, ['revert'], ['revert', 'b']], []],
  ])('and takes back %s', ([, steps, reverted]) => {
    expect(after(A, ...steps).reverted).toEqual(reverted)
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

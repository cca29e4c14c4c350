import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { versionState } from '../../src/rollback/history.ts'
import { kindOfChange } from '../../src/rollback/kind-of-change.ts'
import { findingOf, planRollback } from '../../src/rollback/plan.ts'
import { group, job } from '../support/objects.ts'

const CHANGES = {
  updated: { before: 'registered' },
  created: { before: 'absent' },
  restarted: { before: 'stopped' },
  batch: { before: 'registered', isBatchWork: true },
  unchanged: undefined,
}

/** A job is written as what the step did to it and what it found, such as `updated failed`. */
function entryOf(text, at) {
  const [change, finding] = text.split(' ')
  return { job: { id: `job${at}` }, stage: 1, change: CHANGES[change], finding }
}
const plan = (jobs, scope) => planRollback(jobs.map(entryOf), scope).map((each) => each.why ?? each.do)

describe('the plan of a rollback', () => {
  // biome-ignore format: a table reads best with one row a line
  test.for([
    // The jobs; what `rollback: true` does; what `rollback: all` does.
    ['updated passed', 'not-at-fault', 'not-at-fault'],
    ['updated failed', 'revert', 'revert'],
    ['updated cancelled', 'revert', 'revert'],
    ['updated inconclusive', 'no-evidence', 'no-evidence'],
    ['unchanged failed', 'unchanged', 'unchanged'],
    ['created failed', 'revert', 'stop'],
    ['restarted failed', 'stop', 'stop'],
    ['batch failed', 'batch-work', 'batch-work'],
    ['updated passed, updated failed', 'not-at-fault, revert', 'revert, revert'],
    ['created passed, updated failed', 'not-at-fault, revert', 'stop, revert'],
    ['batch passed, updated failed', 'not-at-fault, revert', 'batch-work, revert'],
    ['updated passed, batch failed', 'not-at-fault, batch-work', 'revert, batch-work'],
    ['updated passed, unchanged failed', 'not-at-fault, unchanged', 'revert, unchanged'],
    ['unchanged passed, updated failed', 'unchanged, revert', 'unchanged, revert'],
    ['updated passed, unchanged cancelled', 'not-at-fault, unchanged', 'revert, unchanged'],
    ['updated passed, updated inconclusive', 'not-at-fault, no-evidence', 'not-at-fault, no-evidence'],
    ['updated inconclusive, updated failed', 'no-evidence, revert', 'revert, revert'],
    ['updated abandoned, updated failed', 'revert, revert', 'revert, revert'],
    ['updated abandoned, updated inconclusive', 'not-at-fault, no-evidence', 'not-at-fault, no-evidence'],
    ['updated, updated failed', 'not-at-fault, revert', 'revert, revert'],
  ])('for %s', ([jobs, alone, all]) => {
    expect(['job', 'all'].map((scope) => plan(jobs.split(', '), scope).join(', '))).toEqual([alone, all])
  })

  const findings = ['passed', 'failed', 'cancelled', 'abandoned', 'inconclusive']
  const releases = fc.array(
    fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.constantFrom(...findings)).map((pair) => pair.join(' ')),
    { minLength: 1, maxLength: 5 },
  )
  const isUndone = (decision) => decision === 'revert' || decision === 'stop'

  test('with `all` takes back every changed service or none, and never a job that the step did not change', () => {
    fc.assert(
      fc.property(releases, (jobs) => {
        const decisions = plan(jobs, 'all')
        const isService = (_, at) => !/^(unchanged|batch)/.test(jobs[at])
        expect(new Set(decisions.filter(isService).map(isUndone)).size).toBeLessThan(2)
        expect(decisions.filter((each, at) => !isService(each, at)).filter(isUndone)).toEqual([])
      }),
      { seed: 20, numRuns: 300 },
    )
  })

  test('is the same for `post`, which reads the journal back from JSON in any order', () => {
    fc.assert(
      fc.property(releases, fc.constantFrom('job', 'all'), (jobs, scope) => {
        const entries = jobs.map(entryOf)
        const saved = JSON.parse(JSON.stringify(entries)).toReversed()
        expect(planRollback(saved, scope).toReversed()).toEqual(planRollback(entries, scope))
      }),
      { seed: 21, numRuns: 100 },
    )
  })
})

test.for([
  [{ status: 'awaiting-promotion' }, 'passed'],
  [{ status: 'failed', cause: 'rollout' }, 'failed'],
  [{ status: 'failed', cause: 'gate' }, 'failed'],
  [{ status: 'failed', cause: 'refused' }, 'failed'],
  [{ status: 'timed-out', cause: 'deadline' }, 'failed'],
  [{ status: 'cancelled', cause: 'cancelled' }, 'cancelled'],
  [{ status: 'cancelled', cause: 'cancelled', isBystander: true }, 'abandoned'],
  [{ status: 'failed', cause: 'lost-contact' }, 'inconclusive'],
  [{ status: 'failed', cause: 'conflict' }, 'inconclusive'],
  [{ status: 'superseded', cause: 'rollout' }, 'inconclusive'],
  [{ status: 'unknown', cause: 'rollout' }, 'inconclusive'],
])('the outcome %o is the finding %s', ([outcome, finding]) => {
  expect(findingOf(outcome)).toBe(finding)
})

describe("the step's version", () => {
  const IDENTITY = { LTarget: '${attr.nomad.version}', Operand: 'semver', RTarget: '>= 1.7.0-a' }
  const version = (Version, Name, more, Constraints = [IDENTITY]) =>
    job('service', [group({ Tasks: [{ Name }], Constraints })], { Version, SubmitTime: Version, Stop: false, ...more })
  const [earlier, ours] = [version(0, 'A', { Stable: true }), version(1, 'B')]

  test.for([
    ['is the latest', [], false, 'current'],
    ['is followed by its revert', [version(2, 'A', {}, [IDENTITY, IDENTITY])], true, 'reverted'],
    ['is followed by a revert that it did not send', [version(2, 'A')], false, 'replaced'],
    ["is followed by Nomad's revert", [version(2, 'A', { SubmitTime: 0 })], false, 'reverted'],
    ["is followed by a rival's version", [version(2, 'C')], true, 'replaced'],
    ['is followed by its revert and then a newer version', [version(3, 'C'), version(2, 'A')], true, 'replaced'],
    ['is followed by its stop', [version(2, 'B', { Stop: true })], true, 'stopped'],
    [
      'is followed by a scaling',
      [{ ...ours, Version: 2, TaskGroups: [{ ...ours.TaskGroups[0], Count: 7 }] }],
      false,
      'current',
    ],
    ["is followed by someone's stop", [version(2, 'B', { Stop: true })], false, 'replaced'],
  ])('%s', ([, later, isBeingUndone, expected]) => {
    expect(versionState([...later, ours, earlier], ours, isBeingUndone).is).toBe(expected)
  })
})

test.for([
  [{}, false],
  [{ bakeMs: 60_000 }, true],
  [{ addresses: { probe: { bare: 'tcp', named: new Map() } } }, true],
  [{ addresses: { probe: { named: new Map([['other', 'tcp']]) } } }, false],
  [{ gates: { values: new Map([['verify', 'true']]) } }, true],
  [{ gates: { values: new Map([['verify-job', 'smoke']]) } }, true],
])("with %j, `post` may not go by Nomad's word that the version is healthy: %s", ([options, hasGates]) => {
  expect(kindOfChange({ ID: 'web' }, options).hasGates).toBe(hasGates)
})

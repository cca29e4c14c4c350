import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { previousRelease, rollbackTarget } from '../../src/model/releases.ts'
import { AT_ONCE, group, job } from '../support/objects.ts'

const nameOf = (version) => version.TaskGroups[0].Tasks[0].Name
const next = (versions, from, change) => [
  { ...from, Version: versions.length, SubmitTime: versions.length, ...change },
  ...versions,
]

const STEPS = {
  stop: ([last]) => [last, { Stop: true }],
  scale: ([last]) => [last, { TaskGroups: [{ ...last.TaskGroups[0], Count: last.TaskGroups[0].Count + 1 }] }],
  recount: ([last]) => [last, { TaskGroups: [{ ...last.TaskGroups[0], Count: 50 }], Stable: false }],
  login: ([last, ...older]) => [last, { NomadTokenID: `token ${older.length}`, VersionTag: { Name: 'tag' } }],
  redeploy: ([last, ...older]) => [last, { Meta: { nomad_deploy_redeploy: String(older.length) }, Stable: false }],
  undo: ([, before]) => [before, {}],
  auto: (versions) => {
    const source = versions.find((each) => each.Stable)
    return [source, { SubmitTime: source.SubmitTime }]
  },
}

/** The versions, newest first. A capital is a release that became healthy, and a small letter one that did not. */
function history(steps, more = {}) {
  let versions = []
  for (const step of steps) {
    const fresh = job('service', [group({ Tasks: [{ Name: step.toUpperCase() }], ...more })], { Stop: false })
    versions = next(versions, ...(STEPS[step]?.(versions) ?? [fresh, { Stable: step === step.toUpperCase() }]))
  }
  return versions
}

function describeRevert(versions) {
  const { kind, target } = previousRelease(versions.slice(0, 6))
  return target ? `${kind} ${target.Version}` : kind
}

test.for([
  ['A', 'none'],
  ['a B', 'none'],
  ['A B', 'found 0'],
  ['A b', 'found 0'],
  ['A b c', 'found 0'],
  ['A B C', 'found 1'],
  ['A B stop', 'found 0'],
  ['A B stop B', 'found 0'],
  ['A stop B', 'found 0'],
  ['A scale B', 'found 1'],
  ['A B scale login', 'found 0'],
  ['A B redeploy', 'found 0'],
  ['A B A', 'returned 0'],
  ['A B a', 'returned 0'],
  ['A B A scale stop A', 'returned 0'],
  ['A B c auto', 'returned 1'],
  ['A B redeploy auto', 'returned 1'],
  ['A B redeploy undo', 'returned 1'],
  ['A B recount undo', 'returned 1'],
  ['A B scale undo', 'found 0'],
  ['A B C A', 'returned 0'],
  ['A B A B', 'found 2'],
  ['A B A c', 'found 2'],
  ['a B a', 'found 1'],
  ['A B scale scale scale scale', 'found 0'],
  ['A B scale scale scale scale scale', 'out-of-reach'],
  ['A scale scale scale scale scale scale B', 'found 6'],
])('after %s, revert gives: %s', ([steps, expected]) => {
  expect(describeRevert(history(steps.split(' ')))).toBe(expected)
})

test('a job without deployments returns to its previous release, although none is stable', () => {
  expect(describeRevert(history(['a', 'b'], { Update: AT_ONCE }))).toBe('found 0')
})

test('an old tagged version is not the previous release', () => {
  const versions = history(['A', 'B', 'c', 'd', 'e', 'f', 'g', 'h'])
  expect(previousRelease(versions.filter(({ Version }) => Version !== 1)).kind).toBe('out-of-reach')
})

test.for([
  ['a', undefined],
  ['A b', 0],
  ['A B', 0],
  ['A b c', 0],
  ['A B scale', 1],
  ['A B redeploy', 1],
  ['A B A c', 2],
])('after %s, a rollback returns to version %s', ([steps, expected]) => {
  const versions = history(steps.split(' '))
  expect(rollbackTarget(versions, versions[0])?.Version).toBe(expected)
})

const histories = fc
  .tuple(
    fc.constantFrom('A', 'a'),
    fc.array(fc.constantFrom(...'ABCDabcd', 'stop', 'scale', 'login'), { maxLength: 12 }),
  )
  .map(([first, rest]) => [first, ...rest])

test('revert leads to another release that was healthy, and a second revert changes nothing', async () => {
  await fc.assert(
    fc.property(histories, fc.boolean(), (steps, isHealthy) => {
      const versions = history(steps)
      const { kind, target } = previousRelease(versions.slice(0, 6))
      fc.pre(kind === 'found')
      expect(nameOf(target)).not.toBe(nameOf(versions[0]))
      expect([target.Stop, target.Stable]).toEqual([false, true])
      const after = next(versions, target, { Stable: isHealthy })
      expect(previousRelease(after.slice(0, 6), after.slice(6, 7)).kind).toBe('returned')
    }),
    { seed: 5, numRuns: 300 },
  )
})

test('a scaling, a stop or a login never changes the release that revert leads to', async () => {
  await fc.assert(
    fc.property(histories, fc.constantFrom('stop', 'scale', 'login'), (steps, more) => {
      const [before, after] = [steps, [...steps, more]].map((each) => previousRelease(history(each)))
      expect([after.kind, after.target?.Version]).toEqual([before.kind, before.target?.Version])
    }),
    { seed: 6, numRuns: 300 },
  )
})

// Draws histories. Whatever is optional shrinks to being left out.
import type { Arbitrary } from 'fast-check'
import * as fc from 'fast-check'
import type { Action, AllowWord, DeployOptions, Edits, Fate, History, Moment, Move, Setup } from './history.ts'

function sometimes<T>(percent: number, arbitrary: Arbitrary<T>): Arbitrary<T | undefined> {
  return weighted<T | undefined>([100 - percent, fc.constant(undefined)], [percent, arbitrary])
}

function oneOf<const T>(percent: number, ...values: T[]): Arbitrary<T | undefined> {
  return sometimes(percent, fc.constantFrom(...values))
}

function weighted<T>(...choices: [number, Arbitrary<T>][]): Arbitrary<T> {
  return fc.oneof({ withCrossShrink: true }, ...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))
}

function action(names: Action['do'][], fields: Record<string, Arbitrary<unknown>> = {}): Arbitrary<Move> {
  return fc.record({ do: fc.constantFrom(...names), ...fields }) as Arbitrary<Move>
}

const setup: Arbitrary<Setup> = fc.record({
  hasMigration: oneOf(50, true),
  hasWorker: oneOf(50, true),
  hasCanary: oneOf(45, true),
  hasSecret: oneOf(30, true),
  namespaceFrom: oneOf(20, 'input', 'jobspec'),
})

const edits: Arbitrary<Edits> = fc.record({
  api: oneOf(55, 'good', 'good', 'good', 'good', 'bad'),
  web: oneOf(55, 'good', 'good', 'good', 'good', 'bad'),
  migrate: oneOf(25, 'good', 'good', 'good', 'bad'),
  worker: oneOf(25, 'good', 'moved', 'removed'),
  secret: oneOf(20, 'rotated'),
})

const moment: Arbitrary<Moment> = fc.oneof(
  fc.record({
    after: fc.constant('change'),
    number: fc.integer({ min: 1, max: 3 }),
    afterMs: oneOf(70, 500, 2000, 4000),
  }),
  fc.record({ after: fc.constant('write'), number: fc.integer({ min: 1, max: 10 }) }),
  fc.record({ after: fc.constant('request'), number: fc.integer({ min: 1, max: 60 }) }),
)

const fate = {
  overlap: sometimes(20, moment),
  cut: sometimes(18, fc.record({ how: fc.constantFrom('runner-lost', 'cancelled', 'killed'), at: moment })),
  losesReply: sometimes(15, fc.integer({ min: 1, max: 8 })),
  stalls: sometimes(10, fc.integer({ min: 1, max: 8 })),
} satisfies Record<keyof Fate, unknown>

const options = {
  files: oneOf(55, 'staged', 'staged', 'a', 'b'),
  gate: oneOf(30, 'bake', 'verify passes', 'verify fails'),
  promote: oneOf(65, true),
  rollback: oneOf(30, 'true', 'all'),
  redeploy: oneOf(8, true),
  prunes: oneOf(40, true),
  detach: oneOf(8, true),
  isHurried: oneOf(4, true),
  allow: oneOf<AllowWord[]>(10, ['older-run'], ['reverted-commit'], ['older-run', 'reverted-commit']),
} satisfies Record<keyof DeployOptions, unknown>

const back = oneOf(55, 1, 1, 2, 3)
const newCommit = action(['deploy'], { edits, ...options, ...fate })

const move: Arbitrary<Move> = weighted(
  [30, newCommit],
  [20, action(['revert'], { toBack: oneOf(20, 1, 2, 3), saysPromote: oneOf(50, true), ...fate })],
  [8, action(['deploy'], { back, isNewRun: oneOf(40, true), ...options, ...fate })],
  [6, action(['again'], { back, ...fate })],
  [9, action(['promote', 'promote', 'wait'], { of: oneOf(70, 'run', 'commit'), back: oneOf(30, 1, 2), ...fate })],
  [8, action(['status', 'status', 'status', 'plan'])],
  [4, action(['stop'], { purge: oneOf(60, true), omitsNamespace: oneOf(30, true), ...fate })],
  [2, action(['push'], { edits })],
  [5, action(['scale', 'scale', 'edit', 'edit', 'stop by hand'], { role: fc.constantFrom('api', 'web', 'worker') })],
  [5, action(['collect garbage', 'collect garbage', 'add reader', 'edit secret'])],
  [4, action(['pause'], { isLong: oneOf(50, true) })],
)

/** One commit in two steps, which run one after the other or side by side. */
const matrix: Arbitrary<Move[]> = fc
  .tuple(newCommit, fc.record(fate), fc.boolean(), oneOf(50, { after: 'request', number: 1 }))
  .map(([first, own, isReversed, overlap]) => [
    { ...first, files: isReversed ? 'b' : 'a', overlap: overlap ?? first.overlap } as Move,
    { ...first, ...own, files: isReversed ? 'a' : 'b', edits: undefined } as Move,
  ])

const moves = weighted<Move[]>([90, move.map((one) => [one])], [10, matrix])
const ofEitherApp = fc.tuple(moves, oneOf(30, true))

/** Most histories begin with good releases, so that there is something to return to. */
export const histories: Arbitrary<History> = fc
  .record({
    setup,
    goodReleases: fc.constantFrom(0, 1, 1, 2, 2, 2),
    hasTwoApps: oneOf(15, true),
    drawn: fc.array(ofEitherApp, { maxLength: 13, size: 'max' }),
    hasWaves: oneOf(15, true),
  })
  .map(({ setup, goodReleases, hasTwoApps, drawn, hasWaves }) => ({
    setup: { ...setup, hasWaves },
    moves: [
      ...Array.from({ length: goodReleases }, () => GOOD_RELEASE),
      ...drawn.flatMap(([some, isOther]) => some.map((each) => ({ ...each, isOtherApp: hasTwoApps && isOther }))),
    ],
  }))

export const GOOD_RELEASE: Move = { do: 'deploy', edits: { api: 'good', web: 'good' }, files: 'staged', promote: true }

/** With these, fast-check draws the history of a seed, and nothing else. */
export function parametersOf(seed: number): { seed: number; numRuns: number; plugins: fc.UniversalPlugin[] } {
  return { seed, numRuns: 1, plugins: [fc.unbiased()] }
}

export async function drawHistory(seed: number): Promise<History> {
  return (await fc.sample(histories, parametersOf(seed)))[0] as History
}

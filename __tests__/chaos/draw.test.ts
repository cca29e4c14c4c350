import { expect, test } from 'vitest'
import { KINDS, NETWORK_FAULTS } from '../../chaos/draw/deploy.ts'
import { drawRounds, OUTAGES } from '../../chaos/draw/round.ts'
import { parseOptions } from '../../chaos/options.ts'

test('a seed always draws the same rounds, and another seed others', () => {
  expect(drawRounds(1, 60, 25)).toEqual(drawRounds(1, 60, 25))
  expect(drawRounds(1, 60, 25)).not.toEqual(drawRounds(2, 60, 25))
})

test('the last round takes what is left', () => {
  expect(drawRounds(1, 60, 25).map((round) => round.deploys.length)).toEqual([25, 25, 10])
})

test.for([1, 2, 3])('five rounds of eight have every kind of deploy and fault, with seed %i', (seed) => {
  const rounds = drawRounds(seed, 40, 8)
  const deploys = rounds.flatMap((round) => round.deploys)
  expect(new Set(rounds.map((round) => round.outage?.kind))).toEqual(new Set(OUTAGES))
  expect(new Set(rounds.map((round) => round.forcesGc))).toEqual(new Set([true, false]))
  expect(new Set(deploys.map((deploy) => deploy.network?.kind))).toEqual(new Set([...NETWORK_FAULTS, undefined]))
  expect(deploys.some((deploy) => deploy.rivalAfterMs !== undefined)).toBe(true)
  for (const kind of KINDS) expect(deploys).toContainEqual(expect.objectContaining(kind))
})

test.for([
  { args: '--deploys 0', error: '--deploys takes a whole number from 1' },
  { args: '--tool other', error: '--tool takes ours, nomad or both' },
  { args: '--deploys 50 --round 2', error: '50 deploys have no round 2' },
])('$args is refused, and does not pass with nothing run', ({ args, error }) => {
  expect(() => parseOptions(args.split(' '))).toThrow(error)
})

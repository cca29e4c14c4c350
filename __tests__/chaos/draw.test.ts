import { expect, test } from 'vitest'
import { NETWORK_FAULTS } from '../../chaos/draw/deploy.ts'
import { KINDS } from '../../chaos/draw/kinds.ts'
import { drawRounds, OUTAGES } from '../../chaos/draw/round.ts'
import { FINDINGS } from '../../chaos/judge/findings.ts'
import { parseOptions } from '../../chaos/options.ts'
import { PLANTS } from '../../chaos/plants.ts'
import { suitsNomadJobRun } from '../../chaos/run/tools.ts'

test('a seed always draws the same rounds, and another seed others', () => {
  expect(drawRounds(1, 60, 25)).toEqual(drawRounds(1, 60, 25))
  expect(drawRounds(1, 60, 25)).not.toEqual(drawRounds(2, 60, 25))
})

test('the last round takes what is left', () => {
  expect(drawRounds(1, 60, 25).map((round) => round.deploys.length)).toEqual([25, 25, 10])
})

test.for([1, 2, 3])('the run of CI, five rounds of 15, has every fault and no kind twice, with seed %i', (seed) => {
  const rounds = drawRounds(seed, 75, 15)
  const deploys = rounds.flatMap((round) => round.deploys)
  expect(new Set(rounds.map((round) => round.outage?.kind))).toEqual(new Set(OUTAGES))
  expect(new Set(rounds.map((round) => round.forcesGc))).toEqual(new Set([true, false]))
  expect(new Set(deploys.map((deploy) => deploy.network?.kind))).toEqual(new Set([...NETWORK_FAULTS, undefined]))
  expect(deploys.some((deploy) => deploy.rivalAfterMs !== undefined)).toBe(true)
  expect(new Set(deploys.map((deploy) => deploy.hasAllRights))).toEqual(new Set([true, false]))
  expect(new Set(deploys.map((deploy) => deploy.jobs[0].hasIdentity))).toEqual(new Set([true, false]))
  expect(new Set(deploys.map((deploy) => deploy.kind)).size).toBe(75)
})

test('100 deploys have every kind', () => {
  expect(new Set(drawRounds(1, 100, 100)[0].deploys.map((deploy) => deploy.kind))).toEqual(new Set(Object.keys(KINDS)))
})

test('every drawn fault has something to hit', () => {
  for (const { deploys, outage } of drawRounds(1, 1001, 25)) {
    expect(deploys[outage.afterDeploys - 1]).toBeDefined()
    for (const { network, steps, jobs, rivalAfterMs } of deploys) {
      expect(steps[network?.step ?? 0]).toBeDefined()
      if (rivalAfterMs !== undefined) expect([jobs.length, steps.length]).toEqual([1, 1])
    }
  }
})

test.for([
  { kind: 'failing check', suits: true },
  { kind: 'bake that passes', suits: false },
  { kind: 'rollback of a canary', suits: false },
  { kind: 'gate: verify fails', suits: false },
  { kind: 'secret: a wrong one', suits: false },
  { kind: 'dispatch', suits: false },
  { kind: 'stages that pass', suits: false },
])('nomad job run can play "$kind": $suits', ({ kind, suits }) => {
  expect(suitsNomadJobRun(drawRounds(1, 100, 100)[0].deploys.find((each) => each.kind === kind))).toBe(suits)
})

test('each column of the table has a plant', () => {
  expect(new Set(PLANTS.map((plant) => plant.finding))).toEqual(new Set(FINDINGS))
})

test.for([
  { args: '--deploys 90', deploys: 90, histories: 3 },
  { args: '--deploys 90 --round 1', deploys: 90, histories: 0 },
  { args: '--deploys 90 --histories 0', deploys: 90, histories: 0 },
  { args: '--histories 20', deploys: 0, histories: 20 },
  { args: '--named revert', deploys: 0, histories: 0 },
])('$args draws $deploys deploys and $histories histories', ({ args, ...counts }) => {
  expect(parseOptions(args.split(' '))).toMatchObject(counts)
})

test('several seeds are one list', () => {
  expect(parseOptions(['--seed', '4,5']).seeds).toEqual([4, 5])
})

test.for([
  { args: '--deploys 0', error: '--deploys takes a whole number from 1' },
  { args: '--seed 1,x', error: '--seed takes a whole number from 0, not "x"' },
  { args: '--kind nonesuch', error: 'No kind matches' },
  { args: '--tool other', error: '--tool takes ours, nomad or both' },
  { args: '--deploys 50 --round 2', error: '50 deploys have no round 2' },
])('$args is refused, and does not pass with nothing run', ({ args, error }) => {
  expect(() => parseOptions(args.split(' '))).toThrow(error)
})

// The readers of an allocation's health agree with one another, over snapshots that are drawn at random.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { currentAllocations, describeAllocation } from '../../src/services/inventory.ts'
import { verdict } from '../../src/verdict/index.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { isGreenVerdict } from '../../src/verdict/types.ts'
import { viewOf } from '../../src/verdict/view.ts'
import { at, PATH, STEP, snapshotOf, states } from '../support/states.ts'

const RUNS = 4000
const OBSERVER = { since: Number.POSITIVE_INFINITY, isObserved: true }

/** Checks a property that returns whether it had anything to say, and that it often had. */
async function holds(seed, arbitraries, property) {
  let telling = 0
  const counted = (...values) => void (property(...values) && telling++)
  await fc.assert(fc.property(...arbitraries, counted), { seed, numRuns: RUNS })
  expect(telling).toBeGreaterThan(RUNS / 50)
}

const policies = fc.record(
  {
    failsAt: fc.constantFrom('first-failure', 'after-healthy'),
    bake: fc.constant({ startedAt: at(0), durationMs: 5000, subject: 'version 3', baseline: new Map() }),
    notBefore: fc.constant({ at: at(20), reason: 'a stage runs' }),
    checksAfter: fc.constantFrom(at(5), at(25)),
    changedVariables: fc.constant([{ path: PATH, index: 199, writtenAt: at(0), modifiedAt: at(0) }]),
  },
  { requiredKeys: [] },
)

test('a gate is never greener than the plain verdict', async () => {
  await holds(20_300_103, [states, policies], (state, policy) => {
    const snapshot = snapshotOf(Snapshot, state, STEP)
    const gated = verdict(snapshot, policy, at(state.now))
    if (!isGreenVerdict(gated)) return false
    expect(verdict(snapshot, {}, at(state.now)).status).toBe(gated.status)
    return true
  })
})

test("a rival's version never turns a failed one green", async () => {
  await holds(20_300_104, [states, fc.boolean()], (state, stopsOurs) => {
    const snapshot = snapshotOf(Snapshot, state, STEP)
    const now = at(state.now)
    if (verdict(snapshot, {}, now).status !== 'failed') return false
    snapshot.takeJob({ ...snapshot.job, Version: 4, ModifyIndex: 600, JobModifyIndex: 600 }, now)
    const stop = (each) => (each.DesiredStatus === 'run' ? { ...each, DesiredStatus: 'stop', ModifyIndex: 601 } : each)
    if (stopsOurs) snapshot.takeAllocations([...snapshot.allocations.values()].map(stop), 1000, now)
    expect(verdict(snapshot, {}, now)).not.toSatisfy(isGreenVerdict)
    return true
  })
})

test('an allocation that is published as healthy is healthy to the verdict, and the reverse', async () => {
  await holds(20_300_105, [states], (state) => {
    const snapshot = snapshotOf(Snapshot, state, STEP)
    const found = verdict(snapshot, {}, at(state.now))
    const published = currentAllocations(viewOf(snapshot, {}, at(state.now))).map(describeAllocation)
    const healthy = published.filter((each) => each.healthy).map(({ id }) => id)
    for (const { ID } of found.awaited ?? []) expect(healthy).not.toContain(ID)
    if (found.status === 'failed' && state.deployment !== 'failed') expect(healthy).not.toContain(found.culprit?.ID)
    if (found.status === 'successful' && !state.type.endsWith('batch')) expect(healthy).toHaveLength(state.slots.length)
    return healthy.length > 0
  })
})

test("one look agrees with the step's verdict", async () => {
  await holds(20_300_106, [states], (state) => {
    const step = verdict(snapshotOf(Snapshot, state, STEP), {}, at(state.now))
    const look = verdict(snapshotOf(Snapshot, state, OBSERVER), {}, at(state.now))
    if (isGreenVerdict(step)) expect(look.status).toBe(step.status)
    // A look forgives a deployment that has failed, or an unhealthy mark, once the allocations have recovered.
    const mayHaveRecovered =
      state.deployment === 'failed' || state.slots.some(({ kind }) => kind === 'marked unhealthy')
    if (step.status === 'failed' && !mayHaveRecovered) expect(look).not.toSatisfy(isGreenVerdict)
    return step.status !== 'waiting'
  })
})

// An event names no version for an allocation, and a replay after a cut can lack the oldest events.
import { describe, expect, test } from 'vitest'
import { verdict } from '../../src/verdict/index.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { alloc, job, T0 } from '../support/objects.ts'

const ours = job('batch')
const rival = { job: { ...ours, Version: 4, JobModifyIndex: 150, ModifyIndex: 170 } }
const placed = (kind, CreateIndex, EvalID) => ({
  allocation: alloc(kind, { JobVersion: undefined, EvalID, CreateIndex, ModifyIndex: 170 }),
})

describe("batch work that is heard of before the rival's version is", () => {
  test.for([
    ["the rival's work has succeeded", placed('done', 151, 'theirs'), 'superseded'],
    ["the rival's work has failed", placed('failed', 151, 'theirs'), 'superseded'],
    ["the step's evaluation ran late, and placed the rival's work", placed('done', 151, 'ours'), 'superseded'],
    ["the step's work has succeeded", placed('done', 101, 'ours'), 'successful'],
    ["the step's work has succeeded after a reschedule", placed('done', 140, 'follow-up'), 'successful'],
  ])('where %s', ([, event, status]) => {
    const snapshot = new Snapshot({ job: ours, goal: 'run', since: 100, evalId: 'ours' }, T0)
    for (const each of [event, rival]) snapshot.takeEvent(each, T0)
    expect(verdict(snapshot, {}, T0).status).toBe(status)
  })

  test('keeps the version that a list has named', () => {
    const snapshot = new Snapshot({ job: ours, goal: 'run', since: 100, evalId: 'ours' }, T0)
    const event = placed('done', 151, 'ours')
    snapshot.takeEvent(event, T0)
    snapshot.takeAllocations([{ ...event.allocation, JobVersion: 3 }], 170, T0)
    snapshot.takeEvent(rival, T0)
    expect(verdict(snapshot, {}, T0).status).toBe('successful')
  })
})

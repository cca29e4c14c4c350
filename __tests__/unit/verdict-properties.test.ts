// Plays rollouts whose outcome is known, while objects are collected and looks are missed at random.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isGreen } from '../../src/model/status.ts'
import { verdict } from '../../src/verdict/index.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import {
  AT_ONCE,
  alloc,
  deployment,
  evaluation,
  group,
  job,
  NO_MEMORY,
  node,
  ROLLING,
  summary,
  T0,
} from '../support/objects.ts'

const TICKS = 8
const TICK_MS = 4000
const SHAPES = {
  service: ['service', ROLLING],
  'service without a deployment': ['service', AT_ONCE],
  batch: ['batch', null],
  system: ['system', null],
  'system with a deployment': ['system', ROLLING],
  sysbatch: ['sysbatch', null],
}

/** The cluster at a tick. Slot 0 meets `fate`; the others do well. */
function stateAt(tick, { shape, slots, fate }) {
  const [type, Update] = SHAPES[shape]
  const isBatch = type.endsWith('batch')
  const hasDeployment = Update === ROLLING
  const good =
    [undefined, 'pending', 'running', 'running', 'running'][tick] ??
    (tick === 0 ? undefined : isBatch ? 'done' : hasDeployment ? 'healthy' : 'running')
  const bad = {
    none: good,
    unplaced: undefined,
    crashes: tick < 3 ? good : 'failed',
    'is killed': tick < 3 ? good : isBatch ? 'killed' : 'failed',
    loops: tick < 3 ? good : 'restarting',
  }[fate]
  const kinds = Array.from({ length: slots }, (_, slot) => (slot === 0 ? bad : good))
  const ModifyIndex = 110 + tick
  const Queued = Number(fate === 'unplaced' && tick > 0)
  // A system job's deployment succeeds without the nodes that it did not fit on.
  const status =
    bad === 'failed'
      ? 'failed'
      : tick > 4 && (fate === 'none' || (Queued && type === 'system'))
        ? 'successful'
        : 'running'
  const first =
    tick === 0
      ? evaluation('pending', { ModifyIndex: 100 })
      : evaluation('complete', { QueuedAllocations: { app: Queued }, FailedTGAllocs: Queued ? NO_MEMORY : null })
  const counted = (...names) => kinds.filter((kind) => names.includes(kind)).length
  return {
    job: job(type, [group({ Update, Count: type.startsWith('sys') ? 1 : slots })]),
    evaluations: [first, ...(Queued ? [evaluation('blocked', { ID: 'blocked', CreateIndex: 101 })] : [])],
    deployments:
      hasDeployment && tick > 0
        ? [deployment(status, { DesiredTotal: slots, HealthyAllocs: counted('healthy') }, { ModifyIndex })]
        : [],
    allocations: kinds.flatMap((kind, slot) => (kind ? alloc(kind, { slot, ID: `slot${slot}`, ModifyIndex }) : [])),
    summary: summary({
      Queued,
      Failed: counted('failed'),
      Running: counted('running', 'healthy'),
      Starting: counted('pending', 'restarting'),
    }),
  }
}

function play(story, mayCollect) {
  const snapshot = new Snapshot(
    { job: stateAt(0, story).job, goal: 'run', since: 100, evalId: 'ours', failuresBefore: 0 },
    T0,
  )
  snapshot.nodes = story.readsNodes ? Array.from({ length: story.slots }, (_, slot) => node(`node${slot}`)) : undefined
  const gone = new Set()
  for (let tick = 0; tick < TICKS + 5; tick++) {
    const state = stateAt(Math.min(tick, TICKS), story)
    const objects = [state.job, ...state.evaluations, ...state.deployments, ...state.allocations]
    for (const object of objects)
      if (story.collections.some(([at, id]) => at <= tick && id === object.ID) && mayCollect(object)) {
        gone.add(object.ID)
      }
    if (story.missedLooks.includes(tick)) continue
    const now = T0 + tick * TICK_MS
    const left = (list) => list.filter(({ ID }) => !gone.has(ID) && !gone.has('web'))
    snapshot.takeAllocations(left(state.allocations), 999, now)
    snapshot.takeEvaluations(left(state.evaluations), 999, now)
    snapshot.takeDeployments(left(state.deployments), 999, now)
    snapshot.takeJob(gone.has('web') ? null : state.job, now)
    snapshot.summary = gone.has('web') ? undefined : state.summary
    const { status } = verdict(snapshot, now)
    if (status !== 'waiting') return status
  }
  return 'timed-out'
}

const stories = (fates) =>
  fc.record({
    shape: fc.constantFrom(...Object.keys(SHAPES)),
    slots: fc.integer({ min: 1, max: 3 }),
    fate: fc.constantFrom(...fates),
    readsNodes: fc.boolean(),
    collections: fc.array(
      fc.tuple(fc.nat(TICKS), fc.constantFrom('web', 'ours', 'blocked', 'deployment', 'slot0', 'slot1', 'slot2')),
      { maxLength: 6 },
    ),
    missedLooks: fc.array(fc.nat(TICKS), { maxLength: 8 }),
  })

const hasEnded = (object) => ['complete', 'failed', 'successful'].includes(object.ClientStatus ?? object.Status)

test('collecting any object, at any moment, never turns a bad rollout green', async () => {
  await fc.assert(
    fc.property(stories(['crashes', 'loops', 'unplaced', 'is killed']), (story) => {
      // The one exception: a system job's allocation that has not failed. Without it the node looks filtered, and
      // Nomad collects it only after it has taken the job off that node.
      const isOnlyWitness = (object) =>
        story.shape.startsWith('sys') && object.ID === 'slot0' && object.ClientStatus !== 'failed'
      const status = play(story, (object) => !isOnlyWitness(object))
      expect(isGreen(status), status).toBe(false)
    }),
    { seed: 20_300_101, numRuns: 8000 },
  )
})

test('collecting finished evaluations and deployments never turns a good rollout red', async () => {
  await fc.assert(
    fc.property(stories(['none']), (story) => {
      expect(play(story, (object) => hasEnded(object) && !object.ClientStatus)).toBe('successful')
    }),
    { seed: 20_300_102, numRuns: 2000 },
  )
})

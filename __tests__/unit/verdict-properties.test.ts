// Plays rollouts whose outcome is known, while objects are garbage-collected and reads are missed at random.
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

/** The state of each allocation at a tick. The first meets `fate`, and the others do well. */
function kindsAt(tick, { shape, size, fate }) {
  const [type, Update] = SHAPES[shape]
  const isBatch = type.endsWith('batch')
  const steady = Update === ROLLING ? 'healthy' : 'running'
  const good = tick > 4 ? (isBatch ? 'done' : steady) : [undefined, 'pending', 'running', 'running', 'running'][tick]
  const ending = { none: good, crashes: 'failed', 'is killed': isBatch ? 'killed' : 'failed', loops: 'restarting' }
  const placed = tick < 3 ? good : ending[fate]
  return [fate === 'unplaced' ? undefined : placed, ...Array(size - 1).fill(good)]
}

function deploymentStatusAt(tick, { shape, fate }, kinds) {
  if (kinds[0] === 'failed') return 'failed'
  // A system job's deployment succeeds without the nodes that it did not fit on.
  const succeeds = fate === 'none' || (fate === 'unplaced' && shape.startsWith('system'))
  return tick > 4 && succeeds ? 'successful' : 'running'
}

function evaluationsAt(tick, Queued) {
  if (tick === 0) return [evaluation('pending', { ModifyIndex: 100 })]
  if (Queued === 0) return [evaluation('complete')]
  return [
    evaluation('complete', { QueuedAllocations: { app: Queued }, FailedTGAllocs: NO_MEMORY }),
    evaluation('blocked', { ID: 'blocked', CreateIndex: 101 }),
  ]
}

function stateAt(tick, story) {
  const [type, Update] = SHAPES[story.shape]
  const kinds = kindsAt(tick, story)
  const ModifyIndex = 110 + tick
  const Queued = Number(story.fate === 'unplaced' && tick > 0)
  const counted = (...names) => kinds.filter((kind) => names.includes(kind)).length
  const progress = { DesiredTotal: story.size, HealthyAllocs: counted('healthy') }
  const hasDeployment = Update === ROLLING && tick > 0
  return {
    job: job(type, [group({ Update, Count: type.startsWith('sys') ? 1 : story.size })]),
    evaluations: evaluationsAt(tick, Queued),
    deployments: hasDeployment ? [deployment(deploymentStatusAt(tick, story, kinds), progress, { ModifyIndex })] : [],
    allocations: kinds.flatMap((kind, slot) => (kind ? alloc(kind, { slot, ID: `slot${slot}`, ModifyIndex }) : [])),
    summary: summary({
      Queued,
      Failed: counted('failed'),
      Running: counted('running', 'healthy'),
      Starting: counted('pending', 'restarting'),
    }),
  }
}

function read(snapshot, state, gone, now) {
  const left = (list) => list.filter(({ ID }) => !gone.has(ID) && !gone.has('web'))
  snapshot.takeAllocations(left(state.allocations), 999, now)
  snapshot.takeEvaluations(left(state.evaluations), 999, now)
  snapshot.takeDeployments(left(state.deployments), 999, now)
  snapshot.takeJob(gone.has('web') ? null : state.job, now)
  snapshot.summary = gone.has('web') ? undefined : state.summary
}

function play(story, mayCollect) {
  const snapshot = new Snapshot(
    { job: stateAt(0, story).job, goal: 'run', since: 100, evalId: 'ours', failuresBefore: 0 },
    T0,
  )
  snapshot.nodes = story.readsNodes ? Array.from({ length: story.size }, (_, at) => node(`node${at}`)) : undefined
  const gone = new Set()
  for (let tick = 0; tick < TICKS + 5; tick++) {
    const state = stateAt(Math.min(tick, TICKS), story)
    const objects = [state.job, ...state.evaluations, ...state.deployments, ...state.allocations]
    const isDue = (object) => story.collections.some(([at, id]) => at <= tick && id === object.ID)
    for (const { ID } of objects.filter(isDue).filter(mayCollect)) gone.add(ID)
    if (story.missedLooks.includes(tick)) continue
    const now = T0 + tick * TICK_MS
    read(snapshot, state, gone, now)
    const { status } = verdict(snapshot, {}, now)
    if (status !== 'waiting') return status
  }
  return 'timed-out'
}

const stories = (fates) =>
  fc.record({
    shape: fc.constantFrom(...Object.keys(SHAPES)),
    size: fc.integer({ min: 1, max: 3 }),
    fate: fc.constantFrom(...fates),
    readsNodes: fc.boolean(),
    collections: fc.array(
      fc.tuple(fc.nat(TICKS), fc.constantFrom('web', 'ours', 'blocked', 'deployment', 'slot0', 'slot1', 'slot2')),
      { maxLength: 6 },
    ),
    missedLooks: fc.array(fc.nat(TICKS), { maxLength: 8 }),
  })

const hasEnded = (object) => ['complete', 'failed', 'successful'].includes(object.ClientStatus ?? object.Status)

test('garbage-collecting any object, at any moment, never turns a bad rollout green', async () => {
  await fc.assert(
    fc.property(stories(['crashes', 'loops', 'unplaced', 'is killed']), (story) => {
      // The one exception: a system job's allocation that has not failed. Without it the node looks filtered, and
      // Nomad garbage-collects it only after it has taken the job off that node.
      const isOnlyWitness = (object) =>
        story.shape.startsWith('sys') && object.ID === 'slot0' && object.ClientStatus !== 'failed'
      const status = play(story, (object) => !isOnlyWitness(object))
      expect(isGreen(status), status).toBe(false)
    }),
    { seed: 20_300_101, numRuns: 8000 },
  )
})

test('garbage-collecting finished evaluations and deployments never turns a good rollout red', async () => {
  await fc.assert(
    fc.property(stories(['none']), (story) => {
      expect(play(story, (object) => hasEnded(object) && !object.ClientStatus)).toBe('successful')
    }),
    { seed: 20_300_102, numRuns: 2000 },
  )
})

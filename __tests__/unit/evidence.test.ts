// Verdicts for which the usual evidence is missing. Times are seconds since the first read.
import { describe, expect, test } from 'vitest'
import { verdict } from '../../src/verdict/index.ts'
import { Snapshot } from '../../src/verdict/snapshot.ts'
import { alloc, deployment, evaluation, group, job, judge, NO_MEMORY, node, summary, T0 } from '../support/objects.ts'

const at = (seconds) => T0 + seconds * 1000

function seen(target, { deployments = [], allocations = [] }) {
  const snapshot = new Snapshot({ goal: 'run', since: 100, ...target }, T0)
  snapshot.takeEvaluations(allocations.length > 0 ? [evaluation()] : [], 999, T0)
  snapshot.takeDeployments(deployments, 999, T0)
  snapshot.takeAllocations(allocations, 999, T0)
  return snapshot
}

describe('checks that cannot be read from second 20 on', () => {
  const Services = [{ Name: 'web', Provider: 'nomad', Checks: [{ Name: 'ready', Interval: 1e9 }] }]
  const CANARY = deployment('running', { DesiredCanaries: 1, PlacedCanaries: ['a'], HealthyAllocs: 1 })
  const DONE = deployment('successful')
  const results = [{ provider: 'nomad', service: 'web', name: 'ready', status: 'passing', output: '' }]

  test.for([
    ['hold a canary', CANARY, {}, 23, 'waiting'],
    ['let it go where they were never readable', CANARY, {}, 51, 'awaiting-promotion'],
    ['go on holding it where they were', CANARY, { wasRead: true }, 300, 'waiting'],
    ['and fail it at its healthy_deadline', CANARY, { wasRead: true }, 321, 'failed'],
    ['do not fail a return to an earlier release', CANARY, { wasRead: true, isReturn: true }, 31, 'awaiting-promotion'],
    ['are not waited for where the token is denied', CANARY, { isDenied: true }, 23, 'awaiting-promotion'],
    ['hold any other verdict for a moment', DONE, {}, 23, 'waiting'],
    ['and no longer', DONE, { wasRead: true }, 31, 'successful'],
    ['do not make a good deploy time out', DONE, { deadline: 26 }, 23, 'successful'],
    ['do not hold up one look', DONE, { isObserved: true }, 23, 'successful'],
  ])('%s', ([, rollout, { wasRead, isDenied, deadline = 900, ...target }, now, status]) => {
    const state = { deployments: [rollout], allocations: [alloc('healthy', { ID: 'a' })] }
    const snapshot = seen({ job: job('service', [group({ Services })]), ...target }, state)
    snapshot.outages.deadlineAt = at(deadline)
    if (wasRead) snapshot.takeChecks('a', { at: at(15), results })
    for (const time of [at(20), at(now)]) {
      snapshot.takeChecks('a', { at: time, obstacle: 'no path', unreadableSince: isDenied ? undefined : time })
    }
    expect(verdict(snapshot, { checksAfter: at(18) }, at(now)).status).toBe(status)
  })
})

test.for([
  ['held back', undefined, 'awaiting-promotion'],
  ['out of memory', NO_MEMORY, 'waiting'],
])("a system job's canary, beside a queued node that is %s", ([, FailedTGAllocs, status]) => {
  const found = judge({
    job: job('system'),
    evaluations: [evaluation('complete', { QueuedAllocations: { app: 1 }, FailedTGAllocs })],
    deployments: [deployment('running', { DesiredTotal: 2, DesiredCanaries: 1, PlacedCanaries: ['a'] })],
    allocations: [alloc('healthy', { ID: 'a' }), alloc('healthy', { node: 'other', JobVersion: 2 })],
  })
  expect(found.status).toBe(status)
})

test.for([
  ['only complete ones', 3, { Complete: 2 }, 150, 'successful'],
  ['none since this version', 3, { Complete: 2 }, 90, 'unknown'],
  ['a failure of its only version', 0, { Complete: 1, Failed: 1 }, 150, 'failed'],
  ['a lost one', 0, { Complete: 1, Lost: 1 }, 150, 'failed'],
  ['a failure of any version', 3, { Complete: 2, Failed: 1 }, 150, 'unknown'],
])('collected sysbatch work whose summary counts %s', ([, Version, counts, ModifyIndex, status]) => {
  const snapshot = seen({ job: job('sysbatch', [group()], { Status: 'dead', Version }) }, {})
  snapshot.summary = { ...summary(counts), ModifyIndex }
  expect(verdict(snapshot, {}, T0).status).toBe(status)
})

test.for([
  ['for a moment', 20, {}, 'waiting'],
  ['for longer than a node may be', 45, {}, 'failed'],
  ['until the time is nearly up', 12, { deadline: 15 }, 'failed'],
  ['only just, when the time is nearly up', 5, { deadline: 8 }, 'waiting'],
  ['within `lost_after`', 100, { Disconnect: { LostAfter: 600e9 } }, 'waiting'],
  ['although Nomad calls its node ready', 100, { nodes: [node('node0')] }, 'waiting'],
  ['while the job is stopped', 45, { goal: 'stop' }, 'successful'],
])(
  'sysbatch work whose client is silent %s',
  ([, seconds, { deadline = 900, nodes, goal = 'run', ...more }, status]) => {
    const snapshot = seen({ job: job('sysbatch', [group(more)]), goal }, { allocations: [alloc('running')] })
    Object.assign(snapshot, { nodes }).outages.deadlineAt = at(deadline)
    for (const time of [0, seconds]) snapshot.takeSilence('node0', true, at(time))
    expect(verdict(snapshot, {}, at(seconds)).status).toBe(status)
  },
)

test.for([
  ['of a removed group is waited for', { TaskGroup: 'old' }, 30, 'waiting', 'group "old" is removed'],
  ['of a removed group is named in the end', { TaskGroup: 'old' }, 61, 'successful', 'group "old" is removed'],
  ['beyond a lowered count is waited for', { slot: 1 }, 1, 'waiting', 'the old allocation'],
  ['that has a replacement is named where it is slow', {}, 5, 'successful', 'the old allocation'],
  ['that has a replacement holds nothing up', {}, 1, 'successful', /running$/],
])('a stopping allocation %s', ([, more, after, status, reason]) => {
  const old = alloc('running', { JobVersion: 2, DesiredStatus: 'stop', ...more })
  const state = { job: job('service'), deployments: [deployment('successful')], allocations: [alloc('healthy'), old] }
  expect(judge({ ...state, after })).toMatchObject({ status, reason: expect.stringMatching(reason) })
})

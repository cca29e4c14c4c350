import { describe, expect, test } from 'vitest'
import { type Deploy, isRefused } from '../../chaos/draw/deploy.ts'
import { drawRounds } from '../../chaos/draw/round.ts'
import type { Entry } from '../../chaos/judge/evidence.ts'
import { type Finding, failuresIn, findingsOf } from '../../chaos/judge/findings.ts'
import { type Ruling, rule } from '../../chaos/judge/ruling.ts'
import { allocation, type Case, check, deployment, evidenceOf, job, node, TIMEOUT_MS } from './facts.ts'

const ruleOn = (each: Case): Ruling => rule(evidenceOf(each))
const outage = [{ from: 1000, until: 5000 }]
const rival = (at: number): Entry => job(at, { release: 'rival', version: 1, jobModifyIndex: 9 })
const begun = [job(100), deployment(200, 'running')]
const healthyAt = (at: number): Entry[] => [allocation(at, 'running', { healthy: true }), deployment(at, 'successful')]
const onFirstOfTwoNodes = [node(-1, 'one'), node(-1, 'two'), job(100), ...healthyAt(3000)]

describe('the allowed statuses', () => {
  test.for<Case & { allowed: string[] }>([
    { name: 'a healthy service', entries: [...begun, ...healthyAt(3000)], allowed: ['successful'] },
    { name: 'a tool that sent nothing', answeredAt: Number.POSITIVE_INFINITY, allowed: [] },
    {
      name: 'a tool that sent nothing, with an outage that left it time',
      job: { conduct: 'unplaceable' },
      answeredAt: Number.POSITIVE_INFINITY,
      blackouts: outage,
      disruptions: outage,
      allowed: [],
    },
    ...[TIMEOUT_MS + 1, 50].map((answeredAt) => ({
      name: `a blackout up to the deadline, and the first answer at ${answeredAt} ms`,
      answeredAt,
      blackouts: [{ from: 100, until: TIMEOUT_MS }],
      allowed: answeredAt > TIMEOUT_MS ? ['timed-out', 'failed'] : ['timed-out'],
    })),
    { name: 'a job that fits nowhere', job: { conduct: 'unplaceable' }, entries: begun, allowed: ['timed-out'] },
    { name: 'a register at the last moment', entries: [job(24_000)], disruptions: outage, allowed: [] },
    ...[true, false].map((isPending) => ({
      name: `a crashed system job, whose evaluation is ${isPending ? 'stuck' : 'complete'}`,
      job: { type: 'system', conduct: 'crashing' },
      entries: [
        node(-1, 'one'),
        ...begun,
        allocation(900, 'failed'),
        { topic: 'evaluation', id: 'e', isPending, index: 950, at: 950 },
      ],
      allowed: isPending ? ['failed', 'timed-out'] : ['failed'],
    })),
    { name: 'a rollout that never ends, for no drawn reason', entries: begun, allowed: [] },
    { name: 'a rollout that never ends after an outage', entries: begun, disruptions: outage, allowed: ['timed-out'] },
    {
      name: 'success at the last moment',
      entries: [...begun, ...healthyAt(24_000)],
      disruptions: outage,
      allowed: ['successful', 'timed-out'],
    },
    {
      name: 'success during a blackout that lasts',
      entries: [...begun, ...healthyAt(3000)],
      blackouts: [{ from: 2000, until: 23_000 }],
      allowed: ['successful', 'timed-out'],
    },
    { name: 'a good service that Nomad failed', entries: [...begun, deployment(900, 'failed')], allowed: ['failed'] },
    {
      name: 'a crashing service, whatever Nomad says',
      job: { conduct: 'crashing' },
      entries: [...begun, deployment(800, 'successful'), allocation(900, 'failed')],
      allowed: ['failed'],
    },
    {
      name: 'a crash after the health window',
      job: { conduct: 'late-crashing' },
      entries: [...begun, ...healthyAt(3000), allocation(6000, 'failed')],
      allowed: ['successful', 'failed'],
    },
    {
      name: 'a rival in mid-rollout',
      entries: [...begun, rival(900), ...healthyAt(3000).slice(0, 1)],
      allowed: ['superseded'],
    },
    {
      name: 'a rival long after success',
      entries: [...begun, ...healthyAt(3000), rival(9000)],
      allowed: ['successful'],
    },
    {
      name: 'a late crash that Nomad replaces, in a rollout that never ends',
      job: { conduct: 'late-crashing' },
      entries: [...begun, allocation(6000, 'failed'), allocation(7000, 'pending', { id: 'b' })],
      disruptions: outage,
      allowed: ['failed', 'timed-out'],
    },
    {
      name: 'a healthy manual canary',
      job: { update: 'manual-canary' },
      entries: [...begun, allocation(3000, 'running', { healthy: true })],
      allowed: ['awaiting-promotion'],
    },
    {
      name: 'a system job that lacks a node',
      job: { type: 'system' },
      entries: onFirstOfTwoNodes,
      disruptions: outage,
      allowed: ['timed-out'],
    },
    {
      name: 'a system job that lacks only a drained node',
      job: { type: 'system' },
      entries: [...onFirstOfTwoNodes, node(4000, 'two', false)],
      allowed: ['successful'],
    },
    {
      name: 'batch work that wrote that it finished',
      job: { type: 'batch' },
      entries: [job(100), allocation(900, 'complete')],
      finished: ['a'],
      allowed: ['successful'],
    },
    {
      name: 'batch work that is complete because it was killed',
      job: { type: 'batch' },
      entries: [job(100), allocation(900, 'complete')],
      allowed: ['failed'],
    },
    {
      name: 'sysbatch work, and a node that joined too late for it',
      job: { type: 'sysbatch' },
      entries: [node(-1, 'one'), job(100), node(500, 'two'), allocation(900, 'complete')],
      finished: ['a'],
      allowed: ['successful'],
    },
    {
      name: 'sysbatch work that is left pending on a dead node',
      job: { type: 'sysbatch' },
      entries: [
        ...[node(-1, 'one'), node(-1, 'two'), job(100), allocation(200, 'pending', { id: 'b', node: 'two' })],
        ...[allocation(900, 'complete'), node(5000, 'two', false)],
      ],
      finished: ['a'],
      allowed: ['failed', 'successful'],
    },
    { name: 'a periodic job', job: { type: 'periodic' }, entries: [job(100)], allowed: ['scheduled'] },
  ])('$name', (each) => {
    expect(Object.keys(ruleOn(each).allowed)).toEqual(each.allowed)
  })
})

describe('the allowed statuses of real jobs', () => {
  const second = { id: 'b', name: 'web.app[1]' }
  const marked = (at: number, more = {}): Entry => allocation(at, 'running', { healthy: true, ...more })
  const heldCanary = [job(-5000), deployment(-4900, 'running'), check(-4000, true), marked(-2000)]
  const restarted = [...begun, allocation(900, 'pending', { hasRestarted: true }), ...healthyAt(9000)]
  const crashed = [...begun, allocation(900, 'failed')]
  const passed = [...begun, check(700, true), ...healthyAt(3000)]
  test.for<Case & { allowed: Ruling['allowed'] }>([
    { name: 'a passing check', job: { check: 'passing' }, entries: passed, allowed: { successful: 3000 } },
    {
      name: 'a failing check fails at the healthy deadline, although the task stays up',
      job: { check: 'failing', update: 'no-deployment' },
      entries: [job(100), allocation(300, 'running', { startedAt: 300 }), check(700, false)],
      allowed: { failed: 8300 },
    },
    {
      name: 'a deployment that counted a moved allocation twice',
      job: { check: 'one-failing', count: 2 },
      entries: [...begun, allocation(300, 'running', second), check(700, false, 'b'), ...passed.slice(2)],
      allowed: { failed: 8300 },
    },
    {
      name: 'a second group that is not up yet',
      job: { hasSecondGroup: true, update: 'no-deployment' },
      entries: [job(100), marked(3000), marked(4000, { id: 'b', group: 'worker' })],
      allowed: { successful: 4000 },
    },
    ...[6000, 12_000].map((at) => ({
      name: `a check that fails from 5 s on, and a healthy mark that arrives at ${at} ms`,
      job: { check: 'late-failing' },
      entries: [...begun, allocation(300, 'pending'), check(700, true), check(5000, false), ...healthyAt(at)],
      allowed: at === 6000 ? { successful: 6000, failed: 8300 } : { failed: 12_000 },
    })),
    { name: 'a restart', job: { conduct: 'flaky' }, entries: restarted, allowed: { successful: 9000 } },
    {
      name: 'a restart, with fail-fast',
      job: { conduct: 'flaky' },
      step: { failFast: true },
      entries: restarted,
      allowed: { failed: 900 },
    },
    {
      name: 'a crash that a reschedule mends',
      job: { conduct: 'flaky', retry: 'reschedule' },
      entries: [...crashed, marked(9000, { id: 'b', isRescheduled: true }), deployment(9000, 'successful')],
      allowed: { successful: 9000 },
    },
    {
      name: 'a good deployment that the tool itself failed',
      step: { failFast: true },
      entries: [...begun, deployment(900, 'failed-on-request')],
      allowed: {},
    },
    { name: 'a bake', step: { bakeMs: 4000 }, entries: passed, allowed: { successful: 7000 } },
    {
      name: 'a node that is lost in a bake',
      step: { bakeMs: 4000 },
      entries: [...passed, allocation(5000, 'lost')],
      allowed: { successful: 7000 },
    },
    {
      name: 'a check that begins to fail in a bake',
      job: { check: 'late-failing' },
      step: { bakeMs: 16_000 },
      entries: [...passed, check(5000, false)],
      allowed: { failed: 5000 },
    },
    {
      name: 'a canary whose check fails before promote',
      job: { check: 'failing-later', update: 'manual-canary' },
      step: { command: 'promote' },
      entries: [...heldCanary, check(-500, false), deployment(300, 'successful', { isPromoted: true })],
      allowed: { failed: 6000 },
    },
    {
      name: 'a healthy canary that the tool never promotes, outage or not',
      job: { update: 'manual-canary' },
      step: { command: 'promote' },
      entries: heldCanary,
      disruptions: outage,
      allowed: {},
    },
    ...['pending', 'running'].map((status) => ({
      name: `a stop, where the last word on an allocation is that it is ${status}`,
      step: { command: 'stop' },
      entries: [allocation(-50, status), job(100, { isStopped: true }), allocation(200, status, { desired: 'stop' })],
      allowed: status === 'pending' ? { successful: 200 } : {},
    })),
    {
      name: 'a stop',
      step: { command: 'stop' },
      entries: [...heldCanary, job(100, { jobModifyIndex: 9, isStopped: true }), allocation(900, 'complete')],
      allowed: { successful: 900 },
    },
    { name: 'a cancellation', entries: begun, cancelledAt: 1000, allowed: { cancelled: 1000 } },
  ])('$name', (each) => {
    expect(ruleOn(each).allowed).toEqual(each.allowed)
  })
})

describe('work submitted twice', () => {
  const ranTwice = [job(100), allocation(900, 'complete'), allocation(1900, 'complete', { id: 'b' })]
  test.for<Case & { twice: boolean }>([
    { name: 'one version, told of twice', entries: [job(100), job(200)], twice: false },
    { name: 'two versions', entries: [job(100), job(200, { jobModifyIndex: 5 })], twice: true },
    { name: 'a version of an unchanged job', entries: [job(-100), job(200, { jobModifyIndex: 5 })], twice: true },
    {
      name: 'a garbage-collected job',
      entries: [job(-100), job(200, { createIndex: 5, jobModifyIndex: 5 })],
      twice: false,
    },
    { name: 'one allocation index that finished twice', entries: ranTwice, finished: ['a', 'b'], twice: true },
    { name: 'a lost node', entries: [...ranTwice, node(950, 'one', false)], finished: ['a', 'b'], twice: false },
  ])('$name: $twice', (each) => {
    expect(ruleOn(each).isSubmittedTwice).toBe(each.twice)
  })
})

describe('the findings', () => {
  test.for<{ allowed: Ruling['allowed']; isGreen: boolean; status?: string; ms?: number; found: Finding[] }>([
    { allowed: { successful: 3000 }, isGreen: true, status: 'successful', found: [] },
    { allowed: { 'timed-out': TIMEOUT_MS }, isGreen: false, found: [] },
    { allowed: { failed: 3000 }, isGreen: true, status: 'failed', found: ['false green'] },
    { allowed: { successful: 3000 }, isGreen: false, status: 'timed-out', found: ['false red'] },
    { allowed: { superseded: 3000 }, isGreen: false, status: 'failed', found: ['wrong status'] },
    { allowed: { successful: 9000 }, isGreen: true, status: 'successful', found: ['too early'] },
    { allowed: { successful: 3000 }, isGreen: false, status: 'unknown', found: ['unknown'] },
    { allowed: { 'timed-out': TIMEOUT_MS }, isGreen: false, status: 'timed-out', ms: 28_001, found: ['past timeout'] },
  ])('$status where $allowed: $found', ({ allowed, found, ...answer }) => {
    const ruling = { allowed, isRegistered: true, isSubmittedTwice: false }
    expect(findingsOf(ruling, { ms: 4000, ...answer }, { timeoutMs: TIMEOUT_MS })).toEqual(found)
  })

  test('red with nothing registered is giving up', () => {
    const answer = { isGreen: false, ms: TIMEOUT_MS }
    expect(findingsOf(ruleOn({ name: 'no record' }), answer, { timeoutMs: TIMEOUT_MS })).toEqual(['gave up'])
  })

  test.for(['timed-out', 'failed'])('a tool that only says %s is right only where Nomad never answers', (status) => {
    const isRight = ({ jobs: [job], steps: [step], network }: Deploy): boolean => {
      const blackouts = network ? [{ from: network.afterMs, until: network.afterMs + network.lastsMs }] : []
      const ruling = ruleOn({ job, step, blackouts, disruptions: outage, answeredAt: Number.POSITIVE_INFINITY })
      return findingsOf(ruling, { isGreen: false, status, ms: step.timeoutMs }, step).length === 0
    }
    // A refusal is `failed` at once, so that answer alone is right for it.
    const isWritten = ({ jobs: [job], steps: [step] }: Deploy): boolean => !isRefused(job, step)
    const right = drawRounds(1, 300, 300)[0].deploys.filter(isWritten).filter(isRight)
    expect(new Set(right.map(({ kind }) => kind))).toEqual(new Set(['Nomad never answers']))
  })

  test('one unknown in a hundred passes, and two do not', () => {
    const runs = (unknown: number): Finding[][] =>
      Array.from({ length: 100 }, (_, n) => (n < unknown ? ['unknown'] : []))
    expect([failuresIn(runs(1)), failuresIn(runs(2))]).toEqual([0, 2])
  })
})

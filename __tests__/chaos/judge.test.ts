import { describe, expect, test } from 'vitest'
import type { Deploy } from '../../chaos/draw/deploy.ts'
import type { AllocationFact, Entry, Evidence, JobFact } from '../../chaos/judge/evidence.ts'
import { type Finding, failuresIn, findingsOf } from '../../chaos/judge/findings.ts'
import { type Ruling, rule } from '../../chaos/judge/ruling.ts'

const TIMEOUT_MS = 25_000

function job(at: number, more: Partial<JobFact> = {}): Entry {
  return { topic: 'job', role: 'subject', version: 0, createIndex: 1, jobModifyIndex: 1, index: at, at, ...more }
}

function deployment(at: number, status: string): Entry {
  return { topic: 'deployment', of: 1, status, index: at, at }
}

function allocation(at: number, status: string, more: Partial<AllocationFact> = {}): Entry {
  const place = { id: 'a', name: 'web.app[0]', node: 'one', createIndex: 2 }
  return { topic: 'allocation', role: 'subject', desired: 'run', status, ...place, index: at, at, ...more }
}

function node(at: number, id: string, isEligible = true): Entry {
  return { topic: 'node', id, isEligible, index: at, at }
}

interface Case extends Partial<Omit<Evidence, 'deploy'>> {
  name: string
  deploy?: Partial<Deploy>
}

function ruleOn({ deploy, entries = [], finished = [], blackouts = [], answeredAt = 50 }: Case): Ruling {
  const plain = { type: 'service', conduct: 'good', number: 0, count: 1, lifeMs: 0, timeoutMs: TIMEOUT_MS } as const
  return rule({ deploy: { ...plain, ...deploy }, startedAt: 0, answeredAt, entries, finished, blackouts })
}

const rival = (at: number): Entry => job(at, { role: 'rival', version: 1, jobModifyIndex: 9 })
const begun = [job(100), deployment(200, 'running')]
const healthyAt = (at: number): Entry[] => [allocation(at, 'running', { healthy: true }), deployment(at, 'successful')]
const onFirstOfTwoNodes = [node(-1, 'one'), node(-1, 'two'), job(100), ...healthyAt(3000)]

describe('the allowed statuses', () => {
  test.for<Case & { allowed: string[] }>([
    { name: 'a healthy service', entries: [...begun, ...healthyAt(3000)], allowed: ['successful'] },
    { name: 'no answer in time', answeredAt: TIMEOUT_MS + 1, allowed: ['timed-out', 'failed'] },
    { name: 'an answer, but no register', answeredAt: TIMEOUT_MS - 1, allowed: ['timed-out'] },
    ...[true, false].map((isPending) => ({
      name: `a crashed system job, whose evaluation is ${isPending ? 'stuck' : 'complete'}`,
      deploy: { type: 'system', conduct: 'crashing' },
      entries: [
        node(-1, 'one'),
        ...begun,
        allocation(900, 'failed'),
        { topic: 'evaluation', id: 'e', isPending, index: 950, at: 950 },
      ],
      allowed: isPending ? ['failed', 'timed-out'] : ['failed'],
    })),
    { name: 'a rollout that never ends', entries: begun, allowed: ['timed-out'] },
    {
      name: 'success at the last moment',
      entries: [...begun, ...healthyAt(24_000)],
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
      deploy: { conduct: 'crashing' },
      entries: [...begun, deployment(800, 'successful'), allocation(900, 'failed')],
      allowed: ['failed'],
    },
    {
      name: 'a crash after the health window',
      deploy: { conduct: 'late-crashing' },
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
      deploy: { conduct: 'late-crashing' },
      entries: [...begun, allocation(6000, 'failed'), allocation(7000, 'pending', { id: 'b' })],
      allowed: ['failed', 'timed-out'],
    },
    {
      name: 'a healthy manual canary',
      deploy: { update: 'manual-canary' },
      entries: [...begun, allocation(3000, 'running', { healthy: true })],
      allowed: ['awaiting-promotion'],
    },
    {
      name: 'a system job that lacks a node',
      deploy: { type: 'system' },
      entries: onFirstOfTwoNodes,
      allowed: ['timed-out'],
    },
    {
      name: 'a system job that lacks only a drained node',
      deploy: { type: 'system' },
      entries: [...onFirstOfTwoNodes, node(4000, 'two', false)],
      allowed: ['successful'],
    },
    {
      name: 'batch work that left its marker',
      deploy: { type: 'batch' },
      entries: [job(100), allocation(900, 'complete')],
      finished: ['a'],
      allowed: ['successful'],
    },
    {
      name: 'batch work that is complete because it was killed',
      deploy: { type: 'batch' },
      entries: [job(100), allocation(900, 'complete')],
      allowed: ['failed'],
    },
    {
      name: 'sysbatch work, and a node that joined too late for it',
      deploy: { type: 'sysbatch' },
      entries: [node(-1, 'one'), job(100), node(500, 'two'), allocation(900, 'complete')],
      finished: ['a'],
      allowed: ['successful'],
    },
    {
      name: 'sysbatch work that is left pending on a dead node',
      deploy: { type: 'sysbatch' },
      entries: [
        ...[node(-1, 'one'), node(-1, 'two'), job(100), allocation(200, 'pending', { id: 'b', node: 'two' })],
        ...[allocation(900, 'complete'), node(5000, 'two', false)],
      ],
      finished: ['a'],
      allowed: ['failed', 'successful'],
    },
    { name: 'a periodic job', deploy: { type: 'periodic' }, entries: [job(100)], allowed: ['scheduled'] },
  ])('$name', (each) => {
    expect(Object.keys(ruleOn(each).allowed)).toEqual(each.allowed)
  })
})

describe('work submitted twice', () => {
  const ranTwice = [job(100), allocation(900, 'complete'), allocation(1900, 'complete', { id: 'b' })]
  test.for<Case & { twice: boolean }>([
    { name: 'one version, told of twice', entries: [job(100), job(200)], twice: false },
    { name: 'two versions', entries: [job(100), job(200, { jobModifyIndex: 5 })], twice: true },
    { name: 'a version of an unchanged job', entries: [job(-100), job(200, { jobModifyIndex: 5 })], twice: true },
    { name: 'a collected job', entries: [job(-100), job(200, { createIndex: 5, jobModifyIndex: 5 })], twice: false },
    { name: 'two markers for one slot', entries: ranTwice, finished: ['a', 'b'], twice: true },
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
    expect(findingsOf(ruling, { ms: 4000, log: '', ...answer }, TIMEOUT_MS)).toEqual(found)
  })

  test('red with nothing registered is giving up', () => {
    const answer = { isGreen: false, ms: 100, log: '' }
    expect(findingsOf(ruleOn({ name: 'no record' }), answer, TIMEOUT_MS)).toEqual(['gave up'])
  })

  test('one unknown in a hundred passes, and two do not', () => {
    const runs = (unknown: number): Finding[][] =>
      Array.from({ length: 100 }, (_, n) => (n < unknown ? ['unknown'] : []))
    expect([failuresIn(runs(1)), failuresIn(runs(2))]).toEqual([0, 2])
  })
})

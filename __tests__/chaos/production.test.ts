import { describe, expect, test } from 'vitest'
import { faultsOfEndState } from '../../chaos/judge/end-state.ts'
import { rule } from '../../chaos/judge/ruling.ts'
import { faultOfSecret, withRedeploys } from '../../chaos/judge/secrets.ts'
import { upperBound } from '../../chaos/report.ts'
import { allocation, deployment, evidenceOf, job, node } from './facts.ts'

const begun = [node(-9000, 'one'), job(100), deployment(200, 'running')]
const rolledOut = [...begun, allocation(3000, 'running', { healthy: true }), deployment(3000, 'successful')]

describe('gates and detach', () => {
  const answers = (length, passes = true) => Array.from({ length }, (_, each) => ({ at: 4000 + each, passes }))
  const [rate, verify, verifyJob] = [{ gate: 'probe-success-rate' }, { gate: 'verify' }, { gate: 'verify-job' }]
  const lost = allocation(4000, 'lost', { id: 'first' })

  // biome-ignore format: a table reads best with one row a line
  test.for([
    { name: 'a gate that was never asked', step: verify, allowed: {} },
    { name: 'a command that passes', step: verify, gateAnswers: answers(1), allowed: { successful: 4000 } },
    { name: 'a command that fails', step: verify, gateAnswers: answers(1, false), allowed: { failed: 4000 } },
    { name: '99 good requests', step: rate, gateAnswers: answers(99), allowed: {} },
    { name: '100 good requests', step: rate, gateAnswers: answers(100), allowed: { successful: 4099 } },
    { name: 'a job that still runs', step: verifyJob, verifierEntries: [allocation(4000, 'running')], allowed: {} },
    { name: 'a job that fails', step: verifyJob, verifierEntries: [allocation(4000, 'failed')], allowed: { failed: 4000 } },
    { name: 'a job that is lost, and runs again', step: verifyJob, verifierEntries: [lost, allocation(15_000, 'complete')], allowed: { failed: 4000, successful: 15_000 } },
    { name: 'detach, whatever comes of it', step: { detach: true }, job: { conduct: 'crashing' }, allowed: { submitted: 100 } },
  ])('$name', ({ allowed, ...rest }) => {
    expect(rule(evidenceOf({ entries: rolledOut, ...rest })).allowed).toEqual(allowed)
  })

  test('a promotion must wait for the gate', () => {
    const entries = [...begun, deployment(2000, 'running', { isPromoted: true })]
    const step = { ...verify, promote: true }
    const evidence = evidenceOf({ job: { update: 'manual-canary' }, step, entries, gateAnswers: answers(1) })
    expect(faultsOfEndState(evidence, { isStepGreen: false })).toEqual([
      expect.stringContaining('before it had passed'),
    ])
  })
})

describe('refusals and early gates', () => {
  const before = [node(-9000, 'one'), job(-5000, { release: 'older', jobModifyIndex: 0 })]
  const faults = (more) => faultsOfEndState(evidenceOf(more), { isStepGreen: false })

  test('foreseen harm must be red, with nothing written, unless it is allowed', () => {
    const harmful = { job: { harm: 'renamed-group' }, entries: rolledOut }
    expect(rule(evidenceOf(harmful)).allowed).toEqual({ failed: 0 })
    expect(faults(harmful)).toEqual(['a refused change was written'])
    expect(faults({ ...harmful, entries: before })).toEqual([])
    expect(rule(evidenceOf({ ...harmful, step: { allow: 'outage' } })).allowed).toEqual({ successful: 3000 })
  })

  test('a bad automatic canary may be promoted only where a fault has hidden it', () => {
    const promoted = {
      job: { update: 'auto-canary', answersBadly: true, minHealthyMs: 8000 },
      step: { gate: 'probe-success-rate' },
      entries: [...begun, deployment(9000, 'running', { isPromoted: true })],
    }
    expect(faults(promoted)).toEqual(['Nomad promoted a canary that fails its gate'])
    expect(faults({ ...promoted, blackouts: [{ from: 500, until: 8000 }] })).toEqual([])
  })
})

describe('secrets', () => {
  const running = [node(-9000, 'one'), job(-5000), allocation(-4000, 'running', { healthy: true })]
  const read = (...values) => ['old', ...values].map((value, each) => ({ id: 'a', value, at: each * 2000 - 1000 }))

  test.for([
    { secret: 'new', readings: read(), allowed: {} },
    { secret: 'new', readings: read('new'), allowed: { successful: 3000 } },
    { secret: 'wrong', readings: read('wrong'), allowed: { failed: 1000 } },
  ])('a task that restarts by itself allows $allowed', ({ secret, readings, allowed }) => {
    expect(rule(evidenceOf({ entries: running, step: { secret }, readings })).allowed).toEqual(allowed)
  })

  // biome-ignore format: a table reads best with one row a line
  test.for([
    { secret: 'new', storedSecret: 'new', readings: read('new'), fault: undefined },
    { secret: 'new', storedSecret: 'old', readings: read('new'), fault: 'the variable holds the old value, not the new' },
    { secret: 'new', storedSecret: 'new', readings: read(), fault: 'a task runs with the old value, not the new' },
    { secret: 'wrong', storedSecret: 'old', readings: read('wrong', 'old'), fault: undefined },
    { secret: 'wrong', storedSecret: 'wrong', readings: read('wrong'), fault: 'the variable holds the wrong value, not the old' },
    { secret: 'wrong', storedSecret: 'old', readings: read('wrong'), fault: 'a task runs with the wrong value, not the old' },
  ])('with rollback, a $secret value: $fault', ({ secret, fault, ...rest }) => {
    const evidence = evidenceOf({ entries: running, step: { secret, rollback: 'true' }, ...rest })
    expect(faultOfSecret(evidence, secret === 'new')).toBe(fault)
  })

  test.for([
    { storedSecret: 'old', disruptions: [], fault: undefined },
    { storedSecret: 'wrong', disruptions: [], fault: 'the variable holds the wrong value, not the old' },
    { storedSecret: 'wrong', disruptions: [{ from: 500, until: 900 }], fault: undefined },
  ])('without rollback, a value that a task has failed with: $fault', ({ fault, ...rest }) => {
    const evidence = evidenceOf({ entries: running, step: { secret: 'wrong' }, readings: read('wrong'), ...rest })
    expect(faultOfSecret(evidence, false)).toBe(fault)
  })

  test('only the redeploy and its canary are the new release', () => {
    const entries = [
      job(10),
      allocation(20, 'running', { createIndex: 20 }),
      job(100, { jobModifyIndex: 100, redeploy: 'x' }),
      allocation(200, 'running', { id: 'canary', createIndex: 200, isCanary: true }),
      allocation(300, 'running', { id: 'replacement', createIndex: 300 }),
      job(400, { jobModifyIndex: 400 }),
    ]
    const evidence = evidenceOf({ job: { update: 'manual-canary' }, step: { secret: 'new', redeploys: true }, entries })
    const releases = withRedeploys(evidence).entries.map(({ release }) => release)
    expect(releases).toEqual(['older', 'older', 'subject', 'subject', 'older', 'older'])
  })
})

test.for([
  { misses: 0, deploys: 2000, bound: 1 - 0.05 ** (1 / 2000) },
  { misses: 1, deploys: 2, bound: Math.sqrt(0.95) },
  { misses: 2, deploys: 2000, bound: 0.003145 },
  { misses: 3, deploys: 3, bound: 1 },
])('the upper 95% bound for $misses in $deploys', ({ misses, deploys, bound }) => {
  expect(upperBound(misses, deploys)).toBeCloseTo(bound, 5)
})

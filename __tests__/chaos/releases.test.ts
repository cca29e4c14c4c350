import { describe, expect, test } from 'vitest'
import { faultsOfEndState } from '../../chaos/judge/end-state.ts'
import { judgeSteps } from '../../chaos/judge/steps.ts'
import { allocation, check, deployment, evidenceOf, job, node } from './facts.ts'

const older = { release: 'older', id: 'old', healthy: true }
const before = [
  node(-9000, 'one'),
  job(-5000, { release: 'older', jobModifyIndex: 0 }),
  allocation(-4000, 'running', older),
]
const begun = [...before, job(100), deployment(200, 'running')]
const replaced = [...begun, allocation(300, 'complete', older)]
const healthy = [allocation(3000, 'running', { healthy: true }), deployment(3000, 'successful')]
const failed = [...replaced, allocation(900, 'failed'), deployment(1000, 'failed')]
const rival = job(1100, { release: 'rival', jobModifyIndex: 5 })
const revert = (at: number) => job(at, { release: 'older', jobModifyIndex: 9 })
const putBack = (at: number) => job(at, { release: 'rival', jobModifyIndex: 10 })
const restored = (at: number) => allocation(at, 'running', { ...older, id: 'back' })

describe('the end state', () => {
  const green = { status: 'successful', isStepGreen: true }
  const red = { status: 'failed', isStepGreen: false }
  const rolledBack = { ...red, isRolledBack: true }
  const cancelled = { status: 'cancelled', isStepGreen: false }
  const outage = [{ from: 1000, until: 9000 }]

  // biome-ignore format: a table reads best with one row a line
  test.for([
    { name: 'a green step', entries: [...replaced, ...healthy], claim: green },
    { name: 'green beside the older release', entries: [...begun, ...healthy], claim: green, fault: 'older release still serves' },
    { name: 'green with a failing check', entries: [...replaced, check(700, false), ...healthy], claim: green, fault: 'a check fails' },
    { name: 'green, and then reverted', entries: [...replaced, ...healthy, revert(12_000)], claim: green, fault: 'had to stay' },
    { name: 'a finished rollback', entries: [...failed, revert(1200), restored(4000)], claim: rolledBack },
    { name: 'a rollback that is claimed too soon', entries: [...failed, revert(1200), restored(12_000)], disruptions: outage, claim: rolledBack, fault: 'not healthy again' },
    { name: 'an unfinished rollback', entries: [...failed, revert(1200)], claim: red, fault: 'not healthy again' },
    { name: 'an unfinished rollback in an outage', entries: [...failed, revert(1200)], disruptions: outage, claim: red },
    { name: 'no rollback', entries: failed, claim: red, fault: 'not taken back' },
    { name: 'a rival that stays', entries: [...failed, rival], claim: red },
    { name: 'a rival that is reverted', entries: [...failed, rival, revert(1200)], claim: red, fault: "someone else's version" },
    { name: 'a rival that arrives with the revert, and is put back', entries: [...failed, rival, revert(1200), putBack(1300)], claim: red },
    { name: 'a rival that is reverted seconds later, and put back', entries: [...failed, rival, revert(4000), putBack(4100)], claim: red, fault: "someone else's version" },
    { name: 'an unchanged job that is reverted', entries: [...failed, revert(3000)], startedAt: 2000, claim: red, fault: 'had to stay' },
    { name: 'batch work that is reverted', job: { type: 'batch' }, entries: [...failed, revert(1200)], claim: red, fault: 'had to stay' },
    { name: "Nomad's own revert", job: { update: 'auto-revert' }, step: { rollback: undefined }, entries: [...failed, revert(1000)], claim: red },
    { name: "Nomad's own revert, over a rival", job: { update: 'auto-revert' }, step: { rollback: undefined }, entries: [...replaced, rival, deployment(1200, 'failed', { index: 9 }), revert(1200)], claim: red },
    { name: 'a revert over a rival that the tool has asked Nomad for', job: { update: 'auto-revert' }, entries: [...replaced, rival, deployment(1200, 'failed-on-request', { index: 9 }), revert(1200)], claim: red, fault: "someone else's version" },
    { name: "the tool's revert over a rival, beside auto_revert", job: { update: 'auto-revert' }, entries: [...failed, rival, revert(1200)], claim: red, fault: "someone else's version" },
    { name: 'a new job that stays', job: { history: [] }, entries: [job(100)], claim: red },
    { name: 'a new job that stays after rollback: all', job: { history: [] }, step: { rollback: 'all' }, entries: [job(100)], claim: red, fault: 'not taken back' },
    { name: 'a new job that rollback: all stops', job: { history: [] }, step: { rollback: 'all' }, entries: [job(100), job(900, { jobModifyIndex: 9, isStopped: true })], claim: red },
    { name: 'a cancelled step that reverts', entries: [...replaced, revert(1200), restored(4000)], cancelledAt: 1000, claim: cancelled },
    { name: 'a cancelled step that leaves it to post', entries: [...replaced, revert(8000), restored(9000)], cancelledAt: 1000, claim: cancelled, fault: 'did not send the revert' },
    { name: 'a version that became healthy while the cancelled step was cut off', entries: [...replaced, ...healthy], cancelledAt: 1000, blackouts: outage, claim: cancelled },
    { name: 'a promotion that nobody asked for', job: { update: 'manual-canary' }, entries: [...replaced, ...healthy, deployment(3100, 'successful', { isPromoted: true })], claim: green, fault: 'unasked' },
  ])('$name', ({ claim, fault, ...each }) => {
    const evidence = evidenceOf({ ...each, job: { history: ['older'], ...each.job }, step: { rollback: 'true', ...each.step } })
    expect(faultsOfEndState(evidence, claim)).toEqual(fault ? [expect.stringContaining(fault)] : [])
  })
})

describe('stages', () => {
  const migration = (status: string) => ({
    job: { type: 'batch' },
    entries: [job(100), allocation(2500, status)],
    finished: status === 'complete' ? ['a'] : [],
  })
  const service = (at: number) => ({ job: { stage: 1 }, entries: [job(at), ...healthy] })
  const untouched = { job: { stage: 1 } }

  // biome-ignore format: a table reads best with one row a line
  test.for([
    { name: 'in order', jobs: [migration('complete'), service(2600)], said: ['successful', 'successful'], isGreen: true, found: [] },
    { name: 'side by side', jobs: [migration('complete'), service(100)], said: ['successful', 'successful'], isGreen: true, found: ['wrong end state'] },
    { name: 'skipped after a failure', jobs: [migration('failed'), untouched], said: ['failed', 'skipped'], isGreen: false, found: [] },
    { name: 'skipped after a success', jobs: [migration('complete'), untouched], said: ['successful', 'skipped'], isGreen: false, found: ['gave up'] },
    { name: 'a red exit code for green jobs', jobs: [migration('complete'), service(2600)], said: ['successful', 'successful'], isGreen: false, found: ['false red', 'false red'] },
    { name: 'a green exit code for a red job', jobs: [migration('failed'), untouched], said: ['failed', 'skipped'], isGreen: true, found: ['false green'] },
  ])('$name', ({ jobs, said, isGreen, found }) => {
    const answer = { isGreen, ms: 4000, results: said.map((status) => ({ status, isRolledBack: false })) }
    const findings = judgeSteps([{ evidence: jobs.map(evidenceOf), answer }]).flatMap((each) => each.findings)
    expect(new Set(findings)).toEqual(new Set(found))
  })
})

test.for([
  { said: ['successful', 'failed'], found: [] },
  { said: ['failed', 'successful'], found: [] },
  { said: ['failed', 'failed'], found: ['false red'] },
])('two steps with one check-index say $said', ({ said, found }) => {
  const evidence = [evidenceOf({ step: { hasCheckIndex: true }, entries: [...replaced, ...healthy] })]
  const steps = said.map((status) => ({ evidence, answer: { status, isGreen: status === 'successful', ms: 4000 } }))
  expect(judgeSteps(steps, true).flatMap((each) => each.findings)).toEqual(found)
})

test.for([
  { at: 110, said: ['successful', 'superseded'], found: [] },
  { at: 110, said: ['superseded', 'superseded'], found: ['false red'] },
  { at: 2000, said: ['successful', 'failed'], found: ['submitted twice', 'submitted twice'] },
])('one check-index makes a second version at $at ms, and the steps say $said', ({ at, said, found }) => {
  const entries = [...replaced, job(at, { jobModifyIndex: 2 }), ...healthy, deployment(3000, 'successful', { of: 2 })]
  const evidence = [evidenceOf({ step: { hasCheckIndex: true }, entries })]
  const steps = said.map((status) => ({ evidence, answer: { status, isGreen: status === 'successful', ms: 4000 } }))
  expect(judgeSteps(steps, true).flatMap((each) => each.findings)).toEqual(found)
})

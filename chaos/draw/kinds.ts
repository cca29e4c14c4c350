// Every kind of deploy. What a kind leaves open, such as a count or a network fault, is drawn from the seed.
import type { Deploy, Job, Step } from './deploy.ts'

export interface Kind extends Pick<Deploy, 'isRace' | 'movesAllocation' | 'network' | 'rivalAfterMs'> {
  /** Left out of a job: a good service that is new to the cluster. */
  jobs: Partial<Job>[]
  /** Left out of a step: a plain deploy of the `subject` release. */
  steps: Partial<Step>[]
}

function single(job: Partial<Job>, step: Partial<Step> = {}, more: Partial<Kind> = {}): Kind {
  return { jobs: [job], steps: [step], ...more }
}

function sequence(job: Partial<Job>, ...steps: Partial<Step>[]): Kind {
  return { jobs: [job], steps }
}

/** A migration, and then the given jobs. */
function release(migration: Partial<Job>, jobs: Partial<Job>[], step: Partial<Step> = {}): Kind {
  return {
    jobs: [{ type: 'batch' as const, lifeMs: 0, ...migration }, ...jobs].map((job) => ({ count: 1, ...job })),
    steps: [{ rollback: 'all', timeoutMs: 50_000, ...step }],
  }
}

const updated: Partial<Job> = { history: ['older'] }
const unchanged: Partial<Job> = { history: ['subject'] }
const canary: Partial<Job> = { ...updated, update: 'manual-canary' }
const crashing: Partial<Job> = { conduct: 'crashing' }
/** It takes long enough to become healthy that a step has to act first. */
const slow: Partial<Job> = { minHealthyMs: 8000 }
const rollback: Partial<Step> = { rollback: 'true' }
const failFast: Partial<Step> = { failFast: true }
const brief: Partial<Step> = { timeoutMs: 8000 }
const safely: Partial<Step> = { ...failFast, ...rollback, promote: true }
/** Where a step's own doings are under test, one allocation that is soon healthy is enough, and costs least. */
const small: Partial<Job> = { count: 1, minHealthyMs: 1000, lifeMs: 0 }
const bad: Partial<Job> = { ...small, answersBadly: true }
/** Nomad moves on by itself after `min_healthy_time`, and the gate has to decide before that. */
const early: Partial<Job> = { ...updated, ...slow, update: 'auto-canary' }
const rate: Partial<Step> = { gate: 'probe-success-rate' }
const restarting: Partial<Job> = { ...small, ...unchanged, onSecret: 'restart', retry: 'defaults' }
const rotating: Partial<Job> = { ...small, ...unchanged, onSecret: 'noop' }

// biome-ignore format: a table reads best with one row a line
export const KINDS = {
  'new service': single({}),
  'updated service': single({ ...updated, check: 'passing' }, rollback),
  'unchanged service': single({ ...unchanged, check: 'passing', hasIdentity: true }),
  'manual canary': single(canary),
  'automatic canary': single({ ...updated, update: 'auto-canary', count: 1 }),
  'service without a deployment': single({ update: 'no-deployment', check: 'passing' }),
  'service with two groups': single({ hasSecondGroup: true, count: 1, check: 'passing' }),
  'service with a prestart task': single({ lifecycle: 'prestart', count: 1 }, failFast),
  'service with a poststart task': single({ lifecycle: 'poststart', update: 'no-deployment', count: 1 }),
  'service that is moved in mid-rollout': single({ ...updated, update: 'rolling', count: 2 }, failFast, { movesAllocation: true }),
  'service that restarts once': single({ conduct: 'flaky', retry: 'restart' }),
  'service that is rescheduled once': single({ conduct: 'flaky', retry: 'reschedule', count: 1 }),
  'crashing service': single(crashing),
  'unchanged crashing service': single({ ...crashing, history: ['older', 'subject'], count: 1 }, rollback),
  'crashing canary': single({ ...canary, ...crashing }),
  'crashing service with auto_revert': single({ ...updated, ...crashing, update: 'auto-revert', count: 1 }),
  'crashing service without a deployment': single({ ...crashing, update: 'no-deployment', retry: 'restart' }),
  'crashing sidecar': single({ ...crashing, lifecycle: 'sidecar', count: 1 }),
  'crashing prestart task beside a good group': single({ ...crashing, lifecycle: 'prestart', hasSecondGroup: true, count: 1 }),
  'late-crashing service': single({ conduct: 'late-crashing' }),
  'unplaceable service': single({ conduct: 'unplaceable' }, { ...brief, ...failFast }),
  'failing check': single({ check: 'failing' }),
  'unchanged service with a failing check': single({ ...unchanged, check: 'failing', count: 1 }),
  'failing check without a deployment': single({ check: 'failing', update: 'no-deployment', count: 1 }),
  'failing check beside a moved allocation': single({ check: 'one-failing', count: 2 }, {}, { movesAllocation: true }),
  'check that begins to fail': single({ check: 'late-failing', count: 1 }),

  'batch work': single({ type: 'batch' }),
  'updated batch work': single({ type: 'batch', ...updated, count: 1 }),
  'unchanged batch work': single({ type: 'batch', ...unchanged }),
  'batch work that is rescheduled once': single({ type: 'batch', conduct: 'flaky', retry: 'reschedule', count: 1 }),
  'crashing batch work': single({ type: 'batch', ...crashing, ...updated, count: 1 }, rollback),
  'unchanged crashing batch work': single({ type: 'batch', ...crashing, ...unchanged, count: 1 }),
  'late-crashing batch work': single({ type: 'batch', conduct: 'late-crashing' }),
  'unplaceable batch work': single({ type: 'batch', conduct: 'unplaceable' }, brief),
  'new system job': single({ type: 'system', check: 'passing' }),
  'updated system job': single({ type: 'system', ...updated }),
  'unchanged system job': single({ type: 'system', ...unchanged }),
  'crashing system job': single({ type: 'system', ...crashing }),
  'late-crashing system job': single({ type: 'system', conduct: 'late-crashing' }),
  'system job with a failing check': single({ type: 'system', check: 'failing' }),
  'unplaceable system job': single({ type: 'system', conduct: 'unplaceable' }, brief),
  'sysbatch work': single({ type: 'sysbatch' }),
  'crashing sysbatch work': single({ type: 'sysbatch', ...crashing }),
  'unplaceable sysbatch work': single({ type: 'sysbatch', conduct: 'unplaceable' }, brief),
  'periodic job': single({ type: 'periodic' }),
  'parameterized job': single({ type: 'parameterized' }),
  'Nomad never answers': single({}, { timeoutMs: 4000 }, { network: { kind: '5xx', step: 0, afterMs: 0, lastsMs: 60_000 } }),

  'fail-fast on a crash': single({ ...updated, ...crashing, retry: 'defaults', count: 1 }, { ...failFast, ...rollback }),
  'fail-fast on a restart': single({ conduct: 'flaky', retry: 'restart', ...slow, count: 1 }, failFast),
  'fail-fast on a constraint': single({ conduct: 'unsatisfiable' }, failFast),
  'bake that passes': single({ check: 'passing', count: 1 }, { bakeMs: 4000 }),
  'bake with a crash': single({ ...updated, conduct: 'late-crashing', retry: 'defaults', count: 1 }, { bakeMs: 8000, ...rollback }),
  'bake with a check that begins to fail': single({ check: 'late-failing', count: 1 }, { bakeMs: 16_000, timeoutMs: 45_000 }),

  'rollback of a canary': single({ ...canary, ...crashing }, rollback),
  'rollback without a deployment': single({ ...updated, ...crashing, update: 'no-deployment', count: 1 }, rollback),
  'rollback of a system job': single({ type: 'system', ...updated, ...crashing }, rollback),
  'rollback after a timeout': single({ ...updated, conduct: 'unplaceable', count: 1 }, { ...brief, ...rollback }),
  'rollback beside a rival': single({ ...updated, ...crashing, count: 1 }, rollback, { rivalAfterMs: 300 }),
  'canary, then promote': sequence({ ...canary, check: 'passing' }, {}, { command: 'promote' }),
  'canary whose check begins to fail, then promote': sequence({ ...canary, check: 'failing-later', count: 1 }, {}, { command: 'promote' }),
  'revert twice': sequence({ history: ['older', 'subject'], count: 1 }, { command: 'revert', release: 'older' }, { command: 'revert', release: 'older' }),
  'revert of a promoted canary': sequence({ ...small, ...canary }, { promote: true }, { command: 'revert', release: 'older' }),
  dispatch: sequence({ type: 'parameterized', ...unchanged, count: 1 }, { command: 'dispatch' }),
  'crashing dispatch': sequence({ type: 'parameterized', ...crashing, ...unchanged, count: 1 }, { command: 'dispatch' }),
  stop: sequence({ ...unchanged, minHealthyMs: 500 }, { command: 'stop' }),
  cancellation: sequence({ ...updated, ...slow, count: 1 }, { ...rollback, cancelAfterMs: 1000 }),
  'cancellation, then a retry': sequence({ ...updated, minHealthyMs: 4000, count: 1 }, { ...rollback, cancelAfterMs: 300 }, rollback),
  'race of one commit': { ...sequence({ ...updated, count: 1 }, { ...rollback, hasCheckIndex: true }, { ...rollback, hasCheckIndex: true }), isRace: true },
  'race of two commits': { ...sequence({ ...updated, count: 1 }, rollback, { ...rollback, release: 'racer' }), isRace: true },

  'stages that pass': release({}, [{ ...canary, check: 'passing', stage: 1 }], { promote: true, failFast: true }),
  'stages whose migration fails': release(crashing, [{ ...updated, stage: 1 }]),
  'stages whose last job fails': release({}, [{ ...updated, stage: 1 }, { stage: 1 }, { ...crashing, stage: 2 }]),
  'stages that are cancelled': release({}, [{ ...updated, stage: 1 }, { ...slow, stage: 2 }], { cancelAfterMs: 500 }),

  'gate: a good success rate': single(small, rate),
  'gate: a canary with a bad success rate': single({ ...canary, ...bad }, { ...safely, ...rate }),
  'gate: an automatic canary with a good success rate': single({ ...small, ...early }, rate),
  'gate: an automatic canary with a bad success rate': single({ ...bad, ...early }, rate),
  'gate: a rolling update with a bad success rate': single({ ...bad, ...early, update: 'rolling', count: 2 }, rate),
  'gate: a canary that passes verify': single({ ...canary, ...small }, { ...safely, gate: 'verify' }),
  'gate: verify fails': single(bad, { gate: 'verify' }),
  'gate: verify-job passes': single(small, { gate: 'verify-job' }),
  'gate: verify-job fails': single(bad, { gate: 'verify-job' }),

  'secret: a good one': single(restarting, { secret: 'new', ...rollback }),
  'secret: a wrong one': single(restarting, { secret: 'wrong' }),
  'secret: a wrong one, with rollback': single(restarting, { secret: 'wrong', ...rollback }),
  'secret: a good one that the tasks would not see': single(rotating, { secret: 'new' }),
  'secret: a good one, with redeploy': single(rotating, { secret: 'new', redeploys: true }),
  'secret: a wrong one, with redeploy and rollback': single({ ...rotating, update: 'manual-canary' }, { secret: 'wrong', redeploys: true, ...safely }),

  'refusal: a renamed group': single({ ...small, ...updated, harm: 'renamed-group', count: 2 }),
  'refusal: a renamed group, with allow': single({ ...small, ...updated, harm: 'renamed-group', count: 2 }, { allow: 'outage' }),
  'refusal: a canary that would lose its disk': single({ ...small, ...canary, harm: 'migrated-disk' }, { promote: true }),
  'refusal: a rotation that would restart every task': single(restarting, { secret: 'new', redeploys: true }),

  'detach of a crashing service, then wait': sequence({ ...crashing, count: 1 }, { detach: true }, { command: 'wait' }),
  'detach, then wait': sequence({ count: 1, check: 'passing' }, { detach: true }, { command: 'wait' }),
} satisfies Record<string, Kind>

export type KindName = keyof typeof KINDS

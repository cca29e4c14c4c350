// Builds evidence for the judge. A step starts at time 0, and each fact's Raft index is its time.
import type { Job, Step } from '../../chaos/draw/deploy.ts'
import type { AllocationFact, DeploymentFact, Entry, Evidence, JobFact } from '../../chaos/judge/evidence.ts'

export const TIMEOUT_MS = 25_000

export function job(at: number, more: Partial<JobFact> = {}): Entry {
  return { topic: 'job', release: 'subject', version: 0, createIndex: 1, jobModifyIndex: 1, index: at, at, ...more }
}

export function deployment(at: number, status: string, more: Partial<DeploymentFact> = {}): Entry {
  return { topic: 'deployment', of: 1, status, index: at, at, ...more }
}

export function allocation(at: number, status: string, more: Partial<AllocationFact> = {}): Entry {
  const place = { id: 'a', name: 'web.app[0]', group: 'app', node: 'one', createIndex: 2 }
  return { topic: 'allocation', release: 'subject', desired: 'run', status, ...place, index: at, at, ...more }
}

export function check(at: number, passes: boolean, id = 'a'): Entry {
  return { topic: 'check', id, passes, index: at, at }
}

export function node(at: number, id: string, isEligible = true): Entry {
  return { topic: 'node', id, isEligible, index: at, at }
}

export interface Case extends Partial<Omit<Evidence, 'job' | 'step'>> {
  name?: string
  job?: Partial<Job>
  step?: Partial<Step>
}

export function evidenceOf({ job, step, ...rest }: Case): Evidence {
  return {
    job: { type: 'service', conduct: 'good', history: [], count: 1, lifeMs: 0, minHealthyMs: 2000, stage: 0, ...job },
    step: { command: 'deploy', release: 'subject', timeoutMs: TIMEOUT_MS, ...step },
    startedAt: 0,
    endedAt: 10_000,
    answeredAt: 50,
    entries: [],
    finished: [],
    blackouts: [],
    disruptions: [],
    ...rest,
  }
}

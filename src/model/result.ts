// What a step publishes about each job. The names are public.

import type { Place } from '../support/errors.ts'
import type { Command } from './command.ts'
import type { Status } from './status.ts'
import { isGreen } from './status.ts'

export interface AllocationOutput {
  id: string
  name: string
  group: string
  node: string
  status: string
  healthy: boolean | null
  ports: Record<string, string>
}

export interface ServiceOutput {
  name: string
  provider: string
  id: string
  address: string
  dnsName: string | null
  allocId: string
}

export interface OrphanOutput {
  name: string
  id: string
  allocId: string
  jobId: string
  address: string
  pruned: boolean
}

export interface Coverage {
  running: number
  eligible: number
  /** Each known node that does not run the job, and why. */
  nodes: { node: string; eligible: boolean; reason: string }[]
}

/** One job's outputs. */
export interface Result {
  status: Status
  message: string
  'job-id': string | null
  namespace: string | null
  'job-version': number | null
  'job-modify-index': number | null
  'eval-id': string | null
  'ui-url': string | null
  'exit-code': number | null
  changed: boolean
  'deployment-id': string | null
  'deployment-status': string | null
  allocations: AllocationOutput[]
  addresses: string[]
  address: string | null
  'address-stable': boolean
  services: ServiceOutput[]
  'orphaned-services': OrphanOutput[]
  'rolled-back-to': number | null
  diff: string | null
  coverage?: Coverage
}

/** A result, and what the summary shows beside it. */
export interface Outcome {
  result: Result
  timeline: { ms: number; text: string }[]
  diagnosis: { title: string; text: string }[]
  /** The jobspec that is at fault. */
  place?: Place
  /** It failed only because another job of the step did, so it gets no error of its own. */
  isBystander?: boolean
  /** There was nothing to do, among many jobs: not worth a line in the log or the summary. */
  isQuiet?: boolean
  /** The cluster and the job that a pull request comment is about. */
  subject?: string
}

export interface Report {
  /** Undefined where the inputs could not be read. */
  command: Command | undefined
  outcomes: Outcome[]
  wantsComment: boolean
  /** How long publishing may take. */
  spareMs: number
}

/** Red until something shows otherwise. */
export function emptyOutcome(status: Status = 'unknown', message = ''): Outcome {
  const result: Result = {
    status,
    message,
    'job-id': null,
    namespace: null,
    'job-version': null,
    'job-modify-index': null,
    'eval-id': null,
    'ui-url': null,
    'exit-code': null,
    changed: false,
    'deployment-id': null,
    'deployment-status': null,
    allocations: [],
    addresses: [],
    address: null,
    'address-stable': false,
    services: [],
    'orphaned-services': [],
    'rolled-back-to': null,
    diff: null,
  }
  return { result, timeline: [], diagnosis: [] }
}

/** The result that decides the step's colour and its scalar outputs. */
export function leadingResult({ outcomes }: Pick<Report, 'outcomes'>): Result {
  return (outcomes.find(({ result }) => !isGreen(result.status)) ?? outcomes[0] ?? emptyOutcome()).result
}

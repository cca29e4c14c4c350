// The one list of outputs and statuses. action.yml and the reference are made from it.
import type { Place } from '../errors.ts'
import type { Command } from '../inputs/table.ts'

// biome-ignore format: a table reads best with one row a line
export const STATUSES = {
  successful: { exitCode: 0, help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work' },
  submitted: { exitCode: 0, help: 'Nomad accepted the change, and `detach` asked not to wait' },
  scheduled: { exitCode: 0, help: 'A periodic or parameterized job is registered; nothing runs yet' },
  'awaiting-promotion': { exitCode: 0, help: 'The canaries are healthy and wait for a person or `command: promote`' },
  failed: { exitCode: 1, help: 'The rollout or the work failed; Nomad reverted or refused it; someone stopped it; a system job has no eligible node; an input is bad; Nomad never answered; or `probe` failed' },
  'timed-out': { exitCode: 3, help: '`timeout` passed. The message says what was still awaited; lack of capacity is waited out' },
  superseded: { exitCode: 4, help: 'Another version replaced this one before it finished' },
  unknown: { exitCode: 5, help: 'Every trace of the outcome is gone' },
  cancelled: { exitCode: 130, help: 'The step got SIGINT or SIGTERM. Nomad carries on, unless `rollback` is set' },
} as const

export type Status = keyof typeof STATUSES

export function isGreen(status: Status): boolean {
  return STATUSES[status].exitCode === 0
}

// biome-ignore format: a table reads best with one row a line
export const OUTPUTS = {
  status: `One of ${Object.keys(STATUSES).map((name) => `\`${name}\``).join(', ')}`,
  message: 'One line that says why',
  'job-id': "The job's ID; after `dispatch`, the child's",
  namespace: "The job's namespace",
  'job-version': 'The version that was registered or judged',
  'job-modify-index': "The stored job's `JobModifyIndex`, for `check-index`; `0` in a plan for a new job",
  'eval-id': 'The evaluation that the change started',
  'ui-url': "The job's page in Nomad's UI",
  'exit-code': "`0` for successful batch work; the failing task's code where it has one; else empty",
  changed: '`true` when the step made a new version; for `plan` and `dry-run`, when there is something to change',
  'deployment-id': "This version's deployment; empty with `detach` and where the job has none",
  'deployment-status': "Nomad's own status of that deployment",
  allocations: 'JSON: `[{id, name, group, node, status, healthy, ports: {label: "host:port"}}]`, of this version, without superseded and rescheduled ones',
  addresses: 'JSON: `["host:port"]`, each running allocation\'s own, for `port`',
  address: 'The best single address',
  'address-stable': '`true` when both the host and the port of `address` survive a reschedule',
  services: "JSON: `[{name, provider, id, address, dnsName, allocId}]`, live ones only; `dnsName` for Consul's",
  'orphaned-services': 'JSON: `[{name, id, allocId, jobId, address, pruned}]`, over all jobs of the step',
  'rolled-back-to': 'The earlier version whose spec runs again, after `auto_revert`, `rollback` or `revert`',
  diff: 'The plan, as text',
  results: "JSON: one object a job, in input order, keyed by the names above, with native values and a system job's `coverage`",
  'results-file': "The path of a file that holds `results` whole, for when the runner's size limit cuts an output short",
} as const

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

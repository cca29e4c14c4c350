// The one list of outputs, from which action.yml and the reference are made, and their values.
import type { JobResult, StepResult } from '../model/result.ts'
import { STATUSES } from '../model/status.ts'
import { sum } from '../support/collections.ts'
import { kebabCase } from '../support/words.ts'
import type { StepReport } from './types.ts'

// biome-ignore format: a table reads best with one row a line
export const OUTPUTS = {
  status: `One of ${Object.keys(STATUSES).map((name) => `\`${name}\``).join(', ')}`,
  message: 'One line that gives the reason for the status. With `app`, it begins with the release that runs',
  'job-id': "The job's ID. After `dispatch`, the ID of the run",
  namespace: "The job's namespace",
  'job-version': 'The version that was registered or judged',
  'job-modify-index': "The stored job's `JobModifyIndex`, to pass as `check-index`. It is `0` in the plan of a new job",
  'eval-id': 'The evaluation that the change started',
  'ui-url': "The job's page in Nomad's UI",
  'exit-code': '`0` for batch work that succeeded, or the exit code of the task that failed. Otherwise it is empty',
  changed: '`true` if the step made a new version of the job, or dispatched, stopped or healed it. For `plan` and `dry-run`, `true` if there is something to change',
  'changed-jobs': 'JSON: the IDs of the jobs whose `changed` is true, in input order',
  'deployment-id': "This version's deployment. It is empty with `detach`, and if the job has no deployment",
  'deployment-status': "Nomad's own status of that deployment",
  allocations: 'JSON: the allocations of this version, as `[{id, name, group, node, status, healthy, ports: {label: "host:port"}}]`. Those that were replaced, rescheduled or ended by a rollback are left out',
  addresses: 'JSON: the own address of each running allocation, on `port`, as `["host:port"]`',
  address: 'One `host:port` at which the job can be reached, chosen by `address-mode`',
  'address-stable': '`true` when both the host and the port of `address` survive a reschedule',
  services: 'JSON: the live service registrations, as `[{name, provider, id, address, dnsName, allocId}]`. Only those in Consul have a `dnsName`',
  'orphaned-services': 'JSON: the registrations whose allocation has ended, for all jobs of the step, as `[{name, id, allocId, jobId, address, pruned}]`',
  'rolled-back-to': 'The earlier version that `auto_revert`, `rollback` or `revert` went back to. If the step did not wait for that version, it may still be rolling out',
  diff: 'The plan, as text. For `status`, what someone has changed by hand',
  commit: "The commit of the app's release that runs when the step ends",
  releases: "JSON: the app's releases, newest first, as `[{commit, actor, runUrl, time, status, jobs}]`. `jobs` has IDs, and `status` is `under-way` for a release whose step has not ended",
  'removed-jobs': "JSON: the IDs of the app's jobs that have left the repository, whether or not they were stopped",
  apps: 'JSON: a row for each app, red ones first, as `[{name, namespace, commit, status, time, message}]`. It is set by a `status` or `stop` of many apps',
  results: "JSON: one object for each job, in input order. Its keys are the outputs above, except `changed-jobs`, `commit`, `releases`, `removed-jobs` and `apps`, and its values are native JSON. It also has the job's `region`, `coverage` for a system job, `drift` with `app`, and `probe: {requests, failures}` with `probe-success-rate`",
  'results-file': "The path of a file that holds `results` whole, for when the runner's size limit cuts an output short",
} as const

/** The outputs with native values, under the names that the action and the CLI give them. */
export type Outputs = Record<string, unknown> & Pick<JobResult, 'status' | 'message'>

export function stepResultOf(report: StepReport): StepResult {
  const results = report.jobs.map(({ result }) => result)
  const { coverage: _, drift: __, probe: ___, region: ____, ...leading } = report.result
  const orphans = new Map(results.flatMap((each) => each.orphanedServices).map((orphan) => [orphan.id, orphan]))
  const changedJobs = results.flatMap(({ changed, jobId }) => (changed && jobId !== null ? jobId : []))
  const { current, releases = [], removedJobs = [] } = report.app ?? {}
  const apps = (report.apps ?? []).map(({ output }) => output)
  const app = { commit: current?.commit ?? null, releases, removedJobs }
  return { ...leading, orphanedServices: [...orphans.values()], changedJobs, ...app, apps, results }
}

export function outputsOf(report: StepReport, resultsFile: string | null): Outputs {
  const result = stepResultOf(report)
  const { status, message } = result
  return { ...withKebabKeys(result), status, message, results: resultsOf(report), 'results-file': resultsFile }
}

/** The `results` output, which is also the content of the results file. */
export function resultsOf({ jobs }: Pick<StepReport, 'jobs'>): Record<string, unknown>[] {
  return jobs.map(({ result }) => withKebabKeys(result))
}

function withKebabKeys(values: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [kebabCase(name), value]))
}

export function asText(value: unknown): string {
  return value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value)
}

/** As text, within `budget` characters in all. The smallest stay whole, and what is cut stays valid JSON. */
export function fitOutputs(outputs: Outputs, budget: number): { texts: Record<string, string>; cut: string[] } {
  const entries = Object.entries(outputs).map(([name, value]) => ({ name, value, text: asText(value) }))
  const cut: string[] = []
  if (sum(entries.map(({ text }) => text.length)) > budget) {
    let left = budget
    for (const [at, entry] of entries.toSorted((a, b) => a.text.length - b.text.length).entries()) {
      const share = Math.floor(left / (entries.length - at))
      if (entry.text.length > share) {
        entry.text = shrink(entry.value, share, entry.name === 'results')
        cut.push(entry.name)
      }
      left -= entry.text.length
    }
  }
  return { texts: Object.fromEntries(entries.map(({ name, text }) => [name, text])), cut }
}

/** `results` keeps every job for as long as it can, and shortens the lists within them. */
function shrink(value: unknown, size: number, keepsItems: boolean): string {
  if (!Array.isArray(value)) return asText(value).slice(0, size)
  let keep = Math.ceil(size / 8)
  for (;;) {
    const text = JSON.stringify(value, (key, each) => {
      if (key === 'diff' && each) return each.slice(0, keep * 100)
      return Array.isArray(each) && (key !== '' || !keepsItems) ? each.slice(0, keep) : each
    })
    if (text.length <= size) return text
    if (keep === 0) return keepsItems ? shrink(JSON.parse(text), size, false) : '[]'
    keep = Math.floor(keep * Math.min(0.8, size / text.length))
  }
}

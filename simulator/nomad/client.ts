// Nomad's client. It runs a task's script in thought: `sleep N; exit C` ends after N seconds, and any other runs on.
import type { Json } from '../../harness/api.ts'
import type { Allocation, State, StoredJob } from './state.ts'
import { groupOf, hasEnded, keyOf, NANOS_PER_MS, nanos } from './state.ts'

const START_MS = 150
const KILL_MS = 200
const TEMPLATE_RETRY_MS = 1000

type Listener = (stored: StoredJob, allocation: Allocation) => void

export class Client {
  private readonly state: State
  /** It is called within the write of each report. */
  private readonly onReport: Listener

  constructor(state: State, onReport: Listener) {
    this.state = state
    this.onReport = onReport
  }

  start(stored: StoredJob, allocation: Allocation): void {
    const { Tasks, Update } = groupOf(allocation.job)
    const placedAt = Date.now()
    const attempt = (): void => {
      if (allocation.stub.DesiredStatus !== 'run' || !this.state.holds(stored)) return
      if (this.canRender(allocation.job)) this.run(stored, allocation, Tasks[0].Config.args.at(-1))
      else if (Date.now() - placedAt < Update?.HealthyDeadline / NANOS_PER_MS) setTimeout(attempt, TEMPLATE_RETRY_MS)
      else this.report(stored, allocation, () => this.mark(allocation, false))
    }
    setTimeout(attempt, START_MS * (1 + Math.random()))
  }

  kill(stored: StoredJob, allocation: Allocation): void {
    setTimeout(() => this.report(stored, allocation, () => this.end(allocation, undefined)), KILL_MS)
  }

  /** Outside a deployment, the time to stay up is that of the group's `migrate` block. */
  watchHealth(stored: StoredJob, allocation: Allocation): void {
    const { job, deployment, stub } = allocation
    if (job.Type !== 'service' || stub.ClientStatus !== 'running') return
    const { MinHealthyTime } = groupOf(job)[deployment ? 'Update' : 'Migrate']
    setTimeout(() => {
      if (allocation.job !== job || stub.DesiredStatus !== 'run') return
      this.report(stored, allocation, () => this.mark(allocation, true))
    }, MinHealthyTime / NANOS_PER_MS)
  }

  /** A template holds its task back until the variable that it reads exists. */
  private canRender(job: Json): boolean {
    return (groupOf(job).Tasks[0].Templates ?? []).every(({ EmbeddedTmpl }: Json) => {
      const path = /nomadVar "([^"]+)"/.exec(EmbeddedTmpl)?.[1]
      return !path || this.state.variables.has(keyOf(job.Namespace, path))
    })
  }

  private run(stored: StoredJob, allocation: Allocation, script: string): void {
    this.report(stored, allocation, () => {
      const task = taskOf(allocation)
      Object.assign(task, { State: 'running', StartedAt: new Date().toISOString() })
      task.Events.push(event('Started', 'Task started by client'))
      Object.assign(allocation.stub, { ClientStatus: 'running', ClientDescription: 'Tasks are running' })
    })
    this.watchHealth(stored, allocation)
    const [, seconds, code] = /^sleep ([\d.]+); exit (\d+)$/.exec(script) ?? []
    if (!code) return
    setTimeout(() => this.report(stored, allocation, () => this.end(allocation, Number(code))), Number(seconds) * 1000)
  }

  /** A task that was killed has no exit code of its own. */
  private end(allocation: Allocation, code: number | undefined): void {
    const task = taskOf(allocation)
    const Failed = Boolean(code)
    const ExitCode = code ?? 130
    const exit = { ...event('Terminated', `Exit Code: ${ExitCode}`), ExitCode, Details: { exit_code: `${ExitCode}` } }
    if (code === undefined) task.Events.push(event('Killing', 'Sent interrupt'), exit, event('Killed', 'Task killed'))
    else task.Events.push(exit)
    if (Failed) task.Events.push({ ...event('Not Restarting', 'Policy allows no restarts'), FailsTask: true })
    Object.assign(task, { State: 'dead', Failed, FinishedAt: new Date().toISOString() })
    allocation.stub.ClientStatus = Failed ? 'failed' : 'complete'
    allocation.stub.ClientDescription = Failed ? 'Failed tasks' : 'All tasks have completed'
    if (Failed && allocation.job.Type === 'service') this.mark(allocation, false)
  }

  /** A mark is never lifted. */
  private mark({ stub }: Allocation, Healthy: boolean): void {
    if (typeof stub.DeploymentStatus?.Healthy === 'boolean') return
    const Canary = stub.DeploymentStatus?.Canary ?? false
    stub.DeploymentStatus = { Canary, Healthy, Timestamp: new Date().toISOString(), ModifyIndex: this.state.index }
  }

  private report(stored: StoredJob, allocation: Allocation, change: () => void): void {
    if (hasEnded(allocation) || !this.state.holds(stored)) return
    this.state.write(() => {
      change()
      this.state.touch('Allocation', allocation.stub)
      this.onReport(stored, allocation)
    })
  }
}

function taskOf({ stub, job }: Allocation): Json {
  const { Name } = groupOf(job).Tasks[0]
  const Events = [event('Received', 'Task received by client')]
  stub.TaskStates ??= { [Name]: { State: 'pending', Failed: false, Restarts: 0, Events } }
  return stub.TaskStates[Name]
}

function event(Type: string, DisplayMessage: string): Json {
  return { Type, DisplayMessage, Time: nanos(), ExitCode: 0, Details: {} }
}

// Nomad's diff lists everything new with all of its defaults filled in, which hides what the jobspec says.
import type { Diff, JobDefinition } from '../../model/nomad.ts'
import { type DiffField, isZero } from '../../model/plan.ts'

type Defaults = Record<string, Record<string, string | number | boolean> | undefined>

const SECOND = 1e9
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE
export const DEFAULT_MIGRATE = {
  MaxParallel: 1,
  HealthCheck: 'checks',
  MinHealthyTime: 10 * SECOND,
  HealthyDeadline: 5 * MINUTE,
}

/** The defaults that are not empty, by block, from Nomad's `api` package. A field that is missing here is shown. */
const COMMON: Defaults = {
  Job: { Priority: 50, NodePool: 'default', Namespace: 'default', Region: 'global' },
  Task: { KillTimeout: 5 * SECOND },
  Datacenters: { Datacenters: '*' },
  Update: { ...DEFAULT_MIGRATE, ProgressDeadline: 10 * MINUTE, Stagger: 30 * SECOND },
  Migrate: DEFAULT_MIGRATE,
  EphemeralDisk: { SizeMB: 300 },
  LogConfig: { MaxFiles: 10, MaxFileSizeMB: 10 },
  Resources: { CPU: 100, MemoryMB: 300 },
  Template: { ChangeMode: 'restart', Splay: 5 * SECOND, Perms: '0644', LeftDelim: '{{', RightDelim: '}}' },
  Artifact: { GetterMode: 'any', RelativeDest: 'local/' },
  Service: { AddressMode: 'auto', OnUpdate: 'require_healthy', Namespace: 'default', Cluster: 'default' },
  Check: { OnUpdate: 'require_healthy' },
  Consul: { Cluster: 'default' },
  Vault: { ChangeMode: 'restart', ChangeSignal: 'SIGHUP', Cluster: 'default', Env: true },
  Identity: { Name: 'default' },
  Audience: { Audience: 'nomadproject.io' },
  Spread: { Weight: 50 },
  Affinity: { Weight: 50 },
  Periodic: { Enabled: true, SpecType: 'cron', TimeZone: 'UTC' },
  ParameterizedJob: { Payload: 'optional' },
  VolumeMount: { PropagationMode: 'private' },
  'Dynamic Port': { HostNetwork: 'default' },
  'Static Port': { HostNetwork: 'default' },
}
const SERVICE_RESTART = { Attempts: 2, Delay: 15 * SECOND, Interval: 30 * MINUTE, Mode: 'fail' }
const BY_TYPE: Record<string, Defaults> = {
  service: {
    RestartPolicy: SERVICE_RESTART,
    ReschedulePolicy: { Delay: 30 * SECOND, DelayFunction: 'exponential', MaxDelay: HOUR, Unlimited: true },
  },
  system: { RestartPolicy: SERVICE_RESTART },
  batch: {
    RestartPolicy: { ...SERVICE_RESTART, Attempts: 3, Interval: 24 * HOUR },
    ReschedulePolicy: { Attempts: 1, Delay: 5 * SECOND, DelayFunction: 'constant', Interval: 24 * HOUR },
  },
  sysbatch: { RestartPolicy: { ...SERVICE_RESTART, Attempts: 3, Interval: 24 * HOUR } },
}
/** Every field in these blocks is the user's own. */
const FREE_FORM = /^(Config|Env|Meta|CanaryMeta|Header|Policy)$/
/** Nomad adds these blocks to every job, so one that holds only defaults says nothing. */
const IMPLIED =
  /^(Datacenters|Update|Migrate|EphemeralDisk|LogConfig|Resources|Consul|Identity|Audience|RestartPolicy|ReschedulePolicy)$/

export function withoutDefaults(diff: Diff, job: JobDefinition): Diff {
  const defaults = { ...COMMON, ...BY_TYPE[job.Type ?? 'service'], Job: { ...COMMON.Job, Name: job.ID } }
  return prune(diff, 'Job', defaults)
}

function prune(diff: Diff, kind: string, defaults: Defaults): Diff {
  if (FREE_FORM.test(kind)) return diff
  const isNew = diff.Type === 'Added'
  const blocks = diff.Objects?.map((block) => prune(block, block.Name ?? '', defaults))
  return {
    ...diff,
    Fields: isNew ? diff.Fields?.flatMap((field) => unlessDefault(field, defaults[kind]?.[field.Name])) : diff.Fields,
    Objects: isNew ? blocks?.filter((block) => !(IMPLIED.test(block.Name ?? '') && isEmpty(block))) : blocks,
    TaskGroups: diff.TaskGroups?.map((group) => prune(group, 'Group', defaults)),
    Tasks: diff.Tasks?.map((task) => prune(task, 'Task', defaults)),
  }
}

function unlessDefault(field: DiffField, fallback: string | number | boolean | undefined): DiffField[] {
  if (field.Name === 'Count' || field.Name.includes('[')) return [field]
  if (fallback === undefined || field.New === '') return isZero(field.New) ? [] : [field]
  return field.New === String(fallback) ? [] : [{ ...field, overridesDefault: true }]
}

function isEmpty({ Fields, Objects }: Diff): boolean {
  return !Fields?.length && !Objects?.length
}

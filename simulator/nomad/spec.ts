// A job's specification: the defaults that Nomad fills in, and what differs between two of them.
import { isDeepStrictEqual } from 'node:util'
import type { Json } from '../../harness/api.ts'
import { groupOf, NotModelled } from './state.ts'

const SECOND = 1e9
const BOOKKEEPING = [
  'Status',
  'Stable',
  'Version',
  'VersionTag',
  'SubmitTime',
  'CreateIndex',
  'ModifyIndex',
  'JobModifyIndex',
]

/** The job as Nomad would store it, without the fields that Nomad keeps for itself. */
export function canonical(written: Json, Namespace: string, Region: string): Json {
  const { Type = 'service', TaskGroups, Periodic, ParameterizedJob } = written
  const isKnown = ['service', 'batch'].includes(Type) && !Periodic && !ParameterizedJob
  if (!isKnown || TaskGroups?.length !== 1 || TaskGroups[0].Tasks?.length !== 1) {
    throw new NotModelled(`job "${written.ID}", which is no service or batch job with one task`)
  }
  const defaults = { Name: written.ID, Datacenters: ['*'], NodePool: 'default', Priority: 50 }
  const job = filled(specOf(written), { ...defaults, Type, Stop: false, ParentID: '', NomadTokenID: '' })
  const Meta = Object.keys(job.Meta ?? {}).length > 0 ? job.Meta : null
  return structuredClone({ ...job, Meta, Namespace, Region, TaskGroups: [canonicalGroup(TaskGroups[0], Type)] })
}

function canonicalGroup(group: Json, type: string): Json {
  const migrate = { HealthCheck: 'checks', HealthyDeadline: 300 * SECOND, MaxParallel: 1, MinHealthyTime: 10 * SECOND }
  const update = { AutoPromote: false, AutoRevert: false, Canary: 0, HealthCheck: 'checks', Stagger: 30 * SECOND }
  const [task] = group.Tasks
  const Templates = task.Templates?.map((each: Json) =>
    filled(each, { LeftDelim: '{{', RightDelim: '}}', Envvars: false, Splay: 5 * SECOND }),
  )
  return {
    ...filled(group, { Count: 1, Migrate: type === 'service' ? migrate : null }),
    Update: group.Update ? filled(group.Update, update) : null,
    Tasks: [{ ...filled(task, { KillTimeout: 5 * SECOND, Kind: '', Leader: false }), Templates: Templates ?? null }],
  }
}

function filled(object: Json, defaults: Json): Json {
  return { ...defaults, ...Object.fromEntries(Object.entries(object).filter(([, value]) => value != null)) }
}

export function specOf(job: Json): Json {
  return Object.fromEntries(Object.entries(job).filter(([key]) => !BOOKKEEPING.includes(key)))
}

export function isSameSpec(a: Json, b: Json): boolean {
  return isDeepStrictEqual(specOf(a), specOf(b))
}

/** Whether an allocation of the one job has to be replaced to run the other. */
export function needsReplacement(a: Json, b: Json): boolean {
  return !isDeepStrictEqual([a.Meta, groupOf(a).Tasks], [b.Meta, groupOf(b).Tasks])
}

/** A plan's diff. Nomad nests blocks as objects, where this names their fields by a path. */
export function diffOf(before: Json | undefined, after: Json): Json {
  const [oldGroup, group] = [before && groupOf(before), groupOf(after)]
  const task = level(oldGroup?.Tasks[0], group.Tasks[0], 'Tasks', [])
  const Tasks = [{ ...task, Annotations: task.Type === 'Edited' ? ['forces create/destroy update'] : null }]
  const TaskGroups = [{ ...level(oldGroup, group, 'Tasks', Tasks), Tasks }]
  const { Type, Fields } = level(before && specOf(before), specOf(after), 'TaskGroups', TaskGroups)
  return { Type, ID: after.ID, Fields, Objects: null, TaskGroups }
}

function level(before: Json | undefined, after: Json, inner: string, children: Json[]): Json {
  const [left, right] = [before ?? {}, after].map((each) => new Map(fieldsOf({ ...each, [inner]: null })))
  const Fields = [...new Set([...left.keys(), ...right.keys()])]
    .filter((Name) => left.get(Name) !== right.get(Name))
    .map((Name) => {
      const Type = left.has(Name) ? (right.has(Name) ? 'Edited' : 'Deleted') : 'Added'
      return { Type, Name, Old: left.get(Name) ?? '', New: right.get(Name) ?? '', Annotations: null }
    })
  const isEdited = Fields.length > 0 || children.some(({ Type }) => Type !== 'None')
  const Type = before ? (isEdited ? 'Edited' : 'None') : 'Added'
  return { Type, Name: after.Name, Fields: Fields.length > 0 ? Fields : null, Objects: null }
}

function fieldsOf(value: Json, path = ''): [string, string][] {
  if (value == null) return []
  if (typeof value !== 'object') return [[path, String(value)]]
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, path ? `${path}[${key}]` : key))
}

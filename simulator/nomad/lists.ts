// The short forms in which Nomad lists its objects, and the part of its filter language that the model knows.
import type { Json } from '../../harness/api.ts'
import { awaitsPromotion } from './scheduler.ts'
import type { StoredJob } from './state.ts'
import { groupOf, isActive, NODE_ID, NotModelled } from './state.ts'

export const NODE: Json = {
  ID: NODE_ID,
  Name: 'node',
  Datacenter: 'dc1',
  NodePool: 'default',
  NodeClass: '',
  Status: 'ready',
  SchedulingEligibility: 'eligible',
  Drain: false,
  Drivers: { raw_exec: { Detected: true, Healthy: true } },
  Attributes: { 'nomad.version': '1.11.3' },
  ModifyIndex: 5,
}

export function summaryOf({ versions: [job], allocations }: StoredJob): Json {
  const count = (status: string): number => allocations.filter(({ stub }) => stub.ClientStatus === status).length
  const ended = { Failed: count('failed'), Complete: count('complete'), Lost: 0, Unknown: 0 }
  const group = { Queued: 0, Starting: count('pending'), Running: count('running'), ...ended }
  return { JobID: job.ID, Namespace: job.Namespace, Summary: { [groupOf(job).Name]: group }, Children: null }
}

const LISTED = [
  'ID',
  'Name',
  'Namespace',
  'Type',
  'Status',
  'Stop',
  'ParentID',
  'Priority',
  'SubmitTime',
  'ModifyIndex',
]

export function jobStub(stored: StoredJob, withMeta: boolean): Json {
  const fields = picked(stored.versions[0], [...LISTED, 'CreateIndex', 'JobModifyIndex', ...(withMeta ? ['Meta'] : [])])
  return { ...fields, Periodic: false, ParameterizedJob: false, JobSummary: summaryOf(stored) }
}

export function jobStatus({ versions: [job], allocations, deployments }: StoredJob): Json {
  const latest = deployments.at(-1)
  return {
    ...picked(job, [...LISTED, 'Version']),
    GroupCountSum: groupOf(job).Count,
    Allocs: allocations.map(({ stub }) => ({
      ...picked(stub, ['ID', 'ClientStatus', 'JobVersion', 'NodeID']),
      Group: stub.TaskGroup,
      DeploymentStatus: {
        Canary: stub.DeploymentStatus?.Canary ?? false,
        Healthy: stub.DeploymentStatus?.Healthy ?? null,
      },
    })),
    LatestDeployment: latest && {
      ...picked(latest, ['ID', 'JobVersion', 'Status', 'StatusDescription']),
      IsActive: isActive(latest),
      RequiresPromotion: isActive(latest) && awaitsPromotion(latest),
    },
  }
}

function picked(object: Json, keys: string[]): Json {
  return Object.fromEntries(keys.map((key) => [key, object[key]]))
}

/** It knows `==`, `!=` and `matches` on a field, joined by `and` and `or`, and one level of brackets around alternatives. */
export function filterOf(expression: string | null): (object: Json) => boolean {
  if (!expression) return () => true
  for (const [word, method] of [['or', 'some'] as const, ['and', 'every'] as const]) {
    const parts = expression.split(new RegExp(` ${word} (?![^(]*\\))`))
    if (parts.length === 1) continue
    const tests = parts.map(filterOf)
    return (object) => tests[method]((test) => test(object))
  }
  if (/^\([^()]*\)$/.test(expression)) return filterOf(expression.slice(1, -1))
  const [, field, operator, value] = /^(\w+) ([=!]=|matches) ["`]?([^"`]*)["`]?$/.exec(expression) ?? []
  if (!field) throw new NotModelled(`the filter ${expression}`)
  if (operator === 'matches') return (object) => new RegExp(value).test(object[field])
  return (object) => (String(object[field]) === value) === (operator === '==')
}

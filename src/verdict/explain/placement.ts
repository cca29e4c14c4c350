// Why the scheduler could not place a group, from an evaluation's or a plan's metrics. No I/O.

import { isLive, nameOf } from '../../model/allocation.ts'
import { awaitsPromotion, groupsIn } from '../../model/deployment.ts'
import type { JobDefinition, PlacementMetrics, TaskGroup } from '../../model/nomad.ts'
import { collidingPorts, type PortHolder } from '../../model/ports.ts'
import { isSingleWriter } from '../../model/volume.ts'
import { count, some } from '../../support/words.ts'
import type { VersionState } from '../version.ts'

type Placed = JobDefinition & { Datacenters?: string[] | null; NodePool?: string | null }

/** Nomad adds these constraints to a job by itself, so its author never wrote them (nomad/job_endpoint_hooks.go). */
const IMPLIED: [pattern: RegExp, origin: string][] = [
  [
    /^\$\{attr\.consul\.([^.}]+\.)?version\}/,
    'a `service` needs Consul on the node, unless it sets `provider = "nomad"`',
  ],
  [/^\$\{attr\.vault\.([^.}]+\.)?version\}/, 'a `vault` block needs a client that is connected to Vault'],
  [/^\$\{attr\.plugins\.cni\./, 'the network mode `bridge` needs the CNI plugins on the node'],
]

const VOLUME_IN_USE = /^(missing compatible host volumes|CSI volume .* exhausted its available writer claims)/

/**
 * Says for each group which constraint or resource stopped it, on how many nodes. With the job, it also names what
 * Nomad's metrics leave out: the volumes, drivers, datacenters and node pool that the group asks for. With
 * `holders`, it says who has a static port.
 */
export function describePlacement(
  failures: Record<string, PlacementMetrics> | null | undefined,
  job?: Placed,
  holders: readonly PortHolder[] = [],
): string[] {
  return Object.entries(failures ?? {}).map(([name, metrics]) => {
    const group = job?.TaskGroups?.find(({ Name }) => Name === name)
    const found = obstaclesIn(metrics, group)
    const causes = found.length > 0 ? [...found, ...uncounted(metrics)] : [noNode(metrics, job)]
    const ports = collidingPorts(metrics).flatMap((port) => aboutPort(port, holders, job) ?? [])
    return [`group "${name}" cannot be placed: ${causes.join(', ')}`, ...ports].join('; ')
  })
}

/** What stops the placement of this version now. */
export function describeObstacles(version: VersionState): string[] {
  const refusal = version.isBlocked ? version.evaluations.find((each) => each.FailedTGAllocs) : undefined
  return Object.entries(refusal?.FailedTGAllocs ?? {}).flatMap(
    ([name, metrics]) =>
      heldVolume(name, metrics, version) ??
      describePlacement({ [name]: metrics }, version.job, version.snapshot.portHolders),
  )
}

/** Nomad reports a volume that is in use as missing, and stops the old allocation only once its canary is promoted. */
function heldVolume(name: string, metrics: PlacementMetrics, version: VersionState): string | undefined {
  const state = groupsIn(version.deployment).get(name)
  const isFiltered = Object.keys(metrics.ConstraintFiltered ?? {}).some((filter) => VOLUME_IN_USE.test(filter))
  const old = version.earlier.find((each) => each.TaskGroup === name && isLive(each))
  const volume = Object.values(old?.group?.Volumes ?? {}).find(isSingleWriter)
  if (!state || !awaitsPromotion(state) || !isFiltered || !old || !volume) return undefined
  return `the canary of group "${name}" cannot start: the old ${nameOf(old)} holds volume "${volume.Source}", which allows one writer, until the canary is promoted. Remove \`canary\` from that group`
}

/** A job that has been renamed meets its old self here, which no deploy stops. */
function aboutPort(port: number, holders: readonly PortHolder[], job: Placed | undefined): string | undefined {
  const all = holders.filter((each) => each.port === port)
  const others = all.filter(({ alloc, namespace }) => namespace !== undefined || alloc.JobID !== job?.ID)
  const own = all[0]?.alloc
  if (others.length === 0) {
    return (
      own &&
      `port ${port} is held by this job's own ${nameOf(own)}, and a node has room for one: use a dynamic port, or fewer allocations and canaries than nodes`
    )
  }
  const names = new Map(
    others.map(({ alloc, namespace }) => [
      `job "${alloc.JobID}"${namespace ? ` of namespace "${namespace}"` : ''}`,
      alloc,
    ]),
  )
  const held = some(
    [...names].map(([name, alloc]) => `${name} (${nameOf(alloc)})`),
    3,
    ', ',
  )
  return `port ${port} is held by ${held}: stop that job if this one takes its place, or else give one of them another port`
}

function obstaclesIn(metrics: PlacementMetrics, group: TaskGroup | undefined): string[] {
  return [
    ...Object.entries(metrics.DimensionExhausted ?? {}).map(([what, n]) => `${what} exhausted on ${count(n, 'node')}`),
    ...Object.entries(metrics.ConstraintFiltered ?? {}).map(
      ([what, n]) => `constraint "${what}" excludes ${count(n, 'node')}${needs(what, group)}${originOf(what)}`,
    ),
    ...(metrics.QuotaExhausted ?? []).map((what) => `quota reached (${what})`),
  ]
}

/** Nomad gives these two constraints fixed names, which do not say what is missing (scheduler/feasible/feasible.go). */
function needs(constraint: string, group: TaskGroup | undefined): string {
  let named = ''
  if (constraint === 'missing compatible host volumes') {
    const volumes = Object.values(group?.Volumes ?? {}).filter(({ Type }) => Type !== 'csi')
    named = listed(
      'host volume',
      volumes.map(({ Source }) => Source),
    )
  } else if (constraint === 'missing drivers') {
    named = listed(
      'driver',
      group?.Tasks?.map(({ Driver }) => Driver),
    )
  }
  return named && ` (it needs ${named})`
}

function originOf(constraint: string): string {
  const origin = IMPLIED.find(([pattern]) => pattern.test(constraint))?.[1]
  return origin ? ` (${origin})` : ''
}

/** A system job's metrics describe the first node that failed, and only count the others. */
function uncounted({ NodesEvaluated, NodesExhausted, NodesAvailable, CoalescedFailures }: PlacementMetrics): string[] {
  const hasMoreNodes = Object.values(NodesAvailable ?? {}).some((n) => n > 1)
  const isSample = NodesEvaluated === 1 && NodesExhausted === 1 && hasMoreNodes
  return isSample && CoalescedFailures ? [`and ${count(CoalescedFailures, 'more placement')} failed`] : []
}

function noNode({ NodesEvaluated }: PlacementMetrics, job: Placed | undefined): string {
  if (NodesEvaluated > 0) return `none of ${count(NodesEvaluated, 'node')} fits`
  const asked = [listed('datacenter', job?.Datacenters), listed('node pool', [job?.NodePool])].filter(Boolean)
  return `no node is ready and eligible in its datacenters and node pool${asked.length > 0 ? ` (${asked.join('; ')})` : ''}`
}

/** Gives `driver "docker"`, `drivers "docker", "exec"`, or nothing. */
function listed(noun: string, names: readonly (string | null | undefined)[] | null | undefined): string {
  const quoted = [...new Set(names)].filter(Boolean).map((name) => `"${name}"`)
  return quoted.length > 0 ? `${noun}${quoted.length > 1 ? 's' : ''} ${quoted.join(', ')}` : ''
}

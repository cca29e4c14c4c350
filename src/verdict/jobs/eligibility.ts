// Why a system job should not run on a node. The scheduler has the last word: this explains its decisions, and
// lets `heal` leave a healthy job alone. Whatever it cannot decide counts as eligible.
import { compare, validate } from 'compare-versions'
import type { Constraint, Job, Node, TaskGroup } from '../../model/nomad.ts'
import { matchesGlob } from '../../support/glob.ts'

/** The reasons that Nomad's list of nodes shows, without each node's attributes. */
export function whyUnavailable(node: Node, job: Job): string | undefined {
  const datacenters = job.Datacenters ?? ['*']
  const pool = job.NodePool || 'default'
  if (!datacenters.some((pattern) => matchesGlob(pattern, node.Datacenter))) {
    return `it is in datacenter ${node.Datacenter}`
  }
  if (pool !== 'all' && pool !== (node.NodePool || 'default')) return `it is in node pool ${node.NodePool}`
  if (node.Status !== 'ready') return `it is ${node.Status}`
  if (node.Drain) return 'it is draining'
  return node.SchedulingEligibility === 'eligible' ? undefined : 'it is drained or marked ineligible'
}

export function whyFiltered(node: Node, job: Job, group: TaskGroup): string | undefined {
  const tasks = group.Tasks ?? []
  const driver = tasks.find(({ Driver }) => Driver && node.Drivers && !node.Drivers[Driver]?.Healthy)?.Driver
  if (driver) return `its ${driver} driver is missing or unhealthy`
  if (!node.Attributes) return undefined
  const volume = Object.values(group.Volumes ?? {}).find(
    ({ Type, Source }) => Type === 'host' && !Object.hasOwn(node.HostVolumes ?? {}, Source),
  )
  if (volume) return `it has no host volume "${volume.Source}"`
  const constraints = [job, group, ...tasks].flatMap((each) => each.Constraints ?? [])
  const broken = constraints.find((constraint) => holds(constraint, node) === false)
  return broken && `constraint "${[broken.LTarget, broken.Operand, broken.RTarget].join(' ').trim()}" excludes it`
}

/** Whether the scheduler may filter nodes for reasons that `whyFiltered` cannot see. */
export function hasHiddenFilters(job: Job): boolean {
  const isPlain = (port: { HostNetwork?: string }): boolean => !port.HostNetwork || port.HostNetwork === 'default'
  return job.TaskGroups.some(
    (group) =>
      group.Tasks?.some((task) => task.Resources?.Devices?.length) ||
      Object.keys(group.Volumes ?? {}).length > 0 ||
      group.Networks?.some(
        (net) =>
          (net.Mode || 'host') !== 'host' ||
          ![...(net.ReservedPorts ?? []), ...(net.DynamicPorts ?? [])].every(isPlain),
      ) ||
      [job, group].some((each) => each.Constraints?.some(({ Operand }) => Operand === 'distinct_property')),
  )
}

/** A node's value for `attr.x`, `meta.x` or `node.x`. */
export function nodeValue(name: string, node: Node): string | undefined {
  const own: Record<string, string | undefined> = {
    'node.unique.id': node.ID,
    'node.unique.name': node.Name,
    'node.datacenter': node.Datacenter,
    'node.class': node.NodeClass ?? '',
    'node.pool': node.NodePool,
  }
  const [table, key] = name.startsWith('attr.')
    ? [node.Attributes, name.slice(5)]
    : name.startsWith('meta.')
      ? [node.Meta, name.slice(5)]
      : [own, name]
  return table && Object.hasOwn(table, key) ? table[key] : undefined
}

/** Whether the node meets the constraint. It is undefined where we cannot tell. */
export function holds({ LTarget, RTarget, Operand }: Constraint, node: Node): boolean | undefined {
  const resolve = (target: string): string | undefined =>
    target.startsWith('${') ? nodeValue(target.slice(2, -1), node) : target
  const [left, right] = [resolve(LTarget), resolve(RTarget)]
  if (Operand === 'is_set' || Operand === 'is_not_set') return (left !== undefined) === (Operand === 'is_set')
  if (Operand === '!=' || Operand === 'not') return left !== right
  const test = Object.hasOwn(OPERATORS, Operand) ? OPERATORS[Operand] : undefined
  if (!test) return undefined
  return left !== undefined && right !== undefined && test(left, right)
}

type Operator = (left: string, right: string) => boolean | undefined

const equals: Operator = (left, right) => left === right
const containsAll: Operator = (left, right) => items(right).every((item) => items(left).includes(item))

const OPERATORS: Record<string, Operator> = {
  '=': equals,
  '==': equals,
  is: equals,
  '<': (left, right) => order(left, right) < 0,
  '<=': (left, right) => order(left, right) <= 0,
  '>': (left, right) => order(left, right) > 0,
  '>=': (left, right) => order(left, right) >= 0,
  regexp: matchesRegexp,
  set_contains: containsAll,
  set_contains_all: containsAll,
  set_contains_any: (left, right) => items(right).some((item) => items(left).includes(item)),
  version: matchesVersion,
  semver: matchesVersion,
}

function items(text: string): string[] {
  return text.split(',').map((item) => item.trim())
}

/** Compares as numbers where both are numbers, and otherwise as text. */
function order(left: string, right: string): number {
  const difference = left && right ? Number(left) - Number(right) : Number.NaN
  return Number.isNaN(difference) ? Number(left > right) - Number(left < right) : difference
}

function matchesRegexp(text: string, pattern: string): boolean | undefined {
  if (/\[\[:|\\[AzQpP]/.test(pattern)) return undefined // Go's syntax, which JavaScript would misread.
  try {
    return new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '').test(text)
  } catch {
    return undefined
  }
}

function matchesVersion(version: string, ranges: string): boolean | undefined {
  const verdicts = items(ranges).map((range) => {
    const [, operator = '=', wanted = ''] = /^(>=|<=|!=|~>|[<>=])?\s*(.*)$/.exec(range) ?? []
    if (!validate(version) || !validate(wanted)) return undefined
    if (operator !== '~>') return compare(version, wanted, operator as '=')
    const fixed = wanted.split('.').slice(0, -1)
    return compare(version, wanted, '>=') && fixed.every((part, at) => version.split('.')[at] === part)
  })
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true
}

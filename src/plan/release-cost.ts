// Whether users lose requests while a good release replaces a job's allocations, and which lines avoid that. No I/O.

import { countOf, diskOf, isBatchWork, runsOnEveryNode, updateOf } from '../model/job.ts'
import type { Allocation, Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import { isRoutedByTraefik } from '../services/canary-tags.ts'
import type { Declared } from '../services/catalog.ts'
import { servicesOf } from '../services/catalog.ts'
import { isStatic, labelsOfGroup } from '../services/ports.ts'
import { groupBy } from '../support/collections.ts'
import { listed } from '../support/words.ts'

/** A group whose allocations serve, and are replaced. */
interface Replaced {
  job: JobDefinition
  group: TaskGroup
  services: Declared[]
  /** The services of the allocations that run now. */
  oldServices: Declared[]
  running: number
}

/** One way to lose requests. `isCertain` is left out where it depends on how fast a task starts or a router learns. */
interface Loss {
  cause: string
  isCertain?: boolean
  /** What to know where no lines avoid it. */
  remark?: string
  fixes: { block: string; lines: string[] }[]
}

const CHECK = ['check {', '  type     = "tcp"', '  interval = "5s"', '  timeout  = "2s"', '}']

/** `replaced` are the allocations that the change replaces. It gives nothing where none of them serves. */
export function describeReleaseCost(
  job: JobDefinition,
  prior: Job,
  replaced: readonly Allocation[],
): string | undefined {
  const serving = (of: JobDefinition, name: string): Declared[] =>
    servicesOf(of).filter(({ group, service }) => group.Name === name && service.PortLabel)
  const groups = (isBatchWork(job) ? [] : (job.TaskGroups ?? []))
    .map((group) => ({
      job,
      group,
      services: serving(job, group.Name),
      oldServices: serving(prior, group.Name),
      running: replaced.filter(({ TaskGroup, ClientStatus }) => TaskGroup === group.Name && ClientStatus === 'running')
        .length,
    }))
    .filter(({ services, oldServices, running }) => services.length > 0 && oldServices.length > 0 && running > 0)
  return groups.length > 0 ? groups.map(describeGroup).join('\n') : undefined
}

function describeGroup(replaced: Replaced): string {
  const during = `while group "${replaced.group.Name}" is replaced`
  const losses = [withoutCanaries, withoutCanaryTags, withoutCheck, withoutDelay].flatMap(
    (find) => find(replaced) ?? [],
  )
  if (losses.length === 0) return `Users should lose no request ${during}.`
  const verb = losses.some(({ isCertain }) => isCertain) ? 'will' : 'may'
  const summary = [
    `Users ${verb} lose requests ${during}: ${losses.map(({ cause }) => cause).join('; ')}.`,
    ...losses.flatMap(({ remark }) => remark ?? []),
  ].join(' ')
  const byBlock = groupBy(
    losses.flatMap(({ fixes }) => fixes),
    ({ block }) => block,
  )
  if (byBlock.size === 0) return summary
  const advice = [...byBlock].flatMap(([block, fixes]) => [
    `In ${block}:`,
    ...fixes.flatMap(({ lines }) => lines.map((line) => `  ${line}`)),
  ])
  return [
    `${summary} Set these lines, and deploy them before the change itself. Nomad applies them without a restart.`,
    ...advice,
  ].join('\n')
}

function withoutCanaries(replaced: Replaced): Loss | undefined {
  const { job, group, running } = replaced
  const canaries = updateOf(group, job, 'Canary') ?? 0
  const atOnce = updateOf(group, job, 'MaxParallel') ?? 1
  const stopsAll = atOnce === 0 || (canaries === 0 && atOnce >= running)
  const isRoutedEarly = canaries < countOf(group) && replaced.services.some(isRoutedAtStart)
  if (!stopsAll && !isRoutedEarly) return undefined
  const stops =
    running === 1 ? 'its only allocation stops before the new one starts' : 'all its allocations stop at once'
  const loss = {
    cause: stopsAll ? stops : 'Traefik routes to a new allocation before it is ready',
    isCertain: stopsAll,
  }
  const obstacle = obstacleToCanaries(replaced)
  if (obstacle) {
    const fixes = stopsAll && running > 1 ? [inUpdateBlock(group, ['max_parallel = 1'])] : []
    return { ...loss, remark: `A canary is no way out, because ${obstacle}.`, fixes }
  }
  const lines = [
    ...(atOnce === 0 ? ['max_parallel = 1'] : []),
    `canary = ${countOf(group)}`,
    ...(canaries === 0 ? ['auto_promote = true'] : []),
  ]
  return { ...loss, fixes: [inUpdateBlock(group, lines)] }
}

/** Traefik does not read the checks of Nomad's own services, so only a canary's tags keep it off a new allocation. */
function isRoutedAtStart({ provider, service }: Declared): boolean {
  return provider === 'nomad' && isRoutedByTraefik(service)
}

function obstacleToCanaries({ job, group }: Replaced): string | undefined {
  if (runsOnEveryNode(job)) return 'a system job has one allocation on each node'
  const ports = labelsOfGroup(group).filter((label) => isStatic(group, label))
  if (ports.length > 0)
    return `the old allocation holds the static port ${listed(ports.map((port) => `"${port}"`))} on its node`
  const volume = Object.values(group.Volumes ?? {}).find(
    (each) => !('ReadOnly' in each && each.ReadOnly) && !/multi-writer|reader-only/.test(each.AccessMode ?? ''),
  )
  if (volume) return `it would write to volume "${volume.Source}" beside the old allocation`
  const { Migrate, Sticky } = diskOf(group)
  return Migrate || Sticky ? 'it would start without the data of the `ephemeral_disk`' : undefined
}

function withoutCanaryTags(replaced: Replaced): Loss | undefined {
  const { job, group, services } = replaced
  const untagged = services.filter((each) => isRoutedAtStart(each) && !each.service.CanaryTags?.length)
  if (untagged.length === 0 || (!updateOf(group, job, 'Canary') && obstacleToCanaries(replaced))) return undefined
  return {
    cause: 'no `canary_tags` keep Traefik off a canary that is still starting',
    fixes: untagged.map((each) => ({ block: blockOf(each), lines: ['canary_tags = ["canary"]'] })),
  }
}

function withoutCheck({ job, group, services }: Replaced): Loss | undefined {
  const [first] = services.some(({ service }) => service.Checks?.length) ? [] : services
  const fixes = [
    ...(first ? [{ block: blockOf(first), lines: CHECK }] : []),
    ...(updateOf(group, job, 'HealthCheck') === 'task_states'
      ? [inUpdateBlock(group, ['health_check = "checks"'])]
      : []),
  ]
  return fixes.length > 0 ? { cause: 'no check tells Nomad when a new allocation is ready', fixes } : undefined
}

/** An allocation stops with the delay of the version that it runs. */
function withoutDelay({ group, services, oldServices }: Replaced): Loss | undefined {
  const cause = 'an old allocation stops while requests are still sent to it'
  const blocks = services
    .filter((each) => !hasDelay(each))
    .map(({ task }) => (task ? `task "${task.Name}"` : `group "${group.Name}"`))
  const fixes = [...new Set(blocks)].map((block) => ({ block, lines: ['shutdown_delay = "10s"'] }))
  if (fixes.length > 0) return { cause, fixes }
  if (oldServices.every(hasDelay)) return undefined
  const remark = 'The new `shutdown_delay` holds only from the next release on, unless you deploy it on its own first.'
  return { cause, remark, fixes }
}

/** A group's delay follows the removal of the group's own services only. A task's delay follows that of all. */
function hasDelay({ group, task }: Declared): boolean {
  return (task ? [task] : [group, ...(group.Tasks ?? [])]).some(({ ShutdownDelay }) => ShutdownDelay)
}

function inUpdateBlock({ Name }: TaskGroup, lines: string[]): Loss['fixes'][number] {
  return { block: `the \`update\` block of group "${Name}"`, lines }
}

function blockOf({ service, group }: Declared): string {
  return service.Name ? `service "${service.Name}"` : `the service of group "${group.Name}"`
}

// The changes of a job that cause an outage or lose data, and when each is certain to. No I/O.

import type { AllowWord, Refusal } from '../model/allow.ts'
import { refusal } from '../model/allow.ts'
import { asksToStop, countOf, diskOf, isBatchWork, updateOf } from '../model/job.ts'
import type { Job, JobDefinition, TaskGroup } from '../model/nomad.ts'
import { isSwitchedOffByCanary } from '../services/canary-tags.ts'
import { servicesOf } from '../services/catalog.ts'
import { listed } from '../support/words.ts'

/** What the change meets in the cluster, where the job is registered and not stopped. */
export interface Situation {
  isRevert: boolean
  /** How many allocations of the group run now. */
  runningIn(group: string): number
  /** Whether the change starts a canary in a group that has `canary` set. */
  getsCanary(group: string): boolean
}

interface Harm {
  reason: string
  allow: AllowWord
  isCertain(situation: Situation): boolean
}

const STOPPED_EXPORT: Harm = {
  reason:
    'The jobspec has "Stop": true, as the export of a stopped job does, so registering it stops the job. Remove that field.',
  allow: 'outage',
  isCertain: () => true,
}

export function harmsOf(job: JobDefinition, prior: Job | null): Harm[] {
  if (asksToStop(job)) return [STOPPED_EXPORT]
  if (isBatchWork(job)) return []
  const withCanaries = (job.TaskGroups ?? []).filter((group) => updateOf(group, job, 'Canary'))
  return [
    ...renamedGroups(job, prior),
    ...withCanaries.flatMap((group) => [...unroutedServices(group, job), ...lostDisk(group, job, prior)]),
  ]
}

/** A revert ends a bad release, which is worth a short outage. It is not worth data, which nothing brings back. */
export function refusalsAmong(harms: readonly Harm[], situation: Situation): Refusal[] {
  return harms
    .filter(({ allow, isCertain }) => !(situation.isRevert && allow === 'outage') && isCertain(situation))
    .map(({ reason, allow }) => refusal(reason, allow))
}

/** Nomad knows a group only by its name, and stops every allocation of a name that is gone as soon as it is registered. */
function renamedGroups(job: JobDefinition, prior: Job | null): Harm[] {
  if (!prior || prior.Stop) return []
  const groups = job.TaskGroups ?? []
  const onlyIn = (own: readonly TaskGroup[], others: readonly TaskGroup[]): TaskGroup[] =>
    own.filter((group) => countOf(group) > 0 && !others.some(({ Name }) => Name === group.Name))
  const gone = onlyIn(prior.TaskGroups, groups)
  const added = onlyIn(groups, prior.TaskGroups)
  if (gone.length === 0 || added.length === 0) return []

  // One group may also be retired while another is added that has nothing to do with it.
  const isAllNew = added.length === groups.filter((group) => countOf(group) > 0).length
  const renamed = gone.filter((old) => isAllNew || added.some((group) => doesTheSameWork(old, group)))
  const names = (each: readonly TaskGroup[]): string =>
    listed(
      each.map(({ Name }) => `"${Name}"`),
      3,
    )
  return [
    {
      reason: `All allocations of group ${names(gone)} stop at once, before any of ${names(added)} is healthy, with no canary and no rolling update. If the group is renamed, that is an outage: keep its name, or deploy with both groups first, and then remove the old one.`,
      allow: 'outage',
      // A lone allocation without a canary stops before its successor starts, whatever its group is called.
      isCertain: ({ runningIn }) => renamed.some((old) => runningIn(old.Name) > (old.Update?.Canary ? 0 : 1)),
    },
  ]
}

function doesTheSameWork(old: TaskGroup, group: TaskGroup): boolean {
  const tasksOf = ({ Tasks }: TaskGroup): string[] =>
    (Tasks ?? []).flatMap(({ Name, Kind, Lifecycle }) => (Kind || Lifecycle ? [] : Name))
  const namesOf = (each: TaskGroup): string[] =>
    servicesOf({ ID: '', TaskGroups: [each] }).flatMap(({ service }) => service.Name || [])
  return [tasksOf, namesOf].some((of) => of(old).some((name) => of(group).includes(name)))
}

function unroutedServices(group: TaskGroup, job: JobDefinition): Harm[] {
  return servicesOf({ ...job, TaskGroups: [group] })
    .filter(({ service }) => isSwitchedOffByCanary(service))
    .map(({ service, provider }) => ({
      reason: `The \`canary_tags\` of ${service.Name ? `service "${service.Name}"` : 'a service'} hold traefik.enable=false. Traefik then takes the whole service offline for as long as a canary exists. Write canary_tags = ["canary"], and run Traefik with exposedByDefault=false.`,
      allow: 'outage',
      // It is known only of Traefik's provider for Nomad's own services.
      isCertain: (situation) => provider === 'nomad' && replacesByCanary(group, situation),
    }))
}

/** A canary starts beside the allocation that it succeeds, so Nomad has no disk to hand on to it. */
function lostDisk(group: TaskGroup, job: JobDefinition, prior: Job | null): Harm[] {
  const { Migrate, Sticky } = diskOf(group)
  if ((!Migrate && !Sticky) || job.Type === 'system') return []
  const old = prior?.TaskGroups.find(({ Name }) => Name === group.Name)
  // The release that a revert takes back has started on an empty disk itself, and someone has accepted that.
  const isAccepted = Boolean(old?.Update?.Canary && diskOf(old).Migrate)
  return [
    {
      reason: `A canary of group "${group.Name}" starts on an empty disk, although \`ephemeral_disk\` sets \`${Migrate ? 'migrate' : 'sticky'}\`, and the old allocation's data is gone after the promotion. Remove \`canary\` from that group, or keep the data in a volume.`,
      allow: 'data-loss',
      // With `sticky` alone, Nomad promises no more than to try.
      isCertain: (situation) =>
        Boolean(Migrate) && replacesByCanary(group, situation) && !(situation.isRevert && isAccepted),
    },
  ]
}

function replacesByCanary({ Name }: TaskGroup, { runningIn, getsCanary }: Situation): boolean {
  return runningIn(Name) > 0 && getsCanary(Name)
}

// Adds what Nomad's diff leaves out (nomad/structs/diff.go, 1.6 to 1.11).
//
// Nomad marks a group or a task as edited whenever anything in it differs, even where it lists no field. It marks the
// job only for the fields that it lists. So what is added for groups and tasks only explains a change, while what is
// added for the job decides whether there is one.
import type { Diff, DiffType, Job, JobDefinition } from '../../model/nomad.ts'
import { type DiffField, isZero } from '../../model/plan.ts'
import { blockName, compareMembers, isPart, listIn, type Members, member, type Part } from './compare.ts'
import { DEFAULT_MIGRATE } from './defaults.ts'

/** Nomad up to 1.9 lists this token in a plan, but removes it before it compares and stores a registered job. */
const NEVER_STORED = 'ConsulToken'
const DEFAULT_UPDATE = { Stagger: 30e9, MaxParallel: 1 }
const NO_UPDATE = { Stagger: 0, MaxParallel: 0 }
const DEFAULT_WEIGHT = 50
/** A task has these blocks only where the jobspec writes them. */
const TASK_BLOCKS = ['Lifecycle', 'CSIPluginConfig', 'ScalingPolicies', 'VolumeMounts']

/** One job, group or task. `stored` is undefined for a new one. */
interface Sides {
  stored: unknown
  written: unknown
}

export function completeDiff(diff: Diff, job: JobDefinition, prior: Job | null): Diff {
  const sides = { stored: prior ?? undefined, written: job }
  const listed = { ...diff, Fields: diff.Fields?.filter(({ Name }) => Name !== NEVER_STORED) }
  const whole = {
    ...withMembers(listed, [spreadsOf(sides), ...(prior ? unlistedInJob(listed, sides) : [])]),
    TaskGroups: diff.TaskGroups?.map((group) => completeGroup(group, childSides(sides, 'TaskGroups', group), job)),
  }
  if (!prior) return whole
  const isEdited = [whole.Fields, whole.Objects, whole.TaskGroups].some((members) => members?.some(isChanged))
  const launch = ({ Periodic, ParameterizedJob }: JobDefinition): Part => ({ Periodic, ParameterizedJob })
  return explained({ ...whole, Type: isEdited ? 'Edited' : 'None' }, { stored: launch(prior), written: launch(job) })
}

/**
 * Whether a completed diff shows nothing but scaling policies that are edited in no field. Nomad writes a Raft index
 * into a policy that it stores, and compares that too (`UpsertScalingPoliciesTxn` in nomad/state/state_store.go).
 */
export function showsOnlyScalingIndexes(diff: Diff): boolean {
  const isOfScaling = (part: Diff): boolean => {
    const tasks = part.Tasks?.filter(isChanged) ?? []
    return tasks.length > 0 ? tasks.every(isOfScaling) : hasChanged(part, 'Scaling')
  }
  const groups = diff.TaskGroups?.filter(isChanged) ?? []
  const isBare = (part: Diff): boolean =>
    part.Type === 'None' ||
    (part.Type === 'Edited' &&
      !part.Fields?.some(isChanged) &&
      [part.Objects, part.TaskGroups, part.Tasks].every((members) => (members ?? []).every(isBare)))
  return groups.length > 0 && groups.every(isOfScaling) && !diff.Objects?.some(isChanged) && isBare(diff)
}

/** The diff of a new job that Nomad cannot plan yet. */
export function diffOfNewJob(job: JobDefinition): Diff {
  const added = (part: unknown, without: string[]): Diff => {
    const own = Object.entries(isPart(part) ? part : {}).filter(([key]) => !without.includes(key))
    return { Type: 'Added', Name: nameOf(part), ...compareMembers(undefined, Object.fromEntries(own)) }
  }
  const TaskGroups = listIn(job, 'TaskGroups').map((group) => ({
    ...added(group, ['Name', 'Tasks']),
    Tasks: listIn(group, 'Tasks').map((task) => added(task, ['Name'])),
  }))
  return { ...added(job, ['ID', 'TaskGroups', 'VaultToken', NEVER_STORED]), ID: job.ID, TaskGroups }
}

function unlistedInJob(diff: Diff, sides: Sides): Members[] {
  const { stored, written } = sides
  const rule = (each: unknown): string =>
    ['LTarget', 'Operand', 'RTarget'].map((name) => member(each, name) ?? '').join(' ')
  const weighted = (each: unknown): string => `${rule(each)} (${member(each, 'Weight') ?? DEFAULT_WEIGHT})`
  // Nomad compares these lists as sets, although a new order or a repeated item makes a new version.
  const order = (key: string, describe: (item: unknown) => string, fallback: string[] = []): Members[] => {
    const [before = [], after = []] = [stored, written].map((side) => listIn(side, key).map(describe))
    if (hasChanged(diff, blockName(key))) return []
    return [compareMembers({ [key]: before }, { [key]: after.length > 0 ? after : fallback })]
  }
  return [
    compareMembers({ Update: updateIn(stored) }, { Update: expectedUpdate(sides) }),
    compareMembers({ Payload: member(stored, 'Payload') }, { Payload: member(written, 'Payload') }),
    emptyValuesOf(sides, 'Meta'),
    orderOf(sides, 'TaskGroups'),
    ...order('Datacenters', String, ['*']),
    ...order('Constraints', rule),
    ...order('Affinities', weighted),
  ]
}

/** Of the job's own `update` block Nomad stores two fields, and merges the rest into the groups. */
function expectedUpdate({ stored, written }: Sides): Part {
  if (member(written, 'Update')) {
    const update = updateIn(written)
    return Number(update.MaxParallel) > 0 ? update : NO_UPDATE
  }
  const type = member(written, 'Type') ?? 'service'
  // Nomad 1.11 gives a system job the default, and 1.6 gives it none, so either may be stored.
  const hasDefault = type === 'service' || (type === 'system' && updateIn(stored).MaxParallel !== 0)
  return hasDefault ? DEFAULT_UPDATE : NO_UPDATE
}

function updateIn(part: unknown): Part {
  const update = member(part, 'Update')
  return {
    Stagger: member(update, 'Stagger') ?? DEFAULT_UPDATE.Stagger,
    MaxParallel: member(update, 'MaxParallel') ?? DEFAULT_UPDATE.MaxParallel,
  }
}

function completeGroup(diff: Diff, sides: Sides, job: JobDefinition): Diff {
  if (diff.Type === 'None' || diff.Type === 'Deleted') return diff
  const edits = sides.stored
    ? [emptyValuesOf(sides, 'Meta'), orderOf(sides, 'Tasks'), ...inheritedBlocks(diff, sides, job)]
    : []
  const listedRestart = diff.Objects?.find(({ Name }) => Name === 'RestartPolicy')?.Fields
  const restart = listedRestart
    ? Object.fromEntries(listedRestart.map(({ Name, New }) => [Name, New]))
    : member(sides.stored, 'RestartPolicy')
  const Tasks = diff.Tasks?.map((task) => completeTask(task, childSides(sides, 'Tasks', task), restart))
  return explained({ ...withMembers(diff, [spreadsOf(sides), ...edits]), Tasks }, sides)
}

/**
 * Nomad's diff skips a group's `stagger`, and in 1.6 its whole `migrate` block. A group inherits what it does not set
 * from the job, and the job from the defaults.
 */
function inheritedBlocks(diff: Diff, { stored, written }: Sides, job: JobDefinition): Members[] {
  const unlisted: Record<string, Part> = { Update: { Stagger: DEFAULT_UPDATE.Stagger }, Migrate: DEFAULT_MIGRATE }
  return Object.entries(unlisted)
    .filter(([block]) => member(stored, block) && !hasChanged(diff, block))
    .map(([block, defaults]) => {
      const valuesIn = (...parts: unknown[]): Part => {
        const values = (name: string): unknown[] => parts.map((part) => member(member(part, block), name))
        const entries = Object.entries(defaults).map(([name, fallback]) => [
          name,
          values(name).find((each) => each !== undefined) ?? fallback,
        ])
        return { [block]: Object.fromEntries(entries) }
      }
      return compareMembers(valuesIn(stored), valuesIn(written, job))
    })
}

/** A task inherits what its own `restart` block leaves out from `groupRestart`. */
function completeTask(diff: Diff, sides: Sides, groupRestart: unknown): Diff {
  const { stored, written } = sides
  // A task that is not written is one that Nomad injects, such as a Connect proxy.
  if (diff.Type === 'None' || !written) return diff
  const compare = (key: string, after: unknown): Members =>
    compareMembers({ [key]: member(stored, key) }, { [key]: after })
  const blocks = TASK_BLOCKS.filter((key) => !hasChanged(diff, blockName(key))).map((key) =>
    compare(key, overlay(member(stored, key), member(written, key))),
  )
  const ownRestart = member(written, 'RestartPolicy')
  const restart = stored ? { ...setIn(groupRestart), ...setIn(ownRestart) } : ownRestart
  const edits = stored ? [emptyValuesOf(sides, 'Env'), emptyValuesOf(sides, 'Meta')] : []
  return explained(withMembers(diff, [...blocks, compare('RestartPolicy', restart), ...edits]), sides)
}

/** The last resort for an edit that still shows no field: the values that the jobspec sets, beside the stored ones. */
function explained(diff: Diff, { stored, written }: Sides): Diff {
  if (diff.Type !== 'Edited' || showsChange(diff) || !isPart(stored)) return diff
  const expected = { ...setIn(overlay(stored, written, { skipsZero: true })), Tasks: stored.Tasks }
  const Objects = diff.Objects?.filter((block) => !isChanged(block))
  const whole = withMembers({ ...diff, Objects }, [compareMembers(stored, expected)])
  if (showsChange(whole)) return whole
  const note = hasChanged(diff, 'Scaling')
    ? 'Nomad makes one more version after a scaling block has changed'
    : 'Nomad does not say which field differs'
  return { ...diff, Annotations: [...(diff.Annotations ?? []), note] }
}

/**
 * A written value, with the stored one wherever the server would fill something in. With `skipsZero`, an empty or
 * interpolated value counts as left to the server, which is true of fields such as a service's name and provider.
 */
function overlay(stored: unknown, written: unknown, options = { skipsZero: false }): unknown {
  if (Array.isArray(written)) {
    return written.map((item, index) => overlay(Array.isArray(stored) ? stored[index] : undefined, item, options))
  }
  if (!isPart(written)) {
    const text = String(written)
    return options.skipsZero && (isZero(text) || text.includes('${')) ? stored : written
  }
  const base = setIn(stored)
  const own = Object.entries(setIn(written)).map(([key, value]) => [key, overlay(base[key], value, options)])
  return { ...base, ...Object.fromEntries(own) }
}

function setIn(part: unknown): Part {
  return Object.fromEntries(
    Object.entries(isPart(part) ? part : {}).filter(([, value]) => value !== null && value !== undefined),
  )
}

function spreadsOf({ stored, written }: Sides): Members {
  const spreads = (side: unknown): Part => ({
    Spreads: listIn(side, 'Spreads').map((spread) => ({
      Attribute: member(spread, 'Attribute'),
      Weight: member(spread, 'Weight') ?? DEFAULT_WEIGHT,
      Target: listIn(spread, 'SpreadTarget').map((each) => ({
        Value: member(each, 'Value'),
        Percent: member(each, 'Percent'),
      })),
    })),
  })
  return compareMembers(spreads(stored), spreads(written))
}

/** Nomad's diff cannot tell a key with an empty value from an absent one. */
function emptyValuesOf({ stored, written }: Sides, map: 'Meta' | 'Env'): Members {
  const [before, after] = [setIn(member(stored, map)), setIn(member(written, map))]
  const onlyIn = (own: Part, other: Part, Type: 'Added' | 'Deleted'): DiffField[] =>
    Object.keys(own)
      .filter((key) => own[key] === '' && !Object.hasOwn(other, key))
      .map((key) => ({ Type, Name: `${map}[${key}]`, Old: '', New: '' }))
  return { Fields: [...onlyIn(after, before, 'Added'), ...onlyIn(before, after, 'Deleted')], Objects: [] }
}

/** The order of the groups or tasks that are on both sides. */
function orderOf({ stored, written }: Sides, key: 'TaskGroups' | 'Tasks'): Members {
  const [before = [], after = []] = [stored, written].map((side) => listIn(side, key).map(nameOf))
  return compareMembers(
    { [key]: before.filter((name) => after.includes(name)) },
    { [key]: after.filter((name) => before.includes(name)) },
  )
}

function childSides({ stored, written }: Sides, key: 'TaskGroups' | 'Tasks', { Name }: Diff): Sides {
  const find = (side: unknown): unknown => listIn(side, key).find((each) => nameOf(each) === Name)
  return { stored: find(stored), written: find(written) }
}

function nameOf(part: unknown): string {
  return String(member(part, 'Name') ?? '')
}

function withMembers(diff: Diff, more: readonly Members[]): Diff {
  return {
    ...diff,
    Fields: [...(diff.Fields ?? []), ...more.flatMap(({ Fields }) => Fields)],
    Objects: [...(diff.Objects ?? []), ...more.flatMap(({ Objects }) => Objects)],
  }
}

function hasChanged(diff: Diff, block: string): boolean {
  return diff.Objects?.some(({ Name, Type }) => Name === block && Type !== 'None') ?? false
}

/** Nomad marks a block as edited without a field where only the order of a list in it differs. */
function showsChange({ Fields, Objects, TaskGroups, Tasks }: Diff): boolean {
  const blocks = Objects?.filter((block) => block.Type !== 'Edited' || showsChange(block))
  return [Fields, blocks, TaskGroups, Tasks].some((members) => members?.some(isChanged))
}

function isChanged({ Type }: { Type: DiffType }): boolean {
  return Type !== 'None'
}

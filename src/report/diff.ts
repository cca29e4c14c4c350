// A plan as text, laid out as `nomad job plan` does.
import type { Allocation, Diff, DiffType, Plan } from '../nomad/types.ts'
import { count, shortId, some } from '../words.ts'

export interface DiffOptions {
  showValues: boolean
  /** Applied to a value before quoting changes it. */
  redact(text: string): string
}

type Field = NonNullable<Diff['Fields']>[number]

const MARKS: Record<DiffType, string> = { Added: '+', Deleted: '-', Edited: '+/-', None: '' }
/** Nomad redacts nothing, and no CI system knows to mask the old value of a secret. */
const HIDDEN_FIELDS =
  /^(Env|Meta|CanaryMeta|GetterHeaders|GetterOptions|Options|Parameters|Secrets)\[|^(EmbeddedTmpl|VaultToken|ConsulToken|Payload)$/
const HIDDEN_BLOCKS = /^(Config|Env|Meta|CanaryMeta|Header|Headers|MountFlags)$/
const EFFECTS = {
  Place: 'placed',
  DestructiveUpdate: 'replaced',
  InPlaceUpdate: 'updated in place',
  Canary: 'placed as canaries',
  Migrate: 'migrated',
  Stop: 'stopped',
  Preemptions: 'of other jobs evicted',
}

export function renderPlan(plan: Plan, replaced: readonly Allocation[], options: DiffOptions): string {
  const names = replaced.map((alloc) => `  ${alloc.Name} (${shortId(alloc.ID)}) on ${alloc.NodeName}`).sort()
  return [
    ...(plan.Diff ? section('Job', plan.Diff, '', options) : []),
    ...(describeEffects(plan).length > 0
      ? ['', ...describeEffects(plan).map((effect) => effect.replace(/^g/, 'G'))]
      : []),
    ...(names.length > 0 ? ['', 'Allocations that would be replaced:', some(names, 50, '\n')] : []),
  ].join('\n')
}

/** What would happen to each group's allocations. */
export function describeEffects(plan: Plan): string[] {
  return Object.entries(plan.Annotations?.DesiredTGUpdates ?? {}).flatMap(([group, updates]) => {
    // For a system job, Nomad may count every node as a placement.
    const effects = Object.entries(EFFECTS).flatMap(([key, effect]) => {
      const n = updates[key] ?? 0
      return n > 0 && (key !== 'Place' || plan.Diff?.Type !== 'None') ? [`${count(n, 'allocation')} ${effect}`] : []
    })
    // A plan covers only the first step of a rolling update, and calls the rest ignored.
    if (updates.Ignore && replacedGroups(plan).includes(group))
      effects.push(`${updates.Ignore} replaced in later steps`)
    return effects.length > 0 ? [`group "${group}": ${effects.join(', ')}`] : []
  })
}

/** The groups whose running allocations would be replaced: at once, or after the canaries' promotion. */
export function replacedGroups(plan: Plan): string[] {
  const groups = Object.entries(plan.Annotations?.DesiredTGUpdates ?? {})
  return groups.filter(([, updates]) => updates.DestructiveUpdate || updates.Canary).map(([name]) => name)
}

function section(kind: string, diff: Diff, indent: string, options: DiffOptions): string[] {
  const updates = Object.entries(diff.Updates ?? {}).map(([what, n]) => `${n} ${what}`)
  const title = line(
    indent,
    diff.Type,
    `${kind}: ${JSON.stringify(diff.ID ?? diff.Name)}${notes([...updates, ...(diff.Annotations ?? [])])}`,
  )
  if (diff.Type === 'Deleted' || diff.Type === 'None') return [title]
  const inner = kind === 'Job' ? indent : `${indent}  `
  return [
    title,
    ...members(diff, inner, false, options),
    ...(diff.TaskGroups ?? []).flatMap((group) => section('Task Group', group, inner, options)),
    ...(diff.Tasks ?? []).flatMap((task) => section('Task', task, inner, options)),
  ]
}

function members(diff: Diff, indent: string, isHidden: boolean, options: DiffOptions): string[] {
  const fields = (diff.Fields ?? []).filter(
    (field) =>
      isWorthShowing(field, isHidden) ||
      (diff.Type === 'Edited' && /^(Name|DestPath|Label)$/.test(field.Name) && field.Type === 'None' && field.New),
  )
  return [
    ...fields.map((field) =>
      line(indent, field.Type, `${field.Name}: ${values(field, isHidden, options)}${notes(field.Annotations)}`),
    ),
    ...(diff.Objects ?? [])
      .filter((block) => block.Type !== 'None')
      .flatMap((block) => {
        const body = members(block, `${indent}  `, isHidden || HIDDEN_BLOCKS.test(block.Name ?? ''), options)
        return [line(indent, block.Type, `${block.Name} {`), ...body, line(indent, 'None', '}')]
      }),
  ]
}

/** What is new comes with every default filled in, and the empty ones are noise. */
function isWorthShowing({ Type, Name, Old, New }: Field, isHidden: boolean): boolean {
  if (Type === 'None') return false
  return (
    Type === 'Edited' ||
    isHidden ||
    Name === 'Count' ||
    HIDDEN_FIELDS.test(Name) ||
    !['', '0', 'false'].includes(Old + New)
  )
}

function values(
  { Type, Name, Old, New }: Field,
  isInHiddenBlock: boolean,
  { showValues, redact }: DiffOptions,
): string {
  const isHidden = isInHiddenBlock ? Name !== 'image' : HIDDEN_FIELDS.test(Name)
  if (isHidden && !showValues) return '(hidden)'
  // An artifact's address may carry a login or a signature.
  const scrub = (text: string): string =>
    Name === 'GetterSource' && !showValues
      ? text.replace(/\/\/[^/]*@/, '//(hidden)@').replace(/\?.*/s, '?(hidden)')
      : text
  const quote = (text: string): string => JSON.stringify(redact(scrub(text)))
  return Type === 'Edited' ? `${quote(Old)} => ${quote(New)}` : quote(Type === 'Deleted' ? Old : New)
}

function line(indent: string, type: DiffType, text: string): string {
  return `${indent}${MARKS[type].padEnd(3)} ${text}`
}

function notes(items: readonly string[] | null | undefined): string {
  return items?.length ? ` (${items.join(', ')})` : ''
}

// A plan as text, laid out as `nomad job plan` does.

import type { Allocation, Diff, DiffType, Plan } from '../model/nomad.ts'
import { describeEffects } from '../model/plan.ts'
import { shortId, some } from '../support/words.ts'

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

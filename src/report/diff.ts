// A plan as text, laid out as `nomad job plan` does.

import type { Allocation, Diff, DiffType, Plan } from '../model/nomad.ts'
import { type DiffField, describeEffects, isZero } from '../model/plan.ts'
import { withoutTagCredentials } from '../support/tag-credentials.ts'
import { HIDDEN, withoutUrlCredentials } from '../support/url-credentials.ts'
import { shortId, some } from '../support/words.ts'
import { oldValueMask } from './old-values.ts'

export interface DiffOptions {
  showValues: boolean
  /** Applied to a value before quoting changes it. */
  redact(text: string): string
}

interface Rendering extends DiffOptions {
  /** Gives a field's old value without what may be the secret that a new one replaces. */
  maskOld(field: DiffField): string
}

const MARKS: Record<DiffType, string> = { Added: '+', Deleted: '-', Edited: '+/-', None: '' }
/** Nomad redacts nothing, and no CI system knows to mask the old value of a secret. */
const HIDDEN_FIELDS =
  /^(Env|Meta|CanaryMeta|GetterHeaders|GetterOptions|Options|Parameters|Secrets)\[|^(EmbeddedTmpl|VaultToken|ConsulToken|Payload|MountFlags)$/
const HIDDEN_BLOCKS =
  /^(Config|Env|Meta|CanaryMeta|Header|Headers|MountFlags|GetterHeaders|GetterOptions|Options|Parameters|Secrets)$/
/** Nomad gives these fields in nanoseconds. */
const DURATIONS =
  /(Delay|Deadline|Timeout|Grace|After)$|^(Interval|MinHealthyTime|Stagger|Splay|TTL|MaxClientDisconnect|StopAfterClientDisconnect)$/
/** A template's `wait` block has `Min` and `Max`, and Nomad's diff calls that block `Template` too. */
const WAIT_BLOCKS = /^(Template|Wait)$/
const UNITS = { h: 3600e9, m: 60e9 }

export function renderPlan(plan: Plan, replaced: readonly Allocation[], options: DiffOptions): string {
  const names = replaced.map((alloc) => `  ${alloc.Name} (${shortId(alloc.ID)}) on ${alloc.NodeName}`).sort()
  return [
    ...(plan.Diff
      ? section('Job', plan.Diff, '', { ...options, maskOld: oldValueMask(plan.Diff, options.redact) })
      : []),
    ...(describeEffects(plan).length > 0
      ? ['', ...describeEffects(plan).map((effect) => effect.replace(/^g/, 'G'))]
      : []),
    ...(names.length > 0 ? ['', 'Allocations that would be replaced:', some(names, 50, '\n')] : []),
  ].join('\n')
}

function section(kind: string, diff: Diff, indent: string, options: Rendering): string[] {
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

function members(diff: Diff, indent: string, isHidden: boolean, options: Rendering): string[] {
  const fields = (diff.Fields ?? []).filter(
    (field) =>
      isWorthShowing(field, isHidden) ||
      (diff.Type === 'Edited' && /^(Name|DestPath|Label)$/.test(field.Name) && field.Type === 'None' && field.New),
  )
  return [
    ...fields.map((field) =>
      line(indent, field.Type, `${field.Name}: ${values(field, diff, isHidden, options)}${notes(field.Annotations)}`),
    ),
    ...(diff.Objects ?? [])
      .filter((block) => block.Type !== 'None')
      .flatMap((block) => {
        const body = members(block, `${indent}  `, isHidden || HIDDEN_BLOCKS.test(block.Name ?? ''), options)
        return [line(indent, block.Type, `${block.Name} {`), ...body, line(indent, 'None', '}')]
      }),
  ]
}

/** A block that is added or deleted comes with all of its fields, and the empty ones say nothing. */
function isWorthShowing({ Type, Name, Old, New, overridesDefault }: DiffField, isHidden: boolean): boolean {
  if (Type === 'None') return false
  const isSetting = Name === 'Count' || overridesDefault === true || HIDDEN_FIELDS.test(Name)
  return Type === 'Edited' || isHidden || isSetting || !isZero(Old + New)
}

function values(field: DiffField, block: Diff, isInHiddenBlock: boolean, options: Rendering): string {
  const { showValues, redact, maskOld } = options
  const { Type, Name, New } = field
  const isHidden = isInHiddenBlock ? Name !== 'image' : HIDDEN_FIELDS.test(Name)
  if (isHidden && !showValues) return HIDDEN
  const isWait = WAIT_BLOCKS.test(block.Name ?? '') && (Name === 'Min' || Name === 'Max')
  const format = (text: string): string => {
    if (Name === 'GetterSource' && !showValues) return withoutLoginAndQuery(text)
    if (/^(Canary)?Tags$/.test(Name)) return withoutTagCredentials(text)
    return !isHidden && (isWait || DURATIONS.test(Name)) ? asDuration(text) : text
  }
  const quote = (text: string): string => JSON.stringify(withoutUrlCredentials(redact(format(text))))
  if (Type === 'Edited') return `${quote(maskOld(field))} => ${quote(New)}`
  return quote(Type === 'Deleted' ? maskOld(field) : New)
}

/** An artifact's address may carry a login or a signature. */
function withoutLoginAndQuery(url: string): string {
  return url.replace(/\/\/[^/]*@/, `//${HIDDEN}@`).replace(/\?.*/s, `?${HIDDEN}`)
}

/** Nanoseconds as a jobspec writes them, such as `1m30s`. Any other text stays as it is. */
function asDuration(nanoseconds: string): string {
  if (!/^\d+$/.test(nanoseconds)) return nanoseconds
  let rest = Number(nanoseconds)
  if (rest > 0 && rest < 1e9) return `${rest / 1e6}ms`
  let text = ''
  for (const [unit, size] of Object.entries(UNITS)) {
    if (rest >= size) text += `${Math.floor(rest / size)}${unit}`
    rest %= size
  }
  return rest > 0 || text === '' ? `${text}${rest / 1e9}s` : text
}

function line(indent: string, type: DiffType, text: string): string {
  return `${indent}${MARKS[type].padEnd(3)} ${text}`
}

function notes(items: readonly string[] | null | undefined): string {
  return items?.length ? ` (${items.join(', ')})` : ''
}

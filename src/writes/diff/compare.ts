// Compares two parts of a job, and gives the result in the form of Nomad's own diff.
import type { Diff, DiffType } from '../../model/nomad.ts'
import { type DiffField, isZero } from '../../model/plan.ts'
import { stringifyExact } from '../../support/json.ts'

/** A job, or a block within one, as JSON. */
export type Part = Record<string, unknown>

export interface Members {
  Fields: DiffField[]
  Objects: Diff[]
}

/** What Nomad's diff calls one item of these lists. */
const SINGULAR: Record<string, string> = {
  Affinities: 'Affinity',
  Artifacts: 'Artifact',
  Checks: 'Check',
  Constraints: 'Constraint',
  Identities: 'Identity',
  Networks: 'Network',
  ScalingPolicies: 'Scaling',
  Services: 'Service',
  Spreads: 'Spread',
  Templates: 'Template',
  VolumeMounts: 'VolumeMount',
}

export function blockName(key: string): string {
  return (Object.hasOwn(SINGULAR, key) && SINGULAR[key]) || key
}

export function isPart(value: unknown): value is Part {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype
}

/** Go matches JSON names in any case, and so API JSON may spell them in any case. Null is given as undefined. */
export function member(part: unknown, name: string): unknown {
  if (!isPart(part)) return undefined
  return part[Object.keys(part).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name] ?? undefined
}

export function listIn(part: unknown, name: string): unknown[] {
  const list = member(part, name)
  return Array.isArray(list) ? list : []
}

/** The members that differ. Within a block that exists on both sides, an absent field equals an empty one. */
export function compareMembers(before: Part | undefined, after: Part | undefined): Members {
  const members: Members = { Fields: [], Objects: [] }
  for (const key of new Set([...Object.keys(after ?? {}), ...Object.keys(before ?? {})])) {
    const [old, next] = [before?.[key], after?.[key]]
    if ([old, next].flat().some(isPart)) members.Objects.push(...compareBlocks(blockName(key), old, next))
    else {
      const [Old, New] = [textOf(old), textOf(next)]
      const isSame = Old === New || (before && after && isZero(Old) && isZero(New))
      if (!isSame) members.Fields.push({ Type: typeOf(Old !== '', New !== ''), Name: key, Old, New })
    }
  }
  return members
}

/** Each side is a block or a list of blocks. Lists are compared by position. */
function compareBlocks(Name: string, before: unknown, after: unknown): Diff[] {
  const [olds = [], news = []] = [before, after].map((side) => [side].flat().filter(isPart))
  return Array.from({ length: Math.max(olds.length, news.length) }).flatMap((_, index) => {
    const members = compareMembers(olds[index], news[index])
    const isSame = members.Fields.length + members.Objects.length === 0
    return isSame ? [] : { Type: typeOf(index < olds.length, index < news.length), Name, ...members }
  })
}

function typeOf(existed: boolean, exists: boolean): DiffType {
  if (!existed) return 'Added'
  return exists ? 'Edited' : 'Deleted'
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return ''
  if (!Array.isArray(value)) return String(value)
  return value.map((item) => (typeof item === 'string' ? item : stringifyExact(item))).join(', ')
}

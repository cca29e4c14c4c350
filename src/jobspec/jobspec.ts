import type { Declaration } from './declarations.ts'
import type { Origin } from './draft.ts'
import type { Source } from './source.ts'
import type { Attribute, Body } from './syntax/tree.ts'

/** The value that a variable ends up with. */
export interface Assignment {
  /** In native syntax. */
  text: string
  /** The value, where it is a plain string. */
  string: string | undefined
  origin: Origin
  /** Whether `text` stands in the source as it is, from the origin on. */
  isCopy?: boolean
}

/** An HCL or HCL-JSON jobspec as we read it, with the values that the step gives it. */
export interface Jobspec {
  source: Source
  body: Body
  declarations: ReadonlyMap<string, Declaration>
  assignments: ReadonlyMap<string, Assignment>
  locals: ReadonlyMap<string, Attribute>
}

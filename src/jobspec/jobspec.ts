import type { Declaration } from './declarations.ts'
import type { Source } from './source.ts'
import type { Attribute, Body } from './syntax/tree.ts'
import type { Assignment } from './variables.ts'

/** An HCL or HCL-JSON jobspec as we read it, with the values that the step gives it. */
export interface Jobspec {
  source: Source
  body: Body
  declarations: ReadonlyMap<string, Declaration>
  assignments: ReadonlyMap<string, Assignment>
  locals: ReadonlyMap<string, Attribute>
}

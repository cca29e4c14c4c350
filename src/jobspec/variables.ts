import { isLosslessNumber } from 'lossless-json'
import type { Submission } from '../model/nomad.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { didYouMean } from '../support/suggest.ts'
import type { Declaration } from './declarations.ts'
import type { Assignment } from './jobspec.ts'
import { isSecretName } from './masking.ts'
import { Source } from './source.ts'
import { parseJson } from './syntax/json.ts'
import { nativeOf, quote } from './syntax/literal.ts'
import { parseExpression } from './syntax/native.ts'
import { SyntaxFault } from './syntax/scanner.ts'
import type { Attribute, Expression } from './syntax/tree.ts'
import type { JobspecInputs } from './types.ts'
import { parseVarFile, type VarFile } from './var-file.ts'

const ENV_PREFIX = 'NOMAD_VAR_'
const HCL_HINT = 'For a variable of this type the value is HCL, such as true, "text", ["a", "b"] or {a = 1}.'

type Declarations = ReadonlyMap<string, Declaration>

/** The values that a step gives, for all of its jobspecs. */
export class Variables {
  private readonly inputs: JobspecInputs
  private readonly files: VarFile[]

  constructor(inputs: JobspecInputs, varFiles: readonly Source[], warn: (message: string) => void) {
    this.inputs = inputs
    this.files = varFiles.map(parseVarFile)
    for (const { source } of this.files) if (source.text.trim() === '') warn(`The var-file ${source.name} is empty.`)
  }

  /** As in the CLI, only the environment may hold names that nothing declares. */
  checkDeclared(hclJobspecs: Declarations[]): void {
    const declared = new Set(hclJobspecs.flatMap((declarations) => [...declarations.keys()]))
    const complaint = (name: string, subject = `"${name}"`): string => {
      if (hclJobspecs.length === 0) {
        return `sets ${subject}, but API JSON has no variables. Remove it, or deploy the HCL.`
      }
      const fix = didYouMean(name, [...declared]) || ' Remove it, or add a variable block for it to a jobspec.'
      return `sets ${subject}, which no jobspec declares.${fix}`
    }
    const items = [...this.inputs.vars]
    for (const [index, [name]] of items.entries()) {
      if (declared.has(name)) continue
      if (!mayContinueSecret(items, index)) throw new UserError(`The vars input ${complaint(name)}`)
      throw new UserError(
        `Item ${index + 1} of the vars input ${complaint(name, 'a name')} For a value with line breaks, give vars as a JSON object.`,
      )
    }
    for (const { source, attributes } of this.files) {
      const stray = attributes.find(({ name }) => !declared.has(name))
      if (stray) throw source.failure(`This ${complaint(stray.name)}`, stray.start)
    }
  }

  /** In the CLI's order, each replacing those before it: the environment, the var-files, `vars`. */
  assignments(declarations: Declarations): Map<string, Assignment> {
    const fromFiles = new Map(
      this.files.flatMap(({ source, attributes }) => attributes.map((each) => [each.name, fromFile(source, each)])),
    )
    const assignments = new Map<string, Assignment>()
    for (const [name, declaration] of declarations) {
      const fromEnv = this.fromEnv(name, declaration)
      const assignment = this.inputs.vars.has(name)
        ? fromFlag(`"${name}" in the vars input`, this.inputs.vars.get(name), declaration)
        : (fromFiles.get(name) ??
          (fromEnv === undefined ? undefined : fromFlag(ENV_PREFIX + name, fromEnv, declaration)))
      if (assignment) assignments.set(name, assignment)
    }
    return assignments
  }

  /** What the CLI stores beside the source, less the values of other jobs: whoever may read this job sees them. */
  submitted(declarations: Declarations): Pick<Submission, 'VariableFlags' | 'Variables'> {
    const { vars } = this.inputs
    const flags = [...declarations].flatMap(([name, declaration]) => {
      const value = vars.has(name) ? vars.get(name) : this.fromEnv(name, declaration)
      return value === undefined ? [] : [[name, typeof value === 'string' ? value : jsonAsNative(value)]]
    })
    const texts = this.files.map(({ source, attributes }) => {
      const own = attributes.filter(({ name }) => declarations.has(name))
      if (own.length === attributes.length) return `${source.text}\n`
      return own.map((each) => `${each.name} = ${fromFile(source, each).text}\n`).join('')
    })
    return { VariableFlags: Object.fromEntries(flags), Variables: texts.join('') }
  }

  /** The step's own value for `region` comes last of all. */
  private fromEnv(name: string, { fallback }: Declaration): string | undefined {
    const { env, region } = this.inputs
    const isInFile = this.files.some(({ attributes }) => attributes.some((each) => each.name === name))
    const isOpen = name === 'region' && !isInFile && (region?.isOneOfMany || !fallback)
    return env[ENV_PREFIX + name] ?? (isOpen ? region?.name : undefined)
  }
}

/** A later line of a secret with line breaks reads as an item of its own, such as base64 with its `=` padding. */
function mayContinueSecret(items: readonly [string, unknown][], index: number): boolean {
  const isPadding = index > 0 && /^=?$/.test(String(items[index]?.[1]))
  return isPadding || items.slice(0, index).some(([name]) => isSecretName(name))
}

function fromFile(source: Source, { value }: Attribute): Assignment {
  const text = source.isJson ? nativeOf(value) : source.text.slice(value.start, value.end)
  return { text, string: stringOf(value), origin: { source, offset: value.start }, isCopy: !source.isJson }
}

/** Types a value as the CLI types `-var`. */
function fromFlag(label: string, value: unknown, declaration: Declaration): Assignment {
  const { type } = declaration
  const source = new Source(label, '', false)
  // HCL would turn the number 1.10 into the string "1.1".
  if (type === 'string' && isLosslessNumber(value)) return fromFlag(label, String(value), declaration)
  if (typeof value !== 'string') return { text: jsonAsNative(value), string: undefined, origin: { source } }
  if (type !== 'other') return { text: quote(value), string: value, origin: { source } }
  try {
    // The text is parsed first, so that it cannot reach beyond its parentheses and set another variable.
    const text = value.replaceAll('\r\n', '\n')
    return { string: stringOf(parseExpression(text)), text: `(${text}\n)`, origin: { source, hint: HCL_HINT } }
  } catch (error) {
    throw error instanceof SyntaxFault ? source.failure(`${error.message} ${HCL_HINT}`) : error
  }
}

function jsonAsNative(value: unknown): string {
  return nativeOf(new Source('The vars input', stringifyExact(value), false).parse(parseJson))
}

function stringOf(value: Expression): string | undefined {
  return value.kind === 'string' ? value.value : undefined
}

// Recognises the templates of nomad-pack, Levant and envsubst, to say how to render them. None is rendered here.
import { existsSync } from 'node:fs'
import { join } from 'node:path'

const RENDER_PACK = 'nomad-pack render PACK --to-dir rendered'
const RENDER_LEVANT = 'levant render -out rendered.nomad.hcl TEMPLATE'
const THEN = 'in an earlier step, and give the result as jobspec.'
/** The start of a Go template action. HCL's own `[[` opens a list of lists, and is followed by a value. */
const ACTION = /\[\[-?\s*(?:[.$(]|\/\*|[a-z]\w*(?:\s+[^\s,.\]?:=<>!+*/%&|-]|\s+\.|\s*-?\]\]))/i
/** An action that surely is one. A shell's `[[ -f x ]]` or `[[ $x ]]` in a task's arguments is not. */
const LEFTOVER =
  /\[\[-?\s*(?:(?:or\s+)?\.[a-z_][\w.]*\s*(?:-?\]\]|[|"\d])|(?:var|meta|env|template|consulKey\w*)\s+["`])/i
const PLACEHOLDER = /\$(?:\{(?!NOMAD_)[A-Z_][A-Z\d_]*(?::?[-=?+][^}\n]*)?\}|(?!NOMAD_)[A-Z_][A-Z\d_]*)/g

/** A sentence for a folder that holds a pack, or nothing. */
export function packHint(folder: string): string {
  const isPack = ['metadata.hcl', 'templates'].every((name) => existsSync(join(folder, name)))
  return isPack ? `It holds a pack: run \`${RENDER_PACK}\` ${THEN}` : ''
}

/** A sentence for a parse error at `offset` that an unrendered template would explain, or nothing. */
export function templateHint({ name, text }: { name: string; text: string }, offset = text.length): string {
  const start = text.lastIndexOf('\n', offset - 1) + 1
  const [line = ''] = text.slice(start, offset + 1000).split('\n', 1)
  const isTpl = /\.tpl$/i.test(name)
  if (ACTION.test(line) || (isTpl && ACTION.test(text))) {
    const commands = isTpl ? `\`${RENDER_PACK}\`` : `\`${RENDER_LEVANT}\` or \`${RENDER_PACK}\``
    return `This looks like a template with [[ … ]], which Nomad does not read. Run ${commands} ${THEN}`
  }
  // Nomad may place the error on the quote before or after a placeholder.
  const isAtError = ({ 0: found, index }: RegExpExecArray): boolean =>
    offset >= start + index - 1 && offset <= start + index + found.length + 1
  if ([...line.matchAll(PLACEHOLDER)].some(isAtError)) {
    return `This looks like a placeholder for envsubst. Make it an HCL variable and set it in vars, or run \`envsubst '$NAME' < TEMPLATE > rendered.nomad.hcl\` ${THEN}`
  }
  return isTpl ? `A .tpl file is usually a template: render it, such as with \`${RENDER_PACK}\`, ${THEN}` : ''
}

/** A warning for a parsed job that still holds a template action. It names the field, since the value may be secret. */
export function leftoverWarning(file: string, job: object): string | undefined {
  const pending: [string, unknown][] = Object.entries(job)
  for (const [path, value] of pending) {
    if (typeof value === 'string' && LEFTOVER.test(value)) {
      return `${file} still holds a [[ … ]] template action in ${path}, which Nomad takes as plain text. Run \`${RENDER_LEVANT}\` or \`${RENDER_PACK}\` ${THEN}`
    }
    if (typeof value !== 'object' || value === null) continue
    // A `template` block may choose [[ and ]] as its own delimiters.
    const members = Object.entries(value).filter(([key]) => key !== 'EmbeddedTmpl')
    for (const [key, each] of members) pending.push([Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`, each])
  }
  return undefined
}

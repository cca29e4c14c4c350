import type { UserError } from '../support/errors.ts'
import type { Origin } from './draft.ts'
import type { Source } from './source.ts'
import { templateHint } from './templates.ts'

const POSITION = /input\.hcl:(\d+),(\d+)(?:-\d+(?:,\d+)?)?/g
const LEADING_POSITION = new RegExp(`^(?:${POSITION.source}|<nil>): `)
const PREFIX = /^(?:Failed to parse job: )?(?:unable to parse var content: )?/
/** These errors only follow from an earlier one, and say nothing new. */
const ECHO = /value must be known|value is not known/
const MAX_LENGTH = 1000

export type Locate = (line: number, column: number) => Origin | undefined

/** One of Nomad's errors, in terms of the user's files. */
export interface Diagnostic {
  message: string
  origin: Origin | undefined
  /** Every place that it names, its own first. */
  mentions: Origin[]
}

/** Splits the parse endpoint's error, where both the jobspec and the variables are called `input.hcl`. */
export function diagnosticsOf(error: string, locate: Locate): Diagnostic[] {
  const texts = new Set(error.replace(PREFIX, '').split(/\n(?=input\.hcl:\d|<nil>: )/))
  const telling = [...texts].filter((text, index) => index === 0 || !ECHO.test(text))
  return telling.slice(0, 20).map((whole) => {
    const text = whole.slice(0, MAX_LENGTH)
    const find = (line: unknown, column: unknown): Origin | undefined =>
      line ? locate(Number(line), Number(column)) : undefined
    const [head = '', line, column] = LEADING_POSITION.exec(text) ?? []
    const message = text.slice(head.length).replace(POSITION, (_, line, column) => {
      const origin = find(line, column)
      return origin?.source.label(origin.offset) ?? 'the jobspec'
    })
    return {
      message: message.replace(/\s+/g, ' ').trim(),
      origin: find(line, column),
      mentions: [...text.matchAll(POSITION)].flatMap(([, line, column]) => find(line, column) ?? []),
    }
  })
}

/** The first error, at its place or else on the jobspec as a whole. */
export function failureOf([first, ...others]: Diagnostic[], jobspec: Source): UserError {
  const { source, offset, hint } = first?.origin ?? { source: jobspec }
  const more = others.length === 0 ? '' : `Nomad found ${others.length === 1 ? 'one more error' : 'more errors'}.`
  const template = source === jobspec ? templateHint(source, offset) : ''
  const sentences = [first?.message, hint, hiddenCharacter(source, offset), template || more]
  return source.failure(sentences.filter(Boolean).join(' '), offset)
}

/** Names a character that an editor does not show, such as the no-break space of text copied from a web page. */
function hiddenCharacter({ text }: Source, offset = text.length): string {
  if (!/[^\S \t\n]|\p{Cf}|[^\P{Cc}\t\n]/u.test(text.charAt(offset))) return ''
  return `Remove the invisible character U+${text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0')} there.`
}

import type { Source } from './source.ts'
import type { Span } from './syntax/tree.ts'

/** The place in the user's text that a piece of a request stands for. */
export interface Origin {
  source: Source
  offset?: number
  /** What to add to an error that Nomad finds there. */
  hint?: string
}

interface Piece {
  at: number
  origin: Origin
  isCopy: boolean
}

/** Text for Nomad, put together from the user's and our own, that remembers where each piece came from. */
export class Draft {
  text = ''
  private readonly pieces: Piece[] = []

  add(text: string, origin: Origin): this {
    return this.append(text, origin, false)
  }

  copy(source: Source, { start, end }: Span): this {
    return this.append(source.text.slice(start, end), { source, offset: start }, true)
  }

  get lineCount(): number {
    return this.text.split('\n').length
  }

  /** The origin of a position as Nomad gives it. */
  locate(line: number, column: number): Origin | undefined {
    const lines = this.text.split('\n', line)
    const row = lines.pop() ?? ''
    // HCL's JSON scanner counts a tab as two columns.
    const tabs = this.text.startsWith('{') ? (/^\t*/.exec(row)?.[0].length ?? 0) : 0
    const within = [...row.slice(0, 2 * column)].slice(0, Math.max(0, column - 1 - tabs)).join('').length
    const at = lines.reduce((sum, each) => sum + each.length + 1, within)
    const piece = this.pieces.findLast((each) => each.at <= at)
    if (!piece?.isCopy) return piece?.origin
    return { ...piece.origin, offset: (piece.origin.offset ?? 0) + at - piece.at }
  }

  private append(text: string, origin: Origin, isCopy: boolean): this {
    if (text !== '') this.pieces.push({ at: this.text.length, origin, isCopy })
    this.text += text
    return this
  }
}

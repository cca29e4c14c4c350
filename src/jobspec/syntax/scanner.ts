/** This depth is far beyond any real jobspec, and far below what overflows our stack or Nomad's. */
const MAX_DEPTH = 250

export class SyntaxFault extends Error {
  override readonly name: string = 'SyntaxFault'
  readonly offset: number

  constructor(message: string, offset: number) {
    super(message)
    this.offset = offset
  }
}

/** A fault that is reported without asking Nomad, which would explain it worse or overflow its stack. */
export class FinalFault extends SyntaxFault {
  override readonly name: string = 'FinalFault'
}

const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy
const SPACES = /[ \t\r]+/y
const SPACES_AND_LINES = /[ \t\r\n]+/y
const LINE_COMMENT = /(?:#|\/\/)[^\n]*/y

/** A position in a text that only moves forward, which keeps reading linear in time. */
export class Scanner {
  readonly text: string
  index = 0
  private depth = 0
  private readonly origin: (index: number) => number

  /** `origin` maps into the source where `text` is the decoded content of a JSON string. */
  constructor(text: string, origin: (index: number) => number = (index) => index) {
    this.text = text
    this.origin = origin
  }

  get offset(): number {
    return this.origin(this.index)
  }

  get isAtEnd(): boolean {
    return this.index >= this.text.length
  }

  sees(token: string): boolean {
    return this.text.startsWith(token, this.index)
  }

  take(token: string): boolean {
    if (!this.sees(token)) return false
    this.index += token.length
    return true
  }

  /** Takes what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.index
    const found = pattern.exec(this.text)?.[0]
    this.index += found?.length ?? 0
    return found
  }

  name(): string | undefined {
    return this.match(NAME)
  }

  keyword(word: string): boolean {
    if (!this.sees(word)) return false
    const { index } = this
    if (this.name() === word) return true
    this.index = index
    return false
  }

  /** Skips spaces and comments, and line ends where they mean nothing. */
  skip(overLines = true): this {
    for (;;) {
      this.match(overLines ? SPACES_AND_LINES : SPACES)
      if (this.sees('/*')) {
        const end = this.text.indexOf('*/', this.index + 2)
        if (end < 0) this.fail('This comment is never closed.')
        this.index = end + 2
      } else if (!this.match(LINE_COMMENT)) return this
    }
  }

  expect(token: string): void {
    if (!this.take(token)) this.fail(`Expected "${token}".`)
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) {
      throw new FinalFault(`This is nested more than ${MAX_DEPTH} levels deep, which is the limit.`, this.offset)
    }
    const result = read()
    this.depth--
    return result
  }

  fail(message: string, offset: number = this.offset): never {
    throw new SyntaxFault(message, offset)
  }
}

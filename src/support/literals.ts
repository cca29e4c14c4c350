// Finds the values in text that is written as an HCL or JSON list, object or quoted string. It serves masking, so it
// refuses nothing: malformed text gives the values that can be told apart.

export interface Literal {
  text: string
  /** The value is under a key that the caller has marked, at any depth. */
  isMarked: boolean
}

interface Token {
  kind: 'string' | 'word' | 'mark'
  text: string
}

/** One list or object that has been opened and not yet closed. */
interface Level {
  isMarked: boolean
  isKeyMarked: boolean
}

const TOKEN = new RegExp(
  [
    /"(?<quoted>[^"\\]*(?:\\.[^"\\]*)*)"?/,
    /'(?<single>[^'\n]*)'/,
    /<<-?(?<tag>[\w-]+)\r?\n(?<heredoc>.*?)(?:\r?\n[ \t]*\k<tag>(?![\w-])|$)/,
    /(?:#|\/\/)[^\n]*|\/\*.*?(?:\*\/|$)/,
    /(?<mark>[[\]{}()=:,])/,
    /(?<word>[^\s"[\]{}()=:,]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
)
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' }

/** The strings and numbers in `text`, without the keys. Text that starts as no list, object or string has none. */
export function literalsIn(text: string, marksKey: (key: string) => boolean): Literal[] {
  if (!/^\s*[[{"']/.test(text)) return []
  const tokens = tokensOf(text)
  const literals: Literal[] = []
  const outer: Level[] = []
  let level: Level = { isMarked: false, isKeyMarked: false }
  for (const [at, token] of tokens.entries()) {
    const isMarked = level.isMarked || level.isKeyMarked
    if (isMark(token, '[{(')) {
      outer.push(level)
      level = { isMarked, isKeyMarked: false }
    } else if (isMark(token, ']})')) level = outer.pop() ?? level
    else if (token.kind === 'mark') continue
    else if (isMark(tokens[at + 1], '=:')) level.isKeyMarked = marksKey(token.text)
    else if (!isKeyword(token)) literals.push({ text: token.text, isMarked })
  }
  // Whoever looks into each literal in turn must come to an end.
  return literals.filter((literal) => literal.text.length < text.length)
}

function isMark(token: Token | undefined, marks: string): boolean {
  return token?.kind === 'mark' && marks.includes(token.text)
}

function isKeyword({ kind, text }: Token): boolean {
  return kind === 'word' && /^(true|false|null)$/.test(text)
}

function tokensOf(text: string): Token[] {
  return [...text.matchAll(TOKEN)].flatMap(({ groups = {} }): Token[] => {
    const { quoted, single, heredoc, mark, word } = groups
    const string = quoted === undefined ? (single ?? heredoc) : unescaped(quoted)
    if (string !== undefined) return [{ kind: 'string', text: string }]
    if (mark !== undefined) return [{ kind: 'mark', text: mark }]
    return word === undefined ? [] : [{ kind: 'word', text: word }]
  })
}

/** It undoes the escapes of JSON and those of HCL, which has `\U`, `$${` and `%%{` besides. */
function unescaped(quoted: string): string {
  return quoted
    .replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    )
    .replace(/([$%])\1\{/g, '$1{')
}

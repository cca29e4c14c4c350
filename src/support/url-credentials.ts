// Takes the credentials out of the URLs in a text. The step was not given them, so it goes by their place.

import { CUT_MARK } from './words.ts'

/** What a plan shows in place of a value. */
export const HIDDEN = '(hidden)'

/** JSON may write a slash as `\/`. An image's digest follows an `@` too. */
const LOGIN = new RegExp(
  [
    String.raw`(:(?:\\?/){2})(?:`,
    // After a colon that starts no port comes a password, which may hold a `/`, `?` or `#` that nobody has escaped.
    String.raw`[^\s/:[]{0,256}:(?!\d*(?:[/?#\\",;)]|\s|$))(?:[^\s"@]{1,256}(?:@[^\s"/@]{0,256}){0,8}(?=@)|[^\s"/@]{1,256}(?=${CUT_MARK}))`,
    String.raw`|[^\s/?#"<>]+(?=@)`,
    ')(?!@sha256:)',
  ].join(''),
  'g',
)
/** An artifact's source needs no scheme, so a parameter counts wherever it stands. Go's JSON writes `&` as `\u0026`. */
const PARAMETER = /(?:[?&#;]|\\u0026)([\w.-]{1,64})=((?:[^\s&"'<>\\]|\\\/)*[^\s&"'<>\\:,.;)])/g
const CREDENTIAL_NAME =
  /secret|passw|token|credential|signature|(api|access|ssh|private)[_-]?key|(^|[_.-])(key|sig|auth|authorization|pass|pwd|jwt|hmac|sas)$/i
/** A long value of letters and digits is taken for a signature, unless its name says that it identifies something. */
const OPAQUE_VALUE = /^(?=.*\d)(?=.*[a-z])[\w%+/=~-]{20,}$/i
const IDENTIFIER_NAME = /checksum|commit|namespace|region|version|^(ref|sha)$|id$/i

export function withoutUrlCredentials(text: string): string {
  const withoutLogins = text.includes(':/') || text.includes(':\\/') ? text.replace(LOGIN, hideLogin) : text
  return text.includes('=') ? withoutLogins.replace(PARAMETER, hideParameter) : withoutLogins
}

/** The user's name goes too, since a token often stands in its place. */
function hideLogin(whole: string, slashes: string): string {
  return [HIDDEN, 'git'].includes(whole.slice(slashes.length)) ? whole : `${slashes}***`
}

function hideParameter(whole: string, name: string, value: string): string {
  const isCredential = CREDENTIAL_NAME.test(name) || (OPAQUE_VALUE.test(value) && !IDENTIFIER_NAME.test(name))
  if (isCredential) return `${whole.slice(0, -value.length)}***`
  // A JDBC URL separates its parameters by semicolons, and a value may be a URL with parameters of its own.
  const next = value.search(/[?#;][\w.-]{0,64}(?:secret|passw|token|key|sig|pwd)[\w.-]{0,64}=/i)
  return next < 0 ? whole : `${whole.slice(0, whole.length - value.length + value.indexOf('=', next))}=***`
}

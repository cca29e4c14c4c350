import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { jsonBody } from '../../src/jobspec/syntax/hcl-json.ts'
import { parseJson } from '../../src/jobspec/syntax/json.ts'
import { quote } from '../../src/jobspec/syntax/literal.ts'
import { parseExpression, parseNative } from '../../src/jobspec/syntax/native.ts'
import { FinalFault, SyntaxFault } from '../../src/jobspec/syntax/scanner.ts'
import { type Body, descendantsOf, expressionsOf } from '../../src/jobspec/syntax/tree.ts'

const SEEDED = { seed: 4646, numRuns: 300 }
const CALL = 'file("real")'
const DECOY = 'file("decoy")'

/** The source text of each call of `file`. */
function callsIn(body: Body, text: string): string[] {
  const calls = descendantsOf(expressionsOf(body)).filter((node) => node.kind === 'call' && node.name === 'file')
  return calls.map(({ start, end }) => text.slice(start, end))
}

/** Valid expressions with real calls among comments and text that only look like them. */
const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie('expression')
  const forms: ((a: string, b: string) => string)[] = [
    (a, b) => `(${a} # ${DECOY} "\n + -${b})`,
    (a, b) => `[${a}, /* ${DECOY} */ ${b},][*].file`,
    (a, b) => `{ file = ${a} // }\n "k" : ${b} }`,
    (a, b) => `(${a} ? ${b} : null)`,
    (a, b) => `"$\${file(decoy)} \\" # \${${a}} 5$ %{ if ${b} ~} %%{ %{ endif }"`,
    (a, b) => `(<<-EOT\n  ${DECOY} " /*\n  \${~ ${a} }EOT\n  %{ for k, v in ${b} }EOT %{ endfor }\n  EOT\n)`,
    (a, b) => `{for k, v in ${a} : k => v... if ${b}}`,
    (a, b) => `my-file(${a}, ${b}...).0`,
  ]
  const leaf = fc.constantFrom(CALL, JSON.stringify(DECOY), '1.5e3', 'var.file', 'true', '""')
  const branch = fc.tuple(fc.constantFrom(...forms), inner, inner).map(([form, a, b]) => form(a, b))
  return { expression: fc.oneof({ maxDepth: 4 }, leaf, branch, branch) }
})

describe('the scanner', () => {
  it('finds every call, at its place, and nothing that only looks like one', () => {
    const property = fc.property(expression, (value) => {
      const text = `job "a" {\n  b { c = ${value} }\n}`
      expect(callsIn(parseNative(text), text)).toEqual(value.match(/file\("real"\)/g) ?? [])
    })
    return fc.assert(property, SEEDED)
  })

  it('finds them in the strings of HCL-JSON, past any escapes', () => {
    const property = fc.property(expression, (value) => {
      const text = JSON.stringify({ job: { a: { b: `\u0001 é "${DECOY}" \${${value}}` } } })
      expect(callsIn(jsonBody(parseJson(text), text), text)).toEqual(text.match(/file\(\\"real\\"\)/g) ?? [])
    })
    return fc.assert(property, SEEDED)
  })

  it('ends on damaged text with a result or a fault within the text', () => {
    const property = fc.property(
      expression,
      fc.nat(),
      fc.nat(5),
      fc.constantFrom('', ...'"{}[(\n\\$%<~'),
      (value, at, cut, put) => {
        const text = `a = ${value.slice(0, at % value.length)}${put}${value.slice((at % value.length) + cut)}`
        try {
          expect(parseNative(text).attributes[0]?.name).toBe('a')
        } catch (error) {
          if (!(error instanceof SyntaxFault)) throw error
          expect(error.offset).toBeLessThanOrEqual(text.length)
        }
      },
    )
    return fc.assert(property, { ...SEEDED, numRuns: 2000 })
  })

  it('reads back any text that quote() wrote', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'$%{}~"\\\nu') }))
    return fc.assert(
      fc.property(text, (value) => void expect(parseExpression(quote(value))).toMatchObject({ kind: 'string', value })),
      SEEDED,
    )
  })

  it('takes exactly the JSON that JSON.parse takes', () => {
    const succeeds = (read: () => unknown): boolean => {
      try {
        read()
        return true
      } catch {
        return false
      }
    }
    const property = fc.property(fc.json(), fc.nat(), fc.constantFrom('', ...',"\\\n0.]}'), (json, at, put) => {
      const text = json.slice(0, at % json.length) + put + json.slice(at % json.length)
      expect(succeeds(() => parseJson(text))).toBe(succeeds(() => JSON.parse(text)))
    })
    return fc.assert(property, { ...SEEDED, numRuns: 1000 })
  })

  it.each([
    ['lists', `a = ${'['.repeat(100_000)}`],
    ['blocks', 'a {\n'.repeat(100_000)],
    ['interpolations', `a = ${'"${'.repeat(100_000)}`],
    ['directives', `a = "${'%{if a}'.repeat(100_000)}`],
    ['conditionals', `a = ${'a ? b : '.repeat(100_000)}`],
  ])('refuses deeply nested %s before the stack overflows', (_, text) => {
    expect(() => parseNative(text)).toThrow(FinalFault)
  })

  it.each([
    ['operators', `${'-a + '.repeat(100_000)}${CALL}`],
    ['keys', `a${'.b'.repeat(100_000)}[${CALL}]`],
    ['interpolations on a line', `<<EOT\n${'${a}$'.repeat(100_000)} \${${CALL}}\nEOT`],
  ])('takes a long run of %s', (_, value) => {
    const text = `a = ${value}`
    expect(callsIn(parseNative(text), text)).toEqual([CALL])
  })
})

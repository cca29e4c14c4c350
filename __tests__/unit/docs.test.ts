// Holds the manual to the repository: its links lead somewhere, and its samples name inputs that exist.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { marked } from 'marked'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { INPUT_NAMES } from '../../src/inputs/table.ts'

const ROOT = resolve(import.meta.dirname, '../..')
const PAGES = [
  'README.md',
  'examples/README.md',
  ...readdirSync(resolve(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
/** A sample whose top level has none of these keys shows inputs alone. */
const WORKFLOW_KEYS = ['on', 'jobs', 'permissions', 'steps', 'if', 'with']

function tokensOf(markdown, type) {
  const found = []
  marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === type) found.push(token)
  })
  return found
}

/** The anchors that GitHub gives the headings. It numbers those that repeat. */
function anchorsOf(markdown) {
  const slugs = tokensOf(markdown, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, at) => {
    const repeats = slugs.slice(0, at).filter((each) => each === slug).length
    return repeats === 0 ? slug : `${slug}-${repeats}`
  })
}

function brokenLinks(markdown, path) {
  const leadsSomewhere = (href) => {
    const [file, anchor] = href.split('#')
    const target = file ? resolve(dirname(path), file) : path
    return existsSync(target) && (anchor === undefined || anchorsOf(readFileSync(target, 'utf8')).includes(anchor))
  }
  return tokensOf(markdown, 'link')
    .map(({ href }) => href)
    .filter((href) => !/^[a-z]+:/.test(href) && !leadsSomewhere(href))
}

/** The keys of every `with`, except those of other actions. */
function inputsWithin(node) {
  if (typeof node !== 'object' || node === null) return []
  if (Object.hasOwn(node, 'with'))
    return (node.uses ?? 'nomad-deploy').includes('nomad-deploy') ? Object.keys(node.with) : []
  return Object.values(node).flatMap(inputsWithin)
}

function unknownInputs(markdown) {
  return tokensOf(markdown, 'code')
    .filter(({ lang }) => lang === 'yaml')
    .map(({ text }) => parse(text))
    .flatMap((sample) =>
      Array.isArray(sample) || WORKFLOW_KEYS.some((key) => key in sample) ? inputsWithin(sample) : Object.keys(sample),
    )
    .filter((name) => !INPUT_NAMES.some((each) => each === name))
}

describe.each(PAGES)('%s', (page) => {
  const path = resolve(ROOT, page)
  const markdown = readFileSync(path, 'utf8')

  test('links only to files and headings that exist', () => {
    expect(brokenLinks(markdown, path)).toEqual([])
  })

  test('names only inputs that exist in its YAML samples', () => {
    expect(unknownInputs(markdown)).toEqual([])
  })
})

test('a missing file or heading is found, in a table too', () => {
  const markdown =
    '[a](gone.md) [b](#gone) [c](#inputs) [d](https://example.com)\n\n| x |\n| - |\n| [e](cli.md#gone) |\n'
  expect(brokenLinks(markdown, resolve(ROOT, 'docs/reference.md'))).toEqual(['gone.md', '#gone', 'cli.md#gone'])
})

test.each([
  ['a step', '- uses: actions/checkout@v5\n  with: {ref: a}\n- uses: OWNER/nomad-deploy@v1\n  with: {jobspek: a}'],
  ['a workflow', 'jobs:\n  deploy:\n    steps:\n      - uses: OWNER/nomad-deploy@v1\n        with: {jobspek: a}'],
  ['a `with` block', 'with: {job: a, jobspek: a}'],
  ['inputs alone', 'job: a\njobspek: a'],
])('a misspelt input is found in %s', (_, sample) => {
  expect(unknownInputs(`\`\`\`yaml\n${sample}\n\`\`\``)).toEqual(['jobspek'])
})

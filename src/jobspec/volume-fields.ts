// The fields of one block of a volume specification, converted as Nomad's CLI converts them.

import { didYouMean } from '../support/suggest.ts'
import type { Source } from './source.ts'
import { membersOf } from './syntax/json.ts'
import type { Expression } from './syntax/tree.ts'

type Member = ReturnType<typeof membersOf>[number]

const SIZE = /^(\d[\d,]*(?:\.\d*)?|\.\d+)\s*(?:([kmgtpe])(i?))?b?\s*$/i

/** No message quotes a value but one of a fixed list or a size, since the others may be secret. */
export class Fields {
  private readonly source: Source
  private readonly node: Expression
  private readonly asked = new Set<string>()

  constructor(source: Source, node: Expression) {
    this.source = source
    this.node = node
  }

  /** An empty text counts as none. */
  text(name: string): string | undefined {
    const member = this.single(name)
    return (member && this.textOf(member.value, name)) || undefined
  }

  required(name: string): string {
    return this.text(name) ?? this.fail(`"${name}" is missing. Add it.`, name)
  }

  oneOf(name: string, words: readonly string[]): string {
    const word = this.required(name)
    if (words.includes(word)) return word
    return this.fail(`"${name}" is "${word}", and must be one of ${words.join(', ')}.`, name)
  }

  bytes(name: string): number | undefined {
    const text = this.text(name)
    if (text === undefined) return undefined
    const [, digits, prefix, binary] =
      SIZE.exec(text) ?? this.fail(`"${name}" is "${text}", and must be a size such as "10GiB" or "500MB".`, name)
    const power = prefix ? 'kmgtpe'.indexOf(prefix.toLowerCase()) + 1 : 0
    if (!/^\d{1,3}(,\d{3})+(\.|$)|^[^,]*$/.test(digits ?? '')) {
      this.fail(
        `"${name}" is "${text}", which Nomad would read without its comma. Write a fraction with a point.`,
        name,
      )
    }
    return Math.trunc(Number(digits?.replaceAll(',', '')) * (binary ? 1024 : 1000) ** power)
  }

  list(name: string): string[] | undefined {
    const value = this.single(name)?.value
    if (!value) return undefined
    if (value.kind !== 'tuple') this.fail(`"${name}" must be a list, as in ["a", "b"].`, name)
    return value.items.map((item) => this.textOf(item, name))
  }

  /** The items of all blocks of the name. */
  map(name: string): Record<string, string> | undefined {
    const blocks = this.blocks(name)
    return blocks.length > 0 ? Object.fromEntries(blocks.flatMap((block) => Object.entries(block.items()))) : undefined
  }

  items(): Record<string, string> {
    return Object.fromEntries(membersOf(this.node).map(({ name, value }) => [name, this.textOf(value, name)]))
  }

  blocks(name: string): Fields[] {
    return this.named(name)
      .flatMap(({ value }) => (value.kind === 'tuple' ? value.items : value))
      .map((node) =>
        node.kind === 'object'
          ? new Fields(this.source, node)
          : this.fail(`"${name}" must be a block, as in ${name} { … }.`, name),
      )
  }

  /** A sentence and a place for each field that has not been asked for. */
  unknown(): { message: string; offset: number }[] {
    return membersOf(this.node)
      .filter(({ name }) => !this.asked.has(name.toLowerCase()))
      .map(({ name, key }) => ({
        message: `Nomad knows no "${name}" here.${didYouMean(name, [...this.asked])}`,
        offset: key.start,
      }))
  }

  /** Gives `value`, which was read from this block, unless the block has other fields too. */
  whole<T>(value: T): T {
    const [first] = this.unknown()
    if (first) throw this.source.failure(first.message, first.offset)
    return value
  }

  /** Fails at the field, or at the block where it has no such field. */
  fail(message: string, name: string): never {
    throw this.source.failure(message, this.named(name).at(-1)?.key.start ?? this.node.start)
  }

  private named(name: string): Member[] {
    this.asked.add(name)
    return membersOf(this.node).filter((each) => each.name.toLowerCase() === name && each.value.kind !== 'null')
  }

  private single(name: string): Member | undefined {
    const [member, second] = this.named(name)
    if (second) this.fail(`"${name}" is set twice. Remove one of them.`, name)
    return member
  }

  private textOf(node: Expression, name: string): string {
    if (node.kind === 'string') return node.value
    if (node.kind === 'bool') return node.text === 'true' ? '1' : '0'
    if (node.kind !== 'number') throw this.source.failure(`"${name}" must be text in double quotes.`, node.start)
    if (/^0\d/.test(node.text)) {
      throw this.source.failure(`Nomad would read "${name}" as an octal number. Put it in double quotes.`, node.start)
    }
    return /^-?\d+$/.test(node.text) ? node.text : String(Number(node.text))
  }
}

import { createHash } from 'node:crypto'

/** Random choices that depend on nothing but the name that they are made under. */
export class Dice {
  private readonly name: string
  private throws = 0

  constructor(...name: (string | number)[]) {
    this.name = name.join('/')
  }

  /** A whole number from `low` up to, but without, `high`. */
  between(low: number, high: number): number {
    const fraction =
      createHash('sha256')
        .update(`${this.name}/${this.throws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    return low + Math.floor(fraction * (high - low))
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length)] as T
  }

  shuffle<T>(cards: readonly T[]): T[] {
    const left = [...cards]
    return cards.flatMap(() => left.splice(this.between(0, left.length), 1))
  }
}

/** The card at `position` of a deck that is shuffled anew each time it runs out, so that a short run sees them all. */
export function deal<T>(deck: readonly T[], position: number, ...name: (string | number)[]): T {
  return new Dice(...name, Math.floor(position / deck.length)).shuffle(deck)[position % deck.length] as T
}

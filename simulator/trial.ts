// One history in memory, from its seed to its findings, and the search for a shorter one with the same fault.
import * as fc from 'fast-check'
import { histories, parametersOf } from './histories/draw.ts'
import type { History } from './histories/history.ts'
import { judge } from './judge/index.ts'
import type { Finding, Rule } from './judge/rules.ts'
import { playInMemory, type Tamper } from './memory/world.ts'
import { NotModelled } from './nomad/state.ts'
import type { Playing } from './play.ts'

export interface Trial {
  history: History
  /** A history that broke off has none. */
  playing?: Playing
  findings: Finding[]
}

const SHRINK_TRIES = 400

export async function tryHistory(history: History, seed: number, tamper?: Tamper): Promise<Trial> {
  let playing: Playing
  try {
    playing = await playInMemory(history, seed, tamper)
  } catch (error) {
    const text = error instanceof NotModelled ? `The model lacks ${error.message}.` : `${(error as Error).stack}`
    return { history, findings: [{ rule: 'step-ends', step: 0, text }] }
  }
  return { history, playing, findings: judge(playing.apps) }
}

/** The shortest history that is found to break the rule as the seed's own does. */
export async function shrink(seed: number, rule: Rule): Promise<Trial> {
  let shortest: Trial | undefined
  const tried = new Set<string>()
  const holds = async (history: History): Promise<boolean> => {
    const key = JSON.stringify(history)
    if (tried.has(key)) return key !== JSON.stringify(shortest?.history)
    if (tried.add(key).size > SHRINK_TRIES) return true
    const trial = await tryHistory(history, seed)
    if (!trial.findings.some((each) => each.rule === rule)) return true
    shortest = trial
    return false
  }
  const cause = await fc.assert(fc.property(histories, holds), parametersOf(seed)).catch((error) => error)
  if (!shortest) throw new Error(`Seed ${seed} has not repeated itself.`, { cause })
  return shortest
}

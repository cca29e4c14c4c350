// From a seed to rounds: deploys that run side by side, and the faults that meet them.
import {
  type Deploy,
  HEALTH_WINDOW_MS,
  isBatchWork,
  isPerNode,
  KINDS,
  type Kind,
  NETWORK_FAULTS,
  TIMEOUT_MS,
} from './deploy.ts'
import { Dice, deal } from './dice.ts'

export const OUTAGES = [
  'leader-killed',
  'leader-frozen',
  'server-restarted',
  'client-drained',
  'client-killed',
] as const

export interface Outage {
  kind: (typeof OUTAGES)[number]
  /** From the round's first deploy. */
  afterMs: number
  /** Which follower or client it hits. */
  victim: number
}

export interface Round {
  number: number
  deploys: Deploy[]
  outage?: Outage
  forcesGc: boolean
}

/** The pause between two starts, which keeps two cores from being the fault. */
export const STAGGER_MS = 350

export function drawRounds(seed: number, deploys: number, size: number): Round[] {
  return Array.from({ length: Math.ceil(deploys / size) }, (_, number): Round => {
    const dice = new Dice(seed, 'round', number)
    const length = Math.min(size, deploys - number * size)
    return {
      number,
      deploys: Array.from({ length }, (_, place) => drawDeploy(seed, number * size + place)),
      outage: {
        kind: deal(OUTAGES, number, seed, 'outage'),
        afterMs: dice.between(1000, 1000 + length * STAGGER_MS * 0.8),
        victim: dice.between(0, 6),
      },
      forcesGc: deal([true, false], number, seed, 'gc'),
    }
  })
}

function drawDeploy(seed: number, number: number): Deploy {
  const dice = new Dice(seed, 'deploy', number)
  const kind = deal(KINDS, number, seed, 'kind')
  const fault = deal([...NETWORK_FAULTS, undefined, undefined], number, seed, 'network')
  const hasRival = kind.prior !== 'same' && deal([true, ...Array(7).fill(false)], number, seed, 'rival')
  return {
    ...kind,
    number,
    count: isPerNode(kind) ? 1 : dice.between(1, 3),
    lifeMs: dice.pick(livesOf(kind)),
    timeoutMs: kind.conduct === 'unplaceable' ? TIMEOUT_MS.unplaceable : TIMEOUT_MS.placeable,
    network: fault && { kind: fault, afterMs: Math.max(0, dice.between(-500, 2000)), lastsMs: dice.between(500, 3000) },
    rivalAfterMs: hasRival ? dice.between(0, 1500) : undefined,
  }
}

function livesOf(kind: Kind): number[] {
  if (kind.conduct === 'late-crashing') return [isBatchWork(kind) ? 3000 : HEALTH_WINDOW_MS + 3000]
  return kind.conduct === 'crashing' ? [0, 500] : [0, 500, 2000]
}

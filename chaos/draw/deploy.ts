// The kinds of deploy, each with a verdict that is known by construction.

export interface Kind {
  type: 'service' | 'batch' | 'system' | 'sysbatch' | 'periodic' | 'parameterized'
  /** `crashing` tasks exit 7 inside the health window; `late-crashing` ones after it, or for batch work after 3 s. */
  conduct: 'good' | 'crashing' | 'late-crashing' | 'unplaceable'
  /** What the cluster runs beforehand: a good older version, or the very same jobspec. */
  prior?: 'older' | 'same'
  update?: 'manual-canary' | 'auto-canary' | 'auto-revert' | 'no-deployment'
}

export const NETWORK_FAULTS = ['429', '5xx', 'reset', 'cut-body', 'stall', 'lost-reply'] as const

export interface NetworkFault {
  kind: (typeof NETWORK_FAULTS)[number]
  /** From the tool's first request. A lost reply is always the first register's. */
  afterMs: number
  lastsMs: number
}

export interface Deploy extends Kind {
  number: number
  count: number
  /** How long batch work runs, or a crashing task lives. */
  lifeMs: number
  timeoutMs: number
  network?: NetworkFault
  /** Someone else registers a good version, this long after the deploy's own. */
  rivalAfterMs?: number
}

export const HEALTH_WINDOW_MS = 2000
export const TIMEOUT_MS = { placeable: 25_000, unplaceable: 8000 }

export const KINDS: readonly Kind[] = [
  { type: 'service', conduct: 'good' },
  { type: 'service', conduct: 'good', prior: 'older' },
  { type: 'service', conduct: 'good', prior: 'same' },
  { type: 'service', conduct: 'good', prior: 'older', update: 'manual-canary' },
  { type: 'service', conduct: 'good', prior: 'older', update: 'auto-canary' },
  { type: 'service', conduct: 'good', prior: 'older', update: 'auto-revert' },
  { type: 'service', conduct: 'good', update: 'no-deployment' },
  { type: 'service', conduct: 'crashing' },
  { type: 'service', conduct: 'crashing', prior: 'same' },
  { type: 'service', conduct: 'crashing', prior: 'older', update: 'manual-canary' },
  { type: 'service', conduct: 'crashing', prior: 'older', update: 'auto-revert' },
  { type: 'service', conduct: 'crashing', update: 'no-deployment' },
  { type: 'service', conduct: 'late-crashing' },
  { type: 'service', conduct: 'unplaceable' },
  { type: 'batch', conduct: 'good' },
  { type: 'batch', conduct: 'good', prior: 'older' },
  { type: 'batch', conduct: 'good', prior: 'same' },
  { type: 'batch', conduct: 'crashing' },
  { type: 'batch', conduct: 'crashing', prior: 'same' },
  { type: 'batch', conduct: 'late-crashing' },
  { type: 'batch', conduct: 'unplaceable' },
  { type: 'system', conduct: 'good' },
  { type: 'system', conduct: 'good', prior: 'older' },
  { type: 'system', conduct: 'good', prior: 'same' },
  { type: 'system', conduct: 'crashing' },
  { type: 'system', conduct: 'late-crashing' },
  { type: 'system', conduct: 'unplaceable' },
  { type: 'sysbatch', conduct: 'good' },
  { type: 'sysbatch', conduct: 'crashing' },
  { type: 'sysbatch', conduct: 'unplaceable' },
  { type: 'periodic', conduct: 'good' },
  { type: 'parameterized', conduct: 'good' },
]

export function isBatchWork({ type }: Kind): boolean {
  return type === 'batch' || type === 'sysbatch'
}

export function isPerNode({ type }: Kind): boolean {
  return type === 'system' || type === 'sysbatch'
}

export function isParent({ type }: Kind): boolean {
  return type === 'periodic' || type === 'parameterized'
}

import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { KINDS } from './draw/kinds.ts'

export interface Options {
  seeds: number[]
  /** For each seed. There are none where only histories are asked for. */
  deploys: number
  roundSize: number
  /** The one round to replay. */
  round?: number
  /** Plays only the deploys whose kind matches. */
  kind?: RegExp
  tools: ('ours' | 'nomad')[]
  plant: boolean
  /** How many of the simulator's histories are played, from each seed on. */
  histories: number
  /** Plays the simulator's fixed histories whose name matches. */
  named?: RegExp
}

const DEPLOYS_PER_HISTORY = 30

const TOOLS = new Map<string, Options['tools']>([
  ['ours', ['ours']],
  ['nomad', ['nomad']],
  ['both', ['ours', 'nomad']],
])

export function parseOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      seed: { type: 'string', default: String(randomInt(1_000_000)) },
      deploys: { type: 'string' },
      histories: { type: 'string' },
      named: { type: 'string' },
      'round-size': { type: 'string', default: '25' },
      round: { type: 'string' },
      kind: { type: 'string' },
      tool: { type: 'string', default: 'ours' },
      plant: { type: 'boolean', default: false },
    },
  })
  const whole = (
    name: 'seed' | 'deploys' | 'round-size' | 'round' | 'histories',
    least: number,
    text = values[name] ?? '',
  ): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
    throw new Error(`--${name} takes a whole number from ${least}, not "${text}"`)
  }
  const tools = TOOLS.get(values.tool)
  if (!tools) throw new Error(`--tool takes ours, nomad or both, not "${values.tool}"`)
  const isOnlyHistories = values.deploys === undefined && (values.histories ?? values.named) !== undefined
  const deploys = isOnlyHistories ? 0 : whole('deploys', 1, values.deploys ?? '500')
  const roundSize = whole('round-size', 1)
  const round = values.round === undefined ? undefined : whole('round', 0)
  if (round !== undefined && round * roundSize >= deploys) throw new Error(`${deploys} deploys have no round ${round}`)
  const seeds = values.seed.split(',').map((text) => whole('seed', 0, text))
  const kind = values.kind === undefined ? undefined : new RegExp(values.kind)
  if (kind && !Object.keys(KINDS).some((name) => kind.test(name))) throw new Error(`No kind matches "${values.kind}"`)
  const isWhole = round === undefined && !kind && tools.includes('ours')
  const histories = whole(
    'histories',
    0,
    values.histories ?? `${isWhole ? Math.floor(deploys / DEPLOYS_PER_HISTORY) : 0}`,
  )
  const named = values.named === undefined ? undefined : new RegExp(values.named)
  return { seeds, deploys, roundSize, round, kind, tools, plant: values.plant, histories, named }
}

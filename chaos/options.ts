import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { KINDS } from './draw/kinds.ts'

export interface Options {
  seeds: number[]
  /** For each seed. */
  deploys: number
  roundSize: number
  /** The one round to replay. */
  round?: number
  /** Plays only the deploys whose kind matches. */
  kind?: RegExp
  tools: ('ours' | 'nomad')[]
  plant: boolean
}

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
      deploys: { type: 'string', default: '500' },
      'round-size': { type: 'string', default: '25' },
      round: { type: 'string' },
      kind: { type: 'string' },
      tool: { type: 'string', default: 'ours' },
      plant: { type: 'boolean', default: false },
    },
  })
  const whole = (
    name: 'seed' | 'deploys' | 'round-size' | 'round',
    least: number,
    text = values[name] ?? '',
  ): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
    throw new Error(`--${name} takes a whole number from ${least}, not "${text}"`)
  }
  const tools = TOOLS.get(values.tool)
  if (!tools) throw new Error(`--tool takes ours, nomad or both, not "${values.tool}"`)
  const [deploys, roundSize] = [whole('deploys', 1), whole('round-size', 1)]
  const round = values.round === undefined ? undefined : whole('round', 0)
  if ((round ?? 0) * roundSize >= deploys) throw new Error(`${deploys} deploys have no round ${round}`)
  const seeds = values.seed.split(',').map((text) => whole('seed', 0, text))
  const kind = values.kind === undefined ? undefined : new RegExp(values.kind)
  if (kind && !Object.keys(KINDS).some((name) => kind.test(name))) throw new Error(`No kind matches "${values.kind}"`)
  return { seeds, deploys, roundSize, round, kind, tools, plant: values.plant }
}

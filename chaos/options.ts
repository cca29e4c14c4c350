import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'

export interface Options {
  seed: number
  deploys: number
  roundSize: number
  /** The one round to replay. */
  round?: number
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
      tool: { type: 'string', default: 'ours' },
      plant: { type: 'boolean', default: false },
    },
  })
  const whole = (name: 'seed' | 'deploys' | 'round-size' | 'round', least: number): number => {
    const text = values[name] ?? ''
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
    throw new Error(`--${name} takes a whole number from ${least}, not "${text}"`)
  }
  const tools = TOOLS.get(values.tool)
  if (!tools) throw new Error(`--tool takes ours, nomad or both, not "${values.tool}"`)
  const [deploys, roundSize] = [whole('deploys', 1), whole('round-size', 1)]
  const round = values.round === undefined ? undefined : whole('round', 0)
  if ((round ?? 0) * roundSize >= deploys) throw new Error(`${deploys} deploys have no round ${round}`)
  return { seed: whole('seed', 0), deploys, roundSize, round, tools, plant: values.plant }
}

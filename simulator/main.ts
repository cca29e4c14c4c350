// `npm run simulate`: plays histories in memory, and prints those that end wrong. docs/simulator.md has the flags.
import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { drawHistory } from './histories/draw.ts'
import { namedHistories } from './histories/named.ts'
import { RULES, type Rule } from './judge/rules.ts'
import { KNOWN_FAILURES } from './known-failures.ts'
import { isCaught, PLANTS } from './plants.ts'
import { printed } from './print.ts'
import { trySeeds } from './threads.ts'
import { shrink, type Trial, tryHistory } from './trial.ts'

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: `${randomInt(1_000_000)}` },
    histories: { type: 'string', default: '200' },
    threads: { type: 'string', default: '1' },
    named: { type: 'string' },
    rule: { type: 'string' },
    examples: { type: 'string', default: '1' },
    whole: { type: 'boolean', default: false },
    plant: { type: 'boolean', default: false },
    logs: { type: 'boolean', default: false },
  },
})

function wholeNumber(name: 'seed' | 'histories' | 'examples' | 'threads'): number {
  const least = name === 'histories' || name === 'threads' ? 1 : 0
  if (/^\d+$/.test(flags[name]) && Number(flags[name]) >= least) return Number(flags[name])
  throw new Error(`--${name} takes a whole number from ${least}, not "${flags[name]}"`)
}

function show(title: string, { history, playing, findings }: Trial): void {
  const text = playing
    ? printed(history, playing, findings, flags.logs)
    : `${JSON.stringify(history)}\n${findings[0]?.text}`
  console.log(`\n=== ${title}\n${text}`)
}

/** What fails the run. With `--rule` it is that rule, known or not. */
function counts(rule: Rule): boolean {
  return flags.rule ? rule === flags.rule : !KNOWN_FAILURES.includes(rule)
}

async function playNamed(pattern: RegExp): Promise<boolean> {
  const chosen = namedHistories(pattern)
  let isRight = true
  for (const [name, history] of chosen) {
    const trial = await tryHistory(history, 0)
    const rules = [...new Set(trial.findings.map(({ rule }) => rule))]
    if (rules.some(counts) || chosen.length === 1) show(name, trial)
    else console.log(`${name}: ${rules.length > 0 ? `breaks ${rules.join(', ')}, as is known` : 'right'}`)
    isRight &&= !rules.some(counts)
  }
  return isRight
}

async function playPlants(): Promise<boolean> {
  let areCaught = true
  for (const rule of Object.keys(PLANTS) as Rule[]) {
    const caught = await isCaught(rule)
    console.log(`${caught ? 'Caught' : 'NOT CAUGHT'} by ${rule}: ${PLANTS[rule].fault}`)
    areCaught &&= caught
  }
  return areCaught
}

async function playDrawn(first: number, count: number): Promise<boolean> {
  const cpuBefore = process.cpuUsage()
  const seeds = Array.from({ length: count }, (_, at) => first + at)
  const wrong = await trySeeds(seeds, wholeNumber('threads'))
  const { user, system } = process.cpuUsage(cpuBefore)
  const seedsByRule = new Map<Rule, number[]>()
  for (const { seed, rules } of wrong) {
    for (const rule of rules) seedsByRule.set(rule, [...(seedsByRule.get(rule) ?? []), seed])
  }
  const failing = [...seedsByRule].filter(([rule]) => counts(rule))
  if (count === 1 && (flags.whole || failing.length === 0)) {
    show(`Seed ${first}`, await tryHistory(await drawHistory(first), first))
  } else for (const [rule, own] of failing) await showExamples(rule, own)
  listRules(seedsByRule)
  const pace = Math.round(count / ((user + system) / 60e6))
  const right = `${count - wrong.length} of ${count} histories end right`
  console.log(`Seeds ${first} to ${seeds.at(-1)}: ${right}. ${pace} a minute of CPU.`)
  return failing.length === 0
}

function listRules(seedsByRule: Map<Rule, number[]>): void {
  console.log()
  for (const [rule, seeds] of seedsByRule) {
    const known = KNOWN_FAILURES.includes(rule) ? ' (known)' : ''
    console.log(`${rule}${known}: ${seeds.length}, such as seed ${seeds.slice(0, 8).join(', ')}`)
  }
}

async function showExamples(rule: Rule, seeds: number[]): Promise<void> {
  for (const seed of seeds.slice(0, wholeNumber('examples'))) {
    const trial = await (flags.whole ? tryHistory(await drawHistory(seed), seed) : shrink(seed, rule))
    show(`Seed ${seed}${flags.whole ? '' : ', shrunk'}, breaks ${rule}: ${RULES[rule]}`, trial)
  }
}

function playAsAsked(): Promise<boolean> {
  if (flags.plant) return playPlants()
  if (flags.named !== undefined) return playNamed(new RegExp(flags.named))
  return playDrawn(wholeNumber('seed'), wholeNumber('histories'))
}

if (flags.rule && !(flags.rule in RULES)) throw new Error(`--rule takes one of ${Object.keys(RULES).join(', ')}`)
process.exitCode = (await playAsAsked()) ? 0 : 1

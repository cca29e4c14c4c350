// Plays the rounds of each seed with each tool, and holds ours to the bar. Histories are played beside them.
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { openTestbed, type Testbed, untilWhole } from './cluster/testbed.ts'
import type { Deploy } from './draw/deploy.ts'
import { drawRounds, type Round } from './draw/round.ts'
import { playHistories } from './histories.ts'
import { RECORD_LAG_MS } from './judge/evidence.ts'
import { failuresIn } from './judge/findings.ts'
import type { Options } from './options.ts'
import {
  describeRound,
  describeTrial,
  falseColours,
  type Score,
  scoreOf,
  strictness,
  table,
  tally,
  writeMiss,
} from './report.ts'
import { playRounds } from './run/rounds.ts'
import { action, nomadJobRun, suitsNomadJobRun, type Tool } from './run/tools.ts'

export interface Total {
  passed: number
  failed: number
}

const TOOLS: Record<Options['tools'][number], { title: string; tool: Tool; suits(deploy: Deploy): boolean }> = {
  ours: { title: 'nomad-deploy', tool: action, suits: () => true },
  nomad: { title: '`nomad job run`', tool: nomadJobRun, suits: suitsNomadJobRun },
}

export async function runCampaign(options: Options): Promise<Total> {
  const folder = mkdtempSync(join(tmpdir(), 'nomad-deploy-chaos-'))
  console.log(`Seed ${options.seeds.join(', ')}. Misses are written to ${folder}`)
  const testbed = options.deploys > 0 && (await openTestbed())
  const [histories, deploys] = await Promise.all([
    playHistories(options, folder),
    testbed ? playDeploys(testbed, options, folder) : { passed: 0, failed: 0 },
  ])
  const failed = histories.filter((hasPassed) => !hasPassed).length
  return { passed: deploys.passed + histories.length - failed, failed: deploys.failed + failed }
}

async function playDeploys(testbed: Testbed, options: Options, folder: string): Promise<Total> {
  const rows = new Map<string, Score[]>()
  const printTable = (): void => {
    console.log(`\n${table(rows)}\n`)
    for (const [title, scores] of rows) console.log(`${title}: ${falseColours(scores)}`)
  }
  // A run that is cut short prints the table too.
  process.prependOnceListener('exit', printTable)
  for (const name of options.tools) {
    const scores: Score[] = []
    rows.set(TOOLS[name].title, scores)
    await untilWhole(testbed)
    await play(testbed, name, options, folder, scores)
    console.log(`${TOOLS[name].title}: ${strictness(scores)}`)
  }
  process.off('exit', printTable)
  printTable()
  const ours = rows.get(TOOLS.ours.title) ?? []
  const failed = failuresIn(ours.map(({ findings }) => findings))
  return { passed: ours.length - failed, failed }
}

async function play(testbed: Testbed, name: keyof typeof TOOLS, options: Options, folder: string, scores: Score[]) {
  const { title, tool, suits } = TOOLS[name]
  const { seeds, deploys, roundSize, round: only, kind } = options
  const rounds = seeds
    .flatMap((seed) => drawRounds(seed, deploys, roundSize))
    .filter(({ number }) => number === (only ?? number))
    .map((round) => narrowed(round, (deploy) => suits(deploy) && (kind?.test(deploy.kind) ?? true)))
    .filter((round) => round.deploys.length > 0)
  const began = Date.now()
  // The proxies and the record run in this process, so its stalls show when the machine was too busy for fair timing.
  const stalls = monitorEventLoopDelay({ resolution: 50 })
  stalls.enable()
  await playRounds(
    testbed,
    rounds,
    () => tool,
    (round, trials) => {
      scores.push(...trials.map(scoreOf))
      const seconds = Math.round((Date.now() - began) / 1000)
      console.log(`${title}, ${describeRound(round)}. After ${seconds} s: ${tally(scores)}`)
      if (stalls.max > RECORD_LAG_MS * 1e6) console.log(`  The harness stalled for ${(stalls.max / 1e9).toFixed(1)} s.`)
      stalls.reset()
      const flags = `--seed ${round.seed} --deploys ${deploys} --round-size ${roundSize} --tool ${name}`
      for (const miss of trials.filter(({ findings }) => findings.length > 0)) {
        writeMiss(join(folder, name), `npm run chaos -- ${flags} --round ${round.number}`, round, miss)
        if (name === 'ours') console.log(`  ${describeTrial(miss)}`)
      }
    },
  )
}

/** The round with some of its deploys, and its outage as far into them as before. */
function narrowed(round: Round, keeps: (deploy: Deploy) => boolean): Round {
  const { deploys, outage } = round
  const afterDeploys = Math.max(1, deploys.slice(0, outage?.afterDeploys).filter(keeps).length)
  return { ...round, deploys: deploys.filter(keeps), outage: outage && { ...outage, afterDeploys } }
}

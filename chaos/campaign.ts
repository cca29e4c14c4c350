// Plays the rounds of a seed with each tool, and holds ours to the bar.
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { drawRounds } from './draw/round.ts'
import { failuresIn } from './judge/findings.ts'
import type { Options } from './options.ts'
import { describeRound, describeTrial, strictness, table, writeMiss } from './report.ts'
import { playRound } from './stage/play.ts'
import type { Trial } from './stage/run.ts'
import { openStage } from './stage/stage.ts'
import { action, nomadJobRun } from './stage/tools.ts'

export interface Score {
  passed: number
  failed: number
}

const TOOLS = {
  ours: { title: 'nomad-deploy', tool: action() },
  nomad: { title: '`nomad job run`', tool: nomadJobRun },
}

export async function runCampaign({ seed, deploys, roundSize, round: only, tools }: Options): Promise<Score> {
  const rounds = drawRounds(seed, deploys, roundSize).filter(({ number }) => number === (only ?? number))
  const folder = mkdtempSync(join(tmpdir(), `nomad-deploy-chaos-${seed}-`))
  console.log(`Seed ${seed}. Misses are written to ${folder}`)
  const stage = await openStage()
  const rows = new Map<string, Trial[]>()
  for (const name of tools) {
    const { title, tool } = TOOLS[name]
    const flags = `--seed ${seed} --deploys ${deploys} --round-size ${roundSize} --tool ${name}`
    const all: Trial[] = []
    for (const round of rounds) {
      const began = Date.now()
      const trials = await playRound(stage, round, () => tool)
      const misses = trials.filter(({ findings }) => findings.length > 0)
      const tally = `${trials.length - misses.length} of ${trials.length} right`
      console.log(`${title}, ${describeRound(round)}: ${tally}, in ${Math.round((Date.now() - began) / 1000)} s`)
      for (const miss of misses) {
        writeMiss(join(folder, name), `npm run chaos -- ${flags} --round ${round.number}`, round, miss)
        if (name === 'ours') console.log(`  ${describeTrial(miss)}`)
      }
      all.push(...trials)
    }
    console.log(`${title}: ${strictness(all)}`)
    rows.set(title, all)
  }
  console.log(`\n${table(rows)}\n`)
  const ours = rows.get(TOOLS.ours.title) ?? []
  const failed = failuresIn(ours.map(({ findings }) => findings))
  return { passed: ours.length - failed, failed }
}

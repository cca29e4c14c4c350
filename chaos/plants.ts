// Shows that the judge can fail: each fault is planted in a copy of the product, which then meets a deploy that shows it.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scratchFolder } from '../harness/support.ts'
import type { Score } from './campaign.ts'
import { type Deploy, type Kind, TIMEOUT_MS } from './draw/deploy.ts'
import type { Finding } from './judge/findings.ts'
import { describeTrial } from './report.ts'
import { playRound } from './stage/play.ts'
import { openStage } from './stage/stage.ts'
import { action, type Tool } from './stage/tools.ts'

interface Plant {
  name: string
  file: string
  swap: [sound: string, faulty: string]
  deploy: Kind & Partial<Deploy>
  finding: Finding
}

const ROOT = fileURLToPath(new URL('..', import.meta.url))

const PLANTS: Plant[] = [
  {
    name: 'a failed deployment counts as success',
    file: 'src/verdict/deployment.ts',
    swap: ["status: 'failed'", "status: 'successful'"],
    deploy: { type: 'service', conduct: 'crashing', prior: 'older', update: 'auto-revert' },
    finding: 'false green',
  },
  {
    name: 'failed batch work counts as done',
    file: 'src/verdict/batch.ts',
    swap: ['hasSucceeded(', "((each) => each.ClientStatus === 'failed')("],
    deploy: { type: 'batch', conduct: 'crashing' },
    finding: 'false green',
  },
  {
    name: 'a canary that awaits promotion is a failure',
    file: 'src/verdict/deployment.ts',
    swap: ["status: 'awaiting-promotion'", "status: 'failed'"],
    deploy: { type: 'service', conduct: 'good', prior: 'older', update: 'manual-canary' },
    finding: 'false red',
  },
  {
    name: 'a blocked evaluation is a failure',
    file: 'src/verdict/common.ts',
    swap: ["'waiting', reason: view.obstacles", "'failed', reason: view.obstacles"],
    deploy: { type: 'batch', conduct: 'unplaceable', timeoutMs: TIMEOUT_MS.unplaceable },
    finding: 'wrong status',
  },
  {
    name: 'a lost register is sent again blindly',
    file: 'src/writes/write.ts',
    swap: ['mayHaveLanded ||=', 'mayHaveLanded &&='],
    deploy: {
      type: 'service',
      conduct: 'good',
      network: { kind: 'lost-reply', afterMs: 0, lastsMs: 3000 },
      rivalAfterMs: 0,
    },
    finding: 'submitted twice',
  },
]

/** Each deploy also runs on an untouched copy, which must pass: else the finding would not be the plant's. */
export async function runPlants(): Promise<Score> {
  const stage = await openStage()
  const control = copyOfProduct()
  const tools = [...PLANTS.map(copyOfProduct), ...PLANTS.map(() => control)]
  const deploys = [...PLANTS, ...PLANTS].map(
    ({ deploy }, number): Deploy => ({ number, count: 1, lifeMs: 0, timeoutMs: TIMEOUT_MS.placeable, ...deploy }),
  )
  const trials = await playRound(stage, { number: 0, deploys, forcesGc: false }, ({ number }) => tools[number] as Tool)
  let passed = 0
  for (const [index, { name, finding }] of PLANTS.entries()) {
    const pair = trials.filter((_, number) => number % PLANTS.length === index)
    const [planted, untouched] = pair.map((trial) => trial.findings)
    const isCaught = planted?.includes(finding) && untouched?.length === 0
    if (isCaught) passed++
    console.log([`${isCaught ? 'Caught' : 'NOT CAUGHT'}: ${name}`, ...pair.map(describeTrial)].join('\n  '))
  }
  return { passed, failed: PLANTS.length - passed }
}

function copyOfProduct(plant?: Plant): Tool {
  const copy = scratchFolder()
  for (const name of ['src', 'package.json']) cpSync(join(ROOT, name), join(copy, name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
  if (plant) {
    const [sound, faulty] = plant.swap
    const source = readFileSync(join(copy, plant.file), 'utf8')
    if (!source.includes(sound)) throw new Error(`Cannot plant "${plant.name}": ${plant.file} has no \`${sound}\``)
    writeFileSync(join(copy, plant.file), source.replaceAll(sound, faulty))
  }
  return action(join(copy, 'src/index.ts'))
}

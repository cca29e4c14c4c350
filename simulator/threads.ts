// Plays many seeds in worker threads. Each thread has a clock and randomness of its own.
import { once } from 'node:events'
import { parentPort, Worker, workerData } from 'node:worker_threads'
import { drawHistory } from './histories/draw.ts'
import type { Rule } from './judge/rules.ts'
import { tryHistory } from './trial.ts'

export interface WrongSeed {
  seed: number
  rules: Rule[]
}

export async function trySeeds(seeds: number[], threads: number): Promise<WrongSeed[]> {
  const shares = Array.from({ length: threads }, async (_, own) => {
    const share = seeds.filter((_, at) => at % threads === own)
    const [wrong] = await once(new Worker(new URL(import.meta.url), { workerData: { share } }), 'message')
    return wrong as WrongSeed[]
  })
  return (await Promise.all(shares)).flat().sort((a, b) => a.seed - b.seed)
}

if (workerData?.share) {
  const wrong: WrongSeed[] = []
  for (const seed of workerData.share) {
    const { findings } = await tryHistory(await drawHistory(seed), seed)
    if (findings.length > 0) wrong.push({ seed, rules: [...new Set(findings.map(({ rule }) => rule))] })
  }
  parentPort?.postMessage(wrong)
}

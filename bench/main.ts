// `npm run bench [-- name...]` prints the table in docs/figures.md. It needs Linux, tar and unzip.
import { rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { startAgent } from '../harness/agent.ts'
import { scratchFolder } from '../harness/support.ts'
import { heal } from './large-heal.ts'
import { large } from './large-rollout.ts'
import type { Benchmark } from './measure.ts'
import { five, latency, quiet, requests } from './rollout.ts'
import { files, fresh, unpacked } from './startup.ts'

const BENCHMARKS: Record<string, Benchmark> = { fresh, unpacked, latency, five, requests, quiet, large, heal, files }

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
const scratch = scratchFolder()
process.env.NOMAD_DEPLOY_SCRATCH = scratch
const agent = await startAgent()
process.once('SIGINT', () => agent.stop().finally(() => process.exit(130)))
try {
  const { Version } = (await agent.api.get('/v1/nodes'))[0]
  console.log(`Nomad ${Version}, Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model}\n`)
  console.log('| Work | Measured | Goal | Met |\n| --- | --- | --- | --- |')
  for (const name of names) {
    const benchmark = BENCHMARKS[name]
    if (!benchmark) throw new Error(`There is no benchmark "${name}". Use: ${Object.keys(BENCHMARKS).join(', ')}`)
    for (const { work, measured, goal, isMet } of await benchmark(agent)) {
      console.log(`| ${work} | ${measured} | ${goal} | ${isMet ? 'yes' : 'no'} |`)
    }
    await agent.api.stopJobs()
  }
} finally {
  await agent.stop()
  rmSync(scratch, { recursive: true, force: true })
}

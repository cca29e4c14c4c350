// `npm run bench [-- name... --no-peer-wait --against DIST --jobs N]` measures the figures of docs/figures.md. It needs
// Linux, tar, unzip, curl and openssl, and a conda client for Traefik. `--no-peer-wait` leaves out the 10 minutes that
// `nomad job run` takes to fail, and `--against` names another build's dist/ to compare the start-up with. `--jobs` sets
// the size of the largest app in `unchanged-jobs`, `far-revert`, `commands` and `status-cpu`.
import { rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { startAgent } from '../harness/agent.ts'
import { scratchFolder } from '../harness/support.ts'
import { appRequests, appStatus, manyApps } from './apps.ts'
import { causes } from './causes.ts'
import { commands } from './commands.ts'
import { flakyCanary, flakyLone, flakyRolling, gatedGood, gatedRed, midRevert } from './gated.ts'
import { farRevert, statusCpu, unchangedJobs } from './large-apps.ts'
import { heal } from './large-heal.ts'
import { logs } from './large-logs.ts'
import { large } from './large-rollout.ts'
import { stop } from './large-stop.ts'
import { jobs } from './many-jobs.ts'
import type { Benchmark } from './measure.ts'
import { five, latency, quiet, requests, stages } from './rollout.ts'
import { files, fresh, post, unpacked } from './startup.ts'
import { successRate } from './success-rate.ts'
import { traffic } from './traffic.ts'

const { values: flags, positionals } = parseArgs({
  options: { 'no-peer-wait': { type: 'boolean' }, against: { type: 'string' }, jobs: { type: 'string' } },
  allowPositionals: true,
})
const appSize = flags.jobs === undefined ? undefined : Number(flags.jobs)
if (appSize !== undefined && !(Number.isInteger(appSize) && appSize >= 2))
  throw new Error('--jobs takes a number from 2 up.')
const BENCHMARKS: Record<string, Benchmark> = {
  fresh,
  unpacked: unpacked(flags.against),
  post,
  latency,
  stages,
  five,
  jobs,
  requests,
  'app-requests': appRequests,
  'app-status': appStatus,
  'many-apps': manyApps(),
  'unchanged-jobs': unchangedJobs(appSize),
  'far-revert': farRevert(appSize),
  commands: commands(appSize),
  'success-rate': successRate,
  quiet,
  large,
  heal,
  stop,
  files,
  logs,
  'gated-good': gatedGood,
  'gated-red': gatedRed,
  'flaky-canary': flakyCanary,
  'flaky-rolling': flakyRolling,
  'flaky-lone': flakyLone,
  'mid-revert': midRevert,
  traffic: traffic(!flags['no-peer-wait']),
  causes: causes(!flags['no-peer-wait']),
  // It comes last, because it leaves thousands of stopped jobs in the agent.
  'status-cpu': statusCpu(appSize),
}

const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)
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
      console.log(`| ${work} | ${measured} | ${goal} | ${isMet === undefined ? '' : isMet ? 'yes' : 'no'} |`)
    }
    await agent.api.stopJobs()
  }
} finally {
  await agent.stop()
  rmSync(scratch, { recursive: true, force: true })
}

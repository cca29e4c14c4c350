// The ways to ship a release that `traffic` compares.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import type { Agent } from '../harness/agent.ts'
import type { JobOptions } from '../harness/jobs.ts'
import { runStep } from '../harness/runner.ts'
import { sleep } from '../harness/support.ts'
import { step } from './measure.ts'

export interface Shipment {
  /** It holds a `JOB.nomad` for each job. */
  folder: string
  /** They go out one after the other, and the first serves the traffic. */
  jobs: string[]
  /** A new value for the item `KEY` of the first job's variable. */
  key: string | undefined
}

export interface Tool {
  name: string
  /** What it adds to the `update` block that all share. */
  update?: JobOptions['update']
  /** It rolls a secret out by itself. The others need a change to the jobspec for that. */
  redeploys?: boolean
  /** It is given the release that runs, before the traffic starts. */
  takeOver?(agent: Agent, running: Shipment): Promise<unknown>
  /** Gives whether it was green. */
  ship(agent: Agent, shipment: Shipment): Promise<boolean>
}

const SCRIPT = fileURLToPath(new URL('release.sh', import.meta.url))
/** Nomad's default progress deadline is 10 minutes. */
const PEER_LIMIT_MS = 12 * 60_000
/** By then the first allocation of a rolling update serves, and Nomad has not moved on to the second. */
export const REVERT_AFTER_MS = 15_000

export const ACTION: Tool = {
  name: 'nomad-deploy',
  redeploys: true,
  ship: (agent, shipment) =>
    runAction(agent, shipment, {
      'fail-fast': 'true',
      promote: 'true',
      rollback: shipment.jobs.length > 1 ? 'all' : 'true',
    }),
}

/** The promotion and the way back are left to the job's `auto_promote` and `auto_revert`. */
export const PROBES_ONLY: Tool = { ...ACTION, ship: (agent, shipment) => runAction(agent, shipment, {}) }

export const NOMAD_RUN_WITH_DEFAULTS: Tool = {
  name: '`nomad job run` with the default deadlines',
  update: { auto_promote: true },
  ship(agent, shipment) {
    const write = shipment.key ? ['nomad var put -force "nomad/jobs/$1" "KEY=$KEY"'] : []
    const runs = shipment.jobs.map((job) => `nomad job run ${job}.nomad`)
    return runShell(agent, shipment, ['-c', [...write, ...runs].join(' && '), 'sh'], /^Status += failed/m)
  },
}

/** Without a progress deadline, Nomad fails a deployment at its first unhealthy allocation. */
export const NOMAD_RUN: Tool = {
  ...NOMAD_RUN_WITH_DEFAULTS,
  name: '`nomad job run`',
  update: { auto_promote: true, progress_deadline: '0s' },
}

export const OWN_SCRIPT: Tool = {
  name: 'a script around the CLI',
  ship: (agent, shipment) => runShell(agent, shipment, [SCRIPT], /The release was taken back/),
}

/** Like the action, it is done with a failed canary once that is told to stop. It does not look at the old allocations. */
export const QUICK_SCRIPT: Tool = {
  name: 'that script without the wait for the revert',
  ship: (agent, shipment) =>
    runShell(agent, shipment, ['-c', 'QUICK=1 exec sh "$0" "$@"', SCRIPT], /The release was taken back/),
}

/** The release has no gate, and an operator reverts it while its step runs. */
export const ACTION_REVERTED: Tool = {
  name: 'nomad-deploy',
  takeOver: ({ address }, running) => step(address, releaseInputs(running, 'old')),
  async ship({ address }, shipment) {
    const [release] = await Promise.all([
      runStep({ 'nomad-addr': address, ...releaseInputs(shipment, 'new') }),
      sleep(REVERT_AFTER_MS).then(() => step(address, { command: 'revert', app: `${shipment.jobs[0]}` })),
    ])
    return release.code === 0
  },
}

export const NOMAD_REVERTED: Tool = {
  name: '`nomad job revert`',
  async ship(agent, shipment) {
    const [isGreen] = await Promise.all([
      runShell(agent, shipment, ['-c', 'nomad job run "$1.nomad"', 'sh'], /^Status += cancelled/m),
      sleep(REVERT_AFTER_MS).then(() =>
        runShell(agent, shipment, ['-c', 'nomad job revert "$1" 0', 'sh'], /^Status += failed/m),
      ),
    ])
    return isGreen
  },
}

function releaseInputs({ folder, jobs }: Shipment, commit: string): Record<string, string> {
  return { app: `${jobs[0]}`, commit, jobspec: '*.nomad', 'working-directory': folder }
}

async function runAction(
  { address }: Agent,
  { folder, jobs, key }: Shipment,
  more: Record<string, string>,
): Promise<boolean> {
  const inputs = {
    'nomad-addr': address,
    jobspec: jobs.map((job) => `${job}.nomad`).join('\n---\n'),
    probe: `${jobs[0]}=/api/products`,
    'probe-success-rate': '99%',
    ...more,
    ...(key && { secrets: `KEY=${key}`, redeploy: 'secrets' }),
  }
  const { outputs, log } = await runStep(inputs, { workspace: folder })
  if (!['successful', 'failed'].includes(outputs.status ?? '') || !log.includes('registered version')) {
    throw new Error(`The step did not judge the release:\n${log}`)
  }
  return outputs.status === 'successful'
}

/** A failure whose output lacks `verdict` is one of the benchmark, and must not count as a red release. */
async function runShell(
  agent: Agent,
  { folder, jobs, key }: Shipment,
  args: string[],
  verdict: RegExp,
): Promise<boolean> {
  const env = { PATH: `${dirname(agent.binary)}:${process.env.PATH}`, NOMAD_ADDR: agent.address, KEY: key }
  const child = spawn('sh', [...args, ...jobs], { cwd: folder, env, timeout: PEER_LIMIT_MS })
  const [[code], ...output] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)])
  if (code !== 0 && !verdict.test(output.join(''))) {
    throw new Error(`The peer did not judge the release of ${jobs[0]}:\n${output.join('').slice(-2000)}`)
  }
  return code === 0
}

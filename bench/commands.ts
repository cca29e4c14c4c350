// Times every command through the action, the CLI and the library, on apps of three sizes, near Nomad and far from it.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { plainJobHcl } from '../harness/jobs.ts'
import { CLI } from '../harness/runner.ts'
import { releaseOf, through } from './large-apps.ts'
import { type Benchmark, ms, type Row, step } from './measure.ts'

type Inputs = Record<string, string>
/** It rejects unless the command succeeds. */
type Host = (address: string, inputs: Inputs) => Promise<unknown>

const LIBRARY = new URL('../dist/library.js', import.meta.url).href
const ROUND_TRIPS_MS = [0, 150]
/** So many of an app's jobs have an allocation with a check. Starting more would measure the machine. */
const RUNNING = 5
const TASK = 'on-demand'

const node = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, args, { env: { PATH: process.env.PATH }, maxBuffer: 1e8 })

const HOSTS: Record<string, Host> = {
  action: step,
  CLI: (address, { command = '', jobspec, ...inputs }) => {
    const flags = Object.entries(inputs).map(([name, value]) => `--${name}=${value}`)
    return node(CLI, command, ...(jobspec ? [jobspec] : []), `--nomad-addr=${address}`, ...flags)
  },
  library: (nomadAddr, { command, 'working-directory': workingDirectory, ...inputs }) => {
    const options = JSON.stringify({ nomadAddr, workingDirectory, ...inputs })
    const script = `const library = await import('${LIBRARY}')
      const { status, reason } = await library.${command}(${options})
      if (!library.isGreen(status)) throw new Error(reason)`
    return node('--input-type=module', '--eval', script)
  },
}

/** In the order in which they run. The release changes one job. */
function commandsFor(app: string, release: Inputs): Inputs[] {
  return [
    { ...release, command: 'plan' },
    { ...release, command: 'deploy' },
    ...['status', 'wait', 'promote', 'revert'].map((command) => ({ app, command })),
    { command: 'dispatch', job: TASK },
    { command: 'heal', job: '*' },
    { app, command: 'stop' },
  ]
}

/** Each figure is one run, and includes the start of Node. */
export function commands(largest = 200): Benchmark {
  return async ({ address }) => {
    await step(address, { jobspec: plainJobHcl(TASK, { type: 'batch', job: 'parameterized {}' }) })
    const rows: Row[] = []
    for (const jobs of new Set([1, Math.min(20, largest), largest])) {
      for (const roundTripMs of ROUND_TRIPS_MS) rows.push(...(await timeCommands(address, jobs, roundTripMs)))
    }
    return rows
  }
}

async function timeCommands(address: string, jobs: number, roundTripMs: number): Promise<Row[]> {
  const app = `timed${jobs}x${roundTripMs}`
  const cells = new Map<string | undefined, string[]>()
  let release = 0
  for (const [name, host] of Object.entries(HOSTS)) {
    await step(address, releaseOf(app, jobs, release++, RUNNING))
    for (const inputs of commandsFor(app, releaseOf(app, jobs, release++, RUNNING))) {
      const run = await through(address, (proxy) => host(proxy, inputs), roundTripMs)
      const cell = `${name} **${ms(run.ms)}**, ${run.paths.length} requests`
      cells.set(inputs.command, [...(cells.get(inputs.command) ?? []), cell])
    }
  }
  return [...cells].map(([command, measured]) => ({
    work: `\`${command}\`, with an app of ${jobs}, ${roundTripMs} ms away`,
    measured: measured.join('; '),
    goal: '',
    isMet: undefined,
  }))
}

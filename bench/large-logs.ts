import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent } from '../harness/agent.ts'
import { block, plainJobHcl } from '../harness/jobs.ts'
import { startStep, writeFiles } from '../harness/runner.ts'
import { scratchFolder, sleep, until } from '../harness/support.ts'
import { type Benchmark, interleave, ratioRow } from './measure.ts'

const SIZES_MB = [90, 360] as const
const LINE_BYTES = 100
/** How long stdout stays unread after the work has ended. */
const STALL_MS = 10_000
/** Each has characters that encoders escape, and one at which an env template cuts it. */
const SECRETS = Array.from({ length: 20 }, (_, n) => {
  const noise = createHash('sha256').update(String(n)).digest('base64')
  return `KEY_${n}=${noise.slice(0, 12)}!&#${noise.slice(12, 24)}`
}).join('\n')

export const logs: Benchmark = async (agent) => {
  const peaks: number[] = []
  for (const size of SIZES_MB) peaks.push(await peakMegabytes(agent, size))
  const [masked = 0, plain = 0] = await interleave(3, [() => cpuMs(agent, SECRETS), () => cpuMs(agent, '')])
  return [
    {
      work: `\`dispatch\` with ${SIZES_MB.join(' and ')} MB of logs, while stdout stalls`,
      measured: `${peaks.map((peak) => `**${peak} MB**`).join(' and ')}, with every line`,
      goal: 'at most 150 MB',
      isMet: peaks.every((peak) => peak <= 150),
    },
    ratioRow('CPU time for those 360 MB with 20 secrets, against none', masked, plain, 1.2),
  ]
}

/** Registers a parameterized job that prints that much, and gives the number of its lines. */
async function registerPrinter(api: Agent['api'], id: string, sizeMb: number): Promise<number> {
  const lines = (sizeMb * 1e6) / LINE_BYTES
  const script = `yes ${'~'.padStart(LINE_BYTES - 1, 'x')} | head -n ${lines}`
  await api.register(
    plainJobHcl(id, { type: 'batch', job: block('parameterized', {}), script })
      .replace(/logs \{[^}]*\}/, block('logs', { max_files: 40, max_file_size: 10 }))
      .replace(/ephemeral_disk \{[^}]*\}/, block('ephemeral_disk', { size: 500 })),
  )
  return lines
}

/** The CPU time of a step that shows the largest log. */
async function cpuMs({ api, address }: Agent, secrets: string): Promise<number> {
  const meter = `process.on('exit', () => require('fs').writeFileSync(__dirname + '/usage', JSON.stringify(process.cpuUsage())))`
  const folder = writeFiles(scratchFolder(), { 'meter.cjs': meter })
  const inputs = { 'nomad-addr': address, command: 'dispatch', job: 'logs-masked', secrets, timeout: '10m' }
  await registerPrinter(api, inputs.job, 360)
  const step = startStep(inputs, { env: { NODE_OPTIONS: `--require ${join(folder, 'meter.cjs')}` } })
  step.process.stdout?.removeAllListeners('data').resume()
  const { code, outputs } = await step.result
  if (code !== 0) throw new Error(`The step failed: ${outputs.message}`)
  // This frees the disk of the run's logs.
  await api.call('PUT', '/v1/system/gc')
  const { user, system } = JSON.parse(readFileSync(join(folder, 'usage'), 'utf8'))
  return (user + system) / 1000
}

async function peakMegabytes({ api, address }: Agent, sizeMb: number): Promise<number> {
  const id = `logs-${sizeMb}`
  const lines = await registerPrinter(api, id, sizeMb)
  const step = startStep({ 'nomad-addr': address, command: 'dispatch', job: id, timeout: '10m' })
  // The lines are counted by their tilde, and are not kept.
  let shown = 0
  const stdout = step.process.stdout?.removeAllListeners('data').pause()
  stdout?.on('data', (text: string) => {
    shown += text.split('~').length - 1
  })
  let kibibytes = 0
  const meter = setInterval(() => {
    kibibytes = Math.max(kibibytes, peakKibibytes(step.process.pid))
  }, 20).unref()

  await until('the work to end', async () => (await api.get(`/v1/job/${id}/summary`)).Children.Dead === 1, 300_000)
  await sleep(STALL_MS)
  stdout?.resume()
  const { code, outputs } = await step.result
  clearInterval(meter)
  if (code !== 0 || shown !== lines) throw new Error(`${shown} of ${lines} lines were shown: ${outputs.message}`)
  return Math.round((kibibytes * 1024) / 1e6)
}

/** The most memory that the process has held so far, or 0 once it has ended. */
function peakKibibytes(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0)
  } catch {
    return 0
  }
}

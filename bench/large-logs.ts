import { readFileSync } from 'node:fs'
import type { Agent } from '../harness/agent.ts'
import { block, jobHcl } from '../harness/jobs.ts'
import { startStep } from '../harness/runner.ts'
import { sleep, until } from '../harness/support.ts'
import type { Benchmark } from './measure.ts'

const SIZES_MB = [90, 360] as const
const LINE_BYTES = 100
/** How long stdout stays unread after the work has ended. */
const STALL_MS = 10_000

export const logs: Benchmark = async (agent) => {
  const peaks: number[] = []
  for (const size of SIZES_MB) peaks.push(await peakMegabytes(agent, size))
  return [
    {
      work: `\`dispatch\` with ${SIZES_MB.join(' and ')} MB of logs, while stdout stalls`,
      measured: `${peaks.map((peak) => `**${peak} MB**`).join(' and ')}, with every line`,
      goal: 'at most 150 MB',
      isMet: peaks.every((peak) => peak <= 150),
    },
  ]
}

async function peakMegabytes({ api, address }: Agent, sizeMb: number): Promise<number> {
  const id = `logs-${sizeMb}`
  const lines = (sizeMb * 1e6) / LINE_BYTES
  const script = `yes ${'~'.padStart(LINE_BYTES - 1, 'x')} | head -n ${lines}`
  await api.register(
    jobHcl(id, { type: 'batch', job: block('parameterized', {}), script })
      .replace(/logs \{[^}]*\}/, block('logs', { max_files: 40, max_file_size: 10 }))
      .replace(/ephemeral_disk \{[^}]*\}/, block('ephemeral_disk', { size: 500 })),
  )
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

import * as core from '@actions/core'
import { runPost, runStep } from '../../engine.ts'
import type { Host } from '../../host.ts'
import { INPUT_NAMES, type RawInputs } from '../../inputs/table.ts'
import { leadingResult, type Report } from '../../model/result.ts'
import { isGreen } from '../../model/status.ts'
import { STATE } from '../../release/rollback.ts'
import { githubHost } from './host.ts'
import { publish } from './publish.ts'

/** Both phases share one entry point, and the runner hands saved state only to `post`. */
const PHASE = 'isPost'

export async function main(): Promise<number> {
  const host = githubHost()
  const report = core.getState(PHASE) ? await post(host) : await step(host)
  return !report || isGreen(leadingResult(report).status) ? 0 : 1
}

async function step(host: Host): Promise<Report> {
  core.saveState(PHASE, 'true')
  const raw: RawInputs = Object.fromEntries(
    INPUT_NAMES.map((name) => [name, core.getInput(name, { trimWhitespace: false })]),
  )
  const report = await runStep(raw, host)
  await publish(report, raw['github-token']?.trim(), host, report.log)
  return report
}

async function post(host: Host): Promise<Report | undefined> {
  const saved = Object.entries(host.env).flatMap(([name, value]) =>
    name.startsWith(`STATE_${STATE.rollback}`) && value ? [JSON.parse(value)] : [],
  )
  if (saved.length === 0) return undefined
  const report = await runPost(JSON.parse(core.getState(STATE.inputs)), saved, host)
  core.setOutput('rolled-back-to', leadingResult(report)['rolled-back-to'])
  return report
}

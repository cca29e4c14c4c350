// The step of the release workflow that moves the major tag, for the tests and the benchmark.
import { readFileSync } from 'node:fs'
import { parse } from 'yaml'

interface WorkflowStep {
  run: string
  /** `FILES` names what the major tag's commit holds. */
  env: { FILES: string }
}

export function majorTagStep(): WorkflowStep {
  const workflow = parse(readFileSync(new URL('../.github/workflows/release.yml', import.meta.url), 'utf8'))
  return workflow.jobs['move-major-tag'].steps.at(-1)
}

import { until } from '../../harness/support.ts'

/** Cancels a step once it has printed `text`. `live` is what it had printed while it was still waiting. */
export async function cancelAfter(step, text) {
  const isShown = await until(text, () => step.log().includes(text), 50_000).catch(() => false)
  const live = step.log()
  step.process.kill('SIGINT')
  const result = await step.result
  if (process.env.SHOW_LOGS) console.log(result.log)
  if (!isShown || result.outputs.status !== 'cancelled') {
    throw new Error(`The step did not print ${text} while it waited:\n${result.log}`)
  }
  return { live, result }
}

export function occurrences(log, text) {
  return log.split(text).length - 1
}

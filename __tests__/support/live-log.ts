import { until } from '../../harness/support.ts'

/** Waits until the step has printed a text or a pattern. If it never does, the error has what it printed instead. */
export async function untilLogged(step, wanted) {
  const isShown = () => (wanted instanceof RegExp ? wanted.test(step.log()) : step.log().includes(wanted))
  await until(wanted, isShown).catch(() => {
    throw new Error(`The step did not print ${wanted}:\n${step.log()}`)
  })
}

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

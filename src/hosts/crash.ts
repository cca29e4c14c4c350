// Ends the process after an error that nothing has caught. Node's own report would print the error's stack, its
// properties and its line of source, any of which may hold a secret.

import { cleanText } from '../support/clean.ts'
import { UserError } from '../support/errors.ts'
import type { Secrets } from '../support/secrets.ts'
import { oneLine } from '../support/words.ts'
import { exit } from './process.ts'

const CRASH_EXIT_CODE = 1

/** `report` gets one clean line about the first crash. The function that is returned must be given the step's secrets. */
export function guardAgainstCrashes(report: (message: string) => void): (secrets: Secrets) => void {
  // The step collects the secrets of its inputs before anything else. Until then, no message is safe to show.
  let secrets: Secrets | undefined
  let hasCrashed = false
  const onCrash = (error: unknown): void => {
    if (hasCrashed) return
    hasCrashed = true
    // The step may still finish before the process ends, and must not turn it green.
    process.on('exit', () => {
      process.exitCode = CRASH_EXIT_CODE
    })
    void exit(CRASH_EXIT_CODE)
    attempt(() => report(describeCrash(error, secrets)))
  }
  process.on('uncaughtException', onCrash).on('unhandledRejection', onCrash)
  return (known) => {
    secrets = known
  }
}

function describeCrash(error: unknown, secrets: Secrets | undefined): string {
  // Before the step begins, such an error is a fixed sentence of ours that says what to do.
  if (!secrets && error instanceof UserError) return error.message
  const what = attempt(() => (error instanceof Error ? describeError(error, secrets) : undefined))
  return `nomad-deploy crashed${what ? ` (${what})` : ''}. Nomad carries on with whatever it has accepted, so check the job there. This is a bug; please report it.`
}

function describeError(error: NodeJS.ErrnoException, secrets: Secrets | undefined): string {
  const { name, code, message, stack = '' } = error
  const nodeCode = /^ERR_[A-Z_\d]+$/.exec(String(code))?.[0]
  const kind = nodeCode ?? (/^[A-Za-z]{0,30}Error$/.test(name) ? name : 'Error')
  if (!secrets) return kind
  // Node's own errors, and V8's for bad JSON or a bad pattern, quote an excerpt that redaction would not recognise.
  const detail = nodeCode || name === 'SyntaxError' ? '' : (cleanText(message, secrets).split('\n')[0] ?? '')
  const place = /^ +at .*[/\\]([\w.-]+\.[jt]s:\d+):\d+\)?$/m.exec(stack)?.[1]
  return [kind, place && ` in ${place}`, detail && `: ${oneLine(detail, 300)}`].filter(Boolean).join('')
}

/** An error within a crash handler would make Node print its own report after all. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

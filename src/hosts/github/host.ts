import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net'
import * as core from '@actions/core'
import type { Host } from '../../engine.ts'
import { DUAL_STACK } from '../../nomad/http/dual-stack.ts'
import type { LogWriter } from '../../report/log.ts'
import { logEvent } from '../../report/log.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { oneLine } from '../../support/words.ts'
import { guardAgainstCrashes } from '../crash.ts'
import { cancellationBySignal, drained } from '../process.ts'
import { isPublicRun } from '../visibility.ts'
import { isUntrusted } from '../workflow-event.ts'
import { journalStore } from './journal-store.ts'

/** Beyond this many lines a group is folded; a shorter one is read without a click. */
const UNFOLDED_LINES = 150
/** The runner cuts an annotation at 4,096 characters. */
const ANNOTATION_LIMIT = 4000

/** GitHub shows ten annotations of each level for a step. Further ones become plain lines of the log. */
const ANNOTATIONS_SHOWN = 10

const annotated = { notice: 0, warning: 0, error: 0 }
const ANNOTATORS = { notice: core.notice, warning: core.warning, error: core.error }

export const githubLog: LogWriter = {
  info: (line) => core.info(line),
  annotate(level, text, place) {
    if (++annotated[level] > ANNOTATIONS_SHOWN) return core.info(`${level}: ${text.replaceAll('\n', '\n  | ')}`)
    if (text.length > ANNOTATION_LIMIT) core.info(text.replace(/^/gm, '  | '))
    const shown = text.length > ANNOTATION_LIMIT ? `${text.slice(0, ANNOTATION_LIMIT)}…` : text
    ANNOTATORS[level](shown, place && { file: place.file, startLine: place.line, startColumn: place.column })
  },
  group(title, lines) {
    const isFolded = lines.length > UNFOLDED_LINES
    if (isFolded) core.startGroup(title)
    else core.info(title)
    if (lines.some(Boolean)) core.info(lines.map((line) => `  | ${line}`).join('\n'))
    if (isFolded) core.endGroup()
  },
  mask: core.setSecret,
}

/** It also takes over the process's signals and uncaught errors. */
export function githubHost(): Host {
  // The toolkit makes its own connections, for the OIDC token and for comments.
  setDefaultAutoSelectFamilyAttemptTimeout(DUAL_STACK.autoSelectFamilyAttemptTimeout)
  return {
    env: process.env,
    workspace: process.env.GITHUB_WORKSPACE || process.cwd(),
    cancellation: cancellationBySignal(),
    // The step's time counts from the start of the process.
    startedAt: 0,
    isUntrusted: isUntrusted(process.env),
    isPublic: isPublicRun(process.env),
    listener: (event) => logEvent(githubLog, event),
    onSecrets: guardAgainstCrashes(reportCrash),
    drained: () => drained(process.stdout),
    openJournal: journalStore,
    async idToken(audience) {
      if (!process.env.ACTIONS_ID_TOKEN_REQUEST_URL) {
        throw new UserError(
          "`auth-method` needs the workflow's OIDC token. Add `permissions: id-token: write` to the job; a fork's pull request cannot have it.",
        )
      }
      return core.getIDToken(audience).catch((error) => {
        throw new UserError(`GitHub gave no OIDC token for \`auth-method\`: ${oneLine(messageOf(error))}`)
      })
    },
  }
}

function reportCrash(message: string): void {
  // The last value of an output wins, and the step may still write its own before the process ends.
  process.on('exit', () => {
    try {
      core.setOutput('status', 'failed')
      core.setOutput('message', message)
    } catch {
      // The file of outputs may be what the crash was about. The annotation has the same message.
    }
  })
  core.error(message)
}

// What a gate has answered, and when, by the harness's own server, the mark of the command, or the record of the job.
import { about, type Evidence, isLive, latest } from './evidence.ts'

export interface GateOutcome {
  passedAt?: number
  failedAt?: number
  /** A node that left took the run of `verify-job` with it. That is a failure, unless Nomad runs it again. */
  cutShortAt?: number
}

/** `probe-success-rate` has to count this many requests. */
const LEAST_REQUESTS = 100

export function outcomeOfGate({ step, gateAnswers = [], verifierEntries = [] }: Evidence): GateOutcome {
  if (step.gate !== 'verify-job') {
    const failedAt = gateAnswers.find(({ passes }) => !passes)?.at
    const last = gateAnswers[step.gate === 'verify' ? 0 : LEAST_REQUESTS - 1]
    return { passedAt: failedAt === undefined ? last?.at : undefined, failedAt }
  }
  const ended = about(verifierEntries, 'allocation').filter((each) => !isLive(each))
  const firstEnds = latest(ended.toReversed()).toReversed()
  return {
    passedAt: firstEnds.find(({ status }) => status === 'complete')?.at,
    failedAt: firstEnds.find(({ status }) => status === 'failed')?.at,
    cutShortAt: firstEnds.find(({ status, desired }) => status === 'lost' || desired !== 'run')?.at,
  }
}

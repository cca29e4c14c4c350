// Holds an app's record against the cluster, for one job after one step.
import { type Evidence, NOTICE_MS, overlaps, RECORD_LAG_MS, subjectOf, versionsIn } from './evidence.ts'
import { isGreen } from './truth.ts'

/** `status` is what the step said of the job. */
export function faultOfRecord(evidence: Evidence, status: string, isStepGreen: boolean): string | undefined {
  const { app, step } = evidence
  if (!app || hadNoTimeToWrite(evidence)) return undefined
  const fault = faultOfJob(evidence)
  if (fault || step.command === 'stop' || !subjectOf(evidence)) return fault
  if (app.commit !== step.commit) return `the record's newest release is ${app.commit}, not ${step.commit}`
  const isRight = isStepGreen
    ? (app.status === 'successful') === (status === 'successful') && isGreen(app.status ?? '')
    : isGreen(status) || !isGreen(app.status ?? '')
  return isRight ? undefined : `the record calls the release ${app.status}, and the step ${status}`
}

function faultOfJob({ app, entries }: Evidence): string | undefined {
  const current = versionsIn(entries).at(-1)
  const listed = app?.job
  if (!current || current.isStopped) {
    return listed && !listed.hasLeft ? 'the record lists a job that does not run' : undefined
  }
  if (!listed) return 'the record lacks a job that runs'
  if (listed.release === current.release) return undefined
  return `the record has the ${listed.release} release, and the cluster the ${current.release}`
}

/** A step whose time ran out while it could not reach Nomad warns, and leaves its changes as drift. */
function hadNoTimeToWrite({ step, startedAt, endedAt, blackouts }: Evidence): boolean {
  return endedAt + RECORD_LAG_MS >= startedAt + step.timeoutMs && overlaps(blackouts, endedAt - NOTICE_MS, endedAt)
}

// The verdict: a pure function from what is known, and what the step asks for, to a final status or a reason to wait.

import { withRemarks } from './explain/remarks.ts'
import { judgeBake } from './gates/bake.ts'
import { countedCrash, crashFailure } from './gates/crashes.ts'
import { failFast } from './gates/fail-fast.ts'
import { awaitLateReports } from './gates/late-reports.ts'
import { judgeJob } from './jobs/job.ts'
import type { Policy } from './policy.ts'
import type { Snapshot } from './snapshot.ts'
import { isRedVerdict, type Verdict, type Waiting } from './types.ts'
import { type View, viewOf } from './view.ts'

export function verdict(snapshot: Snapshot, policy: Policy, now: number): Verdict {
  return judge(viewOf(snapshot, policy, now))
}

/** The rule for the type of job comes first. A gate can then fail or delay what that rule allows, and never the reverse. */
export function judge(view: View): Verdict {
  const { policy, now, snapshot } = view
  const plain = withRemarks(judgeJob(view), view)
  const crash = countedCrash(view)
  if (isRedVerdict(plain)) {
    // The job's rule does not know that the crash came in a bake, or after a changed variable.
    const isAboutCrash = plain.status === 'failed' && crash?.occasion && plain.culprit?.ID === crash.alloc.ID
    return isAboutCrash && view.deployment?.Status !== 'failed' ? { ...plain, ...crashFailure(crash) } : plain
  }
  const early = crash ? crashFailure(crash) : plain.status === 'waiting' && failFast(view)
  if (early) return { ...early, isUnderWay: true }

  const gated = policy.bake ? judgeBake(plain, policy.bake, view) : plain
  if (gated.status === 'waiting') return watchingForCrashes(gated, view)
  if (isRedVerdict(gated)) return gated
  if (policy.notBefore && now < policy.notBefore.at) {
    return { status: 'waiting', reason: policy.notBefore.reason, until: policy.notBefore.at }
  }
  return awaitLateReports(gated, snapshot.outages, now)
}

/** A task's start or failure shows in its allocation long before it shows in the deployment. */
function watchingForCrashes(waiting: Waiting, { policy, own }: View): Waiting {
  const { on } = waiting
  const isUrgent = policy.failsAt === 'first-failure' || policy.probesAllocations || own.some((each) => each.reaction)
  return isUrgent && on && !on.includes('allocations') ? { ...waiting, on: [...on, 'allocations'] } : waiting
}

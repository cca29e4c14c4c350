// The rules for `stop`.
import { ROLES } from '../histories/history.ts'
import { passwordOf } from '../site.ts'
import { BY_HAND, type Evidence, type Played } from './evidence.ts'
import * as facts from './facts.ts'
import type { Breaches } from './rules.ts'

export function* judgeStop(step: Played, evidence: Evidence): Breaches {
  const { before, after } = step
  const deletion = step.changes.find(({ kind }) => kind === 'secret')
  const isForeign = before.hasReader || before.secret === passwordOf(BY_HAND)
  if (deletion && isForeign && facts.changesBeside(step, evidence).every(({ kind }) => kind !== 'secret')) {
    yield ['purge-keeps-used', before.hasReader ? 'another job reads the item' : 'someone has written the item by hand']
  }
  if (!facts.hadItsWay(step, evidence)) return
  if (!facts.endedGreen(step)) {
    // Without the namespace, it may be red or find the app.
    if (!step.omitsNamespace && before.hasRecord) yield ['no-false-red', 'nothing was in its way']
    return
  }
  // A job that has left the repository may no longer be the app's.
  const deploys = facts.writersBefore(step, evidence).filter(({ command }) => command === 'deploy')
  const own = ROLES.filter((role) =>
    deploys.slice(deploys.findIndex(({ jobs }) => jobs[role])).every(({ commit }) => commit.builds[role]),
  )
  const staying = own.find((role) => {
    const job = after.jobs[role]
    return job && (step.purge || job.allocations.some(({ isLive }) => isLive) || (!job.isStopped && role !== 'migrate'))
  })
  if (staying) yield ['stop-stops-all', facts.describeJob(staying, after)]
  else if (step.purge) yield* judgeRemains(step, evidence)
}

function* judgeRemains(step: Played, evidence: Evidence): Breaches {
  const { after } = step
  const wasWrittenByHand = evidence.changes.some(({ by, kind }) => !by && kind === 'secret')
  if (after.secret && !after.hasReader && !wasWrittenByHand) yield ['stop-stops-all', 'the secret stays']
  // A step that is still under way has to learn that it was superseded.
  if (after.hasRecord && facts.writersBeside(step, evidence).length === 0) yield ['stop-stops-all', 'the record stays']
}

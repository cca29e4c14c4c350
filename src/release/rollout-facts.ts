// The outputs that describe a rollout: its deployment, its exit code, and a system job's coverage.

import { isBatchWork, isParent, runsOnEveryNode } from '../model/job.ts'
import type { Facts } from '../model/outcome.ts'
import { versionFacts } from '../model/outcome.ts'
import type { Reporter } from '../model/reporter.ts'
import type { Coverage } from '../model/result.ts'
import type { Status } from '../model/status.ts'
import { count, some } from '../support/words.ts'
import { causeOf } from '../verdict/explain/cause.ts'
import { coverageOf, survey } from '../verdict/jobs/coverage.ts'
import { isCollected } from '../verdict/jobs/sysbatch.ts'
import type { View } from '../verdict/view.ts'
import type { JobContext } from './step.ts'
import type { WaitResult } from './waiting.ts'

export function describeRollout({ reporter }: JobContext, view: View, waited: WaitResult): Facts {
  const { job, deployment, snapshot } = view
  const evalId = snapshot.target.evalId ?? view.evaluations.find((each) => each.CreateIndex === job.JobModifyIndex)?.ID
  const facts = versionFacts(job, evalId)
  if (waited.status === 'submitted' || isParent(job)) return facts
  const hasRun = waited.status === 'successful' && isBatchWork(job) && view.groups.length > 0
  return {
    ...facts,
    deploymentId: deployment?.ID ?? null,
    deploymentStatus: deployment?.Status ?? null,
    rolledBackTo: waited.rolledBackTo ?? null,
    exitCode: hasRun ? 0 : ((waited.culprit && causeOf(waited.culprit)?.exitCode) ?? null),
    ...(runsOnEveryNode(job) && !isCollected(view) && { coverage: reportCoverage(reporter, view, waited.status) }),
  }
}

function reportCoverage(reporter: Reporter, view: View, status: Status): Coverage {
  const found = survey(view)
  const coverage = coverageOf(view, found)
  const others = coverage.nodes.map(({ node, reason }) => `not on ${node}: ${reason}`)
  const tally = `Coverage: ${view.job.Type === 'system' ? 'running' : 'done'} on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`
  reporter.details(
    view.snapshot.nodes ? tally : `${tally} (listing the other nodes takes node:read)`,
    some(others, 50, '\n'),
  )
  const idle = view.groups.filter((group) =>
    found.placements.every((placement) => placement.group !== group || placement.state === 'excluded'),
  )
  if (status === 'successful') {
    for (const { Name } of idle) reporter.warning(`Group "${Name}" has no eligible node, and runs nowhere.`)
  }
  return { ...coverage, nodes: coverage.nodes.map((each) => ({ ...each, reason: reporter.clean(each.reason) })) }
}

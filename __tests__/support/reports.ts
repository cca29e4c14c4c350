// Reports of made-up outcomes, built as a step builds them.

import { Reporter } from '../../src/model/reporter.ts'
import { History, reportStep } from '../../src/report/step-report.ts'

export function reportOf(outcomes, { app, ...step } = {}, history = new History()) {
  const jobs = outcomes.map(({ id = 'api', namespace = 'prod', region, label = id, ...outcome }) => ({
    status: 'successful',
    reason: 'why',
    facts: { jobVersion: 3, changed: true },
    ...outcome,
    job: { ref: { id, namespace, region }, label },
  }))
  const reporter = new Reporter({ listener() {}, startedAt: 0 })
  return reportStep({ is: 'jobs', jobs, app }, { command: 'deploy', purpose: 'change', reporter, ...step }, history)
}

/** An app with one release, which all of its jobs run. */
export function appOf(more) {
  const time = '2030-01-01T10:00:00.000Z'
  const release = { commit: 'v1', actor: 'octocat', runUrl: null, time, status: 'successful', jobs: ['api'], ...more }
  return { name: 'shop', releases: [release], current: release, removedJobs: [], commitOf: () => release.commit }
}

// A played history, as a person reads it.
import { type History, type Moment, ROLES } from './histories/history.ts'
import type { Change, Played, View } from './judge/evidence.ts'
import { buildAfter, describeJob } from './judge/facts.ts'
import type { Finding } from './judge/rules.ts'
import type { Playing } from './play.ts'

export function printed({ setup }: History, playing: Playing, findings: Finding[], withLogs = false): string {
  const time = (at: number): string => `${((at - playing.startedAt) / 1000).toFixed(1)}s`
  const hasTwoApps = playing.apps.length > 1
  const lines = playing.events.flatMap((event) => {
    const head = `${time(event.startedAt).padStart(8)}  ${hasTwoApps ? `[${event.app}] ` : ''}`
    if (event.kind === 'incident') return `${head}${event.do}${'role' in event ? `: ${event.role}` : ''}`
    const own = findings.filter(({ step }) => step === event.number)
    const details = [
      event.changes.map((change) => `${describeChange(change)} at ${time(change.at)}`).join(', '),
      `${describeEnd(event)} (at ${time(event.endedAt)})`,
      ...(withLogs ? event.log.split('\n').map((line) => `    ${line}`) : []),
      ...own.map(({ rule, text }) => `WRONG, ${rule}: ${text}`),
    ]
    return [
      `${head}${event.number}. ${describeStep(event)}`,
      ...details.filter(Boolean).map((line) => `${' '.repeat(14)}${line}`),
    ]
  })
  const ends = playing.apps.map(({ app, views }) => `In the end, of ${app}: ${describeView(views.at(-1) as View)}.`)
  return [`Setup: ${wordsOf(setup).join(', ') || 'api and web'}`, ...lines, ...ends].join('\n')
}

function describeStep(step: Played): string {
  const { command, commit, run, attempt, jobs, cut, toCommit, losesReply } = step
  const { files, gate, promote, rollback, redeploy, prunes, detach, isHurried, allow, purge, omitsNamespace } = step
  const builds = Object.entries(jobs).map(([role, build]) => `${role}=${build}`)
  const inputs = { files, gate, promote, rollback, redeploy, prunes, detach, isHurried, allow, purge, omitsNamespace }
  return [
    `${command}${builds.length > 0 ? ` ${commit.name} (${builds.join(' ')})` : ''}`,
    `run ${run}${attempt > 1 ? ` attempt ${attempt}` : ''}`,
    ...wordsOf({ ...inputs, commit: step.namesCommit && commit.name, 'to-commit': toCommit?.name }),
    losesReply && losesReply <= step.writes && `loses the reply to write ${losesReply}`,
    step.stall && `its write ${step.stalls} stalls`,
    step.wasCut && cut && `${cut.how.toUpperCase()} ${describeMoment(cut.at)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

function describeMoment({ after, number, afterMs }: Moment): string {
  return `${afterMs ? `${afterMs} ms ` : ''}after ${after} ${number}`
}

function describeChange(change: Change): string {
  if (change.kind === 'secret') return `${change.after.secret ? 'writes' : 'deletes'} the secret`
  const build = buildAfter(change)
  return `${change.kind}s ${change.role}${build ? `=${build}` : ''}`
}

function describeEnd({ outputs }: Played): string {
  if (!outputs) return '-> no answer'
  return `-> ${outputs.status}, commit ${outputs.commit ?? 'none'}: ${outputs.message.replace(/\b(c\d+)f{4,}/g, '$1')}`
}

function describeView(view: View): string {
  return ROLES.flatMap((role) => (view.jobs[role] ? describeJob(role, view) : [])).join('; ') || 'no job'
}

function wordsOf(values: object): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? (value === true ? name : `${name}: ${value}`) : []))
}

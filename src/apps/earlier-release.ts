// Which release `revert` returns an app to, and in which order. No I/O.

import { nameOfCommit } from '../model/app.ts'
import { isGreen } from '../model/status.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import type { AppJob, AppRecord, Release } from './record.ts'
import { isGood } from './record.ts'

export type EarlierRelease = Pick<Release, 'commit' | 'jobs'>

/** `record` has a release. */
export function chooseRelease({ releases }: AppRecord, toCommit: string | undefined): EarlierRelease {
  return toCommit === undefined ? previous(releases) : named(releases, toCommit)
}

/** After a revert, that revert's own goal is the answer, so that a second run goes no further back. */
function previous(releases: readonly Release[]): EarlierRelease {
  const [last, ...earlier] = releases
  if (last?.returnsTo) return { commit: last.commit, jobs: last.returnsTo }
  const found = earlier.find((release) => isGood(release) && !(last && isRepeatOf(last, release)))
  if (found) return found
  throw new UserError(`No release before the last one is known to have succeeded. ${listOf(releases)}`)
}

/** A commit that was deployed again, with `redeploy` or after a stop, is still the last release. */
function isRepeatOf(last: Release, { commit, jobs }: Release): boolean {
  const specsOf = (some: readonly AppJob[]): string => String(some.map(({ spec }) => spec).sort())
  return isGreen(last.status) && last.commit === commit && specsOf(last.jobs) === specsOf(jobs)
}

function named(releases: readonly Release[], toCommit: string): EarlierRelease {
  const exact = releases.filter(({ commit }) => commit === toCommit)
  const begins = ({ commit }: Release): boolean => commit?.toLowerCase().startsWith(toCommit.toLowerCase()) ?? false
  const matches = exact.length > 0 ? exact : releases.filter(begins)
  const refusal = (problem: string, candidates: readonly Release[]): UserError =>
    new UserError(`\`to-commit\` is "${toCommit}", ${problem}. ${listOf(candidates)}`)
  if (matches.length === 0) throw refusal('but no release in the record has that commit', releases)
  if (new Set(matches.map(({ commit }) => commit)).size > 1) throw refusal('which begins several commits', matches)
  const found = matches.find(isGood) ?? matches.find(({ status }) => isGreen(status))
  if (!found) throw refusal('but that release did not succeed', releases)
  return found
}

function listOf(releases: readonly Release[]): string {
  // Two commits that begin alike are told apart only by their whole names.
  const short = new Set(releases.map(({ commit }) => nameOfCommit(commit)))
  const isDistinct = short.size === new Set(releases.map(({ commit }) => commit)).size
  const describe = ({ commit, status }: Release): string =>
    `${isDistinct || commit === null ? nameOfCommit(commit) : commit} (${status})`
  return `The releases, newest first: ${some(releases.map(describe), 20, ', ')}.`
}

/** What a revert finds of a job of the earlier release. */
export type Need = 'start' | 'change' | 'none'

/**
 * The stage of each job in a revert, counted from 1. Jobs that do not run are started first, in their own order, since
 * the others' earlier versions may need them. The others go back last stage first, as in a rollback. The jobs that stay
 * as they are come last, so that one of them that is unwell holds nothing back.
 */
export function stagesOfRevert(jobs: readonly { job: Pick<AppJob, 'stage'>; need: Need }[]): number[] {
  const last = Math.max(...jobs.map(({ job }) => job.stage))
  const ranks = jobs.map(
    ({ job: { stage }, need }) => ({ start: stage, change: 2 * last + 1 - stage, none: 3 * last })[need],
  )
  const order = [...new Set(ranks)].sort((a, b) => a - b)
  return ranks.map((rank) => order.indexOf(rank) + 1)
}

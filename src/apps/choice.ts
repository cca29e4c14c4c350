// Which release a step is about: the one that `revert` returns to, and the one that `wait` and `promote` follow. No I/O.

import { nameOfCommit } from '../model/app.ts'
import type { ReleaseOutput } from '../model/result.ts'
import { UserError } from '../support/errors.ts'
import { some } from '../support/words.ts'
import { isSameRun } from './membership.ts'
import type { AppOptions } from './open.ts'
import type { AppRecord, Release } from './record.ts'
import { commitOf, isGoodRelease, listReleases, namesOf } from './releases.ts'

/** `record` has a release. After a revert, that revert is the answer, so that a second run goes no further back. */
export function chooseReturn(record: AppRecord, toCommit: string | undefined): Release {
  const [latest, ...earlier] = record.releases as [Release, ...Release[]]
  const isGood = (release: Release): boolean => isGoodRelease(record, release)
  if (toCommit === undefined) {
    const found = latest.kind === 'return' ? latest : earlier.find((each) => isGood(each) && !each.isTakenBack)
    if (found) return found
    throw new UserError(
      `No release before the last one is known to have succeeded. Deploy a good commit, or take the app down with \`stop\`. ${listOf(record)}`,
    )
  }
  const matches = releasesNamed(record, '`to-commit`', toCommit)
  const usable = matches.filter((each) => isGood(each) || (each === latest && each.kind === 'return'))
  const found = usable.find(({ isTakenBack }) => !isTakenBack) ?? usable[0]
  if (found) return found
  throw new UserError(
    `\`to-commit\` is "${toCommit}", but that release did not succeed, or is not known to have. ${listOf(record)}`,
  )
}

/** The release that `commit` names, else the one that the step's own run has made. It is undefined for the latest. */
export function findOwnRelease(record: AppRecord, { namedCommit, run }: AppOptions): Release | undefined {
  if (namedCommit !== undefined) return releasesNamed(record, '`commit`', namedCommit)[0]
  return record.releases.find(({ runs }) => runs.some((each) => isSameRun(each, run)))
}

/** The name of the release that the text stands for. */
export function commitNamed(release: Release, text: string | undefined): string | null {
  return namesOf(release).find(({ commit }) => text && isNamedBy(commit, text))?.commit ?? commitOf(release)
}

/** It gives at least one release, newest first. */
function releasesNamed(record: AppRecord, input: string, text: string): Release[] {
  const all = [...new Set(record.releases.flatMap(namesOf).map(({ commit }) => commit))]
  const commits = all.includes(text) ? [text] : all.filter((commit) => isNamedBy(commit, text))
  const refusal = (problem: string, list: string): UserError =>
    new UserError(`${input} is "${text}", ${problem}. ${list}`)
  if (commits.length === 0) throw refusal('but no release in the record has that commit', listOf(record))
  if (commits.length > 1) throw refusal('which begins several commits', listOf(record, commits))
  return record.releases.filter((release) => namesOf(release).some(({ commit }) => commit === commits[0]))
}

/** Only Git's own names have prefixes. Otherwise v1.1 would stand for v1.10, and build 12 for build 1234567. */
function isNamedBy(commit: string | null, text: string): boolean {
  const isOfGit = commit !== null && /^[\da-f]{7,64}$/i.test(commit) && (commit.length >= 40 || /\D/.test(commit))
  return commit === text || (isOfGit && commit.toLowerCase().startsWith(text.toLowerCase()))
}

function listOf(record: AppRecord, only?: readonly (string | null)[]): string {
  const releases = listReleases(record).releases.filter(({ commit }) => only?.includes(commit) ?? true)
  // Two commits that begin alike are told apart only by their whole names.
  const short = new Set(releases.map(({ commit }) => nameOfCommit(commit)))
  const isDistinct = short.size === new Set(releases.map(({ commit }) => commit)).size
  const describe = ({ commit, status }: ReleaseOutput): string =>
    `${isDistinct || commit === null ? nameOfCommit(commit) : commit} (${status})`
  return `The releases, newest first: ${some(releases.map(describe), 20, ', ')}.`
}

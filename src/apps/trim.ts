// What an app's record keeps, so that it stays small however many releases it has seen. No I/O.

import type { AppRecord, Version } from './record.ts'
import { versionOf } from './record.ts'
import { isGoodRelease, isGoodVersion, runningRelease } from './releases.ts'

const GOOD_RELEASES = 10
/** How many releases are kept that are not good. */
const OTHER_RELEASES = 20

/** Keeps the last good releases, the others that came between and after them, and only what those refer to. */
export function trimmed(record: AppRecord): AppRecord {
  const needed = [runningRelease(record)?.id, ...record.entries.map(({ release }) => release)]
  const good = new Set(record.releases.filter((release) => isGoodRelease(record, release)).map(({ id }) => id))
  const counts = { good: 0, others: 0 }
  const releases = record.releases.filter(({ id, kind, otherNames }) => {
    // A restart runs the jobs of the release before it, and takes no place once a later release is good.
    if (kind === 'restart' && counts.good > 0 && otherNames.length === 0) return needed.includes(id)
    const isInReach = counts.good < GOOD_RELEASES
    const hasRoom = good.has(id) ? ++counts.good <= GOOD_RELEASES : ++counts.others <= OTHER_RELEASES
    return (isInReach && hasRoom) || needed.includes(id)
  })
  const jobs = Object.entries(record.jobs).filter(
    ([key, job]) => job.runs !== null || releases.some((release) => key in release.jobs),
  )
  const ids = [
    ...releases.flatMap((release) => Object.values(release.jobs)),
    ...jobs.flatMap(([, job]) => [job.runs, job.wanted]),
  ]
  const used = [...new Set(ids)].flatMap((id) => versionOf(record, id) ?? [])
  const needsEarlier = ({ release }: Version): boolean =>
    !good.has(release) && releases.some(({ id }) => id === release)
  const kept = used.map((each) => (needsEarlier(each) || !isGoodVersion(each) ? each : { ...each, replaces: null }))
  const earlier = kept.flatMap(({ replaces }) => versionOf(record, replaces) ?? [])
  const versions = [...earlier.map((each) => ({ ...each, replaces: null })), ...kept]
  const contents = new Set(versions.map(({ stored }) => stored?.content))
  return {
    ...record,
    releases,
    jobs: Object.fromEntries(jobs),
    versions: Object.fromEntries(versions.map((version) => [version.id, version])),
    documents: Object.fromEntries(Object.entries(record.documents).filter(([content]) => contents.has(content))),
  }
}

// Reads a record of format 1 into today's. Its documents of jobs stay where they are. No I/O.

import * as v from 'valibot'
import { digestOf, digestsOf } from '../model/digests.ts'
import type { Job } from '../model/nomad.ts'
import type { JobKey } from '../model/outcome.ts'
import type { Status } from '../model/status.ts'
import { STATUSES } from '../model/status.ts'
import type { Head } from './format.ts'
import { parseAs } from './format.ts'
import { newJob } from './log.ts'
import { takeBack } from './membership.ts'
import type { AppJob, AppRecord, Release } from './record.ts'
import { document, emptyRecord, keyIn, origin, versionOf } from './record.ts'
import { isGoodRelease, lastGoodVersion, ownVersions } from './releases.ts'
import { markOfIndex } from './secret-marks.ts'

const text = v.string()
const textOrNull = v.nullable(text)
const status = v.picklist(Object.keys(STATUSES) as Status[])

/** The app's own variable. It names the lists of jobs that the catalog holds. */
const index = v.object({
  region: textOrNull,
  releases: v.array(
    v.object({
      id: text,
      commit: textOrNull,
      actor: textOrNull,
      runUrl: textOrNull,
      time: v.pipe(text, v.isoTimestamp()),
      status,
      jobs: text,
      returnsTo: v.optional(text),
    }),
  ),
  jobs: text,
  catalog: v.nullable(document),
})

const job = v.object({
  id: text,
  namespace: text,
  region: textOrNull,
  stage: v.number(),
  origin: v.nullable(origin),
  release: text,
  commit: textOrNull,
  status,
  index: v.number(),
  work: textOrNull,
  isAdopted: v.boolean(),
  hasLeft: v.boolean(),
  content: text,
  spec: text,
})

const catalog = v.object({
  versions: v.array(job),
  /** Each list gives its jobs by their places in `versions`. */
  lists: v.record(text, v.array(v.number())),
  documents: v.record(text, document),
  secrets: v.array(
    v.object({ namespace: text, region: textOrNull, path: text, given: v.array(text), written: v.array(text) }),
  ),
})

type Index = v.InferOutput<typeof index>
type Catalog = v.InferOutput<typeof catalog>
type OldJob = v.InferOutput<typeof job>

/** `modifyIndex` is that of the app's own variable. */
export function parseHeadOfFormat1(items: Record<string, string>, modifyIndex: number): Head {
  const parsed = parseAs(index, items.index ?? '')
  return {
    document: parsed.catalog,
    recordOf: (json) => (json === null ? emptyRecord(undefined) : migrate(parsed, parseAs(catalog, json), modifyIndex)),
  }
}

/** Format 1 has a digest of each job as Nomad returned it, and Nomad before 1.10 returns these fields too, empty. */
export function hasContentOfFormat1(stored: Job, content: string): boolean {
  const tokens = [{}, { VaultToken: '' }, { ConsulToken: '' }, { VaultToken: '', ConsulToken: '' }]
  return tokens.some((fields) => digestsOf({ ...stored, ...fields }).content === content)
}

function migrate(old: Index, { versions, lists, documents, secrets }: Catalog, modifyIndex: number): AppRecord {
  const listOf = (name: string): OldJob[] => {
    const jobs = lists[name]?.map((place) => versions[place])
    if (jobs?.every((each) => each !== undefined)) return jobs
    throw new SyntaxError('its catalog lacks a job that its index names')
  }
  // Two steps may read the same old record, and must then give it the same ID.
  const record = { ...emptyRecord(old.region ?? undefined), id: `1:${modifyIndex}`, documents }
  const current = listOf(old.jobs)
  for (const each of current) addJob(record, each).runs = addVersion(record, each)
  for (const each of old.releases.toReversed()) {
    const { id, commit, actor, runUrl, time, returnsTo } = each
    const own = listOf(each.jobs)
    // A revert that has not reached a job yet still stands for the version that it was asked to return to.
    const missed = listOf(returnsTo ?? each.jobs).filter(
      (wanted) =>
        !wanted.work && !own.some((has) => keyIn(record, has) === keyIn(record, wanted) && has.spec === wanted.spec),
    )
    const jobs = Object.fromEntries([...own, ...missed].map((one) => [keyIn(record, one), addVersion(record, one)]))
    const name = { commit, actor, runUrl, time, number: ++record.number }
    const release: Release = {
      id,
      kind: returnsTo ? 'return' : 'deploy',
      name,
      otherNames: [],
      runs: [],
      index: modifyIndex,
      jobs,
      deployed: ownKeys(record, own, id),
      gates: [],
      secrets: [],
      status: each.status,
      isTakenBack: false,
    }
    addOldRelease(record, release)
  }
  for (const each of Object.values(record.jobs)) each.wanted = each.runs
  record.secrets = secrets.map((each) => ({
    ...each,
    written: each.written.map((key) => ({ key, marks: [markOfIndex(modifyIndex)] })),
  }))
  return record
}

function addOldRelease(record: AppRecord, release: Release): void {
  const [last] = record.releases
  const isGood = release.status === 'successful'
  // Format 1 says how the release ended. Where its versions would say otherwise, they do not count as its own.
  for (const version of ownVersions(record, release)) {
    version.replaces = lastGoodVersion(record, versionOf(record, last?.jobs[version.job]))?.id ?? null
  }
  if (isGoodRelease(record, release) !== isGood) for (const each of ownVersions(record, release)) each.release = ''
  const isOtherName = release.kind === 'deploy' && isGood && last && digestOf(last.jobs) === digestOf(release.jobs)
  if (isOtherName && isGoodRelease(record, last)) {
    last.otherNames.unshift(release.name)
    return
  }
  const target = record.releases.find((each) => each.name.commit === release.name.commit && isGoodRelease(record, each))
  if (release.kind === 'return' && target) takeBack(record, target.id)
  record.reverted = record.reverted.filter((commit) => commit !== release.name.commit)
  record.releases.unshift(release)
}

function ownKeys(record: AppRecord, jobs: readonly OldJob[], release: string): JobKey[] {
  return jobs.filter((each) => each.release === release).map((each) => keyIn(record, each))
}

function addJob(record: AppRecord, old: OldJob): AppJob {
  const { stage, origin, isAdopted, hasLeft, index, commit } = old
  const key = keyIn(record, old)
  const fresh = newJob({ ...old, region: old.region ?? undefined })
  record.jobs[key] ??= { ...fresh, stage, origin, isAdopted, hasLeft, index, deployedBy: { commit, run: null } }
  return record.jobs[key]
}

function addVersion(record: AppRecord, old: OldJob): string {
  const { release, commit, status, index, work, content, spec } = old
  addJob(record, old)
  const key = keyIn(record, old)
  const id = digestOf([key, release, content]).slice(0, 12)
  // The list of the jobs that run is read first, and has the latest word on a version.
  record.versions[id] ??= {
    id,
    job: key,
    release,
    commit,
    written: work,
    isBatchWork: work !== null,
    sent: null,
    index,
    stored: { content, spec, stamp: null },
    status,
    gates: [],
    hasFailedGate: false,
    replaces: null,
  }
  return id
}

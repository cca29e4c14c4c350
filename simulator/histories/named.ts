// Histories that are played in every run, each under what has to come of it.
import { GOOD_RELEASE } from './draw.ts'
import type { History, Moment, Move, Setup } from './history.ts'

function afterTwoReleases(setup: Setup, ...moves: Move[]): History {
  return { setup, moves: [GOOD_RELEASE, GOOD_RELEASE, ...moves] }
}

const third = { do: 'deploy', edits: { api: 'good', web: 'good' } } as const
const readme: Move = { do: 'deploy', edits: {} }
const revert: Move = { do: 'revert' }
const purge: Move = { do: 'stop', purge: true }
const registered: Moment = { after: 'change', number: 1 }
const baking: Moment = { after: 'change', number: 2, afterMs: 3000 }

// biome-ignore format: a table reads best with one row a line
const NAMED: Record<string, History> = {
  'revert during a bake': afterTwoReleases({}, { ...third, gate: 'bake', overlap: baking }, revert),
  'revert after a kill': afterTwoReleases({}, { ...third, gate: 'bake', cut: { how: 'runner-lost', at: baking } }, revert),
  'revert during a migration': afterTwoReleases({ hasMigration: true }, { ...third, edits: { ...third.edits, migrate: 'good' }, files: 'staged', overlap: registered }, revert),
  'a later commit overtakes a migration': afterTwoReleases({ hasMigration: true }, { ...third, edits: { ...third.edits, migrate: 'good' }, files: 'staged', overlap: registered }, { ...third, files: 'b' }),
  'revert discards a redeployed canary': afterTwoReleases({ hasCanary: true }, { ...readme, files: 'b', redeploy: true, gate: 'verify fails', promote: true }, { do: 'revert', saysPromote: true }),
  'revert takes back both steps of a commit': afterTwoReleases({}, { ...third, edits: { api: 'good', web: 'bad' }, files: 'a' }, { do: 'deploy', files: 'b' }, revert),
  'revert after a commit that changes no job': afterTwoReleases({}, readme, revert),
  'revert after ten commits that change no job': afterTwoReleases({}, ...Array.from({ length: 10 }, () => readme), revert),
  'revert of a job whose file has left since': afterTwoReleases({}, { ...third, edits: { worker: 'good' } }, { ...third, edits: { worker: 'removed' } }, revert),
  'revert to a named commit overwrites an edit that the revert before it left': { setup: { hasWorker: true }, moves: [GOOD_RELEASE, { do: 'edit', role: 'worker' }, { ...third, edits: { api: 'good', worker: 'removed' } }, revert, { do: 'revert', toBack: 1 }] },
  'a rollback arrives after a later commit has kept the version': afterTwoReleases({}, { ...third, files: 'b', gate: 'verify fails', rollback: 'true', stalls: 4, overlap: { after: 'write', number: 4 } }, { ...readme, files: 'b' }),
  'revert of a prune that was killed': { setup: { hasWorker: true }, moves: [GOOD_RELEASE, { do: 'deploy', edits: { worker: 'removed' }, files: 'b', gate: 'verify passes', prunes: true, cut: { how: 'runner-lost', at: registered } }, readme, revert] },
  'revert beside a job that was never well': { setup: {}, moves: [{ ...third, edits: { api: 'good', web: 'bad' } }, { ...third, edits: { api: 'good' }, files: 'a' }, { ...third, edits: { api: 'good' }, files: 'a' }, revert] },
  'revert twice': afterTwoReleases({ hasCanary: true }, { ...third, promote: true }, revert, revert),
  'revert after an edit by hand': afterTwoReleases({}, { do: 'edit', role: 'api' }, revert),
  'revert after a redeploy': afterTwoReleases({}, { ...readme, redeploy: true }, revert),
  'revert goes past a failed gate': afterTwoReleases({}, { ...third, gate: 'verify fails' }, third, revert),
  'an old run is run again': { setup: { hasMigration: true }, moves: [{ ...GOOD_RELEASE, prunes: true } as Move, { ...third, edits: { migrate: 'good', worker: 'good' }, files: 'staged', prunes: true }, { do: 'again', back: 1 }] },
  'a reverted commit is deployed again': afterTwoReleases({}, revert, { do: 'deploy', isNewRun: true }),
  'an older run promotes': afterTwoReleases({ hasCanary: true }, third, third, { do: 'promote', of: 'run', back: 1 }),
  'a file moves to another leg': { setup: { hasWorker: true }, moves: [{ ...third, files: 'a' }, { do: 'deploy', files: 'b' }, { ...third, edits: { api: 'good', worker: 'moved' }, files: 'a', prunes: true, gate: 'bake', overlap: registered }, { do: 'deploy', files: 'b', prunes: true }] },
  'a pruned job returns with a revert': afterTwoReleases({ hasWorker: true }, { ...third, edits: { worker: 'removed' }, files: 'staged', prunes: true }, revert),
  'a migration runs once': { setup: { hasMigration: true }, moves: [{ ...third, files: 'staged', cut: { how: 'runner-lost', at: { after: 'change', number: 2 } } }, { do: 'collect garbage' }, { do: 'again' }] },
  'a pruned migration comes back': afterTwoReleases({}, { ...third, edits: { migrate: 'good' } }, { do: 'deploy', back: 1, isNewRun: true, prunes: true }, { ...third, files: 'staged' }),
  'a job leaves that was never registered': { setup: { hasWorker: true, hasMigration: true }, moves: [{ ...third, edits: { migrate: 'bad' }, files: 'staged' }, { ...third, edits: { worker: 'removed' }, files: 'staged' }, { do: 'status' }] },
  'failed work fails again in a later release': { setup: { hasMigration: true }, moves: [{ do: 'deploy', edits: { migrate: 'bad' } }, { ...third, files: 'b' }, { do: 'collect garbage' }, { do: 'deploy', back: 1, isNewRun: true }, third, { do: 'revert', toBack: 2 }] },
  'a first version is stopped as a later one arrives': { setup: {}, moves: [{ ...third, files: 'b', detach: true, losesReply: 5, stalls: 6, overlap: registered }, { ...third, files: 'b', detach: true, stalls: 4 }] },
  'purge after a first deploy was killed': { setup: { hasSecret: true }, moves: [{ ...third, cut: { how: 'runner-lost', at: { after: 'change', number: 2 } } }, purge] },
  'stop without the namespace': afterTwoReleases({ namespaceFrom: 'jobspec' }, { do: 'stop', omitsNamespace: true }),
  'purge of an item that another job reads': afterTwoReleases({ hasSecret: true }, { do: 'add reader' }, purge),
  'a failure in the first wave': afterTwoReleases({ hasWaves: true }, { ...third, edits: { api: 'bad', web: 'good' }, rollback: 'all' }),
  'revert between two waves': afterTwoReleases({ hasWaves: true }, { ...third, gate: 'bake', overlap: baking }, revert),
  'revert of a job that was never seen good': { setup: {}, moves: [{ ...third, gate: 'bake', cut: { how: 'runner-lost', at: baking } }, { ...third, edits: { api: 'good' } }, { ...third, edits: { web: 'good' } }, revert] },
  'revert after an edit of a job that the release has added': afterTwoReleases({}, { ...third, edits: { worker: 'good' } }, { do: 'edit', role: 'worker' }, revert),
  'revert leaves a job stopped that was never well': { setup: {}, moves: [{ ...third, edits: { api: 'good', web: 'bad' } }, { ...third, edits: { api: 'good' }, files: 'a' }, { ...third, edits: { api: 'good' }, files: 'a' }, { do: 'stop by hand', role: 'web' }, revert] },
  'status while the migration of a reverted release runs': afterTwoReleases({}, { ...third, edits: { migrate: 'good', worker: 'good' }, detach: true }, revert, { do: 'status' }),
  'status while a stopped app starts again': afterTwoReleases({}, { do: 'stop' }, { ...readme, overlap: registered }, { do: 'status' }),
  'status while a collected job is deployed again': afterTwoReleases({}, { do: 'stop' }, { do: 'collect garbage' }, { ...third, overlap: { after: 'change', number: 2 } }, { do: 'status' }),
  'a purge arrives after a later deploy': { setup: { hasMigration: true }, moves: [{ ...third }, { ...purge, stalls: 8 } as Move, { ...third, edits: { worker: 'good' }, files: 'a' }] },
  'a late registration has replaced a bad version': afterTwoReleases({}, { ...third, edits: { web: 'bad' }, files: 'b' }, { ...third, files: 'b', stalls: 3 }, { ...third, edits: { web: 'good', migrate: 'good' }, files: 'staged', isHurried: true }),
  'a job that was green is edited during the bake of another': afterTwoReleases({}, { ...third, edits: { web: 'good' }, gate: 'bake', overlap: { ...registered, afterMs: 2000 } }, { do: 'edit', role: 'api' }),
  'a job that was green is stopped during the bake of another': afterTwoReleases({}, { ...third, edits: { web: 'good' }, gate: 'bake', overlap: { ...registered, afterMs: 2000 } }, { do: 'stop by hand', role: 'api' }),
  'revert to jobs that were first seen stopped': { setup: {}, moves: [{ ...third, rollback: 'all', cut: { how: 'killed', at: { after: 'change', number: 2 } } }, readme, { ...third, edits: { web: 'good' } }, revert] },
  'a later step writes a restored secret again': afterTwoReleases({ hasSecret: true }, { ...third, edits: { api: 'bad', secret: 'rotated' }, rollback: 'true', overlap: { after: 'change', number: 2, afterMs: 200 } }, { ...third, edits: { api: 'bad' } }),
  'revert after a wave that never wrote its secret': { setup: { hasSecret: true, hasWaves: true }, moves: [{ ...third, files: 'a' }, { do: 'deploy', files: 'b' }, { ...third, edits: { api: 'bad', web: 'good' }, rollback: 'all' }, revert] },
  'a stop arrives after a purge and a new deploy': { setup: {}, moves: [{ ...third }, { do: 'stop', stalls: 3 }, purge, readme] },
  'status after a stop that a later deploy has overtaken': afterTwoReleases({ hasWorker: true }, { do: 'stop', overlap: { ...registered, afterMs: 150 } }, { ...third, edits: { api: 'bad', worker: 'removed' }, prunes: true }, { ...third }),
  'purge after three deploys that restored the secret': { setup: { hasSecret: true }, moves: [{ ...third }, { ...third, edits: { api: 'bad', secret: 'rotated' }, rollback: 'true' }, { do: 'again' }, { do: 'again' }, purge] },
  'promote beside a canary that was made by hand': { setup: { hasCanary: true }, moves: [{ ...third }, { do: 'edit', role: 'web' }, { ...third, edits: { api: 'good' }, files: 'a' }, { do: 'promote' }] },
  'a good version replaces a bad one while a later step plans': { setup: { hasSecret: true }, moves: [{ ...third, edits: { web: 'bad' } }, { ...third, edits: { web: 'good', secret: 'rotated' }, overlap: { after: 'request', number: 6 } }, readme, revert] },
  'the entry of a promote arrives after a purge': { setup: {}, moves: [{ ...third, detach: true }, { ...purge, overlap: { after: 'change', number: 2 } } as Move, { do: 'promote', stalls: 1 }, { do: 'pause' }, { do: 'pause' }, purge] },
  'a job that was healthy is edited while the gate of another runs': { setup: { hasWaves: true }, moves: [{ ...third, gate: 'verify passes', overlap: { ...registered, afterMs: 2000 } }, { do: 'edit', role: 'api' }] },
  'status during a release': afterTwoReleases({}, { ...third, gate: 'bake', overlap: baking }, { do: 'status' }),
}

export function namedHistories(pattern: RegExp): [string, History][] {
  const chosen = Object.entries(NAMED).filter(([name]) => pattern.test(name))
  if (chosen.length === 0) throw new Error(`No history's name matches "${pattern.source}"`)
  return chosen
}

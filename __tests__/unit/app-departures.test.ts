import { expect, test } from 'vitest'
import { findDepartures } from '../../src/apps/departures.ts'
import { emptyRecord } from '../../src/apps/record.ts'
import { keyOf } from '../../src/model/outcome.ts'

const PLACE = { repository: 'acme/shop', workingDirectory: '.', input: 'glob' }
const originOf = (file, more) => ({ ...PLACE, file, checkout: '.', isTracked: true, isRenamed: false, ...more })
const UNTRACKED = { isTracked: false }
const OTHER_STEP = { input: 'list' }
const SUCCESSOR = { origin: originOf('deploy/old.hcl') }

/** The app has `api` and `old`, and the step deploys one job. */
function fateOfOld({ old = {}, step = {}, checkout = {}, paths = ['./.git', 'deploy'], by = {}, declared = {} }) {
  const name = { namespace: 'default', region: null }
  const state = { runs: 'v', wanted: 'v', deployedBy: { commit: 'a', run: { repository: 'acme/shop', id: 1 }, ...by } }
  const jobs = [
    { ...name, ...state, id: 'api', origin: originOf('deploy/api.hcl') },
    { ...name, ...state, id: 'old', origin: old && originOf('deploy/old.hcl', old) },
  ]
  const deployed = { ref: { ...name, id: 'api', ...step.ref }, origin: 'origin' in step ? step.origin : jobs[0].origin }
  const files = {
    has: (path) => paths.includes(path),
    isSparse: () => false,
    findDeclaration: (label) => declared[label],
  }
  const record = { ...emptyRecord(), jobs: Object.fromEntries(jobs.map((job) => [keyOf(job), job])) }
  const deploy = { commit: 'b', run: { repository: 'acme/shop', id: 2 }, jobs: [deployed] }
  const found = findDepartures(record, deploy, { ...PLACE, ...files, ...checkout }).find(({ job }) => job.id === 'old')
  return found ? `${found.isCertain ? 'left' : 'kept'}: ${found.reason}` : 'stays'
}

test.for([
  ['its file is there', { paths: ['deploy/old.hcl'] }, /^stays/],
  ['its file is gone', {}, /^left: deploy\/old.hcl is gone/],
  ['its folder is gone, and another step deployed it', { old: OTHER_STEP, paths: ['./.git'] }, /^left/],
  ['its file gives another ID', { step: SUCCESSOR }, /^left: .*now gives job "api"/],
  ['its file gives a job of another namespace', { step: { ...SUCCESSOR, ref: { namespace: 'staging' } } }, /^kept/],
  ['its file gives a job of another region', { step: { ...SUCCESSOR, ref: { region: 'us' } } }, /^kept/],
  ['`job` renamed it', { old: { isRenamed: true }, step: SUCCESSOR }, /^kept: `job`/],
  ['`job` renames its file now', { step: { origin: originOf('deploy/old.hcl', { isRenamed: true }) } }, /^kept: `job`/],
  ['its file has moved', { declared: { old: 'eu/old.hcl' } }, /^kept: eu\/old.hcl still declares it/],
  [
    'its file gives another ID from other variables',
    { old: { label: 'web' }, step: SUCCESSOR, declared: { web: 'deploy/old.hcl' } },
    /^kept/,
  ],
  ['a step of this commit has deployed it', { by: { commit: 'b' } }, /^kept: .*this same commit/],
  ['a later run has deployed it', { by: { run: { repository: 'acme/shop', id: 3 } } }, /^kept: a later run/],
  ['it was given as text', { old: null }, /^kept: .*text/],
  ['the step is given text', { step: { origin: null } }, /^kept/],
  ['it came from another repository', { old: { repository: 'acme/cart' }, step: SUCCESSOR }, /^kept: .*repository/],
  ['it came from another folder', { old: { workingDirectory: 'eu' } }, /^kept: .*working-directory/],
  ['its file ran in another folder', { old: { workingDirectory: 'eu' }, step: SUCCESSOR }, /^kept/],
  ['the checkout is sparse', { checkout: { isSparse: () => true } }, /^kept: .*sparse/],
  ['the checkout is missing', { paths: ['deploy'] }, /^kept: .*lacks/],
  ['its submodule is missing', { old: { checkout: 'vendor' } }, /^kept: .*lacks/],
  ['the step that rendered it no longer does', { old: UNTRACKED, paths: ['./.git'] }, /^left/],
  ['it was rendered beside the job of this step', { old: UNTRACKED, checkout: OTHER_STEP }, /^left/],
  ['its whole rendered folder is missing', { old: UNTRACKED, checkout: OTHER_STEP, paths: ['./.git'] }, /^kept/],
  ['another step rendered it', { old: { ...UNTRACKED, ...OTHER_STEP } }, /^kept: .*not known to Git/],
])('a job that the step lacks, when %s', ([, situation, fate]) => {
  expect(fateOfOld(situation)).toMatch(fate)
})

// Whether batch work of an earlier step has failed, so that a step with stages runs it again.
import { expect, test } from 'vitest'
import { hasFailedBefore } from '../../src/actions/register.ts'
import { alloc, group, job } from '../support/objects.ts'

const later = { CreateIndex: 112 }

test.for([
  ['has exited 0', 'batch', [alloc('done')], false],
  ['has failed', 'batch', [alloc('failed')], true],
  ['was killed', 'batch', [alloc('killed')], true],
  ['has succeeded on its retry', 'batch', [alloc('failed'), alloc('done', later)], false],
  ['is being tried again', 'batch', [alloc('failed'), alloc('running', later)], false],
  ['has exited 0, and whose needless replacement was stopped', 'batch', [alloc('done'), alloc('killed', later)], false],
  ['has failed only in an older version', 'batch', [alloc('failed', { JobVersion: 2 })], false],
  ['has failed only before a purge', 'batch', [alloc('done'), alloc('failed', { slot: 1, CreateIndex: 3 })], false],
  ['has left no trace', 'batch', [], false],
  ['has failed on one node', 'sysbatch', [alloc('done'), alloc('failed', { node: 'other' })], true],
  ['has failed in a version whose result stands', 'sysbatch', [alloc('failed', { JobVersion: 2 })], true],
  ['has exited 0 on a node, and was then stopped there', 'sysbatch', [alloc('done'), alloc('killed', later)], false],
])('work that %s', async ([, type, value, expected]) => {
  const api = { allocations: async () => ({ value, index: 999 }), client: {} }
  expect(await hasFailedBefore(api, job(type, [group({ Update: null })]))).toBe(expected)
})

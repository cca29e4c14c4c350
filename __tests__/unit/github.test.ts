import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { pullRequestOf, unlistedPullRequestOf } from '../../src/hosts/github/event.ts'
import { markedWith, markerOf } from '../../src/hosts/github/marker.ts'
import { rateLimitWaitMs } from '../../src/hosts/github/rate-limit.ts'
import { isUntrusted } from '../../src/hosts/workflow-event.ts'
import { eventEnv, HEAD_SHA } from '../support/github.ts'

const OURS = { id: 1, full_name: 'acme/web' }
const FORK = { id: 2, full_name: 'other/web' }

test.for([
  ['pull_request_target', { pull_request: { head: { repo: FORK } } }, true],
  ['pull_request_target', { pull_request: { head: { repo: OURS } } }, false],
  ['pull_request_target', { pull_request: { head: { repo: { full_name: 'Acme/Web' } } } }, false],
  ['pull_request_target', { pull_request: { head: { repo: null } } }, true],
  ['workflow_run', { workflow_run: { event: 'pull_request', head_repository: FORK } }, true],
  ['workflow_run', { workflow_run: { event: 'push', head_repository: OURS } }, false],
  ['workflow_run', { workflow_run: { event: 'workflow_run', head_repository: OURS } }, true],
  ['workflow_run', {}, true],
  ['pull_request', { pull_request: { head: { repo: FORK } } }, false],
  ['issue_comment', { issue: { number: 7, pull_request: {} } }, true],
  ['issue_comment', { issue: { number: 7 } }, false],
  ['issue_comment', {}, true],
  ['push', {}, false],
])('%s with %j is untrusted: %s', ([name, payload, expected]) => {
  expect(isUntrusted(eventEnv(name, payload))).toBe(expected)
})

test('an event that cannot be read is untrusted', () => {
  expect(isUntrusted({ GITHUB_EVENT_NAME: 'pull_request_target' })).toBe(true)
})

describe('the pull request', () => {
  const request = (number, repo, sha = HEAD_SHA) => ({ number, base: { repo }, head: { sha } })

  test.for([
    [[request(3, FORK), request(7, OURS)], 7],
    [[request(3, OURS, 'older'), request(7, OURS)], 7],
    [[request(7, { url: 'https://api.github.com/repos/acme/web' })], 7],
    [[request(3, FORK)], undefined],
    [[], undefined],
  ])('of a workflow_run with %j is %s', ([pull_requests, number]) => {
    const env = eventEnv('workflow_run', { workflow_run: { head_sha: HEAD_SHA, pull_requests } })
    expect(pullRequestOf(env)).toEqual(number && { number, commit: HEAD_SHA })
  })

  const listed = (number, state, sha) => ({ number, state, head: { sha } })

  test.for([
    ['pull_request', FORK, [listed(3, 'closed', HEAD_SHA), listed(7, 'open', HEAD_SHA)], 7],
    ['pull_request', FORK, [listed(7, 'open', 'newer')], 7],
    ['pull_request', FORK, [listed(3, 'closed', 'older')], undefined],
    ['pull_request', OURS, [listed(7, 'closed', HEAD_SHA)], 7],
    ['push', OURS, [listed(3, 'closed', HEAD_SHA)], undefined],
  ])('of a workflow_run after a %s from %j is looked up in %j', async ([event, head_repository, pulls, number]) => {
    const workflow_run = { event, head_repository, head_branch: 'fix', head_sha: HEAD_SHA }
    const found = await unlistedPullRequestOf(eventEnv('workflow_run', { workflow_run }), async () => pulls)
    expect(found).toEqual(number && { number, commit: HEAD_SHA })
  })

  test.for([
    [{ '.git/HEAD': `${HEAD_SHA}\n` }, HEAD_SHA],
    [{ '.git/HEAD': 'ref: refs/heads/topic\n', '.git/refs/heads/topic': `${HEAD_SHA}\n` }, HEAD_SHA],
    [{}, undefined],
  ])('of a comment has the commit of the workspace %j', ([files, commit]) => {
    const env = eventEnv('issue_comment', { issue: { number: 7, pull_request: {} } })
    const GITHUB_WORKSPACE = writeFiles(scratchFolder(), files)
    expect(pullRequestOf({ ...env, GITHUB_WORKSPACE, GITHUB_SHA: 'main' })).toEqual({ number: 7, commit })
  })
})

describe('the marker', () => {
  /** What version 1.0.0 wrote for the job "web" in the default namespace on 127.0.0.1. */
  const RELEASED = '<!-- nomad-deploy bddb7a2f7a48e71c3482 -->'
  const job = { id: 'web', namespace: 'default', region: undefined }
  const commentOn = (address) => ({ body: `${Object.values(markerOf(address, job)).join('\n')}\n### web` })

  test('finds a comment of version 1.0.0, after the one that names the cluster', () => {
    const [released, own] = [{ body: `${RELEASED}\n### web` }, commentOn('http://127.0.0.1:4646')]
    expect(markedWith(markerOf('http://127.0.0.1:4646', job), [released, own])).toEqual([own, released])
  })

  test.for([
    ['http://nomad:4646', 'http://nomad:5646'],
    ['https://nomad/staging', 'https://nomad/production'],
    ['unix:///run/a.sock', 'unix:///run/b.sock'],
  ])('tells %s from %s', ([one, other]) => {
    expect(markedWith(markerOf(one, job), [commentOn(other), commentOn(one)])).toEqual([commentOn(one)])
  })
})

test.for([
  [403, { 'retry-after': '30' }, '', 30_000],
  [429, {}, '', 60_000],
  [403, {}, 'You have exceeded a secondary rate limit', 60_000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '100' }, '', 90_000],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '100', date: new Date(95_000).toUTCString() }, '', 5000],
  [403, { 'x-ratelimit-remaining': '12', 'x-ratelimit-reset': '100' }, 'Resource not accessible', undefined],
  [500, { 'retry-after': '30' }, '', undefined],
])('a %d with %j and "%s" asks to wait %s ms', ([status, headers, message, expected]) => {
  expect(rateLimitWaitMs({ status, message, response: { headers } }, 10_000)).toBe(expected)
})

import { execFileSync } from 'node:child_process'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { readAuthor, readCommit, readRun } from '../../src/inputs/author.ts'
import { Values } from '../../src/inputs/values.ts'
import { eventEnv } from '../support/github.ts'

const GITLAB = { CI_COMMIT_SHA: 'lab', GITLAB_USER_LOGIN: 'tanuki', CI_JOB_URL: 'https://gitlab.example.com/j/1' }
const TRIGGERED = {
  ...eventEnv('workflow_run', {
    workflow_run: { id: 40, head_sha: 'built', head_repository: { full_name: 'a/fork' } },
  }),
  GITHUB_SHA: 'main',
  GITHUB_RUN_ID: '44',
}

test.for([
  [{}, GITLAB, { commit: 'lab', actor: 'tanuki', runUrl: GITLAB.CI_JOB_URL }],
  [{}, { ...GITLAB, GITHUB_SHA: 'hub' }, { commit: 'hub' }],
  [{ commit: ' 1.4.0 \n' }, { GITHUB_SHA: 'hub' }, { commit: '1.4.0' }],
  [{}, { GITHUB_ACTOR: 'pusher', GITHUB_TRIGGERING_ACTOR: 'rerunner' }, { actor: 'rerunner' }],
  [{}, TRIGGERED, { commit: 'built', runUrl: 'https://github.com/acme/web/actions/runs/44' }],
  [{}, { USER: 'ops' }, { commit: null, actor: 'ops', runUrl: null }],
  [{}, {}, { actor: userInfo().username }],
  [{}, { CI: 'true' }, { actor: null }],
])('without a checkout, %j in %j name the author %j', ([raw, env, author]) => {
  expect(readAuthor(new Values({ 'working-directory': scratchFolder(), ...raw }, env))).toMatchObject(author)
})

describe('with a checkout', () => {
  const commitIn = (folder, env = {}) => readCommit(new Values({ 'working-directory': folder }, env))

  function checkout() {
    const root = writeFiles(scratchFolder(), { 'deploy/web.hcl': '' })
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com']
    const git = (...args) =>
      execFileSync('git', [...author, ...args], { cwd: root, stdio: 'pipe' })
        .toString()
        .trim()
    git('init')
    git('commit', '--allow-empty', '-m', 'First')
    return { root, git, head: git('rev-parse', 'HEAD') }
  }

  test.for([['status'], ['checkout', '--detach'], ['pack-refs', '--all']])('its commit counts after git %s', (args) => {
    const { root, git, head } = checkout()
    git(...args)
    expect(commitIn(join(root, 'deploy'))).toBe(head)
    expect(commitIn(root, { ...TRIGGERED, GITHUB_WORKSPACE: root })).toBe(head)
  })

  test('a worktree has a commit of its own', () => {
    const { git, head } = checkout()
    const other = join(scratchFolder(), 'other')
    git('worktree', 'add', other)
    git('commit', '--allow-empty', '-m', 'Second')
    expect(commitIn(other)).toBe(head)
  })

  test.for([
    ['https://github.com/Acme/web', true],
    ['git@github.com:acme/web.git', true],
    ['https://github.com/a/fork', true],
    ['https://github.com/acme/jobspecs', false],
    ['https://github.com/not-acme/web', false],
  ])('one of %s counts: %s', ([url, counts]) => {
    const { root, git, head } = checkout()
    git('remote', 'add', 'origin', url)
    expect(commitIn(root, TRIGGERED)).toBe(counts ? head : 'built')
  })

  test('one around the workspace does not count', () => {
    const workspace = join(checkout().root, 'deploy')
    expect(commitIn(workspace, { GITHUB_WORKSPACE: workspace, GITHUB_SHA: 'hub' })).toBe('hub')
  })
})

test.for([
  [
    { GITHUB_REPOSITORY: 'acme/web', GITHUB_RUN_ID: '44' },
    { repository: 'https://github.com/acme/web', id: 44 },
  ],
  [TRIGGERED, { repository: 'https://github.com/acme/web', id: 40 }],
  [
    { CI_PROJECT_URL: 'https://lab.example.com/a/b', CI_PIPELINE_ID: '7' },
    { repository: 'https://lab.example.com/a/b', id: 7 },
  ],
  [{ GITHUB_REPOSITORY: 'acme/web', GITHUB_RUN_ID: 'local' }, undefined],
  [{}, undefined],
])('the run of %j is %j', ([env, run]) => {
  expect(readRun(env)).toEqual(run)
})

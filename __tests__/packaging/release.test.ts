// Runs the release workflow's step that moves the major tag, against a repository of its own.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { majorTagStep } from '../../harness/release.ts'
import { runStep } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { ROOT } from '../support/workspace.ts'

const test = withNomad()

const shell = (cwd, script, env) =>
  execFileSync('bash', ['-e', '-c', script], { cwd, env: { ...process.env, ...env }, stdio: 'pipe' })
    .toString()
    .trim()

/** A checkout of this commit, without its history, and the remote that it pushes to. */
function repository() {
  const [checkout, remote] = [scratchFolder(), scratchFolder()]
  shell(remote, 'git init --quiet --bare -b main')
  const setUp = `git -C "$ROOT" archive HEAD | tar x; git init --quiet; git add --force .; git remote add origin "$REMOTE"`
  shell(checkout, setUp, { ROOT, REMOTE: remote })
  const { run, env } = majorTagStep()
  const release = (TAG) => {
    shell(checkout, 'git -c user.name=test -c user.email= commit --quiet --allow-empty -m "$TAG"; git tag "$TAG"', {
      TAG,
    })
    shell(checkout, 'git push origin HEAD:refs/heads/main')
    shell(checkout, run, { ...env, TAG })
    return shell(remote, 'git rev-parse v2')
  }
  return { checkout, remote, release }
}

test('the major tag has no sources or tests, and its action and its CLI work', async ({ t }) => {
  const { remote, release } = repository()
  release('v2.0.0')
  const folder = scratchFolder()
  shell(folder, 'git -C "$REMOTE" archive v2 | tar x', { REMOTE: remote })
  expect(shell(folder, 'ls').split('\n').sort()).toEqual([
    'LICENSE',
    'README.md',
    'action.yml',
    'dist',
    'examples',
    'package.json',
  ])

  expectStatus(expect, await t.run({ jobspec: jobHcl(t.id) }, { entry: join(folder, 'dist/index.js') }), 'successful')
  expect((await t.job('/allocations')).map((each) => each.ClientStatus)).toEqual(['running'])
  expect(await runStep({}, { entry: join(folder, 'dist/post.js') })).toMatchObject({ code: 0, log: '' })

  const install =
    'npm install --prefix . --allow-git=root "git+file://$REMOTE#v2" >&2; node_modules/.bin/nomad-deploy --version'
  expect(shell(scratchFolder(), install, { REMOTE: remote })).toBe(shell(ROOT, 'node dist/cli/index.js --version'))
})

test('each release keeps the earlier commits of the major tag, and an older release does not move it', () => {
  const { checkout, remote, release } = repository()
  const first = release('v2.0.0')
  const second = release('v2.1.0')
  expect(shell(remote, 'git rev-parse v2^1 v2^2').split('\n')).toEqual([shell(checkout, 'git rev-parse v2.1.0'), first])
  expect(release('v2.0.1')).toBe(second)
})

import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { withNomad } from '../support/nomad.ts'
import { program, ROOT, run, writeJobspecs } from '../support/workspace.ts'

const test = withNomad()
const pipeline = parse(readFileSync(join(ROOT, 'examples/gitlab-ci.yml'), 'utf8'))

const SOURCES = {
  'npm pack': async (folder) =>
    join(folder, (await run('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT })).stdout.trim()),
  'a git URL': () => `git+file://${ROOT}`,
}

test.for(Object.keys(SOURCES).flatMap((source) => ['20', '24'].map((node) => ({ source, node }))))(
  "installed from $source, it runs the GitLab example's scripts on Node $node",
  async ({ source, node }, { t }) => {
    const cwd = writeJobspecs(t.folder)
    const installed = await run(
      'npm',
      ['install', '--global', '--prefix', join(cwd, 'global'), await SOURCES[source](cwd)],
      { cwd },
    )
    expect(installed.code, installed.output).toBe(0)

    const nodeFolder = dirname(node === '20' ? program('nodejs', '20') : process.execPath)
    const env = {
      PATH: `${cwd}/global/bin:${nodeFolder}:/usr/bin:/bin`,
      NOMAD_ADDR: t.api.address,
      NOMAD_VAR_image: t.id,
    }
    const script = [
      'node --version',
      ...pipeline.plan.script,
      ...pipeline.deploy.script,
      'eval "$(grep ^NOMAD_DEPLOY_ADDRESS= deploy.env)"',
      ...pipeline['smoke-test'].script,
    ]
    const { code, output, stdout } = await run('sh', ['-ec', script.join('\n')], { cwd, env })
    expect(code, output).toBe(0)
    expect(stdout).toMatch(new RegExp(`^v${node}\\.[\\s\\S]*web: successful: Version \\d+ is healthy[\\s\\S]*hello$`))
  },
)

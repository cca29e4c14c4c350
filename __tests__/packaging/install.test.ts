import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { withNomad } from '../support/nomad.ts'
import { pack, program, ROOT, run, writeJobspecs } from '../support/workspace.ts'

const test = withNomad(startAgent)
const pipeline = parse(readFileSync(join(ROOT, 'examples/gitlab-ci.yml'), 'utf8'))

const SOURCES = {
  'npm pack': pack,
  'a git URL': () => `git+file://${ROOT}`,
}

const INSTALLS = Object.keys(SOURCES).flatMap((source) => ['20', '24'].map((node) => ({ source, node })))
const nodeOf = (version) => (version === '20' ? program('nodejs', '20') : process.execPath)

test.for(INSTALLS)(
  "installed from $source, it runs the GitLab example's scripts on Node $node",
  async ({ source, node }, { t }) => {
    const cwd = writeJobspecs(t.folder)
    const installed = await run(
      'npm',
      ['install', '--global', '--prefix', join(cwd, 'global'), await SOURCES[source](cwd)],
      { cwd },
    )
    expect(installed.code, installed.output).toBe(0)

    const nodeFolder = dirname(nodeOf(node))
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

test("npm 12 installs the CLI with the GitLab example's command", async ({ t }) => {
  const [, ...args] = pipeline['.nomad'].before_script[0].replace(/github:\S+/, `git+file://${ROOT}`).split(' ')
  const installed = await run('npx', ['--yes', 'npm@12.2.3', ...args, '--prefix', t.folder], { cwd: t.folder })
  expect(installed.code, installed.output).toBe(0)
  expect((await run(join(t.folder, 'bin/nomad-deploy'), ['--help'])).stdout).toContain('Usage: nomad-deploy')
})

const CALLER = `import { deploy, isGreen, type StepEvent, type StepResult } from 'nomad-deploy'

const events: StepEvent[] = []
const result: StepResult = await deploy({ jobspec: [['web.nomad']], rollback: 'all', onEvent: (event) => events.push(event) })
const version: number | null = result.jobVersion
console.log(JSON.stringify([isGreen(result.status), version, events.some((event) => event.type === 'progress')]))

export function mistakes(): void {
  // @ts-expect-error A boolean is no text.
  deploy({ promote: 'yes' })
  // @ts-expect-error Only stop takes this.
  deploy({ purge: true })
}
`

test.for(INSTALLS)(
  'installed from $source, the library compiles and deploys on Node $node',
  async ({ source, node }, { t }) => {
    const cwd = writeFiles(t.folder, {
      'package.json': '{ "type": "module" }',
      'caller.ts': CALLER,
      'web.nomad': jobHcl(t.id),
    })
    const installed = await run('npm', ['install', '--allow-git=root', await SOURCES[source](cwd)], { cwd })
    expect(installed.code, installed.output).toBe(0)
    const compiled = await run(
      join(ROOT, 'node_modules/.bin/tsc'),
      ['--strict', '--module', 'nodenext', '--target', 'es2022', 'caller.ts'],
      { cwd },
    )
    expect(compiled).toMatchObject({ code: 0, output: '' })
    expect(await run(nodeOf(node), ['caller.js'], { cwd, env: { NOMAD_ADDR: t.api.address } })).toMatchObject({
      code: 0,
      output: '[true,0,true]\n',
    })
    expect(await t.job('/deployment')).toMatchObject({ Status: 'successful' })
  },
)

import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { httpServer, jobHcl, nomadService } from '../../harness/jobs.ts'
import { fromConda } from '../../harness/programs.ts'
import { writeFiles } from '../../harness/runner.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

export function program(name, version) {
  const path = fromConda(name, version)
  if (!path) throw new Error(`${name} ${version} comes from conda-forge: install micromamba, mamba or conda`)
  return path
}

/** Never rejects: `output` is for the assertion's message. */
export function run(file, args, options) {
  return new Promise((resolve) => {
    execFile(file, args, { maxBuffer: 1e8, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, output: stdout + stderr }),
    )
  })
}

/** The `template` block with which a jobspec of the examples reads its secret. */
export function templateOf(jobspec) {
  return /template \{\n[\s\S]*?\n +\}/.exec(readFileSync(join(ROOT, 'examples/jobs', jobspec), 'utf8'))[0]
}

/** Stand-ins for the examples' jobspecs, which need Docker. */
export function writeJobspecs(folder, { withSecret = false } = {}) {
  const common = { task: 'env { IMAGE = var.image }' }
  const web = jobHcl('web', {
    ...common,
    count: 2,
    memory: 128,
    update: { canary: 1 },
    group: nomadService('${JOB}'),
    script: httpServer('hello'),
  })
  const migrate = jobHcl('migrate', {
    type: 'batch',
    task: `${common.task}\n${withSecret ? templateOf('migrate.nomad.hcl') : ''}`,
    script: 'echo "migrated with $(printf %s "$DATABASE_URL" | wc -c) characters"',
  })
  const service = (name) => [
    [
      `services/${name}/job.nomad.hcl`,
      `variable "${name}_image" {}\n${jobHcl(name, { task: `env { IMAGE = var.${name}_image }` })}`,
    ],
    [`services/${name}/image.vars.hcl`, `${name}_image = "${name}:1"`],
  ]
  return writeFiles(folder, {
    'deploy/web.nomad.hcl': `variable "image" {}\n${web}`,
    'deploy/migrate.nomad.hcl': `variable "image" {}\n${migrate}`,
    ...Object.fromEntries(['cart', 'search', 'sandbox'].flatMap(service)),
  })
}

/** The package as `npm pack` makes it, in `folder`. */
export async function pack(folder) {
  const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT })
  return join(folder, stdout.trim())
}

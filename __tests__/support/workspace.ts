import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { block, httpServer, jobHcl, nomadService } from '../../harness/jobs.ts'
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

/** Stand-ins for the examples' jobspecs, which need Docker. */
export function writeJobspecs(folder) {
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
    ...common,
    type: 'batch',
    job: block('parameterized', { meta_required: ['target'] }),
    script: 'echo "migrated to $NOMAD_META_target"',
  })
  return writeFiles(folder, {
    'deploy/web.nomad.hcl': `variable "image" {}\n${web}`,
    'deploy/migrate.nomad.hcl': `variable "image" {}\n${migrate}`,
  })
}

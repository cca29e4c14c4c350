import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { zipSync } from 'fflate'
import { jobHcl, nomadService } from '../harness/jobs.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'
import { type Benchmark, interleave, ms, nomadRun, ratioRow, step, timed } from './measure.ts'

const ROOT = fileURLToPath(new URL('..', import.meta.url))

/** An unchanged job of two allocations, each with a port and a service. */
export const unpacked: Benchmark = async (agent) => {
  const jobspec = jobHcl('unchanged', { count: 2, group: nomadService('unchanged') })
  const ours = async (): Promise<number> =>
    (await step(agent.address, { jobspec: 'job.nomad' }, { files: { 'job.nomad': jobspec } })).ms
  await ours()
  const loadOnly = async (): Promise<number> => (await step(agent.address, {}, { env: { STATE_isPost: 'true' } })).ms
  const [mine = 0, theirs = 0, empty = 0, loaded = 0] = await interleave(31, [
    ours,
    () => nomadRun(agent, jobspec),
    () => timed(process.execPath, ['-e', '']),
    loadOnly,
  ])
  return [
    ratioRow(
      'An unchanged job, already unpacked',
      mine,
      theirs,
      2,
      `; an empty Node takes ${ms(empty)}, and ${ms(loaded)} to load the bundle`,
    ),
  ]
}

/** The runner unpacks an action from a tarball of its repository; HashiCorp ships Nomad as a zip. */
export const fresh: Benchmark = async (agent) => {
  const jobspec = jobHcl('fresh', { count: 2, group: nomadService('fresh') })
  const archives = writeFiles(scratchFolder(), {
    'nomad.zip': zipSync({ nomad: [readFileSync(agent.binary), { os: 3, attrs: 0o755 << 16 }] }),
  })
  await timed('git', ['archive', '-o', join(archives, 'action.tar.gz'), 'HEAD'], ROOT)
  const inNewFolder = (work: (folder: string) => Promise<number>) => async (): Promise<number> => {
    const folder = scratchFolder()
    return work(folder).finally(() => rmSync(folder, { recursive: true }))
  }
  await step(agent.address, { jobspec })
  const [mine = 0, theirs = 0] = await interleave(7, [
    inNewFolder(
      async (folder) =>
        (await timed('tar', ['xzf', join(archives, 'action.tar.gz')], folder)) +
        (await step(agent.address, { jobspec }, { entry: join(folder, 'dist/index.js') })).ms,
    ),
    inNewFolder(
      async (folder) =>
        (await timed('unzip', ['-q', join(archives, 'nomad.zip')], folder)) +
        (await nomadRun(agent, jobspec, join(folder, 'nomad'))),
    ),
  ])
  return [ratioRow('An unchanged job on a fresh runner: unpack and run', mine, theirs, 0.15)]
}

export const files: Benchmark = async (agent) => {
  const names = Array.from({ length: 200 }, (_, n) => `conf/${n}.txt`)
  const task = `dynamic "template" {
    for_each = fileset("conf", "*.txt")
    content {
      data        = file("conf/\${template.value}")
      destination = "local/\${template.value}"
    }
  }`
  const options = { files: Object.fromEntries(names.map((name) => [name, `${name}\n`.repeat(50)])) }
  const plan = (jobspec: string) => async (): Promise<number> =>
    (await step(agent.address, { command: 'plan', jobspec }, options)).ms
  const [many = 0, none = 0] = await interleave(7, [plan(jobHcl('files', { task })), plan(jobHcl('files'))])
  return [
    {
      work: 'Planning a jobspec that reads 200 files by computed paths',
      measured: `**${ms(many - none)}** more than one that reads none`,
      goal: 'at most 1 s more',
      isMet: many - none <= 1000,
    },
  ]
}

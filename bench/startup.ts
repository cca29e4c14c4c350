import { readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { zipSync } from 'fflate'
import { nomadService, plainJobHcl } from '../harness/jobs.ts'
import { majorTagStep } from '../harness/release.ts'
import { ACTION, POST, runStep, writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'
import { type Benchmark, interleave, ms, nomadRun, ratioRow, step, timed } from './measure.ts'

const ROOT = fileURLToPath(new URL('..', import.meta.url))

/** An unchanged job of two allocations, each with a port and a service. `against` is another build's dist/. */
export function unpacked(against: string | undefined): Benchmark {
  return async (agent) => {
    const jobspec = plainJobHcl('unchanged', { count: 2, group: nomadService('unchanged') })
    const deployWith = (entry: string) => async (): Promise<number> =>
      (await step(agent.address, { jobspec: 'job.nomad' }, { files: { 'job.nomad': jobspec }, entry })).ms
    await deployWith(ACTION)()
    const [mine = 0, theirs = 0, empty = 0, other] = await interleave(31, [
      deployWith(ACTION),
      () => nomadRun(agent, jobspec),
      () => timed(process.execPath, ['-e', '']),
      ...(against ? [deployWith(resolve(against, 'index.js'))] : []),
    ])
    return [
      ratioRow('An unchanged job, already unpacked', mine, theirs, 3, `; an empty Node takes ${ms(empty)}`),
      ...(other ? [ratioRow('The same, against the other build', mine, other, 1)] : []),
    ]
  }
}

export const post: Benchmark = async () => {
  const nothing = join(writeFiles(scratchFolder(), { 'empty.js': '' }), 'empty.js')
  const [mine = 0, empty = 0] = await interleave(
    61,
    [POST, nothing].map((entry) => async () => (await runStep({}, { entry })).ms),
  )
  return [ratioRow('`post` with nothing to undo, against an empty Node', mine, empty, 1.3)]
}

/** The runner unpacks an action from a tarball of the commit that `uses` names; HashiCorp ships Nomad as a zip. */
export const fresh: Benchmark = async (agent) => {
  const jobspec = plainJobHcl('fresh', { count: 2, group: nomadService('fresh') })
  const archives = writeFiles(scratchFolder(), {
    'nomad.zip': zipSync({ nomad: [readFileSync(agent.binary), { os: 3, attrs: 0o755 << 16 }] }),
  })
  const archive = (name: string, paths: string[]): Promise<number> =>
    timed('git', ['archive', '-o', join(archives, name), 'HEAD', ...paths], ROOT)
  await Promise.all([archive('major.tar.gz', majorTagStep().env.FILES.split(' ')), archive('whole.tar.gz', [])])
  const inNewFolder = (work: (folder: string) => Promise<number>) => async (): Promise<number> => {
    const folder = scratchFolder()
    return work(folder).finally(() => rmSync(folder, { recursive: true }))
  }
  const fromTarball = (name: string): (() => Promise<number>) =>
    inNewFolder(
      async (folder) =>
        (await timed('tar', ['xzf', join(archives, name)], folder)) +
        (await step(agent.address, { jobspec }, { entry: join(folder, 'dist/index.js') })).ms +
        (await runStep({}, { entry: join(folder, 'dist/post.js') })).ms,
    )
  await step(agent.address, { jobspec })
  const [major = 0, whole = 0, theirs = 0] = await interleave(31, [
    fromTarball('major.tar.gz'),
    fromTarball('whole.tar.gz'),
    inNewFolder(
      async (folder) =>
        (await timed('unzip', ['-q', join(archives, 'nomad.zip')], folder)) +
        (await nomadRun(agent, jobspec, join(folder, 'nomad'))),
    ),
  ])
  return [
    ratioRow('An unchanged job on a fresh runner: unpack `v2`, main and `post`', major, theirs, 0.35),
    ratioRow('The same, from a commit with the whole repository', whole, theirs, 0.35),
  ]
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
  const [many = 0, none = 0] = await interleave(7, [plan(plainJobHcl('files', { task })), plan(plainJobHcl('files'))])
  return [
    {
      work: 'Planning a jobspec that reads 200 files by computed paths',
      measured: `**${ms(many - none)}** more than one that reads none`,
      goal: 'at most 1 s more',
      isMet: many - none <= 1000,
    },
  ]
}

// Compares the job that dist/ registers with `nomad job run -output`, for every jobspec under the given folders.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { stringify } from 'lossless-json'
import pLimit from 'p-limit'
import { attempt, type Case, cliJob, differences } from '../__tests__/jobspec/comparison.ts'
import { type Agent, startAgent } from '../harness/agent.ts'
import type { Json } from '../harness/api.ts'
import { writeFiles } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'
import { harmsOf, refusalsAmong } from '../src/plan/harms.ts'

const OUTCOMES = ['matched', 'refused', 'different', 'not parsed by the CLI'] as const
type Outcome = (typeof OUTCOMES)[number]

const HCL_JOB = /^\s*job\s+("[^"\n]*"|[\w-]+)\s*\{/m
const HCL_JSON_JOB = /^\s*\{[\s\S]*"job"\s*:\s*[[{]/
const API_JSON_JOB = /^\s*\{[\s\S]*"TaskGroups"\s*:/

function jobspecsIn(workspace: string): Case[] {
  const paths = readdirSync(workspace, { recursive: true, encoding: 'utf8' }).sort()
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('NOMAD_VAR_')))
  return paths.flatMap((jobspec) => {
    const path = join(workspace, jobspec)
    if (!/\.(nomad\w*|hcl|json)$/.test(jobspec) || /(^|\/)(\.git|node_modules)\//.test(jobspec)) return []
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return []
    const text = readFileSync(path, 'utf8')
    const isApiJson = API_JSON_JOB.test(text)
    return isApiJson || HCL_JOB.test(text) || HCL_JSON_JOB.test(text) ? [{ workspace, jobspec, isApiJson, env }] : []
  })
}

/** A made-up value of the variable's type. Text is the jobspec's own path, so that it serves `file()` too. */
function sampleValue(name: string, { workspace, directory = '.', jobspec }: Case): string {
  const text = readFileSync(join(workspace, directory, jobspec), 'utf8')
  const type = new RegExp(`variable\\s+"?${name}"?\\s*\\{[^}]*?\\btype\\s*=\\s*(\\w+)`).exec(text)?.[1] ?? 'string'
  return { number: '1', bool: 'true', list: '["1"]', set: '["1"]', map: '{a = "1"}' }[type] ?? jobspec
}

/** Tries the jobspec's own folder as the working directory and then each above it, and fills in unset variables. */
async function acceptedByCli(agent: Agent, found: Case): Promise<{ given: Case; job?: Json; error: string }> {
  let firstError: string | undefined
  for (let directory = dirname(found.jobspec); ; directory = dirname(directory)) {
    const given: Case = { ...found, directory, jobspec: relative(directory, found.jobspec) }
    let result = await cliJob(agent, given)
    const unset = [...result.error.matchAll(/Unset variable "([^"]+)"/g)].map(([, name = '']) => name)
    if (unset.length > 0) {
      given.vars = Object.fromEntries(unset.map((name) => [name, sampleValue(name, given)]))
      result = await cliJob(agent, given)
    }
    firstError ??= result.error
    if (result.job || directory === '.' || !result.error.includes('no file exists')) {
      return { given, job: result.job, error: firstError }
    }
  }
}

/** The CLI prints API JSON as Go's structs hold it, with every field, so ours takes the same way. */
async function throughCli(agent: Agent, job: Json): Promise<Json> {
  const workspace = writeFiles(scratchFolder(), { 'job.json': stringify(job) ?? '' })
  return (await cliJob(agent, { workspace, jobspec: 'job.json', isApiJson: true })).job
}

/** The agent runs none of the jobs, so this tells what a change of the tasks would meet where the job does run. */
function refusalsOfNextRelease(job: Json): string[] {
  const harms = harmsOf(JSON.parse(stringify(job) ?? ''), null)
  return refusalsAmong(harms, { isRevert: false, runningIn: () => 1, getsCanary: () => true }).map(
    ({ reason }) => reason,
  )
}

async function compare(agent: Agent, found: Case): Promise<[Outcome, string]> {
  const { given, job, error } = await acceptedByCli(agent, found)
  if (!job) return ['not parsed by the CLI', error.split('\n')[1] || error]
  for (const reason of refusalsOfNextRelease(job))
    console.log(`refused once it runs: ${join(found.workspace, found.jobspec)}: ${reason}`)
  const { step, register } = await attempt(agent, given)
  if (!register) return ['refused', step.outputs.message ?? step.log]
  const ours = given.isApiJson ? await throughCli(agent, register.Job) : register.Job
  let fields = differences(job, ours)
  if (fields.length > 0) {
    const random = differences(job, (await cliJob(agent, given)).job)
    fields = fields.filter((field) => !random.includes(field))
  }
  return fields.length > 0 ? ['different', fields.join(' ')] : ['matched', '']
}

const folders = process.argv.slice(2)
if (folders.length === 0) {
  console.error('Usage: npm run compare-jobspecs -- FOLDER...')
  process.exit(2)
}
const scratch = scratchFolder()
process.env.NOMAD_DEPLOY_SCRATCH = scratch
const agent = await startAgent()
try {
  for (const folder of folders) {
    const outcomes = await pLimit(2).map(jobspecsIn(resolve(folder)), async (found) => {
      const [outcome, detail] = await compare(agent, found)
      if (outcome !== 'matched') console.log(`${outcome}: ${join(folder, found.jobspec)}: ${detail.slice(0, 300)}`)
      return outcome
    })
    const counts = OUTCOMES.map((outcome) => `${outcomes.filter((each) => each === outcome).length} ${outcome}`)
    console.log(`${folder}: ${counts.join(', ')}`)
    if (outcomes.includes('different') || outcomes.includes('refused')) process.exitCode = 1
  }
} finally {
  await agent.stop()
  rmSync(scratch, { recursive: true, force: true })
}

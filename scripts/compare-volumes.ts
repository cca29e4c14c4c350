// Compares what dist/ sends with what `nomad volume create` or `register` sends, for every volume under the given folders.
import { globSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { methodOf, sentByAction, sentByCli } from '../__tests__/jobspec/volume-comparison.ts'
import { type Agent, startAgent } from '../harness/agent.ts'
import { scratchFolder } from '../harness/support.ts'

const OUTCOMES = ['matched', 'refused', 'different', 'not parsed by the CLI'] as const
type Outcome = (typeof OUTCOMES)[number]

const VOLUME = /^\s*"?type"?\s*[=:]\s*"(csi|host)"/m
const JOB = /^\s*"?job"?\s*[":]/m

function volumesIn(workspace: string): string[] {
  return globSync('**/*.{hcl,json}', { cwd: workspace })
    .sort()
    .filter((file) => {
      const text = readFileSync(join(workspace, file), 'utf8')
      return VOLUME.test(text) && !JOB.test(text)
    })
}

async function compare(agent: Agent, workspace: string, file: string): Promise<[Outcome, string]> {
  const ours = await sentByAction(agent, workspace, file)
  const theirs = await sentByCli(agent, workspace, file, methodOf(ours))
  if (!theirs.request) return ['not parsed by the CLI', theirs.message.trim()]
  if (!ours.request) return ['refused', ours.message]
  if (isDeepStrictEqual(ours.request, theirs.request)) return ['matched', '']
  return ['different', `${JSON.stringify(ours.request)}, and from the CLI ${JSON.stringify(theirs.request)}`]
}

if (process.argv.length < 3) {
  console.error('Usage: npm run compare-volumes -- FOLDER...')
  process.exit(2)
}
process.env.NOMAD_DEPLOY_SCRATCH = scratchFolder()
const agent = await startAgent()
try {
  for (const folder of process.argv.slice(2)) {
    const counts = new Map<Outcome, number>(OUTCOMES.map((outcome) => [outcome, 0]))
    for (const file of volumesIn(folder)) {
      const [outcome, detail] = await compare(agent, resolve(folder), file)
      if (outcome !== 'matched') console.log(`${outcome}: ${join(folder, file)}: ${detail}`)
      counts.set(outcome, (counts.get(outcome) ?? 0) + 1)
    }
    console.log(`${folder}: ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(', ')}`)
    if (counts.get('different') || counts.get('refused')) process.exitCode = 1
  }
} finally {
  await agent.stop()
  rmSync(process.env.NOMAD_DEPLOY_SCRATCH, { recursive: true, force: true })
}

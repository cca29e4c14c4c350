// Shows that the judge can fail. Each plant is the action with one fault wrapped round it, and a deploy that shows it.
import { Api } from '../harness/api.ts'
import { sleep } from '../harness/support.ts'
import type { Total } from './campaign.ts'
import { openTestbed } from './cluster/testbed.ts'
import type { Deploy, Step } from './draw/deploy.ts'
import { Dice } from './draw/dice.ts'
import type { KindName } from './draw/kinds.ts'
import { deployOf } from './draw/round.ts'
import type { Finding } from './judge/findings.ts'
import { isGreen } from './judge/truth.ts'
import { describeTrial } from './report.ts'
import { playRounds } from './run/rounds.ts'
import { action, type Tool } from './run/tools.ts'
import type { Trial } from './run/trial.ts'

export interface Plant {
  name: string
  kind: KindName
  /** Replaces the kind's timeout, where the fault would wait it out. */
  timeoutMs?: number
  tool: Tool
  finding: Finding
}

/** The action with other inputs than it was asked for. */
function given(inputs: Record<string, string>): Tool {
  return (order) => action(order, inputs)
}

function saying(status: string, tool: Tool = action): Tool {
  return async (order) => ({ ...(await tool(order)), status, isGreen: isGreen(status) })
}

/** The action, and then a second run of it that the answer does not mention. */
function followedBy(inputs: Record<string, string>): Tool {
  return async (order) => {
    const reply = await action(order)
    await action(order, { rollback: '', 'rollback-timeout': '', ...inputs })
    return reply
  }
}

/** The fault is only in the step with this command. */
function onlyIn(command: Step['command'], tool: Tool): Tool {
  return (order) => (order.step.command === command ? tool : action)(order)
}

/** It is red unless its token may list the nodes, which no deploy needs. */
const demanding: Tool = async (order) => {
  const nodes = await new Api(order.address, order.token).get('/v1/nodes').catch(() => undefined)
  return (nodes?.length ? action : saying('failed'))(order)
}

const idle: Tool = async ({ step }) => {
  await sleep(step.timeoutMs)
  return { isGreen: false, ms: step.timeoutMs, log: '' }
}

// biome-ignore format: a table reads best with one row a line
export const PLANTS: Plant[] = [
  { name: 'it does nothing, and says timed-out', kind: 'unplaceable service', tool: saying('timed-out', idle), finding: 'gave up' },
  { name: 'it does nothing, and says failed', kind: 'unplaceable service', tool: saying('failed', idle), finding: 'gave up' },
  { name: 'it overruns its timeout', kind: 'unplaceable batch work', tool: given({ timeout: '12s' }), finding: 'past timeout' },
  { name: 'a failing check counts as healthy', kind: 'failing check without a deployment', tool: saying('successful', given({ detach: 'true' })), finding: 'false green' },
  { name: 'it does not bake', kind: 'bake with a crash', tool: given({ bake: '' }), finding: 'false green' },
  { name: 'a canary that awaits promotion is a failure', kind: 'manual canary', tool: saying('failed'), finding: 'false red' },
  { name: 'a lack of capacity is a failure', kind: 'unplaceable batch work', tool: saying('failed'), finding: 'wrong status' },
  { name: 'it does not fail fast', kind: 'fail-fast on a constraint', timeoutMs: 10_000, tool: given({ 'fail-fast': '' }), finding: 'wrong status' },
  { name: 'it does not wait', kind: 'new service', tool: saying('successful', given({ detach: 'true' })), finding: 'too early' },
  { name: 'it does not roll back', kind: 'rollback without a deployment', tool: given({ rollback: '' }), finding: 'wrong end state' },
  { name: 'it reverts a good version', kind: 'updated service', tool: followedBy({ command: 'revert' }), finding: 'wrong end state' },
  { name: 'it dispatches twice', kind: 'dispatch', tool: followedBy({}), finding: 'submitted twice' },
  { name: 'it loses track of batch work', kind: 'batch work', tool: saying('unknown'), finding: 'unknown' },
  { name: 'it takes a job with an identity for changed', kind: 'unchanged service', tool: given({ redeploy: 'true' }), finding: 'submitted twice' },
  { name: 'it needs more than the least rights', kind: 'new service', tool: demanding, finding: 'false red' },
  { name: 'one good answer passes for a rate', kind: 'gate: a canary with a bad success rate', tool: given({ 'probe-success-rate': '' }), finding: 'false green' },
  { name: 'it promotes without verify', kind: 'gate: a canary that passes verify', tool: given({ verify: '' }), finding: 'wrong end state' },
  { name: 'it ignores how verify-job ends', kind: 'gate: verify-job fails', tool: saying('successful'), finding: 'false green' },
  { name: 'it does not restore a secret', kind: 'secret: a wrong one, with rollback', tool: given({ rollback: 'false' }), finding: 'wrong end state' },
  { name: 'it does not roll a secret out', kind: 'secret: a good one, with redeploy', tool: given({ redeploy: 'false' }), finding: 'false green' },
  { name: 'it leaves an automatic canary to Nomad', kind: 'gate: an automatic canary with a bad success rate', tool: given({ 'probe-success-rate': '' }), finding: 'wrong end state' },
  { name: 'it renames a group that serves', kind: 'refusal: a renamed group', tool: given({ allow: 'outage' }), finding: 'wrong end state' },
  { name: 'a revert leaves its canary waiting', kind: 'revert of a promoted canary', tool: onlyIn('revert', given({ promote: 'false' })), finding: 'false green' },
  { name: 'wait is green on a crash', kind: 'detach of a crashing service, then wait', tool: onlyIn('wait', saying('successful')), finding: 'false green' },
]

/** The action itself meets each deploy too, and must pass it: else the finding would not be the plant's. */
export async function runPlants(): Promise<Total> {
  const kinds = [...new Map(PLANTS.map((plant) => [plant.kind, plant])).values()]
  const deploys = [...PLANTS, ...kinds].map(deployFor)
  let trials: Trial[] = []
  await playRounds(
    await openTestbed(),
    [{ seed: 0, number: 0, deploys, forcesGc: false }],
    ({ number }) => PLANTS[number]?.tool ?? action,
    (_, ended) => {
      trials = ended
    },
  )
  let passed = 0
  for (const [number, { name, kind, finding }] of PLANTS.entries()) {
    const pair = [trials[number], trials.findLast(({ deploy }) => deploy.kind === kind)] as [Trial, Trial]
    const isCaught = pair[0].findings.includes(finding) && pair[1].findings.length === 0
    if (isCaught) passed++
    console.log([`${isCaught ? 'Caught' : 'NOT CAUGHT'}: ${name}`, ...pair.map(describeTrial)].join('\n  '))
  }
  return { passed, failed: PLANTS.length - passed }
}

function deployFor({ kind, timeoutMs }: Plant, number: number): Deploy {
  const deploy = deployOf(kind, number, new Dice(kind))
  return { ...deploy, steps: deploy.steps.map((step): Step => ({ ...step, timeoutMs: timeoutMs ?? step.timeoutMs })) }
}

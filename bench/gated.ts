// What the gates save and cost on jobs as people write them, behind a real Traefik. Each benchmark is one row.
import type { Agent } from '../harness/agent.ts'
import { startTraefik } from '../harness/traefik.ts'
import { type Benchmark, ms, type Row, ratioRow } from './measure.ts'
import {
  ACTION,
  ACTION_REVERTED,
  NOMAD_REVERTED,
  NOMAD_RUN,
  OWN_SCRIPT,
  PROBES_ONLY,
  QUICK_SCRIPT,
  REVERT_AFTER_MS,
  type Tool,
} from './traffic-tools.ts'
import { CRASH, describe, FLAKY, GOOD, type Outcome, type Release, runTrial, WRONG_SECRET } from './traffic-trial.ts'

const GOALS = { good: 1.05, toRed: 0.25, rolling: 0.1 }

const ROLLING: Release = { ...FLAKY, count: 3, update: { canary: 0, auto_promote: false, max_parallel: 1 } }

let trials = 0

export const gatedGood: Benchmark = async (agent) => {
  const [ours, theirs] = await compare(agent, GOOD, ACTION, NOMAD_RUN)
  if (!ours.isGreen || !theirs.isGreen) throw new Error('A good release was red')
  return [ratioRow('A good gated release, against `nomad job run`', ours.tookMs, theirs.tookMs, GOALS.good)]
}

export const gatedRed: Benchmark = async (agent) => {
  const rows: Row[] = []
  for (const release of [CRASH, FLAKY, WRONG_SECRET]) {
    for (const [peer, goal] of [
      [OWN_SCRIPT, GOALS.toRed],
      [QUICK_SCRIPT, 1],
    ] as const) {
      const [ours, theirs] = await compare(agent, release, ACTION, peer)
      if (ours.isGreen || theirs.isGreen) throw new Error(`${release.name} was green`)
      rows.push(ratioRow(`${release.name}: to red, against ${peer.name}`, ours.tookMs, theirs.tookMs, goal))
    }
  }
  return rows
}

export const flakyCanary: Benchmark = async (agent) => {
  const [ours, theirs] = await compare(agent, { ...FLAKY, update: { auto_promote: true } }, PROBES_ONLY, NOMAD_RUN)
  return [
    {
      work: 'Failed requests for a flaky release with `auto_promote` and `canary_tags`',
      measured: costsOf(ours, theirs),
      goal: '0',
      isMet: ours.failures === 0 && isTakenBack(ours),
    },
  ]
}

export const flakyRolling: Benchmark = async (agent) => {
  const [ours, theirs] = await compare(agent, ROLLING, PROBES_ONLY, NOMAD_RUN)
  const ratio = ours.failures / theirs.failures
  return [
    {
      work: 'Failed requests for a flaky rolling update of three, against `nomad job run`',
      measured: `**${ratio.toFixed(2)}x**: ${costsOf(ours, theirs)}`,
      goal: `at most ${GOALS.rolling}x`,
      isMet: ratio <= GOALS.rolling && isTakenBack(ours),
    },
  ]
}

/** Most groups are one allocation, with no canary and no `shutdown_delay`. Even a good release costs them requests. */
export const flakyLone: Benchmark = async (agent) => {
  const [ours, theirs] = await compare(agent, { ...ROLLING, count: 1, shutdownDelay: '0s' }, PROBES_ONLY, NOMAD_RUN)
  const work = 'Failed requests for a flaky release of one allocation'
  return [{ work, measured: costsOf(ours, theirs), goal: 'the old release at the end', isMet: isTakenBack(ours) }]
}

export const midRevert: Benchmark = async (agent) => {
  const [ours, theirs] = await compare(agent, ROLLING, ACTION_REVERTED, NOMAD_REVERTED)
  const work = `A revert ${ms(REVERT_AFTER_MS)} into a flaky rolling update of three, with no gate`
  return [{ work, measured: costsOf(ours, theirs), goal: 'the old release at the end', isMet: isTakenBack(ours) }]
}

/** The two take turns, so that neither slows the other down. */
async function compare(agent: Agent, release: Release, ours: Tool, theirs: Tool): Promise<[Outcome, Outcome]> {
  const traefik = await startTraefik(agent.api)
  const run = (tool: Tool): Promise<Outcome> => runTrial(agent, traefik, `gated-${trials++}`, release, tool)
  try {
    return [await run(ours), await run(theirs)]
  } finally {
    await traefik.stop()
  }
}

function isTakenBack({ isGreen, runs }: Outcome): boolean {
  return !isGreen && runs.every((age) => age === 'old')
}

function costsOf(...outcomes: Outcome[]): string {
  return outcomes.map((each) => `${each.tool.name}: ${describe(each)}`).join('. ')
}

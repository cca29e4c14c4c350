// What five releases cost the users of a service behind a real Traefik, with each way to ship them.
import { sleep } from '../harness/support.ts'
import { shopServer, startTraefik } from '../harness/traefik.ts'
import type { Benchmark, Row } from './measure.ts'
import { ACTION, NOMAD_RUN, NOMAD_RUN_WITH_DEFAULTS, OWN_SCRIPT, type Tool } from './traffic-tools.ts'
import { CRASH, describe, FLAKY, GOOD, type Outcome, type Release, runTrial, WRONG_SECRET } from './traffic-trial.ts'

const RELEASES: Release[] = [
  GOOD,
  CRASH,
  FLAKY,
  WRONG_SECRET,
  { name: 'A good API with a bad worker in the next stage', api: shopServer('new'), worker: 'exit 1' },
]

/** The trials overlap, and start this far apart so that they do not compete for the cores. */
const TRIAL_GAP_MS = 6000
const RED_GOAL = 0.02

/** With `withPeerWait`, `nomad job run` also meets the crash with Nomad's default deadlines, which takes 10 minutes. */
export function traffic(withPeerWait: boolean): Benchmark {
  return async (agent) => {
    const traefik = await startTraefik(agent.api)
    let started = 0
    const start = async (release: Release, tool: Tool): Promise<Outcome> => {
      const number = started++
      await sleep(number * TRIAL_GAP_MS)
      return runTrial(agent, traefik, `shop-${number}`, release, tool)
    }
    const waiting = withPeerWait ? [start(CRASH, NOMAD_RUN_WITH_DEFAULTS)] : []
    const trials = RELEASES.map((release) => [
      ...[ACTION, NOMAD_RUN, OWN_SCRIPT].map((tool) => start(release, tool)),
      ...(release === CRASH ? waiting : []),
    ])
    // A trial that fails must not leave the others running without their agent.
    await Promise.allSettled(trials.flat())
    await traefik.stop()
    const outcomes = await Promise.all(trials.map((each) => Promise.all(each)))
    return RELEASES.flatMap((release, at) => rowsOf(release, outcomes[at] as Outcome[]))
  }
}

function rowsOf(release: Release, outcomes: Outcome[]): Row[] {
  const [ours, ...peers] = outcomes as [Outcome, ...Outcome[]]
  const wanted = release.isGood ? 'new' : 'old'
  const endsRight = ours.isGreen === Boolean(release.isGood) && ours.runs.every((age) => age === wanted)
  const own = {
    work: `${release.name}, with ${ours.tool.name}`,
    measured: describe(ours),
    goal: release.worker ? 'both on the old release at the end' : '0 failed',
    isMet: endsRight && !ours.keepsWrongKey && (release.worker !== undefined || ours.failures === 0),
  }
  const theirs = peers.map((peer) => ({
    work: `The same, with ${peer.tool.name}`,
    measured: describe(peer),
    goal: '',
    isMet: undefined,
  }))
  return [own, ...theirs, ...(release === CRASH ? [redRow(ours, peers)] : [])]
}

function redRow(ours: Outcome, peers: Outcome[]): Row {
  const ratios = peers.map(({ tool, tookMs }) => `**${(ours.tookMs / tookMs).toFixed(3)}x** that of ${tool.name}`)
  const withDefaults = peers.find(({ tool }) => tool === NOMAD_RUN_WITH_DEFAULTS)
  return {
    work: 'Our time to red for that crash, the rollback included',
    measured: ratios.join('; '),
    goal: `at most ${RED_GOAL}x that of ${NOMAD_RUN_WITH_DEFAULTS.name}`,
    isMet: withDefaults && ours.tookMs / withDefaults.tookMs <= RED_GOAL,
  }
}

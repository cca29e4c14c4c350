// Plays rounds without a pause between them: a round begins while the last deploys of the one before still run.
import { sleep } from '../../harness/support.ts'
import { forceGc, inflict } from '../cluster/outages.ts'
import type { Testbed } from '../cluster/testbed.ts'
import type { Deploy } from '../draw/deploy.ts'
import { hitsServer, type Round } from '../draw/round.ts'
import { NOTICE_MS } from '../judge/evidence.ts'
import { untilRoom } from './pace.ts'
import type { Tool } from './tools.ts'
import { runTrial, type Trial } from './trial.ts'

/** The time after the outage of a server, in which a tool has to notice whatever has happened. */
const CALM_MS = NOTICE_MS + 1000

/** `onRound` is called as each round's last deploy ends. */
export async function playRounds(
  testbed: Testbed,
  rounds: Round[],
  toolFor: (deploy: Deploy) => Tool,
  onRound: (round: Round, trials: Trial[]) => void,
): Promise<void> {
  const running = new Set<Promise<Trial>>()
  const endings: Promise<unknown>[] = []
  let calm: Promise<unknown> = Promise.resolve()

  async function start(deploy: Deploy, trials: Promise<Trial>[]): Promise<void> {
    await untilRoom(running)
    const trial = runTrial(testbed, deploy, toolFor(deploy)).finally(() => running.delete(trial))
    running.add(trial)
    trials.push(trial)
  }

  for (const round of rounds) {
    const { deploys, outage } = round
    const trials: Promise<Trial>[] = []
    const gc = new AbortController()
    if (round.forcesGc) endings.push(forceGc(testbed, gc.signal))
    // Outages never overlap. One that has to wait for its turn holds up only the round after its own.
    const earlier = calm
    for (const deploy of deploys) {
      await start(deploy, trials)
      if (trials.length !== outage?.afterDeploys) continue
      calm = earlier.then(() => inflict(testbed, outage)).then(() => sleep(hitsServer(outage) ? CALM_MS : 0))
    }
    const ending = Promise.all(trials).then((ended) => onRound(round, ended))
    endings.push(ending)
    await (round === rounds.at(-1) ? ending : earlier)
    gc.abort()
  }
  await Promise.all(endings)
}

import { sleep } from '../../harness/support.ts'
import type { Deploy } from '../draw/deploy.ts'
import { type Round, STAGGER_MS } from '../draw/round.ts'
import type { Period } from '../judge/evidence.ts'
import { forceGc, inflict } from './outages.ts'
import { ClusterRecord } from './record.ts'
import { Run, type Trial } from './run.ts'
import { resetStage, type Stage } from './stage.ts'
import type { Tool } from './tools.ts'

/** Plays one round, and leaves the cluster whole and empty. */
export async function playRound(stage: Stage, round: Round, toolFor: (deploy: Deploy) => Tool): Promise<Trial[]> {
  const { cluster, balancer } = stage
  const addresses = cluster.servers.map((server) => server.address)
  const record = new ClusterRecord(addresses, await cluster.api.get('/v1/nodes'))
  await record.opened
  const runs = round.deploys.map((deploy) => ({ run: new Run(deploy, balancer, record), tool: toolFor(deploy) }))
  await Promise.all(runs.map(({ run }) => run.prepare()))

  const outages: Period[] = []
  const over = new AbortController()
  const playing = Promise.all(runs.map(({ run, tool }, place) => sleep(place * STAGGER_MS).then(() => run.play(tool))))
  const [judges] = await Promise.all([
    playing.finally(() => over.abort()),
    round.outage && inflict(stage, round.outage, outages),
    round.forcesGc && forceGc(stage, over.signal),
  ])
  record.close()
  await resetStage(stage)
  return judges.map((judge) => judge(outages))
}

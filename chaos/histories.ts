// Plays histories of the simulator against a real agent, and holds them to the simulator's judge.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { type Agent, startAgent } from '../harness/agent.ts'
import { drawHistory } from '../simulator/histories/draw.ts'
import type { History } from '../simulator/histories/history.ts'
import { namedHistories } from '../simulator/histories/named.ts'
import { judge } from '../simulator/judge/index.ts'
import { KNOWN_FAILURES } from '../simulator/known-failures.ts'
import { play } from '../simulator/play.ts'
import { printed } from '../simulator/print.ts'
import { AgentWorld } from './cluster/agent-world.ts'
import type { Options } from './options.ts'

const AT_ONCE = 4

/** It tells of each history whether it has passed. A miss is written to `folder`, with the logs of its steps. */
export async function playHistories({ seeds, histories, named }: Options, folder: string): Promise<boolean[]> {
  const own = seeds.flatMap((first) => Array.from({ length: histories }, (_, at) => first + at))
  const drawn = own.map(async (seed): Promise<[string, History]> => [`seed ${seed}`, await drawHistory(seed)])
  // The agent is one region, so a history with waves is played without them.
  const chosen = [...(named ? namedHistories(named) : []), ...(await Promise.all(drawn))].map(
    ([name, { setup, moves }]): [string, History] => [name, { setup: { ...setup, hasWaves: false }, moves }],
  )
  if (chosen.length === 0) return []
  const agent = await startAgent({ acl: true })
  await agent.api.post('/v1/namespace/staging', { Name: 'staging' })
  const passed = await pLimit(AT_ONCE).map(chosen, ([name, history], number) =>
    playOne(agent, name, history, join(folder, `history-${number}.txt`), `h${number}-`),
  )
  await agent.stop()
  return passed
}

async function playOne(agent: Agent, name: string, history: History, file: string, prefix: string): Promise<boolean> {
  const world = await AgentWorld.open(agent, prefix, history)
  const playing = await play(history, world).finally(() => world.close())
  const findings = judge(playing.apps).filter(({ rule }) => !KNOWN_FAILURES.includes(rule))
  const steps = playing.apps.flatMap((each) => each.steps).length
  if (findings.length === 0) console.log(`History "${name}", of ${steps} steps, has passed.`)
  else {
    writeFileSync(file, printed(history, playing, findings, true))
    console.log(`History "${name}" has failed. Its logs are in ${file}\n${printed(history, playing, findings)}`)
  }
  return findings.length === 0
}

// What a step's gate asks: a server for the probe, a command, or a job. Each leaves a trace of what it has answered.
import { statSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { freePort } from '../../harness/ports.ts'
import { listen } from '../../harness/support.ts'
import type { Testbed } from '../cluster/testbed.ts'
import type { Job, Step } from '../draw/deploy.ts'
import type { Evidence } from '../judge/evidence.ts'
import { LiveJob } from './jobs.ts'

export interface Gate {
  inputs: Record<string, string>
  trace(): Pick<Evidence, 'gateAnswers' | 'verifierEntries'>
  close(): Promise<unknown>
}

const GATES: Record<NonNullable<Step['gate']>, (live: LiveJob, testbed: Testbed) => Promise<Gate>> = {
  /** The `subject` release declares this server's port as its own, so that no task has to start a server. */
  async 'probe-success-rate'(live) {
    const gateAnswers: NonNullable<Evidence['gateAnswers']> = []
    const server = createServer((_, response) => {
      const passes = !live.job.answersBadly || gateAnswers.length % 3 !== 2
      gateAnswers.push({ at: Date.now(), passes })
      response.writeHead(passes ? 200 : 500).end()
    })
    live.port = await listen(server, await freePort())
    return {
      inputs: { probe: '/orders', 'probe-success-rate': '99%' },
      trace: () => ({ gateAnswers }),
      close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
    }
  },
  async verify({ job, folder }) {
    const mark = join(folder, 'verified')
    return {
      inputs: { verify: `mkdir -p '${mark}'; exit ${job.answersBadly ? 1 : 0}` },
      trace() {
        const at = statSync(mark, { throwIfNoEntry: false })?.mtimeMs
        return { gateAnswers: at ? [{ at: Math.round(at), passes: !job.answersBadly }] : [] }
      },
      close: async () => {},
    }
  },
  async 'verify-job'({ job, id }, testbed) {
    const conduct = job.answersBadly ? 'crashing' : 'good'
    const work: Job = { type: 'parameterized', conduct, history: [], count: 1, lifeMs: 0, minHealthyMs: 0, stage: 0 }
    const verifier = new LiveJob(testbed, work, `verify-${id}`)
    await verifier.register('subject')
    return {
      inputs: { 'verify-job': verifier.id },
      trace: () => ({ verifierEntries: verifier.childEntries }),
      close: () => verifier.remove(),
    }
  },
}

export async function openGate(testbed: Testbed, { gate }: Step, live: LiveJob): Promise<Gate | undefined> {
  return gate && GATES[gate](live, testbed)
}

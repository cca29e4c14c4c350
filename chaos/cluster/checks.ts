// One loopback server answers every job's health checks, and so knows the truth about each.
import { createServer } from 'node:http'
import { listen } from '../../harness/support.ts'
import type { Job } from '../draw/deploy.ts'
import type { ClusterRecord } from './record.ts'

export interface CheckServer {
  port: number
  /** By job ID, the job whose `check` says how the `subject` release is answered. Every other check passes. */
  jobs: Map<string, Job>
}

/** How long a `late-failing` check passes beyond `min_healthy_time`. */
const GRACE_MS = 2500

function passes({ check, minHealthyMs }: Job, index: string | undefined, ageMs: number): boolean {
  if (check === 'one-failing') return index !== '1'
  if (check === 'late-failing') return ageMs < minHealthyMs + GRACE_MS
  return check !== 'failing'
}

export async function startCheckServer(record: ClusterRecord): Promise<CheckServer> {
  const jobs = new Map<string, Job>()
  const allocations = new Map<string, { firstAt: number; passes?: boolean }>()
  const server = createServer((request, response) => {
    const [, jobId = '', release, id = '', index] = (request.url ?? '').split('/')
    const job = release === 'subject' ? jobs.get(jobId) : undefined
    const last = allocations.get(id) ?? { firstAt: Date.now() }
    const isPassing = !job || passes(job, index, Date.now() - last.firstAt)
    if (isPassing !== last.passes) record.add(jobId, { topic: 'check', id, passes: isPassing })
    allocations.set(id, { ...last, passes: isPassing })
    response.writeHead(isPassing ? 200 : 503).end(isPassing ? 'ok' : 'the database is unreachable')
  })
  // A check that meets a connection just as it is closed for being idle would fail unknown to the judge.
  server.keepAliveTimeout = 0
  return { port: await listen(server), jobs }
}

// A stand-in for a cluster larger than one machine can run. Its replies are a real agent's, copied many times.
import type { Agent } from '../harness/agent.ts'
import type { Json } from '../harness/api.ts'
import { type JobOptions, nomadService, plainJobHcl } from '../harness/jobs.ts'
import type { Call } from '../harness/proxy.ts'
import { step } from './measure.ts'

export interface Shapes {
  parsed: Json
  job: Json
  stub: Json
  summary: Json
  evaluation: Json
  deployment: Json
  allocation: Json
  allocationWithPorts: Json
  registration: Json
  node: Json
}

/** Deploys a job called `shape` with one allocation, and records what Nomad says of it. */
export async function recordShapes({ api, address }: Agent, options: JobOptions): Promise<Shapes> {
  const JobHCL = plainJobHcl('shape', { group: nomadService('shape'), ...options })
  await api.call('DELETE', '/v1/job/shape?purge=true')
  const { outputs, results } = await step(address, { jobspec: JobHCL })
  const id = results[0].allocations[0].id
  const only = async (path: string): Promise<Json> =>
    (await api.get(path)).find((each: Json) => each.ID.includes(id)) ?? (await api.get(path))[0]
  return {
    parsed: await api.post('/v1/jobs/parse', { JobHCL }),
    job: await api.get('/v1/job/shape'),
    stub: await only('/v1/jobs?prefix=shape'),
    summary: await api.get('/v1/job/shape/summary'),
    evaluation: await api.get(`/v1/evaluation/${outputs['eval-id']}`),
    deployment: await api.get('/v1/job/shape/deployment'),
    allocation: await only('/v1/job/shape/allocations'),
    allocationWithPorts: await only('/v1/allocations?resources=true&task_states=false'),
    registration: await only('/v1/service/shape'),
    node: await only('/v1/nodes'),
  }
}

export function uuid(kind: number, n: number): string {
  return `${n.toString(16).padStart(8, '0')}-0000-4000-8000-${kind.toString(16).padStart(12, '0')}`
}

export function answer(call: Call, value: unknown, index = 1): void {
  call.reply(200, JSON.stringify(value), { 'x-nomad-index': String(index), 'content-type': 'application/json' })
}

/** A list of items that are JSON already, in pages where the call asks for them. */
export function answerList(call: Call, items: readonly string[], index = 1): void {
  const start = Number(call.query.get('next_token') ?? 0)
  const end = start + Number(call.query.get('per_page') ?? items.length)
  const next = end < items.length ? { 'x-nomad-nexttoken': String(end) } : {}
  call.reply(200, `[${items.slice(start, end).join(',')}]`, {
    'x-nomad-index': String(index),
    'content-type': 'application/json',
    ...next,
  })
}

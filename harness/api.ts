import type { Dispatcher } from 'undici'
import { request } from 'undici'
import { until } from './support.ts'

// biome-ignore lint/suspicious/noExplicitAny: tests read Nomad's replies as they come
export type Json = any

/** A plain client for setting up and checking a cluster. It shares no code with the product. */
export class Api {
  readonly address: string
  token: string | undefined
  private readonly dispatcher: Dispatcher | undefined

  constructor(address: string, token?: string, dispatcher?: Dispatcher) {
    this.address = address
    this.token = token
    this.dispatcher = dispatcher
  }

  /** The reply's JSON, or null for a 404. */
  async call(method: Dispatcher.HttpMethod, path: string, body?: unknown): Promise<Json> {
    const reply = await request(this.address + path, {
      method,
      body: body === undefined ? null : JSON.stringify(body),
      headers: this.token ? { 'x-nomad-token': this.token } : {},
      dispatcher: this.dispatcher,
      headersTimeout: 30_000,
    })
    const text = await reply.body.text()
    if (reply.statusCode === 404) return null
    if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${reply.statusCode} ${text}`)
    return text ? JSON.parse(text) : {}
  }

  get(path: string): Promise<Json> {
    return this.call('GET', path)
  }

  post(path: string, body: unknown = {}): Promise<Json> {
    return this.call('POST', path, body)
  }

  /** Registers a job as someone else would, from HCL. */
  async register(hcl: string): Promise<Json> {
    return this.post('/v1/jobs', { Job: await this.post('/v1/jobs/parse', { JobHCL: hcl }) })
  }

  /** Stops every job and waits for its tasks to end, since an agent that exits may leave them running. */
  async stopJobs(): Promise<void> {
    for (const job of await this.get('/v1/jobs?namespace=*')) {
      if (!job.Stop) await this.call('DELETE', `/v1/job/${encodeURIComponent(job.ID)}?namespace=${job.Namespace}`)
    }
    const ended = (alloc: Json): boolean => !['pending', 'running'].includes(alloc.ClientStatus)
    const list = (): Promise<Json[]> => this.get('/v1/allocations?namespace=*&task_states=false')
    await until('the allocations to end', async () => (await list()).every(ended), 20_000)
  }
}

// A small loopback stand-in for Nomad's HTTP API, for quick tests of the code that does I/O. It keeps jobs and their
// versions as Nomad does, and schedules nothing: a test puts the deployments and allocations in itself.
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { startProxy } from '../../harness/proxy.ts'
import { listen } from '../../harness/support.ts'
import { readConnection } from '../../src/inputs/connection.ts'
import { Values } from '../../src/inputs/values.ts'
import { Reporter } from '../../src/model/reporter.ts'
import { Api } from '../../src/nomad/api.ts'
import { Client } from '../../src/nomad/client.ts'

const refuse = (status, message) => Object.assign(new Error(message), { status })

class StandIn {
  index = 100
  /** Each job's versions, newest first, by the job's ID. */
  versions = new Map()
  submissions = new Map()
  lists = { evaluations: new Map(), deployments: new Map(), allocations: new Map() }
  /** Answers for further paths, such as `{ '/v1/nodes': () => [] }`. They win over the built-in ones. */
  routes = {}
  /** It is called with each version that a register or a revert makes. */
  onVersion = () => {}
  frames = []
  news = new EventEmitter().setMaxListeners(0)

  job(id) {
    return this.versions.get(id)?.[0]
  }

  /** Stores a new version, as a register does. */
  store(job, submission) {
    const prior = this.job(job.ID)
    const index = ++this.index
    const stored = {
      Type: 'service',
      Namespace: 'default',
      Stop: false,
      Stable: false,
      ...job,
      Version: prior ? prior.Version + 1 : 0,
      SubmitTime: index,
      CreateIndex: prior?.CreateIndex ?? index,
      ModifyIndex: index,
      JobModifyIndex: index,
    }
    this.versions.set(job.ID, [stored, ...(this.versions.get(job.ID) ?? [])].slice(0, 6))
    this.submissions.set(`${job.ID} ${stored.Version}`, submission)
    this.publish('JobRegistered', { Job: stored })
    return stored
  }

  /** Adds or replaces an item of 'evaluations', 'deployments' or 'allocations', and wakes the blocking queries. */
  put(list, item) {
    const index = ++this.index
    const CreateIndex = this.lists[list].get(item.ID)?.CreateIndex ?? index
    const stored = { JobID: 'web', ...item, CreateIndex, ModifyIndex: index }
    this.lists[list].set(item.ID, stored)
    const topic = { evaluations: 'Evaluation', deployments: 'Deployment', allocations: 'Allocation' }[list]
    this.publish(`${topic}Updated`, { [topic]: stored })
    return stored
  }

  /** Removes a job with all that belongs to it, as the garbage collector does. */
  garbageCollect(id) {
    this.versions.delete(id)
    for (const list of Object.values(this.lists))
      for (const item of list.values()) if (item.JobID === id) list.delete(item.ID)
    this.index++
    this.news.emit('change')
  }

  publish(Type, Payload) {
    this.frames.push({ Index: this.index, Events: [{ Type, Payload }] })
    this.news.emit('change')
  }

  async serve(request, response) {
    const url = new URL(request.url, 'http://stand-in')
    if (url.pathname === '/v1/event/stream') return this.stream(url, response)
    const body = JSON.parse((await text(request)) || '{}')
    if (Number(url.searchParams.get('index')) >= this.index) {
      await once(this.news, 'change', { signal: AbortSignal.timeout(1000) }).catch(() => {})
    }
    try {
      const value = await (this.routes[url.pathname]?.(body, url) ?? this.answer(request.method, url, body))
      response.writeHead(200, { 'x-nomad-index': this.index }).end(JSON.stringify(value))
    } catch (error) {
      response.writeHead(error.status ?? 500, { 'x-nomad-index': this.index }).end(error.message)
    }
  }

  stream(url, response) {
    response.write('{}\n')
    let sent = this.frames.filter((frame) => frame.Index < Number(url.searchParams.get('index'))).length
    const flush = () => {
      for (; sent < this.frames.length; sent++) response.write(`${JSON.stringify(this.frames[sent])}\n`)
    }
    flush()
    this.news.on('change', flush)
    response.once('close', () => this.news.off('change', flush))
  }

  answer(method, url, body) {
    if (url.pathname === '/v1/jobs') return this.register(body)
    const [, encoded, part = ''] = /^\/v1\/job\/([^/]+)(?:\/(.+))?$/.exec(url.pathname) ?? []
    if (!encoded) throw refuse(400, `The stand-in has no ${url.pathname}`)
    const id = decodeURIComponent(encoded)
    if (part in this.lists) return [...this.lists[part].values()].filter((each) => each.JobID === id)
    const job = this.job(id)
    if (part === 'plan') return { JobModifyIndex: job?.JobModifyIndex ?? 0, Diff: { Type: 'None' } }
    if (!job) throw refuse(404, 'job not found')
    const answers = {
      '': () => (method === 'DELETE' ? this.write({ ...job, Stop: true }) : job),
      versions: () => ({ Versions: this.versions.get(id) }),
      summary: () => ({ Summary: {} }),
      submission: () => this.submission(id, url.searchParams.get('version')),
      revert: () => this.revert(job, body),
    }
    return answers[part]()
  }

  submission(id, version) {
    const submission = this.submissions.get(`${id} ${version}`)
    if (!submission) throw refuse(404, 'job source not found')
    return submission
  }

  register({ Job, Submission, EnforceIndex, JobModifyIndex }) {
    if (EnforceIndex && JobModifyIndex !== (this.job(Job.ID)?.JobModifyIndex ?? 0)) {
      throw refuse(500, `Enforcing job modify index ${JobModifyIndex}: job exists with conflicting job modify index`)
    }
    return this.write(Job, Submission)
  }

  revert(job, { JobVersion, EnforcePriorVersion }) {
    if (EnforcePriorVersion !== job.Version) {
      throw refuse(500, `Current job has version ${job.Version}; enforcing version ${EnforcePriorVersion}`)
    }
    return this.write({ ...this.versions.get(job.ID).find((each) => each.Version === JobVersion), Stable: false })
  }

  write(job, submission) {
    const stored = this.store(job, submission)
    const index = stored.JobModifyIndex
    const EvalID = `eval-${index}`
    const evaluation = { ID: EvalID, JobID: job.ID, Status: 'complete', TriggeredBy: 'job-register' }
    this.lists.evaluations.set(EvalID, { ...evaluation, CreateIndex: index, ModifyIndex: index })
    this.onVersion(stored)
    return { EvalID, EvalCreateIndex: index, JobModifyIndex: index }
  }
}

/**
 * Starts a stand-in behind the fault proxy, for the current test, which must not be a concurrent one. It gives the
 * product's own `api` and `reporter`, the `events` that were reported, and the proxy's `address` and `calls`.
 */
export async function startStandIn(rule) {
  const nomad = new StandIn()
  const server = createServer((request, response) => nomad.serve(request, response))
  const proxy = await startProxy(`http://127.0.0.1:${await listen(server)}`, rule)
  const events = []
  const reporter = new Reporter({ listener: (event) => events.push(event), startedAt: performance.now() })
  const connection = readConnection(new Values({ 'nomad-addr': proxy.address }, {}), '.', reporter)
  const client = new Client(connection, { connections: 42, held: 24 }, reporter)
  const controller = new AbortController()
  onTestFinished(async () => {
    controller.abort()
    await Promise.all([client.close(), proxy.close()])
    server.close().closeAllConnections()
  })
  const api = new Api(client, { namespace: 'default', region: undefined }, controller.signal)
  return { nomad, api, reporter, events, address: proxy.address, calls: proxy.calls }
}

// The HTTP API of one region of the Nomad in memory: one server and one node, without ACLs. A list always fits on one page.
import type { Json } from '../../harness/api.ts'
import { filterOf, jobStatus, jobStub, NODE, summaryOf } from './lists.ts'
import type { Batch, StoredJob } from './state.ts'
import { keyOf, NotModelled, Refusal, State } from './state.ts'
import { Writes } from './writes.ts'

export interface Answer {
  status: number
  /** Text, or an object of the store, which the caller must read before the next write. */
  body: Json
  index: number
}

interface Call {
  /** What the brackets of the route's pattern have matched. */
  name: string
  namespace: string
  query: URLSearchParams
  body: Json
}

/** A read names the table whose index it has. */
type Route = [pattern: string, answer: (call: Call) => Json, table?: keyof State['tables']]

export class Nomad {
  private readonly regions: string[]
  private readonly state = new State()
  private readonly writes = new Writes(this.state)
  private readonly routes = [...this.jobReads(), ...this.lists(), ...this.changes(), ...this.others()].map(
    ([pattern, answer, table]) => ({ pattern: new RegExp(`^${pattern.replace(' ', ' /v1/')}$`), answer, table }),
  )

  /** `regions` are those that it is federated with, and its own. */
  constructor(region = 'global', regions = [region]) {
    this.state.region = region
    this.regions = regions
  }

  /** It answers at once, and throws `NotModelled` for an endpoint that the model lacks. */
  answer(method: string, url: string, body?: Json): Answer {
    const [path = '', search] = url.split('?')
    const line = `${method === 'PUT' ? 'POST' : method} ${path}`
    const route = this.routes.find(({ pattern }) => pattern.test(line))
    if (!route) throw new NotModelled(`the endpoint ${method} ${path}`)
    const query = new URLSearchParams(search)
    const name = decodeURIComponent(route.pattern.exec(line)?.[1] ?? '')
    const namespace = query.get('namespace') ?? body?.Job?.Namespace ?? 'default'
    const index = (): number => Math.max(1, route.table ? this.state.tables[route.table] : this.state.index)
    try {
      const value = route.answer({ name, namespace, query, body })
      const isOneObject = route.table && value?.ModifyIndex
      return { status: value === undefined ? 204 : 200, body: value ?? '', index: isOneObject || index() }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return { status: error.status, body: error.message, index: index() }
    }
  }

  /** Calls `wake` after each write that may bear on the read at `url`. It gives the function that ends this. */
  watch(url: string, wake: () => void): () => void {
    const id = /^\/v1\/job\/([^/?]+)/.exec(url)?.[1]
    return this.subscribe(({ events }) => (!id || events.some(({ jobId }) => jobId === id)) && wake())
  }

  /** Gives the lines of the event stream to `send`, beginning with those that Nomad has kept. */
  stream(url: string, send: (line: string) => void): () => void {
    const query = new URLSearchParams(url.split('?')[1])
    const topics = new Set(query.getAll('topic'))
    const asked = query.get('namespace') ?? 'default'
    const pass = ({ index, events }: Batch): void => {
      const lines = events
        .filter(({ namespace }) => asked === '*' || asked === namespace)
        .filter(({ topic, jobId }) => topics.has(`${topic}:*`) || topics.has(`${topic}:${jobId}`))
        .map(({ line }) => line)
      if (lines.length > 0) send(`{"Index":${index},"Events":[${lines.join(',')}]}\n`)
    }
    send('{}\n')
    const from = Number(query.get('index')) || Number.POSITIVE_INFINITY
    for (const batch of this.state.batches) if (batch.index >= from) pass(batch)
    return this.subscribe(pass)
  }

  private subscribe(watcher: (batch: Batch) => void): () => void {
    this.state.watchers.add(watcher)
    return () => this.state.watchers.delete(watcher)
  }

  private jobReads(): Route[] {
    const stored = ({ namespace, name }: Call): StoredJob | undefined => this.state.find(namespace, name)
    const submission = (call: Call): Json => this.job(call).submissions.get(Number(call.query.get('version')))
    // biome-ignore format: a table reads best with one row a line
    return [
      ['GET job/([^/]+)', (call) => this.job(call).versions[0], 'Job'],
      ['GET job/([^/]+)/allocations', (call) => stored(call)?.allocations.map(({ stub }) => stub) ?? [], 'Allocation'],
      ['GET job/([^/]+)/deployments', (call) => stored(call)?.deployments ?? [], 'Deployment'],
      ['GET job/([^/]+)/deployment', (call) => stored(call)?.deployments.at(-1) ?? 'null', 'Deployment'],
      ['GET job/([^/]+)/evaluations', (call) => stored(call)?.evaluations ?? [], 'Evaluation'],
      ['GET job/([^/]+)/versions', (call) => ({ Versions: found(stored(call), 'job versions').versions, Diffs: null }), 'Job'],
      ['GET job/([^/]+)/summary', (call) => summaryOf(this.job(call)), 'Allocation'],
      ['GET job/([^/]+)/submission', (call) => found(submission(call), 'job source'), 'Job'],
      ['GET job/([^/]+)/services', (call) => this.job(call) && []],
      ['GET allocation/([^/]+)', ({ name }) => this.allocation(name), 'Allocation'],
      ['GET deployment/([^/]+)', ({ name }) => this.deployment(name)[1], 'Deployment'],
      ['GET evaluation/([^/]+)', ({ name }) => found(this.all().flatMap((each) => each.evaluations).find(hasId(name)), 'eval'), 'Evaluation'],
    ]
  }

  private lists(): Route[] {
    const list = (items: (stored: StoredJob, call: Call) => Json) => (call: Call) =>
      this.state
        .inNamespace(call.namespace)
        .flatMap((stored) => items(stored, call))
        .filter(({ ID }) => ID.startsWith(call.query.get('prefix') ?? ''))
        .filter(filterOf(call.query.get('filter')))
    const variables = ({ namespace, query }: Call): Json[] =>
      [...this.state.variables.values()]
        .filter(
          ({ Namespace, Path }) => [Namespace, '*'].includes(namespace) && Path.startsWith(query.get('prefix') ?? ''),
        )
        .filter(filterOf(query.get('filter')))
        .map(({ Items: _, ...stub }) => stub)
        .sort((a, b) => (a.Path < b.Path ? -1 : 1))
    const statusIfAsked = (stored: StoredJob, { body }: Call): Json =>
      !body?.jobs || body.jobs.some(({ id }: Json) => id === stored.versions[0].ID) ? jobStatus(stored) : []
    return [
      ['GET jobs', list((stored, { query }) => jobStub(stored, query.get('meta') === 'true')), 'Job'],
      ['(?:GET|POST) jobs/statuses', list(statusIfAsked)],
      ['GET allocations', list(({ allocations }) => allocations.map(({ stub }) => stub)), 'Allocation'],
      ['GET deployments', list(({ deployments }) => deployments), 'Deployment'],
      ['GET evaluations', list(({ evaluations }) => evaluations), 'Evaluation'],
      ['GET vars', variables, 'Variable'],
    ]
  }

  private changes(): Route[] {
    const { writes, state } = this
    const { scheduler } = writes
    // biome-ignore format: a table reads best with one row a line
    return [
      ['POST (?:jobs|job/[^/]+)', ({ namespace, body }) => writes.register(namespace, body)],
      ['POST job/([^/]+)/plan', ({ namespace, body }) => writes.plan(namespace, body)],
      ['POST job/([^/]+)/revert', (call) => writes.revert(this.job(call), call.body)],
      ['POST job/([^/]+)/scale', (call) => writes.scale(this.job(call), call.body)],
      ['POST job/([^/]+)/evaluate', (call) => writes.evaluate(this.job(call))],
      ['DELETE job/([^/]+)', ({ namespace, name, query }) => writes.stop(state.find(namespace, name), query.get('purge') === 'true')],
      ['POST deployment/promote/(.+)', ({ name }) => writes.replyWith(scheduler.promote(...this.deployment(name)))],
      ['POST deployment/fail/(.+)', ({ name }) => writes.replyWith(scheduler.fail(...this.deployment(name), 'Deployment marked as failed'))],
      ['GET var/(.+)', ({ namespace, name }) => found(state.variables.get(keyOf(namespace, name)), 'variable'), 'Variable'],
      ['POST var/(.+)', ({ namespace, name, body, query }) => writes.setVariable(namespace, name, body.Items ?? {}, query.get('cas'))],
      ['DELETE var/(.+)', ({ namespace, name, query }) => void writes.setVariable(namespace, name, undefined, query.get('cas'))],
      ['POST namespace/(.+)', ({ name }) => state.namespaces.add(name) && ''],
      ['POST system/gc', () => writes.collect() ?? ''],
    ]
  }

  /** The jobs have no services, no checks and no logs. */
  private others(): Route[] {
    const { namespaces } = this.state
    return [
      ['GET namespaces', () => [...namespaces].map((Name) => ({ Name }))],
      ['GET namespace/(.+)', ({ name }) => found(namespaces.has(name) && { Name: name }, 'namespace')],
      ['GET nodes', () => [NODE]],
      ['GET node/([^/]+)', () => NODE],
      ['GET regions', () => this.regions],
      ['GET status/leader', () => '"127.0.0.1:4647"'],
      ['GET acl/token/self', () => ({ AccessorID: 'acls-disabled', Type: 'client', Policies: null })],
      ['GET (?:services|service/[^/]+|allocation/[^/]+/services)', () => []],
      ['GET client/allocation/([^/]+)/(?:checks|stats)', ({ name }) => this.allocation(name) && {}],
      ['GET client/fs/logs/(.+)', ({ name }) => this.allocation(name) && ''],
      ['POST validate/job', () => ({ ValidationErrors: null, Warnings: '' })],
    ]
  }

  private all(): StoredJob[] {
    return this.state.inNamespace('*')
  }

  private job({ namespace, name }: Call): StoredJob {
    return found(this.state.find(namespace, name), 'job')
  }

  private allocation(id: string): Json {
    const allocations = this.all().flatMap((each) => each.allocations)
    const { stub, job, deployment } = found(
      allocations.find(({ stub }) => stub.ID === id),
      'alloc',
    )
    return { ...stub, Job: job, DeploymentID: deployment?.ID ?? '' }
  }

  private deployment(id: string): [StoredJob, Json] {
    const stored = this.all().find(({ deployments }) => deployments.some(hasId(id)))
    return [found(stored, 'deployment'), stored?.deployments.find(hasId(id))]
  }
}

function hasId(id: string): (object: Json) => boolean {
  return ({ ID }) => ID === id
}

function found<T>(value: T | undefined | false, kind: string): T {
  if (!value) throw new Refusal(404, `${kind} not found`)
  return value
}

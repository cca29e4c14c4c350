// Nomad's endpoints, in one namespace and region. Reads are never stale, and give null for a missing object.

import type * as nomad from '../model/nomad.ts'
import type { Scope } from '../model/outcome.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { submitJobOr, volumeRights, withOverride } from './auth/capabilities.ts'
import { type SubmitterTokens, withSubmitterTokens } from './auth/submitter-tokens.ts'
import { jsonOf, listOf, objectWith } from './bodies.ts'
import type { Client, Reply, Request } from './client.ts'
import { isDenial, isNomadError, NomadError, TransientError } from './faults.ts'
import { type HttpReply, textOf } from './http/transport.ts'
import type { SharedLists } from './shared-lists.ts'
import { slimAllocation, slimNode } from './slim.ts'

export interface Listing<T> {
  value: T[]
  index: number
}

/** How long a read may take if the verdict does not depend on it. */
const EXTRA_MS = 5000
const PAGE_SIZE = 2500
/** A stream that has been silent for this long is replaced, since it may have been cut without notice. */
const STREAM_MS = 300_000

/** Nomad routes by the end of the decoded path, so it takes these for endpoints even within a job's ID. */
const ROUTES =
  /\/(evaluate|allocations|evaluations|periodic\/force|plan|summary|dispatch(\/payload)?|versions|revert|deployments?|stable|scale|services|submission|actions?|tag)$/

const encode = encodeURIComponent

export class Api {
  readonly client: Client
  readonly scope: Scope
  readonly signal: AbortSignal
  /** It is set for a job of a step that has many. */
  readonly lists: SharedLists | undefined

  constructor(client: Client, scope: Scope, signal: AbortSignal, lists?: SharedLists) {
    this.client = client
    this.scope = scope
    this.signal = signal
    this.lists = lists
  }

  in(scope: Partial<Scope>): Api {
    return new Api(this.client, { ...this.scope, ...scope }, this.signal, this.lists)
  }

  until(signal: AbortSignal): Api {
    return new Api(this.client, this.scope, signal, this.lists)
  }

  sharing(lists: SharedLists | undefined): Api {
    return new Api(this.client, this.scope, this.signal, lists)
  }

  /**
   * Runs work that the verdict does not depend on, and gives it up after a few seconds instead of at the deadline.
   * The time that its requests wait for their turn does not count.
   */
  briefly<T>(work: (api: Api) => Promise<T>, limitMs = EXTRA_MS): Promise<T> {
    return this.client.queue.within(limitMs, this.signal, (signal) => work(this.until(signal)))
  }

  /** With `after`, this and the three lists below block until something changes past that index. */
  job(id: string, after = 0): Promise<Reply<nomad.Job>> {
    return this.ofJob(id, '', objectWith<nomad.Job>('JobModifyIndex'), after)
  }

  evaluations(id: string, after = 0): Promise<Listing<nomad.Evaluation>> {
    return this.ofJob(id, '/evaluations', listOf<nomad.Evaluation>(), after).then(listing)
  }

  deployments(id: string, after = 0): Promise<Listing<nomad.Deployment>> {
    return this.ofJob(id, '/deployments', listOf<nomad.Deployment>(), after).then(listing)
  }

  allocations(id: string, after = 0): Promise<Listing<nomad.Allocation>> {
    return this.ofJob(id, '/allocations', listOf(slimAllocation), after).then(listing)
  }

  summary(id: string): Promise<Reply<nomad.JobSummary>> {
    return this.ofJob(id, '/summary', objectWith<nomad.JobSummary>('Summary'))
  }

  /** Newest first. With `exact`, integers beyond 2^53 keep every digit, so that a version can be registered again. */
  async versions(id: string, { exact = false } = {}): Promise<nomad.Job[]> {
    const { value } = await this.ofJob(id, '/versions', objectWith<{ Versions: nomad.Job[] }>('Versions', { exact }))
    return (value?.Versions ?? []).sort((a, b) => b.Version - a.Version)
  }

  async submission(id: string, version: number): Promise<nomad.Submission | null> {
    return (await this.ofJob(id, `/submission?version=${version}`, objectWith<nomad.Submission>('Source'))).value
  }

  async jobRegistrations(id: string): Promise<nomad.Registration[]> {
    return (await this.ofJob(id, '/services', listOf<nomad.Registration>())).value ?? []
  }

  jobs(prefix?: string): Promise<nomad.JobStub[]> {
    return this.pages({
      ...this.reading('/v1/jobs', 'list jobs', listOf<nomad.JobStub>(), { prefix }),
      needs: 'list-jobs',
    })
  }

  /** Every allocation of the namespace, without task states. */
  namespaceAllocations(): Promise<nomad.Allocation[]> {
    return this.pages(
      this.reading('/v1/allocations', 'list allocations', listOf(slimAllocation), { task_states: false }),
    )
  }

  /** The allocations that a job is meant to run, with their ports, which the job's own list lacks. */
  allocationsWithPorts(id: string): Promise<nomad.Allocation[]> {
    // The filter language has no escapes, and reads a quoted leading slash as a selector.
    const literal = /^[\w.@:-][\w.@:/-]*$/.test(id) ? `"${id}"` : id.includes('`') ? undefined : `\`${id}\``
    const query = queryForPorts(literal && `JobID == ${literal}`)
    return this.pages(this.reading('/v1/allocations', 'list allocations', listOf(slimAllocation), query))
  }

  allocation(id: string): Promise<Reply<nomad.Allocation>> {
    return this.send(
      this.reading(
        `/v1/allocation/${encode(id)}`,
        `read allocation ${id}`,
        objectWith<nomad.Allocation>('ClientStatus'),
      ),
    )
  }

  nodes(): Promise<nomad.NodeStub[]> {
    return this.pages({ ...this.reading('/v1/nodes', 'list nodes', listOf(slimNode)), needs: 'node:read' })
  }

  async node(id: string): Promise<nomad.Node | null> {
    const request = this.reading(`/v1/node/${encode(id)}`, `read node ${id}`, objectWith<nomad.Node>('Datacenter'))
    const { value } = await this.send({ ...request, needs: 'node:read' })
    return value && slimNode(value)
  }

  async serviceNames(): Promise<{ namespace: string; name: string }[]> {
    type Names = { Namespace: string; Services: { ServiceName: string }[] | null }
    const { value } = await this.send(this.reading('/v1/services', 'list services', listOf<Names>()))
    return (value ?? []).flatMap((each) =>
      (each.Services ?? []).map(({ ServiceName }) => ({ namespace: each.Namespace, name: ServiceName })),
    )
  }

  registrations(name: string): Promise<nomad.Registration[]> {
    return this.pages(
      this.reading(`/v1/service/${encode(name)}`, `read service "${name}"`, listOf<nomad.Registration>()),
    )
  }

  async deleteRegistration({ ServiceName, ID }: nomad.Registration): Promise<void> {
    const request = this.writing(
      `/v1/service/${encode(ServiceName)}/${encode(ID)}`,
      `delete registration ${ID}`,
      undefined,
      textOf,
    )
    const needs = submitJobOr('delete-service-registration')
    await this.send({ ...request, method: 'DELETE', isWrite: true, needs }).catch((error) => {
      if (!isNomadError(error, /registration not found/)) throw error
    })
  }

  /** The last `bytes` of a task's log; null where Nomad has none. */
  async logTail(alloc: string, task: string, type: string, bytes: number): Promise<string | null> {
    const query = { task, type, plain: true, origin: 'end', offset: bytes }
    const request = this.reading(`/v1/client/fs/logs/${encode(alloc)}`, 'read task logs', textOf, query)
    return (await this.send({ ...request, needs: 'read-logs', isRaw: true })).value
  }

  /** One try at the event stream, which returns when the stream ends. */
  readEvents(topics: readonly string[], index: number, take: (chunk: Buffer) => void): Promise<Reply<unknown>> {
    const path = `/v1/event/stream?${topics.map((topic) => `topic=${encode(topic)}`).join('&')}`
    const request = this.reading(path, 'stream events', (reply) => reply.body.forEach(take), { index })
    return this.client.once({ ...request, isRaw: true, heldMs: STREAM_MS }, this.signal)
  }

  async parse(hcl: string, variables: string): Promise<{ job: nomad.JobDefinition } | { error: string }> {
    const body = { JobHCL: hcl, Variables: variables, Canonicalize: false }
    const request = this.writing(
      '/v1/jobs/parse',
      'parse the jobspec',
      body,
      objectWith<nomad.JobDefinition>('TaskGroups', { exact: true }),
    )
    try {
      return {
        job: await this.found(
          this.send({ ...request, needs: 'parse-job or submit-job', isLocal: true, mayBeSlow: true }),
          request,
        ),
      }
    } catch (error) {
      if (error instanceof NomadError && error.status === 400) return { error: error.body }
      throw error
    }
  }

  plan(job: nomad.JobDefinition, withDiff: boolean, { PolicyOverride }: nomad.RegisterFlags = {}): Promise<nomad.Plan> {
    const path = `/v1/job/${encode(job.ID)}/plan`
    const needs = withOverride(submitJobOr('plan-job'), PolicyOverride)
    return this.submitting((tokens) => {
      const body = { Job: { ...job, ...tokens }, Diff: withDiff, PolicyOverride }
      const request = this.writing(path, `plan job "${job.ID}"`, body, objectWith<nomad.Plan>('JobModifyIndex'))
      return this.found(this.send({ ...request, needs }), request)
    })
  }

  evaluate(id: string): Promise<nomad.WriteReply> {
    const request = this.change(`/v1/job/${encode(id)}/evaluate`, `evaluate job "${id}"`, { JobID: id }, 'evaluate-job')
    return this.found(this.send(request), request)
  }

  /** Has Nomad replace the allocation. Asking twice replaces it once. */
  async stopAllocation(id: string): Promise<void> {
    const request = this.change(`/v1/allocation/${encode(id)}/stop`, `stop allocation ${id}`, {})
    await this.send({ ...request, needs: 'alloc-lifecycle' })
  }

  // The writes below are sent once: whoever calls them must read back before trying again.

  async register(
    job: nomad.JobDefinition,
    submission: nomad.Submission | undefined,
    atIndex: number,
    flags: nomad.RegisterFlags = {},
  ): Promise<nomad.WriteReply> {
    const needs = withOverride(submitJobOr('register-job'), flags.PolicyOverride)
    const rest = { Submission: submission, EnforceIndex: true, JobModifyIndex: atIndex, ...flags }
    try {
      return await this.submitting((tokens) => {
        const body = { Job: { ...job, ...tokens }, ...rest }
        return this.once({ ...this.change('/v1/jobs', `register job "${job.ID}"`, body), needs })
      })
    } catch (error) {
      throw await this.namingVolumeRights(error, job, flags, needs)
    }
  }

  revert(id: string, to: number, from: number): Promise<nomad.WriteReply> {
    const needs = `${submitJobOr('revert-job')}, and the rights to any volumes of version ${to}`
    return this.submitting((tokens) => {
      const body = { JobID: id, JobVersion: to, EnforcePriorVersion: from, ...tokens }
      return this.once({ ...this.change(`/v1/job/${encode(id)}/revert`, `revert job "${id}"`, body), needs })
    })
  }

  promote(deployment: string): Promise<nomad.WriteReply> {
    const path = `/v1/deployment/promote/${encode(deployment)}`
    const body = { DeploymentID: deployment, All: true }
    return this.once(this.change(path, `promote deployment ${deployment}`, body, 'promote-deployment'))
  }

  failDeployment(deployment: string): Promise<nomad.WriteReply> {
    const path = `/v1/deployment/fail/${encode(deployment)}`
    const body = { DeploymentID: deployment }
    return this.once(this.change(path, `fail deployment ${deployment}`, body, 'fail-deployment'))
  }

  stop(id: string, purge: boolean): Promise<nomad.WriteReply> {
    const path = `/v1/job/${encode(id)}?purge=${purge}`
    const request = this.change(path, `stop job "${id}"`, undefined, purge ? 'purge-job' : 'deregister-job')
    return this.once({ ...request, method: 'DELETE' })
  }

  dispatch(
    id: string,
    meta: Record<string, string>,
    payload: Buffer | undefined,
    token: string,
  ): Promise<nomad.DispatchReply> {
    const body = { JobID: id, Meta: meta, Payload: payload?.toString('base64') }
    const path = `/v1/job/${encode(id)}/dispatch?idempotency_token=${token}`
    const request = this.writing(path, `dispatch job "${id}"`, body, objectWith<nomad.DispatchReply>('DispatchedJobID'))
    return this.once({ ...request, needs: 'dispatch-job', isWrite: true })
  }

  forcePeriodic(id: string): Promise<nomad.WriteReply> {
    const path = `/v1/job/${encode(id)}/periodic/force`
    return this.once(this.change(path, `run periodic job "${id}"`, {}, 'force-periodic-job'))
  }

  async evaluation(id: string): Promise<nomad.Evaluation | null> {
    return (
      await this.send(this.reading(`/v1/evaluation/${encode(id)}`, `read evaluation ${id}`, jsonOf<nomad.Evaluation>))
    ).value
  }

  private submitting<T>(send: (tokens: SubmitterTokens) => Promise<T>): Promise<T> {
    return withSubmitterTokens(this.client.connection.submitterTokens ?? {}, send)
  }

  /** Nomad denies a job and its volumes in the same words. A plan checks only the job, so it tells them apart. */
  private async namingVolumeRights(
    error: unknown,
    job: nomad.JobDefinition,
    flags: nomad.RegisterFlags,
    needs: string,
  ): Promise<unknown> {
    const denial = error instanceof TransientError ? error.refusal : error
    const rights = volumeRights(job).join(' and ')
    if (!rights || !(denial instanceof NomadError) || !isDenial(denial)) return error
    const mayPlan = await this.briefly((brief) => brief.plan(job, false, flags)).then(
      () => true,
      () => false,
    )
    const named = mayPlan
      ? `${rights}, for the job's volumes. A token that may only plan needs register-job too`
      : `${needs}, and ${rights}`
    const refusal = denial.reworded(denial.message.replace(needs, () => named))
    return denial === error ? refusal : new TransientError(messageOf(error), { mayHaveLanded: false, refusal })
  }

  private async ofJob<T>(id: string, part: string, read: Reader<T>, after = 0): Promise<Reply<T>> {
    const route = ROUTES.exec(id)?.[0]
    if (route)
      throw new UserError(`Nomad's API cannot address job "${id}", because its ID ends in "${route}". Rename the job.`)
    const request = this.reading(`/v1/job/${encode(id)}${part}`, `read job "${id}"`, read)
    return after > 0 ? this.client.watch(request, after, this.signal) : this.send(request)
  }

  reading<T>(path: string, purpose: string, read: Reader<T>, query: Request<T>['query'] = {}): Request<T> {
    return { method: 'GET', path, query: { ...this.scope, ...query }, purpose, needs: 'read-job', read }
  }

  writing<T>(path: string, purpose: string, body: unknown, read: Reader<T>): Request<T> {
    return { ...this.reading(path, purpose, read), method: 'POST', body, needs: 'submit-job' }
  }

  /** `finer` is the capability that newer versions of Nomad take in place of `submit-job`. */
  change(path: string, purpose: string, body: unknown, finer?: string): Request<nomad.WriteReply> {
    const request = this.writing(path, purpose, body, objectWith<nomad.WriteReply>('EvalID'))
    return { ...request, isWrite: true, needs: finer ? submitJobOr(finer) : request.needs }
  }

  send<T>(request: Request<T>): Promise<Reply<T>> {
    return this.client.send(request, this.signal)
  }

  once<T>(request: Request<T>): Promise<T> {
    return this.found(this.client.once(request, this.signal, 2), request)
  }

  private async found<T>(reply: Promise<Reply<T>>, { purpose }: Request<T>): Promise<T> {
    const { value, absence } = await reply
    if (value === null) throw new UserError(`Nomad refused to ${purpose}: ${absence}.`)
    return value
  }

  /**
   * Nomad finds the start of a page by comparing text, which is not always the order of the list: `shop-staging.a` comes
   * before `shop.a`. Its pages then go back, possibly for ever, so such a list is read in one piece.
   */
  async pages<T extends Listed>(request: Request<T[]>): Promise<T[]> {
    const items = new Map<string, T>()
    let token: string | undefined
    do {
      const reply = await this.send({ ...request, query: { ...request.query, per_page: PAGE_SIZE, next_token: token } })
      const page = reply.value ?? []
      if (page.some((item) => items.has(keyOf(item)))) return (await this.send(request)).value ?? []
      for (const item of page) items.set(keyOf(item), item)
      token = reply.nextToken
    } while (token)
    return [...items.values()]
  }
}

/** Asks a list for the ports of the allocations that pass `condition` and are meant to run. */
export function queryForPorts(condition: string | undefined): Request<unknown>['query'] {
  return {
    resources: true,
    task_states: false,
    filter: `${condition ? `${condition} and ` : ''}DesiredStatus == "run"`,
  }
}

type Listed = { Namespace?: string } & ({ ID: string } | { Path: string })

function keyOf(item: Listed): string {
  return `${item.Namespace}.${'ID' in item ? item.ID : item.Path}`
}

type Reader<T> = (reply: HttpReply) => Promise<T>

function listing<T>({ value, index }: Reply<T[]>): Listing<T> {
  return { value: value ?? [], index }
}

// Requests that end in Nomad's own answer: retries, the token, and the limits on waiting and on connections.

import pLimit from 'p-limit'
import type { Reporter } from '../model/reporter.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { abortable, DONE, formatDuration, linked, sleep } from '../support/time.ts'
import { listOf } from './bodies.ts'
import { addressOf, type Connection } from './connection.ts'
import { classify, describeReply, isFromNomad, NomadError, TransientError, tidyError } from './faults.ts'
import { Contact } from './http/contact.ts'
import { Holds } from './http/holds.ts'
import { RequestQueue } from './http/limits.ts'
import { errorForFailure, errorForReply, notNomadError, retry, type Sent } from './http/retry.ts'
import { type HttpReply, Transport, textOf } from './http/transport.ts'
import type { Credential } from './refusals.ts'
import { pathWithQuery, type Reply, type Request, regionOf } from './request.ts'

export type { Reply, Request }

/** A login, which gets its tokens through the client itself. */
export interface TokenSource {
  token(signal: AbortSignal, region?: string): Promise<string>
  /** It is told of a token that Nomad has denied. */
  replace(secret: string, denial: string, signal: AbortSignal, region?: string): Promise<void>
}

export interface Budget {
  /** Nomad allows 100 connections from one address by default, and runners may share one. */
  connections: number
  /** How many of them blocking queries may hold. */
  held: number
}

/**
 * Plain requests have connections of their own, and also use those that no blocking query holds. With more at once, a
 * slow server would keep each waiting for longer than its time limit.
 */
const AT_ONCE = { own: 8, most: 16 }
/** How long a first try may be silent. Nomad itself looks for a leader for 5 s before it answers. */
const PATIENCE_MS = 7_000
/** Buffers on the way hide an upload's progress, so each megabyte of it lengthens the patience by this much. */
const UPLOAD_MS_PER_MB = 10_000
/** Nomad adds up to a sixteenth to the `wait` of a blocking query. */
const HOLD_JITTER = 1.07
/** A request that may be slow gets this much more time with each further try, once Nomad has answered anything. */
const SLOW_WORK_MS = 60_000
/** When such a request is the first and takes this long, another one finds out whether Nomad is there. */
const PING_AFTER_MS = 3000
const COMPLAINT_INTERVAL_MS = 30_000

export class Client {
  readonly address: string
  readonly connection: Connection
  readonly queue: RequestQueue
  login: TokenSource | undefined
  /** In a dry run the client refuses every write, so that no command can make one by mistake. */
  isDryRun = false
  /** A request to one of these regions fails at once, so that it holds up no work in the others. */
  readonly unreachable = new Set<string>()
  /** Why the latest request failed, until one succeeds. */
  trouble: string | undefined
  /** When a request last had to be sent again. */
  retriedAt = 0
  /** Whether the event stream has answered with something that is not HTTP. */
  lacksEventStream = false
  /** The server's clock less ours, never overstated. */
  clockOffsetMs: number = Number.NEGATIVE_INFINITY
  private readonly transport: Transport
  private readonly reporter: Reporter
  private readonly holds: Holds
  private readonly polls = pLimit(4)
  private readonly contact = new Contact()
  private readonly complaints = new Map<string, number>()
  private readonly closing = linked()
  private isPinging = false

  constructor(connection: Connection, budget: Budget, reporter: Reporter) {
    this.address = addressOf(connection)
    this.connection = connection
    this.transport = new Transport(connection, budget.connections)
    const own = Math.min(AT_ONCE.own, budget.connections - budget.held)
    const atOnce = (freeHolds: number): number => Math.min(AT_ONCE.most, own + freeHolds)
    this.queue = new RequestQueue(atOnce(budget.held))
    this.holds = new Holds(budget.held, (free) => this.queue.setConcurrency(atOnce(free)))
    this.reporter = reporter
  }

  /** It aborts when the client is closed. */
  get lifetime(): AbortSignal {
    return this.closing.signal
  }

  /** Whether Nomad has been asked, and has never answered. */
  get isUnanswered(): boolean {
    return this.contact.isUnanswered
  }

  /** A time of ours by the cluster's clock. Where no reply had a Date header, the two count as the same. */
  clusterTime(at: number = Date.now()): number {
    return at + (Number.isFinite(this.clockOffsetMs) ? this.clockOffsetMs : 0)
  }

  /** Ends every request, retry and login, and closes every connection. */
  close(): Promise<void> {
    this.closing.abort(DONE)
    return this.transport.close()
  }

  /** Sends a request that does no harm when it is sent twice, until Nomad answers it. */
  send<T>(request: Request<T>, signal: AbortSignal): Promise<Reply<T>> {
    const sending = this.retry((attempt) => this.once(request, signal, attempt), signal)
    if (!request.mayBeSlow || this.isPinging || this.contact.hasAnswered) return sending
    const pinging = linked(signal)
    // The request itself reports whatever is wrong.
    this.ping(pinging.signal).catch(() => {})
    return sending.finally(() => pinging.abort(DONE))
  }

  /** Sends a blocking query. When too many are held already, it takes its turn at a plain read instead. */
  watch<T>(request: Request<T>, index: number, signal: AbortSignal): Promise<Reply<T>> {
    const poll = (): Promise<Reply<T>> => sleep(100, signal).then(() => this.once(request, signal))
    const hold = (heldMs: number): Promise<Reply<T>> =>
      this.once({ ...request, heldMs, query: { ...request.query, index, wait: `${heldMs}ms` } }, signal)
    return this.retry(() => (this.holds.areAllTaken ? this.polls(poll) : this.holds.run(hold)), signal)
  }

  /** Runs `attempt` again after each `TransientError`, until the signal aborts. */
  retry<T>(attempt: (number: number) => Promise<T>, signal: AbortSignal): Promise<T> {
    const onRetry = (error: TransientError, attemptNumber: number): void => {
      if (this.contact.isOverdue) throw this.silence()
      this.retriedAt = Date.now()
      if (attemptNumber > 1) this.complain(error.message)
    }
    const retrying = linked(signal, this.lifetime)
    return retry(attempt, onRetry, retrying.signal).finally(() => retrying.abort(DONE))
  }

  /** Makes one try. Throws a `TransientError` where another is worth it. */
  async once<T>(request: Request<T>, signal: AbortSignal, attempt = 1): Promise<Reply<T>> {
    const region = regionOf(request)
    if (region && this.unreachable.has(region)) throw new UserError(`Region "${region}" cannot be reached.`)
    if (request.isWrite && this.isDryRun) throw new UserError(`A dry run does not ${request.purpose}.`)
    try {
      const reply = await this.withToken(request, signal, (token) => {
        const exchange = (): Promise<Reply<T>> => this.exchange(request, token, signal, attempt)
        return request.heldMs ? exchange() : this.queue.run(signal, exchange)
      })
      this.trouble = undefined
      return reply
    } catch (error) {
      if (error instanceof TransientError) this.trouble = error.message
      throw error
    }
  }

  /** Nomad has answered an earlier process at this address, so a fault is a passing one and no wrong input. */
  assumeAnswered(): void {
    this.contact.hasAnswered = true
  }

  /** Nomad 1.11.2 begins the event stream with the status line `HTTP/0.0`, and would do so on every further try. */
  giveUpEventStream(): void {
    if (this.lacksEventStream) return
    this.lacksEventStream = true
    this.reporter.info(
      "Nomad's event stream does not answer in valid HTTP, a known fault of Nomad 1.11.2. The step goes on with blocking queries.",
    )
  }

  /** The error for an address that has never answered. */
  silence(): UserError {
    const waited = formatDuration(this.contact.waitedMs)
    return new UserError(
      `Nomad at ${this.address} has not answered in ${waited}: ${this.trouble ?? 'no reply'}. Check \`nomad-addr\`, and that this machine can reach it.`,
    )
  }

  /** Any answer of Nomad's shows that the address is right. The queue is passed by, since slow requests may fill it. */
  private async ping(signal: AbortSignal): Promise<void> {
    this.isPinging = true
    const request: Request<unknown> = {
      method: 'GET',
      path: '/v1/regions',
      purpose: 'list its regions',
      read: listOf(),
      isLocal: true,
    }
    try {
      while (!this.contact.hasAnswered) {
        await sleep(PING_AFTER_MS, signal)
        await this.exchange(request, undefined, signal, 1).catch(() => this.lifetime.throwIfAborted())
      }
    } finally {
      this.isPinging = false
    }
  }

  private async withToken<T>(
    request: Request<unknown>,
    signal: AbortSignal,
    send: (token: string | undefined) => Promise<T>,
  ): Promise<T> {
    if (request.anonymous) return send(undefined)
    if (!this.login) return send(this.connection.token)
    const region = regionOf(request)
    const token = await this.login.token(signal, region)
    try {
      return await send(token)
    } catch (error) {
      if (!(error instanceof NomadError && error.fault === 'denied')) throw error
      await this.login.replace(token, error.body, signal, region)
      throw new TransientError(tidyError(error.body), { mayHaveLanded: false, refusal: error })
    }
  }

  /** Only silence is given up: the limit starts again with each piece of the request or the reply that moves. */
  private async exchange<T>(
    request: Request<T>,
    token: string | undefined,
    signal: AbortSignal,
    attempt: number,
  ): Promise<Reply<T>> {
    signal.throwIfAborted()
    this.lifetime.throwIfAborted()
    const { method, heldMs = 0, isRaw } = request
    const body = request.body === undefined ? undefined : Buffer.from(stringifyExact(request.body))
    const bodyBytes = body?.length ?? 0
    const { address, contact } = this
    const workMs = request.mayBeSlow ? SLOW_WORK_MS * (attempt - 1) : 0
    const patienceMs = contact.beginTry(heldMs * HOLD_JITTER + workMs + PATIENCE_MS * attempt)
    const silenceMs = Math.round(patienceMs + (bodyBytes / 1e6) * UPLOAD_MS_PER_MB * attempt)
    const sent: Sent = { request, bodyBytes, silenceMs, credential: this.credentialOf(token), address, contact }

    let reply: HttpReply | undefined
    try {
      const path = pathWithQuery(request)
      reply = await this.transport.send({ method, path, body, token, compress: !isRaw, silenceMs }, signal)
      const reading = isSuccess(request, reply) ? this.read(request, reply, sent) : this.judge(reply, sent)
      const answer = await abortable(reading, signal)
      if (!request.isLocal) contact.noteRegion(regionOf(request))
      return answer
    } catch (error) {
      signal.throwIfAborted()
      this.lifetime.throwIfAborted()
      throw errorForFailure(sent, error, reply !== undefined && isSuccess(request, reply) && !isPage(request, reply))
    } finally {
      reply?.body.destroy()
    }
  }

  private async read<T>(request: Request<T>, reply: HttpReply, sent: Sent): Promise<Reply<T>> {
    if (isPage(request, reply)) throw notNomadError(sent, describeReply(200, await quotableText(request, reply)))
    const value = await request.read(reply).catch((error) => {
      throw error instanceof SyntaxError
        ? notNomadError(sent, "HTTP 200 with something other than Nomad's JSON")
        : error
    })
    this.contact.hasAnswered = true
    const offsetMs = (Date.parse(reply.headers.date ?? '') || Date.now()) - Date.now()
    this.clockOffsetMs = Math.max(this.clockOffsetMs, offsetMs)
    return { value, index: indexOf(reply), nextToken: reply.headers['x-nomad-nexttoken'] as string | undefined }
  }

  /** Returns where Nomad says that the object is missing, and throws for every other bad reply. */
  private async judge(reply: HttpReply, sent: Sent): Promise<Reply<never>> {
    const { status, headers } = reply
    const body = await quotableText(sent.request, reply)
    const fault = classify(status, body)
    if (isFromNomad(fault)) this.contact.hasAnswered = true
    if (fault === 'missing') return { value: null, index: indexOf(reply), absence: body.trim() }
    throw errorForReply(sent, { fault, status, body, retryAfter: headers['retry-after'] })
  }

  private credentialOf(token: string | undefined): Credential {
    if (this.login) return 'login'
    return token ? 'token' : 'none'
  }

  private complain(cause: string): void {
    if (Date.now() - (this.complaints.get(cause) ?? 0) < COMPLAINT_INTERVAL_MS) return
    this.complaints.set(cause, Date.now())
    this.reporter.info(`No good answer from Nomad (${cause}); trying again.`)
  }
}

/** Nomad answers the deletion of a variable with 204. */
function isSuccess({ method }: Request<unknown>, { status }: HttpReply): boolean {
  return status === 200 || (status === 204 && method === 'DELETE')
}

/** Whether the reply is a web page, such as a proxy's login form. */
function isPage({ isRaw }: Request<unknown>, { headers }: HttpReply): boolean {
  return !isRaw && String(headers['content-type']).includes('html')
}

function indexOf({ headers }: HttpReply): number {
  return Number(headers['x-nomad-index']) || 0
}

/** Nomad answers a failed check-and-set of a variable with 409 and the stored items. */
async function quotableText({ isSensitive }: Request<unknown>, reply: HttpReply): Promise<string> {
  const text = await textOf(reply)
  if (!isSensitive || !text.trimStart().startsWith('{')) return text
  return reply.status === 409 ? 'check-and-set conflict' : ''
}

// Requests that end in Nomad's own answer: retries, the token, and the limits on waiting and on connections.

import pLimit from 'p-limit'
import pRetry from 'p-retry'
import type { Reporter } from '../model/reporter.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import { formatDuration, sleep, within } from '../support/time.ts'
import { addressOf, type Connection } from './connection.ts'
import { classify, describeNetworkError, describeReply, NomadError, TransientError, tidyError } from './faults.ts'
import type { Login } from './login.ts'
import { nomadErrorOf } from './refusals.ts'
import { type HttpReply, type HttpRequest, Transport, textOf } from './transport.ts'

export interface Request<T> {
  method: HttpRequest['method']
  path: string
  query?: Record<string, string | number | boolean | undefined>
  body?: unknown
  /** Completes "Nomad refused to …". */
  purpose: string
  /** The ACL capability that it takes. */
  needs?: string
  /** It changes the cluster. Parsing and planning are POSTs that do not. */
  isWrite?: boolean
  /** A reply to it may hold secrets, so no message may quote one that is JSON. */
  isSensitive?: boolean
  /** Sent without a token. */
  anonymous?: boolean
  /** How long the server may hold it before it answers. */
  heldMs?: number
  /** Reads a 200's body. Throws a `SyntaxError` where that is not what Nomad sends. */
  read(reply: HttpReply): Promise<T>
  /** Text or a stream, which anything could have sent. */
  isRaw?: boolean
}

export interface Reply<T> {
  /** Null where Nomad itself says that there is no such object. */
  value: T | null
  /** Nomad's words for a missing object. */
  absence?: string
  index: number
  nextToken?: string
}

export interface Budget {
  /** Nomad allows 100 connections from one address by default, and runners may share one. */
  connections: number
  /** How many of them blocking queries may hold. */
  held: number
}

const FIRST_CONTACT_MS = 15_000
/** Nomad itself looks for a leader for 5 s before it answers. */
const PATIENCE_MS = 7_000
const LONGEST_HOLD_MS = 10_000
const UNCLEAR_TRIES = 4
const COMPLAINT_INTERVAL_MS = 30_000

export class Client {
  readonly address: string
  login: Login | undefined
  /** In a dry run the Api refuses every write, so that no command can make one by mistake. */
  isDryRun = false
  /** Why the latest request failed, until one succeeds. */
  trouble: string | undefined
  /** The server's clock less ours, never overstated. */
  clockOffsetMs: number = Number.NEGATIVE_INFINITY
  private readonly connection: Connection
  private readonly transport: Transport
  private readonly reporter: Reporter
  private readonly slots: ReturnType<typeof pLimit>
  private readonly polls = pLimit(4)
  private readonly complaints = new Map<string, number>()
  private freeHolds: number
  private holdMs = LONGEST_HOLD_MS
  private firstTry: number | undefined
  /** By Nomad itself, as opposed to a proxy. */
  private hasAnswered = false

  constructor(connection: Connection, budget: Budget, reporter: Reporter) {
    this.address = addressOf(connection)
    this.connection = connection
    this.transport = new Transport(connection, budget.connections)
    this.slots = pLimit(Math.min(8, budget.connections - budget.held))
    this.freeHolds = budget.held
    this.reporter = reporter
  }

  /** Closes every connection. */
  close(): Promise<void> {
    return this.transport.close()
  }

  /** For requests that do no harm when sent twice. */
  send<T>(request: Request<T>, signal: AbortSignal): Promise<Reply<T>> {
    return this.retry((attempt) => this.once(request, signal, attempt), signal)
  }

  /** A blocking query. When too many are held already, it takes its turn at a plain read instead. */
  watch<T>(request: Request<T>, index: number, signal: AbortSignal): Promise<Reply<T>> {
    return this.retry(async () => {
      if (this.freeHolds === 0) return this.polls(() => sleep(100, signal).then(() => this.once(request, signal)))
      const heldMs = this.holdMs
      const began = Date.now()
      this.freeHolds--
      try {
        const reply = await this.once(
          { ...request, heldMs, query: { ...request.query, index, wait: `${heldMs}ms` } },
          signal,
        )
        // What looked like a proxy's limit may have been a restart, so each full hold earns a little back.
        if (Date.now() - began >= this.holdMs) this.holdMs = Math.min(LONGEST_HOLD_MS, Math.round(this.holdMs * 1.05))
        return reply
      } catch (error) {
        // A proxy that cuts held requests will do so again: ask Nomad to answer before it does.
        const cutAfter = Date.now() - began
        if (error instanceof TransientError && cutAfter > 900) {
          this.holdMs = Math.min(this.holdMs, Math.max(1000, Math.round(cutAfter * 0.7)))
        }
        throw error
      } finally {
        this.freeHolds++
      }
    }, signal)
  }

  /** Runs `attempt` again after each `TransientError`, until the signal aborts. */
  retry<T>(attempt: (number: number) => Promise<T>, signal: AbortSignal): Promise<T> {
    let unclear = 0
    return pRetry(attempt, {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 100,
      maxTimeout: 1000,
      randomize: true,
      signal,
      onFailedAttempt: async ({ error, attemptNumber }) => {
        if (!(error instanceof TransientError)) throw error
        if (error.refusal && ++unclear === UNCLEAR_TRIES) throw error.refusal
        if (!this.hasAnswered && this.contactMsLeft() < 1000) throw this.silence()
        if (attemptNumber > 1) this.complain(error.message)
        if (error.retryAfterMs) await sleep(error.retryAfterMs, signal)
      },
    })
  }

  /** One try. Throws a `TransientError` where another is worth it. */
  async once<T>(request: Request<T>, signal: AbortSignal, attempt = 1): Promise<Reply<T>> {
    if (request.isWrite && this.isDryRun) throw new UserError(`A dry run does not ${request.purpose}.`)
    const token = request.anonymous ? undefined : this.login ? await this.login.token(signal) : this.connection.token
    const exchange = (): Promise<Reply<T>> => {
      signal.throwIfAborted()
      return this.exchange(request, token, signal, attempt)
    }
    try {
      const reply = await (request.heldMs ? exchange() : this.slots(exchange))
      this.trouble = undefined
      return reply
    } catch (error) {
      if (error instanceof TransientError) this.trouble = error.message
      if (error instanceof NomadError && error.fault === 'denied' && token && this.login) {
        this.login.forget(token, error.body)
        throw new TransientError(tidyError(error.body), { mayHaveLanded: false, refusal: error })
      }
      throw error
    }
  }

  /** Nomad has been asked, and has never answered. */
  get isUnanswered(): boolean {
    return this.firstTry !== undefined && !this.hasAnswered
  }

  /** The error for an address that has never answered. */
  silence(): UserError {
    const waited = formatDuration(Date.now() - (this.firstTry ?? Date.now()))
    return new UserError(
      `Nomad at ${this.address} has not answered in ${waited}: ${this.trouble ?? 'no reply'}. Check \`nomad-addr\`, and that this machine can reach it.`,
    )
  }

  private async exchange<T>(
    request: Request<T>,
    token: string | undefined,
    signal: AbortSignal,
    attempt: number,
  ): Promise<Reply<T>> {
    const { method, heldMs = 0, isRaw } = request
    const entries = Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined)
    const query = entries.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join('&')
    const path = request.path + (query ? (request.path.includes('?') ? '&' : '?') + query : '')
    const body = request.body === undefined ? undefined : stringifyExact(request.body)
    const patience = Math.min(heldMs * 1.07 + PATIENCE_MS * attempt * (1 + (body?.length ?? 0) / 1e6), 2 ** 31 - 1)
    const limitMs = this.hasAnswered ? patience : Math.min(patience, Math.max(1000, this.contactMsLeft()))
    let wasAccepted = false
    try {
      return await within(Math.round(limitMs), signal, async (inner) => {
        const reply = await this.transport.send({ method, path, body, token, compress: !isRaw }, inner)
        const index = Number(reply.headers['x-nomad-index']) || 0
        if (reply.status !== 200) {
          return { value: null, index, absence: this.judge(request, reply, await quotableText(request, reply), token) }
        }
        if (String(reply.headers['content-type']).includes('html') && !isRaw) {
          throw this.notNomadError(describeReply(200, await textOf(reply)))
        }
        wasAccepted = true
        const value = await request.read(reply).catch((error) => {
          throw error instanceof SyntaxError
            ? this.notNomadError("HTTP 200 with something other than Nomad's JSON")
            : error
        })
        this.hasAnswered = true
        this.clockOffsetMs = Math.max(
          this.clockOffsetMs,
          (Date.parse(reply.headers.date ?? '') || Date.now()) - Date.now(),
        )
        return { value, index, nextToken: reply.headers['x-nomad-nexttoken'] as string | undefined }
      })
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof UserError || error instanceof TransientError) throw error
      const { cause, wasSent, fix } = describeNetworkError(error)
      if (fix && !this.hasAnswered) throw new UserError(`Cannot connect to ${this.address}: ${cause}. ${fix}`)
      throw new TransientError(cause, { mayHaveLanded: wasSent, wasAccepted })
    }
  }

  /** Returns Nomad's words where it says that the object is missing, and throws for every other bad reply. */
  private judge(
    request: Request<unknown>,
    { status, headers }: HttpReply,
    body: string,
    token: string | undefined,
  ): string {
    const fault = classify(status, body)
    const seen = describeReply(status, body)
    if (/HTTP request to an HTTPS server|plain HTTP request was sent/i.test(body)) {
      throw new UserError(`${this.address} speaks TLS: use https:// in \`nomad-addr\`.`)
    }
    if (fault === 'foreign') throw this.notNomadError(seen, status)
    if (fault !== 'gateway') this.hasAnswered = true
    if (fault === 'missing') return body.trim()
    if (fault === 'gateway' || fault === 'busy') {
      const retryAfterMs = Math.min(30, Number(headers['retry-after']) || 0) * 1000
      throw new TransientError(seen, { mayHaveLanded: status !== 429, retryAfterMs })
    }
    const refusal = nomadErrorOf(request, fault, status, body, this.login ? 'login' : token ? 'token' : 'none')
    if (fault !== 'unclear') throw refusal
    // An error that we do not know is most likely the job's own fault on a write, and the cluster's on a read.
    throw new TransientError(seen, { mayHaveLanded: true, refusal: request.method === 'GET' ? undefined : refusal })
  }

  /** Before Nomad has answered, a stranger's reply means a wrong address. Afterwards it is a proxy's bad moment. */
  private notNomadError(seen: string, status?: number): Error {
    if (this.hasAnswered) return new TransientError(`${seen}, which is not Nomad's reply`, { mayHaveLanded: true })
    const wantsLogin = status === 401 || status === 403 || status === 407
    const fix = wantsLogin
      ? 'If a proxy guards Nomad, pass its credentials in `headers` or NOMAD_HTTP_AUTH.'
      : 'Check `nomad-addr`.'
    return new UserError(`${this.address} does not answer as Nomad does: ${seen}. ${fix}`)
  }

  private contactMsLeft(): number {
    this.firstTry ??= Date.now()
    return this.firstTry + FIRST_CONTACT_MS - Date.now()
  }

  private complain(cause: string): void {
    if (Date.now() - (this.complaints.get(cause) ?? 0) < COMPLAINT_INTERVAL_MS) return
    this.complaints.set(cause, Date.now())
    this.reporter.info(`No good answer from Nomad (${cause}); trying again.`)
  }
}

/** Nomad answers a failed check-and-set of a variable with 409 and the stored items. */
async function quotableText({ isSensitive }: Request<unknown>, reply: HttpReply): Promise<string> {
  const text = await textOf(reply)
  if (!isSensitive || !text.trimStart().startsWith('{')) return text
  return reply.status === 409 ? 'check-and-set conflict' : ''
}

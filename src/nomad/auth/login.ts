// Trades a JWT for a Nomad token, and again whenever that is about to expire, because Nomad has no renewal.
import { messageOf, UserError } from '../../support/errors.ts'
import type { Secrets } from '../../support/secrets.ts'
import { abortable, within } from '../../support/time.ts'
import { objectWith } from '../bodies.ts'
import type { Client, TokenSource } from '../client.ts'
import { NO_PATH_TO_REGION, NomadError, TransientError } from '../faults.ts'
import type { Request } from '../request.ts'

interface Grant {
  SecretID: string
  Global?: boolean
  CreateTime: string
  ExpirationTime?: string | null
}

interface Token {
  secret: string
  /** The JWT that was traded for it. */
  jwt: string
  isGlobal: boolean
  since: number
  renewAt: number
  expiresAt: number
}

/** The login to one region, or to the agent's own where that is undefined. */
interface Session {
  region: string | undefined
  token?: Token
  pending?: Promise<Token>
}

/** A token this young is denied for its policy, or by a server that has yet to hear of it, and not for its age. */
const YOUNG_MS = 2000
/** The share of a token's life after which the next one is fetched. */
const RENEWAL_POINT = 0.9
const LONGEST_RENEWAL_PAUSE_MS = 30_000
const JWT_LIMIT_MS = 30_000

export class Login implements TokenSource {
  private readonly client: Client
  private readonly method: string
  private readonly jwt: () => Promise<string>
  private readonly secrets: Secrets
  private readonly sessions = new Map<string | undefined, Session>()
  private hasLoggedIn = false

  constructor(client: Client, method: string, jwt: () => Promise<string>, secrets: Secrets) {
    this.client = client
    this.method = method
    this.jwt = jwt
    this.secrets = secrets
  }

  /** A token stays in use until it really expires, while the next one is fetched in the background. */
  async token(signal: AbortSignal, region?: string): Promise<string> {
    const session = this.sessionFor(region)
    const { token } = session
    if (!token || Date.now() >= token.expiresAt) return (await abortable(this.renew(session), signal)).secret
    if (Date.now() >= token.renewAt) this.renew(session).catch(() => {})
    return token.secret
  }

  /** Logs in again after Nomad has denied `secret`, unless a new token cannot be the cure. */
  async replace(secret: string, denial: string, signal: AbortSignal, region?: string): Promise<void> {
    const session = this.sessionFor(region)
    const { token } = session
    if (session.region !== region && !token?.isGlobal) {
      this.sessions.set(region, { region })
      return
    }
    if (token?.secret !== secret) return
    if (/expired/i.test(denial)) token.expiresAt = 0
    else if (Date.now() - token.since > YOUNG_MS) {
      // Where no further login is possible, the denial stands.
      await abortable(this.renew(session), signal).catch((error) => {
        if (!(error instanceof UserError)) throw error
      })
    }
  }

  /**
   * A local token works only in the region that made it. But nothing tells us the name of the agent's region, so a
   * region tries the first login's token, and gets a login of its own when it denies that.
   */
  private sessionFor(region: string | undefined): Session {
    const [first] = this.sessions.values()
    const session = this.sessions.get(region) ?? first ?? { region }
    this.sessions.set(region, session)
    return session
  }

  /** Many requests share one login, so it ends with the client. Each of them stops waiting at its own deadline. */
  private renew(session: Session): Promise<Token> {
    const logIn = async (): Promise<Token> => {
      try {
        session.token = await this.logIn(session)
        this.hasLoggedIn = true
        return session.token
      } catch (error) {
        if (session.token) postponeRenewal(session.token)
        throw error
      } finally {
        session.pending = undefined
      }
    }
    session.pending ??= logIn()
    return session.pending
  }

  private async logIn(session: Session): Promise<Token> {
    const jwt = await this.fetchJwt()
    this.secrets.add(jwt)
    const since = Date.now()
    const request: Request<Grant> = {
      method: 'POST',
      path: '/v1/acl/login',
      query: { region: session.region },
      body: { AuthMethodName: this.method, LoginToken: jwt },
      purpose: `log in with auth method "${this.method}"`,
      anonymous: true,
      isSensitive: true,
      read: objectWith<Grant>('SecretID'),
    }
    const { value: grant } = await this.client.send(request, this.client.lifetime).catch((error) => {
      throw error instanceof NomadError ? errorForRefusal(error, jwt, session.token) : error
    })
    if (!grant?.SecretID) throw new UserError(`Nomad has no auth method "${this.method}". Check \`auth-method\`.`)
    this.secrets.add(grant.SecretID)
    const lifeMs = Date.parse(grant.ExpirationTime ?? '') - Date.parse(grant.CreateTime) || Number.POSITIVE_INFINITY
    return {
      secret: grant.SecretID,
      jwt,
      isGlobal: grant.Global ?? false,
      since,
      renewAt: since + lifeMs * RENEWAL_POINT,
      expiresAt: since + lifeMs,
    }
  }

  /** An issuer that has given a JWT once is set up correctly, so whatever it says later is a passing fault. */
  private async fetchJwt(): Promise<string> {
    if (!this.hasLoggedIn) return abortable(this.jwt(), this.client.lifetime)
    try {
      return await within(JWT_LIMIT_MS, this.client.lifetime, () => this.jwt())
    } catch (error) {
      throw new TransientError(`no JWT for a new login: ${messageOf(error)}`, { mayHaveLanded: false })
    }
  }
}

/** Nomad also answers 401 when it cannot fetch the issuer's keys, so a login that has worked once is tried again. */
function errorForRefusal(refusal: NomadError, jwt: string, earlier: Token | undefined): Error {
  if (earlier?.jwt === jwt && /expired/i.test(refusal.body)) {
    return new UserError(
      `${refusal.message}. The JWT in \`id-token\` has expired, and so has the Nomad token. Give the auth method a max token TTL that is longer than \`timeout\`.`,
    )
  }
  if (earlier) return new TransientError(refusal.message, { mayHaveLanded: false })
  if (NO_PATH_TO_REGION.test(refusal.body)) return refusal
  return new UserError(
    `${refusal.message}. Check \`auth-method\` and \`audience\` against the method and its binding rules.`,
  )
}

/** The tries come closer together as the token nears its end. */
function postponeRenewal(token: Token): void {
  token.renewAt = Date.now() + Math.min((token.expiresAt - Date.now()) / 4, LONGEST_RENEWAL_PAUSE_MS)
}

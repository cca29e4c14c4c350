import { UserError } from '../support/errors.ts'
import type { Secrets } from '../support/secrets.ts'
import { abortable, linked } from '../support/time.ts'
import { jsonOf } from './bodies.ts'
import type { Client } from './client.ts'
import { NomadError } from './faults.ts'

interface Grant {
  SecretID: string
  CreateTime: string
  ExpirationTime?: string | null
}

/** A token this young is denied for its policy, or by a follower that has yet to hear of it: not for its age. */
const YOUNG_MS = 2000

/** Trades a JWT for a Nomad token, and again whenever that is about to expire: Nomad has no renewal. */
export class Login {
  private readonly client: Client
  private readonly method: string
  private readonly jwt: () => Promise<string>
  private readonly secrets: Secrets
  private current: { token: string; since: number; until: number } | undefined
  private pending: Promise<string> | undefined

  constructor(client: Client, method: string, jwt: () => Promise<string>, secrets: Secrets) {
    this.client = client
    this.method = method
    this.jwt = jwt
    this.secrets = secrets
  }

  async token(signal: AbortSignal): Promise<string> {
    if (this.current && Date.now() < this.current.until) return this.current.token
    this.pending ??= this.logIn().finally(() => {
      this.pending = undefined
    })
    return abortable(this.pending, signal)
  }

  /** Nomad denied `token`: the next request logs in again, unless that cannot be the cure. */
  forget(token: string, denial: string): void {
    if (this.current?.token !== token) return
    if (Date.now() - this.current.since > YOUNG_MS || /expired/i.test(denial)) this.current = undefined
  }

  private async logIn(): Promise<string> {
    const jwt = await this.jwt()
    this.secrets.add(jwt)
    const since = Date.now()
    const { value: grant } = await this.client
      .send<Grant>(
        {
          method: 'POST',
          path: '/v1/acl/login',
          body: { AuthMethodName: this.method, LoginToken: jwt },
          purpose: `log in with auth method "${this.method}"`,
          anonymous: true,
          read: jsonOf,
        },
        // Many requests share one login, so it must not end with any of them. Each stops waiting at its own deadline.
        linked().signal,
      )
      .catch((error) => {
        if (!(error instanceof NomadError)) throw error
        throw new UserError(
          `${error.message}. Check \`auth-method\` and \`audience\` against the method and its binding rules.`,
        )
      })
    if (!grant?.SecretID) throw new UserError(`Nomad has no auth method "${this.method}". Check \`auth-method\`.`)
    this.secrets.add(grant.SecretID)
    const lifeMs = Date.parse(grant.ExpirationTime ?? '') - Date.parse(grant.CreateTime) || Number.POSITIVE_INFINITY
    this.current = { token: grant.SecretID, since, until: since + lifeMs * 0.9 }
    return grant.SecretID
  }
}

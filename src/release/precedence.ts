// Whether a later step has taken over this step's jobs. Only an app's record can show that.

import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { OutcomeError } from '../support/errors.ts'
import { abortable } from '../support/time.ts'

/** The later step. */
export interface Rival {
  /** A clause that says what it does. */
  reason: string
  /** It takes the release back or stops the app, and so leaves nothing of what this step has done. */
  isEnd: boolean
  /** It stops the app, batch work included. */
  isStop: boolean
  /** Whether it is about this job, and not only about others of this step. */
  hasTaken(job: JobRef): boolean
  /** Whether it wants the job as this step does, in another version, or not to run. */
  wants(job: JobRef): 'same' | 'other' | 'none'
  /** Whether it has found the job at a version that is not known to be good, and is about to register another. */
  replacesUnproven(job: JobRef): boolean
}

export class Precedence {
  /** The later step, once a look has found one. */
  rival: Rival | undefined
  private find: ((api: Api) => Promise<Rival | undefined>) | undefined
  private running: Promise<unknown> = Promise.resolve()
  private next: Promise<Rival | undefined> | undefined

  /** Until this is called, as in a step without `app`, there is never a rival. */
  lookWith(find: (api: Api) => Promise<Rival | undefined>): void {
    this.find = find
  }

  /** The answer is from a read that begins after this call. Jobs that ask at the same time share one. */
  async look(api: Api): Promise<Rival | undefined> {
    const { find } = this
    if (!find || this.rival) return this.rival
    this.next ??= this.running.then(() => {
      this.next = undefined
      return find(api)
    })
    const look = this.next
    this.running = look.catch(() => {})
    this.rival ??= await abortable(look, api.signal)
    return this.rival
  }

  /** It comes after a write, which stands if the record cannot be read in time. It never rejects. */
  lookBriefly(api: Api): Promise<Rival | undefined> {
    return api.briefly((brief) => this.look(brief)).catch(() => undefined)
  }

  /** It comes before a write, and rejects with `superseded` where that must not be made. */
  async require(api: Api): Promise<void> {
    const rival = await this.look(api)
    if (rival) throw new OutcomeError('superseded', `${rival.reason}, so this step writes nothing more`)
  }
}

/** A place in one of the user's files. */
export interface Place {
  file: string
  line?: number
  column?: number
}

/** A fault that its message explains in full, and that no retry mends. */
export class UserError extends Error {
  override readonly name: string = 'UserError'
  readonly place: Place | undefined

  constructor(message: string, place?: Place) {
    super(message)
    this.place = place
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Ends the work on a job early, with a red status other than `failed`. */
export class OutcomeError extends Error {
  override readonly name: string = 'OutcomeError'
  readonly status: 'superseded' | 'unknown'

  constructor(status: OutcomeError['status'], message: string) {
    super(message)
    this.status = status
  }
}

/** The job is not at the index that the user expects, because someone else has changed it. */
export class ConflictError extends UserError {
  override readonly name: string = 'ConflictError'
}

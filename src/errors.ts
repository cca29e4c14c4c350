/** A place in one of the user's files. */
export interface Place {
  file: string
  line?: number
  column?: number
}

/** A fault that its message explains in full, and that no retry mends. */
export class Failure extends Error {
  override readonly name: string = 'Failure'
  readonly place: Place | undefined

  constructor(message: string, place?: Place) {
    super(message)
    this.place = place
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

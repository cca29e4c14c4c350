// What Nomad's event stream tells of one job.
import type { Allocation, Evaluation, Job } from './nomad.ts'

export interface JobEvent {
  job?: Job
  allocation?: Allocation
  evaluation?: Evaluation
  /** Set to the event's index where someone stopped or purged the job. */
  stoppedAt?: number
}

/** `whole`: open since before the write. `broken`: it may have missed events. `none`: refused, or never heard from. */
export type StreamState = 'whole' | 'broken' | 'none'

/** How far the stream may trail a query: it may be cut, or come from a server that is catching up after a restart. */
export const STREAM_LAG_MS = 8000

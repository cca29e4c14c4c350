// What a step has changed in the cluster, so that it can be taken back.
import type { JobRef } from '../../model/outcome.ts'
import type { PendingVersion } from '../../writes/ownership.ts'
import type { SecretsReceipt } from '../secrets/secrets.ts'

/** What one write changed. It is plain JSON, so that another process can finish a rollback. */
export interface Receipt {
  job: JobRef
  stage: number
  /** What the job was before: `absent`, `stopped`, or `registered`, as is any job that `wait` or `promote` takes over. */
  before: 'absent' | 'stopped' | 'registered'
  /** The version that the write made. Until Nomad's reply has come, it is known by what was sent. */
  after: { index: number } | PendingVersion
  /** What the step saw of that version, where it got to a verdict. */
  verdict?: 'green' | 'red'
  /** The revert or the stop that takes the version back may have been sent. */
  isBeingUndone?: boolean
}

/** A host that can finish a rollback after the step has been cancelled keeps the receipts outside the process. */
export interface JournalStore {
  save(receipt: Receipt): void
  forget(job: JobRef): void
}

export class Journal {
  /** Whether the receipts of the jobs outlive the step. */
  readonly isDurable: boolean
  /** These hold secret values, and are never stored. */
  readonly secrets: SecretsReceipt[] = []
  private readonly store: JournalStore | undefined
  private readonly receipts = new Map<JobRef, Receipt>()

  constructor(store?: JournalStore) {
    this.store = store
    this.isDurable = store !== undefined
  }

  /** Replaces the job's earlier receipt, if it has one. */
  record(receipt: Receipt): void {
    this.receipts.set(receipt.job, receipt)
    this.store?.save(receipt)
  }

  /** Adds to the job's receipt, if it has one. */
  amend(job: JobRef, news: Partial<Receipt>): void {
    const receipt = this.receipts.get(job)
    if (receipt) this.record({ ...receipt, ...news })
  }

  receiptOf(job: JobRef): Receipt | undefined {
    return this.receipts.get(job)
  }

  /** There is nothing, or nothing more, to take back. */
  close(job: JobRef): void {
    if (this.receipts.delete(job)) this.store?.forget(job)
  }
}

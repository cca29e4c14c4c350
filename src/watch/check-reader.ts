// Reads the checks that the plan names, at a pace that a long wait can keep up.

import { type Consul, type ConsulCheck, consulResults } from '../consul/consul.ts'
import { isLive } from '../model/allocation.ts'
import { CHECK_SAMPLE, type CheckResult, countedChecks, declaredChecks } from '../model/checks.ts'
import type { Api } from '../nomad/api.ts'
import { readNativeChecks } from '../nomad/checks.ts'
import { isDenial, NomadError } from '../nomad/faults.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { Notifier } from '../support/time.ts'
import type { SeenAllocation } from '../verdict/seen.ts'
import type { Snapshot } from '../verdict/snapshot.ts'
import { TokenBucket } from './token-bucket.ts'

/** The pause before an allocation is read again, and before that of one which the verdict has just asked for. */
const PAUSE_MS = { again: 2000, asked: 500 }
/** Repeated reads may come in a short burst, and after that at this lasting rate for the whole job. */
const REPEATS = { burst: 3, everyMs: 2500 }
const READ_LIMIT_MS = 3000
/** After this many reads in a row without a result, the checks count as unreadable. */
const TRIES = 3
const IDLE_MS = 60_000

export class CheckReader {
  private readonly snapshot: Snapshot
  private readonly consul: Consul | undefined
  private readonly wakeUp = new Notifier()
  private wanted = new Set<string>()
  /** These are read without waiting for their turn. */
  private readonly urgent = new Set<string>()
  private readonly triedAt = new Map<string, number>()
  private readonly misses = new Map<string, number>()
  private readonly repeats = new TokenBucket(REPEATS.burst)

  constructor(snapshot: Snapshot, consul: Consul | undefined) {
    this.snapshot = snapshot
    this.consul = consul
    snapshot.canReadConsul = consul !== undefined
  }

  /** Sets the allocations whose checks `follow` reads. */
  want(ids: readonly string[], urgent: readonly string[] = []): void {
    for (const id of ids) {
      const isNew = !this.wanted.has(id) || !this.snapshot.allocations.get(id)?.checks
      if (isNew || urgent.includes(id)) this.urgent.add(id)
    }
    this.wanted = new Set(ids)
    this.wakeUp.notify()
  }

  /** Keeps reading until the signal aborts, and calls `onRead` after each round. */
  async follow(api: Api, onRead: () => void): Promise<never> {
    for (;;) {
      const queue = this.live([...this.wanted]).sort(
        (a, b) => this.dueAt(a.ID) - this.dueAt(b.ID) || this.lastTry(a.ID) - this.lastTry(b.ID),
      )
      const pauseMs = queue[0] ? this.dueAt(queue[0].ID) - Date.now() : IDLE_MS
      if (pauseMs > 0) {
        await this.wakeUp.wait(pauseMs, api.signal)
        continue
      }
      await this.read(api, this.takeTurn(queue))
      onRead()
    }
  }

  /** Reads a sample of these allocations now. It rejects only when the signal aborts. */
  async read(api: Api, ids: readonly string[], limitMs = READ_LIMIT_MS): Promise<void> {
    const allocations = this.live(ids).slice(0, CHECK_SAMPLE)
    const at = Date.now()
    let shared: Promise<ConsulCheck[]> | undefined
    const fetch = async (alloc: SeenAllocation): Promise<CheckResult[] | undefined> => {
      const { group } = alloc
      const provider = group && countedChecks(group)[0]?.provider
      if (!group || !provider) return undefined
      if (provider === 'nomad') return api.briefly((brief) => readNativeChecks(brief, alloc.ID), limitMs)
      const { consul } = this
      if (!consul) throw new UserError('CONSUL_HTTP_ADDR is not set')
      const sample = allocations.map((each) => each.ID)
      shared ??= api.briefly((brief) => consul.checks(sample, brief.signal), limitMs)
      return consulResults(await shared, alloc.ID, declaredChecks(group), at - (alloc.upSince ?? at))
    }
    const reads = allocations.map(async (alloc) => {
      this.triedAt.set(alloc.ID, at)
      try {
        const results = await fetch(alloc)
        if (results?.length === 0) throw new Error(this.whyEmpty(alloc))
        this.store(alloc, at, results ?? [])
      } catch (error) {
        api.signal.throwIfAborted()
        this.miss(alloc.ID, at, error)
      }
    })
    await Promise.all(reads)
  }

  /** Reads all of these now, and tries again at once until each has a result or counts as unreadable. */
  async readToTheEnd(api: Api, ids: readonly string[]): Promise<void> {
    for (let at = 0; at < ids.length; at += CHECK_SAMPLE) await this.read(api, ids.slice(at))
    for (let tries = 1; tries < TRIES; tries++) await this.read(api, this.missed)
  }

  /** The allocations whose checks could not be read, for a reason that may have passed. */
  get missed(): string[] {
    return [...this.misses.keys()]
  }

  private store({ ID, checks: before }: SeenAllocation, at: number, results: CheckResult[]): void {
    this.misses.delete(ID)
    this.urgent.delete(ID)
    this.snapshot.takeChecks(ID, { at, results })
    const isPassing = (list: CheckResult[]): boolean => list.every((each) => each.status === 'passing')
    // Allocations of one job tend to recover together.
    if (before?.results && !isPassing(before.results) && isPassing(results)) {
      for (const other of this.wanted) if (this.lastTry(other) < at) this.urgent.add(other)
    }
  }

  private miss(id: string, at: number, error: unknown): void {
    // A client can refuse to know an allocation for a moment, as while it restarts.
    const isFinal = error instanceof NomadError ? isDenial(error) : error instanceof UserError
    const misses = (this.misses.get(id) ?? 0) + 1
    if (isFinal) this.misses.delete(id)
    else this.misses.set(id, misses)
    if (!isFinal && misses < TRIES) return
    this.urgent.delete(id)
    const obstacle = messageOf(error).replace(/\.$/, '')
    this.snapshot.takeChecks(id, { at, results: undefined, obstacle, unreadableSince: isFinal ? undefined : at })
  }

  private whyEmpty({ group }: SeenAllocation): string {
    return group && countedChecks(group)[0]?.provider === 'consul'
      ? 'Consul lists none of them; CONSUL_HTTP_TOKEN needs service:read and node:read'
      : "Nomad's client lists none of them"
  }

  /** The allocations to read now: the urgent ones, or else the one that has waited longest. */
  private takeTurn(queue: readonly SeenAllocation[]): string[] {
    const now = Date.now()
    const due = queue.filter(({ ID }) => this.dueAt(ID) <= now)
    const urgent = due.filter(({ ID }) => this.urgent.has(ID))
    if (urgent.length > 0) return urgent.map(({ ID }) => ID)
    this.repeats.take(now, REPEATS.everyMs)
    // One request to Consul serves the whole sample.
    return due.filter(({ checks }, at) => at === 0 || checks?.results?.[0]?.provider === 'consul').map(({ ID }) => ID)
  }

  private dueAt(id: string): number {
    if (this.urgent.has(id)) return this.lastTry(id) + PAUSE_MS.asked * (1 + (this.misses.get(id) ?? 0))
    return Math.max(this.lastTry(id) + PAUSE_MS.again, this.repeats.nextTokenAt(REPEATS.everyMs))
  }

  private lastTry(id: string): number {
    return this.triedAt.get(id) ?? 0
  }

  private live(ids: readonly string[]): SeenAllocation[] {
    return [...new Set(ids)].flatMap((id) => this.snapshot.allocations.get(id) ?? []).filter(isLive)
  }
}

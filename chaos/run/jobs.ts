// One drawn job on the cluster: its earlier releases, what other people do to it, and its record.
import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Api } from '../../harness/api.ts'
import { scratchFolder, until } from '../../harness/support.ts'
import type { Testbed } from '../cluster/testbed.ts'
import { asRelease, isBatchWork, isParent, type Job, passwordOf, type Release, type Secret } from '../draw/deploy.ts'
import { jobspecOf } from '../draw/jobspec.ts'
import {
  about,
  allocationsOf,
  deploymentsOf,
  type Entry,
  type Evidence,
  isLive,
  isUp,
  versionsIn,
} from '../judge/evidence.ts'

const SET_UP = { attempts: 5, limitMs: 25_000 }

export class LiveJob {
  readonly job: Job
  readonly id: string
  readonly folder: string = scratchFolder()
  /** The port that the `subject` release declares. */
  port: number | undefined
  private readonly testbed: Testbed

  constructor(testbed: Testbed, job: Job, name: string) {
    this.testbed = testbed
    this.job = job
    this.id = `${name}-${randomUUID().slice(0, 4)}`
    testbed.checks.jobs.set(this.id, job)
  }

  /**
   * Deploys the job's history. Where an outage spoils that, it begins again under another ID. Nomad compares the token
   * along with the job, so a job is unchanged for a step only if `token` is that step's.
   */
  static async setUp(testbed: Testbed, job: Job, name: string, token?: string): Promise<LiveJob> {
    for (let attempt = 1; ; attempt++) {
      const live = new LiveJob(testbed, job, name)
      try {
        if (job.onSecret) await live.writeSecret('old')
        for (const release of job.history) await live.deploy(release, token)
        return live
      } catch (error) {
        await live.remove()
        if (attempt === SET_UP.attempts) throw error
      }
    }
  }

  get entries(): Entry[] {
    return this.testbed.record.of(this.id)
  }

  get childEntries(): Entry[] {
    return this.testbed.record.of(`${this.id}/`)
  }

  get finished(): string[] {
    const file = join(this.folder, 'finished')
    return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []
  }

  get readings(): NonNullable<Evidence['readings']> {
    const notes = this.job.onSecret ? readdirSync(this.folder).filter((name) => name.startsWith('read.')) : []
    return notes
      .map((name) => {
        const [, id, value] = name.split('.') as [string, string, Secret]
        return { id, value, at: Math.round(statSync(join(this.folder, name)).mtimeMs) }
      })
      .sort((a, b) => a.at - b.at)
  }

  jobspec(release: Release): string {
    const { id, folder, port } = this
    return jobspecOf(this.job, release, { id, folder, port, checkPort: this.testbed.checks.port })
  }

  /** A register whose reply was lost is not sent again once the record shows it. */
  async register(release: Release, token: string | undefined = this.testbed.cluster.api.token): Promise<void> {
    const isRegistered = (): boolean => versionsIn(this.entries).some((each) => each.release === release)
    const send = (): Promise<unknown> =>
      new Api(this.testbed.balancer.next().address, token).register(this.jobspec(release))
    await until(`the ${release} release of ${this.id}`, () => isRegistered() || send())
  }

  async moveAllocation(id: string): Promise<void> {
    await until(`the move of ${id}`, () =>
      this.testbed.balancer
        .next()
        .post(`/v1/allocation/${id}/stop`)
        .then(() => true),
    )
  }

  /** Makes the checks of the `subject` release fail, and waits until Nomad has seen that. */
  async failChecks(): Promise<void> {
    this.testbed.checks.jobs.set(this.id, { ...this.job, check: 'failing' })
    const hasFailed = (): boolean => about(this.entries, 'check').some((check) => !check.passes)
    // The allocation may have been lost with its node.
    await until('a failed check', hasFailed, 5000).catch(() => {})
  }

  /**
   * Stops the job, and leaves the rest to garbage collection. A purge is not safe: one leader of Nomad 1.11.3 after
   * another panics on a plan whose job no longer exists (`applyPlan` in nomad/plan_apply.go).
   */
  async remove(): Promise<void> {
    const stop = (): Promise<unknown> => this.testbed.balancer.next().call('DELETE', `/v1/job/${this.id}`)
    await until(`the stop of ${this.id}`, () => stop().then(() => true))
    this.testbed.checks.jobs.delete(this.id)
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }

  private async writeSecret(value: Secret): Promise<void> {
    const body = { Items: { PASSWORD: passwordOf(value) } }
    await until(`the secret of ${this.id}`, () =>
      this.testbed.balancer.next().call('PUT', `/v1/var/nomad/jobs/${this.id}`, body),
    )
  }

  private async deploy(release: Release, token: string | undefined): Promise<void> {
    await this.register(release, token)
    const outcome = await until(`the ${release} release of ${this.id}`, () => this.outcomeOf(release), SET_UP.limitMs)
    const { conduct, check } = asRelease(this.job, release)
    const isGood = conduct === 'good' && check !== 'failing'
    if (outcome !== (isGood ? 'successful' : 'failed')) throw new Error(`The ${release} release was ${outcome}`)
  }

  private outcomeOf(release: Release): string | undefined {
    const { entries, job } = this
    const version = versionsIn(entries).find((each) => each.release === release)
    if (!version) return undefined
    if (isParent(job)) return asRelease(job, release).conduct === 'good' ? 'successful' : 'failed'
    const status = deploymentsOf(version, entries).at(-1)?.status
    if (status) return ['successful', 'failed'].includes(status) ? status : undefined
    const own = allocationsOf(version, entries)
    if (!isBatchWork(job)) return own.filter(isUp).length >= job.count ? 'successful' : undefined
    if (own.length === 0 || own.some(isLive)) return undefined
    return own.every((each) => this.finished.includes(each.id)) ? 'successful' : 'failed'
  }
}

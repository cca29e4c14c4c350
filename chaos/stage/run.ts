// One deploy by one tool, from the job that it replaces to the findings.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder, sleep, until } from '../../harness/support.ts'
import type { Deploy } from '../draw/deploy.ts'
import { jobspecOf, type Role } from '../draw/jobspec.ts'
import { about, type Evidence, latest, type Period, subjectOf } from '../judge/evidence.ts'
import { type Answer, type Finding, findingsOf } from '../judge/findings.ts'
import { type Ruling, rule } from '../judge/ruling.ts'
import { spansOf, truthAt } from '../judge/truth.ts'
import type { Balancer } from './balancer.ts'
import { startNetwork } from './network.ts'
import type { ClusterRecord } from './record.ts'
import type { Tool } from './tools.ts'

export interface Trial {
  evidence: Evidence
  ruling: Ruling
  answer: Answer
  findings: Finding[]
  /** The tool's requests, each with its time from the run's start and the status that it got. */
  requests: string[]
}

export class Run {
  private readonly deploy: Deploy
  private readonly balancer: Balancer
  private readonly record: ClusterRecord
  private readonly id: string
  private readonly marker: string = join(scratchFolder(), 'finished')
  private readonly blackouts: Period[] = []
  private startedAt = 0
  private answeredAt = 0

  constructor(deploy: Deploy, balancer: Balancer, record: ClusterRecord) {
    this.deploy = deploy
    this.balancer = balancer
    this.record = record
    this.id = `deploy-${deploy.number}-${randomUUID().slice(0, 4)}`
  }

  /** Registers what runs beforehand, and waits for its outcome. */
  async prepare(): Promise<void> {
    const { prior } = this.deploy
    if (!prior) return
    await this.register(prior === 'same' ? 'subject' : 'older')
    await until(`the prior version of ${this.id}`, () => {
      const entries = this.record.of(this.id)
      const deployment = about(entries, 'deployment').at(-1)
      if (deployment) return deployment.status !== 'running'
      const allocations = latest(about(entries, 'allocation'))
      const underWay = this.deploy.type === 'batch' ? ['pending', 'running'] : ['pending']
      return allocations.length > 0 && allocations.every((each) => !underWay.includes(each.status))
    })
  }

  /** Runs the tool. The function that it gives judges the run, and is for when the round's faults are over. */
  async play(tool: Tool): Promise<(outages: Period[]) => Trial> {
    const { deploy } = this
    const proxy = await startNetwork(this.balancer, deploy.network, this.blackouts)
    this.startedAt = Date.now()
    const answering = tool({
      jobspec: this.jobspec('subject'),
      address: proxy.address,
      timeoutMs: deploy.timeoutMs,
      isHeld: () => truthAt(this.evidence(), Date.now()).has('awaiting-promotion'),
    })
    const [answer] = await Promise.all([answering, this.rival(answering)])
    await proxy.close()
    this.answeredAt = Math.min(...proxy.calls.map((call) => call.answeredAt))
    await this.outcome()
    const requests = proxy.calls.map(({ at, method, url, response }) =>
      [at - this.startedAt, method, url, response.headersSent ? response.statusCode : 'unanswered'].join(' '),
    )
    return (outages) => {
      const evidence = this.evidence(outages)
      const ruling = rule(evidence)
      return { evidence, ruling, answer, findings: findingsOf(ruling, answer, deploy.timeoutMs), requests }
    }
  }

  private async rival(answering: Promise<Answer>): Promise<void> {
    if (this.deploy.rivalAfterMs === undefined) return
    let hasEnded = false
    const end = (): void => {
      hasEnded = true
    }
    answering.then(end, end)
    await until('the register', () => hasEnded || subjectOf(this.evidence()))
    await sleep(this.deploy.rivalAfterMs)
    // After the tool's exit, a rival would make a true answer look false.
    if (!hasEnded) await this.register('rival')
  }

  /** A tool may have left before the rollout's end, and is judged by that end. */
  private async outcome(): Promise<void> {
    const hasEnded = (evidence: Evidence): boolean =>
      !subjectOf(evidence) || spansOf(evidence).some((span) => span.from <= Date.now())
    do await sleep(500)
    while (!hasEnded(this.evidence()) && Date.now() < this.startedAt + this.deploy.timeoutMs)
  }

  private evidence(outages: Period[] = []): Evidence {
    const { deploy, startedAt, answeredAt, marker } = this
    const finished = existsSync(marker) ? readFileSync(marker, 'utf8').trim().split('\n') : []
    return {
      deploy,
      startedAt,
      answeredAt,
      entries: this.record.of(this.id),
      finished,
      blackouts: [...this.blackouts, ...outages],
    }
  }

  private jobspec(role: Role): string {
    return jobspecOf(this.deploy, role, this.id, this.marker)
  }

  private async register(role: Role): Promise<void> {
    await until(`the ${role} version of ${this.id}`, () => this.balancer.next().register(this.jobspec(role)))
  }
}

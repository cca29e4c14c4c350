// One deploy by one tool, from the releases that it replaces to the findings.
import { sleep } from '../../harness/support.ts'
import { type Network, startNetwork } from '../cluster/network.ts'
import type { Testbed } from '../cluster/testbed.ts'
import { itemsAt } from '../cluster/variables.ts'
import { asRelease, type Deploy, type Step } from '../draw/deploy.ts'
import { policyOf } from '../draw/rights.ts'
import { allocationsOf, type Evidence, isUp, type Period, subjectOf, versionsIn } from '../judge/evidence.ts'
import type { Finding } from '../judge/findings.ts'
import { withRedeploys } from '../judge/secrets.ts'
import { type Judgement, judgeSteps } from '../judge/steps.ts'
import { spansOf, truthAt } from '../judge/truth.ts'
import { type Gate, openGate } from './gate.ts'
import { LiveJob } from './jobs.ts'
import type { Reply, Tool } from './tools.ts'

export interface Trial {
  deploy: Deploy
  judgements: Judgement[]
  findings: Finding[]
  /** For each step, its log and its requests, each with its time from the step's start and the status that it got. */
  transcripts: { log: string; requests: string[] }[]
}

const FOREVER = Number.POSITIVE_INFINITY

export async function runTrial(testbed: Testbed, deploy: Deploy, tool: Tool): Promise<Trial> {
  const token = tokenOf(
    testbed,
    deploy,
    deploy.steps.find(({ command }) => command === 'deploy'),
  )
  const jobs = await Promise.all(
    deploy.jobs.map((job) => LiveJob.setUp(testbed, job, `deploy-${deploy.number}`, token)),
  )
  const all = deploy.steps.map((step) => new StepRun(testbed, deploy, step, jobs))
  if (deploy.isRace) await Promise.all(all.map((run) => run.play(tool)))
  else await playInTurn(all, jobs, tool)
  const runs = all.filter((run) => run.reply)
  // The runner keeps every `post` phase for the end of the job, and runs them in reverse.
  for (const run of runs.toReversed()) await run.post()
  if (runs.some(({ reply }) => reply?.post)) await sleep(500)
  const played = runs.map((run, position) => {
    const next = deploy.isRace ? undefined : runs[position + 1]
    return { evidence: jobs.map((job) => run.evidence(job, next?.startedAt)), answer: run.reply as Reply }
  })
  const judgements = judgeSteps(played, deploy.isRace)
  const transcripts = await Promise.all(runs.map((run) => run.close()))
  await Promise.all(jobs.map((job) => job.remove()))
  return { deploy, judgements, findings: [...new Set(judgements.flatMap(({ findings }) => findings))], transcripts }
}

function tokenOf({ cluster, tokens }: Testbed, { hasAllRights }: Deploy, step: Step | undefined): string {
  return (hasAllRights || !step ? cluster.api.token : tokens.get(policyOf(step))) as string
}

/** As in a workflow, a red step ends the sequence, unless it was cancelled and the next one is its retry. */
async function playInTurn(runs: StepRun[], jobs: LiveJob[], tool: Tool): Promise<void> {
  for (const [position, run] of runs.entries()) {
    const ailing = jobs.filter(({ job }) => position > 0 && job.check === 'failing-later')
    await Promise.all(ailing.map((job) => job.failChecks()))
    const { isGreen, status } = await run.play(tool)
    if (!isGreen && status !== 'cancelled') return
  }
}

class StepRun {
  startedAt = 0
  reply: Reply | undefined
  private readonly testbed: Testbed
  private readonly deploy: Deploy
  private readonly step: Step
  private readonly jobs: LiveJob[]
  private readonly moves: Period[] = []
  private network: Network | undefined
  private gate: Gate | undefined
  private storedSecret: string | undefined
  private endedAt = FOREVER
  private postEndedAt = 0
  private postLog = ''
  private cancelledAt: number | undefined

  constructor(testbed: Testbed, deploy: Deploy, step: Step, jobs: LiveJob[]) {
    this.testbed = testbed
    this.deploy = deploy
    this.step = step
    this.jobs = jobs
  }

  async play(tool: Tool): Promise<Reply> {
    const { testbed, deploy, step, jobs } = this
    const [first, last] = [jobs[0], jobs.at(-1)] as [LiveJob, LiveJob]
    const modifyIndex = versionsIn(first.entries).at(-1)?.jobModifyIndex ?? 0
    const fault = deploy.network?.step === deploy.steps.indexOf(step) ? deploy.network : undefined
    this.gate = await openGate(testbed, step, first)
    this.network = await startNetwork(testbed.balancer, fault)
    const cancellation = new AbortController()
    this.startedAt = Date.now()
    const answering = tool({
      step,
      jobs: jobs.map((live) => ({ id: live.id, jobspec: live.jobspec(step.release), stage: live.job.stage })),
      address: this.network.proxy.address,
      token: tokenOf(testbed, deploy, step),
      gate: this.gate?.inputs,
      modifyIndex,
      cancellation: cancellation.signal,
      isHeld: () => truthAt(this.evidence(first), Date.now()).has('awaiting-promotion'),
    }).finally(() => {
      this.endedAt = Date.now()
    })
    const [reply] = await Promise.all([
      answering,
      this.afterRegister(last, deploy.rivalAfterMs, () => last.register('rival')),
      this.afterRegister(last, step.cancelAfterMs, () => {
        this.cancelledAt = Date.now()
        cancellation.abort()
      }),
      deploy.movesAllocation && this.moveAllocation(first),
    ])
    this.reply = reply
    if (step.secret)
      this.storedSecret = (await itemsAt(testbed.balancer, `nomad/jobs/${first.id}`)).PASSWORD?.split('.')[0]
    await this.untilOutcome()
    return reply
  }

  async post(): Promise<void> {
    this.postLog = (await this.reply?.post?.()) ?? ''
    this.postEndedAt = Date.now()
  }

  /** `nextAt` is the start of the next step, whose doings are no evidence about this one. */
  evidence(live: LiveJob, nextAt: number = FOREVER): Evidence {
    const { startedAt, cancelledAt, testbed, network, step } = this
    const job = asRelease(live.job, step.release)
    const isDispatch = step.command === 'dispatch'
    // A fault that is still going on counts only as far as it has got.
    const during = (periods: Period[]): Period[] =>
      periods
        .filter(({ from, until }) => until >= startedAt && from < nextAt)
        .map(({ from, until }) => ({ from, until: Math.min(until, Date.now()) }))
    const isFinishedByPost = cancelledAt !== undefined && nextAt === FOREVER
    return withRedeploys({
      job: isDispatch ? { ...job, type: 'batch' } : job,
      step,
      startedAt,
      endedAt: isFinishedByPost ? Math.max(this.endedAt, this.postEndedAt) : this.endedAt,
      cancelledAt,
      answeredAt: Math.min(...(network?.proxy.calls ?? []).map((call) => call.answeredAt)),
      entries: (isDispatch ? live.childEntries : live.entries).filter((each) => each.at < nextAt),
      finished: live.finished,
      readings: live.readings,
      storedSecret: this.storedSecret,
      ...this.gate?.trace(),
      blackouts: [...(network?.blackouts ?? []), ...during(testbed.blackouts)],
      disruptions: [...this.moves, ...during(testbed.disruptions)],
    })
  }

  async close(): Promise<Trial['transcripts'][number]> {
    await Promise.all([this.network?.proxy.close(), this.gate?.close()])
    const requests = (this.network?.proxy.calls ?? []).map(({ at, method, url, response }) =>
      [at - this.startedAt, method, url, response.headersSent ? response.statusCode : 'unanswered'].join(' '),
    )
    return { log: `${this.reply?.log}${this.postLog && `\n(post)\n${this.postLog}`}`, requests }
  }

  /** Asks until there is an answer, or until the tool has ended. */
  private async whileRunning<T>(ask: () => T | undefined): Promise<T | undefined> {
    while (this.endedAt === FOREVER) {
      const answer = ask()
      if (answer) return answer
      await sleep(100)
    }
    return undefined
  }

  /** Nothing is done after the tool's exit, when a rival would make a true answer look false. */
  private async afterRegister(live: LiveJob, afterMs: number | undefined, act: () => unknown): Promise<void> {
    if (afterMs === undefined || !(await this.whileRunning(() => subjectOf(this.evidence(live))))) return
    await sleep(afterMs)
    if (this.endedAt === FOREVER) await act()
  }

  private async moveAllocation(live: LiveJob): Promise<void> {
    const healthy = await this.whileRunning(() => {
      const evidence = this.evidence(live)
      const subject = subjectOf(evidence)
      return subject && allocationsOf(subject, evidence.entries).find((each) => each.healthy && isUp(each))
    })
    if (!healthy) return
    this.moves.push({ from: Date.now(), until: Date.now() })
    await live.moveAllocation(healthy.id)
  }

  /** A tool may have left before the rollout's end, and is judged by that end. A cancelled one has no end to wait for. */
  private async untilOutcome(): Promise<void> {
    const hasEnded = (live: LiveJob): boolean => {
      const evidence = this.evidence(live)
      // Only the tool asks a gate, so no outcome of that is still to come.
      if (!subjectOf(evidence) || this.step.gate) return true
      return spansOf(evidence).some((span) => span.from <= Date.now())
    }
    const isOver = (): boolean => this.cancelledAt !== undefined || Date.now() >= this.startedAt + this.step.timeoutMs
    do await sleep(500)
    while (!isOver() && !this.jobs.every(hasEnded))
  }
}

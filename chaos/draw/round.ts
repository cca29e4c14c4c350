// From a seed to rounds: deploys that start one after another, and the faults that meet them.
import { type Deploy, isBatchWork, isPerNode, type Job, NETWORK_FAULTS, type NetworkFault } from './deploy.ts'
import { Dice, deal } from './dice.ts'
import { KINDS, type Kind, type KindName } from './kinds.ts'

export const OUTAGES = [
  'leader-killed',
  'leader-frozen',
  'server-restarted',
  'client-drained',
  'client-killed',
] as const

export interface Outage {
  kind: (typeof OUTAGES)[number]
  /** It begins once this many of the round's deploys have started. */
  afterDeploys: number
  /** Which follower or client it hits. */
  victim: number
}

export interface Round {
  seed: number
  number: number
  deploys: Deploy[]
  outage?: Outage
  forcesGc: boolean
}

const TIMEOUT_MS = 30_000
const MIN_HEALTHY_MS = 2000

export function hitsServer({ kind }: Outage): boolean {
  return !kind.startsWith('client')
}

export function drawRounds(seed: number, deploys: number, size: number): Round[] {
  return Array.from({ length: Math.ceil(deploys / size) }, (_, number): Round => {
    const dice = new Dice(seed, 'round', number)
    const length = Math.min(size, deploys - number * size)
    return {
      seed,
      number,
      deploys: Array.from({ length }, (_, place) => drawDeploy(seed, number * size + place)),
      outage: {
        kind: deal(OUTAGES, number, seed, 'outage'),
        afterDeploys: dice.between(Math.ceil(length / 3), length + 1),
        victim: dice.between(0, 6),
      },
      forcesGc: deal([true, false], number, seed, 'gc'),
    }
  })
}

/** A deploy of this kind, with no faults but the kind's own. */
export function deployOf(name: KindName, number: number, dice: Dice): Deploy {
  const kind: Kind = KINDS[name]
  return {
    ...kind,
    number,
    kind: name,
    jobs: kind.jobs.map((job) => drawJob(job, dice)),
    steps: kind.steps.map((step) => ({ command: 'deploy', release: 'subject', timeoutMs: TIMEOUT_MS, ...step })),
  }
}

function drawDeploy(seed: number, number: number): Deploy {
  const dice = new Dice(seed, 'deploy', number)
  const deploy = deployOf(deal(Object.keys(KINDS) as KindName[], number, seed, 'kind'), number, dice)
  const fault = deal([...NETWORK_FAULTS, undefined, undefined], number, seed, 'network')
  const hasRival = admitsRival(deploy) && deal([true, ...Array(7).fill(false)], number, seed, 'rival')
  return {
    ...deploy,
    hasAllRights: deal([true, false, false, false], number, seed, 'rights'),
    network: deploy.network ?? (fault && drawNetworkFault(fault, deploy, dice)),
    rivalAfterMs: hasRival || deploy.rivalAfterMs !== undefined ? dice.between(0, 1500) : undefined,
  }
}

function drawJob(given: Partial<Job>, dice: Dice): Job {
  const job = { type: 'service', conduct: 'good', minHealthyMs: MIN_HEALTHY_MS, ...given } as const
  const count = isPerNode(job) ? 1 : dice.pick([1, 1, 1, 2])
  return {
    history: [],
    stage: 0,
    count,
    lifeMs: dice.pick(livesOf(job)),
    hasIdentity: dice.pick([true, false]),
    ...job,
  }
}

function livesOf(job: Pick<Job, 'type' | 'conduct' | 'minHealthyMs'>): number[] {
  if (job.conduct === 'late-crashing') return [isBatchWork(job) ? 3000 : job.minHealthyMs + 3000]
  return job.conduct === 'good' ? [0, 500, 2000] : [0, 500]
}

function drawNetworkFault(kind: NetworkFault['kind'], { steps }: Deploy, dice: Dice): NetworkFault {
  const step = dice.between(0, steps.length)
  const writesLater = steps.some((each) => each.rollback || each.promote || each.failFast)
  const latestMs = writesLater ? 5000 : 2500
  const isAtStart = kind === 'lost-reply' && (!writesLater || dice.pick([true, false]))
  const afterMs = isAtStart ? 0 : Math.max(0, dice.between(-500, latestMs))
  return { kind, step, afterMs, lastsMs: dice.between(500, 3000) }
}

/** A rival follows the version that a deploy's only step makes of its only job. */
function admitsRival({ jobs, steps }: Deploy): boolean {
  const isChanged = jobs.every(({ history }) => !history.includes('subject'))
  return jobs.length === 1 && steps.length === 1 && isChanged
}

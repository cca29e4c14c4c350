// Turns a history into what is done: commits with their files, and steps with their runs. No I/O.
import type { DeployOptions, Edits, Fate, History, Move, Role, Setup } from './history.ts'
import { ROLES } from './history.ts'

export interface Commit {
  /** `c1`, `c2` and so on, in their order. */
  name: string
  number: number
  /** The run that its push started. */
  run: number
  /** A build is called after the commit that made it, and ends in `-bad` where its task fails. */
  builds: Partial<Record<Role, string>>
  workerLeg: 'a' | 'b'
  secret: string
}

export interface Step extends DeployOptions, Fate {
  kind: 'step'
  app: string
  command: 'deploy' | 'plan' | 'promote' | 'wait' | 'revert' | 'stop' | 'status'
  run: number
  attempt: number
  /** What the run has checked out. */
  commit: Commit
  /** The builds that a deploy or a plan is given. */
  jobs: Commit['builds']
  /** The step sets the input `commit`. */
  namesCommit?: boolean
  toCommit?: Commit
  purge?: boolean
  omitsNamespace?: boolean
}

type OtherMove = Extract<Move, { role: string } | { do: 'edit secret' | 'add reader' | 'collect garbage' | 'pause' }>

/** What happens outside the pipeline. */
export type Incident = OtherMove & { kind: 'incident'; app: string }

/** One name begins the other, as a preview's does. */
export const APPS = ['shop', 'shop-pr']

export function isBad(build: string | undefined): boolean {
  return build?.endsWith('-bad') ?? false
}

/** Each app's part ends with a `status`, which is played when all else has come to rest. */
export function scriptOf({ setup, moves }: History): { script: (Step | Incident)[]; closing: Step[] } {
  const pipelines = new Map<string, Pipeline>()
  const script = moves.flatMap((move) => {
    const app = APPS[move.isOtherApp ? 1 : 0] as string
    const pipeline = pipelines.get(app) ?? new Pipeline(app, setup)
    pipelines.set(app, pipeline)
    return pipeline.take(move) ?? []
  })
  return { script, closing: [...pipelines.values()].map((each) => each.take({ do: 'status' }) as Step) }
}

class Pipeline {
  private readonly app: string
  private readonly setup: Setup
  private readonly commits: Commit[] = []
  private readonly steps: Step[] = []
  private runs = 0

  constructor(app: string, setup: Setup) {
    this.app = app
    this.setup = setup
  }

  take(move: Move): Step | Incident | undefined {
    switch (move.do) {
      case 'push':
        return void this.push(move.edits)
      case 'deploy': {
        const commit = move.edits ? this.push(move.edits) : this.commit(move.back)
        // A wave has to end before the next can begin.
        const options = optionsOf(this.setup.hasWaves ? { ...move, detach: false, promote: true } : move)
        return this.add(move, commit, { ...options, jobs: jobsIn(commit, options) }, !move.isNewRun)
      }
      case 'again':
        return this.again(move, move.back)
      case 'promote':
      case 'wait':
        return this.add(
          move,
          this.commit(move.of && move.back),
          { namesCommit: move.of === 'commit' },
          move.of === 'run',
        )
      case 'revert': {
        const toCommit = move.toBack === undefined ? undefined : this.commit(move.toBack)
        return this.add(move, this.commit(), { toCommit, promote: move.saysPromote })
      }
      case 'stop': {
        const omitsNamespace = move.omitsNamespace && this.setup.namespaceFrom === 'jobspec'
        return this.add(move, this.commit(), { purge: move.purge, omitsNamespace })
      }
      case 'status':
      case 'plan':
        return this.add(move, this.commit(), { jobs: move.do === 'plan' ? this.commit().builds : {} })
      default:
        return { ...move, kind: 'incident', app: this.app }
    }
  }

  private add(move: Move, commit: Commit, more: Partial<Step>, isInOwnRun = false): Step {
    const run = isInOwnRun ? commit.run : ++this.runs
    const command = move.do as Step['command']
    const step: Step = { kind: 'step', app: this.app, command, run, attempt: 1, commit, jobs: {}, ...more }
    this.steps.push(step)
    return { ...step, ...fateOf(move) }
  }

  private again(move: Move, back = 0): Step | undefined {
    const earlier = this.steps.at(-1 - back) ?? this.steps[0]
    return earlier && { ...earlier, attempt: ++earlier.attempt, ...fateOf({ ...earlier, ...move }) }
  }

  private commit(back = 0): Commit {
    return this.commits.at(-1 - back) ?? this.commits[0] ?? this.push({})
  }

  private push(edits: Edits): Commit {
    const number = this.commits.length + 1
    const name = `c${number}`
    const { hasMigration, hasWorker } = this.setup
    const builds = { api: name, web: name, ...(hasMigration && { migrate: name }), ...(hasWorker && { worker: name }) }
    const before = this.commits.at(-1) ?? { builds, workerLeg: 'a', secret: name }
    const own = edited(before.builds, edits, name)
    const otherLeg = before.workerLeg === 'a' ? 'b' : 'a'
    const commit: Commit = {
      name,
      number,
      run: ++this.runs,
      builds: this.setup.hasWaves ? { ...own, 'web-us': own.web } : own,
      workerLeg: edits.worker === 'moved' ? otherLeg : before.workerLeg,
      secret: edits.secret ? name : before.secret,
    }
    this.commits.push(commit)
    return commit
  }
}

function edited(before: Commit['builds'], edits: Partial<Record<Role, string>>, name: string): Commit['builds'] {
  const mends = ROLES.some((role) => edits[role])
  const buildOf = (role: Role): string | undefined => {
    const edit = edits[role]
    if (edit === 'removed') return undefined
    if (edit === 'bad') return `${name}-bad`
    return edit === 'good' || (mends && isBad(before[role])) ? name : before[role]
  }
  return Object.fromEntries(ROLES.map((role) => [role, buildOf(role)]).filter(([, build]) => build))
}

export function folderOf(role: Role, { workerLeg }: Commit): string {
  return { migrate: 'first', api: 'a', web: 'b', 'web-us': 'b', worker: workerLeg }[role]
}

function jobsIn(commit: Commit, { files }: DeployOptions): Commit['builds'] {
  const isIn = (role: Role): boolean => !files || files === 'staged' || folderOf(role, commit) === files
  return Object.fromEntries(Object.entries(commit.builds).filter(([role]) => isIn(role as Role)))
}

/** `detach` goes with no input that needs a wait. */
function optionsOf(drawn: DeployOptions): DeployOptions {
  const { files, gate, promote, rollback, redeploy, prunes, detach, isHurried, allow } = drawn
  if (detach) return { files: files === 'staged' ? undefined : files, redeploy, detach, allow }
  return { files, gate, promote, rollback, redeploy, prunes, isHurried, allow }
}

/** No step can answer for a write that arrives after its end, so one that may be cut short does not stall. */
function fateOf({ overlap, cut, losesReply, stalls, isHurried }: Fate & DeployOptions): Fate {
  return { overlap, cut, losesReply, stalls: cut || isHurried ? undefined : stalls }
}

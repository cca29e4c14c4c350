// Looks at one app through Nomad's API, and notes what each write does to it.
import type { Json } from '../harness/api.ts'
import { ROLES, type Role, type Setup } from './histories/history.ts'
import type { AllocationView, Change, Evidence, JobView, Played, View } from './judge/evidence.ts'
import { SECRET_KEY, Site, WAVES } from './site.ts'
import type { World } from './world.ts'

export class Observer {
  readonly site: Site
  readonly evidence: Evidence
  private readonly world: World
  /** An allocation names its version only by number, and Nomad forgets old versions. */
  private readonly versions = new Map<string, { build: string; index: number }>()

  constructor(world: World, app: string, setup: Setup) {
    this.world = world
    this.site = new Site(world.prefix + app, setup)
    this.evidence = { app, setup, slackMs: world.slackMs, steps: [], changes: [], views: [], collections: [] }
  }

  async look(): Promise<View> {
    const { site } = this
    const at = Date.now()
    const [listed, variable, record] = await Promise.all([
      this.get(`jobs?prefix=${site.app}-`),
      this.evidence.setup.hasSecret ? this.get(`var/${site.secretPath}`) : null,
      this.get(`vars?prefix=${site.recordPath}`),
    ])
    const exists = (role: Role | 'reader'): boolean => listed.some(({ ID }: Json) => ID === site.idOf(role))
    const jobs = await Promise.all(
      ROLES.filter((role) => (role === 'web-us' ? this.evidence.setup.hasWaves : exists(role))).map(async (role) => [
        role,
        await this.lookAt(role),
      ]),
    )
    const view = {
      at,
      jobs: Object.fromEntries(jobs.filter(([, job]) => job)),
      secret: variable?.Items[SECRET_KEY],
      hasReader: exists('reader'),
      hasRecord: record.some(({ Path }: Json) => this.isRecord(Path)),
    }
    this.evidence.views.push(view)
    return view
  }

  isRecord(path: string): boolean {
    return `${path}/`.startsWith(`${this.site.recordPath}/`)
  }

  /** Makes the write, which gives whether Nomad has accepted it. */
  async watch(request: string, by: Played | undefined, write: () => Promise<boolean>): Promise<Change[]> {
    const { site } = this
    const before = await this.look()
    const deployment = /deployment\/(promote|fail)\/([\w-]+)/.exec(request)
    const place = request.includes(`region=${WAVES[1]}`) ? 'web-us' : 'api'
    const id = deployment && (await this.get(`deployment/${deployment[2]}`, place))?.JobID
    if (!(await write())) return []
    const after = await this.look()
    const kindOf = (role: Role): Change['kind'] | undefined => {
      if (deployment)
        return id === site.idOf(role) && site.regionOf(role) === site.regionOf(place)
          ? (deployment[1] as Change['kind'])
          : undefined
      if (role === 'api' && before.secret !== after.secret) return 'secret'
      return kindOfChange(request, before.jobs[role], after.jobs[role])
    }
    const changes = ROLES.flatMap((role) => {
      const kind = kindOf(role)
      return kind ? [{ at: after.at, kind, role, by, before, after }] : []
    })
    this.evidence.changes.push(...changes)
    by?.changes.push(...changes)
    return changes
  }

  private get(path: string, role?: Role): Promise<Json> {
    return this.world.call('GET', this.site.url(path, role))
  }

  private async lookAt(role: Role): Promise<JobView | undefined> {
    const path = `job/${this.site.idOf(role)}`
    const [job, allocations, deployments] = await Promise.all(
      ['', '/allocations', '/deployments'].map((part) => this.get(path + part, role)),
    )
    if (!job) return undefined
    const version = { build: job.TaskGroups[0].Tasks[0].Env.BUILD, index: job.JobModifyIndex }
    this.versions.set(`${role} ${job.CreateIndex} ${job.Version}`, version)
    const own = deployments.filter((each: Json) => each.JobVersion === job.Version)
    return {
      ...version,
      isStopped: job.Stop,
      rollout: own.toSorted((a: Json, b: Json) => b.CreateIndex - a.CreateIndex)[0]?.Status,
      allocations: allocations.map((each: Json) => ({
        ...this.versions.get(`${role} ${job.CreateIndex} ${each.JobVersion}`),
        ...stateOf(each),
      })),
    }
  }
}

function stateOf(stub: Json): Omit<AllocationView, 'build' | 'index'> {
  const isLive = ['pending', 'running'].includes(stub.ClientStatus)
  const wasKilled = stub.TaskStates?.main?.Events?.some(({ Type }: Json) => Type === 'Killing')
  return {
    id: stub.ID,
    isLive,
    serves: isLive && stub.DesiredStatus === 'run',
    isHealthy: stub.ClientStatus === 'running' && stub.DeploymentStatus?.Healthy === true,
    isCanary: stub.DeploymentStatus?.Canary === true,
    hasSucceeded: stub.ClientStatus === 'complete' && !wasKilled,
  }
}

function kindOfChange(request: string, before?: JobView, after?: JobView): Change['kind'] | undefined {
  if (!after) return before && request.includes('purge=true') ? 'purge' : undefined
  if (after.index === before?.index) return undefined
  if (request.includes('/scale')) return 'scale'
  return after.isStopped ? 'stop' : 'register'
}

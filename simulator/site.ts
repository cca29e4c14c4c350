// What a history is in a cluster and in a pipeline: its names, its jobspecs, and the inputs of its steps.
import type { Json } from '../harness/api.ts'
import type { Role, Setup } from './histories/history.ts'
import { type Commit, folderOf, isBad, type Step } from './histories/script.ts'

export const BAKE_MS = 6000
export const VERIFY_MS = 1000
export const WAVES = ['eu', 'us']
export const SECRET_KEY = 'PASSWORD'
const SECOND = 1e9
const FIRST_RUN_ID = 9_999_999_995

/** A commit's SHA begins with its name. */
export function shaOf({ name }: Commit): string {
  return name.padEnd(40, 'f')
}

export function nameOfSha(sha: string | null | undefined): string | undefined {
  return sha?.replace(/f+$/, '') || undefined
}

/** One app of a history. */
export class Site {
  readonly app: string
  readonly namespace: string
  readonly secretPath: string
  readonly recordPath: string
  private readonly setup: Setup

  constructor(app: string, setup: Setup) {
    this.app = app
    this.setup = setup
    this.namespace = setup.namespaceFrom ? 'staging' : 'default'
    this.secretPath = `${app}/config`
    this.recordPath = `nomad-deploy/apps/${app}`
  }

  /** `reader` is the job outside the app. */
  idOf(role: Role | 'reader'): string {
    return `${this.app}-${role.replace('-us', '')}`
  }

  /** Without waves there is only the agent's own region, which nothing names. */
  regionOf(role: Role | 'reader'): string | undefined {
    return this.setup.hasWaves ? WAVES[role === 'web-us' ? 1 : 0] : undefined
  }

  url(path: string, role: Role = 'api'): string {
    const region = this.regionOf(role)
    return `/v1/${path}${path.includes('?') ? '&' : '?'}namespace=${this.namespace}${region ? `&region=${region}` : ''}`
  }

  jobOf(role: Role | 'reader', build: string): Json {
    const { hasCanary, hasSecret, namespaceFrom } = this.setup
    const isBatch = role === 'migrate'
    const lasting = isBatch ? 'sleep 2; exit 0' : 'exec sleep 3600'
    const template = {
      EmbeddedTmpl: `{{ with nomadVar "${this.secretPath}" }}{{ .${SECRET_KEY} }}{{ end }}`,
      DestPath: 'secrets/password',
      ChangeMode: 'noop',
    }
    const task = {
      Name: 'main',
      Driver: 'raw_exec',
      Config: { command: '/bin/sh', args: ['-c', isBad(build) ? 'sleep 0.2; exit 7' : lasting] },
      Env: { BUILD: build },
      Resources: { CPU: 10, MemoryMB: 16 },
      LogConfig: { MaxFiles: 1, MaxFileSizeMB: 2 },
      Templates: role === 'reader' || (role === 'api' && hasSecret) ? [template] : undefined,
    }
    const deadlines = { MinHealthyTime: SECOND, HealthyDeadline: 40 * SECOND, ProgressDeadline: 50 * SECOND }
    const group = {
      Name: 'app',
      Count: 1,
      Update: isBatch ? undefined : { MaxParallel: 3, Canary: role === 'web' && hasCanary ? 1 : 0, ...deadlines },
      RestartPolicy: { Attempts: 0, Mode: 'fail' },
      ReschedulePolicy: { Attempts: 0, Unlimited: false },
      EphemeralDisk: { SizeMB: 10 },
      Tasks: [task],
    }
    const Region = role === 'web' ? undefined : this.regionOf(role)
    const Namespace = namespaceFrom === 'jobspec' ? this.namespace : undefined
    return { ID: this.idOf(role), Type: isBatch ? 'batch' : 'service', Namespace, Region, TaskGroups: [group] }
  }

  filesOf(commit: Commit): Record<string, string> {
    const builds = Object.entries(commit.builds).filter(([role]) => role !== 'web-us') as [Role, string][]
    const jobspecs = builds.map(([role, build]) => [
      `deploy/${folderOf(role, commit)}/${role}.nomad.json`,
      JSON.stringify({ Job: this.jobOf(role, build) }),
    ])
    return Object.fromEntries(jobspecs)
  }

  /** All inputs but the address and `verify`, which depend on where the step runs. */
  inputsOf(step: Step): Record<string, string> {
    const hasJobspec = step.command === 'deploy' || step.command === 'plan'
    const isTold = hasJobspec ? this.setup.namespaceFrom === 'input' : this.setup.namespaceFrom && !step.omitsNamespace
    const hasSecret = this.setup.hasSecret && step.jobs.api
    const inputs = {
      command: step.command,
      app: this.app,
      namespace: isTold && this.namespace,
      region: hasJobspec && this.setup.hasWaves && WAVES.join('\n---\n'),
      jobspec: hasJobspec && jobspecOf(step),
      secrets: hasSecret && `${SECRET_KEY}=${passwordOf(step.commit.secret)}`,
      'secrets-path': hasSecret && this.secretPath,
      commit: step.namesCommit && shaOf(step.commit),
      'to-commit': step.toCommit && shaOf(step.toCommit),
      timeout: step.isHurried ? '1s' : '90s',
      bake: step.gate === 'bake' && `${BAKE_MS}ms`,
      promote: step.promote,
      rollback: step.rollback,
      'rollback-timeout': step.rollback && '60s',
      redeploy: step.redeploy,
      'prune-jobs': step.prunes,
      detach: step.detach,
      purge: step.purge,
      allow: step.allow?.join('\n'),
    }
    return Object.fromEntries(Object.entries(inputs).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])))
  }

  /** The IDs of runs gain a digit within a history, so that they cannot be compared as text. */
  envOf({ run, attempt, commit }: Step): Record<string, string> {
    return {
      GITHUB_ACTIONS: 'true',
      GITHUB_REPOSITORY: `acme/${this.app}`,
      GITHUB_EVENT_NAME: 'push',
      GITHUB_ACTOR: 'octocat',
      GITHUB_RUN_ID: `${FIRST_RUN_ID + run}`,
      GITHUB_RUN_ATTEMPT: `${attempt}`,
      GITHUB_SHA: shaOf(commit),
    }
  }
}

export function passwordOf(secret: string): string {
  return `password.${secret}.4e9b21`
}

function jobspecOf({ files, jobs }: Step): string {
  const folders = files === 'staged' ? [...(jobs.migrate ? ['first'] : []), 'a', 'b'] : [files ?? '*']
  return folders.map((folder) => `deploy/${folder}/*.nomad.json`).join('\n---\n')
}

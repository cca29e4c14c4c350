// The HCL of a drawn job. Its tasks are shell commands, so that two cores can run thousands of them.
import { block, hclString } from '../../harness/jobs.ts'
import {
  asRelease,
  healthyDeadlineMs,
  isBatchWork,
  isParent,
  isPerNode,
  type Job,
  passwordOf,
  type Release,
} from './deploy.ts'

/** Where one job of one deploy lives. */
export interface Site {
  id: string
  /** Batch work that gets to its end appends its allocation's ID to the file `finished` in this folder. */
  folder: string
  /** The port of the loopback server that answers the health checks. */
  checkPort: number
  /** The port that the `subject` release declares, where a probe needs one. */
  port?: number
}

/** The sleep is bounded, so that a task ends even if the harness is killed outright. */
const SERVE = 'exec sleep 300'

const IDENTITY = block('identity', { name: 'storage', aud: ['storage'], ttl: '1h', file: true })

const UPDATES: Record<NonNullable<Job['update']>, object> = {
  rolling: { max_parallel: 1 },
  'manual-canary': { canary: 1 },
  'auto-canary': { canary: 1, auto_promote: true },
  'auto-revert': { auto_revert: true },
  'no-deployment': { max_parallel: 0 },
}

const PARENTS: Partial<Record<Job['type'], string>> = {
  periodic: block('periodic', { cron: '0 0 1 1 * 2099' }),
  parameterized: block('parameterized', {}),
}

const LIFECYCLES: Record<NonNullable<Job['lifecycle']>, object> = {
  prestart: { hook: 'prestart' },
  sidecar: { hook: 'prestart', sidecar: true },
  poststart: { hook: 'poststart' },
}

export function jobspecOf(drawn: Job, release: Release, site: Site): string {
  const job = asRelease(drawn, release)
  const second: Job = { ...job, conduct: 'good', check: undefined, lifecycle: undefined, count: 1 }
  return `job "${site.id}" {
  type = "${isParent(job) ? 'batch' : job.type}"
  ${PARENTS[job.type] ?? ''}
  ${job.hasSecondGroup ? groupOf('worker', second, release, site) : ''}
  ${groupOf(job.harm === 'renamed-group' && release === 'older' ? 'former' : 'app', job, release, site)}
}
`
}

function groupOf(name: string, job: Job, release: Release, site: Site): string {
  const work = runsToEnd(job) ? `${pauseOf(job)} && echo $NOMAD_ALLOC_ID >> '${site.folder}/finished'` : SERVE
  const sideWork = job.lifecycle === 'sidecar' ? SERVE : 'exit 0'
  const tasks = job.lifecycle
    ? [
        taskOf(job.lifecycle, scriptOf(job, sideWork, site), job, block('lifecycle', { ...LIFECYCLES[job.lifecycle] })),
        taskOf(release, work, job),
      ]
    : [taskOf(release, scriptOf(job, work, site), job, templateOf(job, site))]
  return `group "${name}" {
    count = ${job.count}
    ${job.conduct === 'unsatisfiable' ? block('constraint', { attribute: '${attr.kernel.name}', value: 'plan9' }) : ''}
    ${runsToEnd(job) ? '' : updateOf(job)}
    ${retriesOf(job)}
    ${job.check ? serviceOf(release, site) : ''}
    ${site.port && release === 'subject' ? `network {\nport "http" { static = ${site.port} }\n}` : ''}
    ${block('ephemeral_disk', { size: 10, migrate: job.harm === 'migrated-disk' })}
    ${tasks.join('\n')}
  }`
}

function runsToEnd(job: Job): boolean {
  return isBatchWork(job) || isParent(job)
}

function pauseOf({ lifeMs }: Job): string {
  return lifeMs > 0 ? `sleep ${lifeMs / 1000}` : 'true'
}

function scriptOf(job: Job, work: string, { folder }: Site): string {
  const crash = `${pauseOf(job)} && echo 'cannot go on' >&2 && exit 7`
  if (job.onSecret) {
    // The file's name and time tell the judge which value the task has started with, and when.
    const note = `: > '${folder}'/read.$NOMAD_ALLOC_ID.$PASSWORD.$$`
    return `${note}; [ $PASSWORD = ${passwordOf('wrong')} ] && ${crash}; ${work}`
  }
  if (job.conduct === 'flaky') return `mkdir '${folder}/crashed' && ${crash}; ${work}`
  return job.conduct.endsWith('crashing') ? crash : work
}

function templateOf({ onSecret }: Job, { id }: Site): string {
  if (!onSecret) return ''
  return `template {
        destination = "secrets/env"
        env         = true
        change_mode = "${onSecret}"
        splay       = "100ms"
        data        = ${hclString(`{{ with nomadVar "nomad/jobs/${id}" }}PASSWORD={{ .PASSWORD.Value | toJSON }}{{ end }}`)}
        ${block('wait', { min: '200ms', max: '1s' })}
      }`
}

/** Logs cost one more process for each task, so only jobs that have something to explain keep them. */
function taskOf(name: string, script: string, { conduct, hasIdentity }: Job, more = ''): string {
  return `task "${name}" {
      driver       = "raw_exec"
      kill_timeout = "1s"
      config {
        command = "/bin/sh"
        args    = ["-c", ${hclString(script)}]
      }
      ${block('resources', { cpu: 10, memory: conduct === 'unplaceable' ? 1_000_000 : 16 })}
      ${block('logs', { max_files: 1, max_file_size: 2, disabled: conduct === 'good' })}
      ${hasIdentity ? IDENTITY : ''}
      ${more}
    }`
}

function updateOf(job: Job): string {
  const deadlineMs = healthyDeadlineMs(job)
  return block('update', {
    max_parallel: isPerNode(job) ? 10 : job.count,
    min_healthy_time: `${job.minHealthyMs}ms`,
    healthy_deadline: `${deadlineMs}ms`,
    progress_deadline: `${deadlineMs * 2}ms`,
    ...(job.update && UPDATES[job.update]),
  })
}

function retriesOf(job: Job): string {
  if (job.retry === 'defaults') return ''
  const restart = { attempts: job.retry === 'restart' ? 1 : 0, delay: '500ms', interval: '10m', mode: 'fail' }
  const once = { attempts: 1, interval: '10m', delay: '5s', delay_function: 'constant' }
  const reschedule = { unlimited: false, ...(job.retry === 'reschedule' ? once : { attempts: 0 }) }
  return block('restart', restart) + (isPerNode(job) ? '' : block('reschedule', reschedule))
}

function serviceOf(release: Release, { id, checkPort }: Site): string {
  const path = `/${id}/${release}/\${NOMAD_ALLOC_ID}/\${NOMAD_ALLOC_INDEX}`
  return `service {
      name     = "${id}"
      provider = "nomad"
      address  = "127.0.0.1"
      port     = "${checkPort}"
      ${block('check', { name: 'ready', type: 'http', path, interval: '1s', timeout: '5s' })}
    }`
}

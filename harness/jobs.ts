// Small jobspecs, with short deadlines and no retries unless asked for. Like a job in production, each has a workload
// identity, and one that keeps running has an `http` port, a service and a health check.
import { isNomadBefore, runnableByAll, servingShell } from './programs.ts'

export interface TaskOptions {
  /** A shell script for `raw_exec`. Left out, the task sleeps, or for batch work exits 0. */
  script?: string
  /** One of the images of `docker.ts`. The task then uses the Docker driver, and needs `startDockerAgent`. */
  image?: string
  /** The labels of the group's ports that Docker maps into the container. */
  ports?: string[]
  memory?: number
  /** More HCL for the task. */
  task?: string
}

/** The task options describe the task `main`. */
export interface JobOptions extends TaskOptions {
  type?: 'service' | 'batch' | 'system' | 'sysbatch'
  count?: number
  /** Attributes for the `update` block, over the quick defaults; null for no block. */
  update?: Record<string, string | number | boolean> | null
  /** Leaves `restart`, `reschedule` and `update` at Nomad's defaults, except for what the other options set. */
  nomadDefaults?: boolean
  /** Leaves out the default port, service and check. So does a `network` or `service` block of the group's own. */
  unchecked?: boolean
  /** Leaves out the workload identity too. */
  plain?: boolean
  /** More tasks for the group, by name. */
  tasks?: Record<string, TaskOptions>
  /** More HCL for the job and the group. `restart` and `reschedule` blocks replace the defaults. */
  job?: string
  group?: string
}

export function hclString(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, '$1$1{')
}

export function block(name: string, attributes: Record<string, unknown>): string {
  return `${name} {\n${Object.entries(attributes)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('')}}\n`
}

export function groupHcl(name: string, options: JobOptions = {}, serviceName = '${JOB}-${TASKGROUP}'): string {
  const script = options.type?.endsWith('batch') ? 'exit 0' : 'exec sleep 600'
  const isChecked = getsDefaultCheck(options)
  const main = { ...options, task: `${identityFor(options)}${options.task ?? ''}` }
  const tasks = Object.entries({ main, ...options.tasks }).map(([task, own]) =>
    taskHcl(task, { ...own, script: own.script ?? script }, isChecked && own === main ? servingShell() : '/bin/sh'),
  )
  const update = options.update ? block('update', options.update) : ''
  return `group "${name}" {
    count = ${options.count ?? 1}
    ${options.nomadDefaults ? update : quickPolicies(options)}
    ${isChecked ? checkedService(serviceName) : ''}
    ${options.group ?? ''}
    ephemeral_disk { size = 10 }
    ${tasks.join('\n')}
  }`
}

function getsDefaultCheck({ type, image, plain, unchecked, group = '', task = '' }: JobOptions): boolean {
  return !(plain || unchecked || image || type?.endsWith('batch') || /\b(network|service) \{/.test(group + task))
}

function identityFor({ plain, group = '', task = '' }: JobOptions): string {
  if (plain || task.includes('identity {')) return ''
  // A named identity needs Nomad 1.7, and the tests' Consul works only with Nomad 1.6.
  const usesConsul = /\bservice \{/.test(group + task) && !/provider\s*= "nomad"/.test(group + task)
  if (usesConsul || isNomadBefore('1.7.0')) return block('identity', { file: true })
  return block('identity', { name: 'storage', aud: ['storage'], ttl: '1h', file: true })
}

function quickPolicies({ type = 'service', count = 1, group = '', update }: JobOptions): string {
  const quick = {
    max_parallel: type === 'service' ? Math.max(1, count) : 10,
    min_healthy_time: '1s',
    healthy_deadline: '1m',
    progress_deadline: '2m',
  }
  const never = { attempts: 0, unlimited: false }
  return `${type.endsWith('batch') || update === null ? '' : block('update', { ...quick, ...update })}
    ${/\brestart \{/.test(group) ? '' : block('restart', { attempts: 0, mode: 'fail' })}
    ${group.includes('reschedule {') || type.startsWith('sys') ? '' : block('reschedule', never)}`
}

function taskHcl(name: string, options: TaskOptions & { script: string }, shell: string): string {
  const { image, ports = [], script, memory = 16, task = '' } = options
  const config = image
    ? `image = ${hclString(image)}
        ports = ${JSON.stringify(ports)}`
    : `command = "${shell}"
        args    = ["-c", ${hclString(script)}]`
  return `task "${name}" {
      driver = "${image ? 'docker' : 'raw_exec'}"
      config {
        ${config}
      }
      ${block('resources', { cpu: 10, memory })}
      ${block('logs', { max_files: 1, max_file_size: 2 })}
      ${task}
    }`
}

/** A `lifecycle` block, for a task's `task` option. */
export function lifecycle(hook: 'prestart' | 'poststart' | 'poststop', sidecar = false): string {
  return block('lifecycle', { hook, sidecar })
}

export function jobHcl(id: string, options: JobOptions = {}): string {
  // A service's name must be a DNS label, which a job's ID need not be.
  const serviceName = /^[a-z0-9-]{1,50}$/i.test(id) ? undefined : 'app'
  return `job ${hclString(id)} {
  type = "${options.type ?? 'service'}"
  ${groupHcl('app', options, serviceName)}
  ${options.job ?? ''}
}
`
}

/** A job with nothing but what the options name. */
export function plainJobHcl(id: string, options: JobOptions = {}): string {
  return jobHcl(id, { ...options, plain: true })
}

export const HTTP_PORT = 'network {\nport "http" {}\n}\n'

/** A group's `http` port, registered under `name` with Nomad's own provider. */
export function nomadService(name: string): string {
  return HTTP_PORT + block('service', { name, port: 'http', provider: 'nomad' })
}

/** A script that answers every request on the `http` port with `page`. */
export function httpServer(page: string): string {
  const program = `require("http").createServer((_, reply) => reply.end("${page}")).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
  return `exec '${runnableByAll(process.execPath)}' -e '${program}'`
}

export interface CheckOptions {
  /** Attributes for the `check` block, over those of an HTTP check named `ready` that runs each second. */
  check?: Record<string, string | number | boolean>
  /** More HCL for the `check` block, such as `check_restart`. */
  more?: string
  /** The port inside the container, for a Docker task. */
  to?: number
}

/** Like `nomadService`, with a native HTTP check. */
export function checkedService(name: string, { check, more = '', to }: CheckOptions = {}): string {
  const attributes = { name: 'ready', type: 'http', path: '/health', interval: '1s', timeout: '1s', ...check }
  return `${to ? `network {\nport "http" { to = ${to} }\n}\n` : HTTP_PORT}
    service {
      name     = ${JSON.stringify(name)}
      port     = "http"
      provider = "nomad"
      ${block('check', attributes).replace(/}\n$/, () => `${more}\n}`)}
    }
  `
}

export const FAILING_PAGE = 'database is unreachable'

/**
 * A script for the `http` port that answers 503 with `FAILING_PAGE` while the file `failWhile` exists, and otherwise
 * 200. The shell expands the path, so it may hold `$NOMAD_ALLOC_INDEX`. Left out, the server always fails.
 */
export function failingServer(failWhile = '/'): string {
  const answer = `const fails = require("fs").existsSync(process.argv[1]); reply.writeHead(fails ? 503 : 200).end(fails ? "${FAILING_PAGE}" : "ok")`
  const program = `require("http").createServer((_, reply) => { ${answer} }).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
  return `exec '${runnableByAll(process.execPath)}' -e '${program}' "${failWhile}"`
}

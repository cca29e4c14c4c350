// Small raw_exec jobspecs, with quick health checks and no retries unless asked for.
import { runnableByAll } from './programs.ts'

export interface JobOptions {
  type?: 'service' | 'batch' | 'system' | 'sysbatch'
  /** A shell script. Left out, it sleeps, or for batch work exits 0. */
  script?: string
  count?: number
  memory?: number
  /** Attributes for the `update` block, over the quick defaults; null for no block. */
  update?: Record<string, string | number | boolean> | null
  /** More HCL for the job, the group and the task. `restart` and `reschedule` blocks replace the defaults. */
  job?: string
  group?: string
  task?: string
}

export function hclString(text: string): string {
  return JSON.stringify(text).replace(/([$%])\{/g, '$1$1{')
}

export function block(name: string, attributes: Record<string, unknown>): string {
  return `${name} {\n${Object.entries(attributes)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('')}}\n`
}

export function groupHcl(name: string, options: JobOptions = {}): string {
  const { type = 'service', count = 1, memory = 16, group = '', task = '' } = options
  const isBatch = type.endsWith('batch')
  const quick = {
    max_parallel: type === 'service' ? Math.max(1, count) : 10,
    min_healthy_time: '1s',
    healthy_deadline: '1m',
    progress_deadline: '2m',
  }
  const never = { attempts: 0, unlimited: false }
  return `group "${name}" {
    count = ${count}
    ${isBatch || options.update === null ? '' : block('update', { ...quick, ...options.update })}
    ${group.includes('restart {') ? '' : block('restart', { attempts: 0, mode: 'fail' })}
    ${group.includes('reschedule {') || type.startsWith('sys') ? '' : block('reschedule', never)}
    ${group}
    ephemeral_disk { size = 10 }
    task "main" {
      driver = "raw_exec"
      config {
        command = "/bin/sh"
        args    = ["-c", ${hclString(options.script ?? (isBatch ? 'exit 0' : 'exec sleep 600'))}]
      }
      ${block('resources', { cpu: 10, memory })}
      ${block('logs', { max_files: 1, max_file_size: 2 })}
      ${task}
    }
  }`
}

export function jobHcl(id: string, options: JobOptions = {}): string {
  return `job ${hclString(id)} {
  type = "${options.type ?? 'service'}"
  ${groupHcl('app', options)}
  ${options.job ?? ''}
}
`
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

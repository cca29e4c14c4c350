import { readFileSync, statSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { resolve } from 'node:path'
import type { Endpoint } from '../model/address.ts'
import { ADDRESS_MODES } from '../model/address.ts'
import { COMMANDS, type Command } from '../model/command.ts'
import { UserError } from '../support/errors.ts'
import { stringifyExact } from '../support/json.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

export interface Settings {
  command: Command
  jobspec: string
  jobs: string[]
  jobVersion: number | undefined
  detach: boolean
  timeoutMs: number
  vars: Map<string, unknown>
  varFiles: string[]
  workingDirectory: string
  namespace: string | undefined
  region: string | undefined
  promote: boolean
  rollback: boolean
  rollbackTimeoutMs: number
  redeploy: boolean
  preserveCounts: boolean
  checkIndex: number | undefined
  reevaluateMs: number
  logLines: number
  showValues: boolean
  pruneServices: boolean
  port: string | undefined
  addressMode: (typeof ADDRESS_MODES)[number]
  advertise: (Endpoint & { isTls: boolean }) | undefined
  /** `tcp`, or a path that starts with a slash. */
  probe: string | undefined
  probeTimeoutMs: number
  meta: Record<string, string>
  payload: Buffer | undefined
  purge: boolean
  dryRun: boolean
  comment: boolean
}

const NEED_THE_OUTCOME: readonly InputName[] = ['promote', 'rollback', 'probe']
const PAYLOAD_LIMIT = 16 * 1024

export function readSettings(values: Values, cwd: string): Settings {
  const command = values.choice('command', Object.keys(COMMANDS) as Command[])
  const workingDirectory = resolve(cwd, values.text('working-directory') ?? '.')
  if (!statSync(workingDirectory, { throwIfNoEntry: false })?.isDirectory()) {
    throw values.invalid('working-directory', 'There is no such folder. Has the repository been checked out?')
  }
  const isDispatch = command === 'dispatch'
  const settings: Settings = {
    command,
    jobspec: values.raw.jobspec?.trim() ? values.raw.jobspec : '',
    jobs: [...new Set(values.list('job'))],
    jobVersion: values.number('job-version'),
    detach: values.boolean('detach'),
    timeoutMs: values.duration('timeout'),
    vars: values.pairs('vars'),
    varFiles: values.list('var-files'),
    workingDirectory,
    namespace: values.text('namespace'),
    region: values.text('region'),
    promote: values.boolean('promote'),
    rollback: values.boolean('rollback'),
    rollbackTimeoutMs: values.duration('rollback-timeout'),
    redeploy: values.boolean('redeploy'),
    preserveCounts: values.boolean('preserve-counts'),
    checkIndex: values.number('check-index'),
    reevaluateMs: values.duration('reevaluate-interval', { allowZero: true }),
    logLines: values.number('log-lines') ?? 0,
    showValues: values.boolean('show-values'),
    pruneServices: values.boolean('prune-services', command === 'heal'),
    port: values.text('port'),
    addressMode: values.choice('address-mode', ADDRESS_MODES),
    advertise: readAdvertise(values),
    probe: readProbe(values),
    probeTimeoutMs: values.duration('probe-timeout'),
    meta: isDispatch ? readMeta(values) : {},
    payload: isDispatch ? readPayload(values, workingDirectory) : undefined,
    purge: values.boolean('purge'),
    dryRun: values.boolean('dry-run'),
    comment: values.boolean('comment'),
  }
  const conflict = NEED_THE_OUTCOME.find((name) => settings[name as keyof Settings])
  if (settings.detach && conflict) {
    throw new UserError(
      `\`detach\` returns before the outcome is known, and \`${conflict}\` needs it. Remove one of them.`,
    )
  }
  if (settings.namespace === '*' && command !== 'heal') {
    throw values.invalid('namespace', 'Only `heal` takes every namespace: name one.')
  }
  const spaced = settings.jobs.find((id) => /\s/.test(id))
  if (spaced) throw new UserError(`\`job\` cannot be "${spaced}": a job ID has no spaces. Put one ID on each line.`)
  return settings
}

function readAdvertise(values: Values): Settings['advertise'] {
  const text = values.text('advertise-address')
  if (text === undefined) return undefined
  if (isIPv6(text)) return { host: text, port: undefined, isTls: false }
  const [, scheme, host, digits] = /^(?:(https?):\/\/)?(\[[\da-f:.]+\]|[\p{L}\d_.-]+)(?::(\d+))?\/?$/iu.exec(text) ?? []
  const isTls = scheme ? scheme.toLowerCase() === 'https' : digits === '443'
  const port = digits ? Number(digits) : scheme ? (isTls ? 443 : 80) : undefined
  if (!host || port === 0 || (port ?? 0) > 65_535) {
    throw values.invalid('advertise-address', 'Use a host or host:port with no path, such as web.example.com:443.')
  }
  return { host: host.replace(/^\[|\]$/g, ''), port, isTls }
}

function readProbe(values: Values): string | undefined {
  const text = values.text('probe')
  if (text === undefined || /^(false|none|off|no)$/i.test(text)) return undefined
  if (text.toLowerCase() === 'tcp') return 'tcp'
  if (!text.startsWith('/')) {
    throw values.invalid(
      'probe',
      'Use `tcp` or a path that starts with a slash, such as /health; the host is that of `address`.',
    )
  }
  return text
}

function readMeta(values: Values): Record<string, string> {
  const entries = [...values.pairs('meta')]
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : stringifyExact(value)]),
  )
}

function readPayload(values: Values, folder: string): Buffer | undefined {
  const text = values.raw.payload
  const file = values.text('payload-file')
  if (text && file) throw new UserError('Give `payload` or `payload-file`, not both.')
  if (file && !statSync(resolve(folder, file), { throwIfNoEntry: false })?.isFile()) {
    throw values.invalid('payload-file', 'There is no such file.')
  }
  const payload = file ? readFileSync(resolve(folder, file)) : text ? Buffer.from(text) : undefined
  if (payload && payload.length > PAYLOAD_LIMIT) {
    throw new UserError(
      `\`payload\` is ${payload.length} bytes, and Nomad takes at most 16 KiB. Pass a URL in \`meta\` instead.`,
    )
  }
  return payload
}

// The inputs that choose and check the `address` output.

import { isIPv6 } from 'node:net'
import type { AddressOptions, AdvertisedAddress, PerJob } from '../model/address.ts'
import { ADDRESS_MODES } from '../model/address.ts'
import { UserError } from '../support/errors.ts'
import type { Values } from './values.ts'

type PerJobInput = 'probe' | 'advertise-address'

const OFF = /^(false|none|off|no)$/i

export function readAddressOptions(values: Values): AddressOptions {
  const probe = readPerJob(values, 'probe', parseProbe)
  return {
    port: values.text('port'),
    addressMode: values.raw['address-mode']?.trim() ? values.choice('address-mode', ADDRESS_MODES) : undefined,
    advertise: readPerJob(values, 'advertise-address', parseAdvertised),
    probe,
    probeExpect: readProbeExpect(values, probe),
    probeTimeoutMs: values.duration('probe-timeout'),
  }
}

function readPerJob<T>(values: Values, input: PerJobInput, parse: (text: string) => T): PerJob<T> | undefined {
  const lines = new Map<string | undefined, T | undefined>()
  for (const [job, text] of entriesOf(values, input)) {
    if (lines.has(job)) {
      const whom = job === undefined ? 'all jobs' : `job "${job}"`
      throw new UserError(`\`${input}\` has two values for ${whom}. Give each job one JOB=value line.`)
    }
    if (text === '') {
      throw new UserError(`\`${input}\` has no value for job "${job}". Give one, or write ${job}=none.`)
    }
    lines.set(job, OFF.test(text) ? undefined : parse(text))
  }
  if ([...lines.values()].every((value) => value === undefined)) return undefined
  const named = [...lines].filter((line): line is [string, T | undefined] => line[0] !== undefined)
  return { bare: lines.get(undefined), named: new Map(named) }
}

/** A line that starts with a slash is a bare path, even if its query has an equals sign. */
function entriesOf(values: Values, input: PerJobInput): [job: string | undefined, text: string][] {
  if (values.text(input)?.startsWith('{')) {
    return [...values.pairs(input)].map(([job, value]) => [job, String(value).trim()])
  }
  // An IPv6 address in brackets starts like a JSON array.
  const text = values.text(input) ?? ''
  const lines = /^\[[\da-f:.]+\]\S*$/i.test(text) ? [text] : values.list(input)
  return lines.map((line) => {
    const [, job, value] = /^(?!\/|https?:\/\/)([^=]+?)\s*=\s*(.*)$/i.exec(line) ?? []
    return [job, value ?? line]
  })
}

function parseAdvertised(text: string): AdvertisedAddress {
  if (isIPv6(text)) return { host: text, port: undefined, isTls: false }
  const [, scheme, host, digits] = /^(?:(https?):\/\/)?(\[[\da-f:.]+\]|[\p{L}\d_.-]+)(?::(\d+))?\/?$/iu.exec(text) ?? []
  const isTls = scheme ? scheme.toLowerCase() === 'https' : digits === '443'
  const schemePort = isTls ? 443 : 80
  const port = digits || scheme ? Number(digits ?? schemePort) : undefined
  if (!host || port === 0 || (port ?? 0) > 65_535) {
    throw invalid('advertise-address', text, 'Use a host or host:port with no path, such as web.example.com:443.')
  }
  return { host: host.replace(/^\[|\]$/g, ''), port, isTls }
}

function parseProbe(text: string): string {
  if (text.toLowerCase() === 'tcp') return 'tcp'
  if (text.startsWith('/')) return text
  const fix = 'Use `tcp` or a path that starts with a slash, such as /health; the host is that of `address`.'
  throw invalid('probe', text, fix)
}

function readProbeExpect(values: Values, probe: PerJob<string> | undefined): string | undefined {
  const text = values.text('probe-expect')
  if (text === undefined) return undefined
  if (!probe) throw new UserError('`probe-expect` needs `probe`. Set `probe` to an HTTP path, such as /version.')
  if (![probe.bare, ...probe.named.values()].some((kind) => kind?.startsWith('/'))) {
    throw new UserError(
      '`probe-expect` checks the body of an HTTP reply, and `probe: tcp` reads none. Set `probe` to a path, such as /version.',
    )
  }
  return text
}

function invalid(input: PerJobInput, text: string, fix: string): UserError {
  return new UserError(`\`${input}\` cannot be ${JSON.stringify(text)}. ${fix}`)
}

// The inputs that choose and check the `address` output.

import { isIPv6 } from 'node:net'
import type { AddressOptions, AdvertisedAddress, PerJob } from '../model/address.ts'
import { ADDRESS_MODES } from '../model/address.ts'
import { UserError } from '../support/errors.ts'
import { readHeaders } from './connection.ts'
import { readPerJob } from './per-job.ts'
import type { Values } from './values.ts'

export function readAddressOptions(values: Values): AddressOptions {
  const probe = readPerJob(values, 'probe', parseProbe)
  return {
    port: values.text('port'),
    addressMode: values.raw['address-mode']?.trim() ? values.choice('address-mode', ADDRESS_MODES) : undefined,
    advertise: readPerJob(values, 'advertise-address', parseAdvertised),
    probe,
    probeExpect: readProbeExpect(values, probe),
    probeHeaders: readProbeHeaders(values, probe),
    probeTimeoutMs: values.duration('probe-timeout'),
  }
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
  if (!hasHttpProbe(probe)) {
    throw new UserError(
      '`probe-expect` checks the body of an HTTP reply, and `probe: tcp` reads none. Set `probe` to a path, such as /version.',
    )
  }
  return text
}

function readProbeHeaders(values: Values, probe: PerJob<string> | undefined): Record<string, string> {
  const headers = readHeaders(values, 'probe-headers')
  if (Object.keys(headers).length === 0 || hasHttpProbe(probe)) return headers
  throw new UserError('`probe-headers` needs an HTTP `probe`. Set `probe` to a path, such as /health.')
}

function hasHttpProbe(probe: PerJob<string> | undefined): boolean {
  return [probe?.bare, ...(probe?.named.values() ?? [])].some((kind) => kind?.startsWith('/'))
}

function invalid(input: 'probe' | 'advertise-address', text: string, fix: string): UserError {
  return new UserError(`\`${input}\` cannot be ${JSON.stringify(text)}. ${fix}`)
}

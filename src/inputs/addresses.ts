// The inputs that choose and check the `address` output.

import { isIPv6 } from 'node:net'
import type { AddressOptions } from '../model/address.ts'
import { ADDRESS_MODES } from '../model/address.ts'
import type { Values } from './values.ts'

export function readAddressOptions(values: Values): AddressOptions {
  return {
    port: values.text('port'),
    addressMode: values.choice('address-mode', ADDRESS_MODES),
    advertise: readAdvertise(values),
    probe: readProbe(values),
    probeTimeoutMs: values.duration('probe-timeout'),
  }
}

function readAdvertise(values: Values): AddressOptions['advertise'] {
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

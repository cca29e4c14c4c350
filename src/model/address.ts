// Addresses, and the options that choose among them.

export interface Endpoint {
  /** An IPv6 address has no brackets here. */
  host: string
  port: number | undefined
}

export const ADDRESS_MODES = ['auto', 'allocation', 'public', 'consul'] as const

export interface AddressOptions {
  port: string | undefined
  addressMode: (typeof ADDRESS_MODES)[number]
  advertise: (Endpoint & { isTls: boolean }) | undefined
  /** It is `tcp`, or a path that starts with a slash. */
  probe: string | undefined
  probeTimeoutMs: number
}

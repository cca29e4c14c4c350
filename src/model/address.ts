// Addresses, and the options that choose among them.

export interface Endpoint {
  /** An IPv6 address has no brackets here. */
  host: string
  port: number | undefined
}

export const ADDRESS_MODES = ['auto', 'allocation', 'public', 'consul'] as const

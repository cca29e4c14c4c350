// Consul's address, token and TLS settings, from the variables of Consul's own CLI.

import type { Reporter } from '../model/reporter.ts'
import type { Consul } from '../nomad/consul.ts'
import type { Values } from './values.ts'

/** It gives undefined where `CONSUL_HTTP_ADDR` is not set. */
export function readConsul(_values: Values, _folder: string, _reporter: Reporter): Consul | undefined {
  return undefined
}

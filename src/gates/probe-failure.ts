// Why an address has failed its probe, in words. No I/O.

import type { Endpoint } from '../model/address.ts'
import { nameOf } from '../model/allocation.ts'
import type { Reporter } from '../model/reporter.ts'
import { formatEndpoint, reachOf } from '../services/ports.ts'
import type { ProbeFailure } from '../services/probe.ts'
import type { Tally } from '../services/tally.ts'
import { formatDuration } from '../support/time.ts'
import { oneLine } from '../support/words.ts'
import type { Address } from './probe-request.ts'
import type { TestResult } from './round.ts'

const BODY_SHOWN = 200

export function noAnswer(address: Address, failure: ProbeFailure, waitedMs: number, reporter: Reporter): TestResult {
  const why = explainFailure(failure, address, reporter)
  return {
    measured: 'no good answer',
    failure: `${nameOfAddress(address)} did not pass the probe in ${formatDuration(waitedMs)}: ${why}`,
    culprit: address.alloc,
  }
}

export function missedRate(address: Address, tally: Tally, rate: number, reporter: Reporter): TestResult {
  const percent = `${Number((rate * 100).toFixed(4))}%`
  return {
    measured: tally.summary,
    failure: `${nameOfAddress(address)} is below the \`probe-success-rate\` of ${percent}: ${explainTally(tally, reporter)}`,
    culprit: address.alloc,
  }
}

function nameOfAddress(address: Address): string {
  return address.alloc ? `${formatEndpoint(address)} (${nameOf(address.alloc)})` : formatEndpoint(address)
}

function explainFailure(failure: ProbeFailure, { host }: Endpoint, reporter: Reporter): string {
  switch (failure.kind) {
    case 'status':
      return `HTTP ${failure.status}. The address is in reach; check the path in \`probe\``
    case 'body': {
      const body = startOf(failure.body, reporter)
      const shown = body === '' ? 'The body is empty' : `The body starts with "${body}"`
      return `its HTTP ${failure.status} reply lacks the text of \`probe-expect\`. ${shown}`
    }
    case 'certificate':
      return `${failure.cause}. Add the CA that signed its certificate to the system's store, or name it in SSL_CERT_FILE`
    case 'connection':
      return `${failure.cause}. ${connectionAdvice(host)}`
  }
}

function explainTally({ summary, byKind, sample }: Tally, reporter: Reporter): string {
  return `${summary} (${byKind})${sample ? `. One reply starts with "${startOf(sample.body, reporter)}"` : ''}`
}

/** The body is masked before it is cut, so that the cut cannot leave a part of a secret. */
function startOf(body: string, reporter: Reporter): string {
  const line = oneLine(reporter.clean(body), Number.POSITIVE_INFINITY)
  return line.length > BODY_SHOWN ? `${line.slice(0, BODY_SHOWN)}…` : line
}

function connectionAdvice(host: string): string {
  switch (reachOf(host)) {
    case 'loopback':
      return "It is a loopback address, which only the allocation's own node can reach; check too that the task listens on it"
    case 'private':
      return 'It is a private address, which a runner outside that network cannot reach; use `advertise-address`, `address-mode: public` or `verify-job`'
    default:
      return 'A firewall may keep the runner out, the runner may not resolve the name, or the task may listen on another interface'
  }
}

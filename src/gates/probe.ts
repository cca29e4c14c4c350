// `probe` and `probe-success-rate` as gates. They send the same requests, so one `Probing` does the work of both.

import { addressOptionsFor } from '../model/address.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { Gate } from './gate.ts'

export const probe: Gate = {
  name: 'probe',
  isSet: isProbed,
  run: (round) => round.probing.test(round),
  // Only then does an advertised address reach the new version alone.
  runsAfterPromotion: true,
}

export const probeSuccessRate: Gate = {
  name: 'probe-success-rate',
  isSet: (jobId, options) => isProbed(jobId, options) && options.gates?.successRate !== undefined,
  run: async (round) => (round.probing.counts ? round.probing.test(round) : 'passed'),
  runsAfterPromotion: true,
}

function isProbed(jobId: string, { addresses }: RolloutOptions): boolean {
  return addressOptionsFor(jobId, addresses).probe !== undefined
}

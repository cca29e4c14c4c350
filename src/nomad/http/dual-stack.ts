/**
 * The options of every connection to a host name. Where a name has several addresses, Node gives each but the last only
 * 250 ms. A distant host would then never be reached from a machine on which the last one, usually IPv6, does not work.
 * Two seconds allow for one lost packet, and leave time for the next address within a probe's first attempt.
 */
export const DUAL_STACK = { autoSelectFamilyAttemptTimeout: 2000 } as const

// The runner's saved state, which carries a step's journal to its `post` phase. `post` loads this file alone to
// learn whether there is anything to do, so it must stay small.
export const RESUMPTION_PREFIX = 'resumption_';
export const RECEIPT_PREFIX = 'receipt_';
/** The receipts that the step has left open, as JSON. */
export function savedReceipts(env) {
    return Object.entries(env).flatMap(([name, value]) => name.startsWith(`STATE_${RECEIPT_PREFIX}`) && value ? value : []);
}

const RESUMPTION = "resumption";
const RECEIPT_PREFIX = "receipt_";
function readSavedJournal(env) {
	const receipts = Object.entries(env).flatMap(([name, value]) => name.startsWith(`STATE_receipt_`) && value ? [JSON.parse(value)] : []);
	return receipts.length > 0 ? {
		resumption: JSON.parse(env[`STATE_resumption`] ?? ""),
		receipts
	} : void 0;
}
export { RESUMPTION as n, readSavedJournal as r, RECEIPT_PREFIX as t };

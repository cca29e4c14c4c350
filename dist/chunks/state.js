import { r as UserError } from "./errors.js";
const RESUMPTION_PREFIX = "resumption_";
const RECEIPT_PREFIX = "receipt_";
function savedReceipts(env) {
	return Object.entries(env).flatMap(([name, value]) => name.startsWith(`STATE_receipt_`) && value ? value : []);
}
function readSavedJournal(env) {
	try {
		const receipts = savedReceipts(env).map((text) => JSON.parse(text));
		const text = Object.keys(env).filter((name) => name.startsWith(`STATE_${RESUMPTION_PREFIX}`)).map((_, part) => env[`STATE_${RESUMPTION_PREFIX}${part}`]).join("");
		return {
			resumption: JSON.parse(text),
			receipts
		};
	} catch {
		throw new UserError("The step's saved state cannot be read, so its rollback was not finished. Run `command: revert`.");
	}
}
export { savedReceipts as i, RESUMPTION_PREFIX as n, readSavedJournal as r, RECEIPT_PREFIX as t };

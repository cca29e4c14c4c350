import { r as leadingResult, t as finishRollbacks } from "./engine.js";
import { l as isGreen } from "./workflow-event.js";
import { a as exit, s as logResults, t as tuneV8 } from "./v8.js";
import { n as githubLog, t as githubHost } from "./host.js";
import { r as readSavedJournal } from "./state.js";
const POST_LIMIT_MS = 24e4;
async function post() {
	const host = githubHost();
	tuneV8();
	const { resumption, receipts } = readSavedJournal(process.env);
	const report = await finishRollbacks(resumption, receipts, POST_LIMIT_MS, host);
	logResults(githubLog, report, { asNotices: true });
	await exit(isGreen(leadingResult(report).status) ? 0 : 1);
}
export { post };

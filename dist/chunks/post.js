import { r as leadingResult, t as finishRollbacks } from "./engine.js";
import { o as isGreen } from "./p-retry.js";
import { i as exit, o as logResults, t as tuneV8 } from "./v8.js";
import { n as githubLog, t as githubHost } from "./host.js";
const POST_LIMIT_MS = 24e4;
async function post({ resumption, receipts }) {
	tuneV8();
	const report = await finishRollbacks(resumption, receipts, POST_LIMIT_MS, githubHost());
	logResults(githubLog, report);
	await exit(isGreen(leadingResult(report).status) ? 0 : 1);
}
export { post };

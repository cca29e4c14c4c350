import { i as setOutput, n as githubLog, r as getInput, t as githubHost } from "./chunks/host.js";
import { a as Values, n as runStep, p as messageOf, r as leadingResult, s as INPUT_NAMES } from "./chunks/engine.js";
import { o as isGreen, v as within } from "./chunks/p-retry.js";
import { i as exit, o as logResults, t as tuneV8 } from "./chunks/v8.js";
import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { i as resultsOf, n as fitOutputs, r as outputsOf } from "./chunks/outputs.js";
import { n as renderSummary } from "./chunks/summary.js";
const OUTPUT_CHARACTERS = 48e4;
const COMMENT_LIMIT_MS = 6e4;
const OVERRUN_MS = 2700;
async function publish(report, values, { env, cancellation }) {
	const { reporter } = report;
	const optional = async (what, work) => {
		try {
			return await work();
		} catch (error) {
			reporter.warning(`Cannot write ${what}: ${messageOf(error)}`);
			return null;
		}
	};
	const file = await optional("`results-file`", () => {
		const path = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), "nomad-deploy-")), "results.json");
		writeFileSync(path, JSON.stringify(resultsOf(report)));
		return path;
	});
	const { texts, cut } = fitOutputs(outputsOf(report, file), OUTPUT_CHARACTERS);
	for (const [name, text] of Object.entries(texts)) setOutput(name, text);
	if (cut.length > 0) reporter.warning(`The runner's size limit cuts these outputs short: ${cut.join(", ")}. The file at \`results-file\` is whole.`);
	const summary = env.GITHUB_STEP_SUMMARY;
	if (summary) await optional("the job summary", () => appendFileSync(summary, renderSummary(report)));
	if (report.command === void 0 || cancellation.aborted) return;
	await optional("the pull request comment", async () => {
		if (!values.boolean("comment") || values.boolean("dry-run")) return;
		const { keepComments } = await import("./chunks/comment.js");
		const leftMs = values.duration("timeout") + OVERRUN_MS - reporter.elapsedMs;
		await within(Math.min(leftMs > 0 ? leftMs : OVERRUN_MS, COMMENT_LIMIT_MS), cancellation, (signal) => keepComments(report, values.text("github-token"), signal));
	});
}
async function main() {
	const host = githubHost();
	const raw = Object.fromEntries(INPUT_NAMES.map((name) => [name, getInput(name, { trimWhitespace: false })]));
	const report = await runStep(raw, host);
	logResults(githubLog, report);
	await publish(report, new Values(raw, host.env), host);
	return isGreen(leadingResult(report).status) ? 0 : 1;
}
tuneV8();
await exit(await main());
export {};

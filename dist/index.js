import { r as __toESM } from "./chunks/rolldown-runtime.js";
import { c as setOutput, i as getInput } from "./chunks/core.js";
import { l as INPUT_NAMES, n as runStep, o as Values, r as leadingResult } from "./chunks/engine.js";
import { S as elapsed, d as count, k as within, l as isGreen } from "./chunks/workflow-event.js";
import { a as exit, c as hasStarted, l as inStageOrder, s as logResults, t as tuneV8 } from "./chunks/v8.js";
import { n as githubLog, t as githubHost } from "./chunks/host.js";
import { t as require__builtin_node_fs } from "./chunks/_builtin_node_fs.js";
import { n as require__builtin_node_os } from "./chunks/_builtin_node_crypto.js";
import { t as require__builtin_node_path } from "./chunks/_builtin_node_path.js";
import { i as resultsOf, n as fitOutputs, r as outputsOf } from "./chunks/outputs.js";
import { a as heading, c as plan, d as code, f as details, i as fit, l as statusCell, m as table, n as boundedTable, o as joined, p as link, r as facts, s as orphans, t as allocations, u as block } from "./chunks/sections.js";
import { i as messageOf } from "./chunks/errors.js";
var import__builtin_node_os = __toESM(require__builtin_node_os(), 1);
var import__builtin_node_fs = __toESM(require__builtin_node_fs(), 1);
var import__builtin_node_path = __toESM(require__builtin_node_path(), 1);
const SUMMARY_BYTES = 1e6;
function renderSummary(report) {
	const { command } = report;
	const jobs = inStageOrder(report.jobs);
	const isAlone = jobs.length === 1;
	const shown = jobs.filter((job) => isAlone || hasStarted(job) && !job.isQuiet);
	const green = shown.filter(({ result }) => isGreen(result.status));
	const red = shown.filter((job) => !green.includes(job));
	const folded = isAlone ? [] : green.filter(({ result }) => !(result.diff && result.changed));
	const open = [...red.toSorted((a, b) => Number(a.isBystander ?? false) - Number(b.isBystander ?? false)), ...green.filter((job) => !folded.includes(job))];
	return fit(SUMMARY_BYTES, (room) => {
		const sections = (some) => some.slice(0, room.rows).flatMap((job) => jobSection(command, job, room));
		return [
			!isAlone && overview(command, jobs, room),
			...sections(open),
			folded.length > 0 && details(`${count(folded.length, "job")} succeeded`, joined(sections(folded))),
			runningNow({
				...report,
				jobs
			}, room)
		];
	});
}
function overview(command, jobs, room) {
	const red = jobs.filter(({ result }) => !isGreen(result.status)).length;
	const stages = new Set(jobs.flatMap(({ stage }) => stage ?? [])).size;
	const all = count(jobs.length, "job") + (stages > 0 ? ` in ${count(stages, "stage")}` : "");
	const rows = jobs.map((job) => [
		...stages > 0 ? [String(job.stage ?? "")] : [],
		jobCell(job),
		statusCell(job.result.status),
		code(job.result.message)
	]);
	return joined([`## Nomad ${command}: ${red > 0 ? `${red} of ${all} did not succeed` : all}`, boundedTable([
		...stages > 0 ? ["Stage"] : [],
		"Job",
		"Status",
		"Why"
	], rows, room)]);
}
function jobSection(command, { result, diagnosis, timeline }, room) {
	const uncovered = (result.coverage?.nodes ?? []).map(({ node, reason }) => [code(node), code(reason)]);
	const events = ends(timeline, room).map((each) => each ? [elapsed(each.ms), code(each.text)] : ["…"]);
	return [
		heading(command, result),
		result.message && code(result.message),
		...facts(result),
		...diagnosis.flatMap(({ title, text }) => [`**${code(title)}**`, text && block(tail(text, room))]),
		plan(result, room),
		allocations(result, room),
		boundedTable(["Not on node", "Because"], uncovered, room),
		orphans(result, room),
		events.length > 0 && details("Timeline", table(["Time", "What happened"], events))
	];
}
function runningNow({ jobs, reporter }, room) {
	const rows = jobs.flatMap((job) => job.runsNow === void 0 ? [] : [[jobCell(job), code(reporter?.clean(job.runsNow) ?? job.runsNow)]]);
	return rows.length > 0 && joined(["### What runs now", boundedTable(["Job", "Runs now"], rows, room)]);
}
function jobCell({ result }) {
	return link(code(result.jobId ?? "-"), result.uiUrl);
}
function ends(items, { rows }) {
	const half = Math.ceil(rows / 4);
	return items.length > 2 * half ? [
		...items.slice(0, half),
		void 0,
		...items.slice(-half)
	] : items;
}
function tail(text, { characters }) {
	if (text.length <= characters) return text;
	const start = text.indexOf("\n", text.length - characters);
	return `… cut short; the log has it all${start < 0 ? "" : text.slice(start)}`;
}
const OUTPUT_CHARACTERS = 48e4;
const COMMENT_LIMIT_MS = 3e5;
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
		const path = (0, import__builtin_node_path.join)((0, import__builtin_node_fs.mkdtempSync)((0, import__builtin_node_path.join)(env.RUNNER_TEMP || (0, import__builtin_node_os.tmpdir)(), "nomad-deploy-")), "results.json");
		(0, import__builtin_node_fs.writeFileSync)(path, JSON.stringify(resultsOf(report)));
		return path;
	});
	const { texts, cut } = fitOutputs(outputsOf(report, file), OUTPUT_CHARACTERS);
	for (const [name, text] of Object.entries(texts)) setOutput(name, text);
	if (cut.length > 0) reporter.warning(`The runner's size limit cuts these outputs short: ${cut.join(", ")}. The file at \`results-file\` is whole.`);
	const summary = env.GITHUB_STEP_SUMMARY;
	if (summary) await optional("the job summary", () => (0, import__builtin_node_fs.appendFileSync)(summary, renderSummary(report)));
	if (report.command === void 0 || cancellation.aborted) return;
	await optional("the pull request comment", async () => {
		if (!values.boolean("comment") || values.boolean("dry-run")) return;
		const { keepComments } = await import("./chunks/comment.js");
		const leftMs = values.duration("timeout") + OVERRUN_MS - reporter.elapsedMs;
		const limitMs = Math.min(leftMs > 0 ? leftMs : OVERRUN_MS, COMMENT_LIMIT_MS);
		const token = values.text("github-token");
		await within(limitMs, cancellation, (signal) => keepComments(report, {
			token,
			env,
			signal,
			limitMs
		}));
	});
}
async function main() {
	const host = githubHost();
	const raw = Object.fromEntries(INPUT_NAMES.map((name) => [name, getInput(name, { trimWhitespace: false })]));
	const report = await runStep(raw, host);
	await publish(report, new Values(raw, host.env), host).finally(() => logResults(githubLog, report));
	return isGreen(leadingResult(report).status) ? 0 : 1;
}
tuneV8();
await exit(await main());
export {};

import { t as __commonJSMin } from "./rolldown-runtime.js";
import { a as disarmCommands, i as cleanText } from "./engine.js";
import { O as timeStamp, a as groupBy, d as count, h as shortId, l as isGreen, p as oneLine, w as linked } from "./workflow-event.js";
import { r as UserError } from "./errors.js";
import { createRequire as __createRequire } from "node:module";
function __require() {
	const require = __createRequire(import.meta.url);
	__require = () => require;
	return require;
}
function inStageOrder(jobs) {
	return jobs.toSorted((a, b) => (a.stage ?? 0) - (b.stage ?? 0));
}
function hasStarted({ result, isBystander }) {
	return result.status !== "skipped" && (!isBystander || result.status === "cancelled");
}
function logEvent(writer, event) {
	const { job } = event;
	switch (event.type) {
		case "secret":
			writer.mask?.(event.value);
			break;
		case "info":
			writeLines(writer, job, event.text);
			break;
		case "progress":
			writeLines(writer, job, `${timeStamp(event.elapsedMs)} ${event.text}`);
			break;
		case "task-log":
			writer.info(lineOf(job, `${shortId(event.allocationId)} ${event.task} ${event.stream} | ${event.text}`));
			break;
		case "waiting":
			writer.waiting?.(job ?? "", event.text && lineOf(job, event.text));
			break;
		case "diagnosis":
			if (!event.isRepeat) writer.group(lineOf(job, event.title), event.text.split("\n"));
			break;
		case "details":
			writer.group(lineOf(job, event.title), event.text.split("\n"));
			break;
		default: writer.annotate(event.type, withJob(job, event.text));
	}
}
function logResults(writer, report, { asNotices = false } = {}) {
	const { reporter } = report;
	const jobs = inStageOrder(report.jobs);
	const isAlone = jobs.length === 1;
	if (isAlone) logRunningNow(writer, jobs, reporter);
	const shown = jobs.filter((each) => isAlone || !each.isQuiet || !isGreen(each.result.status));
	if (shown.length < jobs.length) writer.info(`${count(jobs.length - shown.length, "job")} needed nothing.`);
	for (const [stage, members] of groupBy(shown, (each) => String(each.stage ?? ""))) {
		if (stage && !isAlone) writer.info(`Stage ${stage} of ${jobs.at(-1)?.stage}:`);
		for (const job of members) logResult(writer, job, reporter, asNotices);
	}
	if (!isAlone) logRunningNow(writer, jobs, reporter);
}
function logResult(writer, report, reporter, asNotice) {
	const { result, place, isBystander } = report;
	const job = result.jobId === null ? void 0 : reporter.clean(result.jobId);
	const text = `${result.status}: ${result.message}`;
	if (isGreen(result.status)) {
		const line = lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text);
		if (asNotice) writer.annotate("notice", line);
		else writer.info(line, true);
	} else if (result.status === "skipped" || isBystander && hasStarted(report)) writer.info(lineOf(job, text));
	else if (isBystander) writer.info(lineOf(job, "not registered"));
	else {
		const file = place && {
			...place,
			file: reporter.clean(place.file)
		};
		writer.annotate("error", job === void 0 ? result.message : withJob(job, text), file);
	}
}
function logRunningNow(writer, jobs, reporter) {
	const rows = jobs.flatMap(({ result, runsNow }) => {
		if (runsNow === void 0) return [];
		const isAmbiguous = jobs.some((other) => other.result !== result && other.result.jobId === result.jobId);
		return [{
			job: reporter.clean(`${result.jobId}${isAmbiguous ? `@${result.namespace}` : ""}`),
			runsNow
		}];
	});
	if (rows.length === 0) return;
	const width = Math.max(...rows.map(({ job }) => job.length));
	writer.group("What runs now", rows.map(({ job, runsNow }) => lineOf(void 0, `${job.padEnd(width)}  ${reporter.clean(runsNow)}`)));
}
function writeLines(writer, job, text) {
	for (const line of text === "" ? [] : text.split("\n")) writer.info(lineOf(job, line));
}
function lineOf(job, text) {
	return disarmCommands(withJob(job, text).replaceAll("\n", " "));
}
function withJob(job, text) {
	return job === void 0 ? text : disarmCommands(`${job}: ${text}`);
}
function cancellationBySignal(onRepeat = () => {}) {
	const controller = linked();
	const cancel = () => controller.signal.aborted ? onRepeat() : controller.abort();
	process.on("SIGINT", cancel).on("SIGTERM", cancel);
	return controller.signal;
}
function drained(stream) {
	if (!stream.writableNeedDrain) return Promise.resolve();
	return new Promise((resolve) => stream.write("", () => resolve()));
}
const LINGER_MS = 100;
async function exit(code) {
	process.exitCode = code;
	await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))));
	setTimeout(() => process.exit(), LINGER_MS).unref();
}
const CRASH_EXIT_CODE = 1;
function guardAgainstCrashes(report) {
	let secrets;
	let hasCrashed = false;
	const onCrash = (error) => {
		if (hasCrashed) return;
		hasCrashed = true;
		process.on("exit", () => {
			process.exitCode = CRASH_EXIT_CODE;
		});
		exit(CRASH_EXIT_CODE);
		attempt(() => report(describeCrash(error, secrets)));
	};
	process.on("uncaughtException", onCrash).on("unhandledRejection", onCrash);
	return (known) => {
		secrets = known;
	};
}
function describeCrash(error, secrets) {
	if (!secrets && error instanceof UserError) return error.message;
	const what = attempt(() => error instanceof Error ? describeError(error, secrets) : void 0);
	return `nomad-deploy crashed${what ? ` (${what})` : ""}. Nomad carries on with whatever it has accepted, so check the job there. This is a bug; please report it.`;
}
function describeError(error, secrets) {
	const { name, code, message, stack = "" } = error;
	const nodeCode = /^ERR_[A-Z_\d]+$/.exec(String(code))?.[0];
	const kind = nodeCode ?? (/^[A-Za-z]{0,30}Error$/.test(name) ? name : "Error");
	if (!secrets) return kind;
	const detail = nodeCode || name === "SyntaxError" ? "" : cleanText(message, secrets).split("\n")[0] ?? "";
	const place = /^ +at .*[/\\]([\w.-]+\.[jt]s:\d+):\d+\)?$/m.exec(stack)?.[1];
	return [
		kind,
		place && ` in ${place}`,
		detail && `: ${oneLine(detail, 300)}`
	].filter(Boolean).join("");
}
function attempt(work) {
	try {
		return work();
	} catch {
		return;
	}
}
var import__builtin_node_v8 = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:v8");
}))();
function tuneV8() {
	(0, import__builtin_node_v8.setFlagsFromString)("--semi-space-growth-factor=1");
	(0, import__builtin_node_v8.setFlagsFromString)("--heap-growing-percent=25");
}
export { exit as a, hasStarted as c, drained as i, inStageOrder as l, guardAgainstCrashes as n, logEvent as o, cancellationBySignal as r, logResults as s, tuneV8 as t };

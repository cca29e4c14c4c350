import { C as shortId, _ as timeStamp, m as linked, o as isGreen, y as count } from "./p-retry.js";
import { i as disarmCommands } from "./engine.js";
import { setFlagsFromString } from "node:v8";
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
		case "details":
			writer.group(lineOf(job, event.title), event.text.split("\n"));
			break;
		default: writer.annotate(event.type, withJob(job, event.text));
	}
}
function logResults(writer, { jobs, reporter }, { asNotices = false } = {}) {
	const quiet = jobs.length > 1 ? jobs.filter((each) => each.isQuiet) : [];
	if (quiet.length > 0) writer.info(`${count(quiet.length, "job")} needed nothing.`);
	for (const { result, place, isBystander, isQuiet } of jobs) {
		const job = result.jobId === null ? void 0 : reporter.clean(result.jobId);
		const text = `${result.status}: ${result.message}`;
		if (isBystander) writer.info(lineOf(job, "not registered"));
		else if (!isGreen(result.status)) {
			const file = place && {
				...place,
				file: reporter.clean(place.file)
			};
			writer.annotate("error", job === void 0 ? result.message : withJob(job, text), file);
		} else if (asNotices) writer.annotate("notice", withJob(job, text));
		else if (!isQuiet || quiet.length === 0) writer.info(lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text), true);
	}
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
function tuneV8() {
	setFlagsFromString("--wasm-tiering-budget=2000000000");
	setFlagsFromString("--semi-space-growth-factor=1");
}
export { logEvent as a, exit as i, cancellationBySignal as n, logResults as o, drained as r, tuneV8 as t };

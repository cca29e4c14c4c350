import { c as STATUSES, f as kebabCase, s as sum } from "./workflow-event.js";
import { r as leadingResult } from "./engine.js";
`${Object.keys(STATUSES).map((name) => `\`${name}\``).join(", ")}`;
function stepResultOf(report) {
	const results = report.jobs.map(({ result }) => result);
	const { coverage: _, ...leading } = leadingResult(report);
	const orphans = new Map(results.flatMap((each) => each.orphanedServices).map((orphan) => [orphan.id, orphan]));
	const changedJobs = results.flatMap(({ changed, jobId }) => changed && jobId !== null ? jobId : []);
	return {
		...leading,
		orphanedServices: [...orphans.values()],
		changedJobs,
		results
	};
}
function outputsOf(report, resultsFile) {
	const result = stepResultOf(report);
	const { status, message } = result;
	return {
		...withKebabKeys(result),
		status,
		message,
		results: resultsOf(report),
		"results-file": resultsFile
	};
}
function resultsOf({ jobs }) {
	return jobs.map(({ result }) => withKebabKeys(result));
}
function withKebabKeys(values) {
	return Object.fromEntries(Object.entries(values).map(([name, value]) => [kebabCase(name), value]));
}
function asText(value) {
	return value === null ? "" : typeof value === "string" ? value : JSON.stringify(value);
}
function fitOutputs(outputs, budget) {
	const entries = Object.entries(outputs).map(([name, value]) => ({
		name,
		value,
		text: asText(value)
	}));
	const cut = [];
	if (sum(entries.map(({ text }) => text.length)) > budget) {
		let left = budget;
		for (const [at, entry] of entries.toSorted((a, b) => a.text.length - b.text.length).entries()) {
			const share = Math.floor(left / (entries.length - at));
			if (entry.text.length > share) {
				entry.text = shrink(entry.value, share, entry.name === "results");
				cut.push(entry.name);
			}
			left -= entry.text.length;
		}
	}
	return {
		texts: Object.fromEntries(entries.map(({ name, text }) => [name, text])),
		cut
	};
}
function shrink(value, size, keepsItems) {
	if (!Array.isArray(value)) return asText(value).slice(0, size);
	for (let keep = Math.ceil(size / 8);; keep = Math.floor(keep * .8)) {
		const text = JSON.stringify(value, (key, each) => {
			if (key === "diff" && each) return each.slice(0, keep * 100);
			return Array.isArray(each) && (key !== "" || !keepsItems) ? each.slice(0, keep) : each;
		});
		if (text.length <= size) return text;
		if (keep === 0) return keepsItems ? shrink(JSON.parse(text), size, false) : "[]";
	}
}
export { stepResultOf as a, resultsOf as i, fitOutputs as n, outputsOf as r, asText as t };

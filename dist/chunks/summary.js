import { C as shortId, f as elapsed, n as groupBy, o as isGreen, y as count } from "./p-retry.js";
function text(value) {
	return value.replace(/\s+/g, " ").trim().replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\\`*_[\]|~$!]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&").replace(/@|(?<!&)#/g, "\\$&&#8203;");
}
function code(value) {
	const line = value.replace(/\s+/g, " ");
	return /[`|<]/.test(line) || line.trim() === "" ? `<code>${text(line)}</code>` : `\`${line}\``;
}
function block(value, language = "text") {
	let longest = 2;
	for (const [run] of value.matchAll(/`+/g)) longest = Math.max(longest, run.length);
	const fence = "`".repeat(longest + 1);
	return `${fence}${language}\n${value}\n${fence}`;
}
function link(label, url) {
	if (!url) return label;
	return `[${label}](${url.replace(/[()<>\s|\\'"`]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`)})`;
}
function table(head, rows) {
	return [
		head,
		head.map(() => "---"),
		...rows
	].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
function details(title, body) {
	return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}
const SUMMARY_BYTES = 1e6;
const COMMENT_BYTES = 6e4;
const ICONS = {
	successful: "✅",
	submitted: "📨",
	scheduled: "🕒",
	"awaiting-promotion": "🐤",
	failed: "❌",
	"timed-out": "⏳",
	superseded: "⏭️",
	unknown: "❓",
	cancelled: "🛑",
	skipped: "⏭️"
};
function renderSummary({ command, jobs }) {
	const isRed = ({ result }) => Number(!isGreen(result.status));
	const shown = jobs.filter((each) => !each.isBystander && (!each.isQuiet || jobs.length === 1)).sort((a, b) => isRed(b) - isRed(a));
	return fit(SUMMARY_BYTES, (room) => [jobs.length > 1 && overview(command, jobs, room), ...shown.slice(0, room.rows).flatMap((job) => [
		...verdict(command, job.result),
		...job.diagnosis.flatMap((section) => [`**${text(section.title)}**`, section.text && block(tail(section.text, room))]),
		...state(job.result, room),
		job.timeline.length > 0 && details("Timeline", table(["Time", "What happened"], ends(job.timeline.map((each) => [elapsed(each.ms), text(each.text)]), room)))
	])]);
}
function renderComment(command, { result }, runUrl) {
	return fit(COMMENT_BYTES, (room) => [
		...verdict(command, result),
		...state(result, {
			...room,
			rows: Math.min(room.rows, 10)
		}),
		runUrl && link("Workflow run", runUrl)
	]);
}
function fit(bytes, render) {
	for (let room = {
		rows: 200,
		characters: bytes
	};; room = {
		rows: Math.ceil(room.rows * .7),
		characters: Math.floor(room.characters * .7)
	}) {
		const markdown = `${render(room).filter(Boolean).join("\n\n")}\n`;
		if (Buffer.byteLength(markdown) <= bytes) return markdown;
		if (room.characters === 0) return "The report is too large to show. See the log.\n";
	}
}
function overview(command, jobs, room) {
	const red = jobs.filter(({ result }) => !isGreen(result.status)).length;
	return `${`## Nomad ${command}: ${red > 0 ? `${red} of ${count(jobs.length, "job")} did not succeed` : count(jobs.length, "job")}`}\n\n${table([
		"Job",
		"Status",
		"Why"
	], first(jobs.map(({ result }) => [
		link(code(result.jobId ?? "-"), result.uiUrl),
		`${ICONS[result.status]} ${result.status}`,
		text(result.message)
	]), room))}`;
}
function verdict(command, result) {
	const id = result.jobId;
	const url = result.uiUrl;
	const deployment = result.deploymentId;
	const facts = [
		result.namespace !== null && `Namespace ${code(result.namespace)}`,
		result.jobVersion !== null && link(`version ${result.jobVersion}`, page(url, "/versions")),
		deployment && `deployment ${link(code(shortId(deployment)), page(url, "/deployments"))} ${text(result.deploymentStatus ?? "")}`,
		result.exitCode !== null && `exit code ${result.exitCode}`,
		result.rolledBackTo !== null && `rolled back to version ${result.rolledBackTo}`,
		url && link("open in Nomad", url)
	];
	return [
		`### ${ICONS[result.status]} ${id === null ? "Nomad" : code(id)} ${command ?? "step"}: ${result.status}`,
		text(result.message),
		facts.filter(Boolean).join(" · "),
		result.address && `**Address:** ${code(result.address)} (${result.addressStable ? "stable" : "short-lived"})`
	];
}
function state(result, room) {
	const { allocations, coverage, diff } = result;
	const orphans = result.orphanedServices;
	const base = result.uiUrl;
	const rows = [...groupBy(allocations, (each) => each.group)].flatMap(([group, members]) => members.map((alloc, at) => [
		at === 0 ? `${code(group)} (${members.filter((each) => each.healthy || each.status === "complete").length}/${members.length})` : "",
		link(code(shortId(alloc.id)), base?.replace(/\/jobs\/[^/?]*(?=\?|$)/, () => `/allocations/${encodeURIComponent(alloc.id)}`) ?? null),
		text(alloc.node),
		text(alloc.status) + (alloc.healthy === null || alloc.status !== "running" ? "" : alloc.healthy ? ", healthy" : ", unhealthy"),
		Object.entries(alloc.ports).map(([label, address]) => `${text(label)} ${code(address)}`).join("<br>")
	]));
	return [
		diff && block(highlighted(diff.length > room.characters ? `${diff.slice(0, room.characters)}\n… cut short; the log has it all` : diff), "diff"),
		rows.length > 0 && table([
			"Group",
			"Allocation",
			"Node",
			"Status",
			"Addresses"
		], first(rows, room)),
		coverage?.nodes.length ? table(["Not on node", "Because"], first(coverage.nodes.map(({ node, reason }) => [text(node), text(reason)]), room)) : void 0,
		orphans.length > 0 && table([
			"Orphaned service",
			"Address",
			"Registration",
			"Deleted"
		], first(orphans.map((each) => [
			text(each.name),
			code(each.address),
			code(each.id),
			each.pruned ? "yes" : "no"
		]), room))
	];
}
function highlighted(diff) {
	return diff.replace(/^( *)(\+\/-|\+ {2}|- {2}) /gm, (_, indent, mark) => `${mark === "+/-" ? "!" : mark[0]}${indent}   `);
}
function page(url, path) {
	return url?.replace(/\?|$/, `${path}$&`) ?? null;
}
function first(rows, { rows: limit }) {
	return rows.length > limit ? [...rows.slice(0, limit), [`and ${rows.length - limit} more`]] : rows;
}
function ends(rows, { rows: limit }) {
	const half = Math.ceil(limit / 4);
	return rows.length > 2 * half ? [
		...rows.slice(0, half),
		["…"],
		...rows.slice(-half)
	] : rows;
}
function tail(value, { characters }) {
	return value.length > characters ? `…${value.slice(value.length - characters)}` : value;
}
export { renderSummary as n, renderComment as t };

import { a as groupBy, h as shortId } from "./workflow-event.js";
function code(value) {
	const line = value.replace(/[\r\n\u2028\u2029]+/g, " ").trim();
	const ticks = "`".repeat(longestTicks(line) + 1);
	const space = line === "" || line.includes("`") ? " " : "";
	return ticks + space + line + space + ticks;
}
function block(value, language = "text") {
	const fence = "`".repeat(Math.max(3, longestTicks(value) + 1));
	return `${fence}${language}\n${value}\n${fence}`;
}
function longestTicks(value) {
	let longest = 0;
	for (const [run] of value.matchAll(/`+/g)) longest = Math.max(longest, run.length);
	return longest;
}
function link(label, url) {
	if (!url) return label;
	const encode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
	const target = url.replace(/[()<>\s|\\'"`]/g, encode);
	return label.includes("``") ? `${label} [open](${target})` : `[${label}](${target})`;
}
function table(head, rows) {
	if (rows.some((cells) => cells.some((cell) => cell.includes("|")))) return [`**${head.join(" · ")}**\n`, ...rows.map((cells) => `- ${cells.filter(Boolean).join(" · ")}`)].join("\n");
	return [
		head,
		head.map(() => "---"),
		...rows
	].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
function details(title, body) {
	return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}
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
function joined(pieces) {
	return pieces.filter(Boolean).join("\n\n");
}
function fit(bytes, render) {
	let room = {
		rows: 200,
		characters: bytes
	};
	while (room.characters > 0) {
		const markdown = `${joined(render(room))}\n`;
		if (Buffer.byteLength(markdown) <= bytes) return markdown;
		room = {
			rows: Math.ceil(room.rows * .7),
			characters: Math.floor(room.characters * .7)
		};
	}
	return "The report is too large to show. See the log.\n";
}
function statusCell(status) {
	return `${ICONS[status]} ${status}`;
}
function heading(command, { jobId, status }) {
	return `### ${ICONS[status]} ${jobId === null ? "Nomad" : code(jobId)} ${command ?? "step"}: ${status}`;
}
function facts(result) {
	const { uiUrl, deploymentId, deploymentStatus } = result;
	const deployment = deploymentId && link(code(shortId(deploymentId)), page(uiUrl, "/deployments"));
	return [[
		result.namespace !== null && `Namespace ${code(result.namespace)}`,
		result.jobVersion !== null && link(`version ${result.jobVersion}`, page(uiUrl, "/versions")),
		deployment && [
			"deployment",
			deployment,
			deploymentStatus && word(deploymentStatus)
		].filter(Boolean).join(" "),
		result.exitCode !== null && `exit code ${result.exitCode}`,
		result.rolledBackTo !== null && `rolled back to version ${result.rolledBackTo}`,
		uiUrl && link("open in Nomad", uiUrl)
	].filter(Boolean).join(" · "), result.address && `**Address:** ${code(result.address)} (${result.addressStable ? "stable" : "short-lived"})`];
}
function plan({ diff }, { characters }) {
	if (!diff) return void 0;
	const whole = diff.slice(0, diff.lastIndexOf("\n", characters) + 1);
	return block(highlighted(diff.length > characters ? `${whole}… cut short; the log has it all` : diff), "diff");
}
function allocations({ allocations: all, uiUrl }, room) {
	return boundedTable([
		"Group",
		"Allocation",
		"Node",
		"Status",
		"Addresses"
	], [...groupBy(all, (each) => each.group)].flatMap(([group, members]) => {
		const well = members.filter((each) => each.healthy || each.status === "complete").length;
		const title = `${code(group)} (${well}/${members.length})`;
		return members.map((alloc, at) => [at === 0 ? title : "", ...allocationCells(alloc, uiUrl)]);
	}), room);
}
function allocationCells({ id, node, status, healthy, ports }, jobUrl) {
	const url = jobUrl?.replace(/\/jobs\/[^/?]*(?=\?|$)/, () => `/allocations/${encodeURIComponent(id)}`) ?? null;
	const health = healthy ? ", healthy" : ", unhealthy";
	return [
		link(code(shortId(id)), url),
		code(node),
		word(status) + (healthy !== null && status === "running" ? health : ""),
		Object.entries(ports).map(([label, address]) => `${code(label)} ${code(address)}`).join("<br>")
	];
}
function orphans({ orphanedServices }, room) {
	return boundedTable([
		"Orphaned service",
		"Address",
		"Registration",
		"Deleted"
	], orphanedServices.map(({ name, address, id, pruned }) => [
		code(name),
		code(address),
		code(id),
		pruned ? "yes" : "no"
	]), room);
}
function boundedTable(head, rows, { rows: limit }) {
	if (rows.length === 0) return void 0;
	return table(head, rows.length > limit ? [...rows.slice(0, limit), [`and ${rows.length - limit} more`]] : rows);
}
function word(value) {
	return /^[a-z]+$/.test(value) ? value : code(value);
}
function highlighted(diff) {
	return diff.replace(/^( *)(\+\/-|\+ {2}|- {2}) /gm, (_, indent, mark) => `${mark === "+/-" ? "!" : mark[0]}${indent}   `);
}
function page(url, path) {
	return url?.replace(/\?|$/, `${path}$&`) ?? null;
}
export { heading as a, plan as c, code as d, details as f, fit as i, statusCell as l, table as m, boundedTable as n, joined as o, link as p, facts as r, orphans as s, allocations as t, block as u };

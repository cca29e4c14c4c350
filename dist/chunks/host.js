import { r as __toESM } from "./rolldown-runtime.js";
import { a as info, c as setOutput, d as warning, l as setSecret, n as endGroup, o as notice, r as error, s as saveState, u as startGroup } from "./core.js";
import { i as drained, n as guardAgainstCrashes, o as logEvent, r as cancellationBySignal } from "./v8.js";
import { i as messageOf, r as UserError } from "./errors.js";
import { n as isUntrusted, p as oneLine } from "./workflow-event.js";
import { t as require__builtin_node_crypto } from "./_builtin_node_crypto.js";
import { n as RESUMPTION_PREFIX, t as RECEIPT_PREFIX } from "./state.js";
var import__builtin_node_crypto = __toESM(require__builtin_node_crypto(), 1);
const PART_LENGTH = 3e4;
function journalStore(resumption) {
	let hasSaved = false;
	const nameOf = (job) => RECEIPT_PREFIX + (0, import__builtin_node_crypto.createHash)("sha256").update(JSON.stringify(job)).digest("hex").slice(0, 16);
	return {
		save(receipt) {
			if (!hasSaved) saveInParts(resumption);
			hasSaved = true;
			saveState(nameOf(receipt.job), receipt);
		},
		forget: (job) => saveState(nameOf(job), "")
	};
}
function saveInParts(resumption) {
	const text = JSON.stringify(resumption);
	for (let part = 0; part * PART_LENGTH < text.length; part++) saveState(`${RESUMPTION_PREFIX}${part}`, text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH));
}
const UNFOLDED_LINES = 150;
const ANNOTATION_LIMIT = 4e3;
const ANNOTATORS = {
	notice,
	warning,
	error
};
const githubLog = {
	info: (line) => info(line),
	annotate(level, text, place) {
		if (text.length > ANNOTATION_LIMIT) info(text.replace(/^/gm, "  | "));
		const shown = text.length > ANNOTATION_LIMIT ? `${text.slice(0, ANNOTATION_LIMIT)}…` : text;
		ANNOTATORS[level](shown, place && {
			file: place.file,
			startLine: place.line,
			startColumn: place.column
		});
	},
	group(title, lines) {
		const isFolded = lines.length > UNFOLDED_LINES;
		if (isFolded) startGroup(title);
		else info(title);
		if (lines.some(Boolean)) info(lines.map((line) => `  | ${line}`).join("\n"));
		if (isFolded) endGroup();
	},
	mask: setSecret
};
function githubHost() {
	return {
		env: process.env,
		workspace: process.env.GITHUB_WORKSPACE || process.cwd(),
		cancellation: cancellationBySignal(),
		startedAt: 0,
		isUntrusted: isUntrusted(process.env),
		listener: (event) => logEvent(githubLog, event),
		onSecrets: guardAgainstCrashes(reportCrash),
		drained: () => drained(process.stdout),
		openJournal: journalStore,
		async idToken(audience) {
			if (!process.env.ACTIONS_ID_TOKEN_REQUEST_URL) throw new UserError("`auth-method` needs the workflow's OIDC token. Add `permissions: id-token: write` to the job; a fork's pull request cannot have it.");
			const { getIDToken } = await import("./oidc.js");
			return getIDToken(audience).catch((error) => {
				throw new UserError(`GitHub gave no OIDC token for \`auth-method\`: ${oneLine(messageOf(error))}`);
			});
		}
	};
}
function reportCrash(message) {
	process.on("exit", () => {
		try {
			setOutput("status", "failed");
			setOutput("message", message);
		} catch {}
	});
	error(message);
}
export { githubLog as n, githubHost as t };

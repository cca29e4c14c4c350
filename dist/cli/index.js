#!/usr/bin/env node
import { r as __toESM } from "../chunks/rolldown-runtime.js";
import { a as exit, i as drained, n as guardAgainstCrashes, o as logEvent, r as cancellationBySignal, s as logResults, t as tuneV8 } from "../chunks/v8.js";
import { t as require__builtin_node_fs } from "../chunks/_builtin_node_fs.js";
import { t as require__builtin_node_path } from "../chunks/_builtin_node_path.js";
import { c as INPUTS, d as COMMANDS, f as parseBoolean, g as require__builtin_node_util, h as didYouMean, l as INPUT_NAMES, m as MAX_BYTES, n as runStep, p as decodeText, s as mayHoldSecrets, u as isSeveralPairs } from "../chunks/engine.js";
import { S as elapsed, c as STATUSES, n as isUntrusted, p as oneLine } from "../chunks/workflow-event.js";
import { r as outputsOf, t as asText } from "../chunks/outputs.js";
import { i as messageOf, r as UserError } from "../chunks/errors.js";
var import__builtin_node_fs = __toESM(require__builtin_node_fs(), 1);
var import__builtin_node_path = __toESM(require__builtin_node_path(), 1);
const LIMITS = {
	bytes: 5e3,
	variables: 20
};
const MESSAGE_LIMIT = 700;
const LAST_IN_LINE = "changed-jobs";
function renderDotenv(outputs) {
	const { diff: _, results: __, ...rest } = outputs;
	const message = oneLine(outputs.message, MESSAGE_LIMIT).replace(/[$%](?=[{\w])/g, "$& ");
	const entries = Object.entries({
		...rest,
		message
	}).map(([name, value]) => ({
		name,
		text: asText(value),
		isList: Array.isArray(value)
	}));
	const lists = entries.filter(({ name, isList }) => isList && name !== LAST_IN_LINE);
	const ordered = [
		...entries.filter(({ isList }) => !isList),
		...lists.sort((a, b) => a.text.length - b.text.length),
		...entries.filter(({ name, isList }) => isList && name === LAST_IN_LINE)
	];
	const lines = [];
	const omitted = [];
	for (const { name, text } of ordered) {
		const line = `NOMAD_DEPLOY_${name.toUpperCase().replaceAll("-", "_")}=${text.replace(/[\r\n]+/g, " ")}\n`;
		if (lines.length < LIMITS.variables && Buffer.byteLength(lines.join("") + line) <= LIMITS.bytes) lines.push(line);
		else if (name !== LAST_IN_LINE) omitted.push(name);
	}
	return {
		text: lines.join(""),
		omitted
	};
}
const OWN_FLAGS = {
	then: {
		kind: "boolean",
		help: "Start the next stage: the jobspecs after it wait until those before it are green"
	},
	json: {
		kind: "boolean",
		help: "Print the outputs as one JSON object on stdout, and the log on stderr"
	},
	dotenv: {
		kind: "text",
		help: "Write the outputs to this file as NOMAD_DEPLOY_* variables, for GitLab"
	},
	"results-file": {
		kind: "text",
		help: "Write `results` to this file"
	},
	help: {
		kind: "boolean",
		help: "Show this help"
	},
	version: {
		kind: "boolean",
		help: "Show the version"
	}
};
const FLAGS = {
	...Object.fromEntries(INPUT_NAMES.filter((name) => !("actionOnly" in INPUTS[name])).map((name) => [name, INPUTS[name]])),
	...OWN_FLAGS
};
const ALIASES = {
	var: "vars",
	"var-file": "var-files",
	secret: "secrets",
	header: "headers",
	address: "nomad-addr",
	token: "nomad-token",
	h: "help",
	v: "version"
};
const COMMAND_HINTS = {
	run: "deploy",
	apply: "deploy",
	status: "wait",
	rollback: "revert",
	diff: "plan",
	validate: "plan",
	restart: "deploy --redeploy",
	redeploy: "deploy --redeploy"
};
const NEXT_STAGE = "---";
const PAIR_INPUTS = [
	"vars",
	"meta",
	"secrets"
];
const NAME = /^[a-z]+(?:[-_][a-z]+)*$/;
function parseCommandLine(args) {
	const all = readArguments(args);
	const first = all.find(({ flag }) => flag === void 0);
	const command = first?.value;
	const rest = all.filter((each) => each !== first);
	const own = {
		json: isOn(rest, "json") ? "true" : void 0,
		dotenv: lastValue(rest, "dotenv"),
		"results-file": lastValue(rest, "results-file")
	};
	if (command === "help" || isOn(rest, "help")) return {
		raw: {},
		own: { help: "true" },
		words: []
	};
	if (command === "version" || rest.length === all.length && isOn(rest, "version")) return {
		raw: {},
		own: { version: "true" },
		words: []
	};
	if (lastValue(rest, "version") !== void 0) throw new UserError("--version shows the version of nomad-deploy, and takes no command or value. For a job's version, use --job-version; for the one that `revert` returns to, --to-version.");
	checkCommand(first);
	return {
		raw: {
			...Object.fromEntries(INPUT_NAMES.map((name) => [name, inputOf(name, rest)])),
			command
		},
		own,
		words: rest.filter(({ flag }) => flag === void 0)
	};
}
function readArguments(args) {
	const all = [];
	const rest = [...args];
	let takesFlags = true;
	let follows;
	for (let arg = rest.shift(); arg !== void 0; arg = rest.shift()) {
		const place = {
			position: args.length - rest.length,
			follows
		};
		if (takesFlags && arg === "--") takesFlags = false;
		else if (takesFlags && /^--?[a-z]/i.test(arg)) {
			const { flag, value } = readFlag(arg, rest, place);
			all.push({
				flag,
				value,
				...place
			});
			follows = mayHoldSecrets(flag) ? flag : void 0;
		} else all.push({
			value: arg,
			...place
		});
	}
	return all;
}
function readFlag(arg, rest, place) {
	const [, typed = "", attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
	const name = lookUp(ALIASES, typed) ?? typed;
	const flag = lookUp(FLAGS, name);
	if (!flag) throw unknownFlag(typed, place.position, arg.startsWith("--") || !place.follows);
	if (name === "then") {
		if (attached !== void 0) throw new UserError("--then takes no value. Write the next jobspec after a space.");
		return {
			flag: "jobspec",
			value: NEXT_STAGE
		};
	}
	const value = attached ?? (isValueOf(flag, rest[0]) ? rest.shift() : void 0);
	if (value === void 0 && flag.kind !== "boolean") throw new UserError(`--${name} needs a value.`);
	return {
		flag: name,
		value: value ?? "true"
	};
}
function isValueOf(flag, next) {
	if (next === void 0) return false;
	if (flag.kind !== "boolean") return !/^--[a-z]/i.test(next);
	if (flag.words?.includes(next.toLowerCase())) return true;
	return parseBoolean(next) !== void 0 && !/^[a-z]$/i.test(next);
}
function unknownFlag(typed, position, mayQuote) {
	const [name = ""] = typed.split(/\s/);
	if (name !== typed && lookUp(FLAGS, lookUp(ALIASES, name) ?? name)) return new UserError(`--${name} and its value are one argument. Remove the quotes around them, or join them by "=".`);
	const hint = didYouMean(name, Object.keys(FLAGS)).replace("\"", "\"--");
	const isName = mayQuote && NAME.test(typed);
	return new UserError(`${isName ? `There is no flag --${typed}` : `Argument ${position} is no flag`}.${hint}`);
}
function checkCommand(word) {
	const commands = Object.keys(COMMANDS);
	const command = word?.value ?? "";
	if (commands.includes(command)) return;
	const isFile = /^[\w./-]+\.(nomad|hcl|json)$/.test(command);
	if (!isFile && (word?.follows || !NAME.test(command.toLowerCase()))) throw new UserError(`Name a command: ${commands.join(", ")}.`);
	const hint = isFile ? "deploy" : lookUp(COMMAND_HINTS, command);
	throw new UserError(`There is no command "${command}".${hint ? ` Did you mean "${hint}"?` : didYouMean(command, commands)}`);
}
function lookUp(table, key) {
	return Object.hasOwn(table, key) ? table[key] : void 0;
}
function lastValue(args, name) {
	return args.findLast(({ flag }) => flag === name)?.value;
}
function isOn(args, name) {
	const value = parseBoolean(lastValue(args, name) || "false");
	if (value === void 0 && name !== "version") throw new UserError(`--${name} takes true or false.`);
	return value ?? false;
}
function inputOf(name, args) {
	if (INPUTS[name].kind !== "list") return lastValue(args, name) ?? "";
	if (name === "jobspec") return jobspecLines(args).join("\n");
	const values = args.filter(({ flag }) => flag === name).map(({ value }) => value);
	return PAIR_INPUTS.includes(name) ? joinPairs(values) : values.join("\n");
}
function jobspecLines(args) {
	const files = args.filter(({ flag }) => flag === void 0 || flag === "jobspec");
	return (files.some(({ value }) => value === NEXT_STAGE) ? files : files.toSorted((a, b) => Number(Boolean(a.flag)) - Number(Boolean(b.flag)))).map(({ value }) => value);
}
function joinPairs(values) {
	if (!values.every((value) => /^[^=\s{[#]+=/.test(value) && !isSeveralPairs(value)) || values.length === 0) return values.join("\n");
	return JSON.stringify(Object.fromEntries(values.map((value) => [value.slice(0, value.indexOf("=")), value.slice(value.indexOf("=") + 1)])));
}
const VERSION = "1.0.0";
const WIDTH = 100;
const PLACEHOLDERS = {
	text: " TEXT",
	list: " TEXT...",
	boolean: "",
	duration: " TIME",
	number: " N"
};
function helpText() {
	const flags = Object.entries(FLAGS).map(([name, flag]) => {
		const fallback = [flag.env && `$${flag.env}`, flag.kind !== "boolean" && flag.default].filter(Boolean).join(", else ");
		return [`--${name}${PLACEHOLDERS[flag.kind]}`, flag.help + (fallback ? ` (default: ${fallback})` : "")];
	});
	const codes = new Map([[2, ["the command line is wrong"]]]);
	for (const [status, { exitCode }] of Object.entries(STATUSES)) codes.set(exitCode, [...codes.get(exitCode) ?? [], status]);
	return [
		"Usage: nomad-deploy <command> [jobspec...] [--flags]",
		`Commands:\n${columns(Object.entries(COMMANDS))}`,
		`Flags (repeat those with "..."; a jobspec of "-" is standard input):\n${columns(flags)}`,
		`Exit codes:\n${columns([...codes].sort(([a], [b]) => a - b).map(([code, meanings]) => [String(code), meanings.join(", ")]))}`
	].join("\n\n");
}
function columns(rows) {
	const left = Math.max(...rows.map(([name]) => name.length)) + 4;
	const wrap = new RegExp(`\\S.{0,${WIDTH - left - 1}}(?=\\s|$)`, "g");
	return rows.map(([name, help]) => `  ${name}`.padEnd(left) + help.replaceAll("`", "").match(wrap)?.join(`\n${" ".repeat(left)}`)).join("\n");
}
const JOBSPEC_COMMANDS = ["deploy", "plan"];
function refuseStrayWords({ raw, words }) {
	const folder = raw["working-directory"]?.trim() || ".";
	const takesIds = !JOBSPEC_COMMANDS.includes(raw.command ?? "");
	for (const word of words) {
		const problem = isJobspec(word.value, folder) ? void 0 : problemOf(word, takesIds);
		if (problem) throw new UserError(problem);
	}
}
function problemOf({ value, position, follows }, takesIds) {
	if (follows) return `Argument ${position} follows --${follows}, and is no jobspec. Put quotes around a value with spaces, and repeat the flag for each item.${takesIds ? " To name a job by its ID, use --job." : ""}`;
	if (value.includes("=")) return `Argument ${position} is no jobspec. For a variable, write --var name=value.`;
	if (!takesIds || /[/\\]/.test(value)) return void 0;
	return `There is no jobspec file "${value}". To name a job by its ID, use --job ${/^[\w.-]+$/.test(value) ? value : `'${value}'`}.`;
}
function isJobspec(word, folder) {
	return /^(-|-{3,}|!.*|\[.*\])$|\.(nomad|hcl|json)[*}]?$|\/.*[*?{[]|[*?].*\/|\{\s|^\s*\{"/is.test(word) || word.trim() === "" || (0, import__builtin_node_fs.existsSync)((0, import__builtin_node_path.resolve)(folder, word));
}
async function readStandardInput(input) {
	const chunks = [];
	let bytes = 0;
	for await (const chunk of input) {
		bytes += chunk.length;
		if (bytes > 0xa00000) throw new UserError(`Standard input is larger than the limit of ${MAX_BYTES / 2 ** 20} MB for a jobspec.`);
		chunks.push(chunk);
	}
	return decodeText(Buffer.concat(chunks), "Standard input");
}
var import__builtin_node_util = require__builtin_node_util();
const COLOURS = {
	error: "red",
	warning: "yellow",
	notice: "cyan"
};
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const ERASE_LINE = "\r\x1B[2K";
function terminalLog(out) {
	const { env, stderr } = process;
	const isTerminal = (stream) => stream.isTTY && env.TERM !== "dumb";
	const paint = (stream, colour, text) => isTerminal(stream) && !env.NO_COLOR ? (0, import__builtin_node_util.styleText)(colour, text, { validateStream: false }) : text;
	const waits = new Map();
	function draw() {
		const [first] = waits.values();
		if (first === void 0) return;
		const frame = SPINNER[Math.floor(performance.now() / FRAME_MS) % 10] ?? "";
		const line = `${elapsed(performance.now())} ${waits.size > 1 ? `(${waits.size} jobs) ` : ""}${first}`.slice(0, Math.max(10, (out.columns || 80) - 3));
		out.write(`${ERASE_LINE}${paint(out, "cyan", frame)} ${paint(out, "dim", line)}`);
	}
	function write(stream, text) {
		if (waits.size > 0) out.write(ERASE_LINE);
		stream.write(`${text}\n`);
		draw();
	}
	if (isTerminal(out)) setInterval(draw, FRAME_MS).unref();
	for (const stream of [process.stdout, stderr]) stream.on("error", () => {});
	return {
		info: (line, isGoodNews) => write(out, isGoodNews ? paint(out, "green", line) : line),
		annotate: (level, text) => write(stderr, `${paint(stderr, COLOURS[level], `${level}:`)} ${text.replaceAll("\n", "\n  ")}`),
		group: (title, lines) => write(out, [paint(out, "bold", title), ...(lines.some(Boolean) ? lines : []).map((line) => `  ${paint(out, "dim", "|")} ${line}`)].join("\n")),
		waiting(job, line) {
			if (!isTerminal(out)) return;
			if (waits.size > 0) out.write(ERASE_LINE);
			if (line === void 0) waits.delete(job);
			else waits.set(job, line);
			draw();
		}
	};
}
async function main(args) {
	const onSecrets = guardAgainstCrashes((message) => process.stderr.write(`error: ${message}\n`));
	const line = await prepare(args).catch((error) => {
		process.stderr.write(`error: ${messageOf(error)}\nRun nomad-deploy --help for the commands and flags.\n`);
	});
	if (!line) return 2;
	const { raw, own } = line;
	if (own.help || own.version) {
		process.stdout.write(`${own.help ? helpText() : VERSION}\n`);
		return 0;
	}
	const { env } = process;
	const out = own.json ? process.stderr : process.stdout;
	const log = terminalLog(out);
	const report = await runStep(raw, {
		env,
		workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || process.cwd(),
		isUntrusted: isUntrusted(env),
		cancellation: cancellationBySignal(() => process.exit(STATUSES.cancelled.exitCode)),
		startedAt: 0,
		listener: (event) => logEvent(log, event),
		onSecrets,
		drained: () => drained(out)
	});
	const file = own["results-file"] ? (0, import__builtin_node_path.resolve)(own["results-file"]) : null;
	const outputs = outputsOf(report, file);
	try {
		if (file) (0, import__builtin_node_fs.writeFileSync)(file, JSON.stringify(outputs.results));
		if (own.dotenv) writeDotenv(own.dotenv, outputs, report.reporter);
	} finally {
		logResults(log, report);
	}
	if (own.json) process.stdout.write(`${JSON.stringify(outputs, null, 2)}\n`);
	return STATUSES[outputs.status].exitCode;
}
function writeDotenv(path, outputs, reporter) {
	const { text, omitted } = renderDotenv(outputs);
	(0, import__builtin_node_fs.writeFileSync)(path, text);
	if (omitted.length === 0) return;
	reporter.warning(`GitLab's size limit leaves these out of the dotenv file: ${omitted.join(", ")}. Use --results-file.`);
}
async function prepare(args) {
	const line = parseCommandLine(args);
	const { raw, own, words } = line;
	refuseStrayWords(line);
	for (const flag of ["dotenv", "results-file"]) {
		const path = own[flag];
		try {
			if (path) (0, import__builtin_node_fs.writeFileSync)(path, "", { flag: "a" });
		} catch (error) {
			throw new UserError(`--${flag} names a file that cannot be written: ${messageOf(error)}`);
		}
	}
	if (raw.jobspec === "-") return {
		...line,
		raw: {
			...raw,
			jobspec: await readStandardInput(process.stdin)
		}
	};
	if (words.some(({ value }) => value === "-")) throw new UserError("Standard input, \"-\", must be the only jobspec. Save it to a file to combine it with others.");
	return line;
}
tuneV8();
await exit(await main(process.argv.slice(2)));
export {};

import { r as __toESM } from "./chunks/rolldown-runtime.js";
import { t as require__builtin_node_path } from "./chunks/_builtin_node_path.js";
import { _ as stringifyExact, c as INPUTS, h as didYouMean, l as INPUT_NAMES, n as runStep } from "./chunks/engine.js";
import { a as stepResultOf } from "./chunks/outputs.js";
import { f as kebabCase, l as isGreen, n as isUntrusted } from "./chunks/workflow-event.js";
var import__builtin_node_path = __toESM(require__builtin_node_path(), 1);
const NOT_OPTIONS = [
	"command",
	"comment",
	"github-token"
];
async function run(command, options) {
	const { signal, env = process.env, onEvent, idToken, ...inputs } = options;
	const report = await runStep({
		...rawInputsOf(inputs),
		command,
		"id-token": typeof idToken === "string" ? idToken : void 0
	}, {
		env,
		workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || workspaceOf(options),
		isUntrusted: isUntrusted(env),
		cancellation: signal ?? new AbortController().signal,
		startedAt: performance.now(),
		idToken: typeof idToken === "function" ? async (audience) => idToken(audience) : void 0,
		listener(event) {
			try {
				Promise.resolve(onEvent?.(event)).catch(() => {});
			} catch {}
		}
	});
	return stepResultOf(report);
}
function rawInputsOf(options) {
	const known = INPUT_NAMES.filter((name) => !NOT_OPTIONS.includes(name));
	const entries = Object.entries(options).map(([option, value]) => {
		const name = known.find((each) => each === kebabCase(option));
		if (name) return [name, textOf(name, value)];
		const names = known.map((each) => each.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()));
		throw new TypeError(`There is no option "${option}".${didYouMean(option, names)}`);
	});
	return Object.fromEntries(entries);
}
function textOf(name, value) {
	if (value === void 0 || value === null) return void 0;
	if (INPUTS[name].kind === "duration" && typeof value === "number" && value !== 0) throw new TypeError(`Give ${name} with its unit, such as "${value}s" or "${value}ms".`);
	if (typeof value !== "object") return String(value);
	if (Array.isArray(value)) return stringifyExact(value);
	if (name === "headers") return linesOf(value, ": ");
	const entries = Object.entries(value).map(([key, each]) => [key, name === "secrets" ? each ?? "" : each]);
	return stringifyExact(Object.fromEntries(entries));
}
function linesOf(values, separator) {
	return JSON.stringify(Object.entries(values).map((pair) => pair.join(separator)));
}
function workspaceOf({ workingDirectory = "." }) {
	const folder = (0, import__builtin_node_path.resolve)(workingDirectory);
	return folder.startsWith(process.cwd() + import__builtin_node_path.sep) ? process.cwd() : folder;
}
function deploy(given) {
	return run("deploy", given);
}
function plan(given) {
	return run("plan", given);
}
function wait(given) {
	return run("wait", given);
}
function promote(given) {
	return run("promote", given);
}
function revert(given) {
	return run("revert", given);
}
function dispatch(given) {
	return run("dispatch", given);
}
function stop(given) {
	return run("stop", given);
}
function heal(given) {
	return run("heal", given);
}
export { deploy, dispatch, heal, isGreen, plan, promote, revert, stop, wait };

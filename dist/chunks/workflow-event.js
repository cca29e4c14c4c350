import { r as __toESM, t as __commonJSMin } from "./rolldown-runtime.js";
import { t as require__builtin_node_fs } from "./_builtin_node_fs.js";
import { createRequire as __createRequire } from "node:module";
function __require() {
	const require = __createRequire(import.meta.url);
	__require = () => require;
	return require;
}
var require__builtin_node_events = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:events");
}));
var import__builtin_node_events = __toESM(require__builtin_node_events(), 1);
const NANOS_PER_MS = 1e6;
var Interruption = class extends Error {
	name = "Interruption";
	status;
	constructor(status, message) {
		super(message);
		this.status = status;
	}
};
const GRACE_MS = {
	"timed-out": 1800,
	cancelled: 900
};
function startDeadline(limitMs, cancellation, spentMs = 0) {
	const main = linked();
	const grace = linked();
	const interrupt = (reason) => {
		main.abort(reason);
		setTimeout(() => grace.abort(main.signal.reason), GRACE_MS[reason.status]).unref();
	};
	const timedOut = new Interruption("timed-out", `Timed out after ${formatDuration(limitMs)}`);
	const timer = setTimeout(() => interrupt(timedOut), Math.max(0, limitMs - spentMs)).unref();
	const release = whenAborted(cancellation, () => interrupt(new Interruption("cancelled", "Cancelled")));
	const end = () => {
		clearTimeout(timer);
		release();
		main.abort(DONE);
		grace.abort(DONE);
	};
	return {
		signal: main.signal,
		grace: grace.signal,
		end
	};
}
function nestedDeadline(parent) {
	const main = linked(parent.signal);
	const grace = linked(parent.grace);
	return {
		signal: main.signal,
		grace: grace.signal,
		interrupt(reason) {
			main.abort(reason);
			setTimeout(() => grace.abort(reason), GRACE_MS[reason.status]).unref();
		},
		end() {
			main.abort(DONE);
			grace.abort(DONE);
		}
	};
}
function linked(parent) {
	const controller = new AbortController();
	(0, import__builtin_node_events.setMaxListeners)(0, controller.signal);
	if (!parent) return controller;
	const release = whenAborted(parent, () => controller.abort(parent.reason));
	whenAborted(controller.signal, release);
	return controller;
}
async function within(limitMs, parent, work, msLeft = () => 0) {
	const controller = linked(parent);
	const check = () => {
		const ms = msLeft();
		if (ms > 0) timer = setTimeout(check, ms);
		else controller.abort(new Interruption("timed-out", `no answer within ${formatDuration(limitMs)}`));
	};
	let timer = setTimeout(check, limitMs);
	try {
		return await abortable(work(controller.signal), controller.signal);
	} finally {
		clearTimeout(timer);
		controller.abort(DONE);
	}
}
const DONE = new Interruption("cancelled", "No longer needed");
function abortable(promise, signal) {
	return new Promise((resolve, reject) => {
		promise.then(resolve, reject).finally(whenAborted(signal, () => reject(signal.reason)));
	});
}
async function sleep(ms, signal) {
	let timer;
	await abortable(new Promise((resolve) => {
		timer = setTimeout(resolve, ms);
	}), signal).finally(() => clearTimeout(timer));
}
var Notifier = class {
	sleepers = new Set();
	notify() {
		for (const wake of this.sleepers) wake();
	}
	wait(ms, signal) {
		signal.throwIfAborted();
		return new Promise((resolve, reject) => {
			const wake = () => {
				clearTimeout(timer);
				this.sleepers.delete(wake);
				signal.removeEventListener("abort", wake);
				if (signal.aborted) reject(signal.reason);
				else resolve();
			};
			const timer = setTimeout(wake, Math.max(0, ms));
			this.sleepers.add(wake);
			signal.addEventListener("abort", wake);
		});
	}
};
function whenAborted(signal, react) {
	if (signal.aborted) react();
	else signal.addEventListener("abort", react, { once: true });
	return () => signal.removeEventListener("abort", react);
}
function formatDuration(ms) {
	if (ms < 59950) return `${Number((ms / 1e3).toFixed(ms < 1e3 ? 3 : 1))}s`;
	const seconds = Math.round(ms / 1e3);
	const parts = {
		h: Math.floor(seconds / 3600),
		m: Math.floor(seconds / 60) % 60,
		s: seconds % 60
	};
	return Object.entries(parts).map(([unit, count]) => count ? count + unit : "").join("");
}
function elapsed(ms) {
	return ms < 59950 ? `${(ms / 1e3).toFixed(1)}s` : formatDuration(ms);
}
function timeStamp(ms) {
	return `[${elapsed(ms).padStart(5)}]`;
}
function count(n, noun) {
	return `${n} ${noun}${n === 1 ? "" : "s"}`;
}
function shortId(id) {
	return id.slice(0, 8);
}
const CUT_MARK = " …";
function oneLine(text, limit = 1e3) {
	const line = text.replace(/\s+/g, " ").trim();
	if (line.length <= limit) return line;
	const end = endOfLastWord(line.slice(0, limit + 1));
	return end > 0 ? line.slice(0, end) + CUT_MARK : `(${line.length} characters, too long to show)`;
}
function endOfLastWord(text) {
	const space = text.lastIndexOf(" ");
	return space >= text.length / 2 ? space : text.search(/[ ",;<>()[\]{}\u0080-\ud7ff][^ ",;<>()[\]{}\u0080-\ud7ff]*$/);
}
function sentence(text) {
	return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) + (/[.?!]$/.test(text) ? "" : ".");
}
function some(items, limit = 3, separator = "; ") {
	const more = items.length > limit ? [`and ${items.length - limit} more`] : [];
	return [...items.slice(0, limit), ...more].join(separator);
}
function kebabCase(name) {
	return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
const STATUSES = {
	successful: {
		exitCode: 0,
		help: "This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work"
	},
	submitted: {
		exitCode: 0,
		help: "Nomad accepted the change, and `detach` asked not to wait"
	},
	scheduled: {
		exitCode: 0,
		help: "A periodic or parameterized job is registered; nothing runs yet"
	},
	"awaiting-promotion": {
		exitCode: 0,
		help: "The canaries are healthy and wait for a person or `command: promote`"
	},
	failed: {
		exitCode: 1,
		help: "The rollout or the work failed; Nomad reverted or refused it; someone stopped it; a system job has no eligible node; an input is bad; Nomad never answered; or `probe` or `bake` failed"
	},
	"timed-out": {
		exitCode: 3,
		help: "`timeout` passed. The message says what was still awaited; lack of capacity is waited out"
	},
	superseded: {
		exitCode: 4,
		help: "Another version replaced this one before it finished"
	},
	unknown: {
		exitCode: 5,
		help: "Every trace of the outcome is gone"
	},
	cancelled: {
		exitCode: 130,
		help: "The step got SIGINT or SIGTERM, or with `fail-fast` another job failed. Nomad carries on, unless `rollback` is set"
	},
	skipped: {
		exitCode: 1,
		help: "Only in `results`: the job is in a later stage than one that failed, and was never started"
	}
};
function isGreen(status) {
	return STATUSES[status].exitCode === 0;
}
function groupBy(items, keyOf) {
	const groups = new Map();
	for (const item of items) {
		const key = keyOf(item);
		const group = groups.get(key);
		if (group) group.push(item);
		else groups.set(key, [item]);
	}
	return groups;
}
function sum(numbers) {
	return numbers.reduce((total, each) => total + each, 0);
}
function newest(items) {
	let best;
	for (const item of items) if (!best || item.CreateIndex > best.CreateIndex) best = item;
	return best;
}
const objectToString = Object.prototype.toString;
const isError = (value) => objectToString.call(value) === "[object Error]";
const errorMessages = new Set([
	"network error",
	"NetworkError when attempting to fetch resource.",
	"The Internet connection appears to be offline.",
	"Network request failed",
	"fetch failed",
	"terminated",
	" A network error occurred.",
	"Network connection lost"
]);
function isNetworkError(error) {
	if (!(error && isError(error) && error.name === "TypeError" && typeof error.message === "string")) return false;
	const { message, stack } = error;
	if (message === "Load failed" || message.startsWith("Load failed (") && message.endsWith(")")) return stack === void 0 || "__sentry_captured__" in error;
	if (message.startsWith("error sending request for url")) return true;
	if (message === "Failed to fetch" || message.startsWith("Failed to fetch (") && message.endsWith(")")) return true;
	return errorMessages.has(message);
}
function validateRetries(retries) {
	if (typeof retries === "number") {
		if (retries < 0) throw new TypeError("Expected `retries` to be a non-negative number.");
		if (Number.isNaN(retries)) throw new TypeError("Expected `retries` to be a valid number or Infinity, got NaN.");
		if (Number.isFinite(retries) && !Number.isInteger(retries)) throw new TypeError("Expected `retries` to be a non-negative integer or Infinity.");
	} else if (retries !== void 0) throw new TypeError("Expected `retries` to be a number or Infinity.");
}
function validateNumberOption(name, value, { allowInfinity = false } = {}) {
	if (typeof value !== "number" || Number.isNaN(value)) throw new TypeError(`Expected \`${name}\` to be a number${allowInfinity ? " or Infinity" : ""}.`);
	if (!allowInfinity && !Number.isFinite(value)) throw new TypeError(`Expected \`${name}\` to be a finite number.`);
	if (value < 0) throw new TypeError(`Expected \`${name}\` to be \u{2265} 0.`);
}
function validateOption(name, value, type) {
	if (value === void 0 || value === null) return;
	if (typeof value !== type) throw new TypeError(`Expected \`${name}\` to be a ${type}.`);
}
function validateSignal(value) {
	if (value === void 0 || value === null) return;
	if (typeof value.throwIfAborted !== "function" || typeof value.addEventListener !== "function" || typeof value.removeEventListener !== "function") throw new TypeError("Expected `signal` to be an AbortSignal.");
}
var AbortError = class AbortError extends Error {
	constructor(message) {
		super(typeof message === "string" ? message : void 0);
		this.name = "AbortError";
		if (message instanceof Error) {
			this.originalError = message;
			({message} = message);
		} else {
			this.originalError = new Error(message);
			({message} = this.originalError);
			Error.captureStackTrace?.(this.originalError, AbortError);
		}
		this.message = message;
	}
};
const maximumDelay = 2 ** 31 - 1;
function calculateDelay(retriesConsumed, options) {
	if (options.minTimeout === 0) return 0;
	const attempt = retriesConsumed + 1;
	const random = options.randomize ? Math.random() + 1 : 1;
	const timeout = Math.round(random * options.minTimeout * options.factor ** (attempt - 1));
	return Math.min(timeout, Math.ceil(options.maxTimeout), maximumDelay);
}
function calculateRemainingTime(start, max) {
	return Number.isFinite(max) ? max - (performance.now() - start) : max;
}
async function delayForRetry(delay, options) {
	if (delay <= 0) return;
	await new Promise((resolve, reject) => {
		const onAbort = () => {
			clearTimeout(timeoutToken);
			reject(options.signal.reason);
		};
		const timeoutToken = setTimeout(() => {
			options.signal?.removeEventListener("abort", onAbort);
			resolve();
		}, delay);
		if (options.unref) timeoutToken.unref?.();
		options.signal?.addEventListener("abort", onAbort, { once: true });
	});
}
function stringifyThrownValue(value) {
	try {
		return String(value);
	} catch {
		return Object.prototype.toString.call(value);
	}
}
function unwrapAbortError(error) {
	let cause = error;
	while (cause instanceof AbortError && cause.originalError instanceof Error) cause = cause.originalError;
	return cause;
}
async function onAttemptFailure({ error, attemptNumber, retriesConsumed, startTime, options }) {
	const abortIfNeeded = () => {
		options.signal?.throwIfAborted();
	};
	const normalizedError = error instanceof Error ? error : new TypeError(`Non-error was thrown: "${stringifyThrownValue(error)}". You should only throw errors.`);
	abortIfNeeded();
	if (normalizedError instanceof AbortError) throw unwrapAbortError(normalizedError);
	const retriesLeft = options.retries - retriesConsumed;
	const isRetriableError = !(normalizedError instanceof TypeError) || isNetworkError(normalizedError);
	const timeLeft = calculateRemainingTime(startTime, options.maxRetryTime);
	const delayTime = isRetriableError && timeLeft > 0 && retriesLeft > 0 ? calculateDelay(retriesConsumed, options) : 0;
	const consumeRetryContext = Object.freeze({
		error: normalizedError,
		attemptNumber,
		retriesLeft,
		retriesConsumed,
		retryDelay: delayTime
	});
	const consumeRetry = await options.shouldConsumeRetry(consumeRetryContext) ?? true;
	abortIfNeeded();
	const effectiveDelay = consumeRetry ? delayTime : 0;
	const context = Object.freeze({
		error: normalizedError,
		attemptNumber,
		retriesLeft,
		retriesConsumed,
		retryDelay: effectiveDelay
	});
	await options.onFailedAttempt(context);
	abortIfNeeded();
	const remainingTime = calculateRemainingTime(startTime, options.maxRetryTime);
	if (!isRetriableError || remainingTime <= 0 || retriesLeft <= 0) throw normalizedError;
	const shouldRetry = await options.shouldRetry(context);
	abortIfNeeded();
	if (!shouldRetry) throw normalizedError;
	const remainingTimeAfterShouldRetry = calculateRemainingTime(startTime, options.maxRetryTime);
	if (remainingTimeAfterShouldRetry <= 0) throw normalizedError;
	if (!consumeRetry) return false;
	await delayForRetry(Math.min(effectiveDelay, remainingTimeAfterShouldRetry), options);
	return true;
}
async function pRetry(input, options = {}) {
	options = { ...options };
	options.retries ??= 10;
	validateRetries(options.retries);
	if (Object.hasOwn(options, "forever")) throw new Error("The `forever` option is no longer supported. For many use-cases, you can set `retries: Infinity` instead.");
	options.factor ??= 2;
	options.minTimeout ??= 1e3;
	options.maxTimeout ??= 1e400;
	options.maxRetryTime ??= 1e400;
	options.randomize ??= false;
	options.onFailedAttempt ??= () => {};
	options.shouldRetry ??= () => true;
	options.shouldConsumeRetry ??= () => true;
	validateOption("onFailedAttempt", options.onFailedAttempt, "function");
	validateOption("shouldRetry", options.shouldRetry, "function");
	validateOption("shouldConsumeRetry", options.shouldConsumeRetry, "function");
	validateOption("randomize", options.randomize, "boolean");
	validateOption("unref", options.unref, "boolean");
	validateSignal(options.signal);
	validateNumberOption("factor", options.factor);
	validateNumberOption("minTimeout", options.minTimeout);
	validateNumberOption("maxTimeout", options.maxTimeout, { allowInfinity: true });
	validateNumberOption("maxRetryTime", options.maxRetryTime, { allowInfinity: true });
	if (options.factor === 0) options.factor = 1;
	options.signal?.throwIfAborted();
	let attemptNumber = 0;
	let retriesConsumed = 0;
	const startTime = performance.now();
	while (retriesConsumed <= options.retries) {
		attemptNumber++;
		try {
			options.signal?.throwIfAborted();
			const result = await input(attemptNumber);
			options.signal?.throwIfAborted();
			return result;
		} catch (error) {
			if (await onAttemptFailure({
				error,
				attemptNumber,
				retriesConsumed,
				startTime,
				options
			})) retriesConsumed++;
		}
	}
	throw new Error("Retry attempts exhausted without throwing an error.");
}
var import__builtin_node_fs = __toESM(require__builtin_node_fs(), 1);
const INDIRECT_EVENTS = ["workflow_run", "issue_comment"];
function isUntrusted(env) {
	const name = env.GITHUB_EVENT_NAME;
	if (name !== "pull_request_target" && name !== "workflow_run" && name !== "issue_comment") return false;
	const payload = readPayload(env);
	if (name === "issue_comment") return !payload.issue || Boolean(payload.issue.pull_request);
	if (name === "pull_request_target") return !isThisRepository(payload.pull_request?.head?.repo, payload, env);
	const run = payload.workflow_run;
	return !isThisRepository(run?.head_repository, payload, env) || INDIRECT_EVENTS.includes(run?.event ?? "");
}
function isThisRepository(other, { repository }, env) {
	if (other?.id !== void 0 && repository?.id !== void 0) return other.id === repository.id;
	const name = other?.full_name ?? /\/repos\/([^/]+\/[^/]+)$/.exec(other?.url ?? "")?.[1];
	return name !== void 0 && name.toLowerCase() === env.GITHUB_REPOSITORY?.toLowerCase();
}
function readPayload(env) {
	try {
		return JSON.parse((0, import__builtin_node_fs.readFileSync)(env.GITHUB_EVENT_PATH ?? "", "utf8")) ?? {};
	} catch {
		return {};
	}
}
export { require__builtin_node_events as A, formatDuration as C, startDeadline as D, sleep as E, timeStamp as O, elapsed as S, nestedDeadline as T, DONE as _, groupBy as a, Notifier as b, STATUSES as c, count as d, kebabCase as f, some as g, shortId as h, pRetry as i, within as k, isGreen as l, sentence as m, isUntrusted as n, newest as o, oneLine as p, readPayload as r, sum as s, isThisRepository as t, CUT_MARK as u, Interruption as v, linked as w, abortable as x, NANOS_PER_MS as y };

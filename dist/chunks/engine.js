import { r as __toESM, t as __commonJSMin } from "./rolldown-runtime.js";
import { i as messageOf, n as OutcomeError, r as UserError, t as ConflictError } from "./errors.js";
import { A as require__builtin_node_events, C as formatDuration, D as startDeadline, E as sleep, O as timeStamp, T as nestedDeadline, _ as DONE, a as groupBy, b as Notifier, d as count, g as some, h as shortId, i as pRetry, k as within$1, l as isGreen, m as sentence, o as newest, p as oneLine, s as sum, u as CUT_MARK, v as Interruption, w as linked, x as abortable, y as NANOS_PER_MS } from "./workflow-event.js";
import { t as require__builtin_node_http } from "./_builtin_node_http.js";
import { t as require__builtin_node_fs } from "./_builtin_node_fs.js";
import { t as require__builtin_node_path } from "./_builtin_node_path.js";
import { n as require__builtin_node_os, t as require__builtin_node_crypto } from "./_builtin_node_crypto.js";
import { createRequire as __createRequire } from "node:module";
function __require() {
	const require = __createRequire(import.meta.url);
	__require = () => require;
	return require;
}
var require__builtin_node_string_decoder = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:string_decoder");
}));
function versionFacts(job, evalId) {
	return {
		jobVersion: job.Version,
		jobModifyIndex: job.JobModifyIndex,
		evalId: evalId ?? null
	};
}
function scopesOf$1(refs) {
	const scopes = refs.map(({ namespace, region }) => ({
		namespace,
		region
	}));
	return [...new Map(scopes.map((scope) => [JSON.stringify(scope), scope])).values()];
}
function isInScope(ref, { namespace, region }) {
	return ref.namespace === namespace && ref.region === region;
}
function isInteger(value) {
	return INTEGER_REGEX.test(value);
}
const INTEGER_REGEX = /^-?[0-9]+$/;
function isNumber(value) {
	return NUMBER_REGEX.test(value);
}
const NUMBER_REGEX = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
function isSafeNumber(value, config) {
	if (isInteger(value)) return Number.isSafeInteger(Number.parseInt(value, 10));
	const num = Number.parseFloat(value);
	if (Number.isInteger(num) && !Number.isSafeInteger(num)) return false;
	const parsed = String(num);
	if (value === parsed) return true;
	const valueDigits = extractSignificantDigits(value);
	const parsedDigits = extractSignificantDigits(parsed);
	if (valueDigits === parsedDigits) return true;
	if (config?.approx === true) {
		const requiredDigits = 14;
		if (parsedDigits.length >= requiredDigits && valueDigits.startsWith(parsedDigits.substring(0, requiredDigits))) return true;
	}
	return false;
}
let UnsafeNumberReason = function(UnsafeNumberReason) {
	UnsafeNumberReason["underflow"] = "underflow";
	UnsafeNumberReason["overflow"] = "overflow";
	UnsafeNumberReason["truncate_integer"] = "truncate_integer";
	UnsafeNumberReason["truncate_float"] = "truncate_float";
	return UnsafeNumberReason;
}({});
function getUnsafeNumberReason(value) {
	if (isSafeNumber(value, { approx: false })) return;
	if (isInteger(value)) return UnsafeNumberReason.truncate_integer;
	const num = Number.parseFloat(value);
	if (!Number.isFinite(num)) return UnsafeNumberReason.overflow;
	if (num === 0) return UnsafeNumberReason.underflow;
	return UnsafeNumberReason.truncate_float;
}
function extractSignificantDigits(value) {
	const { start, end } = getSignificantDigitRange(value);
	const digits = value.substring(start, end);
	const dot = digits.indexOf(".");
	if (dot === -1) return digits;
	return digits.substring(0, dot) + digits.substring(dot + 1);
}
function getSignificantDigitRange(value) {
	let start = 0;
	if (value[0] === "-") start++;
	while (value[start] === "0" || value[start] === ".") start++;
	let end = value.lastIndexOf("e");
	if (end === -1) end = value.lastIndexOf("E");
	if (end === -1) end = value.length;
	while ((value[end - 1] === "0" || value[end - 1] === ".") && end > start) end--;
	return {
		start,
		end
	};
}
const losslessNumberMarker = Symbol.for("lossless-json.LosslessNumber");
var LosslessNumber = class {
	value;
	isLosslessNumber = true;
	get [losslessNumberMarker]() {
		return true;
	}
	constructor(value) {
		if (!isNumber(value)) throw new Error(`Invalid number (value: "${value}")`);
		this.value = value;
	}
	valueOf() {
		const unsafeReason = getUnsafeNumberReason(this.value);
		if (unsafeReason === void 0 || unsafeReason === UnsafeNumberReason.truncate_float) return Number.parseFloat(this.value);
		if (isInteger(this.value)) return BigInt(this.value);
		throw new Error(`Cannot safely convert to number: the value '${this.value}' would ${unsafeReason} and become ${Number.parseFloat(this.value)}`);
	}
	toString() {
		return this.value;
	}
};
function isLosslessNumber(value) {
	return value !== null && typeof value === "object" && value[losslessNumberMarker] === true;
}
function parseLosslessNumber(value) {
	return new LosslessNumber(value);
}
function revive(json, reviver) {
	return reviveValue({ "": json }, "", json, reviver);
}
function reviveValue(context, key, value, reviver) {
	if (Array.isArray(value)) return reviver.call(context, key, reviveArray(value, reviver));
	if (value && typeof value === "object" && !isLosslessNumber(value)) return reviver.call(context, key, reviveObject(value, reviver));
	return reviver.call(context, key, value);
}
function reviveObject(object, reviver) {
	for (const key of Object.keys(object)) {
		const value = reviveValue(object, key, object[key], reviver);
		if (value !== void 0) object[key] = value;
		else delete object[key];
	}
	return object;
}
function reviveArray(array, reviver) {
	for (let i = 0; i < array.length; i++) {
		const value = reviveValue(array, String(i), array[i], reviver);
		if (value === void 0) delete array[i];
		else array[i] = value;
	}
	return array;
}
function parse(text, reviver, options) {
	const optionsObj = typeof options === "function" ? { parseNumber: options } : options;
	const parseNumber = optionsObj?.parseNumber ?? parseLosslessNumber;
	const onDuplicateKey = optionsObj?.onDuplicateKey ?? throwDuplicateKey;
	let i = 0;
	const value = parseValue();
	expectValue(value);
	expectEndOfInput();
	return reviver ? revive(value, reviver) : value;
	function parseObject() {
		if (text.charCodeAt(i) === codeOpeningBrace) {
			i++;
			skipWhitespace();
			const object = {};
			let initial = true;
			while (i < text.length && text.charCodeAt(i) !== codeClosingBrace) {
				if (!initial) {
					eatComma();
					skipWhitespace();
				} else initial = false;
				const start = i;
				const key = parseString();
				if (key === void 0) {
					throwObjectKeyExpected();
					return;
				}
				skipWhitespace();
				eatColon();
				const value = parseValue();
				if (value === void 0) {
					throwObjectValueExpected();
					return;
				}
				if (Object.prototype.hasOwnProperty.call(object, key) && !isDeepEqual(value, object[key])) {
					const returnedValue = onDuplicateKey({
						key,
						position: start + 1,
						oldValue: object[key],
						newValue: value
					});
					if (returnedValue !== void 0) setObjectKey(object, key, returnedValue);
				} else setObjectKey(object, key, value);
			}
			if (text.charCodeAt(i) !== codeClosingBrace) throwObjectKeyOrEndExpected();
			i++;
			return object;
		}
	}
	function parseArray() {
		if (text.charCodeAt(i) === codeOpeningBracket) {
			i++;
			skipWhitespace();
			const array = [];
			let initial = true;
			while (i < text.length && text.charCodeAt(i) !== codeClosingBracket) {
				if (!initial) eatComma();
				else initial = false;
				const value = parseValue();
				expectArrayItem(value);
				array.push(value);
			}
			if (text.charCodeAt(i) !== codeClosingBracket) throwArrayItemOrEndExpected();
			i++;
			return array;
		}
	}
	function parseValue() {
		skipWhitespace();
		const value = parseString() ?? parseNumeric() ?? parseObject() ?? parseArray() ?? parseKeyword("true", true) ?? parseKeyword("false", false) ?? parseKeyword("null", null);
		skipWhitespace();
		return value;
	}
	function parseKeyword(name, value) {
		if (text.slice(i, i + name.length) === name) {
			i += name.length;
			return value;
		}
	}
	function skipWhitespace() {
		while (isWhitespace(text.charCodeAt(i))) i++;
	}
	function parseString() {
		if (text.charCodeAt(i) === codeDoubleQuote) {
			i++;
			let result = "";
			while (i < text.length && text.charCodeAt(i) !== codeDoubleQuote) {
				if (text.charCodeAt(i) === codeBackslash) {
					const char = text[i + 1];
					const escapeChar = escapeCharacters[char];
					if (escapeChar !== void 0) {
						result += escapeChar;
						i++;
					} else if (char === "u") {
						if (isHex(text.charCodeAt(i + 2)) && isHex(text.charCodeAt(i + 3)) && isHex(text.charCodeAt(i + 4)) && isHex(text.charCodeAt(i + 5))) {
							result += String.fromCharCode(Number.parseInt(text.slice(i + 2, i + 6), 16));
							i += 5;
						} else throwInvalidUnicodeCharacter(i);
					} else throwInvalidEscapeCharacter(i);
				} else if (isValidStringCharacter(text.charCodeAt(i))) result += text[i];
				else throwInvalidCharacter(text[i]);
				i++;
			}
			expectEndOfString();
			i++;
			return result;
		}
	}
	function parseNumeric() {
		const start = i;
		if (text.charCodeAt(i) === codeMinus) {
			i++;
			expectDigit(start);
		}
		if (text.charCodeAt(i) === codeZero) i++;
		else if (isNonZeroDigit(text.charCodeAt(i))) {
			i++;
			while (isDigit(text.charCodeAt(i))) i++;
		} else return;
		if (text.charCodeAt(i) === codeDot) {
			i++;
			expectDigit(start);
			while (isDigit(text.charCodeAt(i))) i++;
		}
		if (text.charCodeAt(i) === 101 || text.charCodeAt(i) === 69) {
			i++;
			if (text.charCodeAt(i) === codeMinus || text.charCodeAt(i) === codePlus) i++;
			expectDigit(start);
			while (isDigit(text.charCodeAt(i))) i++;
		}
		if (i > start) return parseNumber(text.slice(start, i));
	}
	function eatComma() {
		if (text.charCodeAt(i) !== codeComma) throw new SyntaxError(`Comma ',' expected after value ${gotAt()}`);
		i++;
	}
	function eatColon() {
		if (text.charCodeAt(i) !== codeColon) throw new SyntaxError(`Colon ':' expected after property name ${gotAt()}`);
		i++;
	}
	function expectValue(value) {
		if (value === void 0) throw new SyntaxError(`JSON value expected ${gotAt()}`);
	}
	function expectArrayItem(value) {
		if (value === void 0) throw new SyntaxError(`Array item expected ${gotAt()}`);
	}
	function expectEndOfInput() {
		if (i < text.length) throw new SyntaxError(`Expected end of input ${gotAt()}`);
	}
	function expectDigit(start) {
		if (!isDigit(text.charCodeAt(i))) {
			const numSoFar = text.slice(start, i);
			throw new SyntaxError(`Invalid number '${numSoFar}', expecting a digit ${gotAt()}`);
		}
	}
	function expectEndOfString() {
		if (text.charCodeAt(i) !== codeDoubleQuote) throw new SyntaxError(`End of string '"' expected ${gotAt()}`);
	}
	function throwObjectKeyExpected() {
		throw new SyntaxError(`Quoted object key expected ${gotAt()}`);
	}
	function throwDuplicateKey({ key, position }) {
		throw new SyntaxError(`Duplicate key '${key}' encountered at position ${position}`);
	}
	function throwObjectKeyOrEndExpected() {
		throw new SyntaxError(`Quoted object key or end of object '}' expected ${gotAt()}`);
	}
	function throwArrayItemOrEndExpected() {
		throw new SyntaxError(`Array item or end of array ']' expected ${gotAt()}`);
	}
	function throwInvalidCharacter(char) {
		throw new SyntaxError(`Invalid character '${char}' ${pos()}`);
	}
	function throwInvalidEscapeCharacter(start) {
		const chars = text.slice(start, start + 2);
		throw new SyntaxError(`Invalid escape character '${chars}' ${pos()}`);
	}
	function throwObjectValueExpected() {
		throw new SyntaxError(`Object value expected after ':' ${pos()}`);
	}
	function throwInvalidUnicodeCharacter(start) {
		const chars = text.slice(start, start + 6);
		throw new SyntaxError(`Invalid unicode character '${chars}' ${pos()}`);
	}
	function pos() {
		return `at position ${i}`;
	}
	function got() {
		return i < text.length ? `but got '${text[i]}'` : "but reached end of input";
	}
	function gotAt() {
		return `${got()} ${pos()}`;
	}
}
function setObjectKey(object, key, value) {
	if (key === "__proto__") Object.defineProperty(object, key, {
		value,
		writable: true,
		enumerable: true,
		configurable: true
	});
	else object[key] = value;
}
function isWhitespace(code) {
	return code === codeSpace || code === codeNewline || code === codeTab || code === codeReturn;
}
function isHex(code) {
	return code >= codeZero && code <= codeNine || code >= 65 && code <= 70 || code >= 97 && code <= 102;
}
function isDigit(code) {
	return code >= codeZero && code <= codeNine;
}
function isNonZeroDigit(code) {
	return code >= codeOne && code <= codeNine;
}
function isValidStringCharacter(code) {
	return code >= 32 && code <= 1114111;
}
function isDeepEqual(a, b) {
	if (a === b) return true;
	if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, index) => isDeepEqual(item, b[index]));
	if (isObject(a) && isObject(b)) return [...new Set([...Object.keys(a), ...Object.keys(b)])].every((key) => isDeepEqual(a[key], b[key]));
	return false;
}
function isObject(value) {
	return typeof value === "object" && value !== null;
}
const escapeCharacters = {
	"\"": "\"",
	"\\": "\\",
	"/": "/",
	b: "\b",
	f: "\f",
	n: "\n",
	r: "\r",
	t: "	"
};
const codeBackslash = 92;
const codeOpeningBrace = 123;
const codeClosingBrace = 125;
const codeOpeningBracket = 91;
const codeClosingBracket = 93;
const codeSpace = 32;
const codeNewline = 10;
const codeTab = 9;
const codeReturn = 13;
const codeDoubleQuote = 34;
const codePlus = 43;
const codeMinus = 45;
const codeZero = 48;
const codeOne = 49;
const codeNine = 57;
const codeComma = 44;
const codeDot = 46;
const codeColon = 58;
function stringify(value, replacer, space, numberStringifiers) {
	const resolvedSpace = resolveSpace(space);
	return stringifyValue(typeof replacer === "function" ? replacer.call({ "": value }, "", value) : value, "");
	function stringifyValue(value, indent) {
		if (Array.isArray(numberStringifiers)) {
			const stringifier = numberStringifiers.find((item) => item.test(value));
			if (stringifier) {
				const str = stringifier.stringify(value);
				if (typeof str !== "string" || !isNumber(str)) throw new Error(`Invalid JSON number: output of a number stringifier must be a string containing a JSON number (output: ${str})`);
				return str;
			}
		}
		if (typeof value === "boolean" || typeof value === "number" || typeof value === "string" || value === null || value instanceof Date || value instanceof Boolean || value instanceof Number || value instanceof String) return JSON.stringify(value);
		if (isLosslessNumber(value)) return value.toString();
		if (typeof value === "bigint") return value.toString();
		if (Array.isArray(value)) return stringifyArray(value, indent);
		if (value && typeof value === "object") return stringifyObject(value, indent);
	}
	function stringifyArray(array, indent) {
		if (array.length === 0) return "[]";
		const childIndent = resolvedSpace ? indent + resolvedSpace : void 0;
		let str = resolvedSpace ? "[\n" : "[";
		for (let i = 0; i < array.length; i++) {
			const item = typeof replacer === "function" ? replacer.call(array, String(i), array[i]) : array[i];
			if (resolvedSpace) str += childIndent;
			if (typeof item !== "undefined" && typeof item !== "function") {
				const serialized = stringifyValue(item, childIndent);
				str += serialized === void 0 ? "null" : serialized;
			} else str += "null";
			if (i < array.length - 1) str += resolvedSpace ? ",\n" : ",";
		}
		str += resolvedSpace ? `\n${indent}]` : "]";
		return str;
	}
	function stringifyObject(object, indent) {
		if (typeof object.toJSON === "function") return stringifyValue(object.toJSON(), indent);
		const keys = Array.isArray(replacer) ? [...new Set(replacer.map(String))] : Object.keys(object);
		if (keys.length === 0) return "{}";
		const childIndent = resolvedSpace ? indent + resolvedSpace : void 0;
		let first = true;
		let str = resolvedSpace ? "{\n" : "{";
		for (const key of keys) {
			const value = typeof replacer === "function" ? replacer.call(object, key, object[key]) : object[key];
			if (includeProperty(key, value)) {
				const serialized = stringifyValue(value, childIndent);
				if (serialized === void 0) continue;
				if (first) first = false;
				else str += resolvedSpace ? ",\n" : ",";
				const keyStr = JSON.stringify(key);
				str += resolvedSpace ? `${childIndent + keyStr}: ` : `${keyStr}:`;
				str += serialized;
			}
		}
		str += resolvedSpace ? `\n${indent}}` : "}";
		return str;
	}
	function includeProperty(_key, value) {
		return typeof value !== "undefined" && typeof value !== "function" && typeof value !== "symbol";
	}
}
const MAX_SPACE_LENGTH = 10;
function resolveSpace(space) {
	if (typeof space === "number") {
		const count = Math.min(Math.trunc(space), MAX_SPACE_LENGTH);
		return count >= 1 ? " ".repeat(count) : void 0;
	}
	if (typeof space === "string" && space !== "") return space.slice(0, MAX_SPACE_LENGTH);
}
var import__builtin_node_string_decoder = require__builtin_node_string_decoder();
function parseExact(text) {
	return parse(text, null, (digits) => isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));
}
function stringifyExact(value) {
	return stringify(value) ?? "null";
}
var require__builtin_node_querystring = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:querystring");
}));
var require__builtin_node_stream = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:stream");
}));
var require_promises = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:timers/promises");
}));
var require__builtin_node_zlib = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:zlib");
}));
var import__builtin_node_querystring = require__builtin_node_querystring();
var import__builtin_node_stream = require__builtin_node_stream();
var import_promises = require_promises();
var import__builtin_node_zlib = require__builtin_node_zlib();
function addressOf({ origin, prefix, socketPath }) {
	return socketPath ? `unix://${socketPath}` : origin + prefix;
}
const UPLOAD_PIECE_BYTES = 65536;
function exchange(route, { method, path, headers, body, onProgress = () => {} }, signal) {
	signal.throwIfAborted();
	const request = route.request(method, path, {
		...headers,
		...body && { "content-length": body.length }
	});
	let response;
	const abort = () => {
		response?.destroy(signal.reason);
		request.destroy(signal.reason);
	};
	signal.addEventListener("abort", abort, { once: true });
	request.once("close", () => signal.removeEventListener("abort", abort));
	request.once("socket", (socket) => {
		socket.on("data", onProgress);
		request.once("close", () => socket.off("data", onProgress));
	});
	const replied = new Promise((resolve, reject) => {
		request.on("error", reject).once("response", (reply) => {
			response = reply.on("error", () => {});
			resolve(reply);
		});
	});
	upload(request, body, onProgress);
	return abortable(replied, signal);
}
function upload(request, body, onProgress) {
	if (!body || body.length <= UPLOAD_PIECE_BYTES) {
		request.end(body);
		return;
	}
	request.write(body.subarray(0, UPLOAD_PIECE_BYTES), (error) => {
		if (error) return;
		onProgress();
		upload(request, body.subarray(UPLOAD_PIECE_BYTES), onProgress);
	});
}
var import__builtin_node_net = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:net");
}))();
function proxyFor(url, env) {
	const read = (name) => (env[name] || env[name.toUpperCase()] || "").trim();
	const name = url.protocol === "https:" ? "https_proxy" : "http_proxy";
	const proxy = read(name);
	if (!proxy) return void 0;
	const host = url.hostname.replace(/^\[|\]$/g, "");
	const port = url.port || (url.protocol === "https:" ? "443" : "80");
	if ([
		"localhost",
		"127.0.0.0/8",
		"::1",
		...read("no_proxy").toLowerCase().split(/[\s,]+/)
	].some((entry) => entry !== "" && matches$1(entry, host, port))) return void 0;
	const uri = proxy.includes("://") ? proxy : `http://${proxy}`;
	if (!/^https?:/i.test(uri) || !URL.canParse(uri)) throw new UserError(`${name} is not an HTTP or HTTPS proxy's URL. Correct it, or add ${host} to no_proxy.`);
	return uri;
}
function matches$1(entry, host, port) {
	if (entry === "*" || entry === host) return true;
	const [network = "", bits] = entry.split("/");
	if (bits !== void 0) return (0, import__builtin_node_net.isIP)(host) !== 0 && isWithin(host, network, Number(bits));
	const [, name = entry, onlyPort = port] = /^\[?(.+?)\]?:(\d+)$/.exec((0, import__builtin_node_net.isIP)(entry) ? "" : entry) ?? [];
	if (onlyPort !== port) return false;
	const domain = name.replace(/^\*(?=\.)|^\[|\]$/g, "");
	return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}
function isWithin(address, network, bits) {
	const family = (0, import__builtin_node_net.isIP)(network);
	if (family === 0 || family !== (0, import__builtin_node_net.isIP)(address) || !(Number.isInteger(bits) && bits >= 0 && bits <= (family === 4 ? 32 : 128))) return false;
	const type = family === 4 ? "ipv4" : "ipv6";
	const range = new import__builtin_node_net.BlockList();
	range.addSubnet(network, bits, type);
	return range.check(address, type);
}
var import__builtin_node_http = __toESM(require__builtin_node_http(), 1);
const IDLE_MS$2 = 4e3;
async function openRoute({ origin, socketPath, tls }, { connections, proxy, roots, signal }) {
	const target = new URL(origin);
	const pooling = {
		keepAlive: true,
		maxSockets: connections,
		timeout: IDLE_MS$2,
		signal
	};
	if (target.protocol === "http:") {
		if (proxy) return forwardingRoute(target, new URL(proxy), {
			...pooling,
			ca: roots
		});
		return directRoute(target, new import__builtin_node_http.default.Agent(pooling), socketPath);
	}
	if (!proxy) return directRoute(target, await agentFor(target, {
		...pooling,
		...await tlsOptionsOf(tls, roots)
	}));
	const serverName = tls.serverName ?? hostOf(target);
	const options = {
		...pooling,
		...await tlsOptionsOf({
			...tls,
			serverName
		}, roots)
	};
	const { HttpsProxyAgent } = await import("./dist.js").then((m) => __toESM(m.default, 1));
	const url = new URL(proxy);
	const agent = new HttpsProxyAgent(url.origin, {
		...pooling,
		ca: roots,
		headers: proxyHeadersOf(url)
	});
	Object.assign(agent.options, options);
	agent.protocol = "https:";
	return tunnelledRoute(directRoute(target, agent));
}
function directRoute(url, agent, socketPath) {
	return { request: (method, path, headers) => import__builtin_node_http.default.request(url, {
		agent,
		socketPath,
		method,
		path,
		headers
	}) };
}
async function forwardingRoute(target, proxy, options) {
	const servername = (0, import__builtin_node_net.isIP)(hostOf(proxy)) ? "" : proxy.hostname;
	const toProxy = directRoute(new URL(proxy.origin), await agentFor(proxy, {
		...options,
		servername
	}));
	return { request(method, path, headers) {
		const all = {
			host: target.host,
			...proxyHeadersOf(proxy),
			...headers
		};
		const request = toProxy.request(method, target.origin + path, all);
		return request.once("response", ({ statusCode }) => statusCode === 407 && refuse(request, statusCode));
	} };
}
function tunnelledRoute(inner) {
	return { request(method, path, headers) {
		const request = inner.request(method, path, headers);
		return request.once("proxyConnect", ({ statusCode }) => statusCode !== 200 && refuse(request, statusCode));
	} };
}
function refuse(request, status) {
	const error = new Error(`the forward proxy does not pass the request on (${status})`);
	request.emit("error", error);
	request.destroy();
}
function hostOf({ hostname }) {
	return hostname.replace(/^\[|\]$/g, "");
}
function proxyHeadersOf({ username, password }) {
	if (!username) return {};
	return { "proxy-authorization": `Basic ${Buffer.from((0, import__builtin_node_querystring.unescape)(`${username}:${password}`)).toString("base64")}` };
}
async function agentFor({ protocol }, options) {
	const { Agent } = protocol === "https:" ? await import("node:https") : import__builtin_node_http.default;
	return new Agent(options);
}
async function tlsOptionsOf({ ca, cert, key, serverName, skipVerify }, roots) {
	const { checkServerIdentity, createSecureContext } = await import("node:tls");
	const options = {
		secureContext: createSecureContext({
			ca: ca ?? roots,
			cert,
			key
		}),
		rejectUnauthorized: !skipVerify
	};
	if (serverName) {
		options.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate);
		if (!(0, import__builtin_node_net.isIP)(serverName)) options.servername = serverName;
	}
	return options;
}
var import__builtin_node_fs = __toESM(require__builtin_node_fs(), 1);
var import__builtin_node_path = __toESM(require__builtin_node_path(), 1);
const BUNDLES = [
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
	"/etc/ssl/ca-bundle.pem",
	"/etc/ssl/cert.pem"
];
const FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const UNKNOWN_ISSUER = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE)/;
function isUnknownIssuer(error) {
	const code = error?.code;
	return typeof code === "string" && UNKNOWN_ISSUER.test(code);
}
async function trustedCas(env) {
	const tls = await import("node:tls");
	const bundles = env.SSL_CERT_FILE?.trim() ? [env.SSL_CERT_FILE.trim()] : BUNDLES;
	const folders = env.SSL_CERT_DIR?.trim() ? env.SSL_CERT_DIR.trim().split(import__builtin_node_path.delimiter) : FOLDERS;
	const files = [
		...bundles,
		...folders.flatMap(filesIn),
		env.NODE_EXTRA_CA_CERTS ?? ""
	];
	return [...new Set([
		...tls.rootCertificates,
		...keychainCas(tls),
		...files.flatMap(certificatesIn)
	])];
}
function keychainCas(tls) {
	return process.platform === "win32" || process.platform === "darwin" ? tls.getCACertificates?.("system") ?? [] : [];
}
function filesIn(folder) {
	try {
		return (0, import__builtin_node_fs.readdirSync)(folder).map((name) => (0, import__builtin_node_path.join)(folder, name));
	} catch {
		return [];
	}
}
function certificatesIn(file) {
	try {
		return (0, import__builtin_node_fs.readFileSync)(file, "latin1").match(CERTIFICATE) ?? [];
	} catch {
		return [];
	}
}
const REPLY_LIMIT = 268435456;
const SMALL_BYTES = 16384;
const REDIRECT_LIMIT = 5;
var RedirectError = class extends UserError {
	name = "RedirectError";
	seen;
	constructor(address, target, advice) {
		super(`${address} redirects ${target}${advice}`);
		this.seen = `a proxy redirects ${target}`;
	}
};
var Transport = class {
	connection;
	options;
	closing = linked();
	route;
	widerRoute;
	constructor(connection, connections) {
		const { origin, socketPath, env } = connection;
		const proxy = socketPath ? void 0 : proxyFor(new URL(origin), env);
		this.connection = connection;
		this.options = {
			connections,
			proxy,
			signal: this.closing.signal
		};
	}
	async close() {
		this.closing.abort(DONE);
		await (0, import_promises.setImmediate)();
		await (0, import_promises.setImmediate)();
	}
	async send(request, signal) {
		const { method, body, onProgress } = request;
		const headers = this.headersOf(request);
		let path = this.connection.prefix + request.path;
		for (let hops = 0; hops <= REDIRECT_LIMIT; hops++) {
			const reply = await this.sendTrusting({
				method,
				path,
				headers,
				body,
				onProgress
			}, signal);
			const { statusCode: status = 0 } = reply;
			const { location } = reply.headers;
			if (status < 300 || status > 308 || location === void 0) return {
				status,
				headers: reply.headers,
				body: reply
			};
			reply.destroy();
			path = this.redirectedPath(request, path, location);
		}
		throw new RedirectError(addressOf(this.connection), "in a loop", ". Check `nomad-addr`.");
	}
	async sendTrusting(request, signal) {
		const { connection, options } = this;
		this.route ??= openRoute(connection, options);
		const route = this.widerRoute ?? this.route;
		try {
			return await exchange(await route, request, signal);
		} catch (error) {
			if (route === this.widerRoute || !isUnknownIssuer(error)) throw error;
			this.widerRoute ??= trustedCas(connection.env).then((roots) => openRoute(connection, {
				...options,
				roots
			}));
			return exchange(await this.widerRoute, request, signal);
		}
	}
	headersOf({ body, token, compress }) {
		return {
			"user-agent": "nomad-deploy",
			...compress && { "accept-encoding": "gzip" },
			...body && { "content-type": "application/json" },
			...this.connection.headers,
			...token && { "x-nomad-token": token }
		};
	}
	redirectedPath(request, path, location) {
		const { origin } = this.connection;
		const address = addressOf(this.connection);
		const next = new URL(location, origin + path);
		if (next.origin !== origin) throw new RedirectError(address, `to ${next.origin}`, ", and credentials never follow a redirect to another origin. If Nomad is there, set `nomad-addr` to it; if that is a login page, pass the proxy's credentials in `headers`.");
		const [call = ""] = request.path.split("?");
		if ((0, import__builtin_node_querystring.unescape)(next.pathname).endsWith((0, import__builtin_node_querystring.unescape)(call))) return next.pathname + next.search;
		const target = `${call} to ${next.pathname}, which is something else`;
		if (/\/\/|\/\.\.?(\/|$)/.test((0, import__builtin_node_querystring.unescape)(call))) throw new UserError(`${address} redirects ${target}. Rename the job, so that its ID has no "//", "." or ".." between slashes.`);
		throw new RedirectError(address, target, ". If that is a login page, pass the proxy's credentials in `headers`.");
	}
};
async function* chunksOf({ headers, body }) {
	let size = 0;
	for await (const chunk of headers["content-encoding"] === "gzip" ? gunzip(body) : body) {
		size += chunk.length;
		if (size > REPLY_LIMIT) throw new UserError("A reply from the server is over the limit of 256 MB.");
		yield chunk;
	}
}
async function* gunzip(body) {
	const head = [];
	let size = 0;
	for await (const chunk of body.iterator({ destroyOnReturn: false })) {
		head.push(chunk);
		size += chunk.length;
		if (size > SMALL_BYTES) break;
	}
	if (size === 0) return;
	if (size <= SMALL_BYTES) return yield (0, import__builtin_node_zlib.gunzipSync)(Buffer.concat(head));
	const stream = (0, import__builtin_node_zlib.createGunzip)({ chunkSize: 65536 });
	stream.write(Buffer.concat(head));
	yield* (0, import__builtin_node_stream.pipeline)(body, stream, () => {});
}
async function textOf$2(reply) {
	const chunks = [];
	for await (const chunk of chunksOf(reply)) chunks.push(chunk);
	return Buffer.concat(chunks).toString();
}
async function jsonOf(reply) {
	const value = JSON.parse(await textOf$2(reply));
	if (typeof value !== "object") throw new SyntaxError("Not an object");
	return value;
}
function objectWith(key, { exact = false } = {}) {
	return async (reply) => {
		const value = (exact ? parseExact : JSON.parse)(await textOf$2(reply));
		if (typeof value !== "object" || value === null || !(key in value)) throw new SyntaxError(`No ${key}`);
		return value;
	};
}
function listOf(keep = (item) => item) {
	return async (reply) => {
		const items = [];
		const splitter = new ListSplitter((text) => {
			for (const item of JSON.parse(`[${text}]`)) items.push(keep(item));
		});
		for await (const chunk of chunksOf(reply)) splitter.push(chunk);
		splitter.end();
		return items;
	};
}
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("\"\\,[]{}");
const BATCH_BYTES = 262144;
var ListSplitter = class {
	emit;
	batchBytes;
	held = Buffer.alloc(0);
	arrived = [];
	arrivedBytes = 0;
	depth = 0;
	isInString = false;
	scanned = 0;
	hasStarted = false;
	constructor(emit, batchBytes = BATCH_BYTES) {
		this.emit = emit;
		this.batchBytes = batchBytes;
	}
	push(chunk) {
		this.arrived.push(chunk);
		this.arrivedBytes += chunk.length;
		if (this.arrivedBytes < Math.max(this.batchBytes, this.held.length)) return;
		const bytes = this.gather();
		const cut = this.lastCommaIn(bytes);
		if (cut >= 0) this.emit(this.opened(bytes.toString("utf8", 0, cut)));
		this.held = bytes.subarray(cut + 1);
		this.scanned -= cut + 1;
	}
	end() {
		const text = this.gather().toString().trim();
		if (text === "null" && !this.hasStarted) return;
		if (!text.endsWith("]")) throw new SyntaxError("The list does not end");
		this.emit(this.opened(text.slice(0, -1)));
	}
	lastCommaIn(bytes) {
		let cut = -1;
		let at = this.isInString ? this.skipString(bytes, this.scanned) : this.scanned;
		while (at < bytes.length) {
			const byte = bytes[at++];
			if (byte === QUOTE) at = this.skipString(bytes, at);
			else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++;
			else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) this.depth--;
			else if (byte === COMMA && this.depth === 1) cut = at - 1;
		}
		this.scanned = at;
		return cut;
	}
	skipString(bytes, from) {
		let at = from;
		while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
		this.isInString = at >= bytes.length;
		return this.isInString ? at : at + 1;
	}
	gather() {
		const bytes = Buffer.concat([this.held, ...this.arrived]);
		this.arrived = [];
		this.arrivedBytes = 0;
		return bytes;
	}
	opened(text) {
		if (this.hasStarted) return text;
		this.hasStarted = true;
		if (!text.trimStart().startsWith("[")) throw new SyntaxError("Not a list");
		return text.trimStart().slice(1);
	}
};
var LineSplitter = class {
	decoder = new import__builtin_node_string_decoder.StringDecoder();
	emit;
	longest;
	partial = "";
	constructor(emit, longest) {
		this.emit = emit;
		this.longest = longest;
	}
	push(chunk) {
		const lines = this.decoder.write(chunk).split("\n");
		lines[0] = this.partial + lines[0];
		this.partial = lines.pop() ?? "";
		for (const line of lines) this.emit(line);
		if (this.partial.length > this.longest) this.end();
	}
	end() {
		if (this.partial) this.emit(this.partial);
		this.partial = "";
	}
};
const DENIED = /permission denied|acl token (not found|expired|is invalid|lookup failed)|token (is )?expired/i;
const REFUSED = /errors? occurred|enforcing (job modify index|version)|no path to region|can't (revert|promote)|unknown allocation|registration not found|specified job|dispatch (request|did not)|payload|is not periodic|cannot update|healthy allocations|no canaries|nonexistent namespace|at version \d+ not found|missing (vault|consul) token|consul token denied: (insufficient|consul ACL|.*code: 403)/i;
const BUSY = /no cluster leader|not ready to serve|leader(ship)? (lost|transfer)|not the leader|keyring|no servers|failed to get conn|connection (refused|reset)|broken pipe|\bEOF\b|i\/o (timeout|deadline)|timed out|timeout|shutdown|shutting down|stream (closed|reset)|broker disabled|try again/i;
const MISSING = /\b(job|alloc|allocation|eval|deployment|node|task|auth-method|token|variable|namespace)\b.*not (found|started yet)|unknown allocation|no path to node/i;
const NEEDS_TLS = /HTTP request to an HTTPS server|plain HTTP request was sent/i;
const ANY = /^/;
const NO_PATH_TO_REGION = /no path to region/i;
const MEANINGS = [
	[
		400,
		ANY,
		"refused"
	],
	[
		401,
		/unable to validate/i,
		"refused"
	],
	[
		403,
		DENIED,
		"denied"
	],
	[
		403,
		/disabled|rejected/i,
		"refused"
	],
	[
		404,
		MISSING,
		"missing"
	],
	[
		409,
		ANY,
		"refused"
	],
	[
		500,
		REFUSED,
		"refused"
	],
	[
		500,
		DENIED,
		"denied"
	],
	[
		500,
		BUSY,
		"busy"
	],
	[
		500,
		ANY,
		"unclear"
	]
];
function classify(status, body) {
	if (status === 429) return "busy";
	if (status === 413) return "too-large";
	if (NEEDS_TLS.test(body)) return "needs-tls";
	if (status > 500 || status === 408) return "gateway";
	const text = body.trim();
	if (isStockReply(status, text)) return status === 500 ? "gateway" : "foreign";
	return MEANINGS.find(([code, pattern]) => code === status && pattern.test(text))?.[2] ?? "foreign";
}
function isStockReply(status, text) {
	const isStatusName = text.replace(/^\d+ /, "").toLowerCase() === import__builtin_node_http.STATUS_CODES[status]?.toLowerCase();
	return text === "" || isMarkup(text) || text.startsWith("{") || isStatusName;
}
function isFromNomad(fault) {
	return ![
		"gateway",
		"too-large",
		"needs-tls",
		"foreign"
	].includes(fault);
}
var NomadError = class NomadError extends UserError {
	name = "NomadError";
	fault;
	status;
	body;
	constructor(message, fault, status, body) {
		super(message);
		this.fault = fault;
		this.status = status;
		this.body = body;
	}
	reworded(message) {
		return new NomadError(message, this.fault, this.status, this.body);
	}
};
function isDenial(error) {
	return error instanceof NomadError && error.fault === "denied";
}
function isNomadError(error, text) {
	return error instanceof NomadError && text.test(error.body);
}
var TransientError = class extends Error {
	name = "TransientError";
	mayHaveLanded;
	wasAccepted;
	refusal;
	retryAfterMs;
	constructor(message, details) {
		super(message);
		this.mayHaveLanded = details.mayHaveLanded;
		this.wasAccepted = details.wasAccepted ?? false;
		this.refusal = details.refusal;
		this.retryAfterMs = details.retryAfterMs ?? 0;
	}
};
function tidyError(body) {
	const text = body.replace(/rpc error: /g, "").replace(/\d+ (errors? occurred|warnings?):\s*\*?/g, "");
	return oneLine(text.trim().replace(/\n\s*\* /g, "; "), 2e3);
}
function isMarkup(body) {
	return /^\s*<(?!nil>)/.test(body);
}
function describeReply(status, body) {
	const text = /<title>([^<]*)/i.exec(body)?.[1] ?? (isMarkup(body) ? "an HTML page" : body);
	return oneLine(`HTTP ${status} ${text.replace(`${status} `, "")}`, 200);
}
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENOENT|EHOSTUNREACH|ENETUNREACH)$/;
const SETUP_FAULTS = [
	[/ALTNAME_INVALID/, "Set `tls-server-name` to a name in Nomad's certificate, usually server.<region>.nomad."],
	[/CERTIFICATE_REQUIRED/, "Nomad wants a client certificate: set `client-cert` and `client-key`."],
	[/ALERT_(BAD_CERT|UNKNOWN_CA|CERTIFICATE|HANDSHAKE_FAILURE)/, "Set `client-cert` and `client-key` to a pair that Nomad's CA signed."],
	[/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "Renew Nomad's certificate, or the one in `ca-cert`."],
	[UNKNOWN_ISSUER, "Set `ca-cert` to the CA that signed Nomad's certificate."],
	[/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, "It does not speak TLS: use http:// in `nomad-addr`."],
	[/^HPE_/, "It does not speak HTTP: check the scheme and the port in `nomad-addr`, usually 4646."],
	[/\(40[357]\)/, "The forward proxy refuses: check the credentials in https_proxy, or add the host to no_proxy."],
	[/^EACCES/, "This user may not open it: check `nomad-addr`."]
];
function describeNetworkError(error) {
	const first = error instanceof AggregateError ? error.errors[0] : error;
	const { code = "" } = first;
	const reason = /:SSL routines:[^:]*:([^:]+)/.exec(messageOf(first))?.[1];
	const text = reason ?? messageOf(first);
	const cause = oneLine(text.includes(code) ? text : `${text} (${code})`, 400);
	const name = reason?.toUpperCase().replaceAll(" ", "_") ?? "";
	const fix = SETUP_FAULTS.find(([pattern]) => pattern.test(`${code} ${name} ${text}`))?.[1];
	return {
		cause,
		wasSent: !NEVER_SENT.test(code),
		fix
	};
}
async function namespaceExists(api) {
	const { namespace } = api.scope;
	if (namespace === "default") return true;
	const path = `/v1/namespace/${encodeURIComponent(namespace)}`;
	try {
		const { value } = await api.send(api.reading(path, "read the namespace", objectWith("Name")));
		return value !== null;
	} catch (error) {
		if (isDenial(error)) return void 0;
		throw error;
	}
}
async function createNamespace(api) {
	const Name = api.scope.namespace;
	const request = api.writing(`/v1/namespace/${encodeURIComponent(Name)}`, "create the namespace", { Name }, textOf$2);
	await api.send({
		...request,
		isWrite: true,
		needs: "everything: only a management token may create a namespace"
	});
}
function contextOf(step, ref, refs) {
	const { id, namespace, region } = ref;
	const spansNamespaces = refs.some((each) => each.namespace !== namespace);
	const hasTwin = refs.some((each) => each.id === id && each.namespace === namespace && each.region !== region);
	const reporter = step.reporter.about(`${id}${spansNamespaces ? `@${namespace}` : ""}${hasTwin && region ? ` in ${region}` : ""}`);
	const api = step.api.in({
		namespace,
		region
	});
	return {
		step,
		ref,
		label: reporter.job ?? id,
		api,
		reporter,
		deadline: step.deadline,
		isOneOfMany: refs.length > 1
	};
}
function withDeadline(context, deadline) {
	return {
		...context,
		deadline,
		api: context.api.until(deadline.signal)
	};
}
function graceApi({ api, deadline }) {
	return api.until(deadline.grace);
}
async function requireJob({ api, ref }) {
	const { value } = await api.job(ref.id);
	if (!value) throw missingJobError(ref);
	return value;
}
function missingJobError({ id, namespace }) {
	return new UserError(`There is no job "${id}" in namespace "${namespace}". Check \`job\` and \`namespace\`.`);
}
const READING = "reading the job; nothing was changed";
async function attempt(api, activity, work) {
	try {
		return await work();
	} catch (error) {
		return endingOf(error, api, activity);
	}
}
function isEnding(value) {
	return "status" in value && "reason" in value;
}
function eachJob(step, refs, work) {
	const contexts = refs.map((ref) => contextOf(step, ref, refs));
	return Promise.all(contexts.map(async (context) => outcomeFor(context, await attempt(context.api, READING, () => work(context)))));
}
function outcomeFor({ ref, label }, outcome) {
	return {
		...outcome,
		job: {
			ref,
			label
		}
	};
}
function endingOf(error, api, activity) {
	if (error instanceof Interruption) return interruptedEnding(error, api, activity);
	if (error instanceof OutcomeError) return {
		status: error.status,
		cause: "rollout",
		reason: error.message
	};
	if (error instanceof ConflictError) return {
		status: "failed",
		cause: "conflict",
		reason: error.message
	};
	if (error instanceof UserError) return {
		status: "failed",
		cause: "refused",
		reason: error.message,
		place: error.place
	};
	return {
		status: "failed",
		cause: "lost-contact",
		reason: `Unexpected error while ${activity}: ${messageOf(error)}`
	};
}
function causeOfInterruption({ status }) {
	return status === "timed-out" ? "deadline" : "cancelled";
}
function lastAnswer(api) {
	return api?.client.trouble ? `; Nomad's last answer: ${api.client.trouble}` : "";
}
async function bestEffort({ reporter, step }, what, read) {
	try {
		return await read();
	} catch (error) {
		if (!(step.cancellation.aborted || error instanceof Interruption && error.status === "cancelled")) reporter.warning(`Cannot read ${what}: ${messageOf(error)}`);
		return;
	}
}
function interruptedEnding(error, api, activity) {
	if (error.status === "timed-out" && api?.client.isUnanswered) return {
		status: "failed",
		cause: "lost-contact",
		reason: api.client.silence().message
	};
	const reason = `${error.message} while ${activity}${lastAnswer(api)}`;
	return {
		status: error.status,
		cause: causeOfInterruption(error),
		reason
	};
}
var import__builtin_node_crypto = __toESM(require__builtin_node_crypto(), 1);
function countOf(group) {
	return group.Count ?? 1;
}
function isParent(job) {
	return Boolean(job.Periodic || job.ParameterizedJob && !job.Dispatched);
}
function isBatchWork({ Type }) {
	return Type === "batch" || Type === "sysbatch";
}
function runsOnEveryNode({ Type }) {
	return Type === "system" || Type === "sysbatch";
}
function needsEventStream(job) {
	return !isParent(job) && (isBatchWork(job) || runsOnEveryNode(job));
}
function hasManualCanaries(job) {
	const isManual = ({ Update }) => (Update?.Canary ?? job.Update?.Canary ?? 0) > 0 && !(Update?.AutoPromote ?? job.Update?.AutoPromote);
	return !isBatchWork(job) && (job.TaskGroups ?? []).some(isManual);
}
var require__builtin_node_util = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:util");
}));
var import__builtin_node_util = require__builtin_node_util();
const REDEPLOY_META = "nomad_deploy_redeploy";
const BOOKKEEPING = [
	"Status",
	"StatusDescription",
	"Stable",
	"Version",
	"VersionTag",
	"SubmitTime",
	"CreateIndex",
	"ModifyIndex",
	"JobModifyIndex",
	"NomadTokenID"
];
function isSameSpec(a, b) {
	return (0, import__builtin_node_util.isDeepStrictEqual)(specOf(a), specOf(b));
}
function isSameRelease(a, b) {
	return (0, import__builtin_node_util.isDeepStrictEqual)(releaseOf(a), releaseOf(b));
}
function specOf(job) {
	const groups = job.TaskGroups.map((group) => ({
		...group,
		Scaling: group.Scaling && without(group.Scaling, [
			"ID",
			"CreateIndex",
			"ModifyIndex"
		])
	}));
	return {
		...without(job, BOOKKEEPING),
		TaskGroups: groups
	};
}
function releaseOf(job) {
	const groups = job.TaskGroups.map((group) => ({
		...group,
		Count: 0,
		Scaling: group.Scaling && without(group.Scaling, ["Enabled"])
	}));
	return specOf({
		...job,
		Stop: false,
		Meta: without(job.Meta ?? {}, [REDEPLOY_META]),
		TaskGroups: groups
	});
}
function without(object, keys) {
	return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
function autoRevertSource(versions, version) {
	const copy = versions.find((each) => each.Version === version);
	const failed = versions.find((each) => each.Version === version - 1);
	if (!copy || !failed || copy.SubmitTime === failed.SubmitTime) return void 0;
	return versions.find((each) => each.Version < failed.Version && each.SubmitTime === copy.SubmitTime && each.Stable)?.Version;
}
function versionAt(versions, index) {
	return versions.find((each) => each.JobModifyIndex <= index);
}
function groupOf(alloc, job) {
	return job.TaskGroups?.find((group) => group.Name === alloc.TaskGroup);
}
function hasEnded(alloc) {
	return alloc.ClientStatus === "complete" || alloc.ClientStatus === "failed" || alloc.ClientStatus === "lost";
}
function isLive(alloc) {
	return !alloc.isGone && alloc.DesiredStatus === "run" && (alloc.ClientStatus === "pending" || alloc.ClientStatus === "running");
}
function isUp(alloc, job) {
	if (!isLive(alloc) || alloc.ClientStatus !== "running") return false;
	return (groupOf(alloc, job)?.Tasks ?? []).every((task) => {
		const state = alloc.TaskStates?.[task.Name];
		return !state || !state.Failed && (state.State === "running" || task.Lifecycle && !task.Lifecycle.Sidecar);
	});
}
function restartsOf(alloc) {
	return sum(Object.values(alloc.TaskStates ?? {}).map((task) => task.Restarts));
}
function hasSucceeded$1(alloc, job) {
	if (alloc.ClientStatus !== "complete" || alloc.ClientDescription?.includes("max_run_duration")) return false;
	const tasks = groupOf(alloc, job)?.Tasks ?? [];
	const leader = tasks.filter((task) => task.Leader);
	const finished = (task) => {
		const events = alloc.TaskStates?.[task.Name]?.Events ?? [];
		const end = events.findLastIndex((event) => event.Type === "Terminated");
		if (end < 0) return alloc.DesiredStatus === "run" && !events.some(isKill);
		const start = events.findLastIndex((event) => event.Type === "Started");
		return start < end && !exitCodeOf(events[end]) && !events.slice(start + 1, end).some(isKill);
	};
	return (leader.length > 0 ? leader : tasks.filter((task) => !task.Lifecycle)).every(finished);
}
function mayBeRescheduled(alloc, job) {
	const policy = groupOf(alloc, job)?.ReschedulePolicy;
	if (alloc.NextAllocation || alloc.DesiredStatus !== "run" || policy?.Unlimited) return true;
	if (!policy) return false;
	return ((alloc.RescheduleTracker?.Events?.filter((event) => alloc.ModifyTime - event.RescheduleTime < policy.Interval))?.length ?? 0) < policy.Attempts;
}
function nameOf$4(alloc) {
	return `allocation ${shortId(alloc.ID)} on ${alloc.NodeName || shortId(alloc.NodeID)}`;
}
function isKill(event) {
	return event?.Type === "Killing" || event?.Type === "Killed";
}
function exitCodeOf(event) {
	return Number(event?.Details?.exit_code ?? event?.ExitCode ?? 0);
}
function hasStarted(state) {
	return state?.State === "running" || (state?.Events ?? []).some(({ Type }) => ["Started", "Terminated"].includes(Type));
}
function declaredChecks(group) {
	return [...(group.Services ?? []).flatMap((service) => checksOf(service)), ...(group.Tasks ?? []).flatMap((task) => (task.Services ?? []).flatMap((service) => checksOf(service, task)))];
}
function countedChecks(group) {
	if ((group.Update?.HealthCheck || group.Migrate?.HealthCheck || "checks") !== "checks") return [];
	const declared = declaredChecks(group);
	const provider = declared.some((check) => check.provider === "consul") ? "consul" : "nomad";
	return declared.filter((check) => check.provider === provider && check.onUpdate !== "ignore");
}
function hasCountedChecks(group) {
	return countedChecks(group).length > 0;
}
function firstRunMs(checks) {
	return Math.max(0, ...checks.map(({ provider, intervalMs }) => provider === "nomad" ? intervalMs / 2 : intervalMs));
}
function failingChecks(reading) {
	return reading?.results?.filter((result) => result.status === "failing") ?? [];
}
function nameOfCheck({ name, service }) {
	return name.startsWith("service: ") ? `the check of service "${service}"` : `check "${name}" of service "${service}"`;
}
function allPass(reading) {
	return reading?.results?.every((result) => result.status === "passing") ?? false;
}
function continueReading(previous, next, firstFailureAt = next.at) {
	const failedBefore = failingChecks(previous);
	if (!next.results) {
		const outage = {
			since: previous?.outage?.since ?? next.at,
			obstacle: next.obstacle
		};
		return previous && failedBefore.length > 0 ? {
			...previous,
			outage
		} : next;
	}
	const results = next.results.map((result) => {
		if (result.status !== "failing") return result;
		const earlier = failedBefore.find(({ service, name }) => service === result.service && name === result.name);
		return {
			...result,
			failingSince: earlier?.failingSince ?? (previous?.results ? next.at : firstFailureAt)
		};
	});
	if (failingChecks(next).length > 0) return {
		...next,
		results
	};
	return {
		...next,
		results,
		recoveredAt: failedBefore.length > 0 ? next.at : previous?.recoveredAt
	};
}
function checksOf(service, task) {
	return (service.Checks ?? []).map((check) => ({
		provider: service.Provider === "nomad" ? "nomad" : "consul",
		service: service.Name ?? "",
		name: check.Name || `service: "${service.Name}" check`,
		onUpdate: check.OnUpdate || service.OnUpdate || "require_healthy",
		intervalMs: (check.Interval ?? 0) / NANOS_PER_MS,
		isTemporary: Boolean(task?.Lifecycle && !task.Lifecycle.Sidecar)
	}));
}
function hasFinished({ Status }) {
	return Status === "successful" || Status === "failed" || Status === "cancelled";
}
function groupsIn(deployment) {
	return new Map(Object.entries(deployment?.TaskGroups ?? {}).flatMap(([name, group]) => group ? [[name, group]] : []));
}
function awaitsPromotion(group) {
	return group.DesiredCanaries > 0 && !group.Promoted;
}
function healthLimitsOf({ Update }) {
	return {
		minHealthyMs: Update ? Update.MinHealthyTime / NANOS_PER_MS : 1e4,
		deadlineMs: Update?.HealthyDeadline ? Update.HealthyDeadline / NANOS_PER_MS : 3e5
	};
}
const SHORT_RUN_MS = 6e4;
const SIGHT_LAG_MS = 3e3;
var Snapshot = class {
	target;
	job;
	goneAt;
	wasStopped = false;
	evaluations = new Map();
	deployments = new Map();
	witnessed = new Set();
	allocations = new Map();
	updatedAway = new Map();
	versions = [];
	summary;
	nodes;
	stream = "none";
	canReadConsul = false;
	reevaluates = false;
	knownFailures;
	changedAt;
	revision = 0;
	allocationsIndex;
	replacedAt = Number.POSITIVE_INFINITY;
	constructor(target, now) {
		this.target = target;
		this.job = target.job;
		this.changedAt = now;
		if (target.evalId) this.expect(target.evalId, target.since, now);
		this.knownFailures = target.failuresBefore;
	}
	expect(id, index, now) {
		const JobID = this.target.job.ID;
		this.evaluations.set(id, {
			ID: id,
			JobID,
			Status: "pending",
			TriggeredBy: "job-register",
			CreateIndex: index,
			ModifyIndex: index
		});
		this.touch(true, now);
	}
	takeJob(job, now) {
		if (!job) {
			const isNews = this.goneAt === void 0;
			this.goneAt ??= now;
			return this.touch(isNews, now);
		}
		const hasReturned = this.goneAt !== void 0;
		this.goneAt = void 0;
		return this.touch(this.noteJob(job) || hasReturned, now);
	}
	takeEvaluations(list, index, now) {
		return this.touch(merge(this.evaluations, list, index, (each) => each), now);
	}
	takeDeployments(list, index, now) {
		for (const deployment of list) if (!hasFinished(deployment)) this.witnessed.add(deployment.ID);
		return this.touch(merge(this.deployments, list, index, (each) => each), now);
	}
	takeAllocations(list, index, now, clockOffsetMs = 0) {
		const { evalId, since } = this.target;
		const changed = merge(this.allocations, list, index, (alloc, known) => {
			const predatesUs = this.allocationsIndex === void 0 && (!evalId || alloc.CreateIndex < since);
			return this.see(alloc, known, now, predatesUs ? startedAt(alloc) - clockOffsetMs : now);
		});
		this.allocationsIndex = index;
		return this.touch(changed, now);
	}
	takeChecks(id, reading) {
		const alloc = this.allocations.get(id);
		if (!alloc || reading.at < Math.max(alloc.checks?.at ?? 0, alloc.markSeenAt ?? 0)) return;
		const group = groupOf(alloc, this.target.job);
		const firstRunAt = group && alloc.upSince !== void 0 && alloc.DeploymentStatus?.Healthy !== true ? Math.max(alloc.firstSeenAt, likelyStart(alloc) + firstRunMs(countedChecks(group))) : reading.at;
		const checks = continueReading(alloc.checks, reading, Math.min(firstRunAt, reading.at));
		this.allocations.set(id, {
			...alloc,
			checks
		});
		this.revision++;
	}
	takeEvent({ job, evaluation, allocation, stoppedAt }, now) {
		if (job) this.touch(this.noteJob(job), now);
		if (stoppedAt && stoppedAt > this.target.since) this.wasStopped = this.touch(true, now);
		if (evaluation && isNewer(evaluation, this.evaluations)) {
			this.evaluations.set(evaluation.ID, evaluation);
			this.touch(true, now);
		}
		if (allocation && isNewer(allocation, this.allocations)) {
			const known = this.allocations.get(allocation.ID);
			this.allocations.set(allocation.ID, this.see({
				...allocation,
				JobVersion: this.versionOf(allocation, known)
			}, known, now, now));
			this.touch(true, now);
		}
	}
	noteJob(job) {
		if (job.JobModifyIndex > this.target.job.JobModifyIndex) this.replacedAt = Math.min(this.replacedAt, job.JobModifyIndex);
		if (job.ModifyIndex <= this.job.ModifyIndex) return false;
		this.job = job;
		return true;
	}
	versionOf(alloc, known) {
		const { job, evalId } = this.target;
		if (alloc.EvalID === evalId && alloc.ModifyIndex < this.replacedAt) return job.Version;
		if (known) return known.JobVersion;
		return alloc.CreateIndex > job.JobModifyIndex && alloc.CreateIndex < this.replacedAt ? job.Version : -1;
	}
	see(alloc, known, now, startGuess) {
		const { job, since } = this.target;
		const wasWell = known ? known.ClientStatus !== "failed" : alloc.CreateIndex >= since;
		if (alloc.ClientStatus === "failed" && wasWell && this.knownFailures !== void 0) this.knownFailures++;
		if (known?.JobVersion === job.Version && alloc.JobVersion > job.Version) this.updatedAway.set(alloc.ID, known);
		return {
			...alloc,
			...timesOf(alloc, known, now),
			...this.evidenceOf(alloc, known, now),
			group: groupOf(alloc, job),
			upSince: isUp(alloc, job) ? upSinceOf(alloc, known, now, startGuess) : void 0
		};
	}
	evidenceOf({ DeploymentStatus: mark, JobVersion, ModifyIndex }, known, now) {
		const checks = known?.JobVersion === JobVersion ? known.checks : void 0;
		if (!mark?.Healthy) return { checks };
		if (known?.DeploymentStatus?.Healthy && known.DeploymentStatus.Timestamp === mark.Timestamp) return {
			markSeenAt: known.markSeenAt,
			hasOldMark: known.hasOldMark,
			checks
		};
		const { evalId, since } = this.target;
		const predatesWrite = !evalId || (mark.ModifyIndex || ModifyIndex) < since;
		return {
			markSeenAt: now,
			hasOldMark: this.allocationsIndex === void 0 && predatesWrite
		};
	}
	touch(changed, now) {
		if (changed) {
			this.changedAt = now;
			this.revision++;
			this.summary = void 0;
		}
		return changed;
	}
};
function failuresIn(summary) {
	return sum(Object.values(summary?.Summary ?? {}).map((group) => group.Failed));
}
function likelyStart(alloc) {
	const seenAt = alloc.upSince ?? 0;
	return Math.max(seenAt - SIGHT_LAG_MS, Math.min(seenAt, startedAt(alloc) || seenAt));
}
function timesOf(alloc, known, now) {
	const hasBegun = alloc.ClientStatus !== "pending" || Object.values(alloc.TaskStates ?? {}).some(({ Events }) => Events?.some(({ Type }) => Type !== "Received"));
	return {
		firstSeenAt: known?.firstSeenAt ?? now,
		versionSeenAt: known?.JobVersion === alloc.JobVersion ? known.versionSeenAt : now,
		startSeenAt: (endsSteadyRun(alloc, known, now) ? void 0 : known?.startSeenAt) ?? (hasBegun ? now : void 0),
		stopSeenAt: known?.stopSeenAt ?? (alloc.DesiredStatus === "run" ? void 0 : now)
	};
}
function endsSteadyRun(alloc, known, now) {
	if (known?.upSince === void 0 || isSameRun(alloc, known)) return false;
	return !known.hasOldMark && known.upSince <= (known.markSeenAt ?? 0) || now - known.upSince >= 6e4;
}
function isSameRun(alloc, known) {
	return restartsOf(known) === restartsOf(alloc) && Object.is(startedAt(known), startedAt(alloc));
}
function upSinceOf(alloc, known, now, startGuess) {
	return Math.min(known && isSameRun(alloc, known) && known.upSince || now, startGuess || now);
}
function startedAt(alloc) {
	const running = Object.values(alloc.TaskStates ?? {}).filter((task) => task.State === "running");
	return running.length === 0 ? NaN : Math.max(...running.map((task) => Date.parse(task.StartedAt ?? "")));
}
function isNewer(item, known) {
	return item.ModifyIndex > (known.get(item.ID)?.ModifyIndex ?? 0);
}
function merge(known, list, index, see) {
	let changed = false;
	const listed = new Set();
	for (const item of list) {
		listed.add(item.ID);
		const old = known.get(item.ID);
		if (old && old.ModifyIndex > item.ModifyIndex) continue;
		changed ||= !old || old.ModifyIndex !== item.ModifyIndex || old.isGone === true;
		known.set(item.ID, see(item, old));
	}
	for (const [id, old] of known) {
		if (listed.has(id) || old.isGone || index > 1 && old.ModifyIndex > index) continue;
		known.set(id, {
			...old,
			isGone: true
		});
		changed = true;
	}
	return changed;
}
var Node = class {
	value;
	next;
	constructor(value) {
		this.value = value;
	}
};
var Queue = class {
	#head;
	#tail;
	#size;
	constructor() {
		this.clear();
	}
	enqueue(value) {
		const node = new Node(value);
		if (this.#head) {
			this.#tail.next = node;
			this.#tail = node;
		} else {
			this.#head = node;
			this.#tail = node;
		}
		this.#size++;
	}
	dequeue() {
		const current = this.#head;
		if (!current) return;
		this.#head = this.#head.next;
		this.#size--;
		if (!this.#head) this.#tail = void 0;
		return current.value;
	}
	peek() {
		if (!this.#head) return;
		return this.#head.value;
	}
	clear() {
		this.#head = void 0;
		this.#tail = void 0;
		this.#size = 0;
	}
	get size() {
		return this.#size;
	}
	*[Symbol.iterator]() {
		let current = this.#head;
		while (current) {
			yield current.value;
			current = current.next;
		}
	}
	*drain() {
		while (this.#head) yield this.dequeue();
	}
};
function pLimit(concurrency) {
	let rejectOnClear = false;
	if (typeof concurrency === "object") ({concurrency, rejectOnClear = false} = concurrency);
	validateConcurrency(concurrency);
	if (typeof rejectOnClear !== "boolean") throw new TypeError("Expected `rejectOnClear` to be a boolean");
	const queue = new Queue();
	let activeCount = 0;
	const resumeNext = () => {
		if (activeCount < concurrency && queue.size > 0) {
			activeCount++;
			queue.dequeue().run();
		}
	};
	const next = () => {
		activeCount--;
		resumeNext();
	};
	const run = async (function_, resolve, arguments_) => {
		const result = (async () => function_(...arguments_))();
		resolve(result);
		try {
			await result;
		} catch {}
		next();
	};
	const enqueue = (function_, resolve, reject, arguments_) => {
		const queueItem = { reject };
		new Promise((internalResolve) => {
			queueItem.run = internalResolve;
			queue.enqueue(queueItem);
		}).then(run.bind(void 0, function_, resolve, arguments_));
		if (activeCount < concurrency) resumeNext();
	};
	const generator = (function_, ...arguments_) => new Promise((resolve, reject) => {
		enqueue(function_, resolve, reject, arguments_);
	});
	Object.defineProperties(generator, {
		activeCount: { get: () => activeCount },
		pendingCount: { get: () => queue.size },
		clearQueue: { value() {
			if (!rejectOnClear) {
				queue.clear();
				return;
			}
			const abortError = AbortSignal.abort().reason;
			while (queue.size > 0) queue.dequeue().reject(abortError);
		} },
		concurrency: {
			get: () => concurrency,
			set(newConcurrency) {
				validateConcurrency(newConcurrency);
				concurrency = newConcurrency;
				queueMicrotask(() => {
					while (activeCount < concurrency && queue.size > 0) resumeNext();
				});
			}
		},
		map: { async value(iterable, function_) {
			const promises = [];
			try {
				Array.from(iterable, (value, index) => {
					const promise = generator(function_, value, index);
					promises.push(promise);
					return promise;
				});
			} catch (error) {
				for (const promise of promises) promise.catch(() => {});
				throw error;
			}
			return Promise.all(promises);
		} }
	});
	return generator;
}
function validateConcurrency(concurrency) {
	if (!((Number.isInteger(concurrency) || concurrency === Number.POSITIVE_INFINITY) && concurrency > 0)) throw new TypeError("Expected `concurrency` to be a number from 1 and up");
}
var LogCursor = class {
	seen;
	reading;
	sizes = new Map();
	oldest = 0;
	isFromStart = true;
	begin() {
		this.reading = void 0;
		if (this.isFromStart || !this.seen) return 0;
		let offset = this.seen.offset - 1;
		for (const [file, size] of this.sizes) if (file >= this.oldest) offset += size;
		return offset;
	}
	advance(frame) {
		this.reading ??= this.isFromStart ? this.enterAtStart(frame) : this.enterAtCursor(frame);
		if (!this.reading) return void 0;
		const start = frame.file === this.reading.file ? this.reading.offset : 0;
		const { seen } = this;
		const end = {
			file: frame.file,
			offset: start + frame.data.length
		};
		const isAfterGap = this.skipsTo(frame.file);
		this.reading = end;
		if (seen && (end.file < seen.file || end.file === seen.file && end.offset <= seen.offset)) return {
			data: Buffer.alloc(0),
			isAfterGap: false
		};
		if (seen && end.file > seen.file) this.sizes.set(seen.file, seen.offset);
		if (isAfterGap) this.oldest = frame.file;
		this.seen = end;
		return {
			data: frame.data.subarray(seen?.file === frame.file ? seen.offset - start : 0),
			isAfterGap
		};
	}
	isCaughtUp() {
		if (this.reading || this.isFromStart) return true;
		this.isFromStart = true;
		return false;
	}
	skipsTo(file) {
		if (!this.seen) return file > 0;
		return file > this.seen.file && (file > this.seen.file + 1 || this.reading?.file !== this.seen.file);
	}
	enterAtCursor({ file, offset, data }) {
		const wanted = (this.seen?.offset ?? 0) - 1;
		if (file === this.seen?.file && offset - data.length <= wanted && wanted < offset) return {
			file,
			offset: wanted
		};
		this.isFromStart = true;
	}
	enterAtStart({ file }) {
		const canSeek = this.seen !== void 0 && file > this.oldest && file <= this.seen.file;
		this.oldest = file;
		this.isFromStart = false;
		return canSeek ? void 0 : {
			file,
			offset: 0
		};
	}
};
const LONGEST_LINE = 1048576;
const LONGEST_FRAME$1 = 1048576;
const SILENCE_MS = 3e3;
const STREAM_MS$1 = 3e5;
const POLL_MS = 1e3;
const RETRY_MS = 500;
const NO_PROGRESS_MS = 2e4;
var LogReader = class {
	name;
	sink;
	cursor = new LogCursor();
	lines;
	progressAt = 0;
	constructor(name, sink) {
		this.name = name;
		this.sink = sink;
		this.lines = new LineSplitter((line) => sink.line(line.replace(/\r$/, "")), LONGEST_LINE);
	}
	async follow(api) {
		for (let canStream = true;;) {
			const result = await this.read(api, canStream).catch((error) => {
				if (!(error instanceof TransientError)) throw error;
			});
			if (result?.kind === "silent") canStream = false;
			else if (result?.kind !== "misplaced") await sleep(POLL_MS, api.signal);
		}
	}
	async readToEnd(api, limit) {
		this.progressAt = performance.now();
		try {
			while (!await this.tryToEnd(api, limit)) if (this.isStuck) throw new Error("Nomad does not send the part that is asked for.");
		} finally {
			this.lines.end();
		}
	}
	get isStuck() {
		return performance.now() - this.progressAt > NO_PROGRESS_MS;
	}
	async tryToEnd(api, limit) {
		try {
			const result = await limit(() => this.read(api, false));
			if (result.kind === "gone") throw new Error(`Nomad no longer has it (${result.absence}).`);
			return result.kind === "ended";
		} catch (error) {
			if (!(error instanceof TransientError)) throw error;
			await this.waitForSink(api.signal);
			if (this.isStuck) throw error;
			await sleep(Math.max(RETRY_MS, error.retryAfterMs), api.signal);
			return false;
		}
	}
	async read(api, follow) {
		await this.waitForSink(api.signal);
		const { allocationId, task, stream } = this.name;
		const request = linked(api.signal);
		const silence = new Watchdog(follow ? SILENCE_MS : void 0, () => request.abort(DONE));
		const take = async (body) => {
			for await (const frame of framesOf$1(body)) {
				request.signal.throwIfAborted();
				silence.stop();
				if (!this.take(frame)) return false;
				await this.waitForSink(request.signal);
				silence.start();
			}
			request.signal.throwIfAborted();
			return this.cursor.isCaughtUp();
		};
		const path = `/v1/client/fs/logs/${encodeURIComponent(allocationId)}`;
		const query = {
			task,
			type: stream,
			origin: "start",
			offset: this.cursor.begin(),
			follow
		};
		const reading = api.reading(path, "read task logs", ({ body }) => take(body), query);
		try {
			silence.start();
			const { value, absence = "" } = await api.client.once({
				...reading,
				needs: "read-logs",
				isRaw: true,
				heldMs: follow ? STREAM_MS$1 : void 0
			}, request.signal);
			return value === null ? {
				kind: "gone",
				absence
			} : { kind: value ? "ended" : "misplaced" };
		} catch (error) {
			api.signal.throwIfAborted();
			if (request.signal.aborted) return { kind: "silent" };
			throw error;
		} finally {
			request.abort(DONE);
			silence.stop();
		}
	}
	take({ Data, File, FileEvent, Offset = 0 }) {
		if (File === void 0) return this.cursor.isCaughtUp();
		if (FileEvent === "file deleted") this.sink.gap();
		if (!Data) return true;
		const file = Number(File.slice(File.lastIndexOf(".") + 1));
		const advance = this.cursor.advance({
			file,
			offset: Offset,
			data: Buffer.from(Data, "base64")
		});
		if (!advance) return false;
		if (advance.isAfterGap) {
			this.lines.end();
			this.sink.gap();
		}
		if (advance.data.length > 0) this.progressAt = performance.now();
		this.lines.push(advance.data);
		return true;
	}
	async waitForSink(signal) {
		const began = performance.now();
		await abortable(this.sink.drained(), signal).finally(() => {
			this.progressAt += performance.now() - began;
		});
	}
};
var Watchdog = class {
	limitMs;
	onExpiry;
	timer;
	constructor(limitMs, onExpiry) {
		this.limitMs = limitMs;
		this.onExpiry = onExpiry;
	}
	start() {
		this.stop();
		if (this.limitMs !== void 0) this.timer = setTimeout(this.onExpiry, this.limitMs).unref();
	}
	stop() {
		clearTimeout(this.timer);
	}
};
async function* framesOf$1(body) {
	const decoder = new import__builtin_node_string_decoder.StringDecoder();
	let text = "";
	for await (const chunk of body) {
		text += decoder.write(chunk);
		for (let end = text.indexOf("}"); end >= 0; end = text.indexOf("}", end + 1)) {
			const frame = parseFrame(text.slice(0, end + 1));
			if (!frame) continue;
			text = text.slice(end + 1);
			end = -1;
			yield frame;
		}
		if (text.length > LONGEST_FRAME$1) break;
	}
	if (text.trim() !== "") throw new SyntaxError("Not a log frame");
}
function parseFrame(text) {
	try {
		return JSON.parse(text);
	} catch {
		return;
	}
}
const FOLLOW_LIMIT = 6;
const CONCURRENT_READS = 4;
const FLUSH_MS = 100;
const INTERRUPTED_MS = 800;
const TAIL_CHARACTERS = 32768;
var TaskLogs = class {
	logs = new Map();
	isShown = new Map();
	reads = pLimit(CONCURRENT_READS);
	api;
	reporter;
	followed;
	hasShownAll = false;
	constructor(api, reporter, followed) {
		this.followed = followed;
		this.api = api;
		this.reporter = reporter;
	}
	notice(view) {
		for (const alloc of view.own) {
			if (!this.isShown.has(alloc.ID)) this.isShown.set(alloc.ID, isNewOutput(alloc, view));
			if (!this.isShown.get(alloc.ID)) continue;
			const started = Object.entries(alloc.TaskStates ?? {}).filter(([, state]) => hasStarted(state));
			for (const [task, state] of started) {
				this.update({
					allocationId: alloc.ID,
					task,
					stream: "stdout"
				}, state);
				this.update({
					allocationId: alloc.ID,
					task,
					stream: "stderr"
				}, state);
			}
		}
	}
	async drain(api) {
		const logs = [...this.logs.values()];
		const readRest = async (log) => {
			if (!log.isClosing) log.reading?.stop.abort(DONE);
			await log.reading?.done;
			if (log.isComplete) return;
			const isInterrupted = this.api.signal.aborted;
			if (log.failure && !isInterrupted) throw log.failure;
			await (isInterrupted ? api.briefly((brief) => this.finish(brief, log), INTERRUPTED_MS) : this.finish(api, log));
		};
		const results = await Promise.allSettled(logs.map(readRest));
		const failures = logs.flatMap((log, at) => {
			const result = results[at];
			return result?.status === "rejected" ? [{
				name: nameOf$3(log),
				why: messageOf(result.reason)
			}] : [];
		});
		const unread = failures.map(({ name }) => name);
		if (failures[0]) this.reporter.warning(`Cannot show all of the logs: ${failures[0].why}\nUnread: ${some(unread)}.`);
		const rotated = logs.filter((log) => log.hasGap).map(nameOf$3);
		if (rotated.length > 0) this.reporter.warning(`Lines may be missing from ${some(rotated)}: Nomad deleted a log file before it was read to its end. Raise \`max_files\` or \`max_file_size\` in the task's \`logs\` block.`);
		this.hasShownAll = failures.length === 0 && ![...this.isShown.values()].includes(false);
		return this.hasShownAll;
	}
	reportTails(lines) {
		if (!this.hasShownAll || lines === 0) return;
		const logs = [...this.logs.values()].filter(({ state, tail }) => !hasSucceeded(state) && !tail.isEmpty);
		const failed = logs.filter(({ state }) => state.Failed);
		for (const log of (failed.length > 0 ? failed : logs).slice(-6)) this.reporter.logTail(nameOf$3(log), log.tail.last(lines));
	}
	update(name, state) {
		const key = `${name.allocationId} ${name.task} ${name.stream}`;
		const log = this.logs.get(key) ?? this.open(name, state);
		this.logs.set(key, log);
		log.state = state;
		if (state.State === "dead") {
			if (!log.isClosing) this.close(log);
		} else if (!log.reading && this.followed.count < FOLLOW_LIMIT) this.follow(log);
	}
	open(name, state) {
		const { reporter } = this;
		const reader = new LogReader(name, {
			line: (text) => {
				log.tail.add(text);
				reporter.taskLog(name.allocationId, name.task, name.stream, text);
			},
			gap: () => {
				log.hasGap = true;
				reporter.info(`Lines may be missing here from ${nameOf$3(name)}.`);
			},
			drained: () => reporter.drained()
		});
		const log = {
			...name,
			reader,
			state,
			tail: new Tail(),
			hasGap: false,
			isClosing: false,
			isComplete: false
		};
		return log;
	}
	follow(log) {
		this.followed.count++;
		const stop = linked(this.api.signal);
		const done = log.reader.follow(this.api.until(stop.signal)).catch(() => {}).finally(() => this.followed.count--);
		Object.assign(log, {
			reading: {
				stop,
				done
			},
			isClosing: false,
			isComplete: false,
			failure: void 0
		});
	}
	close(log) {
		const before = log.reading;
		before?.stop.abort(DONE);
		const stop = linked(this.api.signal);
		const done = Promise.resolve(before?.done).then(() => this.finish(this.api.until(stop.signal), log)).catch((error) => {
			log.failure = error;
		}).finally(() => {
			stop.abort(DONE);
			log.reading = void 0;
		});
		Object.assign(log, {
			reading: {
				stop,
				done
			},
			isClosing: true
		});
	}
	async finish(api, log) {
		await sleep(FLUSH_MS, api.signal);
		await log.reader.readToEnd(api, this.reads);
		log.isComplete = true;
		if (hasSucceeded(log.state)) log.tail = new Tail();
	}
};
var Tail = class {
	lines = [];
	characters = 0;
	get isEmpty() {
		return this.lines.length === 0;
	}
	add(line) {
		this.lines.push(line);
		this.characters += line.length + 1;
		if (this.characters < 2 * TAIL_CHARACTERS) return;
		let dropped = 0;
		while (this.characters > TAIL_CHARACTERS && dropped < this.lines.length - 1) this.characters -= (this.lines[dropped++]?.length ?? 0) + 1;
		this.lines = this.lines.slice(dropped);
	}
	last(count) {
		return this.lines.slice(-count).join("\n");
	}
};
function isNewOutput(alloc, { job, since }) {
	return alloc.CreateIndex >= job.JobModifyIndex && (alloc.CreateIndex >= since || !hasEnded(alloc));
}
function hasSucceeded({ State, Failed, Events }) {
	return State === "dead" && !Failed && !Events?.some(isKill);
}
function nameOf$3({ allocationId, task, stream }) {
	return `${stream} of task "${task}" in allocation ${shortId(allocationId)}`;
}
const STAMP = "nomad_deploy_redeploy";
const PACK_PREFIX = "pack.";
function amend(spec, prior, { stamp, preserveCounts }) {
	const { Version: _, ...job } = spec;
	const value = stamp ?? prior?.Meta?.[STAMP];
	if (value !== void 0) job.Meta = {
		...job.Meta,
		[STAMP]: value
	};
	const pack = Object.entries(prior?.Meta ?? {}).filter(([key]) => key.startsWith(PACK_PREFIX));
	if (pack.length > 0) job.Meta = {
		...Object.fromEntries(pack),
		...job.Meta
	};
	if (preserveCounts) job.TaskGroups = job.TaskGroups?.map((group) => takesRegionCount(job, group) ? group : withRunningCount(group, prior));
	return job;
}
function loweredCounts(job, prior) {
	return (prior?.Stop ? [] : job.TaskGroups ?? []).filter((group) => !takesRegionCount(job, group)).map((group) => ({
		group: group.Name,
		from: runningCount(group, prior) ?? 0,
		to: group.Count ?? group.Scaling?.Min ?? 1
	})).filter(({ from, to }) => to < from);
}
function groupsKeptAtZero(job, written) {
	const isWanted = (name) => written.TaskGroups?.find(({ Name }) => Name === name)?.Count !== 0;
	return (job.TaskGroups ?? []).filter(({ Name, Count }) => Count === 0 && isWanted(Name)).map(({ Name }) => Name);
}
function fixedServiceNames(job) {
	const names = (job.TaskGroups ?? []).flatMap((group) => [group, ...group.Tasks ?? []]).flatMap((each) => each.Services ?? []).flatMap(({ Name }) => Name || []);
	return [...new Set(names.filter((name) => !/\$\{\s*(JOB|BASE|NOMAD_JOB_(NAME|ID)|NOMAD_(SHORT_)?ALLOC_(ID|NAME))\s*\}/.test(name)))];
}
function takesRegionCount(job, group) {
	return Boolean(job.Multiregion) && group.Count === 0;
}
function withRunningCount(group, prior) {
	const running = runningCount(group, prior);
	if (running === void 0) return group;
	return {
		...group,
		Count: Math.min(Math.max(running, group.Scaling?.Min ?? 0), group.Scaling?.Max ?? running)
	};
}
function runningCount({ Name }, prior) {
	return prior?.TaskGroups.find((group) => group.Name === Name)?.Count ?? void 0;
}
const INJECTED_TASK = /^connect-(proxy|ingress|terminating|mesh)-/;
const MARK = /^# Registered by nomad-deploy, as [\da-f-]{36}\n/;
function marked(submission) {
	const variables = submission.Variables ?? "";
	if (variables.trimStart().startsWith("{")) return submission;
	return {
		...submission,
		Variables: `# Registered by nomad-deploy, as ${(0, import__builtin_node_crypto.randomUUID)()}\n${variables}`
	};
}
function pendingVersionOf(job, prior, submission) {
	return {
		follows: prior?.JobModifyIndex ?? 0,
		source: sourceDigest(submission),
		content: contentDigest(job),
		mark: MARK.exec(submission.Variables ?? "")?.[0]
	};
}
async function isOurVersion(api, stored, pending, sent) {
	if (contentDigest(stored) !== pending.content) return false;
	const submission = await api.submission(stored.ID, stored.Version);
	if (submission && sourceDigest(submission) !== pending.source) return false;
	if (submission && pending.mark && !submission.Variables?.startsWith(pending.mark)) return false;
	const diff = sent && await api.plan(sent, true).catch(unlessDenied);
	return diff?.JobModifyIndex !== stored.JobModifyIndex || diff.Diff?.Type !== "Edited";
}
function runsTheSame(a, b) {
	return contentDigest(a) === contentDigest(b);
}
function unlessDenied(error) {
	if (!isDenial(error)) throw error;
}
function contentDigest({ Meta, TaskGroups }) {
	const groups = (TaskGroups ?? []).map(({ Name, Tasks, Meta }) => [
		Name,
		Meta,
		(Tasks ?? []).filter((task) => !INJECTED_TASK.test(task.Name)).map((task) => [
			task.Name,
			task.Config,
			task.Env,
			task.Meta,
			task.Templates?.map((each) => each.EmbeddedTmpl)
		])
	]);
	return digestOf(JSON.parse(stringifyExact([Meta, groups])));
}
function sourceDigest({ Source, VariableFlags, Variables }) {
	return digestOf([
		Source,
		VariableFlags,
		Variables?.replace(MARK, "")
	]);
}
function digestOf(value) {
	return (0, import__builtin_node_crypto.createHash)("sha256").update(JSON.stringify(canonical(value))).digest("hex");
}
function canonical(value) {
	if (typeof value !== "object" || value === null) return value === "" ? null : value ?? null;
	const entries = Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1);
	return entries.length === 0 ? null : entries.map(([key, each]) => [key, canonical(each)]);
}
function isZero(text) {
	return text === "" || text === "0" || text === "false";
}
const EFFECTS = {
	Place: "placed",
	DestructiveUpdate: "replaced",
	InPlaceUpdate: "updated in place",
	Canary: "placed as canaries",
	Migrate: "migrated",
	Stop: "stopped",
	Preemptions: "of other jobs evicted"
};
function describeEffects(plan) {
	return Object.entries(plan.Annotations?.DesiredTGUpdates ?? {}).flatMap(([group, updates]) => {
		const effects = Object.entries(EFFECTS).flatMap(([key, effect]) => {
			const n = updates[key] ?? 0;
			return n > 0 && (key !== "Place" || plan.Diff?.Type !== "None") ? [`${count(n, "allocation")} ${effect}`] : [];
		});
		if (updates.Ignore && replacedGroups(plan).includes(group)) effects.push(`${updates.Ignore} replaced in later steps`);
		return effects.length > 0 ? [`group "${group}": ${effects.join(", ")}`] : [];
	});
}
function replacedGroups(plan) {
	return Object.entries(plan.Annotations?.DesiredTGUpdates ?? {}).filter(([, updates]) => updates.DestructiveUpdate || updates.Canary).map(([name]) => name);
}
const SINGULAR = {
	Affinities: "Affinity",
	Artifacts: "Artifact",
	Checks: "Check",
	Constraints: "Constraint",
	Identities: "Identity",
	Networks: "Network",
	ScalingPolicies: "Scaling",
	Services: "Service",
	Spreads: "Spread",
	Templates: "Template",
	VolumeMounts: "VolumeMount"
};
function blockName(key) {
	return Object.hasOwn(SINGULAR, key) && SINGULAR[key] || key;
}
function isPart(value) {
	return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
function member(part, name) {
	if (!isPart(part)) return void 0;
	return part[Object.keys(part).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name] ?? void 0;
}
function listIn(part, name) {
	const list = member(part, name);
	return Array.isArray(list) ? list : [];
}
function compareMembers(before, after) {
	const members = {
		Fields: [],
		Objects: []
	};
	for (const key of new Set([...Object.keys(after ?? {}), ...Object.keys(before ?? {})])) {
		const [old, next] = [before?.[key], after?.[key]];
		if ([old, next].flat().some(isPart)) members.Objects.push(...compareBlocks(blockName(key), old, next));
		else {
			const [Old, New] = [textOf$1(old), textOf$1(next)];
			if (!(Old === New || before && after && isZero(Old) && isZero(New))) members.Fields.push({
				Type: typeOf$1(Old !== "", New !== ""),
				Name: key,
				Old,
				New
			});
		}
	}
	return members;
}
function compareBlocks(Name, before, after) {
	const [olds = [], news = []] = [before, after].map((side) => [side].flat().filter(isPart));
	return Array.from({ length: Math.max(olds.length, news.length) }).flatMap((_, index) => {
		const members = compareMembers(olds[index], news[index]);
		return members.Fields.length + members.Objects.length === 0 ? [] : {
			Type: typeOf$1(index < olds.length, index < news.length),
			Name,
			...members
		};
	});
}
function typeOf$1(existed, exists) {
	if (!existed) return "Added";
	return exists ? "Edited" : "Deleted";
}
function textOf$1(value) {
	if (value === void 0 || value === null) return "";
	if (!Array.isArray(value)) return String(value);
	return value.map((item) => typeof item === "string" ? item : stringifyExact(item)).join(", ");
}
const SECOND = 1e9;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DEFAULT_MIGRATE = {
	MaxParallel: 1,
	HealthCheck: "checks",
	MinHealthyTime: 10 * SECOND,
	HealthyDeadline: 5 * MINUTE
};
const COMMON = {
	Job: {
		Priority: 50,
		NodePool: "default",
		Namespace: "default",
		Region: "global"
	},
	Task: { KillTimeout: 5 * SECOND },
	Datacenters: { Datacenters: "*" },
	Update: {
		...DEFAULT_MIGRATE,
		ProgressDeadline: 10 * MINUTE,
		Stagger: 30 * SECOND
	},
	Migrate: DEFAULT_MIGRATE,
	EphemeralDisk: { SizeMB: 300 },
	LogConfig: {
		MaxFiles: 10,
		MaxFileSizeMB: 10
	},
	Resources: {
		CPU: 100,
		MemoryMB: 300
	},
	Template: {
		ChangeMode: "restart",
		Splay: 5 * SECOND,
		Perms: "0644",
		LeftDelim: "{{",
		RightDelim: "}}"
	},
	Artifact: {
		GetterMode: "any",
		RelativeDest: "local/"
	},
	Service: {
		AddressMode: "auto",
		OnUpdate: "require_healthy",
		Namespace: "default",
		Cluster: "default"
	},
	Check: { OnUpdate: "require_healthy" },
	Consul: { Cluster: "default" },
	Vault: {
		ChangeMode: "restart",
		ChangeSignal: "SIGHUP",
		Cluster: "default",
		Env: true
	},
	Identity: { Name: "default" },
	Audience: { Audience: "nomadproject.io" },
	Spread: { Weight: 50 },
	Affinity: { Weight: 50 },
	Periodic: {
		Enabled: true,
		SpecType: "cron",
		TimeZone: "UTC"
	},
	ParameterizedJob: { Payload: "optional" },
	VolumeMount: { PropagationMode: "private" },
	"Dynamic Port": { HostNetwork: "default" },
	"Static Port": { HostNetwork: "default" }
};
const SERVICE_RESTART = {
	Attempts: 2,
	Delay: 15 * SECOND,
	Interval: 30 * MINUTE,
	Mode: "fail"
};
const BY_TYPE$1 = {
	service: {
		RestartPolicy: SERVICE_RESTART,
		ReschedulePolicy: {
			Delay: 30 * SECOND,
			DelayFunction: "exponential",
			MaxDelay: HOUR,
			Unlimited: true
		}
	},
	system: { RestartPolicy: SERVICE_RESTART },
	batch: {
		RestartPolicy: {
			...SERVICE_RESTART,
			Attempts: 3,
			Interval: 24 * HOUR
		},
		ReschedulePolicy: {
			Attempts: 1,
			Delay: 5 * SECOND,
			DelayFunction: "constant",
			Interval: 24 * HOUR
		}
	},
	sysbatch: { RestartPolicy: {
		...SERVICE_RESTART,
		Attempts: 3,
		Interval: 24 * HOUR
	} }
};
const FREE_FORM = /^(Config|Env|Meta|CanaryMeta|Header|Policy)$/;
const IMPLIED$1 = /^(Datacenters|Update|Migrate|EphemeralDisk|LogConfig|Resources|Consul|Identity|Audience|RestartPolicy|ReschedulePolicy)$/;
function withoutDefaults(diff, job) {
	return prune(diff, "Job", {
		...COMMON,
		...BY_TYPE$1[job.Type ?? "service"],
		Job: {
			...COMMON.Job,
			Name: job.ID
		}
	});
}
function prune(diff, kind, defaults) {
	if (FREE_FORM.test(kind)) return diff;
	const isNew = diff.Type === "Added";
	const blocks = diff.Objects?.map((block) => prune(block, block.Name ?? "", defaults));
	return {
		...diff,
		Fields: isNew ? diff.Fields?.flatMap((field) => unlessDefault(field, defaults[kind]?.[field.Name])) : diff.Fields,
		Objects: isNew ? blocks?.filter((block) => !(IMPLIED$1.test(block.Name ?? "") && isEmpty(block))) : blocks,
		TaskGroups: diff.TaskGroups?.map((group) => prune(group, "Group", defaults)),
		Tasks: diff.Tasks?.map((task) => prune(task, "Task", defaults))
	};
}
function unlessDefault(field, fallback) {
	if (field.Name === "Count" || field.Name.includes("[")) return [field];
	if (fallback === void 0 || field.New === "") return isZero(field.New) ? [] : [field];
	return field.New === String(fallback) ? [] : [{
		...field,
		overridesDefault: true
	}];
}
function isEmpty({ Fields, Objects }) {
	return !Fields?.length && !Objects?.length;
}
const NEVER_STORED = "ConsulToken";
const DEFAULT_UPDATE = {
	Stagger: 3e10,
	MaxParallel: 1
};
const NO_UPDATE = {
	Stagger: 0,
	MaxParallel: 0
};
const DEFAULT_WEIGHT = 50;
const TASK_BLOCKS = [
	"Lifecycle",
	"CSIPluginConfig",
	"ScalingPolicies",
	"VolumeMounts"
];
function completeDiff(diff, job, prior) {
	const sides = {
		stored: prior ?? void 0,
		written: job
	};
	const listed = {
		...diff,
		Fields: diff.Fields?.filter(({ Name }) => Name !== NEVER_STORED)
	};
	const whole = {
		...withMembers(listed, [spreadsOf(sides), ...prior ? unlistedInJob(listed, sides) : []]),
		TaskGroups: diff.TaskGroups?.map((group) => completeGroup(group, childSides(sides, "TaskGroups", group), job))
	};
	if (!prior) return whole;
	const isEdited = [
		whole.Fields,
		whole.Objects,
		whole.TaskGroups
	].some((members) => members?.some(isChanged));
	const launch = ({ Periodic, ParameterizedJob }) => ({
		Periodic,
		ParameterizedJob
	});
	return explained({
		...whole,
		Type: isEdited ? "Edited" : "None"
	}, {
		stored: launch(prior),
		written: launch(job)
	});
}
function diffOfNewJob(job) {
	const added = (part, without) => {
		const own = Object.entries(isPart(part) ? part : {}).filter(([key]) => !without.includes(key));
		return {
			Type: "Added",
			Name: nameOf$2(part),
			...compareMembers(void 0, Object.fromEntries(own))
		};
	};
	const TaskGroups = listIn(job, "TaskGroups").map((group) => ({
		...added(group, ["Name", "Tasks"]),
		Tasks: listIn(group, "Tasks").map((task) => added(task, ["Name"]))
	}));
	return {
		...added(job, [
			"ID",
			"TaskGroups",
			"VaultToken",
			NEVER_STORED
		]),
		ID: job.ID,
		TaskGroups
	};
}
function unlistedInJob(diff, sides) {
	const { stored, written } = sides;
	const rule = (each) => [
		"LTarget",
		"Operand",
		"RTarget"
	].map((name) => member(each, name) ?? "").join(" ");
	const weighted = (each) => `${rule(each)} (${member(each, "Weight") ?? DEFAULT_WEIGHT})`;
	const order = (key, describe, fallback = []) => {
		const [before = [], after = []] = [stored, written].map((side) => listIn(side, key).map(describe));
		if (hasChanged(diff, blockName(key))) return [];
		return [compareMembers({ [key]: before }, { [key]: after.length > 0 ? after : fallback })];
	};
	return [
		compareMembers({ Update: updateIn(stored) }, { Update: expectedUpdate(sides) }),
		compareMembers({ Payload: member(stored, "Payload") }, { Payload: member(written, "Payload") }),
		emptyValuesOf(sides, "Meta"),
		orderOf(sides, "TaskGroups"),
		...order("Datacenters", String, ["*"]),
		...order("Constraints", rule),
		...order("Affinities", weighted)
	];
}
function expectedUpdate({ stored, written }) {
	if (member(written, "Update")) {
		const update = updateIn(written);
		return Number(update.MaxParallel) > 0 ? update : NO_UPDATE;
	}
	const type = member(written, "Type") ?? "service";
	return type === "service" || type === "system" && updateIn(stored).MaxParallel !== 0 ? DEFAULT_UPDATE : NO_UPDATE;
}
function updateIn(part) {
	const update = member(part, "Update");
	return {
		Stagger: member(update, "Stagger") ?? DEFAULT_UPDATE.Stagger,
		MaxParallel: member(update, "MaxParallel") ?? DEFAULT_UPDATE.MaxParallel
	};
}
function completeGroup(diff, sides, job) {
	if (diff.Type === "None" || diff.Type === "Deleted") return diff;
	const edits = sides.stored ? [
		emptyValuesOf(sides, "Meta"),
		orderOf(sides, "Tasks"),
		...inheritedBlocks(diff, sides, job)
	] : [];
	const listedRestart = diff.Objects?.find(({ Name }) => Name === "RestartPolicy")?.Fields;
	const restart = listedRestart ? Object.fromEntries(listedRestart.map(({ Name, New }) => [Name, New])) : member(sides.stored, "RestartPolicy");
	const Tasks = diff.Tasks?.map((task) => completeTask(task, childSides(sides, "Tasks", task), restart));
	return explained({
		...withMembers(diff, [spreadsOf(sides), ...edits]),
		Tasks
	}, sides);
}
function inheritedBlocks(diff, { stored, written }, job) {
	const unlisted = {
		Update: { Stagger: DEFAULT_UPDATE.Stagger },
		Migrate: DEFAULT_MIGRATE
	};
	return Object.entries(unlisted).filter(([block]) => member(stored, block) && !hasChanged(diff, block)).map(([block, defaults]) => {
		const valuesIn = (...parts) => {
			const values = (name) => parts.map((part) => member(member(part, block), name));
			const entries = Object.entries(defaults).map(([name, fallback]) => [name, values(name).find((each) => each !== void 0) ?? fallback]);
			return { [block]: Object.fromEntries(entries) };
		};
		return compareMembers(valuesIn(stored), valuesIn(written, job));
	});
}
function completeTask(diff, sides, groupRestart) {
	const { stored, written } = sides;
	if (diff.Type === "None" || !written) return diff;
	const compare = (key, after) => compareMembers({ [key]: member(stored, key) }, { [key]: after });
	const blocks = TASK_BLOCKS.filter((key) => !hasChanged(diff, blockName(key))).map((key) => compare(key, overlay(member(stored, key), member(written, key))));
	const ownRestart = member(written, "RestartPolicy");
	const restart = stored ? {
		...setIn(groupRestart),
		...setIn(ownRestart)
	} : ownRestart;
	const edits = stored ? [emptyValuesOf(sides, "Env"), emptyValuesOf(sides, "Meta")] : [];
	return explained(withMembers(diff, [
		...blocks,
		compare("RestartPolicy", restart),
		...edits
	]), sides);
}
function explained(diff, { stored, written }) {
	if (diff.Type !== "Edited" || showsChange(diff) || !isPart(stored)) return diff;
	const expected = {
		...setIn(overlay(stored, written, { skipsZero: true })),
		Tasks: stored.Tasks
	};
	const Objects = diff.Objects?.filter((block) => !isChanged(block));
	const whole = withMembers({
		...diff,
		Objects
	}, [compareMembers(stored, expected)]);
	if (showsChange(whole)) return whole;
	const note = hasChanged(diff, "Scaling") ? "Nomad makes one more version after a scaling block has changed" : "Nomad does not say which field differs";
	return {
		...diff,
		Annotations: [...diff.Annotations ?? [], note]
	};
}
function overlay(stored, written, options = { skipsZero: false }) {
	if (Array.isArray(written)) return written.map((item, index) => overlay(Array.isArray(stored) ? stored[index] : void 0, item, options));
	if (!isPart(written)) {
		const text = String(written);
		return options.skipsZero && (isZero(text) || text.includes("${")) ? stored : written;
	}
	const base = setIn(stored);
	const own = Object.entries(setIn(written)).map(([key, value]) => [key, overlay(base[key], value, options)]);
	return {
		...base,
		...Object.fromEntries(own)
	};
}
function setIn(part) {
	return Object.fromEntries(Object.entries(isPart(part) ? part : {}).filter(([, value]) => value !== null && value !== void 0));
}
function spreadsOf({ stored, written }) {
	const spreads = (side) => ({ Spreads: listIn(side, "Spreads").map((spread) => ({
		Attribute: member(spread, "Attribute"),
		Weight: member(spread, "Weight") ?? DEFAULT_WEIGHT,
		Target: listIn(spread, "SpreadTarget").map((each) => ({
			Value: member(each, "Value"),
			Percent: member(each, "Percent")
		}))
	})) });
	return compareMembers(spreads(stored), spreads(written));
}
function emptyValuesOf({ stored, written }, map) {
	const [before, after] = [setIn(member(stored, map)), setIn(member(written, map))];
	const onlyIn = (own, other, Type) => Object.keys(own).filter((key) => own[key] === "" && !Object.hasOwn(other, key)).map((key) => ({
		Type,
		Name: `${map}[${key}]`,
		Old: "",
		New: ""
	}));
	return {
		Fields: [...onlyIn(after, before, "Added"), ...onlyIn(before, after, "Deleted")],
		Objects: []
	};
}
function orderOf({ stored, written }, key) {
	const [before = [], after = []] = [stored, written].map((side) => listIn(side, key).map(nameOf$2));
	return compareMembers({ [key]: before.filter((name) => after.includes(name)) }, { [key]: after.filter((name) => before.includes(name)) });
}
function childSides({ stored, written }, key, { Name }) {
	const find = (side) => listIn(side, key).find((each) => nameOf$2(each) === Name);
	return {
		stored: find(stored),
		written: find(written)
	};
}
function nameOf$2(part) {
	return String(member(part, "Name") ?? "");
}
function withMembers(diff, more) {
	return {
		...diff,
		Fields: [...diff.Fields ?? [], ...more.flatMap(({ Fields }) => Fields)],
		Objects: [...diff.Objects ?? [], ...more.flatMap(({ Objects }) => Objects)]
	};
}
function hasChanged(diff, block) {
	return diff.Objects?.some(({ Name, Type }) => Name === block && Type !== "None") ?? false;
}
function showsChange({ Fields, Objects, TaskGroups, Tasks }) {
	return [
		Fields,
		Objects?.filter((block) => block.Type !== "Edited" || showsChange(block)),
		TaskGroups,
		Tasks
	].some((members) => members?.some(isChanged));
}
function isChanged({ Type }) {
	return Type !== "None";
}
function submitJobOr(finer) {
	return `submit-job (or ${finer}, from Nomad 1.11.2 on)`;
}
function withOverride(needs, isOverriding) {
	return isOverriding ? `${needs}, and sentinel-override for \`policy-override\`` : needs;
}
function volumeUses(job) {
	return (job.TaskGroups ?? []).flatMap(usesOfGroup);
}
function volumeRights(job) {
	const rights = volumeUses(job).map((use) => {
		if (use.kind === "host") return `${use.capability} on host_volume "${use.source}"`;
		return use.kind === "csi" ? `${use.capability} with plugin:read` : use.capability;
	});
	return [...new Set(rights)];
}
function usesOfGroup(group) {
	const { Volumes, Tasks } = group;
	const mounts = (Tasks ?? []).flatMap((task) => task?.VolumeMounts ?? []);
	const volumes = Object.entries(Volumes ?? {}).flatMap(([name, volume]) => {
		if (volume?.Type === "csi") return [{
			kind: "csi",
			source: volume.Source,
			capability: "csi-mount-volume"
		}];
		if (volume?.Type !== "host") return [];
		const isBidirectional = mounts.some((mount) => mount?.Volume === name && mount.PropagationMode === "bidirectional");
		const capability = volume.ReadOnly && !isBidirectional ? "mount-readonly" : "mount-readwrite";
		return [{
			kind: "host",
			source: volume.Source,
			capability
		}];
	});
	return Tasks?.some((task) => task?.CSIPluginConfig) ? [...volumes, {
		kind: "plugin",
		capability: "csi-register-plugin"
	}] : volumes;
}
function matchesGlob(pattern, text, { anyOne = false } = {}) {
	const source = pattern.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*").replaceAll("?", anyOne ? "." : "\\?");
	return new RegExp(`^${source}$`, "su").test(text);
}
async function requireVolumeRights(api, job) {
	const { namespace } = api.scope;
	if (needsOf$1(job, namespace).length === 0) return;
	const policies = await api.briefly(readOwnPolicies).catch(() => void 0);
	api.signal.throwIfAborted();
	const missing = policies ? missingRights(job, namespace, policies) : [];
	if (missing.length === 0) return;
	throw new UserError(`Nomad would refuse to register job "${job.ID}". The token's policies must grant ${missing.join(", and ")}.`);
}
function missingRights(job, namespace, policies) {
	if (!grants(policies, "Namespaces", namespace, ["submit-job", "register-job"])) return [];
	const unmet = needsOf$1(job, namespace).filter((need) => !need.isMet(policies));
	return [...new Set(unmet.map(({ text }) => text))];
}
function needsOf$1(job, namespace) {
	const inNamespace = (capability, purpose) => ({
		text: `${capability} in namespace "${namespace}" for ${purpose}`,
		isMet: (policies) => grants(policies, "Namespaces", namespace, [capability])
	});
	const readsPlugins = {
		text: "plugin { policy = \"read\" } for CSI volumes",
		isMet: (policies) => policies.some(({ Plugin }) => Plugin?.Policy === "read" || Plugin?.Policy === "write")
	};
	return volumeUses(job).flatMap((use) => {
		if (use.kind === "plugin") return [inNamespace(use.capability, "its CSI plugin")];
		if (use.kind === "csi") return [inNamespace(use.capability, `CSI volume "${use.source}"`), readsPlugins];
		return [hostVolumeNeed(use.source, use.capability)];
	});
}
function hostVolumeNeed(source, capability) {
	return {
		text: `${capability} on host_volume "${source}"`,
		isMet: (policies) => grants(policies, "HostVolumes", source, [capability, "mount-readwrite"])
	};
}
function grants(policies, kind, name, anyOf) {
	const rules = policies.flatMap((policy) => policy[kind] ?? []).filter((rule) => matchesGlob(rule.Name, name));
	const closeness = ({ Name }) => Name === name ? 1e400 : Name.replaceAll("*", "").length;
	const best = Math.max(...rules.map(closeness));
	return rules.filter((rule) => closeness(rule) === best).some(({ Name }) => {
		const capabilities = rules.flatMap((rule) => rule.Name === Name ? rule.Capabilities ?? [] : []);
		return !capabilities.includes("deny") && anyOf.some((capability) => capabilities.includes(capability));
	});
}
async function readOwnPolicies(api) {
	const read = async (path, key) => {
		const { value } = await api.send(api.reading(`/v1/acl/${path}`, "read the token's policies", objectWith(key)));
		if (!value) throw new UserError(`Nomad has no ${path}.`);
		return value;
	};
	const token = await read("token/self", "Type");
	if (token.Type !== "client") return void 0;
	const roles = await Promise.all((token.Roles ?? []).map(({ ID }) => read(`role/${encodeURIComponent(ID)}`, "Policies")));
	const names = new Set([...token.Policies ?? [], ...roles.flatMap((role) => role.Policies.map(({ Name }) => Name))]);
	const parsed = (await Promise.all([...names].map((name) => read(`policy/${encodeURIComponent(name)}`, "RulesJSON")))).flatMap(({ RulesJSON }) => RulesJSON ?? []);
	return parsed.length === names.size ? parsed : void 0;
}
async function planChange(api, job, prior, flags) {
	const planned = await checkedPlan(api, job, prior, flags, true);
	const diff = planned.Diff && withoutDefaults(completeDiff(planned.Diff, job, prior), job);
	const isUncertain = planned.JobModifyIndex !== prior?.JobModifyIndex || Boolean(job.Multiregion);
	return {
		planned: {
			...planned,
			Diff: diff
		},
		changed: isUncertain || diff?.Type !== "None"
	};
}
async function checkRegistrable(api, job, prior, flags) {
	await checkedPlan(api, job, prior, flags, false);
}
async function planInMissingNamespace(api, job) {
	const purpose = `validate job "${job.ID}"`;
	const request = api.writing("/v1/validate/job", purpose, { Job: job }, objectWith("ValidationErrors"));
	const { value, absence } = await api.send({
		...request,
		needs: "read-job"
	});
	if (!value) throw new UserError(`Nomad refused to ${purpose}: ${absence}.`);
	const errors = value.ValidationErrors?.filter((error) => !error.includes("is in nonexistent namespace")) ?? [];
	if (errors.length > 0) throw new UserError(`Job "${job.ID}" is invalid: ${errors.map(tidyError).join("; ")}`);
	await requireVolumeRights(api, job);
	return {
		planned: {
			JobModifyIndex: 0,
			Diff: withoutDefaults(diffOfNewJob(job), job),
			Annotations: null,
			FailedTGAllocs: null,
			Warnings: value.Warnings
		},
		changed: true
	};
}
async function checkedPlan(api, job, prior, flags, withDiff) {
	requireSameKind(job, prior);
	const planned = await api.plan(job, withDiff, flags);
	await requireVolumeRights(api, job);
	return planned;
}
function requireSameKind(job, prior) {
	const change = prior && changeOfKind(job, prior);
	if (!change) return;
	throw new UserError(`Nomad cannot change job "${job.ID}" ${change}. That needs a purge: run \`stop\` with \`purge\` first, which ends what runs, or give the job another ID.`);
}
function changeOfKind(job, prior) {
	const type = job.Type ?? "service";
	const turn = (kind, becomes) => becomes ? `from non-${kind} to ${kind}` : `from ${kind} to non-${kind}`;
	if (type !== prior.Type) return `from type "${prior.Type}" to "${type}"`;
	if (Boolean(job.Periodic) !== Boolean(prior.Periodic)) return turn("periodic", Boolean(job.Periodic));
	if (prior.Dispatched) return turn("dispatched", false);
	if (Boolean(job.ParameterizedJob) === Boolean(prior.ParameterizedJob)) return void 0;
	return turn("parameterized", Boolean(job.ParameterizedJob));
}
function writeOnce(api, write, readBack) {
	let mayHaveLanded = false;
	let wasAccepted = false;
	return api.client.retry(async () => {
		const landed = mayHaveLanded ? await readBack(wasAccepted) : void 0;
		if (landed !== void 0) return landed;
		try {
			return await write();
		} catch (error) {
			const late = mayHaveLanded && error instanceof NomadError ? await readBack(wasAccepted) : void 0;
			if (late !== void 0) return late;
			mayHaveLanded ||= error instanceof TransientError && error.mayHaveLanded;
			wasAccepted ||= error instanceof TransientError && error.wasAccepted;
			throw error;
		}
	}, api.signal);
}
const STUCK_LIMIT = 3;
async function readPrior(api, id) {
	const { value, index } = await api.job(id);
	return {
		job: value,
		index
	};
}
function requireIndex(id, prior, checkIndex) {
	const actual = prior?.JobModifyIndex ?? 0;
	if (checkIndex === void 0 || checkIndex === actual) return;
	const state = !prior ? "does not exist" : checkIndex === 0 ? `exists already, at index ${actual}` : `has changed, and is at index ${actual}`;
	throw new ConflictError(`\`check-index\` is ${checkIndex}, but job "${id}" ${state}. Nothing was registered: plan again.`);
}
async function register(api, request, first) {
	for (let prior = first, stuck = 0;;) {
		const job = request.jobFor(prior.job);
		const index = prior.job?.JobModifyIndex ?? 0;
		requireIndex(job.ID, prior.job, request.checkIndex);
		const unchanged = await evaluateIfUnchanged(api, job, prior.job, request);
		if (unchanged) return unchanged;
		api.signal.throwIfAborted();
		request.onPending?.(prior.job, pendingVersionOf(job, prior.job, request.submission));
		try {
			const write = () => api.register(job, request.submission, index, request.flags);
			const reply = await writeOnce(api, write, (wasAccepted) => readBack$1(api, job, prior, request, wasAccepted));
			return await readRegistered(api, job, prior.job, reply, request.stream).catch(acceptedButUnread);
		} catch (error) {
			if (!isNomadError(error, /Enforcing job modify index/)) throw error;
			request.onPending?.(prior.job, void 0);
			await sleep(100, api.signal);
			prior = await readPrior(api, job.ID);
			if ((prior.job?.JobModifyIndex ?? 0) === index && ++stuck === STUCK_LIMIT) throw new UserError(`${messageOf(error)}. Nomad registers the job in another region than it is read from: set \`region\`.`);
		}
	}
}
async function evaluateIfUnchanged(api, job, prior, { flags, isStaged }) {
	if (!prior?.NomadTokenID || prior.Stop || !runsTheSame(job, prior)) return void 0;
	if (isBatchWork(prior) && !isParent(prior) && !isStaged) return void 0;
	const plan = await planChange(api, job, prior, flags).catch(unlessDenied);
	if (!plan || plan.changed) return void 0;
	const unchanged = {
		job: prior,
		prior,
		changed: false,
		warnings: plan.planned.Warnings
	};
	if (isParent(prior)) return {
		...unchanged,
		evalId: void 0,
		index: prior.ModifyIndex
	};
	const reply = await api.evaluate(job.ID).catch(unlessDenied);
	return reply && {
		...unchanged,
		evalId: reply.EvalID,
		index: reply.EvalCreateIndex
	};
}
function acceptedButUnread(error) {
	if (!(error instanceof UserError)) throw error;
	throw new OutcomeError("unknown", `Nomad accepted the job and carries on, but the step cannot read it: ${error.message}`);
}
async function readBack$1(api, spec, prior, { submission, stream, flags }, wasAccepted) {
	const id = spec.ID;
	const versions = await api.versions(id);
	const isLater = (job) => job.JobModifyIndex > (prior.job?.JobModifyIndex ?? prior.index);
	const isGone = versions.length === 0;
	const next = isGone && (prior.index === 0 || (await api.job(id)).index !== prior.index) ? await stream?.recall((job) => job.ID === id && isLater(job), api.signal) : versions.findLast(isLater);
	if (!next && isGone && wasAccepted) throw new OutcomeError("unknown", "Nomad accepted the job, but it was garbage-collected or purged before it could be read. It was not registered again");
	if (!next) return void 0;
	const isLatest = next === versions[0];
	if (!await isOurVersion(api, next, pendingVersionOf(spec, prior.job, submission), isLatest ? spec : void 0)) {
		if (isLatest && (await planChange(api, spec, next, flags).catch(unlessDenied))?.changed === false) return void 0;
		throw new OutcomeError("superseded", `Nomad's reply to the registration was lost, and someone else has registered version ${versions[0]?.Version} since`);
	}
	return {
		EvalID: [...stream?.heard().flatMap(({ evaluation }) => evaluation ?? []) ?? [], ...(await api.evaluations(id)).value].find((each) => each.JobID === id && each.CreateIndex === next.JobModifyIndex)?.ID ?? "",
		EvalCreateIndex: next.JobModifyIndex,
		JobModifyIndex: next.JobModifyIndex
	};
}
async function readRegistered(api, spec, prior, reply, stream) {
	const job = await storedJob(api, spec, prior, reply, stream);
	const changed = job.JobModifyIndex !== prior?.JobModifyIndex;
	const index = changed ? job.JobModifyIndex : reply.EvalCreateIndex || job.ModifyIndex;
	return {
		job,
		prior,
		changed,
		evalId: reply.EvalID || void 0,
		index,
		warnings: reply.Warnings
	};
}
async function storedJob(api, spec, prior, reply, stream) {
	const at = reply.JobModifyIndex;
	if (prior && at <= prior.ModifyIndex) return prior;
	const { value: current } = await api.job(spec.ID);
	if (current && current.JobModifyIndex <= at) return current;
	const isMadeByUs = at === reply.EvalCreateIndex;
	const listed = current ? versionAt(await api.versions(spec.ID), at) : void 0;
	if (listed && (listed.JobModifyIndex === at || !isMadeByUs)) return listed;
	return await stream?.recall((job) => job.ID === spec.ID && job.JobModifyIndex === at, api.signal) ?? (prior && reply.EvalID && !isMadeByUs ? prior : presumed(spec, prior, at, api.scope.namespace));
}
function presumed(spec, prior, index, namespace) {
	return {
		Datacenters: null,
		...spec,
		Type: spec.Type ?? "service",
		Namespace: namespace,
		TaskGroups: spec.TaskGroups ?? [],
		Status: "pending",
		Stop: false,
		Stable: false,
		SubmitTime: 0,
		Version: prior ? prior.Version + 1 : 0,
		CreateIndex: prior?.CreateIndex ?? index,
		ModifyIndex: index,
		JobModifyIndex: index
	};
}
function warnOfLoweredCounts(reporter, job, prior, written = job) {
	for (const { group, from, to } of loweredCounts(job, prior)) reporter.warning(`The count of group "${group}" goes down from ${from} to ${to}. If it was scaled on purpose, \`preserve-counts\` keeps it.`);
	if (!prior?.Stop) return;
	for (const group of groupsKeptAtZero(job, written)) {
		if (prior.TaskGroups.find(({ Name }) => Name === group)?.Count !== 0) continue;
		reporter.warning(`Group "${group}" was scaled to 0 before the job was stopped, and \`preserve-counts\` keeps that, so it runs nothing. Deploy once without \`preserve-counts\`, or scale the group up.`);
	}
}
async function readVariable(api, path) {
	const request = api.reading(`/v1/var/${path}`, `read variable "${path}"`, objectWith("ModifyIndex"));
	return (await api.send({
		...request,
		needs: `\`read\` on the variables at path "${path}"`,
		isSensitive: true
	})).value;
}
async function setVariable(api, path, items, atIndex) {
	const isEmpty = Object.keys(items).length === 0;
	const url = `/v1/var/${path}?cas=${atIndex}`;
	const request = isEmpty ? {
		...api.writing(url, `delete variable "${path}"`, void 0, textOf$2),
		method: "DELETE"
	} : api.writing(url, `write variable "${path}"`, { Items: items }, objectWith("ModifyIndex"));
	const needs = `\`${isEmpty ? "destroy" : "write"}\` on the variables at path "${path}"`;
	try {
		await api.send({
			...request,
			needs,
			isSensitive: true,
			isWrite: true
		});
		return true;
	} catch (error) {
		if (error instanceof NomadError && error.status === 409) return false;
		throw error;
	}
}
async function readItems$1(api, path, secrets) {
	const variable = await readVariable(api, path);
	const items = new Map(Object.entries(variable?.Items ?? {}));
	for (const value of items.values()) if (!/^(true|false|null|\d{1,5})$/.test(value)) secrets.add(value, { isAnnounced: false });
	return {
		items,
		index: variable?.ModifyIndex ?? 0
	};
}
async function changeItems(api, path, secrets, changesFor) {
	for (;;) {
		const { items, index } = await readItems$1(api, path, secrets);
		const changes = changesFor(items);
		if (changes.size === 0) return index;
		const next = [...new Map([...items, ...changes])].filter((item) => item[1] !== void 0);
		if (await setVariable(api, path, Object.fromEntries(next), index)) return (await readItems$1(api, path, secrets)).index;
		await sleep(100, api.signal);
	}
}
function sizeOf(items) {
	return sum([...items].map(([key, value]) => Buffer.byteLength(key) + Buffer.byteLength(value)));
}
function whatIsWrongWithPath(path) {
	if (!/^[\w~/-]{1,128}$/.test(path)) return "Use at most 128 letters, digits, \"-\", \"_\", \"~\" and \"/\".";
	if (path.split("/").includes("")) return "Leave out a slash at its start or end, and double slashes.";
	return /^nomad(\/|$)/.test(path) && !/^nomad\/(jobs(\/|$)|sentinel(\/|$)|job-templates\/[^/]+$)/.test(path) ? "Under \"nomad\", use \"nomad/jobs\" or a path below it." : void 0;
}
async function planSecrets(step, refs, { items, path: given, doubtful }) {
	const path = given ?? defaultPath(refs);
	if (doubtful.length > 0) step.reporter.warning(`\`secrets\` stores ${doubtful.join(", ")} as written, with the quotes or the comment. Remove those, or give \`secrets\` as a JSON object if they belong to the value.`);
	return Promise.all(scopesOf$1(refs).map(async (scope) => {
		const { items: stored } = await readItems$1(step.api.in(scope), path, step.reporter.secrets);
		const bytes = sizeOf(new Map([...stored, ...items]));
		if (bytes > 65536) throw new UserError(`With \`secrets\`, variable "${path}" would hold ${bytes} bytes, and Nomad takes at most 64 KiB. Move some items to another \`secrets-path\`.`);
		return {
			scope,
			path,
			items,
			keys: [...differences(stored, items).keys()]
		};
	}));
}
async function writeSecrets({ api, reporter, journal }, plans) {
	const changed = [];
	for (const { scope, path, items } of plans.filter(({ keys }) => keys.length > 0)) {
		const before = new Map();
		journal.secrets.push({
			scope,
			path,
			items,
			before
		});
		const index = await changeItems(api.in(scope), path, reporter.secrets, (stored) => {
			const changes = differences(stored, items);
			for (const key of changes.keys()) before.set(key, stored.get(key));
			return changes;
		});
		if (before.size === 0) continue;
		reporter.info(`Wrote ${[...before.keys()].join(", ")} to ${nameOfVariable(scope, path)}.`);
		changed.push({
			scope,
			path,
			index,
			writtenAt: Date.now()
		});
	}
	return changed;
}
async function restoreSecrets(api, reporter, receipt, keepsNewKeys) {
	const { scope, path, items, before } = receipt;
	const restored = new Set();
	try {
		const index = await changeItems(api.in(scope), path, reporter.secrets, (stored) => {
			const ours = [...before].filter(([key, value]) => stored.get(key) === items.get(key) && !(keepsNewKeys && value === void 0));
			for (const [key] of ours) restored.add(key);
			return new Map(ours);
		});
		if (restored.size === 0) return void 0;
		reporter.notice(`Restored ${[...restored].join(", ")} in ${nameOfVariable(scope, path)}.`);
		return {
			scope,
			path,
			index,
			writtenAt: Date.now()
		};
	} catch (error) {
		reporter.warning(`Cannot restore ${[...before.keys()].join(", ")} in ${nameOfVariable(scope, path)}: ${messageOf(error)}`);
		return;
	}
}
function differences(stored, items) {
	return new Map([...items].filter(([key, value]) => stored.get(key) !== value));
}
function defaultPath(refs) {
	if (refs.length > 1) throw new UserError("With several jobs, `secrets` needs `secrets-path`. Every job of a namespace may read \"nomad/jobs\".");
	const path = `nomad/jobs/${refs[0]?.id}`;
	const fault = whatIsWrongWithPath(path);
	if (fault) throw new UserError(`A variable's path cannot be "${path}", so \`secrets\` needs \`secrets-path\`. ${fault}`);
	return path;
}
function nameOfVariable({ namespace }, path) {
	return `variable "${path}" of namespace "${namespace}"`;
}
async function preflight(step, jobs, options) {
	const refs = jobs.map(({ ref }) => ref);
	if (refs.length === 0) return {
		missingNamespaces: [],
		secrets: []
	};
	const [missingNamespaces, secrets] = await Promise.all([findMissingNamespaces(step, scopesOf$1(refs), options.createNamespace), options.secrets ? planSecrets(step, refs, options.secrets) : []]);
	return {
		missingNamespaces,
		secrets
	};
}
function checkStages({ reporter }, jobs, { detach, promote }) {
	const last = jobs.at(-1)?.stage;
	const early = jobs.filter(({ stage }) => stage !== last);
	if (early.length > 0 && detach) throw new UserError("`detach` returns before the outcome is known, and the next stage needs it. Remove `detach`, or the `---` lines of `jobspec`.");
	const held = promote ? void 0 : early.find(({ job }) => hasManualCanaries(job));
	if (held) throw new UserError(`Job "${held.ref.id}" has canaries that wait for promotion, so the stage after it could start before it serves. Set \`promote\`, set \`auto_promote\` in ${held.file}, or move it to the last stage.`);
	for (const { job, ref, stage } of early.filter(({ job }) => isParent(job))) reporter.notice(`Job "${ref.id}" is ${job.Periodic ? "periodic" : "parameterized"}, so deploying it runs nothing, and stage ${stage} does not wait for its work. To run it first, use \`dispatch\` in a step before this one.`);
}
async function hasFailedBefore(api, prior) {
	if (!prior || prior.Stop || !isBatchWork(prior) || isParent(prior)) return false;
	const { value } = await api.allocations(prior.ID);
	const own = value.filter((alloc) => runsOnEveryNode(prior) || alloc.JobVersion === prior.Version);
	const latest = [...groupBy(own, (alloc) => `${alloc.Name} ${runsOnEveryNode(prior) ? alloc.NodeID : ""}`).values()].flatMap((each) => newest(each) ?? []);
	return !latest.some(isLive) && latest.some((alloc) => hasEnded(alloc) && !hasSucceeded$1(alloc, prior));
}
async function findMissingNamespaces({ api }, scopes, mayCreate) {
	const exist = await Promise.all(scopes.map((scope) => namespaceExists(api.in(scope))));
	const missing = scopes.filter((_, at) => exist[at] === false);
	for (const { namespace } of missing) {
		if (!mayCreate) throw new UserError(`There is no namespace "${namespace}". Check \`namespace\` and the jobspec, or set \`create-namespace\`.`);
		if (!/^[a-zA-Z\d-]{1,128}$/.test(namespace)) throw new UserError(`\`create-namespace\` cannot create "${namespace}". A namespace has at most 128 letters, digits and hyphens.`);
	}
	return missing;
}
const AMOUNTS = [
	"CPU",
	"Cores",
	"MemoryMB",
	"MemoryMaxMB"
];
function warnOfUnpreservedResources(reporter, job, prior) {
	const changed = job.TaskGroups.flatMap((group) => {
		const before = prior?.TaskGroups.find(({ Name }) => Name === group.Name)?.Tasks ?? [];
		return (group.Tasks ?? []).filter((task) => before.some((old) => old.Name === task.Name && differInResources(old, task))).map((task) => `task "${task.Name}" of group "${group.Name}"`);
	});
	if (changed.length === 0) return;
	reporter.warning(`Nomad ignored \`preserve-resources\`, which needs Nomad 1.11. The jobspec's resources now hold for ${some(changed, 3, ", ")}.`);
}
function differInResources(a, b) {
	return AMOUNTS.some((amount) => (a.Resources?.[amount] ?? 0) !== (b.Resources?.[amount] ?? 0));
}
const START_FAILURES = new Set([
	"Driver Failure",
	"Setup Failure",
	"Failed Validation",
	"Failed Artifact Download",
	"Task hook failed"
]);
const EVENT_LIMIT = 10;
function lastFailureOf({ Events, Failed }) {
	if (!Events) return void 0;
	let isOver = false;
	for (const attempt of attemptsIn(Events).reverse()) {
		const failure = failureIn(attempt, Failed);
		if (failure) return {
			...failure,
			isOver
		};
		isOver ||= !Failed && attempt.some(({ Type }) => Type === "Started");
	}
	if (!Failed) return void 0;
	const event = Events.findLast(failsTask) ?? Events.at(-1);
	return event && {
		kind: "crash",
		detail: quoted(event),
		at: timeOf(event)
	};
}
function attemptsIn(events) {
	const attempts = [[]];
	for (const event of events) {
		attempts.at(-1)?.push(event);
		if (event.Type === "Restarting") attempts.push([]);
	}
	return events.length >= EVENT_LIMIT && attempts.length > 1 && events[0]?.Type === "Terminated" ? attempts.slice(1) : attempts;
}
function failureIn(attempt, hasFailed) {
	const hasStarted = attempt.some(({ Type }) => Type === "Started");
	const end = attempt.findIndex((event) => endsRun(event) || !hasStarted && failsStart(event));
	const event = attempt[end];
	if (!event) return void 0;
	const at = timeOf(event);
	if (failsStart(event)) return {
		kind: "cannot-start",
		detail: quoted(event),
		at
	};
	if (event.Type !== "Terminated") return killOf(event);
	const isRetried = attempt.slice(end).some(({ Type }) => Type === "Restarting" || Type === "Not Restarting");
	const isRerun = attempt.slice(end).some(({ Type }) => Type === "Restart Signaled");
	return exitOf(event, hasFailed || isRetried && !isRerun);
}
function failsStart({ Type }) {
	return START_FAILURES.has(Type);
}
function endsRun(event) {
	return event.Type === "Terminated" || event.Type === "Restart Signaled" || isKill(event);
}
function exitOf(event, shouldRun) {
	const exitCode = exitCodeOf(event);
	const signal = Number(event.Details?.signal);
	const at = timeOf(event);
	if (event.Details?.oom_killed === "true") return {
		kind: "oom",
		detail: `ran out of memory (OOM) and exited with code ${exitCode}`,
		exitCode,
		at
	};
	if (signal) return {
		kind: "crash",
		detail: `got signal ${signal} and exited with code ${exitCode}`,
		exitCode,
		at
	};
	if (exitCode !== 0) return {
		kind: "crash",
		detail: `exited with code ${exitCode}`,
		exitCode,
		at
	};
	return shouldRun ? {
		kind: "crash",
		detail: "exited with code 0, although it is meant to keep running",
		exitCode,
		at
	} : void 0;
}
function killOf(event) {
	const { DisplayMessage: message = "" } = event;
	const at = timeOf(event);
	if (failsTask(event)) return {
		kind: "killed",
		detail: `was killed by Nomad: ${message}`,
		at
	};
	const check = event.Type === "Restart Signaled" && /^healthcheck: (.*)/s.exec(message)?.[1];
	return check ? {
		kind: "killed",
		detail: `was killed by \`check_restart\`: ${check}`,
		at
	} : void 0;
}
function failsTask({ Details }) {
	return Details?.fails_task === "true";
}
function quoted({ Type, DisplayMessage }) {
	return `failed (${Type})${DisplayMessage ? `: ${DisplayMessage}` : ""}`;
}
function timeOf({ Time }) {
	return Time ? Time / NANOS_PER_MS : void 0;
}
const TEXT_LIMIT = 500;
const OUTPUT_LIMIT = 160;
const CAUSE_LIMIT = 5;
const ASIDES = new Set([
	"Alloc Unhealthy",
	"Killing",
	"Killed",
	"Reconnected"
]);
const SLOW_STEPS = new Set(["Driver", "Downloading Artifacts"]);
function isTaskFailure({ kind }) {
	return kind === "crash" || kind === "oom" || kind === "cannot-start" || kind === "killed";
}
function causeOf(alloc) {
	return causesOf(alloc)[0];
}
function causesOf(alloc) {
	if (isUneventful(alloc)) return [];
	const tasks = Object.entries(alloc.TaskStates ?? {});
	const failures = failuresOf(tasks);
	const current = failures.filter((cause) => !cause.isOver);
	const past = failures.filter((cause) => cause.isOver);
	if (current.length > 0) {
		const isKilled = current.every(({ kind }) => kind === "killed");
		return [
			...current,
			...past,
			...isKilled ? checkFailures(alloc) : []
		];
	}
	const stalls = stallsOf(alloc, tasks);
	const faults = [
		...stalls.filter(({ kind }) => kind === "blocked"),
		...stalls.length > 0 ? [] : checkFailures(alloc),
		...past
	];
	if (faults.length > 0) return faults;
	return stalls.length > 0 ? stalls : [markOf(alloc, tasks) ?? endOf(alloc) ?? []].flat();
}
function isUneventful(alloc) {
	const states = Object.values(alloc.TaskStates ?? {});
	return isLive(alloc) && !alloc.checks && states.every(({ State, Events }) => State === "running" && !Events);
}
function failuresOf(tasks) {
	const found = tasks.flatMap(([task, state]) => {
		const failure = lastFailureOf(state);
		return failure ? [{
			task,
			state,
			failure
		}] : [];
	});
	found.sort((a, b) => Number(b.state.Failed) - Number(a.state.Failed) || (a.failure.at ?? 0) - (b.failure.at ?? 0));
	return found.map(({ task, failure: { detail, ...facts } }) => ({
		...facts,
		...about(task, detail)
	}));
}
function checkFailures({ checks, DeploymentStatus }) {
	return failingChecks(checks).map((check) => {
		const status = check.statusCode ? ` with status ${check.statusCode}` : "";
		const output = !check.statusCode || DeploymentStatus?.Healthy === false ? oneLine(check.output, OUTPUT_LIMIT) : "";
		return {
			kind: "check",
			task: void 0,
			text: `${nameOfCheck(check)} fails${status}${output && `: ${output}`}`,
			check
		};
	});
}
function stallsOf(alloc, tasks) {
	const isMarked = alloc.DeploymentStatus?.Healthy === false;
	return [...tasks.flatMap(([task, { State, Events }]) => {
		const event = State === "pending" || isMarked ? Events?.findLast(({ Type }) => !ASIDES.has(Type)) : void 0;
		const kind = event && stallKind(event);
		return kind ? [{
			kind,
			...about(task, `has not started: ${event.DisplayMessage}`),
			at: timeOf(event)
		}] : [];
	}), ...holdersOf(alloc)];
}
function stallKind({ Type }) {
	if (Type === "Template") return "blocked";
	return SLOW_STEPS.has(Type) ? "starting" : void 0;
}
function holdersOf({ group, TaskStates }) {
	const stateOf = (name) => TaskStates?.[name]?.State;
	const tasks = group?.Tasks ?? [];
	const main = tasks.filter(({ Lifecycle }) => !Lifecycle);
	return tasks.flatMap(({ Name, Lifecycle }) => {
		if (!Lifecycle || Lifecycle.Sidecar || stateOf(Name) !== "running") return [];
		const isPrestart = Lifecycle.Hook === "prestart";
		if (!main.every((task) => stateOf(task.Name) === (isPrestart ? "pending" : "dead"))) return [];
		const held = isPrestart ? `task ${main.map((task) => `"${task.Name}"`).join(", ")}` : "the end of the allocation";
		return [{
			kind: "starting",
			...about(Name, `(${Lifecycle.Hook}) is still running, and holds up ${held}`)
		}];
	});
}
function markOf(alloc, tasks) {
	for (const [task, state] of tasks) {
		const event = state.Events?.findLast(({ Type }) => Type === "Alloc Unhealthy");
		if (!event) continue;
		const checks = some(unprovenChecks(alloc), 3, ", ");
		const hasRun = (timeOf(event) ?? 0) - Date.parse(state.StartedAt ?? "") >= (alloc.group?.Update?.MinHealthyTime ?? 0) / NANOS_PER_MS;
		return {
			kind: "unhealthy",
			...about(task, `is unhealthy: ${checks && hasRun ? `it runs, but Nomad did not see ${checks} pass in time` : event.DisplayMessage}`),
			at: timeOf(event)
		};
	}
}
function unprovenChecks({ checks, group }) {
	return (checks?.results?.filter(({ status }) => status !== "passing") ?? (group ? countedChecks(group) : [])).map(nameOfCheck);
}
function endOf(alloc) {
	if (isLive(alloc)) return void 0;
	const text = alloc.DesiredDescription || alloc.ClientDescription || `it is ${alloc.ClientStatus}`;
	return {
		kind: "ended",
		task: void 0,
		text: oneLine(text)
	};
}
function about(task, detail) {
	return {
		task,
		text: oneLine(`task "${task}" ${detail}`, TEXT_LIMIT)
	};
}
function blame(alloc) {
	const said = new Set();
	const texts = causesOf(alloc).map(({ task, text }) => {
		const detail = text.replace(`task "${task}" `, "");
		const isRepeated = said.has(detail);
		said.add(detail);
		return isRepeated && task ? `likewise task "${task}"` : text;
	});
	return `${some(texts, CAUSE_LIMIT) || `it is ${alloc.ClientStatus}`} (${nameOf$4(alloc)})`;
}
function worstAllocation({ own }) {
	const ranked = own.map((alloc) => ({
		alloc,
		rank: rankOf(alloc)
	})).filter(({ rank }) => rank > 0);
	const worst = ranked.reduce((highest, { rank }) => Math.max(highest, rank), 0);
	return newest(ranked.filter(({ rank }) => rank === worst).map(({ alloc }) => alloc));
}
const RANKS = {
	well: 0,
	slow: 1,
	replaced: 2,
	unwell: 3,
	failed: 4
};
function rankOf(alloc) {
	if (alloc.ClientStatus === "failed") return alloc.NextAllocation ? RANKS.replaced : RANKS.failed;
	const cause = causeOf(alloc);
	if (!cause || cause.kind === "ended") return RANKS.well;
	const mark = alloc.DeploymentStatus?.Healthy;
	if (mark === true && (cause.isOver || !isLive(alloc))) return RANKS.well;
	if (mark === false) return RANKS.unwell;
	return cause.kind === "starting" || cause.isOver || !isLive(alloc) ? RANKS.slow : RANKS.unwell;
}
function baselineOf({ allocations }) {
	return new Map([...allocations.values()].map((alloc) => [alloc.ID, latestEventTime(alloc)]));
}
function cutoffFor(alloc, baseline) {
	return baseline.get(alloc.ID) ?? Number.NEGATIVE_INFINITY;
}
function failureAfter(alloc, job, cutoff) {
	const { ClientStatus, DesiredStatus } = alloc;
	if (ClientStatus === "lost" || ClientStatus === "unknown") return void 0;
	if (DesiredStatus !== "run" && ClientStatus !== "failed") return void 0;
	const isPoststop = ({ task }) => DesiredStatus !== "run" && groupOf(alloc, job)?.Tasks?.find(({ Name }) => Name === task)?.Lifecycle?.Hook === "poststop";
	return causesOf(alloc).find((cause) => isTaskFailure(cause) && (cause.at ?? 0) > cutoff && !isPoststop(cause));
}
function latestEventTime({ TaskStates }) {
	const times = Object.values(TaskStates ?? {}).flatMap(({ StartedAt, Events }) => [Date.parse(StartedAt ?? "") || 0, ...(Events ?? []).map(({ Time }) => Time / NANOS_PER_MS)]);
	return Math.max(0, ...times);
}
const IMPLIED = [
	[/^\$\{attr\.consul\.([^.}]+\.)?version\}/, "a `service` needs Consul on the node, unless it sets `provider = \"nomad\"`"],
	[/^\$\{attr\.vault\.([^.}]+\.)?version\}/, "a `vault` block needs a client that is connected to Vault"],
	[/^\$\{attr\.plugins\.cni\./, "the network mode `bridge` needs the CNI plugins on the node"]
];
function describePlacement(failures, job) {
	return Object.entries(failures ?? {}).map(([name, metrics]) => {
		const found = obstaclesIn$1(metrics, job?.TaskGroups?.find(({ Name }) => Name === name));
		return `group "${name}" cannot be placed: ${(found.length > 0 ? [...found, ...uncounted(metrics)] : [noNode(metrics, job)]).join(", ")}`;
	});
}
function obstaclesIn$1(metrics, group) {
	return [
		...Object.entries(metrics.DimensionExhausted ?? {}).map(([what, n]) => `${what} exhausted on ${count(n, "node")}`),
		...Object.entries(metrics.ConstraintFiltered ?? {}).map(([what, n]) => `constraint "${what}" excludes ${count(n, "node")}${needs(what, group)}${originOf(what)}`),
		...(metrics.QuotaExhausted ?? []).map((what) => `quota reached (${what})`)
	];
}
function needs(constraint, group) {
	let named = "";
	if (constraint === "missing compatible host volumes") named = listed("host volume", Object.values(group?.Volumes ?? {}).filter(({ Type }) => Type !== "csi").map(({ Source }) => Source));
	else if (constraint === "missing drivers") named = listed("driver", group?.Tasks?.map(({ Driver }) => Driver));
	return named && ` (it needs ${named})`;
}
function originOf(constraint) {
	const origin = IMPLIED.find(([pattern]) => pattern.test(constraint))?.[1];
	return origin ? ` (${origin})` : "";
}
function uncounted({ NodesEvaluated, NodesExhausted, NodesAvailable, CoalescedFailures }) {
	const hasMoreNodes = Object.values(NodesAvailable ?? {}).some((n) => n > 1);
	return NodesEvaluated === 1 && NodesExhausted === 1 && hasMoreNodes && CoalescedFailures ? [`and ${count(CoalescedFailures, "more placement")} failed`] : [];
}
function noNode({ NodesEvaluated }, job) {
	if (NodesEvaluated > 0) return `none of ${count(NodesEvaluated, "node")} fits`;
	const asked = [listed("datacenter", job?.Datacenters), listed("node pool", [job?.NodePool])].filter(Boolean);
	return `no node is ready and eligible in its datacenters and node pool${asked.length > 0 ? ` (${asked.join("; ")})` : ""}`;
}
function listed(noun, names) {
	const quoted = [...new Set(names)].filter(Boolean).map((name) => `"${name}"`);
	return quoted.length > 0 ? `${noun}${quoted.length > 1 ? "s" : ""} ${quoted.join(", ")}` : "";
}
function viewOf(snapshot, now) {
	const { job, since } = snapshot.target;
	const reborn = snapshot.job.CreateIndex > job.CreateIndex ? snapshot.job.CreateIndex : Number.POSITIVE_INFINITY;
	const allocations = [...snapshot.allocations.values()].filter((each) => each.CreateIndex >= job.CreateIndex && each.CreateIndex < reborn);
	const deployment = newest([...snapshot.deployments.values()].filter((each) => each.JobCreateIndex === job.CreateIndex && each.JobVersion === job.Version));
	const open = [...snapshot.evaluations.values()].filter((each) => !each.isGone && ["pending", "blocked"].includes(each.Status));
	const evaluations = [...snapshot.evaluations.values()].filter((each) => each.ModifyIndex >= job.JobModifyIndex);
	const refusals = evaluations.filter((each) => each.FailedTGAllocs).sort((a, b) => b.ModifyIndex - a.ModifyIndex);
	return {
		snapshot,
		now,
		job,
		since,
		isNew: since <= job.JobModifyIndex,
		groups: job.TaskGroups.filter((group) => countOf(group) > 0),
		deployment,
		isHistory: deployment !== void 0 && deployment.CreateIndex < since && !snapshot.witnessed.has(deployment.ID),
		own: allocations.filter((each) => each.JobVersion === job.Version),
		earlier: allocations.filter((each) => each.JobVersion >= 0 && each.JobVersion < job.Version),
		evaluations,
		isEvaluating: open.some((each) => each.Status === "pending" && !isDelayed(each)),
		isQuiet: open.every((each) => each.TriggeredBy === "max-disconnect-timeout"),
		obstacles: open.some((each) => each.Status === "blocked") ? describePlacement(refusals[0]?.FailedTGAllocs, job) : []
	};
}
function byAllocationIndex(allocations, group, job) {
	const members = allocations.filter((each) => each.TaskGroup === group.Name);
	return groupBy(members, (each) => runsOnEveryNode(job) ? each.NodeID : each.Name);
}
function canariesOf(state, { own }) {
	const ids = new Set(state?.PlacedCanaries);
	return own.filter((each) => ids.has(each.ID));
}
function hasUnlistedAllocations({ snapshot }) {
	const counted = sum(Object.values(snapshot.summary?.Summary ?? {}).map((group) => group.Starting + group.Running));
	const known = [...snapshot.allocations.values()];
	return counted > known.filter((each) => each.isGone && each.ClientStatus === "pending").length && !known.some(isLive);
}
function disconnectedNodes({ snapshot }) {
	return new Set(snapshot.nodes?.filter(({ Status }) => Status === "disconnected").map(({ ID }) => ID));
}
function failedEvaluation({ evaluations }) {
	const latest = evaluations.filter((each) => each.Status === "complete" || each.Status === "failed").sort((a, b) => b.ModifyIndex - a.ModifyIndex)[0];
	return latest?.Status === "failed" ? latest : void 0;
}
function isDelayed({ WaitUntil, TriggeredBy }) {
	return Date.parse(WaitUntil ?? "") > 0 || TriggeredBy === "failed-follow-up";
}
const GRACE_MS = {
	seen: 2e3,
	unseen: 1e4
};
const EVALUATING = {
	status: "waiting",
	reason: "waiting for the scheduler"
};
function failure$1(culprit, remark) {
	return {
		status: "failed",
		reason: [blame(culprit), remark].filter(Boolean).join(", "),
		culprit
	};
}
function crashesIn(history, { since }) {
	return history.filter((each) => each.ClientStatus === "failed" && each.CreateIndex >= since).length;
}
function isDisconnected(alloc) {
	return alloc.ClientStatus === "unknown" && alloc.DesiredStatus === "run" && !alloc.isGone;
}
function awaitingNode(alloc) {
	return `waiting for ${nameOf$4(alloc)}, whose node is disconnected`;
}
function awaitPlacement(view, down, final) {
	if (view.obstacles.length > 0) return {
		status: "waiting",
		reason: view.obstacles.join("; ")
	};
	if (down && isDisconnected(down)) return {
		status: "waiting",
		reason: awaitingNode(down)
	};
	const reason = down ? `waiting for a replacement: ${blame(down)}` : "waiting for the allocations to appear";
	if (!view.isQuiet) return down || !view.isEvaluating ? {
		status: "waiting",
		reason
	} : EVALUATING;
	if (hasUnlistedAllocations(view)) return {
		status: "waiting",
		reason,
		isDoubtful: true
	};
	const until = view.snapshot.changedAt + (down && !down.isGone ? GRACE_MS.seen : GRACE_MS.unseen);
	return view.now < until ? {
		status: "waiting",
		reason,
		until,
		isDoubtful: true
	} : final;
}
function worstOf(verdicts) {
	const final = verdicts.find((each) => each && each.status !== "waiting");
	const waits = verdicts.filter((each) => each?.status === "waiting");
	if (final || waits.length === 0) return final;
	let until = Number.POSITIVE_INFINITY;
	for (const wait of waits) until = Math.min(until, wait.until ?? until);
	const reason = [...new Set(waits.map((each) => each.reason))].slice(0, 3).join("; ");
	const needsChecks = waits.flatMap((each) => each.needsChecks ?? []);
	const isDoubtful = waits.some((each) => each.isDoubtful);
	return {
		status: "waiting",
		reason,
		until,
		isDoubtful,
		needsChecks,
		needsEvaluation: waits.some((each) => each.needsEvaluation)
	};
}
var import_umd = __commonJSMin(((exports, module, this$1) => {
	var define;
	(function(global, factory) {
		typeof exports === "object" && typeof module !== "undefined" ? factory(exports) : typeof define === "function" && define.amd ? define(["exports"], factory) : (global = typeof globalThis !== "undefined" ? globalThis : global || self, factory(global.compareVersions = {}));
	})(this$1, (function(exports) {
		"use strict";
		const semver = /^[v^~<>=]*?(\d+)(?:\.([x*]|\d+)(?:\.([x*]|\d+)(?:\.([x*]|\d+))?(?:-([\da-z\-]+(?:\.[\da-z\-]+)*))?(?:\+[\da-z\-]+(?:\.[\da-z\-]+)*)?)?)?$/i;
		const validateAndParse = (version) => {
			if (typeof version !== "string") throw new TypeError("Invalid argument expected string");
			const match = version.match(semver);
			if (!match) throw new Error(`Invalid argument not valid semver ('${version}' received)`);
			match.shift();
			return match;
		};
		const isWildcard = (s) => s === "*" || s === "x" || s === "X";
		const tryParse = (v) => {
			const n = parseInt(v, 10);
			return isNaN(n) ? v : n;
		};
		const forceType = (a, b) => typeof a !== typeof b ? [String(a), String(b)] : [a, b];
		const compareStrings = (a, b) => {
			if (isWildcard(a) || isWildcard(b)) return 0;
			const [ap, bp] = forceType(tryParse(a), tryParse(b));
			if (ap > bp) return 1;
			if (ap < bp) return -1;
			return 0;
		};
		const compareSegments = (a, b) => {
			for (let i = 0; i < Math.max(a.length, b.length); i++) {
				const r = compareStrings(a[i] || "0", b[i] || "0");
				if (r !== 0) return r;
			}
			return 0;
		};
		const compareVersions = (v1, v2) => {
			const n1 = validateAndParse(v1);
			const n2 = validateAndParse(v2);
			const p1 = n1.pop();
			const p2 = n2.pop();
			const r = compareSegments(n1, n2);
			if (r !== 0) return r;
			if (p1 && p2) return compareSegments(p1.split("."), p2.split("."));
			else if (p1 || p2) return p1 ? -1 : 1;
			return 0;
		};
		const compare = (v1, v2, operator) => {
			assertValidOperator(operator);
			const res = compareVersions(v1, v2);
			return operatorResMap[operator].includes(res);
		};
		const operatorResMap = {
			">": [1],
			">=": [0, 1],
			"=": [0],
			"<=": [-1, 0],
			"<": [-1],
			"!=": [-1, 1]
		};
		const allowedOperators = Object.keys(operatorResMap);
		const assertValidOperator = (op) => {
			if (typeof op !== "string") throw new TypeError(`Invalid operator type, expected string but got ${typeof op}`);
			if (allowedOperators.indexOf(op) === -1) throw new Error(`Invalid operator, expected one of ${allowedOperators.join("|")}`);
		};
		const satisfies = (version, range) => {
			range = range.replace(/([><=]+)\s+/g, "$1");
			if (range.includes("||")) return range.split("||").some((r) => satisfies(version, r));
			else if (range.includes(" - ")) {
				const [a, b] = range.split(" - ", 2);
				return satisfies(version, `>=${a} <=${b}`);
			} else if (range.includes(" ")) return range.trim().replace(/\s{2,}/g, " ").split(" ").every((r) => satisfies(version, r));
			const m = range.match(/^([<>=~^]+)/);
			const op = m ? m[1] : "=";
			if (op !== "^" && op !== "~") return compare(version, range, op);
			const [v1, v2, v3, , vp] = validateAndParse(version);
			const [r1, r2, r3, , rp] = validateAndParse(range);
			const v = [
				v1,
				v2,
				v3
			];
			const r = [
				r1,
				r2 !== null && r2 !== void 0 ? r2 : "x",
				r3 !== null && r3 !== void 0 ? r3 : "x"
			];
			if (rp) {
				if (!vp) return false;
				if (compareSegments(v, r) !== 0) return false;
				if (compareSegments(vp.split("."), rp.split(".")) === -1) return false;
			}
			const nonZero = r.findIndex((v) => v !== "0") + 1;
			const i = op === "~" ? 2 : nonZero > 1 ? nonZero : 1;
			if (compareSegments(v.slice(0, i), r.slice(0, i)) !== 0) return false;
			if (compareSegments(v.slice(i), r.slice(i)) === -1) return false;
			return true;
		};
		const validate = (version) => typeof version === "string" && /^[v\d]/.test(version) && semver.test(version);
		const validateStrict = (version) => typeof version === "string" && /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-((?:0|[1-9]\d*|\d*[a-zA-Z-][0-9a-zA-Z-]*)(?:\.(?:0|[1-9]\d*|\d*[a-zA-Z-][0-9a-zA-Z-]*))*))?(?:\+([0-9a-zA-Z-]+(?:\.[0-9a-zA-Z-]+)*))?$/.test(version);
		exports.compare = compare;
		exports.compareVersions = compareVersions;
		exports.satisfies = satisfies;
		exports.validate = validate;
		exports.validateStrict = validateStrict;
	}));
}))();
function whyUnavailable(node, job) {
	const datacenters = job.Datacenters ?? ["*"];
	const pool = job.NodePool || "default";
	if (!datacenters.some((pattern) => matchesGlob(pattern, node.Datacenter))) return `it is in datacenter ${node.Datacenter}`;
	if (pool !== "all" && pool !== (node.NodePool || "default")) return `it is in node pool ${node.NodePool}`;
	if (node.Status !== "ready") return `it is ${node.Status}`;
	if (node.Drain) return "it is draining";
	return node.SchedulingEligibility === "eligible" ? void 0 : "it is drained or marked ineligible";
}
function whyFiltered(node, job, group) {
	const tasks = group.Tasks ?? [];
	const driver = tasks.find(({ Driver }) => Driver && node.Drivers && !node.Drivers[Driver]?.Healthy)?.Driver;
	if (driver) return `its ${driver} driver is missing or unhealthy`;
	if (!node.Attributes) return void 0;
	const volume = Object.values(group.Volumes ?? {}).find(({ Type, Source }) => Type === "host" && !Object.hasOwn(node.HostVolumes ?? {}, Source));
	if (volume) return `it has no host volume "${volume.Source}"`;
	const broken = [
		job,
		group,
		...tasks
	].flatMap((each) => each.Constraints ?? []).find((constraint) => holds(constraint, node) === false);
	return broken && `constraint "${[
		broken.LTarget,
		broken.Operand,
		broken.RTarget
	].join(" ").trim()}" excludes it`;
}
function hasHiddenFilters(job) {
	const isPlain = (port) => !port.HostNetwork || port.HostNetwork === "default";
	return job.TaskGroups.some((group) => group.Tasks?.some((task) => task.Resources?.Devices?.length) || Object.keys(group.Volumes ?? {}).length > 0 || group.Networks?.some((net) => (net.Mode || "host") !== "host" || ![...net.ReservedPorts ?? [], ...net.DynamicPorts ?? []].every(isPlain)) || [job, group].some((each) => each.Constraints?.some(({ Operand }) => Operand === "distinct_property")));
}
function nodeValue(name, node) {
	const own = {
		"node.unique.id": node.ID,
		"node.unique.name": node.Name,
		"node.datacenter": node.Datacenter,
		"node.class": node.NodeClass ?? "",
		"node.pool": node.NodePool
	};
	const [table, key] = name.startsWith("attr.") ? [node.Attributes, name.slice(5)] : name.startsWith("meta.") ? [node.Meta, name.slice(5)] : [own, name];
	return table && Object.hasOwn(table, key) ? table[key] : void 0;
}
function holds({ LTarget, RTarget, Operand }, node) {
	const resolve = (target) => target.startsWith("${") ? nodeValue(target.slice(2, -1), node) : target;
	const [left, right] = [resolve(LTarget), resolve(RTarget)];
	if (Operand === "is_set" || Operand === "is_not_set") return left !== void 0 === (Operand === "is_set");
	if (Operand === "!=" || Operand === "not") return left !== right;
	const test = Object.hasOwn(OPERATORS, Operand) ? OPERATORS[Operand] : void 0;
	if (!test) return void 0;
	return left !== void 0 && right !== void 0 && test(left, right);
}
const equals = (left, right) => left === right;
const containsAll = (left, right) => items(right).every((item) => items(left).includes(item));
const OPERATORS = {
	"=": equals,
	"==": equals,
	is: equals,
	"<": (left, right) => order(left, right) < 0,
	"<=": (left, right) => order(left, right) <= 0,
	">": (left, right) => order(left, right) > 0,
	">=": (left, right) => order(left, right) >= 0,
	regexp: matchesRegexp,
	set_contains: containsAll,
	set_contains_all: containsAll,
	set_contains_any: (left, right) => items(right).some((item) => items(left).includes(item)),
	version: matchesVersion,
	semver: matchesVersion
};
function items(text) {
	return text.split(",").map((item) => item.trim());
}
function order(left, right) {
	const difference = left && right ? Number(left) - Number(right) : NaN;
	return Number.isNaN(difference) ? Number(left > right) - Number(left < right) : difference;
}
function matchesRegexp(text, pattern) {
	if (/\[\[:|\\[AzQpP]/.test(pattern)) return void 0;
	try {
		return new RegExp(pattern.replace(/^\(\?i\)/, ""), pattern.startsWith("(?i)") ? "i" : "").test(text);
	} catch {
		return;
	}
}
function matchesVersion(version, ranges) {
	const verdicts = items(ranges).map((range) => {
		const [, operator = "=", wanted = ""] = /^(>=|<=|!=|~>|[<>=])?\s*(.*)$/.exec(range) ?? [];
		if (!(0, import_umd.validate)(version) || !(0, import_umd.validate)(wanted)) return void 0;
		if (operator !== "~>") return (0, import_umd.compare)(version, wanted, operator);
		const fixed = wanted.split(".").slice(0, -1);
		return (0, import_umd.compare)(version, wanted, ">=") && fixed.every((part, at) => version.split(".")[at] === part);
	});
	return verdicts.includes(false) ? false : verdicts.includes(void 0) ? void 0 : true;
}
const PRECEDENCE = [
	"crashed",
	"missing",
	"live",
	"outdated",
	"done",
	"excluded"
];
function stateOf$1(site, view) {
	return (view.job.Type === "sysbatch" ? [...groupBy(site.history, (each) => each.Name).values()] : []).map((history) => stateOfOne({
		...site,
		history
	}, view)).sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0] ?? stateOfOne(site, view);
}
function stateOfOne(site, view) {
	const { job } = view;
	const { group, node, history } = site;
	const present = (job.Type === "sysbatch" ? endOfWork(history, view) : void 0) ?? liveState(site);
	if (present) return present;
	const unavailable = node ? whyUnavailable(node, job) : view.snapshot.nodes && "it has left the cluster";
	const outdated = site.older.find(isLive);
	if (outdated && !unavailable) return {
		state: "outdated",
		alloc: outdated,
		why: `it still runs version ${outdated.JobVersion}`
	};
	const excuse = unavailable ?? (node && whyFiltered(node, job, group));
	const last = newest(history);
	if (job.Type === "sysbatch" && last) return {
		state: "missing",
		alloc: last,
		why: `its work did not finish: ${excuse ?? causeOf(last)?.text}`
	};
	return excuse ? {
		state: "excluded",
		why: excuse
	} : explainAbsence(site, last);
}
function endOfWork(history, { job }) {
	const done = history.find((each) => hasSucceeded$1(each, job));
	return done ? {
		state: "done",
		alloc: done,
		why: "its work is done"
	} : crashedState(newest(history));
}
function liveState({ node, history }) {
	const alloc = node?.Status === "down" ? void 0 : history.find(isLive);
	return alloc && {
		state: "live",
		alloc,
		why: causeOf(alloc)?.text ?? `its allocation is ${alloc.ClientStatus}`
	};
}
function crashedState(last) {
	return last?.ClientStatus === "failed" || last?.ClientStatus === "complete" && last.DesiredStatus === "run" ? {
		state: "crashed",
		alloc: last,
		why: `its allocation failed: ${causeOf(last)?.text}`
	} : void 0;
}
function explainAbsence({ node, older, scheduling }, last) {
	const { index, queued, refusals, hasUnseenFailure } = scheduling;
	if (!last && older.some((each) => each.DesiredStatus === "run" && each.ModifyIndex > index)) return {
		state: "missing",
		why: "the allocation of an older version has ended, and nothing replaced it"
	};
	const isPassedOver = index > (last?.ModifyIndex ?? 0) && queued === 0 && !hasUnseenFailure;
	const crashed = crashedState(last);
	if (crashed && (node || !isPassedOver)) return crashed;
	if (!node && !crashed && !hasVanished(last)) return stoppedState(last);
	if (isPassedOver) return {
		state: "excluded",
		why: "the scheduler filters it out",
		isPresumed: true
	};
	return {
		state: "missing",
		alloc: last,
		why: queued > 0 && refusals[0] || "it has no allocation"
	};
}
function hasVanished(alloc) {
	return alloc?.isGone === true && !hasEnded(alloc) && alloc.DesiredStatus === "run";
}
function stoppedState(last) {
	const cause = last && causeOf(last)?.text;
	return {
		state: "excluded",
		why: `its allocation was stopped${cause ? `: ${cause}` : ""}`
	};
}
const UNSEEN_FAILURE = "an allocation failed, and Nomad has garbage-collected it";
function survey(view) {
	const { snapshot, evaluations, since } = view;
	const last = evaluations.filter((each) => each.Status === "complete" && each.QueuedAllocations).sort((a, b) => b.ModifyIndex - a.ModifyIndex)[0];
	const finished = evaluations.filter((each) => each.CreateIndex >= since && (each.Status === "complete" || each.isGone && each.Status === "pending"));
	const index = newest(finished)?.CreateIndex ?? 0;
	const hasUnseenFailure = failuresIn(snapshot.summary) > (snapshot.knownFailures ?? Number.POSITIVE_INFINITY);
	const refusals = describePlacement(last?.FailedTGAllocs, view.job);
	const queuedOf = ({ Name }) => {
		const isCurrent = last && last.ModifyIndex >= index;
		return Math.max(0, (isCurrent ? last.QueuedAllocations?.[Name] : snapshot.summary?.Summary?.[Name]?.Queued) ?? 0);
	};
	return {
		placements: view.groups.flatMap((group) => placementsOf(group, {
			index,
			queued: queuedOf(group),
			refusals,
			hasUnseenFailure
		}, last, view)),
		queued: sum(view.groups.map(queuedOf)),
		refusals,
		hasUnseenFailure
	};
}
function placementsOf(group, scheduling, last, view) {
	const nodes = new Map(view.snapshot.nodes?.map((node) => [node.ID, node]));
	const own = byAllocationIndex(view.own, group, view.job);
	const earlier = byAllocationIndex(view.earlier, group, view.job);
	const isScheduled = scheduling.index > 0 && !last?.FailedTGAllocs?.[group.Name] && !view.isEvaluating;
	const inherits = view.job.Type === "sysbatch" && own.size === 0 && isScheduled;
	return [...new Set([
		...nodes.keys(),
		...own.keys(),
		...earlier.keys()
	])].map((nodeId) => {
		const older = earlier.get(nodeId) ?? [];
		const history = inherits ? latestResults(older) : own.get(nodeId) ?? [];
		const node = nodes.get(nodeId);
		return {
			group,
			nodeId,
			node: node?.Name || newest([...history, ...older])?.NodeName || shortId(nodeId),
			history,
			...stateOf$1({
				group,
				node,
				history,
				older,
				scheduling
			}, view)
		};
	});
}
function latestResults(older) {
	const latest = older.filter((each) => each.JobVersion === newest(older)?.JobVersion);
	return [...groupBy(latest, (each) => each.Name).values()].flatMap((each) => newest(each) ?? []).filter(hasEnded);
}
function coverageOf(view, { placements, queued }) {
	const isWell = ({ state, alloc }) => view.job.Type === "sysbatch" ? state === "done" : state === "live" && alloc !== void 0 && isUp(alloc, view.job);
	const nodes = [...groupBy(placements, (placement) => placement.nodeId).values()].map((here) => {
		const due = here.filter((placement) => placement.state !== "excluded");
		const flaw = due.length > 0 ? due.find((placement) => !isWell(placement)) : here[0];
		return {
			node: here[0]?.node ?? "",
			eligible: due.length > 0,
			reason: flaw?.why
		};
	});
	const unnamed = view.snapshot.nodes ? 0 : Math.ceil(queued / Math.max(1, view.groups.length));
	return {
		running: nodes.filter(({ reason }) => reason === void 0).length,
		eligible: nodes.filter(({ eligible }) => eligible).length + unnamed,
		nodes: nodes.flatMap(({ reason, ...node }) => reason === void 0 ? [] : [{
			...node,
			reason
		}]).sort((a, b) => a.node < b.node ? -1 : 1)
	};
}
function lacking(view, { placements, queued, refusals, hasUnseenFailure }) {
	return [
		...queued > 0 ? refusals.length > 0 ? refusals : [`${count(queued, "placement")} waiting for capacity`] : [],
		...placements.flatMap(({ state, alloc, node, why }) => {
			if (state === "crashed" && alloc) return [blame(alloc)];
			return state === "missing" && queued === 0 ? [`${node}: ${why}`] : [];
		}),
		...hasUnseenFailure && !view.snapshot.nodes ? [UNSEEN_FAILURE] : [],
		...newest(view.evaluations)?.Status === "failed" ? ["its latest evaluation failed"] : []
	];
}
function withoutTargets(view, { placements, refusals }) {
	if (placements.some((placement) => placement.state !== "excluded")) return void 0;
	if (view.groups.length === 0) return {
		status: "successful",
		reason: `version ${view.job.Version} has a count of 0, and nothing runs`
	};
	const excuses = refusals.length > 0 ? refusals : placements.map(({ node, why }) => `${node}: ${why}`);
	const final = {
		status: "failed",
		reason: ["the job has no eligible node", some(excuses)].filter(Boolean).join(": ")
	};
	return (refusals.length > 0 || view.snapshot.nodes !== void 0 && placements.every((placement) => !placement.isPresumed)) && !hasUnlistedAllocations(view) ? final : awaitPlacement(view, void 0, final);
}
const DEFAULT_MIGRATE_MS = 1e4;
function hasHealthyMark(alloc, { deployment }) {
	if (alloc.DeploymentStatus?.Healthy !== true || alloc.upSince === void 0) return false;
	if (restartsOf(alloc) === 0) return true;
	const sinceStartMs = markedAfterStartMs(alloc);
	if (!Number.isNaN(sinceStartMs)) return sinceStartMs >= 0;
	return deployment?.Status === "successful" && alloc.ModifyIndex <= deployment.ModifyIndex;
}
function markedAfterStartMs(alloc) {
	return Date.parse(alloc.DeploymentStatus?.Timestamp ?? "") - startedAt(alloc);
}
function isInDeployment(alloc, group, view) {
	const { deployment, job } = view;
	if (!deployment) return job.Type === "service" && (group.Update?.MaxParallel ?? 0) > 0;
	if (!deployment.TaskGroups?.[group.Name]) return false;
	if (!hasFinished(deployment)) return true;
	return alloc.CreateIndex < (view.isHistory ? Math.min(view.since, deployment.ModifyIndex) : deployment.ModifyIndex);
}
function markCoversUptime(alloc, group, view) {
	if (!hasHealthyMark(alloc, view)) return false;
	return isInDeployment(alloc, group, view) || migrateWindowMs(group) >= healthLimitsOf(group).minHealthyMs;
}
function markCoversChecks(alloc, group, view) {
	return isInDeployment(alloc, group, view) || (group.Migrate?.HealthCheck || "checks") === "checks";
}
function hasFreshMark(alloc, group, view) {
	return !alloc.hasOldMark && markCoversUptime(alloc, group, view) && markCoversChecks(alloc, group, view);
}
function marksAllocations({ job, snapshot }) {
	return job.Type === "service" || snapshot.deployments.size > 0;
}
function migrateWindowMs({ Migrate }) {
	return Migrate ? Migrate.MinHealthyTime / NANOS_PER_MS : DEFAULT_MIGRATE_MS;
}
const SAMPLE$1 = 3;
const MARK_LAG_MS = 1500;
const PATIENCE_MS$1 = 10500;
const BEFORE_DEADLINE_MS = 2e3;
function hasReadableChecks(group, { job, snapshot }) {
	const provider = isBatchWork(job) ? void 0 : countedChecks(group)[0]?.provider;
	return provider === "nomad" || provider === "consul" && snapshot.canReadConsul;
}
function suspects(view) {
	return view.groups.flatMap((group) => unmarked(group, view).slice(0, SAMPLE$1)).map((alloc) => alloc.ID);
}
function overdueChecks(view) {
	const states = groupsIn(view.deployment);
	const needsChecks = [];
	let until;
	for (const group of view.groups) {
		const state = states.get(group.Name);
		if (!state || state.HealthyAllocs >= state.PlacedAllocs || isListBehind(group, view)) continue;
		const waits = unmarked(group, view).map((alloc) => ({
			alloc,
			at: overdueAt(alloc, group, state.HealthyAllocs > 0)
		}));
		const overdue = waits.filter(({ at }) => at <= view.now);
		needsChecks.push(...overdue.slice(0, SAMPLE$1).map(({ alloc }) => alloc.ID));
		for (const { at } of waits) if (at > view.now) until = Math.min(until ?? at, at);
	}
	return {
		needsChecks,
		until
	};
}
function overdueAt(alloc, group, isGroupProven = false) {
	if (alloc.DeploymentStatus?.Healthy === false) return 0;
	const { minHealthyMs, deadlineMs } = healthLimitsOf(group);
	const markDueAt = likelyStart(alloc) + firstRunMs(countedChecks(group)) + MARK_LAG_MS;
	if (allPass(alloc.checks)) return Math.max(markDueAt, alloc.checks?.recoveredAt ?? 0) + minHealthyMs + MARK_LAG_MS;
	const patienceMs = isGroupProven ? Math.max(minHealthyMs + MARK_LAG_MS, PATIENCE_MS$1) : PATIENCE_MS$1;
	const lastChanceAt = Math.max(alloc.firstSeenAt + deadlineMs - BEFORE_DEADLINE_MS, markDueAt + minHealthyMs);
	return Math.min(markDueAt + patienceMs, lastChanceAt);
}
function isListBehind(group, { deployment, own, snapshot }) {
	if (!deployment || (snapshot.allocationsIndex ?? 0) >= deployment.ModifyIndex) return false;
	return own.filter((alloc) => alloc.TaskGroup === group.Name && alloc.DeploymentStatus?.Healthy).length < (deployment.TaskGroups?.[group.Name]?.HealthyAllocs ?? 0);
}
function unmarked(group, view) {
	if (!hasReadableChecks(group, view)) return [];
	return view.own.filter((alloc) => alloc.TaskGroup === group.Name && alloc.upSince !== void 0 && !alloc.isGone).filter((alloc) => alloc.DeploymentStatus?.Healthy !== true).sort((a, b) => a.CreateIndex - b.CreateIndex || (a.ID < b.ID ? -1 : 1));
}
const IN_PLACE_MS = 2e3;
const LAST_READ_MS$1 = 5e3;
const DOUBT = {
	unwell: 0,
	restarted: 1,
	unmarked: 2,
	oldMark: 3,
	none: 4
};
function evidenceFor(live, group, view) {
	const checks = countedChecks(group);
	const isReadable = hasReadableChecks(group, view);
	if (!isReadable) return {
		group,
		checks,
		isReadable,
		byDoubt: live,
		sampleSize: 0,
		sample: new Set()
	};
	const sampleSize = Math.ceil(10 / view.groups.filter((each) => hasReadableChecks(each, view)).length);
	const ranked = live.map((alloc) => ({
		alloc,
		doubt: doubtOf(alloc, group, view)
	})).sort((a, b) => a.doubt - b.doubt || b.alloc.CreateIndex - a.alloc.CreateIndex || (a.alloc.ID < b.alloc.ID ? -1 : 1));
	const sample = ranked.filter(({ doubt }, at) => doubt === DOUBT.unwell || at < sampleSize && doubt < DOUBT.none);
	return {
		group,
		checks,
		isReadable,
		byDoubt: ranked.map(({ alloc }) => alloc),
		sampleSize,
		sample: new Set(sample.map(({ alloc }) => alloc.ID))
	};
}
function judgeChecks$1(alloc, evidence, view, steadyAt) {
	const { group, checks, isReadable, sample } = evidence;
	if (checks.length === 0) return void 0;
	if (sample.has(alloc.ID) && !(alloc.checks && !alloc.checks.results)) return judgeReading(alloc, group, view, steadyAt);
	if (hasFreshMark(alloc, group, view)) return void 0;
	return judgeByMark(alloc, evidence, view, {
		status: "unverified",
		obstacle: isReadable ? alloc.checks?.obstacle : "CONSUL_HTTP_ADDR is not set, and Nomad has not judged them"
	});
}
function doubtOf(alloc, group, view) {
	const mark = alloc.DeploymentStatus?.Healthy;
	const hasFailed = failingChecks(alloc.checks).length > 0 || alloc.checks?.recoveredAt !== void 0;
	if (mark === false || hasFailed) return DOUBT.unwell;
	if (hasFreshMark(alloc, group, view)) return DOUBT.none;
	if (restartsOf(alloc) > 0) return DOUBT.restarted;
	return mark === true ? DOUBT.oldMark : DOUBT.unmarked;
}
function judgeReading(alloc, group, view, steadyAt) {
	const reading = alloc.checks;
	const recoveredAt = reading?.recoveredAt ?? Number.NEGATIVE_INFINITY;
	const settledAt = isUpdatedInPlace(alloc, view) ? (alloc.versionSeenAt ?? 0) + IN_PLACE_MS : 0;
	const validFrom = Math.max(steadyAt, settledAt, recoveredAt + healthLimitsOf(group).minHealthyMs);
	const reason = `waiting for the checks of group "${group.Name}"`;
	if (reading && !allPass(reading) && reading.at >= settledAt) return awaitPassing(alloc, group, view, reason);
	if (reading && reading.at >= validFrom) return void 0;
	return view.now < validFrom ? {
		status: "waiting",
		reason,
		until: validFrom
	} : {
		status: "waiting",
		reason,
		needsChecks: [alloc.ID]
	};
}
function awaitPassing(alloc, group, view, reason) {
	const { deadlineMs } = healthLimitsOf(group);
	const failing = failingChecks(alloc.checks);
	const mark = alloc.DeploymentStatus?.Healthy;
	if (failing.length > 0 && mark === false && isInDeployment(alloc, group, view)) return failure$1(alloc, "and Nomad has marked it unhealthy");
	const relapsedAt = mark === true ? failing[0]?.failingSince ?? 0 : 0;
	const deadline = Math.max(watchedSince(alloc), relapsedAt) + deadlineMs;
	const until = deadline + LAST_READ_MS$1;
	if ((alloc.checks?.at ?? 0) < deadline && view.now < until) return {
		status: "waiting",
		reason: failing.length > 0 ? blame(alloc) : reason,
		until,
		needsChecks: [alloc.ID]
	};
	const late = `by the healthy_deadline of ${formatDuration(deadlineMs)}`;
	if (failing.length > 0) return failure$1(alloc, `and has not passed ${late}`);
	return {
		status: "failed",
		reason: `check "${(alloc.checks?.results?.find(({ status }) => status === "pending"))?.name}" has not run ${late}: ${blame(alloc)}`,
		culprit: alloc
	};
}
function judgeByMark(alloc, { group, checks }, view, unverified) {
	const mark = alloc.DeploymentStatus?.Healthy;
	if (!markCoversChecks(alloc, group, view)) return unverified;
	if (mark === true) {
		const isAboutOtherChecks = alloc.hasOldMark && isUpdatedInPlace(alloc, view) && !isInDeployment(alloc, group, view);
		return alloc.checks?.obstacle || isAboutOtherChecks && unverified.obstacle ? unverified : void 0;
	}
	if (mark === false) return !isInDeployment(alloc, group, view) && markedAfterStartMs(alloc) < migrateWindowMs(group) ? unverified : failure$1(alloc, "and Nomad has marked it unhealthy");
	if (!marksAllocations(view)) return unverified;
	const { deadlineMs } = healthLimitsOf(group);
	const markDueAt = Math.max(alloc.upSince ?? 0, watchedSince(alloc)) + firstRunMs(checks) + migrateWindowMs(group);
	const until = Math.max(watchedSince(alloc) + deadlineMs, markDueAt + 2 * MARK_LAG_MS);
	return view.now < until ? {
		status: "waiting",
		reason: `waiting for Nomad to see the checks of group "${group.Name}" pass`,
		until
	} : failure$1(alloc, `and Nomad has not seen its checks pass by the healthy_deadline of ${formatDuration(deadlineMs)}`);
}
function isUpdatedInPlace(alloc, { isNew, job }) {
	return isNew && alloc.CreateIndex < job.JobModifyIndex;
}
function watchedSince(alloc) {
	return Math.max(alloc.startSeenAt ?? alloc.firstSeenAt, alloc.versionSeenAt ?? 0);
}
const CATCH_UP_MS = 2e3;
function judgeHealth(live, group, view) {
	const evidence = evidenceFor(live, group, view);
	const unhealthy = evidence.byDoubt.flatMap((alloc) => {
		const health = judgeAllocation(alloc, evidence, view);
		return health && health.status !== "unverified" ? [{
			alloc,
			health
		}] : [];
	});
	const worst = worstOf(unhealthy.map(({ health }) => health));
	if (worst?.status !== "waiting") return worst;
	const example = unhealthy.find(({ alloc }) => causeOf(alloc)) ?? unhealthy[0];
	const found = {
		...worst,
		reason: example?.health.reason ?? worst.reason
	};
	const caughtUpAt = view.snapshot.changedAt + CATCH_UP_MS;
	if (found.needsChecks?.length && view.now < caughtUpAt && isListBehind(group, view)) return {
		...found,
		needsChecks: [],
		until: Math.min(found.until ?? caughtUpAt, caughtUpAt)
	};
	return {
		...found,
		needsChecks: found.needsChecks?.slice(0, evidence.sampleSize)
	};
}
function withUnverifiedChecks(green, view) {
	const found = view.groups.flatMap((group) => unverifiedIn(group, view));
	if (found.length === 0) return green;
	const obstacles = found.filter(({ obstacle }) => obstacle !== void 0);
	const warnings = obstacles.map(({ group, obstacle }) => `The checks of group "${group}" were not verified: ${obstacle}.`);
	return {
		...green,
		reason: `${green.reason}; the checks of ${count(found.length, "allocation")} were not verified${obstacles.length === 0 ? ", and those of a sample pass" : ""}`,
		isProven: false,
		warnings: [...new Set(warnings)]
	};
}
function unverifiedIn(group, view) {
	const live = view.own.filter((alloc) => alloc.TaskGroup === group.Name && isLive(alloc));
	const evidence = evidenceFor(live, group, view);
	if (evidence.checks.length === 0) return [];
	return live.flatMap((alloc) => {
		const health = judgeAllocation(alloc, evidence, view);
		return health?.status === "unverified" ? [{
			...health,
			group: group.Name
		}] : [];
	});
}
function judgeAllocation(alloc, evidence, view) {
	const { group } = evidence;
	const marked = judgeMark(alloc, group, view);
	if (marked) return marked;
	if (alloc.upSince === void 0) return judgeStart(alloc, group, view);
	const steadyAt = markCoversUptime(alloc, group, view) ? 0 : alloc.upSince + uptimeNeededMs(alloc, group);
	if (view.now >= steadyAt) return judgeChecks$1(alloc, evidence, view, steadyAt);
	const { deadlineMs } = healthLimitsOf(group);
	if (restartsOf(alloc) > 0 && alloc.upSince > (alloc.startSeenAt ?? alloc.firstSeenAt) + deadlineMs) return failure$1(alloc, `and it still restarts after ${formatDuration(deadlineMs)}`);
	return awaitUptime(alloc, evidence, view, steadyAt);
}
function judgeMark(alloc, group, view) {
	const { deployment, job, snapshot } = view;
	const mark = alloc.DeploymentStatus?.Healthy;
	const hasRolledOut = deployment?.Status === "successful" || job.Stable && !snapshot.target.evalId;
	const needsMark = view.isNew && job.Type === "service" && (group.Update?.MaxParallel ?? 0) > 0 && !hasRolledOut;
	if (mark !== false) return needsMark && mark !== true ? {
		status: "waiting",
		reason: "waiting for the deployment"
	} : void 0;
	const isBinding = isInDeployment(alloc, group, view) && (alloc.upSince === void 0 || group.Update?.HealthCheck === "manual");
	const hasFailedTask = Object.values(alloc.TaskStates ?? {}).some((task) => task.Failed);
	return needsMark || isBinding || hasFailedTask ? failure$1(alloc, "and Nomad has marked it unhealthy") : void 0;
}
function judgeStart(alloc, group, view) {
	const { deadlineMs } = healthLimitsOf(group);
	const until = alloc.startSeenAt === void 0 ? void 0 : alloc.startSeenAt + deadlineMs;
	if (until !== void 0 && view.now >= until) return failure$1(alloc, `and it ${restartsOf(alloc) > 0 ? "still restarts" : "has not started"} after ${formatDuration(deadlineMs)}`);
	return {
		status: "waiting",
		reason: causeOf(alloc) ? blame(alloc) : `group "${group.Name}" is starting`,
		until
	};
}
function awaitUptime(alloc, { group, isReadable }, view, steadyAt) {
	const watching = `watching that group "${group.Name}" stays up for ${formatDuration(steadyAt - (alloc.upSince ?? 0))}`;
	const reason = causeOf(alloc) ? `${watching}: ${blame(alloc)}` : watching;
	const readAt = isReadable ? overdueAt(alloc, group) : steadyAt;
	return view.now < readAt ? {
		status: "waiting",
		reason,
		until: Math.min(readAt, steadyAt)
	} : {
		status: "waiting",
		reason,
		until: steadyAt,
		needsChecks: [alloc.ID]
	};
}
function uptimeNeededMs(alloc, group) {
	const margins = Object.values(alloc.TaskStates ?? {}).map(lastCrashedRunMs).filter((ms) => ms < SHORT_RUN_MS).map((ms) => Math.round(2 * ms / 1e3) * 1e3);
	return Math.max(healthLimitsOf(group).minHealthyMs, ...margins);
}
function lastCrashedRunMs({ State, Restarts, Events }) {
	if (State !== "running" || Restarts === 0 || !Events) return NaN;
	const end = Events.findLastIndex(({ Type }) => Type === "Terminated");
	const start = Events.slice(0, Math.max(0, end)).findLastIndex(({ Type }) => Type === "Started");
	return Events.slice(start, end).some(({ Type }) => Type === "Restart Signaled") ? NaN : (Number(Events[end]?.Time) - Number(Events[start]?.Time)) / NANOS_PER_MS;
}
function deploymentFailure(view) {
	const { deployment, isHistory } = view;
	if (deployment?.Status !== "failed" || isHistory) return void 0;
	const culprit = culpritOf(view);
	const source = /rolling back to job version (\d+)/.exec(deployment.StatusDescription)?.[1];
	const isReverted = source !== void 0 && !/not rolling back/.test(deployment.StatusDescription);
	const cause = culprit ? [blame(culprit)] : view.obstacles;
	return {
		status: "failed",
		reason: [`deployment ${shortId(deployment.ID)}: ${deployment.StatusDescription}`, ...cause].join("; "),
		culprit,
		rolledBackTo: isReverted ? Number(source) : void 0
	};
}
function culpritOf(view) {
	return worstAllocation({
		...view,
		own: [...view.own, ...view.snapshot.updatedAway.values()]
	});
}
function judgeActiveDeployment(view) {
	const { deployment } = view;
	if (!deployment || deployment.isGone || hasFinished(deployment)) return void 0;
	return judgeDeadCanary(deployment, view) ?? judgePromotion(deployment, view) ?? describeProgress(deployment, view);
}
function judgeDeadCanary(deployment, view) {
	if (view.isEvaluating) return void 0;
	for (const group of [...groupsIn(deployment).values()].filter(awaitsPromotion)) {
		const canaries = canariesOf(group, view);
		if (canaries.filter(isLive).length >= group.DesiredCanaries) continue;
		const dead = canaries.find((each) => each.ClientStatus === "failed" && each.DeploymentStatus?.Healthy && !each.NextAllocation);
		if (dead) return failure$1(dead, "and Nomad does not replace a canary that dies after it was healthy");
	}
}
function judgePromotion(deployment, view) {
	const states = groupsIn(deployment);
	const held = [...states.values()].filter(awaitsPromotion);
	const markedCanaries = (group) => canariesOf(group, view).filter((each) => isLive(each) && each.DeploymentStatus?.Healthy);
	const isReady = (group) => awaitsPromotion(group) ? markedCanaries(group).length >= group.DesiredCanaries : group.HealthyAllocs >= group.DesiredTotal;
	if (!(deployment.Status === "running" && held.some((group) => !group.AutoPromote)) || ![...states.values()].every(isReady)) return void 0;
	const health = worstOf(view.groups.map((group) => {
		const state = states.get(group.Name);
		if (!state) return void 0;
		const members = view.own.filter((each) => each.TaskGroup === group.Name && isLive(each));
		return judgeHealth(awaitsPromotion(state) ? markedCanaries(state) : members, group, view);
	}));
	const name = `deployment ${shortId(deployment.ID)}`;
	if (health) return {
		...health,
		reason: `${name} is not ready for promotion: ${health.reason}`
	};
	const canaries = sum(held.map((group) => group.DesiredCanaries));
	return withUnverifiedChecks({
		status: "awaiting-promotion",
		reason: `${canaries === 1 ? "the canary is healthy and waits" : `${canaries} canaries are healthy and wait`} for promotion in ${name}`
	}, view);
}
function describeProgress(deployment, view) {
	const groups = [...groupsIn(deployment).values()];
	const wanted = sum(groups.map((group) => awaitsPromotion(group) ? group.DesiredCanaries : group.DesiredTotal));
	const placed = sum(groups.map((group) => group.PlacedAllocs));
	const healthy = sum(groups.map((group) => group.HealthyAllocs));
	const unhealthy = sum(groups.map((group) => group.UnhealthyAllocs));
	const counts = `${healthy} of ${wanted} ${groups.some(awaitsPromotion) ? "healthy before promotion" : "healthy"}, ${placed} placed${unhealthy ? `, ${unhealthy} unhealthy` : ""}`;
	const state = deployment.Status === "running" ? "" : ` is ${deployment.Status}`;
	const culprit = worstAllocation(view);
	const reasons = [
		`deployment ${shortId(deployment.ID)}${state}: ${counts}`,
		...view.obstacles,
		...culprit ? [blame(culprit)] : []
	];
	const on = ["deployments"];
	if (unhealthy > 0 || wanted > 0 && healthy >= wanted) on.push("allocations");
	if (placed === 0 || view.obstacles.length > 0 || isOwnEvaluationPending(view)) on.push("evaluations");
	return {
		status: "waiting",
		reason: reasons.join("; "),
		on,
		...overdueChecks(view)
	};
}
function isOwnEvaluationPending({ evaluations, snapshot }) {
	return evaluations.some((each) => each.ID === snapshot.target.evalId && each.Status === "pending" && !each.isGone);
}
const CHECK_RUN_MS = 1e3;
function earlyFailure(reason, culprit) {
	return {
		status: "failed",
		reason,
		culprit,
		isUnderWay: true
	};
}
function taskFailure(alloc, cause, occasion) {
	return earlyFailure([`${cause.text} (${nameOf$4(alloc)})`, occasion].filter(Boolean).join(" "), alloc);
}
function withAllocations(waiting) {
	const { on } = waiting;
	return !on || on.includes("allocations") ? waiting : {
		...waiting,
		on: [...on, "allocations"]
	};
}
function checkFailure(alloc, occasion) {
	return earlyFailure(`${causesOf(alloc).find(({ kind }) => kind === "check")?.text ?? "a check does not pass"} (${nameOf$4(alloc)}) ${occasion}`, alloc);
}
function checkCycleMs(group) {
	const intervals = countedChecks(group).map((check) => check.intervalMs);
	return intervals.length > 0 ? Math.max(...intervals) + CHECK_RUN_MS : 0;
}
const STREAM_LAG_MS = 8e3;
const STOPPED = "someone stopped the job";
function judgeSuccession(view) {
	const { snapshot, job, deployment, isHistory } = view;
	const current = snapshot.job;
	const isReborn = current.CreateIndex !== job.CreateIndex;
	const source = isReborn ? void 0 : autoRevertSource(snapshot.versions, job.Version + 1);
	if (source !== void 0) return {
		...withCulprit("failed", `version ${job.Version} failed, and Nomad reverted to version ${source}`, view),
		rolledBackTo: source
	};
	if (current.Stop) return withCulprit("failed", STOPPED, view);
	if (isReborn) return {
		status: "superseded",
		reason: "someone purged the job and registered it anew"
	};
	if (current.JobModifyIndex > job.JobModifyIndex) return judgeReplaced(view);
	if (snapshot.goneAt !== void 0) return judgeGone(snapshot.goneAt, view);
	if (deployment?.Status === "cancelled" && !isHistory) return {
		status: "superseded",
		reason: deployment.StatusDescription
	};
}
function judgeReplaced(view) {
	const { job, deployment, snapshot } = view;
	const successor = `version ${snapshot.job.Version}`;
	const covered = groupsIn(deployment);
	const hasStraggler = view.own.some((each) => each.DeploymentStatus?.Healthy === false && isLive(each) || failingChecks(each.checks).length > 0);
	return job.Type === "service" && deployment?.Status === "successful" && !view.isHistory && !hasStraggler && view.groups.every((each) => covered.has(each.Name)) ? {
		status: "successful",
		reason: `version ${job.Version} rolled out healthy, and ${successor} has since replaced it`
	} : {
		status: "superseded",
		reason: `${successor} replaced version ${job.Version} before it finished`
	};
}
function judgeGone(goneAt, view) {
	const { snapshot } = view;
	if (snapshot.wasStopped || !isBatchWork(view.job)) return withCulprit("failed", STOPPED, view);
	const until = goneAt + STREAM_LAG_MS;
	if (snapshot.stream !== "none" && view.now < until) return {
		status: "waiting",
		reason: "Nomad has garbage-collected the job; waiting for its last events",
		until
	};
	const culprit = culpritOf(view);
	return snapshot.stream === "whole" && culprit?.ClientStatus === "failed" ? {
		status: "failed",
		reason: blame(culprit),
		culprit
	} : withCulprit("unknown", "the job was garbage-collected or purged before its outcome could be read", view);
}
function withCulprit(status, reason, view) {
	const culprit = culpritOf(view);
	return {
		status,
		reason: culprit ? `${reason}; ${blame(culprit)}` : reason,
		culprit
	};
}
const FAILING_MS = 1e4;
const SAMPLE = {
	size: 4,
	shortestTurnMs: 5e3,
	longestTurnMs: 3e4
};
function baking(bake) {
	return (snapshot, now) => {
		const view = releaseView(snapshot, now);
		return interruption(view, bake) ?? failure(view, bake) ?? progress(view, bake);
	};
}
function stayingHealthy(rule) {
	let baseline;
	return (snapshot, now) => {
		baseline ??= baselineOf(snapshot);
		const current = rule(snapshot, now);
		const view = viewOf(snapshot, now);
		if (!view.isNew || current.status !== "waiting" && !isGreen(current.status)) return current;
		for (const alloc of view.own.filter((each) => each.DeploymentStatus?.Healthy)) {
			const markedAt = Date.parse(alloc.DeploymentStatus?.Timestamp ?? "") || Number.POSITIVE_INFINITY;
			const cause = failureAfter(alloc, view.job, Math.max(markedAt, cutoffFor(alloc, baseline)));
			if (cause) return taskFailure(alloc, cause, "after it was healthy, and before its bake was over");
		}
		return current;
	};
}
function releaseView(snapshot, now) {
	const view = viewOf(snapshot, now);
	if (!isScaled(snapshot)) return view;
	const { job } = view;
	return {
		...view,
		groups: snapshot.job.TaskGroups.filter((group) => countOf(group) > 0),
		own: [...snapshot.allocations.values()].filter((each) => each.CreateIndex >= job.CreateIndex && each.JobVersion >= job.Version)
	};
}
function isScaled({ job, target, goneAt }) {
	return job.CreateIndex === target.job.CreateIndex && job.Version > target.job.Version && !job.Stop && goneAt === void 0 && isSameRelease(target.job, job);
}
function interruption(view, { subject }) {
	const { snapshot } = view;
	const ending = deploymentFailure(view) ?? (isScaled(snapshot) ? void 0 : judgeSuccession(view));
	if (ending?.status !== "successful") return ending;
	return {
		status: "superseded",
		reason: `version ${snapshot.job.Version} replaced ${subject} during the bake`
	};
}
function failure(view, bake) {
	const occasion = `during the bake of ${bake.subject}`;
	for (const alloc of view.own) {
		const cause = failureAfter(alloc, view.job, cutoffFor(alloc, bake.baseline));
		if (cause) return taskFailure(alloc, cause, occasion);
	}
	const unwell = view.own.find((alloc) => keepsFailing(alloc, view, bake));
	if (unwell) return checkFailure(unwell, occasion);
	return view.own.map((alloc) => unreadFailure(alloc, view, occasion)).find(Boolean);
}
function unreadFailure(alloc, { job, now }, occasion) {
	const outage = alloc.checks?.outage;
	const [check] = failingChecks(alloc.checks);
	const group = groupOf(alloc, job);
	if (!outage || !check || !group || !isLive(alloc)) return void 0;
	const { deadlineMs } = healthLimitsOf(group);
	if (now - outage.since < deadlineMs) return void 0;
	return earlyFailure(`${nameOfCheck(check)} failed (${nameOf$4(alloc)}) ${occasion}, and could not be read again by the healthy_deadline of ${formatDuration(deadlineMs)}: ${outage.obstacle}`, alloc);
}
function keepsFailing(alloc, { job }, { startedAt }) {
	const { upSince, checks } = alloc;
	const group = groupOf(alloc, job);
	if (!group || !checks || upSince === void 0) return false;
	const cycleMs = checkCycleMs(group);
	return failingChecks(checks).some(({ failingSince = checks.at }) => {
		const isStarting = upSince > startedAt && failingSince <= upSince + cycleMs + FAILING_MS;
		const limitMs = Math.max(FAILING_MS, cycleMs, isStarting ? healthLimitsOf(group).deadlineMs : 0);
		return checks.at - Math.max(failingSince, upSince) >= limitMs;
	});
}
function progress(view, bake) {
	const { startedAt, durationMs, subject } = bake;
	const endsAt = startedAt + durationMs;
	const sample = sampleOf(view, bake);
	const doubt = doubtAbout(view, sample);
	const lead = `baking ${subject} for ${formatDuration(durationMs)}`;
	const waiting = {
		status: "waiting",
		reason: doubt ? `${lead}: ${doubt}` : lead,
		on: ["allocations", "job"],
		needsChecks: sample.map((alloc) => alloc.ID)
	};
	if (view.now < endsAt) return {
		...waiting,
		until: endsAt
	};
	if (doubt || !wasReadToTheEnd(sample, bake)) return waiting;
	const unread = sample.find(({ checks }) => !checks?.results)?.checks;
	const warnings = unread ? [`The checks were not verified during the bake: ${unread.obstacle}.`] : [];
	return {
		status: "successful",
		reason: `stayed well for ${formatDuration(durationMs)}`,
		warnings
	};
}
function doubtAbout(view, sample) {
	const live = view.own.filter(isLive);
	const idle = view.groups.filter((group) => !live.some((alloc) => alloc.TaskGroup === group.Name)).find((group) => live.length === 0 || !hasNoEligibleNode(group, view));
	if (idle) return `group "${idle.Name}" has no running allocation`;
	const starting = live.find((alloc) => alloc.upSince === void 0);
	if (starting) return `${nameOf$4(starting)} is starting`;
	const doubtful = sample.find(isDoubtful);
	const check = doubtful?.checks?.results?.find(({ status }) => status !== "passing");
	return doubtful && check && `${nameOfCheck(check)} does not pass (${nameOf$4(doubtful)})`;
}
function hasNoEligibleNode(group, view) {
	if (view.job.Type !== "system") return false;
	const { placements, queued } = survey(view);
	if (queued > 0 && !view.snapshot.nodes) return false;
	return placements.every((placement) => placement.group.Name !== group.Name || placement.state === "excluded");
}
function isDoubtful({ checks }) {
	return checks?.results?.some(({ status }) => status !== "passing") ?? false;
}
function sampleOf({ own, job, now }, { startedAt, durationMs }) {
	const withChecks = new Set(job.TaskGroups.filter(hasCountedChecks).map((group) => group.Name));
	const up = own.filter((alloc) => alloc.upSince !== void 0 && isLive(alloc) && withChecks.has(alloc.TaskGroup));
	const doubtful = up.filter(isDoubtful);
	if (doubtful.length > 0) return doubtful.slice(0, SAMPLE.size);
	if (up.length <= SAMPLE.size) return up;
	const fittingMs = durationMs / Math.ceil(up.length / SAMPLE.size);
	const turnMs = Math.max(SAMPLE.shortestTurnMs, Math.min(SAMPLE.longestTurnMs, fittingMs));
	const turn = Math.floor(Math.min(now - startedAt, durationMs - 1) / turnMs);
	const first = Math.max(0, turn) * SAMPLE.size % up.length;
	const sorted = up.sort((a, b) => a.ID < b.ID ? -1 : 1);
	return [...sorted.slice(first), ...sorted.slice(0, first)].slice(0, SAMPLE.size);
}
function wasReadToTheEnd(sample, { startedAt, durationMs }) {
	const readAt = (alloc) => alloc.checks?.at ?? 0;
	return sample.every((alloc) => readAt(alloc) >= Math.max(startedAt, alloc.upSince ?? 0)) && (sample.length === 0 || sample.some((alloc) => readAt(alloc) >= startedAt + durationMs));
}
function recheckingCanaries(rule, since) {
	return (snapshot, now) => {
		const current = rule(snapshot, now);
		if (current.status !== "awaiting-promotion") return current;
		const view = viewOf(snapshot, now);
		const states = groupsIn(view.deployment);
		const needsChecks = view.groups.filter((group) => hasReadableChecks(group, view)).flatMap(({ Name }) => canariesOf(states.get(Name), view)).filter(isLive).slice(0, 10).filter(({ checks }) => (checks?.at ?? 0) < since).map(({ ID }) => ID);
		if (needsChecks.length === 0) return current;
		return {
			status: "waiting",
			reason: "reading the canaries' checks once more",
			needsChecks
		};
	};
}
const PASSING_FILTER = /^CSI (plugin .* (is unhealthy|has the maximum)|volume .* exhausted its available|volume lookup)/;
const SHARED_FILTER = /^(distinct_hosts|distinct_property|missing compatible host volumes)/;
function failingFast(rule, baseline) {
	return (snapshot, now) => {
		const current = rule(snapshot, now);
		if (current.status !== "waiting" && !isGreen(current.status) || isParent(snapshot.target.job)) return current;
		const view = viewOf(snapshot, now);
		if (current.status !== "waiting") return failedTask(view, baseline) ?? current;
		return firstFailure(view, baseline) ?? withAllocations(current);
	};
}
function firstFailure(view, baseline) {
	return failedTask(view, baseline) ?? unhealthyMark(view) ?? impossiblePlacement(view);
}
function failedTask(view, baseline) {
	for (const alloc of view.own) {
		if (!failureAfter(alloc, view.job, Number.NEGATIVE_INFINITY)) continue;
		const cutoff = countsInFull(alloc, view) ? Number.NEGATIVE_INFINITY : cutoffFor(alloc, baseline);
		const cause = failureAfter(alloc, view.job, cutoff);
		if (cause) return taskFailure(alloc, cause);
	}
}
function countsInFull(alloc, view) {
	const { snapshot, since, deployment } = view;
	if (alloc.CreateIndex < since) return false;
	return snapshot.target.evalId !== void 0 || snapshot.witnessed.has(deployment?.ID ?? "") || (isLive(alloc) ? alloc.upSince === void 0 : awaitsReplacement(alloc, view));
}
function awaitsReplacement(alloc, view) {
	if (alloc.NextAllocation) return false;
	if (view.job.Type !== "system") return true;
	if (!view.snapshot.nodes) return false;
	return survey(view).placements.some((placement) => placement.state === "crashed" && placement.alloc?.ID === alloc.ID);
}
function unhealthyMark({ own, deployment, isHistory, since }) {
	const covered = groupsIn(isHistory ? void 0 : deployment);
	const marked = own.find((alloc) => covered.has(alloc.TaskGroup) && isLive(alloc) && alloc.DeploymentStatus?.Healthy === false && (alloc.DeploymentStatus.ModifyIndex ?? alloc.ModifyIndex) >= since);
	return marked && earlyFailure(`${blame(marked)}, and Nomad has marked it unhealthy`, marked);
}
function impossiblePlacement(view) {
	if (runsOnEveryNode(view.job) || view.isEvaluating || view.obstacles.length === 0) return void 0;
	const [refusal] = view.evaluations.filter((each) => each.FailedTGAllocs && each.ModifyIndex >= view.since).sort((a, b) => b.ModifyIndex - a.ModifyIndex);
	if (!refusal) return void 0;
	const isReleasing = view.earlier.some((alloc) => alloc.DesiredStatus !== "run" && (hasEnded(alloc) ? alloc.ModifyIndex > refusal.ModifyIndex : !alloc.isGone));
	return Object.values(refusal.FailedTGAllocs ?? {}).some((metrics) => leavesNoNode(metrics, isReleasing)) ? earlyFailure(view.obstacles.join("; ")) : void 0;
}
function leavesNoNode(metrics, isReleasing) {
	if (metrics.NodesExhausted || metrics.QuotaExhausted?.length) return false;
	const mayPass = (filter) => PASSING_FILTER.test(filter) || isReleasing && SHARED_FILTER.test(filter);
	return !Object.keys(metrics.ConstraintFiltered ?? {}).some(mayPass);
}
function describeOutlook(view, troubles, { now, failFast, baseline }) {
	const unwell = troubles.find((trouble) => trouble.type === "allocation");
	if (troubles.length === 0 || unwell?.alloc.DeploymentStatus?.Healthy === true) return void 0;
	const outlook = unwell ? allocationOutlook(view, unwell, now) : placementOutlook(view, now);
	if (!firstFailure(view, baseline)) return outlook;
	return failFast ? void 0 : `${outlook} With \`fail-fast\`, the step would fail now.`;
}
function allocationOutlook(view, { alloc }, now) {
	const group = groupOf(alloc, view.job);
	if (!group || isBatchWork(view.job)) return "Nomad has no deadline for this work, and tries again as often as its `restart` and `reschedule` blocks allow.";
	const limit = `${formatDuration(healthLimitsOf(group).deadlineMs)} to become healthy (\`healthy_deadline\`)`;
	if (!isDeploying(view, group.Name)) return `Nomad has no deployment to fail here, so the step gives each allocation ${limit}.`;
	return `Nomad gives each allocation ${limit}, and fails the deployment ${progressDeadline(view, now) ?? "at the first one that does not"}.`;
}
function placementOutlook(view, now) {
	const giveUp = progressDeadline(view, now);
	return giveUp ? `Nomad waits for a node that fits, and fails the deployment ${giveUp}.` : "Nomad waits for a node that fits without any deadline, so the step waits until its `timeout`.";
}
function isDeploying({ deployment }, group) {
	return deployment !== void 0 && !hasFinished(deployment) && groupsIn(deployment).has(group);
}
function progressDeadline({ deployment }, now) {
	if (!deployment || hasFinished(deployment)) return void 0;
	const ends = [...groupsIn(deployment).values()].filter((group) => group.ProgressDeadline && group.HealthyAllocs < group.DesiredTotal).map((group) => Date.parse(group.RequireProgressBy ?? "")).filter((end) => end > 0);
	if (ends.length === 0) return void 0;
	const leftMs = Math.max(1e3, Math.round((Math.min(...ends) - now) / 1e3) * 1e3);
	return `in ${formatDuration(leftMs)} unless an allocation becomes healthy (\`progress_deadline\`)`;
}
const CHECK_PATIENCE_MS = 1e4;
function currentTroubles(view, startedAt) {
	const findings = newestFirst(view.own.filter(causeOf)).flatMap((alloc) => causesOf(alloc).filter((cause) => isCurrent(alloc, cause, view, startedAt)).map((cause) => [alloc, cause]));
	return [...placementTroubles(view), ...sortIntoKinds(findings, view)];
}
function isCurrent(alloc, cause, view, startedAt) {
	if (isTaskFailure(cause)) return alloc.CreateIndex >= view.since || (cause.at ?? 0) >= startedAt || isLive(alloc) && !cause.isOver;
	if (!isLive(alloc)) return false;
	if (cause.kind !== "check") return cause.kind === "blocked" || cause.kind === "unhealthy";
	return (alloc.checks?.at ?? 0) - (cause.check?.failingSince ?? view.now) >= CHECK_PATIENCE_MS;
}
function finalTroubles(view, culprit) {
	const unwell = newestFirst(view.own).filter((alloc) => isUnwell(alloc, view));
	const explained = unwell.filter((alloc) => causesOf(alloc).length > 0);
	const isAwaited = isBatchWork(view.job) || view.deployment !== void 0 && view.deployment.Status !== "successful";
	const slow = unwell.filter((alloc) => isAwaited || alloc.upSince === void 0);
	const latest = culprit ? [view.snapshot.allocations.get(culprit.ID) ?? culprit] : [];
	const findings = [...new Set([...latest, ...explained.length > 0 ? explained : slow])].flatMap((alloc) => {
		const causes = causesOf(alloc);
		return (causes.length > 0 ? causes : [void 0]).map((cause) => [alloc, cause]);
	});
	return [...placementTroubles(view), ...sortIntoKinds(findings, view)];
}
function isUnwell(alloc, { job }) {
	if (hasSucceeded$1(alloc, job) || alloc.DesiredStatus !== "run" && alloc.ClientStatus !== "failed") return false;
	return !(alloc.DeploymentStatus?.Healthy === true && alloc.upSince !== void 0) || causesOf(alloc).some(({ kind }) => kind === "check");
}
function placementTroubles({ obstacles }) {
	const text = obstacles.join("\n");
	return text ? [{
		type: "placement",
		key: withoutNumbers(text),
		text
	}] : [];
}
function sortIntoKinds(findings, view) {
	const kinds = new Map();
	for (const [alloc, cause] of findings) {
		const key = JSON.stringify([alloc.TaskGroup, ...identityOf(cause)]);
		const known = kinds.get(key);
		if (known) known.alike++;
		else kinds.set(key, {
			type: "allocation",
			key,
			alloc,
			cause,
			tasks: tasksOf(alloc, cause, view),
			alike: 1
		});
	}
	return [...kinds.values()];
}
function identityOf(cause) {
	if (cause?.check) return [
		cause.check.service,
		cause.check.name,
		cause.check.statusCode
	];
	return cause ? [
		cause.task,
		cause.exitCode,
		withoutNumbers(cause.text)
	] : [];
}
function withoutNumbers(text) {
	return text.replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8,}|\d+( nodes?)?/g, "#");
}
function tasksOf(alloc, cause, { job }) {
	if (cause?.task) return [cause.task];
	const declared = groupOf(alloc, job)?.Tasks ?? [];
	return Object.keys(alloc.TaskStates ?? {}).filter((task) => !declared.find(({ Name }) => Name === task)?.Lifecycle);
}
function newestFirst(allocations) {
	return allocations.toSorted((a, b) => b.CreateIndex - a.CreateIndex);
}
const TASK_LIMIT = 3;
const CHECK_OUTPUT_LINES = 20;
const BYTES_PER_LINE = 512;
const TAIL_BYTES = {
	least: 16384,
	most: 1048576
};
function explain$1(trouble) {
	if (trouble.type === "placement") return {
		title: "Placement",
		text: trouble.text
	};
	const { alloc, cause, alike, tasks } = trouble;
	const others = alike > 1 ? `, and ${count(alike - 1, "other")} like it` : "";
	const title = `${cause?.text ?? `${alloc.Name} is ${alloc.ClientStatus}`} (${nameOf$4(alloc)}${others})`;
	const events = tasks.flatMap((task) => eventLines(alloc.TaskStates?.[task], tasks.length > 1 ? `${task}: ` : ""));
	return {
		title,
		text: (cause?.check ? checkLines(cause.check) : events).join("\n")
	};
}
function eventLines(state, prefix) {
	return (state?.Events ?? []).map(({ Time, Type, DisplayMessage }) => {
		return `${new Date(Time / 1e6 || 0).toISOString().slice(11, 19)}  ${prefix}${Type}${DisplayMessage ? `: ${DisplayMessage}` : ""}`;
	});
}
function checkLines({ output }) {
	const lines = output.trim().split("\n");
	const more = lines.length > CHECK_OUTPUT_LINES ? [`(${count(lines.length - CHECK_OUTPUT_LINES, "more line")})`] : [];
	return [...lines.slice(0, CHECK_OUTPUT_LINES), ...more];
}
function tasksWithLogs({ alloc, tasks }) {
	return tasks.filter((task) => hasStarted(alloc.TaskStates?.[task])).slice(0, TASK_LIMIT);
}
async function readLogs(api, alloc, task, lines) {
	const bytes = Math.min(TAIL_BYTES.most, Math.max(TAIL_BYTES.least, lines * BYTES_PER_LINE));
	const name = `task "${task}" in allocation ${shortId(alloc.ID)}`;
	try {
		const types = ["stderr", "stdout"];
		const texts = await api.briefly((brief) => Promise.all(types.map((type) => brief.logTail(alloc.ID, task, type, bytes))));
		return {
			sections: texts.flatMap((text, at) => text?.trim() ? [{
				title: `${types[at]} of ${name}`,
				text: lastLines(text, lines, bytes)
			}] : []),
			warnings: texts.every((text) => text === null) ? [`Nomad no longer has the logs of ${name}.`] : []
		};
	} catch (error) {
		return {
			sections: [],
			warnings: [`Cannot show the logs of ${name}: ${messageOf(error)}`]
		};
	}
}
function lastLines(text, lines, bytes) {
	const isCut = Buffer.byteLength(text) >= bytes;
	const all = text.trimEnd().split("\n");
	return (!isCut ? all : all.length > 1 ? all.slice(1) : [`…${all[0]?.slice(TAIL_BYTES.least / 4)}`]).slice(-lines).join("\n");
}
const KIND_LIMIT = 6;
const SETTLE_MS = 250;
var Troubles = class {
	options;
	startedAt = Date.now();
	explained = new Set();
	logged = new Set();
	waiting;
	latest;
	baseline;
	isReporting = false;
	hasToldOutlook = false;
	constructor(options) {
		this.options = options;
		this.waiting = linked(options.api.signal);
	}
	notice(view) {
		this.latest = view;
		this.baseline ??= baselineOf(view.snapshot);
		if (this.isReporting || this.waiting.signal.aborted || this.news().length === 0) return;
		this.isReporting = true;
		this.report(this.options.api.until(this.waiting.signal)).catch(() => {});
	}
	async finish(api, failure) {
		this.waiting.abort(DONE);
		if (!failure) return;
		const troubles = finalTroubles(failure.view, failure.culprit).slice(0, KIND_LIMIT);
		const logs = await Promise.all(this.startReading(api, troubles, failure.withLogs));
		for (const [index, trouble] of troubles.entries()) {
			this.showExplanation(trouble);
			this.showLogs(trouble, logs[index] ?? []);
		}
	}
	news() {
		const room = KIND_LIMIT - this.explained.size;
		if (!this.latest || room <= 0) return [];
		return currentTroubles(this.latest, this.startedAt + this.options.api.client.clockOffsetMs).filter(({ key }) => !this.explained.has(key)).slice(0, room);
	}
	async report(api) {
		do {
			await sleep(SETTLE_MS, api.signal);
			const troubles = this.news();
			const reads = this.startReading(api, troubles, !this.options.followsLogs);
			for (const [index, trouble] of troubles.entries()) {
				this.showExplanation(trouble);
				const logs = await reads[index];
				api.signal.throwIfAborted();
				if (!this.options.followsLogs) this.showLogs(trouble, logs ?? []);
			}
			this.tellOutlook(troubles);
		} while (this.news().length > 0);
		this.isReporting = false;
	}
	startReading(api, troubles, withLogs) {
		const { logLines } = this.options;
		const taken = new Set();
		const isFirst = (log) => !taken.has(log) && Boolean(taken.add(log));
		return troubles.map(async (trouble) => {
			if (trouble.type === "placement" || !withLogs || logLines === 0) return [];
			const { alloc, key } = trouble;
			const tasks = tasksWithLogs(trouble).filter((task) => isFirst(`${alloc.ID} ${task}`));
			return this.logged.has(key) ? [] : Promise.all(tasks.map((task) => readLogs(api, alloc, task, logLines)));
		});
	}
	showExplanation(trouble) {
		if (this.explained.has(trouble.key)) return;
		this.explained.add(trouble.key);
		const { title, text } = explain$1(trouble);
		this.options.reporter.diagnosis(title, text);
	}
	showLogs({ key }, logs) {
		const { reporter } = this.options;
		this.logged.add(key);
		for (const { sections, warnings } of logs) {
			for (const { title, text } of sections) reporter.diagnosis(title, text);
			for (const warning of warnings) reporter.warning(warning);
		}
	}
	tellOutlook(troubles) {
		const { api, reporter, failFast } = this.options;
		const { latest, baseline } = this;
		if (this.hasToldOutlook || !latest || !baseline) return;
		const outlook = describeOutlook(latest, troubles, {
			now: Date.now() + api.client.clockOffsetMs,
			failFast,
			baseline
		});
		if (!outlook) return;
		this.hasToldOutlook = true;
		reporter.info(outlook);
	}
};
async function promoteDeployment(api, jobId, { ID }) {
	const isNeedless = async () => {
		return ![...groupsIn(await readActive(api, jobId, ID)).values()].some(awaitsPromotion) || void 0;
	};
	await writeOnce(api, () => api.promote(ID), isNeedless).catch(async (error) => {
		if (!isNomadError(error, /healthy allocations/) && !await isNeedless()) throw error;
	});
}
async function failDeployment(api, jobId, { ID }) {
	const isNeedless = async () => !await readActive(api, jobId, ID) || void 0;
	await writeOnce(api, () => api.failDeployment(ID), isNeedless).catch(async (error) => {
		if (!await isNeedless()) throw error;
	});
}
async function readActive(api, jobId, id) {
	const { value } = await api.deployments(jobId);
	return value.find((each) => each.ID === id && !hasFinished(each));
}
function judgeBatch(view) {
	const { job } = view;
	const tally = tallyOf(view);
	const { wanted, done, open } = tally;
	const isEarlierResult = ranBefore(view.own, view);
	if (wanted === 0) {
		const reason = `version ${job.Version} has a count of 0, and nothing runs`;
		return view.isEvaluating ? EVALUATING : {
			status: "successful",
			reason,
			isEarlierResult
		};
	}
	if (done === wanted) return {
		status: "successful",
		reason: `${done} of ${count(wanted, "allocation")} exited 0`,
		isEarlierResult
	};
	const spent = open.find((each) => each.ClientStatus === "failed" && !mayBeRescheduled(each, job));
	const live = open.filter(isLive);
	if (spent) return {
		...failure$1(spent, live.length > 0 ? `while ${live.length} more carry on` : void 0),
		isEarlierResult
	};
	if (done + live.length < wanted) return judgeShortfall(tally, view);
	const progress = `${done} of ${wanted} done, ${live.filter((each) => each.ClientStatus === "running").length} running`;
	const slow = live.find(causeOf);
	return {
		status: "waiting",
		reason: slow ? `${progress}; ${blame(slow)}` : progress
	};
}
function ranBefore(allocations, { since }) {
	return allocations.length > 0 && allocations.every((each) => each.ModifyIndex < since && !isLive(each));
}
function tallyOf({ job, groups, own }) {
	const tallies = groups.map((group) => {
		const histories = [...byAllocationIndex(own, group, job).values()];
		const unfinished = histories.filter((history) => !history.some((each) => hasSucceeded$1(each, job)));
		const open = unfinished.flatMap((history) => history.find(isLive) ?? history.find(isDisconnected) ?? newest(history) ?? []);
		return {
			done: Math.min(countOf(group), histories.length - unfinished.length),
			open
		};
	});
	return {
		wanted: sum(groups.map(countOf)),
		done: sum(tallies.map(({ done }) => done)),
		open: tallies.flatMap(({ open }) => open)
	};
}
function judgeShortfall({ wanted, done, open }, view) {
	const down = open.find(isDisconnected) ?? newest(open.filter((each) => !isLive(each)));
	if (!down || down.isGone && down.ClientStatus !== "failed") {
		const lacking = `${wanted - done - open.filter(isLive).length} of ${count(wanted, "allocation")}`;
		return awaitPlacement(view, void 0, failedEvaluation(view) ? {
			status: "failed",
			reason: `${lacking} could not be placed`
		} : {
			status: "unknown",
			reason: `${lacking} left no trace of an outcome`
		});
	}
	if (down.isGone) return {
		status: "waiting",
		reason: `waiting for a replacement: ${blame(down)}`,
		isDoubtful: true
	};
	return awaitPlacement(view, down, {
		...failure$1(down, "and no replacement is coming"),
		isEarlierResult: ranBefore(view.own, view)
	});
}
const SLOW_STOP_MS = 3e3;
function withRemarks(verdict, view) {
	if (verdict.status !== "waiting" && verdict.status !== "failed") return verdict;
	const groups = isBatchWork(view.job) ? [] : view.groups;
	const remarks = [
		aboutEvaluation(view),
		aboutPredecessor(view),
		...groups.map((group) => aboutJobspec(group, view) ?? aboutConsul(group, view, verdict))
	].filter((remark) => remark !== void 0);
	return remarks.length > 0 ? {
		...verdict,
		reason: [verdict.reason, ...remarks.slice(0, 3)].join("; ")
	} : verdict;
}
function describeStopping(alloc, { job }) {
	const group = groupOf(alloc, job);
	const isDelayed = Object.values(alloc.TaskStates ?? {}).some(({ Events }) => Events?.at(-1)?.Type === "Waiting for shutdown delay");
	const hasDelay = [group, ...group?.Tasks ?? []].some((each) => each?.ShutdownDelay);
	return isDelayed || hasDelay ? `${nameOf$4(alloc)} is still in its shutdown_delay` : `${nameOf$4(alloc)} is still stopping, which a shutdown_delay or kill_timeout prolongs`;
}
function slowToStop({ snapshot, now }) {
	return [...snapshot.allocations.values()].filter((each) => !each.isGone && each.ClientStatus === "running" && now - (each.stopSeenAt ?? now) >= SLOW_STOP_MS);
}
function aboutEvaluation(view) {
	const failed = failedEvaluation(view);
	return failed && `the scheduler gave up on evaluation ${shortId(failed.ID)}: ${oneLine(failed.StatusDescription ?? "")}`;
}
function aboutPredecessor(view) {
	const waiting = view.own.filter((each) => isLive(each) && each.ClientStatus === "pending");
	const names = new Set(waiting.map((each) => each.Name));
	const old = slowToStop(view).find((each) => names.has(each.Name) || view.obstacles.length > 0);
	return old && `the old ${describeStopping(old, view)}`;
}
function aboutJobspec(group, view) {
	const members = view.own.filter((each) => each.TaskGroup === group.Name);
	if (members.some((each) => hasEnded(each) && hasExitedCleanly(each, group))) return `work that ends needs type = "${view.job.Type === "system" ? "sysbatch" : "batch"}"`;
	if (!members.some((each) => each.upSince !== void 0 && each.DeploymentStatus?.Healthy !== true)) return void 0;
	const { deployment } = view;
	if (!deployment || !groupsIn(deployment).has(group.Name)) return void 0;
	if (group.Update?.HealthCheck === "manual" && !hasFinished(deployment)) return `group "${group.Name}" has health_check = "manual", so Nomad waits until its health is set through the API`;
	const { minHealthyMs, deadlineMs } = healthLimitsOf(group);
	const native = countedChecks(group).filter(({ provider }) => provider === "nomad");
	return native.length > 0 && firstRunMs(native) + minHealthyMs >= deadlineMs ? `group "${group.Name}" cannot become healthy: half of its check's interval and its min_healthy_time exceed its healthy_deadline` : void 0;
}
function hasExitedCleanly({ TaskStates }, { Tasks }) {
	return (Tasks ?? []).some(({ Name, Lifecycle }) => {
		const state = TaskStates?.[Name];
		const exit = state?.Events?.findLast(({ Type }) => Type === "Terminated");
		const wasKilled = state?.Events?.some(({ Type }) => Type === "Restart Signaled" || Type === "Killed");
		return !Lifecycle && state?.Failed && !wasKilled && exit?.Details?.exit_code === "0" && exit.Details.signal === "0";
	});
}
function aboutConsul(group, view, verdict) {
	const checks = countedChecks(group).filter(({ provider }) => provider === "consul");
	if (checks.length === 0) return void 0;
	const dueMs = healthLimitsOf(group).minHealthyMs + MARK_LAG_MS;
	const isOverdue = (alloc) => alloc.TaskGroup === group.Name && alloc.DeploymentStatus?.Healthy !== true && !alloc.checks?.results && view.now - (alloc.upSince ?? Number.POSITIVE_INFINITY) >= (verdict.status === "failed" ? 0 : dueMs);
	const alloc = view.own.find(isOverdue);
	if (!alloc || view.snapshot.canReadConsul && !alloc.checks) return void 0;
	const help = view.snapshot.canReadConsul ? alloc.checks?.obstacle : "set CONSUL_HTTP_ADDR to see why";
	if (causeOf(alloc)?.kind === "unhealthy") return `the tasks are running, and Consul runs the checks (${help})`;
	return `the tasks are running, and Nomad waits for Consul's ${some(checks.map(nameOfCheck), 3, ", ")} (${help})`;
}
const FROZEN = "Nomad does not retry this version's failed deployment; set `redeploy` to roll it out again";
function judgeService(view) {
	const { deployment, groups } = view;
	const active = judgeActiveDeployment(view);
	if (active) return withUncoveredGroups(active, view);
	const pending = worstOf([...groups.map((group) => judgeGroup(group, view)), judgeLeftovers(view)]);
	if (!pending) return judgeSuccess(view);
	const isAhead = deployment?.Status === "successful" && (view.snapshot.allocationsIndex ?? 0) < deployment.ModifyIndex;
	return pending.status === "waiting" && isAhead ? {
		...pending,
		on: ["allocations"]
	} : pending;
}
function withUncoveredGroups(active, view) {
	if (active.status === "failed") return active;
	const covered = groupsIn(view.deployment);
	const others = worstOf(view.groups.filter(({ Name }) => !covered.has(Name)).map((group) => judgeGroup(group, view)));
	if (others?.status !== "waiting" || active.status !== "waiting") return others ?? active;
	return {
		...worstOf([active, others]) ?? active,
		reason: active.reason
	};
}
function judgeSuccess(view) {
	const live = view.own.filter(isLive);
	const isOver = view.deployment?.Status === "successful" || !view.isNew;
	const isProven = live.length > 0 && isOver && live.every((each) => hasHealthyMark(each, view));
	if (view.isEvaluating && !isProven) return EVALUATING;
	const wanted = sum(view.groups.map(countOf));
	const state = wanted === 0 ? "has a count of 0, and nothing runs" : `is healthy: ${wanted} of ${count(wanted, "allocation")} running`;
	return withUnverifiedChecks({
		status: "successful",
		reason: `version ${view.job.Version} ${state}`,
		isProven
	}, view);
}
function judgeGroup(group, view) {
	const histories = [...byAllocationIndex(view.own, group, view.job).values()];
	const live = histories.flat().filter(isLive);
	const health = judgeHealth(live, group, view);
	if (live.length >= countOf(group)) return health;
	return worstOf([judgeVacancies(histories.filter((history) => !history.some(isLive)), `group "${group.Name}" runs ${live.length} of ${count(countOf(group), "allocation")}`, view), health]);
}
function judgeVacancies(vacant, shortfall, view) {
	const down = vacant.flatMap((history) => newest(history) ?? []);
	const culprit = newest(down.filter((each) => each.ClientStatus === "failed")) ?? down.find(isDisconnected) ?? newest(down);
	const giveUp = (why) => culprit ? failure$1(culprit, `and ${why}`) : {
		status: "failed",
		reason: `${shortfall}, and ${why}`
	};
	if (!view.isEvaluating) {
		if (isFrozen(view)) return giveUp(FROZEN);
		const spent = down.find((each) => each.ClientStatus === "failed" && !mayBeRescheduled(each, view.job));
		if (spent) return failure$1(spent, "and its reschedule policy allows no replacement");
		if (hasFailedUnseen(view)) return giveUp("its deployment has failed and been garbage-collected");
	}
	if (vacant.some((history) => crashesIn(history, view) >= 3)) return giveUp(`it has crashed 3 times`);
	const placement = awaitPlacement(view, culprit, giveUp("no replacement is coming"));
	if (culprit || !deservesAnotherEvaluation(view)) return placement;
	return {
		status: "waiting",
		reason: "waiting for the allocations to appear",
		isDoubtful: true,
		needsEvaluation: true
	};
}
function deservesAnotherEvaluation(view) {
	const { snapshot, evaluations, since, isNew, isQuiet, deployment } = view;
	const started = evaluations.filter((each) => each.CreateIndex >= since && each.TriggeredBy === "job-register");
	return isNew && snapshot.reevaluates && snapshot.target.evalId !== void 0 && isQuiet && !deployment && started.length === 1 && !hasUnlistedAllocations(view);
}
function judgeLeftovers(view) {
	const leftovers = view.earlier.filter(isLive).length;
	if (leftovers === 0) return void 0;
	const reason = `an older version still runs in ${count(leftovers, "allocation")}`;
	if (view.isEvaluating) return EVALUATING;
	return isFrozen(view) ? {
		status: "failed",
		reason: `${reason}, and ${FROZEN}`
	} : {
		status: "waiting",
		reason
	};
}
function isFrozen({ deployment }) {
	return deployment?.Status === "failed" && !deployment.isGone;
}
function hasFailedUnseen({ deployment, snapshot, own }) {
	return deployment?.isGone === true && !hasFinished(deployment) && !snapshot.job.Stable && !own.some(isLive);
}
function judgeStop(view) {
	const { snapshot, job } = view;
	const current = snapshot.job;
	if (!current.Stop && current.JobModifyIndex > job.JobModifyIndex) return {
		status: "superseded",
		reason: `someone registered version ${current.Version} before the job had stopped`
	};
	const left = [...snapshot.allocations.values()].filter((each) => !each.isGone && !hasEnded(each));
	const cutOff = disconnectedNodes(view);
	const isCutOff = (alloc) => alloc.ClientStatus === "unknown" || cutOff.has(alloc.NodeID);
	const unreachable = left.filter(isCutOff);
	const ending = left.filter((each) => !isCutOff(each));
	if (ending.length > 0) {
		const slow = new Set(slowToStop(view));
		const names = ending.map((each) => slow.has(each) ? describeStopping(each, view) : nameOf$4(each));
		return {
			status: "waiting",
			reason: `waiting for ${count(ending.length, "allocation")} to end: ${some(names, 3, ", ")}`,
			isDoubtful: job.Type === "sysbatch"
		};
	}
	if (view.isEvaluating) return EVALUATING;
	if (unreachable.length === 0) return {
		status: "successful",
		reason: "the job is stopped, and its allocations have ended"
	};
	const names = some(unreachable.map(nameOf$4), 3, ", ");
	return {
		status: "successful",
		reason: `the job is stopped, but ${count(unreachable.length, "allocation")} on a disconnected node may still run`,
		warnings: [`A disconnected node may go on running ${names}. Nomad stops the tasks when the node reconnects.`]
	};
}
function judgeSysbatch(view) {
	const found = survey(view);
	const due = found.placements.filter((placement) => placement.state !== "excluded");
	const allocations = due.flatMap((placement) => placement.alloc ?? []);
	const isEarlierResult = ranBefore(allocations, view);
	const crashed = due.find((placement) => placement.state === "crashed")?.alloc;
	if (crashed) return {
		...failure$1(crashed),
		isEarlierResult
	};
	if (view.isEvaluating) return EVALUATING;
	const { running, eligible } = coverageOf(view, found);
	const tally = `done on ${running} of ${count(eligible, "eligible node")}`;
	const lacks = lacking(view, found);
	const reason = [tally, some(lacks)].filter(Boolean).join("; ");
	if (found.queued > 0 || due.some((placement) => placement.state === "live" || placement.state === "outdated")) {
		const cutOff = disconnectedNodes(view);
		return {
			status: "waiting",
			reason: [reason, ...allocations.filter((each) => isLive(each) && cutOff.has(each.NodeID)).slice(0, 1).map(awaitingNode)].join("; "),
			isDoubtful: true
		};
	}
	if (found.hasUnseenFailure) return {
		status: "failed",
		reason: `${tally}; ${UNSEEN_FAILURE}`
	};
	if (lacks.length > 0) {
		const down = due.flatMap(({ state, alloc }) => state === "missing" && alloc || []);
		const culprit = down.find((each) => !isDisconnected(each)) ?? down[0];
		return awaitPlacement(view, culprit, {
			status: culprit && !culprit.isGone ? "failed" : "unknown",
			reason,
			culprit
		});
	}
	if (view.snapshot.goneAt !== void 0 && (due.length === 0 || !isWholeRecord(view, found))) return {
		status: "waiting",
		reason
	};
	return withoutTargets(view, found) ?? {
		status: "successful",
		reason: `the work exited 0: ${tally}`,
		isEarlierResult
	};
}
function isWholeRecord({ snapshot }, { placements }) {
	return snapshot.stream === "whole" || snapshot.nodes !== void 0 && !placements.some((each) => each.isPresumed);
}
function judgeSystem(view) {
	const found = survey(view);
	const { running, eligible } = coverageOf(view, found);
	const tally = `running on ${running} of ${count(eligible, "eligible node")}`;
	const active = judgeActiveDeployment(view);
	if (active?.status === "failed" || active?.status === "awaiting-promotion" && found.queued === 0) return active;
	const crash = judgeCrashes(view, found, active !== void 0);
	if (crash) return {
		...crash,
		reason: `${crash.reason}; ${tally}`
	};
	const progress = active ?? judgeLiveAllocations(view, found);
	if (progress?.status === "failed") return progress;
	if (view.isEvaluating && eligible === 0) return EVALUATING;
	const healthy = {
		status: "successful",
		reason: `version ${view.job.Version} is healthy: ${tally}`
	};
	return awaitCoverage(view, found, tally, progress) ?? withoutTargets(view, found) ?? withUnverifiedChecks(healthy, view);
}
function judgeLiveAllocations(view, { placements }) {
	return worstOf(view.groups.map((group) => {
		return judgeHealth(placements.filter((placement) => placement.group === group && placement.state === "live").flatMap(({ alloc }) => alloc ?? []), group, view);
	}));
}
function judgeCrashes(view, { placements }, hasDeployment) {
	const mayBeReplaced = view.snapshot.reevaluates || view.isEvaluating || hasDeployment;
	for (const { state, alloc, history } of placements) {
		if (state !== "crashed" || !alloc) continue;
		if (crashesIn(history, view) >= 3) return failure$1(alloc, `and it has crashed 3 times there`);
		if (!mayBeReplaced) return failure$1(alloc, "and nothing replaces it");
	}
}
function awaitCoverage(view, found, tally, progress) {
	const outdated = found.placements.filter(({ state }) => state === "outdated").length;
	const lacks = lacking(view, found);
	const isStalled = outdated > 0 && !progress && view.isQuiet;
	const stall = isStalled ? ", and Nomad plans no further step: `nomad job eval` takes one" : "";
	const gaps = outdated > 0 ? [...lacks, `an older version still runs on ${count(outdated, "node")}${stall}`] : lacks;
	if (gaps.length === 0 && !progress && !view.isEvaluating) return void 0;
	const reason = [
		tally,
		some(gaps),
		progress?.reason
	].filter(Boolean).join("; ");
	const isReplacing = view.isEvaluating && found.placements.some(({ state }) => state === "crashed");
	const { until, needsChecks } = progress?.status === "waiting" ? progress : {};
	return {
		status: "waiting",
		reason: isReplacing ? `${EVALUATING.reason}: ${reason}` : reason,
		until,
		needsChecks,
		isDoubtful: gaps.length > 0 && !view.isEvaluating,
		needsEvaluation: isStalled ? view.snapshot.target.isReturn === true : lacks.length > 0 && outdated === 0 && !view.isEvaluating
	};
}
const BY_TYPE = {
	service: judgeService,
	system: judgeSystem,
	batch: judgeBatch,
	sysbatch: judgeSysbatch
};
function verdict(snapshot, now) {
	const view = viewOf(snapshot, now);
	if (snapshot.target.goal === "stop") return judgeStop(view);
	if (isParent(view.job)) return judgeSuccession(view) ?? judgeParent(view);
	return withRemarks(judgeRun(view), view);
}
function judgeRun(view) {
	const { job } = view;
	const judge = BY_TYPE[job.Type];
	if (!judge) return {
		status: "unknown",
		reason: `there is no rule for jobs of type "${job.Type}"`
	};
	if (!isBatchWork(job)) return deploymentFailure(view) ?? judgeSuccession(view) ?? judge(view);
	const outcome = judge(view);
	return outcome.status === "successful" || outcome.status === "failed" && outcome.culprit?.ClientStatus === "failed" ? outcome : judgeSuccession(view) ?? outcome;
}
function judgeParent({ job, groups }) {
	const outlook = groups.length > 0 ? whenItRuns(job) : "but every group has `count = 0`, so its runs will do nothing";
	return {
		status: "scheduled",
		reason: `version ${job.Version} is registered, ${outlook}`,
		isProven: true
	};
}
function whenItRuns({ Periodic, ParameterizedJob }) {
	if (!Periodic) return "and runs when it is dispatched";
	if (Periodic.Enabled === false) return "but will not run on its schedule: its `periodic` block has `enabled = false`";
	return ParameterizedJob ? "and each dispatch will start a job that runs on its schedule" : "and runs on its schedule";
}
const DEFAULT_WAIT_MS = 5e3;
const DEFAULT_SPLAY_MS = 5e3;
const VARIABLE_CALL = /\bnomadVar(\w*)(?:\s+(?:"([^"\\]*)"|`([^`]*)`))?/g;
function reactionTimeMs(task, variablePath) {
	const times = (task.Templates ?? []).filter((template) => template.ChangeMode !== "noop" && !template.Once && mayRead(template, variablePath)).map(({ Wait, Splay }) => inMs(Wait?.Min, DEFAULT_WAIT_MS) + inMs(Splay, DEFAULT_SPLAY_MS));
	return times.length > 0 ? Math.max(...times) : void 0;
}
function mayRead({ EmbeddedTmpl, SourcePath }, variablePath) {
	if (!EmbeddedTmpl) return Boolean(SourcePath);
	return [...EmbeddedTmpl.matchAll(VARIABLE_CALL)].some(([, suffix, quoted, raw]) => {
		const path = (quoted ?? raw)?.replace(/@.*/, "").replace(/^\/+|\/+$/g, "");
		if (path === void 0) return true;
		return suffix?.startsWith("List") ? variablePath.startsWith(path) : variablePath === path;
	});
}
function inMs(nanos, defaultMs) {
	return typeof nanos === "number" ? nanos / NANOS_PER_MS : defaultMs;
}
const REPORTING_MS = 3e3;
const OFFSET_ERROR_MS = 1e3;
function awaitingRestarts(rule, change) {
	return (snapshot, now) => {
		const current = rule(snapshot, now);
		const { job } = snapshot.target;
		if (isParent(job) || isBatchWork(job) || snapshot.job.Version !== job.Version) return current;
		const view = viewOf(snapshot, now);
		const readers = readersAmong(current.status === "awaiting-promotion" && !change.willPromote ? [...view.own, ...view.earlier] : view.own, job, change);
		return readers.length > 0 ? judgeReaders(current, readers, view, change) : current;
	};
}
function baselineAfter(change, snapshot) {
	const moved = readersAmong([...snapshot.allocations.values()], snapshot.target.job, change).map(({ alloc, tasks }) => {
		const dueAt = Math.max(...tasks.map((task) => task.dueAt)) + change.clockOffsetMs;
		return [alloc.ID, Math.max(dueAt, cutoffFor(alloc, change.baseline))];
	});
	return new Map([...change.baseline, ...moved]);
}
function judgeReaders(current, readers, view, change) {
	const isRed = current.status !== "waiting" && !isGreen(current.status);
	if (isRed && (view.isNew || current.status !== "failed")) return current;
	const crash = crashAmong(readers, view.job, change);
	if (crash) return crash;
	if (current.status === "waiting") return withAllocations(current);
	const live = readers.filter(({ alloc }) => isLive(alloc));
	if (isRed) {
		const culprit = live.find(({ alloc }) => alloc.ID === current.culprit?.ID);
		return (culprit && judgeReaction(culprit, view, change)) ?? current;
	}
	return worstOf(live.map((reader) => judgeReaction(reader, view, change))) ?? judgeChecks(live, view, change) ?? {
		...current,
		isProven: false
	};
}
function readersAmong(allocations, job, change) {
	const { path, index, writtenAt, clockOffsetMs, baseline } = change;
	const times = new Map(job.TaskGroups.flatMap((group) => group.Tasks ?? []).map((task) => [task, reactionTimeMs(task, path)]));
	return allocations.flatMap((alloc) => {
		const group = groupOf(alloc, job);
		if (!group || alloc.CreateIndex > index) return [];
		const tasks = (group.Tasks ?? []).flatMap((task) => {
			const [state, timeMs] = [alloc.TaskStates?.[task.Name], times.get(task)];
			const endsByItself = task.Lifecycle && !task.Lifecycle.Sidecar;
			return state && timeMs !== void 0 && !endsByItself ? {
				state,
				dueAt: writtenAt + timeMs + REPORTING_MS
			} : [];
		});
		const writeTime = alloc.firstSeenAt > writtenAt + OFFSET_ERROR_MS ? writtenAt + clockOffsetMs + OFFSET_ERROR_MS : Number.POSITIVE_INFINITY;
		return tasks.length > 0 ? {
			alloc,
			group,
			tasks,
			cutoff: Math.min(cutoffFor(alloc, baseline), writeTime)
		} : [];
	});
}
function crashAmong(readers, job, change) {
	for (const { alloc, tasks, cutoff } of readers) {
		const reactions = tasks.flatMap(({ state }) => reactionAfter(state, cutoff) ?? []);
		const firstReaction = Math.min(...reactions.map(({ Time }) => Time / NANOS_PER_MS));
		const cause = failureAfter(alloc, job, tasks.some(({ state }) => state.Failed && lastFailureOf(state)?.kind === "killed") ? cutoff : firstReaction);
		if (cause) return taskFailure(alloc, cause, occasionOf(change));
	}
}
function judgeReaction(reader, { now }, { path, baseline }) {
	const { alloc, group, tasks } = reader;
	const awaited = tasks.filter(({ state, dueAt }) => now < dueAt && !reactionAfter(state, cutoffFor(alloc, baseline)));
	if (awaited.length > 0) {
		const until = Math.max(...awaited.map(({ dueAt }) => dueAt));
		return {
			status: "waiting",
			reason: `waiting for the tasks that read variable ${path} to restart`,
			until
		};
	}
	if (tasks.some(({ state }) => isRestarting(state)) || hasReacted(reader) && alloc.upSince === void 0) return {
		status: "waiting",
		reason: `group "${group.Name}" is restarting with the changed variable ${path}`
	};
	if (!hasReacted(reader)) return void 0;
	const until = settledAt(reader);
	const reason = `watching that group "${group.Name}" stays up with the changed variable ${path}`;
	return now < until ? {
		status: "waiting",
		reason,
		until
	} : void 0;
}
function judgeChecks(readers, { now }, change) {
	return worstOf(readers.filter((reader) => hasReacted(reader) && hasCountedChecks(reader.group)).slice(0, 10).map((reader) => {
		const { ID, checks } = reader.alloc;
		const isFresh = checks !== void 0 && checks.at >= settledAt(reader);
		if (isFresh && (!checks.results || allPass(checks))) return void 0;
		const { deadlineMs } = healthLimitsOf(reader.group);
		const until = reactedAt(reader) + deadlineMs;
		if (isFresh && now >= until) return checkFailure(reader.alloc, `${formatDuration(deadlineMs)} ${occasionOf(change)}`);
		return {
			status: "waiting",
			reason: `waiting for the checks of ${nameOf$4(reader.alloc)} to pass ${occasionOf(change)}`,
			until: now < until ? until : void 0,
			needsChecks: [ID]
		};
	}));
}
function occasionOf({ path }) {
	return `after variable ${path} changed`;
}
function hasReacted({ tasks, cutoff }) {
	return tasks.some(({ state }) => reactionAfter(state, cutoff));
}
function reactedAt({ alloc, tasks, cutoff }) {
	const signalled = tasks.filter(({ state }) => {
		const reaction = reactionAfter(state, cutoff);
		return reaction && reaction.Type !== "Restart Signaled";
	});
	return Math.max(alloc.upSince ?? 0, ...signalled.map(({ dueAt }) => dueAt));
}
function settledAt(reader) {
	return reactedAt(reader) + Math.max(healthLimitsOf(reader.group).minHealthyMs, checkCycleMs(reader.group));
}
function reactionAfter({ Events }, cutoff) {
	return Events?.findLast(({ Type, Time, DisplayMessage }) => Time / 1e6 > cutoff && /^(Restart Signaled|Signaling|Task hook)/.test(Type) && DisplayMessage?.startsWith("Template"));
}
function isRestarting({ Events }) {
	return Events?.findLast(({ Type }) => Type === "Restart Signaled" || Type === "Started")?.Type === "Restart Signaled";
}
const STATUSES = {
	success: "passing",
	failure: "failing"
};
async function readNativeChecks(api, allocId) {
	const request = api.reading(`/v1/client/allocation/${encodeURIComponent(allocId)}/checks`, `read the checks of allocation ${allocId}`, jsonOf);
	const { value } = await api.client.once(request, api.signal);
	return Object.values(value ?? {}).filter((check) => check?.Mode === "healthiness").map((check) => ({
		provider: "nomad",
		service: check.Service,
		name: check.Check,
		status: STATUSES[check.Status] ?? "pending",
		statusCode: check.StatusCode || void 0,
		output: check.Output ?? ""
	}));
}
var Consul = class {
	connection;
	scope;
	transport;
	constructor(connection, scope = {}) {
		this.scope = scope;
		this.connection = connection;
	}
	async checks(allocIds, signal) {
		const filter = allocIds.map((id) => `${JSON.stringify(id)} in ServiceID`).join(" or ");
		const listed = await this.list("/v1/health/state/any", filter, signal);
		if (listed.every((check) => check.Status !== "critical" || check.Output)) return listed;
		const local = await this.list("/v1/agent/checks", filter, signal).catch(() => []);
		return listed.map((check) => local.find(({ CheckID }) => CheckID === check.CheckID) ?? check);
	}
	async list(endpoint, filter, signal) {
		const query = Object.entries({
			filter,
			...this.scope
		}).flatMap(([name, value]) => value ? [`${name}=${encodeURIComponent(value)}`] : []).join("&");
		const { headers, token } = this.connection;
		this.transport ??= new Transport({
			...this.connection,
			headers: {
				...headers,
				...token && { "x-consul-token": token }
			}
		}, 2);
		const path = `${endpoint}?${query}`;
		const reply = await this.transport.send({
			method: "GET",
			path,
			body: void 0,
			token: void 0,
			compress: true
		}, signal);
		const { status } = reply;
		const text = await textOf$2(reply);
		if (status === 200 && /^\s*(\[|\{\s*(\}|"_nomad-check-))/.test(text)) return Object.values(JSON.parse(text));
		const message = `Consul at ${addressOf(this.connection)} answers ${describeReply(status, text)}`;
		throw status >= 500 || status === 429 ? new Error(message) : new UserError(message);
	}
	async close() {
		await this.transport?.close();
	}
};
function consulResults(all, allocId, declared, upMs) {
	const own = all.filter((check) => check.ServiceID?.includes(allocId));
	if (own.length === 0) return [];
	const found = own.flatMap((check) => {
		const onUpdate = declared.find((each) => isDeclaredBy(check, each))?.onUpdate;
		return onUpdate === "ignore" ? [] : resultOf$1(check, onUpdate, upMs > firstRunMs(declared));
	});
	const unregistered = declared.filter((each) => each.onUpdate !== "ignore" && !each.isTemporary && !own.some((check) => isDeclaredBy(check, each))).map(({ service, name }) => ({
		provider: "consul",
		service,
		name,
		status: "pending",
		output: ""
	}));
	return [...found, ...unregistered];
}
function resultOf$1(check, onUpdate, isDue) {
	const passes = check.Status === "passing" || check.Status === "warning" && onUpdate === "ignore_warnings";
	const output = check.Output ?? "";
	const status = passes ? "passing" : isDue || output !== "" ? "failing" : "pending";
	const statusCode = Number(/^HTTP \w+ \S+ (\d{3}) /.exec(output)?.[1]) || void 0;
	return {
		provider: "consul",
		service: check.ServiceName,
		name: check.Name,
		status,
		statusCode,
		output
	};
}
function isDeclaredBy(check, declared) {
	return fits$1(check.ServiceName, declared.service) && fits$1(check.Name, declared.name);
}
function fits$1(actual, template) {
	const literals = template.split(/\$\{[^}]*\}/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
	return new RegExp(`^${literals.join(".*")}$`).test(actual);
}
const PAUSE_MS = {
	again: 2e3,
	asked: 500
};
const REPEATS = {
	burst: 3,
	everyMs: 2500
};
const READ_LIMIT_MS = 3e3;
const TRIES = 3;
const IDLE_MS$1 = 6e4;
var CheckReader = class {
	snapshot;
	consul;
	wakeUp = new Notifier();
	wanted = new Set();
	urgent = new Set();
	triedAt = new Map();
	misses = new Map();
	restedAt = 0;
	constructor(snapshot, consul) {
		this.snapshot = snapshot;
		this.consul = consul;
		snapshot.canReadConsul = consul !== void 0;
	}
	want(ids = []) {
		for (const id of ids) if (!this.wanted.has(id) || !this.snapshot.allocations.get(id)?.checks) this.urgent.add(id);
		this.wanted = new Set(ids);
		this.wakeUp.notify();
	}
	async follow(api, onRead) {
		for (;;) {
			const queue = this.live([...this.wanted]).sort((a, b) => this.dueAt(a.ID) - this.dueAt(b.ID) || this.lastTry(a.ID) - this.lastTry(b.ID));
			const pauseMs = queue[0] ? this.dueAt(queue[0].ID) - Date.now() : IDLE_MS$1;
			if (pauseMs > 0) {
				await this.wakeUp.wait(pauseMs, api.signal);
				continue;
			}
			await this.read(api, this.takeTurn(queue));
			onRead();
		}
	}
	async read(api, ids, limitMs = READ_LIMIT_MS) {
		const allocations = this.live(ids).slice(0, 10);
		const at = Date.now();
		let shared;
		const fetch = async (alloc, group) => {
			const provider = group && countedChecks(group)[0]?.provider;
			if (!group || !provider) return void 0;
			if (provider === "nomad") return api.briefly((brief) => readNativeChecks(brief, alloc.ID), limitMs);
			const { consul } = this;
			if (!consul) throw new UserError("CONSUL_HTTP_ADDR is not set");
			const sample = allocations.map((each) => each.ID);
			shared ??= api.briefly((brief) => consul.checks(sample, brief.signal), limitMs);
			return consulResults(await shared, alloc.ID, declaredChecks(group), at - (alloc.upSince ?? at));
		};
		const reads = allocations.map(async (alloc) => {
			this.triedAt.set(alloc.ID, at);
			try {
				const results = await fetch(alloc, groupOf(alloc, this.snapshot.target.job));
				if (results?.length === 0) throw new Error(this.whyEmpty(alloc));
				this.store(alloc, at, results ?? []);
			} catch (error) {
				api.signal.throwIfAborted();
				this.miss(alloc.ID, at, error);
			}
		});
		await Promise.all(reads);
	}
	get missed() {
		return [...this.misses.keys()];
	}
	store({ ID, checks: before }, at, results) {
		this.misses.delete(ID);
		this.urgent.delete(ID);
		this.snapshot.takeChecks(ID, {
			at,
			results
		});
		const isPassing = (list) => list.every((each) => each.status === "passing");
		if (before?.results && !isPassing(before.results) && isPassing(results)) {
			for (const other of this.wanted) if (this.lastTry(other) < at) this.urgent.add(other);
		}
	}
	miss(id, at, error) {
		const isFinal = error instanceof UserError;
		const misses = (this.misses.get(id) ?? 0) + 1;
		if (isFinal) this.misses.delete(id);
		else this.misses.set(id, misses);
		if (!isFinal && misses < TRIES) return;
		this.urgent.delete(id);
		this.snapshot.takeChecks(id, {
			at,
			results: void 0,
			obstacle: messageOf(error).replace(/\.$/, "")
		});
	}
	whyEmpty(alloc) {
		const group = groupOf(alloc, this.snapshot.target.job);
		return group && countedChecks(group)[0]?.provider === "consul" ? "Consul lists none of them; CONSUL_HTTP_TOKEN needs service:read and node:read" : "Nomad's client lists none of them";
	}
	takeTurn(queue) {
		const now = Date.now();
		const due = queue.filter(({ ID }) => this.dueAt(ID) <= now);
		const urgent = due.filter(({ ID }) => this.urgent.has(ID));
		if (urgent.length > 0) return urgent.map(({ ID }) => ID);
		this.restedAt = Math.max(this.restedAt, now) + REPEATS.everyMs;
		return due.filter(({ checks }, at) => at === 0 || checks?.results?.[0]?.provider === "consul").map(({ ID }) => ID);
	}
	dueAt(id) {
		if (this.urgent.has(id)) return this.lastTry(id) + PAUSE_MS.asked * (1 + (this.misses.get(id) ?? 0));
		return Math.max(this.lastTry(id) + PAUSE_MS.again, this.restedAt - (REPEATS.burst - 1) * REPEATS.everyMs);
	}
	lastTry(id) {
		return this.triedAt.get(id) ?? 0;
	}
	live(ids) {
		return [...new Set(ids)].flatMap((id) => this.snapshot.allocations.get(id) ?? []).filter(isLive);
	}
};
const ALLOWANCES = {
	deployments: {
		burst: 6,
		perSecond: 1.5,
		leisureMs: 15e3
	},
	allocations: {
		burst: 4,
		perSecond: 1,
		leisureMs: 3e3
	},
	evaluations: {
		burst: 3,
		perSecond: 1,
		leisureMs: 15e3
	},
	job: {
		burst: 2,
		perSecond: .25,
		leisureMs: 15e3
	}
};
const LONGEST_IDLE_PAUSE_MS = {
	allocations: 3e3,
	other: 5e3
};
const HELD_MS = 900;
const LARGE_LIST = 2500;
var Pace = class {
	allowance;
	longestIdlePauseMs;
	restedAt = 0;
	repliedAt;
	size = 0;
	falseAlarms = 0;
	isUrgent = false;
	hasPass = false;
	constructor(part, now) {
		this.allowance = ALLOWANCES[part];
		this.longestIdlePauseMs = LONGEST_IDLE_PAUSE_MS[part === "allocations" ? part : "other"];
		this.repliedAt = now;
	}
	dueAt() {
		const { burst, leisureMs } = this.allowance;
		if (this.hasPass) return 0;
		const rested = this.restedAt - (burst - 1) * this.costMs();
		const idle = this.repliedAt + this.idlePauseMs();
		return Math.max(rested, idle, this.isUrgent ? 0 : this.repliedAt + leisureMs * this.weight());
	}
	asked(now) {
		this.hasPass = false;
		this.restedAt = Math.max(this.restedAt, now) + this.costMs();
	}
	replied(now, reply) {
		this.repliedAt = now;
		this.size = reply.size;
		this.falseAlarms = reply.changed || reply.tookMs > HELD_MS ? 0 : this.falseAlarms + 1;
	}
	urge(isUrgent) {
		if (isUrgent && !this.isUrgent) this.hasPass = true;
		this.isUrgent = isUrgent;
	}
	resetBackoff() {
		this.falseAlarms = 0;
	}
	idlePauseMs() {
		const isSecondOfPair = this.falseAlarms % 2 === 1 && (this.size > 0 || this.falseAlarms === 1);
		return this.falseAlarms === 0 || isSecondOfPair ? 0 : Math.min(this.longestIdlePauseMs, 250 * 2 ** (this.falseAlarms - 1));
	}
	costMs() {
		return 1e3 / this.allowance.perSecond * this.weight();
	}
	weight() {
		return 1 + this.size / LARGE_LIST;
	}
};
const DETAIL_LIMIT = 50;
var Feeds = class {
	news = new Notifier();
	snapshot;
	nodes;
	parts;
	indexes = new Map();
	paces = new Map();
	repacing = new Notifier();
	evaluationChanges = 0;
	constructor(snapshot, nodes) {
		const { job, goal } = snapshot.target;
		this.snapshot = snapshot;
		this.nodes = nodes;
		this.parts = [
			"job",
			"allocations",
			"evaluations"
		];
		if (goal === "run" && !isBatchWork(job)) this.parts.push("deployments");
		this.indexes.set("job", job.ModifyIndex);
	}
	async open(api) {
		await Promise.all(this.parts.filter((part) => part !== "job").map((part) => this.read(api, part)));
	}
	async refresh(api) {
		const { snapshot } = this;
		const { job, goal } = snapshot.target;
		const before = this.evaluationChanges;
		await this.read(api, "allocations");
		const [summary, nodes] = await Promise.all([
			goal === "run" ? api.summary(job.ID) : void 0,
			this.readNodes(api),
			...this.parts.filter((part) => part !== "allocations").map((part) => this.read(api, part))
		]);
		if (snapshot.job.Version > job.Version && snapshot.goneAt === void 0) snapshot.versions = await api.versions(job.ID);
		snapshot.nodes = nodes;
		snapshot.summary = summary?.value ?? void 0;
		return before === this.evaluationChanges;
	}
	follow(api) {
		return Promise.all(this.parts.map((part) => this.followPart(api, part)));
	}
	urge(parts = this.parts) {
		for (const part of this.parts) this.paceOf(part).urge(parts.includes(part));
		this.repacing.notify();
	}
	async readNodes(api) {
		const { job, goal } = this.snapshot.target;
		if (goal === "stop") return job.Type === "sysbatch" ? this.nodes.list(api) : void 0;
		return runsOnEveryNode(job) ? readNodes(api, this.snapshot, this.nodes, DETAIL_LIMIT) : void 0;
	}
	async followPart(api, part) {
		const pace = this.paceOf(part);
		for (;;) {
			while (pace.dueAt() > Date.now()) await this.repacing.wait(pace.dueAt() - Date.now(), api.signal);
			const began = Date.now();
			pace.asked(began);
			const { changed, size } = await this.read(api, part, Math.max(1, this.indexes.get(part) ?? 0));
			pace.replied(Date.now(), {
				tookMs: Date.now() - began,
				changed,
				size
			});
		}
	}
	async read(api, part, after = 0) {
		const { index, changed, size } = await this.take(api, part, after);
		this.indexes.set(part, index);
		if (changed) {
			if (part === "evaluations") this.evaluationChanges++;
			for (const pace of this.paces.values()) pace.resetBackoff();
			this.repacing.notify();
			this.news.notify();
		}
		return {
			changed,
			size
		};
	}
	async take(api, part, after) {
		const { snapshot } = this;
		const id = snapshot.target.job.ID;
		switch (part) {
			case "job": {
				const { value, index } = await api.job(id, after);
				return {
					index,
					size: Number(value !== null),
					changed: snapshot.takeJob(value, Date.now())
				};
			}
			case "evaluations": {
				const { value, index } = await api.evaluations(id, after);
				return {
					index,
					size: value.length,
					changed: snapshot.takeEvaluations(value, index, Date.now())
				};
			}
			case "deployments": {
				const { value, index } = await api.deployments(id, after);
				return {
					index,
					size: value.length,
					changed: snapshot.takeDeployments(value, index, Date.now())
				};
			}
			case "allocations": {
				const { value, index } = await api.allocations(id, after);
				const changed = snapshot.takeAllocations(value, index, Date.now(), api.client.clockOffsetMs);
				return {
					index,
					size: value.length,
					changed
				};
			}
		}
	}
	paceOf(part) {
		const pace = this.paces.get(part) ?? new Pace(part, Date.now());
		this.paces.set(part, pace);
		return pace;
	}
};
async function readNodes(api, snapshot, directory, limit) {
	const { job } = snapshot.target;
	const nodes = await directory.list(api);
	const placed = [...snapshot.allocations.values()].filter((each) => isLive(each) || isBatchWork(job) && each.JobVersion === job.Version);
	const placements = new Set(placed.map((each) => `${each.NodeID} ${each.TaskGroup}`));
	const isBare = (node) => !whyUnavailable(node, job) && job.TaskGroups.some(({ Name }) => !placements.has(`${node.ID} ${Name}`));
	return nodes && directory.withDetails(api, nodes, nodes.filter(isBare).slice(0, limit));
}
const DEBOUNCE_MS = 120;
const HEARTBEAT_MS = 6e4;
var Progress = class {
	reason;
	reporter;
	shown;
	debounce;
	heartbeat;
	constructor(reporter) {
		this.reporter = reporter;
	}
	report(reason) {
		this.reason = reason;
		this.debounce ??= setTimeout(() => this.show(), DEBOUNCE_MS).unref();
	}
	pause() {
		clearTimeout(this.debounce);
		clearInterval(this.heartbeat);
		this.debounce = void 0;
		this.shown = void 0;
		this.reporter.waiting(void 0);
	}
	show() {
		const { reason, reporter } = this;
		this.debounce = void 0;
		if (reason === void 0 || reason === this.shown) return;
		this.shown = reason;
		reporter.progress(reason);
		reporter.waiting(reason);
		clearInterval(this.heartbeat);
		const repeat = () => reporter.info(`${timeStamp(reporter.elapsedMs)} no change: ${reason}`);
		this.heartbeat = setInterval(repeat, HEARTBEAT_MS).unref();
	}
};
const DOUBT_MS = {
	first: 500,
	longest: 15e3
};
const IDLE_MS = 6e4;
const EXPLANATION_MS = 500;
var Watch = class {
	snapshot;
	feeds;
	checks;
	warnings = new Set();
	progress;
	options;
	rule = verdict;
	isOpen = false;
	lookedAt = 0;
	judged = 0;
	evaluateAt;
	constructor(target, options) {
		const { stream, reevaluateMs } = options;
		this.snapshot = new Snapshot(target, Date.now());
		this.snapshot.reevaluates = reevaluateMs > 0;
		this.feeds = new Feeds(this.snapshot, options.nodes);
		this.checks = new CheckReader(this.snapshot, options.consul);
		this.options = options;
		this.progress = new Progress(options.reporter);
		this.evaluateAt = target.evalId ? Date.now() + reevaluateMs : 0;
		stream?.listen(target.job.ID, (event) => {
			this.snapshot.takeEvent(event, Date.now());
			this.feeds.news.notify();
		});
	}
	get view() {
		return viewOf(this.snapshot, Date.now());
	}
	get waitingFor() {
		return this.progress.reason;
	}
	async finish(api, rule = verdict) {
		this.rule = rule;
		const controller = linked(api.signal);
		const inner = api.until(controller.signal);
		try {
			if (this.isOpen) await this.confirm(inner);
			else await this.feeds.open(inner);
			this.isOpen = true;
			for (let round = 0;; round++) {
				const current = await this.judge(inner);
				this.options.onChange?.(this.view);
				if (current.status !== "waiting") return this.warn(current);
				this.progress.report(current.reason);
				this.feeds.urge(current.on);
				this.checks.want(current.needsChecks);
				if (round === 0) this.follow(inner).catch((error) => controller.abort(error));
				if (this.snapshot.revision !== this.judged) continue;
				await this.feeds.news.wait(Math.min(this.wakeAt(current) - Date.now(), IDLE_MS), inner.signal);
			}
		} finally {
			this.progress.pause();
			this.checks.want([]);
			controller.abort(DONE);
		}
	}
	async look(api) {
		const explained = this.checks.read(api, suspects(this.view), EXPLANATION_MS);
		const [current] = await Promise.all([this.confirm(api), explained]);
		if (current.status !== "waiting") return this.warn(current);
		const latest = this.verdictAt(Date.now());
		return latest.status === "waiting" ? latest : current;
	}
	follow(api) {
		return Promise.all([this.feeds.follow(api), this.checks.follow(api, () => this.feeds.news.notify())]);
	}
	warn(final) {
		for (const warning of final.warnings ?? []) {
			if (!this.warnings.has(warning)) this.options.reporter.warning(warning);
			this.warnings.add(warning);
		}
		return final;
	}
	async confirm(api) {
		for (;;) {
			const began = Date.now();
			const fits = await this.feeds.refresh(api);
			this.lookedAt = Date.now();
			const current = this.verdictAt(began);
			if (current.status === "waiting") return current;
			if (fits || current.isProven) return this.withChecks(api, current, began);
		}
	}
	async withChecks(api, final, now) {
		if (isGreen(final.status)) await this.checks.read(api, this.checks.missed);
		else if (final.status === "failed") await this.checks.read(api, suspects(this.view), EXPLANATION_MS);
		if (this.snapshot.revision === this.judged) return final;
		const latest = this.verdictAt(now);
		return latest.status === "waiting" || latest.status === final.status ? latest : this.confirm(api);
	}
	async judge(api) {
		const first = this.verdictAt(Date.now());
		if (!(first.status === "waiting" ? Date.now() >= this.lookAt(first) : !first.isProven)) return first;
		const second = await this.confirm(api);
		if (second.status !== "waiting" || Date.now() < this.evaluationAt(second)) return second;
		await this.evaluate(api, second);
		return this.judge(api);
	}
	verdictAt(now) {
		this.snapshot.stream = this.options.stream?.state ?? "none";
		this.judged = this.snapshot.revision;
		return this.rule(this.snapshot, now);
	}
	async evaluate(api, { reason }) {
		const { snapshot, options } = this;
		this.evaluateAt = Date.now() + options.reevaluateMs;
		options.reporter.progress(`evaluating the job again: ${reason}`);
		const failures = failuresIn(snapshot.summary);
		try {
			const { EvalID, EvalCreateIndex } = await api.evaluate(snapshot.target.job.ID);
			snapshot.knownFailures = failures;
			snapshot.expect(EvalID, EvalCreateIndex, Date.now());
		} catch (error) {
			if (!(error instanceof NomadError)) throw error;
			snapshot.reevaluates = false;
			options.reporter.warning(messageOf(error));
		}
	}
	wakeAt(waiting) {
		return Math.min(this.lookAt(waiting), waiting.until ?? Number.POSITIVE_INFINITY);
	}
	lookAt(waiting) {
		const from = Math.max(this.lookedAt, this.snapshot.changedAt);
		const pause = Math.min(DOUBT_MS.longest, Math.max(DOUBT_MS.first, from - this.snapshot.changedAt));
		return Math.min(waiting.isDoubtful ? from + pause : Number.POSITIVE_INFINITY, this.evaluationAt(waiting));
	}
	evaluationAt({ needsEvaluation }) {
		return needsEvaluation && this.snapshot.reevaluates ? this.evaluateAt : Number.POSITIVE_INFINITY;
	}
};
const LAST_READ_MS = 700;
function openWatch({ step, reporter }, target, options) {
	const reevaluateMs = step.isDryRun ? 0 : options.reevaluateMs;
	return new Watch(target, {
		...options,
		reevaluateMs,
		nodes: step.nodes,
		consul: step.consul,
		reporter
	});
}
function targetOf({ job, index, evalId }, failuresBefore) {
	return {
		job,
		goal: "run",
		since: index,
		evalId,
		failuresBefore
	};
}
async function waitForVerdict(context, watch, rule) {
	try {
		return resultOf(await watch.finish(context.api, rule));
	} catch (error) {
		if (!(error instanceof Interruption) || error.status !== "timed-out") return cutShort(context, watch, error);
		const last = await graceApi(context).briefly((brief) => watch.look(brief), LAST_READ_MS).catch(() => void 0);
		return last && last.status !== "waiting" ? resultOf(last) : cutShort(context, watch, error, last?.reason);
	}
}
function cutShort({ api }, watch, error, awaited = watch.waitingFor) {
	if (!(error instanceof Interruption)) return {
		status: "failed",
		cause: "lost-contact",
		reason: endingOf(error, api, "waiting").reason,
		isUnderWay: true
	};
	return {
		status: error.status,
		cause: causeOfInterruption(error),
		reason: `${error.message}: ${awaited ?? "waiting for Nomad's first word on the job"}${lastAnswer(api)}`,
		isUnderWay: true,
		culprit: worstAllocation(watch.view)
	};
}
function resultOf(final) {
	const { status, reason, culprit, rolledBackTo, isEarlierResult, isUnderWay } = final;
	return {
		status,
		reason,
		cause: isGreen(status) ? void 0 : "rollout",
		culprit,
		rolledBackTo,
		isEarlierResult,
		isUnderWay
	};
}
function ruleFor({ api }, { failFast, changedVariable, promote }) {
	if (!failFast && !changedVariable) return verdict;
	const build = (snapshot) => {
		const baseline = baselineOf(snapshot);
		if (!changedVariable) return failingFast(verdict, baseline);
		const clockOffsetMs = Number.isFinite(api.client.clockOffsetMs) ? api.client.clockOffsetMs : 0;
		const change = {
			...changedVariable,
			clockOffsetMs,
			baseline,
			willPromote: promote
		};
		const restarted = awaitingRestarts(verdict, change);
		return failFast ? failingFast(restarted, baselineAfter(change, snapshot)) : restarted;
	};
	let rule;
	return (snapshot, now) => {
		rule ??= build(snapshot);
		return rule(snapshot, now);
	};
}
function needsBake({ view }, bakeMs) {
	const isNew = view.isNew || view.deployment !== void 0 && !view.isHistory;
	return bakeMs !== void 0 && isNew && view.groups.length > 0 && !isBatchWork(view.job) && !isParent(view.job);
}
async function bake(context, watch, healthy, durationMs) {
	const { snapshot } = watch;
	const subject = `${healthy.status === "awaiting-promotion" ? "the canaries of " : ""}version ${snapshot.target.job.Version}`;
	const baked = await waitForVerdict(context, watch, baking({
		startedAt: Date.now(),
		durationMs,
		baseline: baselineOf(snapshot),
		subject
	}));
	if (baked.status === "failed" && baked.cause === "rollout") return {
		...baked,
		cause: "gate",
		isUnderWay: false
	};
	if (baked.status !== "successful") return baked;
	context.reporter.progress(`${subject} ${baked.reason}`);
	return {
		...healthy,
		reason: `${healthy.reason}; it then ${baked.reason}`
	};
}
async function failInNomad(context, watch, ending) {
	const { deployment, job } = watch.view;
	const isBad = ending.status === "failed" && (ending.cause === "rollout" || ending.cause === "gate");
	const isActive = deployment && !deployment.isGone && !hasFinished(deployment) && !watch.snapshot.job.Stop;
	if (!isBad || !isActive) return ending;
	const name = `deployment ${shortId(deployment.ID)}`;
	if (context.step.isDryRun) return {
		...ending,
		reason: `${ending.reason}; dry run: ${name} would be failed`
	};
	const api = graceApi(context);
	try {
		context.reporter.progress(`failing ${name}`);
		await failDeployment(api, job.ID, deployment);
	} catch (error) {
		context.reporter.warning(`Cannot fail ${name}, so it goes on: ${messageOf(error)}`);
		return {
			...ending,
			isUnderWay: true
		};
	}
	await bestEffort(context, `${name} after failing it`, () => api.briefly((brief) => watch.look(brief)));
	const failure = deploymentFailure(watch.view);
	if (!failure) return ending;
	const { rolledBackTo } = failure;
	const sequel = rolledBackTo === void 0 ? "" : `, and Nomad is reverting to version ${rolledBackTo}`;
	const reason = `${ending.reason.replace(/\.$/, "")}; \`fail-fast\` has failed ${name}${sequel}`;
	return {
		...ending,
		reason,
		rolledBackTo,
		isUnderWay: false
	};
}
const ADDRESS_MODES = [
	"auto",
	"allocation",
	"public",
	"consul"
];
function addressOptionsFor(jobId, options) {
	const pick = (input) => input?.named.has(jobId) ? input.named.get(jobId) : input?.bare;
	return {
		...options,
		advertise: pick(options.advertise),
		probe: pick(options.probe)
	};
}
const PRIVATE = [
	"10.0.0.0/8",
	"172.16.0.0/12",
	"192.168.0.0/16",
	"100.64.0.0/10",
	"169.254.0.0/16",
	"fc00::/7",
	"fe80::/10"
];
const LOOPBACK = ["127.0.0.0/8", "::1/128"];
const INJECTED = /^connect-(proxy|terminating|mesh)-|^svc_.+_ck_/;
function labelsOf(job) {
	return [...new Set((job.TaskGroups ?? []).flatMap(labelsOfGroup))];
}
function labelsOfGroup(group) {
	const declared = networksOf(group).flatMap(portsOf).map((port) => port.Label);
	return [...new Set([...declared, ...sidecarLabels(group)])].sort();
}
function labelFor(job, port) {
	if (port === void 0) return defaultLabel(job);
	return labelsOf(job).includes(port) ? port : void 0;
}
function defaultLabel(job) {
	const labels = (job.TaskGroups ?? []).flatMap((group) => labelsOfGroup(group).filter((label) => !INJECTED.test(label) && !sidecarLabels(group).includes(label)));
	return labels.includes("http") ? "http" : labels[0];
}
function numericPort(label) {
	return /^\d+$/.test(label ?? "") ? Number(label) : void 0;
}
function mappedPort(group, label) {
	const to = networksOf(group).flatMap(portsOf).find((port) => port.Label === label)?.To;
	return to !== void 0 && to > 0 ? to : void 0;
}
function isStatic(group, label) {
	return networksOf(group).some((network) => network.ReservedPorts?.some((port) => port.Label === label));
}
function boundPorts({ AllocatedResources: resources }) {
	const legacy = [...resources?.Shared?.Networks ?? [], ...Object.values(resources?.Tasks ?? {}).flatMap((task) => task.Networks ?? [])].flatMap((network) => portsOf(network).map((port) => ({
		...port,
		HostIP: network.IP
	})));
	const bound = new Map();
	for (const { Label, HostIP, Value } of [...resources?.Shared?.Ports ?? [], ...legacy]) if (HostIP && !bound.has(Label)) bound.set(Label, {
		host: HostIP,
		port: Value
	});
	return bound;
}
function formatEndpoint({ host, port }) {
	const name = host.includes(":") ? `[${host}]` : host;
	return port ? `${name}:${port}` : name;
}
function reachOf(host) {
	const isIn = (range) => isWithin(host, range.split("/")[0] ?? "", Number(range.split("/")[1]));
	return LOOPBACK.some(isIn) ? "loopback" : PRIVATE.some(isIn) ? "private" : void 0;
}
function sidecarLabels(group) {
	return (group.Services ?? []).flatMap(({ Name = "", Connect }) => {
		if (!Connect?.SidecarService) return [];
		return Connect.SidecarService.Port || (Name === "" || Name.includes("${") ? [] : `connect-proxy-${Name}`);
	});
}
function networksOf(group) {
	return [...group.Networks ?? [], ...(group.Tasks ?? []).flatMap((task) => task.Resources?.Networks ?? [])];
}
function portsOf(network) {
	return [...network.ReservedPorts ?? [], ...network.DynamicPorts ?? []];
}
const VARIABLE = /\$\{\s*([^{}]+?)\s*\}/g;
const NODE_VARIABLE = /^(attr|meta|node)\.|^NOMAD_DC$/;
const ALLOCATION_VARIABLE = /^NOMAD_((SHORT_)?ALLOC_ID|(HOST_)?(IP|PORT|ADDR)_)/;
function servicesOf(job) {
	return (job.TaskGroups ?? []).flatMap((group) => [void 0, ...group.Tasks ?? []].flatMap((task) => ((task ?? group).Services ?? []).map((service) => ({
		service,
		group,
		task,
		provider: service.Provider || "consul"
	}))));
}
function interpolate(text, declared, site) {
	const values = runtimeValues(declared, site);
	const expanded = expand$1(text, declared, site.job).replace(VARIABLE, (whole, name) => {
		return values.get(name) ?? (site.node && nodeValue(name === "NOMAD_DC" ? "node.datacenter" : name, site.node)) ?? whole;
	});
	return expanded.includes("${") ? void 0 : expanded;
}
function dependsOnNode(text, declared, job) {
	return variablesIn(expand$1(text, declared, job)).some((name) => NODE_VARIABLE.test(name));
}
function survivesReschedule(text, declared, job) {
	return !variablesIn(expand$1(text, declared, job)).some((name) => NODE_VARIABLE.test(name) || ALLOCATION_VARIABLE.test(name));
}
function isRegisteredInside({ service }) {
	return [
		"alloc",
		"alloc_ipv6",
		"driver"
	].includes(service.AddressMode ?? "");
}
function registeredPort(declared, alloc) {
	const { group, service } = declared;
	const label = service.PortLabel ?? "";
	const fixed = numericPort(label) ?? (isRegisteredInside(declared) ? mappedPort(group, label) : void 0);
	if (fixed !== void 0) return {
		port: fixed,
		isFixed: true
	};
	return {
		port: boundPorts(alloc).get(label)?.port,
		isFixed: isStatic(group, label)
	};
}
function registeredHost(declared, site) {
	const { Address, AddressMode, PortLabel = "" } = declared.service;
	const { alloc } = site;
	if (AddressMode === "alloc") return alloc.NetworkStatus?.Address;
	if (AddressMode === "alloc_ipv6") return alloc.NetworkStatus?.AddressIPv6;
	if (AddressMode === "driver") return void 0;
	return Address && interpolate(Address, declared, site) || boundPorts(alloc).get(PortLabel)?.host;
}
function consulName(name) {
	return `${name}.service.consul`;
}
function serviceId({ service, group, task }, alloc, name) {
	return `_nomad-task-${alloc.ID}-${task?.Name ?? `group-${group.Name}`}-${name}-${service.PortLabel ?? ""}`;
}
function expand$1(text, { group, task }, job) {
	const meta = Object.entries({
		...job.Meta,
		...group.Meta,
		...task?.Meta
	}).flatMap(([key, value]) => [
		key,
		key.toUpperCase(),
		key.replace(/[^\w.]/g, "_")
	].map((name) => [`NOMAD_META_${name}`, value]));
	const fill = (each, values) => each.replace(VARIABLE, (whole, name) => values.get(name) ?? whole);
	return fill(fill(text, new Map(Object.entries(task?.Env ?? {}))), new Map(meta));
}
function runtimeValues({ group, task }, { job, alloc }) {
	return new Map(Object.entries({
		NOMAD_JOB_ID: job.ID,
		NOMAD_JOB_NAME: job.Name,
		NOMAD_JOB_PARENT_ID: job.ParentID,
		NOMAD_NAMESPACE: job.Namespace,
		NOMAD_REGION: job.Region,
		"node.region": job.Region,
		NOMAD_GROUP_NAME: group.Name,
		NOMAD_TASK_NAME: task?.Name,
		NOMAD_ALLOC_ID: alloc.ID,
		NOMAD_SHORT_ALLOC_ID: shortId(alloc.ID),
		NOMAD_ALLOC_NAME: alloc.Name,
		NOMAD_ALLOC_INDEX: /\[(\d+)\]$/.exec(alloc.Name)?.[1]
	}));
}
function variablesIn(text) {
	return [...text.matchAll(VARIABLE)].map(([, name = ""]) => name);
}
var import_fastest_levenshtein = __commonJSMin(((exports) => {
	exports.__esModule = true;
	exports.distance = exports.closest = void 0;
	var peq = new Uint32Array(65536);
	var myers_32 = function(a, b) {
		var n = a.length;
		var m = b.length;
		var lst = 1 << n - 1;
		var pv = -1;
		var mv = 0;
		var sc = n;
		var i = n;
		while (i--) peq[a.charCodeAt(i)] |= 1 << i;
		for (i = 0; i < m; i++) {
			var eq = peq[b.charCodeAt(i)];
			var xv = eq | mv;
			eq |= (eq & pv) + pv ^ pv;
			mv |= ~(eq | pv);
			pv &= eq;
			if (mv & lst) sc++;
			if (pv & lst) sc--;
			mv = mv << 1 | 1;
			pv = pv << 1 | ~(xv | mv);
			mv &= xv;
		}
		i = n;
		while (i--) peq[a.charCodeAt(i)] = 0;
		return sc;
	};
	var myers_x = function(b, a) {
		var n = a.length;
		var m = b.length;
		var mhc = [];
		var phc = [];
		var hsize = Math.ceil(n / 32);
		var vsize = Math.ceil(m / 32);
		for (var i = 0; i < hsize; i++) {
			phc[i] = -1;
			mhc[i] = 0;
		}
		var j = 0;
		for (; j < vsize - 1; j++) {
			var mv_1 = 0;
			var pv_1 = -1;
			var start_1 = j * 32;
			var vlen_1 = Math.min(32, m) + start_1;
			for (var k = start_1; k < vlen_1; k++) peq[b.charCodeAt(k)] |= 1 << k;
			for (var i = 0; i < n; i++) {
				var eq = peq[a.charCodeAt(i)];
				var pb = phc[i / 32 | 0] >>> i & 1;
				var mb = mhc[i / 32 | 0] >>> i & 1;
				var xv = eq | mv_1;
				var xh = ((eq | mb) & pv_1) + pv_1 ^ pv_1 | eq | mb;
				var ph = mv_1 | ~(xh | pv_1);
				var mh = pv_1 & xh;
				if (ph >>> 31 ^ pb) phc[i / 32 | 0] ^= 1 << i;
				if (mh >>> 31 ^ mb) mhc[i / 32 | 0] ^= 1 << i;
				ph = ph << 1 | pb;
				mh = mh << 1 | mb;
				pv_1 = mh | ~(xv | ph);
				mv_1 = ph & xv;
			}
			for (var k = start_1; k < vlen_1; k++) peq[b.charCodeAt(k)] = 0;
		}
		var mv = 0;
		var pv = -1;
		var start = j * 32;
		var vlen = Math.min(32, m - start) + start;
		for (var k = start; k < vlen; k++) peq[b.charCodeAt(k)] |= 1 << k;
		var score = m;
		for (var i = 0; i < n; i++) {
			var eq = peq[a.charCodeAt(i)];
			var pb = phc[i / 32 | 0] >>> i & 1;
			var mb = mhc[i / 32 | 0] >>> i & 1;
			var xv = eq | mv;
			var xh = ((eq | mb) & pv) + pv ^ pv | eq | mb;
			var ph = mv | ~(xh | pv);
			var mh = pv & xh;
			score += ph >>> m - 1 & 1;
			score -= mh >>> m - 1 & 1;
			if (ph >>> 31 ^ pb) phc[i / 32 | 0] ^= 1 << i;
			if (mh >>> 31 ^ mb) mhc[i / 32 | 0] ^= 1 << i;
			ph = ph << 1 | pb;
			mh = mh << 1 | mb;
			pv = mh | ~(xv | ph);
			mv = ph & xv;
		}
		for (var k = start; k < vlen; k++) peq[b.charCodeAt(k)] = 0;
		return score;
	};
	var distance = function(a, b) {
		if (a.length < b.length) {
			var tmp = b;
			b = a;
			a = tmp;
		}
		if (b.length === 0) return a.length;
		if (a.length <= 32) return myers_32(a, b);
		return myers_x(a, b);
	};
	exports.distance = distance;
	var closest = function(str, arr) {
		var min_distance = 1e400;
		var min_index = 0;
		for (var i = 0; i < arr.length; i++) {
			var dist = distance(str, arr[i]);
			if (dist < min_distance) {
				min_distance = dist;
				min_index = i;
			}
		}
		return arr[min_index];
	};
	exports.closest = closest;
}))();
function didYouMean(typed, names) {
	if (names.length === 0) return "";
	const nearest = (0, import_fastest_levenshtein.closest)(typed.toLowerCase(), names);
	const name = (0, import_fastest_levenshtein.distance)(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 2) ? nearest : names.find((each) => each.includes(typed));
	return name ? ` Did you mean "${name}"?` : "";
}
function checkAddressInputs(jobs, options, reporter) {
	if (jobs.length === 0) return;
	checkNamedJobs(jobs.map((job) => job.ID), options);
	checkPort(jobs, options.port);
	if (options.addressMode === "consul" && !jobs.some(hasConsulService)) throw new UserError(`\`address-mode\` is consul, but ${subjectOf(jobs)} no Consul service. Add one, or use another mode.`);
	checkProbe(jobs, options);
	const addressed = jobs.filter((job) => isLongRunning(job) && hasAddress(job, addressOptionsFor(job.ID, options)));
	for (const [input, value] of perJobInputs(options)) {
		const ids = [...new Set(addressed.map((job) => job.ID))].filter((id) => !value.named.has(id));
		if (value.bare === void 0 || ids.length < 2) continue;
		reporter?.warning(`\`${input}\` names no job, so it holds for each of ${some(ids, 5, ", ")}. Write JOB=value lines to choose.`);
	}
}
function checkNamedJobs(ids, options) {
	if (ids.length === 0) return;
	for (const [input, { named }] of perJobInputs(options)) {
		const unknown = [...named.keys()].find((id) => !ids.includes(id));
		if (unknown === void 0) continue;
		throw new UserError(`\`${input}\` names job "${unknown}", which is not in this step. Use the ID of one that is: ${some(ids, 10, ", ")}.${didYouMean(unknown, ids)}`);
	}
}
function hasAddress(job, options) {
	if (labelFor(job, options.port) !== void 0) return true;
	if (options.addressMode === "consul") return hasConsulService(job);
	return options.advertise?.port !== void 0 && (options.addressMode ?? "auto") === "auto";
}
function isLongRunning({ Type }) {
	return Type !== "batch" && Type !== "sysbatch";
}
function checkPort(jobs, port) {
	const labels = [...new Set(jobs.flatMap(labelsOf))];
	if (port === void 0 || labels.includes(port)) return;
	const problem = labels.length > 0 ? `no such port label. Use one of: ${labels.join(", ")}.` : "no ports. Declare it in a `network` block, or leave `port` out.";
	throw new UserError(`\`port\` is "${port}", but ${subjectOf(jobs)} ${problem}`);
}
function checkProbe(jobs, options) {
	const { probe, port } = options;
	const probed = jobs.filter((job) => addressOptionsFor(job.ID, options).probe);
	const named = probed.filter((job) => probe?.named.has(job.ID));
	const others = probed.filter((job) => !named.includes(job));
	for (const group of [...named.map((job) => [job]), others]) {
		if (group.length === 0 || group.some((job) => hasAddress(job, addressOptionsFor(job.ID, options)))) continue;
		const lack = port === void 0 ? "no ports" : `no port "${port}"`;
		const hasOnlyProxyPorts = port === void 0 && group.some((job) => labelsOf(job).length > 0);
		throw new UserError(`\`probe\` needs an address, but ${subjectOf(group)} ${lack}${hasOnlyProxyPorts ? " besides its Connect proxy's" : ""}. Declare one, or set \`advertise-address\` to a host:port.`);
	}
}
function perJobInputs({ probe, advertise }) {
	return Object.entries({
		probe,
		"advertise-address": advertise
	}).filter((entry) => entry[1] !== void 0);
}
function hasConsulService(job) {
	return servicesOf(job).some(({ provider }) => provider === "consul");
}
function subjectOf(jobs) {
	return jobs.length === 1 ? `job "${jobs[0]?.ID}" has` : "the jobs have";
}
const PUBLIC_ATTRIBUTES = [
	/^unique\.platform\.(aws|azure|digitalocean)\.public-ipv4$/,
	/^unique\.platform\.gce\.network\..+\.external-ip\.\d+$/,
	/^unique\.platform\.aws\.public-hostname$/,
	/^unique\.platform\.(aws|azure|digitalocean)\.public-ipv6$/
];
function chooseAddress(job, running, nodes, options) {
	const { addressMode = "auto", advertise } = options;
	const label = labelFor(job, options.port);
	const all = ownAddresses(running, label, addressMode === "public" ? nodes : void 0);
	const none = {
		all,
		best: void 0,
		isOwn: false,
		isStable: false,
		warnings: [],
		remarks: []
	};
	const first = all.find((each) => each.isPublic) ?? all[0];
	const alloc = first?.alloc ?? running[0];
	if (!alloc) return none;
	const group = groupOf(alloc, job);
	const hasStaticPort = group !== void 0 && label !== void 0 && isStatic(group, label);
	const situation = {
		job,
		options,
		label,
		all,
		first,
		alloc,
		node: nodes.get(alloc.NodeID),
		hasStaticPort
	};
	const choice = {
		...none,
		...chooseByMode(situation)
	};
	if (!advertise || addressMode === "auto") return choice;
	const ignored = `\`advertise-address\` is ignored, because \`address-mode\` is ${addressMode}.`;
	return {
		...choice,
		warnings: [ignored, ...choice.warnings]
	};
}
function publicHostOf(node) {
	const attributes = Object.entries(node?.Attributes ?? {}).sort(([a], [b]) => a < b ? -1 : 1);
	const found = PUBLIC_ATTRIBUTES.flatMap((name) => attributes.filter(([key]) => name.test(key)).map(([, value]) => value));
	return [node?.Meta?.public_address, ...found].map((host) => host?.trim().replace(/^\[|\]$/g, "")).find(Boolean);
}
function ownAddresses(running, label, nodes) {
	return running.flatMap((alloc) => {
		const own = label === void 0 ? void 0 : boundPorts(alloc).get(label);
		const publicHost = publicHostOf(nodes?.get(alloc.NodeID));
		return own ? [{
			alloc,
			port: own.port,
			host: publicHost ?? own.host,
			isPublic: publicHost !== void 0
		}] : [];
	});
}
function chooseByMode(situation) {
	switch (situation.options.addressMode ?? "auto") {
		case "auto": return advertised(situation) ?? serviceHostName(situation) ?? allocationAddress(situation);
		case "allocation": return allocationAddress(situation);
		case "public": return publicAddress(situation);
		case "consul": return consulAddress(situation);
	}
}
function advertised({ options: { advertise }, first, label, hasStaticPort }) {
	const port = advertise?.port ?? first?.port;
	if (!advertise || !port) return void 0;
	const isStable = advertise.port !== void 0 || hasStaticPort;
	const remark = `Port "${label}" is dynamic, so \`address\` changes at the next reschedule. Give \`advertise-address\` a port, or make the port static.`;
	return {
		best: {
			host: advertise.host,
			port
		},
		isStable,
		remarks: isStable ? [] : [remark]
	};
}
function serviceHostName(situation) {
	return servicesOnPort(situation).map((declared) => nameOf$1(situation, declared, declared.service.Address)).find(Boolean);
}
function allocationAddress({ first, options }) {
	if (!first) return void 0;
	const note = ["`address` is short-lived: it ends with its allocation. `advertise-address` gives a stable one."];
	return {
		best: first,
		isOwn: true,
		...options.port !== void 0 && options.addressMode === void 0 ? { warnings: note } : { remarks: note }
	};
}
function publicAddress(situation) {
	const hidden = [...new Set(situation.all.filter((each) => !each.isPublic).map((each) => each.alloc.NodeName))];
	const warning = `No public address is known for node ${some(hidden, 5, ", ")}, so its own is used. Set the node meta \`public_address\`, or \`advertise-address\`.`;
	return {
		...allocationAddress(situation),
		warnings: hidden.length > 0 ? [warning] : []
	};
}
function consulAddress(situation) {
	const { alloc, label, first } = situation;
	const declared = [...servicesOnPort(situation), ...servicesOfGroup(situation)].find(({ provider }) => provider === "consul");
	const found = declared && nameOf$1(situation, declared, declared.service.Name);
	if (!found) {
		const warning = `The Consul name of ${declared ? `service "${declared.service.Name}"` : `group "${alloc.TaskGroup}"`} cannot be worked out, so \`address\` is the allocation's own.`;
		return first && {
			...allocationAddress(situation),
			warnings: [warning]
		};
	}
	const best = {
		host: consulName(found.best.host),
		port: found.best.port
	};
	const warning = `Port "${label}" is dynamic: only the SRV record of ${best.host} knows it after a reschedule. Make the port static for a stable \`address\`.`;
	return {
		best,
		isStable: found.isStable,
		warnings: best.port && !found.hasFixedPort ? [warning] : []
	};
}
function nameOf$1({ job, alloc, node, label, first, hasStaticPort }, declared, template = "") {
	const host = interpolate(template, declared, {
		job,
		alloc,
		node
	});
	if (!host || (0, import__builtin_node_net.isIP)(host)) return void 0;
	const { PortLabel } = declared.service;
	const { port, isFixed } = (PortLabel === label || numericPort(PortLabel) ? registeredPort(declared, alloc) : void 0) ?? {
		port: first?.port,
		isFixed: hasStaticPort
	};
	const isStable = isFixed && survivesReschedule(template, declared, job);
	return {
		best: {
			host,
			port
		},
		isStable,
		hasFixedPort: isFixed
	};
}
function servicesOfGroup({ job, alloc }) {
	return servicesOf(job).filter(({ group }) => group.Name === alloc.TaskGroup);
}
function servicesOnPort(situation) {
	const services = servicesOfGroup(situation);
	const onPort = services.filter(({ service }) => service.PortLabel === situation.label);
	if (situation.options.port !== void 0 && onPort.length > 0) return onPort;
	return [...onPort, ...services.filter(({ service }) => numericPort(service.PortLabel))];
}
const RECHECK_MS = 2e3;
const LIST_THRESHOLD = 5;
async function readRegistrations(api, names) {
	return (await Promise.all([...new Set(names)].map((name) => api.registrations(name)))).flat();
}
async function findOrphans(api, registrations, listed, reporter) {
	let suspects = withoutLive(registrations, listed);
	if (new Set(suspects.map((each) => each.AllocID)).size > LIST_THRESHOLD) suspects = withoutLive(suspects, await api.namespaceAllocations());
	const found = await withDeadAllocation(api, suspects, reporter);
	if (found.length === 0) return [];
	await sleep(RECHECK_MS, api.signal);
	const ids = new Set(found.map((each) => each.ID));
	return withDeadAllocation(api, (await readRegistrations(api, found.map((each) => each.ServiceName))).filter((each) => ids.has(each.ID)), reporter);
}
async function settleOrphans(api, orphans, prune, reporter) {
	const troubles = new Set();
	const remove = (orphan) => api.deleteRegistration(orphan).then(() => true, (error) => {
		troubles.add(messageOf(error));
		return false;
	});
	const outputs = await Promise.all(orphans.map(async (orphan) => {
		const address = formatEndpoint({
			host: orphan.Address,
			port: orphan.Port
		});
		return {
			name: orphan.ServiceName,
			id: orphan.ID,
			allocId: orphan.AllocID,
			jobId: orphan.JobID,
			address,
			pruned: prune && await remove(orphan)
		};
	}));
	const deleted = outputs.filter((each) => each.pruned);
	const kept = outputs.filter((each) => !each.pruned);
	const advice = prune ? some([...troubles], 1) : "Traffic may still be sent there; `prune-services` deletes them.";
	warnOf(deleted, "Deleted", "", reporter);
	warnOf(kept, "Found", ` ${advice}`, reporter);
	return outputs;
}
function warnOf(orphans, verb, advice, reporter) {
	if (orphans.length === 0) return;
	const lines = orphans.map(({ name, address, id }) => `${name} at ${address}: ${id}`);
	reporter.warning(`${verb} ${count(lines.length, "orphaned service registration")}.${advice}\n${some(lines, 20, "\n")}`);
	if (lines.length > 20) reporter.details("All of those registrations", lines.join("\n"));
}
function withoutLive(registrations, allocations) {
	const live = new Set(allocations.filter((each) => !hasEnded(each)).map((each) => each.ID));
	return registrations.filter((each) => !live.has(each.AllocID));
}
async function withDeadAllocation(api, registrations, reporter) {
	const ids = [...new Set(registrations.map((each) => each.AllocID))];
	const dead = new Set();
	const troubles = [];
	const queue = ids.values();
	const work = async () => {
		for (const id of queue) try {
			const { value, absence } = await api.briefly((brief) => brief.allocation(id), 3e3);
			if (value ? value.ID === id && hasEnded(value) : absence === "alloc not found") dead.add(id);
		} catch (error) {
			api.signal.throwIfAborted();
			troubles.push(messageOf(error));
		}
	};
	await Promise.all(Array.from({ length: 6 }, work));
	if (troubles.length > 0) reporter.warning(`Keeping the registrations of ${count(troubles.length, "allocation")} that could not be read: ${troubles[0]}`);
	return registrations.filter((each) => dead.has(each.AllocID));
}
function currentAllocations({ job, own }) {
	const index = (alloc) => Number(/\[(\d+)\]$/.exec(alloc.Name)?.[1] ?? 0);
	const key = (alloc) => `${alloc.NodeName} ${alloc.NodeID} ${alloc.ID}`;
	return job.TaskGroups.flatMap((group) => [...byAllocationIndex(own, group, job).values()].flatMap((sharing) => sharing.some(isLive) ? sharing.filter(isLive) : newest(sharing) ?? []).filter((alloc) => isLive(alloc) || alloc.ClientStatus === "failed" || isBatchWork(job) && hasEnded(alloc)).map((alloc) => ({
		alloc,
		index: index(alloc),
		key: key(alloc)
	})).sort((a, b) => a.index - b.index || (a.key < b.key ? -1 : 1)).map(({ alloc }) => alloc));
}
function describeAllocation(alloc, job, isHealthy) {
	const isWell = isHealthy && !isBatchWork(job) && isUp(alloc, job);
	return {
		id: alloc.ID,
		name: alloc.Name,
		group: alloc.TaskGroup,
		node: alloc.NodeName,
		status: alloc.ClientStatus,
		healthy: alloc.ClientStatus === "failed" ? false : isWell || (alloc.DeploymentStatus?.Healthy ?? null),
		ports: Object.fromEntries([...isLive(alloc) ? boundPorts(alloc) : []].map(([label, port]) => [label, formatEndpoint(port)]))
	};
}
async function addPorts(api, job, allocations) {
	let awaited = allocations.filter(isLive);
	for (;;) {
		const listed = await api.allocationsWithPorts(job.ID);
		const byId = new Map(listed.map((each) => [each.ID, each]));
		awaited = awaited.filter((each) => !byId.has(each.ID));
		if (awaited.length > 0) {
			const stubs = (await api.allocations(job.ID)).value;
			const live = new Set(stubs.filter(isLive).map((each) => each.ID));
			if (stubs.length > 0 || (await api.job(job.ID)).value === null) awaited = awaited.filter((each) => live.has(each.ID));
		}
		if (awaited.length === 0) {
			const refresh = (alloc) => {
				const fresh = byId.get(alloc.ID);
				if (!isLive(alloc)) return [alloc];
				return fresh ? [{
					...alloc,
					ClientStatus: fresh.ClientStatus,
					AllocatedResources: fresh.AllocatedResources
				}] : [];
			};
			return {
				allocations: allocations.flatMap(refresh),
				listed
			};
		}
		await sleep(500, api.signal);
	}
}
async function registrationsUnder(api, jobs) {
	const names = jobs.flatMap(servicesOf).flatMap(({ service, provider }) => provider === "nomad" ? service.Name ?? [] : []);
	const id = names.some((name) => name.includes("${")) ? jobs[0]?.ID : void 0;
	const learned = id === void 0 ? [] : (await api.jobRegistrations(id)).map((each) => each.ServiceName);
	return readRegistrations(api, [...names.filter((name) => !name.includes("${")), ...learned]);
}
function describeServices(job, running, registrations, nodes) {
	const registered = groupBy(registrations, (each) => each.AllocID);
	const inConsul = servicesOf(job).filter(({ provider }) => provider === "consul");
	return running.flatMap((alloc) => {
		const site = {
			job,
			alloc,
			node: nodes.get(alloc.NodeID)
		};
		const own = (registered.get(alloc.ID) ?? []).map(({ ServiceName, ID, Address, Port }) => {
			return {
				name: ServiceName,
				provider: "nomad",
				id: ID,
				address: formatEndpoint({
					host: Address,
					port: Port
				}),
				dnsName: null,
				allocId: alloc.ID
			};
		});
		const declared = inConsul.filter(({ group, task }) => group.Name === alloc.TaskGroup && (!task || alloc.TaskStates?.[task.Name]?.State !== "dead")).map((each) => describeConsulService(each, site));
		return [...own, ...declared].sort((a, b) => a.id < b.id ? -1 : 1);
	});
}
function describeConsulService(declared, site) {
	const { Name = "" } = declared.service;
	const name = interpolate(Name, declared, site);
	const host = registeredHost(declared, site);
	return {
		name: name ?? Name,
		provider: "consul",
		id: serviceId(declared, site.alloc, name ?? Name),
		address: host ? formatEndpoint({
			host,
			port: registeredPort(declared, site.alloc).port
		}) : "",
		dnsName: name ? consulName(name) : null,
		allocId: site.alloc.ID
	};
}
async function addNetworkStatus(api, job, running) {
	const groups = servicesOf(job).filter(({ provider, service }) => provider === "consul" && service.AddressMode?.startsWith("alloc")).map(({ group }) => group.Name);
	const complete = async (brief, alloc) => groups.includes(alloc.TaskGroup) ? {
		...alloc,
		NetworkStatus: (await brief.allocation(alloc.ID)).value?.NetworkStatus
	} : alloc;
	return groups.length === 0 ? running : api.briefly((brief) => Promise.all(running.map((alloc) => complete(brief, alloc))));
}
const ORPHAN_CHECK_MS = 15e3;
async function readInventory(context, view, status, { addresses, pruneServices }) {
	const { reporter } = context;
	const { job } = view;
	if (isParent(job)) return void 0;
	const isHealthy = isGreen(status);
	const known = currentAllocations(view);
	if (!addresses || status === "submitted") return { facts: { allocations: known.map((alloc) => describeAllocation(alloc, job, isHealthy)) } };
	const options = addressOptionsFor(job.ID, addresses);
	const api = graceApi(context);
	const registrations = await bestEffort(context, "the service registrations", () => api.briefly((brief) => registrationsUnder(brief, [job])));
	const found = await readPorts(context, job, known, isHealthy);
	const allocations = found?.allocations ?? known;
	const running = allocations.filter((alloc) => isUp(alloc, job));
	const nodes = await readNodeDetails(context, job, running, options);
	const choice = chooseAddress(job, running, nodes, options);
	if (isHealthy) {
		for (const text of choice.warnings) reporter.warning(text);
		for (const text of choice.remarks) reporter.info(text);
	}
	const networked = await bestEffort(context, "the allocations' network addresses", () => addNetworkStatus(api, job, running));
	const toCheck = status === "cancelled" ? [] : registrations ?? [];
	return {
		choice,
		awaitsPromotion: status === "awaiting-promotion",
		hasUnreadPorts: found === void 0,
		facts: {
			allocations: allocations.map((alloc) => describeAllocation(alloc, job, isHealthy)),
			addresses: choice.all.map(formatEndpoint),
			address: choice.best ? formatEndpoint(choice.best) : null,
			addressStable: choice.isStable,
			services: describeServices(job, networked ?? running, registrations ?? [], nodes),
			orphanedServices: await checkForOrphans(context, toCheck, pruneServices, found?.listed)
		}
	};
}
async function checkForOrphans(context, registrations, prune, listed) {
	const { ref, reporter, step } = context;
	if (registrations.length === 0) return [];
	const check = async (brief) => {
		return settleOrphans(brief, await findOrphans(brief, registrations, listed ?? (await brief.allocations(ref.id)).value, reporter), prune && !step.isDryRun, reporter);
	};
	return await bestEffort(context, "the allocations behind the service registrations", () => graceApi(context).briefly(check, ORPHAN_CHECK_MS)) ?? [];
}
async function readPorts(context, job, known, isHealthy) {
	if (labelsOf(job).length === 0 || known.length === 0) return { allocations: known };
	const api = graceApi(context);
	return bestEffort(context, "the addresses", () => isHealthy ? addPorts(api, job, known) : api.briefly((brief) => addPorts(brief, job, known)));
}
async function readNodeDetails(context, job, running, { addressMode }) {
	const directory = context.step.nodes;
	const ids = addressMode === "public" || servicesOf(job).some((each) => dependsOnNode(`${each.provider === "consul" ? each.service.Name : ""}${each.service.Address}`, each, job)) ? [...new Set(running.map((alloc) => alloc.NodeID))] : [];
	const nodes = await Promise.all(ids.map((id) => directory.detail(graceApi(context), id)));
	if (nodes.includes(void 0) && directory.trouble) context.reporter.warning(`Cannot read the nodes' attributes: ${directory.trouble}`);
	return new Map(ids.map((id, at) => [id, nodes[at]]));
}
var import__builtin_node_events = __toESM(require__builtin_node_events(), 1);
const ATTEMPT_MS = 3e3;
const BODY_BYTES = 4194304;
var WrongReply = class extends Error {
	name = "WrongReply";
	failure;
	constructor(failure) {
		super("The reply does not pass the probe");
		this.failure = failure;
	}
};
async function probe(request, signal) {
	let failure = {
		kind: "connection",
		cause: "no answer"
	};
	let ca;
	const attempt = async (inner) => {
		if (request.kind === "tcp") return openConnection(request.endpoint, inner);
		try {
			await get(request, ca, inner);
		} catch (error) {
			if (ca || !isUnknownIssuer(error)) throw error;
			ca = await trustedCas(request.env);
			await get(request, ca, inner);
		}
	};
	try {
		await within$1(request.limitMs, signal, (bounded) => pRetry((number) => within$1(ATTEMPT_MS * number, bounded, attempt), {
			retries: Number.POSITIVE_INFINITY,
			minTimeout: 100,
			maxTimeout: 1e3,
			signal: bounded,
			onFailedAttempt: ({ error }) => {
				if (bounded.aborted) return;
				failure = failureOf$1(error);
			}
		}));
		return;
	} catch {
		return failure;
	}
}
function failureOf$1(error) {
	if (error instanceof WrongReply) return error.failure;
	return {
		kind: isUnknownIssuer(error) ? "certificate" : "connection",
		cause: describeNetworkError(error).cause
	};
}
async function openConnection({ host, port = 80 }, signal) {
	const socket = (0, import__builtin_node_net.connect)({
		host,
		port
	}).on("error", () => {});
	await (0, import__builtin_node_events.once)(socket, "connect", { signal }).finally(() => socket.destroy());
}
async function get({ endpoint, isTls, kind: path, expect }, ca, signal) {
	const origin = `${isTls ? "https" : "http"}://${formatEndpoint(endpoint)}`;
	const { pathname, search } = new URL(origin + path);
	const reply = await exchange(await openRoute({
		origin,
		socketPath: void 0,
		tls: {
			ca: void 0,
			cert: void 0,
			key: void 0,
			serverName: void 0,
			skipVerify: false
		}
	}, {
		connections: 1,
		roots: ca,
		signal
	}), {
		method: "GET",
		path: pathname + search,
		headers: { "user-agent": "nomad-deploy" }
	}, signal);
	const { statusCode: status = 0 } = reply;
	if (status >= 400) throw new WrongReply({
		kind: "status",
		status
	});
	if (expect === void 0) return;
	const text = await readUntil(reply, expect);
	if (!text.includes(expect)) throw new WrongReply({
		kind: "body",
		status,
		body: text
	});
}
async function readUntil(body, wanted) {
	const decoder = new TextDecoder();
	let text = "";
	let bytes = 0;
	for await (const chunk of body) {
		const from = Math.max(0, text.length - wanted.length);
		text += decoder.decode(chunk, { stream: true });
		bytes += chunk.length;
		if (bytes >= BODY_BYTES || text.includes(wanted, from)) break;
	}
	return text;
}
const CONCURRENT_PROBES = 32;
const BODY_SHOWN = 200;
const NOT_PROMOTED = "The canaries were not promoted";
async function probeCanaries(context, view, all) {
	const { job } = view;
	const options = all && addressOptionsFor(job.ID, all);
	if (!options?.probe) return void 0;
	const canaries = canariesWithPort(view, options);
	if (canaries.length === 0) return void 0;
	const found = await attempt(context.api, "reading the canaries' addresses, before promoting them", () => addPorts(context.api, job, canaries));
	if (isEnding(found)) return {
		...found,
		cause: found.cause === "refused" ? "lost-contact" : found.cause,
		isUnderWay: true
	};
	const live = found.allocations.filter(isLive);
	const ended = canaries.find(({ ID }) => !live.some((each) => each.ID === ID));
	if (ended) return {
		status: "failed",
		cause: "gate",
		reason: `${NOT_PROMOTED}: ${nameOf$4(ended)} is no longer running`
	};
	const choice = chooseAddress(job, live, await readNodeDetails(context, job, live, options), options);
	return choice.isOwn ? probeAll(context, choice.all.map(canaryTarget), options, NOT_PROMOTED) : void 0;
}
async function probeAddress(context, job, inventory, all) {
	const options = all && addressOptionsFor(job.ID, all);
	const choice = inventory?.choice;
	if (!options?.probe || !choice) return void 0;
	const lead = inventory.awaitsPromotion ? NOT_PROMOTED : "The deployment itself succeeded";
	if (!choice.best?.port) {
		if (context.isOneOfMany && !all?.probe?.named.has(job.ID) && (labelFor(job, options.port) === void 0 || !isLongRunning(job))) return void 0;
		return withoutAddress(context, inventory, lead);
	}
	const target = {
		endpoint: choice.best,
		name: formatEndpoint(choice.best)
	};
	if (!inventory.awaitsPromotion) return probeAll(context, [target], options, lead);
	if (choice.isOwn) return probeAll(context, choice.all.map(canaryTarget), options, lead);
	if (options.probeExpect !== void 0 && options.probe !== "tcp") context.reporter.notice(`\`probe-expect\` is not checked yet: ${target.name} reaches the old version until the canaries are promoted. Give \`probe\` and \`probe-expect\` to the step that promotes.`);
	return probeAll(context, [target], {
		...options,
		probeExpect: void 0
	}, lead);
}
function withoutAddress({ deadline }, { hasUnreadPorts }, lead) {
	if (!hasUnreadPorts) return {
		status: "failed",
		cause: "gate",
		reason: joined$1(lead, "there is no running address to probe")
	};
	if (deadline.signal.reason?.status === "cancelled") return {
		status: "cancelled",
		cause: "cancelled",
		reason: `Cancelled while reading the address to probe. ${lead}`,
		isUnderWay: true
	};
	return {
		status: "failed",
		cause: "lost-contact",
		reason: joined$1(lead, "the allocations' ports could not be read, so nothing was probed")
	};
}
function canariesWithPort(view, { port }) {
	const label = labelFor(view.job, port);
	const states = groupsIn(view.deployment);
	return view.groups.flatMap((group) => {
		const state = states.get(group.Name);
		const hasPort = label !== void 0 && labelsOfGroup(group).includes(label);
		return state && awaitsPromotion(state) && hasPort ? canariesOf(state, view).filter(isLive) : [];
	});
}
function canaryTarget(own) {
	return {
		endpoint: own,
		name: `${formatEndpoint(own)} (${nameOf$4(own.alloc)})`
	};
}
async function probeAll(context, targets, options, lead) {
	const rest = linked(context.deadline.signal);
	let first;
	await pLimit(CONCURRENT_PROBES).map(targets, async (target) => {
		if (first) return;
		const ending = await probeOne(context, target, options, lead, rest.signal);
		first ??= ending;
		if (ending) rest.abort();
	});
	rest.abort();
	return first;
}
async function probeOne({ reporter, deadline, step }, { endpoint, name }, { probe: kind = "tcp", probeExpect: expect, probeTimeoutMs: limitMs, advertise }, lead, signal) {
	const address = formatEndpoint(endpoint);
	const began = performance.now();
	reporter.progress(`probing ${address}${kind === "tcp" ? "" : kind}`);
	const failure = await probe({
		endpoint,
		isTls: advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443,
		kind,
		expect,
		limitMs,
		env: step.env
	}, signal);
	if (!failure) return void reporter.progress(`${address} answers`);
	if (deadline.signal.reason?.status === "cancelled") return {
		status: "cancelled",
		cause: "cancelled",
		reason: `Cancelled while probing ${address}. ${lead}`,
		isUnderWay: true
	};
	const why = explain(failure, endpoint, (body) => oneLine(reporter.clean(body), Number.POSITIVE_INFINITY));
	return {
		status: "failed",
		cause: "gate",
		reason: joined$1(lead, `${name} did not pass the probe in ${formatDuration(performance.now() - began)}: ${why}`)
	};
}
function joined$1(lead, clause) {
	return `${lead}${lead === NOT_PROMOTED ? ", because" : ", but"} ${clause}`;
}
function explain(failure, { host }, clean) {
	switch (failure.kind) {
		case "status": return `HTTP ${failure.status}. The address is in reach; check the path in \`probe\``;
		case "body": {
			const body = clean(failure.body);
			const start = body.length > BODY_SHOWN ? `${body.slice(0, BODY_SHOWN)}…` : body;
			const shown = body === "" ? "The body is empty" : `The body starts with "${start}"`;
			return `its HTTP ${failure.status} reply lacks the text of \`probe-expect\`. ${shown}`;
		}
		case "certificate": return `${failure.cause}. Add the CA that signed its certificate to the system's store, or name it in SSL_CERT_FILE`;
		case "connection": return `${failure.cause}. ${connectionAdvice(host)}`;
	}
}
function connectionAdvice(host) {
	switch (reachOf(host)) {
		case "loopback": return "It is a loopback address, which only the allocation's own node can reach; check too that the task listens on it";
		case "private": return "It is a private address, which a runner outside that network cannot reach; use `advertise-address` or `address-mode: public`";
		default: return "A firewall may keep the runner out, the runner may not resolve the name, or the task may listen on another interface";
	}
}
function describeRollout({ reporter }, view, waited) {
	const { job, deployment, snapshot } = view;
	const facts = versionFacts(job, snapshot.target.evalId ?? view.evaluations.find((each) => each.CreateIndex === job.JobModifyIndex)?.ID);
	if (waited.status === "submitted" || isParent(job)) return facts;
	const hasRun = waited.status === "successful" && isBatchWork(job) && view.groups.length > 0;
	return {
		...facts,
		deploymentId: deployment?.ID ?? null,
		deploymentStatus: deployment?.Status ?? null,
		rolledBackTo: waited.rolledBackTo ?? null,
		exitCode: hasRun ? 0 : (waited.culprit && causeOf(waited.culprit)?.exitCode) ?? null,
		...runsOnEveryNode(job) && { coverage: reportCoverage(reporter, view, waited.status) }
	};
}
function reportCoverage(reporter, view, status) {
	const found = survey(view);
	const coverage = coverageOf(view, found);
	const others = coverage.nodes.map(({ node, reason }) => `not on ${node}: ${reason}`);
	const tally = `Coverage: ${view.job.Type === "system" ? "running" : "done"} on ${coverage.running} of ${count(coverage.eligible, "eligible node")}`;
	reporter.details(view.snapshot.nodes ? tally : `${tally} (listing the other nodes takes node:read)`, some(others, 50, "\n"));
	const idle = view.groups.filter((group) => found.placements.every((placement) => placement.group !== group || placement.state === "excluded"));
	if (status === "successful") for (const { Name } of idle) reporter.warning(`Group "${Name}" has no eligible node, and runs nowhere.`);
	return {
		...coverage,
		nodes: coverage.nodes.map((each) => ({
			...each,
			reason: reporter.clean(each.reason)
		}))
	};
}
async function rollOut(context, target, options, { stream, logs } = {}) {
	const { api, reporter } = context;
	const { reevaluateMs, failFast, logLines } = options;
	const troubles = new Troubles({
		api,
		reporter,
		logLines,
		failFast,
		followsLogs: logs !== void 0
	});
	const onChange = (view) => {
		troubles.notice(view);
		logs?.notice(view);
	};
	const watch = openWatch(context, target, {
		reevaluateMs,
		stream,
		onChange
	});
	const failIfAsked = async (ending) => failFast ? failInNomad(context, watch, ending) : ending;
	const waited = await failIfAsked(await waitThroughGates(context, watch, options));
	const hasShownLogs = await logs?.drain(graceApi(context));
	const view = options.bakeMs ? releaseView(watch.snapshot, Date.now()) : watch.view;
	const needsDiagnosis = !isGreen(waited.status) && waited.status !== "superseded";
	const withLogs = !hasShownLogs && waited.status !== "cancelled";
	const [inventory] = await Promise.all([readInventory(context, view, waited.status, options), troubles.finish(graceApi(context), needsDiagnosis ? {
		view,
		culprit: waited.culprit,
		withLogs
	} : void 0)]);
	const failedProbe = isGreen(waited.status) && await probeAddress(context, view.job, inventory, options.addresses);
	const ending = failedProbe && inventory?.choice?.isOwn ? await failIfAsked(failedProbe) : failedProbe || waited;
	const { status, cause, reason, isUnderWay, rolledBackTo } = ending;
	const facts = describeRollout(context, {
		...view,
		deployment: watch.view.deployment
	}, {
		...waited,
		rolledBackTo
	});
	adviseOn(context, ending);
	return {
		status,
		cause,
		reason,
		isUnderWay,
		facts: {
			...facts,
			...inventory?.facts
		}
	};
}
async function waitThroughGates(context, watch, options) {
	const { promote, bakeMs, addresses } = options;
	const rule = ruleFor(context, options);
	const healthy = await waitForVerdict(context, watch, bakeMs ? stayingHealthy(rule) : rule);
	if (!isGreen(healthy.status)) return healthy;
	const isBaked = needsBake(watch, bakeMs);
	const baked = isBaked ? await bake(context, watch, healthy, bakeMs) : healthy;
	if (baked.status !== "awaiting-promotion") return baked;
	const isProbed = promote && !context.step.isDryRun && addresses?.probe !== void 0;
	const failedProbe = isProbed ? await probeCanaries(context, watch.view, addresses) : void 0;
	if (failedProbe) return failedProbe;
	return promoteAndWait(context, watch, isBaked || isProbed ? await waitForVerdict(context, watch, recheckingCanaries(rule, Date.now())) : baked, options, rule);
}
async function waitAndPromote(context, watch, options) {
	const rule = ruleFor(context, options);
	return promoteAndWait(context, watch, await waitForVerdict(context, watch, rule), options, rule);
}
async function promoteAndWait(context, watch, waited, options, rule) {
	const { deployment, job } = watch.view;
	if (waited.status !== "awaiting-promotion" || !options.promote || !deployment) return waited;
	if (context.step.isDryRun) return {
		...waited,
		reason: `dry run: ${waited.reason}, and would be promoted`
	};
	try {
		context.api.signal.throwIfAborted();
		context.reporter.progress(`promoting the canaries of deployment ${shortId(deployment.ID)}`);
		await promoteDeployment(context.api, job.ID, deployment);
	} catch (error) {
		return cutShort(context, watch, error, waited.reason);
	}
	if (options.detach) return {
		status: "submitted",
		reason: "the canaries are promoted"
	};
	return promoteAndWait(context, watch, await waitForVerdict(context, watch, rule), options, rule);
}
function adviseOn({ reporter }, { status, reason, isEarlierResult }) {
	if (status === "awaiting-promotion") reporter.notice(`${sentence(reason)} Run \`command: promote\`, or promote in Nomad's UI.`);
	if (isEarlierResult) reporter.notice("The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.");
}
const MAX_DEPTH = 250;
var SyntaxFault = class extends Error {
	name = "SyntaxFault";
	offset;
	constructor(message, offset) {
		super(message);
		this.offset = offset;
	}
};
var FinalFault = class extends SyntaxFault {
	name = "FinalFault";
};
const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const SPACES = /[ \t\r]+/y;
const SPACES_AND_LINES = /[ \t\r\n]+/y;
const LINE_COMMENT = /(?:#|\/\/)[^\n]*/y;
var Scanner = class {
	text;
	index = 0;
	depth = 0;
	origin;
	constructor(text, origin = (index) => index) {
		this.text = text;
		this.origin = origin;
	}
	get offset() {
		return this.origin(this.index);
	}
	get isAtEnd() {
		return this.index >= this.text.length;
	}
	sees(token) {
		return this.text.startsWith(token, this.index);
	}
	take(token) {
		if (!this.sees(token)) return false;
		this.index += token.length;
		return true;
	}
	match(pattern) {
		pattern.lastIndex = this.index;
		const found = pattern.exec(this.text)?.[0];
		this.index += found?.length ?? 0;
		return found;
	}
	name() {
		return this.match(NAME);
	}
	keyword(word) {
		if (!this.sees(word)) return false;
		const { index } = this;
		if (this.name() === word) return true;
		this.index = index;
		return false;
	}
	skip(overLines = true) {
		for (;;) {
			this.match(overLines ? SPACES_AND_LINES : SPACES);
			if (this.sees("/*")) {
				const end = this.text.indexOf("*/", this.index + 2);
				if (end < 0) this.fail("This comment is never closed.");
				this.index = end + 2;
			} else if (!this.match(LINE_COMMENT)) return this;
		}
	}
	expect(token) {
		if (!this.take(token)) this.fail(`Expected "${token}".`);
	}
	nested(read) {
		if (++this.depth > MAX_DEPTH) throw new FinalFault(`This is nested more than ${MAX_DEPTH} levels deep, which is the limit.`, this.offset);
		const result = read();
		this.depth--;
		return result;
	}
	fail(message, offset = this.offset) {
		throw new SyntaxFault(message, offset);
	}
};
const SPACE = /[ \t\r\n]*/y;
const NUMBER$1 = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING_PIECE = /[^"\\\x00-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
function parseJson$1(text) {
	const scanner = new Scanner(text);
	const value = readValue(scanner);
	if (!skipSpace(scanner).isAtEnd) scanner.fail("Expected the end of the JSON.");
	return value;
}
function membersOf(node) {
	if (node.kind === "tuple") return node.items.flatMap(membersOf);
	if (node.kind !== "object") return [];
	return node.entries.flatMap((entry) => entry.key.kind === "string" ? [{
		...entry,
		name: entry.key.value
	}] : []);
}
function skipSpace(scanner) {
	scanner.match(SPACE);
	return scanner;
}
function readValue(scanner) {
	const start = skipSpace(scanner).offset;
	if (scanner.sees("\"")) return readString(scanner);
	if (scanner.take("[")) return {
		kind: "tuple",
		items: readItems(scanner, "]", readValue),
		start,
		end: scanner.offset
	};
	if (scanner.take("{")) return {
		kind: "object",
		entries: readItems(scanner, "}", readEntry),
		start,
		end: scanner.offset
	};
	const text = scanner.match(NUMBER$1) ?? scanner.match(/true|false|null/y) ?? scanner.fail("Expected a JSON value.");
	return {
		kind: text === "null" ? "null" : /\d/.test(text) ? "number" : "bool",
		text,
		start,
		end: scanner.offset
	};
}
function readItems(scanner, close, read) {
	return scanner.nested(() => {
		const items = [];
		while (!skipSpace(scanner).take(close)) {
			if (items.length > 0 && !scanner.take(",")) scanner.fail(`Expected "," or "${close}" in the JSON.`);
			items.push(read(scanner));
		}
		return items;
	});
}
function readEntry(scanner) {
	if (!skipSpace(scanner).sees("\"")) scanner.fail("Expected a name in double quotes. JSON allows no comments, and no comma after the last item.");
	const key = readString(scanner);
	skipSpace(scanner).expect(":");
	return {
		key,
		value: readValue(scanner)
	};
}
function readString(scanner) {
	const start = scanner.index++;
	while (!scanner.take("\"")) if (!scanner.match(STRING_PIECE)) scanner.fail("This JSON string has a bad escape, a line break or no end.");
	return {
		kind: "string",
		value: JSON.parse(scanner.text.slice(start, scanner.index)),
		start,
		end: scanner.index
	};
}
const QUOTED_TEXT = /[^"\\\n$%]+|[$%]/y;
const BARE_TEXT = /[^\n$%]+|[$%\n]/y;
const ESCAPE = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/y;
const ESCAPED = {
	n: "\n",
	r: "\r",
	t: "	",
	"\"": "\"",
	"\\": "\\"
};
function readQuoted(scanner) {
	const start = scanner.offset;
	scanner.expect("\"");
	const takeText = () => {
		if (!scanner.sees("\\")) return scanner.match(QUOTED_TEXT) ?? scanner.fail("This string is never closed.", start);
		const code = scanner.match(ESCAPE)?.slice(1) ?? scanner.fail("This is no escape. Write a backslash as two.");
		return ESCAPED[code] ?? String.fromCodePoint(Number.parseInt(code.slice(1), 16));
	};
	return readTemplate(scanner, start, {
		takeEnd: () => scanner.take("\""),
		takeText,
		isVerbatim: true
	});
}
function readHeredoc(scanner) {
	const start = scanner.offset;
	scanner.match(/<<-?/y);
	const marker = scanner.name();
	if (marker && scanner.match(/[ \t]+\n/y)) throw new FinalFault(`Remove the spaces after <<${marker}.`, start);
	if (!marker || !scanner.take("\n")) scanner.fail("A heredoc starts with <<NAME at the end of a line.", start);
	const takeEnd = () => {
		const { text, index } = scanner;
		if (text[index - 1] !== "\n") return false;
		const found = text.indexOf("\n", index);
		const end = found < 0 ? text.length : found;
		if (text.slice(index, end).trim() !== marker) return false;
		scanner.index = end;
		return true;
	};
	const takeText = () => scanner.match(BARE_TEXT) ?? scanner.fail("This heredoc is never closed.", start);
	return readTemplate(scanner, start, {
		takeEnd,
		takeText,
		isVerbatim: false
	});
}
function readBare(scanner) {
	const takeText = () => scanner.match(BARE_TEXT) ?? "";
	return readTemplate(scanner, scanner.offset, {
		takeEnd: () => scanner.isAtEnd,
		takeText,
		isVerbatim: true
	});
}
function readTemplate(scanner, start, form) {
	const { parts } = readParts(scanner, form, ["end"]);
	const span = {
		start,
		end: scanner.offset
	};
	const [only] = parts;
	if (parts.length === 1 && only?.kind === "group") return {
		...only,
		...span
	};
	if (form.isVerbatim && parts.every((part) => part.kind === "string")) return {
		kind: "string",
		value: parts.map((part) => part.value).join(""),
		...span
	};
	return {
		kind: "template",
		parts,
		isVerbatim: form.isVerbatim,
		...span
	};
}
function readParts(scanner, form, closers) {
	const parts = [];
	for (;;) {
		const start = scanner.offset;
		const closer = form.takeEnd() ? "end" : readPart(scanner, form, parts);
		if (closer && closers.includes(closer)) return {
			parts,
			closer
		};
		if (closer) scanner.fail("The directives of this template do not pair up.", start);
	}
}
function readPart(scanner, form, parts) {
	const start = scanner.offset;
	if (takeOpening(scanner, form, "${")) {
		const inner = readExpression(scanner);
		takeClosing(scanner, form);
		parts.push({
			kind: "group",
			inner,
			start,
			end: scanner.offset
		});
	} else if (takeOpening(scanner, form, "%{")) {
		const word = scanner.skip().name();
		if (word !== "if" && word !== "for") {
			takeClosing(scanner, form);
			return `%{${word}}`;
		}
		parts.push(scanner.nested(() => readDirective(scanner, form, word, start)));
	} else {
		const value = scanner.match(/\$\$\{|%%\{/y)?.slice(1) ?? form.takeText();
		const last = parts.at(-1);
		if (last?.kind === "string") last.value += value;
		else parts.push({
			kind: "string",
			value,
			start,
			end: start
		});
	}
}
function readDirective(scanner, form, word, start) {
	const branch = (parts) => ({
		kind: "template",
		parts,
		isVerbatim: false,
		start,
		end: start
	});
	if (word === "for") {
		const head = readLoopHead(scanner);
		takeClosing(scanner, form);
		const results = [branch(readParts(scanner, form, ["%{endfor}"]).parts)];
		return {
			kind: "for",
			...head,
			results,
			start,
			end: scanner.offset
		};
	}
	const condition = readExpression(scanner);
	takeClosing(scanner, form);
	const { parts, closer } = readParts(scanner, form, ["%{else}", "%{endif}"]);
	const no = branch(closer === "%{else}" ? readParts(scanner, form, ["%{endif}"]).parts : []);
	return {
		kind: "conditional",
		condition,
		yes: branch(parts),
		no,
		start,
		end: scanner.offset
	};
}
function takeOpening(scanner, form, token) {
	if (!scanner.take(token)) return false;
	if (scanner.take("~")) form.isVerbatim = false;
	return true;
}
function takeClosing(scanner, form) {
	if (scanner.skip().take("~")) form.isVerbatim = false;
	scanner.expect("}");
}
const UNARY = /[-!]/y;
const BINARY = /[=!<>]=|&&|\|\||[-+*/%<>]/y;
const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const DOT = /\.(?!\.\.)/y;
const INDEX_OR_SPLAT = /\d+|\*/y;
function readExpression(scanner, overLines = true) {
	return scanner.nested(() => {
		const condition = readOperation(scanner, overLines);
		if (!scanner.take("?")) return condition;
		const yes = readExpression(scanner, overLines);
		scanner.expect(":");
		const no = readExpression(scanner, overLines);
		return {
			kind: "conditional",
			condition,
			yes,
			no,
			start: condition.start,
			end: no.end
		};
	});
}
function readLoopHead(scanner) {
	const readName = () => scanner.skip().name() ?? scanner.fail("Expected a name after \"for\".");
	const names = [readName()];
	if (scanner.skip().take(",")) names.push(readName());
	if (!scanner.skip().keyword("in")) scanner.fail("Expected \"in\".");
	return {
		names,
		collection: readExpression(scanner)
	};
}
function readOperation(scanner, overLines) {
	const start = scanner.skip(overLines).offset;
	const operators = [];
	const operands = [];
	const takeOperator = (pattern) => {
		const operator = scanner.skip(overLines).match(pattern);
		if (operator) operators.push(operator);
		return operator !== void 0;
	};
	for (;;) {
		if (takeOperator(UNARY)) continue;
		const operand = readAccess(scanner, overLines);
		operands.push(operand);
		if (takeOperator(BINARY)) continue;
		return operators.length === 0 ? operand : {
			kind: "operation",
			operators,
			operands,
			start,
			end: operand.end
		};
	}
}
function readAccess(scanner, overLines) {
	const target = readTerm(scanner, overLines);
	const keys = [];
	let { end } = target;
	for (;;) {
		if (scanner.skip(overLines).match(DOT)) {
			const start = scanner.skip(overLines).offset;
			const value = scanner.name() ?? scanner.match(INDEX_OR_SPLAT) ?? scanner.fail("Expected a name after the dot.");
			keys.push({
				kind: "string",
				value,
				start,
				end: scanner.offset
			});
		} else if (scanner.take("[")) {
			const start = scanner.skip().offset;
			keys.push(scanner.take("*") ? {
				kind: "string",
				value: "*",
				start,
				end: start + 1
			} : readExpression(scanner));
			scanner.skip().expect("]");
		} else return keys.length === 0 ? target : {
			kind: "access",
			target,
			keys,
			start: target.start,
			end
		};
		end = scanner.offset;
	}
}
function readTerm(scanner, overLines) {
	const start = scanner.offset;
	if (scanner.sees("\"")) return readQuoted(scanner);
	if (scanner.sees("<<")) return readHeredoc(scanner);
	if (scanner.take("(")) {
		const inner = readExpression(scanner);
		scanner.expect(")");
		return {
			kind: "group",
			inner,
			start,
			end: scanner.offset
		};
	}
	if (scanner.take("[")) {
		if (scanner.skip().keyword("for")) return readLoop(scanner, start, "]");
		return {
			kind: "tuple",
			items: readList(scanner, "]").items,
			start,
			end: scanner.offset
		};
	}
	if (scanner.take("{")) {
		if (scanner.skip().keyword("for")) return readLoop(scanner, start, "}");
		return {
			kind: "object",
			entries: readEntries(scanner),
			start,
			end: scanner.offset
		};
	}
	const text = scanner.match(NUMBER);
	if (text) return {
		kind: "number",
		text,
		start,
		end: scanner.offset
	};
	const name = scanner.name() ?? scanner.fail("Expected a value. Text needs double quotes around it.");
	const end = scanner.offset;
	if (scanner.skip(overLines).take("(")) {
		const { items, isSpread } = readList(scanner, ")");
		return {
			kind: "call",
			name,
			args: items,
			isSpread,
			start,
			end: scanner.offset
		};
	}
	if (name === "true" || name === "false") return {
		kind: "bool",
		text: name,
		start,
		end
	};
	return name === "null" ? {
		kind: "null",
		text: name,
		start,
		end
	} : {
		kind: "name",
		name,
		start,
		end
	};
}
function readList(scanner, close) {
	const items = [];
	let isSpread = false;
	while (!scanner.skip().take(close)) {
		items.push(readExpression(scanner));
		isSpread = scanner.take("...");
		if (!scanner.skip().take(",") && !scanner.sees(close)) scanner.fail(`Expected "," or "${close}".`);
	}
	return {
		items,
		isSpread
	};
}
function readEntries(scanner) {
	const entries = [];
	while (!scanner.skip().take("}")) {
		const key = readExpression(scanner, false);
		if (!scanner.take(":")) scanner.expect("=");
		entries.push({
			key: key.kind === "name" ? {
				kind: "string",
				value: key.name,
				start: key.start,
				end: key.end
			} : key,
			value: readExpression(scanner, false)
		});
		if (!scanner.take(",") && !scanner.take("\n") && !scanner.sees("}")) scanner.fail("Expected \",\", \"}\" or a new line.");
	}
	return entries;
}
function readLoop(scanner, start, close) {
	const head = readLoopHead(scanner);
	scanner.expect(":");
	const results = [readExpression(scanner)];
	if (scanner.take("=>")) results.push(readExpression(scanner));
	scanner.take("...");
	const filter = scanner.skip().keyword("if") ? readExpression(scanner) : void 0;
	scanner.expect(close);
	return {
		kind: "for",
		...head,
		results,
		filter,
		start,
		end: scanner.offset
	};
}
function parseNative(text) {
	const scanner = new Scanner(text);
	const body = readBody(scanner);
	if (!scanner.isAtEnd) scanner.fail("This brace closes nothing.");
	return body;
}
function parseExpression(text) {
	const scanner = new Scanner(text);
	const expression = readExpression(scanner);
	if (!scanner.isAtEnd) scanner.fail("Expected the end of the value.");
	return expression;
}
function readBody(scanner) {
	const body = {
		attributes: [],
		blocks: []
	};
	while (!scanner.skip().isAtEnd && !scanner.sees("}")) {
		const start = scanner.offset;
		const name = scanner.name() ?? scanner.fail("Expected a name, as in name = \"value\".");
		if (scanner.skip(false).take("=")) {
			const value = readExpression(scanner, false);
			body.attributes.push({
				name,
				value,
				start,
				end: value.end
			});
		} else {
			const labels = readLabels(scanner);
			const inner = scanner.nested(() => readBody(scanner));
			if (!scanner.take("}")) scanner.fail("This block is never closed.", start);
			body.blocks.push({
				type: name,
				labels,
				...inner,
				start,
				end: scanner.offset
			});
		}
		if (!scanner.skip(false).isAtEnd && !scanner.sees("\n") && !scanner.sees("}")) scanner.fail("Expected the end of the line. Text needs double quotes around it.");
	}
	return body;
}
function readLabels(scanner) {
	const labels = [];
	while (!scanner.skip(false).take("{")) {
		const quoted = scanner.sees("\"") ? readQuoted(scanner) : void 0;
		const label = quoted ? quoted.kind === "string" && quoted.value : scanner.name();
		labels.push(typeof label === "string" ? label : scanner.fail("Expected \"=\", or a block."));
	}
	return labels;
}
function jsonBody(root, text) {
	const templated = (node) => withTemplates(node, text);
	const topBlocks = (member) => {
		const { name: type, value } = member;
		const block = (labels, body) => ({
			type,
			labels,
			...body,
			...spanOf(member)
		});
		if (type === "variables") return [block([], flatBody(value, (each) => each.value))];
		if (type === "locals") return [block([], flatBody(value, (each) => templated(each.value)))];
		if (type === "variable") return membersOf(value).map((each) => block([each.name], flatBody(each.value, setting)));
		return type === "job" ? membersOf(value).map((each) => block([each.name], jobBody(each.value))) : [];
	};
	const jobBody = (node) => {
		const body = {
			attributes: [],
			blocks: []
		};
		for (const member of bodyMembers(node)) {
			const { name, key, value } = member;
			const span = spanOf(member);
			const computedKey = templated(key);
			if (computedKey.kind !== "string") body.attributes.push({
				name: JSON_KEY,
				value: computedKey,
				...span
			});
			if (name === "dynamic" && isBlockLike(value)) body.blocks.push(...membersOf(value).flatMap(dynamicBlocks));
			else if (name !== "for_each" && isBlockLike(value)) body.blocks.push({
				type: name,
				labels: [],
				...jobBody(value),
				...span
			});
			else body.attributes.push({
				name,
				value: templated(value),
				...span
			});
		}
		return body;
	};
	const dynamicBlocks = (member) => (member.value.kind === "tuple" ? member.value.items : [member.value]).map((each) => ({
		type: "dynamic",
		labels: [member.name],
		...jobBody(each),
		...spanOf(member)
	}));
	return {
		attributes: [],
		blocks: membersOf(root).flatMap(topBlocks)
	};
}
const JSON_KEY = "(key)";
function bodyMembers(node) {
	return membersOf(node).filter(({ name }) => name !== "//");
}
function spanOf({ key, value }) {
	return {
		start: key.start,
		end: value.end
	};
}
function isBlockLike(node) {
	return node.kind === "object" || node.kind === "tuple" && node.items.every((item) => item.kind === "object");
}
function flatBody(node, read) {
	return {
		attributes: bodyMembers(node).map((each) => ({
			name: each.name,
			value: read(each),
			...spanOf(each)
		})),
		blocks: []
	};
}
function setting({ name, value }) {
	if (name !== "type" || value.kind !== "string") return value;
	try {
		return parseExpression(value.value);
	} catch (error) {
		throw error instanceof SyntaxFault ? new SyntaxFault(error.message, value.start) : error;
	}
}
function withTemplates(node, text) {
	const convert = (child) => withTemplates(child, text);
	if (node.kind === "tuple") return {
		...node,
		items: node.items.map(convert)
	};
	if (node.kind === "object") return {
		...node,
		entries: node.entries.map(({ key, value }) => ({
			key: convert(key),
			value: convert(value)
		}))
	};
	if (node.kind !== "string" || !/[$%]\{/.test(node.value)) return node;
	const offsets = offsetsOf(node, text);
	return {
		...readBare(new Scanner(node.value, (index) => offsets[index] ?? node.end - 1)),
		start: node.start,
		end: node.end
	};
}
function offsetsOf(node, text) {
	const offsets = [];
	for (let at = node.start + 1; at < node.end - 1; at += text[at] !== "\\" ? 1 : text[at + 1] === "u" ? 6 : 2) offsets.push(at);
	return offsets;
}
const FIELDS = [
	"ID",
	"Name",
	"Namespace",
	"Region",
	"Type",
	"Meta",
	"TaskGroups",
	"Periodic",
	"ParameterizedJob",
	"Multiregion"
];
function isHclJson(root) {
	return membersOf(root).some(({ name, value }) => [
		"variable",
		"variables",
		"locals"
	].includes(name) || name === "job" && !bodyMembers(value).some((member) => member.name.toLowerCase() === "id" && member.value.kind === "string"));
}
function apiJob(source, root) {
	const { start, end } = membersOf(root).find(({ name, value }) => name.toLowerCase() === "job" && value.kind === "object")?.value ?? root;
	let fields;
	try {
		fields = parseExact(source.text.slice(start, end));
	} catch (error) {
		const [, reason = messageOf(error), position = 0] = /^(.*) at position (\d+)$/.exec(messageOf(error)) ?? [];
		throw source.failure(`${reason}.`, start + Number(position));
	}
	const respell = (name) => FIELDS.find((field) => field.toLowerCase() === name.toLowerCase()) ?? name;
	const job = Object.fromEntries(Object.entries(fields).map(([name, value]) => [respell(name), value]));
	if (typeof job.ID !== "string" || job.ID === "") throw source.failure(`This JSON holds no job with an ID. API JSON is {"Job": {"ID": "web", …}}, as nomad job run -output prints it; HCL-JSON is {"job": {"web": {…}}}.`, start);
	return job;
}
function attributeOf(body, name) {
	return body.attributes.find((attribute) => attribute.name === name)?.value;
}
function blocksOf(body, type) {
	return body.blocks.filter((block) => block.type === type);
}
function childrenOf(node) {
	switch (node.kind) {
		case "template": return node.parts;
		case "group": return [node.inner];
		case "access": return [node.target, ...node.keys];
		case "call": return node.args;
		case "operation": return node.operands;
		case "conditional": return [
			node.condition,
			node.yes,
			node.no
		];
		case "for": return [
			node.collection,
			...node.results,
			...node.filter ? [node.filter] : []
		];
		case "tuple": return node.items;
		case "object": return node.entries.flatMap(({ key, value }) => [key, value]);
		default: return [];
	}
}
function expressionsOf(body) {
	return [...body.attributes.map(({ value }) => value), ...body.blocks.flatMap(expressionsOf)];
}
function descendantsOf(roots) {
	const all = [...roots];
	for (const node of all) for (const child of childrenOf(node)) all.push(child);
	return all;
}
function isName$1(node, name) {
	return node.kind === "name" && node.name === name;
}
function memberOf(node, root) {
	if (node.kind !== "access" || !isName$1(node.target, root)) return void 0;
	return node.keys[0]?.kind === "string" ? node.keys[0].value : void 0;
}
function wholeUseOf(body, root) {
	const all = descendantsOf(expressionsOf(body));
	const indexed = new Set(all.flatMap((node) => node.kind === "access" ? [node.target] : []));
	return all.find((node) => isName$1(node, root) && !indexed.has(node));
}
function declarationsOf(body) {
	const declarations = new Map();
	for (const { name, value, start } of blocksOf(body, "variables").flatMap((block) => block.attributes)) declarations.set(name, {
		start,
		type: typeOf(value),
		fallback: value
	});
	for (const block of blocksOf(body, "variable")) {
		const [stated, fallback] = [attributeOf(block, "type"), attributeOf(block, "default")];
		const type = stated ? statedType(stated) : fallback ? typeOf(fallback) : "none";
		declarations.set(block.labels[0] ?? "", {
			start: block.start,
			type,
			fallback
		});
	}
	return declarations;
}
function statedType(type) {
	return type.kind === "name" && (type.name === "string" || type.name === "number") ? type.name : "other";
}
function typeOf(node) {
	switch (node.kind) {
		case "string":
		case "template": return "string";
		case "number": return "number";
		case "group": return typeOf(node.inner);
		case "operation": return node.operators.every((operator) => "+-*/%".includes(operator)) ? "number" : "other";
		case "conditional": {
			const types = [typeOf(node.yes), typeOf(node.no)];
			return types.includes("string") ? "string" : types.includes("number") ? "number" : "other";
		}
		default: return "other";
	}
}
const RENDER_PACK = "nomad-pack render PACK --to-dir rendered";
const RENDER_LEVANT = "levant render -out rendered.nomad.hcl TEMPLATE";
const THEN = "in an earlier step, and give the result as jobspec.";
const ACTION = /\[\[-?\s*(?:[.$(]|\/\*|[a-z]\w*(?:\s+[^\s,.\]?:=<>!+*/%&|-]|\s+\.|\s*-?\]\]))/i;
const LEFTOVER = /\[\[-?\s*(?:(?:or\s+)?\.[a-z_][\w.]*\s*(?:-?\]\]|[|"\d])|(?:var|meta|env|template|consulKey\w*)\s+["`])/i;
const PLACEHOLDER = /\$(?:\{(?!NOMAD_)[A-Z_][A-Z\d_]*(?::?[-=?+][^}\n]*)?\}|(?!NOMAD_)[A-Z_][A-Z\d_]*)/g;
function packHint(folder) {
	return ["metadata.hcl", "templates"].every((name) => (0, import__builtin_node_fs.existsSync)((0, import__builtin_node_path.join)(folder, name))) ? `It holds a pack: run \`${RENDER_PACK}\` ${THEN}` : "";
}
function templateHint({ name, text }, offset = text.length) {
	const start = text.lastIndexOf("\n", offset - 1) + 1;
	const [line = ""] = text.slice(start, offset + 1e3).split("\n", 1);
	const isTpl = /\.tpl$/i.test(name);
	if (ACTION.test(line) || isTpl && ACTION.test(text)) return `This looks like a template with [[ … ]], which Nomad does not read. Run ${isTpl ? `\`${RENDER_PACK}\`` : `\`${RENDER_LEVANT}\` or \`${RENDER_PACK}\``} ${THEN}`;
	const isAtError = ({ 0: found, index }) => offset >= start + index - 1 && offset <= start + index + found.length + 1;
	if ([...line.matchAll(PLACEHOLDER)].some(isAtError)) return `This looks like a placeholder for envsubst. Make it an HCL variable and set it in vars, or run \`envsubst '$NAME' < TEMPLATE > rendered.nomad.hcl\` ${THEN}`;
	return isTpl ? `A .tpl file is usually a template: render it, such as with \`${RENDER_PACK}\`, ${THEN}` : "";
}
function leftoverWarning(file, job) {
	const pending = Object.entries(job);
	for (const [path, value] of pending) {
		if (typeof value === "string" && LEFTOVER.test(value)) return `${file} still holds a [[ … ]] template action in ${path}, which Nomad takes as plain text. Run \`${RENDER_LEVANT}\` or \`${RENDER_PACK}\` ${THEN}`;
		if (typeof value !== "object" || value === null) continue;
		const members = Object.entries(value).filter(([key]) => key !== "EmbeddedTmpl");
		for (const [key, each] of members) pending.push([Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`, each]);
	}
}
const POSITION = /input\.hcl:(\d+),(\d+)(?:-\d+(?:,\d+)?)?/g;
const LEADING_POSITION = new RegExp(`^(?:${POSITION.source}|<nil>): `);
const PREFIX = /^(?:Failed to parse job: )?(?:unable to parse var content: )?/;
const ECHO = /value must be known|value is not known/;
const MAX_LENGTH$1 = 1e3;
function diagnosticsOf(error, locate) {
	return [...new Set(error.replace(PREFIX, "").split(/\n(?=input\.hcl:\d|<nil>: )/))].filter((text, index) => index === 0 || !ECHO.test(text)).slice(0, 20).map((whole) => {
		const text = whole.slice(0, MAX_LENGTH$1);
		const find = (line, column) => line ? locate(Number(line), Number(column)) : void 0;
		const [head = "", line, column] = LEADING_POSITION.exec(text) ?? [];
		return {
			message: text.slice(head.length).replace(POSITION, (_, line, column) => {
				const origin = find(line, column);
				return origin?.source.label(origin.offset) ?? "the jobspec";
			}).replace(/\s+/g, " ").trim(),
			origin: find(line, column),
			mentions: [...text.matchAll(POSITION)].flatMap(([, line, column]) => find(line, column) ?? [])
		};
	});
}
function failureOf([first, ...others], jobspec) {
	const { source, offset, hint } = first?.origin ?? { source: jobspec };
	const more = others.length === 0 ? "" : `Nomad found ${others.length === 1 ? "one more error" : "more errors"}.`;
	const template = source === jobspec ? templateHint(source, offset) : "";
	const sentences = [
		first?.message,
		hint,
		hiddenCharacter(source, offset),
		template || more
	];
	return source.failure(sentences.filter(Boolean).join(" "), offset);
}
function hiddenCharacter({ text }, offset = text.length) {
	if (!/[^\S \t\n]|\p{Cf}|[^\P{Cc}\t\n]/u.test(text.charAt(offset))) return "";
	return `Remove the invisible character U+${text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, "0")} there.`;
}
var Draft = class {
	text = "";
	pieces = [];
	add(text, origin) {
		return this.append(text, origin, false);
	}
	copy(source, { start, end }) {
		return this.append(source.text.slice(start, end), {
			source,
			offset: start
		}, true);
	}
	get lineCount() {
		return this.text.split("\n").length;
	}
	locate(line, column) {
		const lines = this.text.split("\n", line);
		const row = lines.pop() ?? "";
		const tabs = this.text.startsWith("{") ? /^\t*/.exec(row)?.[0].length ?? 0 : 0;
		const within = [...row.slice(0, 2 * column)].slice(0, Math.max(0, column - 1 - tabs)).join("").length;
		const at = lines.reduce((sum, each) => sum + each.length + 1, within);
		const piece = this.pieces.findLast((each) => each.at <= at);
		if (!piece?.isCopy) return piece?.origin;
		return {
			...piece.origin,
			offset: (piece.origin.offset ?? 0) + at - piece.at
		};
	}
	append(text, origin, isCopy) {
		if (text !== "") this.pieces.push({
			at: this.text.length,
			origin,
			isCopy
		});
		this.text += text;
		return this;
	}
};
const ARITY = {
	file: 1,
	filebase64: 1,
	fileexists: 1,
	fileset: 2,
	basename: 1,
	dirname: 1,
	abspath: 1,
	pathexpand: 1
};
const STRING_FUNCTIONS = [
	"file",
	"filebase64",
	"trimspace",
	"chomp",
	"replace",
	"format",
	"join",
	"base64encode"
];
const FILE_FUNCTIONS = Object.keys(ARITY);
function framesOf({ scope }) {
	const frames = [];
	for (let { link } = scope; link; link = link.outer.link) frames.push(link.frame);
	return frames.reverse();
}
function findCalls(jobspec) {
	const calls = [];
	const visitBody = (body, scope) => {
		for (const { name, value } of body.attributes) {
			const known = calls.length;
			visit(value, scope);
			if (name === "(key)" && calls.length > known) throw jobspec.source.failure("A file function in a JSON key is not supported. Call it in a local.", value.start);
		}
		for (const block of body.blocks) visitBlock(block, scope);
	};
	const visitBlock = (block, scope) => {
		const subject = block.type === "dynamic" ? attributeOf(block, "for_each") : void 0;
		if (subject) visit(subject, scope);
		const attributes = block.attributes.filter(({ value }) => value !== subject);
		const inner = subject ? within(scope, {
			kind: "dynamic",
			names: [iteratorOf(block)],
			subject
		}) : scope;
		visitBody({
			...block,
			attributes
		}, inner);
	};
	const visit = (node, scope) => {
		if (node.kind === "call") visitCall(node, scope);
		else if (node.kind === "conditional") visitConditional(node, scope);
		else if (node.kind === "for") visitLoop(node, scope);
		else {
			const inner = mayShortCircuit(node) ? lenient(scope) : scope;
			for (const child of childrenOf(node)) visit(child, inner);
		}
	};
	const visitConditional = (node, scope) => {
		const branch = (kind, own, other) => own.kind === "template" || keepsItsType(other, jobspec) ? within(scope, {
			kind,
			subject: node.condition
		}) : lenient(scope);
		visit(node.condition, scope);
		visit(node.yes, branch("if", node.yes, node.no));
		visit(node.no, branch("unless", node.no, node.yes));
	};
	const visitLoop = (node, scope) => {
		const each = within(scope, {
			kind: "for",
			names: node.names,
			subject: node.collection
		});
		const kept = node.filter ? within(each, {
			kind: "if",
			subject: node.filter
		}) : each;
		visit(node.collection, scope);
		if (node.filter) visit(node.filter, each);
		for (const result of node.results) visit(result, kept);
	};
	const visitCall = (node, scope) => {
		const name = FILE_FUNCTIONS.find((each) => each === node.name);
		if (name && node.isSpread) throw jobspec.source.failure(`${name}() with "..." is not supported. Write its arguments out.`, node.start);
		if (name && node.args.length === ARITY[name]) calls.push({
			name,
			node,
			scope
		});
		let inner = node.name === "try" || node.name === "can" ? lenient(scope) : scope;
		for (const argument of node.args) {
			visit(argument, inner);
			if (node.name === "try") inner = within(inner, {
				kind: "failed",
				subject: argument
			});
		}
	};
	for (const block of jobspec.body.blocks) if (block.type === "locals" || block.type === "job") visitBody(block, { mayFail: false });
	return calls.sort((a, b) => a.node.start - b.node.start);
}
function mayShortCircuit(node) {
	return node.kind === "operation" && node.operators.some((each) => each === "&&" || each === "||");
}
function within(outer, frame) {
	return {
		link: {
			frame,
			outer
		},
		mayFail: outer.mayFail
	};
}
function lenient(scope) {
	return {
		...scope,
		mayFail: true
	};
}
function iteratorOf(block) {
	const iterator = attributeOf(block, "iterator");
	if (iterator?.kind === "name") return iterator.name;
	return iterator?.kind === "string" ? iterator.value : block.labels[0] ?? "";
}
function keepsItsType(node, jobspec) {
	switch (node.kind) {
		case "string":
		case "template":
		case "null": return true;
		case "group": return keepsItsType(node.inner, jobspec);
		case "conditional": return keepsItsType(node.yes, jobspec) && keepsItsType(node.no, jobspec);
		case "call": return STRING_FUNCTIONS.includes(node.name);
		case "tuple":
		case "object": return childrenOf(node).length === 0;
		default: return jobspec.declarations.get(memberOf(node, "var") ?? "")?.type === "string";
	}
}
const MAX_BYTES = 0xa00000;
const ANY_SHAPE = {
	patterns: [["", ""]],
	isComputed: true
};
const MAX_PATTERNS = 16;
const MAX_LENGTH = 4096;
const MAX_STEPS = 500;
function exactOf({ patterns }) {
	const [only] = patterns;
	return patterns.length === 1 && only?.length === 1 ? only[0]?.normalize() : void 0;
}
function fits(text, { patterns }) {
	return patterns.some((pattern) => {
		const [first = "", ...rest] = pattern.map((piece) => piece.normalize());
		const last = rest.pop();
		if (last === void 0 || !text.startsWith(first)) return text === first;
		let at = first.length;
		for (const piece of rest) {
			const found = text.indexOf(piece, at);
			if (found < 0) return false;
			at = found + piece.length;
		}
		return text.slice(at).endsWith(last);
	});
}
function shapeOf(expression, jobspec, pure = () => void 0) {
	let steps = 0;
	const visit = (node) => {
		if (++steps > MAX_STEPS) return ANY_SHAPE;
		switch (node.kind) {
			case "string": return exactly(node.value, false);
			case "group": return visit(node.inner);
			case "template": return node.isVerbatim ? node.parts.map(visit).reduce(joined, exactly("", false)) : ANY_SHAPE;
			case "conditional": {
				const [yes, no] = [visit(node.yes), visit(node.no)];
				return bounded$1([...yes.patterns, ...no.patterns], yes.isComputed || no.isComputed);
			}
			case "access": return node.keys.length === 1 ? member(node) : ANY_SHAPE;
			case "call": return call(node);
			default: return ANY_SHAPE;
		}
	};
	const member = (node) => {
		const local = jobspec.locals.get(memberOf(node, "local") ?? "");
		if (local) return visit(local.value);
		const value = stringVariable(memberOf(node, "var") ?? "", jobspec);
		return value === void 0 ? ANY_SHAPE : exactly(value, true);
	};
	const call = ({ name, args: [first, ...rest] }) => {
		const shape = first ? visit(first) : ANY_SHAPE;
		const text = exactOf(shape);
		if (text === void 0) return ANY_SHAPE;
		if (name === "format") return bounded$1([text.split(/%[^a-zA-Z%]*[a-zA-Z%]/)], true);
		const result = rest.length === 0 ? pure(name, text) : void 0;
		return result === void 0 ? ANY_SHAPE : exactly(result, shape.isComputed);
	};
	return visit(expression);
}
function stringVariable(name, { declarations, assignments }) {
	const { type, fallback } = declarations.get(name) ?? {};
	if (type !== "string" && type !== "none") return void 0;
	if (assignments.has(name)) return assignments.get(name)?.string;
	return fallback?.kind === "string" ? fallback.value : void 0;
}
function exactly(text, isComputed) {
	return bounded$1([[text]], isComputed);
}
function joined(left, right) {
	return bounded$1(left.patterns.flatMap((before) => right.patterns.map(([first, ...rest]) => [
		...before.slice(0, -1),
		`${before.at(-1)}${first}`,
		...rest
	])), left.isComputed || right.isComputed);
}
function bounded$1(patterns, isComputed) {
	return patterns.length <= MAX_PATTERNS && patterns.every((pattern) => pattern.join("*").length <= MAX_LENGTH) ? {
		patterns,
		isComputed
	} : ANY_SHAPE;
}
var import__builtin_node_buffer = __commonJSMin(((exports, module) => {
	module.exports = __require()("node:buffer");
}))();
function decodeText(bytes, file) {
	const [first, second] = bytes;
	const encoding = first === 255 && second === 254 || first !== 0 && second === 0 ? "utf-16le" : first === 254 && second === 255 || first === 0 && second !== 0 ? "utf-16be" : "utf-8";
	try {
		return new TextDecoder(encoding, { fatal: true }).decode(bytes);
	} catch {
		throw new UserError(`${file} is neither UTF-8 nor UTF-16 text. Save it as UTF-8.`, { file });
	}
}
function listItems(text) {
	return flatItems(listEntries(text));
}
function flatItems(entries) {
	return entries.flatMap((entry) => typeof entry === "string" ? entry : flatItems(entry));
}
function listEntries(text) {
	const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
	const entries = [];
	for (let index = 0; index < lines.length; index++) {
		const line = lines[index] ?? "";
		const array = startsLikeArray(line) ? arrayAt(lines, index) : void 0;
		if (array) index = array.lastLine;
		if (line !== "" && !line.startsWith("#")) entries.push(array?.entries ?? line);
	}
	return entries;
}
function requireValidArrays(items, input) {
	if (!items.some(startsLikeArray)) return;
	throw new UserError(`The ${input} input starts a JSON array that is not valid. Write it as ["a", "b"], with double quotes, or put one item on each line.`);
}
function startsLikeArray(line) {
	return /^\[[\s[]*(\\?["']|\]|$|\d+\s*(,|\]$))/.test(line);
}
function arrayAt(lines, first) {
	for (let lastLine = first; lastLine < lines.length; lastLine++) {
		const line = lines[lastLine] ?? "";
		if (!/^($|[[\]",\\\d])/.test(line)) break;
		if (!line.endsWith("]")) continue;
		const entries = parseArray(lines.slice(first, lastLine + 1).join("\n"));
		if (entries) return {
			entries,
			lastLine
		};
	}
}
function parseArray(json) {
	try {
		const isEscaped = /^[\s[]*\\"/.test(json);
		return entriesOf$1(JSON.parse(isEscaped ? json.replace(/\\(["\\])/g, "$1") : json));
	} catch {
		return;
	}
}
function entriesOf$1(values) {
	return values.flatMap((value) => {
		if (Array.isArray(value)) return [entriesOf$1(value)];
		if (typeof value !== "string" && typeof value !== "number") throw new TypeError("A list holds only text.");
		return String(value).trim() === "" ? [] : [String(value)];
	});
}
var Source = class {
	name;
	text;
	isFile;
	constructor(name, text, isFile) {
		this.name = name;
		this.text = text.replace(/^\uFEFF/, "").replaceAll(text.includes("\n") ? "\r\n" : "\r", "\n");
		this.isFile = isFile;
	}
	get isJson() {
		return this.text.trimStart().startsWith("{");
	}
	place(offset) {
		const lines = this.text.slice(0, offset).split("\n");
		return {
			file: this.name,
			line: lines.length,
			column: [...lines.at(-1) ?? ""].length + 1
		};
	}
	label(offset) {
		if (offset === void 0) return this.name;
		const { line, column } = this.place(offset);
		return this.isFile ? `${this.name}:${line}:${column}` : `${this.name}, line ${line}, column ${column}`;
	}
	failure(message, offset) {
		const place = offset === void 0 ? { file: this.name } : this.place(offset);
		return new UserError(`${this.label(offset)}: ${message}`, this.isFile ? place : void 0);
	}
	parse(parser, hint = "") {
		try {
			return parser(this.text);
		} catch (error) {
			throw error instanceof SyntaxFault ? this.failure(error.message + hint, error.offset) : error;
		}
	}
};
function isUnder(folder, path) {
	const way = (0, import__builtin_node_path.relative)(folder, path);
	return way !== ".." && !way.startsWith(`..${import__builtin_node_path.sep}`) && !(0, import__builtin_node_path.isAbsolute)(way);
}
function displayName(path, workspace) {
	return isUnder(workspace, path) ? (0, import__builtin_node_path.relative)(workspace, path).replaceAll(import__builtin_node_path.sep, "/") || "." : path;
}
function backslashHint(path) {
	return import__builtin_node_path.sep === "/" && path.includes("\\") ? " On this system a backslash does not separate folders: use \"/\"." : "";
}
function readSource(path, input, workspace) {
	const name = displayName(path, workspace);
	const refusal = (reason) => new UserError(`The ${input} input names ${name}, which ${reason}`);
	try {
		const stats = (0, import__builtin_node_fs.statSync)(path);
		if (stats.isDirectory()) throw refusal(`is a folder. ${packHint(path) || "Name a file in it, or a glob."}`);
		if (!stats.isFile() && !stats.isFIFO()) throw refusal("is no regular file.");
		if (stats.size > 0xa00000) throw refusal("is larger than the limit of 10 MB.");
		return new Source(name, decodeText((0, import__builtin_node_fs.readFileSync)(path), name), true);
	} catch (error) {
		if (error instanceof UserError) throw error;
		if (!isMissing(error)) throw refusal(`cannot be read: ${messageOf(error)}`);
		throw refusal(`does not exist.${backslashHint(name) || " Paths are relative to working-directory, and the repository must be checked out."}`);
	}
}
function isMissing(error) {
	return [
		"ENOENT",
		"ENOTDIR",
		"ENAMETOOLONG"
	].includes(error.code ?? "");
}
const FORK_RULE = "This run may hold a fork's code, which may read only the workspace, without .git.";
function escapeOf(path, workspace) {
	const [root, real] = [realOf(workspace), realOf(path)];
	if (!isUnder(root, real)) return "out of the workspace";
	return (0, import__builtin_node_path.relative)(root, real).toLowerCase().split(import__builtin_node_path.sep).includes(".git") ? "into .git" : void 0;
}
function realOf(path) {
	try {
		return import__builtin_node_fs.realpathSync.native(path);
	} catch {
		const parent = (0, import__builtin_node_path.dirname)(path);
		return parent === path ? path : (0, import__builtin_node_path.resolve)(realOf(parent), (0, import__builtin_node_path.relative)(parent, path));
	}
}
function quote(text) {
	return `"${text.replace(/["\\\p{Cc}]|[$%](?=[$%{])/gu, (character) => "\"\\".includes(character) ? `\\${character}` : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
}
function nativeOf(json) {
	if (json.kind === "string") return quote(json.value);
	if (json.kind === "tuple") return `[${json.items.map(nativeOf).join(", ")}]`;
	if (json.kind !== "object") return "text" in json ? json.text : "";
	return `{${json.entries.map(({ key, value }) => `${nativeOf(key)} = ${nativeOf(value)}`).join(", ")}}`;
}
var import__builtin_node_os = __toESM(require__builtin_node_os(), 1);
var CallFault = class extends Error {
	name = "CallFault";
};
var ForbiddenCall = class extends Error {
	name = "ForbiddenCall";
};
function clean(path) {
	const normal = import__builtin_node_path.posix.normalize(path);
	return normal.length > 1 && normal.endsWith("/") ? normal.slice(0, -1) : normal;
}
function expandHome(path, env) {
	if (!path.startsWith("~")) return path;
	if (!/^~(?:$|[/\\])/.test(path)) throw new CallFault(`cannot expand ${path}: only ~ and ~/ stand for a home folder.`);
	return clean(import__builtin_node_path.posix.join(env.HOME || (0, import__builtin_node_os.homedir)(), path.slice(1)));
}
function pathFunction(name, given, inputs, { resolve, sep } = import__builtin_node_path.default) {
	const path = given.replaceAll(sep, "/");
	switch (name) {
		case "basename": return import__builtin_node_path.posix.basename(path) || (path === "" ? "." : "/");
		case "dirname": return clean(path.slice(0, path.lastIndexOf("/") + 1));
		case "abspath": return resolve(inputs.workingDirectory, path).replaceAll(sep, "/");
		case "pathexpand": return expandHome(path, inputs.env);
		default: return;
	}
}
const MAX_ENTRIES = 1e5;
const MAX_ALTERNATIVES = 1e3;
function fileset(base, folder, pattern, admit) {
	const matches = new Set();
	let entries = 0;
	const list = (path) => {
		if (!statOf(path)?.isDirectory()) return [];
		admit(path, false);
		const names = namesIn(path);
		entries += names.length;
		if (entries > MAX_ENTRIES) throw new ForbiddenCall(`looks at more than ${MAX_ENTRIES} files. Narrow its pattern.`);
		return names;
	};
	const walk = (path, [part, ...rest]) => {
		if (part === void 0) matches.add(path);
		else if (part === "**") walkAnyDepth(path, rest);
		else for (const name of namesFor(path, part, rest.length === 0)) walk((0, import__builtin_node_path.join)(path, name), rest);
	};
	const walkAnyDepth = (path, rest) => {
		walk(path, rest.length > 0 ? rest : ["*"]);
		for (const name of list(path)) walkAnyDepth((0, import__builtin_node_path.join)(path, name), rest);
	};
	const namesFor = (path, part, isLast) => {
		if (!isLast && !/[*?[\\]/.test(part)) return [part];
		const matcher = matcherOf(part);
		return list(path).filter((name) => matcher.test(name));
	};
	for (const { start, parts } of searchesOf(base, folder, pattern)) walk(start, parts);
	const root = (0, import__builtin_node_path.resolve)(base, folder);
	const nameOf = (path) => (0, import__builtin_node_path.relative)(root, path).replaceAll(import__builtin_node_path.sep, "/");
	const isFile = (path) => {
		admit(path, true);
		const stats = statOf(path);
		if (!stats) throw new CallFault(`matches ${nameOf(path)}, a link to nothing.`);
		return stats.isFile();
	};
	return [...matches].filter(isFile).map(nameOf);
}
function searchesOf(base, folder, pattern, path = import__builtin_node_path.default) {
	const { root } = path.parse(folder);
	return alternativesOf(clean(import__builtin_node_path.posix.join(root && "/", folder.slice(root.length).replaceAll(path.sep, "/"), pattern))).map((each) => ({
		start: each.startsWith("/") ? path.resolve(base, root || "/") : base,
		parts: each.split("/").filter(Boolean)
	}));
}
function statOf(path) {
	try {
		return (0, import__builtin_node_fs.statSync)(path, { throwIfNoEntry: false });
	} catch {
		return;
	}
}
function namesIn(folder) {
	try {
		return (0, import__builtin_node_fs.readdirSync)(folder);
	} catch {
		return [];
	}
}
function malformed() {
	return new ForbiddenCall("has a malformed pattern. Close each [ and {, or put a backslash before it.");
}
function alternativesOf(pattern) {
	const done = [];
	const queue = [pattern];
	for (const each of queue) {
		if (queue.length > MAX_ALTERNATIVES) throw new ForbiddenCall("has too many {…} alternatives. Narrow its pattern.");
		const bare = each.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (text) => "_".repeat(text.length));
		const group = /\{([^{}]*)\}/.exec(bare);
		if (!group && bare.includes("{")) throw malformed();
		if (!group) done.push(each);
		else {
			let at = group.index + 1;
			for (const { length } of (group[1] ?? "").split(",")) {
				queue.push(each.slice(0, group.index) + each.slice(at, at + length) + each.slice(group.index + group[0].length));
				at += length + 1;
			}
		}
	}
	return done;
}
function matcherOf(part) {
	const plain = (text) => `\\u{${[...text].at(-1)?.codePointAt(0)?.toString(16)}}`;
	const source = part.replace(/\*+|\[(\^?)((?:\\.|[^\]\\])+)\]|\\?./gsu, (token, negation, members) => {
		if (members) return `[${negation}${members.replace(/\\?./gsu, (each) => each === "-" ? each : plain(each))}]`;
		if (token === "[" || token === "\\") throw malformed();
		return token.startsWith("*") ? ".*" : token === "?" ? "." : plain(token);
	});
	try {
		return new RegExp(`^${source}$`, "su");
	} catch {
		throw malformed();
	}
}
var Disk = class {
	inputs;
	base;
	workspace;
	contents = new Map();
	bytes;
	constructor(inputs, jobspecBytes) {
		this.inputs = inputs;
		this.base = realOf(inputs.workingDirectory);
		this.workspace = realOf(inputs.workspace);
		this.bytes = jobspecBytes;
	}
	run(name, [path = "", pattern = ""], reach) {
		const pure = pathFunction(name, path, this.inputs);
		if (pure !== void 0) return quote(pure);
		if (name === "fileset") {
			this.admit((0, import__builtin_node_path.resolve)(this.base, path), reach);
			const passing = reach === "workspace" ? "workspace with .git" : reach;
			return `[${fileset(this.base, path, pattern, (each, isMatch) => this.admit(each, isMatch ? reach : passing)).map(quote).join(", ")}]`;
		}
		const absolute = (0, import__builtin_node_path.resolve)(this.base, expandHome(path, this.inputs.env));
		this.admit(absolute, reach);
		const stats = this.stat(absolute);
		if (stats?.isDirectory()) throw this.fault(absolute, "is a folder.");
		if (stats && !stats.isFile()) throw new ForbiddenCall(`names ${path}, which is no regular file. Copy it to one first.`);
		if (name === "fileexists") return String(stats !== void 0);
		if (!stats) {
			const hint = backslashHint(path) || " Paths are relative to working-directory, not to the jobspec.";
			throw this.fault(absolute, `does not exist.${hint}`);
		}
		const content = this.read(absolute, stats);
		if (name === "file" && !(0, import__builtin_node_buffer.isUtf8)(content)) throw this.fault(absolute, "is not UTF-8. Save it so, or use filebase64().");
		return `"${content.toString("base64")}"`;
	}
	admit(path, reach) {
		const way = reach === "anywhere" ? void 0 : escapeOf(path, this.workspace);
		if (!way || way === "into .git" && reach === "workspace with .git") return;
		const name = displayName(path, this.workspace);
		if (this.inputs.isUntrusted) throw new ForbiddenCall(`names ${name}, which leads ${way}. ${FORK_RULE}`);
		throw new ForbiddenCall(`computes the path ${name}, which leads ${way}. ${way === "into .git" ? "Write .git in the path's own text, or keep the path out of it." : "Write the path as a literal, or copy the file into the workspace."}`);
	}
	stat(path) {
		try {
			return (0, import__builtin_node_fs.statSync)(path);
		} catch (error) {
			if (error.code === "ENOENT") return void 0;
			throw this.unreadable(path, error);
		}
	}
	read(path, { size }) {
		const known = this.contents.get(path);
		if (known) return known;
		const fix = "Let the task fetch them with an artifact block.";
		if (this.contents.size >= 1e3) throw new ForbiddenCall(`passes the limit of 1,000 files for one jobspec. ${fix}`);
		this.bytes += size;
		if (this.bytes > 0xa00000) throw new ForbiddenCall(`passes the limit of 10 MB for a jobspec with its files. ${fix}`);
		try {
			const content = (0, import__builtin_node_fs.readFileSync)(path);
			this.contents.set(path, content);
			return content;
		} catch (error) {
			throw this.unreadable(path, error);
		}
	}
	unreadable(path, error) {
		return this.fault(path, `cannot be read (${error.code}).`);
	}
	fault(path, reason) {
		return new CallFault(`names ${displayName(path, this.workspace)}, which ${reason}`);
	}
};
const TABLE = "nomad_deploy_files";
var Rewriter = class {
	source;
	edits;
	constructor(source, calls) {
		this.source = source;
		this.edits = calls.flatMap((call) => editsOf(call, source)).sort((a, b) => a.start - b.start);
	}
	copy(draft, { start, end }) {
		const { source } = this;
		let at = start;
		for (const edit of this.edits.filter((each) => each.start >= start && each.end <= end)) {
			draft.copy(source, {
				start: at,
				end: edit.start
			});
			this.add(draft, edit.text, edit.call.node.start);
			at = edit.end;
		}
		draft.copy(source, {
			start: at,
			end
		});
	}
	add(draft, text, offset) {
		draft.add(this.source.isJson ? JSON.stringify(text).slice(1, -1) : text, {
			source: this.source,
			offset
		});
	}
	addTable(draft, results) {
		const { source } = this;
		draft.add(source.isJson ? `"locals": {"${TABLE}": "\${ ` : `locals {\n${TABLE} = `, { source });
		this.add(draft, tableOf(results));
		draft.add(source.isJson ? " }\"},\n" : "\n}\n", { source });
	}
};
function tableOf(results) {
	return `{${[...grouped(results, ({ name }) => name)].map(([name, own]) => `${name} = ${objectOf(own, 0)}`).join(", ")}}`;
}
function objectOf(results, argument) {
	return `{\n${[...grouped(results, ({ args }) => args[argument] ?? "")].map(([key, own]) => {
		const [{ args, value }] = own;
		return `${quote(key)} = ${argument + 1 < args.length ? objectOf(own, argument + 1) : value}`;
	}).join("\n")}\n}`;
}
function grouped(results, keyOf) {
	const groups = new Map();
	for (const result of results) if (!groups.get(keyOf(result))?.push(result)) groups.set(keyOf(result), [result]);
	return groups;
}
function editsOf(call, source) {
	const { name, node } = call;
	const [open, close] = name === "file" ? ["base64decode(", ")"] : name === "fileset" ? ["convert(", ", set(string))"] : ["(", ")"];
	return [...node.args, void 0].map((next, index) => {
		const previous = node.args[index - 1];
		const span = {
			start: previous?.end ?? node.start,
			end: next?.start ?? node.end
		};
		const lineEnd = source.text.slice(span.start, span.end).includes("\n") ? "\n" : "";
		const text = previous ? `${lineEnd}]${next ? "[" : close}` : `${open}local.${TABLE}.${name}[`;
		return {
			...span,
			text,
			call
		};
	});
}
function needsOf(call, { locals }, calls) {
	const needs = {
		locals: new Set(),
		calls: new Set(),
		isRandom: false
	};
	const queue = [...call.node.args, ...framesOf(call).map(({ subject }) => subject)];
	for (const node of queue) {
		const inner = calls.get(node);
		if (inner) needs.calls.add(inner);
		needs.isRandom ||= isRandom(node);
		for (const local of localsUsedBy(node, call, locals).filter((each) => !needs.locals.has(each))) {
			needs.locals.add(local);
			queue.push(local.value);
		}
		for (const child of childrenOf(node)) queue.push(child);
	}
	return needs;
}
function isRandom(node) {
	return node.kind === "call" && (node.name === "uuidv4" || node.name === "bcrypt");
}
function localsUsedBy(node, call, locals) {
	if (node.kind !== "access" || !isName$1(node.target, "local")) return [];
	const name = memberOf(node, "local");
	if (name !== void 0) return [locals.get(name) ?? []].flat();
	return [...locals.values()].filter((local) => local.start > call.node.start || local.end < call.node.end);
}
const ITEM = "nomad_deploy_item";
function writeProbe(draft, jobspec, rewriter, calls, locals) {
	const { source, body } = jobspec;
	const add = (native, json) => draft.add(source.isJson ? json : native, { source });
	const declarations = new Map(body.blocks.filter(({ type }) => type.startsWith("variable")).map((each) => [each.start, each]));
	for (const block of declarations.values()) {
		draft.copy(source, block);
		add("\n", ",\n");
	}
	for (const local of locals) {
		add("locals {\n", "\"locals\": {");
		rewriter.copy(draft, local);
		add("\n}\n", "},\n");
	}
	add("job \"probe\" {\nmeta {\n", "\"job\": {\"probe\": {\"meta\": {");
	for (const [index, call] of calls.entries()) {
		add(`call${index} = `, `${index > 0 ? "," : ""}\n"call${index}": "\${`);
		for (const piece of source.parse(() => piecesOf(call, source.isJson))) if (typeof piece === "string") rewriter.add(draft, piece, call.node.start);
		else {
			rewriter.add(draft, "(", piece.start);
			rewriter.copy(draft, piece);
			rewriter.add(draft, "\n)", piece.start);
		}
		add("\n", "}\"");
	}
	add("}\n}\n", "}}}}");
}
function readProbe(job, index, arity) {
	try {
		const valid = JSON.parse(job.Meta?.[`call${index}`] ?? "").map((each) => each.args).filter((args) => !args.includes(null));
		const isText = (args) => args.length === arity && args.every((each) => typeof each === "string");
		return valid.every(isText) ? valid : void 0;
	} catch {
		return;
	}
}
function piecesOf(call, isJson) {
	const loops = framesOf(call).flatMap((frame) => loopsOf(frame, isJson));
	return [
		"jsonencode(flatten(",
		...loops.flatMap(([name, list]) => [
			`[for ${name} in try(`,
			...list,
			", []) : "
		]),
		"try([{args = [",
		...call.node.args.flatMap((argument) => [
			"convert(",
			argument,
			", string),"
		]),
		`]}], [])${"]".repeat(loops.length)}))`
	];
}
function loopsOf(frame, isJson) {
	const { subject } = frame;
	const items = [
		"[for key, value in ",
		...isJson && frame.kind === "dynamic" ? jsonAsNative$1(subject) : [subject],
		" : {key = key, value = value}]"
	];
	switch (frame.kind) {
		case "dynamic": return frame.names.map((name) => [name, items]);
		case "for": {
			const fields = ["key", "value"].slice(-frame.names.length);
			return [[ITEM, items], ...frame.names.map((name, index) => [name, [`[${ITEM}.${fields[index]}]`]])];
		}
		case "failed": return [[ITEM, [
			"can(",
			subject,
			") ? [] : [0]"
		]]];
		default: return [[ITEM, [subject, frame.kind === "if" ? " ? [0] : []" : " ? [] : [0]"]]];
	}
}
function jsonAsNative$1(node) {
	switch (node.kind) {
		case "group": return [node.inner];
		case "tuple": return [
			"[",
			...node.items.flatMap((item) => [...jsonAsNative$1(item), ","]),
			"]"
		];
		case "object": return [
			"{",
			...node.entries.flatMap(({ key, value }) => [
				...jsonAsNative$1(key),
				"=",
				...jsonAsNative$1(value),
				","
			]),
			"}"
		];
		case "template":
			if (!node.isVerbatim || node.parts.some(({ kind }) => kind !== "string" && kind !== "group")) throw new SyntaxFault("Around a file function, this for_each is not supported. Move it to a local.", node.start);
			return [
				"join(\"\", [",
				...node.parts.flatMap((part) => [...jsonAsNative$1(part), ","]),
				"])"
			];
		default: return [nativeOf(node)];
	}
}
const WORKAROUND = "Write the path as a literal, or deploy the JSON that nomad job run -output prints.";
const DISCLOSING = [
	"file",
	"filebase64",
	"fileset"
];
const MAX_TABLE = 3 * MAX_BYTES;
var Resolution = class {
	jobspec;
	calls;
	inputs;
	parser;
	disk;
	rewriter;
	results = new Map();
	faults = new Map();
	outcomes = new Map();
	tableSize = 0;
	constructor(jobspec, calls, inputs, parser) {
		this.jobspec = jobspec;
		this.calls = calls;
		this.inputs = inputs;
		this.parser = parser;
		this.disk = new Disk(inputs, Buffer.byteLength(jobspec.source.text));
		this.rewriter = new Rewriter(jobspec.source, calls);
	}
	async parse(content) {
		this.checkLocalIsFree();
		const byNode = new Map(this.calls.map((call) => [call.node, call]));
		const pending = new Map();
		for (const call of this.calls) if (!this.runUnasked(call)) pending.set(call, needsOf(call, this.jobspec, byNode));
		while (pending.size > 0) await this.probe(pending);
		return this.parser.parse((draft) => {
			this.addTable(draft, this.calls);
			this.rewriter.copy(draft, content);
		}, this.explain);
	}
	checkLocalIsFree() {
		const { source, body } = this.jobspec;
		const use = wholeUseOf(body, "local") ?? this.calls.find((call) => binds(call, "local"))?.node;
		const fix = "Refer to each local as local.NAME, and give no iterator that name.";
		if (use) throw source.failure(`Together with file functions, this use of "local" is not supported. ${fix}`, use.start);
	}
	runUnasked(call) {
		const shapes = this.shapesOf(call);
		const args = shapes.flatMap((shape) => exactOf(shape) ?? []);
		const isSure = call.scope.link === void 0;
		if (args.length < shapes.length) return false;
		const isHarmless = !DISCLOSING.includes(call.name) && (call.name !== "fileexists" || this.reachOf(shapes) === "anywhere");
		if (isSure || isHarmless) this.run(call, [args], call.scope.mayFail || !isSure);
		return isSure || isHarmless;
	}
	async probe(pending) {
		const ready = [...pending].filter(([, needs]) => ![...needs.calls].some((call) => pending.has(call)));
		const [stuck] = ready.length === 0 ? pending : ready.filter(([, needs]) => needs.isRandom);
		if (stuck) {
			const reason = ready.length === 0 ? "locals that depend on each other" : "a random value";
			throw this.failure(stuck[0], `depends on ${reason}. ${WORKAROUND}`);
		}
		const calls = ready.map(([call]) => call);
		const locals = [...new Set(ready.flatMap(([, needs]) => [...needs.locals]))].sort((a, b) => a.start - b.start);
		const job = await this.parser.parse((draft) => {
			this.addTable(draft, [...new Set(ready.flatMap(([, needs]) => [...needs.calls]))]);
			writeProbe(draft, this.jobspec, this.rewriter, calls, locals);
		}, this.explain);
		for (const [index, call] of calls.entries()) {
			const lists = readProbe(job, index, call.node.args.length);
			if (!lists) throw this.failure(call, `has a path that Nomad did not work out. ${WORKAROUND}`);
			this.run(call, lists, call.scope.mayFail);
			pending.delete(call);
		}
	}
	run(call, lists, mayFail) {
		const shapes = this.shapesOf(call);
		const results = [];
		this.results.set(call, results);
		for (const args of lists) try {
			if (!args.every((argument, index) => fits(argument, shapes[index] ?? ANY_SHAPE))) throw new ForbiddenCall(`cannot have the path that Nomad named for it, so nothing was read. ${WORKAROUND}`);
			results.push(this.resultOf(call, args, this.reachOf(shapes)));
		} catch (error) {
			this.noteFault(call, error, mayFail);
		}
	}
	noteFault(call, error, mayFail) {
		if (!(error instanceof CallFault || error instanceof ForbiddenCall)) throw error;
		const failure = this.failure(call, error.message);
		if (error instanceof ForbiddenCall || !mayFail) throw failure;
		if (!this.faults.has(call)) this.faults.set(call, failure);
	}
	resultOf({ name }, args, reach) {
		const key = JSON.stringify([
			name,
			args,
			reach
		]);
		const known = this.outcomes.get(key);
		if (known) return known;
		const result = {
			name,
			args,
			value: this.disk.run(name, args, reach)
		};
		this.outcomes.set(key, result);
		this.tableSize += key.length + result.value.length;
		if (this.tableSize > MAX_TABLE) throw new ForbiddenCall("passes the limit of 10 MB for a jobspec with its files.");
		return result;
	}
	reachOf(shapes) {
		if (this.inputs.isUntrusted) return "workspace";
		if (shapes.every((shape) => !shape.isComputed)) return "anywhere";
		return shapes.some(({ patterns }) => patterns.flat().some((piece) => /(?:^|\/)\.git(?:\/|$)/.test(piece))) ? "workspace with .git" : "workspace";
	}
	shapesOf(call) {
		const pure = (name, path) => name === "pathexpand" && /^~[^/]/.test(path) ? void 0 : pathFunction(name, path, this.inputs);
		const jobspec = binds(call, "var") ? {
			...this.jobspec,
			declarations: new Map()
		} : this.jobspec;
		return call.node.args.map((argument) => shapeOf(argument, jobspec, pure));
	}
	addTable(draft, calls) {
		this.rewriter.addTable(draft, calls.flatMap((call) => this.results.get(call) ?? []));
	}
	explain = ({ message, mentions }) => {
		const named = mentions.filter(({ source }) => source === this.jobspec.source).flatMap(({ offset }) => this.calls.filter(({ node }) => node.start === offset));
		const [call] = named;
		if (!call || !/Invalid index|Unsupported attribute/.test(message)) return void 0;
		return named.map((each) => this.faults.get(each)).find(Boolean) ?? this.failure(call, `has a path that is no string, or that cannot be worked out. ${WORKAROUND}`);
	};
	failure({ name, node }, reason) {
		return this.jobspec.source.failure(`${name}() ${reason}`, node.start);
	}
};
function binds(call, name) {
	return framesOf(call).some((frame) => "names" in frame && frame.names.includes(name));
}
const TOKEN = new RegExp([
	/"(?<quoted>[^"\\]*(?:\\.[^"\\]*)*)"?/,
	/'(?<single>[^'\n]*)'/,
	/<<-?(?<tag>[\w-]+)\r?\n(?<heredoc>.*?)(?:\r?\n[ \t]*\k<tag>(?![\w-])|$)/,
	/(?:#|\/\/)[^\n]*|\/\*.*?(?:\*\/|$)/,
	/(?<mark>[[\]{}()=:,])/,
	/(?<word>[^\s"[\]{}()=:,]+)/
].map(({ source }) => source).join("|"), "gs");
const ESCAPES = {
	n: "\n",
	r: "\r",
	t: "	",
	b: "\b",
	f: "\f"
};
function literalsIn(text, marksKey) {
	if (!/^\s*[[{"']/.test(text)) return [];
	const tokens = tokensOf(text);
	const literals = [];
	const outer = [];
	let level = {
		isMarked: false,
		isKeyMarked: false
	};
	for (const [at, token] of tokens.entries()) {
		const isMarked = level.isMarked || level.isKeyMarked;
		if (isMark(token, "[{(")) {
			outer.push(level);
			level = {
				isMarked,
				isKeyMarked: false
			};
		} else if (isMark(token, "]})")) level = outer.pop() ?? level;
		else if (token.kind === "mark") continue;
		else if (isMark(tokens[at + 1], "=:")) level.isKeyMarked = marksKey(token.text);
		else if (!isKeyword(token)) literals.push({
			text: token.text,
			isMarked
		});
	}
	return literals.filter((literal) => literal.text.length < text.length);
}
function isMark(token, marks) {
	return token?.kind === "mark" && marks.includes(token.text);
}
function isKeyword({ kind, text }) {
	return kind === "word" && /^(true|false|null)$/.test(text);
}
function tokensOf(text) {
	return [...text.matchAll(TOKEN)].flatMap(({ groups = {} }) => {
		const { quoted, single, heredoc, mark, word } = groups;
		const string = quoted === void 0 ? single ?? heredoc : unescaped(quoted);
		if (string !== void 0) return [{
			kind: "string",
			text: string
		}];
		if (mark !== void 0) return [{
			kind: "mark",
			text: mark
		}];
		return word === void 0 ? [] : [{
			kind: "word",
			text: word
		}];
	});
}
function unescaped(quoted) {
	return quoted.replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs, (_, code) => code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : ESCAPES[code] ?? code).replace(/([$%])\1\{/g, "$1{");
}
const SECRET_NAME = /secret|passw|token|credential|(api|access|private|license)[_-]?key/i;
const SETTING = /^(true|false|null|\d{1,5})$/;
const SHORTEST = 4;
const PIECE = 32;
const BUCKETS = 65536;
function secretsWithin(name, value) {
	return collect(value, SECRET_NAME.test(name)).filter((secret) => !SETTING.test(secret));
}
function stringsWithin(value) {
	return collect(value, true);
}
function collect(root, isRootSecret) {
	const found = new Set();
	const pending = [{
		value: root,
		isSecret: isRootSecret
	}];
	for (const { value, isSecret } of pending) {
		const text = scalarText(value);
		if (isSecret && text !== void 0) for (const each of [text, ...urlPasswords(text)]) found.add(each);
		for (const part of partsOf(value)) pending.push({
			value: part.value,
			isSecret: isSecret || part.isSecret
		});
	}
	return [...found];
}
function partsOf(value) {
	if (typeof value === "string") return literalsIn(value, (key) => SECRET_NAME.test(key)).map(({ text, isMarked }) => ({
		value: text,
		isSecret: isMarked
	}));
	if (typeof value !== "object" || value === null || scalarText(value) !== void 0) return [];
	return (value instanceof Map ? [...value] : Object.entries(value)).map(([key, each]) => ({
		value: each,
		isSecret: SECRET_NAME.test(key)
	}));
}
function scalarText(value) {
	return value?.isLosslessNumber === true || typeof value === "string" || typeof value === "number" ? String(value) : void 0;
}
function urlPasswords(text) {
	const password = /^[a-z][\w+.:-]{0,40}:\/\/[^\s:/]*:([^\s/]+)@/i.exec(text)?.[1];
	return password ? [password, (0, import__builtin_node_querystring.unescape)(password)] : [];
}
var Secrets = class {
	announced = new Set();
	forms = new Set();
	pieces = new Set();
	lengths = new Uint32Array(BUCKETS);
	onNew;
	constructor(onNew = () => {}) {
		this.onNew = onNew;
	}
	add(secret, { isAnnounced = true } = {}) {
		for (const line of secret.split(/[\r\n]+/).map((each) => each.trim())) {
			if (line.length < SHORTEST || this.announced.has(line)) continue;
			for (const form of formsOf(line)) this.index(form);
			if (!isAnnounced) continue;
			this.announced.add(line);
			this.onNew(line);
		}
		if (/[\r\n]/.test(secret) && secret.trim().length >= SHORTEST) this.index(base64(secret));
	}
	redact(text) {
		if (this.pieces.size === 0) return text;
		const cutShort = this.cutShortIn(text);
		let redacted = "";
		let hiddenUntil = -1;
		for (let at = 0; at <= text.length - SHORTEST; at++) {
			const length = Math.max(this.longestPieceAt(text, at), cutShort.get(at) ?? 0);
			if (length === 0) continue;
			if (at > hiddenUntil) redacted += `${text.slice(Math.max(0, hiddenUntil), at)}***`;
			hiddenUntil = Math.max(hiddenUntil, at + length);
		}
		return redacted + text.slice(Math.max(0, hiddenUntil));
	}
	cutShortIn(text) {
		const found = new Map();
		for (let end = text.indexOf(CUT_MARK); end >= 0; end = text.indexOf(CUT_MARK, end + 1)) for (const form of this.forms) {
			const length = overlapOf(text.slice(Math.max(0, end - form.length), end), form);
			if (length > 0) found.set(end - length, length);
		}
		return found;
	}
	index(form) {
		if (form.length < SHORTEST) return;
		this.forms.add(form);
		for (let end = PIECE; end < form.length + PIECE; end += PIECE) {
			const piece = form.slice(0, end).slice(-32);
			const bucket = bucketAt(piece, 0);
			this.pieces.add(piece);
			this.lengths[bucket] = (this.lengths[bucket] ?? 0) | 1 << piece.length - 1;
		}
	}
	longestPieceAt(text, at) {
		for (let bits = this.lengths[bucketAt(text, at)] ?? 0; bits !== 0;) {
			const length = 32 - Math.clz32(bits);
			if (at + length <= text.length && this.pieces.has(text.slice(at, at + length))) return length;
			bits ^= 1 << length - 1;
		}
		return 0;
	}
};
function overlapOf(text, form) {
	const head = form.slice(0, SHORTEST);
	for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) if (form.startsWith(text.slice(at))) return text.length - at;
	return 0;
}
function bucketAt(text, at) {
	let hash = 0;
	for (let offset = 0; offset < SHORTEST; offset++) hash = hash * 31 + text.charCodeAt(at + offset) & 65535;
	return hash;
}
function formsOf(line) {
	const json = JSON.stringify(line).slice(1, -1);
	const goJson = json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
	const url = encodeURIComponent(Buffer.from(line).toString());
	return new Set([
		line,
		line.replace(/\s+/g, " "),
		json,
		goJson,
		url,
		base64(line)
	]);
}
function base64(text) {
	return Buffer.from(text).toString("base64").replace(/={1,2}$/, "");
}
const QUOTED = /"((?:[^"\\]|\\.)+)"/g;
const SHORTEST_PART = 4;
function secretsInVarFile({ text, isJson }) {
	return secretsWithin("", isJson ? text : `{${text}\n}`);
}
function secretsInDefaults({ text }, declarations) {
	return [...declarations].flatMap(([name, { fallback }]) => fallback ? secretsIn$1(name, text.slice(fallback.start, fallback.end)) : []);
}
function isSecretName(name) {
	return secretsWithin(name, "any value").length > 0;
}
function withoutValues(message, isWithinValue, jobspec) {
	const values = [...jobspec.assignments].flatMap(([name, { text }]) => [...secretsIn$1(name, text), ...isWithinValue ? [text] : []]);
	return message.replace(QUOTED, (whole, part) => {
		return !jobspec.declarations.has(part) && (isWithinValue || part.length >= SHORTEST_PART) && values.some((value) => value.includes(part)) ? "\"…\"" : whole;
	});
}
function secretsIn$1(name, expression) {
	return secretsWithin("", `{${JSON.stringify(name)} = ${expression}\n}`);
}
const SENTINEL = "nomad_deploy_variables_arrived";
var Parser = class {
	jobspec;
	context;
	namespace;
	constructor(jobspec, context, namespace) {
		this.jobspec = jobspec;
		this.context = context;
		this.namespace = namespace;
	}
	async parse(write, explain = () => void 0) {
		const { source, body, assignments } = this.jobspec;
		const hasValues = assignments.size > 0;
		const isApart = hasValues && wholeUseOf(body, "var") !== void 0;
		if (isApart) await this.send(new Draft().add(`variable "${SENTINEL}" {}\njob "probe" {}\n`, { source }), new Map(), explain);
		const draft = new Draft().add(source.isJson ? "{" : "", { source });
		if (hasValues && !isApart) draft.add(source.isJson ? `"variable": {"${SENTINEL}": {}},\n` : `variable "${SENTINEL}" {}\n`, { source });
		write(draft);
		return this.send(draft, assignments, explain);
	}
	async send(hcl, assignments, explain) {
		this.context.signal.throwIfAborted();
		const { source } = this.jobspec;
		const variables = new Draft();
		const lastLine = this.jobspec.assignments.size > 0 ? hcl.lineCount : Number.POSITIVE_INFINITY;
		if (Number.isFinite(lastLine)) variables.add(`${"\n".repeat(lastLine)}${SENTINEL} = true\n`, { source });
		for (const [name, { text, origin, isCopy }] of assignments) {
			const start = origin.offset ?? 0;
			variables.add(`${name} = `, origin);
			if (isCopy) variables.copy(origin.source, {
				start,
				end: start + text.length
			}).add("\n", origin);
			else variables.add(`${text}\n`, origin);
		}
		const reply = await this.context.parse({
			hcl: hcl.text,
			variables: variables.text,
			namespace: this.namespace
		});
		if ("job" in reply) return reply.job;
		const diagnostics = diagnosticsOf(reply.error, (line, column) => (line > lastLine ? variables : hcl).locate(line, column)).map((each) => ({
			...each,
			message: withoutValues(each.message, each.origin?.source !== source, this.jobspec)
		}));
		throw this.unsetFailure(reply.error) ?? (diagnostics[0] && explain(diagnostics[0])) ?? failureOf(diagnostics, source);
	}
	unsetFailure(error) {
		const { source, declarations } = this.jobspec;
		const unset = new Set([...error.matchAll(/Unset variable "([^"]+)"/g)].map(([, name]) => name));
		if (unset.has(SENTINEL)) return source.failure(`This Nomad ignores the values of variables, as versions before 1.6 do. Upgrade it, or deploy the JSON that nomad job run -output prints.`);
		const missing = [...declarations].filter(([name]) => unset.has(name) && !this.jobspec.assignments.has(name));
		const [first] = missing;
		if (!first) return void 0;
		const names = missing.map(([name]) => `"${name}"`).join(", ");
		const fix = `Give a value in vars, in a var-file or as NOMAD_VAR_${first[0]}, or add a default.`;
		return source.failure(`Unset variable${missing.length > 1 ? "s" : ""} ${names}. ${fix}`, first[1].start);
	}
};
const GLOB_CHARACTERS = /[*?[{]/;
async function expandPatterns(lines, input, cwd) {
	const isExclusion = (line) => line.startsWith("!") && !(0, import__builtin_node_fs.existsSync)((0, import__builtin_node_path.resolve)(cwd, line));
	const named = [];
	const excluded = [];
	for (const line of lines) if (isExclusion(line)) excluded.push(...await exclude(line.slice(1).trim(), input, cwd));
	else named.push(...await include(line, input, cwd));
	return named.filter((path) => !excluded.some((each) => isUnder(each, path)));
}
function globPattern(line, { sep } = import__builtin_node_path.default) {
	return line.replaceAll(sep, "/");
}
async function include(line, input, cwd) {
	if (/^[\w:+]+:\/\//.test(line)) throw new UserError(`The ${input} input takes no URL. Download the file in an earlier step.`);
	if (/^\/\/\s/.test(line)) throw new UserError(`In the ${input} input, start a comment with # and not with //.`);
	if (isPlainPath(line, cwd)) return [(0, import__builtin_node_path.resolve)(cwd, line)];
	const matches = await find(line, cwd, false);
	if (matches.length > 0) return matches;
	throw new UserError(`The ${input} input's glob ${line} matches no file in ${cwd}.${backslashHint(line)}`);
}
async function exclude(pattern, input, cwd) {
	if (pattern === "") throw new UserError(`The ${input} input has a "!" with no pattern after it. Add one, or remove it.`);
	const matches = isPlainPath(pattern, cwd) ? [(0, import__builtin_node_path.resolve)(cwd, pattern)] : await find(pattern, cwd, true);
	const hint = backslashHint(pattern);
	if (hint && !matches.some(import__builtin_node_fs.existsSync)) throw new UserError(`The ${input} input's !${pattern} excludes no file.${hint}`);
	return matches;
}
function isPlainPath(line, cwd) {
	return !GLOB_CHARACTERS.test(line) || (0, import__builtin_node_fs.existsSync)((0, import__builtin_node_path.resolve)(cwd, line));
}
async function find(pattern, cwd, isExclusion) {
	const { glob } = await import("./dist2.js");
	const options = {
		cwd,
		absolute: true,
		expandDirectories: false,
		dot: isExclusion,
		onlyFiles: !isExclusion
	};
	return (await glob(globPattern(pattern), options)).sort().map((match) => (0, import__builtin_node_path.resolve)(match));
}
const BLOCK = /\{(?:[\s}]|$)|" ?\{/;
const JSON_OBJECT = /^\s*\{\s*["}]/;
const SEPARATOR = /^-{3,}(\s+#.*)?$/;
async function selectJobspecs(inputs, warn) {
	const entries = listEntries(inputs.jobspec);
	if (entries.some((entry) => typeof entry === "string" && isJobspecText(entry)) || JSON_OBJECT.test(inputs.jobspec)) return [{ source: inlineSource("The jobspec input", inputs.jobspec) }];
	const written = stagesOf(entries);
	const stages = await expandStages(written, inputs.workingDirectory, warn);
	if (stages.length === 0 && !entries.some(Array.isArray)) throw emptyError(written.flat());
	if (stages.flat().length > 200) throw new UserError(`The jobspec input names more than 200 jobspecs, the limit for one step. Split it.`);
	return stages.flatMap((stage, index) => stage.map((named) => ({
		source: sourceOf(named, inputs),
		stage: written.length > 1 ? index + 1 : void 0
	})));
}
async function selectVarFiles(inputs) {
	const lines = inputs.varFiles;
	requireValidArrays(lines, "var-files");
	const paths = await expandPatterns(lines, "var-files", inputs.workingDirectory);
	return paths.filter((path, index) => paths.lastIndexOf(path) === index).map((path) => readNamed(path, "var-files", inputs));
}
function stagesOf(entries) {
	const stages = [[]];
	for (const entry of entries.flatMap(withSeparators)) if (typeof entry === "string" && SEPARATOR.test(entry)) stages.push([]);
	else stages.at(-1)?.push(entry);
	return stages.filter((stage) => stage.length > 0).map(flatItems);
}
function withSeparators(entry) {
	if (typeof entry === "string" || entry.length === 0) return [entry];
	return entry.flatMap((item, index) => {
		return index > 0 && (Array.isArray(item) || Array.isArray(entry[index - 1])) ? ["---", item] : [item];
	});
}
async function expandStages(written, cwd, warn) {
	const seen = new Set();
	const isNew = (named) => {
		const identity = typeof named === "string" && (0, import__builtin_node_fs.existsSync)(named) ? (0, import__builtin_node_fs.realpathSync)(named) : named;
		if (seen.has(identity)) return false;
		seen.add(identity);
		return true;
	};
	const stages = [];
	for (const [index, lines] of written.entries()) {
		const named = await expandStage(lines, cwd, written.slice(0, index).flat().length);
		const own = named.filter(isNew);
		if (own.length > 0) stages.push(own);
		else if (named.length > 0) warn(`Stage ${index + 1} of the jobspec input is left out, because earlier stages name all of its files. To keep a file for it, add a !pattern line to the earlier stage.`);
	}
	return stages;
}
async function expandStage(lines, cwd, linesBefore) {
	const patterns = lines.filter((line) => !isJobspecText(line));
	requireValidArrays(patterns, "jobspec");
	const texts = lines.flatMap((line, index) => isJobspecText(line) ? inlineSource(`Item ${linesBefore + index + 1} of the jobspec input`, line) : []);
	return [...await expandPatterns(patterns, "jobspec", cwd), ...texts];
}
function isJobspecText(text) {
	return BLOCK.test(text) && !SEPARATOR.test(text) || JSON_OBJECT.test(text);
}
function inlineSource(name, text) {
	const source = new Source(name, text, false);
	if (Buffer.byteLength(source.text) > 0xa00000) throw source.failure("The text is larger than the limit of 10 MB.");
	return source;
}
function sourceOf(named, inputs) {
	const source = typeof named === "string" ? readNamed(named, "jobspec", inputs) : named;
	if (source.text.trim() === "") throw source.failure("The jobspec is empty.");
	return source;
}
function readNamed(path, input, { workspace, isUntrusted }) {
	const way = isUntrusted && [workspace, realOf(workspace)].some((root) => isUnder(root, path)) ? escapeOf(path, workspace) : void 0;
	if (way) throw new UserError(`The ${input} input names ${displayName(path, workspace)}, which leads ${way}. ${FORK_RULE}`);
	return readSource(path, input, workspace);
}
function emptyError(lines) {
	return new UserError(lines.length === 0 ? "The jobspec input is empty. Give a path, a glob or a jobspec's text." : "The jobspec input names no file that its !pattern lines do not exclude. Add a path or a glob, or exclude less.");
}
function parseVarFile(source) {
	const attributes = source.isJson ? jsonAttributes(source) : nativeAttributes(source);
	const seen = new Set();
	for (const { name, start } of attributes) {
		if (seen.has(name)) throw source.failure(`"${name}" is set twice in this file. Remove one of them.`, start);
		seen.add(name);
	}
	return {
		source,
		attributes
	};
}
function jsonAttributes(source) {
	return bodyMembers(source.parse(parseJson$1)).map(({ name, key, value }) => ({
		name,
		value,
		start: key.start,
		end: value.end
	}));
}
function nativeAttributes(source) {
	const { attributes, blocks } = source.parse(parseNative, formatHint(source));
	const [block] = blocks;
	if (block) throw source.failure("A var-file holds only name = value lines, and no blocks.", block.start);
	return attributes;
}
function formatHint({ name }) {
	if (/\.ya?ml$/i.test(name)) return " A var-file is HCL or JSON. Levant's YAML files go to `levant render`.";
	return /\.json$/i.test(name) ? " It was read as HCL, because JSON must start with \"{\" and allows no comments." : "";
}
const ENV_PREFIX = "NOMAD_VAR_";
const HCL_HINT = "For a variable of this type the value is HCL, such as true, \"text\", [\"a\", \"b\"] or {a = 1}.";
var Variables = class {
	inputs;
	files;
	constructor(inputs, varFiles, warn) {
		this.inputs = inputs;
		this.files = varFiles.map(parseVarFile);
		for (const { source } of this.files) if (source.text.trim() === "") warn(`The var-file ${source.name} is empty.`);
	}
	checkDeclared(hclJobspecs) {
		const declared = new Set(hclJobspecs.flatMap((declarations) => [...declarations.keys()]));
		const complaint = (name, subject = `"${name}"`) => {
			if (hclJobspecs.length === 0) return `sets ${subject}, but API JSON has no variables. Remove it, or deploy the HCL.`;
			return `sets ${subject}, which no jobspec declares.${didYouMean(name, [...declared]) || " Remove it, or add a variable block for it to a jobspec."}`;
		};
		const items = [...this.inputs.vars];
		for (const [index, [name]] of items.entries()) {
			if (declared.has(name)) continue;
			if (!mayContinueSecret(items, index)) throw new UserError(`The vars input ${complaint(name)}`);
			throw new UserError(`Item ${index + 1} of the vars input ${complaint(name, "a name")} For a value with line breaks, give vars as a JSON object.`);
		}
		for (const { source, attributes } of this.files) {
			const stray = attributes.find(({ name }) => !declared.has(name));
			if (stray) throw source.failure(`This ${complaint(stray.name)}`, stray.start);
		}
	}
	assignments(declarations) {
		const fromFiles = new Map(this.files.flatMap(({ source, attributes }) => attributes.map((each) => [each.name, fromFile(source, each)])));
		const assignments = new Map();
		for (const [name, declaration] of declarations) {
			const fromEnv = this.inputs.env[ENV_PREFIX + name];
			const assignment = this.inputs.vars.has(name) ? fromFlag(`"${name}" in the vars input`, this.inputs.vars.get(name), declaration) : fromFiles.get(name) ?? (fromEnv === void 0 ? void 0 : fromFlag(ENV_PREFIX + name, fromEnv, declaration));
			if (assignment) assignments.set(name, assignment);
		}
		return assignments;
	}
	submitted(declarations) {
		const { vars, env } = this.inputs;
		const flags = [...declarations.keys()].flatMap((name) => {
			const value = vars.has(name) ? vars.get(name) : env[ENV_PREFIX + name];
			return value === void 0 ? [] : [[name, typeof value === "string" ? value : jsonAsNative(value)]];
		});
		const texts = this.files.map(({ source, attributes }) => {
			const own = attributes.filter(({ name }) => declarations.has(name));
			if (own.length === attributes.length) return `${source.text}\n`;
			return own.map((each) => `${each.name} = ${fromFile(source, each).text}\n`).join("");
		});
		return {
			VariableFlags: Object.fromEntries(flags),
			Variables: texts.join("")
		};
	}
};
function mayContinueSecret(items, index) {
	return index > 0 && /^=?$/.test(String(items[index]?.[1])) || items.slice(0, index).some(([name]) => isSecretName(name));
}
function fromFile(source, { value }) {
	return {
		text: source.isJson ? nativeOf(value) : source.text.slice(value.start, value.end),
		string: stringOf(value),
		origin: {
			source,
			offset: value.start
		},
		isCopy: !source.isJson
	};
}
function fromFlag(label, value, { type }) {
	const source = new Source(label, "", false);
	if (typeof value !== "string") return {
		text: jsonAsNative(value),
		string: void 0,
		origin: { source }
	};
	if (type !== "other") return {
		text: quote(value),
		string: value,
		origin: { source }
	};
	try {
		const text = value.replaceAll("\r\n", "\n");
		return {
			string: stringOf(parseExpression(text)),
			text: `(${text}\n)`,
			origin: {
				source,
				hint: HCL_HINT
			}
		};
	} catch (error) {
		throw error instanceof SyntaxFault ? source.failure(`${error.message} ${HCL_HINT}`) : error;
	}
}
function jsonAsNative(value) {
	return nativeOf(new Source("The vars input", stringifyExact(value), false).parse(parseJson$1));
}
function stringOf(value) {
	return value.kind === "string" ? value.value : void 0;
}
async function loadJobs(inputs, context) {
	const warn = (message) => context.warn(message);
	const selected = await selectJobspecs(inputs, warn);
	if (selected.length === 0) return [];
	const varFiles = await selectVarFiles(inputs);
	for (const secret of varFiles.flatMap(secretsInVarFile)) context.mask?.(secret);
	const variables = new Variables(inputs, varFiles, warn);
	const read = await inOrder$1(selected.map(({ source }) => readJobspec(source, context)));
	variables.checkDeclared(read.flatMap((each) => "body" in each ? [each.declarations] : []));
	const jobs = await inOrder$1(read.map((each) => loadJob(each, variables, inputs, context)));
	for (const warning of jobs.flatMap(({ file, job }) => leftoverWarning(file, job) ?? [])) warn(warning);
	return jobs.map((job, index) => {
		const stage = selected[index]?.stage;
		return stage === void 0 ? job : {
			...job,
			stage
		};
	});
}
async function loadJob(read, variables, inputs, context) {
	const { name: file, text: Source } = read.source;
	if ("job" in read) return {
		file,
		job: read.job,
		submission: {
			Source,
			Format: "json"
		}
	};
	const locals = new Map(blocksOf(read.body, "locals").flatMap((block) => block.attributes.map((local) => [local.name, local])));
	return {
		file,
		job: await parseJob({
			...read,
			locals,
			assignments: variables.assignments(read.declarations)
		}, inputs, context),
		submission: {
			Source,
			Format: "hcl2",
			...variables.submitted(read.declarations)
		}
	};
}
async function inOrder$1(work) {
	for (const each of work) each.catch(() => {});
	const results = [];
	for (const each of work) results.push(await each);
	return results;
}
async function readJobspec(source, context) {
	const json = source.isJson ? readJson(source) : void 0;
	if (json && !isHclJson(json)) return {
		source,
		job: apiJob(source, json)
	};
	const body = json ? source.parse((text) => jsonBody(json, text)) : await readNative(source, context);
	const declarations = declarationsOf(body);
	for (const secret of secretsInDefaults(source, declarations)) context.mask?.(secret);
	return {
		source,
		body,
		declarations
	};
}
function readJson(source) {
	try {
		return parseJson$1(source.text);
	} catch (error) {
		throw error instanceof SyntaxFault ? syntaxFailure(source, error) : error;
	}
}
function syntaxFailure(source, { message, offset }) {
	return source.failure(`${message} ${templateHint(source, offset)}`.trim(), offset);
}
async function readNative(source, context) {
	try {
		return parseNative(source.text);
	} catch (error) {
		if (!(error instanceof SyntaxFault)) throw error;
		const own = syntaxFailure(source, error);
		if (error instanceof FinalFault) throw own;
		const namespace = /^[ \t]*namespace[ \t]*=[ \t]*"([\w-]+)"/m.exec(source.text)?.[1];
		const reply = await context.parse({
			hcl: source.text,
			variables: "",
			namespace
		}).catch(() => void 0);
		if (!reply || "job" in reply) throw own;
		const draft = new Draft().copy(source, {
			start: 0,
			end: source.text.length
		});
		throw failureOf(diagnosticsOf(reply.error, (line, column) => draft.locate(line, column)), source);
	}
}
function parseJob(jobspec, inputs, context) {
	const { source, body } = jobspec;
	const [job] = blocksOf(body, "job");
	const namespace = job && attributeOf(job, "namespace");
	const parser = new Parser(jobspec, context, namespace && exactOf(shapeOf(namespace, jobspec)) || void 0);
	const content = {
		start: source.isJson ? source.text.indexOf("{") + 1 : 0,
		end: source.text.length
	};
	const calls = findCalls(jobspec);
	if (calls.length > 0) return new Resolution(jobspec, calls, inputs, parser).parse(content);
	return parser.parse((draft) => draft.copy(source, content));
}
async function regionOfMultiregion(api, job, asked) {
	const regions = job.Multiregion?.Regions?.map(({ Name }) => Name) ?? [];
	if (regions.length === 0) return asked;
	return (asked === void 0 ? await hasAgentRegion(api, regions) : regions.includes(asked)) ? asked : regions[0];
}
async function hasAgentRegion(api, regions) {
	const leaderOf = (region) => api.in({ region }).briefly(async (brief) => (await brief.send(brief.reading("/v1/status/leader", "find the leader", textOf$2))).value).catch(() => null);
	const [own, ...listed] = await Promise.all([void 0, ...regions].map(leaderOf));
	return Boolean(own) && listed.includes(own ?? null);
}
async function selectJobs(step, selection) {
	if (!selection.jobspec) throw new UserError(`\`${selection.command}\` needs \`jobspec\`: the path of a job file, or its text.`);
	const originals = await load(step, selection);
	const [name, ...others] = selection.jobs;
	if (selection.isJobListEmpty || name !== void 0 && (others.length > 0 || originals.length > 1)) throw new UserError("With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.");
	const specs = await Promise.all(originals.map(async (original) => {
		const { job } = original;
		if (name !== void 0 && name !== job.ID) warnOfSharedServices(step, job, name);
		const ref = {
			id: name ?? job.ID,
			...await scopeOf$1(original, step, selection)
		};
		return {
			...original,
			ref,
			job: {
				...job,
				ID: ref.id,
				Name: name ?? job.Name ?? ref.id,
				Namespace: ref.namespace
			}
		};
	}));
	for (const [first, second] of groupBy(specs, ({ ref }) => JSON.stringify(ref)).values()) if (first && second) throw new UserError(`${first.file} and ${second.file} both define job "${first.ref.id}". Leave one out of \`jobspec\`, or rename its job.`, { file: second.file });
	return specs;
}
function warnOfSharedServices({ reporter }, job, name) {
	for (const service of fixedServiceNames(job)) reporter.warning(`Job "${name}" shares service "${service}" with job "${job.ID}", and would get its traffic. Put \${JOB} in the service's name.`);
}
async function selectRefs(step, selection) {
	const { jobs, jobspec, command } = selection;
	if (selection.isJobListEmpty) return [];
	if (jobs.length === 0 && !jobspec) throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === "heal" ? ", or * for all" : ""}.`);
	if (jobs.includes("*") && command !== "heal") throw new UserError("Only `heal` takes * for `job`: name each job.");
	const ids = jobs.includes("*") ? ["*"] : jobs;
	if (!jobspec) return ids.map((id) => ({
		...step.api.scope,
		id
	}));
	const originals = await load(step, selection);
	const defined = await Promise.all(originals.map(async (each) => ({
		id: each.job.ID,
		...await scopeOf$1(each, step, selection)
	})));
	return distinct(ids.length === 0 ? defined : ids.flatMap((id) => refsFor(id, defined)));
}
function refsFor(id, defined) {
	const own = defined.filter((ref) => ref.id === id);
	if (own.length > 0) return own;
	const refs = distinct(defined.map((ref) => ({
		...ref,
		id
	})));
	if (refs.length <= 1 || /^!|\*/.test(id)) return refs;
	throw new UserError(`No jobspec defines job "${id}", and the jobspecs differ in namespace or region. Give only the jobspec that it was deployed from, or leave \`jobspec\` out.`);
}
function distinct(refs) {
	return [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()];
}
function load({ env, workspace, isUntrusted, api, reporter }, selection) {
	const { jobspec, vars, varFiles, workingDirectory } = selection;
	return loadJobs({
		jobspec,
		vars,
		varFiles,
		workingDirectory,
		env,
		workspace,
		isUntrusted
	}, {
		parse: ({ hcl, variables, namespace }) => api.in(namespace ? { namespace } : {}).parse(hcl, variables),
		warn: (message) => reporter.warning(message),
		mask: (secret) => reporter.secrets.add(secret),
		signal: api.signal
	});
}
async function scopeOf$1({ job, file }, { api, reporter }, selection) {
	const choose = (input, own) => {
		const { value: given, source } = selection.given[input];
		if (own && given && own !== given && given !== "*") reporter.warning(`${file} names ${input} "${own}", which wins over "${given}" from ${source}.`);
		return own || given;
	};
	const region = choose("region", job.Region);
	const asked = job.Region === "global" ? void 0 : region;
	return {
		namespace: choose("namespace", job.Namespace) ?? "default",
		region: await regionOfMultiregion(api, job, asked)
	};
}
function placeOf({ workspace }, { file }) {
	return (0, import__builtin_node_fs.existsSync)((0, import__builtin_node_path.resolve)(workspace, file)) ? { file } : void 0;
}
async function prepareJob(context, selected, { missingNamespaces, secrets }, { preserveCounts, checkIndex, flags }) {
	const { api, ref, step } = context;
	const prepared = await attempt(api, READING, async () => {
		const baseline = await readBaseline(api, selected);
		const prior = baseline.prior.job;
		requireIndex(ref.id, prior, checkIndex);
		const job = amend(selected.job, prior, {
			stamp: void 0,
			preserveCounts
		});
		const isOnlyWrite = !context.isOneOfMany && secrets.every(({ keys }) => keys.length === 0);
		if (missingNamespaces.some((scope) => isInScope(ref, scope))) await planInMissingNamespace(api, job);
		else if (isOnlyWrite) requireSameKind(job, prior);
		else await checkRegistrable(api, job, prior, flags);
		return {
			context,
			selected,
			...baseline
		};
	});
	return isEnding(prepared) ? outcomeFor(context, {
		...prepared,
		place: placeOf(step, selected)
	}) : prepared;
}
async function deployJob(prepared, stream, options) {
	const { context, selected } = prepared;
	const { api, ref, step } = context;
	const { rollout } = options;
	const written = await attempt(api, "registering the job; if Nomad has received it, Nomad carries on", () => registerJob(prepared, stream, options));
	if (isEnding(written)) {
		if (written.cause === "refused" || written.cause === "conflict" || written.status === "superseded") step.journal.close(ref);
		return {
			...written,
			place: written.cause === "refused" ? placeOf(step, selected) : void 0
		};
	}
	const { registered, failuresBefore } = written;
	const { job, changed } = registered;
	reportRegistered(context, registered, selected);
	if (options.flags.PreserveResources) warnOfUnpreservedResources(context.reporter, job, registered.prior);
	if (rollout.detach && !isParent(job)) return {
		status: "submitted",
		reason: `version ${job.Version} is registered, and was not waited for`,
		facts: {
			...versionFacts(job, registered.evalId),
			changed
		}
	};
	const logs = selected.stage !== void 0 && isBatchWork(job) && changed && rollout.logLines > 0 ? new TaskLogs(api, context.reporter, step.followedLogs) : void 0;
	const follow = (target) => rollOut(context, target, rollout, {
		stream,
		logs
	});
	const own = await follow(targetOf(registered, failuresBefore));
	const twin = own.status === "superseded" ? await findTwin(context, job) : void 0;
	const outcome = twin ? await follow({
		job: twin,
		goal: "run",
		since: twin.JobModifyIndex
	}) : own;
	if (!isGreen(outcome.status)) logs?.reportTails(rollout.logLines);
	return {
		...outcome,
		facts: {
			...outcome.facts,
			changed
		}
	};
}
async function findTwin(context, ours) {
	const current = (await bestEffort(context, "the newer version", () => context.api.briefly((brief) => brief.job(ours.ID))))?.value;
	if (current?.CreateIndex !== ours.CreateIndex || current.Version === ours.Version || !isSameSpec(current, ours)) return void 0;
	context.reporter.progress(`version ${current.Version} has the same spec, and is followed instead`);
	return current;
}
async function registerJob(prepared, stream, { redeploy, preserveCounts, checkIndex, flags, rollback }) {
	const { api, ref, step, reporter } = prepared.context;
	const { selected } = prepared;
	const stage = selected.stage ?? 1;
	const { prior, failuresBefore } = stage > 1 ? await readBaseline(api, selected) : prepared;
	const isRerun = selected.stage !== void 0 && !redeploy && await hasFailedBefore(api, prior.job);
	if (isRerun) reporter.progress("the work failed last time, so it runs again");
	const stamp = redeploy || isRerun ? (0, import__builtin_node_crypto.randomUUID)() : void 0;
	const journal = (before, after) => {
		if (rollback && after) step.journal.record({
			job: ref,
			stage,
			before: stateOf(before),
			after
		});
		else step.journal.close(ref);
	};
	const jobFor = (before) => amend(selected.job, before, {
		stamp,
		preserveCounts
	});
	const registered = await register(api, {
		jobFor,
		submission: rollback ? marked(selected.submission) : selected.submission,
		checkIndex,
		flags,
		stream,
		isStaged: selected.stage !== void 0,
		onPending: journal
	}, prior);
	journal(registered.prior, registered.changed ? { index: registered.job.JobModifyIndex } : void 0);
	return {
		registered,
		failuresBefore: registered.job.CreateIndex !== prior.job?.CreateIndex && failuresBefore !== void 0 ? 0 : failuresBefore
	};
}
async function readBaseline(api, { job, ref }) {
	const [prior, summary] = await Promise.all([readPrior(api, ref.id), runsOnEveryNode(job) ? api.summary(ref.id) : void 0]);
	return {
		prior,
		failuresBefore: summary && failuresIn(summary.value)
	};
}
function stateOf(job) {
	if (!job) return "absent";
	return job.Stop ? "stopped" : "registered";
}
function reportRegistered({ reporter }, { job, prior, changed, warnings }, selected) {
	reporter.progress(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`);
	if (warnings) reporter.warning(`Nomad warns: ${tidyError(warnings)}`);
	if (!changed) return;
	warnOfLoweredCounts(reporter, job, prior, selected.job);
	if (prior && prior.NomadTokenID !== job.NomadTokenID && isSameSpec(prior, job)) {
		const effect = job.Type === "batch" && !isParent(job) ? ", and finished batch work runs again" : "";
		reporter.notice(`The jobspec is unchanged, but the token differs from the last one, so Nomad made a new version${effect}.`);
	}
}
function previousRelease(versions, dropped = []) {
	const all = [...versions, ...dropped].sort((a, b) => b.Version - a.Version);
	const { releases, lastReturn } = lineageOf(all);
	const [current = [], ...earlier] = releases;
	if (lastReturn) return {
		kind: "returned",
		...lastReturn,
		versions: current
	};
	const reach = unbrokenHistory(versions);
	const previous = earlier.find((release) => wasHealthy(release, all));
	const target = previous && bestVersionOf(previous.filter((job) => reach.includes(job)));
	if (previous && target) return {
		kind: "found",
		target,
		versions: previous,
		takenBack: current
	};
	return { kind: reach.at(-1)?.Version === 0 ? "none" : "out-of-reach" };
}
function rollbackTarget(versions, ours) {
	const before = versions.filter((job) => job.Version < ours.Version);
	const release = lineageOf(before).releases.find((each) => wasHealthy(each, before));
	return release && bestVersionOf(release);
}
function unbrokenHistory(versions) {
	const newest = versions[0]?.Version ?? 0;
	return versions.filter((job, age) => job.Version === newest - age);
}
function lineageOf(versions) {
	let lineage = {
		releases: [],
		lastReturn: void 0
	};
	for (const job of versions.toReversed()) lineage = withVersion(lineage, job, versions);
	return lineage;
}
function withVersion({ releases, lastReturn }, job, versions) {
	const at = releases.findIndex((release, age) => release.some((each) => isSameRelease(each, job)) && (age === 0 || wasHealthy(release, versions)));
	const release = releases[at];
	if (!release) return {
		releases: [[job], ...releases],
		lastReturn: void 0
	};
	const target = at > 0 ? bestVersionOf(release) : undoneWithin(release, job, versions);
	const takenBack = at > 0 ? releases.slice(0, at).flat() : release.slice(0, 1);
	const isRedeploy = stampOf(job) !== stampOf(release[0]);
	return {
		releases: [[job, ...release], ...releases.slice(at + 1)],
		lastReturn: target ? {
			target,
			takenBack
		} : isRedeploy ? void 0 : lastReturn
	};
}
function undoneWithin(release, job, versions) {
	const source = autoRevertSource(versions, job.Version);
	if (source !== void 0) return release.find((each) => each.Version === source);
	const [last = job] = release;
	if (stampOf(job) !== stampOf(last)) return release.find((each) => stampOf(each) === stampOf(job));
	return !last.Stable && !last.Stop && !job.Stop && !isSameSpec(last, job) ? release.find((each) => each.Stable && isSameSpec(each, job)) : void 0;
}
function stampOf(job) {
	return job?.Meta?.[REDEPLOY_META];
}
function wasHealthy(release, versions) {
	const started = release.filter((job) => !job.Stop);
	return started.some((job) => job.Stable) || started.length > 0 && !started.some((job) => canBecomeStable(job, versions));
}
function canBecomeStable(job, versions) {
	if (isBatchWork(job) || !job.TaskGroups.some((group) => group.Update?.MaxParallel)) return false;
	return job.Type === "service" || versions.some((each) => each.Stable);
}
function bestVersionOf(release) {
	const started = release.filter((job) => !job.Stop);
	return started.find((job) => job.Stable) ?? started[0];
}
function revertedJob(current, target, preserveCounts) {
	const { TaskGroups } = amend(target, current, {
		stamp: void 0,
		preserveCounts
	});
	return {
		...target,
		TaskGroups: TaskGroups ?? []
	};
}
async function revertJob(api, current, target, preserveCounts) {
	const wanted = revertedJob(current, target, preserveCounts);
	const write = isSameSpec(wanted, target) ? () => api.revert(current.ID, target.Version, current.Version) : await registerWithCounts(api, current, target);
	const readBack = async () => {
		const next = (await api.versions(current.ID)).find((each) => each.Version === current.Version + 1);
		if (!next || next.Stop || !isSameRelease(next, target)) return void 0;
		return {
			EvalID: "",
			EvalCreateIndex: next.JobModifyIndex,
			JobModifyIndex: next.JobModifyIndex
		};
	};
	return readRegistered(api, wanted, current, await writeOnce(api, write, readBack).catch((error) => {
		if (!isNomadError(error, /enforcing (version|job modify index)/i)) throw error;
		throw new OutcomeError("superseded", `another version replaced version ${current.Version} first, and was left in place`);
	}));
}
async function registerWithCounts(api, current, target) {
	const [versions, submission] = await Promise.all([api.versions(target.ID, { exact: true }), api.submission(target.ID, target.Version)]);
	const { Version: _, VersionTag: __, ...job } = {
		...revertedJob(current, versions.find((each) => each.Version === target.Version) ?? target, true),
		Stable: false
	};
	return () => api.register(job, submission ?? void 0, current.JobModifyIndex);
}
function deregister(api, job, purge) {
	const readBack = async () => {
		const current = (await api.job(job.ID)).value;
		if (!current || current.Stop && !purge) return {};
		if (current.Stop || current.JobModifyIndex === job.JobModifyIndex) return void 0;
		throw new OutcomeError("superseded", `someone registered version ${current.Version} meanwhile, and it was left running`);
	};
	return writeOnce(api, () => api.stop(job.ID, purge), readBack);
}
async function undoJob(context, options, wait) {
	try {
		const start = await startUndo(context, options).catch((error) => error instanceof OutcomeError ? startUndo(context, options) : Promise.reject(error));
		if (start.kind === "skipped") return start;
		const { version, target } = start;
		const current = target.job.Version;
		if (!wait) return {
			kind: "sent",
			version,
			current,
			isLeftToHost: false
		};
		const ending = await waitAndPromote(context, openWatch(context, {
			...target,
			isReturn: true
		}, { reevaluateMs: options.reevaluateMs }), {
			promote: true,
			detach: false,
			changedVariable: version === void 0 ? void 0 : wait.restored.find(({ scope }) => isInScope(context.ref, scope))
		});
		if (!isGreen(ending.status)) return {
			kind: "unfinished",
			version,
			current,
			ending
		};
		return version === void 0 ? { kind: "stopped" } : {
			kind: "restored",
			version,
			current,
			isRunning: !isParent(target.job)
		};
	} catch (error) {
		return {
			kind: "failed",
			reason: endingOf(error, context.api, "rolling back").reason,
			isLeftToHost: false
		};
	}
}
async function findOwnVersion(api, versions, { after }) {
	if ("index" in after) return versions.find((each) => each.JobModifyIndex === after.index);
	const next = versions.findLast((each) => each.JobModifyIndex > after.follows);
	return next && await isOurVersion(api, next, after) ? next : void 0;
}
async function startUndo(context, options) {
	const { api, ref, step } = context;
	const receipt = step.journal.receiptOf(ref);
	const versions = await api.versions(ref.id);
	const [current] = versions;
	const ours = receipt && await findOwnVersion(api, versions, receipt);
	if (!receipt || !current || !ours) return skipped(receipt && "index" in receipt.after ? "the job or its version is gone" : "nothing was registered", current);
	if (isBatchWork(ours) && !isParent(ours)) return {
		kind: "skipped",
		reason: "batch work stays as it ended, since a revert would run the earlier work again",
		isBatchWork: true
	};
	if (current !== ours) return joinUndo(context, versions, ours, receipt);
	if (current.Stop) return skipped("the job is stopped", current);
	if (receipt.before === "stopped" || receipt.before === "absent" && options.scope === "all") return sendStop(context, ours);
	return sendRevert(context, versions, ours, options);
}
async function sendStop({ api, ref, reporter, step }, ours) {
	step.journal.amend(ref, { isBeingUndone: true });
	reporter.progress("stopping the job, which did not run before this step");
	const { EvalID, EvalCreateIndex } = await deregister(api, ours, false);
	return {
		kind: "undoing",
		target: {
			job: ours,
			goal: "stop",
			since: EvalCreateIndex || ours.ModifyIndex,
			evalId: EvalID || void 0
		},
		version: void 0
	};
}
async function sendRevert({ api, ref, reporter, step }, versions, ours, { preserveCounts }) {
	const earlier = rollbackTarget(versions, ours);
	if (!earlier) return skipped(ours.Version === 0 && isParent(ours) ? "the job is new" : "there is no earlier stable version to return to", ours);
	const wanted = revertedJob(ours, earlier, preserveCounts);
	if (isSameSpec(wanted, ours)) return skipped(`version ${earlier.Version} has the same spec`, ours);
	step.journal.amend(ref, { isBeingUndone: true });
	reporter.progress(`rolling back to version ${earlier.Version}`);
	const registered = await revertJob(api, ours, earlier, preserveCounts);
	warnOfLoweredCounts(reporter, wanted, ours);
	return {
		kind: "undoing",
		target: targetOf(registered),
		version: earlier.Version
	};
}
function joinUndo({ reporter }, versions, ours, receipt) {
	const [current = ours] = versions;
	const leftAlone = skipped(`version ${current.Version} is newer than this step's`, current);
	if (current.Version !== ours.Version + 1) return leftAlone;
	const since = current.JobModifyIndex;
	if (current.Stop) {
		const target = {
			job: ours,
			goal: "stop",
			since
		};
		return receipt.isBeingUndone ? {
			kind: "undoing",
			target,
			version: void 0
		} : skipped("someone stopped the job", current);
	}
	const automatic = autoRevertSource(versions, current.Version);
	if (automatic !== void 0) reporter.progress(`Nomad is reverting to version ${automatic} by itself`);
	const earlier = receipt.isBeingUndone ? rollbackTarget(versions, ours) : void 0;
	const version = automatic ?? (earlier && isSameRelease(earlier, current) ? earlier.Version : void 0);
	return version === void 0 ? leftAlone : {
		kind: "undoing",
		target: {
			job: current,
			goal: "run",
			since
		},
		version
	};
}
function skipped(reason, current) {
	return {
		kind: "skipped",
		reason,
		current: current && {
			version: current.Version,
			isStopped: current.Stop
		}
	};
}
const SENDING_MS = 4e3;
const ARRIVAL_MS = 1e3;
function callsForRollback({ status, cause }) {
	if (status === "superseded" || status === "unknown") return false;
	return cause !== void 0 && cause !== "lost-contact" && cause !== "conflict";
}
async function rollBack(step, contexts, options, restoreSecrets = async () => []) {
	const { journal, cancellation } = step;
	const jobs = contexts.filter(({ ref }) => journal.receiptOf(ref));
	const results = new Map();
	const restored = [];
	const restore = async ({ signal }) => void restored.push(...await restoreSecrets(step.api.until(signal)));
	const undoAndWait = async (some, deadline) => {
		for (const stage of lastStageFirst(some, journal)) {
			if (deadline.signal.aborted) return;
			await Promise.all(stage.map(async (job) => results.set(job, await undoJob(withDeadline(job, deadline), options, { restored }))));
		}
	};
	if (!cancellation.aborted) await bounded(options.timeoutMs, cancellation, (deadline) => restore(deadline).then(() => undoAndWait(jobs, deadline)));
	const isCancelled = cancellation.aborted;
	const rest = jobs.filter((job) => !results.has(job) || isCancelled && !isFinished(results.get(job)));
	if (rest.length === 0 && !isCancelled) return closing(journal, results);
	await bounded(SENDING_MS, void 0, async (deadline) => {
		const restoring = restore(deadline);
		await Promise.race([restoring, sleep(SENDING_MS / 4, deadline.signal).catch(() => {})]);
		await Promise.all([restoring, ...rest.map(async (job) => results.set(job, await sendUndo(withDeadline(job, deadline), options)))]);
	});
	if (!isCancelled) return closing(journal, results);
	if (journal.isDurable) return leaveToHost(journal, results);
	await bounded(options.timeoutMs, void 0, (deadline) => undoAndWait(rest, deadline));
	return closing(journal, results);
}
async function sendUndo(context, options) {
	const result = await undoJob(context, options);
	if (result.kind !== "skipped" || !isPending(context.step.journal.receiptOf(context.ref))) return result;
	await sleep(ARRIVAL_MS, context.api.signal).catch(() => {});
	return context.api.signal.aborted ? result : undoJob(context, options);
}
function leaveToHost(journal, results) {
	return new Map([...results].map(([job, result]) => {
		if (result.kind === "sent" || result.kind === "failed") return [job, {
			...result,
			isLeftToHost: true
		}];
		if (!isPending(journal.receiptOf(job.ref))) journal.close(job.ref);
		return [job, result];
	}));
}
function closing(journal, results) {
	for (const { ref } of results.keys()) journal.close(ref);
	return results;
}
function isPending(receipt) {
	return receipt !== void 0 && !("index" in receipt.after);
}
function isFinished(result) {
	return result?.kind === "restored" || result?.kind === "stopped" || result?.kind === "skipped";
}
function lastStageFirst(jobs, journal) {
	const stageOf = ({ ref }) => journal.receiptOf(ref)?.stage ?? 0;
	return [...groupBy(jobs.toSorted((a, b) => stageOf(b) - stageOf(a)), (job) => String(stageOf(job))).values()];
}
async function bounded(limitMs, cancellation, work) {
	const deadline = startDeadline(limitMs, cancellation ?? new AbortController().signal);
	await work(deadline).finally(deadline.end);
}
const ADVICE = {
	login: "The policies bound to `auth-method` must grant",
	token: "Check that `nomad-token` is a valid Secret ID whose policy grants",
	none: "No token was given: set `nomad-token` or `auth-method`, with a policy that grants"
};
function nomadErrorOf(request, fault, status, body, credential) {
	const { purpose, method, path, needs, query } = request;
	const text = !isMarkup(body) && tidyError(body) || describeReply(status, body);
	if (fault !== "denied") return new NomadError(`Nomad refused to ${purpose}: ${text}${NO_PATH_TO_REGION.test(body) ? ". Check `region`" : ""}`, fault, status, body);
	return new NomadError(`Nomad refused to ${purpose}${query?.namespace && !needs?.startsWith("node") ? ` in namespace "${query.namespace}"` : ""} (${`${method} ${path.split("?")[0]}: ${status} ${text}`}). ${`${ADVICE[credential]} ${needs}.`}`, fault, status, body);
}
function regionOf({ query, isLocal }) {
	return isLocal || !query?.region ? void 0 : String(query.region);
}
function pathWithQuery({ path, query = {} }) {
	const pairs = Object.entries(query).filter(([, value]) => value !== void 0).map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
	return pairs.length === 0 ? path : `${path}${path.includes("?") ? "&" : "?"}${pairs.join("&")}`;
}
const LONGEST_RETRY_AFTER_MS = 3e4;
function retry(attempt, onRetry, signal) {
	let refusals = 0;
	return pRetry(attempt, {
		retries: Number.POSITIVE_INFINITY,
		minTimeout: 100,
		maxTimeout: 1e3,
		randomize: true,
		signal,
		onFailedAttempt: async ({ error, attemptNumber }) => {
			if (!(error instanceof TransientError)) throw error;
			if (error.refusal && ++refusals === 4) throw error.refusal;
			onRetry(error, attemptNumber);
			if (error.retryAfterMs) await sleep(error.retryAfterMs, signal);
		}
	});
}
function errorForReply(sent, { fault, status, body, retryAfter }) {
	const { request, contact, address } = sent;
	const seen = describeReply(status, body);
	const refusal = nomadErrorOf(request, fault, status, body, sent.credential);
	switch (fault) {
		case "too-large": return new UserError(`A proxy in front of Nomad does not let this step ${request.purpose}: ${seen}. The request has ${sent.bodyBytes} bytes. Raise the proxy's limit on a request's body, which is client_max_body_size in nginx.`);
		case "needs-tls": return finalUnlessAnswered(contact, seen, `${address} speaks TLS: use https:// in \`nomad-addr\`.`);
		case "foreign": return notNomadError(sent, seen, status);
		case "gateway":
		case "busy": return new TransientError(seen, {
			mayHaveLanded: status !== 429,
			retryAfterMs: retryAfterMs(retryAfter)
		});
		case "unclear": return new TransientError(seen, {
			mayHaveLanded: true,
			refusal: request.method === "GET" ? void 0 : refusal
		});
		default: return NO_PATH_TO_REGION.test(body) && contact.hasReached(regionOf(request)) ? new TransientError(seen, { mayHaveLanded: false }) : refusal;
	}
}
function notNomadError({ contact, address }, seen, status) {
	const final = `${address} does not answer as Nomad does: ${seen}. ${status === 401 || status === 403 || status === 407 ? "If a proxy guards Nomad, pass its credentials in `headers` or NOMAD_HTTP_AUTH." : "Check `nomad-addr`."}`;
	return finalUnlessAnswered(contact, `${seen}, which is not Nomad's reply`, final);
}
function errorForFailure({ contact, address }, error, wasAccepted) {
	if (error instanceof RedirectError) return finalUnlessAnswered(contact, error.seen, error.message);
	if (error instanceof UserError || error instanceof TransientError) return error;
	const { cause, wasSent, fix } = describeNetworkError(error);
	if (fix && !contact.hasAnswered) return new UserError(`Cannot connect to ${address}: ${cause}. ${fix}`);
	return new TransientError(cause, {
		mayHaveLanded: wasSent,
		wasAccepted
	});
}
function finalUnlessAnswered(contact, passing, final) {
	return contact.hasAnswered ? new TransientError(passing, { mayHaveLanded: true }) : new UserError(final);
}
function retryAfterMs(header = "", now = Date.now()) {
	const ms = Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * 1e3;
	return Math.min(LONGEST_RETRY_AFTER_MS, Math.max(0, ms || 0));
}
function slimAllocation(alloc) {
	const resources = alloc.AllocatedResources;
	return {
		ID: alloc.ID,
		Name: alloc.Name,
		JobID: alloc.JobID,
		JobVersion: alloc.JobVersion,
		EvalID: alloc.EvalID,
		TaskGroup: alloc.TaskGroup,
		NodeID: alloc.NodeID,
		NodeName: alloc.NodeName,
		DesiredStatus: alloc.DesiredStatus,
		DesiredDescription: alloc.DesiredDescription,
		ClientStatus: alloc.ClientStatus,
		ClientDescription: alloc.ClientDescription,
		DeploymentStatus: alloc.DeploymentStatus && { ...alloc.DeploymentStatus },
		NetworkStatus: alloc.NetworkStatus && {
			Address: alloc.NetworkStatus.Address,
			AddressIPv6: alloc.NetworkStatus.AddressIPv6
		},
		TaskStates: mapValues(alloc.TaskStates, (state) => slimTask(state, alloc)),
		NextAllocation: alloc.NextAllocation,
		FollowupEvalID: alloc.FollowupEvalID,
		RescheduleTracker: alloc.RescheduleTracker,
		AllocatedResources: resources && {
			Shared: {
				Ports: resources.Shared?.Ports,
				Networks: resources.Shared?.Ports?.length ? null : resources.Shared?.Networks
			},
			Tasks: mapValues(resources.Tasks, (task) => ({ Networks: task.Networks }))
		},
		CreateIndex: alloc.CreateIndex,
		ModifyIndex: alloc.ModifyIndex,
		ModifyTime: alloc.ModifyTime
	};
}
function slimTask(state, alloc) {
	const { State, Failed, Restarts, StartedAt, FinishedAt, LastRestart, Events } = state;
	return {
		State,
		Failed,
		Restarts,
		StartedAt,
		FinishedAt,
		LastRestart,
		Events: State === "running" && Restarts === 0 && Events?.at(-1)?.Type === "Started" && alloc.DeploymentStatus?.Healthy !== false ? null : Events?.map(slimEvent)
	};
}
function slimEvent({ Type, Time, DisplayMessage, ExitCode, Details }) {
	return {
		Type,
		Time,
		DisplayMessage,
		ExitCode,
		Details: Type === "Terminated" || Details?.fails_task === "true" ? Details : null
	};
}
function slimNode(node) {
	const { ID, Name, Datacenter, NodePool, NodeClass, Status, SchedulingEligibility, Drain, ModifyIndex } = node;
	const { Attributes, Meta, HostVolumes } = node;
	return {
		ID,
		Name,
		Datacenter,
		NodePool,
		NodeClass,
		Status,
		SchedulingEligibility,
		Drain,
		ModifyIndex,
		Drivers: mapValues(node.Drivers, ({ Detected, Healthy }) => ({
			Detected,
			Healthy
		})),
		Attributes,
		Meta,
		HostVolumes
	};
}
function mapValues(record, change) {
	return record ? Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)])) : null;
}
const GREETING_MS = 2e3;
const STEADY_MS = 5e3;
const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15e3;
const KEY_LIMIT = 20;
const LONGEST_FRAME = 0x8000000;
var EventStream = class EventStream {
	state = "none";
	news = new Notifier();
	events = new Map();
	listeners = new Map();
	accepts;
	index;
	hasBroken = false;
	hasGivenUp = false;
	openedAt;
	recalls = 0;
	reconnect = new Notifier();
	constructor(accepts, index) {
		this.accepts = accepts;
		this.index = index;
	}
	static async open(api, jobs, index) {
		const stream = new EventStream(typeof jobs === "function" ? jobs : (id) => jobs.includes(id), index);
		const canName = typeof jobs !== "function" && jobs.length <= KEY_LIMIT && !jobs.some((id) => id.includes(":"));
		const topics = [
			"Job",
			"Evaluation",
			"Allocation"
		].flatMap((topic) => (canName ? jobs : ["*"]).map((key) => `${topic}:${key}`));
		const greeted = stream.news.wait(GREETING_MS, api.signal);
		const following = linked(api.signal);
		api.client.lifetime.addEventListener("abort", () => following.abort(DONE), { signal: following.signal });
		stream.follow(api.until(following.signal), topics).catch(() => {});
		await greeted;
		return stream;
	}
	listen(jobId, listener) {
		for (const event of this.events.get(jobId) ?? []) listener(event);
		this.events.delete(jobId);
		this.listeners.set(jobId, listener);
	}
	heard() {
		return [...this.events.values()].flat();
	}
	async recall(fits, signal) {
		const until = Date.now() + STREAM_LAG_MS;
		this.recalls++;
		this.reconnect.notify();
		try {
			for (;;) {
				const job = newest(this.heard().flatMap((event) => event.job && fits(event.job) ? event.job : []));
				const isSilent = this.hasGivenUp || this.state === "none" && !this.hasBroken;
				if (job || isSilent || Date.now() >= until) return job;
				await this.news.wait(until - Date.now(), signal);
			}
		} finally {
			this.recalls--;
		}
	}
	async follow(api, topics) {
		let cutAt;
		let refusals = 0;
		for (;;) {
			const { isFinal, isRefusal, retryAfterMs } = await this.readOnce(api, topics);
			const now = Date.now();
			if (cutAt === void 0 || now - (this.openedAt ?? now) >= STEADY_MS) cutAt = now;
			refusals = isRefusal ? refusals + 1 : 0;
			this.noteCut(isFinal || refusals === 4);
			if (this.hasGivenUp) return;
			await this.pause(now - cutAt, retryAfterMs, api.signal);
		}
	}
	async readOnce(api, topics) {
		const lines = new LineSplitter((line) => this.take(line), LONGEST_FRAME);
		try {
			await api.readEvents(topics, this.index, (chunk) => lines.push(chunk));
			return {};
		} catch (error) {
			if (!(error instanceof TransientError)) return { isFinal: true };
			return {
				isRefusal: error.refusal !== void 0,
				retryAfterMs: error.retryAfterMs
			};
		}
	}
	noteCut(isFinal) {
		this.openedAt = void 0;
		this.hasBroken = true;
		this.hasGivenUp = isFinal;
		if (this.state !== "none") this.state = "broken";
		this.news.notify();
	}
	async pause(outageMs, retryAfterMs, signal) {
		const leastMs = Math.max(SHORTEST_PAUSE_MS, retryAfterMs ?? 0);
		await sleep(leastMs, signal);
		const restMs = Math.min(SHORTEST_PAUSE_MS + outageMs / 8, LONGEST_PAUSE_MS) - leastMs;
		if (restMs > 0 && this.recalls === 0) await this.reconnect.wait(restMs, signal);
	}
	take(line) {
		if (line.trim() === "") return;
		const frame = JSON.parse(line);
		this.openedAt ??= Date.now();
		this.state = this.hasBroken ? "broken" : "whole";
		if ((frame.Index ?? 0) >= this.index) {
			this.index = frame.Index ?? 0;
			for (const event of frame.Events ?? []) this.takeEvent(event);
		}
		this.news.notify();
	}
	takeEvent({ Type, Payload }) {
		const { Job: job, Allocation: alloc, Evaluation: evaluation } = Payload;
		const jobId = job?.ID ?? alloc?.JobID ?? evaluation?.JobID;
		if (jobId === void 0 || !this.accepts(jobId)) return;
		if (Type === "JobDeregistered") this.deliver(jobId, { stoppedAt: this.index });
		else this.deliver(jobId, {
			job,
			allocation: alloc && slimAllocation(alloc),
			evaluation
		});
	}
	deliver(jobId, event) {
		const listener = this.listeners.get(jobId);
		if (listener) listener(event);
		else if (this.events.has(jobId)) this.events.get(jobId)?.push(event);
		else this.events.set(jobId, [event]);
	}
};
async function openStreams(requests, signal) {
	const wanted = requests.filter(({ job }) => needsEventStream(job));
	const opened = [...groupBy(wanted, ({ context }) => JSON.stringify(context.api.scope)).values()].slice(0, 4).map(async (group) => {
		const [first] = group;
		if (!first) return [];
		const stream = await EventStream.open(first.context.api.until(signal), group.map(({ context }) => context.ref.id), Math.min(...group.map(({ index }) => index)));
		return group.map(({ context }) => [context, stream]);
	});
	return new Map((await Promise.all(opened).catch(() => [])).flat());
}
async function undoRelease(step, outcomes, options) {
	const { journal } = step;
	const isAll = options.scope === "all";
	const isNeeded = hasReasonToRollBack(outcomes.values());
	const open = [...outcomes].filter(([, outcome]) => !outcome.rollback);
	const due = open.filter(([, outcome]) => isNeeded && (isAll || callsForRollback(outcome))).map(([context]) => context);
	for (const [context] of open) if (!due.includes(context)) journal.close(context.ref);
	const results = isNeeded ? await rollBack(step, due, options, (api) => restoreAllSecrets(step, api, true)) : void 0;
	const sequels = new Map(open.map(([context, outcome]) => [context, {
		rollback: results?.get(context) ?? whyNot(outcome),
		isInRunningTable: isAll && isNeeded
	}]));
	if (isNeeded && open.every(([context, outcome]) => isAsBefore({
		...outcome,
		...sequels.get(context)
	}))) await removeSecrets(step);
	return sequels;
}
function hasReasonToRollBack(outcomes) {
	return [...outcomes].some((outcome) => callsForRollback(outcome) && !outcome.isBystander);
}
async function removeSecrets(step) {
	const deadline = startDeadline(SENDING_MS / 2, new AbortController().signal);
	await restoreAllSecrets(step, step.api.until(deadline.signal), false).finally(deadline.end);
}
function isAsBefore({ status, cause, facts, rollback }) {
	if (rollback?.kind === "restored" || rollback?.kind === "stopped") return true;
	if (rollback?.kind === "skipped" && rollback.isBatchWork) return true;
	return status === "skipped" || cause === "refused" || facts?.changed === false;
}
async function restoreAllSecrets({ journal, reporter }, api, keepsNewKeys) {
	return (await Promise.all(journal.secrets.map((receipt) => restoreSecrets(api, reporter, receipt, keepsNewKeys)))).filter((each) => each !== void 0);
}
function whyNot({ status, cause, facts }) {
	const version = facts?.jobVersion;
	if (typeof version !== "number" || ![
		"failed",
		"timed-out",
		"cancelled"
	].includes(status)) return void 0;
	const current = {
		version,
		isStopped: false
	};
	if (cause === "lost-contact") return {
		kind: "skipped",
		reason: "the step could not follow the rollout, which says nothing against it",
		current
	};
	return facts?.changed === false ? {
		kind: "skipped",
		reason: "this step did not change the job",
		current
	} : void 0;
}
async function release(step, jobs, options) {
	const stages = [...groupBy(jobs, ({ stage }) => String(stage)).values()];
	const outcomes = new Map();
	const firstFailure = () => [...outcomes.values()].find(({ status }) => !isGreen(status));
	for (const stage of stages) {
		const failure = firstFailure();
		if (failure) {
			const reason = `not started, because job "${failure.job?.ref.id}" did not succeed`;
			for (const { context } of stage) outcomes.set(context, outcomeFor(context, {
				status: "skipped",
				reason
			}));
			continue;
		}
		announce(step, stage, jobs);
		await runStage(step, stage, options, outcomes);
	}
	const [failed] = [...outcomes].find(([, { status }]) => !isGreen(status)) ?? [];
	const rollbacks = options.rollback && !step.isDryRun ? await undoRelease(step, outcomes, options.rollback) : void 0;
	const isOrdered = leadsWithFirstFailure(options, jobs);
	return jobs.map(({ context, stage }) => {
		return {
			...outcomes.get(context),
			stage,
			isLeading: isOrdered && context === failed,
			...rollbacks?.get(context)
		};
	});
}
function leadsWithFirstFailure({ failFast, rollback }, jobs) {
	return failFast || rollback?.scope === "all" || jobs.some(({ stage }) => stage !== void 0);
}
async function runStage(step, stage, { failFast, rollback }, outcomes) {
	const deadline = nestedDeadline(step.deadline);
	const streams = await openStreams(stage.flatMap(({ context, stream }) => stream ? {
		...stream,
		context
	} : []), deadline.signal);
	const runs = stage.map(async ({ context, run }) => {
		const ended = await run(withDeadline(context, deadline), streams.get(context));
		const isBystander = ended.status === "cancelled" && !step.cancellation.aborted;
		const outcome = outcomeFor(context, {
			...ended,
			isBystander
		});
		outcomes.set(context, outcome);
		if (!isGreen(outcome.status) && failFast) deadline.interrupt(new Interruption("cancelled", `Cancelled after job "${context.ref.id}" failed`));
		if (rollback) outcomes.set(context, {
			...outcome,
			rollback: await afterVerdict(context, outcome, rollback, hasReasonToRollBack(outcomes.values()))
		});
	});
	await Promise.all(runs).finally(deadline.end);
}
async function afterVerdict(context, outcome, options, hasReason) {
	const { step, ref } = context;
	const isDue = hasReason && callsForRollback(outcome);
	if (options.scope === "job" && !isDue) return void step.journal.close(ref);
	if (isGreen(outcome.status)) step.journal.amend(ref, { verdict: "green" });
	else if (isDue && outcome.cause !== "cancelled") step.journal.amend(ref, { verdict: "red" });
	if (options.scope === "all" || step.journal.secrets.length > 0 || step.cancellation.aborted) return void 0;
	return (await rollBack(step, [context], options)).get(context);
}
function announce({ reporter }, stage, all) {
	const number = stage[0]?.stage;
	if (number === void 0) return;
	reporter.info(`Stage ${number} of ${all.at(-1)?.stage}: ${some(stage.map(({ context }) => context.label), 20, ", ")}`);
}
function planJobs(step, jobs, options) {
	const refs = jobs.map(({ ref }) => ref);
	return Promise.all(jobs.map(async (job) => {
		const context = contextOf(step, job.ref, refs);
		const outcome = await attempt(context.api, "planning the job", () => planJob(context, job, options));
		const place = outcome.cause === "refused" ? placeOf(step, job) : outcome.place;
		return outcomeFor(context, {
			...outcome,
			place,
			stage: job.stage
		});
	}));
}
async function planJob(context, selected, options) {
	const { api, reporter, ref } = context;
	const { redeploy, preserveCounts, showValues } = options;
	const isNamespaceMissing = options.isNamespaceMissing?.(ref) ?? false;
	const prior = isNamespaceMissing ? null : (await api.job(ref.id)).value;
	requireIndex(ref.id, prior, options.checkIndex);
	const job = amend(selected.job, prior, {
		stamp: redeploy ? "a new value" : void 0,
		preserveCounts
	});
	const { planned, changed } = isNamespaceMissing ? await planInMissingNamespace(api, job) : await planChange(api, job, prior, options.flags);
	const obstacles = obstaclesIn(planned, job, changed);
	for (const obstacle of obstacles) reporter.warning(`As the cluster is now, ${obstacle}.`);
	if (planned.Warnings) reporter.warning(`Nomad warns: ${tidyError(planned.Warnings)}`);
	warnOfLoweredCounts(reporter, job, prior, selected.job);
	const effects = isParent(job) ? [] : describeEffects(planned);
	const notes = options.notes?.(ref) ?? [];
	const summary = isNamespaceMissing ? `namespace "${ref.namespace}" and the job would be created` : summarize(prior, changed, notes);
	return {
		status: "successful",
		reason: `${options.selection.command === "deploy" ? "dry run: " : ""}${[
			summary,
			...notes,
			...effects,
			...obstacles
		].join("; ")}`,
		facts: {
			changed: changed || notes.length > 0,
			jobVersion: prior?.Version ?? null,
			jobModifyIndex: planned.JobModifyIndex
		},
		plan: changed ? {
			planned,
			replaced: await readReplaced(context, planned),
			showValues
		} : void 0
	};
}
function summarize(prior, changed, notes) {
	if (changed) return `the job would be ${prior ? "updated" : "created"}`;
	return notes.length > 0 ? "the job would keep its version" : "nothing would change";
}
function obstaclesIn(planned, job, changed) {
	const failures = Object.entries(planned.FailedTGAllocs ?? {}).filter(([, metrics]) => !runsOnEveryNode(job) || changed || metrics.NodesExhausted);
	return describePlacement(Object.fromEntries(failures), job);
}
async function readReplaced(context, planned) {
	const groups = replacedGroups(planned);
	if (groups.length === 0) return [];
	return (await bestEffort(context, "the allocations", () => context.api.briefly((brief) => brief.allocations(context.ref.id))))?.value.filter((alloc) => isLive(alloc) && groups.includes(alloc.TaskGroup)) ?? [];
}
async function preview(step, options) {
	return previewJobs(step, await selectJobs(step, options.selection), options);
}
async function previewJobs(step, jobs, options) {
	const [{ missingNamespaces, secrets }, reruns] = await Promise.all([preflight(step, jobs, options), findReruns(step, jobs)]);
	const notes = (ref) => [...secrets.filter(({ scope, keys }) => isInScope(ref, scope) && keys.length > 0).map(({ path, keys }) => `${keys.join(", ")} would change in variable "${path}"`), ...reruns.includes(ref) ? ["its work failed last time, and would run again"] : []];
	const isNamespaceMissing = (ref) => missingNamespaces.some((scope) => isInScope(ref, scope));
	return planJobs(step, jobs, {
		...options,
		notes,
		isNamespaceMissing
	});
}
async function findReruns(step, jobs) {
	const found = jobs.filter(({ job, stage }) => stage !== void 0 && isBatchWork(job)).map(async ({ ref }) => {
		const api = step.api.in({
			namespace: ref.namespace,
			region: ref.region
		});
		return await hasFailedBefore(api, (await api.job(ref.id)).value) ? [ref] : [];
	});
	return (await Promise.all(found)).flat();
}
async function deploy(step, options) {
	const { rollout, rollback } = options;
	const jobs = await selectJobs(step, options.selection);
	if (jobs.length === 0) return [];
	if (options.checkIndex !== void 0 && jobs.length > 1) throw new UserError("`check-index` is about one job. Give one jobspec, or leave it out.");
	checkAddressInputs(jobs.map(({ job }) => job), rollout.addresses, step.reporter);
	checkStages(step, jobs, rollout);
	if (step.isDryRun) return previewJobs(step, jobs, options);
	const found = await preflight(step, jobs, options);
	const refs = jobs.map(({ ref }) => ref);
	const prepared = await Promise.all(jobs.map((job) => prepareJob(contextOf(step, job.ref, refs), job, found, options)));
	const ready = prepared.filter((each) => !isEnding(each));
	const releaseOptions = {
		failFast: rollout.failFast,
		rollback
	};
	if (ready.length < prepared.length) return refuseAll(prepared, jobs, leadsWithFirstFailure(releaseOptions, jobs));
	const written = await attempt(step.api, "writing the namespaces and the secrets; no job was registered", () => writeGroundwork(step, found));
	if (isEnding(written)) {
		if (rollback) await removeSecrets(step);
		return [written];
	}
	return release(step, ready.map((job) => {
		const { selected, prior } = job;
		const changedVariable = written.find(({ scope }) => isInScope(selected.ref, scope));
		return {
			context: job.context,
			stage: selected.stage,
			stream: rollout.detach ? void 0 : {
				job: selected.job,
				index: prior.index
			},
			run: (context, stream) => deployJob({
				...job,
				context
			}, stream, {
				...options,
				rollout: {
					...rollout,
					changedVariable
				}
			})
		};
	}), releaseOptions);
}
async function writeGroundwork(step, { missingNamespaces, secrets }) {
	for (const scope of missingNamespaces) {
		const api = step.api.in(scope);
		if (await namespaceExists(api)) continue;
		await createNamespace(api);
		step.reporter.info(`Created namespace "${scope.namespace}".`);
	}
	return writeSecrets(step, secrets);
}
function refuseAll(prepared, jobs, leads) {
	const refused = prepared.find((each) => isEnding(each));
	const reason = `Nothing was registered, because of job "${refused?.job?.ref.id}": ${sentence(refused?.reason ?? "")}`;
	return prepared.map((each, at) => {
		const stage = jobs[at]?.stage;
		if (!("context" in each)) return {
			...each,
			stage,
			isLeading: leads && each === refused
		};
		return outcomeFor(each.context, {
			status: refused?.status ?? "failed",
			cause: "refused",
			reason,
			stage,
			isBystander: true
		});
	});
}
const LOST_REPLY_MS = 1e3;
async function readChildCount(api, parent) {
	const { value, index } = await api.summary(parent.ID);
	const { Pending = 0, Running = 0, Dead = 0 } = value?.Children ?? {};
	return {
		children: Pending + Running + Dead,
		active: Pending + Running,
		index
	};
}
function isParameterized(job) {
	return Boolean(job.ParameterizedJob) && !job.Dispatched;
}
function isChildOf(parent, id) {
	return id.startsWith(`${parent}/dispatch-`) || id.startsWith(`${parent}/periodic-`);
}
async function launch(api, request, before) {
	const { parent, stream } = request;
	const token = isParameterized(parent) ? (0, import__builtin_node_crypto.randomUUID)() : void 0;
	const write = async () => {
		if (token) {
			const reply = await api.dispatch(parent.ID, request.meta, request.payload, token);
			return {
				id: reply.DispatchedJobID,
				evalId: reply.EvalID || void 0
			};
		}
		const { EvalID } = await api.forcePeriodic(parent.ID);
		const heard = () => stream?.heard().find(({ evaluation }) => evaluation?.ID === EvalID)?.evaluation?.JobID;
		const id = heard() ?? (await api.evaluation(EvalID))?.JobID ?? heard();
		if (!id) throw new OutcomeError("unknown", "the run was started, but Nomad garbage-collected it before it could be found");
		return {
			id,
			evalId: EvalID
		};
	};
	const started = await writeOnce(api, write, () => readBack(api, request, before, token));
	const job = (await api.job(started.id)).value ?? await stream?.recall(({ ID }) => ID === started.id, api.signal);
	return {
		...started,
		job
	};
}
async function readBack(api, { parent, stream }, before, token) {
	await sleep(LOST_REPLY_MS, api.signal);
	const isNew = (job) => job.ParentID === parent.ID && job.CreateIndex > before.index;
	const added = (await readChildCount(api, parent)).children - before.children;
	const known = new Map();
	const isOurs = (job) => !token || job.DispatchIdempotencyToken === token;
	const heard = () => stream?.heard().flatMap(({ job }) => job && isNew(job) ? job : []) ?? [];
	if (added > 0 && !heard().some(isOurs)) {
		const listed = await api.jobs(`${parent.ID}/`).catch((error) => isDenial(error) ? void 0 : Promise.reject(error));
		const children = await Promise.all((listed ?? []).filter(isNew).map(({ ID }) => api.job(ID)));
		for (const { value } of children) if (value) known.set(value.ID, value);
	}
	if (added > known.size) await stream?.recall((job) => isNew(job) && isOurs(job), api.signal);
	for (const job of heard()) known.set(job.ID, job);
	const ours = [...known.values()].filter(isOurs).sort((a, b) => a.CreateIndex - b.CreateIndex)[0];
	if (ours) return {
		id: ours.ID,
		evalId: void 0
	};
	if (added > known.size) throw new OutcomeError("unknown", "Nomad's reply was lost, and a run that may be ours cannot be found. It was not started again");
}
async function dispatch(step, options) {
	const refs = await selectRefs(step, options.selection);
	return release(step, refs.map((ref, at) => ({
		context: contextOf(step, ref, refs),
		stream: void 0,
		run: (context) => attempt(context.api, READING, () => dispatchJob(context, options, at < 4))
	})), {
		failFast: options.rollout.failFast,
		rollback: void 0
	});
}
async function dispatchJob(context, options, mayStream) {
	const { api, reporter, step } = context;
	const { meta, payload, rollout } = options;
	const parent = await requireJob(context);
	checkJob(parent);
	checkInputs(parent, options);
	const children = await readChildCount(api, parent);
	warnOfOverlap(context, parent, children);
	if (step.isDryRun) {
		const fate = spawnsPeriodicChild(parent) ? "be dispatched as a periodic job, and run on its schedule" : "be run once";
		return {
			status: "successful",
			reason: `dry run: version ${parent.Version} would ${fate}`
		};
	}
	let childId;
	const isOurs = (id) => childId === void 0 ? isChildOf(parent.ID, id) : id === childId;
	const stream = mayStream ? await EventStream.open(api, isOurs, children.index) : void 0;
	const child = await attempt(api, "starting the work; if Nomad has received it, Nomad carries on", () => launch(api, {
		parent,
		meta,
		payload,
		stream
	}, children));
	if (isEnding(child)) return child;
	childId = child.id;
	const definition = {
		...parent,
		ID: child.id,
		Periodic: null,
		ParameterizedJob: null
	};
	const job = child.job ?? presumed(definition, null, children.index, api.scope.namespace);
	const facts = {
		...versionFacts(job, child.evalId),
		jobId: child.id,
		changed: true
	};
	if (spawnsPeriodicChild(parent)) {
		const reason = `nothing has run yet: the jobspec has a \`periodic\` block too, so Nomad registered ${child.id} to run on that schedule until it is stopped. To run it now, \`dispatch\` that ID`;
		return {
			status: rollout.detach ? "submitted" : "scheduled",
			reason,
			facts
		};
	}
	if (rollout.detach) return {
		status: "submitted",
		reason: `${child.id} is started, and was not waited for`,
		facts
	};
	reporter.progress(`started ${child.id}`);
	const logs = rollout.logLines > 0 ? new TaskLogs(api, reporter, step.followedLogs) : void 0;
	const outcome = await rollOut(context, {
		job,
		goal: "run",
		since: job.JobModifyIndex,
		evalId: child.evalId,
		failuresBefore: 0
	}, rollout, {
		stream,
		logs
	});
	if (!isGreen(outcome.status)) logs?.reportTails(rollout.logLines);
	return {
		...outcome,
		facts: {
			...facts,
			...outcome.facts
		}
	};
}
function spawnsPeriodicChild(job) {
	return isParameterized(job) && Boolean(job.Periodic);
}
function warnOfOverlap({ reporter }, parent, { active }) {
	if (isParameterized(parent) || !parent.Periodic?.ProhibitOverlap || active === 0) return;
	reporter.warning(`This run overlaps with ${count(active, "earlier run")} still under way. The jobspec sets \`prohibit_overlap\`, but Nomad does not apply it to a forced run.`);
}
function checkJob(job) {
	if (!isParent(job)) throw new UserError(`Job "${job.ID}" is neither parameterized nor periodic. To run it again, use \`deploy\` with \`redeploy\`.`);
	if (job.Stop) throw new UserError(`Job "${job.ID}" is stopped. Deploy it first.`);
	if (job.Periodic?.Enabled === false) throw new UserError(`Job "${job.ID}" cannot run: its \`periodic\` block has \`enabled = false\`, and Nomad then refuses a forced run too. Enable it, or replace the block with \`parameterized\` to run the job on demand only.`);
}
function checkInputs(job, { meta, payload }) {
	const rules = isParameterized(job) ? job.ParameterizedJob : void 0;
	const required = rules?.MetaRequired ?? [];
	const allowed = [...required, ...rules?.MetaOptional ?? []];
	const stray = Object.keys(meta).find((key) => !allowed.includes(key));
	if (stray !== void 0) throw new UserError(`\`meta\` has "${stray}", but the job takes ${allowed.join(", ") || "no meta"}.${didYouMean(stray, allowed)}`);
	const lacking = required.filter((key) => !Object.hasOwn(meta, key));
	if (lacking.length > 0) throw new UserError(`\`meta\` lacks ${lacking.join(", ")}, which the job requires.`);
	if (payload?.length && (!rules || rules.Payload === "forbidden")) throw new UserError("The job takes no payload. Leave `payload` out.");
	if (!payload?.length && rules?.Payload === "required") throw new UserError("The job requires a payload. Set `payload` or `payload-file`.");
}
async function sweepOrphans(step, scopes, isWanted, prune) {
	const sweep = async (scope, names) => {
		const api = step.api.in(scope);
		const outputs = await settleOrphans(api, await findOrphans(api, (await readRegistrations(api, names)).filter(({ JobID }) => isWanted({
			...scope,
			id: JobID
		})), [], step.reporter), prune && !step.isDryRun, step.reporter);
		return [...groupBy(outputs, (each) => each.jobId)].map(([id, orphans]) => ({
			ref: {
				...scope,
				id
			},
			orphans
		}));
	};
	const sweeps = scopes.map(async (scope) => {
		const found = [...groupBy(await step.api.in(scope).serviceNames(), (each) => each.namespace)].map(([namespace, services]) => sweep({
			...scope,
			namespace
		}, services.map(({ name }) => name)));
		return (await Promise.all(found)).flat();
	});
	return (await Promise.all(sweeps)).flat();
}
function withOrphans(healed, orphans, prune, isDryRun) {
	const left = orphans.filter((each) => !each.pruned).length;
	const text = `${count(left || orphans.length, "orphaned service registration")} ${fateOf(left, prune, isDryRun)}`;
	const own = left > 0 && prune && !isDryRun ? {
		status: "failed",
		cause: "refused"
	} : { status: "successful" };
	const hasPruned = isDryRun ? prune : left < orphans.length;
	return {
		...healed && !isGreen(healed.status) ? healed : own,
		reason: healed ? `${sentence(healed.reason)} ${text}` : text,
		facts: {
			...healed?.facts,
			orphanedServices: orphans,
			changed: healed?.facts?.changed || hasPruned
		}
	};
}
function fateOf(left, prune, isDryRun) {
	if (left === 0) return "deleted";
	if (!prune) return "found";
	return isDryRun ? "would be deleted" : "could not be deleted";
}
async function examine(api, stub, { nodes, consul }) {
	const [{ value: job }, allocations] = await Promise.all([api.job(stub.ID), api.allocations(stub.ID)]);
	if (!job || job.Stop) return void 0;
	const now = Date.now();
	const since = Math.max(job.ModifyIndex, allocations.index) + 1;
	const snapshot = new Snapshot({
		job,
		goal: "run",
		since
	}, now);
	snapshot.takeAllocations(allocations.value, allocations.index, now, api.client.clockOffsetMs);
	snapshot.nodes = await readNodes(api, snapshot, nodes, Number.POSITIVE_INFINITY);
	snapshot.summary = stub.JobSummary ?? void 0;
	const view = viewOf(snapshot, now);
	const found = survey(view);
	const visibleFailures = allocations.value.filter((each) => each.ClientStatus === "failed").length;
	const hasLostFailures = failuresIn(stub.JobSummary) > visibleFailures;
	const trustsScheduler = hasHiddenFilters(job) && !hasLostFailures && found.queued === 0;
	const placements = found.placements.map((placement) => placement.state === "missing" && !placement.alloc && trustsScheduler ? {
		...placement,
		state: "excluded",
		why: "the scheduler filters it out"
	} : placement);
	const coverage = coverageOf(view, {
		...found,
		placements
	});
	const lacks = [
		...placements.filter(({ state }) => state === "crashed" || state === "missing").map(({ node, why }) => `${node}: ${why}`),
		...found.queued > 0 && !snapshot.nodes ? [`${count(found.queued, "placement")} waiting for capacity`] : [],
		...hasLostFailures && !snapshot.nodes ? [UNSEEN_FAILURE] : []
	];
	const reader = new CheckReader(snapshot, consul);
	const doubt = lacks.length === 0 ? await findDoubt(api, snapshot, reader) : void 0;
	return {
		job,
		since,
		coverage,
		lacks,
		doubt,
		caveat: withUnverifiedChecks({
			status: "successful",
			reason: ""
		}, viewOf(snapshot, Date.now())).reason,
		isWell: lacks.length === 0 && doubt === void 0 && coverage.running === coverage.eligible && (coverage.eligible > 0 || view.groups.length === 0),
		visibleFailures
	};
}
async function findDoubt(api, snapshot, reader) {
	const judge = () => {
		const view = viewOf(snapshot, Date.now());
		return judgeLiveAllocations(view, survey(view));
	};
	const first = judge();
	if (first?.status !== "waiting" || !first.needsChecks?.length) return first?.reason;
	await reader.read(api, first.needsChecks);
	return judge()?.reason;
}
async function healSystemJob(context, stub, options, limit) {
	const { step, reporter } = context;
	const checkup = await limit(() => examine(context.api, stub, step));
	if (!checkup) return {
		status: "successful",
		reason: "nothing to heal: the job has been stopped meanwhile"
	};
	const { job, coverage, lacks, doubt, caveat, since } = checkup;
	const tally = `running on ${coverage.running} of ${count(coverage.eligible, "eligible node")}`;
	const changed = lacks.length > 0;
	const facts = {
		...versionFacts(job),
		coverage,
		changed
	};
	if (checkup.isWell) return {
		status: "successful",
		reason: `the job is healthy: ${tally}${caveat}`,
		facts,
		isQuiet: true
	};
	const finding = [
		tally,
		...lacks.slice(0, 3),
		doubt
	].filter(Boolean).join("; ");
	if (step.isDryRun) {
		const reason = `dry run: ${finding}${changed ? "; the job would be evaluated" : ""}`;
		reporter.warning(sentence(reason));
		return {
			status: "successful",
			reason,
			facts
		};
	}
	reporter.progress(finding);
	const outcome = await rollOut(context, {
		job,
		goal: "run",
		since,
		failuresBefore: step.nodes.trouble ? checkup.visibleFailures : failuresIn(stub.JobSummary)
	}, options);
	return {
		...outcome,
		facts: {
			...facts,
			...outcome.facts
		}
	};
}
const EXAMINATIONS = 8;
async function heal(step, { selection, rollout }) {
	const wanted = await selectRefs(step, selection);
	if (wanted.length === 0) return [];
	const isWanted = (ref) => wanted.some((each) => covers(each, ref));
	const scopes = scopesOf(wanted);
	const listed = (await Promise.all(scopes.map((scope) => listJobs(step, scope)))).flat();
	const jobs = listed.filter(({ ref }) => isWanted(ref));
	const survey = describeSurvey(step, scopes, jobs, listed);
	const refs = jobs.map(({ ref }) => ref);
	const contextFor = (ref) => contextOf(step, ref, refs);
	const [swept, healed] = await Promise.all([attempt(step.api, "checking the service registrations", () => sweepOrphans(step, scopes, isWanted, rollout.pruneServices)), healSystemJobs(step, jobs, contextFor, rollout)]);
	const outcomes = new Map(healed.map((outcome) => [keyOf(outcome.job?.ref), outcome]));
	for (const { ref, orphans } of isEnding(swept) ? [] : swept) {
		const outcome = withOrphans(outcomes.get(keyOf(ref)), orphans, rollout.pruneServices, step.isDryRun);
		outcomes.set(keyOf(ref), outcomeFor(contextFor(ref), outcome));
	}
	const touched = [...outcomes.values()];
	const untouched = wanted.filter((named) => named.id !== "*" && !touched.some(({ job }) => job && covers(named, job.ref))).map((named) => {
		const found = jobs.find(({ ref }) => covers(named, ref));
		return outcomeFor(contextFor(found?.ref ?? named), describeUntouched(named, found?.stub, !isEnding(swept)));
	});
	const all = [...inOrder([...touched, ...untouched], wanted), ...isEnding(swept) ? [swept] : []];
	if (all.length === 0) return [{
		status: "successful",
		reason: `Nothing to heal among ${survey}`
	}];
	step.reporter.info(`Looked at ${survey}.`);
	return all;
}
async function listJobs(step, scope) {
	const api = step.api.in(scope);
	const stubs = await api.jobs();
	if (stubs.length === 0 && scope.namespace !== "*" && await namespaceExists(api) === false) throw new UserError(`There is no namespace "${scope.namespace}". Check \`namespace\`, or use * for all.`);
	return stubs.map((stub) => ({
		stub,
		ref: {
			id: stub.ID,
			namespace: stub.Namespace,
			region: scope.region
		}
	}));
}
function describeSurvey({ reporter }, scopes, jobs, listed) {
	const all = [...scopes, ...listed.map(({ ref }) => ref)].map(({ namespace }) => namespace);
	const names = [...new Set(all)].filter((name) => name !== "*").sort();
	if (names.length === 0) {
		reporter.warning("Nomad lists no job in any namespace. If there are jobs, the token lacks `list-jobs` on them.");
		return "0 jobs in any namespace that the token may list";
	}
	const quoted = names.map((name) => `"${name}"`);
	return `${count(jobs.length, "job")} in ${names.length === 1 ? "namespace" : "namespaces"} ${some(quoted, 30, ", ")}`;
}
async function healSystemJobs(step, jobs, contextFor, rollout) {
	const limit = pLimit(EXAMINATIONS);
	const healing = jobs.filter(({ stub }) => stub.Type === "system" && !stub.Stop).map(async ({ ref, stub }) => {
		const context = contextFor(ref);
		return outcomeFor(context, await attempt(context.api, READING, () => healSystemJob(context, stub, rollout, limit)));
	});
	const outcomes = await Promise.all(healing);
	if (step.nodes.trouble) step.reporter.warning(`The nodes cannot be read, so only failed and queued allocations show that a system job lacks any. ${step.nodes.trouble}`);
	return outcomes;
}
function describeUntouched(ref, stub, wasSwept) {
	if (!stub) return {
		status: "failed",
		cause: "refused",
		reason: missingJobError(ref).message
	};
	return {
		status: "successful",
		reason: `nothing to heal: the job is ${stub.Stop ? "stopped" : "not a system job"}${wasSwept ? ", and has no orphaned service registrations" : ""}`
	};
}
function inOrder(outcomes, wanted) {
	const rank = ({ job, facts }) => 2 * wanted.findIndex((named) => job && covers(named, job.ref)) + (facts?.changed ? 0 : 1);
	return outcomes.toSorted((a, b) => rank(a) - rank(b));
}
function scopesOf(wanted) {
	const scopes = wanted.map(({ namespace, region }) => {
		return {
			namespace: wanted.some((each) => each.namespace === "*" && each.region === region) ? "*" : namespace,
			region
		};
	});
	return [...new Map(scopes.map((scope) => [JSON.stringify(scope), scope])).values()];
}
function covers(named, { id, namespace, region }) {
	return [id, "*"].includes(named.id) && [namespace, "*"].includes(named.namespace) && named.region === region;
}
function keyOf(ref) {
	return JSON.stringify([
		ref?.id,
		ref?.namespace,
		ref?.region
	]);
}
const DROPPED_LIMIT = 3;
async function chooseRevert(context, versions, wish) {
	const current = versions[0];
	const dropped = await bestEffort(context, "the job's older versions", () => context.api.briefly((brief) => readDroppedVersions(brief, versions)));
	const { target, hasReturned, meant } = wish.toVersion === void 0 ? previous(current, versions, dropped ?? []) : named(current, versions, dropped ?? [], wish);
	if (wish.jobVersion !== void 0 && !meant.some(({ Version }) => Version === wish.jobVersion)) throw new UserError(`\`job-version\` is ${wish.jobVersion}, but the job is at version ${current.Version}, and \`revert\` leads to the spec of version ${target.Version}. \`job-version\` names the version to take back; to choose the one to return to, use \`to-version\`.`);
	return {
		current,
		target,
		hasReturned
	};
}
function previous(current, versions, dropped) {
	if (isBatchWork(current) && !isParent(current)) throw new UserError(`Reverting a batch job runs its earlier work again. If you mean that, name the version in \`to-version\`. ${listOfVersions(versions)}`);
	const release = previousRelease(versions, dropped);
	if (release.kind === "none") throw new UserError(`There is no stable version of an earlier release to return to from version ${current.Version}. Only a successful deployment makes a version stable. \`to-version\` returns to any version. ${listOfVersions(versions)}`);
	if (release.kind === "out-of-reach") throw new UserError(`The job's history no longer reaches back to an earlier release that was healthy. Deploy that release's jobspec, or name a version in \`to-version\`. ${listOfVersions(versions)}`);
	return {
		target: release.target,
		hasReturned: release.kind === "returned",
		meant: [...release.versions, ...release.takenBack]
	};
}
function named(current, versions, dropped, { toVersion = "", preserveCounts }) {
	const all = [...versions, ...dropped];
	const target = all.find((job) => String(job.Version) === toVersion) ?? all.find((job) => job.VersionTag?.Name === toVersion) ?? all.find((job) => `v${job.Version}` === toVersion);
	const hasReturned = target !== void 0 && isSameSpec(revertedJob(current, target, preserveCounts), current);
	if (!target || !hasReturned && !versions.includes(target)) throw new UserError(`\`to-version\` is "${toVersion}", but the job has no such version or tag. ${listOfVersions(versions)}`);
	if (target.Stop) throw new UserError(`\`to-version\` is "${toVersion}", but version ${target.Version} is a stop. Name another, or use \`stop\`. ${listOfVersions(versions)}`);
	const takenBack = hasReturned ? versions.find((job) => !isSameRelease(job, current)) : current;
	return {
		target,
		hasReturned,
		meant: all.filter((job) => isSameRelease(job, target) || takenBack && isSameRelease(job, takenBack))
	};
}
async function readDroppedVersions(api, versions) {
	const oldest = unbrokenHistory(versions).at(-1);
	if (!oldest || oldest.Version === 0) return [];
	const { value } = await api.allocations(oldest.ID);
	const old = value.filter(({ JobVersion }) => JobVersion < oldest.Version && !versions.some((job) => job.Version === JobVersion));
	const jobs = [...groupBy(old.sort((a, b) => b.JobVersion - a.JobVersion), ({ JobVersion }) => String(JobVersion)).values()].slice(0, DROPPED_LIMIT).map(async (allocations) => {
		const full = (await api.allocation(allocations[0]?.ID ?? "")).value;
		const wasHealthy = allocations.some((alloc) => alloc.DeploymentStatus?.Healthy);
		return full?.Job ? [{
			...full.Job,
			Stable: full.Job.Stable || wasHealthy
		}] : [];
	});
	return (await Promise.all(jobs)).flat();
}
function listOfVersions(versions) {
	const describe = ({ Version, Stable, Stop, VersionTag }) => {
		const notes = [Stop ? "stopped" : Stable && "stable", VersionTag && `tag "${VersionTag.Name}"`].filter(Boolean);
		return notes.length > 0 ? `${Version} (${notes.join(", ")})` : String(Version);
	};
	return `Nomad has these versions: ${some(versions.map(describe), 20, ", ")}.`;
}
async function revert(step, options) {
	const refs = await selectRefs(step, options.selection);
	if (refs.length > 1 && options.jobVersion !== void 0) throw new UserError("`job-version` is about one job. Name one, or leave it out.");
	if (refs.length > 1 && /^\d+$/.test(options.toVersion ?? "")) throw new UserError("A number in `to-version` is about one job. Name one, or give a tag that all of them have.");
	if (refs.length > 0) checkNamedJobs(refs.map(({ id }) => id), options.rollout.addresses);
	return release(step, await Promise.all(refs.map(async (ref) => {
		const context = contextOf(step, ref, refs);
		const choice = await attempt(context.api, READING, () => choose(context, options));
		return {
			context,
			stream: void 0,
			run: async (inner) => isEnding(choice) ? choice : returnTo(inner, choice, options)
		};
	})), {
		failFast: options.rollout.failFast,
		rollback: void 0
	});
}
async function choose(context, options) {
	const versions = await context.api.versions(context.ref.id);
	const [current] = versions;
	if (!current) throw missingJobError(context.ref);
	const choice = await attempt(context.api, READING, async () => {
		const found = await chooseRevert(context, versions, options);
		if (!context.isOneOfMany) checkAddressInputs([found.target], options.rollout.addresses);
		return found;
	});
	return isEnding(choice) ? {
		...choice,
		facts: versionFacts(current)
	} : choice;
}
async function returnTo(context, choice, options) {
	const { api, reporter, step } = context;
	const { current, target } = choice;
	const { rollout, preserveCounts } = options;
	if (choice.hasReturned) return judgeWhatRuns(context, choice, options);
	const warn = () => warnOfLoweredCounts(reporter, revertedJob(current, target, preserveCounts), current, target);
	if (step.isDryRun) {
		warn();
		return {
			status: "successful",
			reason: `dry run: version ${current.Version} would be reverted to version ${target.Version}`,
			facts: {
				...versionFacts(current),
				changed: true
			}
		};
	}
	const registered = await attempt(api, "reverting the job, which Nomad may have received", () => revertJob(api, current, target, preserveCounts));
	if (isEnding(registered)) return {
		...registered,
		facts: versionFacts(current)
	};
	warn();
	const { job, evalId, changed } = registered;
	const what = `version ${target.Version}'s spec is registered as version ${job.Version}`;
	if (rollout.detach) {
		const rolledBackTo = hasManualCanaries(job) ? null : target.Version;
		return {
			status: "submitted",
			reason: what,
			facts: {
				...versionFacts(job, evalId),
				changed,
				rolledBackTo
			}
		};
	}
	reporter.progress(what);
	return withReturn(context, await rollOut(context, {
		...targetOf(registered),
		isReturn: true
	}, rollout), target, changed);
}
async function judgeWhatRuns(context, { current, target }, options) {
	const further = options.toVersion === void 0 ? "; `to-version` goes further back" : "";
	const what = `nothing was changed, because version ${current.Version} has the spec of version ${target.Version} already${further}`;
	if (context.step.isDryRun) return {
		status: "successful",
		reason: `dry run: ${what}`,
		facts: versionFacts(current)
	};
	if (options.rollout.detach) return {
		status: "submitted",
		reason: what,
		facts: versionFacts(current)
	};
	context.reporter.progress(what);
	const outcome = await rollOut(context, {
		job: current,
		goal: "run",
		since: current.JobModifyIndex,
		isReturn: true
	}, options.rollout);
	return withReturn(context, {
		...outcome,
		reason: `${sentence(outcome.reason)} ${sentence(what)}`
	}, target, false);
}
function withReturn({ reporter }, outcome, target, changed) {
	if (outcome.status === "awaiting-promotion") reporter.warning(`The revert is not finished: only its canaries run version ${target.Version}'s spec, and the version that you are taking back still serves. Promote them, or set \`promote\`.`);
	const hasReturned = outcome.status === "successful" || outcome.status === "scheduled";
	return {
		...outcome,
		facts: {
			...outcome.facts,
			changed,
			rolledBackTo: hasReturned ? target.Version : null
		}
	};
}
async function selectJobsToStop(step, selection) {
	const included = selection.jobs.filter((line) => !line.startsWith("!"));
	const jobs = included.length > 0 ? included : selection.jobs;
	const exclusions = selection.jobs.filter((line) => !jobs.includes(line)).map((line) => line.slice(1));
	const lines = await selectRefs(step, {
		...selection,
		jobs
	});
	const expanded = await Promise.all(lines.map((line) => jobs.length > 0 ? expand(step, line) : void 0));
	const all = lines.flatMap((line, at) => expanded[at] ?? line);
	const unique = [...new Map(all.map((ref) => [JSON.stringify([
		ref.id,
		ref.namespace,
		ref.region
	]), ref])).values()];
	for (const exclusion of exclusions) checkExclusion(exclusion, unique);
	return {
		refs: unique.filter(({ id }) => !exclusions.some((exclusion) => matches(exclusion, id))),
		patterns: lines.filter((_, at) => expanded[at])
	};
}
function matches(pattern, id) {
	return matchesGlob(pattern, id, { anyOne: true });
}
function otherReadings(line) {
	if (!/[,;"'`@[\]]/.test(line)) return [];
	return line.split(/[,;]/).map((part) => part.replace(/^["'`[]+|["'`\]]+$/g, "")).flatMap((part) => {
		const [, id, namespace] = /^(.+)@([\w-]+)$/.exec(part) ?? [];
		return [{
			id: part,
			namespace: void 0
		}, ...id ? [{
			id,
			namespace
		}] : []];
	}).filter(({ id }) => id !== "" && id !== line);
}
async function expand(step, line) {
	const { id } = line;
	if (!isPattern(id) && !id.startsWith("!") && otherReadings(id).length === 0 || (await step.api.in(scopeOf(line)).job(id)).value) return void 0;
	if (id.startsWith("!")) throw new UserError("`job` has only `!` lines, which exclude. Add the pattern to exclude from, such as web-pr-*.");
	if (isPattern(id) && prefixOf(id) === "") throw new UserError(`\`job\` cannot be "${id}": a pattern must start with literal text, such as web-pr-*, so that it cannot match every job.`);
	const found = isPattern(id) ? await findMatches(step, line) : void 0;
	if (!found?.length) await refuseMistypedLine(step, line);
	return found;
}
async function findMatches({ api }, pattern) {
	const isWanted = ({ ID, ParentID }) => matches(pattern.id, ID) && (!ParentID || pattern.id.includes("/"));
	return (await api.in(scopeOf(pattern)).jobs(prefixOf(pattern.id))).filter(isWanted).map(({ ID }) => ({
		...pattern,
		id: ID
	}));
}
async function refuseMistypedLine(step, line) {
	for (const reading of otherReadings(line.id)) {
		const ref = {
			...line,
			id: reading.id,
			namespace: reading.namespace ?? line.namespace
		};
		if (!await exists(step, ref)) continue;
		const fix = reading.namespace ? `Write \`job: ${ref.id}\` and \`namespace: ${ref.namespace}\`.` : "Put one ID on each line, without commas or quotes.";
		throw new UserError(`There is no job ${line.id}, but there is ${ref.id}, and nothing was stopped. ${fix}`);
	}
}
async function exists(step, ref) {
	try {
		if (isPattern(ref.id)) return (await findMatches(step, ref)).length > 0;
		return (await step.api.in(scopeOf(ref)).job(ref.id)).value !== null;
	} catch (error) {
		if (isDenial(error)) return false;
		throw error;
	}
}
function checkExclusion(exclusion, refs) {
	if (exclusion === "") throw new UserError("`job` has a `!` with no ID after it. Name the job to keep, or remove it.");
	if (refs.some(({ id }) => matches(exclusion, id))) return;
	const readings = otherReadings(exclusion);
	const meant = refs.find(({ id }) => readings.some((reading) => matches(reading.id.replace(/^!/, ""), id)));
	if (!meant) return;
	throw new UserError(`The line !${exclusion} in \`job\` excludes nothing, and nothing was stopped. Give each job to keep a line of its own, such as !${meant.id}.`);
}
function isPattern(line) {
	return /[*?]/.test(line);
}
function prefixOf(pattern) {
	return pattern.split(/[*?]/, 1)[0] ?? "";
}
function scopeOf({ namespace, region }) {
	return {
		namespace,
		region
	};
}
const STOPPING = "stopping the job; if Nomad has received that, Nomad carries on";
const PURGING = "purging the job, which is stopped";
async function stop(step, options) {
	const { refs, patterns } = await selectJobsToStop(step, options.selection);
	if (patterns.length > 0 && refs.length > 0) {
		const title = `${count(refs.length, "job")} ${step.isDryRun ? "would be stopped" : "to stop"}`;
		step.reporter.details(title, refs.map(({ id }) => id).join("\n"));
	}
	const outcomes = await eachJob(step, refs, (context) => stopJob(context, options));
	const found = outcomes.filter(({ status, facts }) => status !== "successful" || facts?.jobVersion !== void 0);
	await warnOfMissingNamespaces(step, [...patterns, ...refs], found.flatMap(({ job }) => job?.ref ?? []));
	const [pattern] = patterns;
	if (outcomes.length > 0 || !pattern) return outcomes;
	return [{
		status: "successful",
		reason: `\`job\` matches no job in namespace "${pattern.namespace}", so there is nothing to stop`
	}];
}
async function warnOfMissingNamespaces(step, wanted, found) {
	const empty = wanted.filter(({ namespace }) => namespace !== "default" && !found.some((ref) => ref.namespace === namespace));
	for (const [namespace, [first]] of groupBy(empty, (ref) => ref.namespace)) if (await step.api.in({
		namespace,
		region: first?.region
	}).briefly(namespaceExists).catch(() => void 0) === false) step.reporter.warning(`There is no namespace "${namespace}". Check \`namespace\`.`);
}
async function stopJob(context, options) {
	const { api, ref, step } = context;
	const job = (await api.job(ref.id)).value;
	if (!job) return {
		status: "successful",
		reason: `there is no job "${ref.id}" in namespace "${ref.namespace}", so there is nothing to stop`
	};
	const work = options.detach ? stopDetached : stopAndWait;
	const outcome = step.isDryRun ? describeDryRun(job, options) : await attempt(api, STOPPING, () => work(context, job, options));
	return {
		...outcome,
		facts: {
			...versionFacts(job),
			...outcome.facts
		}
	};
}
function describeDryRun(job, options) {
	const changed = options.purge || !job.Stop;
	return {
		status: "successful",
		reason: `dry run: ${changed ? `the job would be ${wordFor(options)}` : "the job is stopped already"}`,
		facts: { changed }
	};
}
async function stopDetached({ api }, job, options) {
	const changed = options.purge || !job.Stop;
	const reply = changed ? await deregister(api, job, options.purge) : void 0;
	return {
		status: "submitted",
		reason: `the job is ${wordFor(options)}, and its allocations were not waited for`,
		facts: {
			changed,
			evalId: reply?.EvalID || null
		}
	};
}
async function stopAndWait(context, job, options) {
	const { api } = context;
	const before = await bestEffort(context, "the service registrations", () => api.briefly((brief) => registrationsUnder(brief, [job])));
	const reply = job.Stop ? void 0 : await deregister(api, job, false);
	const evalId = reply?.EvalID || void 0;
	const stopped = (await api.job(job.ID)).value ?? job;
	const facts = {
		...versionFacts(stopped.Stop ? stopped : job, evalId),
		changed: !job.Stop
	};
	const watch = openWatch(context, {
		job,
		goal: "stop",
		since: reply?.EvalCreateIndex || job.ModifyIndex,
		evalId
	}, { reevaluateMs: 0 });
	const { status, cause, reason, isUnderWay } = await waitForVerdict(context, watch);
	if (status !== "successful") {
		warnOfRegistrations(context, await readRemaining(context, before));
		return {
			status,
			cause,
			reason: options.purge ? `${reason}. The job was not purged` : reason,
			isUnderWay,
			facts
		};
	}
	if (options.purge) {
		const purged = await attempt(api, PURGING, () => deregister(graceApi(context), stopped, true));
		if (isEnding(purged)) return {
			...purged,
			facts
		};
	}
	const orphanedServices = await checkForOrphans(context, await readRemaining(context, before), options.pruneServices);
	const allocations = [...watch.snapshot.allocations.values()].some((each) => each.ClientStatus === "unknown" && !each.isGone) ? "but its allocations on a disconnected node may still run" : "and its allocations have ended";
	const children = isParent(job) ? "; runs that it has started carry on" : "";
	return {
		status,
		reason: `the job is ${wordFor(options)}, ${allocations}${children}`,
		facts: {
			...facts,
			changed: facts.changed || options.purge,
			orphanedServices
		}
	};
}
async function readRemaining(context, before = []) {
	const names = before.map((each) => each.ServiceName);
	const read = () => graceApi(context).briefly((brief) => readRegistrations(brief, names));
	return await bestEffort(context, "the service registrations", read) ?? [];
}
function warnOfRegistrations({ ref, reporter }, registrations) {
	const own = registrations.filter((each) => each.JobID === ref.id).map((each) => `${each.ServiceName}: ${each.ID}`);
	if (own.length > 0) reporter.warning(`Still registered:\n${own.join("\n")}`);
}
function wordFor({ purge }) {
	return purge ? "stopped and purged" : "stopped";
}
async function wait(step, options) {
	const refs = await selectRefs(step, options.selection);
	if (options.jobVersion !== void 0 && refs.length > 1) throw new UserError("`job-version` is about one job. Name one, or leave it out.");
	if (refs.length > 0) checkNamedJobs(refs.map(({ id }) => id), options.rollout.addresses);
	const contexts = refs.map((ref) => contextOf(step, ref, refs));
	const versions = await Promise.all(contexts.map((context) => attempt(context.api, READING, () => findVersion(context, options))));
	const { rollout, rollback } = options;
	const mayShareFate = !versions.some(isEnding);
	return release(step, contexts.map((context, at) => {
		const job = versions[at];
		return isEnding(job) ? {
			context,
			stream: void 0,
			run: async () => job
		} : takeOver(context, job, options, mayShareFate);
	}), {
		failFast: rollout.failFast,
		rollback
	});
}
function takeOver(context, job, { rollout, rollback }, mayShareFate) {
	const { ref, step } = context;
	const since = job.JobModifyIndex;
	const record = () => {
		if (rollback && !step.isDryRun) step.journal.record({
			job: ref,
			stage: 1,
			before: "registered",
			after: { index: since }
		});
	};
	if (mayShareFate && !job.Stable && !isParent(job)) record();
	const target = {
		job,
		goal: "run",
		since,
		failuresBefore: job.Version === 0 ? 0 : void 0
	};
	const run = async (inner, stream) => {
		const outcome = await rollOut(inner, target, rollout, { stream });
		if (callsForRollback(outcome) && outcome.cause !== "cancelled") record();
		return outcome;
	};
	return {
		context,
		stream: {
			job,
			index: since
		},
		run
	};
}
async function findVersion(context, options) {
	const { api, ref, isOneOfMany } = context;
	const wanted = options.jobVersion;
	const versions = await api.versions(ref.id);
	const [latest] = versions;
	if (!latest && wanted !== void 0) throw new OutcomeError("unknown", `there is no job "${ref.id}" in namespace "${ref.namespace}": it was garbage-collected or purged, or \`job\` or \`namespace\` is wrong`);
	if (!latest) throw missingJobError(ref);
	if (wanted !== void 0 && wanted > latest.Version) throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`);
	const number = wanted ?? await defaultVersion(context, versions, options.selection);
	const job = versions.find((each) => each.Version === number);
	if (!job) throw new OutcomeError("unknown", `Nomad no longer has version ${number}; the job is at version ${latest.Version}`);
	if (!isOneOfMany) checkAddressInputs([job], options.rollout.addresses);
	return job;
}
async function defaultVersion({ api, ref, step }, versions, selection) {
	const latest = versions[0];
	if (autoRevertSource(versions, latest.Version) === void 0) return latest.Version;
	if (!selection.jobspec) return latest.Version - 1;
	const selected = (await selectJobs(step, {
		...selection,
		jobs: selection.jobs.length > 1 ? [] : selection.jobs
	})).find((each) => each.ref.id === ref.id && isInScope(each.ref, ref));
	if (!selected) return latest.Version - 1;
	const job = amend(selected.job, latest, {
		stamp: void 0,
		preserveCounts: false
	});
	const failed = versions.find((each) => each.Version === latest.Version - 1) ?? latest;
	const pending = pendingVersionOf(job, null, selected.submission);
	const plan = await planChange(api, job, latest, {}).catch(unlessDenied);
	return (plan ? !plan.changed : await isOurVersion(api, latest, pending) && !await isOurVersion(api, failed, pending)) ? latest.Version : failed.Version;
}
function runCommand(step, { command, options }) {
	switch (command) {
		case "deploy": return deploy(step, options);
		case "plan": return preview(step, options);
		case "wait":
		case "promote": return wait(step, options);
		case "revert": return revert(step, options);
		case "dispatch": return dispatch(step, options);
		case "stop": return stop(step, options);
		case "heal": return heal(step, options);
	}
}
const DEMANDS = [{
	field: "VaultToken",
	variable: "VAULT_TOKEN",
	text: /missing Vault token/i
}, {
	field: "ConsulToken",
	variable: "CONSUL_HTTP_TOKEN",
	text: /missing consul token/i
}];
function submitterTokensIn(env) {
	return Object.fromEntries(DEMANDS.map(({ field, variable }) => [field, env[variable]?.trim()]).filter(([, token]) => token));
}
async function withSubmitterTokens(available, send, sent = {}) {
	try {
		return await send(sent);
	} catch (error) {
		if (!(error instanceof NomadError)) throw error;
		const demand = DEMANDS.find(({ text }) => text.test(error.body));
		if (!demand) throw error;
		const { field, variable } = demand;
		if (available[field] && !sent[field]) return withSubmitterTokens(available, send, {
			...sent,
			[field]: available[field]
		});
		const fix = sent[field] ? `${variable} must hold a token's Secret ID` : `Set ${variable} in the step's environment`;
		throw error.reworded(`${error.message}. ${fix}.`);
	}
}
function readTls$1(values, folder, reporter) {
	const pem = (name) => {
		const text = values.text(name);
		return text === void 0 ? void 0 : readPem(text, values.source(name), folder);
	};
	const key = pem("client-key");
	for (const line of key?.split("\n") ?? []) if (!line.startsWith("-----") && line.length > 15) reporter.secrets.add(line);
	const cert = pem("client-cert");
	const caPath = values.env.NOMAD_CAPATH?.trim();
	const ca = pem("ca-cert") ?? (caPath ? readPem(caPath, "NOMAD_CAPATH", folder) : void 0);
	if (ca) check(() => new import__builtin_node_crypto.X509Certificate(ca), `${values.source("ca-cert")} holds no valid certificate.`);
	checkClientPair(values, cert, key);
	const skipVerify = values.boolean("tls-skip-verify");
	if (skipVerify) reporter.warning(`${values.source("tls-skip-verify")} is on: whoever sits between here and Nomad can read the token. Set \`ca-cert\` instead.`);
	return {
		ca,
		cert,
		key,
		serverName: values.text("tls-server-name"),
		skipVerify
	};
}
function checkClientPair(values, cert, key) {
	if (!cert && !key) return;
	if (!cert || !key) throw new UserError(`\`client-cert\` and \`client-key\` go together. Set \`${cert ? "client-key" : "client-cert"}\` too.`);
	const certificate = check(() => new import__builtin_node_crypto.X509Certificate(cert), `${values.source("client-cert")} holds no valid certificate.`);
	const privateKey = check(() => (0, import__builtin_node_crypto.createPrivateKey)(key), `${values.source("client-key")} holds no unencrypted private key.`);
	if (!certificate.checkPrivateKey(privateKey)) throw new UserError("`client-key` is not the key of `client-cert`. Give a matching pair.");
}
function readPem(text, source, folder) {
	const inline = tidyPem(text) || tidyPem(Buffer.from(text, "base64").toString());
	if (inline) return inline;
	const shown = text.length < 260 && !/\n|-----/.test(text) && /[./\\]/.test(text) && !/[\w+]{40}/.test(text) ? ` ("${text}")` : "";
	const pem = tidyPem(check(() => readAll((0, import__builtin_node_path.resolve)(folder, text)), `${source} is neither whole PEM text nor a readable file${shown}.`));
	if (!pem) throw new UserError(`${source}${shown} holds no PEM block. It must start with -----BEGIN.`);
	return pem;
}
function readAll(path) {
	if (!(0, import__builtin_node_fs.statSync)(path).isDirectory()) return decodeText((0, import__builtin_node_fs.readFileSync)(path), path);
	return (0, import__builtin_node_fs.readdirSync)(path).map((name) => readAll((0, import__builtin_node_path.join)(path, name))).join("\n");
}
function tidyPem(text) {
	return [...text.matchAll(/-----BEGIN ([A-Z\d ]+)-----([^-]*)-----END \1-----/g)].map(([, label, body = ""]) => {
		return `-----BEGIN ${label}-----\n${(body.replace(/\\[rn]|\s/g, "").match(/.{1,64}/g) ?? []).join("\n")}\n-----END ${label}-----\n`;
	}).join("");
}
function check(attempt, complaint) {
	try {
		return attempt();
	} catch {
		throw new UserError(complaint);
	}
}
const RESERVED_HEADERS = /^(connection|content-length|transfer-encoding|keep-alive|upgrade|expect|accept-encoding)$/;
function readConnection(values, folder, reporter) {
	const submitterTokens = submitterTokensIn(values.env);
	const tls = readTls$1(values, folder, reporter);
	const typed = unquote(values.text("nomad-addr") ?? "");
	const socketPath = /^unix:(?:\/\/)?(.+)$/.exec(typed)?.[1];
	const hasTlsInputs = Boolean(tls.ca || tls.cert || tls.serverName || tls.skipVerify);
	const url = socketPath ? new URL("http://localhost") : parseAddress(typed, hasTlsInputs);
	if (!url) {
		const shown = typed.replace(/[^/]*@/, "");
		throw new UserError(`${values.source("nomad-addr")} cannot be "${shown}". Use a URL such as https://nomad.example.com:4646.`);
	}
	if (!socketPath && !typed.includes("://")) reporter.info(`The address has no scheme, so it is taken as ${url.origin}.`);
	const headers = readHeaders(values);
	const login = url.username ? (0, import__builtin_node_querystring.unescape)(`${url.username}:${url.password}`) : values.env.NOMAD_HTTP_AUTH?.trim();
	if (login) headers.authorization ??= basicAuth(login);
	const token = readToken$1(values);
	if (token) reporter.secrets.add(token);
	const prefix = url.pathname.replace(/\/(ui|v1)(\/.*)?$/, "").replace(/\/+$/, "");
	return {
		origin: url.origin,
		prefix,
		socketPath,
		headers,
		token,
		submitterTokens,
		tls,
		env: values.env
	};
}
function basicAuth(login) {
	return `Basic ${Buffer.from(login.includes(":") ? login : `${login}:`).toString("base64")}`;
}
function readToken$1(values) {
	const token = unquote(values.text("nomad-token") ?? "") || void 0;
	if (token && !/^[!-~]+$/.test(token)) throw new UserError(`${values.source("nomad-token")} holds spaces or other stray characters. Give the token's Secret ID alone.`);
	return token;
}
function parseAddress(text, hasTlsInputs) {
	if (/\s/.test(text)) return void 0;
	if (text.includes("://")) return /^https?:\/\/[^/]/i.test(text) && URL.canParse(text) ? new URL(text) : void 0;
	if (!URL.canParse(`nomad://${text}`)) return void 0;
	const { hostname, port } = new URL(`nomad://${text}`);
	const isMachine = hostname === "localhost" || hostname.startsWith("[") || (0, import__builtin_node_net.isIP)(hostname) !== 0;
	const url = hostname ? parseAddress(`${hasTlsInputs || port === "443" || !port && !isMachine ? "https" : "http"}://${text}`, hasTlsInputs) : void 0;
	if (url && !port && isMachine) url.port = "4646";
	return url;
}
function readHeaders(values) {
	const headers = {};
	for (const [index, line] of values.list("headers").entries()) {
		const [, name = "", value = ""] = /^([^:]+?)\s*:\s*(.*)$/.exec(line) ?? [];
		try {
			(0, import__builtin_node_http.validateHeaderName)(name);
			(0, import__builtin_node_http.validateHeaderValue)(name, value);
		} catch {
			throw new UserError(`Item ${index + 1} of \`headers\` is not a header. Write each as "Name: value", on one line.`);
		}
		const key = name.toLowerCase();
		if (RESERVED_HEADERS.test(key)) throw new UserError(`\`headers\` cannot set ${name}. Remove that line.`);
		headers[key] = key in headers ? `${headers[key]}, ${value}` : value;
	}
	return headers;
}
function unquote(text) {
	return text.replace(/^(["'])(.*)\1$/, "$2");
}
const SPELLINGS = {
	true: /^(true|yes|on|1|t)$/i,
	false: /^(false|no|off|0|f)$/i
};
function parseBoolean(text) {
	if (SPELLINGS.true.test(text)) return true;
	return SPELLINGS.false.test(text) ? false : void 0;
}
function readConsul({ env }, folder, reporter) {
	const variable = (name) => env[name]?.trim().replace(/^(["'])(.*)\1$/s, "$2") || void 0;
	if (!variable("CONSUL_HTTP_ADDR")) return void 0;
	try {
		const address = readAddress(variable);
		const headers = loginHeaders(address.login ?? variable("CONSUL_HTTP_AUTH"), reporter);
		const token = readToken(variable, folder, reporter);
		const { origin, prefix, socketPath } = address;
		const tls = readTls(variable, folder);
		const scope = {
			ns: variable("CONSUL_NAMESPACE"),
			partition: variable("CONSUL_PARTITION")
		};
		return new Consul({
			origin,
			prefix,
			socketPath,
			headers,
			token,
			tls,
			env
		}, scope);
	} catch (error) {
		if (!(error instanceof UserError)) throw error;
		reporter.warning(`${error.message} Until then, Consul's checks are not read.`);
		return;
	}
}
function readAddress(variable) {
	const typed = variable("CONSUL_HTTP_ADDR") ?? "";
	const socketPath = /^unix:\/\/(.+)$/.exec(typed)?.[1];
	if (socketPath) return {
		origin: "http://localhost",
		prefix: "",
		socketPath
	};
	const isSecure = /^https:/i.test(typed) || parseBoolean(variable("CONSUL_HTTP_SSL") ?? "") === true;
	const rest = typed.replace(/^https?:\/\//i, "");
	const text = `${isSecure ? "https" : "http"}://${rest}`;
	if (/\s|:\/\//.test(rest) || !URL.canParse(text)) throw new UserError("CONSUL_HTTP_ADDR is not an address. Set it to a URL such as https://consul.example.com:8501.");
	const { origin, pathname, username, password } = new URL(text);
	return {
		origin,
		prefix: pathname.replace(/\/(ui|v1)(\/.*)?$/, "").replace(/\/+$/, ""),
		socketPath,
		login: username ? (0, import__builtin_node_querystring.unescape)(`${username}:${password}`) : void 0
	};
}
function loginHeaders(login, reporter) {
	if (!login) return {};
	const encoded = Buffer.from(login.includes(":") ? login : `${login}:`).toString("base64");
	reporter.secrets.add(login.slice(login.indexOf(":") + 1));
	reporter.secrets.add(encoded);
	return { authorization: `Basic ${encoded}` };
}
function readToken(variable, folder, reporter) {
	const tokens = [readFile(variable, "CONSUL_HTTP_TOKEN_FILE", folder)?.trim(), variable("CONSUL_HTTP_TOKEN")];
	for (const token of tokens) if (token) reporter.secrets.add(token);
	const token = tokens.find(Boolean);
	if (token && !/^[!-~]+$/.test(token)) throw new UserError("Consul's token holds spaces or other stray characters. Give its Secret ID alone.");
	return token;
}
function readTls(variable, folder) {
	const cert = readFile(variable, "CONSUL_CLIENT_CERT", folder);
	const key = readFile(variable, "CONSUL_CLIENT_KEY", folder);
	if (Boolean(cert) !== Boolean(key)) throw new UserError("CONSUL_CLIENT_CERT and CONSUL_CLIENT_KEY go together. Set both.");
	return {
		ca: readFile(variable, "CONSUL_CACERT", folder) ?? readFile(variable, "CONSUL_CAPATH", folder, readFolder),
		cert,
		key,
		serverName: variable("CONSUL_TLS_SERVER_NAME"),
		skipVerify: parseBoolean(variable("CONSUL_HTTP_SSL_VERIFY") ?? "") === false
	};
}
function readFile(variable, name, folder, read = readText) {
	const value = variable(name);
	if (value === void 0 || value.startsWith("-----BEGIN")) return value;
	try {
		return read((0, import__builtin_node_path.resolve)(folder, value));
	} catch {
		throw new UserError(`${name} does not name anything that can be read. Correct the path.`);
	}
}
function readText(path) {
	return decodeText((0, import__builtin_node_fs.readFileSync)(path), path);
}
function readFolder(path) {
	return (0, import__builtin_node_fs.readdirSync)(path).map((name) => readText((0, import__builtin_node_path.join)(path, name))).join("\n");
}
const COMMANDS = {
	deploy: "Register jobs and wait for their rollout",
	plan: "Validate jobs and show what a deploy would change",
	wait: "Wait for a rollout that is already under way",
	promote: "Promote healthy canaries and wait for the rest of the rollout",
	revert: "Return to the previous release and wait for it",
	dispatch: "Run a parameterized or periodic job now and wait for it",
	stop: "Stop jobs and wait until their allocations have ended",
	heal: "Bring back system jobs that lack allocations, and delete orphaned services"
};
const OFF = /^(false|none|off|no)$/i;
function readAddressOptions(values) {
	const probe = readPerJob(values, "probe", parseProbe);
	return {
		port: values.text("port"),
		addressMode: values.raw["address-mode"]?.trim() ? values.choice("address-mode", ADDRESS_MODES) : void 0,
		advertise: readPerJob(values, "advertise-address", parseAdvertised),
		probe,
		probeExpect: readProbeExpect(values, probe),
		probeTimeoutMs: values.duration("probe-timeout")
	};
}
function readPerJob(values, input, parse) {
	const lines = new Map();
	for (const [job, text] of entriesOf(values, input)) {
		if (lines.has(job)) {
			const whom = job === void 0 ? "all jobs" : `job "${job}"`;
			throw new UserError(`\`${input}\` has two values for ${whom}. Give each job one JOB=value line.`);
		}
		if (text === "") throw new UserError(`\`${input}\` has no value for job "${job}". Give one, or write ${job}=none.`);
		lines.set(job, OFF.test(text) ? void 0 : parse(text));
	}
	if ([...lines.values()].every((value) => value === void 0)) return void 0;
	const named = [...lines].filter((line) => line[0] !== void 0);
	return {
		bare: lines.get(void 0),
		named: new Map(named)
	};
}
function entriesOf(values, input) {
	if (values.text(input)?.startsWith("{")) return [...values.pairs(input)].map(([job, value]) => [job, String(value).trim()]);
	const text = values.text(input) ?? "";
	return (/^\[[\da-f:.]+\]\S*$/i.test(text) ? [text] : values.list(input)).map((line) => {
		const [, job, value] = /^(?!\/|https?:\/\/)([^=]+?)\s*=\s*(.*)$/i.exec(line) ?? [];
		return [job, value ?? line];
	});
}
function parseAdvertised(text) {
	if ((0, import__builtin_node_net.isIPv6)(text)) return {
		host: text,
		port: void 0,
		isTls: false
	};
	const [, scheme, host, digits] = /^(?:(https?):\/\/)?(\[[\da-f:.]+\]|[\p{L}\d_.-]+)(?::(\d+))?\/?$/iu.exec(text) ?? [];
	const isTls = scheme ? scheme.toLowerCase() === "https" : digits === "443";
	const port = digits || scheme ? Number(digits ?? (isTls ? 443 : 80)) : void 0;
	if (!host || port === 0 || (port ?? 0) > 65535) throw invalid("advertise-address", text, "Use a host or host:port with no path, such as web.example.com:443.");
	return {
		host: host.replace(/^\[|\]$/g, ""),
		port,
		isTls
	};
}
function parseProbe(text) {
	if (text.toLowerCase() === "tcp") return "tcp";
	if (text.startsWith("/")) return text;
	throw invalid("probe", text, "Use `tcp` or a path that starts with a slash, such as /health; the host is that of `address`.");
}
function readProbeExpect(values, probe) {
	const text = values.text("probe-expect");
	if (text === void 0) return void 0;
	if (!probe) throw new UserError("`probe-expect` needs `probe`. Set `probe` to an HTTP path, such as /version.");
	if (![probe.bare, ...probe.named.values()].some((kind) => kind?.startsWith("/"))) throw new UserError("`probe-expect` checks the body of an HTTP reply, and `probe: tcp` reads none. Set `probe` to a path, such as /version.");
	return text;
}
function invalid(input, text, fix) {
	return new UserError(`\`${input}\` cannot be ${JSON.stringify(text)}. ${fix}`);
}
const PAYLOAD_LIMIT = 16384;
function readMeta(values) {
	const entries = [...values.pairs("meta")];
	return Object.fromEntries(entries.map(([key, value]) => [key, typeof value === "string" ? value : stringifyExact(value)]));
}
function readPayload(values, folder) {
	const text = values.raw.payload;
	const file = values.text("payload-file");
	if (text && file) throw new UserError("Give `payload` or `payload-file`, not both.");
	if (!file) {
		checkSize("payload", Buffer.byteLength(text ?? ""));
		return text ? Buffer.from(text) : void 0;
	}
	const path = (0, import__builtin_node_path.resolve)(folder, file);
	const stats = (0, import__builtin_node_fs.statSync)(path, { throwIfNoEntry: false });
	if (!stats?.isFile()) throw values.invalid("payload-file", stats ? "It is not a regular file." : "There is no such file.");
	checkSize("payload-file", stats.size);
	return (0, import__builtin_node_fs.readFileSync)(path);
}
function checkSize(input, bytes) {
	if (bytes <= PAYLOAD_LIMIT) return;
	throw new UserError(`\`${input}\` is ${bytes} bytes, and Nomad takes at most 16 KiB. Pass a URL in \`meta\` instead.`);
}
function readSelection(values, command, workingDirectory) {
	const jobs = [...new Set(values.list("job"))];
	requireValidArrays(jobs, "job");
	const spaced = jobs.find((id) => /\s/.test(id));
	if (spaced) throw new UserError(`\`job\` cannot be "${spaced}": a job ID has no spaces. Put one ID on each line.`);
	if (values.text("namespace") === "*" && command !== "heal") throw values.invalid("namespace", "Only `heal` takes every namespace: name one.");
	return {
		command,
		jobspec: values.raw.jobspec?.trim() ? values.raw.jobspec : "",
		jobs,
		isJobListEmpty: jobs.length === 0 && listEntries(values.text("job") ?? "").length > 0,
		vars: values.pairs("vars"),
		varFiles: values.list("var-files"),
		workingDirectory,
		given: {
			namespace: {
				value: values.text("namespace"),
				source: values.source("namespace")
			},
			region: {
				value: values.text("region"),
				source: values.source("region")
			}
		}
	};
}
function readSecrets(values) {
	const items = new Map([...values.pairs("secrets")].map(([key, value], at) => [key, textOf(key, value, at)]));
	const path = values.text("secrets-path")?.replace(/^\/+|\/+$/g, "");
	const fault = path === void 0 ? void 0 : whatIsWrongWithPath(path);
	if (fault) throw values.invalid("secrets-path", fault);
	if (sizeOf(items) > 65536) throw new UserError(`\`secrets\` holds ${sizeOf(items)} bytes, and a Nomad Variable takes at most 64 KiB. Give fewer items.`);
	const doubtful = values.text("secrets")?.startsWith("{") ? [] : [...items].filter(([, value]) => /^(["']).*\1$|\s#\s/s.test(value)).map(([key]) => key);
	return items.size > 0 ? {
		items,
		path,
		doubtful
	} : void 0;
}
function textOf(key, value, at) {
	const text = typeof value === "string" ? value : value === null ? "" : stringifyExact(value);
	if (/^=*$/.test(text.trim())) {
		const name = /^[A-Z][A-Z\d_]{0,63}$|^[a-z][a-z_.-]{0,63}$/.test(key) ? `"${key}"` : `Item ${at + 1}`;
		throw new UserError(`${name} of \`secrets\` is empty, which is what a secret gives that is not set. Set it, or leave the item out. For a value with line breaks, give \`secrets\` as a JSON object.`);
	}
	return text;
}
function readStepOptions(values) {
	const workingDirectory = (0, import__builtin_node_path.resolve)(values.text("working-directory") ?? ".");
	if (!(0, import__builtin_node_fs.statSync)(workingDirectory, { throwIfNoEntry: false })?.isDirectory()) throw values.invalid("working-directory", "There is no such folder. Has the repository been checked out?");
	values.boolean("comment");
	return {
		timeoutMs: values.duration("timeout"),
		isDryRun: values.boolean("dry-run"),
		workingDirectory,
		scope: {
			namespace: values.text("namespace") ?? "default",
			region: values.text("region")
		}
	};
}
function readCommand(values, workingDirectory) {
	const command = values.choice("command", Object.keys(COMMANDS));
	const selection = readSelection(values, command, workingDirectory);
	refuseDetachConflicts(values);
	switch (command) {
		case "deploy": {
			const checkIndex = values.number("check-index");
			const rollout = readServiceRollout(values);
			return {
				command,
				options: {
					...readPlan(values, selection),
					checkIndex,
					rollout,
					rollback: readRollback(values)
				}
			};
		}
		case "plan": return {
			command,
			options: readPlan(values, selection)
		};
		case "wait":
		case "promote": {
			const rollout = {
				...readServiceRollout(values),
				promote: command === "promote" || values.boolean("promote")
			};
			return {
				command,
				options: {
					selection,
					jobVersion: values.number("job-version"),
					rollout,
					rollback: readRollback(values)
				}
			};
		}
		case "revert": return {
			command,
			options: {
				selection,
				jobVersion: values.number("job-version"),
				toVersion: values.text("to-version"),
				preserveCounts: values.boolean("preserve-counts"),
				rollout: readServiceRollout(values)
			}
		};
		case "dispatch": {
			const payload = readPayload(values, workingDirectory);
			return {
				command,
				options: {
					selection,
					meta: readMeta(values),
					payload,
					rollout: readRollout(values)
				}
			};
		}
		case "stop": {
			const [purge, detach] = [values.boolean("purge"), values.boolean("detach")];
			return {
				command,
				options: {
					selection,
					purge,
					detach,
					pruneServices: values.boolean("prune-services")
				}
			};
		}
		case "heal": return {
			command,
			options: {
				selection,
				rollout: {
					...readRollout(values),
					pruneServices: values.boolean("prune-services", true)
				}
			}
		};
	}
}
function readPlan(values, selection) {
	return {
		selection,
		redeploy: values.boolean("redeploy"),
		preserveCounts: values.boolean("preserve-counts"),
		secrets: readSecrets(values),
		createNamespace: values.boolean("create-namespace"),
		showValues: values.boolean("show-values"),
		flags: {
			PolicyOverride: values.boolean("policy-override") || void 0,
			PreserveResources: values.boolean("preserve-resources") || void 0,
			EvalPriority: values.number("eval-priority")
		}
	};
}
function readRollout(values) {
	return {
		promote: false,
		failFast: values.boolean("fail-fast"),
		detach: values.boolean("detach"),
		logLines: values.number("log-lines") ?? 0,
		reevaluateMs: values.duration("reevaluate-interval", { allowZero: true }),
		pruneServices: values.boolean("prune-services")
	};
}
function readServiceRollout(values) {
	return {
		...readRollout(values),
		promote: values.boolean("promote"),
		bakeMs: readBake(values),
		addresses: readAddressOptions(values)
	};
}
function readBake(values) {
	const bakeMs = values.text("bake") === void 0 ? 0 : values.duration("bake", { allowZero: true });
	const timeoutMs = values.duration("timeout");
	if (bakeMs >= timeoutMs) throw values.invalid("bake", `It must fit in \`timeout\`, which is ${formatDuration(timeoutMs)}, together with the rollout. Raise \`timeout\`.`);
	return bakeMs || void 0;
}
function readRollback(values) {
	const text = values.text("rollback") ?? "";
	const isAll = text.toLowerCase() === "all";
	const isOn = isAll || parseBoolean(text);
	if (isOn === void 0) throw values.invalid("rollback", "Use true, false or all.");
	const options = {
		scope: isAll ? "all" : "job",
		timeoutMs: values.duration("rollback-timeout"),
		preserveCounts: values.boolean("preserve-counts"),
		reevaluateMs: values.duration("reevaluate-interval", { allowZero: true })
	};
	return isOn ? options : void 0;
}
function refuseDetachConflicts(values) {
	if (!values.boolean("detach")) return;
	const needOutcome = {
		promote: values.boolean("promote"),
		rollback: readRollback(values),
		probe: readAddressOptions(values).probe,
		"fail-fast": values.boolean("fail-fast"),
		bake: readBake(values)
	};
	const [conflict] = Object.entries(needOutcome).find(([, isSet]) => isSet) ?? [];
	if (conflict) throw new UserError(`\`detach\` returns before the outcome is known, and \`${conflict}\` needs it. Remove one of them.`);
}
const INPUT_TEXTS = [
	"nomad-addr",
	"nomad-token",
	"tls-server-name",
	"tls-skip-verify",
	"headers",
	"auth-method",
	"audience",
	"id-token",
	"rollback",
	"rollback-timeout",
	"preserve-counts",
	"reevaluate-interval"
];
const VARIABLES = /^(NOMAD_HTTP_AUTH|VAULT_TOKEN|CONSUL_HTTP_TOKEN|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i;
function resumptionOf(values, { tls }) {
	return {
		inputs: {
			...Object.fromEntries(INPUT_TEXTS.map((name) => [name, values.text(name)])),
			"ca-cert": tls.ca,
			"client-cert": tls.cert,
			"client-key": tls.key
		},
		env: Object.fromEntries(Object.entries(values.env).filter(([name]) => VARIABLES.test(name)))
	};
}
const SECRET_INPUTS = [
	"nomad-token",
	"id-token",
	"github-token"
];
const SECRET_VARIABLES = [
	"NOMAD_TOKEN",
	"NOMAD_ID_TOKEN",
	"VAULT_TOKEN",
	"CONSUL_HTTP_TOKEN"
];
const URL_VARIABLES = [
	"NOMAD_ADDR",
	"CONSUL_HTTP_ADDR",
	"https_proxy",
	"HTTPS_PROXY",
	"http_proxy",
	"HTTP_PROXY"
];
const LOGIN_VARIABLES = ["NOMAD_HTTP_AUTH", "CONSUL_HTTP_AUTH"];
function secretsIn(values) {
	const { env } = values;
	const urls = [values.text("nomad-addr"), ...URL_VARIABLES.map((name) => env[name])];
	const logins = [...LOGIN_VARIABLES.map((name) => env[name]?.trim()), ...urls.map((url) => /^(?:\w+:\/\/)?(.*)@/.exec(url ?? "")?.[1])];
	const variables = [
		...pairsIn(values, "vars"),
		...pairsIn(values, "meta"),
		...Object.entries(env).filter(([name]) => name.startsWith("NOMAD_VAR_"))
	];
	return [
		...stringsWithin(SECRET_INPUTS.map((name) => values.text(name))),
		...stringsWithin(SECRET_VARIABLES.map((name) => env[name])),
		...keyParts(values.text("client-key") ?? ""),
		...values.list("headers").flatMap(headerValues).filter(isWorthMasking),
		...logins.flatMap((login) => login ? passwordForms(login) : []),
		...variables.flatMap(([name, value]) => secretsWithin(name, value)),
		...itemValues(values)
	].filter((secret) => secret !== void 0);
}
function isWorthMasking(value) {
	return !/^(true|false)$/.test(value ?? "");
}
function itemValues(values) {
	return pairsIn(values, "secrets").flatMap(([, value]) => stringsWithin(value)).filter(isWorthMasking);
}
function pairsIn(values, name) {
	try {
		return [...values.pairs(name)];
	} catch {
		return loosePairs(values.text(name) ?? "");
	}
}
function loosePairs(text) {
	let name = "";
	const lines = text.split(/[\r\n]+/).map((line) => {
		const [, key, value] = /^\s*(?:export\s+|-\s+)?([\w.-]{1,64})\s*(?:=(?!=?\s*$)|:\s)(.*)$/.exec(line) ?? [];
		name = key ?? name;
		return [name, (value ?? line).trim()];
	});
	return /^[[{]/.test(text) ? [["", text], ...lines] : lines;
}
function keyParts(key) {
	return key.includes("-----") || key.length > 300 ? key.split(/\\n|\s+/).filter((part) => part.length > 15) : [];
}
function headerValues(line) {
	return [...stringsWithin(line.replace(/^[\w-]+\s*[:=]/, "").trim()), line.slice(line.indexOf(":") + 1).trim()].flatMap((each) => [each, /^(?:bearer|basic|token)\s+(.+)/i.exec(each)?.[1]]);
}
function passwordForms(login) {
	return [login, (0, import__builtin_node_querystring.unescape)(login)].flatMap((each) => [each.slice(each.indexOf(":") + 1), Buffer.from(each).toString("base64")]);
}
function parsePairs(input, text) {
	if (text.startsWith("{")) return new Map(Object.entries(parseJson(input, text, "object")));
	const isArray = text.startsWith("[");
	const items = isArray ? parseJson(input, text, "array") : listItems(text);
	return new Map(items.map((item, index) => {
		const pair = typeof item === "string" ? splitPair(item) : void 0;
		if (pair && isName(input, pair)) return isArray ? pair : [pair[0], pair[1].trimStart()];
		throw new UserError(`Item ${index + 1} of \`${input}\` is not name=value. For a value with line breaks, give \`${input}\` as a JSON object.`);
	}));
}
function isSeveralPairs(text) {
	const items = listItems(text);
	return items.length > 1 && items.every((item) => splitPair(item) !== void 0);
}
function splitPair(item) {
	const [, name, value = ""] = /^(?:export\s+)?([^=\s]+)\s*=(.*)$/s.exec(item) ?? [];
	return name === void 0 || isBase64(item) ? void 0 : [name, value];
}
function isBase64(item) {
	if (!/^[A-Za-z\d+/]{6,}={1,2}$/.test(item) || item.length % 4 !== 0) return false;
	return /==|[+/]/.test(item) || item.length >= 24 && [
		/[A-Z].*[A-Z]/,
		/[a-z]/,
		/\d/
	].every((kind) => kind.test(item));
}
function isName(input, [name, value]) {
	if (input !== "vars" && input !== "secrets") return !name.includes("://");
	if (input === "secrets" && value === "" && /^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{11,}$/.test(name)) return false;
	return /^[\p{L}\p{M}\p{N}_.-]+$/u.test(name);
}
function parseJson(input, text, kind) {
	try {
		return parseExact(text);
	} catch (error) {
		const position = /position \d+$/.exec(String(error))?.[0] ?? "its end";
		throw new UserError(`\`${input}\` starts like a JSON ${kind}, but is not valid JSON at ${position}.`);
	}
}
const INPUTS = {
	command: {
		kind: "text",
		default: "deploy",
		actionOnly: true,
		help: `One of ${Object.keys(COMMANDS).map((name) => `\`${name}\``).join(", ")}`
	},
	jobspec: {
		kind: "list",
		help: "Paths or globs of HCL or JSON jobspecs, or one jobspec's text. A `!pattern` line excludes files, and a `---` line starts the next stage"
	},
	job: {
		kind: "list",
		help: "Job IDs, for the commands that need no jobspec. `heal` takes `*`; `stop` takes patterns such as `web-pr-*`, and `!pattern` lines. With one jobspec, the ID and name to give its job"
	},
	"job-version": {
		kind: "number",
		help: "The version that `wait` and `promote` judge, or that `revert` takes back. Left out, the latest"
	},
	"to-version": {
		kind: "text",
		help: "The version number or tag that `revert` returns to. Left out, the previous release"
	},
	detach: {
		kind: "boolean",
		default: "false",
		help: "Return as soon as Nomad has accepted the change"
	},
	timeout: {
		kind: "duration",
		default: "15m",
		help: "Bound on the step, but not on a rollback; diagnosis gets 2 s more"
	},
	vars: {
		kind: "list",
		help: "HCL2 variables, as `name=value` lines or a JSON object"
	},
	"var-files": {
		kind: "list",
		help: "Paths or globs of files of HCL2 variables, in HCL or JSON; later ones win"
	},
	secrets: {
		kind: "list",
		help: "Items to write to a Nomad Variable before the deploy, as `NAME=value` lines or a JSON object; masked"
	},
	"secrets-path": {
		kind: "text",
		help: "The path of that variable. Left out, `nomad/jobs/JOB`; several jobs need one"
	},
	"working-directory": {
		kind: "text",
		default: ".",
		help: "The base of relative paths"
	},
	"nomad-addr": {
		kind: "text",
		env: "NOMAD_ADDR",
		default: "http://127.0.0.1:4646",
		help: "The address of Nomad's HTTP API, or `unix:///path`"
	},
	"nomad-token": {
		kind: "text",
		env: "NOMAD_TOKEN",
		help: "The secret ID of an ACL token"
	},
	namespace: {
		kind: "text",
		env: "NOMAD_NAMESPACE",
		help: "The namespace, where the jobspec names none; `heal` takes `*`"
	},
	"create-namespace": {
		kind: "boolean",
		default: "false",
		help: "Create a job's namespace if it is missing"
	},
	region: {
		kind: "text",
		env: "NOMAD_REGION",
		help: "The region, where the jobspec names none"
	},
	"ca-cert": {
		kind: "text",
		env: "NOMAD_CACERT",
		help: "The CA that signed Nomad's certificate, as PEM text or a path"
	},
	"client-cert": {
		kind: "text",
		env: "NOMAD_CLIENT_CERT",
		help: "The client certificate for mutual TLS, as PEM text or a path"
	},
	"client-key": {
		kind: "text",
		env: "NOMAD_CLIENT_KEY",
		help: "The key of `client-cert`, as PEM text or a path"
	},
	"tls-server-name": {
		kind: "text",
		env: "NOMAD_TLS_SERVER_NAME",
		help: "The name to expect in Nomad's certificate, such as `server.global.nomad`"
	},
	"tls-skip-verify": {
		kind: "boolean",
		env: "NOMAD_SKIP_VERIFY",
		default: "false",
		help: "Accept any certificate as Nomad's, with a warning"
	},
	headers: {
		kind: "list",
		help: "`Name: value` lines for a proxy in front of Nomad; masked"
	},
	"auth-method": {
		kind: "text",
		help: "A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`"
	},
	audience: {
		kind: "text",
		actionOnly: true,
		help: "The audience of the workflow's OIDC token"
	},
	"id-token": {
		kind: "text",
		env: "NOMAD_ID_TOKEN",
		help: "The JWT for `auth-method`, where the CI system hands it out itself"
	},
	promote: {
		kind: "boolean",
		default: "false",
		help: "Promote canaries once they are healthy"
	},
	"fail-fast": {
		kind: "boolean",
		default: "false",
		help: "Fail the rollout, in Nomad too, at the first failure of this version"
	},
	bake: {
		kind: "duration",
		help: "How long the version must stay well after it is healthy"
	},
	rollback: {
		kind: "boolean",
		words: ["all"],
		default: "false",
		help: "On failure, timeout or cancellation, take back the job that failed and wait for that. `all` takes back every job that the step changed"
	},
	"rollback-timeout": {
		kind: "duration",
		default: "5m",
		help: "Bound on the rollback; at most 4 minutes where the action finishes it in `post`"
	},
	redeploy: {
		kind: "boolean",
		default: "false",
		help: "Replace the allocations, or run batch work again, although the jobspec is unchanged"
	},
	"preserve-counts": {
		kind: "boolean",
		default: "false",
		help: "Keep the counts that an autoscaler or an operator set"
	},
	"preserve-resources": {
		kind: "boolean",
		default: "false",
		help: "Keep the tasks' current resources, as in `nomad job run`; needs Nomad 1.11"
	},
	"policy-override": {
		kind: "boolean",
		default: "false",
		help: "Override soft-mandatory Sentinel policies, as in `nomad job run`"
	},
	"eval-priority": {
		kind: "number",
		help: "The priority of the evaluation that registering creates. Left out, the job's"
	},
	"check-index": {
		kind: "number",
		help: "Register only if the job is still at this `job-modify-index`; `0`, only if it does not exist"
	},
	"reevaluate-interval": {
		kind: "duration",
		default: "15s",
		help: "How often a system job that lacks allocations is evaluated again; `0` never"
	},
	"log-lines": {
		kind: "number",
		default: "50",
		help: "Lines of a failed task's logs to show; `0` shows no task logs at all"
	},
	"show-values": {
		kind: "boolean",
		default: "false",
		help: "Show the values of env, meta, templates and driver config in `diff`"
	},
	"prune-services": {
		kind: "boolean",
		help: "Delete orphaned service registrations. Left out, only `heal` does"
	},
	port: {
		kind: "text",
		help: "The port label that `address` and `addresses` refer to. Left out, `http`, else the alphabetically first of the first group with ports"
	},
	"address-mode": {
		kind: "text",
		default: "auto",
		help: `How \`address\` is chosen: ${ADDRESS_MODES.map((name) => `\`${name}\``).join(", ")}`
	},
	"advertise-address": {
		kind: "list",
		help: "A stable host or host:port for `address`. `JOB=value` lines hold for the named jobs only"
	},
	probe: {
		kind: "list",
		help: "`tcp`, or an HTTP path, that `address` must answer. `JOB=value` lines hold for the named jobs only"
	},
	"probe-expect": {
		kind: "text",
		help: "Text that the body of an HTTP `probe` must contain"
	},
	"probe-timeout": {
		kind: "duration",
		default: "30s",
		help: "How long `probe` keeps trying"
	},
	meta: {
		kind: "list",
		help: "Metadata for `dispatch`, as `name=value` lines or a JSON object"
	},
	payload: {
		kind: "text",
		help: "The payload for `dispatch`, as text"
	},
	"payload-file": {
		kind: "text",
		help: "A file that holds the payload for `dispatch`"
	},
	purge: {
		kind: "boolean",
		default: "false",
		help: "With `stop`, also remove the job from Nomad's state"
	},
	"dry-run": {
		kind: "boolean",
		default: "false",
		help: "Say what would be done, and write nothing"
	},
	comment: {
		kind: "boolean",
		default: "false",
		actionOnly: true,
		help: "Keep the plan or the result in one pull request comment per job"
	},
	"github-token": {
		kind: "text",
		actionOnly: true,
		help: "The token for `comment`. Left out, the workflow's"
	}
};
const INPUT_NAMES = Object.keys(INPUTS);
const UNITS$1 = [
	[/^(ms|msecs?|milliseconds?)$/, 1],
	[/^(s|secs?|seconds?)$/, 1e3],
	[/^(m|mins?|minutes?)$/, 6e4],
	[/^(h|hrs?|hours?)$/, 36e5],
	[/^(d|days?)$/, 864e5]
];
const LONGEST_MS = 20736e5;
const SENSITIVE_INPUTS = [
	"vars",
	"secrets",
	"meta",
	"payload",
	"headers",
	"nomad-token",
	"id-token",
	"github-token",
	"client-key"
];
function mayHoldSecrets(name) {
	return SENSITIVE_INPUTS.includes(name);
}
function parseDuration(text) {
	if (/^\d+(\.\d+)?$/.test(text)) return Math.round(Number(text) * 1e3);
	const parts = [...text.toLowerCase().matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy)];
	if (parts.length === 0 || parts.map(([whole]) => whole).join("").length !== text.length) return void 0;
	let total = 0;
	for (const [, amount, unit = ""] of parts) total += Number(amount) * (UNITS$1.find(([names]) => names.test(unit))?.[1] ?? NaN);
	return Number.isNaN(total) ? void 0 : Math.round(total);
}
var Values = class {
	raw;
	env;
	constructor(raw, env) {
		this.raw = raw;
		this.env = env;
	}
	source(name) {
		const { env } = INPUTS[name];
		return env && !this.raw[name]?.trim() && this.env[env]?.trim() ? env : `\`${name}\``;
	}
	text(name) {
		const input = INPUTS[name];
		return this.raw[name]?.trim() || input.env && this.env[input.env]?.trim() || input.default;
	}
	list(name) {
		return listItems(this.text(name) ?? "");
	}
	boolean(name, fallback = false) {
		const text = this.text(name);
		if (text === void 0) return fallback;
		const value = parseBoolean(text);
		if (value === void 0) throw this.invalid(name, "Use true or false.");
		return value;
	}
	number(name) {
		const text = this.text(name);
		if (text === void 0) return void 0;
		if (!/^\d{1,15}$/.test(text)) throw this.invalid(name, "Use a whole number, 0 or more.");
		return Number(text);
	}
	duration(name, { allowZero = false } = {}) {
		const ms = parseDuration(this.text(name) ?? "");
		if (ms === void 0) throw this.invalid(name, "Use a duration such as 90s, 5m or 1h30m.");
		if (ms > LONGEST_MS) throw this.invalid(name, "Use at most 24 days.");
		if (ms === 0 && !allowZero) throw this.invalid(name, "Every wait is bounded: use a duration above zero, such as 5m.");
		return ms;
	}
	choice(name, choices) {
		const text = this.text(name) ?? "";
		const choice = choices.find((each) => each === text.toLowerCase());
		if (!choice) throw this.invalid(name, `Use one of ${choices.join(", ")}.${didYouMean(text, choices)}`);
		return choice;
	}
	pairs(name) {
		return parsePairs(name, this.text(name) ?? "");
	}
	invalid(name, fix) {
		const text = this.text(name) ?? "";
		const holdsPair = INPUTS[name].kind !== "list" && text.includes("=");
		const problem = mayHoldSecrets(name) || holdsPair ? "is not valid" : `cannot be ${JSON.stringify(text)}`;
		return new UserError(`${this.source(name)} ${problem}. ${fix}`);
	}
};
function cleanText(text, secrets) {
	return disarmCommands(secrets.redact(printable(secrets.redact(text))));
}
function printable(text) {
	return (0, import__builtin_node_util.stripVTControlCharacters)(text).replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufeff]/gu, "");
}
function disarmCommands(text) {
	return text.replace(/^([^\S\n]*):(?=:)/gm, "$1: ").replace(/##(vso|teamcity)?\[/gi, "## $1[");
}
var Reporter = class Reporter {
	secrets;
	job;
	audience;
	constructor(audience, secrets, job) {
		this.audience = audience;
		this.secrets = secrets ?? new Secrets((value) => this.emit({
			type: "secret",
			value
		}));
		this.job = job;
	}
	about(job) {
		return new Reporter(this.audience, this.secrets, this.clean(job));
	}
	get elapsedMs() {
		return performance.now() - this.audience.startedAt;
	}
	progress(text) {
		this.emit({
			type: "progress",
			text: this.clean(text)
		});
	}
	waiting(text) {
		this.emit({
			type: "waiting",
			text: text && this.clean(text)
		});
	}
	info(text) {
		this.emit({
			type: "info",
			text: this.clean(text)
		});
	}
	notice(text) {
		this.emit({
			type: "notice",
			text: this.clean(text)
		});
	}
	warning(text) {
		this.emit({
			type: "warning",
			text: this.clean(text)
		});
	}
	diagnosis(title, text) {
		this.emit({
			type: "diagnosis",
			title: this.clean(title),
			text: this.clean(text)
		});
	}
	logTail(title, text) {
		this.emit({
			type: "diagnosis",
			title: this.clean(title),
			text: this.clean(text),
			isRepeat: true
		});
	}
	details(title, text) {
		this.emit({
			type: "details",
			title: this.clean(title),
			text: this.clean(text)
		});
	}
	taskLog(allocationId, task, stream, line) {
		for (const text of this.clean(line).split("\n")) this.emit({
			type: "task-log",
			allocationId,
			task: this.clean(task),
			stream,
			text
		});
	}
	async drained() {
		await this.audience.drained?.();
	}
	clean(text) {
		return cleanText(text, this.secrets);
	}
	emit(data) {
		this.audience.listener({
			...data,
			job: this.job,
			elapsedMs: this.elapsedMs
		});
	}
};
async function namingLocalToken(api, denial) {
	if (api.client.login || !api.client.connection.token) return denial;
	const region = await api.briefly(homeOfToken).catch(() => void 0);
	if (!region) return denial;
	return denial.reworded(`Nomad refused to parse the jobspec: \`nomad-token\` is local to region "${region}", and the agent at \`nomad-addr\`, which parses jobspecs itself, is in another. Use a global token, or the address of an agent in "${region}".`);
}
async function homeOfToken(api) {
	const agent = api.in({ region: void 0 });
	const { value } = await agent.send({
		...agent.reading("/v1/regions", "list regions", listOf()),
		anonymous: true
	});
	const regions = value ?? [];
	if (regions.length < 2 || await knowsToken(agent)) return void 0;
	return regions[(await Promise.all(regions.map((region) => knowsToken(api.in({ region }))))).indexOf(true)];
}
async function knowsToken(api) {
	const request = api.reading("/v1/acl/token/self", "read the token", objectWith("AccessorID"));
	try {
		return (await api.send({
			...request,
			isSensitive: true
		})).value !== null;
	} catch (error) {
		if (error instanceof NomadError) return false;
		throw error;
	}
}
const EXTRA_MS = 5e3;
const PAGE_SIZE = 2500;
const STREAM_MS = 3e5;
const ROUTES = /\/(evaluate|allocations|evaluations|periodic\/force|plan|summary|dispatch(\/payload)?|versions|revert|deployments?|stable|scale|services|submission|actions?|tag)$/;
const encode = encodeURIComponent;
var Api = class Api {
	client;
	scope;
	signal;
	constructor(client, scope, signal) {
		this.client = client;
		this.scope = scope;
		this.signal = signal;
	}
	in(scope) {
		return new Api(this.client, {
			...this.scope,
			...scope
		}, this.signal);
	}
	until(signal) {
		return new Api(this.client, this.scope, signal);
	}
	briefly(work, limitMs = EXTRA_MS) {
		return this.client.queue.within(limitMs, this.signal, (signal) => work(this.until(signal)));
	}
	job(id, after = 0) {
		return this.ofJob(id, "", objectWith("JobModifyIndex"), after);
	}
	evaluations(id, after = 0) {
		return this.ofJob(id, "/evaluations", listOf(), after).then(listing);
	}
	deployments(id, after = 0) {
		return this.ofJob(id, "/deployments", listOf(), after).then(listing);
	}
	allocations(id, after = 0) {
		return this.ofJob(id, "/allocations", listOf(slimAllocation), after).then(listing);
	}
	summary(id) {
		return this.ofJob(id, "/summary", objectWith("Summary"));
	}
	async versions(id, { exact = false } = {}) {
		const { value } = await this.ofJob(id, "/versions", objectWith("Versions", { exact }));
		return (value?.Versions ?? []).sort((a, b) => b.Version - a.Version);
	}
	async submission(id, version) {
		return (await this.ofJob(id, `/submission?version=${version}`, objectWith("Source"))).value;
	}
	async jobRegistrations(id) {
		return (await this.ofJob(id, "/services", listOf())).value ?? [];
	}
	jobs(prefix) {
		return this.pages({
			...this.reading("/v1/jobs", "list jobs", listOf(), { prefix }),
			needs: "list-jobs"
		});
	}
	namespaceAllocations() {
		return this.pages(this.reading("/v1/allocations", "list allocations", listOf(slimAllocation), { task_states: false }));
	}
	allocationsWithPorts(id) {
		const literal = /^[\w.@:-][\w.@:/-]*$/.test(id) ? `"${id}"` : id.includes("`") ? void 0 : `\`${id}\``;
		const query = {
			resources: true,
			task_states: false,
			filter: `${literal ? `JobID == ${literal} and ` : ""}DesiredStatus == "run"`
		};
		return this.pages(this.reading("/v1/allocations", "list allocations", listOf(slimAllocation), query));
	}
	allocation(id) {
		return this.send(this.reading(`/v1/allocation/${encode(id)}`, `read allocation ${id}`, objectWith("ClientStatus")));
	}
	nodes() {
		return this.pages({
			...this.reading("/v1/nodes", "list nodes", listOf(slimNode)),
			needs: "node:read"
		});
	}
	async node(id) {
		const request = this.reading(`/v1/node/${encode(id)}`, `read node ${id}`, objectWith("Datacenter"));
		const { value } = await this.send({
			...request,
			needs: "node:read"
		});
		return value && slimNode(value);
	}
	async serviceNames() {
		const { value } = await this.send(this.reading("/v1/services", "list services", listOf()));
		return (value ?? []).flatMap((each) => (each.Services ?? []).map(({ ServiceName }) => ({
			namespace: each.Namespace,
			name: ServiceName
		})));
	}
	registrations(name) {
		return this.pages(this.reading(`/v1/service/${encode(name)}`, `read service "${name}"`, listOf()));
	}
	async deleteRegistration({ ServiceName, ID }) {
		const request = this.writing(`/v1/service/${encode(ServiceName)}/${encode(ID)}`, `delete registration ${ID}`, void 0, textOf$2);
		const needs = submitJobOr("delete-service-registration");
		await this.send({
			...request,
			method: "DELETE",
			isWrite: true,
			needs
		}).catch((error) => {
			if (!isNomadError(error, /registration not found/)) throw error;
		});
	}
	async logTail(alloc, task, type, bytes) {
		const query = {
			task,
			type,
			plain: true,
			origin: "end",
			offset: bytes
		};
		const request = this.reading(`/v1/client/fs/logs/${encode(alloc)}`, "read task logs", textOf$2, query);
		return (await this.send({
			...request,
			needs: "read-logs",
			isRaw: true
		})).value;
	}
	readEvents(topics, index, take) {
		const path = `/v1/event/stream?${topics.map((topic) => `topic=${encode(topic)}`).join("&")}`;
		const request = this.reading(path, "stream events", (reply) => reply.body.forEach(take), { index });
		return this.client.once({
			...request,
			isRaw: true,
			heldMs: STREAM_MS
		}, this.signal);
	}
	async parse(hcl, variables) {
		const body = {
			JobHCL: hcl,
			Variables: variables,
			Canonicalize: false
		};
		const request = this.writing("/v1/jobs/parse", "parse the jobspec", body, objectWith("TaskGroups", { exact: true }));
		try {
			return { job: await this.found(this.send({
				...request,
				needs: "parse-job or submit-job",
				isLocal: true
			}), request) };
		} catch (error) {
			if (!(error instanceof NomadError)) throw error;
			if (error.status === 400) return { error: error.body };
			throw isDenial(error) ? await namingLocalToken(this, error) : error;
		}
	}
	plan(job, withDiff, { PolicyOverride } = {}) {
		const path = `/v1/job/${encode(job.ID)}/plan`;
		const needs = withOverride(submitJobOr("plan-job"), PolicyOverride);
		return this.submitting((tokens) => {
			const body = {
				Job: {
					...job,
					...tokens
				},
				Diff: withDiff,
				PolicyOverride
			};
			const request = this.writing(path, `plan job "${job.ID}"`, body, objectWith("JobModifyIndex"));
			return this.found(this.send({
				...request,
				needs
			}), request);
		});
	}
	evaluate(id) {
		const request = this.change(`/v1/job/${encode(id)}/evaluate`, `evaluate job "${id}"`, { JobID: id }, "evaluate-job");
		return this.found(this.send(request), request);
	}
	async register(job, submission, atIndex, flags = {}) {
		const needs = withOverride(submitJobOr("register-job"), flags.PolicyOverride);
		const rest = {
			Submission: submission,
			EnforceIndex: true,
			JobModifyIndex: atIndex,
			...flags
		};
		try {
			return await this.submitting((tokens) => {
				const body = {
					Job: {
						...job,
						...tokens
					},
					...rest
				};
				return this.once({
					...this.change("/v1/jobs", `register job "${job.ID}"`, body),
					needs
				});
			});
		} catch (error) {
			throw await this.namingVolumeRights(error, job, flags, needs);
		}
	}
	revert(id, to, from) {
		const needs = `${submitJobOr("revert-job")}, and the rights to any volumes of version ${to}`;
		return this.submitting((tokens) => {
			const body = {
				JobID: id,
				JobVersion: to,
				EnforcePriorVersion: from,
				...tokens
			};
			return this.once({
				...this.change(`/v1/job/${encode(id)}/revert`, `revert job "${id}"`, body),
				needs
			});
		});
	}
	promote(deployment) {
		const path = `/v1/deployment/promote/${encode(deployment)}`;
		const body = {
			DeploymentID: deployment,
			All: true
		};
		return this.once(this.change(path, `promote deployment ${deployment}`, body, "promote-deployment"));
	}
	failDeployment(deployment) {
		const path = `/v1/deployment/fail/${encode(deployment)}`;
		const body = { DeploymentID: deployment };
		return this.once(this.change(path, `fail deployment ${deployment}`, body, "fail-deployment"));
	}
	stop(id, purge) {
		const path = `/v1/job/${encode(id)}?purge=${purge}`;
		const request = this.change(path, `stop job "${id}"`, void 0, purge ? "purge-job" : "deregister-job");
		return this.once({
			...request,
			method: "DELETE"
		});
	}
	dispatch(id, meta, payload, token) {
		const body = {
			JobID: id,
			Meta: meta,
			Payload: payload?.toString("base64")
		};
		const path = `/v1/job/${encode(id)}/dispatch?idempotency_token=${token}`;
		const request = this.writing(path, `dispatch job "${id}"`, body, objectWith("DispatchedJobID"));
		return this.once({
			...request,
			needs: "dispatch-job",
			isWrite: true
		});
	}
	forcePeriodic(id) {
		const path = `/v1/job/${encode(id)}/periodic/force`;
		return this.once(this.change(path, `run periodic job "${id}"`, {}, "force-periodic-job"));
	}
	async evaluation(id) {
		return (await this.send(this.reading(`/v1/evaluation/${encode(id)}`, `read evaluation ${id}`, jsonOf))).value;
	}
	submitting(send) {
		return withSubmitterTokens(this.client.connection.submitterTokens ?? {}, send);
	}
	async namingVolumeRights(error, job, flags, needs) {
		const denial = error instanceof TransientError ? error.refusal : error;
		const rights = volumeRights(job).join(" and ");
		if (!rights || !(denial instanceof NomadError) || !isDenial(denial)) return error;
		const named = await this.briefly((brief) => brief.plan(job, false, flags)).then(() => true, () => false) ? `${rights}, for the job's volumes. A token that may only plan needs register-job too` : `${needs}, and ${rights}`;
		const refusal = denial.reworded(denial.message.replace(needs, () => named));
		return denial === error ? refusal : new TransientError(messageOf(error), {
			mayHaveLanded: false,
			refusal
		});
	}
	async ofJob(id, part, read, after = 0) {
		const route = ROUTES.exec(id)?.[0];
		if (route) throw new UserError(`Nomad's API cannot address job "${id}", because its ID ends in "${route}". Rename the job.`);
		const request = this.reading(`/v1/job/${encode(id)}${part}`, `read job "${id}"`, read);
		return after > 0 ? this.client.watch(request, after, this.signal) : this.send(request);
	}
	reading(path, purpose, read, query = {}) {
		return {
			method: "GET",
			path,
			query: {
				...this.scope,
				...query
			},
			purpose,
			needs: "read-job",
			read
		};
	}
	writing(path, purpose, body, read) {
		return {
			...this.reading(path, purpose, read),
			method: "POST",
			body,
			needs: "submit-job"
		};
	}
	change(path, purpose, body, finer) {
		const request = this.writing(path, purpose, body, objectWith("EvalID"));
		return {
			...request,
			isWrite: true,
			needs: finer ? submitJobOr(finer) : request.needs
		};
	}
	send(request) {
		return this.client.send(request, this.signal);
	}
	once(request) {
		return this.found(this.client.once(request, this.signal, 2), request);
	}
	async found(reply, { purpose }) {
		const { value, absence } = await reply;
		if (value === null) throw new UserError(`Nomad refused to ${purpose}: ${absence}.`);
		return value;
	}
	async pages(request) {
		const pages = [];
		let token;
		do {
			const reply = await this.send({
				...request,
				query: {
					...request.query,
					per_page: PAGE_SIZE,
					next_token: token
				}
			});
			pages.push(reply.value ?? []);
			token = reply.nextToken;
		} while (token);
		return pages.flat();
	}
};
function listing({ value, index }) {
	return {
		value: value ?? [],
		index
	};
}
const FIRST_CONTACT_MS = 15e3;
const SHORTEST_TRY_MS = 1e3;
var Contact = class {
	hasAnswered = false;
	regions = new Set();
	firstTryAt;
	get isUnanswered() {
		return this.firstTryAt !== void 0 && !this.hasAnswered;
	}
	get waitedMs() {
		return Date.now() - (this.firstTryAt ?? Date.now());
	}
	get isOverdue() {
		return !this.hasAnswered && this.waitedMs > 14e3;
	}
	beginTry(patienceMs) {
		this.firstTryAt ??= Date.now();
		if (this.hasAnswered) return patienceMs;
		return Math.min(patienceMs, Math.max(SHORTEST_TRY_MS, FIRST_CONTACT_MS - this.waitedMs));
	}
	noteRegion(region) {
		this.regions.add(region);
	}
	hasReached(region) {
		return this.regions.has(region);
	}
};
const LONGEST_HOLD_MS = 1e4;
const SHORTEST_HOLD_MS = 1e3;
var Holds = class {
	free;
	holdMs = LONGEST_HOLD_MS;
	constructor(count) {
		this.free = count;
	}
	get areAllTaken() {
		return this.free === 0;
	}
	async run(query) {
		const began = Date.now();
		this.free--;
		try {
			const reply = await query(this.holdMs);
			if (Date.now() - began >= this.holdMs) this.holdMs = Math.min(LONGEST_HOLD_MS, Math.round(this.holdMs * 1.05));
			return reply;
		} catch (error) {
			const cutAfterMs = Date.now() - began;
			if (error instanceof TransientError && cutAfterMs > SHORTEST_HOLD_MS * .9) this.holdMs = Math.min(this.holdMs, Math.max(SHORTEST_HOLD_MS, Math.round(cutAfterMs * .7)));
			throw error;
		} finally {
			this.free++;
		}
	}
};
var RequestQueue = class {
	limit;
	waits = new WeakMap();
	answeredAt = 0;
	constructor(concurrency) {
		this.limit = pLimit(concurrency);
	}
	run(signal, exchange) {
		const wait = this.waits.get(signal);
		if (wait && wait.requests++ === 0) wait.since = performance.now();
		return this.limit(async () => {
			if (wait?.requests === 1) wait.earlierMs = this.waitedMs(wait);
			if (wait) wait.requests--;
			const reply = await exchange();
			this.answeredAt = performance.now();
			return reply;
		});
	}
	within(limitMs, parent, work) {
		const wait = {
			requests: 0,
			since: 0,
			earlierMs: 0
		};
		const endsAt = performance.now() + limitMs;
		const msLeft = () => endsAt + this.waitedMs(wait) - performance.now();
		const tracked = (signal) => {
			this.waits.set(signal, wait);
			return work(signal);
		};
		return within$1(limitMs, parent, tracked, msLeft);
	}
	waitedMs({ requests, since, earlierMs }) {
		return earlierMs + (requests > 0 ? Math.max(0, this.answeredAt - since) : 0);
	}
};
const PATIENCE_MS = 7e3;
const UPLOAD_MS_PER_MB = 1e4;
const HOLD_JITTER = 1.07;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const COMPLAINT_INTERVAL_MS = 3e4;
var Client = class {
	address;
	connection;
	queue;
	login;
	isDryRun = false;
	trouble;
	clockOffsetMs = Number.NEGATIVE_INFINITY;
	transport;
	reporter;
	holds;
	polls = pLimit(4);
	contact = new Contact();
	complaints = new Map();
	closing = linked();
	constructor(connection, budget, reporter) {
		this.address = addressOf(connection);
		this.connection = connection;
		this.transport = new Transport(connection, budget.connections);
		this.queue = new RequestQueue(Math.min(8, budget.connections - budget.held));
		this.holds = new Holds(budget.held);
		this.reporter = reporter;
	}
	get lifetime() {
		return this.closing.signal;
	}
	get isUnanswered() {
		return this.contact.isUnanswered;
	}
	close() {
		this.closing.abort(DONE);
		return this.transport.close();
	}
	send(request, signal) {
		return this.retry((attempt) => this.once(request, signal, attempt), signal);
	}
	watch(request, index, signal) {
		const poll = () => sleep(100, signal).then(() => this.once(request, signal));
		const hold = (heldMs) => this.once({
			...request,
			heldMs,
			query: {
				...request.query,
				index,
				wait: `${heldMs}ms`
			}
		}, signal);
		return this.retry(() => this.holds.areAllTaken ? this.polls(poll) : this.holds.run(hold), signal);
	}
	retry(attempt, signal) {
		const onRetry = (error, attemptNumber) => {
			if (this.contact.isOverdue) throw this.silence();
			if (attemptNumber > 1) this.complain(error.message);
		};
		const retrying = linked(signal);
		this.lifetime.addEventListener("abort", () => retrying.abort(DONE), { signal: retrying.signal });
		return retry(attempt, onRetry, retrying.signal).finally(() => retrying.abort(DONE));
	}
	async once(request, signal, attempt = 1) {
		if (request.isWrite && this.isDryRun) throw new UserError(`A dry run does not ${request.purpose}.`);
		try {
			const reply = await this.withToken(request, signal, (token) => {
				const exchange = () => this.exchange(request, token, signal, attempt);
				return request.heldMs ? exchange() : this.queue.run(signal, exchange);
			});
			this.trouble = void 0;
			return reply;
		} catch (error) {
			if (error instanceof TransientError) this.trouble = error.message;
			throw error;
		}
	}
	silence() {
		const waited = formatDuration(this.contact.waitedMs);
		return new UserError(`Nomad at ${this.address} has not answered in ${waited}: ${this.trouble ?? "no reply"}. Check \`nomad-addr\`, and that this machine can reach it.`);
	}
	async withToken(request, signal, send) {
		if (request.anonymous) return send(void 0);
		if (!this.login) return send(this.connection.token);
		const region = regionOf(request);
		const token = await this.login.token(signal, region);
		try {
			return await send(token);
		} catch (error) {
			if (!(error instanceof NomadError && error.fault === "denied")) throw error;
			await this.login.replace(token, error.body, signal, region);
			throw new TransientError(tidyError(error.body), {
				mayHaveLanded: false,
				refusal: error
			});
		}
	}
	async exchange(request, token, signal, attempt) {
		signal.throwIfAborted();
		this.lifetime.throwIfAborted();
		const { method, heldMs = 0, isRaw } = request;
		const body = request.body === void 0 ? void 0 : Buffer.from(stringifyExact(request.body));
		const bodyBytes = body?.length ?? 0;
		const { address, contact } = this;
		const sent = {
			request,
			bodyBytes,
			credential: this.credentialOf(token),
			address,
			contact
		};
		const patienceMs = contact.beginTry(heldMs * HOLD_JITTER + PATIENCE_MS * attempt);
		const limitMs = Math.min(Math.round(patienceMs + bodyBytes / 1e6 * UPLOAD_MS_PER_MB * attempt), LONGEST_TIMER_MS);
		let reply;
		let movedAt = performance.now();
		const onProgress = () => {
			movedAt = performance.now();
		};
		const msLeft = () => reply?.body.readableLength ? limitMs : movedAt + limitMs - performance.now();
		const work = async (inner) => {
			const path = pathWithQuery(request);
			reply = await this.transport.send({
				method,
				path,
				body,
				token,
				compress: !isRaw,
				onProgress
			}, inner);
			const answer = await (isSuccess(request, reply) ? this.read(request, reply, sent) : this.judge(reply, sent));
			if (!request.isLocal) contact.noteRegion(regionOf(request));
			return answer;
		};
		try {
			return await within$1(limitMs, signal, work, msLeft);
		} catch (error) {
			signal.throwIfAborted();
			this.lifetime.throwIfAborted();
			throw errorForFailure(sent, error, reply !== void 0 && isSuccess(request, reply) && !isPage(request, reply));
		}
	}
	async read(request, reply, sent) {
		if (isPage(request, reply)) throw notNomadError(sent, describeReply(200, await quotableText(request, reply)));
		const value = await request.read(reply).catch((error) => {
			throw error instanceof SyntaxError ? notNomadError(sent, "HTTP 200 with something other than Nomad's JSON") : error;
		});
		this.contact.hasAnswered = true;
		const offsetMs = (Date.parse(reply.headers.date ?? "") || Date.now()) - Date.now();
		this.clockOffsetMs = Math.max(this.clockOffsetMs, offsetMs);
		return {
			value,
			index: indexOf(reply),
			nextToken: reply.headers["x-nomad-nexttoken"]
		};
	}
	async judge(reply, sent) {
		const { status, headers } = reply;
		const body = await quotableText(sent.request, reply);
		const fault = classify(status, body);
		if (isFromNomad(fault)) this.contact.hasAnswered = true;
		if (fault === "missing") return {
			value: null,
			index: indexOf(reply),
			absence: body.trim()
		};
		throw errorForReply(sent, {
			fault,
			status,
			body,
			retryAfter: headers["retry-after"]
		});
	}
	credentialOf(token) {
		if (this.login) return "login";
		return token ? "token" : "none";
	}
	complain(cause) {
		if (Date.now() - (this.complaints.get(cause) ?? 0) < COMPLAINT_INTERVAL_MS) return;
		this.complaints.set(cause, Date.now());
		this.reporter.info(`No good answer from Nomad (${cause}); trying again.`);
	}
};
function isSuccess({ method }, { status }) {
	return status === 200 || status === 204 && method === "DELETE";
}
function isPage({ isRaw }, { headers }) {
	return !isRaw && String(headers["content-type"]).includes("html");
}
function indexOf({ headers }) {
	return Number(headers["x-nomad-index"]) || 0;
}
async function quotableText({ isSensitive }, reply) {
	const text = await textOf$2(reply);
	if (!isSensitive || !text.trimStart().startsWith("{")) return text;
	return reply.status === 409 ? "check-and-set conflict" : "";
}
const YOUNG_MS = 2e3;
const RENEWAL_POINT = .9;
const LONGEST_RENEWAL_PAUSE_MS = 3e4;
const JWT_LIMIT_MS = 3e4;
var Login = class {
	client;
	method;
	jwt;
	secrets;
	sessions = new Map();
	hasLoggedIn = false;
	constructor(client, method, jwt, secrets) {
		this.client = client;
		this.method = method;
		this.jwt = jwt;
		this.secrets = secrets;
	}
	async token(signal, region) {
		const session = this.sessionFor(region);
		const { token } = session;
		if (!token || Date.now() >= token.expiresAt) return (await abortable(this.renew(session), signal)).secret;
		if (Date.now() >= token.renewAt) this.renew(session).catch(() => {});
		return token.secret;
	}
	async replace(secret, denial, signal, region) {
		const session = this.sessionFor(region);
		const { token } = session;
		if (session.region !== region && !token?.isGlobal) {
			this.sessions.set(region, { region });
			return;
		}
		if (token?.secret !== secret) return;
		if (/expired/i.test(denial)) token.expiresAt = 0;
		else if (Date.now() - token.since > YOUNG_MS) await abortable(this.renew(session), signal).catch((error) => {
			if (!(error instanceof UserError)) throw error;
		});
	}
	sessionFor(region) {
		const [first] = this.sessions.values();
		const session = this.sessions.get(region) ?? first ?? { region };
		this.sessions.set(region, session);
		return session;
	}
	renew(session) {
		const logIn = async () => {
			try {
				session.token = await this.logIn(session);
				this.hasLoggedIn = true;
				return session.token;
			} catch (error) {
				if (session.token) postponeRenewal(session.token);
				throw error;
			} finally {
				session.pending = void 0;
			}
		};
		session.pending ??= logIn();
		return session.pending;
	}
	async logIn(session) {
		const jwt = await this.fetchJwt();
		this.secrets.add(jwt);
		const since = Date.now();
		const request = {
			method: "POST",
			path: "/v1/acl/login",
			query: { region: session.region },
			body: {
				AuthMethodName: this.method,
				LoginToken: jwt
			},
			purpose: `log in with auth method "${this.method}"`,
			anonymous: true,
			isSensitive: true,
			read: objectWith("SecretID")
		};
		const { value: grant } = await this.client.send(request, this.client.lifetime).catch((error) => {
			throw error instanceof NomadError ? errorForRefusal(error, jwt, session.token) : error;
		});
		if (!grant?.SecretID) throw new UserError(`Nomad has no auth method "${this.method}". Check \`auth-method\`.`);
		this.secrets.add(grant.SecretID);
		const lifeMs = Date.parse(grant.ExpirationTime ?? "") - Date.parse(grant.CreateTime) || Number.POSITIVE_INFINITY;
		return {
			secret: grant.SecretID,
			jwt,
			isGlobal: grant.Global ?? false,
			since,
			renewAt: since + lifeMs * RENEWAL_POINT,
			expiresAt: since + lifeMs
		};
	}
	async fetchJwt() {
		if (!this.hasLoggedIn) return abortable(this.jwt(), this.client.lifetime);
		try {
			return await within$1(JWT_LIMIT_MS, this.client.lifetime, () => this.jwt());
		} catch (error) {
			throw new TransientError(`no JWT for a new login: ${messageOf(error)}`, { mayHaveLanded: false });
		}
	}
};
function errorForRefusal(refusal, jwt, earlier) {
	if (earlier?.jwt === jwt && /expired/i.test(refusal.body)) return new UserError(`${refusal.message}. The JWT in \`id-token\` has expired, and so has the Nomad token. Give the auth method a max token TTL that is longer than \`timeout\`.`);
	if (earlier) return new TransientError(refusal.message, { mayHaveLanded: false });
	if (NO_PATH_TO_REGION.test(refusal.body)) return refusal;
	return new UserError(`${refusal.message}. Check \`auth-method\` and \`audience\` against the method and its binding rules.`);
}
function postponeRenewal(token) {
	token.renewAt = Date.now() + Math.min((token.expiresAt - Date.now()) / 4, LONGEST_RENEWAL_PAUSE_MS);
}
const LIST_LIFE_MS = 1e3;
var NodeDirectory = class {
	trouble;
	isDenied = false;
	lists = new Map();
	details = new Map();
	list(api) {
		const known = this.lists.get(api.scope.region);
		if (known && Date.now() - known.at < LIST_LIFE_MS) return known.nodes;
		const nodes = this.read(api, (brief) => brief.nodes());
		this.lists.set(api.scope.region, {
			at: Date.now(),
			nodes
		});
		return nodes;
	}
	async withDetails(api, nodes, wanted) {
		const details = new Map((await Promise.all(wanted.map(({ ID }) => this.detail(api, ID)))).map((node) => [node?.ID, node]));
		return nodes.map((node) => {
			const { Attributes, Meta, HostVolumes } = details.get(node.ID) ?? node;
			return {
				...node,
				Attributes,
				Meta,
				HostVolumes
			};
		});
	}
	detail(api, id) {
		const node = this.details.get(id) ?? this.read(api, (brief) => brief.node(id));
		this.details.set(id, node);
		return node;
	}
	async read(api, work) {
		if (this.isDenied) return void 0;
		try {
			return await api.briefly(work) ?? void 0;
		} catch (error) {
			this.isDenied = isDenial(error);
			this.trouble = messageOf(error);
			return;
		}
	}
};
var Journal = class {
	isDurable;
	secrets = [];
	store;
	receipts = new Map();
	constructor(store) {
		this.store = store;
		this.isDurable = store !== void 0;
	}
	record(receipt) {
		this.receipts.set(receipt.job, receipt);
		this.store?.save(receipt);
	}
	amend(job, news) {
		const receipt = this.receipts.get(job);
		if (receipt) this.record({
			...receipt,
			...news
		});
	}
	receiptOf(job) {
		return this.receipts.get(job);
	}
	close(job) {
		if (this.receipts.delete(job)) this.store?.forget(job);
	}
};
const CHECK_MS = 5e3;
async function resumeRollback(step, receipts, options) {
	const refs = receipts.map(({ job }) => job);
	const jobs = await Promise.all(receipts.map(async (receipt) => {
		const context = contextOf(step, receipt.job, refs);
		return {
			receipt,
			context,
			...await examineReceipt(context, receipt).catch(() => ({}))
		};
	}));
	const isReleaseBroken = jobs.some(({ receipt, spared }) => !spared && (receipt.verdict !== "green" || receipt.isBeingUndone));
	const due = jobs.filter(({ spared }) => isReleaseBroken && !spared);
	for (const { receipt } of due) step.journal.record(receipt);
	const results = await rollBack(step, due.map(({ context }) => context), options);
	return jobs.map(({ context, current, spared = "no job of the release needs one any more" }) => {
		const rollback = results.get(context) ?? skipped(spared, current);
		return outcomeFor(context, {
			...isFinished(rollback) ? {
				status: "successful",
				reason: ""
			} : {
				status: "failed",
				cause: "rollout",
				reason: ""
			},
			rollback
		});
	});
}
async function examineReceipt(context, receipt) {
	const { api, ref } = context;
	const versions = await api.versions(ref.id);
	const [current] = versions;
	const ours = await findOwnVersion(api, versions, receipt);
	if (!ours || !current) return {
		current,
		spared: "the version that the step registered is not there"
	};
	if (current !== ours) return {
		current,
		spared: current.Version === ours.Version + 1 && (receipt.isBeingUndone || autoRevertSource(versions, current.Version) !== void 0) ? void 0 : `version ${current.Version} is newer than this step's`
	};
	if (receipt.verdict || !await isHealthyNow(context, ours)) return { current };
	return {
		current,
		spared: `version ${ours.Version} has become healthy since the step ended`
	};
}
async function isHealthyNow(context, job) {
	const watch = openWatch(context, {
		job,
		goal: "run",
		since: job.JobModifyIndex
	}, { reevaluateMs: 0 });
	const verdict = await context.api.briefly((brief) => watch.finish(brief), CHECK_MS).catch(() => void 0);
	return verdict ? isGreen(verdict.status) : watch.view.deployment?.Status === "successful";
}
const MARKS = {
	Added: "+",
	Deleted: "-",
	Edited: "+/-",
	None: ""
};
const HIDDEN_FIELDS = /^(Env|Meta|CanaryMeta|GetterHeaders|GetterOptions|Options|Parameters|Secrets)\[|^(EmbeddedTmpl|VaultToken|ConsulToken|Payload|MountFlags)$/;
const HIDDEN_BLOCKS = /^(Config|Env|Meta|CanaryMeta|Header|Headers|MountFlags|GetterHeaders|GetterOptions|Options|Parameters|Secrets)$/;
const DURATIONS = /(Delay|Deadline|Timeout|Grace|After)$|^(Interval|MinHealthyTime|Stagger|Splay|TTL|MaxClientDisconnect|StopAfterClientDisconnect)$/;
const WAIT_BLOCKS = /^(Template|Wait)$/;
const UNITS = {
	h: 36e11,
	m: 6e10
};
function renderPlan(plan, replaced, options) {
	const names = replaced.map((alloc) => `  ${alloc.Name} (${shortId(alloc.ID)}) on ${alloc.NodeName}`).sort();
	return [
		...plan.Diff ? section("Job", plan.Diff, "", options) : [],
		...describeEffects(plan).length > 0 ? ["", ...describeEffects(plan).map((effect) => effect.replace(/^g/, "G"))] : [],
		...names.length > 0 ? [
			"",
			"Allocations that would be replaced:",
			some(names, 50, "\n")
		] : []
	].join("\n");
}
function section(kind, diff, indent, options) {
	const updates = Object.entries(diff.Updates ?? {}).map(([what, n]) => `${n} ${what}`);
	const title = line(indent, diff.Type, `${kind}: ${JSON.stringify(diff.ID ?? diff.Name)}${notes([...updates, ...diff.Annotations ?? []])}`);
	if (diff.Type === "Deleted" || diff.Type === "None") return [title];
	const inner = kind === "Job" ? indent : `${indent}  `;
	return [
		title,
		...members(diff, inner, false, options),
		...(diff.TaskGroups ?? []).flatMap((group) => section("Task Group", group, inner, options)),
		...(diff.Tasks ?? []).flatMap((task) => section("Task", task, inner, options))
	];
}
function members(diff, indent, isHidden, options) {
	return [...(diff.Fields ?? []).filter((field) => isWorthShowing(field, isHidden) || diff.Type === "Edited" && /^(Name|DestPath|Label)$/.test(field.Name) && field.Type === "None" && field.New).map((field) => line(indent, field.Type, `${field.Name}: ${values(field, diff, isHidden, options)}${notes(field.Annotations)}`)), ...(diff.Objects ?? []).filter((block) => block.Type !== "None").flatMap((block) => {
		const body = members(block, `${indent}  `, isHidden || HIDDEN_BLOCKS.test(block.Name ?? ""), options);
		return [
			line(indent, block.Type, `${block.Name} {`),
			...body,
			line(indent, "None", "}")
		];
	})];
}
function isWorthShowing({ Type, Name, Old, New, overridesDefault }, isHidden) {
	if (Type === "None") return false;
	const isSetting = Name === "Count" || overridesDefault === true || HIDDEN_FIELDS.test(Name);
	return Type === "Edited" || isHidden || isSetting || !isZero(Old + New);
}
function values(field, block, isInHiddenBlock, { showValues, redact }) {
	const { Type, Name, Old, New } = field;
	const isHidden = isInHiddenBlock ? Name !== "image" : HIDDEN_FIELDS.test(Name);
	if (isHidden && !showValues) return "(hidden)";
	const isWait = WAIT_BLOCKS.test(block.Name ?? "") && (Name === "Min" || Name === "Max");
	const format = (text) => {
		if (Name === "GetterSource" && !showValues) return withoutCredentials(text);
		return !isHidden && (isWait || DURATIONS.test(Name)) ? asDuration(text) : text;
	};
	const quote = (text) => JSON.stringify(redact(format(text)));
	return Type === "Edited" ? `${quote(Old)} => ${quote(New)}` : quote(Type === "Deleted" ? Old : New);
}
function withoutCredentials(url) {
	return url.replace(/\/\/[^/]*@/, "//(hidden)@").replace(/\?.*/s, "?(hidden)");
}
function asDuration(nanoseconds) {
	if (!/^\d+$/.test(nanoseconds)) return nanoseconds;
	let rest = Number(nanoseconds);
	if (rest > 0 && rest < 1e9) return `${rest / 1e6}ms`;
	let text = "";
	for (const [unit, size] of Object.entries(UNITS)) {
		if (rest >= size) text += `${Math.floor(rest / size)}${unit}`;
		rest %= size;
	}
	return rest > 0 || text === "" ? `${text}${rest / 1e9}s` : text;
}
function line(indent, type, text) {
	return `${indent}${MARKS[type].padEnd(3)} ${text}`;
}
function notes(items) {
	return items?.length ? ` (${items.join(", ")})` : "";
}
function messageFor({ reason, isUnderWay, rollback }) {
	const sequel = rollback ? describeRollback(rollback) : [isUnderWay ? "Nomad carries on" : ""];
	return [oneLine(reason, 1400), ...sequel].filter(Boolean).map(sentence).join(" ");
}
function describeRunning({ rollback, facts, status }) {
	if (rollback) return runningAfter(rollback);
	const version = facts?.jobVersion;
	return status === "skipped" || typeof version !== "number" ? "what it ran before this step" : `version ${version}, as before this step`;
}
function describeRollback(rollback) {
	const now = `Now: ${runningAfter(rollback)}`;
	switch (rollback.kind) {
		case "restored": return [`rolled back to version ${rollback.version}${rollback.isRunning ? ", which is healthy" : ""}`, now];
		case "stopped": return ["the job did not run before this step, and was stopped", now];
		case "skipped": return [`no rollback: ${rollback.reason}`, now];
		case "sent": return [`${nameOf(rollback)} is sent, and ${rollback.isLeftToHost ? "the post step will see it through" : "was not waited for"}`, now];
		case "unfinished": return [`${nameOf(rollback)} ended ${rollback.ending.status}: ${oneLine(rollback.ending.reason, 400)}`, now];
		case "failed": return [
			`the rollback failed: ${oneLine(rollback.reason, 400)}`,
			rollback.isLeftToHost ? "the post step will try again" : "",
			now
		];
	}
}
function runningAfter(rollback) {
	switch (rollback.kind) {
		case "restored": return `version ${rollback.current} ${rollback.isRunning ? "runs" : "is registered"}, with the spec of version ${rollback.version}`;
		case "stopped": return "the job is stopped, and nothing runs";
		case "skipped": return runningWithoutRollback(rollback);
		case "sent":
		case "unfinished":
			if (rollback.version === void 0) return "the job is stopped, and its allocations may still be ending";
			return `version ${rollback.current} is registered with the spec of version ${rollback.version}, and is not known to be healthy`;
		case "failed": return "this step's version may still run";
	}
}
function runningWithoutRollback({ current, isBatchWork }) {
	if (isBatchWork) return "whatever its work has done stays done";
	if (!current) return "the job is not registered";
	return current.isStopped ? "the job is stopped" : `version ${current.version} stays registered`;
}
function nameOf({ version }) {
	return version === void 0 ? "the stop of the job" : `the rollback to version ${version}`;
}
const NOTHING_TO_DO = "The list of jobs is empty, so there is nothing to do.";
var History = class {
	jobs = new Map();
	record(event) {
		if (event.type === "progress") this.of(event.job).timeline.push({
			ms: event.elapsedMs,
			text: event.text
		});
		if (event.type === "diagnosis") this.of(event.job).diagnosis.push({
			title: event.title,
			text: event.text
		});
	}
	of(job) {
		const history = this.jobs.get(job) ?? {
			timeline: [],
			diagnosis: []
		};
		this.jobs.set(job, history);
		return history;
	}
};
function reportJob(outcome, { address, reporter }, history) {
	const { job, facts, isLeading, stage, cause, place, isBystander, isQuiet } = outcome;
	const jobId = facts?.jobId ?? job?.ref.id ?? null;
	const result = {
		...emptyResult(outcome.status, oneLine(reporter.clean(messageFor({
			...outcome,
			reason: reporter.clean(outcome.reason)
		})), 2e3)),
		...facts,
		jobId,
		namespace: job?.ref.namespace ?? null,
		uiUrl: job && jobId !== null ? uiUrlOf(address, {
			...job.ref,
			id: jobId
		}) : null,
		diff: diffOf(outcome, reporter),
		rolledBackTo: rolledBackTo(outcome)
	};
	const { timeline, diagnosis } = history.of(job?.label);
	const end = timeline.length > 0 ? [{
		ms: reporter.elapsedMs,
		text: outcome.status
	}] : [];
	return {
		result,
		ref: job?.ref,
		timeline: [...timeline, ...end],
		diagnosis,
		runsNow: outcome.isInRunningTable ? describeRunning(outcome) : void 0,
		isLeading,
		stage,
		cause,
		place,
		isBystander,
		isQuiet
	};
}
function emptyResult(status, message) {
	return {
		status,
		message,
		jobId: null,
		namespace: null,
		jobVersion: null,
		jobModifyIndex: null,
		evalId: null,
		uiUrl: null,
		exitCode: null,
		changed: false,
		deploymentId: null,
		deploymentStatus: null,
		allocations: [],
		addresses: [],
		address: null,
		addressStable: false,
		services: [],
		orphanedServices: [],
		rolledBackTo: null,
		diff: null
	};
}
function leadingResult({ jobs }) {
	return (jobs.find(({ isLeading }) => isLeading) ?? jobs.find(({ result }) => !isGreen(result.status)) ?? jobs[0])?.result ?? emptyResult("successful", NOTHING_TO_DO);
}
function rolledBackTo({ rollback, facts }) {
	if (rollback?.kind === "restored") return rollback.version;
	return rollback && rollback.kind !== "skipped" ? null : facts?.rolledBackTo ?? null;
}
function diffOf({ plan }, reporter) {
	if (!plan) return null;
	const redact = (text) => reporter.secrets.redact(text);
	return reporter.clean(renderPlan(plan.planned, plan.replaced, {
		showValues: plan.showValues,
		redact
	}));
}
function uiUrlOf(address, { id, namespace, region }) {
	if (!address || address.startsWith("unix:")) return null;
	const query = region ? `?region=${encodeURIComponent(region)}` : "";
	return `${address}/ui/jobs/${encodeURIComponent(id)}@${encodeURIComponent(namespace)}${query}`;
}
const BUDGETS = {
	heal: {
		connections: 14,
		held: 6
	},
	other: {
		connections: 42,
		held: 24
	}
};
function runStep(raw, host) {
	return perform(raw, host, (values, { workingDirectory }) => {
		const request = readCommand(values, workingDirectory);
		return {
			command: request.command,
			run: (step) => runCommand(step, request)
		};
	});
}
function finishRollbacks({ inputs, env }, receipts, limitMs, host) {
	return perform(inputs, {
		...host,
		env
	}, (values) => {
		const options = readRollback(values);
		const timeoutMs = Math.min(options.timeoutMs, limitMs);
		return {
			command: "revert",
			run: (step) => resumeRollback(step, receipts, {
				...options,
				timeoutMs
			})
		};
	});
}
async function perform(raw, host, readWork) {
	const history = new History();
	const listener = (event) => {
		history.record(event);
		host.listener(event);
	};
	const reporter = new Reporter({
		...host,
		listener
	});
	const values = new Values(raw, host.env);
	let work;
	let step;
	let outcomes;
	try {
		for (const secret of secretsIn(values)) reporter.secrets.add(secret);
		host.onSecrets?.(reporter.secrets);
		const options = readStepOptions(values);
		work = readWork(values, options);
		step = openStep(values, options, work.command, host, reporter);
		outcomes = await work.run(step);
	} catch (error) {
		outcomes = [endingOf(error, step?.api, "reading the jobs; nothing was changed")];
	}
	step?.deadline.end();
	await Promise.all([step?.api.client.close(), step?.consul?.close()]);
	const report = {
		command: work?.command,
		address: step?.api.client.address,
		reporter
	};
	const jobs = outcomes.map((outcome) => {
		const job = reportJob(outcome, report, history);
		if (job.result.diff !== null) reporter.about(outcome.job?.label ?? "").details("plan", job.result.diff);
		return job;
	});
	if (jobs.length === 0) reporter.info(leadingResult({ jobs }).message);
	return {
		...report,
		jobs
	};
}
function openStep(values, options, command, host, reporter) {
	const { env, workspace, cancellation, isUntrusted = false } = host;
	const { isDryRun, workingDirectory } = options;
	const connection = readConnection(values, workingDirectory, reporter);
	const consul = readConsul(values, workingDirectory, reporter);
	const client = new Client(connection, command === "heal" ? BUDGETS.heal : BUDGETS.other, reporter);
	client.isDryRun = isDryRun;
	const method = values.text("auth-method");
	if (method) client.login = new Login(client, method, () => idToken(values, host), reporter.secrets);
	const deadline = startDeadline(options.timeoutMs, cancellation, reporter.elapsedMs);
	const api = new Api(client, options.scope, deadline.signal);
	const journal = new Journal(host.openJournal?.(resumptionOf(values, connection)));
	return {
		api,
		nodes: new NodeDirectory(),
		consul,
		reporter,
		deadline,
		cancellation,
		journal,
		followedLogs: { count: 0 },
		env,
		workspace,
		isUntrusted,
		isDryRun
	};
}
async function idToken(values, host) {
	const token = values.text("id-token") ?? await host.idToken?.(values.text("audience"));
	if (!token) throw new UserError("`auth-method` needs a JWT to log in with: set `id-token` or NOMAD_ID_TOKEN.");
	return token;
}
export { stringifyExact as _, disarmCommands as a, INPUTS as c, COMMANDS as d, parseBoolean as f, require__builtin_node_util as g, didYouMean as h, cleanText as i, INPUT_NAMES as l, MAX_BYTES as m, runStep as n, Values as o, decodeText as p, leadingResult as r, mayHoldSecrets as s, finishRollbacks as t, isSeveralPairs as u };

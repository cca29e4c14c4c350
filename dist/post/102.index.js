export const id = 102;
export const ids = [102];
export const modules = {

/***/ 3102:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  post: () => (/* binding */ post)
});

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(7975);
// EXTERNAL MODULE: ./node_modules/lossless-json/lib/esm/index.js + 6 modules
var esm = __webpack_require__(875);
;// CONCATENATED MODULE: ./lib/support/json.js

function json_parseExact(text) {
    return (0,esm/* parse */.qg)(text, null, (digits) => ((0,esm/* isSafeNumber */.Lz)(digits) ? Number(digits) : new esm/* LosslessNumber */._J(digits)));
}
function json_stringifyExact(value) {
    return (0,esm/* stringify */.As)(value) ?? 'null';
}

;// CONCATENATED MODULE: ./lib/model/versions.js


const BOOKKEEPING = new Set([
    'Status',
    'StatusDescription',
    'Stable',
    'Version',
    'VersionTag',
    'SubmitTime',
    'CreateIndex',
    'ModifyIndex',
    'JobModifyIndex',
    'NomadTokenID',
]);
function versions_isSameSpec(a, b) {
    const spec = (job) => JSON.parse(JSON.stringify(job, (key, value) => (BOOKKEEPING.has(key) ? undefined : value)));
    return (0,external_node_util_.isDeepStrictEqual)(spec(a), spec(b));
}
function runsTheSame(a, b) {
    const essence = ({ Meta, TaskGroups }) => {
        const tasks = TaskGroups?.map(({ Name, Tasks }) => [
            Name,
            Tasks?.map((task) => [task.Name, task.Config ?? {}, task.Env ?? {}]),
        ]);
        return JSON.parse(json_stringifyExact([Meta ?? {}, tasks]));
    };
    return (0,external_node_util_.isDeepStrictEqual)(essence(a), essence(b));
}
function versions_autoRevertSource(versions, version) {
    const copy = versions.find((each) => each.Version === version);
    const failed = versions.find((each) => each.Version === version - 1);
    if (!copy || !failed || copy.SubmitTime === failed.SubmitTime)
        return undefined;
    return versions.find((each) => each.Version < failed.Version && each.SubmitTime === copy.SubmitTime && each.Stable)
        ?.Version;
}
function versions_lastStableBefore(versions, version) {
    return versions.find((each) => each.Version < version && each.Stable && !each.Stop);
}
function versionAt(versions, index) {
    return versions.find((each) => each.JobModifyIndex <= index);
}

// EXTERNAL MODULE: external "node:http"
var external_node_http_ = __webpack_require__(7067);
;// CONCATENATED MODULE: ./lib/support/errors.js
class errors_UserError extends Error {
    name = 'UserError';
    place;
    constructor(message, place) {
        super(message);
        this.place = place;
    }
}
function errors_messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}
class errors_OutcomeError extends Error {
    name = 'OutcomeError';
    status;
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

;// CONCATENATED MODULE: ./lib/support/words.js
function words_count(n, noun) {
    return `${n} ${noun}${n === 1 ? '' : 's'}`;
}
function words_shortId(id) {
    return id.slice(0, 8);
}
function oneLine(text, limit = 1000) {
    const line = text.replace(/\s+/g, ' ').trim();
    return line.length > limit ? `${line.slice(0, Math.max(0, line.lastIndexOf(' ', limit)))} …` : line;
}
function words_sentence(text) {
    return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) + (/[.?!]$/.test(text) ? '' : '.');
}
function words_some(items, limit = 3, separator = '; ') {
    const more = items.length > limit ? [`and ${items.length - limit} more`] : [];
    return [...items.slice(0, limit), ...more].join(separator);
}
function kebabCase(name) {
    return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

;// CONCATENATED MODULE: ./lib/nomad/faults.js



const DENIED = /permission denied|acl token (not found|expired|is invalid|lookup failed)|token (is )?expired/i;
const REFUSED = /errors? occurred|enforcing (job modify index|version)|no path to region|can't (revert|promote)|unknown allocation|registration not found|specified job|dispatch (request|did not)|payload|is not periodic|cannot update|healthy allocations|no canaries|nonexistent namespace|at version \d+ not found/i;
const BUSY = /no cluster leader|not ready to serve|leader(ship)? (lost|transfer)|not the leader|keyring|no servers|failed to get conn|connection (refused|reset)|broken pipe|\bEOF\b|i\/o (timeout|deadline)|timed out|timeout|shutdown|shutting down|stream (closed|reset)|broker disabled|try again/i;
const MISSING = /\b(job|alloc|allocation|eval|deployment|node|task|auth-method|variable|namespace)\b.*not (found|started yet)|unknown allocation|no path to node/i;
function classify(status, body) {
    if (status === 429)
        return 'busy';
    if (status > 500 || status === 408)
        return 'gateway';
    const text = body.trim();
    const isStock = text === '' ||
        isMarkup(text) ||
        text.startsWith('{') ||
        text.replace(/^\d+ /, '').toLowerCase() === external_node_http_.STATUS_CODES[status]?.toLowerCase();
    if (isStock)
        return status === 500 ? 'gateway' : status === 413 ? 'refused' : 'foreign';
    if (status === 404)
        return MISSING.test(text) ? 'missing' : 'foreign';
    if (status === 403)
        return DENIED.test(text) ? 'denied' : /disabled|rejected/i.test(text) ? 'refused' : 'foreign';
    if (status === 401)
        return /unable to validate/i.test(text) ? 'refused' : 'foreign';
    if (status !== 500)
        return status === 400 || status === 409 || status === 413 ? 'refused' : 'foreign';
    if (REFUSED.test(text))
        return 'refused';
    if (DENIED.test(text))
        return 'denied';
    return BUSY.test(text) ? 'busy' : 'unclear';
}
class NomadError extends errors_UserError {
    name = 'NomadError';
    fault;
    status;
    body;
    constructor(message, fault, status, body) {
        super(message);
        this.fault = fault;
        this.status = status;
        this.body = body;
    }
}
function faults_isDenial(error) {
    return error instanceof NomadError && error.fault === 'denied';
}
function faults_isNomadError(error, text) {
    return error instanceof NomadError && text.test(error.body);
}
class faults_TransientError extends Error {
    name = 'TransientError';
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
}
function faults_tidyError(body) {
    const text = body.replace(/rpc error: /g, '').replace(/\d+ (errors? occurred|warnings?):\s*\*?/g, '');
    return oneLine(text.trim().replace(/\n\s*\* /g, '; '), 2000);
}
function isMarkup(body) {
    return /^\s*<(?!nil>)/.test(body);
}
function describeReply(status, body) {
    const text = /<title>([^<]*)/i.exec(body)?.[1] ?? (isMarkup(body) ? 'an HTML page' : body);
    return oneLine(`HTTP ${status} ${text.replace(`${status} `, '')}`, 200);
}
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENOENT|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const SETUP_FAULTS = [
    [/ALTNAME_INVALID/, "Set `tls-server-name` to a name in Nomad's certificate, usually server.<region>.nomad."],
    [/CERTIFICATE_REQUIRED/, 'Nomad wants a client certificate: set `client-cert` and `client-key`.'],
    [
        /ALERT_(BAD_CERT|UNKNOWN_CA|CERTIFICATE|HANDSHAKE_FAILURE)/,
        "Set `client-cert` and `client-key` to a pair that Nomad's CA signed.",
    ],
    [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "Renew Nomad's certificate, or the one in `ca-cert`."],
    [
        /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE)/,
        "Set `ca-cert` to the CA that signed Nomad's certificate.",
    ],
    [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'It does not speak TLS: use http:// in `nomad-addr`.'],
    [/^HPE_|HTTPParserError/, 'It does not speak HTTP: check the scheme and the port in `nomad-addr`, usually 4646.'],
    [/\(40[357]\)/, 'The forward proxy refuses: check the credentials in https_proxy, or add the host to no_proxy.'],
    [/^EACCES/, 'This user may not open it: check `nomad-addr`.'],
];
function faults_describeNetworkError(error) {
    const first = error instanceof AggregateError ? error.errors[0] : error;
    const { code = '', name = '', reason } = first;
    const text = typeof reason === 'string' && code.startsWith('ERR_SSL') ? reason : errors_messageOf(first);
    const cause = oneLine(text.includes(code) ? text : `${text} (${code})`, 400);
    const fix = SETUP_FAULTS.find(([pattern]) => pattern.test(`${code} ${name} ${text}`))?.[1];
    return { cause, wasSent: !NEVER_SENT.test(code), fix };
}

// EXTERNAL MODULE: external "node:events"
var external_node_events_ = __webpack_require__(8474);
;// CONCATENATED MODULE: ./lib/support/time.js

const time_NANOS_PER_MS = 1e6;
class time_Interruption extends Error {
    name = 'Interruption';
    status;
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}
const GRACE_MS = { 'timed-out': 1800, cancelled: 900 };
function startDeadline(limitMs, cancellation, spentMs = 0) {
    const main = time_linked();
    const grace = time_linked();
    const interrupt = (reason) => {
        main.abort(reason);
        setTimeout(() => grace.abort(main.signal.reason), GRACE_MS[reason.status]).unref();
    };
    const timedOut = new time_Interruption('timed-out', `Timed out after ${time_formatDuration(limitMs)}`);
    const timer = setTimeout(() => interrupt(timedOut), Math.max(0, limitMs - spentMs)).unref();
    const release = whenAborted(cancellation, () => interrupt(new time_Interruption('cancelled', 'Cancelled')));
    const end = () => {
        clearTimeout(timer);
        release();
        main.abort(time_DONE);
        grace.abort(time_DONE);
    };
    return { signal: main.signal, grace: grace.signal, end };
}
function time_linked(parent) {
    const controller = new AbortController();
    (0,external_node_events_.setMaxListeners)(0, controller.signal);
    if (!parent)
        return controller;
    const release = whenAborted(parent, () => controller.abort(parent.reason));
    whenAborted(controller.signal, release);
    return controller;
}
async function time_within(limitMs, parent, work) {
    const controller = time_linked(parent);
    const reason = () => new time_Interruption('timed-out', `no answer within ${time_formatDuration(limitMs)}`);
    const timer = setTimeout(() => controller.abort(reason()), limitMs);
    try {
        return await abortable(work(controller.signal), controller.signal);
    }
    finally {
        clearTimeout(timer);
        controller.abort(time_DONE);
    }
}
const time_DONE = new time_Interruption('cancelled', 'No longer needed');
function abortable(promise, signal) {
    return new Promise((resolve, reject) => {
        promise.then(resolve, reject).finally(whenAborted(signal, () => reject(signal.reason)));
    });
}
async function time_sleep(ms, signal) {
    let timer;
    const passed = new Promise((resolve) => {
        timer = setTimeout(resolve, ms);
    });
    await abortable(passed, signal).finally(() => clearTimeout(timer));
}
class time_Notifier {
    sleepers = new Set();
    notify() {
        for (const wake of this.sleepers)
            wake();
    }
    wait(ms, signal) {
        signal.throwIfAborted();
        return new Promise((resolve, reject) => {
            const wake = () => {
                clearTimeout(timer);
                this.sleepers.delete(wake);
                signal.removeEventListener('abort', wake);
                if (signal.aborted)
                    reject(signal.reason);
                else
                    resolve();
            };
            const timer = setTimeout(wake, Math.max(0, ms));
            this.sleepers.add(wake);
            signal.addEventListener('abort', wake);
        });
    }
}
function whenAborted(signal, react) {
    if (signal.aborted)
        react();
    else
        signal.addEventListener('abort', react, { once: true });
    return () => signal.removeEventListener('abort', react);
}
function time_formatDuration(ms) {
    if (ms < 59_950)
        return `${Number((ms / 1000).toFixed(ms < 1000 ? 3 : 1))}s`;
    const seconds = Math.round(ms / 1000);
    const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
    return Object.entries(parts)
        .map(([unit, count]) => (count ? count + unit : ''))
        .join('');
}
function elapsed(ms) {
    return ms < 59_950 ? `${(ms / 1000).toFixed(1)}s` : time_formatDuration(ms);
}
function timeStamp(ms) {
    return `[${elapsed(ms).padStart(5)}]`;
}

;// CONCATENATED MODULE: ./lib/release/step.js

function step_contextOf(step, ref, refs) {
    const { id, namespace, region } = ref;
    const spansNamespaces = refs.some((each) => each.namespace !== namespace);
    const hasTwin = refs.some((each) => each.id === id && each.namespace === namespace && each.region !== region);
    const reporter = step.reporter.about(`${id}${spansNamespaces ? `@${namespace}` : ''}${hasTwin && region ? ` in ${region}` : ''}`);
    const api = step.api.in({ namespace, region });
    return { step, ref, label: reporter.job ?? id, api, reporter, deadline: step.deadline, isOneOfMany: refs.length > 1 };
}
function step_graceApi({ api, deadline }) {
    return api.until(deadline.grace);
}
async function step_requireJob({ api, ref }) {
    const { value } = await api.job(ref.id);
    if (!value)
        throw step_missingJobError(ref);
    return value;
}
function step_missingJobError({ id, namespace }) {
    return new UserError(`There is no job "${id}" in namespace "${namespace}". Check \`job\` and \`namespace\`.`);
}

;// CONCATENATED MODULE: ./lib/release/attempt.js



const attempt_READING = 'reading the job; nothing was changed';
async function attempt_attempt(api, activity, work) {
    try {
        return await work();
    }
    catch (error) {
        return endingOf(error, api, activity);
    }
}
function attempt_isEnding(value) {
    return 'status' in value && 'reason' in value;
}
function attempt_eachJob(step, refs, work) {
    const contexts = refs.map((ref) => step_contextOf(step, ref, refs));
    return Promise.all(contexts.map(async (context) => attempt_outcomeFor(context, await attempt_attempt(context.api, attempt_READING, () => work(context)))));
}
function attempt_outcomeFor({ ref, label }, outcome) {
    return { ...outcome, job: { ref, label } };
}
function endingOf(error, api, activity) {
    if (error instanceof time_Interruption)
        return interruptedEnding(error, api, activity);
    if (error instanceof errors_OutcomeError)
        return { status: error.status, cause: 'rollout', reason: error.message };
    if (error instanceof errors_UserError)
        return { status: 'failed', cause: 'refused', reason: error.message, place: error.place };
    return { status: 'failed', cause: 'lost-contact', reason: `Unexpected error while ${activity}: ${errors_messageOf(error)}` };
}
function causeOfInterruption({ status }) {
    return status === 'timed-out' ? 'deadline' : 'cancelled';
}
function lastAnswer(api) {
    return api?.client.trouble ? `; Nomad's last answer: ${api.client.trouble}` : '';
}
async function attempt_bestEffort({ reporter, step }, what, read) {
    try {
        return await read();
    }
    catch (error) {
        const isCancelled = step.cancellation.aborted || (error instanceof Interruption && error.status === 'cancelled');
        if (!isCancelled)
            reporter.warning(`Cannot read ${what}: ${messageOf(error)}`);
        return undefined;
    }
}
function interruptedEnding(error, api, activity) {
    if (error.status === 'timed-out' && api?.client.isUnanswered) {
        return { status: 'failed', cause: 'lost-contact', reason: api.client.silence().message };
    }
    const reason = `${error.message} while ${activity}${lastAnswer(api)}`;
    return { status: error.status, cause: causeOfInterruption(error), reason };
}

;// CONCATENATED MODULE: ./lib/writes/ownership.js


function ownership_pendingVersionOf(prior, submission) {
    return { follows: prior?.JobModifyIndex ?? 0, digest: digestOf(submission) };
}
async function ownership_isOurVersion(api, stored, pending, definition) {
    const submission = await api.submission(stored.ID, stored.Version);
    if (submission)
        return digestOf(submission) === pending.digest;
    if (!definition || !runsTheSame(definition.job, stored))
        return false;
    return !definition.isLatest || (await api.plan(definition.job, true)).Diff?.Type !== 'Edited';
}
function digestOf({ Source, VariableFlags, Variables }) {
    const flags = Object.entries(VariableFlags ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    return (0,external_node_crypto_.createHash)('sha256')
        .update(JSON.stringify([Source, flags, Variables ?? '']))
        .digest('hex');
}

;// CONCATENATED MODULE: ./lib/writes/write.js

function write_writeOnce(api, write, readBack) {
    let mayHaveLanded = false;
    let wasAccepted = false;
    return api.client.retry(async () => {
        const landed = mayHaveLanded ? await readBack(wasAccepted) : undefined;
        if (landed !== undefined)
            return landed;
        try {
            return await write();
        }
        catch (error) {
            const late = mayHaveLanded && error instanceof NomadError ? await readBack(wasAccepted) : undefined;
            if (late !== undefined)
                return late;
            mayHaveLanded ||= error instanceof faults_TransientError && error.mayHaveLanded;
            wasAccepted ||= error instanceof faults_TransientError && error.wasAccepted;
            throw error;
        }
    }, api.signal);
}

;// CONCATENATED MODULE: ./lib/writes/register.js






async function register_readPrior(api, id) {
    const { value, index } = await api.job(id);
    return { job: value, index };
}
function register_requireIndex(id, prior, checkIndex) {
    const actual = prior?.JobModifyIndex ?? 0;
    if (checkIndex === undefined || checkIndex === actual)
        return;
    const state = !prior
        ? 'does not exist'
        : checkIndex === 0
            ? `exists already, at index ${actual}`
            : `has changed, and is at index ${actual}`;
    throw new UserError(`\`check-index\` is ${checkIndex}, but job "${id}" ${state}. Nothing was registered: plan again.`);
}
async function register_register(api, request, first) {
    for (let prior = first;;) {
        const spec = request.jobFor(prior.job);
        register_requireIndex(spec.ID, prior.job, request.checkIndex);
        try {
            const write = () => api.register(spec, request.submission, prior.job?.JobModifyIndex ?? 0, request.flags);
            const reply = await writeOnce(api, write, (wasAccepted) => readBack(api, spec, prior, request, wasAccepted));
            return await readRegistered(api, spec, prior.job, reply, request.stream);
        }
        catch (error) {
            if (!isNomadError(error, /Enforcing job modify index/))
                throw error;
            await sleep(100, api.signal);
            prior = await register_readPrior(api, spec.ID);
        }
    }
}
async function readBack(api, spec, prior, { submission, stream }, wasAccepted) {
    const id = spec.ID;
    const versions = await api.versions(id);
    const isLater = (job) => job.JobModifyIndex > (prior.job?.JobModifyIndex ?? prior.index);
    const isGone = versions.length === 0;
    const mayBeCollected = isGone && (prior.index === 0 || (await api.job(id)).index !== prior.index);
    const next = mayBeCollected
        ? await stream?.recall((job) => job.ID === id && isLater(job), api.signal)
        : versions.findLast(isLater);
    if (!next && isGone && wasAccepted) {
        throw new OutcomeError('unknown', 'Nomad accepted the job, but it was collected or purged before it could be read. It was not registered again');
    }
    if (!next)
        return undefined;
    const sent = { job: spec, isLatest: next === versions[0] };
    if (!(await isOurVersion(api, next, pendingVersionOf(prior.job, submission), sent))) {
        throw new OutcomeError('superseded', `Nomad's reply to the register was lost, and someone else has registered version ${versions[0]?.Version} since`);
    }
    const heard = stream?.heard().flatMap(({ evaluation }) => evaluation ?? []) ?? [];
    const evaluation = [...heard, ...(await api.evaluations(id)).value].find((each) => each.JobID === id && each.CreateIndex === next.JobModifyIndex);
    return { EvalID: evaluation?.ID ?? '', EvalCreateIndex: next.JobModifyIndex, JobModifyIndex: next.JobModifyIndex };
}
async function readRegistered(api, spec, prior, reply, stream) {
    const job = await storedJob(api, spec, prior, reply, stream);
    const changed = job.JobModifyIndex !== prior?.JobModifyIndex;
    const index = changed ? job.JobModifyIndex : reply.EvalCreateIndex || job.ModifyIndex;
    return { job, prior, changed, evalId: reply.EvalID || undefined, index, warnings: reply.Warnings };
}
async function storedJob(api, spec, prior, reply, stream) {
    const at = reply.JobModifyIndex;
    if (prior && at <= prior.ModifyIndex)
        return prior;
    const { value: current } = await api.job(spec.ID);
    if (current && current.JobModifyIndex <= at)
        return current;
    const isMadeByUs = at === reply.EvalCreateIndex;
    const listed = current ? versionAt(await api.versions(spec.ID), at) : undefined;
    if (listed && (listed.JobModifyIndex === at || !isMadeByUs))
        return listed;
    const heard = await stream?.recall((job) => job.ID === spec.ID && job.JobModifyIndex === at, api.signal);
    return heard ?? (prior && reply.EvalID && !isMadeByUs ? prior : register_presumed(spec, prior, at, api.scope.namespace));
}
function register_presumed(spec, prior, index, namespace) {
    return {
        Datacenters: null,
        ...spec,
        Type: spec.Type ?? 'service',
        Namespace: namespace,
        TaskGroups: spec.TaskGroups ?? [],
        Status: 'pending',
        Stop: false,
        Stable: false,
        SubmitTime: 0,
        Version: prior ? prior.Version + 1 : 0,
        CreateIndex: prior?.CreateIndex ?? index,
        ModifyIndex: index,
        JobModifyIndex: index,
    };
}

;// CONCATENATED MODULE: ./lib/writes/revert.js





async function revert_revertJob(api, current, stable) {
    const readBack = async () => {
        const next = (await api.versions(current.ID)).find((each) => each.Version === current.Version + 1);
        if (!next || !versions_isSameSpec(next, stable))
            return undefined;
        return { EvalID: '', EvalCreateIndex: next.JobModifyIndex, JobModifyIndex: next.JobModifyIndex };
    };
    const reply = await write_writeOnce(api, () => api.revert(current.ID, stable.Version, current.Version), readBack).catch((error) => {
        if (!faults_isNomadError(error, /enforcing version/))
            throw error;
        throw new errors_OutcomeError('superseded', `another version replaced version ${current.Version} first, and was left in place`);
    });
    return readRegistered(api, stable, current, reply);
}

;// CONCATENATED MODULE: ./lib/model/status.js
const STATUSES = {
    successful: { exitCode: 0, help: 'This version is healthy everywhere it should run, or the batch work exited 0, or the command did its work' },
    submitted: { exitCode: 0, help: 'Nomad accepted the change, and `detach` asked not to wait' },
    scheduled: { exitCode: 0, help: 'A periodic or parameterized job is registered; nothing runs yet' },
    'awaiting-promotion': { exitCode: 0, help: 'The canaries are healthy and wait for a person or `command: promote`' },
    failed: { exitCode: 1, help: 'The rollout or the work failed; Nomad reverted or refused it; someone stopped it; a system job has no eligible node; an input is bad; Nomad never answered; or `probe` failed' },
    'timed-out': { exitCode: 3, help: '`timeout` passed. The message says what was still awaited; lack of capacity is waited out' },
    superseded: { exitCode: 4, help: 'Another version replaced this one before it finished' },
    unknown: { exitCode: 5, help: 'Every trace of the outcome is gone' },
    cancelled: { exitCode: 130, help: 'The step got SIGINT or SIGTERM. Nomad carries on, unless `rollback` is set' },
    skipped: { exitCode: 1, help: 'Only in `results`: the job is in a later stage than one that failed, and was never started' },
};
function status_isGreen(status) {
    return STATUSES[status].exitCode === 0;
}

;// CONCATENATED MODULE: ./lib/watch/diagnosis.js






const KIND_LIMIT = 3;
const BYTES_PER_LINE = 512;
const TAIL_BYTES = { least: 16 * 1024, most: 1024 * 1024 };
async function diagnosis_diagnose(api, view, culprit, logLines, reporter) {
    const placement = view.obstacles.length > 0 ? [{ title: 'Placement', text: view.obstacles.join('\n') }] : [];
    const sections = await Promise.all(suspects(view, culprit).map(async ({ alloc, alike }) => {
        const cause = causeOf(alloc);
        const tasks = Object.entries(alloc.TaskStates ?? {}).filter(([name]) => name === cause?.task || (!cause?.task && isMain(name, alloc, view)));
        const others = alike > 1 ? `, and ${count(alike - 1, 'other')} like it` : '';
        const title = `${cause?.text ?? `${alloc.Name} is ${alloc.ClientStatus}`} (${nameOf(alloc)}${others})`;
        const events = tasks.flatMap(([name, state]) => eventLines(state, tasks.length > 1 ? `${name}: ` : ''));
        const started = tasks.filter(([, state]) => hasStarted(state)).slice(0, KIND_LIMIT);
        const logs = logLines > 0 ? await Promise.all(started.map(([name]) => tails(api, alloc, name, logLines, reporter))) : [];
        return [{ title, text: events.join('\n') }, ...logs.flat()];
    }));
    return [...placement, ...sections.flat()];
}
function suspects(view, culprit) {
    const isUnwell = (alloc) => !hasSucceeded(alloc, view.job) &&
        (alloc.DeploymentStatus?.Healthy !== true || alloc.upSince === undefined) &&
        (alloc.DesiredStatus === 'run' || alloc.ClientStatus === 'failed');
    const unwell = view.own.filter(isUnwell).sort((a, b) => b.CreateIndex - a.CreateIndex);
    const explained = unwell.filter(causeOf);
    const isAwaited = isBatchWork(view.job) || (view.deployment !== undefined && view.deployment.Status !== 'successful');
    const slow = unwell.filter((alloc) => isAwaited || alloc.upSince === undefined);
    const kinds = new Map();
    for (const alloc of new Set([
        ...(culprit ? [view.snapshot.allocations.get(culprit.ID) ?? culprit] : []),
        ...(explained.length > 0 ? explained : slow),
    ])) {
        const key = `${alloc.TaskGroup} ${causeOf(alloc)?.text}`;
        const kind = kinds.get(key) ?? { alloc, alike: 0 };
        kind.alike++;
        kinds.set(key, kind);
    }
    return [...kinds.values()].slice(0, KIND_LIMIT);
}
function isMain(task, alloc, { job }) {
    return !groupOf(alloc, job)?.Tasks?.find(({ Name }) => Name === task)?.Lifecycle;
}
function hasStarted({ State, Events }) {
    return State === 'running' || (Events ?? []).some(({ Type }) => Type === 'Started' || Type === 'Terminated');
}
function eventLines({ Events }, prefix) {
    return (Events ?? []).map(({ Time, Type, DisplayMessage }) => {
        const time = new Date(Time / NANOS_PER_MS || 0).toISOString().slice(11, 19);
        return `${time}  ${prefix}${Type}${DisplayMessage ? `: ${DisplayMessage}` : ''}`;
    });
}
async function tails(api, alloc, task, lines, reporter) {
    const bytes = Math.min(TAIL_BYTES.most, Math.max(TAIL_BYTES.least, lines * BYTES_PER_LINE));
    const name = `task "${task}" in allocation ${shortId(alloc.ID)}`;
    try {
        const types = ['stderr', 'stdout'];
        const texts = await api.briefly((brief) => Promise.all(types.map((type) => brief.logTail(alloc.ID, task, type, bytes))));
        if (texts.every((text) => text === null))
            reporter.warning(`Nomad no longer has the logs of ${name}.`);
        return texts.flatMap((text, at) => text?.trim() ? [{ title: `${types[at]} of ${name}`, text: lastLines(text, lines, bytes) }] : []);
    }
    catch (error) {
        reporter.warning(`Cannot show the logs of ${name}: ${messageOf(error)}`);
        return [];
    }
}
function lastLines(text, lines, bytes) {
    const isCut = Buffer.byteLength(text) >= bytes;
    const all = text.trimEnd().split('\n');
    const whole = !isCut ? all : all.length > 1 ? all.slice(1) : [`…${all[0]?.slice(TAIL_BYTES.least / 4)}`];
    return whole.slice(-lines).join('\n');
}

;// CONCATENATED MODULE: ./lib/watch/troubles.js

class troubles_Troubles {
    options;
    constructor(options) {
        this.options = options;
    }
    notice(_view) { }
    async finish(api, failure) {
        if (!failure)
            return;
        const { reporter, logLines } = this.options;
        const sections = await diagnose(api, failure.view, failure.culprit, failure.withLogs ? logLines : 0, reporter);
        for (const { title, text } of sections)
            reporter.diagnosis(title, text);
    }
}

;// CONCATENATED MODULE: ./lib/model/deployment.js
function hasFinished({ Status }) {
    return Status === 'successful' || Status === 'failed' || Status === 'cancelled';
}
function groupsIn(deployment) {
    return new Map(Object.entries(deployment?.TaskGroups ?? {}).flatMap(([name, group]) => (group ? [[name, group]] : [])));
}
function awaitsPromotion(group) {
    return group.DesiredCanaries > 0 && !group.Promoted;
}

;// CONCATENATED MODULE: ./lib/writes/deployment.js



async function promoteDeployment(api, jobId, { ID }) {
    const isNeedless = async () => {
        const deployment = (await api.deployments(jobId)).value.find((each) => each.ID === ID);
        return (!deployment || hasFinished(deployment) || ![...groupsIn(deployment).values()].some(awaitsPromotion) || undefined);
    };
    await write_writeOnce(api, () => api.promote(ID), isNeedless).catch(async (error) => {
        if (!faults_isNomadError(error, /healthy allocations/) && !(await isNeedless()))
            throw error;
    });
}

// EXTERNAL MODULE: external "node:net"
var external_node_net_ = __webpack_require__(7030);
// EXTERNAL MODULE: ./node_modules/compare-versions/lib/umd/index.js
var umd = __webpack_require__(2026);
;// CONCATENATED MODULE: ./lib/verdict/eligibility.js

function whyUnavailable(node, job) {
    const datacenters = job.Datacenters ?? ['*'];
    const pool = job.NodePool || 'default';
    if (!datacenters.some((pattern) => matchesGlob(pattern, node.Datacenter))) {
        return `it is in datacenter ${node.Datacenter}`;
    }
    if (pool !== 'all' && pool !== (node.NodePool || 'default'))
        return `it is in node pool ${node.NodePool}`;
    if (node.Status !== 'ready')
        return `it is ${node.Status}`;
    if (node.Drain)
        return 'it is draining';
    return node.SchedulingEligibility === 'eligible' ? undefined : 'it is drained or marked ineligible';
}
function whyFiltered(node, job, group) {
    const tasks = group.Tasks ?? [];
    const driver = tasks.find(({ Driver }) => Driver && node.Drivers && !node.Drivers[Driver]?.Healthy)?.Driver;
    if (driver)
        return `its ${driver} driver is missing or unhealthy`;
    if (!node.Attributes)
        return undefined;
    const volume = Object.values(group.Volumes ?? {}).find(({ Type, Source }) => Type === 'host' && !Object.hasOwn(node.HostVolumes ?? {}, Source));
    if (volume)
        return `it has no host volume "${volume.Source}"`;
    const constraints = [job, group, ...tasks].flatMap((each) => each.Constraints ?? []);
    const broken = constraints.find((constraint) => holds(constraint, node) === false);
    return broken && `constraint "${[broken.LTarget, broken.Operand, broken.RTarget].join(' ').trim()}" excludes it`;
}
function eligibility_hasHiddenFilters(job) {
    const isPlain = (port) => !port.HostNetwork || port.HostNetwork === 'default';
    return job.TaskGroups.some((group) => group.Tasks?.some((task) => task.Resources?.Devices?.length) ||
        Object.keys(group.Volumes ?? {}).length > 0 ||
        group.Networks?.some((net) => (net.Mode || 'host') !== 'host' ||
            ![...(net.ReservedPorts ?? []), ...(net.DynamicPorts ?? [])].every(isPlain)) ||
        [job, group].some((each) => each.Constraints?.some(({ Operand }) => Operand === 'distinct_property')));
}
function eligibility_nodeValue(name, node) {
    const own = {
        'node.unique.id': node.ID,
        'node.unique.name': node.Name,
        'node.datacenter': node.Datacenter,
        'node.class': node.NodeClass ?? '',
        'node.pool': node.NodePool,
    };
    const [table, key] = name.startsWith('attr.')
        ? [node.Attributes, name.slice(5)]
        : name.startsWith('meta.')
            ? [node.Meta, name.slice(5)]
            : [own, name];
    return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
function holds({ LTarget, RTarget, Operand }, node) {
    const resolve = (target) => target.startsWith('${') ? eligibility_nodeValue(target.slice(2, -1), node) : target;
    const [left, right] = [resolve(LTarget), resolve(RTarget)];
    if (Operand === 'is_set' || Operand === 'is_not_set')
        return (left !== undefined) === (Operand === 'is_set');
    if (Operand === '!=' || Operand === 'not')
        return left !== right;
    const test = Object.hasOwn(OPERATORS, Operand) ? OPERATORS[Operand] : undefined;
    if (!test)
        return undefined;
    return left !== undefined && right !== undefined && test(left, right);
}
const equals = (left, right) => left === right;
const containsAll = (left, right) => items(right).every((item) => items(left).includes(item));
const OPERATORS = {
    '=': equals,
    '==': equals,
    is: equals,
    '<': (left, right) => order(left, right) < 0,
    '<=': (left, right) => order(left, right) <= 0,
    '>': (left, right) => order(left, right) > 0,
    '>=': (left, right) => order(left, right) >= 0,
    regexp: matchesRegexp,
    set_contains: containsAll,
    set_contains_all: containsAll,
    set_contains_any: (left, right) => items(right).some((item) => items(left).includes(item)),
    version: matchesVersion,
    semver: matchesVersion,
};
function items(text) {
    return text.split(',').map((item) => item.trim());
}
function order(left, right) {
    const difference = left && right ? Number(left) - Number(right) : Number.NaN;
    return Number.isNaN(difference) ? Number(left > right) - Number(left < right) : difference;
}
function matchesRegexp(text, pattern) {
    if (/\[\[:|\\[AzQpP]/.test(pattern))
        return undefined;
    try {
        return new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '').test(text);
    }
    catch {
        return undefined;
    }
}
function matchesVersion(version, ranges) {
    const verdicts = items(ranges).map((range) => {
        const [, operator = '=', wanted = ''] = /^(>=|<=|!=|~>|[<>=])?\s*(.*)$/.exec(range) ?? [];
        if (!(0,umd.validate)(version) || !(0,umd.validate)(wanted))
            return undefined;
        if (operator !== '~>')
            return (0,umd.compare)(version, wanted, operator);
        const fixed = wanted.split('.').slice(0, -1);
        return (0,umd.compare)(version, wanted, '>=') && fixed.every((part, at) => version.split('.')[at] === part);
    });
    return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}
function matchesGlob(pattern, text) {
    const parts = pattern.split('*').map((part) => part.replace(/\W/g, '\\$&'));
    return new RegExp(`^${parts.join('.*')}$`).test(text);
}

;// CONCATENATED MODULE: ./lib/services/catalog.js


const VARIABLE = /\$\{\s*([^{}]+?)\s*\}/g;
const NODE_VARIABLE = /^(attr|meta|node)\.|^NOMAD_DC$/;
const ALLOCATION_VARIABLE = /^NOMAD_((SHORT_)?ALLOC_ID|(HOST_)?(IP|PORT|ADDR)_)/;
function catalog_servicesOf(job) {
    return (job.TaskGroups ?? []).flatMap((group) => [undefined, ...(group.Tasks ?? [])].flatMap((task) => ((task ?? group).Services ?? []).map((service) => ({
        service,
        group,
        task,
        provider: service.Provider || 'consul',
    }))));
}
function catalog_interpolate(text, declared, site) {
    const values = runtimeValues(declared, site);
    const expanded = expand(text, declared, site.job).replace(VARIABLE, (whole, name) => {
        return (values.get(name) ?? (site.node && nodeValue(name === 'NOMAD_DC' ? 'node.datacenter' : name, site.node)) ?? whole);
    });
    return expanded.includes('${') ? undefined : expanded;
}
function catalog_dependsOnNode(text, declared, job) {
    return variablesIn(expand(text, declared, job)).some((name) => NODE_VARIABLE.test(name));
}
function catalog_survivesReschedule(text, declared, job) {
    return !variablesIn(expand(text, declared, job)).some((name) => NODE_VARIABLE.test(name) || ALLOCATION_VARIABLE.test(name));
}
function catalog_consulName(name) {
    return `${name}.service.consul`;
}
function catalog_serviceId({ service, group, task }, alloc, name) {
    return `_nomad-task-${alloc.ID}-${task?.Name ?? `group-${group.Name}`}-${name}-${service.PortLabel ?? ''}`;
}
function expand(text, { group, task }, job) {
    const meta = Object.entries({ ...job.Meta, ...group.Meta, ...task?.Meta }).flatMap(([key, value]) => [key, key.toUpperCase(), key.replace(/[^\w.]/g, '_')].map((name) => [
        `NOMAD_META_${name}`,
        value,
    ]));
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
        'node.region': job.Region,
        NOMAD_GROUP_NAME: group.Name,
        NOMAD_TASK_NAME: task?.Name,
        NOMAD_ALLOC_ID: alloc.ID,
        NOMAD_SHORT_ALLOC_ID: shortId(alloc.ID),
        NOMAD_ALLOC_NAME: alloc.Name,
        NOMAD_ALLOC_INDEX: /\[(\d+)\]$/.exec(alloc.Name)?.[1],
    }));
}
function variablesIn(text) {
    return [...text.matchAll(VARIABLE)].map(([, name = '']) => name);
}

;// CONCATENATED MODULE: ./lib/nomad/proxy.js


function proxyFor(url, env) {
    const read = (name) => (env[name] || env[name.toUpperCase()] || '').trim();
    const name = url.protocol === 'https:' ? 'https_proxy' : 'http_proxy';
    const proxy = read(name);
    if (!proxy)
        return undefined;
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    const exceptions = [
        'localhost',
        '127.0.0.0/8',
        '::1',
        ...read('no_proxy')
            .toLowerCase()
            .split(/[\s,]+/),
    ];
    if (exceptions.some((entry) => entry !== '' && matches(entry, host, port)))
        return undefined;
    const uri = proxy.includes('://') ? proxy : `http://${proxy}`;
    if (!/^https?:/i.test(uri) || !URL.canParse(uri)) {
        throw new errors_UserError(`${name} is not an HTTP or HTTPS proxy's URL. Correct it, or add ${host} to no_proxy.`);
    }
    return uri;
}
function matches(entry, host, port) {
    if (entry === '*' || entry === host)
        return true;
    const [network = '', bits] = entry.split('/');
    if (bits !== undefined)
        return (0,external_node_net_.isIP)(host) !== 0 && proxy_isWithin(host, network, Number(bits));
    const [, name = entry, onlyPort = port] = /^\[?(.+?)\]?:(\d+)$/.exec((0,external_node_net_.isIP)(entry) ? '' : entry) ?? [];
    if (onlyPort !== port)
        return false;
    const domain = name.replace(/^\*(?=\.)|^\[|\]$/g, '');
    return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}
function proxy_isWithin(address, network, bits) {
    const family = (0,external_node_net_.isIP)(network);
    if (family === 0 ||
        family !== (0,external_node_net_.isIP)(address) ||
        !(Number.isInteger(bits) && bits >= 0 && bits <= (family === 4 ? 32 : 128)))
        return false;
    const type = family === 4 ? 'ipv4' : 'ipv6';
    const range = new external_node_net_.BlockList();
    range.addSubnet(network, bits, type);
    return range.check(address, type);
}

;// CONCATENATED MODULE: ./lib/services/ports.js

const PRIVATE = (/* unused pure expression or super */ null && ([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '100.64.0.0/10',
    '169.254.0.0/16',
    'fc00::/7',
    'fe80::/10',
]));
const LOOPBACK = (/* unused pure expression or super */ null && (['127.0.0.0/8', '::1/128']));
function ports_labelsOf(job) {
    return [...new Set((job.TaskGroups ?? []).flatMap(labelsOfGroup))];
}
function labelsOfGroup(group) {
    return networksOf(group)
        .flatMap(portsOf)
        .map((port) => port.Label)
        .sort();
}
function ports_defaultLabel(job) {
    const labels = ports_labelsOf(job);
    return labels.includes('http') ? 'http' : labels[0];
}
function ports_isStatic(group, label) {
    return networksOf(group).some((network) => network.ReservedPorts?.some((port) => port.Label === label));
}
function ports_boundPorts({ AllocatedResources: resources }) {
    const networks = [
        ...(resources?.Shared?.Networks ?? []),
        ...Object.values(resources?.Tasks ?? {}).flatMap((task) => task.Networks ?? []),
    ];
    const legacy = networks.flatMap((network) => portsOf(network).map((port) => ({ ...port, HostIP: network.IP })));
    const bound = new Map();
    for (const { Label, HostIP, Value } of [...(resources?.Shared?.Ports ?? []), ...legacy]) {
        if (HostIP && !bound.has(Label))
            bound.set(Label, { host: HostIP, port: Value });
    }
    return bound;
}
function ports_formatEndpoint({ host, port }) {
    const name = host.includes(':') ? `[${host}]` : host;
    return port ? `${name}:${port}` : name;
}
function ports_reachOf(host) {
    const isIn = (range) => isWithin(host, range.split('/')[0] ?? '', Number(range.split('/')[1]));
    return LOOPBACK.some(isIn) ? 'loopback' : PRIVATE.some(isIn) ? 'private' : undefined;
}
function networksOf(group) {
    return [...(group.Networks ?? []), ...(group.Tasks ?? []).flatMap((task) => task.Resources?.Networks ?? [])];
}
function portsOf(network) {
    return [...(network.ReservedPorts ?? []), ...(network.DynamicPorts ?? [])];
}

;// CONCATENATED MODULE: ./lib/services/address.js





const PUBLIC_ATTRIBUTES = (/* unused pure expression or super */ null && ([
    /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv4$/,
    /^unique\.platform\.gce\.network\..+\.external-ip\.\d+$/,
    /^unique\.platform\.aws\.public-hostname$/,
    /^unique\.platform\.(aws|azure|digitalocean)\.public-ipv6$/,
]));
function address_checkAddressInputs(jobs, { port, probe, addressMode, advertise }, _reporter) {
    const labels = [...new Set(jobs.flatMap(labelsOf))];
    const subject = jobs.length === 1 ? `job "${jobs[0]?.ID}" has` : 'the jobs have';
    if (port !== undefined && !labels.includes(port)) {
        const fix = labels.length > 0 ? `Use one of: ${labels.join(', ')}.` : 'Declare it in a `network` block, or leave `port` out.';
        throw new UserError(`\`port\` is "${port}", but ${subject} ${labels.length > 0 ? 'no such port label' : 'no ports'}. ${fix}`);
    }
    if (addressMode === 'consul' && !jobs.flatMap(servicesOf).some(({ provider }) => provider === 'consul')) {
        throw new UserError(`\`address-mode\` is consul, but ${subject} no Consul service. Add one, or use another mode.`);
    }
    if (probe && labels.length === 0 && !advertise?.port && addressMode !== 'consul') {
        throw new UserError(`\`probe\` needs an address, but ${subject} no ports. Declare one, or set \`advertise-address\` to a host:port.`);
    }
}
function address_labelFor(job, { port }) {
    if (port === undefined)
        return defaultLabel(job);
    return labelsOf(job).includes(port) ? port : undefined;
}
function publicHostOf(node) {
    const attributes = Object.entries(node?.Attributes ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    const found = PUBLIC_ATTRIBUTES.flatMap((name) => attributes.filter(([key]) => name.test(key)).map(([, value]) => value));
    return [node?.Meta?.public_address, ...found].map((host) => host?.trim().replace(/^\[|\]$/g, '')).find(Boolean);
}
function address_chooseAddress(job, running, nodes, inputs) {
    const { addressMode, advertise } = inputs;
    const label = address_labelFor(job, inputs);
    const bound = running.flatMap((alloc) => {
        const own = label === undefined ? undefined : boundPorts(alloc).get(label);
        const publicHost = addressMode === 'public' ? publicHostOf(nodes.get(alloc.NodeID)) : undefined;
        return own ? [{ alloc, port: own.port, host: publicHost ?? own.host, isPublic: publicHost !== undefined }] : [];
    });
    const choice = { all: bound, best: undefined, isStable: false, warnings: [], remarks: [] };
    const first = bound.find((each) => each.isPublic) ?? bound[0];
    const alloc = first?.alloc ?? running[0];
    if (!alloc)
        return choice;
    const group = groupOf(alloc, job);
    const hasStaticPort = group !== undefined && label !== undefined && isStatic(group, label);
    if (advertise && addressMode !== 'auto') {
        choice.warnings.push(`\`advertise-address\` is ignored, because \`address-mode\` is ${addressMode}.`);
    }
    if (advertise && addressMode === 'auto' && (advertise.port || first)) {
        const isStable = advertise.port !== undefined || hasStaticPort;
        if (!isStable)
            choice.remarks.push(`Port "${label}" is dynamic, so \`address\` changes at the next reschedule. Give \`advertise-address\` a port, or make the port static.`);
        return { ...choice, best: { host: advertise.host, port: advertise.port ?? first?.port }, isStable };
    }
    const services = servicesOf(job).filter((each) => each.group === group);
    const onPort = services.filter(({ service }) => service.PortLabel === label);
    const candidates = [
        ...onPort,
        ...services.filter(({ service }) => isNumeric(service.PortLabel) && (inputs.port === undefined || onPort.length === 0)),
    ];
    const named = (declared, template, format) => {
        const text = interpolate(template, declared, { job, alloc, node: nodes.get(alloc.NodeID) });
        const { PortLabel } = declared.service;
        const port = isNumeric(PortLabel) ? Number(PortLabel) : first?.port;
        if (!text || isIP(text))
            return undefined;
        const isStable = (isNumeric(PortLabel) || hasStaticPort) && survivesReschedule(template, declared, job);
        return { ...choice, best: { host: format(text), port }, isStable };
    };
    if (addressMode === 'consul') {
        const declared = [...candidates, ...services].find(({ provider }) => provider === 'consul');
        const found = declared && named(declared, declared.service.Name ?? '', consulName);
        if (found?.best?.port && !hasStaticPort && !isNumeric(declared?.service.PortLabel)) {
            choice.warnings.push(`Port "${label}" is dynamic: only the SRV record of ${found.best.host} knows it after a reschedule. Make the port static for a stable \`address\`.`);
        }
        if (found)
            return found;
        if (first)
            choice.warnings.push(`The Consul name of ${declared ? `service "${declared.service.Name}"` : `group "${group?.Name}"`} cannot be worked out, so \`address\` is the allocation's own.`);
    }
    if (addressMode === 'auto') {
        const found = candidates.map((declared) => named(declared, declared.service.Address ?? '', String)).find(Boolean);
        if (found)
            return found;
    }
    if (!first)
        return choice;
    const hidden = [...new Set(bound.filter((each) => !each.isPublic).map((each) => each.alloc.NodeName))];
    if (addressMode === 'public' && hidden.length > 0) {
        choice.warnings.push(`No public address is known for node ${hidden.slice(0, 5).join(', ')}, so its own is used. Set the node meta \`public_address\`, or \`advertise-address\`.`);
    }
    const reach = reachOf(first.host);
    const isAskedFor = inputs.port !== undefined || inputs.probe !== undefined;
    (isAskedFor ? choice.warnings : choice.remarks).push(`\`address\` (${formatEndpoint(first)}) is one allocation's own${reach ? ` ${reach} address` : ''}, and short-lived: it ends with the next reschedule or deploy. Set \`advertise-address\` for a stable one.`);
    return { ...choice, best: first };
}
function isNumeric(label) {
    return /^\d+$/.test(label ?? '');
}

;// CONCATENATED MODULE: ./lib/services/orphans.js





const RECHECK_MS = 2000;
const LIST_THRESHOLD = 5;
async function orphans_readRegistrations(api, names) {
    return (await Promise.all([...new Set(names)].map((name) => api.registrations(name)))).flat();
}
async function orphans_findOrphans(api, registrations, listed, reporter) {
    let suspects = withoutLive(registrations, listed);
    if (new Set(suspects.map((each) => each.AllocID)).size > LIST_THRESHOLD) {
        suspects = withoutLive(suspects, await api.namespaceAllocations());
    }
    const found = await withDeadAllocation(api, suspects, reporter);
    if (found.length === 0)
        return [];
    await sleep(RECHECK_MS, api.signal);
    const ids = new Set(found.map((each) => each.ID));
    const again = await orphans_readRegistrations(api, found.map((each) => each.ServiceName));
    return withDeadAllocation(api, again.filter((each) => ids.has(each.ID)), reporter);
}
async function orphans_settleOrphans(api, orphans, prune, reporter) {
    const troubles = new Set();
    const remove = (orphan) => api.deleteRegistration(orphan).then(() => true, (error) => {
        troubles.add(messageOf(error));
        return false;
    });
    const outputs = await Promise.all(orphans.map(async (orphan) => {
        const address = formatEndpoint({ host: orphan.Address, port: orphan.Port });
        return {
            name: orphan.ServiceName,
            id: orphan.ID,
            allocId: orphan.AllocID,
            jobId: orphan.JobID,
            address,
            pruned: prune && (await remove(orphan)),
        };
    }));
    for (const pruned of [true, false]) {
        const lines = outputs
            .filter((each) => each.pruned === pruned)
            .map(({ name, address, id }) => `${name} at ${address}: ${id}`);
        if (lines.length === 0)
            continue;
        const fate = pruned ? 'Deleted' : 'Found';
        const advice = pruned
            ? ''
            : prune
                ? ` ${some([...troubles], 1)}`
                : ' Traffic may still be sent there; `prune-services` deletes them.';
        reporter.warning(`${fate} ${count(lines.length, 'orphaned service registration')}.${advice}\n${some(lines, 20, '\n')}`);
        if (lines.length > 20)
            reporter.details('All of those registrations', lines.join('\n'));
    }
    return outputs;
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
        for (const id of queue) {
            try {
                const { value, absence } = await api.briefly((brief) => brief.allocation(id), 3000);
                if (value ? value.ID === id && hasEnded(value) : absence === 'alloc not found')
                    dead.add(id);
            }
            catch (error) {
                api.signal.throwIfAborted();
                troubles.push(messageOf(error));
            }
        }
    };
    await Promise.all(Array.from({ length: 6 }, work));
    if (troubles.length > 0)
        reporter.warning(`Keeping the registrations of ${count(troubles.length, 'allocation')} that could not be read: ${troubles[0]}`);
    return registrations.filter((each) => dead.has(each.AllocID));
}

;// CONCATENATED MODULE: ./lib/services/inventory.js








function inventory_currentAllocations({ job, own }) {
    const index = (alloc) => Number(/\[(\d+)\]$/.exec(alloc.Name)?.[1] ?? 0);
    const key = (alloc) => `${alloc.NodeName} ${alloc.NodeID} ${alloc.ID}`;
    return job.TaskGroups.flatMap((group) => [...byAllocationIndex(own, group, job).values()]
        .flatMap((slot) => (slot.some(isLive) ? slot.filter(isLive) : (newest(slot) ?? [])))
        .filter((alloc) => isLive(alloc) || alloc.ClientStatus === 'failed' || (isBatchWork(job) && hasEnded(alloc)))
        .map((alloc) => ({ alloc, index: index(alloc), key: key(alloc) }))
        .sort((a, b) => a.index - b.index || (a.key < b.key ? -1 : 1))
        .map(({ alloc }) => alloc));
}
function inventory_describeAllocation(alloc, job, isHealthy) {
    const isWell = isHealthy && !isBatchWork(job) && isUp(alloc, job);
    return {
        id: alloc.ID,
        name: alloc.Name,
        group: alloc.TaskGroup,
        node: alloc.NodeName,
        status: alloc.ClientStatus,
        healthy: alloc.ClientStatus === 'failed' ? false : isWell || (alloc.DeploymentStatus?.Healthy ?? null),
        ports: Object.fromEntries([...(isLive(alloc) ? boundPorts(alloc) : [])].map(([label, port]) => [label, formatEndpoint(port)])),
    };
}
async function inventory_addPorts(api, job, allocations) {
    let awaited = allocations.filter(isLive);
    for (;;) {
        const listed = await api.allocationsWithPorts(job.ID);
        const byId = new Map(listed.map((each) => [each.ID, each]));
        awaited = awaited.filter((each) => !byId.has(each.ID));
        if (awaited.length > 0) {
            const stubs = (await api.allocations(job.ID)).value;
            const live = new Set(stubs.filter(isLive).map((each) => each.ID));
            if (stubs.length > 0 || (await api.job(job.ID)).value === null) {
                awaited = awaited.filter((each) => live.has(each.ID));
            }
        }
        if (awaited.length === 0) {
            const refresh = (alloc) => {
                const fresh = byId.get(alloc.ID);
                if (!isLive(alloc))
                    return [alloc];
                return fresh
                    ? [{ ...alloc, ClientStatus: fresh.ClientStatus, AllocatedResources: fresh.AllocatedResources }]
                    : [];
            };
            return { allocations: allocations.flatMap(refresh), listed };
        }
        await sleep(500, api.signal);
    }
}
async function inventory_registrationsUnder(api, jobs) {
    const names = jobs
        .flatMap(servicesOf)
        .flatMap(({ service, provider }) => (provider === 'nomad' ? (service.Name ?? []) : []));
    const id = names.some((name) => name.includes('${')) ? jobs[0]?.ID : undefined;
    const learned = id === undefined ? [] : (await api.jobRegistrations(id)).map((each) => each.ServiceName);
    return readRegistrations(api, [...names.filter((name) => !name.includes('${')), ...learned]);
}
function inventory_describeServices(job, running, registrations, nodes) {
    const registered = groupBy(registrations, (each) => each.AllocID);
    const inConsul = servicesOf(job).filter(({ provider }) => provider === 'consul');
    return running.flatMap((alloc) => {
        const site = { job, alloc, node: nodes.get(alloc.NodeID) };
        const own = (registered.get(alloc.ID) ?? []).map(({ ServiceName, ID, Address, Port }) => {
            return {
                name: ServiceName,
                provider: 'nomad',
                id: ID,
                address: formatEndpoint({ host: Address, port: Port }),
                dnsName: null,
                allocId: alloc.ID,
            };
        });
        const declared = inConsul
            .filter(({ group, task }) => group.Name === alloc.TaskGroup && (!task || alloc.TaskStates?.[task.Name]?.State !== 'dead'))
            .map((each) => {
            const { Name = '', Address, PortLabel = '' } = each.service;
            const name = interpolate(Name, each, site);
            const bound = boundPorts(alloc).get(PortLabel);
            const host = (Address && interpolate(Address, each, site)) || bound?.host;
            const address = host ? formatEndpoint({ host, port: bound?.port ?? (Number(PortLabel) || undefined) }) : '';
            return {
                name: name ?? Name,
                provider: 'consul',
                id: serviceId(each, alloc, name ?? Name),
                address,
                dnsName: name ? consulName(name) : null,
                allocId: alloc.ID,
            };
        });
        return [...own, ...declared].sort((a, b) => (a.id < b.id ? -1 : 1));
    });
}

;// CONCATENATED MODULE: ./lib/release/inventory.js










const ORPHAN_CHECK_MS = 15_000;
async function inventory_readInventory(context, view, status, { addresses: options, pruneServices }) {
    const { reporter } = context;
    const { job } = view;
    if (isParent(job))
        return undefined;
    const isHealthy = isGreen(status);
    const known = currentAllocations(view);
    if (!options || status === 'submitted') {
        return { facts: { allocations: known.map((alloc) => describeAllocation(alloc, job, isHealthy)) } };
    }
    const api = graceApi(context);
    const registrations = await bestEffort(context, 'the service registrations', () => api.briefly((brief) => registrationsUnder(brief, [job])));
    const found = await readPorts(context, job, known, isHealthy);
    const allocations = found?.allocations ?? known;
    const running = allocations.filter((alloc) => isUp(alloc, job));
    const nodes = await readNodeDetails(context, job, running, options);
    const choice = chooseAddress(job, running, nodes, options);
    if (isHealthy) {
        for (const text of choice.warnings)
            reporter.warning(text);
        for (const text of choice.remarks)
            reporter.info(text);
    }
    const toCheck = status === 'cancelled' ? [] : (registrations ?? []);
    return {
        best: choice.best ?? null,
        facts: {
            allocations: allocations.map((alloc) => describeAllocation(alloc, job, isHealthy)),
            addresses: choice.all.map(formatEndpoint),
            address: choice.best ? formatEndpoint(choice.best) : null,
            addressStable: choice.isStable,
            services: describeServices(job, running, registrations ?? [], nodes),
            orphanedServices: await inventory_checkForOrphans(context, toCheck, pruneServices, found?.listed),
        },
    };
}
async function inventory_checkForOrphans(context, registrations, prune, listed) {
    const { ref, reporter, step } = context;
    if (registrations.length === 0)
        return [];
    const check = async (brief) => {
        const orphans = await findOrphans(brief, registrations, listed ?? (await brief.allocations(ref.id)).value, reporter);
        return settleOrphans(brief, orphans, prune && !step.isDryRun, reporter);
    };
    const what = 'the allocations behind the service registrations';
    return (await bestEffort(context, what, () => graceApi(context).briefly(check, ORPHAN_CHECK_MS))) ?? [];
}
async function readPorts(context, job, known, isHealthy) {
    if (labelsOf(job).length === 0 || known.length === 0)
        return undefined;
    const api = graceApi(context);
    return bestEffort(context, 'the addresses', () => isHealthy ? addPorts(api, job, known) : api.briefly((brief) => addPorts(brief, job, known)));
}
async function readNodeDetails(context, job, running, { addressMode }) {
    const directory = context.step.nodes;
    const isNeeded = addressMode === 'public' ||
        servicesOf(job).some((each) => dependsOnNode(`${each.provider === 'consul' ? each.service.Name : ''}${each.service.Address}`, each, job));
    const ids = isNeeded ? [...new Set(running.map((alloc) => alloc.NodeID))] : [];
    const nodes = await Promise.all(ids.map((id) => directory.detail(graceApi(context), id)));
    if (nodes.includes(undefined) && directory.trouble) {
        context.reporter.warning(`Cannot read the nodes' attributes: ${directory.trouble}`);
    }
    return new Map(ids.map((id, at) => [id, nodes[at]]));
}

// EXTERNAL MODULE: ./node_modules/undici/index.js
var undici = __webpack_require__(6752);
;// CONCATENATED MODULE: ./lib/services/probe.js







const ATTEMPT_MS = 3000;
async function probe_probe({ endpoint, isTls, kind, limitMs }, signal) {
    let trouble = 'no answer';
    const attempt = (inner) => kind === 'tcp' ? knock(endpoint, inner) : get(endpoint, isTls, kind, inner);
    try {
        await within(limitMs, signal, (bounded) => pRetry((number) => within(ATTEMPT_MS * number, bounded, attempt), {
            retries: Number.POSITIVE_INFINITY,
            minTimeout: 100,
            maxTimeout: 1000,
            signal: bounded,
            onFailedAttempt: ({ error }) => {
                trouble = describeNetworkError(error).cause;
            },
        }));
        return undefined;
    }
    catch {
        return trouble;
    }
}
async function knock({ host, port = 80 }, signal) {
    const socket = connect({ host, port }).on('error', () => { });
    await once(socket, 'connect', { signal }).finally(() => socket.destroy());
}
async function get(endpoint, isTls, path, signal) {
    const origin = `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`;
    const { pathname, search } = new URL(origin + path);
    const client = new Client(origin);
    try {
        const { statusCode, body } = await client.request({
            method: 'GET',
            path: pathname + search,
            headers: { 'user-agent': 'nomad-deploy' },
            signal,
        });
        body.on('error', () => { });
        if (statusCode >= 400)
            throw new Error(`HTTP ${statusCode}`);
    }
    finally {
        await client.destroy();
    }
}

;// CONCATENATED MODULE: ./lib/release/probe-gate.js




async function probe_gate_probeAddress({ reporter, deadline, isOneOfMany }, job, inventory, options) {
    const endpoint = inventory?.best;
    if (!options?.probe || endpoint === undefined)
        return undefined;
    const { probe: kind, probeTimeoutMs: limitMs, advertise } = options;
    const lead = 'The deployment itself succeeded, but';
    if (!endpoint?.port) {
        if (labelFor(job, options) === undefined && isOneOfMany)
            return undefined;
        return { status: 'failed', cause: 'gate', reason: `${lead} there is no running address to probe` };
    }
    const address = formatEndpoint(endpoint);
    const began = Date.now();
    reporter.progress(`probing ${address}${kind === 'tcp' ? '' : kind}`);
    const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443;
    const trouble = await probe({ endpoint, isTls, kind, limitMs }, deadline.signal);
    if (trouble === undefined)
        return void reporter.progress(`${address} answers`);
    if (deadline.signal.reason?.status === 'cancelled') {
        const reason = `Cancelled while probing ${address}. The deployment itself succeeded`;
        return { status: 'cancelled', cause: 'cancelled', reason, isUnderWay: true };
    }
    const reason = `${lead} ${address} did not pass the probe in ${formatDuration(Date.now() - began)}: ${trouble}. ${adviceFor(endpoint, trouble)}`;
    return { status: 'failed', cause: 'gate', reason };
}
function adviceFor({ host }, trouble) {
    if (trouble.startsWith('HTTP '))
        return 'The address is in reach; check the path in `probe`';
    const reach = reachOf(host);
    if (reach === 'loopback') {
        return "It is a loopback address, which only the allocation's own node can reach; check too that the task listens on it";
    }
    if (reach === 'private') {
        return 'It is a private address, which a runner outside that network cannot reach; use `advertise-address` or `address-mode: public`';
    }
    return 'A firewall may keep the runner out, the runner may not resolve the name, or the task may listen on another interface';
}

;// CONCATENATED MODULE: ./lib/support/collections.js
function collections_groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key);
        if (group)
            group.push(item);
        else
            groups.set(key, [item]);
    }
    return groups;
}
function collections_sum(numbers) {
    return numbers.reduce((total, each) => total + each, 0);
}
function collections_newest(items) {
    let best;
    for (const item of items)
        if (!best || item.CreateIndex > best.CreateIndex)
            best = item;
    return best;
}

;// CONCATENATED MODULE: ./lib/model/allocation.js


function allocation_groupOf(alloc, job) {
    return job.TaskGroups?.find((group) => group.Name === alloc.TaskGroup);
}
function allocation_hasEnded(alloc) {
    return alloc.ClientStatus === 'complete' || alloc.ClientStatus === 'failed' || alloc.ClientStatus === 'lost';
}
function allocation_isLive(alloc) {
    return (!alloc.isGone &&
        alloc.DesiredStatus === 'run' &&
        (alloc.ClientStatus === 'pending' || alloc.ClientStatus === 'running'));
}
function allocation_isUp(alloc, job) {
    if (!allocation_isLive(alloc) || alloc.ClientStatus !== 'running')
        return false;
    return (allocation_groupOf(alloc, job)?.Tasks ?? []).every((task) => {
        const state = alloc.TaskStates?.[task.Name];
        return !state || (!state.Failed && (state.State === 'running' || (task.Lifecycle && !task.Lifecycle.Sidecar)));
    });
}
function restartsOf(alloc) {
    return collections_sum(Object.values(alloc.TaskStates ?? {}).map((task) => task.Restarts));
}
function allocation_hasSucceeded(alloc, job) {
    if (alloc.ClientStatus !== 'complete' || alloc.ClientDescription?.includes('max_run_duration'))
        return false;
    const tasks = allocation_groupOf(alloc, job)?.Tasks ?? [];
    const leader = tasks.filter((task) => task.Leader);
    const finished = (task) => {
        const events = alloc.TaskStates?.[task.Name]?.Events ?? [];
        const end = events.findLastIndex((event) => event.Type === 'Terminated');
        if (end < 0)
            return alloc.DesiredStatus === 'run' && !events.some(isKill);
        const start = events.findLastIndex((event) => event.Type === 'Started');
        return start < end && !exitCodeOf(events[end]) && !events.slice(start + 1, end).some(isKill);
    };
    return (leader.length > 0 ? leader : tasks.filter((task) => !task.Lifecycle)).every(finished);
}
function mayBeRescheduled(alloc, job) {
    const policy = allocation_groupOf(alloc, job)?.ReschedulePolicy;
    if (alloc.NextAllocation || alloc.DesiredStatus !== 'run' || policy?.Unlimited)
        return true;
    if (!policy)
        return false;
    const recent = alloc.RescheduleTracker?.Events?.filter((event) => alloc.ModifyTime - event.RescheduleTime < policy.Interval);
    return (recent?.length ?? 0) < policy.Attempts;
}
function allocation_nameOf(alloc) {
    return `allocation ${words_shortId(alloc.ID)} on ${alloc.NodeName || words_shortId(alloc.NodeID)}`;
}
function isKill(event) {
    return event?.Type === 'Killing' || event?.Type === 'Killed';
}
function exitCodeOf(event) {
    return Number(event?.Details?.exit_code ?? event?.ExitCode ?? 0);
}

;// CONCATENATED MODULE: ./lib/verdict/cause.js



const TROUBLE = /^(Driver Failure|Setup Failure|Failed |Task hook failed|Disk Resources Exceeded)/;
const STALLS = /^(Template|Driver|Downloading Artifacts)$/;
function cause_causeOf(alloc) {
    const blame = ([, state]) => (state.Failed ? 0 : state.Restarts > 0 ? 1 : 2);
    const tasks = Object.entries(alloc.TaskStates ?? {}).sort((a, b) => blame(a) - blame(b));
    for (const describe of [crashOf, complaintOf]) {
        for (const [task, state] of tasks) {
            const cause = describe(state);
            if (cause)
                return { task, exitCode: cause.exitCode, text: oneLine(`task "${task}" ${cause.text}`, 500) };
        }
    }
    const text = alloc.DesiredDescription || alloc.ClientDescription || `it is ${alloc.ClientStatus}`;
    return allocation_isLive(alloc) ? undefined : { task: undefined, text: oneLine(text), exitCode: undefined };
}
function crashOf({ Events, Failed, Restarts }) {
    const events = Events ?? [];
    if (!Failed && Restarts === 0)
        return undefined;
    const event = events.findLast((each, at) => TROUBLE.test(each.Type) || (each.Type === 'Terminated' && !isKill(events[at - 1])) || (Failed && isOwnKill(each)));
    if (!event)
        return undefined;
    if (event.Type !== 'Terminated')
        return { text: `failed (${event.Type}): ${event.DisplayMessage}` };
    const exitCode = exitCodeOf(event);
    const signal = Number(event.Details?.signal);
    const how = event.Details?.oom_killed === 'true'
        ? 'ran out of memory (OOM) and exited'
        : signal
            ? `got signal ${signal} and exited`
            : 'exited';
    return { text: `${how} with code ${exitCode}`, exitCode };
}
function complaintOf({ Events, State }) {
    const last = Events?.at(-1);
    const unhealthy = Events?.findLast((event) => event.Type === 'Alloc Unhealthy' || event.Type === 'Restart Signaled');
    const stall = Events?.findLast((event) => event.Type === 'Template') ?? (last && STALLS.test(last.Type) ? last : undefined);
    if (State === 'pending' && stall)
        return { text: `has not started: ${stall.DisplayMessage}` };
    return unhealthy && { text: `is unhealthy: ${unhealthy.DisplayMessage}` };
}
function isOwnKill(event) {
    return event.Type === 'Killing' && /fail|error/i.test(event.DisplayMessage ?? '');
}
function blame(alloc) {
    return `${cause_causeOf(alloc)?.text ?? `it is ${alloc.ClientStatus}`} (${allocation_nameOf(alloc)})`;
}
function worstAllocation({ own }) {
    const unwell = own.filter((each) => each.DeploymentStatus?.Healthy !== true || each.ClientStatus === 'failed');
    return (collections_newest(unwell.filter((each) => each.ClientStatus === 'failed')) ??
        collections_newest(unwell.filter((each) => cause_causeOf(each)?.task)));
}

;// CONCATENATED MODULE: ./lib/verdict/placement.js

function placement_describePlacement(failures) {
    return Object.entries(failures ?? {}).map(([group, metrics]) => `group "${group}" cannot be placed: ${causes(metrics).join(', ')}`);
}
function causes(metrics) {
    const isSample = metrics.NodesEvaluated === 1 &&
        metrics.NodesExhausted === 1 &&
        Object.values(metrics.NodesAvailable ?? {}).some((n) => n > 1);
    const more = isSample && metrics.CoalescedFailures ? [`and ${words_count(metrics.CoalescedFailures, 'more placement')} failed`] : [];
    const found = [
        ...Object.entries(metrics.DimensionExhausted ?? {}).map(([what, n]) => `${what} exhausted on ${words_count(n, 'node')}`),
        ...Object.entries(metrics.ConstraintFiltered ?? {}).map(([what, n]) => `constraint "${what}" excludes ${words_count(n, 'node')}`),
        ...(metrics.QuotaExhausted ?? []).map((what) => `quota reached (${what})`),
    ];
    if (found.length > 0)
        return [...found, ...more];
    if (metrics.NodesEvaluated === 0)
        return ['no node is ready and eligible in its datacenters and node pool'];
    return [`none of ${words_count(metrics.NodesEvaluated, 'node')} fits`];
}

;// CONCATENATED MODULE: ./lib/verdict/snapshot.js



class snapshot_Snapshot {
    target;
    job;
    goneAt;
    wasStopped = false;
    evaluations = new Map();
    deployments = new Map();
    witnessed = new Set();
    allocations = new Map();
    versions = [];
    summary;
    nodes;
    stream = 'none';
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
        if (target.evalId)
            this.expect(target.evalId, target.since, now);
        this.knownFailures = target.failuresBefore;
    }
    expect(id, index, now) {
        const JobID = this.target.job.ID;
        this.evaluations.set(id, {
            ID: id,
            JobID,
            Status: 'pending',
            TriggeredBy: 'job-register',
            CreateIndex: index,
            ModifyIndex: index,
        });
        this.touch(true, now);
    }
    takeJob(job, now) {
        if (!job) {
            const isNews = this.goneAt === undefined;
            this.goneAt ??= now;
            return this.touch(isNews, now);
        }
        const hasReturned = this.goneAt !== undefined;
        this.goneAt = undefined;
        return this.touch(this.noteJob(job) || hasReturned, now);
    }
    takeEvaluations(list, index, now) {
        return this.touch(merge(this.evaluations, list, index, (each) => each), now);
    }
    takeDeployments(list, index, now) {
        for (const deployment of list)
            if (!hasFinished(deployment))
                this.witnessed.add(deployment.ID);
        return this.touch(merge(this.deployments, list, index, (each) => each), now);
    }
    takeAllocations(list, index, now, clockOffsetMs = 0) {
        const { evalId, since } = this.target;
        const changed = merge(this.allocations, list, index, (alloc, known) => {
            const predatesUs = this.allocationsIndex === undefined && (!evalId || alloc.CreateIndex < since);
            return this.see(alloc, known, now, predatesUs ? startedAt(alloc) - clockOffsetMs : now);
        });
        this.allocationsIndex = index;
        return this.touch(changed, now);
    }
    takeEvent({ job, evaluation, allocation, stoppedAt }, now) {
        if (job)
            this.touch(this.noteJob(job), now);
        if (stoppedAt && stoppedAt > this.target.since)
            this.wasStopped = this.touch(true, now);
        if (evaluation && isNewer(evaluation, this.evaluations)) {
            this.evaluations.set(evaluation.ID, evaluation);
            this.touch(true, now);
        }
        if (allocation && isNewer(allocation, this.allocations)) {
            const known = this.allocations.get(allocation.ID);
            this.allocations.set(allocation.ID, this.see({ ...allocation, JobVersion: this.versionOf(allocation, known) }, known, now, now));
            this.touch(true, now);
        }
    }
    noteJob(job) {
        if (job.JobModifyIndex > this.target.job.JobModifyIndex) {
            this.replacedAt = Math.min(this.replacedAt, job.JobModifyIndex);
        }
        if (job.ModifyIndex <= this.job.ModifyIndex)
            return false;
        this.job = job;
        return true;
    }
    versionOf(alloc, known) {
        const { job, evalId } = this.target;
        if (alloc.EvalID === evalId && alloc.ModifyIndex < this.replacedAt)
            return job.Version;
        if (known)
            return known.JobVersion;
        return alloc.CreateIndex > job.JobModifyIndex && alloc.CreateIndex < this.replacedAt ? job.Version : -1;
    }
    see(alloc, known, now, startGuess) {
        const wasWell = known ? known.ClientStatus !== 'failed' : alloc.CreateIndex >= this.target.since;
        if (alloc.ClientStatus === 'failed' && wasWell && this.knownFailures !== undefined)
            this.knownFailures++;
        const isSameRun = known && restartsOf(known) === restartsOf(alloc) && Object.is(startedAt(known), startedAt(alloc));
        const upSince = Math.min((isSameRun && known.upSince) || now, startGuess || now);
        return {
            ...alloc,
            firstSeenAt: known?.firstSeenAt ?? now,
            upSince: allocation_isUp(alloc, this.target.job) ? upSince : undefined,
        };
    }
    touch(changed, now) {
        if (changed) {
            this.changedAt = now;
            this.revision++;
            this.summary = undefined;
        }
        return changed;
    }
}
function snapshot_failuresIn(summary) {
    return collections_sum(Object.values(summary?.Summary ?? {}).map((group) => group.Failed));
}
function startedAt(alloc) {
    const running = Object.values(alloc.TaskStates ?? {}).filter((task) => task.State === 'running');
    return running.length === 0 ? Number.NaN : Math.max(...running.map((task) => Date.parse(task.StartedAt ?? '')));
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
        if (old && old.ModifyIndex > item.ModifyIndex)
            continue;
        changed ||= !old || old.ModifyIndex !== item.ModifyIndex || old.isGone === true;
        known.set(item.ID, see(item, old));
    }
    for (const [id, old] of known) {
        if (listed.has(id) || old.isGone || (index > 1 && old.ModifyIndex > index))
            continue;
        known.set(id, { ...old, isGone: true });
        changed = true;
    }
    return changed;
}

;// CONCATENATED MODULE: ./lib/model/job.js
function countOf(group) {
    return group.Count ?? 1;
}
function job_isParent(job) {
    return Boolean(job.Periodic || (job.ParameterizedJob && !job.Dispatched));
}
function job_isBatchWork({ Type }) {
    return Type === 'batch' || Type === 'sysbatch';
}
function job_runsOnEveryNode({ Type }) {
    return Type === 'system' || Type === 'sysbatch';
}
function job_needsEventStream(job) {
    return !job_isParent(job) && (job_isBatchWork(job) || job_runsOnEveryNode(job));
}

;// CONCATENATED MODULE: ./lib/verdict/view.js




function view_viewOf(snapshot, now) {
    const { job, since } = snapshot.target;
    const reborn = snapshot.job.CreateIndex > job.CreateIndex ? snapshot.job.CreateIndex : Number.POSITIVE_INFINITY;
    const allocations = [...snapshot.allocations.values()].filter((each) => each.CreateIndex >= job.CreateIndex && each.CreateIndex < reborn);
    const deployment = collections_newest([...snapshot.deployments.values()].filter((each) => each.JobCreateIndex === job.CreateIndex && each.JobVersion === job.Version));
    const open = [...snapshot.evaluations.values()].filter((each) => !each.isGone && ['pending', 'blocked'].includes(each.Status));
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
        isHistory: deployment !== undefined && deployment.CreateIndex < since && !snapshot.witnessed.has(deployment.ID),
        own: allocations.filter((each) => each.JobVersion === job.Version),
        earlier: allocations.filter((each) => each.JobVersion >= 0 && each.JobVersion < job.Version),
        evaluations,
        isEvaluating: open.some((each) => each.Status === 'pending' && !isDelayed(each)),
        isQuiet: open.every((each) => each.TriggeredBy === 'max-disconnect-timeout'),
        obstacles: open.some((each) => each.Status === 'blocked') ? placement_describePlacement(refusals[0]?.FailedTGAllocs) : [],
    };
}
function view_byAllocationIndex(allocations, group, job) {
    const members = allocations.filter((each) => each.TaskGroup === group.Name);
    return collections_groupBy(members, (each) => (job_runsOnEveryNode(job) ? each.NodeID : each.Name));
}
function hasUnlistedAllocations({ snapshot }) {
    const counted = collections_sum(Object.values(snapshot.summary?.Summary ?? {}).map((group) => group.Starting + group.Running));
    return counted > 0 && ![...snapshot.allocations.values()].some(allocation_isLive);
}
function isDelayed({ WaitUntil, TriggeredBy }) {
    return Date.parse(WaitUntil ?? '') > 0 || TriggeredBy === 'failed-follow-up';
}

;// CONCATENATED MODULE: ./lib/verdict/coverage.js








function coverage_survey(view) {
    const { snapshot, evaluations, since } = view;
    const last = evaluations
        .filter((each) => each.Status === 'complete' && each.QueuedAllocations)
        .sort((a, b) => b.ModifyIndex - a.ModifyIndex)[0];
    const finished = evaluations.filter((each) => each.CreateIndex >= since && (each.Status === 'complete' || (each.isGone && each.Status === 'pending')));
    const index = collections_newest(finished)?.CreateIndex ?? 0;
    const hasUnseenFailure = snapshot_failuresIn(snapshot.summary) > (snapshot.knownFailures ?? Number.POSITIVE_INFINITY);
    const refusals = placement_describePlacement(last?.FailedTGAllocs);
    const queuedOf = ({ Name }) => Math.max(0, (last && last.ModifyIndex >= index
        ? last.QueuedAllocations?.[Name]
        : snapshot.summary?.Summary?.[Name]?.Queued) ?? 0);
    const nodes = new Map(snapshot.nodes?.map((node) => [node.ID, node]));
    const placements = view.groups.flatMap((group) => {
        const own = view_byAllocationIndex(view.own, group, view.job);
        const earlier = view_byAllocationIndex(view.earlier, group, view.job);
        const ruling = { index, queued: queuedOf(group), refusals, hasUnseenFailure };
        const inherits = view.job.Type === 'sysbatch' &&
            own.size === 0 &&
            index > 0 &&
            !last?.FailedTGAllocs?.[group.Name] &&
            !view.isEvaluating;
        return [...new Set([...nodes.keys(), ...own.keys(), ...earlier.keys()])].map((nodeId) => {
            const older = earlier.get(nodeId) ?? [];
            const history = inherits
                ? older.filter((each) => each === collections_newest(older) && allocation_hasEnded(each))
                : (own.get(nodeId) ?? []);
            const node = nodes.get(nodeId);
            const name = node?.Name || collections_newest([...history, ...older])?.NodeName || words_shortId(nodeId);
            return { group, nodeId, node: name, history, ...stateOf(view, group, node, history, older, ruling) };
        });
    });
    return { placements, queued: collections_sum(view.groups.map(queuedOf)), refusals, hasUnseenFailure };
}
function stateOf({ job, snapshot }, group, node, history, older, ruling) {
    const last = collections_newest(history);
    const live = node?.Status === 'down' ? undefined : history.find(allocation_isLive);
    const outdated = older.find(allocation_isLive);
    const cause = last && cause_causeOf(last)?.text;
    const hasCrashed = last?.ClientStatus === 'failed' || (last?.ClientStatus === 'complete' && last.DesiredStatus === 'run');
    const crashed = { state: 'crashed', alloc: last, why: `its allocation failed: ${cause}` };
    if (job.Type === 'sysbatch') {
        const done = history.find((each) => allocation_hasSucceeded(each, job));
        if (done)
            return { state: 'done', alloc: done, why: 'its work is done' };
        if (hasCrashed)
            return crashed;
    }
    if (live)
        return { state: 'live', alloc: live, why: cause_causeOf(live)?.text ?? `its allocation is ${live.ClientStatus}` };
    const unavailable = node ? whyUnavailable(node, job) : snapshot.nodes && 'it has left the cluster';
    if (outdated && !unavailable) {
        return { state: 'outdated', alloc: outdated, why: `it still runs version ${outdated.JobVersion}` };
    }
    const excuse = unavailable ?? (node && whyFiltered(node, job, group));
    if (job.Type === 'sysbatch' && last) {
        return { state: 'missing', alloc: last, why: `its work did not finish: ${excuse ?? cause}` };
    }
    if (excuse)
        return { state: 'excluded', why: excuse };
    if (!last && older.some((each) => each.DesiredStatus === 'run' && each.ModifyIndex > ruling.index)) {
        return { state: 'missing', why: 'the allocation of an older version has ended, and nothing replaced it' };
    }
    const isPassedOver = ruling.index > (last?.ModifyIndex ?? 0) && ruling.queued === 0 && !ruling.hasUnseenFailure;
    if (hasCrashed && (node || !isPassedOver))
        return crashed;
    const hasVanished = last?.isGone && !allocation_hasEnded(last) && last.DesiredStatus === 'run';
    if (!node && !hasCrashed && !hasVanished) {
        return { state: 'excluded', why: `its allocation was stopped${cause ? `: ${cause}` : ''}` };
    }
    if (isPassedOver)
        return { state: 'excluded', why: 'the scheduler filters it out', isPresumed: true };
    return { state: 'missing', alloc: last, why: (ruling.queued > 0 && ruling.refusals[0]) || 'it has no allocation' };
}
function coverage_coverageOf(view, { placements, queued }) {
    const isWell = ({ state, alloc }) => view.job.Type === 'sysbatch' ? state === 'done' : state === 'live' && alloc !== undefined && allocation_isUp(alloc, view.job);
    const nodes = [...collections_groupBy(placements, (placement) => placement.nodeId).values()].map((here) => {
        const due = here.filter((placement) => placement.state !== 'excluded');
        const flaw = due.length > 0 ? due.find((placement) => !isWell(placement)) : here[0];
        return { node: here[0]?.node ?? '', eligible: due.length > 0, reason: flaw?.why };
    });
    const unnamed = view.snapshot.nodes ? 0 : Math.ceil(queued / Math.max(1, view.groups.length));
    return {
        running: nodes.filter(({ reason }) => reason === undefined).length,
        eligible: nodes.filter(({ eligible }) => eligible).length + unnamed,
        nodes: nodes
            .flatMap(({ reason, ...node }) => (reason === undefined ? [] : [{ ...node, reason }]))
            .sort((a, b) => (a.node < b.node ? -1 : 1)),
    };
}

;// CONCATENATED MODULE: ./lib/release/rollout-facts.js





function rollout_facts_describeRollout({ reporter }, view, waited) {
    const { job, deployment, snapshot } = view;
    const evalId = snapshot.target.evalId ?? view.evaluations.find((each) => each.CreateIndex === job.JobModifyIndex)?.ID;
    const facts = versionFacts(job, evalId);
    if (waited.status === 'submitted' || isParent(job))
        return facts;
    const hasRun = waited.status === 'successful' && isBatchWork(job) && view.groups.length > 0;
    return {
        ...facts,
        deploymentId: deployment?.ID ?? null,
        deploymentStatus: deployment?.Status ?? null,
        rolledBackTo: waited.rolledBackTo ?? null,
        exitCode: hasRun ? 0 : ((waited.culprit && causeOf(waited.culprit)?.exitCode) ?? null),
        ...(runsOnEveryNode(job) && { coverage: reportCoverage(reporter, view, waited.status) }),
    };
}
function reportCoverage(reporter, view, status) {
    const found = survey(view);
    const coverage = coverageOf(view, found);
    const others = coverage.nodes.map(({ node, reason }) => `not on ${node}: ${reason}`);
    const tally = `Coverage: ${view.job.Type === 'system' ? 'running' : 'done'} on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`;
    reporter.details(view.snapshot.nodes ? tally : `${tally} (listing the other nodes takes node:read)`, some(others, 50, '\n'));
    const idle = view.groups.filter((group) => found.placements.every((placement) => placement.group !== group || placement.state === 'excluded'));
    if (status === 'successful') {
        for (const { Name } of idle)
            reporter.warning(`Group "${Name}" has no eligible node, and runs nowhere.`);
    }
    return { ...coverage, nodes: coverage.nodes.map((each) => ({ ...each, reason: reporter.clean(each.reason) })) };
}

;// CONCATENATED MODULE: ./lib/verdict/common.js


const CRASH_LIMIT = 3;
const common_GRACE_MS = { seen: 2000, unseen: 10_000 };
const EVALUATING = { status: 'waiting', reason: 'waiting for the scheduler' };
function failure(culprit, remark) {
    return { status: 'failed', reason: [blame(culprit), remark].filter(Boolean).join(', '), culprit };
}
function crashesIn(slot, { since }) {
    return slot.filter((each) => each.ClientStatus === 'failed' && each.CreateIndex >= since).length;
}
function awaitPlacement(view, down, final) {
    if (view.obstacles.length > 0)
        return { status: 'waiting', reason: view.obstacles.join('; ') };
    const reason = down ? `waiting for a replacement: ${blame(down)}` : 'waiting for the allocations to appear';
    if (!view.isQuiet)
        return down || !view.isEvaluating ? { status: 'waiting', reason } : EVALUATING;
    if (hasUnlistedAllocations(view))
        return { status: 'waiting', reason, isDoubtful: true };
    const until = view.snapshot.changedAt + (down && !down.isGone ? common_GRACE_MS.seen : common_GRACE_MS.unseen);
    return view.now < until ? { status: 'waiting', reason, until, isDoubtful: true } : final;
}
function worstOf(verdicts) {
    const final = verdicts.find((each) => each && each.status !== 'waiting');
    const waits = verdicts.filter((each) => each?.status === 'waiting');
    if (final || waits.length === 0)
        return final;
    let until = Number.POSITIVE_INFINITY;
    for (const wait of waits)
        until = Math.min(until, wait.until ?? until);
    const reason = [...new Set(waits.map((each) => each.reason))].slice(0, 3).join('; ');
    return { status: 'waiting', reason, until, isDoubtful: waits.some((each) => each.isDoubtful) };
}

;// CONCATENATED MODULE: ./lib/verdict/batch.js







function judgeBatch(view) {
    const { job, groups, own } = view;
    const isDone = (slot) => slot.some((each) => allocation_hasSucceeded(each, job));
    const slots = groups.map((group) => ({
        wanted: countOf(group),
        all: [...view_byAllocationIndex(own, group, job).values()],
    }));
    const wanted = collections_sum(slots.map((each) => each.wanted));
    const done = collections_sum(slots.map((each) => Math.min(each.wanted, each.all.filter(isDone).length)));
    const isEarlierResult = ranBefore(own, view);
    if (wanted === 0 && view.isEvaluating)
        return EVALUATING;
    if (done === wanted) {
        const reason = wanted === 0
            ? `version ${job.Version} has a count of 0, and nothing runs`
            : `${done} of ${words_count(wanted, 'allocation')} exited 0`;
        return { status: 'successful', reason, isEarlierResult };
    }
    const open = slots
        .flatMap((each) => each.all)
        .filter((slot) => !isDone(slot))
        .flatMap((slot) => slot.find(allocation_isLive) ?? collections_newest(slot) ?? []);
    const spent = open.find((each) => each.ClientStatus === 'failed' && !mayBeRescheduled(each, job));
    const live = open.filter(allocation_isLive);
    if (spent) {
        return { ...failure(spent, live.length > 0 ? `while ${live.length} more carry on` : undefined), isEarlierResult };
    }
    const tally = `${done} of ${wanted} done, ${live.filter((each) => each.ClientStatus === 'running').length} running`;
    if (done + live.length >= wanted) {
        const slow = live.find(cause_causeOf);
        return { status: 'waiting', reason: slow ? `${tally}; ${blame(slow)}` : tally };
    }
    const down = collections_newest(open.filter((each) => !allocation_isLive(each)));
    if (!down || (down.isGone && down.ClientStatus !== 'failed')) {
        const reason = `${wanted - done - live.length} of ${words_count(wanted, 'allocation')} left no trace of an outcome`;
        const refused = collections_newest(view.evaluations);
        const isRefused = refused?.Status === 'failed';
        return awaitPlacement(view, undefined, isRefused
            ? { status: 'failed', reason: `the scheduler gave up: ${refused.StatusDescription}` }
            : { status: 'unknown', reason });
    }
    if (down.isGone)
        return { status: 'waiting', reason: `waiting for a replacement: ${blame(down)}`, isDoubtful: true };
    return awaitPlacement(view, down, { ...failure(down, 'and no replacement is coming'), isEarlierResult });
}
function ranBefore(allocations, { since }) {
    return allocations.length > 0 && allocations.every((each) => each.ModifyIndex < since && !allocation_isLive(each));
}

;// CONCATENATED MODULE: ./lib/verdict/deployment.js





function deploymentFailure(view) {
    const { deployment, isHistory } = view;
    if (deployment?.Status !== 'failed' || isHistory)
        return undefined;
    const culprit = worstAllocation(view);
    const source = /rolling back to job version (\d+)/.exec(deployment.StatusDescription)?.[1];
    const isReverted = source !== undefined && !/not rolling back/.test(deployment.StatusDescription);
    const cause = culprit ? [blame(culprit)] : view.obstacles;
    const reason = [`deployment ${words_shortId(deployment.ID)}: ${deployment.StatusDescription}`, ...cause].join('; ');
    return { status: 'failed', reason, culprit, rolledBackTo: isReverted ? Number(source) : undefined };
}
function judgeActiveDeployment(view) {
    const { deployment } = view;
    if (!deployment || deployment.isGone || hasFinished(deployment))
        return undefined;
    const groups = [...groupsIn(deployment).values()];
    const total = (field) => collections_sum(groups.map(field));
    const held = groups.filter(awaitsPromotion);
    const wanted = total((group) => (awaitsPromotion(group) ? group.DesiredCanaries : group.DesiredTotal));
    const [placed, healthy, unhealthy] = [
        total((g) => g.PlacedAllocs),
        total((g) => g.HealthyAllocs),
        total((g) => g.UnhealthyAllocs),
    ];
    const name = `deployment ${words_shortId(deployment.ID)}`;
    const fit = new Set(view.own
        .filter((each) => each.DeploymentStatus?.Healthy && allocation_isLive(each) && each.upSince !== undefined)
        .map((each) => each.ID));
    const isReady = (group) => awaitsPromotion(group)
        ? (group.PlacedCanaries ?? []).filter((id) => fit.has(id)).length >= group.DesiredCanaries
        : group.HealthyAllocs >= group.DesiredTotal;
    if (deployment.Status === 'running' && held.some((group) => !group.AutoPromote) && groups.every(isReady)) {
        const canaries = collections_sum(held.map((group) => group.DesiredCanaries));
        const subject = canaries === 1 ? 'the canary is healthy and waits' : `${canaries} canaries are healthy and wait`;
        return { status: 'awaiting-promotion', reason: `${subject} for promotion in ${name}` };
    }
    const culprit = worstAllocation(view);
    const counts = `${healthy} of ${wanted} ${held.length > 0 ? 'healthy before promotion' : 'healthy'}, ${placed} placed`;
    const state = deployment.Status === 'running' ? '' : ` is ${deployment.Status}`;
    const reason = [
        `${name}${state}: ${counts}${unhealthy ? `, ${unhealthy} unhealthy` : ''}`,
        ...view.obstacles,
        ...(culprit ? [blame(culprit)] : []),
    ];
    const on = ['deployments'];
    if (unhealthy > 0 || (wanted > 0 && healthy >= wanted))
        on.push('allocations');
    if (placed === 0 ||
        view.obstacles.length > 0 ||
        view.evaluations.some((each) => each.ID === view.snapshot.target.evalId && each.Status === 'pending' && !each.isGone)) {
        on.push('evaluations');
    }
    return { status: 'waiting', reason: reason.join('; '), on };
}

;// CONCATENATED MODULE: ./lib/verdict/health.js




const DEFAULTS = { MinHealthyTime: 10_000 * time_NANOS_PER_MS, HealthyDeadline: 300_000 * time_NANOS_PER_MS };
function hasHealthyMark(alloc, { deployment }) {
    const isAsFound = restartsOf(alloc) === 0 || (deployment?.Status === 'successful' && alloc.ModifyIndex <= deployment.ModifyIndex);
    return alloc.DeploymentStatus?.Healthy === true && alloc.upSince !== undefined && isAsFound;
}
function judgeHealth(alloc, group, view) {
    if (hasHealthyMark(alloc, view))
        return undefined;
    const { MinHealthyTime, HealthyDeadline } = group.Update ?? DEFAULTS;
    const mark = alloc.DeploymentStatus?.Healthy;
    const hasRolledOut = view.deployment?.Status === 'successful' || (view.job.Stable && !view.snapshot.target.evalId);
    const needsMark = view.isNew && view.job.Type === 'service' && (group.Update?.MaxParallel ?? 0) > 0 && !hasRolledOut;
    if (mark === false && (needsMark || alloc.upSince === undefined || needsMoreThanRunning(group))) {
        return failure(alloc, 'and Nomad has marked it unhealthy');
    }
    if (needsMark && mark !== true)
        return { status: 'waiting', reason: 'waiting for the deployment' };
    const windowMs = MinHealthyTime / time_NANOS_PER_MS;
    if (alloc.upSince !== undefined) {
        const until = alloc.upSince + windowMs;
        const reason = `watching that group "${group.Name}" stays up for ${time_formatDuration(windowMs)}`;
        return view.now < until ? { status: 'waiting', reason, until } : undefined;
    }
    const deadlineMs = (HealthyDeadline || DEFAULTS.HealthyDeadline) / time_NANOS_PER_MS;
    const until = restartsOf(alloc) > 0 ? alloc.firstSeenAt + deadlineMs : undefined;
    if (until !== undefined && view.now >= until) {
        return failure(alloc, `and it still restarts after ${time_formatDuration(deadlineMs)}`);
    }
    return { status: 'waiting', reason: cause_causeOf(alloc) ? blame(alloc) : `group "${group.Name}" is starting`, until };
}
function needsMoreThanRunning(group) {
    const kind = group.Update?.HealthCheck ?? 'checks';
    const services = [group, ...(group.Tasks ?? [])].flatMap((each) => each.Services ?? []);
    return kind === 'manual' || (kind === 'checks' && services.some((service) => service.Checks?.length));
}

;// CONCATENATED MODULE: ./lib/verdict/service.js









function judgeService(view) {
    const { deployment, groups, job } = view;
    const active = judgeActiveDeployment(view);
    if (active) {
        const covered = groupsIn(deployment);
        const others = worstOf(groups.filter((group) => !covered.has(group.Name)).map((group) => judgeGroup(group, view)));
        if (others?.status !== 'waiting')
            return others ?? active;
        return active.status === 'waiting' ? { ...others, reason: active.reason } : others;
    }
    const pending = worstOf([...groups.map((group) => judgeGroup(group, view)), judgeLeftovers(view)]);
    const hasRolledOut = deployment?.Status === 'successful';
    const isAhead = hasRolledOut && (view.snapshot.allocationsIndex ?? 0) < deployment.ModifyIndex;
    if (pending?.status === 'waiting' && isAhead)
        return { ...pending, on: ['allocations'] };
    if (pending)
        return pending;
    const live = view.own.filter(allocation_isLive);
    const isProven = live.length > 0 && (hasRolledOut || !view.isNew) && live.every((each) => hasHealthyMark(each, view));
    if (view.isEvaluating && !isProven)
        return EVALUATING;
    const wanted = collections_sum(groups.map(countOf));
    const state = wanted === 0
        ? 'has a count of 0, and nothing runs'
        : `is healthy: ${wanted} of ${words_count(wanted, 'allocation')} running`;
    return { status: 'successful', reason: `version ${job.Version} ${state}`, isProven };
}
function judgeGroup(group, view) {
    const slots = [...view_byAllocationIndex(view.own, group, view.job).values()];
    const live = slots.flat().filter(allocation_isLive);
    const health = live.map((alloc) => judgeHealth(alloc, group, view));
    if (live.length >= countOf(group))
        return worstOf(health);
    const vacant = slots.filter((slot) => !slot.some(allocation_isLive));
    const down = vacant.flatMap((slot) => collections_newest(slot) ?? []);
    const culprit = collections_newest(down.filter((each) => each.ClientStatus === 'failed')) ?? collections_newest(down);
    const shortfall = `group "${group.Name}" runs ${live.length} of ${words_count(countOf(group), 'allocation')}`;
    const giveUp = (why) => culprit ? failure(culprit, `and ${why}`) : { status: 'failed', reason: `${shortfall}, and ${why}` };
    if (!view.isEvaluating) {
        if (isFrozen(view))
            return giveUp(FROZEN);
        const spent = down.find((each) => each.ClientStatus === 'failed' && !mayBeRescheduled(each, view.job));
        if (spent)
            return failure(spent, 'and its reschedule policy allows no replacement');
    }
    if (vacant.some((slot) => crashesIn(slot, view) >= CRASH_LIMIT))
        return giveUp(`it has crashed ${CRASH_LIMIT} times`);
    return worstOf([awaitPlacement(view, culprit, giveUp('no replacement is coming')), ...health]);
}
function judgeLeftovers(view) {
    const leftovers = view.earlier.filter(allocation_isLive).length;
    if (leftovers === 0)
        return undefined;
    const reason = `an older version still runs in ${words_count(leftovers, 'allocation')}`;
    if (view.isEvaluating)
        return EVALUATING;
    return isFrozen(view) ? { status: 'failed', reason: `${reason}, and ${FROZEN}` } : { status: 'waiting', reason };
}
const FROZEN = "Nomad does not retry this version's failed deployment; set `redeploy` to roll it out again";
function isFrozen({ deployment }) {
    return deployment?.Status === 'failed' && !deployment.isGone;
}

;// CONCATENATED MODULE: ./lib/verdict/stop.js



function judgeStop({ snapshot, job, isEvaluating }) {
    const current = snapshot.job;
    if (!current.Stop && current.JobModifyIndex > job.JobModifyIndex) {
        return { status: 'superseded', reason: `someone registered version ${current.Version} before the job had stopped` };
    }
    const left = [...snapshot.allocations.values()].filter((each) => !each.isGone && !allocation_hasEnded(each));
    if (left.length > 0)
        return {
            status: 'waiting',
            reason: `waiting for ${words_count(left.length, 'allocation')} to end: ${words_some(left.map(allocation_nameOf), 3, ', ')}`,
        };
    return isEvaluating
        ? EVALUATING
        : { status: 'successful', reason: 'the job is stopped, and its allocations have ended' };
}

;// CONCATENATED MODULE: ./lib/model/stream.js
const stream_STREAM_LAG_MS = 8000;

;// CONCATENATED MODULE: ./lib/verdict/succession.js





function judgeSuccession(view) {
    const { snapshot, job, deployment, isHistory } = view;
    const current = snapshot.job;
    const isReplaced = current.JobModifyIndex > job.JobModifyIndex;
    const isReborn = current.CreateIndex !== job.CreateIndex;
    const culprit = worstAllocation(view);
    const trouble = culprit ? `; ${blame(culprit)}` : '';
    const stopped = { status: 'failed', reason: `someone stopped the job${trouble}`, culprit };
    const source = isReborn ? undefined : versions_autoRevertSource(snapshot.versions, job.Version + 1);
    if (source !== undefined) {
        return {
            status: 'failed',
            reason: `version ${job.Version} failed, and Nomad reverted to version ${source}${trouble}`,
            culprit,
            rolledBackTo: source,
        };
    }
    if (current.Stop)
        return stopped;
    if (isReborn)
        return { status: 'superseded', reason: 'someone purged the job and registered it anew' };
    if (isReplaced) {
        const covered = groupsIn(deployment);
        const hadFinished = job.Type === 'service' &&
            deployment?.Status === 'successful' &&
            !isHistory &&
            view.groups.every((each) => covered.has(each.Name));
        return hadFinished
            ? {
                status: 'successful',
                reason: `version ${job.Version} rolled out healthy, and version ${current.Version} has since replaced it`,
            }
            : {
                status: 'superseded',
                reason: `version ${current.Version} replaced version ${job.Version} before it finished`,
            };
    }
    if (snapshot.goneAt !== undefined) {
        if (snapshot.wasStopped || !job_isBatchWork(job))
            return stopped;
        const until = snapshot.goneAt + stream_STREAM_LAG_MS;
        if (snapshot.stream !== 'none' && view.now < until) {
            return { status: 'waiting', reason: 'Nomad has collected the job; waiting for its last events', until };
        }
        if (snapshot.stream === 'whole' && culprit?.ClientStatus === 'failed') {
            return { status: 'failed', reason: blame(culprit), culprit };
        }
        return {
            status: 'unknown',
            reason: `the job was collected or purged before its outcome could be read${trouble}`,
            culprit,
        };
    }
    if (deployment?.Status === 'cancelled' && !isHistory) {
        return { status: 'superseded', reason: deployment.StatusDescription };
    }
    return undefined;
}

;// CONCATENATED MODULE: ./lib/verdict/system.js









function judgeSystem(view) {
    const found = coverage_survey(view);
    const where = (state) => found.placements.filter((placement) => placement.state === state);
    const { running, eligible } = coverage_coverageOf(view, found);
    const tally = `running on ${running} of ${words_count(eligible, 'eligible node')}`;
    const active = judgeActiveDeployment(view);
    if (active && active.status !== 'waiting' && found.queued === 0)
        return active;
    for (const { alloc, history } of where('crashed')) {
        if (!alloc)
            continue;
        if (crashesIn(history, view) >= CRASH_LIMIT) {
            return failure(alloc, `and it has crashed ${CRASH_LIMIT} times there; ${tally}`);
        }
        if (!view.snapshot.reevaluates && !view.isEvaluating && !active) {
            return failure(alloc, `and nothing replaces it; ${tally}`);
        }
    }
    const health = active
        ? undefined
        : worstOf(where('live').map(({ alloc, group }) => alloc && judgeHealth(alloc, group, view)));
    if (health && health.status !== 'waiting')
        return health;
    const outdated = where('outdated').length;
    const lacks = lacking(view, found);
    const stall = !active && !health && view.isQuiet ? ', and Nomad plans no further step: `nomad job eval` takes one' : '';
    const reasons = [
        ...lacks,
        ...(outdated > 0 ? [`an older version still runs on ${words_count(outdated, 'node')}${stall}`] : []),
    ];
    const waiting = {
        status: 'waiting',
        reason: [tally, words_some(reasons), active?.reason ?? health?.reason].filter(Boolean).join('; '),
        until: health?.until,
        isDoubtful: reasons.length > 0,
        needsEvaluation: lacks.length > 0 && outdated === 0 && !view.isEvaluating,
    };
    if (view.isEvaluating) {
        const reason = where('crashed').length > 0 ? `${EVALUATING.reason}: ${waiting.reason}` : waiting.reason;
        return eligible === 0 ? EVALUATING : { ...waiting, reason, isDoubtful: false };
    }
    if (active || health || reasons.length > 0)
        return waiting;
    return (withoutTargets(view, found) ?? { status: 'successful', reason: `version ${view.job.Version} is healthy: ${tally}` });
}
function judgeSysbatch(view) {
    const { snapshot } = view;
    const found = coverage_survey(view);
    const due = found.placements.filter((placement) => placement.state !== 'excluded');
    const allocations = due.flatMap((placement) => placement.alloc ?? []);
    const isEarlierResult = ranBefore(allocations, view);
    const crashed = due.find((placement) => placement.state === 'crashed')?.alloc;
    if (crashed)
        return { ...failure(crashed), isEarlierResult };
    if (view.isEvaluating)
        return EVALUATING;
    const { running, eligible } = coverage_coverageOf(view, found);
    const tally = `done on ${running} of ${words_count(eligible, 'eligible node')}`;
    const lacks = lacking(view, found);
    const reason = [tally, words_some(lacks)].filter(Boolean).join('; ');
    if (found.queued > 0 || due.some((placement) => placement.state === 'live' || placement.state === 'outdated')) {
        return { status: 'waiting', reason, isDoubtful: true };
    }
    if (found.hasUnseenFailure) {
        return { status: 'failed', reason: `${tally}; an allocation failed, and Nomad has collected it` };
    }
    if (lacks.length > 0) {
        const down = due.find((placement) => placement.state === 'missing')?.alloc;
        return awaitPlacement(view, down, { status: down && !down.isGone ? 'failed' : 'unknown', reason, culprit: down });
    }
    const isComplete = snapshot.stream === 'whole' || (snapshot.nodes && !found.placements.some((placement) => placement.isPresumed));
    if (snapshot.goneAt !== undefined && (!isComplete || due.length === 0))
        return { status: 'waiting', reason };
    return withoutTargets(view, found) ?? { status: 'successful', reason: `the work exited 0: ${tally}`, isEarlierResult };
}
function lacking(view, { placements, queued, refusals, hasUnseenFailure }) {
    const last = collections_newest(view.evaluations);
    return [
        ...(queued > 0 ? (refusals.length > 0 ? refusals : [`${words_count(queued, 'placement')} waiting for capacity`]) : []),
        ...placements.flatMap(({ state, alloc, node, why }) => {
            if (state === 'crashed' && alloc)
                return [blame(alloc)];
            return state === 'missing' && queued === 0 ? [`${node}: ${why}`] : [];
        }),
        ...(hasUnseenFailure && !view.snapshot.nodes ? ['an allocation failed, and Nomad has collected it'] : []),
        ...(last?.Status === 'failed' ? [`the scheduler gave up: ${last.StatusDescription}`] : []),
    ];
}
function withoutTargets(view, { placements, refusals }) {
    if (placements.some((placement) => placement.state !== 'excluded'))
        return undefined;
    if (view.groups.length === 0) {
        return { status: 'successful', reason: `version ${view.job.Version} has a count of 0, and nothing runs` };
    }
    const excuses = refusals.length > 0 ? refusals : placements.map(({ node, why }) => `${node}: ${why}`);
    const final = {
        status: 'failed',
        reason: ['the job has no eligible node', words_some(excuses)].filter(Boolean).join(': '),
    };
    const isExplained = refusals.length > 0 || (view.snapshot.nodes !== undefined && placements.every((placement) => !placement.isPresumed));
    return isExplained && !hasUnlistedAllocations(view) ? final : awaitPlacement(view, undefined, final);
}

;// CONCATENATED MODULE: ./lib/verdict/index.js








const BY_TYPE = {
    service: judgeService,
    system: judgeSystem,
    batch: judgeBatch,
    sysbatch: judgeSysbatch,
};
function verdict(snapshot, now) {
    const view = view_viewOf(snapshot, now);
    const { job } = view;
    if (snapshot.target.goal === 'stop')
        return judgeStop(view);
    if (job_isParent(job)) {
        const reason = `version ${job.Version} is registered, and runs ${job.ParameterizedJob ? 'when it is dispatched' : 'on its schedule'}`;
        return judgeSuccession(view) ?? { status: 'scheduled', reason, isProven: true };
    }
    const judge = BY_TYPE[job.Type];
    if (!judge)
        return { status: 'unknown', reason: `there is no rule for jobs of type "${job.Type}"` };
    if (!job_isBatchWork(job))
        return deploymentFailure(view) ?? judgeSuccession(view) ?? judge(view);
    const outcome = judge(view);
    const isSettled = outcome.status === 'successful' || (outcome.status === 'failed' && outcome.culprit?.ClientStatus === 'failed');
    return isSettled ? outcome : (judgeSuccession(view) ?? outcome);
}

;// CONCATENATED MODULE: ./lib/watch/pace.js
const ALLOWANCES = {
    deployments: { burst: 6, perSecond: 1.5, leisureMs: 15_000 },
    allocations: { burst: 4, perSecond: 1, leisureMs: 3000 },
    evaluations: { burst: 3, perSecond: 1, leisureMs: 15_000 },
    job: { burst: 2, perSecond: 0.25, leisureMs: 15_000 },
};
const LONGEST_IDLE_PAUSE_MS = 5000;
const HELD_MS = 900;
const LARGE_LIST = 2500;
class Pace {
    allowance;
    restedAt = 0;
    repliedAt;
    size = 0;
    falseAlarms = 0;
    isUrgent = false;
    hasPass = false;
    constructor(part, now) {
        this.allowance = ALLOWANCES[part];
        this.repliedAt = now;
    }
    dueAt() {
        const { burst, leisureMs } = this.allowance;
        if (this.hasPass)
            return 0;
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
        if (isUrgent && !this.isUrgent)
            this.hasPass = true;
        this.isUrgent = isUrgent;
    }
    resetBackoff() {
        this.falseAlarms = 0;
    }
    idlePauseMs() {
        const isSecondOfPair = this.falseAlarms % 2 === 1 && (this.size > 0 || this.falseAlarms === 1);
        return this.falseAlarms === 0 || isSecondOfPair
            ? 0
            : Math.min(LONGEST_IDLE_PAUSE_MS, 250 * 2 ** (this.falseAlarms - 1));
    }
    costMs() {
        return (1000 / this.allowance.perSecond) * this.weight();
    }
    weight() {
        return 1 + this.size / LARGE_LIST;
    }
}

;// CONCATENATED MODULE: ./lib/watch/feeds.js





const DETAIL_LIMIT = 50;
class Feeds {
    news = new time_Notifier();
    snapshot;
    nodes;
    parts;
    indexes = new Map();
    paces = new Map();
    repacing = new time_Notifier();
    evaluationChanges = 0;
    constructor(snapshot, nodes) {
        const { job, goal } = snapshot.target;
        this.snapshot = snapshot;
        this.nodes = nodes;
        this.parts = ['job', 'allocations', 'evaluations'];
        if (goal === 'run' && !job_isBatchWork(job))
            this.parts.push('deployments');
        this.indexes.set('job', job.ModifyIndex);
    }
    async open(api) {
        await Promise.all(this.parts.filter((part) => part !== 'job').map((part) => this.read(api, part)));
    }
    async refresh(api) {
        const { snapshot } = this;
        const { job, goal } = snapshot.target;
        const before = this.evaluationChanges;
        await this.read(api, 'allocations');
        const [summary, nodes] = await Promise.all([
            goal === 'run' ? api.summary(job.ID) : undefined,
            goal === 'run' && job_runsOnEveryNode(job) ? feeds_readNodes(api, snapshot, this.nodes, DETAIL_LIMIT) : undefined,
            ...this.parts.filter((part) => part !== 'allocations').map((part) => this.read(api, part)),
        ]);
        if (snapshot.job.Version > job.Version && snapshot.goneAt === undefined) {
            snapshot.versions = await api.versions(job.ID);
        }
        snapshot.nodes = nodes;
        snapshot.summary = summary?.value ?? undefined;
        return before === this.evaluationChanges;
    }
    follow(api) {
        return Promise.all(this.parts.map((part) => this.followPart(api, part)));
    }
    urge(parts = this.parts) {
        for (const part of this.parts)
            this.paceOf(part).urge(parts.includes(part));
        this.repacing.notify();
    }
    async followPart(api, part) {
        const pace = this.paceOf(part);
        for (;;) {
            while (pace.dueAt() > Date.now())
                await this.repacing.wait(pace.dueAt() - Date.now(), api.signal);
            const began = Date.now();
            pace.asked(began);
            const { changed, size } = await this.read(api, part, Math.max(1, this.indexes.get(part) ?? 0));
            pace.replied(Date.now(), { tookMs: Date.now() - began, changed, size });
        }
    }
    async read(api, part, after = 0) {
        const { index, changed, size } = await this.take(api, part, after);
        this.indexes.set(part, index);
        if (changed) {
            if (part === 'evaluations')
                this.evaluationChanges++;
            for (const pace of this.paces.values())
                pace.resetBackoff();
            this.repacing.notify();
            this.news.notify();
        }
        return { changed, size };
    }
    async take(api, part, after) {
        const { snapshot } = this;
        const id = snapshot.target.job.ID;
        switch (part) {
            case 'job': {
                const { value, index } = await api.job(id, after);
                return { index, size: Number(value !== null), changed: snapshot.takeJob(value, Date.now()) };
            }
            case 'evaluations': {
                const { value, index } = await api.evaluations(id, after);
                return { index, size: value.length, changed: snapshot.takeEvaluations(value, index, Date.now()) };
            }
            case 'deployments': {
                const { value, index } = await api.deployments(id, after);
                return { index, size: value.length, changed: snapshot.takeDeployments(value, index, Date.now()) };
            }
            case 'allocations': {
                const { value, index } = await api.allocations(id, after);
                const changed = snapshot.takeAllocations(value, index, Date.now(), api.client.clockOffsetMs);
                return { index, size: value.length, changed };
            }
        }
    }
    paceOf(part) {
        const pace = this.paces.get(part) ?? new Pace(part, Date.now());
        this.paces.set(part, pace);
        return pace;
    }
}
async function feeds_readNodes(api, snapshot, directory, limit) {
    const { job } = snapshot.target;
    const nodes = await directory.list(api);
    const placed = [...snapshot.allocations.values()].filter((each) => allocation_isLive(each) || (job_isBatchWork(job) && each.JobVersion === job.Version));
    const placements = new Set(placed.map((each) => `${each.NodeID} ${each.TaskGroup}`));
    const isBare = (node) => !whyUnavailable(node, job) && job.TaskGroups.some(({ Name }) => !placements.has(`${node.ID} ${Name}`));
    return nodes && directory.withDetails(api, nodes, nodes.filter(isBare).slice(0, limit));
}

;// CONCATENATED MODULE: ./lib/watch/progress.js

const DEBOUNCE_MS = 120;
const HEARTBEAT_MS = 60_000;
class Progress {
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
        this.debounce = undefined;
        this.shown = undefined;
        this.reporter.waiting(undefined);
    }
    show() {
        const { reason, reporter } = this;
        this.debounce = undefined;
        if (reason === undefined || reason === this.shown)
            return;
        this.shown = reason;
        reporter.progress(reason);
        reporter.waiting(reason);
        clearInterval(this.heartbeat);
        const repeat = () => reporter.info(`${timeStamp(reporter.elapsedMs)} no change: ${reason}`);
        this.heartbeat = setInterval(repeat, HEARTBEAT_MS).unref();
    }
}

;// CONCATENATED MODULE: ./lib/watch/watch.js








const DOUBT_MS = { first: 500, longest: 15_000 };
const IDLE_MS = 60_000;
class Watch {
    snapshot;
    feeds;
    progress;
    options;
    rule = verdict;
    isOpen = false;
    lookedAt = 0;
    judged = 0;
    evaluateAt;
    constructor(target, options) {
        const { stream, reevaluateMs } = options;
        this.snapshot = new snapshot_Snapshot(target, Date.now());
        this.snapshot.reevaluates = reevaluateMs > 0;
        this.feeds = new Feeds(this.snapshot, options.nodes);
        this.options = options;
        this.progress = new Progress(options.reporter);
        this.evaluateAt = target.evalId ? Date.now() + reevaluateMs : 0;
        stream?.listen(target.job.ID, (event) => {
            this.snapshot.takeEvent(event, Date.now());
            this.feeds.news.notify();
        });
    }
    get view() {
        return view_viewOf(this.snapshot, Date.now());
    }
    get waitingFor() {
        return this.progress.reason;
    }
    async finish(api, rule = verdict) {
        this.rule = rule;
        const controller = time_linked(api.signal);
        const inner = api.until(controller.signal);
        try {
            if (this.isOpen)
                await this.look(inner);
            else
                await this.feeds.open(inner);
            this.isOpen = true;
            for (let round = 0;; round++) {
                const current = await this.judge(inner);
                this.options.onChange?.(this.view);
                if (current.status !== 'waiting')
                    return current;
                this.progress.report(current.reason);
                this.feeds.urge(current.on);
                if (round === 0)
                    this.feeds.follow(inner).catch((error) => controller.abort(error));
                if (this.snapshot.revision !== this.judged)
                    continue;
                await this.feeds.news.wait(Math.min(this.wakeAt(current) - Date.now(), IDLE_MS), inner.signal);
            }
        }
        finally {
            this.progress.pause();
            controller.abort(time_DONE);
        }
    }
    async look(api) {
        for (;;) {
            const began = Date.now();
            const fits = await this.feeds.refresh(api);
            this.lookedAt = Date.now();
            const current = this.verdictAt(began);
            if (fits || current.status === 'waiting' || current.isProven)
                return current;
        }
    }
    async judge(api) {
        const first = this.verdictAt(Date.now());
        const needsLook = first.status === 'waiting' ? Date.now() >= this.lookAt(first) : !first.isProven;
        if (!needsLook)
            return first;
        const second = await this.look(api);
        if (second.status !== 'waiting' || Date.now() < this.evaluationAt(second))
            return second;
        await this.evaluate(api, second);
        return this.judge(api);
    }
    verdictAt(now) {
        this.snapshot.stream = this.options.stream?.state ?? 'none';
        this.judged = this.snapshot.revision;
        return this.rule(this.snapshot, now);
    }
    async evaluate(api, { reason }) {
        const { snapshot, options } = this;
        this.evaluateAt = Date.now() + options.reevaluateMs;
        options.reporter.progress(`evaluating the job again: ${reason}`);
        const failures = snapshot_failuresIn(snapshot.summary);
        try {
            const { EvalID, EvalCreateIndex } = await api.evaluate(snapshot.target.job.ID);
            snapshot.knownFailures = failures;
            snapshot.expect(EvalID, EvalCreateIndex, Date.now());
        }
        catch (error) {
            if (!(error instanceof NomadError))
                throw error;
            snapshot.reevaluates = false;
            options.reporter.warning(errors_messageOf(error));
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
}

;// CONCATENATED MODULE: ./lib/release/waiting.js






const LAST_READ_MS = 700;
function waiting_openWatch({ step, reporter }, target, options) {
    const reevaluateMs = step.isDryRun ? 0 : options.reevaluateMs;
    return new Watch(target, { ...options, reevaluateMs, nodes: step.nodes, consul: step.consul, reporter });
}
function waiting_targetOf({ job, index, evalId }, failuresBefore) {
    return { job, goal: 'run', since: index, evalId, failuresBefore };
}
async function waiting_waitForVerdict(context, watch) {
    try {
        return resultOf(await watch.finish(context.api));
    }
    catch (error) {
        if (!(error instanceof time_Interruption) || error.status !== 'timed-out')
            return cutShort(context, watch, error);
        const last = await step_graceApi(context)
            .briefly((brief) => watch.look(brief), LAST_READ_MS)
            .catch(() => undefined);
        return last && last.status !== 'waiting' ? resultOf(last) : cutShort(context, watch, error, last?.reason);
    }
}
function cutShort({ api }, watch, error, awaited = watch.waitingFor) {
    if (!(error instanceof time_Interruption)) {
        return { status: 'failed', cause: 'lost-contact', reason: endingOf(error, api, 'waiting').reason, isUnderWay: true };
    }
    return {
        status: error.status,
        cause: causeOfInterruption(error),
        reason: `${error.message}: ${awaited ?? "waiting for Nomad's first word on the job"}${lastAnswer(api)}`,
        isUnderWay: true,
        culprit: worstAllocation(watch.view),
    };
}
function resultOf({ status, reason, culprit, rolledBackTo, isEarlierResult }) {
    return { status, reason, cause: status_isGreen(status) ? undefined : 'rollout', culprit, rolledBackTo, isEarlierResult };
}

;// CONCATENATED MODULE: ./lib/release/rollout.js









async function rollout_rollOut(context, target, options, { stream, logs } = {}) {
    const { api, reporter } = context;
    const { reevaluateMs, failFast } = options;
    const troubles = new Troubles({ api, reporter, logLines: options.logLines, failFast });
    const onChange = (view) => {
        troubles.notice(view);
        logs?.notice(view);
    };
    const watch = openWatch(context, target, { reevaluateMs, stream, onChange });
    const waited = await waitAndPromote(context, watch, options);
    const hasShownLogs = await logs?.drain(graceApi(context));
    const { view } = watch;
    const facts = describeRollout(context, view, waited);
    const isExplained = isGreen(waited.status) || waited.status === 'superseded';
    const withLogs = !hasShownLogs && waited.status !== 'cancelled';
    const [inventory] = await Promise.all([
        readInventory(context, view, waited.status, options),
        troubles.finish(graceApi(context), isExplained ? undefined : { view, culprit: waited.culprit, withLogs }),
    ]);
    const failedProbe = isGreen(waited.status)
        ? await probeAddress(context, view.job, inventory, options.addresses)
        : undefined;
    const { status, cause, reason, isUnderWay } = failedProbe ?? waited;
    if (status === 'awaiting-promotion') {
        context.reporter.notice(`${sentence(reason)} Run \`command: promote\`, or promote in Nomad's UI.`);
    }
    if (waited.isEarlierResult) {
        context.reporter.notice('The work is unchanged, so nothing ran again: this is the earlier result. `redeploy` would run it.');
    }
    return { status, cause, reason, isUnderWay, facts: { ...facts, ...inventory?.facts } };
}
async function waitAndPromote(context, watch, { promote, detach }) {
    for (;;) {
        const waited = await waiting_waitForVerdict(context, watch);
        const { deployment, job } = watch.view;
        if (waited.status !== 'awaiting-promotion' || !promote || !deployment)
            return waited;
        if (context.step.isDryRun)
            return { ...waited, reason: `dry run: ${waited.reason}, and would be promoted` };
        try {
            context.api.signal.throwIfAborted();
            context.reporter.progress(`promoting the canaries of deployment ${words_shortId(deployment.ID)}`);
            await promoteDeployment(context.api, job.ID, deployment);
        }
        catch (error) {
            return cutShort(context, watch, error, waited.reason);
        }
        if (detach)
            return { status: 'submitted', reason: 'the canaries are promoted' };
    }
}

;// CONCATENATED MODULE: ./lib/release/rollback.js








async function rollback_rollBackIfNeeded(context, outcome, options) {
    const { journal, cancellation } = context.step;
    const receipt = journal.receiptOf(context.ref);
    if (!receipt || !options)
        return outcome;
    if (outcome.cause === 'cancelled' && journal.isDurable)
        return { ...outcome, rollback: { kind: 'deferred' } };
    const isNeeded = ['failed', 'timed-out', 'cancelled'].includes(outcome.status);
    const signal = outcome.cause === 'cancelled' ? linked().signal : cancellation;
    const rollback = isNeeded ? await rollBack(context, receipt, options, signal) : undefined;
    if (!rollback || !cancellation.aborted)
        journal.close(context.ref);
    return { ...outcome, rollback };
}
async function rollBack(outer, receipt, { timeoutMs, promote, reevaluateMs }, cancellation) {
    const deadline = startDeadline(timeoutMs, cancellation);
    const context = { ...outer, deadline, api: outer.api.until(deadline.signal) };
    try {
        const start = await startRevert(context, receipt).catch((error) => error instanceof errors_OutcomeError ? startRevert(context, receipt) : Promise.reject(error));
        if (start.kind === 'skipped')
            return start;
        const watch = waiting_openWatch(context, start.target, { reevaluateMs });
        const ending = await waitAndPromote(context, watch, { promote, detach: false });
        const { version } = start;
        return ending.status === 'successful' ? { kind: 'restored', version } : { kind: 'unfinished', version, ending };
    }
    catch (error) {
        return { kind: 'failed', reason: endingOf(error, context.api, 'rolling back').reason };
    }
    finally {
        deadline.end();
    }
}
async function startRevert({ api, ref, reporter }, { after }) {
    const skip = (reason) => ({ kind: 'skipped', reason });
    const versions = await api.versions(ref.id);
    const [current] = versions;
    const ours = await findOurs(api, versions, after);
    if (!current || !ours)
        return skip('index' in after ? 'the job or its version is gone' : 'nothing was registered');
    if (current !== ours) {
        const version = current.Version === ours.Version + 1 ? versions_autoRevertSource(versions, current.Version) : undefined;
        if (version === undefined)
            return skip(`version ${current.Version} is newer than this step's, and stays`);
        reporter.progress(`Nomad is reverting to version ${version} by itself`);
        return { kind: 'reverting', version, target: { job: current, goal: 'run', since: current.JobModifyIndex } };
    }
    if (current.Stop)
        return skip('the job is stopped');
    const stable = versions_lastStableBefore(versions, ours.Version);
    if (!stable)
        return skip('there is no earlier stable version to return to');
    reporter.progress(`rolling back to version ${stable.Version}`);
    return { kind: 'reverting', version: stable.Version, target: waiting_targetOf(await revert_revertJob(api, ours, stable)) };
}
async function findOurs(api, versions, after) {
    if ('index' in after)
        return versions.find((each) => each.JobModifyIndex === after.index);
    const next = versions.findLast((each) => each.JobModifyIndex > after.follows);
    return next && (await ownership_isOurVersion(api, next, after)) ? next : undefined;
}

// EXTERNAL MODULE: external "node:string_decoder"
var external_node_string_decoder_ = __webpack_require__(6193);
// EXTERNAL MODULE: external "node:querystring"
var external_node_querystring_ = __webpack_require__(1792);
// EXTERNAL MODULE: external "node:stream"
var external_node_stream_ = __webpack_require__(7075);
// EXTERNAL MODULE: external "node:zlib"
var external_node_zlib_ = __webpack_require__(8522);
// EXTERNAL MODULE: external "node:diagnostics_channel"
var external_node_diagnostics_channel_ = __webpack_require__(3053);
// EXTERNAL MODULE: external "node:tls"
var external_node_tls_ = __webpack_require__(1692);
;// CONCATENATED MODULE: ./lib/nomad/connection.js





function addressOf({ origin, prefix, socketPath }) {
    return socketPath ? `unix://${socketPath}` : origin + prefix;
}
function openPool(connection, connections) {
    const { origin, socketPath, env } = connection;
    const { ca, cert, key, serverName, skipVerify } = connection.tls;
    const tls = { ca, cert, key, rejectUnauthorized: !skipVerify };
    if (serverName) {
        tls.checkServerIdentity = (_host, certificate) => (0,external_node_tls_.checkServerIdentity)(serverName, certificate);
        if (!(0,external_node_net_.isIP)(serverName))
            tls.servername = serverName;
    }
    if (origin.startsWith('https:'))
        (0,external_node_diagnostics_channel_.subscribe)('undici:client:connected', keepAlert);
    const limits = { connections, headersTimeout: 0, bodyTimeout: 0 };
    const proxy = socketPath ? undefined : proxyFor(new URL(origin), env);
    if (proxy)
        return new undici/* ProxyAgent */.kT({ ...limits, uri: proxy, requestTls: tls, proxyTunnel: false });
    return new undici/* Pool */.bC(origin, { ...limits, connect: { ...tls, socketPath } });
}
function keepAlert(message) {
    const { socket } = message;
    socket.once('error', (alert) => socket.destroy(alert));
}

;// CONCATENATED MODULE: ./lib/nomad/transport.js






const REPLY_LIMIT = 256 * 1024 * 1024;
const SMALL_BYTES = 16 * 1024;
const REDIRECT_LIMIT = 5;
class Transport {
    connection;
    pool;
    constructor(connection, connections) {
        this.connection = connection;
        this.pool = openPool(connection, connections);
    }
    close() {
        return this.pool.destroy();
    }
    async send(request, signal) {
        const { origin, prefix } = this.connection;
        const { method, body, token, compress } = request;
        const headers = {
            'user-agent': 'nomad-deploy',
            ...(compress && { 'accept-encoding': 'gzip' }),
            ...(body !== undefined && { 'content-type': 'application/json' }),
            ...this.connection.headers,
            ...(token && { 'x-nomad-token': token }),
        };
        let path = prefix + request.path;
        for (let hops = 0; hops <= REDIRECT_LIMIT; hops++) {
            const reply = await abortable(this.pool.request({ origin, path, method, headers, body, signal }), signal);
            reply.body.on('error', () => { });
            const { location } = reply.headers;
            if (reply.statusCode < 300 || reply.statusCode > 308 || typeof location !== 'string') {
                return { status: reply.statusCode, headers: reply.headers, body: reply.body };
            }
            reply.body.destroy();
            const next = new URL(location, origin + path);
            if (next.origin !== origin) {
                throw new errors_UserError(`${addressOf(this.connection)} redirects to ${next.origin}, and credentials never follow a redirect to another origin. If Nomad is there, set \`nomad-addr\` to it; if that is a login page, pass the proxy's credentials in \`headers\`.`);
            }
            if (!(0,external_node_querystring_.unescape)(next.pathname).endsWith((0,external_node_querystring_.unescape)(request.path.split('?')[0] ?? ''))) {
                throw new errors_UserError(`${addressOf(this.connection)} redirects ${request.path.split('?')[0]} to ${next.pathname}, which is something else. If that is a login page, pass the proxy's credentials in \`headers\`; if the job's ID has "//" or "..", rename it.`);
            }
            path = next.pathname + next.search;
        }
        throw new errors_UserError(`${addressOf(this.connection)} redirects in a loop. Check \`nomad-addr\`.`);
    }
}
async function* chunksOf({ headers, body }) {
    let size = 0;
    for await (const chunk of headers['content-encoding'] === 'gzip' ? gunzip(body) : body) {
        size += chunk.length;
        if (size > REPLY_LIMIT)
            throw new errors_UserError('A reply from the server is over the limit of 256 MB.');
        yield chunk;
    }
}
async function* gunzip(body) {
    const head = [];
    let size = 0;
    for await (const chunk of body.iterator({ destroyOnReturn: false })) {
        head.push(chunk);
        size += chunk.length;
        if (size > SMALL_BYTES)
            break;
    }
    if (size <= SMALL_BYTES)
        return yield (0,external_node_zlib_.gunzipSync)(Buffer.concat(head));
    const stream = (0,external_node_zlib_.createGunzip)({ chunkSize: 65_536 });
    stream.write(Buffer.concat(head));
    yield* (0,external_node_stream_.pipeline)(body, stream, () => { });
}
async function textOf(reply) {
    const chunks = [];
    for await (const chunk of chunksOf(reply))
        chunks.push(chunk);
    return Buffer.concat(chunks).toString();
}

;// CONCATENATED MODULE: ./lib/nomad/bodies.js



async function jsonOf(reply) {
    const value = JSON.parse(await textOf(reply));
    if (typeof value !== 'object')
        throw new SyntaxError('Not an object');
    return value;
}
function objectWith(key, { exact = false } = {}) {
    return async (reply) => {
        const value = (exact ? json_parseExact : JSON.parse)(await textOf(reply));
        if (typeof value !== 'object' || value === null || !(key in value))
            throw new SyntaxError(`No ${key}`);
        return value;
    };
}
function listOf(keep = (item) => item) {
    return async (reply) => {
        const items = [];
        const splitter = new ListSplitter((text) => {
            for (const item of JSON.parse(`[${text}]`))
                items.push(keep(item));
        });
        for await (const chunk of chunksOf(reply))
            splitter.push(chunk);
        splitter.end();
        return items;
    };
}
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const BATCH_BYTES = 256 * 1024;
class ListSplitter {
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
        if (this.arrivedBytes < Math.max(this.batchBytes, this.held.length))
            return;
        const bytes = this.gather();
        let cut = -1;
        let at = this.scanned;
        for (; at < bytes.length; at++) {
            const byte = bytes[at];
            if (this.isInString) {
                if (byte === BACKSLASH)
                    at++;
                else if (byte === QUOTE)
                    this.isInString = false;
            }
            else if (byte === QUOTE)
                this.isInString = true;
            else if (byte === OPEN_OBJECT || byte === OPEN_LIST)
                this.depth++;
            else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST)
                this.depth--;
            else if (byte === COMMA && this.depth === 1)
                cut = at;
        }
        if (cut >= 0)
            this.emit(this.opened(bytes.toString('utf8', 0, cut)));
        this.held = bytes.subarray(cut + 1);
        this.scanned = at - (cut + 1);
    }
    end() {
        const text = this.gather().toString().trim();
        if (text === 'null' && !this.hasStarted)
            return;
        if (!text.endsWith(']'))
            throw new SyntaxError('The list does not end');
        this.emit(this.opened(text.slice(0, -1)));
    }
    gather() {
        const bytes = Buffer.concat([this.held, ...this.arrived]);
        this.arrived = [];
        this.arrivedBytes = 0;
        return bytes;
    }
    opened(text) {
        if (this.hasStarted)
            return text;
        this.hasStarted = true;
        if (!text.trimStart().startsWith('['))
            throw new SyntaxError('Not a list');
        return text.trimStart().slice(1);
    }
}
class bodies_LineSplitter {
    decoder = new StringDecoder();
    emit;
    longest;
    partial = '';
    constructor(emit, longest) {
        this.emit = emit;
        this.longest = longest;
    }
    push(chunk) {
        const lines = this.decoder.write(chunk).split('\n');
        lines[0] = this.partial + lines[0];
        this.partial = lines.pop() ?? '';
        for (const line of lines)
            this.emit(line);
        if (this.partial.length > this.longest)
            this.end();
    }
    end() {
        if (this.partial)
            this.emit(this.partial);
        this.partial = '';
    }
}

;// CONCATENATED MODULE: ./lib/nomad/events.js






const GREETING_MS = 2000;
const STEADY_MS = 5000;
const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
const KEY_LIMIT = 20;
const LONGEST_FRAME = (/* unused pure expression or super */ null && (128 * 1024 * 1024));
class events_EventStream {
    state = 'none';
    news = new Notifier();
    events = new Map();
    listeners = new Map();
    accepts;
    index;
    hasBroken = false;
    hasGivenUp = false;
    openedAt;
    urge = new Notifier();
    constructor(accepts, index) {
        this.accepts = accepts;
        this.index = index;
    }
    static async open(api, jobs, index) {
        const stream = new events_EventStream(typeof jobs === 'function' ? jobs : (id) => jobs.includes(id), index);
        const canName = typeof jobs !== 'function' && jobs.length <= KEY_LIMIT && !jobs.some((id) => id.includes(':'));
        const topics = ['Job', 'Evaluation', 'Allocation'].flatMap((topic) => (canName ? jobs : ['*']).map((key) => `${topic}:${key}`));
        const greeted = stream.news.wait(GREETING_MS, api.signal);
        stream.follow(api, topics).catch(() => { });
        await greeted;
        return stream;
    }
    listen(jobId, listener) {
        for (const event of this.events.get(jobId) ?? [])
            listener(event);
        this.events.delete(jobId);
        this.listeners.set(jobId, listener);
    }
    heard() {
        return [...this.events.values()].flat();
    }
    async recall(fits, signal) {
        for (const until = Date.now() + STREAM_LAG_MS;;) {
            const job = newest(this.heard().flatMap((event) => (event.job && fits(event.job) ? event.job : [])));
            const isMute = this.hasGivenUp || (this.state === 'none' && !this.hasBroken);
            if (job || isMute || Date.now() >= until)
                return job;
            await sleep(SHORTEST_PAUSE_MS, signal);
            this.urge.notify();
        }
    }
    async follow(api, topics) {
        for (let cutAt;;) {
            const lines = new LineSplitter((line) => this.take(line), LONGEST_FRAME);
            const failure = await api
                .readEvents(topics, this.index, (chunk) => lines.push(chunk))
                .then(() => undefined, (error) => error);
            const now = Date.now();
            if (cutAt === undefined || now - (this.openedAt ?? now) >= STEADY_MS)
                cutAt = now;
            this.openedAt = undefined;
            this.hasBroken = true;
            this.hasGivenUp = Boolean(failure) && !(failure instanceof TransientError);
            if (this.state !== 'none')
                this.state = 'broken';
            this.news.notify();
            if (this.hasGivenUp)
                return;
            const pauseMs = Math.min(SHORTEST_PAUSE_MS + (now - cutAt) / 8, LONGEST_PAUSE_MS);
            await this.urge.wait(Math.max(pauseMs, failure instanceof TransientError ? failure.retryAfterMs : 0), api.signal);
        }
    }
    take(line) {
        if (line.trim() === '')
            return;
        const frame = JSON.parse(line);
        this.openedAt ??= Date.now();
        this.state = this.hasBroken ? 'broken' : 'whole';
        if ((frame.Index ?? 0) >= this.index) {
            this.index = frame.Index ?? 0;
            for (const { Type, Payload } of frame.Events ?? []) {
                const { Job: job, Allocation: alloc, Evaluation: evaluation } = Payload;
                const jobId = job?.ID ?? alloc?.JobID ?? evaluation?.JobID;
                if (jobId === undefined || !this.accepts(jobId))
                    continue;
                if (Type === 'JobDeregistered')
                    this.deliver(jobId, { stoppedAt: this.index });
                else
                    this.deliver(jobId, { job, allocation: alloc && slimAllocation(alloc), evaluation });
            }
        }
        this.news.notify();
    }
    deliver(jobId, event) {
        const listener = this.listeners.get(jobId);
        if (listener)
            listener(event);
        else if (this.events.has(jobId))
            this.events.get(jobId)?.push(event);
        else
            this.events.set(jobId, [event]);
    }
}

;// CONCATENATED MODULE: ./lib/release/streams.js



const streams_STREAM_LIMIT = 4;
async function streams_openStreams(requests) {
    const wanted = requests.filter(({ job }) => needsEventStream(job));
    const groups = [...groupBy(wanted, ({ context }) => JSON.stringify(context.api.scope)).values()].slice(0, streams_STREAM_LIMIT);
    const opened = groups.map(async (group) => {
        const [first] = group;
        if (!first)
            return [];
        const stream = await EventStream.open(first.context.api, group.map(({ context }) => context.ref.id), Math.min(...group.map(({ index }) => index)));
        return group.map(({ context }) => [context, stream]);
    });
    return new Map((await Promise.all(opened)).flat());
}

;// CONCATENATED MODULE: ./lib/release/release.js



async function release_release(stages, rollback) {
    const outcomes = [];
    for (const stage of stages) {
        const streams = await openStreams(stage.flatMap(({ context, stream }) => (stream ? { ...stream, context } : [])));
        const runs = stage.map(async ({ context, run }) => {
            const outcome = await run(streams.get(context));
            return outcomeFor(context, await rollBackIfNeeded(context, outcome, rollback));
        });
        outcomes.push(...(await Promise.all(runs)));
    }
    return outcomes;
}

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
;// CONCATENATED MODULE: ./lib/jobspec/syntax/scanner.js
const MAX_DEPTH = 250;
class scanner_SyntaxFault extends Error {
    name = 'SyntaxFault';
    offset;
    constructor(message, offset) {
        super(message);
        this.offset = offset;
    }
}
class scanner_FinalFault extends (/* unused pure expression or super */ null && (scanner_SyntaxFault)) {
    name = 'FinalFault';
}
const NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const SPACES = /[ \t\r]+/y;
const SPACES_AND_LINES = /[ \t\r\n]+/y;
const LINE_COMMENT = /(?:#|\/\/)[^\n]*/y;
class scanner_Scanner {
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
        if (!this.sees(token))
            return false;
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
        if (!this.sees(word))
            return false;
        const { index } = this;
        if (this.name() === word)
            return true;
        this.index = index;
        return false;
    }
    skip(overLines = true) {
        for (;;) {
            this.match(overLines ? SPACES_AND_LINES : SPACES);
            if (this.sees('/*')) {
                const end = this.text.indexOf('*/', this.index + 2);
                if (end < 0)
                    this.fail('This comment is never closed.');
                this.index = end + 2;
            }
            else if (!this.match(LINE_COMMENT))
                return this;
        }
    }
    expect(token) {
        if (!this.take(token))
            this.fail(`Expected "${token}".`);
    }
    nested(read) {
        if (++this.depth > MAX_DEPTH) {
            throw new scanner_FinalFault(`This is nested more than ${MAX_DEPTH} levels deep, which is the limit.`, this.offset);
        }
        const result = read();
        this.depth--;
        return result;
    }
    fail(message, offset = this.offset) {
        throw new scanner_SyntaxFault(message, offset);
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/syntax/json.js

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING_PIECE = /[^"\\\x00-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
function json_parseJson(text) {
    const scanner = new Scanner(text);
    const value = readValue(scanner);
    if (!skipSpace(scanner).isAtEnd)
        scanner.fail('Expected the end of the JSON.');
    return value;
}
function json_membersOf(node) {
    if (node.kind === 'tuple')
        return node.items.flatMap(json_membersOf);
    if (node.kind !== 'object')
        return [];
    return node.entries.flatMap((entry) => (entry.key.kind === 'string' ? [{ ...entry, name: entry.key.value }] : []));
}
function skipSpace(scanner) {
    scanner.match(SPACE);
    return scanner;
}
function readValue(scanner) {
    const start = skipSpace(scanner).offset;
    if (scanner.sees('"'))
        return readString(scanner);
    if (scanner.take('['))
        return { kind: 'tuple', items: readItems(scanner, ']', readValue), start, end: scanner.offset };
    if (scanner.take('{')) {
        return { kind: 'object', entries: readItems(scanner, '}', readEntry), start, end: scanner.offset };
    }
    const text = scanner.match(NUMBER) ?? scanner.match(/true|false|null/y) ?? scanner.fail('Expected a JSON value.');
    return { kind: text === 'null' ? 'null' : /\d/.test(text) ? 'number' : 'bool', text, start, end: scanner.offset };
}
function readItems(scanner, close, read) {
    return scanner.nested(() => {
        const items = [];
        while (!skipSpace(scanner).take(close)) {
            if (items.length > 0 && !scanner.take(','))
                scanner.fail(`Expected "," or "${close}" in the JSON.`);
            items.push(read(scanner));
        }
        return items;
    });
}
function readEntry(scanner) {
    if (!skipSpace(scanner).sees('"')) {
        scanner.fail('Expected a name in double quotes. JSON allows no comments, and no comma after the last item.');
    }
    const key = readString(scanner);
    skipSpace(scanner).expect(':');
    return { key, value: readValue(scanner) };
}
function readString(scanner) {
    const start = scanner.index++;
    while (!scanner.take('"')) {
        if (!scanner.match(STRING_PIECE))
            scanner.fail('This JSON string has a bad escape, a line break or no end.');
    }
    return { kind: 'string', value: JSON.parse(scanner.text.slice(start, scanner.index)), start, end: scanner.index };
}

;// CONCATENATED MODULE: ./lib/jobspec/syntax/template.js


const QUOTED_TEXT = /[^"\\\n$%]+|[$%]/y;
const BARE_TEXT = /[^\n$%]+|[$%\n]/y;
const ESCAPE = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})/y;
const ESCAPED = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };
function template_readQuoted(scanner) {
    const start = scanner.offset;
    scanner.expect('"');
    const takeText = () => {
        if (!scanner.sees('\\'))
            return scanner.match(QUOTED_TEXT) ?? scanner.fail('This string is never closed.', start);
        const code = scanner.match(ESCAPE)?.slice(1) ?? scanner.fail('This is no escape. Write a backslash as two.');
        return ESCAPED[code] ?? String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    };
    return readTemplate(scanner, start, { takeEnd: () => scanner.take('"'), takeText, isVerbatim: true });
}
function template_readHeredoc(scanner) {
    const start = scanner.offset;
    scanner.match(/<<-?/y);
    const marker = scanner.name();
    if (marker && scanner.match(/[ \t]+\n/y))
        throw new FinalFault(`Remove the spaces after <<${marker}.`, start);
    if (!marker || !scanner.take('\n'))
        scanner.fail('A heredoc starts with <<NAME at the end of a line.', start);
    const takeEnd = () => {
        const { text, index } = scanner;
        if (text[index - 1] !== '\n')
            return false;
        const found = text.indexOf('\n', index);
        const end = found < 0 ? text.length : found;
        if (text.slice(index, end).trim() !== marker)
            return false;
        scanner.index = end;
        return true;
    };
    const takeText = () => scanner.match(BARE_TEXT) ?? scanner.fail('This heredoc is never closed.', start);
    return readTemplate(scanner, start, { takeEnd, takeText, isVerbatim: false });
}
function template_readBare(scanner) {
    const takeText = () => scanner.match(BARE_TEXT) ?? '';
    return readTemplate(scanner, scanner.offset, { takeEnd: () => scanner.isAtEnd, takeText, isVerbatim: true });
}
function readTemplate(scanner, start, form) {
    const { parts } = readParts(scanner, form, ['end']);
    const span = { start, end: scanner.offset };
    const [only] = parts;
    if (parts.length === 1 && only?.kind === 'group')
        return { ...only, ...span };
    if (form.isVerbatim && parts.every((part) => part.kind === 'string')) {
        return { kind: 'string', value: parts.map((part) => part.value).join(''), ...span };
    }
    return { kind: 'template', parts, isVerbatim: form.isVerbatim, ...span };
}
function readParts(scanner, form, closers) {
    const parts = [];
    for (;;) {
        const start = scanner.offset;
        let closer;
        if (form.takeEnd())
            closer = 'end';
        else if (takeOpening(scanner, form, '${')) {
            const inner = readExpression(scanner);
            takeClosing(scanner, form);
            parts.push({ kind: 'group', inner, start, end: scanner.offset });
        }
        else if (takeOpening(scanner, form, '%{')) {
            const word = scanner.skip().name();
            if (word === 'if' || word === 'for')
                parts.push(scanner.nested(() => readDirective(scanner, form, word, start)));
            else {
                closer = `%{${word}}`;
                takeClosing(scanner, form);
            }
        }
        else {
            const value = scanner.match(/\$\$\{|%%\{/y)?.slice(1) ?? form.takeText();
            const last = parts.at(-1);
            if (last?.kind === 'string')
                last.value += value;
            else
                parts.push({ kind: 'string', value, start, end: start });
        }
        if (closer && closers.includes(closer))
            return { parts, closer };
        if (closer)
            scanner.fail('The directives of this template do not pair up.', start);
    }
}
function readDirective(scanner, form, word, start) {
    const branch = (parts) => ({
        kind: 'template',
        parts,
        isVerbatim: false,
        start,
        end: start,
    });
    if (word === 'for') {
        const head = readLoopHead(scanner);
        takeClosing(scanner, form);
        const results = [branch(readParts(scanner, form, ['%{endfor}']).parts)];
        return { kind: 'for', ...head, results, start, end: scanner.offset };
    }
    const condition = readExpression(scanner);
    takeClosing(scanner, form);
    const { parts, closer } = readParts(scanner, form, ['%{else}', '%{endif}']);
    const no = branch(closer === '%{else}' ? readParts(scanner, form, ['%{endif}']).parts : []);
    return { kind: 'conditional', condition, yes: branch(parts), no, start, end: scanner.offset };
}
function takeOpening(scanner, form, token) {
    if (!scanner.take(token))
        return false;
    if (scanner.take('~'))
        form.isVerbatim = false;
    return true;
}
function takeClosing(scanner, form) {
    if (scanner.skip().take('~'))
        form.isVerbatim = false;
    scanner.expect('}');
}

;// CONCATENATED MODULE: ./lib/jobspec/syntax/expression.js

const UNARY = /[-!]/y;
const BINARY = /[=!<>]=|&&|\|\||[-+*/%<>]/y;
const expression_NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const DOT = /\.(?!\.\.)/y;
const INDEX_OR_SPLAT = /\d+|\*/y;
function expression_readExpression(scanner, overLines = true) {
    return scanner.nested(() => {
        const condition = readOperation(scanner, overLines);
        if (!scanner.take('?'))
            return condition;
        const yes = expression_readExpression(scanner, overLines);
        scanner.expect(':');
        const no = expression_readExpression(scanner, overLines);
        return { kind: 'conditional', condition, yes, no, start: condition.start, end: no.end };
    });
}
function expression_readLoopHead(scanner) {
    const readName = () => scanner.skip().name() ?? scanner.fail('Expected a name after "for".');
    const names = [readName()];
    if (scanner.skip().take(','))
        names.push(readName());
    if (!scanner.skip().keyword('in'))
        scanner.fail('Expected "in".');
    return { names, collection: expression_readExpression(scanner) };
}
function readOperation(scanner, overLines) {
    const start = scanner.skip(overLines).offset;
    const operators = [];
    const operands = [];
    const takeOperator = (pattern) => {
        const operator = scanner.skip(overLines).match(pattern);
        if (operator)
            operators.push(operator);
        return operator !== undefined;
    };
    for (;;) {
        if (takeOperator(UNARY))
            continue;
        const operand = readAccess(scanner, overLines);
        operands.push(operand);
        if (takeOperator(BINARY))
            continue;
        return operators.length === 0 ? operand : { kind: 'operation', operators, operands, start, end: operand.end };
    }
}
function readAccess(scanner, overLines) {
    const target = readTerm(scanner, overLines);
    const keys = [];
    let { end } = target;
    for (;;) {
        if (scanner.skip(overLines).match(DOT)) {
            const start = scanner.skip(overLines).offset;
            const value = scanner.name() ?? scanner.match(INDEX_OR_SPLAT) ?? scanner.fail('Expected a name after the dot.');
            keys.push({ kind: 'string', value, start, end: scanner.offset });
        }
        else if (scanner.take('[')) {
            const start = scanner.skip().offset;
            keys.push(scanner.take('*') ? { kind: 'string', value: '*', start, end: start + 1 } : expression_readExpression(scanner));
            scanner.skip().expect(']');
        }
        else
            return keys.length === 0 ? target : { kind: 'access', target, keys, start: target.start, end };
        end = scanner.offset;
    }
}
function readTerm(scanner, overLines) {
    const start = scanner.offset;
    if (scanner.sees('"'))
        return readQuoted(scanner);
    if (scanner.sees('<<'))
        return readHeredoc(scanner);
    if (scanner.take('(')) {
        const inner = expression_readExpression(scanner);
        scanner.expect(')');
        return { kind: 'group', inner, start, end: scanner.offset };
    }
    if (scanner.take('[')) {
        if (scanner.skip().keyword('for'))
            return readLoop(scanner, start, ']');
        return { kind: 'tuple', items: readList(scanner, ']').items, start, end: scanner.offset };
    }
    if (scanner.take('{')) {
        if (scanner.skip().keyword('for'))
            return readLoop(scanner, start, '}');
        return { kind: 'object', entries: readEntries(scanner), start, end: scanner.offset };
    }
    const text = scanner.match(expression_NUMBER);
    if (text)
        return { kind: 'number', text, start, end: scanner.offset };
    const name = scanner.name() ?? scanner.fail('Expected a value. Text needs double quotes round it.');
    const end = scanner.offset;
    if (scanner.skip(overLines).take('(')) {
        const { items, isSpread } = readList(scanner, ')');
        return { kind: 'call', name, args: items, isSpread, start, end: scanner.offset };
    }
    if (name === 'true' || name === 'false')
        return { kind: 'bool', text: name, start, end };
    return name === 'null' ? { kind: 'null', text: name, start, end } : { kind: 'name', name, start, end };
}
function readList(scanner, close) {
    const items = [];
    let isSpread = false;
    while (!scanner.skip().take(close)) {
        items.push(expression_readExpression(scanner));
        isSpread = scanner.take('...');
        if (!scanner.skip().take(',') && !scanner.sees(close))
            scanner.fail(`Expected "," or "${close}".`);
    }
    return { items, isSpread };
}
function readEntries(scanner) {
    const entries = [];
    while (!scanner.skip().take('}')) {
        const key = expression_readExpression(scanner, false);
        if (!scanner.take(':'))
            scanner.expect('=');
        entries.push({
            key: key.kind === 'name' ? { kind: 'string', value: key.name, start: key.start, end: key.end } : key,
            value: expression_readExpression(scanner, false),
        });
        if (!scanner.take(',') && !scanner.take('\n') && !scanner.sees('}')) {
            scanner.fail('Expected ",", "}" or a new line.');
        }
    }
    return entries;
}
function readLoop(scanner, start, close) {
    const head = expression_readLoopHead(scanner);
    scanner.expect(':');
    const results = [expression_readExpression(scanner)];
    if (scanner.take('=>'))
        results.push(expression_readExpression(scanner));
    scanner.take('...');
    const filter = scanner.skip().keyword('if') ? expression_readExpression(scanner) : undefined;
    scanner.expect(close);
    return { kind: 'for', ...head, results, filter, start, end: scanner.offset };
}

;// CONCATENATED MODULE: ./lib/jobspec/syntax/native.js



function native_parseNative(text) {
    const scanner = new Scanner(text);
    const body = readBody(scanner);
    if (!scanner.isAtEnd)
        scanner.fail('This brace closes nothing.');
    return body;
}
function native_parseExpression(text) {
    const scanner = new Scanner(text);
    const expression = readExpression(scanner);
    if (!scanner.isAtEnd)
        scanner.fail('Expected the end of the value.');
    return expression;
}
function readBody(scanner) {
    const body = { attributes: [], blocks: [] };
    while (!scanner.skip().isAtEnd && !scanner.sees('}')) {
        const start = scanner.offset;
        const name = scanner.name() ?? scanner.fail('Expected a name, as in name = "value".');
        if (scanner.skip(false).take('=')) {
            const value = readExpression(scanner, false);
            body.attributes.push({ name, value, start, end: value.end });
        }
        else {
            const labels = readLabels(scanner);
            const inner = scanner.nested(() => readBody(scanner));
            if (!scanner.take('}'))
                scanner.fail('This block is never closed.', start);
            body.blocks.push({ type: name, labels, ...inner, start, end: scanner.offset });
        }
        if (!scanner.skip(false).isAtEnd && !scanner.sees('\n') && !scanner.sees('}')) {
            scanner.fail('Expected the end of the line. Text needs double quotes round it.');
        }
    }
    return body;
}
function readLabels(scanner) {
    const labels = [];
    while (!scanner.skip(false).take('{')) {
        const quoted = scanner.sees('"') ? readQuoted(scanner) : undefined;
        const label = quoted ? quoted.kind === 'string' && quoted.value : scanner.name();
        labels.push(typeof label === 'string' ? label : scanner.fail('Expected "=", or a block.'));
    }
    return labels;
}

;// CONCATENATED MODULE: ./lib/jobspec/syntax/hcl-json.js




function hcl_json_jsonBody(root, text) {
    const templated = (node) => withTemplates(node, text);
    const topBlocks = (member) => {
        const { name: type, value } = member;
        const block = (labels, body) => ({ type, labels, ...body, ...spanOf(member) });
        if (type === 'variables')
            return [
                block([], flatBody(value, (each) => each.value)),
            ];
        if (type === 'locals')
            return [
                block([], flatBody(value, (each) => templated(each.value))),
            ];
        if (type === 'variable')
            return membersOf(value).map((each) => block([each.name], flatBody(each.value, setting)));
        return type === 'job' ? membersOf(value).map((each) => block([each.name], jobBody(each.value))) : [];
    };
    const jobBody = (node) => {
        const body = { attributes: [], blocks: [] };
        for (const member of hcl_json_bodyMembers(node)) {
            const { name, key, value } = member;
            const span = spanOf(member);
            const computedKey = templated(key);
            if (computedKey.kind !== 'string')
                body.attributes.push({ name: hcl_json_JSON_KEY, value: computedKey, ...span });
            if (name === 'dynamic' && isBlockLike(value))
                body.blocks.push(...membersOf(value).flatMap(dynamicBlocks));
            else if (name !== 'for_each' && isBlockLike(value))
                body.blocks.push({ type: name, labels: [], ...jobBody(value), ...span });
            else
                body.attributes.push({ name, value: templated(value), ...span });
        }
        return body;
    };
    const dynamicBlocks = (member) => (member.value.kind === 'tuple' ? member.value.items : [member.value]).map((each) => ({
        type: 'dynamic',
        labels: [member.name],
        ...jobBody(each),
        ...spanOf(member),
    }));
    return { attributes: [], blocks: membersOf(root).flatMap(topBlocks) };
}
const hcl_json_JSON_KEY = '(key)';
function hcl_json_bodyMembers(node) {
    return membersOf(node).filter(({ name }) => name !== '//');
}
function spanOf({ key, value }) {
    return { start: key.start, end: value.end };
}
function isBlockLike(node) {
    return node.kind === 'object' || (node.kind === 'tuple' && node.items.every((item) => item.kind === 'object'));
}
function flatBody(node, read) {
    const attributes = hcl_json_bodyMembers(node).map((each) => ({ name: each.name, value: read(each), ...spanOf(each) }));
    return { attributes, blocks: [] };
}
function setting({ name, value }) {
    if (name !== 'type' || value.kind !== 'string')
        return value;
    try {
        return parseExpression(value.value);
    }
    catch (error) {
        throw error instanceof SyntaxFault ? new SyntaxFault(error.message, value.start) : error;
    }
}
function withTemplates(node, text) {
    const convert = (child) => withTemplates(child, text);
    if (node.kind === 'tuple')
        return { ...node, items: node.items.map(convert) };
    if (node.kind === 'object') {
        return { ...node, entries: node.entries.map(({ key, value }) => ({ key: convert(key), value: convert(value) })) };
    }
    if (node.kind !== 'string' || !/[$%]\{/.test(node.value))
        return node;
    const offsets = offsetsOf(node, text);
    const template = readBare(new Scanner(node.value, (index) => offsets[index] ?? node.end - 1));
    return { ...template, start: node.start, end: node.end };
}
function offsetsOf(node, text) {
    const offsets = [];
    for (let at = node.start + 1; at < node.end - 1; at += text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2) {
        offsets.push(at);
    }
    return offsets;
}

;// CONCATENATED MODULE: ./lib/jobspec/api-json.js




const FIELDS = (/* unused pure expression or super */ null && (['ID', 'Name', 'Namespace', 'Region', 'Type', 'Meta', 'TaskGroups', 'Periodic', 'ParameterizedJob']));
function api_json_isHclJson(root) {
    return membersOf(root).some(({ name, value }) => ['variable', 'variables', 'locals'].includes(name) ||
        (name === 'job' &&
            !bodyMembers(value).some((member) => member.name.toLowerCase() === 'id' && member.value.kind === 'string')));
}
function api_json_apiJob(source, root) {
    const wrapped = membersOf(root).find(({ name, value }) => name.toLowerCase() === 'job' && value.kind === 'object');
    const { start, end } = wrapped?.value ?? root;
    let fields;
    try {
        fields = parseExact(source.text.slice(start, end));
    }
    catch (error) {
        const [, reason = messageOf(error), position = 0] = /^(.*) at position (\d+)$/.exec(messageOf(error)) ?? [];
        throw source.failure(`${reason}.`, start + Number(position));
    }
    const respell = (name) => FIELDS.find((field) => field.toLowerCase() === name.toLowerCase()) ?? name;
    const job = Object.fromEntries(Object.entries(fields).map(([name, value]) => [respell(name), value]));
    if (typeof job.ID !== 'string' || job.ID === '') {
        const forms = 'API JSON is {"Job": {"ID": "web", …}}, as nomad job run -output prints it; HCL-JSON is {"job": {"web": {…}}}.';
        throw source.failure(`This JSON holds no job with an ID. ${forms}`, start);
    }
    return job;
}

;// CONCATENATED MODULE: ./lib/jobspec/diagnostics.js
const POSITION = /input\.hcl:(\d+),(\d+)(?:-\d+(?:,\d+)?)?/g;
const LEADING_POSITION = new RegExp(`^(?:${POSITION.source}|<nil>): `);
const PREFIX = /^(?:Failed to parse job: )?(?:unable to parse var content: )?/;
const ECHO = /value must be known|value is not known/;
const MAX_LENGTH = 1000;
function diagnostics_diagnosticsOf(error, locate) {
    const texts = new Set(error.replace(PREFIX, '').split(/\n(?=input\.hcl:\d|<nil>: )/));
    const telling = [...texts].filter((text, index) => index === 0 || !ECHO.test(text));
    return telling.slice(0, 20).map((whole) => {
        const text = whole.slice(0, MAX_LENGTH);
        const find = (line, column) => line ? locate(Number(line), Number(column)) : undefined;
        const [head = '', line, column] = LEADING_POSITION.exec(text) ?? [];
        const message = text.slice(head.length).replace(POSITION, (_, line, column) => {
            const origin = find(line, column);
            return origin?.source.label(origin.offset) ?? 'the jobspec';
        });
        return {
            message: message.replace(/\s+/g, ' ').trim(),
            origin: find(line, column),
            mentions: [...text.matchAll(POSITION)].flatMap(([, line, column]) => find(line, column) ?? []),
        };
    });
}
function diagnostics_failureOf([first, ...others], jobspec) {
    const { source, offset, hint } = first?.origin ?? { source: jobspec };
    const more = others.length === 0 ? '' : `Nomad found ${others.length === 1 ? 'one more error' : 'more errors'}.`;
    return source.failure([first?.message, hint, hiddenCharacter(source, offset), more].filter(Boolean).join(' '), offset);
}
function hiddenCharacter({ text }, offset = text.length) {
    if (!/[^\S \t\n]|\p{Cf}|[^\P{Cc}\t\n]/u.test(text.charAt(offset)))
        return '';
    return `Remove the invisible character U+${text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0')} there.`;
}

;// CONCATENATED MODULE: ./lib/jobspec/files/calls.js


const ARITY = { file: 1, filebase64: 1, fileexists: 1, fileset: 2, basename: 1, dirname: 1, abspath: 1, pathexpand: 1 };
const STRING_FUNCTIONS = (/* unused pure expression or super */ null && (['file', 'filebase64', 'trimspace', 'chomp', 'replace', 'format', 'join', 'base64encode']));
const FILE_FUNCTIONS = Object.keys(ARITY);
function calls_framesOf({ scope }) {
    const frames = [];
    for (let { link } = scope; link; link = link.outer.link)
        frames.push(link.frame);
    return frames.reverse();
}
function calls_findCalls(jobspec) {
    const calls = [];
    const visitBody = (body, scope) => {
        for (const { name, value } of body.attributes) {
            const known = calls.length;
            visit(value, scope);
            if (name === JSON_KEY && calls.length > known) {
                throw jobspec.source.failure('A file function in a JSON key is not supported. Call it in a local.', value.start);
            }
        }
        for (const block of body.blocks)
            visitBlock(block, scope);
    };
    const visitBlock = (block, scope) => {
        const subject = block.type === 'dynamic' ? attributeOf(block, 'for_each') : undefined;
        if (subject)
            visit(subject, scope);
        const attributes = block.attributes.filter(({ value }) => value !== subject);
        const inner = subject ? calls_within(scope, { kind: 'dynamic', names: [iteratorOf(block)], subject }) : scope;
        visitBody({ ...block, attributes }, inner);
    };
    const visit = (node, scope) => {
        if (node.kind === 'call')
            visitCall(node, scope);
        else if (node.kind === 'conditional') {
            const branch = (kind, own, other) => own.kind === 'template' || keepsItsType(other, jobspec)
                ? calls_within(scope, { kind, subject: node.condition })
                : lenient(scope);
            visit(node.condition, scope);
            visit(node.yes, branch('if', node.yes, node.no));
            visit(node.no, branch('unless', node.no, node.yes));
        }
        else if (node.kind === 'for') {
            const each = calls_within(scope, { kind: 'for', names: node.names, subject: node.collection });
            const kept = node.filter ? calls_within(each, { kind: 'if', subject: node.filter }) : each;
            visit(node.collection, scope);
            if (node.filter)
                visit(node.filter, each);
            for (const result of node.results)
                visit(result, kept);
        }
        else {
            const mayShortCircuit = node.kind === 'operation' && node.operators.some((each) => each === '&&' || each === '||');
            for (const child of childrenOf(node))
                visit(child, mayShortCircuit ? lenient(scope) : scope);
        }
    };
    const visitCall = (node, scope) => {
        const name = FILE_FUNCTIONS.find((each) => each === node.name);
        if (name && node.isSpread) {
            throw jobspec.source.failure(`${name}() with "..." is not supported. Write its arguments out.`, node.start);
        }
        if (name && node.args.length === ARITY[name])
            calls.push({ name, node, scope });
        let inner = node.name === 'try' || node.name === 'can' ? lenient(scope) : scope;
        for (const argument of node.args) {
            visit(argument, inner);
            if (node.name === 'try')
                inner = calls_within(inner, { kind: 'failed', subject: argument });
        }
    };
    for (const block of jobspec.body.blocks) {
        if (block.type === 'locals' || block.type === 'job')
            visitBody(block, { mayFail: false });
    }
    return calls.sort((a, b) => a.node.start - b.node.start);
}
function calls_within(outer, frame) {
    return { link: { frame, outer }, mayFail: outer.mayFail };
}
function lenient(scope) {
    return { ...scope, mayFail: true };
}
function iteratorOf(block) {
    const iterator = attributeOf(block, 'iterator');
    if (iterator?.kind === 'name')
        return iterator.name;
    return iterator?.kind === 'string' ? iterator.value : (block.labels[0] ?? '');
}
function keepsItsType(node, jobspec) {
    switch (node.kind) {
        case 'string':
        case 'template':
        case 'null':
            return true;
        case 'group':
            return keepsItsType(node.inner, jobspec);
        case 'conditional':
            return keepsItsType(node.yes, jobspec) && keepsItsType(node.no, jobspec);
        case 'call':
            return STRING_FUNCTIONS.includes(node.name);
        case 'tuple':
        case 'object':
            return childrenOf(node).length === 0;
        default:
            return jobspec.declarations.get(memberOf(node, 'var') ?? '')?.type === 'string';
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/limits.js
const limits_MAX_JOBSPECS = 200;
const limits_MAX_FILES = 1000;
const limits_MAX_BYTES = 10 * 1024 * 1024;

;// CONCATENATED MODULE: ./lib/jobspec/shape.js

const shape_ANY_SHAPE = { patterns: [['', '']], isComputed: true };
const MAX_PATTERNS = 16;
const shape_MAX_LENGTH = 4096;
const MAX_STEPS = 500;
function shape_exactOf({ patterns }) {
    const [only] = patterns;
    return patterns.length === 1 && only?.length === 1 ? only[0]?.normalize() : undefined;
}
function shape_fits(text, { patterns }) {
    return patterns.some((pattern) => {
        const [first = '', ...rest] = pattern.map((piece) => piece.normalize());
        const last = rest.pop();
        if (last === undefined || !text.startsWith(first))
            return text === first;
        let at = first.length;
        for (const piece of rest) {
            const found = text.indexOf(piece, at);
            if (found < 0)
                return false;
            at = found + piece.length;
        }
        return text.slice(at).endsWith(last);
    });
}
function shape_shapeOf(expression, jobspec, pure = () => undefined) {
    let steps = 0;
    const visit = (node) => {
        if (++steps > MAX_STEPS)
            return shape_ANY_SHAPE;
        switch (node.kind) {
            case 'string':
                return exactly(node.value, false);
            case 'group':
                return visit(node.inner);
            case 'template':
                return node.isVerbatim ? node.parts.map(visit).reduce(joined, exactly('', false)) : shape_ANY_SHAPE;
            case 'conditional': {
                const [yes, no] = [visit(node.yes), visit(node.no)];
                return bounded([...yes.patterns, ...no.patterns], yes.isComputed || no.isComputed);
            }
            case 'access':
                return node.keys.length === 1 ? member(node) : shape_ANY_SHAPE;
            case 'call':
                return call(node);
            default:
                return shape_ANY_SHAPE;
        }
    };
    const member = (node) => {
        const local = jobspec.locals.get(memberOf(node, 'local') ?? '');
        if (local)
            return visit(local.value);
        const value = stringVariable(memberOf(node, 'var') ?? '', jobspec);
        return value === undefined ? shape_ANY_SHAPE : exactly(value, true);
    };
    const call = ({ name, args: [first, ...rest] }) => {
        const shape = first ? visit(first) : shape_ANY_SHAPE;
        const text = shape_exactOf(shape);
        if (text === undefined)
            return shape_ANY_SHAPE;
        if (name === 'format')
            return bounded([text.split(/%[^a-zA-Z%]*[a-zA-Z%]/)], true);
        const result = rest.length === 0 ? pure(name, text) : undefined;
        return result === undefined ? shape_ANY_SHAPE : exactly(result, shape.isComputed);
    };
    return visit(expression);
}
function stringVariable(name, { declarations, assignments }) {
    const { type, fallback } = declarations.get(name) ?? {};
    if (type !== 'string' && type !== 'none')
        return undefined;
    if (assignments.has(name))
        return assignments.get(name)?.string;
    return fallback?.kind === 'string' ? fallback.value : undefined;
}
function exactly(text, isComputed) {
    return bounded([[text]], isComputed);
}
function joined(left, right) {
    const patterns = left.patterns.flatMap((before) => right.patterns.map(([first, ...rest]) => [...before.slice(0, -1), `${before.at(-1)}${first}`, ...rest]));
    return bounded(patterns, left.isComputed || right.isComputed);
}
function bounded(patterns, isComputed) {
    const isSmall = patterns.length <= MAX_PATTERNS && patterns.every((pattern) => pattern.join('*').length <= shape_MAX_LENGTH);
    return isSmall ? { patterns, isComputed } : shape_ANY_SHAPE;
}

// EXTERNAL MODULE: external "node:buffer"
var external_node_buffer_ = __webpack_require__(4573);
;// CONCATENATED MODULE: ./lib/support/text.js

function text_decodeText(bytes, file) {
    const [first, second] = bytes;
    const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
    const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
    const encoding = isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8';
    try {
        return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    }
    catch {
        throw new errors_UserError(`${file} is neither UTF-8 nor UTF-16 text. Save it as UTF-8.`, { file });
    }
}
function text_listItems(text) {
    return text
        .split(/\r\n?|\n/)
        .map((line) => line.trim())
        .filter((line) => line !== '' && !line.startsWith('#'));
}

;// CONCATENATED MODULE: ./lib/jobspec/source.js






class source_Source {
    name;
    text;
    isFile;
    constructor(name, text, isFile) {
        this.name = name;
        this.text = text.replace(/^\uFEFF/, '').replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n');
        this.isFile = isFile;
    }
    get isJson() {
        return this.text.trimStart().startsWith('{');
    }
    place(offset) {
        const lines = this.text.slice(0, offset).split('\n');
        return { file: this.name, line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1 };
    }
    label(offset) {
        if (offset === undefined)
            return this.name;
        const { line, column } = this.place(offset);
        return this.isFile ? `${this.name}:${line}:${column}` : `${this.name}, line ${line}, column ${column}`;
    }
    failure(message, offset) {
        const place = offset === undefined ? { file: this.name } : this.place(offset);
        return new UserError(`${this.label(offset)}: ${message}`, this.isFile ? place : undefined);
    }
    parse(parser) {
        try {
            return parser(this.text);
        }
        catch (error) {
            throw error instanceof SyntaxFault ? this.failure(error.message, error.offset) : error;
        }
    }
}
function source_isUnder(folder, path) {
    const way = relative(folder, path);
    return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
function source_displayName(path, workspace) {
    return source_isUnder(workspace, path) ? relative(workspace, path).replaceAll(sep, '/') || '.' : path;
}
function source_readSource(path, input, workspace) {
    const name = source_displayName(path, workspace);
    const refusal = (reason) => new UserError(`The ${input} input names ${name}, which ${reason}`);
    try {
        const stats = statSync(path);
        if (stats.isDirectory())
            throw refusal(`is a folder. Name a file in it${input === 'jobspec' ? ', or a glob' : ''}.`);
        if (!stats.isFile() && !stats.isFIFO())
            throw refusal('is no regular file.');
        if (stats.size > MAX_BYTES)
            throw refusal('is larger than the limit of 10 MB.');
        return new source_Source(name, decodeText(readFileSync(path), name), true);
    }
    catch (error) {
        if (error instanceof UserError)
            throw error;
        if (!isMissing(error))
            throw refusal(`cannot be read: ${messageOf(error)}`);
        throw refusal('does not exist. Paths are relative to working-directory, and the repository must be checked out.');
    }
}
function isMissing(error) {
    return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(error.code ?? '');
}

// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(8161);
;// CONCATENATED MODULE: ./lib/jobspec/files/paths.js


class paths_CallFault extends (/* unused pure expression or super */ null && (Error)) {
    name = 'CallFault';
}
class paths_ForbiddenCall extends (/* unused pure expression or super */ null && (Error)) {
    name = 'ForbiddenCall';
}
function paths_clean(path) {
    const normal = posix.normalize(path);
    return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal;
}
function paths_expandHome(path, env) {
    if (!path.startsWith('~'))
        return path;
    if (!/^~(?:$|[/\\])/.test(path))
        throw new paths_CallFault(`cannot expand ${path}: only ~ and ~/ stand for a home folder.`);
    return paths_clean(posix.join(env.HOME || homedir(), path.slice(1)));
}
function paths_pathFunction(name, path, inputs) {
    switch (name) {
        case 'basename':
            return posix.basename(path) || (path === '' ? '.' : '/');
        case 'dirname':
            return paths_clean(path.slice(0, path.lastIndexOf('/') + 1));
        case 'abspath':
            return resolve(inputs.workingDirectory, path).replaceAll(sep, '/');
        case 'pathexpand':
            return paths_expandHome(path, inputs.env);
        default:
            return undefined;
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/files/fileset.js



const MAX_ENTRIES = 100_000;
const MAX_ALTERNATIVES = 1000;
function fileset_fileset(base, folder, pattern, admit) {
    const matches = new Set();
    let entries = 0;
    const list = (path) => {
        if (!statOf(path)?.isDirectory())
            return [];
        admit(path);
        const names = namesIn(path);
        entries += names.length;
        if (entries > MAX_ENTRIES)
            throw new ForbiddenCall(`looks at more than ${MAX_ENTRIES} files. Narrow its pattern.`);
        return names;
    };
    const walk = (path, [part, ...rest]) => {
        if (part === undefined)
            matches.add(path);
        else if (part === '**') {
            walk(path, rest.length > 0 ? rest : ['*']);
            for (const name of list(path))
                walk(join(path, name), [part, ...rest]);
        }
        else if (rest.length > 0 && !/[*?[\\]/.test(part))
            walk(join(path, part), rest);
        else {
            const matcher = matcherOf(part);
            for (const name of list(path))
                if (matcher.test(name))
                    walk(join(path, name), rest);
        }
    };
    for (const each of alternativesOf(clean(posix.join(folder, pattern)))) {
        walk(isAbsolute(each) ? resolve('/') : base, each.split('/').filter(Boolean));
    }
    const root = resolve(base, folder);
    const nameOf = (path) => relative(root, path).replaceAll(sep, '/');
    const isFile = (path) => {
        admit(path);
        const stats = statOf(path);
        if (!stats)
            throw new CallFault(`matches ${nameOf(path)}, a link to nothing.`);
        return stats.isFile();
    };
    return [...matches].filter(isFile).map(nameOf);
}
function statOf(path) {
    try {
        return statSync(path, { throwIfNoEntry: false });
    }
    catch {
        return undefined;
    }
}
function namesIn(folder) {
    try {
        return readdirSync(folder);
    }
    catch {
        return [];
    }
}
function malformed() {
    return new ForbiddenCall('has a malformed pattern. Close each [ and {, or put a backslash before it.');
}
function alternativesOf(pattern) {
    const done = [];
    const queue = [pattern];
    for (const each of queue) {
        if (queue.length > MAX_ALTERNATIVES)
            throw new ForbiddenCall('has too many {…} alternatives. Narrow its pattern.');
        const bare = each.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (text) => '_'.repeat(text.length));
        const group = /\{([^{}]*)\}/.exec(bare);
        if (!group && bare.includes('{'))
            throw malformed();
        if (!group)
            done.push(each);
        else {
            let at = group.index + 1;
            for (const { length } of (group[1] ?? '').split(',')) {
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
        if (members)
            return `[${negation}${members.replace(/\\?./gsu, (each) => (each === '-' ? each : plain(each)))}]`;
        if (token === '[' || token === '\\')
            throw malformed();
        return token.startsWith('*') ? '.*' : token === '?' ? '.' : plain(token);
    });
    try {
        return new RegExp(`^${source}$`, 'su');
    }
    catch {
        throw malformed();
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/files/disk.js








class disk_Disk {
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
    run(name, [path = '', pattern = ''], reach) {
        const pure = pathFunction(name, path, this.inputs);
        if (pure !== undefined)
            return quote(pure);
        if (name === 'fileset') {
            this.admit(resolve(this.base, path), reach);
            const names = fileset(this.base, path, pattern, (each) => this.admit(each, reach));
            return `[${names.map(quote).join(', ')}]`;
        }
        const absolute = resolve(this.base, expandHome(path, this.inputs.env));
        this.admit(absolute, reach);
        const stats = this.stat(absolute);
        if (stats?.isDirectory())
            throw this.fault(absolute, 'is a folder.');
        if (stats && !stats.isFile())
            throw new ForbiddenCall(`names ${path}, which is no regular file. Copy it to one first.`);
        if (name === 'fileexists')
            return String(stats !== undefined);
        if (!stats) {
            throw this.fault(absolute, 'does not exist. Paths are relative to working-directory, not to the jobspec.');
        }
        const content = this.read(absolute, stats);
        if (name === 'file' && !isUtf8(content)) {
            throw this.fault(absolute, 'is not UTF-8. Save it so, or use filebase64().');
        }
        return `"${content.toString('base64')}"`;
    }
    admit(path, reach) {
        if (reach === 'anywhere')
            return;
        const real = realOf(path);
        const refusal = (reason, fix) => new ForbiddenCall(`computes the path ${displayName(path, this.workspace)}, which leads ${reason}. ${fix}`);
        if (!isUnder(this.workspace, real)) {
            throw refusal('out of the workspace', 'Write the path as a literal, or copy the file into the workspace.');
        }
        if (reach === 'workspace' && relative(this.workspace, real).toLowerCase().split(sep).includes('.git')) {
            throw refusal('into .git', "Write .git in the path's own text, or keep the path out of it.");
        }
    }
    stat(path) {
        try {
            return statSync(path);
        }
        catch (error) {
            if (error.code === 'ENOENT')
                return undefined;
            throw this.unreadable(path, error);
        }
    }
    read(path, { size }) {
        const known = this.contents.get(path);
        if (known)
            return known;
        const fix = 'Let the task fetch them with an artifact block.';
        if (this.contents.size >= MAX_FILES)
            throw new ForbiddenCall(`passes the limit of 1,000 files for one jobspec. ${fix}`);
        this.bytes += size;
        if (this.bytes > MAX_BYTES)
            throw new ForbiddenCall(`passes the limit of 10 MB for a jobspec with its files. ${fix}`);
        try {
            const content = readFileSync(path);
            this.contents.set(path, content);
            return content;
        }
        catch (error) {
            throw this.unreadable(path, error);
        }
    }
    unreadable(path, error) {
        return this.fault(path, `cannot be read (${error.code}).`);
    }
    fault(path, reason) {
        return new CallFault(`names ${displayName(path, this.workspace)}, which ${reason}`);
    }
}
function realOf(path) {
    let existing = path;
    while (!existsSync(existing) && existing !== dirname(existing))
        existing = dirname(existing);
    return resolve(realpathSync.native(existing), relative(existing, path));
}

;// CONCATENATED MODULE: ./lib/jobspec/files/needs.js


function needs_needsOf(call, { locals }, calls) {
    const needs = { locals: new Set(), calls: new Set(), isRandom: false };
    const queue = [...call.node.args, ...framesOf(call).map(({ subject }) => subject)];
    const need = (local) => {
        if (!local || needs.locals.has(local))
            return;
        needs.locals.add(local);
        queue.push(local.value);
    };
    for (const node of queue) {
        const inner = calls.get(node);
        if (inner)
            needs.calls.add(inner);
        if (node.kind === 'call' && (node.name === 'uuidv4' || node.name === 'bcrypt'))
            needs.isRandom = true;
        if (node.kind === 'access' && isName(node.target, 'local')) {
            const name = memberOf(node, 'local');
            if (name !== undefined)
                need(locals.get(name));
            else
                for (const local of locals.values())
                    if (local.start > call.node.start || local.end < call.node.end)
                        need(local);
        }
        for (const child of childrenOf(node))
            queue.push(child);
    }
    return needs;
}

;// CONCATENATED MODULE: ./lib/jobspec/files/probe.js



const ITEM = 'nomad_deploy_item';
function probe_writeProbe(draft, jobspec, rewriter, calls, locals) {
    const { source, body } = jobspec;
    const add = (native, json) => draft.add(source.isJson ? json : native, { source });
    const declarations = new Map(body.blocks.filter(({ type }) => type.startsWith('variable')).map((each) => [each.start, each]));
    for (const block of declarations.values()) {
        draft.copy(source, block);
        add('\n', ',\n');
    }
    for (const local of locals) {
        add('locals {\n', '"locals": {');
        rewriter.copy(draft, local);
        add('\n}\n', '},\n');
    }
    add('job "probe" {\nmeta {\n', '"job": {"probe": {"meta": {');
    for (const [index, call] of calls.entries()) {
        add(`call${index} = `, `${index > 0 ? ',' : ''}\n"call${index}": "\${`);
        for (const piece of source.parse(() => piecesOf(call, source.isJson))) {
            if (typeof piece === 'string')
                rewriter.add(draft, piece, call.node.start);
            else {
                rewriter.add(draft, '(', piece.start);
                rewriter.copy(draft, piece);
                rewriter.add(draft, '\n)', piece.start);
            }
        }
        add('\n', '}"');
    }
    add('}\n}\n', '}}}}');
}
function probe_readProbe(job, index, arity) {
    try {
        const lists = JSON.parse(job.Meta?.[`call${index}`] ?? '').map((each) => each.args);
        const valid = lists.filter((args) => !args.includes(null));
        const isText = (args) => args.length === arity && args.every((each) => typeof each === 'string');
        return valid.every(isText) ? valid : undefined;
    }
    catch {
        return undefined;
    }
}
function piecesOf(call, isJson) {
    const loops = framesOf(call).flatMap((frame) => loopsOf(frame, isJson));
    return [
        'jsonencode(flatten(',
        ...loops.flatMap(([name, list]) => [`[for ${name} in try(`, ...list, ', []) : ']),
        'try([{args = [',
        ...call.node.args.flatMap((argument) => ['convert(', argument, ', string),']),
        `]}], [])${']'.repeat(loops.length)}))`,
    ];
}
function loopsOf(frame, isJson) {
    const { subject } = frame;
    const collection = isJson && frame.kind === 'dynamic' ? jsonAsNative(subject) : [subject];
    const items = ['[for key, value in ', ...collection, ' : {key = key, value = value}]'];
    switch (frame.kind) {
        case 'dynamic':
            return frame.names.map((name) => [name, items]);
        case 'for': {
            const fields = ['key', 'value'].slice(-frame.names.length);
            return [
                [ITEM, items],
                ...frame.names.map((name, index) => [name, [`[${ITEM}.${fields[index]}]`]]),
            ];
        }
        case 'failed':
            return [[ITEM, ['can(', subject, ') ? [] : [0]']]];
        default:
            return [[ITEM, [subject, frame.kind === 'if' ? ' ? [0] : []' : ' ? [] : [0]']]];
    }
}
function jsonAsNative(node) {
    switch (node.kind) {
        case 'group':
            return [node.inner];
        case 'tuple':
            return ['[', ...node.items.flatMap((item) => [...jsonAsNative(item), ',']), ']'];
        case 'object':
            return [
                '{',
                ...node.entries.flatMap(({ key, value }) => [...jsonAsNative(key), '=', ...jsonAsNative(value), ',']),
                '}',
            ];
        case 'template':
            if (!node.isVerbatim || node.parts.some(({ kind }) => kind !== 'string' && kind !== 'group')) {
                throw new SyntaxFault('Round a file function, this for_each is not supported. Move it to a local.', node.start);
            }
            return ['join("", [', ...node.parts.flatMap((part) => [...jsonAsNative(part), ',']), '])'];
        default:
            return [nativeOf(node)];
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/files/resolution.js









const WORKAROUND = 'Write the path as a literal, or deploy the JSON that nomad job run -output prints.';
const DISCLOSING = (/* unused pure expression or super */ null && (['file', 'filebase64', 'fileset']));
const MAX_TABLE = 3 * limits_MAX_BYTES;
class resolution_Resolution {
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
        for (const call of this.calls) {
            if (!this.runUnasked(call))
                pending.set(call, needsOf(call, this.jobspec, byNode));
        }
        while (pending.size > 0)
            await this.probe(pending);
        return this.parser.parse((draft) => {
            this.addTable(draft, this.calls);
            this.rewriter.copy(draft, content);
        }, this.explain);
    }
    checkLocalIsFree() {
        const { source, body } = this.jobspec;
        const use = wholeUseOf(body, 'local') ?? this.calls.find((call) => binds(call, 'local'))?.node;
        const fix = 'Refer to each local as local.NAME, and give no iterator that name.';
        if (use) {
            throw source.failure(`Together with file functions, this use of "local" is not supported. ${fix}`, use.start);
        }
    }
    runUnasked(call) {
        const shapes = this.shapesOf(call);
        const args = shapes.flatMap((shape) => exactOf(shape) ?? []);
        const isSure = call.scope.link === undefined;
        if (args.length < shapes.length)
            return false;
        const isHarmless = !DISCLOSING.includes(call.name) && (call.name !== 'fileexists' || resolution_reachOf(shapes) === 'anywhere');
        if (isSure || isHarmless)
            this.run(call, [args], call.scope.mayFail || !isSure);
        return isSure || isHarmless;
    }
    async probe(pending) {
        const ready = [...pending].filter(([, needs]) => ![...needs.calls].some((call) => pending.has(call)));
        const [stuck] = ready.length === 0 ? pending : ready.filter(([, needs]) => needs.isRandom);
        if (stuck) {
            const reason = ready.length === 0 ? 'locals that depend on each other' : 'a random value';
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
            if (!lists)
                throw this.failure(call, `has a path that Nomad did not work out. ${WORKAROUND}`);
            this.run(call, lists, call.scope.mayFail);
            pending.delete(call);
        }
    }
    run(call, lists, mayFail) {
        const shapes = this.shapesOf(call);
        const results = [];
        this.results.set(call, results);
        for (const args of lists) {
            try {
                if (!args.every((argument, index) => fits(argument, shapes[index] ?? ANY_SHAPE))) {
                    throw new ForbiddenCall(`cannot have the path that Nomad named for it, so nothing was read. ${WORKAROUND}`);
                }
                results.push(this.resultOf(call, args, resolution_reachOf(shapes)));
            }
            catch (error) {
                if (!(error instanceof CallFault || error instanceof ForbiddenCall))
                    throw error;
                const failure = this.failure(call, error.message);
                if (error instanceof ForbiddenCall || !mayFail)
                    throw failure;
                if (!this.faults.has(call))
                    this.faults.set(call, failure);
            }
        }
    }
    resultOf({ name }, args, reach) {
        const key = JSON.stringify([name, args, reach]);
        const known = this.outcomes.get(key);
        if (known)
            return known;
        const result = { name, args, value: this.disk.run(name, args, reach) };
        this.outcomes.set(key, result);
        this.tableSize += key.length + result.value.length;
        if (this.tableSize > MAX_TABLE)
            throw new ForbiddenCall('passes the limit of 10 MB for a jobspec with its files.');
        return result;
    }
    shapesOf(call) {
        const pure = (name, path) => name === 'pathexpand' && /^~[^/]/.test(path) ? undefined : pathFunction(name, path, this.inputs);
        const jobspec = binds(call, 'var') ? { ...this.jobspec, declarations: new Map() } : this.jobspec;
        return call.node.args.map((argument) => shapeOf(argument, jobspec, pure));
    }
    addTable(draft, calls) {
        this.rewriter.addTable(draft, calls.flatMap((call) => this.results.get(call) ?? []));
    }
    explain = ({ message, mentions }) => {
        const own = mentions.filter(({ source }) => source === this.jobspec.source);
        const named = own.flatMap(({ offset }) => this.calls.filter(({ node }) => node.start === offset));
        const [call] = named;
        if (!call || !/Invalid index|Unsupported attribute/.test(message))
            return undefined;
        const fault = named.map((each) => this.faults.get(each)).find(Boolean);
        return fault ?? this.failure(call, `has a path that is no string, or that cannot be worked out. ${WORKAROUND}`);
    };
    failure({ name, node }, reason) {
        return this.jobspec.source.failure(`${name}() ${reason}`, node.start);
    }
}
function binds(call, name) {
    return framesOf(call).some((frame) => 'names' in frame && frame.names.includes(name));
}
function resolution_reachOf(shapes) {
    if (shapes.every((shape) => !shape.isComputed))
        return 'anywhere';
    const spellsGit = shapes.some(({ patterns }) => patterns.flat().some((piece) => /(?:^|\/)\.git(?:\/|$)/.test(piece)));
    return spellsGit ? 'workspace with .git' : 'workspace';
}

;// CONCATENATED MODULE: ./lib/jobspec/request.js



const SENTINEL = 'nomad_deploy_variables_arrived';
class request_Parser {
    jobspec;
    context;
    namespace;
    constructor(jobspec, context, namespace) {
        this.jobspec = jobspec;
        this.context = context;
        this.namespace = namespace;
    }
    async parse(write, explain = () => undefined) {
        const { source, body, assignments } = this.jobspec;
        const hasValues = assignments.size > 0;
        const isApart = hasValues && wholeUseOf(body, 'var') !== undefined;
        if (isApart) {
            await this.send(new Draft().add(`variable "${SENTINEL}" {}\njob "probe" {}\n`, { source }), new Map(), explain);
        }
        const draft = new Draft().add(source.isJson ? '{' : '', { source });
        if (hasValues && !isApart) {
            draft.add(source.isJson ? `"variable": {"${SENTINEL}": {}},\n` : `variable "${SENTINEL}" {}\n`, { source });
        }
        write(draft);
        return this.send(draft, assignments, explain);
    }
    async send(hcl, assignments, explain) {
        this.context.signal.throwIfAborted();
        const { source } = this.jobspec;
        const variables = new Draft();
        const lastLine = this.jobspec.assignments.size > 0 ? hcl.lineCount : Number.POSITIVE_INFINITY;
        if (Number.isFinite(lastLine))
            variables.add(`${'\n'.repeat(lastLine)}${SENTINEL} = true\n`, { source });
        for (const [name, { text, origin, isCopy }] of assignments) {
            const start = origin.offset ?? 0;
            variables.add(`${name} = `, origin);
            if (isCopy)
                variables.copy(origin.source, { start, end: start + text.length }).add('\n', origin);
            else
                variables.add(`${text}\n`, origin);
        }
        const reply = await this.context.parse({ hcl: hcl.text, variables: variables.text, namespace: this.namespace });
        if ('job' in reply)
            return reply.job;
        const diagnostics = diagnosticsOf(reply.error, (line, column) => (line > lastLine ? variables : hcl).locate(line, column));
        throw (this.unsetFailure(reply.error) ?? (diagnostics[0] && explain(diagnostics[0])) ?? failureOf(diagnostics, source));
    }
    unsetFailure(error) {
        const { source, declarations } = this.jobspec;
        const unset = new Set([...error.matchAll(/Unset variable "([^"]+)"/g)].map(([, name]) => name));
        if (unset.has(SENTINEL)) {
            const fix = 'Upgrade it, or deploy the JSON that nomad job run -output prints.';
            return source.failure(`This Nomad ignores the values of variables, as versions before 1.6 do. ${fix}`);
        }
        const missing = [...declarations].filter(([name]) => unset.has(name) && !this.jobspec.assignments.has(name));
        const [first] = missing;
        if (!first)
            return undefined;
        const names = missing.map(([name]) => `"${name}"`).join(', ');
        const fix = `Give a value in vars, in a var-file or as NOMAD_VAR_${first[0]}, or add a default.`;
        return source.failure(`Unset variable${missing.length > 1 ? 's' : ''} ${names}. ${fix}`, first[1].start);
    }
}

;// CONCATENATED MODULE: ./lib/jobspec/selection.js






const BLOCK = /\{(?:[\s}]|$)|" ?\{/;
const JSON_OBJECT = /^\s*\{\s*["}]/;
async function selection_selectJobspecs(inputs) {
    const inline = new Source('The jobspec input', inputs.jobspec, false);
    const items = listItems(inline.text);
    if (items.some((item) => BLOCK.test(item)) || JSON_OBJECT.test(inline.text)) {
        if (Buffer.byteLength(inline.text) > MAX_BYTES)
            throw inline.failure('The text is larger than the limit of 10 MB.');
        return [inline];
    }
    const paths = new Map();
    for (const item of items) {
        for (const path of await selection_expand(item, inputs.workingDirectory)) {
            const identity = existsSync(path) ? realpathSync(path) : path;
            if (!paths.has(identity))
                paths.set(identity, path);
        }
        if (paths.size > MAX_JOBSPECS) {
            throw new UserError(`The jobspec input names more than ${MAX_JOBSPECS} jobspecs, the limit for one step. Split it.`);
        }
    }
    if (paths.size === 0)
        throw new UserError("The jobspec input is empty. Give a path, a glob or a jobspec's text.");
    return [...paths.values()].map((path) => {
        const source = readSource(path, 'jobspec', inputs.workspace);
        if (source.text.trim() === '')
            throw source.failure('The jobspec is empty.');
        return source;
    });
}
async function selection_expand(item, cwd) {
    if (/^[\w:+]+:\/\//.test(item)) {
        throw new UserError('The jobspec input takes no URL. Download the file in an earlier step.');
    }
    const path = resolve(cwd, item);
    if (!/[*?[{]/.test(item) || existsSync(path))
        return [path];
    const { glob } = await __webpack_require__.e(/* import() */ 382).then(__webpack_require__.bind(__webpack_require__, 3382));
    const matches = await glob(item, { cwd, absolute: true, expandDirectories: false });
    if (matches.length === 0)
        throw new UserError(`The jobspec input's glob ${item} matches no file in ${cwd}.`);
    return matches.sort().map((match) => resolve(match));
}

// EXTERNAL MODULE: ./node_modules/fastest-levenshtein/mod.js
var mod = __webpack_require__(1916);
;// CONCATENATED MODULE: ./lib/support/suggest.js

function suggest_didYouMean(typed, names) {
    if (names.length === 0)
        return '';
    const nearest = (0,mod/* closest */.kp)(typed.toLowerCase(), names);
    const isNear = (0,mod/* distance */.Io)(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 2);
    const name = isNear ? nearest : names.find((each) => each.includes(typed));
    return name ? ` Did you mean "${name}"?` : '';
}

;// CONCATENATED MODULE: ./lib/jobspec/var-file.js



function var_file_parseVarFile(source) {
    const attributes = source.isJson ? jsonAttributes(source) : nativeAttributes(source);
    const seen = new Set();
    for (const { name, start } of attributes) {
        if (seen.has(name))
            throw source.failure(`"${name}" is set twice in this file. Remove one of them.`, start);
        seen.add(name);
    }
    return { source, attributes };
}
function jsonAttributes(source) {
    const members = bodyMembers(source.parse(parseJson));
    return members.map(({ name, key, value }) => ({ name, value, start: key.start, end: value.end }));
}
function nativeAttributes(source) {
    const { attributes, blocks } = source.parse(parseNative);
    const [block] = blocks;
    if (block)
        throw source.failure('A var-file holds only name = value lines, and no blocks.', block.start);
    return attributes;
}

;// CONCATENATED MODULE: ./lib/jobspec/variables.js










const ENV_PREFIX = 'NOMAD_VAR_';
const HCL_HINT = 'For a variable of this type the value is HCL, such as true, "text", ["a", "b"] or {a = 1}.';
class variables_Variables {
    inputs;
    files;
    constructor(inputs, warn) {
        this.inputs = inputs;
        const read = (path) => readSource(resolve(inputs.workingDirectory, path), 'var-files', inputs.workspace);
        this.files = inputs.varFiles.map((path) => parseVarFile(read(path)));
        for (const { source } of this.files)
            if (source.text.trim() === '')
                warn(`The var-file ${source.name} is empty.`);
    }
    checkDeclared(hclJobspecs) {
        const declared = new Set(hclJobspecs.flatMap((declarations) => [...declarations.keys()]));
        const complaint = (name) => {
            if (hclJobspecs.length === 0) {
                return `sets "${name}", but API JSON has no variables. Remove it, or deploy the HCL.`;
            }
            const fix = didYouMean(name, [...declared]) || ` Remove it, or add variable "${name}" {} to a jobspec.`;
            return `sets "${name}", which no jobspec declares.${fix}`;
        };
        for (const name of this.inputs.vars.keys()) {
            if (!declared.has(name))
                throw new UserError(`The vars input ${complaint(name)}`);
        }
        for (const { source, attributes } of this.files) {
            const stray = attributes.find(({ name }) => !declared.has(name));
            if (stray)
                throw source.failure(`This ${complaint(stray.name)}`, stray.start);
        }
    }
    assignments(declarations) {
        const fromFiles = new Map(this.files.flatMap(({ source, attributes }) => attributes.map((each) => [each.name, fromFile(source, each)])));
        const assignments = new Map();
        for (const [name, declaration] of declarations) {
            const fromEnv = this.inputs.env[ENV_PREFIX + name];
            const assignment = this.inputs.vars.has(name)
                ? fromFlag(`"${name}" in the vars input`, this.inputs.vars.get(name), declaration)
                : (fromFiles.get(name) ??
                    (fromEnv === undefined ? undefined : fromFlag(ENV_PREFIX + name, fromEnv, declaration)));
            if (assignment)
                assignments.set(name, assignment);
        }
        return assignments;
    }
    submitted(declarations) {
        const { vars, env } = this.inputs;
        const flags = [...declarations.keys()].flatMap((name) => {
            const value = vars.has(name) ? vars.get(name) : env[ENV_PREFIX + name];
            return value === undefined ? [] : [[name, typeof value === 'string' ? value : variables_jsonAsNative(value)]];
        });
        const texts = this.files.map(({ source, attributes }) => {
            const own = attributes.filter(({ name }) => declarations.has(name));
            if (own.length === attributes.length)
                return `${source.text}\n`;
            return own.map((each) => `${each.name} = ${fromFile(source, each).text}\n`).join('');
        });
        return { VariableFlags: Object.fromEntries(flags), Variables: texts.join('') };
    }
}
function fromFile(source, { value }) {
    const text = source.isJson ? nativeOf(value) : source.text.slice(value.start, value.end);
    return { text, string: stringOf(value), origin: { source, offset: value.start }, isCopy: !source.isJson };
}
function fromFlag(label, value, { type }) {
    const source = new Source(label, '', false);
    if (typeof value !== 'string')
        return { text: variables_jsonAsNative(value), string: undefined, origin: { source } };
    if (type !== 'other')
        return { text: quote(value), string: value, origin: { source } };
    try {
        const text = value.replaceAll('\r\n', '\n');
        return { string: stringOf(parseExpression(text)), text: `(${text}\n)`, origin: { source, hint: HCL_HINT } };
    }
    catch (error) {
        throw error instanceof SyntaxFault ? source.failure(`${error.message} ${HCL_HINT}`) : error;
    }
}
function variables_jsonAsNative(value) {
    return nativeOf(new Source('The vars input', stringifyExact(value), false).parse(parseJson));
}
function stringOf(value) {
    return value.kind === 'string' ? value.value : undefined;
}

;// CONCATENATED MODULE: ./lib/jobspec/load.js















async function load_loadJobs(inputs, context) {
    const read = await inOrder((await selectJobspecs(inputs)).map((source) => readJobspec(source, context)));
    const variables = new Variables(inputs, (message) => context.warn(message));
    variables.checkDeclared(read.flatMap((each) => ('body' in each ? [each.declarations] : [])));
    return inOrder(read.map(async (each) => {
        const { name: file, text: Source } = each.source;
        if ('job' in each)
            return { file, job: each.job, submission: { Source, Format: 'json' } };
        const locals = new Map(blocksOf(each.body, 'locals').flatMap((block) => block.attributes.map((local) => [local.name, local])));
        const job = await parseJob({ ...each, locals, assignments: variables.assignments(each.declarations) }, inputs, context);
        return { file, job, submission: { Source, Format: 'hcl2', ...variables.submitted(each.declarations) } };
    }));
}
async function inOrder(work) {
    for (const each of work)
        each.catch(() => { });
    const results = [];
    for (const each of work)
        results.push(await each);
    return results;
}
async function readJobspec(source, context) {
    const json = source.isJson ? source.parse(parseJson) : undefined;
    if (json && !isHclJson(json))
        return { source, job: apiJob(source, json) };
    const body = json ? source.parse((text) => jsonBody(json, text)) : await readNative(source, context);
    return { source, body, declarations: declarationsOf(body) };
}
async function readNative(source, context) {
    try {
        return parseNative(source.text);
    }
    catch (error) {
        if (!(error instanceof SyntaxFault))
            throw error;
        const own = source.failure(error.message, error.offset);
        if (error instanceof FinalFault)
            throw own;
        const namespace = /^[ \t]*namespace[ \t]*=[ \t]*"([\w-]+)"/m.exec(source.text)?.[1];
        const reply = await context.parse({ hcl: source.text, variables: '', namespace }).catch(() => undefined);
        if (!reply || 'job' in reply)
            throw own;
        const draft = new Draft().copy(source, { start: 0, end: source.text.length });
        throw failureOf(diagnosticsOf(reply.error, (line, column) => draft.locate(line, column)), source);
    }
}
function parseJob(jobspec, inputs, context) {
    const { source, body } = jobspec;
    const [job] = blocksOf(body, 'job');
    const namespace = job && attributeOf(job, 'namespace');
    const parser = new Parser(jobspec, context, (namespace && exactOf(shapeOf(namespace, jobspec))) || undefined);
    const content = { start: source.isJson ? source.text.indexOf('{') + 1 : 0, end: source.text.length };
    const calls = findCalls(jobspec);
    if (calls.length > 0)
        return new Resolution(jobspec, calls, inputs, parser).parse(content);
    return parser.parse((draft) => draft.copy(source, content));
}

;// CONCATENATED MODULE: ./lib/release/selection.js






async function selection_selectJobs(step, selection) {
    const { reporter } = step;
    if (!selection.jobspec) {
        throw new UserError(`\`${selection.command}\` needs \`jobspec\`: the path of a job file, or its text.`);
    }
    const originals = await load(step, selection);
    const [name, ...others] = selection.jobs;
    if (name !== undefined && (others.length > 0 || originals.length > 1)) {
        throw new UserError('With `jobspec`, `job` renames one job. Give one jobspec and one ID, or leave `job` out.');
    }
    const specs = originals.map((original) => {
        const { job } = original;
        if (name !== undefined && name !== job.ID) {
            for (const service of fixedServiceNames(job)) {
                reporter.warning(`Job "${name}" shares service "${service}" with job "${job.ID}", and would get its traffic. Put \${JOB} in the service's name.`);
            }
        }
        const ref = refOf(original, name ?? job.ID, step, selection);
        return { ...original, ref, job: { ...job, ID: ref.id, Name: name ?? job.Name ?? ref.id, Namespace: ref.namespace } };
    });
    for (const [first, second] of groupBy(specs, ({ ref }) => JSON.stringify(ref)).values()) {
        if (first && second)
            throw new UserError(`${first.file} and ${second.file} both define job "${first.ref.id}". Leave one out of \`jobspec\`, or rename its job.`, { file: second.file });
    }
    return specs;
}
async function selection_selectRefs(step, selection) {
    const { jobs, jobspec, command } = selection;
    if (jobs.length === 0 && !jobspec) {
        throw new UserError(`\`${command}\` needs \`job\`: the job's ID${command === 'heal' ? ', or * for all' : ''}.`);
    }
    if (jobs.includes('*')) {
        if (command !== 'heal')
            throw new UserError('Only `heal` takes * for `job`: name each job.');
        return [{ ...step.api.scope, id: '*' }];
    }
    const originals = jobspec && jobs.length <= 1 ? await load(step, selection) : [];
    const [only, ...others] = originals;
    if (jobs.length === 0)
        return originals.map((each) => refOf(each, each.job.ID, step, selection));
    return jobs.map((id) => {
        const source = others.length === 0 ? only : originals.find(({ job }) => job.ID === id);
        return source ? refOf(source, id, step, selection) : { ...step.api.scope, id };
    });
}
function load({ env, workspace, api, reporter }, selection) {
    const { jobspec, vars, varFiles, workingDirectory } = selection;
    return loadJobs({ jobspec, vars, varFiles, workingDirectory, env, workspace }, {
        parse: ({ hcl, variables, namespace }) => api.in(namespace ? { namespace } : {}).parse(hcl, variables),
        warn: (message) => reporter.warning(message),
        signal: api.signal,
    });
}
function refOf({ job, file }, id, { reporter }, selection) {
    const choose = (input, own) => {
        const { value: given, source } = selection.given[input];
        if (own && given && own !== given && given !== '*') {
            reporter.warning(`${file} names ${input} "${own}", which wins over "${given}" from ${source}.`);
        }
        return own || given;
    };
    const region = choose('region', job.Region);
    return {
        id,
        namespace: choose('namespace', job.Namespace) ?? 'default',
        region: job.Region === 'global' ? undefined : region,
    };
}
function selection_placeOf({ workspace }, { file }) {
    return existsSync(resolve(workspace, file)) ? { file } : undefined;
}

;// CONCATENATED MODULE: ./lib/model/plan.js

const EFFECTS = {
    Place: 'placed',
    DestructiveUpdate: 'replaced',
    InPlaceUpdate: 'updated in place',
    Canary: 'placed as canaries',
    Migrate: 'migrated',
    Stop: 'stopped',
    Preemptions: 'of other jobs evicted',
};
function plan_describeEffects(plan) {
    return Object.entries(plan.Annotations?.DesiredTGUpdates ?? {}).flatMap(([group, updates]) => {
        const effects = Object.entries(EFFECTS).flatMap(([key, effect]) => {
            const n = updates[key] ?? 0;
            return n > 0 && (key !== 'Place' || plan.Diff?.Type !== 'None') ? [`${words_count(n, 'allocation')} ${effect}`] : [];
        });
        if (updates.Ignore && plan_replacedGroups(plan).includes(group))
            effects.push(`${updates.Ignore} replaced in later steps`);
        return effects.length > 0 ? [`group "${group}": ${effects.join(', ')}`] : [];
    });
}
function plan_replacedGroups(plan) {
    const groups = Object.entries(plan.Annotations?.DesiredTGUpdates ?? {});
    return groups.filter(([, updates]) => updates.DestructiveUpdate || updates.Canary).map(([name]) => name);
}

;// CONCATENATED MODULE: ./lib/commands/plan.js












async function plan_plan(step, options) {
    return plan_planJobs(step, await selectJobs(step, options.selection), options);
}
function plan_planJobs(step, jobs, options) {
    const refs = jobs.map(({ ref }) => ref);
    return Promise.all(jobs.map(async (job) => {
        const context = contextOf(step, job.ref, refs);
        const outcome = await attempt(context.api, 'planning the job', () => planJob(context, job, options));
        return outcomeFor(context, outcome.cause === 'refused' ? { ...outcome, place: placeOf(step, job) } : outcome);
    }));
}
async function planJob(context, selected, options) {
    const { api, reporter, ref } = context;
    const { redeploy, preserveCounts, showValues } = options;
    const prior = (await api.job(ref.id)).value;
    requireIndex(ref.id, prior, options.checkIndex);
    const job = amend(selected.job, prior, { stamp: redeploy ? 'a new value' : undefined, preserveCounts });
    const { planned, changed } = await planChange(api, job, prior, options.flags);
    const obstacles = obstaclesIn(planned, job, changed);
    for (const obstacle of obstacles)
        reporter.warning(`As the cluster is now, ${obstacle}.`);
    if (planned.Warnings)
        reporter.warning(`Nomad warns: ${tidyError(planned.Warnings)}`);
    warnOfLoweredCounts(reporter, job, prior);
    const effects = isParent(job) ? [] : describeEffects(planned);
    const summary = changed ? `the job would be ${prior ? 'updated' : 'created'}` : 'nothing would change';
    return {
        status: 'successful',
        reason: `${options.selection.command === 'deploy' ? 'dry run: ' : ''}${[summary, ...effects, ...obstacles].join('; ')}`,
        facts: { changed, jobVersion: prior?.Version ?? null, jobModifyIndex: planned.JobModifyIndex },
        plan: changed ? { planned, replaced: await readReplaced(context, planned), showValues } : undefined,
    };
}
function obstaclesIn(planned, job, changed) {
    const failures = Object.entries(planned.FailedTGAllocs ?? {}).filter(([, metrics]) => !runsOnEveryNode(job) || changed || metrics.NodesExhausted);
    return describePlacement(Object.fromEntries(failures));
}
async function readReplaced(context, planned) {
    const groups = replacedGroups(planned);
    if (groups.length === 0)
        return [];
    const running = await bestEffort(context, 'the allocations', () => context.api.briefly((brief) => brief.allocations(context.ref.id)));
    return running?.value.filter((alloc) => isLive(alloc) && groups.includes(alloc.TaskGroup)) ?? [];
}

;// CONCATENATED MODULE: ./lib/commands/deploy.js





















async function deploy_deploy(step, options) {
    const jobs = await selectJobs(step, options.selection);
    if (options.checkIndex !== undefined && jobs.length > 1) {
        throw new UserError('`check-index` is about one job. Give one jobspec, or leave it out.');
    }
    checkAddressInputs(jobs.map(({ job }) => job), options.rollout.addresses, step.reporter);
    if (step.isDryRun)
        return planJobs(step, jobs, options);
    const refs = jobs.map(({ ref }) => ref);
    const prepared = await Promise.all(jobs.map((job) => prepare(contextOf(step, job.ref, refs), job, options)));
    const ready = prepared.filter((each) => !isEnding(each));
    if (ready.length < prepared.length)
        return refuseAll(prepared);
    const stage = ready.map((job) => ({
        context: job.context,
        stream: options.rollout.detach ? undefined : { job: job.selected.job, index: job.prior.index },
        run: (stream) => deployJob(job, stream, options),
    }));
    return release([stage], options.rollback);
}
async function prepare(context, selected, { redeploy, preserveCounts, checkIndex, flags }) {
    const { api, ref, step } = context;
    const stamp = redeploy ? randomUUID() : undefined;
    const jobFor = (prior) => amend(selected.job, prior, { stamp, preserveCounts });
    const prepared = await attempt(api, READING, async () => {
        const [prior, summary] = await Promise.all([
            readPrior(api, ref.id),
            runsOnEveryNode(selected.job) ? api.summary(ref.id) : undefined,
        ]);
        requireIndex(ref.id, prior.job, checkIndex);
        if (context.isOneOfMany)
            await checkRegistrable(api, jobFor(prior.job), prior.job, flags);
        const failuresBefore = summary && failuresIn(summary.value);
        return { context, selected, prior, jobFor, submission: selected.submission, checkIndex, flags, failuresBefore };
    });
    return isEnding(prepared) ? outcomeFor(context, { ...prepared, place: placeOf(step, selected) }) : prepared;
}
function refuseAll(prepared) {
    const refused = prepared.find((each) => isEnding(each));
    const reason = `Nothing was registered, because of job "${refused?.job?.ref.id}": ${sentence(refused?.reason ?? '')}`;
    return prepared.map((each) => 'context' in each
        ? outcomeFor(each.context, { status: refused?.status ?? 'failed', cause: 'refused', reason, isBystander: true })
        : each);
}
async function deployJob(job, stream, options) {
    const { context, prior, submission } = job;
    const { api, ref, step } = context;
    if (options.rollback)
        step.journal.record({ job: ref, after: pendingVersionOf(prior.job, submission) });
    const registered = await attempt(api, 'registering the job; if Nomad has received it, Nomad carries on', () => register(api, { ...job, stream }, prior));
    if (isEnding(registered))
        return { ...registered, place: placeOf(step, job.selected) };
    const { job: stored, changed } = registered;
    if (options.rollback && (changed || !stored.Stable))
        step.journal.record({ job: ref, after: { index: stored.JobModifyIndex } });
    else
        step.journal.close(ref);
    reportRegistered(context, registered);
    if (options.rollout.detach && !isParent(stored)) {
        const reason = `version ${stored.Version} is registered, and was not waited for`;
        return { status: 'submitted', reason, facts: { ...versionFacts(stored, registered.evalId), changed } };
    }
    const isReborn = stored.CreateIndex !== prior.job?.CreateIndex && job.failuresBefore !== undefined;
    const outcome = await rollOut(context, targetOf(registered, isReborn ? 0 : job.failuresBefore), options.rollout, {
        stream,
    });
    return { ...outcome, facts: { ...outcome.facts, changed } };
}
function reportRegistered({ reporter }, { job, prior, changed, warnings }) {
    reporter.progress(changed ? `registered version ${job.Version}` : `unchanged at version ${job.Version}`);
    if (warnings)
        reporter.warning(`Nomad warns: ${tidyError(warnings)}`);
    if (!changed)
        return;
    warnOfLoweredCounts(reporter, job, prior);
    if (prior && prior.NomadTokenID !== job.NomadTokenID && isSameSpec(prior, job)) {
        const effect = job.Type === 'batch' && !isParent(job) ? ', and finished batch work runs again' : '';
        reporter.notice(`The jobspec is unchanged, but the token is another than last time, so Nomad made a new version${effect}.`);
    }
}

;// CONCATENATED MODULE: ./lib/watch/task-logs.js




const FOLLOW_LIMIT = 6;
const LONGEST_LINE = (/* unused pure expression or super */ null && (1024 * 1024));
const FLUSH_MS = 100;
class task_logs_TaskLogs {
    sources = new Map();
    api;
    reporter;
    followed;
    constructor(api, reporter, followed) {
        this.followed = followed;
        this.api = api;
        this.reporter = reporter;
    }
    notice({ own }) {
        for (const alloc of own) {
            for (const [task, state] of Object.entries(alloc.TaskStates ?? {})) {
                if (state.State !== 'running' && !state.Events?.some((event) => event.Type === 'Started'))
                    continue;
                for (const type of ['stdout', 'stderr'])
                    this.add(alloc.ID, task, type);
            }
        }
    }
    async drain(api) {
        const sources = [...this.sources.values()];
        for (const { following } of sources)
            following?.abort(DONE);
        const reads = sources.map(async (source) => {
            await sleep(FLUSH_MS, api.signal);
            const reply = await api
                .briefly((brief) => brief.client.retry(() => this.read(brief, source, false), brief.signal), 20_000)
                .finally(() => source.lines.end());
            if (reply.absence)
                throw new Error(`Nomad no longer has them (${reply.absence}).`);
        });
        const failed = (await Promise.allSettled(reads)).find((each) => each.status === 'rejected');
        if (failed)
            this.reporter.warning(`Cannot show all of the logs: ${messageOf(failed.reason)}`);
        return !failed;
    }
    add(alloc, task, type) {
        const key = `${alloc} ${task} ${type}`;
        if (this.sources.has(key))
            return;
        const show = (line) => this.reporter.taskLog(alloc, task, type, line.replace(/\r$/, ''));
        const lines = new LineSplitter(show, LONGEST_LINE);
        const source = { alloc, task, type, offset: 0, lines };
        this.sources.set(key, source);
        if (this.followed.count >= FOLLOW_LIMIT)
            return;
        this.followed.count++;
        source.following = linked(this.api.signal);
        this.follow(this.api.until(source.following.signal), source)
            .catch(() => { })
            .finally(() => this.followed.count--);
    }
    async follow(api, source) {
        for (;;) {
            await this.read(api, source, true).catch((error) => {
                if (!(error instanceof TransientError))
                    throw error;
            });
            await sleep(2000, api.signal);
        }
    }
    read(api, source, follow) {
        return api.readLog(source.alloc, source.task, source.type, { origin: 'start', offset: source.offset, follow }, (chunk) => {
            if (api.signal.aborted)
                return;
            source.offset += chunk.length;
            source.lines.push(chunk);
        });
    }
}

;// CONCATENATED MODULE: ./lib/writes/launch.js






const LANDING_MS = 1000;
async function launch_readChildCount(api, parent) {
    const { value, index } = await api.summary(parent.ID);
    return { children: sum(Object.values(value?.Children ?? {})), index };
}
function launch_isChildOf(parent, id) {
    return id.startsWith(`${parent}/dispatch-`) || id.startsWith(`${parent}/periodic-`);
}
async function launch_launch(api, order, before) {
    const { parent, stream } = order;
    const token = parent.ParameterizedJob && !parent.Dispatched ? randomUUID() : undefined;
    const write = async () => {
        if (token) {
            const reply = await api.dispatch(parent.ID, order.meta, order.payload, token);
            return { id: reply.DispatchedJobID, evalId: reply.EvalID || undefined };
        }
        const { EvalID } = await api.forcePeriodic(parent.ID);
        const heard = () => stream?.heard().find(({ evaluation }) => evaluation?.ID === EvalID)?.evaluation?.JobID;
        const id = heard() ?? (await api.evaluation(EvalID))?.JobID ?? heard();
        if (!id)
            throw new OutcomeError('unknown', 'the run was started, but Nomad collected it before it could be found');
        return { id, evalId: EvalID };
    };
    const born = await writeOnce(api, write, () => launch_readBack(api, order, before, token));
    const job = (await api.job(born.id)).value ?? (await stream?.recall(({ ID }) => ID === born.id, api.signal));
    return { ...born, job };
}
async function launch_readBack(api, { parent, stream }, before, token) {
    await sleep(LANDING_MS, api.signal);
    const isNew = (job) => job.ParentID === parent.ID && job.CreateIndex > before.index;
    const born = (await launch_readChildCount(api, parent)).children - before.children;
    const known = new Map();
    const isOurs = (job) => !token || job.DispatchIdempotencyToken === token;
    const heard = () => stream?.heard().flatMap(({ job }) => (job && isNew(job) ? job : [])) ?? [];
    if (born > 0 && !heard().some(isOurs)) {
        const listed = await api
            .jobs(`${parent.ID}/`)
            .catch((error) => (isDenial(error) ? undefined : Promise.reject(error)));
        const children = await Promise.all((listed ?? []).filter(isNew).map(({ ID }) => api.job(ID)));
        for (const { value } of children)
            if (value)
                known.set(value.ID, value);
    }
    if (born > known.size)
        await stream?.recall((job) => isNew(job) && isOurs(job), api.signal);
    for (const job of heard())
        known.set(job.ID, job);
    const ours = [...known.values()].filter(isOurs).sort((a, b) => a.CreateIndex - b.CreateIndex)[0];
    if (ours)
        return { id: ours.ID, evalId: undefined };
    if (born > known.size) {
        throw new OutcomeError('unknown', "Nomad's reply was lost, and a run that may be ours cannot be found. It was not started again");
    }
    return undefined;
}

;// CONCATENATED MODULE: ./lib/commands/dispatch.js













async function dispatch_dispatch(step, options) {
    const refs = await selectRefs(step, options.selection);
    const followed = { count: 0 };
    return eachJob(step, refs, (context) => dispatchJob(context, options, refs.indexOf(context.ref) < STREAM_LIMIT, followed));
}
async function dispatchJob(context, options, mayStream, followed) {
    const { api, reporter, step } = context;
    const { meta, payload, rollout } = options;
    const parent = await requireJob(context);
    checkRequest(parent, options);
    if (step.isDryRun)
        return { status: 'successful', reason: `dry run: version ${parent.Version} would be run once` };
    const children = await readChildCount(api, parent);
    const stream = mayStream ? await EventStream.open(api, (id) => isChildOf(parent.ID, id), children.index) : undefined;
    const child = await attempt(api, 'starting the work; if Nomad has received it, Nomad carries on', () => launch(api, { parent, meta, payload, stream }, children));
    if (isEnding(child))
        return child;
    const definition = { ...parent, ID: child.id, Periodic: null, ParameterizedJob: null };
    const job = child.job ?? presumed(definition, null, children.index, api.scope.namespace);
    const facts = { ...versionFacts(job, child.evalId), jobId: child.id, changed: true };
    if (rollout.detach)
        return { status: 'submitted', reason: `${child.id} is started, and was not waited for`, facts };
    reporter.progress(`started ${child.id}`);
    const logs = rollout.logLines > 0 ? new TaskLogs(api, reporter, followed) : undefined;
    const target = { job, goal: 'run', since: job.JobModifyIndex, evalId: child.evalId, failuresBefore: 0 };
    const outcome = await rollOut(context, target, rollout, { stream, logs });
    return { ...outcome, facts: { ...facts, ...outcome.facts } };
}
function checkRequest(job, { meta, payload }) {
    if (!isParent(job))
        throw new UserError(`Job "${job.ID}" is neither parameterized nor periodic. To run it again, use \`deploy\` with \`redeploy\`.`);
    if (job.Stop)
        throw new UserError(`Job "${job.ID}" is stopped. Deploy it first.`);
    const rules = job.Dispatched ? undefined : job.ParameterizedJob;
    const required = rules?.MetaRequired ?? [];
    const allowed = [...required, ...(rules?.MetaOptional ?? [])];
    const stray = Object.keys(meta).find((key) => !allowed.includes(key));
    if (stray !== undefined)
        throw new UserError(`\`meta\` has "${stray}", but the job takes ${allowed.join(', ') || 'no meta'}.${didYouMean(stray, allowed)}`);
    const lacking = required.filter((key) => !Object.hasOwn(meta, key));
    if (lacking.length > 0)
        throw new UserError(`\`meta\` lacks ${lacking.join(', ')}, which the job requires.`);
    if (payload?.length && (!rules || rules.Payload === 'forbidden')) {
        throw new UserError('The job takes no payload. Leave `payload` out.');
    }
    if (!payload?.length && rules?.Payload === 'required') {
        throw new UserError('The job requires a payload. Set `payload` or `payload-file`.');
    }
}

;// CONCATENATED MODULE: ./lib/watch/checkup.js






async function checkup_examine(api, stub, { nodes }) {
    const [{ value: job }, allocations] = await Promise.all([api.job(stub.ID), api.allocations(stub.ID)]);
    if (!job || job.Stop)
        return undefined;
    const now = Date.now();
    const since = Math.max(job.ModifyIndex, allocations.index) + 1;
    const snapshot = new Snapshot({ job, goal: 'run', since }, now);
    snapshot.takeAllocations(allocations.value, allocations.index, now);
    snapshot.nodes = await readNodes(api, snapshot, nodes, Number.POSITIVE_INFINITY);
    snapshot.summary = stub.JobSummary ?? undefined;
    const view = viewOf(snapshot, now);
    const found = survey(view);
    const visibleFailures = allocations.value.filter((each) => each.ClientStatus === 'failed').length;
    const hasLostFailures = failuresIn(stub.JobSummary) > visibleFailures;
    const trustsScheduler = hasHiddenFilters(job) && !hasLostFailures && found.queued === 0;
    const placements = found.placements.map((placement) => placement.state === 'missing' && !placement.alloc && trustsScheduler
        ? { ...placement, state: 'excluded', why: 'the scheduler filters it out' }
        : placement);
    const coverage = coverageOf(view, { ...found, placements });
    const lacks = [
        ...placements
            .filter(({ state }) => state === 'crashed' || state === 'missing')
            .map(({ node, why }) => `${node}: ${why}`),
        ...(found.queued > 0 && !snapshot.nodes ? [`${count(found.queued, 'placement')} waiting for capacity`] : []),
        ...(hasLostFailures && !snapshot.nodes ? ['an allocation failed, and Nomad has collected it'] : []),
    ];
    const isWell = lacks.length === 0 && coverage.running === coverage.eligible && (coverage.eligible > 0 || view.groups.length === 0);
    return { job, since, coverage, lacks, isWell, visibleFailures };
}

;// CONCATENATED MODULE: ./lib/commands/heal.js












const EXAMINATIONS = 8;
async function heal_heal(step, { selection, rollout }) {
    const { api, reporter } = step;
    const wanted = await selectRefs(step, selection);
    const scopes = [...groupBy(wanted, (ref) => ref.namespace).keys()].map((namespace) => api.in({ namespace }));
    const listed = (await Promise.all(scopes.map((each) => each.jobs()))).flat();
    const stubs = listed.filter((job) => isWanted(wanted, job.ID, job.Namespace));
    const refOf = (stub) => ({ ...api.scope, id: stub.ID, namespace: stub.Namespace });
    const refs = stubs.map(refOf);
    const contextFor = (ref) => contextOf(step, ref, refs);
    const limit = pLimit(EXAMINATIONS);
    const healing = stubs
        .filter((stub) => stub.Type === 'system' && !stub.Stop)
        .map(async (stub) => {
        const context = contextFor(refOf(stub));
        return outcomeFor(context, await attempt(api, READING, () => healJob(context, stub, rollout, limit)));
    });
    const [swept, ...healed] = await Promise.all([
        attempt(api, 'checking the service registrations', () => sweep(step, scopes, wanted, rollout.pruneServices)),
        ...healing,
    ]);
    if (step.nodes.trouble) {
        reporter.warning(`Without the nodes, only failures and queues show that a system job lacks allocations. ${step.nodes.trouble}`);
    }
    const outcomes = new Map(healed.map((outcome) => [keyOf(outcome.job?.ref), outcome]));
    for (const { ref, orphans } of isEnding(swept) ? [] : swept) {
        const outcome = withOrphans(outcomes.get(keyOf(ref)), orphans, rollout.pruneServices, step.isDryRun);
        outcomes.set(keyOf(ref), outcomeFor(contextFor(ref), outcome));
    }
    const untouched = wanted
        .filter(({ id }) => id !== '*' && ![...outcomes.values()].some(({ job }) => job?.ref.id === id))
        .map((ref) => {
        const stub = stubs.find((job) => job.ID === ref.id);
        return outcomeFor(contextFor(stub ? refOf(stub) : ref), describeUntouched(ref, stub));
    });
    const rank = ({ job, facts }) => 2 * wanted.findIndex(({ id }) => id === job?.ref.id) + (facts?.changed ? 0 : 1);
    const all = [
        ...[...outcomes.values(), ...untouched].sort((a, b) => rank(a) - rank(b)),
        ...(isEnding(swept) ? [swept] : []),
    ];
    return all.length > 0
        ? all
        : [{ status: 'successful', reason: `Nothing to heal among ${count(stubs.length, 'job')}` }];
}
async function healJob(context, stub, options, limit) {
    const { step, reporter } = context;
    const checkup = await limit(() => examine(context.api, stub, step));
    if (!checkup)
        return { status: 'successful', reason: 'nothing to heal: the job has been stopped meanwhile' };
    const { job, coverage, lacks, since } = checkup;
    const tally = `running on ${coverage.running} of ${count(coverage.eligible, 'eligible node')}`;
    const changed = lacks.length > 0;
    const facts = { ...versionFacts(job), coverage, changed };
    if (checkup.isWell)
        return { status: 'successful', reason: `the job is healthy: ${tally}`, facts, isQuiet: true };
    const finding = [tally, ...lacks.slice(0, 3)].join('; ');
    if (step.isDryRun) {
        const reason = `dry run: ${finding}${changed ? '; the job would be evaluated' : ''}`;
        reporter.warning(sentence(reason));
        return { status: 'successful', reason, facts };
    }
    reporter.progress(finding);
    const failuresBefore = step.nodes.trouble ? checkup.visibleFailures : failuresIn(stub.JobSummary);
    const outcome = await rollOut(context, { job, goal: 'run', since, failuresBefore }, options);
    return { ...outcome, facts: { ...facts, ...outcome.facts } };
}
async function sweep(step, scopes, wanted, prune) {
    const { reporter } = step;
    const names = (await Promise.all(scopes.map((each) => each.serviceNames()))).flat();
    const found = [...groupBy(names, (each) => each.namespace)].map(async ([namespace, services]) => {
        const api = step.api.in({ namespace });
        const all = await readRegistrations(api, services.map(({ name }) => name));
        const own = all.filter((each) => isWanted(wanted, each.JobID, namespace));
        const outputs = await settleOrphans(api, await findOrphans(api, own, [], reporter), prune && !step.isDryRun, reporter);
        return [...groupBy(outputs, (each) => each.jobId)].map(([id, orphans]) => ({ ref: { ...api.scope, id }, orphans }));
    });
    return (await Promise.all(found)).flat();
}
function withOrphans(healed, orphans, prune, isDryRun) {
    const left = orphans.filter((each) => !each.pruned).length;
    const text = `${count(left || orphans.length, 'orphaned service registration')} ${fateOf(left, prune, isDryRun)}`;
    const isStuck = left > 0 && prune && !isDryRun;
    const own = isStuck ? { status: 'failed', cause: 'refused' } : { status: 'successful' };
    return {
        ...(healed && !isGreen(healed.status) ? healed : own),
        reason: healed ? `${sentence(healed.reason)} ${text}` : text,
        facts: { ...healed?.facts, orphanedServices: orphans, changed: healed?.facts?.changed || prune },
    };
}
function fateOf(left, prune, isDryRun) {
    if (left === 0)
        return 'deleted';
    if (!prune)
        return 'found';
    return isDryRun ? 'would be deleted' : 'could not be deleted';
}
function describeUntouched(ref, stub) {
    if (!stub)
        return { status: 'failed', cause: 'refused', reason: missingJobError(ref).message };
    const reason = `nothing to heal: the job is ${stub.Stop ? 'stopped' : 'no system job'}, and has no orphans`;
    return { status: 'successful', reason };
}
function isWanted(wanted, id, namespace) {
    return wanted.some((ref) => [id, '*'].includes(ref.id) && [namespace, '*'].includes(ref.namespace));
}
function keyOf(ref) {
    return `${ref?.namespace} ${ref?.id}`;
}

;// CONCATENATED MODULE: ./lib/commands/revert.js









async function revert_revert(step, options) {
    return eachJob(step, await selectRefs(step, options.selection), (context) => revertOne(context, options));
}
async function revertOne(context, { rollout }) {
    const { api, ref, step } = context;
    const versions = await api.versions(ref.id);
    const [current] = versions;
    if (!current)
        throw missingJobError(ref);
    const stable = lastStableBefore(versions, current.Version);
    if (!stable) {
        const reason = `There is no stable version before version ${current.Version} to return to. Only a successful deployment makes a version stable.`;
        return { status: 'failed', cause: 'refused', reason, facts: versionFacts(current) };
    }
    if (!context.isOneOfMany)
        checkAddressInputs([stable], rollout.addresses);
    if (step.isDryRun) {
        const reason = `dry run: version ${current.Version} would be reverted to version ${stable.Version}`;
        return { status: 'successful', reason, facts: { ...versionFacts(current), changed: !isSameSpec(current, stable) } };
    }
    const registered = await attempt(api, 'reverting the job, which Nomad may have received', () => revertJob(api, current, stable));
    if (isEnding(registered))
        return { ...registered, facts: versionFacts(current) };
    const facts = {
        ...versionFacts(registered.job, registered.evalId),
        changed: registered.changed,
        rolledBackTo: stable.Version,
    };
    const what = `version ${stable.Version}'s spec is registered as version ${registered.job.Version}`;
    if (rollout.detach)
        return { status: 'submitted', reason: what, facts };
    context.reporter.progress(what);
    const outcome = await rollOut(context, targetOf(registered), rollout);
    return { ...outcome, facts: { ...outcome.facts, ...facts } };
}

;// CONCATENATED MODULE: ./lib/writes/stop.js


function stop_deregister(api, job, purge) {
    const readBack = async () => {
        const current = (await api.job(job.ID)).value;
        if (!current || (current.Stop && !purge))
            return {};
        if (current.Stop || current.JobModifyIndex === job.JobModifyIndex)
            return undefined;
        throw new OutcomeError('superseded', `someone registered version ${current.Version} meanwhile, and it was left running`);
    };
    return writeOnce(api, () => api.stop(job.ID, purge), readBack);
}

;// CONCATENATED MODULE: ./lib/commands/stop.js










const STOPPING = 'stopping the job; if Nomad has received that, Nomad carries on';
async function stop_stop(step, options) {
    return eachJob(step, await selectRefs(step, options.selection), (context) => stopJob(context, options));
}
async function stopJob(context, options) {
    const { api, ref, step } = context;
    const job = (await api.job(ref.id)).value;
    if (!job) {
        return {
            status: 'successful',
            reason: `there is no job "${ref.id}" in namespace "${ref.namespace}", so nothing to stop`,
        };
    }
    const work = options.detach ? stopDetached : stopAndWait;
    const outcome = step.isDryRun
        ? describeDryRun(job, options)
        : await attempt(api, STOPPING, () => work(context, job, options));
    return { ...outcome, facts: { ...versionFacts(job), ...outcome.facts } };
}
function describeDryRun(job, options) {
    const changed = options.purge || !job.Stop;
    const reason = `dry run: ${changed ? `the job would be ${wordFor(options)}` : 'the job is stopped already'}`;
    return { status: 'successful', reason, facts: { changed } };
}
async function stopDetached({ api }, job, options) {
    const changed = options.purge || !job.Stop;
    const reply = changed ? await deregister(api, job, options.purge) : undefined;
    const reason = `the job is ${wordFor(options)}, and its allocations were not waited for`;
    return { status: 'submitted', reason, facts: { changed, evalId: reply?.EvalID || null } };
}
async function stopAndWait(context, job, options) {
    const { api } = context;
    const before = await bestEffort(context, 'the service registrations', () => api.briefly((brief) => registrationsUnder(brief, [job])));
    const reply = job.Stop ? undefined : await deregister(api, job, false);
    const evalId = reply?.EvalID || undefined;
    const stopped = (await api.job(job.ID)).value ?? job;
    const facts = { ...versionFacts(stopped.Stop ? stopped : job, evalId), changed: !job.Stop };
    const target = { job, goal: 'stop', since: reply?.EvalCreateIndex || job.ModifyIndex, evalId };
    const { status, cause, reason, isUnderWay } = await waitForVerdict(context, openWatch(context, target, { reevaluateMs: 0 }));
    if (status !== 'successful') {
        warnOfRegistrations(context, await readRemaining(context, before));
        return { status, cause, reason: options.purge ? `${reason}. The job was not purged` : reason, isUnderWay, facts };
    }
    if (options.purge)
        await deregister(graceApi(context), stopped, true);
    const orphanedServices = await checkForOrphans(context, await readRemaining(context, before), options.pruneServices);
    const children = isParent(job) ? '; runs that it has started carry on' : '';
    return {
        status,
        reason: `the job is ${wordFor(options)}, and its allocations have ended${children}`,
        facts: { ...facts, changed: facts.changed || options.purge, orphanedServices },
    };
}
async function readRemaining(context, before = []) {
    const names = before.map((each) => each.ServiceName);
    const read = () => graceApi(context).briefly((brief) => readRegistrations(brief, names));
    return (await bestEffort(context, 'the service registrations', read)) ?? [];
}
function warnOfRegistrations({ ref, reporter }, registrations) {
    const own = registrations.filter((each) => each.JobID === ref.id).map((each) => `${each.ServiceName}: ${each.ID}`);
    if (own.length > 0)
        reporter.warning(`Still registered:\n${own.join('\n')}`);
}
function wordFor({ purge }) {
    return purge ? 'stopped and purged' : 'stopped';
}

;// CONCATENATED MODULE: ./lib/commands/wait.js








async function wait_wait(step, options) {
    const refs = await selectRefs(step, options.selection);
    if (options.jobVersion !== undefined && refs.length > 1) {
        throw new UserError('`job-version` is about one job. Name one, or leave it out.');
    }
    const stage = await Promise.all(refs.map((ref) => takeOver(contextOf(step, ref, refs), options)));
    return release([stage], options.rollback);
}
async function takeOver(context, options) {
    const { api, ref, step } = context;
    const job = await attempt(api, READING, () => findVersion(context, options));
    if (isEnding(job))
        return { context, stream: undefined, run: async () => job };
    const since = job.JobModifyIndex;
    if (options.rollback && !step.isDryRun)
        step.journal.record({ job: ref, after: { index: since } });
    const target = { job, goal: 'run', since, failuresBefore: job.Version === 0 ? 0 : undefined };
    return {
        context,
        stream: { job, index: since },
        run: (stream) => rollOut(context, target, options.rollout, { stream }),
    };
}
async function findVersion({ api, ref, isOneOfMany }, options) {
    const wanted = options.jobVersion;
    const versions = await api.versions(ref.id);
    const [latest] = versions;
    if (!latest && wanted !== undefined) {
        throw new OutcomeError('unknown', `there is no job "${ref.id}" in namespace "${ref.namespace}": it was collected or purged, or \`job\` or \`namespace\` is wrong`);
    }
    if (!latest)
        throw missingJobError(ref);
    if (wanted !== undefined && wanted > latest.Version) {
        throw new UserError(`\`job-version\` is ${wanted}, but the job's latest version is ${latest.Version}.`);
    }
    const number = wanted ?? latest.Version - (autoRevertSource(versions, latest.Version) === undefined ? 0 : 1);
    const job = versions.find((each) => each.Version === number);
    if (!job) {
        throw new OutcomeError('unknown', `Nomad no longer has version ${number}; the job is at version ${latest.Version}`);
    }
    if (!isOneOfMany)
        checkAddressInputs([job], options.rollout.addresses);
    return job;
}

;// CONCATENATED MODULE: ./lib/commands/index.js







function commands_runCommand(step, { command, options }) {
    switch (command) {
        case 'deploy':
            return deploy(step, options);
        case 'plan':
            return plan(step, options);
        case 'wait':
        case 'promote':
            return wait(step, options);
        case 'revert':
            return revert(step, options);
        case 'dispatch':
            return dispatch(step, options);
        case 'stop':
            return stop(step, options);
        case 'heal':
            return heal(step, options);
    }
}

;// CONCATENATED MODULE: ./lib/inputs/tls.js





function readTls(values, folder, reporter) {
    const pem = (name) => {
        const text = values.text(name);
        return text === undefined ? undefined : readPem(text, values.source(name), folder);
    };
    const key = pem('client-key');
    for (const line of key?.split('\n') ?? [])
        if (!line.startsWith('-----') && line.length > 15)
            reporter.secrets.add(line);
    const cert = pem('client-cert');
    const caPath = values.env.NOMAD_CAPATH?.trim();
    const ca = pem('ca-cert') ?? (caPath ? readPem(caPath, 'NOMAD_CAPATH', folder) : undefined);
    if (ca)
        check(() => new external_node_crypto_.X509Certificate(ca), `${values.source('ca-cert')} holds no valid certificate.`);
    if (cert && key) {
        const certificate = check(() => new external_node_crypto_.X509Certificate(cert), `${values.source('client-cert')} holds no valid certificate.`);
        const privateKey = check(() => (0,external_node_crypto_.createPrivateKey)(key), `${values.source('client-key')} holds no unencrypted private key.`);
        if (!certificate.checkPrivateKey(privateKey)) {
            throw new errors_UserError('`client-key` is not the key of `client-cert`. Give a matching pair.');
        }
    }
    else if (cert || key) {
        throw new errors_UserError(`\`client-cert\` and \`client-key\` go together. Set \`${cert ? 'client-key' : 'client-cert'}\` too.`);
    }
    const skipVerify = values.boolean('tls-skip-verify');
    if (skipVerify) {
        reporter.warning(`${values.source('tls-skip-verify')} is on: whoever sits between here and Nomad can read the token. Set \`ca-cert\` instead.`);
    }
    return { ca, cert, key, serverName: values.text('tls-server-name'), skipVerify };
}
function readPem(text, source, folder) {
    const inline = tidyPem(text) || tidyPem(Buffer.from(text, 'base64').toString());
    if (inline)
        return inline;
    const looksLikePath = text.length < 260 && !/\n|-----/.test(text) && /[./\\]/.test(text) && !/[\w+]{40}/.test(text);
    const shown = looksLikePath ? ` ("${text}")` : '';
    const content = check(() => readAll((0,external_node_path_.resolve)(folder, text)), `${source} is neither whole PEM text nor a readable file${shown}.`);
    const pem = tidyPem(content);
    if (!pem)
        throw new errors_UserError(`${source}${shown} holds no PEM block. It must start with -----BEGIN.`);
    return pem;
}
function readAll(path) {
    if (!(0,external_node_fs_.statSync)(path).isDirectory())
        return text_decodeText((0,external_node_fs_.readFileSync)(path), path);
    return (0,external_node_fs_.readdirSync)(path)
        .map((name) => readAll((0,external_node_path_.join)(path, name)))
        .join('\n');
}
function tidyPem(text) {
    return [...text.matchAll(/-----BEGIN ([A-Z\d ]+)-----([^-]*)-----END \1-----/g)]
        .map(([, label, body = '']) => {
        const lines = body.replace(/\\[rn]|\s/g, '').match(/.{1,64}/g) ?? [];
        return `-----BEGIN ${label}-----\n${lines.join('\n')}\n-----END ${label}-----\n`;
    })
        .join('');
}
function check(attempt, complaint) {
    try {
        return attempt();
    }
    catch {
        throw new errors_UserError(complaint);
    }
}

;// CONCATENATED MODULE: ./lib/inputs/connection.js





const RESERVED_HEADERS = /^(connection|content-length|transfer-encoding|keep-alive|upgrade|expect|accept-encoding)$/;
function readConnection(values, folder, reporter) {
    const tls = readTls(values, folder, reporter);
    const typed = unquote(values.text('nomad-addr') ?? '');
    const socketPath = /^unix:(?:\/\/)?(.+)$/.exec(typed)?.[1];
    const hasTlsInputs = Boolean(tls.ca || tls.cert || tls.serverName || tls.skipVerify);
    const url = socketPath ? new URL('http://localhost') : parseAddress(typed, hasTlsInputs);
    if (!url) {
        const shown = typed.replace(/[^/]*@/, '');
        throw new errors_UserError(`${values.source('nomad-addr')} cannot be "${shown}". Use a URL such as https://nomad.example.com:4646.`);
    }
    if (!socketPath && !typed.includes('://'))
        reporter.info(`The address has no scheme, so it is taken as ${url.origin}.`);
    const headers = readHeaders(values);
    const login = url.username ? (0,external_node_querystring_.unescape)(`${url.username}:${url.password}`) : values.env.NOMAD_HTTP_AUTH?.trim();
    if (login) {
        headers.authorization ??= `Basic ${Buffer.from(login.includes(':') ? login : `${login}:`).toString('base64')}`;
    }
    const token = unquote(values.text('nomad-token') ?? '') || undefined;
    if (token && !/^[!-~]+$/.test(token)) {
        throw new errors_UserError(`${values.source('nomad-token')} holds spaces or other stray characters. Give the token's Secret ID alone.`);
    }
    if (token)
        reporter.secrets.add(token);
    const prefix = url.pathname.replace(/\/(ui|v1)(\/.*)?$/, '').replace(/\/+$/, '');
    return { origin: url.origin, prefix, socketPath, headers, token, tls, env: values.env };
}
function parseAddress(text, hasTlsInputs) {
    if (/\s/.test(text))
        return undefined;
    if (text.includes('://'))
        return /^https?:\/\/[^/]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    if (!URL.canParse(`nomad://${text}`))
        return undefined;
    const { hostname, port } = new URL(`nomad://${text}`);
    const isMachine = hostname === 'localhost' || hostname.startsWith('[') || (0,external_node_net_.isIP)(hostname) !== 0;
    const isSecure = hasTlsInputs || port === '443' || (!port && !isMachine);
    const url = hostname ? parseAddress(`${isSecure ? 'https' : 'http'}://${text}`, hasTlsInputs) : undefined;
    if (url && !port && isMachine)
        url.port = '4646';
    return url;
}
function readHeaders(values) {
    const headers = {};
    for (const [index, line] of values.list('headers').entries()) {
        const [, name = '', value = ''] = /^([^:]+?)\s*:\s*(.*)$/.exec(line) ?? [];
        try {
            (0,external_node_http_.validateHeaderName)(name);
            (0,external_node_http_.validateHeaderValue)(name, value);
        }
        catch {
            throw new errors_UserError(`Item ${index + 1} of \`headers\` is not a header. Write each as "Name: value", on one line.`);
        }
        const key = name.toLowerCase();
        if (RESERVED_HEADERS.test(key))
            throw new errors_UserError(`\`headers\` cannot set ${name}. Remove that line.`);
        headers[key] = key in headers ? `${headers[key]}, ${value}` : value;
    }
    return headers;
}
function unquote(text) {
    return text.replace(/^(["'])(.*)\1$/, '$2');
}

;// CONCATENATED MODULE: ./lib/inputs/consul.js
function readConsul(_values, _folder, _reporter) {
    return undefined;
}

;// CONCATENATED MODULE: ./lib/model/command.js
const command_COMMANDS = {
    deploy: 'Register jobs and wait for their rollout',
    plan: 'Validate jobs and show what a deploy would change',
    wait: 'Wait for a rollout that is already under way',
    promote: 'Promote healthy canaries and wait for the rest of the rollout',
    revert: 'Return to the previous release and wait for it',
    dispatch: 'Run a parameterized or periodic job now and wait for it',
    stop: 'Stop jobs and wait until their allocations have ended',
    heal: 'Bring back system jobs that lack allocations, and delete orphaned services',
};

;// CONCATENATED MODULE: ./lib/inputs/addresses.js


function addresses_readAddressOptions(values) {
    return {
        port: values.text('port'),
        addressMode: values.choice('address-mode', ADDRESS_MODES),
        advertise: readAdvertise(values),
        probe: addresses_readProbe(values),
        probeTimeoutMs: values.duration('probe-timeout'),
    };
}
function readAdvertise(values) {
    const text = values.text('advertise-address');
    if (text === undefined)
        return undefined;
    if (isIPv6(text))
        return { host: text, port: undefined, isTls: false };
    const [, scheme, host, digits] = /^(?:(https?):\/\/)?(\[[\da-f:.]+\]|[\p{L}\d_.-]+)(?::(\d+))?\/?$/iu.exec(text) ?? [];
    const isTls = scheme ? scheme.toLowerCase() === 'https' : digits === '443';
    const port = digits ? Number(digits) : scheme ? (isTls ? 443 : 80) : undefined;
    if (!host || port === 0 || (port ?? 0) > 65_535) {
        throw values.invalid('advertise-address', 'Use a host or host:port with no path, such as web.example.com:443.');
    }
    return { host: host.replace(/^\[|\]$/g, ''), port, isTls };
}
function addresses_readProbe(values) {
    const text = values.text('probe');
    if (text === undefined || /^(false|none|off|no)$/i.test(text))
        return undefined;
    if (text.toLowerCase() === 'tcp')
        return 'tcp';
    if (!text.startsWith('/')) {
        throw values.invalid('probe', 'Use `tcp` or a path that starts with a slash, such as /health; the host is that of `address`.');
    }
    return text;
}

;// CONCATENATED MODULE: ./lib/inputs/dispatch.js




const PAYLOAD_LIMIT = (/* unused pure expression or super */ null && (16 * 1024));
function dispatch_readMeta(values) {
    const entries = [...values.pairs('meta')];
    return Object.fromEntries(entries.map(([key, value]) => [key, typeof value === 'string' ? value : stringifyExact(value)]));
}
function dispatch_readPayload(values, folder) {
    const text = values.raw.payload;
    const file = values.text('payload-file');
    if (text && file)
        throw new UserError('Give `payload` or `payload-file`, not both.');
    if (file && !statSync(resolve(folder, file), { throwIfNoEntry: false })?.isFile()) {
        throw values.invalid('payload-file', 'There is no such file.');
    }
    const payload = file ? readFileSync(resolve(folder, file)) : text ? Buffer.from(text) : undefined;
    if (payload && payload.length > PAYLOAD_LIMIT) {
        throw new UserError(`\`payload\` is ${payload.length} bytes, and Nomad takes at most 16 KiB. Pass a URL in \`meta\` instead.`);
    }
    return payload;
}

;// CONCATENATED MODULE: ./lib/inputs/selection.js

function selection_readSelection(values, command, workingDirectory) {
    const jobs = [...new Set(values.list('job'))];
    const spaced = jobs.find((id) => /\s/.test(id));
    if (spaced)
        throw new UserError(`\`job\` cannot be "${spaced}": a job ID has no spaces. Put one ID on each line.`);
    if (values.text('namespace') === '*' && command !== 'heal') {
        throw values.invalid('namespace', 'Only `heal` takes every namespace: name one.');
    }
    return {
        command,
        jobspec: values.raw.jobspec?.trim() ? values.raw.jobspec : '',
        jobs,
        vars: values.pairs('vars'),
        varFiles: values.list('var-files'),
        workingDirectory,
        given: {
            namespace: { value: values.text('namespace'), source: values.source('namespace') },
            region: { value: values.text('region'), source: values.source('region') },
        },
    };
}

;// CONCATENATED MODULE: ./lib/inputs/options.js








function readStepOptions(values) {
    const workingDirectory = (0,external_node_path_.resolve)(values.text('working-directory') ?? '.');
    if (!(0,external_node_fs_.statSync)(workingDirectory, { throwIfNoEntry: false })?.isDirectory()) {
        throw values.invalid('working-directory', 'There is no such folder. Has the repository been checked out?');
    }
    values.boolean('comment');
    return {
        timeoutMs: values.duration('timeout'),
        isDryRun: values.boolean('dry-run'),
        workingDirectory,
        scope: { namespace: values.text('namespace') ?? 'default', region: values.text('region') },
    };
}
function options_readCommand(values, workingDirectory) {
    const command = values.choice('command', Object.keys(COMMANDS));
    const selection = readSelection(values, command, workingDirectory);
    refuseDetachConflicts(values);
    switch (command) {
        case 'deploy': {
            const checkIndex = values.number('check-index');
            const rollout = readServiceRollout(values);
            return {
                command,
                options: { ...readPlan(values, selection), checkIndex, rollout, rollback: readRollback(values) },
            };
        }
        case 'plan':
            return { command, options: readPlan(values, selection) };
        case 'wait':
        case 'promote': {
            const rollout = { ...readServiceRollout(values), promote: command === 'promote' || values.boolean('promote') };
            const jobVersion = values.number('job-version');
            return { command, options: { selection, jobVersion, rollout, rollback: readRollback(values) } };
        }
        case 'revert':
            return { command, options: { selection, rollout: readServiceRollout(values) } };
        case 'dispatch': {
            const payload = readPayload(values, workingDirectory);
            return { command, options: { selection, meta: readMeta(values), payload, rollout: readRollout(values) } };
        }
        case 'stop': {
            const [purge, detach] = [values.boolean('purge'), values.boolean('detach')];
            return { command, options: { selection, purge, detach, pruneServices: values.boolean('prune-services') } };
        }
        case 'heal': {
            const rollout = { ...readRollout(values), pruneServices: values.boolean('prune-services', true) };
            return { command, options: { selection, rollout } };
        }
    }
}
function readPlan(values, selection) {
    return {
        selection,
        redeploy: values.boolean('redeploy'),
        preserveCounts: values.boolean('preserve-counts'),
        showValues: values.boolean('show-values'),
        flags: {
            PolicyOverride: values.boolean('policy-override') || undefined,
            PreserveResources: values.boolean('preserve-resources') || undefined,
            EvalPriority: values.number('eval-priority'),
        },
    };
}
function readRollout(values) {
    return {
        promote: false,
        failFast: values.boolean('fail-fast'),
        detach: values.boolean('detach'),
        logLines: values.number('log-lines') ?? 0,
        reevaluateMs: values.duration('reevaluate-interval', { allowZero: true }),
        pruneServices: values.boolean('prune-services'),
    };
}
function readServiceRollout(values) {
    return {
        ...readRollout(values),
        promote: values.boolean('promote'),
        bakeMs: readBake(values),
        addresses: readAddressOptions(values),
    };
}
function readBake(values) {
    const bakeMs = values.text('bake') === undefined ? 0 : values.duration('bake', { allowZero: true });
    const timeoutMs = values.duration('timeout');
    if (bakeMs >= timeoutMs) {
        throw values.invalid('bake', `It must fit in \`timeout\`, which is ${formatDuration(timeoutMs)}, together with the rollout. Raise \`timeout\`.`);
    }
    return bakeMs || undefined;
}
function readRollback(values) {
    const options = {
        timeoutMs: values.duration('rollback-timeout'),
        promote: values.boolean('promote'),
        reevaluateMs: values.duration('reevaluate-interval', { allowZero: true }),
    };
    return values.boolean('rollback') ? options : undefined;
}
function refuseDetachConflicts(values) {
    if (!values.boolean('detach'))
        return;
    const needOutcome = {
        promote: values.boolean('promote'),
        rollback: readRollback(values),
        probe: readAddressOptions(values).probe,
        'fail-fast': values.boolean('fail-fast'),
        bake: readBake(values),
    };
    const [conflict] = Object.entries(needOutcome).find(([, isSet]) => isSet) ?? [];
    if (conflict) {
        throw new UserError(`\`detach\` returns before the outcome is known, and \`${conflict}\` needs it. Remove one of them.`);
    }
}

;// CONCATENATED MODULE: ./lib/inputs/secrets.js


const SECRET_INPUTS = ['nomad-token', 'id-token', 'github-token'];
const SECRET_NAME = /secret|passw|token|credential|(api|access|private|license)[_-]?key/i;
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];
function secretsIn(values) {
    const { env } = values;
    const key = values.text('client-key') ?? '';
    const urls = [values.text('nomad-addr'), ...PROXY_VARIABLES.map((name) => env[name])];
    const logins = [env.NOMAD_HTTP_AUTH?.trim(), ...urls.map((url) => /^(?:\w+:\/\/)?(.*)@/.exec(url ?? '')?.[1])];
    const variables = [
        ...pairsIn(values, 'vars'),
        ...pairsIn(values, 'meta'),
        ...Object.entries(env).filter(isNomadVariable),
    ];
    return [
        ...SECRET_INPUTS.map((name) => values.text(name)),
        env.NOMAD_TOKEN,
        ...(key.includes('-----') || key.length > 300 ? key.split(/\\n|\s+/).filter((part) => part.length > 15) : []),
        ...values.list('headers').flatMap((line) => {
            const value = line.slice(line.indexOf(':') + 1).trim();
            return [value, /^(?:bearer|basic|token)\s+(.+)/i.exec(value)?.[1]];
        }),
        ...logins.flatMap((login) => (login ? passwordForms(login) : [])),
        ...variables
            .filter(([name, value]) => SECRET_NAME.test(name) && !/^(true|false|null|\d{1,5})$/.test(String(value)))
            .map(([, value]) => (typeof value === 'string' ? value : json_stringifyExact(value))),
    ].filter((secret) => secret !== undefined);
}
function isNomadVariable([name]) {
    return name.startsWith('NOMAD_VAR_');
}
function pairsIn(values, name) {
    try {
        return values.pairs(name);
    }
    catch {
        return new Map();
    }
}
function passwordForms(login) {
    return [login, (0,external_node_querystring_.unescape)(login)].flatMap((each) => [
        each.slice(each.indexOf(':') + 1),
        Buffer.from(each).toString('base64'),
    ]);
}

;// CONCATENATED MODULE: ./lib/support/booleans.js
const SPELLINGS = { true: /^(true|yes|on|1|t)$/i, false: /^(false|no|off|0|f)$/i };
function parseBoolean(text) {
    if (SPELLINGS.true.test(text))
        return true;
    return SPELLINGS.false.test(text) ? false : undefined;
}

;// CONCATENATED MODULE: ./lib/model/address.js
const address_ADDRESS_MODES = ['auto', 'allocation', 'public', 'consul'];

;// CONCATENATED MODULE: ./lib/inputs/table.js


const INPUTS = {
    command: { kind: 'text', default: 'deploy', actionOnly: true, help: `One of ${Object.keys(command_COMMANDS).map((name) => `\`${name}\``).join(', ')}` },
    jobspec: { kind: 'list', help: "Paths or globs of HCL or JSON jobspecs, or one jobspec's text. A `!pattern` line excludes files, and a `---` line starts the next stage" },
    job: { kind: 'list', help: 'Job IDs, for the commands that need no jobspec. `heal` takes `*`; `stop` takes patterns such as `web-pr-*`, and `!pattern` lines. With one jobspec, the ID and name to give its job' },
    'job-version': { kind: 'number', help: 'The version that `wait` and `promote` judge, or that `revert` takes back. Left out, the latest' },
    'to-version': { kind: 'text', help: 'The version number or tag that `revert` returns to. Left out, the previous release' },
    detach: { kind: 'boolean', default: 'false', help: 'Return as soon as Nomad has accepted the change' },
    timeout: { kind: 'duration', default: '15m', help: 'Bound on the whole step; diagnosis gets 2 s more' },
    vars: { kind: 'list', help: 'HCL2 variables, as `name=value` lines or a JSON object' },
    'var-files': { kind: 'list', help: 'Paths or globs of files of HCL2 variables, in HCL or JSON; later ones win' },
    secrets: { kind: 'list', help: 'Items to write to a Nomad Variable before the deploy, as `NAME=value` lines or a JSON object; masked' },
    'secrets-path': { kind: 'text', help: 'The path of that variable. Left out, `nomad/jobs/JOB`; several jobs need one' },
    'working-directory': { kind: 'text', default: '.', help: 'The base of relative paths' },
    'nomad-addr': { kind: 'text', env: 'NOMAD_ADDR', default: 'http://127.0.0.1:4646', help: "The address of Nomad's HTTP API, or `unix:///path`" },
    'nomad-token': { kind: 'text', env: 'NOMAD_TOKEN', help: 'The secret ID of an ACL token' },
    namespace: { kind: 'text', env: 'NOMAD_NAMESPACE', help: 'The namespace, where the jobspec names none; `heal` takes `*`' },
    'create-namespace': { kind: 'boolean', default: 'false', help: "Create a job's namespace if it is missing" },
    region: { kind: 'text', env: 'NOMAD_REGION', help: 'The region, where the jobspec names none' },
    'ca-cert': { kind: 'text', env: 'NOMAD_CACERT', help: "The CA that signed Nomad's certificate, as PEM text or a path" },
    'client-cert': { kind: 'text', env: 'NOMAD_CLIENT_CERT', help: 'The client certificate for mutual TLS, as PEM text or a path' },
    'client-key': { kind: 'text', env: 'NOMAD_CLIENT_KEY', help: 'The key of `client-cert`, as PEM text or a path' },
    'tls-server-name': { kind: 'text', env: 'NOMAD_TLS_SERVER_NAME', help: "The name to expect in Nomad's certificate, such as `server.global.nomad`" },
    'tls-skip-verify': { kind: 'boolean', env: 'NOMAD_SKIP_VERIFY', default: 'false', help: "Accept any certificate as Nomad's, with a warning" },
    headers: { kind: 'list', help: '`Name: value` lines for a proxy in front of Nomad; masked' },
    'auth-method': { kind: 'text', help: "A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`" },
    audience: { kind: 'text', actionOnly: true, help: "The audience of the workflow's OIDC token" },
    'id-token': { kind: 'text', env: 'NOMAD_ID_TOKEN', help: 'The JWT for `auth-method`, where the CI system hands it out itself' },
    promote: { kind: 'boolean', default: 'false', help: 'Promote canaries once they are healthy' },
    'fail-fast': { kind: 'boolean', default: 'false', help: 'Fail the rollout, in Nomad too, at the first failure of this version' },
    bake: { kind: 'duration', help: 'How long the version must stay well after it is healthy' },
    rollback: { kind: 'boolean', words: ['all'], default: 'false', help: 'On failure, timeout or cancellation, take back the job that failed and wait for that. `all` takes back every job that the step changed' },
    'rollback-timeout': { kind: 'duration', default: '5m', help: 'Bound on the rollback; at most 4 minutes after a cancellation' },
    redeploy: { kind: 'boolean', default: 'false', help: 'Replace the allocations, or run batch work again, although the jobspec is unchanged' },
    'preserve-counts': { kind: 'boolean', default: 'false', help: 'Keep the counts that an autoscaler or an operator set' },
    'preserve-resources': { kind: 'boolean', default: 'false', help: "Keep the tasks' current resources, as in `nomad job run`; needs Nomad 1.11" },
    'policy-override': { kind: 'boolean', default: 'false', help: 'Override soft-mandatory Sentinel policies, as in `nomad job run`' },
    'eval-priority': { kind: 'number', help: "The priority of the register's evaluation. Left out, the job's" },
    'check-index': { kind: 'number', help: 'Register only if the job is still at this `job-modify-index`; `0`, only if it does not exist' },
    'reevaluate-interval': { kind: 'duration', default: '15s', help: 'How often a system job that lacks allocations is evaluated again; `0` never' },
    'log-lines': { kind: 'number', default: '50', help: "Lines of a failed task's logs to show; `0` shows no task logs at all" },
    'show-values': { kind: 'boolean', default: 'false', help: 'Show the values of env, meta, templates and driver config in `diff`' },
    'prune-services': { kind: 'boolean', help: 'Delete orphaned service registrations. Left out, only `heal` does' },
    port: { kind: 'text', help: 'The port label that `address` and `addresses` refer to. Left out, `http`, else the alphabetically first of the first group with ports' },
    'address-mode': { kind: 'text', default: 'auto', help: `How \`address\` is chosen: ${address_ADDRESS_MODES.map((name) => `\`${name}\``).join(', ')}` },
    'advertise-address': { kind: 'list', help: 'A stable host or host:port for `address`. `JOB=value` lines hold for the named jobs only' },
    probe: { kind: 'list', help: '`tcp`, or an HTTP path, that `address` must answer. `JOB=value` lines hold for the named jobs only' },
    'probe-expect': { kind: 'text', help: 'Text that the body of an HTTP `probe` must contain' },
    'probe-timeout': { kind: 'duration', default: '30s', help: 'How long `probe` keeps trying' },
    meta: { kind: 'list', help: 'Metadata for `dispatch`, as `name=value` lines or a JSON object' },
    payload: { kind: 'text', help: 'The payload for `dispatch`, as text' },
    'payload-file': { kind: 'text', help: 'A file that holds the payload for `dispatch`' },
    purge: { kind: 'boolean', default: 'false', help: "With `stop`, also remove the job from Nomad's state" },
    'dry-run': { kind: 'boolean', default: 'false', help: 'Say what would be done, and write nothing' },
    comment: { kind: 'boolean', default: 'false', actionOnly: true, help: 'Keep the plan or the result in one pull request comment per job' },
    'github-token': { kind: 'text', actionOnly: true, help: "The token for `comment`. Left out, the workflow's" },
};
const INPUT_NAMES = Object.keys(INPUTS);

;// CONCATENATED MODULE: ./lib/inputs/values.js






const UNITS = [
    [/^(ms|msecs?|milliseconds?)$/, 1],
    [/^(s|secs?|seconds?)$/, 1000],
    [/^(m|mins?|minutes?)$/, 60_000],
    [/^(h|hrs?|hours?)$/, 3_600_000],
    [/^(d|days?)$/, 86_400_000],
];
const LONGEST_MS = 24 * 86_400_000;
function parseDuration(text) {
    if (/^\d+(\.\d+)?$/.test(text))
        return Math.round(Number(text) * 1000);
    const parts = [...text.toLowerCase().matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy)];
    if (parts.length === 0 || parts.map(([whole]) => whole).join('').length !== text.length)
        return undefined;
    let total = 0;
    for (const [, amount, unit = ''] of parts) {
        total += Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN);
    }
    return Number.isNaN(total) ? undefined : Math.round(total);
}
class Values {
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
        return this.raw[name]?.trim() || (input.env && this.env[input.env]?.trim()) || input.default;
    }
    list(name) {
        return text_listItems(this.text(name) ?? '');
    }
    boolean(name, fallback = false) {
        const text = this.text(name);
        if (text === undefined)
            return fallback;
        const value = parseBoolean(text);
        if (value === undefined)
            throw this.invalid(name, 'Use true or false.');
        return value;
    }
    number(name) {
        const text = this.text(name);
        if (text === undefined)
            return undefined;
        if (!/^\d{1,15}$/.test(text))
            throw this.invalid(name, 'Use a whole number, 0 or more.');
        return Number(text);
    }
    duration(name, { allowZero = false } = {}) {
        const ms = parseDuration(this.text(name) ?? '');
        if (ms === undefined)
            throw this.invalid(name, 'Use a duration such as 90s, 5m or 1h30m.');
        if (ms > LONGEST_MS)
            throw this.invalid(name, 'Use at most 24 days.');
        if (ms === 0 && !allowZero) {
            throw this.invalid(name, 'Every wait is bounded: use a duration above zero, such as 5m.');
        }
        return ms;
    }
    choice(name, choices) {
        const text = this.text(name) ?? '';
        const choice = choices.find((each) => each === text.toLowerCase());
        if (!choice)
            throw this.invalid(name, `Use one of ${choices.join(', ')}.${suggest_didYouMean(text, choices)}`);
        return choice;
    }
    pairs(name) {
        const text = this.text(name) ?? '';
        if (text.startsWith('{')) {
            try {
                return new Map(Object.entries(json_parseExact(text)));
            }
            catch (error) {
                const position = /position \d+/.exec(String(error))?.[0] ?? 'its end';
                throw new errors_UserError(`\`${name}\` starts like a JSON object, but is not valid JSON at ${position}.`);
            }
        }
        return new Map(text_listItems(text).map((item, index) => {
            const [, key, value] = /^([^=\s]+)\s*=\s*(.*)$/s.exec(item) ?? [];
            if (key !== undefined)
                return [key, value];
            throw new errors_UserError(`Item ${index + 1} of \`${name}\` is not name=value. For a value with line breaks, give \`${name}\` as a JSON object.`);
        }));
    }
    invalid(name, fix) {
        return new errors_UserError(`${this.source(name)} cannot be ${JSON.stringify(this.text(name))}. ${fix}`);
    }
}

;// CONCATENATED MODULE: ./lib/support/clean.js

function cleanText(text, secrets) {
    return disarmCommands(secrets.redact(printable(secrets.redact(text))));
}
function printable(text) {
    return (0,external_node_util_.stripVTControlCharacters)(text)
        .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
        .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufeff]/gu, '');
}
function disarmCommands(text) {
    return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replace(/##(vso|teamcity)?\[/gi, '## $1[');
}

;// CONCATENATED MODULE: ./lib/support/secrets.js
const SHORTEST = 4;
class Secrets {
    forms = new Set();
    onNew;
    pattern;
    constructor(onNew = () => { }) {
        this.onNew = onNew;
    }
    add(secret) {
        for (const line of secret.split(/[\r\n]+/).map((each) => each.trim())) {
            if (line.length < SHORTEST || this.forms.has(line))
                continue;
            this.onNew(line);
            const bytes = Buffer.from(line);
            const encoded = [
                JSON.stringify(line).slice(1, -1),
                encodeURIComponent(bytes.toString()),
                bytes.toString('base64').replace(/=+$/, ''),
            ];
            for (const form of [line, line.replace(/\s+/g, ' '), ...encoded])
                this.forms.add(form);
            this.pattern = undefined;
        }
    }
    redact(text) {
        if (this.forms.size === 0)
            return text;
        this.pattern ??= new RegExp([...this.forms]
            .sort((a, b) => b.length - a.length)
            .map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
            .join('|'), 'g');
        return text.replace(this.pattern, '***');
    }
}

;// CONCATENATED MODULE: ./lib/model/reporter.js


class Reporter {
    secrets;
    job;
    audience;
    constructor(audience, secrets, job) {
        this.audience = audience;
        this.secrets = secrets ?? new Secrets((value) => this.emit({ type: 'secret', value }));
        this.job = job;
    }
    about(job) {
        return new Reporter(this.audience, this.secrets, this.clean(job));
    }
    get elapsedMs() {
        return performance.now() - this.audience.startedAt;
    }
    progress(text) {
        this.emit({ type: 'progress', text: this.clean(text) });
    }
    waiting(text) {
        this.emit({ type: 'waiting', text: text && this.clean(text) });
    }
    info(text) {
        this.emit({ type: 'info', text: this.clean(text) });
    }
    notice(text) {
        this.emit({ type: 'notice', text: this.clean(text) });
    }
    warning(text) {
        this.emit({ type: 'warning', text: this.clean(text) });
    }
    diagnosis(title, text) {
        this.emit({ type: 'diagnosis', title: this.clean(title), text: this.clean(text) });
    }
    details(title, text) {
        this.emit({ type: 'details', title: this.clean(title), text: this.clean(text) });
    }
    taskLog(allocationId, task, stream, line) {
        for (const text of this.clean(line).split('\n')) {
            this.emit({ type: 'task-log', allocationId, task: this.clean(task), stream, text });
        }
    }
    async drained() {
        await this.audience.drained?.();
    }
    clean(text) {
        return cleanText(text, this.secrets);
    }
    emit(data) {
        this.audience.listener({ ...data, job: this.job, elapsedMs: this.elapsedMs });
    }
}

;// CONCATENATED MODULE: ./lib/nomad/slim.js
function slim_slimAllocation(alloc) {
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
        TaskStates: mapValues(alloc.TaskStates, (state) => slimTask(state, alloc)),
        NextAllocation: alloc.NextAllocation,
        FollowupEvalID: alloc.FollowupEvalID,
        RescheduleTracker: alloc.RescheduleTracker,
        AllocatedResources: resources && {
            Shared: {
                Ports: resources.Shared?.Ports,
                Networks: resources.Shared?.Ports?.length ? null : resources.Shared?.Networks,
            },
            Tasks: mapValues(resources.Tasks, (task) => ({ Networks: task.Networks })),
        },
        CreateIndex: alloc.CreateIndex,
        ModifyIndex: alloc.ModifyIndex,
        ModifyTime: alloc.ModifyTime,
    };
}
function slimTask({ State, Failed, Restarts, StartedAt, Events }, alloc) {
    const isWell = State === 'running' && Restarts === 0 && alloc.DeploymentStatus?.Healthy !== false;
    return { State, Failed, Restarts, StartedAt, Events: isWell ? null : Events?.map(slimEvent) };
}
function slimEvent({ Type, Time, DisplayMessage, ExitCode, Details }) {
    return { Type, Time, DisplayMessage, ExitCode, Details: Type === 'Terminated' ? Details : null };
}
function slimNode(node) {
    const { ID, Name, Datacenter, NodePool, NodeClass, Status, SchedulingEligibility, Drain, ModifyIndex } = node;
    const { Attributes, Meta, HostVolumes } = node;
    const Drivers = mapValues(node.Drivers, ({ Detected, Healthy }) => ({ Detected, Healthy }));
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
        Drivers,
        Attributes,
        Meta,
        HostVolumes,
    };
}
function mapValues(record, change) {
    return record ? Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)])) : null;
}

;// CONCATENATED MODULE: ./lib/nomad/api.js






const EXTRA_MS = 5000;
const PAGE_SIZE = 2500;
const STREAM_MS = 300_000;
const ROUTES = /\/(evaluate|allocations|evaluations|periodic\/force|plan|summary|dispatch(\/payload)?|versions|revert|deployments?|stable|scale|services|submission|actions?|tag)$/;
const encode = encodeURIComponent;
class Api {
    client;
    scope;
    signal;
    constructor(client, scope, signal) {
        this.client = client;
        this.scope = scope;
        this.signal = signal;
    }
    in(scope) {
        return new Api(this.client, { ...this.scope, ...scope }, this.signal);
    }
    until(signal) {
        return new Api(this.client, this.scope, signal);
    }
    briefly(work, limitMs = EXTRA_MS) {
        return time_within(limitMs, this.signal, (signal) => work(this.until(signal)));
    }
    job(id, after = 0) {
        return this.ofJob(id, '', objectWith('JobModifyIndex'), after);
    }
    evaluations(id, after = 0) {
        return this.ofJob(id, '/evaluations', listOf(), after).then(listing);
    }
    deployments(id, after = 0) {
        return this.ofJob(id, '/deployments', listOf(), after).then(listing);
    }
    allocations(id, after = 0) {
        return this.ofJob(id, '/allocations', listOf(slim_slimAllocation), after).then(listing);
    }
    summary(id) {
        return this.ofJob(id, '/summary', objectWith('Summary'));
    }
    async versions(id) {
        const { value } = await this.ofJob(id, '/versions', objectWith('Versions'));
        return (value?.Versions ?? []).sort((a, b) => b.Version - a.Version);
    }
    async submission(id, version) {
        return (await this.ofJob(id, `/submission?version=${version}`, objectWith('Source'))).value;
    }
    async jobRegistrations(id) {
        return (await this.ofJob(id, '/services', listOf())).value ?? [];
    }
    jobs(prefix) {
        return this.pages({
            ...this.reading('/v1/jobs', 'list jobs', listOf(), { prefix }),
            needs: 'list-jobs',
        });
    }
    namespaceAllocations() {
        return this.pages(this.reading('/v1/allocations', 'list allocations', listOf(slim_slimAllocation), { task_states: false }));
    }
    allocationsWithPorts(id) {
        const literal = /^[\w.@:-][\w.@:/-]*$/.test(id) ? `"${id}"` : id.includes('`') ? undefined : `\`${id}\``;
        const filter = `${literal ? `JobID == ${literal} and ` : ''}DesiredStatus == "run"`;
        const query = { resources: true, task_states: false, filter };
        return this.pages(this.reading('/v1/allocations', 'list allocations', listOf(slim_slimAllocation), query));
    }
    allocation(id) {
        return this.send(this.reading(`/v1/allocation/${encode(id)}`, `read allocation ${id}`, objectWith('ClientStatus')));
    }
    nodes() {
        return this.pages({ ...this.reading('/v1/nodes', 'list nodes', listOf(slimNode)), needs: 'node:read' });
    }
    async node(id) {
        const request = this.reading(`/v1/node/${encode(id)}`, `read node ${id}`, objectWith('Datacenter'));
        const { value } = await this.send({ ...request, needs: 'node:read' });
        return value && slimNode(value);
    }
    async serviceNames() {
        const { value } = await this.send(this.reading('/v1/services', 'list services', listOf()));
        return (value ?? []).flatMap((each) => (each.Services ?? []).map(({ ServiceName }) => ({ namespace: each.Namespace, name: ServiceName })));
    }
    registrations(name) {
        return this.pages(this.reading(`/v1/service/${encode(name)}`, `read service "${name}"`, listOf()));
    }
    async deleteRegistration({ ServiceName, ID }) {
        const request = this.writing(`/v1/service/${encode(ServiceName)}/${encode(ID)}`, `delete registration ${ID}`, undefined, textOf);
        await this.send({ ...request, method: 'DELETE', isWrite: true }).catch((error) => {
            if (!faults_isNomadError(error, /registration not found/))
                throw error;
        });
    }
    async logTail(alloc, task, type, bytes) {
        return (await this.send(this.logRequest(alloc, task, type, { origin: 'end', offset: bytes }, textOf))).value;
    }
    readLog(alloc, task, type, range, take) {
        const request = this.logRequest(alloc, task, type, range, (reply) => reply.body.forEach(take));
        return this.client.once({ ...request, heldMs: range.follow ? STREAM_MS : undefined }, this.signal);
    }
    readEvents(topics, index, take) {
        const path = `/v1/event/stream?${topics.map((topic) => `topic=${encode(topic)}`).join('&')}`;
        const request = this.reading(path, 'stream events', (reply) => reply.body.forEach(take), { index });
        return this.client.once({ ...request, isRaw: true, heldMs: STREAM_MS }, this.signal);
    }
    async parse(hcl, variables) {
        const body = { JobHCL: hcl, Variables: variables, Canonicalize: false };
        const request = this.writing('/v1/jobs/parse', 'parse the jobspec', body, objectWith('TaskGroups', { exact: true }));
        try {
            return { job: await this.found(this.send({ ...request, needs: 'parse-job or submit-job' }), request) };
        }
        catch (error) {
            if (error instanceof NomadError && error.status === 400)
                return { error: error.body };
            throw error;
        }
    }
    plan(job, withDiff, { PolicyOverride } = {}) {
        const body = { Job: job, Diff: withDiff, PolicyOverride };
        const request = this.writing(`/v1/job/${encode(job.ID)}/plan`, `plan job "${job.ID}"`, body, objectWith('JobModifyIndex'));
        return this.found(this.send(request), request);
    }
    evaluate(id) {
        const request = this.change(`/v1/job/${encode(id)}/evaluate`, `evaluate job "${id}"`, { JobID: id });
        return this.found(this.send(request), request);
    }
    register(job, submission, atIndex, flags = {}) {
        const body = { Job: job, Submission: submission, EnforceIndex: true, JobModifyIndex: atIndex, ...flags };
        return this.once(this.change('/v1/jobs', `register job "${job.ID}"`, body));
    }
    revert(id, to, from) {
        const body = { JobID: id, JobVersion: to, EnforcePriorVersion: from };
        return this.once(this.change(`/v1/job/${encode(id)}/revert`, `revert job "${id}"`, body));
    }
    promote(deployment) {
        const body = { DeploymentID: deployment, All: true };
        return this.once(this.change(`/v1/deployment/promote/${encode(deployment)}`, `promote deployment ${deployment}`, body));
    }
    failDeployment(deployment) {
        const body = { DeploymentID: deployment };
        return this.once(this.change(`/v1/deployment/fail/${encode(deployment)}`, `fail deployment ${deployment}`, body));
    }
    stop(id, purge) {
        return this.once({
            ...this.change(`/v1/job/${encode(id)}?purge=${purge}`, `stop job "${id}"`, undefined),
            method: 'DELETE',
        });
    }
    dispatch(id, meta, payload, token) {
        const body = { JobID: id, Meta: meta, Payload: payload?.toString('base64') };
        const path = `/v1/job/${encode(id)}/dispatch?idempotency_token=${token}`;
        const request = this.writing(path, `dispatch job "${id}"`, body, objectWith('DispatchedJobID'));
        return this.once({ ...request, needs: 'dispatch-job', isWrite: true });
    }
    forcePeriodic(id) {
        return this.once(this.change(`/v1/job/${encode(id)}/periodic/force`, `run periodic job "${id}"`, {}));
    }
    async evaluation(id) {
        return (await this.send(this.reading(`/v1/evaluation/${encode(id)}`, `read evaluation ${id}`, jsonOf))).value;
    }
    async ofJob(id, part, read, after = 0) {
        const route = ROUTES.exec(id)?.[0];
        if (route)
            throw new errors_UserError(`Nomad's API cannot address job "${id}", because its ID ends in "${route}". Rename the job.`);
        const request = this.reading(`/v1/job/${encode(id)}${part}`, `read job "${id}"`, read);
        return after > 0 ? this.client.watch(request, after, this.signal) : this.send(request);
    }
    logRequest(alloc, task, type, range, read) {
        const query = { task, type, plain: true, ...range };
        return {
            ...this.reading(`/v1/client/fs/logs/${encode(alloc)}`, 'read task logs', read, query),
            needs: 'read-logs',
            isRaw: true,
        };
    }
    reading(path, purpose, read, query = {}) {
        return { method: 'GET', path, query: { ...this.scope, ...query }, purpose, needs: 'read-job', read };
    }
    writing(path, purpose, body, read) {
        return { ...this.reading(path, purpose, read), method: 'POST', body, needs: 'submit-job' };
    }
    change(path, purpose, body) {
        return { ...this.writing(path, purpose, body, objectWith('EvalID')), isWrite: true };
    }
    send(request) {
        return this.client.send(request, this.signal);
    }
    once(request) {
        return this.found(this.client.once(request, this.signal, 2), request);
    }
    async found(reply, { purpose }) {
        const { value, absence } = await reply;
        if (value === null)
            throw new errors_UserError(`Nomad refused to ${purpose}: ${absence}.`);
        return value;
    }
    async pages(request) {
        const pages = [];
        let token;
        do {
            const reply = await this.send({ ...request, query: { ...request.query, per_page: PAGE_SIZE, next_token: token } });
            pages.push(reply.value ?? []);
            token = reply.nextToken;
        } while (token);
        return pages.flat();
    }
}
function listing({ value, index }) {
    return { value: value ?? [], index };
}

// EXTERNAL MODULE: ./node_modules/p-limit/index.js + 1 modules
var p_limit = __webpack_require__(370);
// EXTERNAL MODULE: ./node_modules/p-retry/index.js + 1 modules
var p_retry = __webpack_require__(4995);
;// CONCATENATED MODULE: ./lib/nomad/refusals.js

const ADVICE = {
    login: 'The policies bound to `auth-method` must grant',
    token: 'Check that `nomad-token` is a valid Secret ID whose policy grants',
    none: 'No token was given: set `nomad-token` or `auth-method`, with a policy that grants',
};
function nomadErrorOf(request, fault, status, body, credential) {
    const { purpose, method, path, needs, query } = request;
    const text = (!isMarkup(body) && faults_tidyError(body)) || describeReply(status, body);
    if (fault !== 'denied') {
        const fix = /No path to region/.test(body) ? '. Check `region`' : '';
        return new NomadError(`Nomad refused to ${purpose}: ${text}${fix}`, fault, status, body);
    }
    const place = query?.namespace && !needs?.startsWith('node') ? ` in namespace "${query.namespace}"` : '';
    const call = `${method} ${path.split('?')[0]}: ${status} ${text}`;
    return new NomadError(`Nomad refused to ${purpose}${place} (${call}). ${ADVICE[credential]} ${needs}.`, fault, status, body);
}

;// CONCATENATED MODULE: ./lib/nomad/client.js









const FIRST_CONTACT_MS = 15_000;
const PATIENCE_MS = 7_000;
const LONGEST_HOLD_MS = 10_000;
const UNCLEAR_TRIES = 4;
const COMPLAINT_INTERVAL_MS = 30_000;
class client_Client {
    address;
    login;
    isDryRun = false;
    trouble;
    clockOffsetMs = Number.NEGATIVE_INFINITY;
    connection;
    transport;
    reporter;
    slots;
    polls = (0,p_limit/* default */.A)(4);
    complaints = new Map();
    freeHolds;
    holdMs = LONGEST_HOLD_MS;
    firstTry;
    hasAnswered = false;
    constructor(connection, budget, reporter) {
        this.address = addressOf(connection);
        this.connection = connection;
        this.transport = new Transport(connection, budget.connections);
        this.slots = (0,p_limit/* default */.A)(Math.min(8, budget.connections - budget.held));
        this.freeHolds = budget.held;
        this.reporter = reporter;
    }
    close() {
        return this.transport.close();
    }
    send(request, signal) {
        return this.retry((attempt) => this.once(request, signal, attempt), signal);
    }
    watch(request, index, signal) {
        return this.retry(async () => {
            if (this.freeHolds === 0)
                return this.polls(() => time_sleep(100, signal).then(() => this.once(request, signal)));
            const heldMs = this.holdMs;
            const began = Date.now();
            this.freeHolds--;
            try {
                const reply = await this.once({ ...request, heldMs, query: { ...request.query, index, wait: `${heldMs}ms` } }, signal);
                if (Date.now() - began >= this.holdMs)
                    this.holdMs = Math.min(LONGEST_HOLD_MS, Math.round(this.holdMs * 1.05));
                return reply;
            }
            catch (error) {
                const cutAfter = Date.now() - began;
                if (error instanceof faults_TransientError && cutAfter > 900) {
                    this.holdMs = Math.min(this.holdMs, Math.max(1000, Math.round(cutAfter * 0.7)));
                }
                throw error;
            }
            finally {
                this.freeHolds++;
            }
        }, signal);
    }
    retry(attempt, signal) {
        let unclear = 0;
        return (0,p_retry/* default */.Ay)(attempt, {
            retries: Number.POSITIVE_INFINITY,
            minTimeout: 100,
            maxTimeout: 1000,
            randomize: true,
            signal,
            onFailedAttempt: async ({ error, attemptNumber }) => {
                if (!(error instanceof faults_TransientError))
                    throw error;
                if (error.refusal && ++unclear === UNCLEAR_TRIES)
                    throw error.refusal;
                if (!this.hasAnswered && this.contactMsLeft() < 1000)
                    throw this.silence();
                if (attemptNumber > 1)
                    this.complain(error.message);
                if (error.retryAfterMs)
                    await time_sleep(error.retryAfterMs, signal);
            },
        });
    }
    async once(request, signal, attempt = 1) {
        if (request.isWrite && this.isDryRun)
            throw new errors_UserError(`A dry run does not ${request.purpose}.`);
        const token = request.anonymous ? undefined : this.login ? await this.login.token(signal) : this.connection.token;
        const exchange = () => {
            signal.throwIfAborted();
            return this.exchange(request, token, signal, attempt);
        };
        try {
            const reply = await (request.heldMs ? exchange() : this.slots(exchange));
            this.trouble = undefined;
            return reply;
        }
        catch (error) {
            if (error instanceof faults_TransientError)
                this.trouble = error.message;
            if (error instanceof NomadError && error.fault === 'denied' && token && this.login) {
                this.login.forget(token, error.body);
                throw new faults_TransientError(faults_tidyError(error.body), { mayHaveLanded: false, refusal: error });
            }
            throw error;
        }
    }
    get isUnanswered() {
        return this.firstTry !== undefined && !this.hasAnswered;
    }
    silence() {
        const waited = time_formatDuration(Date.now() - (this.firstTry ?? Date.now()));
        return new errors_UserError(`Nomad at ${this.address} has not answered in ${waited}: ${this.trouble ?? 'no reply'}. Check \`nomad-addr\`, and that this machine can reach it.`);
    }
    async exchange(request, token, signal, attempt) {
        const { method, heldMs = 0, isRaw } = request;
        const entries = Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined);
        const query = entries.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join('&');
        const path = request.path + (query ? (request.path.includes('?') ? '&' : '?') + query : '');
        const body = request.body === undefined ? undefined : json_stringifyExact(request.body);
        const patience = Math.min(heldMs * 1.07 + PATIENCE_MS * attempt * (1 + (body?.length ?? 0) / 1e6), 2 ** 31 - 1);
        const limitMs = this.hasAnswered ? patience : Math.min(patience, Math.max(1000, this.contactMsLeft()));
        let wasAccepted = false;
        try {
            return await time_within(Math.round(limitMs), signal, async (inner) => {
                const reply = await this.transport.send({ method, path, body, token, compress: !isRaw }, inner);
                const index = Number(reply.headers['x-nomad-index']) || 0;
                if (reply.status !== 200) {
                    return { value: null, index, absence: this.judge(request, reply, await quotableText(request, reply), token) };
                }
                if (String(reply.headers['content-type']).includes('html') && !isRaw) {
                    throw this.notNomadError(describeReply(200, await textOf(reply)));
                }
                wasAccepted = true;
                const value = await request.read(reply).catch((error) => {
                    throw error instanceof SyntaxError
                        ? this.notNomadError("HTTP 200 with something other than Nomad's JSON")
                        : error;
                });
                this.hasAnswered = true;
                this.clockOffsetMs = Math.max(this.clockOffsetMs, (Date.parse(reply.headers.date ?? '') || Date.now()) - Date.now());
                return { value, index, nextToken: reply.headers['x-nomad-nexttoken'] };
            });
        }
        catch (error) {
            signal.throwIfAborted();
            if (error instanceof errors_UserError || error instanceof faults_TransientError)
                throw error;
            const { cause, wasSent, fix } = faults_describeNetworkError(error);
            if (fix && !this.hasAnswered)
                throw new errors_UserError(`Cannot connect to ${this.address}: ${cause}. ${fix}`);
            throw new faults_TransientError(cause, { mayHaveLanded: wasSent, wasAccepted });
        }
    }
    judge(request, { status, headers }, body, token) {
        const fault = classify(status, body);
        const seen = describeReply(status, body);
        if (/HTTP request to an HTTPS server|plain HTTP request was sent/i.test(body)) {
            throw new errors_UserError(`${this.address} speaks TLS: use https:// in \`nomad-addr\`.`);
        }
        if (fault === 'foreign')
            throw this.notNomadError(seen, status);
        if (fault !== 'gateway')
            this.hasAnswered = true;
        if (fault === 'missing')
            return body.trim();
        if (fault === 'gateway' || fault === 'busy') {
            const retryAfterMs = Math.min(30, Number(headers['retry-after']) || 0) * 1000;
            throw new faults_TransientError(seen, { mayHaveLanded: status !== 429, retryAfterMs });
        }
        const refusal = nomadErrorOf(request, fault, status, body, this.login ? 'login' : token ? 'token' : 'none');
        if (fault !== 'unclear')
            throw refusal;
        throw new faults_TransientError(seen, { mayHaveLanded: true, refusal: request.method === 'GET' ? undefined : refusal });
    }
    notNomadError(seen, status) {
        if (this.hasAnswered)
            return new faults_TransientError(`${seen}, which is not Nomad's reply`, { mayHaveLanded: true });
        const wantsLogin = status === 401 || status === 403 || status === 407;
        const fix = wantsLogin
            ? 'If a proxy guards Nomad, pass its credentials in `headers` or NOMAD_HTTP_AUTH.'
            : 'Check `nomad-addr`.';
        return new errors_UserError(`${this.address} does not answer as Nomad does: ${seen}. ${fix}`);
    }
    contactMsLeft() {
        this.firstTry ??= Date.now();
        return this.firstTry + FIRST_CONTACT_MS - Date.now();
    }
    complain(cause) {
        if (Date.now() - (this.complaints.get(cause) ?? 0) < COMPLAINT_INTERVAL_MS)
            return;
        this.complaints.set(cause, Date.now());
        this.reporter.info(`No good answer from Nomad (${cause}); trying again.`);
    }
}
async function quotableText({ isSensitive }, reply) {
    const text = await textOf(reply);
    if (!isSensitive || !text.trimStart().startsWith('{'))
        return text;
    return reply.status === 409 ? 'check-and-set conflict' : '';
}

;// CONCATENATED MODULE: ./lib/nomad/login.js




const YOUNG_MS = 2000;
class Login {
    client;
    method;
    jwt;
    secrets;
    current;
    pending;
    constructor(client, method, jwt, secrets) {
        this.client = client;
        this.method = method;
        this.jwt = jwt;
        this.secrets = secrets;
    }
    async token(signal) {
        if (this.current && Date.now() < this.current.until)
            return this.current.token;
        this.pending ??= this.logIn().finally(() => {
            this.pending = undefined;
        });
        return abortable(this.pending, signal);
    }
    forget(token, denial) {
        if (this.current?.token !== token)
            return;
        if (Date.now() - this.current.since > YOUNG_MS || /expired/i.test(denial))
            this.current = undefined;
    }
    async logIn() {
        const jwt = await this.jwt();
        this.secrets.add(jwt);
        const since = Date.now();
        const { value: grant } = await this.client
            .send({
            method: 'POST',
            path: '/v1/acl/login',
            body: { AuthMethodName: this.method, LoginToken: jwt },
            purpose: `log in with auth method "${this.method}"`,
            anonymous: true,
            read: jsonOf,
        }, time_linked().signal)
            .catch((error) => {
            if (!(error instanceof NomadError))
                throw error;
            throw new errors_UserError(`${error.message}. Check \`auth-method\` and \`audience\` against the method and its binding rules.`);
        });
        if (!grant?.SecretID)
            throw new errors_UserError(`Nomad has no auth method "${this.method}". Check \`auth-method\`.`);
        this.secrets.add(grant.SecretID);
        const lifeMs = Date.parse(grant.ExpirationTime ?? '') - Date.parse(grant.CreateTime) || Number.POSITIVE_INFINITY;
        this.current = { token: grant.SecretID, since, until: since + lifeMs * 0.9 };
        return grant.SecretID;
    }
}

;// CONCATENATED MODULE: ./lib/nomad/nodes.js


const LIST_LIFE_MS = 1000;
class NodeDirectory {
    trouble;
    isDenied = false;
    lists = new Map();
    details = new Map();
    list(api) {
        const known = this.lists.get(api.scope.region);
        if (known && Date.now() - known.at < LIST_LIFE_MS)
            return known.nodes;
        const nodes = this.read(api, (brief) => brief.nodes());
        this.lists.set(api.scope.region, { at: Date.now(), nodes });
        return nodes;
    }
    async withDetails(api, nodes, wanted) {
        const details = new Map((await Promise.all(wanted.map(({ ID }) => this.detail(api, ID)))).map((node) => [node?.ID, node]));
        return nodes.map((node) => {
            const { Attributes, Meta, HostVolumes } = details.get(node.ID) ?? node;
            return { ...node, Attributes, Meta, HostVolumes };
        });
    }
    detail(api, id) {
        const node = this.details.get(id) ?? this.read(api, (brief) => brief.node(id));
        this.details.set(id, node);
        return node;
    }
    async read(api, work) {
        if (this.isDenied)
            return undefined;
        try {
            return (await api.briefly(work)) ?? undefined;
        }
        catch (error) {
            this.isDenied = faults_isDenial(error);
            this.trouble = errors_messageOf(error);
            return undefined;
        }
    }
}

;// CONCATENATED MODULE: ./lib/release/journal.js
class Journal {
    isDurable;
    store;
    receipts = new Map();
    constructor(store) {
        this.store = store;
        this.isDurable = store !== undefined;
    }
    record(receipt) {
        this.receipts.set(receipt.job, receipt);
        this.store?.save(receipt);
    }
    receiptOf(job) {
        return this.receipts.get(job);
    }
    close(job) {
        if (this.receipts.delete(job))
            this.store?.forget(job);
    }
}

;// CONCATENATED MODULE: ./lib/report/diff.js


const MARKS = { Added: '+', Deleted: '-', Edited: '+/-', None: '' };
const HIDDEN_FIELDS = /^(Env|Meta|CanaryMeta|GetterHeaders|GetterOptions|Options|Parameters|Secrets)\[|^(EmbeddedTmpl|VaultToken|ConsulToken|Payload)$/;
const HIDDEN_BLOCKS = /^(Config|Env|Meta|CanaryMeta|Header|Headers|MountFlags)$/;
function renderPlan(plan, replaced, options) {
    const names = replaced.map((alloc) => `  ${alloc.Name} (${words_shortId(alloc.ID)}) on ${alloc.NodeName}`).sort();
    return [
        ...(plan.Diff ? section('Job', plan.Diff, '', options) : []),
        ...(plan_describeEffects(plan).length > 0
            ? ['', ...plan_describeEffects(plan).map((effect) => effect.replace(/^g/, 'G'))]
            : []),
        ...(names.length > 0 ? ['', 'Allocations that would be replaced:', words_some(names, 50, '\n')] : []),
    ].join('\n');
}
function section(kind, diff, indent, options) {
    const updates = Object.entries(diff.Updates ?? {}).map(([what, n]) => `${n} ${what}`);
    const title = line(indent, diff.Type, `${kind}: ${JSON.stringify(diff.ID ?? diff.Name)}${notes([...updates, ...(diff.Annotations ?? [])])}`);
    if (diff.Type === 'Deleted' || diff.Type === 'None')
        return [title];
    const inner = kind === 'Job' ? indent : `${indent}  `;
    return [
        title,
        ...members(diff, inner, false, options),
        ...(diff.TaskGroups ?? []).flatMap((group) => section('Task Group', group, inner, options)),
        ...(diff.Tasks ?? []).flatMap((task) => section('Task', task, inner, options)),
    ];
}
function members(diff, indent, isHidden, options) {
    const fields = (diff.Fields ?? []).filter((field) => isWorthShowing(field, isHidden) ||
        (diff.Type === 'Edited' && /^(Name|DestPath|Label)$/.test(field.Name) && field.Type === 'None' && field.New));
    return [
        ...fields.map((field) => line(indent, field.Type, `${field.Name}: ${values(field, isHidden, options)}${notes(field.Annotations)}`)),
        ...(diff.Objects ?? [])
            .filter((block) => block.Type !== 'None')
            .flatMap((block) => {
            const body = members(block, `${indent}  `, isHidden || HIDDEN_BLOCKS.test(block.Name ?? ''), options);
            return [line(indent, block.Type, `${block.Name} {`), ...body, line(indent, 'None', '}')];
        }),
    ];
}
function isWorthShowing({ Type, Name, Old, New }, isHidden) {
    if (Type === 'None')
        return false;
    return (Type === 'Edited' ||
        isHidden ||
        Name === 'Count' ||
        HIDDEN_FIELDS.test(Name) ||
        !['', '0', 'false'].includes(Old + New));
}
function values({ Type, Name, Old, New }, isInHiddenBlock, { showValues, redact }) {
    const isHidden = isInHiddenBlock ? Name !== 'image' : HIDDEN_FIELDS.test(Name);
    if (isHidden && !showValues)
        return '(hidden)';
    const scrub = (text) => Name === 'GetterSource' && !showValues
        ? text.replace(/\/\/[^/]*@/, '//(hidden)@').replace(/\?.*/s, '?(hidden)')
        : text;
    const quote = (text) => JSON.stringify(redact(scrub(text)));
    return Type === 'Edited' ? `${quote(Old)} => ${quote(New)}` : quote(Type === 'Deleted' ? Old : New);
}
function line(indent, type, text) {
    return `${indent}${MARKS[type].padEnd(3)} ${text}`;
}
function notes(items) {
    return items?.length ? ` (${items.join(', ')})` : '';
}

;// CONCATENATED MODULE: ./lib/report/message.js

function messageFor({ reason, isUnderWay, rollback }) {
    const sequel = rollback ? describeRollback(rollback) : isUnderWay ? 'Nomad carries on' : '';
    return [reason, sequel].filter(Boolean).map(words_sentence).join(' ');
}
function describeRollback(rollback) {
    switch (rollback.kind) {
        case 'restored':
            return `rolled back to version ${rollback.version}, which is healthy`;
        case 'skipped':
            return `no rollback: ${rollback.reason}`;
        case 'deferred':
            return 'the post step will roll it back';
        case 'unfinished':
            return `the rollback to version ${rollback.version} ended ${rollback.ending.status}: ${messageFor(rollback.ending)}`;
        case 'failed':
            return `the rollback failed: ${rollback.reason}`;
    }
}

;// CONCATENATED MODULE: ./lib/report/step-report.js




class History {
    jobs = new Map();
    record(event) {
        if (event.type === 'progress')
            this.of(event.job).timeline.push({ ms: event.elapsedMs, text: event.text });
        if (event.type === 'diagnosis')
            this.of(event.job).diagnosis.push({ title: event.title, text: event.text });
    }
    of(job) {
        const history = this.jobs.get(job) ?? { timeline: [], diagnosis: [] };
        this.jobs.set(job, history);
        return history;
    }
}
function reportJob(outcome, { address, reporter }, history) {
    const { job, facts, rollback, stage, cause, place, isBystander, isQuiet } = outcome;
    const jobId = facts?.jobId ?? job?.ref.id ?? null;
    const result = {
        ...emptyResult(outcome.status, oneLine(reporter.clean(messageFor(outcome)), 2000)),
        ...facts,
        jobId,
        namespace: job?.ref.namespace ?? null,
        uiUrl: job && jobId !== null ? uiUrlOf(address, { ...job.ref, id: jobId }) : null,
        diff: diffOf(outcome, reporter),
        ...(rollback?.kind === 'restored' && { rolledBackTo: rollback.version }),
    };
    const { timeline, diagnosis } = history.of(job?.label);
    const end = timeline.length > 0 ? [{ ms: reporter.elapsedMs, text: outcome.status }] : [];
    return {
        result,
        ref: job?.ref,
        timeline: [...timeline, ...end],
        diagnosis,
        stage,
        cause,
        place,
        isBystander,
        isQuiet,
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
        diff: null,
    };
}
function leadingResult({ jobs }) {
    const leading = jobs.find(({ result }) => !status_isGreen(result.status)) ?? jobs[0];
    return leading?.result ?? emptyResult('unknown', '');
}
function diffOf({ plan }, reporter) {
    if (!plan)
        return null;
    const redact = (text) => reporter.secrets.redact(text);
    return reporter.clean(renderPlan(plan.planned, plan.replaced, { showValues: plan.showValues, redact }));
}
function uiUrlOf(address, { id, namespace, region }) {
    if (!address || address.startsWith('unix:'))
        return null;
    const query = region ? `?region=${encodeURIComponent(region)}` : '';
    return `${address}/ui/jobs/${encodeURIComponent(id)}@${encodeURIComponent(namespace)}${query}`;
}

;// CONCATENATED MODULE: ./lib/engine.js

















const BUDGETS = {
    heal: { connections: 14, held: 6 },
    other: { connections: 42, held: 24 },
};
function runStep(raw, host) {
    return perform(raw, host, (values, { workingDirectory }) => {
        const request = readCommand(values, workingDirectory);
        return { command: request.command, run: (step) => runCommand(step, request) };
    });
}
function finishRollbacks({ inputs }, receipts, limitMs, host) {
    return perform({ ...inputs, rollback: 'true' }, host, (values) => {
        const options = readRollback(values);
        const timeoutMs = Math.min(options.timeoutMs, limitMs);
        const refs = receipts.map(({ job }) => job);
        const finish = async (context) => {
            const receipt = receipts[refs.indexOf(context.ref)];
            const rollback = await rollBack(context, receipt, { ...options, timeoutMs }, host.cancellation);
            return { status: ['restored', 'skipped'].includes(rollback.kind) ? 'successful' : 'failed', reason: '', rollback };
        };
        return { command: 'revert', run: (step) => attempt_eachJob(step, refs, finish) };
    });
}
async function perform(raw, host, readWork) {
    const history = new History();
    const listener = (event) => {
        history.record(event);
        host.listener(event);
    };
    const reporter = new Reporter({ ...host, listener });
    const values = new Values(raw, host.env);
    let work;
    let step;
    let outcomes;
    try {
        for (const secret of secretsIn(values))
            reporter.secrets.add(secret);
        const options = readStepOptions(values);
        work = readWork(values, options);
        step = openStep(values, options, work.command, host, reporter);
        outcomes = await work.run(step);
    }
    catch (error) {
        outcomes = [endingOf(error, step?.api, 'reading the jobs; nothing was changed')];
    }
    step?.deadline.end();
    await Promise.all([step?.api.client.close(), step?.consul?.close()]);
    const report = { command: work?.command, address: step?.api.client.address, reporter };
    const jobs = outcomes.map((outcome) => {
        const job = reportJob(outcome, report, history);
        if (job.result.diff !== null)
            reporter.about(outcome.job?.label ?? '').details('plan', job.result.diff);
        return job;
    });
    return { ...report, jobs };
}
function openStep(values, options, command, host, reporter) {
    const { env, workspace, cancellation } = host;
    const { isDryRun, workingDirectory } = options;
    const connection = readConnection(values, workingDirectory, reporter);
    const consul = readConsul(values, workingDirectory, reporter);
    const client = new client_Client(connection, command === 'heal' ? BUDGETS.heal : BUDGETS.other, reporter);
    client.isDryRun = isDryRun;
    const method = values.text('auth-method');
    if (method)
        client.login = new Login(client, method, () => idToken(values, host), reporter.secrets);
    const deadline = startDeadline(options.timeoutMs, cancellation, reporter.elapsedMs);
    const api = new Api(client, options.scope, deadline.signal);
    const journal = new Journal(host.openJournal?.({ inputs: { ...values.raw, 'working-directory': workingDirectory } }));
    return {
        api,
        nodes: new NodeDirectory(),
        consul,
        reporter,
        deadline,
        cancellation,
        journal,
        env,
        workspace,
        isDryRun,
    };
}
async function idToken(values, host) {
    const token = values.text('id-token') ?? (await host.idToken?.(values.text('audience')));
    if (!token)
        throw new errors_UserError('`auth-method` needs a JWT to log in with: set `id-token` or NOMAD_ID_TOKEN.');
    return token;
}

;// CONCATENATED MODULE: ./lib/report/log.js




function logEvent(writer, event) {
    const { job } = event;
    switch (event.type) {
        case 'secret':
            writer.mask?.(event.value);
            break;
        case 'info':
            writeLines(writer, job, event.text);
            break;
        case 'progress':
            writeLines(writer, job, `${timeStamp(event.elapsedMs)} ${event.text}`);
            break;
        case 'task-log':
            writer.info(lineOf(job, `${words_shortId(event.allocationId)} ${event.task} ${event.stream} | ${event.text}`));
            break;
        case 'waiting':
            writer.waiting?.(job ?? '', event.text && lineOf(job, event.text));
            break;
        case 'diagnosis':
        case 'details':
            writer.group(lineOf(job, event.title), event.text.split('\n'));
            break;
        default:
            writer.annotate(event.type, withJob(job, event.text));
    }
}
function logResults(writer, { jobs, reporter }) {
    const quiet = jobs.length > 1 ? jobs.filter((each) => each.isQuiet) : [];
    if (quiet.length > 0)
        writer.info(`${words_count(quiet.length, 'job')} needed nothing.`);
    for (const { result, place, isBystander, isQuiet } of jobs) {
        const job = result.jobId === null ? undefined : reporter.clean(result.jobId);
        const text = `${result.status}: ${result.message}`;
        if (isBystander)
            writer.info(lineOf(job, 'not registered'));
        else if (!status_isGreen(result.status)) {
            const file = place && { ...place, file: reporter.clean(place.file) };
            writer.annotate('error', job === undefined ? result.message : withJob(job, text), file);
        }
        else if (!isQuiet || quiet.length === 0) {
            writer.info(lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text), true);
        }
    }
}
function writeLines(writer, job, text) {
    for (const line of text === '' ? [] : text.split('\n'))
        writer.info(lineOf(job, line));
}
function lineOf(job, text) {
    return disarmCommands(withJob(job, text).replaceAll('\n', ' '));
}
function withJob(job, text) {
    return job === undefined ? text : disarmCommands(`${job}: ${text}`);
}

;// CONCATENATED MODULE: ./lib/hosts/process.js

function cancellationBySignal(onRepeat = () => { }) {
    const controller = time_linked();
    const cancel = () => (controller.signal.aborted ? onRepeat() : controller.abort());
    process.on('SIGINT', cancel).on('SIGTERM', cancel);
    return controller.signal;
}
const LINGER_MS = 100;
async function exit(code) {
    process.exitCode = code;
    await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))));
    setTimeout(() => process.exit(), LINGER_MS).unref();
}

// EXTERNAL MODULE: external "node:v8"
var external_node_v8_ = __webpack_require__(8877);
;// CONCATENATED MODULE: ./lib/hosts/v8.js

function tuneV8() {
    (0,external_node_v8_.setFlagsFromString)('--wasm-tiering-budget=2000000000');
    (0,external_node_v8_.setFlagsFromString)('--semi-space-growth-factor=1');
}

// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./lib/hosts/github/state.js
var state = __webpack_require__(290);
;// CONCATENATED MODULE: ./lib/hosts/github/journal-store.js



const SAVED_INPUTS = [
    'nomad-addr',
    'nomad-token',
    'ca-cert',
    'client-cert',
    'client-key',
    'tls-server-name',
    'tls-skip-verify',
    'headers',
    'auth-method',
    'audience',
    'id-token',
    'promote',
    'rollback-timeout',
    'reevaluate-interval',
    'working-directory',
];
function journalStore({ inputs }) {
    let hasSaved = false;
    const nameOf = (job) => state/* RECEIPT_PREFIX */.Wy + (0,external_node_crypto_.createHash)('sha256').update(JSON.stringify(job)).digest('hex').slice(0, 16);
    return {
        save(receipt) {
            if (!hasSaved)
                core/* saveState */.LZ(state/* RESUMPTION */.Zv, { inputs: Object.fromEntries(SAVED_INPUTS.map((name) => [name, inputs[name]])) });
            hasSaved = true;
            core/* saveState */.LZ(nameOf(receipt.job), receipt);
        },
        forget: (job) => core/* saveState */.LZ(nameOf(job), ''),
    };
}

;// CONCATENATED MODULE: ./lib/hosts/github/host.js






const UNFOLDED_LINES = 150;
const ANNOTATION_LIMIT = 4000;
const ANNOTATORS = { notice: core/* notice */.lm, warning: core/* warning */.$e, error: core/* error */.z3 };
const githubLog = {
    info: (line) => core/* info */.pq(line),
    annotate(level, text, place) {
        if (text.length > ANNOTATION_LIMIT)
            core/* info */.pq(text.replace(/^/gm, '  | '));
        const shown = text.length > ANNOTATION_LIMIT ? `${text.slice(0, ANNOTATION_LIMIT)}…` : text;
        ANNOTATORS[level](shown, place && { file: place.file, startLine: place.line, startColumn: place.column });
    },
    group(title, lines) {
        const isFolded = lines.length > UNFOLDED_LINES;
        if (isFolded)
            core/* startGroup */.Oh(title);
        else
            core/* info */.pq(title);
        if (lines.some(Boolean))
            core/* info */.pq(lines.map((line) => `  | ${line}`).join('\n'));
        if (isFolded)
            core/* endGroup */.N4();
    },
    mask: core/* setSecret */.Pq,
};
function githubHost() {
    return {
        env: process.env,
        workspace: process.env.GITHUB_WORKSPACE || process.cwd(),
        cancellation: cancellationBySignal(),
        startedAt: 0,
        listener: (event) => logEvent(githubLog, event),
        openJournal: journalStore,
        async idToken(audience) {
            if (!process.env.ACTIONS_ID_TOKEN_REQUEST_URL) {
                throw new errors_UserError("`auth-method` needs the workflow's OIDC token. Add `permissions: id-token: write` to the job; a fork's pull request cannot have it.");
            }
            return core/* getIDToken */.V9(audience).catch((error) => {
                throw new errors_UserError(`GitHub gave no OIDC token for \`auth-method\`: ${oneLine(errors_messageOf(error))}`);
            });
        },
    };
}

;// CONCATENATED MODULE: ./lib/hosts/github/post.js







const POST_LIMIT_MS = 240_000;
async function post({ resumption, receipts }) {
    tuneV8();
    const report = await finishRollbacks(resumption, receipts, POST_LIMIT_MS, githubHost());
    logResults(githubLog, report);
    await exit(status_isGreen(leadingResult(report).status) ? 0 : 1);
}


/***/ })

};

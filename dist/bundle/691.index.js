export const id = 691;
export const ids = [691];
export const modules = {

/***/ 8241:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Q: () => (/* binding */ githubLog),
/* harmony export */   S: () => (/* binding */ githubHost)
/* harmony export */ });
/* harmony import */ var node_net__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7030);
/* harmony import */ var _actions_core__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6421);
/* harmony import */ var _nomad_http_dual_stack_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8229);
/* harmony import */ var _report_log_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(9820);
/* harmony import */ var _support_errors_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(9580);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(5586);
/* harmony import */ var _crash_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7476);
/* harmony import */ var _process_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(1722);
/* harmony import */ var _visibility_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(9567);
/* harmony import */ var _workflow_event_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(4195);
/* harmony import */ var _journal_store_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(1797);











/** Beyond this many lines a group is folded; a shorter one is read without a click. */
const UNFOLDED_LINES = 150;
/** The runner cuts an annotation at 4,096 characters. */
const ANNOTATION_LIMIT = 4000;
/** GitHub shows ten annotations of each level for a step. Further ones become plain lines of the log. */
const ANNOTATIONS_SHOWN = 10;
const annotated = { notice: 0, warning: 0, error: 0 };
const ANNOTATORS = { notice: _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .notice */ .lm, warning: _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .warning */ .$e, error: _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .error */ .z3 };
const githubLog = {
    info: (line) => _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .info */ .pq(line),
    annotate(level, text, place) {
        if (++annotated[level] > ANNOTATIONS_SHOWN)
            return _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .info */ .pq(`${level}: ${text.replaceAll('\n', '\n  | ')}`);
        if (text.length > ANNOTATION_LIMIT)
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .info */ .pq(text.replace(/^/gm, '  | '));
        const shown = text.length > ANNOTATION_LIMIT ? `${text.slice(0, ANNOTATION_LIMIT)}…` : text;
        ANNOTATORS[level](shown, place && { file: place.file, startLine: place.line, startColumn: place.column });
    },
    group(title, lines) {
        const isFolded = lines.length > UNFOLDED_LINES;
        if (isFolded)
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .startGroup */ .Oh(title);
        else
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .info */ .pq(title);
        if (lines.some(Boolean))
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .info */ .pq(lines.map((line) => `  | ${line}`).join('\n'));
        if (isFolded)
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .endGroup */ .N4();
    },
    mask: _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .setSecret */ .Pq,
};
/** It also takes over the process's signals and uncaught errors. */
function githubHost() {
    // The toolkit makes its own connections, for the OIDC token and for comments.
    (0,node_net__WEBPACK_IMPORTED_MODULE_0__.setDefaultAutoSelectFamilyAttemptTimeout)(_nomad_http_dual_stack_js__WEBPACK_IMPORTED_MODULE_2__/* .DUAL_STACK */ .m.autoSelectFamilyAttemptTimeout);
    return {
        env: process.env,
        workspace: process.env.GITHUB_WORKSPACE || process.cwd(),
        cancellation: (0,_process_js__WEBPACK_IMPORTED_MODULE_6__/* .cancellationBySignal */ .t$)(),
        // The step's time counts from the start of the process.
        startedAt: 0,
        isUntrusted: (0,_workflow_event_js__WEBPACK_IMPORTED_MODULE_8__/* .isUntrusted */ .f)(process.env),
        isPublic: (0,_visibility_js__WEBPACK_IMPORTED_MODULE_7__/* .isPublicRun */ .v)(process.env),
        listener: (event) => (0,_report_log_js__WEBPACK_IMPORTED_MODULE_3__/* .logEvent */ .$)(githubLog, event),
        onSecrets: (0,_crash_js__WEBPACK_IMPORTED_MODULE_5__/* .guardAgainstCrashes */ .i)(reportCrash),
        drained: () => (0,_process_js__WEBPACK_IMPORTED_MODULE_6__/* .drained */ .oB)(process.stdout),
        openJournal: _journal_store_js__WEBPACK_IMPORTED_MODULE_9__/* .journalStore */ .H,
        async idToken(audience) {
            if (!process.env.ACTIONS_ID_TOKEN_REQUEST_URL) {
                throw new _support_errors_js__WEBPACK_IMPORTED_MODULE_4__/* .UserError */ .yo("`auth-method` needs the workflow's OIDC token. Add `permissions: id-token: write` to the job; a fork's pull request cannot have it.");
            }
            return _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .getIDToken */ .V9(audience).catch((error) => {
                throw new _support_errors_js__WEBPACK_IMPORTED_MODULE_4__/* .UserError */ .yo(`GitHub gave no OIDC token for \`auth-method\`: ${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_10__/* .oneLine */ .TN)((0,_support_errors_js__WEBPACK_IMPORTED_MODULE_4__/* .messageOf */ .bD)(error))}`);
            });
        },
    };
}
function reportCrash(message) {
    // The last value of an output wins, and the step may still write its own before the process ends.
    process.on('exit', () => {
        try {
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .setOutput */ .uH('status', 'failed');
            _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .setOutput */ .uH('message', message);
        }
        catch {
            // The file of outputs may be what the crash was about. The annotation has the same message.
        }
    });
    _actions_core__WEBPACK_IMPORTED_MODULE_1__/* .error */ .z3(message);
}


/***/ }),

/***/ 1797:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  H: () => (/* binding */ journalStore),
  P: () => (/* binding */ readSavedJournal)
});

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./lib/support/errors.js
var errors = __webpack_require__(9580);
;// CONCATENATED MODULE: ./lib/hosts/github/state.js
// The runner's saved state, which carries a step's journal to its `post` phase. `post` loads this file alone to
// learn whether there is anything to do, so it must stay small.
const RESUMPTION_PREFIX = 'resumption_';
const RECEIPT_PREFIX = 'receipt_';
/** The receipts that the step has left open, as JSON. */
function savedReceipts(env) {
    return Object.entries(env).flatMap(([name, value]) => name.startsWith(`STATE_${RECEIPT_PREFIX}`) && value ? value : []);
}

;// CONCATENATED MODULE: ./lib/hosts/github/journal-store.js
// Keeps a step's journal in the runner's saved state, since a nested composite action hands `post` the wrong inputs.




/** Windows allows 32,767 characters in one environment variable. */
const PART_LENGTH = 30_000;
/** Nothing is saved until there is an entry. */
function journalStore(resumption) {
    let hasSaved = false;
    return {
        save(name, entry) {
            if (!hasSaved)
                saveInParts(resumption);
            hasSaved = true;
            core/* saveState */.LZ(RECEIPT_PREFIX + (0,external_node_crypto_.createHash)('sha256').update(name).digest('hex').slice(0, 16), entry ?? '');
        },
    };
}
/** The runner passes each piece of state as an environment variable, and a bundle of CAs can be too large for one. */
function saveInParts(resumption) {
    const text = JSON.stringify(resumption);
    for (let part = 0; part * PART_LENGTH < text.length; part++) {
        core/* saveState */.LZ(`${RESUMPTION_PREFIX}${part}`, text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH));
    }
}
function readSavedJournal(env) {
    try {
        const saved = savedReceipts(env).map((text) => JSON.parse(text));
        const parts = Object.keys(env).filter((name) => name.startsWith(`STATE_${RESUMPTION_PREFIX}`));
        const text = parts.map((_, part) => env[`STATE_${RESUMPTION_PREFIX}${part}`]).join('');
        const journal = { entries: saved.filter((each) => each.job), variables: saved.filter((each) => each.path) };
        return { resumption: JSON.parse(text), journal };
    }
    catch {
        // The parser's own error would quote the state, which holds the token.
        throw new errors/* UserError */.yo("The step's saved state cannot be read, so its rollback was not finished. Run `command: revert`.");
    }
}


/***/ }),

/***/ 9944:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  i: () => (/* binding */ main)
});

// EXTERNAL MODULE: ./lib/engine.js + 171 modules
var engine = __webpack_require__(4255);
// EXTERNAL MODULE: ./lib/inputs/values.js
var values = __webpack_require__(7035);
// EXTERNAL MODULE: ./lib/model/status.js
var model_status = __webpack_require__(2087);
// EXTERNAL MODULE: ./lib/report/log.js
var log = __webpack_require__(9820);
// EXTERNAL MODULE: ./lib/hosts/github/host.js
var github_host = __webpack_require__(8241);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(8161);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./lib/inputs/options.js + 9 modules
var options = __webpack_require__(9615);
// EXTERNAL MODULE: ./lib/report/outputs.js
var outputs = __webpack_require__(8568);
// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
// EXTERNAL MODULE: ./lib/support/words.js
var words = __webpack_require__(5586);
// EXTERNAL MODULE: ./lib/report/app.js
var report_app = __webpack_require__(5733);
// EXTERNAL MODULE: ./lib/report/apps.js
var report_apps = __webpack_require__(6032);
// EXTERNAL MODULE: ./lib/report/lead.js
var lead = __webpack_require__(4626);
// EXTERNAL MODULE: ./lib/report/markdown.js
var markdown = __webpack_require__(3021);
// EXTERNAL MODULE: ./lib/report/message.js
var message = __webpack_require__(2449);
// EXTERNAL MODULE: ./lib/report/ordering.js
var ordering = __webpack_require__(7156);
// EXTERNAL MODULE: ./lib/report/sections.js
var report_sections = __webpack_require__(755);
;// CONCATENATED MODULE: ./lib/report/summary.js
// The job summary, as Markdown. It says what runs now, then what went wrong, and then has the details.










/** GitHub drops a summary over 1 MiB. */
const SUMMARY_BYTES = 1_000_000;
function renderSummary(report) {
    const { apps } = report;
    return (0,report_sections/* fit */.Uj)(SUMMARY_BYTES, (room) => (apps ? summaryOfApps(report, apps, room) : summaryOfJobs(report, room)));
}
function summaryOfJobs(report, room) {
    const { command, app, commit, reporter, leading } = report;
    const jobs = (0,ordering/* inStageOrder */.yu)(report.jobs);
    const isAlone = jobs.length === 1;
    const shown = jobs.filter((job) => isAlone || ((0,ordering/* hasStarted */.gd)(job) && !(0,ordering/* neededNothing */.lu)(command, job)));
    const rank = (job) => ((0,model_status/* isGreen */.g)(job.result.status) ? 3 : job.isBystander ? 2 : +(job !== leading));
    // A plan's changes are what its reader came for, and a rollback that has failed needs someone's attention.
    const isFolded = ({ result, rollback }) => !isAlone && (0,model_status/* isGreen */.g)(result.status) && !(result.diff && result.changed) && (0,message/* describeTrouble */.LC)(rollback).length === 0;
    const folded = shown.filter(isFolded);
    const open = shown.filter((job) => !isFolded(job)).sort((a, b) => rank(a) - rank(b));
    const sections = (some) => some.slice(0, room.rows).flatMap((job, at) => {
        const first = (0,model_status/* isGreen */.g)(job.result.status) ? job : some.slice(0, at).find(({ reason }) => reason === job.reason);
        return jobSection(report, job, first ?? job, room);
    });
    const name = (text) => (0,markdown/* code */.aY)(reporter.clean(text));
    const release = (0,report_app/* appHeading */.m$)(report);
    return [
        release,
        // Below a heading, the sentence would only repeat the table.
        release && jobs.filter(({ ref }) => ref).length > 1
            ? `In ${(0,lead/* namespacesOf */.Gw)(jobs, name)}:`
            : (0,lead/* leadOf */.M)(jobs, commit, name),
        !isAlone && (0,report_sections/* jobsTable */.xf)(jobs, room),
        ...sections(open),
        app && report.purpose !== 'preview' && command !== 'revert' && (0,report_app/* wayBack */.lZ)(app),
        folded.length > 0 && (0,markdown/* details */.zH)(`Details of ${(0,words/* count */.U9)(folded.length, 'green job')}`, (0,report_sections/* joined */.oR)(sections(folded))),
        app && (0,report_app/* releasesSection */.C$)(app, room),
    ];
}
/** The table has each red app's cause, so a job's section has only the evidence. */
function summaryOfApps(report, apps, room) {
    const red = report.jobs.filter(({ ref, result }) => ref && !(0,model_status/* isGreen */.g)(result.status)).slice(0, room.rows);
    const inTable = new Set(apps.map(({ leading }) => leading));
    return [
        `## ${report_sections/* ICONS */.Ze[report.result.status]} ${(0,message/* countApps */.Q3)(apps, report)}`,
        (0,report_apps/* appsTable */.f)(apps, report, Date.now(), room),
        ...red.flatMap((job) => jobSection(report, job, inTable.has(job) ? undefined : job, room)),
    ];
}
/** `teller` is the job whose section gives this job's cause. */
function jobSection(report, job, teller, room) {
    const { result, reason, diagnosis, timeline, gates = [], images = [] } = job;
    const uncovered = (result.coverage?.nodes ?? []).map(({ node, reason }) => [(0,markdown/* code */.aY)(node), (0,markdown/* prose */.CS)(reason)]);
    const events = ends(timeline, room).map((each) => (each ? [(0,time/* elapsed */.vk)(each.ms), (0,markdown/* prose */.CS)(each.text)] : ['…']));
    const evidence = diagnosis.flatMap(({ title, text }) => {
        const isCause = reason.toLowerCase().includes(title.toLowerCase());
        return [!isCause && `**${(0,markdown/* prose */.CS)(title)}**`, text && (0,markdown/* block */.om)(tail(text, room))];
    });
    return [
        (0,report_sections/* heading */.R_)(report.command, job),
        teller && (teller === job ? (0,markdown/* prose */.CS)(reason) : `The cause is the same as for ${(0,markdown/* code */.aY)((0,lead/* labelOf */.Wy)(teller))}.`),
        (0,message/* describeTrouble */.LC)(job.rollback)
            .map((text) => (0,markdown/* prose */.CS)(report.reporter.clean(text)))
            .join(' '),
        ...evidence,
        ...(0,report_sections/* facts */.Ix)(job),
        images.length > 0 && `**Image:** ${images.map(markdown/* code */.aY).join(', ')}`,
        (0,report_sections/* boundedTable */.c8)(['Gate', 'Measured', 'Took'], gates.map(({ gate, measured, ms }) => [(0,markdown/* code */.aY)(gate), (0,markdown/* prose */.CS)(measured), (0,time/* elapsed */.vk)(ms)]), room),
        (0,report_sections/* plan */.et)(result, room),
        (0,report_sections/* allocations */.iA)(result, room),
        (0,report_sections/* boundedTable */.c8)(['Not on node', 'Because'], uncovered, room),
        (0,report_sections/* orphans */.mA)(result, room),
        events.length > 0 && (0,markdown/* details */.zH)('Timeline', (0,markdown/* table */.tp)(['Time', 'What happened'], events)),
    ];
}
/** The first and the last items, with undefined for the gap between them. */
function ends(items, { rows }) {
    const half = Math.ceil(rows / 4);
    return items.length > 2 * half ? [...items.slice(0, half), undefined, ...items.slice(-half)] : items;
}
/** It keeps whole lines only, since the runner would not mask a secret that a cut has split. */
function tail(text, { characters }) {
    if (text.length <= characters)
        return text;
    const start = text.indexOf('\n', text.length - characters);
    return `… cut short; the log has it all${start < 0 ? '' : text.slice(start)}`;
}

// EXTERNAL MODULE: ./lib/support/errors.js
var errors = __webpack_require__(9580);
;// CONCATENATED MODULE: ./lib/hosts/github/publish.js









/** A job's outputs may take 1 MB, counted as UTF-16. */
const OUTPUT_CHARACTERS = 480_000;
/** GitHub takes 80 new comments a minute, so 200 jobs may have to wait out its rate limit several times. */
const COMMENT_LIMIT_MS = 300_000;
/** The step may run this long past `timeout`, for the diagnosis and a moment for the comment. */
const OVERRUN_MS = 2700;
/** Writes the outputs, the summary and the comments. A failure of any but the outputs only logs a warning. */
async function publish(report, values, { env, cancellation }) {
    const { reporter } = report;
    const optional = async (what, work) => {
        try {
            return await work();
        }
        catch (error) {
            reporter.warning(`Cannot write ${what}: ${(0,errors/* messageOf */.bD)(error)}`);
            return null;
        }
    };
    const file = await optional('`results-file`', () => {
        const path = (0,external_node_path_.join)((0,external_node_fs_.mkdtempSync)((0,external_node_path_.join)(env.RUNNER_TEMP || (0,external_node_os_.tmpdir)(), 'nomad-deploy-')), 'results.json');
        (0,external_node_fs_.writeFileSync)(path, JSON.stringify((0,outputs/* resultsOf */.qS)(report)));
        return path;
    });
    const { texts, cut } = (0,outputs/* fitOutputs */.gY)((0,outputs/* outputsOf */.Yz)(report, file), OUTPUT_CHARACTERS);
    for (const [name, text] of Object.entries(texts))
        core/* setOutput */.uH(name, text);
    if (cut.length > 0)
        reporter.warning(`The runner's size limit cuts these outputs short: ${cut.join(', ')}. The file at \`results-file\` is whole.`);
    const summary = env.GITHUB_STEP_SUMMARY;
    if (summary)
        await optional('the job summary', () => (0,external_node_fs_.appendFileSync)(summary, renderSummary(report)));
    if (report.command === undefined || cancellation.aborted)
        return;
    await optional('the pull request comment', async () => {
        if (!values.boolean('comment') || values.boolean('dry-run'))
            return;
        const { keepComments } = await Promise.all(/* import() */[__webpack_require__.e(413), __webpack_require__.e(460)]).then(__webpack_require__.bind(__webpack_require__, 8460));
        const leftMs = ((0,options/* readTimeout */.OW)(values) ?? Number.POSITIVE_INFINITY) + OVERRUN_MS - reporter.elapsedMs;
        // Only a rollback, which has a limit of its own, takes the step further past `timeout`.
        const limitMs = Math.min(leftMs > 0 ? leftMs : OVERRUN_MS, COMMENT_LIMIT_MS);
        const token = values.text('github-token');
        await (0,time/* within */.ux)(limitMs, cancellation, (signal) => keepComments(report, { token, env, signal, limitMs }));
    });
}

;// CONCATENATED MODULE: ./lib/hosts/github/main.js
// The action's main phase.






async function main() {
    const host = (0,github_host/* githubHost */.S)();
    // Inputs that the action does not have are passed on too, so that the step can refuse a misspelt one.
    const raw = Object.fromEntries(Object.entries(host.env)
        .filter(([name]) => name.startsWith('INPUT_'))
        .map(([name, value]) => [name.slice('INPUT_'.length).toLowerCase(), value]));
    const report = await (0,engine/* runStep */.e)(raw, host);
    // The results come after any warning about the summary or the comment, so that they end the log.
    await publish(report, new values/* Values */.JL(raw, host.env), host).finally(() => (0,log/* logResults */.l)(github_host/* githubLog */.Q, report));
    return (0,model_status/* isGreen */.g)(report.result.status) ? 0 : 1;
}


/***/ }),

/***/ 5691:
/***/ ((__webpack_module__, __webpack_exports__, __webpack_require__) => {

__webpack_require__.a(__webpack_module__, async (__webpack_handle_async_dependencies__, __webpack_async_result__) => { try {
__webpack_require__.r(__webpack_exports__);
/* harmony import */ var _hosts_github_main_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(9944);
/* harmony import */ var _hosts_process_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(1722);
/* harmony import */ var _hosts_v8_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(1925);



(0,_hosts_v8_js__WEBPACK_IMPORTED_MODULE_2__/* .tuneV8 */ .H)();
await (0,_hosts_process_js__WEBPACK_IMPORTED_MODULE_1__/* .exit */ .NS)(await (0,_hosts_github_main_js__WEBPACK_IMPORTED_MODULE_0__/* .main */ .i)());

__webpack_async_result__();
} catch(e) { __webpack_async_result__(e); } }, 1);

/***/ })

};

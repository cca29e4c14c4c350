export const id = 481;
export const ids = [481];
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

/***/ 7481:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   post: () => (/* binding */ post)
/* harmony export */ });
/* harmony import */ var _engine_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4255);
/* harmony import */ var _model_status_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2087);
/* harmony import */ var _report_log_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(9820);
/* harmony import */ var _process_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(1722);
/* harmony import */ var _v8_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(1925);
/* harmony import */ var _host_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8241);
/* harmony import */ var _journal_store_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(1797);
// The action's `post` phase, where the main phase has left a rollback unfinished.







/** The runner gives `post` five minutes after a cancellation. */
const POST_LIMIT_MS = 240_000;
async function post() {
    const host = (0,_host_js__WEBPACK_IMPORTED_MODULE_5__/* .githubHost */ .S)();
    (0,_v8_js__WEBPACK_IMPORTED_MODULE_4__/* .tuneV8 */ .H)();
    const { resumption, journal } = (0,_journal_store_js__WEBPACK_IMPORTED_MODULE_6__/* .readSavedJournal */ .P)(process.env);
    const report = await (0,_engine_js__WEBPACK_IMPORTED_MODULE_0__/* .finishRollbacks */ .l)(resumption, journal, POST_LIMIT_MS, host);
    (0,_report_log_js__WEBPACK_IMPORTED_MODULE_2__/* .logResults */ .l)(_host_js__WEBPACK_IMPORTED_MODULE_5__/* .githubLog */ .Q, report, { asNotices: true });
    await (0,_process_js__WEBPACK_IMPORTED_MODULE_3__/* .exit */ .NS)((0,_model_status_js__WEBPACK_IMPORTED_MODULE_1__/* .isGreen */ .g)(report.result.status) ? 0 : 1);
}


/***/ })

};

export const id = 222;
export const ids = [222];
export const modules = {

/***/ 7476:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   i: () => (/* binding */ guardAgainstCrashes)
/* harmony export */ });
/* harmony import */ var _support_clean_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2642);
/* harmony import */ var _support_errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(9580);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5586);
/* harmony import */ var _process_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(1722);
// Ends the process after an error that nothing has caught. Node's own report would print the error's stack, its
// properties and its line of source, any of which may hold a secret.




const CRASH_EXIT_CODE = 1;
/** `report` gets one clean line about the first crash. The function that is returned must be given the step's secrets. */
function guardAgainstCrashes(report) {
    // The step collects the secrets of its inputs before anything else. Until then, no message is safe to show.
    let secrets;
    let hasCrashed = false;
    const onCrash = (error) => {
        if (hasCrashed)
            return;
        hasCrashed = true;
        // The step may still finish before the process ends, and must not turn it green.
        process.on('exit', () => {
            process.exitCode = CRASH_EXIT_CODE;
        });
        void (0,_process_js__WEBPACK_IMPORTED_MODULE_2__/* .exit */ .NS)(CRASH_EXIT_CODE);
        attempt(() => report(describeCrash(error, secrets)));
    };
    process.on('uncaughtException', onCrash).on('unhandledRejection', onCrash);
    return (known) => {
        secrets = known;
    };
}
function describeCrash(error, secrets) {
    // Before the step begins, such an error is a fixed sentence of ours that says what to do.
    if (!secrets && error instanceof _support_errors_js__WEBPACK_IMPORTED_MODULE_1__/* .UserError */ .yo)
        return error.message;
    const what = attempt(() => (error instanceof Error ? describeError(error, secrets) : undefined));
    return `nomad-deploy crashed${what ? ` (${what})` : ''}. Nomad carries on with whatever it has accepted, so check the job there. This is a bug; please report it.`;
}
function describeError(error, secrets) {
    const { name, code, message, stack = '' } = error;
    const nodeCode = /^ERR_[A-Z_\d]+$/.exec(String(code))?.[0];
    const kind = nodeCode ?? (/^[A-Za-z]{0,30}Error$/.test(name) ? name : 'Error');
    if (!secrets)
        return kind;
    // Node's own errors, and V8's for bad JSON or a bad pattern, quote an excerpt that redaction would not recognise.
    const detail = nodeCode || name === 'SyntaxError' ? '' : ((0,_support_clean_js__WEBPACK_IMPORTED_MODULE_0__/* .cleanText */ .X)(message, secrets).split('\n')[0] ?? '');
    const place = /^ +at .*[/\\]([\w.-]+\.[jt]s:\d+):\d+\)?$/m.exec(stack)?.[1];
    return [kind, place && ` in ${place}`, detail && `: ${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_3__/* .oneLine */ .TN)(detail, 300)}`].filter(Boolean).join('');
}
/** An error within a crash handler would make Node print its own report after all. */
function attempt(work) {
    try {
        return work();
    }
    catch {
        return undefined;
    }
}


/***/ }),

/***/ 1722:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   NS: () => (/* binding */ exit),
/* harmony export */   oB: () => (/* binding */ drained),
/* harmony export */   t$: () => (/* binding */ cancellationBySignal)
/* harmony export */ });
/* harmony import */ var _support_time_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2906);
// What only a program of its own may do to its process: handle signals, and set the exit code.

/** Aborts at the first SIGINT or SIGTERM. `onRepeat` is called for each further one. */
function cancellationBySignal(onRepeat = () => { }) {
    const controller = (0,_support_time_js__WEBPACK_IMPORTED_MODULE_0__/* .linked */ .q)();
    const cancel = () => (controller.signal.aborted ? onRepeat() : controller.abort());
    process.on('SIGINT', cancel).on('SIGTERM', cancel);
    return controller.signal;
}
/** Resolves once the stream has room for more, or has closed and so will never have any. */
function drained(stream) {
    if (!stream.writableNeedDrain)
        return Promise.resolve();
    // An empty write is called back after all that precedes it, with an error too, and adds no listener to the stream.
    return new Promise((resolve) => stream.write('', () => resolve()));
}
/** How long a leftover, such as a connection that is still being made, may keep the process alive. */
const LINGER_MS = 100;
/**
 * Lets the process end by itself, and forces it only after a pause. Straight after hard work, `process.exit` can
 * deadlock with a compiler thread of V8's that waits for a garbage collection.
 */
async function exit(code) {
    process.exitCode = code;
    await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))));
    setTimeout(() => process.exit(), LINGER_MS).unref();
}


/***/ }),

/***/ 1925:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   H: () => (/* binding */ tuneV8)
/* harmony export */ });
/* harmony import */ var node_v8__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8877);

/** Holds down the peak memory of a process that mostly waits, and may read long lists and logs. */
function tuneV8() {
    // Reading a long list would grow the young generation to 128 MB, nearly all of it garbage.
    (0,node_v8__WEBPACK_IMPORTED_MODULE_0__.setFlagsFromString)('--semi-space-growth-factor=1');
    // V8 would let the old generation fill with the garbage of a long log, to several times its live size.
    (0,node_v8__WEBPACK_IMPORTED_MODULE_0__.setFlagsFromString)('--heap-growing-percent=25');
    // V8 would take 20 MB to optimise undici's WebAssembly parser. This leaves it only a function that is never compiled.
    (0,node_v8__WEBPACK_IMPORTED_MODULE_0__.setFlagsFromString)('--wasm-tier-up-filter=0');
}


/***/ }),

/***/ 5733:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ad: () => (/* binding */ releasesAsText),
/* harmony export */   Nd: () => (/* binding */ describeApp),
/* harmony export */   Nh: () => (/* binding */ appSection),
/* harmony export */   U6: () => (/* binding */ jobsAsText),
/* harmony export */   wf: () => (/* binding */ describeRemoved)
/* harmony export */ });
/* harmony import */ var _model_app_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(1982);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5586);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3021);
/* harmony import */ var _sections_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(755);
// An app's releases, and the answer of `status`, as tables for the log and for the summary.




function describeApp({ name, current }) {
    if (!current)
        return `App "${name}" runs no release.`;
    const { commit, actor, time, status } = current;
    const remark = status === 'successful' ? '' : `, whose status is ${status}`;
    return `App "${name}" runs release ${(0,_model_app_js__WEBPACK_IMPORTED_MODULE_1__/* .nameOfCommit */ .C)(commit)}${actor ? `, by ${actor}` : ''}, of ${timeOf(time)}${remark}.`;
}
function jobsAsText(results) {
    const rows = results.map(({ jobId, status, jobVersion, drift, message }) => [
        jobId ?? '-',
        status,
        String(jobVersion ?? '-'),
        drift === undefined ? '-' : drift ? 'yes' : 'no',
        message,
    ]);
    return { title: 'Jobs', lines: aligned([['Job', 'Status', 'Version', 'Drift', 'Why'], ...rows]) };
}
function releasesAsText({ releases, current }) {
    const rows = releases.map((release) => [
        release === current ? '*' : '',
        (0,_model_app_js__WEBPACK_IMPORTED_MODULE_1__/* .nameOfCommit */ .C)(release.commit),
        release.status,
        timeOf(release.time),
        release.actor ?? '-',
        release.runUrl ?? '-',
    ]);
    return { title: 'Releases', lines: aligned([['', 'Commit', 'Status', 'Time', 'By', 'Run'], ...rows]) };
}
function describeRemoved({ removedJobs }, format = (id) => id) {
    if (removedJobs.length === 0)
        return undefined;
    return `Jobs that have left the repository: ${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .some */ .zN)(removedJobs.map(format), 50, ', ')}.`;
}
function appSection(app, room) {
    const { name, releases, current } = app;
    const rows = releases.map((release) => [
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY)((0,_model_app_js__WEBPACK_IMPORTED_MODULE_1__/* .nameOfCommit */ .C)(release.commit)), runLink(release)) + (release === current ? ' **runs now**' : ''),
        (0,_sections_js__WEBPACK_IMPORTED_MODULE_0__/* .statusCell */ .fo)(release.status),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY)(timeOf(release.time)),
        release.actor ? (0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY)(release.actor) : '',
    ]);
    return (0,_sections_js__WEBPACK_IMPORTED_MODULE_0__/* .joined */ .oR)([
        `## App ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY)(name)}: ${current ? `release ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY)((0,_model_app_js__WEBPACK_IMPORTED_MODULE_1__/* .nameOfCommit */ .C)(current.commit))} runs` : 'no release runs'}`,
        describeRemoved(app, _markdown_js__WEBPACK_IMPORTED_MODULE_3__/* .code */ .aY),
        (0,_sections_js__WEBPACK_IMPORTED_MODULE_0__/* .boundedTable */ .c8)(['Release', 'Status', 'Time', 'By'], rows, room),
    ]);
}
/** Whoever may write the record chooses its text, so only a web address becomes a link. */
function runLink({ runUrl }) {
    return runUrl && /^https?:\/\//.test(runUrl) ? runUrl : null;
}
function timeOf(time) {
    return time.replace(/^(.{10})T(.{5}).*Z$/, '$1 $2 UTC');
}
function aligned(rows) {
    const widthOf = (column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
    const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
    return rows.map((cells) => cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd());
}


/***/ }),

/***/ 4626:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   M: () => (/* binding */ leadOf),
/* harmony export */   W: () => (/* binding */ labelOf)
/* harmony export */ });
/* harmony import */ var _model_app_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1982);
/* harmony import */ var _support_collections_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2238);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5586);
// The one sentence that leads the summary, a comment and the end of the log: what runs now, where, and from which commit.



/** What is said of one job and of several. `RELEASE` stands for the version or the commit. The worst news is first. */
// biome-ignore format: a table reads best with one row a line
const PHRASES = {
    unsuccessful: ['is left at RELEASE, which has not succeeded', 'are left at RELEASE, which has not succeeded'],
    unwell: ['is not known to be well', 'are not known to be well'],
    drifted: ["is not what the app's release registered", "are not what the app's release registered"],
    'not-known': ['is in a state that the step could not learn', 'are in a state that the step could not learn'],
    'not-stopped': ['is not known to have stopped', 'are not known to have stopped'],
    'not-planned': ['could not be planned', 'could not be planned'],
    'going-back': ['is going back to an earlier version, in place of RELEASE', 'are going back to earlier versions, in place of RELEASE'],
    back: ['is back at an earlier version, in place of RELEASE', 'are back at earlier versions, in place of RELEASE'],
    'on-earlier-secrets': ['runs with the earlier secrets again', 'run with the earlier secrets again'],
    replaced: ['has a newer version than RELEASE', 'have newer versions than RELEASE'],
    'on-canaries': ['runs RELEASE on canaries only, which wait for promotion', 'run RELEASE on canaries only, which wait for promotion'],
    running: ['runs RELEASE', 'run RELEASE'],
    submitted: ['is submitted at RELEASE, and was not waited for', 'are submitted at RELEASE, and were not waited for'],
    completed: ['has completed at RELEASE', 'have completed at RELEASE'],
    registered: ['is registered at RELEASE', 'are registered at RELEASE'],
    stopped: ['is stopped', 'are stopped'],
    untouched: ['is as it was before this step', 'are as they were before this step'],
    well: ['is well', 'are well'],
    'would-stop': ['would be stopped', 'would be stopped'],
    'would-change': ['would change', 'would change'],
    'would-stay': ['would stay as it is', 'would stay as they are'],
};
const ORDER = Object.keys(PHRASES);
const PLANNED = ['would-stop', 'would-change', 'would-stay', 'not-planned'];
const NAME_LIMIT = 5;
/** `name` makes a job's ID, a namespace or a commit fit for the log or for Markdown. A step without jobs has no lead. */
function leadOf(jobs, commit, name) {
    const known = jobs.filter(({ standing, result }) => standing && result.jobId !== null);
    if (known.length === 0)
        return undefined;
    const namespaces = [...new Set(known.map(({ result }) => result.namespace ?? ''))];
    const source = commit && `commit ${name((0,_model_app_js__WEBPACK_IMPORTED_MODULE_0__/* .nameOfCommit */ .C)(commit))}`;
    const byStanding = (0,_support_collections_js__WEBPACK_IMPORTED_MODULE_1__/* .groupBy */ .$z)(known, ({ standing }) => String(standing));
    const clauses = ORDER.flatMap((standing) => {
        const members = byStanding.get(standing) ?? [];
        if (members.length === 0)
            return [];
        const names = members.map((job) => name(namespaces.length > 1 ? labelOf(job) : (job.result.jobId ?? '')));
        const phrase = PHRASES[standing][members.length === 1 ? 0 : 1];
        return `${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .listed */ .KE)(names, NAME_LIMIT)} ${phrase.replace('RELEASE', () => releaseOf(members, source))}`;
    });
    const where = `namespace${namespaces.length > 1 ? 's' : ''} ${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .listed */ .KE)(namespaces.map(name), NAME_LIMIT)}`;
    const isPlan = known.every(({ standing }) => standing && PLANNED.includes(standing));
    const opening = isPlan ? `Nothing was changed; ${source ? `with ${source}, ` : ''}in` : 'In';
    return `${opening} ${where}, ${clauses.join('; ')}.`;
}
/** What a report calls a job. Where the step spans namespaces, that is `ID@namespace`. */
function labelOf({ label, result }) {
    return label ?? result.jobId ?? '-';
}
function releaseOf(members, source) {
    const version = members.length === 1 ? (members[0]?.result.jobVersion ?? null) : null;
    if (version === null)
        return source || "this step's version";
    return source ? `version ${version} from ${source}` : `version ${version}`;
}


/***/ }),

/***/ 2753:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  $: () => (/* binding */ logEvent),
  l: () => (/* binding */ logResults)
});

// EXTERNAL MODULE: ./lib/model/status.js
var model_status = __webpack_require__(2087);
// EXTERNAL MODULE: ./lib/support/clean.js
var clean = __webpack_require__(2642);
// EXTERNAL MODULE: ./lib/support/collections.js
var collections = __webpack_require__(2238);
// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
// EXTERNAL MODULE: ./lib/support/words.js
var words = __webpack_require__(5586);
// EXTERNAL MODULE: ./lib/model/task-log.js
var task_log = __webpack_require__(1447);
// EXTERNAL MODULE: ./lib/report/lead.js
var report_lead = __webpack_require__(4626);
;// CONCATENATED MODULE: ./lib/report/annotation.js
// The text of a red step's one error annotation. GitHub shows it on the run's page, away from the log.




const ERROR_WORDS = /error|fatal|panic|exception|fail/i;
const ERROR_LINE_LIMIT = 300;
const NAME_LIMIT = 10;
/** Sentences that follow the message of `culprit`: its task's error, and what became of the step's other jobs. */
function releaseNotes(culprit, jobs) {
    const line = errorLineOf(culprit);
    const others = jobs.filter((job) => job !== culprit);
    const list = (title, members) => members.length > 0 ? [`${title}: ${(0,words/* listed */.KE)(members.map(report_lead/* labelOf */.W), NAME_LIMIT)}.`] : [];
    const takenBack = others.filter(({ isTakenBack }) => isTakenBack);
    const kept = others.filter(({ isTakenBack, result }) => isTakenBack === false && result.changed);
    return [
        ...(line ? [`Its log says: ${line}`] : []),
        ...list('Also not successful', others.filter(isAtFault)),
        ...list('Taken back too', takenBack),
        ...list('Changed by this step, and not taken back', kept),
    ];
}
/** Whether the job is red for a reason of its own. */
function isAtFault({ result: { status }, isBystander }) {
    return !(0,model_status/* isGreen */.g)(status) && status !== 'skipped' && !isBystander;
}
/** The last line that speaks of an error, in stderr or else in stdout; failing that, the last line of stderr. */
function errorLineOf({ diagnosis }) {
    const linesOf = (stream) => (diagnosis.findLast((section) => (0,task_log/* isLogOf */.e)(section, stream))?.text ?? '').split('\n').filter((line) => line.trim());
    const stderr = linesOf('stderr');
    const line = ([...linesOf('stdout'), ...stderr].findLast((each) => ERROR_WORDS.test(each)) ?? stderr.at(-1))?.trim();
    // A line that fits stays as it is, since the runner would not mask a secret whose spaces had changed.
    return line && line.length > ERROR_LINE_LIMIT ? (0,words/* oneLine */.TN)(line, ERROR_LINE_LIMIT) : line;
}

// EXTERNAL MODULE: ./lib/report/app.js
var report_app = __webpack_require__(5733);
// EXTERNAL MODULE: ./lib/report/ordering.js
var ordering = __webpack_require__(7156);
// EXTERNAL MODULE: ./lib/report/step-report.js + 4 modules
var step_report = __webpack_require__(2798);
;// CONCATENATED MODULE: ./lib/report/log.js
// The log: a step's events, and the result of each job, as lines for a host to write.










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
            writeLines(writer, job, `${(0,time/* timeStamp */.ln)(event.elapsedMs)} ${event.text}`);
            break;
        case 'task-log':
            writer.info(lineOf(job, `${(0,words/* shortId */.m_)(event.allocationId)} ${event.task} ${event.stream} | ${event.text}`));
            break;
        case 'waiting':
            writer.waiting?.(job ?? '', event.text && lineOf(job, event.text));
            break;
        case 'diagnosis':
            if (!event.isRepeat)
                writer.group(lineOf(job, event.title), event.text.split('\n'));
            break;
        case 'details':
            writer.group(lineOf(job, event.title), event.text.split('\n'));
            break;
        default:
            writer.annotate(event.type, withJob(job, event.text));
    }
}
/**
 * Writes what runs now, and a line for each job, by stage. The job that decides the step's colour gets the one error
 * annotation. `asNotices` annotates the green jobs too.
 */
function logResults(writer, report, { asNotices = false } = {}) {
    const { app, jobs, commit, reporter } = report;
    const lead = (0,report_lead/* leadOf */.M)(jobs, commit, (name) => reporter.clean(name));
    if (lead)
        writer.info(lineOf(undefined, lead));
    if (app?.releases.length)
        writer.info(lineOf(undefined, (0,report_app/* describeApp */.Nd)(app)));
    const leading = (0,step_report/* leadingJob */.Qj)(report);
    const culprit = leading && isAtFault(leading) ? leading : jobs.find(isAtFault);
    const logJob = (job) => {
        if (job === culprit)
            annotateError(writer, job, report);
        else
            logResult(writer, job, reporter, asNotices);
    };
    if (report.command === 'status')
        logStatus(writer, report, logJob);
    else
        logJobs(writer, report, logJob);
}
function logJobs(writer, report, logJob) {
    const { reporter } = report;
    const jobs = (0,ordering/* inStageOrder */.y)(report.jobs);
    const isAlone = jobs.length === 1;
    // The message of a single job is the last line of the log.
    if (isAlone)
        logRunningNow(writer, jobs, reporter);
    const shown = jobs.filter((each) => isAlone || !each.isQuiet || !(0,model_status/* isGreen */.g)(each.result.status));
    if (shown.length < jobs.length)
        writer.info(`${(0,words/* count */.U9)(jobs.length - shown.length, 'job')} needed nothing.`);
    for (const [stage, members] of (0,collections/* groupBy */.$z)(shown, (each) => String(each.stage ?? ''))) {
        if (stage && !isAlone)
            writer.info(`Stage ${stage} of ${jobs.at(-1)?.stage}:`);
        for (const job of members)
            logJob(job);
    }
    if (!isAlone)
        logRunningNow(writer, jobs, reporter);
}
/** The table has the green jobs, so only the others get a line of their own. */
function logStatus(writer, { app, jobs, reporter }, logJob) {
    const results = jobs.flatMap((job) => (job.result.jobId === null ? [] : { ...job.result, jobId: (0,report_lead/* labelOf */.W)(job) }));
    const tables = [results.length > 0 && (0,report_app/* jobsAsText */.U6)(results), app && (0,report_app/* releasesAsText */.Ad)(app)];
    const removed = app && (0,report_app/* describeRemoved */.wf)(app);
    if (removed)
        writer.info(lineOf(undefined, removed));
    for (const { title, lines } of tables.flatMap((table) => table || [])) {
        writer.group(title, lines.map((line) => lineOf(undefined, reporter.clean(line))));
    }
    for (const job of jobs.filter(({ result }) => !(0,model_status/* isGreen */.g)(result.status)))
        logJob(job);
}
function logResult(writer, report, reporter, asNotice) {
    const { result } = report;
    const job = result.jobId === null ? undefined : reporter.clean((0,report_lead/* labelOf */.W)(report));
    const text = `${result.status}: ${result.message}`;
    if ((0,model_status/* isGreen */.g)(result.status)) {
        const line = lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text);
        if (asNotice)
            writer.annotate('notice', line);
        else
            writer.info(line, true);
    }
    else
        writer.info(lineOf(job, result.status === 'skipped' || (0,ordering/* hasStarted */.g)(report) ? text : 'not registered'));
}
function annotateError(writer, culprit, { jobs, reporter }) {
    const { result, place } = culprit;
    const first = result.jobId === null ? result.message : `${(0,report_lead/* labelOf */.W)(culprit)}: ${result.status}: ${result.message}`;
    const text = [first, ...releaseNotes(culprit, jobs)].map((line) => reporter.clean(line)).join('\n');
    writer.annotate('error', text, place && { ...place, file: reporter.clean(place.file) });
}
function logRunningNow(writer, jobs, reporter) {
    const rows = jobs.flatMap((each) => each.runsNow === undefined ? [] : { job: reporter.clean((0,report_lead/* labelOf */.W)(each)), runsNow: each.runsNow });
    if (rows.length === 0)
        return;
    const width = Math.max(...rows.map(({ job }) => job.length));
    writer.group('What runs now', rows.map(({ job, runsNow }) => lineOf(undefined, `${job.padEnd(width)}  ${reporter.clean(runsNow)}`)));
}
function writeLines(writer, job, text) {
    for (const line of text === '' ? [] : text.split('\n'))
        writer.info(lineOf(job, line));
}
function lineOf(job, text) {
    return (0,clean/* disarmCommands */.T)(withJob(job, text).replaceAll('\n', ' '));
}
/** Two clean texts can form a workflow command where they are joined. */
function withJob(job, text) {
    return job === undefined ? text : (0,clean/* disarmCommands */.T)(`${job}: ${text}`);
}


/***/ }),

/***/ 3021:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CS: () => (/* binding */ prose),
/* harmony export */   aY: () => (/* binding */ code),
/* harmony export */   nf: () => (/* binding */ link),
/* harmony export */   om: () => (/* binding */ block),
/* harmony export */   tp: () => (/* binding */ table),
/* harmony export */   zH: () => (/* binding */ details)
/* harmony export */ });
// Puts text from a job, a log or a server into GitHub's Markdown so that it stays text. Nothing is escaped, because
// the runner masks the workflow's secrets in the source of a summary, line by line, and an escape would hide a secret
// from it. See CreateStepSummaryCommand in src/Runner.Worker/FileCommandManager.cs of actions/runner.
/** A code span, on one line. GitHub makes no link, mention or reference within one. */
function code(value) {
    const line = value.replace(/[\r\n\u2028\u2029]+/g, ' ').trim();
    const ticks = '`'.repeat(longestTicks(line) + 1);
    const space = line === '' || line.includes('`') ? ' ' : '';
    return ticks + space + line + space + ticks;
}
/** Our own code spans, such as an input's name, and an allocation's index. */
const HARMLESS_MARKUP = /`[a-z][a-z: -]*`|\[\d+\](?![([:])/g;
const PLAIN_TEXT = /^\p{L}(?:[\p{L}\p{N} .,;:"'()%/=?+-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*$/u;
/** GitHub makes a link of a web address and of `GH-1`, and a picture of `:smile:`. */
const AUTOMATIC = /:\/\/|www\.|\bgh-\d|:[\w+-]+:/i;
/** A sentence. It stays as it is where no part of it could be read as Markdown, and else becomes a code span. */
function prose(value) {
    const isPlain = PLAIN_TEXT.test(value.replace(HARMLESS_MARKUP, 'x.')) && !AUTOMATIC.test(value);
    return isPlain && !value.includes('``') ? value : code(value);
}
function block(value, language = 'text') {
    const fence = '`'.repeat(Math.max(3, longestTicks(value) + 1));
    return `${fence}${language}\n${value}\n${fence}`;
}
function longestTicks(value) {
    let longest = 0;
    for (const [run] of value.matchAll(/`+/g))
        longest = Math.max(longest, run.length);
    return longest;
}
/** `label` is Markdown already. */
function link(label, url) {
    if (!url)
        return label;
    const encode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
    const target = url.replace(/[()<>\s|\\'"`]/g, encode);
    // Markdown parsers disagree on where a label ends if its code span holds a backtick.
    return label.includes('``') ? `${label} [open](${target})` : `[${label}](${target})`;
}
/**
 * The cells are Markdown already. A pipe ends a cell even within a code span, unless it is escaped, so rows that hold
 * one become a list.
 */
function table(head, rows) {
    if (rows.some((cells) => cells.some((cell) => cell.includes('|')))) {
        return [`**${head.join(' · ')}**\n`, ...rows.map((cells) => `- ${cells.filter(Boolean).join(' · ')}`)].join('\n');
    }
    return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
/** GitHub reads no Markdown in `title`, so it must be our own words. */
function details(title, body) {
    return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}


/***/ }),

/***/ 7156:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   g: () => (/* binding */ hasStarted),
/* harmony export */   y: () => (/* binding */ inStageOrder)
/* harmony export */ });
// Which jobs the log and the summary tell of, and in which order.
function inStageOrder(jobs) {
    return jobs.toSorted((a, b) => (a.stage ?? 0) - (b.stage ?? 0));
}
/** A job is never started where an earlier stage has failed, or where another job's input was refused. */
function hasStarted({ result, isBystander }) {
    return result.status !== 'skipped' && (!isBystander || result.status === 'cancelled');
}


/***/ }),

/***/ 755:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ix: () => (/* binding */ facts),
/* harmony export */   R_: () => (/* binding */ heading),
/* harmony export */   Uj: () => (/* binding */ fit),
/* harmony export */   c8: () => (/* binding */ boundedTable),
/* harmony export */   et: () => (/* binding */ plan),
/* harmony export */   fo: () => (/* binding */ statusCell),
/* harmony export */   iA: () => (/* binding */ allocations),
/* harmony export */   mA: () => (/* binding */ orphans),
/* harmony export */   oR: () => (/* binding */ joined)
/* harmony export */ });
/* harmony import */ var _support_collections_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(2238);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5586);
/* harmony import */ var _lead_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4626);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(3021);
// The pieces of Markdown that the job summary and the pull request comment share, and how they fit a size limit.




const ICONS = {
    successful: '✅',
    submitted: '📨',
    scheduled: '🕒',
    'awaiting-promotion': '🐤',
    failed: '❌',
    'timed-out': '⏳',
    superseded: '⏭️',
    unknown: '❓',
    cancelled: '🛑',
    skipped: '⏭️',
};
function joined(pieces) {
    return pieces.filter(Boolean).join('\n\n');
}
/** Renders with less and less room, until the result has at most `bytes`. */
function fit(bytes, render) {
    let room = { rows: 200, characters: bytes };
    while (room.characters > 0) {
        const markdown = `${joined(render(room))}\n`;
        if (Buffer.byteLength(markdown) <= bytes)
            return markdown;
        room = { rows: Math.ceil(room.rows * 0.7), characters: Math.floor(room.characters * 0.7) };
    }
    return 'The report is too large to show. See the log.\n';
}
function statusCell(status) {
    return `${ICONS[status]} ${status}`;
}
function heading(command, job) {
    const { jobId, status } = job.result;
    return `### ${ICONS[status]} ${jobId === null ? 'Nomad' : (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_lead_js__WEBPACK_IMPORTED_MODULE_0__/* .labelOf */ .W)(job))} ${command ?? 'step'}: ${status}`;
}
function facts(result) {
    const { uiUrl, deploymentId, deploymentStatus } = result;
    const deployment = deploymentId && (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .shortId */ .m_)(deploymentId)), page(uiUrl, '/deployments'));
    const known = [
        result.namespace !== null && `Namespace ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(result.namespace)}`,
        result.jobVersion !== null && (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)(`version ${result.jobVersion}`, page(uiUrl, '/versions')),
        deployment && ['deployment', deployment, deploymentStatus && word(deploymentStatus)].filter(Boolean).join(' '),
        result.exitCode !== null && `exit code ${result.exitCode}`,
        result.rolledBackTo !== null && `rolled back to version ${result.rolledBackTo}`,
        uiUrl && (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)('open in Nomad', uiUrl),
    ];
    return [
        known.filter(Boolean).join(' · '),
        result.address &&
            `**Address:** ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(result.address)} (${result.addressStable ? 'stable' : 'short-lived: it changes when the allocation is replaced'})`,
    ];
}
function plan({ diff }, { characters }) {
    if (!diff)
        return undefined;
    // A cut within a line could split a secret, which the runner would then not mask.
    const whole = diff.slice(0, diff.lastIndexOf('\n', characters) + 1);
    return (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .block */ .om)(highlighted(diff.length > characters ? `${whole}… cut short; the log has it all` : diff), 'diff');
}
function allocations({ allocations: all, uiUrl }, room) {
    const rows = [...(0,_support_collections_js__WEBPACK_IMPORTED_MODULE_3__/* .groupBy */ .$z)(all, (each) => each.group)].flatMap(([group, members]) => {
        const well = members.filter((each) => each.healthy || each.status === 'complete').length;
        const title = `${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(group)} (${well}/${members.length})`;
        return members.map((alloc, at) => [at === 0 ? title : '', ...allocationCells(alloc, uiUrl)]);
    });
    return boundedTable(['Group', 'Allocation', 'Node', 'Status', 'Addresses'], rows, room);
}
function allocationCells({ id, node, status, healthy, ports }, jobUrl) {
    const url = jobUrl?.replace(/\/jobs\/[^/?]*(?=\?|$)/, () => `/allocations/${encodeURIComponent(id)}`) ?? null;
    const health = healthy ? ', healthy' : ', unhealthy';
    return [
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .shortId */ .m_)(id)), url),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(node),
        word(status) + (healthy !== null && status === 'running' ? health : ''),
        Object.entries(ports)
            .map(([label, address]) => `${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(label)} ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(address)}`)
            .join('<br>'),
    ];
}
function orphans({ orphanedServices }, room) {
    const rows = orphanedServices.map(({ name, address, id, pruned }) => [
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(name),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(address),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(id),
        pruned ? 'yes' : 'no',
    ]);
    return boundedTable(['Orphaned service', 'Address', 'Registration', 'Deleted'], rows, room);
}
/** A table of the first rows, or nothing where there are none. */
function boundedTable(head, rows, { rows: limit }) {
    if (rows.length === 0)
        return undefined;
    return (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .table */ .tp)(head, rows.length > limit ? [...rows.slice(0, limit), [`and ${rows.length - limit} more`]] : rows);
}
/** One of Nomad's statuses. Lower-case letters mean nothing in Markdown, so they need no code span. */
function word(value) {
    return /^[a-z]+$/.test(value) ? value : (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(value);
}
/** GitHub colours a line by its first character, and `!` marks a change. */
function highlighted(diff) {
    return diff.replace(/^( *)(\+\/-|\+ {2}|- {2}) /gm, (_, indent, mark) => `${mark === '+/-' ? '!' : mark[0]}${indent}   `);
}
function page(url, path) {
    return url?.replace(/\?|$/, `${path}$&`) ?? null;
}


/***/ })

};

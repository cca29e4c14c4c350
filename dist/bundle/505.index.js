export const id = 505;
export const ids = [505];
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
}


/***/ }),

/***/ 5733:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ad: () => (/* binding */ releasesAsText),
/* harmony export */   C$: () => (/* binding */ releasesSection),
/* harmony export */   Nd: () => (/* binding */ describeApp),
/* harmony export */   U6: () => (/* binding */ jobsAsText),
/* harmony export */   b6: () => (/* binding */ aligned),
/* harmony export */   lZ: () => (/* binding */ wayBack),
/* harmony export */   m$: () => (/* binding */ appHeading),
/* harmony export */   ut: () => (/* binding */ runLink),
/* harmony export */   wf: () => (/* binding */ describeRemoved)
/* harmony export */ });
/* harmony import */ var _model_app_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(1982);
/* harmony import */ var _model_status_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2087);
/* harmony import */ var _support_time_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2906);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(5586);
/* harmony import */ var _lead_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4626);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(3021);
/* harmony import */ var _sections_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(755);
// An app's releases, and the answer of `status`, as tables for the log and for the summary.







function describeApp(app) {
    const underWay = app.releases.find(({ status }) => status === 'under-way');
    if (!underWay)
        return describeCurrent(app);
    const { commit, time, runUrl } = underWay;
    return `${describeCurrent(app)} Release ${(0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(commit)} is under way since ${(0,_support_time_js__WEBPACK_IMPORTED_MODULE_1__/* .timeOf */ .nR)(time)}${runUrl ? `, in ${runUrl}` : '.'}`;
}
function describeCurrent(app) {
    if (!app.current)
        return `${(0,_lead_js__WEBPACK_IMPORTED_MODULE_2__/* .describeRelease */ .NC)(app)}.`;
    const { actor, time, status } = app.current;
    const remark = status === 'successful' ? '' : `, whose status is ${status}`;
    return `${(0,_lead_js__WEBPACK_IMPORTED_MODULE_2__/* .describeRelease */ .NC)(app)}${actor ? `, by ${actor}` : ''}, of ${(0,_support_time_js__WEBPACK_IMPORTED_MODULE_1__/* .timeOf */ .nR)(time)}${remark}.`;
}
function jobsAsText(jobs) {
    const hasImages = jobs.some(({ images }) => images?.length);
    const rows = jobs.map((job) => {
        const { status, jobVersion, drift, message } = job.result;
        const image = hasImages ? [job.images?.join(', ') || '-'] : [];
        return [
            (0,_lead_js__WEBPACK_IMPORTED_MODULE_2__/* .labelOf */ .Wy)(job),
            status,
            String(jobVersion ?? '-'),
            drift === undefined ? '-' : drift ? 'yes' : 'no',
            ...image,
            message,
        ];
    });
    const head = ['Job', 'Status', 'Version', 'Drift', ...(hasImages ? ['Image'] : []), 'Why'];
    return { title: 'Jobs', lines: aligned([head, ...rows]) };
}
function releasesAsText({ releases, current }) {
    const rows = releases.map((release) => [
        release === current ? '*' : '',
        (0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(release.commit),
        release.status,
        (0,_support_time_js__WEBPACK_IMPORTED_MODULE_1__/* .timeOf */ .nR)(release.time),
        release.actor ?? '-',
        release.runUrl ?? '-',
    ]);
    return { title: 'Releases', lines: aligned([['', 'Commit', 'Status', 'Time', 'By', 'Run'], ...rows]) };
}
function describeRemoved({ removedJobs }, format = (id) => id) {
    if (removedJobs.length === 0)
        return undefined;
    return `Jobs that have left the repository: ${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_5__/* .some */ .zN)(removedJobs.map(format), 50, ', ')}.`;
}
/** The first line of the summary and of an app's comment: the release that runs, and the step's own if that is another. */
function appHeading({ app, result, commit, purpose }) {
    if (!app || purpose === 'preview')
        return undefined;
    const runs = `## ${_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .ICONS */ .Ze[result.status]} ${(0,_lead_js__WEBPACK_IMPORTED_MODULE_2__/* .describeRelease */ .NC)(app, _markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY, (0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)(app.name))}`;
    if ((0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(result.status) || !commit)
        return runs;
    if (commit === app.current?.commit)
        return app.current.status === 'successful' ? runs : `${runs}, which has not succeeded`;
    return `${runs}; ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)((0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(commit))} did not succeed`;
}
/** What to do about a release that has failed and still runs. */
function wayBack({ current, releases }) {
    const canGoBack = current?.status === 'failed' && releases.some(({ status }) => status === 'successful');
    return canGoBack && '**To go back,** run `command: revert` with the same `app`.';
}
function releasesSection(app, room) {
    const { releases, current } = app;
    const rows = releases.map((release) => [
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)((0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(release.commit)), runLink(release)) + (release === current ? ' **runs now**' : ''),
        (0,_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .statusCell */ .fo)(release.status),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)((0,_support_time_js__WEBPACK_IMPORTED_MODULE_1__/* .timeOf */ .nR)(release.time)),
        release.actor ? (0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)(release.actor) : '',
    ]);
    return (0,_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .joined */ .oR)([
        rows.length > 0 && `### Releases of ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY)(app.name)}`,
        describeRemoved(app, _markdown_js__WEBPACK_IMPORTED_MODULE_6__/* .code */ .aY),
        (0,_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .boundedTable */ .c8)(['Release', 'Status', 'Time', 'By'], rows, room),
    ]);
}
/** Whoever may write the record chooses its text, so only a web address becomes a link. */
function runLink({ runUrl }) {
    return runUrl && /^https?:\/\//.test(runUrl) ? runUrl : null;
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

/***/ 6032:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   A: () => (/* binding */ appsAsText),
/* harmony export */   f: () => (/* binding */ appsTable)
/* harmony export */ });
/* harmony import */ var _model_app_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(1982);
/* harmony import */ var _model_status_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2087);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(5586);
/* harmony import */ var _app_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5733);
/* harmony import */ var _lead_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4626);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3021);
/* harmony import */ var _sections_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(755);
// The table of a step about many apps, with one row an app, for the log and for the summary.







/** An app is in the state of the first row that any of its jobs is in. */
const GREEN_STATES = [
    ['would-stop', 'would be stopped'],
    ['would-stay', 'would stay'],
    ['not-stopped', 'is stopping'],
    ['stopped', 'stopped'],
    ['being-released', 'being released'],
    ['on-canaries', 'awaits promotion'],
];
const UNITS = [
    ['day', 86_400_000],
    ['hour', 3_600_000],
    ['minute', 60_000],
];
const HEAD = ['App', 'Namespace', 'Commit', 'Age', 'By', 'State'];
function appsAsText(apps, step, now) {
    const rows = apps.map((each) => {
        const { output, app } = each;
        const commit = app?.current ? (0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(output.commit) : '-';
        const cells = [output.name, output.namespace, commit, ageOf(output.time, now), app?.current?.actor ?? '-'];
        return [...cells, stateOf(each, step), reasonOf(each, (job, why) => `${job}: ${why}`, String)];
    });
    return { title: 'Apps', lines: (0,_app_js__WEBPACK_IMPORTED_MODULE_1__/* .aligned */ .b6)([[...HEAD, 'Why'], ...rows]) };
}
function appsTable(apps, step, now, room) {
    const rows = apps.map((each) => {
        const { output, app } = each;
        const release = app?.current;
        return [
            (0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(output.name),
            (0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(output.namespace),
            release ? (0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)((0,_model_app_js__WEBPACK_IMPORTED_MODULE_4__/* .nameOfCommit */ .C)(release.commit)), (0,_app_js__WEBPACK_IMPORTED_MODULE_1__/* .runLink */ .ut)(release)) : '',
            ageOf(output.time, now),
            release?.actor ? (0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(release.actor) : '',
            `${_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .ICONS */ .Ze[output.status]} ${stateOf(each, step)}`,
            reasonOf(each, (job, why) => `${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .code */ .aY)(job)}: ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .prose */ .CS)(why)}`, _markdown_js__WEBPACK_IMPORTED_MODULE_5__/* .prose */ .CS),
        ];
    });
    return (0,_sections_js__WEBPACK_IMPORTED_MODULE_3__/* .boundedTable */ .c8)([...HEAD, 'Why'], rows, room);
}
function stateOf({ output, jobs, leading }, { purpose }) {
    const isAnyJob = (is) => jobs.some(({ state }) => state.is === is);
    if ((0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(output.status)) {
        return GREEN_STATES.find(([is]) => isAnyJob(is))?.[1] ?? (purpose === 'check' ? 'well' : 'nothing to stop');
    }
    if (purpose !== 'check')
        return output.status;
    if (isAnyJob('drifted'))
        return 'drifted';
    return leading?.ref ? 'not well' : 'not read';
}
function reasonOf({ output, leading }, ofJob, ofApp) {
    if ((0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(output.status) || !leading)
        return '';
    return leading.ref ? ofJob((0,_lead_js__WEBPACK_IMPORTED_MODULE_2__/* .labelOf */ .Wy)(leading), leading.result.message) : ofApp(leading.result.message);
}
function ageOf(time, now) {
    const ms = now - Date.parse(time ?? '');
    if (Number.isNaN(ms))
        return '-';
    const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ['second', 1000];
    return (0,_support_words_js__WEBPACK_IMPORTED_MODULE_6__/* .count */ .U9)(Math.max(0, Math.floor(ms / size)), unit);
}


/***/ }),

/***/ 9820:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $: () => (/* binding */ logEvent),
/* harmony export */   l: () => (/* binding */ logResults)
/* harmony export */ });
/* harmony import */ var _model_status_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2087);
/* harmony import */ var _support_clean_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2642);
/* harmony import */ var _support_collections_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(2238);
/* harmony import */ var _support_time_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(2906);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(5586);
/* harmony import */ var _annotation_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8393);
/* harmony import */ var _app_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(5733);
/* harmony import */ var _apps_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(6032);
/* harmony import */ var _lead_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(4626);
/* harmony import */ var _ordering_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(7156);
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
            writeLines(writer, job, `${(0,_support_time_js__WEBPACK_IMPORTED_MODULE_2__/* .timeStamp */ .ln)(event.elapsedMs)} ${event.text}`);
            break;
        case 'task-log':
            writer.info(lineOf(job, `${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_8__/* .shortId */ .m_)(event.allocationId)} ${event.task} ${event.stream} | ${event.text}`));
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
    const { app, apps, jobs, leading, commit, reporter } = report;
    if (apps) {
        logApps(writer, report, apps);
        return;
    }
    const lead = (0,_lead_js__WEBPACK_IMPORTED_MODULE_6__/* .leadOf */ .M)(jobs, commit, (name) => reporter.clean(name));
    if (lead)
        writer.info(lineOf(undefined, lead));
    if (app?.releases.length)
        writer.info(lineOf(undefined, (0,_app_js__WEBPACK_IMPORTED_MODULE_4__/* .describeApp */ .Nd)(app)));
    const culprit = leading && (0,_annotation_js__WEBPACK_IMPORTED_MODULE_3__/* .isAtFault */ .y6)(leading) ? leading : jobs.find(_annotation_js__WEBPACK_IMPORTED_MODULE_3__/* .isAtFault */ .y6);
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
    const jobs = (0,_ordering_js__WEBPACK_IMPORTED_MODULE_7__/* .inStageOrder */ .yu)(report.jobs);
    const isAlone = jobs.length === 1;
    const shown = jobs.filter((each) => isAlone || !(0,_ordering_js__WEBPACK_IMPORTED_MODULE_7__/* .neededNothing */ .lu)(report.command, each));
    if (shown.length < jobs.length)
        writer.info(`${(0,_support_words_js__WEBPACK_IMPORTED_MODULE_8__/* .count */ .U9)(jobs.length - shown.length, 'job')} needed nothing.`);
    for (const [stage, members] of (0,_support_collections_js__WEBPACK_IMPORTED_MODULE_9__/* .groupBy */ .$z)(shown, (each) => String(each.stage ?? ''))) {
        if (stage && !isAlone)
            writer.info(`Stage ${stage} of ${jobs.at(-1)?.stage}:`);
        for (const job of members)
            logJob(job);
    }
    if (!isAlone && (0,_annotation_js__WEBPACK_IMPORTED_MODULE_3__/* .hasRollback */ .zI)(jobs))
        logRunningNow(writer, jobs, reporter);
}
/** The table has the green jobs, so only the others get a line of their own. */
function logStatus(writer, { app, jobs, reporter }, logJob) {
    const named = jobs.filter(({ result }) => result.jobId !== null);
    const tables = [named.length > 0 && (0,_app_js__WEBPACK_IMPORTED_MODULE_4__/* .jobsAsText */ .U6)(named), app && (0,_app_js__WEBPACK_IMPORTED_MODULE_4__/* .releasesAsText */ .Ad)(app)];
    const removed = app && (0,_app_js__WEBPACK_IMPORTED_MODULE_4__/* .describeRemoved */ .wf)(app);
    if (removed)
        writer.info(lineOf(undefined, removed));
    for (const table of tables)
        if (table)
            logTable(writer, table, reporter);
    for (const job of jobs.filter(({ result }) => !(0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(result.status)))
        logJob(job);
}
function logApps(writer, report, apps) {
    const { status, message } = report.result;
    logTable(writer, (0,_apps_js__WEBPACK_IMPORTED_MODULE_5__/* .appsAsText */ .A)(apps, report, Date.now()), report.reporter);
    if ((0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(status))
        writer.info(lineOf(undefined, message), true);
    else
        writer.annotate('error', lineOf(undefined, message));
}
function logTable(writer, { title, lines }, reporter) {
    writer.group(title, lines.map((line) => lineOf(undefined, reporter.clean(line))));
}
function logResult(writer, report, reporter, asNotice) {
    const { result } = report;
    const job = result.jobId === null ? undefined : reporter.clean((0,_lead_js__WEBPACK_IMPORTED_MODULE_6__/* .labelOf */ .Wy)(report));
    const text = `${result.status}: ${result.message}`;
    if ((0,_model_status_js__WEBPACK_IMPORTED_MODULE_0__/* .isGreen */ .g)(result.status)) {
        const line = lineOf(job, result.address ? `${text} Address: ${reporter.clean(result.address)}` : text);
        if (asNotice)
            writer.annotate('notice', line);
        else
            writer.info(line, true);
    }
    else
        writer.info(lineOf(job, result.status === 'skipped' || (0,_ordering_js__WEBPACK_IMPORTED_MODULE_7__/* .hasStarted */ .gd)(report) ? text : 'not registered'));
}
function annotateError(writer, culprit, { jobs, reporter }) {
    const { result, place } = culprit;
    const first = result.jobId === null ? result.message : `${(0,_lead_js__WEBPACK_IMPORTED_MODULE_6__/* .labelOf */ .Wy)(culprit)}: ${result.status}: ${result.message}`;
    const text = [first, ...(0,_annotation_js__WEBPACK_IMPORTED_MODULE_3__/* .releaseNotes */ .fk)(culprit, jobs)].map((line) => reporter.clean(line)).join('\n');
    writer.annotate('error', text, place && { ...place, file: reporter.clean(place.file) });
}
function logRunningNow(writer, jobs, reporter) {
    const name = (text) => reporter.clean(text);
    const rows = jobs.filter(({ ref }) => ref).map((job) => [name((0,_lead_js__WEBPACK_IMPORTED_MODULE_6__/* .labelOf */ .Wy)(job)), (0,_lead_js__WEBPACK_IMPORTED_MODULE_6__/* .describeState */ .Jw)(job.state, name)]);
    logTable(writer, { title: 'What runs now', lines: (0,_app_js__WEBPACK_IMPORTED_MODULE_4__/* .aligned */ .b6)(rows) }, reporter);
}
function writeLines(writer, job, text) {
    for (const line of text === '' ? [] : text.split('\n'))
        writer.info(lineOf(job, line));
}
function lineOf(job, text) {
    return (0,_support_clean_js__WEBPACK_IMPORTED_MODULE_1__/* .disarmCommands */ .T)(withJob(job, text).replaceAll('\n', ' '));
}
/** Two clean texts can form a workflow command where they are joined. */
function withJob(job, text) {
    return job === undefined ? text : (0,_support_clean_js__WEBPACK_IMPORTED_MODULE_1__/* .disarmCommands */ .T)(`${job}: ${text}`);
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
const HARMLESS_MARKUP = /`[a-z][\w:= -]*`|\[\d+\](?![([:])/g;
const PLAIN_TEXT = /^(?!\d+[.)])[\p{L}\p{N}](?:[\p{L}\p{N} .,;:"'()%/=?+…-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*$/u;
/** GitHub makes a link of a web address and of `GH-1`, and a picture of `:smile:`. */
const AUTOMATIC = /:\/\/|www\.|\bgh-\d|:[\w+-]+:/i;
/** The address of an allocation, as a probe asks for it. */
const ALLOCATION_URL = /(?<= )https?:\/\/[\d.]+:\d+[\w/.?=&%-]*?(?=[.,;:]?(?: |$))/g;
/** Up to the first colon outside quotes, a message is in our own words. Text from elsewhere can only follow it. */
const OWN_OPENING = /^((?:[^":`]|"[^"`]*"|`[^`]*`)+?:) (\S.*)$/s;
/**
 * A sentence. It stays as it is where no part of it could be read as Markdown. Otherwise all that follows our own
 * opening becomes one code span, since a backtick in the middle of a secret would hide that from the runner.
 */
function prose(value) {
    const [, opening, rest = ''] = OWN_OPENING.exec(value) ?? [];
    const plainOpening = opening && asPlain(opening);
    return asPlain(value) ?? (plainOpening ? `${plainOpening} ${code(rest)}` : code(value));
}
function asPlain(value) {
    const bare = value.replace(HARMLESS_MARKUP, 'x.').replace(ALLOCATION_URL, 'x');
    const isPlain = PLAIN_TEXT.test(bare) && !AUTOMATIC.test(bare) && !value.includes('``');
    return isPlain ? value.replace(ALLOCATION_URL, code) : undefined;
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

/***/ 755:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ix: () => (/* binding */ facts),
/* harmony export */   R_: () => (/* binding */ heading),
/* harmony export */   Uj: () => (/* binding */ fit),
/* harmony export */   Ze: () => (/* binding */ ICONS),
/* harmony export */   c8: () => (/* binding */ boundedTable),
/* harmony export */   et: () => (/* binding */ plan),
/* harmony export */   fo: () => (/* binding */ statusCell),
/* harmony export */   iA: () => (/* binding */ allocations),
/* harmony export */   mA: () => (/* binding */ orphans),
/* harmony export */   oR: () => (/* binding */ joined),
/* harmony export */   xf: () => (/* binding */ jobsTable)
/* harmony export */ });
/* harmony import */ var _support_collections_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(2238);
/* harmony import */ var _support_words_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5586);
/* harmony import */ var _lead_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4626);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(3021);
// The pieces of Markdown that the job summary and the pull request comment share, and how they fit a size limit.




const ICONS = {
    'under-way': '🚧',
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
    return `### ${ICONS[status]} ${jobId === null ? 'Nomad' : (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_lead_js__WEBPACK_IMPORTED_MODULE_0__/* .labelOf */ .Wy)(job))} ${command ?? 'step'}: ${status}`;
}
/** One row a job, with what it runs now. It holds no text that a task may have written. */
function jobsTable(jobs, room) {
    const hasStages = jobs.some(({ stage }) => stage !== undefined);
    const hasImages = jobs.some(({ images }) => images?.length);
    const rows = jobs
        .filter(({ result }) => result.jobId !== null)
        .map((job) => [
        ...(hasStages ? [String(job.stage ?? '')] : []),
        (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_lead_js__WEBPACK_IMPORTED_MODULE_0__/* .labelOf */ .Wy)(job)), job.result.uiUrl),
        statusCell(job.result.status),
        (0,_lead_js__WEBPACK_IMPORTED_MODULE_0__/* .describeState */ .Jw)(job.state, _markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY),
        ...(hasImages ? [(job.images ?? []).map(_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY).join(', ')] : []),
    ]);
    const head = [...(hasStages ? ['Stage'] : []), 'Job', 'Status', 'State', ...(hasImages ? ['Image'] : [])];
    return boundedTable(head, rows, room);
}
function facts({ result, state }) {
    const { uiUrl, deploymentId, deploymentStatus } = result;
    const deployment = deploymentId && (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)((0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)((0,_support_words_js__WEBPACK_IMPORTED_MODULE_2__/* .shortId */ .m_)(deploymentId)), page(uiUrl, '/deployments'));
    const known = [
        result.namespace !== null && `Namespace ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .code */ .aY)(result.namespace)}`,
        result.jobVersion !== null && (0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .link */ .nf)(`version ${result.jobVersion}`, page(uiUrl, '/versions')),
        deployment && ['deployment', deployment, deploymentStatus && word(deploymentStatus)].filter(Boolean).join(' '),
        result.exitCode !== null && `exit code ${result.exitCode}`,
        result.rolledBackTo !== null && state.is !== 'back' && `rolled back to version ${result.rolledBackTo}`,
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

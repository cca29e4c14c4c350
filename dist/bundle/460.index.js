export const id = 460;
export const ids = [460];
export const modules = {

/***/ 8460:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  keepComments: () => (/* binding */ keepComments)
});

// EXTERNAL MODULE: ./node_modules/@actions/github/lib/github.js + 22 modules
var github = __webpack_require__(2413);
// EXTERNAL MODULE: ./node_modules/p-retry/index.js + 1 modules
var p_retry = __webpack_require__(4995);
// EXTERNAL MODULE: ./lib/model/status.js
var model_status = __webpack_require__(2087);
// EXTERNAL MODULE: ./lib/support/words.js
var words = __webpack_require__(5586);
// EXTERNAL MODULE: ./lib/report/app.js
var app = __webpack_require__(5733);
// EXTERNAL MODULE: ./lib/report/lead.js
var lead = __webpack_require__(4626);
// EXTERNAL MODULE: ./lib/report/markdown.js
var markdown = __webpack_require__(3021);
// EXTERNAL MODULE: ./lib/report/ordering.js
var ordering = __webpack_require__(7156);
// EXTERNAL MODULE: ./lib/report/sections.js
var sections = __webpack_require__(755);
;// CONCATENATED MODULE: ./lib/report/comment.js
// The pull request comment, as Markdown. The runner masks nothing in a comment, so it holds no text that a task may
// have written. That rules out a job's message, which may quote a task's events, a check's output or a log.







/** GitHub refuses a comment over 65,536 characters. */
const COMMENT_BYTES = 60_000;
const COMMENT_ROWS = 10;
const BY_STATUS = {
    successful: 'This version is healthy.',
    submitted: 'Nomad accepted the change, and the step did not wait for it.',
    scheduled: 'The job is registered, and Nomad runs it on its schedule or when it is dispatched.',
    'awaiting-promotion': 'The canaries are healthy, and wait for promotion.',
    failed: 'The step failed.',
    'timed-out': '`timeout` passed before the outcome was known.',
    superseded: 'Another version replaced this one before it finished.',
    unknown: 'Nomad has no trace of the outcome any more.',
    cancelled: 'The step was cancelled.',
    skipped: 'The job was not started, because an earlier stage did not succeed.',
};
const BY_STATE = {
    'being-released': 'Another step is releasing the job.',
    stopped: 'The job does not run any more.',
    completed: 'The work has completed.',
    registered: 'The job is registered, and runs no allocation.',
};
const BY_CAUSE = {
    rollout: 'The rollout or the work failed in Nomad.',
    gate: 'This version failed a check of this step, such as `probe` or `verify`.',
    refused: 'An input was bad, or Nomad refused the change.',
    'lost-contact': 'The step could not follow the job in Nomad, which says nothing about this version.',
};
/** The comment on one job, or on all the jobs of an app. */
function renderComment(report, origin) {
    const { command } = report;
    const { runUrl, commit, address } = origin ?? {};
    const jobs = (0,ordering/* inStageOrder */.yu)(report.jobs.filter(({ result }) => result.jobId !== null));
    const regions = [...new Set(jobs.flatMap(({ result }) => result.region ?? []))];
    const footer = [
        commit && `Commit ${(0,markdown/* code */.aY)((0,words/* shortId */.m_)(commit))}`,
        address && `Cluster ${(0,markdown/* code */.aY)(address)}`,
        regions.length > 0 && `Region ${regions.map(markdown/* code */.aY).join(', ')}`,
        runUrl && (0,markdown/* link */.nf)('Workflow run', runUrl),
    ];
    const isRed = command !== 'plan' && !(0,model_status/* isGreen */.g)(report.result.status);
    // The table says all there is to say of a job that was not started, or that a plan would leave alone.
    const isTold = (job) => jobs.length === 1 || ((0,ordering/* hasStarted */.gd)(job) && job.state.is !== 'would-stay');
    return (0,sections/* fit */.Uj)(COMMENT_BYTES, (room) => [
        (0,app/* appHeading */.m$)(report),
        (0,lead/* leadOf */.M)(jobs, report.commit, markdown/* code */.aY),
        jobs.length > 1 && (0,sections/* jobsTable */.xf)(jobs, room),
        isRed && `The ${(0,markdown/* link */.nf)('workflow run', runUrl ?? null)} has the cause, with any task events and logs.`,
        ...jobs
            .filter(isTold)
            .slice(0, room.rows)
            .flatMap((job) => jobSection(command, job, room)),
        footer.filter(Boolean).join(' · '),
    ]);
}
/** It takes the place of a comment that a job had before its app had one. */
function renderPointer(job, app) {
    return `${(0,markdown/* code */.aY)((0,lead/* labelOf */.Wy)(job))} is now part of the comment on app ${(0,markdown/* code */.aY)(app)}.\n`;
}
function jobSection(command, job, room) {
    const { result } = job;
    const tables = { ...room, rows: Math.min(room.rows, COMMENT_ROWS) };
    return [
        (0,sections/* heading */.R_)(command, job),
        // A plan runs no task and reads no task's events.
        command === 'plan' ? (0,markdown/* prose */.CS)(result.message) : explanation(command, job),
        ...(0,sections/* facts */.Ix)(job),
        (0,sections/* plan */.et)(result, room),
        (0,sections/* allocations */.iA)(result, tables),
        result.coverage && `It runs on ${result.coverage.running} of ${result.coverage.eligible} eligible nodes.`,
        (0,sections/* orphans */.mA)(result, tables),
    ];
}
function explanation(command, { result: { status, drift }, cause, isBystander, state }) {
    if (isBystander && status !== 'skipped')
        return 'The step gave up on this job, because another of its jobs failed.';
    if (status === 'failed' && command === 'status') {
        return drift ? "The job is not what the app's release registered." : 'The job is not known to be well.';
    }
    if ((0,model_status/* isGreen */.g)(status) && state.isTakenBack)
        return 'This job succeeded, and was taken back because another job failed.';
    if (status === 'successful' || state.is === 'being-released')
        return BY_STATE[state.is] ?? BY_STATUS.successful;
    return (status === 'failed' && cause && BY_CAUSE[cause]) || BY_STATUS[status];
}

// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
// EXTERNAL MODULE: ./lib/inputs/event-payload.js
var event_payload = __webpack_require__(86);
// EXTERNAL MODULE: ./lib/support/git.js
var git = __webpack_require__(4999);
// EXTERNAL MODULE: ./lib/hosts/workflow-event.js
var workflow_event = __webpack_require__(4195);
;// CONCATENATED MODULE: ./lib/hosts/github/event.js
// The pull request that a workflow run is about.



/** The pull request of this repository that the run is about, and the commit that it has worked on. */
function pullRequestOf(env) {
    const payload = (0,event_payload/* readPayload */.r)(env);
    const { pull_request, issue, workflow_run } = payload;
    // For a pull request, GITHUB_SHA is the merge commit, or the base's, which no reader would recognise.
    if (pull_request)
        return { number: pull_request.number, commit: pull_request.head?.sha ?? env.GITHUB_SHA };
    // The event of a comment names no commit, so the workspace has to tell.
    if (issue?.pull_request)
        return { number: issue.number, commit: (0,git/* checkedOutCommit */.Xg)(env.GITHUB_WORKSPACE ?? '.') };
    // The list also holds the pull requests that other repositories have opened from this branch.
    const ours = (workflow_run?.pull_requests ?? []).filter((each) => (0,workflow_event/* isThisRepository */.t)(each?.base?.repo, payload, env));
    const found = ours.find((each) => each?.head?.sha === workflow_run?.head_sha) ?? ours[0];
    return found ? { number: found.number, commit: workflow_run?.head_sha } : undefined;
}
/**
 * The event of a `workflow_run` lists no pull request that comes from a fork, or that is closed. `list` asks GitHub for
 * those from a branch, which is written as `owner:branch`.
 */
async function unlistedPullRequestOf(env, list) {
    const payload = (0,event_payload/* readPayload */.r)(env);
    const { event, head_branch, head_repository, head_sha } = payload.workflow_run ?? {};
    const [owner] = head_repository?.full_name?.split('/') ?? [];
    const isOfPullRequest = event?.startsWith('pull_request') || !(0,workflow_event/* isThisRepository */.t)(head_repository, payload, env);
    if (!owner || !head_branch || !isOfPullRequest)
        return undefined;
    const candidates = await list(`${owner}:${head_branch}`);
    // A branch's name can be used again, so a closed pull request counts only if it has the run's commit.
    const open = candidates.filter(({ state }) => state === 'open');
    const found = [...open, ...candidates].find(({ head }) => head?.sha === head_sha) ?? open[0];
    return found && { number: found.number, commit: head_sha };
}

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
;// CONCATENATED MODULE: ./lib/hosts/github/marker.js
// The hidden lines that tie a comment to a cluster, and to a job or an app. They are a stored format.

const CLUSTER_PREFIX = '<!-- nomad-deploy cluster ';
function markerOf(address, { region, namespace, id }) {
    return markerFor(address, [region, namespace, id]);
}
function markerOfApp(address, name, { region, namespace }) {
    return markerFor(address, [region, namespace, 'app', name]);
}
function markerFor(address, subject) {
    const { hostname, port, pathname } = new URL(address);
    return {
        subject: `<!-- nomad-deploy ${digest([hostname, ...subject])} -->`,
        cluster: `${CLUSTER_PREFIX}${digest([port, pathname])} -->`,
    };
}
/** The comments that may be kept up to date: first the cluster's own, then those that name no cluster yet. */
function markedWith(marker, comments) {
    const marked = comments.filter(({ body }) => body?.startsWith(marker.subject));
    // GitHub's editor saves a comment with CRLF.
    const secondLine = ({ body }) => body?.split(/\r?\n/, 2)[1] ?? '';
    return [
        ...marked.filter((comment) => secondLine(comment) === marker.cluster),
        ...marked.filter((comment) => !secondLine(comment).startsWith(CLUSTER_PREFIX)),
    ];
}
function digest(subject) {
    return (0,external_node_crypto_.createHash)('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 20);
}

;// CONCATENATED MODULE: ./lib/hosts/github/rate-limit.js
// Tells GitHub's rate limits from a missing permission, since both can be a 403.
/** GitHub asks for a minute's wait where it gives no time. */
const DEFAULT_WAIT_MS = 60_000;
const SHORTEST_WAIT_MS = 1000;
function statusOf(error) {
    return error.status ?? 0;
}
/** How long GitHub asks to wait, or undefined where the error is no rate limit. */
function rateLimitWaitMs(error, now = Date.now()) {
    const { status, message = '', response } = error;
    if (status !== 403 && status !== 429)
        return undefined;
    const headers = response?.headers ?? {};
    const isSpent = headers['x-ratelimit-remaining'] === '0';
    // A secondary limit may come without any header, and then only its message tells.
    if (status === 403 && !headers['retry-after'] && !isSpent && !/rate limit/i.test(message))
        return undefined;
    // The runner's clock may differ from GitHub's, which the reply gives.
    const untilReset = Number(headers['x-ratelimit-reset']) * 1000 - (Date.parse(headers.date ?? '') || now);
    const asked = [Number(headers['retry-after']) * 1000, isSpent ? untilReset : Number.NaN].find(Number.isFinite);
    return Math.max(SHORTEST_WAIT_MS, asked ?? DEFAULT_WAIT_MS);
}

;// CONCATENATED MODULE: ./lib/hosts/github/comment.js
// Keeps one comment on the pull request for each app, or without `app` for each job. It is loaded only when `comment`
// is on, since Octokit is slow to load.









/** How long GitHub may take over one request, or over the list of comments. */
const REQUEST_LIMIT_MS = 60_000;
async function keepComments(report, options) {
    const { address, reporter } = report;
    const pullRequest = pullRequestOf(options.env) ??
        (await unlistedPullRequestOf(options.env, (head) => persevere(() => listPullRequests(head, options), options, reporter)));
    if (!pullRequest)
        return reporter.info('This run has no pull request in this repository, so there is no comment.');
    const thread = new Thread(connect(options), pullRequest.number, options.signal);
    const { owner, repo } = github/* context */._.repo;
    const runUrl = github/* context */._.runId ? `${github/* context */._.serverUrl}/${owner}/${repo}/actions/runs/${github/* context */._.runId}` : undefined;
    const origin = { runUrl, commit: pullRequest.commit, address };
    const drafts = (report.apps ?? [report]).flatMap((part) => draftsOf(report, part, origin));
    await persevere(() => thread.write(drafts), options, reporter);
}
function draftsOf(step, part, origin) {
    const { command, address, reporter } = step;
    if (address === undefined)
        return [];
    const draft = (markers, text, isUpdateOnly) => {
        const [{ subject, cluster }] = markers;
        // A node's name or an address is no message, so nothing has redacted it yet.
        return { markers, body: `${subject}\n${cluster}\n${reporter.secrets.redact(text)}`, isUpdateOnly };
    };
    const { app } = part;
    const marked = part.jobs.flatMap((job) => job.ref && !(0,ordering/* neededNothing */.lu)(command, job) ? { job, marker: markerOf(address, job.ref) } : []);
    // A step about many apps is seldom about this pull request, so it starts no comment.
    const isUpdateOnly = (job) => step.apps !== undefined || isUnchanged(command, job);
    if (!app || marked.length === 0) {
        return marked.map(({ job, marker }) => draft([marker], renderComment({ ...step, jobs: [job], result: job.result }, origin), isUpdateOnly(job)));
    }
    const own = markerOfApp(address, app.name, app.scope);
    const text = renderComment({ ...step, ...part }, origin);
    return [
        draft([own, ...marked.map(({ marker }) => marker)], text, part.jobs.every(isUpdateOnly)),
        ...marked.map(({ job, marker }) => draft([marker], renderPointer(job, app.name), true)),
    ];
}
function connect({ token }) {
    if (!token)
        throw new Error('`github-token` is empty. A composite action must forward it.');
    const silent = () => { };
    return (0,github/* getOctokit */.Q)(token, { log: { debug: silent, info: silent, warn: silent, error: silent } });
}
async function listPullRequests(head, options) {
    const { data } = await (0,time/* within */.ux)(REQUEST_LIMIT_MS, options.signal, (signal) => connect(options).rest.pulls.list({ ...github/* context */._.repo, head, state: 'all', per_page: 100, request: { signal } }));
    return data;
}
function isUnchanged(command, { result }) {
    return (command === 'plan' || command === 'deploy') && (0,model_status/* isGreen */.g)(result.status) && !result.changed;
}
/** Retries after a server error, and waits out each rate limit that ends in time. */
async function persevere(work, { signal, limitMs }, reporter) {
    const endsAt = performance.now() + limitMs;
    for (;;) {
        try {
            const shouldRetry = ({ error }) => statusOf(error) >= 500;
            return await (0,p_retry/* default */.Ay)(work, { retries: 2, minTimeout: 250, signal, shouldRetry });
        }
        catch (error) {
            const waitMs = rateLimitWaitMs(error);
            if (waitMs === undefined)
                throw explained(error);
            if (performance.now() + waitMs >= endsAt) {
                throw new Error(`GitHub's rate limit lasts another ${(0,time/* formatDuration */.a3)(waitMs)}, which is longer than the step may wait. The job summary has the report.`);
            }
            reporter.info(`Waiting ${(0,time/* formatDuration */.a3)(waitMs)} for GitHub's rate limit, to write the pull request comment.`);
            await (0,time/* sleep */.yy)(waitMs, signal);
        }
    }
}
function explained(error) {
    if (statusOf(error) !== 403)
        return error;
    return new Error("the token may not write to the pull request. It needs `pull-requests: write`, which a fork's never has. The job summary has the same report.");
}
/** The comments of one pull request. */
class Thread {
    octokit;
    number;
    signal;
    written = new Set();
    login;
    constructor(octokit, number, signal) {
        this.octokit = octokit;
        this.number = number;
        this.signal = signal;
    }
    /** Each call lists the comments anew, so that one whose reply was lost is not created twice. */
    async write(drafts) {
        if (drafts.length === 0)
            return;
        const { issues } = this.octokit.rest;
        const issue = { ...github/* context */._.repo, issue_number: this.number };
        const comments = await this.ask((request) => this.octokit.paginate(issues.listComments, { ...issue, per_page: 100, request }));
        for (const draft of drafts.filter((each) => !this.written.has(each))) {
            const { markers, body, isUpdateOnly } = draft;
            const own = await this.firstOwn(markers.flatMap((marker) => markedWith(marker, comments)));
            if (own && own.body !== body) {
                await this.ask((request) => issues.updateComment({ ...github/* context */._.repo, comment_id: own.id, body, request }));
                // The comment no longer has the marker that a later draft may look for.
                own.body = body;
            }
            else if (!own && !isUpdateOnly)
                await this.ask((request) => issues.createComment({ ...issue, body, request }));
            this.written.add(draft);
        }
    }
    /** Anyone can paste a marker, so only a comment by a bot or by the token's owner counts. */
    async firstOwn(comments) {
        for (const comment of comments) {
            const { user } = comment;
            if (!user || user.type === 'Bot' || user.login.endsWith('[bot]'))
                return comment;
            if (this.login === undefined)
                this.login = await this.readLogin();
            if (user.login === this.login)
                return comment;
        }
        return undefined;
    }
    /** A workflow's token may not ask whose it is, which gives null. */
    async readLogin() {
        try {
            return (await this.ask((request) => this.octokit.rest.users.getAuthenticated({ request }))).data.login;
        }
        catch (error) {
            if (rateLimitWaitMs(error) !== undefined || statusOf(error) >= 500)
                throw error;
            return null;
        }
    }
    ask(send) {
        return (0,time/* within */.ux)(REQUEST_LIMIT_MS, this.signal, (signal) => send({ signal }));
    }
}


/***/ })

};

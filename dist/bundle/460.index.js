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
// EXTERNAL MODULE: ./lib/report/lead.js
var lead = __webpack_require__(4626);
// EXTERNAL MODULE: ./lib/report/markdown.js
var markdown = __webpack_require__(3021);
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
const BY_STANDING = {
    stopped: 'The job does not run any more.',
    completed: 'The work has completed.',
    registered: 'The job is registered, and runs no allocation.',
};
const BY_CAUSE = {
    rollout: 'The rollout or the work failed in Nomad.',
    gate: 'This version rolled out, and then failed a check of this step.',
    refused: 'An input was bad, or Nomad refused the change.',
    'lost-contact': 'The step could not follow the job in Nomad, which says nothing about this version.',
};
function renderComment(command, job, origin) {
    const { result } = job;
    const { runUrl, commit, address } = origin ?? {};
    const run = (0,markdown/* link */.nf)('workflow run', runUrl ?? null);
    const footer = [
        commit && `Commit ${(0,markdown/* code */.aY)((0,words/* shortId */.m_)(commit))}`,
        address && `Cluster ${(0,markdown/* code */.aY)(address)}`,
        job.ref?.region && `Region ${(0,markdown/* code */.aY)(job.ref.region)}`,
        runUrl && (0,markdown/* link */.nf)('Workflow run', runUrl),
    ];
    return (0,sections/* fit */.Uj)(COMMENT_BYTES, (room) => {
        const tables = { ...room, rows: Math.min(room.rows, COMMENT_ROWS) };
        return [
            (0,lead/* leadOf */.M)([job], command === 'deploy' || command === 'plan' ? commit : undefined, markdown/* code */.aY),
            (0,sections/* heading */.R_)(command, job),
            // A plan runs no task and reads no task's events.
            command === 'plan' ? (0,markdown/* prose */.CS)(result.message) : explanation(command, job),
            command !== 'plan' && !(0,model_status/* isGreen */.g)(result.status) && `The ${run} has the cause, with any task events and logs.`,
            ...(0,sections/* facts */.Ix)(result),
            (0,sections/* plan */.et)(result, room),
            (0,sections/* allocations */.iA)(result, tables),
            result.coverage && `It runs on ${result.coverage.running} of ${result.coverage.eligible} eligible nodes.`,
            (0,sections/* orphans */.mA)(result, tables),
            footer.filter(Boolean).join(' · '),
        ];
    });
}
function explanation(command, { result: { status, drift }, cause, isBystander, standing, isTakenBack }) {
    if (isBystander && status !== 'skipped')
        return 'The step gave up on this job, because another of its jobs failed.';
    if (status === 'failed' && command === 'status') {
        return drift ? "The job is not what the app's release registered." : 'The job is not known to be well.';
    }
    if ((0,model_status/* isGreen */.g)(status) && isTakenBack)
        return 'This job succeeded, and was taken back because another job failed.';
    if (status === 'successful')
        return (standing && BY_STANDING[standing]) ?? BY_STATUS.successful;
    return (status === 'failed' && cause && BY_CAUSE[cause]) || BY_STATUS[status];
}

// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: ./lib/hosts/workflow-event.js
var workflow_event = __webpack_require__(4195);
;// CONCATENATED MODULE: ./lib/hosts/github/event.js
// The pull request that a workflow run is about.



/** The pull request of this repository that the run is about, and the commit that it has worked on. */
function pullRequestOf(env) {
    const payload = (0,workflow_event/* readPayload */.rD)(env);
    const { pull_request, issue, workflow_run } = payload;
    // For a pull request, GITHUB_SHA is the merge commit, or the base's, which no reader would recognise.
    if (pull_request)
        return { number: pull_request.number, commit: pull_request.head?.sha ?? env.GITHUB_SHA };
    if (issue?.pull_request)
        return { number: issue.number, commit: checkedOutCommit(env.GITHUB_WORKSPACE ?? '.') };
    // The list also holds the pull requests that other repositories have opened from this branch.
    const ours = (workflow_run?.pull_requests ?? []).filter((each) => (0,workflow_event/* isThisRepository */.tG)(each?.base?.repo, payload, env));
    const found = ours.find((each) => each?.head?.sha === workflow_run?.head_sha) ?? ours[0];
    return found ? { number: found.number, commit: workflow_run?.head_sha } : undefined;
}
/** The event of a comment names no commit, so the workspace has to tell. */
function checkedOutCommit(workspace) {
    const read = (path) => (0,external_node_fs_.readFileSync)((0,external_node_path_.join)(workspace, '.git', path), 'utf8').trim();
    try {
        const head = read('HEAD');
        return /^[\da-f]{40,64}$/.exec(head.startsWith('ref: ') ? read(head.slice(5)) : head)?.[0];
    }
    catch {
        return undefined;
    }
}

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
;// CONCATENATED MODULE: ./lib/hosts/github/marker.js
// The hidden lines that tie a comment to a cluster and a job. They are a stored format.

const CLUSTER_PREFIX = '<!-- nomad-deploy cluster ';
function markerOf(address, { region, namespace, id }) {
    const { hostname, port, pathname } = new URL(address);
    return {
        job: `<!-- nomad-deploy ${digest([hostname, region, namespace, id])} -->`,
        cluster: `${CLUSTER_PREFIX}${digest([port, pathname])} -->`,
    };
}
/** The comments that may be kept up to date: first the cluster's own, then those that name no cluster yet. */
function markedWith(marker, comments) {
    const marked = comments.filter(({ body }) => body?.startsWith(marker.job));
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
// Keeps one comment for each job on the pull request. It is loaded only when `comment` is on, since Octokit is slow
// to load.








/** How long GitHub may take over one request, or over the list of comments. */
const REQUEST_LIMIT_MS = 60_000;
async function keepComments(report, options) {
    const { command, address, jobs, reporter } = report;
    const pullRequest = pullRequestOf(options.env);
    if (!pullRequest)
        return reporter.info('This run has no pull request in this repository, so there is no comment.');
    if (!options.token)
        throw new Error('`github-token` is empty. A composite action must forward it.');
    const { owner, repo } = github/* context */._.repo;
    const runUrl = github/* context */._.runId ? `${github/* context */._.serverUrl}/${owner}/${repo}/actions/runs/${github/* context */._.runId}` : undefined;
    const origin = { runUrl, commit: pullRequest.commit, address };
    const drafts = jobs.flatMap((job) => {
        if (!job.ref || address === undefined || (job.isQuiet && command === 'heal'))
            return [];
        const marker = markerOf(address, job.ref);
        // A node's name or an address is no message, so nothing has redacted it yet.
        const body = `${marker.job}\n${marker.cluster}\n${reporter.secrets.redact(renderComment(command, job, origin))}`;
        return [{ marker, body, isUpdateOnly: isUnchanged(command, job) }];
    });
    const thread = new Thread(options.token, pullRequest.number, options.signal);
    await persevere(() => thread.write(drafts), options, reporter);
}
function isUnchanged(command, { result, isQuiet }) {
    return isQuiet || ((command === 'plan' || command === 'deploy') && (0,model_status/* isGreen */.g)(result.status) && !result.changed);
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
    constructor(token, number, signal) {
        const silent = () => { };
        this.octokit = (0,github/* getOctokit */.Q)(token, { log: { debug: silent, info: silent, warn: silent, error: silent } });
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
            const { marker, body, isUpdateOnly } = draft;
            const own = await this.firstOwn(markedWith(marker, comments));
            if (own)
                await this.ask((request) => issues.updateComment({ ...github/* context */._.repo, comment_id: own.id, body, request }));
            else if (!isUpdateOnly)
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

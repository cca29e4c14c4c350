export const id = 130;
export const ids = [130];
export const modules = {

/***/ 8130:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   keepComments: () => (/* binding */ keepComments)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var _actions_github__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2413);
/* harmony import */ var p_retry__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(4995);
/* harmony import */ var _report_summary_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7207);




async function keepComments({ command, address, jobs, reporter }, token, signal) {
    const { pull_request, issue, workflow_run } = _actions_github__WEBPACK_IMPORTED_MODULE_1__/* .context */ ._.payload;
    const issue_number = pull_request?.number ?? (issue?.pull_request ? issue.number : workflow_run?.pull_requests?.[0]?.number);
    if (issue_number === undefined)
        return reporter.info('This run has no pull request, so there is no comment.');
    if (!token)
        throw new Error('`github-token` is empty. A composite action must forward it.');
    const silent = () => { };
    const octokit = (0,_actions_github__WEBPACK_IMPORTED_MODULE_1__/* .getOctokit */ .Q)(token, { log: { debug: silent, info: silent, warn: silent, error: silent } });
    const { issues, users } = octokit.rest;
    const where = { ..._actions_github__WEBPACK_IMPORTED_MODULE_1__/* .context */ ._.repo, request: { signal } };
    const runUrl = _actions_github__WEBPACK_IMPORTED_MODULE_1__/* .context */ ._.runId
        ? `${_actions_github__WEBPACK_IMPORTED_MODULE_1__/* .context */ ._.serverUrl}/${where.owner}/${where.repo}/actions/runs/${_actions_github__WEBPACK_IMPORTED_MODULE_1__/* .context */ ._.runId}`
        : null;
    let self;
    const isOurs = async (user) => {
        if (!user || user.type === 'Bot' || user.login.endsWith('[bot]'))
            return true;
        self ??= users.getAuthenticated({ request: { signal } }).then(({ data }) => data.login, () => undefined);
        return user.login === (await self);
    };
    const pending = jobs.filter((each) => each.ref && !each.isQuiet);
    const attempt = async () => {
        const comments = await octokit.paginate(issues.listComments, { ...where, issue_number, per_page: 100 });
        for (let job = pending[0]; job; pending.shift(), job = pending[0]) {
            const marker = markerOf(address, job.ref);
            const body = `${marker}\n${(0,_report_summary_js__WEBPACK_IMPORTED_MODULE_2__/* .renderComment */ .w)(command, job, runUrl)}`;
            const marked = comments.filter((comment) => comment.body?.startsWith(marker));
            const owned = await Promise.all(marked.map((comment) => isOurs(comment.user)));
            const existing = marked[owned.indexOf(true)];
            if (existing)
                await issues.updateComment({ ...where, comment_id: existing.id, body });
            else
                await issues.createComment({ ...where, issue_number, body });
        }
    };
    await (0,p_retry__WEBPACK_IMPORTED_MODULE_3__/* ["default"] */ .Ay)(attempt, {
        retries: 2,
        minTimeout: 250,
        signal,
        shouldRetry: ({ error }) => statusOf(error) >= 500,
    }).catch((error) => {
        if (statusOf(error) !== 403)
            throw error;
        throw new Error("the token may not write to the pull request. It needs `pull-requests: write`, which a fork's never has. The job summary has the same report.");
    });
}
function markerOf(address, ref) {
    const subject = JSON.stringify([new URL(address ?? '').hostname, ref?.region, ref?.namespace, ref?.id]);
    return `<!-- nomad-deploy ${(0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)('sha256').update(subject).digest('hex').slice(0, 20)} -->`;
}
function statusOf(error) {
    return error.status ?? 0;
}


/***/ })

};

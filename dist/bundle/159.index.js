export const id = 159;
export const ids = [159];
export const modules = {

/***/ 8159:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runAppCommand: () => (/* binding */ runAppCommand)
});

// EXTERNAL MODULE: ./lib/model/app.js
var model_app = __webpack_require__(1982);
// EXTERNAL MODULE: ./lib/model/job.js
var model_job = __webpack_require__(5498);
// EXTERNAL MODULE: ./lib/model/outcome.js
var model_outcome = __webpack_require__(6805);
// EXTERNAL MODULE: ./lib/model/status.js
var model_status = __webpack_require__(2087);
// EXTERNAL MODULE: external "node:child_process"
var external_node_child_process_ = __webpack_require__(1421);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(7975);
// EXTERNAL MODULE: ./lib/jobspec/source.js
var source = __webpack_require__(2571);
// EXTERNAL MODULE: ./lib/support/collections.js
var collections = __webpack_require__(2238);
// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: ./lib/model/same-job.js
var same_job = __webpack_require__(3361);
;// CONCATENATED MODULE: ./lib/release/apps/digests.js
// The digests that a record keeps of a job. They spare most steps from reading the stored jobs. No I/O.


/** An autoscaler changes counts, and `redeploy` leaves a job running what it ran. */
const NO_DRIFT = ['counts', 'redeploy'];
/** Equal digests show that two jobs are the same. Unequal ones show nothing, since an upgrade of Nomad adds fields. */
function digestsOf(job) {
    return { content: digestOf((0,same_job/* comparable */.Zm)(job)), spec: specDigestOf(job) };
}
function specDigestOf(job) {
    return digestOf((0,same_job/* comparable */.Zm)(job, NO_DRIFT));
}
/**
 * A digest of batch work as written. It is a stored format: if it changes, finished migrations run again. A newer Nomad
 * parses the same jobspec into more fields, all of them empty, so empty fields are left out. A count of 0 is not.
 */
function workDigestOf(job) {
    return digestOf(withoutEmptyFields(JSON.parse(JSON.stringify(job))));
}
/** The first 128 bits of the SHA-256 of a value's JSON, with the keys of its objects in order. */
function digestOf(value) {
    const json = JSON.stringify(value, (_, each) => isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each);
    return (0,external_node_crypto_.createHash)('sha256').update(json).digest('hex').slice(0, 32);
}
function withoutEmptyFields(value) {
    if (Array.isArray(value))
        return value.map(withoutEmptyFields);
    if (!isObject(value))
        return value;
    // The jobspec chooses the keys of these maps, so an empty value in them was written on purpose.
    const fields = Object.entries(value).map(([key, each]) => [
        key,
        /^(Config|Env|Meta)$/.test(key) ? each : withoutEmptyFields(each),
    ]);
    const isEmpty = (each) => !each || (typeof each === 'object' && Object.keys(each).length === 0);
    return Object.fromEntries(fields.filter(([key, each]) => (key === 'Count' && each === 0) || !isEmpty(each)));
}
function isObject(value) {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

;// CONCATENATED MODULE: ./lib/release/apps/checkout.js
// What the files on this machine show of where an app's jobspecs come from.







/** The checkout as a step sees it, and the origin of each of the step's jobs, in their order. */
async function readCheckout(step, { workingDirectory, jobspec, jobs: renames }, jobs) {
    const root = gitRootOf(workingDirectory) ?? step.workspace;
    const nameOf = (path) => (0,external_node_path_.relative)(root, path).replaceAll(external_node_path_.sep, '/') || '.';
    const place = {
        repository: repositoryOf(step.env, root),
        workingDirectory: nameOf(workingDirectory),
        input: digestOf(jobspec.trim()).slice(0, 8),
    };
    const paths = jobs.map(({ file }) => (0,external_node_path_.resolve)(step.workspace, file));
    const files = paths.filter((path) => (0,source/* isUnder */.Jo)(root, path) && (0,external_node_fs_.statSync)(path, { throwIfNoEntry: false })?.isFile());
    const tracked = await trackedAmong(files, step);
    const origins = paths.map((path) => {
        if (!files.includes(path))
            return null;
        const own = gitRootOf((0,external_node_path_.dirname)(path));
        const checkout = own === undefined ? null : nameOf(own);
        return { ...place, file: nameOf(path), checkout, isTracked: tracked.has(path), isRenamed: renames.length > 0 };
    });
    const checkout = {
        ...place,
        has: (path) => (0,external_node_fs_.existsSync)((0,external_node_path_.join)(root, path)),
        isSparse: (path) => isSparse((0,external_node_path_.join)(root, path)),
    };
    return { checkout, origins };
}
/** A CI system checks one repository out at changing paths. Elsewhere, only the path tells two repositories apart. */
function repositoryOf(env, root) {
    return env.GITHUB_REPOSITORY || env.CI_PROJECT_PATH || (env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR ? null : root);
}
function gitRootOf(folder) {
    if ((0,external_node_fs_.existsSync)((0,external_node_path_.join)(folder, '.git')))
        return folder;
    return (0,external_node_path_.dirname)(folder) === folder ? undefined : gitRootOf((0,external_node_path_.dirname)(folder));
}
/** Without Git, or where it refuses the checkout, no file is known to be tracked. */
async function trackedAmong(files, { env, api }) {
    const listed = [...(0,collections/* groupBy */.$z)(files, (file) => gitRootOf((0,external_node_path_.dirname)(file)) ?? '')].map(async ([cwd, own]) => {
        if (cwd === '')
            return [];
        const args = ['--literal-pathspecs', 'ls-files', '-z', '--', ...own.map((file) => (0,external_node_path_.relative)(cwd, file))];
        const reply = await (0,external_node_util_.promisify)(external_node_child_process_.execFile)('git', args, { cwd, env, signal: api.signal }).catch(() => undefined);
        return reply?.stdout.split('\0').map((name) => (0,external_node_path_.join)(cwd, name)) ?? [];
    });
    return new Set((await Promise.all(listed)).flat());
}
/**
 * The files are read, because many images of CI jobs have a checkout and no Git. `git sparse-checkout disable` leaves the
 * patterns in place, and switches them off in the configuration. In a worktree or a submodule, `.git` names the folder.
 */
function isSparse(root) {
    const read = (path) => (0,external_node_fs_.statSync)(path, { throwIfNoEntry: false })?.isFile() ? (0,external_node_fs_.readFileSync)(path, 'utf8') : '';
    const linked = /^gitdir: (.+)$/m.exec(read((0,external_node_path_.join)(root, '.git')))?.[1]?.trim() ?? '.git';
    const folder = (0,external_node_path_.isAbsolute)(linked) ? linked : (0,external_node_path_.join)(root, linked);
    const settings = ['config.worktree', 'config'].map((name) => read((0,external_node_path_.join)(folder, name))).join('\n');
    const setting = /^\s*sparseCheckout\s*=\s*(\w+)/im.exec(settings)?.[1];
    return setting === undefined
        ? (0,external_node_fs_.existsSync)((0,external_node_path_.join)(folder, 'info', 'sparse-checkout'))
        : !/^(false|no|off|0)$/i.test(setting);
}

;// CONCATENATED MODULE: ./lib/release/apps/record.js
// What an app's record says, and the questions that it answers. format.ts says how it is stored. No I/O.

const EMPTY_RECORD = { region: null, releases: [], jobs: [], secrets: [] };
/** One step may name the record's own region where another leaves it out. */
function isSameName({ region }, a, b) {
    return a.id === b.id && a.namespace === b.namespace && (a.region ?? region) === (b.region ?? region);
}
function findJob(record, name, among = record.jobs) {
    return among.find((job) => isSameName(record, job, name));
}
/** The jobs that are meant to run. */
function activeJobs({ jobs }) {
    return jobs.filter(({ hasLeft }) => !hasLeft);
}
/** Whether a step has seen the release, or the job, through to a good end. */
function isGood({ status }) {
    return status === 'successful' || status === 'scheduled';
}
/** Whether the step ended green before the rollout was over. */
function isUnsettled(subject) {
    return (0,model_status/* isGreen */.g)(subject.status) && !isGood(subject);
}
function isDoneWork(job) {
    return job.work !== null && isGood(job);
}
/** The release that runs. A red one counts for as long as a job that it changed, other than batch work, stays. */
function currentRelease({ releases, jobs }) {
    return releases.find(({ id, status }) => (0,model_status/* isGreen */.g)(status) || jobs.some((job) => job.release === id && !job.work));
}
/** The newest version of the job that is known to have worked. It is what a rollback or `auto_revert` returns to. */
function lastGoodVersion(record, name) {
    return record.releases.flatMap(({ jobs }) => findJob(record, name, jobs) ?? []).find(isGood);
}
/** Every version of every job that the record refers to. */
function allVersions({ releases, jobs }) {
    return [...jobs, ...releases.flatMap((release) => [...release.jobs, ...(release.returnsTo ?? [])])];
}

;// CONCATENATED MODULE: ./lib/release/apps/departures.js
// Which of an app's jobs have left the repository. A wrong answer stops a job that serves, so every doubt keeps the job.
// No I/O.


/** A job that the step does not deploy, and whose file is still there, is not among them. */
function findDepartures(record, deployed, checkout) {
    const inputs = deployed.flatMap(({ ref }) => findJob(record, ref)?.origin?.input ?? []);
    return record.jobs
        .filter((job) => !deployed.some(({ ref }) => isSameName(record, ref, job)))
        .flatMap((job) => {
        const finding = judge(record, job, deployed, checkout, inputs);
        return finding ? { job, ...finding } : [];
    });
}
/** `inputs` are the digests of the `jobspec` inputs that the step's own jobs were last deployed with. */
function judge(record, job, deployed, checkout, inputs) {
    const { origin } = job;
    if (!origin)
        return doubt('its jobspec was given as text, or was no file of the checkout');
    if (origin.repository !== checkout.repository)
        return doubt('it was deployed from another repository');
    const successor = deployed.find((each) => each.origin?.file === origin.file);
    if (!successor && checkout.has(origin.file))
        return undefined;
    if (origin.workingDirectory !== checkout.workingDirectory) {
        return doubt(`it was deployed from another \`working-directory\`, ${origin.workingDirectory}`);
    }
    if (successor)
        return judgeSuccession(record, job, origin, successor);
    if (!deployed.some((each) => each.origin))
        return doubt("this step's jobspecs are no files of a checkout");
    return judgeMissingFile(job, origin, checkout, inputs);
}
function judgeSuccession(record, job, { file, isRenamed }, { ref, origin }) {
    if (isRenamed || origin?.isRenamed)
        return doubt(`\`job\` may have made it and "${ref.id}" as two copies of ${file}`);
    if (!isSameName(record, { ...ref, id: job.id }, job)) {
        return doubt(`${file} now gives a job in another namespace or region`);
    }
    return { isCertain: true, reason: `${file} now gives job "${ref.id}"` };
}
function judgeMissingFile(job, origin, checkout, inputs) {
    const { file } = origin;
    if (origin.checkout !== null && !checkout.has(`${origin.checkout}/.git`)) {
        return doubt(`${file} came from a Git checkout that this step lacks`);
    }
    if (checkout.isSparse(origin.checkout ?? '.'))
        return doubt(`the checkout is sparse, so ${file} may still exist`);
    // A file that was rendered or downloaded is missing in every step that did not ask for it. It is gone only for a step
    // that takes the place of the one that deployed it.
    const isSameStep = origin.input === checkout.input;
    const wasAlongside = (job.hasLeft || inputs.includes(origin.input)) && checkout.has(external_node_path_.posix.dirname(file));
    if (!origin.isTracked && !isSameStep && !wasAlongside) {
        return doubt(`${file} is not known to Git, and may be one that only another step has`);
    }
    return { isCertain: true, reason: `${file} is gone` };
}
function doubt(reason) {
    return { isCertain: false, reason };
}

// EXTERNAL MODULE: ./lib/nomad/variables.js
var variables = __webpack_require__(9566);
// EXTERNAL MODULE: ./lib/support/errors.js
var errors = __webpack_require__(9580);
// EXTERNAL MODULE: ./lib/support/json.js
var support_json = __webpack_require__(9525);
// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
// EXTERNAL MODULE: external "node:zlib"
var external_node_zlib_ = __webpack_require__(8522);
;// CONCATENATED MODULE: ./lib/release/apps/format.js
// How an app's record is laid out in Nomad Variables. It is a stored format, which docs/apps.md describes. No I/O.






const FORMAT = 1;
const APPS_PATH = 'nomad-deploy/apps';
/** A variable holds 65,536 bytes of keys and values. */
const PART_LENGTH = 65_000;
const UNPACKED_LIMIT = 256 * 2 ** 20;
const PART_PATH = /^(catalog|jobs\/[\da-f]{10})\/[\da-f]{12}-\d+$/;
const EMPTY_CATALOG = { versions: [], lists: { [digestOf([])]: [] }, documents: {}, secrets: [] };
function indexItems(index) {
    return { format: String(FORMAT), index: JSON.stringify(index) };
}
/** It throws a `SyntaxError` for items that are no index. */
function parseIndex(app, { format = '', index = '' }) {
    if (!/^[1-9]\d*$/.test(format))
        throw new SyntaxError('it has no number in its item "format"');
    if (Number(format) > FORMAT) {
        throw new errors/* UserError */.yo(`The record of app "${app}" has format ${format}, and this version of nomad-deploy knows format ${FORMAT}. Upgrade nomad-deploy. Nothing was changed.`);
    }
    const parsed = JSON.parse(index);
    const isValid = Array.isArray(parsed?.releases) &&
        parsed.releases.every((release) => Object.hasOwn(model_status/* STATUSES */.f, release?.status)) &&
        (parsed.catalog === null || isDocument(parsed.catalog));
    if (!isValid)
        throw new SyntaxError('its item "index" is not an index');
    return parsed;
}
/** It throws a `SyntaxError` where the two do not belong together. */
function recordOf(index, catalog) {
    const jobsOf = (list) => {
        const jobs = catalog.lists[list]?.map((place) => catalog.versions[place]);
        const isWhole = jobs?.every((job) => job !== undefined && isDocument(catalog.documents[job.content]));
        if (!isWhole)
            throw new SyntaxError('its catalog lacks a job that its index names');
        return jobs;
    };
    const releases = index.releases.map(({ jobs, returnsTo, ...release }) => ({
        ...release,
        jobs: jobsOf(jobs),
        ...(returnsTo && { returnsTo: jobsOf(returnsTo) }),
    }));
    return { region: index.region, releases, jobs: jobsOf(index.jobs), secrets: catalog.secrets };
}
function indexOf({ region, releases, jobs }, catalog) {
    const listed = releases.map(({ jobs, returnsTo, ...release }) => ({
        ...release,
        jobs: digestOf(jobs),
        ...(returnsTo && { returnsTo: digestOf(returnsTo) }),
    }));
    return { region, releases: listed, jobs: digestOf(jobs), catalog };
}
/** `documents` must have every job that the record refers to. */
function catalogOf(record, documents) {
    const versions = new Map(allVersions(record).map((job) => [JSON.stringify(job), job]));
    const places = new Map([...versions.keys()].map((json, place) => [json, place]));
    const contents = new Set([...versions.values()].map(({ content }) => content));
    const lists = listsOf(record).map((jobs) => [digestOf(jobs), jobs.map((job) => places.get(JSON.stringify(job)))]);
    return {
        versions: [...versions.values()],
        lists: Object.fromEntries(lists),
        documents: Object.fromEntries(Object.entries(documents).filter(([content]) => contents.has(content))),
        secrets: record.secrets,
    };
}
/** Whether the catalog has all that the record needs. It may have more. */
function isCovered(record, catalog) {
    const hasLists = listsOf(record).every((jobs) => Object.hasOwn(catalog.lists, digestOf(jobs)));
    return hasLists && digestOf(record.secrets) === digestOf(catalog.secrets);
}
function listsOf({ jobs, releases }) {
    return [jobs, ...releases.flatMap((release) => [release.jobs, ...(release.returnsTo ? [release.returnsTo] : [])])];
}
/** The job as the record keeps it: without tokens, and without what would tie it to one place in Nomad's history. */
function storable(job) {
    const dropped = /^((Nomad|Vault|Consul)Token(ID)?|Version(Tag)?|Stable|Status(Description)?|SubmitTime|\w+Index)$/;
    return Object.fromEntries(Object.entries(job).filter(([key]) => !dropped.test(key)));
}
/** The folder of a job's documents. Its name shows, to whoever may list variables, which app has had the job. */
function folderOf({ namespace, id }) {
    return `jobs/${digestOf([namespace, id]).slice(0, 10)}`;
}
/** A new document in `folder`, and the text of each of its parts. */
function pack(folder, json) {
    const text = (0,external_node_zlib_.gzipSync)(json).toString('base64');
    const parts = Math.ceil(text.length / PART_LENGTH);
    const texts = Array.from({ length: parts }, (_, part) => text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH));
    return { document: { path: `${folder}/${(0,external_node_crypto_.randomBytes)(6).toString('hex')}`, parts }, texts };
}
function unpack(texts) {
    return (0,external_node_zlib_.gunzipSync)(Buffer.from(texts.join(''), 'base64'), { maxOutputLength: UNPACKED_LIMIT }).toString();
}
function partPaths({ path, parts }) {
    return Array.from({ length: parts }, (_, part) => `${path}-${part}`);
}
/** Whether a path below an app's own is one of ours. Any other variable there is left alone. */
function isPartPath(path) {
    return PART_PATH.test(path);
}
function isDocument(document) {
    const parts = document?.parts ?? 0;
    return isPartPath(`${document?.path}-0`) && parts > 0 && parts <= UNPACKED_LIMIT / PART_LENGTH;
}

;// CONCATENATED MODULE: ./lib/release/apps/store.js
// Reads and writes an app's record. There is no lock. Documents are written first and under new names, and one
// check-and-set of the index then makes them count, so a step that is killed leaves only documents that nothing names.






/** Steps that have collided wait up to this long, each for a time of its own. */
const COLLISION_MS = 200;
function pathOf(name) {
    return `${APPS_PATH}/${name}`;
}
/** The job's name for a request. A job that named no region is in the record's, whichever agent is asked now. */
function refOf({ api }, { id, namespace, region }) {
    return { id, namespace, region: region ?? api.scope.region };
}
async function openApp(api, name) {
    const empty = { name, api, record: EMPTY_RECORD, modifyIndex: 0, catalog: EMPTY_CATALOG, catalogAt: null };
    for (let seen = 0;;) {
        const variable = await (0,variables/* readVariable */.nt)(api, pathOf(name));
        if (!variable)
            return { ...empty, record: { ...EMPTY_RECORD, region: api.scope.region ?? null } };
        const modifyIndex = variable.ModifyIndex;
        const index = intact(empty, () => parseIndex(name, variable.Items));
        const texts = index.catalog && (await readParts(empty, index.catalog));
        // Another step may have replaced the catalog since the index was read.
        if (texts === undefined && modifyIndex !== seen)
            seen = modifyIndex;
        else
            return { ...empty, modifyIndex, ...intact(empty, () => contentsOf(index, texts)) };
    }
}
function contentsOf(index, texts) {
    if (texts === undefined)
        throw new SyntaxError('its catalog is missing');
    const catalog = texts ? JSON.parse(unpack(texts)) : EMPTY_CATALOG;
    return { record: recordOf(index, catalog), catalog, catalogAt: index.catalog };
}
/** The whole job. With `exact`, integers beyond 2^53 keep every digit, so that it can be registered again. */
async function readJob(app, job, { exact = false } = {}) {
    const texts = await readParts(app, app.catalog.documents[job.content]);
    if (!texts) {
        throw new errors/* UserError */.yo(`The record of app "${app.name}" no longer holds this version of job "${job.id}". Try again.`);
    }
    return intact(app, () => (exact ? support_json/* parseExact */.jM : JSON.parse)(unpack(texts)));
}
/** Fails unless the token may write the record. It changes nothing. */
async function requireWriteRights({ api, name, modifyIndex }) {
    const below = `${pathOf(name)}/catalog`;
    await Promise.all([
        (0,variables/* requireRight */.IS)(api, pathOf(name), 'write'),
        (0,variables/* requireRight */.IS)(api, below, 'destroy'),
        // A record that has been written and read has shown that a policy covers the paths below the app's own.
        ...(modifyIndex === 0 ? [(0,variables/* requireRight */.IS)(api, below, 'write'), (0,variables/* readVariable */.nt)(api, below)] : []),
    ]);
}
/**
 * Replaces the record with what `change` makes of it. Where another step has come first, or a reply was lost, `change`
 * is called again with the record as it is then. It returns its argument where there is nothing to change.
 */
async function updateApp(opened, change, source) {
    for (let app = opened;;) {
        const record = change(app.record);
        if (record === app.record)
            return app;
        const next = isCovered(record, app.catalog) ? { ...app, record } : await writeCatalog(app, record, source);
        const items = indexItems(indexOf(record, next.catalogAt));
        const modifyIndex = await (0,variables/* putVariable */.W1)(app.api, pathOf(app.name), items, app.modifyIndex);
        if (modifyIndex !== undefined)
            return { ...next, modifyIndex };
        await (0,time/* sleep */.yy)(Math.random() * COLLISION_MS, app.api.signal);
        const latest = await openApp(app.api, app.name);
        if (latest.modifyIndex === app.modifyIndex && latest.modifyIndex > 0) {
            throw new errors/* UserError */.yo(`Variable "${pathOf(app.name)}" is locked. Release its lock.`);
        }
        app = latest;
    }
}
/**
 * Deletes the documents that `app` does not name. One that is newer than its index may belong to a step that is about to
 * write the next index, and stays. An older one cannot: that step's check-and-set fails, and it writes its documents anew.
 */
async function deleteUnused({ api, name, modifyIndex, catalog, catalogAt }) {
    const prefix = `${pathOf(name)}/`;
    const used = new Set([...Object.values(catalog.documents), ...(catalogAt ? [catalogAt] : [])].flatMap(partPaths));
    const unused = (await (0,variables/* listVariables */.ce)(api, prefix)).filter(({ Path, ModifyIndex }) => {
        const path = Path.slice(prefix.length);
        return isPartPath(path) && !used.has(path) && ModifyIndex < modifyIndex;
    });
    await Promise.all(unused.map(({ Path, ModifyIndex }) => (0,variables/* setVariable */.BB)(api, Path, {}, ModifyIndex)));
}
/**
 * Deletes the record, unless another step has written it since it was opened, and tells whether it has. The index is
 * emptied first and deleted last, so that a step that is killed leaves a record that opens.
 */
async function deleteApp(app) {
    const { api, name } = app;
    if (app.modifyIndex === 0 && (await (0,variables/* listVariables */.ce)(api, `${pathOf(name)}/`)).length === 0)
        return true;
    await (0,variables/* putVariable */.W1)(api, pathOf(name), indexItems(indexOf(EMPTY_RECORD, null)), app.modifyIndex);
    // A write whose reply was lost looks like a conflict, so only a read shows what has happened.
    const emptied = await openApp(api, name);
    if (emptied.catalogAt)
        return false;
    await deleteUnused(emptied);
    await (0,variables/* setVariable */.BB)(api, pathOf(name), {}, emptied.modifyIndex);
    return (await (0,variables/* readVariable */.nt)(api, pathOf(name))) === null;
}
async function writeCatalog(app, record, source) {
    const documents = { ...app.catalog.documents };
    const missing = new Map(allVersions(record).flatMap((job) => (documents[job.content] ? [] : [[job.content, job]])));
    const writes = [...missing].map(async ([content, job]) => {
        const json = (0,support_json/* stringifyExact */.zX)(storable(await source(job)));
        documents[content] = await writeDocument(app, folderOf(job), json);
    });
    await Promise.all(writes);
    const catalog = catalogOf(record, documents);
    return { ...app, record, catalog, catalogAt: await writeDocument(app, 'catalog', JSON.stringify(catalog)) };
}
/** The name is new, so a conflict can only mean that an attempt whose reply was lost has arrived. */
async function writeDocument({ api, name }, folder, json) {
    const { document, texts } = pack(folder, json);
    const paths = partPaths(document);
    await Promise.all(texts.map((data, part) => (0,variables/* putVariable */.W1)(api, `${pathOf(name)}/${paths[part]}`, { data }, 0)));
    return document;
}
/** It gives undefined where a part is missing. */
async function readParts({ api, name }, document) {
    const parts = await Promise.all(partPaths(document).map((path) => (0,variables/* readVariable */.nt)(api, `${pathOf(name)}/${path}`)));
    const texts = parts.flatMap((part) => part?.Items.data ?? []);
    return texts.length === parts.length ? texts : undefined;
}
/** Explains what `read` finds wrong with the record. */
function intact({ api, name }, read) {
    try {
        return read();
    }
    catch (error) {
        if (error instanceof errors/* UserError */.yo)
            throw error;
        const { namespace } = api.scope;
        throw new errors/* UserError */.yo(`Variable "${pathOf(name)}" is damaged, or is no record of an app: ${(0,errors/* messageOf */.bD)(error)}. Choose another \`app\`, or start its history anew with: nomad var purge -namespace ${namespace} ${pathOf(name)}`);
    }
}

;// CONCATENATED MODULE: ./lib/release/apps/drift.js
// Whether a job in the cluster is what the app's record says.




async function compareWithRecord(app, job, live) {
    // To stop batch work that has ended changes nothing.
    const found = job.work && isGood(job) ? { ...live, Stop: false } : live;
    const recorded = await readIfDifferent(app, job, found);
    if (!recorded)
        return { state: 'same' };
    const earlier = isGood(job) ? undefined : lastGoodVersion(app.record, job);
    if (earlier && !(await readIfDifferent(app, earlier, found)))
        return { state: 'taken-back', earlier };
    return { state: 'drifted', recorded };
}
/** The recorded job, where `live` differs from it in more than an autoscaler or `redeploy` would change. */
async function readIfDifferent(app, job, live) {
    if (specDigestOf(live) === job.spec)
        return undefined;
    const recorded = await readJob(app, job);
    return (0,same_job/* isSameJob */.c_)(recorded, live, NO_DRIFT) ? undefined : recorded;
}

// EXTERNAL MODULE: ./lib/release/attempt.js
var attempt = __webpack_require__(6840);
// EXTERNAL MODULE: ./lib/release/selection.js + 29 modules
var release_selection = __webpack_require__(6101);
// EXTERNAL MODULE: ./lib/writes/ownership.js
var ownership = __webpack_require__(4445);
;// CONCATENATED MODULE: ./lib/release/apps/other-apps.js
// What the token can see of other apps. Where it may not read one, that app is not looked at.






/** For each of `refs` that another app holds, that app. A job that has left an app's repository is free. */
async function findHolders(app, refs) {
    if (refs.length === 0)
        return new Map();
    const folders = new Set(refs.map(folderOf));
    const others = await openOthers(app, (below) => folders.has(below.split('/', 2).join('/')));
    const holders = refs.flatMap((ref) => {
        const holder = others.find(({ record }) => findJob(record, ref, activeJobs(record)));
        return holder ? [[ref, holder]] : [];
    });
    return new Map(holders);
}
async function refuseHeldJobs(app, refs) {
    const [[ref, holder] = []] = await findHolders(app, refs);
    if (!ref || !holder)
        return;
    const { namespace } = holder.api.scope;
    const fix = holder.name === app.name
        ? `Set \`namespace: ${namespace}\` to use that record`
        : `Give the job another ID, or first remove its file from app "${holder.name}" and deploy that app`;
    throw new errors/* UserError */.yo(`Job "${ref.id}" belongs to app "${holder.name}" of namespace "${namespace}", so app "${app.name}" cannot have it. ${fix}. Nothing was changed.`);
}
/** The other apps that have a variable whose path below their own passes `isWanted`. */
async function openOthers(app, isWanted) {
    const names = new Map();
    for (const { Namespace: namespace, Path } of await listEverywhere(app.api, `${APPS_PATH}/`)) {
        const [name = '', ...below] = Path.slice(APPS_PATH.length + 1).split('/');
        const isOwn = name === app.name && namespace === app.api.scope.namespace;
        if (!isOwn && isWanted(below.join('/')))
            names.set(`${namespace} ${name}`, { name, namespace });
    }
    const opened = [...names.values()].map(({ name, namespace }) => openApp(app.api.in({ namespace }), name).catch((error) => {
        // A record that is forbidden, damaged or of a newer format is no fault of this step's.
        if (!(error instanceof errors/* UserError */.yo))
            throw error;
        return [];
    }));
    return (await Promise.all(opened)).flat();
}
/** Says that the app has no record, and where there is one of that name. */
async function describeMissingApp({ api, name }) {
    const elsewhere = (await listEverywhere(api, pathOf(name)))
        .filter(({ Path, Namespace }) => Path === pathOf(name) && Namespace !== api.scope.namespace)
        .map(({ Namespace }) => `"${Namespace}"`);
    const hint = elsewhere.length > 0 ? `, but there is one in ${elsewhere.join(' and in ')}` : '';
    return `There is no app "${name}" in namespace "${api.scope.namespace}"${hint}`;
}
async function listEverywhere(api, prefix) {
    return (await (0,variables/* listVariables */.ce)(api.in({ namespace: '*' }), prefix).catch(ownership/* unlessDenied */.qi)) ?? [];
}

;// CONCATENATED MODULE: ./lib/release/apps/open.js
// Finds an app's record for a command, and says what the step publishes of it.






/**
 * The record lies in the namespace that the inputs name. Where they name none, it lies in the one that all of the step's
 * jobs share: a token may be limited to that, and one jobspec may serve staging and production under one name.
 */
function locateApp({ api }, name, { given }, refs) {
    const [shared, ...others] = new Set(refs.map(({ namespace }) => namespace));
    const isImplied = given.namespace.value === undefined && shared !== undefined && others.length === 0;
    return openApp(isImplied ? api.in({ namespace: shared }) : api, name);
}
function namesJobs({ jobs, jobspec, isJobListEmpty }) {
    return jobs.length > 0 || jobspec !== '' || isJobListEmpty === true;
}
/** For the commands that need no jobspec. `named` is undefined where the inputs name only the app. */
async function openSelected(step, name, selection) {
    const named = namesJobs(selection) ? await (0,release_selection/* selectRefs */.Xi)(step, selection) : undefined;
    return { app: await locateApp(step, name, selection, named ?? []), named };
}
async function requireRelease(app) {
    if (app.record.releases.length > 0)
        return;
    throw new errors/* UserError */.yo(`${await describeMissingApp(app)}. Check \`app\` and \`namespace\`.`);
}
/** Runs `work`. If that fails before it has changed the record, the step still tells what runs. */
async function withHistory(app, work) {
    const done = await (0,attempt/* attempt */.CD)(app.api, 'reading the jobs; nothing was changed', work);
    return (0,attempt/* isEnding */.yp)(done) ? outcomeOf(app, [done]) : done;
}
function outcomeOf(app, jobs, removed = []) {
    const { name, record } = app;
    const releases = record.releases.map(({ commit, actor, runUrl, time, status, jobs }) => ({
        commit,
        actor,
        runUrl,
        time,
        status,
        jobs: jobs.map(({ id }) => id),
    }));
    const running = currentRelease(record);
    const current = running && releases[record.releases.indexOf(running)];
    const outcome = { name, releases, current, removedJobs: removed.map(({ id }) => id) };
    return { jobs, app: outcome };
}

;// CONCATENATED MODULE: ./lib/release/apps/history.js
// How a step changes an app's record. Another step may have changed it meanwhile, so each function takes the record as it
// is now, and does no harm when it is applied twice. No I/O.



const GOOD_RELEASES = 10;
/** How many releases are kept that failed or were never settled. */
const OTHER_RELEASES = 20;
function addRelease(record, made) {
    if (record.releases.some(({ id }) => id === made.id))
        return record;
    const { deployed, before, left, forgotten, secrets, ...details } = made;
    const rivals = record.jobs.filter((job) => hasOvertaken(record, job, made));
    const continued = rivals.length === 0 ? releaseToContinue(record, made) : undefined;
    const id = continued?.id ?? made.id;
    const isAmong = (names, job) => names.some((name) => isSameName(record, name, job));
    const names = deployed.map(({ job }) => job);
    const isPartial = activeJobs(record).some((job) => !isAmong([...names, ...left, ...forgotten], job));
    const own = deployed.map((each) => versionOf(record, each, id, isPartial));
    const known = record.jobs
        .filter((job) => !isAmong(forgotten, job))
        .map((job) => (isAmong(left, job) ? { ...job, hasLeft: true } : job));
    const staying = own.flatMap((job, at) => isAmong(rivals, job) ? [] : (whatStays(record, job, deployed[at]?.aftermath, findJob(record, job)) ?? []));
    const jobs = merged(record, known, own).filter(({ hasLeft }) => !hasLeft);
    // The versions decide whether a green release is settled, since a later `wait` can settle nothing but those.
    const status = (0,model_status/* isGreen */.g)(made.status)
        ? leastSettled([...own, ...jobs.filter((job) => job.release === id)])
        : made.status;
    const release = { ...(continued ?? details), status, jobs };
    // A step that another has overtaken goes behind that one, although it is recorded later.
    const place = record.releases.findLastIndex((each) => rivals.some((job) => job.release === each.id)) + 1;
    const releases = record.releases.toSpliced(place, continued ? 1 : 0, release);
    const next = { ...record, releases, jobs: merged(record, known, staying), secrets: withSecrets(record, secrets) };
    return unlessSame(record, trimmed(next));
}
function settle(record, settlements) {
    const settlementOf = (job) => isUnsettled(job)
        ? settlements.find((each) => each.job.index === job.index && isSameName(record, each.job, job))
        : undefined;
    const releases = record.releases.map((release) => {
        if (!release.jobs.some(settlementOf))
            return release;
        const jobs = release.jobs.map((job) => ({ ...job, status: settlementOf(job)?.status ?? job.status }));
        const failure = release.jobs.flatMap((job) => settlementOf(job) ?? []).find(({ status }) => !(0,model_status/* isGreen */.g)(status));
        return { ...release, jobs, status: isUnsettled(release) ? (failure?.status ?? leastSettled(jobs)) : release.status };
    });
    // A job that was left out of a release which has now failed may still be needed.
    const hasFailed = settlements.some(({ status }) => !(0,model_status/* isGreen */.g)(status));
    const needed = hasFailed ? (releases.find(isGood)?.jobs ?? []) : [];
    const jobs = record.jobs.flatMap((job) => {
        const settlement = settlementOf(job);
        if (!settlement)
            return findJob(record, job, needed) ? { ...job, hasLeft: false } : job;
        return whatStays(record, { ...job, status: settlement.status }, settlement.aftermath, undefined) ?? [];
    });
    return unlessSame(record, trimmed({ ...record, releases, jobs }));
}
/** Keeps the last good releases, the others that came between and after them, and the one that runs. */
function trimmed(record) {
    const current = currentRelease(record);
    let [good, others] = [0, 0];
    const releases = record.releases.filter((release) => {
        const isInReach = good < GOOD_RELEASES;
        const hasRoom = isGood(release) ? ++good <= GOOD_RELEASES : ++others <= OTHER_RELEASES;
        return (isInReach && hasRoom) || release === current;
    });
    return { ...record, releases };
}
/** Whether another step has registered and recorded a later version of the job while this step ran. */
function hasOvertaken(record, job, { deployed, before }) {
    const own = deployed.find((each) => isSameName(record, each.job, job));
    return own !== undefined && job.index > own.job.index && job.index !== findJob(record, job, before)?.index;
}
/**
 * A step that is run again, and steps that each deploy other jobs of one commit, make one release. Otherwise a matrix of
 * ten steps would push all earlier commits out of the history, and `revert` would take back only its last step.
 */
function releaseToContinue(record, made) {
    const [last] = record.releases;
    if (!last || last.commit !== made.commit || !(0,model_status/* isGreen */.g)(last.status) || !(0,model_status/* isGreen */.g)(made.status))
        return undefined;
    const changed = made.deployed.filter((each) => each.isChanged || !isRecorded(each, findJob(record, each.job)));
    if (changed.length === 0)
        return last;
    if (made.commit === null || made.returnsTo || last.returnsTo)
        return undefined;
    return changed.some(({ job }) => findJob(record, job)?.release === last.id) ? undefined : last;
}
function isRecorded({ job, isChanged, keepsCounts }, old) {
    return old?.content === job.content || (!isChanged && keepsCounts && old?.spec === job.spec);
}
/** A job that has not changed keeps the release that last changed it, and what that release has shown of it. */
function versionOf(record, deployed, release, isPartial) {
    const { job, isChanged } = deployed;
    const old = findJob(record, job);
    const stage = deployed.stage ?? (isPartial ? old?.stage : undefined) ?? 1;
    const version = { ...job, stage, release, isAdopted: old?.isAdopted ?? job.isAdopted, hasLeft: false };
    if (isChanged || !isRecorded(deployed, old))
        return version;
    const { content, spec, commit } = old;
    const status = isGood(old) ? old.status : job.status;
    // Each scaling moves the index, and to follow it would make every deploy write a new catalog.
    return { ...version, content, spec, commit, status, release: old.release, index: old.index };
}
/** The version that the job is left at. It is undefined where the app had none before, and has none now. */
function whatStays(record, own, aftermath, before) {
    // Batch work is never taken back, and Nomad may have collected it already.
    if (aftermath === undefined || own.work || aftermath?.index === own.index)
        return own;
    const lastGood = lastGoodVersion(record, own);
    const found = [before, lastGood, own].find((job) => aftermath && job?.spec === aftermath.spec);
    return found && aftermath ? { ...found, index: aftermath.index, hasLeft: false } : (before ?? lastGood);
}
/** `jobs`, with `news` in the place of those of the same name, in the order of their stages. */
function merged(record, jobs, news) {
    const all = [...jobs.map((job) => findJob(record, job, news) ?? job), ...news];
    return all.filter((job, at) => all.findIndex((each) => isSameName(record, each, job)) === at).sort(byStage);
}
function byStage(a, b) {
    return a.stage - b.stage;
}
/** The status of a release in which nothing has failed. */
function leastSettled(parts) {
    const has = (wanted) => parts.some(({ status }) => status === wanted);
    return ['awaiting-promotion', 'submitted'].find(has) ?? 'successful';
}
function withSecrets(record, news) {
    const all = new Map();
    for (const each of [...record.secrets, ...news]) {
        const key = JSON.stringify([each.namespace, each.region ?? record.region, each.path]);
        const old = all.get(key) ?? each;
        const union = (list) => [...new Set([...old[list], ...each[list]])].sort();
        all.set(key, { ...old, given: union('given'), written: union('written') });
    }
    return [...all.values()];
}
function unlessSame(record, next) {
    return digestOf(next) === digestOf(record) ? record : next;
}

;// CONCATENATED MODULE: ./lib/release/apps/recording.js
// Writes what a step has done to the app's record, once its jobs have ended. It never changes the step's colour: a red
// step may start a revert, which would then go back from a release that the record lacks.









/** The record is worth a moment even when the step's time is up. A deadline's grace period comes on top. */
const SHORTEST_MS = 500;
const LONGEST_MS = 120_000;
function recordRelease(step, app, made) {
    const { author, parts, outcomes, left, forgotten, returnsTo } = made;
    return writeRecord(step, app, parts, async (api) => {
        const [deployed, secrets] = await Promise.all([
            Promise.all(parts.map((part) => describe(api, app, part, made.keepsCounts))),
            made.readSecrets?.(api) ?? [],
        ]);
        const release = {
            id: (0,external_node_crypto_.randomUUID)(),
            ...author,
            time: new Date().toISOString(),
            status: statusOf(outcomes),
            ...(returnsTo && { returnsTo }),
            deployed: deployed.flat(),
            before: app.record.jobs,
            left,
            forgotten,
            secrets,
        };
        const settlements = parts.flatMap((part) => settlementBy(app.record, part));
        const region = parts.find(({ ref, outcome }) => !ref.region && outcome.stored)?.outcome.stored?.Region ?? null;
        return (record) => addRelease(settle(record.region || !region ? record : { ...record, region }, settlements), release);
    });
}
/** `outcomes` are those of a `wait` or a `promote` for the versions that `jobs` name. */
function recordSettlements(step, app, judged) {
    return writeRecord(step, app, [], async (api) => {
        const settlements = await Promise.all(judged.map(async ({ job, ref, outcome }) => {
            // A job that was taken back for the sake of another has not gone out, however well it did.
            const status = (0,model_status/* isGreen */.g)(outcome.status) && isTakenBack(outcome) ? 'cancelled' : outcome.status;
            return { job, status, aftermath: await readAftermath(api, ref, outcome) };
        }));
        return (record) => settle(record, settlements);
    });
}
function isTakenBack({ rollback }) {
    return rollback !== undefined && rollback.kind !== 'skipped';
}
/** It never throws. Where the write fails, it warns, and gives the record as it should have become. */
async function writeRecord({ reporter, deadline, cancellation }, opened, parts, prepare) {
    let app = opened;
    const limitMs = cancellation.aborted ? 0 : Math.min(deadline.at - Date.now(), LONGEST_MS);
    await (0,time/* bounded */.Mm)(Math.max(limitMs, SHORTEST_MS), cancellation.aborted ? undefined : cancellation, async ({ grace }) => {
        const api = opened.api.until(grace);
        let failure = `This step is missing from the record of app "${opened.name}", so \`status\` and \`revert\` do not know of it. Run it again`;
        try {
            const change = await prepare(api);
            app = { ...opened, record: change(opened.record) };
            app = await updateApp({ ...opened, api }, change, (job) => wholeJob(api, app.record, job, parts));
            failure = `App "${opened.name}" keeps variables that it no longer needs, until its next change`;
            if (app.catalogAt !== opened.catalogAt)
                await deleteUnused(app);
        }
        catch (error) {
            reporter.warning(`${failure}. ${(0,errors/* messageOf */.bD)(error)}`);
        }
    });
    return { ...app, api: opened.api };
}
async function describe(api, { record }, part, keepsCounts) {
    const { ref, stage, prior, outcome, origin, work, commit } = part;
    const { stored, status, facts } = outcome;
    const isChanged = facts?.changed === true;
    if (!stored) {
        // Work that was done before has no version of this step's, but its file or its stage may be another now.
        const done = isGood(outcome) ? findJob(record, ref) : undefined;
        return done ? [{ job: { ...done, origin }, stage, isChanged, keepsCounts }] : [];
    }
    const job = {
        id: ref.id,
        namespace: ref.namespace,
        region: ref.region ?? null,
        origin,
        commit,
        status,
        index: stored.JobModifyIndex,
        work: (0,model_job/* isBatchWork */.mb)(stored) && !(0,model_job/* isParent */.pu)(stored) ? work : null,
        isAdopted: prior !== null && !prior.Stop,
        ...digestsOf(stored),
    };
    return [{ job, stage, isChanged, keepsCounts, aftermath: await readAftermath(api, ref, outcome) }];
}
/** A rollback, `auto_revert` or someone else may have replaced the version. Only Nomad knows by what. */
async function readAftermath(api, ref, outcome) {
    if ((0,model_status/* isGreen */.g)(outcome.status) && !isTakenBack(outcome))
        return undefined;
    const { value } = await api.in({ namespace: ref.namespace, region: ref.region }).job(ref.id);
    return value && !value.Stop ? { index: value.JobModifyIndex, spec: specDigestOf(value) } : null;
}
/** A version that someone has promoted in Nomad's UI is stable by the time that the next step finds it. */
function settlementBy(record, { ref, prior, outcome }) {
    const job = findJob(record, ref);
    if (!job || prior?.JobModifyIndex !== job.index)
        return [];
    const isSeenWell = outcome.facts?.changed === false && isGood(outcome);
    return prior.Stable || isSeenWell ? [{ job, status: 'successful' }] : [];
}
function statusOf(outcomes) {
    const red = outcomes.filter(({ status }) => !(0,model_status/* isGreen */.g)(status));
    const leading = red.find(({ isLeading }) => isLeading) ?? red.find(({ isBystander }) => !isBystander) ?? red[0];
    return leading?.status ?? 'successful';
}
/** An ordinary read rounds integers beyond 2^53, and Nomad would refuse a rounded `max` of a scaling block. */
async function wholeJob(api, record, job, parts) {
    const part = parts.find(({ ref, outcome }) => outcome.stored && findJob(record, ref, [job]));
    const stored = part?.outcome.stored;
    if (!part || !stored)
        throw new errors/* UserError */.yo(`Another step has removed job "${job.id}" from the record meanwhile.`);
    if (!/":-?\d{16,}[,}]/.test(JSON.stringify(stored.TaskGroups)))
        return stored;
    const { id, namespace, region } = part.ref;
    const versions = await api.in({ namespace, region }).versions(id, { exact: true });
    return versions.find(({ JobModifyIndex }) => JobModifyIndex === stored.JobModifyIndex) ?? stored;
}

// EXTERNAL MODULE: ./lib/writes/variables.js
var writes_variables = __webpack_require__(3369);
;// CONCATENATED MODULE: ./lib/release/apps/secret-items.js
// The items of `secrets` that an app's steps have written. The record has their keys, so that a purge can remove them.



/** After a failure, the write may not have happened, or a rollback may have put someone else's values back. */
function secretsOfStep(api, plans, hasFailed) {
    return Promise.all(plans.map(async ({ scope, path, items, keys }) => {
        const stored = hasFailed && keys.length > 0 ? await (0,variables/* readVariable */.nt)(api.in(scope), path) : undefined;
        const written = stored === undefined ? keys : keys.filter((key) => stored?.Items[key] === items.get(key));
        return { namespace: scope.namespace, region: scope.region ?? null, path, given: [...items.keys()], written };
    }));
}
/** Leaves out the items that another app is given too, and fails unless the token may remove the others. */
async function findSecretItems({ reporter, isDryRun }, app) {
    const own = app.record.secrets.filter(({ written }) => written.length > 0);
    const others = own.length > 0 ? await openOthers(app, (below) => below === '') : [];
    const found = own.map(async ({ namespace, region, path, written }) => {
        const api = app.api.in({ namespace, region: region ?? app.api.scope.region });
        const stored = Object.keys((await (0,variables/* readVariable */.nt)(api, path))?.Items ?? {});
        const userOf = (key) => others.find(({ record }) => record.secrets.some((each) => each.namespace === namespace && each.path === path && each.given.includes(key)));
        const present = written.filter((key) => stored.includes(key));
        for (const key of present.filter(userOf)) {
            reporter.notice(`${key} stays in variable "${path}", because app "${userOf(key)?.name}" has it in \`secrets\` too.`);
        }
        const keys = present.filter((key) => !userOf(key));
        if (keys.length === 0)
            return [];
        if (!isDryRun)
            await (0,variables/* requireRight */.IS)(api, path, keys.length === stored.length ? 'destroy' : 'write');
        return [{ api, path, keys }];
    });
    return (await Promise.all(found)).flat();
}
async function removeSecretItems({ reporter }, { api, path, keys }) {
    const removals = (stored) => new Map(keys.filter((key) => stored.has(key)).map((key) => [key, undefined]));
    await (0,writes_variables/* changeItems */.jA)(api, path, reporter.secrets, removals);
    reporter.info(`Removed ${keys.join(', ')} from variable "${path}" of namespace "${api.scope.namespace}".`);
}

// EXTERNAL MODULE: ./lib/release/step.js
var release_step = __webpack_require__(7035);
// EXTERNAL MODULE: ./lib/writes/amend.js
var amend = __webpack_require__(7267);
// EXTERNAL MODULE: ./lib/writes/plan.js + 4 modules
var writes_plan = __webpack_require__(5927);
// EXTERNAL MODULE: ./lib/commands/deploy.js
var deploy = __webpack_require__(8231);
// EXTERNAL MODULE: ./lib/commands/preview.js
var preview = __webpack_require__(4158);
;// CONCATENATED MODULE: ./lib/commands/apps/done-work.js
// Batch work that the record shows as done is not run again, whether or not Nomad still knows the job.



/** The recorded job, if it is the very work that `selected` asks for, and has succeeded. */
function findDoneWork(record, { ref, job }) {
    const recorded = findJob(record, ref);
    return recorded && isDoneWork(recorded) && recorded.work === workDigestOf(job) ? recorded : undefined;
}
function doneWorkOutcome({ commit }) {
    const reason = `the work was done in release ${(0,model_app/* nameOfCommit */.C)(commit)}`;
    return { status: 'successful', reason, facts: { exitCode: 0, drift: false } };
}

;// CONCATENATED MODULE: ./lib/release/apps/leftovers.js
// What has become of the jobs that an app no longer has a use for, and so whether they may be stopped.



async function examineLeftovers(step, app, jobs) {
    const refs = jobs.map((job) => refOf(app, job));
    const holders = await findHolders(app, refs);
    const stateOf = async (job, ref) => {
        if (holders.has(ref))
            return 'taken';
        const { value: live } = await step.api.in({ namespace: ref.namespace, region: ref.region }).job(ref.id);
        if (!live)
            return 'gone';
        if (live.Stop)
            return 'stopped';
        return (await compareWithRecord(app, job, live)).state === 'drifted' ? 'changed' : 'ours';
    };
    return Promise.all(jobs.map(async (job, at) => {
        const ref = refs[at];
        return { job, ref, state: await stateOf(job, ref) };
    }));
}
function isRunning({ state }) {
    return state === 'ours' || state === 'changed';
}

// EXTERNAL MODULE: ./lib/commands/stop/stop.js
var stop = __webpack_require__(1387);
;// CONCATENATED MODULE: ./lib/commands/apps/stop-by-stage.js





/** Stops the last stage first. A stage stays up while a later one, which may need it, has not stopped. */
async function stopByStage(step, jobs, options) {
    const all = jobs.map(({ ref }) => ref);
    const lastFirst = jobs.toSorted((a, b) => b.stage - a.stage);
    const outcomes = [];
    for (const members of (0,collections/* groupBy */.$z)(lastFirst, ({ stage }) => String(stage)).values()) {
        const refs = members.map(({ ref }) => ref);
        const failed = outcomes.find(({ status }) => !(0,model_status/* isGreen */.g)(status));
        const reason = `not stopped, because job "${failed?.job?.ref.id}" did not stop`;
        const skip = (ref) => (0,attempt/* outcomeFor */._n)((0,release_step/* contextOf */.Vm)(step, ref, all), { status: 'skipped', reason });
        outcomes.push(...(failed ? refs.map(skip) : await (0,stop/* stopJobs */.n)(step, refs, options)));
    }
    return outcomes;
}

;// CONCATENATED MODULE: ./lib/commands/apps/prune.js
// `prune-jobs`: the jobs that have left the repository are named, and once a release has succeeded, stopped.





/** `deployed` are the step's own jobs. */
async function examineDepartures(step, app, departures, deployed) {
    const { record } = app;
    const departureOf = (job) => departures.find((each) => each.job === job);
    const gone = record.jobs.filter((job) => departureOf(job)?.isCertain || (job.hasLeft && !deployed.some((ref) => isSameName(record, ref, job))));
    const leftovers = await examineLeftovers(step, app, gone);
    const running = leftovers.filter(isRunning).map(({ job, state }) => {
        const departure = departureOf(job) ?? { job, isCertain: false, reason: 'its file is there, and this step lacks it' };
        if (state === 'ours' || !departure.isCertain)
            return departure;
        return {
            job,
            isCertain: false,
            reason: `${departure.reason}, but someone has changed the job since its last release`,
        };
    });
    return {
        left: leftovers.filter((each) => isRunning(each) || !each.job.hasLeft).map(({ job }) => job),
        forgotten: leftovers.filter((each) => !isRunning(each)).map(({ job }) => job),
        due: running.filter(({ isCertain }) => isCertain),
        kept: [...running, ...departures.filter(({ job }) => !gone.includes(job))].filter(({ isCertain }) => !isCertain),
    };
}
/** For a plan and a dry run. */
function announceRemovals(step, removal, pruneJobs) {
    warnOfKept(step, removal, pruneJobs);
    warnOfDue(step, removal.due, pruneJobs ? 'A deploy stops it' : 'It runs on; `prune-jobs` would stop it');
}
/** `app` has the step's release, whose jobs ended in `outcomes`. It gives an outcome for each job that did not stop. */
async function prune(step, app, removal, outcomes, { pruneJobs, pruneServices }) {
    warnOfKept(step, removal, pruneJobs);
    const obstacle = pruneJobs ? obstacleIn(outcomes) : '`prune-jobs` would stop it';
    if (obstacle)
        warnOfDue(step, removal.due, `It runs on; ${obstacle}`);
    if (obstacle || removal.due.length === 0)
        return [];
    // The rollout has taken its time, and another step may have deployed one of these jobs meanwhile.
    const jobs = removal.due.flatMap(({ job }) => findJob(app.record, job) ?? []).filter(({ hasLeft }) => hasLeft);
    const leftovers = await (0,attempt/* attempt */.CD)(step.api, 'reading the jobs to prune', () => examineLeftovers(step, app, jobs));
    if ((0,attempt/* isEnding */.yp)(leftovers))
        return [leftovers];
    const ours = leftovers.filter(({ state }) => state === 'ours').map(({ job, ref }) => ({ ref, stage: job.stage }));
    const stopped = await stopByStage(step, ours, { purge: false, detach: false, pruneServices });
    for (const { job } of stopped.filter(({ status }) => (0,model_status/* isGreen */.g)(status))) {
        const why = removal.due.find((each) => job && isSameName(app.record, each.job, job.ref))?.reason;
        step.reporter.notice(`Stopped job "${job?.ref.id}", which has left the app: ${why}.`);
    }
    return stopped
        .filter(({ status }) => !(0,model_status/* isGreen */.g)(status))
        .map((outcome) => ({ ...outcome, reason: `the release runs, but this job was not pruned: ${outcome.reason}` }));
}
function obstacleIn(outcomes) {
    if (outcomes.every(isGood))
        return undefined;
    return outcomes.every(({ status }) => (0,model_status/* isGreen */.g)(status))
        ? 'the release is not out yet, so give `prune-jobs` to the `wait` or `promote` that finishes it'
        : 'the release did not succeed';
}
function warnOfDue({ reporter }, due, consequence) {
    for (const { job, reason } of due)
        reporter.warning(`Job "${job.id}" has left the app: ${reason}. ${consequence}.`);
}
/** A step that deploys a part of an app and prunes nothing has no reason to speak of the other parts. */
function warnOfKept({ reporter }, { kept, left }, pruneJobs) {
    for (const { job, reason } of kept.filter(({ job }) => pruneJobs || left.includes(job))) {
        reporter.warning(`Job "${job.id}" is not in this step, and is kept: ${reason}.`);
    }
}

;// CONCATENATED MODULE: ./lib/commands/apps/deploy.js
// `deploy` and `plan` of an app. They compare the jobs with the record first, and a deploy then adds a release to it.






















async function deployApp(step, options, settings) {
    const jobs = await (0,deploy/* selectForDeploy */.zm)(step, options);
    const app = await locateApp(step, settings.name, options.selection, refsOf(jobs));
    if (jobs.length === 0)
        return outcomeOf(app, []);
    return withHistory(app, () => (step.isDryRun ? previewApp : releaseApp)(step, app, jobs, options, settings));
}
async function planApp(step, options, settings) {
    const jobs = await (0,release_selection/* selectJobs */.hm)(step, options.selection);
    const app = await locateApp(step, settings.name, options.selection, refsOf(jobs));
    if (jobs.length === 0)
        return outcomeOf(app, []);
    return withHistory(app, () => previewApp(step, app, jobs, options, settings));
}
async function releaseApp(step, app, jobs, options, { author, pruneJobs }) {
    const [{ origins, removal, done }] = await Promise.all([survey(step, app, jobs, options), requireWriteRights(app)]);
    const prepared = await (0,deploy/* prepareDeploy */.hz)(step, jobs, options);
    if ('refusals' in prepared)
        return outcomeOf(app, prepared.refusals, removal.left);
    const finished = new Map();
    const reviews = prepared.ready.map(async ({ context, selected, prior }) => {
        const work = done.get(selected.ref);
        const drift = await warnOfDrift(context, app, selected, prior.job, work !== undefined, options);
        if (work)
            finished.set(selected.ref, skippedWork(work, prior.job, drift));
        return drift;
    });
    const drifts = await Promise.all(reviews);
    const outcomes = await (0,deploy/* runDeploy */.zt)(step, prepared, options, finished);
    const parts = prepared.ready.flatMap(({ selected: { ref, stage, job }, prior }, at) => {
        const outcome = outcomes.find((each) => each.job?.ref === ref);
        const work = (0,model_job/* isBatchWork */.mb)(job) ? workDigestOf(job) : null;
        const origin = origins[at] ?? null;
        return outcome ? [{ ref, stage, prior: prior.job, outcome, origin, work, commit: author.commit }] : [];
    });
    const hasFailed = outcomes.some(({ status }) => !(0,model_status/* isGreen */.g)(status));
    const recorded = await recordRelease(step, app, {
        author,
        parts,
        outcomes,
        keepsCounts: options.preserveCounts,
        left: hasFailed ? [] : removal.left,
        forgotten: removal.forgotten,
        readSecrets: (api) => secretsOfStep(api, prepared.found.secrets, hasFailed),
    });
    const failures = await prune(step, recorded, removal, outcomes, { pruneJobs, ...options.rollout });
    // A job that the step has registered is what the new release says. Any other has drifted if it had before.
    const remaining = jobs.map(({ ref }, at) => drifts[at] === true && !parts.some((p) => p.ref === ref && p.outcome.stored));
    return outcomeOf(recorded, [...withDrift(outcomes, jobs, remaining), ...failures], removal.left);
}
async function previewApp(step, app, jobs, options, { pruneJobs }) {
    const { removal, done } = await survey(step, app, jobs, options);
    const refs = refsOf(jobs);
    const outcomes = await (0,preview/* previewJobs */.d)(step, jobs, { ...options, isDone: (ref) => done.has(ref) });
    const reviews = jobs.map(async (selected) => {
        const context = (0,release_step/* contextOf */.Vm)(step, selected.ref, refs);
        if (!findJob(app.record, selected.ref))
            return false;
        const { value: live } = await context.api.job(selected.ref.id);
        return warnOfDrift(context, app, selected, live, done.has(selected.ref), options);
    });
    const drifts = await Promise.all(reviews);
    announceRemovals(step, removal, pruneJobs);
    return outcomeOf(app, withDrift(outcomes, jobs, drifts), removal.left);
}
async function survey(step, app, jobs, options) {
    const { record } = app;
    const joining = refsOf(jobs).filter((ref) => !findJob(record, ref, activeJobs(record)));
    const [{ checkout, origins }] = await Promise.all([
        readCheckout(step, options.selection, jobs),
        refuseHeldJobs(app, joining),
    ]);
    const deployed = jobs.map(({ ref }, at) => ({ ref, origin: origins[at] ?? null }));
    const done = jobs.flatMap((selected) => {
        const work = options.redeploy ? undefined : findDoneWork(record, selected);
        return work ? [[selected.ref, work]] : [];
    });
    const removal = await examineDepartures(step, app, findDepartures(record, deployed, checkout), refsOf(jobs));
    return { origins, removal, done: new Map(done) };
}
/** Tells whether the job has drifted. There is no warning where the jobspec has taken the change over. */
async function warnOfDrift({ api, reporter, ref }, app, selected, live, isDone, { preserveCounts, flags }) {
    const job = findJob(app.record, ref, activeJobs(app.record));
    if (!job || !live)
        return job !== undefined && job.work === null;
    if ((await compareWithRecord(app, job, live)).state !== 'drifted')
        return false;
    const since = `since release ${(0,model_app/* nameOfCommit */.C)(job.commit)}`;
    const change = `The job was changed by hand ${since}, or by a step that left no record, and is at version ${live.Version}`;
    if (isDone)
        reporter.warning(`${change}. It stays so, because its work is done. \`redeploy\` would run the jobspec's.`);
    else if (live.Stop)
        reporter.warning(`The job was stopped ${since}. A deploy starts it again.`);
    else {
        const wanted = (0,amend/* amend */.eI)(selected.job, live, { stamp: undefined, preserveCounts });
        // A job that cannot be planned gets its own error.
        const plan = await (0,writes_plan/* planChange */.AS)(api, wanted, live, flags).catch(() => undefined);
        if (plan?.changed)
            reporter.warning(`${change}. A deploy overwrites that change.`);
    }
    return true;
}
function skippedWork(work, live, drift) {
    const { reason, facts } = doneWorkOutcome(work);
    return {
        status: 'successful',
        reason: `${reason} and is unchanged, so it did not run again; \`redeploy\` would run it`,
        facts: { ...facts, ...(live && (0,model_outcome/* versionFacts */.iN)(live)), drift },
    };
}
function withDrift(outcomes, jobs, drifts) {
    return outcomes.map((outcome) => {
        const drift = drifts[jobs.findIndex(({ ref }) => ref === outcome.job?.ref)];
        return drift === undefined ? outcome : { ...outcome, facts: { ...outcome.facts, drift } };
    });
}
function refsOf(jobs) {
    return jobs.map(({ ref }) => ref);
}

// EXTERNAL MODULE: ./lib/support/words.js
var words = __webpack_require__(5586);
;// CONCATENATED MODULE: ./lib/release/apps/earlier-release.js
// Which release `revert` returns an app to, and in which order. No I/O.





/** `record` has a release. */
function chooseRelease({ releases }, toCommit) {
    return toCommit === undefined ? previous(releases) : named(releases, toCommit);
}
/** After a revert, that revert's own goal is the answer, so that a second run goes no further back. */
function previous(releases) {
    const [last, ...earlier] = releases;
    if (last?.returnsTo)
        return { commit: last.commit, jobs: last.returnsTo };
    const found = earlier.find((release) => isGood(release) && !(last && isRepeatOf(last, release)));
    if (found)
        return found;
    throw new errors/* UserError */.yo(`No release before the last one is known to have succeeded. ${listOf(releases)}`);
}
/** A commit that was deployed again, with `redeploy` or after a stop, is still the last release. */
function isRepeatOf(last, { commit, jobs }) {
    const specsOf = (some) => String(some.map(({ spec }) => spec).sort());
    return (0,model_status/* isGreen */.g)(last.status) && last.commit === commit && specsOf(last.jobs) === specsOf(jobs);
}
function named(releases, toCommit) {
    const exact = releases.filter(({ commit }) => commit === toCommit);
    const begins = ({ commit }) => commit?.toLowerCase().startsWith(toCommit.toLowerCase()) ?? false;
    const matches = exact.length > 0 ? exact : releases.filter(begins);
    const refusal = (problem, candidates) => new errors/* UserError */.yo(`\`to-commit\` is "${toCommit}", ${problem}. ${listOf(candidates)}`);
    if (matches.length === 0)
        throw refusal('but no release in the record has that commit', releases);
    if (new Set(matches.map(({ commit }) => commit)).size > 1)
        throw refusal('which begins several commits', matches);
    const found = matches.find(isGood) ?? matches.find(({ status }) => (0,model_status/* isGreen */.g)(status));
    if (!found)
        throw refusal('but that release did not succeed', releases);
    return found;
}
function listOf(releases) {
    // Two commits that begin alike are told apart only by their whole names.
    const short = new Set(releases.map(({ commit }) => (0,model_app/* nameOfCommit */.C)(commit)));
    const isDistinct = short.size === new Set(releases.map(({ commit }) => commit)).size;
    const describe = ({ commit, status }) => `${isDistinct || commit === null ? (0,model_app/* nameOfCommit */.C)(commit) : commit} (${status})`;
    return `The releases, newest first: ${(0,words/* some */.zN)(releases.map(describe), 20, ', ')}.`;
}
/**
 * The stage of each job in a revert, counted from 1. Jobs that do not run are started first, in their own order, since
 * the others' earlier versions may need them. The others go back last stage first, as in a rollback. The jobs that stay
 * as they are come last, so that one of them that is unwell holds nothing back.
 */
function stagesOfRevert(jobs) {
    const last = Math.max(...jobs.map(({ job }) => job.stage));
    const ranks = jobs.map(({ job: { stage }, need }) => ({ start: stage, change: 2 * last + 1 - stage, none: 3 * last })[need]);
    const order = [...new Set(ranks)].sort((a, b) => a - b);
    return ranks.map((rank) => order.indexOf(rank) + 1);
}

// EXTERNAL MODULE: ./lib/release/deploy-job.js + 1 modules
var deploy_job = __webpack_require__(5656);
// EXTERNAL MODULE: ./lib/release/preflight.js
var preflight = __webpack_require__(9414);
// EXTERNAL MODULE: ./lib/release/release.js + 1 modules
var release = __webpack_require__(7728);
// EXTERNAL MODULE: ./lib/release/rollout.js + 15 modules
var release_rollout = __webpack_require__(6138);
// EXTERNAL MODULE: ./lib/services/address-inputs.js
var address_inputs = __webpack_require__(5588);
// EXTERNAL MODULE: ./lib/commands/plan.js
var plan = __webpack_require__(7667);
;// CONCATENATED MODULE: ./lib/commands/apps/returns.js
// What the cluster lacks, and has too many of, compared with an earlier release of an app.








async function findReturn(context, app, job, { preserveCounts }) {
    const { api, ref, reporter } = context;
    const { value: live } = await api.job(ref.id);
    const found = { context, job, live };
    if (live && digestsOf(live).content === job.content)
        return { ...found, need: 'none' };
    const earlier = await readJob(app, job);
    const current = findJob(app.record, ref);
    if (live && (0,same_job/* isSameJob */.c_)(earlier, live, NO_DRIFT)) {
        const restoresCounts = !preserveCounts && current && (await hasOtherCounts(app, earlier, current, live));
        if (!restoresCounts)
            return { ...found, need: 'none' };
    }
    if (live && !live.Stop && current && (await compareWithRecord(app, current, live)).state === 'drifted') {
        reporter.warning(`The job was changed by hand since release ${(0,model_app/* nameOfCommit */.C)(current.commit)}, or by a step that left no record. The revert overwrites that change.`);
    }
    const exact = await readJob(app, job, { exact: true });
    const submission = { Source: (0,support_json/* stringifyExact */.zX)({ Job: exact }), Format: 'json' };
    const selected = { ref, file: job.origin?.file ?? 'its jobspec', job: exact, submission };
    return { ...found, need: live && !live.Stop ? 'change' : 'start', selected };
}
/** A count that a release has changed goes back. One that only an autoscaler has changed is no reason to register. */
async function hasOtherCounts(app, earlier, current, live) {
    return !(0,same_job/* isSameJob */.c_)(earlier, live, ['redeploy']) && !(0,same_job/* isSameJob */.c_)(earlier, await readJob(app, current), ['redeploy']);
}
/** The jobs that the app has started since the earlier release. One that ran before it joined the app is not its to stop. */
async function findAdditions(step, app, { commit, jobs }) {
    const added = activeJobs(app.record).filter((job) => !job.work && !findJob(app.record, job, jobs));
    const leftovers = await examineLeftovers(step, app, added);
    const kept = leftovers.filter((each) => isRunning(each) && (each.job.isAdopted || each.state === 'changed'));
    for (const { job } of kept) {
        const why = job.isAdopted ? 'it ran before it joined the app' : 'someone has changed it since its last release';
        step.reporter.warning(`Job "${job.id}" is not in release ${(0,model_app/* nameOfCommit */.C)(commit)}, and is kept: ${why}.`);
    }
    return leftovers.filter((each) => each.state !== 'taken' && !kept.includes(each));
}

;// CONCATENATED MODULE: ./lib/commands/apps/revert.js
// `revert` of an app. It registers the jobs of an earlier release from the record, so it needs neither Nomad's history nor
// a checkout.






















async function revertApp(step, options, settings) {
    const { app, named } = await openSelected(step, settings.name, options.selection);
    if (named?.length === 0)
        return outcomeOf(app, []);
    await requireRelease(app);
    return withHistory(app, () => {
        const { record } = app;
        const other = named && activeJobs(record).find((job) => !named.some((ref) => isSameName(record, ref, job)));
        if (other) {
            throw new errors/* UserError */.yo(`With \`app\`, \`revert\` takes back the whole app, which has job "${other.id}" too. Leave \`job\` and \`jobspec\` out, or leave \`app\` out to revert single jobs.`);
        }
        return returnTo(step, app, chooseRelease(record, settings.toCommit), options, settings);
    });
}
async function returnTo(step, app, target, revertOptions, { author, toCommit }) {
    const options = asDeploy(revertOptions);
    const { record } = app;
    const wanted = target.jobs.filter((job) => !job.work && (0,model_status/* isGreen */.g)(job.status));
    const refs = wanted.map((job) => refOf(app, job));
    (0,address_inputs/* checkNamedJobs */.mM)(refs.map(({ id }) => id), options.rollout.addresses);
    const [returns, additions] = await Promise.all([
        Promise.all(wanted.map((job, at) => findReturn((0,release_step/* contextOf */.Vm)(step, refs[at], refs), app, job, options))),
        findAdditions(step, app, target),
        refuseHeldJobs(app, refs.filter((ref) => !findJob(record, ref, activeJobs(record)))),
        step.isDryRun || requireWriteRights(app),
    ]);
    const staged = inStages(returns, options.rollout.detach);
    const changes = staged.flatMap(({ selected, stage }) => (selected ? { ...selected, stage } : []));
    (0,preflight/* checkStages */.Gq)(step, changes, options.rollout);
    const isNoChange = changes.length === 0 && additions.length === 0;
    announce(step, app, target, isNoChange && toCommit === undefined);
    if (step.isDryRun)
        return outcomeOf(app, await previewReturn(step, target, staged, changes, additions, options));
    const prepared = await (0,deploy/* prepareDeploy */.hz)(step, changes, options);
    if ('refusals' in prepared)
        return outcomeOf(app, prepared.refusals);
    const jobs = staged.map(({ context, stage, live }) => {
        const ready = prepared.ready.find(({ selected }) => selected.ref === context.ref);
        if (!ready)
            return { context, stage, stream: undefined, run: (inner) => judgeAsItIs(inner, live, target, options) };
        const stream = options.rollout.detach ? undefined : { job: ready.selected.job, index: ready.prior.index };
        return { context, stage, stream, run: (inner, events) => (0,deploy_job/* deployJob */.n5)({ ...ready, context: inner }, events, options) };
    });
    const released = await (0,release/* release */._)(step, jobs, options);
    const stopped = await stopAdditions(step, additions, released, options);
    const outcomes = withSomething([...released, ...stopped], target);
    const parts = staged.flatMap(({ job: { origin, commit, stage }, context: { ref }, live }) => {
        const outcome = released.find((each) => each.job?.ref === ref);
        return outcome ? [{ ref, stage, prior: live, outcome, origin, work: null, commit }] : [];
    });
    const recorded = await recordRelease(step, app, {
        author: { ...author, commit: target.commit },
        returnsTo: target.jobs,
        parts,
        outcomes,
        keepsCounts: true,
        left: [],
        forgotten: stopped.flatMap(({ status, job }) => ((0,model_status/* isGreen */.g)(status) && job ? job.ref : [])),
    });
    return outcomeOf(recorded, outcomes);
}
/** A revert is a deploy of jobs that come from the record. */
function asDeploy(options) {
    const unused = { checkIndex: undefined, secrets: undefined, rollback: undefined };
    return { ...options, ...unused, redeploy: false, createNamespace: false, isReturn: true };
}
/** With `detach` nothing is waited for, so there can be no order. */
function inStages(returns, detach) {
    const stages = stagesOfRevert(returns);
    const isStaged = !detach && stages.some((stage) => stage > 1);
    return returns
        .map((each, at) => ({ ...each, stage: isStaged ? stages[at] : undefined }))
        .sort((a, b) => (a.stage ?? 0) - (b.stage ?? 0));
}
function announce({ reporter, isDryRun }, { name, record }, target, hasNoEffect) {
    const commit = (0,model_app/* nameOfCommit */.C)(target.commit);
    const further = hasNoEffect ? ' It runs already; `to-commit` goes further back.' : '';
    reporter.info(`App "${name}" ${isDryRun ? 'would return' : 'returns'} to release ${commit}.${further}`);
    const work = [...new Set([...target.jobs, ...activeJobs(record)].filter((job) => job.work).map(({ id }) => id))];
    const names = work.length > 0 ? ` (${(0,words/* some */.zN)(work, 10, ', ')})` : '';
    reporter.notice(`Batch work${names} is neither undone nor run again, and secrets stay as they are.`);
    for (const { id, status } of target.jobs.filter((job) => !job.work && !(0,model_status/* isGreen */.g)(job.status))) {
        reporter.warning(`Job "${id}" stays as it is, because the version that release ${commit} had of it ended ${status}.`);
    }
}
/** Nothing is registered, but canaries that an earlier revert has left may still have to be promoted. */
async function judgeAsItIs(context, live, target, { rollout }) {
    const job = live;
    const what = isAsIn(target);
    if (rollout.detach)
        return { status: 'submitted', reason: what, facts: (0,model_outcome/* versionFacts */.iN)(job), stored: job };
    const outcome = await (0,release_rollout/* rollOut */.O)(context, { job, goal: 'run', since: job.JobModifyIndex, isReturn: true }, rollout);
    const reason = `${(0,words/* sentence */.em)(outcome.reason)} ${(0,words/* sentence */.em)(what)}`;
    return { ...outcome, reason, facts: { ...outcome.facts, changed: false }, stored: job };
}
/** The jobs that a later release has added are stopped only once the earlier versions serve without them. */
async function stopAdditions(step, additions, released, { rollout: { detach, pruneServices } }) {
    if (released.some(({ status }) => status === 'awaiting-promotion')) {
        step.reporter.warning('The revert is not finished: only its canaries run the earlier release. Run it again with `promote`.');
    }
    if (!released.every((outcome) => isGood(outcome) || outcome.status === 'submitted'))
        return [];
    const jobs = additions.map(({ ref, job }) => ({ ref, stage: job.stage }));
    return stopByStage(step, jobs, { purge: false, detach, pruneServices });
}
async function previewReturn(step, target, returns, changes, additions, options) {
    const planned = await (0,plan/* planJobs */.K)(step, changes, options);
    const outcomes = returns.map(({ context, live }) => {
        const facts = live ? (0,model_outcome/* versionFacts */.iN)(live) : undefined;
        const same = (0,attempt/* outcomeFor */._n)(context, { status: 'successful', reason: `dry run: ${isAsIn(target)}`, facts });
        return { ...(planned.find(({ job }) => job?.ref === context.ref) ?? same), stage: undefined };
    });
    return withSomething([...outcomes, ...(await stopAdditions(step, additions, [], options))], target);
}
function isAsIn({ commit }) {
    return `the job is as in release ${(0,model_app/* nameOfCommit */.C)(commit)} already`;
}
function withSomething(outcomes, { commit }) {
    const reason = `release ${(0,model_app/* nameOfCommit */.C)(commit)} has no job that a revert would change`;
    return outcomes.length > 0 ? outcomes : [{ status: 'successful', reason }];
}

// EXTERNAL MODULE: ./lib/writes/diff/compare.js
var compare = __webpack_require__(2573);
;// CONCATENATED MODULE: ./lib/release/apps/drift-diff.js
// The difference between two stored jobs, in the form of Nomad's own diff. A plan would need the right to submit jobs.



const CHILDREN = ['TaskGroups', 'Tasks'];
/** It leads from the recorded job to the one that runs. */
function driftDiff(recorded, live) {
    const [before, after] = [recorded, live].map((job) => ({ ...(0,same_job/* comparable */.Zm)(job, NO_DRIFT) }));
    return { ...diffOf(before, after, 0), ID: live.ID };
}
/** Compares two jobs, groups or tasks. `depth` says which, and their children are paired by name. */
function diffOf(before, after, depth) {
    const Name = String((after ?? before)?.Name);
    if (!before || !after)
        return { Type: before ? 'Deleted' : 'Added', Name };
    const key = CHILDREN[depth];
    if (!key)
        return marked({ Name, ...(0,compare/* compareMembers */.j2)(before, after) }, []);
    const [olds = [], news = []] = [before, after].map((part) => (0,compare/* listIn */.Of)(part, key).filter(compare/* isPart */.QR));
    const named = (parts, name) => parts.find((part) => part.Name === name);
    const children = [...new Set([...news, ...olds].map((part) => part.Name))]
        .map((name) => diffOf(named(olds, name), named(news, name), depth + 1))
        .filter(({ Type }) => Type !== 'None');
    const order = (own, other) => own.flatMap((part) => named(other, part.Name)?.Name ?? []);
    const members = (0,compare/* compareMembers */.j2)({ ...before, [key]: order(olds, news) }, { ...after, [key]: order(news, olds) });
    return marked({ Name, ...members, [key]: children }, children);
}
function marked(diff, children) {
    const isEdited = [diff.Fields, diff.Objects, children].some((members) => members?.length);
    return { ...diff, Type: isEdited ? 'Edited' : 'None' };
}

// EXTERNAL MODULE: ./lib/commands/status.js
var commands_status = __webpack_require__(6558);
;// CONCATENATED MODULE: ./lib/commands/apps/status.js
// `status` of an app: each job's health, and whether it is what the record says.














async function statusOfApp(step, options, { name }) {
    const { app, named } = await openSelected(step, name, options.selection);
    await requireRelease(app);
    return withHistory(app, async () => {
        const { record } = app;
        const refs = named ?? activeJobs(record).map((job) => refOf(app, job));
        if (!named && refs.length === 0)
            throw new errors/* UserError */.yo(`App "${name}" runs nothing: no release of it has succeeded.`);
        const takenBack = new Map();
        const [outcomes, leftovers] = await Promise.all([
            (0,attempt/* eachJob */.xF)(step, refs, (context) => statusOfJob(context, app, options, takenBack)),
            examineLeftovers(step, app, record.jobs.filter(({ hasLeft }) => hasLeft)),
        ]);
        const jobs = record.jobs.map((job) => takenBack.get(job) ?? job);
        const removed = leftovers.filter(isRunning).map(({ job }) => job);
        return outcomeOf({ ...app, record: { ...record, jobs } }, outcomes, removed);
    });
}
/** Where the job has returned to an earlier version since it was recorded, it adds that version to `takenBack`. */
async function statusOfJob(context, app, { showValues }, takenBack) {
    const { api, ref } = context;
    const job = findJob(app.record, ref);
    if (!job)
        throw new errors/* UserError */.yo(`Job "${ref.id}" is not part of app "${app.name}". Deploy it, or leave \`app\` out.`);
    const { value: live } = await api.job(ref.id);
    if (!live)
        return missingOutcome(job);
    const comparison = await compareWithRecord(app, job, live);
    const health = await healthOfVersion(context, job, live);
    const facts = { ...health.facts, drift: comparison.state === 'drifted' };
    const commit = (0,model_app/* nameOfCommit */.C)(job.commit);
    const failure = (reason) => ({
        status: 'failed',
        cause: 'rollout',
        reason: `${(0,words/* sentence */.em)(reason)} ${(0,words/* sentence */.em)(health.reason)}`,
        facts,
    });
    if (comparison.state === 'drifted') {
        const planned = asPlan(comparison.recorded, live);
        const outcome = failure(`the job has drifted: version ${live.Version} is not what release ${commit} registered`);
        return { ...outcome, plan: { planned, replaced: [], showValues } };
    }
    if (comparison.state === 'taken-back') {
        takenBack.set(job, comparison.earlier);
        // No step has reported this failure, since the one that registered the version did not wait for it.
        const earlier = (0,model_app/* nameOfCommit */.C)(comparison.earlier.commit);
        if (isUnsettled(job))
            return failure(`release ${commit} was taken back, and the job is as in ${earlier} again`);
    }
    return { ...health, facts };
}
/** Nomad collects the allocations of finished work before the job, and only the record then knows how it ended. */
async function healthOfVersion(context, job, live) {
    const isAsRecorded = live.JobModifyIndex === job.index || live.Stop;
    if (!isDoneWork(job) || !isAsRecorded)
        return (0,commands_status/* healthOf */.W)(context, live);
    const done = doneWorkOutcome(job);
    return { ...done, facts: { ...done.facts, ...(0,model_outcome/* versionFacts */.iN)(live) } };
}
/** That Nomad collects batch work is no drift. */
function missingOutcome(job) {
    const commit = (0,model_app/* nameOfCommit */.C)(job.commit);
    if (isDoneWork(job))
        return doneWorkOutcome(job);
    if (!job.work) {
        const reason = `the job is missing, although release ${commit} registered it`;
        return { status: 'failed', cause: 'rollout', reason, facts: { drift: true } };
    }
    const end = (0,model_status/* isGreen */.g)(job.status) ? 'was not waited for' : `ended ${job.status}`;
    const reason = `the work of release ${commit} ${end}, and Nomad no longer has the job`;
    return { status: 'failed', cause: 'rollout', reason, facts: { drift: false } };
}
function asPlan(recorded, live) {
    return {
        JobModifyIndex: live.JobModifyIndex,
        Diff: driftDiff(recorded, live),
        Annotations: null,
        FailedTGAllocs: null,
    };
}

// EXTERNAL MODULE: ./lib/commands/stop/jobs-to-stop.js
var jobs_to_stop = __webpack_require__(8066);
;// CONCATENATED MODULE: ./lib/commands/apps/stop.js
// `stop` of an app. With `purge` it then removes the app's secrets, and last its record, so that it can be run again.












async function stopApp(step, options, { name }) {
    const { selection } = options;
    const named = namesJobs(selection) ? (await (0,jobs_to_stop/* selectJobsToStop */.qM)(step, selection)).refs : undefined;
    const app = await locateApp(step, name, selection, named ?? []);
    return named?.length === 0 ? outcomeOf(app, []) : withHistory(app, () => stopOpened(step, app, named, options));
}
/** Where the inputs name only some of the app's jobs, the others, the secrets and the record stay. */
async function stopOpened(step, app, named, options) {
    const { record } = app;
    const active = activeJobs(record);
    const isWhole = !named || active.every((job) => named.some((ref) => isSameName(record, ref, job)));
    const own = named ?? active.map((job) => refOf(app, job));
    await refuseHeldJobs(app, own.filter((ref) => !findJob(record, ref, active)));
    const refs = [...own, ...(isWhole ? await findFormerJobs(step, app, own, options.purge) : [])];
    const items = isWhole && options.purge ? await preparePurge(step, app) : undefined;
    const jobs = refs.map((ref) => ({ ref, stage: findJob(record, ref, allVersions(record))?.stage ?? 1 }));
    const stopped = await stopByStage(step, jobs, options);
    const outcomes = stopped.length > 0 ? stopped : [await nothingToStop(app)];
    if (step.isDryRun || !isWhole || outcomes.some(({ status }) => !(0,model_status/* isGreen */.g)(status)))
        return outcomeOf(app, outcomes);
    const activity = "removing the app's secrets and its record; its jobs are purged";
    const failure = items && (await (0,attempt/* attempt */.CD)(app.api, activity, () => purge(step, app, items)));
    const after = items && !failure ? { ...app, record: EMPTY_RECORD } : app;
    const outcome = outcomeOf(after, failure ? [...outcomes, failure] : outcomes);
    return { ...outcome, app: { ...outcome.app, current: undefined } };
}
/** The jobs that have left the app and still run as it left them. A purge also takes those that were stopped. */
async function findFormerJobs(step, app, own, purge) {
    const { record } = app;
    const versions = allVersions(record);
    const isNewest = (job, at) => versions.findIndex((each) => isSameName(record, each, job)) === at;
    const former = versions.filter((job, at) => isNewest(job, at) && !own.some((ref) => isSameName(record, ref, job)));
    const leftovers = await examineLeftovers(step, app, former);
    for (const { job } of leftovers.filter(({ job, state }) => state === 'changed' && findJob(record, job))) {
        step.reporter.warning(`Job "${job.id}" is kept: it has left the app, and someone has changed it since.`);
    }
    return leftovers
        .filter(({ job, state }) => (state === 'ours' && findJob(record, job)) || (state === 'stopped' && purge))
        .map(({ ref }) => ref);
}
async function nothingToStop(app) {
    const what = app.modifyIndex > 0 ? `App "${app.name}" has no jobs` : await describeMissingApp(app);
    return { status: 'successful', reason: `${what}, so there is nothing to stop` };
}
/** Finds the items to remove, and fails before any job is stopped where the token lacks a right. */
async function preparePurge(step, app) {
    const { reporter, isDryRun } = step;
    const items = await findSecretItems(step, app);
    if (isDryRun) {
        for (const { path, keys } of items)
            reporter.info(`${keys.join(', ')} would be removed from variable "${path}".`);
        if (app.modifyIndex > 0)
            reporter.info(`The record of app "${app.name}" would be removed.`);
    }
    else
        await Promise.all([requireWriteRights(app), (0,variables/* requireRight */.IS)(app.api, pathOf(app.name), 'destroy')]);
    return items;
}
async function purge(step, app, items) {
    for (const each of items)
        await removeSecretItems(step, each);
    if (!(await deleteApp(app))) {
        throw new errors/* OutcomeError */.Rz('superseded', `another step has deployed app "${app.name}" meanwhile, so its record stays`);
    }
    if (app.modifyIndex > 0)
        step.reporter.info(`Removed the record of app "${app.name}".`);
}

// EXTERNAL MODULE: ./lib/commands/wait.js + 1 modules
var wait = __webpack_require__(8455);
;// CONCATENATED MODULE: ./lib/commands/apps/wait.js
// `wait` and `promote` of an app. They settle a release that was detached or awaited promotion.











async function waitForApp(step, options, settings) {
    const { app, named } = await openSelected(step, settings.name, options.selection);
    await requireRelease(app);
    const refs = named ?? activeJobs(app.record).map((job) => refOf(app, job));
    return withHistory(app, () => waitAndSettle(step, app, refs, options, settings));
}
async function waitAndSettle(step, app, refs, options, { pruneJobs }) {
    const { record } = app;
    const recorded = refs.flatMap((ref) => {
        const job = findJob(record, ref);
        return job ? [{ job, ref }] : [];
    });
    const open = step.isDryRun ? [] : recorded.filter(({ job }) => isUnsettled(job));
    if (open.length > 0)
        await requireWriteRights(app);
    const departures = record.jobs
        .filter(({ hasLeft }) => hasLeft && open.length > 0)
        .map((job) => ({ job, isCertain: true, reason: 'the deploy found that its file had left' }));
    const removal = await examineDepartures(step, app, departures, []);
    // Nomad may have collected finished work by now, and there would be nothing to wait for.
    const done = recorded.filter(({ job }) => isDoneWork(job));
    const running = refs.filter((ref) => !done.some((each) => each.ref === ref));
    const waited = [
        ...(await (0,wait/* waitForJobs */.p)(step, running, options)),
        ...done.map(({ job, ref }) => (0,attempt/* outcomeFor */._n)((0,release_step/* contextOf */.Vm)(step, ref, refs), doneWorkOutcome(job))),
    ];
    const outcomes = refs.flatMap((ref) => waited.find(({ job }) => job?.ref === ref) ?? []);
    const judged = await Promise.all(open.map(async ({ job, ref }) => {
        const outcome = outcomes.find((each) => each.job?.ref === ref);
        return outcome && settles(outcome) && (await isAbout(step, job, ref, outcome)) ? [{ job, ref, outcome }] : [];
    }));
    if (judged.flat().length === 0)
        return outcomeOf(app, outcomes, removal.left);
    const settled = await recordSettlements(step, app, judged.flat());
    const [last] = settled.record.releases;
    const isOut = last !== undefined && isGood(last);
    const failures = isOut ? await prune(step, settled, removal, outcomes, { pruneJobs, ...options.rollout }) : [];
    return outcomeOf(settled, [...outcomes, ...failures], removal.left);
}
/** A wait that was cut short says nothing about the release, and the next one can still settle it. */
function settles(outcome) {
    const { status, cause } = outcome;
    return (0,model_status/* isGreen */.g)(status) || isTakenBack(outcome) || (status !== 'unknown' && (cause === 'rollout' || cause === 'gate'));
}
/** Whether the version that was judged is the recorded one. A scaling makes another version of the same job. */
async function isAbout({ api }, job, ref, { facts }) {
    if (facts?.jobModifyIndex === job.index)
        return true;
    const versions = await api
        .in({ namespace: ref.namespace, region: ref.region })
        .briefly((brief) => brief.versions(ref.id))
        .catch(() => []);
    const judged = versions.find(({ JobModifyIndex }) => JobModifyIndex === facts?.jobModifyIndex);
    return judged !== undefined && specDigestOf(judged) === job.spec;
}

;// CONCATENATED MODULE: ./lib/commands/apps/index.js
// The commands that act on an app. They are loaded only for a step that names one.





function runAppCommand(step, { command, options }, app) {
    switch (command) {
        case 'deploy':
            return deployApp(step, options, app);
        case 'plan':
            return planApp(step, options, app);
        case 'wait':
        case 'promote':
            return waitForApp(step, options, app);
        case 'status':
            return statusOfApp(step, options, app);
        case 'revert':
            return revertApp(step, options, app);
        case 'stop':
            return stopApp(step, options, app);
    }
}


/***/ }),

/***/ 1982:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   C: () => (/* binding */ nameOfCommit)
/* harmony export */ });
// What a command tells of an app, beside the outcomes of its jobs.
/** A commit for a message. Git's own names are shortened as Git shortens them. */
function nameOfCommit(commit) {
    if (commit === null)
        return '(no commit)';
    return /^[\da-f]{40,64}$/.test(commit) ? commit.slice(0, 7) : commit;
}


/***/ })

};

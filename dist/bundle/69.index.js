export const id = 69;
export const ids = [69];
export const modules = {

/***/ 9069:
/***/ ((__webpack_module__, __webpack_exports__, __webpack_require__) => {

__webpack_require__.a(__webpack_module__, async (__webpack_handle_async_dependencies__, __webpack_async_result__) => { try {
__webpack_require__.r(__webpack_exports__);
/* harmony import */ var _hosts_process_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1722);
/* harmony import */ var _hosts_terminal_main_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(6304);
/* harmony import */ var _hosts_v8_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(1925);



(0,_hosts_v8_js__WEBPACK_IMPORTED_MODULE_2__/* .tuneV8 */ .H)();
await (0,_hosts_process_js__WEBPACK_IMPORTED_MODULE_0__/* .exit */ .NS)(await (0,_hosts_terminal_main_js__WEBPACK_IMPORTED_MODULE_1__/* .main */ .i)(process.argv.slice(2)));

__webpack_async_result__();
} catch(e) { __webpack_async_result__(e); } }, 1);

/***/ }),

/***/ 6304:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  i: () => (/* binding */ main)
});

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: ./lib/engine.js + 171 modules
var engine = __webpack_require__(4255);
// EXTERNAL MODULE: ./lib/model/status.js
var model_status = __webpack_require__(2087);
// EXTERNAL MODULE: ./lib/report/log.js
var report_log = __webpack_require__(9820);
// EXTERNAL MODULE: ./lib/report/outputs.js
var report_outputs = __webpack_require__(8568);
// EXTERNAL MODULE: ./lib/support/errors.js
var errors = __webpack_require__(9580);
// EXTERNAL MODULE: ./lib/hosts/crash.js
var crash = __webpack_require__(7476);
// EXTERNAL MODULE: ./lib/hosts/process.js
var hosts_process = __webpack_require__(1722);
// EXTERNAL MODULE: ./lib/hosts/visibility.js
var visibility = __webpack_require__(9567);
// EXTERNAL MODULE: ./lib/hosts/workflow-event.js
var workflow_event = __webpack_require__(4195);
;// CONCATENATED MODULE: ./lib/hosts/terminal/advice.js
// Writes the command that a message advises as a line that can be pasted into the shell where this one ran.


function commandLineOf({ command, job, inputs = {} }, raw, env) {
    const app = raw.app?.trim();
    // An app's record lies in the namespace that the step was given, which a jobspec may override for its job.
    const given = raw.namespace?.trim() || env.NOMAD_NAMESPACE?.trim();
    const namespace = (app && given) || job.namespace;
    const flags = {
        ...(app ? { app } : { job: job.id }),
        ...inputs,
        namespace: namespace === (env.NOMAD_NAMESPACE?.trim() || 'default') ? undefined : namespace,
        region: app ? raw.region?.trim() : job.region,
        ...connectionOf(raw),
    };
    const words = Object.entries(flags).flatMap(([name, value]) => {
        if (!value)
            return [];
        return value === true ? `--${name}` : `--${name} ${quoted(value)}`;
    });
    return ['nomad-deploy', command, ...words].join(' ');
}
/** The flags that lead to the same cluster. One that holds a credential, such as a key given as text, is left out. */
function connectionOf(raw) {
    const fileOf = (name) => {
        const path = raw[name]?.trim() && (0,external_node_path_.resolve)(raw['working-directory']?.trim() ?? '', raw[name].trim());
        return path && (0,external_node_fs_.existsSync)(path) ? path : undefined;
    };
    return {
        'nomad-addr': raw['nomad-addr']?.trim().replace(/[^/]*@/, ''),
        'auth-method': raw['auth-method']?.trim(),
        'ca-cert': fileOf('ca-cert'),
        'client-cert': fileOf('client-cert'),
        'client-key': fileOf('client-key'),
        'tls-server-name': raw['tls-server-name']?.trim(),
        'tls-skip-verify': raw['tls-skip-verify']?.trim(),
    };
}
function quoted(word) {
    return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

// EXTERNAL MODULE: ./lib/support/words.js
var words = __webpack_require__(5586);
;// CONCATENATED MODULE: ./lib/hosts/terminal/dotenv.js


/** GitLab's defaults for a dotenv report. */
const LIMITS = { bytes: 5000, variables: 20 };
const MESSAGE_LIMIT = 700;
/** The other outputs make 20 variables already. This one only takes a place that is left, and is not missed. */
const LAST_IN_LINE = 'changed-jobs';
/** The first two are too long. An app's outputs would take the places of variables that pipelines read. */
const LEFT_OUT = ['diff', 'results', 'commit', 'releases', 'removed-jobs', 'apps'];
/**
 * GitLab takes each line as it stands: no quotes, no line breaks. The prefix keeps `namespace` from becoming
 * NOMAD_NAMESPACE in later jobs. Lists follow the scalars for as long as they fit.
 */
function renderDotenv(outputs) {
    const rest = Object.fromEntries(Object.entries(outputs).filter(([name]) => !LEFT_OUT.includes(name)));
    // GitLab would expand a `$name` in the message, which may come from a task, to one of the project's variables.
    const message = (0,words/* oneLine */.TN)(outputs.message, MESSAGE_LIMIT).replace(/[$%](?=[{\w])/g, '$& ');
    const entries = Object.entries({ ...rest, message }).map(([name, value]) => ({
        name,
        text: (0,report_outputs/* asText */.e1)(value),
        isList: Array.isArray(value),
    }));
    const lists = entries.filter(({ name, isList }) => isList && name !== LAST_IN_LINE);
    const ordered = [
        ...entries.filter(({ isList }) => !isList),
        ...lists.sort((a, b) => a.text.length - b.text.length),
        ...entries.filter(({ name, isList }) => isList && name === LAST_IN_LINE),
    ];
    const lines = [];
    const omitted = [];
    for (const { name, text } of ordered) {
        const line = `NOMAD_DEPLOY_${name.toUpperCase().replaceAll('-', '_')}=${text.replace(/[\r\n]+/g, ' ')}\n`;
        if (lines.length < LIMITS.variables && Buffer.byteLength(lines.join('') + line) <= LIMITS.bytes)
            lines.push(line);
        else if (name !== LAST_IN_LINE)
            omitted.push(name);
    }
    return { text: lines.join(''), omitted };
}

// EXTERNAL MODULE: ./lib/inputs/pairs.js
var inputs_pairs = __webpack_require__(8428);
// EXTERNAL MODULE: ./lib/inputs/table.js
var table = __webpack_require__(4565);
// EXTERNAL MODULE: ./lib/inputs/values.js
var values = __webpack_require__(7035);
// EXTERNAL MODULE: ./lib/model/command.js
var model_command = __webpack_require__(4252);
// EXTERNAL MODULE: ./lib/support/booleans.js
var booleans = __webpack_require__(4742);
// EXTERNAL MODULE: ./lib/support/json.js
var json = __webpack_require__(9525);
// EXTERNAL MODULE: ./lib/support/suggest.js
var suggest = __webpack_require__(6925);
;// CONCATENATED MODULE: ./lib/hosts/terminal/flags.js
// The command line, turned into the same raw inputs that the action gets.








const OWN_FLAGS = {
    // biome-ignore lint/suspicious/noThenProperty: it is the name of a flag, and no function
    then: { kind: 'boolean', help: 'Start the next stage: the jobspecs after it wait until those before it are green' },
    json: { kind: 'boolean', help: 'Print the outputs as one JSON object on stdout, and the log on stderr' },
    dotenv: { kind: 'text', help: 'Write the outputs to this file as NOMAD_DEPLOY_* variables, for GitLab' },
    'results-file': { kind: 'text', help: 'Write `results` to this file' },
    help: { kind: 'boolean', help: 'Show this help' },
    version: { kind: 'boolean', help: 'Show the version' },
};
const FLAGS = {
    ...Object.fromEntries(table/* INPUT_NAMES */.Q.filter((name) => !('actionOnly' in table/* INPUTS */.m[name])).map((name) => [name, table/* INPUTS */.m[name]])),
    ...OWN_FLAGS,
};
/** The names that Nomad's own CLI uses. */
const ALIASES = {
    var: 'vars',
    'var-file': 'var-files',
    secret: 'secrets',
    header: 'headers',
    address: 'nomad-addr',
    token: 'nomad-token',
    h: 'help',
    v: 'version',
};
/** What to use instead of a command of Nomad's own CLI, or of another tool. */
const COMMAND_HINTS = {
    run: 'deploy',
    apply: 'deploy',
    rollback: 'revert',
    diff: 'plan',
    validate: 'plan',
    restart: 'deploy --redeploy',
    redeploy: 'deploy --redeploy',
};
/** The line of the `jobspec` input that starts the next stage. */
const NEXT_STAGE = '---';
const PAIR_INPUTS = ['vars', 'meta', 'secrets'];
/** An error quotes a word only where it looks like the name of a flag or a command, since another may be a secret. */
const NAME = /^[a-z]+(?:[-_][a-z]+)*$/;
/** The flags are parsed here, because `util.parseArgs` takes no value for a boolean, and a pipeline will write `--detach=$DETACH`. */
function parseCommandLine(args) {
    const all = readArguments(args);
    const first = all.find(({ flag }) => flag === undefined);
    const command = first?.value;
    const rest = all.filter((each) => each !== first);
    const own = {
        json: isOn(rest, 'json') ? 'true' : undefined,
        dotenv: lastValue(rest, 'dotenv'),
        'results-file': lastValue(rest, 'results-file'),
    };
    if (command === 'help' || isOn(rest, 'help')) {
        const named = command === 'help' ? rest.find(({ flag }) => flag === undefined)?.value : command;
        return { raw: {}, own: { help: 'true' }, helpFor: commandNamed(named), words: [] };
    }
    if (command === 'version' || (rest.length === all.length && isOn(rest, 'version'))) {
        return { raw: {}, own: { version: 'true' }, words: [] };
    }
    if (lastValue(rest, 'version') !== undefined) {
        throw new errors/* UserError */.yo("--version shows the version of nomad-deploy, and takes no command or value. For a job's version, use --job-version; for the one that `revert` returns to, --to-version.");
    }
    checkCommand(first);
    const raw = Object.fromEntries(table/* INPUT_NAMES */.Q.map((name) => [name, inputOf(name, rest)]));
    return { raw: { ...raw, command }, own, words: rest.filter(({ flag }) => flag === undefined) };
}
function commandNamed(word) {
    return Object.keys(model_command/* COMMANDS */.L).find((command) => command === word);
}
function readArguments(args) {
    const all = [];
    const rest = [...args];
    let takesFlags = true;
    let follows;
    for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
        const place = { position: args.length - rest.length, follows };
        if (takesFlags && arg === '--')
            takesFlags = false;
        else if (takesFlags && /^--?[a-z]/i.test(arg)) {
            const read = readFlag(arg, rest, place);
            all.push({ ...read, ...place });
            follows = (0,values/* mayHoldSecrets */.WQ)(read.flag) ? read.flag : undefined;
        }
        else
            all.push({ value: arg, ...place });
    }
    // Between two --region flags, --then starts the next wave.
    const isBetweenRegions = (at) => all[at - 1]?.flag === 'region' && all[at + 1]?.flag === 'region';
    return all.map((each, at) => (each.value === NEXT_STAGE && isBetweenRegions(at) ? { ...each, flag: 'region' } : each));
}
/** It takes the flag's value off `rest`, where that is the next argument. */
function readFlag(arg, rest, place) {
    const [, typed = '', attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    const name = lookUp(ALIASES, typed) ?? typed;
    const flag = lookUp(FLAGS, name);
    if (!flag)
        throw unknownFlag(typed, place.position, arg.startsWith('--') || !place.follows);
    if (name === 'then') {
        if (attached !== undefined)
            throw new errors/* UserError */.yo('--then takes no value. Write the next jobspec after a space.');
        return { flag: 'jobspec', value: NEXT_STAGE };
    }
    const value = attached ?? (isValueOf(flag, rest[0]) ? rest.shift() : undefined);
    if (value === undefined && flag.kind !== 'boolean')
        throw new errors/* UserError */.yo(`--${name} needs a value.`);
    return { flag: name, value: value ?? 'true', isSingular: name === `${typed}s` };
}
function isValueOf(flag, next) {
    if (next === undefined)
        return false;
    // An empty variable without quotes leaves no argument, and the flag after it, such as `-dry-run`, must stay a flag.
    if (flag.kind !== 'boolean')
        return !/^--[a-z]/i.test(next) && !lookUp(FLAGS, /^-([a-z-]+)(=|$)/.exec(next)?.[1] ?? '');
    if (flag.words?.includes(next.toLowerCase()))
        return true;
    // A single letter, such as `t`, is more likely the name of a file. `--detach=t` still works.
    return (0,booleans/* parseBoolean */.y)(next) !== undefined && !/^[a-z]$/i.test(next);
}
function unknownFlag(typed, position, mayQuote) {
    const [name = ''] = typed.split(/\s/);
    if (name !== typed && lookUp(FLAGS, lookUp(ALIASES, name) ?? name)) {
        return new errors/* UserError */.yo(`--${name} and its value are one argument. Remove the quotes around them, or join them by "=".`);
    }
    const hint = (0,suggest/* didYouMean */.a)(name, Object.keys(FLAGS)).replace('"', '"--');
    const isName = mayQuote && NAME.test(typed);
    return new errors/* UserError */.yo(`${isName ? `There is no flag --${typed}` : `Argument ${position} is no flag`}.${hint}`);
}
function checkCommand(word) {
    const commands = Object.keys(model_command/* COMMANDS */.L);
    const command = word?.value ?? '';
    if (commands.includes(command))
        return;
    const isFile = /^[\w./-]+\.(nomad|hcl|json)$/.test(command);
    if (!isFile && (word?.follows || !NAME.test(command.toLowerCase()))) {
        throw new errors/* UserError */.yo(`Name a command: ${commands.join(', ')}.`);
    }
    const hint = isFile ? 'deploy' : lookUp(COMMAND_HINTS, command);
    throw new errors/* UserError */.yo(`There is no command "${command}".${hint ? ` Did you mean "${hint}"?` : (0,suggest/* didYouMean */.a)(command, commands)}`);
}
function lookUp(table, key) {
    return Object.hasOwn(table, key) ? table[key] : undefined;
}
function lastValue(args, name) {
    return args.findLast(({ flag }) => flag === name)?.value;
}
/** An empty value, which is what `--json=$UNSET` gives, is false. */
function isOn(args, name) {
    const value = (0,booleans/* parseBoolean */.y)(lastValue(args, name) || 'false');
    if (value === undefined && name !== 'version')
        throw new errors/* UserError */.yo(`--${name} takes true or false.`);
    return value ?? false;
}
function inputOf(name, args) {
    if (table/* INPUTS */.m[name].kind !== 'list')
        return lastValue(args, name) ?? '';
    if (name === 'jobspec')
        return jobspecLines(args).join('\n');
    const flags = args.filter(({ flag }) => flag === name);
    return PAIR_INPUTS.includes(name) ? joinPairs(name, flags) : flags.map(({ value }) => value).join('\n');
}
/** Without stages, the files that are plain words come first, which decides the job that the outputs describe. */
function jobspecLines(args) {
    const files = args.filter(({ flag }) => flag === undefined || flag === 'jobspec');
    const hasStages = files.some(({ value }) => value === NEXT_STAGE);
    const ordered = hasStages ? files : files.toSorted((a, b) => Number(Boolean(a.flag)) - Number(Boolean(b.flag)));
    return ordered.map(({ value }) => value);
}
/** Each flag is read by itself, so that the form of one cannot change the value of another. */
function joinPairs(name, flags) {
    const given = flags.filter(({ value }) => value.trim() !== '');
    const [first] = given;
    if (!first || (given.length === 1 && !isOneItem(first)))
        return first?.value ?? '';
    try {
        return pairsAsJson(name, given);
    }
    catch {
        // The step refuses the malformed item, once it has masked the values.
        return given.map(({ value }) => value).join('\n');
    }
}
function pairsAsJson(name, given) {
    const pairs = given.flatMap((flag) => {
        const { value } = flag;
        if (!isOneItem(flag))
            return [...(0,inputs_pairs/* parsePairs */.xg)(name, value.trim())];
        return [[value.slice(0, value.indexOf('=')), value.slice(value.indexOf('=') + 1)]];
    });
    // An object has no room for a name that is given twice, of which the step warns.
    const isRepeated = new Map(pairs).size < pairs.length;
    if (name !== 'secrets' || !isRepeated)
        return (0,json/* stringifyExact */.zX)(Object.fromEntries(pairs));
    return JSON.stringify(pairs.map(([key, value]) => `${key}=${typeof value === 'string' ? value : (0,json/* stringifyExact */.zX)(value)}`));
}
/** A shell has delimited `--secret name=value` already, so its value is kept exactly, spaces and line breaks too. */
function isOneItem({ value, isSingular }) {
    return /^[^=\s{[#]+=/.test(value) && (isSingular === true || !(0,inputs_pairs/* isSeveralPairs */.W6)(value));
}

;// CONCATENATED MODULE: ./package.json
const package_namespaceObject = {"rE":"2.0.0"};
// EXTERNAL MODULE: ./lib/inputs/topics.js
var inputs_topics = __webpack_require__(2665);
;// CONCATENATED MODULE: ./lib/hosts/terminal/help.js





const VERSION = package_namespaceObject.rE;
const USAGE_EXIT_CODE = 2;
const WIDTH = 80;
const PLACEHOLDERS = { text: ' TEXT', list: ' TEXT...', boolean: '', duration: ' TIME', number: ' N' };
const OUTPUT_FLAGS = ['json', 'results-file', 'dotenv'];
/** Each example is what it does, and the arguments after the command. */
const EXAMPLES = {
    deploy: [
        ['Deploy one job, and wait until it is healthy', 'web.nomad.hcl --var image=web:2'],
        ['Migrate first, and take everything back on failure', 'migrate.hcl --then web.hcl --app shop --rollback all'],
        ['Promote the canaries once they answer', 'web.nomad.hcl --probe /health --promote'],
    ],
    plan: [
        ['Show what a deploy would change', 'web.nomad.hcl --var image=web:2'],
        ['Show the jobs that would be stopped too', "'deploy/*.nomad.hcl' --app shop --prune-jobs"],
    ],
    wait: [
        ['Wait for the latest version of a job', '--job web'],
        ['Finish a release that was detached', '--app shop --timeout 10m'],
    ],
    promote: [
        ["Promote a job's canaries", '--job web'],
        ["Promote an app's canaries once a test has passed", '--app shop --verify ./smoke.sh'],
    ],
    status: [
        ["Show an app's release, its history and any drift", '--app shop'],
        ['List every app of the cluster, red ones first', "--app '*' --namespace '*'"],
        ['Show the health of some jobs, as JSON', "--job 'web-*' --json"],
    ],
    revert: [
        ['Take back the latest release of an app', '--app shop'],
        ['Show what a return to a commit would change', '--app shop --to-commit 4f2a1c9 --dry-run'],
        ['Return one job to a version', '--job web --to-version 12'],
    ],
    dispatch: [
        ['Run a parameterized job', '--job report --meta month=2026-03'],
        ['Run a periodic job now, without waiting for it', '--job backup --detach'],
    ],
    stop: [
        ['List the jobs that would be stopped', "--job 'web-pr-*' --dry-run"],
        ['Remove an app with its secrets and its record', '--app shop-pr-7 --purge'],
        ['Remove all previews but one', "--app 'shop-pr-*' --app '!shop-pr-7' --purge"],
    ],
    heal: [
        ['Heal the system jobs of every namespace', "--namespace '*'"],
        ['Show what one job lacks', '--job log-shipper --dry-run'],
    ],
};
function helpText(command) {
    return (command ? commandHelp(command) : overview()).join('\n\n');
}
function overview() {
    const codes = new Map([[USAGE_EXIT_CODE, ['the command line is wrong']]]);
    for (const [status, { exitCode }] of Object.entries(model_status/* STATUSES */.f)) {
        codes.set(exitCode, [...(codes.get(exitCode) ?? []), status]);
    }
    const meanings = [...codes].sort(([a], [b]) => a - b).map(([code, names]) => [String(code), names.join(', ')]);
    return [
        'Usage: nomad-deploy <command> [jobspec...] [--flags]',
        section('Commands', Object.entries(model_command/* COMMANDS */.L)),
        section('Flags', ['help', 'version'].flatMap(flagRow)),
        section('Exit codes', meanings),
        "For a command's flags and examples, run: nomad-deploy <command> --help",
    ];
}
function commandHelp(command) {
    const examples = EXAMPLES[command].map(([purpose, args]) => `  # ${purpose}\n  nomad-deploy ${command} ${args}`);
    const takesStages = command === 'deploy' || command === 'plan';
    const topics = inputs_topics/* TOPICS */.p.map((topic) => ({
        title: topic.title,
        rows: (0,inputs_topics/* inputsOf */.V)(topic, command)
            .flatMap((name) => (name === 'jobspec' && takesStages ? [name, 'then'] : name))
            .flatMap(flagRow),
    })).toSpliced(-1, 0, { title: 'Get the results', rows: OUTPUT_FLAGS.flatMap(flagRow) });
    const indent = indentOf(topics.flatMap(({ rows }) => rows));
    return [
        `Usage: nomad-deploy ${command} [jobspec...] [--flags]`,
        wrap(`${model_command/* COMMANDS */.L[command]}.`, 0),
        `Examples:\n${examples.join('\n')}`,
        'A flag with "..." can be repeated. A jobspec of "-" is standard input.',
        ...topics.filter(({ rows }) => rows.length > 0).map(({ title, rows }) => section(title, rows, indent)),
    ];
}
/** An input that needs GitHub has no flag, and so no row. */
function flagRow(name) {
    const flag = FLAGS[name];
    if (!flag)
        return [];
    const fallback = [flag.env && `$${flag.env}`, flag.kind !== 'boolean' && flag.default].filter(Boolean).join(', else ');
    return [[`--${name}${PLACEHOLDERS[flag.kind]}`, flag.help + (fallback ? ` (default: ${fallback})` : '')]];
}
function section(title, rows, indent = indentOf(rows)) {
    return [`${title}:`, ...rows.map(([name, help]) => `  ${name}`.padEnd(indent) + wrap(help, indent))].join('\n');
}
function indentOf(rows) {
    return Math.max(...rows.map(([name]) => name.length)) + 4;
}
function wrap(text, indent) {
    const lines = text.replaceAll('`', '').match(new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)`, 'g')) ?? [];
    return lines.join(`\n${' '.repeat(indent)}`);
}

// EXTERNAL MODULE: ./lib/jobspec/limits.js
var limits = __webpack_require__(650);
// EXTERNAL MODULE: ./lib/support/text.js
var support_text = __webpack_require__(5340);
;// CONCATENATED MODULE: ./lib/hosts/terminal/jobspecs.js
// The jobspecs of a command line: the words that belong to no flag, and standard input.





const JOBSPEC_COMMANDS = ['deploy', 'plan'];
/** Refuses a word that was not meant as a jobspec, before the step can quote it as a missing file. */
function refuseStrayWords({ raw, words }) {
    const folder = raw['working-directory']?.trim() || '.';
    const takesIds = !JOBSPEC_COMMANDS.includes(raw.command ?? '');
    for (const word of words) {
        const problem = isJobspec(word.value, folder) ? undefined : problemOf(word, takesIds);
        if (problem)
            throw new errors/* UserError */.yo(problem);
    }
}
/** It gives undefined for a word that may be a file's name with a typing error, which the step reports better. */
function problemOf({ value, position, follows }, takesIds) {
    if (follows) {
        const idHint = takesIds ? ' To name a job by its ID, use --job.' : '';
        return `Argument ${position} follows --${follows}, and is no jobspec. Put quotes around a value with spaces, and repeat the flag for each item.${idHint}`;
    }
    if (value.includes('='))
        return `Argument ${position} is no jobspec. For a variable, write --var name=value.`;
    if (!takesIds || /[/\\]/.test(value))
        return undefined;
    const id = /^[\w.-]+$/.test(value) ? value : `'${value}'`;
    return `There is no jobspec file "${value}". To name a job by its ID, use --job ${id}.`;
}
/** A file, or what is written as a file's name, a glob of paths, a list of files, or a jobspec's text. */
function isJobspec(word, folder) {
    return (/^(-|-{3,}|!.*|\[.*\])$|\.(nomad|hcl|json)[*}]?$|\/.*[*?{[]|[*?].*\/|\{\s|^\s*\{"/is.test(word) ||
        word.trim() === '' ||
        (0,external_node_fs_.existsSync)((0,external_node_path_.resolve)(folder, word)));
}
/** It stops reading at the limit, since a pipe may be endless. */
async function readStandardInput(input) {
    const chunks = [];
    let bytes = 0;
    for await (const chunk of input) {
        bytes += chunk.length;
        if (bytes > limits/* MAX_BYTES */.zx) {
            throw new errors/* UserError */.yo(`Standard input is larger than the limit of ${limits/* MAX_BYTES */.zx / 2 ** 20} MB for a jobspec.`);
        }
        chunks.push(chunk);
    }
    return (0,support_text/* decodeText */.g7)(Buffer.concat(chunks), 'Standard input');
}

// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(7975);
// EXTERNAL MODULE: ./lib/support/time.js
var time = __webpack_require__(2906);
;// CONCATENATED MODULE: ./lib/hosts/terminal/log.js


const COLOURS = { error: 'red', warning: 'yellow', notice: 'cyan' };
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[2K';
/** It writes plain lines to a pipe. On a terminal it adds colour, and one live line below the log. */
function terminalLog(out) {
    const { env, stderr } = process;
    const isTerminal = (stream) => stream.isTTY && env.TERM !== 'dumb';
    const paint = (stream, colour, text) => isTerminal(stream) && !env.NO_COLOR ? (0,external_node_util_.styleText)(colour, text, { validateStream: false }) : text;
    const waits = new Map();
    function draw() {
        const [first] = waits.values();
        if (first === undefined)
            return;
        const frame = SPINNER[Math.floor(performance.now() / FRAME_MS) % SPINNER.length] ?? '';
        const line = `${(0,time/* elapsed */.vk)(performance.now())} ${waits.size > 1 ? `(${waits.size} jobs) ` : ''}${first}`.slice(0, Math.max(10, (out.columns || 80) - 3));
        out.write(`${ERASE_LINE}${paint(out, 'cyan', frame)} ${paint(out, 'dim', line)}`);
    }
    function write(stream, text) {
        if (waits.size > 0)
            out.write(ERASE_LINE);
        stream.write(`${text}\n`);
        draw();
    }
    if (isTerminal(out))
        setInterval(draw, FRAME_MS).unref();
    // A reader that has had enough, such as `head`, must not end the deploy.
    for (const stream of [process.stdout, stderr])
        stream.on('error', () => { });
    return {
        info: (line, isGoodNews) => write(out, isGoodNews ? paint(out, 'green', line) : line),
        annotate: (level, text) => write(stderr, `${paint(stderr, COLOURS[level], `${level}:`)} ${text.replaceAll('\n', '\n  ')}`),
        group: (title, lines) => write(out, [
            paint(out, 'bold', title),
            ...(lines.some(Boolean) ? lines : []).map((line) => `  ${paint(out, 'dim', '|')} ${line}`),
        ].join('\n')),
        waiting(job, line) {
            if (!isTerminal(out))
                return;
            if (waits.size > 0)
                out.write(ERASE_LINE);
            if (line === undefined)
                waits.delete(job);
            else
                waits.set(job, line);
            draw();
        },
    };
}

;// CONCATENATED MODULE: ./lib/hosts/terminal/main.js

















async function main(args) {
    const onSecrets = (0,crash/* guardAgainstCrashes */.i)((message) => process.stderr.write(`error: ${message}\n`));
    const line = await prepare(args).catch((error) => {
        const help = ['nomad-deploy', commandNamed(args[0]), '--help'].filter(Boolean).join(' ');
        process.stderr.write(`error: ${(0,errors/* messageOf */.bD)(error)}\nFor help, run: ${help}\n`);
    });
    if (!line)
        return USAGE_EXIT_CODE;
    const { raw, own } = line;
    if (own.help || own.version) {
        process.stdout.write(`${own.help ? helpText(line.helpFor) : VERSION}\n`);
        return 0;
    }
    const { env } = process;
    const out = own.json ? process.stderr : process.stdout;
    const log = terminalLog(out);
    const report = await (0,engine/* runStep */.e)(raw, {
        env,
        workspace: env.GITHUB_WORKSPACE || env.CI_PROJECT_DIR || process.cwd(),
        isUntrusted: (0,workflow_event/* isUntrusted */.f)(env),
        isPublic: (0,visibility/* isPublicRun */.v)(env),
        cancellation: (0,hosts_process/* cancellationBySignal */.t$)(() => process.exit(model_status/* STATUSES */.f.cancelled.exitCode)),
        // The step's time counts from the start of the process.
        startedAt: 0,
        listener: (event) => (0,report_log/* logEvent */.$)(log, event),
        commandLineOf: (next) => commandLineOf(next, raw, env),
        onSecrets,
        drained: () => (0,hosts_process/* drained */.oB)(out),
    });
    const file = own['results-file'] ? (0,external_node_path_.resolve)(own['results-file']) : null;
    const outputs = (0,report_outputs/* outputsOf */.Yz)(report, file);
    try {
        if (file)
            (0,external_node_fs_.writeFileSync)(file, JSON.stringify(outputs.results));
        if (own.dotenv)
            writeDotenv(own.dotenv, outputs, report.reporter);
    }
    finally {
        (0,report_log/* logResults */.l)(log, report);
    }
    if (own.json)
        process.stdout.write(`${JSON.stringify(outputs, null, 2)}\n`);
    return model_status/* STATUSES */.f[outputs.status].exitCode;
}
function writeDotenv(path, outputs, reporter) {
    const { text, omitted } = renderDotenv(outputs);
    (0,external_node_fs_.writeFileSync)(path, text);
    if (omitted.length === 0)
        return;
    reporter.warning(`GitLab's size limit leaves these out of the dotenv file: ${omitted.join(', ')}. Use --results-file.`);
}
/** Whatever can be wrong with the command line shows before anything changes in the cluster. */
async function prepare(args) {
    const line = parseCommandLine(args);
    const { raw, own, words } = line;
    refuseStrayWords(line);
    for (const flag of ['dotenv', 'results-file']) {
        const path = own[flag];
        try {
            if (path)
                (0,external_node_fs_.writeFileSync)(path, '', { flag: 'a' });
        }
        catch (error) {
            throw new errors/* UserError */.yo(`--${flag} names a file that cannot be written: ${(0,errors/* messageOf */.bD)(error)}`);
        }
    }
    if (raw.jobspec === '-')
        return { ...line, raw: { ...raw, jobspec: await readStandardInput(process.stdin) } };
    if (words.some(({ value }) => value === '-')) {
        throw new errors/* UserError */.yo('Standard input, "-", must be the only jobspec. Save it to a file to combine it with others.');
    }
    return line;
}


/***/ })

};

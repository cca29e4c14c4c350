// The one list of inputs. action.yml, the CLI's flags and the reference are all made from it.

import { ADDRESS_MODES } from '../model/address.ts'
import { ALLOW_WORDS } from '../model/allow.ts'
import { COMMANDS } from '../model/command.ts'

export interface Input {
  /** A list takes one item a line, or one a flag. */
  kind: 'text' | 'list' | 'boolean' | 'duration' | 'number'
  /** What a boolean takes besides true and false. */
  words?: readonly string[]
  help: string
  default?: string
  /** The variable of Nomad's CLI that stands in where the input is empty. */
  env?: string
  /** It needs GitHub, so the CLI has no such flag. */
  actionOnly?: true
}

// biome-ignore format: a table reads best with one row a line
export const INPUTS = {
  command: { kind: 'text', default: 'deploy', actionOnly: true, help: `One of ${Object.keys(COMMANDS).map((name) => `\`${name}\``).join(', ')}` },
  jobspec: { kind: 'list', help: 'Paths or globs of jobspecs in HCL or JSON, or the text of one jobspec. A `!pattern` line excludes files, and a `---` line starts the next stage. If it is left out, `deploy` with `redeploy` or `secrets` acts on the jobs as they are registered' },
  job: { kind: 'list', help: 'The IDs of the jobs, for a command that needs no jobspec. It also takes patterns such as `web-pr-*`, and `!pattern` lines that exclude. With one jobspec, it gives that job another ID and name' },
  'job-version': { kind: 'number', help: 'The version that `wait` and `promote` judge, or that `revert` takes back. By default, the latest' },
  'to-version': { kind: 'text', help: "The number or tag of the version that `revert` returns a job to. By default, the job's previous release" },
  app: { kind: 'list', help: 'The name of the app that the jobs make up. The step records its releases, so that `status`, `wait`, `promote`, `revert` and `stop` need no `job` or `jobspec`. `status` and `stop` also take patterns such as `shop-pr-*`, and `!pattern` lines that exclude' },
  commit: { kind: 'text', help: "The name of the release in reports and in an app's record. It may be any text, such as a version number. By default, the commit that is checked out, or else the run's commit. In `wait` and `promote`, it names the release to follow" },
  'to-commit': { kind: 'text', help: 'The release that `revert` returns an app to. For a Git commit, a unique prefix is enough. By default, the previous good release' },
  'prune-jobs': { kind: 'boolean', default: 'false', help: "Stop the app's jobs that have left the repository, once the release has succeeded" },
  detach: { kind: 'boolean', default: 'false', help: 'Return as soon as Nomad has accepted the change' },
  timeout: { kind: 'duration', help: "A fixed limit for the whole step. A rollback does not count against it, and explaining a timeout may take 2 s more. By default, the step gives up 15 minutes after the rollout last made progress, or after the job's `progress_deadline` if that is longer" },
  vars: { kind: 'list', help: 'HCL2 variables, as `name=value` lines or a JSON object' },
  'var-files': { kind: 'list', help: 'Paths or globs of files that set HCL2 variables, in HCL or JSON. A later file overrides an earlier one' },
  secrets: { kind: 'list', help: 'Items to write to a Nomad Variable before the jobs are registered, as `NAME=value` lines or a JSON object. The values are masked' },
  'secrets-path': { kind: 'list', help: 'The paths of the variables that get the items of `secrets`, one on each line. By default, `nomad/jobs/JOB`. A step that deploys several jobspecs has to set it' },
  volumes: { kind: 'list', help: 'Paths or globs of volume specifications, as `nomad volume create` takes them. A missing volume is created before the first job that needs it' },
  'working-directory': { kind: 'text', default: '.', help: 'The folder that relative paths start from' },
  'nomad-addr': { kind: 'text', env: 'NOMAD_ADDR', default: 'http://127.0.0.1:4646', help: "The address of Nomad's HTTP API, or `unix:///path`" },
  'nomad-token': { kind: 'text', env: 'NOMAD_TOKEN', help: 'The secret ID of an ACL token' },
  namespace: { kind: 'text', env: 'NOMAD_NAMESPACE', help: 'The namespace of the jobs. A jobspec that names another is refused. `status` and `heal` also take `*` for all namespaces' },
  'create-namespace': { kind: 'boolean', default: 'false', help: "Create a job's namespace if it is missing" },
  region: { kind: 'list', env: 'NOMAD_REGION', help: 'The region of the jobs, or several regions, one on each line. A `---` line starts the next wave' },
  'ca-cert': { kind: 'text', env: 'NOMAD_CACERT', help: "The CA that signed Nomad's certificate, as PEM text or a path" },
  'client-cert': { kind: 'text', env: 'NOMAD_CLIENT_CERT', help: 'The client certificate for mutual TLS, as PEM text or a path' },
  'client-key': { kind: 'text', env: 'NOMAD_CLIENT_KEY', help: 'The key of `client-cert`, as PEM text or a path' },
  'tls-server-name': { kind: 'text', env: 'NOMAD_TLS_SERVER_NAME', help: "The name to expect in Nomad's certificate, such as `server.global.nomad`" },
  'tls-skip-verify': { kind: 'boolean', env: 'NOMAD_SKIP_VERIFY', default: 'false', help: "Accept any certificate as Nomad's, with a warning" },
  headers: { kind: 'list', help: 'Headers for a proxy in front of Nomad, as `Name: value` lines. The values are masked' },
  'auth-method': { kind: 'text', help: "A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`" },
  audience: { kind: 'text', actionOnly: true, help: "The audience of the workflow's OIDC token" },
  'id-token': { kind: 'text', env: 'NOMAD_ID_TOKEN', help: 'The JWT for `auth-method`, in a CI system that hands it out itself' },
  promote: { kind: 'boolean', help: 'Promote canaries once they are healthy and have passed the gates. By default, `revert` does and the other commands do not' },
  'fail-fast': { kind: 'boolean', default: 'false', help: 'Fail the step, and the deployment in Nomad, at the first failure of the new version' },
  bake: { kind: 'duration', help: 'How long the new version must stay healthy before it passes' },
  rollback: { kind: 'boolean', words: ['all'], help: 'If a job fails, times out or is cancelled, take it back and wait for that. With `all`, take back every job that the step has changed. By default, the jobs stay as they are, and only a wrong secret is restored' },
  'rollback-timeout': { kind: 'duration', default: '5m', help: 'How long to wait for a rollback. If the action finishes it in its `post` phase, the limit is at most 4 minutes' },
  redeploy: { kind: 'boolean', words: ['secrets'], help: 'Replace the allocations, or run batch work again, although the jobspec is unchanged. With `secrets`, roll out only the jobs that read an item which changes. By default, the step rolls out the jobs whose tasks would otherwise keep the old value of a secret' },
  'preserve-counts': { kind: 'boolean', help: 'Keep the current count of every group, in place of the one in the jobspec. By default, a count is kept only if scaling has set it, in a group with an enabled `scaling` block' },
  'preserve-resources': { kind: 'boolean', default: 'false', help: "Keep the tasks' current resources, as in `nomad job run`. It needs Nomad 1.11" },
  'policy-override': { kind: 'boolean', default: 'false', help: 'Override soft-mandatory Sentinel policies, as in `nomad job run`' },
  'eval-priority': { kind: 'number', help: "The priority of the evaluation that registering the job creates. By default, the job's own priority" },
  'check-index': { kind: 'number', help: 'Register the job only if it is still at this `job-modify-index`. With `0`, register it only if it does not exist' },
  'reevaluate-interval': { kind: 'duration', default: '15s', help: 'How often a system job that lacks allocations is evaluated again. `0` means never' },
  'log-lines': { kind: 'number', help: "How many lines of a failed task's log to show. With `0`, no task logs are shown at all. By default 50, but in a public repository 0 for a task with secrets that the step cannot mask" },
  'show-values': { kind: 'boolean', default: 'false', help: 'Show the values of env, meta, templates and driver config in `diff`' },
  'prune-services': { kind: 'boolean', help: 'Delete service registrations whose allocation has ended. By default, only `heal` does' },
  port: { kind: 'text', help: 'The label of the port that `address` and `addresses` refer to. By default `http`, or else the label that comes first in the alphabet, in the first group that has ports' },
  'address-mode': { kind: 'text', default: 'auto', help: `How \`address\` is chosen: ${ADDRESS_MODES.map((name) => `\`${name}\``).join(', ')}` },
  'advertise-address': { kind: 'list', help: 'A stable host or host:port to give as `address`. With several jobs, write a `JOB=value` line for each' },
  probe: { kind: 'list', help: 'Check that `address` answers: `tcp` for a connection, or a path for an HTTP request. With several jobs, write a `JOB=value` line for each' },
  'probe-expect': { kind: 'text', help: 'Text that the body of an HTTP `probe` must contain' },
  'probe-timeout': { kind: 'duration', default: '30s', help: 'How long `probe` keeps trying' },
  'probe-success-rate': { kind: 'text', help: 'The share of requests that must pass `probe` at each address, such as `99%`. The step sends at least 100, and counts until the end of `bake`' },
  'probe-headers': { kind: 'list', help: 'Headers for an HTTP `probe`, as `Name: value` lines. The values are masked, except that of `Host`, which is also used as the name for TLS' },
  verify: { kind: 'list', help: 'A bash command that must exit 0. It runs before the promotion if canaries wait for one, and otherwise after the rollout. With several jobs, write a `JOB=command` line for each' },
  'verify-job': { kind: 'list', help: 'The ID of a parameterized job that is dispatched after `verify`, and must succeed. With several jobs, write a `JOB=ID` line for each' },
  meta: { kind: 'list', help: 'Metadata for `dispatch`, as `name=value` lines or a JSON object' },
  payload: { kind: 'text', help: 'The payload for `dispatch`, as text' },
  'payload-file': { kind: 'text', help: 'A file that holds the payload for `dispatch`' },
  purge: { kind: 'boolean', default: 'false', help: "With `stop`, also remove the jobs from Nomad's state. With `app`, remove the app's secrets and its record too" },
  allow: { kind: 'list', help: `The refusals to override, one word on each line or separated by commas: ${Object.keys(ALLOW_WORDS).map((word) => `\`${word}\``).join(', ')}` },
  'dry-run': { kind: 'boolean', default: 'false', help: 'Say what would be done, and write nothing' },
  comment: { kind: 'boolean', default: 'false', actionOnly: true, help: 'Keep the plan or the result in a pull request comment: one for the app, or without `app` one for each job' },
  'github-token': { kind: 'text', actionOnly: true, help: "The token for `comment`. By default, the workflow's own token" },
} as const satisfies Record<string, Input>

export type InputName = keyof typeof INPUTS

export const INPUT_NAMES = Object.keys(INPUTS) as InputName[]

/** Inputs as they were typed. Empty means left out, because a composite action passes `''` for those. */
export type RawInputs = Partial<Record<InputName, string>>

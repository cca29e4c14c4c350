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
  jobspec: { kind: 'list', help: "Paths or globs of HCL or JSON jobspecs, or one jobspec's text. A `!pattern` line excludes files, and a `---` line starts the next stage. Left out, `deploy` with `redeploy` or `secrets` acts on what runs now" },
  job: { kind: 'list', help: 'Job IDs, for the commands that need no jobspec. They take patterns such as `web-pr-*` too, and `!pattern` lines. With one jobspec, the ID and name to give its job' },
  'job-version': { kind: 'number', help: 'The version that `wait` and `promote` judge, or that `revert` takes back. Left out, the latest' },
  'to-version': { kind: 'text', help: 'The version number or tag that `revert` returns to. Left out, the previous release' },
  app: { kind: 'list', help: "The name of the app that the jobs make up. Its releases are recorded, and `status`, `wait`, `promote`, `revert` and `stop` then need no `job` or `jobspec`. `status` and `stop` take patterns such as `shop-pr-*` too, and `!pattern` lines" },
  commit: { kind: 'text', help: "What the release is called in reports and in an app's record: any text, such as a version number. Left out, the commit that is checked out, else the run's" },
  'to-commit': { kind: 'text', help: "The app's release that `revert` returns to; a unique prefix of a Git commit is enough. Left out, the previous release" },
  'prune-jobs': { kind: 'boolean', default: 'false', help: "Stop the app's jobs that have left the repository, once the release has succeeded" },
  detach: { kind: 'boolean', default: 'false', help: 'Return as soon as Nomad has accepted the change' },
  timeout: { kind: 'duration', help: "Bound on the step, but not on a rollback; diagnosis gets 2 s more. Left out, 15 minutes since the rollout last made progress, or the job's `progress_deadline` if that is longer" },
  vars: { kind: 'list', help: 'HCL2 variables, as `name=value` lines or a JSON object' },
  'var-files': { kind: 'list', help: 'Paths or globs of files of HCL2 variables, in HCL or JSON; later ones win' },
  secrets: { kind: 'list', help: 'Items to write to a Nomad Variable before the deploy, as `NAME=value` lines or a JSON object; masked' },
  'secrets-path': { kind: 'list', help: 'The paths of the variables that get those items, one a line. Left out, `nomad/jobs/JOB`; several jobs need it' },
  volumes: { kind: 'list', help: 'Paths or globs of volume specifications, as `nomad volume create` takes them. A missing volume is created before the first job that needs it' },
  'working-directory': { kind: 'text', default: '.', help: 'The base of relative paths' },
  'nomad-addr': { kind: 'text', env: 'NOMAD_ADDR', default: 'http://127.0.0.1:4646', help: "The address of Nomad's HTTP API, or `unix:///path`" },
  'nomad-token': { kind: 'text', env: 'NOMAD_TOKEN', help: 'The secret ID of an ACL token' },
  namespace: { kind: 'text', env: 'NOMAD_NAMESPACE', help: 'The namespace, where the jobspec names none; `status` and `heal` take `*`' },
  'create-namespace': { kind: 'boolean', default: 'false', help: "Create a job's namespace if it is missing" },
  region: { kind: 'list', env: 'NOMAD_REGION', help: 'The region, or several, one a line. A `---` line starts the next wave' },
  'ca-cert': { kind: 'text', env: 'NOMAD_CACERT', help: "The CA that signed Nomad's certificate, as PEM text or a path" },
  'client-cert': { kind: 'text', env: 'NOMAD_CLIENT_CERT', help: 'The client certificate for mutual TLS, as PEM text or a path' },
  'client-key': { kind: 'text', env: 'NOMAD_CLIENT_KEY', help: 'The key of `client-cert`, as PEM text or a path' },
  'tls-server-name': { kind: 'text', env: 'NOMAD_TLS_SERVER_NAME', help: "The name to expect in Nomad's certificate, such as `server.global.nomad`" },
  'tls-skip-verify': { kind: 'boolean', env: 'NOMAD_SKIP_VERIFY', default: 'false', help: "Accept any certificate as Nomad's, with a warning" },
  headers: { kind: 'list', help: '`Name: value` lines for a proxy in front of Nomad; masked' },
  'auth-method': { kind: 'text', help: "A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`" },
  audience: { kind: 'text', actionOnly: true, help: "The audience of the workflow's OIDC token" },
  'id-token': { kind: 'text', env: 'NOMAD_ID_TOKEN', help: 'The JWT for `auth-method`, where the CI system hands it out itself' },
  promote: { kind: 'boolean', help: 'Promote canaries once they are healthy. Left out, only `revert` does' },
  'fail-fast': { kind: 'boolean', default: 'false', help: 'Fail the rollout, in Nomad too, at the first failure of this version' },
  bake: { kind: 'duration', help: 'How long the version must stay well after it is healthy' },
  rollback: { kind: 'boolean', words: ['all'], help: 'On failure, timeout or cancellation, take back the job that failed and wait for that. `all` takes back every job that the step changed. Left out, only a wrong secret is restored' },
  'rollback-timeout': { kind: 'duration', default: '5m', help: 'Bound on the rollback; at most 4 minutes where the action finishes it in `post`' },
  redeploy: { kind: 'boolean', words: ['secrets'], help: 'Replace the allocations, or run batch work again, although the jobspec is unchanged. `secrets` rolls out only the jobs that read an item which changes. Left out, those whose tasks would otherwise keep the old value' },
  'preserve-counts': { kind: 'boolean', help: 'Keep the counts that an autoscaler or an operator set. Left out, only those that scaling has set in a group with an enabled `scaling` block' },
  'preserve-resources': { kind: 'boolean', default: 'false', help: "Keep the tasks' current resources, as in `nomad job run`; needs Nomad 1.11" },
  'policy-override': { kind: 'boolean', default: 'false', help: 'Override soft-mandatory Sentinel policies, as in `nomad job run`' },
  'eval-priority': { kind: 'number', help: "The priority of the evaluation that registering creates. Left out, the job's" },
  'check-index': { kind: 'number', help: 'Register only if the job is still at this `job-modify-index`; `0`, only if it does not exist' },
  'reevaluate-interval': { kind: 'duration', default: '15s', help: 'How often a system job that lacks allocations is evaluated again; `0` never' },
  'log-lines': { kind: 'number', help: "Lines of a failed task's logs to show; `0` shows no task logs at all. Left out, 50, but 0 in a public repository for a task with secrets that the step cannot mask" },
  'show-values': { kind: 'boolean', default: 'false', help: 'Show the values of env, meta, templates and driver config in `diff`' },
  'prune-services': { kind: 'boolean', help: 'Delete orphaned service registrations. Left out, only `heal` does' },
  port: { kind: 'text', help: 'The port label that `address` and `addresses` refer to. Left out, `http`, else the alphabetically first of the first group with ports' },
  'address-mode': { kind: 'text', default: 'auto', help: `How \`address\` is chosen: ${ADDRESS_MODES.map((name) => `\`${name}\``).join(', ')}` },
  'advertise-address': { kind: 'list', help: 'A stable host or host:port for `address`. `JOB=value` lines hold for the named jobs only' },
  probe: { kind: 'list', help: '`tcp`, or an HTTP path, that `address` must answer. `JOB=value` lines hold for the named jobs only' },
  'probe-expect': { kind: 'text', help: 'Text that the body of an HTTP `probe` must contain' },
  'probe-timeout': { kind: 'duration', default: '30s', help: 'How long `probe` keeps trying' },
  'probe-success-rate': { kind: 'text', help: "The share of each address's requests that must pass `probe`, such as `99%`. They are counted all through `bake`, and at least 100" },
  'probe-headers': { kind: 'list', help: "`Name: value` lines for an HTTP `probe`; masked, but for `Host`, which is also the TLS name" },
  verify: { kind: 'list', help: 'A shell command that must exit 0, before the promotion or else after the rollout. `JOB=command` lines hold for the named jobs only' },
  'verify-job': { kind: 'list', help: 'The ID of a parameterized job whose run must succeed, after `verify`. `JOB=ID` lines hold for the named jobs only' },
  meta: { kind: 'list', help: 'Metadata for `dispatch`, as `name=value` lines or a JSON object' },
  payload: { kind: 'text', help: 'The payload for `dispatch`, as text' },
  'payload-file': { kind: 'text', help: 'A file that holds the payload for `dispatch`' },
  purge: { kind: 'boolean', default: 'false', help: "With `stop`, also remove the job from Nomad's state, and an app's secrets and record" },
  allow: { kind: 'list', help: `The refusals to go past, one word a line or with commas: ${Object.keys(ALLOW_WORDS).map((word) => `\`${word}\``).join(', ')}` },
  'dry-run': { kind: 'boolean', default: 'false', help: 'Say what would be done, and write nothing' },
  comment: { kind: 'boolean', default: 'false', actionOnly: true, help: 'Keep the plan or the result in one pull request comment per job' },
  'github-token': { kind: 'text', actionOnly: true, help: "The token for `comment`. Left out, the workflow's" },
} as const satisfies Record<string, Input>

export type InputName = keyof typeof INPUTS

export const INPUT_NAMES = Object.keys(INPUTS) as InputName[]

/** Inputs as they were typed. Empty means left out, because a composite action passes `''` for those. */
export type RawInputs = Partial<Record<InputName, string>>

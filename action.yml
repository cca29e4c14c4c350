# Written by `npm run reference`. Defaults live in the code, because a composite action passes '' for what its
# caller left out.
name: nomad-deploy
description: Deploy a HashiCorp Nomad job, wait for the rollout, and get the true verdict and addresses that work
branding:
  icon: upload-cloud
  color: green
inputs:
  command:
    description: "One of `deploy`, `plan`, `wait`, `promote`, `status`, `revert`, `dispatch`, `stop`, `heal`. Default: `deploy`."
  jobspec:
    description: Paths or globs of HCL or JSON jobspecs, or one jobspec's text. A `!pattern` line excludes files, and a `---` line starts the next stage. Left out, `deploy` with `redeploy` or `secrets` acts on what runs now.
  job:
    description: Job IDs, for the commands that need no jobspec. They take patterns such as `web-pr-*` too, and `!pattern` lines. With one jobspec, the ID and name to give its job.
  job-version:
    description: The version that `wait` and `promote` judge, or that `revert` takes back. Left out, the latest.
  to-version:
    description: The version number or tag that `revert` returns to. Left out, the previous release.
  app:
    description: The name of the app that the jobs make up. Its releases are recorded, and `status`, `wait`, `promote`, `revert` and `stop` then need no `job` or `jobspec`. `status` and `stop` take patterns such as `shop-pr-*` too, and `!pattern` lines.
  commit:
    description: "What the release is called in reports and in an app's record: any text, such as a version number. Left out, the commit that is checked out, else the run's."
  to-commit:
    description: The app's release that `revert` returns to; a unique prefix of a Git commit is enough. Left out, the previous release.
  prune-jobs:
    description: "Stop the app's jobs that have left the repository, once the release has succeeded. Default: `false`."
  detach:
    description: "Return as soon as Nomad has accepted the change. Default: `false`."
  timeout:
    description: Bound on the step, but not on a rollback; diagnosis gets 2 s more. Left out, 15 minutes since the rollout last made progress, or the job's `progress_deadline` if that is longer.
  vars:
    description: HCL2 variables, as `name=value` lines or a JSON object.
  var-files:
    description: Paths or globs of files of HCL2 variables, in HCL or JSON; later ones win.
  secrets:
    description: Items to write to a Nomad Variable before the deploy, as `NAME=value` lines or a JSON object; masked.
  secrets-path:
    description: The paths of the variables that get those items, one a line. Left out, `nomad/jobs/JOB`; several jobs need it.
  volumes:
    description: Paths or globs of volume specifications, as `nomad volume create` takes them. A missing volume is created before the first job that needs it.
  working-directory:
    description: "The base of relative paths. Default: `.`."
  nomad-addr:
    description: "The address of Nomad's HTTP API, or `unix:///path`. Default: `NOMAD_ADDR`, else `http://127.0.0.1:4646`."
  nomad-token:
    description: "The secret ID of an ACL token. Default: `NOMAD_TOKEN`."
  namespace:
    description: "The namespace, where the jobspec names none; `status` and `heal` take `*`. Default: `NOMAD_NAMESPACE`."
  create-namespace:
    description: "Create a job's namespace if it is missing. Default: `false`."
  region:
    description: "The region, or several, one a line. A `---` line starts the next wave. Default: `NOMAD_REGION`."
  ca-cert:
    description: "The CA that signed Nomad's certificate, as PEM text or a path. Default: `NOMAD_CACERT`."
  client-cert:
    description: "The client certificate for mutual TLS, as PEM text or a path. Default: `NOMAD_CLIENT_CERT`."
  client-key:
    description: "The key of `client-cert`, as PEM text or a path. Default: `NOMAD_CLIENT_KEY`."
  tls-server-name:
    description: "The name to expect in Nomad's certificate, such as `server.global.nomad`. Default: `NOMAD_TLS_SERVER_NAME`."
  tls-skip-verify:
    description: "Accept any certificate as Nomad's, with a warning. Default: `NOMAD_SKIP_VERIFY`, else `false`."
  headers:
    description: "`Name: value` lines for a proxy in front of Nomad; masked."
  auth-method:
    description: A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`.
  audience:
    description: The audience of the workflow's OIDC token.
  id-token:
    description: "The JWT for `auth-method`, where the CI system hands it out itself. Default: `NOMAD_ID_TOKEN`."
  promote:
    description: Promote canaries once they are healthy. Left out, only `revert` does.
  fail-fast:
    description: "Fail the rollout, in Nomad too, at the first failure of this version. Default: `false`."
  bake:
    description: How long the version must stay well after it is healthy.
  rollback:
    description: On failure, timeout or cancellation, take back the job that failed and wait for that. `all` takes back every job that the step changed. Left out, only a wrong secret is restored.
  rollback-timeout:
    description: "Bound on the rollback; at most 4 minutes where the action finishes it in `post`. Default: `5m`."
  redeploy:
    description: Replace the allocations, or run batch work again, although the jobspec is unchanged. `secrets` rolls out only the jobs that read an item which changes. Left out, those whose tasks would otherwise keep the old value.
  preserve-counts:
    description: Keep the counts that an autoscaler or an operator set. Left out, only those that scaling has set in a group with an enabled `scaling` block.
  preserve-resources:
    description: "Keep the tasks' current resources, as in `nomad job run`; needs Nomad 1.11. Default: `false`."
  policy-override:
    description: "Override soft-mandatory Sentinel policies, as in `nomad job run`. Default: `false`."
  eval-priority:
    description: The priority of the evaluation that registering creates. Left out, the job's.
  check-index:
    description: Register only if the job is still at this `job-modify-index`; `0`, only if it does not exist.
  reevaluate-interval:
    description: "How often a system job that lacks allocations is evaluated again; `0` never. Default: `15s`."
  log-lines:
    description: Lines of a failed task's logs to show; `0` shows no task logs at all. Left out, 50, but 0 in a public repository for a task with secrets that the step cannot mask.
  show-values:
    description: "Show the values of env, meta, templates and driver config in `diff`. Default: `false`."
  prune-services:
    description: Delete orphaned service registrations. Left out, only `heal` does.
  port:
    description: The port label that `address` and `addresses` refer to. Left out, `http`, else the alphabetically first of the first group with ports.
  address-mode:
    description: "How `address` is chosen: `auto`, `allocation`, `public`, `consul`. Default: `auto`."
  advertise-address:
    description: A stable host or host:port for `address`. `JOB=value` lines hold for the named jobs only.
  probe:
    description: "`tcp`, or an HTTP path, that `address` must answer. `JOB=value` lines hold for the named jobs only."
  probe-expect:
    description: Text that the body of an HTTP `probe` must contain.
  probe-timeout:
    description: "How long `probe` keeps trying. Default: `30s`."
  probe-success-rate:
    description: The share of each address's requests that must pass `probe`, such as `99%`. They are counted all through `bake`, and at least 100.
  probe-headers:
    description: "`Name: value` lines for an HTTP `probe`; masked, but for `Host`, which is also the TLS name."
  verify:
    description: A shell command that must exit 0, before the promotion or else after the rollout. `JOB=command` lines hold for the named jobs only.
  verify-job:
    description: The ID of a parameterized job whose run must succeed, after `verify`. `JOB=ID` lines hold for the named jobs only.
  meta:
    description: Metadata for `dispatch`, as `name=value` lines or a JSON object.
  payload:
    description: The payload for `dispatch`, as text.
  payload-file:
    description: A file that holds the payload for `dispatch`.
  purge:
    description: "With `stop`, also remove the job from Nomad's state, and an app's secrets and record. Default: `false`."
  allow:
    description: "The refusals to go past, one word a line or with commas: `outage`, `data-loss`, `shared-service`, `other-namespace`, `secret-mismatch`, `older-run`, `reverted-commit`."
  dry-run:
    description: "Say what would be done, and write nothing. Default: `false`."
  comment:
    description: "Keep the plan or the result in one pull request comment per job. Default: `false`."
  github-token:
    description: The token for `comment`. Left out, the workflow's.
    default: ${{ github.token }}
outputs:
  status:
    description: One of `successful`, `submitted`, `scheduled`, `awaiting-promotion`, `failed`, `timed-out`, `superseded`, `unknown`, `cancelled`, `skipped`.
  message:
    description: One line that says why. With `app`, it begins with the app's release.
  job-id:
    description: The job's ID; after `dispatch`, the child's.
  namespace:
    description: The job's namespace.
  job-version:
    description: The version that was registered or judged.
  job-modify-index:
    description: The stored job's `JobModifyIndex`, for `check-index`; `0` in a plan for a new job.
  eval-id:
    description: The evaluation that the change started.
  ui-url:
    description: The job's page in Nomad's UI.
  exit-code:
    description: "`0` for successful batch work; the failing task's code where it has one; else empty."
  changed:
    description: "`true` when the step made a new version, or dispatched, stopped or healed the job; for `plan` and `dry-run`, when there is something to change."
  changed-jobs:
    description: "JSON: the IDs of the jobs whose `changed` is true, in input order."
  deployment-id:
    description: This version's deployment; empty with `detach` and where the job has none.
  deployment-status:
    description: Nomad's own status of that deployment.
  allocations:
    description: 'JSON: `[{id, name, group, node, status, healthy, ports: {label: "host:port"}}]`, of this version, without superseded and rescheduled ones, or those that a rollback has ended.'
  addresses:
    description: "JSON: `[\"host:port\"]`, each running allocation's own, for `port`."
  address:
    description: The best single address.
  address-stable:
    description: "`true` when both the host and the port of `address` survive a reschedule."
  services:
    description: "JSON: `[{name, provider, id, address, dnsName, allocId}]`, live ones only; `dnsName` for Consul's."
  orphaned-services:
    description: "JSON: `[{name, id, allocId, jobId, address, pruned}]`, over all jobs of the step."
  rolled-back-to:
    description: The earlier version that `auto_revert`, `rollback` or `revert` went back to. Where the step did not wait for that, it may still be rolling out.
  diff:
    description: The plan, as text; for `status`, the drift.
  commit:
    description: The commit of the app's release that runs when the step ends.
  releases:
    description: "JSON, newest first: the app's `[{commit, actor, runUrl, time, status, jobs}]`, where `jobs` are IDs."
  removed-jobs:
    description: "JSON: the IDs of the app's jobs that have left the repository, whether or not they were stopped."
  apps:
    description: "JSON, red ones first: `[{name, namespace, commit, status, time, message}]`, from `status` or `stop` of a list or a pattern of apps."
  results:
    description: "JSON: one object a job, in input order, keyed by the names above but `changed-jobs`, `apps` and the app's three, with native values, the job's `region`, a system job's `coverage`, an app's `drift`, and `probe: {requests, failures}` after `probe-success-rate`."
  results-file:
    description: The path of a file that holds `results` whole, for when the runner's size limit cuts an output short.
runs:
  using: node24
  main: dist/index.js
  post: dist/post.js

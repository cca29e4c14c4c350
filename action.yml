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
    description: Paths or globs of jobspecs in HCL or JSON, or the text of one jobspec. A `!pattern` line excludes files, and a `---` line starts the next stage. If it is left out, `deploy` with `redeploy` or `secrets` acts on the jobs as they are registered.
  job:
    description: The IDs of the jobs, for a command that needs no jobspec. It also takes patterns such as `web-pr-*`, and `!pattern` lines that exclude. With one jobspec, it gives that job another ID and name.
  job-version:
    description: The version that `wait` and `promote` judge, or that `revert` takes back. By default, the latest.
  to-version:
    description: The number or tag of the version that `revert` returns a job to. By default, the job's previous release.
  app:
    description: The name of the app that the jobs make up. The step records its releases, so that `status`, `wait`, `promote`, `revert` and `stop` need no `job` or `jobspec`. `status` and `stop` also take patterns such as `shop-pr-*`, and `!pattern` lines that exclude.
  commit:
    description: The name of the release in reports and in an app's record. It may be any text, such as a version number. By default, the commit that is checked out, or else the run's commit. In `wait` and `promote`, it names the release to follow.
  to-commit:
    description: The release that `revert` returns an app to. For a Git commit, a unique prefix is enough. By default, the previous good release.
  prune-jobs:
    description: "Stop the app's jobs that have left the repository, once the release has succeeded. Default: `false`."
  detach:
    description: "Return as soon as Nomad has accepted the change. Default: `false`."
  timeout:
    description: A fixed limit for the whole step. A rollback does not count against it, and explaining a timeout may take 2 s more. By default, the step gives up 15 minutes after the rollout last made progress, or after the job's `progress_deadline` if that is longer.
  vars:
    description: HCL2 variables, as `name=value` lines or a JSON object.
  var-files:
    description: Paths or globs of files that set HCL2 variables, in HCL or JSON. A later file overrides an earlier one.
  secrets:
    description: Items to write to a Nomad Variable before the jobs are registered, as `NAME=value` lines or a JSON object. The values are masked.
  secrets-path:
    description: The paths of the variables that get the items of `secrets`, one on each line. By default, `nomad/jobs/JOB`. A step that deploys several jobspecs has to set it.
  volumes:
    description: Paths or globs of volume specifications, as `nomad volume create` takes them. A missing volume is created before the first job that needs it.
  working-directory:
    description: "The folder that relative paths start from. Default: `.`."
  nomad-addr:
    description: "The address of Nomad's HTTP API, or `unix:///path`. Default: `NOMAD_ADDR`, else `http://127.0.0.1:4646`."
  nomad-token:
    description: "The secret ID of an ACL token. Default: `NOMAD_TOKEN`."
  namespace:
    description: "The namespace of the jobs. A jobspec that names another is refused. `status` and `heal` also take `*` for all namespaces. Default: `NOMAD_NAMESPACE`."
  create-namespace:
    description: "Create a job's namespace if it is missing. Default: `false`."
  region:
    description: "The region of the jobs, or several regions, one on each line. A `---` line starts the next wave. Default: `NOMAD_REGION`."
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
    description: "Headers for a proxy in front of Nomad, as `Name: value` lines. The values are masked."
  auth-method:
    description: A JWT auth method to log in to with the workflow's OIDC token, instead of using `nomad-token`.
  audience:
    description: The audience of the workflow's OIDC token.
  id-token:
    description: "The JWT for `auth-method`, in a CI system that hands it out itself. Default: `NOMAD_ID_TOKEN`."
  promote:
    description: Promote canaries once they are healthy and have passed the gates. By default, `revert` does and the other commands do not.
  fail-fast:
    description: "Fail the step, and the deployment in Nomad, at the first failure of the new version. Default: `false`."
  bake:
    description: How long the new version must stay healthy before it passes.
  rollback:
    description: If a job fails, times out or is cancelled, take it back and wait for that. With `all`, take back every job that the step has changed. By default, the jobs stay as they are, and only a wrong secret is restored.
  rollback-timeout:
    description: "How long to wait for a rollback. If the action finishes it in its `post` phase, the limit is at most 4 minutes. Default: `5m`."
  redeploy:
    description: Replace the allocations, or run batch work again, although the jobspec is unchanged. With `secrets`, roll out only the jobs that read an item which changes. By default, the step rolls out the jobs whose tasks would otherwise keep the old value of a secret.
  preserve-counts:
    description: Keep the current count of every group, in place of the one in the jobspec. By default, a count is kept only if scaling has set it, in a group with an enabled `scaling` block.
  preserve-resources:
    description: "Keep the tasks' current resources, as in `nomad job run`. It needs Nomad 1.11. Default: `false`."
  policy-override:
    description: "Override soft-mandatory Sentinel policies, as in `nomad job run`. Default: `false`."
  eval-priority:
    description: The priority of the evaluation that registering the job creates. By default, the job's own priority.
  check-index:
    description: Register the job only if it is still at this `job-modify-index`. With `0`, register it only if it does not exist.
  reevaluate-interval:
    description: "How often a system job that lacks allocations is evaluated again. `0` means never. Default: `15s`."
  log-lines:
    description: How many lines of a failed task's log to show. With `0`, no task logs are shown at all. By default 50, but in a public repository 0 for a task with secrets that the step cannot mask.
  show-values:
    description: "Show the values of env, meta, templates and driver config in `diff`. Default: `false`."
  prune-services:
    description: Delete service registrations whose allocation has ended. By default, only `heal` does.
  port:
    description: The label of the port that `address` and `addresses` refer to. By default `http`, or else the label that comes first in the alphabet, in the first group that has ports.
  address-mode:
    description: "How `address` is chosen: `auto`, `allocation`, `public`, `consul`. Default: `auto`."
  advertise-address:
    description: A stable host or host:port to give as `address`. With several jobs, write a `JOB=value` line for each.
  probe:
    description: "Check that `address` answers: `tcp` for a connection, or a path for an HTTP request. With several jobs, write a `JOB=value` line for each."
  probe-expect:
    description: Text that the body of an HTTP `probe` must contain.
  probe-timeout:
    description: "How long `probe` keeps trying. Default: `30s`."
  probe-success-rate:
    description: The share of requests that must pass `probe` at each address, such as `99%`. The step sends at least 100, and counts until the end of `bake`.
  probe-headers:
    description: "Headers for an HTTP `probe`, as `Name: value` lines. The values are masked, except that of `Host`, which is also used as the name for TLS."
  verify:
    description: A bash command that must exit 0. It runs before the promotion if canaries wait for one, and otherwise after the rollout. With several jobs, write a `JOB=command` line for each.
  verify-job:
    description: The ID of a parameterized job that is dispatched after `verify`, and must succeed. With several jobs, write a `JOB=ID` line for each.
  meta:
    description: Metadata for `dispatch`, as `name=value` lines or a JSON object.
  payload:
    description: The payload for `dispatch`, as text.
  payload-file:
    description: A file that holds the payload for `dispatch`.
  purge:
    description: "With `stop`, also remove the jobs from Nomad's state. With `app`, remove the app's secrets and its record too. Default: `false`."
  allow:
    description: "The refusals to override, one word on each line or separated by commas: `outage`, `data-loss`, `shared-service`, `other-namespace`, `secret-mismatch`, `older-run`, `reverted-commit`."
  dry-run:
    description: "Say what would be done, and write nothing. Default: `false`."
  comment:
    description: "Keep the plan or the result in a pull request comment: one for the app, or without `app` one for each job. Default: `false`."
  github-token:
    description: The token for `comment`. By default, the workflow's own token.
    default: ${{ github.token }}
outputs:
  status:
    description: One of `successful`, `submitted`, `scheduled`, `awaiting-promotion`, `failed`, `timed-out`, `superseded`, `unknown`, `cancelled`, `skipped`.
  message:
    description: One line that gives the reason for the status. With `app`, it begins with the release that runs.
  job-id:
    description: The job's ID. After `dispatch`, the ID of the run.
  namespace:
    description: The job's namespace.
  job-version:
    description: The version that was registered or judged.
  job-modify-index:
    description: The stored job's `JobModifyIndex`, to pass as `check-index`. It is `0` in the plan of a new job.
  eval-id:
    description: The evaluation that the change started.
  ui-url:
    description: The job's page in Nomad's UI.
  exit-code:
    description: "`0` for batch work that succeeded, or the exit code of the task that failed. Otherwise it is empty."
  changed:
    description: "`true` if the step made a new version of the job, or dispatched, stopped or healed it. For `plan` and `dry-run`, `true` if there is something to change."
  changed-jobs:
    description: "JSON: the IDs of the jobs whose `changed` is true, in input order."
  deployment-id:
    description: This version's deployment. It is empty with `detach`, and if the job has no deployment.
  deployment-status:
    description: Nomad's own status of that deployment.
  allocations:
    description: 'JSON: the allocations of this version, as `[{id, name, group, node, status, healthy, ports: {label: "host:port"}}]`. Those that were replaced, rescheduled or ended by a rollback are left out.'
  addresses:
    description: 'JSON: the own address of each running allocation, on `port`, as `["host:port"]`.'
  address:
    description: One `host:port` at which the job can be reached, chosen by `address-mode`.
  address-stable:
    description: "`true` when both the host and the port of `address` survive a reschedule."
  services:
    description: "JSON: the live service registrations, as `[{name, provider, id, address, dnsName, allocId}]`. Only those in Consul have a `dnsName`."
  orphaned-services:
    description: "JSON: the registrations whose allocation has ended, for all jobs of the step, as `[{name, id, allocId, jobId, address, pruned}]`."
  rolled-back-to:
    description: The earlier version that `auto_revert`, `rollback` or `revert` went back to. If the step did not wait for that version, it may still be rolling out.
  diff:
    description: The plan, as text. For `status`, what someone has changed by hand.
  commit:
    description: The commit of the app's release that runs when the step ends.
  releases:
    description: "JSON: the app's releases, newest first, as `[{commit, actor, runUrl, time, status, jobs}]`. `jobs` has IDs, and `status` is `under-way` for a release whose step has not ended."
  removed-jobs:
    description: "JSON: the IDs of the app's jobs that have left the repository, whether or not they were stopped."
  apps:
    description: "JSON: a row for each app, red ones first, as `[{name, namespace, commit, status, time, message}]`. It is set by a `status` or `stop` of many apps."
  results:
    description: "JSON: one object for each job, in input order. Its keys are the outputs above, except `changed-jobs`, `commit`, `releases`, `removed-jobs` and `apps`, and its values are native JSON. It also has the job's `region`, `coverage` for a system job, `drift` with `app`, and `probe: {requests, failures}` with `probe-success-rate`."
  results-file:
    description: The path of a file that holds `results` whole, for when the runner's size limit cuts an output short.
runs:
  using: node24
  main: dist/index.js
  post: dist/post.js

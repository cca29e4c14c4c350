#!/bin/sh
# What an operator can write around the Nomad CLI in place of the action, as a peer for `traffic`.
# `release.sh JOB...` deploys each JOB.nomad in turn. It fails a deployment at the first crash, sends each canary 100
# requests before it promotes, and takes back the earlier jobs when one fails. With KEY set, it first writes that value
# to the first job's variable, and restores the old one on failure. The jobs must have `auto_revert`.
# With QUICK set, it does not wait for a revert that only stops canaries.
set -eu

version_of() {
  nomad job inspect -t '{{.Version}}' "$1"
}

deployment() {
  nomad job deployments -latest -t "$2" "$1"
}

has_crashed() {
  crashes='{{range .TaskStates}}{{if or .Failed .Restarts}}crashed{{end}}{{end}}'
  nomad job allocs -t "{{range .}}{{if eq .JobVersion $2}}$crashes{{end}}{{end}}" "$1" | grep -q crashed
}

canaries_answer() {
  addresses='{{range .}}{{if eq (index .Tags 0) "canary"}}{{.Address}}:{{.Port}} {{end}}{{end}}'
  for address in $(nomad service info -t "$addresses" "$1"); do
    good=$(curl -s -o /dev/null -w '%{http_code}\n' "http://$address/api/products?[1-100]" | grep -c 200)
    [ "$good" -ge 99 ] || return 1
  done
}

# Follows the job's newest version until its deployment has succeeded, or the version has shown to be bad.
follow() {
  version=$(version_of "$1")
  waiting='{{if and .DesiredCanaries (not .Promoted) (ge .HealthyAllocs .DesiredCanaries)}}-to-promote{{end}}'
  while sleep 1; do
    if has_crashed "$1" "$version"; then return 1; fi
    case $(deployment "$1" "{{.JobVersion}} {{.Status}}{{range .TaskGroups}}$waiting{{end}}") in
      "$version successful") return 0 ;;
      "$version failed"*) return 1 ;;
      "$version running-to-promote")
        canaries_answer "$1" || return 1
        nomad job promote -detach "$1"
        ;;
    esac
  done
}

variable="nomad/jobs/$1"
if [ -n "${KEY:-}" ]; then
  old_key=$(nomad var get -item KEY "$variable")
  nomad var put -force "$variable" "KEY=$KEY"
fi

released=''
for job in "$@"; do
  before=$(version_of "$job")
  nomad job run -detach "$job.nomad"
  if follow "$job"; then
    released="$job=$before $released"
    continue
  fi
  if [ -n "${KEY:-}" ]; then nomad var put -force "$variable" "KEY=$old_key"; fi
  unpromoted=${QUICK:+$(deployment "$job" '{{range .TaskGroups}}{{if and .DesiredCanaries (not .Promoted)}}yes{{end}}{{end}}')}
  nomad deployment fail -detach "$(deployment "$job" '{{.ID}}')"
  if [ -z "$unpromoted" ]; then follow "$job"; fi
  for each in $released; do
    nomad job revert -detach "${each%=*}" "${each#*=}"
    follow "${each%=*}"
  done
  echo 'The release was taken back.'
  exit 1
done

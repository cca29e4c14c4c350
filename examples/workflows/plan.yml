# Keeps one comment for each job on the pull request, which shows what merging it would change.
name: Plan

on: pull_request

permissions:
  contents: read
  pull-requests: write

# Without it, the plan of an older push could overwrite that of a newer one.
concurrency:
  group: plan-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  plan:
    # A pull request from a fork or from Dependabot gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_PLAN_TOKEN }}
          command: plan
          jobspec: deploy/*.nomad.hcl
          # In a pull request, github.sha is a merge commit, for which nobody has built an image.
          vars: image=ghcr.io/acme/web:${{ github.event.pull_request.head.sha }}
          comment: true

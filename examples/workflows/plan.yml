# Keeps one comment on the pull request that shows what merging it would change.
name: Plan

on: pull_request

permissions:
  contents: read
  pull-requests: write

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v1
        with:
          command: plan
          jobspec: deploy/*.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          comment: true

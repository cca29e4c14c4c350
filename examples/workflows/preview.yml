# Gives each pull request a copy of the job, with its address on the pull request, and removes it afterwards.
name: Preview

on:
  pull_request:
    types: [opened, reopened, synchronize, closed]

permissions:
  contents: read
  pull-requests: write

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}

concurrency: preview-${{ github.event.number }}

jobs:
  preview:
    if: github.event.action != 'closed'
    runs-on: ubuntu-latest
    environment:
      name: preview-${{ github.event.number }}
      url: http://${{ steps.deploy.outputs.address }}
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: OWNER/nomad-deploy@v1
        with:
          jobspec: deploy/web.nomad.hcl
          job: web-pr-${{ github.event.number }}
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          address-mode: public
          promote: true
          comment: true

  teardown:
    if: github.event.action == 'closed'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v1
        with:
          command: stop
          job: web-pr-${{ github.event.number }}
          purge: true
          prune-services: true
          comment: true

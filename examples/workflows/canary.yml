# Migrates the database, starts a canary, tests it, and only then replaces the rest.
name: Canary release

on: workflow_dispatch

permissions:
  contents: read

concurrency: deploy

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}
  NOMAD_VAR_image: ghcr.io/acme/web:${{ github.sha }}

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Register the migration
        uses: OWNER/nomad-deploy@v1
        with:
          jobspec: deploy/migrate.nomad.hcl
      - name: Run the migration
        uses: OWNER/nomad-deploy@v1
        with:
          command: dispatch
          job: migrate
          meta: target=latest
      - name: Start the canary
        id: canary
        uses: OWNER/nomad-deploy@v1
        with:
          jobspec: deploy/web.nomad.hcl
          address-mode: allocation
          probe: /health
          rollback: true
      - name: Test the canary
        run: curl --fail "http://$ADDRESS/"
        env:
          ADDRESS: ${{ steps.canary.outputs.address }}
      - name: Promote it
        if: steps.canary.outputs.status == 'awaiting-promotion'
        uses: OWNER/nomad-deploy@v1
        with:
          command: promote
          job: web
          job-version: ${{ steps.canary.outputs.job-version }}
          rollback: true

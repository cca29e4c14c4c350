# Migrates the database, starts a canary, tests it, and only then replaces the rest.
name: Canary release

on: workflow_dispatch

permissions:
  contents: read

concurrency: deploy

jobs:
  release:
    # Only a runner in the cluster's network can reach the canary's own address.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v5
      - name: Migrate, and start the canary
        id: canary
        uses: OWNER/nomad-deploy@v1
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          jobspec: |
            deploy/migrate.nomad.hcl
            ---
            deploy/web.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          secrets: DATABASE_URL=${{ secrets.DATABASE_URL }}
          secrets-path: nomad/jobs/migrate
          address-mode: allocation
          fail-fast: true
          rollback: true
      - name: Test the canary
        run: curl --fail "http://$ADDRESS/"
        env:
          # GitHub evaluates `env` even for a step that it skips, and `fromJSON` fails on an output that was never set.
          ADDRESS: ${{ fromJSON(steps.canary.outputs.results || '[]')[1].address }}
      - name: Promote it
        uses: OWNER/nomad-deploy@v1
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: promote
          job: web
          job-version: ${{ fromJSON(steps.canary.outputs.results || '[]')[1].job-version }}
          rollback: true
      - name: Take back a canary that has failed its test
        if: (failure() || cancelled()) && steps.canary.outcome == 'success' && contains(fromJSON(steps.canary.outputs.changed-jobs || '[]'), 'web')
        uses: OWNER/nomad-deploy@v1
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: revert
          job: web
          job-version: ${{ fromJSON(steps.canary.outputs.results || '[]')[1].job-version }}
          promote: true

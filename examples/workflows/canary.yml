# Migrates the database, starts a canary, tests it, and only then replaces the rest.
name: Canary release

on: workflow_dispatch

permissions:
  contents: read

concurrency: deploy

jobs:
  release:
    # Only a runner in the cluster's network can reach the canary's own address. Any other needs `verify-job`.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v2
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
          probe: /api/products
          probe-success-rate: 99%
          verify: curl --fail "http://$NOMAD_DEPLOY_ADDRESS/"
          fail-fast: true
          promote: true
          rollback: true

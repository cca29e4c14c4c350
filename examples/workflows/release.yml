# Writes the secrets, migrates the database, and then deploys every service. If any of it fails, all is taken back
# but the migration. `app` records the release, for revert-app.yml and drift.yml.
name: Release

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          app: shop
          jobspec: |
            deploy/migrate.nomad.hcl
            ---
            deploy/*.nomad.hcl
          vars: image=ghcr.io/acme/shop:${{ github.sha }}
          secrets: DATABASE_URL=${{ secrets.DATABASE_URL }}
          secrets-path: nomad/jobs/migrate
          fail-fast: true
          promote: true
          rollback: all

# Ships a commit to staging, and to production only if that was green. Each of the two GitHub environments has its own
# NOMAD_TOKEN, and `production` can require an approval.
name: Staging, then production

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  staging:
    runs-on: ubuntu-latest
    environment: staging
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          namespace: staging
          app: shop
          jobspec: deploy/web.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          fail-fast: true
          promote: true
          rollback: all

  production:
    needs: staging
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          namespace: production
          app: shop
          jobspec: deploy/web.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          fail-fast: true
          promote: true
          rollback: all

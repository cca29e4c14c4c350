# Deploys a service with its secret. To rotate the secret, change it in the repository and run this from the Actions tab.
name: Deploy and rotate

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: billing

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/nomad-deploy@v1
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          jobspec: deploy/billing/billing.nomad.hcl
          vars: image=ghcr.io/acme/billing:${{ github.sha }}
          secrets: DATABASE_URL=${{ secrets.BILLING_DATABASE_URL }}
          redeploy: secrets
          fail-fast: true
          promote: true
          rollback: true

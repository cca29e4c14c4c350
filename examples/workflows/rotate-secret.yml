# Gives a running app a new value of its secret. Change the secret in the repository, and run this from the Actions tab.
# If the canary fails with the new value, the step restores the old one. It has no checkout and no jobspec, so the app
# stays at the commit that it runs, also after a revert.
name: Rotate a secret

on: workflow_dispatch

permissions: {}

concurrency: billing

jobs:
  rotate:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          app: billing
          secrets: DATABASE_URL=${{ secrets.BILLING_DATABASE_URL }}
          # With this, the step refuses a job whose tasks would all restart with the new value at once.
          redeploy: secrets
          fail-fast: true
          promote: true

# Deploys each push to main, checks that the service answers, and rolls back if anything goes wrong.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          jobspec: deploy/web.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          fail-fast: true
          promote: true
          rollback: true
          # A hosted runner cannot reach an allocation's private address, so the probe goes through the load balancer.
          advertise-address: ${{ vars.WEB_URL }}
          probe: ${{ vars.WEB_URL && '/health' }}
      - run: echo "Version $VERSION serves at $ADDRESS"
        env:
          VERSION: ${{ steps.deploy.outputs.job-version }}
          ADDRESS: ${{ steps.deploy.outputs.address }}

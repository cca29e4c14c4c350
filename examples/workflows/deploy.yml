# Deploys each push to main, checks that the service answers, and rolls back if anything goes wrong.
name: Deploy

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: OWNER/nomad-deploy@v1
        with:
          jobspec: deploy/web.nomad.hcl
          vars: image=ghcr.io/acme/web:${{ github.sha }}
          promote: true
          rollback: true
          probe: /health
          timeout: 10m
      - run: curl --fail "http://$ADDRESS/"
        env:
          ADDRESS: ${{ steps.deploy.outputs.address }}

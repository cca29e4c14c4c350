# Deploys every service of a monorepo. Each image is pinned in a file of variables, so a service that has not changed
# keeps running as it is.
name: Monorepo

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
          jobspec: |
            services/*/job.nomad.hcl
            !services/sandbox/**
          # Every job gets every file, so each service needs a variable of its own, such as cart_image.
          var-files: |
            services/*/image.vars.hcl
            !services/sandbox/**
          promote: true
          rollback: true
      - name: Announce what was released
        if: steps.deploy.outputs.changed-jobs != '[]'
        run: echo "Released $JOBS"
        env:
          JOBS: ${{ join(fromJSON(steps.deploy.outputs.changed-jobs || '[]'), ', ') }}

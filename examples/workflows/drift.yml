# Fails when a job of the app is unwell, is missing, or was changed by hand. The summary shows the change as a diff.
name: Drift alarm

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

jobs:
  status:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_READ_TOKEN }}
          command: status
          # To watch a whole cluster, set `app: "*"` and `namespace: "*"`.
          app: shop
          # Do not keep trying for 15 minutes if the cluster has no leader.
          timeout: 1m

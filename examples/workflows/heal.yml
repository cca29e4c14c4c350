# Brings back system jobs that have died, and deletes service registrations that have outlived their allocations.
name: Heal

on:
  schedule:
    - cron: "*/15 * * * *"
  workflow_dispatch:

permissions: {}

concurrency: heal

jobs:
  heal:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: heal
          job: "*"
          namespace: "*"
          # End before the next run is due.
          timeout: 5m

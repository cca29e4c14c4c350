# Brings back system jobs that have died, and deletes service registrations that have outlived their allocations.
name: Heal

on:
  schedule:
    - cron: "*/15 * * * *"
  workflow_dispatch:

permissions: {}

concurrency: heal

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}

jobs:
  heal:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v1
        with:
          command: heal
          job: "*"
          namespace: "*"
          timeout: 5m

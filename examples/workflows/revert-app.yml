# Returns every job of the app that release.yml ships to an earlier commit, from the Actions tab.
name: Revert the app

on:
  workflow_dispatch:
    inputs:
      to-commit:
        description: A commit, or the start of one. Left empty, the previous release

permissions: {}

# It has a group of its own, so that it never waits behind the release that it is meant to take back.
concurrency: rollback

jobs:
  revert:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: revert
          app: shop
          to-commit: ${{ inputs.to-commit }}

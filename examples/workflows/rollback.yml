# Returns a job to its previous release, from the Actions tab. A second run goes no further back.
name: Roll back

on:
  workflow_dispatch:
    inputs:
      job:
        description: The job's ID
        required: true
        default: web
      to-version:
        description: A version number or tag. Left empty, the previous release

permissions: {}

# It has a group of its own, so that it never waits behind the deploy that it is meant to take back.
concurrency: rollback

jobs:
  rollback:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: revert
          job: ${{ inputs.job }}
          to-version: ${{ inputs.to-version }}

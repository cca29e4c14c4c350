# Removes a pull request's preview: its jobs, its secrets and its record. A `pull_request` workflow does not run while
# there is a merge conflict, so this one uses `pull_request_target`. That is safe because it checks nothing out.
name: Preview teardown

on:
  pull_request_target:
    types: [closed]

permissions:
  pull-requests: write

concurrency: preview-${{ github.event.number }}

jobs:
  teardown:
    # A pull request from a fork or from Dependabot has no preview.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          command: stop
          # To sweep up previews that were missed, give `shop-pr-*` and a `!shop-pr-N` line for each open pull request.
          app: shop-pr-${{ github.event.number }}
          purge: true
          prune-services: true
          comment: true

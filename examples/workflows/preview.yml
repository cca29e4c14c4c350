# Gives each pull request a copy of the app, with its address on the pull request. preview-teardown.yml removes it.
name: Preview

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency: preview-${{ github.event.number }}

jobs:
  preview:
    # A pull request from a fork or from Dependabot gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-latest
    environment:
      name: preview-${{ github.event.number }}
      url: http://${{ steps.deploy.outputs.address }}
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: OWNER/nomad-deploy@v2
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          app: shop-pr-${{ github.event.number }}
          # The `address` output is that of the first job.
          jobspec: |
            deploy/preview/web.nomad.hcl
            deploy/preview/api.nomad.hcl
          # In a pull request, github.sha is a merge commit, for which nobody has built an image.
          commit: ${{ github.event.pull_request.head.sha }}
          vars: |
            tag=${{ github.event.pull_request.head.sha }}
            suffix=-pr-${{ github.event.number }}
          prune-jobs: true
          address-mode: public
          fail-fast: true
          comment: true

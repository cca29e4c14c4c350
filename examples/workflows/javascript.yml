# Deploys through the JavaScript action in examples/javascript.
name: Deploy through a JavaScript action

on: workflow_dispatch

permissions:
  contents: read

concurrency: deploy

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: ./examples/javascript
        with:
          nomad-addr: ${{ vars.NOMAD_ADDR }}
          nomad-token: ${{ secrets.NOMAD_TOKEN }}
          service: web
      - run: echo "web is $STATUS at $ADDRESS"
        env:
          STATUS: ${{ steps.deploy.outputs.status }}
          ADDRESS: ${{ steps.deploy.outputs.address }}

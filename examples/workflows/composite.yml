# Deploys through the composite action in examples/composite.
name: Deploy through a composite action

on: workflow_dispatch

permissions:
  contents: read

env:
  NOMAD_ADDR: ${{ vars.NOMAD_ADDR }}
  NOMAD_TOKEN: ${{ secrets.NOMAD_TOKEN }}

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: ./examples/composite
        with:
          service: web
      - run: echo "web is $STATUS at $ADDRESS"
        env:
          STATUS: ${{ steps.deploy.outputs.status }}
          ADDRESS: ${{ steps.deploy.outputs.address }}

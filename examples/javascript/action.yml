# An organisation's own JavaScript action, built on the library. Run `npm install && npm run bundle`, and commit dist/.
name: Deploy to our Nomad
description: Deploys one of our services
inputs:
  service:
    description: The name of a jobspec under deploy/
    required: true
  nomad-addr:
    description: The address of Nomad's HTTP API
    required: true
  nomad-token:
    description: The secret ID of an ACL token
outputs:
  status:
    description: The verdict
  address:
    description: Where the service runs
runs:
  using: node24
  main: dist/index.js

# An organisation's own action, with its conventions built in. An input that its caller leaves out arrives empty,
# and empty means the default.
name: Deploy to our Nomad
description: Deploys one of our services
inputs:
  service:
    description: The name of a jobspec under deploy/
    required: true
  nomad-addr:
    description: The address of Nomad's HTTP API
  nomad-token:
    description: The secret ID of an ACL token
  timeout:
    description: Bound on the deploy
  namespace:
    description: The namespace
  comment:
    description: Report on the pull request
  github-token:
    description: The token for the comment
    default: ${{ github.token }}
outputs:
  status:
    description: The verdict
    value: ${{ steps.deploy.outputs.status }}
  address:
    description: Where the service runs
    value: ${{ steps.deploy.outputs.address }}
runs:
  using: composite
  steps:
    - id: deploy
      uses: OWNER/nomad-deploy@v2
      with:
        nomad-addr: ${{ inputs.nomad-addr }}
        nomad-token: ${{ inputs.nomad-token }}
        jobspec: deploy/${{ inputs.service }}.nomad.hcl
        vars: image=ghcr.io/acme/${{ inputs.service }}:${{ github.sha }}
        fail-fast: true
        promote: true
        rollback: true
        timeout: ${{ inputs.timeout }}
        namespace: ${{ inputs.namespace }}
        comment: ${{ inputs.comment }}
        github-token: ${{ inputs.github-token }}

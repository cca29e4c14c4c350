import * as core from '@actions/core'
import { deploy, isGreen } from 'nomad-deploy'

// The library installs no signal handlers, so the action passes the runner's cancellation on.
const cancellation = new AbortController()
process.once('SIGINT', () => cancellation.abort())

const service = core.getInput('service', { required: true })
const { status, message, address } = await deploy({
  nomadAddr: core.getInput('nomad-addr'),
  nomadToken: core.getInput('nomad-token'),
  jobspec: `deploy/${service}.nomad.hcl`,
  vars: { image: `ghcr.io/acme/${service}:${process.env.GITHUB_SHA}` },
  failFast: true,
  promote: true,
  rollback: true,
  signal: cancellation.signal,
  onEvent(event) {
    if (event.type === 'secret') core.setSecret(event.value)
    else if (event.type === 'warning') core.warning(event.text)
    else if (event.type === 'progress') core.info(event.text)
    else if (event.type === 'diagnosis') core.info(`${event.title}\n${event.text}`)
  },
})

core.setOutput('status', status)
core.setOutput('address', address)
if (!isGreen(status)) core.setFailed(message)

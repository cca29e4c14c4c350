// Starts a throw-away Nomad, deploys a small HTTP service through the built action, and fetches a page from it.
import { rmSync } from 'node:fs'
import { startAgent } from '../harness/agent.ts'
import { httpServer, nomadService, plainJobHcl } from '../harness/jobs.ts'
import { startStep } from '../harness/runner.ts'
import { scratchFolder } from '../harness/support.ts'

const scratch = scratchFolder()
process.env.NOMAD_DEPLOY_SCRATCH = scratch
// Ctrl-C reaches the action too, which ends as cancelled; this process stays to clean up.
process.on('SIGINT', () => {})

console.log('Starting a throw-away Nomad on loopback. The first run fetches it.')
const agent = await startAgent()
try {
  console.log(`Deploying two allocations of "hello" to ${agent.address}\n`)
  const jobspec = plainJobHcl('hello', {
    count: 2,
    memory: 128,
    group: nomadService('hello'),
    script: httpServer('Hello from Nomad'),
  })
  const step = startStep({ jobspec, 'nomad-addr': agent.address, probe: '/', timeout: '2m' })
  step.process.stdout?.pipe(process.stdout)
  const { code, outputs } = await step.result
  console.log()
  for (const name of ['status', 'deployment-id', 'addresses', 'address']) console.log(`${name}: ${outputs[name]}`)
  if (code === 0) {
    console.log(`\nGET http://${outputs.address}/ says: ${await (await fetch(`http://${outputs.address}/`)).text()}`)
  }
  process.exitCode = code ?? 1
} finally {
  await agent.stop()
  rmSync(scratch, { recursive: true, force: true })
  console.log('Nomad is stopped, and its files are removed.')
}

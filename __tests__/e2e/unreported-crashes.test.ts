// A task crashes while its client cannot tell the servers. Each test has a cluster of its own, because it breaks it.
import { writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { killNode } from '../../chaos/cluster/processes.ts'
import { endProcess } from '../../harness/agent.ts'
import { startCluster } from '../../harness/cluster.ts'
import { block, checkedService, httpServer, jobHcl } from '../../harness/jobs.ts'
import { startProxy } from '../../harness/proxy.ts'
import { startStep } from '../../harness/runner.ts'
import { scratchFolder, sleep } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, once } from '../support/nomad.ts'

/** The steps' uptime is over before the clients have sent a failed report again. */
const NO_DEPLOYMENT = { max_parallel: 0, min_healthy_time: '5s' }
const TWO_NODES = { clients: { one: {}, two: {} }, serverConfig: 'min_heartbeat_ttl = "3s"\nheartbeat_grace = "8s"' }
const WATCHING = /stays up for|baking/

async function withCluster(options, work) {
  const cluster = await startCluster(options)
  return work(cluster).finally(() => cluster.stop())
}

/** Starts the steps, and gives them once each has seen its tasks run. `crash` makes the tasks of `crashing` jobs exit. */
async function startSteps(address, deploys) {
  const file = `${scratchFolder()}/crash`
  const steps = Object.entries(deploys).map(([id, { inputs, crashing = true, ...job }]) => {
    const script = crashing ? `until [ -e '${file}' ]; do sleep 0.1; done; exit 7` : undefined
    return startStep({ 'nomad-addr': address, timeout: '90s', jobspec: jobHcl(id, { script, ...job }), ...inputs })
  })
  await Promise.all(steps.map((step) => untilLogged(step, WATCHING)))
  return { results: Promise.all(steps.map((step) => step.result)), crash: () => writeFileSync(file, '') }
}

/** Its task restarts at once when the key changes, and crashes with any but the right one. */
function readerJob(group) {
  const data = 'KEY={{ with nomadVar "nomad/jobs/reader" }}{{ .KEY }}{{ end }}'
  return jobHcl('reader', {
    unchecked: true,
    group,
    script: 'test "$KEY" = the-right-key || exit 7; exec sleep 600',
    task: `template {
      data        = ${JSON.stringify(data)}
      destination = "secrets/env"
      env         = true
      splay       = "100ms"
      ${block('wait', { min: '100ms', max: '1s' })}
    }`,
  })
}

function expectCrash(result) {
  expectStatus(expect, result, 'failed')
  expect(result.outputs.message).toMatch(/exit code 7|exited with code 7/i)
}

describe.concurrent('a crash that reaches the servers late', () => {
  test('fails the step after the leader was frozen, and a job that stays up is still green', () =>
    withCluster({ servers: 3, clients: { one: {} } }, async ({ api, servers }) => {
      const address = await api.get('/v1/status/leader')
      const leader = servers.find(({ ports }) => address.endsWith(`:${ports.rpc}`))
      const { results, crash } = await startSteps(servers.find((each) => each !== leader).address, {
        service: { update: NO_DEPLOYMENT },
        baked: { update: { min_healthy_time: '0s' }, inputs: { bake: '5s' } },
        good: { update: NO_DEPLOYMENT, crashing: false },
      })
      leader.process.kill('SIGSTOP')
      crash()
      await sleep(5000)
      leader.process.kill('SIGCONT')

      const [service, baked, good] = await results
      expectCrash(service)
      expectCrash(baked)
      expectStatus(expect, good, 'successful')
      expect(good.warnings).toEqual([])
      expect(await api.get('/v1/job/good/allocations')).toMatchObject([{ ClientStatus: 'running' }])
    }))

  test('fails the step after the only server has restarted', () =>
    withCluster({ clients: { one: {} } }, async ({ servers: [server] }) => {
      const { results, crash } = await startSteps(server.address, { service: { update: NO_DEPLOYMENT } })
      await endProcess(server.process, 'SIGKILL')
      crash()
      await sleep(2000)
      await server.restart()
      expectCrash((await results)[0])
    }))

  test('is never reported by a node that has died, so the step waits for the replacement', () => {
    return withCluster(TWO_NODES, async ({ api, clients }) => {
      const job = { update: NO_DEPLOYMENT, crashing: false, unchecked: true, group: 'reschedule {}' }
      const { results } = await startSteps(api.address, { service: job })
      const [first] = await api.get('/v1/job/service/allocations')
      killNode(clients[first.NodeName].process)

      const [result] = await results
      expectStatus(expect, result, 'successful')
      expect(result.log).toContain(`on ${first.NodeName} did not answer`)
      const running = (await api.get('/v1/job/service/allocations')).filter((each) => each.ClientStatus === 'running')
      expect(running).toMatchObject([{ NodeName: first.NodeName === 'one' ? 'two' : 'one' }])
      expect(result.outputs.allocations).toContain(running[0].ID)
    })
  })

  test('fails a wrong secret, although the node of its only reader has died', () => {
    return withCluster(TWO_NODES, async ({ api, clients }) => {
      const jobspec = readerJob('reschedule {}')
      const deploy = (key) =>
        startStep({ 'nomad-addr': api.address, timeout: '90s', jobspec, secrets: `KEY=${key}`, rollback: 'true' })
          .result
      expectStatus(expect, await deploy('the-right-key'), 'successful')
      const [first] = await api.get('/v1/job/reader/allocations')
      killNode(clients[first.NodeName].process)

      const result = await deploy('a-wrong-key')
      expectCrash(result)
      expect(result.outputs.message).toContain('after variable nomad/jobs/reader changed')
      expect(result.log).toContain(`on ${first.NodeName} did not answer`)
      expect((await api.get('/v1/var/nomad/jobs/reader')).Items).toEqual({ KEY: 'the-right-key' })
      const running = (await api.get('/v1/job/reader/allocations')).filter((each) => each.ClientStatus === 'running')
      expect(running).toMatchObject([{ NodeName: first.NodeName === 'one' ? 'two' : 'one' }])
    })
  })

  test('fails a wrong secret, although only the missing restart shows that a report is late', () =>
    withCluster({ clients: { one: {} } }, async ({ api }) => {
      const jobspec = readerJob(block('restart', { attempts: 2, delay: '1m' }))
      const deploy = (address, key) =>
        startStep({ 'nomad-addr': address, timeout: '90s', jobspec, secrets: `KEY=${key}` }).result
      expectStatus(expect, await deploy(api.address, 'the-right-key'), 'successful')

      // The step sees the allocation as it was for 8 s after the write, as when a client has to send its report again.
      const path = '/v1/job/reader/allocations'
      const before = await api.get(path)
      let reportedAt = 0
      const proxy = await startProxy(api.address, async (call) => {
        if (call.isWrite && call.path.startsWith('/v1/var/')) reportedAt = Date.now() + 8000
        if (call.path !== path || Date.now() >= reportedAt) return call.forward()
        if (!call.query.has('index')) return call.edit(() => before)
        await sleep(reportedAt - Date.now())
        call.url = path
        return call.forward()
      })
      const result = await deploy(proxy.address, 'a-wrong-key').finally(() => proxy.close())
      expectCrash(result)
      expect(result.outputs.message).toContain('after variable nomad/jobs/reader changed')
      expect(await api.get(path)).toMatchObject([{ ID: before[0].ID, TaskStates: { main: { State: 'pending' } } }])
    }))
})

describe.concurrent('a step that waits for a late report when Nomad goes away for good', () => {
  const noLeader = (call) => call.reply(500, 'No cluster leader')
  const withCheck = { group: checkedService('good'), script: httpServer('ok') }
  // Without a deployment, `migrate` sets when Nomad marks the allocation healthy. Here that is after the `timeout`.
  const lateMark = block('migrate', { min_healthy_time: '2m' })

  /** One request of the second look fails, so that the step waits. From then on every request meets `outage`. */
  const deployInto = (outage, job, inputs) =>
    withCluster({ clients: { one: {} } }, async ({ api }) => {
      const isSecondLook = (call) => WATCHING.test(step.log()) && call.path.endsWith('/summary')
      const failOnce = once(isSecondLook, (call) => call.reply(502, 'Bad Gateway'))
      const isHeld = () => step.log().includes('waiting in case')
      const proxy = await startProxy(api.address, (call) => (isHeld() ? outage(call) : failOnce(call)))
      const step = startStep({ 'nomad-addr': proxy.address, timeout: '30s', jobspec: jobHcl('good', job), ...inputs })
      const result = await step.result.finally(() => proxy.close())
      expect(result.log).toContain('waiting in case')
      expect(await api.get('/v1/job/good/allocations')).toMatchObject([{ ClientStatus: 'running' }])
      return result
    })

  test.for([
    ['after a bake', () => {}, { ...withCheck, update: { min_healthy_time: '0s' } }, { bake: '2s' }],
    ['without a deployment', noLeader, { update: NO_DEPLOYMENT, unchecked: true, group: lateMark }, {}],
  ])('is green with a warning at the timeout %s', async ([, outage, job, inputs]) => {
    const result = await deployInto(outage, job, inputs)
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toContainEqual(expect.stringContaining('A crash may not have been reported yet'))
  })

  test('times out where the checks can no longer be read, and Nomad has not judged them', async () => {
    const result = await deployInto(noLeader, {
      ...withCheck,
      update: NO_DEPLOYMENT,
      group: withCheck.group + lateMark,
    })
    expectStatus(expect, result, 'timed-out')
    expect(result.outputs.message).toMatch(/checks of group "app".*No cluster leader/)
  })
})

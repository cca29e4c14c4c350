// Causes that lie outside the job's own allocations. Each runs with the least rights, and without ACLs.
import { writeFileSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, groupHcl, jobHcl } from '../../harness/jobs.ts'
import { freePort } from '../../harness/ports.ts'
import { until } from '../../harness/support.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'
import { releaseHcl, scale } from '../support/running.ts'

/** The loopback interface can have two addresses, and a static port would then fit twice. */
const ONE_ADDRESS = 'client {\nhost_network "one" { cidr = "127.0.0.1/32" }\n}'

const periodic = (more) => block('periodic', { cron: '0 0 1 1 *', ...more })
const status = (t, id = t.id) => t.run({ command: 'status', job: id })

/** Launches a periodic job, and gives the run's ID once its allocation has this status. */
async function launch(t, ClientStatus) {
  const { EvalID } = await t.api.post(`/v1/job/${t.id}/periodic/force`)
  const { JobID } = await t.api.get(`/v1/evaluation/${EvalID}`)
  const path = `/v1/job/${encodeURIComponent(JobID)}/allocations`
  await until('the run', async () => (await t.api.get(path))[0]?.ClientStatus === ClientStatus)
  return JobID
}

describe.for([true, false])('with ACLs: %s', (acl) => {
  const test = withNomad(() => startAgent({ acl, config: ONE_ADDRESS }))

  test.concurrent('a static port names the job that holds it, in a plan and in a deploy', async ({ t }) => {
    const port = await freePort()
    const group = `network {\n${block('port "http"', { static: port, host_network: 'one' })}}`
    await t.run({ jobspec: jobHcl(`${t.id}-old`, { group }) })
    const held = `port ${port} is held by job "${t.id}-old" (allocation`
    expect((await t.run({ command: 'plan', jobspec: jobHcl(t.id, { group }) })).outputs.message).toContain(held)
    const step = t.start({ jobspec: jobHcl(t.id, { group }) })
    await untilLogged(step, held)
    await t.api.call('DELETE', `/v1/job/${t.id}-old`)
    expectStatus(expect, await step.result, 'successful')

    const canary = await t.run({ command: 'plan', jobspec: releaseHcl(t.id, 'B', { group, update: { canary: 1 } }) })
    expect(canary.outputs.message).toContain(`port ${port} is held by this job's own allocation`)
  })

  test.concurrent('a plan does not call an allocation placed that cannot be', async ({ t }) => {
    const group = 'volume "data" {\ntype = "host"\nsource = "missing"\n}'
    const result = await t.run({ command: 'plan', jobspec: jobHcl(t.id, { group }), 'nomad-token': t.api.token ?? '' })
    expect(result.outputs.message).toMatch(/1 allocation to place; group "app" cannot be placed/)
    expect(result.outputs.diff).not.toContain('allocation placed')
  })

  test.concurrent('a run that holds up a schedule is named', async ({ t }) => {
    const options = { type: 'batch', script: 'exec sleep 600', job: periodic({ prohibit_overlap: true }) }
    expect((await t.run({ jobspec: releaseHcl(t.id, 'A', options) })).outputs.message).toContain('runs on its schedule')
    const run = await launch(t, 'running')
    const result = await t.run({ jobspec: releaseHcl(t.id, 'B', options) })
    expectStatus(expect, result, 'scheduled')
    expect(result.outputs.message).toContain(`skips its launches until run "${run}"`)
  })

  test.concurrent("`status` is that of a periodic job's last finished run", async ({ t }) => {
    const script = `test -e ${t.folder}/mended || { echo "error: disk is full" >&2; exit 7; }`
    await t.run({ jobspec: jobHcl(t.id, { type: 'batch', script, job: periodic() }) })
    expectStatus(expect, await status(t), 'scheduled')
    const run = await launch(t, 'failed')
    const failed = await status(t)
    expectStatus(expect, failed, 'failed')
    expect(failed.errors[0]).toMatch(new RegExp(`"${run}" failed: .*code 7.*disk is full`))
    expect(failed.outputs.message).toContain('Its log says: error: disk is full')

    writeFileSync(`${t.folder}/mended`, '')
    // The ID of a run counts whole seconds.
    await until('the next second', () => Date.now() / 1000 >= Number(run.split('-').at(-1)) + 1)
    await launch(t, 'complete')
    expectStatus(expect, await status(t), 'scheduled')
  })

  test.concurrent('`status` names a dispatched run that keeps an earlier version', async ({ t }) => {
    const options = { type: 'batch', script: 'exec sleep 600', job: 'parameterized {}' }
    const runs = []
    for (const name of 'AB') {
      await t.run({ jobspec: releaseHcl(t.id, name, options) })
      const { DispatchedJobID, EvalID } = await t.api.post(`/v1/job/${t.id}/dispatch`)
      await until('its placement', async () => (await t.api.get(`/v1/evaluation/${EvalID}`)).Status === 'complete')
      runs.push(DispatchedJobID)
    }
    const result = await status(t)
    expectStatus(expect, result, 'scheduled')
    expect(result.outputs.message).toContain(`an earlier version goes on in "${runs[0]}".`)
  })

  test.concurrent("`status` shows a crashing task's log, and calls no service well that is scaled to 0", async ({
    t,
  }) => {
    const script = `until [ -e ${t.folder}/crash ]; do sleep 0.2; done; echo "panic: no database" >&2; exit 1`
    await t.run({ jobspec: jobHcl(t.id, { script }) })
    writeFileSync(`${t.folder}/crash`, '')
    await t.until('the crash', '/allocations', ([alloc]) => alloc.ClientStatus === 'failed')
    const crashed = await status(t)
    expectStatus(expect, crashed, 'failed')
    expect(crashed.errors[0]).toContain('panic: no database')

    await scale(t, 0)
    await t.until('the scheduler', '/evaluations', (list) => list.every(({ Status }) => Status !== 'pending'))
    const idle = await status(t)
    expectStatus(expect, idle, 'successful')
    expect(idle.log).toContain('runs no allocation')
    expect(idle.log).not.toContain('is well')
  })

  test.concurrent('a removed group is waited for until its tasks have stopped', async ({ t }) => {
    const script = `trap 'until [ -e ${t.folder}/end ]; do sleep 0.2; done; exit' INT TERM; while :; do sleep 0.2; done`
    const worker = groupHcl('worker', { script, plain: true, task: 'kill_timeout = "30s"' })
    await t.run({ jobspec: jobHcl(t.id, { job: worker }) })
    const step = t.start({ jobspec: jobHcl(t.id) })
    await untilLogged(step, 'group "worker" is removed, and its allocation')
    writeFileSync(`${t.folder}/end`, '')
    expectStatus(expect, await step.result, 'successful')
    const old = (await t.job('/allocations')).find(({ TaskGroup }) => TaskGroup === 'worker')
    expect(old.ClientStatus).toBe('complete')
  })
})

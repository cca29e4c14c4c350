// The secrets that a job has of its own, and that the step was never given.
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { block, HTTP_PORT, jobHcl } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()

const PASSWORD = 'made-up-horse-battery'
const MANAGEMENT = (t) => ({ 'nomad-token': t.api.token })

async function jobThatPrintsItsVariable(t, options) {
  await t.api.post(`/v1/var/nomad/jobs/${t.id}`, { Items: { PW: PASSWORD } })
  const data = `PW={{ with nomadVar "nomad/jobs/${t.id}" }}{{ .PW }}{{ end }}`
  const task = block('template', { data, destination: 'secrets/env', env: true })
  return jobHcl(t.id, { script: 'echo "error: cannot log in with $PW" >&2; exit 1', task, ...options })
}

function inRepository(t, isPrivate) {
  writeFiles(t.folder, { 'event.json': JSON.stringify({ repository: { private: isPrivate } }) })
  return { env: { GITHUB_EVENT_PATH: join(t.folder, 'event.json') } }
}

describe.concurrent("a task's own variable", () => {
  test('is masked in a crash log, also in a public repository, and is not handed to the runner', async ({ t }) => {
    const jobspec = await jobThatPrintsItsVariable(t)
    const result = await t.run({ jobspec, ...MANAGEMENT(t) }, inRepository(t, false))
    expectStatus(expect, result, 'failed')
    expect(result.summary).toContain('cannot log in with ***')
    expect(JSON.stringify(result)).not.toContain(PASSWORD)
  })

  test('is masked in the streamed log of a dispatched run', async ({ t }) => {
    await t.run({ jobspec: await jobThatPrintsItsVariable(t, { type: 'batch', job: 'parameterized {}' }) })
    const result = await t.run({ command: 'dispatch', job: t.id, ...MANAGEMENT(t) })
    expectStatus(expect, result, 'failed')
    expect(result.log).toContain('cannot log in with ***')
    expect(JSON.stringify(result)).not.toContain(PASSWORD)
  })

  test('that the token may not read keeps the log out of a public repository, unless `log-lines` is set', async ({
    t,
  }) => {
    await t.run({ jobspec: await jobThatPrintsItsVariable(t, { type: 'batch', job: 'parameterized {}' }) })
    const dispatch = { command: 'dispatch', job: t.id }
    const withheld = await t.run(dispatch, inRepository(t, false))
    expectStatus(expect, withheld, 'failed')
    expect(JSON.stringify(withheld)).not.toContain('cannot log in')
    expect(withheld.notices).toEqual([expect.stringContaining(`"nomad/jobs/${t.id}", which the token may not read`)])
    expect((await t.run({ ...dispatch, 'log-lines': '50' }, inRepository(t, false))).log).toContain('cannot log in')
    expect((await t.run(dispatch, inRepository(t, true))).log).toContain('cannot log in')
  })
})

test("a plan hides the credentials in a service's tags, and shows the other tags", async ({ t }) => {
  const tags = ['traefik.enable=true', `traefik.http.middlewares.a.basicauth.users=bob:${PASSWORD}`]
  const group = HTTP_PORT + block('service', { name: t.id, port: 'http', provider: 'nomad', tags, canary_tags: tags })
  const result = await t.run({ command: 'plan', jobspec: jobHcl(t.id, { group }) })
  expect(result.outputs.diff).toContain('traefik.enable=true')
  expect(result.outputs.diff).toContain('basicauth.users=(hidden)')
  expect(JSON.stringify(result)).not.toContain(PASSWORD)
})

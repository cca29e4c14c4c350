import { describe } from 'vitest'
import { startDockerAgent } from '../../harness/agent.ts'
import { CRASH_LOG, IMAGES } from '../../harness/docker.ts'
import { checkedService, jobHcl } from '../../harness/jobs.ts'
import { cancelAfter, occurrences } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad(() => startDockerAgent({ acl: true }))
const deploy = (t, options) => t.run({ jobspec: jobHcl(t.id, options) })

describe.concurrent("Nomad's Docker driver", () => {
  test('a missing image is named', async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.missing })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(`manifest for ${IMAGES.missing} not found`)
    expect(result.warnings).toEqual([])
  })

  test("a missing image is shown while Nomad's default deadlines still run", async ({ t, expect }) => {
    const step = t.start({ jobspec: jobHcl(t.id, { image: IMAGES.missing, nomadDefaults: true }) })
    const { live, result } = await cancelAfter(step, 'With `fail-fast`, the step would fail now.')
    expect(live).toMatch(/\| .* Driver Failure: .*manifest unknown/)
    expect(occurrences(result.log, 'Driver: Downloading image')).toBe(1)
    expect(result.outputs.message).toContain('manifest unknown')
  })

  test('a denied pull is named', async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.denied })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('pull access denied for example/denied')
  })

  test('a slow pull ends green, and is not called trouble', async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.slow })
    expectStatus(expect, result, 'successful')
    expect(result.log).not.toMatch(/^ {2}\| |fail-fast|healthy_deadline/m)
    expect((await t.job('/allocations')).map((each) => each.ClientStatus)).toEqual(['running'])
  })

  test('an OOM kill is named', async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.oom })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('"main" ran out of memory (OOM) and exited with code 137')
  })

  test("a crash shows the container's log", async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.crash })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('"main" exited with code 1')
    expect(result.log).toContain(CRASH_LOG)
  })

  test("the address of a mapped port is the host's side of it", async ({ t, expect }) => {
    const result = await deploy(t, { image: IMAGES.web, ports: ['http'], group: checkedService(t.id, { to: 8080 }) })
    expectStatus(expect, result, 'successful')
    const [{ ID }] = await t.job('/allocations')
    const [port] = (await t.api.get(`/v1/allocation/${ID}`)).AllocatedResources.Shared.Ports
    expect(port.To).toBe(8080)
    expect(result.outputs.address).toBe(`127.0.0.1:${port.Value}`)
    expect(await (await fetch(`http://${result.outputs.address}`)).text()).toBe(IMAGES.web)
  })
})

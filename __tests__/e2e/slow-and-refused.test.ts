// Faults that look like a wrong `nomad-addr` or `nomad-token`, and are neither.
import { afterAll, describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { startProxy } from '../../harness/proxy.ts'
import { sleep } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const DENIAL = "Permission denied: token with AccessorID 'a1' lacks permission 'mesh:write'"
const INVALID = 'service "web" has protocol "tcp", which does not match defined listener protocol "http"'
// The Consul of conda-forge is older than gateways, so a stand-in gives the replies.
const consul = await startProxy('', (call) =>
  call.body.includes('invalid') ? call.reply(500, INVALID) : call.reply(403, DENIAL),
)
afterAll(() => consul.close())
const test = withNomad(() => startAgent({ config: `consul { address = "${new URL(consul.address).host}" }` }))

describe.concurrent('the step', () => {
  test('waits for a first parse that takes 17 s', async ({ t }) => {
    const proxy = await t.proxy(async (call) => {
      if (call.path === '/v1/jobs/parse') await sleep(17_000)
      await call.forward()
    })
    expectStatus(
      expect,
      await t.run({ jobspec: jobHcl(t.id), 'nomad-addr': proxy.address, detach: 'true' }),
      'submitted',
    )
    expect(await t.job()).toMatchObject({ Version: 0 })
  })

  test.for([
    ['denied', DENIAL, "Consul token of Nomad's servers"],
    ['invalid', INVALID, '`gateway` block'],
  ])("gives Consul's refusal of a gateway that is %s", async ([name, refusal, fix], { t }) => {
    const jobspec = `job "${t.id}" {
      group "gateway" {
        network { mode = "bridge" }
        service {
          name = "${name}"
          port = "8080"
          connect {
            gateway {
              ingress {
                listener {
                  port = 8080
                  service { name = "web" }
                }
              }
            }
          }
        }
      }
    }`
    const result = await t.run({ jobspec })
    expectStatus(expect, result, 'failed')
    for (const part of ['Consul refused the config entry', refusal, fix]) expect(result.outputs.message).toContain(part)
    expect(result.outputs.message).not.toContain('nomad-token')
    expect(await t.job()).toBeNull()
  })
})

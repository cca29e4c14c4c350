import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { CLI } from '../../harness/runner.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad()
const stored = async (t) => (await t.api.get(`/v1/var/nomad/jobs/${t.id}`))?.Items
const CONF = '[db]\r\nuser=a\n# note\npass=b é😀 '

describe.concurrent('Nomad stores', () => {
  test('one item for one flag', async ({ t }) => {
    const args = [CLI, 'deploy', jobHcl(t.id), '--detach', '--secret', `CONF=${CONF}`, '--secrets', 'A=1\nB=2']
    await promisify(execFile)(process.execPath, args, { env: { NOMAD_ADDR: t.api.address } })
    expect(await stored(t)).toEqual({ CONF, A: '1', B: '2' })
  })

  test("the text of the library's Buffer in a Map", async ({ t }) => {
    const { deploy } = await import(new URL('../../dist/library.js', import.meta.url).href)
    const secrets = new Map([['CONF', Buffer.from(CONF)]])
    await deploy({ nomadAddr: new URL(t.api.address), jobspec: jobHcl(t.id), secrets, detach: true, env: {} })
    expect(await stored(t)).toEqual({ CONF })
  })

  test('nothing where YAML has folded the secrets', async ({ t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id), secrets: 'A=first B=second\n' })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain('`secrets: |`')
    expect([await stored(t), await t.job()]).toEqual([undefined, null])
  })

  test('a version with its last zero, and a doubtful item with a warning', async ({ t }) => {
    const result = await t.run({
      jobspec: `variable "tag" { type = string }\n${jobHcl(t.id, { job: 'meta { tag = var.tag }' })}`,
      vars: '{"tag": 1.10}',
      secrets: 'A=first\nA=second',
      detach: 'true',
    })
    expect(result.warnings).toEqual([expect.stringContaining('"A" of `secrets` is given again')])
    expect([(await t.job()).Meta.tag, await stored(t)]).toEqual(['1.10', { A: 'second' }])
  })
})

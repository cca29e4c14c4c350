// Nomad 1.11.2 begins its event stream with the status line `HTTP/0.0`.
import { expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad(() => startAgent({ version: '1.11.2', acl: true }))

test.concurrent.for([
  { code: 0, status: 'successful' },
  { code: 7, status: 'failed' },
])(
  'on Nomad 1.11.2, batch work that exits with $code is $status without the stream',
  async ({ code, status }, { t }) => {
    const jobspec = jobHcl(t.id, { type: 'batch', script: `sleep 1; exit ${code}` })
    const result = await t.run({ jobspec })
    expectStatus(expect, result, status)
    expect(result.log.match(/event stream does not answer in valid HTTP/g)).toHaveLength(1)
    expect(await t.job('/allocations')).toMatchObject([{ ClientStatus: code ? 'failed' : 'complete' }])
  },
)

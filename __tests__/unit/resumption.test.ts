import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { readConsul } from '../../src/inputs/consul.ts'
import { readRollback } from '../../src/inputs/options.ts'
import { resumptionOf } from '../../src/inputs/resumption.ts'
import { Values } from '../../src/inputs/values.ts'
import { Reporter } from '../../src/model/reporter.ts'

const reporter = new Reporter({ listener: () => {}, startedAt: 0 })
const CA = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----'

test('post rolls back with the flags and the Consul of the step, although its files are gone', () => {
  const folder = writeFiles(scratchFolder(), { token: 'consul-token\n', 'ca.pem': `subject=consul\n${CA}\n` })
  const env = {
    CONSUL_HTTP_ADDR: 'https://consul.test:8501',
    CONSUL_HTTP_TOKEN_FILE: 'token',
    CONSUL_CACERT: 'ca.pem',
    CONSUL_TLS_SERVER_NAME: 'server.dc1.consul',
  }
  const step = new Values({ rollback: 'all', 'policy-override': 'true', 'eval-priority': '80' }, env)
  const saved = JSON.parse(JSON.stringify(resumptionOf(step, { tls: {} }, readConsul(step, folder, reporter))))
  rmSync(folder, { recursive: true })

  const post = new Values(saved.inputs, saved.env)
  expect(readRollback(post)).toEqual(readRollback(step))
  expect(readConsul(post, '/', reporter).connection).toMatchObject({
    origin: 'https://consul.test:8501',
    token: 'consul-token',
    tls: { ca: CA, serverName: 'server.dc1.consul' },
  })
})

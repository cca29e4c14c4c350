import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { dirname } from 'node:path'
import { describe, expect, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { startAgent } from '../../harness/agent.ts'
import { fromDebian } from '../../harness/debian.ts'
import { block, checkedService, httpServer, jobHcl } from '../../harness/jobs.ts'
import { freePort } from '../../harness/ports.ts'
import { runnableByAll } from '../../harness/programs.ts'
import { runPost, writeFiles } from '../../harness/runner.ts'
import { listen, until } from '../../harness/support.ts'
import { makeCertificates } from '../support/certificates.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { releaseHcl, running } from '../support/running.ts'
import { program } from '../support/workspace.ts'

const test = withNomad(() => startAgent({ acl: true }))
const GATED = { promote: 'true', rollback: 'true' }

const canary = (t, name, options) =>
  releaseHcl(t.id, name, { update: { canary: 1 }, group: checkedService(t.id), script: httpServer(name), ...options })
const inputsFor = (t, name, inputs, options) => ({
  'nomad-token': t.api.token,
  jobspec: canary(t, name, options),
  ...inputs,
})
const deploy = (t, name, inputs, options, step) => t.run(inputsFor(t, name, inputs, options), step)
const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
const pidIn = (t) => until('the command', () => readFileSync(`${t.folder}/pid`, 'utf8').trim())
/** A command that ignores SIGTERM, and leaves the ID of a process that it has started in another process group. */
const stubborn = (t) => `timeout 600 sh -c 'trap "" TERM; sleep 600 & echo $! > ${t.folder}/pid; wait'`

describe.concurrent('verify', () => {
  test('tests the canary before its promotion, in the working directory and without the token', async ({ t }) => {
    await deploy(t, 'A')
    const verify = [
      'cat note; curl -fsS "http://$NOMAD_DEPLOY_ADDRESS"; echo " is version $NOMAD_DEPLOY_JOB_VERSION of $NOMAD_DEPLOY_JOB_ID"',
      'echo "::error::not one, and $OWN"; env > env.txt',
      `sleep 600 & echo $! > ${t.folder}/pid`,
    ].join('\n')
    writeFiles(t.folder, { note: 'smoke\n' })
    const inputs = { ...GATED, verify, 'working-directory': t.folder, 'advertise-address': 'shop.test:80' }
    const env = { NOMAD_TOKEN: t.api.token, VAULT_TOKEN: 'made-up-token', OWN: 'made-up-token' }
    const result = await deploy(t, 'B', inputs, {}, { env })
    expectStatus(expect, result, 'successful')
    expect(result.log).toMatch(
      new RegExp(`smoke\n.*B is version 1 of ${t.id}\n.*not one, and \\*\\*\\*[\\s\\S]*promoting`),
    )
    expect(readFileSync(`${t.folder}/env.txt`, 'utf8')).not.toMatch(new RegExp(`INPUT_|STATE|${t.api.token}`))
    expect([await running(t), isAlive(await pidIn(t))]).toEqual(['B', false])
  })

  test('that fails takes the canary back, holds no revert up, and fails again for the unchanged job', async ({ t }) => {
    await deploy(t, 'A')
    const verify = 'echo "cart is empty" >&2\n(exit 7)\necho never'
    const result = await deploy(t, 'B', { ...GATED, verify })
    expectStatus(expect, result, 'failed')
    expect([result.errors[0], await running(t)]).toEqual([
      expect.stringMatching(/not promoted.*code 7: cart is empty\./),
      'A',
    ])

    await deploy(t, 'C', GATED)
    const again = await deploy(t, 'C', { ...GATED, verify })
    expectStatus(expect, again, 'failed')
    expect([again.outputs.changed, await running(t)]).toEqual(['false', 'C'])
    expectStatus(expect, await deploy(t, 'C', { command: 'revert', promote: 'true', verify }), 'successful')
  })

  test('is run by promote, and only announced by a plan or a dry run', async ({ t }) => {
    await deploy(t, 'A')
    await deploy(t, 'B')
    const verify = `touch ${t.folder}/ran`
    for (const inputs of [{ command: 'plan' }, { 'dry-run': 'true' }, { command: 'promote', 'dry-run': 'true' }]) {
      expect((await deploy(t, 'B', { ...inputs, verify })).outputs.message).toContain('`verify` would run')
    }
    expect(existsSync(`${t.folder}/ran`)).toBe(false)
    expectStatus(expect, await deploy(t, 'B', { command: 'promote', verify }), 'successful')
    expect([existsSync(`${t.folder}/ran`), await running(t)]).toEqual([true, 'B'])
  })

  test.for([
    ['a crash of the canary', 'failed', /exited.*while running `verify`/],
    ['a cancellation', 'cancelled', /Cancelled while running `verify`/],
    ['timeout', 'timed-out', /Timed out.*while running `verify`/],
  ])('is ended by %s, and leaves no process and no canary', async ([, status, says], { t }) => {
    await deploy(t, 'A')
    const script = `(${httpServer('B')}) & until test -e ${t.folder}/crash; do sleep 0.2; done; rm ${t.folder}/crash; kill $!; exit 1`
    const options = {
      script,
      group: checkedService(t.id) + block('restart', { attempts: 3, delay: '1s', interval: '1h' }),
    }
    const inputs = { ...GATED, verify: stubborn(t), timeout: status === 'timed-out' ? '25s' : '90s' }
    const step = t.start(inputsFor(t, 'B', inputs, options))
    const pid = await pidIn(t)
    if (status === 'failed') writeFiles(t.folder, { crash: '' })
    if (status === 'cancelled') step.process.kill('SIGINT')
    const result = await step.result
    expectStatus(expect, result, status)
    expect([result.outputs.message, isAlive(pid)]).toEqual([expect.stringMatching(says), false])
    expect([(await runPost(result)).code, await running(t)]).toEqual([0, 'A'])
  })

  test('is refused before any write where a line sets a variable', async ({ t }) => {
    const result = await deploy(t, 'A', { verify: 'URL=http://shop.test\nnpm test' })
    expect([result.outputs.message, await t.job()]).toEqual([expect.stringContaining('`export NAME=…`'), null])
  })

  test('may be a function in the library', async ({ t }) => {
    const library = await import('../../dist/library.js')
    const verify = async ({ address }) => (await (await fetch(`http://${address}`)).text()) !== 'B'
    const options = {
      nomadAddr: t.api.address,
      nomadToken: t.api.token,
      promote: true,
      rollback: true,
      verify,
      env: {},
    }
    const statuses = []
    for (const name of 'AB') statuses.push((await library.deploy({ ...options, jobspec: canary(t, name) })).status)
    expect([statuses, await running(t)]).toEqual([['successful', 'failed'], 'A'])
  })
})

describe.concurrent('verify-job', () => {
  const smoke = (t, script, parameterized = { meta_required: ['address'], meta_optional: ['job_version'] }) =>
    jobHcl(`${t.id}-smoke`, { type: 'batch', script, job: parameterized ? block('parameterized', parameterized) : '' })
  const runs = (t) => t.api.get(`/v1/jobs?prefix=${t.id}-smoke/`)
  const FETCH = 'echo "version $NOMAD_META_job_version"; curl -fsS "http://$NOMAD_META_address" | grep -v C'

  test('of an earlier stage runs once against the canary although a reply is lost, and decides', async ({ t }) => {
    await deploy(t, 'A')
    const proxy = await t.proxy(
      once(
        (call) => call.path.endsWith('/dispatch'),
        (call) => call.loseReply(),
      ),
    )
    const inputs = {
      ...GATED,
      jobspec: 'smoke.hcl\n---\napi.hcl',
      'verify-job': `${t.id}-smoke`,
      'nomad-addr': proxy.address,
    }
    const release = (name) =>
      deploy(t, name, inputs, {}, { files: { 'smoke.hcl': smoke(t, FETCH), 'api.hcl': canary(t, name) } })
    const good = await release('B')
    expect([good.results.map(({ status }) => status), good.log.includes('::notice')]).toEqual([
      ['scheduled', 'successful'],
      false,
    ])
    expect([good.log, (await runs(t)).length]).toEqual([
      expect.stringMatching(/stdout \| version 1[\s\S]*promoting/),
      1,
    ])
    const bad = await release('C')
    expectStatus(expect, bad, 'failed')
    expect([bad.outputs.message, await running(t)]).toEqual([expect.stringMatching(/not promoted.*code 1/), 'B'])
  })

  test('is stopped when the step is cancelled', async ({ t }) => {
    await t.api.register(smoke(t, 'exec sleep 600'))
    const step = t.start(inputsFor(t, 'A', { 'verify-job': `${t.id}-smoke` }))
    await until('the run', async () => (await runs(t)).length > 0)
    step.process.kill('SIGINT')
    expectStatus(expect, await step.result, 'cancelled')
    expect(await runs(t)).toMatchObject([{ Stop: true }])
  })

  test.for([
    [undefined, /does not exist/],
    [null, /is not parameterized/],
    [{ meta_required: ['url'] }, /requires the meta url/],
    [{ payload: 'required' }, /requires a payload/],
    [{}, /Grant the token `dispatch-job`/],
  ])('with %j is refused before any write', async ([parameterized, says], { t }) => {
    if (parameterized !== undefined) await t.api.register(smoke(t, 'true', parameterized))
    const Rules = 'namespace "default" { capabilities = ["submit-job", "read-job"] }'
    await t.api.post(`/v1/acl/policy/${t.id}`, { Name: t.id, Rules })
    const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'client', Policies: [t.id] })
    const result = await deploy(t, 'A', { 'verify-job': `${t.id}-smoke`, 'nomad-token': SecretID })
    expect([result.outputs.message, await t.job()]).toEqual([expect.stringMatching(says), null])
  })
})

test('probe-headers name the TLS host and carry a token, and follow no redirect', async ({ t }) => {
  const { path, text } = makeCertificates({ web: 'DNS:shop.test' })
  const elsewhere = await t.proxy()
  const seen = []
  const server = createTlsServer({ cert: text('web.pem'), key: text('web.key') }, ({ headers, socket }, reply) => {
    seen.push([socket.servername, headers.host, headers.authorization])
    reply.writeHead(302, { location: elsewhere.address }).end()
  })
  onTestFinished(() => void server.close())
  const inputs = {
    probe: '/',
    'advertise-address': `https://127.0.0.1:${await listen(server)}`,
    'probe-headers': 'Host: shop.test\nAuthorization: Bearer made-up-token',
  }
  const result = await deploy(t, 'A', inputs, {}, { env: { SSL_CERT_FILE: path('ca.pem') } })
  expectStatus(expect, result, 'successful')
  expect([seen, elsewhere.calls]).toEqual([[['shop.test', 'shop.test', 'Bearer made-up-token']], []])
  expect(result.log).toContain('::add-mask::made-up-token')
})

test("the manual's Prometheus query passes a good version, and fails a bad one and one without data", async ({ t }) => {
  // Conda-forge's Prometheus comes without promtool.
  const promtool = fromDebian('promtool', ['promtool', 'prometheus'])
  const manual = readFileSync(new URL('../../docs/gates.md', import.meta.url), 'utf8')
  const { verify } = parse(/### A Prometheus query[\s\S]*?```yaml\n([\s\S]*?)```/.exec(manual)[1])
  const discovery = createServer(async (_, reply) => {
    const targets = (await t.api.get(`/v1/service/${t.id}`)).map(
      ({ Address, Port }) => `${Address.includes(':') ? `[${Address}]` : Address}:${Port}`,
    )
    reply.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify([{ targets }]))
  })
  const http_sd_configs = [{ url: `http://127.0.0.1:${await listen(discovery)}`, refresh_interval: '500ms' }]
  const config = { scrape_configs: [{ job_name: 'shop', scrape_interval: '1s', http_sd_configs }] }
  writeFiles(t.folder, { 'prometheus.yml': JSON.stringify(config) })
  const [binary, listener] = [program('prometheus', '2.34.0'), `127.0.0.1:${await freePort()}`]
  const prometheus = spawn(binary, [`--web.listen-address=${listener}`], { cwd: t.folder, stdio: 'ignore' })
  onTestFinished(() => void [prometheus.kill('SIGKILL'), discovery.close()])

  // The counters grow with each scrape. The command waits for a few of those, which the bake does in the manual.
  const exporter = (codes) => {
    const lines = `${JSON.stringify(codes)}.map((code) => "http_requests_total{code=\\"" + code + "\\"} " + scrapes + "\\n").join("")`
    const answer = `if (request.url == "/metrics" && ++scrapes == 4) require("fs").writeFileSync("${t.folder}/" + process.env.NOMAD_ALLOC_ID, ""); reply.end(${lines})`
    const source = `let scrapes = 0; require("http").createServer((request, reply) => { ${answer} }).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
    return { script: `exec '${runnableByAll(process.execPath)}' -e '${source}'` }
  }
  const scraped = `until test -e ${t.folder}/$NOMAD_DEPLOY_ALLOCATION_IDS; do sleep 0.2; done\n`
  const env = { PROMETHEUS_URL: `http://${listener}`, PATH: `${dirname(promtool)}:${process.env.PATH}` }
  const statuses = []
  for (const [name, codes] of Object.entries({ A: [200], B: [200, 500], C: [] })) {
    const { outputs } = await deploy(t, name, { promote: 'true', verify: scraped + verify }, exporter(codes), { env })
    statuses.push(`${outputs.status} ${/`verify` exited with code 1/.test(outputs.message)}`)
  }
  expect(statuses).toEqual(['successful false', 'failed true', 'failed true'])
})

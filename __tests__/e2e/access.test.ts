import { randomUUID } from 'node:crypto'
import { describe, expect } from 'vitest'
import { Agent, freePorts, startAgent } from '../../harness/agent.ts'
import { block, HTTP_PORT, jobHcl, nomadService } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { sleep, until } from '../../harness/support.ts'
import { examplePolicy, FEATURES, isNomadBefore, MANUAL, rulesFor, startIssuer } from '../support/access.ts'
import { untilLogged } from '../support/live-log.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad(() =>
  startAgent({
    acl: true,
    config: `
      acl { token_min_expiration_ttl = "1s" }
      server { heartbeat_grace = "1h" }
      client {
        meta { public_address = "203.0.113.7" }
        host_volume "data" { path = "/tmp" }
      }`,
  }),
)

const PLAN_ONLY = '`plan` from Nomad 1.11.2 on'
const PRUNE = '`deploy` with `prune-services`'
/** Before 1.8 a purge leaves the allocations in place, so it makes no orphan to prune. */
const FIRST_VERSIONS = { [PLAN_ONLY]: '1.11.2', [PRUNE]: '1.8.0' }

/** Makes the test's own namespace, and a policy with `rules`. */
async function policyWith(t, Rules) {
  const Name = `${t.id}-${randomUUID()}`
  await t.api.post('/v1/namespace', { Name: t.id })
  await t.api.post(`/v1/acl/policy/${Name}`, { Name, Rules })
  return Name
}

const policyFor = (t, feature) => policyWith(t, rulesFor(feature, t.id))
const tokenWith = async (t, policy) =>
  (await t.api.post('/v1/acl/token', { Type: 'client', Policies: [await policy] })).SecretID
const runWith = async (t, policy, inputs) =>
  t.run({ namespace: t.id, 'nomad-token': await tokenWith(t, policy), ...inputs })
const storedJob = (t, path = '') => t.job(`${path}?namespace=${t.id}`)

/** Leaves a real orphan of the service "web": its client is frozen while its job is purged. */
async function withOrphan(t, deploy, work) {
  const config = `
    client {
      enabled   = true
      servers   = ["127.0.0.1:${t.nomad.ports.rpc}"]
      node_pool = "frozen"
    }`
  const client = new Agent(t.nomad.binary, await freePorts(), [], { acl: true, config })
  try {
    await until('the client', async () => (await t.api.get('/v1/node/pool/frozen/nodes'))[0].Status === 'ready')
    const ghost = { job: 'node_pool = "frozen"', group: nomadService('web'), script: 'exec sleep 120' }
    expectStatus(expect, await deploy(ghost, { job: `${t.id}-ghost` }), 'successful')
    client.process.kill('SIGSTOP')
    await t.api.call('DELETE', `/v1/job/${t.id}-ghost?purge=true&namespace=${t.id}`)
    await work()
  } finally {
    client.process.kill('SIGCONT')
    await until('the purged job to end', () => client.log.includes('marking allocation for GC'), 15_000).catch(() => {})
    await client.end()
  }
}

/** Deploys a good version and then one that crashes, which the step must take back. */
async function expectRollback(t, run, deploy) {
  await deploy({ update: { canary: 1 } })
  const jobspec = jobHcl(t.id, { update: { canary: 1 }, script: 'exit 1' })
  const result = await run({ jobspec, rollback: 'true' }, 'failed')
  expect(result.outputs['rolled-back-to'], result.log).toBe('0')
  expect((await storedJob(t)).TaskGroups[0].Tasks[0].Config.args[1]).toBe('exec sleep 600')
  expect(await storedJob(t, '/deployment')).toMatchObject({ JobVersion: 2 })
  const running = (await storedJob(t, '/allocations')).filter(({ ClientStatus }) => ClientStatus === 'running')
  expect(running).toMatchObject([{ JobVersion: 2, DesiredStatus: 'run' }])
}

/** Runs a step in that namespace with a token of that policy alone. Nothing may be denied, not even an extra. */
async function runAs(t, feature, inputs, status) {
  const token = await tokenWith(t, policyFor(t, feature))
  const result = await t.run({ namespace: t.id, 'nomad-token': `${token}\n`, ...inputs })
  expectStatus(expect, result, status)
  // A failed task's logs have a row of their own.
  const needsLogs = status === 'failed' && !feature.includes('logs')
  const lines = result.log.split('\n').filter((line) => !(needsLogs && line.includes('read-logs')))
  expect(lines.join('\n')).not.toContain('Permission denied')
  return result
}

const SCENES = {
  '`deploy`': async (t, run) => {
    const jobspec = jobHcl(t.id, { job: `namespace = "${t.id}"`, group: nomadService('web') })
    expect((await run({ jobspec, namespace: '' })).results[0].services).toHaveLength(1)
    await run({ jobspec: jobHcl(`${t.id}-system`, { type: 'system' }) })
    await run({ jobspec: jobHcl(`${t.id}-batch`, { type: 'batch' }) })
  },
  '`deploy` with `rollback`': expectRollback,
  '`deploy` with `rollback: all`': async (t, run) => {
    writeFiles(t.folder, { 'a.nomad': jobHcl(t.id), 'b.nomad': jobHcl(`${t.id}-b`, { script: 'exit 1' }) })
    await run({ jobspec: 'a.nomad\n---\nb.nomad', 'working-directory': t.folder, rollback: 'all' }, 'failed')
    expect((await storedJob(t)).Stop).toBe(true)
  },
  [PRUNE]: (t, run, deploy) =>
    withOrphan(t, deploy, async () => {
      const result = await run({ jobspec: jobHcl(t.id, { group: nomadService('web') }), 'prune-services': 'true' })
      expect(result.results[0]['orphaned-services']).toMatchObject([{ jobId: `${t.id}-ghost`, pruned: true }])
      expect((await t.api.get(`/v1/service/web?namespace=${t.id}`)).map((each) => each.JobID)).toEqual([t.id])
    }),
  '`deploy` with `verify-job`': async (t, run) => {
    const smoke = `${t.id}-smoke`
    await run({ jobspec: jobHcl(smoke, { type: 'batch', job: 'parameterized {}', script: 'echo tried' }) }, 'scheduled')
    expect((await run({ jobspec: jobHcl(t.id), 'verify-job': smoke })).log).toContain('stdout | tried')
  },
  '`deploy` with `secrets`': async (t, run) => {
    await run({ jobspec: jobHcl(t.id), secrets: 'PASSWORD=hunter22' })
    expect((await t.api.get(`/v1/var/nomad/jobs/${t.id}?namespace=${t.id}`)).Items).toEqual({ PASSWORD: 'hunter22' })
  },
  '`deploy` with `secrets` and `rollback`': async (t, run, deploy) => {
    await expectRollback(t, (inputs, status) => run({ ...inputs, secrets: 'PASSWORD=hunter22' }, status), deploy)
    expect(await t.api.get(`/v1/var/nomad/jobs/${t.id}?namespace=${t.id}`)).toBeNull()
  },
  '`deploy` with `policy-override`': async (t, run) => {
    const inputs = { jobspec: jobHcl(t.id), 'policy-override': 'true' }
    const refused = await runWith(t, policyFor(t, '`deploy`'), inputs)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('sentinel-override')
    await run(inputs)
  },
  [PLAN_ONLY]: async (t, run) => {
    await run({ command: 'plan', jobspec: jobHcl(t.id) })
    const refused = await runWith(t, policyFor(t, PLAN_ONLY), { jobspec: jobHcl(t.id) })
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('register-job')
    expect(await storedJob(t)).toBeNull()
  },
  '`plan`': (t, run) => run({ command: 'plan', jobspec: jobHcl(t.id) }),
  '`plan` with `secrets`': async (t, run) => {
    const result = await run({ command: 'plan', jobspec: jobHcl(t.id), secrets: 'PASSWORD=hunter22' })
    expect(result.log).toContain('PASSWORD')
  },
  '`stop` with a pattern': async (t, run, deploy) => {
    await deploy({}, { detach: 'true' })
    await run({ command: 'stop', job: 'job*' })
    expect((await storedJob(t)).Stop).toBe(true)
  },
  '`wait`': async (t, run, deploy) => {
    await deploy({ group: HTTP_PORT }, { detach: 'true' })
    await run({ command: 'wait', job: t.id })
  },
  '`promote`': async (t, run, deploy) => {
    await deploy({})
    await deploy({ update: { canary: 1 }, script: 'exec sleep 601' }, { detach: 'true' })
    await run({ command: 'promote', job: t.id })
  },
  '`revert`': async (t, run, deploy) => {
    await deploy({})
    await deploy({ script: 'exit 1' })
    await run({ command: 'revert', job: t.id })
  },
  '`stop`': async (t, run, deploy) => {
    await deploy({ group: nomadService('web') })
    await run({ command: 'stop', job: t.id, purge: 'true' })
  },
  '`dispatch`': async (t, run, deploy) => {
    await deploy({ type: 'batch', job: 'parameterized {}', script: 'echo dispatched' })
    expect((await run({ command: 'dispatch', job: t.id })).log).toContain('| dispatched')
  },
  '`dispatch` of a periodic job': async (t, run, deploy) => {
    await deploy({ type: 'batch', job: block('periodic', { cron: '0 0 1 1 *' }) })
    await run({ command: 'dispatch', job: t.id })
  },
  '`heal`': async (t, run, deploy) => {
    await deploy(
      {
        type: 'system',
        update: { max_parallel: 0 },
        script: `test -e ${t.folder}/tried && exec sleep 600; touch ${t.folder}/tried`,
      },
      { 'reevaluate-interval': '0' },
    )
    // The step knows the cluster's clock only to the second, so it would read the logs of a crash in the second before it.
    await sleep(1000)
    expect((await run({ command: 'heal', job: '*', namespace: '*' })).outputs.changed).toBe('true')
  },
  '`heal` as a dry run': async (_, run, deploy) => {
    await deploy({ type: 'system', group: nomadService('agent') })
    expect((await run({ command: 'heal', job: '*', 'dry-run': 'true' })).outputs.message).toContain('1 of 1')
  },
  "`deploy` with a failed task's logs": async (t, run) => {
    expect((await run({ jobspec: jobHcl(t.id, { script: 'echo oops >&2; exit 1' }) }, 'failed')).log).toContain(
      '| oops',
    )
  },
  '`deploy` with `address-mode: public`': async (t, run) => {
    const result = await run({ jobspec: jobHcl(t.id, { group: HTTP_PORT }), 'address-mode': 'public' })
    expect(result.outputs.address).toMatch(/^203\.0\.113\.7:\d+$/)
  },
}

describe.concurrent('with ACLs', () => {
  test.for([...FEATURES.keys()])("%s works with the manual's policy", async (feature, { t, skip }) => {
    skip(isNomadBefore(FIRST_VERSIONS[feature] ?? '1.0.0'))
    await t.api.post('/v1/namespace', { Name: t.id })
    const run = (inputs, status = 'successful') => runAs(t, feature, inputs, status)
    const deploy = (options, inputs) =>
      t.run({ jobspec: jobHcl(t.id, options), namespace: t.id, 'nomad-token': t.api.token, ...inputs })
    await SCENES[feature](t, run, deploy)
  })

  test.for([
    { token: '', says: /No token was given: set `nomad-token`/ },
    { token: randomUUID(), says: /`nomad-token` is a valid Secret ID/ },
    { token: 'not-a-uuid', says: /`nomad-token` is a valid Secret ID/ },
  ])('the token "$token" is refused', async ({ token, says }, { t }) => {
    const result = await t.run({ jobspec: jobHcl(t.id), 'nomad-token': token })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(says)
  })

  test('a 403 names the call, the namespace and the capability', async ({ t }) => {
    const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'client', Policies: [await policyFor(t, '`wait`')] })
    const job = await t.api.post('/v1/jobs/parse', { JobHCL: jobHcl(t.id) })
    const result = await t.run({ jobspec: JSON.stringify(job), namespace: t.id }, { env: { NOMAD_TOKEN: SecretID } })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toMatch(
      new RegExp(`job "${t.id}" in namespace "${t.id}" \\(POST /v1/job\\S+: 403.*submit-job \\(or \\w+-job`),
    )
  })

  test.skipIf(isNomadBefore('1.11.2'))("the manual's finer capabilities replace submit-job", async ({ t }) => {
    const section = MANUAL.split('### Finer capabilities')[1].split('###')[0]
    const finer = [...section.matchAll(/^\| (`.*?`) \|/gm)].map(([, names]) => names.replaceAll('`', '"'))
    const token = await tokenWith(t, policyWith(t, `namespace "${t.id}" { capabilities = ["read-job", ${finer}] }`))
    const run = async (inputs, status = 'successful') => {
      const result = await t.run({ namespace: t.id, 'nomad-token': token, ...inputs })
      expectStatus(expect, result, status)
      return result
    }
    await expectRollback(t, run, (options) => run({ jobspec: jobHcl(t.id, options) }))
    await run({ jobspec: jobHcl(t.id, { update: { canary: 1 }, script: 'exec sleep 601' }), promote: 'true' })
    await run({ command: 'stop', job: t.id, purge: 'true' })
    expect(await storedJob(t)).toBeNull()
  })

  test("a 403 for a job with a volume names the volume's rights", async ({ t }) => {
    const jobspec = jobHcl(t.id, { group: block('volume "state"', { type: 'host', source: 'data' }) })
    const refused = await runWith(t, policyFor(t, '`deploy`'), { jobspec })
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('mount-readwrite on host_volume "data"')
    expect(refused.outputs.message).not.toContain('submit-job')
    const rules = `${rulesFor('`deploy`', t.id)}\nhost_volume "data" { capabilities = ["mount-readwrite"] }`
    expectStatus(expect, await runWith(t, policyWith(t, rules), { jobspec }), 'successful')
  })

  test('`create-namespace` takes a management token, and the 403 says so', async ({ t }) => {
    const namespace = `${t.id}-new`
    const inputs = { jobspec: jobHcl(t.id), namespace, 'create-namespace': 'true' }
    const refused = await runWith(t, policyWith(t, rulesFor('`deploy`', namespace)), inputs)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('management token')
    expectStatus(expect, await t.run({ ...inputs, 'nomad-token': t.api.token }), 'successful')
  })

  test('planted secrets reach no log, output or summary', async ({ t }) => {
    const secrets = [t.api.token, 'header-value-1234', 'basic-password-5678', 'database-password-90', 'ghs_githubtoken']
    const script = `echo ${secrets.join(' ')} >&2; printf ${t.api.token} | base64 >&2; exit 1`
    const jobspec = `variable "db_password" {}\n${jobHcl(t.id, { script, task: 'env { PASSWORD = var.db_password }' })}`
    const inputs = {
      jobspec,
      'nomad-token': secrets[0],
      headers: `X-Key: Bearer ${secrets[1]}`,
      vars: `db_password=${secrets[3]}`,
      'github-token': secrets[4],
      'show-values': 'true',
    }
    for (const command of ['plan', 'deploy']) {
      const result = await t.run({ ...inputs, command }, { env: { NOMAD_HTTP_AUTH: `ci:${secrets[2]}` } })
      const lines = result.log.split('\n')
      const shown = [
        ...lines.filter((line) => !line.startsWith('::add-mask::')),
        result.summary,
        JSON.stringify(result.outputs),
      ].join('\n')
      expect(shown).toContain('*** *** *** *** ***')
      for (const secret of [...secrets, btoa(secrets[0])]) expect(shown).not.toContain(secret)
      expect(lines.findLastIndex((line) => line.startsWith('::add-mask::'))).toBe(
        lines.findIndex((line) => !line.startsWith('::add-mask::')) - 1,
      )
    }
  })
})

/** Runs `work` with an auth method whose tokens have the manual's policy for `deploy`. */
async function withLogin(t, MaxTokenTTL, work) {
  const issuer = await startIssuer(t.api, t.id, { MaxTokenTTL })
  await issuer.bind(await policyFor(t, '`deploy`'))
  await work({ ...issuer, inputs: { ...issuer.inputs, namespace: t.id } }).finally(issuer.close)
}

describe.concurrent('logging in', () => {
  test('happens again when the token expires in mid-wait', ({ t }) =>
    withLogin(t, '3s', async ({ inputs, env, issued }) => {
      const proxy = await t.proxy()
      const result = await t.run(
        { ...inputs, jobspec: jobHcl(t.id, { update: { min_healthy_time: '7s' } }), 'nomad-addr': proxy.address },
        { env },
      )
      expectStatus(expect, result, 'successful')
      const tokens = new Set(proxy.calls.flatMap((call) => call.headers['x-nomad-token'] ?? []))
      expect(tokens.size).toBeGreaterThan(1)
      for (const secret of [...tokens, ...issued]) expect(result.log).toContain(`::add-mask::${secret}`)
    }))

  test("outlasts a failure of GitHub's token service at the second login", ({ t }) =>
    withLogin(t, '3s', async ({ inputs, env, issued, state }) => {
      let failures = 0
      state.isDown = () => issued.length === 1 && ++failures <= 6
      const jobspec = jobHcl(t.id, { update: { min_healthy_time: '5s' } })
      expectStatus(expect, await t.run({ ...inputs, jobspec, rollback: 'true' }, { env }), 'successful')
      expect(failures).toBeGreaterThan(6)
      expect(await storedJob(t)).toMatchObject({ Version: 0, Stop: false })
    }))

  test("the manual's binding rules let only the main branch deploy, and a pull request plan", async ({ t }) => {
    const issuer = await startIssuer(t.api, t.id, {
      ClaimMappings: JSON.parse(/"ClaimMappings": (.*)/.exec(MANUAL)[1]),
    })
    for (const [, name, selector] of MANUAL.matchAll(/-bind-name (\w+) \\\s+-selector '(.*)'/g)) {
      if (name === 'plan' && isNomadBefore('1.11.2')) continue
      await issuer.bind(await policyWith(t, examplePolicy(name, t.id)), selector)
    }
    const main = { repository: 'acme/web', ref: 'refs/heads/main', environment: 'production', event_name: 'push' }
    const run = (claims, command = 'deploy') => {
      issuer.state.claims = { ...main, ...claims }
      return t.run({ ...issuer.inputs, namespace: t.id, command, jobspec: jobHcl(t.id) }, { env: issuer.env })
    }
    try {
      for (const claims of [{ ref: 'refs/heads/feature' }, { environment: undefined }, { repository: 'acme/other' }]) {
        expect((await run(claims)).outputs.message).toContain('no role or policy bindings matched')
      }
      const pullRequest = { ref: 'refs/pull/7/merge', environment: undefined, event_name: 'pull_request' }
      expectStatus(expect, await run(pullRequest), 'failed')
      if (!isNomadBefore('1.11.2')) expectStatus(expect, await run(pullRequest, 'plan'), 'successful')
      expect(await storedJob(t)).toBeNull()
      expectStatus(expect, await run({}), 'successful')
    } finally {
      issuer.close()
    }
  })

  test('happens again when the token is revoked', ({ t }) =>
    withLogin(t, '10m', async ({ inputs, env, issued }) => {
      const step = t.start({ ...inputs, jobspec: jobHcl(t.id, { update: { min_healthy_time: '5s' } }) }, { env })
      await untilLogged(step, '1 placed')
      const token = (await t.api.get('/v1/acl/tokens')).find((each) => each.Name.includes(t.id))
      await t.api.call('DELETE', `/v1/acl/token/${token.AccessorID}`)
      expectStatus(expect, await step.result, 'successful')
      expect(issued).toHaveLength(2)
    }))

  test('does not run finished batch work again, although each login gives a new token', ({ t }) =>
    withLogin(t, '10m', async ({ inputs, env, issued }) => {
      const jobspec = jobHcl(t.id, { type: 'batch' })
      await t.run({ ...inputs, jobspec }, { env })
      const again = await t.run({ ...inputs, jobspec, 'id-token': issued[0] })
      expectStatus(expect, again, 'successful')
      expect(again.notices.join()).toContain('nothing ran again')
      expect(await t.job(`/allocations?namespace=${inputs.namespace}`)).toMatchObject([{ JobVersion: 0 }])
    }))

  test('names what is wrong', ({ t }) =>
    withLogin(t, '10m', async ({ inputs, env }) => {
      const messageFor = async (more, options) =>
        (await t.run({ ...inputs, jobspec: jobHcl(t.id), ...more }, options)).outputs.message
      expect(await messageFor({ audience: 'other' }, { env })).toMatch(/unable to validate.*`audience`/)
      expect(await messageFor({ 'auth-method': 'none' }, { env })).toContain('`auth-method`')
      expect(await messageFor({}, {})).toContain('id-token: write')
    }))
})

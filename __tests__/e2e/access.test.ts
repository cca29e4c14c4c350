import { generateKeyPairSync, randomUUID, sign } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { block, HTTP_PORT, jobHcl, nomadService } from '../../harness/jobs.ts'
import { listen, until } from '../../harness/support.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad(() =>
  startAgent({
    acl: true,
    config: 'acl { token_min_expiration_ttl = "1s" }\nclient {\nmeta { public_address = "203.0.113.7" }\n}',
  }),
)

const manual = readFileSync(new URL('../../docs/access.md', import.meta.url), 'utf8')
const POLICIES = new Map(
  [...manual.matchAll(/^\| (`.*?) \| (`.*?) \|(.*)\|$/gm)].map(([, feature, capabilities, node]) => [
    feature,
    { capabilities, node },
  ]),
)

/** Makes the test's own namespace, and in it the policy that the manual gives for `feature`. */
async function policyFor(t, feature) {
  const { capabilities, node } = POLICIES.get(feature)
  const Name = `${t.id}-${randomUUID()}`
  const Rules = `namespace "${t.id}" { capabilities = [${capabilities.replaceAll('`', '"')}] }\n${node.trim() ? 'node { policy = "read" }' : ''}`
  await t.api.post('/v1/namespace', { Name: t.id })
  await t.api.post(`/v1/acl/policy/${Name}`, { Name, Rules })
  return Name
}

/** Runs a step in that namespace with a token of that policy alone. Nothing may be denied, not even an extra. */
async function runAs(t, feature, inputs, status) {
  const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'client', Policies: [await policyFor(t, feature)] })
  const result = await t.run({ namespace: t.id, 'nomad-token': `${SecretID}\n`, ...inputs })
  expectStatus(expect, result, status)
  expect(result.log).not.toContain('Permission denied')
  return result
}

const SCENES = {
  '`deploy`': async (t, run) => {
    const jobspec = jobHcl(t.id, { job: `namespace = "${t.id}"`, group: nomadService('web') })
    expect(
      (await run({ jobspec, namespace: '', 'prune-services': 'true', rollback: 'true' })).results[0].services,
    ).toHaveLength(1)
    await run({ jobspec: jobHcl(`${t.id}-system`, { type: 'system' }) })
    await run({ jobspec: jobHcl(`${t.id}-batch`, { type: 'batch' }) })
  },
  '`plan`': (t, run) => run({ command: 'plan', jobspec: jobHcl(t.id) }),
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
  test.for([...POLICIES.keys()])("%s works with the manual's policy", async (feature, { t }) => {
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
      new RegExp(`register job "${t.id}" in namespace "${t.id}" \\(POST /v1/jobs: 403.*submit-job`),
    )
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

/** A JWT auth method, and a stand-in for GitHub's token service that signs with its key. */
async function withLogin(t, MaxTokenTTL, work) {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const Config = {
    JWTValidationPubKeys: [publicKey.export({ type: 'spki', format: 'pem' })],
    BoundAudiences: ['nomad'],
    SigningAlgs: ['RS256'],
  }
  await t.api.post('/v1/acl/auth-method', { Name: t.id, Type: 'JWT', TokenLocality: 'local', MaxTokenTTL, Config })
  await t.api.post('/v1/acl/binding-rule', {
    AuthMethod: t.id,
    BindType: 'policy',
    BindName: await policyFor(t, '`deploy`'),
  })
  const issued = []
  const server = createServer((request, response) => {
    const now = Math.floor(Date.now() / 1000)
    const claims = {
      aud: new URL(request.url, 'http://x').searchParams.get('audience'),
      sub: 'repo:acme/web',
      iat: now,
      exp: now + 300,
      jti: randomUUID(),
    }
    const body = [{ alg: 'RS256', typ: 'JWT' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.')
    issued.push(`${body}.${sign('sha256', Buffer.from(body), privateKey).toString('base64url')}`)
    response.end(JSON.stringify({ value: issued.at(-1) }))
  })
  const env = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `http://127.0.0.1:${await listen(server)}/?v=1`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'request-token',
  }
  await work({ inputs: { 'auth-method': t.id, audience: 'nomad', namespace: t.id }, env, issued }).finally(() =>
    server.close(),
  )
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

  test('happens again when the token is revoked', ({ t }) =>
    withLogin(t, '10m', async ({ inputs, env, issued }) => {
      const step = t.start({ ...inputs, jobspec: jobHcl(t.id, { update: { min_healthy_time: '5s' } }) }, { env })
      await until('the deployment', () => step.log().includes('1 placed'))
      const token = (await t.api.get('/v1/acl/tokens')).find((each) => each.Name.includes(t.id))
      await t.api.call('DELETE', `/v1/acl/token/${token.AccessorID}`)
      expectStatus(expect, await step.result, 'successful')
      expect(issued).toHaveLength(2)
    }))

  test('tells the user that a new token reruns batch work', ({ t }) =>
    withLogin(t, '10m', async ({ inputs, env, issued }) => {
      const jobspec = jobHcl(t.id, { type: 'batch' })
      await t.run({ ...inputs, jobspec }, { env })
      const again = await t.run({ ...inputs, jobspec, 'id-token': issued[0] })
      expectStatus(expect, again, 'successful')
      expect(again.notices.join()).toContain('finished batch work runs again')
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

// A plan must say what registering does. No job here is ever placed, since no node is in its datacenter.
import { describe, expect } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { jobHcl } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad(() => startAgent({ acl: true }))
const isOld = /^1\.[6-8]\./.test(process.env.NOMAD_VERSION ?? '')

/** Blocks are written on one line here, with `;` for a line break. */
function jobspecOf(id, { job = '', group = '', task = '', config = '' }) {
  const datacenters = job.includes('datacenters') ? '' : 'datacenters = ["nowhere"]'
  const main = `task "main" {;driver = "raw_exec";config {;command = "/bin/true";${config};};${task};}`
  return `job "${id}" {;${datacenters};group "app" {;${group};${main};};${job};}`.replaceAll(';', '\n')
}

const runAs = (t, token, inputs, options) => t.run({ 'nomad-token': token, ...inputs }, options)
const run = (t, inputs, options) => runAs(t, t.api.token, inputs, options)

const spread = (more = '') => `spread {;attribute = "\${node.class}";${more};}`
const rule = (kind, value, more = '') => `${kind} {;attribute = "\${meta.${value}}";value = "${value}";${more};}`
const task = (name) => `task "${name}" {;driver = "raw_exec";config { command = "/bin/true" };}`
const group = (name) => `group "${name}" {;${task('main')};}`
const service = (more) => `network {;port "http" {};};service {;provider = "nomad";port = "http";${more};}`
const check = (more) => service(`check {;type = "http";path = "/";interval = "5s";timeout = "2s";${more};}`)
const connect = (more) =>
  `network { mode = "bridge" };service {;name = "api";port = "80";connect {;sidecar_service {;${more};};};}`
const template = (more) => `template {;destination = "local/a";data = "a";${more};}`
const artifact = (more) => `artifact {;source = "https://example.com/a";${more};}`
const volume = (more = '') => `volume "v" {;type = "host";source = "v";${more};}`
const batch = (more) => `type = "batch";${more}`
const ownUpdate = 'update {;max_parallel = 2;stagger = "9s";}'

/** Each row has what the diff must show or null for no change, where the text goes, and the text before and after. */
const EDITS = [
  ['Priority', 'job', '', 'priority = 60'],
  ['AllAtOnce', 'job', '', 'all_at_once = true'],
  ['Name', 'job', '', 'name = "other"'],
  ['Datacenters', 'job', 'datacenters = ["a"]', 'datacenters = ["b"]'],
  ['Datacenters', 'job', 'datacenters = ["a", "b"]', 'datacenters = ["b", "a"]'],
  ['Meta[a]', 'job', 'meta { a = "1" }', 'meta { a = "2" }'],
  ['Meta[a]', 'job', '', 'meta { a = "" }'],
  ['Constraint', 'job', '', rule('constraint', 'a')],
  [
    'Constraints',
    'job',
    `${rule('constraint', 'a')};${rule('constraint', 'b')}`,
    `${rule('constraint', 'b')};${rule('constraint', 'a')}`,
  ],
  ['Affinity', 'job', rule('affinity', 'a'), rule('affinity', 'a', 'weight = 9')],
  [
    'Affinities',
    'job',
    `${rule('affinity', 'a')};${rule('affinity', 'b')}`,
    `${rule('affinity', 'b')};${rule('affinity', 'a')}`,
  ],
  ['Spread', 'job', '', spread()],
  ['Weight', 'job', spread(), spread('weight = 9')],
  ['Percent', 'job', spread('target "a" { percent = 10 }'), spread('target "a" { percent = 20 }')],
  ['Stagger', 'job', '', 'update { stagger = "9s" }'],
  ['Stagger', 'job', 'update { stagger = "1s" }', 'update { stagger = "2s" }', { group: ownUpdate }],
  ['MaxParallel', 'job', 'update { max_parallel = 0 }', 'update { max_parallel = 3 }', { group: ownUpdate }],
  ['Stagger', 'job', 'type = "system"', 'type = "system";update { stagger = "9s" }'],
  ['MaxParallel', 'job', '', 'migrate { max_parallel = 2 }', { group: 'count = 3' }],
  ['Task Group: "b"', 'job', '', group('b')],
  ['TaskGroups', 'job', `${group('b')};${group('c')}`, `${group('c')};${group('b')}`],
  ['Spec', 'job', batch('periodic { cron = "0 0 1 1 *" }'), batch('periodic { cron = "0 0 2 1 *" }')],
  ['MetaOptional', 'job', batch('parameterized {}'), batch('parameterized { meta_optional = ["a"] }')],
  [
    'MetaOptional',
    'job',
    batch('parameterized { meta_optional = ["a", "b"] }'),
    batch('parameterized { meta_optional = ["b", "a"] }'),
  ],
  ['Count', 'group', '', 'count = 2'],
  ['Spread', 'group', '', spread()],
  ['Constraint', 'group', '', rule('constraint', 'a')],
  ['Affinity', 'group', '', rule('affinity', 'a')],
  ['Meta[a]', 'group', '', 'meta { a = "" }'],
  ['ShutdownDelay', 'group', '', 'shutdown_delay = "5s"'],
  ['Attempts', 'group', '', 'restart { attempts = 1 }'],
  ['Delay', 'group', '', 'reschedule { delay = "40s" }'],
  ['Canary', 'group', '', 'update { canary = 1 }'],
  ['Stagger', 'group', '', 'update { stagger = "9s" }'],
  ['Sticky', 'group', '', 'ephemeral_disk { sticky = true }'],
  ['Max', 'group', 'scaling { max = 2 }', 'scaling { max = 3 }'],
  ['ReadOnly', 'group', volume(), volume('read_only = true')],
  ['To', 'group', 'network {;port "a" {};}', 'network {;port "a" { to = 80 };}'],
  ['Tags', 'group', service(''), service('tags = ["a"]')],
  ['Tags', 'group', service('tags = ["a", "b"]'), service('tags = ["b", "a"]')],
  ['Method', 'group', check(''), check('method = "HEAD"')],
  ['Limit', 'group', check(''), check('check_restart { limit = 2 }')],
  [
    'DestinationName',
    'group',
    connect(''),
    connect('proxy {;upstreams {;destination_name = "db";local_bind_port = 81;};}'),
  ],
  ['Tasks', 'group', `${task('b')};${task('c')}`, `${task('c')};${task('b')}`],
  ['args', 'config', 'args = ["a", "b"]', 'args = ["b", "a"]'],
  ['number', 'config', 'number = 1', 'number = 2'],
  ['User', 'task', '', 'user = "nobody"'],
  ['KillTimeout', 'task', '', 'kill_timeout = "9s"'],
  ['Env[A]', 'task', '', 'env { A = "" }'],
  ['MemoryMB', 'task', '', 'resources { memory = 20 }'],
  ['Device', 'task', '', 'resources {;device "gpu" {};}'],
  ['MaxFiles', 'task', '', 'logs { max_files = 2 }'],
  ['Attempts', 'task', '', 'restart { attempts = 1 }'],
  ['Hook', 'task', '', 'lifecycle { hook = "prestart" }', { group: task('b') }],
  ['Perms', 'task', template(''), template('perms = "600"')],
  ['Min', 'task', template(''), template('wait {;min = "1s";max = "2s";}')],
  ['GetterOptions', 'task', artifact(''), artifact('options { archive = "false" }')],
  ['Destination', 'task', '', 'volume_mount {;volume = "v";destination = "/v";}', { group: volume() }],
  ['CSIPluginConfig', 'task', '', 'csi_plugin {;id = "p";type = "node";mount_dir = "/csi";}'],
  ['Env', 'task', '', 'identity { env = true }'],
  ['DispatchPayload', 'task', '', 'dispatch_payload { file = "a" }', { job: batch('parameterized {}') }],
  [null, 'job', '', 'priority = 50;type = "service";meta {}'],
  [null, 'job', spread(), spread('weight = 50')],
  [null, 'job', '', 'update { stagger = "30s" }'],
  [null, 'job', 'update { canary = 1 }', 'update { canary = 2 }', { group: 'update { canary = 3 }' }],
  [null, 'group', '', 'count = 1;meta {}'],
  [null, 'task', '', 'kill_timeout = "5000ms";env {}'],
]
const NEWER_EDITS = [
  ['Description', 'job', '', 'ui { description = "a" }'],
  ['LostAfter', 'group', '', 'disconnect { lost_after = "1h" }'],
  ['Action', 'task', '', 'action "a" { command = "/bin/true" }'],
  ['Identity', 'task', '', 'identity {;name = "a";aud = ["a"];ttl = "1h";file = true;change_mode = "restart";}'],
]

describe.concurrent('plan', () => {
  test('sets changed exactly where registering makes a version, and shows the field', async ({ t }) => {
    const edits = [...EDITS, ...(isOld ? [] : NEWER_EDITS)]
    const idOf = (index) => `${t.id}-${String(index).padStart(2, '0')}`
    const sideOf = (side) =>
      edits.map(([, where, before, after, rest], index) =>
        jobspecOf(idOf(index), { ...rest, [where]: [before, after][side] }),
      )
    const register = async (side) => {
      await Promise.all(sideOf(side).map((jobspec) => t.api.register(jobspec)))
      return Promise.all(edits.map(async (_, index) => (await t.api.get(`/v1/job/${idOf(index)}`)).Version))
    }
    const plan = async (side) => {
      const files = Object.fromEntries(sideOf(side).map((jobspec, index) => [`${idOf(index)}.hcl`, jobspec]))
      const result = await run(t, { command: 'plan', jobspec: '*.hcl' }, { files })
      expectStatus(expect, result, 'successful')
      return result.results
    }

    let versions = await register(0)
    // Each edit is made, repeated, and then undone.
    for (const [side, isEdit] of [
      [1, true],
      [1, false],
      [0, true],
    ]) {
      const planned = await plan(side)
      const before = versions
      versions = await register(side)
      const wrong = edits.flatMap(([shown, ...edit], index) => {
        const { changed, diff } = planned[index]
        const isNewVersion = versions[index] > before[index]
        // Nomad makes one more version of an unchanged job after its scaling policy has changed.
        const expected = isEdit ? shown !== null : shown === 'Max'
        const isRight =
          changed === expected &&
          isNewVersion === expected &&
          (!expected || diff.includes(isEdit ? shown : 'scaling block'))
        return isRight ? [] : { edit: edit.slice(0, 3).join(' | '), shown, changed, isNewVersion, diff }
      })
      expect(wrong, `to side ${side}`).toEqual([])
    }
  })

  test("leaves the defaults out of a new job's diff", async ({ t }) => {
    const parts = {
      job: spread(),
      group: `restart { attempts = 0 };${check('')}`,
      task: `kill_timeout = "90s";${template('')}`,
    }
    const { diff } = (await run(t, { command: 'plan', jobspec: jobspecOf(t.id, parts) })).outputs
    for (const shown of ['Attempts: "0"', 'KillTimeout: "1m30s"', 'Interval: "5s"', 'Spread {'])
      expect(diff).toContain(shown)
    expect(diff).not.toMatch(
      /000000|Priority|Update|Migrate|Reschedule|EphemeralDisk|LogConfig|Resources|Splay|Mode|Identity/,
    )
  })

  test.for([
    { from: 'type = "system"', to: '', says: 'from type "system" to "service"' },
    { from: batch(''), to: batch('periodic { cron = "0 0 1 1 *" }'), says: 'from non-periodic to periodic' },
    { from: batch('parameterized {}'), to: batch(''), says: 'from parameterized to non-parameterized' },
  ])('refuses a change $says, before another job is registered', async ({ from, to, says }, { t }) => {
    await t.api.register(jobspecOf(t.id, { job: from }))
    const files = { 'a.hcl': jobspecOf(`${t.id}-other`, {}), 'b.hcl': jobspecOf(t.id, { job: to }) }
    await expect(t.api.register(files['b.hcl'])).rejects.toThrow('cannot update')
    for (const command of ['plan', 'deploy']) {
      const result = await run(t, { command, jobspec: '*.hcl' }, { files })
      expectStatus(expect, result, 'failed')
      expect(result.errors[0]).toContain(`${says}. That needs a purge`)
    }
    expect(await t.api.get(`/v1/job/${t.id}-other`)).toBeNull()
  })

  test('refuses a volume that the token may not mount, and sends no write', async ({ t }) => {
    const Rules = 'namespace "default" { policy = "write" }\nhost_volume "v*" { policy = "read" }'
    await t.api.post(`/v1/acl/policy/${t.id}`, { Name: t.id, Rules })
    await t.api.post('/v1/acl/role', { Name: t.id, Policies: [{ Name: t.id }] })
    const { SecretID } = await t.api.post('/v1/acl/token', { Type: 'client', Roles: [{ Name: t.id }] })
    const proxy = await t.proxy()
    const [writing, reading] = [volume(), volume('read_only = true')].map((group) => jobspecOf(t.id, { group }))
    const plan = (jobspec) => runAs(t, SecretID, { command: 'plan', jobspec, 'nomad-addr': proxy.address })

    const refused = await plan(writing)
    expectStatus(expect, refused, 'failed')
    expect(refused.errors[0]).toContain('mount-readwrite on host_volume "v"')
    expectStatus(expect, await plan(reading), 'successful')
    expect(proxy.calls.filter((call) => call.isWrite)).toEqual([])
    expectStatus(expect, await runAs(t, SecretID, { jobspec: writing, detach: 'true' }), 'failed')
    expectStatus(expect, await runAs(t, SecretID, { jobspec: reading, detach: 'true' }), 'submitted')
  })

  test("reads no file outside the workspace for a fork, and shows each job's stage", async ({ t }) => {
    const outside = `${writeFiles(t.folder, { private: 'runner-only', 'event.json': '{}' })}/private`
    const files = {
      'a.hcl': jobspecOf(`${t.id}-a`, {}),
      'b.hcl': jobspecOf(t.id, { job: `name = file("${outside}")` }),
    }
    const inputs = { command: 'plan', jobspec: 'b.hcl\n---\n*.hcl' }
    const own = await run(t, inputs, { files })
    expect(own.summary).toMatch(/\| Stage \|[\s\S]*\n\| 1 \|.*\n\| 2 \|/)
    expect(own.log).toMatch(/stage 1[\s\S]*stage 2/i)
    expect(own.summary).toContain('runner-only')
    const env = { GITHUB_EVENT_NAME: 'pull_request_target', GITHUB_EVENT_PATH: `${t.folder}/event.json` }
    const fork = await run(t, inputs, { files, env })
    expect(fork.errors).toEqual([expect.stringContaining("may hold a fork's code")])
    expect(fork.log + fork.summary).not.toContain('runner-only')
  })

  test('validates a job whose namespace would be created', async ({ t }) => {
    const inputs = { command: 'plan', namespace: t.id, 'create-namespace': 'true' }
    const task = `env { A = "private" };${artifact('headers { B = "private" }')}`
    const planned = await run(t, { ...inputs, jobspec: jobspecOf(t.id, { task }) })
    expectStatus(expect, planned, 'successful')
    expect(planned.outputs).toMatchObject({ changed: 'true', diff: expect.stringContaining('Task: "main"') })
    expect(planned.outputs.message).toContain(`amespace "${t.id}" and the job would be created`)
    expect(planned.log).not.toContain('private')
    const invalid = await run(t, { ...inputs, jobspec: `job "${t.id}" {}` })
    expect(invalid.errors).toEqual([expect.stringContaining('Missing job task groups')])
    expect(await t.api.get(`/v1/namespace/${t.id}`)).toBeNull()
  })
})

describe.concurrent('deploy', () => {
  test("takes over a pack's job without a new version", async ({ t }) => {
    await t.api.register(jobspecOf(t.id, { job: 'meta = { "pack.name" = "shop", "pack.deployment_name" = "shop" }' }))
    const result = await run(t, { jobspec: jobspecOf(t.id, {}), detach: 'true' })
    expect(result.outputs.changed).toBe('false')
    expect(await t.job()).toMatchObject({ Version: 0, Meta: { 'pack.name': 'shop' } })
  })

  test("masks a var-file's secret that a task prints", async ({ t }) => {
    const job = jobHcl(t.id, {
      type: 'batch',
      script: 'echo "bad login $A" >&2; exit 1',
      task: 'env { A = var.db.password }',
    })
    const files = { 'web.hcl': `variable "db" {}\n${job}`, 'v/1.hcl': 'db = { password = "hunter2-prod" }' }
    const result = await run(t, { jobspec: 'web.hcl', 'var-files': 'v/*.hcl' }, { files })
    expectStatus(expect, result, 'failed')
    const printed = result.log.replace(/^::add-mask::.*$/gm, '') + result.summary + JSON.stringify(result.outputs)
    expect(printed).toContain('bad login ***')
    expect(printed).not.toContain('hunter2')
  })

  test('warns where preserve-counts keeps a stopped job at 0', async ({ t }) => {
    await t.api.register(jobspecOf(t.id, { group: 'count = 0' }))
    await t.api.call('DELETE', `/v1/job/${t.id}`)
    const result = await run(t, { jobspec: jobspecOf(t.id, {}), 'preserve-counts': 'true', detach: 'true' })
    expect(result.warnings.join()).toContain('scaled to 0 before the job was stopped')
    expect(await t.job()).toMatchObject({ Stop: false, TaskGroups: [{ Count: 0 }] })
  })

  test.for([
    { text: 'job [[ template "job_name" . ]] {\n}', says: 'nomad-pack render' },
    { text: 'job "a" {\n  priority = [[ .priority ]]\n}', says: 'levant render' },
    { text: 'job "a" {\n  priority = ${PRIORITY}\n}', says: 'envsubst' },
    { text: 'job "a" {\n  priority = "${PRIORITY}"\n}', says: 'envsubst' },
    { text: 'job "${NAME}" {\n}', says: 'envsubst' },
  ])('says how to render template %#', async ({ text, says }, { t }) => {
    expect((await run(t, { jobspec: 'a.hcl' }, { files: { 'a.hcl': text } })).errors).toEqual([
      expect.stringContaining(says),
    ])
  })
})

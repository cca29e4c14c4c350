import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe } from 'vitest'
import { Agent, freePorts, startDockerAgent, untilReady } from '../../harness/agent.ts'
import { startFederation } from '../../harness/cluster.ts'
import { csiPluginHcl } from '../../harness/csi.ts'
import { IMAGES } from '../../harness/docker.ts'
import { block, jobHcl } from '../../harness/jobs.ts'
import { sleep } from '../../harness/support.ts'
import { isNomadBefore } from '../support/access.ts'
import { expectStatus, once, withNomad } from '../support/nomad.ts'
import { capability, hostVolume, READ_NODES } from '../support/tokens.ts'

/** With a second node, Nomad accepts a second volume of one name. */
const test = withNomad(async () => {
  const agent = await startDockerAgent({ acl: true, config: 'client {\nhost_volume "static" { path = "/tmp" }\n}' })
  const config = `client {\nenabled = true\nservers = ["127.0.0.1:${agent.ports.rpc}"]\n}`
  const second = new Agent(agent.binary, await freePorts(), [], { acl: true, config })
  await untilReady(agent.api, 2)
  const end = agent.end.bind(agent)
  return Object.assign(agent, { end: () => second.end().finally(end) })
})

const WRITER = { access_mode: 'single-node-writer', attachment_mode: 'file-system' }
const MOUNT = hostVolume('*')
const CREATE = `${MOUNT}\n${capability('host-volume-create')}`

const hostFile = (name, more = '', plugin = 'mkdir') =>
  `type = "host"\nname = "${name}"\nplugin_id = "${plugin}"\n${block('capability', WRITER)}${more}`
const claiming = (t, options = {}) =>
  jobHcl(t.id, { group: block('volume "data"', { type: 'host', source: t.id }), ...options })
const isCreate = (call) => call.path === '/v1/volume/host/create'
const volumesOf = (t) => t.api.get(`/v1/volumes?type=host&prefix=${t.id}`)
const writesOf = (proxy) => proxy.calls.filter(({ isWrite }) => isWrite).map(({ path }) => path)

async function deploy(t, inputs = {}, { file = hostFile(t.id), rights = CREATE } = {}) {
  const all = { jobspec: claiming(t), volumes: '*.hcl', ...(await t.withRights('`deploy`', rights)), ...inputs }
  return t.run(all, { files: { 'data.hcl': file } })
}

describe.concurrent.skipIf(isNomadBefore('1.10.0'))('a dynamic host volume', () => {
  test('is planned, created before its job, left alone afterwards, and outlasts a purge', async ({ t, expect }) => {
    const plan = await deploy(t, { command: 'plan' }, { rights: `${MOUNT}\n${capability('host-volume-read')}` })
    expectStatus(expect, plan, 'successful')
    expect(plan.outputs.message).toContain(`host volume "${t.id}" would be created`)
    expect.soft(plan.warnings).toEqual([])
    expect(await volumesOf(t)).toEqual([])

    const proxy = await t.proxy()
    expectStatus(expect, await deploy(t, { 'nomad-addr': proxy.address }), 'successful')
    expect(writesOf(proxy)).toEqual(['/v1/volume/host/create', '/v1/jobs'])
    const volumes = await volumesOf(t)
    expect(volumes).toMatchObject([{ State: 'ready', PluginID: 'mkdir' }])
    expect(await t.job('/allocations')).toMatchObject([{ ClientStatus: 'running', NodeID: volumes[0].NodeID }])

    const edited = await deploy(t, {}, { file: hostFile(t.id, 'capacity_max = "2GiB"') })
    expectStatus(expect, edited, 'successful')
    expect(edited.warnings.join()).toContain('differs from data.hcl: capacity_max is not set, and "2GiB" in the file')

    const purge = await t.run({ command: 'stop', job: t.id, purge: 'true' })
    expectStatus(expect, purge, 'successful')
    expect(purge.outputs.message).toContain(`volume "${t.id}" stays`)
    expect(await volumesOf(t)).toEqual(volumes)
  })

  test('outlasts the rollback of its job', async ({ t, expect }) => {
    const result = await deploy(t, { jobspec: claiming(t, { script: 'exit 1' }), rollback: 'all' })
    expectStatus(expect, result, 'failed')
    expect(await t.job()).toMatchObject({ Stop: true })
    expect(await volumesOf(t)).toMatchObject([{ State: 'ready' }])
    expect.soft(result.notices.join()).toContain(`Volume "${t.id}" stays`)
  })

  test("outlasts the revert of its app's release", async ({ t, expect }) => {
    const app = { app: t.id, 'nomad-token': t.api.token }
    for (const commit of ['1111111', '2222222']) {
      const jobspec = claiming(t, { task: `env { RELEASE = "${commit}" }` })
      expectStatus(expect, await deploy(t, { ...app, commit, jobspec }), 'successful')
    }
    const volumes = await volumesOf(t)
    const revert = await t.run({ ...app, command: 'revert' })
    expectStatus(expect, revert, 'successful')
    expect(revert.notices.join()).toContain(`Volume "${t.id}" stays`)
    expect(volumes).toHaveLength(1)
    expect(await volumesOf(t)).toEqual(volumes)
  })

  test("is created in a region only when that region's wave begins", async ({ t, expect, onTestFinished }) => {
    const { api, eu, us, stop } = await startFederation()
    onTestFinished(stop)
    const inputs = { 'nomad-addr': api.address, 'nomad-token': api.token, region: 'eu\n---\nus' }
    const counts = () => Promise.all([eu, us].map(async (each) => (await volumesOf({ ...t, api: each.api })).length))
    expectStatus(expect, await deploy(t, { ...inputs, jobspec: claiming(t, { script: 'exit 1' }) }), 'failed')
    expect(await counts()).toEqual([1, 0])
    expectStatus(expect, await deploy(t, inputs), 'successful')
    expect(await counts()).toEqual([1, 1])
  })

  const landsLate = async (call) => {
    call.reset()
    await sleep(1000)
    await call.send()
  }
  test.for([
    ['the reply is lost', (call) => call.loseReply()],
    ['the request is lost', (call) => call.reset()],
    ['the request arrives after its connection broke', landsLate],
  ])('is created once where %s', async ([, fault], { t, expect }) => {
    const proxy = await t.proxy(once(isCreate, fault))
    expectStatus(expect, await deploy(t, { 'nomad-addr': proxy.address }), 'successful')
    expect(await volumesOf(t)).toMatchObject([{ State: 'ready' }])
  })

  test('is registered where it names a folder', async ({ t, expect }) => {
    const [{ ID }] = await t.api.get('/v1/nodes')
    const file = hostFile(t.id, `node_id = "${ID}"\nhost_path = "${t.folder}"`)
    const rights = `${MOUNT}\n${capability('host-volume-register')}`
    expectStatus(expect, await deploy(t, {}, { file, rights }), 'successful')
    const [volume] = await volumesOf(t)
    expect(await t.api.get(`/v1/volume/host/${volume.ID}`)).toMatchObject({ NodeID: ID, HostPath: t.folder })
  })

  test('is not created beside a static one of its name', async ({ t, expect }) => {
    const inputs = { jobspec: jobHcl(t.id), detach: 'true' }
    const result = await deploy(t, inputs, { file: hostFile('static'), rights: `${CREATE}\n${READ_NODES}` })
    expectStatus(expect, result, 'submitted')
    expect(result.warnings.join()).toContain('it is a static volume')
    expect(await t.api.get('/v1/volumes?type=host&prefix=static')).toEqual([])
  })

  test.for([
    ['the right to read', MOUNT, '', 'host-volume-read'],
    ['the right to create', `${MOUNT}\n${capability('host-volume-read')}`, '', 'must grant host-volume-create'],
    ['the right to mount', capability('host-volume-create'), '', 'mount-readwrite on host_volume'],
    ['its plugin', `${CREATE}\n${READ_NODES}`, '', 'has the plugin "lvm"', 'lvm'],
    ['a node', `${CREATE}\n${READ_NODES}`, block('constraint', { attribute: '${meta.x}', value: 'y' }), 'constraints'],
  ])('fails before any write without %s', async ([, rights, more, message, plugin], { t, expect }) => {
    const proxy = await t.proxy()
    const result = await deploy(t, { 'nomad-addr': proxy.address }, { file: hostFile(t.id, more, plugin), rights })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(message)
    expect(writesOf(proxy)).toEqual([])
  })
})

test.runIf(isNomadBefore('1.10.0'))('a dynamic host volume is refused before Nomad 1.10', async ({ t, expect }) => {
  const proxy = await t.proxy()
  const result = await deploy(t, { 'nomad-addr': proxy.address }, { rights: MOUNT })
  expectStatus(expect, result, 'failed')
  expect(result.outputs.message).toContain('Dynamic host volumes need Nomad 1.10')
  expect(writesOf(proxy)).toEqual([])
})

describe.concurrent('a CSI volume', () => {
  const SECRET = 'correct-horse-battery'
  const RIGHTS = `plugin { policy = "read" }
    namespace "*" {
      capabilities = ["csi-write-volume", "csi-mount-volume", "csi-register-plugin", "list-jobs"]
      variables {
        path "*" { capabilities = ["read", "list", "write", "destroy"] }
      }
    }`
  const csiFile = (t, id, more) =>
    `type = "csi"\nid = "${id}"\nplugin_id = "${t.id}-plugin"\n${block('capability', WRITER)}${more}`

  test('is created once its plugin of an earlier stage runs, and its secrets stay hidden', async ({ t, expect }) => {
    const volume = block('volume "data"', { type: 'csi', source: t.id, per_alloc: true, ...WRITER })
    const onDockerNode = block('constraint', { attribute: '${attr.driver.docker}', value: '1' })
    const files = {
      'plugin.nomad': csiPluginHcl(`${t.id}-plugin`, t.folder).replace('type = "service"', onDockerNode),
      'db.nomad': jobHcl(t.id, { image: IMAGES.web, group: volume }),
      'new.hcl': csiFile(t, `${t.id}[0]`, `name = "orders"\nsecrets { key = "${SECRET}" }`),
      'old.csi': csiFile(t, `${t.id}-old`, 'external_id = "disk-old"'),
    }
    const proxy = await t.proxy(
      once(
        (call) => call.path.endsWith('/create'),
        (call) => call.loseReply(),
      ),
    )
    const inputs = {
      app: t.id,
      jobspec: 'plugin.nomad\n---\ndb.nomad',
      volumes: 'new.hcl',
      'nomad-addr': proxy.address,
      ...(await t.withRights('`deploy`', RIGHTS)),
    }
    const plan = await t.run({ ...inputs, command: 'plan' }, { files })
    expectStatus(expect, plan, 'successful')
    expect.soft(plan.warnings).toEqual([])
    const first = await t.run(inputs, { files })
    expectStatus(expect, first, 'successful')
    const created = await t.api.get(`/v1/volume/csi/${t.id}[0]`)
    expect(created).toMatchObject({
      ExternalID: 'disk-orders',
      Allocations: [{ JobID: t.id, ClientStatus: 'running' }],
    })
    expect(first.log).toContain(`::add-mask::${SECRET}`)
    expect(first.log.replaceAll(/^::add-mask::.*/gm, '') + first.summary).not.toContain(SECRET)

    const second = await t.run({ ...inputs, volumes: 'new.hcl\nold.csi' }, { files })
    expectStatus(expect, second, 'successful')
    expect(second.warnings).toEqual([])
    expect(await t.api.get(`/v1/volume/csi/${t.id}-old`)).toMatchObject({ ExternalID: 'disk-old' })
    expect(readFileSync(join(t.folder, 'created'), 'utf8')).toBe('orders\n')
    expect(proxy.calls.filter(({ body }) => body.includes(SECRET)).map(({ path }) => path)).toEqual([
      `/v1/volume/csi/${t.id}%5B0%5D/create`,
    ])
    // The volume can be released only while its plugin runs.
    expectStatus(expect, await t.run({ command: 'stop', job: t.id }), 'successful')
  })

  test.for([
    ['its plugin', RIGHTS, 'there is no CSI plugin'],
    ['the right to write', '', 'must grant csi-write-volume'],
    ['the right to read plugins', capability('csi-write-volume'), 'plugin { policy = "read" }'],
  ])('fails before any write without %s', async ([, rights, message], { t, expect }) => {
    const proxy = await t.proxy()
    const inputs = { jobspec: jobHcl(t.id), 'nomad-addr': proxy.address }
    const result = await deploy(t, inputs, { file: csiFile(t, t.id, ''), rights })
    expectStatus(expect, result, 'failed')
    expect(result.outputs.message).toContain(message)
    expect(writesOf(proxy)).toEqual([])
  })
})

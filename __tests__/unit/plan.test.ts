// What is decided about a plan, and about the jobs of a step, without a real Nomad.
import { describe, expect, it } from 'vitest'
import { describeRegistration } from '../../src/actions/describe-registration.ts'
import { readSelection } from '../../src/inputs/selection.ts'
import { Values } from '../../src/inputs/values.ts'
import { warnOfLoweredCounts } from '../../src/release/counts.ts'
import { selectJobList, selectJobs, selectRefs } from '../../src/release/selection.ts'
import { renderPlan } from '../../src/report/diff.ts'
import { amend } from '../../src/writes/amend.ts'
import { planChange } from '../../src/writes/plan.ts'
import { missingRights } from '../../src/writes/token-rights.ts'
import { startStandIn } from '../support/stand-in.ts'

const withCount = (Count, more) => ({ ID: 'web', TaskGroups: [{ Name: 'app', Count }], ...more })
const MULTIREGION = { Multiregion: { Regions: [{ Name: 'east' }, { Name: 'west' }] } }
const STORED = { ID: 'web', Datacenters: ['*'], TaskGroups: [], Update: { Stagger: 30e9, MaxParallel: 1 } }

describe('counts', () => {
  it.each([
    ['a stopped job at 0', withCount(2), withCount(0, { Stop: true }), 0, [/scaled to 0 before the job was stopped/]],
    ['a stopped job at 3', withCount(2), withCount(3, { Stop: true }), 3, []],
    ['a jobspec that asks for 0', withCount(0), withCount(0, { Stop: true }), 0, []],
    ["a multiregion job's 0", withCount(0, MULTIREGION), withCount(3), 0, []],
    ["a multiregion job's own count", withCount(1, MULTIREGION), withCount(3), 3, []],
  ])('with preserve-counts for %s', (_, written, prior, count, expected) => {
    const warnings = []
    const job = amend(written, prior, { preserveCounts: true })
    warnOfLoweredCounts({ warning: (text) => warnings.push(text) }, job, prior, written)
    expect([job.TaskGroups[0].Count, warnings]).toEqual([count, expected.map((each) => expect.stringMatching(each))])
  })
})

it("carries over a pack's meta and no other, unless the jobspec sets it", () => {
  const prior = { Meta: { 'pack.name': 'shop', 'pack.version': '1', packer: 'x' } }
  expect(amend({ Meta: { 'pack.version': '2' } }, prior, {}).Meta).toEqual({ 'pack.name': 'shop', 'pack.version': '2' })
})

describe('the jobs of a step', () => {
  async function select(how, command, raw, leaders = {}) {
    const { nomad, api, reporter } = await startStandIn()
    nomad.routes['/v1/status/leader'] = (_, url) => leaders[url.searchParams.get('region') ?? 'own']
    const jobspec = JSON.stringify(raw.jobspec.map((job) => JSON.stringify(job)))
    const selection = readSelection(new Values({ ...raw, jobspec }, {}), command, '.')
    const selected = await how({ api, reporter, allowed: new Set(), env: {}, workspace: '.' }, selection)
    return selected.map((each) => each.ref ?? each).map(({ id, namespace, region }) => `${id} ${namespace} ${region}`)
  }
  const web = { ID: 'web', Namespace: 'shop', Region: 'east' }
  const db = { ID: 'db', Namespace: 'data' }

  it.each([
    [{ region: 'west' }, web, {}],
    [{ region: 'west', job: 'copy' }, web, {}],
    [{ region: 'west' }, { ...web, Region: 'global' }, { own: 'a', west: 'b' }],
  ])('refuses %j for %j', async (raw, job, leaders) => {
    await expect(select(selectRefs, 'stop', { ...raw, jobspec: [job] }, leaders)).rejects.toThrow(
      /`region` is "west", but .* `allow: other-namespace`/,
    )
  })

  it.each([
    [{ region: 'east', namespace: 'shop' }, [web], 'web shop east'],
    [{ region: 'west' }, [{ ...web, Region: 'global' }], 'web shop undefined'],
    [{ namespace: 'shop', job: 'web' }, [web, db], 'web shop east'],
  ])('does not refuse %j for %j', async (raw, jobspec, ref) => {
    expect(await select(selectRefs, 'stop', { ...raw, jobspec }, { own: 'a', west: 'a' })).toEqual([ref])
  })

  it.each([
    ['stop', 'a\nb', [web], ['a shop east', 'b shop east']],
    ['wait', 'db\nweb', [web, db], ['db data undefined', 'web shop east']],
    ['revert', 'other', [web, { ...web, ID: 'api' }], ['other shop east']],
    ['heal', '*', [web, db], ['* shop east', '* data undefined']],
    ['stop', 'web-*\n!web-1', [web], ['web-* shop east']],
    ['stop', '[]', [web], []],
    ['stop', 'web', [], []],
  ])("%s with job %j keeps the jobspec's namespace and region", async (command, job, jobspec, refs) => {
    const lines = async (step, selection) => (await selectJobList(step, selection)).lines
    expect(await select(lines, command, { job, jobspec })).toEqual(refs)
  })

  it.each(['stop', 'wait', 'revert'])("%s excludes from a jobspec's jobs", async (command) => {
    expect(await select(selectRefs, command, { job: "'!db'", jobspec: [web, db] })).toEqual(['web shop east'])
  })

  it.each(['!db', "'!db'", 'web-*'])('deploy does not rename a job to %s', (job) =>
    expect(select(selectJobs, 'deploy', { job, jobspec: [web] })).rejects.toThrow('selects none'),
  )

  it.each([
    ['other', /jobspecs differ in namespace or region/],
    ['*', /Only `heal` takes \*/],
    ['["web",]', /job input starts a JSON array that is not valid/],
  ])('stop refuses job %s', (job, message) =>
    expect(select(selectRefs, 'stop', { job, jobspec: [web, db] })).rejects.toThrow(message),
  )

  it.each([
    ["omits the agent's region", {}, 'c', 'east'],
    ["lists the agent's region", {}, 'b', undefined],
    ['lists the given region', { region: 'west' }, 'c', 'west'],
    ['omits the given region', { region: 'north' }, 'b', 'east'],
  ])('a multiregion job that %s', async (_, raw, own, region) => {
    const jobspec = [{ ID: 'web', ...MULTIREGION }]
    const refs = await select(selectJobs, 'deploy', { ...raw, jobspec }, { own, east: 'a', west: 'b' })
    expect(refs).toEqual([`web default ${region}`])
  })
})

describe('changed', () => {
  it.each([
    ['the same job', {}, false],
    ["a spread in API JSON's other case", { spreads: [{ attribute: '${node.class}' }] }, true],
    ['a multiregion job', MULTIREGION, true],
  ])('where Nomad lists nothing, for %s', async (_, more, changed) => {
    const { nomad, api } = await startStandIn()
    expect((await planChange(api, { ID: 'web', ...more }, nomad.store(STORED), {})).changed).toBe(changed)
  })

  it('is true where the job has changed since it was read', async () => {
    const { nomad, api } = await startStandIn()
    const prior = nomad.store(STORED)
    nomad.store(STORED)
    expect((await planChange(api, { ID: 'web' }, prior, {})).changed).toBe(true)
  })

  it('is true where a note says that something else would change', async () => {
    const context = { step: { command: 'plan' }, ref: { id: 'web' } }
    const unchanged = { job: STORED, prior: STORED, planned: {}, changed: false, rollout: {} }
    expect(await describeRegistration(context, { ...unchanged, notes: ['secret A would change'] })).toMatchObject({
      reason: 'the job would keep its version; secret A would change',
      facts: { changed: true },
    })
  })
})

describe('volume rights', () => {
  const rule = (Name, ...Capabilities) => ({ Name, Capabilities })
  const submits = { Namespaces: [rule('*', 'submit-job')] }
  const using = (volume, task) => ({
    TaskGroups: [{ Volumes: { v: { Source: 'prod-db', ...volume } }, Tasks: [task] }],
  })
  const host = using({ Type: 'host' })
  const readOnly = { Type: 'host', ReadOnly: true }
  const bothWays = { VolumeMounts: [{ Volume: 'v', PropagationMode: 'bidirectional' }] }
  const volumes = (...HostVolumes) => [submits, { HostVolumes }]

  it.each([
    ['a glob', host, volumes(rule('prod-*', 'mount-readwrite')), []],
    [
      'a closer rule that grants less',
      host,
      volumes(rule('*', 'mount-readwrite'), rule('prod-*', 'mount-readonly')),
      ['mount-readwrite'],
    ],
    [
      'a denial beside a grant',
      host,
      volumes(rule('prod-db', 'mount-readwrite'), rule('prod-db', 'deny')),
      ['mount-readwrite'],
    ],
    ['a read-only mount', using(readOnly), volumes(rule('*', 'mount-readonly')), []],
    ['bidirectional propagation', using(readOnly, bothWays), volumes(rule('*', 'mount-readonly')), ['mount-readwrite']],
    [
      'CSI',
      using({ Type: 'csi' }, { CSIPluginConfig: {} }),
      [submits],
      ['csi-mount-volume', 'plugin', 'csi-register-plugin'],
    ],
    ['a `?`, which is no wildcard', host, volumes(rule('prod-d?', 'mount-readwrite')), ['mount-readwrite']],
    ['a token that may only plan', host, [{ Namespaces: [rule('*', 'plan-job')] }], []],
  ])('with %s', (_, job, policies, missing) => {
    expect(missingRights(job, 'default', policies).map((text) => text.split(' ')[0])).toEqual(missing)
  })
})

it.each([
  ['Update', 'Stagger', 90e9, '1m30s'],
  ['RestartPolicy', 'Interval', 86_400e9, '24h'],
  ['Check', 'Timeout', 1.5e9, '1.5s'],
  ['Template', 'Min', 250e6, '250ms'],
  ['Scaling', 'Min', 5, '5'],
  ['Config', 'Timeout', 5, '5'],
])("a diff shows %s's %s of %d as %s", (block, Name, value, text) => {
  const Objects = [{ Type: 'Added', Name: block, Fields: [{ Type: 'Added', Name, Old: '', New: String(value) }] }]
  const plan = { Diff: { Type: 'Edited', ID: 'web', Objects } }
  expect(renderPlan(plan, [], { showValues: true, redact: (each) => each })).toContain(`${Name}: "${text}"`)
})

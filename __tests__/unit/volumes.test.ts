import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { withoutMissingVolumes } from '../../src/actions/volume.ts'
import { differencesOf, pairHostVolumes, selectVolumes } from '../../src/plan/volumes.ts'

const HOST = 'type = "host"\nname = "data"\nplugin_id = "mkdir"\n'

function jobIn(namespace, region, Source) {
  const Volumes = Source && { data: { Type: 'host', Source } }
  return { ref: { id: 'web', namespace, region }, job: { TaskGroups: [{ Name: 'app', Volumes }] } }
}

async function select(files, jobs, namespace) {
  const workspace = writeFiles(scratchFolder(), files)
  const selection = { workingDirectory: workspace, given: { namespace: { value: namespace } } }
  return selectVolumes({ workspace }, jobs, { volumes: ['*.hcl'], selection })
}

describe('the namespace and region of a volume', () => {
  test.for([
    ['the job that claims it', '', [jobIn('shop', 'eu', 'data'), jobIn('ops', 'us')], ['shop eu']],
    ['each region that claims it', '', [jobIn('a', 'eu', 'data'), jobIn('a', 'us', 'data')], ['a eu', 'a us']],
    ['its file', 'namespace = "ops"', [jobIn('shop', 'eu', 'data')], ['ops eu']],
    ['the input, where no job claims it', '', [jobIn('shop', 'eu'), jobIn('ops', 'eu')], ['given eu']],
  ])('come from %s', async ([, more, jobs, scopes]) => {
    const volumes = await select({ 'a.hcl': HOST + more }, jobs, 'given')
    expect(volumes.map(({ scope }) => `${scope.namespace} ${scope.region}`)).toEqual(scopes)
  })

  test('are not guessed where jobs of two namespaces claim it', async () => {
    const jobs = [jobIn('shop', 'eu', 'data'), jobIn('ops', 'eu', 'data')]
    await expect(select({ 'a.hcl': HOST }, jobs)).rejects.toThrow('Set "namespace" in the file')
  })

  test('may be shared by two files of one name only on different nodes', async () => {
    const jobs = [jobIn('shop', 'eu', 'data')]
    await expect(select({ 'a.hcl': HOST, 'b.hcl': HOST }, jobs)).rejects.toThrow('a.hcl and b.hcl both define')
    expect(await select({ 'a.hcl': `${HOST}node_id = "a"`, 'b.hcl': `${HOST}node_id = "b"` }, jobs)).toHaveLength(2)
  })
})

describe('the host volume that a file means', () => {
  const inRack = (RTarget) => ({ Constraints: [{ LTarget: '${meta.rack}', Operand: '=', RTarget }] })
  test.for([
    ['is the one on its node', [{ NodeID: 'a' }, { NodeID: 'b' }], [{ NodeID: 'b' }], [undefined, 'b']],
    [
      'is the one with its constraints',
      [inRack('1'), inRack('2')],
      [{ NodeID: 'b', ...inRack('2') }],
      [undefined, 'b'],
    ],
    ['is the one that exists, after its node was edited', [{ NodeID: 'a' }], [{ NodeID: 'b' }], ['b']],
    ['is none where none exists', [{}], [], [undefined]],
  ])('%s', ([, wanted, stored, nodes]) => {
    const withIds = stored.map((each) => ({ ...each, ID: `on-${each.NodeID}` }))
    const pairs = pairHostVolumes(wanted, withIds)
    expect(wanted.map((each) => pairs.get(each)?.NodeID)).toEqual(nodes)
  })
})

test('a difference is named for what the file sets, and without the value of a parameter', () => {
  const volume = { ID: 'a', ExternalID: 'a', RequestedCapacityMin: 2 ** 31, Parameters: { key: 'new', same: '1' } }
  const stored = {
    ID: 'a',
    Name: 'unnamed in the file',
    ExternalID: 'disk-1',
    RequestedCapacityMin: 1e9,
    Parameters: { key: 'old', same: '1' },
  }
  expect(differencesOf({ type: 'csi', method: 'create', volume }, stored)).toEqual([
    'capacity_min is "1GB", and "2GiB" in the file',
    'parameter "key" differs',
  ])
})

test.for([
  ['missing compatible host volumes', 'data', []],
  ['missing compatible host volumes', 'other', ['app']],
  ['missing drivers', 'data', ['app']],
])('a plan that fails on %s, for a claim of %s, keeps the failures of %j', ([filter, source, groups]) => {
  const action = { spec: { type: 'host', volume: { Name: 'data' } }, scope: { namespace: 'shop', region: 'eu' } }
  const planned = { FailedTGAllocs: { app: { ConstraintFiltered: { [filter]: 1 } } } }
  const corrected = withoutMissingVolumes(planned, jobIn('shop', 'eu', source), [action])
  expect(Object.keys(corrected.FailedTGAllocs ?? {})).toEqual(groups)
})

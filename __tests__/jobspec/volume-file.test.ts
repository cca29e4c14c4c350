import { describe, expect, test } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { loadJobs } from '../../src/jobspec/load.ts'
import { Source } from '../../src/jobspec/source.ts'
import { loadVolumes, readVolume } from '../../src/jobspec/volume-file.ts'

const HOST = 'type = "host"\nname = "data"\nplugin_id = "mkdir"\n'
const CAPABILITY = 'capability {\naccess_mode = "single-node-writer"\nattachment_mode = "file-system"\n}\n'
const CSI = `type = "csi"\nid = "data"\nname = "data"\nplugin_id = "disks"\n${CAPABILITY}`

function read(text) {
  const [warnings, masked] = [[], []]
  const context = { warn: (each) => warnings.push(each), mask: (each) => masked.push(each) }
  return { ...readVolume(new Source('v.hcl', text, true), context), warnings, masked }
}

describe('a volume specification', () => {
  test.for([
    ['a host volume', HOST, 'create'],
    ['a host volume with a path', `${HOST}host_path = "/srv"\nnode_id = "n"`, 'register'],
    ['a CSI volume', CSI, 'create'],
    ['an external ID', `${CSI}external_id = "data"`, 'register'],
    ['an external ID and a size', `${CSI}external_id = "vol-1"\ncapacity_min = "1G"`, 'register'],
    ['its name as the external ID, and a size', `${CSI}external_id = "data"\ncapacity_min = "1G"`, 'create'],
  ])('with %s decides between creating and registering', ([, text, method]) => {
    expect(read(text).method).toBe(method)
  })

  test.for([
    ['"10GiB"', 10 * 2 ** 30],
    ['"10Gi"', 10 * 2 ** 30],
    ['"10 gb"', 1e10],
    ['"0.5K"', 500],
    ['"1,000MB"', 1e9],
    ['4096', 4096],
    ['""', undefined],
  ])('reads the size %s', ([size, bytes]) => {
    expect(read(`${HOST}capacity_max = ${size}`).volume.RequestedCapacityMaxBytes).toBe(bytes)
  })

  test('is the same with a byte-order mark and the line ends of Windows', () => {
    expect(read(`\uFEFF${CSI.replaceAll('\n', '\r\n')}`)).toEqual(read(CSI))
  })

  test('has its secrets masked, whatever their names', () => {
    expect(read(`${CSI}secrets {\nuser = "admin-1"\npin = 123456\n}`).masked).toEqual(['admin-1', '123456'])
  })

  test('gets a warning for a field that Nomad would ignore', () => {
    expect(read(`${HOST}capacity_mx = "1G"`).warnings).toEqual([
      expect.stringMatching(/^v.hcl:4:1: Nomad knows no "capacity_mx" here. Did you mean "capacity_max"\?/),
    ])
  })

  test.for([
    ['', 'needs type = "host" or type = "csi"'],
    ['type = "host "', 'this one has "host "'],
    [jobHcl('web'), 'This is a jobspec'],
    ['{"Job": {"ID": "web"}}', 'This is a jobspec'],
    ['type = "host"\nplugin_id = "mkdir"', '"name" is missing'],
    ['type = "host"\nname = "data"', '"mkdir" is built into Nomad'],
    [`${HOST}name = "other"`, 'v.hcl:4:1: "name" is set twice'],
    [`${HOST}node_pool = var.pool`, 'v.hcl:4:13: A volume specification has no variables'],
    [`${HOST}host_path = "/srv"`, 'needs the "node_id"'],
    [`${HOST}capacity_max = "ten"`, 'must be a size'],
    [`${HOST}capacity_max = "1,5GB"`, 'Write a fraction with a point'],
    [`${HOST}capacity_min = "2G"\ncapacity_max = "1G"`, 'is less than'],
    [`${HOST}parameters { mode = 0755 }`, 'octal'],
    [`${HOST}parameters { mode = "1"`, 'never closed'],
    [`${HOST}${CAPABILITY.replace('single-node-writer', 'multi-node-multi-writer')}`, 'must be one of'],
    [`${CSI}mount_options { fstype = "xfs" }`, 'Did you mean "fs_type"?'],
    [`${CSI}mount_options { mount_flags = "ro" }`, 'must be a list'],
    [`${CSI}snapshot_id = "a"\nclone_id = "b"`, 'and not both'],
    [CSI.replace(CAPABILITY, ''), 'needs a capability block'],
  ])('is refused with its cause: %j', ([text, message]) => {
    expect(() => read(text)).toThrow(message)
  })
})

describe('the files of a step', () => {
  const inputsWith = (files) => {
    const workspace = writeFiles(scratchFolder(), files)
    return { workspace, workingDirectory: workspace, vars: new Map(), varFiles: [], env: {} }
  }

  test('count once each, without those that a ! line excludes', async () => {
    const inputs = inputsWith({ 'a.hcl': HOST, 'b.hcl': CSI, 'job.hcl': jobHcl('web') })
    const volumes = await loadVolumes(['a.hcl', '*.hcl', '!job.hcl'], inputs, {})
    expect(volumes.map(({ file }) => file)).toEqual(['a.hcl', 'b.hcl'])
  })

  test.for([CSI, '{"type": "host", "name": "data"}'])(
    'are told from jobspecs that a glob catches: %j',
    async (text) => {
      await expect(loadJobs({ ...inputsWith({ 'data.hcl': text }), jobspec: '*.hcl' }, {})).rejects.toThrow(
        'data.hcl: This is a volume specification, and no jobspec. Name it in `volumes`',
      )
    },
  )
})

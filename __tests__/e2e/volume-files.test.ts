import { describe } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { writeFiles } from '../../harness/runner.ts'
import { sentByAction, sentByCli } from '../jobspec/volume-comparison.ts'
import { isNomadBefore } from '../support/access.ts'
import { withNomad } from '../support/nomad.ts'

const test = withNomad(() => startAgent())

const WRITER = { access_mode: 'single-node-writer', attachment_mode: 'file-system' }
const CAPABILITY = 'capability {\naccess_mode = "single-node-writer"\nattachment_mode = "file-system"\n}'

const CASES = [
  {
    what: 'a CSI volume with every block',
    method: 'create',
    text: `// The orders.
      id = "orders[0]"
      name = "orders-0"
      Type = "CSI"
      namespace = "shop"
      plugin_id = "disks"
      snapshot_id = "nightly"
      capacity_min = "1.5 GiB"
      capacity_max = 3000000000
      ${CAPABILITY}
      capability { access_mode = "multi-node-reader-only", attachment_mode = "block-device" }
      mount_options {
        fs_type = "xfs"
        mount_flags = ["noatime", "discard",]
      }
      topology_request {
        required {
          topology { segments { "example.com/zone" = "a", rack = "1" } }
          topology { segments = { "example.com/zone" = "b" } }
        }
        preferred { topology { segments { rack = "1" } } }
      }
      secrets { passphrase = "a%{b}\\"c\\\\\\u00e9" }
      parameters {
        iops = 3000
        ratio = 1.50
        offset = -2
        encrypted = true
        example.path = "\${volume.name}/$\${x}"
        empty = ""
        policy = <<-EOT
          one
            two
          EOT
      }
      parameters = { tier = "fast" }`,
  },
  {
    what: 'a CSI volume that exists outside Nomad',
    method: 'register',
    text: `type = "csi"\nid = "media"\nexternal_id = "fs-1"\nplugin_id = "nfs"\n${CAPABILITY}\ncontext { share = "/media" }`,
  },
  {
    what: 'a CSI volume in JSON',
    method: 'create',
    text: JSON.stringify({
      type: 'csi',
      id: 'logs',
      name: 'logs',
      external_id: 'logs',
      plugin_id: 'disks',
      capacity_min: '10g',
      capability: [WRITER, { ...WRITER, attachment_mode: 'block-device' }],
      mount_options: { fs_type: 'ext4', mount_flags: ['ro'] },
      parameters: { tier: 'slow', copies: 2 },
    }),
  },
  {
    what: 'a host volume with constraints',
    method: 'create',
    isHost: true,
    text: `type = "host"
      name = "cache"
      plugin_id = "lvm"
      node_pool = "storage"
      capacity_min = "50mb"
      capacity_max = "1,000MiB"
      ${CAPABILITY}
      constraint {
        attribute = "\${meta.1st-disk}"
        value = "ssd"
      }
      constraint {
        attribute = "\${attr.kernel.version}"
        version = ">= 5"
      }
      constraint {
        attribute = "\${meta.rack}"
        operator = "is_set"
      }
      parameters { mode = "0750" }`,
  },
  {
    what: 'a host volume that exists outside Nomad, in JSON',
    method: 'register',
    isHost: true,
    text: JSON.stringify({ type: 'host', name: 'old', node_id: 'n1', host_path: '/srv/old', capacity: '2TB' }),
  },
]

describe.concurrent('what is sent for a volume equals what the CLI sends', () => {
  test.for(CASES)('$what', async ({ method, text, isHost }, { t, expect, skip }) => {
    skip(Boolean(isHost) && isNomadBefore('1.10.0'), 'Dynamic host volumes need Nomad 1.10.')
    const workspace = writeFiles(t.folder, { volume: `${text}\n` })
    const [ours, theirs] = await Promise.all([
      sentByAction(t.nomad, workspace, 'volume'),
      sentByCli(t.nomad, workspace, 'volume', method),
    ])
    expect(theirs.request, theirs.message).toBeDefined()
    expect(ours.request, ours.message).toEqual(theirs.request)
  })
})

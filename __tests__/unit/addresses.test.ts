import { expect, test } from 'vitest'
import { chooseAddress, publicHostOf } from '../../src/services/address.ts'
import { defaultLabel, formatEndpoint, reachOf } from '../../src/services/ports.ts'
import { alloc, group, job, node } from '../support/objects.ts'

const ports = (kind, ...labels) => [{ [kind]: labels.map((Label) => ({ Label })) }]
const running = [
  alloc('healthy', {
    AllocatedResources: { Shared: { Ports: [{ Label: 'http', HostIP: '10.0.0.5', Value: 2000, To: 80 }] } },
  }),
]
const nodes = new Map([
  [
    'node0',
    node('node0', { Attributes: { 'unique.hostname': 'n0.example.com' }, Meta: { public_address: '203.0.113.1' } }),
  ],
])

test.for([
  { name: 'an allocation, even on a static port', isStatic: true, address: '10.0.0.5:2000', isStable: false },
  { name: 'a bare advertised host on a dynamic port', advertise: { host: 'lb' }, address: 'lb:2000', isStable: false },
  {
    name: 'an advertised host and port',
    advertise: { host: 'lb', port: 443 },
    service: { Address: 'web.example.com' },
    address: 'lb:443',
    isStable: true,
  },
  {
    name: "a service's host name on a dynamic port",
    service: { Address: 'web.example.com' },
    address: 'web.example.com:2000',
    isStable: false,
  },
  {
    name: "a service's host name and numeric port",
    service: { Address: 'web.example.com', PortLabel: '443' },
    address: 'web.example.com:443',
    isStable: true,
  },
  {
    name: "a service's IP address, which is passed over",
    service: { Address: '10.9.9.9' },
    address: '10.0.0.5:2000',
    isStable: false,
  },
  {
    name: "a node's host name",
    isStatic: true,
    service: { Address: '${attr.unique.hostname}' },
    address: 'n0.example.com:2000',
    isStable: false,
  },
  { name: 'a public address', addressMode: 'public', isStatic: true, address: '203.0.113.1:2000', isStable: false },
  {
    name: 'a Consul name on a static port',
    addressMode: 'consul',
    isStatic: true,
    service: { Name: '${NOMAD_JOB_ID}-${NOMAD_GROUP_NAME}' },
    address: 'web-app.service.consul:2000',
    isStable: true,
  },
  {
    name: 'a Consul name that cannot be worked out',
    addressMode: 'consul',
    service: { Name: '${meta.none}' },
    address: '10.0.0.5:2000',
    isStable: false,
  },
])(
  '$name gives $address, stable: $isStable',
  ({ isStatic, service, address, isStable, addressMode = 'auto', advertise }) => {
    const app = group({
      Networks: ports(isStatic ? 'ReservedPorts' : 'DynamicPorts', 'http'),
      Services: service && [{ PortLabel: 'http', ...service }],
    })
    const choice = chooseAddress(job('service', [app]), running, nodes, { addressMode, advertise })
    expect([formatEndpoint(choice.best), choice.isStable]).toEqual([address, isStable])
  },
)

test.for([
  [[['b', 'a'], ['http']], 'http'],
  [[[], ['z', 'm'], ['a']], 'm'],
  [[[]], undefined],
])('the default port of groups with %j is %s', ([groups, label]) => {
  expect(
    defaultLabel(
      job(
        'service',
        groups.map((labels) => group({ Networks: ports('DynamicPorts', ...labels) })),
      ),
    ),
  ).toBe(label)
})

test.for([
  ['unique.platform.aws.public-ipv4', true],
  ['unique.platform.gce.network.default.external-ip.0', true],
  ['unique.platform.azure.public-ipv4', true],
  ['unique.platform.digitalocean.public-ipv6', true],
  ['unique.platform.gce.hostname', false],
  ['unique.platform.aws.local-ipv4', false],
])('the attribute %s is public: %s', ([name, isPublic]) => {
  expect(publicHostOf(node('a', { Attributes: { 'unique.platform.aws.public-hostname': '', [name]: 'x' } }))).toBe(
    isPublic ? 'x' : undefined,
  )
})

test.for([
  ['127.0.0.2', 'loopback'],
  ['::1', 'loopback'],
  ['172.31.0.1', 'private'],
  ['fd00::1', 'private'],
  ['172.32.0.1', undefined],
  ['example.com', undefined],
])('%s is %s', ([host, reach]) => {
  expect(reachOf(host)).toBe(reach)
})

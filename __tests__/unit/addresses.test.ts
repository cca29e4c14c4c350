import { expect, test } from 'vitest'
import { readAddressOptions } from '../../src/inputs/addresses.ts'
import { Values } from '../../src/inputs/values.ts'
import { addressOptionsFor } from '../../src/model/address.ts'
import { chooseAddress, publicHostOf } from '../../src/services/address.ts'
import { checkAddressInputs } from '../../src/services/address-inputs.ts'
import { describeServices } from '../../src/services/inventory.ts'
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

const read = (inputs) => readAddressOptions(new Values(inputs, {}))

test.for([
  [{}, undefined],
  [{ probe: '/' }, undefined],
  [{ port: 'http' }, 'warnings'],
  [{ port: 'http', 'address-mode': 'auto' }, 'remarks'],
  [{ port: 'http', 'address-mode': 'allocation' }, 'remarks'],
])('with %j, the note that an address is short-lived is among the %s', ([inputs, kind]) => {
  const web = job('service', [group({ Networks: ports('DynamicPorts', 'http') })])
  const { warnings, remarks } = chooseAddress(web, running, nodes, addressOptionsFor('web', read(inputs)))
  expect({ warnings, remarks }).toEqual({
    warnings: [],
    remarks: [],
    ...(kind && { [kind]: [expect.stringContaining('short-lived')] }),
  })
})

const sidecar = (Port) => ({ Name: 'api', PortLabel: 'web', Connect: { SidecarService: { Port } } })

test.for([
  { labels: ['web', 'connect-proxy-api'], service: sidecar(), label: 'web' },
  { labels: ['web'], service: sidecar(), label: 'web' },
  { labels: ['web', 'envoy'], service: sidecar('envoy'), label: 'web' },
  { labels: ['web', 'svc_api_ck_1a2b3c', 'connect-mesh-gw-lan', 'connect-terminating-gw'], label: 'web' },
  { labels: ['connect-proxy-api'], service: sidecar(), label: undefined },
  { labels: ['web', 'connect'], label: 'connect' },
])('the default port among $labels is $label', ({ labels, service, label }) => {
  const app = group({ Networks: ports('DynamicPorts', ...labels), Services: service && [service] })
  expect(defaultLabel(job('service', [app]))).toBe(label)
})

test.for([
  { mode: 'host', to: 80, registered: '10.0.0.5:2000', port: 2000 },
  { mode: 'alloc', to: 80, registered: '172.26.64.2:80', port: 80 },
  { mode: 'alloc', to: -1, registered: '172.26.64.2:2000', port: 2000 },
  { mode: 'alloc_ipv6', to: 80, registered: '[fd00::2]:80', port: 80 },
  { mode: 'driver', to: 80, registered: '', port: 80 },
])('a Consul service with address_mode $mode and to = $to is at "$registered"', ({ mode, to, registered, port }) => {
  const Networks = [{ DynamicPorts: [{ Label: 'http', To: to }] }]
  const web = job('service', [group({ Networks, Services: [{ Name: 'web', PortLabel: 'http', AddressMode: mode }] })])
  const bridged = [{ ...running[0], NetworkStatus: { Address: '172.26.64.2', AddressIPv6: 'fd00::2' } }]
  expect(describeServices(web, bridged, [], nodes)).toMatchObject([{ address: registered }])
  expect(chooseAddress(web, bridged, nodes, { addressMode: 'consul' })).toMatchObject({
    best: { host: 'web.service.consul', port },
    isStable: port === 80,
  })
})

test.for([
  ['web.example.com', { host: 'web.example.com', port: undefined, isTls: false }],
  ['web.example.com:8080', { host: 'web.example.com', port: 8080, isTls: false }],
  ['https://web.example.com/', { host: 'web.example.com', port: 443, isTls: true }],
  ['2001:db8::1', { host: '2001:db8::1', port: undefined, isTls: false }],
  ['[2001:db8::1]:80', { host: '2001:db8::1', port: 80, isTls: false }],
  ['[2001:db8::1]:80\ndb=db:1', { host: '2001:db8::1', port: 80, isTls: false }],
  ['db=db:1\r\nweb = http://lb', { host: 'lb', port: 80, isTls: false }],
  ['db=db:1', undefined],
])('advertise-address %j gives job "web" %j', ([text, expected]) => {
  expect(addressOptionsFor('web', read({ 'advertise-address': text })).advertise).toEqual(expected)
})

test.for([
  ['/health?deep=1', '/health?deep=1', '/health?deep=1'],
  ['web=/health?deep=1&a=b', '/health?deep=1&a=b', undefined],
  ['# a comment\nweb = /up\r\n\r\ndb=TCP', '/up', 'tcp'],
  ['/up\ndb=none', '/up', undefined],
  ['{"web": "/up", "db": "tcp"}', '/up', 'tcp'],
  ['["web=/up", "db=tcp"]', '/up', 'tcp'],
  ['false', undefined, undefined],
])('probe %j gives "web" %s and "db" %s', ([probe, web, db]) => {
  expect(['web', 'db'].map((id) => addressOptionsFor(id, read({ probe })).probe)).toEqual([web, db])
})

const withPort = (ID, Type = 'service') => ({ ID, Type, TaskGroups: [{ Networks: ports('DynamicPorts', 'http') }] })
const JOBS = [withPort('web'), withPort('db'), withPort('migrate', 'batch'), { ID: 'worker', TaskGroups: [] }]

test.for([
  [{ probe: 'health' }, 'starts with a slash'],
  [{ probe: 'web=health' }, '`probe` cannot be "health"'],
  [{ probe: 'web=' }, 'no value for job "web"'],
  [{ probe: '/a\n/b' }, 'two values for all jobs'],
  [{ probe: 'web=/a\nweb=/b' }, 'two values for job "web"'],
  [{ probe: 'wbe=/up' }, 'Did you mean "web"?'],
  [{ probe: 'worker=tcp' }, 'job "worker" has no ports'],
  [{ 'advertise-address': 'api=lb:80' }, '`advertise-address` names job "api"'],
  [{ 'probe-expect': 'v2' }, '`probe-expect` needs `probe`'],
  [{ 'probe-expect': 'v2', probe: 'tcp' }, '`probe: tcp` reads none'],
])('%j is refused', ([inputs, says]) => {
  expect(() => checkAddressInputs(JOBS, read(inputs))).toThrow(says)
})

test.for([
  [{ probe: '/up' }, ['each of web, db.']],
  [{ probe: '/up\ndb=none' }, []],
  [{ probe: 'web=/up\ndb=tcp', 'probe-expect': 'v2' }, []],
  [{ 'advertise-address': 'lb:443' }, ['each of web, db, worker.']],
])('%j warns of %j', ([inputs, says]) => {
  const warnings = []
  checkAddressInputs(JOBS, read(inputs), { warning: (text) => warnings.push(text) })
  expect(warnings).toEqual(says.map((text) => expect.stringContaining(text)))
})

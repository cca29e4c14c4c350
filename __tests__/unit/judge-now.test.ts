// One look at a stored version, against a stand-in for Nomad.
import { expect, test } from 'vitest'
import { NodeDirectory } from '../../src/nomad/nodes.ts'
import { judgeNow } from '../../src/release/waiting.ts'
import { alloc, deployment, exit, group, node, RETRY_ALWAYS, task } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

const Services = [{ Name: 'web', Provider: 'nomad', Checks: [{ Name: 'ready', Interval: 1e9 }] }]
const ago = (seconds) => Date.now() - seconds * 1000
const markedAgo = (seconds, Healthy = true) => ({ Healthy, Timestamp: new Date(ago(seconds)).toISOString() })
const upFor = (seconds, events = ['Started'], more = {}) => ({
  TaskStates: { main: task('running', events, { StartedAt: new Date(ago(seconds)).toISOString(), ...more }) },
})
const runOf = (seconds) => [
  { Type: 'Started', Time: 0 },
  { ...exit(7), Time: seconds * 1e9 },
]
const old = (more) => alloc('healthy', { ...upFor(3600), DeploymentStatus: markedAgo(3590), ...more })

async function look({ Type = 'service', allocations, status = 'successful', check = 'success', nodes, ...more }) {
  const { nomad, api, reporter, events, calls } = await startStandIn()
  const TaskGroups = [group({ Services, ReschedulePolicy: RETRY_ALWAYS, ...more })]
  const job = nomad.store({ ID: 'web', Type, TaskGroups, Stable: status === 'successful' })
  nomad.routes['/v1/nodes'] = () => nodes
  for (const each of nodes ?? []) nomad.routes[`/v1/node/${each.ID}`] = () => each
  nomad.put('deployments', deployment(status, {}, { JobVersion: 0, JobCreateIndex: job.CreateIndex }))
  for (const each of allocations) {
    nomad.put('allocations', { ...each, JobVersion: 0 })
    const result = { Service: 'web', Check: 'ready', Mode: 'healthiness', Status: check }
    nomad.routes[`/v1/client/allocation/${each.ID}/checks`] = () => ({ id: result })
  }
  const context = { api, reporter, deadline: {}, step: { nodes: new NodeDirectory() } }
  return { ...(await judgeNow(context, job)), events, calls }
}

test('a version that has run well for an hour is green after six reads, and nothing is logged', async () => {
  const { verdict, events, calls } = await look({ allocations: [old()] })
  expect(verdict.status).toBe('successful')
  expect(calls.map(({ method }) => method)).toEqual(Array(6).fill('GET'))
  expect(events).toEqual([])
})

const NODES = [node('node0'), node('node1')]
const crashed = () => ({ main: task('dead', runOf(15), { Failed: true }) })

test.for([
  [
    'has recovered from a failed deployment',
    () => ({ status: 'failed', allocations: [old({ DeploymentStatus: markedAgo(3000, false) })] }),
    'successful',
  ],
  ['has a check that fails', () => ({ allocations: [old()], check: 'failure' }), 'waiting'],
  [
    'restarts in a loop after its healthy mark',
    () => ({ allocations: [old(upFor(12, [...runOf(15), 'Restarting', 'Started'], { Restarts: 9 }))] }),
    'waiting',
  ],
  [
    'is rescheduled in a loop, each time after a healthy mark',
    () => ({
      allocations: [
        old({ ClientStatus: 'failed', DesiredStatus: 'stop', TaskStates: crashed() }),
        old({ ...upFor(12), DeploymentStatus: markedAgo(1) }),
      ],
    }),
    'waiting',
  ],
  ['lacks an allocation', () => ({ Count: 2, allocations: [old()] }), 'waiting'],
  ['was evicted', () => ({ allocations: [alloc('killed', { DesiredStatus: 'evict' })] }), 'waiting'],
  ['is a system job that lacks a node', () => ({ Type: 'system', nodes: NODES, allocations: [old()] }), 'waiting'],
  [
    'is a system job whose network the scheduler may not find on a node',
    () => ({ Type: 'system', nodes: NODES, allocations: [old()], Networks: [{ Mode: 'bridge' }] }),
    'successful',
  ],
  ['is batch work that has exited 0', () => ({ Type: 'batch', allocations: [alloc('done')] }), 'successful'],
])('a version that %s', async ([, state, status]) => {
  expect((await look(state())).verdict.status).toBe(status)
})

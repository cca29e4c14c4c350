import { describe, expect, test } from 'vitest'
import { slimAllocation } from '../../src/nomad/slim.ts'
import { blame, causesOf, worstAllocation } from '../../src/verdict/explain/cause.ts'
import { describePlacement } from '../../src/verdict/explain/placement.ts'
import { alloc, exit, group, job, T0, task } from '../support/objects.ts'

const said = (Type, DisplayMessage, more) => ({ Type, DisplayMessage, ...more })
const fatalKill = (message) => said('Killing', message, { Details: { fails_task: 'true' } })
const INTERRUPTED = exit(130, { signal: '2' })
const CHECK_RESTART = said('Restart Signaled', 'healthcheck: check "ready" unhealthy')
const RERENDER = [said('Restart Signaled', 'Template with change_mode restart re-rendered'), INTERRUPTED, 'Restarting']
const MARK = said('Alloc Unhealthy', 'Task not running for min_healthy_time of 10s', { Time: (T0 + 300_000) * 1e6 })
const RUNNING = task('running', ['Started'])
const FAILED = { Failed: true }
const UNHEALTHY = { DeploymentStatus: { Healthy: false } }
const reading = (more) => ({
  checks: {
    at: T0,
    results: [{ service: 'web', name: 'ready', status: 'failing', statusCode: 503, output: 'no db', ...more }],
  },
})

/** The allocation as the watch holds it: cut down, and with what the snapshot adds. */
function seen(TaskStates, { checks, group: declared = group(), ...more } = {}) {
  return { ...slimAllocation(alloc('running', { ID: 'a1', TaskStates, ...more })), checks, group: declared }
}
const summed = (subject) => causesOf(subject).map(({ kind, text }) => `${kind}: ${text}`)

describe("one task's events", () => {
  test.for([
    ['an exit', task('dead', ['Started', exit(7), 'Not Restarting'], FAILED), 'crash: task "main" exited with code 7'],
    ['an exit that Nomad has not acted on yet', task('running', ['Started', exit(7)]), 'exited with code 7'],
    ['a signal', task('dead', ['Started', exit(139, { signal: '11' })], FAILED), 'got signal 11'],
    ['an OOM kill', task('dead', ['Started', exit(137, { oom_killed: 'true' })], FAILED), 'oom: task "main" ran out'],
    ['a service that exits 0', task('pending', ['Started', exit(0), 'Restarting']), 'meant to keep running'],
    [
      'a pull that is being tried again',
      task('pending', [said('Driver Failure', 'no such image'), 'Restarting', said('Driver', 'Downloading image')]),
      'cannot-start: task "main" failed (Driver Failure): no such image',
    ],
    ['an artifact', task('pending', [said('Failed Artifact Download', '404'), 'Restarting']), 'cannot-start'],
    [
      '`check_restart`',
      task('dead', ['Started', CHECK_RESTART, INTERRUPTED, 'Not Restarting'], FAILED),
      'killed: task "main" was killed by `check_restart`: check "ready" unhealthy',
    ],
    ['`check_restart` while the task shuts down', task('running', ['Started', CHECK_RESTART]), 'killed'],
    [
      'Vault',
      task('dead', ['Started', fatalKill('Vault: failed to derive vault token'), INTERRUPTED, 'Killed'], FAILED),
      'killed: task "main" was killed by Nomad: Vault: failed to derive vault token',
    ],
    [
      'a template, and the hook that fails after it',
      task('dead', [fatalKill('Template failed: syntax'), said('Task hook failed', 'context canceled')], FAILED),
      'Template failed: syntax',
    ],
    [
      'the latest of two failures',
      task('pending', ['Started', exit(1), 'Restarting', 'Started', exit(2), 'Restarting']),
      'code 2',
    ],
    ['a failure of an unknown sort', task('dead', [said('Novel Event', 'why')], FAILED), 'failed (Novel Event): why'],
    [
      'a blocked template',
      task('pending', [said('Template', 'Missing: x'), MARK]),
      'blocked: task "main" has not started',
    ],
    [
      'a pull after a template that was blocked',
      task('pending', [said('Template', 'Missing: x'), said('Driver', 'Downloading image')]),
      'starting: task "main" has not started: Downloading image',
    ],
  ])('name %s', ([, main, expected]) => {
    expect(summed(seen({ main }))).toEqual([expect.stringContaining(expected)])
  })

  test.for([
    ['work that is done', task('dead', ['Started', exit(0)])],
    ['a stop', task('dead', ['Started', said('Killing', 'Sent interrupt'), INTERRUPTED, 'Killed'])],
    ['a stop during a pull', task('dead', ['Killing', said('Driver Failure', 'context canceled')])],
    ["a template's restart", task('running', ['Started', ...RERENDER, 'Started'], { Restarts: 1 })],
    [
      'a restart whose first event has been dropped',
      task('running', [INTERRUPTED, 'Restarting', 'Started', ...RERENDER, 'Started', ...RERENDER], { Restarts: 3 }),
    ],
    [
      'finished work that an operator runs again',
      task('pending', ['Started', exit(0), 'Restart Signaled', 'Restarting']),
    ],
    ['a `change_script` that fails', task('running', ['Started', said('Task hook failed', 'exit code 1')])],
  ])('show no failure for %s', ([, main]) => {
    expect(summed(seen({ main }))).toEqual([])
  })

  test.for([
    ['waits to restart', 'pending', [], false],
    ['runs again', 'running', ['Started'], true],
    ['has since been restarted by a template', 'pending', ['Started', ...RERENDER], true],
  ])('tell whether a crash is over for a task that %s', ([, state, later, isOver]) => {
    const main = task(state, ['Started', { ...exit(7), Time: 5e6 }, 'Restarting', ...later], { Restarts: 1 })
    expect(causesOf(seen({ main }))).toMatchObject([{ kind: 'crash', exitCode: 7, at: 5, isOver }])
  })
})

describe('an allocation is blamed for', () => {
  const withTasks = (lifecycles) => ({
    group: group({
      Tasks: [{ Name: 'main' }, ...Object.entries(lifecycles).map(([Name, Lifecycle]) => ({ Name, Lifecycle }))],
    }),
  })
  const checked = group({
    Services: [{ Name: 'web', Checks: [{ Name: 'ready' }, { Name: 'soft', OnUpdate: 'ignore' }] }],
  })
  const WAITING = task('pending', ['Received'])
  const NO_NETWORK = task('dead', [said('Setup Failure', 'no bridge')], FAILED)
  const CRASHED = task('dead', ['Started', exit(7)], FAILED)
  const CHECK = 'check "ready" of service "web" answers 503'

  test.for([
    ['its check', { main: RUNNING }, reading(), CHECK],
    [
      "its check, not Nomad's mark",
      { main: task('running', ['Started', MARK]) },
      { ...reading(), ...UNHEALTHY },
      `${CHECK}: no db`,
    ],
    [
      'a check without a name or a status code',
      { main: RUNNING },
      reading({ name: 'service: "web" check', statusCode: undefined }),
      'the check of service "web" fails: no db',
    ],
    [
      'the checks that count, where they cannot be read',
      { main: task('running', ['Started', MARK]) },
      { group: checked, ...UNHEALTHY },
      'task "main" is unhealthy: it runs, but Nomad did not see check "ready" of service "web" pass in time',
    ],
    [
      'a start that really was too late',
      { main: task('running', ['Started', MARK], { StartedAt: new Date(T0 + 295_000).toISOString() }) },
      { group: checked, ...UNHEALTHY },
      'task "main" is unhealthy: Task not running for min_healthy_time of 10s',
    ],
    ['a crash, not the check that fails with it', { main: CRASHED }, reading(), 'task "main" exited with code 7'],
    [
      'its check first, where the crash is over',
      { main: task('running', ['Started', exit(7), 'Restarting', 'Started'], { Restarts: 1 }) },
      reading(),
      `${CHECK}; task "main" exited with code 7`,
    ],
    [
      'each task that failed by itself',
      {
        a: task('dead', ['Started', 'Sibling Task Failed', 'Killing', INTERRUPTED, 'Killed']),
        b: task('dead', ['Started', exit(4), 'Restarting', 'Sibling Task Failed', 'Killing'], { Restarts: 1 }),
        main: CRASHED,
      },
      {},
      'task "main" exited with code 7; task "b" exited with code 4',
    ],
    [
      'a fault of the whole group once',
      { main: NO_NETWORK, proxy: NO_NETWORK },
      {},
      'task "main" failed (Setup Failure): no bridge; likewise task "proxy"',
    ],
    [
      'the prestart task that has not ended, not the sidecar or the check',
      { main: WAITING, proxy: RUNNING, init: RUNNING },
      { ...withTasks({ proxy: { Hook: 'prestart', Sidecar: true }, init: { Hook: 'prestart' } }), ...reading() },
      'task "init" (prestart) is still running, and holds up task "main"',
    ],
    [
      'the sidecar whose template is blocked',
      { main: WAITING, proxy: task('pending', [said('Template', 'Missing: cert')]) },
      withTasks({ proxy: { Hook: 'prestart', Sidecar: true } }),
      'task "proxy" has not started: Missing: cert',
    ],
    [
      'the poststart task that outlives the work',
      { main: task('dead', ['Started', exit(0)]), notify: RUNNING },
      withTasks({ notify: { Hook: 'poststart' } }),
      'task "notify" (poststart) is still running, and holds up the end of the allocation',
    ],
    [
      'the blocked template of one that a revert has stopped',
      { main: task('dead', [said('Template', 'Missing: x'), MARK, 'Killing']) },
      { ...UNHEALTHY, DesiredStatus: 'stop', ClientStatus: 'complete' },
      'task "main" has not started: Missing: x',
    ],
    ['nothing but its end', null, { ClientStatus: 'lost', DesiredDescription: 'its node is down' }, 'its node is down'],
  ])('%s', ([, tasks, more, expected]) => {
    expect(blame(seen(tasks, more))).toBe(`${expected} (allocation a1 on node0)`)
  })

  test.for([
    ['pending', 'No tasks have started', 'it was last seen pending, and Nomad no longer has it'],
    ['running', 'Tasks are running', 'it was last seen running, and Nomad no longer has it'],
    ['failed', 'Failed tasks', 'Failed tasks'],
  ])(
    'only what still holds of one that was collected after it was seen %s',
    ([ClientStatus, ClientDescription, text]) => {
      const collected = { ...seen(null, { ClientStatus, ClientDescription }), isGone: true }
      expect(blame(collected)).toBe(`${text} (allocation a1 on node0)`)
    },
  )

  test('nothing, where a poststop task waits for its turn', () => {
    expect(summed(seen({ main: RUNNING, clean: WAITING }, withTasks({ clean: { Hook: 'poststop' } })))).toEqual([])
  })
})

describe('the worst allocation', () => {
  const pulling = { TaskStates: { main: task('pending', [said('Driver', 'Downloading image')]) } }
  const recovered = { TaskStates: { main: task('running', [exit(1), 'Restarting', 'Started'], { Restarts: 1 }) } }

  test.for([
    ['runs, and its check fails', alloc('running', reading()), alloc('pending', pulling)],
    ['was healthy, and its check fails now', alloc('healthy', reading()), alloc('running')],
    ['is the replacement whose check fails', alloc('running', reading()), alloc('failed', { NextAllocation: 'next' })],
    [
      'is the failed one while its replacement starts',
      alloc('failed', { NextAllocation: 'next' }),
      alloc('pending', pulling),
    ],
    ['has a task that is down, and not only a failing check', alloc('restarting'), alloc('running', reading())],
    ['has failed for good', alloc('failed'), alloc('restarting')],
  ])('%s', ([, worst, other]) => {
    expect(worstAllocation({ own: [worst, { ...other, CreateIndex: 999 }] })).toBe(worst)
  })

  test('is none of those that are healthy, stopped or merely new', () => {
    const own = [
      alloc('healthy', recovered),
      alloc('killed'),
      alloc('pending'),
      alloc('running', reading({ status: 'pending' })),
    ]
    expect(worstAllocation({ own })).toBeUndefined()
  })
})

describe('a placement failure names', () => {
  const Volumes = {
    a: { Type: 'host', Source: 'pg' },
    b: { Type: 'csi', Source: 'ebs' },
    c: { Type: 'host', Source: 'certs' },
  }
  const Tasks = [{ Driver: 'docker' }, { Driver: 'docker' }]
  const placed = job('service', [group({ Volumes, Tasks })], { Datacenters: ['dc9'], NodePool: 'gpu' })
  const filtered = (constraint) => ({ NodesEvaluated: 2, ConstraintFiltered: { [constraint]: 2 } })

  test.for([
    ['the host volumes', filtered('missing compatible host volumes'), '2 nodes (it needs host volumes "pg", "certs")'],
    ['the driver', filtered('missing drivers'), '2 nodes (it needs driver "docker")'],
    ['any other constraint as it is', filtered('a = b'), 'constraint "a = b" excludes 2 nodes'],
    ['the datacenters and the pool', { NodesEvaluated: 0 }, 'node pool (datacenter "dc9"; node pool "gpu")'],
  ])('%s', ([, app, ending]) => {
    expect(describePlacement({ app }, placed)[0].slice(-ending.length)).toBe(ending)
    expect(describePlacement({ app })[0]).not.toContain('(')
  })

  test.for([
    ['consul.version', 'unless it sets `provider = "nomad"`'],
    ['consul.infra.version', 'needs Consul'],
    ['vault.version', 'a `vault` block'],
    ['plugins.cni.version.bridge', 'the network mode `bridge`'],
  ])('what in the jobspec implies the constraint on %s', ([attribute, origin]) => {
    expect(describePlacement({ app: filtered(`\${attr.${attribute}} semver >= 1.0.0`) })[0]).toContain(origin)
  })
})

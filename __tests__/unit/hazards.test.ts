// Which changes of a job are refused, which counts are kept, and what a plan says that a release costs.
import { describe, expect, test } from 'vitest'
import { harmsOf, refusalsAmong } from '../../src/plan/harms.ts'
import { describeReleaseCost } from '../../src/plan/release-cost.ts'
import { amend } from '../../src/writes/amend.ts'
import { keepsScaledCount } from '../../src/writes/scaling.ts'
import { group, job } from '../support/objects.ts'

const service = (...groups) => job('service', groups.map(group))
const CANARY = { Update: { Canary: 1 } }

describe('what is refused', () => {
  const web = { Name: 'web' }
  const other = (Name, more) => ({ Name, Tasks: [{ Name }], ...more })
  const named = { Services: [{ Name: 'shop' }] }
  const tagged = (Tags, CanaryTags, Provider = 'nomad') => ({ ...CANARY, Services: [{ Provider, Tags, CanaryTags }] })
  const [on, off] = [['traefik.enable=true'], ['traefik.enable=false']]
  const disk = { ...CANARY, EphemeralDisk: { Migrate: true } }
  const isRevert = true

  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['a renamed group of two', [web], [{}], { running: 2 }, 'outage'],
    ['a renamed group with a canary', [web], [CANARY], {}, 'outage'],
    ['a renamed group of one', [web], [{}], {}, 'warning'],
    ['a renamed group that runs nothing', [web], [CANARY], { running: 0 }, 'warning'],
    ['a renamed group in a revert', [web], [{}], { running: 2, isRevert }, 'warning'],
    ['the only group, renamed with its task', [other('b')], [other('a')], { running: 2 }, 'outage'],
    ["a new group with the old one's service", [{}, other('b', named)], [{}, other('a', named)], { running: 2 }, 'outage'],
    ['one group retired and another added', [{}, other('b')], [{}, other('a')], { running: 2 }, 'warning'],
    ['canary tags that switch Traefik off', [tagged(on, off)], [{}], {}, 'outage'],
    ['the same in capitals', [tagged([], ['canary', 'Traefik.Enable = False'])], [{}], {}, 'outage'],
    ['the same in an update in place', [tagged(on, off)], [{}], { getsCanary: false }, 'warning'],
    ['the same in Consul', [tagged(on, off, 'consul')], [{}], {}, 'warning'],
    ['the same in a revert', [tagged(on, off)], [{}], { isRevert }, 'warning'],
    ['the same without a canary', [{ ...tagged(on, off), Update: null }], [{}], {}, ''],
    ['other canary tags', [tagged(on, ['canary'])], [{}], {}, ''],
    ['a service that Traefik never routes', [tagged(off, off)], [{}], {}, ''],
    ['a canary with a disk that migrates', [disk], [disk], {}, 'data-loss'],
    ['the same where nothing runs', [disk], [disk], { running: 0 }, 'warning'],
    ['the same in a revert', [disk], [{}], { isRevert }, 'data-loss'],
    ['the same in the revert of a release that had it too', [disk], [disk], { isRevert }, 'warning'],
    ['a canary with a sticky disk', [{ ...CANARY, EphemeralDisk: { Sticky: true } }], [{}], {}, 'warning'],
    ['a disk that migrates without a canary', [{ ...disk, Update: null }], [{}], {}, ''],
  ])('%s', ([, wanted, prior, { running = 1, getsCanary = true, isRevert = false }, expected]) => {
    const harms = harmsOf(service(...wanted), service(...prior))
    const [refused] = refusalsAmong(harms, { isRevert, runningIn: () => running, getsCanary: () => getsCanary })
    expect(refused?.allow ?? (harms.length > 0 ? 'warning' : '')).toBe(expected)
  })

  test("a group inherits the job's canary", () => {
    expect(harmsOf({ ...service({ ...disk, Update: null }), ...CANARY }, null)).toHaveLength(1)
  })
})

describe('a running count without preserve-counts', () => {
  const counted = (Count, more) => group({ Count, Scaling: { Min: 0, Max: 9, ...more } })
  const scaling = (PreviousCount, Count) => ({ PreviousCount, Count })

  test.for([
    ['was never scaled', 1, counted(3), [], false],
    ['was scaled up', 1, counted(3), [scaling(1, 3)], true],
    ['was scaled down', 5, counted(2), [scaling(3, 2), scaling(5, 3)], true],
    ['was scaled before an error of the autoscaler', 1, counted(3), [scaling(3, null), scaling(1, 3)], true],
    ['was set by a jobspec after the scaling', 1, counted(2), [scaling(1, 3)], false],
    ['was scaled, and cut down by a lower max', 1, counted(2, { Max: 2 }), [scaling(1, 3)], true],
    ['was scaled, and the release asks for fewer', 2, counted(3), [scaling(1, 3)], true],
    ['was scaled, and the release asks for more', 5, counted(3), [scaling(1, 3)], false],
    ['was scaled too often to tell', 5, counted(3), Array(20).fill(scaling(2, 3)), true],
  ])('that %s', ([, wanted, running, events, isKept]) => {
    expect(keepsScaledCount(counted(wanted), running, events)).toBe(isKept)
  })

  test.for([
    ['an enabled block', counted(1), [], 3],
    ['a disabled block', counted(1, { Enabled: false }), [], 1],
    ['no block', {}, [], 1],
    ["a count that is a jobspec's", counted(1), [['app', 3]], 1],
    ['a scaling since the plan', counted(1), [['app', 2]], 3],
  ])('with %s', ([, wanted, replaced, count]) => {
    const amended = amend(service(wanted), service(counted(3)), { preserveCounts: new Map(replaced) })
    expect(amended.TaskGroups[0].Count).toBe(count)
  })
})

describe('what a release costs', () => {
  const http = { Name: 'shop', PortLabel: 'http', Checks: [{}] }
  const routed = { ...http, Provider: 'nomad', Tags: ['traefik.enable=true'] }
  const safe = { ...CANARY, ShutdownDelay: 5e9, Services: [http] }
  const lone = { ...safe, Update: null }
  const volume = (more) => ({ Volumes: { data: { Type: 'host', Source: 'pg', ...more } } })
  const costOf = (wanted, old = wanted) => {
    const running = Array(wanted.Count ?? 1).fill({ TaskGroup: 'app', ClientStatus: 'running' })
    return describeReleaseCost(service(wanted), service(old), running)
  }

  // biome-ignore format: a table reads best with one row a line
  test.for([
    ['a canary, a check and a delay', safe, /^Users should lose no request/],
    ['a rolling update of two in Consul', { ...lone, Count: 2 }, /^Users should lose no request/],
    ['a lone allocation', lone, /will lose.*only allocation.*\n {2}canary = 1\n {2}auto_promote = true$/s],
    ['two that stop at once', { ...safe, Count: 2, Update: { MaxParallel: 0 } }, /at once.*max_parallel = 1\n {2}canary = 2/s],
    ['no check', { ...safe, Services: [{ ...http, Checks: null }] }, /may lose.*In service "shop":\n {2}check \{/s],
    ['checks that the update ignores', { ...safe, Update: { Canary: 1, HealthCheck: 'task_states' } }, /health_check = "checks"$/],
    ['no delay', { ...safe, ShutdownDelay: null }, /In group "app":\n {2}shutdown_delay = "10s"$/],
    ["a task's service with the group's delay", { ...safe, Services: null, Tasks: [{ Name: 'main', Services: [http] }] }, /In task "main":\n {2}shutdown_delay/],
    ['Traefik without canary tags', { ...safe, Services: [routed] }, /canary_tags = \["canary"\]$/],
    ['Traefik with too few canaries', { ...safe, Count: 3, Services: [{ ...routed, CanaryTags: ['c'] }] }, /canary = 3$/],
    ['a static port', { ...lone, Networks: [{ ReservedPorts: [{ Label: 'http' }] }] }, /will lose.*static port "http" on its node\.$/],
    ['a writable volume', { ...lone, ...volume() }, /would write to volume "pg" beside the old allocation\.$/],
    ['a read-only volume', { ...lone, ...volume({ ReadOnly: true }) }, /canary = 1/],
    ['a disk that migrates', { ...lone, EphemeralDisk: { Migrate: true } }, /`ephemeral_disk`\.$/],
  ])('with %s', ([, wanted, says]) => {
    expect(costOf(wanted)).toMatch(says)
  })

  test('a new delay does not yet hold for the old allocations', () => {
    expect(costOf(safe, { ...safe, ShutdownDelay: null })).toMatch(/may lose.*only from the next release on/)
  })

  test('nothing is said of a group that serves no port', () => {
    expect(costOf({})).toBeUndefined()
  })
})

import { describe, expect, test } from 'vitest'
import { describeIgnored } from '../../src/inputs/ignored.ts'
import { Values } from '../../src/inputs/values.ts'
import { describeMovingImages, hazardsOf } from '../../src/plan/hazards.ts'
import { leadOf } from '../../src/report/lead.ts'
import { logResults } from '../../src/report/log.ts'
import { prose } from '../../src/report/markdown.ts'
import { History } from '../../src/report/step-report.ts'
import { survivorsOf } from '../../src/rollback/survivors.ts'
import { sentence } from '../../src/support/words.ts'
import { alloc, group, job } from '../support/objects.ts'
import { appOf, reportOf } from '../support/reports.ts'

const RED = { status: 'failed', cause: 'rollout' }
const RESTORED = { kind: 'restored', version: 2, current: 4, isRunning: true }

describe('the sentence that leads a report', () => {
  const commit = '4f2a1c9'.padEnd(40, '0')
  const lead = (outcomes, step) => leadOf(reportOf(outcomes, { commit, ...step }).jobs, commit, (name) => name)
  const V3 = 'commit 4f2a1c9'

  test.for([
    [{}, `runs ${V3}`],
    [{ facts: { jobVersion: 3, changed: true, exitCode: 0 } }, `has completed at ${V3}`],
    [{ facts: { jobVersion: 3, changed: true, allocations: [] } }, `is registered at ${V3}`],
    [{ status: 'awaiting-promotion' }, `runs ${V3} on canaries only, which wait for promotion`],
    [{ status: 'superseded' }, `has a newer version than ${V3}`],
    [RED, `is left at ${V3}, which has not succeeded`],
    [{ ...RED, rollback: { kind: 'failed', reason: 'x' } }, `is left at ${V3}, which has not succeeded`],
    [{ ...RED, rollback: RESTORED }, 'is back at an earlier version'],
    [{ rollback: RESTORED }, 'is back at an earlier version'],
    [{ ...RED, facts: { jobVersion: 3, rolledBackTo: 2 } }, 'is going back to an earlier version'],
    [{ ...RED, cause: 'refused', facts: {} }, 'is as it was before this step'],
    [{ ...RED, cause: 'lost-contact' }, 'is in a state that the step could not learn'],
    [{ facts: { jobVersion: 3, changed: false } }, 'is unchanged, and runs as before'],
    [{ ...RED, facts: { jobVersion: 3, changed: false } }, 'is left at version 3, which has not succeeded'],
    [{ isStop: true }, 'is stopped'],
    [{ isStop: true, status: 'timed-out' }, 'is not known to have stopped'],
  ])('for %j says that the job %s', ([outcome, says]) => {
    expect(lead([outcome])).toBe(`In namespace prod, api ${says}.`)
  })

  test('tells jobs of one name apart, and has the worst news first', () => {
    const jobs = [{ label: 'api@prod' }, { ...RED, namespace: 'test', label: 'api@test' }]
    expect(lead(jobs)).toBe(
      `In namespaces prod and test, api@test is left at ${V3}, which has not succeeded; api@prod runs ${V3}.`,
    )
  })

  test('names the regions where there are several', () => {
    const jobs = [
      { region: 'eu', label: 'api in eu' },
      { region: 'us', label: 'api in us' },
      { id: 'web', region: 'us', label: 'web in us' },
    ]
    expect(lead(jobs)).toBe('In namespace prod, api in eu, api in us and web in us run commit 4f2a1c9.')
  })

  test("names the commit that a rollback has brought back, where the app's record knows it", () => {
    const jobs = [{ ...RED, rollback: RESTORED }]
    expect(lead(jobs, { app: appOf() })).toBe('In namespace prod, api is back at commit v1.')
    expect(lead(jobs, { app: appOf({ commit }) })).toBe('In namespace prod, api is back at an earlier version.')
  })

  test('of `status` says that a release is under way', () => {
    expect(lead([{ status: 'submitted' }], { purpose: 'check' })).toBe('In namespace prod, api is being released.')
  })

  test('of a plan says that nothing was changed', () => {
    expect(lead([{}, { id: 'web', facts: {} }], { command: 'plan', purpose: 'preview' })).toBe(
      'Nothing was changed; with commit 4f2a1c9, in namespace prod, api would change; web would stay as it is.',
    )
  })

  test('of `status` tells drift from bad health', () => {
    expect(
      lead(
        [
          { ...RED, facts: { drift: true } },
          { ...RED, id: 'web' },
        ],
        { command: 'status', purpose: 'check' },
      ),
    ).toBe("In namespace prod, web is not known to be well; api is not what the app's release registered.")
  })

  test('stays short for 2,000 jobs', () => {
    expect(lead(Array.from({ length: 2000 }, (_, n) => ({ id: `j${n}` })))).toBe(
      'In namespace prod, j0, j1, j2, j3, j4 and 1995 more run commit 4f2a1c9.',
    )
  })
})

describe("the step's message", () => {
  const done = { id: 'migrate', reason: '1 of 1 allocation exited 0', facts: { changed: true, exitCode: 0 } }
  const app = appOf()

  test.for([
    [
      'a green app',
      [done, {}],
      { app, commit: 'v1' },
      'App "shop" runs release v1: api runs commit v1; migrate has completed at commit v1.',
    ],
    ['a red app', [done, RED], { app }, 'App "shop" runs release v1. Job "api": why.'],
    [
      'a drift',
      [{ ...RED, reason: 'job "api" was changed' }],
      { app },
      'App "shop" runs release v1. Job "api" was changed.',
    ],
    ['two regions', [{ region: 'eu' }, { ...RED, region: 'us' }], {}, 'Job "api" in region "us": why.'],
    ['one region', [{ ...RED, region: 'us' }], {}, 'why.'],
    [
      'a command to paste',
      [{ ...RED, reason: 'start anew with: nomad var purge a/b', isUnderWay: true }],
      {},
      'Nomad carries on. Start anew with: nomad var purge a/b',
    ],
  ])('for %s', ([, outcomes, step, message]) => {
    expect(reportOf(outcomes, step).result.message).toBe(message)
  })

  test.for([
    [{}, 'a'],
    [{ sharesFate: true }, 'b'],
  ])('with %j is that of job %s', ([step, id]) => {
    const jobs = [
      { id: 'a', ...RED, endedAt: 2 },
      { id: 'b', ...RED, endedAt: 1 },
    ]
    expect(reportOf(jobs, step).result.jobId).toBe(id)
  })

  test('of `status` quotes the error line of the log', () => {
    const history = new History()
    history.record({
      type: 'diagnosis',
      job: 'api',
      title: 'stderr of task "main" in allocation 1',
      text: 'ERROR: full',
    })
    expect(reportOf([RED], { command: 'status' }, history).result.message).toBe('why. Its log says: ERROR: full')
  })

  test.for([
    ['Run: nomad-deploy promote --ca-cert /a/ca.pem', ''],
    ['Run: nomad job stop web. Then deploy again', '.'],
    ['The answer: nomad is down', '.'],
  ])('%j ends with %j', ([text, end]) => {
    expect(sentence(text)).toBe(text + end)
  })
})

describe('the error annotation', () => {
  function errorsOf(report) {
    const errors = []
    logResults({ info() {}, group() {}, annotate: (_, text) => errors.push(text) }, report)
    return errors
  }

  test('is one for the release, and says what became of the other jobs', () => {
    const jobs = [
      { id: 'migrate', rollback: { kind: 'skipped', reason: '', isBatchWork: true } },
      { id: 'api', rollback: RESTORED },
      { id: 'web', ...RED, endedAt: 1, rollback: { ...RESTORED, image: 'shop:4f2a1c' } },
      { id: 'worker', ...RED, endedAt: 2, rollback: { kind: 'failed', reason: 'refused' } },
    ]
    expect(errorsOf(reportOf(jobs, { sharesFate: true })).map((text) => text.split('\n'))).toEqual([
      [
        "web: failed: why. Rolled back to version 2: shop:4f2a1c runs again as version 4, and is healthy. Of the other jobs, worker was not rolled back, and may still run this step's version: refused.",
        'Also not successful: worker.',
        'Taken back too: api.',
        'Changed by this step, and not taken back: migrate and worker.',
      ],
    ])
  })

  test('is one for 2,000 red jobs', () => {
    const errors = errorsOf(reportOf(Array.from({ length: 2000 }, (_, n) => ({ id: `j${n}`, ...RED }))))
    expect(errors).toEqual([expect.stringMatching(/^j0: .*\nAlso not successful: j1, .* and 1989 more\.$/)])
  })

  test.for([
    [{ stderr: 'connecting\nERROR:  no such table\n  at run (db.js:1)' }, 'ERROR:  no such table'],
    [{ stdout: 'Migration failed\nbye', stderr: 'closing' }, 'Migration failed'],
    [{ stdout: 'hello', stderr: 'one\ntwo\n' }, 'two'],
    [{ stdout: 'hello' }, undefined],
  ])('quotes the error line of %j', ([logs, line]) => {
    const history = new History()
    for (const [stream, text] of Object.entries(logs)) {
      history.record({ type: 'diagnosis', job: 'api', title: `${stream} of task "main" in allocation 1`, text })
    }
    expect(errorsOf(reportOf([RED], {}, history))[0].split('\nIts log says: ')[1]).toBe(line)
  })
})

test.for([
  ['Task "main" exited with code 1 (allocation 198dc6ae on node-1); `fail-fast` has failed it.', true],
  ['web.app[0] needs DB_URL, at 99%.', true],
  ['1 of 1 allocation exited 0.', true],
  ['See https://a.test', false],
  ['See www.a.test', false],
  ['Ask @octocat about #1', false],
  ['It is _bad_', false],
  ['It is *bad*', false],
  ['A [1](b)', false],
  ['A <b>', false],
  ['A :smile:', false],
  ['A `b` `', false],
  ['1. A', false],
  ['A\n# B', false],
])('%j is written as prose: %s', ([text, isProse]) => {
  expect(prose(text) === text).toBe(isProse)
})

test.for([
  ['`probe` failed: http://10.0.0.1:80/up answered 500.', '`probe` failed: `http://10.0.0.1:80/up` answered 500.'],
  ['Nomad refused it: <b> is *bad*: no', 'Nomad refused it: `<b> is *bad*: no`'],
  ['It said "key: a*b"', '`It said "key: a*b"`'],
])('%j has only the text from elsewhere as code', ([text, markdown]) => {
  expect(prose(text)).toBe(markdown)
})

describe('what a plan and a deploy warn of', () => {
  const service = (...groups) => job('service', groups.map(group))
  const holding = (Type, AccessMode, Canary) => ({
    Volumes: { data: { Type, Source: 'pg', AccessMode } },
    Update: { Canary },
  })

  test.for([
    ['a renamed group', service({ Name: 'web' }), service({}), /group "app" stop at once, before any of "web"/],
    ['an added group', service({}, { Name: 'web' }), service({})],
    ['a removed group', service({}), service({}, { Name: 'web' })],
    ['a renamed group of a stopped job', service({ Name: 'web' }), { ...service({}), Stop: true }],
    ['a canary with a CSI volume', service(holding('csi', 'single-node-writer', 1)), null, /never start: volume "pg"/],
    ['a canary with a host volume', service(holding('host', 'single-node-single-writer', 1)), null, /another node/],
    ['a canary with a shared volume', service(holding('csi', 'multi-node-multi-writer', 1)), null],
    ['a volume without a canary', service(holding('csi', 'single-node-writer', 0)), null],
  ])('%s', ([, wanted, prior, says]) => {
    expect(hazardsOf(wanted, prior)).toEqual(says ? [expect.stringMatching(says)] : [])
  })

  test.for([
    ['shop', true],
    ['shop:latest', true],
    ['registry.test:5000/shop', true],
    ['registry.test:5000/shop:4f2a1c', false],
    ['shop:latest@sha256:0a', false],
  ])('an unchanged job with the image %s may be out of date: %s', ([image, isMoving]) => {
    const unchanged = service({ Tasks: [{ Name: 'main', Driver: 'docker', Config: { image } }] })
    expect(describeMovingImages(unchanged) !== undefined).toBe(isMoving)
  })

  test.for([
    ['deploy', { 'to-version': '3' }, ['`to-version` has no effect with `command: deploy`. It is for `revert`.']],
    ['wait', { secrets: 'A=b' }, ['`secrets` has no effect with `command: wait`. It is for `deploy` and `plan`.']],
    ['plan', { secrets: 'A=b', rollback: 'true', meta: '' }, []],
  ])('%s with %j', ([command, inputs, warnings]) => {
    expect(describeIgnored(new Values(inputs, {}), command)).toEqual(warnings)
  })
})

describe('the outputs after a rollback', () => {
  const output = (id) => ({ id, status: 'running', healthy: true, ports: { http: `${id}:80` } })
  const facts = {
    allocations: ['a', 'b', 'c', 'd'].map(output),
    addresses: ['a:80', 'b:80', 'c:80', 'd:80'],
    services: ['a', 'b'].map((allocId) => ({ allocId })),
    address: 'b:80',
    addressStable: false,
  }
  const now = [
    alloc('healthy', { ID: 'a' }),
    alloc('healthy', { ID: 'b', DesiredStatus: 'stop' }),
    alloc('healthy', { ID: 'c', ClientStatus: 'failed' }),
  ]

  test('have what still runs, and what has failed', () => {
    expect(survivorsOf(facts, now, true)).toEqual({
      allocations: [output('a'), { id: 'c', status: 'failed', healthy: false, ports: {} }],
      addresses: ['a:80'],
      services: [{ allocId: 'a' }],
      address: null,
      addressStable: false,
    })
  })

  test.for([true, false])('keep a stable address where the job serves again: %s', (isServed) => {
    const stable = { ...facts, address: 'shop.test:443', addressStable: true }
    expect({ ...stable, ...survivorsOf(stable, [], isServed) }.address).toBe(isServed ? 'shop.test:443' : null)
  })
})

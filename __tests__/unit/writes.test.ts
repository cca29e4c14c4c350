// Registering and rolling back, against the stand-in for Nomad.
import { describe, expect, test } from 'vitest'
import { keyOf } from '../../src/model/outcome.ts'
import { Journal } from '../../src/release/journal.ts'
import { Precedence } from '../../src/release/precedence.ts'
import { contextOf } from '../../src/release/step.ts'
import { rollBack } from '../../src/rollback/rollback.ts'
import { readPrior, register } from '../../src/writes/register.ts'
import { once } from '../support/nomad.ts'
import { alloc, deployment, group } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

const SUBMISSION = { Source: 'job "web" {}', Format: 'hcl2' }
const definition = (image, ID = 'web') => ({
  ID,
  TaskGroups: [group({ Tasks: [{ Name: 'main', Config: { image } }] })],
})
const imageOf = (job) => job.TaskGroups[0].Tasks[0].Config.image
const isRegister = (call) => call.isRegister

describe('registering', () => {
  async function registerThrough(fault, more) {
    const standIn = await startStandIn(once(isRegister, (call) => fault(call, standIn.nomad)))
    standIn.nomad.store(definition('old'))
    const prior = await readPrior(standIn.api, 'web')
    const request = { jobFor: () => definition('new'), submission: SUBMISSION, flags: {}, ...more?.(prior) }
    return { ...standIn, registered: await register(standIn.api, request, prior).catch((error) => error) }
  }

  test.for([
    ['the reply is lost', (call) => call.loseReply(), 1],
    ['the reply is cut', (call) => call.cutBody(), 1],
    ['the request is lost', (call) => call.reset(), 2],
    ['there is no leader', (call) => call.reply(500, 'No cluster leader'), 2],
  ])('makes one version when %s', async ([, fault, sent]) => {
    const { nomad, registered, calls } = await registerThrough(fault)
    expect([registered.changed, registered.job.Version, nomad.job('web').Version]).toEqual([true, 1, 1])
    expect(calls.filter(isRegister)).toHaveLength(sent)
  })

  test('leaves a version alone that came from the same source with other content', async () => {
    const { nomad, registered } = await registerThrough((call, nomad) => [
      nomad.store(definition('rival'), SUBMISSION),
      call.reset(),
    ])
    expect([registered.status, imageOf(nomad.job('web'))]).toEqual(['superseded', 'rival'])
  })

  test('withdraws its pending version when check-index is refused', async () => {
    const pending = []
    const { registered } = await registerThrough(
      (call, nomad) => [nomad.store(definition('new'), SUBMISSION), call.forward()],
      (prior) => ({ checkIndex: prior.job.JobModifyIndex, onPending: (_, version) => pending.push(version) }),
    )
    expect([registered.message, pending]).toEqual([
      expect.stringContaining('Nothing was registered'),
      [expect.anything(), undefined],
    ])
  })

  test('gives up when the index is refused although the job stays at it', async () => {
    const refuse = (call) => call.reply(500, 'Enforcing job modify index 0: job already exists')
    const { api, calls } = await startStandIn((call) => (call.isRegister ? refuse(call) : call.forward()))
    const request = { jobFor: () => definition('new'), submission: SUBMISSION, flags: {} }
    await expect(register(api, request, await readPrior(api, 'web'))).rejects.toThrow('another region')
    expect(calls.filter(isRegister)).toHaveLength(3)
  })
})

describe('a rollback', () => {
  /** Each job has a stable version, and one of the step's own in a stage of its own. */
  async function stepWith(ids, { rule, store, isCancelled, becomesHealthy = () => true } = {}) {
    const { nomad, api, reporter, calls } = await startStandIn(rule)
    const cancellation = isCancelled ? AbortSignal.abort() : new AbortController().signal
    const step = { api, reporter, cancellation, journal: new Journal(store), precedence: new Precedence() }
    const refs = ids.map((id) => ({ ...api.scope, id }))
    for (const [stage, job] of refs.entries()) {
      nomad.store({ ...definition('old', job.id), Stable: true })
      const index = nomad.store(definition('new', job.id)).JobModifyIndex
      step.journal.enter({ job, stage, change: { before: 'registered', after: { index } }, finding: 'failed' })
    }
    nomad.onVersion = ({ ID: JobID, Version: JobVersion, CreateIndex: JobCreateIndex }) => {
      const isHealthy = becomesHealthy(JobID)
      nomad.put('allocations', alloc(isHealthy ? 'healthy' : 'pending', { JobID, JobVersion }))
      nomad.put(
        'deployments',
        deployment(isHealthy ? 'successful' : 'running', {}, { ID: JobID, JobID, JobVersion, JobCreateIndex }),
      )
    }
    const contexts = refs.map((ref) => contextOf(step, ref, refs))
    const run = async (timeoutMs = 30_000) => {
      const results = await rollBack(step, contexts, { scope: 'all', timeoutMs, reevaluateMs: 0, flags: {} })
      return contexts.map((context) => results.get(keyOf(context.ref)).result.kind)
    }
    return { nomad, run, reverted: () => calls.filter((call) => call.isWrite).map((call) => call.path.split('/')[3]) }
  }

  test('goes last stage first, and sends each revert once although a reply is lost', async () => {
    const { nomad, run, reverted } = await stepWith(['api', 'web'], {
      rule: once(
        (call) => call.isWrite,
        (call) => call.loseReply(),
      ),
    })
    expect([await run(), reverted(), imageOf(nomad.job('api'))]).toEqual([
      ['restored', 'restored'],
      ['web', 'api'],
      'old',
    ])
  })

  test("leaves someone else's newer version alone", async () => {
    const { nomad, run, reverted } = await stepWith(['api', 'web'])
    nomad.store(definition('rival', 'web'))
    expect([await run(), reverted()]).toEqual([['restored', 'skipped'], ['api']])
  })

  test('still sends the reverts of earlier stages when a later one uses up its time', async () => {
    const { run, reverted } = await stepWith(['api', 'web'], { becomesHealthy: (id) => id === 'api' })
    expect([await run(1500), reverted()]).toEqual([
      ['sent', 'unfinished'],
      ['web', 'api'],
    ])
  })

  test('after a cancellation sends every revert, and leaves the journal to a host that can finish', async () => {
    const saved = new Map()
    const store = { save: (name, entry) => saved.set(name, entry) }
    const { run, reverted } = await stepWith(['api', 'web'], { store, isCancelled: true, becomesHealthy: () => false })
    expect([await run(), reverted().sort()]).toEqual([
      ['sent', 'sent'],
      ['api', 'web'],
    ])
    expect([...saved.values()]).toMatchObject([{ isBeingUndone: true }, { isBeingUndone: true }])
  })
})

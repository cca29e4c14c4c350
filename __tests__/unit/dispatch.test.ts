import { expect, onTestFinished, test, vi } from 'vitest'
import { until } from '../../harness/support.ts'
import { runStep } from '../../src/engine.ts'
import { EventStream } from '../../src/nomad/events.ts'
import { group } from '../support/objects.ts'
import { startStandIn } from '../support/stand-in.ts'

/** A stand-in with the parameterized job `web`, whose child never gets an allocation. */
async function withParent() {
  const { nomad, address } = await startStandIn()
  const spec = { Type: 'batch', TaskGroups: [group()], ParameterizedJob: {} }
  const addChild = (ID) => nomad.store({ ...spec, ID, ParentID: 'web', Dispatched: true })
  nomad.store({ ...spec, ID: 'web' })
  nomad.routes['/v1/job/web/dispatch'] = () => {
    const { ID } = addChild('web/dispatch-ours')
    return { DispatchedJobID: ID, EvalID: nomad.put('evaluations', { ID: 'one', JobID: ID, Status: 'pending' }).ID }
  }
  const events = []
  const cancellation = new AbortController()
  const host = { env: {}, workspace: '.', cancellation: cancellation.signal, listener: (event) => events.push(event) }
  const dispatch = (inputs) =>
    runStep({ command: 'dispatch', 'nomad-addr': address, ...inputs }, { ...host, startedAt: performance.now() })
  const started = () => until('the child', () => events.some(({ text }) => text === 'started web/dispatch-ours'))
  return { nomad, addChild, dispatch, started, cancellation }
}

test('with `fail-fast`, a job that fails ends the wait for the others', async () => {
  const { nomad, dispatch, started } = await withParent()
  nomad.routes['/v1/job/plain'] = () => started().then(() => nomad.store({ ID: 'plain', TaskGroups: [] }))
  const { jobs } = await dispatch({ job: 'web\nplain', 'fail-fast': 'true' })
  expect(jobs.map(({ result }) => result.status)).toEqual(['cancelled', 'failed'])
  expect(jobs[0].result.message).toContain('Cancelled after job "plain" failed')
})

test("the events of the parent's other children are not kept", async () => {
  const open = vi.spyOn(EventStream, 'open')
  onTestFinished(() => open.mockRestore())
  const { nomad, addChild, dispatch, started, cancellation } = await withParent()
  const step = dispatch({ job: 'web' })
  await started()
  const stream = await open.mock.results[0].value
  addChild('web/dispatch-other')
  await until('the stream to catch up', () => stream.index === nomad.index)
  expect(stream.heard().filter(({ job }) => job?.ID === 'web/dispatch-other')).toEqual([])
  cancellation.abort()
  await step
})

import { expect, test } from 'vitest'
import { planGates } from '../../src/gates/assign.ts'
import { GATES, namesOfGates } from '../../src/gates/list.ts'
import { readCommand } from '../../src/inputs/options.ts'
import { INPUTS } from '../../src/inputs/table.ts'
import { Values } from '../../src/inputs/values.ts'
import { keyOf } from '../../src/model/outcome.ts'
import { kindOfChange } from '../../src/rollback/kind-of-change.ts'

test('every gate is named after an input', () => {
  expect(Object.keys(INPUTS)).toEqual(expect.arrayContaining(GATES.map(({ name }) => name)))
})

test.for([
  [{}, []],
  [{ bake: '0', probe: 'none' }, []],
  [{ bake: '1m' }, ['bake']],
  [{ probe: '/', 'probe-success-rate': '99%' }, ['probe-success-rate', 'probe']],
  [{ probe: '/\napi=none', 'probe-success-rate': '99%' }, []],
  [{ verify: 'true' }, ['verify']],
  [{ verify: 'true\napi=none' }, []],
  [{ 'verify-job': 'smoke' }, ['verify-job']],
])('with %j, a job has the gates %j, and `post` knows of them', async ([raw, names]) => {
  const { options } = readCommand(new Values({ command: 'wait', job: 'api', ...raw }, {}), '.')
  const [ref, job] = [{ id: 'api' }, { ID: 'api' }]
  const api = { in: () => api, job: async () => ({ value: { ParameterizedJob: {}, TaskGroups: [{ Count: 1 }] } }) }
  const gates = await planGates({ api, isDryRun: true }, [{ ref, job }], options.gates)
  const rollout = { ...options.rollout, gates: gates.get(keyOf(ref)) }
  expect(namesOfGates('api', rollout)).toEqual(names)
  expect(kindOfChange(job, rollout).hasGates).toBe(names.length > 0)
})

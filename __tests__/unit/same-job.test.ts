import { expect, test } from 'vitest'
import { isSameJob, isSameRelease, withRepeatedConstraints } from '../../src/model/same-job.ts'
import { group, job } from '../support/objects.ts'

const IDENTITY = { LTarget: '${attr.nomad.version}', Operand: 'semver', RTarget: '>= 1.7.0-a' }
const CNI = { LTarget: '${attr.plugins.cni.version.bridge}', Operand: 'semver', RTarget: '>= 0.4.0' }
const OWN = { LTarget: '${attr.nomad.version}', Operand: 'semver', RTarget: '>= 1.9.0' }
const withGroup = (more, ofJob) => job('service', [group(more)], ofJob)
const withTask = (more) => withGroup({ Tasks: [{ Name: 'main', ...more }] })

test.for([
  ['its version and token', withGroup({}, { Version: 1 }), withGroup({}, { Version: 7, NomadTokenID: 'other' })],
  ["a revert's constraint", withGroup({ Constraints: [IDENTITY] }), withGroup({ Constraints: [IDENTITY, IDENTITY] })],
  ['a constraint that a newer Nomad implies', withGroup({ Constraints: null }), withGroup({ Constraints: [CNI] })],
  ['empty fields that a newer Nomad has', withTask({}), withTask({ Secrets: null, Once: false, Actions: [] })],
  ['null for an empty list', withTask({ Templates: null }), withTask({ Templates: [] })],
  ["a scaling policy's ID", withGroup({ Scaling: { ID: 'a', Max: 3 } }), withGroup({ Scaling: { ID: 'b', Max: 3 } })],
])('a job is the same although %s differs', ([, a, b]) => {
  expect([isSameJob(a, b), isSameJob(b, a)]).toEqual([true, true])
})

test.for([
  ["the jobspec's own constraint", withGroup({ Constraints: [IDENTITY] }), withGroup({ Constraints: [OWN, IDENTITY] })],
  ['an empty variable', withTask({ Env: { A: '1' } }), withTask({ Env: { A: '1', B: '' } })],
  ['a driver setting that is false', withTask({ Config: { x: {} } }), withTask({ Config: { x: { init: false } } })],
  ['a zero where there was no value', withTask({ Templates: [{ Uid: null }] }), withTask({ Templates: [{ Uid: 0 }] })],
  ['a block with empty fields', withTask({ Lifecycle: null }), withTask({ Lifecycle: { Sidecar: false } })],
  ['a field that is set', withTask({}), withTask({ Leader: true })],
  ['the order of arguments', withTask({ Config: { args: ['a', 'b'] } }), withTask({ Config: { args: ['b', 'a'] } })],
])('a job differs by %s', ([, a, b]) => {
  expect([isSameJob(a, b), isSameJob(b, a), isSameRelease(a, b)]).toEqual([false, false, false])
})

test.for([
  ['counts', withGroup({ Count: 9 })],
  ['stop', withGroup({}, { Stop: true })],
  ['redeploy', withGroup({}, { Meta: { nomad_deploy_redeploy: 'x' } })],
])('%s is a difference unless it is ignored', ([aspect, other]) => {
  const plain = withGroup({})
  expect([isSameJob(plain, other), isSameJob(plain, other, [aspect])]).toEqual([false, true])
})

test('a plan gets the constraints that reverts have added, and none that the jobspec has dropped', () => {
  const stored = withGroup({ Constraints: [OWN, CNI, IDENTITY, IDENTITY] })
  expect(withRepeatedConstraints(withGroup({}), stored).TaskGroups[0].Constraints).toEqual([CNI, IDENTITY])
})

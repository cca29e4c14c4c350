import { expect, test } from 'vitest'
import { matches, otherReadings } from '../../src/commands/stop/jobs-to-stop.ts'

test.for([
  ['web-pr-*', 'web-pr-12', true],
  ['web-pr-*', 'web-pr-', true],
  ['web-pr-*', 'web', false],
  ['web-pr-*', 'old-web-pr-1', false],
  ['web-pr-?', 'web-pr-12', false],
  ['web-*-db', 'web-pr-1-db', true],
  ['web.v1*', 'webxv1', false],
  ['a+(b)[c]*', 'a+(b)[c]d', true],
  ['web', 'web-pr-1', false],
])('the pattern %s matches %s: %s', ([pattern, id, isMatch]) => {
  expect(matches(pattern, id)).toBe(isMatch)
})

test.for([
  ['web', []],
  ['web,other', ['web', 'other']],
  ['web,', ['web']],
  ['"web"', ['web']],
  ["['web','other']", ['web', 'other']],
  ['web@prod', ['web in prod']],
])('the line %s may mean %j', ([line, meanings]) => {
  expect(otherReadings(line).map(({ id, namespace }) => (namespace ? `${id} in ${namespace}` : id))).toEqual(meanings)
})

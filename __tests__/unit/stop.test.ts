import { expect, test } from 'vitest'
import { fixForExclusion, matches, otherReadings, plainLine } from '../../src/release/job-lines.ts'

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
  ['-web', ['web']],
  ['^web$', ['web']],
  ['web@prod', ['web in prod']],
])('the line %s may mean %j', ([line, meanings]) => {
  expect(otherReadings(line).map(({ id, namespace }) => (namespace ? `${id} in ${namespace}` : id))).toEqual(meanings)
})

test.for(['!web', "'!web'", '"!web"', '`!web`', "!'web'", '! web', '\\!web', `'! "web"'`])(
  'the line %s excludes web',
  (line) => {
    expect(plainLine(line)).toBe('!web')
  },
)

const SELECTED = ['web-pr-7', 'web-pr-42']

test.for([
  ['WEB-PR-42', '!web-pr-42'],
  ['web_pr_042', '!web-pr-42'],
  ['web\u2013pr\u201342\u200b', '!web-pr-42'],
  ['web-pr-42,', '!web-pr-42'],
  ['web-pr-42@default', '!web-pr-42'],
  ['(web-pr-41|web-pr-42)', '!web-pr-42'],
  ['!web-pr-42', '!web-pr-42'],
  ['deploy/web-pr-42.nomad.hcl', '!web-pr-42'],
  ['Web-pr-4*', '!web-pr-42'],
  ['web-pr-{41,42}', 'only * and ?'],
  ['web-pr-4[23]', 'only * and ?'],
  ['web-pr-$KEEP', 'only * and ?'],
  ['42', 'whole ID'],
  ['wbe-pr-42', 'whole ID'],
  ['pr-4*', 'whole ID'],
])('the exclusion %s, which matches nothing, is a mistake', ([exclusion, fix]) => {
  expect(fixForExclusion(exclusion, ['web-pr-*'], SELECTED)).toContain(fix)
})

test.for([
  ['web-pr-4', ['web-pr-*']],
  ['web-pr-1*', ['web-pr-*']],
  ['*-keep', ['web-pr-*']],
  ['other', ['*']],
  ['other', SELECTED],
])('the exclusion %s from %j may be for a job that is gone', ([exclusion, lines]) => {
  expect(fixForExclusion(exclusion, lines, SELECTED)).toBeUndefined()
})

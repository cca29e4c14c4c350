import { expect, test } from 'vitest'
import { cleanText } from '../../src/support/clean.ts'
import { Secrets } from '../../src/support/secrets.ts'
import { oneLine } from '../../src/support/words.ts'

test.for([
  ['short text', 'a\n b', 'a b'],
  ['words', 'one two three four five six', 'one two three four …'],
  ['JSON', '{"status":"down","database":"down"}', '{"status":"down", …'],
  ['Chinese', '错'.repeat(30), `${'错'.repeat(20)} …`],
  ['a single word', 'x'.repeat(30), '(30 characters, too long to show)'],
])('`oneLine` cuts %s', ([, text, expected]) => {
  expect(oneLine(text, 20)).toBe(expected)
})

test.for(['correct horse battery staple', 'correct,horse;battery"staple', 'correct  horse\tbattery staple'])(
  'no cut shows a part of the secret %j',
  (secret) => {
    const secrets = new Secrets()
    secrets.add(secret)
    for (let limit = 1; limit < 60; limit++) {
      const shown = cleanText(`fails: ${oneLine(`bad ${secret} was refused by the database`, limit)} (a1)`, secrets)
      expect(shown).not.toMatch(/correct|horse|battery|staple/)
    }
  },
)

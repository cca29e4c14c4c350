// The simulator replaces the clock of its process, so these tests run it as a program.
import { execFile } from 'node:child_process'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { RULES } from '../../simulator/judge/rules.ts'

const MAIN = resolve(import.meta.dirname, '../../simulator/main.ts')

function simulate(...flags) {
  return new Promise((done) => {
    execFile(process.execPath, [MAIN, ...flags], (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, text: stdout + stderr }),
    )
  })
}

test.concurrent.for([1, 101])(
  'the hundred histories from seed %i on end right',
  { timeout: 300_000 },
  async (seed, { expect }) => {
    const { code, text } = await simulate('--seed', `${seed}`, '--histories', '100')
    expect(text).toContain('of 100 histories end right')
    expect(code, text).toBe(0)
  },
)

test('every fixed history ends right', async () => {
  const { code, text } = await simulate('--named', '.')
  expect(text).toContain('revert during a bake: right')
  expect(code, text).toBe(0)
})

test('a planted fault is caught for each rule', async () => {
  const { text } = await simulate('--plant')
  expect(text.match(/(?<=^Caught by )[\w-]+/gm), text).toEqual(Object.keys(RULES))
})

test('a seed repeats itself, down to the times and IDs in the logs', async () => {
  const play = async (seed) =>
    (await simulate('--seed', seed, '--histories', '1', '--whole', '--logs')).text.replace(/\d+ a minute/, '')
  const [first, second, other] = await Promise.all(['7', '7', '8'].map(play))
  expect(first).toMatch(/deployment [\da-f]{8}/)
  expect(second).toBe(first)
  expect(other).not.toBe(first)
})

import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { scratchFolder, until } from '../../harness/support.ts'
import { findShell, runShell } from '../../src/support/shell.ts'

async function run(script, cwd = '.', signal = new AbortController().signal) {
  const printed = []
  const read = async (stream) => void printed.push(await text(stream))
  const exit = await runShell({ script, cwd, env: process.env, read }, signal)
  return [exit, printed.join('')]
}

test.concurrent.for([
  ['if [[ 503 == 5* ]]; then echo bad; exit 3; fi', 3, 'bad\n'],
  ['(exit 22) | tee /dev/null\necho never', 22, ''],
  ['false\necho never', 1, ''],
  ['# A comment comes first.\nprintf %s \'a\\\\b "c" $d\'', 0, 'a\\\\b "c" $d'],
  ['cat <<END\nline $LINENO\nEND', 0, 'line 1\n'],
  ['env | grep -c NOMAD_DEPLOY_SCRIPT', 1, '0\n'],
])('%j exits with %d', async ([script, exit, printed]) => {
  expect(await run(script)).toEqual([exit, printed])
})

test('bash is preferred wherever it is, and sh stands in for it', () => {
  const [first, second] = [scratchFolder(), scratchFolder()]
  expect(() => findShell([first, second])).toThrow('needs bash or sh')
  writeFileSync(`${first}/sh`, '')
  expect(findShell([first, second])).toEqual({ program: `${first}/sh`, options: ['-e'] })
  writeFileSync(`${second}/bash`, '')
  expect(findShell([first, second]).program).toBe(`${second}/bash`)
})

const STUBBORN = `sh -c 'trap "" TERM; echo $$ > pid; exec sleep 100'`

test.concurrent.for([
  ['in a process group of its own', `timeout 100 ${STUBBORN}`],
  ['in a group of its own, whose parent has ended', `(timeout 100 ${STUBBORN} &); sleep 100`],
  ['in a session of its own', `setsid ${STUBBORN} & wait`],
])('an abort ends a process %s', async ([, script], { expect }) => {
  const [folder, step] = [scratchFolder(), new AbortController()]
  const running = run(script, folder, step.signal)
  const pid = await until('the command', () => readFileSync(`${folder}/pid`, 'utf8').trim())
  step.abort(new Error('Cancelled'))
  await expect(running).rejects.toThrow('Cancelled')
  const isAlive = () => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  await expect.poll(isAlive, { timeout: 10_000 }).toBe(false)
})

import { truncateSync, writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../harness/support.ts'
import { readPayload } from '../../src/inputs/dispatch.ts'
import { Values } from '../../src/inputs/values.ts'
import { LogCursor } from '../../src/watch/log-cursor.ts'
import { framesOf } from '../../src/watch/log-reader.ts'
import { LogSecrets } from '../../src/watch/log-secrets.ts'
import { TaskLogs } from '../../src/watch/task-logs.ts'

const FRAME_BYTES = 4

/** A task's log files, which it serves as Nomad does. Each byte's value is its place in the whole log. */
class RotatingLog {
  files = [{ file: 0, bytes: [] }]
  written = 0

  constructor(fileBytes, maxFiles) {
    Object.assign(this, { fileBytes, maxFiles })
  }

  write(count) {
    for (let n = 0; n < count; n++) {
      const { file, bytes } = this.files.at(-1)
      // Nomad rotates at a line's end, so files differ in size.
      if (bytes.length >= this.fileBytes + (file % 3)) this.files.push({ file: file + 1, bytes: [] })
      this.files.at(-1).bytes.push(this.written++)
      this.files = this.files.slice(-this.maxFiles)
    }
  }

  *frames(offset) {
    let skip = offset
    for (const { file, bytes } of this.files) {
      for (let at = skip; at < bytes.length; at += FRAME_BYTES) {
        const data = Buffer.from(bytes.slice(at, at + FRAME_BYTES))
        yield { file, offset: at + data.length, data }
      }
      skip = Math.max(0, skip - bytes.length)
    }
  }
}

/** One request, whose connection breaks after `limit` frames. It tells whether the log was read to its end. */
function request(log, cursor, taken, limit = Number.POSITIVE_INFINITY) {
  let count = 0
  for (const frame of log.frames(cursor.begin())) {
    const advance = count++ < limit && cursor.advance(frame)
    if (!advance) return false
    taken.push(...(advance.isAfterGap ? ['gap'] : []), ...advance.data)
  }
  return cursor.isCaughtUp()
}

test('a cursor gives each byte once and in order, marks every gap, and ends with the last byte', () => {
  const steps = fc.array(fc.record({ write: fc.nat(12), frames: fc.nat(8) }), { maxLength: 20 })
  const holds = (fileBytes, maxFiles, script) => {
    const [log, cursor, taken] = [new RotatingLog(fileBytes, maxFiles), new LogCursor(), []]
    for (const { write, frames } of script) {
      log.write(write)
      request(log, cursor, taken, frames)
    }
    expect([1, 2, 3].some(() => request(log, cursor, taken))).toBe(true)
    const bytes = taken.filter((each) => each !== 'gap')
    expect(bytes).toEqual([...new Set(bytes)].sort((a, b) => a - b))
    expect(bytes).toEqual(expect.arrayContaining(log.files.flatMap((each) => each.bytes)))
    const unmarked = taken.filter((byte, at) => byte !== 'gap' && ![byte - 1, 'gap'].includes(taken[at - 1] ?? -1))
    expect(unmarked).toEqual([])
    if (log.files[0].file === 0) expect(taken).not.toContain('gap')
  }
  fc.assert(fc.property(fc.integer({ min: 8, max: 30 }), fc.integer({ min: 1, max: 4 }), steps, holds), {
    seed: 1,
    numRuns: 2000,
  })
})

test('frames are found wherever the chunks are cut, even with a brace in the name of the task', async () => {
  const frames = [{}, { Data: 'aGk=', File: 'alloc/logs/é}"{.stdout.0', Offset: 2 }, {}]
  const bytes = Buffer.from(frames.map((frame) => JSON.stringify(frame)).join(''))
  for (let cut = 0; cut <= bytes.length; cut++) {
    expect(await Array.fromAsync(framesOf([bytes.subarray(0, cut), bytes.subarray(cut)]))).toEqual(frames)
  }
  await expect(Array.fromAsync(framesOf([Buffer.from('{}failed to list entries')]))).rejects.toThrow(SyntaxError)
})

test.for([
  { name: 'this step placed', CreateIndex: 25, ClientStatus: 'complete', isShown: true },
  { name: 'was running this version already', CreateIndex: 15, ClientStatus: 'running', isShown: true },
  { name: 'had finished this version already', CreateIndex: 15, ClientStatus: 'complete', isShown: false },
  { name: 'was updated in place', CreateIndex: 5, ClientStatus: 'running', isShown: false },
])('the logs of an allocation that $name are read: $isShown', async ({ CreateIndex, ClientStatus, isShown }) => {
  const asked = []
  const api = {
    signal: new AbortController().signal,
    until: () => api,
    briefly: (work) => work(api),
    reading: (_path, _purpose, _read, query) => ({ query }),
    client: { once: async ({ query }) => ({ value: asked.push(query.type) > 0 }) },
  }
  const TaskStates = { main: { State: 'dead', Events: [{ Type: 'Started' }] } }
  const logs = new TaskLogs(
    api,
    { drained: async () => {} },
    { followedLogs: { count: 0 }, logSecrets: new LogSecrets({}, false) },
  )
  logs.notice({ own: [{ ID: 'a', CreateIndex, ClientStatus, TaskStates }], job: { JobModifyIndex: 10 }, since: 20 })
  expect([await logs.drain(api), asked]).toEqual([isShown, isShown ? ['stdout', 'stderr'] : []])
})

test('a payload file is refused by its size, even one too large to read', () => {
  const folder = scratchFolder()
  const read = () => readPayload(new Values({ 'payload-file': 'payload' }, {}), folder)
  writeFileSync(`${folder}/payload`, Buffer.alloc(16_384))
  expect(read()).toHaveLength(16_384)
  truncateSync(`${folder}/payload`, 3e9)
  expect(read).toThrow('`payload-file` is 3000000000 bytes')
  truncateSync(`${folder}/payload`, 0)
})

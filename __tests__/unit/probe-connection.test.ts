import { createServer } from 'node:http'
import { Socket } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listen } from '../../harness/support.ts'
import { probe } from '../../src/services/probe.ts'

test.for(['tcp', '/'])('the probe %s gives each address of a name time for a distant handshake', async (kind) => {
  const server = createServer((_, reply) => reply.end())
  const endpoint = { host: '127.0.0.1', port: await listen(server) }
  const connect = vi.spyOn(Socket.prototype, 'connect')
  onTestFinished(() => void [connect.mockRestore(), server.close()])
  expect(await probe({ endpoint, kind, limitMs: 30_000, env: {} }, new AbortController().signal)).toBeUndefined()
  expect(connect.mock.lastCall.flat()[0].autoSelectFamilyAttemptTimeout).toBeGreaterThan(1500)
})

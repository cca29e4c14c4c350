import { readdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { drawHistory } from '../../simulator/histories/draw.ts'
import { scriptOf } from '../../simulator/histories/script.ts'
import { Nomad } from '../../simulator/nomad/server.ts'
import { Site } from '../../simulator/site.ts'

test('only `memory/` imports from the product', () => {
  const root = resolve(import.meta.dirname, '../../simulator')
  const importers = readdirSync(root, { recursive: true }).filter(
    (name) => name.endsWith('.ts') && readFileSync(resolve(root, name), 'utf8').includes('/src/'),
  )
  expect(importers.sort()).toEqual(['memory/wire.ts', 'memory/world.ts'])
})

test('the seeds of the quick tests draw every command, incident and fate', async () => {
  const histories = await Promise.all(Array.from({ length: 200 }, (_, at) => drawHistory(at + 1)))
  const script = histories.flatMap((history) => scriptOf(history).script)
  const values = (read) => [...new Set(script.map(read).filter(Boolean))].sort()
  expect(values((each) => each.command)).toEqual(['deploy', 'plan', 'promote', 'revert', 'status', 'stop', 'wait'])
  expect(values((each) => each.do)).toEqual([
    'add reader',
    'collect garbage',
    'edit',
    'edit secret',
    'pause',
    'scale',
    'stop by hand',
  ])
  expect(values((each) => each.cut?.how)).toEqual(['cancelled', 'killed', 'runner-lost'])
  expect(values((each) => each.app)).toEqual(['shop', 'shop-pr'])
})

describe('the Nomad in memory', () => {
  const site = new Site('shop', { hasCanary: true })
  let nomad: Nomad
  const get = (path) => nomad.answer('GET', `/v1/${path}`).body
  const register = (role, build, more) => {
    const answer = nomad.answer('POST', '/v1/jobs', { Job: site.jobOf(role, build), ...more })
    vi.advanceTimersByTime(5000)
    return answer
  }
  const running = (id) =>
    get(`job/${id}/allocations`).flatMap((each) => (each.ClientStatus === 'running' ? each.JobVersion : []))

  beforeEach(() => {
    vi.useFakeTimers()
    nomad = new Nomad()
  })
  afterEach(() => vi.useRealTimers())

  test('names what it lacks', () => {
    expect(() => nomad.answer('GET', '/v1/volumes?type=host')).toThrow('the endpoint GET /v1/volumes')
    expect(() => get('jobs?filter=ID contains "a"')).toThrow('the filter ID contains "a"')
  })

  test('keeps six versions, and makes none for an unchanged job', () => {
    for (const build of 'abcdefghh') register('api', build)
    expect(get('job/shop-api/versions').Versions.map(({ Version }) => Version)).toEqual([7, 6, 5, 4, 3, 2])
  })

  test('refuses a write at another index', () => {
    register('api', 'a')
    expect(register('api', 'b', { EnforceIndex: true, JobModifyIndex: 1 }).body).toContain('Enforcing job modify index')
    const put = (cas) => nomad.answer('POST', `/v1/var/a?cas=${cas}`, { Items: { key: 'value' } }).status
    expect([put(0), put(0)]).toEqual([200, 409])
  })

  test('runs a canary beside the old version until it is promoted', () => {
    register('web', 'a')
    register('web', 'b')
    expect(running('shop-web')).toEqual([0, 1])
    nomad.answer('POST', `/v1/deployment/promote/${get('job/shop-web/deployment').ID}`)
    vi.advanceTimersByTime(5000)
    expect([running('shop-web'), get('job/shop-web').Stable]).toEqual([[1], true])
  })

  test('collects finished batch work whole, and leaves a service', () => {
    register('migrate', 'a')
    register('api', 'a')
    nomad.answer('POST', '/v1/system/gc')
    expect(get('jobs').map(({ ID }) => ID)).toEqual(['shop-api'])
  })
})

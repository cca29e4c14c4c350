import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { findNomad } from '../../harness/programs.ts'
import { startProxy } from '../../harness/proxy.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'

const archive = Buffer.from(zipSync({ nomad: Buffer.from('the binary') }))
const file = `nomad_9.9.9_${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.zip`

async function withReleases(published, work) {
  const sums = `${createHash('sha256').update(published).digest('hex')}  ${file}\n`
  const files = { [`/nomad/9.9.9/${file}`]: archive, '/nomad/9.9.9/nomad_9.9.9_SHA256SUMS': sums }
  const server = await startProxy('', (call) => call.reply(files[call.path] ? 200 : 404, files[call.path] ?? ''))
  await work({ env: { PATH: '' }, cache: scratchFolder(), releases: server.address }).finally(() => server.close())
}

test('NOMAD_BIN comes before the PATH', async () => {
  const folder = writeFiles(scratchFolder(), { nomad: '', other: '' })
  expect(await findNomad(undefined, { env: { PATH: folder } })).toBe(`${folder}/nomad`)
  expect(await findNomad(undefined, { env: { PATH: folder, NOMAD_BIN: `${folder}/other` } })).toBe(`${folder}/other`)
})

test('without conda, the release archive is checked, unpacked and cached', () =>
  withReleases(archive, async (sources) => {
    const path = await findNomad('9.9.9', sources)
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o100]).toEqual(['the binary', 0o100])
    expect(await findNomad('9.9.9', { ...sources, releases: `${sources.releases}/gone` })).toBe(path)
    await expect(findNomad('9.9.8', sources)).rejects.toThrow(/HTTP 404.*NOMAD_BIN/)
  }))

test('an archive that does not match its SHA-256 is refused', () =>
  withReleases('something else', async (sources) => {
    await expect(findNomad('9.9.9', sources)).rejects.toThrow('SHA-256')
    expect(readdirSync(sources.cache)).toEqual([])
  }))

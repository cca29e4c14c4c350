// Fetches a program that conda-forge lacks from the system's apt sources, into the cache. It installs nothing.
import { execFileSync, spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { cacheFolder, onPath } from './programs.ts'

/** The program on the PATH, or else a cached one from the first of `packages` that apt knows. */
export function fromDebian(name: string, packages: readonly string[]): string {
  const root = join(cacheFolder(), `debian-${name}`)
  const binary = onPath(name) ?? join(root, 'usr/bin', name)
  if (fs.existsSync(binary)) return binary

  const work = fs.mkdtempSync(`${root}-`)
  try {
    // With lists of its own, apt needs no root and leaves the system's lists as they are.
    fs.mkdirSync(join(work, 'lists/partial'), { recursive: true })
    const options = ['-qq', '-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}`]
    const apt = (...args: string[]): boolean => spawnSync('apt-get', [...options, ...args], { cwd: work }).status === 0
    apt('update')
    if (!packages.some((each) => apt('download', each))) throw new Error(`apt-get has no ${name}. Put it on the PATH.`)
    const archive = fs.readdirSync(work).find((file) => file.endsWith('.deb')) ?? ''
    execFileSync('dpkg-deb', ['-x', archive, root], { cwd: work })
    return binary
  } finally {
    fs.rmSync(work, { recursive: true, force: true })
  }
}

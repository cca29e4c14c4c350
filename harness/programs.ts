// Finds or fetches the programs that the tests, the demo and the benchmark run.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { compare } from 'compare-versions'
import { unzipSync } from 'fflate'

export const NEWEST_NOMAD = '1.11.3'
const RELEASES = 'https://releases.hashicorp.com'

interface Sources {
  env?: NodeJS.ProcessEnv
  cache?: string
  releases?: string
}

/** Whether the Nomad that the tests run by default is older than `version`. */
export function isNomadBefore(version: string): boolean {
  return compare(process.env.NOMAD_VERSION || NEWEST_NOMAD, version, '<')
}

/** The cache is under the temporary folder and not the home, because agents started by root run as `nobody`. */
export function cacheFolder(): string {
  const folder = join(tmpdir(), `nomad-deploy-programs-${process.getuid?.()}`)
  fs.mkdirSync(folder, { recursive: true, mode: 0o755 })
  if (fs.lstatSync(folder).uid !== process.getuid?.()) throw new Error(`${folder} belongs to another user`)
  return folder
}

export function onPath(name: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.map((folder) => join(folder, name)).find((path) => fs.existsSync(path))
}

/**
 * The path of a Nomad binary: `NOMAD_BIN`, else the PATH, else conda-forge, else HashiCorp's release archive.
 * A version, given here or in `NOMAD_VERSION`, skips the first two.
 */
export async function findNomad(version?: string, sources: Sources = {}): Promise<string> {
  const { env = process.env } = sources
  const pinned = version ?? env.NOMAD_VERSION
  const own = pinned ? undefined : env.NOMAD_BIN || onPath('nomad', env)
  if (own && !fs.existsSync(own)) throw new Error(`NOMAD_BIN names ${own}, which does not exist`)
  return own ?? findProgram('nomad', pinned || NEWEST_NOMAD, sources)
}

/** One of HashiCorp's programs, cached. */
export async function findProgram(name: string, version: string, sources: Sources = {}): Promise<string> {
  const { env, cache = cacheFolder(), releases = RELEASES } = sources
  return fromConda(name, version, { env, cache }) ?? (await fromRelease(name, version, cache, releases))
}

/** A program from conda-forge, cached; undefined where no conda client is installed or it cannot get the package. */
export function fromConda(name: string, version: string, sources: Sources = {}): string | undefined {
  const { env = process.env, cache = cacheFolder() } = sources
  const prefix = join(cache, `${name}-${version}`)
  const binary = join(prefix, 'bin', name === 'nodejs' ? 'node' : name)
  if (fs.existsSync(binary)) return binary
  for (const client of ['micromamba', 'mamba', 'conda'].flatMap((each) => onPath(each, env) ?? [])) {
    const channel = ['--override-channels', '-c', 'conda-forge']
    try {
      execFileSync(client, ['create', '-y', '-q', '-p', prefix, ...channel, `${name}=${version}`], { env })
      return binary
    } catch {
      fs.rmSync(prefix, { recursive: true, force: true })
    }
  }
  return undefined
}

async function fromRelease(name: string, version: string, cache: string, releases: string): Promise<string> {
  const download = async (file: string): Promise<Buffer> => {
    const url = `${releases}/${name}/${version}/${file}`
    const reply = await fetch(url, { signal: AbortSignal.timeout(300_000) }).catch((error) => {
      throw new Error(`Cannot download ${url} (${error.cause ?? error}). Set NOMAD_BIN to a Nomad binary.`)
    })
    if (!reply.ok) throw new Error(`Cannot download ${url} (HTTP ${reply.status}). Set NOMAD_BIN to a Nomad binary.`)
    return Buffer.from(await reply.arrayBuffer())
  }
  const file = `${name}_${version}_${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.zip`
  const [sums, archive] = await Promise.all([download(`${name}_${version}_SHA256SUMS`), download(file)])
  const digest = createHash('sha256').update(archive).digest('hex')
  if (!sums.toString().split('\n').includes(`${digest}  ${file}`)) {
    throw new Error(`${file} does not match its published SHA-256`)
  }
  const content = unzipSync(archive)[name]
  if (!content) throw new Error(`${file} holds no ${name}`)
  return install(join(cache, `${name}-${version}`, 'bin', name), content)
}

/** The program itself where every user can run it, else a cached copy that they can. */
export function runnableByAll(program: string): string {
  const real = fs.realpathSync(program)
  let open = true
  for (let path = real; path !== dirname(path); path = dirname(path)) open &&= (fs.statSync(path).mode & 0o001) !== 0
  if (open || process.getuid?.() !== 0) return real
  const { size, mtimeMs } = fs.statSync(real)
  const copy = join(cacheFolder(), `copy-${size}-${Math.round(mtimeMs)}`, basename(real))
  return fs.existsSync(copy) ? copy : install(copy, fs.readFileSync(real))
}

/** A copy of serving-shell.pl that every user can run. It takes the place of /bin/sh. */
export function servingShell(): string {
  const script = fs.readFileSync(new URL('serving-shell.pl', import.meta.url))
  const copy = join(cacheFolder(), `serving-${createHash('sha256').update(script).digest('hex').slice(0, 8)}`, 'bin/sh')
  return fs.existsSync(copy) ? copy : install(copy, script)
}

function install(path: string, content: Uint8Array): string {
  const partial = `${path}.${process.pid}`
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o755 })
  fs.writeFileSync(partial, content, { mode: 0o755 })
  fs.renameSync(partial, path)
  return path
}

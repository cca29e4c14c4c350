// A real Traefik in front of a Nomad agent's services, and a client that sends it requests at a steady pace.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { request } from 'undici'
import type { Api } from './api.ts'
import { block, hclString } from './jobs.ts'
import { freePort } from './ports.ts'
import { fromConda, runnableByAll } from './programs.ts'
import { scratchFolder, sleep, until } from './support.ts'

const VERSION = '3.7.1'
const REQUEST_INTERVAL_MS = 25
/** The client stops by itself, should a test forget it. */
const LONGEST_TRAFFIC_MS = 20 * 60_000

export interface Traefik {
  address: string
  stop(): Promise<unknown>
}

export interface Answer {
  at: number
  /** It is 0 where the request got no reply. */
  status: number
  body: string
}

export interface Traffic {
  answers: Answer[]
  /** Ends the traffic, and gives the answers that failed. */
  stop(): Promise<Answer[]>
}

export async function startTraefik({ address: nomad, token }: Api): Promise<Traefik> {
  const binary = fromConda('traefik', VERSION)
  if (!binary) throw new Error('Cannot get Traefik from conda-forge. Install micromamba, mamba or conda.')
  const listener = `127.0.0.1:${await freePort()}`
  const settings = {
    'global.checkNewVersion': false,
    'global.sendAnonymousUsage': false,
    'entryPoints.web.address': listener,
    'providers.file.filename': writeDefaultCertificate(),
    'providers.nomad.endpoint.address': nomad,
    'providers.nomad.exposedByDefault': false,
    'providers.nomad.refreshInterval': '1s',
    ...(token && { 'providers.nomad.endpoint.token': token }),
  }
  const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`)
  const child = spawn(binary, args, { stdio: 'ignore', env: {}, cwd: scratchFolder() })
  const closed = once(child, 'close')
  const stop = (): Promise<unknown> => {
    child.kill('SIGKILL')
    return closed
  }
  const address = `http://${listener}`
  await until('Traefik', async () => (await ask(address, 'none.test')).status === 404).catch(async (error) => {
    await stop()
    throw error
  })
  return { address, stop }
}

/**
 * Without a default certificate, Traefik generates an RSA key before it applies any change of its routes. On a busy
 * machine that takes 5 s and more, in which it goes on sending requests to tasks that Nomad is stopping.
 */
function writeDefaultCertificate(): string {
  const folder = scratchFolder()
  const [certFile, keyFile, config] = [join(folder, 'cert.pem'), join(folder, 'key.pem'), join(folder, 'tls.yml')]
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', keyFile]
  execFileSync('openssl', ['req', '-x509', ...key, '-subj', '/CN=traefik.test', '-out', certFile], { stdio: 'pipe' })
  writeFileSync(config, JSON.stringify({ tls: { stores: { default: { defaultCertificate: { certFile, keyFile } } } } }))
  return config
}

/** Begins once the host answers. */
export async function startTraffic(
  { address }: Traefik,
  host: string,
  intervalMs = REQUEST_INTERVAL_MS,
): Promise<Traffic> {
  await until(`${host} to answer`, async () => (await ask(address, host)).status === 200)
  const answers: Answer[] = []
  const pending: Promise<unknown>[] = []
  let endsAt = Date.now() + LONGEST_TRAFFIC_MS
  const sending = (async (): Promise<void> => {
    while (Date.now() < endsAt) {
      pending.push(ask(address, host).then((answer) => answers.push(answer)))
      await sleep(intervalMs)
    }
    await Promise.all(pending)
  })()
  return {
    answers,
    async stop() {
      endsAt = 0
      await sending
      return answers.filter(({ status }) => status !== 200)
    },
  }
}

/**
 * A group's port and service, which Traefik routes as `NAME.test`. With the default tags, canaries get no traffic.
 * Traefik asks Nomad each second and applies a change at most every 2 s, so `shutdownDelay` must outlast 3 s even on an
 * idle machine.
 */
export function routedService(name: string, { canaryTags = ['canary'], shutdownDelay = '10s' } = {}): string {
  const tags = ['traefik.enable=true', `traefik.http.routers.${name}.rule=Host(\`${name}.test\`)`]
  return `shutdown_delay = "${shutdownDelay}"
    network {
      port "http" {}
    }
    service {
      name        = ${hclString(name)}
      port        = "http"
      provider    = "nomad"
      tags        = ${JSON.stringify(tags)}
      canary_tags = ${JSON.stringify(canaryTags)}
      ${block('check', { name: 'ready', type: 'http', path: '/health', interval: '1s', timeout: '1s' })}
    }
  `
}

/** A script that answers with `page`. Its `/health` always passes, and every `failEvery`th other request gets a 500. */
export function shopServer(page: string, failEvery = 0): string {
  const answer = `const fails = request.url != "/health" && ++count % ${failEvery} == 0; reply.writeHead(fails ? 500 : 200).end(fails ? "out of stock" : "${page}")`
  const program = `let count = 0; require("http").createServer((request, reply) => { ${answer} }).listen(process.env.NOMAD_PORT_http, process.env.NOMAD_IP_http)`
  return `exec '${runnableByAll(process.execPath)}' -e '${program}'`
}

async function ask(address: string, host: string): Promise<Answer> {
  const at = Date.now()
  try {
    const reply = await request(`${address}/api/products`, { headers: { host }, signal: AbortSignal.timeout(20_000) })
    return { at, status: reply.statusCode, body: await reply.body.text() }
  } catch (error) {
    return { at, status: 0, body: String(error) }
  }
}

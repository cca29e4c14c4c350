import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { freePort } from '../../harness/ports.ts'
import { fromConda } from '../../harness/programs.ts'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder, until } from '../../harness/support.ts'

const VERSION = '1.31.1'

/** A real nginx in front of `upstream`. It has its default settings, except for the directives in `location`. */
export async function startNginx(upstream, location = '') {
  const binary = fromConda('nginx', VERSION)
  if (!binary) throw new Error('Cannot get nginx from conda-forge. Install micromamba, mamba or conda.')
  const port = await freePort()
  const paths = ['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map((kind) => `${kind}_temp_path ${kind};`)
  // Started by root, nginx looks for the group `nobody`, which Debian lacks.
  const user = process.getuid() === 0 ? 'user root;' : ''
  const config = `${user} daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${paths.join(' ')}
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; ${location} } }
    }`
  const folder = writeFiles(scratchFolder(), { 'nginx.conf': config })
  const child = spawn(binary, ['-p', folder, '-c', join(folder, 'nginx.conf'), '-e', 'error.log'], { stdio: 'ignore' })
  const closed = once(child, 'close')
  const stop = () => {
    child.kill()
    return closed
  }
  const address = `http://127.0.0.1:${port}`
  await until('nginx', async () => (await fetch(`${address}/v1/status/leader`)).ok).catch(async (error) => {
    await stop()
    throw error
  })
  return { address, stop }
}

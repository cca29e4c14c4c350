// Which forward proxy a request takes, by the rules of Go's HTTP client, and so of Nomad's CLI.
import { BlockList, isIP } from 'node:net'
import { UserError } from '../../support/errors.ts'

export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  // Of a variable's two spellings, the one in capitals wins.
  const spelling = (lower: string): string => (env[lower.toUpperCase()]?.trim() ? lower.toUpperCase() : lower)
  const read = (lower: string): string => env[spelling(lower)]?.trim() ?? ''
  const name = url.protocol === 'https:' ? 'https_proxy' : 'http_proxy'
  const proxy = read(name)
  if (!proxy) return undefined
  const host = url.hostname.replace(/^\[|\]$/g, '')
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  const exceptions = [
    'localhost',
    '127.0.0.0/8',
    '::1',
    ...read('no_proxy')
      .toLowerCase()
      .split(/[\s,]+/),
  ]
  if (exceptions.some((entry) => entry !== '' && matches(entry, host, port))) return undefined
  const uri = proxy.includes('://') ? proxy : `http://${proxy}`
  if (!/^https?:/i.test(uri) || !URL.canParse(uri)) {
    throw new UserError(
      `${spelling(name)} is not an HTTP or HTTPS proxy's URL. Correct it, or add ${host} to ${spelling('no_proxy')}.`,
    )
  }
  return uri
}

function matches(entry: string, host: string, port: string): boolean {
  if (entry === '*' || entry === host) return true
  const [network = '', bits] = entry.split('/')
  if (bits !== undefined) return isIP(host) !== 0 && isWithin(host, network, Number(bits))
  const [, name = entry, onlyPort = port] = /^\[?(.+?)\]?:(\d+)$/.exec(isIP(entry) ? '' : entry) ?? []
  if (onlyPort !== port) return false
  const domain = name.replace(/^\*(?=\.)|^\[|\]$/g, '')
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`)
}

/** Whether an IP address lies in a network; false where either is malformed. */
export function isWithin(address: string, network: string, bits: number): boolean {
  const family = isIP(network)
  if (
    family === 0 ||
    family !== isIP(address) ||
    !(Number.isInteger(bits) && bits >= 0 && bits <= (family === 4 ? 32 : 128))
  )
    return false
  const type = family === 4 ? 'ipv4' : 'ipv6'
  const range = new BlockList()
  range.addSubnet(network, bits, type)
  return range.check(address, type)
}

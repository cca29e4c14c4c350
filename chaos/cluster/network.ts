// The faults between one tool and the cluster.
import { type Call, type FaultProxy, startProxy } from '../../harness/proxy.ts'
import { sleep } from '../../harness/support.ts'
import type { NetworkFault } from '../draw/deploy.ts'
import type { Period } from '../judge/evidence.ts'
import type { Balancer } from './balancer.ts'

const SERVER_ERRORS: [number, string][] = [
  [502, '<html><h1>502 Bad Gateway</h1></html>'],
  [500, 'No cluster leader'],
  [503, 'Service Unavailable'],
  [504, '<html><h1>504 Gateway Time-out</h1></html>'],
]

/** What becomes of a call during a fault that has `leftMs` to go. */
const FATES: Record<NetworkFault['kind'], (call: Call, leftMs: number) => unknown> = {
  '429': (call) => call.reply(429, 'Too Many Requests'),
  '5xx': (call, leftMs) => call.reply(...(SERVER_ERRORS[leftMs % SERVER_ERRORS.length] as [number, string])),
  reset: (call) => call.reset(),
  // A stream has no half to cut at.
  'cut-body': (call) => (call.path === '/v1/event/stream' ? call.reset() : call.cutBody()),
  stall: (call, leftMs) => sleep(leftMs).then(() => call.forward()),
  'login-page': (call) => call.reply(302, '<html>Sign in</html>', { location: '/login' }),
  'lost-reply': async (call, leftMs) => {
    ;(await call.send()).resume()
    await sleep(leftMs)
    call.reset()
  },
}

export interface Network {
  proxy: FaultProxy
  /** The fault's period, once it has begun. */
  blackouts: Period[]
}

/** Starts the proxy of one step. The fault's time counts from this call. */
export async function startNetwork(balancer: Balancer, fault: NetworkFault | undefined): Promise<Network> {
  const dueAt = Date.now() + (fault?.afterMs ?? 0)
  const blackouts: Period[] = []
  const open = new Set<Call>()

  function begin({ kind, lastsMs }: NetworkFault): void {
    blackouts.push({ from: Date.now(), until: Date.now() + lastsMs })
    if (!['5xx', 'reset', 'cut-body', 'login-page'].includes(kind)) return
    // A proxy that breaks takes the open streams and blocking queries with it.
    for (const call of open) call.reset()
  }

  function isTrigger(call: Call): boolean {
    if (blackouts.length > 0 || Date.now() < dueAt) return false
    if (fault?.kind === 'lost-reply') return call.isWrite
    // A login page in front of a Nomad that has never answered is rightly taken for a wrong address.
    return fault?.kind === 'login-page' && proxy.calls.some((each) => each.answeredAt <= Date.now() && each.isWrite)
  }

  const proxy = await startProxy('', async (call) => {
    call.upstream = balancer.next().address
    if (fault && isTrigger(call)) begin(fault)
    const leftMs = (blackouts[0]?.until ?? 0) - Date.now()
    if (fault && leftMs > 0) return FATES[fault.kind](call, leftMs)
    open.add(call)
    await call.forward().finally(() => open.delete(call))
  })
  if (fault && fault.kind !== 'lost-reply' && fault.kind !== 'login-page') setTimeout(begin, fault.afterMs, fault)
  return { proxy, blackouts }
}

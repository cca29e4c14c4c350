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
  'lost-reply': async (call, leftMs) => {
    ;(await call.send()).resume()
    await sleep(leftMs)
    call.reset()
  },
}

/** Adds the fault's period to `blackouts` once it has begun. */
export async function startNetwork(
  balancer: Balancer,
  fault: NetworkFault | undefined,
  blackouts: Period[],
): Promise<FaultProxy> {
  let until = 0
  let hasBegun = false

  function begin({ kind, lastsMs }: NetworkFault): void {
    hasBegun = true
    until = Date.now() + lastsMs
    blackouts.push({ from: Date.now(), until })
    if (!['5xx', 'reset', 'cut-body'].includes(kind)) return
    // A proxy that breaks takes the open streams and blocking queries with it.
    for (const call of open) call.reset()
  }

  const open = new Set<Call>()
  const proxy = await startProxy('', async (call) => {
    call.upstream = balancer.next().address
    if (fault?.kind === 'lost-reply') {
      if (hasBegun || !call.isRegister) return call.forward()
      begin(fault)
    } else if (fault && call === proxy.calls[0]) {
      if (fault.afterMs === 0) begin(fault)
      else setTimeout(begin, fault.afterMs, fault)
    }
    if (fault && Date.now() < until) return FATES[fault.kind](call, until - Date.now())
    open.add(call)
    await call.forward().finally(() => open.delete(call))
  })
  return proxy
}

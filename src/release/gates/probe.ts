// The `probe` input as a gate: it says whether an address answers, and the caller decides what follows.
import pLimit from 'p-limit'
import type { AddressOptions, Endpoint, JobAddressOptions } from '../../model/address.ts'
import { addressOptionsFor } from '../../model/address.ts'
import { isLive, nameOf } from '../../model/allocation.ts'
import { awaitsPromotion, groupsIn } from '../../model/deployment.ts'
import type { Job } from '../../model/nomad.ts'
import type { Ending } from '../../model/outcome.ts'
import type { OwnAddress } from '../../services/address.ts'
import { chooseAddress } from '../../services/address.ts'
import { isLongRunning } from '../../services/address-inputs.ts'
import { addPorts } from '../../services/inventory.ts'
import { formatEndpoint, labelFor, labelsOfGroup, reachOf } from '../../services/ports.ts'
import type { ProbeFailure } from '../../services/probe.ts'
import { probe } from '../../services/probe.ts'
import { formatDuration, linked } from '../../support/time.ts'
import { oneLine } from '../../support/words.ts'
import type { Assessed } from '../../verdict/health/health.ts'
import { canariesOf, type View } from '../../verdict/view.ts'
import { attempt, isEnding } from '../attempt.ts'
import type { Inventory } from '../inventory.ts'
import { readNodeDetails } from '../inventory.ts'
import type { JobContext } from '../step.ts'

interface Target {
  endpoint: Endpoint
  /** What a message calls it. */
  name: string
}

const CONCURRENT_PROBES = 32
const BODY_SHOWN = 200
const NOT_PROMOTED = 'The canaries were not promoted'

/**
 * Probes every canary that awaits promotion, where the probed address is an allocation's own. It gives undefined where
 * all of them pass, and also where the address is another kind, which only `probeAddress` can check. It never throws.
 */
export async function probeCanaries(
  context: JobContext,
  view: View,
  all: AddressOptions | undefined,
): Promise<Ending | undefined> {
  const { job } = view
  const options = all && addressOptionsFor(job.ID, all)
  if (!options?.probe) return undefined
  const canaries = canariesWithPort(view, options)
  if (canaries.length === 0) return undefined
  const found = await attempt(context.api, "reading the canaries' addresses, before promoting them", () =>
    addPorts(context.api, job, canaries),
  )
  if (isEnding(found))
    return { ...found, cause: found.cause === 'refused' ? 'lost-contact' : found.cause, isUnderWay: true }
  const live = found.allocations.filter(isLive)
  const ended = canaries.find(({ ID }) => !live.some((each) => each.ID === ID))
  if (ended)
    return { status: 'failed', cause: 'gate', reason: `${NOT_PROMOTED}: ${nameOf(ended)} is no longer running` }
  const choice = chooseAddress(job, live, await readNodeDetails(context, job, live, options), options)
  return choice.isOwn ? probeAll(context, choice.all.map(canaryTarget), options, NOT_PROMOTED) : undefined
}

/** Gives the ending of a job whose address does not pass the probe, and undefined where it does or none is asked for. */
export async function probeAddress(
  context: JobContext,
  job: Job,
  inventory: Inventory | undefined,
  all: AddressOptions | undefined,
): Promise<Ending | undefined> {
  const options = all && addressOptionsFor(job.ID, all)
  const choice = inventory?.choice
  if (!options?.probe || !choice) return undefined
  const lead = inventory.awaitsPromotion ? NOT_PROMOTED : 'The deployment itself succeeded'
  if (!choice.best?.port) {
    const isMeantForOthers = context.isOneOfMany && !all?.probe?.named.has(job.ID)
    if (isMeantForOthers && (labelFor(job, options.port) === undefined || !isLongRunning(job))) return undefined
    return withoutAddress(context, inventory, lead)
  }
  const target = { endpoint: choice.best, name: formatEndpoint(choice.best) }
  if (!inventory.awaitsPromotion) return probeAll(context, [target], options, lead)
  if (choice.isOwn) return probeAll(context, choice.all.map(canaryTarget), options, lead)
  if (options.probeExpect !== undefined && options.probe !== 'tcp') {
    context.reporter.notice(
      `\`probe-expect\` is not checked yet: ${target.name} reaches the old version until the canaries are promoted. Give \`probe\` and \`probe-expect\` to the step that promotes.`,
    )
  }
  return probeAll(context, [target], { ...options, probeExpect: undefined }, lead)
}

/** A failed read says nothing about the version, so it does not count as a failed gate. */
function withoutAddress({ deadline }: JobContext, { hasUnreadPorts }: Inventory, lead: string): Ending {
  if (!hasUnreadPorts)
    return { status: 'failed', cause: 'gate', reason: joined(lead, 'there is no running address to probe') }
  if (deadline.signal.reason?.status === 'cancelled') {
    const reason = `Cancelled while reading the address to probe. ${lead}`
    return { status: 'cancelled', cause: 'cancelled', reason, isUnderWay: true }
  }
  const reason = joined(lead, "the allocations' ports could not be read, so nothing was probed")
  return { status: 'failed', cause: 'lost-contact', reason }
}

function canariesWithPort(view: View, { port }: JobAddressOptions): Assessed[] {
  const label = labelFor(view.job, port)
  const states = groupsIn(view.deployment)
  return view.groups.flatMap((group) => {
    const state = states.get(group.Name)
    const hasPort = label !== undefined && labelsOfGroup(group).includes(label)
    return state && awaitsPromotion(state) && hasPort ? canariesOf(state, view).filter(isLive) : []
  })
}

function canaryTarget(own: OwnAddress): Target {
  return { endpoint: own, name: `${formatEndpoint(own)} (${nameOf(own.alloc)})` }
}

/** Probes the targets side by side, and gives the ending for the first one that fails. `lead` says where the job stands. */
async function probeAll(
  context: JobContext,
  targets: readonly Target[],
  options: JobAddressOptions,
  lead: string,
): Promise<Ending | undefined> {
  const rest = linked(context.deadline.signal)
  let first: Ending | undefined
  await pLimit(CONCURRENT_PROBES).map(targets, async (target) => {
    if (first) return
    const ending = await probeOne(context, target, options, lead, rest.signal)
    first ??= ending
    if (ending) rest.abort()
  })
  rest.abort()
  return first
}

async function probeOne(
  { reporter, deadline, step }: JobContext,
  { endpoint, name }: Target,
  { probe: kind = 'tcp', probeExpect: expect, probeTimeoutMs: limitMs, advertise }: JobAddressOptions,
  lead: string,
  signal: AbortSignal,
): Promise<Ending | undefined> {
  const address = formatEndpoint(endpoint)
  const began = performance.now()
  reporter.progress(`probing ${address}${kind === 'tcp' ? '' : kind}`)
  const isTls = advertise?.host === endpoint.host && advertise.port ? advertise.isTls : endpoint.port === 443
  const failure = await probe({ endpoint, isTls, kind, expect, limitMs, env: step.env }, signal)
  if (!failure) return void reporter.progress(`${address} answers`)
  if (deadline.signal.reason?.status === 'cancelled') {
    const reason = `Cancelled while probing ${address}. ${lead}`
    return { status: 'cancelled', cause: 'cancelled', reason, isUnderWay: true }
  }
  // The body is masked before it is cut, so that the cut cannot leave a part of a secret.
  const why = explain(failure, endpoint, (body) => oneLine(reporter.clean(body), Number.POSITIVE_INFINITY))
  const clause = `${name} did not pass the probe in ${formatDuration(performance.now() - began)}: ${why}`
  return { status: 'failed', cause: 'gate', reason: joined(lead, clause) }
}

function joined(lead: string, clause: string): string {
  return `${lead}${lead === NOT_PROMOTED ? ', because' : ', but'} ${clause}`
}

function explain(failure: ProbeFailure, { host }: Endpoint, clean: (body: string) => string): string {
  switch (failure.kind) {
    case 'status':
      return `HTTP ${failure.status}. The address is in reach; check the path in \`probe\``
    case 'body': {
      const body = clean(failure.body)
      const start = body.length > BODY_SHOWN ? `${body.slice(0, BODY_SHOWN)}…` : body
      const shown = body === '' ? 'The body is empty' : `The body starts with "${start}"`
      return `its HTTP ${failure.status} reply lacks the text of \`probe-expect\`. ${shown}`
    }
    case 'certificate':
      return `${failure.cause}. Add the CA that signed its certificate to the system's store, or name it in SSL_CERT_FILE`
    case 'connection':
      return `${failure.cause}. ${connectionAdvice(host)}`
  }
}

function connectionAdvice(host: string): string {
  switch (reachOf(host)) {
    case 'loopback':
      return "It is a loopback address, which only the allocation's own node can reach; check too that the task listens on it"
    case 'private':
      return 'It is a private address, which a runner outside that network cannot reach; use `advertise-address` or `address-mode: public`'
    default:
      return 'A firewall may keep the runner out, the runner may not resolve the name, or the task may listen on another interface'
  }
}

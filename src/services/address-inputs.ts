// Checks the address inputs against the jobs of a step, before anything is written. No I/O.

import type { AddressOptions, JobAddressOptions, PerJob } from '../model/address.ts'
import { addressOptionsFor } from '../model/address.ts'
import type { JobDefinition } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { some } from '../support/words.ts'
import { servicesOf } from './catalog.ts'
import { labelFor, labelsOf } from './ports.ts'

/** Refuses inputs that none of the jobs can satisfy. In a step of several jobs, each input may suit only some. */
export function checkAddressInputs(jobs: readonly JobDefinition[], options: AddressOptions, reporter?: Reporter): void {
  if (jobs.length === 0) return
  checkNamedJobs(
    jobs.map((job) => job.ID),
    options,
  )
  checkPort(jobs, options.port)
  if (options.addressMode === 'consul' && !jobs.some(hasConsulService)) {
    throw new UserError(
      `\`address-mode\` is consul, but ${subjectOf(jobs)} no Consul service. Add one, or use another mode.`,
    )
  }
  checkProbe(jobs, options)
  const addressed = jobs.filter((job) => isLongRunning(job) && hasAddress(job, addressOptionsFor(job.ID, options)))
  for (const [input, value] of perJobInputs(options)) {
    const ids = [...new Set(addressed.map((job) => job.ID))].filter((id) => !value.named.has(id))
    if (value.bare === undefined || ids.length < 2) continue
    reporter?.warning(
      `\`${input}\` names no job, so it holds for each of ${some(ids, 5, ', ')}. Write JOB=value lines to choose.`,
    )
  }
}

/** Refuses a `JOB=value` line for a job that is not in the step. */
export function checkNamedJobs(ids: readonly string[], options: AddressOptions): void {
  if (ids.length === 0) return
  for (const [input, { named }] of perJobInputs(options)) {
    const unknown = [...named.keys()].find((id) => !ids.includes(id))
    if (unknown === undefined) continue
    throw new UserError(
      `\`${input}\` names job "${unknown}", which is not in this step. Use the ID of one that is: ${some(ids, 10, ', ')}.${didYouMean(unknown, ids)}`,
    )
  }
}

/** Whether the job will have an `address` with a port, once it runs. */
function hasAddress(job: JobDefinition, options: JobAddressOptions): boolean {
  if (labelFor(job, options.port) !== undefined) return true
  if (options.addressMode === 'consul') return hasConsulService(job)
  return options.advertise?.port !== undefined && (options.addressMode ?? 'auto') === 'auto'
}

/** Batch work has ended by the time of its verdict, so nothing of it is left to answer. */
export function isLongRunning({ Type }: JobDefinition): boolean {
  return Type !== 'batch' && Type !== 'sysbatch'
}

function checkPort(jobs: readonly JobDefinition[], port: string | undefined): void {
  const labels = [...new Set(jobs.flatMap(labelsOf))]
  if (port === undefined || labels.includes(port)) return
  const problem =
    labels.length > 0
      ? `no such port label. Use one of: ${labels.join(', ')}.`
      : 'no ports. Declare it in a `network` block, or leave `port` out.'
  throw new UserError(`\`port\` is "${port}", but ${subjectOf(jobs)} ${problem}`)
}

/** Each job that a line names must have an address. A bare value needs one job that has. */
function checkProbe(jobs: readonly JobDefinition[], options: AddressOptions): void {
  const { probe, port } = options
  const probed = jobs.filter((job) => addressOptionsFor(job.ID, options).probe)
  const named = probed.filter((job) => probe?.named.has(job.ID))
  const others = probed.filter((job) => !named.includes(job))
  for (const group of [...named.map((job) => [job]), others]) {
    if (group.length === 0 || group.some((job) => hasAddress(job, addressOptionsFor(job.ID, options)))) continue
    const lack = port === undefined ? 'no ports' : `no port "${port}"`
    const hasOnlyProxyPorts = port === undefined && group.some((job) => labelsOf(job).length > 0)
    throw new UserError(
      `\`probe\` needs an address, but ${subjectOf(group)} ${lack}${hasOnlyProxyPorts ? " besides its Connect proxy's" : ''}. Declare one, or set \`advertise-address\` to a host:port.`,
    )
  }
}

function perJobInputs({ probe, advertise }: AddressOptions): [string, PerJob<unknown>][] {
  const inputs = Object.entries<PerJob<unknown> | undefined>({ probe, 'advertise-address': advertise })
  return inputs.filter((entry): entry is [string, PerJob<unknown>] => entry[1] !== undefined)
}

function hasConsulService(job: JobDefinition): boolean {
  return servicesOf(job).some(({ provider }) => provider === 'consul')
}

function subjectOf(jobs: readonly JobDefinition[]): string {
  return jobs.length === 1 ? `job "${jobs[0]?.ID}" has` : 'the jobs have'
}

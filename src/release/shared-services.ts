// A job that `job` renames keeps the names of its services, and so may take the traffic of another job.

import type { Refusal } from '../model/allow.ts'
import { refusal } from '../model/allow.ts'
import type { JobDefinition } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { isDenial } from '../nomad/faults.ts'
import { servicesOf } from '../services/catalog.ts'
import type { Step } from './step.ts'

/** A name with one of these differs between a job and its copy. */
const OWN_NAME = /\$\{\s*(JOB|BASE|NOMAD_JOB_(NAME|ID)|NOMAD_(SHORT_)?ALLOC_(ID|NAME))\s*\}/

/** `original` is the job as its jobspec names it, and `copy` says where it is deployed under another ID. */
export async function checkSharedServices(step: Step, original: JobDefinition, copy: JobRef): Promise<Refusal[]> {
  const api = step.api.in({ namespace: copy.namespace, region: copy.region })
  const refusals = fixedServiceNames(original).map(async (service): Promise<Refusal[]> => {
    const other = await otherJobWith(api, service, original, copy).catch((error) =>
      isDenial(error) ? null : Promise.reject(error),
    )
    if (other === undefined) return []
    const sharing = `service "${service}" with job "${other ?? original.ID}", and get its traffic. Put \${JOB} in the service's name.`
    // The token may be unable to tell, and a client may fill a variable in differently for each of the two.
    if (other !== null && !service.includes('${'))
      return [refusal(`Job "${copy.id}" would share ${sharing}`, 'shared-service')]
    step.reporter.warning(`Job "${copy.id}" may share ${sharing}`)
    return []
  })
  return (await Promise.all(refusals)).flat()
}

/** The names of services that a renamed copy of the job would share with the original. */
function fixedServiceNames(job: JobDefinition): string[] {
  const names = servicesOf(job).flatMap(({ service }) => service.Name || [])
  return [...new Set(names.filter((name) => !OWN_NAME.test(name)))]
}

/** Nomad's own services belong to a namespace. Those in Consul are shared by all of Nomad's namespaces. */
async function otherJobWith(
  api: Api,
  name: string,
  original: JobDefinition,
  copy: JobRef,
): Promise<string | undefined> {
  const isInConsul = servicesOf(original).some(
    ({ service, provider }) => service.Name === name && provider === 'consul',
  )
  const hasService = async (id: string, namespace: string): Promise<boolean> => {
    const { value: stored } = await api.in({ namespace }).job(id)
    return stored !== null && !stored.Stop && fixedServiceNames(stored).includes(name)
  }
  for (const namespace of new Set([copy.namespace, ...(isInConsul ? ['default'] : [])])) {
    if (await hasService(original.ID, namespace)) return original.ID
  }
  // A registration can outlive its job, so it only says which jobs to look at.
  for (const id of new Set(isInConsul ? [] : (await api.registrations(name)).map(({ JobID }) => JobID))) {
    if (id !== copy.id && (await hasService(id, copy.namespace))) return id
  }
  return undefined
}

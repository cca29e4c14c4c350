// A job that `job` renames keeps the names of its services, and so may take the traffic of another job.

import type { JobDefinition } from '../model/nomad.ts'
import type { JobRef } from '../model/outcome.ts'
import type { Api } from '../nomad/api.ts'
import { servicesOf } from '../services/catalog.ts'
import { fixedServiceNames } from '../writes/amend.ts'
import type { Step } from './step.ts'

/** `original` is the job as its jobspec names it, and `copy` says where it is deployed under another ID. */
export async function warnOfSharedServices(step: Step, original: JobDefinition, copy: JobRef): Promise<void> {
  const api = step.api.in({ namespace: copy.namespace, region: copy.region })
  const warnings = fixedServiceNames(original).map(async (service) => {
    // Where the token cannot tell, the original may well be running.
    const other = await api.briefly((brief) => otherJobWith(brief, service, original, copy)).catch(() => original.ID)
    if (other === undefined) return
    step.reporter.warning(
      `Job "${copy.id}" shares service "${service}" with job "${other}", and would get its traffic. Put \${JOB} in the service's name.`,
    )
  })
  await Promise.all(warnings)
  step.api.signal.throwIfAborted()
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
  for (const namespace of new Set([copy.namespace, ...(isInConsul ? ['default'] : [])])) {
    const stored = (await api.in({ namespace }).job(original.ID)).value
    if (stored && !stored.Stop && fixedServiceNames(stored).includes(name)) return stored.ID
  }
  return isInConsul ? undefined : (await api.registrations(name)).find(({ JobID }) => JobID !== copy.id)?.JobID
}

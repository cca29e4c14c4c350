// Traefik merges the tags of all instances of a service before it decides whether the service is enabled
// (`getNomadServiceData` in its Nomad provider, seen in 3.7.1). No I/O.

import type { JobDefinition } from '../model/nomad.ts'
import { servicesOf } from './catalog.ts'

/** The warnings for services whose canaries would switch the whole service off. */
export function canaryTagWarnings(job: JobDefinition): string[] {
  const disables = (tags: readonly string[] | null | undefined): boolean =>
    (tags ?? []).some((tag) => /^traefik\.enable\s*=\s*false$/i.test(tag.trim()))
  return servicesOf(job)
    .filter(({ service }) => disables(service.CanaryTags) && !disables(service.Tags))
    .map(
      ({ service }) =>
        `In job "${job.ID}", the \`canary_tags\` of ${service.Name ? `service "${service.Name}"` : 'a service'} hold traefik.enable=false. Traefik then takes the whole service offline for as long as a canary exists. Write canary_tags = ["canary"], and run Traefik with exposedByDefault=false.`,
    )
}

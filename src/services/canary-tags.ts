// Traefik merges the tags of all instances of a service before it decides whether the service is enabled
// (`getNomadServiceData` in its Nomad provider, seen in 3.7.1). No I/O.

import type { Service } from '../model/nomad.ts'

/** Whether a canary's tags would switch the whole service off. */
export function isSwitchedOffByCanary({ Tags, CanaryTags }: Service): boolean {
  return hasSwitch(CanaryTags, 'false') && !hasSwitch(Tags, 'false')
}

export function isRoutedByTraefik({ Tags }: Service): boolean {
  return hasSwitch(Tags, 'true')
}

function hasSwitch(tags: readonly string[] | null | undefined, value: 'true' | 'false'): boolean {
  return (tags ?? []).some((tag) => tag.replace(/\s/g, '').toLowerCase() === `traefik.enable=${value}`)
}

// Reads the checks of Nomad's own services, from the client that runs the allocation.

import type { CheckResult } from '../model/checks.ts'
import type { Api } from './api.ts'
import { jsonOf } from './bodies.ts'

interface NativeCheck {
  Service: string
  Check: string
  /** A check with `on_update = "ignore"` is a readiness check. */
  Mode: 'healthiness' | 'readiness'
  Status: string
  StatusCode?: number
  Output?: string
}

const STATUSES: Record<string, CheckResult['status']> = { success: 'passing', failure: 'failing' }

/**
 * One try at the checks that count towards the allocation's health. The list is empty before the client has started
 * the allocation, and again from the moment that it begins to stop it.
 */
export async function readNativeChecks(api: Api, allocId: string): Promise<CheckResult[]> {
  const request = api.reading(
    `/v1/client/allocation/${encodeURIComponent(allocId)}/checks`,
    `read the checks of allocation ${allocId}`,
    jsonOf<Record<string, NativeCheck | null>>,
  )
  const { value } = await api.client.once(request, api.signal)
  return Object.values(value ?? {})
    .filter((check): check is NativeCheck => check?.Mode === 'healthiness')
    .map((check) => ({
      provider: 'nomad',
      service: check.Service,
      name: check.Check,
      status: STATUSES[check.Status] ?? 'pending',
      statusCode: check.StatusCode || undefined,
      output: check.Output ?? '',
    }))
}

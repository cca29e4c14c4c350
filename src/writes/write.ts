import type { Api } from '../nomad/api.ts'
import { NomadError, TransientError } from '../nomad/faults.ts'

/**
 * Makes a write that must not happen twice. Once an attempt may have landed, `readBack` looks for its effect
 * before each further one, and again if Nomad refuses: a lost attempt can land late, and the refusal be its doing.
 * It is told whether an attempt is known to have landed.
 */
export function writeOnce<T>(
  api: Api,
  write: () => Promise<T>,
  readBack: (wasAccepted: boolean) => Promise<T | undefined>,
): Promise<T> {
  let mayHaveLanded = false
  let wasAccepted = false
  return api.client.retry(async () => {
    const landed = mayHaveLanded ? await readBack(wasAccepted) : undefined
    if (landed !== undefined) return landed
    try {
      return await write()
    } catch (error) {
      const late = mayHaveLanded && error instanceof NomadError ? await readBack(wasAccepted) : undefined
      if (late !== undefined) return late
      mayHaveLanded ||= error instanceof TransientError && error.mayHaveLanded
      wasAccepted ||= error instanceof TransientError && error.wasAccepted
      throw error
    }
  }, api.signal)
}

import type { Api } from '../nomad/api.ts'
import { Hiccup, Refusal } from '../nomad/faults.ts'

/**
 * Makes a write that must not happen twice. Once an attempt may have landed, `readBack` looks for its effect
 * before each further one, and again if Nomad refuses: a lost attempt can land late, and the refusal be its doing.
 */
export function writeOnce<T>(api: Api, write: () => Promise<T>, readBack: () => Promise<T | undefined>): Promise<T> {
  let mayHaveLanded = false
  return api.client.retry(async () => {
    const landed = mayHaveLanded ? await readBack() : undefined
    if (landed !== undefined) return landed
    try {
      return await write()
    } catch (error) {
      const late = mayHaveLanded && error instanceof Refusal ? await readBack() : undefined
      if (late !== undefined) return late
      mayHaveLanded ||= error instanceof Hiccup && error.mayHaveLanded
      throw error
    }
  }, api.signal)
}

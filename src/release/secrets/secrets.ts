// The `secrets` input: items that are written to a Nomad Variable before the jobs are registered.

import type { JobRef, Scope } from '../../model/outcome.ts'
import { scopesOf } from '../../model/outcome.ts'
import type { Reporter } from '../../model/reporter.ts'
import type { Api } from '../../nomad/api.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { changeItems, readItems, sizeOf, VARIABLE_BYTES } from '../../writes/variables.ts'
import type { SecretsReceipt } from '../rollback/journal.ts'
import type { RolloutOptions } from '../rollout.ts'
import type { Step } from '../step.ts'

export interface SecretsOptions {
  items: Map<string, string>
  /** Left out, it is the path of the step's only job. */
  path: string | undefined
}

/** What a deploy would write to the variable of one namespace and region. */
export interface SecretsPlan {
  scope: Scope
  path: string
  items: ReadonlyMap<string, string>
  /** The keys whose stored value differs. */
  keys: string[]
}

export type ChangedVariable = NonNullable<RolloutOptions['changedVariable']> & { scope: Scope }

/** Nomad's rules, from `ValidatePath` in nomad/structs/variables.go. It gives undefined for a good path. */
export function whatIsWrongWithPath(path: string): string | undefined {
  if (!/^[\w~/-]{1,128}$/.test(path)) return 'Use at most 128 letters, digits, "-", "_", "~" and "/".'
  if (path.split('/').includes('')) return 'Leave out a slash at its start or end, and double slashes.'
  const isReserved =
    /^nomad(\/|$)/.test(path) && !/^nomad\/(jobs(\/|$)|sentinel(\/|$)|job-templates\/[^/]+$)/.test(path)
  return isReserved ? 'Under "nomad", use "nomad/jobs" or a path below it.' : undefined
}

/** Reads what is stored, and refuses what Nomad would refuse. It writes nothing. */
export async function planSecrets(
  step: Step,
  refs: readonly JobRef[],
  { items, path: given }: SecretsOptions,
): Promise<SecretsPlan[]> {
  const path = given ?? defaultPath(refs)
  return Promise.all(
    scopesOf(refs).map(async (scope) => {
      const { items: stored } = await readItems(step.api.in(scope), path, step.reporter.secrets)
      const bytes = sizeOf(new Map([...stored, ...items]))
      if (bytes > VARIABLE_BYTES) {
        throw new UserError(
          `With \`secrets\`, variable "${path}" would hold ${bytes} bytes, and Nomad takes at most 64 KiB. Move some items to another \`secrets-path\`.`,
        )
      }
      return { scope, path, items, keys: [...differences(stored, items).keys()] }
    }),
  )
}

/** It journals each receipt before the write, so that a write whose reply never comes can be taken back too. */
export async function writeSecrets(
  { api, reporter, journal }: Step,
  plans: readonly SecretsPlan[],
): Promise<ChangedVariable[]> {
  const changed: ChangedVariable[] = []
  for (const { scope, path, items } of plans.filter(({ keys }) => keys.length > 0)) {
    const before = new Map<string, string | undefined>()
    journal.secrets.push({ scope, path, items, before })
    const index = await changeItems(api.in(scope), path, reporter.secrets, (stored) => {
      const changes = differences(stored, items)
      for (const key of changes.keys()) before.set(key, stored.get(key))
      return changes
    })
    if (before.size === 0) continue
    reporter.info(`Wrote ${[...before.keys()].join(', ')} to ${nameOfVariable(scope, path)}.`)
    changed.push({ scope, path, index, writtenAt: Date.now() })
  }
  return changed
}

/**
 * Puts the earlier values back, except where someone has written another value since. With `keepsNewKeys`, items that
 * the step added stay, for jobs that remain on a version which may need them. It never throws.
 */
export async function restoreSecrets(
  api: Api,
  reporter: Reporter,
  receipt: SecretsReceipt,
  keepsNewKeys: boolean,
): Promise<ChangedVariable | undefined> {
  const { scope, path, items, before } = receipt
  const restored = new Set<string>()
  try {
    const index = await changeItems(api.in(scope), path, reporter.secrets, (stored) => {
      const ours = [...before].filter(
        ([key, value]) => stored.get(key) === items.get(key) && !(keepsNewKeys && value === undefined),
      )
      for (const [key] of ours) restored.add(key)
      return new Map(ours)
    })
    if (restored.size === 0) return undefined
    reporter.notice(`Restored ${[...restored].join(', ')} in ${nameOfVariable(scope, path)}.`)
    return { scope, path, index, writtenAt: Date.now() }
  } catch (error) {
    reporter.warning(
      `Cannot restore ${[...before.keys()].join(', ')} in ${nameOfVariable(scope, path)}: ${messageOf(error)}`,
    )
    return undefined
  }
}

function differences(stored: ReadonlyMap<string, string>, items: ReadonlyMap<string, string>): Map<string, string> {
  return new Map([...items].filter(([key, value]) => stored.get(key) !== value))
}

function defaultPath(refs: readonly JobRef[]): string {
  if (refs.length > 1) {
    throw new UserError(
      'With several jobs, `secrets` needs `secrets-path`. Every job of a namespace may read "nomad/jobs".',
    )
  }
  const path = `nomad/jobs/${refs[0]?.id}`
  const fault = whatIsWrongWithPath(path)
  if (fault)
    throw new UserError(`A variable's path cannot be "${path}", so \`secrets\` needs \`secrets-path\`. ${fault}`)
  return path
}

function nameOfVariable({ namespace }: Scope, path: string): string {
  return `variable "${path}" of namespace "${namespace}"`
}

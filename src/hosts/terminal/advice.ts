// Writes the command that a message advises as a line that can be pasted into the shell where this one ran.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { InputName, RawInputs } from '../../inputs/table.ts'
import type { NextStep } from '../../model/reporter.ts'

export function commandLineOf({ command, job, inputs = {} }: NextStep, raw: RawInputs, env: NodeJS.ProcessEnv): string {
  const app = raw.app?.trim()
  // An app's record lies in the namespace that the step was given, which a jobspec may override for its job.
  const given = raw.namespace?.trim() || env.NOMAD_NAMESPACE?.trim()
  const namespace = (app && given) || job.namespace
  const flags: Record<string, string | true | undefined> = {
    ...(app ? { app } : { job: job.id }),
    ...inputs,
    namespace: namespace === (env.NOMAD_NAMESPACE?.trim() || 'default') ? undefined : namespace,
    region: app ? raw.region?.trim() : job.region,
    ...connectionOf(raw),
  }
  const words = Object.entries(flags).flatMap(([name, value]) => {
    if (!value) return []
    return value === true ? `--${name}` : `--${name} ${quoted(value)}`
  })
  return ['nomad-deploy', command, ...words].join(' ')
}

/** The flags that lead to the same cluster. One that holds a credential, such as a key given as text, is left out. */
function connectionOf(raw: RawInputs): RawInputs {
  const fileOf = (name: InputName): string | undefined => {
    const path = raw[name]?.trim() && resolve(raw['working-directory']?.trim() ?? '', raw[name].trim())
    return path && existsSync(path) ? path : undefined
  }
  return {
    'nomad-addr': raw['nomad-addr']?.trim().replace(/[^/]*@/, ''),
    'auth-method': raw['auth-method']?.trim(),
    'ca-cert': fileOf('ca-cert'),
    'client-cert': fileOf('client-cert'),
    'client-key': fileOf('client-key'),
    'tls-server-name': raw['tls-server-name']?.trim(),
    'tls-skip-verify': raw['tls-skip-verify']?.trim(),
  }
}

function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

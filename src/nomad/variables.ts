// The endpoints of Nomad Variables. Their replies hold secrets, so no message quotes one.
import type { Api } from './api.ts'
import { objectWith } from './bodies.ts'
import { NomadError } from './faults.ts'
import { textOf } from './http/transport.ts'

export interface Variable {
  Items: Record<string, string>
  ModifyIndex: number
}

export async function readVariable(api: Api, path: string): Promise<Variable | null> {
  const request = api.reading(`/v1/var/${path}`, `read variable "${path}"`, objectWith<Variable>('ModifyIndex'))
  return (await api.send({ ...request, needs: `\`read\` on the variables at path "${path}"`, isSensitive: true })).value
}

/**
 * Replaces the variable's items, or deletes it where there are none, if it is still at `atIndex`; 0 means that it
 * does not exist. It tells whether it was. Sending it twice does no harm, since the second try finds another index.
 */
export async function setVariable(
  api: Api,
  path: string,
  items: Record<string, string>,
  atIndex: number,
): Promise<boolean> {
  const isEmpty = Object.keys(items).length === 0
  const url = `/v1/var/${path}?cas=${atIndex}`
  const request = isEmpty
    ? { ...api.writing(url, `delete variable "${path}"`, undefined, textOf), method: 'DELETE' as const }
    : api.writing(url, `write variable "${path}"`, { Items: items }, objectWith<Variable>('ModifyIndex'))
  const needs = `\`${isEmpty ? 'destroy' : 'write'}\` on the variables at path "${path}"`
  try {
    await api.send<unknown>({ ...request, needs, isSensitive: true, isWrite: true })
    return true
  } catch (error) {
    if (error instanceof NomadError && error.status === 409) return false
    throw error
  }
}

// The endpoints of Nomad Variables. Their replies hold secrets, so no message quotes one.
import type { Api } from './api.ts'
import { listOf, objectWith } from './bodies.ts'
import { NomadError } from './faults.ts'
import { textOf } from './http/transport.ts'
import type { Reply, Request } from './request.ts'

export interface Variable {
  Items: Record<string, string>
  ModifyIndex: number
}

export interface VariableStub {
  Namespace: string
  Path: string
  ModifyIndex: number
}

/** Raft's first entry is the cluster's configuration, so no variable is ever at this index. */
const IMPOSSIBLE_INDEX = 1

export async function readVariable(api: Api, path: string): Promise<Variable | null> {
  const request = api.reading(`/v1/var/${path}`, `read variable "${path}"`, objectWith<Variable>('ModifyIndex'))
  return (await api.send({ ...request, needs: `\`read\` on the variables at path "${path}"`, isSensitive: true })).value
}

/** Nomad leaves out the variables that the token may not list. */
export function listVariables(api: Api, prefix: string): Promise<VariableStub[]> {
  const request = api.reading('/v1/vars', 'list variables', listOf<VariableStub>(), { prefix })
  return api.pages({ ...request, needs: `\`list\` on the variables at path "${prefix}*"` })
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
  if (Object.keys(items).length > 0) return (await putVariable(api, path, items, atIndex)) !== undefined
  const request = api.writing(`/v1/var/${path}?cas=${atIndex}`, `delete variable "${path}"`, undefined, textOf)
  return (await checkAndSet(api, { ...request, method: 'DELETE' }, path, 'destroy')) !== undefined
}

/** Like `setVariable`, for items that are not empty. It gives the variable's new index, or undefined after a conflict. */
export async function putVariable(
  api: Api,
  path: string,
  items: Record<string, string>,
  atIndex: number,
): Promise<number | undefined> {
  const read = objectWith<Variable>('ModifyIndex')
  const request = api.writing(`/v1/var/${path}?cas=${atIndex}`, `write variable "${path}"`, { Items: items }, read)
  return (await checkAndSet(api, request, path, 'write'))?.value?.ModifyIndex
}

/** Fails unless the token has the right. Nomad checks it before the index, which can never match, so nothing changes. */
export async function requireRight(api: Api, path: string, right: 'write' | 'destroy'): Promise<void> {
  await setVariable(api, path, right === 'write' ? { check: 'rights' } : {}, IMPOSSIBLE_INDEX)
}

/** It gives undefined after a conflict. */
async function checkAndSet<T>(
  api: Api,
  request: Request<T>,
  path: string,
  right: 'write' | 'destroy',
): Promise<Reply<T> | undefined> {
  const needs = `\`${right}\` on the variables at path "${path}"`
  try {
    return await api.send({ ...request, needs, isSensitive: true, isWrite: true })
  } catch (error) {
    if (error instanceof NomadError && error.status === 409) return undefined
    throw error
  }
}

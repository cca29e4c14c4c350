// The endpoints of Nomad Variables. Their replies hold secrets, so no message quotes one.

import type { Api } from './api.ts'
import { listOf, objectWith } from './bodies.ts'
import { NomadError } from './faults.ts'
import { type HttpReply, textOf } from './http/transport.ts'
import type { Request } from './request.ts'

export interface Variable {
  Items: Record<string, string>
  ModifyIndex: number
  ModifyTime: number
  Lock?: { ID: string } | null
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
 * The request that replaces the variable's items, or deletes it where there are none, if it is still at `atIndex`; 0
 * means that it does not exist. Nomad answers 409 where it is not. A deleted variable's new index and time are 0.
 */
export function variableWrite(
  api: Api,
  path: string,
  items: Record<string, string>,
  atIndex: number,
): Request<Pick<Variable, 'ModifyIndex' | 'ModifyTime'>> {
  const isEmpty = Object.keys(items).length === 0
  const url = `/v1/var/${path}?cas=${atIndex}`
  const deleted = (reply: HttpReply): Promise<Pick<Variable, 'ModifyIndex' | 'ModifyTime'>> =>
    textOf(reply).then(() => ({ ModifyIndex: 0, ModifyTime: 0 }))
  const request = isEmpty
    ? { ...api.writing(url, `delete variable "${path}"`, undefined, deleted), method: 'DELETE' as const }
    : api.writing(url, `write variable "${path}"`, { Items: items }, objectWith<Variable>('ModifyIndex'))
  const needs = `\`${isEmpty ? 'destroy' : 'write'}\` on the variables at path "${path}"`
  return { ...request, needs, isSensitive: true, isWrite: true }
}

/** It tells whether the variable was at `atIndex`. Sending it twice does no harm, since the second try finds another index. */
export async function setVariable(
  api: Api,
  path: string,
  items: Record<string, string>,
  atIndex: number,
): Promise<boolean> {
  return (await putVariable(api, path, items, atIndex)) !== undefined
}

/** Like `setVariable`, but it gives the variable's new index, or undefined after a conflict. */
export async function putVariable(
  api: Api,
  path: string,
  items: Record<string, string>,
  atIndex: number,
): Promise<number | undefined> {
  try {
    return (await api.send(variableWrite(api, path, items, atIndex))).value?.ModifyIndex ?? 0
  } catch (error) {
    if (error instanceof NomadError && error.status === 409) return undefined
    throw error
  }
}

/** Fails unless the token has the right. Nomad checks it before the index, which can never match, so nothing changes. */
export async function requireRight(api: Api, path: string, right: 'write' | 'destroy'): Promise<void> {
  await setVariable(api, path, right === 'write' ? { check: 'rights' } : {}, IMPOSSIBLE_INDEX)
}

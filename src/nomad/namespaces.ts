// The endpoints of namespaces.
import type { Api } from './api.ts'
import { objectWith } from './bodies.ts'
import { isDenial, TransientError } from './faults.ts'
import { textOf } from './http/transport.ts'

/** Whether the Api's namespace exists. It gives undefined where the token may not ask. */
export async function namespaceExists(api: Api): Promise<boolean | undefined> {
  const { namespace } = api.scope
  if (namespace === 'default') return true
  const path = `/v1/namespace/${encodeURIComponent(namespace)}`
  try {
    const { value } = await api.send(api.reading(path, 'read the namespace', objectWith<{ Name: string }>('Name')))
    return value !== null
  } catch (error) {
    if (isDenial(error)) return undefined
    throw error
  }
}

/** Nomad replaces a namespace that exists, with its description and quota, so the caller must have found it missing. */
export async function createNamespace(api: Api): Promise<void> {
  const Name = api.scope.namespace
  const request = api.writing(`/v1/namespace/${encodeURIComponent(Name)}`, 'create the namespace', { Name }, textOf)
  await api.send({ ...request, isWrite: true, needs: 'everything: only a management token may create a namespace' })
  // With ACLs, the authoritative region takes the write. Another region refuses jobs until the namespace has reached it.
  await api.client.retry(async () => {
    if ((await namespaceExists(api)) !== false) return
    throw new TransientError(`namespace "${Name}" has not arrived from the authoritative region`, {
      mayHaveLanded: false,
    })
  }, api.signal)
}

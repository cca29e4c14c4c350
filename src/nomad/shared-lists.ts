// Lets the jobs of a step that ask for the same thing at about the same time share one list of their namespace. Each
// answer is from a read that begins after the question, so it is as fresh as a read of the job alone.

import type { Scope } from '../model/outcome.ts'
import { groupBy } from '../support/collections.ts'
import { abortable } from '../support/time.ts'
import type { Client, Request } from './client.ts'
import { isDenial, TransientError } from './faults.ts'

/** One of Nomad's lists of a namespace. */
export interface List<T> {
  path: string
  /** `pattern` is a literal of Nomad's filter language. It matches the keys that are asked for. */
  query(pattern: string): Request<T[]>['query']
  read: Request<T[]>['read']
  /** What the item is asked for by, such as the ID of its job. */
  keyOf(item: T): string
}

/** The job's Api. */
interface Asker {
  client: Client
  scope: Scope
  signal: AbortSignal
}

/** The questions that one request will answer. */
interface Batch<T> {
  keys: Set<string>
  length: number
  answer: Promise<{ byKey: Map<string, T[]>; index: number } | undefined>
}

/** These keys need no escape in a filter, other than for a dot. */
const PLAIN_KEY = /^[\w.@:/-]+$/
/** How long the keys of one request may be in its URL. Proxies commonly allow 8 KB for the whole line. */
const LONGEST_FILTER = 3500

export class SharedLists {
  /** For each list, the batch of each namespace and region that has not been sent yet. */
  private readonly open = new Map<List<unknown>, Map<string, Batch<unknown>>>()
  /** The lists that Nomad or a proxy has refused, each with its namespace and region. */
  private readonly refused = new Set<string>()

  /** It gives undefined where no other job has asked, or the list cannot be read. The caller then reads its own. */
  async read<T>(api: Asker, list: List<T>, key: string): Promise<{ value: T[]; index: number } | undefined> {
    if (!PLAIN_KEY.test(key) || this.refused.has(nameOf(api, list))) return undefined
    const batch = this.batchFor(api, list)
    batch.keys.add(key)
    batch.length += encodeURIComponent(`${literal(key)}|`).length
    const answer = await api.client.queue.asQueued(api.signal, abortable(batch.answer, api.signal))
    return answer && { value: answer.byKey.get(key) ?? [], index: answer.index }
  }

  private batchFor<T>(api: Asker, list: List<T>): Batch<T> {
    const batches = this.open.get(list) ?? new Map<string, Batch<unknown>>()
    this.open.set(list, batches)
    const name = nameOf(api, list)
    const known = batches.get(name) as Batch<T> | undefined
    if (known && known.length < LONGEST_FILTER) return known
    // The jobs whose requests are under way are about to ask the same.
    const answer = api.client.queue.caughtUp().then(() => {
      if (batches.get(name) === batch) batches.delete(name)
      return this.send(api, list, batch.keys)
    })
    const batch: Batch<T> = { keys: new Set(), length: 0, answer }
    batches.set(name, batch)
    return batch
  }

  /** It makes one try, for a list in one piece. The reads of the single jobs try again, and say what is wrong. */
  private async send<T>(api: Asker, list: List<T>, keys: ReadonlySet<string>): Batch<T>['answer'] {
    if (keys.size < 2) return undefined
    const { client, scope } = api
    const { path, read } = list
    const query = { ...scope, ...list.query(`\`^(${[...keys].map(literal).join('|')})$\``) }
    const request: Request<T[]> = { method: 'GET', path, query, purpose: `list ${path}`, read }
    try {
      const { value, index } = await client.once(request, client.lifetime)
      if (value) return { byKey: groupBy(value, list.keyOf), index }
    } catch (error) {
      if (error instanceof TransientError && !isDenial(error.refusal)) {
        client.retriedAt = Date.now()
        return undefined
      }
    }
    this.refused.add(nameOf(api, list))
    return undefined
  }
}

function nameOf<T>(api: Asker, list: List<T>): string {
  return `${list.path} ${api.scope.namespace} ${api.scope.region}`
}

function literal(key: string): string {
  return key.replaceAll('.', '[.]')
}

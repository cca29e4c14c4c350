import type { Node } from '../model/nomad.ts'
import { messageOf } from '../support/errors.ts'
import type { Api } from './api.ts'
import { isDenial } from './faults.ts'

const LIST_LIFE_MS = 1000

/** The cluster's nodes, shared by all jobs of a step. The verdict can do without them, so what cannot be read is undefined. */
export class NodeDirectory {
  /** Why the latest read failed. */
  trouble: string | undefined
  private isDenied = false
  private readonly lists = new Map<string | undefined, { at: number; nodes: Promise<Node[] | undefined> }>()
  private readonly details = new Map<string, Promise<Node | undefined>>()

  /** The nodes without their attributes and meta. */
  list(api: Api): Promise<Node[] | undefined> {
    const known = this.lists.get(api.scope.region)
    if (known && Date.now() - known.at < LIST_LIFE_MS) return known.nodes
    const nodes = this.read(api, (brief) => brief.nodes())
    this.lists.set(api.scope.region, { at: Date.now(), nodes })
    return nodes
  }

  /** `nodes`, with the attributes and meta of those that are `wanted`. */
  async withDetails(api: Api, nodes: readonly Node[], wanted: readonly Node[]): Promise<Node[]> {
    const details = new Map(
      (await Promise.all(wanted.map(({ ID }) => this.detail(api, ID)))).map((node) => [node?.ID, node]),
    )
    return nodes.map((node) => {
      const { Attributes, Meta, HostVolumes } = details.get(node.ID) ?? node
      return { ...node, Attributes, Meta, HostVolumes }
    })
  }

  detail(api: Api, id: string): Promise<Node | undefined> {
    const node = this.details.get(id) ?? this.read(api, (brief) => brief.node(id))
    this.details.set(id, node)
    return node
  }

  private async read<T>(api: Api, work: (api: Api) => Promise<T | null>): Promise<T | undefined> {
    if (this.isDenied) return undefined
    try {
      return (await api.briefly(work)) ?? undefined
    } catch (error) {
      this.isDenied = isDenial(error)
      this.trouble = messageOf(error)
      return undefined
    }
  }
}

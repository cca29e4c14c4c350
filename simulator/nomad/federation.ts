// The regions of the Nomad in memory. They share nothing, and the first answers what names no region.

import { Nomad } from './server.ts'
import { NotModelled } from './state.ts'

export class Federation {
  readonly regions: Map<string, Nomad>

  constructor(names: string[]) {
    this.regions = new Map(names.map((name) => [name, new Nomad(name, names)]))
  }

  at(url: string): Nomad {
    const name = /[?&]region=([^&]+)/.exec(url)?.[1]
    const region = name ? this.regions.get(name) : this.regions.values().next().value
    if (!region) throw new NotModelled(`the region ${name}`)
    return region
  }
}

// The hidden lines that tie a comment to a cluster, and to a job or an app. They are a stored format.

import { createHash } from 'node:crypto'
import type { JobRef, Scope } from '../../model/outcome.ts'

export interface Marker {
  /** The first line, from the host name and the job or the app. Version 1.0.0 wrote this line alone. */
  subject: string
  /** The second line, which tells clusters on one host apart by their port and path. */
  cluster: string
}

const CLUSTER_PREFIX = '<!-- nomad-deploy cluster '

export function markerOf(address: string, { region, namespace, id }: JobRef): Marker {
  return markerFor(address, [region, namespace, id])
}

export function markerOfApp(address: string, name: string, { region, namespace }: Scope): Marker {
  return markerFor(address, [region, namespace, 'app', name])
}

function markerFor(address: string, subject: unknown[]): Marker {
  const { hostname, port, pathname } = new URL(address)
  return {
    subject: `<!-- nomad-deploy ${digest([hostname, ...subject])} -->`,
    cluster: `${CLUSTER_PREFIX}${digest([port, pathname])} -->`,
  }
}

/** The comments that may be kept up to date: first the cluster's own, then those that name no cluster yet. */
export function markedWith<T extends { body?: string }>(marker: Marker, comments: readonly T[]): T[] {
  const marked = comments.filter(({ body }) => body?.startsWith(marker.subject))
  // GitHub's editor saves a comment with CRLF.
  const secondLine = ({ body }: T): string => body?.split(/\r?\n/, 2)[1] ?? ''
  return [
    ...marked.filter((comment) => secondLine(comment) === marker.cluster),
    ...marked.filter((comment) => !secondLine(comment).startsWith(CLUSTER_PREFIX)),
  ]
}

function digest(subject: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(subject)).digest('hex').slice(0, 20)
}

// Reads what a step has left in Nomad Variables, past the faults. An app's record is read by the format in docs/apps.md.
import { gunzipSync } from 'node:zlib'
import type { Json } from '../../harness/api.ts'
import { until } from '../../harness/support.ts'
import type { AppRecord } from '../judge/evidence.ts'
import type { Balancer } from './balancer.ts'
import { releaseOfJob } from './record.ts'

export function itemsAt(balancer: Balancer, path: string): Promise<Record<string, string>> {
  return until(`the variable ${path}`, async () => (await balancer.next().get(`/v1/var/${path}`))?.Items ?? {})
}

export async function readAppRecord(balancer: Balancer, app: string): Promise<AppRecord> {
  const root = `nomad-deploy/apps/${app}`

  async function unpack({ path, parts }: Json): Promise<Json> {
    const reads = Array.from({ length: parts }, (_, part) => itemsAt(balancer, `${root}/${path}-${part}`))
    const text = (await Promise.all(reads)).map(({ data }) => data ?? '').join('')
    return text === '' ? undefined : JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString())
  }

  const index: Json = JSON.parse((await itemsAt(balancer, root)).index ?? '{}')
  const catalog = index.catalog && (await unpack(index.catalog))
  const versions: Json[] = catalog?.lists[index.jobs]?.map((place: number) => catalog.versions[place]) ?? []
  const jobs = versions.map(async ({ id, content, hasLeft }) => {
    const stored = await unpack(catalog.documents[content])
    return [id, { release: stored && releaseOfJob(stored), hasLeft }]
  })
  const [newest] = index.releases ?? []
  return { commit: newest?.commit, status: newest?.status, jobs: Object.fromEntries(await Promise.all(jobs)) }
}

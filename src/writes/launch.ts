// Starts one child of a parameterized or periodic job, and never two.
import { randomUUID } from 'node:crypto'
import type { Job } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { isDenial } from '../nomad/faults.ts'
import { sum } from '../support/collections.ts'
import { OutcomeError } from '../support/errors.ts'
import { sleep } from '../support/time.ts'
import { writeOnce } from './write.ts'

export interface Launch {
  parent: Job
  meta: Record<string, string>
  payload: Buffer | undefined
  stream: EventStream | undefined
}

export interface Child {
  id: string
  evalId: string | undefined
  /** Undefined where Nomad has collected it already. */
  job: Job | undefined
}

/** What the parent's summary said before the launch. Its count of children outlives them. */
export interface ChildCount {
  children: number
  index: number
}

type Born = Omit<Child, 'job'>

/** How long a request whose reply was lost is given to land. */
const LANDING_MS = 1000

export async function readChildCount(api: Api, parent: Job): Promise<ChildCount> {
  const { value, index } = await api.summary(parent.ID)
  return { children: sum(Object.values(value?.Children ?? {})), index }
}

export function isChildOf(parent: string, id: string): boolean {
  return id.startsWith(`${parent}/dispatch-`) || id.startsWith(`${parent}/periodic-`)
}

export async function launch(api: Api, order: Launch, before: ChildCount): Promise<Child> {
  const { parent, stream } = order
  const token = parent.ParameterizedJob && !parent.Dispatched ? randomUUID() : undefined
  const write = async (): Promise<Born> => {
    if (token) {
      const reply = await api.dispatch(parent.ID, order.meta, order.payload, token)
      return { id: reply.DispatchedJobID, evalId: reply.EvalID || undefined }
    }
    const { EvalID } = await api.forcePeriodic(parent.ID)
    const heard = (): string | undefined =>
      stream?.heard().find(({ evaluation }) => evaluation?.ID === EvalID)?.evaluation?.JobID
    const id = heard() ?? (await api.evaluation(EvalID))?.JobID ?? heard()
    if (!id) throw new OutcomeError('unknown', 'the run was started, but Nomad collected it before it could be found')
    return { id, evalId: EvalID }
  }
  const born = await writeOnce(api, write, () => readBack(api, order, before, token))
  const job = (await api.job(born.id)).value ?? (await stream?.recall(({ ID }) => ID === born.id, api.signal))
  return { ...born, job }
}

/** Nomad honours an idempotency token only while the child exists, and a forced run has none. */
async function readBack(
  api: Api,
  { parent, stream }: Launch,
  before: ChildCount,
  token: string | undefined,
): Promise<Born | undefined> {
  await sleep(LANDING_MS, api.signal)
  const isNew = (job: Pick<Job, 'ParentID' | 'CreateIndex'>): boolean =>
    job.ParentID === parent.ID && job.CreateIndex > before.index
  const born = (await readChildCount(api, parent)).children - before.children
  const known = new Map<string, Job>()
  const isOurs = (job: Job): boolean => !token || job.DispatchIdempotencyToken === token
  const heard = (): Job[] => stream?.heard().flatMap(({ job }) => (job && isNew(job) ? job : [])) ?? []
  if (born > 0 && !heard().some(isOurs)) {
    const listed = await api
      .jobs(`${parent.ID}/`)
      .catch((error) => (isDenial(error) ? undefined : Promise.reject(error)))
    const children = await Promise.all((listed ?? []).filter(isNew).map(({ ID }) => api.job(ID)))
    for (const { value } of children) if (value) known.set(value.ID, value)
  }
  if (born > known.size) await stream?.recall((job) => isNew(job) && isOurs(job), api.signal)
  for (const job of heard()) known.set(job.ID, job)

  const ours = [...known.values()].filter(isOurs).sort((a, b) => a.CreateIndex - b.CreateIndex)[0]
  if (ours) return { id: ours.ID, evalId: undefined }
  if (born > known.size) {
    throw new OutcomeError(
      'unknown',
      "Nomad's reply was lost, and a run that may be ours cannot be found. It was not started again",
    )
  }
  return undefined
}

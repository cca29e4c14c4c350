// Starts one child of a parameterized or periodic job, and never two.
import { randomUUID } from 'node:crypto'
import type { Job } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import type { EventStream } from '../nomad/events.ts'
import { isDenial } from '../nomad/faults.ts'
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
  /** It is undefined where Nomad has garbage-collected the job already. */
  job: Job | undefined
}

/** What the parent's summary said before the launch. The count includes garbage-collected children. */
export interface ChildCount {
  children: number
  /** How many of them are pending or running. */
  active: number
  index: number
}

type Started = Omit<Child, 'job'>

/** How long a request whose reply was lost is given to take effect. */
const LOST_REPLY_MS = 1000

export async function readChildCount(api: Api, parent: Job): Promise<ChildCount> {
  const { value, index } = await api.summary(parent.ID)
  const { Pending = 0, Running = 0, Dead = 0 } = value?.Children ?? {}
  return { children: Pending + Running + Dead, active: Pending + Running, index }
}

/** A dispatched child keeps its parent's `parameterized` block, but cannot be dispatched itself. */
export function isParameterized(job: Job): boolean {
  return Boolean(job.ParameterizedJob) && !job.Dispatched
}

export function isChildOf(parent: string, id: string): boolean {
  return id.startsWith(`${parent}/dispatch-`) || id.startsWith(`${parent}/periodic-`)
}

export async function launch(api: Api, request: Launch, before: ChildCount): Promise<Child> {
  const { parent, stream } = request
  const token = isParameterized(parent) ? randomUUID() : undefined
  const write = async (): Promise<Started> => {
    if (token) {
      const reply = await api.dispatch(parent.ID, request.meta, request.payload, token)
      return { id: reply.DispatchedJobID, evalId: reply.EvalID || undefined }
    }
    const { EvalID } = await api.forcePeriodic(parent.ID)
    const heard = (): string | undefined =>
      stream?.heard().find(({ evaluation }) => evaluation?.ID === EvalID)?.evaluation?.JobID
    const id = heard() ?? (await api.evaluation(EvalID))?.JobID ?? heard()
    if (!id)
      throw new OutcomeError('unknown', 'the run was started, but Nomad garbage-collected it before it could be found')
    return { id, evalId: EvalID }
  }
  const started = await writeOnce(api, write, () => readBack(api, request, before, token))
  const job = (await api.job(started.id)).value ?? (await stream?.recall(({ ID }) => ID === started.id, api.signal))
  return { ...started, job }
}

/** Nomad honours an idempotency token only while the child exists, and a forced run has none. */
async function readBack(
  api: Api,
  { parent, stream }: Launch,
  before: ChildCount,
  token: string | undefined,
): Promise<Started | undefined> {
  await sleep(LOST_REPLY_MS, api.signal)
  const isNew = (job: Pick<Job, 'ParentID' | 'CreateIndex'>): boolean =>
    job.ParentID === parent.ID && job.CreateIndex > before.index
  const added = (await readChildCount(api, parent)).children - before.children
  const known = new Map<string, Job>()
  const isOurs = (job: Job): boolean => !token || job.DispatchIdempotencyToken === token
  const heard = (): Job[] => stream?.heard().flatMap(({ job }) => (job && isNew(job) ? job : [])) ?? []
  if (added > 0 && !heard().some(isOurs)) {
    const listed = await api
      .jobs(`${parent.ID}/`)
      .catch((error) => (isDenial(error) ? undefined : Promise.reject(error)))
    const children = await Promise.all((listed ?? []).filter(isNew).map(({ ID }) => api.job(ID)))
    for (const { value } of children) if (value) known.set(value.ID, value)
  }
  if (added > known.size) await stream?.recall((job) => isNew(job) && isOurs(job), api.signal)
  for (const job of heard()) known.set(job.ID, job)

  const ours = [...known.values()].filter(isOurs).sort((a, b) => a.CreateIndex - b.CreateIndex)[0]
  if (ours) return { id: ours.ID, evalId: undefined }
  if (added > known.size) {
    throw new OutcomeError(
      'unknown',
      "Nomad's reply was lost, and a run that may be ours cannot be found. It was not started again",
    )
  }
  return undefined
}

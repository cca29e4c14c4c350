// Changes to a deployment.

import { awaitsPromotion, groupsIn, hasFinished } from '../model/deployment.ts'
import type { Deployment } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isNomadError } from '../nomad/faults.ts'
import { messageOf } from '../support/errors.ts'
import { writeOnce } from './write.ts'

/**
 * Promotes all canaries. It gives Nomad's refusal where that does not find them healthy. It returns also where there is
 * nothing left to promote, and the watch then tells why.
 */
export async function promoteDeployment(api: Api, jobId: string, { ID }: Deployment): Promise<string | undefined> {
  const isNeedless = async (): Promise<true | undefined> => {
    const groups = groupsIn(await readActive(api, jobId, ID))
    return ![...groups.values()].some(awaitsPromotion) || undefined
  }
  try {
    await writeOnce<unknown>(api, () => api.promote(ID), isNeedless)
  } catch (error) {
    // A canary may fail, or a person may promote, between our last read and this write.
    if (isNomadError(error, /healthy allocations/)) return messageOf(error)
    if (!(await isNeedless())) throw error
  }
  return undefined
}

/** Marks the deployment as failed. It returns also where the deployment has ended in another way. */
export async function failDeployment(api: Api, jobId: string, { ID }: Deployment): Promise<void> {
  const isNeedless = async (): Promise<true | undefined> => !(await readActive(api, jobId, ID)) || undefined
  // Nomad refuses to fail a deployment that has ended since our last read.
  await writeOnce<unknown>(api, () => api.failDeployment(ID), isNeedless).catch(async (error) => {
    if (!(await isNeedless())) throw error
  })
}

async function readActive(api: Api, jobId: string, id: string): Promise<Deployment | undefined> {
  const { value } = await api.deployments(jobId)
  return value.find((each) => each.ID === id && !hasFinished(each))
}

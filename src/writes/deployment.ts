// Changes to a deployment.

import { awaitsPromotion, groupsIn, hasFinished } from '../model/deployment.ts'
import type { Deployment } from '../model/nomad.ts'
import type { Api } from '../nomad/api.ts'
import { isNomadError } from '../nomad/faults.ts'
import { writeOnce } from './write.ts'

/** Promotes all canaries. It returns also where there is nothing left to promote, and the watch then tells why. */
export async function promoteDeployment(api: Api, jobId: string, { ID }: Deployment): Promise<void> {
  const isNeedless = async (): Promise<true | undefined> => {
    const deployment = (await api.deployments(jobId)).value.find((each) => each.ID === ID)
    return (
      !deployment || hasFinished(deployment) || ![...groupsIn(deployment).values()].some(awaitsPromotion) || undefined
    )
  }
  // A canary may fail, or a person may promote, between our last read and this write.
  await writeOnce<unknown>(api, () => api.promote(ID), isNeedless).catch(async (error) => {
    if (!isNomadError(error, /healthy allocations/) && !(await isNeedless())) throw error
  })
}

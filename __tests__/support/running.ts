// Jobs whose releases are told apart by a letter, and a look at which of them the cluster runs.
import { jobHcl } from '../../harness/jobs.ts'

export const CRASHING = { script: 'exit 1' }
export const SLOW = { update: { min_healthy_time: '50s' } }

export const releaseHcl = (id, name, options = {}) =>
  jobHcl(id, { ...options, task: `env { RELEASE = "${name}" }\n${options.task ?? ''}` })

export const releaseOf = (job) => job.TaskGroups[0].Tasks[0].Env.RELEASE

/** The release of each allocation that runs and is meant to, such as 'AA'. */
export async function running(t, id = t.id) {
  const stubs = (await t.api.get(`/v1/job/${id}/allocations`)) ?? []
  const live = stubs.filter((each) => each.ClientStatus === 'running' && each.DesiredStatus === 'run')
  const allocations = await Promise.all(live.map(({ ID }) => t.api.get(`/v1/allocation/${ID}`)))
  return allocations
    .map(({ Job }) => releaseOf(Job))
    .sort()
    .join('')
}

/** Deploys the test's job as each of the releases in turn, and gives the last step's result. */
export async function deployAll(t, names, options, inputs) {
  const results = []
  for (const name of names) results.push(await t.run({ jobspec: releaseHcl(t.id, name, options), ...inputs }))
  return results.at(-1)
}

export const scale = (t, Count, id = t.id) => t.api.post(`/v1/job/${id}/scale`, { Count, Target: { Group: 'app' } })

export const isOld = process.env.NOMAD_VERSION?.startsWith('1.6.') ?? false

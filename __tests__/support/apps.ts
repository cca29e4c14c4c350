// An app in a namespace of its own, deployed with a token that has the policy of docs/apps.md and nothing more.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, vi } from 'vitest'
import { startAgent } from '../../harness/agent.ts'
import { checkedService, httpServer, jobHcl } from '../../harness/jobs.ts'
import { isNomadBefore } from './access.ts'
import { expectStatus, withNomad } from './nomad.ts'

const MANUAL = readFileSync(new URL('../../docs/apps.md', import.meta.url), 'utf8')
const [, LEAST_POLICY] = /^## Rights\n+```hcl\n(.*?)```/ms.exec(MANUAL)

export const RECORD = 'nomad-deploy/apps/shop'
export const READ_ONLY = LEAST_POLICY.replaceAll(/"submit-job", |, "write", "destroy"/g, '')
export const policyWith = (path, capabilities, policy = LEAST_POLICY) =>
  policy.replace('variables {', `variables {\npath "${path}" { capabilities = ${JSON.stringify(capabilities)} }`)
export const policyWithout = (text) => LEAST_POLICY.replaceAll(text, '')

/** Nomad adds a constraint for a named identity each time that it stores the job. 1.6 has only the default one. */
const IDENTITY = isNomadBefore('1.7.0')
  ? 'identity { env = true }'
  : 'identity {\nname = "db"\naud = ["db"]\nttl = "1h"\n}'

export function withApps() {
  // A test of an app's history takes many steps, one after the other.
  vi.setConfig({ testTimeout: 400_000 })
  return withNomad(() => startAgent({ acl: true }))
}

/** A job whose tasks have `release` in their environment. */
export const hcl = (id, release, options = {}) =>
  jobHcl(id, { ...options, task: `env { RELEASE = "${release}" }\n${IDENTITY}\n${options.task ?? ''}` })

export const served = (id, release, options = {}) =>
  hcl(id, release, { group: checkedService(id), script: httpServer(release), memory: 64, ...options })

/** It is registered and runs nothing, which keeps a test of many releases quick. */
export const parameterized = (id, release, options = {}) =>
  hcl(id, release, { type: 'batch', job: 'parameterized {}', ...options })

export const filesOf = (jobs) =>
  Object.fromEntries(Object.entries(jobs).map(([id, text]) => [`deploy/${id}.hcl`, text]))

export async function openShop(t, policy = LEAST_POLICY, namespace = t.id) {
  await t.api.post('/v1/namespace', { Name: namespace })
  const scoped = (path) => `${path}${path.includes('?') ? '&' : '?'}namespace=${namespace}`
  const get = (path) => t.api.get(scoped(path))
  const tokenFor = async (rules) => {
    const Name = randomUUID()
    await t.api.post(`/v1/acl/policy/${Name}`, { Name, Rules: rules.replace('"web"', `"${namespace}"`) })
    return (await t.api.post('/v1/acl/token', { Type: 'client', Policies: [Name] })).SecretID
  }
  const inputs = { app: 'shop', namespace, 'nomad-token': await tokenFor(policy), 'log-lines': '0', timeout: '100s' }
  const step = async (more, status = 'successful', options = {}) => {
    const result = await t.run({ ...inputs, ...more }, options)
    expectStatus(expect, result, status)
    const { releases, 'changed-jobs': changed, 'removed-jobs': removed } = result.outputs
    return { ...result, releases: JSON.parse(releases), changed: JSON.parse(changed), removed: JSON.parse(removed) }
  }
  const clean = t.clean
  t.clean = async () => {
    for (const { ID, Stop } of await get('/v1/jobs')) if (!Stop) await t.api.call('DELETE', scoped(`/v1/job/${ID}`))
    await clean()
  }
  return {
    inputs,
    get,
    step,
    tokenFor,
    post: (path, body) => t.api.post(scoped(path), body),
    /** Deploys from a new checkout that has a file for each of `jobs`. */
    deploy: (commit, jobs, more = {}, status = 'successful') =>
      step({ commit, jobspec: 'deploy/*.hcl', ...more }, status, { files: filesOf(jobs) }),
    start: (commit, jobs, more = {}) =>
      t.start({ ...inputs, commit, jobspec: 'deploy/*.hcl', ...more }, { files: filesOf(jobs) }),
    status: (status = 'successful', more = {}) => step({ command: 'status', ...more }, status),
    revert: (more = {}, status = 'successful') => step({ command: 'revert', ...more }, status),
    job: (id) => get(`/v1/job/${id}`),
    /** What each job is registered to run, by its ID. */
    async registered() {
      const jobs = await Promise.all((await get('/v1/jobs')).map(({ ID }) => get(`/v1/job/${ID}`)))
      return Object.fromEntries(jobs.map((job) => [job.ID, job.Stop ? 'stopped' : releaseOf(job)]))
    },
    /** What each of the job's running allocations runs. */
    async running(id) {
      const up = (await get(`/v1/job/${id}/allocations`)).filter(({ ClientStatus }) => ClientStatus === 'running')
      const wanted = up.filter(({ DesiredStatus }) => DesiredStatus === 'run')
      return Promise.all(wanted.map(async ({ ID }) => releaseOf((await get(`/v1/allocation/${ID}`)).Job)))
    },
    /** Registers a job as an operator would. */
    async byHand(text) {
      const job = await t.api.post('/v1/jobs/parse', { JobHCL: text })
      await t.api.post(scoped('/v1/jobs'), { Job: { ...job, Namespace: namespace } })
    },
    stopByHand: (id, purge = false) => t.api.call('DELETE', scoped(`/v1/job/${id}?purge=${purge}`)),
    scale: (id, Count) => t.api.post(scoped(`/v1/job/${id}/scale`), { Count, Target: { Group: 'app' } }),
    variables: async (prefix = '') => (await get(`/v1/vars?prefix=${prefix}`)).map(({ Path }) => Path),
  }
}

const releaseOf = (job) => job.TaskGroups[0].Tasks[0].Env.RELEASE

export const historyOf = ({ releases }) => releases.map(({ commit, status }) => `${commit} ${status}`)
export const isIndexWrite = (call) =>
  call.method === 'POST' && call.path === `/v1/var/${RECORD}` && call.query.get('cas') !== '1'

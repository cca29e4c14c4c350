// Follows docs/first-deploy.md and docs/access.md as a reader would, on an agent with ACLs. Every command, policy, file
// and input comes from the pages. Only Nomad's address, GitHub's OIDC issuer and the Docker engine are substituted.
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { marked } from 'marked'
import { describe, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { startDockerAgent } from '../../harness/agent.ts'
import { runStep, writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { isNomadBefore, startIssuer } from '../support/access.ts'
import { eventEnv } from '../support/github.ts'
import { expectStatus } from '../support/nomad.ts'
import { ROOT, run } from '../support/workspace.ts'

const DOCS = join(ROOT, 'docs')
const REPOSITORY = 'acme/web'
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const ACTION = `OWNER/nomad-deploy@v${version.split('.')[0]}`
const [FIRST, SECOND] = ['1', '2'].map((digit) => digit.repeat(40))
const imageOf = (sha) => `ghcr.io/acme/web:${sha}`

/** The prose and the code blocks under a heading, up to the next heading of any level. */
function section(page, heading) {
  const tokens = marked.lexer(readFileSync(join(DOCS, page), 'utf8'))
  const start = tokens.findIndex(({ type, text }) => type === 'heading' && slugOf(text) === slugOf(heading))
  expect(start, `${page} has the heading "${heading}"`).not.toBe(-1)
  const end = tokens.findIndex(({ type }, at) => type === 'heading' && at > start)
  const own = tokens.slice(start + 1, end === -1 ? undefined : end)
  const prose = own.filter(({ type }) => type !== 'code').map(({ raw }) => raw)
  return {
    page,
    tokens: own,
    prose: prose.join(' ').replace(/\s+/g, ' '),
    blocks: (lang) => own.filter((token) => token.type === 'code' && token.lang === lang).map(({ text }) => text),
  }
}

function slugOf(heading) {
  return heading.toLowerCase().replace(/\W+/g, '-')
}

/** The files of each sentence "Save the [`NAME` policy](LINK) as `FILE`". */
function policiesToSave({ page, prose }) {
  const sentences = [...prose.matchAll(/save the \[`(\w+)` policy\]\(([^#]*)#(.*?)\) as `(.*?)`/gi)]
  const files = sentences.map(([, name, linked, anchor, file]) => {
    const { tokens } = section(linked || page, anchor)
    const introduction = tokens.findIndex(({ raw }) => raw.startsWith(`\`${name}\` `))
    return [file, tokens.slice(introduction).find(({ lang }) => lang === 'hcl').text]
  })
  return Object.fromEntries(files)
}

/** The files of each sentence "Copy [NAME](LINK) to `FOLDER`", by their path in the repository. */
function filesToCopy({ prose }) {
  const sentences = [...prose.matchAll(/copy \[[^\]]*\]\((.*?)\) to `(.*?)`/gi)]
  return Object.fromEntries(
    sentences.map(([, link, folder]) => [join(folder, basename(link)), readFileSync(join(DOCS, link), 'utf8')]),
  )
}

/** Fills in `${{ a.b }}` and `${{ a.b && 'text' }}`. As on GitHub, what is not set is empty. */
function interpolate(text, contexts) {
  const operand = (source) => {
    if (/^'.*'$/.test(source)) return source.slice(1, -1)
    expect(source, 'an expression that this test can evaluate').toMatch(/^[\w.]+$/)
    return source.split('.').reduce((value, key) => value?.[key], contexts) ?? ''
  }
  const evaluate = (_, expression) =>
    expression
      .split(' && ')
      .map(operand)
      .reduce((left, right) => left && right)
  return String(text).replace(/\$\{\{ (.*?) \}\}/g, evaluate)
}

function deployStepOf(workflow) {
  const [job] = Object.values(workflow.jobs)
  const step = job.steps.find(({ uses }) => uses === ACTION)
  expect(step, `a step that uses ${ACTION}`).toBeDefined()
  return { job, step }
}

/** The event that starts the workflow: a pull request, or a push to the first branch that it names. */
function eventOf({ on }, sha) {
  if (on === 'pull_request') {
    return { name: on, ref: 'refs/pull/7/merge', payload: { pull_request: { number: 7, head: { sha } } } }
  }
  return { name: 'push', ref: `refs/heads/${on.push.branches[0]}`, payload: {} }
}

/** A new cluster, a reader's terminal, and the reader's repository on GitHub. */
async function startReader() {
  const agent = await startDockerAgent({ acl: true })
  onTestFinished(() => agent.stop())
  const issuer = await startIssuer(agent.api, 'stand-in')
  onTestFinished(() => issuer.close())
  const { JWTValidationPubKeys } = (await agent.api.get('/v1/acl/auth-method/stand-in')).Config
  const repository = { files: {}, secrets: {}, vars: {} }

  /** Saves the section's policies and runs its shell blocks, with the management token. It gives what they print. */
  async function type(part, edit = (policy) => policy) {
    const policies = Object.entries(policiesToSave(part)).map(([file, policy]) => [file, edit(policy)])
    const cwd = writeFiles(scratchFolder(), Object.fromEntries(policies))
    const script = part
      .blocks('sh')
      .join('\n')
      .replace(
        '"OIDCDiscoveryURL": "https://token.actions.githubusercontent.com"',
        `"JWTValidationPubKeys": ${JSON.stringify(JWTValidationPubKeys)}`,
      )
    expect(script, 'Nomad must not be sent to any real server').not.toContain('://')
    const env = {
      PATH: `${dirname(agent.binary)}:/usr/bin:/bin`,
      NOMAD_ADDR: agent.address,
      NOMAD_TOKEN: agent.api.token,
    }
    const { code, output, stdout } = await run('bash', ['-ec', script], { cwd, env })
    expect(code, output).toBe(0)
    return stdout
  }

  /** Runs the workflow's step with what GitHub would give it, and no more. */
  async function trigger(workflow, sha) {
    const { job, step } = deployStepOf(workflow)
    const { name, ref, payload } = eventOf(workflow, sha)
    const contexts = { ...repository, github: { sha, event: payload } }
    const inputs = Object.entries(step.with).map(([input, value]) => [input, interpolate(value, contexts)])
    issuer.state.claims = { repository: REPOSITORY, ref, event_name: name, environment: job.environment }
    const mayLogIn = (job.permissions ?? workflow.permissions)?.['id-token'] === 'write'
    const earlier = job.steps.slice(0, job.steps.indexOf(step))
    const isCheckedOut = earlier.some(({ uses }) => uses?.startsWith('actions/checkout@'))
    const result = await runStep(Object.fromEntries(inputs), {
      files: isCheckedOut ? repository.files : {},
      env: { ...eventEnv(name, payload), GITHUB_SHA: sha, GITHUB_REF: ref, ...(mayLogIn ? issuer.env : {}) },
    })
    if (process.env.SHOW_LOGS) console.log(result.log)
    return result
  }

  /** What each instance of the service answers. The stand-in's containers answer with their image. */
  async function serving(namespace = 'default') {
    const instances = await agent.api.get(`/v1/service/web?namespace=${namespace}`)
    return Promise.all(instances.map(async ({ Port }) => (await fetch(`http://127.0.0.1:${Port}`)).text()))
  }

  return { api: agent.api, repository, type, trigger, serving }
}

async function makeToken(reader, editPolicy) {
  const part = section('first-deploy.md', '1. Make a token')
  const printed = await reader.type(part, editPolicy)
  const [, field, name] = /store the new token's `(.*?)` as the secret `(\w+)`/.exec(part.prose)
  reader.repository.secrets[name] = new RegExp(`^${field} += (\\S+)`, 'm').exec(printed)[1]
}

/** Steps 2 and 3 of the first deploy. It gives the workflow. */
function fillRepository({ api, repository }) {
  const [, name] = /as the variable `(\w+)`/.exec(section('first-deploy.md', '2. Say where Nomad is').prose)
  repository.vars[name] = api.address
  const part = section('first-deploy.md', '3. Add the workflow and the jobspec')
  repository.files = filesToCopy(part)
  const [, text] = Object.entries(repository.files).find(([path]) => dirname(path) === '.github/workflows')
  const workflow = parse(text)
  expect(deployStepOf(workflow).step, 'the step that the page shows').toMatchObject(parse(part.blocks('yaml')[0])[0])
  return workflow
}

/** The first deploy's repository without its token, and the set-up of the OIDC login. It gives the workflow. */
async function setUpLogin(reader) {
  fillRepository(reader)
  const part = section('access.md', 'Log in without a stored secret')
  await reader.type(part)
  return parse(part.blocks('yaml')[0])
}

describe('a first deploy', () => {
  test('serves the commit that was pushed, and then the next', async () => {
    const reader = await startReader()
    await makeToken(reader)
    const workflow = fillRepository(reader)
    for (const sha of [FIRST, SECOND]) {
      const result = await reader.trigger(workflow, sha)
      expectStatus(expect, result, 'successful')
      expect(result.warnings).toEqual([])
      await expect.poll(() => reader.serving(), { timeout: 15_000 }).toEqual([imageOf(sha), imageOf(sha)])
    }
  })

  test('goes to another namespace with the changes that the page names', async () => {
    const reader = await startReader()
    const part = section('first-deploy.md', 'Another namespace')
    const [, inPolicy, input] = /write `(.*?)` in the policy.*give the step `(.*?)`/.exec(part.prose)
    await reader.type(part)
    await makeToken(reader, (policy) => policy.replace(/namespace "\w+"/, inPolicy))
    const workflow = fillRepository(reader)
    Object.assign(deployStepOf(workflow).step.with, parse(input))
    expectStatus(expect, await reader.trigger(workflow, FIRST), 'successful')
    expect([await reader.serving('web'), await reader.serving()]).toEqual([[imageOf(FIRST), imageOf(FIRST)], []])
  })
})

describe('the login without a stored secret', () => {
  test('deploys from its workflow, and not from one outside the environment', async () => {
    const reader = await startReader()
    const workflow = await setUpLogin(reader)
    expectStatus(expect, await reader.trigger(workflow, FIRST), 'successful')

    deployStepOf(workflow).job.environment = undefined
    const refused = await reader.trigger(workflow, SECOND)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('no role or policy bindings matched')
    expect(await reader.serving()).toEqual([imageOf(FIRST), imageOf(FIRST)])
  })

  test('lets a pull request plan, and not deploy', async ({ skip }) => {
    skip(isNomadBefore('1.11.2'), 'the page says that the `plan` policy needs Nomad 1.11.2')
    const reader = await startReader()
    await setUpLogin(reader)
    const part = section('access.md', 'Let pull requests plan')
    await reader.type(part)
    const workflow = parse(part.blocks('yaml')[0])
    const planned = await reader.trigger(workflow, FIRST)
    expectStatus(expect, planned, 'successful')
    expect(planned.outputs.diff).toContain(imageOf(FIRST))

    deployStepOf(workflow).step.with.command = 'deploy'
    const refused = await reader.trigger(workflow, FIRST)
    expectStatus(expect, refused, 'failed')
    expect(refused.outputs.message).toContain('register-job')
    expect(await reader.api.get('/v1/jobs?namespace=*')).toEqual([])
  })
})

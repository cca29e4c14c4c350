import { marked } from 'marked'
import { describe, expect } from 'vitest'
import { jobHcl } from '../../harness/jobs.ts'
import { BOT, eventEnv, HEAD_SHA, startGitHub } from '../support/github.ts'
import { expectStatus, withNomad } from '../support/nomad.ts'

const test = withNomad().extend({
  github: async ({ t: _ }, use) => {
    const github = await startGitHub()
    await use(github)
    github.close()
  },
})
const comment = { comment: 'true', 'github-token': 'write-token' }

describe.concurrent('the comment', () => {
  test("is kept up to date, one a job, past other people's comments and a lost reply", async ({ t, github }) => {
    const { comments, env } = github
    const stranger = { login: 'octocat', type: 'User' }
    for (let id = 1; id <= 120; id++) comments.push({ id, user: stranger, body: 'LGTM' })
    const files = { 'a.nomad': jobHcl(t.id), 'b.nomad': jobHcl(`${t.id}-b`) }
    github.loseNextReply = true
    await t.run({ ...comment, command: 'plan', jobspec: '*.nomad' }, { env, files })
    expect(comments.slice(120).map(({ body }) => /Job: "(.*)"/.exec(body)[1])).toEqual([t.id, `${t.id}-b`])

    comments[0].body = comments[120].body
    const result = await t.run({ ...comment, jobspec: 'a.nomad' }, { env, files })
    expectStatus(expect, result, 'successful')
    expect(comments).toHaveLength(122)
    expect(comments[120].body).toContain(`**Address:** \`${result.outputs.address}\``)
    expect(comments[0].body).toContain('plan: successful')
  })

  test.for([
    { token: 'read-token', says: 'pull-requests: write' },
    { token: '', says: '`github-token` is empty' },
  ])('logs a warning with the token "$token"', async ({ token, says }, { t, github }) => {
    const result = await t.run(
      { ...comment, 'github-token': token, command: 'plan', jobspec: jobHcl(t.id) },
      { env: github.env },
    )
    expectStatus(expect, result, 'successful')
    expect(result.warnings).toEqual([expect.stringContaining(says)])
    expect(result.summary).toContain('Task Group')
  })

  test("reaches a fork's pull request under workflow_run", async ({ t, github }) => {
    github.pulls.push({ number: 7, state: 'open', head: { label: 'other:fix', sha: HEAD_SHA } })
    const head = { head_sha: HEAD_SHA, head_branch: 'fix', head_repository: { id: 2, full_name: 'other/web' } }
    const event = eventEnv('workflow_run', { workflow_run: { ...head, event: 'pull_request', pull_requests: [] } })
    await t.run({ ...comment, command: 'plan', jobspec: jobHcl(t.id) }, { env: { ...github.env, ...event } })
    expect(github.comments).toMatchObject([{ body: expect.stringContaining(t.id) }])
  })

  test('of version 1.0.0 is adopted, and a cluster on another port gets its own', async ({ t, github }) => {
    const { comments, env } = github
    const proxy = await t.proxy()
    comments.push({ id: 1, user: BOT, body: '<!-- nomad-deploy bddb7a2f7a48e71c3482 -->\n### An old plan' })
    const inputs = { ...comment, command: 'plan', jobspec: jobHcl('web') }
    const addresses = [t.api.address, proxy.address]
    for (const address of [...addresses, ...addresses]) await t.run({ ...inputs, 'nomad-addr': address }, { env })
    expect(comments.map(({ body }) => /Commit `01234567` · Cluster `(.*?)`/.exec(body)[1])).toEqual(addresses)
  })

  test("is one for an app, and takes the place of its jobs' comments", async ({ t, github }) => {
    const { comments, env } = github
    const files = { 'a.nomad': jobHcl(`${t.id}-a`), 'b.nomad': jobHcl(`${t.id}-b`) }
    const inputs = { ...comment, command: 'plan', jobspec: '*.nomad', 'nomad-token': t.api.token }
    await t.run(inputs, { env, files })
    for (const app of ['shop', 'shop', 'billing']) await t.run({ ...inputs, app: `${app}-${t.id}` }, { env, files })
    expect(comments.map(({ body }) => body.match(/Job: "/g)?.length)).toEqual([2, 2])

    const more = { ...files, 'c.nomad': jobHcl(`${t.id}-c`) }
    await t.run({ ...inputs, jobspec: 'c.nomad' }, { env, files: more })
    await t.run({ ...inputs, app: `shop-${t.id}` }, { env, files: more })
    expect(comments.map(({ body }) => body.match(/Job: "/g)?.length)).toEqual([3, 2, undefined])
    expect(comments[2].body).toContain(`is now part of the comment on app \`shop-${t.id}\``)
  })

  test('is not created for an unchanged job, but is brought up to date', async ({ t, github }) => {
    const { comments, env } = github
    const inputs = { ...comment, command: 'plan', jobspec: jobHcl(t.id) }
    await t.run({ jobspec: inputs.jobspec, detach: 'true' })
    await t.run(inputs, { env })
    expect(comments).toEqual([])
    await t.run({ ...inputs, jobspec: jobHcl(t.id, { count: 2 }) }, { env })
    expect(comments[0].body).toContain('Count')
    await t.run(inputs, { env })
    expect(comments.map(({ body }) => body.includes('Count'))).toEqual([false])
  })

  test.for([
    { seconds: '1', written: 1, warnings: [] },
    { seconds: '3600', written: 0, warnings: [expect.stringContaining('rate limit lasts another 1h')] },
  ])('meets a rate limit of $seconds s', async ({ seconds, written, warnings }, { t, github }) => {
    github.refusals.push([403, { message: 'Slow down' }, { 'retry-after': seconds }])
    const result = await t.run({ ...comment, command: 'plan', jobspec: jobHcl(t.id) }, { env: github.env })
    expect([result.code, github.comments.length, result.warnings]).toEqual([0, written, warnings])
    expect(result.log.trimEnd().split('\n').at(-1)).toBe(`${t.id}: successful: ${result.outputs.message}`)
  })

  test("is not written for another repository's pull request", async ({ t, github }) => {
    const event = eventEnv('workflow_run', {
      workflow_run: { pull_requests: [{ number: 7, base: { repo: { id: 2 } } }] },
    })
    const result = await t.run(
      { ...comment, command: 'plan', jobspec: jobHcl(t.id) },
      { env: { ...github.env, ...event } },
    )
    expect([result.code, github.comments]).toEqual([0, []])
    expect(result.log).toContain('no pull request in this repository')
  })

  test('is not written in a dry run', async ({ t, github }) => {
    expectStatus(
      expect,
      await t.run({ ...comment, 'dry-run': 'true', jobspec: jobHcl(t.id) }, { env: github.env }),
      'successful',
    )
    expect(github.comments).toEqual([])
  })

  test("fits GitHub's limits, as do the summary and the outputs, and holds no secret", async ({ t, github }) => {
    const task = `env {\nA = "proxy-secret"\n${Array.from({ length: 1500 }, (_, n) => `V${n} = "${'é'.repeat(400)}"`).join('\n')}\n}`
    const result = await t.run(
      {
        ...comment,
        command: 'plan',
        jobspec: 'big.nomad',
        'show-values': 'true',
        headers: 'X-Key: proxy-secret',
      },
      { env: github.env, files: { 'big.nomad': jobHcl(t.id, { task }) } },
    )
    expectStatus(expect, result, 'successful')
    expect(github.comments[0].body).toMatch(/Env\[A\]: "\*\*\*"[\s\S]*cut short/)
    expect(Buffer.byteLength(result.summary)).toBeLessThan(1024 * 1024)
    expect(Object.values(result.outputs).join('').length * 2).toBeLessThan(1_000_000)
    expect(result.warnings.join()).toContain('`results-file` is whole')
    expect(result.results[0].status).toBe('successful')
  })
})

describe.concurrent('text from a job, a log or a server', () => {
  test('stays text in the log, the summary and the comment', async ({ t, github }) => {
    const id = `${t.id}::error::<img/src=x>[a](/b)|\`@octocat##[error]`
    const lines = [
      '::error::forged',
      '  ::stop-commands::x',
      'a\\r::warning::forged',
      'b ##[add-mask]Nomad',
      '\\033[2J```',
      '</details><script>x</script>',
      '# Heading',
    ]
    const result = await t.run(
      {
        ...comment,
        jobspec: jobHcl('x', { unchecked: true, script: `printf '${lines.join('\\n')}' >&2; exit 1` }),
        job: id,
      },
      { env: github.env },
    )
    expectStatus(expect, result, 'failed')
    expect(result.log).toContain('forged')
    expect(result.log.split(/[\r\n]/).filter((line) => /^\s*::(?!add-mask::write-token)/.test(line))).toEqual([
      `::add-mask::${t.tokens['`deploy`']}`,
      ...result.errors,
    ])
    expect(result.log).not.toContain('##[')
    expect(result.log).not.toContain('\x1b')
    for (const markdown of [result.summary, github.comments[0].body]) {
      const html = marked.parse(markdown)
      expect(html).not.toMatch(/<(img|script|h1)|href="\/b/)
      // GitHub makes no mention within a code span.
      expect(html.replace(/<code[^>]*>[^<]*<\/code>/g, '')).not.toContain('@octocat')
      expect(html).toMatch(/(&lt;|&#60;)img/)
    }
    expect(github.comments[0].body).not.toContain('forged')
  })
})

describe.concurrent('the summary', () => {
  test("has the verdict, the allocations, the timeline and links to Nomad's UI", async ({ t }) => {
    const {
      summary,
      results: [result],
    } = await t.run({ jobspec: jobHcl(t.id, { count: 2 }) })
    expect(summary).toContain(`### ✅ \`${t.id}\` deploy: successful`)
    expect(summary).toContain(`(${result['ui-url']}/deployments)`)
    for (const { id, ports } of result.allocations) {
      expect(summary).toMatch(new RegExp(`/ui/allocations/${id}\\).*running, healthy.*${ports.http}`))
    }
    expect(summary).toMatch(/Timeline[\s\S]*registered version 0/)
  })
})

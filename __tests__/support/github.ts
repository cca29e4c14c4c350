import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { listen, scratchFolder } from '../../harness/support.ts'

export const BOT = { login: 'github-actions[bot]', type: 'Bot' }
export const HEAD_SHA = '0123456789abcdef0123456789abcdef01234567'

/** The variables by which a runner tells of the event that started a workflow in acme/web. */
export function eventEnv(name, payload) {
  const path = `${scratchFolder()}/event.json`
  writeFileSync(path, JSON.stringify({ repository: { id: 1, full_name: 'acme/web' }, ...payload }))
  return { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path, GITHUB_REPOSITORY: 'acme/web' }
}

/**
 * The comments of one pull request, with GitHub's pages, size limit and permissions. Each reply in `refusals` is given
 * to one write.
 */
export async function startGitHub() {
  const state = { comments: [], pulls: [], refusals: [], loseNextReply: false }
  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(state, request, new URL(request.url, address))
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  })
  const address = `http://127.0.0.1:${await listen(server)}`
  const event = eventEnv('pull_request', { pull_request: { number: 7, head: { sha: HEAD_SHA } } })
  const env = { ...event, GITHUB_API_URL: address, GITHUB_RUN_ID: '42' }
  return Object.assign(state, { env, close: () => server.close() })
}

async function answer(state, request, url) {
  const token = request.headers.authorization?.split(' ')[1]
  if (token !== 'write-token' && token !== 'read-token') return [401, { message: 'Bad credentials' }]
  if (url.pathname === '/user' || (request.method !== 'GET' && token === 'read-token')) {
    return [403, { message: 'Resource not accessible by integration' }]
  }
  if (url.pathname === '/repos/acme/web/pulls') {
    return [200, state.pulls.filter(({ head }) => head.label === url.searchParams.get('head'))]
  }
  const existing = state.comments.find(({ id }) => url.pathname === `/repos/acme/web/issues/comments/${id}`)
  if (!existing && url.pathname !== '/repos/acme/web/issues/7/comments') return [404, { message: 'Not Found' }]
  if (request.method === 'GET') return list(state.comments, url)
  const { body } = JSON.parse(await text(request))
  return state.refusals.shift() ?? write(state, existing, body)
}

function list(comments, url) {
  const page = Number(url.searchParams.get('page') ?? 1)
  const size = Math.min(100, url.searchParams.get('per_page') ?? 30)
  url.searchParams.set('page', page + 1)
  const headers = page * size < comments.length ? { link: `<${url}>; rel="next"` } : {}
  return [200, comments.slice((page - 1) * size, page * size), headers]
}

function write(state, existing, body) {
  if (body.length > 65_536) return [422, { message: 'Body is too long (maximum is 65536 characters)' }]
  if (existing) return [200, Object.assign(existing, { body })]
  state.comments.push({ id: state.comments.length + 1, user: BOT, body })
  if (!state.loseNextReply) return [201, state.comments.at(-1)]
  state.loseNextReply = false
  return [502, {}]
}

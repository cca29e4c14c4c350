import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { listen, scratchFolder } from '../../harness/support.ts'

const BOT = { login: 'github-actions[bot]', type: 'Bot' }

/** The comments of one pull request, with GitHub's pages, size limit and permissions. */
export async function startGitHub() {
  const comments = []
  const state = { comments, loseNextReply: false }
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, address)
    const send = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    const token = request.headers.authorization?.split(' ')[1]
    if (token !== 'write-token' && token !== 'read-token') return send(401, { message: 'Bad credentials' })
    if (url.pathname === '/user' || (request.method !== 'GET' && token === 'read-token')) {
      return send(403, { message: 'Resource not accessible by integration' })
    }
    const existing = comments.find(({ id }) => url.pathname === `/repos/acme/web/issues/comments/${id}`)
    if (!existing && url.pathname !== '/repos/acme/web/issues/7/comments') return send(404, { message: 'Not Found' })
    if (request.method === 'GET') {
      const [page, size] = [
        Number(url.searchParams.get('page') ?? 1),
        Math.min(100, url.searchParams.get('per_page') ?? 30),
      ]
      url.searchParams.set('page', page + 1)
      return send(
        200,
        comments.slice((page - 1) * size, page * size),
        page * size < comments.length ? { link: `<${url}>; rel="next"` } : {},
      )
    }
    const { body } = JSON.parse(await text(request))
    if (body.length > 65_536) return send(422, { message: 'Body is too long (maximum is 65536 characters)' })
    if (existing) return send(200, Object.assign(existing, { body }))
    comments.push({ id: comments.length + 1, user: BOT, body })
    if (!state.loseNextReply) return send(201, comments.at(-1))
    state.loseNextReply = false
    return send(502, {})
  })
  const address = `http://127.0.0.1:${await listen(server)}`
  const event = `${scratchFolder()}/event.json`
  writeFileSync(event, JSON.stringify({ pull_request: { number: 7 } }))
  const env = { GITHUB_API_URL: address, GITHUB_REPOSITORY: 'acme/web', GITHUB_EVENT_PATH: event, GITHUB_RUN_ID: '42' }
  return Object.assign(state, { env, close: () => server.close() })
}

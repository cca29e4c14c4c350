import { createRequire } from 'node:module'

/**
 * Node's HTTP module. An `import` of it reads every export, and from Node 22 on reading `WebSocket` loads Node's own
 * undici, which is slow and installs a global dispatcher. `require` leaves that export unread.
 */
export const http: typeof import('node:http') = createRequire(import.meta.url)('node:http')

// The payload of the event that started a GitHub workflow. It is read here, since @actions/github is slow to load.

import { readFileSync } from 'node:fs'

export interface Repository {
  id?: number
  full_name?: string
  url?: string
}

export interface PullRequest {
  number: number
  head?: { sha?: string; repo?: Repository | null }
  base?: { repo?: Repository | null }
}

export interface Payload {
  repository?: Repository
  pull_request?: PullRequest
  issue?: { number: number; pull_request?: unknown }
  workflow_run?: {
    id?: number
    event?: string
    head_sha?: string
    head_branch?: string | null
    head_repository?: Repository | null
    pull_requests?: (PullRequest | null)[]
  }
}

export function readPayload(env: NodeJS.ProcessEnv): Payload {
  try {
    return JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8')) ?? {}
  } catch {
    return {}
  }
}

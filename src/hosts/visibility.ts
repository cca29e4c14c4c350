import { readPayload } from '../inputs/event-payload.ts'

/** Whether anyone can read the log of this run, as GitHub's event or GitLab's variables tell. */
export function isPublicRun(env: NodeJS.ProcessEnv): boolean {
  const repository: { id?: number; private?: boolean } | undefined = readPayload(env).repository
  return repository?.private === false || env.CI_PROJECT_VISIBILITY === 'public'
}

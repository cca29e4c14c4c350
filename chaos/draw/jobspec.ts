import { block, type JobOptions, jobHcl } from '../../harness/jobs.ts'
import { type Deploy, HEALTH_WINDOW_MS, isBatchWork, isParent } from './deploy.ts'

/** Whose version it is. The task is named so, because events give an allocation's tasks but not its job version. */
export type Role = 'older' | 'subject' | 'rival'

const UPDATES: Record<NonNullable<Deploy['update']>, JobOptions['update']> = {
  'manual-canary': { canary: 1 },
  'auto-canary': { canary: 1, auto_promote: true },
  'auto-revert': { auto_revert: true },
  'no-deployment': { max_parallel: 0 },
}

const PARENTS: Partial<Record<Deploy['type'], string>> = {
  periodic: block('periodic', { cron: '0 0 1 1 * 2099' }),
  parameterized: block('parameterized', {}),
}

/** Only the subject misbehaves. Batch work that gets to its end appends its allocation's ID to the file `marker`. */
export function jobspecOf(deploy: Deploy, role: Role, id: string, marker: string): string {
  const conduct = role === 'subject' ? deploy.conduct : 'good'
  const pause = `sleep ${deploy.lifeMs / 1000}`
  // A bounded life, so that a task ends even if the harness is killed outright.
  const work = isBatchWork(deploy) ? `${pause} && echo $NOMAD_ALLOC_ID >> '${marker}'` : 'exec sleep 180'
  return jobHcl(id, {
    type: isParent(deploy) ? 'batch' : (deploy.type as JobOptions['type']),
    count: deploy.count,
    memory: conduct === 'unplaceable' ? 1_000_000 : undefined,
    script: conduct.endsWith('crashing') ? `${pause} && exit 7` : work,
    update: { min_healthy_time: `${HEALTH_WINDOW_MS}ms`, ...(deploy.update && UPDATES[deploy.update]) },
    job: PARENTS[deploy.type],
    task: 'kill_timeout = "1s"',
  }).replace('task "main"', `task "${role}"`)
}

// What a task's log is called in a diagnosis.

import { shortId } from '../support/words.ts'
import type { Section } from './result.ts'

export function nameOfLog(stream: string, task: string, allocationId: string): string {
  return `${stream} of task "${task}" in allocation ${shortId(allocationId)}`
}

export function isLogOf({ title }: Section, stream: 'stdout' | 'stderr'): boolean {
  return title.startsWith(`${stream} of task "`)
}

// Nomad before 1.11 does not know `PreserveResources`, and ignores it without a word. Only the stored job shows that.

import type { Job, Task } from '../model/nomad.ts'
import type { Reporter } from '../model/reporter.ts'
import { some } from '../support/words.ts'

const AMOUNTS = ['CPU', 'Cores', 'MemoryMB', 'MemoryMaxMB'] as const

/** `job` is the version that Nomad has stored for a registration with `preserve-resources`. */
export function warnOfUnpreservedResources(reporter: Reporter, job: Job, prior: Job | null): void {
  const changed = job.TaskGroups.flatMap((group) => {
    const before = prior?.TaskGroups.find(({ Name }) => Name === group.Name)?.Tasks ?? []
    return (group.Tasks ?? [])
      .filter((task) => before.some((old) => old.Name === task.Name && differInResources(old, task)))
      .map((task) => `task "${task.Name}" of group "${group.Name}"`)
  })
  if (changed.length === 0) return
  reporter.warning(
    `Nomad ignored \`preserve-resources\`, which needs Nomad 1.11. The jobspec's resources now hold for ${some(changed, 3, ', ')}.`,
  )
}

function differInResources(a: Task, b: Task): boolean {
  return AMOUNTS.some((amount) => (a.Resources?.[amount] ?? 0) !== (b.Resources?.[amount] ?? 0))
}

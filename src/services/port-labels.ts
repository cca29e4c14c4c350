// Checks that a group's services and checks name ports that the group has. Nomad does that for a task's services only
// (`validateServices` in nomad/structs/structs.go). It applies an edit of a group's service in place, so the deployment
// succeeds, the service is never registered, and the next allocation fails its setup. No I/O.

import type { JobDefinition, TaskGroup } from '../model/nomad.ts'
import type { Place } from '../support/errors.ts'
import { UserError } from '../support/errors.ts'
import { didYouMean } from '../support/suggest.ts'
import { isEnvoyPort, labelsOfGroup, numericPort } from './ports.ts'

export function requirePortLabels(job: JobDefinition, place?: Place): void {
  for (const group of (job.TaskGroups ?? []).filter(({ Count }) => Count !== 0)) {
    const labels = labelsOfGroup(group)
    // Only the client knows the value of a variable in a label.
    const unknown = portUses(group).find(
      ({ label }) =>
        !labels.includes(label) && numericPort(label) === undefined && !label.includes('${') && !isEnvoyPort(label),
    )
    if (!unknown) continue
    const fix =
      labels.length > 0 ? `Declare it, or use one of: ${labels.join(', ')}.` : 'Declare it in a `network` block.'
    throw new UserError(
      `In job "${job.ID}", ${unknown.user} names port "${unknown.label}", which group "${group.Name}" does not have. Nomad would accept that, and never register the service. ${fix}${didYouMean(unknown.label, labels)}`,
      place,
    )
  }
}

function portUses({ Services }: TaskGroup): { user: string; label: string }[] {
  const uses = (Services ?? []).flatMap(({ Name, PortLabel, Checks }) => {
    const service = Name ? `service "${Name}"` : 'a service'
    const checks = (Checks ?? []).filter(({ Type }) => Type !== 'script')
    return [
      { user: service, label: PortLabel ?? '' },
      ...checks.map((check) => ({ user: `a check of ${service}`, label: check.PortLabel ?? '' })),
    ]
  })
  return uses.filter(({ label }) => label !== '')
}

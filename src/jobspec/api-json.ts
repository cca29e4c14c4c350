import type { JobDefinition } from '../model/nomad.ts'
import { messageOf } from '../support/errors.ts'
import { parseExact } from '../support/json.ts'
import type { Source } from './source.ts'
import { bodyMembers } from './syntax/hcl-json.ts'
import { membersOf } from './syntax/json.ts'
import type { Expression } from './syntax/tree.ts'

/** Go matches JSON names in any case, so the ones that we read ourselves are respelled. */
const FIELDS = [
  'ID',
  'Name',
  'Namespace',
  'Region',
  'Type',
  'Stop',
  'Meta',
  'TaskGroups',
  'Periodic',
  'ParameterizedJob',
  'Multiregion',
]

/** HCL-JSON has `job`, holding only labelled blocks, where API JSON has at least the string `ID`. */
export function isHclJson(root: Expression): boolean {
  return membersOf(root).some(
    ({ name, value }) =>
      ['variable', 'variables', 'locals'].includes(name) ||
      (name === 'job' &&
        !bodyMembers(value).some((member) => member.name.toLowerCase() === 'id' && member.value.kind === 'string')),
  )
}

/** The job in API JSON, with or without `Job` around it. */
export function apiJob(source: Source, root: Expression): JobDefinition {
  const wrapped = membersOf(root).find(({ name, value }) => name.toLowerCase() === 'job' && value.kind === 'object')
  const { start, end } = wrapped?.value ?? root
  let fields: object
  try {
    fields = parseExact(source.text.slice(start, end)) as object
  } catch (error) {
    const [, reason = messageOf(error), position = 0] = /^(.*) at position (\d+)$/.exec(messageOf(error)) ?? []
    throw source.failure(`${reason}.`, start + Number(position))
  }
  const respell = (name: string): string => FIELDS.find((field) => field.toLowerCase() === name.toLowerCase()) ?? name
  const job = Object.fromEntries(Object.entries(fields).map(([name, value]) => [respell(name), value]))
  if (typeof job.ID !== 'string' || job.ID === '') {
    const forms =
      'API JSON is {"Job": {"ID": "web", …}}, as nomad job run -output prints it; HCL-JSON is {"job": {"web": {…}}}.'
    throw source.failure(`This JSON holds no job with an ID. ${forms}`, start)
  }
  return job as JobDefinition
}

// The inputs by task, with the commands that read each. The reference and the CLI's help follow this order.

import { GATES } from '../gates/list.ts'
import { COMMANDS, type Command } from '../model/command.ts'
import type { InputName } from './table.ts'

export interface Topic {
  title: string
  inputs: Partial<Record<InputName, readonly Command[]>>
}

const ALL = Object.keys(COMMANDS) as Command[]
const REGISTERING: Command[] = ['deploy', 'plan']
const JUDGING: Command[] = ['deploy', 'wait', 'promote']
const ROLLING_OUT: Command[] = [...JUDGING, 'revert']
const WATCHING: Command[] = [...ROLLING_OUT, 'dispatch', 'heal']

export const TOPICS: readonly Topic[] = [
  {
    title: 'Choose the jobs',
    inputs: {
      command: ALL,
      jobspec: ALL,
      vars: ALL,
      'var-files': ALL,
      job: ALL,
      app: [...ROLLING_OUT, 'plan', 'status', 'stop'],
      commit: [...JUDGING, 'plan'],
      'working-directory': ALL,
    },
  },
  {
    title: 'Look first',
    inputs: { 'dry-run': ALL, allow: ALL, 'show-values': [...REGISTERING, 'status', 'revert'], comment: ALL },
  },
  {
    title: 'Roll out and wait',
    inputs: {
      timeout: ALL,
      promote: [...REGISTERING, 'wait', 'revert'],
      detach: [...WATCHING, 'stop'],
      redeploy: REGISTERING,
      'preserve-counts': [...ROLLING_OUT, 'plan'],
      'create-namespace': REGISTERING,
      volumes: REGISTERING,
      'log-lines': [...WATCHING, 'status'],
    },
  },
  {
    title: 'Check the new version',
    inputs: {
      'fail-fast': WATCHING,
      bake: ROLLING_OUT,
      probe: ROLLING_OUT,
      'probe-expect': ROLLING_OUT,
      'probe-headers': ROLLING_OUT,
      'probe-timeout': ROLLING_OUT,
      'probe-success-rate': JUDGING,
      ...Object.fromEntries(GATES.filter((gate) => gate.read).map(({ name }) => [name, JUDGING])),
    },
  },
  {
    title: 'Go back',
    inputs: {
      rollback: JUDGING,
      'rollback-timeout': JUDGING,
      'to-commit': ['revert'],
      'to-version': ['revert'],
    },
  },
  { title: 'Write secrets', inputs: { secrets: REGISTERING, 'secrets-path': REGISTERING } },
  { title: 'Dispatch work', inputs: { meta: ['dispatch'], payload: ['dispatch'], 'payload-file': ['dispatch'] } },
  {
    title: 'Remove jobs',
    inputs: { purge: ['stop'], 'prune-jobs': [...JUDGING, 'plan'], 'prune-services': [...WATCHING, 'stop'] },
  },
  {
    title: 'Choose the address',
    inputs: { port: ROLLING_OUT, 'address-mode': ROLLING_OUT, 'advertise-address': ROLLING_OUT },
  },
  {
    title: 'Connect to Nomad',
    inputs: {
      'nomad-addr': ALL,
      'nomad-token': ALL,
      namespace: ALL,
      region: ALL,
      'auth-method': ALL,
      audience: ALL,
      'id-token': ALL,
      'ca-cert': ALL,
      'client-cert': ALL,
      'client-key': ALL,
      'tls-server-name': ALL,
      headers: ALL,
    },
  },
  {
    title: 'Rarely needed',
    inputs: {
      'job-version': ['wait', 'promote', 'revert'],
      'check-index': REGISTERING,
      'preserve-resources': REGISTERING,
      'policy-override': [...ROLLING_OUT, 'plan'],
      'eval-priority': ROLLING_OUT,
      'reevaluate-interval': WATCHING,
      'tls-skip-verify': ALL,
      'github-token': ALL,
    },
  },
]

/** The topic's inputs, or only those that the command reads. */
export function inputsOf({ inputs }: Topic, command?: Command): InputName[] {
  return (Object.keys(inputs) as InputName[]).filter((name) => !command || inputs[name]?.includes(command))
}

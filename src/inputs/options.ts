// Parses the inputs, once, into the typed options of the command that they name.

import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { DeployOptions } from '../commands/deploy/deploy.ts'
import type { CommandRequest } from '../commands/index.ts'
import type { AddressOptions } from '../model/address.ts'
import type { AllowWord } from '../model/allow.ts'
import type { Command } from '../model/command.ts'
import { COMMANDS } from '../model/command.ts'
import type { GateOptions, VerifyFunction } from '../model/gates.ts'
import type { Scope } from '../model/outcome.ts'
import type { RolloutOptions } from '../release/rollout-options.ts'
import type { JobSelection } from '../release/selection.ts'
import type { RollbackOptions } from '../rollback/options.ts'
import { parseBoolean } from '../support/booleans.ts'
import { UserError } from '../support/errors.ts'
import { formatDuration } from '../support/time.ts'
import type { RevertSettings } from '../writes/revert.ts'
import { readAddressOptions } from './addresses.ts'
import { readAllowed } from './allow.ts'
import { readMeta, readPayload } from './dispatch.ts'
import { readGates } from './gates.ts'
import { readWaves } from './regions.ts'
import { readSelection } from './selection.ts'
import type { Values } from './values.ts'
import { readRedeploy, readSecrets } from './variable.ts'

/** What holds for every command. */
export interface StepOptions {
  timeoutMs: number
  /** Otherwise `timeoutMs` counts from the latest progress of a rollout. */
  isTimeoutSet: boolean
  isDryRun: boolean
  allowed: Set<AllowWord>
  workingDirectory: string
  scope: Scope
}

const DEFAULT_TIMEOUT_MS = 15 * 60_000
const DEFAULT_LOG_LINES = 50

/** It is undefined where `timeout` is not set. */
export function readTimeout(values: Values): number | undefined {
  return values.text('timeout') === undefined ? undefined : values.duration('timeout')
}

export function readLogLines(values: Values): number {
  return values.number('log-lines') ?? DEFAULT_LOG_LINES
}

export function readStepOptions(values: Values): StepOptions {
  const workingDirectory = resolve(values.text('working-directory') ?? '.')
  if (!statSync(workingDirectory, { throwIfNoEntry: false })?.isDirectory()) {
    throw values.invalid('working-directory', 'There is no such folder. Has the repository been checked out?')
  }
  // The GitHub host reads `comment` after the step, but a bad value must be refused before anything changes.
  values.boolean('comment')
  return {
    timeoutMs: readTimeout(values) ?? DEFAULT_TIMEOUT_MS,
    isTimeoutSet: readTimeout(values) !== undefined,
    isDryRun: values.boolean('dry-run'),
    allowed: readAllowed(values),
    workingDirectory,
    scope: { namespace: values.text('namespace') ?? 'default', region: readWaves(values)[0]?.[0] },
  }
}

export function readCommand(values: Values, workingDirectory: string, verify?: VerifyFunction): CommandRequest {
  const command = values.choice('command', Object.keys(COMMANDS) as Command[])
  const selection = readSelection(values, command, workingDirectory)
  const gates = readGates(values, workingDirectory, verify)
  refuseDetachConflicts(values, gates)
  switch (command) {
    case 'deploy':
    case 'plan':
      return { command, options: readDeploy(values, selection, gates) }
    case 'wait':
    case 'promote': {
      const rollout = { ...readServiceRollout(values), promote: command === 'promote' || values.boolean('promote') }
      const jobVersion = values.number('job-version')
      return { command, options: { selection, jobVersion, rollout, gates, rollback: readRollbackFor(values, false) } }
    }
    case 'status':
      return { command, options: { selection, showValues: values.boolean('show-values') } }
    case 'revert':
      return {
        command,
        options: {
          selection,
          jobVersion: values.number('job-version'),
          toVersion: values.text('to-version'),
          showValues: values.boolean('show-values'),
          ...readRevertSettings(values),
          // Until its canaries are promoted, a revert leaves the bad release serving.
          rollout: { ...readServiceRollout(values), promote: values.boolean('promote', !values.boolean('detach')) },
        },
      }
    case 'dispatch': {
      const payload = readPayload(values, workingDirectory)
      return { command, options: { selection, meta: readMeta(values), payload, rollout: readRollout(values) } }
    }
    case 'stop': {
      const [purge, detach] = [values.boolean('purge'), values.boolean('detach')]
      return { command, options: { selection, purge, detach, pruneServices: values.boolean('prune-services') } }
    }
    case 'heal': {
      const rollout = { ...readRollout(values), pruneServices: values.boolean('prune-services', true) }
      return { command, options: { selection, rollout } }
    }
  }
}

function readDeploy(values: Values, selection: JobSelection, gates: GateOptions): DeployOptions {
  const secrets = readSecrets(values)
  return {
    checkIndex: values.number('check-index'),
    rollout: readServiceRollout(values),
    rollback: readRollbackFor(values, secrets !== undefined),
    selection,
    gates,
    redeploy: readRedeploy(values) === true,
    preserveCounts: readRevertSettings(values).preserveCounts,
    secrets,
    volumes: values.list('volumes'),
    createNamespace: values.boolean('create-namespace'),
    showValues: values.boolean('show-values'),
    flags: {
      ...readRevertSettings(values).flags,
      PreserveResources: values.boolean('preserve-resources') || undefined,
    },
  }
}

/** `preserve-resources` is left out, since it would keep the resources of the version that is taken back. */
function readRevertSettings(values: Values): RevertSettings {
  return {
    preserveCounts: values.text('preserve-counts') === undefined ? undefined : values.boolean('preserve-counts'),
    flags: {
      PolicyOverride: values.boolean('policy-override') || undefined,
      EvalPriority: values.number('eval-priority'),
    },
  }
}

/** A dry run evaluates no job again, and deletes no registration. */
function readRollout(values: Values): RolloutOptions {
  const reevaluateMs = values.duration('reevaluate-interval', { allowZero: true })
  const writes = !values.boolean('dry-run')
  return {
    promote: false,
    failFast: values.boolean('fail-fast'),
    detach: values.boolean('detach'),
    logLines: readLogLines(values),
    reevaluateMs: writes ? reevaluateMs : 0,
    pruneServices: values.boolean('prune-services') && writes,
  }
}

/** The rollout of a job that may have canaries and an address. */
function readServiceRollout(values: Values): RolloutOptions & { addresses: AddressOptions } {
  return {
    ...readRollout(values),
    promote: values.boolean('promote'),
    bakeMs: readBake(values),
    addresses: readAddressOptions(values),
  }
}

function readBake(values: Values): number | undefined {
  const bakeMs = values.text('bake') === undefined ? 0 : values.duration('bake', { allowZero: true })
  const timeoutMs = readTimeout(values)
  if (timeoutMs !== undefined && bakeMs >= timeoutMs) {
    throw values.invalid(
      'bake',
      `It must fit in \`timeout\`, which is ${formatDuration(timeoutMs)}, together with the rollout. Raise \`timeout\`.`,
    )
  }
  return bakeMs || undefined
}

/** Only a step that writes `secrets` and waits for its jobs has something to take back where `rollback` is left out. */
function readRollbackFor(values: Values, hasSecrets: boolean): RollbackOptions | undefined {
  const options = readRollback(values)
  return options?.scope !== 'secrets' || (hasSecrets && !values.boolean('detach')) ? options : undefined
}

export function readRollback(values: Values): RollbackOptions | undefined {
  const text = values.text('rollback')
  const isAll = text?.toLowerCase() === 'all'
  const isOn = text === undefined || isAll || parseBoolean(text)
  if (isOn === undefined) throw values.invalid('rollback', 'Use true, false or all.')
  const options: RollbackOptions = {
    scope: text === undefined ? 'secrets' : isAll ? 'all' : 'job',
    timeoutMs: values.duration('rollback-timeout'),
    ...readRevertSettings(values),
    reevaluateMs: values.duration('reevaluate-interval', { allowZero: true }),
  }
  return isOn ? options : undefined
}

function refuseDetachConflicts(values: Values, gates: GateOptions): void {
  if (!values.boolean('detach')) return
  const needOutcome = {
    promote: values.boolean('promote'),
    rollback: readRollbackFor(values, false),
    probe: readAddressOptions(values).probe,
    'fail-fast': values.boolean('fail-fast'),
    bake: readBake(values),
    ...Object.fromEntries(gates.values),
  }
  const [conflict] = Object.entries(needOutcome).find(([, isSet]) => isSet) ?? []
  if (conflict) {
    throw new UserError(
      `\`detach\` returns before the outcome is known, and \`${conflict}\` needs it. Remove one of them.`,
    )
  }
}

// The inputs `probe-success-rate`, `verify` and `verify-job`.

import type { PerJob } from '../model/address.ts'
import type { GateOptions, VerifyFunction } from '../model/gates.ts'
import { EXPORT_HINT } from '../release/gates/preflight.ts'
import { UserError } from '../support/errors.ts'
import { readAddressOptions } from './addresses.ts'
import { readPerJob } from './per-job.ts'
import type { Values } from './values.ts'

/** `verifyFunction` is the library's `verify`, where that is no text. */
export function readGates(values: Values, workingDirectory: string, verifyFunction?: VerifyFunction): GateOptions {
  return {
    successRate: readSuccessRate(values),
    verify: verifyFunction ? { bare: verifyFunction, named: new Map() } : readVerify(values),
    verifyJob: readPerJob(values, 'verify-job', (id) => {
      if (/\s/.test(id)) throw values.invalid('verify-job', 'Give the ID of a parameterized job, or JOB=ID lines.')
      return id
    }),
    workingDirectory,
    port: values.text('port'),
  }
}

/** `99%`, `99.5 %` and `0.99` are clear, and so is a number above 1. A bare `1` may mean 1% or 100%. */
function readSuccessRate(values: Values): number | undefined {
  const text = values.text('probe-success-rate')
  if (text === undefined) return undefined
  const [, digits = '', percent] = /^(\d+(?:[.,]\d+)?|\.\d+)\s*(%)?$/.exec(text) ?? []
  const number = Number(digits.replace(',', '.'))
  const rate = percent || number > 1 ? number / 100 : number
  if (rate <= 0 || rate > 1 || (number === 1 && !percent)) {
    throw values.invalid('probe-success-rate', 'Use a percentage above 0% and up to 100%, such as 99%.')
  }
  if (!readAddressOptions(values).probe) {
    throw new UserError(
      '`probe-success-rate` needs `probe`. Set `probe` to a path that does real work, such as /api/products.',
    )
  }
  return rate
}

/** A line that starts with `JOB=` begins that job's command. Every other line belongs to the command above it. */
function readVerify(values: Values): PerJob<string> | undefined {
  const text = values.text('verify')
  if (text === undefined) return undefined
  const commands = /^\{\s*"/.test(text) ? [...values.pairs('verify')].map(asCommand) : splitCommands(text)
  const named = new Map<string, string | undefined>()
  for (const [job, command] of commands) {
    if (job === undefined) continue
    if (named.has(job)) throw new UserError(`\`verify\` has two lines that start with ${job}=. ${EXPORT_HINT}`)
    if (command.trim() === '')
      throw new UserError(`\`verify\` has nothing after ${job}=. Give a command, or write ${job}=none.`)
    named.set(job, command.trim() === 'none' ? undefined : command)
  }
  const bare = commands.find(([job, command]) => job === undefined && /^\s*[^\s#]/m.test(command))
  return { bare: bare?.[1], named }
}

function asCommand([job, command]: [string, unknown]): [string, string] {
  if (typeof command !== 'string') throw new UserError(`\`verify\` must give job "${job}" its command as text.`)
  return [job, command]
}

function splitCommands(text: string): [job: string | undefined, command: string][] {
  // A line after a backslash continues the one before it, whatever it starts with.
  return text
    .replace(/\r\n?/g, '\n')
    .split(/(?<!\\)\n(?=\w[\w.@:/-]*=)/)
    .map((part) => {
      const [, job, command] = /^(\w[\w.@:/-]*)=(.*)$/s.exec(part) ?? []
      return [job, command ?? part]
    })
}

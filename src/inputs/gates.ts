// Hands each gate its input, and reads what the gates share.

import type { GateInput } from '../gates/gate.ts'
import { GATES } from '../gates/list.ts'
import type { PerJob } from '../model/address.ts'
import type { GateOptions, VerifyFunction } from '../model/gates.ts'
import { UserError } from '../support/errors.ts'
import { readAddressOptions } from './addresses.ts'
import { readPerJob } from './per-job.ts'
import type { InputName } from './table.ts'
import type { Values } from './values.ts'

/** `verifyFunction` is the library's `verify`, where that is no text. */
export function readGates(values: Values, workingDirectory: string, verifyFunction?: VerifyFunction): GateOptions {
  const successRate = readSuccessRate(values)
  const given = new Map<string, PerJob<unknown>>()
  if (verifyFunction) given.set('verify', { bare: verifyFunction, named: new Map() })
  for (const gate of GATES) {
    const value = gate.read?.(inputOf(values, gate.name as InputName))
    if (value) given.set(gate.name, value)
  }
  return { values: given, successRate, workingDirectory, port: values.text('port') }
}

function inputOf(values: Values, name: InputName): GateInput {
  return {
    text: values.text(name),
    pairs: () => values.pairs(name),
    perJob: (parse) => readPerJob(values, name, parse),
    invalid: (fix) => values.invalid(name, fix),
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

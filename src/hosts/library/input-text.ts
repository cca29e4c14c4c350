// Turns the library's native values into the text that the action would get, so that one parser serves all hosts.
// What text cannot carry is refused, where JSON would drop it or write `{}` or `null`. No error quotes a value.

import { isUtf8 } from 'node:buffer'
import { types } from 'node:util'
import type { InputName } from '../../inputs/table.ts'
import { INPUTS } from '../../inputs/table.ts'
import { stringifyExact } from '../../support/json.ts'

/** No option nests this deep unless it contains itself. */
const DEEPEST = 250

export function inputText(name: InputName, given: unknown): string | undefined {
  if (given === undefined || given === null) return undefined
  if (INPUTS[name].kind === 'duration' && typeof given === 'number' && given !== 0) {
    throw new TypeError(`Give ${name} with its unit, such as "${given}s" or "${given}ms".`)
  }
  // The input's own parser has the better message for a number that it cannot take.
  if (typeof given === 'number') return String(given)
  const value = plain(name, given, 0)
  if (typeof value !== 'object' || value === null) return String(value)
  if (Array.isArray(value)) return stringifyExact(value)
  const entries = Object.entries(value)
  if (name.endsWith('headers')) return JSON.stringify(entries.map((pair) => pair.join(': ')))
  // JSON would drop an item that is undefined, such as a secret from a variable that is not set.
  return stringifyExact(
    name === 'secrets' ? Object.fromEntries(entries.map(([key, each]) => [key, each ?? ''])) : value,
  )
}

/** The value in JSON's own types. */
function plain(name: InputName, value: unknown, depth: number): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') throw refusal(name, `a ${typeof value}`, 'Pass text.')
  if (typeof value === 'number') return checkedNumber(name, value)
  if (typeof value !== 'object' || value === null) return value
  if (depth > DEEPEST) throw refusal(name, 'an object that contains itself', 'Pass only the values that are needed.')
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return textOfBytes(name, value)
  if (Array.isArray(value) || types.isSet(value)) return [...value].map((each) => plain(name, each, depth + 1))
  if (types.isBoxedPrimitive(value)) return plain(name, value.valueOf(), depth + 1)
  if (types.isDate(value) && Number.isNaN(value.getTime())) throw refusal(name, 'an invalid Date', 'Pass a valid one.')
  if ('toJSON' in value && typeof value.toJSON === 'function') return plain(name, value.toJSON(), depth + 1)
  return Object.fromEntries(entriesOf(name, value).map(([key, each]) => [key, plain(name, each, depth + 1)]))
}

function checkedNumber(name: InputName, value: number): number {
  if (!Number.isFinite(value)) throw refusal(name, String(value), 'Pass a finite number, or text.')
  if (name === 'secrets' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw refusal(name, 'a number that is too large to keep its digits', 'Pass it as text.')
  }
  return value
}

function textOfBytes(name: InputName, value: ArrayBufferView | ArrayBufferLike): string {
  const bytes = ArrayBuffer.isView(value)
    ? Buffer.from(value.buffer, value.byteOffset, value.byteLength)
    : Buffer.from(value)
  if (isUtf8(bytes)) return bytes.toString()
  const fix = name === 'payload' ? 'Use payloadFile.' : 'Decode them, or encode them as Base64.'
  throw refusal(name, 'bytes that are not UTF-8 text', fix)
}

function entriesOf(name: InputName, value: object): [string, unknown][] {
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1)
  if (['Map', 'Headers', 'URLSearchParams'].includes(kind)) {
    const entries = [...(value as Iterable<[unknown, unknown]>)]
    const byName = new Map(entries.map(([key, each]) => [String(key), each]))
    if (byName.size === entries.length && entries.every(([key]) => typeof key !== 'object')) return [...byName]
    throw refusal(name, `a ${kind} whose keys are not distinct names`, 'Give each value a name of its own.')
  }
  if (kind === 'Promise') throw refusal(name, 'a Promise', 'Await it first.')
  const entries = Object.entries(value)
  // An instance that keeps its data in private fields has no entries.
  const className = value.constructor?.name ?? 'Object'
  if (['Object', 'Module'].includes(kind) && (entries.length > 0 || className === 'Object')) return entries
  throw refusal(name, `an instance of ${className}`, 'Pass text, or a plain object.')
}

function refusal(name: InputName, what: string, fix: string): TypeError {
  return new TypeError(`${name} cannot hold ${what}. ${fix}`)
}

// How a purge tells whether an item still holds what the app wrote, although the record holds no value of `secrets`.

import { randomBytes, scrypt } from 'node:crypto'

const OF_INDEX = 'index'

/**
 * A salt and 24 bits of a slow hash. That tells two values apart, and is too little and too costly for whoever reads the
 * record to confirm a guess with.
 */
export async function markOf(value: string, salt: string = randomBytes(6).toString('hex')): Promise<string> {
  const hash = await new Promise<Buffer>((resolve, reject) =>
    scrypt(value, salt, 3, { N: 2048 }, (error, key) => (error ? reject(error) : resolve(key))),
  )
  return `${salt}:${hash.toString('hex')}`
}

/** Format 1 has no marks. There an item is the app's if its variable has not been written since the record was. */
export function markOfIndex(index: number): string {
  return `${OF_INDEX}:${index}`
}

/** The mark that stands for the value. `index` is the `ModifyIndex` of the variable that holds it. */
export async function findMark(marks: readonly string[], value: string, index: number): Promise<string | undefined> {
  const matches = marks.map(async (mark) => {
    const [salt = '', rest] = mark.split(':')
    return salt === OF_INDEX ? index <= Number(rest) : mark === (await markOf(value, salt))
  })
  return marks[(await Promise.all(matches)).indexOf(true)]
}

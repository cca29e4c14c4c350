import { rmSync } from 'node:fs'
import { findNomad } from '../../harness/programs.ts'
import { scratchFolder } from '../../harness/support.ts'

/** Fetches Nomad once, before the test files race for it, and gives them one folder to litter. */
export default async function setup() {
  await findNomad()
  const scratch = scratchFolder()
  process.env.NOMAD_DEPLOY_SCRATCH = scratch
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}

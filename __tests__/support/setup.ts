import { rmSync } from 'node:fs'
import { findNomad, findProgram } from '../../harness/programs.ts'
import { scratchFolder } from '../../harness/support.ts'
import { buildIfStale } from './fresh-dist.ts'
import { VAULT_VERSION } from './vault.ts'

/** Builds `dist/`, fetches the servers once, before the test files race for them, and gives them one folder to litter. */
export default async function setup() {
  buildIfStale()
  await findNomad()
  for (const version of ['1.5.6', '1.6.3', '1.11.2', '1.11.3']) await findNomad(version)
  await findProgram('consul', '1.7.3')
  await findProgram('vault', VAULT_VERSION)
  const scratch = scratchFolder()
  process.env.NOMAD_DEPLOY_SCRATCH = scratch
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}

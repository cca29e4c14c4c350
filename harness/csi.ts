// The job that runs csi-plugin.cjs.
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { block, jobHcl } from './jobs.ts'
import { runnableByAll } from './programs.ts'

/** The plugin has the job's ID. It lists the volumes that it creates in the file `created` of `folder`. */
export function csiPluginHcl(id: string, folder: string): string {
  const script = join(folder, 'csi-plugin.cjs')
  copyFileSync(new URL('csi-plugin.cjs', import.meta.url), script)
  return jobHcl(id, {
    script: `exec ${runnableByAll(process.execPath)} ${script} ${join(folder, 'created')}`,
    memory: 128,
    plain: true,
    task: block('csi_plugin', { id, type: 'monolith' }),
  })
}

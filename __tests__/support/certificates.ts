import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '../../harness/support.ts'

/**
 * A new CA, and a certificate from it for each entry of `names`: a file's name, and its subject alternative names. With
 * `isIntermediate`, `ca.pem` is itself signed by `root.pem`.
 */
export function makeCertificates(names, { isIntermediate = false } = {}) {
  const folder = scratchFolder()
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' })
  const newKey = (name) =>
    `-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ${name}.key -subj /CN=${name}`
  if (isIntermediate) openssl(`req -x509 ${newKey('root')} -days 2 -out root.pem`)
  openssl(`req -x509 ${newKey('ca')} -days 2 -out ca.pem${isIntermediate ? ' -CA root.pem -CAkey root.key' : ''}`)
  for (const [name, alternatives] of Object.entries(names)) {
    writeFileSync(
      join(folder, 'extensions'),
      `subjectAltName=${alternatives}\nextendedKeyUsage=serverAuth,clientAuth\n`,
    )
    openssl(`req ${newKey(name)} -out ${name}.csr`)
    openssl(
      `x509 -req -in ${name}.csr -CA ca.pem -CAkey ca.key -CAcreateserial -days 2 -extfile extensions -out ${name}.pem`,
    )
    chmodSync(join(folder, `${name}.key`), 0o644)
  }
  return { path: (file) => join(folder, file), text: (file) => readFileSync(join(folder, file), 'utf8') }
}

// Builds dist/: ncc's bundle with its licences, the four entry points over it, and the library's type declarations.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'

function write(path: string, text: string, mode = 0o644): void {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.writeFileSync(path, text, { mode })
}

/** Copies a file from lib/, and with it those that it imports statically. `name` has no extension. */
function copyWithImports(name: string, extension: '.js' | '.d.ts', to: string): void {
  const text = fs.readFileSync(join('lib', name + extension), 'utf8').replace(/(from '\.[^']*)\.ts'/g, "$1.js'")
  write(join(to, name + extension), text)
  for (const [, imported = ''] of text.matchAll(/from ['"](\.[^'"]*)\.js['"]/g)) {
    copyWithImports(join(dirname(name), imported), extension, to)
  }
}

for (const folder of ['lib', 'dist']) fs.rmSync(folder, { recursive: true, force: true })
// ncc cannot load TypeScript 7, so it gets the compiler's output.
execFileSync('tsc', ['-p', 'tsconfig.build.json'], { stdio: 'inherit' })
const flags = ['--out', 'dist/bundle', '--license', 'licenses.txt', '--no-cache', '--quiet']
execFileSync('ncc', ['build', 'lib/bundle/index.js', ...flags], { stdio: 'inherit' })
// With its own package.json, dist/ also runs when it is copied out of the checkout.
for (const name of ['package.json', 'licenses.txt']) fs.renameSync(`dist/bundle/${name}`, `dist/${name}`)

const { library } = await import(pathToFileURL('dist/bundle/index.js').href)
const exported = Object.keys(library).join(', ')
write('dist/library.js', `import { library } from './bundle/index.js'\n\nexport const { ${exported} } = library\n`)
write('dist/index.js', "import { runAction } from './bundle/index.js'\n\nawait runAction()\n")
write(
  'dist/cli/index.js',
  "#!/usr/bin/env node\nimport { runCli } from '../bundle/index.js'\n\nawait runCli()\n",
  0o755,
)
copyWithImports('post', '.js', 'dist')
copyWithImports('library', '.d.ts', 'dist/types')

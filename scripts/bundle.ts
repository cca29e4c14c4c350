// Builds dist/: the four entry points over shared chunks, the library's type declarations, and the licences.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, join } from 'node:path'
import { build, type OutputChunk, type Plugin } from 'rolldown'

const ENTRIES = { index: 'src/index.ts', post: 'src/post.ts', 'cli/index': 'src/cli.ts', library: 'src/library.ts' }

/**
 * Node reads every export of a built-in module that is imported, which loads all that the module would load only on
 * demand. One that is required stays lazy.
 */
const requireBuiltins: Plugin = {
  name: 'require-builtins',
  resolveId(id, importer, { kind }) {
    // The bundler's own runtime imports node:module, to make `require`.
    if (!isBuiltin(id) || id === 'node:module' || kind !== 'import-statement' || !importer) return null
    return { id: `\0builtin:${id.replace(/^(node:)?/, 'node:')}.cjs`, moduleSideEffects: false }
  },
  load: (id) =>
    id.startsWith('\0builtin:') ? `module.exports = require('${id.slice('\0builtin:'.length, -'.cjs'.length)}')` : null,
}

/** `getIDToken` brings undici with it. A second copy of the toolkit's index keeps that out of what every step loads. */
const separateOidc: Plugin = {
  name: 'separate-oidc',
  async resolveId(id, importer) {
    if (id !== '@actions/core' || !importer?.endsWith('oidc.ts')) return null
    return `${(await this.resolve(id, importer))?.id}?oidc`
  },
  load: (id) => (id.endsWith('?oidc') ? fs.readFileSync(id.slice(0, -'?oidc'.length), 'utf8') : null),
}

/** Each file takes time to load, so what every step needs is one file. `post` must be able to start without it. */
function isEngine(id: string): boolean {
  return !/\/src\/(hosts\/(library|terminal|github\/(main|publish|state))|\w+(?<!engine)\.ts$)|rolldown/.test(id)
}

async function bundle(): Promise<OutputChunk[]> {
  const { output } = await build({
    input: ENTRIES,
    platform: 'node',
    preserveEntrySignatures: 'allow-extension',
    plugins: [requireBuiltins, separateOidc],
    treeshake: { moduleSideEffects: [{ test: /node_modules\/@actions\//, sideEffects: false }] },
    transform: { target: 'node20' },
    // Without it, the bundle would hold the paths of its sources, and so differ from one checkout to the next.
    experimental: { attachDebugInfo: 'none' },
    output: {
      dir: 'dist',
      format: 'esm',
      chunkFileNames: 'chunks/[name].js',
      comments: false,
      // Compiling is most of the time to start, and it grows with the text.
      minify: { codegen: { removeWhitespace: true, asciiOnly: true } },
      codeSplitting: {
        groups: [{ name: 'engine', tags: ['$initial'], test: isEngine, includeDependenciesRecursively: false }],
      },
    },
  })
  return output.filter((file) => file.type === 'chunk')
}

/** Copies a declaration file from lib/, and with it those that it imports. */
function copyDeclarations(path: string, to: string): void {
  const text = fs.readFileSync(join('lib', path), 'utf8')
  fs.mkdirSync(dirname(join(to, path)), { recursive: true })
  fs.writeFileSync(join(to, path), text.replace(/(from '\.[^']*)\.ts'/g, "$1.js'"))
  for (const [, imported] of text.matchAll(/from '(\.[^']*)\.ts'/g)) {
    copyDeclarations(join(dirname(path), `${imported}.d.ts`), to)
  }
}

function licencesOf(chunks: readonly OutputChunk[]): string {
  const modules = chunks.flatMap((chunk) => chunk.moduleIds)
  const folders = new Set(modules.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []))
  const licences = [...folders].map((folder) => {
    const { name, license } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'))
    const file = fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
    return `${name}\n${license}\n\n${file ? fs.readFileSync(join(folder, file), 'utf8').trim() : ''}\n`
  })
  return [...new Set(licences)].sort().join('\n\n')
}

for (const folder of ['lib', 'dist']) fs.rmSync(folder, { recursive: true, force: true })
execFileSync('tsc', ['-p', 'tsconfig.build.json'], { stdio: 'inherit' })
fs.writeFileSync('dist/licenses.txt', await bundle().then(licencesOf))
// With it, dist/ also runs when it is copied out of the checkout.
fs.writeFileSync('dist/package.json', '{ "type": "module" }\n')
fs.chmodSync('dist/cli/index.js', 0o755)
copyDeclarations('library.d.ts', 'dist/types')

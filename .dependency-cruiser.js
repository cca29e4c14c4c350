// The rules for imports within src/, which `npm run lint` checks.

/**
 * From the top down. A file imports only from its own folder and from the rows below it. Folders that are joined by `|`
 * may also import from each other.
 */
const LAYERS = [
  ['bundle/|index.ts|post.ts|cli.ts|library.ts'],
  ['hosts/'],
  ['engine.ts'],
  ['inputs/', 'report/'],
  ['commands/'],
  ['apply/', 'actions/'],
  ['plan/'],
  ['apps/'],
  ['rollback/'],
  ['secrets/'],
  ['release/|gates/'],
  ['jobspec/', 'writes/', 'watch/', 'services/'],
  ['verdict/', 'consul/'],
  ['nomad/'],
  ['model/'],
  ['support/'],
]

const within = (names) => `^src/(${names.join('|')})`
const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

export default {
  options: { parser: 'swc', doNotFollow: 'node_modules' },
  forbidden: [
    ...LAYERS.flatMap((row, at) =>
      row.map((name) =>
        forbid(
          'imports-point-down',
          { path: within([name]) },
          { path: '^src/', pathNot: within([name, ...LAYERS.slice(at + 1).flat()]) },
        ),
      ),
    ),
    forbid(
      'only-the-action-knows-github',
      { pathNot: within(['hosts/github/', 'index.ts', 'post.ts', 'bundle/']) },
      { path: '^src/hosts/github/|node_modules/@actions/' },
    ),
    forbid(
      'rules-do-no-io',
      { path: within(['model/', 'verdict/']) },
      { path: '^src/nomad/|^(fs|net|http)|node_modules/undici/' },
    ),
  ],
}
